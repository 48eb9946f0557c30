//! A network that is answered as matrices, turned into the formula that it computes.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::reading::Reading;
use super::typed::{has_loose_sign, unlabelled};
use crate::diagnostic::Source;
use crate::homework::assignment::Limits;
use crate::kernel::expr::{Expr, Symbol};
use crate::language::syntax::lists::{inside, split};
use crate::networks::layers::{Activation, Network};
use crate::notation::{Shape, Term};

/// Each layer repeats the formula of the one before, so this bounds the product of the widths.
const MOST_PATHS: usize = 20_000;
const BRACKETS: [(&str, &str); 2] = [("[", "]"), ("(", ")")];

type Matrix = Vec<Vec<Term>>;

/// LaTeX's matrices, in brackets with `,` and `;`.
fn bracketed(text: &str) -> String {
    let marks = [("begin", "["), ("end", "]")].into_iter().cartesian_product(["pmatrix", "bmatrix"]);
    let text = marks
        .fold(text.to_string(), |text, ((end, bracket), name)| text.replace(&format!(r"\{end}{{{name}}}"), bracket));
    text.replace(r"\\", ";").replace('&', ",")
}

fn matrix(text: &str, read: &dyn Fn(&str) -> Result<Term, String>) -> Result<Matrix, String> {
    let entry = |text: &str| {
        if has_loose_sign(text) || text.contains('[') {
            Err(format!("`{text}` may be one entry or two"))
        } else {
            read(text)
        }
    };
    let body = inside(text, &BRACKETS).unwrap_or(text);
    let nested: Option<Vec<&str>> = split(body, ",").into_iter().map(|row| inside(row, &BRACKETS)).collect();
    let rows = nested.unwrap_or_else(|| split(body, ";\n")).into_iter().filter(|row| !row.is_empty());
    rows.map(|row| split(row, ",").into_iter().map(entry).collect()).collect()
}

/// A flat list serves as a row or as a column, whichever fits.
fn fitted(matrix: Matrix, columns: usize) -> Option<Matrix> {
    let is_flat = matrix.len() == 1 || matrix.iter().all(|row| row.len() == 1);
    match matrix.iter().map(Vec::len).sum::<usize>() {
        0 => None,
        _ if matrix.iter().all(|row| row.len() == columns) => Some(matrix),
        _ if is_flat && columns == 1 => Some(matrix.into_iter().flatten().map(|entry| vec![entry]).collect()),
        entries if is_flat && entries == columns => Some(vec![matrix.concat()]),
        _ => None,
    }
}

/// `Σ weight·input + bias`, without the zeros and ones that nobody would write.
fn affine(weights: &[Term], inputs: &[Term], bias: Option<&Term>) -> Term {
    fn times(weight: &Term, input: &Term) -> Term {
        match &weight.shape {
            Shape::Negation(size) => Shape::Negation(times(size, input).into()).into(),
            Shape::Number(digits) if digits == "1" => input.clone(),
            _ => Shape::Product(vec![weight.clone(), input.clone()]).into(),
        }
    }
    let zero = Shape::Number("0".into());
    let products = weights
        .iter()
        .zip(inputs)
        .filter(|(weight, _)| weight.shape != zero)
        .map(|(weight, input)| times(weight, input));
    let mut terms = products.chain(bias.filter(|bias| bias.shape != zero).cloned()).collect_vec();
    if terms.len() > 1 { Shape::Sum(terms).into() } else { terms.pop().unwrap_or(zero.into()) }
}

fn from_json(text: &str, inputs: &[Symbol], limits: &Limits) -> Result<Reading, String> {
    let network = Network::from_json(&Source::new("the answer", text)).map_err(|fault| fault.message)?;
    if network.inputs != inputs.len() {
        return Err(format!("the number of its inputs is {}, and of the question's {}", network.inputs, inputs.len()));
    }
    if network.layers.iter().rev().skip(1).any(|layer| layer.activation == Activation::Linear) {
        return Err("one of its hidden layers has no activation".into());
    }
    let formula = network.apply(&inputs.iter().map(Expr::from).collect_vec());
    if !formula.is_writable() {
        return Err("the network is too large to write out".into());
    }
    let mut widths = network.shape().widths;
    if limits.output.is_some() {
        widths.truncate(network.layers.len() - 1);
    }
    Ok(Reading::of_network(formula.term(), widths))
}

fn from_layers(mut named: BTreeMap<String, Matrix>, inputs: &[Symbol], limits: &Limits) -> Result<Reading, String> {
    let mut widths = Vec::new();
    let mut values = inputs.iter().map(|input| Expr::from(input).term()).collect_vec();
    let mut paths = inputs.len();
    let mut layer = 1;
    while let Some(weights) = named.remove(&format!("w{layer}")) {
        let weights = fitted(weights, values.len())
            .ok_or_else(|| format!("W{layer} needs a row for each unit, and in each row {} entries", values.len()))?;
        let is_zero =
            |biases: &Vec<Term>| matches!(biases.as_slice(), [only] if only.shape == Shape::Number("0".into()));
        let biases = named.remove(&format!("b{layer}")).map(|biases| biases.concat()).filter(|biases| !is_zero(biases));
        if biases.as_ref().is_some_and(|biases| biases.len() != weights.len()) {
            return Err(format!("b{layer} needs an entry for each of the {} rows of W{layer}", weights.len()));
        }
        (layer, paths) = (layer + 1, paths * weights.len() + layer);
        if paths > MOST_PATHS {
            return Err("the network is too large to write out".into());
        }
        let is_hidden = named.contains_key(&format!("w{layer}"));
        if is_hidden {
            widths.push(weights.len().into());
        }
        let output = |(row, weights): (usize, &Vec<Term>)| {
            let sum = affine(weights, &values, biases.as_ref().map(|biases| &biases[row]));
            match if is_hidden { Some(limits.unit()) } else { limits.output } {
                Some(unit) => Term::call(unit.name(), vec![sum]),
                None => sum,
            }
        };
        values = weights.iter().enumerate().map(output).collect();
    }
    match named.into_keys().next() {
        Some(name) => Err(format!("`{name}` belongs to no layer: write W1, b1, W2, b2 and so on")),
        None => values
            .into_iter()
            .exactly_one()
            .map(|output| Reading::of_network(output, widths))
            .map_err(|_| "the last matrix needs exactly one row".into()),
    }
}

/// `None` unless the text is a network file, or `W1 = …, b1 = …, W2 = …`.
pub fn reading(
    text: &str,
    inputs: &[Symbol],
    limits: &Limits,
    read: &dyn Fn(&str) -> Result<Term, String>,
) -> Option<Result<Reading, String>> {
    if text.starts_with('{') && text.contains("\"layers\"") {
        return Some(from_json(text, inputs, limits));
    }
    let text = bracketed(text);
    let parts = split(&text, ",;\n").into_iter().filter(|part| !part.is_empty()).map(unlabelled);
    let parts = parts.map(|(label, value)| (label.name.to_lowercase(), value.trim())).collect_vec();
    if parts.len() < 2 || parts.iter().all(|part| part.0 != "w1") {
        return None;
    }
    if let Some((twice, _)) = parts.iter().duplicates_by(|part| &part.0).next() {
        return Some(Err(format!("`{twice}` is given twice")));
    }
    let named = parts.iter().map(|(name, value)| Ok((name.clone(), matrix(value, read)?)));
    Some(named.collect::<Result<_, String>>().and_then(|named| from_layers(named, inputs, limits)))
}
