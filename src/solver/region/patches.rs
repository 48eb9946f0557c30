//! Covering a cell with boxes, which is what the enclosing searches work on.

use itertools::Itertools;

use super::prepared::PreparedRegion;
use crate::kernel::Stop;
use crate::kernel::expr::{Bound, Expr, Point, Range, Symbol};
use crate::kernel::limit::End;
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::taylor;
use crate::solver::counterexample::holds_at;
use crate::solver::ranges::{self, Patch};

/// A box, and its map into the cell.
#[derive(Clone, Debug)]
pub struct Chart {
    pub frame: ranges::Frame,
    /// Each variable of the cell in terms of the box's, unless they are the same.
    pub map: Point,
    pub jacobian: Expr,
    pub is_tail: bool,
}

impl Chart {
    pub fn of_box(frame: ranges::Frame) -> Self {
        Self { frame, map: Point::new(), jacobian: 1.into(), is_tail: false }
    }

    /// A function that is already written in the box's variables.
    pub fn patch(&self, function: Expr) -> Patch {
        let patch = Patch::new(function, self.frame.clone());
        if self.is_tail { patch.with_tail() } else { patch }
    }

    /// The point of the cell that a point of the box stands for.
    pub fn locate(&self, coordinates: &[Expr]) -> Point {
        let inside: Point =
            self.frame.iter().map(|(symbol, _)| symbol.clone()).zip(coordinates.iter().cloned()).collect();
        if self.map.is_empty() {
            inside
        } else {
            self.map.iter().map(|(symbol, value)| (symbol.clone(), value.at(&inside))).collect()
        }
    }
}

/// An integer of at least 1 that is above a constant.
fn above(constant: &Expr) -> Result<Expr, Stop> {
    let upper = taylor::constant(constant, 3).upper;
    let upper = upper.finite().ok_or(Stop::Unsupported("an end of a region is too large"))?;
    Ok((upper.clone().floor() + 1u8).max(Rational::from(1)).into())
}

/// The core of an interval, and each end that is infinite or where the function has no value, with the start of its tail.
pub fn far_ends(function: &Expr, x: &Symbol, range: Range) -> Result<(Range, Vec<(End, Expr)>), Stop> {
    let (mut core, mut tails) = (range.clone(), Vec::new());
    let has_value = |at: &Expr| holds_at(&function.defined(), &Point::from([(x.clone(), at.clone())])) == Some(true);
    for (upper, end, other) in [(false, &range.lower, &range.upper), (true, &range.upper, &range.lower)] {
        let start = match (end, other) {
            (Some(end), _) if has_value(&end.value) => continue,
            (Some(end), Some(other)) => above(&(&Expr::from(2) / &(&end.value - &other.value).abs()))?,
            (None, Some(other)) => above(&(&other.value.abs() + &1.into()))?,
            _ => 1.into(),
        };
        let end = End { at: end.as_ref().map(|end| end.value.clone()), upper };
        *(if upper { &mut core.upper } else { &mut core.lower }) =
            Some(Bound { value: end.point(x).with(x, &start), open: false });
        tails.push((end, start));
    }
    Ok((core, tails))
}

fn line_charts(function: &Expr, x: &Symbol, range: Range) -> Result<Vec<Chart>, Stop> {
    let (core, tails) = far_ends(function, x, range)?;
    let chart = |(end, start): (End, Expr)| Chart {
        frame: vec![(x.clone(), Range::starting_at(start))],
        map: Point::from([(x.clone(), end.point(x))]),
        jacobian: end.stretch(x),
        is_tail: true,
    };
    Ok(tails.into_iter().map(chart).chain([Chart::of_box(vec![(x.clone(), core)])]).collect())
}

impl PreparedRegion<'_> {
    /// Charts that cover the solid cell and overlap only on faces, and a condition that cuts
    /// them down to the region where they cover more.
    pub fn charts(&self) -> Result<(Vec<Chart>, Expr), Stop> {
        if self.has_parameters() {
            return Err(Stop::Unsupported("a curved function with parameters has no formula here"));
        }
        let frame = self.variables.iter().cloned().zip(self.cell.ranges(self.order)?).collect_vec();
        if let [(x, range)] = frame.as_slice() {
            return Ok((line_charts(&self.function, x, range.clone())?, self.given.clone()));
        }
        if self.cell.is_box() || !self.cell.is_bounded() {
            let slanted = self
                .cell
                .constraints()
                .filter(|(affine, _)| affine.slopes().iter().filter(|slope| !slope.is_zero()).count() > 1);
            let cuts = slanted.map(|(affine, signs)| affine.to_expr(&self.variables).has_sign(signs | Signs::ZERO));
            return Ok((vec![Chart::of_box(frame)], Expr::all(cuts).and(&self.given)));
        }
        let cube = self.variables.iter().map(|variable| (variable.clone(), Range::unit())).collect_vec();
        let simplices = self.cell.simplices(self.order)?;
        let charts =
            simplices.iter().filter(|simplex| self.order.signs(&simplex.volume) != Signs::ZERO).map(|simplex| {
                let (point, jacobian) = simplex.chart(&self.variables);
                let map =
                    self.variables.iter().cloned().zip(point.iter().map(|coordinate| coordinate.to_expr())).collect();
                Chart { frame: cube.clone(), map, jacobian: jacobian.pretty(), is_tail: false }
            });
        Ok((charts.collect(), self.given.clone()))
    }
}
