//! Certified maxima, integrals and tails of curves on boxes, by subdivision.
//!
//! A spent budget only widens a result. Bounds speak of the points at which the expression is defined.

mod branching;
mod maximize;
mod quadrature;

#[cfg(test)]
mod tests;

pub use crate::kernel::expr::Frame;
pub use crate::kernel::taylor::{Patch, Tail};
pub use branching::{Branching, Goal};
pub use maximize::{Aim, Peak, maximize};
pub use quadrature::{Integrated, integrate};

/// `10^-digits`, for steering a search.
pub fn tolerance(digits: u32) -> f64 {
    10f64.powi(-(digits as i32))
}
