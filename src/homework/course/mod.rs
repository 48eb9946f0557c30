//! A class's answers, from the files in which they travel, and its marks on their way back.
//!
//! No student is dropped or merged in silence. A fault that leaves open who wrote what is an
//! error, one that touches only some answers makes them [`Response::Doubtful`], and whatever was
//! skipped, chosen or guessed is in [`Class::notes`].

mod attempts;
mod cell;
mod columns;
mod delimited;
mod downloads;
mod exported;
mod folder;
mod gradebooks;
mod html;
mod labels;
mod latex;
mod loss;
mod names;
mod outline;
mod questions;
mod ragged;
mod records;
mod roster;
mod rows;
mod sections;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod workbook;

pub use folder::is_submission;
pub use loss::Loss;
pub use records::{Grid, csv, records};
pub use sections::hand_in;
pub use time::days_and_months;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic};

/// A question, or a part of one, whose answers are to be found.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub id: String,
    pub prompt: String,
}

/// What the user has said about a table.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// A question's id, `student`, `name` or `variant`, and its column: a header, the start of
    /// one, or a position such as `#7`.
    pub columns: Vec<(String, String)>,
    pub attempt: Option<Attempt>,
    pub sheet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    First,
    Last,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Response {
    Blank,
    /// Empty only where an export may have dropped all of it.
    Text(String),
    /// Perhaps not what the student wrote, so a person has to look at it.
    Doubtful {
        text: String,
        cause: String,
    },
}

impl Response {
    /// An answer that was given by itself, and read as a cell is.
    pub fn typed(text: &str) -> Self {
        cell::response(cell::Cell::typed(text).value())
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Blank => "",
            Self::Text(text) | Self::Doubtful { text, .. } => text,
        }
    }

    fn doubt(&mut self, cause: impl Into<String>) {
        *self = Self::Doubtful { text: self.text().to_owned(), cause: cause.into() };
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub id: String,
    pub name: Option<String>,
    pub email: Option<String>,
    /// The id from which their variant is drawn, unless that is stated.
    pub sheet_id: String,
    pub variant: Option<String>,
    /// One for each [`Wanted`], in order.
    pub responses: Vec<Response>,
}

impl Student {
    fn new(id: &str, responses: Vec<Response>) -> Self {
        Self { id: id.into(), name: None, email: None, sheet_id: id.into(), variant: None, responses }
    }
}

#[derive(Debug, Default)]
pub struct Class {
    pub students: Vec<Student>,
    /// All that was skipped, chosen or guessed.
    pub notes: Vec<String>,
    /// What may have happened to any answer on its way here.
    pub losses: Vec<Loss>,
    /// Whether the sheets may well have been drawn from other ids than these.
    pub may_have_other_ids: bool,
    download: Option<downloads::Download>,
    gradebook: Option<gradebooks::Gradebook>,
}

fn fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::File, message)
}

/// A piece of a file, short and on one line, for a message.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 48;
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(LONGEST).collect();
    format!("`{start}{}`", if characters.next().is_some() { "…" } else { "" })
}

/// The first few of a list, and how many more there are.
fn listed(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    const MOST: usize = 12;
    let mut items = items.into_iter().fuse();
    let start = items.by_ref().take(MOST).join(", ");
    match items.count() {
        0 => start,
        more => format!("{start} and {more} more"),
    }
}
