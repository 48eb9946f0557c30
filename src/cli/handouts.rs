//! The `handout` command.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::commands::argument;
use super::files::File;
use super::sheets::warn;
use super::{Ended, Run, arguments, files, outputs};
use crate::diagnostic::{Code, Diagnostic, in_order};
use crate::language::script::Report;
use crate::report::document::{OnFailure, Subject};
use crate::report::handout::{self, Handout, Purpose, Setting};
use crate::report::render::{Layout, portable};
use crate::solver::strategy::Verdict;

/// How often `--watch` looks. Comparing contents works with every editor's way of saving, and on network drives.
const INTERVAL: Duration = Duration::from_millis(150);

impl Run {
    /// Files that a source names are found beside it.
    pub fn with_setting<T>(&self, path: &Path, purpose: Purpose, work: impl FnOnce(Setting<'_>) -> T) -> T {
        self.with_importers(path, &[], purpose, work)
    }

    /// The same for a file that is read because some others import it.
    pub fn with_importers<T>(
        &self,
        path: &Path,
        importers: &[PathBuf],
        purpose: Purpose,
        work: impl FnOnce(Setting<'_>) -> T,
    ) -> T {
        let beside = |name: &str| path.with_file_name("").join(name);
        let loader = |name: &str| self.files.load(&beside(name));
        let importers = [importers, &[path.canonicalize().unwrap_or_else(|_| path.into())]].concat();
        let library = |name: &str| self.lemmas(&beside(name), &importers);
        work(Setting { effort: &self.effort, templates: &self.templates, loader: &loader, library: &library, purpose })
    }

    pub fn handout(&self, flags: &arguments::Handout) -> Ended {
        if files::extension(&flags.source) == "tex" {
            return self.side_file(flags);
        }
        let paths = &self.common.output;
        outputs::plan(paths, &[], None)?;
        let formats = paths.iter().map(|path| files::extension(path)).collect_vec();
        let has = |format: &str| formats.iter().any(|own| own == format);
        let misuse = match flags.layout {
            _ if paths.is_empty() => {
                Some(("there is no output to write", "add -o FILE; `pulsecheck check` only checks the source"))
            }
            Layout::Fragment if has("pdf") => Some(("a fragment has no pages of its own", "write it to a .tex file")),
            Layout::Fragment | Layout::Slides if !has("tex") && !has("pdf") => {
                Some(("this layout is for LaTeX", "add an output that ends in .tex or .pdf"))
            }
            _ => None,
        };
        if let Some((message, hint)) = misuse {
            return Err(Diagnostic::new(Code::Parameter, message).hint(hint).into());
        }
        let source = self.files.read(&flags.source)?;
        let overrides = flags.set.iter().map(|text| argument("--set", text).excerpt()).collect_vec();
        let Handout { mut document, mut report, foreign } =
            self.with_setting(&flags.source, Purpose::Show, |setting| handout::build(&source, &overrides, setting))?;
        if !flags.solutions {
            document.drop_solutions();
        }
        if has("html") {
            report.faults.extend(portable::refusals(&document));
        }
        // A draft shows what there is, so that a source can be read while it is being changed.
        let (passed, refused) = if flags.draft { (foreign.refused, Vec::new()) } else { (Vec::new(), foreign.refused) };
        report.faults.extend(refused);
        in_order(&mut report.faults);
        if report.faults.is_empty() {
            warn(&[foreign.ignored, passed].concat(), &[]);
        }
        self.conclude(report, flags.draft, || self.documents(&document, paths, flags.layout))
    }

    /// Reports all that is wrong with a source, or writes its outputs.
    pub fn conclude(
        &self,
        mut report: Report,
        is_draft: bool,
        outputs: impl FnOnce() -> Result<Vec<File>, Diagnostic>,
    ) -> Ended {
        let faults = std::mem::take(&mut report.faults);
        let on_failure = match faults.is_empty() {
            false => OnFailure::Stop,
            true if is_draft => OnFailure::WriteDraft,
            true => OnFailure::OfferDraft,
        };
        let subject = Subject::Handout(report, on_failure);
        let (summary, is_proved) = (self.summary(&subject)?, subject.verdict() == Verdict::Proved);
        if !faults.is_empty() {
            if !is_proved && !self.common.json {
                super::print(&summary)?;
            }
            return Err(faults.into());
        }
        if is_draft || is_proved {
            self.write(&outputs()?)?;
        }
        super::print(&summary)?;
        Ok(subject.verdict())
    }

    /// Returns once a file that this run read has changed.
    pub fn wait_for_change(&self) {
        while self.files.are_unchanged() {
            std::thread::sleep(INTERVAL);
        }
        // An editor may save in several steps.
        std::thread::sleep(INTERVAL / 3);
    }
}
