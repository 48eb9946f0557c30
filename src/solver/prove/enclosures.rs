//! Comparisons that follow from enclosures which the kernel has computed already.

use std::sync::Arc;

use itertools::Itertools;

use super::prover::{Hints, Prover};
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Proof, Rule};
use crate::solver::outward;

const DIGITS: std::ops::RangeInclusive<u32> = 2..=64;

impl Prover<'_> {
    /// A bound on a quantity of a large network, or on its values.
    pub(super) fn by_relaxation(&self, goal: &Expr) -> Option<Proof> {
        self.hints.measured.iter().rev().filter_map(|(_, measured)| measured.notes.relaxed.as_ref()).find_map(
            |relaxed| {
                let (rule, quantity) = (Rule::Relaxation(Arc::clone(relaxed)), relaxed.quantity());
                let conclude = |lemmas: Vec<Proof>| self.conclude(goal, rule.clone(), lemmas);
                // The lemmas are goals too, and must not come back here.
                let plain = Prover { hints: &Hints::default(), ..self.clone() };
                conclude(Vec::new()).or_else(|| match goal.node() {
                    _ if !quantity.body.has(Feature::Partial) => None,
                    _ if goal.parts().contains(&quantity.clone().into()) => {
                        conclude(plain.region_lemmas(quantity, Signs::POSITIVE)?)
                    }
                    Node::Compare(_, left, right) if !goal.has(Feature::Quantity) => {
                        conclude(plain.has_value(&(left - right))?)
                    }
                    _ => None,
                })
            },
        )
    }

    /// Encloses all the integrals to the fewest digits that settle the goal. One at a time, each would have to guess the room
    /// that the others leave.
    pub(super) fn by_enclosures(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        let known =
            goal.parts().into_iter().filter_map(|part| Some((self.hints.area(&part)?.sum(), part))).collect_vec();
        if known.len() < 2 || !goal.is_constant() {
            return None;
        }
        let settles = |digits: &u32| {
            let difference = (left - right).rewrite(&mut |part| match known.iter().find(|(_, own)| own == part) {
                Some((enclosure, _)) => Some(Expr::enclosed(part.clone(), outward(enclosure, *digits))),
                None => self.hints.of(part)?.value.formula.clone(),
            });
            self.context.enclose(&difference).signs().within(*relation)
        };
        let digits = DIGITS.into_iter().find(settles)?;
        let mut general = Claim::from(goal.clone());
        let (mut point, mut premises) = (Point::new(), Vec::new());
        for (_, quantity) in known {
            let measured = self.measure(quantity.quantity()?, digits).ok()?;
            let bounds = self.assuming([&measured.claim.statement]).context.bounds(&quantity)?;
            let name = self.new_symbol(&general.statement);
            general.over.push(Binding::new(&name, Range::closed(bounds.lower, bounds.upper)));
            general.statement = general.statement.replacing(&quantity, &(&name).into());
            point.insert(name, quantity);
            premises.push(measured);
        }
        premises.push(self.prove_for(&general.over, &general.given, &general.statement)?);
        self.conclude(goal, Rule::Instance(general, point), premises)
    }
}
