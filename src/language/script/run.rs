//! The statements of a script, one after another.

use std::sync::Arc;

use itertools::Itertools;

use super::assert::Checked;
use super::faults::Unresolved;
use super::state::{Scope, Script};
use super::{Library, Loader, no_files};
use crate::budget::{self, Effort};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node};
use crate::language::syntax::{Definition, Query, Statement};
use crate::networks::construction::{Failure, Given, Written};
use crate::networks::layers;
use crate::notation::{Binder, Names, Term};
use crate::solver::Stop;
use crate::solver::decide::check_defined;
use crate::solver::quantity::{Evaluator, Stretch, stretches};
use crate::solver::signs::Assumptions;
use crate::solver::strategy::{Derived, Evaluation, Outcome, evaluate};

/// What one script came to. A claim that is at fault does not stop the others.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub definitions: Vec<Definition>,
    pub claims: Vec<Checked>,
    pub faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// A value, the table of kinks and slopes if the pieces of a function of one input were counted, and what the
    /// query calls by name.
    Value(Box<Evaluation>, Vec<Stretch>, Names),
    Shape(layers::Shape),
}

#[derive(Clone, Debug)]
pub struct Evaluated {
    pub definitions: Vec<Definition>,
    pub query: Query,
    pub answer: Answer,
}

impl Script<'_> {
    /// The value of a query, with values for some of its symbols.
    pub fn evaluate(&mut self, query: &Query, scope: &Scope) -> Result<Answer, Diagnostic> {
        self.restart();
        match budget::separately(self.effort.steps, || self.answer(query, scope)).0 {
            Ok(answer) => Ok(answer),
            Err(Failure::Open(reason)) => {
                Ok(Answer::Value(Evaluation::open(reason).into(), Vec::new(), Names::default()))
            }
            Err(Failure::Input(fault)) => Err(*fault),
        }
    }

    /// The regions, and the terms as functions on them, unless a term has to be computed point by point.
    pub fn functions(&mut self, terms: &[Term], over: &[Binder]) -> Result<(Option<Vec<Expr>>, Vec<Binding>), Failure> {
        self.restart();
        self.objects.digits = Effort::NORM_DIGITS;
        self.distinct(over, &self.top())?;
        let scope = over.iter().fold(self.top(), |scope, binder| scope.with_variable(&binder.name));
        let bindings: Vec<Binding> = over.iter().map(|binder| self.region(binder, &scope)).try_collect()?;
        let mut functions = Vec::new();
        for term in terms {
            let place = self.source.place(term.span);
            let function = match self.number(term, &scope) {
                Err(Unresolved::Symbolic(_)) => return Ok((None, bindings)),
                function => Evaluator::new(&Assumptions::none(), 6)
                    .evaluate(&function?)
                    .map_err(|trouble| self.places.explain(trouble, &place))?,
            };
            let ends = bindings.iter().flat_map(|binding| binding.region.parts());
            if let Some(free) = ends
                .chain([&function])
                .flat_map(Expr::symbols)
                .find(|symbol| bindings.iter().all(|binding| binding.symbol != **symbol))
            {
                return Err(Diagnostic::new(Code::Parameter, format!("`{free}` has no value here"))
                    .hint("define it with `let`, or give it a region")
                    .at(place)
                    .into());
            }
            if function.has(Feature::Quantity) {
                return Ok((None, bindings));
            }
            check_defined(&function, &bindings).map_err(|trouble| self.places.explain(trouble, &place))?;
            functions.push(function);
        }
        Ok((Some(functions), bindings))
    }

    fn answer(&mut self, query: &Query, scope: &Scope) -> Result<Answer, Failure> {
        self.objects.digits = self.effort.digits.unwrap_or(Effort::NORM_DIGITS);
        if let Some(object) = self.object_of(&query.term, scope)? {
            return Ok(Answer::Shape(object.shape()));
        }
        let expr = self.closing_sums(|script| script.number(&query.term, scope))?;
        let given = self.given(query.given.as_ref(), &expr, &[], scope)?;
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
        Ok(Answer::Value(
            evaluation.also_trusting(&self.objects.trusted).into(),
            table,
            std::mem::take(&mut self.names),
        ))
    }
}

impl Answer {
    /// Why there is nothing to show, if there is not.
    pub fn shortfall(&self) -> Option<Stop> {
        let Self::Value(evaluation, ..) = self else { return None };
        match evaluation.outcome() {
            Outcome::Open(reason) => Some(reason.clone()),
            Outcome::Number(Derived { value, .. }) if value.formula.is_none() && value.enclosure.ends().is_none() => {
                Some(Stop::Unsupported("no finite bounds were found"))
            }
            _ => None,
        }
    }
}

impl Report {
    /// A fault in a definition would be found again by each claim that uses it.
    pub fn record(&mut self, result: Result<Checked, Diagnostic>) {
        match result {
            Ok(checked) => self.claims.push(checked),
            Err(fault) if self.faults.contains(&fault) => {}
            Err(fault) => self.faults.push(fault),
        }
    }

    /// A file that was checked in vain is at fault.
    pub fn with_some_claim(mut self, source: &Source) -> Self {
        if self.claims.is_empty() && self.faults.is_empty() {
            let fault = Diagnostic::new(Code::Empty, format!("{} has no claim", source.name));
            self.faults.push(fault.hint("a claim is a line such as: claim relu(x) >= 0 for x in R"));
        }
        self
    }
}

/// Judges every claim of a script.
pub fn check(source: &Arc<Source>, effort: &Effort, loader: Loader<'_>, library: Library<'_>) -> Report {
    let mut script = Script::new(source, effort, loader);
    let mut report = Report::default();
    let mut run = || {
        for statement in script.read(&source.excerpt())? {
            match statement {
                Statement::Definition(definition) => script.define(definition)?,
                Statement::Assertion(assertion) => report.record(script.assert(&assertion)),
                Statement::Theorem(theorem) => report.record(Ok(script.theorem(&theorem, &[])?)),
                Statement::Import(name, span) => script.import(&name, span, library)?,
                other => {
                    return Err(Diagnostic::new(Code::Syntax, "this line is not a statement")
                        .hint("start it with `let`, `claim`, `refute` or `theorem`, or with # for a comment")
                        .at(source.place(other.span())));
                }
            }
        }
        Ok(())
    };
    let stopped = run().err();
    report.faults.extend(stopped);
    Report { definitions: script.own_definitions().cloned().collect(), ..report }.with_some_claim(source)
}

pub fn eval(source: &Arc<Source>, effort: &Effort, loader: Loader<'_>) -> Result<Evaluated, Diagnostic> {
    let mut script = Script::new(source, effort, loader);
    let query = script.query(&source.excerpt())?;
    let answer = script.evaluate(&query, &script.top())?;
    Ok(Evaluated { definitions: script.own_definitions().cloned().collect(), query, answer })
}

/// The value of a flag.
pub fn constant(source: &Arc<Source>, effort: &Effort) -> Result<Given, Failure> {
    let mut script = Script::new(source, effort, &no_files);
    let term = script.term(&source.excerpt())?;
    match budget::separately(effort.steps, || script.constant(&term, &script.top())).0 {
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
    let mut script = Script::new(source, effort, loader);
    script.objects.digits = Effort::NORM_DIGITS;
    script.vocabulary = script.vocabulary.with_symbols(&["x", "y", "z"]);
    let term = script.term(&source.excerpt())?;
    let written = budget::separately(effort.steps, || script.target(&term, &script.top())).0?;
    Ok((script.own_definitions().cloned().collect(), written))
}
