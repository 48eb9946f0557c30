//! The layouts: a document in Markdown, in LaTeX and on a terminal, and results as JSON and CSV.

mod data;
mod latex;
mod markdown;
mod terminal;

pub use data::{csv, json, undecided_json};
pub use latex::latex;
pub use markdown::markdown;
pub use terminal::{diagnostic, terminal};
