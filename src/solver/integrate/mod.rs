//! Integrals and sums.

mod antiderivative;
mod fractions;
mod integral;
mod primitive;
mod series;
mod straighten;
mod sums;

pub use antiderivative::simple_roots;
pub use integral::{enclosed_integral, integral};
pub use primitive::{guess as guess_primitive, guess_by_half_angle};
pub use series::{as_binomial, summed, telescoping};
pub use straighten::straightened;
pub use sums::with_closed_sums;
