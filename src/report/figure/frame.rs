//! The two axes of a plot or a map, which meet at the origin of its drawing.

use super::Axis;
use super::drawing::{Anchor, Drawing, Pen, Point, Shape};
use super::text::{ASCENT, DESCENT, LEADING, MIDDLE, width};
use super::ticks::{Ruler, Tick};

pub const TICK: f64 = 2.5;
/// From an axis to the labels of its ticks.
pub const CLEARANCE: f64 = TICK + 2.0;

pub struct Frame {
    pub x: Ruler,
    pub y: Ruler,
}

fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|tick| width(&tick.label)).fold(0.0, f64::max)
}

/// A vertical axis with its ticks and name on its left.
pub fn left_axis(ruler: &Ruler, axis: &Axis) -> Drawing {
    let mut drawing = Drawing::default();
    let ticks = ruler.ticks(&axis.ticks);
    let marks = ticks.iter().map(|tick| [[-TICK, tick.at], [0.0, tick.at]]);
    drawing.push(Shape::Note("Vertical axis"));
    drawing.lines(marks.chain([[[0.0, 0.0], [0.0, ruler.length]]]), Pen::AXIS);
    for tick in &ticks {
        drawing.text([-CLEARANCE, tick.middle - MIDDLE], Anchor::End, &tick.label);
    }
    let edge = -CLEARANCE - widest(&ticks) - 4.0;
    let middle = ruler.length / 2.0;
    // A letter or two is easier to read upright, and takes no more room.
    if width(&axis.label) <= LEADING {
        drawing.text([edge, middle - MIDDLE], Anchor::End, &axis.label);
    } else {
        drawing.text([edge - DESCENT, middle], Anchor::Turned, &axis.label);
    }
    drawing
}

/// A horizontal axis with its ticks and name below it.
pub fn bottom_axis(ruler: &Ruler, axis: &Axis) -> Drawing {
    let mut drawing = Drawing::default();
    let ticks = ruler.ticks(&axis.ticks);
    let marks = ticks.iter().map(|tick| [[tick.at, -TICK], [tick.at, 0.0]]);
    let baseline = -CLEARANCE - ASCENT;
    drawing.push(Shape::Note("Horizontal axis"));
    drawing.lines(marks.chain([[[0.0, 0.0], [ruler.length, 0.0]]]), Pen::AXIS);
    for tick in &ticks {
        drawing.text([tick.middle, baseline], Anchor::Middle, &tick.label);
    }
    drawing.text([ruler.length / 2.0, baseline - LEADING], Anchor::Middle, &axis.label);
    drawing
}

impl Frame {
    pub fn point(&self, [x, y]: [f64; 2]) -> Option<Point> {
        Some([self.x.at(x)?, self.y.at(y)?])
    }

    /// Lines across the frame, from places on the horizontal and on the vertical axis.
    pub fn rules(&self, xs: impl Iterator<Item = f64>, ys: impl Iterator<Item = f64>) -> Vec<[Point; 2]> {
        xs.map(|x| [[x, 0.0], [x, self.y.length]]).chain(ys.map(|y| [[0.0, y], [self.x.length, y]])).collect()
    }
}
