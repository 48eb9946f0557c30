//! Suprema: exact on affine and monotone pieces, enclosed on the others, and exact again where a
//! guessed value can be proved.

use itertools::Itertools;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Bound, Expr, Feature, Function, Node, Point, Range};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Interval, Rational, Signs, power_of_ten};
use crate::kernel::polyhedra::{Affine, Cell, Coverage, Leaf, Piece};
use crate::kernel::polynomial::Form;
use crate::kernel::taylor::{FAST, Side, Smoothness, Taylor};
use crate::solver::counterexample::holds_at;
use crate::solver::decide::{Decision, decide};
use crate::solver::quantity::{Measured, Notes, Place, Value};
use crate::solver::ranges::{self, Aim, Frame, Patch, Peak, Tail};
use crate::solver::region::{Chart, PreparedRegion, as_bindings, as_point, describe};
use crate::solver::signs::{Assumptions, tidy_numbers, toward};

/// What the attempt to make an enclosed supremum exact may cost.
const GUESSING: u64 = 8_000_000;

/// A piece that had to be enclosed: its function, and the region on which it counts.
struct Curve {
    function: Expr,
    over: Vec<Binding>,
    region: Expr,
}

impl Curve {
    /// A point of the closure, at which the function is continuous.
    fn place(&self, point: Point) -> Place {
        let inside = Expr::all(self.over.iter().map(Binding::membership)).and(&self.region);
        if holds_at(&inside, &point) == Some(false) { Place::Towards(point) } else { Place::At(point) }
    }
}

/// The greatest of the values that are offered to it.
pub struct Maximizer<'a> {
    order: &'a Assumptions,
    /// Whether null sets are left out, as they are for a derivative.
    essential: bool,
    best: Option<(Form, Option<Place>)>,
    /// A cell on which the values have no bound.
    unbounded: bool,
    curves: Vec<Curve>,
    /// Each patch's chart, and the position of its curve.
    charts: Vec<(Chart, usize)>,
    patches: Vec<Patch>,
}

/// The condition that a derivative's formula breaks down on a null set: a root of a function
/// that is analytic and not zero throughout.
fn singular(function: &Expr, order: &Assumptions) -> Expr {
    let base = |part: &Expr| match part.node() {
        Node::Power(base, exponent) if exponent.number().is_some_and(Rational::is_negative) => Some(base.clone()),
        _ => None,
    };
    let is_generic = |base: &Expr| {
        let point =
            base.symbols().iter().zip(7..).map(|(symbol, count)| (symbol.clone(), Expr::ratio(3, count))).collect();
        !base.has(Feature::Partial)
            && !base.has(Feature::Switch)
            && order.enclose(&base.at(&point)).signs().within(Signs::NONZERO)
    };
    function
        .parts()
        .iter()
        .filter_map(base)
        .filter(is_generic)
        .fold(false.into(), |any, base| any.or(&base.has_sign(Signs::ZERO)))
}

impl<'a> Maximizer<'a> {
    pub fn new(order: &'a Assumptions, essential: bool) -> Self {
        let (curves, charts, patches) = (Vec::new(), Vec::new(), Vec::new());
        Self { order, essential, best: None, unbounded: false, curves, charts, patches }
    }

    /// Tells whether the value is the new best. A value that is reached beats an equal limit.
    pub fn offer<P: Into<Option<Place>>>(
        &mut self,
        value: Form,
        place: impl FnOnce() -> Result<P, Stop>,
    ) -> Result<bool, Stop> {
        let sign = self.best.as_ref().map(|(best, _)| self.order.sign(&(&value - best))).transpose()?;
        let wins = sign.is_none_or(|sign| {
            sign.is_gt() || sign.is_eq() && matches!(self.best, Some((_, Some(Place::Towards(_)) | None)))
        });
        if wins {
            self.best = Some((value, place()?.into()));
        }
        Ok(wins)
    }

    fn affine(
        &mut self,
        setting: &PreparedRegion<'_>,
        cell: &Cell,
        affine: &Affine,
        lift: &dyn Fn(Point) -> Point,
    ) -> Result<(), Stop> {
        let Some(top) = cell.top(affine, self.order)? else {
            self.unbounded = true;
            return Ok(());
        };
        let order = self.order;
        self.offer(top.value.clone(), || {
            let at = |coordinates: &[Form]| lift(as_point(&setting.variables, coordinates));
            Ok(match cell.cut(&affine.shift(&-&top.value), Signs::ZERO, order)? {
                Some(face) if !setting.has_parameters() => {
                    Place::At(at(&face.point(&[], order)?.expect("a cell has a real point")))
                }
                Some(_) => Place::Near(at(top.vertex)),
                None => Place::Towards(at(top.vertex)),
            })
        })?;
        Ok(())
    }

    /// The ends of the stretches on which a function of one variable is monotone, with its values.
    fn turning_points(local: &PreparedRegion<'_>) -> Result<Option<Vec<(Form, Point)>>, Stop> {
        let ([x], true, true) = (local.variables.as_slice(), local.cell.is_bounded(), local.given.is(1)) else {
            return Ok(None);
        };
        if local.function.has(Feature::Switch) || local.function.has(Feature::Jump) {
            return Ok(None);
        }
        let (slope, defined) = (local.function.derivative(x), local.function.defined());
        let mut ends = Vec::new();
        for leaf in (PreparedRegion { function: slope.apply(Function::Sign), ..local.clone() })
            .partition(Coverage::AlmostEverywhere)?
            .leaves(&local.cell.closure())?
        {
            if leaf.piece.as_constant().is_none() {
                return Ok(None);
            }
            ends.extend(leaf.cell.vertices().map(|vertex| as_point(&local.variables, vertex)));
        }
        let value = |end: Point| {
            Ok(local
                .order
                .holds(&defined.at(&end))?
                .then(|| local.order.form(&local.function.at(&end)))
                .transpose()?
                .map(|value| (value.reduced(), end)))
        };
        ends.into_iter().unique().map(value).collect()
    }

    fn curved(&mut self, local: &PreparedRegion<'_>, lift: &dyn Fn(Point) -> Point) -> Result<(), Stop> {
        let turning = match budget::share(4, || Self::turning_points(local)) {
            Err(split @ Stop::Split(_)) => return Err(split),
            found => found.ok().flatten(),
        };
        if let Some(candidates) = turning {
            let mut local_best = Maximizer::new(self.order, self.essential);
            for (value, end) in candidates {
                let inside = describe(&local.cell, &local.variables, self.order).at(&end);
                local_best.offer(value, || {
                    Ok(if self.order.holds(&inside)? { Place::At(lift(end)) } else { Place::Towards(lift(end)) })
                })?;
            }
            let (value, place) = local_best.best.expect("an interval has ends");
            return self.offer(value, || Ok(place)).map(drop);
        }
        if let Some((value, place)) = local.rescaled()?.map(|rescaled| rescaled.supremum()).transpose()?.flatten() {
            return self.offer(value, || Ok(place.map(|place| place.map(lift)))).map(drop);
        }
        budget::spend(3000 * local.variables.len())?;
        let (charts, given) = local.charts()?;
        let nowhere = Expr::enclosed(false.into(), Enclosure::new(Extended::NegativeInfinity, -power_of_ten(300)));
        let function = given.select(&local.function, &nowhere);
        for mut chart in charts {
            self.patches.push(chart.patch(function.at(&chart.map)));
            chart.map = lift(chart.locate(&chart.frame.iter().map(|(symbol, _)| symbol.into()).collect_vec()));
            self.charts.push((chart, self.curves.len()));
        }
        let over = local.variables.iter().cloned().zip(local.cell.ranges(self.order)?).collect_vec();
        let region = describe(&local.cell, &local.variables, self.order).and(&local.given);
        self.curves.push(Curve { function: local.function.clone(), over: as_bindings(&over), region });
        Ok(())
    }

    fn leaf(&mut self, setting: &PreparedRegion<'_>, leaf: &Leaf, piece: &Piece) -> Result<(), Stop> {
        if let (Piece::Affine(affine), None) = (piece, &leaf.given) {
            return self.affine(setting, &leaf.cell, affine, &|point| point);
        }
        let (flat, through) = setting.on(leaf, piece.to_expr(&setting.variables)).flattened()?;
        let lift = |point: Point| through.iter().map(|(symbol, value)| (symbol.clone(), value.at(&point))).collect();
        if !flat.variables.is_empty() {
            return self.curved(&flat, &lift);
        }
        if !self.order.holds(&flat.given)? {
            return Ok(());
        }
        let value = self.order.form(&flat.function)?;
        self.offer(value, || Ok(Place::At(lift(Point::new())))).map(drop)
    }

    /// Takes in a function, piece by piece.
    pub fn add(&mut self, setting: &PreparedRegion<'_>) -> Result<(), Stop> {
        let coverage = if self.essential { Coverage::AlmostEverywhere } else { Coverage::EveryPoint };
        setting.partition(coverage)?.each(&setting.cell, |leaf| self.leaf(setting, &leaf, &setting.tidy(&leaf).0))
    }

    /// Takes in a function on a box that has too many corners to be cut exactly.
    pub fn add_box(&mut self, function: &Expr, frame: Frame) {
        self.curves.push(Curve { function: function.clone(), over: as_bindings(&frame), region: true.into() });
        self.patches.push(Patch::new(function.clone(), frame.clone()));
        self.charts.push((Chart::of_box(frame), self.curves.len() - 1));
    }

    /// Corners of the enclosed pieces at which their formulas have no value.
    pub fn poles(&self) -> impl Iterator<Item = Point> {
        self.curves.iter().cartesian_product([0, 1]).filter_map(|(curve, side)| {
            let end = |binding: &Binding| Some((binding.symbol.clone(), (*binding.region.parts().get(side)?).clone()));
            let corner: Point = curve.over.iter().map(end).collect::<Option<_>>()?;
            (holds_at(&curve.function.defined(), &corner) == Some(false)).then_some(corner)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.best.is_none() && !self.unbounded && self.patches.is_empty()
    }

    /// Whether every value offered is shown to be at most the bound.
    pub fn is_at_most(&self, bound: &Expr) -> bool {
        let exact =
            |(best, _): &(Form, Option<Place>)| holds_at(&best.to_expr().at_most(bound), &Point::new()) == Some(true);
        let curve = |curve: &Curve| {
            let mut claim = curve.function.at_most(bound);
            if self.essential {
                claim = singular(&curve.function, self.order).or(&claim.defined().and(&claim));
            }
            matches!(decide(&curve.region.implies(&claim), &curve.over), Decision::Holds)
        };
        !self.unbounded && self.best.iter().all(exact) && self.curves.iter().all(curve)
    }

    /// Exact points near the peak, at which the function is continuous, with its values there.
    fn guesses(&self, index: usize, near: &[Enclosure]) -> Vec<(Expr, Place)> {
        let (patch, (chart, curve)) = (&self.patches[index], &self.charts[index]);
        let coordinates = |((_, range), near): (&(_, Range), &Enclosure)| {
            let reach = &(&near.abs() + &Enclosure::point(power_of_ten(-1)))
                * &Enclosure::new(-power_of_ten(-3), power_of_ten(-3));
            let around = near + &reach;
            let ends = range
                .constraints()
                .map(|(end, _)| end.clone())
                .filter(|end| (&self.order.enclose(end) - &around).signs().meets(Signs::ZERO));
            ends.chain(tidy_numbers(&around.meet(&Side::<f64>::of(range, FAST).hull().enclosure())))
                .unique()
                .take(3)
                .collect_vec()
        };
        let mut taylor = Taylor::<f64>::new(&patch.function, &patch.variables(), 1, FAST);
        let reached = |coordinates: Vec<Expr>| {
            let point: Point = patch.variables().into_iter().zip(coordinates.iter().cloned()).collect();
            let closed = |(symbol, range): &(_, Range)| {
                Expr::all(range.constraints().map(|(end, signs)| Expr::from(symbol).compare(signs | Signs::ZERO, end)))
            };
            let tiny = |((_, range), at): (&(_, Range), &Expr)| {
                let around = &Interval::enclosing(&self.order.enclose(at), FAST) + &Interval::between(-1e-12, 1e-12);
                let around = around.meet(&Side::of(range, FAST).hull());
                Side::new(Interval::point(around.lower), Interval::point(around.upper))
            };
            let is_continuous =
                taylor.expand(&patch.frame.iter().zip(&coordinates).map(tiny).collect_vec()).ok()?.smoothness
                    > Smoothness::Rough;
            let inside = holds_at(&Expr::all(patch.frame.iter().map(closed)).and(&patch.function.defined()), &point)
                == Some(true);
            (is_continuous && inside)
                .then(|| (patch.function.at(&point), self.curves[*curve].place(chart.locate(&coordinates))))
        };
        patch.frame.iter().zip(near).map(coordinates).multi_cartesian_product().take(9).filter_map(reached).collect()
    }

    /// Whether the function tends to the value along one of the tails.
    fn is_limit(&self, value: &Expr) -> bool {
        self.patches.iter().filter(|patch| patch.far().is_some()).any(|patch| {
            let (t, Range { lower: Some(Bound { value: start, .. }), .. }) = &patch.frame[0] else { return false };
            let start = start.larger(&1000.into());
            let far = toward(&(&patch.function - value), t, &start);
            Tail::<f64>::new(&far, &Interval::enclosing(&self.order.enclose(&start), FAST), FAST)
                .is_some_and(|tail| tail.tends_to_zero())
        })
    }

    /// A formula for the supremum: a value that is reached, and that nothing exceeds.
    fn exact(&self, peak: &Peak, digits: u32) -> Option<(Value, Option<Place>)> {
        let known = self.best.iter().map(|(value, place)| (value.to_expr(), place.clone()));
        let nearby = peak
            .best
            .iter()
            .flat_map(|(index, near)| self.guesses(*index, near))
            .map(|(value, place)| (value, Some(place)));
        let slack = &peak.value.abs() * &Enclosure::new(-power_of_ten(-14), power_of_ten(-14));
        let has_tail = self.patches.iter().any(|patch| patch.far().is_some());
        let limits = std::iter::once_with(|| if has_tail { tidy_numbers(&(&peak.value + &slack)) } else { Vec::new() })
            .flatten();
        let candidates =
            known.chain(nearby).chain(limits.filter(|value| self.is_limit(value)).map(|value| (value, None)));
        let values = candidates
            .map(|(value, place)| (Value::of(&value, digits), place))
            .filter(|(value, _)| value.enclosure.upper >= peak.value.lower);
        let highest = values.min_by(|a, b| b.0.enclosure.lower.cmp(&a.0.enclosure.lower));
        highest.filter(|(value, _)| value.formula.as_ref().is_some_and(|formula| self.is_at_most(formula)))
    }

    /// The supremum, and the point around which its upper bound was found.
    pub fn measure(&self, digits: u32) -> (Measured, Option<Point>) {
        let mut notes = Notes { place: self.best.as_ref().and_then(|best| best.1.clone()), ..Notes::default() };
        if self.unbounded {
            return (Measured { value: Value::infinite(), notes: Notes { place: None, ..notes } }, None);
        }
        let known = self
            .best
            .as_ref()
            .map_or_else(|| Value::infinite().negated(), |(best, _)| Value::of_form(best, self.order, digits));
        if self.patches.is_empty() {
            return (Measured { value: known, notes }, None);
        }
        let search = |digits: u32| ranges::maximize(&self.patches, &known.enclosure.lower, Aim::Digits(digits));
        // A plateau or a ridge stalls the search, so an exact value is tried before many digits are.
        let mut peak = budget::at_most((budget::left() / 4).min(GUESSING / 3), || search(digits.clamp(7, 9)));
        let exact = peak.value.lower.finite().and_then(|_| budget::at_most(GUESSING, || self.exact(&peak, digits)));
        if let Some((value, place)) = exact {
            return (Measured { value, notes: Notes { place, ..notes } }, None);
        }
        if !peak.value.is_sharp(digits) {
            let finer = budget::share(if peak.value.upper == Extended::Infinity { 20 } else { 1 }, || search(digits));
            peak = Peak { value: peak.value.meet(&finer.value), best: finer.best.or(peak.best), worst: peak.worst };
            notes.cut_short = budget::left() == 0;
        }
        let locate = |(index, near): &(usize, Vec<Enclosure>)| {
            let middle = |side: &Enclosure| {
                side.middle()
                    .or_else(|| side.lower.finite().or(side.upper.finite()).cloned())
                    .unwrap_or_default()
                    .into()
            };
            self.charts[*index].0.locate(&near.iter().map(middle).collect_vec())
        };
        let is_known = peak.value.upper <= known.enclosure.lower;
        let near = peak.best.as_ref().filter(|_| peak.value.upper != Extended::Infinity);
        notes.place = near.map(|best| Place::Near(locate(best))).or(notes.place.filter(|_| is_known));
        let value = if is_known { known } else { peak.value.larger(&known.enclosure).into() };
        (Measured { value, notes }, peak.worst.as_ref().map(locate))
    }
}
