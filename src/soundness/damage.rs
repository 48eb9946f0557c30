//! Real proofs, damaged at random. Whatever the kernel still accepts has to be true.

use itertools::Itertools;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{PAIRS, claim};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Node, Range};
use crate::kernel::number::{Signs, ratio};
use crate::kernel::proof::{self, Claim, Proof, Rule};
use crate::solver::plan::SEARCH;
use crate::solver::prove::{Hints, prove};
use crate::solver::strategy::Verdict;

const ROUNDS: usize = 60;

fn pick(random: &mut TestRng, count: usize) -> usize {
    random.next_u32() as usize % count.max(1)
}

fn each_step(proof: &mut Proof, visit: &mut dyn FnMut(&mut Proof)) {
    visit(proof);
    proof.premises.iter_mut().for_each(|premise| each_step(premise, visit));
}

fn some_step<'a>(proof: &'a mut Proof, random: &mut TestRng) -> &'a mut Proof {
    match pick(random, proof.premises.len() + 1) {
        0 => proof,
        position => some_step(&mut proof.premises[position - 1], random),
    }
}

/// Converts every expression of a step, and those of its rule that a damaged statement would have to match.
fn convert(step: &mut Proof, change: &dyn Fn(&Expr) -> Expr) {
    let Claim { statement, over, given } = &mut step.claim;
    (*statement, *given) = (change(statement), change(given));
    over.iter_mut().for_each(|binding| binding.region = binding.region.map(change));
    let data = match &mut step.rule {
        Rule::Cases(all) | Rule::Algebra(all) | Rule::Sign(all) | Rule::Chain(all) | Rule::Gradient(all, _) => {
            all.iter_mut().collect()
        }
        Rule::Substitution(pairs) => pairs.iter_mut().flat_map(|(old, new)| [old, new]).collect(),
        Rule::Induction(_, one)
        | Rule::Periodicity(_, one)
        | Rule::Telescope(one)
        | Rule::Fubini(one)
        | Rule::Range(one) => vec![one],
        Rule::MeanValue(data) => vec![&mut data.function, &mut data.slope, &mut data.anchor],
        Rule::Tangent(data) => vec![&mut data.touching, &mut data.argument],
        Rule::Increasing(data) => data.arguments.iter_mut().chain(&mut data.values).collect(),
        Rule::Antiderivative(data) => data.ends.iter_mut().chain([&mut data.primitive]).collect(),
        Rule::Extremum(data) => data.bound.iter_mut().chain([&mut data.value]).collect(),
        _ => Vec::new(),
    };
    data.into_iter().for_each(|expr| *expr = change(expr));
}

/// Replaces a part wherever it stands, inside quantities too.
fn replaced(expr: &Expr, old: &Expr, new: &Expr) -> Expr {
    if expr == old { new.clone() } else { expr.map(|part| replaced(part, old, new)) }
}

fn all_parts(expr: &Expr) -> Vec<Expr> {
    expr.node().children().into_iter().flat_map(all_parts).chain([expr.clone()]).collect()
}

/// Changes one sign, multiplier or relation of the claim, and the proof along with it, so that most steps still fit.
fn damage_throughout(proof: &mut Proof, random: &mut TestRng) {
    let ends = proof.claim.over.iter().flat_map(|binding| binding.region.parts());
    let parts = ends.chain([&proof.claim.statement, &proof.claim.given]).flat_map(all_parts).collect_vec();
    let parts = parts.iter().filter(|part| matches!(part.node(), Node::Compare(..) | Node::Number(_))).collect_vec();
    let old = parts[pick(random, parts.len())].clone();
    let new = match old.node() {
        Node::Compare(_, a, b) => {
            let relations =
                [Signs::NEGATIVE, Signs::NONPOSITIVE, Signs::ZERO, Signs::NONNEGATIVE, Signs::POSITIVE, Signs::NONZERO];
            a.compare(relations[pick(random, relations.len())], b)
        }
        _ => [-&old, &old + &1.into(), &old - &ratio(1, 100).into(), &old * &ratio(101, 100).into()][pick(random, 4)]
            .clone(),
    };
    // The 0 and the 1 in a condition are its truth values.
    let change = |expr: &Expr| {
        if expr.is(1) || matches!(expr.node(), Node::If(..)) && old.number().is_some() {
            expr.clone()
        } else {
            replaced(expr, &old, &new)
        }
    };
    if pick(random, 3) == 0 { convert(proof, &change) } else { each_step(proof, &mut |step| convert(step, &change)) }
}

/// Takes away a hypothesis of the claim, or a bound of one of its regions.
fn drop_side_condition(proof: &mut Proof, random: &mut TestRng) {
    let Claim { over, given, .. } = &mut proof.claim;
    let (mut conditions, position) = (given.conjuncts(), pick(random, over.len() + 1));
    match over.get_mut(position) {
        Some(binding) => *binding = Binding::new(&binding.symbol, Range::default()),
        None => {
            conditions.remove(pick(random, conditions.len()));
            *given = Expr::all(conditions);
        }
    }
}

fn damage_step(step: &mut Proof, random: &mut TestRng) {
    let (first, second) = (pick(random, step.premises.len()), pick(random, step.premises.len()));
    match (pick(random, 4), &mut step.rule) {
        (0, Rule::Cases(conditions)) => drop(conditions.pop()),
        (1, _) if !step.premises.is_empty() => drop(step.premises.remove(first)),
        (2, _) if !step.premises.is_empty() => step.premises.swap(first, second),
        (3, _) if first != second => step.premises[first].claim = step.premises[second].claim.clone(),
        _ => step.premises.iter_mut().for_each(|premise| premise.claim.given = true.into()),
    }
}

fn is_accepted(proof: &Proof) -> bool {
    budget::separately(20_000_000, || budget::stoppable(|| proof::check(proof.clone()).is_ok())).0 == Ok(true)
}

fn proof_of(text: &str) -> Proof {
    budget::separately(50_000_000, || prove(&claim(text).obligation(), SEARCH, &Hints::default())).0.expect(text)
}

#[test]
fn the_proof_of_a_true_claim_does_not_pass_for_its_false_twin() {
    for (holds, fails) in PAIRS {
        let proof = proof_of(holds);
        assert!(is_accepted(&proof), "{holds}");
        assert!(!is_accepted(&Proof { claim: claim(fails).obligation(), ..proof }), "{fails}");
    }
}

#[test]
fn no_damaged_proof_of_a_false_statement_is_accepted() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[14; 32]);
    let (mut accepted, mut rejected) = (0, 0);
    for (text, _) in PAIRS {
        let (whole, mut seen) = (proof_of(text), Vec::new());
        for _ in 0..ROUNDS {
            let mut proof = whole.clone();
            if pick(&mut random, 4) == 0 {
                drop_side_condition(&mut proof, &mut random)
            } else {
                damage_throughout(&mut proof, &mut random)
            }
            for _ in 0..pick(&mut random, 3) {
                damage_step(some_step(&mut proof, &mut random), &mut random);
            }
            if !is_accepted(&proof) {
                rejected += 1;
            } else if !seen.contains(&proof.claim) {
                // The solver's own decision shares no rule with the proof. It finds a counterexample if there is one.
                let claim = proof.claim;
                let verdict = budget::separately(5_000_000, || claim.with_closed_sums().decide(12, &mut Vec::new())).0;
                assert!(!verdict.is_ok_and(|fact| fact.verdict() == Verdict::Refuted), "{text} became {claim:?}");
                accepted += 1;
                seen.push(claim);
            }
        }
    }
    assert!(rejected > PAIRS.len() * ROUNDS / 2 && accepted > PAIRS.len(), "{accepted} accepted, {rejected} rejected");
}
