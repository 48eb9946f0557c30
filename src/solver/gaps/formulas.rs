//! Quantities whose functions have formulas, which the solver measures as in any claim.

use itertools::Itertools;

use super::closer::Closer;
use super::numbers::{atoms, linked};
use crate::budget::{self, Effort};
use crate::kernel::expr::{Binding, Expr, Feature, Quantity};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Proof, Rule};
use crate::solver::integrate::with_closed_sums;
use crate::solver::plan::GAP_SEARCH_STEPS;
use crate::solver::quantity::Evaluator;
use crate::solver::signs::Assumptions;
use crate::solver::strategy::{Verdict, judge};

impl Closer {
    fn plain_facts(&self, about: &Expr) -> Expr {
        let facts = self.context.facts().iter().filter(|fact| !fact.has(Feature::Quantity)).collect_vec();
        let near = linked(about.symbols().to_vec(), &facts.iter().map(|fact| fact.symbols().to_vec()).collect_vec());
        let is_integer = |fact: &Expr| fact.symbols().iter().any(|name| *fact == Expr::from(name).is_whole());
        Expr::all(near.into_iter().map(|position| facts[position].clone()).filter(|fact| !is_integer(fact)))
    }

    /// A goal about the quantities of formulas is a claim like any other.
    pub(super) fn show_by_formulas(&mut self, goal: &Expr) -> bool {
        let is_measured = |atom: &Expr| {
            atom.quantity()
                .is_some_and(|own| !own.measure.is_counted() || own.count().is_some_and(|(.., last)| last.is_none()))
        };
        let is_open = with_closed_sums(goal) != *goal || atoms(goal).iter().any(is_measured);
        if goal.has(Feature::Unknown) || !is_open {
            return false;
        }
        let given = self.plain_facts(goal);
        let integers = self.frame(&given.and(goal)).into_iter().filter(|(_, range)| range.integers);
        let over = integers.map(|(name, range)| Binding::new(&name, range)).collect_vec();
        let point = over.iter().map(|binding| (binding.symbol.clone(), (&binding.symbol).into())).collect();
        let claim = Claim { statement: goal.clone(), over, given };
        let fact = budget::at_most(4 * GAP_SEARCH_STEPS, || judge(&claim, Effort::DIGITS));
        let Some(fact) =
            fact.ok().filter(|fact| fact.verdict() == Verdict::Proved && fact.basis().trusted().is_empty())
        else {
            return false;
        };
        let [(_, theorem)] = fact.basis().theorems() else { return false };
        let rule = Rule::Instance(theorem.claim().clone(), point);
        let proof = Proof { claim: goal.clone().into(), rule, premises: vec![theorem.proof().clone()] };
        let is_accepted = self.context.accepts(&proof);
        if is_accepted {
            self.add(proof);
        }
        is_accepted
    }

    /// Adds the value of a quantity whose function has a formula.
    pub(super) fn add_value_of(&mut self, quantity: &Quantity) {
        let whole = Expr::from(quantity.clone());
        let given = self.plain_facts(&whole);
        let guess = || {
            let order = Assumptions::of_frame(&self.frame(&given.and(&whole))).ok()??.given(&given).ok()??;
            let closed = with_closed_sums(&whole);
            let value = if closed.has(Feature::Quantity) {
                Evaluator::new(&order, Effort::DIGITS).evaluate(&closed).ok()?
            } else {
                closed
            };
            Some(self.context.form(&value).ok()?.pretty()).filter(|value| !value.has(Feature::Enclosed))
        };
        if !whole.has(Feature::Unknown)
            && let Ok(Some(value)) = budget::at_most(GAP_SEARCH_STEPS, || budget::stoppable(guess))
        {
            let equation = whole.compare(Signs::ZERO, &value);
            if !self.context.holds(&equation) {
                self.show_by_formulas(&equation);
            }
        }
    }
}
