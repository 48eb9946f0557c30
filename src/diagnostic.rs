//! What is wrong with an input, where, and how to mend it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A text that a user wrote, and the name by which messages call it.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    pub fn whole(self: &Arc<Self>) -> Place {
        self.place(Span { start: 0, end: self.text.len() })
    }

    pub fn place(self: &Arc<Self>, span: Span) -> Place {
        Place { source: Arc::clone(self), span }
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn line(&self) -> usize {
        self.source.text[..self.span.start].matches('\n').count() + 1
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }
}

/// The kind of a fault. Its name is stable, so scripts may match on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Syntax,
    Ambiguous,
    UnknownName,
    Arguments,
    Definition,
    Undefined,
    Empty,
    Parameter,
    Limit,
    Network,
    File,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Ambiguous => "ambiguous",
            Self::UnknownName => "unknown-name",
            Self::Arguments => "arguments",
            Self::Definition => "definition",
            Self::Undefined => "undefined",
            Self::Empty => "empty",
            Self::Parameter => "parameter",
            Self::Limit => "limit",
            Self::Network => "network",
            Self::File => "file",
        }
    }
}

/// Why an input cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub place: Option<Place>,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), place: None, hint: None }
    }

    /// Gives the fault a place, unless it has a more precise one already.
    pub fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}:{}: ", place.source.name, place.line())?;
        }
        out.write_str(&self.message)
    }
}
