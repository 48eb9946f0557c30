//! A question's key, tolerance and condition, computed and checked for one variant.

use itertools::Itertools;

use super::fields::refuse;
use super::limits::Limits;
use super::question::{Kind, Test};
use super::task::{ANSWER, Built, FORMULA, Task};
use super::typed;
use crate::analysis::{Settler, Trouble, holds_at};
use crate::budget::{self, Effort};
use crate::construction::Failure;
use crate::diagnostic::{Code, Excerpt};
use crate::expr::{Expr, Feature};
use crate::notation::{Shape, Term};
use crate::number::{Extended, Signs};
use crate::order::{Assumptions, Case};
use crate::proof::{Outcome, Probe, evaluate};
use crate::script::Unresolved;
use crate::syntax::Role;

#[derive(Clone)]
pub struct Key {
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
    pub choice: Option<usize>,
}

/// The comparisons that a condition joins with `and`, one link each.
fn conjuncts(condition: Term) -> Vec<Term> {
    match condition.shape {
        Shape::And(parts) => parts.into_iter().flat_map(conjuncts).collect(),
        Shape::Chain(first, links) => {
            let before = [*first].into_iter().chain(links.iter().map(|link| link.1.clone())).collect_vec();
            let link = |(left, link): (Term, (Signs, Term))| Term {
                span: condition.span,
                shape: Shape::Chain(left.into(), vec![link]),
            };
            before.into_iter().zip(links).map(link).collect()
        }
        _ => vec![condition],
    }
}

impl Task<'_> {
    pub fn key(&mut self, term: Term) -> Result<Key, Unresolved> {
        let (written, place) = (self.script.number(&term, &self.teachers())?, self.script.source.place(term.span));
        let explain = |trouble: Trouble| self.script.places.explain(trouble, &place);
        let mut value = Settler::new(&Assumptions::none(), Effort::DIGITS).settle(&written).map_err(explain)?;
        // A quantity with parameters is measured once here, if one formula gives it.
        if value.has(Feature::Quantity)
            && let Ok(evaluation) = budget::share(2, || evaluate(&value, &self.domain.region(), Effort::DIGITS))
            && let Outcome::Cases(cases) = evaluation.outcome()
            && let [Case { when, result }] = cases.as_slice()
            && when.is(1)
        {
            value = result.value.clone();
        }
        let has_value = value.compare(Signs::ZERO, &value);
        let probed = Probe::new(&self.domain.over, &self.domain.given, value.symbols()).judge(&has_value);
        match probed.map_or_else(|| self.domain.judge(&has_value), Ok) {
            Err(trouble @ (Trouble::Undefined { .. } | Trouble::Empty | Trouble::EmptyQuantity)) => {
                return Err(explain(trouble).into());
            }
            _ => self.symbols.extend(value.symbols().iter().cloned()),
        }
        Ok(Key { term, value })
    }

    fn keys(&mut self, text: &Excerpt, check: &mut Check) -> Built<()> {
        let entries =
            if text.text.trim_start().starts_with(['(', '[']) { typed::entries(&text.text) } else { Vec::new() };
        let entries = if entries.len() > 1 {
            entries.iter().map(|entry| text.slice(entry)).collect()
        } else {
            vec![text.clone()]
        };
        for entry in &entries {
            let term = self.term(entry)?;
            match self.key(term.clone()) {
                // A count depends on a symbol, so its values have to be taken one by one.
                Err(Unresolved::Symbolic(_))
                    if entries.len() == 1
                        && check.tolerance.is_none()
                        && matches!(self.question.kind, Kind::Formula) =>
                {
                    check.accept.push(Term {
                        span: term.span,
                        shape: Shape::Chain(Term::name(FORMULA).into(), vec![(Signs::ZERO, term)]),
                    });
                }
                key => check.key.push(key?),
            }
        }
        Ok(())
    }

    fn accept(&mut self, text: &Excerpt) -> Built<Vec<Term>> {
        let (before, question) = (self.script.vocabulary.clone(), self.question);
        self.script.vocabulary.declare(ANSWER, if question.inputs.is_empty() { Role::Number } else { Role::Function });
        question.names.iter().for_each(|name| self.script.vocabulary.declare(name, Role::Number));
        self.bind(&vec![1.into(); question.names.len().max(1)]);
        let whole = self.term(text)?;
        if !self.mentions_answer(&whole) || self.length > 1 && question.names.is_empty() {
            let hint = "speak of `answer`, or give the entries of a list `names` and speak of those";
            return Err(refuse(&text.whole(), "this condition says nothing of the answer", hint).into());
        }
        let conditions = conjuncts(whole);
        // With a stand-in for the answer, only a fault in the condition's own form counts.
        for condition in &conditions {
            if let Err(Failure::Input(fault)) =
                self.script.condition(condition, &self.teachers()).map_err(Failure::from)
                && [Code::Arguments, Code::UnknownName, Code::File].contains(&fault.code)
            {
                return Err(Failure::Input(fault));
            }
        }
        self.unbind();
        self.script.vocabulary = before;
        Ok(conditions)
    }

    pub fn mentions_answer(&self, term: &Term) -> bool {
        let is_answer =
            |name: &str| name == ANSWER || name == FORMULA || self.question.names.iter().any(|own| own == name);
        term.head().is_some_and(is_answer) || term.parts().into_iter().any(|part| self.mentions_answer(part))
    }

    pub fn test(&mut self, test: &Test) -> Built<Check> {
        let mut check = Check { network: test.network.clone(), ..Check::default() };
        if let Some(text) = &test.tolerance {
            let tolerance = self.term(text).map_err(Unresolved::from).and_then(|term| self.key(term))?;
            let is_finite = tolerance.value.compare(Signs::NEGATIVE, &Extended::Infinity.into());
            if holds_at(&tolerance.value.has_sign(Signs::NONNEGATIVE).and(&is_finite), &Default::default())
                != Some(true)
            {
                return Err(refuse(
                    &text.whole(),
                    "a tolerance is a finite number that is not negative",
                    "write one such as 1/100",
                )
                .into());
            }
            check.tolerance = Some(tolerance);
        }
        match (&test.key, &self.question.kind) {
            (Some(key), Kind::Choice(choices)) => check.choice = Some(self.right_choice(key, choices)?),
            (Some(key), _) => self.keys(key, &mut check)?,
            (None, _) => {}
        }
        self.length = if self.length == 0 { check.key.len().max(1) } else { self.length };
        let is_chain = matches!(self.question.kind, Kind::Chain { .. });
        if let Some(key) = test
            .key
            .as_ref()
            .filter(|_| !check.key.is_empty() && (check.key.len() != self.length || is_chain && self.length > 1))
        {
            let message = format!(
                "this has {} entries, and an answer has {}",
                check.key.len(),
                if is_chain { 1 } else { self.length }
            );
            return Err(refuse(&key.whole(), message, "a list is written (a, b)").into());
        }
        if let Some(text) = &test.accept {
            check.accept.extend(self.accept(text)?);
        }
        Ok(check)
    }
}
