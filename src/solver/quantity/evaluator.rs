//! Replacing the quantities in an expression by their values.

use std::cmp::Ordering;

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use super::limits;
use super::networks::measure_any;
use super::value::Measured;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Function, Measure, Node, Point, Quantity};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Rational, Signs};
use crate::solver::counterexample::Witness;
use crate::solver::decide::{Decision, check_defined, check_regions, decide};
use crate::solver::region::as_frame;
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

const NOT_FINITE: Stop = Stop::Unsupported("a quantity is not known to be finite");
const FINDING_A_POINT: u64 = 3_000_000;

/// Measures the quantities of expressions, and keeps what it found for the derivation.
pub struct Evaluator<'a> {
    order: &'a Assumptions,
    digits: u32,
    done: FxHashMap<Expr, Expr>,
    pub measured: Vec<(Expr, Measured)>,
}

/// Whether it is an enclosure of some kind, or an `if` with one in it.
fn may_be(expr: &Expr, fits: fn(&Enclosure) -> bool) -> bool {
    let is_one = |part: &Expr| matches!(part.node(), Node::Enclosed { enclosure, .. } if fits(enclosure));
    match expr.node() {
        Node::If(..) => expr.has(Feature::Enclosed) && expr.parts().iter().any(is_one),
        _ => is_one(expr),
    }
}

pub fn may_be_infinite(expr: &Expr) -> bool {
    may_be(expr, |enclosure| enclosure.ends().is_none())
}

/// What may be infinite can only be compared with a finite constant. With neither end it may have no value.
fn has_real_meaning(operation: &Expr) -> bool {
    let doubtful = operation.node().children().into_iter().filter(|child| may_be_infinite(child));
    match (operation.node(), doubtful.at_most_one()) {
        (Node::Compare(_, a, b), Ok(Some(side))) => {
            (if side == a { b } else { a }).is_constant() && !may_be(side, |enclosure| *enclosure == Enclosure::ENTIRE)
        }
        (_, found) => matches!(found, Ok(None)),
    }
}

/// Between ends that vary there may be no room at all. An integral is then 0 and an extremum infinite,
/// so such a value needs a point of the region.
fn check_inhabited(quantity: &Quantity, measured: &Measured) -> Result<(), Trouble> {
    let value = &measured.value.enclosure;
    if as_frame(&quantity.over).is_some() || value.ends().is_some() && !value.signs().meets(Signs::ZERO) {
        return Ok(());
    }
    // Measuring may have left nothing.
    match budget::separately(FINDING_A_POINT.max(budget::left()), || decide(&false.into(), &quantity.over)).0 {
        Decision::Fails(_) => Ok(()),
        Decision::Holds => Err(Trouble::Empty),
        Decision::Open(_) => Err(Stop::Unsupported("no point of the region was found").into()),
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(order: &'a Assumptions, digits: u32) -> Self {
        Self { order, digits, done: FxHashMap::default(), measured: Vec::new() }
    }

    /// A quantity in the function of another is measured with that one's variables as parameters.
    pub fn inner(&mut self, quantity: &Quantity) -> Result<Quantity, Trouble> {
        let parts = quantity
            .parts()
            .map(|part| self.evaluate(part).map(|settled| (part.clone(), settled)))
            .collect::<Result<FxHashMap<_, _>, _>>()?;
        let mut quantity = quantity.map(|part| parts[part].clone());
        if quantity.body.has(Feature::Quantity) && quantity.over.iter().all(|binding| !binding.region.is_discrete()) {
            let frame = as_frame(&quantity.over)
                .filter(|_| Expr::from(quantity.clone()).is_constant())
                .ok_or(Stop::Unsupported("quantities are nested too deeply"))?;
            let whole = Assumptions::of_frame(&frame)?.ok_or(Trouble::Empty)?;
            check_defined(&quantity.given.implies(&quantity.body), &quantity.over)?;
            let cases = whole.cases(|case| {
                if case.holds(&quantity.given)? {
                    Evaluator::new(case, self.digits).evaluate(&quantity.body).map_err(Trouble::stop)
                } else {
                    Ok(0.into())
                }
            })?;
            let cases = crate::solver::signs::merge(&whole, &cases, |value, (_, other)| value == other);
            let last = cases.last().map_or_else(Expr::undefined, |case| case.result.clone());
            quantity.body = cases.iter().rev().skip(1).fold(last, |rest, case| case.when.select(&case.result, &rest));
        }
        Ok(quantity)
    }

    fn quantity(&mut self, expr: &Expr, quantity: &Quantity) -> Result<Expr, Trouble> {
        // A bound variable must not be taken for a parameter of the same name.
        let (variables, mut renaming) = (quantity.variables(), Point::new());
        for variable in variables.iter().filter(|variable| self.order.knows(variable)) {
            let fresh = variable.fresh(|symbol| {
                self.order.knows(symbol)
                    || variables.contains(symbol)
                    || quantity.parts().chain(renaming.values()).any(|part| part.uses(symbol))
            });
            renaming.insert(variable.clone(), (&fresh).into());
        }
        let mut own = quantity.map(|part| part.at(&renaming));
        for binding in &mut own.over {
            binding.symbol = renaming.get(&binding.symbol).and_then(Expr::symbol).unwrap_or(&binding.symbol).clone();
        }
        if own.measure.is_counted() || matches!(own.measure, Measure::Limit(_)) {
            let measured = limits::measure(&own, self.order, self.digits)?;
            return self.noted(expr, measured);
        }
        let own = self.inner(&own)?;
        if own.parts().any(|part| part.has(Feature::Infinity) || part.parts().iter().any(may_be_infinite)) {
            return Err(NOT_FINITE.into());
        }
        if expr.is_constant() {
            check_regions(&own.over)?;
            check_defined(&own.given.implies(&own.body), &own.over)?;
            match decide(&own.given.negated(), if own.given.is(1) { &[] } else { &own.over }) {
                Decision::Fails(_) => {}
                Decision::Holds => return Err(Trouble::Empty),
                Decision::Open(_) => {
                    return Err(Stop::Unsupported("no point was found that meets the side condition").into());
                }
            }
        }
        let measured = measure_any(&own, self.order, self.digits).map_err(|trouble| match trouble {
            Trouble::Undefined { reason, witness, .. } => Trouble::Undefined { part: expr.clone(), reason, witness },
            other => other,
        })?;
        if expr.is_constant() {
            check_inhabited(&own, &measured)?;
        }
        self.noted(expr, measured)
    }

    fn noted(&mut self, expr: &Expr, measured: Measured) -> Result<Expr, Trouble> {
        if !expr.is_constant() && measured.value.formula.is_none() {
            return Err(Stop::Unsupported("a quantity with parameters has no formula").into());
        }
        let value = measured.value.to_expr(expr);
        self.measured.push((expr.clone(), measured));
        Ok(value)
    }

    /// Arithmetic with an infinite argument.
    fn infinite(&self, expr: &Expr) -> Result<Expr, Trouble> {
        let infinity =
            |sign: Ordering| Expr::from(if sign.is_gt() { Extended::Infinity } else { Extended::NegativeInfinity });
        let side = |part: &Expr| part.extended().filter(|value| value.finite().is_none()).map(|value| value.sign());
        let no_value =
            |reason: &'static str| Trouble::Undefined { part: expr.clone(), reason, witness: Witness::default() };
        let children = expr.node().children();
        let (sides, finite): (Vec<_>, Vec<_>) =
            children.iter().partition_map(|child| side(child).map_or(Either::Right(*child), Either::Left));
        if finite.iter().any(|part| {
            part.has(Feature::Infinity) || may_be_infinite(part) || !part.is_constant() && !part.defined().is(1)
        }) {
            return Err(NOT_FINITE.into());
        }
        finite.iter().try_for_each(|part| check_defined(part, &[]))?;
        let first = sides[0];
        Ok(match expr.node() {
            Node::Sum(_) if sides.iter().all_equal() => infinity(first),
            Node::Sum(_) => return Err(no_value("∞ − ∞ has no value")),
            Node::Product(_) => {
                let scale = self.order.sign(&self.order.form(&Expr::product(finite.into_iter().cloned()))?)?;
                let sign = sides
                    .iter()
                    .fold(Signs::from(scale), |sign, side| sign * (*side).into())
                    .single()
                    .filter(|sign| sign.is_ne());
                infinity(sign.ok_or_else(|| no_value("0 · ∞ has no value"))?)
            }
            Node::Compare(relation, a, b) => {
                relation.has(side(a).unwrap_or(Ordering::Equal).cmp(&side(b).unwrap_or(Ordering::Equal))).into()
            }
            Node::Max(a, b) | Node::Min(a, b) => {
                let wins = if matches!(expr.node(), Node::Max(..)) { Ordering::Greater } else { Ordering::Less };
                if side(a) == Some(wins) || side(b) == Some(wins.reverse()) { a.clone() } else { b.clone() }
            }
            Node::Apply(Function::Abs, _) => infinity(Ordering::Greater),
            Node::Power(_, exponent) if first.is_gt() && exponent.number().is_some_and(|power| !power.is_zero()) => {
                if exponent.number().is_some_and(Rational::is_positive) {
                    infinity(first)
                } else {
                    0.into()
                }
            }
            _ => return Err(no_value("its argument is infinite")),
        })
    }

    /// The expression with a value for each quantity whose parameters the order knows.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Expr, Trouble> {
        if !expr.has(Feature::Quantity) && !expr.has(Feature::Infinity) && !expr.has(Feature::Enclosed)
            || expr.extended().is_some()
        {
            return Ok(expr.clone());
        }
        if let Some(known) = self.done.get(expr) {
            return Ok(known.clone());
        }
        let is_known = |expr: &Expr| expr.symbols().iter().all(|symbol| self.order.knows(symbol));
        let settled = match expr.node() {
            Node::Quantity(quantity) if is_known(expr) => {
                self.quantity(expr, quantity).map_err(|trouble| match trouble {
                    Trouble::Empty => Trouble::EmptyQuantity,
                    other => other,
                })?
            }
            Node::Quantity(_) => expr.clone(),
            // A branch that is not taken may have no value.
            Node::If(condition, then, otherwise) if is_known(condition) => {
                let condition = self.evaluate(condition)?;
                if condition.is_constant() {
                    check_defined(&condition, &[])?;
                }
                self.evaluate(if self.order.holds(&condition)? { then } else { otherwise })?
            }
            _ => expr.try_map(|child| self.evaluate(child))?,
        };
        let children = settled.node().children();
        let is_arithmetic = settled.extended().is_none() && !matches!(settled.node(), Node::If(..) | Node::Quantity(_));
        let settled = if is_arithmetic
            && children.iter().any(|child| child.extended().is_some_and(|value| value.finite().is_none()))
        {
            if children.iter().any(|child| child.has(Feature::Quantity)) {
                settled.clone()
            } else {
                self.infinite(&settled)?
            }
        } else if is_arithmetic && !has_real_meaning(&settled) {
            return Err(NOT_FINITE.into());
        } else {
            settled.clone()
        };
        self.done.insert(expr.clone(), settled.clone());
        Ok(settled)
    }
}
