//! Figures that belong to no format: what is shown, and its layout as lines and text.
//!
//! Coordinates are floating point, since nothing is judged by a picture.

mod drawing;
mod faces;
mod frame;
mod layers;
mod layout;
mod legend;
mod look;
mod map;
mod number;
mod plot;
mod polyline;
mod scale;
mod surface;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod ticks;
mod tikz;

/// Words or a formula, for a format that sets TeX and for one that does not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub plain: String,
    /// For math mode, without dollar signs.
    pub tex: String,
    /// Whether a person wrote it, so that the meaning of its symbols is not known.
    pub is_typed: bool,
}

/// One to three panels, side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub panels: Vec<Panel>,
}

impl Figure {
    /// An SVG image that can stand alone or be inlined in a page. The description is for those who cannot see it.
    pub fn svg(&self, description: &str) -> String {
        svg::svg(layout::layout(self), description)
    }

    /// The titles, the names of the axes and the legends.
    pub fn labels_mut(&mut self) -> Vec<&mut Label> {
        let mut labels = Vec::new();
        for panel in &mut self.panels {
            labels.extend(&mut panel.title);
            match &mut panel.content {
                Content::Plot(plot) => {
                    labels.extend([&mut plot.x.label, &mut plot.y.label]);
                    labels.extend(plot.curves.iter_mut().map(|curve| &mut curve.label));
                }
                Content::Surface(Surface { axes, .. }) | Content::Map(Map { axes, .. }) => labels.extend(axes),
                Content::Layers(_) => {}
            }
        }
        labels
    }

    /// A `tikzpicture` that needs no TikZ library.
    pub fn tikz(&self) -> String {
        tikz::tikz(&layout::layout(self))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub title: Option<Label>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Plot(Plot),
    Surface(Surface),
    Map(Map),
    Layers(Vec<Layer>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub label: Label,
    pub logarithmic: bool,
    /// Places that matter, such as the kinks. Round numbers are used where there are none.
    pub ticks: Vec<(f64, Label)>,
}

/// Functions of one input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Curve>,
    /// The area between these two curves is shaded.
    pub shaded: Option<[usize; 2]>,
    /// An input to point out, such as a counterexample.
    pub marked: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    pub label: Label,
    /// Polylines from left to right. The function jumps, or has no value, between one and the next.
    pub strokes: Vec<Vec<[f64; 2]>>,
    /// Whether only the points have values, so that each gets a marker.
    pub discrete: bool,
}

/// A function of two inputs, seen from above and aside.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub axes: [Label; 3],
    /// Convex faces over a rectangle, each with its corners in order.
    pub faces: Vec<Vec<[f64; 3]>>,
}

/// The size of a function of two inputs, in shades of grey.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// The two inputs, and what the shades measure.
    pub axes: [Label; 3],
    pub ranges: [[f64; 2]; 2],
    /// Equal rectangles, the lowest row first.
    pub values: Vec<Vec<f64>>,
    /// The cells on each axis of a grid to draw over it.
    pub cells: Option<usize>,
}

/// A column of a network's diagram, the inputs and the output included.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: Label,
    /// How many units it has, in words that may be `4 * 10^100`.
    pub count: Label,
    /// That number, saturating. A wide layer is drawn with a gap.
    pub units: usize,
    /// For each of its first units, the units of the layer before that it reads. `None` is all of them.
    pub reads: Option<Vec<Vec<usize>>>,
}
