//! What a command found, as its full derivation or as a summary for the terminal.

use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value as Data, json};
use tera::{Context, Delimiters, Tera};

use super::facts::literal;
use super::{Document, Style, reason};
use crate::budget::Effort;
use crate::construction::{Construction, Sweep, Tuning};
use crate::order::Case;
use crate::proof::{Derived, Outcome, Verdict};
use crate::script::{Answer, Checked, Evaluated, Report};
use crate::syntax::Definition;

macro_rules! templates {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

pub static TEMPLATES: LazyLock<Tera> = LazyLock::new(|| {
    let mut tera = Tera::new();
    // Braces belong to TeX.
    let [block_start, block_end, variable_start, variable_end, comment_start, comment_end] =
        ["<%", "%>", "<<", ">>", "<#", "#>"].map(Into::into);
    tera.set_delimiters(Delimiters {
        block_start,
        block_end,
        variable_start,
        variable_end,
        comment_start,
        comment_end,
    })
    .expect("each delimiter has two bytes");
    let templates = templates![
        "article.tex",
        "check.md",
        "eval.md",
        "prove.md",
        "sweep.md",
        "tune.md",
        "parts/advice.md",
        "parts/definitions.md",
        "parts/designs.md",
        "parts/errors.md",
        "parts/finding.md",
        "parts/hypothesis.md",
        "parts/kinks.md",
        "parts/network.md",
        "parts/place.md",
        "parts/quantity.md",
        "parts/shape.md",
        "parts/steep.md",
        "parts/sweep.md",
        "parts/threshold.md",
        "parts/verdict.md",
        "terminal/check.md",
        "terminal/eval.md",
        "terminal/prove.md",
        "terminal/sweep.md",
        "terminal/tune.md",
    ];
    tera.add_raw_templates(templates).unwrap_or_else(|error| panic!("a built-in template is malformed: {error}"));
    tera
});

/// The result of one command.
pub enum Subject {
    Prove(Vec<Definition>, Box<Construction>),
    Tune(Box<Tuning>),
    Sweep(Sweep),
    Check(Vec<Report>),
    /// A value, and the digits that the user asked for.
    Eval(Box<Evaluated>, Option<u32>),
}

impl Style {
    fn claim(self, checked: &Checked) -> Data {
        let assertion = &checked.assertion;
        json!({
            "statement": self.term(&assertion.statement),
            "text": literal(&checked.place.text().split_whitespace().join(" ")),
            "over": self.binders(&assertion.over),
            "given": assertion.given.as_ref().map(|given| self.term(given)),
            "free": self.symbols(&checked.free),
            "file": literal(&checked.place.source.name),
            "line": checked.place.line(),
            "expected": assertion.expected,
            "outcome": checked.outcome().name(),
            "fact": self.fact(&checked.fact),
        })
    }

    fn check(self, reports: &[Report]) -> Data {
        let count = |outcome: Verdict| {
            reports.iter().flat_map(|report| &report.claims).filter(|claim| claim.outcome() == outcome).count()
        };
        let script = |report: &Report| json!({ "definitions": self.definitions(&report.definitions), "claims": report.claims.iter().map(|claim| self.claim(claim)).collect_vec() });
        json!({ "scripts": reports.iter().map(script).collect_vec(), "upheld": count(Verdict::Proved), "failed": count(Verdict::Refuted), "open": count(Verdict::Undecided) })
    }

    fn eval(self, evaluated: &Evaluated, digits: Option<u32>) -> Data {
        let premises = |premises: &[_]| premises.iter().map(|premise| self.measured(premise)).collect_vec();
        let query = &evaluated.query;
        let mut data = json!({
            "definitions": self.definitions(&evaluated.definitions),
            "term": self.term(&query.term),
            "given": query.given.as_ref().map(|given| self.term(given)),
            "digits": digits,
        });
        match &evaluated.answer {
            Answer::Shape(shape) => data["shape"] = self.shape(shape),
            Answer::Value(evaluation, stretches) => {
                data["stretches"] = stretches.iter().map(|stretch| self.stretch(stretch)).collect();
                match evaluation.outcome() {
                    Outcome::Open(stop) => data["reason"] = literal(reason(stop)).into(),
                    Outcome::Number(derived) => {
                        let value = &derived.value;
                        data["value"] = json!(self.value(value));
                        data["formula"] = json!(
                            value.formula.as_ref().filter(|formula| formula.is_writable()).map(ToString::to_string)
                        );
                        data["interval"] = json!(
                            (value.enclosure.lower != value.enclosure.upper).then(|| self.interval(&value.enclosure))
                        );
                        data["short"] = (!value.enclosure.reaches(digits.unwrap_or(Effort::DIGITS))).into();
                        data["premises"] = premises(&derived.premises).into();
                    }
                    Outcome::Cases(cases) => {
                        let case = |case: &Case<Derived<_>>| json!({ "when": (!case.when.is(1)).then(|| self.condition(&case.when)), "value": self.expr(&case.result.value), "premises": premises(&case.result.premises) });
                        data["cases"] = cases.iter().map(case).collect();
                    }
                }
            }
        }
        data
    }
}

impl Subject {
    /// The verdict that the exit status follows.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Prove(_, construction) => construction.lecture.verdict(),
            Self::Tune(tuning) => tuning.verdict(),
            // A sweep asserts nothing, so a row that fails is no failure.
            Self::Sweep(sweep) => {
                if sweep.rows.iter().any(|row| row.lecture.verdict() == Verdict::Undecided) {
                    Verdict::Undecided
                } else {
                    Verdict::Proved
                }
            }
            Self::Check(reports) => reports
                .iter()
                .flat_map(|report| &report.claims)
                .map(Checked::outcome)
                .max()
                .unwrap_or(Verdict::Undecided),
            Self::Eval(evaluated, digits) => {
                let is_computed = match &evaluated.answer {
                    Answer::Shape(_) => true,
                    Answer::Value(evaluation, _) => match (evaluation.outcome(), evaluation.value()) {
                        (Outcome::Cases(_), _) => true,
                        (_, value) => digits
                            .map_or(value.formula.is_some() || value.enclosure.ends().is_some(), |digits| {
                                value.enclosure.reaches(digits)
                            }),
                    },
                };
                if is_computed { Verdict::Proved } else { Verdict::Undecided }
            }
        }
    }

    /// The digits that enclosures aim for.
    pub fn digits(&self) -> u32 {
        match self {
            Self::Prove(_, construction) => construction.digits(),
            Self::Tune(tuning) => tuning.construction.digits(),
            Self::Sweep(sweep) => sweep.rows.first().map_or(Effort::NORM_DIGITS, Construction::digits),
            Self::Check(_) => 5,
            Self::Eval(_, digits) => digits.unwrap_or(Effort::DIGITS),
        }
    }

    fn page(&self, folder: &str, tex: bool) -> Document {
        let style = Style { tex, digits: self.digits() + 2 };
        let (name, data) = match self {
            Self::Prove(definitions, construction) => {
                let mut data = style.construction(construction, tex);
                data["definitions"] = style.definitions(definitions).into();
                ("prove.md", data)
            }
            Self::Tune(tuning) => ("tune.md", style.tuning(tuning)),
            Self::Sweep(sweep) => ("sweep.md", style.sweep(sweep)),
            Self::Check(reports) => ("check.md", style.check(reports)),
            Self::Eval(evaluated, digits) => ("eval.md", style.eval(evaluated, *digits)),
        };
        let mut context = Context::new();
        data.as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| context.insert_value(key.clone(), convert(value)));
        context.insert("tex", &tex);
        let markdown = TEMPLATES
            .render(&format!("{folder}{name}"), &context)
            .unwrap_or_else(|error| panic!("a built-in template failed: {error}"));
        Document::from_markdown(&markdown)
    }

    pub fn derivation(&self) -> Document {
        self.page("", true)
    }

    pub fn summary(&self) -> Document {
        self.page("terminal/", false)
    }
}

/// JSON numbers keep their digits as text, which Tera would not take for numbers.
fn convert(data: &Data) -> tera::Value {
    match data {
        Data::Number(number) => number.as_i64().unwrap_or(i64::MAX).into(),
        Data::Array(items) => items.iter().map(convert).collect_vec().into(),
        Data::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key.clone(), convert(value)))
            .collect::<std::collections::BTreeMap<_, _>>()
            .into(),
        other => tera::Value::from_serializable(other),
    }
}
