//! Proofs by the sign of a derivative.

use itertools::Itertools;

use super::prover::{Prover, excess, inequality};
use super::spellings::without_kinks;
use crate::kernel::polynomial::{Form, Poly};

use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Extended, Signs};
use crate::kernel::proof::{Chord, MeanValue, Proof, Rule};
use crate::solver::graph::roughly;
use crate::solver::integrate::simple_roots;

const LONGEST: u32 = 200;
const MOST_VARIABLES: usize = 3;
const MOST_ANCHORS: usize = 3;
/// How far roots are looked for in an interval without an end.
const REACH: i32 = 8;

/// Where an expression takes a value, if `x` occurs in it once, inside exponentials, logarithms and powers.
fn solved(expr: &Expr, value: Expr, x: &Symbol) -> Option<Expr> {
    let parted = |parts: &[Expr]| {
        let (own, others): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(|part| part.uses(x));
        Some((own.into_iter().exactly_one().ok()?, others))
    };
    match expr.node() {
        Node::Symbol(_) => Some(value),
        Node::Sum(terms) => parted(terms).and_then(|(own, others)| solved(&own, &value - &Expr::sum(others), x)),
        Node::Product(factors) => {
            parted(factors).and_then(|(own, others)| solved(&own, &value / &Expr::product(others), x))
        }
        Node::Apply(Function::Exp, u) => solved(u, value.apply(Function::Ln), x),
        Node::Apply(Function::Ln, u) => solved(u, value.apply(Function::Exp), x),
        Node::Power(base, power) if !power.uses(x) => solved(base, value.pow(&power.recip()), x),
        _ => None,
    }
}

/// The zeros of a polynomial that is linear or quadratic in one power of one function of `x`.
fn zeros_of(poly: &Poly, x: &Symbol) -> Vec<Expr> {
    let Ok(atom) = poly.atoms().into_iter().filter(|atom| atom.uses(x)).exactly_one() else { return Vec::new() };
    let coefficient = |power: u32| Form::from(poly.coefficient(&atom, power));
    let (degree, values) = match poly.coefficients(&atom).into_keys().sorted().collect_vec()[..] {
        [degree] | [0, degree] => (degree, vec![(-&(&coefficient(0) / &coefficient(degree))).pretty()]),
        [0, half, degree] if degree == 2 * half => {
            let middle = &coefficient(half) / &(&coefficient(degree) * &(-2).into());
            let root = (&middle.pow(2) - &(&coefficient(0) / &coefficient(degree))).pretty().sqrt();
            (half, vec![&middle.pretty() + &root, &middle.pretty() - &root])
        }
        _ => return Vec::new(),
    };
    let roots = values.iter().map(|value| value.pow(&Expr::ratio(1, degree.into())));
    let has_both_signs = degree % 2 == 0 && atom.symbol().is_some();
    let roots = roots.flat_map(|root| [Some(root.clone()), has_both_signs.then(|| -&root)]).flatten();
    let zeros = roots.filter_map(|root| solved(&atom, root, x));
    zeros.filter(|zero| !zero.defined().is(0)).collect()
}

impl Prover<'_> {
    /// The function's value at the anchor, or its limit where it has none.
    fn start(&self, data: &MeanValue) -> Option<Expr> {
        let there = (!data.anchor.has(Feature::Infinity)).then(|| data.function.with(&data.x, &data.anchor));
        there
            .filter(|there| !there.defined().is(0) && self.is_plausible(&there.defined()))
            .or_else(|| data.start(&self.context))
    }

    /// Simple points of an interval at which a function may be least: where its slope changes sign, and the ends.
    pub(super) fn anchors(&self, slope: &Expr, x: &Symbol, range: &Range) -> Vec<Expr> {
        let [lower, upper] = range.limits();
        let from = lower.clone().or_else(|| upper.as_ref().map(|end| end - &REACH.into())).unwrap_or((-REACH).into());
        let to = upper.clone().unwrap_or_else(|| if lower.is_some() { &from + &REACH.into() } else { REACH.into() });
        let is_plain =
            slope.symbols() == [x.clone()] && from.is_constant() && to.is_constant() && roughly(&from) < roughly(&to);
        let roots = is_plain.then(|| simple_roots(slope, x, (&from, &to))).flatten().unwrap_or_default();
        let others = slope.symbols().iter().filter(|symbol| *symbol != x).map(Expr::from);
        let solved = self
            .context
            .form(slope)
            .into_iter()
            .flat_map(|form| form.factors().powers.into_keys())
            .flat_map(|factor| zeros_of(&factor, x))
            .map(|zero| self.tidy(&zero));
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

    fn by_anchor(&self, goal: &Expr, data: MeanValue, base: Expr, change: Signs) -> Option<Proof> {
        let MeanValue { x, function, .. } = &data;
        let (slopes, always) = (self.slope_goals(&data, change)?, Expr::from(true));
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
        let infinities = range.limits().into_iter().zip([Extended::NegativeInfinity, Extended::Infinity]);
        let infinities = infinities
            .filter(|(end, _)| end.is_none() && range.lower.is_some() != range.upper.is_some())
            .map(|(_, infinity)| infinity.into());
        for anchor in self.anchors(&slope, x, &range).into_iter().chain(infinities) {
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
            let Some(start) = self.start(&data) else { continue };
            let bases = strengths.into_iter().map(|(signs, change)| (data.clone(), start.has_sign(signs), change));
            plans.extend(
                bases.filter(|(_, base, _)| self.context.truth(base) != Some(false) && self.is_plausible(base)),
            );
        }
        let is_likely = |(data, _, change): &(MeanValue, Expr, Signs)| {
            let slopes = self.slope_goals(data, *change).unwrap_or_default();
            slopes.iter().all(|(over, slope)| self.inside(over, &true.into()).is_plausible(slope))
        };
        let mut likely = plans.into_iter().filter(is_likely).take(MOST_ANCHORS);
        likely.find_map(|(data, base, change)| self.by_anchor(goal, data, base, change))
    }

    fn by_chord_along(&self, goal: &Expr, function: &Expr, x: &Symbol) -> Option<Proof> {
        let range = self.range_with(x, |_| true);
        let (lower, upper) = range.ends()?;
        let (over, always, slope) = ([Binding::new(x, range.interior())], Expr::from(true), function.derivative(x));
        let (raw, inside) = (slope.derivative(x), self.inside(&over, &always));
        let ends = [lower, upper].map(|end| function.with(x, end));
        let holds_at_ends = ends.each_ref().map(|there| there.has_sign(Signs::NONNEGATIVE));
        if !inside.is_plausible(&raw.has_sign(Signs::NONPOSITIVE))
            || !ends.iter().all(|end| self.is_plausible(&end.defined()))
        {
            return None;
        }
        let bend = inside.inside(&[], &raw.defined()).tidy(&raw);
        let mut premises =
            self.needed([lower.at_most(&x.into()), Expr::from(x).at_most(upper)].into_iter().chain(holds_at_ends))?;
        premises.extend(self.needed_for(&over, &always, [function, &slope, &raw, &bend].map(Expr::defined).into())?);
        premises.extend(self.needed_for(&over, &always, vec![bend.has_sign(Signs::NONPOSITIVE)])?);
        let data = Chord { x: x.clone(), function: function.clone(), bend, ends: [lower.clone(), upper.clone()] };
        self.conclude(goal, Rule::Chord(Box::new(data)), premises)
    }

    /// A difference that is concave in one variable is least at an end.
    pub(in crate::solver) fn by_chord(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) =
            excess(goal).filter(|(_, wanted)| *wanted == Signs::NONNEGATIVE && goal.size() <= LONGEST)?;
        let (prover, function) = (self.deeper()?, without_kinks(&self.context, &difference));
        let variables =
            function.symbols().iter().filter(|x| self.context.is_smooth(&function, std::slice::from_ref(x)));
        variables.take(MOST_VARIABLES).find_map(|x| prover.by_chord_along(goal, &function, x))
    }

    /// Cuts the line where a difference turns from rising to falling, or at 0 if that parts its turning points too.
    pub(in crate::solver) fn by_turning_point(&self, goal: &Expr) -> Option<Proof> {
        let ([x], (difference, _)) = (goal.symbols(), inequality(goal).filter(|_| goal.size() <= LONGEST)?) else {
            return None;
        };
        if self.depth < 2 || self.context.is_integer(x) || !self.context.is_smooth(&difference, goal.symbols()) {
            return None;
        }
        let slope = difference.derivative(x);
        let is_inside = |at: &Expr| self.context.compare(&x.into(), at) == Some(Signs::ANY);
        let turns = self.anchors(&slope, x, &self.constant_range(x)).into_iter();
        let turns = turns.filter(|at| is_inside(at) && self.context.are_equal(&slope.with(x, at), &0.into()));
        let turns = turns.sorted_by(|a, b| roughly(a).total_cmp(&roughly(b))).dedup_by(|a, b| roughly(a) == roughly(b));
        let turns = Some(turns.collect_vec()).filter(|turns| (2..=MOST_ANCHORS).contains(&turns.len()))?;
        let is_peak = |at: &&Expr| roughly(&slope.derivative(x).with(x, at)) < 0.0;
        let is_parted = roughly(&turns[0]) < 0.0 && roughly(turns.last()?) > 0.0;
        let cuts = is_parted.then(|| Expr::from(0)).into_iter().chain(turns.iter().find(is_peak).cloned());
        cuts.dedup().find_map(|cut| {
            let below = Expr::from(x).at_most(&cut);
            self.by_cases(goal, vec![below.clone(), below.opposite()])
        })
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
        // A slope that is free of logarithms and the like has a sign that algebra can find.
        let is_hard = |x: &Symbol| {
            let slope = self.context.form(&function.derivative(x));
            slope.is_ok_and(|slope| slope.atoms().iter().any(|atom| atom.uses(x) && atom.symbol().is_none()))
        };
        let is_choice = function.symbols().len() > 1;
        let mut ranked =
            variables.sorted_by_cached_key(|x| (is_choice && is_hard(x), !x.is_coordinate())).take(MOST_VARIABLES);
        ranked.find_map(|x| prover.along(goal, &function, wanted, x))
    }
}
