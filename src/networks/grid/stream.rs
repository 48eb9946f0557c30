//! L1 norms of the real network against a curved target, streamed over the cells.
//!
//! A few trial cells calibrate the threshold of [`CellError`]. Nothing is kept from one cell to the next.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Design;
use super::cell_error::CellError;
use super::norms::Norm;
use super::tiles::Tiling;
use crate::budget::{self, Progress};
use crate::kernel::number::{Enclosure, End, Interval, Rational};
use crate::solver::ranges::tolerance;
use crate::threads;

const TRIAL_CELLS: u64 = 20;
/// The cells are summed in this many fixed batches, so the sum does not depend on the threads.
const BATCHES: u64 = 128;
/// How often all cells are summed, each time with a lower threshold.
const MOST_PASSES: usize = 4;
/// The part of the tolerance that the trial cells of the first pass may use up.
const FIRST_SLACK: f64 = 0.8;
/// A sum this wide has a pole in it.
const HUGE: f64 = 1e100;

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

/// The numbers of a few cells, spread over the grid by Fibonacci hashing.
fn trial_cells(count: u64) -> Vec<u64> {
    if count <= TRIAL_CELLS {
        return (0..count).collect();
    }
    (0..TRIAL_CELLS).map(|step| (step.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 11) % count).collect()
}

/// Lowers the threshold until the sum on the trial cells has the relative width `aim`, or they cost more than
/// `allowance` each. Gives the lowest threshold that was affordable.
fn calibrate<E: End>(
    cell_error: &mut CellError<'_, E>,
    cells: u64,
    trial: &[u64],
    aim: f64,
    allowance: u64,
) -> Option<f64> {
    let (mut affordable, mut last_width) = (None, f64::INFINITY);
    loop {
        let (sum, spent) = sum_of(cell_error, cells, trial.iter().copied(), 4 * allowance);
        budget::charge((spent as usize).min(allowance as usize * trial.len()));
        if spent / trial.len() as u64 > allowance {
            return affordable;
        }
        affordable = Some(cell_error.threshold);
        let excess = sum.width() / (aim * sum.lower.estimate());
        let is_stuck = cell_error.threshold < sum.width() * 1e-9 && sum.width() > 0.9 * last_width;
        if excess <= 1.0 || sum.is_zero() || !cell_error.refines() || is_stuck || budget::left() == 0 {
            return affordable;
        }
        last_width = sum.width();
        // Beside a pole only the lower end can improve.
        let doubt = if last_width < HUGE { last_width } else { sum.lower.estimate() };
        cell_error.threshold = cell_error.threshold.min(doubt / trial.len() as f64) / excess.clamp(1.25, 8.0);
    }
}

/// The mean over all `count` cells. They have equal volumes and fill the unit cube, so this is the norm.
fn mean_of_all<E: End>(
    cell_error: &CellError<'_, E>,
    cells: u64,
    count: u64,
    allowance: u64,
    progress: &Progress,
) -> Enclosure {
    let batch = |&batch: &u64| {
        let numbers = count * batch / BATCHES..count * (batch + 1) / BATCHES;
        let result = sum_of(cell_error, cells, numbers.clone(), allowance);
        progress(numbers.end - numbers.start, count);
        result
    };
    let (sums, spent): (Vec<_>, Vec<_>) = threads::each(&(0..BATCHES).collect_vec(), false, batch).into_iter().unzip();
    budget::charge(spent.iter().sum::<u64>() as usize);
    &sums.into_iter().sum::<Interval<E>>().enclosure() * &Enclosure::point(Rational::from(count).recip())
}

impl Design {
    /// The number of cells, if the budget allows a look at each.
    pub(super) fn streamable<E: End>(&self, precision: u32) -> Option<u64> {
        let cost = 2 * self.figure_cost::<E>(precision);
        self.count().to_u64().filter(|count| self.dimension() <= 8 && count.saturating_mul(cost) < budget::left())
    }

    /// An L1 norm to so many digits, or to as many as the budget allows. `None` if it allows none.
    ///
    /// Each pass encloses the norm whatever its threshold is, and so does the intersection of the passes.
    pub(super) fn l1_cell_by_cell<E: End>(
        &self,
        norm: Norm,
        tiling: &Tiling<E>,
        digits: u32,
        precision: u32,
        progress: &Progress,
    ) -> Option<Enclosure> {
        let (count, cells) = (self.streamable::<E>(precision)?, self.cells.to_u64()?);
        let mut cell_error = self.cell_error(norm, tiling, digits, precision)?;
        let (trial, mut slack) = (trial_cells(count), FIRST_SLACK);
        let mut best: Option<Enclosure> = None;
        for _ in 0..MOST_PASSES {
            // The trials take a share too, and a pass whose cells are as dear as theirs takes the rest.
            let allowance = budget::left() / (count + 2 * trial.len() as u64);
            let aim = slack * tolerance(digits);
            let Some(threshold) = calibrate(&mut cell_error, cells, &trial, aim, allowance) else { break };
            cell_error.threshold = threshold;
            let pass = mean_of_all(&cell_error, cells, count, allowance.saturating_mul(8), progress);
            let mean = best.insert(best.as_ref().map_or_else(|| pass.clone(), |best| best.meet(&pass)));
            if mean.is_sharp(digits) || !cell_error.refines() {
                break;
            }
            // The trial cells were easier than the rest.
            let width = mean.ends().map_or(HUGE, |(lower, upper)| Rational::from(upper - lower).to_f64());
            slack /= 2.0;
            cell_error.threshold = threshold.min(width) / 8.0;
        }
        best
    }
}
