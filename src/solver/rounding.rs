//! Enclosures with short decimal ends, for the lines of a proof.

use crate::decimal::Decimal;
use crate::kernel::number::{Direction, Enclosure, Extended, Rational, power_of_ten};

/// An enclosure around another, with ends of so many significant digits.
pub fn outward(enclosure: &Enclosure, digits: u32) -> Enclosure {
    let round = |end: &Extended, direction: Direction| {
        let rounded = end.finite().and_then(|end| Decimal::round(end, digits, direction).to_rational());
        rounded.map_or_else(|| end.clone(), Extended::from)
    };
    Enclosure::new(round(&enclosure.lower, Direction::Down), round(&enclosure.upper, Direction::Up))
}

/// The same with a little room at both ends, without which a second computation could not confirm it.
pub fn padded(enclosure: &Enclosure, digits: u32) -> Enclosure {
    let Some((lower, upper)) = enclosure.ends() else { return enclosure.clone() };
    let size = lower.clone().abs().max(upper.clone().abs());
    let room = (Rational::from(upper - lower) / 8u8).max(size * power_of_ten(-(digits as i32) - 2));
    outward(&(enclosure + &Enclosure::new(-room.clone(), room)), digits + 1)
}
