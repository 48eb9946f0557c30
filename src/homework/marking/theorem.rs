//! A choice of k and γ, judged by the rules of the lecture.

use std::rc::Rc;

use itertools::Itertools;

use super::domain::outcome;
use super::mark::{Doubt, Flaw, Outcome, all};
use super::paper::Paper;
use super::task::Task;
use crate::homework::assignment::{Kind, refuse};
use crate::kernel::expr::{Expr, Feature, Point};
use crate::kernel::number::Signs;
use crate::language::script::Object;
use crate::networks::Step;
use crate::networks::construction::{Construction, Failure};
use crate::notation::{Shape, Term};
use crate::solver::counterexample::holds_at;
use crate::solver::quantity::Value;

const MOST_CELLS_IN_RAMP: u8 = 8;

/// The lecture's own design for the question, whose hypothesis every answer shares.
pub fn theorem(task: &mut Task<'_>, paper: &Paper<'_>) -> Result<Option<Rc<Construction>>, Failure> {
    let Kind::Theorem { target, options, .. } = &task.question.kind else { return Ok(None) };
    task.script.vocabulary = task.script.vocabulary.clone().with_symbols(&["x", "y", "z"]);
    let symbols = task.symbols.clone();
    let mut arguments = vec![task.term(target)?];
    for (name, text) in options {
        let word = Term { span: text.whole().span, ..Term::name(text.text.trim()) };
        let value = if ["sample", "pulse"].contains(name) { word } else { task.term(text)? };
        arguments
            .push(Term { span: value.span, shape: Shape::Chain(Term::name(*name).into(), vec![(Signs::ZERO, value)]) });
    }
    task.symbols = symbols;
    arguments[0] = paper.filled(&arguments[0], &[]);
    match task.script.build(&Term::call("construction", arguments), &task.script.top())? {
        Some(Object::Construction(construction)) if construction.lecture.holds(Step::Lipschitz) => {
            Ok(Some(construction))
        }
        _ => Err(refuse(
            &target.whole(),
            "the target is not proved to be Lipschitz with this rho",
            "`pulsecheck prove` says why",
        )
        .into()),
    }
}

pub fn follows_proof(construction: &Construction, values: &[Expr]) -> Outcome {
    let Some([cells, gamma]) = values.iter().collect_array() else {
        return Err(Flaw::Length { found: values.len(), wanted: 2 }.into());
    };
    let fraction = |value: &Expr| {
        let is_number = value.is_constant()
            && !value.has(Feature::Quantity)
            && holds_at(&value.defined(), &Point::new()) == Some(true);
        let exact = if is_number { Value::of(value, 3).enclosure.exact().cloned() } else { None };
        exact.ok_or(Doubt::Undecided("the network is built only for fractions"))
    };
    let cells = fraction(cells)?;
    let gamma = fraction(gamma)?;
    if !cells.is_integer() || !cells.is_positive() || !gamma.is_positive() {
        return Err(Flaw::Parameters.into());
    }
    if gamma.clone() * &cells > MOST_CELLS_IN_RAMP {
        return Err(Doubt::Undecided("its ramps span too many cells to be measured").into());
    }
    let lecture =
        construction.with_parameters(cells.numer(), gamma).map_err(|_| Doubt::Undecided("the grid is too large"))?;
    outcome(lecture.fact(Step::Theorem), Flaw::Bound)?;
    all(Step::all(lecture.design().activation)
        .iter()
        .map(|step| outcome(lecture.fact(*step), |at| Flaw::Proof(*step, at))))
}
