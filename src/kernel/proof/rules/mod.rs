//! The rules: textbook facts, one function each.

mod algebra;
mod calculus;
mod classical;
mod extrema;
mod integrals;
mod limits;
mod logic;
mod relaxation;
mod series;

pub use algebra::*;
pub use calculus::*;
pub use classical::*;
pub use extrema::*;
pub use integrals::*;
pub use limits::*;
pub use logic::*;
pub use relaxation::*;
pub use series::*;
