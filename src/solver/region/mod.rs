//! The regions that quantities and claims speak of, as cells and boxes.

mod cells;
mod patches;
mod periodic;
mod prepared;
#[cfg(test)]
mod tests;

pub use patches::{Chart, far_ends};
pub use periodic::{on_window, period, unroll, wave_window, wavelength};
pub use prepared::{PreparedRegion, as_bindings, as_frame, as_point, describe};
