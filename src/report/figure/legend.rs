//! The key to the curves of a plot. It is set under the axes, where it cannot cover the data.

use itertools::Itertools;

use super::Plot;
use super::drawing::{Anchor, Drawing, Shape};
use super::look::Look;
use super::text::{LEADING, MIDDLE, width};

const SAMPLE: f64 = 18.0;
/// From the start of a sample to the start of its label.
const INDENT: f64 = SAMPLE + 4.0;
const GAP: f64 = 18.0;

/// In as few rows as fit into `room`, and in aligned columns.
pub fn legend(plot: &Plot, room: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let entries = plot.curves.iter().enumerate().filter(|(_, curve)| !curve.label.is_empty()).collect_vec();
    if plot.curves.len() < 2 || entries.is_empty() {
        return drawing;
    }
    let widths = entries.iter().map(|(_, curve)| INDENT + width(&curve.label) + GAP).collect_vec();
    let columns = |count| {
        let widest = |column| widths.iter().copied().skip(column).step_by(count).fold(0.0, f64::max);
        (0..count).map(widest).collect_vec()
    };
    let choices = (1..=entries.len()).map(|rows| columns(entries.len().div_ceil(rows)));
    let columns = choices.find_or_last(|columns| columns.iter().sum::<f64>() - GAP <= room);
    let columns = columns.unwrap_or_default();

    drawing.push(Shape::Note("Legend"));
    for (place, (index, curve)) in entries.into_iter().enumerate() {
        let x: f64 = columns.iter().take(place % columns.len()).sum();
        let y = -LEADING * (place / columns.len()) as f64;
        let look = Look::of(index, plot.curves.len(), curve.discrete);
        drawing.lines([[[x, y], [x + SAMPLE, y]]], look.pen);
        if curve.discrete {
            drawing.push(look.marker([x + SAMPLE / 2.0, y]));
        }
        drawing.text([x + INDENT, y - MIDDLE], Anchor::Start, &curve.label);
    }
    drawing
}
