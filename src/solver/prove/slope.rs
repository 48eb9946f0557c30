//! Proofs by the sign of a derivative.

use itertools::Itertools;

use super::prover::{Prover, excess};
use super::rewrite::without_kinks;
use crate::kernel::polynomial::Form;

use crate::kernel::expr::{Binding, Expr, Node, Range, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{MeanValue, Proof, Rule};
use crate::solver::graph::roughly;
use crate::solver::integrate::simple_roots;

const LONGEST: u32 = 200;
const MOST_VARIABLES: usize = 3;
const MOST_ANCHORS: usize = 3;
/// How far roots are looked for in an interval without an end.
const REACH: i32 = 8;

impl Prover<'_> {
    /// Simple points of an interval at which a function may be least: where its slope changes sign, and the ends.
    pub(super) fn anchors(&self, slope: &Expr, x: &Symbol, range: &Range) -> Vec<Expr> {
        let [lower, upper] = range.limits();
        let from = lower.clone().or_else(|| upper.as_ref().map(|end| end - &REACH.into())).unwrap_or((-REACH).into());
        let to = upper.clone().unwrap_or_else(|| if lower.is_some() { &from + &REACH.into() } else { REACH.into() });
        let is_plain =
            slope.symbols() == [x.clone()] && from.is_constant() && to.is_constant() && roughly(&from) < roughly(&to);
        let roots = is_plain.then(|| simple_roots(slope, x, (&from, &to))).flatten().unwrap_or_default();
        let others = slope.symbols().iter().filter(|symbol| *symbol != x).map(Expr::from);
        let solved =
            self.context.form(slope).into_iter().flat_map(|form| form.factors().powers.into_keys()).filter_map(
                |factor| {
                    let [rest, rate] = [0, 1].map(|power| factor.coefficient(&x.into(), power));
                    let root = (factor.degree_in(&x.into()) == 1).then(|| Form::fraction(-&rest, rate).pretty())?;
                    (!root.uses(x)).then_some(root)
                },
            );
        roots
            .into_iter()
            .chain(solved)
            .chain(lower)
            .chain(upper)
            .chain([0.into(), 1.into()])
            .chain(others)
            .unique()
            .collect()
    }

    /// What has to be shown of the slope on each side of the anchor that the variable may lie on.
    fn slope_goals(&self, data: &MeanValue, change: Signs) -> Option<Vec<([Binding; 1], Expr)>> {
        let offset = self.context.compare(&(&data.x).into(), &data.anchor)?;
        let sides = data.stretches().into_iter().filter(|(side, _)| offset.meets(*side));
        Some(
            sides
                .map(|(side, stretch)| ([Binding::new(&data.x, stretch)], data.slope.has_sign(side * change)))
                .collect(),
        )
    }

    fn by_anchor(&self, goal: &Expr, data: MeanValue, start: Signs, change: Signs) -> Option<Proof> {
        let MeanValue { x, function, anchor, .. } = &data;
        let (base, slopes, always) =
            (function.with(x, anchor).has_sign(start), self.slope_goals(&data, change)?, Expr::from(true));
        if !self.is_plausible(&base)
            || slopes.iter().any(|(over, slope)| !self.inside(over, &always).is_plausible(slope))
        {
            return None;
        }
        let mut premises = self.needed([base])?;
        for (over, slope) in slopes {
            let has_values = [function, &function.derivative(x), &data.slope].map(Expr::defined);
            premises.extend(self.needed_for(&over, &always, has_values.into())?);
            if !slope.is(1) {
                premises.push(self.prove_for(&over, &always, &slope)?);
            }
        }
        self.conclude(goal, Rule::MeanValue(Box::new(data)), premises)
    }

    fn along(&self, goal: &Expr, function: &Expr, wanted: Signs, x: &Symbol) -> Option<Proof> {
        let range = self.range_with(x, |_| true);
        let inside = self.inside(&[Binding::new(x, range.interior())], &function.derivative(x).defined());
        let slope = inside.tidy(&function.derivative(x));
        let mut plans = Vec::new();
        for anchor in self.anchors(&slope, x, &range) {
            let is_apart = self.context.holds(&Expr::from(x).compare(Signs::NONZERO, &anchor));
            let strengths = match wanted {
                Signs::POSITIVE if is_apart => vec![(wanted, Signs::NONNEGATIVE), (Signs::NONNEGATIVE, wanted)],
                Signs::POSITIVE => vec![(wanted, Signs::NONNEGATIVE)],
                _ => vec![(wanted, wanted)],
            };
            let data = MeanValue {
                x: x.clone(),
                function: function.clone(),
                slope: slope.clone(),
                anchor,
                range: range.clone(),
            };
            let start = function.with(x, &data.anchor);
            let has_start = !start.defined().is(0) && self.is_plausible(&start.defined());
            let is_possible =
                |(signs, _): &(Signs, Signs)| has_start && self.context.truth(&start.has_sign(*signs)) != Some(false);
            plans
                .extend(strengths.into_iter().filter(is_possible).map(|(start, change)| (data.clone(), start, change)));
        }
        let is_likely = |(data, start, change): &(MeanValue, Signs, Signs)| {
            let slopes = self.slope_goals(data, *change).unwrap_or_default();
            self.is_plausible(&function.with(x, &data.anchor).has_sign(*start))
                && slopes.iter().all(|(over, slope)| self.inside(over, &true.into()).is_plausible(slope))
        };
        let mut likely = plans.into_iter().filter(is_likely).take(MOST_ANCHORS);
        likely.find_map(|(data, start, change)| self.by_anchor(goal, data, start, change))
    }

    /// A function that falls towards a point and rises after it is least there. One without a slope is constant.
    pub(in crate::solver) fn by_mean_value(&self, goal: &Expr) -> Option<Proof> {
        let (difference, wanted) =
            excess(goal).filter(|(_, wanted)| *wanted != Signs::NONZERO && goal.size() <= LONGEST)?;
        let (prover, function) = (self.deeper()?, without_kinks(&self.context, &difference));
        let is_negated = matches!(difference.node(), Node::Product(_));
        let function = if self.context.is_smooth(&function, function.symbols()) && !is_negated {
            function
        } else {
            self.tidy(&function)
        };
        let variables =
            function.symbols().iter().filter(|x| self.context.is_smooth(&function, std::slice::from_ref(x)));
        let mut by_custom = variables.sorted_by_key(|x| !x.is_coordinate()).take(MOST_VARIABLES);
        by_custom.find_map(|x| prover.along(goal, &function, wanted, x))
    }
}
