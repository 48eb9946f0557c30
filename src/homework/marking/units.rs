//! Whether an answer is written as a network within a question's limits.

use itertools::Itertools;

use super::mark::{Doubt, Finding, Flaw, Outcome};
use super::task::Task;
use crate::homework::answer::Reading;
use crate::homework::assignment::Limits;
use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::number::Signs;
use crate::networks::layers::{self, Shape};
use crate::notation::{self, Term};

/// A leaky unit is two ReLUs to the kernel, so this one stands in for it while units are counted.
const STAND_IN: Function = Function::Softplus;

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

fn with_stand_ins(task: &mut Task<'_>, term: &Term, slope: &Term) -> Result<Term, Finding> {
    let parts: Vec<Term> = term.parts().into_iter().map(|part| with_stand_ins(task, part, slope)).try_collect()?;
    let mut is_slope = |own: &Term| match task.script.numbers(&[own.clone(), slope.clone()], &task.scope).as_deref() {
        Ok([own, slope]) => task.domain.proves(&own.compare(Signs::ZERO, slope)),
        _ => false,
    };
    match (&term.shape, parts.as_slice()) {
        (notation::Shape::Call(name, ..), [input, own]) if name == "leaky_relu" && is_slope(own) => {
            Ok(Term::call(STAND_IN.name(), vec![input.clone()]))
        }
        _ if term.head() == Some(STAND_IN.name()) => {
            Err(Doubt::Undecided("it has another unit than the question's").into())
        }
        _ => Ok(term.with_parts(parts)),
    }
}

/// The outputs in which the units are counted, and which function a unit is there.
fn counted(task: &mut Task<'_>, limits: &Limits, reading: &Reading) -> Result<(Vec<Expr>, Function), Finding> {
    let Some(slope) = &limits.slope else { return Ok((reading.values.clone(), limits.unit())) };
    let terms: Vec<Term> = reading.terms.iter().map(|term| with_stand_ins(task, term, slope)).try_collect()?;
    let values =
        task.script.numbers(&terms, &task.scope).map_err(|_| Doubt::Undecided("its units cannot be counted"))?;
    Ok((values, STAND_IN))
}

/// Other symbols than the inputs are weights. Matrices tell their own widths.
fn shape_in(task: &mut Task<'_>, limits: &Limits, reading: &Reading, inputs: &[Symbol]) -> Result<Shape, Finding> {
    let (outputs, unit) = counted(task, limits, reading)?;
    let outputs: Vec<Expr> = outputs.iter().map(|output| before_output(limits, output)).try_collect()?;
    let is_foreign = |part: &Expr| part.uses_any(inputs) && layers::activation(part).is_some_and(|own| own != unit);
    let not_a_unit = |part: Expr| match unit {
        unit if unit.is_switch() => Finding::from(Flaw::NotUnit(part, unit)),
        // Such a unit may have been written out, as 1/(1 + exp(-x)).
        _ => Doubt::Undecided("a part of it may be a unit that is written out").into(),
    };
    let shape = Shape::of_outputs(&outputs, inputs).map_err(not_a_unit)?;
    if let Some(part) = outputs.iter().flat_map(Expr::parts).find(is_foreign) {
        return Err(not_a_unit(part));
    }
    Ok(if reading.widths.is_empty() { shape } else { Shape { widths: reading.widths.clone(), ..shape } })
}

/// The layers of an answer that is a network, whatever the limits on them.
pub fn shape(task: &mut Task<'_>, reading: &Reading) -> Option<Shape> {
    let (limits, inputs) = (task.check.network.clone()?, task.inputs.clone());
    shape_in(task, &limits, reading, &inputs).ok()
}

fn check_shape(limits: &Limits, shape: &Shape) -> Outcome {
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
pub fn check(task: &mut Task<'_>, limits: &Limits, reading: &Reading) -> Outcome {
    let mut limits = limits.clone();
    if let Some(asked) = &task.check.network {
        if limits.activation.is_none() {
            limits.activation = Some(asked.unit());
            limits.slope.clone_from(&asked.slope);
        }
        limits.output = limits.output.or(asked.output);
    }
    let inputs = task.inputs.clone();
    let usual = inputs.iter().filter(|input| input.is_coordinate()).cloned().collect_vec();
    let is_guess = task.question.inputs.is_empty() && usual.len() < inputs.len();
    let mut with_inputs = |inputs: &[Symbol]| check_shape(&limits, &shape_in(task, &limits, reading, inputs)?);
    let outcome = with_inputs(&inputs);
    if outcome.is_err() && is_guess && with_inputs(&usual).is_ok() {
        let doubt = "it is a network only if some symbols are not inputs; `inputs` would say which are";
        return Err(Doubt::Undecided(doubt).into());
    }
    outcome
}

/// Leaves out the sides of an equation that are the right function and no such network.
/// They say what the network computes, or are steps on the way to it.
pub fn without_steps(task: &mut Task<'_>, readings: Vec<Reading>) -> Vec<Reading> {
    let Some(limits) = task.check.network.clone().filter(|_| readings.len() > 1) else { return readings };
    let function = super::task::Check { network: None, ..(*task.check).clone() };
    let is_step = |reading: &Reading| {
        reading.is_side
            && check(task, &limits, reading).is_err()
            && super::check::meets(task, &function, reading).is_ok()
    };
    let (steps, mut networks): (Vec<_>, Vec<_>) = readings.into_iter().partition(is_step);
    if networks.is_empty() {
        let units = |reading: &Reading| {
            reading.values.iter().flat_map(Expr::parts).filter_map(|part| layers::activation(&part)).count()
        };
        networks.extend(steps.into_iter().max_by_key(units));
    }
    networks
}
