//! The supremum of functions on boxes, by branch and bound.
//!
//! A value counts as reached only on a box where the function is continuous, so the lower bound
//! also holds for a derivative that is known almost everywhere, and at an open end.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::{Patch, Tail, tolerance};
use crate::budget::{self, Exhausted};
use crate::kernel::number::{Enclosure, End, Extended, Float, Interval, Signs};
use crate::kernel::taylor::{FAST, Side, Smoothness, Taylor, bisect, precision_for};

/// When the search may stop.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Digits(u32),
    /// Once the supremum is shown to have one of these signs, or to be positive.
    Signs(Signs),
}

#[derive(Clone, Debug)]
pub struct Peak {
    pub value: Enclosure,
    /// The patch and the point at which the lower bound is reached.
    pub best: Option<(usize, Vec<Enclosure>)>,
    /// The patch and the box that the upper bound comes from.
    pub worst: Option<(usize, Vec<Enclosure>)>,
}

struct Candidate<E> {
    patch: usize,
    sides: Vec<Side<E>>,
    upper: E,
    blame: Vec<f64>,
    /// Whether rounding, and not the size of the box, limits its bound.
    noisy: bool,
    serial: usize,
}

/// Highest bound first. Boxes without a bound take turns, so that none holds up the others.
impl<E: End> Ord for Candidate<E> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.upper.partial_cmp(&other.upper).unwrap_or(Ordering::Equal).then(other.serial.cmp(&self.serial))
    }
}

impl<E: End> PartialOrd for Candidate<E> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<E: End> PartialEq for Candidate<E> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl<E: End> Eq for Candidate<E> {}

struct Search<'a, E> {
    patches: &'a [Patch],
    forms: Vec<Taylor<E>>,
    precision: u32,
    open: BinaryHeap<Candidate<E>>,
    lower: E,
    best: Option<(usize, Vec<Interval<E>>)>,
    unbounded: bool,
    serial: usize,
}

impl<E: End> Search<'_, E> {
    fn consider(&mut self, patch: usize, mut sides: Vec<Side<E>>, ceiling: &E) -> Result<(), Exhausted> {
        let mut range = Interval::new(E::exact(f64::NEG_INFINITY), ceiling.clone());
        if let ([side], Some(far)) = (sides.as_slice(), self.patches[patch].far())
            && let Some(tail) = (!side.is_bounded()).then(|| Tail::new(far, &side.lower, self.precision)).flatten()
        {
            self.unbounded |= tail.limit() == Some(Extended::Infinity);
            range = tail.range().meet(&range);
        }
        loop {
            let form = self.forms[patch].expand(&sides)?;
            range.upper = range.meet(form.range()).upper;
            let reached = if form.smoothness == Smoothness::Rough { form.range() } else { form.at_center() };
            if reached.lower > self.lower {
                self.lower = reached.lower.clone();
                self.best = Some((patch, sides.iter().map(Side::center).collect()));
            }
            if range.upper <= self.lower {
                return Ok(());
            }
            // Where the function only rises along an axis, its supremum is on that face.
            let mut moved = false;
            for (axis, side) in sides.iter_mut().enumerate().filter(|(_, side)| !side.is_flat()) {
                let signs = form.slope(axis).signs();
                let faces = [(Signs::NONNEGATIVE, &side.upper), (Signs::NONPOSITIVE, &side.lower)];
                let face = faces.into_iter().find(|(rising, face)| signs.within(*rising) && face.is_bounded());
                if let Some(face) = face.map(|(_, face)| Side::flat(face.clone())) {
                    (*side, moved) = (face, true);
                }
            }
            if !moved {
                let gap = Interval::new(reached.lower.clone(), range.upper.clone()).width();
                let noisy = form.smoothness > Smoothness::Rough && gap.is_finite() && gap <= 4.0 * reached.width();
                self.serial += 1;
                self.open.push(Candidate {
                    patch,
                    blame: form.blame(1),
                    sides,
                    upper: range.upper,
                    noisy,
                    serial: self.serial,
                });
                return Ok(());
            }
        }
    }

    fn is_met(&self, aim: Aim, upper: &E) -> bool {
        let bounds = Interval::new(self.lower.clone(), upper.clone());
        self.unbounded
            || *upper <= self.lower
            || match aim {
                Aim::Signs(wanted) => self.lower.sign().is_gt() || wanted.has(upper.sign()),
                // The second term ends the search for a supremum that is 0.
                Aim::Digits(digits) => {
                    bounds.width()
                        <= 0.5 * tolerance(digits) * bounds.abs().lower.estimate().max(tolerance(digits + 12))
                }
            }
    }

    /// Runs until the aim is met or the budget spent, or else tells that the precision is too low.
    fn run(&mut self, aim: Aim) -> bool {
        while let Some(top) = self.open.pop() {
            let halves = bisect(&top.sides, &top.blame, self.precision).filter(|_| !top.noisy);
            let met = self.is_met(aim, &top.upper);
            let stuck = !met && halves.is_none();
            if met
                || stuck
                || halves.into_iter().flatten().any(|half| self.consider(top.patch, half, &top.upper).is_err())
            {
                self.open.push(top);
                return stuck;
            }
        }
        false
    }
}

fn search<E: End>(patches: &[Patch], known: &Extended, aim: Aim, precision: u32) -> (Peak, bool) {
    let form = |patch: &Patch| {
        Taylor::new(&patch.function, &patch.variables(), Taylor::<E>::order_for_ranges(patch.frame.len()), precision)
    };
    let lower = Interval::<E>::enclosing(&Enclosure::point(known.clone()), precision).lower;
    let forms = patches.iter().map(form).collect();
    let mut search =
        Search { patches, forms, precision, open: BinaryHeap::new(), lower, best: None, unbounded: false, serial: 0 };
    let started = patches.iter().enumerate().try_for_each(|(index, patch)| {
        search.consider(
            index,
            patch.frame.iter().map(|(_, range)| Side::of(range, precision)).collect(),
            &E::exact(f64::INFINITY),
        )
    });
    let stuck = started.is_ok() && search.run(aim);
    let top = search.open.peek();
    let upper =
        if started.is_err() { E::exact(f64::INFINITY) } else { top.map_or(&search.lower, |top| &top.upper).clone() };
    let found = Interval::point(search.lower.clone()).max(&Interval::new(search.lower, upper)).enclosure();
    let peak = Peak {
        value: if search.unbounded {
            Enclosure::point(Extended::Infinity)
        } else {
            found.larger(&Enclosure::point(known.clone()))
        },
        best: search.best.map(|(patch, point)| (patch, point.iter().map(Interval::enclosure).collect())),
        worst: top.map(|top| (top.patch, top.sides.iter().map(|side| side.hull().enclosure()).collect())),
    };
    (peak, stuck)
}

/// The larger of `known` and the suprema of the patches. Each function is defined on its box,
/// open ends aside.
pub fn maximize(patches: &[Patch], known: &Extended, aim: Aim) -> Peak {
    let digits = if let Aim::Digits(digits) = aim { digits } else { 16 };
    let (mut peak, mut stuck) = search::<f64>(patches, known, aim, FAST);
    for precision in [1, 3].map(|factor| factor * precision_for(digits)) {
        if !stuck || budget::left() == 0 {
            break;
        }
        // A place where the function has no bound does not gain one with precision.
        let finer;
        (finer, stuck) = budget::share(if peak.value.upper == Extended::Infinity { 50 } else { 1 }, || {
            search::<Float>(patches, known, aim, precision)
        });
        let best = if finer.value.lower >= peak.value.lower { finer.best.or(peak.best) } else { peak.best };
        peak = Peak { value: peak.value.meet(&finer.value), best, worst: peak.worst };
    }
    peak
}
