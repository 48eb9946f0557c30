//! The smallest networks that would do, and tables over one parameter.

use std::collections::BTreeMap;

use rug::ops::Pow;

use super::options::{Failure, Given, Options, Written};
use super::{Construction, choose, solve_for_gamma};
use crate::budget::{self, Effort};
use crate::kernel::number::{Integer, Rational};
use crate::networks::layers::Activation;
use crate::networks::lecture::{Lecture, Step};
use crate::solver::quantity::Value;
use crate::solver::strategy::Verdict;

/// How many smaller grids are tried to show that one is the least, and how many cells they may have.
const MOST_GRIDS: u32 = 600;
const MOST_CELLS: u32 = 200_000;
/// No finer grid is tried to match another network.
const MOST_MATCHING_CELLS: u32 = 1 << 24;
/// How many values of γ are tried for the measured design.
const MOST_GAMMAS: usize = 40;
/// Each search for cells or for γ gets this part of the budget.
const SEARCH_PARTS: u64 = 5;
/// One trial gets this part of what its search has left, and at least this part of what it had.
const TRIAL_PARTS: u64 = 2;
const LAST_TRIAL_PARTS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Gamma,
    Cells,
    Eps,
    Dim,
    Rho,
}

pub struct Tuned {
    pub lecture: Lecture,
    /// The largest γ up to which Claim 2 holds.
    pub gamma_max: Option<Value>,
    /// Whether every smaller grid was refuted.
    pub least: bool,
}

/// The lecture's design, the fewest cells with which its proof works, and the fewest that meet its bound.
pub struct Tuning {
    pub construction: Construction,
    pub recipe: Tuned,
    pub proof: Option<Tuned>,
    pub measured: Option<Tuned>,
}

pub struct Sweep {
    pub parameter: Parameter,
    pub rows: Vec<Construction>,
}

impl Parameter {
    /// The spellings of the parameters that can be swept.
    pub const NAMES: [(&'static str, Self); 9] = [
        ("gamma", Self::Gamma),
        ("cells", Self::Cells),
        ("eps", Self::Eps),
        ("dim", Self::Dim),
        ("γ", Self::Gamma),
        ("k", Self::Cells),
        ("ε", Self::Eps),
        ("epsilon", Self::Eps),
        ("d", Self::Dim),
    ];

    pub fn name(self) -> &'static str {
        if self == Self::Rho { "rho" } else { Self::NAMES[self as usize].0 }
    }
}

impl Tuning {
    pub fn designs(&self) -> [(&'static str, Option<&Tuned>); 3] {
        [("recipe", Some(&self.recipe)), ("proof", self.proof.as_ref()), ("measured", self.measured.as_ref())]
    }

    /// The verdict on the hypothesis, or undecided if a design is missing all the same.
    pub fn verdict(&self) -> Verdict {
        let missing =
            if self.proof.is_some() && self.measured.is_some() { Verdict::Proved } else { Verdict::Undecided };
        self.recipe.lecture.fact(Step::Lipschitz).verdict().max(missing)
    }
}

/// The fewest cells, up to `most`, that `test` proves, and whether it refutes all fewer. Errors
/// need not fall with the cells, so bisection only gives the point up to which all are tried.
fn fewest(
    most: &Integer,
    dimension: usize,
    steps: u64,
    test: impl Fn(&Integer, u64) -> Verdict,
) -> Option<(Integer, bool)> {
    let (mut verdicts, start) = (BTreeMap::new(), budget::spent());
    let left = || steps.saturating_sub(budget::spent() - start);
    let has_budget = || left() > 0;
    let test = |cells: &Integer| test(cells, (left() / TRIAL_PARTS).max(steps / LAST_TRIAL_PARTS));
    let mut verdict = |cells: &Integer| *verdicts.entry(cells.clone()).or_insert_with(|| test(cells));
    let doubling = std::iter::successors(Some(Integer::from(1)), |cells| {
        (cells < most).then(|| (cells.clone() * 2u8).max(cells.clone().square() >> 10).min(most.clone()))
    });
    let mut failing = Integer::new();
    let mut working = doubling.into_iter().find(|cells| {
        let works = verdict(cells) == Verdict::Proved;
        if !works {
            failing.clone_from(cells);
        }
        works
    })?;
    // Beyond six digits, a finer count of a huge grid tells the user nothing.
    while has_budget() && Integer::from(&working - &failing) > Integer::from(&working >> 20).max(1.into()) {
        let middle = Integer::from(&working + &failing) / 2u8;
        if verdict(&middle) == Verdict::Proved { working = middle } else { failing = middle }
    }
    let (mut least, mut spent) = (true, Integer::new());
    for cells in (1..).map(Integer::from).take_while(|cells| *cells < working) {
        spent += cells.clone().pow(dimension as u32);
        if cells > MOST_GRIDS || spent > MOST_CELLS || !has_budget() {
            return Some((working.clone(), false));
        }
        match verdict(&cells) {
            Verdict::Proved => return Some((cells, least)),
            other => least &= other == Verdict::Refuted,
        }
    }
    Some((working, least))
}

/// The fewest cells found with which the staircase has an L1 error below this one.
pub(super) fn fewest_within(construction: &Construction, error: &Rational) -> Option<Integer> {
    let (dimension, error) = (construction.lecture.design().dimension(), error.clone().into());
    let test = |cells: &Integer, steps: u64| construction.trial(cells, steps).staircase_within(&error).verdict();
    fewest(&MOST_MATCHING_CELLS.into(), dimension, construction.effort.steps / SEARCH_PARTS, test)
        .map(|(cells, _)| cells)
}

pub fn tune(construction: Construction) -> Tuning {
    let (design, digits) = (construction.lecture.design(), construction.effort.digits.unwrap_or(Effort::DIGITS));
    let has_ramps = design.activation == Activation::Relu;
    let tuned = |lecture: Lecture, least: bool| {
        // The sum of the heights is added up to many digits only where the cells are few.
        let digits = if lecture.design().count() <= 4096 { digits } else { construction.digits() };
        Tuned { gamma_max: solve_for_gamma(&lecture, digits).map(|solved| solved.1), lecture, least }
    };
    let steps = construction.effort.steps / SEARCH_PARTS;
    let search = |most: &Integer, test: &dyn Fn(&Lecture) -> Verdict| {
        fewest(most, design.dimension(), steps, |cells, steps| test(&construction.trial(cells, steps)))
    };
    let has_rho = construction.lecture.holds(Step::Lipschitz);
    let proof = has_rho.then(|| search(&design.cells, &|lecture| lecture.fact(Step::Grid).verdict())).flatten();
    let proof = proof
        .map(|(cells, least)| tuned(construction.with_cells(&cells), least))
        .filter(|proof| proof.lecture.verdict() == Verdict::Proved);
    let most = proof
        .as_ref()
        .map_or_else(|| design.cells.clone().max(1024.into()), |proof| proof.lecture.design().cells.clone());
    let measured = search(&most, &|lecture| {
        if has_ramps {
            lecture.staircase_within(&lecture.l1_bound(2)).verdict()
        } else {
            lecture.fact(Step::Theorem).verdict()
        }
    });
    let measured = measured.and_then(|(cells, least)| {
        // The design that is found is measured for the table, so digits that were asked for need the whole budget.
        let each = if construction.effort.digits.is_some() { construction.effort.steps } else { steps / TRIAL_PARTS };
        let (grid, start) = (construction.trial(&cells, each), budget::spent());
        let mut lectures = choose::tidy_below(Rational::from(&cells).recip())
            .take(MOST_GAMMAS)
            .take_while(|_| budget::spent() - start < steps)
            .map(|gamma| grid.with_norms(grid.norms.with_gamma(gamma)));
        let lecture = lectures
            .find(|lecture| lecture.holds(Step::Theorem))
            .or_else(|| Some(construction.with_cells(&cells)).filter(|lecture| lecture.holds(Step::Theorem)))?;
        Some(Tuned { lecture, gamma_max: None, least })
    });
    let recipe =
        tuned(construction.lecture.with_norms(construction.lecture.norms.with_gamma(design.gamma.clone())), false);
    Tuning { construction, recipe, proof, measured }
}

/// One construction for each value of a parameter.
pub fn sweep(
    written: &Written,
    options: &Options,
    parameter: Parameter,
    values: Vec<Given>,
    effort: &Effort,
) -> Result<Sweep, Failure> {
    let mut rows: Vec<Construction> = Vec::new();
    for value in values {
        let mut options = options.clone();
        *match parameter {
            Parameter::Gamma => &mut options.gamma,
            Parameter::Cells => &mut options.cells,
            Parameter::Eps => &mut options.eps,
            Parameter::Dim => &mut options.dim,
            Parameter::Rho => &mut options.rho,
        } = Some(value);
        rows.push(match rows.first().filter(|_| parameter != Parameter::Dim) {
            Some(first) => Construction::on(first.lecture.design().target.clone(), written.clone(), &options, effort)?,
            None => Construction::new(written.clone(), &options, effort)?,
        });
    }
    Ok(Sweep { parameter, rows })
}
