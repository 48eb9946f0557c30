//! The `plot` and `table` statements.

use itertools::Itertools;

use super::Runner;
use super::options::{Options, labelled};
use crate::algebra::Stop;
use crate::analysis::{faces, roughly, sample};
use crate::budget;
use crate::construction::Failure;
use crate::diagnostic::{Code, Diagnostic, Excerpt, Span};
use crate::document::{self, Align, Anchor, Block, Drawing, Inline, Kind, Picture, Table, typed_label};
use crate::expr::{Binding, Expr, Region};
use crate::figure::{Axis, Content, Curve, Figure, Label, Map, Panel, Plot, Surface};
use crate::notation::{Binder, Set, Shape, Term};
use crate::number::Rational;
use crate::script::{Answer, Object, Scope};
use crate::syntax::{Exhibit, Query};

const MOST_PANELS: usize = 3;
const MOST_CURVES: usize = 6;
const MOST_ROWS: usize = 500;
/// The values of a curve that has to be computed point by point, and the shades along a map.
const SAMPLES: u32 = 40;
const USAGE: &str = "write plot f(x), g(x) for x in [0, 1], with one or two regions; or for a construction plot T, T.pulse, T.bump or T.layers";

/// The labels that are still to be given out.
type Legend<'a> = std::slice::Iter<'a, Excerpt>;

fn query(term: &Term) -> Query {
    Query { term: term.clone(), given: None, span: term.span }
}

impl Runner<'_> {
    fn refuse(&self, span: Span, message: impl Into<String>, hint: &str) -> Failure {
        Diagnostic::new(Code::Arguments, message).hint(hint).at(self.script.source.place(span)).into()
    }

    fn typed(&self, text: &Excerpt) -> Result<Label, Diagnostic> {
        let part = |(position, part): (usize, &str)| {
            if position % 2 == 0 { Ok(part.into()) } else { self.macros.expand(part) }
        };
        let parts: Vec<String> = text
            .text
            .split('$')
            .enumerate()
            .map(part)
            .try_collect()
            .map_err(|fault: Diagnostic| fault.at(text.whole()))?;
        Ok(typed_label(&parts.join("$")))
    }

    fn named(&self, term: &Term, typed: Option<&Excerpt>) -> Result<Label, Diagnostic> {
        typed.map_or_else(|| Ok(Label::formula(&self.macros.restyled(&term.tex()))), |typed| self.typed(typed))
    }

    fn members(&mut self, binder: &Binder, scope: &Scope) -> Result<Vec<Expr>, Failure> {
        let members = self.script.members(binder, scope).map_err(Failure::from)?;
        if members.len() > MOST_ROWS {
            Err(self.refuse(binder.span, format!("this has more than {MOST_ROWS} members"), "take fewer"))
        } else {
            Ok(members)
        }
    }

    fn object(&mut self, term: &Term) -> Result<Figure, Failure> {
        let (owner, member) = match &term.shape {
            Shape::Member(owner, member, _) => {
                (Term { shape: Shape::Name(owner.clone()), span: term.span }, Some(member.as_str()))
            }
            _ => (term.clone(), None),
        };
        let drawing = Drawing::NAMES.iter().find(|entry| Some(entry.0) == member).map(|entry| entry.1);
        match (self.script.object_of(&owner, &self.script.top())?.as_deref(), member, drawing) {
            (Some(Object::Construction(construction)), None, _)
            | (Some(Object::Construction(construction)), _, Some(_)) => {
                drawing.unwrap_or(Drawing::Error).of(construction.lecture.design()).map_err(Failure::Open)
            }
            (Some(Object::Layers(network)), None | Some("layers"), _) => {
                Ok(document::layers(&network.shape(), |layer, unit| {
                    Some(network.layers.get(layer)?.units[unit].weights.iter().map(|weight| weight.0).collect())
                }))
            }
            (Some(other), None | Some("layers"), _) => Ok(document::layers(&other.shape(), |_, _| None)),
            _ => Err(self.refuse(term.span, "this cannot be drawn without a region", USAGE)),
        }
    }

    /// The inputs at which a curve is computed: the members of a finite set, or even steps along the axis.
    fn inputs(&mut self, binder: &Binder, binding: &Binding, logarithmic: bool) -> Result<Vec<Expr>, Failure> {
        let (Set::Interval(_), Region::Range(range)) = (&binder.set, &binding.region) else {
            return self.members(binder, &self.script.top());
        };
        let (from, to) = range
            .ends()
            .map(|(from, to)| (roughly(from), roughly(to)))
            .ok_or_else(|| self.refuse(binder.span, "only a bounded region can be drawn", USAGE))?;
        let at = |share: f64| {
            if logarithmic && from > 0.0 { from * (to / from).powf(share) } else { from + (to - from) * share }
        };
        // The ends are left out, since they may be open.
        let shares = (0..=SAMPLES).map(|step| (f64::from(step) / f64::from(SAMPLES)).clamp(1e-3, 1.0 - 1e-3));
        Ok(shares.filter_map(|share| Rational::from_f32(at(share) as f32)).map(Expr::from).collect())
    }

    fn pointwise(&mut self, term: &Term, binder: &Binder, inputs: &[Expr]) -> Result<Vec<[f64; 2]>, Failure> {
        let point = |input: &Expr| {
            let answer = self.script.evaluate(&query(term), &self.script.top().with_value(&binder.name, input))?;
            let value =
                if let Answer::Value(evaluation, _) = &answer { Some(evaluation.value().enclosure) } else { None };
            let middle = value.filter(|value| value.reaches(1)).and_then(|value| value.middle());
            let rough_value = Stop::Unsupported("a value is not known well enough, or has a free symbol");
            Ok([
                roughly(input),
                middle.ok_or_else(|| Failure::Open(answer.shortfall().unwrap_or(rough_value)))?.to_f64(),
            ])
        };
        inputs.iter().map(point).collect()
    }

    fn curves(&mut self, exhibit: &Exhibit, labels: Vec<Label>, options: &Options) -> Result<Plot, Failure> {
        let (binder, (functions, over)) = (&exhibit.over[0], self.script.functions(&exhibit.terms, &exhibit.over)?);
        let discrete = over[0].region.is_discrete();
        if let Some(functions) = functions.filter(|_| !discrete && options.logarithmic == [false; 2]) {
            return document::plot(&functions.into_iter().zip(labels).collect_vec(), &over[0]).map_err(Failure::Open);
        }
        let inputs = self.inputs(binder, &over[0], options.logarithmic[0])?;
        let name = labels.iter().exactly_one().map_or_else(|_| typed_label("value"), Label::clone);
        let curve = |(term, label): (&Term, Label)| {
            Ok::<_, Failure>(Curve { label, strokes: vec![self.pointwise(term, binder, &inputs)?], discrete })
        };
        Ok(Plot {
            curves: exhibit.terms.iter().zip(labels).map(curve).try_collect()?,
            y: Axis { label: name, ..Axis::default() },
            ..Plot::default()
        })
    }

    fn surface(&mut self, exhibit: &Exhibit, axes: [Label; 3], as_map: bool) -> Result<Content, Failure> {
        let (functions, over) = self.script.functions(&exhibit.terms, &exhibit.over)?;
        let function = functions
            .and_then(|mut functions| functions.pop())
            .ok_or(Failure::Open(Stop::Unsupported("a surface needs a formula in its two inputs")))?;
        let faces = faces(&function, &over).map_err(Failure::Open)?;
        if !as_map {
            return Ok(Content::Surface(Surface { axes, faces }));
        }
        let ranges: [[f64; 2]; 2] = [0, 1].map(|axis| {
            faces.iter().flatten().map(|corner| corner[axis]).minmax().into_option().unwrap_or_default().into()
        });
        let middles = |[from, to]: [f64; 2]| {
            (0..SAMPLES).map(move |step| from + (to - from) * (f64::from(step) + 0.5) / f64::from(SAMPLES))
        };
        let inputs = over.iter().map(|binding| binding.symbol.clone()).collect_vec();
        let values = middles(ranges[1])
            .map(|y| middles(ranges[0]).map(|x| sample(&function, &inputs, &[x, y])).collect())
            .collect();
        Ok(Content::Map(Map { axes, ranges, values, cells: None }))
    }

    fn panels(&mut self, exhibit: &Exhibit, legend: &mut Legend<'_>, options: &Options) -> Result<Vec<Panel>, Failure> {
        let labels: Vec<Label> = exhibit.terms.iter().map(|term| self.named(term, legend.next())).try_collect()?;
        let axis = |runner: &Self, position: usize| {
            runner.named(&Term::name(&exhibit.over[position].name), options.axes[position].as_ref())
        };
        let content = match (exhibit.over.len(), labels.len()) {
            (0, 1) => return Ok(self.object(&exhibit.terms[0])?.panels),
            (1, ..=MOST_CURVES) => {
                let mut plot = self.curves(exhibit, labels, options)?;
                plot.x = Axis { label: axis(self, 0)?, logarithmic: options.logarithmic[0], ..plot.x };
                plot.y.label = options.axes[1].as_ref().map_or(Ok(plot.y.label), |typed| self.typed(typed))?;
                plot.y.logarithmic = options.logarithmic[1];
                plot.shaded = (options.shade && plot.curves.len() > 1).then_some([0, 1]);
                Content::Plot(plot)
            }
            (2, 1) => self.surface(exhibit, [axis(self, 0)?, axis(self, 1)?, labels[0].clone()], options.as_map)?,
            _ => {
                return Err(self.refuse(
                    exhibit.span,
                    format!("a plot shows up to {MOST_CURVES} functions of one input, or one of two"),
                    USAGE,
                ));
            }
        };
        Ok(vec![Panel { title: None, content }])
    }

    fn table(&mut self, exhibit: &Exhibit, options: &Options) -> Result<Table, Failure> {
        let math = |tex: String| vec![Inline::Math(tex.into())];
        let mut rows = vec![(self.script.top(), Vec::new())];
        for binder in &exhibit.over {
            for (scope, cells) in std::mem::take(&mut rows) {
                let members = self.members(binder, &scope)?;
                rows.extend(members.iter().map(|member| {
                    (
                        scope.clone().with_value(&binder.name, member),
                        [cells.clone(), vec![math(self.style(options).expr(member))]].concat(),
                    )
                }));
            }
            if rows.len() > MOST_ROWS {
                return Err(self.refuse(
                    exhibit.span,
                    format!("this table has more than {MOST_ROWS} rows"),
                    "take fewer values",
                ));
            }
        }
        let mut head =
            exhibit.over.iter().map(|binder| math(self.macros.restyled(&Term::name(&binder.name).tex()))).collect_vec();
        for (column, term) in exhibit.terms.iter().enumerate() {
            head.push(
                options
                    .legend
                    .get(column)
                    .map(|typed| self.text(typed))
                    .unwrap_or_else(|| math(self.macros.restyled(&term.tex()))),
            );
            for (scope, cells) in &mut rows {
                cells.push(math(self.value(&query(term), scope, options)?));
            }
        }
        Ok(Table {
            columns: vec![Align::Right; head.len()],
            rows: std::iter::once(head).chain(rows.into_iter().map(|row| row.1)).collect(),
        })
    }

    fn caption(&mut self, kind: Kind, options: &Options) -> Result<(Anchor, Vec<Inline>), Diagnostic> {
        let anchor = match &options.label {
            Some(label) => labelled(kind, label)?,
            None => kind.anchor(None, None),
        };
        Ok((anchor, options.caption.as_ref().map(|caption| self.text(caption)).unwrap_or_default()))
    }

    fn exhibit(&mut self, exhibits: &[Exhibit], options: &Options) -> Result<Block, Failure> {
        if let [table @ Exhibit { is_plot: false, .. }] = exhibits {
            let caption = Some(self.caption(Kind::TABLE, options)?)
                .filter(|(anchor, text)| anchor.label.is_some() || !text.is_empty());
            return Ok(Block::Table(self.table(table, options)?, caption));
        }
        let (mut panels, mut legend) = (Vec::new(), options.legend.iter());
        for exhibit in exhibits {
            panels.extend(self.panels(exhibit, &mut legend, options)?);
            if !exhibit.is_plot || panels.len() > MOST_PANELS {
                return Err(self.refuse(
                    exhibit.span,
                    format!("a block shows one table, or one figure of up to {MOST_PANELS} panels"),
                    "start another block",
                ));
            }
        }
        for (panel, title) in panels.iter_mut().zip(&options.titles) {
            panel.title = Some(self.typed(title)?);
        }
        let (anchor, caption) = self.caption(Kind::FIGURE, options)?;
        Ok(Block::Figure(Picture::Drawn(Figure { panels }), anchor, caption))
    }

    /// The one figure or table of a block.
    pub(super) fn exhibits(&mut self, exhibits: &[Exhibit], options: &Options) -> Result<Block, Diagnostic> {
        budget::separately(self.setting.effort.steps, || self.exhibit(exhibits, options)).0.map_err(|failure| {
            match failure {
                Failure::Input(fault) => *fault,
                Failure::Open(reason) => {
                    Diagnostic::new(Code::Limit, format!("this cannot be shown: {}", document::reason(&reason)))
                        .hint(USAGE)
                        .at(self.script.source.place(exhibits[0].span))
                }
            }
        })
    }
}
