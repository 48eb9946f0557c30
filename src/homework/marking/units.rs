//! Whether an answer is written as a network within a question's limits.

use itertools::Itertools;

use super::mark::{Doubt, Finding, Flaw, Outcome};
use super::task::Task;
use crate::homework::answer::Reading;
use crate::homework::assignment::Limits;
use crate::kernel::expr::{Expr, Node, Symbol};
use crate::kernel::number::Integer;
use crate::networks::layers::{self, Shape};

/// What goes into the unit on the output.
fn before_output(limits: &Limits, answer: &Expr) -> Result<Expr, Finding> {
    match (limits.output, answer.node()) {
        (None, _) => Ok(answer.clone()),
        (unit, Node::Apply(_, input)) if layers::activation(answer) == unit => Ok(input.clone()),
        (unit, Node::Max(a, b) | Node::Compare(_, a, b)) if layers::activation(answer) == unit => Ok(a - b),
        _ if answer.is_constant() => Err(Flaw::NoHiddenLayer.into()),
        _ => Err(Doubt::Undecided("it does not end in the unit that the question puts on the output").into()),
    }
}

/// Other symbols than the inputs are weights. `widths` is those of the matrices, if the answer had any.
fn check_shape(limits: &Limits, answer: &Expr, widths: &[Integer], inputs: &[Symbol]) -> Result<(), Finding> {
    let answer = &before_output(limits, answer)?;
    let is_foreign =
        |part: &Expr| part.uses_any(inputs) && layers::activation(part).is_some_and(|own| own != limits.unit());
    let not_a_unit = |part: Expr| match limits.unit() {
        unit if unit.is_switch() => Finding::from(Flaw::NotUnit(part, unit)),
        // A smooth unit may have been written out, as 1/(1 + exp(-x)).
        _ => Doubt::Undecided("a part of it may be a unit that is written out").into(),
    };
    let shape = Shape::of_formula(answer, inputs).map_err(not_a_unit)?;
    if let Some(part) = answer.parts().into_iter().find(is_foreign) {
        return Err(not_a_unit(part));
    }
    let shape = if widths.is_empty() { shape } else { Shape { widths: widths.into(), ..shape } };
    let sizes = [shape.widths.len().into(), shape.neurons(), shape.width()];
    let excess = Limits::SIZES.into_iter().zip(sizes).zip(limits.most).find_map(|((size, found), most)| {
        most.filter(|most| found > *most).map(|most| Flaw::TooLarge { size, found: found.to_string(), most })
    });
    match excess {
        _ if shape.widths.is_empty() => Err(Flaw::NoHiddenLayer.into()),
        _ if shape.skips => Err(Flaw::Skip.into()),
        Some(flaw) => Err(flaw.into()),
        None => Ok(()),
    }
}

/// `limits` are the question's, or those of a named mistake, which has the question's units unless it says otherwise.
pub fn check(task: &Task<'_>, limits: &Limits, reading: &Reading) -> Outcome {
    let mut limits = limits.clone();
    if let Some(asked) = &task.check.network {
        limits.activation = limits.activation.or(Some(asked.unit()));
        limits.output = limits.output.or(asked.output);
    }
    let with_inputs = |inputs: &[Symbol]| check_shape(&limits, &reading.values[0], &reading.widths, inputs);
    let outcome = with_inputs(&task.inputs);
    let usual = task.inputs.iter().filter(|input| input.is_coordinate()).cloned().collect_vec();
    let is_guess = task.question.inputs.is_empty() && usual.len() < task.inputs.len();
    if outcome.is_err() && is_guess && with_inputs(&usual).is_ok() {
        let doubt = "it is a network only if some symbols are not inputs; `inputs` would say which are";
        return Err(Doubt::Undecided(doubt).into());
    }
    outcome
}
