//! Points at which a claim fails: finding them, and confirming them.

mod crossing;
mod descent;
mod steep;
#[cfg(test)]
mod tests;
mod witness;

pub use crossing::{changes_sign, crossing, is_crossing};
pub use descent::{Wanted, point_where};
pub use steep::{Pair, change_and_allowance, exceeds};
pub use witness::{
    Witness, agreeing, by_enclosure, first_failure, holds_at, points_in, rough_signs, simple_points, simple_values,
};
