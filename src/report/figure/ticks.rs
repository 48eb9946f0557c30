//! Which places on an axis are named, so that no two names touch.

use itertools::Itertools;

use super::Label;
use super::number::{Decimal, labelled};
use super::scale::Scale;
use super::text::{ASCENT, width};

/// The least space between two labels.
const GAP: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Tick {
    /// The distance of the mark along the axis.
    pub at: f64,
    /// That of the middle of its label, which may lean away from a close neighbour.
    pub middle: f64,
    /// The room that the label takes along the axis.
    extent: f64,
    pub label: Label,
}

impl Tick {
    fn overlap(&self, next: &Self) -> f64 {
        (self.extent + next.extent) / 2.0 + GAP - (next.middle - self.middle)
    }
}

/// A scale laid along a line of the page.
#[derive(Clone, Copy, Debug)]
pub struct Ruler {
    pub scale: Scale,
    pub length: f64,
    pub vertical: bool,
    /// Whether only integers make sense, as for a dimension.
    pub whole: bool,
}

/// 1, 2, 5, 10, 20 and so on.
fn round_steps() -> impl Iterator<Item = i64> {
    [1, 10, 100, 1000].into_iter().flat_map(|power| [power, 2 * power, 5 * power])
}

/// The multiples of `step` from `low` to `high`, allowing for rounding at the ends.
fn multiples(step: i64, low: f64, high: f64) -> impl Iterator<Item = i64> {
    let first = (low / step as f64 - 1e-3).ceil();
    let last = (high / step as f64 + 1e-3).floor();
    (first as i64..=last as i64).map(move |index| index * step)
}

/// Makes room by leaning labels apart, if each can stay next to its mark.
fn leaned(mut ticks: Vec<Tick>) -> Option<Vec<Tick>> {
    for index in 1..ticks.len() {
        let (before, after) = (&ticks[index - 1], &ticks[index]);
        let push = before.overlap(after).max(0.0) / (before.extent + after.extent + 2.0 * GAP);
        ticks[index - 1].middle -= push * (ticks[index - 1].extent + GAP);
        ticks[index].middle += push * (ticks[index].extent + GAP);
    }
    let are_near = ticks.iter().all(|tick| (tick.middle - tick.at).abs() <= (tick.extent + GAP) / 2.0);
    (are_near && ticks.iter().tuple_windows().all(|(a, b)| a.overlap(b) < 1e-6)).then_some(ticks)
}

fn thinned(mut ticks: Vec<Tick>) -> Vec<Tick> {
    ticks.dedup_by(|next, kept| kept.overlap(next) > 0.0);
    ticks
}

impl Ruler {
    pub fn at(&self, value: f64) -> Option<f64> {
        Some(self.scale.share(value)? * self.length)
    }

    /// The given ticks that fit, or round numbers if none is on the axis.
    pub fn ticks(&self, given: &[(f64, Label)]) -> Vec<Tick> {
        let given = self.placed(given.to_vec());
        let ticks = if given.is_empty() { self.round() } else { given };
        leaned(ticks.clone()).unwrap_or_else(|| thinned(ticks))
    }

    fn placed(&self, ticks: Vec<(f64, Label)>) -> Vec<Tick> {
        let tick = |(value, label)| {
            let at = self.at(value)?;
            let extent = if self.vertical { ASCENT } else { width(&label) };
            Some(Tick { at, middle: at, extent, label })
        };
        let sorted = ticks.into_iter().filter_map(tick).sorted_by(|a, b| a.at.total_cmp(&b.at));
        sorted.dedup_by(|a, b| a.at == b.at && a.label == b.label).collect()
    }

    fn round(&self) -> Vec<Tick> {
        let Scale { low, high, logarithmic } = self.scale;
        if !logarithmic {
            return self.evenly(low, high);
        }
        let power = |exponent| Decimal::new(1, exponent as i32);
        let decades = round_steps().filter(|&step| high - low < 16.0 * step as f64).map(|step| {
            multiples(step, low, high).map(power).map(|power| (power.value(), power.scientific())).collect()
        });
        let one_two_five = || {
            let numbers = multiples(1, low - 1.0, high).flat_map(|e| [1, 2, 5].map(|n| Decimal::new(n, e as i32)));
            labelled(&numbers.filter(|number| self.at(number.value()).is_some()).collect_vec())
        };
        (self.finest(decades).or_else(|| self.finest([one_two_five()].into_iter())))
            .unwrap_or_else(|| self.evenly(10f64.powf(low), 10f64.powf(high).min(f64::MAX)))
    }

    fn evenly(&self, low: f64, high: f64) -> Vec<Tick> {
        let exponent = (high - low).log10().floor().clamp(-304.0, 308.0) as i32 - 1;
        let exponent = if self.whole { exponent.max(0) } else { exponent };
        let low = low / 10f64.powi(exponent);
        let high = high / 10f64.powi(exponent);
        let numbers = |step| multiples(step, low, high).map(|digits| Decimal::new(digits, exponent)).collect_vec();
        let steps = round_steps().filter(|&step| high - low < 12.0 * step as f64);
        self.finest(steps.map(|step| labelled(&numbers(step)))).unwrap_or_default()
    }

    /// Of choices from fine to coarse, the first that is airy, or else the last that still shows the scale.
    fn finest(&self, choices: impl Iterator<Item = Vec<(f64, Label)>>) -> Option<Vec<Tick>> {
        let pitch = (self.length / 7.5).max(if self.vertical { 18.0 } else { 24.0 });
        let is_airy = |(a, b): (&Tick, &Tick)| b.at - a.at >= pitch && a.overlap(b) <= -GAP;
        let usable = choices.map(|choice| self.placed(choice)).take_while(|ticks| ticks.len() > 1);
        usable.find_or_last(|ticks| ticks.iter().tuple_windows().all(is_airy))
    }
}
