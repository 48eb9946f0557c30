//! The value of an expression: a number, or with free symbols a formula for each case.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::basis::{Basis, proving_steps};
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Measure, Node, Point, Quantity, Range};
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::number::{Enclosure, Signs};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Claim, Method};
use crate::solver::counterexample::holds_at;
use crate::solver::decide::check_defined;
use crate::solver::integrate::with_closed_sums;
use crate::solver::plan::COMPARING_CASES_STEPS;
use crate::solver::prove::Hints;
use crate::solver::quantity::{Evaluator, Measured, Notes, Value};
use crate::solver::signs::{Assumptions, Case, merge};
use crate::solver::trouble::Trouble;
use crate::solver::{outward, padded};

/// A value, the quantities that were measured for it, and what it rests on.
#[derive(Clone, Debug)]
pub struct Derived<T> {
    pub value: T,
    pub premises: Vec<(Expr, Measured)>,
    pub basis: Basis,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Number(Derived<Value>),
    Cases(Vec<Case<Derived<Expr>>>),
    Open(Stop),
}

/// A result that only this module can make.
#[derive(Clone, Debug)]
pub struct Evaluation(Outcome);

impl Evaluation {
    pub fn open(reason: Stop) -> Self {
        Self(Outcome::Open(reason))
    }

    /// The same, resting on some more methods too.
    pub fn also_trusting(mut self, methods: &BTreeSet<Method>) -> Self {
        let bases = match &mut self.0 {
            Outcome::Number(derived) => vec![&mut derived.basis],
            Outcome::Cases(cases) => cases.iter_mut().map(|case| &mut case.result.basis).collect(),
            Outcome::Open(_) => Vec::new(),
        };
        bases.into_iter().for_each(|basis| *basis = std::mem::take(basis).also_trusting(methods.iter().copied()));
        self
    }

    pub fn outcome(&self) -> &Outcome {
        &self.0
    }

    /// The number, with all of the line standing for one that was not found.
    pub fn value(&self) -> Value {
        match &self.0 {
            Outcome::Number(derived) => derived.value.clone(),
            _ => Enclosure::ENTIRE.into(),
        }
    }
}

fn number(expr: &Expr, given: &Expr, digits: u32) -> Result<Derived<Value>, Trouble> {
    let order = Assumptions::none();
    let attempt = |aim: u32| -> Result<Derived<Value>, Trouble> {
        let mut evaluator = Evaluator::new(&order, aim);
        let given = evaluator.evaluate(given)?;
        check_defined(&given, &[])?;
        if !holds_at(&given, &Point::new())
            .ok_or(Stop::Unsupported("it is not known whether the side condition holds"))?
        {
            return Err(Trouble::Empty);
        }
        let settled = evaluator.evaluate(expr)?;
        check_defined(&settled, &[])?;
        let mut value = Value::of(&settled, digits);
        if let Node::Enclosed { enclosure, .. } = settled.node() {
            value = (**enclosure).clone().into();
        }
        Ok(Derived { value, premises: evaluator.measured, basis: Basis::default() })
    };
    let mut best = attempt(digits)?;
    // Quantities that cancel need more digits than their result.
    for aim in [digits + 4, 2 * digits + 10] {
        let is_limited = |(_, Measured { value, notes: Notes { cut_short, .. } }): &(Expr, Measured)| {
            *cut_short || !value.enclosure.reaches(digits)
        };
        if best.value.enclosure.is_sharp(digits)
            || best.premises.iter().any(is_limited)
            || matches!(expr.node(), Node::Quantity(_))
        {
            break;
        }
        let Ok(finer) = attempt(aim) else { break };
        best = Derived { value: finer.value.meet(&best.value), ..finer };
    }
    Ok(best)
}

fn shortest(form: &Form) -> Expr {
    [form.pretty(), form.reduced().pretty()].into_iter().min_by_key(Expr::size).expect("there are two")
}

fn cases(expr: &Expr, given: &Expr, digits: u32) -> Result<Vec<Case<Derived<Expr>>>, Trouble> {
    let frame =
        expr.symbols().iter().merge(given.symbols()).dedup().map(|symbol| (symbol.clone(), Range::default())).collect();
    let whole =
        Assumptions::of_frame(&frame)?.expect("all of space has a point").given(given)?.ok_or(Trouble::Empty)?;
    // Quantities without parameters may be at fault, which is an error and not a case.
    Evaluator::new(&Assumptions::none(), digits).evaluate(expr)?;
    let applies = given.implies(expr).defined().and(given);
    let found = whole.cases(|case| {
        let mut evaluator = Evaluator::new(case, digits);
        if !case.holds(&evaluator.evaluate(&applies).map_err(Trouble::stop)?)? {
            return Ok(None);
        }
        evaluator.measured.clear();
        let settled = evaluator.evaluate(expr).map_err(Trouble::stop)?;
        if settled.has(Feature::Enclosed) {
            return Err(Stop::Unsupported("a quantity in the formula has no exact value"));
        }
        let mut normalizer =
            if expr.has(Feature::Switch) { Normalizer::splitting(case) } else { Normalizer::new(case) };
        let value = if settled.extended().is_some() { settled } else { shortest(&normalizer.form(&settled)?) };
        Ok(Some(Derived { value, premises: evaluator.measured, basis: Basis::default() }))
    })?;
    let serves =
        |result: &Option<Derived<Expr>>, (case, other): &(Assumptions, Option<Derived<Expr>>)| match (result, other) {
            (Some(Derived { value, .. }), Some(Derived { value: other, .. })) => {
                value == other
                    || case.holds(&value.defined()) == Ok(true)
                        && budget::at_most(COMPARING_CASES_STEPS, || {
                            case.form(&(value - other)).is_ok_and(|form| case.signs(&form) == Signs::ZERO)
                        })
            }
            (result, other) => result.is_none() && other.is_none(),
        };
    let merged = merge(&whole, &found, serves)
        .into_iter()
        .filter_map(|case| Some(Case { when: case.when, result: case.result? }))
        .collect_vec();
    if merged.is_empty() { Err(Trouble::Empty) } else { Ok(merged) }
}

/// Looks for a proof of what is said of a number: its formula, or else its enclosure.
fn prove_number(expr: &Expr, derived: &mut Derived<Value>, digits: u32, steps: u64) -> Result<(), Stop> {
    let Value { enclosure, formula } = &derived.value;
    let is_extremum = |(quantity, measured): &(Expr, Measured)| {
        let is_integral = |own: &Quantity| matches!(own.measure, Measure::Integral | Measure::L1);
        measured.notes.relaxed.is_none() && quantity.quantity().is_some_and(|own| !is_integral(own))
    };
    // The bounds of an extremum are proved by a second computation, which needs room.
    let wider = padded(enclosure, digits + 1);
    let has_room = derived.premises.iter().any(is_extremum) && wider.reaches(digits) == enclosure.reaches(digits);
    let shown = if has_room { wider } else { outward(enclosure, digits + 2) };
    let formula = formula.as_ref().filter(|formula| *formula != expr || expr.extended().is_some());
    let [lower, upper] = [&shown.lower, &shown.upper].map(|end| end.finite().cloned().map(Expr::from));
    let bounds =
        || Expr::all(lower.map(|end| end.at_most(expr)).into_iter().chain(upper.map(|end| expr.at_most(&end))));
    let statement = formula.map_or_else(bounds, |formula| expr.compare(Signs::ZERO, formula));
    let is_widened = formula.is_none() && has_room;
    let hints = Hints { measured: derived.premises.clone(), witness: Vec::new() };
    derived.basis = Basis::certify(&statement.into(), &hints, steps, Method::Measurement)?;
    if is_widened && derived.basis.trusted().is_empty() {
        derived.value.enclosure = shown;
    }
    Ok(())
}

fn prove_case(expr: &Expr, given: &Expr, case: &mut Case<Derived<Expr>>, steps: u64) -> Result<(), Stop> {
    let statement = expr.compare(Signs::ZERO, &case.result.value);
    let claim = Claim { statement, over: Vec::new(), given: given.and(&case.when) };
    case.result.basis = Basis::certify(&claim.obligation(), &Hints::default(), steps, Method::Measurement)?;
    Ok(())
}

fn outcome(expr: &Expr, given: &Expr, digits: u32) -> Result<Outcome, Trouble> {
    let (allowed, before) = (budget::left(), budget::spent());
    let steps = || proving_steps(allowed, budget::spent() - before);
    let [closed, condition] = [expr, given].map(with_closed_sums);
    if expr.is_constant() && given.is_constant() {
        let mut derived = number(&closed, &condition, digits)?;
        // A number is measured on a part of the budget, and its proof is worth as much as that of a claim.
        prove_number(expr, &mut derived, digits, 2 * steps())?;
        return Ok(Outcome::Number(derived));
    }
    let mut cases = cases(&closed, &condition, digits)?;
    let steps = steps() / cases.len() as u64;
    cases.iter_mut().try_for_each(|case| prove_case(expr, given, case, steps))?;
    Ok(Outcome::Cases(cases))
}

/// Evaluates an expression where a condition holds.
pub fn evaluate(expr: &Expr, given: &Expr, digits: u32) -> Result<Evaluation, Trouble> {
    match budget::stoppable(|| outcome(expr, given, digits)).unwrap_or_else(|stop| Err(stop.into())) {
        Err(Trouble::Stopped(reason)) => Ok(Evaluation::open(reason)),
        outcome => outcome.map(Evaluation),
    }
}
