//! How far a cell reaches.

use std::cmp::Ordering;

use super::affine::Affine;
use super::cell::Cell;
use crate::kernel::Stop;
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::Form;

/// The greatest value of an affine function on the closure of a cell, and a vertex that has it.
pub struct Top<'a> {
    pub value: Form,
    pub vertex: &'a [Form],
}

impl Cell {
    /// `None` if the function has no upper bound.
    pub fn top(&self, affine: &Affine, order: &dyn Order) -> Result<Option<Top<'_>>, Stop> {
        for (direction, both_ways) in self.directions() {
            let sign = order.sign(&affine.along(direction))?;
            if sign.is_gt() || both_ways && sign.is_lt() {
                return Ok(None);
            }
        }
        let mut top: Option<Top<'_>> = None;
        for vertex in self.vertices() {
            let value = affine.at(vertex);
            if top.as_ref().map_or(Ok(Ordering::Greater), |top| order.sign(&(&value - &top.value)))?.is_gt() {
                top = Some(Top { value, vertex });
            }
        }
        Ok(top)
    }

    /// The least and greatest coordinate on an axis, and whether the cell has a point there.
    pub fn extent(&self, axis: usize, order: &dyn Order) -> Result<[Option<(Form, bool)>; 2], Stop> {
        let end = |side: i32| -> Result<_, Stop> {
            let coordinate = Affine::offset(axis, &0.into(), self.dimension()).scale(&side.into());
            let Some(top) = self.top(&coordinate, order)? else { return Ok(None) };
            let reached = self.signs(&coordinate.shift(&-&top.value), order)?.meets(Signs::ZERO);
            Ok(Some((top.vertex[axis].clone(), reached)))
        };
        Ok([end(-1)?, end(1)?])
    }

    /// The signs that an affine function takes on unbounded parts of the cell. Its integral over each of those
    /// is infinite, and over the rest finite.
    pub fn unbounded_signs(&self, affine: &Affine, order: &dyn Order) -> Result<Signs, Stop> {
        let mut signs = Signs::NONE;
        for side in [Signs::NEGATIVE, Signs::POSITIVE] {
            if self.cut(affine, side, order)?.is_some_and(|part| !part.is_bounded()) {
                signs = signs | side;
            }
        }
        Ok(signs)
    }

    /// Whether every constraint speaks of one variable only.
    pub fn is_box(&self) -> bool {
        self.constraints().all(|(affine, _)| affine.slopes().iter().filter(|slope| !slope.is_zero()).count() <= 1)
    }
}
