//! The limits that a question puts on a network.

use super::fields::{Field, Read};
use crate::kernel::expr::Function;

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
    /// Whether the teacher has said which output is meant.
    pub states_output: bool,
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
            states_output: fields.field("output").is_some(),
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
}
