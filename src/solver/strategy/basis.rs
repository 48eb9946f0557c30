//! What a verdict or a value rests on: theorems of the kernel, and methods that were taken at their word.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::Point;
use crate::kernel::proof::{self, Claim, Method, Proof, Rule, Theorem};
use crate::solver::plan::{CHECKING_STEPS, PROVING_PARTS, PROVING_STEPS, PROVING_WITH_GAPS_STEPS, SEARCH, WITH_GAPS};
use crate::solver::prove::{Hints, prove};

pub const REJECTED: Stop =
    Stop::Unsupported("the kernel rejected the proof that was found, which is a fault in pulsecheck");

#[derive(Clone, Debug, Default)]
pub struct Basis {
    /// One theorem, or one for each value of a count.
    theorems: Vec<(Point, Arc<Theorem>)>,
    trusted: BTreeSet<Method>,
}

/// What the search for a proof may cost, for a result that took `spent` of `allowed` steps.
pub fn proving_steps(allowed: u64, spent: u64) -> u64 {
    (allowed / PROVING_PARTS).clamp(*PROVING_STEPS.start(), *PROVING_STEPS.end()) + 2 * spent
}

impl Basis {
    pub fn trusting(method: Method) -> Self {
        Self { theorems: Vec::new(), trusted: [method].into() }
    }

    /// Has the kernel check a proof of a claim, which took up to so many steps to find.
    pub fn checked(claim: &Claim, proof: Proof, steps: u64) -> Result<Self, Stop> {
        let check = || budget::stoppable(|| (proof::check(proof), budget::left()));
        match budget::separately(CHECKING_STEPS.saturating_add(steps), check).0? {
            (Ok(theorem), _) if theorem.claim() == claim => {
                Ok(Self { trusted: theorem.trusted().clone(), theorems: vec![(Point::new(), Arc::new(theorem))] })
            }
            (Err(_), 0) => Err(Stop::Exhausted),
            _ => Err(REJECTED),
        }
    }

    /// Looks for a proof of a claim that the solver holds to be true. Without one, the solver's `method` is trusted.
    pub fn certify(claim: &Claim, hints: &Hints, steps: u64, method: Method) -> Result<Self, Stop> {
        let whole = || budget::separately(steps, || prove(claim, SEARCH, hints)).0;
        let with_gaps = || budget::separately(PROVING_WITH_GAPS_STEPS, || prove(claim, WITH_GAPS, hints)).0;
        let taken = || {
            Self::checked(claim, Proof { claim: claim.clone(), rule: Rule::Trusted(method), premises: Vec::new() }, 0)
        };
        let found = whole().or_else(|| if hints.measured.is_empty() { None } else { with_gaps() });
        match found.map(|proof| Self::checked(claim, proof, steps)) {
            None | Some(Err(Stop::Exhausted)) => taken(),
            Some(checked) => checked,
        }
    }

    /// The same, resting on some more methods too.
    pub fn also_trusting(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        self.trusted.extend(methods);
        self
    }

    /// Takes in what one instance of a statement rests on.
    pub fn add_instance(&mut self, point: &Point, instance: Self) {
        self.trusted.extend(instance.trusted);
        let placed = |(own, theorem): (Point, _)| (point.clone().into_iter().chain(own).collect(), theorem);
        self.theorems.extend(instance.theorems.into_iter().map(placed));
    }

    pub fn theorems(&self) -> &[(Point, Arc<Theorem>)] {
        &self.theorems
    }

    pub fn trusted(&self) -> &BTreeSet<Method> {
        &self.trusted
    }
}
