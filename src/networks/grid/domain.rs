//! The box on which a target is approximated. The construction is made on the unit cube, and stretched onto it.

use itertools::Itertools;

use crate::kernel::expr::{Binding, Expr, Point, Range, Symbol};
use crate::solver::quantity::Value;

/// The lower end and the length of each side.
#[derive(Clone, Debug)]
pub struct Domain(Vec<[Expr; 2]>);

fn simplified(constant: Expr) -> Expr {
    if constant.number().is_some() {
        return constant;
    }
    Value::of(&constant, 3).formula.unwrap_or(constant)
}

impl Domain {
    pub fn cube(dimension: usize) -> Self {
        Self(vec![[0.into(), 1.into()]; dimension])
    }

    /// Each lower end is below its upper one.
    pub fn between(ends: impl Iterator<Item = [Expr; 2]>) -> Self {
        Self(ends.map(|[lower, upper]| [lower.clone(), simplified(&upper - &lower)]).collect())
    }

    pub fn is_cube(&self) -> bool {
        self.0.iter().all(|[lower, length]| lower.is(0) && length.is(1))
    }

    pub fn sides(&self) -> &[[Expr; 2]] {
        &self.0
    }

    pub fn volume(&self) -> Expr {
        simplified(Expr::product(self.0.iter().map(|[_, length]| length.clone())))
    }

    pub fn longest(&self) -> Expr {
        let lengths = self.0.iter().map(|[_, length]| length.clone()).unique();
        simplified(lengths.reduce(|longest, length| longest.larger(&length)).unwrap_or_else(|| 1.into()))
    }

    /// The coordinate on the box for one on the cube.
    pub fn stretched(&self, axis: usize, coordinate: &Expr) -> Expr {
        let [lower, length] = &self.0[axis];
        &(length * coordinate) + lower
    }

    /// The point of the cube for one of the box.
    pub fn shrunk(&self, point: &[Expr]) -> Vec<Expr> {
        point.iter().zip(&self.0).map(|(coordinate, [lower, length])| &(coordinate - lower) / length).collect()
    }

    /// The same for a point by its inputs, of which some may be missing.
    pub fn shrunk_point(&self, inputs: &[Symbol], point: &Point) -> Point {
        let coordinate = |(input, [lower, length]): (&Symbol, &[Expr; 2])| {
            Some((input.clone(), &(point.get(input)? - lower) / length))
        };
        inputs.iter().zip(&self.0).filter_map(coordinate).collect()
    }

    /// What turns a function on the box into one on the cube.
    pub fn stretching(&self, inputs: &[Symbol]) -> Point {
        inputs.iter().enumerate().map(|(axis, input)| (input.clone(), self.stretched(axis, &input.into()))).collect()
    }

    pub fn bindings(&self, inputs: &[Symbol]) -> Vec<Binding> {
        let end = |axis: usize| simplified(self.stretched(axis, &1.into()));
        inputs
            .iter()
            .enumerate()
            .map(|(axis, input)| Binding::new(input, Range::closed(self.0[axis][0].clone(), end(axis))))
            .collect()
    }
}
