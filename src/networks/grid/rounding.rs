//! What a file's floating-point numbers add to the L1 error of the network.
//!
//! Let each pulse of a bump be off by at most δ in all. A ReLU brings no two numbers further apart, so the bump is off by no
//! more. Where two of its pulses should be 0 and δ < 1, it is still 0. That leaves d slabs, which cross in its cell.

use rug::ops::Pow;

use super::Design;
use crate::kernel::expr::Expr;
use crate::kernel::number::{Interval, Rational};
use crate::kernel::taylor::{self, FAST};
use crate::networks::layers::{Activation, Network, Precision, Unit};

type Real = Interval<f64>;

/// Upper bounds on `‖f′ − f‖₁`, for the exact network `f`.
#[derive(Clone, Debug)]
pub struct Rounding {
    pub precision: Precision,
    /// Where `f′` has the file's weights, in exact arithmetic.
    pub of_weights: Rational,
    /// Where `f′` also rounds its inputs and each operation, in any order.
    pub of_arithmetic: Rational,
    pub largest_weight: Rational,
}

fn real(number: &Rational) -> Real {
    Real::rational(number, FAST)
}

fn constant(expr: &Expr) -> Real {
    Real::enclosing(&taylor::constant(expr, 20), FAST)
}

/// How a file's weights differ from the exact ones, and how much each operation may err relative to its result.
struct Errors<'a> {
    network: &'a Network,
    precision: Precision,
    per_operation: Real,
}

impl Errors<'_> {
    fn of_weight(&self, weight: &Rational) -> Real {
        let stored = Rational::from_f64(self.precision.nearest(weight));
        let irrational = self.network.rounding.clone().unwrap_or_default();
        stored.map_or_else(Real::entire, |stored| real(&((stored - weight).abs() + irrational)))
    }

    /// The relative error of a sum of so many products, with a rounding to spare for its inputs (Higham, §3.1).
    fn of_sum(&self, terms: usize) -> Real {
        let plain = self.per_operation.times(terms + 2);
        &plain / &(&Real::one() - &plain).max(&Real::zero())
    }

    /// The error and the size of a first layer's weighted sum, where no input is larger than `reach`.
    fn of_first(&self, unit: &Unit, reach: &[Real]) -> [Real; 2] {
        let terms =
            unit.weights.iter().map(|(input, weight)| (weight, reach[*input])).chain([(&unit.bias, Real::one())]);
        let [error, size] = terms.fold([Real::zero(); 2], |[error, size], (weight, input)| {
            [&error + &(&self.of_weight(weight) * &input), &size + &(&real(weight).abs() * &input)]
        });
        let error = &error + &(&self.of_sum(2) * &(&size + &error));
        [error, &size + &error]
    }
}

impl Design {
    /// For each unit of the last hidden layer: the integral of its error, and of its value, with the cube for the box.
    fn rounded_units(&self, errors: &Errors<'_>) -> Vec<[Real; 2]> {
        let (sides, layers) = (self.target.domain.sides(), &errors.network.layers);
        let reach: Vec<Real> =
            sides.iter().map(|[lower, length]| constant(lower).abs().max(&constant(&(lower + length)).abs())).collect();
        let first: Vec<[Real; 2]> = layers[0].units.iter().map(|unit| errors.of_first(unit, &reach)).collect();
        if self.activation == Activation::Threshold {
            // A step errs by 1 where its sum is within its error of 0. That sum has the slope 1 on the cube.
            return first.iter().map(|[error, _]| [error.times(2), Real::one()]).collect();
        }
        let width = (self.side() + self.gamma.clone() * 2u8).min(1.into());
        let [cell, slab] = [0, 1].map(|fewer| real(&width.clone().pow(self.dimension() as u32 - fewer)));
        let bump = |unit: &Unit| {
            let [error, size]: [Real; 2] =
                [0, 1].map(|part| unit.weights.iter().map(|(input, _)| first[*input][part]).sum());
            let error = &error + &(&errors.of_sum(unit.weights.len() + 1) * &(&size + &real(&unit.bias).abs()));
            let spilled = &error * &if error.upper < 1.0 { slab.times(self.dimension()) } else { Real::one() };
            [spilled, &cell + &spilled]
        };
        layers[1].units.iter().map(bump).collect()
    }

    fn added_error(&self, errors: &Errors<'_>) -> Option<Rational> {
        let (units, output) = (self.rounded_units(errors), &errors.network.layers.last()?.units[0]);
        let heights: Real = output
            .weights
            .iter()
            .map(|(unit, weight)| {
                let ([error, size], height, slip) = (&units[*unit], real(weight).abs(), errors.of_weight(weight));
                let of_sum = &errors.of_sum(output.weights.len()) * &(&height + &slip);
                &(&height * error) + &(&(&slip + &of_sum) * size)
            })
            .sum();
        // A height that is irrational may have been rounded to 0, and so have no weight.
        let dropped = real(&errors.network.rounding.clone().unwrap_or_default());
        let dropped = &dropped * &units.iter().map(|[_, size]| *size).sum();
        Rational::from_f64((&(&heights + &dropped) * &constant(&self.target.domain.volume())).upper)
    }

    /// None if a weight is too large for the precision, or the bounds are.
    pub fn rounding(&self, network: &Network, precision: Precision) -> Option<Rounding> {
        let with = |per_operation: f64| {
            self.added_error(&Errors { network, precision, per_operation: Real::exact(per_operation) })
        };
        let units = network.layers.iter().flat_map(|layer| &layer.units);
        let weights = units.flat_map(|unit| unit.weights.iter().map(|(_, weight)| weight).chain([&unit.bias]));
        Some(Rounding {
            precision,
            of_weights: with(0.0)?,
            of_arithmetic: with(0.5f64.powi(precision.bits() as i32))?,
            largest_weight: weights.max_by(|one, other| one.cmp_abs(other))?.clone().abs(),
        })
    }
}
