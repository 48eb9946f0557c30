//! Networks from elsewhere beside the construction: their table, and their figures.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::drawings::{self, panel};
use super::facts::literal;
use super::labels::typed_label;
use super::numbers::Style;
use super::outline::Outline;
use super::templates::Figures;
use crate::budget;
use crate::kernel::expr::Expr;
use crate::kernel::number::Integer;
use crate::networks::Lecture;
use crate::networks::construction::{Compared, Construction};
use crate::networks::grid::{Norm, Target};
use crate::networks::layers::Activation;
use crate::notation::{Names, Term};
use crate::report::figure::{Axis, Content, Curve, Figure, Label, Map, Panel, Plot};
use crate::solver::quantity::Value;
use crate::solver::sample;
use crate::solver::strategy::{Evaluation, Outcome};

/// The shades on each axis of a map, and how many networks get a picture of their own.
const PIXELS: usize = 32;
const MOST_PICTURES: usize = 3;
const DRAWING_STEPS: u64 = 20_000_000;

/// A network's size against its errors.
pub struct Entry {
    name: String,
    neurons: Integer,
    l1: Value,
    sup: Value,
}

/// Some designs of a construction, and the networks that they are compared with.
pub struct Comparison {
    own: Vec<Entry>,
    pub others: Vec<Compared>,
}

impl Compared {
    fn entry(&self) -> Entry {
        Entry { name: self.file.clone(), neurons: self.shape.neurons(), l1: self.l1.value(), sup: self.sup.value() }
    }

    /// The network as N, and the target as g.
    pub fn names(&self, target: &Target) -> Names {
        let (mut names, inputs) = (Names::default(), target.inputs.iter().map(Expr::from).collect_vec());
        names.insert(&self.function, Term::name("N"), &inputs);
        names.insert(&target.original, Term::name("g"), &inputs);
        names
    }

    fn error_map(&self, target: &Target) -> Content {
        let (error, ranges) = ((&self.function - &target.original).abs(), drawings::ranges(target));
        let at = |[from, to]: [f64; 2], pixel: usize| from + (to - from) * (pixel as f64 + 0.5) / PIXELS as f64;
        let row = |j: usize| {
            (0..PIXELS).map(|i| sample(&error, &target.inputs, &[at(ranges[0], i), at(ranges[1], j)])).collect()
        };
        let name = |axis: usize| Label::formula(&Expr::from(&target.inputs[axis]).term().tex());
        let axes = [name(0), name(1), Label::formula(r"\lvert N - g \rvert")];
        Content::Map(Map { axes, ranges, values: (0..PIXELS).map(row).collect(), cells: None })
    }

    fn picture(&self, target: &Target) -> Option<Content> {
        match target.region().as_slice() {
            [line] => {
                let curves =
                    [(target.original.clone(), Label::formula("g")), (self.function.clone(), Label::formula("N"))];
                drawings::plot(&curves, line).ok().map(Content::Plot)
            }
            [_, _] => Some(self.error_map(target)),
            _ => None,
        }
    }
}

/// A file's name as a label, in which a dollar sign would start a formula.
fn named(name: &str) -> Label {
    typed_label(&name.rsplit(['/', '\\']).next().unwrap_or(name).replace('$', " "))
}

impl Comparison {
    /// None without other networks.
    pub fn new(construction: &Construction, designs: &[(&str, &Lecture)], others: Vec<Compared>) -> Option<Self> {
        let entry = |(name, lecture): &(&str, &Lecture)| {
            // Threshold units make the staircase itself.
            let l1 = if lecture.design().activation == Activation::Threshold { Norm::GridL1 } else { Norm::TotalL1 };
            let (l1, sup) = (lecture.norm(l1, construction.digits()), construction.largest_error(lecture));
            Entry { name: (*name).into(), neurons: lecture.design().shape().neurons(), l1, sup }
        };
        (!others.is_empty()).then(|| Self { own: designs.iter().map(entry).collect(), others })
    }

    pub(super) fn data(&self, style: Style, target: &Target, has_proofs: bool) -> Data {
        let row = |entry: &Entry| {
            let [l1, sup] = [&entry.l1, &entry.sup].map(|error| style.value(error));
            json!({ "name": literal(&entry.name), "neurons": style.count(&entry.neurons), "l1": l1, "sup": sup })
        };
        let other = |compared: &Compared| {
            let names = compared.names(target);
            let proof = |error: &Evaluation| match error.outcome() {
                Outcome::Number(derived) if has_proofs => style.proof(&Outline::of_basis(&derived.basis, &names)),
                _ => Data::Null,
            };
            let mut data = row(&compared.entry());
            data["proofs"] = json!([proof(&compared.l1), proof(&compared.sup)]);
            data["widths"] = compared.shape.widths.iter().map(|width| style.count(width)).collect();
            data["matched"] = json!(
                compared
                    .matched
                    .as_ref()
                    .map(|[cells, units]| json!({ "cells": style.count(cells), "neurons": style.count(units) }))
            );
            data
        };
        json!({ "own": self.own.iter().map(row).collect_vec(), "others": self.others.iter().map(other).collect_vec() })
    }

    /// Each network as a point at its units and its upper bound.
    fn against_units(&self, name: &str, error: fn(&Entry) -> &Value) -> Content {
        let point = |entry: &Entry| {
            Some([entry.neurons.to_f64().max(1.0), error(entry).enclosure.upper.finite()?.to_f64()])
                .filter(|[_, y]| *y > 0.0)
        };
        let curve = |label: Label, entries: &[Entry]| {
            let points = entries.iter().filter_map(point).sorted_by(|one, other| one[0].total_cmp(&other[0]));
            Curve { label, strokes: vec![points.collect()], discrete: true }
        };
        let others = self.others.iter().map(|compared| curve(named(&compared.file), &[compared.entry()]));
        let axis = |label: Label| Axis { label, logarithmic: true, ticks: Vec::new() };
        Content::Plot(Plot {
            x: axis(typed_label("hidden units")),
            y: axis(typed_label(name)),
            curves: [curve(typed_label("construction"), &self.own)].into_iter().chain(others).collect(),
            ..Plot::default()
        })
    }

    pub(super) fn figures(&self, target: &Target) -> Figures {
        let sizes = [
            self.against_units("$L^1$ error", |entry| &entry.l1),
            self.against_units("largest error", |entry| &entry.sup),
        ];
        let picture = |compared: &Compared| {
            let content = budget::separately(DRAWING_STEPS, || compared.picture(target)).0?;
            Some(Panel { title: Some(named(&compared.file)), content })
        };
        let pictures = self.others.iter().take(MOST_PICTURES).filter_map(picture).collect_vec();
        let sizes = ("sizes", Figure { panels: sizes.map(|content| panel("", content)).into() });
        [sizes].into_iter().chain((!pictures.is_empty()).then_some(("compared", Figure { panels: pictures }))).collect()
    }
}
