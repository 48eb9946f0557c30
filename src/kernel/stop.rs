//! Why a computation ends without a result.

use crate::budget::Exhausted;
use crate::kernel::polynomial::Poly;

/// Why a computation ended without its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Exhausted,
    /// The result depends on the sign of this polynomial. Assume each sign, and start again.
    Split(Poly),
    /// No rule applies, for the reason given.
    Unsupported(&'static str),
}

impl Stop {
    pub const NO_VALUE: Self = Self::Unsupported("an expression has no value in one of the cases");
    pub const OVERLAP: Self = Self::Unsupported("the enclosures of two numbers overlap, and no identity equates them");
}

impl From<Exhausted> for Stop {
    fn from(_: Exhausted) -> Self {
        Self::Exhausted
    }
}
