//! What a unit does to its weighted sum.

use crate::kernel::expr::{Expr, Function, Symbol};
use crate::kernel::number::Rational;

/// The units that the lecture builds with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activation {
    #[default]
    Relu,
    Threshold,
}

/// Any function of one number, as a formula in [`Response::argument`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response(pub Expr);

impl Activation {
    pub const NAMES: [(&'static str, Self); 2] = [("relu", Self::Relu), ("threshold", Self::Threshold)];
}

impl From<Activation> for Response {
    fn from(activation: Activation) -> Self {
        Self::linear().then(if activation == Activation::Relu { Function::Relu } else { Function::Step })
    }
}

impl Response {
    /// Those that a file can name, and that have no parameter.
    pub const NAMES: [&'static str; 6] = ["relu", "sigmoid", "tanh", "gelu", "threshold", "linear"];

    /// No formula that a user writes has this symbol.
    pub fn argument() -> Symbol {
        Symbol::new("#")
    }

    pub fn linear() -> Self {
        Self((&Self::argument()).into())
    }

    pub fn is_linear(&self) -> bool {
        self.0.symbol().is_some()
    }

    pub fn then(&self, function: Function) -> Self {
        Self(self.0.apply(function))
    }

    /// Written with one kink, so that a unit counts once wherever the network is cut into pieces.
    pub fn then_leaky(&self, slope: &Rational) -> Self {
        let rest = Expr::from(Rational::from(1u8 - slope));
        Self(&(&Expr::from(slope.clone()) * &self.0) + &(&rest * &self.0.apply(Function::Relu)))
    }

    /// `t·(1 + s)/2`, where `s` runs from −1 to 1.
    fn gated(&self, gate: &Expr) -> Self {
        Self(Expr::product([Expr::ratio(1, 2), self.0.clone(), gate + &1.into()]))
    }

    pub fn then_gelu(&self) -> Self {
        self.gated(&(&self.0 / &Expr::from(2).sqrt()).apply(Function::Erf))
    }

    /// ONNX's `approximate = "tanh"`.
    pub fn then_gelu_by_tanh(&self) -> Self {
        let cubic = &self.0 + &(&Expr::ratio(44_715, 1_000_000) * &self.0.pow(&3.into()));
        self.gated(&(&(&Expr::from(2) / &Expr::pi()).sqrt() * &cubic).apply(Function::Tanh))
    }

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "relu" => Activation::Relu.into(),
            "threshold" => Activation::Threshold.into(),
            "sigmoid" => Self::linear().then(Function::Sigmoid),
            "tanh" => Self::linear().then(Function::Tanh),
            "gelu" => Self::linear().then_gelu(),
            "linear" => Self::linear(),
            _ => return None,
        })
    }

    pub fn name(&self) -> Option<&'static str> {
        Self::NAMES.into_iter().find(|name| Self::named(name).as_ref() == Some(self))
    }

    pub fn apply(&self, input: &Expr) -> Expr {
        self.0.with(&Self::argument(), input)
    }
}
