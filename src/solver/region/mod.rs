//! The regions that quantities and claims speak of, as cells and boxes.

mod patches;
mod periodic;
mod prepared;

pub use patches::Chart;
pub use periodic::{on_window, unroll, wave_window};
pub use prepared::{PreparedRegion, as_bindings, as_frame, as_point, describe};
