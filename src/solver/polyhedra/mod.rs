//! Exact calculus on polyhedra, over any ordered field.
//!
//! The field is that of [`Form`](crate::kernel::polynomial::Form)s, and every comparison goes to an
//! [`Order`](crate::solver::normalize::Order). So one piece of code serves fractions, constants such as π,
//! and parameters left as symbols, where an unknown sign becomes a case split.

mod affine;
mod cell;
mod curved;
mod partition;
mod sample;
mod simplex;
mod tape;
#[cfg(test)]
mod tests;

pub use affine::{Affine, Piece};
pub use cell::Cell;
pub use partition::{Coverage, Leaf, Partition};
