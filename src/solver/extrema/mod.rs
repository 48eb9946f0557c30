//! Suprema, infima and Lipschitz constants.

mod continuity;
mod extremum;
mod lipschitz;

pub use extremum::Maximizer;
pub use lipschitz::{enclosed_lipschitz, is_lipschitz, lipschitz};
