//! Certified maxima, integrals and tails of curves on boxes, by subdivision.
//!
//! A spent budget only widens a result. Bounds speak of the points at which the expression is defined.

mod maximize;
mod quadrature;
mod tail;
#[cfg(test)]
mod tests;

pub use maximize::{Aim, Peak, maximize};
pub use quadrature::integrate;
pub use tail::Tail;

use crate::kernel::expr::{Expr, Range, Symbol};

/// A box: a range with constant ends for each variable.
pub type Frame = Vec<(Symbol, Range)>;

/// A function on a box.
#[derive(Clone, Debug)]
pub struct Patch {
    pub function: Expr,
    pub frame: Frame,
    /// The same function of one variable, written so that nothing cancels as it grows.
    pub far: Option<Expr>,
}

impl Patch {
    pub fn new(function: Expr, frame: Frame) -> Self {
        Self { function, frame, far: None }
    }

    pub fn variables(&self) -> Vec<Symbol> {
        self.frame.iter().map(|(symbol, _)| symbol.clone()).collect()
    }
}

/// `10^-digits`, for steering a search.
pub fn tolerance(digits: u32) -> f64 {
    10f64.powi(-(digits as i32))
}
