//! Holding an answer against a key, a condition and the limits on a network.

use std::cmp::Ordering;

use itertools::Itertools;

use super::domain::{metered, outcome};
use super::key::{Check, Key};
use super::limits::Limits;
use super::mark::{Counterexample, Doubt, Finding, Flaw, Outcome, Public, all};
use super::reading::Reading;
use super::task::{ANSWER, Task};
use crate::analysis::Value;
use crate::enclose;
use crate::expr::{Expr, Feature, Measure, Point, Symbol};
use crate::notation::{Shape, Term};
use crate::number::{Enclosure, Signs};
use crate::proof::evaluate;
use crate::syntax::Assertion;

const DIGITS: u32 = 8;

pub fn value_at(function: &Expr, point: &Point) -> Value {
    let there = function.at(point);
    let measured =
        || evaluate(&there, &true.into(), DIGITS).map_or(Enclosure::ENTIRE.into(), |evaluation| evaluation.value());
    there.number().map_or_else(measured, |number| number.clone().into())
}

impl Task<'_> {
    /// The first symbol of an answer that the question has not.
    pub fn stray(&self, values: &[Expr]) -> Option<Finding> {
        let symbol = values.iter().flat_map(Expr::symbols).find(|symbol| !self.symbols.contains(symbol))?;
        Some(Doubt::Stray(symbol.to_string()).into())
    }

    fn difference(&self, answer: &Expr, key: &Expr, mut point: Point) -> Flaw {
        point.retain(|symbol, _| answer.uses(symbol) || key.uses(symbol) || self.inputs.contains(symbol));
        let values = || [answer, key].map(|function| value_at(function, &point));
        if key.is_constant() && answer.is_constant() {
            let gap = Some(answer - key).filter(|gap| !gap.has(Feature::Quantity) && !gap.has(Feature::Infinity));
            let side = gap.and_then(|gap| enclose::constant(&gap, 1).signs().single());
            return Flaw::Value(side.or_else(|| values()[0].against(&values()[1]).single()));
        }
        let values = values();
        let over = self.domain.bindings(&self.inputs).into_iter().exactly_one().ok().filter(|over| {
            point.len() == 1
                && point.contains_key(&over.symbol)
                && self.domain.given.is(1)
                && !over.region.is_discrete()
        });
        let graphs = over.filter(|_| !key.is_constant()).map(|over| ([answer.clone(), key.clone()], over));
        Flaw::Differs { point, values, graphs, is_public: !key.is_constant() }
    }

    pub fn equals(&self, answer: &Expr, key: &Expr, tolerance: Option<&Expr>) -> Outcome {
        let statement =
            tolerance.map_or_else(|| answer.compare(Signs::ZERO, key), |most| (answer - key).abs().at_most(most));
        let differs = |at: Counterexample| {
            if at.between.is_empty() { self.difference(answer, key, at.point) } else { Flaw::DiffersSomewhere(at) }
        };
        // Most answers are fractions, and then the statement is already 0 or 1.
        match statement.number() {
            Some(truth) if answer.number().is_some() && key.number().is_some() => {
                if truth.is_zero() {
                    Err(differs(Counterexample::default()).into())
                } else {
                    Ok(())
                }
            }
            _ => {
                let agrees = self.domain.holds(&statement, std::slice::from_ref(answer), differs);
                all([agrees].into_iter().chain(std::iter::once_with(|| self.domain.has_values(answer, key))))
            }
        }
    }

    fn is_measured(&self, term: &Term) -> bool {
        let bodies = self.script.definitions_behind([term], &[]).into_iter().map(|definition| &definition.body);
        let mut parts = bodies.chain([term]).flat_map(Term::mentions);
        parts.any(|part| part.head().and_then(Measure::named).is_some() || matches!(part.shape, Shape::Member(..)))
    }

    /// What may be said of a condition that fails. A bound on an error or a value at one point can be
    /// shown, while any other condition might spell out a right answer.
    fn unmet(&self, condition: &Term, at: Counterexample) -> Flaw {
        let mut public = Public::Nothing;
        if let Shape::Chain(left, links) = &condition.shape {
            let (relation, right) = (links[0].0, &links[0].1);
            let (own, relation, bound) =
                if self.mentions_answer(right) { (right, -relation, &**left) } else { (&**left, relation, right) };
            let is_fixed = |term: &Term| {
                !self.mentions_answer(term)
                    && term.mentions().iter().all(
                        |part| !matches!(&part.shape, Shape::Name(name) if self.symbols.contains(&Symbol::new(name))),
                    )
            };
            match &own.shape {
                _ if !is_fixed(bound) => {}
                Shape::Name(name) if name == ANSWER && at.point.is_empty() => {
                    let allowed = (relation & Signs::NONZERO).single();
                    return Flaw::Value(
                        allowed
                            .map(Ordering::reverse)
                            .filter(|_| at.sides.as_ref().is_none_or(|sides| sides.left != sides.right)),
                    );
                }
                Shape::Call(name, arguments, _) if name == ANSWER && arguments.iter().all(is_fixed) => {
                    public = Public::All
                }
                _ if !self.is_measured(own) || bound.shape == Shape::Number("0".into()) => {}
                // The function that an answer is to come close to would be a right answer.
                _ => public = if self.question.inputs.is_empty() { Public::All } else { Public::Sides },
            }
        }
        Flaw::Unmet { condition: condition.clone(), public, at }
    }

    fn satisfies(&mut self, condition: &Term, values: &[Expr]) -> Outcome {
        let (over, given) = (self.domain.binders.clone(), self.domain.condition.clone());
        let assertion = Assertion { expected: true, statement: condition.clone(), over, given, span: condition.span };
        self.bind(values);
        let checked = metered(|| self.script.assert(&assertion));
        let resolved = self.script.condition(condition, &self.teachers()).ok();
        self.unbind();
        // The message would quote the teacher's condition.
        let checked = checked?.map_err(|_| Doubt::Undecided("with it, a condition of the question has no value"))?;
        outcome(&checked.fact, |at| self.unmet(condition, at))?;
        // A claim passes over the values of a free symbol at which it is undefined.
        let partial = values
            .iter()
            .chain(&resolved)
            .filter(|_| !checked.free.is_empty())
            .map(|value| self.domain.has_values(value, &0.into()));
        all(partial).map_err(|_| Doubt::Undecided("it leaves a condition without a value at some points").into())
    }

    fn is_network(&self, limits: &Limits, reading: &Reading) -> Outcome {
        let limits = Limits {
            activation: limits.activation.or(self.check.network.as_ref().map(Limits::unit)),
            output: limits.output.or(self.check.network.as_ref().and_then(|own| own.output)),
            ..limits.clone()
        };
        let usual = self.inputs.iter().filter(|input| input.is_coordinate()).cloned().collect_vec();
        let is_guess = self.question.inputs.is_empty() && usual.len() < self.inputs.len();
        let check = |inputs: &[Symbol]| limits.check(&reading.values[0], &reading.widths, inputs);
        check(&self.inputs).map_err(|finding| match is_guess && check(&usual).is_ok() {
            true => {
                Doubt::Undecided("it is a network only if some symbols are not inputs; `inputs` would say which are")
                    .into()
            }
            false => finding,
        })
    }

    pub fn meets(&mut self, check: &Check, reading: &Reading) -> Outcome {
        let values = &reading.values;
        if values.len() != self.length {
            return Err(Flaw::Length { found: values.len(), wanted: self.length }.into());
        }
        let entry = |(position, (answer, key)): (usize, (&Expr, &Key))| {
            self.equals(answer, &key.value, check.tolerance.as_ref().map(|most| &most.value)).map_err(|finding| {
                match finding {
                    Finding::Wrong(flaw) if values.len() > 1 => Flaw::Entry(position + 1, flaw).into(),
                    other => other,
                }
            })
        };
        let shape = check.network.iter().map(|limits| self.is_network(limits, reading));
        let so_far = all(shape.chain(values.iter().zip(&check.key).enumerate().map(entry)));
        // A quantity in a condition would take a stray symbol for its own variable.
        let infinite = || {
            values
                .iter()
                .any(|value| value.has(Feature::Infinity))
                .then(|| Doubt::Undecided("it is not a real number").into())
        };
        let unread = self.stray(values).or_else(infinite).filter(|_| !check.accept.is_empty()).map(Err);
        let conditions =
            check.accept.iter().filter(|_| unread.is_none()).map(|condition| self.satisfies(condition, values));
        all([so_far].into_iter().chain(unread.clone()).chain(conditions))
    }
}
