//! Whose text surrounds the blocks.

use crate::diagnostic::{Code, Diagnostic};
use crate::notation::argument;
use crate::report::document::Kind;

/// What LaTeX's authors start their labels with, where Quarto has another prefix.
const PREFIXES: [(&str, &str); 6] =
    [("tab", "tbl"), ("prop", "prp"), ("claim", "clm"), ("conj", "cnj"), ("lemma", "lem"), ("eqn", "eq")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The Markdown that this program reads itself.
    BuiltIn,
    Pandoc,
    Latex,
}

/// The text before a value, its expression, and the text after it.
pub type Around<'a> = (&'a str, &'a str, &'a str);

impl Dialect {
    pub(super) fn kind_of(self, label: &str) -> Option<Kind> {
        if self != Self::Latex {
            return Kind::of_label(label);
        }
        let prefix = label.split([':', '-']).next()?;
        let prefix = PREFIXES.iter().find(|entry| entry.0 == prefix).map_or(prefix, |entry| entry.1);
        Kind::of_label(&format!("{prefix}-"))
    }

    /// The first value in a text.
    pub(super) fn value_in(self, text: &str) -> Result<Option<Around<'_>>, Diagnostic> {
        let (opening, example) = match self {
            Self::Latex => (r"\pulsevalue", r"write \pulsevalue{1/2}"),
            _ => ("`{pulsecheck}", "write `{pulsecheck} 1/2`"),
        };
        let Some((before, inside)) = text.split_once(opening) else { return Ok(None) };
        let (closed, sign) = match self {
            Self::Latex => (argument(inside), "brace"),
            _ => (inside.split_once('`'), "backtick"),
        };
        let unclosed = || Diagnostic::new(Code::Markup, format!("this value lacks its closing {sign}")).hint(example);
        closed.map(|(expression, after)| Some((before, expression, after))).ok_or_else(unclosed)
    }
}
