//! The mean of `|f|` where `f` changes sign, from an affine model of `f`.

use std::cmp::Ordering;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::kernel::number::{End, Interval, Signs};

/// Above this many variables a box is not cut into its `d!` simplices.
const MOST_VARIABLES: usize = 5;

type Values<T> = SmallVec<[T; 4]>;

/// At each `u` in `[-1, 1]^d` the function lies in `value + Σ slopes·u`.
#[derive(Clone, Debug)]
pub struct Linear<E> {
    pub value: Interval<E>,
    pub slopes: SmallVec<[Interval<E>; 3]>,
    /// The mean over the box, which is often known far better than the model would give it.
    pub mean: Interval<E>,
    /// A bound on the mean of `|r(u) − r(−u)|/2`, where `r` is the part that lies in `value`.
    pub odd: E,
}

/// The mean of `max(f, 0)` on a simplex, for the affine `f` with these values at the vertices.
///
/// An edge on which `f` changes sign is cut at the zero, which cuts the volume in proportion.
/// Only convex combinations occur, so nothing cancels.
fn mean_positive_part<E: End>(values: &[E]) -> Interval<E> {
    let find = |signs: Signs| values.iter().position(|value| signs.has(value.sign()));
    let point = |position: usize| Interval::point(values[position].clone());
    match (find(Signs::POSITIVE), find(Signs::NEGATIVE)) {
        (None, _) => Interval::zero(),
        (_, None) => (0..values.len()).map(point).sum::<Interval<E>>().over(values.len()),
        (Some(above), Some(below)) => {
            let without = |position: usize| {
                let mut rest: Values<E> = values.iter().cloned().collect();
                rest[position] = E::exact(0.0);
                mean_positive_part(&rest)
            };
            &(&(&point(above) * &without(below)) - &(&point(below) * &without(above)))
                / &(&point(above) - &point(below))
        }
    }
}

/// The mean of `max(top − a·s − b·t, 0)` over the unit square, for `a ≥ b > 0`.
fn mean_positive_corner<E: End>(top: &E, a: &Interval<E>, b: &Interval<E>) -> Option<Interval<E>> {
    let v = Interval::point(top.clone());
    match top.sign() {
        Ordering::Greater if *top <= b.lower => Some(&(&v.square() * &v) / &(a * b).times(6)),
        Ordering::Greater if b.upper <= *top && *top <= a.lower => {
            Some(&(&(&v * &(&v - b)).times(3) + &b.square()) / &a.times(6))
        }
        Ordering::Greater => None,
        _ => Some(Interval::zero()),
    }
}

/// The mean of `max(f, 0)` on a simplex, for an `f` that lies between the interpolants of the values' ends.
fn enclose_positive_part<E: End>(values: &[Interval<E>]) -> Interval<E> {
    if !values.iter().all(Interval::is_bounded) {
        return Interval::nonnegative();
    }
    let through =
        |end: fn(&Interval<E>) -> &E| mean_positive_part(&values.iter().map(end).cloned().collect::<Values<E>>());
    Interval::new(through(|value| &value.lower).lower, through(|value| &value.upper).upper)
}

/// The difference of `max(top, 0)^power` by each rise in turn.
fn differences<E: End>(top: &Interval<E>, rises: &[Interval<E>], power: usize) -> Interval<E> {
    match rises {
        _ if top.upper.sign().is_le() => Interval::zero(),
        [] => {
            let base = top.max(&Interval::zero());
            (1..power).fold(base.clone(), |product, _| &product * &base)
        }
        [rise, rest @ ..] => &differences(top, rest, power) - &differences(&(top - rise), rest, power),
    }
}

/// The mean of `max(top − Σ rises·s, 0)` over the unit cube, by integrating along one axis after
/// another. `None` where a small rise makes too much cancel.
fn mean_positive_cube<E: End>(top: &E, rises: &[Interval<E>]) -> Option<Interval<E>> {
    let divisor = rises.iter().zip(2..).fold(Interval::one(), |product, (rise, power)| &product * &rise.times(power));
    let mean = &differences(&Interval::point(top.clone()), rises, rises.len() + 1) / &divisor;
    (mean.width() <= 1e-10 * top.estimate().abs()).then_some(mean)
}

/// The mean of `max(f, 0)` over `[-1, 1]^d`, for an `f` in `value + Σ sizes·u` with positive sizes.
fn mean_positive_on_box<E: End>(value: &Interval<E>, sizes: &[Interval<E>]) -> Interval<E> {
    let rises: Values<_> = sizes.iter().map(|size| size.times(2)).collect();
    let top = sizes.iter().fold(value.clone(), |top, size| &top + size);
    let at = |top: &E| match rises.as_slice() {
        [a, b] if a.lower >= b.upper => mean_positive_corner(top, a, b),
        [a, b] if b.lower >= a.upper => mean_positive_corner(top, b, a),
        _ => None,
    };
    let closed = |top: &E| at(top).or_else(|| (rises.len() > 1).then(|| mean_positive_cube(top, &rises))?);
    if let Some((least, most)) = top.is_bounded().then(|| closed(&top.lower).zip(closed(&top.upper))).flatten() {
        return Interval::new(least.lower, most.upper);
    }
    // Kuhn's triangulation: one simplex for each order in which the axes are climbed.
    let corner = sizes.iter().fold(value.clone(), |corner, size| &corner - size);
    let climb = |order: &[&Interval<E>]| {
        let mut values: Values<_> = smallvec::smallvec![corner.clone()];
        order.iter().for_each(|rise| values.push(&values[values.len() - 1] + rise));
        enclose_positive_part(&values)
    };
    match rises.as_slice() {
        [a] => climb(&[a]),
        _ => {
            let orders = rises.iter().permutations(rises.len());
            orders.map(|order| climb(&order)).sum::<Interval<E>>().over((1..=rises.len()).product())
        }
    }
}

/// The mean of `|f|` on a simplex, for an `f` between the interpolants of the values' ends.
pub fn mean_abs_on_simplex<E: End>(values: &[Interval<E>]) -> Interval<E> {
    &enclose_positive_part(values) + &enclose_positive_part(&values.iter().map(|value| -value).collect::<Values<_>>())
}

impl<E: End> Linear<E> {
    pub fn at(&self, u: &[Interval<E>]) -> Interval<E> {
        self.slopes.iter().zip(u).fold(self.value.clone(), |sum, (slope, u)| &sum + &(slope * u))
    }

    pub fn range(&self) -> Interval<E> {
        self.slopes.iter().fold(self.value.clone(), |sum, slope| &sum + &slope.symmetric())
    }

    /// The mean of `|f|`: that of `±f`, and twice that of the part with the other sign.
    pub fn mean_abs(&self) -> Interval<E> {
        let range = self.range();
        if range.signs() != Signs::ANY {
            return self.mean.abs();
        }
        let crude = Interval::new(self.mean.abs().lower, range.magnitude());
        if !range.is_bounded() || self.slopes.len() > MOST_VARIABLES {
            return crude;
        }
        // By symmetry only the sizes of the slopes matter. Their uncertainty joins the value.
        let (mut doubt, mut sizes) = (Interval::zero(), Values::new());
        for slope in self.slopes.iter().filter(|slope| !slope.is_zero()) {
            let middle = Interval::point(slope.middle());
            doubt = &doubt + &(slope - &middle).symmetric();
            sizes.extend((!middle.is_zero()).then(|| middle.abs()));
        }
        let (value, odd) = (&self.value + &doubt, (&Interval::point(self.odd.clone()) + &doubt.over(2)).symmetric());
        let steepest = sizes.iter().map(|size| size.upper.estimate()).fold(0.0, f64::max);
        if 2.0 * value.magnitude().estimate() < steepest && 2.0 * odd.width() < value.width() {
            // With even and odd parts e and o, |f(u)| and |f(−u)| have the mean max(|e|, |o|). That grows
            // with |e|, and moves no further than o does. Near the zeros of f, e hardly matters to it.
            let with = |even: E| {
                let even = Interval::point(even);
                &even + &mean_positive_on_box(&-&even, &sizes).times(2)
            };
            let Interval { lower, upper } = value.abs();
            return crude.meet(&(&Interval::new(with(lower).lower, with(upper).upper) + &odd));
        }
        let (mean, minor) =
            if self.value.middle().sign().is_ge() { (self.mean.clone(), -&value) } else { (-&self.mean, value) };
        crude.meet(&(&mean + &mean_positive_on_box(&minor, &sizes).times(2)))
    }
}
