//! Certified bounds for expressions with curves in them: ranges, maxima and integrals.
//!
//! Everything is written over [`End`](crate::number::End), and runs in `f64` first and in MPFR
//! when that is not enough. A spent budget only widens a result. Bounds speak of the points at
//! which the expression is defined.

mod expansion;
mod linear;
mod maximize;
mod monomials;
mod natural;
mod program;
mod quadrature;
mod series;
mod side;
mod tail;
mod taylor;

#[cfg(test)]
mod tests;

pub use expansion::{Expansion, Smoothness};
pub use linear::{Linear, mean_abs_on_simplex};
pub use maximize::{Aim, Peak, maximize};
pub use natural::{constant, constant_signs, range};
pub use quadrature::integrate;
pub use side::Side;
pub use tail::Tail;
pub use taylor::Taylor;

use crate::expr::{Expr, Range, Symbol};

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

/// The precision of `f64`.
pub const FAST: u32 = f64::MANTISSA_DIGITS;

/// A precision that leaves room to spare around so many digits.
pub fn precision_for(digits: u32) -> u32 {
    (digits * 10 / 3 + 64).next_multiple_of(64)
}

/// `10^-digits`, for steering a search.
pub fn tolerance(digits: u32) -> f64 {
    10f64.powi(-(digits as i32))
}
