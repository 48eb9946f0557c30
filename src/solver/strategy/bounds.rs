//! Bounds on extrema and Lipschitz constants, which are claims about every point.

use super::{Fact, Ground, Sides, Verdict};
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Method};
use crate::solver::decide;
use crate::solver::quantity::{self, Measured, Value};

use crate::kernel::Stop;
use crate::solver::{counterexample, extrema, region};

fn is_real(expr: &Expr) -> bool {
    !expr.has(Feature::Infinity) && !expr.parts().iter().any(quantity::may_be_infinite)
}

/// A statement that bounds a supremum from above or an infimum from below: the quantity and the bound.
pub(super) fn as_bound(statement: &Expr) -> Option<(&Quantity, &Expr)> {
    let Node::Compare(relation, left, right) = statement.node() else { return None };
    [(left, *relation, right), (right, -*relation, left)].into_iter().find_map(|(side, relation, bound)| {
        let Node::Quantity(quantity) = side.node() else { return None };
        let fits = match quantity.measure {
            Measure::Sup | Measure::Linf | Measure::Lipschitz => relation == Signs::NONPOSITIVE,
            measure => measure == Measure::Inf && relation == Signs::NONNEGATIVE,
        };
        let is_plain = !bound.has(Feature::Quantity)
            && is_real(bound)
            && !quantity.parts().any(|part| part.has(Feature::Quantity));
        (fits && is_plain).then_some((&**quantity, bound))
    })
}

/// Judges `lipschitz(g) ≤ ρ` for constants, with two points if it is false.
pub fn lipschitz_bound(quantity: &Quantity, measured: &Measured, rho: &Expr) -> Fact {
    let region = Expr::all(quantity.over.iter().map(Binding::membership)).and(&quantity.given);
    let compared = Fact::compared(Method::Decision, measured.value.clone(), Signs::NONPOSITIVE, Value::of(rho, 12));
    match extrema::is_lipschitz(quantity, measured, rho) {
        Ok(None) => Fact::trusting(Method::Decision, Verdict::Proved, compared.ground),
        Ok(Some(pair)) if counterexample::exceeds(&quantity.body, &region, rho, &pair) => {
            let [change, allowance] = counterexample::change_and_allowance(&quantity.body, rho, &pair);
            let values = |digits: u32| Sides {
                left: Value::of(&change, digits),
                relation: Signs::NONPOSITIVE,
                right: Value::of(&allowance, digits),
            };
            let sides = Some(values(12))
                .filter(|sides| sides.left.enclosure.lower > sides.right.enclosure.upper)
                .unwrap_or_else(|| values(100));
            let mut fact = Fact::trusting(Method::Decision, Verdict::Refuted, Ground::Sides(Box::new(sides)));
            fact.witness = pair.into();
            fact
        }
        _ if compared.verdict() != Verdict::Undecided => compared,
        found => Fact::open(found.err().unwrap_or(Stop::Exhausted)),
    }
}

/// A bound on an extremum is a claim about every point, which may be settled where the extremum
/// is not, and which has a witness.
pub fn pointwise(claim: &Claim, measured: &[(Expr, Measured)], digits: u32) -> Option<Fact> {
    let (quantity, bound) = as_bound(&claim.statement).filter(|(_, bound)| {
        bound.defined().is(1) || !bound.is_constant() || decide::check_defined(bound, &[]).is_ok()
    })?;
    if quantity.measure == Measure::Lipschitz {
        let measured =
            measured.last().filter(|_| claim.statement.is_constant() && claim.over.is_empty() && claim.given.is(1))?;
        return Some(lipschitz_bound(quantity, &measured.1, bound));
    }
    let variables = quantity.variables();
    let is_taken = |symbol: &Symbol| {
        claim.whole().uses(symbol) || claim.bindings().iter().any(|binding| binding.symbol == *symbol)
    };
    // Parameters in the function could make it undefined or its region empty, which a pointwise claim would pass over.
    if variables.iter().any(is_taken)
        || !(claim.statement.is_constant() || quantity.body.defined().is(1) && quantity.given.is(1))
        || region::as_frame(&quantity.over).is_none()
    {
        return None;
    }
    let function = if quantity.measure == Measure::Linf { quantity.body.abs() } else { quantity.body.clone() };
    let statement =
        claim.statement.rewrite(&mut |part| matches!(part.node(), Node::Quantity(_)).then(|| function.clone()));
    let over = [claim.over.clone(), quantity.over.clone()].concat();
    let mut fact =
        Claim { statement, over, given: claim.given.and(&quantity.given) }.decide(digits, &mut Vec::new()).ok()?;
    // The condition found for one point would name the quantity's own variables.
    fact.holds_when = None;
    Some(fact)
}
