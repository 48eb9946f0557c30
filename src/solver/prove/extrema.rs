//! Proofs about suprema, infima and Lipschitz constants.

use std::cmp::Ordering;

use itertools::Itertools;

use super::prover::{Prover, after, share};
use super::quantities::{Measuring, NO_PROOF, equals, lies_in};
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::growth;
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Signs, power_of_ten};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Approach, Extremum, Proof, Rule};
use crate::solver::counterexample::simple_points;
use crate::solver::decide::{Decision, decide};
use crate::solver::extrema::is_lipschitz;
use crate::solver::quantity::Place;
use crate::solver::region::{as_frame, on_window};
use crate::solver::simple::simplest_between;
use crate::solver::{padded, roughly};

const MOST_POINTS: usize = 30;
const MOST_PAIRED: usize = 4;
/// A point is just beside another at the reciprocal of this distance.
const BESIDE: i64 = 1000;
const SEARCHED_INTEGERS: i32 = 64;

/// The signs that the function minus its bound has.
fn side(quantity: &Quantity) -> Signs {
    if quantity.measure == Measure::Inf { Signs::NONNEGATIVE } else { Signs::NONPOSITIVE }
}

impl Prover<'_> {
    /// Some point of a quantity's region.
    fn some_point(&self, quantity: &Quantity) -> Option<Point> {
        let mut corner = Point::new();
        for binding in &quantity.over {
            let ends = binding.region.parts().into_iter().map(|end| end.at(&corner)).collect_vec();
            let is_open = matches!(&binding.region, Region::Range(range) if range.constraints().any(|(_, signs)| !signs.meets(Signs::ZERO)));
            let value = match ends.as_slice() {
                [lower, upper] if is_open => &(lower + upper) / &2.into(),
                ends => ends.first().cloned().unwrap_or_else(|| 0.into()),
            };
            corner.insert(binding.symbol.clone(), value);
        }
        let simple = as_frame(&quantity.over).map(|frame| simple_points(&frame).take(MOST_POINTS).collect_vec());
        let is_inside = |point: &Point| self.context.holds(&quantity.region().at(point));
        simple.into_iter().flatten().chain([corner]).find(is_inside)
    }

    fn by_extremum(
        &self,
        goal: &Expr,
        quantity: &Quantity,
        bound: Option<Expr>,
        approach: Approach,
        value: Option<Expr>,
    ) -> Option<Proof> {
        let mut premises = self.region_lemmas(quantity, Signs::NONNEGATIVE)?;
        if let Approach::At(point) = &approach {
            premises.extend(self.knowing(&premises).needed(quantity.region().at(point).conjuncts())?);
        }
        let value = match &approach {
            Approach::At(point) | Approach::Near(point) => {
                let there = quantity.operand().at(point);
                premises.extend(self.knowing(&premises).has_value(&there)?);
                let prover = self.knowing(&premises);
                let value = value.unwrap_or_else(|| prover.tidy(&there));
                if !prover.context.are_equal(&there, &value) {
                    premises.extend(prover.needed([there.compare(Signs::ZERO, &value)])?);
                }
                value
            }
            Approach::Towards(_) => value?,
            Approach::Within(over) => {
                let part = Quantity { over: over.clone(), ..quantity.without_norm() };
                premises.push(self.prove(&equals(&part, value.as_ref()?))?);
                value?
            }
        };
        let data = Extremum { bound, approach, value };
        if let Some(bound) = &data.bound {
            // The place is cheaper to check than the bound is to prove.
            let reached = Expr::from(quantity.clone()).compare(-side(quantity), &data.value);
            self.conclude(
                &reached,
                Rule::Extremum(Box::new(Extremum { bound: None, ..data.clone() })),
                premises.clone(),
            )?;
            let is_bounded = quantity.operand().compare(side(quantity), bound);
            premises.extend(self.knowing(&premises).has_value(bound)?);
            premises.push(self.knowing(&premises).prove_for(&quantity.over, &quantity.given, &is_bounded)?);
        }
        self.conclude(goal, Rule::Extremum(Box::new(data)), premises)
    }

    /// The ways in which a function may come to its extremum.
    fn approaches(&self, quantity: &Quantity, place: Option<Place>) -> Vec<Approach> {
        let point = place.map(|(Place::At(point) | Place::Towards(point) | Place::Near(point))| point);
        let whole = point
            .map(|point| self.some_point(quantity).unwrap_or_default().into_iter().chain(point).collect::<Point>());
        let is_inside = |point: &Point| self.is_plausible(&quantity.region().at(point));
        let points =
            whole.into_iter().map(|point| if is_inside(&point) { Approach::At(point) } else { Approach::Near(point) });
        let ends = quantity.line().into_iter().flat_map(|(_, range)| range.both_ends());
        let window = on_window(&Quantity { measure: Measure::Sup, ..quantity.without_norm() })
            .map(|window| Approach::Within(window.over));
        points.chain(ends.map(Approach::Towards)).chain(window).collect()
    }

    /// The simplest point near one at which the function is beyond a value.
    fn simplified(&self, quantity: &Quantity, point: &Point, value: &Expr) -> Option<Point> {
        let near = |places: i32| {
            let reach = Enclosure::new(-power_of_ten(-places), power_of_ten(-places));
            let simplest = |value: &Expr| {
                let around = &self.context.enclose(value) + &reach;
                simplest_between(&around.lower, &around.upper).into()
            };
            point.iter().map(|(symbol, value)| (symbol.clone(), simplest(value))).collect::<Point>()
        };
        let is_beyond = quantity.region().and(&quantity.operand().compare(-side(quantity), value));
        (1..20).map(near).chain([point.clone()]).find(|point| self.context.holds(&is_beyond.at(point)))
    }

    /// The best of the first integers of a range, or of those around 0.
    fn best_integer(quantity: &Quantity) -> Option<Expr> {
        let (x, range) = quantity.line().filter(|(_, range)| range.integers)?;
        let first = range.limits()[0].clone().unwrap_or_else(|| (-SEARCHED_INTEGERS / 2).into());
        let members = (0..SEARCHED_INTEGERS).map(|step| &first + &step.into());
        let turn = if quantity.measure == Measure::Inf { 1.0 } else { -1.0 };
        let values = members.filter(|member| range.holds(member).is(1)).filter_map(|member| {
            let value = Some(quantity.operand().with(x, &member)).filter(Expr::is_constant)?;
            Some((turn * roughly(&value), member))
        });
        values.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, member)| member)
    }

    /// The zeros, in one period, of a slope `a·cos x + b·sin x`.
    fn crests(&self, slope: &Expr, x: &Symbol) -> Result<Vec<Expr>, Stop> {
        let Some(poly) = self.context.form(slope).ok().and_then(|form| form.polynomial()) else {
            return Ok(Vec::new());
        };
        let waves = [Function::Cos, Function::Sin].map(|wave| Expr::from(x).apply(wave));
        let [a, b] = waves.each_ref().map(|wave| Form::from(poly.coefficient(wave, 1)));
        let is_wave = poly.degree(|atom| atom.uses(x)) == 1
            && poly.atoms().iter().all(|atom| !atom.uses(x) || waves.contains(atom));
        if !is_wave {
            return Ok(Vec::new());
        }
        let zero = match self.context.sign(&b)? {
            Ordering::Equal => &Expr::pi() / &2.into(),
            _ => (-&(&a / &b)).pretty().apply(Function::Atan),
        };
        Ok(vec![&zero + &Expr::pi(), zero])
    }

    /// The places on a line at which a function may be extreme: the zeros of its slope, its kinks and the ends.
    fn critical_points(&self, quantity: &Quantity) -> Result<Vec<Point>, Stop> {
        let ((x, range), function) = (quantity.line().ok_or(NO_PROOF)?, quantity.operand());
        let inside = self.inside(&[Binding::new(x, Range { integers: false, ..range.interior() })], &quantity.given);
        let slope = inside.tidy(&function.derivative(x));
        let places = Self::best_integer(quantity).into_iter().chain(self.crests(&slope, x)?);
        let kinks = function.parts().into_iter().filter_map(|part| part.switch()).take(1).collect_vec();
        let sides = kinks.iter().flat_map(|kink| {
            [Signs::POSITIVE, Signs::NEGATIVE].map(|side| inside.inside(&[], &kink.test.has_sign(side)))
        });
        let on_sides = sides.flat_map(|side| side.anchors(&side.tidy(&function).derivative(x), x, range));
        let at_kinks = kinks.iter().flat_map(|kink| inside.anchors(&kink.test, x, range));
        let places = places.chain(inside.anchors(&slope, x, range)).chain(on_sides).chain(at_kinks);
        let nearest = |place: Expr| match range.integers && !self.context.holds(&place.is_whole()) {
            true => (&place + &Expr::ratio(1, 2)).apply(Function::Floor),
            false => place,
        };
        let points =
            places.filter(|place| !place.uses(x)).map(nearest).unique().map(|place| Point::from([(x.clone(), place)]));
        Ok(points.filter(|point| self.is_plausible(&quantity.region().and(&function.defined()).at(point))).collect())
    }

    /// An extremum on a line, with parameters or over the integers: at a critical point, or towards an end.
    fn by_critical_points(&self, quantity: &Quantity) -> Measuring {
        let ((x, range), function) = (quantity.line().ok_or(NO_PROOF)?, quantity.operand());
        let inside = self.inside(&quantity.over, &quantity.given);
        let reached = self
            .critical_points(quantity)?
            .into_iter()
            .map(|point| (self.tidy(&function.at(&point)), Approach::At(point)));
        let ends = range.both_ends().into_iter();
        let approached = ends.filter_map(|end| {
            Some((self.tidy(&growth::limit(&function, x, &end, &self.context).ok()?), Approach::Towards(end)))
        });
        let proof = reached.chain(approached).find_map(|(value, approach)| {
            let bound = Some(value.clone()).filter(|value| !value.has(Feature::Infinity));
            let is_bound = bound.iter().all(|bound| inside.is_plausible(&function.compare(side(quantity), bound)));
            is_bound.then(|| self.by_extremum(&equals(quantity, &value), quantity, bound, approach, Some(value)))?
        });
        proof.ok_or(NO_PROOF)
    }

    pub(super) fn extremum(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let measured = match self.guess(quantity, digits) {
            Err(stop) => {
                return self.by_critical_points(quantity).map_err(|own| if own == NO_PROOF { stop } else { own });
            }
            measured => measured?,
        };
        if let Some(value) = &measured.value.formula {
            let bound = Some(value.clone()).filter(|value| !value.has(Feature::Infinity));
            let attempt = |approach: Approach| {
                self.by_extremum(&equals(quantity, value), quantity, bound.clone(), approach, Some(value.clone()))
            };
            return self.approaches(quantity, measured.notes.place).into_iter().find_map(attempt).ok_or(NO_PROOF);
        }
        if let Ok(proof) = share(8, || self.by_critical_points(quantity)) {
            return Ok(proof);
        }
        let enclosure = padded(&measured.value.enclosure, digits);
        let (lower, upper) = enclosure.ends().ok_or(NO_PROOF)?;
        let (reached, bound) = if quantity.measure == Measure::Inf { (upper, lower) } else { (lower, upper) };
        let Some(Approach::At(point) | Approach::Near(point)) =
            self.approaches(quantity, measured.notes.place).into_iter().next()
        else {
            return Err(NO_PROOF);
        };
        let point = self.simplified(quantity, &point, &reached.clone().into()).ok_or(NO_PROOF)?;
        self.by_extremum(
            &lies_in(quantity, &enclosure),
            quantity,
            Some(bound.clone().into()),
            Approach::At(point),
            None,
        )
        .ok_or(NO_PROOF)
    }

    /// The partial derivatives of a quantity's function, the supremum of their norm, and what these need.
    fn slopes(&self, quantity: &Quantity) -> Option<(Vec<Expr>, Quantity, Vec<Proof>)> {
        let mut premises = self.region_lemmas(quantity, Signs::POSITIVE)?;
        let (prover, always) = (self.knowing(&premises), Expr::from(true));
        let raw = quantity.variables().iter().map(|x| quantity.body.derivative(x)).collect_vec();
        let open = |binding: &Binding| match &binding.region {
            Region::Range(range) => Binding::new(&binding.symbol, range.interior()),
            _ => binding.clone(),
        };
        let has_slopes = |over: Vec<Binding>| {
            Some((prover.needed_for(&over, &always, raw.iter().map(Expr::defined).collect())?, over))
        };
        let (lemmas, over) =
            [quantity.over.clone(), quantity.over.iter().map(open).collect()].into_iter().find_map(has_slopes)?;
        let inside = prover.inside(&over, &always).assuming(lemmas.iter().map(|lemma| &lemma.claim.statement));
        let slopes = raw.iter().map(|slope| inside.tidy(slope)).collect_vec();
        premises.extend(lemmas);
        Some((slopes.clone(), Measure::Sup.of(&Expr::sum(slopes.iter().map(Expr::abs)), &over), premises))
    }

    /// The same function without the curves or the jumps that are none, as in `√(x²)` and `u·step(u)`.
    fn plainer(&self, quantity: &Quantity) -> Option<Expr> {
        let tidy = Self::new(self.pass, self.hints).tidy(&quantity.body);
        if [Feature::Curve, Feature::Partial]
            .into_iter()
            .any(|feature| quantity.body.has(feature) && !tidy.has(feature))
        {
            return Some(tidy);
        }
        let test = |part: &Expr| match part.node() {
            Node::Compare(..) | Node::Apply(Function::Step | Function::Sign, _) => part.switch(),
            _ => None,
        };
        let (step, switch) = quantity
            .body
            .parts()
            .into_iter()
            .filter_map(|part| Some((part.clone(), test(&part)?)))
            .exactly_one()
            .ok()?;
        let inside = self.inside(&quantity.over, &quantity.given);
        let [below, _, above] = switch.branches.each_ref().map(|branch| quantity.body.replacing(&step, branch));
        let candidates = [below.clone(), above.clone(), below.larger(&above), below.smaller(&above)];
        candidates
            .into_iter()
            .find(|other| inside.is_plausible(&(&quantity.body - other).abs().at_most(&Expr::ratio(1, 1 << 40))))
    }

    pub(super) fn lipschitz_constant(&self, quantity: &Quantity, digits: u32) -> Measuring {
        if let Some(function) = self.plainer(quantity) {
            return self.by_congruence(quantity, function, digits);
        }
        let (slopes, steepest, mut premises) = self.slopes(quantity).ok_or(NO_PROOF)?;
        let measured = self.knowing(&premises).measure(&steepest, digits)?;
        let statement = measured.claim.statement.replacing(&steepest.clone().into(), &quantity.clone().into());
        premises.push(measured);
        self.conclude(&statement, Rule::Gradient(slopes, steepest), premises).ok_or(NO_PROOF)
    }

    fn lipschitz_at_most(&self, goal: &Expr, quantity: &Quantity) -> Option<Proof> {
        let expr = Expr::from(quantity.clone());
        if let Some(function) = self.plainer(quantity) {
            let other = goal.replacing(&expr, &Quantity { body: function.clone(), ..quantity.clone() }.into());
            let agrees =
                self.prove_for(&quantity.over, &quantity.given, &quantity.body.compare(Signs::ZERO, &function))?;
            return self.conclude(goal, Rule::Congruence(function), vec![agrees, self.prove(&other)?]);
        }
        let (slopes, steepest, mut premises) = self.slopes(quantity)?;
        premises.push(self.knowing(&premises).prove(&goal.replacing(&expr, &steepest.clone().into()))?);
        self.conclude(goal, Rule::Gradient(slopes, steepest), premises)
    }

    fn lipschitz_above(&self, goal: &Expr, quantity: &Quantity, bound: &Expr) -> Option<Proof> {
        let variables = quantity.variables();
        let found = || is_lipschitz(quantity, &self.guess(quantity, 3).ok()?, bound).ok()?;
        let known: Option<[Point; 2]> = self.hints.witness.clone().try_into().ok();
        let simple = as_frame(&quantity.over)
            .map(|frame| simple_points(&frame).take(MOST_PAIRED).collect_vec())
            .unwrap_or_default();
        let found = std::iter::once_with(|| goal.is_constant().then(found)?).flatten();
        let lemmas = self.region_lemmas(quantity, Signs::NONNEGATIVE)?;
        // Across a jump, a point just beside another gives any slope.
        let jumps = simple.iter().filter(|_| quantity.body.has(Feature::Jump)).cartesian_product([1, -1]);
        let beside = jumps.map(|(point, side)| {
            let moved = point.iter().map(|(x, value)| (x.clone(), value + &Expr::ratio(side, BESIDE)));
            [point.clone(), moved.collect()]
        });
        let pairs = simple.iter().cloned().array_combinations().chain(beside);
        known.into_iter().chain(pairs).chain(found).find_map(|pair| {
            let pair = pair.map(|point| point.into_iter().filter(|(symbol, _)| variables.contains(symbol)).collect());
            self.conclude(goal, Rule::Secant(pair), lemmas.clone())
        })
    }

    /// A point at which the function is beyond a constant, in the way that the goal asks of its extremum.
    fn extremum_beyond(&self, goal: &Expr, quantity: &Quantity, relation: Signs, bound: &Expr) -> Option<Proof> {
        let is_beyond = quantity.region().and(&quantity.operand().compare(relation, bound));
        if !goal.is_constant() {
            let point = self
                .critical_points(quantity)
                .ok()?
                .into_iter()
                .find(|point| self.is_plausible(&is_beyond.at(point)))?;
            let value = quantity.operand().at(&point);
            let reached = Expr::from(quantity.clone()).compare(relation | Signs::ZERO, &value);
            let mut premises =
                vec![self.by_extremum(&reached, quantity, None, Approach::At(point), Some(value.clone()))?];
            if reached == *goal {
                return premises.pop();
            }
            let links = vec![reached, value.compare(relation, bound)];
            self.prove_next(&mut premises, &links[1])?;
            return self.conclude(goal, Rule::Chain(links), premises);
        }
        let variables = quantity.variables();
        let own = |point: &Point| {
            point
                .iter()
                .filter(|(symbol, _)| variables.contains(symbol))
                .map(|(a, b)| (a.clone(), b.clone()))
                .collect::<Point>()
        };
        let known = self
            .hints
            .witness
            .iter()
            .map(own)
            .find(|point| point.len() == variables.len() && self.context.holds(&is_beyond.at(point)));
        let point = known.or_else(|| match decide(&is_beyond.opposite(), &quantity.over) {
            Decision::Fails(witness) => witness.points.into_iter().exactly_one().ok(),
            _ => None,
        })?;
        self.by_extremum(goal, quantity, None, Approach::At(point), None)
    }

    /// A comparison holds somewhere between the two points of the witness.
    fn by_intermediate_value(&self, goal: &Expr, quantity: &Quantity) -> Option<Proof> {
        let (Node::Compare(_, left, right), Measure::Sup) = (quantity.body.node(), quantity.measure) else {
            return None;
        };
        let points = match self.hints.witness.as_slice() {
            [] if goal.is_constant() => match decide(&quantity.body.opposite(), &quantity.over) {
                Decision::Fails(witness) => witness.points,
                _ => return None,
            },
            known => known.into(),
        };
        let [first, last]: [Point; 2] = points.try_into().ok()?;
        let points = if self.context.holds(&left.at_most(right).at(&first)) { [first, last] } else { [last, first] };
        let mut premises = self.region_lemmas(quantity, Signs::NONNEGATIVE)?;
        for (point, order) in points.iter().zip([Signs::NONPOSITIVE, Signs::NONNEGATIVE]) {
            premises.push(self.prove(&left.at(point).claimed(order, &right.at(point)))?);
        }
        self.conclude(goal, Rule::IntermediateValue(points), premises)
    }

    /// A goal that bounds a quantity on one side needs less than its value.
    pub(super) fn by_one_side(&self, goal: &Expr, quantity: &Quantity) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        let expr = Expr::from(quantity.clone());
        let (relation, bound) = [(left, *relation, right), (right, -*relation, left)]
            .into_iter()
            .find(|(side, ..)| **side == expr)
            .map(|(_, relation, bound)| (relation, bound))?;
        if bound.has(Feature::Quantity) || bound.has(Feature::Infinity) || quantity.body.has(Feature::Quantity) {
            return None;
        }
        if let Some(proof) = self.by_intermediate_value(goal, quantity) {
            return Some(proof);
        }
        let is_norm = matches!(quantity.measure, Measure::L1 | Measure::Linf | Measure::Lipschitz);
        if is_norm && relation.within(Signs::NONNEGATIVE) && self.context.holds(&Expr::from(0).compare(relation, bound))
        {
            return self.conclude(goal, Rule::Norm, self.region_lemmas(quantity, Signs::NONNEGATIVE)?);
        }
        let is_above = relation.within(-side(quantity)) && relation != Signs::ZERO;
        let is_below = relation.within(side(quantity)) && relation != Signs::ZERO;
        let is_linear = !quantity.body.has(Feature::Curve) && !quantity.region().has(Feature::Curve);
        match quantity.measure {
            Measure::Lipschitz if is_above && self.hints.witness.len() == 2 => {
                self.lipschitz_above(goal, quantity, bound)
            }
            _ if is_linear
                && quantity.over.len() <= 8
                && quantity.over.iter().all(|binding| !binding.region.is_discrete()) =>
            {
                None
            }
            Measure::Lipschitz if is_above => self.lipschitz_above(goal, quantity, bound),
            Measure::Lipschitz if is_below => self.lipschitz_at_most(goal, quantity),
            Measure::Sup | Measure::Inf | Measure::Linf if is_above => {
                self.extremum_beyond(goal, quantity, relation, bound)
            }
            Measure::Sup | Measure::Inf | Measure::Linf if is_below => {
                // A strict bound needs a number between it and the extremum.
                let between = || {
                    let (own, other) = (self.guess(quantity, 3).ok()?.value.enclosure, self.context.enclose(bound));
                    let (from, to): (Extended, Extended) = if quantity.measure == Measure::Inf {
                        (other.upper, own.lower)
                    } else {
                        (own.upper, other.lower)
                    };
                    (from < to).then(|| simplest_between(&from, &to).into())
                };
                let bound = if relation.meets(Signs::ZERO) { bound.clone() } else { between()? };
                self.by_extremum(goal, quantity, Some(bound), Approach::At(self.some_point(quantity)?), None)
            }
            _ => None,
        }
    }

    /// `|f(x) − f(y)| ≤ ρ·|x − y|` from the Lipschitz constant of `f` on an interval that holds both.
    pub(in crate::solver) fn by_lipschitz(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(Signs::NONPOSITIVE, left, right) = goal.node() else { return None };
        let Node::Apply(Function::Abs, change) = left.node() else { return None };
        let ends = |part: &Expr| match part.node() {
            Node::Apply(Function::Abs, distance) => <[Symbol; 2]>::try_from(distance.symbols().to_vec()).ok(),
            _ => None,
        };
        let pair = right.parts().iter().find_map(ends)?;
        let ([x, y], is_fixed) = (&pair, |form: &Form| pair.iter().all(|end| !form.symbols().contains(end)));
        let function = Expr::sum(change.terms().into_iter().filter(|term| !term.uses(y)));
        let rho = self.context.form(&(right / &(&Expr::from(x) - &y.into()).abs())).ok().filter(is_fixed)?.pretty();
        if !self.context.are_equal(&(&function - &function.with(x, &y.into())), change) {
            return None;
        }
        let constant = Measure::Lipschitz.of(&function, &[Binding::new(x, self.range_with(x, is_fixed))]);
        let lemma = self.deeper().map(|_| self.prove(&Expr::from(constant.clone()).at_most(&rho)))??;
        let points = [x, y].map(|at| Point::from([(x.clone(), at.into())]));
        let proof =
            self.knowing(std::slice::from_ref(&lemma)).conclude(goal, Rule::Lipschitz(constant, points), Vec::new())?;
        Some(after(vec![lemma], proof))
    }
}
