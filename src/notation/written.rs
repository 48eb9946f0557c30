//! Expressions written out as a person would write them.

use std::fmt;

use super::{Binder, Set, Shape, Term};
use crate::kernel::expr::{Binding, Expr, Function, Node, Range, Region};
use crate::kernel::number::{Integer, Rational, Signs, ratio};

/// Shared parts make an expression exponentially longer when written, so long ones are elided.
const LONGEST_WRITTEN: u32 = 2000;

fn integer(number: &Integer) -> Term {
    Shape::Number(number.as_abs().to_string()).into()
}

fn product(mut factors: Vec<Term>) -> Term {
    match factors.len() {
        0 => integer(&1.into()),
        1 => factors.swap_remove(0),
        _ => Shape::Product(factors).into(),
    }
}

/// Factors with negative exponents go below the line, and the sign goes in front.
fn fraction(factors: &[Expr]) -> Term {
    let (mut above, mut below, mut negative) = (Vec::new(), Vec::new(), false);
    for factor in factors {
        match factor.node() {
            Node::Number(number) => {
                negative ^= number.is_negative();
                above.extend((*number.numer().as_abs() != 1).then(|| integer(number.numer())));
                below.extend((!number.is_integer()).then(|| integer(number.denom())));
            }
            Node::Power(base, exponent) if exponent.number().is_some_and(Rational::is_negative) => {
                below.push(base.pow(&-exponent).term());
            }
            _ => above.push(factor.term()),
        }
    }
    let mut term = product(above);
    if !below.is_empty() {
        term = Shape::Quotient(term.into(), product(below).into()).into();
    }
    if negative { Shape::Negation(term.into()).into() } else { term }
}

impl Expr {
    pub fn is_writable(&self) -> bool {
        self.size() <= LONGEST_WRITTEN
    }

    pub fn term(&self) -> Term {
        if !self.is_writable() {
            return Term::name("...");
        }
        let call =
            |name: &str, arguments: &[&Self]| Term::call(name, arguments.iter().map(|part| part.term()).collect());
        match self.node() {
            Node::Number(_) => fraction(std::slice::from_ref(self)),
            Node::Pi => Term::name("pi"),
            Node::Infinity => Term::name("oo"),
            Node::Enclosed { label, .. } => label.term(),
            Node::Symbol(symbol) => Term::name(symbol.to_string()),
            Node::Sum(terms) => {
                let flat = |term: &Self| match term.term() {
                    Term { shape: Shape::Sum(inner), .. } => inner,
                    single => vec![single],
                };
                Shape::Sum(terms.iter().flat_map(flat).collect()).into()
            }
            Node::Product(factors) => fraction(factors),
            Node::Power(base, exponent) => match exponent.number() {
                Some(power) if power.is_negative() => fraction(std::slice::from_ref(self)),
                Some(power) if *power == ratio(1, 2) => call("sqrt", &[base]),
                _ => Shape::Power(base.term().into(), exponent.term().into()).into(),
            },
            Node::Apply(Function::Exp, argument) if argument.is(1) => Term::name("e"),
            Node::Apply(function, argument) => call(function.name(), &[argument]),
            Node::Max(a, b) => call("max", &[a, b]),
            Node::Min(a, b) => call("min", &[a, b]),
            Node::Compare(..) => Term::call("ind", vec![self.condition()]),
            Node::If(..) if self.is_condition() => Term::call("ind", vec![self.condition()]),
            Node::If(condition, then, otherwise) => {
                Term::call("if", vec![condition.condition(), then.term(), otherwise.term()])
            }
            Node::Quantity(quantity) => {
                let given = (!quantity.given.is(1)).then(|| quantity.given.condition());
                let arguments = std::iter::once(quantity.body.term()).chain(given).collect();
                let binders = quantity.over.iter().map(Binding::binder).collect();
                Shape::Call(quantity.measure.name().into(), arguments, binders).into()
            }
        }
    }

    fn is_condition(&self) -> bool {
        match self.node() {
            Node::If(_, then, otherwise) => then.is_condition() && otherwise.is_condition(),
            node => matches!(node, Node::Compare(..)) || self.is(0) || self.is(1),
        }
    }

    /// The expression written as a condition, with `a < x and x <= b` as one chain.
    pub fn condition(&self) -> Term {
        let chain = |a: Term, relation: Signs, b: Term| Term::from(Shape::Chain(a.into(), vec![(relation, b)]));
        match self.node() {
            _ if !self.is_writable() => self.term(),
            Node::Compare(relation, a, b) => chain(a.term(), *relation, b.term()),
            Node::If(_, _, otherwise) if otherwise.is(0) => {
                let mut parts: Vec<Term> = Vec::new();
                for next in self.conjuncts().iter().map(Self::condition) {
                    match (parts.last_mut().map(|last| &mut last.shape), &next.shape) {
                        (Some(Shape::Chain(_, links)), Shape::Chain(first, more))
                            if links.last().is_some_and(|link| link.1 == **first)
                                && links.iter().chain(more).all(|link| link.0.within(Signs::NONPOSITIVE)) =>
                        {
                            links.extend(more.iter().cloned());
                        }
                        _ => parts.push(next),
                    }
                }
                if parts.len() == 1 { parts.swap_remove(0) } else { Shape::And(parts).into() }
            }
            Node::If(first, then, second) if then.is(1) => {
                Shape::Or(vec![first.condition(), second.condition()]).into()
            }
            Node::If(first, then, otherwise) if then.is(0) && otherwise.is(1) => {
                Shape::Not(first.condition().into()).into()
            }
            _ => chain(self.term(), Signs::ZERO, integer(&1.into())),
        }
    }

    pub fn tex(&self) -> String {
        self.term().tex()
    }
}

impl Binding {
    pub fn binder(&self) -> Binder {
        let set = match &self.region {
            Region::Listed(members) => Set::Listed(members.iter().map(Expr::term).collect()),
            Region::Range(Range { lower: None, upper: None, integers }) => {
                if *integers {
                    Set::Integers
                } else {
                    Set::Reals
                }
            }
            Region::Range(range) => {
                let infinity = Term::name("oo");
                let ends = [(&range.lower, Shape::Negation(infinity.clone().into()).into()), (&range.upper, infinity)]
                    .map(|(bound, infinite)| {
                        bound.as_ref().map_or((infinite, true), |bound| (bound.value.term(), bound.open))
                    });
                if range.integers { Set::Range(ends.map(|end| end.0)) } else { Set::Interval(ends) }
            }
        };
        Binder { name: self.symbol.to_string(), set, span: Default::default() }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.term().fmt(out)
    }
}
