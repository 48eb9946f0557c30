//! The lecture's construction: a grid, a staircase `h` on it, the network `f`, and their errors.

mod bump;
mod cell_error;
mod convex;
mod domain;
mod exact;
mod heights;
mod lattice;
mod norms;
mod rounding;
mod stream;
mod target;
#[cfg(test)]
mod tests;

mod tiles;
mod uniform;
mod units;

pub use bump::Formula;
pub use domain::Domain;
pub use norms::{Norm, Norms};
pub use rounding::Rounding;
pub use target::Target;

pub use units::MOST_UNITS;

use std::sync::Arc;

use itertools::Itertools;
use rug::ops::Pow;

use crate::kernel::expr::{Binding, Bound, Expr, Function, Point, Range};
use crate::kernel::number::{Integer, Rational, Signs, ratio};
use crate::networks::layers::{Activation, Shape};
use crate::solver::ranges::Frame;
use crate::solver::region::as_bindings;

/// Where in each cell the staircase takes its height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sample {
    #[default]
    Center,
    /// The lowest corner.
    Corner,
}

/// Where a pulse for `[a, b]` falls. Both rise on `[a − γ, a]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pulse {
    /// On `[b − γ, b]`.
    #[default]
    Shifted,
    /// On `[b, b + γ]`.
    Outer,
}

/// A cell, by its position on each axis, counted from 0.
pub type Index = Vec<Integer>;

/// All that fixes `h` and `f`.
#[derive(Clone, Debug)]
pub struct Design {
    pub target: Arc<Target>,
    /// The cells on each axis.
    pub cells: Integer,
    pub gamma: Rational,
    pub sample: Sample,
    pub pulse: Pulse,
    pub activation: Activation,
}

impl Sample {
    pub const NAMES: [(&'static str, Self); 3] =
        [("center", Self::Center), ("corner", Self::Corner), ("centre", Self::Center)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// How far into a cell of side 1 the point lies.
    pub fn offset(self) -> Rational {
        ratio(i64::from(self == Self::Center), 2)
    }
}

impl Pulse {
    /// Over how many sides of a cell it is not 0, at most, if its ramps are no wider than one.
    pub fn spread(self) -> i32 {
        if self == Self::Shifted { 2 } else { 3 }
    }

    pub const NAMES: [(&'static str, Self); 2] = [("shifted", Self::Shifted), ("outer", Self::Outer)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl Design {
    pub fn dimension(&self) -> usize {
        self.target.inputs.len()
    }

    pub fn side(&self) -> Rational {
        Rational::from(&self.cells).recip()
    }

    /// The number of cells in the cube.
    pub fn count(&self) -> Integer {
        self.cells.clone().pow(self.dimension() as u32)
    }

    /// How far a point of a cell can be from the one that gives its height.
    pub fn reach(&self) -> Rational {
        self.side() * (1u8 - self.sample.offset())
    }

    /// The same on the target's own box.
    pub fn distance(&self) -> Expr {
        &self.target.domain.longest() * &self.reach().into()
    }

    pub fn shape(&self) -> Shape {
        let widths = match self.activation {
            Activation::Threshold => vec![self.count()],
            _ => vec![self.count() * (4 * self.dimension()), self.count()],
        };
        Shape { inputs: self.dimension(), outputs: 1, widths, skips: false }
    }

    /// Every cell, the last axis fastest, if there are at most so many.
    pub fn indices(&self, most: usize) -> Option<Vec<Index>> {
        let cells = self.cells.to_usize().filter(|_| self.count() <= most)?;
        Some((0..self.dimension()).map(|_| (0..cells).map(Integer::from)).multi_cartesian_product().collect())
    }

    fn edge(&self, position: &Integer) -> Rational {
        self.side() * position
    }

    fn sample_at(&self, position: &Integer) -> Rational {
        self.side() * (self.sample.offset() + position)
    }

    /// Cells are half-open, and the last one on each axis is closed.
    pub fn frame(&self, index: &[Integer]) -> Frame {
        let range = |position: &Integer| {
            let next = Integer::from(position + 1u8);
            let upper = Bound { value: self.edge(&next).into(), open: next < self.cells };
            Range { upper: Some(upper), ..Range::closed(self.edge(position).into(), 0.into()) }
        };
        self.target.inputs.iter().cloned().zip(index.iter().map(range)).collect()
    }

    /// A cell on the target's own box.
    pub fn region(&self, index: &[Integer]) -> Vec<Binding> {
        let stretched = |(axis, side): (usize, Binding)| Binding {
            region: side.region.map(|end| self.target.domain.stretched(axis, end)),
            ..side
        };
        as_bindings(&self.frame(index)).into_iter().enumerate().map(stretched).collect()
    }

    /// The exact height of a cell.
    pub fn height(&self, index: &[Integer]) -> Expr {
        self.target.at(&index.iter().map(|position| self.sample_at(position).into()).collect_vec())
    }

    /// The cell that holds a point, or the nearest one.
    pub fn locate(&self, point: &Point) -> Index {
        let position = |symbol| {
            let coordinate = point
                .get(symbol)
                .and_then(|value| crate::kernel::taylor::constant(value, 60).middle())
                .unwrap_or_default();
            (coordinate * &self.cells).floor().into_numer_denom().0.clamp(&0, &Integer::from(&self.cells - 1u8))
        };
        self.target.inputs.iter().map(position).collect()
    }

    /// The staircase `h`, which is 0 outside the cube.
    pub fn staircase(&self, point: &[Expr]) -> Expr {
        let cells = Expr::from(Rational::from(&self.cells));
        let sample = |x: &Expr| {
            &(&(&cells * x).apply(Function::Floor).smaller(&(&cells - &1.into())) + &self.sample.offset().into())
                / &cells
        };
        let inside = Expr::all(point.iter().flat_map(|x| [x.has_sign(Signs::NONNEGATIVE), x.at_most(&1.into())]));
        inside.select(&self.target.at(&point.iter().map(sample).collect_vec()), &0.into())
    }
}
