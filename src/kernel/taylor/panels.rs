//! Integrals of functions on boxes, enclosed by Taylor forms on panels.
//!
//! The panels always tile their boxes, since all that a caller can do is to have one of them halved.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{FAST, Side, Smoothness, Tail, Taylor, bisect, precision_for};
use crate::budget::{self, Exhausted};
use crate::kernel::expr::{Expr, Frame, Function, Node, Symbol};
use crate::kernel::limit::toward;
use crate::kernel::number::{Enclosure, End, Extended, Float, Interval, Signs};

/// The precision of the values from which `f64` starts when it is seeded.
const SEED_PRECISION: u32 = 96;

/// A function on a box with constant ends.
#[derive(Clone, Debug)]
pub struct Patch {
    pub function: Expr,
    pub frame: Frame,
    /// The function and the box for which the tail was written, and the tail.
    tail: Option<(Expr, Frame, Expr)>,
}

impl Patch {
    pub fn new(function: Expr, frame: Frame) -> Self {
        Self { function, frame, tail: None }
    }

    /// On a half-line: with the function also written so that nothing cancels as its variable grows.
    pub fn with_tail(self) -> Self {
        let [(t, range)] = self.frame.as_slice() else { return self };
        let Some(start) = &range.lower else { return self };
        let far = toward(&self.function, t, &start.value);
        Self { tail: Some((self.function.clone(), self.frame.clone(), far)), ..self }
    }

    /// On a half-line: with the function taken as it stands far out.
    pub fn with_plain_tail(self) -> Self {
        let [_] = self.frame.as_slice() else { return self };
        Self { tail: Some((self.function.clone(), self.frame.clone(), self.function.clone())), ..self }
    }

    /// The function as it is written for the end of a half-line.
    pub fn far(&self) -> Option<&Expr> {
        self.tail.as_ref().filter(|tail| tail.0 == self.function && tail.1 == self.frame).map(|tail| &tail.2)
    }

    pub fn variables(&self) -> Vec<Symbol> {
        self.frame.iter().map(|(symbol, _)| symbol.clone()).collect()
    }

    fn sides<E: End>(&self, precision: u32) -> Vec<Side<E>> {
        self.frame.iter().map(|(_, range)| Side::of(range, precision)).collect()
    }

    /// The function inside an outer `abs`, whose zeros an affine model follows better than a box can.
    fn inside_abs(&self) -> Option<&Expr> {
        if let Node::Apply(Function::Abs, inside) = self.function.node() { Some(inside) } else { None }
    }

    fn form<E: End>(&self, order: usize, precision: u32) -> Taylor<E> {
        Taylor::new(self.inside_abs().unwrap_or(&self.function), &self.variables(), order, precision)
    }
}

/// An enclosure of the sum of the integrals of some patches. Only [`Panels`] makes one.
#[derive(Clone, Debug)]
pub struct Area {
    patches: Vec<Patch>,
    sum: Enclosure,
    panels: usize,
}

impl Area {
    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    pub fn sum(&self) -> &Enclosure {
        &self.sum
    }

    pub fn panels(&self) -> usize {
        self.panels
    }

    /// What this and another enclosure of the same integrals say together.
    pub fn meet(self, other: &Self) -> Self {
        let is_same = |(a, b): (&Patch, &Patch)| a.function == b.function && a.frame == b.frame;
        if self.patches.len() != other.patches.len() || !self.patches.iter().zip(&other.patches).all(is_same) {
            return self;
        }
        Self { sum: self.sum.meet(&other.sum), panels: self.panels.max(other.panels), ..self }
    }
}

/// A part of one patch's box. Its public fields are for steering.
pub struct Panel<E> {
    patch: usize,
    sides: Vec<Side<E>>,
    /// Where the integrand is analytic: the mean of the remainder, and what the polynomial is multiplied by.
    remainder: Option<(Interval<E>, Ordering)>,
    pub integral: Interval<E>,
    /// The part of the enclosure whose width halving can remove. The rest of it is rounding.
    pub removable: Interval<E>,
    /// How much of that each variable causes.
    blame: Vec<f64>,
    /// Whether even the value at the centre is unbounded.
    pub overflows: bool,
    /// Whether the values are lost in their rounding, as those of `|f|` are around a zero.
    pub is_noise: bool,
}

impl<E: End> Panel<E> {
    pub fn is_interval(&self) -> bool {
        matches!(&self.sides[..], [side] if side.is_bounded())
    }
}

/// What MPFR recomputes of panels that were found in `f64`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Polish {
    /// The values at the centres.
    Seeds,
    Polynomials,
}

pub struct Panels<'a, E> {
    patches: &'a [Patch],
    forms: Vec<Taylor<E>>,
    digits: u32,
    precision: u32,
    panels: Vec<Panel<E>>,
    /// The signs of the tails whose integrals are infinite. They add nothing to the panels.
    divergent: Vec<Ordering>,
}

fn volume<E: End>(sides: &[Side<E>]) -> Interval<E> {
    sides.iter().fold(Interval::one(), |volume, side| &volume * &side.radius().times(2))
}

/// Whether the first interval is no wider than the second, also where the widths are beyond `f64`.
fn is_narrower<E: End>(first: &Interval<E>, second: &Interval<E>) -> bool {
    first.spread().upper <= second.spread().upper
}

impl<'a, E: End> Panels<'a, E> {
    /// The order of the Taylor forms that pays for itself at so many digits.
    pub fn order(variables: usize, digits: u32) -> usize {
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

    /// One panel for each patch.
    pub fn new(patches: &'a [Patch], digits: u32, precision: u32) -> Result<Self, Exhausted> {
        let forms = patches.iter().map(|patch| patch.form(Self::order(patch.frame.len(), digits), precision)).collect();
        let mut all = Self { patches, forms, digits, precision, panels: Vec::new(), divergent: Vec::new() };
        for (index, patch) in patches.iter().enumerate() {
            let panel = all.panel(index, patch.sides(precision))?;
            all.panels.push(panel);
        }
        Ok(all)
    }

    pub fn each(&self) -> &[Panel<E>] {
        &self.panels
    }

    pub fn divergent(&self) -> &[Ordering] {
        &self.divergent
    }

    /// The integral over an unbounded panel, from the tail of its patch.
    fn beyond(&mut self, patch: usize, start: &Interval<E>) -> Interval<E> {
        let tail = self.patches[patch].far().and_then(|far| Tail::new(far, start, self.precision));
        match tail.map(|tail| tail.integral()) {
            Some(integral) if integral.lower == integral.upper && integral.exact().is_none() => {
                self.divergent.push(integral.lower.sign());
                Interval::zero()
            }
            Some(integral) => Interval::enclosing(&integral, self.precision),
            None => Interval::entire(),
        }
    }

    fn panel(&mut self, patch: usize, sides: Vec<Side<E>>) -> Result<Panel<E>, Exhausted> {
        let plain = |integral: Interval<E>, sides: Vec<Side<E>>| {
            let (removable, blame) = (integral.clone(), vec![0.0; sides.len()]);
            Panel { patch, sides, remainder: None, integral, removable, blame, overflows: false, is_noise: false }
        };
        if !sides.iter().all(Side::is_bounded) {
            budget::spend(1)?;
            return Ok(plain(self.beyond(patch, &sides[0].lower), sides));
        }
        let (form, volume) = (self.forms[patch].expand(&sides)?, volume(&sides));
        let (is_absolute, signs) = (self.patches[patch].inside_abs().is_some(), form.range().signs());
        let has_kink = is_absolute && signs == Signs::ANY;
        let mean = match form.mean() {
            _ if has_kink => form.linear().mean_abs().meet(&form.range().abs()),
            mean if is_absolute => mean.abs(),
            mean => mean,
        };
        let mut panel = plain(&mean * &volume, sides);
        panel.overflows = !form.at_center().is_bounded() && !mean.is_bounded();
        panel.blame = form.blame(if has_kink { 2 } else { Self::order(panel.sides.len(), self.digits) });
        if let Some(remainder) = form.remainder_mean().filter(|remainder| !has_kink && is_narrower(remainder, &mean)) {
            let side = if is_absolute && signs.meets(Signs::NEGATIVE) { Ordering::Less } else { Ordering::Greater };
            panel.removable = &remainder * &volume;
            panel.remainder = Some((remainder, side));
        } else if form.smoothness == Smoothness::Analytic {
            let rounding = form.at_center().width();
            panel.is_noise = rounding.is_finite() && mean.width() < 2.0 * rounding;
        }
        Ok(panel)
    }

    /// Halves a panel so many times over. Tells whether the precision has a place to cut it.
    pub fn halve(&mut self, index: usize, times: usize) -> Result<bool, Exhausted> {
        let Panel { patch, sides, blame, .. } = &self.panels[index];
        let halves = |sides: Vec<Side<E>>| bisect(&sides, blame, self.precision).map_or(vec![sides], Vec::from);
        let parts = (0..times).fold(vec![sides.clone()], |parts, _| parts.into_iter().flat_map(halves).collect());
        if parts.len() == 1 {
            return Ok(false);
        }
        let patch = *patch;
        let mut parts: Vec<_> = parts.into_iter().map(|sides| self.panel(patch, sides)).try_collect()?;
        self.panels[index] = parts.remove(0);
        self.panels.append(&mut parts);
        Ok(true)
    }

    /// The sum over the panels, which leaves out the divergent tails.
    pub fn sum(&self) -> Enclosure {
        self.panels.iter().fold(Enclosure::zero(), |sum, panel| &sum + &panel.integral.enclosure())
    }

    fn area_of(&self, sum: Enclosure) -> Area {
        let sum = match self.divergent.iter().copied().collect::<Signs>() {
            Signs::NONE => sum,
            Signs::POSITIVE if sum.ends().is_some() => Enclosure::point(Extended::Infinity),
            Signs::NEGATIVE if sum.ends().is_some() => Enclosure::point(Extended::NegativeInfinity),
            _ => Enclosure::ENTIRE,
        };
        Area { patches: self.patches.to_vec(), sum, panels: self.panels.len() }
    }

    pub fn area(&self) -> Area {
        self.area_of(self.sum())
    }
}

impl Panels<'_, f64> {
    /// The area with less rounding in it. The panels and their remainders stay.
    pub fn polished(&mut self, polish: Polish) -> Result<Area, Exhausted> {
        debug_assert_eq!(self.precision, FAST);
        let precision = if polish == Polish::Seeds { SEED_PRECISION } else { precision_for(self.digits) };
        let order =
            |patch: &Patch| if polish == Polish::Seeds { 1 } else { Self::order(patch.frame.len(), self.digits) };
        let mut forms = self.patches.iter().map(|patch| patch.form::<Float>(order(patch), precision)).collect_vec();
        let frames = self.patches.iter().map(|patch| patch.sides::<Float>(precision)).collect_vec();
        let lift = |rough: &Interval<f64>| Interval::<Float>::between(rough.lower, rough.upper).widen(precision);
        // An end that is not a cut is the patch's own, which MPFR knows better.
        let end =
            |end: &Interval<f64>, own: &Interval<Float>| if end.lower == end.upper { lift(end) } else { own.clone() };
        let side = |(side, own): (&Side<f64>, &Side<Float>)| {
            Side::new(end(&side.lower, &own.lower), end(&side.upper, &own.upper))
        };
        let mut sum = Interval::<Float>::zero().widen(precision);
        for panel in &self.panels {
            let mut integral = lift(&panel.integral);
            if let Some((remainder, sign)) = &panel.remainder {
                let sides = panel.sides.iter().zip(&frames[panel.patch]).map(side).collect_vec();
                let form = &mut forms[panel.patch];
                let mean = match polish {
                    Polish::Seeds => {
                        self.forms[panel.patch].seeded_mean(&panel.sides, form, &sides)?.as_ref().map(lift)
                    }
                    Polish::Polynomials => form.polynomial_mean(&sides)?,
                };
                if let Some(mean) = mean {
                    let signed = &(&mean + &lift(remainder)) * &volume(&sides);
                    integral = if sign.is_lt() { -&signed } else { signed };
                }
            }
            sum = &sum + &integral;
        }
        Ok(self.area_of(sum.enclosure()))
    }
}
