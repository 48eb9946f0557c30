//! A function of two inputs in shades of grey, with the bar that explains them.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::drawing::{Anchor, Body, Color, Drawing, Pen, Point, Shape};
use super::frame::{CLEARANCE, Frame, TICK, bottom_axis, left_axis};
use super::scale::Scale;
use super::text::{ASCENT, MIDDLE};
use super::ticks::Ruler;
use super::{Axis, Label, Map};

/// About as many greys as a printer keeps apart.
const SHADES: u8 = 10;
const MOST_CELLS: usize = 40;
const BAR: f64 = 7.0;
/// From the map to its bar.
const GAP: f64 = 9.0;

fn grey(shade: u8) -> Color {
    Color::BLACK.tint(3 + 8 * shade)
}

/// The stretches of a row to paint in `shade`. They run on under darker cells, which are painted later.
fn runs(row: &[Option<u8>], shade: u8) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in row.split(|&cell| cell < Some(shade)) {
        if run.contains(&Some(shade)) {
            runs.push(start..start + run.len());
        }
        start += run.len() + 1;
    }
    runs
}

/// The rectangles of one shade in a square, with equal runs of neighbouring rows merged.
fn tiles(rows: &[Vec<Option<u8>>], shade: u8, side: f64) -> Vec<[Point; 2]> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let corner = |column, row| [side * column as f64 / columns as f64, side * row as f64 / rows.len() as f64];
    let mut tiles: Vec<[Point; 2]> = Vec::new();
    let mut below = BTreeMap::new();
    for (row, cells) in rows.iter().enumerate() {
        let grow = |Range { start, end }| {
            let index = below.get(&(start, end)).copied().unwrap_or(tiles.len());
            match tiles.get_mut(index) {
                Some(tile) => tile[1] = corner(end, row + 1),
                None => tiles.push([corner(start, row), corner(end, row + 1)]),
            }
            ((start, end), index)
        };
        below = runs(cells, shade).into_iter().map(grow).collect();
    }
    tiles
}

fn outline(width: f64, height: f64) -> [Point; 5] {
    [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]]
}

fn bar(scale: Scale, name: &Label, length: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let ticks = Ruler { scale, length, vertical: true, whole: false }.ticks(&[]);
    drawing.push(Shape::Note("Scale bar"));
    for shade in 0..SHADES {
        let bottom = length * f64::from(shade) / f64::from(SHADES);
        drawing.push(Shape::Tiles(vec![[[0.0, bottom], [BAR, length]]], grey(shade)));
    }
    drawing.lines([outline(BAR, length)], Pen::AXIS);
    drawing.lines(ticks.iter().map(|tick| [[BAR, tick.at], [BAR + TICK, tick.at]]), Pen::AXIS);
    for tick in &ticks {
        drawing.text([BAR + CLEARANCE, tick.middle - MIDDLE], Anchor::Start, &tick.label);
    }
    drawing.text([drawing.bounds().right + 3.0 + ASCENT, length / 2.0], Anchor::Turned, name);
    drawing
}

/// Shades count from zero, so that twice as dark is twice as large.
fn shades(map: &Map) -> Scale {
    let values = || map.values.iter().flatten().copied();
    let is_blank = !values().any(f64::is_normal);
    Scale::linear(values().chain([0.0]).chain(is_blank.then_some(1.0)))
}

/// The map as the largest square that fits with its axes and bar into `width`, up to `height`.
pub fn map(map: &Map, width: f64, height: f64) -> Body {
    let [x_name, y_name, name] = &map.axes;
    let axis = |label: &Label| Axis { label: label.clone(), ..Axis::default() };
    let across = |length| Ruler { scale: Scale::linear(map.ranges[0]), length, vertical: false, whole: false };
    let up = |length| Ruler { scale: Scale::linear(map.ranges[1]), length, vertical: true, whole: false };
    let scale = shades(map);
    let left = |side| left_axis(&up(side), &axis(y_name));
    let margins = GAP + bar(scale, name, height).bounds().right - left(height).bounds().left;
    let side = (width - margins).max(height / 2.0).min(height);
    let frame = Frame { x: across(side), y: up(side) };

    let mut drawing = Drawing::default();
    let shade = |&value: &f64| Some(((scale.share(value)? * f64::from(SHADES)) as u8).min(SHADES - 1));
    let rows = map.values.iter().map(|row| row.iter().map(shade).collect()).collect_vec();
    drawing.push(Shape::Note("Shades, from light to dark"));
    let layers = (0..SHADES).map(|shade| (tiles(&rows, shade, side), grey(shade)));
    drawing.shapes.extend(layers.filter(|(tiles, _)| !tiles.is_empty()).map(|(tiles, grey)| Shape::Tiles(tiles, grey)));
    if let Some(cells @ ..=MOST_CELLS) = map.cells {
        let places = || (1..cells).map(|index| side * index as f64 / cells as f64);
        let (ink, weight) = if side / cells as f64 > 8.0 { (80, 0.5) } else { (45, 0.2) };
        drawing.push(Shape::Note("Grid"));
        drawing.lines(frame.rules(places(), places()), Pen::solid(Color::BLUE.tint(ink), weight));
    }
    drawing.lines([outline(side, side)], Pen::AXIS);
    drawing.shapes.extend(left(side).shapes.into_iter().chain(bottom_axis(&frame.x, &axis(x_name)).shapes));
    drawing.place(bar(scale, name, side), [side + GAP, 0.0]);
    Body { drawing, middle: side / 2.0 }
}
