//! From verdicts and Markdown to documents, figures and their formats.

pub mod document;
pub mod figure;
pub mod handout;
pub mod hosts;
pub mod render;
