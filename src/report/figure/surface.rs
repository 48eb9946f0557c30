//! A function of two inputs as a lit surface in a box.

use itertools::Itertools;

use super::drawing::{Anchor, Body, Color, Drawing, Pen, Point, Shape};
use super::faces::{Corner, Face, back_to_front, creases, dot, project};
use super::frame::{CLEARANCE, TICK, left_axis};
use super::number::{Decimal, labelled};
use super::scale::Scale;
use super::text::{ASCENT, LEADING};
use super::ticks::Ruler;
use super::{Axis, Label, Surface};

/// Towards the light, which is above the viewer's left shoulder.
const LIGHT: Corner = [-0.25, -0.45, 0.857];
const NEAR: Corner = [1.0, 0.0, 0.0];
/// The room for labels on both sides of the box together.
const MARGINS: f64 = 32.0;

fn scale(surface: &Surface, axis: usize) -> Scale {
    Scale::linear(surface.faces.iter().flatten().map(|corner| corner[axis]))
}

/// One scale of height for all the surfaces of a figure, so that a shift shows, unless it would flatten one.
pub fn common_heights(surfaces: &[&Surface]) -> Option<Scale> {
    let scales = surfaces.iter().map(|surface| scale(surface, 2)).collect_vec();
    let common = Scale::linear(scales.iter().flat_map(|scale| [scale.low, scale.high]));
    (scales.len() > 1 && scales.iter().all(|scale| scale.span() >= 0.3 * common.span())).then_some(common)
}

/// Names for the given values, in as few digits as tell the ends of the scale apart.
fn named(values: &[f64], scale: Scale) -> Vec<(f64, Label)> {
    let numbers = values.iter().map(|&value| Decimal::near(value, scale.span())).collect_vec();
    values.iter().zip(labelled(&numbers)).map(|(&value, (_, label))| (value, label)).collect()
}

/// The unit cube on the page.
struct View {
    size: f64,
    /// The heights of its floor and its top, which are 0 and 1 unless it shares its scale with other panels.
    levels: [f64; 2],
}

impl View {
    fn point(&self, [x, y, z]: Corner) -> Point {
        let [floor, top] = self.levels;
        let [x, y] = project([x, y, floor + z * (top - floor)]);
        let [_, lowest] = project(NEAR);
        [self.size * x, self.size * (y - lowest)]
    }

    fn beside(&self, corner: Corner, [right, up]: Point) -> Point {
        let [x, y] = self.point(corner);
        [x + right, y + up]
    }

    /// The two far walls, with the level of zero on them.
    fn walls(&self, drawing: &mut Drawing, heights: Scale) {
        let ground = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        let rail = |z| ground.map(|[x, y]| self.point([x, y, z]));
        let rails = [0.0, 1.0].map(rail);
        drawing.push(Shape::Note("Walls"));
        drawing.lines(rails.into_iter().chain(heights.share(0.0).map(rail)), Pen::GUIDE);
        drawing.lines([1, 2].map(|post| rails.map(|rail| rail[post])), Pen::GUIDE);
    }

    fn face(&self, drawing: &mut Drawing, face: &Face, creases: &[[Corner; 2]], edge: Pen) {
        let fill = Color::BLUE.tint((46.0 - 40.0 * dot(face.normal, LIGHT)).clamp(6.0, 60.0) as u8);
        let corners = face.corners.iter().map(|&corner| self.point(corner)).collect_vec();
        if creases.len() == corners.len() {
            drawing.push(Shape::Polygon(corners, fill, Some(edge)));
        } else {
            // Without an outline in its own colour, the paper would show through each seam.
            drawing.push(Shape::Polygon(corners, fill, Some(Pen { color: fill, ..edge })));
            drawing.lines(creases.iter().map(|crease| crease.map(|corner| self.point(corner))), edge);
        }
    }

    /// An axis along a front edge of the floor. Its labels are on the `side` that is away from the box.
    fn floor_axis(&self, drawing: &mut Drawing, ends: [Corner; 2], scale: Scale, name: &Label, side: f64) {
        let anchor = if side < 0.0 { Anchor::End } else { Anchor::Start };
        let [from, to] = ends.map(|end| [self.beside(end, [0.7 * side * TICK, -0.7 * TICK]), self.point(end)]);
        drawing.lines([[from[0], from[1], to[1], to[0]]], Pen::AXIS);
        for (end, (_, label)) in ends.into_iter().zip(named(&[scale.low, scale.high], scale)) {
            // The two axes meet at the near corner, where each label keeps to its own side.
            let (right, anchor) = if end == NEAR { (side * CLEARANCE, anchor) } else { (side, Anchor::Middle) };
            drawing.text(self.beside(end, [right, -CLEARANCE - ASCENT]), anchor, &label);
        }
        let middle = [0, 1, 2].map(|axis| (ends[0][axis] + ends[1][axis]) / 2.0);
        drawing.text(self.beside(middle, [side * CLEARANCE, -LEADING - TICK]), anchor, name);
    }

    /// The axis at the left corner, which nothing can hide. It names its ends, and zero if there is room.
    fn height_axis(&self, drawing: &mut Drawing, scale: Scale, name: &Label) {
        let [_, foot] = self.point([0.0; 3]);
        let [_, top] = self.point([0.0, 0.0, 1.0]);
        let has_zero = (-scale.low).min(scale.high) / scale.span() * (top - foot) >= LEADING;
        let values = [scale.low, scale.high].into_iter().chain(has_zero.then_some(0.0)).collect_vec();
        let ruler = Ruler { scale, length: top - foot, vertical: true, whole: false };
        let axis = Axis { label: name.clone(), logarithmic: false, ticks: named(&values, scale) };
        drawing.place(left_axis(&ruler, &axis), [0.0, foot]);
    }
}

/// The surface with its axes, about `width` by `height`, on the given scale of height or else on its own.
pub fn surface(surface: &Surface, heights: Option<Scale>, width: f64, height: f64) -> Body {
    let [x, y, z] = [0, 1, 2].map(|axis| scale(surface, axis));
    // A common scale is drawn taller, since each surface fills only a part of it.
    let levels = heights.and_then(|common| Some([1.4 * common.share(z.low)?, 1.4 * common.share(z.high)?]));
    let view = View { size: (width - MARGINS).min(1.3 * height), levels: levels.unwrap_or([0.0, 1.0]) };
    let in_cube = |corner: &Corner| Some([x.share(corner[0])?, y.share(corner[1])?, z.share(corner[2])?]);
    let face = |corners: &Vec<Corner>| Face::new(corners.iter().dedup().map(in_cube).collect::<Option<_>>()?);
    let faces = surface.faces.iter().filter_map(face).collect_vec();
    // A fine mesh in full ink would drown the shading.
    let edge = if faces.len() > 150 { Pen::solid(Color::BLUE, 0.2) } else { Pen::solid(Color::BLACK.tint(70), 0.4) };

    let mut drawing = Drawing::default();
    view.walls(&mut drawing, z);
    drawing.push(Shape::Note("Faces, from back to front"));
    for face in back_to_front(&faces) {
        view.face(&mut drawing, face, &creases(&faces, face), edge);
    }
    drawing.push(Shape::Note("Axes of the inputs"));
    view.floor_axis(&mut drawing, [[0.0, 0.0, 0.0], NEAR], x, &surface.axes[0], -1.0);
    view.floor_axis(&mut drawing, [NEAR, [1.0, 1.0, 0.0]], y, &surface.axes[1], 1.0);
    view.height_axis(&mut drawing, z, &surface.axes[2]);
    Body { drawing, middle: view.size / 2.0 }
}
