//! What is assumed of the symbols, and the signs that follow from it.
//!
//! [`Assumptions`] is the order of the field of forms. Every rule here bounds the set of signs that
//! a polynomial can take where it is defined; a rule that finds nothing answers "any".

mod assumptions;
mod cases;

mod guess;
mod line;
mod positive;
mod sign;
mod touch;

pub use crate::kernel::limit::{End, FAR, far_tail, toward};
pub use assumptions::Assumptions;
pub use cases::{Case, inequality, merge};
pub use guess::tidy_numbers;
