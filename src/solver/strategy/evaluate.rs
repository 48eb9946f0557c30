//! The value of an expression: a number, or with free symbols a formula for each case.

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Expr, Feature, Node, Point, Range};
use crate::kernel::number::{Enclosure, Signs};
use crate::kernel::polynomial::Form;
use crate::solver::counterexample::holds_at;
use crate::solver::decide::check_defined;
use crate::solver::normalize::{Normalizer, Order};
use crate::solver::quantity::{Evaluator, Evidence, Measured, Value};
use crate::solver::signs::{Assumptions, Case, merge};
use crate::solver::stop::Stop;
use crate::solver::trouble::Trouble;

/// What it may cost to show that the formula of one case serves another too. Mostly it does not.
const COMPARING_CASES: u64 = 10_000;

/// A value, and the quantities that were measured for it.
#[derive(Clone, Debug)]
pub struct Derived<T> {
    pub value: T,
    pub premises: Vec<(Expr, Measured)>,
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
        Ok(Derived { value, premises: evaluator.measured })
    };
    let mut best = attempt(digits)?;
    // Quantities that cancel need more digits than their result.
    for aim in [digits + 4, 2 * digits + 10] {
        let is_limited = |(_, Measured { value, evidence: Evidence { cut_short, .. } }): &(Expr, Measured)| {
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
        Ok(Some(Derived { value, premises: evaluator.measured }))
    })?;
    let serves =
        |result: &Option<Derived<Expr>>, (case, other): &(Assumptions, Option<Derived<Expr>>)| match (result, other) {
            (Some(Derived { value, .. }), Some(Derived { value: other, .. })) => {
                value == other
                    || case.holds(&value.defined()) == Ok(true)
                        && budget::at_most(COMPARING_CASES, || {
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

/// Evaluates an expression where a condition holds.
pub fn evaluate(expr: &Expr, given: &Expr, digits: u32) -> Result<Evaluation, Trouble> {
    let outcome = || {
        if expr.is_constant() && given.is_constant() {
            number(expr, given, digits).map(Outcome::Number)
        } else {
            cases(expr, given, digits).map(Outcome::Cases)
        }
    };
    match budget::stoppable(outcome).unwrap_or_else(|stop| Err(stop.into())) {
        Err(Trouble::Stopped(reason)) => Ok(Evaluation::open(reason)),
        outcome => outcome.map(Evaluation),
    }
}
