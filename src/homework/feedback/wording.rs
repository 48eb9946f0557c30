//! A mark in words, and in a figure where there is one input.

use std::sync::PoisonError;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::graphs::graphs;
use super::shown::Shown;
use crate::budget;
use crate::budget::Effort;
use crate::diagnostic::Source;
use crate::homework::answer::selection::letter;
use crate::homework::assignment::{Comparison, Grade, Limits, Read};
use crate::homework::course::Response;
use crate::homework::marking::{
    Counterexample, Disclosure, Doubt, Examiner, Finding, Flaw, Key, Mark, Marker, Public, Task, Unreadable,
};
use crate::kernel::expr::Feature;
use crate::language::script::Checked;
use crate::notation::{Names, Shape, Term};
use crate::report::document::{self, Block, Figures, Inline, Punctuation, Style, abridged, literal};
use crate::report::document::{Apart, Outline, TheoremWriter};
use crate::solver::quantity::Value;
use crate::solver::roughly;
use crate::solver::strategy::draft::Gap;
use crate::solver::strategy::{Evaluation, Outcome, evaluate};

pub const PLAIN: Style = Style { tex: false, digits: 6 };
pub const TYPESET: Style = Style { tex: true, digits: 6 };
const TEMPLATE: &str = "grade/finding.md";
/// A longer formula is shown as the start of its plain text.
const LONGEST_TEX: usize = 500;
const MOST_REMEMBERED: usize = 4096;
/// The cause of a fault quotes the answer, and so may be longer than other remarks.
const LONGEST_CAUSE: usize = 400;

pub struct Marked {
    pub mark: Mark,
    pub shown: Shown,
    pub feedback: String,
    /// What is typeset of the key, if that is to be shown.
    key: Option<Box<Data>>,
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

/// A key that is a calculation, with the value of each of the teacher's numbers put in.
fn calculation(task: &Task<'_>, key: &Key, style: Style) -> Option<String> {
    let number = |name: &str| task.script.own_definitions().find(|own| own.name == name && own.parameters.is_empty());
    let mut term = &key.term;
    while let Shape::Name(name) = &term.shape {
        term = &number(name)?.body;
    }
    let (mut script, mut filled) = (task.script.clone(), term.clone());
    for name in term.names().filter(|name| number(name).is_some()) {
        filled = filled.with(name, &script.number(&Term::name(name), &script.top()).ok()?.term());
    }
    let value = key.value.number().map(|_| key.value.term()).filter(|_| !key.written.has(Feature::Quantity))?;
    (filled.to_string() != value.to_string()).then(|| format!("{} = {}", style.term(&filled), style.term(&value)))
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
        "calculations": task.check.key.iter().filter(|_| style.tex).filter_map(|key| calculation(task, key, style)).collect_vec(),
        "model": null,
        "conditions": conditions.collect_vec(),
        "choice": task.check.choice.as_ref().map(|right| right.iter().map(|position| letter(*position)).join("), (")),
        "choices": task.check.choice.as_ref().map(|right| right.len()),
        "is_set": task.question.comparison == Comparison::Unordered,
        "is_order": matches!(task.question.comparison, Comparison::Order(_)),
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
            Self::Member(extra) => {
                json!({ "extra": extra.as_ref().map(|member| formula(style, |style| style.expr(member))) })
            }
            Self::Order(name, side) => json!({ "variable": style.term(&Term::name(name)), "side": *side as i8 }),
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
    fn data(&self, style: Style, disclosure: Disclosure) -> Data {
        let detail = match &self.finding {
            Finding::FollowsThrough(questions) => questions.join(" and "),
            // A typeset comment follows as blocks of its own.
            Finding::Decided(_) if style.tex => String::new(),
            Finding::Decided(text)
            | Finding::Open(
                Doubt::Unreadable(Unreadable { cause: text, .. })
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
        let is_cause = matches!(self.finding, Finding::Open(Doubt::Unreadable(Unreadable { span: Some(_), .. })));
        let detail = if self.grade == Grade::Review && !(is_cause && detail.len() < LONGEST_CAUSE) {
            abridged(&detail)
        } else {
            detail
        };
        let justification = match &self.finding {
            Finding::Open(Doubt::Justification { earned, share, finding }) => json!({
                "earned": earned.to_string(),
                "share": share.to_string(),
                "flaw": Mark::of(Finding::clone(finding)).flaw().map(|flaw| flaw.data(style, disclosure)),
            }),
            _ => Data::Null,
        };
        let flaw = self.flaw().map(|flaw| flaw.data(style, disclosure));
        json!({
            "code": if flaw.is_some() { "" } else { self.finding.code() },
            "detail": literal(&detail),
            "flaw": flaw,
            "justification": justification,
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
    if known().len() < MOST_REMEMBERED {
        known().insert(key, text.clone());
    }
    Ok(text)
}

/// A person's comment, which is Markdown with formulas. One that is not well formed stays as it was typed.
pub fn comment(text: &str) -> Vec<Block> {
    match document::read(&Source::new("comment", text).excerpt(), Punctuation::AsTyped, &mut Figures::new()) {
        (blocks, faults) if faults.is_empty() => blocks,
        _ => vec![Block::Paragraph(vec![Inline::Text(text.into())])],
    }
}

fn finding(examiner: &Examiner<'_>, mark: &Mark, style: Style, key: Data) -> Data {
    let mut data = mark.data(style, examiner.key);
    data["is_preview"] = examiner.assignment.copy.is_some().into();
    data["key"] = key;
    data
}

/// What the teacher says of a named mistake.
fn teachers(mark: &Mark) -> &[Inline] {
    if let Finding::Mistake(_, text, _) = &mark.finding { text } else { &[] }
}

impl Marked {
    /// The key is shown only if the task is at hand, and it was asked for.
    fn of(examiner: &Examiner<'_>, mark: Mark, task: Option<&Task<'_>>) -> Read<Self> {
        let task = task.filter(|_| examiner.key == Disclosure::Shown && mark.grade != Grade::Correct);
        let plain = finding(examiner, &mark, PLAIN, task.map_or(Data::Null, |task| key_data(task, PLAIN)));
        let texts = [Inline::plain(teachers(&mark)), worded(examiner, plain)?];
        Ok(Self {
            shown: Shown::of(&mark),
            feedback: texts.iter().flat_map(|text| text.split_whitespace()).join(" "),
            key: task.filter(|_| examiner.typesets).map(|task| key_data(task, TYPESET).into()),
            mark,
        })
    }

    /// `earlier` holds the student's answer to each question that this one follows.
    pub fn new(marker: &mut Marker<'_>, position: usize, response: &Response, earlier: &[&Response]) -> Read<Self> {
        let examiner = marker.paper.examiner;
        let mark = marker.mark(position, response, earlier)?;
        Self::of(examiner, mark, Some(marker.task(position)?))
    }

    /// The same answer with another mark.
    pub fn remarked(&self, examiner: &Examiner<'_>, mark: Mark) -> Read<Self> {
        Ok(Self { shown: self.shown.clone(), ..Self::of(examiner, mark, None)? })
    }

    /// The feedback, typeset and drawn.
    pub fn blocks(&self, examiner: &Examiner<'_>) -> Read<Vec<Block>> {
        let drawn = match self.mark.flaw() {
            Some(Flaw::Differs { point, graphs: Some((functions, over)), .. }) => point
                .get(&over.symbol)
                .and_then(|at| graphs(functions, &["your answer", "what was asked"], over, Some(roughly(at)))),
            _ => None,
        };
        let mut blocks = Vec::new();
        if !teachers(&self.mark).is_empty() {
            blocks.push(Block::Paragraph(teachers(&self.mark).into()));
        }
        let data = finding(examiner, &self.mark, TYPESET, self.key.as_deref().cloned().unwrap_or_default());
        blocks.extend(examiner.templates.blocks(
            TEMPLATE,
            data,
            drawn.map(|figure| ("graphs", figure)).into_iter().collect(),
        )?);
        if let Finding::Decided(text) = &self.mark.finding {
            blocks.extend(comment(text));
        }
        Ok(blocks)
    }
}
