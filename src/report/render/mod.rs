//! The layouts: a document in Markdown, LaTeX, HTML and on a terminal, and results as JSON and CSV.

mod assets;
mod data;
mod html;
mod latex;
mod markdown;
mod pandoc;
pub mod portable;
mod slides;
mod tabular;
mod terminal;
mod width;

pub use assets::{Assets, SOLUTION_PREFIX};
pub use data::{csv, document, json, undecided_json};
pub use html::{FONT, Font, fragment, html};
pub use latex::{HostedLatex, Layout, ascii_formula, latex};
pub use markdown::markdown;
pub use pandoc::{PandocWriter, Target};
pub use terminal::{diagnostic, terminal, warning};
pub use width::width;

use crate::solver::strategy::Verdict;

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Proved => "✓",
        Verdict::Undecided => "?",
        Verdict::Refuted => "✗",
    }
}
