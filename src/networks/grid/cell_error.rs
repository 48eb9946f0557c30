//! The mean error on one cell, against a curved target.
//!
//! On each tile the network is affine and the target has an affine model, so the mean of their
//! absolute difference is enclosed directly. Tiles are halved until their error is below a threshold.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Design;
use super::norms::Norm;
use super::tiles::{Figure, Tile, Tiling, Vector};
use crate::kernel::number::{End, Interval};
use crate::kernel::taylor::{Linear, Side, Taylor, mean_abs_on_simplex};

const DEEPEST: u32 = 120;
/// Up to this many cells on an axis, each position and half position is a double.
const MOST_CELLS: u64 = 1 << 50;

/// The state of one thread.
#[derive(Clone)]
pub struct CellError<'a, E> {
    pub tiling: &'a Tiling<E>,
    /// The target to second order, unless the network is compared with the staircase.
    model: Option<Taylor<E>>,
    value: Taylor<E>,
    dimension: usize,
    cells: f64,
    side: Interval<E>,
    offset: Interval<E>,
    pub threshold: f64,
    /// The current cell: its lowest corner in units of a side, and its height.
    corner: Vector<E>,
    height: Interval<E>,
    /// The steps spent so far, and the point past which the current cell is not refined.
    pub spent: u64,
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

impl<E: End> CellError<'_, E> {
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
            odd: E::exact(0.0),
        };
        let form = self.model.as_mut().map(|model| model.expand(&sides).expect("a cell_error counts its own steps"));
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
                let (value, mean) = (&middle - &local.target.value, &middle - &local.target.mean);
                Linear { value, slopes, mean, odd: local.target.odd.clone() }.mean_abs()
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

    /// The integral over the tiles of `|Σ heights·bumps − level|`.
    pub fn deviation(&mut self, heights: &[Interval<E>], level: Interval<E>) -> Interval<E> {
        let model = self.model.take();
        self.height = level;
        let integral = self.tiling.tiles.iter().map(|tile| self.tile(tile, heights)).sum();
        self.model = model;
        integral
    }

    /// Whether the cell at an offset from a position lies in the cube.
    fn exists(&self, position: &[f64], offset: &[i64]) -> bool {
        position
            .iter()
            .zip(offset)
            .all(|(position, step)| (0.0..=self.cells - 1.0).contains(&(position + *step as f64)))
    }

    /// The absolute error on the tiles of one cell, as a mean over the cell, for at most about
    /// `allowance` steps. Between whole positions it is the error on a grid that was moved there.
    pub fn cell(&mut self, position: &[f64], allowance: u64) -> Interval<E> {
        self.corner = position.iter().map(|position| Interval::exact(*position)).collect();
        self.limit = self.spent.saturating_add(allowance);
        let mut heights: SmallVec<[Interval<E>; 9]> = SmallVec::new();
        for offset in &self.tiling.offsets {
            let sample = |(position, step): (&f64, &i64)| {
                Side::flat(&(&Interval::exact(position + *step as f64) + &self.offset) * &self.side)
            };
            let sides: SmallVec<[Side<E>; 4]> = position.iter().zip(offset).map(sample).collect();
            self.spent += self.value.cost() as u64;
            heights.push(if self.exists(position, offset) {
                self.value.expand(&sides).expect("a cell_error counts its own steps").range().clone()
            } else {
                Interval::zero()
            });
            if offset.iter().all(|step| *step == 0) {
                self.height = heights[heights.len() - 1].clone();
            }
        }
        self.tiling.tiles.iter().map(|tile| self.tile(tile, &heights)).sum()
    }

    /// Whether a lower threshold can narrow a cell's error.
    pub fn refines(&self) -> bool {
        self.model.is_some()
    }

    /// The steps that a cell takes when no tile is halved.
    pub fn least_cost(&self) -> u64 {
        let tile = |tile: &Tile<E>| {
            self.step_cost * (1 + tile.simplices.len() as u64)
                + self.model.as_ref().map_or(0, |model| model.cost() as u64)
        };
        self.tiling.tiles.iter().map(tile).sum::<u64>() + (self.tiling.offsets.len() * self.value.cost()) as u64
    }
}

impl Design {
    /// The steps that one look at a figure takes, apart from the target's model.
    pub(super) fn figure_cost<E: End>(&self, precision: u32) -> u64 {
        (60 << self.dimension().min(12)) * E::cost(precision) as u64 / 32
    }

    pub(super) fn cell_error<'a, E: End>(
        &self,
        norm: Norm,
        tiling: &'a Tiling<E>,
        digits: u32,
        precision: u32,
    ) -> Option<CellError<'a, E>> {
        let (dimension, function, inputs) = (self.dimension(), &self.target.function, &self.target.inputs);
        let order = if digits > 5 && dimension <= 2 { 2 * digits.min(12) as usize / 3 } else { 2 };
        Some(CellError {
            tiling,
            model: (norm != Norm::NetworkL1).then(|| Taylor::new(function, inputs, order, precision)),
            value: Taylor::new(function, inputs, 1, precision),
            dimension,
            cells: self.cells.to_u64().filter(|cells| *cells <= MOST_CELLS)? as f64,
            side: Interval::rational(&self.side(), precision),
            offset: Interval::rational(&self.sample.offset(), precision),
            threshold: f64::INFINITY,
            corner: std::iter::repeat_n(Interval::zero(), dimension).collect(),
            height: Interval::zero(),
            spent: 0,
            limit: 0,
            step_cost: self.figure_cost::<E>(precision),
        })
    }
}
