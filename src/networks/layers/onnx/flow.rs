//! What a graph has computed from its input so far.
//!
//! Exporters write one activation with several operators, as they do GELU. So whatever is done alike to every unit of a
//! layer is gathered into that layer's activation.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::tensor::{Tensor, exact};
use crate::kernel::expr::{Expr, Feature};
use crate::kernel::number::Rational;
use crate::networks::layers::{Layer, Response, Unit};

#[derive(Clone)]
pub struct Flow {
    /// The layers that are finished, the weighted sums of the one that is not, and what has been done to those.
    earlier: Vec<Rc<Layer>>,
    sums: Rc<Vec<Unit>>,
    pub response: Response,
    /// Whether the units lie along the last axis, as a matrix and a row of biases need them.
    pub is_row: bool,
}

fn identity(width: usize) -> Vec<Unit> {
    (0..width).map(|input| Unit { weights: vec![(input, 1.into())], bias: Rational::new() }).collect()
}

/// `Σ weight·unit + bias`
fn combined<'a>(terms: impl Iterator<Item = (Rational, &'a Unit)>, mut bias: Rational) -> Unit {
    let mut weights = BTreeMap::<usize, Rational>::new();
    for (factor, unit) in terms {
        for (input, weight) in &unit.weights {
            let product = if *weight == 1 { factor.clone() } else { Rational::from(&factor * weight) };
            weights.entry(*input).and_modify(|sum| *sum += &product).or_insert(product);
        }
        if !unit.bias.is_zero() {
            bias += factor * &unit.bias;
        }
    }
    Unit { weights: weights.into_iter().filter(|(_, weight)| !weight.is_zero()).collect(), bias }
}

impl Flow {
    pub fn input(width: usize, is_row: bool) -> Self {
        Self { earlier: Vec::new(), sums: identity(width).into(), response: Response::linear(), is_row }
    }

    pub fn width(&self) -> usize {
        self.sums.len()
    }

    pub fn with(&self, formula: Expr) -> Self {
        Self { response: Response(formula), ..self.clone() }
    }

    pub fn lying(self, is_row: bool) -> Self {
        Self { is_row, ..self }
    }

    /// The response as a slope and an offset, if it is affine.
    fn line(&self) -> Option<[Rational; 2]> {
        let formula = Some(&self.response)
            .filter(|own| ![Feature::Switch, Feature::Curve].iter().any(|bend| own.0.has(*bend)))?;
        let [at_zero, at_one] = [0, 1].map(|input| formula.apply(&input.into()).number().cloned());
        Some([at_one? - at_zero.as_ref()?, at_zero?])
    }

    /// The same values with no response: an affine one goes into the sums, and any other finishes the layer.
    fn settled(&self) -> Self {
        let mut flow = Self { response: Response::linear(), ..self.clone() };
        match self.line() {
            _ if self.response.is_linear() => {}
            Some([slope, offset]) => {
                let scaled = |unit: &Unit| combined([(slope.clone(), unit)].into_iter(), offset.clone());
                flow.sums = self.sums.iter().map(scaled).collect_vec().into();
            }
            None => {
                flow.earlier.push(Layer { activation: self.response.clone(), units: self.sums.to_vec() }.into());
                flow.sums = identity(self.width()).into();
            }
        }
        flow
    }

    fn as_row(&self) -> Result<Self, String> {
        if self.is_row { Ok(self.settled()) } else { Err("it reshapes a layer before it is done with it".into()) }
    }

    /// The row of units times a matrix, and times `factor`.
    pub fn times(&self, matrix: &Tensor, factor: &Rational) -> Result<Self, String> {
        let flow = self.as_row()?;
        let columns = match matrix.dims[..] {
            [rows] if rows == flow.width() => 1,
            [rows, columns] if rows == flow.width() && columns > 0 => columns,
            _ => return Err(format!("a matrix of the shape {:?} meets {} units", matrix.dims, flow.width())),
        };
        let unit = |column: usize| {
            let entries = matrix.entries.iter().skip(column).step_by(columns).zip(flow.sums.iter());
            let weight = |entry: f64| if *factor == 1 { exact(entry) } else { exact(entry) * factor };
            combined(
                entries.filter(|(entry, _)| **entry != 0.0).map(|(entry, unit)| (weight(*entry), unit)),
                Rational::new(),
            )
        };
        Ok(Self { sums: (0..columns).map(unit).collect_vec().into(), ..flow.clone() })
    }

    /// Each unit times a number of its own, plus another.
    pub fn each(&self, factors: Vec<Rational>, offsets: Vec<Rational>) -> Result<Self, String> {
        let flow = self.as_row()?;
        let unit = |(unit, (factor, offset)): (&Unit, (Rational, Rational))| match factor {
            _ if factor == 1 => Unit { weights: unit.weights.clone(), bias: offset + &unit.bias },
            _ => combined([(factor, unit)].into_iter(), offset),
        };
        Ok(Self {
            sums: flow.sums.iter().zip(factors.into_iter().zip(offsets)).map(unit).collect_vec().into(),
            ..flow.clone()
        })
    }

    pub fn has_sums_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.sums, &other.sums) && self.is_row == other.is_row
    }

    /// Several heads on one body, side by side.
    pub fn joined(flows: &[Self]) -> Result<Self, String> {
        let heads =
            flows.iter().map(|flow| if flow.line().is_some() { flow.settled() } else { flow.clone() }).collect_vec();
        let first = heads.first().ok_or("it has no output")?;
        if heads.iter().any(|head| head.earlier != first.earlier || head.response != first.response) {
            return Err("its outputs do not all read one layer, with one activation".into());
        }
        let sums = heads.iter().flat_map(|head| head.sums.iter().cloned()).collect_vec();
        Ok(Self { sums: sums.into(), is_row: heads.iter().all(|head| head.is_row), ..first.clone() })
    }

    pub fn layers(self) -> Vec<Layer> {
        let last = Layer { activation: self.response, units: Rc::unwrap_or_clone(self.sums) };
        self.earlier.into_iter().map(Rc::unwrap_or_clone).chain([last]).collect()
    }
}
