//! Interval evaluation and Taylor forms. Each result holds every value that its expression takes.
//!
//! Everything is written over `End`, and runs in `f64` first and in MPFR when that is not enough.

mod expansion;
mod form;
mod linear;
mod monomials;
mod natural;
mod panels;
mod program;
mod series;
mod side;
mod tail;

pub use expansion::{Expansion, Smoothness};
pub use form::Taylor;
pub use linear::{Linear, mean_abs_on_simplex};
pub use natural::{FAST, constant, constant_signs, precision_for, range};
pub use panels::{Area, Panels, Patch, Polish};
pub use side::{Side, bisect};
pub use tail::Tail;
