//! In what sense an answer has to equal the key.

use super::fields::{Field, Fields, Read, refuse};
use crate::language::syntax;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Comparison {
    #[default]
    Exact,
    /// Everywhere but at the key's jumps.
    OffJumps,
    /// As sets of entries.
    Unordered,
    /// Up to constant factors, as some variables grow or vanish.
    Order(Vec<Approach>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approach {
    pub name: String,
    pub to: Destination,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Zero,
    Infinity,
}

impl Approach {
    fn read(field: &Field<'_>) -> Read<Self> {
        let text = field.text()?;
        let form = || field.expected(r#"of the form "n -> oo" or "eps -> 0""#);
        let (name, place) = text.text.split_once("->").ok_or_else(form)?;
        let to = match place.trim() {
            "oo" | "∞" => Destination::Infinity,
            "0" | "0+" => Destination::Zero,
            _ => return Err(form()),
        };
        Ok(Self { name: syntax::name(&text.slice(name))?, to })
    }
}

impl std::fmt::Display for Approach {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} -> {}", self.name, if self.to == Destination::Zero { "0" } else { "oo" })
    }
}

impl Comparison {
    pub const KEYS: &str = "except unordered order";

    pub fn read(fields: &Fields<'_>) -> Read<Self> {
        if let Some(field) = fields.field("order") {
            fields.without("except unordered accept tolerance network names", "beside `order`")?;
            let approaches = field.each(Approach::read)?;
            if approaches.is_empty() {
                return Err(refuse(&field.place, "`order` names no variable", r#"write order = "n -> oo""#));
            }
            Ok(Self::Order(approaches))
        } else if fields.get("unordered", Field::flag)? == Some(true) {
            fields.without("except accept network names follows", "on a set")?;
            Ok(Self::Unordered)
        } else if fields.get("except", |field| field.choice(&[("jumps", ())]))?.is_some() {
            fields.without("accept", "beside `except`")?;
            Ok(Self::OffJumps)
        } else {
            Ok(Self::Exact)
        }
    }
}
