//! Rules for suprema, infima and Lipschitz constants.

use itertools::Itertools;

use crate::kernel::expr::{Binding, Expr, Measure, Node, Point, Quantity, Range, Region};
use crate::kernel::limit::End;
use crate::kernel::number::{Extended, Signs};
use crate::kernel::proof::step::{Bounds, Checked, Rejection, Step, require};

/// How a function comes to a value.
#[derive(Clone, Debug)]
pub enum Approach {
    At(Point),
    /// It is continuous up to this point of the closure of a box.
    Near(Point),
    /// It has the value as its limit at an end of an interval.
    Towards(End),
    /// It is the extremum over these regions, which lie within its own.
    Within(Vec<Binding>),
}

#[derive(Clone, Debug)]
pub struct Extremum {
    /// What the function stays below, or for an infimum above.
    pub bound: Option<Expr>,
    pub approach: Approach,
    pub value: Expr,
}

/// That a point gives a real value to each variable of a quantity, and lies in its region.
fn in_region(step: &Step<'_>, quantity: &Quantity, region: &Expr, point: &Point) -> Checked {
    let is_point = point.keys().eq(quantity.variables().iter().sorted());
    require(is_point && point.values().all(|value| step.context.is_real(value)), "the point is not one of the region")?;
    step.needs(&region.at(point), "the point may lie outside the region")
}

fn approaches(step: &Step<'_>, quantity: &Quantity, approach: &Approach, value: &Expr) -> Checked {
    let function = quantity.operand();
    let point = match approach {
        Approach::At(point) => in_region(step, quantity, &quantity.region(), point).map(|()| point)?,
        Approach::Near(point) => {
            let sides = step.sides(quantity, Signs::NONNEGATIVE)?;
            let closed = |(binding, side): (&Binding, &Range)| {
                Expr::all(
                    side.constraints()
                        .map(|(end, signs)| Expr::from(&binding.symbol).compare(signs | Signs::ZERO, end)),
                )
            };
            in_region(step, quantity, &Expr::all(quantity.over.iter().zip(sides).map(closed)), point)?;
            require(step.context.is_continuous(&function, &quantity.variables()), "the function may jump")?;
            point
        }
        Approach::Within(over) => {
            let part = Quantity { over: over.clone(), ..quantity.without_norm() };
            let is_inside =
                part.variables() == quantity.variables() && step.inside(over, &part.given).holds(&quantity.region());
            require(is_inside, "the smaller region may reach outside")?;
            return step.needs(
                &Expr::from(part).compare(Signs::ZERO, value),
                "the extremum on the smaller region is not proved",
            );
        }
        Approach::Towards(end) => {
            let (x, range) = quantity.line().ok_or(Rejection("the region is no interval"))?;
            // The integers reach to infinity as the reals do.
            if !range.integers || end.at.is_some() || quantity.over[0].is_circular() {
                step.sides(quantity, Signs::POSITIVE)?;
            }
            require(range.limits()[usize::from(end.upper)] == end.at, "the interval has another end")?;
            return require(step.context.tends_to(&function, x, end, value), "the limit is not shown");
        }
    };
    require(step.context.agree(&function.at(point), value), "the function has another value there")
}

/// A supremum is at most each bound of its function, and at least each value and each limit. An infimum is the reverse.
pub fn extremum(step: &Step<'_>, Extremum { bound, approach, value }: &Extremum) -> Checked {
    let quantity = step.quantity()?;
    let (relation, beyond) = match quantity.measure {
        Measure::Sup | Measure::Linf => (Signs::NONPOSITIVE, Extended::Infinity),
        Measure::Inf => (Signs::NONNEGATIVE, Extended::NegativeInfinity),
        _ => return Err(Rejection("the quantity is no extremum")),
    };
    let inside = step.on_region(&quantity)?;
    approaches(step, &quantity, approach, value)?;
    if let Some(bound) = bound {
        require(!bound.uses_any(&quantity.variables()), "the bound depends on the variables")?;
        require(inside.holds(&quantity.operand().compare(relation, bound)), "the bound is not proved")?;
    }
    let (reached, bound) = (value.clone(), bound.clone().unwrap_or_else(|| beyond.into()));
    let bounds =
        if quantity.measure == Measure::Inf { Bounds::new(bound, reached) } else { Bounds::new(reached, bound) };
    step.concludes_bounds(&quantity, &bounds)
}

/// The intermediate value theorem: on a box, continuous sides that change their order are equal somewhere.
/// So a comparison that allows equality is true somewhere, and the supremum of its indicator is 1.
pub fn intermediate_value(step: &Step<'_>, points: &[Point; 2]) -> Checked {
    let quantity = step.quantity()?;
    let Node::Compare(relation, left, right) = quantity.body.node() else {
        return Err(Rejection("the function is no comparison"));
    };
    require(quantity.measure == Measure::Sup && relation.meets(Signs::ZERO), "equal sides do not make the function 1")?;
    step.on_region(&quantity)?;
    step.sides(&quantity, Signs::NONNEGATIVE)?;
    require(step.context.is_continuous(&(left - right), &quantity.variables()), "a side may jump")?;
    for (point, order) in points.iter().zip([Signs::NONPOSITIVE, Signs::NONNEGATIVE]) {
        in_region(step, &quantity, &quantity.region(), point)?;
        step.needs(&left.at(point).compare(order, &right.at(point)), "the sides do not change their order")?;
    }
    step.concludes_bounds(&quantity, &Bounds::exactly(1.into()))
}

fn lipschitz_constant(quantity: &Quantity) -> Checked {
    require(quantity.measure == Measure::Lipschitz, "the quantity is no Lipschitz constant")
}

/// On a box, a continuous function changes by at most the supremum of `Σ|∂ⱼf|` times the largest change of an input,
/// by the mean value theorem on almost every segment. If it has no kinks, no smaller constant will do.
pub fn gradient(step: &Step<'_>, slopes: &[Expr], steepest: &Quantity) -> Checked {
    let (quantity, context) = (step.quantity()?, step.context);
    let variables = quantity.variables();
    lipschitz_constant(&quantity)?;
    step.on_region(&quantity)?;
    let sides = step.sides(&quantity, Signs::POSITIVE)?;
    require(context.is_continuous(&quantity.body, &variables), "the function may jump")?;
    let interior = variables
        .iter()
        .zip(sides)
        .map(|(x, side)| Binding { symbol: x.clone(), region: Region::Range(side.interior()) });
    let norm = Expr::sum(slopes.iter().map(Expr::abs));
    let is_steepest =
        [quantity.over.clone(), interior.collect()].iter().any(|over| *steepest == Measure::Sup.of(&norm, over));
    require(is_steepest && slopes.len() == variables.len(), "the supremum is not that of the gradient")?;
    let inside = step.inside(&steepest.over, &steepest.given);
    let is_slope = |(x, slope): (_, &Expr)| inside.agree(&quantity.body.derivative(x), slope);
    require(variables.iter().zip(slopes).all(is_slope), "a slope is not the partial derivative")?;
    let Bounds { lower, upper } = step.bounds(steepest)?;
    let lower = if context.is_smooth(&quantity.body, &variables) { lower } else { 0.into() };
    step.concludes_bounds(&quantity, &Bounds::new(lower, upper))
}

/// How much a function changes between two points of its region, and their distance in the sup norm.
fn secant_in_region(step: &Step<'_>, quantity: &Quantity, points: &[Point; 2]) -> Checked<(Expr, Expr)> {
    lipschitz_constant(quantity)?;
    points.iter().try_for_each(|point| in_region(step, quantity, &quantity.region(), point))?;
    change_and_distance(&quantity.body, points).ok_or(Rejection("there is no variable"))
}

/// `|f(p) − f(q)|` and `‖p − q‖`, for two points with the same variables.
pub fn change_and_distance(function: &Expr, [p, q]: &[Point; 2]) -> Option<(Expr, Expr)> {
    let distance = p.values().zip(q.values()).map(|(a, b)| (a - b).abs()).reduce(|a, b| a.larger(&b))?;
    Some(((&function.at(p) - &function.at(q)).abs(), distance))
}

/// A Lipschitz constant is at least the slope between any two points.
pub fn secant(step: &Step<'_>, points: &[Point; 2]) -> Checked {
    let quantity = step.quantity()?;
    step.on_region(&quantity)?;
    let (change, distance) = secant_in_region(step, &quantity, points)?;
    step.concludes_bounds(&quantity, &Bounds::new(&change / &distance, Extended::Infinity))
}

/// The definition of a Lipschitz constant: `|f(p) − f(q)| ≤ ρ·‖p − q‖`.
pub fn lipschitz(step: &Step<'_>, constant: &Quantity, points: &[Point; 2]) -> Checked {
    let (change, distance) = secant_in_region(step, constant, points)?;
    let rho = step.bounds(constant)?.upper;
    require(step.context.is_real(&rho), "the constant may be infinite")?;
    let known = step.context.assuming(&change.at_most(&(&rho * &distance)));
    require(known.holds(step.conclusion), "the constant does not give the conclusion")
}
