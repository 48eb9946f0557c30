//! The points that a question speaks of, and claims about an answer at all of them.

use itertools::Itertools;

use super::mark::{Counterexample, Doubt, Finding, Flaw, Outcome};
use crate::budget::{self, Effort};
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Point, Range, Symbol};
use crate::kernel::number::{Extended, Rational, Signs};
use crate::language::script::{Script, Unresolved};
use crate::notation::{Binder, Term};
use crate::solver::counterexample::holds_at;
use crate::solver::decide::{Decision, decide};
use crate::solver::strategy::{Claim, Fact, Ground, Probe, Verdict, judge};
use crate::solver::{Stop, Trouble};

const NO_VALUE: Doubt = Doubt::Undecided("it has no value where the question speaks");

/// A question's `for` and `where`, as written and as resolved.
pub struct Domain {
    pub binders: Vec<Binder>,
    pub condition: Option<Term>,
    pub over: Vec<Binding>,
    pub given: Expr,
    /// What `where` itself says of that.
    pub stated: Expr,
    /// There is one once the question's symbols are known.
    pub probe: Option<Probe>,
}

/// Charges all that `work` spends, on meters of its own too. Once nothing is left, it does not start.
pub fn metered<T>(work: impl FnOnce() -> T) -> Result<T, Stop> {
    budget::spend(1)?;
    let before = budget::spent();
    let result = budget::separately(budget::left(), work).0;
    budget::charge((budget::spent() - before) as usize);
    Ok(result)
}

/// Passes on a verdict. `flaw` says what a refutation means.
pub fn outcome(fact: &Fact, flaw: impl FnOnce(Counterexample) -> Flaw) -> Outcome {
    match (fact.verdict(), &fact.ground) {
        (Verdict::Proved, _) => Ok(()),
        (Verdict::Refuted, ground) => {
            let sides = if let Ground::Sides(sides) = ground { Some((**sides).clone()) } else { None };
            let at = match fact.witness.as_slice() {
                points @ [_, _, ..] => Counterexample { between: points.into(), ..Counterexample::default() },
                points => {
                    Counterexample { point: points.first().cloned().unwrap_or_default(), sides, between: Vec::new() }
                }
            };
            Err(flaw(at).into())
        }
        (_, Ground::Open { reason, .. }) => Err(reason.clone().into()),
        _ => Err(Doubt::Undecided("two values are too close to tell apart").into()),
    }
}

/// A student may mean a root such as `(-8)^(1/3)` to have a value.
fn undefined(answer: &Expr, point: Point) -> Finding {
    let is_odd = |power: &Rational| !power.is_integer() && power.denom().is_odd();
    let is_odd_root =
        |part: &Expr| matches!(part.node(), Node::Power(_, exponent) if exponent.number().is_some_and(is_odd));
    if answer.parts().iter().any(is_odd_root) {
        Doubt::Undecided("it may take an odd root of a negative number").into()
    } else {
        Flaw::Undefined(point).into()
    }
}

/// A quotient of functions that are analytic everywhere is 0 everywhere or on a null set.
pub fn has_few_zeros(function: &Expr) -> bool {
    let is_tame = |part: &Expr| match part.node() {
        _ if part.is_constant() => true,
        Node::Power(_, exponent) if exponent.number().is_some_and(Rational::is_integer) => true,
        Node::Apply(applied, _) => !applied.is_switch() && !applied.is_partial(),
        node => matches!(node, Node::Symbol(_) | Node::Sum(_) | Node::Product(_)),
    };
    let space = function.symbols().iter().map(|symbol| Binding::new(symbol, Range::default())).collect_vec();
    function.parts().iter().all(is_tame)
        && matches!(decide(&function.defined().implies(&function.has_sign(Signs::ZERO)), &space), Decision::Fails(_))
}

/// A condition that differs from this one on a null set at most, and asks for fewer values to be nonzero.
fn loosened(condition: &Expr) -> Expr {
    condition.rewrite(&mut |part| match part.node() {
        Node::Compare(signs, a, b) if !signs.meets(Signs::ZERO) && has_few_zeros(&(a - b)) => {
            Some((a - b).defined().implies(&a.compare(*signs | Signs::ZERO, b)))
        }
        Node::Compare(..) => Some(part.clone()),
        _ => None,
    })
}

impl Domain {
    pub fn everywhere() -> Self {
        Self {
            binders: Vec::new(),
            condition: None,
            over: Vec::new(),
            given: true.into(),
            stated: true.into(),
            probe: None,
        }
    }

    pub fn new(script: &mut Script<'_>, binders: Vec<Binder>, condition: Option<Term>) -> Result<Self, Unresolved> {
        let scope = binders.iter().fold(script.top(), |scope, binder| scope.with_variable(&binder.name));
        script.distinct(&binders, &scope)?;
        let over = binders.iter().map(|binder| script.region(binder, &scope)).try_collect()?;
        let given = condition.as_ref().map_or(Ok(true.into()), |condition| script.condition(condition, &scope))?;
        Ok(Self { binders, condition, over, stated: given.clone(), given, probe: None })
    }

    pub fn region(&self) -> Expr {
        Expr::all(self.over.iter().map(Binding::membership)).and(&self.given)
    }

    fn binds(&self, symbol: &Symbol) -> bool {
        self.over.iter().any(|binding| binding.symbol == *symbol)
    }

    pub fn constrains(&self, symbol: &Symbol) -> bool {
        self.binds(symbol) || self.given.uses(symbol)
    }

    /// A region for each of some symbols.
    pub fn bindings(&self, symbols: &[Symbol]) -> Vec<Binding> {
        let free =
            symbols.iter().filter(|symbol| !self.binds(symbol)).map(|symbol| Binding::new(symbol, Range::default()));
        self.over.iter().cloned().chain(free).collect()
    }

    pub fn judge(&self, statement: &Expr) -> Result<Fact, Trouble> {
        if let Some(fact) = self.probe.as_ref().and_then(|probe| probe.judge(statement)) {
            return Ok(fact);
        }
        let claim = Claim { statement: statement.clone(), over: self.over.clone(), given: self.given.clone() };
        metered(|| judge(&claim, Effort::DIGITS))?
    }

    pub fn proves(&self, statement: &Expr) -> bool {
        self.judge(statement).is_ok_and(|fact| fact.verdict() == Verdict::Proved)
    }

    /// Whether a function that is written with jumps is not known to be without them.
    pub fn jumps(&self, function: &Expr, inputs: &[Symbol]) -> bool {
        let over = self.bindings(inputs).into_iter().filter(|binding| inputs.contains(&binding.symbol)).collect_vec();
        let slope = Expr::from(Measure::Lipschitz.of(function, &over));
        function.has(Feature::Jump)
            && over.iter().all(|binding| !binding.region.is_discrete())
            && !self.proves(&slope.compare(Signs::NEGATIVE, &Extended::Infinity.into()))
    }

    /// Judges a statement about a student's formulas. That one of those has no value is a flaw too.
    pub fn holds(&self, statement: &Expr, own: &[Expr], flaw: impl FnOnce(Counterexample) -> Flaw) -> Outcome {
        match self.judge(statement) {
            Ok(fact) => outcome(&fact, flaw),
            Err(Trouble::Undefined { part, witness, .. }) => match own
                .iter()
                .find(|formula| formula.parts().contains(&part))
            {
                Some(formula) => Err(undefined(formula, witness.points.into_iter().exactly_one().unwrap_or_default())),
                None => Err(NO_VALUE.into()),
            },
            Err(Trouble::Stopped(stop)) => Err(stop.into()),
            Err(_) => Err(NO_VALUE.into()),
        }
    }

    /// Where symbols have no region, an answer may lack a value on a null set of the points at which `other` has one.
    pub fn has_values(&self, answer: &Expr, other: &Expr) -> Outcome {
        if !answer.has(Feature::Partial) || answer.symbols().iter().all(|symbol| self.binds(symbol)) {
            return Ok(());
        }
        let (defined, wanted) = (answer.defined(), other.defined());
        if defined == wanted || self.proves(&wanted.implies(&defined)) {
            return Ok(());
        }
        // Where an equation holds is itself a null set, so there every point counts.
        let is_thin = self.region().parts().iter().any(|part| matches!(part.node(), Node::Compare(Signs::ZERO, ..)));
        let enough = wanted.implies(&if is_thin { defined.clone() } else { budget::share(4, || loosened(&defined)) });
        let missing = self.given.defined().and(&self.given).and(&wanted).and(&defined.negated());
        let area = Expr::from(Measure::Integral.of(&missing, &self.bindings(missing.symbols())));
        let has_area = || {
            let claim = Claim { statement: area.has_sign(Signs::POSITIVE), over: Vec::new(), given: true.into() };
            !self.over.iter().any(|binding| binding.region.is_discrete())
                && metered(|| judge(&claim, 3))
                    .is_ok_and(|fact| fact.is_ok_and(|fact| fact.verdict() == Verdict::Proved))
        };
        match self.holds(&enough, &[], |at| Flaw::Undefined(at.point)) {
            Err(Finding::Wrong(flaw)) => match *flaw {
                Flaw::Undefined(point) if has_area() && holds_at(&missing, &point) == Some(true) => {
                    Err(undefined(answer, point))
                }
                _ => Err(Doubt::Undecided("it lacks a value at some points, which may be few").into()),
            },
            outcome => outcome,
        }
    }
}
