//! The graphs of an answer with one input.

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Range, Region};
use crate::kernel::number::Rational;
use crate::report::document::{self, typed_label};
use crate::report::figure::{Content, Figure, Panel, Plot};
use crate::solver::decide::check_defined;
use crate::solver::{roughly, trace};

/// What a figure may cost, and how far from 0 it looks for kinks.
const DRAWING: u64 = 300_000;
const FAR: f64 = 64.0;

/// The part of the region that holds the kinks and the counterexample.
fn window(functions: &[Expr], over: &Binding, point: Option<f64>) -> Option<Binding> {
    let Region::Range(range) = &over.region else { return None };
    let [lowest, highest] = [(&range.lower, -f64::MAX), (&range.upper, f64::MAX)]
        .map(|(end, far)| end.as_ref().map_or(far, |end| roughly(&end.value)));
    let between = |from: f64, to: f64| {
        let [from, to] = [from.max(lowest), to.min(highest)].map(|end| Rational::from_f64(end).map(Expr::from));
        Some(Binding::new(&over.symbol, Range::closed(from?, to?)))
    };
    if range.ends().is_some() {
        return Some(over.clone());
    }
    let wide = between(-FAR, FAR)?;
    let kinks = functions.iter().filter_map(|function| trace(function, &wide).ok()).flat_map(|trace| trace.breakpoints);
    let (from, to) = kinks
        .map(|kink| roughly(&kink))
        .filter(|kink| kink.abs() < FAR)
        .chain(point)
        .minmax()
        .into_option()
        .unwrap_or_default();
    let margin = if to > from { (to - from) / 2.0 } else { 2.0 };
    between(from - margin, to + margin)
}

/// `marked` is the input at which to draw a line.
pub fn graphs(functions: &[Expr], labels: &[&str], over: &Binding, marked: Option<f64>) -> Option<Figure> {
    if functions.iter().any(|function| function.has(Feature::Quantity)) {
        return None;
    }
    let draw = || {
        let over = window(functions, over, marked)?;
        functions.iter().try_for_each(|function| check_defined(function, std::slice::from_ref(&over))).ok()?;
        let labelled = functions.iter().cloned().zip(labels.iter().map(|label| typed_label(label))).collect_vec();
        let plot = Plot { marked, ..document::plot(&labelled, &over).ok()? };
        Some(Figure { panels: vec![Panel { title: None, content: Content::Plot(plot) }] })
    };
    budget::separately(DRAWING, draw).0
}
