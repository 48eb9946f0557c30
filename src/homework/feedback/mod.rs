//! What students read: the problem sheet, and a mark in words.

mod copy;
mod graphs;
mod preview;
mod sheet;
mod shown;
mod wording;

pub use copy::students_copy;
pub use preview::{Preview, Status};
pub use sheet::Sheet;
pub use wording::{Marked, PLAIN, TYPESET, comment};
