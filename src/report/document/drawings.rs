//! The figures of the construction, drawn from the same units that are judged.

use itertools::Itertools;

use super::labels::{label, typed_label};
use super::numbers::Style;
use super::templates::Figures;
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Function, Range, Symbol};
use crate::kernel::number::Integer;
use crate::networks::construction::{Construction, Parameter, Sweep};
use crate::networks::grid::{Design, Norm, Target};
use crate::networks::layers::{Activation, Shape};
use crate::report::figure::{Axis, Content, Curve, Figure, Label, Layer, Map, Panel, Plot, Surface};
use crate::solver::{Stop, Trace, faces, roughly, sample, trace};

/// What one figure of a derivation may cost.
const STEPS: u64 = 5_000_000;
const MOST_TICKS: usize = 7;
/// The most cells on an axis that a figure can show, and about how many shades a map has on one.
const MOST_CELLS: usize = 64;
const PIXELS: usize = 36;
const TOO_FINE: Stop = Stop::Unsupported("the grid has too many cells to draw");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// From a ReLU to a ramp to a pulse.
    Pulse,
    /// Sum, subtract, clip.
    Bump,
    /// `g`, `h` and `f` in one input, and the map of `|g − h|` in two.
    Error,
    Layers,
}

pub(super) fn panel(title: &str, content: Content) -> Panel {
    Panel { title: (!title.is_empty()).then(|| typed_label(title)), content }
}

fn alone(content: Content) -> Figure {
    Figure { panels: vec![panel("", content)] }
}

/// Functions of one input. Where they have few kinks, those are the ticks.
pub fn plot(functions: &[(Expr, Label)], over: &Binding) -> Result<Plot, Stop> {
    let traces: Vec<Trace> = functions.iter().map(|(function, _)| trace(function, over)).try_collect()?;
    let kinks = traces.iter().flat_map(|trace| &trace.breakpoints).unique().collect_vec();
    let are_ticks = (4..=MOST_TICKS).contains(&kinks.len())
        && kinks.iter().all(|kink| kink.number().is_some() && kink.to_string().len() <= 6);
    let tick = |kink: &&Expr| (roughly(kink), Label::formula(&kink.to_string()));
    let ticks =
        if are_ticks { kinks.iter().map(tick).sorted_by(|a, b| a.0.total_cmp(&b.0)).collect() } else { Vec::new() };
    let curve = |(trace, (_, label)): (Trace, &(Expr, Label))| Curve {
        label: label.clone(),
        strokes: trace.strokes,
        discrete: false,
    };
    let name = if let [(_, only)] = functions { only.clone() } else { typed_label("value") };
    Ok(Plot {
        x: Axis { label: label(&Expr::from(&over.symbol).term()), logarithmic: false, ticks },
        y: Axis { label: name, ..Axis::default() },
        curves: traces.into_iter().zip(functions).map(curve).collect(),
        ..Plot::default()
    })
}

/// The diagram of a network. `reads` tells which units of the layer before a hidden unit reads, if not all.
pub fn layers(shape: &Shape, reads: impl Fn(usize, usize) -> Option<Vec<usize>>) -> Figure {
    let widths = [vec![shape.inputs.into()], shape.widths.clone(), vec![shape.outputs.into()]].concat();
    let layer = |(position, width): (usize, &Integer)| {
        let name = match position {
            0 => "input".into(),
            _ if position > shape.widths.len() => "output".into(),
            _ => format!("hidden {position}"),
        };
        let units = width.to_usize().unwrap_or(usize::MAX);
        let reads = (0..units.min(8)).map(|unit| reads(position.checked_sub(1)?, unit)).collect();
        Layer {
            name: typed_label(&name),
            count: Label::formula(&Style { tex: true, digits: 3 }.count(width)),
            units,
            reads,
        }
    };
    alone(Content::Layers(widths.iter().enumerate().map(layer).collect()))
}

/// The side of a cell and a γ that is wide enough to see.
fn schematic() -> ([Expr; 2], Expr) {
    ([Expr::ratio(1, 3), Expr::ratio(2, 3)], Expr::ratio(1, 6))
}

fn pulse(design: &Design) -> Result<Figure, Stop> {
    let ([a, b], gamma) = schematic();
    let over = Binding::new(&Symbol::new("x"), Range::unit());
    let (x, foot) = (Expr::from(&over.symbol), &a - &gamma);
    let unit = |kink: &Expr| (&(&x - kink) / &gamma).apply(Function::Relu);
    let ticks =
        [(&foot, r"a - \gamma"), (&a, "a"), (&b, "b")].map(|(kink, name)| (roughly(kink), Label::formula(name)));
    let step = |functions: &[(Expr, Label)], ticks: &[(f64, Label)]| {
        let mut plot = plot(functions, &over)?;
        plot.x.ticks = ticks.to_vec();
        plot.y.label = Label::default();
        Ok::<_, Stop>(plot)
    };
    let mut relu = step(&[(unit(&foot), Label::default())], &ticks[..2])?;
    relu.y.label = typed_label("value");
    let ramp = step(&[(&unit(&foot) - &unit(&a), Label::default())], &ticks[..2])?;
    let compared = [
        (design.pulse.at(&x, &a, &b, &gamma), Label::formula("u")),
        (a.at_most(&x).and(&x.at_most(&b)), Label::formula(r"\mathbf{1}_{[a,b]}")),
    ];
    let pulse = Plot { shaded: Some([0, 1]), ..step(&compared, &ticks)? };
    let steps = [("ReLU", relu), ("ramp", ramp), ("pulse", pulse)];
    Ok(Figure { panels: steps.map(|(title, plot)| panel(title, Content::Plot(plot))).into() })
}

fn bump(design: &Design) -> Result<Figure, Stop> {
    let (side, gamma) = schematic();
    let over = ["x", "y"].map(|name| Binding::new(&Symbol::new(name), Range::unit()));
    let point = over.each_ref().map(|binding| Expr::from(&binding.symbol));
    let sum = Expr::sum(point.iter().map(|x| design.pulse.at(x, &side[0], &side[1], &gamma)));
    let steps = [
        ("sum", sum.clone()),
        ("subtract 1", &sum - &1.into()),
        ("clip", design.pulse.bump(&point, &[side.clone(), side], &gamma)),
    ];
    let step = |(title, function): (&str, Expr)| {
        let surface = Surface { axes: ["x", "y", ""].map(Label::formula), faces: faces(&function, &over)? };
        Ok(panel(title, Content::Surface(surface)))
    };
    Ok(Figure { panels: steps.into_iter().map(step).collect::<Result<_, Stop>>()? })
}

fn functions(design: &Design) -> Result<Figure, Stop> {
    let x = design.target.domain.shrunk(&[Expr::from(&design.target.inputs[0])]);
    let three =
        [(design.target.original.clone(), "g"), (design.staircase(&x), "h"), (design.output(&x).ok_or(TOO_FINE)?, "f")];
    let labelled = three.map(|(function, name)| (function, Label::formula(name)));
    Ok(alone(Content::Plot(plot(&labelled, &design.target.region()[0])?)))
}

/// The sides of a box in two inputs.
pub(super) fn ranges(target: &Target) -> [[f64; 2]; 2] {
    [0, 1].map(|axis| [0, 1].map(|end| roughly(&target.domain.stretched(axis, &end.into()))))
}

/// Each shade is the largest error at the corners of its square, and each square lies in one cell.
fn error_map(design: &Design, cells: usize) -> Figure {
    let inputs = &design.target.inputs;
    let split = if cells > PIXELS / 2 { 1 } else { PIXELS.div_ceil(cells) };
    let at =
        |point: [f64; 2], side: usize| sample(&design.target.function, inputs, &point.map(|steps| steps / side as f64));
    let table = |count: usize, value: &dyn Fn(usize, usize) -> f64| {
        (0..count).map(|row| (0..count).map(|column| value(column, row)).collect_vec()).collect_vec()
    };
    let offset = design.sample.offset().to_f64();
    let heights = table(cells, &|i, j| at([i as f64 + offset, j as f64 + offset], cells));
    let corners = table(cells * split + 1, &|i, j| at([i as f64, j as f64], cells * split));
    let error = |i: usize, j: usize| {
        (i..=i + 1)
            .cartesian_product(j..=j + 1)
            .map(|(x, y)| (corners[y][x] - heights[j / split][i / split]).abs())
            .fold(0.0, f64::max)
    };
    let name = |axis: usize| label(&Expr::from(&inputs[axis]).term());
    let axes = [name(0), name(1), Label::formula(r"\lvert g - h \rvert")];
    alone(Content::Map(Map {
        axes,
        ranges: ranges(&design.target),
        values: table(cells * split, &error),
        cells: Some(cells),
    }))
}

impl Drawing {
    pub const NAMES: [(&'static str, Self); 4] =
        [("pulse", Self::Pulse), ("bump", Self::Bump), ("error", Self::Error), ("layers", Self::Layers)];

    pub fn of(self, design: &Design) -> Result<Figure, Stop> {
        let cells = design.cells.to_usize().filter(|cells| *cells <= MOST_CELLS).ok_or(TOO_FINE);
        let inputs = design.dimension();
        let reads = |layer: usize, unit: usize| match layer {
            _ if design.activation == Activation::Threshold => None,
            0 => Some(vec![unit / 4 % inputs]),
            1 => Some((4 * inputs * unit..4 * inputs * (unit + 1)).collect()),
            _ => None,
        };
        match (self, inputs) {
            (Self::Pulse, _) => pulse(design),
            (Self::Bump, _) => bump(design),
            (Self::Error, 1) => cells.and_then(|_| functions(design)),
            (Self::Error, 2) => Ok(error_map(design, cells?)),
            (Self::Error, _) => Err(Stop::Unsupported("the error is drawn for one or two inputs")),
            (Self::Layers, _) => Ok(layers(&design.shape(), reads)),
        }
    }
}

impl Construction {
    /// The figures that fit it.
    pub(super) fn figures(&self) -> Figures {
        let design = self.lecture.design();
        let fits = |drawing: Drawing| match drawing {
            Drawing::Pulse => design.activation == Activation::Relu,
            Drawing::Bump => design.dimension() > 1,
            Drawing::Error | Drawing::Layers => true,
        };
        let draw = |(name, drawing): (&'static str, Drawing)| {
            Some((name, budget::separately(STEPS, || drawing.of(design)).0.ok()?))
        };
        Drawing::NAMES.into_iter().filter(|entry| fits(entry.1)).filter_map(draw).collect()
    }
}

impl Sweep {
    /// The errors and the size against the parameter.
    pub(super) fn figures(&self) -> Figures {
        if self.rows.len() < 2 {
            return Figures::new();
        }
        let (name, parameter): (&str, fn(&Construction) -> f64) = match self.parameter {
            Parameter::Gamma => (r"\gamma", |row| row.lecture.design().gamma.to_f64()),
            Parameter::Cells => ("k", |row| row.lecture.design().cells.to_f64()),
            Parameter::Dim => ("d", |row| row.lecture.design().dimension() as f64),
            _ => (r"\varepsilon", |row| roughly(&row.lecture.eps)),
        };
        let curve = |name: &str, value: &dyn Fn(&Construction) -> Option<f64>| {
            let points = self
                .rows
                .iter()
                .filter_map(|row| Some([parameter(row), value(row)?]))
                .sorted_by(|a, b| a[0].total_cmp(&b[0]));
            Curve { label: Label::formula(name), strokes: vec![points.collect()], discrete: true }
        };
        let error = |norm: Norm, name: &str| {
            curve(name, &|row| {
                let value = row.norm(norm).enclosure;
                if value.is_sharp(1) { value.middle().map(|middle| middle.to_f64()) } else { None }
            })
        };
        let errors = match self.rows[0].lecture.design().activation {
            Activation::Threshold => vec![error(Norm::TotalSup, r"\lVert f - g \rVert_\infty")],
            _ => vec![error(Norm::TotalL1, r"\lVert f - g \rVert_1"), error(Norm::NetworkL1, r"\lVert f - h \rVert_1")],
        };
        let against = |title: &str, curves: Vec<Curve>| {
            let x =
                Axis { label: Label::formula(name), logarithmic: self.parameter != Parameter::Dim, ticks: Vec::new() };
            let y = Axis { label: typed_label(title), logarithmic: true, ticks: Vec::new() };
            panel("", Content::Plot(Plot { x, y, curves, ..Plot::default() }))
        };
        let mut panels = Vec::new();
        if self.parameter != Parameter::Dim {
            panels.push(against("error", errors));
        }
        if self.parameter != Parameter::Gamma {
            let size = curve("", &|row| Some(row.lecture.design().shape().neurons().to_f64()));
            panels.push(against("hidden units", vec![size]));
        }
        Figures::from([("sweep", Figure { panels })])
    }
}
