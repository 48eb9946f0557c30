//! Networks as layers of weights, and the lecture's construction with its norms, its claims and its tuning.

pub mod construction;
pub mod grid;
pub mod layers;
mod lecture;

pub use lecture::{Lecture, Step};
