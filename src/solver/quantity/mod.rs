//! The values of quantities, such as integrals and norms, and the choice of a method for each.

mod evaluator;
mod measure;
mod pieces;
mod rescale;
mod separate;
mod value;

pub use evaluator::{Evaluator, may_be_infinite};
pub use measure::measure;
pub use pieces::{Stretch, stretches};
pub use separate::own_frame;
pub use value::{Contribution, Evidence, Measured, Place, Value};
