//! Deciding claims and computing values: exactly where that can be done, and by enclosures elsewhere.
//!
//! `strategy` is the way in. Its parts call each other, since a condition may hold a quantity,
//! and measuring a quantity asks for conditions to be decided.

pub mod counterexample;
pub mod decide;
pub mod extrema;
pub mod gaps;
mod graph;
pub mod integrate;
pub mod plan;
mod pretty;
pub mod prove;
pub mod quantity;
pub mod ranges;
pub mod region;
mod rounding;
#[cfg(test)]
pub mod sabotage;
pub mod signs;
pub mod simple;

pub mod strategy;
mod trouble;

pub use crate::kernel::Stop;
pub use graph::{Trace, faces, roughly, sample, trace};
pub use prove::{WaveLaw, opened, under_one_logarithm, wave_laws, with_roots_taken, without_kinks};
pub use rounding::{outward, padded};
pub use trouble::Trouble;
