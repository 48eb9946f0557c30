//! Quantities of large networks, which always get an enclosure.

use std::sync::Arc;

use super::measure::measure;
use super::value::{Measured, Notes, Place};
use crate::budget;
use crate::kernel::expr::{Measure, Point, Quantity};
use crate::kernel::number::{Extended, Rational};
use crate::kernel::relaxation::Relaxed;
use crate::solver::plan::RELAXING_PARTS;
use crate::solver::ranges::{Branching, Goal};
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

/// With fewer digits than this from the other methods, a relaxation is tried too.
const USEFUL_DIGITS: u32 = 3;
/// This part of the budget is left for what is done with the value, such as taking its root.
const SPARED_PARTS: u64 = 16;

impl Measured {
    pub fn relaxed((relaxed, point): (Relaxed, Point), cut_short: bool) -> Self {
        let is_extremum = matches!(relaxed.quantity().measure, Measure::Sup | Measure::Inf | Measure::Linf);
        let (value, place) =
            (relaxed.enclosure().clone().into(), (is_extremum && !point.is_empty()).then_some(Place::Near(point)));
        Self { value, notes: Notes { relaxed: Some(Arc::new(relaxed)), place, cut_short, ..Notes::default() } }
    }

    fn width(&self) -> Extended {
        self.value.enclosure.ends().map_or(Extended::Infinity, |(lower, upper)| Rational::from(upper - lower).into())
    }
}

fn by_branching(branching: Branching, digits: u32) -> Measured {
    let allowed = budget::left();
    let (relaxed, point) = budget::at_most(allowed - allowed / SPARED_PARTS, || branching.run(&Goal::Digits(digits)));
    let cut_short = !relaxed.enclosure().reaches(digits) && budget::left() < 2 * allowed / SPARED_PARTS;
    // While the bounds are far apart, the extremum may be anywhere.
    let point = if relaxed.enclosure().reaches(digits.min(USEFUL_DIGITS)) { point } else { Point::new() };
    Measured::relaxed((relaxed, point), cut_short)
}

/// A quantity by the method that suits its size.
pub fn measure_any(quantity: &Quantity, order: &Assumptions, digits: u32) -> Result<Measured, Trouble> {
    let branching = match Branching::new(quantity) {
        None => return measure(quantity, order, digits),
        Some(branching) if branching.is_best(digits) => return Ok(by_branching(branching, digits)),
        Some(branching) => branching,
    };
    let allowed = budget::left();
    let first = budget::separately(allowed, || budget::stoppable(|| measure(quantity, order, digits)));
    budget::spend(first.1.min(allowed - allowed / SPARED_PARTS) as usize).ok();
    let first = match first.0.unwrap_or_else(|exhausted| Err(exhausted.into())) {
        Ok(found) if found.value.formula.is_some() || found.value.enclosure.reaches(digits.min(USEFUL_DIGITS)) => {
            return Ok(found);
        }
        found @ (Ok(_) | Err(Trouble::Stopped(_))) => found,
        Err(fault) => return Err(fault),
    };
    let second = budget::separately(allowed / RELAXING_PARTS, || by_branching(branching, digits)).0;
    match first {
        Ok(first) if first.width() <= second.width() => Ok(first),
        Err(stop) if second.width() == Extended::Infinity => Err(stop),
        _ => Ok(second),
    }
}
