//! What adds to a refutation: the two sides at the witness, and the condition under which the claim does hold.

use itertools::Itertools;

use super::Sides;
use crate::budget::{self, Effort};
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Function, Node, Point};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Claim, Context};
use crate::solver::counterexample::holds_at;
use crate::solver::plan::CONDITION_STEPS;
use crate::solver::quantity::{Evaluator, Value};
use crate::solver::region;
use crate::solver::signs::{Assumptions, merge};
use crate::solver::trouble::Trouble;

/// A condition with more nodes than this explains nothing.
const LONGEST_CONDITION: u32 = 60;

/// Runs work that only adds to a verdict, on a meter of its own.
pub fn aside<T>(steps: u64, work: impl FnOnce() -> Option<T>) -> Option<T> {
    budget::separately(steps, || budget::stoppable(work)).0.ok()?
}

/// The values of the parameters for which the claim holds, if cases settle that exactly.
pub fn holds_when(claim: &Claim) -> Option<Expr> {
    let frame = region::as_frame(&claim.bindings()).filter(|frame| (1..=4).contains(&frame.len()))?;
    let whole = Assumptions::of_frame(&frame).ok()??.given(&claim.given).ok()??;
    let applies = claim.whole().defined().and(&claim.given);
    let holds = |case: &Assumptions, condition: &Expr| {
        case.holds(&Evaluator::new(case, Effort::DIGITS).evaluate(condition).map_err(Trouble::stop)?)
    };
    let cases = whole.cases(|case| holds(case, &applies)?.then(|| holds(case, &claim.statement)).transpose()).ok()?;
    let merged = merge(&whole, &cases, |truth, (_, other)| truth == other || *truth == Some(true) && other.is_none());
    let conditions = merged.into_iter().filter(|case| case.result == Some(true)).map(|case| case.when).collect_vec();
    let condition = conditions.into_iter().reduce(|a, b| a.or(&b))?;
    let is_readable =
        condition.size() < LONGEST_CONDITION && condition.number().is_none() && !condition.has(Feature::Enclosed);
    let is_as_long = matches!(condition.node(), Node::Compare(..))
        && condition.symbols() == claim.statement.symbols()
        && condition.symbols().len() > 1
        && condition.size() >= claim.statement.size();
    // The cases may have spent all that this work had.
    let tells_more = || Some(!is_as_long && !restates(&condition, &claim.statement));
    (is_readable && aside(CONDITION_STEPS, tells_more)?).then_some(condition)
}

/// The difference of the sides of each comparison in a condition.
fn differences(condition: &Expr) -> Result<Vec<Form>, Stop> {
    match condition.node() {
        Node::Compare(_, left, right) => Ok(vec![Context::default().form(&(left - right))?]),
        Node::If(first, then, otherwise) => {
            [first, then, otherwise].into_iter().map(differences).flatten_ok().collect()
        }
        _ => Ok(Vec::new()),
    }
}

/// Whether a factor is a constant times powers of e, and so has one sign throughout.
fn is_scale(factor: &Expr) -> bool {
    match factor.node() {
        Node::Apply(Function::Exp, _) => true,
        Node::Power(base, exponent) if exponent.is_constant() => is_scale(base),
        Node::Product(factors) => factors.iter().all(is_scale),
        _ => factor.is_constant(),
    }
}

/// Whether every comparison of the statement comes back in the condition, only rearranged or scaled.
fn restates(condition: &Expr, statement: &Expr) -> bool {
    let (Ok(told), Ok(asked)) = (differences(condition), differences(statement)) else { return false };
    let is_multiple = |a: &Form, b: &Form| !b.is_zero() && is_scale(&(a / b).pretty());
    let is_same = |told: &Form, asked: &Form| {
        // Clearing a denominator tells something only if it leaves a symbol to be read off.
        let is_solved = told.symbols().len() == 1 && told.numerator().degree(|atom| !atom.is_constant()) == 1;
        is_multiple(told, asked) || !is_solved && is_multiple(&told.numerator().into(), &asked.numerator().into())
    };
    asked.iter().filter(|asked| !asked.is_constant()).all(|asked| told.iter().any(|told| is_same(told, asked)))
}

/// The comparison to blame for a condition's value at a point, with its two sides there.
pub fn sides_at(condition: &Expr, point: &Point, digits: u32) -> Option<Sides> {
    match condition.node() {
        Node::Compare(relation, left, right) => {
            let order = Assumptions::none();
            let value = |side: &Expr, digits: u32| {
                Evaluator::new(&order, digits)
                    .evaluate(&side.at(point))
                    .ok()
                    .filter(Expr::is_constant)
                    .map(|side| Value::of(&side, digits))
            };
            let sides = |digits: u32| {
                Some(Sides { left: value(left, digits)?, relation: *relation, right: value(right, digits)? })
            };
            sides(digits)
                .filter(|sides| sides.left.against(&sides.right).satisfy(*relation).is_some())
                .or_else(|| sides(4 * digits))
        }
        Node::If(first, then, otherwise) => {
            let next = if holds_at(first, point)? { then } else { otherwise };
            sides_at(if next.number().is_some() { first } else { next }, point, digits)
        }
        _ => None,
    }
}
