//! Closing the gaps that a written proof leaves to its reader.
//!
//! A goal is taken apart by the laws of sums, integrals and extrema. Statements about all of a region are put to use
//! at the terms that it mentions. What is left is a statement about real numbers, for `prove`.

mod abbreviations;
mod cases;
mod closer;
mod consequences;
mod domains;
mod examples;
mod formulas;
mod grounds;
mod instances;
mod laws;
mod matching;
mod numbers;
mod reductions;
mod stages;
mod values;

pub use abbreviations::{abbreviated, abbreviation};
pub use closer::{Citation, Closer, Strength, Unmet, bare_name, generalized};
pub use domains::Domains;
pub use examples::{Counterexample, counterexample};
pub use grounds::{Grounds, last_rule};
pub use matching::layers;
