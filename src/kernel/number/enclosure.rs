//! Enclosures with exact ends: the form in which every result is kept and reported.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use super::signs::Signs;
use super::{Rational, power_of_ten};

/// A fraction, or one of the two infinities.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extended {
    NegativeInfinity,
    Finite(Rational),
    Infinity,
}

impl Extended {
    pub fn zero() -> Self {
        Self::Finite(Rational::new())
    }

    pub fn finite(&self) -> Option<&Rational> {
        match self {
            Self::Finite(number) => Some(number),
            _ => None,
        }
    }

    pub fn sign(&self) -> Ordering {
        match self {
            Self::NegativeInfinity => Ordering::Less,
            Self::Finite(number) => number.cmp0(),
            Self::Infinity => Ordering::Greater,
        }
    }

    /// The sum, with `clash` standing for ∞ − ∞.
    fn plus(&self, other: &Self, clash: Self) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite((a + b).into()),
            (Self::Finite(_), infinite) | (infinite, Self::Finite(_)) => infinite.clone(),
            (a, b) if a == b => a.clone(),
            _ => clash,
        }
    }

    /// The product, with 0·∞ = 0: an infinite end stands for large finite numbers.
    fn times(&self, other: &Self) -> Self {
        match (self, other, self.sign() as i8 * other.sign() as i8) {
            (Self::Finite(a), Self::Finite(b), _) => Self::Finite((a * b).into()),
            (_, _, 0) => Self::zero(),
            (_, _, 1) => Self::Infinity,
            _ => Self::NegativeInfinity,
        }
    }
}

impl From<Rational> for Extended {
    fn from(number: Rational) -> Self {
        Self::Finite(number)
    }
}

impl Neg for &Extended {
    type Output = Extended;
    fn neg(self) -> Extended {
        match self {
            Extended::NegativeInfinity => Extended::Infinity,
            Extended::Finite(number) => Extended::Finite((-number).into()),
            Extended::Infinity => Extended::NegativeInfinity,
        }
    }
}

/// A closed interval that holds the true value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Enclosure {
    pub lower: Extended,
    pub upper: Extended,
}

impl Enclosure {
    pub const ENTIRE: Self = Self { lower: Extended::NegativeInfinity, upper: Extended::Infinity };

    pub fn new(lower: impl Into<Extended>, upper: impl Into<Extended>) -> Self {
        Self { lower: lower.into(), upper: upper.into() }
    }

    pub fn point(number: impl Into<Extended>) -> Self {
        let number = number.into();
        Self { lower: number.clone(), upper: number }
    }

    pub fn zero() -> Self {
        Self::point(Extended::zero())
    }

    pub fn nonnegative() -> Self {
        Self::new(Extended::zero(), Extended::Infinity)
    }

    /// The value, if the enclosure pins it to one fraction.
    pub fn exact(&self) -> Option<&Rational> {
        self.lower.finite().filter(|_| self.lower == self.upper)
    }

    pub fn ends(&self) -> Option<(&Rational, &Rational)> {
        self.lower.finite().zip(self.upper.finite())
    }

    pub fn middle(&self) -> Option<Rational> {
        self.ends().map(|(lower, upper)| Rational::from(lower + upper) / 2)
    }

    pub fn signs(&self) -> Signs {
        Signs::ANY.each().filter(|sign| (self.lower.sign()..=self.upper.sign()).contains(sign)).collect()
    }

    /// What both enclosures of one value say together.
    pub fn meet(&self, other: &Self) -> Self {
        Self::new((&self.lower).max(&other.lower).clone(), (&self.upper).min(&other.upper).clone())
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self::new((&self.lower).min(&other.lower).clone(), (&self.upper).max(&other.upper).clone())
    }

    pub fn larger(&self, other: &Self) -> Self {
        Self::new((&self.lower).max(&other.lower).clone(), (&self.upper).max(&other.upper).clone())
    }

    pub fn abs(&self) -> Self {
        self.larger(&-self).meet(&Self::nonnegative())
    }

    /// Whether the width is at most `10^-digits` of the value.
    pub fn is_sharp(&self, digits: u32) -> bool {
        self.lower == self.upper || self.abs().lower.finite().is_some_and(|scale| self.is_narrower(scale, digits))
    }

    /// Whether the aim is met: relative to the value, or absolutely where 0 is not excluded.
    pub fn reaches(&self, digits: u32) -> bool {
        self.is_sharp(digits) || self.signs().has(Ordering::Equal) && self.is_narrower(Rational::ONE, digits)
    }

    fn is_narrower(&self, scale: &Rational, digits: u32) -> bool {
        self.ends().is_some_and(|(lower, upper)| Rational::from(upper - lower) * power_of_ten(digits as i32) <= *scale)
    }
}

impl Neg for &Enclosure {
    type Output = Enclosure;
    fn neg(self) -> Enclosure {
        Enclosure::new(-&self.upper, -&self.lower)
    }
}

impl Add for &Enclosure {
    type Output = Enclosure;
    fn add(self, other: Self) -> Enclosure {
        Enclosure::new(
            self.lower.plus(&other.lower, Extended::NegativeInfinity),
            self.upper.plus(&other.upper, Extended::Infinity),
        )
    }
}

impl Sub for &Enclosure {
    type Output = Enclosure;
    fn sub(self, other: Self) -> Enclosure {
        self + &-other
    }
}

impl Mul for &Enclosure {
    type Output = Enclosure;
    fn mul(self, other: Self) -> Enclosure {
        let mut corners = [
            self.lower.times(&other.lower),
            self.lower.times(&other.upper),
            self.upper.times(&other.lower),
            self.upper.times(&other.upper),
        ];
        corners.sort();
        let [lower, _, _, upper] = corners;
        Enclosure { lower, upper }
    }
}
