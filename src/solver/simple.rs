//! Numbers that a reader can check by hand.

use crate::kernel::number::{Extended, Integer, Rational};

/// An order of fractions in which small integers and halves come first, positive before negative.
pub fn complexity(number: &Rational) -> Integer {
    let size = Integer::from(number.numer().abs_ref()) + Integer::from(number.denom() - 1u8) * 2u8;
    size * 2u8 + u8::from(number.is_negative())
}

/// The fraction with the smallest denominator, then numerator, strictly between the two ends.
pub fn simplest_between(lower: &Extended, upper: &Extended) -> Rational {
    debug_assert!(lower < upper);
    if upper.sign().is_le() {
        return -simplest_between(&-upper, &-lower);
    }
    let Some(lower) = lower.finite().filter(|lower| !lower.is_negative()) else {
        return Rational::new();
    };
    // Follow the continued fractions of both ends until an integer fits between them.
    let (mut lower, mut upper) = (lower.clone(), upper.finite().cloned());
    let mut shared = Vec::new();
    let last = loop {
        let whole = Rational::from(lower.floor_ref());
        let next = Rational::from(&whole + 1u8);
        let Some(end) = upper.filter(|end| *end <= next) else { break next };
        let rest = lower - &whole;
        upper = (!rest.is_zero()).then(|| rest.recip());
        lower = (end - &whole).recip();
        shared.push(whole);
    };
    shared.into_iter().rev().fold(last, |tail, whole| whole + tail.recip())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::number::ratio;

    #[test]
    fn ends_are_left_out() {
        let between = |a, b, c, d| simplest_between(&ratio(a, b).into(), &ratio(c, d).into());
        assert_eq!(between(0, 1, 1, 1), ratio(1, 2));
        assert_eq!(between(-1, 2, -1, 3), ratio(-2, 5));
        assert_eq!(between(314, 100, 315, 100), ratio(22, 7));
        assert_eq!(simplest_between(&ratio(3, 1).into(), &Extended::Infinity), 4);
    }
}
