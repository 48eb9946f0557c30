//! Curves with parameters that a shift and a change of scale turn into a multiple of a curve without any.

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::value::Place;
use crate::budget::{self, Effort};
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Bound, Expr, Feature, Measure, Node, Point, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::polyhedra::Affine;
use crate::kernel::polynomial::Form;
use crate::kernel::proof::Rescaling;
use crate::solver::region::PreparedRegion;
use crate::solver::signs::Assumptions;

const MOST_ATTEMPTS: usize = 8;

/// With `origin + t/rate` in place of `x`, the function is `factor · unit(t)` for `t` in a constant range.
pub struct Rescaled<'a> {
    order: &'a Assumptions,
    /// The new variable keeps the name of the old one.
    over: Binding,
    old: Expr,
    rate: Form,
    factor: Form,
    unit: Expr,
}

impl<'a> PreparedRegion<'a> {
    /// `rate` is positive.
    fn in_units(&self, x: &Symbol, range: &Range, origin: &Form, rate: &Form) -> Option<Rescaled<'a>> {
        let order = self.order;
        let moved = |bound: &Option<Bound>| {
            let Some(Bound { value, open }) = bound else { return Some(None) };
            let end = &(&order.form(value).ok()? - origin) * rate;
            end.is_constant().then(|| Some(Bound { value: end.to_expr(), open: *open }))
        };
        let over = Binding::new(x, Range { lower: moved(&range.lower)?, upper: moved(&range.upper)?, integers: false });
        let old = (origin + &(&Form::symbol(x) / rate)).to_expr();
        let function = self.function.with(x, &old);
        // If the parameters only scale the function, any values of them show its shape.
        let parameters = function.symbols().iter().filter(|symbol| *symbol != x).cloned();
        let unit = function.at(&parameters.zip((1..).map(|count: i32| count.pow(2).into())).collect());
        let [scaled, plain] = [&function, &unit].map(|curve| order.form(curve).ok());
        let ratio = (scaled.as_ref()? * &plain.as_ref()?.checked_pow(-1)?).to_expr().with(x, &1.into());
        let factor = order.form(&ratio).ok().filter(|_| order.holds(&ratio.defined()) == Ok(true))?.reduced();
        let is_multiple = (&scaled? - &(&factor * &plain?)).vanishes();
        is_multiple.then(|| Rescaled { order, over, old, rate: rate.clone(), factor, unit })
    }

    /// Tries the rates at which the arguments of its curves change, from their zeros and from the ends.
    pub fn rescaled(&self) -> Result<Option<Rescaled<'a>>, Stop> {
        let ([x], true) = (self.variables.as_slice(), self.given.is(1) && self.has_parameters()) else {
            return Ok(None);
        };
        let range = self.cell.ranges(self.order)?.swap_remove(0);
        let ends: Vec<Form> = range.constraints().map(|(end, _)| self.order.form(end)).try_collect()?;
        let arguments = self.function.parts().into_iter().filter_map(|part| match part.node() {
            Node::Apply(function, u) if !function.is_switch() => Some(u.clone()),
            _ => None,
        });
        let lines = arguments.chain([x.into()]).filter_map(|u| Affine::of(&self.order.form(&u).ok()?, &self.variables));
        for line in lines.filter(|line| line.as_constant().is_none()).unique().take(MOST_ATTEMPTS) {
            let slope = &line.slopes()[0];
            if self.order.sign(slope)?.is_ne() {
                let (zero, rate) = (-&(line.intercept() / slope), self.order.abs(slope)?);
                if let Some(found) =
                    [&zero].into_iter().chain(&ends).find_map(|origin| self.in_units(x, &range, origin, &rate))
                {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }
}

impl Rescaled<'_> {
    /// `factor` times a quantity of the unit curve, if that is finite and has a formula.
    fn times(&self, kind: Measure) -> Option<(Form, Option<Place>)> {
        let constants = Assumptions::none();
        let (mut evaluator, quantity) =
            (Evaluator::new(&constants, Effort::DIGITS), kind.of(&self.unit, std::slice::from_ref(&self.over)));
        let value = budget::share(2, || evaluator.evaluate(&quantity.into()))
            .ok()
            .filter(|value| !value.has(Feature::Enclosed))?;
        Some((&self.factor * &constants.form(&value).ok()?, evaluator.measured.pop()?.1.notes.place))
    }

    /// The change of variable, as the kernel's rule for integrals takes it.
    pub fn substitution(&self) -> Rescaling {
        let origin = self.old.with(&self.over.symbol, &0.into());
        let unit = Measure::Integral.of(&self.unit, std::slice::from_ref(&self.over));
        Rescaling { origin, rate: self.rate.pretty(), factor: self.factor.pretty(), unit }
    }

    pub fn integral(&self) -> Option<Form> {
        Some(&self.times(Measure::Integral)?.0 / &self.rate)
    }

    pub fn supremum(&self) -> Result<Option<(Form, Option<Place>)>, Stop> {
        let kind = if self.order.sign(&self.factor)?.is_lt() { Measure::Inf } else { Measure::Sup };
        let back = |point: Point| {
            let old = self.old.at(&point);
            Point::from([(self.over.symbol.clone(), self.order.form(&old).map_or(old, |old| old.pretty()))])
        };
        Ok(self.times(kind).map(|(value, place)| (value, place.map(|place| place.map(back)))))
    }
}
