//! Integrals between two curves, as integrals over a straight side.

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Quantity, Range, Region};
use crate::kernel::number::Signs;
use crate::solver::decide::{Decision, decide};

/// With `lower + t·(upper − lower)` in place of a variable that no other region depends on, and `t` from 0 to 1.
pub fn straightened(quantity: &Quantity) -> Option<Quantity> {
    let straighten = |(index, binding): (usize, &Binding)| {
        let (y, Region::Range(range)) = (&binding.symbol, &binding.region) else { return None };
        let (lower, upper) = range.ends()?;
        let (length, mut others) = (upper - lower, quantity.over.clone());
        others.remove(index);
        let is_innermost = others.iter().flat_map(|other| other.region.parts()).all(|end| !end.uses(y));
        if !length.has(Feature::Curve) || !is_innermost {
            return None;
        }
        let moved = quantity.body.with(y, &(lower + &(&Expr::from(y) * &length)));
        // The function has a value only where the interval has a point.
        let has_point = Expr::all(range.constraints().map(|(_, signs)| {
            length.has_sign(if signs.meets(Signs::ZERO) { Signs::NONNEGATIVE } else { Signs::POSITIVE })
        }));
        let always = matches!(budget::share(8, || decide(&has_point, &others)), Decision::Holds);
        let body = if always { &moved * &length } else { has_point.select(&(&moved * &length), &0.into()) };
        let mut unit = Range::unit();
        for (end, old) in [(&mut unit.lower, &range.lower), (&mut unit.upper, &range.upper)] {
            end.as_mut()?.open = old.as_ref()?.open;
        }
        others.push(Binding::new(y, unit));
        Some(Measure::Integral.of(&body, &others))
    };
    let is_plain =
        quantity.measure == Measure::Integral && quantity.given.is(1) && Expr::from(quantity.clone()).is_constant();
    quantity.over.iter().enumerate().filter(|_| is_plain).find_map(straighten)
}
