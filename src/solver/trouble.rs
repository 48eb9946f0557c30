//! Why a question has no answer: the solver stopped, or the question is at fault.

use super::counterexample::Witness;
use crate::budget::Exhausted;
use crate::kernel::Stop;
use crate::kernel::expr::Expr;

/// Why there is no result.
#[derive(Clone, Debug)]
pub enum Trouble {
    /// The question is sound, and was not answered.
    Stopped(Stop),
    /// This part of the input has no value, at the witness's point if it has one.
    Undefined { part: Expr, reason: &'static str, witness: Witness },
    /// The region that was asked about has no point.
    Empty,
    /// A quantity inside the question has no value, because its own region has no point.
    EmptyQuantity,
}

impl From<Stop> for Trouble {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Exhausted> for Trouble {
    fn from(_: Exhausted) -> Self {
        Self::Stopped(Stop::Exhausted)
    }
}

impl Trouble {
    /// For callers to whom a fault in the input is one more reason to stop.
    pub fn stop(self) -> Stop {
        match self {
            Self::Stopped(stop) => stop,
            _ => Stop::NO_VALUE,
        }
    }
}
