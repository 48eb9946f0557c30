//! Whether two sides of a chain differ by a step, or only by order and padding.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::task::Task;
use crate::kernel::number::decimal::Decimal;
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
        Shape::Number(text) => match Decimal::parse(text) {
            Some(Decimal { digits, exponent }) if digits == 1 && exponent == 0 => Vec::new(),
            Some(Decimal { digits, exponent }) => vec![format!("{digits}e{exponent}")],
            None => vec![text.clone()],
        },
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

/// The spellings of the parts that `pick` chooses, anywhere in a term.
fn spellings(term: &Term, pick: fn(&Term) -> Vec<String>) -> BTreeSet<String> {
    pick(term).into_iter().chain(term.parts().into_iter().flat_map(|part| spellings(part, pick))).collect()
}

fn divisors(term: &Term) -> Vec<String> {
    if let Shape::Quotient(_, bottom) = &term.shape { factors(bottom) } else { Vec::new() }
}

fn numbers_and_names(term: &Term) -> Vec<String> {
    if term.parts().is_empty() { vec![spelling(term)] } else { Vec::new() }
}

fn calls(term: &Term) -> Vec<String> {
    if let Shape::Call(..) = term.shape { vec![spelling(term)] } else { Vec::new() }
}

/// Where a term stands. Adding and subtracting a symbol inside a function is a step, as in |a − b + b − c|.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Outside,
    Argument,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Sum,
    Product,
}

impl Operation {
    fn of(self, mut parts: Vec<Term>) -> Term {
        match self {
            _ if parts.len() == 1 => parts.remove(0),
            Self::Sum => Shape::Sum(parts).into(),
            Self::Product => Shape::Product(parts).into(),
        }
    }

    fn neutral(self) -> i32 {
        if self == Self::Sum { 0 } else { 1 }
    }
}

/// Takes the padding out of terms, in order to compare them with one end of a chain.
struct Unpadder<'t, 'a> {
    task: &'t mut Task<'a>,
    /// The end that is not compared. Parts that cancel are a step if they come from there.
    other_end: &'t Term,
    /// Whether the side has the other end's functions, so that algebra alone may lead from one to the other.
    is_algebra: bool,
    end: End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Start,
    Result,
}

impl Unpadder<'_, '_> {
    fn has_value(&mut self, term: &Term, value: i32) -> bool {
        let Ok(own) = self.task.script.number(term, &self.task.scope.clone()) else { return false };
        Assumptions::none().form(&(&own - &value.into())).is_ok_and(|difference| difference.vanishes())
    }

    /// Whether it would be a step to cancel the parts of this sum or product.
    fn is_step(&self, pair: &Term, operation: Operation, place: Place) -> bool {
        let has_names = pair.names().next().is_some();
        let shares = |pick| {
            !spellings(pair, pick).is_empty() && spellings(pair, pick).is_subset(&spellings(self.other_end, pick))
        };
        match operation {
            _ if place == Place::Argument && has_names => true,
            // γ/2 + γ/2 = 2γ/2 = γ
            Operation::Product => shares(divisors),
            // (x + 3)(x − 3) = x² − 3x + 3x − 9 = x² − 9, or completing a square.
            Operation::Sum => self.is_algebra && shares(numbers_and_names) && (self.end == End::Result || !has_names),
        }
    }

    /// The sum or product without the parts that change nothing, alone or in pairs. One part always stays.
    fn without_neutral(&mut self, mut parts: Vec<Term>, operation: Operation, place: Place) -> Term {
        for size in [1, 2] {
            while parts.len() > size {
                let is_padding = |positions: &Vec<usize>| {
                    let group = operation.of(positions.iter().map(|&at| parts[at].clone()).collect());
                    let is_step = match &group.shape {
                        _ if size == 2 => self.is_step(&group, operation, place),
                        // A factor such as (n + 1 − n) is what a step has left.
                        Shape::Sum(_) => group.names().next().is_some() && self.is_step(&group, Operation::Sum, place),
                        _ => false,
                    };
                    !is_step && self.has_value(&group, operation.neutral())
                };
                let Some(positions) = (0..parts.len()).combinations(size).find(is_padding) else { break };
                for at in positions.into_iter().rev() {
                    parts.remove(at);
                }
            }
        }
        operation.of(parts)
    }

    /// The factors of a term, with each divisor as `1/divisor`.
    fn factors(&mut self, term: &Term, place: Place) -> Vec<Term> {
        let one = || Term::from(Shape::Number("1".into()));
        let inverse = |factor: Term| Shape::Quotient(one().into(), factor.into()).into();
        match &term.shape {
            Shape::Product(parts) => parts.iter().flat_map(|part| self.factors(part, place)).collect(),
            Shape::Quotient(top, bottom) if spelling(top) == spelling(bottom) => vec![one()],
            Shape::Quotient(top, bottom) => {
                let mut factors = self.factors(top, place);
                factors.extend(self.factors(bottom, place).into_iter().map(inverse));
                factors
            }
            _ => vec![self.unpadded(term, place)],
        }
    }

    /// The term without summands that add 0, factors that multiply by 1, and exponents of 1.
    fn unpadded(&mut self, term: &Term, place: Place) -> Term {
        match &term.shape {
            Shape::Sum(_) => {
                let parts = summands(term).into_iter().map(|part| self.unpadded(part, place)).collect();
                self.without_neutral(parts, Operation::Sum, place)
            }
            Shape::Product(_) | Shape::Quotient(..) => {
                let parts = self.factors(term, place);
                self.without_neutral(parts, Operation::Product, place)
            }
            Shape::Negation(inner) => Shape::Negation(self.unpadded(inner, place).into()).into(),
            Shape::Power(base, exponent) if self.has_value(exponent, 1) => self.unpadded(base, place),
            Shape::Power(base, exponent) => {
                let [base, exponent] = [base, exponent].map(|part| self.unpadded(part, Place::Argument).into());
                Shape::Power(base, exponent).into()
            }
            Shape::Call(name, arguments, binders) if binders.is_empty() => {
                Term::call(name, arguments.iter().map(|argument| self.unpadded(argument, Place::Argument)).collect())
            }
            _ => term.clone(),
        }
    }
}

/// Whether one of the sides between the ends of a chain is neither of them, with or without padding.
pub fn shows_work(task: &mut Task<'_>, start: &Term, between: &[Term], result: &Term) -> bool {
    let mut restates = |side: &Term, end: End| {
        let (own_end, other_end) = if end == End::Start { (start, result) } else { (result, start) };
        let is_algebra = spellings(side, calls) == spellings(other_end, calls);
        let mut unpadder = Unpadder { task, other_end, is_algebra, end };
        spelling(&unpadder.unpadded(side, Place::Outside)) == spelling(&unpadder.unpadded(own_end, Place::Outside))
    };
    between.iter().any(|side| !restates(side, End::Start) && !restates(side, End::Result))
}
