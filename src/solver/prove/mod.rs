//! The search for proofs. It may guess and sample freely, since the kernel checks what it finds.
//!
//! It works backwards from a goal. Each method proposes one rule, and proves that rule's premises as new goals.

mod boxes;
mod classical;
mod combination;
mod comparison;
mod convexity;
mod enclosures;
mod equations;
mod estimate;
mod extrema;
mod gram;
mod indirect;
mod integrals;
mod limits;
mod logic;
mod prover;
mod quantities;
mod rewrite;
mod samples;
mod simplex;
mod sizes;
mod slope;
mod spellings;
mod squares;
mod variables;
mod waves;

pub use prover::{Hints, Prover};
pub use spellings::{opened, under_one_logarithm, with_roots_taken, without_kinks};
pub use waves::{WaveLaw, wave_laws};

use std::rc::Rc;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Quantity};
use crate::kernel::proof::{Claim, Proof};
use crate::solver::plan::{Pass, SEARCH};

/// A proof of a claim, from the first of the passes that finds one.
pub fn prove(claim: &Claim, passes: &[Pass], hints: &Hints) -> Option<Proof> {
    let failures = Rc::default();
    passes.iter().find_map(|pass| {
        let prover = Prover { failures: Rc::clone(&failures), ..Prover::new(pass, hints) };
        let search = || prover.prove_for(&claim.over, &claim.given, &claim.statement);
        budget::share(pass.parts, || budget::stoppable(search)).ok()?
    })
}

/// Whether a sample point meets the hypotheses of a claim.
pub fn has_point(claim: &Claim) -> bool {
    Prover::new(&SEARCH[0], &Hints::default()).inside(&claim.over, &claim.given).has_samples()
}

/// The first quantity of a claim for which no exact value is proved.
pub fn without_formula(claim: &Claim) -> Option<Expr> {
    let hints = Hints::default();
    let prover = Prover::new(&SEARCH[1], &hints).inside(&claim.over, &claim.given);
    let is_open = |quantity: &Quantity| match prover::share(2, || prover.measure(quantity, 2)) {
        Ok(proof) => quantities::exact_value(&proof).is_none(),
        Err(stop) => !matches!(stop, Stop::Split(_)),
    };
    claim.statement.parts().into_iter().find(|part| part.quantity().is_some_and(is_open))
}
