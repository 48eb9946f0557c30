//! The function to approximate.

use std::sync::OnceLock;

use super::Domain;
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Measure, Quantity, Range, Symbol};
use crate::solver::decide::check_defined;
use crate::solver::quantity::{Measured, measure};
use crate::solver::signs::Assumptions;
use crate::solver::{Stop, Trouble};

/// What a first look at the least Lipschitz constant may cost.
const EFFORT: u64 = 12_000_000;

/// A function that is known to be defined on its whole box.
#[derive(Debug)]
pub struct Target {
    pub original: Expr,
    pub domain: Domain,
    /// The same on the unit cube, where the construction is made.
    pub function: Expr,
    pub inputs: Vec<Symbol>,
    least: OnceLock<Result<Measured, Stop>>,
}

impl Target {
    /// The function has no symbols but the inputs, and no quantities.
    pub fn new(original: Expr, inputs: Vec<Symbol>, domain: Domain) -> Result<Self, Trouble> {
        let function = if domain.is_cube() { original.clone() } else { original.at(&domain.stretching(&inputs)) };
        let target = Self { original, domain, function, inputs, least: OnceLock::new() };
        budget::stoppable(|| check_defined(&target.original, &target.region()))?.map(|()| target)
    }

    pub fn region(&self) -> Vec<Binding> {
        self.domain.bindings(&self.inputs)
    }

    pub fn cube(&self) -> Vec<Binding> {
        self.inputs.iter().map(|input| Binding::new(input, Range::unit())).collect()
    }

    pub fn at(&self, point: &[Expr]) -> Expr {
        self.function.at(&self.inputs.iter().cloned().zip(point.iter().cloned()).collect())
    }

    pub fn lipschitz(&self) -> Quantity {
        Measure::Lipschitz.of(&self.original, &self.region())
    }

    /// The least Lipschitz constant, to a few digits.
    pub fn least_constant(&self) -> Result<&Measured, Stop> {
        let steps = EFFORT.max(budget::left() / 8);
        let least = || measure(&self.lipschitz(), &Assumptions::none(), 4);
        let find = || budget::at_most(steps, || budget::stoppable(least)?).map_err(Trouble::stop);
        self.least.get_or_init(find).as_ref().map_err(Stop::clone)
    }
}
