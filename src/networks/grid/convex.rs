//! The mean error on a block of cells, from the errors on its middle cell and at its corners.
//!
//! Slide the grid, and let `E(c)` be the error on the cell at position `c`, as a function on the
//! tiles. It is linear in the target, so its second derivative along an axis is the error for the
//! target's second derivative. Where the norm of that is at most `M`, the norm being convex makes
//! `‖E(c)‖ + M·c²/2` convex along the axis. The mean of a convex function is at least its value in
//! the middle and at most the mean of its chord, and this is applied to one axis after another.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::Design;
use super::cell_error::CellError;
use super::norms::Norm;
use crate::budget::{self, Exhausted};
use crate::kernel::number::Interval;
use crate::kernel::taylor::{Expansion, FAST, Side, Taylor};

pub const MOST_INPUTS: usize = 4;

type Real = Interval<f64>;
type Axes<T> = SmallVec<[T; MOST_INPUTS]>;
/// The position of a cell, in half sides.
pub type Node = [u64; MOST_INPUTS];

/// Consecutive cells on one axis. If they are several, they and the next one have all their neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub first: u64,
    pub count: u64,
}

/// A set of tiles, and how the error on them is bounded by the target.
///
/// For a target `u`, bumps `Bₙ` with the sum `S` and sample points `pₙ`, the error at `x` is
/// `(S − 1)·u(q) + Σ Bₙ·(u(pₙ) − u(q))`. Here `q` is `x`, or against the staircase the cell's own
/// sample point. The mean value theorem bounds each difference by the slopes of `u`.
pub struct Layer<'a> {
    pub cell_error: CellError<'a, f64>,
    /// On each axis: how many cells back and forth the bumps come from, and whether the target varies.
    reach: Axes<(u64, u64, bool)>,
    /// Bounds on the integrals of `S` and of `|S − 1|`, and on each axis on that of `Σ Bₙ·|pₙ − q|`.
    mass: Real,
    inner_gap: Real,
    levers: Axes<Real>,
    cells: u64,
    side: Real,
}

/// What the target's derivatives say of the errors on a block.
#[derive(Clone, Debug)]
pub struct Bounds {
    /// No cell's error is larger.
    pub ceiling: f64,
    /// `M·(n² − 1)/24`, summed over the axes on which the nodes are not all `n` cells. Infinite without an `M`.
    pub sag: f64,
    /// For steering: each axis's part of the sag, and the square of how far the error moves along it.
    pub shares: [[f32; 2]; MOST_INPUTS],
}

impl Span {
    pub fn halves(self) -> [Self; 2] {
        let half = self.count / 2;
        [Self { count: half, ..self }, Self { first: self.first + half, count: self.count - half }]
    }
}

fn whole(count: u64) -> Real {
    Real::exact(count as f64)
}

/// A partial derivative on a form's box: the Taylor coefficient, times the factorial of each power.
fn partial(form: &Expansion<'_, f64>, axes: impl Iterator<Item = usize>) -> Real {
    let mut axes: Axes<_> = axes.collect();
    axes.sort_unstable();
    let factorials = axes.iter().dedup_with_count().map(|(power, _)| (1..=power).product::<usize>());
    form.derivative(&axes).map_or(Real::entire(), |coefficient| coefficient.times(factorials.product()))
}

pub fn position(node: &Node) -> [f64; MOST_INPUTS] {
    node.map(|halves| halves as f64 / 2.0)
}

impl<'a> Layer<'a> {
    pub fn new(design: &Design, norm: Norm, mut cell_error: CellError<'a, f64>) -> Option<Self> {
        let (offsets, inputs) = (&cell_error.tiling.offsets, &design.target.inputs);
        let mut integral = |weight: &dyn Fn(&[i64]) -> f64| {
            cell_error.deviation(&offsets.iter().map(|offset| Real::exact(weight(offset))).collect_vec(), Real::zero())
        };
        let (sample, is_own) = (design.sample.offset().to_f64(), |offset: &[i64]| offset.iter().all(|step| *step == 0));
        let (mass, own) = (integral(&|_| 1.0), integral(&|offset| is_own(offset).into()));
        let side = Real::rational(&design.side(), FAST);
        // The weights are small multiples of 1/4, and so exact.
        let lever = |axis: usize| match norm {
            Norm::NetworkL1 => integral(&|offset| offset[axis].abs() as f64),
            _ => {
                let farthest = |offset: &[i64]| (offset[axis] as f64 + sample - 0.5).abs() + 0.5;
                let others = integral(&|offset| if is_own(offset) { 0.0 } else { farthest(offset) });
                // A bump is at most 1, and over its own cell the mean distance is half the farthest.
                &others + &(&Real::exact(own.upper.min(0.5)) * &Real::exact(1.0 - sample))
            }
        };
        let levers = (0..inputs.len()).map(lever).map(|lever| &lever * &side).collect();
        let reach = |(axis, input)| {
            let far = |sign: i64| offsets.iter().map(|offset| sign * offset[axis]).fold(0, i64::max) as u64;
            (far(-1), far(1), design.target.function.uses(input))
        };
        let reach = inputs.iter().enumerate().map(reach).collect();
        let inner_gap = cell_error.deviation(&vec![Real::one(); offsets.len()], Real::one());
        budget::charge(std::mem::take(&mut cell_error.spent) as usize);
        Some(Self { cell_error, reach, mass, inner_gap, levers, cells: design.cells.to_u64()?, side })
    }

    /// The grid as blocks, in each of which the same neighbours are missing from every cell.
    pub fn blocks(&self) -> impl Iterator<Item = Vec<Span>> {
        let spans = |&(back, forth, _): &(u64, u64, bool)| {
            let (first, end) = (back, self.cells.saturating_sub(forth + 1).max(back));
            let singles = (0..first).chain(end..self.cells).map(|first| Span { first, count: 1 });
            singles.chain((first < end).then_some(Span { first, count: end - first })).collect_vec()
        };
        self.reach.iter().map(spans).multi_cartesian_product()
    }

    /// A bound on the integral of `|S − 1|` in the cells of a block. Missing bumps take at most all of `S`.
    fn gap(&self, spans: &[Span]) -> Real {
        let is_inner = |(span, (back, forth, _)): (&Span, &(u64, u64, bool))| {
            span.first >= *back && span.first + span.count + forth <= self.cells
        };
        if spans.iter().zip(&self.reach).all(is_inner) { self.inner_gap } else { &self.inner_gap + &self.mass }
    }

    /// Whether a span's cells differ and are more than its nodes.
    pub fn is_long(&self, spans: &[Span], axis: usize) -> bool {
        self.reach[axis].2 && spans[axis].count > 2
    }

    /// The nodes and weights of the mean that bounds a block's from above, or from below, but for the sag.
    pub fn nodes(&self, spans: &[Span], above: bool) -> SmallVec<[(Node, Real); 8]> {
        let mut nodes: SmallVec<[_; 8]> = smallvec![(Node::default(), Real::one())];
        for (axis, &Span { first, count }) in spans.iter().enumerate() {
            let (start, step) = match (self.is_long(spans, axis), above) {
                (true, true) => (2 * first, Some((2 * count, &whole(count - 1) / &whole(2 * count)))),
                (true, false) => (2 * first + count - 1, None),
                _ => (2 * first, (self.reach[axis].2 && count == 2).then(|| (2, Real::exact(0.5)))),
            };
            for index in 0..nodes.len() {
                nodes[index].0[axis] = start;
                if let Some((step, share)) = &step {
                    let (mut node, weight) = nodes[index];
                    node[axis] += step;
                    nodes[index].1 = &weight * &(&Real::one() - share);
                    nodes.push((node, &weight * share));
                }
            }
        }
        nodes
    }

    /// The part of the cube that a block takes.
    pub fn volume(&self, spans: &[Span]) -> Real {
        spans.iter().fold(Real::one(), |volume, span| &volume * &(&whole(span.count) * &self.side))
    }

    /// The box that holds every cell from a block's first node to its last, and the sample points of their neighbours.
    fn surroundings(&self, spans: &[Span]) -> Axes<Side<f64>> {
        let side = |(axis, span): (usize, &Span)| {
            let (back, forth, _) = self.reach[axis];
            let end = span.first + span.count + u64::from(self.is_long(spans, axis)) + forth;
            let (lower, upper) = (&whole(span.first.saturating_sub(back)) * &self.side, &whole(end) * &self.side);
            Side::new(Real::exact(lower.lower.max(0.0)), Real::exact(upper.upper.min(1.0)))
        };
        spans.iter().enumerate().map(side).collect()
    }

    /// `taylor` is the target to third order. The bound at [`Layer`] holds for any function in the target's place. For
    /// the target it gives the ceiling, and for its second derivative along an axis the `M` of that axis.
    pub fn bounds(&self, spans: &[Span], taylor: &mut Taylor<f64>) -> Result<Bounds, Exhausted> {
        budget::spend(10 * spans.len())?;
        let sides = self.surroundings(spans);
        let (form, gap) = (taylor.expand(&sides)?, self.gap(spans));
        // The form's variables run from −1 to 1, so each derivative has to be divided by a radius.
        let inverse_radii: Axes<_> = sides.iter().map(|side| side.radius().recip()).collect();
        let error_for = |value: &Real, slope: &dyn Fn(usize) -> Real| {
            let term = |axis: usize| &(&slope(axis).abs() * &inverse_radii[axis]) * &self.levers[axis];
            &(&value.abs() * &gap) + &(0..spans.len()).map(term).sum()
        };
        // No two values differ by more than the range's spread, which also serves where there is no slope.
        let by_range = &(&form.range().abs() * &gap) + &(&form.range().spread() * &self.mass);
        let ceiling = by_range.upper.min(error_for(form.range(), &|axis| form.slope(axis)).upper);
        let error_for_derivative = |axes: &[usize]| {
            error_for(&partial(&form, axes.iter().copied()), &|last| partial(&form, axes.iter().copied().chain([last])))
        };
        let (mut sag, mut shares) = (Real::zero(), [[0.0; 2]; MOST_INPUTS]);
        for axis in (0..spans.len()).filter(|axis| self.is_long(spans, *axis)) {
            if form.derivative(&[axis]).is_none() {
                return Ok(Bounds { ceiling, sag: f64::INFINITY, shares });
            }
            let (count, step) = (whole(spans[axis].count), &self.side * &inverse_radii[axis]);
            let curvature = &error_for_derivative(&[axis, axis]) * &step.square();
            // Over n positions, the mean of c²/2 exceeds its value in the middle by (n² − 1)/24.
            let own_sag = (&curvature * &(&count.square() - &Real::one())).over(24);
            let drift = error_for_derivative(&[axis]).upper * step.upper * count.upper;
            shares[axis] = [own_sag.upper / ceiling, (drift / ceiling).powi(2)].map(|part| part as f32);
            sag = &sag + &own_sag;
        }
        Ok(Bounds { ceiling, sag: sag.upper, shares })
    }
}
