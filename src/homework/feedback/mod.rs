//! What students read: the problem sheet, and a mark in words.

mod sheet;
mod wording;

pub use sheet::Sheet;
pub use wording::{Marked, PLAIN, TYPESET, explain, formula};
