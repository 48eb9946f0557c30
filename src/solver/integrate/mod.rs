//! Integrals and sums.

mod antiderivative;
mod fractions;
mod integral;
mod primitive;
mod straighten;
mod sums;

pub use antiderivative::{limit, simple_roots};
pub use integral::{enclosed_integral, integral};
pub use primitive::guess as guess_primitive;
pub use straighten::straightened;
pub use sums::{kinds_of_series, partial_sums, with_closed_sums};
