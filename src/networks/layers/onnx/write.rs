//! A network of ReLUs or threshold units as a graph of `Gemm`s, which any runtime and any verifier takes.

use rten_onnx::onnx::{
    AttributeProto, AttributeType, DataType, Dimension, GraphProto, ModelProto, NodeProto, OperatorSetIdProto,
    TensorProto, TensorShapeProto, TypeProto, TypeProtoTensor, ValueInfoProto,
};

use crate::kernel::number::{Float, Rational};
use crate::networks::layers::{Activation, Layer, Network};

const IR_VERSION: i64 = 8;
const OPERATOR_SET: i64 = 14;
/// A graph with only its name, `network`. ONNX's checker asks for one, the crate has no field for it, and protobuf
/// merges this with the graph that follows.
pub const GRAPH_NAME: &[u8] = b"\x3a\x09\x12\x07network";

/// The numbers that a file holds, and that its runtime computes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    pub const NAMES: [(&'static str, Self); 2] = [("float32", Self::Single), ("float64", Self::Double)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn bits(self) -> u32 {
        if self == Self::Single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS }
    }

    fn bytes(self) -> usize {
        if self == Self::Single { 4 } else { 8 }
    }

    fn data_type(self) -> DataType {
        if self == Self::Single { DataType::FLOAT } else { DataType::DOUBLE }
    }

    /// The nearest number of this kind. It may be infinite.
    pub fn nearest(self, number: &Rational) -> f64 {
        let rounded = Float::with_val(self.bits(), number);
        if self == Self::Single { rounded.to_f32().into() } else { rounded.to_f64() }
    }

    /// A tensor that is 0 but for some entries.
    fn tensor<'a>(
        self,
        name: &str,
        dims: &[usize],
        entries: impl Iterator<Item = (usize, &'a Rational)>,
    ) -> TensorProto {
        let mut raw = vec![0; dims.iter().product::<usize>() * self.bytes()];
        for (position, number) in entries {
            let (slot, number) = (&mut raw[position * self.bytes()..][..self.bytes()], self.nearest(number));
            match self {
                Self::Single => slot.copy_from_slice(&(number as f32).to_le_bytes()),
                Self::Double => slot.copy_from_slice(&number.to_le_bytes()),
            }
        }
        TensorProto {
            name: Some(name.into()),
            dims: dims.iter().map(|dim| *dim as i64).collect(),
            data_type: Some(self.data_type()),
            raw_data: Some(raw.into()),
            ..TensorProto::default()
        }
    }

    /// A batch of rows.
    fn rows(self, name: &str, width: usize) -> ValueInfoProto {
        let batch = Dimension { dim_param: Some("batch".into()), dim_value: None };
        let shape = TensorShapeProto { dim: vec![batch, Dimension { dim_value: Some(width as i64), dim_param: None }] };
        let tensor_type = Some(TypeProtoTensor { elem_type: Some(self.data_type()), shape: Some(shape) });
        ValueInfoProto { name: Some(name.into()), r#type: Some(TypeProto { tensor_type, sequence: None }) }
    }

    /// About how long the file is for layers of these widths, the inputs first. Its matrices are full.
    pub fn file_size(self, widths: &[f64]) -> f64 {
        widths.windows(2).map(|pair| (pair[0] + 1.0) * pair[1]).sum::<f64>() * self.bytes() as f64
    }
}

fn node(operator: &str, inputs: &[&str], output: &str, attribute: Option<(&str, i64)>) -> NodeProto {
    let integer = |(name, value): (&str, i64)| AttributeProto {
        name: Some(name.into()),
        i: Some(value),
        r#type: Some(AttributeType::INT),
        ..AttributeProto::default()
    };
    NodeProto {
        op_type: Some(operator.into()),
        input: inputs.iter().copied().map(String::from).collect(),
        output: vec![output.into()],
        attribute: attribute.into_iter().map(integer).collect(),
        ..NodeProto::default()
    }
}

/// Adds the layer that computes `output` from the `width` numbers of `input`.
fn add_layer(graph: &mut GraphProto, layer: &Layer, [input, output]: [&str; 2], width: usize, precision: Precision) {
    let [weights, biases, sums, zero, is_on] =
        ["weights", "biases", "sums", "zero", "on"].map(|part| format!("{output}.{part}"));
    let units = layer.units.iter().enumerate();
    let entries =
        units.clone().flat_map(|(row, unit)| unit.weights.iter().map(move |(column, own)| (row * width + column, own)));
    graph.initializer.push(precision.tensor(&weights, &[layer.units.len(), width], entries));
    graph.initializer.push(precision.tensor(&biases, &[layer.units.len()], units.map(|(row, unit)| (row, &unit.bias))));
    let sums = if layer.activation.is_linear() { output } else { &sums };
    graph.node.push(node("Gemm", &[input, &weights, &biases], sums, Some(("transB", 1))));
    if layer.activation == Activation::Relu.into() {
        graph.node.push(node("Relu", &[sums], output, None));
    } else if layer.activation == Activation::Threshold.into() {
        graph.initializer.push(precision.tensor(&zero, &[], std::iter::empty()));
        graph.node.push(node("GreaterOrEqual", &[sums, &zero], &is_on, None));
        graph.node.push(node("Cast", &[&is_on], output, Some(("to", precision.data_type().0.into()))));
    }
}

impl Network {
    /// The file for a network that the lecture builds, with each weight rounded to the nearest.
    pub fn to_onnx(&self, precision: Precision) -> Vec<u8> {
        let mut graph = GraphProto {
            input: vec![precision.rows("input", self.inputs)],
            output: vec![precision.rows("output", self.outputs())],
            ..GraphProto::default()
        };
        let (mut input, mut width) = ("input".to_string(), self.inputs);
        for (layer, number) in self.layers.iter().zip(1..) {
            let output = if number == self.layers.len() { "output".into() } else { format!("hidden{number}") };
            add_layer(&mut graph, layer, [&input, &output], width, precision);
            (input, width) = (output, layer.units.len());
        }
        let model = ModelProto {
            ir_version: Some(IR_VERSION),
            opset_import: vec![OperatorSetIdProto { domain: Some(String::new()), version: Some(OPERATOR_SET) }],
            producer_name: Some("pulsecheck".into()),
            graph: Some(graph),
            ..ModelProto::default()
        };
        [GRAPH_NAME, &model.write_buf().expect("writing to memory does not fail")].concat()
    }
}
