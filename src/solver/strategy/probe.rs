//! A short rule for many equations on one region, as when a class answers one question.

use itertools::Itertools;

use super::{Basis, Fact, Ground, Verdict};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Proof, Rule};
use crate::solver::counterexample::{holds_at, rough_signs, simple_points};
use crate::solver::plan::PROBING_STEPS;
use crate::solver::region::as_frame;

const POINTS: usize = 6;
const CANDIDATES: usize = 200;

/// The `for` and `where` of some claims, and a few points that are known to meet them.
pub struct Probe {
    over: Vec<Binding>,
    given: Expr,
    points: Vec<Point>,
}

fn in_one_step(claim: Claim, rule: Rule) -> Option<Basis> {
    Basis::checked(&claim, Proof { claim: claim.clone(), rule, premises: Vec::new() }, 0).ok()
}

fn is_plain(statement: &Expr) -> bool {
    [Feature::Quantity, Feature::Infinity, Feature::Enclosed].into_iter().all(|feature| !statement.has(feature))
}

impl Probe {
    /// `free` is the other symbols that the equations may have.
    pub fn new(over: &[Binding], given: &Expr, free: &[Symbol]) -> Self {
        let written = over.iter().map(|binding| binding.symbol.clone()).collect_vec();
        let others = free.iter().chain(given.symbols()).unique().filter(|symbol| !written.contains(symbol));
        let bindings =
            over.iter().cloned().chain(others.map(|symbol| Binding::new(symbol, Range::default()))).collect_vec();
        let inside = Expr::all(over.iter().map(Binding::membership)).and(given);
        let is_inside = |point: &Point| holds_at(&inside.defined().and(&inside), point) == Some(true);
        // On a written region, a side condition that may lack a value has to be checked at every point.
        let frame = as_frame(&bindings).filter(|_| over.is_empty() || !given.has(Feature::Partial));
        let candidates = frame.iter().flat_map(|frame| simple_points(frame).take(CANDIDATES));
        Self {
            over: over.to_vec(),
            given: given.clone(),
            points: budget::share(8, || candidates.filter(is_inside).take(POINTS).collect()),
        }
    }

    fn evaluate(&self, equation: &Expr) -> Option<Fact> {
        let (defined, claim) = (
            equation.defined(),
            Claim { statement: equation.clone(), over: self.over.clone(), given: self.given.clone() },
        );
        let points = self.points.iter().filter(|point| holds_at(&defined, point) == Some(true));
        let mut points = points.filter(|point| equation.symbols().iter().all(|symbol| point.contains_key(symbol)));
        // The claim must speak of some point.
        let first = points.next()?;
        let may_hold = rough_signs(equation, first).meets(Signs::POSITIVE);
        let rule = if equation.is(1) { Rule::Logic } else { Rule::Algebra(Vec::new()) };
        if may_hold
            && (self.over.is_empty() || defined.is(1))
            && let Some(basis) = in_one_step(claim.obligation(), rule)
        {
            return Some(Fact::new(Verdict::Proved, basis, Ground::Proof));
        }
        let fails = |point: &&Point| holds_at(equation, point) == Some(false);
        let witness = if may_hold { [first].into_iter().chain(points).find(fails)? } else { first };
        let mut fact = Fact::new(Verdict::Refuted, in_one_step(claim.failure_at(witness), Rule::Logic)?, Ground::Proof);
        fact.witness.extend((!witness.is_empty()).then(|| witness.clone()));
        Some(fact)
    }

    /// A verdict on an equation, if a normal form or one of the points gives it.
    pub fn judge(&self, statement: &Expr) -> Option<Fact> {
        // An equation between two equal expressions is 1 from the start.
        let is_equation = statement.is(1) || matches!(statement.node(), Node::Compare(Signs::ZERO, ..));
        if !is_equation || !is_plain(statement) {
            return None;
        }
        budget::at_most(PROBING_STEPS, || budget::stoppable(|| self.evaluate(statement))).ok()?
    }
}
