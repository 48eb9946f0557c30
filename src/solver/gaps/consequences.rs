//! Working forwards: what the laws say of the sums, products, integrals and function values in a goal.

use itertools::Itertools;

use super::closer::{Closer, quantities};
use super::matching::{Matcher, fitted, landmarks};
use super::numbers::atoms;
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Measure, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::proof::{Law, Linearity};

const MOST_INDICES: usize = 4;
const MOST_COMPARISONS: usize = 4;
const MOST_PAIRS: usize = 8;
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
        let is_shown = budget::share(PARTS, || own.add_law(law)).is_some();
        if is_shown {
            self.add(own.finish(&inference.gives));
            self.add_values(&inference.gives);
        }
        is_shown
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
            Node::Compare(_, a, _) if *fact == a.is_whole() => None,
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

    fn add_to_sum(&mut self, sum: &Quantity, goal: &Expr) {
        let (indices, of) = (self.indices(sum, goal), |body: &Expr| Quantity { body: body.clone(), ..sum.clone() });
        let compare = |left: Quantity, relation: Signs, right: Quantity, parts: Vec<Quantity>| {
            let (left, right) = (left.into(), right.into());
            Law::Linearity(Linearity {
                measure: Measure::Sum,
                over: sum.over.clone(),
                left,
                relation,
                right,
                level: 0.into(),
                parts,
            })
        };
        // The goal may speak of the only terms that are not 0.
        let matching = self.matching_indices(sum, goal);
        let is_less = |a: &Expr, b: &Expr| self.context.holds(&a.at_most(b));
        let ends = [true, false].map(|is_first| {
            matching.iter().find(|own| {
                matching
                    .iter()
                    .all(|other| other == *own || is_less(own, other) == is_first && is_less(other, own) != is_first)
            })
        });
        let is_settled = match (&matching[..], ends) {
            ([index], _) => self.try_law(Law::Term(sum.clone(), index.clone(), Signs::ZERO)),
            (_, [Some(first), Some(last)]) => {
                let part = Measure::Sum
                    .of(&sum.body, &[Binding::new(&sum.over[0].symbol, Range::counting(first.clone(), last.clone()))]);
                self.try_law(compare(sum.clone(), Signs::ZERO, part.clone(), vec![part]))
            }
            _ => false,
        };
        if is_settled {
            return;
        }
        for (less, relation, more) in self.comparisons(sum) {
            if self.try_law(compare(of(&less), relation, of(&more), Vec::new())) && relation != Signs::ZERO {
                let first = sum.count().map(|(_, first, _)| first).filter(|_| indices.is_empty());
                for index in indices.iter().cloned().chain(first) {
                    self.try_law(Law::Term(of(&(&more - &less)), index, Signs::NONNEGATIVE));
                }
            }
        }
        for index in indices.into_iter().filter(|index| !matching.contains(index) || matching.len() > 1) {
            self.try_law(Law::Term(sum.clone(), index, Signs::ZERO));
        }
    }

    fn add_to_product(&mut self, product: &Quantity, goal: &Expr) {
        if self.indices(product, goal).into_iter().any(|index| self.try_law(Law::ZeroFactor(product.clone(), index))) {
            return;
        }
        let of = |body: &Expr| Quantity { body: body.clone(), ..product.clone() };
        if self.try_law(Law::Factors(product.clone(), Signs::ZERO, of(&1.into()))) {
            return;
        }
        if !self.try_law(Law::Positive(product.clone(), Signs::POSITIVE)) {
            self.try_law(Law::Positive(product.clone(), Signs::NONNEGATIVE));
        }
        for (less, relation, more) in self.comparisons(product) {
            self.try_law(Law::Factors(of(&less), relation, of(&more)));
        }
    }

    /// Shifts the index of each sum whose terms are those of another, one place on.
    fn add_shifts(&mut self, about: &Expr) {
        let spelled = self.context.canonical(about).map(|own| atoms(&own)).unwrap_or_default();
        let sums =
            spelled.iter().filter_map(Expr::quantity).filter(|own| own.measure == Measure::Sum && own.line().is_some());
        for [earlier, later] in
            sums.collect_vec().into_iter().permutations(2).filter_map(|pair| <[_; 2]>::try_from(pair).ok())
        {
            let (earlier, i) = (earlier, self.apart(earlier).variables().swap_remove(0).fresh(|name| about.uses(name)));
            let term = |sum: &Quantity, index: &Expr| sum.body.with(&sum.over[0].symbol, index);
            let difference = &term(earlier, &(&Expr::from(&i) + &1.into())) - &term(later, &(&i).into());
            let line = self.context.within(&[Binding::new(&i, Range::integers())], &true.into());
            if line.canonical_form(&difference).is_ok_and(|form| form.vanishes()) {
                self.try_law(Law::Shift(earlier.clone(), (-1).into()));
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
            for part in quantities(value) {
                self.add_to_quantity(&part, value);
            }
        }
    }

    fn add_to_quantity(&mut self, quantity: &Quantity, goal: &Expr) {
        self.add_value_of(quantity);
        match quantity.measure {
            Measure::Sum => self.add_to_sum(&self.apart(quantity), goal),
            Measure::Product => self.add_to_product(&self.apart(quantity), goal),
            Measure::Integral | Measure::L1 => self.add_separation(quantity),
            _ => {}
        }
    }

    pub(super) fn add_consequences(&mut self, goal: &Expr) {
        if self.depth == 0 {
            return;
        }
        self.add_bounds(goal);
        for quantity in quantities(goal) {
            self.add_to_quantity(&quantity, goal);
        }
        let with_facts = Expr::all(self.facts_near(goal)).and(goal);
        self.add_shifts(&with_facts);
        // An extremum is compared with its function at the terms of any fact.
        let ground = self.context.facts().iter().filter(|fact| fact.universal().is_none()).cloned();
        let is_extremum =
            |own: &Quantity| matches!(own.measure, Measure::Sup | Measure::Inf | Measure::Linf | Measure::Lipschitz);
        let terms = if quantities(goal).iter().any(is_extremum) { Expr::all(ground).and(goal) } else { with_facts };
        self.add_instances_at(&terms);
        let values = atoms(&terms).into_iter().filter(|part| matches!(part.node(), Node::Unknown(..)));
        let is_alike = |[a, b]: &[Expr; 2]| {
            let differ = self.context.canonical(a).ok() != self.context.canonical(b).ok();
            matches!((a.node(), b.node()), (Node::Unknown(f, _), Node::Unknown(g, _)) if f == g && differ)
        };
        for [a, b] in values.array_combinations().filter(is_alike).take(MOST_PAIRS).collect_vec() {
            let mut shallow = self.branch();
            (shallow.depth, shallow.splits) = (1, 0);
            if shallow.try_law(Law::EqualArguments(a.clone(), b.clone())) {
                self.add(shallow.finish(&a.compare(Signs::ZERO, &b)));
            }
        }
    }
}
