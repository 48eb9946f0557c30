//! All that a verdict trusts: arithmetic, expressions, and the rules that turn a proof into a theorem.
//!
//! Nothing here looks for a proof, or knows of the solver.

pub mod expr;
pub mod growth;
pub mod limit;
pub mod normal;
pub mod number;
pub mod polyhedra;
pub mod polynomial;
pub mod proof;
pub mod relaxation;
mod stop;
pub mod taylor;

pub use stop::Stop;
