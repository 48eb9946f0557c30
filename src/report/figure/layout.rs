//! Sets the panels of a figure side by side, with their titles above and their legends below.

use itertools::Itertools;

use super::drawing::{Anchor, Body, Bounds, Drawing, Shape};
use super::layers::layers;
use super::legend::legend;
use super::map::map;
use super::plot::plot;
use super::surface::{common_heights, surface};
use super::{Content, Figure};

/// Between two panels.
const GUTTER: f64 = 12.0;
/// Between a panel and its title or legend.
const GAP: f64 = 4.0;

fn bodies(figure: &Figure, width: f64, height: f64) -> Vec<Body> {
    let contents = || figure.panels.iter().map(|panel| &panel.content);
    let surfaces = contents().filter_map(|content| if let Content::Surface(it) = content { Some(it) } else { None });
    let heights = common_heights(&surfaces.collect_vec());
    let body = |content: &Content| match content {
        Content::Plot(it) => plot(it, width, height),
        Content::Surface(it) => surface(it, heights, width, height),
        Content::Map(it) => map(it, width, height * 1.2),
        Content::Layers(it) => layers(it, width, height),
    };
    contents().map(body).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Top,
    Bottom,
}

/// Sets blocks above or below the panels, each as near to its given middle as the width of the figure allows.
/// One that would run into an earlier one moves further out.
fn attach(drawing: &mut Drawing, blocks: Vec<(Drawing, f64)>, panels: Bounds, edge: Edge) {
    // The right end of each block so far, and how far out it reaches.
    let mut taken: Vec<(f64, f64)> = Vec::new();
    for (block, middle) in blocks.into_iter().filter(|(block, _)| !block.shapes.is_empty()) {
        let own = block.bounds();
        let width = own.right - own.left;
        let left = (middle - width / 2.0).min(panels.right - width).max(panels.left);
        let in_the_way = taken.iter().filter(|(right, _)| right + GAP > left);
        let out = in_the_way.map(|&(_, reach)| reach).fold(0.0, f64::max) + GAP;
        taken.push((left + width, out + own.top - own.bottom));
        let up = if edge == Edge::Top { panels.top + out - own.bottom } else { panels.bottom - out - own.top };
        drawing.place(block, [left - own.left, up]);
    }
}

/// The legend of each panel under its middle, or a single one if all are the same.
fn legends(figure: &Figure, middles: &[f64], width: f64, panels: Bounds) -> Vec<(Drawing, f64)> {
    let within = |room| {
        let legends = figure.panels.iter().map(|panel| match &panel.content {
            Content::Plot(plot) => legend(plot, room),
            _ => Drawing::default(),
        });
        legends.collect_vec()
    };
    let mut wide = within(panels.right - panels.left);
    if middles.len() > 1 && wide.iter().all_equal() {
        return wide.pop().map(|legend| (legend, (panels.left + panels.right) / 2.0)).into_iter().collect();
    }
    within(width).into_iter().zip(middles.iter().copied()).collect()
}

/// The whole figure, with its lower left corner at the origin.
pub fn layout(figure: &Figure) -> Drawing {
    let (width, height) = match figure.panels.len() {
        0 | 1 => (320.0, 150.0),
        2 => ((430.0 - GUTTER) / 2.0, 120.0),
        _ => ((430.0 - 2.0 * GUTTER) / 3.0, 85.0),
    };
    let mut drawing = Drawing::default();
    let mut middles = Vec::new();
    let mut left = 0.0;
    for Body { drawing: body, middle } in bodies(figure, width, height) {
        let own = body.bounds();
        middles.push(left - own.left + middle);
        drawing.push(Shape::Note("Panel"));
        drawing.place(body, [left - own.left, 0.0]);
        left += own.right - own.left + GUTTER;
    }
    let panels = drawing.bounds();
    let titles = figure.panels.iter().zip(&middles).filter_map(|(panel, &middle)| {
        let mut title = Drawing::default();
        title.push(Shape::Note("Title"));
        title.text([0.0, 0.0], Anchor::Middle, panel.title.as_ref()?);
        Some((title, middle))
    });
    attach(&mut drawing, titles.collect(), panels, Edge::Top);
    attach(&mut drawing, legends(figure, &middles, width, panels), panels, Edge::Bottom);

    let (bounds, mut whole) = (drawing.bounds(), Drawing::default());
    whole.place(drawing, [-bounds.left, -bounds.bottom]);
    whole
}
