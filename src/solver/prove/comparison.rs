//! Proofs that compare a sum or an integral with one whose value is known.

use itertools::Itertools;

use super::prover::{Prover, inequality, share};
use super::quantities::{Measuring, NO_PROOF};
use crate::kernel::expr::{Binding, Bound, Expr, Feature, Measure, Node, Quantity, Range};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Bounds, Proof, Rule, without_first_term};
use crate::solver::integrate::guess_primitive;

/// The digits to which the other quantity is enclosed, if it has no formula.
const DIGITS: u32 = 4;

/// How an inequality compares a quantity, if that is a whole side, and the other side.
fn bound_on<'g>(goal: &'g Expr, quantity: &Quantity) -> Option<(Signs, &'g Expr)> {
    match inequality(goal).map(|_| goal.node())? {
        Node::Compare(relation, left, right) if left.quantity() == Some(quantity) => Some((*relation, right)),
        Node::Compare(relation, left, right) if right.quantity() == Some(quantity) => Some((-*relation, left)),
        _ => None,
    }
}

impl Prover<'_> {
    /// What a quantity may be compared with: its series, the integrals over unit steps, and itself with one factor
    /// held at an end.
    fn rivals(&self, quantity: &Quantity) -> Vec<Quantity> {
        let Some((x, range)) = quantity.line() else { return Vec::new() };
        let (function, mut rivals) = (&quantity.body, Vec::new());
        let with = |function: Expr| quantity.measure.of(&function, &quantity.over);
        if quantity.measure == Measure::Sum {
            if range.upper.is_some() {
                rivals.push(Measure::Sum.of(function, &[Binding::new(x, Range { upper: None, ..range.clone() })]));
            }
            let order = self.assumptions(&quantity.clone().into());
            if let Some(primitive) = order.and_then(|order| guess_primitive(function, x, &order)) {
                let primitive = self.inside(&quantity.over, &true.into()).tidy(&primitive);
                let at = |offset: i32| primitive.with(x, &(&Expr::from(x) + &offset.into()));
                rivals.extend([&at(0) - &at(-1), &at(1) - &at(0)].map(with));
            }
        }
        let factors =
            if let Node::Product(factors) = function.node() { factors.clone() } else { vec![function.clone()] };
        let ends = range.limits().into_iter().flatten().collect_vec();
        for (factor, end) in factors.iter().filter(|factor| factor.uses(x)).cartesian_product(&ends) {
            let held = factors.iter().map(|own| if own == factor { self.tidy(&own.with(x, end)) } else { own.clone() });
            rivals.push(with(Expr::product(held)));
        }
        rivals
    }

    /// The proof that a quantity is at most, or at least, another one's value, if that seems to serve for `bound`.
    fn against(&self, own: &Quantity, other: &Quantity, relation: Signs, bound: &Expr) -> Option<Proof> {
        let is_below = relation.within(Signs::NONPOSITIVE);
        let ([small, large], always) = (if is_below { [own, other] } else { [other, own] }, Expr::from(true));
        let pointwise = Expr::all([
            small.body.has_sign(Signs::NONNEGATIVE),
            small.body.at_most(&large.body),
            large.body.has_sign(Signs::NONNEGATIVE),
        ]);
        let pointwise = Expr::all([large.region(), small.body.defined(), large.body.defined(), pointwise]);
        if !self.inside(&small.over, &always).is_plausible(&pointwise) {
            return None;
        }
        let measured = self.measure(other, DIGITS).ok()?;
        let Bounds { lower, upper } =
            self.assuming([&measured.claim.statement]).context.bounds(&other.clone().into())?;
        let value = if is_below { upper } else { lower };
        let is_enough = value.compare(relation, bound);
        if !self.context.truth(&is_enough).unwrap_or_else(|| self.is_plausible(&is_enough)) {
            return None;
        }
        let mut premises =
            if own.measure == Measure::Sum { Vec::new() } else { self.region_lemmas(own, Signs::NONNEGATIVE)? };
        // One lower bound for the index spares a line for each denominator.
        let least = |sum: &Quantity| {
            let (i, first, _) = sum.count().filter(|(_, first, _)| !first.is_constant())?;
            Some(Expr::from(self.context.enclose(&first).lower.finite()?.clone()).at_most(&i.into()))
        };
        premises.extend(self.needed_for(
            &small.over,
            &always,
            least(small).into_iter().chain([pointwise]).collect(),
        )?);
        if large.over != small.over {
            let is_nonnegative = [large.body.defined(), large.body.has_sign(Signs::NONNEGATIVE)];
            premises.extend(self.needed_for(
                &large.over,
                &always,
                least(large).into_iter().chain(is_nonnegative).collect(),
            )?);
        }
        premises.push(measured);
        let statement = Expr::from(own.clone()).compare(relation | Signs::ZERO, &value);
        self.conclude(&statement, Rule::Comparison(other.clone()), premises)
    }

    pub(super) fn by_comparison(&self, goal: &Expr, quantity: &Quantity) -> Option<Proof> {
        let (expr, (relation, bound)) = (Expr::from(quantity.clone()), bound_on(goal, quantity)?);
        let is_nested = bound.has(Feature::Quantity) || quantity.body.has(Feature::Quantity);
        if is_nested || !matches!(quantity.measure, Measure::Sum | Measure::Integral) {
            return None;
        }
        self.rivals(quantity).iter().find_map(|other| {
            let lemma = share(2, || self.against(quantity, other, relation, bound))?;
            if lemma.claim.statement == *goal {
                return Some(lemma);
            }
            let bounds = self.assuming([&lemma.claim.statement]).context.bounds(&expr)?;
            self.by_enclosure(goal, &expr, &bounds, &lemma)
        })
    }

    /// An integral that bounds the other terms of a sum may be infinite for the first.
    pub(super) fn by_first_term(&self, goal: &Expr, sum: &Quantity) -> Option<Proof> {
        let ((relation, bound), (term, others)) = (bound_on(goal, sum)?, without_first_term(sum)?);
        let mut premises = self.has_value(&term)?;
        let rest = Expr::from(others.clone()).compare(relation, &self.tidy(&(bound - &term)));
        premises.push(self.knowing(&premises).by_comparison(&rest, &others)?);
        self.conclude(goal, Rule::FirstTerm, premises)
    }

    /// The ends that a condition of degree 1 or 2 sets a variable, and the condition that there is room between them.
    fn ends_from(&self, condition: &Expr, x: &Expr) -> Option<([Option<Bound>; 2], Expr)> {
        let (difference, signs) = inequality(condition)?;
        let form = self.context.form(&difference).ok().filter(|form| form.is_polynomial_in(x.symbols()))?;
        let [c, b, a] =
            [0, 1, 2].map(|power| Form::fraction(form.numerator().coefficient(x, power), form.denominator()));
        let end = |value: Expr| Some(Bound { value, open: signs == Signs::POSITIVE });
        match (form.numerator().degree_in(x), self.context.signs(&a), self.context.signs(&b)) {
            (1, _, Signs::POSITIVE) => Some(([end((-&(&c / &b)).pretty()), None], true.into())),
            (1, _, Signs::NEGATIVE) => Some(([None, end((-&(&c / &b)).pretty())], true.into())),
            (2, Signs::NEGATIVE, _) => {
                let middle = &b / &(&a * &(-2).into());
                let room = (&middle.pow(2) - &(&c / &a)).expanded();
                let [lower, upper] = [-1, 1].map(|side| &middle.pretty() + &(&Expr::from(side) * &room.sqrt()));
                Some(([end(self.tidy(&lower)), end(self.tidy(&upper))], room.has_sign(signs)))
            }
            _ => None,
        }
    }

    /// A region without its side condition: each variable gets ends that depend on those before it.
    fn unconditional(&self, quantity: &Quantity) -> Option<Vec<Binding>> {
        let (mut conditions, mut over) = (quantity.given.conjuncts(), quantity.over.clone());
        for binding in over.iter_mut().rev() {
            let (own, others): (Vec<_>, Vec<_>) = conditions.into_iter().partition(|own| own.uses(&binding.symbol));
            let (x, mut range) = (Expr::from(&binding.symbol), binding.region.side()?.clone());
            conditions = others;
            for condition in own {
                let (ends, has_room) = self.ends_from(&condition, &x)?;
                let inside = self.inside(&quantity.over, &quantity.given);
                let sides = [(&mut range.lower, Signs::NONNEGATIVE), (&mut range.upper, Signs::NONPOSITIVE)];
                for ((old, tighter), new) in sides.into_iter().zip(ends) {
                    let is_tighter = |new: &Bound| {
                        old.as_ref().is_none_or(|old| inside.is_plausible(&new.value.compare(tighter, &old.value)))
                    };
                    *old = new.filter(is_tighter).or(old.clone());
                }
                conditions.push(has_room);
            }
            *binding = Binding::new(&binding.symbol, range);
        }
        Some(over)
    }

    /// An integral over a region with a side condition, by writing that region between graphs.
    pub(super) fn between_graphs(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let over = self.unconditional(quantity).ok_or(NO_PROOF)?;
        let other = Measure::Integral.of(&quantity.operand(), &over);
        let measured = self.measure(&other, digits)?;
        let lemmas = || {
            let mut premises = self.region_lemmas(&other, Signs::NONNEGATIVE)?;
            premises.extend(self.needed_for(&quantity.over, &quantity.given, vec![other.region()])?);
            premises.extend(self.needed_for(&over, &true.into(), vec![quantity.region()])?);
            Some(premises)
        };
        let statement = measured.claim.statement.replacing(&other.clone().into(), &quantity.clone().into());
        let premises = [lemmas().ok_or(NO_PROOF)?, vec![measured]].concat();
        self.conclude(&statement, Rule::Comparison(other), premises).ok_or(NO_PROOF)
    }
}
