//! Matrices as they are written, and the network that a list of them stands for.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::equations::formulas;
use super::reading::Reading;
use super::tensor::{Tensor, dot, is_zero, sum};
use super::typed::{Label, has_loose_sign};
use super::{Read, unreadable_at};
use crate::decimal::Decimal;
use crate::diagnostic::{Excerpt, Source};
use crate::homework::assignment::Limits;
use crate::kernel::expr::{Expr, Symbol};
use crate::language::syntax::lists::{depths, inside, split};
use crate::language::syntax::{Role, Vocabulary};
use crate::networks::layers::Network;
use crate::notation::{Term, split_index};

/// Each layer repeats the formula of the one before, so this bounds the product of the widths.
const MOST_PATHS: usize = 20_000;
const BRACKETS: [(&str, &str); 2] = [("[", "]"), ("(", ")")];
const WEIGHTS: [&str; 5] = ["W", "w", "Omega", "A", "Theta"];
const BIASES: [&str; 3] = ["b", "B", "beta"];

type Matrix = Vec<Vec<Term>>;

/// What a matrix of weights has for each unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orientation {
    #[default]
    Rows,
    Columns,
}

/// Whether a text has matrices, whose commas are never decimal.
pub fn has_matrix(text: &str) -> bool {
    let opens = |(at, _): (usize, &str)| {
        text[at + 1..].trim_start().starts_with(['[', '(']) && text[..at].ends_with(|sign: char| sign != '<')
    };
    text.contains("matrix}")
        || text.contains("array")
        || text.contains(['W', 'Ω'])
        || text.match_indices('=').any(opens) && text.contains('[')
}

/// The entries of a row. Spaces part plain numbers, unless there are only two, which may be a difference.
fn row_entries(row: &str, rows: usize) -> Vec<&str> {
    let is_plain = (rows > 1 || row.split_whitespace().count() > 2)
        && row.split_whitespace().all(|entry| Decimal::parse(entry).is_some());
    if is_plain { row.split_whitespace().collect() } else { split(row, ",") }
}

fn literal(text: &Excerpt, vocabulary: &Vocabulary) -> Read<Matrix> {
    let entry = |entry: &str| {
        let entry = text.slice(entry);
        if has_loose_sign(&entry.text) || entry.text.contains('[') {
            return Err(unreadable_at(&entry, format!("`{}` may be one entry or two", entry.text))
                .hint("put commas between entries"));
        }
        let only = formulas(&entry, vocabulary)?.into_iter().exactly_one();
        only.map(|body| body.term).map_err(|_| unreadable_at(&entry, format!("`{}` has several readings", entry.text)))
    };
    let mut body = inside(&text.text, &BRACKETS).unwrap_or(&text.text);
    while let Some(inner) = inside(body, &BRACKETS[..1]) {
        body = inner;
    }
    let nested: Option<Vec<&str>> =
        split(body, ",").into_iter().filter(|row| !row.is_empty()).map(|row| inside(row, &BRACKETS)).collect();
    let rows = nested.unwrap_or_else(|| split(body, ";")).into_iter().filter(|row| !row.is_empty()).collect_vec();
    let matrix: Matrix =
        rows.iter().map(|row| row_entries(row, rows.len()).into_iter().map(entry).collect()).try_collect()?;
    match matrix.iter().map(Vec::len).all_equal_value() {
        Ok(_) => Ok(matrix),
        Err(_) if matrix.is_empty() => Err(unreadable_at(text, "this matrix has no entry")),
        Err(_) => Err(unreadable_at(text, "the rows of this matrix differ in length")),
    }
}

/// The first bracket that holds a list and is no function's argument.
fn first_literal(text: &str, label: &Label, vocabulary: &Vocabulary) -> Option<std::ops::Range<usize>> {
    if is_layer(&label.name) && inside(text, &BRACKETS[..1]).is_some() {
        return Some(0..text.len());
    }
    text.match_indices(['[', '(']).find_map(|(start, bracket)| {
        let before = text[..start].trim_end().trim_end_matches('}');
        let name = &before[before.trim_end_matches(|sign: char| sign.is_alphanumeric() || sign == '_').len()..];
        let name = name.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let is_spaced = text[..start].ends_with(' ') && bracket == "[";
        let is_called = vocabulary.role(name) == Some(Role::Function) && (!is_spaced || ["max", "min"].contains(&name));
        let length = depths(&text[start..])
            .skip(1)
            .find(|(.., depth)| *depth == 0)
            .map(|(end, sign, _)| end + sign.len_utf8())?;
        let body = inside(&text[start..start + length], &BRACKETS)?;
        let is_list = split(body, ",;").len() > 1 || bracket == "[" && body.starts_with('[');
        (is_list && !is_called).then_some(start..start + length)
    })
}

/// Puts a new name in the place of each matrix that a formula writes out.
pub fn take_out(
    text: &mut Excerpt,
    label: &Label,
    vocabulary: &mut Vocabulary,
    matrices: &mut BTreeMap<String, Matrix>,
) -> Read<()> {
    while let Some(range) = first_literal(&text.text, label, vocabulary) {
        let name = format!("matrix{}", matrices.len());
        matrices.insert(name.clone(), literal(&text.part(range.clone()), vocabulary)?);
        vocabulary.declare(&name, Role::Number);
        text.text.replace_range(range.clone(), &format!(" {name:width$} ", width = range.len().saturating_sub(2)));
    }
    Ok(())
}

/// Whether a name is that of weights or of biases, and a number that puts its layer in order.
fn layer(name: &str) -> Option<(bool, usize)> {
    let (stem, index) = split_index(name);
    let number = match index {
        "in" | "h" | "hidden" => 1,
        "out" | "o" | "output" => usize::MAX,
        digits => digits.parse().ok()?,
    };
    (WEIGHTS.contains(&stem) || BIASES.contains(&stem)).then_some((WEIGHTS.contains(&stem), number))
}

pub fn is_layer(name: &str) -> bool {
    layer(name).is_some()
}

/// The rows of weights for so many inputs.
fn fitted(weights: &Tensor, inputs: usize, orientation: Orientation) -> Option<Matrix> {
    let rows = if orientation == Orientation::Rows { weights.rows() } else { weights.clone().transposed().rows() };
    match weights {
        Tensor::Vector(entries) if inputs == 1 => Some(entries.iter().map(|entry| vec![entry.clone()]).collect()),
        _ => (rows[0].len() == inputs).then_some(rows),
    }
}

fn through_layers(
    named: &[(String, Tensor)],
    inputs: &[Symbol],
    limits: &Limits,
    orientation: Orientation,
) -> Result<Reading, String> {
    let numbered = named.iter().filter_map(|(name, value)| Some((layer(name)?, name, value))).collect_vec();
    if let Some((_, twice, _)) = numbered.iter().duplicates_by(|own| own.0).next() {
        return Err(format!("`{twice}` is given twice"));
    }
    let (weights, biases): (Vec<_>, Vec<_>) =
        numbered.into_iter().sorted_by_key(|own| own.0.1).partition(|own| own.0.0);
    let numbers = weights.iter().map(|own| own.0.1).collect_vec();
    let follows = |number: usize| number <= 1 || numbers.contains(&(number - 1)) || number == usize::MAX;
    let mut all = weights.iter().chain(&biases);
    if let Some((_, name, _)) = all.find(|((_, number), ..)| !numbers.contains(number) || !follows(*number)) {
        return Err(format!("`{name}` belongs to no layer: write W1, b1, W2, b2 and so on"));
    }
    let mut values = inputs.iter().map(|input| Expr::from(input).term()).collect_vec();
    let (mut widths, mut paths) = (Vec::new(), inputs.len());
    for (position, ((_, number), name, matrix)) in weights.iter().enumerate() {
        let rows = fitted(matrix, values.len(), orientation)
            .ok_or_else(|| format!("{name} needs a row for each unit, and in each row {} entries", values.len()))?;
        let own = biases.iter().find(|own| own.0.1 == *number).map(|(_, name, biases)| (name, biases.entries()));
        let own = own.filter(|(_, biases)| !matches!(biases.as_slice(), [only] if is_zero(only)));
        if let Some((bias, _)) = own.as_ref().filter(|(_, biases)| biases.len() != rows.len()) {
            return Err(format!("{bias} needs an entry for each of the {} rows of {name}", rows.len()));
        }
        paths = paths * rows.len() + position + 2;
        if paths > MOST_PATHS {
            return Err("the network is too large to write out".into());
        }
        let is_hidden = position + 1 < weights.len();
        if is_hidden {
            widths.push(rows.len().into());
        }
        let output = |(row, weights): (usize, &Vec<Term>)| {
            let total =
                sum([dot(weights, &values)].into_iter().chain(own.iter().map(|(_, biases)| biases[row].clone())));
            match limits.output {
                _ if is_hidden => limits.apply(total),
                Some(unit) => Term::call(unit.name(), vec![total]),
                None => total,
            }
        };
        values = rows.iter().enumerate().map(output).collect();
    }
    Ok(Reading::of_network(values, widths))
}

/// The network of `W1 = …, b1 = …, W2 = …`. If the matrices fit only the other way round, they are meant so.
pub fn network_of_layers(
    named: &[(String, Tensor)],
    (inputs, outputs): (&[Symbol], usize),
    limits: &Limits,
    orientation: Orientation,
) -> Result<Reading, String> {
    let read = |orientation| {
        let reading = through_layers(named, inputs, limits, orientation)?;
        if reading.terms.len() != outputs {
            return Err(format!("the last matrix needs a row for each output, and the question has {outputs}"));
        }
        Ok(reading)
    };
    read(orientation).or_else(|fault| read(Orientation::Columns).map_err(|_| fault))
}

/// `None` unless the text is a network file.
pub fn network_file(text: &str, inputs: &[Symbol], limits: &Limits) -> Option<Result<Reading, String>> {
    (text.starts_with('{') && text.contains("\"layers\"")).then(|| from_json(text, inputs, limits))
}

fn from_json(text: &str, inputs: &[Symbol], limits: &Limits) -> Result<Reading, String> {
    let network = Network::from_json(&Source::new("the answer", text)).map_err(|fault| fault.message)?;
    if network.inputs != inputs.len() {
        return Err(format!("the number of its inputs is {}, and of the question's {}", network.inputs, inputs.len()));
    }
    if network.outputs() != 1 {
        return Err("its last layer must have exactly one unit".into());
    }
    if network.layers.iter().rev().skip(1).any(|layer| layer.activation.is_linear()) {
        return Err("one of its hidden layers has no activation".into());
    }
    let formulas = network.apply(&inputs.iter().map(Expr::from).collect_vec());
    if !formulas.iter().all(Expr::is_writable) {
        return Err("the network is too large to write out".into());
    }
    let mut widths = network.shape().widths;
    if limits.output.is_some() {
        widths.truncate(network.layers.len() - 1);
    }
    Ok(Reading::of_network(formulas.iter().map(Expr::term).collect(), widths))
}
