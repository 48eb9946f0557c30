//! Norms by the exact calculus, cell by cell. In one input, cells that are alike count once.

use itertools::Itertools;

use super::norms::Norm;
use super::{Design, Index, Pulse};
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Measure, Node};
use crate::kernel::number::{Enclosure, Integer, Rational};
use crate::kernel::polyhedra::{Coverage, Partition, Piece};
use crate::kernel::taylor;
use crate::solver::quantity::{Value, measure};
use crate::solver::region::as_bindings;
use crate::solver::signs::Assumptions;
use crate::solver::{Stop, Trouble, ranges};
use crate::threads;

/// The most cells that are taken one by one without being asked to, for 1, 2 and 3 inputs.
const SMALL_GRID: [usize; 3] = [20_000, 256, 125];
/// Irrational heights make every cell much dearer.
const SMALL_IRRATIONAL_GRID: usize = 8;
const SMALL_CURVED_GRID: usize = 100;
/// So many cells of a network in one input are not worth a second thread.
const FEW_RUNS: usize = 16;

/// Consecutive cells on which a norm's share is the same, and `|g|` is affine.
pub struct Run {
    pub first: Index,
    pub count: Integer,
}

impl Design {
    /// Whether the target is piecewise linear with rational weights.
    fn is_network(&self) -> bool {
        let function = &self.target.function;
        !function.has(Feature::Curve)
            && function.parts().iter().all(|part| !part.is_constant() || part.number().is_some())
    }

    /// Whether the target is made of arithmetic and switches, so that its extrema may be fractions.
    fn is_algebraic(&self) -> bool {
        self.target
            .function
            .parts()
            .iter()
            .all(|part| !matches!(part.node(), Node::Apply(function, _) if !function.is_switch()))
    }

    /// Far from every kink, shifted pulses add up to 1 and the heights rise evenly, so each cell
    /// looks like the next. Outer pulses do so only where the target is level.
    fn line_runs(&self, norm: Norm) -> Result<Vec<Run>, Stop> {
        let (order, function) = (Assumptions::none(), &self.target.function);
        let interval = Assumptions::of_frame(&as_frame(self))?.ok_or(Stop::Exhausted)?;
        let (cell, variables) = interval.polyhedron().expect("an interval is a polyhedron");
        // A cell is like the next if all that it depends on lies in the piece.
        // Where there are jumps, the ends of a piece do not count, and a single point may part two pieces.
        let (back, forth) =
            if matches!(norm, Norm::NetworkL1 | Norm::TotalL1) { self.overlap() } else { Default::default() };
        let (margin, coverage) =
            if function.has(Feature::Jump) { (1u8, Coverage::EveryPoint) } else { (0, Coverage::AlmostEverywhere) };
        let (mut runs, mut next) = (Vec::new(), Integer::new());
        let singles = |runs: &mut Vec<Run>, from: &Integer, to: &Integer| {
            let count = Integer::from(to - from)
                .to_usize()
                .filter(|count| runs.len() + count <= SMALL_GRID[0])
                .ok_or(Stop::Exhausted)?;
            runs.extend((0..count).map(|step| Run { first: vec![from.clone() + step], count: 1.into() }));
            Ok::<(), Stop>(())
        };
        Partition::new(&function.abs(), &true.into(), variables, coverage, &order)?.each(cell, |leaf| {
            if !leaf.cell.is_solid() {
                return Ok(());
            }

            let ends =
                leaf.cell.vertices().filter_map(|vertex| vertex[0].rational()).map(|end| end.clone() * &self.cells);
            let (Some((lower, upper)), Piece::Affine(affine)) = (ends.sorted().collect_tuple(), &*leaf.piece) else {
                return Err(Stop::Exhausted);
            };
            let (lower, upper) = (lower.ceil().into_numer_denom().0, upper.floor().into_numer_denom().0);
            let (first, end) = (lower - &back + margin, upper - &forth - margin);
            let is_alike = self.pulse == Pulse::Shifted
                || affine.as_constant().is_some()
                || !matches!(norm, Norm::NetworkL1 | Norm::TotalL1);
            if is_alike && first < end {
                singles(&mut runs, &next, &first)?;
                runs.push(Run { count: end.clone() - &first, first: vec![first] });
                next = end;
            }
            Ok(())
        })?;
        singles(&mut runs, &next, &self.cells).map(|()| runs)
    }

    /// The cells to measure, if that is cheap. With `insist`, also if it is merely possible.
    pub(super) fn runs(&self, norm: Norm, insist: bool) -> Option<Vec<Run>> {
        if self.is_network() && self.dimension() == 1 {
            return budget::share(4, || self.line_runs(norm)).ok();
        }
        let most = match SMALL_GRID.get(self.dimension() - 1) {
            Some(small) if insist => 4 * small,
            Some(small) if self.is_network() => *small,
            Some(_) if norm == Norm::GridSup && self.dimension() == 1 && self.is_algebraic() => SMALL_CURVED_GRID,
            Some(_) if !self.target.function.has(Feature::Curve) => SMALL_IRRATIONAL_GRID,
            _ => 0,
        };
        Some(self.indices(most)?.into_iter().map(|first| Run { first, count: 1.into() }).collect())
    }

    /// The function whose norm is wanted, on one cell.
    pub(super) fn difference(&self, norm: Norm, index: &[Integer]) -> Result<Expr, Stop> {
        let point = self.target.inputs.iter().map(Expr::from).collect_vec();
        let network =
            || self.neighbours(index).map(|neighbours| self.bumps(&point, &neighbours)).ok_or(Stop::Exhausted);
        Ok(match norm {
            Norm::NetworkL1 => &network()? - &self.height(index),
            Norm::TotalL1 => &network()? - &self.target.function,
            _ => &self.target.function - &self.height(index),
        })
    }

    /// Measures the first cell of each run, on all cores.
    pub(super) fn measure_runs(
        &self,
        norm: Norm,
        kind: Measure,
        runs: &[Run],
        digits: u32,
    ) -> Result<Vec<Value>, Stop> {
        let one = |run: &Run| {
            let quantity = kind.of(&self.difference(norm, &run.first)?, &as_bindings(&self.frame(&run.first)));
            Ok(measure(&quantity, &Assumptions::none(), digits).map_err(Trouble::stop)?.value)
        };
        let (mut values, is_small) = (Vec::new(), runs.len() <= FEW_RUNS && self.dimension() == 1 && self.is_network());
        // Batches keep a run of dear cells from overspending by much, whatever the number of threads.
        for batch in runs.chunks(32) {
            let allowance = budget::left() / (runs.len() - values.len()).min(batch.len()) as u64;
            let results: Vec<(Result<Value, Stop>, u64)> =
                threads::each(batch, is_small, |run| budget::separately(allowance, || one(run)));
            budget::spend(results.iter().map(|result| result.1 as usize).sum())?;
            values.extend(results.into_iter().map(|result| result.0).collect::<Result<Vec<_>, _>>()?);
        }
        Ok(values)
    }

    pub(super) fn exact_l1(&self, norm: Norm, runs: &[Run], digits: u32) -> Result<Value, Stop> {
        let values = self.measure_runs(norm, Measure::L1, runs, digits)?;
        Ok(total(values.iter().zip(runs).map(|(value, run)| value.times(&Rational::from(&run.count).into())).collect()))
    }

    pub(super) fn exact_heights(&self, runs: &[Run], digits: u32) -> Value {
        let share = |run: &Run| {
            let last = run.first.iter().map(|position| position.clone() + &run.count - 1u8).collect_vec();
            let first = self.height(&run.first).abs();
            if run.count == 1 {
                first
            } else {
                &(&first + &self.height(&last).abs()) * &(Rational::from(&run.count) / 2u8).into()
            }
        };
        let sum = Expr::sum(runs.iter().map(share));
        if runs.len() <= 64 { Value::of(&sum, digits) } else { taylor::constant(&sum, digits + 2).into() }
    }
}

fn as_frame(design: &Design) -> ranges::Frame {
    crate::solver::region::as_frame(&design.target.cube()).expect("the cube is a box")
}

/// A sum that keeps a formula only while there are few terms.
fn total(values: Vec<Value>) -> Value {
    if values.len() <= 16 {
        return values.iter().fold(Enclosure::zero().into(), |sum: Value, value| sum.plus(value));
    }
    values.into_iter().map(|value| value.enclosure).tree_reduce(|a, b| &a + &b).unwrap_or_else(Enclosure::zero).into()
}
