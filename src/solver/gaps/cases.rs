//! Splitting a goal into cases, and putting equals for equals.

use itertools::Itertools;

use super::closer::{Closer, quantities, share};
use super::laws::readings;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Region};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Law, Proof, Rule};

const MOST_TESTS: usize = 3;

fn side_terms(goal: &Expr) -> Vec<Expr> {
    readings(goal).into_iter().flat_map(|(side, ..)| side.terms()).collect()
}

impl Closer {
    /// The tests that keep a goal from being plain: the conditions of facts, and the kinks in arguments.
    fn tests(&self, goal: &Expr) -> Vec<Expr> {
        let unmet = self
            .unmet
            .borrow()
            .iter()
            .rev()
            .filter(|own| own.fact.is_some())
            .map(|own| own.condition.clone())
            .collect_vec();
        let kink = |part: &Expr| match (part.node(), part.switch()) {
            (Node::If(test, ..), _) => Some(test.clone()),
            (_, switch) => switch.map(|switch| switch.test.has_sign(switch.cases()[0])),
        };
        let parts = goal.parts();
        let arguments = parts.iter().filter(|part| matches!(part.node(), Node::Unknown(..))).flat_map(Expr::parts);
        let choices = parts
            .iter()
            .filter(|part| matches!(part.node(), Node::If(..)) && !part.is_condition() && part.has(Feature::Quantity));
        let kinks = choices.cloned().chain(arguments).filter_map(|part| kink(&part));
        let is_fixed = |test: &Expr| {
            test.symbols().iter().all(|name| goal.uses(name) || self.context.facts().iter().any(|fact| fact.uses(name)))
        };
        let is_open = |test: &Expr| {
            test.universal().is_none()
                && is_fixed(test)
                && self.context.is_finite(test)
                && self.context.truth(test).is_none()
        };
        kinks.chain(unmet).unique().filter(is_open).take(MOST_TESTS).collect()
    }

    /// The first open comparison that a side of a goal is chosen by. No argument can avoid that split.
    fn open_branch(&self, goal: &Expr) -> Option<Expr> {
        let test = |side: Expr| match side.node() {
            Node::If(test, ..) if !side.is_condition() && self.context.truth(test).is_none() => {
                test.conjuncts().into_iter().find(|part| self.context.truth(part).is_none())
            }
            _ => None,
        };
        let is_plain = |test: &Expr| matches!(test.node(), Node::Compare(..)) && self.context.is_real(test);
        side_terms(goal).into_iter().filter_map(test).find(is_plain).filter(|_| goal.has(Feature::Quantity))
    }

    /// Shows a goal with something equal in the place of one of its parts.
    pub(super) fn show_with(&mut self, goal: &Expr, old: Expr, new: Expr) -> bool {
        let (mut own, rest) = (self.branch(), goal.replacing(&old, &new));
        if rest == *goal || !own.show(&rest) {
            return false;
        }
        let rule = Rule::Substitution(vec![(old, new)]);
        self.add(Proof { claim: goal.clone().into(), rule, premises: vec![own.finish(&rest)] });
        true
    }

    /// Takes the branch of a side that the facts choose. `None` if there is no such side.
    pub(super) fn show_by_branch(&mut self, goal: &Expr) -> Option<bool> {
        if let Some(test) = self.open_branch(goal) {
            return Some(self.show_in_cases(goal, vec![test.clone(), test.opposite()], self.splits));
        }
        let taken = |side: Expr| match side.node() {
            Node::If(test, then, otherwise) if !side.is_condition() => {
                Some((side.clone(), if self.context.truth(test)? { then } else { otherwise }.clone()))
            }
            _ => None,
        };
        let (side, branch) = side_terms(goal).into_iter().find_map(taken)?;
        Some(self.show_with(goal, side, branch))
    }

    /// Puts in the value that a fact gives to a sum or a product inside a side, if that has neither.
    pub(super) fn show_by_value(&mut self, goal: &Expr) -> bool {
        let is_value = |(_, part, known, value): &(Expr, Expr, Signs, Expr)| {
            *known == Signs::ZERO
                && quantities(value).is_empty()
                && part.has(Feature::Unknown)
                && goal.parts().contains(part)
        };
        let found = self.estimates().into_iter().find(is_value);
        found.is_some_and(|(_, part, _, value)| self.show_with(goal, part, value))
    }

    /// Shows a goal in each of some cases, of which one is seen to occur. Each may be split so many times more.
    fn show_in_cases(&mut self, goal: &Expr, conditions: Vec<Expr>, splits: u32) -> bool {
        let case = |condition: &Expr| {
            let mut inside = self.inside(&[], condition);
            (inside.splits, inside.unmet) = (splits, Default::default());
            let proof = inside.show(goal).then(|| inside.finish(goal))?;
            Some(Proof { claim: Claim { given: condition.clone(), ..proof.claim }, ..proof })
        };
        let premises: Option<Vec<Proof>> = conditions.iter().map(case).collect();
        premises
            .map(|premises| self.add(Proof { claim: goal.clone().into(), rule: Rule::Cases(conditions), premises }))
            .is_some()
    }

    pub(super) fn show_by_cases(&mut self, goal: &Expr) -> bool {
        if self.splits == 0 {
            return false;
        }
        if self
            .tests(goal)
            .into_iter()
            .any(|test| share(2, || self.show_in_cases(goal, vec![test.clone(), test.opposite()], self.splits - 1)))
        {
            return true;
        }
        // All factors of a product of indicators are 1, or one is 0.
        let is_indicator = |own: &Quantity| own.measure == Measure::Product && own.body.is_condition();
        let all_hold = |own: Quantity| Expr::for_all(&own.over, &true.into(), &own.body);
        let general = quantities(goal).into_iter().filter(is_indicator).map(all_hold);
        let is_fixed = |own: &Binding| matches!(own.region, Region::Range(_));
        let open = general
            .filter(|all| {
                !self.context.holds(all)
                    && !self.in_use.contains(all)
                    && all.universal().is_some_and(|all| all.over.iter().all(is_fixed))
            })
            .collect_vec();
        open.into_iter().any(|all| {
            let mut own = self.branch();
            own.splits -= 1;
            own.in_use.push(all.compare(Signs::ZERO, &0.into()));
            let is_new = !self.in_use.contains(&all.compare(Signs::ZERO, &0.into()));
            let is_shown = is_new && own.add_law(Law::Exception(all, goal.clone())).is_some();
            if is_shown {
                self.add(own.finish(goal));
            }
            is_shown
        })
    }
}
