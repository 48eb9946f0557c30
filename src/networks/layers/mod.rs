//! Networks as layers of rational weights.

mod file;
mod shape;

pub use shape::{Shape, activation};

use crate::kernel::expr::{Expr, Function};
use crate::kernel::number::Rational;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activation {
    #[default]
    Relu,
    Threshold,
    Linear,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// The nonzero weights, each with the position of its input.
    pub weights: Vec<(usize, Rational)>,
    pub bias: Rational,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub activation: Activation,
    pub units: Vec<Unit>,
}

/// A network with one output, which is the one unit of its last layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    pub inputs: usize,
    pub layers: Vec<Layer>,
    /// By how much each output weight may differ from an irrational one that it stands for.
    pub rounding: Option<Rational>,
}

impl Activation {
    pub const NAMES: [(&'static str, Self); 3] =
        [("relu", Self::Relu), ("threshold", Self::Threshold), ("linear", Self::Linear)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn apply(self, input: &Expr) -> Expr {
        match self {
            Self::Relu => input.apply(Function::Relu),
            Self::Threshold => input.apply(Function::Step),
            Self::Linear => input.clone(),
        }
    }
}

impl Network {
    /// The output as an expression in the inputs.
    pub fn apply(&self, inputs: &[Expr]) -> Expr {
        let through = |inputs: Vec<Expr>, layer: &Layer| {
            let output = |unit: &Unit| {
                let terms = unit.weights.iter().map(|(input, weight)| &Expr::from(weight.clone()) * &inputs[*input]);
                layer.activation.apply(&Expr::sum(terms.chain([unit.bias.clone().into()])))
            };
            layer.units.iter().map(output).collect()
        };
        self.layers.iter().fold(inputs.to_vec(), through).swap_remove(0)
    }
}
