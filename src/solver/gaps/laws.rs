//! Working backwards from a goal: by the laws of sums, integrals and extrema, and by estimates.

use itertools::Itertools;

use super::closer::{Closer, Strength, quantities, share};

use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Quantity};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Law, Linearity, Proof, Rule, volume};

const MOST_ESTIMATES: usize = 4;

/// A comparison read from the left and from the right.
pub(super) fn readings(goal: &Expr) -> Vec<(&Expr, Signs, &Expr)> {
    if let Node::Compare(relation, a, b) = goal.node() {
        vec![(a, *relation, b), (b, -*relation, a)]
    } else {
        Vec::new()
    }
}

/// The integrals and sums that an expression is a combination of.
fn summands(expr: &Expr) -> Vec<Quantity> {
    match expr.node() {
        Node::Sum(parts) | Node::Product(parts) => parts.iter().flat_map(summands).collect(),
        Node::Quantity(own) if matches!(own.measure, Measure::Integral | Measure::L1 | Measure::Sum) => {
            vec![(**own).clone()]
        }
        _ => Vec::new(),
    }
}

impl Closer {
    /// The law that compares two sides term by term, or point by point, on the region of one of their quantities.
    fn linearity(&self, chosen: &Quantity, left: &Expr, relation: Signs, right: &Expr) -> Option<Law> {
        let own = self.apart(&chosen.without_norm()).apart_from(|name| left.uses(name) || right.uses(name));
        let (measure, level) = (own.measure, 0.into());
        let mut data = Linearity {
            measure,
            over: own.over,
            left: left.clone(),
            relation,
            right: right.clone(),
            level,
            parts: Vec::new(),
        };
        let others = summands(&(left - right))
            .into_iter()
            .filter(|other| other.without_norm().measure == measure)
            .unique()
            .collect_vec();
        let is_part = |other: &&Quantity| !data.spans(other) && other.line().is_some() && chosen.line().is_some();
        data.parts = others.iter().filter(is_part).cloned().collect();
        // Nothing has to be shown on the faces of a box.
        let inner = data
            .over
            .iter()
            .map(|own| Binding { symbol: own.symbol.clone(), region: own.region.interior() })
            .collect_vec();
        if self.context.is_well_posed(&measure.of(&0.into(), &inner)) {
            data.over = inner;
        }
        let [fewer, more] = [left, right].map(|side| data.split(side).map_or_else(|| side.clone(), |[_, rest]| rest));
        let rest = &more - &fewer;
        if !rest.is(0) {
            // An integral over another region is seldom met point by point.
            if !summands(&rest).is_empty() && (relation == Signs::ZERO || self.strength != Strength::Full) {
                return None;
            }
            let level = &rest / &volume(&data.over)?;
            let [whole, each] = [&rest, &level].map(|part| self.context.canonical_form(part).ok());
            // The terms of a sum are seldom equal shares of something that is no multiple of their number.
            let is_multiple =
                whole.zip(each.as_ref()).is_some_and(|(whole, each)| each.to_expr().size() <= whole.to_expr().size());
            if measure == Measure::Sum && !is_multiple && (relation == Signs::ZERO || rest.has(Feature::Unknown)) {
                return None;
            }
            data.level = each.map(|form| form.pretty()).filter(|plain| quantities(plain).is_empty()).unwrap_or(level);
        }
        Some(Law::Linearity(data))
    }

    /// The laws that may give a comparison, if its left side is the one that may be infinite.
    fn laws_for(&self, left: &Expr, relation: Signs, right: &Expr) -> Vec<Law> {
        let mut laws = Vec::new();
        match (left.quantity(), right.quantity()) {
            (Some(own), _)
                if matches!(
                    (own.measure, relation),
                    (Measure::Sup | Measure::Linf | Measure::Lipschitz, Signs::NONPOSITIVE)
                        | (Measure::Inf, Signs::NONNEGATIVE)
                ) =>
            {
                laws.push(Law::LeastBound(own.clone(), right.clone()))
            }
            (Some(own), Some(other)) if own.measure == Measure::Product && other.measure == Measure::Product => {
                laws.push(Law::Factors(own.clone(), relation, other.clone()))
            }
            (Some(own), _) if own.measure == Measure::Product && right.is(0) => {
                laws.push(Law::Positive(own.clone(), relation))
            }
            _ => {}
        }
        let chosen = [left, right].into_iter().flat_map(summands).sorted_by_key(|own| own.measure == Measure::Sum);
        let distinct = chosen.unique_by(|own| {
            (own.measure == Measure::Sum, own.over.iter().map(|binding| binding.region.interior()).collect_vec())
        });
        laws.extend(distinct.filter_map(|own| self.linearity(&own, left, relation, right)));
        laws
    }

    /// `|u| ≤ r` from `u ≤ r` and `u ≥ −r`, and an equation from two inequalities.
    fn halves(goal: &Expr) -> Option<[Expr; 2]> {
        readings(goal).into_iter().find_map(|(left, relation, right)| match left.node() {
            Node::Apply(Function::Abs, inner) if relation == Signs::NONPOSITIVE && !summands(inner).is_empty() => {
                Some([inner.at_most(right), inner.compare(Signs::NONNEGATIVE, &-right)])
            }
            Node::Quantity(own)
                if relation == Signs::ZERO
                    && matches!(own.measure, Measure::Sup | Measure::Inf | Measure::Linf | Measure::Lipschitz) =>
            {
                Some([left.at_most(right), right.at_most(left)])
            }
            _ => None,
        })
    }

    pub(super) fn show_by_laws(&mut self, goal: &Expr) -> bool {
        if let Some(halves) = Self::halves(goal) {
            return halves.iter().all(|half| self.show(half))
                && (self.context.holds(goal) || self.show_by_numbers(goal));
        }
        // A side that is one quantity need not be finite. If both are, it is the one that is not known to be.
        let is_alone = |side: &Expr| side.quantity().is_some();
        let rank = |(left, relation, right): &(&Expr, Signs, &Expr)| {
            (!is_alone(left), !self.context.is_finite(right), relation.meets(Signs::POSITIVE))
        };
        let laws = readings(goal)
            .into_iter()
            .sorted_by_key(rank)
            .flat_map(|(left, relation, right)| self.laws_for(left, relation, right));
        // A comparison of integrals is the same from both sides.
        let region = |law: &Law| {
            if let Law::Linearity(data) = law {
                Some((data.measure, data.over.iter().map(|own| own.region.clone()).collect_vec()))
            } else {
                None
            }
        };
        let laws = laws.enumerate().unique_by(|(position, law)| region(law).ok_or(*position)).collect_vec();
        laws.into_iter().any(|(_, law)| self.add_law(law).is_some()) && self.context.holds(goal)
    }

    /// The facts that compare a part with quantities in it to something else, the latest first.
    pub(super) fn estimates(&self) -> Vec<(Expr, Expr, Signs, Expr)> {
        let facts =
            self.context.facts().iter().rev().filter(|fact| fact.universal().is_none() && !self.in_use.contains(fact));
        let readings = facts
            .flat_map(|fact| readings(fact).into_iter().map(move |(part, known, bound)| (fact, part, known, bound)));
        readings
            .filter(|(_, part, _, bound)| !quantities(part).is_empty() && !bound.is(0) && !bound.has(Feature::Infinity))
            .map(|(fact, part, known, bound)| (fact.clone(), part.clone(), known, bound.clone()))
            .collect()
    }

    /// Joins the facts that meet in a side which may be infinite. The search about numbers cannot look at those.
    pub(super) fn add_shortcuts(&mut self) {
        let is_open = |(_, part, ..): &(Expr, Expr, Signs, Expr)| !self.context.is_finite(part);
        let links = self.estimates().into_iter().filter(is_open).collect_vec();
        for ((_, middle, above, first), (_, same, below, last)) in links.iter().cartesian_product(&links) {
            let is_chain = middle == same && above.within(Signs::NONNEGATIVE) && below.within(Signs::NONPOSITIVE);
            let whole = first.compare((-*above).plus(*below), last);
            if is_chain && first != last && self.context.is_finite(last) && !self.context.holds(&whole) {
                let rule = Rule::Chain(vec![first.compare(-*above, middle), middle.compare(*below, last)]);
                self.add(Proof { claim: whole.into(), rule, premises: Vec::new() });
            }
        }
    }

    /// Shows what is left of a goal once a fact is used, and then the goal.
    fn show_from(&mut self, goal: &Expr, fact: Expr, rest: &Expr, conclude: impl FnOnce(&mut Self)) -> bool {
        let Some(mut own) = self.deeper() else { return false };
        own.in_use.push(fact);
        if !share(2, || own.show(rest)) {
            return false;
        }
        own.add_values(rest);
        conclude(&mut own);
        let is_shown = own.context.holds(goal);
        if is_shown {
            self.add(own.finish(goal));
        }
        is_shown
    }

    /// Goes on from what a fact says of one side.
    pub(super) fn show_by_chain(&mut self, goal: &Expr) -> bool {
        let is_finite = self.context.is_finite(goal);
        let chains = self.estimates().into_iter().filter_map(|(fact, part, known, bound)| {
            let is_side =
                |(side, relation, _): &(&Expr, Signs, &Expr)| **side == part && known.within(*relation | Signs::ZERO);
            let (_, relation, other) = readings(goal).into_iter().find(is_side)?;
            let links = vec![part.compare(known, &bound), bound.claimed(relation, other)];
            let is_apt = self.strength == Strength::Full || relation != Signs::ZERO;
            (is_apt && (!is_finite || !quantities(&links[1]).is_empty()))
                .then(|| (fact, part.compare(relation, other), links))
        });
        chains.take(MOST_ESTIMATES).collect_vec().into_iter().any(|(fact, whole, links)| {
            let rest = links[1].clone();
            self.show_from(goal, fact, &rest, |own| {
                own.add(Proof { claim: whole.into(), rule: Rule::Chain(links), premises: Vec::new() })
            })
        })
    }

    /// Puts what a fact compares a quantity with in its place.
    pub(super) fn show_by_estimate(&mut self, goal: &Expr) -> bool {
        let is_inner =
            |part: &Expr| goal.parts().contains(part) && readings(goal).iter().all(|(side, ..)| *side != part);
        let estimates =
            self.estimates().into_iter().filter(|(_, part, ..)| part.quantity().is_some() && is_inner(part));
        let rests = estimates.map(|(fact, part, _, bound)| (fact, goal.replacing(&part, &bound)));
        rests
            .filter(|(_, rest)| !quantities(rest).is_empty())
            .take(MOST_ESTIMATES)
            .any(|(fact, rest)| self.show_from(goal, fact, &rest, |own| _ = own.show_by_numbers(goal)))
    }

    /// Nothing is to be shown where a norm on the larger side is infinite.
    pub(super) fn show_by_infinity(&mut self, goal: &Expr) -> bool {
        let is_open = |own: &Quantity| {
            !self.context.is_finite(&own.clone().into()) && (own.is_norm() || own.measure == Measure::Sup)
        };
        let norms = quantities(goal).into_iter().filter(is_open).collect_vec();
        let larger = readings(goal)
            .into_iter()
            .find(|(_, relation, _)| relation.meets(Signs::POSITIVE) && !relation.meets(Signs::NEGATIVE));
        larger.is_some_and(|(side, ..)| quantities(side).iter().any(|own| norms.contains(own)))
            && self.add_law(Law::Infinite(goal.clone(), norms)).is_some()
    }
}
