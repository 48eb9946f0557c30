//! Whether a condition holds, or an expression has a value, at every point of a region.

mod search;
mod undefined;

pub use search::{Decision, NO_RULE, decide};
pub use undefined::{check_defined, check_regions, undefined};
