//! Facts and Markdown as a document that belongs to no format.
//!
//! The prose is Markdown in the templates, which do no arithmetic: every number reaches them
//! already rounded outward and typeset.

mod anchor;
mod apart;
mod div;
mod drawings;
mod facts;
mod inline;
mod labels;
mod lecture;
mod markdown;
mod numbers;
mod pages;
mod scan;
mod templates;
mod tree;

pub use anchor::Sections;
pub use anchor::{Anchor, Kind};
pub use apart::{Apart, spelled_apart};
pub use div::{Attributes, checked_label};
pub use drawings::{Drawing, layers, plot};
pub use facts::{abridged, literal, reason};
pub use labels::{label, typed_label};
pub use markdown::Punctuation;
pub use markdown::{Host, read, text};
pub use numbers::Style;
pub use pages::OnFailure;
pub use pages::Subject;
pub use scan::solutions;
pub use templates::{BUILT_IN, Figures, Templates};
pub use tree::Medium;
pub use tree::{Align, Block, Document, Inline, Math, Picture, Table};
