//! A network as columns of units.

use itertools::Itertools;

use super::Layer;
use super::drawing::{Anchor, Body, Color, Drawing, Pen, Point, Shape};
use super::text::{LEADING, width};

/// The units drawn of a wide layer. An ellipsis takes one more place, and stands for the rest.
const MOST: usize = 8;
const EDGE: Pen = Pen::solid(Color::BLACK.tint(55), 0.45);
const ELIDED: Pen = Pen { dashes: &[1.5, 1.5], ..Pen::solid(Color::BLACK.tint(35), 0.4) };

fn places(layer: &Layer) -> usize {
    layer.units.min(MOST + 1)
}

/// The places in the column before that the place `unit` of `layer` is joined to.
fn sources(before: &Layer, layer: &Layer, unit: usize) -> Vec<usize> {
    let Some(reads) = &layer.reads else { return (0..places(before)).collect() };
    match reads.get(unit) {
        Some(read) if unit < MOST => {
            read.iter().filter(|&&source| source < before.units).map(|&source| source.min(MOST)).unique().collect()
        }
        // What is not listed reads units that are not drawn, if there are any.
        _ if before.units > MOST => vec![MOST],
        _ => (0..places(before)).collect(),
    }
}

/// The network above its names. It outgrows `room` only to keep the names apart.
pub fn layers(layers: &[Layer], room: f64, height: f64) -> Body {
    let tallest = layers.iter().map(places).max().unwrap_or(0).max(1) as f64;
    let pitch = (height / tallest).min(26.0);
    let radius = (pitch * 0.33).min(6.0);
    let caption = |layer: &Layer| width(&layer.name).max(width(&layer.count));
    let captions = layers.iter().tuple_windows().map(|(a, b)| (caption(a) + caption(b)) / 2.0 + 8.0);
    let stride = captions.fold((room / layers.len() as f64).clamp(24.0, 90.0), f64::max);
    let centre = |column: usize, layer: &Layer, place: usize| -> Point {
        [stride * column as f64, pitch * ((tallest + places(layer) as f64 - 1.0) / 2.0 - place as f64)]
    };
    // Edges stop short of an ellipsis, since no circle hides their ends.
    let end = |column, layer, place, side: f64| {
        let [x, y] = centre(column, layer, place);
        [if place == MOST { x + side * radius } else { x }, y]
    };

    let (mut edges, mut elided) = (Vec::new(), Vec::new());
    for (column, (before, layer)) in layers.iter().tuple_windows().enumerate() {
        for unit in 0..places(layer) {
            for source in sources(before, layer, unit) {
                let kind = if source == MOST || unit == MOST { &mut elided } else { &mut edges };
                kind.push([end(column, before, source, 1.0), end(column + 1, layer, unit, -1.0)]);
            }
        }
    }
    let mut drawing = Drawing::default();
    drawing.push(Shape::Note("Edges"));
    drawing.lines(elided, ELIDED);
    drawing.lines(edges, EDGE);
    for (column, layer) in layers.iter().enumerate() {
        let is_hidden = column > 0 && column + 1 < layers.len();
        let fill = if is_hidden { Color::BLUE.tint(25) } else { Color::WHITE };
        drawing.push(Shape::Note("Layer"));
        for unit in 0..layer.units.min(MOST) {
            drawing.push(Shape::Circle(centre(column, layer, unit), radius, fill, Some(Pen::AXIS)));
        }
        let [x, y] = centre(column, layer, MOST);
        if layer.units > MOST {
            drawing.shapes.extend([3.2, 0.0, -3.2].map(|up| Shape::Circle([x, y + up], 0.8, Color::BLACK, None)));
        }
        drawing.text([x, -LEADING], Anchor::Middle, &layer.name);
        drawing.text([x, -2.0 * LEADING], Anchor::Middle, &layer.count);
    }
    Body { drawing, middle: stride * (layers.len() as f64 - 1.0) / 2.0 }
}
