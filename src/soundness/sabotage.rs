//! With faults in the solver, verdicts may be lost. None may turn.

use itertools::Itertools;

use super::{PAIRS, claim};
use crate::budget;
use crate::solver::sabotage::{Fault, with_faults};
use crate::solver::strategy::{Fact, Verdict, judge};

/// Each claim's fact under some faults, with its right verdict. A fault may also end in an error, or in a panic.
fn judged(faults: &[Fault]) -> Vec<(&'static str, Verdict, Option<Fact>)> {
    let rows = PAIRS.iter().flat_map(|(holds, fails)| [(*holds, Verdict::Proved), (*fails, Verdict::Refuted)]);
    let fact = |text: &str| {
        let claim = claim(text);
        let work = std::panic::AssertUnwindSafe(|| budget::separately(3_000_000, || judge(&claim, 12)).0.ok());
        with_faults(faults, || std::panic::catch_unwind(work).ok().flatten())
    };
    rows.map(|(text, right)| (text, right, fact(text))).collect()
}

#[test]
fn without_faults_every_pair_is_told_apart_by_the_kernel_alone() {
    for (text, right, fact) in judged(&[]) {
        let fact = fact.expect(text);
        assert_eq!((fact.verdict(), fact.basis().trusted().len()), (right, 0), "{text}");
    }
}

#[test]
fn faults_in_the_search_for_proofs_lose_verdicts_and_turn_none() {
    use Fault::{AlwaysFeasible, AnyStepPasses, SamplesAgree, WrongAntiderivative};
    let mut lost = 0;
    for faults in [&[AnyStepPasses, SamplesAgree][..], &[SamplesAgree, AlwaysFeasible, WrongAntiderivative]] {
        for (text, right, fact) in judged(faults) {
            let verdict = fact.map_or(Verdict::Undecided, |fact| fact.verdict());
            assert_ne!(verdict, right.opposite(), "{faults:?}: {text}");
            lost += usize::from(verdict != right);
        }
    }
    assert!(lost >= 10, "the faults lost only {lost} verdicts, so this test shows little");
}

#[test]
fn wrong_signs_in_the_solver_lose_verdicts_and_turn_none() {
    let facts = judged(&[Fault::WrongSigns]);
    let verdict = |fact: &Option<Fact>| fact.as_ref().map_or(Verdict::Undecided, Fact::verdict);
    let turned =
        facts.iter().filter(|(_, right, fact)| verdict(fact) == right.opposite()).map(|row| row.0).collect_vec();
    assert!(turned.is_empty(), "{turned:?}");
    assert!(facts.iter().any(|(_, right, fact)| verdict(fact) != *right), "the fault did no harm");
}
