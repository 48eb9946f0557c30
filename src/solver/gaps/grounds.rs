//! What a reader would call the reasons for a step. A proof also holds much that only shows its terms to have values.

use itertools::Itertools;

use super::Closer;
use crate::kernel::expr::{Expr, Feature, Node, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Context, Law, Need, Proof, Rule};

const LONGEST_MINOR: u32 = 4;

/// Whether two statements have a part in common, read from either side.
fn overlap(first: &Expr, second: &Expr) -> bool {
    let is_same = |(a, b): (Expr, Expr)| match (a.node(), b.node()) {
        (Node::Compare(_, p, q), Node::Compare(_, r, s)) => (p, q) == (r, s) || (p, q) == (s, r),
        _ => a == b,
    };
    first.conjuncts().into_iter().cartesian_product(second.conjuncts()).any(is_same)
}

/// A proof about numbers under fewer hypotheses. The general claims inside it lose those that no longer follow.
fn narrowed(proof: &Proof, outer: &Context, given: Expr) -> Proof {
    let (claim, mut rule) = (Claim { given, ..proof.claim.clone() }, proof.rule.clone());
    let context = outer.within(&claim.over, &claim.given);
    let premises = match (&mut rule, &proof.premises[..]) {
        (Rule::Instance(general, point), [premise]) if premise.claim == *general => {
            general.given =
                Expr::all(general.given.conjuncts().into_iter().filter(|own| context.holds(&own.at(point))));
            vec![narrowed(premise, &context, general.given.clone())]
        }
        (Rule::Cases(_), cases) => {
            cases.iter().map(|case| narrowed(case, &context, case.claim.given.clone())).collect()
        }
        (_, premises) => premises.to_vec(),
    };
    Proof { claim, rule, premises }
}

/// The facts of an abstraction, without those that a reader might be pointed to and that its proof does without.
fn needed(facts: &[Expr], proof: &Proof, citable: &[Expr]) -> Vec<Expr> {
    let spelled = proof.claim.given.conjuncts();
    if spelled.len() != facts.len() {
        return facts.to_vec();
    }
    let (mut kept, top) = ((0..facts.len()).collect_vec(), Context::default());
    // That a symbol has a sign, or is an integer, is no reason to give, unless the writer has stated it.
    let is_minor =
        |fact: &Expr| !fact.has(Feature::Quantity) && fact.symbols().len() <= 1 && fact.size() <= LONGEST_MINOR;
    let is_telling = |fact: &Expr| !is_minor(fact) || citable.iter().any(|own| overlap(own, fact));
    for position in facts.iter().positions(is_telling) {
        let others = kept.iter().copied().filter(|own| *own != position).collect_vec();
        if top.accepts(&narrowed(proof, &top, Expr::all(others.iter().map(|own| spelled[*own].clone())))) {
            kept = others;
        }
    }
    kept.into_iter().map(|position| facts[position].clone()).filter(is_telling).collect()
}

/// The facts that the last step of a proof is about.
fn wanted_by(proof: &Proof, citable: &[Expr]) -> Vec<Expr> {
    let last = proof.premises.last().map(|premise| premise.claim.statement.clone());
    let condition = |need: Need| if let Need::True(condition) = need { Some(condition) } else { None };
    match &proof.rule {
        Rule::Abstraction(data) => {
            proof.premises.iter().flat_map(|premise| needed(&data.facts, premise, citable)).collect()
        }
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
    pub fn of(proof: &Proof, citable: &[Expr]) -> Self {
        let mut wanted = wanted_by(proof, citable);
        let premises = if matches!(proof.rule, Rule::Abstraction(_)) { &[] } else { &proof.premises[..] };
        for premise in premises.iter().rev() {
            if !premise.claim.is_unconditional() || wanted.iter().any(|own| overlap(own, &premise.claim.statement)) {
                wanted.extend(Self::of(premise, citable).0);
            }
        }
        Self(wanted)
    }

    /// What a fact says of an index is put in when that index is named, so no step of the proof shows it.
    /// Where another of the citable facts says just that, it is the one to cite.
    pub fn has(&self, fact: &Expr, citable: &[Expr], closer: &Closer) -> bool {
        let is_instance = |own: &Expr| {
            let Some((all, [index])) = fact.universal().map(|all| (all, &all.over[..])) else { return false };
            let is_at = |name: &Symbol| {
                let [body, region] =
                    [all.body.clone(), all.region()].map(|part| part.with(&index.symbol, &name.into()));
                overlap(own, &body) && closer.context.holds(&region)
            };
            !index.is_general() && own.symbols().iter().filter(|name| !name.is_function()).any(is_at)
        };
        let is_stated = |own: &Expr| citable.iter().any(|other| overlap(own, other));
        self.0.iter().any(|own| overlap(own, fact) || is_instance(own) && !is_stated(own))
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
