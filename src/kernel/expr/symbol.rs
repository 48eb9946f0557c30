//! Symbols, and points that give them values.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::Expr;

/// A variable or parameter. Symbols sort as a reader expects: `x2` before `x10`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    stem: Arc<str>,
    index: Option<u32>,
    /// Users cannot write a prime, so a primed symbol never meets one of theirs.
    primes: u32,
    /// It names an unknown function, or a point as the function that gives its coordinates.
    is_function: bool,
}

/// A value for each of some symbols.
pub type Point = BTreeMap<Symbol, Expr>;

impl Symbol {
    pub fn new(name: &str) -> Self {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        match name[stem.len()..].parse() {
            Ok(index) if format!("{stem}{index}") == name => Self::indexed(stem, index),
            _ => Self { stem: name.into(), index: None, primes: 0, is_function: false },
        }
    }

    pub fn indexed(stem: &str, index: u32) -> Self {
        Self { stem: stem.into(), index: Some(index), primes: 0, is_function: false }
    }

    /// The function with the same name, which has nothing to do with the number.
    pub fn as_function(&self) -> Self {
        Self { is_function: true, ..self.clone() }
    }

    pub fn is_function(&self) -> bool {
        self.is_function
    }

    pub fn parts(&self) -> (&str, Option<u32>) {
        (&self.stem, self.index)
    }

    /// Whether it names an input by custom.
    pub fn is_coordinate(&self) -> bool {
        ["x", "y", "z"].contains(&&*self.stem)
    }

    /// This symbol if it is not taken, and else a primed variant.
    pub fn unless(&self, taken: impl Fn(&Self) -> bool) -> Self {
        if taken(self) { self.fresh(taken) } else { self.clone() }
    }

    /// A primed variant of this symbol that is not taken.
    pub fn fresh(&self, taken: impl Fn(&Self) -> bool) -> Self {
        let mut variants = (self.primes + 1..).map(|primes| Self { primes, ..self.clone() });
        variants.find(|variant| !taken(variant)).expect("finitely many symbols are taken")
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.stem)?;
        self.index.map_or(Ok(()), |index| index.fmt(out))?;
        out.write_str(&"'".repeat(self.primes as usize))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
