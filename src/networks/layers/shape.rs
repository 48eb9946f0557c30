//! The depth, widths and size of a network, whether it is given as matrices or as a formula.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Network;
use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::number::{Integer, Signs};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: usize,
    pub outputs: usize,
    /// The units of each hidden layer.
    pub widths: Vec<Integer>,
    /// Whether some unit, or the output, reads from further back than the layer before it.
    pub skips: bool,
}

/// The activation that an operation is, if any. `max(0, t)` is a ReLU, and the indicator of an inequality a step.
pub fn activation(expr: &Expr) -> Option<Function> {
    use Function::{Relu, Sigmoid, Softplus, Step, Tanh};
    match expr.node() {
        Node::Max(a, b) if a.is(0) || b.is(0) => Some(Relu),
        Node::Apply(unit @ (Relu | Step | Sigmoid | Tanh | Softplus), _) => Some(*unit),
        Node::Compare(relation, ..) if (*relation & Signs::NONZERO).single().is_some() => Some(Step),
        _ => None,
    }
}

impl Shape {
    /// The shape of a formula that is sums, constant multiples and units. Otherwise the part
    /// that is none of these. A unit that is written twice counts once.
    pub fn of_formula(formula: &Expr, inputs: &[Symbol]) -> Result<Self, Expr> {
        Self::of_outputs(std::slice::from_ref(formula), inputs)
    }

    /// The same for several outputs, which share their units and must all read the last layer.
    pub fn of_outputs(outputs: &[Expr], inputs: &[Symbol]) -> Result<Self, Expr> {
        // The layers that each part reads from, the inputs being layer 0.
        let mut reads: FxHashMap<Expr, BTreeSet<usize>> = FxHashMap::default();
        let (mut widths, mut skips) = (Vec::<Integer>::new(), false);
        for part in outputs.iter().flat_map(Expr::parts).unique().filter(|part| part.uses_any(inputs)) {
            let varying = part.node().children().into_iter().filter(|child| child.uses_any(inputs)).collect_vec();
            let mut layers: BTreeSet<usize> =
                varying.iter().flat_map(|child| reads.get(*child)).flatten().copied().collect();
            match part.node() {
                Node::Symbol(_) => layers = [0].into(),
                Node::Sum(_) => {}
                Node::Product(_) if varying.len() == 1 => {}
                _ if activation(&part).is_some() => {
                    let layer = layers.last().copied().unwrap_or(0);
                    widths.resize(widths.len().max(layer + 1), Integer::new());
                    widths[layer] += 1;
                    skips |= layers.len() > 1;
                    layers = [layer + 1].into();
                }
                _ => return Err(part),
            }
            reads.insert(part, layers);
        }
        skips |= outputs.iter().filter_map(|output| reads.get(output)).flatten().unique().count() > 1;
        Ok(Self { inputs: inputs.len(), outputs: outputs.len(), widths, skips })
    }

    pub fn neurons(&self) -> Integer {
        self.widths.iter().sum()
    }

    /// The layers with weights: the hidden ones and the output.
    pub fn depth(&self) -> usize {
        self.widths.len() + 1
    }

    pub fn width(&self) -> Integer {
        self.widths.iter().max().cloned().unwrap_or_default()
    }

    /// The weights and biases of full matrices. With skips, each layer reads all earlier ones.
    pub fn parameters(&self) -> Integer {
        let (mut before, mut count) = (Integer::from(self.inputs), Integer::new());
        for width in self.widths.iter().chain([&self.outputs.into()]) {
            count += (before.clone() + 1u8) * width;
            before = if self.skips { before + width } else { width.clone() };
        }
        count
    }
}

impl Network {
    pub fn shape(&self) -> Shape {
        let is_linear = self.layers.last().is_some_and(|last| last.activation.is_linear());
        let hidden = &self.layers[..self.layers.len() - usize::from(is_linear)];
        Shape {
            inputs: self.inputs,
            outputs: self.outputs(),
            widths: hidden.iter().map(|layer| layer.units.len().into()).collect(),
            skips: false,
        }
    }
}
