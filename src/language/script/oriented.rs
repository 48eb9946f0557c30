//! `\int_a^b`, which for b < a is minus the integral over [b, a].

use std::cmp::Ordering;

use super::domain::bindings;
use crate::budget;
use crate::kernel::expr::{Binding, Bound, Expr, Feature, Measure, Node, Point, Quantity, Range, Region};
use crate::kernel::number::Signs;
use crate::solver::counterexample::holds_at;
use crate::solver::decide::{Decision, decide};
use crate::solver::strategy::Claim;

/// What it may cost to show that the limits of one integral never cross.
const STEPS: u64 = 1_000_000;

/// Where a limit lies: at −∞, among the reals, or at +∞.
fn side(limit: &Expr) -> Ordering {
    limit.extended().filter(|value| value.finite().is_none()).map_or(Ordering::Equal, |infinity| infinity.sign())
}

/// The condition that an integral runs upward, as a truth value where that is at hand.
fn is_upward(from: &Expr, to: &Expr) -> Expr {
    if side(from) != side(to) {
        return (side(from) < side(to)).into();
    }
    let test = from.at_most(to);
    if test.is_constant() && !test.has(Feature::Quantity) && holds_at(&test.defined(), &Point::new()) == Some(true) {
        return holds_at(&test, &Point::new()).map_or(test, Expr::from);
    }
    test
}

/// The interval between two limits, taken upward unless they are known to descend.
/// There is none between an infinity and itself.
pub fn between(from: &Expr, to: &Expr) -> Option<Range> {
    if side(from).is_ne() && side(from) == side(to) {
        return None;
    }
    let bound = |limit: &Expr| side(limit).is_eq().then(|| Bound { value: limit.clone(), open: false });
    let (lower, upper) = if is_upward(from, to).is(0) { (to, from) } else { (from, to) };
    Some(Range { lower: bound(lower), upper: bound(upper), integers: false })
}

/// The oriented integral, from the one over the interval `between` its limits.
pub fn integral(over_interval: Quantity, from: &Expr, to: &Expr) -> Expr {
    let upward = is_upward(from, to);
    let mut downward = over_interval.clone();
    if !upward.is(0)
        && let Region::Range(range) = &mut downward.over[0].region
    {
        std::mem::swap(&mut range.lower, &mut range.upper);
    }
    upward.select(&over_interval.into(), &-&Expr::from(downward))
}

/// Keeps one direction of each integral whose limits never cross in the regions where `given` holds.
/// The rules for quantities do more with a plain integral than with a choice between two.
pub fn directed(expr: &Expr, over: &[Binding], given: &Expr) -> Expr {
    if !expr.has(Feature::Quantity) {
        return expr.clone();
    }
    let always = |test: Expr| {
        let goal = given.defined().and(given).and(&test.defined()).implies(&test);
        let bindings = bindings(&Claim { statement: test, over: over.to_vec(), given: given.clone() });
        matches!(budget::at_most(STEPS, || decide(&goal, &bindings)), Decision::Holds)
    };
    expr.rewrite(&mut |part| {
        let Node::If(test, upward, downward) = part.node() else { return None };
        let (Node::Compare(_, from, to), Node::Quantity(quantity)) = (test.node(), upward.node()) else { return None };
        if quantity.over.len() != 1 || test.has(Feature::Quantity) || *part != integral((**quantity).clone(), from, to) {
            return None;
        }
        // Each direction is defined only where its limits are, and both are 0 where the limits meet.
        let is_own = matches!(&quantity.over[0].region, Region::Range(range) if *range == Range::closed(from.clone(), to.clone()));
        if !is_own || quantity.measure != Measure::Integral {
            None
        } else if always(test.clone()) {
            Some(upward.clone())
        } else if always(from.compare(Signs::NONNEGATIVE, to)) {
            Some(downward.clone())
        } else {
            None
        }
    })
}
