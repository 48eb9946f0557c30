//! A lecturer's Markdown, with its blocks run and its formulas filled in.

mod cells;
mod dialect;
mod exhibit;
mod front;
pub mod guest;
mod hidden;
mod insert;
mod keys;
mod macros;
mod notation;
mod options;
mod plot;
mod recovery;
mod runner;
mod slips;
mod theorem;
mod values;
mod yaml;

pub use dialect::Dialect;
pub use front::FrontMatter;
pub use insert::inserted_with;
pub use macros::Macros;
pub use runner::{Purpose, Runner, Setting};

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use crate::diagnostic::{Code, Diagnostic, Excerpt, Source};
use crate::language::script::{Report, Script};
use crate::report::document::foreign::{self, Foreign};
use crate::report::document::{Block, Document, Figures, Sections};
use crate::solver::strategy::Verdict;

pub struct Handout {
    /// With its solutions.
    pub document: Document,
    pub report: Report,
    pub foreign: Foreign,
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
fn define_parameters(runner: &mut Runner<'_>, front: &FrontMatter, overrides: &[Excerpt]) -> Result<(), Diagnostic> {
    let mut parameters = front.parameters.clone();
    for setting in overrides {
        let unknown = || front.faults.first().cloned().unwrap_or_else(|| no_parameter(front, setting));
        let (name, value) = setting.text.split_once('=').ok_or_else(unknown)?;
        let name = crate::language::syntax::name(&setting.slice(name)).map_err(|_| unknown())?;
        let (_, given) = parameters.iter_mut().find(|parameter| parameter.0 == name).ok_or_else(unknown)?;
        *given = setting.slice(value);
    }
    let faults = parameters.iter().filter_map(|(name, value)| runner.script.define_number(name, value).err());
    runner.report.faults = front.faults.iter().cloned().chain(faults).collect();
    runner.is_stopped = !runner.report.faults.is_empty();
    Ok(())
}

/// Runs a source until no two things are printed alike, or a tilde has not helped.
fn with_distinct_symbols<'a, T>(
    mut front: FrontMatter,
    run: impl Fn(&FrontMatter) -> Result<(T, Runner<'a>), Diagnostic>,
) -> Result<(T, Runner<'a>), Diagnostic> {
    let mut marked = Vec::new();
    loop {
        let (shown, mut runner) = run(&front)?;
        let Some((name, fault)) = runner.collision() else { return Ok((shown, runner)) };
        if marked.contains(&name) {
            runner.note(vec![fault]);
            return Ok((shown, runner));
        }
        // What else is printed is known only now, so the source runs again with a tilde on that notation.
        for (_, tex) in front.notation.iter_mut().filter(|entry| entry.0 == name) {
            tex.text = format!(r"\widetilde{{{}}}", tex.text.trim_matches('$'));
        }
        marked.push(name);
    }
}

/// Reads a source's text, and runs its blocks.
fn run<'a>(
    source: &Arc<Source>,
    front: &FrontMatter,
    body: Excerpt,
    overrides: &[Excerpt],
    setting: Setting<'a>,
) -> Result<(Document, Runner<'a>), Diagnostic> {
    let mut runner = Runner::new(Script::new(source, setting.effort, setting.loader), setting);
    define_parameters(&mut runner, front, overrides)?;
    let body = runner.learn(front, body);
    let [title, subtitle, author, date] = [&front.title, &front.subtitle, &front.author, &front.date]
        .map(|line| line.as_ref().map(|line| runner.text(line)).unwrap_or_default());
    let summary = front.summary.as_ref().map(|summary| Block::Quote(runner.blocks(summary)));
    let blocks = summary.into_iter().chain(runner.blocks(&body)).collect();
    let mut document = Document { title, subtitle, author, date, blocks };
    document.settle_headings();
    Ok((document, runner))
}

/// Whether a fault is about a reference to what a block would have shown, had it been run.
fn is_consequence(fault: &Diagnostic, unrun: &[String]) -> bool {
    let cited = fault.place.as_ref().and_then(|place| place.text().trim_matches(['[', ']', '-']).strip_prefix('@'));
    let name = cited.and_then(|label| label.split_once('-'));
    name.is_some_and(|(_, name)| unrun.iter().any(|block| block.contains(name)))
}

/// All that the source has for Pandoc or Quarto alone.
fn foreign_markup(document: &mut Document, source: &Arc<Source>, front: &FrontMatter, prose: &[Excerpt]) -> Foreign {
    let mut found = Foreign::default();
    for own in prose.iter().map(foreign::find) {
        found.refused.extend(own.refused);
        found.ignored.extend(own.ignored);
    }
    if let Some(date) =
        front.date.as_ref().filter(|date| ["today", "now", "last-modified"].contains(&date.text.as_str()))
    {
        found.refused.push(foreign::unknown("a date that changes", "write the date out").at(date.whole()));
    }
    found
        .ignored
        .extend(front.unprinted.iter().map(|key| foreign::ignored(&format!("`{}`", key.text)).at(key.whole())));
    let whole = source.excerpt();
    for label in document.linked().difference(&document.labelled()) {
        let fault =
            foreign::unknown("a link to a heading without a label", &format!("put {{#{label}}} after the heading"));
        let start = whole.text.find(&format!("(#{label}")).map_or(0, |bracket| bracket + 1);
        found.refused.push(fault.at(whole.place(start..start + label.len() + 1)));
    }
    found
}

pub fn build(source: &Arc<Source>, overrides: &[Excerpt], setting: Setting<'_>) -> Result<Handout, Diagnostic> {
    let (mut front, body) = FrontMatter::split(source)?;
    if setting.purpose == Purpose::Show && (body.text.contains("```{") || body.text.contains("~~~{")) {
        front.cells.learn_project(&front.included, setting.loader);
    }
    let (mut document, mut runner) =
        with_distinct_symbols(front.clone(), |front| run(source, front, body.clone(), overrides, setting))?;
    if setting.purpose == Purpose::Check {
        return Ok(Handout { document, report: runner.finish(), foreign: Foreign::default() });
    }
    let mut faults = document.number(if front.numbers_sections { Sections::Numbered } else { Sections::Plain });
    faults.retain(|fault| !is_consequence(fault, &runner.unrun));
    runner.note(faults);
    let foreign = foreign_markup(&mut document, source, &front, &runner.prose);
    let report = runner.finish();
    let failed = report.claims.iter().filter(|claim| claim.outcome() != Verdict::Proved);
    let lines = failed.map(|claim| claim.place.line()).dedup().collect_vec();
    if !lines.is_empty() {
        let notice = setting.templates.blocks("handout/draft.md", json!({ "lines": lines }), Figures::new())?;
        document.blocks.splice(..0, notice);
    }
    Ok(Handout { document, report, foreign })
}
