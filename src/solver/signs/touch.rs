//! Showing `f ≥ 0` on a box by subdivision, also where `f` touches 0.
//!
//! Enclosures alone never settle a box with a zero in it. Two exact rules do: a function that is
//! monotone along an axis is least on a face, and one whose first derivatives vanish exactly at a
//! point has the sign of the next derivative around it.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::assumptions::Assumptions;
use super::guess::tidy_numbers;
use crate::budget;
use crate::kernel::expr::{Bound, Expr, Feature, Point, Range, Symbol};
use crate::kernel::limit::{End, toward};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Interval, Rational, Signs, bits};
use crate::kernel::polynomial::Poly;
use crate::kernel::taylor::{self, Expansion, FAST, Side, Smoothness, Taylor};
use crate::solver::ranges::{Frame, Tail};
use crate::solver::simple::simplest_between;

/// The highest derivative that may be the first not to vanish, in one variable.
const HIGHEST_ORDER: usize = 12;
const LATEST_START: usize = 4;
const MOST_BOXES: usize = 4000;
/// How many points of a box are tried as zeros, and how many bits an end may have to be among them.
const MOST_CANDIDATES: usize = 16;
const SHORT_BITS: u64 = 24;

struct Subdivision<'a> {
    function: Expr,
    variables: Vec<Symbol>,
    outer: &'a Assumptions,
    /// For each point tried, how many orders of derivatives vanish there, the value included.
    vanishing: FxHashMap<Vec<Expr>, usize>,
}

fn sides(frame: &Frame) -> Vec<Side<f64>> {
    frame.iter().map(|(_, range)| Side::of(range, FAST)).collect()
}

/// Whether the symmetric matrices in an interval matrix are all positive definite.
fn is_positive_definite(mut matrix: Vec<Vec<Interval<f64>>>) -> bool {
    while let Some(mut last) = matrix.pop() {
        let Some(pivot) = last.pop().filter(|pivot| pivot.signs() == Signs::POSITIVE) else { return false };
        for (row, scale) in matrix.iter_mut().zip(&last) {
            *row = row.iter().zip(&last).map(|(entry, other)| entry - &(&(scale * other) / &pivot)).collect();
        }
    }
    true
}

/// The points of a box at which a function is likely to touch 0: its corners, and short numbers inside.
fn likely_zeros(frame: &Frame) -> impl Iterator<Item = Vec<Expr>> {
    let coordinates = |((_, range), side): (&(Symbol, Range), Side<f64>)| {
        let inner = Enclosure::new(side.lower.enclosure().upper, side.upper.enclosure().lower);
        let ends = range.constraints().map(|(end, _)| end.clone());
        let short_ends = ends.filter(|end| end.number().is_none_or(|end| bits(end) < SHORT_BITS));
        short_ends.chain(tidy_numbers(&inner)).collect_vec()
    };
    frame.iter().zip(sides(frame)).map(coordinates).multi_cartesian_product().take(MOST_CANDIDATES)
}

/// Whether Lagrange's remainder of this order about a point is positive on the rest of a box.
/// `form` encloses the derivatives on the whole box, and so at the unknown point of the remainder.
fn has_positive_remainder(frame: &Frame, form: &Expansion<'_, f64>, point: &[Expr], order: usize) -> Option<bool> {
    if let [(_, range)] = frame.as_slice() {
        // An odd power of x − c keeps its sign only if c is an end.
        let is_at = |end: &Option<Bound>| end.as_ref().is_some_and(|end| end.value == point[0]);
        return Some(match form.derivative(&vec![0; order])?.signs() {
            Signs::POSITIVE => order.is_multiple_of(2) || is_at(&range.lower),
            Signs::NEGATIVE => !order.is_multiple_of(2) && is_at(&range.upper),
            _ => false,
        });
    }
    // A Taylor coefficient on the diagonal is half the second derivative.
    let entry = |i: usize, j: usize| Some(form.derivative(&[i.min(j), i.max(j)])?.times(if i == j { 2 } else { 1 }));
    let hessian = || (0..frame.len()).map(|i| (0..frame.len()).map(|j| entry(i, j)).collect()).collect::<Option<_>>();
    Some(order == 2 && is_positive_definite(hessian()?))
}

fn lies_on_open_face(frame: &Frame, point: &[Expr]) -> bool {
    frame.iter().zip(point).any(|((_, range), coordinate)| {
        [&range.lower, &range.upper].into_iter().flatten().any(|end| end.open && end.value == *coordinate)
    })
}

impl Subdivision<'_> {
    /// A function that is monotone along an axis is least on a face, where it has one variable fewer.
    fn on_face(&self, frame: &Frame, form: &Expansion<'_, f64>) -> Option<Signs> {
        let (axis, slope, end) = frame.iter().enumerate().find_map(|(axis, (_, range))| {
            let slope = form.slope(axis).signs();
            let ends = [(Signs::NONNEGATIVE, &range.lower), (Signs::NONPOSITIVE, &range.upper)];
            ends.into_iter()
                .find_map(|(side, end)| end.as_ref().filter(|_| slope.within(side)))
                .map(|end| (axis, slope, end))
        })?;
        let mut face = frame.clone();
        let symbol = face.remove(axis).0;
        let face = Assumptions::of_frame(&face).ok()??;
        face.depth.set(self.outer.depth.get());
        let signs = face.signs(&face.form(&self.function.with(&symbol, &end.value)).ok()?);
        signs
            .within(Signs::NONNEGATIVE)
            .then(|| if end.open && slope.within(Signs::NONZERO) { Signs::POSITIVE } else { signs | Signs::POSITIVE })
    }

    fn orders_vanishing(&mut self, coordinates: &[Expr]) -> usize {
        let point: Point = self.variables.iter().cloned().zip(coordinates.iter().cloned()).collect();
        let constants = Assumptions::none();
        let is_zero = |expr: &Expr| {
            let value = expr.at(&point);
            taylor::constant_signs(&value, || true) == Signs::ZERO
                && constants.form(&value).is_ok_and(|form| constants.signs(&form) == Signs::ZERO)
        };
        let count = || {
            let (mut derivatives, mut order) = (vec![self.function.clone()], 0);
            let highest = if self.variables.len() == 1 { HIGHEST_ORDER } else { 2 };
            while order < highest && budget::left() > 0 && derivatives.iter().all(is_zero) {
                derivatives = self.variables.iter().map(|variable| derivatives[0].derivative(variable)).collect();
                order += 1;
            }
            order
        };
        *self.vanishing.entry(coordinates.to_vec()).or_insert_with(count)
    }

    /// Taylor's theorem at a zero: where all lower derivatives vanish exactly, the function equals the remainder.
    fn by_taylor_at_zero(&mut self, frame: &Frame, form: &Expansion<'_, f64>) -> Option<Signs> {
        // A derivative that is right almost everywhere may be wrong at a kink.
        if form.derivative(&[]).is_none() || self.function.has(Feature::Switch) {
            return None;
        }
        for point in likely_zeros(frame) {
            let order = self.orders_vanishing(&point);
            if order > 0 && has_positive_remainder(frame, form, &point, order) == Some(true) {
                return Some(if lies_on_open_face(frame, &point) { Signs::POSITIVE } else { Signs::NONNEGATIVE });
            }
        }
        None
    }

    /// The signs on an interval that reaches to infinity, or to an open end where `f` is rough.
    fn on_tail(&self, frame: &Frame) -> Option<Signs> {
        let [(x, range)] = frame.as_slice() else { return None };
        let (end, start) = match (&range.lower, &range.upper) {
            (Some(lower), None) => (End { at: None, upper: true }, lower.value.clone()),
            (None, Some(upper)) => (End { at: None, upper: false }, -&upper.value),
            (Some(lower), Some(upper)) if lower.open != upper.open => {
                let at = Some(if upper.open { upper } else { lower }.value.clone());
                (End { at, upper: upper.open }, (&upper.value - &lower.value).recip())
            }
            _ => return None,
        };
        let first = Interval::<f64>::enclosing(&taylor::constant(&start, 20), FAST);
        let far = (first.lower >= 1.0).then(|| toward(&self.function.with(x, &end.point(x)), x, &start))?;
        let signs = Tail::new(&far, &first, FAST)?.signs();
        signs.within(Signs::NONNEGATIVE).then_some(signs | Signs::POSITIVE)
    }
}

/// Cuts a box across one axis at a short fraction near the middle.
fn halves(frame: &Frame, axis: usize) -> Option<[Frame; 2]> {
    let side = Side::<f64>::of(&frame[axis].1, FAST);
    let (center, reach) = (side.center().middle(), if side.is_bounded() { side.radius().lower / 4.0 } else { 0.25 });
    let (from, to) = (Rational::from_f64(center - reach)?.into(), Rational::from_f64(center + reach)?.into());
    let inside = side.lower.upper < center - reach && from < to && center + reach < side.upper.lower;
    let cut = Some(Bound { value: inside.then(|| simplest_between(&from, &to))?.into(), open: false });
    let (mut left, mut right) = (frame.clone(), frame.clone());
    (left[axis].1.upper, right[axis].1.lower) = (cut.clone(), cut);
    Some([left, right])
}

impl Assumptions {
    fn subdivide(&self, function: Expr, frame: Frame, facts: &[(Expr, Signs)], strict: bool) -> Option<Signs> {
        let variables = frame.iter().map(|(symbol, _)| symbol.clone()).collect_vec();
        let order = if variables.len() == 1 { HIGHEST_ORDER } else { Taylor::<f64>::order_for_ranges(variables.len()) };
        let mut taylor = Taylor::<f64>::new(&function, &variables, order, FAST);
        let mut search = Subdivision { function, variables, outer: self, vanishing: FxHashMap::default() };
        let (mut open, mut signs) = (VecDeque::from([(frame, 0)]), Signs::POSITIVE);
        for _ in 0..MOST_BOXES {
            let Some((frame, depth)) = open.pop_front() else { return Some(signs) };
            let (sides, variables) = (sides(&frame), search.variables.clone());
            let fact_signs = |fact: &Expr| {
                taylor::range(
                    fact,
                    &|symbol| {
                        variables.binary_search(symbol).map_or_else(|_| Interval::entire(), |axis| sides[axis].hull())
                    },
                    FAST,
                )
                .signs()
            };
            if facts.iter().any(|(fact, signs)| !fact_signs(fact).meets(*signs)) {
                continue;
            }
            let form = taylor.expand(&sides).ok()?;
            if form.at_center().signs() == Signs::NEGATIVE
                && facts.iter().all(|(fact, signs)| fact_signs(fact).within(*signs))
            {
                return None;
            }
            let enclosed = Some(form.range().signs()).filter(|signs| signs.within(Signs::NONNEGATIVE));
            let is_far = form.smoothness == Smoothness::Rough || !sides.iter().all(Side::is_bounded);
            // A rule that leaves room for a zero is not the last word: the next may exclude it.
            let or_better = |found: Option<Signs>, next: &mut dyn FnMut() -> Option<Signs>| {
                if found == Some(Signs::POSITIVE) { found } else { next().or(found) }
            };
            let found = or_better(enclosed, &mut || is_far.then(|| search.on_tail(&frame))?);
            let found = or_better(found, &mut || budget::share(4, || search.on_face(&frame, &form)));
            match or_better(found, &mut || search.by_taylor_at_zero(&frame, &form)) {
                // A tail that starts later may leave no room for a zero.
                Some(found) if found == Signs::POSITIVE || !(strict && is_far && depth < LATEST_START) => {
                    signs = signs | found
                }
                _ => open.extend(halves(&frame, depth % frame.len())?.map(|half| (half, depth + 1))),
            }
        }
        None
    }

    pub(super) fn by_subdivision(&self, poly: &Poly, strict: bool) -> Signs {
        let (function, symbols) = (poly.to_expr(), poly.symbols());
        let linear = self
            .cell
            .constraints()
            .map(|(affine, signs)| (affine.to_expr(&self.tied), signs))
            .filter(|fact| fact.0.symbols().len() > 1);
        let facts = linear.chain(self.facts.iter().map(|(fact, signs)| (fact.to_expr(), *signs))).collect_vec();
        let slanted = !self.cell.is_box()
            && self.cell.is_bounded()
            && self.cell.is_solid()
            && symbols.iter().all(|symbol| self.tied.contains(symbol));
        let through_charts = || {
            let cube: Frame = self.tied.iter().map(|symbol| (symbol.clone(), Range::unit())).collect();
            let cube = Self::of_frame(&cube).ok()??;
            cube.depth.set(self.depth.get());
            self.cell.simplices(&Self::none()).ok()?.iter().try_fold(Signs::POSITIVE, |signs, simplex| {
                let point: Point = self
                    .tied
                    .iter()
                    .cloned()
                    .zip(simplex.chart(&self.tied).0.iter().map(|coordinate| coordinate.to_expr()))
                    .collect();
                Some(signs | cube.signs(&cube.form(&function.at(&point)).ok()?))
                    .filter(|signs| signs.within(Signs::NONNEGATIVE))
            })
        };
        let charted = slanted.then(|| budget::share(2, through_charts)).flatten();
        charted.or_else(|| self.subdivide(function.clone(), self.frame(&symbols), &facts, strict)).unwrap_or(Signs::ANY)
    }
}
