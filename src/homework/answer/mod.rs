//! The text of a student's answer, before any question gives it a meaning.
//!
//! One grammar stands on top of the reader of formulas:
//!
//! ```text
//! write-up = work? clause (separator clause)* explanation?           `declaration`, `writeup`
//! clause   = words (label "=")* formula ("=" formula)* words reason?  `phrases`, `reasons`, `members`, `equations`
//! formula  = what the reader reads | case ("," case)*                 `dialects`, `matrices`, `cases`
//! ```
//!
//! `frame` takes off the markup, `wording` turns set phrases into signs, `tokens` tells words from formulas, and
//! `lexicon` says which words are harmless.
//! `expansion` then puts the clauses that are definitions into those that are results, be they numbers or matrices.

mod cases;
mod declaration;
mod description;
mod dialects;
mod edits;
mod equations;
mod expansion;
mod frame;
mod lexicon;
mod matrices;
mod members;
mod passed;
mod phrases;
mod reading;
mod reasons;
pub mod selection;
mod tensor;
mod tokens;
pub mod typed;
mod wording;
mod writeup;

pub use dialects::has_inverse_power;
pub use edits::{Edit, edited, replacing, variations};
pub use equations::{Body, Equation, Equations, formulas, statements};
pub use expansion::{Expansion, Function};
pub use frame::unframed;
pub use lexicon::{Genre, Lexicon};
pub use matrices::{Orientation, has_matrix, is_layer, network_file, network_of_layers};
pub use passed::Passed;
pub use reading::Reading;
pub use tensor::Tensor;
pub use tokens::starts_with_relation;
pub use typed::{ends_operand, has_loose_sign, is_sign};
pub use writeup::{Clause, Writeup, defined_functions, outer_sentences};

use crate::diagnostic::{Code, Diagnostic, Excerpt};

pub type Read<T> = Result<T, Diagnostic>;

pub const MOST_READINGS: usize = 64;

pub fn unreadable(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, message)
}

pub fn unreadable_at(text: &Excerpt, message: impl Into<String>) -> Diagnostic {
    unreadable(message).at(text.whole())
}

pub fn too_many() -> Diagnostic {
    Diagnostic::new(Code::Ambiguous, "it has too many readings")
}

/// One choice from each of some lists, in every way.
pub fn combinations<T: Clone>(lists: Vec<Vec<T>>) -> Read<Vec<Vec<T>>> {
    let all: Vec<_> =
        itertools::Itertools::multi_cartesian_product(lists.into_iter()).take(MOST_READINGS + 1).collect();
    if all.len() > MOST_READINGS { Err(too_many()) } else { Ok(all) }
}
