//! The limits that a question puts on a network.

use super::fields::{Field, Read};
use crate::kernel::expr::Function;
use crate::language::script::PRELUDE;
use crate::language::syntax::{self, Query, Statement};
use crate::notation::Term;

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
    /// With one, the ReLU is leaky: this is its slope on the left.
    pub slope: Option<Term>,
    /// Whether a threshold unit is 0 at 0, and not 1.
    pub is_strict: bool,
    /// The unit on the output, which counts toward no limit. Without one the output is linear.
    pub output: Option<Function>,
    /// Whether the teacher has said which output is meant.
    pub states_output: bool,
}

const LEAKY: &str = "leaky_relu";

fn slope(field: &Field<'_>) -> Read<Term> {
    match syntax::read(&field.text()?, &mut PRELUDE.vocabulary.clone())?.as_slice() {
        [Statement::Query(Query { term, given: None, .. })] if !term.is_condition() => Ok(term.clone()),
        _ => Err(field.expected("a number or a symbol")),
    }
}

impl Limits {
    pub const SIZES: [&str; 3] = ["hidden_layers", "neurons", "width"];

    pub fn read(field: &Field<'_>) -> Read<Self> {
        let fields = field.table("hidden_layers neurons width activation slope step_at_zero output")?;
        let is_leaky = fields.get("activation", Field::word)?.is_some_and(|name| name.eq_ignore_ascii_case(LEAKY));
        if !is_leaky {
            fields.without("slope", &format!("without `activation = \"{LEAKY}\"`"))?;
        }
        let activations: Vec<_> = ACTIVATIONS.into_iter().chain([(LEAKY, Function::Relu)]).collect();
        let outputs = [("linear", None)].into_iter().chain(ACTIVATIONS.map(|(name, unit)| (name, Some(unit))));
        let outputs: Vec<_> = outputs.collect();
        let [layers, neurons, width] = Self::SIZES.map(|size| fields.get(size, Field::count));
        Ok(Self {
            most: [layers?, neurons?, width?],
            activation: fields.get("activation", |field| field.choice(&activations))?,
            slope: if is_leaky { Some(fields.require("slope", slope)?) } else { None },
            is_strict: fields.get("step_at_zero", |field| field.choice(&[("0", true), ("1", false)]))?.unwrap_or(false),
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

    /// A hidden unit with this input.
    pub fn apply(&self, input: Term) -> Term {
        match &self.slope {
            Some(slope) => Term::call(LEAKY, vec![input, slope.clone()]),
            None => Term::call(self.unit().name(), vec![input]),
        }
    }

    /// The keys and values that state these limits.
    pub fn written(&self) -> toml::Table {
        let sizes = Self::SIZES.into_iter().zip(self.most).filter_map(|(size, most)| Some((size, most?.to_string())));
        let activation = if self.slope.is_some() { LEAKY } else { self.unit().name() };
        let others = [
            ("activation", Some(activation.into())),
            ("slope", self.slope.as_ref().map(ToString::to_string)),
            ("step_at_zero", self.is_strict.then(|| "0".into())),
            ("output", self.states_output.then(|| self.output.map_or("linear", Function::name).into())),
        ];
        let others = others.into_iter().filter_map(|(key, value)| Some((key, value?)));
        sizes.chain(others).map(|(key, value)| (key.into(), value.into())).collect()
    }

    pub fn unit(&self) -> Function {
        self.activation.unwrap_or(Function::Relu)
    }
}
