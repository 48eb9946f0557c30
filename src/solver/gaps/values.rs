//! Showing that an expression has a value: that nothing divides by 0, and that its norms are finite.

use itertools::Itertools;

use super::closer::{Closer, generalized, quantities};
use super::matching::{layers, shares_function};
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Quantity};
use crate::kernel::number::{Extended, Signs};
use crate::kernel::proof::{Law, volume};

impl Closer {
    /// Shows a condition for a value, and takes note if that fails.
    fn show_guard(&mut self, guard: &Expr) -> bool {
        let is_shown = self.in_use.contains(guard) || {
            self.in_use.push(guard.clone());
            let is_shown = self.show(guard);
            self.in_use.pop();
            is_shown
        };
        if !is_shown {
            self.note_unmet(None, guard);
        }
        is_shown
    }

    /// Adds what it takes for an expression to be real on some regions, as one statement about all their points.
    fn add_values_on(&mut self, over: &[Binding], expr: &Expr) {
        let (mut inside, entered) = (self.inside(over, &true.into()), self.context.entering(over));
        if entered.is_finite(expr) {
            return;
        }
        inside.add_guards(expr);
        inside.add_bounds(expr);
        let is_new = |fact: &&Expr| !entered.facts().contains(fact);
        let found = Expr::all(inside.context.facts().iter().filter(is_new).cloned());
        if !found.is(1) {
            self.add(generalized(
                &Expr::for_all(over, &true.into(), &found),
                over,
                &true.into(),
                inside.finish(&found),
            ));
        }
    }

    pub(super) fn show_well_posed(&mut self, quantity: &Quantity) -> bool {
        if self.context.is_well_posed(quantity) {
            return true;
        }
        let Some(conditions) = quantity.region_conditions() else { return false };
        quantity.over.iter().flat_map(|binding| binding.region.parts()).for_each(|end| self.add_guards(end));
        if !conditions.iter().all(|condition| self.show_guard(condition)) {
            return false;
        }
        let own = self.apart(quantity);
        self.add_fixed_guards(&own.body, &own);
        self.add_values_on(&own.reach(), &own.body);
        self.context.is_well_posed(quantity)
    }

    /// What does not vary inside a quantity is shown once, outside.
    fn add_fixed_guards(&mut self, part: &Expr, around: &Quantity) {
        match part.node() {
            _ if !part.has(Feature::Partial) => {}
            Node::If(..) => {}
            Node::Quantity(inner) if part.uses_any(&around.variables()) => {
                let inner = self.apart(inner);
                let both = Quantity { over: [&around.over[..], &inner.over].concat(), ..inner.clone() };
                self.add_fixed_guards(&inner.body, &both);
            }
            node if part.uses_any(&around.variables()) => {
                node.children().into_iter().unique().for_each(|own| self.add_fixed_guards(own, around))
            }
            _ => self.add_guards(part),
        }
    }

    fn add_guards(&mut self, expr: &Expr) {
        match expr.node() {
            _ if expr.has(Feature::Infinity) && expr.is_constant()
                || expr.universal().is_some()
                || self.context.is_finite(expr) => {}
            Node::Quantity(quantity) => drop(self.show_well_posed(quantity)),
            // What a branch needs is shown where it is taken.
            Node::If(test, ..) if !expr.has(Feature::Quantity) => {
                self.add_guards(test);
                self.show_guard(&expr.defined());
            }
            node => {
                node.children().into_iter().unique().for_each(|part| self.add_guards(part));
                for guard in expr.guard().0.conjuncts() {
                    if self.context.is_finite(&guard) {
                        self.show_guard(&guard);
                    }
                }
            }
        }
    }

    /// Adds that the norms and the sums of an expression are not negative, where that is plain.
    fn add_signs(&mut self, expr: &Expr) {
        for quantity in quantities(expr) {
            let sign = Expr::from(quantity.clone()).has_sign(Signs::NONNEGATIVE);
            let is_plain =
                || self.context.entering(&quantity.over).enclose(&quantity.body).signs().within(Signs::NONNEGATIVE);
            match quantity.measure {
                _ if self.context.holds(&sign) || self.in_use.contains(&sign) => {}
                _ if quantity.is_norm() && self.context.is_well_posed(&quantity) => {
                    drop(self.add_law(Law::Norm(quantity)))
                }
                Measure::Sum | Measure::Product if is_plain() => {
                    self.in_use.push(sign.clone());
                    self.directly(|closer| closer.show_by_laws(&sign));
                    self.in_use.pop();
                }
                _ => {}
            }
        }
    }

    /// Adds what shows the parts of an expression to have values, as far as that takes no bound on a norm.
    pub fn add_values(&mut self, expr: &Expr) {
        self.add_guards(expr);
        self.add_signs(expr);
    }

    /// What a fact leaves for the L1 norm of a function on an interval, if it keeps that near a number or limits its slope.
    fn bound_by_one_value(&self, fact: &Expr, norm: &Quantity) -> Option<Expr> {
        let ((x, range), length) = (norm.line().filter(|_| norm.measure == Measure::L1)?, volume(&norm.over)?);
        let Node::Compare(Signs::NONPOSITIVE | Signs::NEGATIVE, small, large) = layers(fact).1.node() else {
            return None;
        };
        let variables = layers(fact).0.iter().flat_map(|layer| layer.variables()).collect_vec();
        let height = match small.node() {
            _ if !shares_function(small, &norm.body) || large.uses_any(&variables) => return None,
            Node::Quantity(own) if own.measure == Measure::Lipschitz => {
                &norm.body.with(x, range.ends()?.0).abs() + &(large * &length)
            }
            Node::Apply(Function::Abs, inner) if !variables.is_empty() => {
                let fixed = inner.terms().into_iter().filter(|term| !term.uses_any(&variables));
                &Some(Expr::sum(fixed)).filter(|centre| !centre.is(0))?.abs() + large
            }
            _ => return None,
        };
        Some(&height * &length)
    }

    /// What a norm may lie below: others that are finite, the bounds of the facts, and all of those together.
    fn likely_bounds(&self, norm: &Quantity) -> Vec<Expr> {
        let size = if matches!(norm.measure, Measure::L1) { volume(&norm.over) } else { Some(1.into()) };
        let bound = |fact: &Expr| {
            let general = fact.universal();
            let Node::Compare(relation, a, b) = general.map_or(fact, |general| &general.body).node() else {
                return None;
            };
            let (small, large) = if relation.within(Signs::NONPOSITIVE) { (a, b) } else { (b, a) };
            let is_fixed = general.is_none_or(|general| !large.uses_any(&general.variables()));
            let is_alike = small.quantity().is_some_and(|own| own.measure == norm.measure);
            let is_everywhere = match general {
                Some(general) => general.over.iter().any(|binding| !binding.region.is_discrete()),
                None => small.quantity().is_some_and(|own| matches!(own.measure, Measure::Sup | Measure::Linf)),
            };
            let is_apt = (is_alike || is_everywhere)
                && small.has(Feature::Quantity)
                && is_fixed
                && self.context.is_finite(large);
            is_apt.then(|| if is_alike { Some(small.clone()) } else { Some(large * size.as_ref()?) })?
        };
        let bounds = self
            .context
            .facts()
            .iter()
            .flat_map(|fact| bound(fact).into_iter().chain(self.bound_by_one_value(fact, norm)))
            .filter(|bound| self.context.is_finite(bound))
            .unique()
            .collect_vec();
        let total = (bounds.len() > 1).then(|| Expr::sum(bounds.clone()));
        bounds.into_iter().chain(total).collect()
    }

    /// Tries the numbers that the facts put below all values of a function.
    fn add_lower_bound(&mut self, infimum: &Expr) {
        let bound = |fact: &Expr| {
            let all = fact.universal().filter(|all| shares_function(&all.body, infimum))?;
            let Node::Compare(relation, a, b) = all.body.conjuncts().first()?.node().clone() else { return None };
            Some(if relation.within(Signs::NONPOSITIVE) { a } else { b })
                .filter(|small| !small.uses_any(&all.variables()))
        };
        let bounds = self.context.facts().iter().filter_map(bound).collect_vec();
        bounds.iter().any(|bound| self.directly(|closer| closer.show(&bound.at_most(infimum))));
    }

    /// Looks for a finite bound on each norm, extremum and integral of an expression that has none.
    pub(super) fn add_bounds(&mut self, expr: &Expr) {
        for quantity in quantities(expr).into_iter().filter(|own| !own.measure.is_counted()) {
            let whole = Expr::from(quantity.clone());
            let is_wanted = whole.compare(Signs::NEGATIVE, &Extended::Infinity.into());
            if self.context.is_finite(&whole) || self.in_use.contains(&is_wanted) || self.depth == 0 {
                continue;
            }
            self.in_use.push(is_wanted);
            self.depth -= 1;
            self.add_value_of(&quantity);
            self.add_instances_at(&whole);
            let norm = if quantity.measure == Measure::Integral {
                Quantity { measure: Measure::L1, ..quantity }
            } else {
                quantity
            };
            if norm.measure == Measure::Inf {
                self.add_lower_bound(&whole);
            }
            for bound in self.likely_bounds(&norm) {
                if !self.context.is_finite(&whole) {
                    self.directly(|closer| closer.show(&Expr::from(norm.clone()).at_most(&bound)));
                }
            }
            self.depth += 1;
            self.in_use.pop();
        }
    }

    /// What an expression lacks to be a real number, if anything.
    pub fn lack_of_value(&mut self, expr: &Expr) -> Option<Expr> {
        let is_finite = self.show_finite(expr);
        let lacking = self.unmet().into_iter().find(|unmet| unmet.fact.is_none());
        (!is_finite).then(|| {
            lacking.map_or_else(|| expr.abs().compare(Signs::NEGATIVE, &Extended::Infinity.into()), |own| own.condition)
        })
    }

    pub(super) fn show_finite(&mut self, expr: &Expr) -> bool {
        self.add_guards(expr);
        if !self.context.is_finite(expr) {
            self.add_bounds(expr);
            self.add_guards(expr);
        }
        self.context.is_finite(expr)
    }
}
