//! The panels of a `plot` statement.

use itertools::Itertools;

use super::exhibit::query;
use super::options::Options;
use super::runner::Runner;
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::kernel::expr::{Binding, Expr, Region};
use crate::kernel::number::Rational;
use crate::language::script::{Answer, Object};
use crate::language::syntax::Exhibit;
use crate::networks::construction::Failure;
use crate::notation::{Binder, Set, Shape, Term};
use crate::report::document::{self, Drawing, typed_label};
use crate::report::figure::{Axis, Content, Curve, Figure, Label, Map, Panel, Plot, Surface};
use crate::solver::{Stop, faces, roughly, sample};

const MOST_CURVES: usize = 6;
/// The values of a curve that has to be computed point by point, and the shades along a map.
const SAMPLES: u32 = 40;
const TOO_ROUGH: Stop = Stop::Unsupported("a value is not known well enough, or has a free symbol");
pub const USAGE: &str = "write plot f(x), g(x) for x in [0, 1], with one or two regions; \
                         or for a construction plot T, T.pulse, T.bump or T.layers";

/// The labels that are still to be given out.
type Legend<'a> = std::slice::Iter<'a, Excerpt>;

impl Runner<'_> {
    pub(super) fn typed(&self, text: &Excerpt) -> Result<Label, Diagnostic> {
        let part = |(position, part): (usize, &str)| {
            if position % 2 == 0 { Ok(part.into()) } else { self.macros.expand(part) }
        };
        let parts: Result<Vec<String>, Diagnostic> = text.text.split('$').enumerate().map(part).collect();
        let parts = parts.map_err(|fault| fault.at(text.whole()))?;
        Ok(typed_label(&parts.join("$")))
    }

    fn named(&self, term: &Term, typed: Option<&Excerpt>) -> Result<Label, Diagnostic> {
        typed.map_or_else(|| Ok(Label::formula(&self.tex(term))), |typed| self.typed(typed))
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
            let middle = match &answer {
                Answer::Value(evaluation, ..) => {
                    let value = evaluation.value().enclosure;
                    if value.reaches(1) { value.middle() } else { None }
                }
                Answer::Shape(_) => None,
            };
            let middle = middle.ok_or_else(|| Failure::Open(answer.shortfall().unwrap_or(TOO_ROUGH)))?;
            Ok([roughly(input), middle.to_f64()])
        };
        inputs.iter().map(point).collect()
    }

    fn curves(&mut self, exhibit: &Exhibit, labels: Vec<Label>, options: &Options) -> Result<Plot, Failure> {
        let binder = &exhibit.over[0];
        let (functions, over) = self.script.functions(&exhibit.terms, &exhibit.over)?;
        let discrete = over[0].region.is_discrete();
        if let Some(functions) = functions
            && !discrete
            && options.logarithmic == [false; 2]
        {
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

    pub(super) fn panels(
        &mut self,
        exhibit: &Exhibit,
        legend: &mut Legend<'_>,
        options: &Options,
    ) -> Result<Vec<Panel>, Failure> {
        let labels: Vec<Label> = exhibit.terms.iter().map(|term| self.named(term, legend.next())).try_collect()?;
        let axis = |runner: &Self, position: usize| {
            runner.named(&Term::name(&exhibit.over[position].name), options.axes[position].as_ref())
        };
        let content = match (exhibit.over.len(), labels.len()) {
            (0, 1) => return Ok(self.object(&exhibit.terms[0])?.panels),
            (1, ..=MOST_CURVES) => {
                let mut plot = self.curves(exhibit, labels, options)?;
                plot.x = Axis { label: axis(self, 0)?, logarithmic: options.logarithmic[0], ..plot.x };
                if let Some(typed) = &options.axes[1] {
                    plot.y.label = self.typed(typed)?;
                }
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
}
