//! One way to read an answer.

use itertools::Itertools;

use super::passed::Passed;
use crate::kernel::expr::Expr;
use crate::kernel::number::{Integer, Signs};
use crate::notation::{Shape, Term};
use crate::report::document::Style;

/// A formula, the entries of a list, or the sides of a chain.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub terms: Vec<Term>,
    pub values: Vec<Expr>,
    /// In a chain, the relation between each side and the next.
    pub links: Vec<Signs>,
    /// Whether the first side of a chain was left out, and so is the question's.
    pub continues: bool,
    /// The units of each hidden layer, if they were given as matrices. The formula drops those that are unused.
    pub widths: Vec<Integer>,
    /// Whether it is one of several that are said to be equal.
    pub is_side: bool,
    /// The words and the work that it leaves out.
    pub passed: Passed,
}

impl Reading {
    pub fn of(terms: Vec<Term>) -> Self {
        Self { terms, ..Self::default() }
    }

    pub fn of_network(outputs: Vec<Term>, widths: Vec<Integer>) -> Self {
        Self { widths, ..Self::of(outputs) }
    }

    /// The end of a chain, as an answer by itself.
    pub fn last(&self) -> Self {
        Self { values: self.values.last().cloned().into_iter().collect(), ..Self::default() }
    }

    /// In TeX, with a line for each link of a chain.
    pub fn displayed(&self) -> String {
        let style = Style { tex: true, digits: 6 };
        if self.links.is_empty() {
            return self.shown(style);
        }
        let links = self
            .links
            .iter()
            .zip(&self.terms[1..])
            .map(|(relation, side)| format!("&{} {}", style.relation(*relation), style.term(side)));
        format!(r"\begin{{aligned}}{} {}\end{{aligned}}", style.term(&self.terms[0]), links.format(r" \\ "))
    }

    pub fn shown(&self, style: Style) -> String {
        match self.terms.as_slice() {
            [] => if style.tex { r"\text{none}" } else { "none" }.into(),
            [only] => style.term(only),
            terms if self.links.is_empty() => format!("({})", terms.iter().map(|term| style.term(term)).join(", ")),
            terms => {
                let links = self.links.iter().copied().zip(terms[1..].iter().cloned()).collect();
                style.term(&Shape::Chain(terms[0].clone().into(), links).into())
            }
        }
    }
}
