//! Rules of logic, and induction.

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::step::{Checked, Rejection, Step, require};
use crate::kernel::proof::{Claim, Context};

/// What evaluating at one point costs, beyond the arithmetic.
const POINT_STEPS: usize = 20;

/// The conclusion is put together from hypotheses and premises by `and`, `or` and `not`.
pub fn logic(step: &Step<'_>) -> Checked {
    step.needs(step.conclusion, "the conclusion is not read off the premises")
}

/// What holds in each of some cases, of which one must occur, holds.
pub fn cases(step: &Step<'_>, conditions: &[Expr]) -> Checked {
    let mut rest = step.context.clone();
    for condition in conditions {
        require(rest.is_finite(condition), "a case's condition may have no value")?;
        require(step.inside(&[], condition).holds(step.conclusion), "a case is not proved")?;
        rest = rest.assuming(&condition.opposite());
    }
    require(rest.is_absurd(), "the cases do not cover every point")
}

/// No point meets hypotheses by which 0 is not 0, so anything holds at all of them.
pub fn contradiction(step: &Step<'_>, zero: &Expr) -> Checked {
    require(step.context.agree(zero, &0.into()), "the expression is not 0 by algebra")?;
    require(!step.context.signs_by_parts(zero).meets(Signs::ZERO), "the hypotheses let it be 0")
}

/// Equals may be put for equals, and the branch that is taken for an `if`.
pub fn substitution(step: &Step<'_>, pairs: &[(Expr, Expr)]) -> Checked {
    let mut statement = step.conclusion.clone();
    for (old, new) in pairs {
        let is_branch = match old.node() {
            Node::If(test, then, otherwise) => {
                step.context.truth(test).is_some_and(|truth| new == if truth { then } else { otherwise })
            }
            _ => false,
        };
        require(is_branch || step.context.agree(old, new), "what is put in is not shown to be equal")?;
        statement = statement.replacing(old, new);
    }
    step.needs(&statement, "the statement with the values put in is not proved")
}

/// What holds for all points of a region holds for one of them.
pub fn instance(step: &Step<'_>, general: &Claim, point: &Point) -> Checked {
    let Claim { statement, over, given } = general;
    require(
        point.keys().eq(over.iter().map(|binding| &binding.symbol).sorted()),
        "the point is not one of the region",
    )?;
    require(step.inside(over, given).holds(statement), "the general statement is not proved")?;
    let is_finite = |value: &Expr| {
        let bounds = step.context.bounds(value);
        step.context.is_real(value)
            || bounds.is_some_and(|bounds| step.context.is_real(&(&bounds.lower + &bounds.upper)))
    };
    require(point.values().all(is_finite), "a value may not be a real number")?;
    let region = Expr::all(over.iter().map(Binding::membership)).and(given);
    step.needs(&region.at(point), "the point may lie outside the region")?;
    require(step.context.assuming(&statement.at(point)).holds(step.conclusion), "the conclusion is not the instance")
}

/// A statement about finitely many points holds if it is true at each.
pub fn evaluation(step: &Step<'_>, over: &[Binding], given: &Expr) -> Checked {
    step.needs(&Expr::all(over.iter().map(Binding::membership)).and(given), "the symbols may take other values")?;
    let members: Option<Vec<Vec<Expr>>> = over.iter().map(|binding| binding.region.members()).collect();
    let members = members.filter(|members| members.iter().flatten().all(Expr::is_constant));
    let (statement, nothing) = (given.implies(step.conclusion), Context::default());
    for values in members.ok_or(Rejection("a set is not a list of constants"))?.into_iter().multi_cartesian_product() {
        require(budget::spend(POINT_STEPS).is_ok(), "there are too many points")?;
        let point: Point = over.iter().map(|binding| binding.symbol.clone()).zip(values).collect();
        require(nothing.holds(&statement.at(&point)), "the statement is not seen to hold at one of the points")?;
    }
    Ok(())
}

/// What holds for the first integer, and for `n + 1` whenever it holds for `n`, holds for all from the first on.
pub fn induction(step: &Step<'_>, n: &Symbol, first: &Expr) -> Checked {
    let range = Binding::new(n, Range { integers: true, ..Range::starting_at(first.clone()) });
    require(!first.uses(n), "the first value depends on the variable")?;
    step.needs(&first.is_whole().and(&range.membership()), "the variable may not be an integer from the first on")?;
    step.needs(&step.conclusion.with(n, first), "the base case is not proved")?;
    let next = step.conclusion.with(n, &(&Expr::from(n) + &1.into()));
    require(step.inside(&[range], step.conclusion).holds(&next), "the step from n to n + 1 is not proved")
}

/// If the difference of the sides has a period, one period shows all its signs.
pub fn periodicity(step: &Step<'_>, x: &Symbol, period: &Expr) -> Checked {
    let (_, left, right) = step.comparison()?;
    require(!period.uses(x) && !step.conclusion.has(Feature::Quantity), "the period depends on the variable")?;
    step.needs(&period.has_sign(Signs::POSITIVE), "the period may not be positive")?;
    let integers = step.context.holds(&Expr::from(x).is_whole().and(&period.is_whole()));
    let difference = left - right;
    let shifted = difference.with(x, &(&Expr::from(x) + period));
    require(
        step.along(x, Range { integers, ..Range::default() }).agree(&shifted, &difference),
        "the difference is not shown to repeat",
    )?;
    let window = Range { integers, ..Range::default() }.first_period(period);
    require(step.along(x, window).holds(step.conclusion), "the statement is not proved on one period")
}
