//! The `grade` command.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::files::{self, refuse};
use super::ledger::Ledger;
use super::sheets::warn;
use super::spool::{Spool, Spooled};
use super::{Ended, Faults, Run, arguments, outputs, print, progress};
use crate::budget;
use crate::diagnostic::Diagnostic;
use crate::homework::feedback::{PLAIN, Sheet, TYPESET};
use crate::homework::gradebook::{self, Change, Decision, Gradebook};
use crate::homework::marking::{Disclosure, Examiner, Marker, Trial};
use crate::report::document::{Figures, literal};
use crate::report::render::{self, Layout};
use crate::solver::strategy::Verdict;
use crate::threads::start_threads;

const PAGES: &str = "feedback";
const QUEUE: &str = "review.csv";
const GRADEBOOK: &str = "gradebook.csv";
pub const DECISIONS: &str = "decisions.csv";

impl Run {
    /// The decisions in force. Points that were typed into the queue itself would be lost by writing it anew.
    fn decisions(&self, flags: &arguments::Class) -> Result<Vec<Decision>, Diagnostic> {
        let kept = |name: &str| flags.out.as_ref().map(|out| out.join(name)).filter(|path| path.exists());
        let read = |path: &Path| Decision::read(&path.display().to_string(), &self.files.bytes(path)?);
        let decisions =
            flags.decisions.clone().or(kept(DECISIONS)).map(|path| read(&path)).transpose()?.unwrap_or_default();
        let Some(queue) = kept(QUEUE) else { return Ok(decisions) };
        let bytes = std::fs::read(&queue).map_err(|error| files::fault("read", &queue, &error))?;
        let is_kept = |typed: &Decision| decisions.iter().any(|decision| decision.repeats(typed));
        let is_input = flags
            .decisions
            .as_ref()
            .is_some_and(|path| files::destination(path).ok() == files::destination(&queue).ok());
        if is_input || !Decision::read(&queue.display().to_string(), &bytes)?.iter().all(is_kept) {
            return Err(refuse(
                &queue,
                "it holds decisions, and is written anew by each run",
                &format!("move its rows to {DECISIONS} beside it"),
            ));
        }
        Ok(decisions)
    }

    fn folder(
        &self,
        out: &Path,
        format: &str,
        book: &Gradebook<'_>,
        examiner: &Examiner<'_>,
        spool: &Spool,
    ) -> Result<Vec<Spooled>, Diagnostic> {
        let sheets: Vec<Sheet> = (0..book.assignment.variants.count())
            .map(|variant| Sheet::new(&mut Marker::new(examiner, variant)?, Disclosure::Hidden))
            .try_collect()?;
        let names = book.class.file_names().iter().map(|name| format!("{PAGES}/{name}.{format}")).collect_vec();
        let bar = progress("writing", "pages");
        let feedback = |(index, name): (usize, &String)| {
            let document = budget::separately(u64::MAX, || book.feedback(index, &sheets, examiner)).0?;
            let path = out.join(name);
            bar(1, names.len() as u64);
            // The font would be half a megabyte for each student.
            let files = if format == "html" {
                vec![(path, render::html(&document, render::Font::Installed, &self.templates)?.into())]
            } else {
                self.rendered(&document, &path, Layout::Article)?
            };
            files.into_iter().map(|file| spool.add(file)).collect()
        };
        start_threads();
        let pages: Vec<Vec<Spooled>> = names.par_iter().enumerate().map(feedback).collect::<Result<_, Diagnostic>>()?;
        let mut written = Vec::new();
        let (data, queue) = (book.data(TYPESET), book.review_csv());
        for name in ["summary", "review"] {
            let page = self.templates.page(&format!("grade/{name}.md"), data.clone(), Figures::new())?;
            written.extend(self.rendered(&page, &out.join(format!("{name}.html")), Layout::Article)?);
        }
        let is_new = book.queue().next().is_some() && !out.join(DECISIONS).exists();
        let tables = [
            (GRADEBOOK, Some(book.csv(&names))),
            (QUEUE, Some(queue.clone())),
            (DECISIONS, is_new.then_some(queue)),
            ("canvas.csv", book.canvas()),
            ("moodle.csv", book.moodle()),
        ];
        written.extend(tables.into_iter().filter_map(|(name, text)| Some((out.join(name), text?.into()))));
        pages.into_iter().flatten().map(Ok).chain(written.into_iter().map(|file| spool.add(file))).collect()
    }

    /// Adds the ledger to the files of the folder, and gives those that an earlier run left and that have to go.
    fn take_over(&self, out: &Path, written: &mut Vec<Spooled>, spool: &Spool) -> Result<Vec<PathBuf>, Diagnostic> {
        let ledger = Ledger::of(out)?;
        let stale = ledger.stale(written, &out.join(PAGES))?;
        stale.iter().try_for_each(|path| self.files.check_apart(path))?;
        if !self.common.force {
            // Points that were typed into the queue are known by now to stand among the decisions.
            let has_points = |bytes: Vec<u8>| Decision::read(QUEUE, &bytes).is_ok_and(|typed| !typed.is_empty());
            let is_saved = |path: &Path| path == out.join(QUEUE) && std::fs::read(path).is_ok_and(has_points);
            for file in written.iter().filter(|file| !is_saved(&file.path)) {
                ledger.check(&file.path, Some(file.sum))?;
            }
            stale.iter().try_for_each(|path| ledger.check(path, None))?;
        }
        written.push(spool.add(ledger.file(written.iter().filter(|file| file.path != out.join(DECISIONS))))?);
        Ok(stale)
    }

    fn write_marks(
        &self,
        flags: &arguments::Class,
        gradescope: Option<&Path>,
        book: &Gradebook<'_>,
        examiner: &Examiner<'_>,
    ) -> Result<(), Diagnostic> {
        let mut written = Vec::new();
        if self.common.output.iter().any(|path| outputs::is_document(path)) {
            let summary = self.templates.page("grade/summary.md", book.data(TYPESET), Figures::new())?;
            written.extend(self.documents(&summary, &self.common.output, Layout::Article)?);
        }
        let tables = self.common.output.iter().filter(|path| !outputs::is_document(path));
        written.extend(tables.map(|path| (path.clone(), book.csv(&vec![String::new(); book.rows.len()]).into())));
        written.extend(gradescope.map(|path| (path.into(), book.gradescope().into())));
        self.check_free(&written)?;
        let Some(out) = &flags.out else { return self.files.write(&written) };
        let spool = Spool::new()?;
        let mut folder = self.folder(out, &flags.feedback, book, examiner, &spool)?;
        let stale = self.take_over(out, &mut folder, &spool)?;
        self.files.write_each(written.into_iter().map(Ok).chain(folder.iter().map(|file| spool.read(file))))?;
        files::remove(&stale)
    }

    /// The checker's own marks. `gradescope` is where the results go, if the answers are an upload to it.
    pub(super) fn undecided_marks<'a>(
        &self,
        flags: &arguments::Class,
        gradescope: Option<&Path>,
        examiner: &mut Examiner<'a>,
    ) -> Result<(Gradebook<'a>, Trial), Faults> {
        let trial = Trial::of(examiner)?;
        if !trial.failures.is_empty() {
            return Err(trial.failures.into());
        }
        let class = self.class(flags, gradescope, &examiner.assignment.wanted())?;
        examiner.losses.clone_from(&class.losses);
        Ok((gradebook::mark_class(examiner, class, &trial, &progress("marking", "answers"))?, trial))
    }

    /// Marks the class and writes its files. `report` gets the marks, the warnings, and what has changed since the last run.
    pub(super) fn with_marks(
        &self,
        flags: &arguments::Class,
        gradescope: Option<&Path>,
        report: impl FnOnce(&Gradebook<'_>, Vec<String>, &[Change]) -> Ended,
    ) -> Ended {
        self.with_examiner(&flags.assignment, |mut examiner| {
            if flags.reveal {
                examiner.key = Disclosure::Shown;
            }
            examiner.typesets = flags.out.is_some();
            let decisions = self.decisions(flags)?;
            let (mut book, trial) = self.undecided_marks(flags, gradescope, &mut examiner)?;
            book.decide(&decisions, &examiner)?;
            if gradescope.is_some() {
                book.share_best_marks();
            }
            let warnings = warn(&trial.warnings, &book.class.notes);
            let earlier = flags.out.as_ref().and_then(|out| std::fs::read(out.join(GRADEBOOK)).ok());
            let changes = earlier.map(|earlier| book.changes(&earlier)).unwrap_or_default();
            self.write_marks(flags, gradescope, &book, &examiner)?;
            report(&book, warnings, &changes)
        })
    }

    pub fn grade(&self, flags: &arguments::Grade) -> Ended {
        outputs::plan(&self.common.output, &["csv"], flags.gradescope.as_ref().map(|path| (path, &["json"][..])))?;
        self.with_marks(&flags.class, flags.gradescope.as_deref(), |book, warnings, changes| {
            let verdict = if book.queue().next().is_some() { Verdict::Undecided } else { Verdict::Proved };
            if self.common.json {
                print(&render::document(verdict, book.json(changes, warnings)))?;
            } else {
                let mut data = book.data(PLAIN);
                data["changed"] =
                    changes.iter().map(|change| change.data(literal, |points| points.to_string().into())).collect();
                data["out"] = flags.class.out.as_ref().map(|out| literal(&out.display().to_string())).into();
                self.say("terminal/grade.md", data)?;
            }
            Ok(verdict)
        })
    }
}
