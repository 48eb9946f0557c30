//! Networks as layers of rational weights.

mod activation;
mod file;
mod onnx;
mod shape;

pub use activation::{Activation, Response};
pub use onnx::{GRAPH_NAME as OWN_ONNX, Precision};
pub use shape::{Shape, activation};

use crate::diagnostic::{Code, Diagnostic};
use crate::encoding::Loaded;
use crate::kernel::expr::Expr;
use crate::kernel::number::Rational;

const MOST_INPUTS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// The nonzero weights, each with the position of its input.
    pub weights: Vec<(usize, Rational)>,
    pub bias: Rational,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub activation: Response,
    pub units: Vec<Unit>,
}

/// A network, whose outputs are the units of its last layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    pub inputs: usize,
    pub layers: Vec<Layer>,
    /// By how much a weight may differ from an irrational one that it stands for.
    pub rounding: Option<Rational>,
}

impl Network {
    /// Reads a file by its extension. `load` takes names as `name` is one, for weights that ONNX keeps beside a model.
    pub fn read(name: &str, load: &dyn Fn(&str) -> Result<Loaded, Diagnostic>) -> Result<Self, Diagnostic> {
        let (file, (folder, _)) = (load(name)?, name.split_at(name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)));
        match name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).as_deref() {
            Some("onnx") => onnx::read(&file, &|beside| load(&format!("{folder}{beside}"))),
            Some("json") => Self::from_json(&file.text()?),
            _ => Err(Diagnostic::new(
                Code::Network,
                format!("the extension of {} names no format of networks", file.name),
            )
            .hint("a network is a .onnx or a .json file")),
        }
    }

    pub fn outputs(&self) -> usize {
        self.layers.last().map_or(0, |last| last.units.len())
    }

    /// The outputs as expressions in the inputs.
    pub fn apply(&self, inputs: &[Expr]) -> Vec<Expr> {
        let through = |inputs: Vec<Expr>, layer: &Layer| {
            let output = |unit: &Unit| {
                let terms = unit.weights.iter().map(|(input, weight)| &Expr::from(weight.clone()) * &inputs[*input]);
                layer.activation.apply(&Expr::sum(terms.chain([unit.bias.clone().into()])))
            };
            layer.units.iter().map(output).collect()
        };
        self.layers.iter().fold(inputs.to_vec(), through)
    }
}
