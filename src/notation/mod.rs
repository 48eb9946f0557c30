//! Formulas as they are written: the tree that the reader builds and the printers print.

mod binomial;
mod characters;
mod names;
mod plain;
mod symbols;
mod tex;
mod tokens;
mod words;
mod written;

pub use binomial::{as_binomial, binomial};
pub use characters::{command, escaped, signs};
pub use names::{GREEK, is_letter, split_index};
pub use symbols::{RELU, YIELDING, appearance, symbols, yielding};
pub use tokens::{argument, token};
pub use written::Names;

use crate::diagnostic::Span;
use crate::kernel::expr::{Side, Symbol};
use crate::kernel::number::Signs;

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
    /// The limits of `\int_a^b`, which may come in either order.
    Oriented([Term; 2]),
    /// `1..n`
    Range([Term; 2]),
    Listed(Vec<Term>),
    /// Where the variable of a limit goes, and from which side.
    Towards(Term, Side),
    /// The points with so many coordinates, each in a set.
    Power(Box<Set>, Term),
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
        let mut found = Vec::new();
        self.add_mentions(&mut found);
        found
    }

    fn add_mentions<'a>(&'a self, found: &mut Vec<&'a Self>) {
        let parts = match &self.shape {
            // The name of an option is not a symbol.
            Shape::Call(name, arguments, _) if name == "construction" => arguments
                .iter()
                .map(|part| if let Shape::Chain(_, links) = &part.shape { &links[0].1 } else { part })
                .collect(),
            _ => self.parts(),
        };
        found.extend(self.head().map(|_| self));
        match &self.shape {
            Shape::Call(_, _, binders) if !binders.is_empty() => {
                let is_free = |part: &&Self| binders.iter().all(|binder| !part.is_name(&binder.name));
                found.extend(parts.into_iter().flat_map(Self::mentions).filter(is_free));
            }
            _ => parts.into_iter().for_each(|part| part.add_mentions(found)),
        }
    }

    /// The heads of those parts.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.mentions().into_iter().filter_map(Self::head)
    }

    /// The term with another in the place of a name, wherever no region binds that.
    pub fn with(&self, name: &str, value: &Self) -> Self {
        match &self.shape {
            Shape::Name(own) if own == name => Self { shape: value.shape.clone(), span: self.span },
            Shape::Call(_, _, binders) if binders.iter().any(|binder| binder.name == name) => self.clone(),
            _ => self.map(&|part| part.with(name, value)),
        }
    }

    /// The term with each name changed, bound or not.
    pub fn renamed(&self, rename: &dyn Fn(&str) -> String) -> Self {
        let mut term = self.map(&|part| part.renamed(rename));
        if let Shape::Name(name) | Shape::Member(name, ..) | Shape::Call(name, ..) = &mut term.shape {
            *name = rename(name);
        }
        if let Shape::Call(_, _, binders) = &mut term.shape {
            binders.iter_mut().for_each(|binder| binder.name = rename(&binder.name));
        }
        term
    }

    /// The same shape with other parts, in the order of [`Term::parts`].
    pub fn with_parts(&self, parts: Vec<Self>) -> Self {
        let parts = std::cell::RefCell::new(parts.into_iter());
        self.map(&|own| parts.borrow_mut().next().unwrap_or_else(|| own.clone()))
    }

    /// The term with each of its parts converted.
    fn map(&self, convert: &dyn Fn(&Self) -> Self) -> Self {
        let boxed = |part: &Self| Box::new(convert(part));
        let all = |parts: &[Self]| parts.iter().map(convert).collect();
        let binder =
            |binder: &Binder| Binder { set: binder.set.map(convert), name: binder.name.clone(), span: binder.span };
        let shape = match &self.shape {
            Shape::Index(stem, index) => Shape::Index(stem.clone(), boxed(index)),
            Shape::Member(owner, member, parts) => Shape::Member(owner.clone(), member.clone(), all(parts)),
            Shape::Call(head, parts, binders) => {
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
                Shape::Chain(boxed(first), links.iter().map(|(relation, side)| (*relation, convert(side))).collect())
            }
            other => other.clone(),
        };
        Self { shape, span: self.span }
    }

    /// The function, the variable and the limits, if this is `\int_a^b`.
    fn oriented(&self) -> Option<(&Self, &str, &[Self; 2])> {
        let Shape::Call(_, arguments, binders) = &self.shape else { return None };
        match (arguments.as_slice(), binders.as_slice()) {
            ([body], [Binder { name, set: Set::Oriented(limits), .. }]) => Some((body, name, limits)),
            _ => None,
        }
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

impl Binder {
    /// Its variable. A point is the function that gives its coordinates.
    pub fn symbol(&self) -> Symbol {
        let symbol = Symbol::new(&self.name);
        if matches!(self.set, Set::Power(..)) { symbol.as_function() } else { symbol }
    }
}

impl Set {
    pub fn map(&self, convert: &dyn Fn(&Term) -> Term) -> Self {
        match self {
            Self::Reals | Self::Integers => self.clone(),
            Self::Interval(ends) => Self::Interval(ends.each_ref().map(|(end, open)| (convert(end), *open))),
            Self::Oriented(ends) => Self::Oriented(ends.each_ref().map(convert)),
            Self::Range(ends) => Self::Range(ends.each_ref().map(convert)),
            Self::Towards(place, side) => Self::Towards(convert(place), *side),
            Self::Listed(members) => Self::Listed(members.iter().map(convert).collect()),
            Self::Power(side, dimension) => Self::Power(side.map(convert).into(), convert(dimension)),
        }
    }

    pub fn parts(&self) -> Vec<&Term> {
        match self {
            Self::Reals | Self::Integers => Vec::new(),
            Self::Interval(ends) => ends.iter().map(|(end, _)| end).collect(),
            Self::Range(ends) | Self::Oriented(ends) => ends.iter().collect(),
            Self::Towards(place, _) => vec![place],
            Self::Listed(members) => members.iter().collect(),
            Self::Power(side, dimension) => side.parts().into_iter().chain([dimension]).collect(),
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

/// What follows the destination of a one-sided limit.
fn side_sign(side: Side) -> &'static str {
    match side {
        Side::Above => "+",
        Side::Below => "-",
        Side::Both => "",
    }
}
