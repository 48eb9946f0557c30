//! Graphs as polylines on the page, from left to right.

use itertools::Itertools;

use super::drawing::Point;

/// How far a line may pass above or below a point that is dropped.
const TOLERANCE: f64 = 0.04;

/// Drops the points that a straight line stands in for, in one pass.
pub fn simplified(points: &[Point]) -> Vec<Point> {
    const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
    let Some(&first) = points.first() else { return Vec::new() };
    let (mut kept, mut anchor) = (vec![first], first);
    // The slopes from the anchor that pass close to every point dropped since.
    let mut slopes = ANY;
    for (&point, next) in points.iter().dedup().skip(1).tuple_windows() {
        let slope = |[x, y]: Point, above: f64| (y + above - anchor[1]) / (x - anchor[0]);
        slopes = [slopes[0].max(slope(point, -TOLERANCE)), slopes[1].min(slope(point, TOLERANCE))];
        let is_advancing = anchor[0] < point[0] && point[0] < next[0];
        if !is_advancing || !(slopes[0]..=slopes[1]).contains(&slope(*next, 0.0)) {
            kept.push(point);
            anchor = point;
            slopes = ANY;
        }
    }
    if points.len() > 1 {
        kept.extend(points.last());
    }
    kept
}

fn segments(strokes: &[Vec<Point>]) -> impl Iterator<Item = [Point; 2]> {
    strokes.iter().flat_map(|stroke| stroke.array_windows().copied()).filter(|[from, to]| from[0] < to[0])
}

fn on([from, to]: [Point; 2], x: f64) -> Point {
    // This form is exact at both ends, so that segments which meet give the same point.
    let share = ((x - from[0]) / (to[0] - from[0])).clamp(0.0, 1.0);
    [x, from[1] * (1.0 - share) + to[1] * share]
}

/// The point of the graph at `x`. At a jump, a lone point is the value, and otherwise the stroke that starts there.
pub fn point_at(strokes: &[Vec<Point>], x: f64) -> Option<Point> {
    let is_here = |point: &&Point| (point[0] - x).abs() < 1e-9;
    let lone = strokes.iter().filter(|stroke| stroke.len() == 1).flatten().find(is_here).copied();
    let spanning = segments(strokes).filter(|[from, to]| (from[0] - 1e-9..=to[0] + 1e-9).contains(&x));
    lone.or_else(|| spanning.last().map(|segment| on(segment, x)))
}

/// The area between two graphs, as a polygon for each stretch on which both have values.
///
/// A polygon crosses itself where the graphs do, and the non-zero rule fills it on both sides.
pub fn between(first: &[Vec<Point>], second: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let mut first = segments(first).peekable();
    let mut second = segments(second).peekable();
    let mut stretches: Vec<[Vec<Point>; 2]> = Vec::new();
    let mut reached = f64::NEG_INFINITY;
    while let (Some(&a), Some(&b)) = (first.peek(), second.peek()) {
        let (left, right) = (a[0][0].max(b[0][0]), a[1][0].min(b[1][0]));
        if left < right {
            if (left - reached).abs() > TOLERANCE {
                stretches.push(Default::default());
            }
            for (side, segment) in stretches.last_mut().into_iter().flatten().zip([a, b]) {
                side.extend([on(segment, left), on(segment, right)]);
            }
            reached = right;
        }
        let behind = if a[1][0] <= b[1][0] { &mut first } else { &mut second };
        behind.next();
    }
    let outline =
        |[out, back]: [Vec<Point>; 2]| simplified(&out).into_iter().chain(simplified(&back).into_iter().rev());
    stretches.into_iter().map(|stretch| outline(stretch).collect()).collect()
}
