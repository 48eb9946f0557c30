//! The backward pass: an affine model of a circuit's value, in which the errors of different gates do not compound.
//!
//! Multiply each gate's relation by any number s, its sensitivity, and add them all. If each gate's s is the weighted sum
//! of those of its readers, every gate but the inputs cancels. What is left of the value is the inputs and the residuals,
//! each times its s. The sensitivities are rounded, which leaves at most s times its slack of each gate.

use smallvec::SmallVec;

use super::Real;
use super::circuit::Gate;
use super::forward::{Pass, Relation, TINY, kink};
use crate::kernel::number::{Monotone, Signs};
use crate::kernel::taylor::Linear;

/// Beyond this many inputs the exact mean of |affine| takes long, and moments bound it.
const MOST_EXACT_INPUTS: usize = 3;

/// What the model is to be good for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Maximum,
    Mean,
}

pub struct Model {
    pub line: Linear<f64>,
    /// For steering: how much of the residuals each variable causes, and the part of the width that is rounding.
    pub blame: Vec<f64>,
    pub noise: f64,
}

/// For steering. A residual is wide because what its gate reads moves with a variable, or has an error of its own.
struct Blame {
    direct: Vec<f64>,
    /// The share of those errors. A flat gate passes no sensitivity back, so nothing else tells where they arise.
    inherited: f64,
    /// The residuals that each variable causes, however little they seem to count.
    sources: Vec<f64>,
}

impl Blame {
    fn new(axes: usize) -> Self {
        Self { direct: vec![0.0; axes], inherited: 0.0, sources: vec![0.0; axes] }
    }

    fn by_axis(self) -> Vec<f64> {
        let rate = self.inherited / (self.sources.iter().sum::<f64>() + TINY);
        self.direct.into_iter().zip(self.sources).map(|(direct, source)| direct + rate * source).collect()
    }
}

/// The mean of `|f|` over the box.
pub fn mean_abs(line: &Linear<f64>) -> Real {
    if line.slopes.len() <= MOST_EXACT_INPUTS || line.range().signs() != Signs::ANY {
        return line.mean_abs();
    }
    // For an affine a with the moments m₂ and m₄, Hölder's inequality gives √(m₂³/m₄) ≤ mean |a| ≤ √m₂.
    let middle = Real::exact(line.value.middle());
    let variance = line.slopes.iter().map(Real::square).sum::<Real>().over(3);
    let second = &middle.square() + &variance;
    let fourth = &(&middle.pow(4) + &(&middle.square() * &variance).times(6)) + &variance.square().times(3);
    let [least, most] =
        [&second.pow(3) / &fourth, second].map(|moment| moment.max(&Real::zero()).apply(Monotone::Sqrt));
    let doubt = line.slopes.iter().fold((&line.value - &middle).symmetric(), |doubt, slope| &doubt + &slope.spread());
    (&Real::new(least.lower, most.upper) + &doubt).max(&line.mean.abs())
}

impl Pass<'_> {
    /// The mean of `(p − a)(q − b)` for two gates. Each `u` has the mean 0 and the variance 1/3.
    fn mean_product(&self, [(p, a), (q, b)]: [(usize, Real); 2]) -> Real {
        let offset = |gate: usize, from: &Real| &Real::exact(self.constant(gate)) - from;
        let pairs = self.coefficients(p).zip(self.coefficients(q));
        let covariance = pairs.map(|(own, other)| &Real::exact(own) * &Real::exact(other)).sum::<Real>().over(3);
        let doubt = &(&self.error(p) * &(&self.range(q) - &b)) + &(&self.error(q) * &(&self.range(p) - &a));
        &(&(&offset(p, &a) * &offset(q, &b)) + &covariance) + &doubt
    }

    /// A kink's residual is `(1 − left)/2·|z| + ((1 + left)/2 − weight)·z`, whose slope is that of the kink less the weight.
    fn mean_of_kink(&self, read: usize, left: f64, weight: f64) -> Real {
        let value = Real::exact(self.constant(read));
        let affine =
            Linear { value, slopes: self.coefficients(read).map(Real::exact).collect(), mean: value, odd: 0.0 };
        let [even, odd] = [1.0 - left, 1.0 + left].map(|sum| Real::exact(sum).over(2));
        let at_affine = &(&even * &mean_abs(&affine)) + &(&(&odd - &Real::exact(weight)) * &value);
        &at_affine + &(&(&Real::between(left, 1.0) - &Real::exact(weight)) * &self.error(read))
    }

    fn mean_residual(&self, gate: &Gate, relation: &Relation) -> Real {
        let (read, weight) = relation.terms[0];
        let mean = match (gate, &relation.parabola) {
            _ if relation.residual.is_zero() => return relation.residual,
            (Gate::Kink(_, left), _) => self.mean_of_kink(read, *left, weight),
            (Gate::Product(first, second), _) => {
                let [p, q] = [*first, *second].map(|read| (read, Real::exact(self.constant(read))));
                &self.mean_product([p, q]) - &(&p.1 * &q.1)
            }
            (_, Some([value, slope, bend, centre])) => {
                let (weight, offset) =
                    (Real::exact(weight), &(&Real::exact(self.constant(read)) + &self.error(read)) - centre);
                let line = &(value - &(&weight * centre)) + &(&(slope - &weight) * &offset);
                &line + &(bend * &self.mean_product([(read, *centre); 2]))
            }
            _ => return relation.residual,
        };
        if mean.is_bounded() { mean.meet(&relation.residual) } else { relation.residual }
    }

    /// For a maximum, a kink that counts negatively is best bounded by the one of its two lines that it mostly follows.
    fn for_maximum(&self, gate: &Gate, relation: &Relation, sensitivity: f64) -> Option<Relation> {
        let Gate::Kink(read, left) = gate else { return None };
        let range = (sensitivity < 0.0 && !relation.residual.is_zero()).then(|| self.range(*read))?;
        Some(kink(*read, *left, &range, if range.upper > -range.lower { 1.0 } else { *left }))
    }

    /// Shares a gate's residual among the variables, as they move what it reads. `weight` is its sensitivity.
    fn accuse(&self, blame: &mut Blame, relation: &Relation, width: f64, weight: f64) {
        for (read, _) in &relation.terms {
            let error = self.error(*read).upper;
            let reach = self.coefficients(*read).map(f64::abs).sum::<f64>() + error + TINY;
            for (axis, own) in self.coefficients(*read).enumerate() {
                blame.direct[axis] += weight * width * own.abs() / reach;
                blame.sources[axis] += width * own.abs() / reach;
            }
            blame.inherited += weight * width * error / reach;
        }
    }

    pub fn model(&self, purpose: Purpose) -> Option<Model> {
        let (gates, mut relations) = (&self.circuit.gates, self.relations.iter().rev());
        let mut sensitivities = vec![0.0; gates.len()];
        sensitivities[gates.len() - 1] = 1.0;
        let (mut value, mut mean, mut noise, mut blame) =
            (Real::zero(), Real::zero(), TINY, Blame::new(self.sides.len()));
        // The biases are many, so they are added as the weights are.
        let mut biases = 0.0;
        for (position, gate) in gates.iter().enumerate().skip(self.sides.len()).rev() {
            let sensitivity: f64 = sensitivities[position];
            let other;
            noise += sensitivity.abs() * self.slack[position];
            let terms = match gate {
                Gate::Sum(terms, bias) => {
                    biases += sensitivity * bias.lower;
                    noise += sensitivity.abs() * bias.width() + f64::EPSILON * f64::abs(biases);
                    terms.as_slice()
                }
                _ => {
                    let own = relations.next()?;
                    other = (purpose == Purpose::Maximum).then(|| self.for_maximum(gate, own, sensitivity)).flatten();
                    let relation = other.as_ref().unwrap_or(own);
                    if !relation.residual.is_zero() {
                        let weighted = |residual: &Real| &Real::exact(sensitivity) * residual;
                        let average =
                            if purpose == Purpose::Mean { self.mean_residual(gate, own) } else { relation.residual };
                        (value, mean) = (&value + &weighted(&relation.residual), &mean + &weighted(&average));
                        // Other weights than those of the forward pass have a rounding of their own.
                        noise += sensitivity.abs() * self.rounding * self.range(relation.terms[0].0).magnitude();
                        self.accuse(&mut blame, relation, own.residual.width(), sensitivity.abs());
                    }
                    relation.terms.as_slice()
                }
            };
            if sensitivity != 0.0 {
                terms.iter().for_each(|(read, weight)| sensitivities[*read] += sensitivity * weight);
            }
        }
        if !(noise + biases).is_finite() || !sensitivities.iter().all(|sensitivity| sensitivity.is_finite()) {
            return None;
        }
        let inputs = self.sides.iter().zip(sensitivities.into_iter().map(Real::exact));
        let slopes: SmallVec<_> = inputs.clone().map(|(side, sensitivity)| &sensitivity * &side.radius()).collect();
        // Doubling covers the rounding of the noise itself.
        let rest = &Real::exact(biases) + &Real::exact(2.0 * noise).symmetric();
        let centre = inputs.fold(rest, |sum, (side, sensitivity)| &sum + &(&sensitivity * &side.center()));
        let (value, mean) = (&centre + &value, &centre + &mean);
        let line = Linear { value, slopes, mean, odd: value.spread().over(2).upper };
        line.range().is_bounded().then_some(Model { line, blame: blame.by_axis(), noise: centre.width() })
    }
}
