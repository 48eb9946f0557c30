//! Integrals and sums.

mod antiderivative;
mod fractions;
mod integral;
mod primitive;
mod straighten;
mod sums;

pub use integral::{enclosed_integral, integral};
pub use straighten::straightened;
pub use sums::closed_sum;
