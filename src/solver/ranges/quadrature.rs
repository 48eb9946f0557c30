//! Steering the kernel's panels: which to halve, and when to take more precision.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Patch, tolerance};
use crate::budget::{self, Exhausted};
use crate::kernel::number::{Enclosure, End, Float, Interval, Signs};
use crate::kernel::taylor::{Area, FAST, Panels, Polish, precision_for};

/// So many panels without a value at their centres tell of overflow, and not of a pole.
const MOST_OVERFLOWS: usize = 200;
/// The most digits that `f64` keeps when it starts from precise values.
const SEEDED_DIGITS: u32 = 13;
/// A round halves the panels whose errors are within this factor of the worst.
const ROUND_SPREAD: f64 = 16.0;
/// The part of the budget for more precision where no finite bound was found, which it seldom mends.
const UNBOUNDED_PARTS: u64 = 20;

/// A sum of integrals.
pub struct Integrated {
    /// Without the tails whose integrals are infinite.
    pub sum: Enclosure,
    /// The signs of those tails.
    pub divergent: Vec<Ordering>,
    /// The kernel's own enclosure of the patches' part.
    pub area: Option<Area>,
}

/// What ended a refinement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Limit {
    AimOrBudget,
    Precision,
}

struct Refinement<'a, E> {
    panels: Panels<'a, E>,
    digits: u32,
    precision: u32,
    /// What is added to the patches' integrals.
    known: Interval<E>,
    /// Errors are doubles, so those of an integral beyond their range are taken times this.
    scale: Interval<E>,
    /// The error of each panel that halving may still remove, and the total of those that it cannot.
    errors: Vec<f64>,
    stuck: f64,
}

impl<'a, E: End> Refinement<'a, E> {
    fn new(patches: &'a [Patch], known: &Enclosure, digits: u32, precision: u32) -> Result<Self, Exhausted> {
        let panels = Panels::new(patches, digits, precision)?;
        let size: Interval<E> = panels.each().iter().map(|panel| panel.integral.abs()).sum();
        let is_huge = size.is_bounded() && size.upper.estimate() == f64::INFINITY;
        let scale = if is_huge { Interval::point(size.upper).recip() } else { Interval::one() };
        let errors = panels.each().iter().map(|panel| (&panel.removable * &scale).width()).collect();
        Ok(Self { panels, digits, precision, known: Interval::enclosing(known, precision), scale, errors, stuck: 0.0 })
    }

    /// The error that the aim allows, and the size of the total.
    fn allowance(&self) -> (f64, f64) {
        let sum: Interval<E> = self.panels.each().iter().map(|panel| panel.integral.clone()).sum();
        let (total, sum) = (&(&sum + &self.known) * &self.scale, &sum * &self.scale);
        let mut allowed = 0.5 * tolerance(self.digits) * total.abs().lower.estimate();
        if total.signs().meets(Signs::ZERO) && sum.is_bounded() {
            // While 0 is not excluded, go on until rounding hides the rest.
            allowed = allowed.max(sum.width() / ROUND_SPREAD).max(tolerance(2 * self.digits + 12));
        }
        (allowed, total.magnitude().estimate())
    }

    fn halve(&mut self, index: usize, times: usize) -> Result<(), Exhausted> {
        if self.panels.each()[index].is_noise || !self.panels.halve(index, times)? {
            self.stuck += std::mem::take(&mut self.errors[index]);
            return Ok(());
        }
        let error = |index: usize| (&self.panels.each()[index].removable * &self.scale).width();
        self.errors[index] = error(index);
        for added in self.errors.len()..self.panels.each().len() {
            self.errors.push(error(added));
        }
        Ok(())
    }

    /// Why halving should end, if it should.
    fn limit(&self, allowed: f64) -> Option<Limit> {
        let error: f64 = self.errors.iter().sum();
        let is_infinite = !self.panels.divergent().is_empty() && error.is_finite();
        if error <= allowed || self.stuck > allowed || is_infinite {
            return Some(if self.stuck > 0.0 { Limit::Precision } else { Limit::AimOrBudget });
        }
        None
    }

    fn overflows_doubles(&self) -> bool {
        self.precision == FAST && self.panels.each().iter().filter(|panel| panel.overflows).count() > MOST_OVERFLOWS
    }

    /// Halves the panels whose errors are near the worst, unless they are within their share of what is allowed.
    fn halve_worst(&mut self, allowed: f64, size: f64) -> Result<(), Exhausted> {
        let count = self.errors.len();
        let worst = self.errors.iter().copied().fold(0.0, f64::max);
        let threshold = (worst / ROUND_SPREAD).max(allowed / count as f64).min(worst);
        // On a line, halving takes at most this much from an error, so a larger one is quartered at once.
        let gain = 2f64.powi(Panels::<E>::order(1, self.digits) as i32);
        let beyond_halving = gain * tolerance(self.digits) * size / count as f64;
        for index in (0..count).filter(|index| self.errors[*index] >= threshold).collect_vec() {
            let is_far_off = self.errors[index] > beyond_halving && self.panels.each()[index].is_interval();
            self.halve(index, if is_far_off { 2 } else { 1 })?;
        }
        Ok(())
    }

    /// Adaptive quadrature, round by round. The panels enclose the integral however they are halved, so the
    /// floating-point estimates here decide only how narrow the result is.
    fn refine(&mut self) -> Result<Limit, Exhausted> {
        loop {
            budget::spend(1 + self.errors.len() * E::cost(self.precision) / 32)?;
            if self.overflows_doubles() {
                return Ok(Limit::Precision);
            }
            let (allowed, size) = self.allowance();
            if let Some(limit) = self.limit(allowed) {
                return Ok(limit);
            }
            self.halve_worst(allowed, size)?;
        }
    }

    fn divergence(&self, known: &Enclosure) -> Option<Integrated> {
        let divergent = self.panels.divergent().to_vec();
        (!divergent.is_empty()).then(|| Integrated {
            sum: known + &self.panels.sum(),
            divergent,
            area: Some(self.panels.area()),
        })
    }
}

/// `known` plus the integrals of the patches, to so many digits if the budget allows.
pub fn integrate(patches: &[Patch], known: &Enclosure, digits: u32) -> Integrated {
    let Ok(mut fast) = Refinement::<f64>::new(patches, known, digits, FAST) else {
        return Integrated { sum: Enclosure::ENTIRE, divergent: Vec::new(), area: None };
    };
    let limit = fast.refine().unwrap_or(Limit::AimOrBudget);
    if let Some(divergence) = fast.divergence(known) {
        return divergence;
    }
    let mut area = fast.panels.area();
    for polish in [Polish::Seeds, Polish::Polynomials] {
        let sum = known + area.sum();
        // Seeds win a few digits, and so cannot part a sum from 0.
        let is_apt = polish == Polish::Polynomials || digits <= SEEDED_DIGITS && sum.is_sharp(digits / 2);
        if is_apt
            && !sum.is_sharp(digits)
            && sum.ends().is_some()
            && let Ok(polished) = fast.panels.polished(polish)
        {
            area = area.meet(&polished);
        }
    }
    for precision in [1, 3].map(|factor| factor * precision_for(digits)) {
        let sum = known + area.sum();
        if sum.is_sharp(digits) || limit == Limit::AimOrBudget && sum.reaches(digits) || budget::left() == 0 {
            break;
        }
        let refined = || {
            let mut precise = Refinement::<Float>::new(patches, known, digits, precision).ok()?;
            // A spent budget leaves panels that still hold the integral.
            precise.refine().ok();
            Some(precise)
        };
        let Some(precise) = budget::share(if sum.ends().is_some() { 1 } else { UNBOUNDED_PARTS }, refined) else {
            break;
        };
        if let Some(divergence) = precise.divergence(known) {
            return divergence;
        }
        area = area.meet(&precise.panels.area());
    }
    Integrated { sum: known + area.sum(), divergent: Vec::new(), area: Some(area) }
}
