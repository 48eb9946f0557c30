//! How each curve of a plot is told from the others, in colour and in grey.

use std::f64::consts::TAU;

use super::drawing::{Color, Pen, Point, Shape};

/// A colour, dashes, and the corners of a marker with the turn to its first one. A circle has no corners.
const LOOKS: [(Color, &[f64], u8, f64); 6] = [
    (Color::BLUE.tint(70), &[], 0, 0.0),
    (Color::RED, &[4.0, 2.2], 4, 0.125),
    (Color::BLACK, &[2.2, 2.8], 3, 0.25),
    (Color::GREEN, &[6.0, 2.0, 1.3, 2.0], 4, 0.0),
    (Color::AMBER, &[9.0, 4.5], 3, 0.75),
    (Color::PURPLE, &[1.2, 1.3], 5, 0.25),
];

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub pen: Pen,
    /// Of a dot.
    radius: f64,
    corners: u8,
    turn: f64,
}

impl Look {
    /// Each curve is narrower than those under it, so that all show where they coincide.
    pub fn of(index: usize, count: usize, discrete: bool) -> Self {
        let (color, dashes, corners, turn) = LOOKS[index % LOOKS.len()];
        // A hairline over a dashed curve reads better than dashes over dashes.
        let dashes = if index == 2 && count == 3 && !discrete { &[] } else { dashes };
        let above = count.saturating_sub(index + 1).min(LOOKS.len() - 1) as f64;
        let width = match (discrete, count) {
            (true, _) => 0.7,
            (false, 1) => 1.5,
            (false, 2) => 1.0 + 0.9 * above,
            (false, 3) => 0.6 + 1.1 * above.sqrt(),
            (false, _) => 0.7 + 0.4 * above,
        };
        Self { pen: Pen { color, width, dashes }, radius: 1.9 + 0.7 * above.sqrt(), corners, turn }
    }

    pub fn dot(self, at: Point) -> Shape {
        Shape::Circle(at, self.radius, self.pen.color, None)
    }

    /// All but the first are hollow, so that markers in one place do not hide each other.
    pub fn marker(self, at: Point) -> Shape {
        if self.corners == 0 {
            return Shape::Circle(at, 1.8, self.pen.color, None);
        }
        let corner = |index| {
            let (sin, cos) = (TAU * (self.turn + f64::from(index) / f64::from(self.corners))).sin_cos();
            [at[0] + 3.7 * cos, at[1] + 3.7 * sin]
        };
        // Going round once and one side more closes the last corner.
        Shape::Lines(vec![(0..self.corners + 2).map(corner).collect()], Pen::solid(self.pen.color, 0.7))
    }
}
