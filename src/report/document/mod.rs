//! Facts and Markdown as a document that belongs to no format.
//!
//! The prose is Markdown in the templates, which do no arithmetic: every number reaches them
//! already rounded outward and typeset.

mod anchor;
mod apart;
mod comparison;
mod div;
mod drawings;
mod facts;
pub mod foreign;
mod inline;
mod labels;
mod lecture;
mod markdown;
mod numbers;
mod outline;
mod pages;
mod reasons;
mod scan;
mod templates;
mod theorem;
mod tree;

pub use anchor::{Anchor, Kind, Sections};
pub use apart::{Apart, spelled_apart};
pub use comparison::Comparison;
pub use div::{Attributes, checked_label};
pub use drawings::{Drawing, layers, plot};
pub use facts::{abridged, literal, reason};
pub use labels::typed_label;
pub use lecture::Detail;
pub use markdown::{Host, Punctuation, read, text};
pub use numbers::Style;
pub use outline::{Outline, Statement};
pub use pages::{Extras, OnFailure, Subject};
pub use scan::solutions;
pub use templates::{BUILT_IN, Figures, Templates};
pub use theorem::{TheoremWriter, function_terms};
pub use tree::{Align, Block, Document, Inline, Math, Medium, Picture, Table};
