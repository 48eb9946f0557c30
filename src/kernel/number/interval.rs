//! Interval arithmetic over either tier. One contract: the result holds every true value.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::{Add, Div, Mul, Neg, Sub};

use rug::float::Round;

use super::enclosure::{Enclosure, Extended};
use super::end::Direction::{self, Down, Up};
use super::end::End;
use super::signs::Signs;
use super::{Float, Rational};

/// A closed set of reals. An infinite end says that the set is unbounded, not that it holds ∞.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval<E> {
    pub lower: E,
    pub upper: E,
}

#[inline]
fn least<E: End>(a: E, b: E) -> E {
    if b < a { b } else { a }
}

#[inline]
fn greatest<E: End>(a: E, b: E) -> E {
    if b > a { b } else { a }
}

/// A product of ends, where 0·∞ is 0.
#[inline]
fn times<E: End>(a: &E, b: &E, direction: Direction) -> E {
    if a.sign() == Equal || b.sign() == Equal { E::exact(0.0) } else { a.mul(b, direction) }
}

impl<E: End> Interval<E> {
    #[inline]
    pub fn new(lower: E, upper: E) -> Self {
        Self { lower, upper }
    }

    #[inline]
    pub fn point(end: E) -> Self {
        Self::new(end.clone(), end)
    }

    #[inline]
    pub fn exact(number: f64) -> Self {
        Self::between(number, number)
    }

    #[inline]
    pub fn between(lower: f64, upper: f64) -> Self {
        Self::new(E::exact(lower), E::exact(upper))
    }

    #[inline]
    pub fn zero() -> Self {
        Self::exact(0.0)
    }

    #[inline]
    pub fn one() -> Self {
        Self::exact(1.0)
    }

    pub fn entire() -> Self {
        Self::between(f64::NEG_INFINITY, f64::INFINITY)
    }

    pub fn nonnegative() -> Self {
        Self::between(0.0, f64::INFINITY)
    }

    pub fn rational(number: &Rational, precision: u32) -> Self {
        Self::new(E::round(number, precision, Down), E::round(number, precision, Up))
    }

    pub fn pi(precision: u32) -> Self {
        Self::new(E::pi(precision, Down), E::pi(precision, Up))
    }

    pub fn enclosing(enclosure: &Enclosure, precision: u32) -> Self {
        let end = |end: &Extended, direction: Direction, unbounded: f64| match end.finite() {
            Some(number) => E::round(number, precision, direction),
            None => E::exact(unbounded),
        };
        Self::new(end(&enclosure.lower, Down, f64::NEG_INFINITY), end(&enclosure.upper, Up, f64::INFINITY))
    }

    pub fn enclosure(&self) -> Enclosure {
        Enclosure::new(self.lower.to_extended(Down), self.upper.to_extended(Up))
    }

    #[inline]
    pub fn widen(&self, precision: u32) -> Self {
        Self::new(self.lower.widen(precision), self.upper.widen(precision))
    }

    #[inline]
    pub fn signs(&self) -> Signs {
        match (self.lower.sign(), self.upper.sign()) {
            (Less, Greater) => Signs::ANY,
            (lower, upper) => Signs::from(lower) | upper.into(),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.lower.sign() == Equal && self.upper.sign() == Equal
    }

    #[inline]
    pub fn is_bounded(&self) -> bool {
        self.lower.is_finite() && self.upper.is_finite()
    }

    /// The width, for steering a search.
    #[inline]
    pub fn width(&self) -> f64 {
        self.upper.add(&self.lower.negate(), Up).estimate()
    }

    /// Some number near the middle of a bounded interval.
    #[inline]
    pub fn middle(&self) -> E {
        let half = E::exact(0.5);
        let middle = times(&self.lower, &half, Up).add(&times(&self.upper, &half, Up), Down);
        least(greatest(middle, self.lower.clone()), self.upper.clone())
    }

    /// The largest absolute value.
    #[inline]
    pub fn magnitude(&self) -> E {
        greatest(self.lower.negate(), self.upper.clone())
    }

    /// The product with [−1, 1].
    #[inline]
    pub fn symmetric(&self) -> Self {
        let magnitude = self.magnitude();
        Self::new(magnitude.negate(), magnitude)
    }

    /// The differences between two of its members.
    #[inline]
    pub fn spread(&self) -> Self {
        Sub::sub(self, self)
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self::new(least(self.lower.clone(), other.lower.clone()), greatest(self.upper.clone(), other.upper.clone()))
    }

    /// The common part. Where there is none, nothing was being enclosed and any answer is right.
    #[inline]
    pub fn meet(&self, other: &Self) -> Self {
        let lower = greatest(self.lower.clone(), other.lower.clone());
        let upper = least(self.upper.clone(), other.upper.clone());
        if lower <= upper { Self::new(lower, upper) } else { other.clone() }
    }

    #[inline]
    pub fn max(&self, other: &Self) -> Self {
        Self::new(greatest(self.lower.clone(), other.lower.clone()), greatest(self.upper.clone(), other.upper.clone()))
    }

    #[inline]
    pub fn abs(&self) -> Self {
        self.max(&-self).max(&Self::zero())
    }

    /// The reciprocals of the nonzero members.
    pub fn recip(&self) -> Self {
        let inverse = |end: &E, direction: Direction| E::exact(1.0).div(end, direction);
        match (self.lower.sign(), self.upper.sign()) {
            (Greater, _) | (_, Less) => Self::new(inverse(&self.upper, Down), inverse(&self.lower, Up)),
            (Equal, Greater) => Self::new(inverse(&self.upper, Down), E::exact(f64::INFINITY)),
            (Less, Equal) => Self::new(E::exact(f64::NEG_INFINITY), inverse(&self.lower, Up)),
            _ => Self::entire(),
        }
    }

    #[inline]
    pub fn square(&self) -> Self {
        let size = self.abs();
        (&size * &size).max(&Self::zero())
    }

    /// The power, with each end raised alone: multiplying the interval by itself would be wider.
    pub fn pow(&self, exponent: u64) -> Self {
        fn raise<E: End>(base: &Interval<E>, exponent: u64) -> Interval<E> {
            match exponent {
                0 => Interval::one(),
                1 => base.clone(),
                _ if exponent.is_multiple_of(2) => raise(base, exponent / 2).square(),
                _ => &raise(base, exponent - 1) * base,
            }
        }
        if exponent.is_multiple_of(2) || self.signs() != Signs::ANY {
            return raise(self, exponent);
        }
        let below = raise(&Self::new(self.lower.clone(), E::exact(0.0)), exponent);
        below.hull(&raise(&Self::new(E::exact(0.0), self.upper.clone()), exponent))
    }

    /// The quotient by a positive count.
    #[inline]
    pub fn over(&self, count: usize) -> Self {
        if count == 1 || self.is_zero() {
            return self.clone();
        }
        let divisor = E::exact(count as f64);
        Self::new(self.lower.div(&divisor, Down), self.upper.div(&divisor, Up))
    }

    #[inline]
    pub fn times(&self, count: usize) -> Self {
        if count == 1 || self.is_zero() { self.clone() } else { self * &Self::exact(count as f64) }
    }

    /// A sum of products. If it is `long`, the last digit is given up for speed.
    #[inline]
    pub fn dot<'a>(pairs: impl Iterator<Item = (&'a Self, &'a Self)> + Clone, long: bool) -> Self {
        let pairs = pairs.filter(|(a, b)| !a.is_zero() && !b.is_zero());
        let ends = pairs.clone().map(|(a, b)| [[&a.lower, &a.upper], [&b.lower, &b.upper]]);
        match long.then(|| E::quick_dot(ends)).flatten() {
            Some([lower, upper]) => Self::new(lower, upper),
            None => pairs.map(|(a, b)| a * b).reduce(|sum, term| &sum + &term).unwrap_or_else(Self::zero),
        }
    }
}

impl Interval<Float> {
    pub fn to_fast(&self) -> Interval<f64> {
        Interval::new(self.lower.to_f64_round(Round::Down), self.upper.to_f64_round(Round::Up))
    }
}

impl<E: End> Neg for &Interval<E> {
    type Output = Interval<E>;
    #[inline]
    fn neg(self) -> Interval<E> {
        Interval::new(self.upper.negate(), self.lower.negate())
    }
}

impl<E: End> Add for &Interval<E> {
    type Output = Interval<E>;
    #[inline]
    fn add(self, other: Self) -> Interval<E> {
        Interval::new(self.lower.add(&other.lower, Down), self.upper.add(&other.upper, Up))
    }
}

impl<E: End> Sub for &Interval<E> {
    type Output = Interval<E>;
    #[inline]
    fn sub(self, other: Self) -> Interval<E> {
        self + &-other
    }
}

impl<E: End> Mul for &Interval<E> {
    type Output = Interval<E>;
    #[inline]
    fn mul(self, other: Self) -> Interval<E> {
        match E::quick_product([&self.lower, &self.upper], [&other.lower, &other.upper]) {
            Some([lower, upper]) => Interval::new(lower, upper),
            None => self.product_by_signs(other),
        }
    }
}

impl<E: End> Interval<E> {
    #[inline(never)]
    fn product_by_signs(&self, other: &Self) -> Self {
        let (a, b, c, d) = (&self.lower, &self.upper, &other.lower, &other.upper);
        let from = |p: &E, q: &E, r: &E, s: &E| Interval::new(times(p, q, Down), times(r, s, Up));
        match (a.sign() != Less, b.sign() != Greater, c.sign() != Less, d.sign() != Greater) {
            (true, _, true, _) => from(a, c, b, d),
            (true, _, _, true) => from(b, c, a, d),
            (true, ..) => from(b, c, b, d),
            (_, true, true, _) => from(a, d, b, c),
            (_, true, _, true) => from(b, d, a, c),
            (_, true, ..) => from(a, d, a, c),
            (_, _, true, _) => from(a, d, b, d),
            (.., true) => from(b, c, a, c),
            _ => from(a, d, a, c).hull(&from(b, c, b, d)),
        }
    }
}

impl<E: End> Div for &Interval<E> {
    type Output = Interval<E>;
    #[inline]
    fn div(self, other: Self) -> Interval<E> {
        self.mul(&other.recip())
    }
}

impl<E: End> std::iter::Sum for Interval<E> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(|sum, term| &sum + &term).unwrap_or_else(Self::zero)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Mostly ordinary, and now and then at the edge of what doubles can hold.
    fn interval() -> impl Strategy<Value = Interval<f64>> {
        let scale = prop_oneof![60 => -3..3, 1 => -320..-130, 1 => 130..300].prop_map(|power| 10f64.powi(power));
        let width = prop_oneof![60 => Just(0.0), 20 => 0.0..2.0, 1 => Just(f64::INFINITY)];
        (prop_oneof![9 => -1.0..1.0, 1 => Just(0.0)], width, scale)
            .prop_map(|(lower, width, scale): (f64, f64, f64)| Interval::new(lower * scale, (lower + width) * scale))
            .prop_filter("a set of reals", |interval| interval.lower <= interval.upper)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn a_long_sum_of_products_holds_the_exact_one(pairs in vec((interval(), interval()), 0..12)) {
            let exact = pairs.iter().fold(Enclosure::zero(), |sum, (a, b)| &sum + &(&a.enclosure() * &b.enclosure()));
            let quick = Interval::dot(pairs.iter().map(|(a, b)| (a, b)), true).enclosure();
            prop_assert!(quick.lower <= exact.lower && exact.upper <= quick.upper);
        }
    }
}
