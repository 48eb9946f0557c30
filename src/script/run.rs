//! The statements of a script, one after another.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::faults::Unresolved;
use super::resolve::{PRELUDE, Resolved, Resolver, Scope};
use super::{Loader, markdown, no_files};
use crate::algebra::Stop;
use crate::analysis::{Stretch, Trouble, stretches};
use crate::budget::{self, Effort};
use crate::construction::{Failure, Given, Written};
use crate::diagnostic::{Code, Diagnostic, Place, Source};
use crate::expr::{Expr, Feature, Measure, Node, Point, Symbol};
use crate::network;
use crate::notation::{Binder, Set, Shape, Term};
use crate::number::Rational;
use crate::proof::{Claim, Evaluation, Fact, Verdict, evaluate, judge};
use crate::syntax::{self, Assertion, Definition, Query, Statement};

/// The digits to which a construction's norms are measured, until a claim about them is settled.
const NORM_DIGITS: [u32; 4] = [3, 6, 9, 14];
/// How many members of an infinite range are tried for a counterexample.
const FIRST_MEMBERS: u8 = 10;

/// A claim of a script, and its verdict.
#[derive(Clone, Debug)]
pub struct Checked {
    pub assertion: Assertion,
    pub place: Place,
    /// The symbols that no region binds.
    pub free: Vec<Symbol>,
    pub fact: Fact,
}

/// What one script came to. A claim that is at fault does not stop the others.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub definitions: Vec<Definition>,
    pub claims: Vec<Checked>,
    pub faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// A value, with the table of kinks and slopes if the pieces of a function of one input were counted.
    Value(Evaluation, Vec<Stretch>),
    Shape(network::Shape),
}

#[derive(Clone, Debug)]
pub struct Evaluated {
    pub definitions: Vec<Definition>,
    pub query: Query,
    pub answer: Answer,
}

impl Checked {
    /// The verdict on what was asserted: a `refute` succeeds when its statement is refuted.
    pub fn outcome(&self) -> Verdict {
        if self.assertion.expected { self.fact.verdict() } else { self.fact.verdict().opposite() }
    }
}

impl Resolver<'_> {
    fn define(&mut self, definition: Definition) -> Result<(), Diagnostic> {
        let mentions = |earlier: &Definition| {
            let mut open = vec![earlier.body.clone()];
            let mut is_free = false;
            while let Some(mut term) = open.pop() {
                is_free |= term.is_name(&definition.name);
                let is_bound = matches!(&term.shape, Shape::Call(_, _, binders) if binders.iter().any(|binder| binder.name == definition.name));
                let is_option = matches!(&term.shape, Shape::Call(name, ..) if name == "construction");
                let parts = term.parts_mut().into_iter().enumerate().filter(|_| !is_bound);
                open.extend(parts.map(|(position, part)| match &part.shape {
                    Shape::Chain(_, links) if is_option && position > 0 => links[0].1.clone(),
                    _ => part.clone(),
                }));
            }
            is_free && !earlier.parameters.contains(&definition.name)
        };
        let place = self.source.place(definition.span);
        if let Some(earlier) = self.definitions[PRELUDE.0.len()..].iter().find(|earlier| mentions(earlier)) {
            let message = format!("`{}` is defined after `{}` has used it", definition.name, earlier.name);
            return Err(Diagnostic::new(Code::Definition, message)
                .hint("move this definition up, or choose another name")
                .at(place));
        }
        self.definitions.push(Rc::new(definition));
        Ok(())
    }

    fn own_definitions(&self) -> Vec<Definition> {
        self.definitions[PRELUDE.0.len()..].iter().map(|definition| (**definition).clone()).collect()
    }

    /// A side condition, which must not be meant for the variables of a quantity.
    fn given(&mut self, given: Option<&Term>, subject: &Expr, over: &[Binder], scope: &Scope) -> Resolved<Expr> {
        let Some(term) = given else { return Ok(true.into()) };
        let condition = self.condition(term, scope)?;
        let quantities = subject.parts().into_iter().filter_map(|part| {
            if let Node::Quantity(quantity) = part.node() { Some(quantity.variables()) } else { None }
        });
        let is_stray = |symbol: &Symbol| {
            condition.uses(symbol)
                && !subject.uses(symbol)
                && over.iter().all(|binder| Symbol::new(&binder.name) != *symbol)
        };
        match quantities.flatten().find(is_stray) {
            Some(symbol) => {
                let message = format!("`{symbol}` is bound inside a quantity, where this condition does not reach");
                Err(self.fault(
                    Code::Arguments,
                    term.span,
                    scope,
                    message,
                    "put the condition inside: integral(f, x in [0, 1], y in [0, 1] where x + y <= 1)",
                ))
            }
            None => Ok(condition),
        }
    }

    fn claim(&mut self, assertion: &Assertion, over: &[Binder], scope: &Scope) -> Resolved<Claim> {
        let scope = &over.iter().fold(scope.clone(), |scope, binder| scope.with_variable(&binder.name));
        let bindings = over.iter().map(|binder| self.region(binder, scope)).try_collect()?;
        if let Some(Ok(given)) = assertion
            .given
            .as_ref()
            .map(|given| self.condition(given, scope))
            .filter(|given| given.as_ref().is_ok_and(|given| given.is(0)))
        {
            return Ok(Claim { statement: true.into(), over: bindings, given });
        }
        let statement = self.condition(&assertion.statement, scope)?;
        Ok(Claim { given: self.given(assertion.given.as_ref(), &statement, over, scope)?, statement, over: bindings })
    }

    /// Judges an assertion. Where a count depends on a symbol, its values are taken one by one.
    fn instances(
        &mut self,
        assertion: &Assertion,
        over: &[Binder],
        scope: &Scope,
        free: &mut Vec<Symbol>,
    ) -> Result<Fact, Failure> {
        let place = self.source.place(assertion.span);
        let symbols = match self.claim(assertion, over, scope) {
            Ok(claim) => {
                *free = claim.free_symbols();
                return judge(&claim, self.effort.digits.unwrap_or(Effort::DIGITS))
                    .map_err(|trouble| self.places.explain(trouble, &place));
            }
            Err(Unresolved::Symbolic(symbols)) => symbols,
            Err(Unresolved::Failed(failure)) => return Err(failure),
        };
        let is_needed = |binder: &Binder| {
            symbols.contains(&Symbol::new(&binder.name)) && matches!(binder.set, Set::Range(_) | Set::Listed(_))
        };
        let position = over.iter().position(is_needed).ok_or(Unresolved::Symbolic(symbols))?;
        let mut rest = over.to_vec();
        let binder = rest.remove(position);
        let (members, complete) = match &binder.set {
            Set::Range([first, last]) if last.is_name("oo") => {
                let first = self.integer(first, scope)?;
                ((0..FIRST_MEMBERS).map(|step| Rational::from(first.clone() + step).into()).collect(), false)
            }
            _ => (self.members(&binder, scope)?, true),
        };
        let (mut facts, mut empty) = (Vec::new(), self.places.explain(Trouble::Empty, &place));
        for member in members {
            let fact = match self.instances(assertion, &rest, &scope.clone().with_value(&binder.name, &member), free) {
                Err(Failure::Input(fault)) if fault.code == Code::Empty && fault.place.as_ref() == Some(&place) => {
                    empty = Failure::Input(fault);
                    continue;
                }
                Err(Failure::Open(reason)) => Fact::open(reason),
                fact => fact?,
            };
            let is_last = fact.verdict() == Verdict::Refuted || budget::left() == 0;
            let fact = if is_last && fact.verdict() == Verdict::Proved { Fact::open(Stop::Exhausted) } else { fact };
            facts.push((Point::from([(Symbol::new(&binder.name), member)]), fact));
            if is_last {
                break;
            }
        }
        if facts.is_empty() && complete { Err(empty) } else { Ok(Fact::of_instances(facts, complete)) }
    }

    fn assert(&mut self, assertion: &Assertion) -> Result<Checked, Diagnostic> {
        let (scope, mut free) = (self.top(), Vec::new());
        let mut attempt = |digits: u32| {
            self.restart();
            (self.objects.digits, self.objects.is_rough) = (digits, false);
            self.distinct(&assertion.over, &scope)?;
            let fact = match (&assertion.statement.shape, &assertion.given, assertion.over.is_empty()) {
                (Shape::Member(owner, member, arguments), None, true) if arguments.is_empty() => {
                    self.step(owner, member, assertion.statement.span, &scope)?
                }
                _ => {
                    budget::separately(self.effort.steps, || {
                        self.instances(assertion, &assertion.over, &scope, &mut free)
                    })
                    .0?
                }
            };
            Ok((fact.verdict() == Verdict::Undecided && self.objects.is_rough, fact))
        };
        let attempts = NORM_DIGITS.into_iter().map(&mut attempt);
        let fact =
            match attempts.find_or_last(|result| !matches!(result, Ok((true, _)))).expect("there are digits to try") {
                Ok((_, fact)) => fact,
                Err(Failure::Open(reason)) => Fact::open(reason),
                Err(Failure::Input(fault)) => return Err(*fault),
            };
        Ok(Checked { assertion: assertion.clone(), place: self.source.place(assertion.span), free, fact })
    }

    fn answer(&mut self, query: &Query) -> Result<Answer, Failure> {
        let scope = self.top();
        self.objects.digits = self.effort.digits.unwrap_or(Effort::NORM_DIGITS);
        let named = if let Shape::Name(name) = &query.term.shape { self.lookup(name, &scope) } else { None };
        let object = match named {
            Some(position) => self.object(position, query.span, &scope)?,
            None => self.build(&query.term, &scope)?.map(Rc::new),
        };
        if let Some(object) = object {
            return Ok(Answer::Shape(object.shape()));
        }
        let expr = self.number(&query.term, &scope)?;
        let given = self.given(query.given.as_ref(), &expr, &[], &scope)?;
        // Digits that nobody asked for are not worth a long wait.
        let parts = if self.effort.digits.is_none() && expr.has(Feature::Curve) && expr.is_constant() { 4 } else { 1 };
        let evaluation = budget::share(parts, || evaluate(&expr, &given, self.effort.digits.unwrap_or(Effort::DIGITS)))
            .map_err(|trouble| self.places.explain(trouble, &self.source.place(query.span)))?;
        let is_short = evaluation.value().enclosure.exact().is_some_and(|count| *count <= 1000);
        let table = match expr.node() {
            Node::Quantity(quantity) if quantity.measure == Measure::Pieces && is_short => {
                stretches(quantity).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        Ok(Answer::Value(evaluation, table))
    }

    /// Takes in the definitions, and gives the one expression that follows them.
    fn query(&mut self, symbols: &[&str]) -> Result<Query, Diagnostic> {
        let mut statements =
            syntax::read(self.source, &self.source.text, &mut PRELUDE.1.clone().with_symbols(symbols))?;
        let last = statements.pop();
        let misplaced = |span| {
            Diagnostic::new(Code::Syntax, "one expression is expected here, after any definitions")
                .hint("claims are for `pulsecheck check`")
                .at(self.source.place(span))
        };
        for statement in statements {
            match statement {
                Statement::Definition(definition) => self.define(definition)?,
                Statement::Assertion(Assertion { span, .. }) | Statement::Query(Query { span, .. }) => {
                    return Err(misplaced(span));
                }
            }
        }
        match last {
            Some(Statement::Query(query)) => Ok(query),
            Some(Statement::Assertion(Assertion { span, .. }) | Statement::Definition(Definition { span, .. })) => {
                Err(misplaced(span))
            }
            None => Err(misplaced(self.source.whole().span)),
        }
    }

    fn bare_query(&mut self, symbols: &[&str]) -> Result<Term, Diagnostic> {
        let query = self.query(symbols)?;
        let misplaced = |given: Term| {
            Diagnostic::new(Code::Syntax, "`where` cannot stand here")
                .hint("use if(condition, a, b)")
                .at(self.source.place(given.span))
        };
        query.given.map(misplaced).map_or(Ok(query.term), Err)
    }
}

/// Judges every claim of a script, or of the `pulsecheck` blocks of a Markdown file.
pub fn check(source: &Arc<Source>, is_markdown: bool, effort: &Effort, loader: Loader<'_>) -> Report {
    let (mut resolver, mut report) = (Resolver::new(source, effort, loader), Report::default());
    let mut run = || {
        let text = if is_markdown { markdown::blocks(source)? } else { source.text.clone() };
        for statement in syntax::read(source, &text, &mut PRELUDE.1.clone())? {
            match statement {
                Statement::Definition(definition) => resolver.define(definition)?,
                Statement::Assertion(assertion) => match resolver.assert(&assertion) {
                    Ok(checked) => report.claims.push(checked),
                    Err(fault) if report.faults.contains(&fault) => {}
                    Err(fault) => report.faults.push(fault),
                },
                Statement::Query(query) => {
                    return Err(Diagnostic::new(Code::Syntax, "this line is not a statement")
                        .hint("start it with `let`, `claim` or `refute`, or with # for a comment")
                        .at(source.place(query.span)));
                }
            }
        }
        Ok(())
    };
    let stopped = run().err();
    report.faults.extend(stopped);
    if report.claims.is_empty() && report.faults.is_empty() {
        report.faults.push(
            Diagnostic::new(Code::Empty, format!("{} has no claim", source.name))
                .hint("a claim is a line such as: claim relu(x) >= 0 for x in R"),
        );
    }
    Report { definitions: resolver.own_definitions(), ..report }
}

pub fn eval(source: &Arc<Source>, effort: &Effort, loader: Loader<'_>) -> Result<Evaluated, Diagnostic> {
    let mut resolver = Resolver::new(source, effort, loader);
    let query = resolver.query(&[])?;
    let answer = match budget::separately(effort.steps, || resolver.answer(&query)).0 {
        Ok(answer) => answer,
        Err(Failure::Open(reason)) => Answer::Value(Evaluation::open(reason), Vec::new()),
        Err(Failure::Input(fault)) => return Err(*fault),
    };
    Ok(Evaluated { definitions: resolver.own_definitions(), query, answer })
}

/// The value of a flag.
pub fn constant(source: &Arc<Source>, effort: &Effort) -> Result<Given, Failure> {
    let mut resolver = Resolver::new(source, effort, &no_files);
    let term = resolver.bare_query(&[])?;
    match resolver.constant(&term, &resolver.top()) {
        Err(Unresolved::Symbolic(symbols)) => {
            let fault = Diagnostic::new(
                Code::Parameter,
                format!("{} must be a number, and `{}` has no value", source.name, symbols[0]),
            );
            Err(fault.hint("write a constant such as 1/10 or 2*pi").at(source.whole()).into())
        }
        value => Ok(Given { value: value?, place: source.whole() }),
    }
}

/// A target, with the definitions that come before it.
pub fn target(
    source: &Arc<Source>,
    effort: &Effort,
    loader: Loader<'_>,
) -> Result<(Vec<Definition>, Written), Failure> {
    let mut resolver = Resolver::new(source, effort, loader);
    resolver.objects.digits = Effort::NORM_DIGITS;
    let term = resolver.bare_query(&["x", "y", "z"])?;
    let written = resolver.target(&term, &resolver.top())?;
    Ok((resolver.own_definitions(), written))
}
