//! Keeping two things from sharing a printed symbol.
//!
//! A symbol that the program chose, such as σ for the ReLU, gives way to a user's in the same document.
//! A user's name gives way only to a built-in that it shadows, and to the letters of the theorem.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::tree::{Block, Document, Picture};
use crate::kernel::expr::{Function, Measure};
use crate::language::script::{Answer, Checked, PRELUDE};
use crate::language::syntax::{Assertion, Definition, Query};
use crate::notation::{Binder, Names, RELU, Term, YIELDING, appearance, argument, symbols, yielding};
use crate::report::figure::Label;

/// Names that are printed as something built in is, beside the functions and the quantities.
const BUILT_IN: [&str; 18] = [
    "diff", "limit", "binom", "cases", "pi", "e", "oo", "min", "max", "ind", "if", "sum", "prod", "arcsin", "arccos",
    "arctan", "ReLU", "units",
];
/// The letters to which the derivation of the theorem gives a meaning.
const THEOREM: [&str; 23] = [
    "f", "g", "h", "k", "d", "u", "a", "b", "p", "q", "t", "i", "j", "w", "A", "B", "L", "N", "R", "eps", "rho",
    "gamma", "alpha0",
];

/// The TeX for a user's name whose usual one means something else.
pub fn spelled_apart(name: &str) -> String {
    if name == "relu" { r"\mathrm{relu}".into() } else { format!(r"\widetilde{{{}}}", Term::name(name).tex()) }
}

/// The defined names that have to be printed in another way.
#[derive(Default)]
pub struct Apart(BTreeSet<String>);

impl Apart {
    pub fn from_built_ins<'a>(definitions: impl IntoIterator<Item = &'a Definition>) -> Self {
        let shadows = |name: &&String| {
            Function::named(name).is_some()
                || Measure::named(name).is_some()
                || PRELUDE.position(name).is_some()
                || BUILT_IN.contains(&name.as_str())
        };
        Self(definitions.into_iter().map(|definition| &definition.name).filter(shadows).cloned().collect())
    }

    /// Also from the letters of the theorem. A target that is `g` of its inputs is the theorem's g.
    pub fn from_theorem(definitions: &[Definition], target: &Term, inputs: &[Term]) -> Self {
        let is_target = |name: &str| name == "g" && target.to_string() == Term::call(name, inputs.to_vec()).to_string();
        let names = definitions.iter().map(|definition| &definition.name);
        let mut apart = Self::from_built_ins(definitions);
        apart.0.extend(names.filter(|name| THEOREM.contains(&name.as_str()) && !is_target(name)).cloned());
        apart
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn name(&self, name: &str) -> String {
        if self.0.contains(name) { spelled_apart(name) } else { name.into() }
    }

    /// A term that is fit only to be printed in TeX.
    pub fn term(&self, term: &Term) -> Term {
        term.renamed(&|name| self.name(name))
    }

    pub fn binder(&self, binder: &Binder) -> Binder {
        Binder { name: self.name(&binder.name), set: binder.set.map(&|end| self.term(end)), span: binder.span }
    }

    pub fn names(&self, names: &Names) -> Names {
        names.renamed(&|name| self.name(name))
    }

    pub fn answer(&self, answer: &Answer) -> Answer {
        match answer {
            Answer::Value(evaluation, stretches, names) => {
                Answer::Value(evaluation.clone(), stretches.clone(), self.names(names))
            }
            shape => shape.clone(),
        }
    }

    pub fn query(&self, query: &Query) -> Query {
        Query { term: self.term(&query.term), given: query.given.as_ref().map(|given| self.term(given)), ..*query }
    }

    pub fn checked(&self, checked: &Checked) -> Checked {
        let Assertion { statement, over, given, .. } = &checked.assertion;

        let assertion = Assertion {
            statement: self.term(statement),
            over: over.iter().map(|binder| self.binder(binder)).collect(),
            given: given.as_ref().map(|given| self.term(given)),
            ..checked.assertion
        };
        Checked { assertion, names: self.names(&checked.names), ..checked.clone() }
    }

    pub fn definition(&self, definition: &Definition) -> Definition {
        Definition {
            name: self.name(&definition.name),
            parameters: definition.parameters.iter().map(|parameter| self.name(parameter)).collect(),
            body: self.term(&definition.body),
            ..definition.clone()
        }
    }

    /// A script's definitions. In those before the one that shadows it, a built-in keeps its meaning.
    pub fn definitions(&self, definitions: &[Definition]) -> Vec<Definition> {
        let so_far = |count: usize| {
            Self(
                self.0
                    .iter()
                    .filter(|name| definitions[..=count].iter().any(|own| own.name == **name))
                    .cloned()
                    .collect(),
            )
        };
        definitions.iter().enumerate().map(|(position, definition)| so_far(position).definition(definition)).collect()
    }
}

/// The formula without the marks on its yielding symbols, and with another spelling for those that are taken.
fn settled(tex: &str, taken: &BTreeSet<String>) -> String {
    let (mut out, mut rest) = (String::new(), tex);
    while let Some((before, marked)) = rest.split_once(YIELDING)
        && let Some((symbol, after)) = argument(marked)
    {
        out += before;
        if !taken.contains(&appearance(symbol)) {
            out += symbol;
        } else if yielding(symbol) == RELU {
            out += r"\mathrm{ReLU}";
        } else {
            out += &format!(r"\overline{{{symbol}}}");
        }
        if after.starts_with(|c: char| c.is_ascii_alphabetic()) {
            out.push(' ');
        }
        rest = after;
    }
    out + rest
}

fn each_label(blocks: &mut [Block], visit: &mut dyn FnMut(&mut Label)) {
    Block::each(blocks, &mut |block| {
        if let Block::Figure(Picture::Drawn(figure), ..) = block {
            figure.labels_mut().into_iter().for_each(&mut *visit);
        }
    });
}

impl Document {
    /// Chooses the spelling of each yielding symbol, once for the whole document.
    pub(super) fn settle_symbols(&mut self) {
        let mut taken = BTreeSet::new();
        let mut take = |tex: &str| taken.extend(symbols(tex).into_iter().unique().map(appearance));
        // What a typed σ means is not known, and mostly it is the ReLU.
        Block::each_formula(&mut self.blocks, &mut |math| {
            if math.place.is_none() {
                take(&math.tex);
            }
        });
        each_label(&mut self.blocks, &mut |label| {
            if !label.is_typed {
                take(&label.tex);
            }
        });
        Block::each_formula(&mut self.blocks, &mut |math| math.tex = settled(&math.tex, &taken));
        each_label(&mut self.blocks, &mut |label| {
            if label.tex.contains(YIELDING) {
                *label = Label::formula(&settled(&label.tex, &taken));
            }
        });
    }
}
