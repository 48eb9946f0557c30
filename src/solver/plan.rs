//! The order in which things are tried, and what each attempt may cost. Costs are in steps of the budget.

use super::prove::Prover;
use crate::kernel::expr::Expr;
use crate::kernel::proof::Proof;

/// One way to prove a comparison of real numbers.
pub struct Attempt {
    pub method: fn(&Prover<'_>, &Expr) -> Option<Proof>,
    /// It may spend one of so many equal parts of what is left.
    pub parts: u64,
}

macro_rules! attempts {
    ($($method:ident / $parts:literal),* $(,)?) => {
        &[$(Attempt { method: |prover, goal| prover.$method(goal), parts: $parts }),*]
    };
}

/// What settles a goal in one step, and is tried before the goal is even sampled.
pub const AT_A_GLANCE: &[Attempt] =
    attempts![by_pieces_of_long_networks / 2, by_identity / 2, by_arithmetic / 1, by_evident_sign / 2];

/// Arguments that a reader can follow, the shortest kinds first.
const BY_HAND: &[Attempt] = attempts![
    by_pieces / 1,
    by_evaluation / 1,
    by_disjunction / 2,
    by_equations / 2,
    by_solved_exponential / 2,
    by_each_bound / 1,
    by_denial / 3,
    by_principal_branch / 2,
    by_named_products / 3,
    by_lipschitz / 2,
    by_periodicity / 2,
    by_bases / 2,
    by_induction / 2,
    by_triangle / 2,
    by_known_bounds / 2,
    by_rounding / 2,
    by_estimate / 2,
    by_ratio / 2,
    by_phase / 2,
    by_cauchy_schwarz / 2,
    by_activation_value / 2,
    by_jumps / 2,
    by_order_of_arguments / 4,
    by_convexity / 2,
    by_elimination / 2,
    by_vanishing_symbol / 4,
    by_factors / 2,
    by_squares / 3,
    by_sizes_of_terms / 3,
    by_products_of_facts / 3,
    by_bounded_sizes / 3,
    by_sum_of_squares / 3,
    by_increasing / 2,
    by_product_in_fact / 3,
    by_triple_products / 3,
    by_sums_of_waves / 3,
    by_ordering / 1,
    by_kinks / 2,
    by_kinks_of_facts / 2,
    by_strictness / 2,
    by_contraposition / 2,
    by_homogeneity / 2,
    by_mean_value / 2,
    by_chord / 2,
    by_turning_point / 2,
    by_logarithm_of_fact / 2,
    by_tangents / 2,
    by_logarithms / 1,
    by_members / 1,
    by_contradiction / 1,
    by_halves / 2,
    by_addition_formulas / 2,
    by_denial_and_squares / 1,
];

/// The same, with interval arithmetic wherever it works.
const BY_MACHINE: &[Attempt] = attempts![
    by_pieces / 1,
    by_evaluation / 1,
    by_tail / 4,
    by_subdivision / 3,
    by_disjunction / 2,
    by_equations / 2,
    by_solved_exponential / 2,
    by_denial / 3,
    by_principal_branch / 2,
    by_lipschitz / 2,
    by_triangle / 2,
    by_factors / 2,
    by_kinks / 2,
    by_periodicity / 2,
    by_far_ends / 2,
    by_squares / 4,
    by_products_of_facts / 4,
    by_bounded_sizes / 4,
    by_sum_of_squares / 4,
    by_elimination / 2,
    by_triple_products / 4,
    by_homogeneity / 2,
    by_known_bounds / 4,
    by_rounding / 4,
    by_phase / 4,
    by_cauchy_schwarz / 4,
    by_chord / 4,
    by_mean_value / 1,
    by_strictness / 2,
    by_zeros / 2,
    by_tangents / 4,
    by_logarithms / 3,
    by_logarithm_of_fact / 3,
    by_ratio / 3,
    by_bases / 3,
    by_induction / 2,
    by_increasing / 3,
    by_estimate / 3,
    by_members / 2,
    by_small_integers / 2,
    by_contradiction / 2,
];

/// What becomes of a quantity whose value the solver knows, and cannot prove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unproved {
    Fails,
    IsTrusted,
}

/// One search for a proof.
pub struct Pass {
    pub attempts: &'static [Attempt],
    /// How many arguments may rest on one another.
    pub depth: u32,
    /// How many times a proof may be split into cases, one inside another.
    pub splits: u32,
    /// It may spend one of so many equal parts of what is left.
    pub parts: u64,
    pub unproved: Unproved,
}

const SHORT: Pass = Pass { attempts: BY_HAND, depth: 1, splits: 14, parts: 1, unproved: Unproved::Fails };

/// Before anything else is tried on a claim without curves. What this does not prove is mostly false.
pub const CELL_BY_CELL: &[Pass] =
    &[Pass { attempts: attempts![by_pieces / 1, by_evaluation / 1, by_periodicity / 1], depth: 0, splits: 0, ..SHORT }];
/// Before anything else is tried on a claim with curves.
pub const FIRST_LOOK: &[Pass] = &[SHORT];
/// The same where there are several symbols. The solver is slow there, and a sample stops this at once if the claim is false.
pub const LONGER_LOOK: &[Pass] = &[Pass { parts: 2, ..SHORT }, Pass { depth: 4, ..SHORT }];
/// Short arguments, then longer ones, and only then computations.
pub const SEARCH: &[Pass] = &[
    Pass { parts: 6, ..SHORT },
    Pass { depth: 4, parts: 2, ..SHORT },
    Pass { attempts: BY_MACHINE, depth: 8, ..SHORT },
];

/// For a gap in a written proof, where the kinks are mostly in the facts.
pub const BY_KINKS_ALONE: &[Pass] = &[Pass {
    attempts: attempts![
        by_triangle / 2,
        by_rounding / 2,
        by_known_bounds / 1,
        by_kinks / 1,
        by_products_of_facts / 2,
        by_disjunction / 2,
        by_kinks_of_facts / 1,
        by_contradiction / 1
    ],
    depth: 0,
    ..SHORT
}];

/// For one that is linear between its kinks.
pub const LINEAR: &[Pass] = &[Pass {
    attempts: attempts![
        by_products_of_facts / 3,
        by_pieces / 2,
        by_disjunction / 2,
        by_kinks / 1,
        by_kinks_of_facts / 1,
        by_contradiction / 1
    ],
    depth: 0,
    ..SHORT
}];

/// For a verdict that has no whole proof. One with a gap still shows more than none.
pub const WITH_GAPS: &[Pass] = &[Pass { attempts: BY_MACHINE, depth: 2, unproved: Unproved::IsTrusted, ..SHORT }];

/// However small its part, an attempt may spend this much of what is left, or those deep in a proof would all fail.
pub const LEAST_ATTEMPT_STEPS: u64 = 150_000;

/// Comparing the arguments of two values of one function, before anything else is tried on those.
pub const ARGUMENTS_STEPS: u64 = 5_000;
/// The first look at a claim with curves in it. One without is cut into its pieces, whatever that costs.
pub const FIRST_LOOK_STEPS: u64 = 50_000;
/// The looks for a counterexample that come before a long search for a proof: by parts, and by descent.
pub const FIRST_REFUTING_STEPS: u64 = 70_000;
pub const FIRST_DESCENT_STEPS: u64 = 25_000;
/// The first of those where quantities have to be measured, and at an instance of a general claim.
pub const REFUTING_STEPS: u64 = 400_000;
/// The part of the budget for each of the first instances of a claim that has no proof in general.
pub const SCRUTINY_PARTS: u64 = 30;
/// The part of the budget for the search for a proof of a claim that the solver leaves open.
pub const OPEN_CLAIM_PARTS: u64 = 5;
/// The search for a proof gets this part of a claim's budget, within these limits, and twice what the verdict cost.
pub const PROVING_PARTS: u64 = 5;
pub const PROVING_STEPS: std::ops::RangeInclusive<u64> = 4_000_000..=20_000_000;
pub const PROVING_WITH_GAPS_STEPS: u64 = 1_000_000;
/// Checking a proof gets this much, and what finding it was allowed.
pub const CHECKING_STEPS: u64 = 10_000_000;
/// Work that only adds to a verdict: the sides at a witness, a point of the region, the condition under which it holds.
pub const EXPLAINING_STEPS: u64 = 3_000_000;
/// The condition under which a refuted claim without quantities holds. One that is short is found early.
pub const CONDITION_STEPS: u64 = 300_000;
/// Proving one part of an undecided claim, to tell which parts are open.
pub const NARROWING_STEPS: u64 = 4_000_000;
/// One equation of many on the same region, as when a class answers a question.
pub const PROBING_STEPS: u64 = 30_000;
/// Showing that the formula of one case serves another too. Mostly it does not.
pub const COMPARING_CASES_STEPS: u64 = 10_000;

/// The parts of what is left for the stages of a decision.
pub const DEFINEDNESS_PARTS: u64 = 2;
pub const MORE_DIGITS_PARTS: u64 = 2;
pub const IDENTITY_PARTS: u64 = 2;
pub const SIGN_CASES_PARTS: u64 = 2;
pub const SIMPLE_POINTS_PARTS: u64 = 8;
pub const CROSSING_PARTS: u64 = 8;
pub const ENCLOSING_PARTS: u64 = 2;
/// Enclosures seldom settle an equation, or a region without an end.
pub const FAINT_ENCLOSING_PARTS: u64 = 40;
/// Members of finite sets that are too many to be listed to the end.
pub const UNFINISHED_PARTS: u64 = 2;
/// A relaxation of a network, after the other methods have spent their budget on it.
pub const RELAXING_PARTS: u64 = 2;
/// A first look at the signs of terms and factors.
pub const EVIDENT_STEPS: u64 = 5_000;
/// A first look by enclosures, before algebra is tried.
pub const GLANCE_STEPS: u64 = 300_000;
/// Long ranges of integers are first taken whole.
pub const WHOLE_RANGES_STEPS: u64 = 5_000_000;
pub const WHOLE_POINT_STEPS: u64 = 200_000;
pub const SIMPLER_WITNESS_STEPS: u64 = 1_000_000;
/// The numerical search for a point.
pub const DESCENT_STEPS: u64 = 3_000_000;

/// A close look at a statement about numbers, in a gap of a written proof.
pub const GAP_SEARCH_STEPS: u64 = 2_000_000;
/// However small its part, a stage of closing a gap may spend this much of what is left.
pub const LEAST_GAP_STEPS: u64 = 2_000_000;
