//! Proofs by computation: cell by cell, box by box, and by how a function grows far out.

use std::sync::Arc;

use itertools::Itertools;

use super::prover::{Prover, excess};
use super::rewrite::LONGEST_LINK;
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Frame, Node, Symbol};
use crate::kernel::limit::End;
use crate::kernel::number::{Float, Signs};
use crate::kernel::proof::{Context, Proof, Rule, Subdivision, Tiling, tail_of};
use crate::kernel::taylor::FAST;
use crate::solver::region::as_bindings;

/// The precision for boxes that `f64` does not settle, and how often a side may be halved at each.
const PRECISE: u32 = 256;
const FAST_HALVINGS: usize = 56;
const PRECISE_HALVINGS: usize = 140;
/// A tail starts at a power of two, up to this one.
const LATEST_START: u32 = 30;
/// A box in more dimensions has so many corners that a goal is first tried on all of space.
const MOST_SIDES: usize = 6;
/// The distances from a zero at which an interval is cut.
const NEAR: [(i64, i64); 2] = [(1, 1), (1, 8)];

impl Prover<'_> {
    /// Two long networks in one input are compared sooner on their pieces than by their normal forms.
    pub(in crate::solver) fn by_pieces_of_long_networks(&self, goal: &Expr) -> Option<Proof> {
        let is_equation = matches!(goal.node(), Node::Compare(Signs::ZERO, ..));
        (is_equation && goal.size() > LONGEST_LINK && goal.symbols().len() == 1).then(|| self.by_pieces(goal))?
    }

    pub(in crate::solver) fn by_pieces(&self, goal: &Expr) -> Option<Proof> {
        let is_linear = |condition: &Expr| !condition.has(Feature::Curve) && !condition.has(Feature::Quantity);
        let has_kinks = |condition: &Expr| {
            condition.node().children().iter().any(|side| side.has(Feature::Switch) && !side.is_constant())
        };
        // That a symbol is an integer would cut its range into all its members.
        let is_usable = |fact: &Expr| is_linear(fact) && !fact.is_constant() && !fact.states_wholeness();
        let facts = self
            .facts_about(goal)
            .into_iter()
            .filter(is_usable)
            .sorted_by_key(|fact| has_kinks(fact) || matches!(fact.node(), Node::Compare(Signs::NONZERO, ..)))
            .collect_vec();
        if !is_linear(goal) || !has_kinks(goal) && !facts.iter().any(has_kinks) {
            return None;
        }
        let everywhere = (goal.symbols().len() > MOST_SIDES)
            .then(|| budget::share(2, || Tiling::of_statement(goal, &true.into())).ok());
        let tiling = everywhere.flatten().or_else(|| Tiling::of_statement(goal, &Expr::all(facts)).ok())?;
        self.conclude(goal, Rule::Pieces(Arc::new(tiling)), self.has_value(goal)?)
    }

    pub(in crate::solver) fn by_subdivision(&self, goal: &Expr) -> Option<Proof> {
        excess(goal).filter(|(_, wanted)| *wanted != Signs::ZERO)?;
        let facts = self.facts_about(goal).into_iter().filter(|fact| !fact.states_wholeness());
        let guards = goal.defined().conjuncts();
        let facts = facts.filter(|fact| !guards.contains(fact) && !fact.is_constant()).collect_vec();
        let frame = |condition: &Expr| -> Frame {
            condition.symbols().iter().map(|x| (x.clone(), self.constant_range(x))).collect()
        };
        let in_box = Context::default().within(&as_bindings(&frame(&Expr::all(facts.clone()).and(goal))), &true.into());
        let given = Expr::all(facts.into_iter().filter(|fact| !in_box.holds(fact)));
        let frame = frame(&given.and(goal));
        let fast = || Subdivision::new::<f64>(goal, &given, frame.clone(), FAST, FAST_HALVINGS * frame.len());
        let precise =
            || Subdivision::new::<Float>(goal, &given, frame.clone(), PRECISE, PRECISE_HALVINGS * frame.len());
        let subdivision = budget::share(2, fast).or_else(|_| budget::share(8, precise)).ok()?;
        self.conclude(goal, Rule::Subdivision(Arc::new(subdivision)), Vec::new())
    }

    /// The ends of a goal's one variable that are infinite, or at which the goal has no value.
    fn far_ends<'g>(&self, goal: &'g Expr) -> Option<(&'g Symbol, Vec<End>)> {
        let [x] = goal.symbols() else { return None };
        let ends = self.constant_range(x).both_ends().into_iter();
        Some((x, ends.filter(|end| end.at.iter().all(|at| !self.context.is_real(&goal.with(x, at)))).collect()))
    }

    /// The first start from which a tail shows the goal.
    fn tail_start(goal: &Expr, x: &Symbol, end: &End) -> Option<Expr> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        let shows =
            |start: &Expr| tail_of(&(left - right), x, end, start).is_some_and(|tail| tail.signs().within(*relation));
        let starts = (0..=LATEST_START).map(|power| Expr::from(1 << power)).collect_vec();
        starts.last().filter(|last| shows(last))?;
        starts.into_iter().find(shows)
    }

    pub(in crate::solver) fn by_tail(&self, goal: &Expr) -> Option<Proof> {
        let (x, ends) = self.far_ends(goal)?;
        ends.into_iter().find_map(|end| {
            let start = Self::tail_start(goal, x, &end)?;
            self.conclude(goal, Rule::Tail(x.clone(), end, start), Vec::new())
        })
    }

    /// Cuts off a stretch near an end, on which a tail shows the goal.
    pub(in crate::solver) fn by_far_ends(&self, goal: &Expr) -> Option<Proof> {
        let (x, ends) = self.far_ends(goal)?;
        ends.into_iter().find_map(|end| {
            let edge = self.tidy(&end.point(x).with(x, &Self::tail_start(goal, x, &end)?));
            let beyond = Expr::from(x).compare(if end.upper { Signs::NONNEGATIVE } else { Signs::NONPOSITIVE }, &edge);
            if self.context.truth(&beyond).is_some() {
                None
            } else {
                self.by_cases(goal, vec![beyond.opposite(), beyond])
            }
        })
    }

    /// Cuts the line near a point at which the two sides meet, so that slopes can settle the part around it.
    pub(in crate::solver) fn by_zeros(&self, goal: &Expr) -> Option<Proof> {
        let ([x], (difference, _)) = (goal.symbols(), excess(goal)?) else { return None };
        let anchors = self.anchors(&difference.derivative(x), x, &self.constant_range(x));
        let zeros =
            anchors.into_iter().filter(|at| self.context.are_equal(&difference.with(x, at), &0.into())).collect_vec();
        let cuts = NEAR.iter().cartesian_product(&zeros).flat_map(|((top, bottom), zero)| {
            let (variable, reach) = (Expr::from(x), Expr::ratio(*top, *bottom));
            [variable.compare(Signs::NONNEGATIVE, &(zero + &reach)), variable.at_most(&(zero - &reach))]
        });
        let is_inside = |cut: &Expr| {
            let Node::Compare(relation, a, b) = cut.node() else { return false };
            self.context.truth(cut).is_none() && self.context.truth(&a.compare(*relation & Signs::NONZERO, b)).is_none()
        };
        let cut = cuts.into_iter().find(is_inside)?;
        self.by_cases(goal, vec![cut.opposite(), cut])
    }
}
