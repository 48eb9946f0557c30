//! Formulas as they are written: the tree that the reader builds and the printers print.

mod characters;
mod names;
mod plain;
mod tex;
mod tokens;

pub use characters::{command, escaped, signs};
pub use names::{GREEK, split_index};
pub use tokens::{argument, token};

use crate::diagnostic::Span;
use crate::number::Signs;

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub shape: Shape,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// An unsigned decimal, as it was typed.
    Number(String),
    Name(String),
    /// `x[i]`, where the index is still to be computed.
    Index(String, Box<Term>),
    /// A file name in quotes.
    Text(String),
    /// `T.cells`, or `T.f(x)` with its arguments.
    Member(String, String, Vec<Term>),
    /// A function, or a quantity or sum with what it binds.
    Call(String, Vec<Term>, Vec<Binder>),
    Negation(Box<Term>),
    /// Terms after the first are subtracted when they are negations.
    Sum(Vec<Term>),
    Product(Vec<Term>),
    Quotient(Box<Term>, Box<Term>),
    Power(Box<Term>, Box<Term>),
    Chain(Box<Term>, Vec<(Signs, Term)>),
    And(Vec<Term>),
    Or(Vec<Term>),
    Not(Box<Term>),
}

/// `x in [0, 1]`
#[derive(Clone, Debug, PartialEq)]
pub struct Binder {
    pub name: String,
    pub set: Set,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    Reals,
    Integers,
    /// The two ends, and whether each is open.
    Interval([(Term, bool); 2]),
    /// `1..n`
    Range([Term; 2]),
    Listed(Vec<Term>),
}

/// How tightly a shape binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Not,
    Chain,
    Sum,
    Negation,
    Product,
    Power,
    Atom,
}

impl From<Shape> for Term {
    fn from(shape: Shape) -> Self {
        Self { shape, span: Span::default() }
    }
}

impl Term {
    pub fn name(name: impl Into<String>) -> Self {
        Shape::Name(name.into()).into()
    }

    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Shape::Call(name.into(), arguments, Vec::new()).into()
    }

    pub fn is_name(&self, wanted: &str) -> bool {
        matches!(&self.shape, Shape::Name(name) if name == wanted)
    }

    pub fn is_condition(&self) -> bool {
        self.level() <= Level::Chain
    }

    fn level(&self) -> Level {
        match self.shape {
            Shape::Or(_) => Level::Or,
            Shape::And(_) => Level::And,
            Shape::Not(_) => Level::Not,
            Shape::Chain(..) => Level::Chain,
            Shape::Sum(_) => Level::Sum,
            Shape::Negation(_) => Level::Negation,
            Shape::Product(_) | Shape::Quotient(..) => Level::Product,
            Shape::Power(..) => Level::Power,
            _ => Level::Atom,
        }
    }

    /// The name that this term is, or applies, or takes a member of.
    pub fn head(&self) -> Option<&str> {
        match &self.shape {
            Shape::Name(name) | Shape::Call(name, ..) | Shape::Member(name, ..) => Some(name),
            _ => None,
        }
    }

    /// Every part that has a head, unless a region inside this term binds that name.
    pub fn mentions(&self) -> Vec<&Self> {
        let parts = match &self.shape {
            // The name of an option is not a symbol.
            Shape::Call(name, arguments, _) if name == "construction" => arguments
                .iter()
                .map(|part| if let Shape::Chain(_, links) = &part.shape { &links[0].1 } else { part })
                .collect(),
            _ => self.parts(),
        };
        let binders = if let Shape::Call(_, _, binders) = &self.shape { binders.as_slice() } else { &[] };
        let inner = parts
            .into_iter()
            .flat_map(Self::mentions)
            .filter(|part| binders.iter().all(|binder| !part.is_name(&binder.name)));
        self.head().map(|_| self).into_iter().chain(inner).collect()
    }

    /// The heads of those parts.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.mentions().into_iter().filter_map(Self::head)
    }

    /// The term with another in the place of a name, wherever no region binds that.
    pub fn with(&self, name: &str, value: &Self) -> Self {
        let one = |part: &Self| part.with(name, value);
        let boxed = |part: &Self| Box::new(one(part));
        let all = |parts: &[Self]| parts.iter().map(one).collect();
        let binder = |binder: &Binder| {
            let set = match &binder.set {
                Set::Interval(ends) => Set::Interval(ends.each_ref().map(|(end, open)| (one(end), *open))),
                Set::Range(ends) => Set::Range(ends.each_ref().map(one)),
                Set::Listed(members) => Set::Listed(all(members)),
                whole => whole.clone(),
            };
            Binder { set, ..binder.clone() }
        };
        let shape = match &self.shape {
            Shape::Name(own) if own == name => value.shape.clone(),
            Shape::Index(stem, index) => Shape::Index(stem.clone(), boxed(index)),
            Shape::Member(owner, member, parts) => Shape::Member(owner.clone(), member.clone(), all(parts)),
            Shape::Call(head, parts, binders) if binders.iter().all(|binder| binder.name != name) => {
                Shape::Call(head.clone(), all(parts), binders.iter().map(binder).collect())
            }
            Shape::Negation(part) => Shape::Negation(boxed(part)),
            Shape::Not(part) => Shape::Not(boxed(part)),
            Shape::Sum(parts) => Shape::Sum(all(parts)),
            Shape::Product(parts) => Shape::Product(all(parts)),
            Shape::And(parts) => Shape::And(all(parts)),
            Shape::Or(parts) => Shape::Or(all(parts)),
            Shape::Quotient(top, bottom) => Shape::Quotient(boxed(top), boxed(bottom)),
            Shape::Power(base, exponent) => Shape::Power(boxed(base), boxed(exponent)),
            Shape::Chain(first, links) => {
                Shape::Chain(boxed(first), links.iter().map(|(relation, side)| (*relation, one(side))).collect())
            }
            other => other.clone(),
        };
        Self { shape, span: self.span }
    }

    /// The terms directly inside this one, those of its regions included.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.shape {
            Shape::Number(_) | Shape::Name(_) | Shape::Text(_) => Vec::new(),
            Shape::Index(_, part) | Shape::Negation(part) | Shape::Not(part) => vec![part],
            Shape::Quotient(first, second) | Shape::Power(first, second) => vec![first, second],
            Shape::Member(_, _, parts)
            | Shape::Sum(parts)
            | Shape::Product(parts)
            | Shape::And(parts)
            | Shape::Or(parts) => parts.iter().collect(),
            Shape::Call(_, parts, binders) => {
                parts.iter().chain(binders.iter().flat_map(|binder| binder.set.parts())).collect()
            }
            Shape::Chain(first, links) => std::iter::once(&**first).chain(links.iter().map(|(_, part)| part)).collect(),
        }
    }
}

impl Set {
    pub fn parts(&self) -> Vec<&Term> {
        match self {
            Self::Reals | Self::Integers => Vec::new(),
            Self::Interval(ends) => ends.iter().map(|(end, _)| end).collect(),
            Self::Range(ends) => ends.iter().collect(),
            Self::Listed(members) => members.iter().collect(),
        }
    }
}

/// A relation in plain text and in TeX.
pub fn relation_signs(relation: Signs) -> (&'static str, &'static str) {
    match relation {
        Signs::NEGATIVE => ("<", "<"),
        Signs::NONPOSITIVE => ("<=", r"\le"),
        Signs::ZERO => ("=", "="),
        Signs::NONNEGATIVE => (">=", r"\ge"),
        Signs::POSITIVE => (">", ">"),
        _ => ("!=", r"\ne"),
    }
}
