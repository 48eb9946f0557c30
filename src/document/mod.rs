//! Facts as a document that belongs to no format.
//!
//! The prose is Markdown in the templates, which do no arithmetic: every number reaches them
//! already rounded outward and typeset.

mod facts;
mod lecture;
mod numbers;
mod pages;
mod tree;

pub use facts::reason;
pub use numbers::Style;
pub use pages::{Subject, TEMPLATES};
pub use tree::{Block, Document, Inline};
