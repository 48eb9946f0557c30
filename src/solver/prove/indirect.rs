//! Indirect proofs: the opposite of the goal is supposed, and leads to a contradiction.

use std::iter::successors;

use itertools::Itertools;

use super::prover::{Prover, excess, inequality};
use crate::kernel::expr::{Expr, Feature, Node};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Proof, Rule};

fn is_algebra(expr: &Expr) -> bool {
    !expr.parts().iter().any(|part| matches!(part.node(), Node::Apply(..)))
}

impl Prover<'_> {
    /// The goal, from something absurd under each of some conditions that together deny it.
    fn by_excluding(
        &self,
        goal: &Expr,
        denials: Vec<Expr>,
        absurdity: impl Fn(&Self) -> Option<Proof>,
    ) -> Option<Proof> {
        let mut premises = Vec::new();
        for denial in &denials {
            let inside = self.inside(&[], denial);
            if !inside.context.is_absurd() {
                let proof = absurdity(&inside)?;
                premises.push(Proof { claim: Claim { given: denial.clone(), ..proof.claim }, ..proof });
            }
        }
        self.conclude(goal, Rule::Cases([denials, vec![goal.clone()]].concat()), premises)
    }

    fn denied(&self, goal: &Expr) -> Option<Proof> {
        self.by_excluding(goal, vec![goal.opposite()], |inside| inside.by_contradiction(goal))
    }

    /// Where squares add up to 0, to suppose that two sides differ makes one of them positive.
    pub(in crate::solver) fn by_denial(&self, goal: &Expr) -> Option<Proof> {
        excess(goal).filter(|(_, signs)| *signs == Signs::ZERO)?;
        if self.has_samples() && self.equations(goal).is_empty() {
            return None;
        }
        self.denied(goal)
    }

    /// A hypothesis about a product says something of a factor once it is divided by the others, or the opposite is supposed.
    pub(in crate::solver) fn by_product_in_fact(&self, goal: &Expr) -> Option<Proof> {
        let facts = self.facts_about(goal);
        let has_product = facts.iter().any(|fact| fact.has(Feature::Curve)) && facts.iter().all(is_algebra);
        (has_product && !goal.has(Feature::Curve) && excess(goal).is_some_and(|(_, signs)| signs != Signs::ZERO))
            .then(|| self.by_multiple(goal).or_else(|| self.denied(goal)))?
    }

    /// The denial makes something positive, which squares and the hypotheses show is not. Since the denial may be
    /// multiplied by squares too, this reaches what no sum of squares shows directly.
    pub(in crate::solver) fn by_denial_and_squares(&self, goal: &Expr) -> Option<Proof> {
        let (difference, wanted) = inequality(goal)?;
        if goal.is_constant() || !is_algebra(goal) || !self.facts_about(goal).iter().all(is_algebra) {
            return None;
        }
        let positive =
            if wanted == Signs::POSITIVE { 1.into() } else { self.context.form(&-&difference).ok()?.expanded() };
        // Squares do not tell `x > 0` from `x ≥ 0`. If the claim fails at x = 0, then x has to be a factor.
        let symbols = goal.symbols().iter().map(Expr::from);
        let strict = symbols.filter(|symbol| self.context.holds(&symbol.has_sign(Signs::POSITIVE)));
        let product = Expr::product(strict.chain([positive.clone()]));
        let absurdity = |inside: &Self| {
            [&positive, &product].into_iter().dedup().find_map(|positive| {
                let squares = inside.as_squares(goal, &-positive, Signs::NONNEGATIVE)?;
                let zero = Expr::sum([positive.clone()].into_iter().chain(squares.terms()));
                inside.conclude(goal, Rule::Contradiction(zero), Vec::new())
            })
        };
        self.once("denied squares", goal, || self.by_excluding(goal, vec![goal.opposite()], absurdity))
    }

    /// That a comparison fails, with `<` or `>` for `≠` if the samples tell which.
    fn failure_of(&self, fact: &Expr) -> Expr {
        let Node::Compare(Signs::ZERO, left, right) = fact.node() else { return fact.opposite() };
        let seen = self.observed(&(left - right)) & Signs::NONZERO;
        left.compare(if seen.single().is_some() { seen } else { Signs::NONZERO }, right)
    }

    /// A plain goal from a curved hypothesis: wherever the goal fails, that hypothesis fails too.
    pub(in crate::solver) fn by_contraposition(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        self.deeper().filter(|_| !goal.is_constant() && !goal.has(Feature::Curve))?;
        let denials = match *relation {
            Signs::ZERO => [Signs::NEGATIVE, Signs::POSITIVE].map(|side| left.compare(side, right)).into(),
            _ => vec![goal.opposite()],
        };
        let is_apt = |fact: &Expr| excess(fact).is_some() && fact.has(Feature::Curve) && fact.uses_any(goal.symbols());
        let facts = self.facts_about(goal).into_iter().filter(is_apt).collect_vec();
        facts.iter().rev().find_map(|fact| {
            let absurdity = |inside: &Self| {
                let prover = inside.forgetting(fact).deeper()?;
                let failure = prover.prove(&prover.failure_of(fact))?;
                // A lemma on the way may contradict the hypothesis already, and the kernel then sees no more signs.
                let stages = successors(Some(&failure), |proof| proof.premises.last());
                let is_absurd = |proof: &&Proof| {
                    proof.claim.is_unconditional() && inside.assuming([&proof.claim.statement]).context.is_absurd()
                };
                stages.take_while(is_absurd).find(|proof| inside.context.accepts(proof)).cloned()
            };
            self.by_excluding(goal, denials.clone(), absurdity)
        })
    }
}
