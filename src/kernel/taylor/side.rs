//! The sides of the boxes that a search cuts up.

use super::natural::at_precision;
use crate::kernel::expr::{Bound, Range};
use crate::kernel::number::{End, Interval};

/// An interval whose two ends are each known by a thin enclosure, so that they may be irrational.
#[derive(Clone, Debug)]
pub struct Side<E> {
    pub lower: Interval<E>,
    pub upper: Interval<E>,
    /// Whether both ends are the same number.
    flat: bool,
}

impl<E: End> Side<E> {
    pub fn new(lower: Interval<E>, upper: Interval<E>) -> Self {
        Self { lower, upper, flat: false }
    }

    pub fn flat(end: Interval<E>) -> Self {
        Self { lower: end.clone(), upper: end, flat: true }
    }

    pub fn of(range: &Range, precision: u32) -> Self {
        let end = |bound: &Option<Bound>, beyond: (f64, f64)| match bound {
            Some(bound) => Interval::enclosing(&at_precision(&bound.value, precision + 32), precision),
            None => Interval::between(beyond.0, beyond.1).widen(precision),
        };
        let flat = range.ends().is_some_and(|(lower, upper)| lower == upper);
        Self {
            lower: end(&range.lower, (f64::NEG_INFINITY, f64::MIN)),
            upper: end(&range.upper, (f64::MAX, f64::INFINITY)),
            flat,
        }
    }

    #[inline]
    pub fn hull(&self) -> Interval<E> {
        self.lower.hull(&self.upper)
    }

    #[inline]
    pub fn is_bounded(&self) -> bool {
        self.lower.is_bounded() && self.upper.is_bounded()
    }

    pub fn is_flat(&self) -> bool {
        self.flat
    }

    /// The midpoint, or some point inside an unbounded side.
    #[inline]
    pub fn center(&self) -> Interval<E> {
        let beyond = |end: &Interval<E>| end + &end.abs().max(&Interval::one());
        let inside = match (self.lower.is_bounded(), self.upper.is_bounded()) {
            _ if self.flat => return self.lower.clone(),
            (true, true) => return (&self.lower + &self.upper).over(2),
            (true, false) => beyond(&self.lower),
            (false, true) => -&beyond(&-&self.upper),
            (false, false) => Interval::zero(),
        };
        // An end can look infinite because it is beyond the range of the precision.
        if self.lower.upper <= inside.lower && inside.upper <= self.upper.lower { inside } else { self.hull() }
    }

    #[inline]
    pub fn radius(&self) -> Interval<E> {
        if self.flat { Interval::zero() } else { (&self.upper - &self.lower).over(2).max(&Interval::zero()) }
    }

    /// The two halves, unless the precision has no number between the ends.
    pub fn halves(&self, precision: u32) -> Option<[Self; 2]> {
        let cut = Some(self.center()).filter(Interval::is_bounded)?.middle().widen(precision);
        let inside = self.lower.upper < cut && cut < self.upper.lower;
        let cut = Interval::point(cut);
        inside.then(|| [Self::new(self.lower.clone(), cut.clone()), Self::new(cut, self.upper.clone())])
    }
}

/// Halves a box across the side with the greatest `weight` that can be halved. Among equals
/// the longest side goes first.
pub fn bisect<E: End>(sides: &[Side<E>], weights: &[f64], precision: u32) -> Option<[Vec<Side<E>>; 2]> {
    let length = |axis: usize| {
        if sides[axis].is_bounded() {
            sides[axis].hull().width()
        } else {
            1e300 / (1.0 + sides[axis].center().magnitude().estimate())
        }
    };
    let mut axes: Vec<usize> = (0..sides.len()).collect();
    axes.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]).then(length(b).total_cmp(&length(a))));
    axes.into_iter().find_map(|axis| {
        sides[axis].halves(precision).map(|halves| {
            halves.map(|half| {
                let mut sides = sides.to_vec();
                sides[axis] = half;
                sides
            })
        })
    })
}
