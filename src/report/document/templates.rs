//! The templates, built in or replaced file by file.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use serde_json::Value as Data;
use tera::{Context, Delimiters, Tera};

use super::markdown::{Host, Punctuation, read};
use super::tree::{Block, Document, Picture};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::notation::{RELU, yielding};
use crate::report::figure::Figure;

macro_rules! templates {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../../templates/", $name)))),*] };
}

/// The name and the text of each template.
pub const BUILT_IN: &[(&str, &str)] = templates![
    "article.tex",
    "check.md",
    "eval.md",
    "fragment.tex",
    "grade/answer.md",
    "grade/finding.md",
    "grade/flaw.md",
    "grade/heading.md",
    "grade/key.md",
    "grade/network.md",
    "grade/preview.md",
    "grade/questions.md",
    "grade/reading.md",
    "grade/remarks.md",
    "grade/review.md",
    "grade/rules.md",
    "grade/score.md",
    "grade/sheet.md",
    "grade/summary.md",
    "gradescope/run_autograder",
    "gradescope/setup.sh",
    "handout/claim.md",
    "handout/definition.md",
    "handout/draft.md",
    "handout/numbers.md",
    "handout/value.md",
    "page.css",
    "page.html",
    "parts/advice.md",
    "parts/commands.tex",
    "parts/compared.md",
    "parts/definitions.md",
    "parts/designs.md",
    "parts/domain.md",
    "parts/errors.md",
    "parts/finding.md",
    "parts/fonts.tex",
    "parts/hypothesis.md",
    "parts/kinks.md",
    "parts/network.md",
    "parts/place.md",
    "parts/proof.md",
    "parts/proof-absurdity.md",
    "parts/proof-chain.md",
    "parts/proof-line.md",
    "parts/proof-pieces.md",
    "parts/proof-rule.md",
    "parts/trusted.md",
    "parts/rounding.md",
    "parts/shape.md",
    "parts/steep.md",
    "parts/sweep.md",
    "parts/theorem.md",
    "parts/theorem-by.md",
    "parts/theorem-counterexample.md",
    "parts/theorem-failure.md",
    "parts/theorem-line.md",
    "parts/threshold.md",
    "parts/verdict.md",
    "prove.md",
    "recipe.md",
    "slides.tex",
    "sweep.md",
    "terminal/check.md",
    "terminal/eval.md",
    "terminal/grade.md",
    "terminal/handout.md",
    "terminal/preview.md",
    "terminal/prove.md",
    "terminal/recipe.md",
    "terminal/sheet.md",
    "terminal/sweep.md",
    "terminal/theorem.md",
    "terminal/try.md",
    "terminal/tune.md",
    "tune.md",
];

/// The figures that a template may show, by the address that it gives as a picture's.
pub type Figures = BTreeMap<&'static str, Figure>;

#[derive(Default)]
pub struct Templates {
    own: BTreeMap<&'static str, Arc<Source>>,
    /// Parsing them all is a good part of a short run, and JSON needs none.
    engine: OnceLock<Result<Tera, Diagnostic>>,
}

impl Host for Figures {
    fn picture(&mut self, address: &str) -> Result<Picture, Diagnostic> {
        let missing = || {
            Diagnostic::new(Code::Template, format!("there is no figure `{address}` here"))
                .hint("show it only if it is in `figures`")
        };
        self.get(address).cloned().map(Picture::Drawn).ok_or_else(missing)
    }
}

/// JSON numbers keep their digits as text, which Tera would not take for numbers.
fn convert(data: &Data) -> tera::Value {
    match data {
        Data::Number(number) => number.as_i64().unwrap_or(i64::MAX).into(),
        Data::Array(items) => items.iter().map(convert).collect_vec().into(),
        Data::Object(fields) => {
            fields.iter().map(|(key, value)| (key.clone(), convert(value))).collect::<BTreeMap<_, _>>().into()
        }
        other => tera::Value::from_serializable(other),
    }
}

/// In the prose of a template, σ is the ReLU and F a function that is too long to write. Both give way to a user's.
fn marked(name: &str, template: &str) -> String {
    if !name.ends_with(".md") {
        return template.into();
    }
    template.replace(r"\sigma", RELU).replace("$F$", &format!("${}$", yielding("F")))
}

/// A built-in template, and all that it includes.
fn with_included(name: &str) -> Vec<&str> {
    let (mut found, mut open) = (Vec::new(), vec![name]);
    while let Some(name) = open.pop() {
        if !found.contains(&name) {
            found.push(name);
            let text = BUILT_IN.iter().find(|(own, _)| *own == name).map_or("", |(_, text)| text);
            open.extend(text.split("include \"").skip(1).filter_map(|rest| rest.split('"').next()));
        }
    }
    found
}

fn fault(error: &tera::Error) -> Diagnostic {
    let cause = error.to_string();
    Diagnostic::new(
        Code::Template,
        format!("a template is at fault: {}", cause.trim_start_matches("error: ").trim_end()),
    )
    .hint("`pulsecheck new templates` writes the built-in ones, to compare with")
}

impl Templates {
    pub fn with(own: BTreeMap<&'static str, Arc<Source>>) -> Self {
        Self { own, engine: OnceLock::new() }
    }

    fn parse(&self, names: &[&str]) -> Result<Tera, tera::Error> {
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
        })?;
        // What reaches a template has been escaped for its format.
        tera.autoescape_on(Vec::<&str>::new());
        tera.add_raw_templates(
            BUILT_IN
                .iter()
                .filter(|(name, _)| names.contains(name))
                .map(|(name, text)| (*name, marked(name, self.own.get(name).map_or(*text, |own| &own.text)))),
        )?;
        Ok(tera)
    }

    pub fn fill(&self, name: &str, data: &Data) -> Result<String, Diagnostic> {
        let parse = |names: &[&str]| self.parse(names).map_err(|error| fault(&error));
        let summary;
        // Most runs fill one summary and nothing else. A user's own templates are all parsed, so that a fault shows.
        let engine = if self.own.is_empty() && name.starts_with("terminal/") && self.engine.get().is_none() {
            summary = parse(&with_included(name));
            &summary
        } else {
            self.engine.get_or_init(|| parse(&BUILT_IN.iter().map(|(name, _)| *name).collect_vec()))
        };
        let engine = engine.as_ref().map_err(Clone::clone)?;
        let mut context = Context::new();
        for (key, value) in data.as_object().into_iter().flatten() {
            context.insert_value(key.clone(), convert(value));
        }
        engine.render(name, &context).map_err(|error| fault(&error))
    }

    /// Fills a template of prose, and reads it.
    pub fn blocks(&self, name: &str, mut data: Data, mut figures: Figures) -> Result<Vec<Block>, Diagnostic> {
        data["figures"] = figures.keys().copied().collect();
        let filled = Source::new(format!("{name}, filled in"), self.fill(name, &data)?);
        let (blocks, faults) = read(&filled.excerpt(), Punctuation::AsTyped, &mut figures);
        faults.into_iter().next().map_or(Ok(blocks), Err)
    }

    /// A template that starts with its title.
    pub fn page(&self, name: &str, data: Data, figures: Figures) -> Result<Document, Diagnostic> {
        let mut document = Document { blocks: self.blocks(name, data, figures)?, ..Document::default() };
        document.settle_headings();
        Ok(document)
    }
}
