//! The mean of `|f|` where `f` changes sign, from an affine model of `f`.

use std::cmp::Ordering;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::number::{End, Interval, Signs};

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
        let (mean, minor) = if self.value.middle().sign().is_ge() {
            (self.mean.clone(), -&self.value)
        } else {
            (-&self.mean, self.value.clone())
        };
        // By symmetry only the sizes of the slopes matter. Their uncertainty joins the value.
        let (mut corner, mut rises) = (minor, Values::new());
        for slope in self.slopes.iter().filter(|slope| !slope.is_zero()) {
            let middle = Interval::point(slope.middle());
            corner = &(&corner + &(slope - &middle).symmetric()) - &middle.abs();
            rises.push(middle.abs().times(2));
        }
        // Kuhn's triangulation: one simplex for each order in which the axes are climbed.
        let climb = |order: &[&Interval<E>]| {
            let mut values: Values<_> = smallvec::smallvec![corner.clone()];
            order.iter().for_each(|rise| values.push(&values[values.len() - 1] + rise));
            enclose_positive_part(&values)
        };
        let twice_minor = match rises.as_slice() {
            [a] => climb(&[a]).times(2),
            [a, b] => {
                let (top, (long, short)) = (&(&corner + a) + b, if a.lower >= b.upper { (a, b) } else { (b, a) });
                let ends =
                    mean_positive_corner(&top.lower, long, short).zip(mean_positive_corner(&top.upper, long, short));
                match ends.filter(|_| long.lower >= short.upper) {
                    Some((least, most)) => Interval::new(least.lower, most.upper).times(2),
                    None => &climb(&[a, b]) + &climb(&[b, a]),
                }
            }
            _ => {
                let orders = rises.iter().permutations(rises.len());
                orders.map(|order| climb(&order)).sum::<Interval<E>>().times(2).over((1..=rises.len()).product())
            }
        };
        crude.meet(&(&mean + &twice_minor))
    }
}
