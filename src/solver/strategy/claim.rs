//! Judging a claim about every point of a region.
//!
//! A short proof is looked for first. Failing that, the solver decides the claim by its own means, which also finds
//! counterexamples and faults in the input, and a proof of that verdict is looked for.

use std::cell::LazyCell;

use itertools::Itertools;

use super::basis::{Basis, proving_steps};
use super::bounds::pointwise;
use super::explain::{aside, holds_when, sides_at};
use super::{Fact, Ground, Sides, Verdict};
use crate::budget::{self, Effort};
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point};
use crate::kernel::number::{Signs, bits};
use crate::kernel::proof::{Claim, Method, Proof};
use crate::solver::counterexample::{self, Wanted, Witness, holds_at};
use crate::solver::decide::{self, Decision, decide};
use crate::solver::integrate::with_closed_sums;
use crate::solver::plan::{
    CELL_BY_CELL, CONDITION_STEPS, DEFINEDNESS_PARTS, DESCENT_STEPS, EXPLAINING_STEPS, FIRST_DESCENT_STEPS, FIRST_LOOK,
    FIRST_LOOK_STEPS, FIRST_REFUTING_STEPS, LONGER_LOOK, MORE_DIGITS_PARTS, OPEN_CLAIM_PARTS, REFUTING_STEPS,
    SCRUTINY_PARTS, SEARCH, SIMPLER_WITNESS_STEPS,
};
use crate::solver::prove::{Hints, prove};
use crate::solver::quantity::{Evaluator, Measured, Value};
use crate::solver::region;
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

const MOST_SIMPLE_POINTS: usize = 60;
/// A witness with a coordinate of more bits, and with few coordinates, is replaced by one of round numbers if one will do.
const LONGEST_COORDINATE: u64 = 40;
const MOST_ROUNDED: usize = 3;
const ROUND: [i32; 8] = [0, 1, 2, 3, 5, 10, 100, 1000];
const UNSURE: Stop = Stop::Unsupported("it is not known whether both sides are defined on the whole region");

impl Claim {
    /// The claim with a formula for each sum that has one.
    pub fn with_closed_sums(&self) -> Self {
        let close = |binding: &Binding| Binding {
            symbol: binding.symbol.clone(),
            region: binding.region.map(with_closed_sums),
        };
        Self {
            statement: with_closed_sums(&self.statement),
            over: self.over.iter().map(close).collect(),
            given: with_closed_sums(&self.given),
        }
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
    pub(super) fn confirms(&self, goal: &Expr, witness: &Witness) -> bool {
        let inside = Expr::all(self.over.iter().map(Binding::membership));
        let check = || match witness.points.as_slice() {
            [point] => holds_at(&inside.defined().and(&inside).implies(goal), point) == Some(false),
            [first, last] => {
                counterexample::is_crossing(&inside.implies(goal), first, last)
                    || [first, last].iter().all(|end| holds_at(&inside, end) == Some(true))
                        && self.is_box()
                        && counterexample::is_crossing(goal, first, last)
            }
            _ => false,
        };
        budget::separately(EXPLAINING_STEPS + budget::left(), check).0
    }

    fn is_box(&self) -> bool {
        region::as_frame(&self.over).is_some_and(|frame| frame.iter().all(|(_, range)| !range.integers))
    }

    /// On a region that is written out, a missing value is an error. Free symbols just avoid it.
    /// This decides whether a condition has a value on those regions.
    fn has_values(&self, condition: &Expr) -> Result<Decision, Trouble> {
        let is_written = |guard: &Expr| {
            guard.symbols().iter().all(|symbol| self.over.iter().any(|binding| binding.symbol == *symbol))
        };
        match budget::share(DEFINEDNESS_PARTS, || decide(&condition.guards_hold(&is_written), &self.bindings())) {
            Decision::Fails(witness) => Err(decide::undefined(condition, witness)),
            decision => Ok(decision),
        }
    }

    /// A point of its regions at which a condition holds, from a numerical search.
    fn point_where(&self, condition: &Expr, wanted: Wanted, steps: u64) -> Option<Witness> {
        let bindings = self.bindings();
        let variables = bindings.iter().map(|binding| binding.symbol.clone()).collect_vec();
        let inside = Expr::all(bindings.iter().map(Binding::membership)).and(condition);
        aside(steps, || counterexample::point_where(&inside, &variables, wanted))
    }

    /// Whether the side condition confines the points to a curve, which cutting a region into parts does not find.
    fn lies_on_curve(&self) -> bool {
        let is_curve = |part: &Expr| matches!(part.node(), Node::Compare(Signs::ZERO, ..)) && part.has(Feature::Curve);
        self.given.conjuncts().iter().any(is_curve)
    }

    /// A claim that speaks of no point is an error, and one that may not is undecided.
    fn check_speaks(&self, condition: &Expr) -> Result<(), Trouble> {
        let is_found = LazyCell::new(|| self.point_where(condition, Wanted::Any, DESCENT_STEPS).is_some());
        if self.lies_on_curve() && *is_found {
            return Ok(());
        }
        let search = || decide(&condition.defined().and(condition).negated(), &self.bindings());
        match budget::separately(EXPLAINING_STEPS + budget::left(), search).0 {
            Decision::Fails(_) => Ok(()),
            Decision::Holds => Err(Trouble::Empty),
            Decision::Open(_) if *is_found => Ok(()),
            Decision::Open(_) => Err(Stop::Unsupported("no point was found that the claim speaks of").into()),
        }
    }

    /// A point with round coordinates at which the claim fails too, if the witness has long ones.
    fn rounder(&self, witness: &Witness) -> Option<Witness> {
        let (point, whole) = (witness.points.iter().exactly_one().ok()?, self.whole());
        let is_long = point.values().filter_map(Expr::number).any(|value| bits(value) > LONGEST_COORDINATE);
        (is_long && point.len() <= MOST_ROUNDED && !whole.has(Feature::Quantity)).then_some(())?;
        let values = ROUND.iter().flat_map(|value| [*value, -value]).dedup().map(Expr::from);
        let points = point.keys().map(|_| values.clone()).multi_cartesian_product();
        let points = points.map(|values| point.keys().cloned().zip(values).collect());
        let inside = Expr::all(self.over.iter().map(Binding::membership));
        let goal = inside.and(&whole.defined()).implies(&whole);
        let point = aside(SIMPLER_WITNESS_STEPS, || counterexample::first_failure(&goal, points))?;
        Some(Witness { points: vec![point] }).filter(|witness| self.confirms(&goal, witness))
    }

    pub(super) fn refuted_by(&self, witness: Witness, digits: u32) -> Fact {
        let witness = self.rounder(&witness).unwrap_or(witness);
        let point = witness.points.iter().exactly_one().ok();
        let sides = point.and_then(|point| aside(EXPLAINING_STEPS, || sides_at(&self.statement, point, digits)));
        let ground = sides.map_or(Ground::Proof, |sides| Ground::Sides(Box::new(sides)));
        let mut fact = Fact::trusting(Method::Decision, Verdict::Refuted, ground);
        fact.witness = witness.points.into_iter().filter(|point| !point.is_empty()).collect();
        if !self.free_symbols().is_empty() || self.whole().has(Feature::Quantity) {
            let steps = if self.whole().has(Feature::Quantity) { EXPLAINING_STEPS / 2 } else { CONDITION_STEPS };
            fact.holds_when = aside(steps, || holds_when(self));
        }
        fact
    }

    fn left_open(&self, reason: Stop) -> Fact {
        let applies = self.whole().defined().and(&self.given);
        let agreeing =
            aside(EXPLAINING_STEPS, || Some(counterexample::agreeing(&applies, &self.statement, &self.bindings())));
        Fact::new(
            Verdict::Undecided,
            Basis::default(),
            Ground::Open { reason, agreeing: agreeing.unwrap_or(0), claim: None },
        )
    }

    /// What has to hold at every point of the regions, and whether both sides are known to have values there.
    fn goal(&self) -> Result<(Expr, bool), Trouble> {
        let whole = self.whole();
        if whole.has(Feature::Infinity) && !whole.has(Feature::Quantity) {
            return Err(Stop::Unsupported("an infinite value stands inside a formula").into());
        }
        let is_total = matches!(self.has_values(&whole)?, Decision::Holds);
        let is_plain = is_total && self.free_symbols().is_empty();
        Ok((if is_plain { whole } else { whole.defined().implies(&whole) }, is_total))
    }

    fn by_descent(&self, goal: &Expr, steps: u64) -> Option<Witness> {
        self.point_where(&self.given.and(&self.statement.opposite()), Wanted::Exact, steps)
            .filter(|witness| self.confirms(goal, witness))
    }

    /// A claim that fails only on a thin set, or far out, is slow to be refuted by cutting its region into parts.
    fn refuted_by_short_descent(&self, digits: u32) -> Option<Fact> {
        let whole = Some(self.whole()).filter(|_| !self.lies_on_curve())?;
        let witness =
            aside(FIRST_REFUTING_STEPS, || self.by_descent(&whole.defined().implies(&whole), FIRST_DESCENT_STEPS))?;
        // A side without a value somewhere is a fault in the input, which the decision reports.
        aside(FIRST_REFUTING_STEPS, || self.goal().ok())?;
        Some(self.refuted_by(witness, digits))
    }

    /// A counterexample that is quick to find. Most false claims have one, and so have most faults in the input.
    fn quick_refutation(&self, digits: u32) -> Result<Option<Fact>, Trouble> {
        let settled = self.with_closed_sums().settled(&mut Evaluator::new(&Assumptions::none(), digits.min(5)))?;
        let (goal, _) = settled.goal()?;
        let on_curve = if settled.lies_on_curve() { settled.by_descent(&goal, budget::left()) } else { None };
        let witness = on_curve.or_else(|| match decide(&goal, &settled.bindings()) {
            Decision::Fails(witness) => Some(witness).filter(|witness| settled.confirms(&goal, witness)),
            _ => None,
        });
        Ok(witness.map(|witness| settled.refuted_by(witness, digits)))
    }

    /// The solver's verdict on a claim whose quantities without parameters have their values.
    fn decide_settled(&self, digits: u32) -> Result<Fact, Trouble> {
        let ((goal, is_total), whole) = (self.goal()?, self.whole());
        let on_curve = if self.lies_on_curve() { self.by_descent(&goal, DESCENT_STEPS) } else { None };
        let decision = match on_curve.map_or_else(|| decide(&goal, &self.bindings()), Decision::Fails) {
            open @ Decision::Open(_) if !self.lies_on_curve() => {
                self.by_descent(&goal, DESCENT_STEPS).map_or(open, Decision::Fails)
            }
            decision => decision,
        };
        match decision {
            Decision::Fails(witness) if self.confirms(&goal, &witness) => Ok(self.refuted_by(witness, digits)),
            Decision::Fails(_) => {
                Ok(Fact::open(Stop::Unsupported("a counterexample was found and could not be confirmed")))
            }
            Decision::Open(reason) => Ok(self.left_open(reason)),
            Decision::Holds => {
                self.check_speaks(&whole.defined().and(&self.given))?;
                Ok(if is_total {
                    Fact::trusting(Method::Decision, Verdict::Proved, Ground::Proof)
                } else {
                    Fact::open(UNSURE)
                })
            }
        }
    }

    /// The values of the two sides, if the claim compares two numbers.
    fn sides(&self, evaluator: &mut Evaluator<'_>, digits: u32) -> Option<Sides> {
        let Node::Compare(relation, left, right) = self.statement.node() else { return None };
        if !self.whole().is_constant() || !self.over.is_empty() {
            return None;
        }
        let [left, right] =
            [left, right].map(|side| evaluator.evaluate(side).map(|side| Value::of(&side, digits)).ok());
        Some(Sides { left: left?, relation: *relation, right: right? })
    }

    /// One try, with quantities measured to the digits of `aim`. Also tells whether more digits could help.
    fn decide_at(&self, evaluator: &mut Evaluator<'_>, parts: u64, digits: u32) -> Result<(Fact, bool), Trouble> {
        let settled = budget::share(parts, || self.settled(evaluator))?;
        let is_rough = settled.whole().has(Feature::Enclosed) && !evaluator.measured.is_empty();
        let mut fact =
            match budget::separately(budget::left().max(EXPLAINING_STEPS), || settled.decide_settled(digits)).0 {
                Err(Trouble::Stopped(reason)) => Fact::open(reason),
                fact => fact?,
            };
        if fact.verdict() != Verdict::Undecided
            && let Some(sides) = self.sides(evaluator, digits)
        {
            fact.ground = Ground::Sides(Box::new(sides));
        }
        Ok((fact, is_rough))
    }

    /// The solver's verdict. Quantities are measured to a few digits, and to more while that may settle it.
    pub fn decide(&self, digits: u32, measured: &mut Vec<(Expr, Measured)>) -> Result<Fact, Trouble> {
        let (order, mut fact) = (Assumptions::none(), Fact::open(Stop::Exhausted));
        for (round, aim) in [digits.min(5), digits, 3 * digits].into_iter().dedup().enumerate() {
            let mut evaluator = Evaluator::new(&order, aim);
            let found = self.decide_at(&mut evaluator, if round == 0 { 1 } else { MORE_DIGITS_PARTS }, digits);
            let is_enclosed = evaluator.measured.iter().any(|(_, measured)| measured.value.formula.is_none());
            measured.append(&mut evaluator.measured);
            let is_rough;
            (fact, is_rough) = match found {
                Err(Trouble::Stopped(Stop::Exhausted)) if round > 0 => break,
                // The test of an `if`, or the first half of an `and`, may be what lacks digits.
                Err(Trouble::Stopped(reason)) => {
                    let may_pass = is_enclosed && !matches!(reason, Stop::Exhausted);
                    (Fact::open(reason), may_pass)
                }
                found => found?,
            };
            if round == 0 && fact.verdict() != Verdict::Proved {
                let found = aside(budget::left().max(EXPLAINING_STEPS) / 2, || pointwise(self, measured, digits));
                fact = found.filter(|found| found.verdict() != Verdict::Undecided).unwrap_or(fact);
            }
            if fact.verdict() != Verdict::Undecided || !is_rough {
                break;
            }
        }
        Ok(fact)
    }

    /// A counterexample that the kernel confirms. It is looked for before the solver is taken at its word.
    fn checked_refutation(&self, digits: u32, steps: u64) -> Option<Fact> {
        let witness = self.point_where(&self.given.and(&self.statement.opposite()), Wanted::Exact, DESCENT_STEPS)?;
        let fact = with_proof(self, self.refuted_by(witness, digits), Vec::new(), steps);
        (fact.verdict() == Verdict::Refuted && fact.basis().trusted().is_empty()).then_some(fact)
    }

    /// A numerical search cannot follow a quantity as its parameters move, so some simple values are tried.
    fn refuted_at_simple_point(&self, digits: u32, steps: u64) -> Option<Fact> {
        let frame = region::as_frame(&self.bindings())
            .filter(|frame| !frame.is_empty() && self.statement.has(Feature::Quantity))?;
        let goal = self.whole().defined().implies(&self.whole());
        let fails = |point: &Point| budget::left() > 0 && holds_at(&goal, point) == Some(false);
        let point =
            aside(DESCENT_STEPS, || counterexample::simple_points(&frame).take(MOST_SIMPLE_POINTS).find(fails))?;
        let witness = Some(Witness { points: vec![point] }).filter(|witness| self.confirms(&goal, witness))?;
        Some(with_proof(self, self.refuted_by(witness, digits), Vec::new(), steps))
    }

    /// The refutation of a claim about numbers, from a proof of its opposite.
    fn disproved(&self, hints: &Hints, steps: u64) -> Option<Fact> {
        let failure = self.bindings().is_empty().then(|| self.failure_at(&Point::new()))?;
        let proof = budget::separately(steps, || prove(&failure, SEARCH, hints)).0?;
        let with_value = |statement: Expr, premise: &Proof| match premise.claim.statement.node() {
            Node::Compare(Signs::ZERO, quantity, value) if quantity.quantity().is_some() => {
                statement.replacing(quantity, value)
            }
            _ => statement,
        };
        let measured = proof.premises.iter().fold(self.statement.clone(), with_value);
        let sides = aside(EXPLAINING_STEPS, || sides_at(&measured, &Point::new(), Effort::DIGITS));
        let ground = sides.map_or(Ground::Proof, |sides| Ground::Sides(Box::new(sides)));
        Some(Fact::new(Verdict::Refuted, Basis::checked(&failure, proof, steps).ok()?, ground))
    }

    /// The verdict that a proof gives, once the claim is known to be well posed.
    pub(super) fn proved_by(&self, proof: Proof, steps: u64) -> Result<Fact, Trouble> {
        let (obligation, plain) = (self.obligation(), self.with_closed_sums());
        let basis = Basis::checked(&obligation, proof, steps)?;
        let order = Assumptions::none();
        let mut evaluator = Evaluator::new(&order, 5);
        let region = Self { statement: true.into(), ..plain.clone() }.settled(&mut evaluator)?;
        if !plain.statement.has(Feature::Quantity) && !plain.free_symbols().is_empty() {
            Self { statement: plain.statement.clone(), ..region.clone() }
                .has_values(&region.given.implies(&plain.statement))?;
        }
        if !matches!(region.has_values(&region.given)?, Decision::Holds) {
            return Err(UNSURE.into());
        }
        let granted = Self { statement: obligation.given.clone(), ..region.clone() }.with_closed_sums();
        granted.check_speaks(&region.given.and(&evaluator.evaluate(&granted.statement)?))?;
        Ok(Fact::new(Verdict::Proved, basis, Ground::Proof))
    }
}

/// The solver's verdict on a claim, with a proof in the place of the solver's word if one is found in so many steps.
pub fn with_proof(claim: &Claim, fact: Fact, measured: Vec<(Expr, Measured)>, steps: u64) -> Fact {
    let obligation = match (fact.verdict(), fact.witness.as_slice()) {
        (Verdict::Undecided, _) => return fact,
        (Verdict::Proved, _) => claim.obligation(),
        (Verdict::Refuted, [point]) => claim.failure_at(point),
        (Verdict::Refuted, _) if claim.bindings().is_empty() => claim.failure_at(&Point::new()),
        (Verdict::Refuted, _) => claim.failure(),
    };
    let hints = Hints { measured, witness: fact.witness.clone() };
    match Basis::certify(&obligation, &hints, steps, Method::Decision) {
        Ok(basis) => fact.resting_on(basis),
        Err(reason) => Fact::open(reason),
    }
}

/// Whether the search for a proof goes before the solver's decision. The solver can spend all that it has on a true
/// claim with curves and symbols, and its enclosures never show that a curved region has an exact area.
fn is_for_prover(claim: &Claim) -> bool {
    let is_curved_region = |part: &Expr| part.quantity().is_some_and(|own| own.given.has(Feature::Curve));
    match claim.statement.node() {
        _ if !claim.bindings().is_empty() => claim.whole().has(Feature::Curve),
        Node::Compare(Signs::ZERO, ..) => claim.statement.parts().iter().any(is_curved_region),
        _ => false,
    }
}

/// A proof that takes little to find.
fn first_look(claim: &Claim, allowed: u64) -> Option<(Proof, u64)> {
    let (steps, passes) = match (claim.whole(), claim.bindings().len()) {
        (whole, count) if whole.has(Feature::Quantity) || count == 0 => return None,
        // The solver would cut a network into the same cells, so the kernel may as well do it.
        (whole, _) if !whole.has(Feature::Curve) => (allowed / 2, CELL_BY_CELL),
        (_, count) => (FIRST_LOOK_STEPS.min(allowed / 4), if count == 1 { FIRST_LOOK } else { LONGER_LOOK }),
    };
    Some((budget::at_most(steps, || prove(&claim.obligation(), passes, &Hints::default()))?, steps))
}

fn judge_unstopped(claim: &Claim, digits: u32) -> Result<Fact, Trouble> {
    if let Some(judged) = claim.by_branching(digits) {
        return judged;
    }
    let (allowed, is_searched) = (budget::left(), is_for_prover(claim));
    let search = |hints: &Hints, steps: u64| {
        let proof = budget::separately(steps, || prove(&claim.obligation(), SEARCH, hints)).0?;
        Some(budget::separately(EXPLAINING_STEPS, || claim.proved_by(proof, steps)).0)
    };
    if let Some((proof, steps)) = first_look(claim, allowed) {
        return claim.proved_by(proof, steps);
    }
    if is_searched {
        let steps = proving_steps(allowed, 0);
        let has_quantity = claim.whole().has(Feature::Quantity);
        let fact = glance_within(claim, digits, if has_quantity { REFUTING_STEPS } else { FIRST_REFUTING_STEPS })?;
        if fact.verdict() == Verdict::Refuted {
            return Ok(fact);
        }
        if !has_quantity && let Some(fact) = claim.refuted_by_short_descent(digits) {
            return Ok(with_proof(claim, fact, Vec::new(), steps));
        }
        if let Some(judged) = search(&Hints::default(), steps) {
            return judged;
        }
    }
    let (before, mut measured) = (budget::spent(), Vec::new());
    let fact = claim.with_closed_sums().decide(digits, &mut measured)?;
    let steps = proving_steps(allowed, budget::spent() - before);
    // The same search would fail again.
    let is_repeated = is_searched && measured.is_empty();
    if fact.verdict() == Verdict::Undecided
        && let Some(refuted) = claim.refuted_at_simple_point(digits, steps)
    {
        return Ok(refuted);
    }
    match fact.verdict() {
        Verdict::Refuted => Ok(with_proof(claim, fact, measured, steps)),
        Verdict::Proved => {
            let more = if is_repeated && steps < 2 * proving_steps(allowed, 0) { 0 } else { steps };
            let fact = with_proof(claim, fact, measured, more);
            let is_unchecked = fact.verdict() == Verdict::Proved && !fact.basis().trusted().is_empty();
            Ok(if is_unchecked { claim.checked_refutation(digits, steps).unwrap_or(fact) } else { fact })
        }
        Verdict::Undecided if is_repeated && allowed / OPEN_CLAIM_PARTS <= proving_steps(allowed, 0) => Ok(fact),
        Verdict::Undecided => {
            // The enclosure of an integral has not settled it, and would keep the search from an antiderivative.
            measured.retain(|(_, own)| own.notes.area.is_none());
            let (hints, steps) = (Hints { measured, witness: Vec::new() }, allowed / OPEN_CLAIM_PARTS);
            search(&hints, steps).unwrap_or_else(|| Ok(claim.disproved(&hints, steps).unwrap_or(fact)))
        }
    }
}

/// Refutes a claim if that takes little, and else leaves it open.
pub fn glance(claim: &Claim, digits: u32) -> Result<Fact, Trouble> {
    glance_within(claim, digits, REFUTING_STEPS)
}

fn glance_within(claim: &Claim, digits: u32, most: u64) -> Result<Fact, Trouble> {
    let steps = proving_steps(budget::left(), 0);
    Ok(match budget::at_most(most.min(budget::left() / 4), || budget::stoppable(|| claim.quick_refutation(digits))) {
        Ok(Ok(Some(fact))) => with_proof(claim, fact, Vec::new(), steps),
        Ok(Ok(None) | Err(Trouble::Stopped(_))) | Err(_) => Fact::open(Stop::Exhausted),
        Ok(Err(fault)) => return Err(fault),
    })
}

/// Refutes a claim if the solver's decision does, with a part of the budget. No proof is looked for if it holds.
pub fn scrutiny(claim: &Claim, digits: u32) -> Result<Fact, Trouble> {
    let (steps, mut measured) = (proving_steps(budget::left(), 0), Vec::new());
    let decide = || budget::stoppable(|| claim.with_closed_sums().decide(digits, &mut measured));
    Ok(match budget::share(SCRUTINY_PARTS, decide) {
        Ok(Ok(fact)) if fact.verdict() == Verdict::Refuted => with_proof(claim, fact, measured, steps),
        Ok(Ok(fact)) => fact,
        Ok(Err(Trouble::Stopped(reason))) => Fact::open(reason),
        Err(exhausted) => Fact::open(exhausted.into()),
        Ok(Err(fault)) => return Err(fault),
    })
}

/// Judges a claim. Quantities are measured to so many digits, and to more if that is not enough.
pub fn judge(claim: &Claim, digits: u32) -> Result<Fact, Trouble> {
    let fact = match budget::stoppable(|| judge_unstopped(claim, digits)).unwrap_or_else(|stop| Err(stop.into())) {
        Err(Trouble::Stopped(reason)) => Fact::open(reason),
        judged => judged?,
    };
    Ok(fact.about(claim))
}
