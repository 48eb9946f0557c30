//! Judging a `claim` or a `refute`.

use std::sync::Arc;

use itertools::Itertools;

use super::domain::Domain;
use super::faults::Unresolved;
use super::oriented;
use super::resolve::Resolved;
use super::state::{Scope, Script};
use super::theorem::Written;
use crate::budget::{self, Effort, Exhausted};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::kernel::expr::{Binding, Expr, Node, Point, Symbol};
use crate::kernel::number::Rational;
use crate::language::syntax::Assertion;
use crate::networks::construction::Failure;
use crate::notation::{Binder, Names, Set, Shape, Term};
use crate::solver::strategy::{Claim, Fact, Verdict, glance, judge, scrutiny};
use crate::solver::{Stop, Trouble};

/// The digits to which a construction's norms are measured, until a claim about them is settled.
const NORM_DIGITS: [u32; 4] = [3, 6, 9, 14];
/// The part of the budget for the far members of an infinite range.
const FAR_MEMBERS_PARTS: u64 = 20;

type Judge = fn(&Claim, u32) -> Result<Fact, Trouble>;

/// How the members of an infinite range are tried for a counterexample.
#[derive(Clone, Copy)]
struct Trial {
    /// Counted from the start of the range.
    offsets: &'static [u16],
    judge: Judge,
}

const FIRST_GLANCE: Trial = Trial { offsets: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], judge: glance };
const CLOSE_LOOK: Trial = Trial { judge: scrutiny, ..FIRST_GLANCE };
const FAR_GLANCE: Trial = Trial { offsets: &[19, 49, 199, 999], judge: glance };

/// A claim of a script, and its verdict.
#[derive(Clone, Debug)]
pub struct Checked {
    pub assertion: Assertion,
    pub place: Place,
    /// The symbols that no region binds.
    pub free: Vec<Symbol>,
    /// What was judged, one claim for each value of a count, as far as it has free symbols.
    pub claims: Vec<Claim>,
    pub fact: Fact,
    /// What it calls by name.
    pub names: Names,
    /// The statement and the proof, if it is a theorem. Its assertion is then only its name.
    pub written: Option<Arc<Written>>,
}

/// The values that the binder at a position takes: all of them, or the first few.
struct Members {
    position: usize,
    values: Vec<Expr>,
    complete: bool,
}

impl Checked {
    /// The values of its free symbols that it speaks of. This searches, so it is for printing only.
    pub fn domain(&self) -> Domain {
        Domain::of(&self.claims)
    }

    /// The formulas that it states.
    pub fn terms(&self) -> Vec<&Term> {
        self.written.as_ref().map_or_else(|| vec![&self.assertion.statement], |written| written.theorem.terms())
    }

    /// The verdict on what was asserted: a `refute` succeeds when its statement is refuted.
    /// A false step goes against its writer too, whatever becomes of the theorem.
    pub fn outcome(&self) -> Verdict {
        if self.written.as_ref().is_some_and(|written| written.has_false_step()) {
            return Verdict::Refuted;
        }
        if self.assertion.expected { self.fact.verdict() } else { self.fact.verdict().opposite() }
    }
}

impl Script<'_> {
    /// A side condition, which must not be meant for the variables of a quantity.
    pub(super) fn given(
        &mut self,
        given: Option<&Term>,
        subject: &Expr,
        over: &[Binder],
        scope: &Scope,
    ) -> Resolved<Expr> {
        self.refuse_imaginary(subject, over)?;
        let Some(term) = given else { return Ok(true.into()) };
        let condition = self.condition(term, scope)?;
        self.refuse_imaginary(&condition, over)?;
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
        let scope = &self.with_binders(over, scope)?;
        let bindings: Vec<_> = over.iter().map(|binder| self.region(binder, scope)).try_collect()?;
        if let Some(Ok(given)) = assertion
            .given
            .as_ref()
            .map(|given| self.condition(given, scope))
            .filter(|given| given.as_ref().is_ok_and(|given| given.is(0)))
        {
            return Ok(Claim { statement: true.into(), over: bindings, given });
        }
        let statement = match (self.condition(&assertion.statement, scope)?, &assertion.statement.shape) {
            (truth, Shape::Chain(left, links))
                if truth.is(0)
                    && let [(relation, right)] = links.as_slice() =>
            {
                self.number(left, scope)?.claimed(*relation, &self.number(right, scope)?)
            }
            (statement, _) => statement,
        };
        let given = self.given(assertion.given.as_ref(), &statement, over, scope)?;
        let claim = Claim { statement: oriented::directed(&statement, &bindings, &given), given, over: bindings };
        if claim.over.iter().any(Binding::is_general) { claim.written_out().ok_or(Exhausted.into()) } else { Ok(claim) }
    }

    /// The binder whose values must be taken first.
    fn counted(
        &mut self,
        symbols: Vec<Symbol>,
        over: &[Binder],
        scope: &Scope,
        offsets: &[u16],
        tries: usize,
    ) -> Resolved<Members> {
        let is_needed = |binder: &Binder| {
            symbols.contains(&Symbol::new(&binder.name)) && matches!(binder.set, Set::Range(_) | Set::Listed(_))
        };
        let position = match over.iter().position(is_needed) {
            Some(position) if tries > 0 => position,
            _ => return Err(Unresolved::Symbolic(symbols)),
        };
        let inner = over.iter().fold(scope.clone(), |scope, binder| scope.with_variable(&binder.name));
        let found = match &over[position].set {
            Set::Range([first, last]) if self.is_infinity(last, &inner) => self.integer(first, &inner).map(|first| {
                let values = offsets.iter().map(|step| Rational::from(first.clone() + step).into()).collect();
                Members { position, values, complete: false }
            }),
            _ => self.members(&over[position], &inner).map(|values| Members { position, values, complete: true }),
        };
        match found {
            Err(Unresolved::Symbolic(symbols)) => self.counted(symbols, over, scope, offsets, tries - 1),
            found => found,
        }
    }

    /// Judges an assertion. Where a count depends on a symbol, its values are taken one by one.
    /// There is no fact if it speaks of no point.
    fn instances(
        &mut self,
        assertion: &Assertion,
        over: &[Binder],
        scope: &Scope,
        (judge, trial): (Judge, Trial),
        judged: &mut Vec<Claim>,
    ) -> Result<Option<Fact>, Failure> {
        let symbols = match self.claim(assertion, over, scope) {
            Ok(claim) => {
                if !claim.free_symbols().is_empty() {
                    judged.push(claim.clone());
                }
                return match judge(&claim, self.effort.digits.unwrap_or(Effort::DIGITS)) {
                    Ok(fact) => Ok(Some(fact)),
                    Err(Trouble::Empty) => Ok(None),
                    Err(trouble) => Err(self.places.explain(trouble, &self.source.place(assertion.span))),
                };
            }
            Err(Unresolved::Symbolic(symbols)) => symbols,
            Err(Unresolved::Failed(failure)) => return Err(failure),
        };
        let Members { position, values, complete } = self.counted(symbols, over, scope, trial.offsets, over.len())?;
        let judges = (if complete { judge } else { trial.judge }, trial);
        let mut rest = over.to_vec();
        let binder = rest.remove(position);
        let mut facts = Vec::new();
        for member in values {
            let fact = match self.instances(
                assertion,
                &rest,
                &scope.clone().with_value(&binder.name, &member),
                judges,
                judged,
            ) {
                Ok(None) => continue,
                Ok(Some(fact)) => fact,
                Err(Failure::Open(reason)) => Fact::open(reason),
                Err(fault) => return Err(fault),
            };
            let is_last = fact.verdict() == Verdict::Refuted || budget::left() == 0;
            let fact = if is_last && fact.verdict() == Verdict::Proved { Fact::open(Stop::Exhausted) } else { fact };
            facts.push((Point::from([(Symbol::new(&binder.name), member)]), fact));
            if is_last {
                break;
            }
        }
        Ok((!facts.is_empty() || !complete).then(|| Fact::of_instances(facts, complete)))
    }

    fn by_instances(
        &mut self,
        assertion: &Assertion,
        scope: &Scope,
        trial: Trial,
        judged: &mut Vec<Claim>,
    ) -> Result<Fact, Failure> {
        let fact = self.instances(assertion, &assertion.over, scope, (judge, trial), judged)?;
        fact.ok_or_else(|| self.places.explain(Trouble::Empty, &self.source.place(assertion.span)))
    }

    /// What a glance at the instances leaves open may be proved with its counts as symbols, or fail at a closer look.
    fn judge(&mut self, assertion: &Assertion, scope: &Scope, judged: &mut Vec<Claim>) -> Result<Fact, Failure> {
        let is_open = |found: &Result<Fact, Failure>| match found {
            Ok(fact) => fact.verdict() == Verdict::Undecided,
            Err(failure) => matches!(failure, Failure::Open(_)),
        };
        let mut found = self.by_instances(assertion, scope, FIRST_GLANCE, judged);
        if !is_open(&found) || !matches!(self.claim(assertion, &assertion.over, scope), Err(Unresolved::Symbolic(_))) {
            return found;
        }
        let mut general = None;
        if let Ok(claim) = self.closing_sums(|script| script.claim(assertion, &assertion.over, scope))
            && let Ok(fact) = judge(&claim, self.effort.digits.unwrap_or(Effort::DIGITS))
        {
            *judged = vec![claim.with_closed_sums()];
            if fact.verdict() != Verdict::Undecided {
                return Ok(fact);
            }
            general = Some(fact);
        }
        let is_endless =
            |binder: &Binder| matches!(&binder.set, Set::Range([_, last]) if self.is_infinity(last, scope));
        if assertion.over.iter().any(is_endless) {
            let far = || self.by_instances(assertion, scope, FAR_GLANCE, &mut Vec::new());
            found = match budget::share(FAR_MEMBERS_PARTS, || budget::stoppable(far)) {
                Ok(Ok(far)) if far.verdict() == Verdict::Refuted => Ok(far),
                _ => self.by_instances(assertion, scope, CLOSE_LOOK, &mut Vec::new()),
            };
        }
        general.filter(|_| is_open(&found)).map_or(found, Ok)
    }

    pub fn assert(&mut self, assertion: &Assertion) -> Result<Checked, Diagnostic> {
        let (scope, mut claims) = (self.top(), Vec::new());
        let mut attempt = |digits: u32| {
            self.restart();
            claims.clear();
            self.objects.digits = digits;
            self.objects.is_rough = false;
            self.distinct(&assertion.over, &scope)?;
            let is_bare = assertion.given.is_none() && assertion.over.is_empty();
            let fact = match &assertion.statement.shape {
                Shape::Member(owner, member, arguments) if is_bare && arguments.is_empty() => {
                    self.step(owner, member, assertion.statement.span, &scope)?
                }
                _ => budget::separately(self.effort.steps, || self.judge(assertion, &scope, &mut claims)).0?,
            };
            Ok((fact, self.objects.is_rough))
        };
        let needs_digits = |result: &Result<(Fact, bool), Failure>| {
            result.as_ref().is_ok_and(|(fact, is_rough)| *is_rough && fact.verdict() == Verdict::Undecided)
        };
        let last = NORM_DIGITS.into_iter().map(&mut attempt).find_or_last(|result| !needs_digits(result));
        let fact = match last.expect("there are digits to try") {
            Ok((fact, _)) => fact.also_trusting(self.objects.trusted.iter().copied()),
            Err(Failure::Open(reason)) => Fact::open(reason),
            Err(Failure::Input(fault)) => return Err(fault.at(self.source.place(assertion.span))),
        };
        let free = claims.iter().flat_map(Claim::free_symbols).sorted().dedup().collect();
        Ok(Checked {
            assertion: assertion.clone(),
            place: self.source.place(assertion.span),
            free,
            claims,
            fact,
            names: std::mem::take(&mut self.names),
            written: None,
        })
    }
}
