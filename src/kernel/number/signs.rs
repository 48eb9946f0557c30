//! Sets of signs: what is known of a number's sign, and what a relation allows.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, Mul, Neg, Not};

/// A subset of {−, 0, +}. As a relation, `a R b` holds when the sign of `a − b` is in the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const NONPOSITIVE: Self = Self(3);
    pub const POSITIVE: Self = Self(4);
    pub const NONZERO: Self = Self(5);
    pub const NONNEGATIVE: Self = Self(6);
    pub const ANY: Self = Self(7);

    pub fn within(self, allowed: Self) -> bool {
        self.0 & !allowed.0 == 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn has(self, sign: Ordering) -> bool {
        self.meets(sign.into())
    }

    pub fn each(self) -> impl Iterator<Item = Ordering> + Clone {
        [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter().filter(move |sign| self.has(*sign))
    }

    /// The sign, if there is exactly one.
    pub fn single(self) -> Option<Ordering> {
        self.each().next().filter(|sign| self == (*sign).into())
    }

    /// Whether a number with these signs stands in `relation` to zero, if that is settled.
    pub fn satisfy(self, relation: Self) -> Option<bool> {
        if self.within(relation) { Some(true) } else { (!self.meets(relation)).then_some(false) }
    }

    pub fn pow(self, exponent: u32) -> Self {
        if exponent % 2 == 1 { self } else { self.each().map(|sign| Self::from(sign) * sign.into()).collect() }
    }

    /// The signs of a sum.
    pub fn plus(self, other: Self) -> Self {
        let sum = |a: Ordering, b: Ordering| if a == b.reverse() && a.is_ne() { Self::ANY } else { a.then(b).into() };
        self.each().flat_map(|a| other.each().map(move |b| sum(a, b))).collect()
    }
}

impl From<Ordering> for Signs {
    fn from(sign: Ordering) -> Self {
        Self(1 << (sign as i8 + 1))
    }
}

impl<S: Into<Signs>> FromIterator<S> for Signs {
    fn from_iter<I: IntoIterator<Item = S>>(signs: I) -> Self {
        signs.into_iter().fold(Self::NONE, |all, sign| all | sign.into())
    }
}

impl BitOr for Signs {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Signs {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Signs {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0 & Self::ANY.0)
    }
}

impl Neg for Signs {
    type Output = Self;
    fn neg(self) -> Self {
        self.each().map(Ordering::reverse).collect()
    }
}

impl Mul for Signs {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        self.each().flat_map(|a| other.each().map(move |b| (a as i8 * b as i8).cmp(&0))).collect()
    }
}
