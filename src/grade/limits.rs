//! Whether an answer is written as a network within a question's limits.

use super::fields::{Field, Read};
use super::mark::{Doubt, Finding, Flaw};
use crate::expr::{Expr, Function, Node, Symbol};
use crate::network::{self, Shape};
use crate::number::Integer;

const ACTIVATIONS: [(&str, Function); 6] = [
    ("relu", Function::Relu),
    ("threshold", Function::Step),
    ("step", Function::Step),
    ("sigmoid", Function::Sigmoid),
    ("tanh", Function::Tanh),
    ("softplus", Function::Softplus),
];

#[derive(Clone, Debug)]
pub struct Limits {
    /// The most that there may be of each of [`Limits::SIZES`].
    pub most: [Option<usize>; 3],
    pub activation: Option<Function>,
    /// The unit on the output, which counts toward no limit. Without one the output is linear.
    pub output: Option<Function>,
}

impl Limits {
    pub const SIZES: [&str; 3] = ["hidden_layers", "neurons", "width"];

    pub fn read(field: &Field<'_>) -> Read<Self> {
        let fields = field.table("hidden_layers neurons width activation output")?;
        let outputs = [("linear", None)].into_iter().chain(ACTIVATIONS.map(|(name, unit)| (name, Some(unit))));
        let outputs: Vec<_> = outputs.collect();
        let [layers, neurons, width] = Self::SIZES.map(|size| fields.get(size, Field::count));
        Ok(Self {
            most: [layers?, neurons?, width?],
            activation: fields.get("activation", |field| field.choice(&ACTIVATIONS))?,
            output: fields.get("output", |field| field.choice(&outputs))?.flatten(),
        })
    }

    pub fn name(unit: Function) -> &'static str {
        match unit {
            Function::Relu => "ReLU",
            Function::Step => "threshold",
            other => other.name(),
        }
    }

    pub fn unit(&self) -> Function {
        self.activation.unwrap_or(Function::Relu)
    }

    /// What goes into the unit on the output.
    fn before_output(&self, answer: &Expr) -> Result<Expr, Finding> {
        match (self.output, answer.node()) {
            (None, _) => Ok(answer.clone()),
            (unit, Node::Apply(_, input)) if network::activation(answer) == unit => Ok(input.clone()),
            (unit, Node::Max(a, b) | Node::Compare(_, a, b)) if network::activation(answer) == unit => Ok(a - b),
            _ if answer.is_constant() => Err(Flaw::NoHiddenLayer.into()),
            _ => Err(Doubt::Undecided("it does not end in the unit that the question puts on the output").into()),
        }
    }

    /// Other symbols than the inputs are weights. `widths` is those of the matrices, if the answer had any.
    pub fn check(&self, answer: &Expr, widths: &[Integer], inputs: &[Symbol]) -> Result<(), Finding> {
        let answer = &self.before_output(answer)?;
        let is_foreign =
            |part: &Expr| part.uses_any(inputs) && network::activation(part).is_some_and(|own| own != self.unit());
        let shape = Shape::of_formula(answer, inputs)
            .and_then(|shape| answer.parts().into_iter().find(is_foreign).map_or(Ok(shape), Err))
            .map_err(|part| match self.unit() {
                unit if unit.is_switch() => Finding::from(Flaw::NotUnit(part, unit)),
                // A smooth unit may have been written out, as 1/(1 + exp(-x)).
                _ => Doubt::Undecided("a part of it may be a unit that is written out").into(),
            })?;
        let shape = if widths.is_empty() { shape } else { Shape { widths: widths.into(), ..shape } };
        let sizes = [shape.widths.len().into(), shape.neurons(), shape.width()];
        let excess = Self::SIZES.into_iter().zip(sizes).zip(self.most).find_map(|((size, found), most)| {
            most.filter(|most| found > *most).map(|most| Flaw::TooLarge { size, found: found.to_string(), most })
        });
        let flaw = match shape.widths.len() {
            0 => Some(Flaw::NoHiddenLayer),
            _ if shape.skips => Some(Flaw::Skip),
            _ => excess,
        };
        flaw.map_or(Ok(()), |flaw| Err(flaw.into()))
    }
}
