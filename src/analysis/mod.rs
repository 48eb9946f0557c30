//! Measuring quantities and deciding conditions, exactly where that can be done and by
//! enclosures elsewhere. What is found here becomes a verdict only in `proof`.

mod antiderivative;
mod continuity;
mod crossing;
mod decide;
mod extremum;
mod fractions;
mod integral;
mod lipschitz;
mod measure;
mod patches;
mod periodic;
mod pieces;
mod primitive;
mod rescale;
mod separate;
mod setting;
mod settle;
mod steep;
mod straighten;
mod sums;
mod trace;
mod undefined;
mod value;
mod witness;

#[cfg(test)]
mod tests;

pub use crossing::is_crossing;
pub use decide::{Decision, Method, NO_RULE, decide};
pub use lipschitz::is_lipschitz;
pub use measure::measure;
pub use pieces::{Stretch, stretches};
pub use setting::{as_bindings, as_frame};
pub use settle::{Settler, may_be_infinite};
pub use steep::{Pair, change_and_allowance, exceeds};
pub use sums::closed_sum;
pub use trace::{Trace, faces, roughly, sample, trace};
pub use undefined::{check_defined, check_regions, undefined};
pub use value::{Evidence, Measured, Place, Row, Value};
pub use witness::{Witness, agreeing, holds_at, simple_points};

use crate::algebra::Stop;
use crate::budget::Exhausted;
use crate::expr::Expr;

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
