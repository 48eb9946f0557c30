//! The `handout` command.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::commands::argument;
use super::{Ended, Run, arguments, files, outputs};
use crate::diagnostic::{Code, Diagnostic};
use crate::report::document::{OnFailure, Subject};
use crate::report::handout::{self, Handout, Purpose, Setting};
use crate::report::render::Layout;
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
        let loader = |name: &str| self.files.read(&beside(name));
        let importers = [importers, &[path.canonicalize().unwrap_or_else(|_| path.into())]].concat();
        let library = |name: &str| self.lemmas(&beside(name), &importers);
        let pictures = |name: &str| self.files.bytes(&beside(name));
        work(Setting {
            effort: &self.effort,
            templates: &self.templates,
            loader: &loader,
            library: &library,
            pictures: &pictures,
            purpose,
        })
    }

    pub fn handout(&self, flags: &arguments::Handout) -> Ended {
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
        let Handout { mut document, report } =
            self.with_setting(&flags.source, Purpose::Show, |setting| handout::build(&source, &overrides, setting))?;
        if !report.faults.is_empty() {
            return Err(report.faults.into());
        }
        let subject = Subject::Handout(report, if flags.draft { OnFailure::WriteDraft } else { OnFailure::OfferDraft });
        if !flags.solutions {
            document.drop_solutions();
        }
        let summary = self.summary(&subject)?;
        if flags.draft || subject.verdict() == Verdict::Proved {
            self.write(&self.documents(&document, paths, flags.layout)?)?;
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
