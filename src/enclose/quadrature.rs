//! Integrals of functions on boxes, by Taylor forms on panels that are halved where they err.

use std::cmp::Ordering;

use itertools::Itertools;

use super::side::bisect;
use super::{FAST, Patch, Side, Tail, Taylor, precision_for, tolerance};
use crate::budget::{self, Exhausted};
use crate::expr::{Expr, Function, Node};
use crate::number::{Enclosure, End, Float, Interval, Signs};

struct Panel<E> {
    patch: usize,
    sides: Vec<Side<E>>,
    integral: Interval<E>,
    /// The width that halving can remove. The rest of it is rounding.
    error: f64,
    blame: Vec<f64>,
    /// Where the integrand is analytic: the mean of the remainder, and whether it is negated.
    remainder: Option<(Interval<E>, bool)>,
}

struct Quadrature<'a, E> {
    patches: &'a [Patch],
    forms: Vec<Taylor<E>>,
    digits: u32,
    precision: u32,
    panels: Vec<Panel<E>>,
    /// The signs of the tails whose integrals are infinite. They add nothing to the panels.
    divergent: Vec<Ordering>,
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
        }
    }

    fn panel(&mut self, patch: usize, sides: Vec<Side<E>>) -> Result<Panel<E>, Exhausted> {
        let mut panel = Panel {
            patch,
            integral: Interval::entire(),
            error: f64::INFINITY,
            blame: vec![0.0; sides.len()],
            remainder: None,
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
                panel.error = panel.integral.width();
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
        panel.integral = &mean * &volume;
        panel.error = panel.integral.width();
        panel.blame =
            form.blame(if absolute && signs == Signs::ANY { 2 } else { order(panel.sides.len(), self.digits) });
        if let Some(remainder) = form
            .remainder_mean()
            .filter(|remainder| (!absolute || signs != Signs::ANY) && remainder.width() <= mean.width())
        {
            panel.error = (&remainder * &volume).width();
            panel.remainder = Some((remainder, absolute && signs.meets(Signs::NEGATIVE)));
        }
        Ok(panel)
    }

    /// Halves the panels that err most until the aim is met. Tells whether the precision ran out.
    fn refine(&mut self, known: &Enclosure) -> Result<bool, Exhausted> {
        let mut stuck = 0.0;
        loop {
            budget::spend(1 + self.panels.len() * E::cost(self.precision) / 32)?;
            let sum: Interval<E> = self.panels.iter().map(|panel| panel.integral.clone()).sum();
            let total = &sum + &Interval::enclosing(known, self.precision);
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
            for index in (0..self.panels.len()).filter(|index| self.panels[*index].error >= threshold).collect_vec() {
                let panel = &mut self.panels[index];
                match bisect(&panel.sides, &panel.blame, self.precision) {
                    Some([left, right]) => {
                        let patch = panel.patch;
                        let (left, right) = (self.panel(patch, left)?, self.panel(patch, right)?);
                        self.panels[index] = left;
                        self.panels.push(right);
                    }
                    None => stuck += std::mem::take(&mut panel.error),
                }
            }
        }
    }

    /// The sum of the integrals, and whether a higher precision could cut the panels finer.
    fn run(&mut self, known: &Enclosure) -> (Enclosure, bool) {
        for (index, patch) in self.patches.iter().enumerate() {
            match self.panel(index, patch.frame.iter().map(|(_, range)| Side::of(range, self.precision)).collect()) {
                Ok(panel) => self.panels.push(panel),
                Err(Exhausted) => return (Enclosure::ENTIRE, false),
            }
        }
        let stuck = self.refine(known).unwrap_or(false);
        (total(self.panels.iter().map(|panel| panel.integral.enclosure()), known), stuck)
    }
}

fn total(parts: impl Iterator<Item = Enclosure>, known: &Enclosure) -> Enclosure {
    parts.fold(known.clone(), |sum, part| &sum + &part)
}

/// Keeps the panels and remainders of the fast tier, and takes only the polynomials from MPFR.
fn polish(fast: &Quadrature<'_, f64>, known: &Enclosure) -> Result<Enclosure, Exhausted> {
    let precision = precision_for(fast.digits);
    let mut precise = Quadrature::<Float>::new(fast.patches, fast.digits, precision);
    let lift = |interval: &Interval<f64>| Interval::<Float>::between(interval.lower, interval.upper).widen(precision);
    let mut parts = Vec::new();
    for panel in &fast.panels {
        let mut integral = panel.integral.enclosure();
        if let Some((remainder, negated)) = &panel.remainder {
            let side = |(side, (_, range)): (&Side<f64>, &(_, _))| {
                // An end that is not a cut is the patch's own, which MPFR knows better.
                let own = Side::of(range, precision);
                let end =
                    |end: &Interval<f64>, own: Interval<Float>| if end.lower == end.upper { lift(end) } else { own };
                Side::new(end(&side.lower, own.lower), end(&side.upper, own.upper))
            };
            let sides = panel.sides.iter().zip(&fast.patches[panel.patch].frame).map(side).collect_vec();
            if let Some(mean) = precise.forms[panel.patch].polynomial_mean(&sides)? {
                let signed = (&(&mean + &lift(remainder)) * &volume(&sides)).enclosure();
                integral = if *negated { -&signed } else { signed };
            }
        }
        parts.push(integral);
    }
    Ok(total(parts.into_iter(), known))
}

/// `known` plus the integrals of the patches, to so many digits if the budget allows.
/// Tails whose integrals are infinite are left out, and their signs returned.
pub fn integrate(patches: &[Patch], known: &Enclosure, digits: u32) -> (Enclosure, Vec<Ordering>) {
    let mut fast = Quadrature::<f64>::new(patches, digits, FAST);
    let (mut sum, stuck) = fast.run(known);
    if !fast.divergent.is_empty() {
        return (sum, fast.divergent);
    }
    if !sum.is_sharp(digits) && sum.ends().is_some() {
        sum = polish(&fast, known).map_or(sum.clone(), |polished| sum.meet(&polished));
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
