//! From a claim or an expression to a verdict or a value, and to the proof of it.

mod basis;
mod bounds;
mod claim;
pub mod draft;
mod evaluate;
mod explain;
mod fact;
mod networks;
mod open;
mod probe;
#[cfg(test)]
mod tests;

pub use crate::kernel::proof::Claim;
pub use basis::Basis;
pub use bounds::lipschitz_bound;
pub use claim::{glance, judge, scrutiny, with_proof};
pub use evaluate::{Derived, Evaluation, Outcome, evaluate};
pub use fact::{Fact, Ground, Sides, Verdict};
pub use probe::Probe;
