//! Integrals of functions on boxes, by Taylor forms on panels that are halved where they err.

use std::cmp::Ordering;

use itertools::Itertools;

use super::tail::Tail;
use super::{Patch, tolerance};
use crate::budget::{self, Exhausted};
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::{Enclosure, End, Float, Interval, Signs};
use crate::kernel::taylor::{FAST, Side, Smoothness, Taylor, bisect, precision_for};

/// So many panels without a value at their centres tell of overflow, and not of a pole.
const MOST_OVERFLOWS: usize = 200;
/// The most digits that `f64` keeps when it starts from precise values, and the precision of those.
const SEEDED_DIGITS: u32 = 13;
const SEED_PRECISION: u32 = 96;

struct Panel<E> {
    patch: usize,
    sides: Vec<Side<E>>,
    integral: Interval<E>,
    /// The width that halving can remove. The rest of it is rounding.
    error: f64,
    blame: Vec<f64>,
    /// Where the integrand is analytic: the mean of the remainder, and whether it is negated.
    remainder: Option<(Interval<E>, bool)>,
    /// Whether even the value at the centre is unbounded.
    overflows: bool,
    /// Whether the values are lost in their rounding, as those of `|f|` are around a zero.
    is_noise: bool,
}

struct Quadrature<'a, E> {
    patches: &'a [Patch],
    forms: Vec<Taylor<E>>,
    digits: u32,
    precision: u32,
    panels: Vec<Panel<E>>,
    /// The signs of the tails whose integrals are infinite. They add nothing to the panels.
    divergent: Vec<Ordering>,
    /// Errors are doubles, so those of an integral beyond their range are taken times this.
    scale: Interval<E>,
}

fn order(variables: usize, digits: u32) -> usize {
    let digits = digits as usize;
    match variables {
        0 | 1 => (2 * digits).clamp(8, 32),
        2 => (digits & !1).clamp(4, 12),
        3 => (digits & !1).clamp(4, 8),
        4 | 5 => 4,
        6..=16 => 2,
        _ => 1,
    }
}

/// The function inside an outer `abs`, whose zeros an affine model follows better than a box can.
fn inner(function: &Expr) -> (&Expr, bool) {
    match function.node() {
        Node::Apply(Function::Abs, inside) => (inside, true),
        _ => (function, false),
    }
}

fn volume<E: End>(sides: &[Side<E>]) -> Interval<E> {
    sides.iter().fold(Interval::one(), |volume, side| &volume * &side.radius().times(2))
}

impl<'a, E: End> Quadrature<'a, E> {
    fn new(patches: &'a [Patch], digits: u32, precision: u32) -> Self {
        let form = |patch: &Patch| {
            Taylor::new(inner(&patch.function).0, &patch.variables(), order(patch.frame.len(), digits), precision)
        };
        Self {
            patches,
            forms: patches.iter().map(form).collect(),
            digits,
            precision,
            panels: Vec::new(),
            divergent: Vec::new(),
            scale: Interval::one(),
        }
    }

    fn panel(&mut self, patch: usize, sides: Vec<Side<E>>) -> Result<Panel<E>, Exhausted> {
        let mut panel = Panel {
            patch,
            integral: Interval::entire(),
            error: f64::INFINITY,
            blame: vec![0.0; sides.len()],
            remainder: None,
            overflows: false,
            is_noise: false,
            sides,
        };
        if !panel.sides.iter().all(Side::is_bounded) {
            budget::spend(1)?;
            let far = self.patches[patch].far.as_ref();
            if let Some(integral) =
                far.and_then(|far| Tail::new(far, &panel.sides[0].lower, self.precision)).map(|tail| tail.integral())
            {
                let diverges = integral.lower == integral.upper && integral.exact().is_none();
                panel.integral =
                    if diverges { Interval::zero() } else { Interval::enclosing(&integral, self.precision) };
                panel.error = (&panel.integral * &self.scale).width();
                self.divergent.extend(diverges.then(|| integral.lower.sign()));
            }
            return Ok(panel);
        }
        let (form, volume) = (self.forms[patch].expand(&panel.sides)?, volume(&panel.sides));
        let (absolute, signs) = (inner(&self.patches[patch].function).1, form.range().signs());
        let mean = match absolute {
            true if signs == Signs::ANY => form.linear().mean_abs().meet(&form.range().abs()),
            true => form.mean().abs(),
            false => form.mean(),
        };
        panel.overflows = !form.at_center().is_bounded() && !mean.is_bounded();
        panel.integral = &mean * &volume;
        panel.error = (&panel.integral * &self.scale).width();
        panel.blame =
            form.blame(if absolute && signs == Signs::ANY { 2 } else { order(panel.sides.len(), self.digits) });
        if let Some(remainder) = form.remainder_mean().filter(|remainder| {
            (!absolute || signs != Signs::ANY) && (remainder * &self.scale).width() <= (&mean * &self.scale).width()
        }) {
            panel.error = (&(&remainder * &volume) * &self.scale).width();
            panel.remainder = Some((remainder, absolute && signs.meets(Signs::NEGATIVE)));
        } else if form.smoothness == Smoothness::Analytic {
            let rounding = form.at_center().width();
            panel.is_noise = rounding.is_finite() && mean.width() < 2.0 * rounding;
        }
        Ok(panel)
    }

    /// Halves the panels that err most until the aim is met. Tells whether the precision ran out.
    fn refine(&mut self, known: &Enclosure) -> Result<bool, Exhausted> {
        let mut stuck = 0.0;
        loop {
            budget::spend(1 + self.panels.len() * E::cost(self.precision) / 32)?;
            let sum: Interval<E> = self.panels.iter().map(|panel| panel.integral.clone()).sum();
            if self.precision == FAST && self.panels.iter().filter(|panel| panel.overflows).count() > MOST_OVERFLOWS {
                return Ok(true);
            }
            let (total, sum) =
                (&(&sum + &Interval::enclosing(known, self.precision)) * &self.scale, &sum * &self.scale);
            let error: f64 = self.panels.iter().map(|panel| panel.error).sum();
            // While 0 is not excluded, go on until rounding hides the rest.
            let floor = if total.signs().meets(Signs::ZERO) && sum.is_bounded() {
                (sum.width() / 16.0).max(tolerance(2 * self.digits + 12))
            } else {
                0.0
            };
            let allowed = (0.5 * tolerance(self.digits) * total.abs().lower.estimate()).max(floor);
            if error <= allowed || stuck > allowed || !self.divergent.is_empty() && error.is_finite() {
                return Ok(stuck > 0.0);
            }
            let worst = self.panels.iter().map(|panel| panel.error).fold(0.0, f64::max);
            let threshold = (worst / 16.0).max(allowed / self.panels.len() as f64).min(worst);
            // On a line, halving takes at most this much from an error, so a larger one is quartered at once.
            let gain = 2f64.powi(order(1, self.digits) as i32);
            let hopeless = gain * tolerance(self.digits) * total.magnitude().estimate() / self.panels.len() as f64;
            for index in (0..self.panels.len()).filter(|index| self.panels[*index].error >= threshold).collect_vec() {
                let panel = &mut self.panels[index];
                let Some(halves) = bisect(&panel.sides, &panel.blame, self.precision).filter(|_| !panel.is_noise)
                else {
                    stuck += std::mem::take(&mut panel.error);
                    continue;
                };
                let twice = panel.error > hopeless && matches!(&panel.sides[..], [side] if side.is_bounded());
                let (patch, precision) = (panel.patch, self.precision);
                let quarters = |half: Vec<Side<E>>| {
                    twice.then(|| bisect(&half, &[0.0], precision)).flatten().map_or(vec![half], Vec::from)
                };
                let mut parts: Vec<_> =
                    halves.into_iter().flat_map(quarters).map(|sides| self.panel(patch, sides)).try_collect()?;
                self.panels[index] = parts.remove(0);
                self.panels.append(&mut parts);
            }
        }
    }

    fn start(&mut self) -> Result<(), Exhausted> {
        let (patches, precision) = (self.patches, self.precision);
        let sides = |patch: &Patch| patch.frame.iter().map(|(_, range)| Side::of(range, precision)).collect();
        self.panels = patches.iter().enumerate().map(|(index, patch)| self.panel(index, sides(patch))).try_collect()?;
        Ok(())
    }

    /// The sum of the integrals, and whether a higher precision could cut the panels finer.
    fn run(&mut self, known: &Enclosure) -> (Enclosure, bool) {
        let mut started = self.start();
        let size: Interval<E> = self.panels.iter().map(|panel| panel.integral.abs()).sum();
        if size.is_bounded() && size.upper.estimate() == f64::INFINITY {
            self.scale = Interval::point(size.upper).recip();
            started = self.start();
        }
        if started.is_err() {
            return (Enclosure::ENTIRE, false);
        }
        let stuck = self.refine(known).unwrap_or(false);
        (total(self.panels.iter().map(|panel| panel.integral.enclosure()), known), stuck)
    }
}

fn total(parts: impl Iterator<Item = Enclosure>, known: &Enclosure) -> Enclosure {
    parts.fold(known.clone(), |sum, part| &sum + &part)
}

/// Keeps the panels and remainders of the fast tier, and takes from MPFR only the polynomials, or
/// if `seeded` only the values at the centres.
fn polish(fast: &mut Quadrature<'_, f64>, known: &Enclosure, seeded: bool) -> Result<Enclosure, Exhausted> {
    let precision = if seeded { SEED_PRECISION } else { precision_for(fast.digits) };
    let form = |patch: &Patch| {
        let order = if seeded { 1 } else { order(patch.frame.len(), fast.digits) };
        Taylor::<Float>::new(inner(&patch.function).0, &patch.variables(), order, precision)
    };
    let frame = |patch: &Patch| patch.frame.iter().map(|(_, range)| Side::<Float>::of(range, precision)).collect_vec();
    let (mut forms, frames): (Vec<_>, Vec<_>) = fast.patches.iter().map(|patch| (form(patch), frame(patch))).unzip();
    let lift = |interval: &Interval<f64>| Interval::<Float>::between(interval.lower, interval.upper).widen(precision);
    let mut sum = Interval::<Float>::zero().widen(precision);
    for panel in &fast.panels {
        let mut integral = lift(&panel.integral);
        if let Some((remainder, negated)) = &panel.remainder {
            let side = |(side, own): (&Side<f64>, &Side<Float>)| {
                // An end that is not a cut is the patch's own, which MPFR knows better.
                let end = |end: &Interval<f64>, own: &Interval<Float>| {
                    if end.lower == end.upper { lift(end) } else { own.clone() }
                };
                Side::new(end(&side.lower, &own.lower), end(&side.upper, &own.upper))
            };
            let (sides, form) =
                (panel.sides.iter().zip(&frames[panel.patch]).map(side).collect_vec(), &mut forms[panel.patch]);
            let mean = match seeded {
                true => fast.forms[panel.patch].seeded_mean(&panel.sides, form, &sides)?.as_ref().map(lift),
                false => form.polynomial_mean(&sides)?,
            };
            if let Some(mean) = mean {
                let signed = &(&mean + &lift(remainder)) * &volume(&sides);
                integral = if *negated { -&signed } else { signed };
            }
        }
        sum = &sum + &integral;
    }
    Ok(known + &sum.enclosure())
}

/// `known` plus the integrals of the patches, to so many digits if the budget allows.
/// Tails whose integrals are infinite are left out, and their signs returned.
pub fn integrate(patches: &[Patch], known: &Enclosure, digits: u32) -> (Enclosure, Vec<Ordering>) {
    let mut fast = Quadrature::<f64>::new(patches, digits, FAST);
    let (mut sum, stuck) = fast.run(known);
    if !fast.divergent.is_empty() {
        return (sum, fast.divergent);
    }
    for seeded in [true, false] {
        // Seeds win a few digits, and so cannot part a sum from 0.
        let is_apt = !seeded || digits <= SEEDED_DIGITS && sum.is_sharp(digits / 2);
        if is_apt && !sum.is_sharp(digits) && sum.ends().is_some() {
            sum = polish(&mut fast, known, seeded).map_or(sum.clone(), |polished| sum.meet(&polished));
        }
    }
    let settled = |sum: &Enclosure| sum.is_sharp(digits) || !stuck && sum.reaches(digits);
    for precision in [1, 3].map(|factor| factor * precision_for(digits)) {
        if !settled(&sum) && budget::left() > 0 {
            let parts = if sum.ends().is_some() { 1 } else { 20 };
            let mut precise = Quadrature::<Float>::new(patches, digits, precision);
            let finer = budget::share(parts, || precise.run(known).0);
            if !precise.divergent.is_empty() {
                return (finer, precise.divergent);
            }
            sum = sum.meet(&finer);
        }
    }
    (sum, Vec::new())
}
