//! The rules: textbook facts, one function each.

mod algebra;
mod calculus;
mod extrema;
mod integrals;
mod logic;

pub use algebra::*;
pub use calculus::*;
pub use extrema::*;
pub use integrals::*;
pub use logic::*;
