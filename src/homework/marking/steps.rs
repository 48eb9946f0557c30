//! Whether two sides of a chain differ by a step, or only by order and padding.

use itertools::Itertools;

use super::task::Task;
use crate::notation::{Shape, Term};
use crate::solver::signs::Assumptions;

/// The same text for terms that differ only in the order and grouping of sums, products, maxima and minima.
pub fn spelling(term: &Term) -> String {
    let mut factors = factors(term);
    let is_negative = factors.extract_if(.., |factor| factor == "-").count() % 2 == 1;
    let sign = if is_negative { "-" } else { "" };
    format!("{sign}{}", factors.into_iter().sorted().join("*"))
}

fn factors(term: &Term) -> Vec<String> {
    match &term.shape {
        Shape::Product(parts) => parts.iter().flat_map(factors).collect(),
        Shape::Quotient(top, bottom) => {
            let divisors = factors(bottom).into_iter().map(|factor| format!("/({factor})"));
            factors(top).into_iter().chain(divisors).collect()
        }
        Shape::Negation(inner) => [vec!["-".into()], factors(inner)].concat(),
        Shape::Number(digits) if digits == "1" => Vec::new(),
        Shape::Sum(_) => vec![format!("({})", summands(term).into_iter().map(spelling).sorted().join("+"))],
        Shape::Power(base, exponent) => vec![format!("({})^({})", spelling(base), spelling(exponent))],
        Shape::Call(name, arguments, binders) if binders.is_empty() => {
            let mut arguments = arguments.iter().map(spelling).collect_vec();
            if name == "max" || name == "min" {
                arguments.sort();
                arguments.dedup();
            }
            vec![format!("{name}({})", arguments.join(","))]
        }
        _ => vec![term.to_string()],
    }
}

fn summands(term: &Term) -> Vec<&Term> {
    match &term.shape {
        Shape::Sum(terms) => terms.iter().flat_map(summands).collect(),
        _ => vec![term],
    }
}

/// Where a term stands. Adding and subtracting a symbol inside a function is a step, as in |a − b + b − c|.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Outside,
    Argument,
}

fn has_value(task: &mut Task<'_>, term: &Term, value: i32) -> bool {
    let Ok(own) = task.script.number(term, &task.scope.clone()) else { return false };
    Assumptions::none().form(&(&own - &value.into())).is_ok_and(|difference| difference.vanishes())
}

/// The parts without those that `combine` makes `neutral`, alone or in pairs. One part always stays.
fn without_neutral(
    task: &mut Task<'_>,
    mut parts: Vec<Term>,
    combine: fn(Vec<Term>) -> Shape,
    neutral: i32,
    place: Place,
) -> Term {
    for size in [1, 2] {
        while parts.len() > size {
            let is_neutral = |positions: &Vec<usize>| {
                let group: Term = combine(positions.iter().map(|&at| parts[at].clone()).collect()).into();
                let is_step = size == 2 && place == Place::Argument && group.names().next().is_some();
                !is_step && has_value(task, &group, neutral)
            };
            let Some(positions) = (0..parts.len()).combinations(size).find(is_neutral) else { break };
            for at in positions.into_iter().rev() {
                parts.remove(at);
            }
        }
    }
    if parts.len() == 1 { parts.remove(0) } else { combine(parts).into() }
}

/// The factors of a term, with each divisor as `1/divisor`.
fn unpadded_factors(task: &mut Task<'_>, term: &Term, place: Place) -> Vec<Term> {
    let inverse = |factor: Term| Shape::Quotient(Box::new(Shape::Number("1".into()).into()), factor.into()).into();
    match &term.shape {
        Shape::Product(parts) => parts.iter().flat_map(|part| unpadded_factors(task, part, place)).collect(),
        Shape::Quotient(top, bottom) => {
            let mut factors = unpadded_factors(task, top, place);
            factors.extend(unpadded_factors(task, bottom, place).into_iter().map(inverse));
            factors
        }
        _ => vec![unpadded(task, term, place)],
    }
}

/// The term without summands that add 0, factors that multiply by 1, and exponents of 1.
fn unpadded(task: &mut Task<'_>, term: &Term, place: Place) -> Term {
    match &term.shape {
        Shape::Sum(_) => {
            let parts = summands(term).into_iter().map(|part| unpadded(task, part, place)).collect();
            without_neutral(task, parts, Shape::Sum, 0, place)
        }
        Shape::Product(_) | Shape::Quotient(..) => {
            let parts = unpadded_factors(task, term, place);
            without_neutral(task, parts, Shape::Product, 1, place)
        }
        Shape::Negation(inner) => Shape::Negation(unpadded(task, inner, place).into()).into(),
        Shape::Power(base, exponent) if has_value(task, exponent, 1) => unpadded(task, base, place),
        Shape::Power(base, exponent) => {
            let [base, exponent] = [base, exponent].map(|part| unpadded(task, part, Place::Argument).into());
            Shape::Power(base, exponent).into()
        }
        Shape::Call(name, arguments, binders) if binders.is_empty() => {
            Term::call(name, arguments.iter().map(|argument| unpadded(task, argument, Place::Argument)).collect())
        }
        _ => term.clone(),
    }
}

/// Whether some side of a chain is neither of its ends, with or without padding.
pub fn shows_work(task: &mut Task<'_>, sides: &[Term]) -> bool {
    let spellings = sides.iter().map(|side| spelling(&unpadded(task, side, Place::Outside))).collect_vec();
    spellings.iter().any(|side| Some(side) != spellings.first() && Some(side) != spellings.last())
}
