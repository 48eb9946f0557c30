//! Constructors. They fold what is plainly a number and never change where an expression is
//! defined, so `0 * ln(x)` stays as it is.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

use super::function::Function;
use super::region::Quantity;
use super::symbol::Symbol;
use super::{Expr, Feature, NODE_STEPS, Node};
use crate::budget;
use crate::kernel::number::{self, Enclosure, Extended, MAX_BITS, Rational, Signs, ratio};

impl From<Rational> for Expr {
    fn from(number: Rational) -> Self {
        budget::charge(number::bits(&number) as usize / 16);
        Self::intern(Node::Number(number))
    }
}

impl From<i32> for Expr {
    fn from(integer: i32) -> Self {
        static COMMONEST: LazyLock<[Expr; 4]> =
            LazyLock::new(|| budget::separately(u64::MAX, || [-1, 0, 1, 2].map(|own| Rational::from(own).into())).0);
        match integer {
            -1..=2 => {
                budget::charge(NODE_STEPS);
                COMMONEST[(integer + 1) as usize].clone()
            }
            _ => Rational::from(integer).into(),
        }
    }
}

impl From<bool> for Expr {
    fn from(truth: bool) -> Self {
        i32::from(truth).into()
    }
}

impl From<&Symbol> for Expr {
    fn from(symbol: &Symbol) -> Self {
        if symbol.is_function() {
            Self::unknown(symbol, Vec::new())
        } else {
            Self::intern(Node::Symbol(symbol.clone()))
        }
    }
}

impl From<Extended> for Expr {
    fn from(number: Extended) -> Self {
        match number {
            Extended::Finite(number) => number.into(),
            Extended::Infinity => Self::intern(Node::Infinity),
            Extended::NegativeInfinity => -&Self::intern(Node::Infinity),
        }
    }
}

impl From<Quantity> for Expr {
    fn from(quantity: Quantity) -> Self {
        Self::intern(Node::Quantity(Box::new(quantity)))
    }
}

fn fit_together(a: &Rational, b: &Rational) -> bool {
    let words = |number: &Rational| number.numer().as_limbs().len() + number.denom().as_limbs().len();
    words(a) + words(b) < 100 || number::bits(a) + number::bits(b) <= 2 * MAX_BITS
}

impl Expr {
    pub fn pi() -> Self {
        Self::intern(Node::Pi)
    }

    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        ratio(numerator, denominator).into()
    }

    /// An expression that has no value.
    pub fn undefined() -> Self {
        Self::from(0).recip()
    }

    pub fn unknown(name: &Symbol, arguments: Vec<Self>) -> Self {
        Self::intern(Node::Unknown(name.as_function(), arguments))
    }

    pub fn enclosed(label: Self, enclosure: Enclosure) -> Self {
        Self::intern(Node::Enclosed { label, enclosure: Box::new(enclosure) })
    }

    /// The value, if this is a fraction, `oo` or `-oo`.
    pub fn extended(&self) -> Option<Extended> {
        match self.node() {
            Node::Number(number) => Some(number.clone().into()),
            Node::Infinity => Some(Extended::Infinity),
            Node::Product(factors)
                if factors.len() == 2 && factors[0].is(-1) && *factors[1].node() == Node::Infinity =>
            {
                Some(Extended::NegativeInfinity)
            }
            _ => None,
        }
    }

    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let (mut constant, mut rest, mut place) = (Rational::new(), Vec::new(), None);
        for term in terms {
            match term.number() {
                Some(number) if fit_together(number, &constant) => {
                    if constant.is_zero() {
                        constant.clone_from(number)
                    } else {
                        budget::charge(number::cost(&constant, number));
                        constant += number
                    }
                    place.get_or_insert(rest.len());
                }
                _ => rest.push(term),
            }
        }
        if !constant.is_zero() || rest.is_empty() {
            rest.insert(place.unwrap_or(0), constant.into());
        }
        if rest.len() == 1 { rest.swap_remove(0) } else { Self::intern(Node::Sum(rest)) }
    }

    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        let (mut coefficient, mut rest) = (Rational::from(1), Vec::new());
        for factor in factors {
            let parts = match factor.node() {
                // Flattening long products could double their length at every level.
                Node::Product(parts) if parts.len() <= 4 => parts.as_slice(),
                _ => std::slice::from_ref(&factor),
            };
            for part in parts {
                match part.number() {
                    Some(number) if fit_together(number, &coefficient) => {
                        if number::is(&coefficient, 1) {
                            coefficient.clone_from(number)
                        } else {
                            budget::charge(number::cost(&coefficient, number));
                            coefficient *= number
                        }
                    }
                    _ => rest.push(part.clone()),
                }
            }
        }
        if coefficient.is_zero() && !rest.iter().any(|factor| factor.has(Feature::Partial)) {
            rest.clear();
        }
        if !number::is(&coefficient, 1) || rest.is_empty() {
            rest.insert(0, coefficient.into());
        }
        if rest.len() == 1 { rest.swap_remove(0) } else { Self::intern(Node::Product(rest)) }
    }

    pub fn pow(&self, exponent: &Self) -> Self {
        if let Some(value) = self.number().zip(exponent.number()).and_then(|(base, power)| number::power(base, power)) {
            value.into()
        } else if exponent.is(1) {
            self.clone()
        } else if exponent.is(0) && !self.has(Feature::Partial) {
            1.into()
        } else if matches!(self.node(), Node::Apply(Function::Exp, u) if u.is(1)) {
            exponent.apply(Function::Exp)
        } else {
            Self::intern(Node::Power(self.clone(), exponent.clone()))
        }
    }

    pub fn recip(&self) -> Self {
        self.pow(&(-1).into())
    }

    pub fn square(&self) -> Self {
        self.pow(&2.into())
    }

    pub fn sqrt(&self) -> Self {
        self.pow(&Self::ratio(1, 2))
    }

    pub fn abs(&self) -> Self {
        self.apply(Function::Abs)
    }

    pub fn apply(&self, function: Function) -> Self {
        match self.number().and_then(|number| function.exactly(number)) {
            Some(value) => value.into(),
            None => Self::intern(Node::Apply(function, self.clone())),
        }
    }

    pub fn larger(&self, other: &Self) -> Self {
        match self.number().zip(other.number()) {
            Some((a, b)) => a.max(b).clone().into(),
            None => Self::intern(Node::Max(self.clone(), other.clone())),
        }
    }

    pub fn smaller(&self, other: &Self) -> Self {
        match self.number().zip(other.number()) {
            Some((a, b)) => a.min(b).clone().into(),
            None => Self::intern(Node::Min(self.clone(), other.clone())),
        }
    }

    pub fn compare(&self, relation: Signs, other: &Self) -> Self {
        match self.extended().zip(other.extended()) {
            Some((a, b)) => relation.has(a.cmp(&b)).into(),
            None if self == other && !self.has(Feature::Partial) => relation.meets(Signs::ZERO).into(),
            None if relation == Signs::ANY || relation == Signs::NONE => (relation == Signs::ANY).into(),
            None => Self::intern(Node::Compare(relation, self.clone(), other.clone())),
        }
    }

    /// A comparison for a claim. One of two fractions is not folded, so that its verdict can show them.
    pub fn claimed(&self, relation: Signs, other: &Self) -> Self {
        match self.number().and(other.number()) {
            Some(_) => Self::intern(Node::Compare(relation, self.clone(), other.clone())),
            None => self.compare(relation, other),
        }
    }

    pub fn at_most(&self, bound: &Self) -> Self {
        self.compare(Signs::NONPOSITIVE, bound)
    }

    pub fn has_sign(&self, signs: Signs) -> Self {
        self.compare(signs, &0.into())
    }

    pub fn is_whole(&self) -> Self {
        self.compare(Signs::ZERO, &self.apply(Function::Floor))
    }

    /// Whether this condition is one that `is_whole` makes.
    pub fn states_wholeness(&self) -> bool {
        matches!(self.node(), Node::Compare(_, n, _) if *self == n.is_whole())
    }

    /// `then` where this condition holds, and `otherwise` elsewhere.
    pub fn select(&self, then: &Self, otherwise: &Self) -> Self {
        match self.number() {
            Some(truth) => if truth.is_zero() { otherwise } else { then }.clone(),
            None if then == otherwise && !self.has(Feature::Partial) => then.clone(),
            None if then.is(1) && otherwise.is(0) => self.clone(),
            None => Self::intern(Node::If(self.clone(), then.clone(), otherwise.clone())),
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        if self == other { self.clone() } else { self.select(other, &false.into()) }
    }

    pub fn or(&self, other: &Self) -> Self {
        self.select(&true.into(), other)
    }

    pub fn implies(&self, other: &Self) -> Self {
        self.select(other, &true.into())
    }

    pub fn negated(&self) -> Self {
        match self.node() {
            Node::Compare(relation, a, b) => a.compare(!*relation, b),
            _ => self.implies(&false.into()),
        }
    }

    /// The negation, carried down to the comparisons.
    pub fn opposite(&self) -> Self {
        match self.node() {
            Node::If(test, then, otherwise) if then.is(0) && otherwise.is(1) => test.clone(),
            Node::If(test, then, otherwise) if otherwise.is(0) => test.opposite().or(&then.opposite()),
            Node::If(test, then, otherwise) if then.is(1) => test.opposite().and(&otherwise.opposite()),
            Node::If(test, then, otherwise) => test.select(&then.opposite(), &otherwise.opposite()),
            Node::Compare(..) | Node::Number(_) => self.negated(),
            _ => self.has_sign(Signs::ZERO),
        }
    }

    /// The conjunction, from left to right. It is balanced, so that long ones stay shallow.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        itertools::Itertools::tree_reduce(conditions.into_iter(), |a, b| a.and(&b)).unwrap_or_else(|| true.into())
    }

    /// The conditions that this one joins with `and`.
    pub fn conjuncts(&self) -> Vec<Self> {
        match self.node() {
            Node::If(first, second, otherwise) if otherwise.is(0) && self.size() < 100_000 => {
                [first.conjuncts(), second.conjuncts()].concat()
            }
            _ => vec![self.clone()],
        }
    }
}

impl Neg for &Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        Expr::product([(-1).into(), self.clone()])
    }
}

impl Add for &Expr {
    type Output = Expr;
    fn add(self, other: Self) -> Expr {
        Expr::sum([self.clone(), other.clone()])
    }
}

impl Sub for &Expr {
    type Output = Expr;
    fn sub(self, other: Self) -> Expr {
        Expr::sum([self.clone(), -other])
    }
}

impl Mul for &Expr {
    type Output = Expr;
    fn mul(self, other: Self) -> Expr {
        Expr::product([self.clone(), other.clone()])
    }
}

impl Div for &Expr {
    type Output = Expr;
    fn div(self, other: Self) -> Expr {
        Expr::product([self.clone(), other.recip()])
    }
}
