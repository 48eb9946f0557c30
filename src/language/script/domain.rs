//! The values of its free symbols at which a claim has a value, as a short condition.
//!
//! The exact condition comes from `Expr::defined`. Simpler ones are guessed, and take its place
//! only once `decide` has shown them to be equivalent.

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Range};
use crate::kernel::number::Signs;
use crate::solver::Trouble;
use crate::solver::decide::{Decision, decide};
use crate::solver::plan::FIRST_LOOK;
use crate::solver::prove::{Hints, prove};
use crate::solver::quantity::Evaluator;
use crate::solver::region::as_frame;
use crate::solver::signs::{Assumptions, merge};
use crate::solver::strategy::Claim;

/// The budget for one assertion, and for one question on the way.
const STEPS: u64 = 6_000_000;
const QUESTION: u64 = 200_000;
/// A condition with more nodes than this is not worth reading.
const LONGEST: u32 = 120;
const DIGITS: u32 = 12;
/// Strict ones come first, so that `x >= 0 and x != 0` becomes `x > 0`.
const RELATIONS: [Signs; 5] =
    [Signs::POSITIVE, Signs::NEGATIVE, Signs::NONNEGATIVE, Signs::NONPOSITIVE, Signs::NONZERO];

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// Both sides have a value wherever the regions and the side condition allow.
    Whole,
    /// Among those points, they have one exactly where this holds.
    Where(Expr),
    /// They may lack a value somewhere, and no short condition says where.
    Unstated,
}

/// The regions of a claim, and the whole line for each free symbol.
pub(super) fn bindings(claim: &Claim) -> Vec<Binding> {
    let free = claim.free_symbols().into_iter().map(|symbol| Binding::new(&symbol, Range::default()));
    claim.over.iter().cloned().chain(free).collect()
}

/// The condition, taken as false where it has no value.
fn total(condition: &Expr) -> Expr {
    condition.defined().and(condition)
}

/// The condition without what the test of a choice repeats in its branches, as for the two directions
/// of an integral. Tests have values where they are reached, so one between equal branches can go.
fn without_repeats(condition: &Expr) -> Expr {
    match condition.node() {
        Node::Compare(Signs::NONZERO, truth, zero) if zero.is(0) && is_conjunction(truth) => truth.clone(),
        Node::If(test, then, otherwise) => {
            let mut then = without_repeats(then);
            let mut otherwise = without_repeats(otherwise);
            if let Node::Compare(Signs::NONPOSITIVE, low, high) = test.node() {
                let assuming = |branch: &Expr, known: &Expr| {
                    Expr::all(branch.conjuncts().into_iter().filter(|part| part != known))
                };
                then = assuming(&then, test);
                otherwise = assuming(&otherwise, &high.at_most(low));
            }
            if then == otherwise { then } else { without_repeats(test).select(&then, &otherwise) }
        }
        _ => condition.clone(),
    }
}

fn is_conjunction(expr: &Expr) -> bool {
    expr.conjuncts().iter().all(|part| matches!(part.node(), Node::Compare(..)))
}

/// Turns `x >= a` round before `x <= b`, so that the two are printed as one chain.
fn chained(mut conditions: Vec<Expr>) -> Vec<Expr> {
    for position in 1..conditions.len() {
        if let Node::Compare(above, middle, low) = conditions[position - 1].node()
            && let Node::Compare(below, same, _) = conditions[position].node()
            && middle == same
            && [Signs::POSITIVE, Signs::NONNEGATIVE].contains(above)
            && [Signs::NEGATIVE, Signs::NONPOSITIVE].contains(below)
        {
            let relation = if *above == Signs::POSITIVE { Signs::NEGATIVE } else { Signs::NONPOSITIVE };
            conditions[position - 1] = low.compare(relation, middle);
        }
    }
    conditions
}

/// A choice between two conditions, in terms of `and` and `or`.
fn without_choices(condition: &Expr) -> Expr {
    let Node::If(test, then, otherwise) = condition.node() else { return condition.clone() };
    let [test, then, otherwise] = [test, then, otherwise].map(without_choices);
    if otherwise.is(0) || then.is(1) {
        test.select(&then, &otherwise)
    } else if otherwise.is(1) {
        test.negated().or(&then)
    } else if then.is(0) {
        test.negated().and(&otherwise)
    } else {
        test.and(&then).or(&test.negated().and(&otherwise))
    }
}

/// Whether a condition has a short proof on a claim's region, also where it speaks of all terms of a sum.
fn is_evident(claim: &Claim, condition: &Expr) -> bool {
    let terms = match condition.node() {
        Node::Compare(Signs::POSITIVE, least, zero) if zero.is(0) => least.quantity(),
        _ => None,
    };
    let goal = match terms.filter(|all| all.measure == Measure::Inf && all.body.is_condition()) {
        Some(all) => {
            Claim { statement: all.body.clone(), over: [&claim.over[..], &all.over].concat(), ..claim.clone() }
        }
        None => Claim { statement: condition.clone(), ..claim.clone() },
    };
    budget::at_most(QUESTION, || prove(&goal, FIRST_LOOK, &Hints::default())).is_some()
}

/// The points of some regions at which a condition holds.
struct Points<'a> {
    over: &'a [Binding],
    given: Expr,
}

impl Points<'_> {
    fn meeting(&self, condition: &Expr) -> Self {
        Self { over: self.over, given: self.given.and(&total(condition)) }
    }

    fn all_meet(&self, condition: &Expr) -> bool {
        let goal = self.given.implies(&total(condition));
        budget::left() > 0 && matches!(budget::at_most(QUESTION, || decide(&goal, self.over)), Decision::Holds)
    }

    fn agree_on(&self, first: &Expr, second: &Expr) -> bool {
        self.meeting(first).all_meet(second) && self.meeting(second).all_meet(first)
    }

    /// The cases of the signs in which a condition holds.
    fn cases(&self, condition: &Expr) -> Option<Expr> {
        let Ok(Some(whole)) = Assumptions::of_frame(&as_frame(self.over)?) else { return None };
        let condition = total(condition);
        let holds =
            |case: &Assumptions| case.holds(&Evaluator::new(case, DIGITS).evaluate(&condition).map_err(Trouble::stop)?);
        let cases = whole.cases(holds).ok()?;
        let merged = merge(&whole, &cases, |truth, (_, other)| truth == other);
        merged.into_iter().filter(|case| case.result).map(|case| case.when).reduce(|a, b| a.or(&b))
    }

    /// The simplest condition found that holds at the same points.
    fn simplest(&self, condition: &Expr) -> Expr {
        let cases = budget::at_most(QUESTION, || self.cases(condition)).filter(|cases| !cases.has(Feature::Enclosed));
        let parts = cases.iter().flat_map(Expr::parts);
        let thresholds =
            parts.filter(|part| part.number().is_some()).chain([0.into(), 1.into()]).unique().collect_vec();
        // A short condition in solved form beats a shorter one that the reader has to solve.
        let cases = cases.filter(|cases| cases.size() <= 2 * condition.size());
        let mut guesses = Vec::new();
        if let [symbol] = condition.symbols() {
            let pairs = RELATIONS.into_iter().cartesian_product(&thresholds);
            guesses.extend(pairs.map(|(relation, threshold)| Expr::from(symbol).compare(relation, threshold)));
        }
        guesses
            .into_iter()
            .chain(cases)
            .find(|guess| self.agree_on(condition, guess))
            .unwrap_or_else(|| condition.clone())
    }

    /// Leaves out each condition that follows from the others.
    fn needed(&self, mut conditions: Vec<Expr>) -> Vec<Expr> {
        for position in (0..conditions.len()).rev() {
            let candidate = conditions.remove(position);
            if !self.meeting(&Expr::all(conditions.iter().cloned())).all_meet(&candidate) {
                conditions.insert(position, candidate);
            }
        }
        conditions
    }
}

impl Domain {
    /// The domain of an assertion, from the claims that it was judged as.
    pub fn of(claims: &[Claim]) -> Self {
        let search = || {
            let distinct = claims.iter().unique_by(|claim| (claim.statement.defined(), &claim.given, &claim.over));
            let mut domains = distinct.map(Self::of_claim);
            let first = domains.next().unwrap_or(Self::Whole);
            if domains.all(|domain| domain == first) { first } else { Self::Unstated }
        };
        budget::separately(STEPS, search).0
    }

    fn of_claim(claim: &Claim) -> Self {
        if claim.free_symbols().is_empty() || claim.statement.defined().is(1) {
            return Self::Whole;
        }
        // A quantity without parameters that has a value is no condition on anything.
        let settled = |expr: &Expr| {
            budget::share(4, || Evaluator::new(&Assumptions::none(), DIGITS).evaluate(expr))
                .unwrap_or_else(|_| expr.clone())
        };
        let over = bindings(claim);
        let points = Points { over: &over, given: total(&settled(&claim.given)) };
        let mut defined = settled(&claim.statement.defined());
        if defined.has(Feature::Quantity) {
            defined = Expr::all(defined.conjuncts().into_iter().filter(|condition| !is_evident(claim, condition)));
        }
        if defined.is_writable() {
            defined = without_repeats(&defined);
        }
        let everywhere = || decide(&points.given.implies(&defined), &over);
        if matches!(budget::share(2, everywhere), Decision::Holds) {
            return Self::Whole;
        }
        if !defined.is_writable() {
            return Self::Unstated;
        }
        let mut conditions: Vec<Expr> = Vec::new();
        for condition in defined.conjuncts().iter().unique().sorted_by_key(|condition| condition.size()) {
            let so_far = points.meeting(&Expr::all(conditions.iter().cloned()));
            if !so_far.all_meet(condition) {
                conditions.extend(so_far.simplest(condition).conjuncts());
            }
        }
        let condition = without_choices(&Expr::all(chained(points.needed(conditions))));
        if condition.is(1) {
            Self::Whole
        } else if condition.size() > LONGEST || condition.is_constant() || condition.has(Feature::Enclosed) {
            Self::Unstated
        } else {
            Self::Where(condition)
        }
    }
}
