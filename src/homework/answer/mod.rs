//! The text of a student's answer, before any question gives it a meaning.

mod edits;
pub mod matrices;
mod reading;
pub mod typed;

pub use edits::{Edit, edited, replacing, variations};
pub use reading::Reading;
pub use typed::{Label, LeadingSign, ends_operand, has_loose_sign, is_sign};
