//! Whether an answer is written as a network within a question's limits.

use super::fields::{Field, Read};
use super::mark::{Doubt, Finding, Flaw};
use crate::expr::{Expr, Function, Symbol};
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
}

impl Limits {
    pub const SIZES: [&str; 3] = ["hidden_layers", "neurons", "width"];

    pub fn read(field: &Field<'_>) -> Read<Self> {
        let fields = field.table("hidden_layers neurons width activation")?;
        let [layers, neurons, width] = Self::SIZES.map(|size| fields.get(size, Field::count));
        Ok(Self {
            most: [layers?, neurons?, width?],
            activation: fields.get("activation", |field| field.choice(&ACTIVATIONS))?,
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

    /// Other symbols than the inputs are weights. `widths` is those of the matrices, if the answer had any.
    pub fn check(&self, answer: &Expr, widths: &[Integer], inputs: &[Symbol]) -> Result<(), Finding> {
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
