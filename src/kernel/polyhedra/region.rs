//! The polyhedron that some conditions describe.

use super::affine::Affine;
use super::cell::Cell;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Node, Symbol};
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::number::Signs;

impl Cell {
    /// The points that meet the linear inequalities at the start of a condition, and the rest of the condition.
    /// `None` if there is no such point.
    pub fn of(condition: &Expr, variables: &[Symbol], order: &dyn Order) -> Result<Option<(Self, Expr)>, Stop> {
        let (mut cell, mut rest) = (Self::space(variables.len()), Vec::new());
        for conjunct in condition.conjuncts() {
            let linear = match conjunct.node() {
                // An earlier conjunct may be what gives a later one its value.
                Node::Compare(signs, a, b) if *signs != Signs::NONZERO && rest.is_empty() => {
                    Affine::of(&Normalizer::new(order).form(&(a - b))?, variables).map(|affine| (affine, *signs))
                }
                _ => None,
            };
            match linear {
                Some((affine, signs)) => match cell.cut(&affine, signs, order)? {
                    Some(part) => cell = part,
                    None => return Ok(None),
                },
                None => rest.push(conjunct),
            }
        }
        Ok(Some((cell, Expr::all(rest))))
    }
}
