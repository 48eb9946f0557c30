//! The units of the network. The expressions that are integrated and the layers that are written
//! both come from the weights here.

use itertools::Itertools;

use super::{Design, Index, Pulse};
use crate::kernel::expr::{Expr, Function};
use crate::kernel::number::{Integer, Rational, power_of_ten};
use crate::kernel::taylor;
use crate::networks::layers::{Activation, Layer, Network, Response, Unit};
use crate::solver::quantity::Value;

/// The most hidden units that are written out, to a file or as a formula.
pub const MOST_UNITS: usize = 2_000_000;
const MOST_UNITS_IN_FORMULA: usize = 100_000;
/// The decimal places to which a network file rounds an irrational height.
const PLACES: i32 = 30;

impl Pulse {
    /// The four units of the pulse for `[a, b]`: weight, bias, and the sign with which each is added.
    fn units(self, a: &Expr, b: &Expr, gamma: &Expr) -> [(Expr, Expr, i32); 4] {
        let end = if self == Self::Outer { b + gamma } else { b.clone() };
        let (back, weight, minus) = (-gamma, gamma.recip(), Expr::from(-1));
        [(a + &back, 1), (a.clone(), -1), (&end + &back, -1), (end, 1)]
            .map(|(kink, sign)| (weight.clone(), Expr::product([minus.clone(), kink, weight.clone()]), sign))
    }

    pub fn at(self, x: &Expr, a: &Expr, b: &Expr, gamma: &Expr) -> Expr {
        Expr::sum(
            self.units(a, b, gamma)
                .map(|(weight, bias, sign)| &Expr::from(sign) * &(&(&weight * x) + &bias).apply(Function::Relu)),
        )
    }

    /// The bump for a box: sum the pulses, subtract `d − 1`, clip.
    pub fn bump(self, point: &[Expr], sides: &[[Expr; 2]], gamma: &Expr) -> Expr {
        let pulses = point.iter().zip(sides).map(|(x, [a, b])| self.at(x, a, b, gamma));
        Expr::sum(pulses.chain([Rational::from(1 - point.len() as i64).into()])).apply(Function::Relu)
    }
}

impl Design {
    pub(super) fn sides(&self, index: &[Integer]) -> Vec<[Expr; 2]> {
        index.iter().map(|position| [self.edge(position), self.edge(position) + self.side()].map(Expr::from)).collect()
    }

    /// The positions, relative to a cell, of the cells whose pulses reach into it.
    pub(super) fn overlap(&self) -> (Integer, Integer) {
        let reach = (self.gamma.clone() * &self.cells).ceil().into_numer_denom().0.min(self.cells.clone() - 1u8);
        (if self.pulse == Pulse::Outer { -reach.clone() } else { Integer::new() }, reach)
    }

    /// The cells whose bumps are not zero throughout this one, unless they are too many.
    pub(super) fn neighbours(&self, index: &[Integer]) -> Option<Vec<Index>> {
        let (back, forth) = self.overlap();
        let span = |position: &Integer| {
            let (first, last) = (
                Integer::from(position + &back).max(Integer::new()),
                Integer::from(position + &forth).min(self.cells.clone() - 1u8),
            );
            Some((0..=(last - &first).to_usize()?).map(move |step| first.clone() + step))
        };
        let spans: Vec<_> = index.iter().map(span).collect::<Option<_>>()?;
        let count = spans.iter().try_fold(4 * index.len() + 1, |count, span| count.checked_mul(span.size_hint().0))?;
        (count <= MOST_UNITS_IN_FORMULA).then(|| spans.into_iter().multi_cartesian_product().collect())
    }

    /// The sum of the weighted bumps of some cells.
    pub(super) fn bumps(&self, point: &[Expr], indices: &[Index]) -> Expr {
        let gamma = self.gamma.clone().into();
        Expr::sum(indices.iter().map(|index| &self.height(index) * &self.pulse.bump(point, &self.sides(index), &gamma)))
    }

    /// The threshold unit that switches on at a cell's left edge.
    pub fn step(&self, x: &Expr, position: &Expr) -> Expr {
        (x - &(position * &self.side().into())).apply(Function::Step)
    }

    /// The network `f` with its exact heights, unless too many of its units matter at the point.
    pub fn output(&self, point: &[Expr]) -> Option<Expr> {
        if self.activation == Activation::Threshold {
            let heights = self.indices(MOST_UNITS_IN_FORMULA)?.into_iter().map(|index| self.height(&index));
            let rises =
                std::iter::once(Expr::from(0)).chain(heights).tuple_windows().map(|(before, height)| &height - &before);
            return Some(Expr::sum(
                rises
                    .enumerate()
                    .map(|(position, rise)| &rise * &self.step(&point[0], &Rational::from(position).into())),
            ));
        }
        let indices = if point.iter().all(|x| x.number().is_some()) {
            self.neighbours(&self.locate(&self.target.inputs.iter().cloned().zip(point.iter().cloned()).collect()))?
        } else {
            self.indices(MOST_UNITS_IN_FORMULA / (4 * point.len() + 1))?
        };
        Some(self.bumps(point, &indices))
    }

    /// The network on the target's own box.
    pub fn network_on_domain(&self) -> Option<Expr> {
        self.output(&self.target.domain.shrunk(&self.target.inputs.iter().map(Expr::from).collect_vec()))
    }

    /// The same as layers, with irrational weights rounded. `None` if it has too many units.
    pub fn network(&self) -> Option<Network> {
        let indices = self.indices(MOST_UNITS).filter(|_| self.shape().neurons() <= MOST_UNITS)?;
        let mut rounding = None;
        let mut rational = |exact: Expr| {
            let value = exact
                .number()
                .cloned()
                .or_else(|| (indices.len() <= 5000).then(|| Value::of(&exact, 1).enclosure.exact().cloned())?);
            value.or_else(|| {
                // The enclosure and the rounding each take half of the error that is stated.
                rounding = Some(power_of_ten(-PLACES) * 2u8);
                let enclosure =
                    [50, 400].into_iter().map(|digits| taylor::constant(&exact, digits)).find(|enclosure| {
                        enclosure
                            .ends()
                            .is_some_and(|(lower, upper)| Rational::from(upper - lower) <= power_of_ten(-PLACES))
                    })?;
                Some((enclosure.middle()? * power_of_ten(PLACES)).round() / power_of_ten(PLACES))
            })
        };
        let heights: Vec<Rational> = indices
            .iter()
            .map(|index| crate::budget::separately(1_000_000, || rational(self.height(index))).0)
            .collect::<Option<_>>()?;
        let (mut layers, weights) = match self.activation {
            Activation::Threshold => {
                let units = indices
                    .iter()
                    .map(|index| Unit { weights: vec![(0, 1.into())], bias: -self.edge(&index[0]) })
                    .collect();
                let rises = std::iter::once(Rational::ZERO)
                    .chain(&heights)
                    .tuple_windows()
                    .map(|(before, height)| (height - before).into());
                (vec![Layer { activation: Activation::Threshold.into(), units }], rises.collect())
            }
            _ => (self.hidden_layers(&indices), heights),
        };
        if !self.target.domain.is_cube() {
            for Unit { weights, bias } in &mut layers[0].units {
                let (axis, weight) = &mut weights[0];
                let [lower, length] = &self.target.domain.sides()[*axis];
                let stretched = &Expr::from(weight.clone()) / length;
                *bias = rational(&Expr::from(bias.clone()) - &(&stretched * lower))?;
                *weight = rational(stretched)?;
            }
        }
        let output = Unit {
            weights: weights.into_iter().enumerate().filter(|(_, weight)| !weight.is_zero()).collect(),
            bias: Rational::new(),
        };
        layers.push(Layer { activation: Response::linear(), units: vec![output] });
        Some(Network { inputs: self.dimension(), layers, rounding })
    }

    fn hidden_layers(&self, indices: &[Index]) -> Vec<Layer> {
        let number = |expr: Expr| expr.number().expect("edges and γ are fractions").clone();
        let (mut ramps, mut bumps) = (Vec::new(), Vec::new());
        for index in indices {
            let mut weights = Vec::new();
            for (axis, [a, b]) in self.sides(index).iter().enumerate() {
                for (weight, bias, sign) in self.pulse.units(a, b, &self.gamma.clone().into()) {
                    weights.push((ramps.len(), sign.into()));
                    ramps.push(Unit { weights: vec![(axis, number(weight))], bias: number(bias) });
                }
            }
            bumps.push(Unit { weights, bias: (1 - index.len() as i64).into() });
        }
        [ramps, bumps].map(|units| Layer { activation: Activation::Relu.into(), units }).into()
    }
}
