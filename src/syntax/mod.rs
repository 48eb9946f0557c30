//! Reading text into terms. Input is read whole or refused, and what has two readings is refused
//! with both shown.

mod brackets;
mod product;
mod reader;
mod spelling;
mod vocabulary;
mod words;

pub use reader::read;
pub use vocabulary::{Role, Vocabulary, is_symbol};

use crate::diagnostic::Span;
use crate::notation::{Binder, Term};

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Term,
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

#[derive(Clone, Debug)]
pub enum Statement {
    Definition(Definition),
    Assertion(Assertion),
    Query(Query),
}
