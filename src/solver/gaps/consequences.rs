//! Working forwards: what the laws say of the sums, products, integrals and function values in a goal.

use itertools::Itertools;

use super::closer::{Closer, generalized, quantities, share};
use super::matching::{Matcher, fitted, landmarks, shares_function};
use super::numbers::atoms;

use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::proof::{Law, Linearity};

const MOST_INDICES: usize = 4;
const MOST_COMPARISONS: usize = 4;
const MOST_PAIRS: usize = 8;
const MOST_KINKS: usize = 2;
/// The part of what is left that one attempt may spend.
const PARTS: u64 = 4;

/// The arguments at which an expression looks at a point, inside quantities too.
fn coordinates(expr: &Expr, point: &Binding) -> Vec<Expr> {
    match expr.node() {
        _ if !expr.uses(&point.symbol) => Vec::new(),
        Node::Unknown(name, index) if *name == point.symbol => index.clone(),
        node => node.children().into_iter().flat_map(|part| coordinates(part, point)).unique().collect(),
    }
}

/// Whether a fact writes an integral over a box by its sides.
fn is_separation(fact: &Expr) -> bool {
    let is_box = |own: &Quantity| !own.measure.is_counted() && own.over.iter().any(Binding::is_general);
    matches!(fact.node(), Node::Compare(Signs::ZERO, integral, _) if integral.quantity().is_some_and(is_box))
}

impl Closer {
    /// Adds what a law gives, unless that is known. What it needs gets a short search.
    fn try_law(&mut self, law: Law) -> bool {
        let Ok(inference) = law.inference() else { return false };
        if self.context.holds(&inference.gives) {
            return true;
        }
        let Some(mut own) = self.deeper().filter(|_| !self.in_use.contains(&inference.gives)) else { return false };
        own.in_use.push(inference.gives.clone());
        own.unmet = Default::default();
        let is_shown = share(PARTS, || own.add_law(law)).is_some();
        if is_shown {
            self.add(own.finish(&inference.gives));
            self.add_values(&inference.gives);
        }
        is_shown
    }

    fn try_directly(&mut self, law: Law) -> bool {
        self.directly(|closer| closer.try_law(law))
    }

    /// The indices at which a term is like a part of the goal.
    fn matching_indices(&self, sum: &Quantity, goal: &Expr) -> Vec<Expr> {
        let matcher = Matcher { context: &self.context, open: sum.variables() };
        let is_unknown = |part: &Expr| matches!(part.node(), Node::Unknown(..));
        let (patterns, terms) = (landmarks(&sum.body).into_iter().filter(is_unknown).collect_vec(), landmarks(goal));
        let choices = matcher.choices(&patterns, &terms, vec![Point::new()]);
        choices
            .iter()
            .filter_map(|choice| fitted(&sum.over[0], choice.values().next()?, &Point::new()))
            .unique()
            .collect()
    }

    /// Those, the fixed variables that lie in its range, and its first index.
    fn indices(&self, sum: &Quantity, goal: &Expr) -> Vec<Expr> {
        let index = &sum.over[0];
        let is_alike = |name: &&Symbol| {
            if index.is_general() { name.is_function() && goal.uses(name) } else { self.context.is_integer(name) }
        };
        let fixed =
            self.variables.values().filter(is_alike).filter_map(|name| fitted(index, &name.into(), &Point::new()));
        let is_end = |value: &Expr| index.region.parts().contains(&value);
        let inside =
            fixed.filter(|value| !is_end(value) && self.context.holds(&sum.region().with(&index.symbol, value)));
        self.matching_indices(sum, goal).into_iter().chain(inside).unique().take(MOST_INDICES).collect()
    }

    /// What is known of each term or factor: pairs of which the first is at most the second, or equal to it.
    fn comparisons(&self, sum: &Quantity) -> Vec<(Expr, Signs, Expr)> {
        let Some(mut inside) = self.deeper().map(|own| own.inside(&sum.over, &true.into())) else { return Vec::new() };
        inside.add_instances_at(&sum.body);
        let (parts, range) = (landmarks(&sum.body), inside.context.enclose(&sum.body));
        let is_about_it = |fact: &&Expr| {
            fact.universal().is_none()
                && fact.uses_any(&sum.variables())
                && landmarks(fact).iter().any(|part| parts.contains(part))
        };
        let compared = |fact: &Expr| match fact.node() {
            _ if fact.states_wholeness() => None,
            Node::Compare(relation, a, b) if relation.within(Signs::NONPOSITIVE) => {
                Some((a.clone(), *relation | Signs::ZERO, b.clone()))
            }
            Node::Compare(relation, a, b) if relation.within(Signs::NONNEGATIVE) => {
                Some((b.clone(), Signs::NONPOSITIVE, a.clone()))
            }
            _ => None,
        };
        let is_true = (sum.body.is_condition() && inside.context.holds(&sum.body))
            .then(|| (sum.body.clone(), Signs::ZERO, 1.into()));
        let lower = range.lower.finite().map(|end| (end.clone().into(), Signs::NONPOSITIVE, sum.body.clone()));
        let upper = range.upper.finite().map(|end| (sum.body.clone(), Signs::NONPOSITIVE, end.clone().into()));
        let known = inside.context.facts().iter().rev().filter(is_about_it).filter_map(compared).take(MOST_COMPARISONS);
        is_true.into_iter().chain(known).chain(lower).chain(upper).unique().collect()
    }

    /// The law that compares a sum with another one term by term.
    fn termwise(left: Quantity, relation: Signs, right: Quantity) -> Law {
        let (over, parts) = (left.over.clone(), (left.over != right.over).then(|| right.clone()).into_iter().collect());
        let (measure, left, right) = (Measure::Sum, left.into(), right.into());
        Law::Linearity(Linearity { measure, over, left, relation, right, level: 0.into(), parts })
    }

    /// The goal may speak of the only terms of a sum that are not 0.
    fn add_only_terms(&mut self, sum: &Quantity, goal: &Expr) {
        let matching = self.matching_indices(sum, goal);
        let bounds_all = |own: &&Expr, relation: Signs| {
            matching.iter().all(|other| other == *own || self.context.holds(&own.compare(relation, other)))
        };
        let ends =
            [Signs::NEGATIVE, Signs::POSITIVE].map(|relation| matching.iter().find(|own| bounds_all(own, relation)));
        if let [Some(first), Some(last)] = ends
            && first != last
        {
            let range = Binding::new(&sum.over[0].symbol, Range::counting(first.clone(), last.clone()));
            if self.try_law(Self::termwise(sum.clone(), Signs::ZERO, Measure::Sum.of(&sum.body, &[range]))) {
                return;
            }
        }
        let has_switch = sum.body.has(Feature::Switch);
        let mut indices = self.indices(sum, goal).into_iter();
        indices.any(|index| {
            let law = Law::Term(sum.clone(), index, Signs::ZERO);
            if has_switch { self.try_law(law) } else { self.try_directly(law) }
        });
    }

    /// Adds up what is known of each term, and of all terms but one.
    fn add_to_sum(&mut self, sum: &Quantity, goal: &Expr) {
        let of = |body: &Expr| Quantity { body: body.clone(), ..sum.clone() };
        let mut indices = self.indices(sum, goal);
        let is_strict = matches!(goal.node(), Node::Compare(relation, ..) if !relation.meets(Signs::ZERO));
        if indices.is_empty() && is_strict {
            indices.extend(sum.count().map(|(_, first, _)| first));
        }
        for (less, relation, more) in self.comparisons(sum) {
            if self.try_directly(Self::termwise(of(&less), relation, of(&more))) && relation != Signs::ZERO {
                for index in &indices {
                    self.try_directly(Law::Term(of(&(&more - &less)), index.clone(), Signs::NONNEGATIVE));
                }
            }
        }
    }

    /// Multiplies what is known of each factor.
    fn add_to_product(&mut self, product: &Quantity) {
        let of = |body: &Expr| Quantity { body: body.clone(), ..product.clone() };
        if !self.try_directly(Law::Positive(product.clone(), Signs::POSITIVE)) {
            self.try_directly(Law::Positive(product.clone(), Signs::NONNEGATIVE));
        }
        for (less, relation, more) in self.comparisons(product) {
            self.try_directly(Law::Factors(of(&less), relation, of(&more)));
        }
    }

    /// Shifts the index of each sum whose terms, one place on, are multiples of its own or of another's.
    pub(super) fn add_shifts(&mut self, goal: &Expr) {
        let about = &Expr::all(self.facts_near(goal)).and(goal);
        let spelled = self.context.canonical(about).map(|own| atoms(&own)).unwrap_or_default();
        let sums =
            spelled.iter().filter_map(Expr::quantity).filter(|own| own.measure == Measure::Sum && own.line().is_some());
        for (earlier, later) in sums.clone().cartesian_product(sums) {
            let (earlier, i) = (earlier, self.apart(earlier).variables().swap_remove(0).fresh(|name| about.uses(name)));
            let term = |sum: &Quantity, index: &Expr| sum.body.with(&sum.over[0].symbol, index);
            let ratio = &term(earlier, &(&Expr::from(&i) + &1.into())) / &term(later, &(&i).into());
            let line = self
                .context
                .within(&[Binding::new(&i, Range { integers: true, ..Range::starting_at(1.into()) })], &true.into());
            if line.canonical_form(&ratio).is_ok_and(|form| !form.to_expr().uses(&i)) {
                self.try_directly(Law::Shift(earlier.clone(), (-1).into()));
            }
        }
    }

    /// Takes an integral over a box apart, and measures its parts.
    fn add_separation(&mut self, integral: &Quantity) {
        let [point @ Binding { region: Region::Power(..), .. }] = &integral.over[..] else { return };
        let is_product = integral.body.quantity().is_some_and(|own| own.measure == Measure::Product);
        let coordinate = coordinates(&integral.body, point).into_iter().exactly_one().ok().filter(|_| !is_product);
        let law = Law::Separation(integral.clone(), coordinate);
        if let Ok(inference) = law.inference()
            && self.try_law(law)
            && let Node::Compare(_, _, value) = inference.gives.node()
        {
            self.add_instances_at(value);
            self.add_measures(value);
            self.add_bounds(value);
        }
    }

    /// Adds the value of each quantity of a goal that can be measured.
    pub(super) fn add_measures(&mut self, goal: &Expr) {
        for quantity in quantities(goal) {
            self.add_value_of(&quantity);
            if quantity.body.has(Feature::Unknown) {
                self.try_law(Law::Cells(quantity.clone()));
            }
            match quantity.measure {
                Measure::Integral | Measure::L1 => self.add_separation(&quantity),
                Measure::Sum | Measure::Product if !quantities(&quantity.body).is_empty() => {
                    self.add_inner_measures(&self.apart(&quantity))
                }
                _ => {}
            }
        }
    }

    /// Measures the one integral that each term or factor is.
    fn add_inner_measures(&mut self, whole: &Quantity) {
        if !whole.body.uses_any(&whole.variables()) {
            return self.add_measures(&whole.body);
        }
        let Some(mut inside) = self
            .deeper()
            .filter(|_| whole.body.quantity().is_some_and(|own| !own.measure.is_counted()))
            .map(|own| own.inside(&whole.over, &true.into()))
        else {
            return;
        };
        inside.add_measures(&whole.body);
        inside.add_bounds(&whole.body);
        inside.add_instances_at(&whole.body);
        let Some(known) = inside.context.bounds(&whole.body).filter(|known| known.lower == known.upper) else { return };
        let (equation, always) = (whole.body.compare(Signs::ZERO, &known.lower), Expr::from(true));
        if inside.context.holds(&equation) {
            self.add(generalized(
                &Expr::for_all(&whole.over, &always, &equation),
                &whole.over,
                &always,
                inside.finish(&equation),
            ));
        }
    }

    /// Adds the sums of a goal that are some of their terms, and the products that are 0 or 1.
    pub(super) fn add_single_terms(&mut self, goal: &Expr) {
        for quantity in quantities(goal) {
            let own = self.apart(&quantity);
            match own.measure {
                Measure::Sum => self.add_only_terms(&own, goal),
                Measure::Product => {
                    let zeros = self.indices(&own, goal).into_iter().map(|index| Law::ZeroFactor(own.clone(), index));
                    let ones = Law::Factors(own.clone(), Signs::ZERO, Quantity { body: 1.into(), ..own.clone() });
                    zeros.chain([ones]).any(|law| self.try_directly(law));
                }
                _ => {}
            }
        }
    }

    pub(super) fn add_termwise(&mut self, goal: &Expr) {
        for quantity in quantities(&Expr::all(self.facts_near(goal).into_iter().filter(is_separation)).and(goal)) {
            match quantity.measure {
                Measure::Sum => self.add_to_sum(&self.apart(&quantity), goal),
                Measure::Product => self.add_to_product(&self.apart(&quantity)),
                _ => {}
            }
        }
    }

    /// Adds the side that a kink is on, where the facts leave only one. That is a smaller question than the goal.
    pub(super) fn add_sides_of_kinks(&mut self, goal: &Expr) {
        let is_plain = |test: &Expr| !test.has(Feature::Quantity) && !test.has(Feature::Switch);
        let kinks = goal.parts().iter().filter_map(Expr::switch).filter(|kink| is_plain(&kink.test)).collect_vec();
        if goal.has(Feature::Quantity) && kinks.len() <= MOST_KINKS {
            for kink in kinks {
                kink.cases().iter().any(|signs| self.show_by_numbers(&kink.test.has_sign(*signs)));
            }
        }
    }

    /// Puts values into the general facts at the terms of the facts near a goal.
    pub(super) fn add_further_instances(&mut self, goal: &Expr) {
        // An extremum is compared with its function at the terms of any fact.
        let is_extremum =
            |own: &Quantity| matches!(own.measure, Measure::Sup | Measure::Inf | Measure::Linf | Measure::Lipschitz);
        let (near, has_extremum) = (self.facts_near(goal), quantities(goal).iter().any(is_extremum));
        let is_apt = |fact: &&Expr| {
            has_extremum || near.contains(fact) || quantities(fact).is_empty() && shares_function(fact, goal)
        };
        let facts =
            self.context.facts().iter().filter(|fact| fact.universal().is_none()).filter(is_apt).cloned().collect_vec();
        self.add_instances_at(&Expr::all(facts).and(goal));
    }

    /// Adds the values of one function whose arguments are equal.
    pub(super) fn add_equal_values(&mut self, goal: &Expr) {
        let values = atoms(&Expr::all(self.facts_near(goal)).and(goal)).into_iter().rev();
        let is_alike = |[a, b]: &[Expr; 2]| {
            matches!((a.node(), b.node()), (Node::Unknown(f, _), Node::Unknown(g, _)) if f == g)
                && self.context.canonical(a).ok() != self.context.canonical(b).ok()
        };
        for [a, b] in values.array_combinations().filter(is_alike).take(MOST_PAIRS).collect_vec() {
            self.try_directly(Law::EqualArguments(a, b));
        }
    }
}
