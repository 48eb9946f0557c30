//! A mark in words, and in a figure where there is one input.

use std::sync::PoisonError;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::budget;
use crate::budget::Effort;
use crate::homework::assignment::{Grade, Limits, Read};
use crate::homework::course::Response;
use crate::homework::marking::{
    Counterexample, Disclosure, Doubt, Examiner, Finding, Flaw, Key, Mark, Marker, Public, Task, letter,
};
use crate::kernel::expr::{Binding, Expr, Feature, Point, Range, Region};
use crate::kernel::number::Rational;
use crate::language::script::Checked;
use crate::notation::Names;
use crate::report::document::{self, Block, Figures, Inline, Style, abridged, literal, typed_label};
use crate::report::document::{Apart, Outline, TheoremWriter};
use crate::report::figure::{Content, Figure, Panel, Plot};
use crate::solver::decide::check_defined;
use crate::solver::quantity::Value;
use crate::solver::strategy::draft::Gap;
use crate::solver::strategy::{Evaluation, Outcome, evaluate};
use crate::solver::{roughly, trace};

pub const PLAIN: Style = Style { tex: false, digits: 6 };
pub const TYPESET: Style = Style { tex: true, digits: 6 };
const TEMPLATE: &str = "grade/finding.md";
/// A longer formula is shown as the start of its plain text.
const LONGEST_TEX: usize = 500;
/// What a figure may cost, and how far from 0 it looks for kinks.
const DRAWING: u64 = 300_000;
const FAR: f64 = 64.0;

pub struct Marked {
    pub mark: Mark,
    pub feedback: String,
    /// The same, typeset, if pages are to be written.
    pub blocks: Vec<Block>,
}

/// A formula that a student may have written, as Markdown.
pub fn formula(style: Style, written: impl Fn(Style) -> String) -> String {
    if style.tex {
        let tex = written(style);
        if tex.len() <= LONGEST_TEX {
            return format!("${tex}$");
        }
    }
    literal(&abridged(&written(PLAIN)))
}

/// The part of the region that holds the kinks and the counterexample.
fn window(functions: &[Expr; 2], over: &Binding, point: f64) -> Option<Binding> {
    let Region::Range(range) = &over.region else { return None };
    let [lowest, highest] = [(&range.lower, -f64::MAX), (&range.upper, f64::MAX)]
        .map(|(end, far)| end.as_ref().map_or(far, |end| roughly(&end.value)));
    let between = |from: f64, to: f64| {
        let [from, to] = [from.max(lowest), to.min(highest)].map(|end| Rational::from_f64(end).map(Expr::from));
        Some(Binding::new(&over.symbol, Range::closed(from?, to?)))
    };
    if range.ends().is_some() {
        return Some(over.clone());
    }
    let wide = between(-FAR, FAR)?;
    let kinks = functions.iter().filter_map(|function| trace(function, &wide).ok()).flat_map(|trace| trace.breakpoints);
    let (from, to) =
        kinks.map(|kink| roughly(&kink)).filter(|kink| kink.abs() < FAR).chain([point]).minmax().into_option()?;
    let margin = if to > from { (to - from) / 2.0 } else { 2.0 };
    between(from - margin, to + margin)
}

fn figure(functions: &[Expr; 2], over: &Binding, point: &Point) -> Option<Figure> {
    if functions.iter().any(|function| function.has(Feature::Quantity)) {
        return None;
    }
    let marked = roughly(point.get(&over.symbol)?);
    let over = window(functions, over, marked)?;
    functions.iter().try_for_each(|function| check_defined(function, std::slice::from_ref(&over))).ok()?;
    let labelled = functions.iter().cloned().zip(["your answer", "what was asked"].map(typed_label)).collect_vec();
    let plot = Plot { marked: Some(marked), ..document::plot(&labelled, &over).ok()? };
    Some(Figure { panels: vec![Panel { title: None, content: Content::Plot(plot) }] })
}

fn at(style: Style, at: &Counterexample) -> Data {
    let sides = at.sides.as_ref().map(|sides| {
        [&sides.left, &sides.right].map(|side| style.telling_apart(&sides.left, &sides.right).value(side))
    });
    json!({
        "point": style.point(&at.point),
        "sides": sides,
        "between": at.between.iter().map(|point| style.point(point)).collect_vec(),
    })
}

impl Key {
    pub fn shown(&self, style: Style) -> String {
        let is_number = self.value.is_constant() && !self.value.has(Feature::Quantity);
        formula(style, |style| {
            if is_number {
                style.value(&budget::separately(1_000_000, || Value::of(&self.value, style.digits)).0).alone
            } else {
                style.expr(&self.value)
            }
        })
    }
}

/// The proof of a key's value, if that had to be measured and has one formula.
fn derivation(task: &Task<'_>, key: &Key) -> Data {
    let measure = || {
        evaluate(
            &key.written,
            &if key.written.is_constant() { true.into() } else { task.domain.region() },
            Effort::DIGITS,
        )
    };
    let evaluation =
        key.written.has(Feature::Quantity).then(|| budget::separately(task.script.effort.steps, measure).0.ok());
    let basis = match evaluation.as_ref().and_then(Option::as_ref).map(Evaluation::outcome) {
        Some(Outcome::Number(derived)) => &derived.basis,
        Some(Outcome::Cases(cases)) if let [case] = cases.as_slice() => &case.result.basis,
        _ => return Data::Null,
    };
    TYPESET.proof(&Outline::of_basis(basis, &Names::default()))
}

/// Writes a theorem of a question, or a student's proof of it.
pub fn theorem_data(checked: &Checked, style: Style, write: impl FnOnce(&TheoremWriter<'_>) -> Data) -> Data {
    let (names, apart) = (&checked.names, &Apart::default());
    checked.written.as_ref().map_or(Data::Null, |written| {
        write(&TheoremWriter { style, written, names, apart, label_of: &|_| None, uses_names: true })
    })
}

pub fn key_data(task: &Task<'_>, style: Style) -> Data {
    let conditions = task.check.accept.iter().map(|condition| formula(style, |style| style.term(condition)));
    let proofs = task.check.key.iter().filter(|_| style.tex);
    let proved = task
        .exercise
        .as_ref()
        .filter(|own| style.tex && own.stated.written.as_ref().is_some_and(|own| !own.draft.steps.is_empty()));
    let design = task.construction.as_ref().map(|construction| construction.lecture.design());
    json!({
        "entries": task.check.key.iter().map(|key| key.shown(style)).collect_vec(),
        "proofs": proofs.map(|key| key.derivation.get_or_init(|| derivation(task, key))).collect_vec(),
        "conditions": conditions.collect_vec(),
        "choice": task.check.choice.map(letter),
        "proof": proved.map(|exercise| theorem_data(&exercise.stated, style, |writer| writer.whole())),
        "recipe": design.map(|design| [style.count(&design.cells), style.expr(&design.gamma.clone().into())]),
    })
}

impl Flaw {
    fn data(&self, style: Style, disclosure: Disclosure) -> Data {
        let mut data = match self {
            Self::Value(side) => json!({ "side": side.map(|side| side as i8) }),
            Self::Differs { point, values: [own, key], is_public, .. } => {
                let apart = style.telling_apart(own, key);
                json!({
                    "point": style.point(point),
                    "own": apart.value(own),
                    "key": (*is_public || disclosure == Disclosure::Shown).then(|| apart.value(key)),
                })
            }
            Self::Undefined(point) => json!({ "point": style.point(point) }),
            Self::DiffersSomewhere(found) => json!({ "point": null, "at": at(style, found) }),
            Self::Unmet { condition, public, at: found }
                if *public == Public::All || disclosure == Disclosure::Shown =>
            {
                json!({ "condition": formula(style, |style| style.term(condition)), "at": at(style, found) })
            }
            Self::Unmet { public: Public::Sides, at: found, .. } => {
                json!({ "condition": null, "point": null, "at": at(style, found) })
            }
            Self::Unmet { at: found, .. } => json!({ "condition": null, "point": style.point(&found.point) }),
            Self::Length { found, wanted } => json!({ "found": found, "wanted": wanted }),
            Self::Entry(number, flaw) => {
                let mut data = flaw.data(style, disclosure);
                data["entry"] = json!(number);
                data
            }
            Self::NotUnit(part, unit) => {
                json!({ "part": formula(style, |style| style.term(&part.term())), "unit": Limits::name(*unit) })
            }
            Self::TooLarge { size, found, most } => json!({ "size": size, "found": found, "most": most }),
            Self::FalseLink { number, link, at: found } => {
                json!({ "number": number, "link": formula(style, |style| style.term(link)), "at": at(style, found) })
            }
            Self::FalseStep(checked, position) => {
                json!({ "failure": theorem_data(checked, style, |writer| writer.failure_at(Gap::Step(*position))) })
            }
            Self::WeakChain(relation) => json!({ "relation": style.relation(*relation) }),
            Self::WrongStart(start) => json!({ "start": formula(style, |style| style.term(start)) }),
            Self::Proof(step, found) => json!({ "step": step.name(), "at": at(style, found) }),
            Self::Bound(found) => json!({ "at": at(style, found) }),
            Self::Choice | Self::NoHiddenLayer | Self::Skip | Self::WrongEnd | Self::Parameters => json!({}),
        };
        data["code"] = self.code().into();
        data
    }
}

impl Mark {
    /// How the answer was read, if it was.
    pub fn read_as(&self) -> Option<String> {
        (!self.readings.is_empty())
            .then(|| self.readings.iter().map(|reading| reading.shown(PLAIN)).unique().join("  or  "))
    }

    fn data(&self, style: Style, disclosure: Disclosure) -> Data {
        let detail = match &self.finding {
            Finding::FollowsThrough(questions) => questions.join(" and "),
            Finding::Decided(text)
            | Finding::Open(
                Doubt::Unreadable(text)
                | Doubt::Forbidden(text)
                | Doubt::Stray(text)
                | Doubt::Damaged(text)
                | Doubt::Waits(text),
            ) => text.clone(),
            Finding::Open(Doubt::Undecided(reason)) => (*reason).into(),
            Finding::Open(Doubt::Lost(loss)) => loss.cause().into(),
            Finding::Open(Doubt::OtherVariant(variant)) => (variant + 1).to_string(),
            _ => String::new(),
        };
        let detail = if self.grade == Grade::Review { abridged(&detail) } else { detail };
        let flaw = self.flaw().map(|flaw| flaw.data(style, disclosure));
        json!({
            "code": if flaw.is_some() { "" } else { self.finding.code() },
            "detail": literal(&detail),
            "flaw": flaw,
            "is_proof": matches!(self.finding, Finding::Open(Doubt::NoProof)),
            "theorem": if let Finding::Open(Doubt::Gap(checked)) = &self.finding { theorem_data(checked, style, |writer| writer.whole()) } else { Data::Null },
        })
    }
}

/// A finding in plain text. Most of a class shares a few findings.
fn worded(examiner: &Examiner<'_>, data: Data) -> Read<String> {
    let key = data.to_string();
    let known = || examiner.worded.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(text) = known().get(&key) {
        return Ok(text.clone());
    }
    let words = |block: &Block| if let Block::Paragraph(text) = block { Some(Inline::plain(text)) } else { None };
    let text = examiner.templates.blocks(TEMPLATE, data, Figures::new())?.iter().filter_map(words).join(" ");
    known().insert(key, text.clone());
    Ok(text)
}

/// The key is shown only if the task is at hand, and it was asked for.
pub fn explain(examiner: &Examiner<'_>, mark: Mark, task: Option<&Task<'_>>) -> Read<Marked> {
    let data = |style: Style| {
        let mut data = mark.data(style, examiner.key);
        data["key"] = match task {
            Some(task) if examiner.key == Disclosure::Shown && mark.grade != Grade::Correct => key_data(task, style),
            _ => Data::Null,
        };
        data
    };
    let teachers = if let Finding::Mistake(_, text, _) = &mark.finding { text.as_slice() } else { &[] };
    let feedback = [Inline::plain(teachers), worded(examiner, data(PLAIN))?]
        .iter()
        .flat_map(|text| text.split_whitespace())
        .join(" ");
    let drawn = || match mark.flaw() {
        Some(Flaw::Differs { point, graphs: Some((functions, over)), .. }) => {
            budget::separately(DRAWING, || figure(functions, over, point)).0
        }
        _ => None,
    };
    let mut blocks = Vec::new();
    if examiner.typesets {
        if !teachers.is_empty() {
            blocks.push(Block::Paragraph(teachers.into()));
        }
        blocks.extend(examiner.templates.blocks(
            TEMPLATE,
            data(TYPESET),
            drawn().map(|figure| ("graphs", figure)).into_iter().collect(),
        )?);
    }
    Ok(Marked { mark, feedback, blocks })
}

impl Marked {
    /// `earlier` holds the student's answer to each question that this one follows.
    pub fn new(marker: &mut Marker<'_>, position: usize, response: &Response, earlier: &[&Response]) -> Read<Self> {
        let examiner = marker.paper.examiner;
        let mark = marker.mark(position, response, earlier)?;
        explain(examiner, mark, Some(marker.task(position)?))
    }
}
