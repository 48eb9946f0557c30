//! Exact calculus on polyhedra, over any ordered field.
//!
//! The field is that of [`Form`](crate::kernel::polynomial::Form)s, and every comparison goes to an
//! [`Order`](crate::kernel::normal::Order). So one piece of code serves fractions, constants such as π,
//! and parameters left as symbols, where an unknown sign becomes a case split.

mod affine;
mod cell;
mod curved;
mod extent;
mod partition;
mod pieces;
mod region;
mod simplex;
mod tape;

pub use affine::{Affine, Piece};
pub use cell::Cell;
pub use partition::{Coverage, Leaf, Partition};
pub use pieces::count_pieces;
