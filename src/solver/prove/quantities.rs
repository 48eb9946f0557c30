//! Goals with quantities in them: each is measured with a proof, and then stands for a number.

use std::sync::Arc;

use itertools::Itertools;

use super::prover::share;
use super::prover::{Prover, after};
use super::spellings::shifted;
use crate::budget::Effort;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Point, Quantity, Range, Region};
use crate::kernel::number::{Enclosure, Signs};
use crate::kernel::polyhedra::Piece;
use crate::kernel::proof::{Bounds, Claim, Context, Method, Proof, Rule, Tiling};
use crate::solver::integrate::{telescoping, with_closed_sums};
use crate::solver::outward;
use crate::solver::plan::Unproved;
use crate::solver::quantity::{Evaluator, Measured};

pub(super) const NO_PROOF: Stop = Stop::Unsupported("no proof of the value was found");
/// The digits to which a quantity is enclosed, one after another, until that settles the goal.
const DIGITS: [u32; 6] = [2, 4, 8, 14, 24, 44];

const MOST_SIDES: usize = 9;

/// A proof that a quantity equals something, or lies between two numbers.
pub(super) type Measuring = Result<Proof, Stop>;

pub(super) fn equals(quantity: &Quantity, value: &Expr) -> Expr {
    Expr::from(quantity.clone()).compare(Signs::ZERO, value)
}

pub(super) fn lies_in(quantity: &Quantity, enclosure: &Enclosure) -> Expr {
    let value = Expr::from(quantity.clone());
    let lower = enclosure.lower.finite().map(|end| Expr::from(end.clone()).at_most(&value));
    Expr::all(lower.into_iter().chain(enclosure.upper.finite().map(|end| value.at_most(&end.clone().into()))))
}

/// The value, if a proof is of an equation.
pub(super) fn exact_value(proof: &Proof) -> Option<&Expr> {
    if let Node::Compare(Signs::ZERO, _, value) = proof.claim.statement.node() { Some(value) } else { None }
}

impl Prover<'_> {
    /// What the solver finds for a quantity, without a proof.
    pub(super) fn guess(&self, quantity: &Quantity, digits: u32) -> Result<Measured, Stop> {
        let expr = Expr::from(quantity.clone());
        let is_enough = |(known, measured): &&(Expr, Measured)| {
            let is_sharp = measured.value.formula.is_some()
                || measured.value.enclosure.reaches(digits)
                || measured.notes.cut_short;
            *known == expr && expr.is_constant() && is_sharp
        };
        if let Some((_, measured)) = self.hints.measured.iter().rfind(is_enough) {
            return Ok(measured.clone());
        }
        let assumptions = self.assumptions(&expr).ok_or(NO_PROOF)?;
        let mut evaluator = Evaluator::new(&assumptions, digits);
        share(2, || evaluator.evaluate(&expr)).map_err(|trouble| trouble.stop())?;
        evaluator.measured.pop().map(|(_, measured)| measured).ok_or(NO_PROOF)
    }

    /// Proofs that a quantity's ends, side condition and function have values, and that its intervals have points.
    pub(super) fn region_lemmas(&self, quantity: &Quantity, length: Signs) -> Option<Vec<Proof>> {
        let (variables, always) = (quantity.variables(), Expr::from(true));
        let mut lemmas = Vec::new();
        for (position, binding) in quantity.over.iter().enumerate() {
            let (varying, fixed): (Vec<&Expr>, Vec<&Expr>) =
                binding.region.parts().into_iter().partition(|end| end.uses_any(&variables));
            for end in fixed {
                lemmas.extend(self.knowing(&lemmas).has_value(end)?);
            }
            lemmas.extend(self.needed_for(
                &quantity.over[..position],
                &always,
                varying.iter().map(|end| end.defined()).collect(),
            )?);
            if let Region::Range(range) = &binding.region
                && let Some((lower, upper)) = range.ends().filter(|_| varying.is_empty() && !range.integers)
            {
                let is_open = range.constraints().any(|(_, signs)| !signs.meets(Signs::ZERO));
                let has_room = upper.compare(if is_open { Signs::POSITIVE } else { length }, lower);
                lemmas.extend(self.knowing(&lemmas).needed([has_room])?);
            }
        }
        let prover = self.knowing(&lemmas);
        lemmas.extend(prover.needed_for(&quantity.over, &always, vec![quantity.given.defined()])?);
        lemmas.extend(prover.needed_for(&quantity.over, &quantity.given, vec![quantity.body.defined()])?);
        Some(lemmas)
    }

    fn tiling(&self, quantity: &Quantity) -> Result<Arc<Tiling>, Stop> {
        let is_it = |tiling: &&Arc<Tiling>| {
            tiling.hypotheses().is(1) && tiling.measured().is_some_and(|(own, _)| *own == quantity.without_norm())
        };
        let mut known = self.hints.measured.iter().filter_map(|(_, measured)| measured.notes.tiling.as_ref());
        if let Some(tiling) = known.find(is_it) {
            return Ok(Arc::clone(tiling));
        }
        // A box has twice the corners for each side, and a function's value is no polynomial.
        let is_function = |part: &Expr| matches!(part.node(), Node::Apply(function, u) if !function.is_switch() && u.uses_any(&quantity.variables()));
        if quantity.over.len() > MOST_SIDES || quantity.over.len() > 2 && quantity.body.parts().iter().any(is_function)
        {
            return Err(NO_PROOF);
        }
        let facts =
            Expr::all(self.facts_about(&quantity.clone().into()).into_iter().filter(|fact| !fact.is_constant()));
        Tiling::of_quantity(quantity, &Context::default().assuming(&facts)).map(Arc::new)
    }

    fn by_tiling(&self, quantity: &Quantity, tiling: Arc<Tiling>) -> Option<Proof> {
        let value = self.tidy(tiling.measured()?.1);
        self.conclude(
            &equals(quantity, &value),
            Rule::Pieces(tiling),
            self.region_lemmas(quantity, Signs::NONNEGATIVE)?,
        )
    }

    fn by_telescope(&self, quantity: &Quantity) -> Option<Proof> {
        let (i, range) = quantity.line()?;
        let ((first, last), inside) = (range.ends()?, self.inside(&quantity.over, &true.into()));
        let up_to = shifted(&telescoping(&quantity.body, i, &inside.context)?, i, 1);
        let line = Self::new(self.pass, self.hints).inside(&[Binding::new(i, Range::integers())], &true.into());
        let partial = line
            .context
            .form(&up_to)
            .ok()
            .filter(|form| form.is_polynomial_in(std::slice::from_ref(i)))
            .map_or_else(|| line.tidy(&up_to), |form| form.factored());
        let before = |index: &Expr| partial.with(i, &(index - &1.into()));
        let mut premises = self.needed([first.is_whole(), last.is_whole(), first.at_most(&(last + &1.into()))])?;
        let is_difference = (&partial - &shifted(&partial, i, -1)).compare(Signs::ZERO, &quantity.body);
        if !is_difference.is(1) && !inside.context.is_absurd() {
            premises.push(self.prove_for(&quantity.over, &true.into(), &is_difference)?);
        }
        let total = &partial.with(i, last) - &before(first);
        premises.extend(self.has_value(&total)?);
        let value = if before(first).is(0) { total } else { self.knowing(&premises).tidy(&total) };
        self.conclude(&equals(quantity, &value), Rule::Telescope(partial), premises)
    }

    /// Goes on with another function that agrees with the quantity's.
    pub(super) fn by_congruence(&self, quantity: &Quantity, function: Expr, digits: u32) -> Measuring {
        let other = Quantity { body: function.clone(), ..quantity.without_norm() };
        let agrees = quantity.operand().compare(Signs::ZERO, &function);
        let mut premises = vec![self.prove_for(&quantity.over, &quantity.given, &agrees).ok_or(NO_PROOF)?];
        premises.push(self.measure(&other, digits)?);
        let statement = premises[1].claim.statement.replacing(&other.into(), &quantity.clone().into());
        self.conclude(&statement, Rule::Congruence(function), premises).ok_or(NO_PROOF)
    }

    /// A quantity whose function has others in it.
    fn by_inner_values(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let outer = quantity.without_norm();
        let assumptions = self.assumptions(&quantity.clone().into()).ok_or(NO_PROOF)?;
        let closed = Quantity { body: with_closed_sums(&outer.body), ..outer };
        let settled = Evaluator::new(&assumptions, digits).inner(&closed).map_err(|trouble| trouble.stop())?;
        if settled.body.has(Feature::Quantity) || settled.body.has(Feature::Enclosed) {
            return Err(NO_PROOF);
        }
        self.by_congruence(quantity, settled.body, digits)
    }

    /// A proof of a quantity's value, or else of an enclosure with so many digits.
    pub(super) fn measure(&self, quantity: &Quantity, digits: u32) -> Measuring {
        if let Some(relaxed) =
            self.hints.of(&quantity.clone().into()).and_then(|measured| measured.notes.relaxed.as_ref())
        {
            return self.by_relaxation(&lies_in(quantity, &outward(relaxed.enclosure(), digits))).ok_or(NO_PROOF);
        }
        match quantity.measure {
            Measure::Limit(_) => return self.limit(quantity, digits),
            Measure::Product | Measure::Iterate => return Err(NO_PROOF),
            _ if quantity.body.has(Feature::Quantity) => return self.by_inner_values(quantity, digits),
            Measure::Sum => {
                let finite = self.by_telescope(quantity).or_else(|| self.by_binomial_theorem(quantity));
                return finite
                    .or_else(|| self.by_classical(quantity))
                    .map_or_else(|| self.series(quantity, digits), Ok);
            }
            _ => {}
        }
        let tiling = match share(2, || self.tiling(quantity)) {
            Err(split @ Stop::Split(_)) => return Err(split),
            tiling => tiling.ok(),
        };
        // For one polynomial on one interval, a table would hide the antiderivative or the square.
        let is_one_curve =
            |tiling: &Tiling| matches!(tiling.rows(), [row] if matches!(row.formulas[..], [Piece::Curved(_)]));
        let (first, last) = if tiling.as_deref().is_some_and(is_one_curve) { (None, tiling) } else { (tiling, None) };
        if let Some(proof) = first.and_then(|tiling| self.by_tiling(quantity, tiling)) {
            return Ok(proof);
        }
        let found = match quantity.measure {
            Measure::Integral | Measure::L1 => self.integral(quantity, digits),
            Measure::Sup | Measure::Inf | Measure::Linf => self.extremum(quantity, digits),
            Measure::Lipschitz => self.lipschitz_constant(quantity, digits),
            _ => Err(NO_PROOF),
        };
        found.or_else(|stop| last.and_then(|tiling| self.by_tiling(quantity, tiling)).ok_or(stop))
    }

    /// The value of a constant quantity that a hypothesis compares with a symbol of the goal.
    pub(super) fn measured_hypothesis(&self, goal: &Expr) -> Option<Proof> {
        let facts =
            self.context.facts().iter().filter(|fact| fact.has(Feature::Quantity) && fact.uses_any(goal.symbols()));
        let is_open = |part: &Expr| {
            part.is_constant()
                && self
                    .context
                    .bounds(part)
                    .is_none_or(|known| known.lower != known.upper || !known.lower.is_constant())
        };
        facts.flat_map(Expr::parts).filter(is_open).find_map(|part| {
            let Node::Quantity(quantity) = part.node() else { return None };
            Self::new(self.pass, self.hints)
                .measure(quantity, Effort::DIGITS)
                .ok()
                .filter(|proof| exact_value(proof).is_some())
        })
    }

    /// The solver's word for a quantity.
    fn trusted(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let value = self.guess(quantity, digits)?.value;
        let statement = value.formula.map_or_else(
            || lies_in(quantity, &outward(&value.enclosure, digits)),
            |formula| equals(quantity, &formula),
        );
        Ok(Proof { claim: statement.into(), rule: Rule::Trusted(Method::Measurement), premises: Vec::new() })
    }

    /// A quantity is compared with a number through one end of its enclosure.
    pub(super) fn by_enclosure(
        &self,
        goal: &Expr,
        quantity: &Expr,
        bounds: &Bounds,
        measured: &Proof,
    ) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        let is_rising = relation.within(Signs::NONPOSITIVE);
        let (end, weak) =
            (if is_rising == (left == quantity) { &bounds.upper } else { &bounds.lower }, *relation | Signs::ZERO);
        if [left, right].contains(&end) {
            return self.conclude(goal, Rule::Logic, vec![measured.clone()]);
        }
        let relations = if left == quantity { [weak, *relation] } else { [*relation, weak] };
        let links = vec![left.claimed(relations[0], end), end.claimed(relations[1], right)];
        let premises =
            self.knowing(std::slice::from_ref(measured)).needed(links.clone()).filter(|_| weak != Signs::ANY)?;
        self.conclude(goal, Rule::Chain(links), [vec![measured.clone()], premises].concat())
    }

    /// Proves a goal from the value or the enclosure of one of its quantities.
    fn with_measured(&self, goal: &Expr, quantity: &Expr, measured: Proof) -> Option<Proof> {
        if measured.claim.statement == *goal {
            return Some(measured);
        }
        // The rule that measured it may give the goal itself.
        let is_at_a_glance = |value: &Expr| {
            let is_alike =
                |side: &&Expr| (side.size() == value.size() || side.size() == 1) && self.context.are_equal(side, value);
            goal.node().children().iter().any(|side| *side == value || is_alike(side))
        };
        if exact_value(&measured).is_some_and(is_at_a_glance)
            && let Some(direct) = self.conclude(goal, measured.rule.clone(), measured.premises.clone())
        {
            return Some(direct);
        }
        if let Some(value) = exact_value(&measured) {
            return self.by_substitution(goal, vec![(quantity.clone(), value.clone())], vec![measured]);
        }
        let bounds = self.assuming([&measured.claim.statement]).context.bounds(quantity)?;
        if bounds.lower.has(Feature::Infinity) || bounds.upper.has(Feature::Infinity) {
            return None;
        }
        let is_bare = matches!(goal.node(), Node::Compare(_, a, b) if [a, b].contains(&quantity) && (a.is_constant() && b.is_constant()));
        if is_bare && let Some(proof) = self.by_enclosure(goal, quantity, &bounds, &measured) {
            return Some(proof);
        }
        let name = self.new_symbol(goal);
        let over = vec![Binding::new(&name, Range::closed(bounds.lower, bounds.upper))];
        let general = Claim { statement: goal.replacing(quantity, &(&name).into()), over, given: true.into() };
        let for_all = self.prove_for(&general.over, &general.given, &general.statement)?;
        self.conclude(goal, Rule::Instance(general, Point::from([(name, quantity.clone())])), vec![measured, for_all])
    }

    /// The digits at which the solver's enclosures let the goal through, the fewest first.
    fn likely_digits(&self, goal: &Expr, expr: &Expr) -> Vec<u32> {
        let Some(measured) = self.hints.of(expr) else {
            return DIGITS[..3].into();
        };
        let lets_through = |digits: &u32| {
            let range = outward(&measured.value.enclosure, *digits);
            [range.lower, range.upper]
                .into_iter()
                .all(|end| self.context.truth(&goal.replacing(expr, &end.into())) != Some(false))
        };
        let likely = DIGITS.into_iter().filter(lets_through).take(3).collect_vec();
        if likely.is_empty() { vec![Effort::DIGITS] } else { likely }
    }

    pub(super) fn by_quantities(&self, goal: &Expr) -> Option<Proof> {
        let parts = goal.parts();
        // A branch that is not taken need have no value.
        if let Some(choice) =
            parts.iter().rfind(|part| matches!(part.node(), Node::If(..)) && part.has(Feature::Quantity))
        {
            let Node::If(test, then, otherwise) = choice.node() else { return None };
            return match self.context.truth(test) {
                Some(truth) => {
                    let branch = (choice.clone(), if truth { then } else { otherwise }.clone());
                    // A derivative is divided by the condition under which it has a value.
                    let is_met = |part: &&Expr| matches!(part.node(), Node::Power(test, power) if power.is(-1) && test.is_condition() && self.context.holds(test));
                    let guards = parts.iter().filter(is_met).map(|guard| (guard.clone(), 1.into()));
                    self.by_substitution(goal, [branch].into_iter().chain(guards).collect(), Vec::new())
                }
                None => self.by_test(goal, test),
            };
        }
        // An induction needs the other quantities to be gone.
        let is_counted_up = |quantity: &Quantity| quantity.count().is_some_and(|(_, _, last)| last.is_some());
        let quantities = parts.iter().filter_map(|part| Some((part, part.quantity()?)));
        let (expr, quantity) = quantities.min_by_key(|(_, quantity)| is_counted_up(quantity))?;
        if let Some(known) = self.context.bounds(expr).filter(|bounds| bounds.lower == bounds.upper) {
            return self.by_substitution(goal, vec![(expr.clone(), known.lower)], Vec::new());
        }
        if self.context.holds(goal) {
            return self.conclude(goal, Rule::Logic, Vec::new());
        }
        if let Some(proof) = share(2, || self.by_enclosures(goal).or_else(|| self.by_one_side(goal, quantity))) {
            return Some(proof);
        }
        for digits in self.likely_digits(goal, expr) {
            let measured = match self.pass.unproved {
                Unproved::Fails => self.measure(quantity, digits),
                Unproved::IsTrusted => {
                    share(4, || self.measure(quantity, digits)).or_else(|_| self.trusted(quantity, digits))
                }
            };
            match measured {
                Err(Stop::Split(poly)) => return self.by_sign_of(goal, &poly),
                Err(_) => break,
                Ok(measured) if exact_value(&measured).is_some() => return self.with_measured(goal, expr, measured),
                Ok(measured) if let Some(proof) = self.with_measured(goal, expr, measured.clone()) => {
                    return Some(proof);
                }
                Ok(_) => {}
            }
        }
        self.by_recursion(goal, quantity)
            .or_else(|| self.by_comparison(goal, quantity))
            .or_else(|| self.by_first_term(goal, quantity))
            .or_else(|| self.by_members(goal))
            .or_else(|| self.by_disjunction(goal))
            .or_else(|| self.by_degenerate_ends(goal, quantity))
            .or_else(|| self.by_outer_kink(goal))
    }

    /// Where the other side has a kink, a quantity with parameters is likely to change its formula.
    fn by_outer_kink(&self, goal: &Expr) -> Option<Proof> {
        let open_test = |part: Expr| {
            let test = match part.node() {
                _ if part.has(Feature::Quantity) => return None,
                Node::Compare(..) => part.clone(),
                Node::If(..) => return None,
                _ => part.switch()?.test.has_sign(Signs::NEGATIVE),
            };
            let is_open = [test.clone(), test.opposite()].iter().all(|side| !self.context.holds(side));
            is_open.then_some(test)
        };
        self.by_test(goal, &goal.parts().into_iter().find_map(open_test)?)
    }

    /// Parts the case in which an interval is a single point from the others.
    fn by_degenerate_ends(&self, goal: &Expr, quantity: &Quantity) -> Option<Proof> {
        let (lower, upper) = quantity.line()?.1.ends()?;
        let (has_room, lemmas) = (lower.compare(Signs::NEGATIVE, upper), self.needed([lower.at_most(upper)])?);
        let prover = self.knowing(&lemmas);
        if prover.context.truth(&has_room).is_some() {
            None
        } else {
            Some(after(lemmas, prover.by_test(goal, &has_room)?))
        }
    }
}
