//! Following a graph's operators from its input to its outputs.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use rten_onnx::onnx::{AttributeProto, DataType, GraphProto, ModelProto, NodeProto, ValueInfoProto};

use super::flow::Flow;
use super::tensor::{Beside, Tensor, exact};
use crate::diagnostic::{Code, Diagnostic};
use crate::encoding::Loaded;
use crate::kernel::expr::{Expr, Function};
use crate::kernel::number::{Rational, Signs};
use crate::networks::layers::{MOST_INPUTS, Network};

const OPERATORS: &str = "Gemm MatMul Relu LeakyRelu PRelu Sigmoid Tanh Gelu Add Sub Mul Div Neg Pow Erf Erfc GreaterOrEqual \
                         Scaler Cast Concat Constant Dropout Flatten Identity Reshape Squeeze Transpose Unsqueeze";
const DOMAINS: [&str; 3] = ["", "ai.onnx", "ai.onnx.ml"];
const HINT: &str = "a fully connected network is read, with ReLU, leaky ReLU, sigmoid, tanh or GELU; \
                    export a classifier up to its scores, and fold batch normalisation into the weights";
/// A formula for one activation has no more parts.
const LONGEST_RESPONSE: u32 = 200;

#[derive(Clone)]
enum Value {
    Constant(Rc<Tensor>),
    Computed(Flow),
}

struct Operator<'a> {
    name: &'a str,
    node: &'a NodeProto,
    beside: Beside<'a>,
}

impl Operator<'_> {
    fn attribute(&self, name: &str) -> Option<&AttributeProto> {
        self.node.attribute.iter().find(|own| own.name.as_deref() == Some(name))
    }

    fn integer(&self, name: &str, default: i64) -> i64 {
        self.attribute(name).map_or(default, |own| own.i.unwrap_or(0))
    }

    /// An attribute that is a number or a list of them. Protobuf may leave out a 0.
    fn numbers(&self, name: &str, default: f32) -> Result<Tensor, String> {
        let entries = match self.attribute(name) {
            Some(own) if !own.floats.is_empty() => own.floats.clone(),
            own => vec![own.map_or(default, |own| own.f.unwrap_or(0.0))],
        };
        Tensor::new(vec![entries.len()], entries.into_iter().map(f64::from).collect())
    }

    fn number(&self, name: &str, default: f32) -> Result<Rational, String> {
        self.numbers(name, default)?.scalar().ok_or_else(|| format!("{} has a list for `{name}`", self.name))
    }

    fn misuse(&self) -> String {
        format!("it uses {} in a way that no fully connected network does", self.name)
    }

    fn constant(&self) -> Result<Tensor, String> {
        match self.node.attribute.first() {
            Some(AttributeProto { t: Some(tensor), .. }) => Tensor::read(tensor, self.beside),
            _ if self.attribute("value_float").is_some() => self.numbers("value_float", 0.0),
            _ if self.attribute("value_floats").is_some() => self.numbers("value_floats", 0.0),
            Some(own) if !own.ints.is_empty() => {
                Tensor::new(vec![own.ints.len()], own.ints.iter().map(|entry| *entry as f64).collect())
            }
            _ => Err(self.misuse()),
        }
    }

    /// An operator that treats every unit alike, on formulas for its operands.
    fn alike(&self, a: &Expr, b: &Expr) -> Option<Expr> {
        let is_whole = |power: &Rational| power.is_integer() && (1..=8).any(|small| *power == small);
        Some(match self.name {
            "Add" => a + b,
            "Sub" => a - b,
            "Mul" => a * b,
            "Div" if b.number().is_some_and(|divisor| !divisor.is_zero()) => a / b,
            "Pow" if b.number().is_some_and(is_whole) => a.pow(b),
            "GreaterOrEqual" if b.is(0) => a.apply(Function::Step),
            "GreaterOrEqual" => a.compare(Signs::NONNEGATIVE, b),
            _ => return None,
        })
    }

    /// Arithmetic with a constant for each unit. `is_first` tells whether the units are the first operand.
    fn with_row(&self, flow: &Flow, row: Vec<Rational>, is_first: bool) -> Result<Flow, String> {
        let all = |number: i32| vec![Rational::from(number); flow.width()];
        match self.name {
            "Add" => flow.each(all(1), row),
            "Sub" if is_first => flow.each(all(1), row.into_iter().map(|entry| -entry).collect()),
            "Sub" => flow.each(all(-1), row),
            "Mul" => flow.each(row, all(0)),
            "Div" if is_first && !row.iter().any(Rational::is_zero) => {
                flow.each(row.into_iter().map(Rational::recip).collect(), all(0))
            }
            _ => Err(self.misuse()),
        }
    }

    fn arithmetic(&self, first: &Value, second: &Value) -> Result<Flow, String> {
        let (flow, a, b) = match (first, second) {
            (Value::Computed(one), Value::Computed(other)) if one.has_sums_of(other) => {
                (one, one.response.0.clone(), other.response.0.clone())
            }
            (Value::Computed(_), Value::Computed(_)) => {
                return Err(format!("its {} joins two layers, as a skip connection does", self.name));
            }
            (Value::Computed(flow), Value::Constant(constant)) => match constant.scalar() {
                Some(number) => (flow, flow.response.0.clone(), number.into()),
                None => return self.with_row(flow, constant.row(flow.width())?, true),
            },
            (Value::Constant(constant), Value::Computed(flow)) => match constant.scalar() {
                Some(number) => (flow, number.into(), flow.response.0.clone()),
                None => return self.with_row(flow, constant.row(flow.width())?, false),
            },
            _ => return Err(self.misuse()),
        };
        Ok(flow.with(self.alike(&a, &b).ok_or_else(|| self.misuse())?))
    }

    fn gemm(&self, flow: &Flow, matrix: &Tensor, bias: Option<&Value>) -> Result<Flow, String> {
        let transposed = if self.integer("transB", 0) == 0 { None } else { Some(matrix.transposed()?) };
        let product = flow.times(transposed.as_ref().unwrap_or(matrix), &self.number("alpha", 1.0)?)?;
        match bias {
            _ if self.integer("transA", 0) != 0 => Err(self.misuse()),
            None => Ok(product),
            Some(Value::Constant(bias)) => {
                let beta = self.number("beta", 1.0)?;
                let offsets = bias.row(product.width())?.into_iter().map(|entry| entry * &beta);
                product.each(vec![1.into(); product.width()], offsets.collect())
            }
            Some(Value::Computed(_)) => Err(self.misuse()),
        }
    }

    /// An operator on what is computed, whose further operands are constants.
    fn on_flow(&self, flow: &Flow, further: &[Value]) -> Result<Flow, String> {
        let (response, width) = (&flow.response, flow.width());
        let along = |is_row: bool| flow.clone().lying(is_row || width == 1);
        Ok(match (self.name, further) {
            ("Gemm", [Value::Constant(matrix), bias @ ..]) => self.gemm(flow, matrix, bias.first())?,
            ("MatMul", [Value::Constant(matrix)]) => flow.times(matrix, &1.into())?,
            ("Relu", []) => flow.with(response.then(Function::Relu).0),
            ("Sigmoid", []) => flow.with(response.then(Function::Sigmoid).0),
            ("Tanh", []) => flow.with(response.then(Function::Tanh).0),
            ("Erf", []) => flow.with(response.then(Function::Erf).0),
            // ONNX has no such operator, but Keras writes GELU with it.
            ("Erfc", []) => flow.with(&Expr::from(1) - &response.then(Function::Erf).0),
            ("Neg", []) => flow.with(-&response.0),
            ("LeakyRelu", []) => flow.with(response.then_leaky(&self.number("alpha", 0.01)?).0),
            ("PRelu", [Value::Constant(slopes)]) => {
                flow.with(response.then_leaky(&slopes.scalar().ok_or("its PRelu has a slope for each unit")?).0)
            }
            ("Gelu", []) => match self.attribute("approximate").and_then(|own| own.s.as_deref()) {
                Some("tanh") => flow.with(response.then_gelu_by_tanh().0),
                _ => flow.with(response.then_gelu().0),
            },
            ("Scaler", []) => {
                let scales = self.numbers("scale", 1.0)?.row(width)?;
                let offsets = self
                    .numbers("offset", 0.0)?
                    .row(width)?
                    .into_iter()
                    .zip(&scales)
                    .map(|(offset, scale)| -offset * scale);
                flow.each(scales.clone(), offsets.collect())?
            }
            // A third operand would say that it is training.
            ("Dropout", [] | [_]) | ("Squeeze", _) => flow.clone(),
            ("Flatten", []) => along(self.integer("axis", 1) <= 1 && self.integer("axis", 1) >= 0),
            ("Reshape", [Value::Constant(shape)]) => {
                let is_batch = |dims: &[f64]| matches!(dims, [] | [0.0 | 1.0]);
                along(
                    shape
                        .entries
                        .split_last()
                        .is_some_and(|(last, others)| exact(*last) == width || *last == -1.0 && is_batch(others)),
                )
            }
            ("Unsqueeze", _) => along(false),
            _ => return Err(self.misuse()),
        })
    }

    fn apply(&self, operands: &[Value]) -> Result<Value, String> {
        let is_exact_cast = |to: DataType| i64::from(to.0) == self.integer("to", 0);
        let is_single = |tensor: &Tensor| tensor.entries.iter().all(|entry| f64::from(*entry as f32) == *entry);
        let flow = match (self.name, operands) {
            ("Constant", []) => return Ok(Value::Constant(self.constant()?.into())),
            ("Identity", [value]) => return Ok(value.clone()),
            ("Cast", [Value::Constant(tensor)]) if !is_single(tensor) && !is_exact_cast(DataType::DOUBLE) => {
                return Err(self.misuse());
            }
            ("Cast", [value]) if [DataType::FLOAT, DataType::DOUBLE].into_iter().any(is_exact_cast) => {
                return Ok(value.clone());
            }
            ("Cast", [Value::Constant(shape)])
                if is_exact_cast(DataType::INT64) && shape.entries.iter().all(|entry| entry.fract() == 0.0) =>
            {
                return Ok(operands[0].clone());
            }
            ("Transpose", [Value::Constant(matrix)]) if self.attribute("perm").is_none_or(|own| own.ints == [1, 0]) => {
                return Ok(Value::Constant(matrix.transposed()?.into()));
            }
            ("Concat", _) if [1, -1].contains(&self.integer("axis", 0)) => {
                let row = |value: &Value| {
                    if let Value::Computed(flow) = value { Some(flow.clone()).filter(|own| own.is_row) } else { None }
                };
                Flow::joined(&operands.iter().map(row).collect::<Option<Vec<_>>>().ok_or_else(|| self.misuse())?)?
            }
            ("Add" | "Sub" | "Mul" | "Div" | "Pow" | "GreaterOrEqual", [first, second]) => {
                self.arithmetic(first, second)?
            }
            (_, [Value::Computed(flow), further @ ..]) => self.on_flow(flow, further)?,
            _ => return Err(self.misuse()),
        };
        if flow.response.0.size() > LONGEST_RESPONSE { Err(self.misuse()) } else { Ok(Value::Computed(flow)) }
    }
}

/// The first of several axes is the batch.
fn input(info: &ValueInfoProto) -> Result<Flow, String> {
    let shape = info.r#type.as_ref().and_then(|own| own.tensor_type.as_ref()?.shape.as_ref());
    let dims = shape.iter().flat_map(|shape| &shape.dim).map(|dim| usize::try_from(dim.dim_value?).ok()).collect_vec();
    let sizes: Option<Vec<usize>> = dims.iter().skip(usize::from(dims.len() > 1)).copied().collect();
    let sizes = sizes.filter(|sizes| !sizes.is_empty()).ok_or("its input does not say how many numbers it has")?;
    let width = sizes
        .iter()
        .try_fold(1usize, |width, size| width.checked_mul(*size))
        .filter(|width| (1..=MOST_INPUTS).contains(width));
    let width = width.ok_or_else(|| format!("it has no inputs, or more than {MOST_INPUTS}"))?;
    Ok(Flow::input(width, sizes.last() == Some(&width)))
}

fn network(graph: &GraphProto, beside: Beside<'_>) -> Result<Network, String> {
    let name_of = |node: &NodeProto| match node.domain.as_deref().filter(|domain| !DOMAINS.contains(domain)) {
        Some(domain) => format!("{domain}.{}", node.op_type.as_deref().unwrap_or_default()),
        None => node.op_type.clone().unwrap_or_default(),
    };
    let unknown = graph
        .node
        .iter()
        .map(name_of)
        .filter(|name| !OPERATORS.split(' ').contains(name.as_str()))
        .unique()
        .collect_vec();
    if !unknown.is_empty() {
        return Err(format!("it has the operator{} {}", if unknown.len() == 1 { "" } else { "s" }, unknown.join(", ")));
    }
    let mut values = BTreeMap::new();
    for tensor in &graph.initializer {
        values
            .insert(tensor.name.as_deref().unwrap_or_default(), Value::Constant(Tensor::read(tensor, beside)?.into()));
    }
    // Older exporters list the weights among the inputs.
    let given =
        graph.input.iter().filter(|info| !values.contains_key(info.name.as_deref().unwrap_or_default())).collect_vec();
    let [only] = given[..] else {
        let names = given.iter().filter_map(|info| info.name.as_deref()).join(", ");
        return Err(format!("it has {} inputs ({names}), where one tensor is read", given.len()));
    };
    let start = input(only)?;
    let inputs = start.width();
    values.insert(only.name.as_deref().unwrap_or_default(), Value::Computed(start));
    let value = |values: &BTreeMap<&str, Value>, name: &str| {
        values.get(name).cloned().ok_or_else(|| format!("nothing computes `{name}`"))
    };
    for node in &graph.node {
        let operands: Vec<Value> =
            node.input.iter().filter(|name| !name.is_empty()).map(|name| value(&values, name)).try_collect()?;
        let result = Operator { name: &name_of(node), node, beside }.apply(&operands)?;
        values.insert(node.output.first().map_or("", String::as_str), result);
    }
    let output = |info: &ValueInfoProto| match value(&values, info.name.as_deref().unwrap_or_default())? {
        Value::Computed(flow) => Ok(flow),
        Value::Constant(_) => Err("an output does not depend on the input".to_string()),
    };
    let outputs: Vec<Flow> = graph.output.iter().map(output).try_collect()?;
    drop(values);
    Ok(Network { inputs, layers: Flow::joined(&outputs)?.layers(), rounding: None })
}

pub fn read(file: &Loaded, beside: Beside<'_>) -> Result<Network, Diagnostic> {
    let graph = ModelProto::parse_buf(&file.bytes).ok().and_then(|model| model.graph).ok_or_else(|| {
        Diagnostic::new(Code::Network, format!("{} is not an ONNX model, or is damaged", file.name))
            .hint("export it again, with torch.onnx.export, Keras's model.export or skl2onnx")
    })?;
    network(&graph, beside).map_err(|cause| {
        Diagnostic::new(Code::Network, format!("{} cannot be read as a network: {cause}", file.name)).hint(HINT)
    })
}
