//! The search for proofs. It may guess and sample freely, since the kernel checks what it finds.
//!
//! It works backwards from a goal. Each method proposes one rule, and proves that rule's premises as new goals.

mod boxes;
mod combination;
mod convexity;
mod equations;
mod estimate;
mod extrema;
mod integrals;
mod limits;
mod logic;
mod prover;
mod quantities;
mod rewrite;
mod samples;
mod simplex;
mod slope;

pub use prover::{Hints, Prover};
pub use rewrite::opened;

use crate::budget;
use crate::kernel::proof::{Claim, Proof};
use crate::solver::plan::Pass;

/// A proof of a claim, from the first of the passes that finds one.
pub fn prove(claim: &Claim, passes: &[Pass], hints: &Hints) -> Option<Proof> {
    passes.iter().find_map(|pass| {
        let search = || Prover::new(pass, hints).prove_for(&claim.over, &claim.given, &claim.statement);
        budget::share(pass.parts, || budget::stoppable(search)).ok()?
    })
}
