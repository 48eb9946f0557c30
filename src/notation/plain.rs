//! Printing in the language itself. What is printed reads back as the same formula.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Binder, Level, Set, Shape, Term, relation_signs, side_sign};

/// A term in a place that needs brackets around anything looser than the level.
struct At<'a>(&'a Term, Level);

impl Display for At<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let level = if self.0.oriented().is_some() { Level::Negation } else { self.0.level() };
        if level < self.1 { write!(out, "({})", self.0) } else { self.0.fmt(out) }
    }
}

fn joined<'a>(parts: &'a [Term], level: Level, separator: &'a str) -> impl Display + 'a {
    parts.iter().map(move |part| At(part, level)).format(separator)
}

impl Display for Term {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if let Some((body, variable, [from, to])) = self.oriented() {
            return write!(out, r"\int_{{{from}}}^{{{to}}} ({body}) \,\mathrm{{d}}{variable}");
        }
        match &self.shape {
            Shape::Number(text) | Shape::Name(text) => out.write_str(text),
            Shape::Index(name, index) => write!(out, "{name}[{index}]"),
            Shape::Text(text) => write!(out, "\"{text}\""),
            Shape::Member(owner, name, arguments) if arguments.is_empty() => write!(out, "{owner}.{name}"),
            Shape::Member(owner, name, arguments) => write!(out, "{owner}.{name}({})", arguments.iter().format(", ")),
            Shape::Call(name, arguments, binders) => {
                write!(out, "{name}({}", arguments.iter().format(", "))?;
                binders.iter().try_for_each(|binder| write!(out, ", {binder}"))?;
                out.write_str(")")
            }
            Shape::Negation(term) => write!(out, "-{}", At(term, Level::Product)),
            Shape::Sum(terms) => terms.iter().enumerate().try_for_each(|(position, term)| match &term.shape {
                _ if position == 0 => At(term, Level::Sum).fmt(out),
                Shape::Negation(term) => write!(out, " - {}", At(term, Level::Product)),
                _ => write!(out, " + {}", At(term, Level::Negation)),
            }),
            Shape::Product(factors) => joined(factors, Level::Product, "*").fmt(out),
            Shape::Quotient(top, bottom) => write!(out, "{}/{}", At(top, Level::Negation), At(bottom, Level::Power)),
            Shape::Power(base, exponent) => write!(out, "{}^{}", At(base, Level::Atom), At(exponent, Level::Atom)),
            Shape::Chain(first, links) => {
                At(first, Level::Sum).fmt(out)?;
                links.iter().try_for_each(|(relation, term)| {
                    write!(out, " {} {}", relation_signs(*relation).0, At(term, Level::Sum))
                })
            }
            Shape::And(parts) => joined(parts, Level::And, " and ").fmt(out),
            Shape::Or(parts) => joined(parts, Level::Not, " or ").fmt(out),
            Shape::Not(part) => write!(out, "not {}", At(part, Level::Sum)),
        }
    }
}

impl Display for Binder {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} {}", self.name, if matches!(self.set, Set::Towards(..)) { "->" } else { "in" }, self.set)
    }
}

impl Display for Set {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Towards(place, side) => write!(out, "{place}{}", side_sign(*side)),
            Self::Reals => out.write_str("R"),
            Self::Integers => out.write_str("Z"),
            Self::Interval([(lower, open_below), (upper, open_above)]) => {
                write!(
                    out,
                    "{}{lower}, {upper}{}",
                    if *open_below { '(' } else { '[' },
                    if *open_above { ')' } else { ']' }
                )
            }
            Self::Oriented([from, to]) => write!(out, "{from} to {to}"),
            Self::Power(side, dimension) if matches!(**side, Self::Range(_)) => {
                write!(out, "({side})^{}", At(dimension, Level::Atom))
            }
            Self::Power(side, dimension) => write!(out, "{side}^{}", At(dimension, Level::Atom)),
            Self::Range([first, last]) => write!(out, "{first}..{last}"),
            Self::Listed(members) => write!(out, "{{{}}}", members.iter().format(", ")),
        }
    }
}
