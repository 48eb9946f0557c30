//! The few shapes that every figure is made of. Lengths are in points, and `y` points up.

use super::Label;
use super::text::{ASCENT, DESCENT, width};

pub type Point = [f64; 2];

/// A named ink thinned with white, which is how TikZ spells colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    pub name: &'static str,
    pub rgb: [u8; 3],
    pub percent: u8,
}

impl Color {
    pub const BLACK: Self = Self::new("black", [0, 0, 0]);
    pub const WHITE: Self = Self::new("white", [255, 255, 255]);
    pub const BLUE: Self = Self::new("figblue", [20, 105, 180]);
    pub const RED: Self = Self::new("figred", [175, 40, 10]);
    pub const GREEN: Self = Self::new("figgreen", [0, 158, 115]);
    pub const PURPLE: Self = Self::new("figpurple", [115, 50, 150]);
    pub const AMBER: Self = Self::new("figamber", [230, 159, 0]);

    const fn new(name: &'static str, rgb: [u8; 3]) -> Self {
        Self { name, rgb, percent: 100 }
    }

    pub const fn tint(self, percent: u8) -> Self {
        Self { percent, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub color: Color,
    pub width: f64,
    /// Lengths of ink and of gap in turn. A solid line has none.
    pub dashes: &'static [f64],
}

impl Pen {
    pub const AXIS: Self = Self::solid(Color::BLACK.tint(80), 0.5);
    pub const GUIDE: Self = Self::solid(Color::BLACK.tint(15), 0.4);

    pub const fn solid(color: Color, width: f64) -> Self {
        Self { color, width, dashes: &[] }
    }
}

/// The place on its baseline by which a text is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The middle of a text that reads upwards.
    Turned,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Lines(Vec<Vec<Point>>, Pen),
    /// A fill by the non-zero rule, and perhaps an outline.
    Polygon(Vec<Point>, Color, Option<Pen>),
    /// A centre, a radius, a fill, and perhaps an outline.
    Circle(Point, f64, Color, Option<Pen>),
    /// Filled rectangles, each by two opposite corners.
    Tiles(Vec<[Point; 2]>, Color),
    Text(Point, Anchor, Label),
    /// What the next shapes are, for someone who edits the output.
    Note(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    pub top: f64,
}

/// Shapes in the order they are painted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub shapes: Vec<Shape>,
}

/// A panel without its title and legend.
pub struct Body {
    pub drawing: Drawing,
    /// The `x` of the middle of the data, which is where a title looks centred.
    pub middle: f64,
}

impl Drawing {
    pub fn push(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl Into<Vec<Point>>>, pen: Pen) {
        let lines: Vec<Vec<Point>> = lines.into_iter().map(Into::into).filter(|line| line.len() > 1).collect();
        if !lines.is_empty() {
            self.push(Shape::Lines(lines, pen));
        }
    }

    pub fn text(&mut self, at: Point, anchor: Anchor, label: &Label) {
        if !label.is_empty() {
            self.push(Shape::Text(at, anchor, label.clone()));
        }
    }

    /// Paints `other` on top, with its origin at the given point.
    pub fn place(&mut self, other: Self, [right, up]: Point) {
        let shift = |point: &mut Point| *point = [point[0] + right, point[1] + up];
        for mut shape in other.shapes {
            match &mut shape {
                Shape::Lines(lines, _) => lines.iter_mut().flatten().for_each(shift),
                Shape::Polygon(corners, ..) => corners.iter_mut().for_each(shift),
                Shape::Tiles(tiles, _) => tiles.iter_mut().flatten().for_each(shift),
                Shape::Circle(at, ..) | Shape::Text(at, ..) => shift(at),
                Shape::Note(_) => {}
            }
            self.push(shape);
        }
    }

    pub fn bounds(&self) -> Bounds {
        let mut bounds = None;
        let mut cover = |&[x, y]: &Point| {
            let old = bounds.unwrap_or(Bounds { left: x, right: x, bottom: y, top: y });
            let (left, right) = (old.left.min(x), old.right.max(x));
            bounds = Some(Bounds { left, right, bottom: old.bottom.min(y), top: old.top.max(y) });
        };
        for shape in &self.shapes {
            match shape {
                Shape::Lines(lines, _) => lines.iter().flatten().for_each(&mut cover),
                Shape::Polygon(corners, ..) => corners.iter().for_each(&mut cover),
                Shape::Tiles(tiles, _) => tiles.iter().flatten().for_each(&mut cover),
                Shape::Circle([x, y], r, ..) => [[x - r, y - r], [x + r, y + r]].iter().for_each(&mut cover),
                Shape::Text(at, anchor, label) => text_corners(*at, *anchor, label).iter().for_each(&mut cover),
                Shape::Note(_) => {}
            }
        }
        bounds.unwrap_or_default()
    }
}

fn text_corners([x, y]: Point, anchor: Anchor, label: &Label) -> [Point; 2] {
    let width = width(label);
    let left = match anchor {
        Anchor::Start => x,
        Anchor::Middle => x - width / 2.0,
        Anchor::End => x - width,
        Anchor::Turned => return [[x - ASCENT, y - width / 2.0], [x + DESCENT, y + width / 2.0]],
    };
    [[left, y - DESCENT], [left + width, y + ASCENT]]
}

/// A length written to a tenth of a point, which is finer than the eye and keeps the output short.
pub struct Rounded(pub f64);

impl std::fmt::Display for Rounded {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let sign = if tenths < 0 { "-" } else { "" };
        let size = tenths.unsigned_abs();
        match size % 10 {
            0 => write!(out, "{sign}{}", size / 10),
            tenth => write!(out, "{sign}{}.{tenth}", size / 10),
        }
    }
}
