//! Steering the kernel's relaxation of a network: which parts to halve, and when to stop.

use itertools::Itertools;

use super::tolerance;
use crate::budget::{self, Exhausted};
use crate::kernel::expr::{Expr, Measure, Point, Quantity};
use crate::kernel::number::{Enclosure, Interval, Rational};
use crate::kernel::relaxation::{Part, Relaxation, Relaxed, Size};
use crate::kernel::taylor::FAST;

/// A function with fewer units is left to the other methods.
const FEWEST_UNITS: usize = 8;
/// A weight with so many bits in its denominator was hardly chosen by a person.
const LONG_WEIGHT_BITS: u32 = 7;
/// A relaxation reaches so many digits of an integral as soon as other methods do.
const COARSE_DIGITS: u32 = 4;
/// With more weights than this, a table of pieces is too long to be a better proof of a bound.
const MANY_WEIGHTS: usize = 200;
/// A round halves this part of the parts that are still open, and at least so many.
const ROUND_PARTS: usize = 3;
const LEAST_ROUND: usize = 8;
/// It probes one of so many of those.
const PROBED_PARTS: usize = 16;

/// When an enclosure is narrow enough.
pub enum Goal {
    Digits(u32),
    /// Once it lies on one side of a number.
    Beside(Enclosure),
}

/// A quantity of a function with many units.
pub struct Branching {
    relaxation: Relaxation,
    quantity: Quantity,
}

impl Branching {
    /// No shorter formula has enough units.
    pub const SHORTEST_FORMULA: u32 = 40;

    pub fn new(quantity: &Quantity) -> Option<Self> {
        let relaxation = Relaxation::new(Some(quantity).filter(|own| own.body.size() >= Self::SHORTEST_FORMULA)?)?;
        let Size { kinks, smooth_units, .. } = relaxation.size();
        (kinks + smooth_units >= FEWEST_UNITS).then(|| Self { relaxation, quantity: quantity.clone() })
    }

    /// Whether its units have many weights each, as trained ones do. Those of a construction have few.
    fn is_dense(&self) -> bool {
        let Size { weights, kinks, smooth_units, .. } = self.relaxation.size();
        weights >= 3 * (kinks + smooth_units) - 1
    }

    /// Whether it has two long weights of its own for each unit. Beside a curve, it then has no exact value worth finding.
    fn is_trained(&self) -> bool {
        let Size { kinks, smooth_units, .. } = self.relaxation.size();
        let is_long = |number: &&Rational| number.denom().significant_bits() >= LONG_WEIGHT_BITS;
        let parts = self.quantity.body.parts();
        parts.iter().filter_map(Expr::number).filter(is_long).count() >= 2 * (kinks + smooth_units)
    }

    /// Whether cutting it into its pieces, or Taylor forms, would not get as far within the budget.
    pub fn is_best(&self, digits: u32) -> bool {
        let Size { inputs, weights, kinks, bends, .. } = self.relaxation.size();
        // So many hyperplanes cut space into at most Σ C(kinks, i) pieces, for i up to the dimension.
        let binomials = (0..inputs.min(kinks)).scan(1.0, |count, i| {
            *count *= (kinks - i) as f64 / (i + 1) as f64;
            Some(*count)
        });
        let is_too_cut = binomials.sum::<f64>() * weights as f64 > budget::left() as f64 / 2.0;
        let is_in_reach = digits <= COARSE_DIGITS || !self.relaxation.is_sum();
        self.is_dense() && (is_too_cut || bends > 0 && inputs >= 3) || bends > 0 && is_in_reach && self.is_trained()
    }

    /// Whether it is the first thing to try on an inequality, which needs no exact value.
    pub fn is_best_for_bounds(&self) -> bool {
        self.is_best(COARSE_DIGITS) || self.is_dense() && self.relaxation.size().weights >= MANY_WEIGHTS
    }

    /// The parts whose halving would bring the aim nearer, the most urgent first. None once it is met.
    fn open(&self, aim: &Goal) -> Vec<usize> {
        let (parts, bound) = (self.relaxation.parts(), self.relaxation.bound());
        // Below this level, a part cannot matter to a maximum.
        let (is_met, level) = match aim {
            Goal::Digits(digits) => {
                let allowed = 0.25 * tolerance(*digits) * bound.abs().lower;
                (bound.width() <= allowed, bound.lower + allowed)
            }
            Goal::Beside(number) => {
                let number = Interval::<f64>::enclosing(number, FAST);
                let number = if self.quantity.measure == Measure::Inf { -&number } else { number };
                (bound.upper < number.lower || bound.lower > number.upper, number.lower)
            }
        };
        let is_sum = self.relaxation.is_sum();
        let is_open =
            |part: &Part| !is_met && part.bound.width() > 4.0 * part.noise && (is_sum || part.bound.upper >= level);
        let urgency = |index: &usize| if is_sum { parts[*index].bound.width() } else { parts[*index].bound.upper };
        parts
            .iter()
            .positions(is_open)
            .sorted_unstable_by(|one, other| urgency(other).total_cmp(&urgency(one)))
            .collect()
    }

    fn refine(&mut self, aim: &Goal) -> Result<(), Exhausted> {
        self.relaxation.start()?;
        loop {
            budget::spend(1 + self.relaxation.parts().len() / 4)?;
            let mut open = self.open(aim);
            let affordable = budget::left() as usize / (3 * self.relaxation.cost());
            open.truncate((open.len() / ROUND_PARTS).max(LEAST_ROUND).min(affordable));
            if open.is_empty() {
                return Ok(());
            }
            if !self.relaxation.is_sum() {
                let lower_ends = self.relaxation.parts().iter().map(|part| part.bound.lower);
                let urgent = open[..open.len().div_ceil(PROBED_PARTS)].iter().copied();
                let probed = urgent.chain(lower_ends.position_max_by(f64::total_cmp)).collect_vec();
                self.relaxation.probe(&probed)?;
            }
            self.relaxation.halve(&open)?;
        }
    }

    /// An enclosure, as narrow as the aim asks and the budget allows, and a point near the largest value.
    pub fn run(mut self, aim: &Goal) -> (Relaxed, Point) {
        // A spent budget leaves parts that still tile the box.
        self.refine(aim).ok();
        let coordinates = self.relaxation.best_point().iter().filter_map(|own| Rational::from_f64(*own));
        (self.relaxation.relaxed(), self.quantity.variables().into_iter().zip(coordinates.map(Into::into)).collect())
    }
}
