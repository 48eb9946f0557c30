//! The values of quantities, such as integrals and norms, and the choice of a method for each.

mod evaluator;
mod limits;
mod measure;
mod networks;
mod rescale;
mod separate;
mod stretches;
mod value;

pub use evaluator::{Evaluator, may_be_infinite};
pub use measure::measure;
pub use separate::own_frame;
pub use stretches::{Stretch, stretches};
pub use value::{Measured, Notes, Place, Value};
