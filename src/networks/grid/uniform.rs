//! `‖g − h‖∞`, by branch and bound over blocks of cells.

use itertools::Itertools;

use super::heights::{Block, side};
use super::norms::Norm;
use super::{Design, Index, Sample};
use crate::budget;
use crate::kernel::expr::Measure;
use crate::kernel::number::{Direction, Enclosure, End, Extended, Integer, Interval, Rational};
use crate::kernel::taylor::{FAST, Smoothness, Taylor};
use crate::solver::Stop;
use crate::solver::quantity::Value;
use crate::solver::ranges::{self, Aim, Patch, tolerance};

/// The supremum, and the cell in which its lower bound is reached.
#[derive(Clone, Debug)]
pub struct Uniform {
    pub value: Value,
    pub worst: Index,
}

impl Design {
    /// An upper bound of `|g − h|` on a block, from the slopes of `g` or else from its range.
    fn block_bound(&self, block: &Block, taylor: &mut Taylor<f64>) -> Result<f64, Stop> {
        budget::spend(30 * self.dimension())?;
        let sides = block
            .first
            .iter()
            .zip(&block.last)
            .map(|(first, last)| side(&self.edge(first), &(self.edge(last) + self.side()), FAST))
            .collect_vec();
        let form = taylor.expand(&sides)?;
        let slopes = sides.iter().enumerate().map(|(axis, side)| &form.slope(axis) / &side.radius());
        let moves = Interval::between(if self.sample == Sample::Center { -1.0 } else { 0.0 }, 1.0);
        let change =
            &slopes.map(|slope| &slope * &moves).sum::<Interval<f64>>() * &Interval::rational(&self.reach(), FAST);
        let spread = (form.range() - form.range()).upper;
        Ok(if form.smoothness == Smoothness::Rough { spread } else { spread.min(change.magnitude()) })
    }

    /// The larger of `known` and the supremum on one cell.
    fn cell_peak(&self, index: &[Integer], known: &Extended, digits: u32) -> Result<Enclosure, Stop> {
        let error = self.difference(Norm::GridSup, index)?;
        let patches = [-&error, error].map(|error| Patch::new(error, self.frame(index)));
        Ok(budget::share(4, || ranges::maximize(&patches, known, Aim::Digits(digits + 1))).value)
    }

    pub(super) fn exact_uniform(&self, insist: bool, digits: u32) -> Option<Uniform> {
        let runs = self.runs(Norm::GridSup, insist)?;
        let values = self.measure_runs(Norm::GridSup, Measure::Linf, &runs, digits).ok()?;
        let (top, run) = values.iter().zip(&runs).rev().max_by(|a, b| a.0.enclosure.lower.cmp(&b.0.enclosure.lower))?;
        let is_top = values
            .iter()
            .all(|value| value.enclosure.upper <= top.enclosure.lower || value == top && top.formula.is_some());
        let value = if is_top {
            top.clone()
        } else {
            values.iter().fold(top.enclosure.clone(), |all, value| all.larger(&value.enclosure)).into()
        };
        Some(Uniform { value, worst: run.first.clone() })
    }

    pub(super) fn enclosed_uniform(&self, digits: u32) -> Uniform {
        let least = self.target.least_constant().ok();
        let reach = Value::of(&self.distance(), 15).enclosure;
        let ceiling = least.map_or(Extended::Infinity, |least| (&least.value.enclosure * &reach).upper);
        let steepest = least
            .and_then(|least| least.notes.steepest.as_ref())
            .map(|pair| self.target.domain.shrunk_point(&self.target.inputs, &pair.base))
            .unwrap_or_default();
        let mut worst = self.locate(&steepest);
        let mut found = self.cell_peak(&worst, &Extended::zero(), digits).unwrap_or(Enclosure::nonnegative());
        let mut taylor = Taylor::<f64>::new(
            &self.target.function,
            &self.target.inputs,
            Taylor::<f64>::order_for_ranges(self.dimension()).min(3),
            FAST,
        );
        // Ordered by the bits of the bound, which for positive doubles is their order.
        let mut open = std::collections::BTreeMap::from([((f64::INFINITY.to_bits(), 0usize), Block::whole(self))]);
        let is_met = |lower: &Extended, upper: f64| {
            let lower = lower.finite().map_or(0.0, Rational::to_f64);
            upper.min(ceiling.finite().map_or(f64::INFINITY, Rational::to_f64))
                <= lower * (1.0 + 0.9 * tolerance(digits))
        };
        let mut step =
            |serial: usize| -> Result<bool, Stop> {
                let Some((&key, block)) =
                    open.last_key_value().filter(|(key, _)| !is_met(&found.lower, f64::from_bits(key.0)))
                else {
                    return Ok(false);
                };
                match block.halves(self) {
                    Some(halves) => {
                        let bounds =
                            [self.block_bound(&halves[0], &mut taylor)?, self.block_bound(&halves[1], &mut taylor)?];
                        open.extend(halves.into_iter().zip(bounds).enumerate().map(|(side, (half, bound))| {
                            ((bound.abs().to_bits().min(key.0), 2 * serial + side), half)
                        }));
                    }
                    None => {
                        let peak = self.cell_peak(&block.first, &found.lower, digits)?;
                        if peak.lower > found.lower {
                            worst.clone_from(&block.first);
                        }
                        budget::spend(1)?;
                        found = found.larger(&peak);
                    }
                }
                Ok(open.remove(&key).is_some())
            };
        (1..).take_while(|serial| step(*serial) == Ok(true)).for_each(drop);
        let rest =
            open.last_key_value().map_or(Extended::zero(), |(key, _)| f64::from_bits(key.0).to_extended(Direction::Up));
        let upper = found.upper.max(rest).min(ceiling);
        Uniform { value: Enclosure::new(found.lower, upper).into(), worst }
    }
}
