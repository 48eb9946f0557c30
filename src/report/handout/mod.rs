//! A lecturer's Markdown, with its blocks run and its formulas filled in.

mod cells;
mod exhibit;
mod front;
mod hidden;
mod insert;
mod macros;
mod options;
mod plot;
mod runner;
mod slips;
mod theorem;
mod yaml;

pub use macros::Macros;
pub use runner::{Purpose, Runner, Setting};

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use self::front::FrontMatter;
use crate::diagnostic::{Code, Diagnostic, Excerpt, Source};
use crate::language::script::{Report, Script};
use crate::report::document::{Block, Document, Figures, Sections};
use crate::solver::strategy::Verdict;

pub struct Handout {
    /// With its solutions.
    pub document: Document,
    pub report: Report,
}

fn no_parameter(front: &FrontMatter, setting: &Excerpt) -> Diagnostic {
    let known = front.parameters.iter().map(|parameter| &parameter.0).join(", ");
    let hint = if known.is_empty() {
        "the front matter has no `params`".into()
    } else {
        format!("write NAME=VALUE; the parameters are {known}")
    };
    Diagnostic::new(Code::Parameter, "this sets no parameter").hint(hint).at(setting.whole())
}

/// Parameters from the command line, each `NAME=VALUE`, take the place of the front matter's.
fn define_parameters(script: &mut Script<'_>, front: &FrontMatter, overrides: &[Excerpt]) -> Result<(), Diagnostic> {
    let mut parameters = front.parameters.clone();
    for setting in overrides {
        let unknown = || no_parameter(front, setting);
        let (name, value) = setting.text.split_once('=').ok_or_else(unknown)?;
        let name = crate::language::syntax::name(&setting.slice(name)).map_err(|_| unknown())?;
        let (_, given) = parameters.iter_mut().find(|parameter| parameter.0 == name).ok_or_else(unknown)?;
        *given = setting.slice(value);
    }
    parameters.iter().try_for_each(|(name, value)| script.define_number(name, value))
}

/// Reads a source's text, and runs its blocks.
fn run<'a>(
    source: &Arc<Source>,
    front: &FrontMatter,
    body: Excerpt,
    overrides: &[Excerpt],
    setting: Setting<'a>,
) -> Result<(Document, Runner<'a>), Diagnostic> {
    let mut script = Script::new(source, setting.effort, setting.loader);
    define_parameters(&mut script, front, overrides)?;
    let mut runner = Runner::new(script, setting);
    let body = runner.learn(front, body)?;
    let [title, subtitle, author, date] = [&front.title, &front.subtitle, &front.author, &front.date]
        .map(|line| line.as_ref().map(|line| runner.text(line)).unwrap_or_default());
    let summary = front.summary.as_ref().map(|summary| Block::Quote(runner.blocks(summary)));
    let blocks = summary.into_iter().chain(runner.blocks(&body)).collect();
    let mut document = Document { title, subtitle, author, date, blocks };
    document.settle_headings();
    Ok((document, runner))
}

pub fn build(source: &Arc<Source>, overrides: &[Excerpt], setting: Setting<'_>) -> Result<Handout, Diagnostic> {
    let (mut front, body) = FrontMatter::split(source)?;
    if setting.purpose == Purpose::Show && (body.text.contains("```{") || body.text.contains("~~~{")) {
        front.cells.learn_project(&front.included, setting.loader);
    }
    let mut marked = Vec::new();
    let (mut document, mut report) = loop {
        let (document, mut runner) = run(source, &front, body.clone(), overrides, setting)?;
        let Some((name, fault)) = runner.collision() else { break (document, runner.finish()) };
        if marked.contains(&name) {
            runner.note(vec![fault]);
            break (document, runner.finish());
        }
        // What else is printed is known only now, so the source runs again with a tilde on that notation.
        for (_, tex) in front.notation.iter_mut().filter(|entry| entry.0 == name) {
            tex.text = format!(r"\widetilde{{{}}}", tex.text);
        }
        marked.push(name);
    };
    // After a fault, a label may be missing only because its block was not run.
    if setting.purpose == Purpose::Show && report.faults.is_empty() {
        report.faults = document.number(if front.numbers_sections { Sections::Numbered } else { Sections::Plain });
        let failed = report.claims.iter().filter(|claim| claim.outcome() != Verdict::Proved);
        let lines = failed.map(|claim| claim.place.line()).dedup().collect_vec();
        if !lines.is_empty() {
            let notice = setting.templates.blocks("handout/draft.md", json!({ "lines": lines }), Figures::new())?;
            document.blocks.splice(..0, notice);
        }
    }
    Ok(Handout { document, report })
}
