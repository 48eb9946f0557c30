//! Judging a claim about every point of a region.

use itertools::Itertools;

use super::bounds::{by_lipschitz, pointwise};
use super::induction::by_induction;
use super::{Fact, Ground, Sides, Verdict};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Point, Range, Symbol};
use crate::kernel::polynomial::Form;
use crate::solver::counterexample::{self, Witness, holds_at};
use crate::solver::decide::{self, Decision, decide};
use crate::solver::quantity::{Evaluator, Value};
use crate::solver::region;
use crate::solver::signs::{Assumptions, merge};
use crate::solver::stop::Stop;
use crate::solver::trouble::Trouble;

/// What the search for the condition under which a refuted claim holds may cost.
const EXPLAINING: u64 = 3_000_000;
/// A condition with more nodes than this explains nothing.
const LONGEST_CONDITION: u32 = 60;

/// `statement for over where given`
#[derive(Clone, Debug)]
pub struct Claim {
    pub statement: Expr,
    pub over: Vec<Binding>,
    pub given: Expr,
}

impl Claim {
    pub(super) fn whole(&self) -> Expr {
        self.given.implies(&self.statement)
    }

    /// The symbols that no region binds.
    pub fn free_symbols(&self) -> Vec<Symbol> {
        let parts = [&self.statement, &self.given]
            .into_iter()
            .chain(self.over.iter().flat_map(|binding| binding.region.parts()));
        parts
            .flat_map(Expr::symbols)
            .filter(|symbol| self.over.iter().all(|binding| binding.symbol != **symbol))
            .sorted()
            .dedup()
            .cloned()
            .collect()
    }

    pub(super) fn bindings(&self) -> Vec<Binding> {
        self.over
            .iter()
            .cloned()
            .chain(self.free_symbols().iter().map(|symbol| Binding::new(symbol, Range::default())))
            .collect()
    }

    /// The claim with a value for each quantity that has no parameters.
    fn settled(&self, evaluator: &mut Evaluator<'_>) -> Result<Self, Trouble> {
        let mut over = self.over.clone();
        for binding in &mut over {
            let ends: Vec<Expr> =
                binding.region.parts().into_iter().map(|end| evaluator.evaluate(end)).try_collect()?;
            if ends.iter().any(|end| end.has(Feature::Infinity) || end.has(Feature::Enclosed)) {
                return Err(Stop::Unsupported("an end of a region is not known exactly").into());
            }
            let mut ends = ends.into_iter();
            binding.region = binding.region.map(|_| ends.next().expect("there is a value for each end"));
        }
        decide::check_regions(&over)?;
        let given = evaluator.evaluate(&self.given)?;
        let statement = if given.is(0) { return Err(Trouble::Empty) } else { evaluator.evaluate(&self.statement)? };
        Ok(Self { statement, over, given })
    }

    /// Whether the goal really fails at the witness, and that lies in the region.
    fn confirms(&self, goal: &Expr, witness: &Witness) -> bool {
        let inside = Expr::all(self.over.iter().map(Binding::membership));
        match witness.points.as_slice() {
            [point] => holds_at(&inside.defined().and(&inside).implies(goal), point) == Some(false),
            [first, last] => {
                counterexample::is_crossing(&inside.implies(goal), first, last)
                    || [first, last].iter().all(|end| holds_at(&inside, end) == Some(true))
                        && self.is_box()
                        && counterexample::is_crossing(goal, first, last)
            }
            _ => false,
        }
    }

    fn is_box(&self) -> bool {
        region::as_frame(&self.over).is_some_and(|frame| frame.iter().all(|(_, range)| !range.integers))
    }

    /// The values of the parameters for which the claim holds, if cases settle that exactly.
    fn condition(&self) -> Option<Expr> {
        let frame = region::as_frame(&self.bindings()).filter(|frame| (1..=4).contains(&frame.len()))?;
        let whole = Assumptions::of_frame(&frame).ok()??.given(&self.given).ok()??;
        let applies = self.whole().defined().and(&self.given);
        let holds = |case: &Assumptions, condition: &Expr| {
            case.holds(&Evaluator::new(case, 12).evaluate(condition).map_err(Trouble::stop)?)
        };
        let cases =
            whole.cases(|case| holds(case, &applies)?.then(|| holds(case, &self.statement)).transpose()).ok()?;
        let merged =
            merge(&whole, &cases, |truth, (_, other)| truth == other || *truth == Some(true) && other.is_none());
        let conditions =
            merged.into_iter().filter(|case| case.result == Some(true)).map(|case| case.when).collect_vec();
        let condition = conditions.into_iter().reduce(|a, b| a.or(&b))?;
        let is_readable =
            condition.size() < LONGEST_CONDITION && condition.number().is_none() && !condition.has(Feature::Enclosed);
        (is_readable && !restates(&condition, &self.statement)).then_some(condition)
    }
}

/// The difference of the sides of each comparison in a condition.
fn differences(condition: &Expr) -> Result<Vec<Form>, Stop> {
    match condition.node() {
        Node::Compare(_, left, right) => Ok(vec![Assumptions::none().form(&(left - right))?]),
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

/// Runs work that only adds to a verdict, on a meter of its own.
fn aside<T>(steps: u64, work: impl FnOnce() -> Option<T>) -> Option<T> {
    budget::separately(steps, || budget::stoppable(work)).0.ok()?
}

/// The comparison to blame for a condition's value at a point, with its two sides there.
fn sides_at(condition: &Expr, point: &Point, digits: u32) -> Option<Sides> {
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

fn judge_settled(claim: &Claim, digits: u32) -> Result<Fact, Trouble> {
    let (whole, bindings) = (claim.whole(), claim.bindings());
    if whole.has(Feature::Infinity) && !whole.has(Feature::Quantity) {
        return Err(Stop::Unsupported("an infinite value stands inside a formula").into());
    }
    // On a region that is written out, a missing value is an error. Free symbols just avoid it.
    let is_written =
        |guard: &Expr| guard.symbols().iter().all(|symbol| claim.over.iter().any(|binding| binding.symbol == *symbol));
    let unsure = match budget::share(2, || decide(&whole.guards_hold(&is_written), &bindings)) {
        Decision::Fails(witness) => return Err(decide::undefined(&whole, witness)),
        Decision::Open(_) => {
            Some(Stop::Unsupported("it is not known whether both sides are defined on the whole region"))
        }
        Decision::Holds(_) => None,
    };
    let defined = whole.defined();
    let goal =
        if unsure.is_none() && claim.free_symbols().is_empty() { whole.clone() } else { defined.implies(&whole) };
    Ok(match decide(&goal, &bindings) {
        Decision::Fails(witness)
            if budget::separately(EXPLAINING + budget::left(), || claim.confirms(&goal, &witness)).0 =>
        {
            let sides = witness
                .points
                .iter()
                .exactly_one()
                .ok()
                .and_then(|point| aside(EXPLAINING, || sides_at(&claim.statement, point, digits)));
            let has_parameters = !claim.free_symbols().is_empty() || whole.has(Feature::Quantity);
            Fact {
                holds_when: if has_parameters { aside(EXPLAINING / 2, || claim.condition()) } else { None },
                witness: witness.points.into_iter().filter(|point| !point.is_empty()).collect(),
                ..Fact::new(Verdict::Refuted, sides.map_or(Ground::Witness, |sides| Ground::Sides(Box::new(sides))))
            }
        }
        Decision::Fails(_) => Fact::open(Stop::Unsupported("a counterexample was found and could not be confirmed")),
        Decision::Open(reason) => {
            let agreeing = aside(EXPLAINING, || {
                Some(counterexample::agreeing(&defined.and(&claim.given), &claim.statement, &bindings))
            })
            .unwrap_or(0);
            Fact::new(Verdict::Undecided, Ground::Open { reason, agreeing })
        }
        Decision::Holds(method) => match (
            unsure,
            budget::separately(EXPLAINING + budget::left(), || decide(&defined.and(&claim.given).negated(), &bindings))
                .0,
        ) {
            (_, Decision::Holds(_)) => return Err(Trouble::Empty),
            (None, Decision::Fails(_)) => Fact::new(Verdict::Proved, Ground::Everywhere(method)),
            (reason, _) => {
                Fact::open(reason.unwrap_or(Stop::Unsupported("no point was found that the claim speaks of")))
            }
        },
    })
}

/// Judges a claim. Quantities are measured to so many digits, and to more if that is not enough.
pub fn judge(claim: &Claim, digits: u32) -> Result<Fact, Trouble> {
    // An induction is over soon either way, and a search on an endless range may take all that there is.
    let judge = || budget::share(8, || by_induction(claim, digits)).map_or_else(|| judge_directly(claim, digits), Ok);
    budget::stoppable(judge).unwrap_or_else(|stop| Ok(Fact::open(stop.into())))
}

pub(super) fn judge_directly(claim: &Claim, digits: u32) -> Result<Fact, Trouble> {
    let order = Assumptions::none();
    let is_plain = claim.given.is(1) && claim.statement.defined().is(1);
    if let Some(fact) = is_plain.then(|| budget::share(4, || by_lipschitz(claim, digits))).flatten() {
        return Ok(fact);
    }
    let mut fact = Fact::open(Stop::Exhausted);
    let aims = [digits.min(5), digits, 3 * digits].into_iter().dedup().collect_vec();
    for (round, aim) in aims.iter().enumerate() {
        let mut evaluator = Evaluator::new(&order, *aim);
        let settled =
            if round == 0 { claim.settled(&mut evaluator) } else { budget::share(2, || claim.settled(&mut evaluator)) };
        let premises = std::mem::take(&mut evaluator.measured);
        let may_improve =
            settled.as_ref().is_ok_and(|settled| settled.whole().has(Feature::Enclosed)) && !premises.is_empty();
        let reserve = budget::left().max(EXPLAINING);
        fact = match settled.and_then(|settled| budget::separately(reserve, || judge_settled(&settled, digits)).0) {
            Err(Trouble::Stopped(_)) if round > 0 => break,
            Err(Trouble::Stopped(reason)) => Fact::open(reason),
            result => result?,
        };
        if let (true, Node::Compare(..)) = (
            claim.whole().is_constant() && claim.over.is_empty() && fact.verdict != Verdict::Undecided,
            claim.statement.node(),
        ) {
            let sides = claim
                .statement
                .node()
                .children()
                .into_iter()
                .map(|side| evaluator.evaluate(side).map(|side| Value::of(&side, digits)))
                .collect_tuple();
            if let (Some((Ok(left), Ok(right))), Node::Compare(relation, ..)) = (sides, claim.statement.node()) {
                fact.ground = Ground::Sides(Box::new(Sides { left, relation: *relation, right }));
            }
        }
        if round == 0 && fact.verdict != Verdict::Proved {
            let found = aside(reserve / 2, || pointwise(claim, &premises, digits));
            fact = found.filter(|found| found.verdict != Verdict::Undecided).unwrap_or(fact);
        }
        fact.premises = premises;
        if fact.verdict != Verdict::Undecided || !may_improve {
            break;
        }
    }
    Ok(fact)
}
