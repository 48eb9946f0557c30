//! Holding an answer against a key, a condition and the limits on a network.

use std::cmp::Ordering;

use super::domain::{metered, outcome};
use super::mark::{Counterexample, Doubt, Finding, Flaw, Outcome, Public, all};
use super::task::{ANSWER, Check, Key, Task};
use super::{comparison, units};
use crate::homework::answer::Reading;
use crate::homework::assignment::Comparison;
use crate::kernel::expr::{Expr, Feature, Measure, Point, Symbol};
use crate::kernel::number::{Enclosure, Signs};
use crate::kernel::taylor;
use crate::language::syntax::Assertion;
use crate::notation::{Shape, Term};
use crate::solver::quantity::Value;
use crate::solver::strategy::evaluate;

const DIGITS: u32 = 8;

pub fn value_at(function: &Expr, point: &Point) -> Value {
    let there = function.at(point);
    let measured =
        || evaluate(&there, &true.into(), DIGITS).map_or(Enclosure::ENTIRE.into(), |evaluation| evaluation.value());
    there.number().map_or_else(measured, |number| number.clone().into())
}

fn difference(task: &Task<'_>, answer: &Expr, key: &Expr, mut point: Point) -> Flaw {
    point.retain(|symbol, _| answer.uses(symbol) || key.uses(symbol) || task.inputs.contains(symbol));
    let values = || [answer, key].map(|function| value_at(function, &point));
    if key.is_constant() && answer.is_constant() {
        let gap = answer - key;
        let is_plain = !gap.has(Feature::Quantity) && !gap.has(Feature::Infinity);
        let side = if is_plain { taylor::constant(&gap, 1).signs().single() } else { None };
        return Flaw::Value(side.or_else(|| values()[0].against(&values()[1]).single()));
    }
    let values = values();
    let is_public = !key.is_constant();
    let graphs = match task.domain.bindings(&task.inputs).as_slice() {
        [over]
            if is_public
                && point.keys().eq([&over.symbol])
                && task.domain.given.is(1)
                && !over.region.is_discrete() =>
        {
            Some(([answer.clone(), key.clone()], over.clone()))
        }
        _ => None,
    };
    Flaw::Differs { point, values, graphs, is_public }
}

pub fn agreement(answer: &Expr, key: &Expr, tolerance: Option<&Expr>) -> Expr {
    tolerance.map_or_else(|| answer.compare(Signs::ZERO, key), |most| (answer - key).abs().at_most(most))
}

pub fn equals(task: &Task<'_>, answer: &Expr, key: &Expr, tolerance: Option<&Expr>) -> Outcome {
    let statement = agreement(answer, key, tolerance);
    let differs = |at: Counterexample| {
        if at.between.is_empty() { difference(task, answer, key, at.point) } else { Flaw::DiffersSomewhere(at) }
    };
    // Most answers are fractions, and then the statement is already 0 or 1.
    match statement.number() {
        Some(truth) if answer.number().is_some() && key.number().is_some() => {
            if truth.is_zero() {
                Err(differs(Counterexample::default()).into())
            } else {
                Ok(())
            }
        }
        _ => {
            let agrees = task.domain.holds(&statement, std::slice::from_ref(answer), differs);
            all([agrees].into_iter().chain(std::iter::once_with(|| task.domain.has_values(answer, key))))
        }
    }
}

fn is_measured(task: &Task<'_>, term: &Term) -> bool {
    let bodies = task.script.definitions_behind([term], &[]).into_iter().map(|definition| &definition.body);
    let mut parts = bodies.chain([term]).flat_map(Term::mentions);
    parts.any(|part| {
        part.head().is_some_and(|name| name == "l2" || Measure::named(name).is_some())
            || matches!(part.shape, Shape::Member(..))
    })
}

/// What may be said of a condition that fails. A bound on an error or a value at one point can be
/// shown, while any other condition might spell out a right answer.
fn unmet(task: &Task<'_>, condition: &Term, at: Counterexample) -> Flaw {
    let mut public = Public::Nothing;
    if let Shape::Chain(left, links) = &condition.shape {
        let (relation, right) = (links[0].0, &links[0].1);
        let (own, relation, bound) =
            if task.mentions_answer(right) { (right, -relation, &**left) } else { (&**left, relation, right) };
        let is_fixed = |term: &Term| {
            !task.mentions_answer(term)
                && term
                    .mentions()
                    .iter()
                    .all(|part| !matches!(&part.shape, Shape::Name(name) if task.symbols.contains(&Symbol::new(name))))
        };
        match &own.shape {
            _ if !is_fixed(bound) => {}
            Shape::Name(name) if name == ANSWER && at.point.is_empty() => {
                let is_tie = at.sides.as_ref().is_some_and(|sides| sides.left == sides.right);
                let allowed = (relation & Signs::NONZERO).single();
                return Flaw::Value(if is_tie { None } else { allowed.map(Ordering::reverse) });
            }
            Shape::Call(name, arguments, _) if name == ANSWER && arguments.iter().all(is_fixed) => public = Public::All,
            _ if !is_measured(task, own) || bound.shape == Shape::Number("0".into()) => {}
            // The function that an answer is to come close to would be a right answer.
            _ => public = if task.question.inputs.is_empty() { Public::All } else { Public::Sides },
        }
    }
    Flaw::Unmet { condition: condition.clone(), public, at }
}

fn satisfies(task: &mut Task<'_>, condition: &Term, values: &[Expr]) -> Outcome {
    let over = task.domain.binders.clone();
    let given = task.domain.condition.clone();
    let assertion = Assertion { expected: true, statement: condition.clone(), over, given, span: condition.span };
    task.bind(values);
    let checked = metered(|| task.script.assert(&assertion));
    let resolved = task.script.condition(condition, &task.teachers()).ok();
    task.unbind();
    // The message would quote the teacher's condition.
    let checked = checked?.map_err(|_| Doubt::Undecided("with it, a condition of the question has no value"))?;
    outcome(&checked.fact, |at| unmet(task, condition, at))?;
    if checked.free.is_empty() {
        return Ok(());
    }
    // A claim passes over the values of a free symbol at which it is undefined.
    let partial = values.iter().chain(&resolved).map(|value| task.domain.has_values(value, &0.into()));
    all(partial).map_err(|_| Doubt::Undecided("it leaves a condition without a value at some points").into())
}

pub fn meets(task: &mut Task<'_>, check: &Check, reading: &Reading) -> Outcome {
    let values = &reading.values;
    if task.question.comparison == Comparison::Unordered {
        return if check.key.is_empty() { Ok(()) } else { comparison::equals_as_set(task, check, values) };
    }
    if values.len() != task.length {
        return Err(Flaw::Length { found: values.len(), wanted: task.length }.into());
    }
    let shape = check.network.as_ref().map(|limits| units::check(task, limits, reading));
    let tolerance = check.tolerance.as_ref().map(|most| &most.value);
    let entry = |(position, (answer, key)): (usize, (&Expr, &Key))| {
        let outcome = match &task.question.comparison {
            Comparison::OffJumps => comparison::equals_off_jumps(task, answer, &key.value, tolerance),
            Comparison::Order(approaches) => comparison::has_order(task, answer, &key.value, approaches),
            Comparison::Exact | Comparison::Unordered => equals(task, answer, &key.value, tolerance),
        };
        outcome.map_err(|finding| match finding {
            Finding::Wrong(flaw) if values.len() > 1 => Flaw::Entry(position + 1, flaw).into(),
            other => other,
        })
    };
    let so_far = all(shape.into_iter().chain(values.iter().zip(&check.key).enumerate().map(entry)));
    if check.accept.is_empty() {
        return so_far;
    }
    // A quantity in a condition would take a stray symbol for its own variable.
    if let Some(stray) = task.stray(values) {
        return all([so_far, Err(stray)]);
    }
    if values.iter().any(|value| value.has(Feature::Infinity)) {
        return all([so_far, Err(Doubt::Undecided("it is not a real number").into())]);
    }
    let conditions = check.accept.iter().map(|condition| satisfies(task, condition, values));
    all([so_far].into_iter().chain(conditions))
}
