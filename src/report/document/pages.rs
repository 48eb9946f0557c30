//! What a command found, as its full derivation or as a summary for the terminal.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::anchor::Sections;
use super::apart::Apart;
use super::comparison::Comparison;
use super::facts::{abridged, literal, reason};
use super::lecture::Detail;
use super::numbers::Style;
use super::outline::Outline;
use super::templates::{Figures, Templates};
use super::theorem::TheoremWriter;
use super::tree::{Block, Document};
use crate::budget::Effort;
use crate::diagnostic::Diagnostic;
use crate::kernel::expr::{Expr, Symbol};
use crate::language::script::{Answer, Checked, Domain, Evaluated, PRELUDE, Report, Written};
use crate::language::syntax::{Definition, Query};
use crate::networks::Lecture;
use crate::networks::construction::{Construction, Recipe, Sweep, Tuning};
use crate::networks::grid::Rounding;
use crate::notation::Term;
use crate::solver::signs::Case;
use crate::solver::strategy::{Derived, Outcome, Verdict};

/// What becomes of a document whose claims fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnFailure {
    /// It is not written, and no flag changes that.
    Stop,
    /// It is not written, though `--draft` would.
    OfferDraft,
    WriteDraft,
}

/// What `prove` and `tune` say of networks in files.
#[derive(Default)]
pub struct Extras {
    pub comparison: Option<Comparison>,
    /// The name of the file that is written in floating point, and what that adds.
    pub rounding: Option<(String, Rounding)>,
}

impl Extras {
    fn add_to(&self, data: &mut Data, style: Style, lecture: &Lecture, detail: Detail) {
        let target = &lecture.design().target;
        data["compared"] =
            json!(self.comparison.as_ref().map(|own| own.data(style, target, detail != Detail::Summary)));
        data["rounding"] =
            json!(self.rounding.as_ref().map(|(file, rounding)| style.rounding(file, rounding, lecture)));
    }

    fn figures(&self, construction: &Construction) -> Figures {
        self.comparison.as_ref().map(|own| own.figures(&construction.lecture.design().target)).unwrap_or_default()
    }
}

/// The result of one command.
pub enum Subject {
    Prove(Vec<Definition>, Box<Construction>, Box<Extras>),
    /// `prove` with a symbol for the accuracy.
    Recipe(Vec<Definition>, Box<Recipe>),
    Tune(Box<Tuning>, Box<Extras>),
    Sweep(Sweep),
    Check(Vec<Report>),
    /// The claims of a handout or a problem sheet.
    Handout(Report, OnFailure),
    /// A value, and the digits that the user asked for.
    Eval(Box<Evaluated>, Option<u32>),
}

impl Style {
    /// Plain text keeps every name as it was typed.
    fn apart<'a>(self, definitions: impl IntoIterator<Item = &'a Definition>) -> Apart {
        if self.tex { Apart::from_built_ins(definitions) } else { Apart::default() }
    }

    pub fn claim(self, checked: &Checked, apart: &Apart, detail: Detail) -> Data {
        let checked = &apart.checked(checked);
        let (assertion, domain) = (&checked.assertion, checked.domain());
        let theorem = |written: &Arc<Written>| {
            let writer = TheoremWriter {
                style: self,
                written,
                names: &checked.names,
                apart,
                label_of: &|_| None,
                uses_names: false,
            };
            if detail == Detail::Summary { writer.statement() } else { writer.whole() }
        };
        let has_proof = detail != Detail::Summary && checked.written.is_none();
        json!({
            "statement": self.term(&assertion.statement),
            "text": literal(&abridged(checked.place.text())),
            "over": self.binders(&assertion.over),
            "given": assertion.given.as_ref().map(|given| self.term(given)),
            "free": self.symbols(&checked.free),
            "has_free_i": checked.free.contains(&Symbol::new("i")),
            "narrowed": domain != Domain::Whole,
            "defined_when": if let Domain::Where(condition) = &domain { Some(self.condition(condition)) } else { None },
            "file": literal(&checked.place.source.name),
            "line": checked.place.line(),
            "expected": assertion.expected,
            "outcome": checked.outcome().name(),
            "fact": self.fact(&checked.fact),
            "proof": has_proof.then(|| self.proof(&Outline::of_claim(checked))),
            "theorem": checked.written.as_ref().map(theorem),
        })
    }

    fn check(self, reports: &[Report], detail: Detail) -> Data {
        let count = |outcome: Verdict| {
            reports.iter().flat_map(|report| &report.claims).filter(|claim| claim.outcome() == outcome).count()
        };
        let script = |report: &Report| {
            let claim = |claim: &Checked| {
                let is_earlier = |definition: &&Definition| definition.span.start < claim.assertion.span.start;
                self.claim(claim, &self.apart(report.definitions.iter().filter(is_earlier)), detail)
            };
            let statements = report.claims.iter().flat_map(Checked::terms);
            let own = self.apart(&report.definitions).definitions(&report.definitions);
            let definitions = [PRELUDE.networks_behind(statements, &report.definitions), own].concat();
            let claims = report.claims.iter().map(claim).collect_vec();
            json!({ "definitions": self.definitions(&definitions), "claims": claims })
        };
        json!({
            "scripts": reports.iter().map(script).collect_vec(),
            "upheld": count(Verdict::Proved),
            "failed": count(Verdict::Refuted),
            "open": count(Verdict::Undecided),
        })
    }

    pub fn answer(self, query: &Query, answer: &Answer, digits: Option<u32>, detail: Detail) -> Data {
        let mut data = json!({
            "term": self.term(&query.term),
            "given": query.given.as_ref().map(|given| self.term(given)),
            "digits": digits,
        });
        let (evaluation, stretches, names) = match answer {
            Answer::Value(evaluation, stretches, names) => (evaluation, stretches, names),
            Answer::Shape(shape) => {
                data["shape"] = self.shape(shape);
                return data;
            }
        };
        data["stretches"] = stretches.iter().map(|stretch| self.stretch(stretch)).collect();
        match evaluation.outcome() {
            Outcome::Open(stop) => data["reason"] = literal(reason(stop)).into(),
            Outcome::Number(derived) => {
                let (value, enclosure) = (&derived.value, &derived.value.enclosure);
                let formula = value.formula.as_ref().filter(|formula| formula.is_writable());
                data["value"] = json!(self.value(value));
                let is_fraction = formula.and_then(Expr::number).is_some_and(|number| !number.is_integer());
                let formula = if is_fraction {
                    Self { tex: false, ..self }.wieldy(value)
                } else {
                    formula.map(ToString::to_string)
                };
                let is_told = formula.is_some() && enclosure.lower == enclosure.upper;
                data["formula"] = json!(formula);
                data["interval"] = json!((!is_told).then(|| self.interval(enclosure)));
                data["short"] = (!enclosure.reaches(digits.unwrap_or(Effort::DIGITS))).into();
                data["premises"] = derived.premises.iter().map(|premise| self.measured(premise)).collect();
                let outline = || Outline::of_value(query, derived, digits.unwrap_or(Effort::DIGITS), names);
                data["proof"] = json!((detail != Detail::Summary).then(|| self.proof(&outline())));
            }
            Outcome::Cases(cases) => {
                let case = |case: &Case<Derived<_>>| {
                    let mut data = self.formula_case(&case.when, &case.result.value);
                    data["proof"] =
                        json!((detail != Detail::Summary).then(|| self.proof(&Outline::of_case(query, case, names))));
                    data
                };
                data["cases"] = cases.iter().map(case).collect();
            }
        }
        data
    }
}

/// Whether there is a value, and to the digits that were asked for.
fn is_computed(answer: &Answer, digits: Option<u32>) -> bool {
    let Answer::Value(evaluation, ..) = answer else { return true };
    let value = evaluation.value();
    match (evaluation.outcome(), digits) {
        (Outcome::Cases(_), _) => true,
        (_, Some(digits)) => value.enclosure.reaches(digits),
        (_, None) => value.formula.is_some() || value.enclosure.ends().is_some(),
    }
}

impl Subject {
    /// The verdict that the exit status follows.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Prove(_, construction, _) => construction.lecture.verdict(),
            Self::Recipe(_, recipe) => recipe.verdict(),
            Self::Tune(tuning, _) => tuning.verdict(),
            // A sweep asserts nothing, so a row that fails is no failure.
            Self::Sweep(sweep) if sweep.rows.iter().any(|row| row.lecture.verdict() == Verdict::Undecided) => {
                Verdict::Undecided
            }
            Self::Sweep(_) => Verdict::Proved,
            Self::Check(reports) => reports
                .iter()
                .flat_map(|report| &report.claims)
                .map(Checked::outcome)
                .max()
                .unwrap_or(Verdict::Undecided),
            Self::Handout(report, _) => report.claims.iter().map(Checked::outcome).max().unwrap_or(Verdict::Proved),
            Self::Eval(evaluated, digits) if is_computed(&evaluated.answer, *digits) => Verdict::Proved,
            Self::Eval(..) => Verdict::Undecided,
        }
    }

    /// The digits that enclosures aim for.
    pub fn digits(&self) -> u32 {
        match self {
            Self::Prove(_, construction, _) => construction.digits(),
            Self::Recipe(..) => Effort::NORM_DIGITS,
            Self::Tune(tuning, _) => tuning.construction.digits(),
            Self::Sweep(sweep) => sweep.rows.first().map_or(Effort::NORM_DIGITS, Construction::digits),
            Self::Check(_) | Self::Handout(..) => 5,
            Self::Eval(_, digits) => digits.unwrap_or(Effort::DIGITS),
        }
    }

    /// The name of its template, and what that prints.
    fn data(&self, detail: Detail) -> (&'static str, Data) {
        let style = Style { tex: detail == Detail::Derivation, digits: self.digits() + 2 };
        let (name, mut data) = match self {
            Self::Prove(definitions, construction, extras) => {
                let mut data = construction.data(definitions, detail);
                extras.add_to(&mut data, style, &construction.lecture, detail);
                ("prove.md", data)
            }
            Self::Recipe(definitions, recipe) => ("recipe.md", style.recipe(recipe, definitions, detail)),
            Self::Tune(tuning, extras) => {
                let mut data = style.tuning(tuning);
                extras.add_to(&mut data, style, &tuning.construction.lecture, detail);
                ("tune.md", data)
            }
            Self::Sweep(sweep) => ("sweep.md", style.sweep(sweep)),
            Self::Check(reports) => ("check.md", style.check(reports, detail)),
            Self::Handout(report, on_failure) => {
                let mut data = style.check(std::slice::from_ref(report), detail);
                data["draft"] = match on_failure {
                    OnFailure::Stop => Data::Null,
                    OnFailure::OfferDraft => false.into(),
                    OnFailure::WriteDraft => true.into(),
                };
                ("handout.md", data)
            }
            Self::Eval(evaluated, digits) => {
                let apart = style.apart(&evaluated.definitions);
                let mut data =
                    style.answer(&apart.query(&evaluated.query), &apart.answer(&evaluated.answer), *digits, detail);
                let networks = PRELUDE.networks_behind([&evaluated.query.term], &evaluated.definitions);
                data["definitions"] =
                    style.definitions(&[networks, apart.definitions(&evaluated.definitions)].concat()).into();
                ("eval.md", data)
            }
        };
        data["tex"] = style.tex.into();
        (name, data)
    }

    pub fn derivation(&self, templates: &Templates) -> Result<Document, Diagnostic> {
        let figures = match self {
            Self::Prove(_, construction, extras) => {
                construction.figures().into_iter().chain(extras.figures(construction)).collect()
            }
            Self::Tune(tuning, extras) => extras.figures(&tuning.construction),
            Self::Sweep(sweep) => sweep.figures(),
            _ => Figures::new(),
        };
        let (name, data) = self.data(Detail::Derivation);
        templates.page(name, data, figures).map(numbered)
    }

    pub fn summary(&self, templates: &Templates, detail: Detail) -> Result<Vec<Block>, Diagnostic> {
        let (name, data) = self.data(detail);
        templates.blocks(&format!("terminal/{name}"), data, Figures::new())
    }
}

fn numbered(mut document: Document) -> Document {
    document.number(Sections::Plain);
    document
}

impl Construction {
    /// Those of the definitions that its derivation has to print in another way.
    pub fn apart(&self, definitions: &[Definition]) -> Apart {
        let inputs = self.lecture.design().target.inputs.iter().map(|input| Term::name(input.to_string()));
        Apart::from_theorem(definitions, &self.written.term, &inputs.collect_vec())
    }

    fn data(&self, definitions: &[Definition], detail: Detail) -> Data {
        let style = Style { tex: detail == Detail::Derivation, digits: self.digits() + 2 };
        let mut data = style.construction(self, detail);
        let apart = if detail == Detail::Derivation { self.apart(definitions) } else { Apart::default() };
        data["setting"]["target"] = style.term(&apart.term(&self.written.term)).into();
        data["definitions"] = style.definitions(&apart.definitions(definitions)).into();
        data["tex"] = (detail == Detail::Derivation).into();
        data
    }

    /// The whole theorem for its target, step by step.
    pub fn derivation(&self, definitions: &[Definition], templates: &Templates) -> Result<Document, Diagnostic> {
        templates.page("prove.md", self.data(definitions, Detail::Derivation), self.figures())
    }
}
