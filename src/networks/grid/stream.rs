//! L1 norms of the real network against a curved target, streamed over the cells.
//!
//! A few trial cells calibrate the threshold of [`CellError`]. Nothing is kept from one cell to the next.

use itertools::Itertools;
use smallvec::SmallVec;

use super::cell_error::CellError;
use super::norms::Norm;
use super::tiles::Tiling;
use super::{Design, threads};
use crate::budget::{self, Progress};
use crate::kernel::number::{Enclosure, End, Interval, Rational};
use crate::solver::ranges::tolerance;

const TRIAL_CELLS: u64 = 20;
/// The cells are summed in this many fixed batches, so the sum does not depend on the threads.
const BATCHES: u64 = 128;

/// The sum of the means on the cells with these numbers, and the steps spent.
fn sum_of<E: End>(
    cell_error: &CellError<'_, E>,
    cells: u64,
    numbers: impl Iterator<Item = u64>,
    allowance: u64,
) -> (Interval<E>, u64) {
    let (mut own, axes) = (cell_error.clone(), 0..cell_error.tiling.dimension() as u32);
    let cell = |number: u64| {
        let position: SmallVec<[f64; 4]> = axes.clone().map(|axis| (number / cells.pow(axis) % cells) as f64).collect();
        own.cell(&position, allowance)
    };
    let sum = budget::separately(u64::MAX, || numbers.map(cell).sum()).0;
    (sum, own.spent)
}

impl Design {
    /// The number of cells, if the budget allows a look at each.
    pub(super) fn streamable<E: End>(&self, precision: u32) -> Option<u64> {
        let cost = 2 * self.figure_cost::<E>(precision);
        self.count().to_u64().filter(|count| self.dimension() <= 8 && count.saturating_mul(cost) < budget::left())
    }

    /// An L1 norm to so many digits, or to as many as the budget allows. `None` if it allows none.
    pub(super) fn streamed<E: End>(
        &self,
        norm: Norm,
        tiling: &Tiling<E>,
        digits: u32,
        precision: u32,
        progress: &Progress,
    ) -> Option<Enclosure> {
        let (count, cells) = (self.streamable::<E>(precision)?, self.cells.to_u64()?);
        let mut cell_error = self.cell_error(norm, tiling, digits, precision)?;
        let trial = (0..TRIAL_CELLS.min(count))
            .map(
                |step| {
                    if count <= TRIAL_CELLS { step } else { (step.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 11) % count }
                },
            )
            .collect_vec();
        let mut best: Option<Enclosure> = None;
        let mut slack = 0.8;
        for _ in 0..4 {
            // Lower the threshold until the trial cells meet the aim, or the whole would cost too much.
            let mut affordable = None;
            let mut last_width = f64::INFINITY;
            // The trials take a share too, and a pass whose cells are as dear as theirs takes the rest.
            let allowance = budget::left() / (count + 2 * trial.len() as u64);
            loop {
                let (sum, spent) = sum_of(&cell_error, cells, trial.iter().copied(), 4 * allowance);
                budget::charge((spent as usize).min(allowance as usize * trial.len()));
                if spent / trial.len() as u64 > allowance {
                    break;
                }
                affordable = Some(cell_error.threshold);
                let excess = sum.width() / (slack * tolerance(digits) * sum.lower.estimate());
                let is_stuck = cell_error.threshold < sum.width() * 1e-9 && sum.width() > 0.9 * last_width;
                if excess <= 1.0 || sum.is_zero() || !cell_error.refines() || is_stuck || budget::left() == 0 {
                    break;
                }
                last_width = sum.width();
                // Beside a pole only the lower end can improve.
                let doubt = if last_width < 1e100 { last_width } else { sum.lower.estimate() };
                cell_error.threshold = cell_error.threshold.min(doubt / trial.len() as f64) / excess.clamp(1.25, 8.0);
            }
            let Some(threshold) = affordable else { break };
            cell_error.threshold = threshold;
            let allowance = allowance.saturating_mul(8);
            let batch = |&batch: &u64| {
                let numbers = count * batch / BATCHES..count * (batch + 1) / BATCHES;
                let result = sum_of(&cell_error, cells, numbers.clone(), allowance);
                progress(numbers.end - numbers.start, count);
                result
            };
            let batches = threads::each(&(0..BATCHES).collect_vec(), false, batch);
            budget::charge(batches.iter().map(|batch| batch.1 as usize).sum());
            let mean = &batches.into_iter().map(|batch| batch.0).sum::<Interval<E>>().enclosure()
                * &Enclosure::point(Rational::from(count).recip());
            let mean = best.take().map_or_else(|| mean.clone(), |best| best.meet(&mean));
            let width = mean.ends().map_or(1e100, |(lower, upper)| Rational::from(upper - lower).to_f64());
            if best.insert(mean).is_sharp(digits) || !cell_error.refines() {
                break;
            }
            // The trial cells were easier than the rest.
            slack /= 2.0;
            cell_error.threshold = threshold.min(width) / 8.0;
        }
        best
    }
}
