//! Functions of one input.

use itertools::Itertools;

use super::drawing::{Body, Color, Drawing, Pen, Point, Shape};
use super::frame::{Frame, bottom_axis, left_axis};
use super::look::Look;
use super::polyline::{between, point_at, simplified};
use super::scale::Scale;
use super::ticks::Ruler;
use super::{Curve, Plot};

const SHADE: Color = Color::AMBER.tint(35);
const MARK: Pen = Pen::solid(Color::BLACK.tint(60), 0.6);

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs())
}

/// The rulers of a plot, both `length` long.
fn frame(plot: &Plot, length: f64) -> Frame {
    let can_show = |value: f64, logarithmic: bool| value.is_finite() && (value > 0.0 || !logarithmic);
    let points = || plot.curves.iter().flat_map(|curve| &curve.strokes).flatten();
    let shown = || points().filter(|[x, y]| can_show(*x, plot.x.logarithmic) && can_show(*y, plot.y.logarithmic));
    let x = Scale::over(shown().map(|point| point[0]).chain(plot.marked), plot.x.logarithmic);
    let y = Scale::over(shown().map(|point| point[1]), plot.y.logarithmic);
    // Markers and dots at the ends would sit on the vertical axis.
    let has_dots = plot.marked.is_some() || plot.curves.iter().any(|curve| curve.discrete);
    let are_whole = |axis: usize| {
        let is_counted = plot.curves.iter().all(|curve| curve.discrete) && shown().next().is_some();
        is_counted && shown().all(|point| point[axis].fract() == 0.0)
    };
    Frame {
        x: Ruler { scale: x.padded(if has_dots { 0.04 } else { 0.0 }), length, vertical: false, whole: are_whole(0) },
        y: Ruler { scale: y.padded(0.07), length, vertical: true, whole: are_whole(1) },
    }
}

/// The strokes on the page. A point that cannot be shown breaks its stroke, since nothing is known across it.
fn trace(curve: &Curve, frame: &Frame) -> Vec<Vec<Point>> {
    let mut strokes = Vec::new();
    for stroke in &curve.strokes {
        let points = stroke.iter().map(|&point| frame.point(point)).collect_vec();
        for run in points.split(Option::is_none).filter(|run| !run.is_empty()) {
            let run = run.iter().flatten().copied().collect_vec();
            strokes.push(if curve.discrete { run } else { simplified(&run) });
        }
    }
    strokes
}

/// Joins strokes across jumps too small to see, since each new stroke would start its dashes again.
fn joined(strokes: &[Vec<Point>]) -> impl Iterator<Item = Vec<Point>> {
    strokes.iter().cloned().coalesce(|before, after| match (&before[..], &after[..]) {
        ([_, .., end], [start, _, ..]) if distance(*end, *start) < 0.5 => {
            Ok(before.into_iter().chain(after).dedup().collect())
        }
        _ => Err((before, after)),
    })
}

fn jumps(strokes: &[Vec<Point>]) -> impl Iterator<Item = [Point; 2]> {
    let ends = strokes.iter().tuple_windows().filter_map(|(before, after)| Some([*before.last()?, *after.first()?]));
    ends.filter(|[end, start]| (end[0] - start[0]).abs() < 1e-6 && (end[1] - start[1]).abs() > 2.0)
}

fn curve(drawing: &mut Drawing, strokes: &[Vec<Point>], look: Look, discrete: bool) {
    drawing.push(Shape::Note("Curve"));
    if discrete {
        drawing.lines(strokes.iter().map(|stroke| simplified(stroke)), look.pen);
        let mut points = strokes.concat();
        points.dedup_by(|next, kept| distance(*next, *kept) < 2.0);
        drawing.shapes.extend(points.into_iter().map(|point| look.marker(point)));
    } else {
        drawing.lines(jumps(strokes), Pen { color: look.pen.color.tint(65), width: 0.5, dashes: &[0.6, 1.4] });
        drawing.lines(joined(strokes), look.pen);
        let lone = strokes.iter().filter(|stroke| stroke.len() == 1).flatten();
        drawing.shapes.extend(lone.map(|&point| look.dot(point)));
    }
}

/// A grid to read logarithmic axes by, and otherwise only the level of zero.
fn guides(plot: &Plot, frame: &Frame) -> Vec<[Point; 2]> {
    if plot.x.logarithmic || plot.y.logarithmic {
        let xs = frame.x.ticks(&plot.x.ticks);
        let ys = frame.y.ticks(&plot.y.ticks);
        frame.rules(xs.iter().map(|tick| tick.at), ys.iter().map(|tick| tick.at))
    } else {
        frame.rules(std::iter::empty(), frame.y.at(0.0).into_iter())
    }
}

/// The plot with its axes, `width` wide in all, and `height` high above the horizontal axis.
pub fn plot(plot: &Plot, width: f64, height: f64) -> Body {
    let mut frame = frame(plot, height);
    let left = left_axis(&frame.y, &plot.y);
    frame.x.length = (width + left.bounds().left - 4.0).max(width / 2.0);
    let traces = plot.curves.iter().map(|curve| trace(curve, &frame)).collect_vec();
    let look = |index, curve: &Curve| Look::of(index, traces.len(), curve.discrete);
    let curves = || plot.curves.iter().zip(&traces).enumerate();

    let mut drawing = Drawing::default();
    if let Some([Some(first), Some(second)]) = plot.shaded.map(|pair| pair.map(|index| traces.get(index))) {
        drawing.push(Shape::Note("Shaded area"));
        drawing.shapes.extend(between(first, second).into_iter().map(|area| Shape::Polygon(area, SHADE, None)));
    }
    drawing.push(Shape::Note("Guides"));
    drawing.lines(guides(plot, &frame), Pen::GUIDE);
    drawing.shapes.extend(left.shapes.into_iter().chain(bottom_axis(&frame.x, &plot.x).shapes));
    for (index, (source, strokes)) in curves() {
        curve(&mut drawing, strokes, look(index, source), source.discrete);
    }
    if let Some(x) = plot.marked.and_then(|input| frame.x.at(input)) {
        drawing.push(Shape::Note("Marked input"));
        drawing.lines([[[x, 0.0], [x, height]]], MARK);
        for (index, (source, strokes)) in curves().filter(|(_, (source, _))| !source.discrete) {
            drawing.shapes.extend(point_at(strokes, x).map(|point| look(index, source).dot(point)));
        }
    }
    Body { drawing, middle: frame.x.length / 2.0 }
}
