//! Absolute values, minima and maxima, handled by their bounds where cases would be many.

use itertools::Itertools;

use super::prover::{Prover, after, ascending};
use super::waves::in_single_angles;
use crate::kernel::expr::{Expr, Feature, Function, Node};
use crate::kernel::proof::{Proof, Rule};

const LONGEST: u32 = 120;

impl Prover<'_> {
    /// A chain of two links: a hypothesis, and one that a rule gives.
    fn extended(&self, statement: Expr, links: [Expr; 2], own: usize, rule: Rule) -> Option<Proof> {
        let lemma = self.conclude(&links[own], rule, Vec::new())?;
        self.conclude(&statement, Rule::Chain(links.into()), vec![lemma])
    }

    /// `u ≤ c` and `−u ≤ c`, from a hypothesis `|u| ≤ c`.
    fn halves(&self, fact: &Expr) -> Option<Vec<Proof>> {
        let (size, relation, bound) = ascending(fact)?;
        let Node::Apply(Function::Abs, u) = size.node() else { return None };
        let half = |own: Expr| {
            let half = Some(own.compare(relation, bound)).filter(|half| !self.context.holds(half))?;
            self.extended(half, [own.at_most(size), size.compare(relation, bound)], 0, Rule::Triangle(vec![own]))
        };
        Some([u.clone(), -u].into_iter().filter_map(half).collect())
    }

    /// `u ≤ a` and `u ≤ b` from a hypothesis `u ≤ min(a, b)`, and the like for a maximum.
    fn each_bound(&self, fact: &Expr) -> Option<Vec<Proof>> {
        let (less, relation, more) = ascending(fact)?;
        let stated = || less.compare(relation, more);
        let below = |a: &Expr| {
            self.extended(less.compare(relation, a), [stated(), more.at_most(a)], 1, Rule::Range(more.clone()))
        };
        let above = |a: &Expr| {
            self.extended(a.compare(relation, more), [a.at_most(less), stated()], 0, Rule::Range(less.clone()))
        };
        match (less.node(), more.node()) {
            (_, Node::Min(a, b)) => [a, b].into_iter().map(below).collect(),
            (Node::Max(a, b), _) => [a, b].into_iter().map(above).collect(),
            _ => None,
        }
    }

    /// Takes a hypothesis `|u| ≤ c` as `−c ≤ u ≤ c`, so that both halves can be multiplied with others.
    pub(in crate::solver) fn by_bounded_sizes(&self, goal: &Expr) -> Option<Proof> {
        let lemmas = self.facts_about(goal).iter().filter_map(|fact| self.halves(fact)).concat();
        let prover = Self { splits: self.splits.checked_sub(1).filter(|_| !lemmas.is_empty())?, ..self.clone() };
        prover.using(lemmas, |prover| prover.by_products_of_facts(goal))
    }

    /// Goes on with what a hypothesis says in the place of it, which leaves one kink less.
    fn unpacking(&self, goal: &Expr, unpack: fn(&Self, &Expr) -> Option<Vec<Proof>>) -> Option<Proof> {
        let next = Self { splits: self.splits.checked_sub(1)?, ..self.clone() };
        let unpacked = |fact: Expr| Some((unpack(self, &fact).filter(|lemmas| !lemmas.is_empty())?, fact));
        let (lemmas, fact) = self.facts_about(goal).into_iter().find_map(unpacked)?;
        let proof = next.knowing(&lemmas).forgetting(&fact).prove(goal)?;
        self.context.accepts(&after(lemmas.clone(), proof.clone())).then(|| self.using(lemmas, |_| Some(proof)))?
    }

    pub(in crate::solver) fn by_each_bound(&self, goal: &Expr) -> Option<Proof> {
        self.unpacking(goal, Self::each_bound)
    }

    /// Halves give a symbol its range, which an argument about curves needs.
    pub(in crate::solver) fn by_halves(&self, goal: &Expr) -> Option<Proof> {
        goal.has(Feature::Curve).then(|| self.unpacking(goal, Self::halves))?
    }

    /// `|a + b| ≤ |a| + |b| ≤ c`, where the sum may come from the addition formulas.
    pub(in crate::solver) fn by_sizes_of_terms(&self, goal: &Expr) -> Option<Proof> {
        let (size, relation, bound) = ascending(goal).filter(|_| goal.has(Feature::Curve) && goal.size() <= LONGEST)?;
        let Node::Apply(Function::Abs, sum) = size.node() else { return None };
        let Node::Sum(terms) = sum.node() else {
            let is_sum = in_single_angles(&self.context, sum).is_some_and(|own| matches!(own.node(), Node::Sum(_)));
            return is_sum.then(|| self.by_addition_formulas(goal))?;
        };
        let sizes = Expr::sum(terms.iter().map(Expr::abs));
        let links =
            [size.at_most(&sizes), Some(sizes.compare(relation, bound)).filter(|rest| self.is_plausible(rest))?];
        let mut premises = vec![self.conclude(&links[0], Rule::Triangle(terms.clone()), Vec::new())?];
        self.deeper()?.prove_next(&mut premises, &links[1])?;
        let chain = self.conclude(&size.compare(relation, bound), Rule::Chain(links.into()), premises)?;
        if chain.claim.statement == *goal { Some(chain) } else { self.conclude(goal, Rule::Logic, vec![chain]) }
    }
}
