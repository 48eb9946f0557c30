//! The forward pass over a box: each gate's value as an affine function of the box, up to an error.
//!
//! The box is `centre + radius·u` with `u` in `[-1, 1]^d`. On it, each gate is a weighted sum of earlier ones plus a
//! residual that lies in an interval. For a sum that is its definition. For other gates the weights may be any numbers,
//! and the residual is what they leave.
//!
//! Weighted sums are taken in plain doubles. With n terms, one errs by less than n·2⁻⁵³ times the sum of the sizes of its
//! terms, in any order (Higham, Accuracy and Stability of Numerical Algorithms, §3.1). `rounding` is over twice that, which
//! also covers the weights' own roundings and those of the error bounds. `TINY` covers underflow, as sizes are bounded.

use smallvec::{SmallVec, smallvec};

use super::Real;
use super::circuit::{Circuit, Gate};
use crate::kernel::taylor::{Side, Taylor};

pub const TINY: f64 = 1e-80;
pub const LARGEST: f64 = 1e100;
/// So many numbers are added side by side, which processors do at once.
const LANE: usize = 4;

/// What a gate that is no sum comes to on the box.
#[derive(Clone)]
pub struct Relation {
    pub terms: SmallVec<[(usize, f64); 2]>,
    pub residual: Real,
    /// The derivative by each gate that it reads.
    pub slopes: SmallVec<[Real; 2]>,
    /// For a curve that is `value + slope·(z − centre) + bend·(z − centre)²`, those four.
    pub parabola: Option<[Real; 4]>,
}

pub struct Pass<'a> {
    pub circuit: &'a Circuit,
    pub sides: &'a [Side<f64>],
    pub rounding: f64,
    /// For each gate, the constant and then the coefficients of `u`.
    lanes: Vec<Vec<[f64; LANE]>>,
    /// How far each gate can be from that affine function, and how large it can be.
    bounds: Vec<[f64; 2]>,
    /// The rounding that each gate's sum may have.
    pub slack: Vec<f64>,
    /// Those of the gates that are no sums and no inputs, in their order.
    pub relations: Vec<Relation>,
}

/// A kink on a range, with this weight on its argument if it bends there.
pub fn kink(read: usize, left: f64, range: &Real, weight: f64) -> Relation {
    let straight = |slope: f64| Relation {
        terms: smallvec![(read, slope)],
        residual: Real::zero(),
        slopes: smallvec![Real::exact(slope)],
        parabola: None,
    };
    if range.lower > 0.0 || range.upper < 0.0 {
        return straight(if range.lower > 0.0 { 1.0 } else { left });
    }
    // The residual is linear on either side of 0, so it is extreme there or at an end.
    let at = |slope: f64, end: f64| &(&Real::exact(slope) - &Real::exact(weight)) * &Real::exact(end);
    let residual = at(left, range.lower).hull(&at(1.0, range.upper)).hull(&Real::zero());
    Relation { residual, slopes: smallvec![Real::between(left, 1.0)], ..straight(weight) }
}

fn curve(read: usize, taylor: &mut Taylor<f64>, range: &Real) -> Option<Relation> {
    let side = Side::new(Real::exact(range.lower), Real::exact(range.upper));
    let (centre, radius) = (side.center(), side.radius());
    let form = taylor.expand(&[side]).ok()?;
    let line = form.linear();
    let slope = &line.slopes[0] / &radius;
    let weight = Real::exact(if slope.is_bounded() { slope.middle() } else { 0.0 });
    let tilt = &line.slopes[0] - &(&weight * &radius);
    let residual = &(&line.value - &(&weight * &centre)) + &tilt.symmetric();
    let slopes = smallvec![&form.slope(0) / &radius];
    if !residual.is_bounded() || form.range().width() < residual.width() {
        return Some(Relation { terms: smallvec![(read, 0.0)], residual: *form.range(), slopes, parabola: None });
    }
    let parabola = form.derivative(&[0, 0]).map(|bend| [*form.at_center(), slope, bend / &radius.square(), centre]);
    Some(Relation { terms: smallvec![(read, weight.lower)], residual, slopes, parabola })
}

impl<'a> Pass<'a> {
    /// None if some value is too large, or is not known to be bounded.
    pub fn new(circuit: &'a Circuit, curves: &mut [Taylor<f64>], sides: &'a [Side<f64>]) -> Option<Self> {
        let gates = circuit.gates.len();
        let mut pass = Self {
            circuit,
            sides,
            rounding: (circuit.fan + sides.len() + 16) as f64 * f64::EPSILON,
            lanes: (0..=sides.len() / LANE).map(|_| Vec::with_capacity(gates)).collect(),
            bounds: Vec::with_capacity(gates),
            slack: Vec::with_capacity(gates),
            relations: Vec::with_capacity(circuit.size.kinks + circuit.size.bends),
        };
        for (position, gate) in circuit.gates.iter().enumerate() {
            let relation = match gate {
                Gate::Input => {
                    pass.input(position)?;
                    continue;
                }
                Gate::Sum(terms, bias) => {
                    pass.push(terms, bias)?;
                    continue;
                }
                Gate::Kink(read, left) => {
                    let range = pass.range(*read);
                    kink(*read, *left, &range, (range.upper - left * range.lower) / (range.upper - range.lower))
                }
                Gate::Product(first, second) => pass.product(*first, *second),
                Gate::Curve(read, index) => curve(*read, &mut curves[*index], &pass.range(*read))?,
            };
            pass.push(&relation.terms, &relation.residual)?;
            pass.relations.push(relation);
        }
        Some(pass)
    }

    fn input(&mut self, axis: usize) -> Option<()> {
        let radius = self.sides[axis].radius();
        self.push(&[], &(&self.sides[axis].center() + &radius.spread()))?;
        self.lanes[(axis + 1) / LANE][axis][(axis + 1) % LANE] = radius.upper;
        self.bounds[axis][1] += radius.upper;
        (radius.upper < LARGEST).then_some(())
    }

    /// `pq = q₀p + p₀q − p₀q₀ + (p − p₀)(q − q₀)`
    fn product(&self, first: usize, second: usize) -> Relation {
        let [p, q] = [first, second].map(|read| self.range(read));
        let [p0, q0] = [first, second].map(|read| Real::exact(self.constant(read)));
        Relation {
            terms: smallvec![(first, q0.lower), (second, p0.lower)],
            residual: &(&(&p - &p0) * &(&q - &q0)) - &(&p0 * &q0),
            slopes: smallvec![q, p],
            parabola: None,
        }
    }

    fn push(&mut self, terms: &[(usize, f64)], residual: &Real) -> Option<()> {
        let middle = Some(residual).filter(|residual| residual.is_bounded())?.middle();
        let ([mut error, mut mass], mut size) = ([0.0; 2], 0.0);
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            let mut sum = [if index == 0 { middle } else { 0.0 }, 0.0, 0.0, 0.0];
            // Taking these again for each lane costs less than a loop of their own.
            [error, mass] = [0.0; 2];
            for &(read, weight) in terms {
                let ([own_error, own_size], own) = (self.bounds[read], lane[read]);
                sum = std::array::from_fn(|k| sum[k] + weight * own[k]);
                error += weight.abs() * own_error;
                mass += weight.abs() * own_size;
            }
            size += sum.iter().map(|entry| entry.abs()).sum::<f64>();
            lane.push(sum);
        }
        let slack = self.rounding * (mass + residual.magnitude()) + TINY;
        error += (residual - &Real::exact(middle)).magnitude() + slack;
        self.bounds.push([error, size + error]);
        self.slack.push(slack);
        // This is false for NaN too.
        (size + error < LARGEST && mass < LARGEST).then_some(())
    }

    pub fn constant(&self, gate: usize) -> f64 {
        self.lanes[0][gate][0]
    }

    pub fn coefficients(&self, gate: usize) -> impl Iterator<Item = f64> {
        self.lanes.iter().flat_map(move |lane| lane[gate]).skip(1).take(self.sides.len())
    }

    /// What a gate may differ by from its affine function.
    pub fn error(&self, gate: usize) -> Real {
        Real::exact(self.bounds[gate][0]).symmetric()
    }

    pub fn range(&self, gate: usize) -> Real {
        let reach = self.coefficients(gate).map(f64::abs).sum::<f64>() + self.bounds[gate][0];
        &Real::exact(self.constant(gate)) + &Real::exact(reach * (1.0 + self.rounding)).symmetric()
    }
}
