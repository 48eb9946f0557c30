//! Decimals, read exactly and written with directed rounding.

use crate::kernel::number::{Direction, Integer, Rational, power, power_of_ten};

/// `digits × 10^exponent`, with no trailing zero in the digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub digits: Integer,
    pub exponent: Integer,
}

/// The `n` with `10^n ≤ |number| < 10^(n+1)`, or 0 for 0.
pub fn order_of_magnitude(number: &Rational) -> i32 {
    if number.is_zero() {
        return 0;
    }
    let binary = f64::from(number.numer().significant_bits()) - f64::from(number.denom().significant_bits());
    let above = (binary * std::f64::consts::LOG10_2) as i32 + 2;
    (i32::MIN..=above).rev().find(|order| number.cmp_abs(&power_of_ten(*order)).is_ge()).unwrap_or(0)
}

impl Decimal {
    fn new(mut digits: Integer, exponent: Integer) -> Self {
        let exponent = if digits.is_zero() { Integer::new() } else { exponent + digits.remove_factor_mut(&10.into()) };
        Self { digits, exponent }
    }

    /// Reads `12`, `-.5` or `1.25e-3`.
    pub fn parse(text: &str) -> Option<Self> {
        let integer = |text: &str| {
            let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
            digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse::<Integer>().ok())?
        };
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if places.starts_with(['+', '-']) {
            return None;
        }
        Some(Self::new(integer(&format!("{whole}{places}"))?, integer(exponent)? - places.len()))
    }

    /// The nearest decimal of so many significant digits on the given side.
    pub fn round(number: &Rational, significant: u32, direction: Direction) -> Self {
        let exponent = order_of_magnitude(number) + 1 - significant as i32;
        let scaled = number / power_of_ten(exponent);
        let whole = if direction == Direction::Down { scaled.floor() } else { scaled.ceil() };
        Self::new(whole.into_numer_denom().0, exponent.into())
    }

    /// The value, unless it is too long to hold.
    pub fn to_rational(&self) -> Option<Rational> {
        Some(power(&10.into(), &self.exponent.clone().into())? * &self.digits)
    }

    /// The digits with their point, and the power of ten if positional notation would need
    /// more than `zeros` zeros.
    pub fn spell(&self, zeros: usize) -> (String, Option<Integer>) {
        let sign = if self.digits.is_negative() { "-" } else { "" };
        let digits = self.digits.as_abs().to_string();
        let length = digits.len() as isize;
        let with_point = |point: usize| {
            let (whole, places) = digits.split_at(point);
            format!("{sign}{whole}{}{places}", if places.is_empty() { "" } else { "." })
        };
        let point = Integer::from(&self.exponent + length);
        match point.to_isize() {
            Some(point) if (1..=length).contains(&point) => (with_point(point as usize), None),
            Some(point) if (length..=length + zeros as isize).contains(&point) => {
                (format!("{sign}{digits}{}", "0".repeat((point - length) as usize)), None)
            }
            Some(point) if (-(zeros as isize)..=0).contains(&point) => {
                (format!("{sign}0.{}{digits}", "0".repeat(point.unsigned_abs())), None)
            }
            _ => (with_point(1), Some(point - 1u8)),
        }
    }

    pub fn to_text(&self, zeros: usize) -> String {
        match self.spell(zeros) {
            (digits, Some(exponent)) => format!("{digits}e{exponent}"),
            (digits, None) => digits,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering::{Greater, Less};

    use itertools::iproduct;

    use super::*;
    use crate::kernel::number::ratio;

    #[test]
    fn rounding_goes_outward() {
        let text = |number, direction| Decimal::round(&number, 3, direction).to_text(4);
        assert_eq!(text(ratio(2, 3), Direction::Down), "0.666");
        assert_eq!(text(ratio(-2, 3), Direction::Down), "-0.667");
        assert_eq!(text(ratio(9999, 10), Direction::Up), "1000");
        assert_eq!(text(ratio(1, 3_000_000_000), Direction::Up), "3.34e-10");
        assert_eq!(text(ratio(0, 1), Direction::Up), "0");
    }

    #[test]
    fn decimals_are_read_exactly_or_not_at_all() {
        let read = |text| Decimal::parse(text).and_then(|decimal| decimal.to_rational());
        assert_eq!(read("2e-1"), Some(ratio(1, 5)));
        assert_eq!(read("-.10"), Some(ratio(-1, 10)));
        for text in ["", ".", "1_0", "1e", ".-5", "1e999999999999"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_rounded_decimal_is_the_nearest_on_its_side() {
        for (top, bottom, order) in
            iproduct!([-999, -10, -1, 1, 7, 15, 1023], [1, 3, 8, 1000, 1023], [-40, -3, 0, 2, 40])
        {
            let number = ratio(top, bottom) * power_of_ten(order);
            let magnitude = order_of_magnitude(&number);
            assert!((power_of_ten(magnitude)..power_of_ten(magnitude + 1)).contains(&number.clone().abs()), "{number}");
            for (direction, wrong) in [(Direction::Down, Greater), (Direction::Up, Less)] {
                let decimal = Decimal::round(&number, 2, direction);
                let (value, unit) = (decimal.to_rational().unwrap(), power_of_ten(magnitude - 1));
                assert!(value.cmp(&number) != wrong && (value.clone() - &number).abs() < unit, "{number}");
                assert!((value / unit).is_integer(), "{number}");
                assert_eq!(Decimal::parse(&decimal.to_text(3)), Some(decimal));
            }
        }
        assert_eq!(order_of_magnitude(&Rational::new()), 0);
    }

    #[test]
    fn a_decimal_has_an_exponent_only_in_place_of_many_zeros() {
        for text in ["0", "1.5", "-12", "1200", "1.2e4", "0.5", "-0.0012", "1.2e-4", "1e3"] {
            assert_eq!(Decimal::parse(text).unwrap().to_text(2), text);
        }
        assert_eq!(Decimal::parse("0e7"), Decimal::parse("0"));
    }
}
