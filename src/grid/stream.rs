//! L1 norms of the real network against a curved target, streamed over the cells.
//!
//! On each tile the network is affine and the target has an affine model, so the mean of their
//! absolute difference is enclosed directly. Tiles are halved until their error is below a
//! threshold, which a few trial cells calibrate. Nothing is kept from one cell to the next.

use std::cmp::Ordering;

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::tiles::{Figure, Tile, Tiling, Vector};
use super::{Design, Norm};
use crate::budget::{self, Progress};
use crate::enclose::{Linear, Side, Taylor, mean_abs_on_simplex, tolerance};
use crate::number::{Enclosure, End, Interval, Rational};

const TRIAL_CELLS: u64 = 20;
/// The cells are summed in this many fixed batches, so the sum does not depend on the threads.
const BATCHES: u64 = 128;
const DEEPEST: u32 = 120;

/// The state of one thread.
#[derive(Clone)]
struct Streamer<'a, E> {
    tiling: &'a Tiling<E>,
    /// The target to second order, unless the network is compared with the staircase.
    model: Option<Taylor<E>>,
    value: Taylor<E>,
    dimension: usize,
    cells: u64,
    side: Interval<E>,
    offset: Interval<E>,
    threshold: f64,
    /// The current cell: its lowest corner in units of a side, and its height.
    corner: Vector<E>,
    height: Interval<E>,
    /// The steps spent so far, and the point past which the current cell is not refined.
    spent: u64,
    limit: u64,
    step_cost: u64,
}

/// A figure's box: its centre and radii in the cell, and the target's model on it.
struct Local<E> {
    center: Vector<E>,
    radius: Vector<E>,
    target: Linear<E>,
    /// The axis across which halving helps most, and the one to take after that.
    axes: [usize; 2],
}

fn evaluate<E: End>(affine: &Vector<E>, point: &Vector<E>) -> Interval<E> {
    affine
        .iter()
        .zip(point)
        .filter(|(slope, _)| !slope.is_zero())
        .fold(affine[point.len()].clone(), |sum, (slope, x)| &sum + &(slope * x))
}

impl<E: End> Streamer<'_, E> {
    fn local(&mut self, figure: &Figure<E>) -> Local<E> {
        let ends: SmallVec<[_; 4]> = (0..self.dimension).map(|axis| figure.ends(axis)).collect();
        let center = ends.iter().map(|(lower, upper)| (lower + upper).over(2)).collect();
        let radius: Vector<E> = ends.iter().map(|(lower, upper)| (upper - lower).over(2)).collect();
        let place = |axis: usize, end: &Interval<E>| {
            (&(&self.corner[axis] + end) * &self.side).meet(&Interval::between(0.0, 1.0))
        };
        let sides: SmallVec<[Side<E>; 4]> = ends
            .iter()
            .enumerate()
            .map(|(axis, (lower, upper))| Side::new(place(axis, lower), place(axis, upper)))
            .collect();
        self.spent += self.step_cost + self.model.as_ref().map_or(0, |model| model.cost() as u64);
        let level = || Linear {
            value: self.height.clone(),
            slopes: radius.iter().map(|_| Interval::zero()).collect(),
            mean: self.height.clone(),
        };
        let form = self.model.as_mut().map(|model| model.expand(&sides).expect("streaming has no budget of its own"));
        let (target, blame) =
            form.map_or_else(|| (level(), vec![0.0; self.dimension]), |form| (form.linear(), form.blame(2)));
        let worst = |halved: Option<usize>| {
            let weight = |axis: usize| {
                [blame[axis], radius[axis].upper.estimate()]
                    .map(|weight| if halved == Some(axis) { weight / 3.0 } else { weight })
            };
            (0..self.dimension)
                .max_by(|a, b| weight(*a).partial_cmp(&weight(*b)).unwrap_or(Ordering::Equal))
                .unwrap_or(0)
        };
        let axes = [worst(None), worst(Some(worst(None)))];
        Local { center, radius, target, axes }
    }

    /// The integral of `|network − target|` over a figure inside the box of `local`.
    fn estimate(&mut self, figure: &Figure<E>, network: &Vector<E>, local: &Local<E>) -> Interval<E> {
        let mean = match figure {
            Figure::Box { .. } => {
                let middle = evaluate(network, &local.center);
                let slopes = network
                    .iter()
                    .zip(&local.radius)
                    .zip(&local.target.slopes)
                    .map(|((own, radius), other)| &(own * radius) - other)
                    .collect();
                Linear { value: &middle - &local.target.value, slopes, mean: &middle - &local.target.mean }.mean_abs()
            }
            Figure::Simplex { vertices, .. } => {
                self.spent += self.step_cost;
                let inverse: Vector<E> = local.radius.iter().map(Interval::recip).collect();
                let error = |vertex: &Vector<E>| {
                    let u: Vector<E> = vertex
                        .iter()
                        .zip(&local.center)
                        .zip(&inverse)
                        .map(|((x, center), inverse)| &(x - center) * inverse)
                        .collect();
                    &evaluate(network, vertex) - &local.target.at(&u)
                };
                mean_abs_on_simplex(&vertices.iter().map(error).collect::<Vector<E>>())
            }
        };
        &mean * &figure.volume()
    }

    fn refine(&mut self, figure: &Figure<E>, network: &Vector<E>, depth: u32) -> Interval<E> {
        let local = self.local(figure);
        let integral = self.estimate(figure, network, &local);
        if integral.width() <= self.threshold || self.model.is_none() || depth == DEEPEST || self.spent > self.limit {
            return integral;
        }
        // Halves that are sure to be halved again are not looked at themselves.
        let twice = integral.width() > 12.0 * self.threshold;
        let parts = figure.halves(local.axes[0]).map(|half| match twice {
            true => half.halves(local.axes[1]).iter().map(|quarter| self.refine(quarter, network, depth + 1)).sum(),
            false => self.refine(&half, network, depth + 1),
        });
        (&parts[0] + &parts[1]).meet(&integral)
    }

    fn tile(&mut self, tile: &Tile<E>, heights: &[Interval<E>]) -> Interval<E> {
        let mut network: Vector<E> = std::iter::repeat_n(Interval::zero(), self.dimension + 1).collect();
        for (position, bump) in &tile.bumps {
            network
                .iter_mut()
                .zip(bump)
                .filter(|(_, part)| !part.is_zero())
                .for_each(|(sum, part)| *sum = &*sum + &(part * &heights[*position]));
        }
        if tile.simplices.is_empty() {
            return self.refine(&tile.around, &network, 0);
        }
        let local = self.local(&tile.around);
        let simplex = |simplex: &Figure<E>| match self.estimate(simplex, &network, &local) {
            integral if integral.width() <= self.threshold || self.model.is_none() => integral,
            _ => self.refine(simplex, &network, 0),
        };
        tile.simplices.iter().map(simplex).sum()
    }

    /// The mean absolute error on one cell, for at most about `allowance` steps.
    fn cell(&mut self, number: u64, allowance: u64) -> Interval<E> {
        let index: SmallVec<[i64; 4]> =
            (0..self.dimension as u32).map(|axis| (number / self.cells.pow(axis) % self.cells) as i64).collect();
        self.corner = index.iter().map(|position| Interval::exact(*position as f64)).collect();
        self.limit = self.spent.saturating_add(allowance);
        let mut heights: SmallVec<[Interval<E>; 9]> = SmallVec::new();
        for offset in &self.tiling.offsets {
            let positions = || index.iter().zip(offset).map(|(position, step)| position + step);
            let sample = |position: i64| Side::flat(&(&Interval::exact(position as f64) + &self.offset) * &self.side);
            let sides: SmallVec<[Side<E>; 4]> = positions().map(sample).collect();
            let exists = positions().all(|position| (0..self.cells as i64).contains(&position));
            self.spent += self.value.cost() as u64;
            heights.push(if exists {
                self.value.expand(&sides).expect("streaming has no budget of its own").range().clone()
            } else {
                Interval::zero()
            });
            if offset.iter().all(|step| *step == 0) {
                self.height = heights[heights.len() - 1].clone();
            }
        }
        self.tiling.tiles.iter().map(|tile| self.tile(tile, &heights)).sum()
    }

    /// The sum of the cells' means, and the steps spent.
    fn sum(&self, numbers: impl Iterator<Item = u64>, allowance: u64) -> (Interval<E>, u64) {
        let mut own = self.clone();
        let sum = budget::separately(u64::MAX, || numbers.map(|number| own.cell(number, allowance)).sum()).0;
        (sum, own.spent)
    }
}

impl Design {
    /// An L1 norm to so many digits, or to as many as the budget allows. `None` if it allows none.
    pub(super) fn streamed<E: End>(
        &self,
        norm: Norm,
        digits: u32,
        precision: u32,
        progress: &Progress,
    ) -> Option<Enclosure> {
        let (dimension, function, inputs) = (self.dimension(), &self.target.function, &self.target.inputs);
        let step_cost = (60 << dimension.min(12)) * E::cost(precision) as u64 / 32;
        let count = self
            .count()
            .to_u64()
            .filter(|count| dimension <= 8 && count.saturating_mul(2 * step_cost) < budget::left())?;
        let tiling = if norm == Norm::GridL1 {
            Tiling::staircase(dimension)
        } else {
            budget::share(4, || Tiling::network(self, precision)).ok()?
        };
        let mut streamer = Streamer::<E> {
            tiling: &tiling,
            model: (norm != Norm::NetworkL1).then(|| {
                Taylor::new(
                    function,
                    inputs,
                    if digits > 5 && dimension <= 2 { 2 * digits.min(12) as usize / 3 } else { 2 },
                    precision,
                )
            }),
            value: Taylor::new(function, inputs, 1, precision),
            dimension,
            cells: self.cells.to_u64()?,
            side: Interval::rational(&self.side(), precision),
            offset: Interval::rational(&self.sample.offset(), precision),
            threshold: f64::INFINITY,
            corner: Vector::new(),
            height: Interval::zero(),
            spent: 0,
            limit: 0,
            step_cost,
        };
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
                let (sum, spent) = streamer.sum(trial.iter().copied(), 4 * allowance);
                budget::charge((spent as usize).min(allowance as usize * trial.len()));
                if spent / trial.len() as u64 > allowance {
                    break;
                }
                affordable = Some(streamer.threshold);
                let excess = sum.width() / (slack * tolerance(digits) * sum.lower.estimate());
                let is_stuck = streamer.threshold < sum.width() * 1e-9 && sum.width() > 0.9 * last_width;
                if excess <= 1.0 || sum.is_zero() || streamer.model.is_none() || is_stuck {
                    break;
                }
                last_width = sum.width();
                streamer.threshold =
                    streamer.threshold.min(sum.width().min(1e100) / trial.len() as f64) / excess.clamp(1.25, 8.0);
            }
            let Some(threshold) = affordable else { break };
            streamer.threshold = threshold;
            let allowance = allowance.saturating_mul(8);
            let batch = |batch: u64| {
                let numbers = count * batch / BATCHES..count * (batch + 1) / BATCHES;
                let result = streamer.sum(numbers.clone(), allowance);
                progress(numbers.end - numbers.start, count);
                result
            };
            let batches: Vec<(Interval<E>, u64)> = (0..BATCHES).into_par_iter().map(batch).collect();
            budget::charge(batches.iter().map(|batch| batch.1 as usize).sum());
            let mean = &batches.into_iter().map(|batch| batch.0).sum::<Interval<E>>().enclosure()
                * &Enclosure::point(Rational::from(count).recip());
            let mean = best.take().map_or_else(|| mean.clone(), |best| best.meet(&mean));
            let width = mean.ends().map_or(1e100, |(lower, upper)| Rational::from(upper - lower).to_f64());
            if best.insert(mean).is_sharp(digits) || streamer.model.is_none() {
                break;
            }
            // The trial cells were easier than the rest.
            slack /= 2.0;
            streamer.threshold = threshold.min(width) / 8.0;
        }
        best
    }
}
