//! The claims of the lecture, one rule each.
//!
//! A [`Lecture`] holds one design, and a rule takes its premises from the same lecture, so they
//! speak of the same functions. Each claim is judged as the statement that it is: where the
//! lecture's argument fails, the norms are measured.

use std::cell::OnceCell;

use super::grid::{Design, Norm, Norms};
use super::layers::Activation;
use crate::budget;
use crate::kernel::expr::{Binding, Bound, Expr, Point, Range, Symbol};
use crate::kernel::number::{Extended, Integer, Rational, Signs};
use crate::kernel::proof::Method;
use crate::solver::plan::PROVING_STEPS;
use crate::solver::quantity::Value;
use crate::solver::strategy::{Claim, Fact, Ground, Verdict, judge, lipschitz_bound, with_proof};
use crate::solver::{Stop, Trouble};

/// The digits to which norms are measured, one after another, until a claim is settled.
const DIGITS: [u32; 4] = [3, 6, 9, 14];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// `g` is ρ-Lipschitz.
    Lipschitz,
    /// A cell's pulse has L1 error exactly γ over the line.
    Pulse,
    /// Claim 1: `‖g − h‖∞ ≤ ε`.
    Grid,
    /// Claim 2: `Σ|αᵢ| · ‖f_R − 1_R‖₁ ≤ ε` for every cell.
    Bump,
    /// `‖f − h‖₁ + ‖h − g‖₁ ≤ 2ε`.
    Triangle,
    /// With threshold units, `f = h`.
    Steps,
    /// `‖f − g‖₁ ≤ 2ε`, or with threshold units `‖f − g‖∞ ≤ ε`.
    Theorem,
}

pub struct Lecture {
    pub norms: Norms,
    pub eps: Expr,
    /// The claimed Lipschitz constant. Without one, the claim is that some constant exists.
    pub rho: Option<Expr>,
    allowance: u64,
    facts: [OnceCell<Fact>; 7],
}

impl Step {
    pub fn name(self) -> &'static str {
        ["lipschitz", "pulse", "grid", "bump", "triangle", "steps", "theorem"][self as usize]
    }

    pub fn all(activation: Activation) -> &'static [Self] {
        match activation {
            Activation::Threshold => &[Self::Lipschitz, Self::Grid, Self::Steps, Self::Theorem],
            _ => &[Self::Lipschitz, Self::Pulse, Self::Grid, Self::Bump, Self::Triangle, Self::Theorem],
        }
    }
}

fn or_open(result: Result<Fact, Trouble>) -> Fact {
    result.unwrap_or_else(|trouble| Fact::open(trouble.stop()))
}

impl Lecture {
    /// `allowance` is the budget for each claim.
    pub fn new(norms: Norms, eps: Expr, rho: Option<Expr>, allowance: u64) -> Self {
        Self { norms, eps, rho, allowance, facts: Default::default() }
    }

    /// The same target, ρ and ε with other norms, which keeps what is known of the hypothesis.
    pub fn with_norms(&self, norms: Norms) -> Self {
        assert!(
            std::sync::Arc::ptr_eq(&norms.design.target, &self.design().target),
            "a hypothesis belongs to its target"
        );
        let allowance = norms.steps();
        let lecture = Self::new(norms, self.eps.clone(), self.rho.clone(), allowance);
        lecture.facts[Step::Lipschitz as usize].get_or_init(|| self.fact(Step::Lipschitz).clone());
        lecture
    }

    pub fn design(&self) -> &Design {
        &self.norms.design
    }

    pub fn fact(&self, step: Step) -> &Fact {
        let rule = match step {
            Step::Lipschitz => Self::lipschitz,
            Step::Pulse => Self::pulse,
            Step::Grid => Self::grid,
            Step::Bump => Self::bump,
            Step::Triangle => Self::triangle,
            Step::Steps => Self::steps,
            Step::Theorem => Self::theorem,
        };
        self.facts[step as usize].get_or_init(|| self.by_rule(rule))
    }

    /// Applies a rule on a budget of its own.
    fn by_rule(&self, rule: impl FnOnce(&Self) -> Fact) -> Fact {
        let fact = budget::separately(self.allowance, || budget::stoppable(|| rule(self))).0;
        fact.unwrap_or_else(|stop| Fact::open(stop.into()))
    }

    pub fn holds(&self, step: Step) -> bool {
        self.fact(step).verdict() == Verdict::Proved
    }

    /// The worst of the verdicts.
    pub fn verdict(&self) -> Verdict {
        Step::all(self.design().activation)
            .iter()
            .map(|step| self.fact(*step).verdict())
            .max()
            .unwrap_or(Verdict::Undecided)
    }

    fn eps_value(&self) -> Value {
        Value::of(&self.eps, 40)
    }

    /// What the lecture allows an L1 error: a multiple of ε, times the volume.
    pub fn l1_bound(&self, factor: i32) -> Value {
        Value::of(&Expr::product([factor.into(), self.eps.clone(), self.design().target.domain.volume()]), 40)
    }

    /// A norm on the target's own box.
    pub fn norm(&self, norm: Norm, digits: u32) -> Value {
        let (on_cube, volume) = (self.norms.get(norm, digits), self.design().target.domain.volume());
        let is_integral = matches!(norm, Norm::BumpL1 | Norm::NetworkL1 | Norm::GridL1 | Norm::TotalL1);
        if is_integral && !volume.is(1) { on_cube.times(&Value::of(&volume, digits + 3)) } else { on_cube }
    }

    /// The lecture's bound on `‖g − h‖∞`: ρ times the distance to the sample point.
    pub fn grid_bound(&self) -> Option<Value> {
        self.rho
            .as_ref()
            .filter(|_| self.holds(Step::Lipschitz))
            .map(|rho| Value::of(&(rho * &self.design().distance()), 40))
    }

    /// The same times the volume, which bounds `‖h − g‖₁`.
    pub fn grid_l1_bound(&self) -> Option<Value> {
        self.grid_bound().map(|bound| bound.times(&Value::of(&self.design().target.domain.volume(), 40)))
    }

    /// Compares a measured number with a bound, to more digits until that is settled.
    fn measured(&self, relation: Signs, bound: &Value, value: impl Fn(u32) -> Value) -> Fact {
        let mut last = None;
        for digits in DIGITS {
            let found = value(digits);
            let is_stuck = digits > DIGITS[0] && !found.enclosure.is_sharp(digits / 2);
            let fact = last.insert(Fact::compared(Method::GridNorms, found, relation, bound.clone()));
            if fact.verdict() != Verdict::Undecided || is_stuck {
                break;
            }
        }
        last.expect("there are digits to try")
    }

    fn lipschitz(&self) -> Fact {
        let target = &self.design().target;
        let measured = match target.least_constant() {
            Ok(measured) => measured,
            Err(reason) => return Fact::open(reason),
        };
        let quantity = target.lipschitz();
        let rho = match &self.rho {
            Some(rho) => rho.clone(),
            // Two points refute one constant only. That the slope has no bound refutes them all.
            None if measured.value.enclosure.lower == Extended::Infinity => Self::EXAMPLE_RHO.into(),
            None => return Fact::open(Stop::Unsupported("no bound on the slope was found")),
        };
        let (fact, constant) = (lipschitz_bound(&quantity, measured, &rho), Expr::from(quantity));
        let fact = with_proof(
            &constant.at_most(&rho).into(),
            fact,
            vec![(constant, measured.clone())],
            *PROVING_STEPS.start(),
        );
        fact.also_trusting(self.rho.is_none().then_some(Method::Measurement))
    }

    /// A claim that the lecture's argument gives from some earlier ones, and so rests on what they do.
    fn by_argument(&self, earlier: &[Step]) -> Fact {
        let methods = earlier.iter().flat_map(|step| self.fact(*step).basis().trusted().iter().copied());
        Fact::trusting(Method::Lecture, Verdict::Proved, Ground::Steps).also_trusting(methods)
    }

    /// The constant against which a witness is shown when the target has none.
    pub const EXAMPLE_RHO: i32 = 1000;

    fn pulse(&self) -> Fact {
        let gamma = Expr::from(self.design().gamma.clone());
        let statement = Expr::from(self.design().pulse_error()).compare(Signs::ZERO, &gamma);
        or_open(judge(&Claim { statement, over: Vec::new(), given: true.into() }, 12))
    }

    /// Claim 1 on one cell, as a claim about each of its points.
    fn grid_on(&self, index: &[Integer]) -> Fact {
        let design = self.design();
        let statement = (&design.target.original - &design.height(index)).abs().at_most(&self.eps);
        or_open(judge(&Claim { statement, over: design.region(index), given: true.into() }, 12))
    }

    fn grid(&self) -> Fact {
        if self.grid_bound().is_some_and(|bound| bound.against(&self.eps_value()).within(Signs::NONPOSITIVE)) {
            return self.by_argument(&[Step::Lipschitz]);
        }
        let by_least = self
            .design()
            .target
            .least_constant()
            .map(|least| least.value.times(&Value::of(&self.design().distance(), 40)));
        let mut fact = self.measured(Signs::NONPOSITIVE, &self.eps_value(), |digits| self.norm(Norm::GridSup, digits));
        if fact.verdict() == Verdict::Undecided
            && by_least.is_ok_and(|bound| bound.against(&self.eps_value()).within(Signs::NONPOSITIVE))
        {
            fact = Fact::trusting(Method::Lecture, Verdict::Proved, fact.ground).also_trusting([Method::Measurement]);
        }
        if fact.verdict() == Verdict::Proved {
            return fact;
        }
        if let Some(refuted) = self
            .norms
            .worst_cell()
            .map(|index| budget::share(4, || self.grid_on(&index)))
            .filter(|fact| fact.verdict() == Verdict::Refuted)
        {
            return refuted;
        }
        if let (Verdict::Undecided, Some(indices)) = (fact.verdict(), self.design().indices(2000)) {
            let mut cells = Vec::new();
            for found in indices.iter().map(|index| self.grid_on(index)) {
                match found.verdict() {
                    Verdict::Proved => cells.push((Point::new(), found)),
                    Verdict::Refuted => return found,
                    Verdict::Undecided => return fact,
                }
            }
            let ground = fact.ground;
            fact = Fact::of_instances(cells, true);
            fact.ground = ground;
        }
        fact
    }

    /// The claim is read as a product, so that heights which are all zero ask nothing.
    fn bump(&self) -> Fact {
        self.measured(Signs::NONPOSITIVE, &self.l1_bound(1), |digits| {
            self.norm(Norm::AlphaSum, digits).times(&self.norm(Norm::BumpL1, digits))
        })
    }

    /// `‖f − h‖₁ ≤ Σ|αᵢ|·‖f_R − 1_R‖₁ ≤ ε` by Claim 2, and `‖h − g‖₁ ≤ ‖g − h‖∞ ≤ ε` by Claim 1.
    fn triangle(&self) -> Fact {
        if self.holds(Step::Grid) && self.holds(Step::Bump) {
            return self.by_argument(&[Step::Grid, Step::Bump]);
        }
        self.measured(Signs::NONPOSITIVE, &self.l1_bound(2), |digits| {
            self.norm(Norm::NetworkL1, digits).plus(&self.norm(Norm::GridL1, digits))
        })
    }

    /// On cell `i` exactly the units up to `i` are on, and their weights add up to its height.
    fn steps(&self) -> Fact {
        let design = self.design();
        let (x, i) = (&design.target.inputs[0], Symbol::new("i"));
        let point = [Expr::from(x)];
        if let Some(network) = (design.cells <= 64).then(|| design.output(&point)).flatten() {
            let statement = network.compare(Signs::ZERO, &design.staircase(&point));
            return or_open(judge(&Claim { statement, over: design.target.cube(), given: true.into() }, 12));
        }
        let (position, side) = (Expr::from(&i), Expr::from(design.side()));
        let next = &position + &1.into();
        let cell = Range {
            upper: Some(Bound { value: &next * &side, open: true }),
            ..Range::closed(&position * &side, 0.into())
        };
        let statement =
            (&design.step(&point[0], &position) - &design.step(&point[0], &next)).compare(Signs::ZERO, &1.into());
        let over = vec![
            Binding::new(&i, Range::closed(0.into(), (Rational::from(&design.cells) - 1u8).into())),
            Binding::new(x, cell),
        ];
        let fact = or_open(judge(&Claim { statement, over, given: true.into() }, 12));
        if fact.verdict() == Verdict::Proved {
            self.by_argument(&[]).also_trusting(fact.basis().trusted().iter().copied())
        } else {
            fact
        }
    }

    fn theorem(&self) -> Fact {
        match self.design().activation {
            Activation::Threshold if !self.holds(Step::Steps) => {
                Fact::open(Stop::Unsupported("the network was not shown to be the staircase"))
            }
            Activation::Threshold if self.holds(Step::Grid) => self.by_argument(&[Step::Grid, Step::Steps]),
            Activation::Threshold => self.fact(Step::Grid).clone().also_trusting([Method::Lecture]),
            _ if self.holds(Step::Triangle) => self.by_argument(&[Step::Triangle]),
            _ => self.measured(Signs::NONPOSITIVE, &self.l1_bound(2), |digits| self.norm(Norm::TotalL1, digits)),
        }
    }

    /// Whether `‖h − g‖₁` is below a bound, which leaves room for a small enough γ.
    pub fn staircase_within(&self, bound: &Value) -> Fact {
        self.by_rule(|lecture| lecture.measured(Signs::NEGATIVE, bound, |digits| lecture.norm(Norm::GridL1, digits)))
    }
}
