//! A question of one variant, with its key computed.

use serde_json::Value as Data;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::domain::Domain;
use super::mark::{Doubt, Finding};
use super::proof::Exercise;
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::homework::answer::selection::Selection;
use crate::homework::answer::{Lexicon, Orientation};
use crate::homework::assignment::{Limits, Question, Read, refuse};
use crate::homework::course::Loss;
use crate::kernel::expr::{Expr, Symbol};
use crate::language::script::{Scope, Script};
use crate::language::syntax::Vocabulary;
use crate::networks::construction::{Construction, Failure};
use crate::notation::Term;
use crate::report::document::Inline;

pub const ANSWER: &str = "answer";
/// The answer as a formula in its inputs, under a name that no text can spell.
pub const FORMULA: &str = "the answer";
pub type Built<T> = Result<T, Failure>;

#[derive(Clone)]
pub struct Key {
    /// With its quantities not yet measured, and the derivation of their values once that is asked for.
    pub written: Expr,
    pub derivation: OnceCell<Data>,
    pub term: Term,
    /// With each quantity measured.
    pub value: Expr,
}

/// What an answer has to meet: all of this.
#[derive(Clone, Default)]
pub struct Check {
    /// One for each entry of the answer, or none.
    pub key: Vec<Key>,
    pub tolerance: Option<Key>,
    pub accept: Vec<Term>,
    pub network: Option<Limits>,
    pub choice: Option<Selection>,
}

pub struct Task<'a> {
    pub question: &'a Question,
    pub script: Script<'a>,
    /// What an answer is read and resolved in.
    pub vocabulary: Vocabulary,
    pub scope: Scope,
    pub lexicon: Lexicon,
    pub orientation: Orientation,
    pub allowed: Vec<String>,
    /// The symbols of the question, and those of them that are a function's inputs.
    pub symbols: BTreeSet<Symbol>,
    pub inputs: Vec<Symbol>,
    /// The number of entries in an answer.
    pub length: usize,
    pub domain: Domain,
    pub check: Rc<Check>,
    pub mistakes: Rc<[(Check, Vec<Inline>)]>,
    /// Where a chain starts.
    pub start: Option<Key>,
    pub construction: Option<Rc<Construction>>,
    pub exercise: Option<Rc<Exercise<'a>>>,
    /// The definitions that the right answer rests on.
    pub uses: BTreeSet<String>,
    /// What may have happened to an answer on its way.
    pub losses: &'a [Loss],
}

impl<'a> Task<'a> {
    /// Gives `answer`, or the names of the entries, their values.
    pub fn bind(&mut self, values: &[Expr]) {
        let inputs = self.question.inputs.iter().map(|name| Symbol::new(name)).collect_vec();
        for (name, value) in self.question.names.iter().zip(values) {
            self.script.bind(name, Some((Vec::new(), value.clone())));
        }
        self.script.bind(ANSWER, Some((inputs, values[0].clone())));
        self.script.bind(FORMULA, Some((Vec::new(), values[0].clone())));
    }

    pub fn unbind(&mut self) {
        let names = self.question.names.iter().map(String::as_str);
        names.chain([ANSWER, FORMULA]).for_each(|name| self.script.bind(name, None));
    }

    /// The scope of the teacher's formulas.
    pub fn teachers(&self) -> Scope {
        let names = self.domain.binders.iter().map(|binder| &binder.name).chain(&self.question.inputs);
        names.fold(self.script.top(), |scope, name| scope.with_variable(name))
    }

    pub fn term(&mut self, text: &Excerpt) -> Read<Term> {
        let term = self.script.term(text)?;
        let behind = self.script.definitions_behind([&term], &[]);
        self.uses.extend(behind.iter().map(|definition| definition.name.clone()));
        self.symbols.extend(self.script.free_names(&term).iter().map(|name| Symbol::new(name)));
        Ok(term)
    }

    pub fn mentions_answer(&self, term: &Term) -> bool {
        let is_answer =
            |name: &str| name == ANSWER || name == FORMULA || self.question.names.iter().any(|own| own == name);
        term.head().is_some_and(is_answer) || term.parts().into_iter().any(|part| self.mentions_answer(part))
    }

    /// The first symbol of an answer that the question has not.
    pub fn stray(&self, values: &[Expr]) -> Option<Finding> {
        let symbol = values.iter().flat_map(Expr::symbols).find(|symbol| !self.symbols.contains(symbol))?;
        Some(Doubt::Stray(symbol.to_string()).into())
    }

    /// A key is compared at every real value of a symbol that nothing constrains, which may not be meant.
    pub fn warning(&self) -> Option<Diagnostic> {
        let is_loose =
            |symbol: &&Symbol| !self.domain.constrains(symbol) && !self.question.inputs.contains(&symbol.to_string());
        let loose = self.check.key.iter().flat_map(|key| key.value.symbols()).filter(is_loose).unique().join(", ");
        if loose.is_empty() {
            return None;
        }
        let message =
            format!("the key of {} is compared for every real {loose}, negative values too", self.question.id);
        let key = self.question.test.key.as_ref()?;
        Some(refuse(&key.whole(), message, "say which values are meant, with `for` or `where`"))
    }
}
