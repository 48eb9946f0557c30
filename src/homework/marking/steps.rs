//! Whether two sides of a chain differ by a step, or only by order and padding.
//!
//! Padding is what adds 0 or multiplies by 1. Real steps do that too, in order to complete a square or to
//! reach a common denominator. They are told apart by whether the parts that cancel come from the chain's ends.

use itertools::Itertools;

use super::task::Task;
use crate::budget;
use crate::decimal::Decimal;
use crate::kernel::number::Signs;
use crate::notation::{Shape, Term};
use crate::solver::signs::Assumptions;

/// Brackets are multiplied out up to so many summands.
const MOST_SUMMANDS: usize = 64;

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
        Shape::Number(text) => match Decimal::parse(text) {
            Some(Decimal { digits, exponent }) if digits == 1 && exponent == 0 => Vec::new(),
            Some(Decimal { digits, exponent }) => vec![format!("{digits}e{exponent}")],
            None => vec![text.clone()],
        },
        Shape::Sum(_) => vec![format!("({})", summands(term).into_iter().map(spelling).sorted().join("+"))],
        Shape::Power(base, exponent) if base.is_name("e") => vec![format!("exp({})", spelling(exponent))],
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

/// The spellings of all that a term divides by.
fn divisors(term: &Term) -> Vec<String> {
    let mut found = term.parts().into_iter().flat_map(divisors).collect_vec();
    if let Shape::Quotient(_, bottom) = &term.shape {
        found.extend(factors(bottom));
    }
    found
}

/// The denominator of each summand that has one.
fn denominators(term: &Term) -> Vec<Term> {
    fn bottoms(term: &Term) -> Vec<Term> {
        match &term.shape {
            Shape::Product(_) | Shape::Negation(_) => term.parts().into_iter().flat_map(bottoms).collect(),
            Shape::Quotient(top, bottom) => [bottoms(top), vec![Term::clone(bottom)]].concat(),
            _ => Vec::new(),
        }
    }
    summands(term).into_iter().map(bottoms).filter(|factors| !factors.is_empty()).map(product).collect()
}

/// The spellings of a term's numbers and names.
fn leaves(term: &Term) -> Vec<String> {
    if term.parts().is_empty() { vec![spelling(term)] } else { term.parts().into_iter().flat_map(leaves).collect() }
}

fn has_call(term: &Term) -> bool {
    matches!(term.shape, Shape::Call(..)) || term.parts().into_iter().any(has_call)
}

/// The summands, up to their signs, that multiplying out gives before any are collected.
fn multiplied_out(term: &Term) -> Vec<Term> {
    let product = |parts: Vec<&Term>| {
        let choices = parts.into_iter().map(multiplied_out).multi_cartesian_product();
        choices.take(MOST_SUMMANDS).map(|factors| Shape::Product(factors).into()).collect()
    };
    match &term.shape {
        Shape::Sum(parts) => parts.iter().flat_map(multiplied_out).collect(),
        Shape::Negation(inner) => multiplied_out(inner),
        Shape::Product(parts) => product(parts.iter().collect()),
        Shape::Power(base, exponent) => match exponent.to_string().parse() {
            Ok(times @ 2..=4) => product(vec![base; times]),
            _ => vec![term.clone()],
        },
        Shape::Quotient(top, bottom) => {
            multiplied_out(top).into_iter().map(|part| Shape::Quotient(part.into(), bottom.clone()).into()).collect()
        }
        _ => vec![term.clone()],
    }
}

fn sum(mut parts: Vec<Term>) -> Term {
    if parts.len() == 1 { parts.remove(0) } else { Shape::Sum(parts).into() }
}

fn product(mut parts: Vec<Term>) -> Term {
    if parts.len() == 1 { parts.remove(0) } else { Shape::Product(parts).into() }
}

/// Takes out each group of up to `most` parts that is padding. One part always stays.
fn remove_padding(parts: &mut Vec<Term>, most: usize, mut is_padding: impl FnMut(Vec<Term>, &[Term]) -> bool) {
    for size in 1..=most {
        while parts.len() > size {
            let group = |positions: &[usize]| positions.iter().map(|&at| parts[at].clone()).collect();
            let groups = (0..parts.len()).combinations(size);
            let found = groups
                .take_while(|_| budget::spend(size).is_ok())
                .find(|positions| is_padding(group(positions), parts));
            let Some(positions) = found else { break };
            for at in positions.into_iter().rev() {
                parts.remove(at);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Start,
    Result,
}

/// Takes the padding out of terms, in order to compare them with one end of a chain.
struct Unpadder<'t, 'a> {
    task: &'t mut Task<'a>,
    end: End,
    other_end: &'t Term,
    side: &'t Term,
}

impl Unpadder<'_, '_> {
    fn has_value(&mut self, term: &Term, value: i32) -> bool {
        let Ok(own) = self.task.script.number(term, &self.task.scope.clone()) else { return false };
        Assumptions::none().form(&(&own - &value.into())).is_ok_and(|difference| difference.vanishes())
    }

    /// Whether a summand comes from the other end, as 3x does in (x + 3)(x − 3) = x² − 3x + 3x − 9 = x² − 9.
    fn comes_from_other_end(&mut self, summand: &Term) -> bool {
        let mut origins = summands(self.other_end).into_iter().map(multiplied_out).collect_vec();
        // The start can only be prepared for a bracket of the result, as when a square is completed.
        if self.end == End::Start {
            origins.retain(|parts| parts.len() > 1);
        }
        let signed = |origin: Term| [Shape::Negation(origin.clone().into()).into(), origin];
        origins
            .into_iter()
            .flatten()
            .flat_map(signed)
            .any(|origin| self.has_value(&sum(vec![summand.clone(), origin]), 0))
    }

    /// Whether a summand and some of the `rest` rewrite a function of the start, as y + relu(x − y) does max(x, y).
    fn rewrites_function(&mut self, summand: &Term, rest: &[Term]) -> bool {
        if self.end == End::Start || !has_call(summand) {
            return false;
        }
        let functions = summands(self.other_end).into_iter().filter(|part| has_call(part)).collect_vec();
        let companions = (0..=2).flat_map(|size| rest.iter().cloned().combinations(size));
        companions.take(MOST_SUMMANDS).cartesian_product(functions).any(|(mut parts, function)| {
            parts.extend([summand.clone(), Shape::Negation(function.clone().into()).into()]);
            let difference = self.task.script.number(&sum(parts), &self.task.scope.clone());
            difference.is_ok_and(|difference| self.task.domain.proves(&difference.has_sign(Signs::ZERO)))
        })
    }

    /// Whether a bracket such as (3 − 2) or (n + 1 − n) is what a step has left of the other end.
    fn is_remainder(&self, part: &Term) -> bool {
        let known = leaves(self.other_end);
        matches!(part.shape, Shape::Sum(_)) && leaves(part).iter().all(|leaf| known.contains(leaf))
    }

    /// The whole side without its padding.
    fn unpadded(mut self) -> Term {
        let mut parts = summands(self.side).into_iter().map(|part| self.part(part)).collect();
        remove_padding(&mut parts, 3, |group, all| {
            if !self.has_value(&sum(group.clone()), 0) {
                return false;
            }
            let cancelling = group.iter().map(spelling).collect_vec();
            let rest = all.iter().filter(|part| !cancelling.contains(&spelling(part))).cloned().collect_vec();
            let is_step = |summand| self.comes_from_other_end(summand) || self.rewrites_function(summand, &rest);
            group.len() == 1 || !group.iter().any(is_step)
        });
        sum(parts)
    }

    /// The factors of a term, with each divisor as `1/divisor`.
    fn factors(&mut self, term: &Term) -> Vec<Term> {
        let inverse = |factor: Term| Shape::Quotient(Box::new(Shape::Number("1".into()).into()), factor.into()).into();
        match &term.shape {
            Shape::Product(parts) => parts.iter().flat_map(|part| self.factors(part)).collect(),
            Shape::Quotient(top, bottom) => {
                let mut factors = self.factors(top);
                factors.extend(self.factors(bottom).into_iter().map(inverse));
                factors
            }
            _ => vec![self.part(term)],
        }
    }

    /// Whether it is a step to expand a fraction by this pair, as in 6/8 = (2·3)/(2·4) or γ/2 + γ/2 = 2γ/2.
    fn expands_fraction(&mut self, pair: &Term, all_factors: &[Term]) -> bool {
        let inverses = all_factors.iter().filter(|factor| matches!(factor.shape, Shape::Quotient(..))).collect_vec();
        if inverses.len() <= 1 {
            return divisors(pair).iter().any(|divisor| divisors(self.other_end).contains(divisor));
        }
        // A root or a function is cleared from a denominator by another, as in 2/√2 = 2√2/(√2·√2).
        if has_call(pair) && inverses.iter().filter(|inverse| has_call(inverse)).count() > 1 {
            return true;
        }
        // Otherwise the new denominator must be of use: the other end has it, or a second summand does.
        let (own, other) = (denominators(self.side), denominators(self.other_end));
        let mut is_new_denominator = |denominator: &Term| {
            self.has_value(&product(inverses.iter().copied().chain([denominator]).cloned().collect()), 1)
        };
        other.iter().any(&mut is_new_denominator) || own.iter().filter(|own| is_new_denominator(own)).count() > 1
    }

    /// A part of a side without its padding.
    fn part(&mut self, term: &Term) -> Term {
        match &term.shape {
            Shape::Sum(_) => {
                let mut parts = summands(term).into_iter().map(|part| self.part(part)).collect();
                // Inside a bracket, adding and subtracting a symbol is a step, as in |a − b + b − c|.
                remove_padding(&mut parts, 2, |group, _| {
                    let is_single = group.len() == 1;
                    let group = sum(group);
                    (is_single || group.names().next().is_none()) && self.has_value(&group, 0)
                });
                sum(parts)
            }
            Shape::Product(_) | Shape::Quotient(..) => {
                let mut parts = self.factors(term);
                remove_padding(&mut parts, 2, |group, all| {
                    let is_single = group.len() == 1;
                    let group = product(group);
                    let is_step =
                        if is_single { self.is_remainder(&group) } else { self.expands_fraction(&group, all) };
                    !is_step && self.has_value(&group, 1)
                });
                product(parts)
            }
            Shape::Negation(inner) => Shape::Negation(self.part(inner).into()).into(),
            Shape::Power(base, exponent) if self.has_value(exponent, 1) => self.part(base),
            Shape::Power(base, exponent) => Shape::Power(self.part(base).into(), self.part(exponent).into()).into(),
            Shape::Call(name, arguments, binders) if binders.is_empty() => {
                Term::call(name, arguments.iter().map(|argument| self.part(argument)).collect())
            }
            _ => term.clone(),
        }
    }
}

/// Whether one of the sides between the ends of a chain is neither of them, with or without padding.
pub fn shows_work(task: &mut Task<'_>, start: &Term, between: &[Term], result: &Term) -> bool {
    let mut restates = |side: &Term, end: End| {
        let (own_end, other_end) = if end == End::Start { (start, result) } else { (result, start) };
        let [side, own_end] = [side, own_end].map(|side| Unpadder { task, end, other_end, side }.unpadded());
        spelling(&side) == spelling(&own_end)
    };
    between.iter().any(|side| !restates(side, End::Start) && !restates(side, End::Result))
}
