//! Exact rationals, and enclosures of the numbers that are not.

mod elementary;
mod enclosure;
mod end;
mod interval;
#[cfg(test)]
mod member_tests;
mod signs;

pub use enclosure::{Enclosure, Extended};
pub use end::{Direction, End, Monotone};
pub use interval::Interval;
pub use signs::Signs;

pub use rug::{Float, Integer, Rational};

use rug::ops::Pow;

/// The longest exact number, in bits. GMP aborts the process when it runs out of memory,
/// so sizes are checked before a number is built.
pub const MAX_BITS: u64 = 1 << 21;

pub fn ratio(numerator: i64, denominator: i64) -> Rational {
    Rational::from((numerator, denominator))
}

/// The length of a fraction.
pub fn bits(number: &Rational) -> u64 {
    // GMP's own count divides by the base, and this is asked of every number that is made.
    let length = |whole: &Integer| {
        let limbs = whole.as_limbs();
        limbs.last().map_or(0, |top| 8 * size_of_val(limbs) as u64 - u64::from(top.leading_zeros()))
    };
    length(number.numer()) + length(number.denom())
}

/// The steps that a sum or a product of two fractions takes beyond those of short ones.
pub fn cost(a: &Rational, b: &Rational) -> usize {
    const SHORT_WORDS: usize = 8;
    let words = |number: &Rational| number.numer().as_limbs().len() + number.denom().as_limbs().len();
    let (shorter, longer) = (words(a).min(words(b)), words(a).max(words(b)));
    if longer <= SHORT_WORDS {
        return 0;
    }
    // A product of n words takes about n·log n, and the common divisor that a fraction needs n·log² n.
    let log = shorter.ilog2().max(1) as usize;
    if a.is_integer() && b.is_integer() { longer * log / 16 } else { longer * log * log / 6 }
}

/// Whether a fraction is this integer. GMP would multiply out to compare.
pub fn is(number: &Rational, integer: i32) -> bool {
    number.is_integer() && *number.numer() == integer
}

/// `base^exponent`, if that is a real fraction of a size that can be held.
pub fn power(base: &Rational, exponent: &Rational) -> Option<Rational> {
    if base.is_zero() && exponent.is_negative() || base.is_negative() && !exponent.is_integer() {
        return None;
    }
    if exponent.is_zero() || is(base, 1) {
        return Some(Rational::from(1));
    }
    if base.is_zero() {
        return Some(Rational::new());
    }
    if is(base, -1) {
        return Some(Rational::from(if exponent.numer().is_even() { 1 } else { -1 }));
    }
    let (degree, count) = (exponent.denom().to_u32()?, exponent.numer().to_i32()?);
    let root = |whole: &Integer| {
        let (root, rest) = whole.clone().root_rem(Integer::new(), degree);
        rest.is_zero().then_some(root)
    };
    let root = if degree == 1 { base.clone() } else { Rational::from((root(base.numer())?, root(base.denom())?)) };
    ((bits(&root) - 1) * u64::from(count.unsigned_abs()) <= MAX_BITS).then(|| root.pow(count))
}

pub fn power_of_ten(exponent: i32) -> Rational {
    Rational::from(10).pow(exponent)
}

pub fn factorial(count: usize) -> Rational {
    Integer::from(Integer::factorial(count as u32)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_are_exact_or_refused() {
        assert_eq!(power(&ratio(8, 27), &ratio(-2, 3)), Some(ratio(9, 4)));
        assert_eq!(power(&ratio(0, 1), &ratio(0, 1)), Some(ratio(1, 1)));
        for (base, exponent) in [(2, (1, 2)), (-8, (1, 3)), (0, (-1, 1)), (9, (387_420_489, 1))] {
            assert_eq!(power(&ratio(base, 1), &ratio(exponent.0, exponent.1)), None);
        }
    }
}
