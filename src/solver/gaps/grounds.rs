//! What a reader would call the reasons for a step. A proof also holds much that only shows its terms to have values.

use itertools::Itertools;

use crate::kernel::expr::{Expr, Node};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Law, Need, Proof, Rule};

/// Whether two statements have a part in common, read from either side.
fn overlap(first: &Expr, second: &Expr) -> bool {
    let is_same = |(a, b): (Expr, Expr)| match (a.node(), b.node()) {
        (Node::Compare(_, p, q), Node::Compare(_, r, s)) => (p, q) == (r, s) || (p, q) == (s, r),
        _ => a == b,
    };
    first.conjuncts().into_iter().cartesian_product(second.conjuncts()).any(is_same)
}

/// The facts that the last step of a proof is about.
fn wanted_by(proof: &Proof) -> Vec<Expr> {
    let last = proof.premises.last().map(|premise| premise.claim.statement.clone());
    let condition = |need: Need| if let Need::True(condition) = need { Some(condition) } else { None };
    match &proof.rule {
        Rule::Abstraction(data) => data.facts.clone(),
        Rule::Chain(links) => links.clone(),
        Rule::Substitution(pairs) => pairs.iter().map(|(old, new)| old.compare(Signs::ZERO, new)).chain(last).collect(),
        Rule::Law(law) => match &**law {
            Law::Specialization(general, _) => vec![general.clone()],
            law => law.inference().into_iter().flat_map(|own| own.needs).filter_map(condition).collect(),
        },
        _ => last.into_iter().chain([proof.claim.statement.clone()]).collect(),
    }
}

/// The facts from outside a proof that its conclusion is drawn from.
pub struct Grounds(Vec<Expr>);

impl Grounds {
    pub fn of(proof: &Proof) -> Self {
        let mut wanted = wanted_by(proof);
        let premises = if matches!(proof.rule, Rule::Abstraction(_)) { &[] } else { &proof.premises[..] };
        for premise in premises.iter().rev() {
            if !premise.claim.is_unconditional() || wanted.iter().any(|own| overlap(own, &premise.claim.statement)) {
                wanted.extend(Self::of(premise).0);
            }
        }
        Self(wanted)
    }

    pub fn has(&self, fact: &Expr) -> bool {
        self.0.iter().any(|own| overlap(own, fact))
    }
}

/// The rule by which a proof ends, leaving out those that only pass a result on.
pub fn last_rule(proof: &Proof) -> Option<Rule> {
    match &proof.rule {
        Rule::Logic | Rule::Abstraction(_) | Rule::Substitution(_) | Rule::Instance(..) => {
            last_rule(proof.premises.last()?)
        }
        rule => Some(rule.clone()),
    }
}
