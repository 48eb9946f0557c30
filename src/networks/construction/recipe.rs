//! The construction for every accuracy at once: k, γ and the size as formulas in ε.
//!
//! With `M ≥ |g|`, the heights add up to at most `M·kᵈ`. A bump errs by no more than its `d` pulses do together, and is 0
//! beyond γ from its cell. For `γ ≤ 1/k` that leaves `d·γ·(c/k)ᵈ⁻¹`, where a pulse spreads over `c` sides. So Claim 2 holds
//! if `M·d·cᵈ⁻¹·k·γ ≤ ε`.

use std::sync::Arc;

use super::options::{Failure, Options, Written};
use super::{Construction, choose};
use crate::budget::{self, Effort};
use crate::decimal::Decimal;
use crate::kernel::expr::{Binding, Bound, Expr, Function, Measure, Range, Symbol};
use crate::kernel::number::{Direction, Rational};
use crate::kernel::proof::Method;
use crate::networks::grid::{Pulse, Target};
use crate::networks::layers::Activation;
use crate::networks::lecture::{Lecture, Step};
use crate::solver::Stop;
use crate::solver::quantity::Value;
use crate::solver::strategy::{Claim, Fact, Ground, Verdict, evaluate, judge};

/// The ramps of a recipe.
pub struct Ramps {
    /// A round bound on `|g|`.
    pub height: Expr,
    /// `M·d·cᵈ⁻¹`
    pub weight: Expr,
    /// In terms of ε and of `k`.
    pub gamma: Expr,
}

pub struct Recipe {
    pub written: Written,
    pub options: Options,
    pub target: Arc<Target>,
    pub eps: Symbol,
    pub rho: Option<Expr>,
    pub cells: Expr,
    pub ramps: Option<Ramps>,
    /// In terms of `k`.
    pub neurons: Expr,
    pub facts: Vec<(Step, Fact)>,
}

impl Recipe {
    /// The symbol for the cells on each axis.
    pub fn k() -> Symbol {
        Symbol::new("k")
    }

    fn ramps(target: &Target, pulse: Pulse, eps: &Expr) -> Result<(Ramps, Fact), Failure> {
        let peak = Expr::from(Measure::Linf.of(&target.original, &target.region()));
        let upper =
            evaluate(&peak, &true.into(), 4).map_err(|trouble| Failure::Open(trouble.stop()))?.value().enclosure.upper;
        let round = upper.finite().and_then(|upper| Decimal::round(upper, 2, Direction::Up).to_rational());
        let height = Expr::from(round.ok_or(Failure::Open(Stop::Unsupported("no bound on the target was found")))?);
        let (dimension, spread) = (Expr::from(Rational::from(target.inputs.len())), pulse.spread());
        let weight =
            Expr::product([height.clone(), dimension.clone(), Expr::from(spread).pow(&(&dimension - &1.into()))]);
        let k = Expr::from(&Self::k());
        let gamma = if weight.is(0) {
            k.recip()
        } else {
            k.recip().smaller(&Expr::product([weight.recip(), eps.clone(), k.recip()]))
        };
        let is_bounded =
            Claim { statement: target.original.abs().at_most(&height), over: target.region(), given: true.into() };
        Ok((Ramps { height, weight, gamma }, judged(&is_bounded)))
    }

    /// `lecture` is that for any one accuracy. Its hypothesis does not depend on that.
    fn of(lecture: &Lecture, written: Written, options: Options, eps: Symbol) -> Result<Self, Failure> {
        let (target, accuracy, k) = (Arc::clone(&lecture.design().target), Expr::from(&eps), Expr::from(&Self::k()));
        let slope = lecture.rho.as_ref().unwrap_or(&1.into()) * &target.domain.longest();
        let slope = Value::of(&slope, 3).formula.unwrap_or(slope);
        let cells =
            if slope.is(0) { 1.into() } else { Expr::from(1).larger(&(&slope / &accuracy).apply(Function::Ceil)) };
        let above =
            |lower: i32, open: bool| Range { lower: Some(Bound { value: lower.into(), open }), ..Range::default() };
        let for_all =
            |statement: Expr, over: &[Binding]| judged(&Claim { statement, over: over.to_vec(), given: true.into() });
        let over = [Binding::new(&eps, above(0, true)), Binding::new(&Self::k(), above(1, false))];
        let hypothesis = lecture.fact(Step::Lipschitz).clone();
        let grid = from(&[&hypothesis, &for_all((&slope / &cells).at_most(&accuracy), &over[..1])]);
        let mut facts = vec![(Step::Lipschitz, hypothesis), (Step::Grid, grid)];
        let dimension = Rational::from(target.inputs.len());
        let (ramps, neurons) = if options.activation == Activation::Threshold {
            (None, k)
        } else {
            let (ramps, is_bounded) = Self::ramps(&target, options.pulse, &accuracy)?;
            let fits = for_all(
                Expr::product([ramps.weight.clone(), k.clone(), ramps.gamma.clone()]).at_most(&accuracy),
                &over,
            );
            facts.push((Step::Bump, from(&[&is_bounded, &fits])));
            (Some(ramps), &Expr::from(dimension.clone() * 4u8 + 1u8) * &k.pow(&dimension.into()))
        };
        let theorem = from(&facts.iter().map(|(_, fact)| fact).collect::<Vec<_>>());
        facts.push((Step::Theorem, theorem));
        Ok(Self { written, options, target, eps, rho: lecture.rho.clone(), cells, ramps, neurons, facts })
    }

    pub fn new(written: Written, options: Options, eps: Symbol, effort: &Effort) -> Result<Self, Failure> {
        let target = Construction::target(&written, &options, effort)?;
        let rho = options.rho()?.or_else(|| budget::separately(effort.steps, || choose::rho(&target)).0);
        let lecture = Lecture::new(options.norms(target, 1.into(), 1.into(), effort), 1.into(), rho, effort.steps);
        budget::separately(effort.steps, || Self::of(&lecture, written, options, eps)).0
    }

    /// A formula in `k` as one in ε alone.
    pub fn in_eps(&self, formula: &Expr) -> Expr {
        formula.with(&Self::k(), &self.cells)
    }

    pub fn verdict(&self) -> Verdict {
        self.facts.iter().map(|(_, fact)| fact.verdict()).max().unwrap_or(Verdict::Undecided)
    }
}

fn judged(claim: &Claim) -> Fact {
    budget::share(2, || judge(claim, Effort::DIGITS)).unwrap_or_else(|trouble| Fact::open(trouble.stop()))
}

/// What the lecture's argument gives from some facts. One that fails refutes nothing.
fn from(premises: &[&Fact]) -> Fact {
    if premises.iter().any(|fact| fact.verdict() != Verdict::Proved) {
        return Fact::open(Stop::Unsupported("something that it rests on is not proved"));
    }
    let methods = premises.iter().flat_map(|fact| fact.basis().trusted().iter().copied());
    Fact::trusting(Method::Lecture, Verdict::Proved, Ground::Steps).also_trusting(methods)
}
