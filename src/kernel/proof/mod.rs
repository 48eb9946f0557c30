//! Proofs, and the one function that turns a proof into a theorem.
//!
//! A step concludes a [`Claim`] inside the claims above it: their regions and side conditions are its hypotheses,
//! and so is each unconditional premise that comes before it. To conclude a statement is to show that it has a
//! value and is true, at every point at which the hypotheses have a value and are true.

mod canonical;
mod claim;
mod context;
mod evident;
mod finite;
mod laws;
mod rule;
mod rules;
mod step;
mod subdivision;
mod tiling;

pub use claim::Claim;
pub use context::Context;
pub use laws::{Abstraction, Law, Linearity, Need, volume};
pub use rule::{Method, Rule};
pub use rules::{
    Antiderivative, Approach, Binomial, Chord, Classical, Extremum, Increasing, Maclaurin, MeanValue, PowerSeries,
    Recursion, Remainder, Rescaling, Series, Tangent, Terms, amplitude_bound, change_and_distance, falling,
    known_bounds, one_sided_limits, principal_branch, tail_of, towards_infinity, without_first_term,
};
pub use step::{Bounds, Rejection};
pub use subdivision::Subdivision;
pub use tiling::{Row, Tiling};

use std::collections::BTreeSet;

/// A claim, the rule that gives it, and the proofs of what that rule needs. Anyone may write one.
#[derive(Clone, Debug)]
pub struct Proof {
    pub claim: Claim,
    pub rule: Rule,
    pub premises: Vec<Proof>,
}

/// A claim that is true, unless one of the methods that its proof trusts is at fault. Only [`check`] makes one.
#[derive(Clone, Debug)]
pub struct Theorem {
    proof: Proof,
    trusted: BTreeSet<Method>,
}

impl Theorem {
    pub fn claim(&self) -> &Claim {
        &self.proof.claim
    }

    pub fn proof(&self) -> &Proof {
        &self.proof
    }

    /// The methods whose results were taken without checking.
    pub fn trusted(&self) -> &BTreeSet<Method> {
        &self.trusted
    }
}

fn check_step(proof: &Proof, outer: &Context, trusted: &mut BTreeSet<Method>) -> Result<(), Rejection> {
    if let Rule::Trusted(method) = proof.rule {
        trusted.insert(method);
        return Ok(());
    }
    if let Rule::Lemma(lemma) = &proof.rule {
        trusted.extend(lemma.trusted());
    }
    let mut context = outer.within(&proof.claim.over, &proof.claim.given);
    for premise in &proof.premises {
        check_step(premise, &context, trusted)?;
        if premise.claim.is_unconditional() {
            context = context.assuming(&premise.claim.statement);
        }
    }
    proof.rule.admits(&context, &proof.claim.statement, &proof.premises)
}

impl Context {
    /// Whether a proof goes through under these hypotheses. This makes no theorem.
    pub fn accepts(&self, proof: &Proof) -> bool {
        check_step(proof, self, &mut BTreeSet::new()).is_ok()
    }
}

/// Checks every step of a proof.
pub fn check(proof: Proof) -> Result<Theorem, Rejection> {
    let mut trusted = BTreeSet::new();
    check_step(&proof, &Context::default(), &mut trusted)?;
    Ok(Theorem { proof, trusted })
}
