//! The JSON form of a network. Rows are written sparse, and are read sparse or dense.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{Layer, MOST_INPUTS, Network, Response, Unit};
use crate::decimal::Decimal;
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::kernel::number::Rational;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a network: an object with `inputs` and `layers`")]
struct File {
    format: Option<u32>,
    inputs: usize,
    rounding: Option<Value>,
    layers: Vec<FileLayer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a layer: an object with `activation`, `weights` and `biases`")]
struct FileLayer {
    activation: String,
    /// For `leaky_relu`, the slope on the left.
    slope: Option<Value>,
    weights: Vec<Weights>,
    biases: Vec<Value>,
}

/// A sparse row keeps all its entries, where a JSON object would keep the last of two for one input.
enum Weights {
    Sparse(Vec<(String, Value)>),
    Dense(Vec<Value>),
}

struct RowVisitor;

impl<'de> Visitor<'de> for RowVisitor {
    type Value = Weights;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a row of weights: a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut row: A) -> Result<Weights, A::Error> {
        std::iter::from_fn(|| row.next_element().transpose()).try_collect().map(Weights::Dense)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut row: A) -> Result<Weights, A::Error> {
        let entries: Vec<(String, Value)> = std::iter::from_fn(|| row.next_entry().transpose()).try_collect()?;
        match entries.iter().map(|entry| &entry.0).duplicates().next() {
            Some(twice) => Err(de::Error::custom(format!("a row has two weights for input \"{twice}\""))),
            // This is how a decimal arrives when its digits are kept.
            None if entries.first().is_some_and(|entry| entry.0.starts_with("$serde_json")) => {
                Err(de::Error::invalid_type(de::Unexpected::Other("number"), &self))
            }
            None => Ok(Weights::Sparse(entries)),
        }
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RowVisitor)
    }
}

/// A fraction or a decimal, in quotes or not. A decimal means exactly what it says.
fn number(value: &Value) -> Result<Rational, String> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_string);
    let (top, bottom) = text.split_once('/').unwrap_or((&text, "1"));
    let [top, bottom] = [top, bottom].map(|part| Decimal::parse(part.trim()).and_then(|decimal| decimal.to_rational()));
    top.zip(bottom.filter(|bottom| !bottom.is_zero()))
        .map(|(top, bottom)| top / bottom)
        .ok_or_else(|| format!("{value} is not a number"))
}

fn unit(row: &Weights, bias: &Value, inputs: usize) -> Result<Unit, String> {
    let position = |key: &String| {
        let position = key.parse().ok().filter(|position: &usize| *position < inputs && position.to_string() == *key);
        position
            .ok_or_else(|| format!("there is no input \"{key}\": inputs count from 0, and their number is {inputs}"))
    };
    let mut weights: Vec<(usize, Rational)> = match row {
        Weights::Sparse(sparse) => {
            sparse.iter().map(|(key, weight)| Ok::<_, String>((position(key)?, number(weight)?))).try_collect()?
        }
        Weights::Dense(dense) if dense.len() == inputs => dense
            .iter()
            .enumerate()
            .map(|(input, weight)| number(weight).map(|weight| (input, weight)))
            .try_collect()?,
        Weights::Dense(dense) => {
            return Err(format!("the number of its weights is {}, and of its inputs {inputs}", dense.len()));
        }
    };
    weights.retain(|(_, weight)| !weight.is_zero());
    Ok(Unit { weights, bias: number(bias)? })
}

fn layer(layer: &FileLayer, inputs: usize) -> Result<Layer, String> {
    let activation = match (layer.activation.to_lowercase().as_str(), &layer.slope) {
        ("leaky_relu", Some(slope)) => Response::linear().then_leaky(&number(slope)?),
        ("leaky_relu", None) => return Err("leaky_relu needs a \"slope\"".into()),
        (_, Some(_)) => return Err("only leaky_relu has a \"slope\"".into()),
        (name, None) => Response::named(name).ok_or_else(|| {
            format!("the activation \"{}\" is none of leaky_relu, {}", layer.activation, Response::NAMES.join(", "))
        })?,
    };
    if layer.weights.len() != layer.biases.len() {
        return Err(format!(
            "the number of its rows of weights is {}, and of its biases {}",
            layer.weights.len(),
            layer.biases.len()
        ));
    }
    let rows = layer.weights.iter().zip(&layer.biases).enumerate();
    let units = rows
        .map(|(index, (row, bias))| unit(row, bias, inputs).map_err(|fault| format!("unit {}: {fault}", index + 1)))
        .try_collect()?;
    Ok(Layer { activation, units })
}

impl File {
    fn network(&self) -> Result<Network, String> {
        if let Some(format) = self.format.filter(|format| *format != FORMAT) {
            return Err(format!("it has format {format}, and this version reads format {FORMAT}"));
        }
        if self.inputs > MOST_INPUTS {
            return Err(format!("it has more than {MOST_INPUTS} inputs"));
        }
        let mut layers: Vec<Layer> = Vec::new();
        for (index, written) in self.layers.iter().enumerate() {
            let inputs = layers.last().map_or(self.inputs, |before| before.units.len());
            layers.push(layer(written, inputs).map_err(|fault| format!("layer {}: {fault}", index + 1))?);
        }
        if layers.last().is_none_or(|last| last.units.is_empty()) {
            return Err("its last layer must have a unit for each output".into());
        }
        Ok(Network { inputs: self.inputs, layers, rounding: self.rounding.as_ref().map(number).transpose()? })
    }
}

impl Network {
    pub fn from_json(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let hint = r#"a network is {"inputs": 1, "layers": [{"activation": "relu", "weights": [["2"]], "biases": ["-1/2"]}, …]}, with a row for each unit"#;
        let fault = |cause: &str| {
            Diagnostic::new(Code::Network, format!("{} is not a network: {cause}", source.name)).hint(hint)
        };
        let file: File = serde_json::from_str(&source.text).map_err(|error| {
            let line: usize =
                source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let start = source.text.floor_char_boundary(line + error.column().saturating_sub(1));
            let message = error.to_string();
            fault(message.split(" at line ").next().unwrap_or(&message)).at(source.place(Span { start, end: start }))
        })?;
        file.network().map_err(|cause| fault(&cause))
    }

    /// For a network that the lecture builds. One row on each line, so that the file can be read and compared.
    pub fn to_json(&self) -> String {
        let row = |unit: &Unit| {
            format!(
                "        {{{}}}",
                unit.weights.iter().map(|(input, weight)| format!(r#""{input}": "{weight}""#)).join(", ")
            )
        };
        let layer = |layer: &Layer| {
            let (rows, biases) = (
                layer.units.iter().map(row).join(",\n"),
                layer.units.iter().map(|unit| format!(r#""{}""#, unit.bias)).join(", "),
            );
            let name = layer.activation.name().expect("the lecture's activations have names");
            format!(
                "    {{\n      \"activation\": \"{name}\",\n      \"weights\": [\n{rows}\n      ],\n      \"biases\": [{biases}]\n    }}"
            )
        };
        let rounding =
            self.rounding.as_ref().map(|rounding| format!("  \"rounding\": \"{rounding}\",\n")).unwrap_or_default();
        let layers = self.layers.iter().map(layer).join(",\n");
        format!(
            "{{\n  \"format\": {FORMAT},\n  \"inputs\": {},\n{rounding}  \"layers\": [\n{layers}\n  ]\n}}\n",
            self.inputs
        )
    }
}
