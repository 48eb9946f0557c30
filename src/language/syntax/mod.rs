//! Reading text into terms. Input is read whole or refused, and what has two readings is refused.

mod brackets;
mod doubts;
pub mod lists;
mod operators;
mod parse;
mod product;
mod reader;
mod spelling;
mod theorem;
mod vocabulary;
mod words;

pub use parse::{label, name, proof, read, readings, regions};
pub use theorem::{Argument, Citation, Line, Step, Theorem};
pub use vocabulary::{Role, Vocabulary, is_symbol};

use std::sync::Arc;

use crate::diagnostic::{Source, Span};
use crate::notation::{Binder, Term};

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Term,
    pub source: Arc<Source>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Assertion {
    /// `claim`, as against `refute`.
    pub expected: bool,
    pub statement: Term,
    pub over: Vec<Binder>,
    pub given: Option<Term>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub term: Term,
    pub given: Option<Term>,
    pub span: Span,
}

/// A figure or a table for a handout.
#[derive(Clone, Debug)]
pub struct Exhibit {
    /// `plot`, as against `table`.
    pub is_plot: bool,
    pub terms: Vec<Term>,
    pub over: Vec<Binder>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Definition(Definition),
    Assertion(Assertion),
    Exhibit(Exhibit),
    Query(Query),
    Theorem(Box<Theorem>),
    /// The name of a file whose theorems may be cited.
    Import(String, Span),
}

impl Statement {
    pub fn span(&self) -> Span {
        match self {
            Self::Definition(Definition { span, .. })
            | Self::Assertion(Assertion { span, .. })
            | Self::Exhibit(Exhibit { span, .. })
            | Self::Query(Query { span, .. })
            | Self::Import(_, span) => *span,
            Self::Theorem(theorem) => theorem.span,
        }
    }
}
