//! Interval evaluation and Taylor forms. Each result holds every value that its expression takes.
//!
//! Everything is written over `End`, and runs in `f64` first and in MPFR when that is not enough.

mod expansion;
mod form;
mod linear;
mod monomials;
mod natural;
mod program;
mod series;
mod side;

pub use expansion::{Expansion, Smoothness};
pub use form::Taylor;
pub use linear::{Linear, mean_abs_on_simplex};
pub use natural::{FAST, any_power, constant, constant_signs, image, precision_for, range, whole, whole_power};
pub use side::{Side, bisect};
