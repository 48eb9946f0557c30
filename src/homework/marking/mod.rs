//! From an answer to its mark. `prepare` makes a `Task` of a question, and `judge` marks an answer to it.

mod award;
mod basis;
mod chain;
mod check;
mod choice;
mod comparison;
mod domain;
mod judge;
mod justification;
mod key;
mod mark;
mod marker;
mod meanings;
mod originals;
mod paper;
mod prepare;
mod proof;
mod reader;
mod results;
mod rivals;
mod steps;
mod task;
#[cfg(test)]
mod tests;
mod theorem;
mod trial;
mod units;

pub use mark::{Counterexample, Doubt, Finding, Flaw, Mark, Public, Unreadable};
pub use marker::Marker;
pub use paper::{Disclosure, Examiner, Paper};
pub use task::{Key, Task};
pub use trial::Trial;
pub use units::shape;
