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
        let [start, end] = [span.start, span.end].map(|position| self.text.floor_char_boundary(position));
        Place { source: Arc::clone(self), span: Span { start, end } }
    }

    pub fn excerpt(self: &Arc<Self>) -> Excerpt {
        Excerpt { source: Arc::clone(self), start: 0, text: self.text.clone() }
    }
}

/// Text to be read, and where it starts in its source. It may differ from what stands there: a
/// quoted block has its margins blanked, and a string its escapes undone.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub source: Arc<Source>,
    pub start: usize,
    pub text: String,
}

impl Excerpt {
    pub fn place(&self, range: Range<usize>) -> Place {
        self.source.place(Span { start: self.start + range.start, end: self.start + range.end })
    }

    pub fn whole(&self) -> Place {
        self.place(0..self.text.len())
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self { source: Arc::clone(&self.source), start: self.start + range.start, text: self.text[range].to_string() }
    }

    /// The part that `inner`, a slice of this text, is.
    pub fn slice(&self, inner: &str) -> Self {
        let start = inner.as_ptr().addr() - self.text.as_ptr().addr();
        self.part(start..start + inner.len())
    }

    /// Puts spaces in place of some text, so that the rest stays where it is.
    pub fn blank(&mut self, range: Range<usize>) {
        let blanks: String =
            self.text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        self.text.replace_range(range, &blanks);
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
    Markup,
    Template,
    Tex,
    Assignment,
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
            Self::Markup => "markup",
            Self::Template => "template",
            Self::Tex => "tex",
            Self::Assignment => "assignment",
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

/// Sorts faults by file and place, and keeps the first at each place.
pub fn in_order(faults: &mut Vec<Diagnostic>) {
    let key = |fault: &Diagnostic| fault.place.as_ref().map(|place| (place.source.name.clone(), place.span.start));
    faults.sort_by_key(key);
    faults.dedup_by(|next, last| next == last || next.place.is_some() && key(next) == key(last));
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}:{}: ", place.source.name, place.line())?;
        }
        out.write_str(&self.message)
    }
}
