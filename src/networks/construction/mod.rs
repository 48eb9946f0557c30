//! The lecture's strategy: choosing ρ, the grid and γ, and what to change when a step fails.
//! Nothing here is trusted. The rules in `lecture` judge whatever is chosen.

mod choose;
mod compare;
mod options;
mod recipe;
mod tune;

pub use compare::Compared;
pub use options::{Failure, Given, Options, Written};
pub use recipe::Recipe;
pub use tune::{Parameter, Sweep, Tuned, Tuning, sweep, tune};

use std::sync::Arc;

use crate::budget::{self, Effort};
use crate::kernel::expr::Expr;
use crate::kernel::number::{Enclosure, Extended, Integer, Rational};
use crate::networks::grid::{Design, Formula, Norm, Norms, Target};
use crate::networks::layers::Activation;
use crate::networks::lecture::{Lecture, Step};
use crate::notation::{Names, Term};
use crate::solver::quantity::Value;
use crate::solver::strategy::Verdict;
use crate::solver::strategy::{Claim, Fact, judge};

/// What deriving a formula in γ may cost.
const FORMULA_STEPS: u64 = 30_000_000;

/// A target, the parameters for it, and the claims about them.
pub struct Construction {
    pub written: Written,
    pub options: Options,
    pub lecture: Lecture,
    pub effort: Effort,
}

/// A value with which a failed step would hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub parameter: Parameter,
    pub value: Expr,
}

impl Construction {
    pub fn new(written: Written, options: &Options, effort: &Effort) -> Result<Self, Failure> {
        Self::on(Self::target(&written, options, effort)?, written, options, effort)
    }

    fn target(written: &Written, options: &Options, effort: &Effort) -> Result<Arc<Target>, Failure> {
        let inputs = options.inputs(written)?;
        let domain = options.domain(inputs.len())?;
        let target = budget::separately(effort.steps, || Target::new(written.function.clone(), inputs, domain)).0;
        Ok(Arc::new(target.map_err(|trouble| (written.explain)(trouble))?))
    }

    fn on(target: Arc<Target>, written: Written, options: &Options, effort: &Effort) -> Result<Self, Failure> {
        let (eps, given_rho, given_cells, given_gamma) =
            (options.eps(&written)?, options.rho()?, options.cells()?, options.gamma()?);
        let proved_rho = budget::separately(effort.steps, || choose::rho(&target)).0;
        let rho = given_rho.or(proved_rho);
        let rise = rho.as_ref().unwrap_or(&1.into()) * &target.domain.longest();
        let cells = given_cells.map_or_else(|| choose::cells(&rise, &eps), Ok)?;
        options.check_size(&cells, target.inputs.len(), &written)?;
        let gamma = given_gamma.clone().unwrap_or_else(|| Rational::from(&cells).recip());
        let norms = options.norms(target, cells, gamma, effort);
        let norms =
            if given_gamma.is_some() { norms } else { norms.with_gamma(choose::gamma(&norms, &eps, effort.steps)) };
        Ok(Self {
            lecture: Lecture::new(norms, eps, rho, effort.steps),
            written,
            options: options.clone(),
            effort: effort.clone(),
        })
    }

    /// The lecture on another grid, with γ the side of a cell and so many steps for each norm and claim.
    fn trial(&self, cells: &Integer, steps: u64) -> Lecture {
        let design =
            Design { cells: cells.clone(), gamma: Rational::from(cells).recip(), ..self.lecture.design().clone() };
        self.lecture.with_norms(Norms::new(design, &Effort { steps, ..self.effort.clone() }))
    }

    /// The lecture on another grid, with a γ chosen for it.
    fn with_cells(&self, cells: &Integer) -> Lecture {
        let norms = self.trial(cells, self.effort.steps).norms;
        self.lecture.with_norms(norms.with_gamma(choose::gamma(&norms, &self.lecture.eps, self.effort.steps)))
    }

    /// The lecture with a grid and a γ that someone else chose.
    pub fn with_parameters(&self, cells: &Integer, gamma: Rational) -> Result<Lecture, Failure> {
        self.options.check_size(cells, self.lecture.design().dimension(), &self.written)?;
        let design = Design { cells: cells.clone(), gamma, ..self.lecture.design().clone() };
        Ok(self.lecture.with_norms(Norms::new(design, &self.effort)))
    }

    pub fn digits(&self) -> u32 {
        self.effort.digits.unwrap_or(Effort::NORM_DIGITS)
    }

    pub fn norm(&self, norm: Norm) -> Value {
        let measured = self.lecture.norm(norm, self.digits());
        let bound = match norm {
            Norm::GridSup | Norm::TotalSup => self.lecture.grid_bound(),
            Norm::GridL1 => self.lecture.grid_l1_bound(),
            _ => None,
        };
        bound.map_or_else(
            || measured.clone(),
            |bound| measured.meet(&Enclosure::new(Rational::new(), bound.enclosure.upper).into()),
        )
    }

    /// The ρ in use, or what is known of the least one where there is none.
    pub fn rho(&self) -> Value {
        let least = || {
            self.lecture
                .design()
                .target
                .least_constant()
                .map_or_else(|_| Enclosure::nonnegative().into(), |least| least.value.clone())
        };
        self.lecture.rho.as_ref().map_or_else(least, |rho| Value::of(rho, 15))
    }

    pub fn pulse_formula(&self) -> Option<Formula> {
        budget::separately(FORMULA_STEPS, || self.lecture.design().pulse_formula()).0.ok()
    }

    /// The target, the pulse and the bump, by the names that the lecture gives them.
    pub fn names(&self) -> Names {
        let design = self.lecture.design();
        let (mut names, inputs) = (design.names(), design.target.inputs.iter().map(Expr::from).collect::<Vec<_>>());
        names.insert(&design.target.original, Term::name("g"), &inputs);
        names
    }

    /// The verdict on a formula that the derivation states.
    pub fn derive(&self, claim: &Claim) -> Option<Fact> {
        let fact = budget::separately(FORMULA_STEPS, || judge(claim, Effort::DIGITS)).0.ok()?;
        (fact.verdict() == Verdict::Proved).then_some(fact)
    }

    pub fn advice(&self, step: Step) -> Vec<Advice> {
        let (lecture, design) = (&self.lecture, self.lecture.design());
        let proved_rho = || choose::rho(&design.target);
        let advice = |parameter: Parameter, value: Option<Expr>| {
            value.map(|value| Advice { parameter, value }).into_iter().collect()
        };
        match step {
            _ if lecture.fact(step).verdict() == Verdict::Proved => Vec::new(),
            Step::Lipschitz => advice(Parameter::Rho, proved_rho()),
            Step::Pulse | Step::Bump => {
                advice(Parameter::Gamma, Some(choose::gamma(&lecture.norms, &lecture.eps, self.effort.steps).into()))
            }
            Step::Grid => {
                let cells = proved_rho().and_then(|rho| {
                    choose::cells(
                        &Expr::product([rho, design.distance(), Rational::from(&design.cells).into()]),
                        &lecture.eps,
                    )
                    .ok()
                });
                advice(Parameter::Cells, cells.map(|cells| Rational::from(cells).into()))
            }
            Step::Steps => Vec::new(),
            _ if design.activation == Activation::Threshold => self.advice(Step::Grid),
            _ if lecture.holds(Step::Grid) => self.advice(Step::Bump),
            // A finer grid needs its own γ, so no one change mends the conclusion.
            _ => Vec::new(),
        }
    }
}

/// Claim 2 solved for γ: the bump's error as a formula, and the largest γ that it allows.
pub fn solve_for_gamma(lecture: &Lecture, digits: u32) -> Option<(Formula, Value)> {
    let design = lecture.design();
    let solve = || {
        let formula = design.bump_formula().ok()?;
        let (sum, eps) = (lecture.norms.get(Norm::AlphaSum, digits), Value::of(&lecture.eps, digits + 3));
        let inverse = |end: &Extended| match end.finite() {
            Some(end) if end.is_zero() => Extended::Infinity,
            end => end.map_or_else(Rational::new, |end| end.clone().recip()).into(),
        };
        let share = Value::from(Enclosure::new(inverse(&sum.enclosure.upper), inverse(&sum.enclosure.lower)));
        let largest = design.largest_gamma(&formula, &eps.times(&share), digits).ok()?;
        Some((formula, largest))
    };
    (design.activation == Activation::Relu)
        .then(|| budget::separately(FORMULA_STEPS, || budget::stoppable(solve)).0.ok()?)?
}
