//! The `sheet` command, and what `try` and `grade` share with it.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::files::{self, File};
use super::{Ended, Run, arguments, complain, gradescope, outputs, print};
use crate::diagnostic::{Code, Diagnostic};
use crate::homework::assignment::Assignment;
use crate::homework::course::Student;
use crate::homework::feedback::{Sheet, students_copy};
use crate::homework::marking::{Disclosure, Examiner, Marker, Trial};
use crate::report::document::{Figures, OnFailure, Subject};
use crate::report::handout::Purpose;
use crate::report::render::{self, Layout};
use crate::solver::strategy::Verdict;

/// `sheet.pdf` becomes `sheet-3.pdf`.
fn tagged(path: &Path, tag: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if tag.is_empty() { path.into() } else { path.with_file_name(format!("{stem}-{tag}.{extension}")) }
}

pub fn variant(assignment: &Assignment, name: &str) -> Result<usize, Diagnostic> {
    assignment.variants.named(name).ok_or_else(|| {
        Diagnostic::new(Code::Parameter, format!("there is no variant {name:?}"))
            .hint(format!("variants count from 1 to {}", assignment.variants.count()))
    })
}

pub fn warn(warnings: &[Diagnostic], notes: &[String]) -> Vec<String> {
    let all = warnings.iter().cloned().chain(notes.iter().map(|note| Diagnostic::new(Code::File, note)));
    all.inspect(|warning| complain(&render::warning(warning, &super::renderer())))
        .map(|warning| warning.to_string())
        .collect()
}

impl Run {
    /// Refuses a students' copy.
    pub fn with_examiner(&self, path: &Path, work: impl FnOnce(Examiner<'_>) -> Ended) -> Ended {
        self.with_any_examiner(path, |examiner| {
            if examiner.assignment.copy.is_some() {
                let message = format!("{} is a students' copy, which has no keys", path.display());
                return Err(Diagnostic::new(Code::Assignment, message)
                    .hint("give the assignment that it was written from")
                    .into());
            }
            work(examiner)
        })
    }

    pub fn with_any_examiner(&self, path: &Path, work: impl FnOnce(Examiner<'_>) -> Ended) -> Ended {
        let assignment = Assignment::read(&self.files.read(path)?)?;
        self.with_setting(path, Purpose::Show, |setting| work(Examiner::new(&assignment, setting)))
    }

    pub fn say(&self, template: &str, data: serde_json::Value) -> Result<(), Diagnostic> {
        print(&render::terminal(&self.templates.blocks(template, data, Figures::new())?))
    }

    /// Whose sheets are to be written: what tells each file apart, the student, and the variant.
    fn owners(
        &self,
        flags: &arguments::Sheet,
        examiner: &Examiner<'_>,
    ) -> Result<Vec<(String, Option<Student>, usize)>, Diagnostic> {
        let count = examiner.assignment.variants.count();
        Ok(match (&flags.roster, &flags.variant) {
            (Some(path), _) => {
                let class = self.table(path, &[], &flags.table.reading()?)?;
                warn(&[], &class.notes);
                let owner = |(name, student): (String, Student)| {
                    examiner.variant_of(&student).map(|variant| (name, Some(student), variant))
                };
                class.file_names().into_iter().zip(class.students).map(owner).try_collect()?
            }
            (_, Some(name)) => vec![(String::new(), None, variant(examiner.assignment, name)?)],
            _ => (0..count)
                .map(|variant| (if count > 1 { (variant + 1).to_string() } else { String::new() }, None, variant))
                .collect(),
        })
    }

    fn write_sheets(&self, flags: &arguments::Sheet, examiner: &Examiner<'_>) -> Ended {
        let assignment = examiner.assignment;
        let trial = Trial::of(examiner)?;
        let warnings = warn(&trial.warnings, &[]);
        if !trial.failures.is_empty() {
            super::report(&trial.failures);
            if self.common.json {
                print(&render::document(
                    Verdict::Refuted,
                    json!({ "failures": trial.failures.iter().map(ToString::to_string).collect_vec() }),
                ))?;
            }
            return Ok(Verdict::Refuted);
        }
        let solutions = if flags.solutions { Disclosure::Shown } else { Disclosure::Hidden };
        // What was read so far is what marking needs.
        let (needed, mut sheets) = (self.files.inputs(), Vec::<Sheet>::new());
        for variant in 0..assignment.variants.count() {
            let mut sheet = Sheet::new(&mut Marker::new(examiner, variant)?, solutions)?;
            if !sheet.report.faults.is_empty() {
                return Err(sheet.report.faults.into());
            }
            let claims = Subject::Handout(std::mem::take(&mut sheet.report), OnFailure::Stop);
            if claims.verdict() != Verdict::Proved {
                return Ok(print(&self.summary(&claims)?).map(|()| claims.verdict())?);
            }
            sheets.push(sheet);
        }
        let (documents, bundles): (Vec<_>, Vec<_>) =
            self.common.output.iter().partition(|path| files::extension(path) != "zip");
        let (mut written, mut listed) = (Vec::<File>::new(), Vec::new());

        let owners = self.owners(flags, examiner)?;
        for (tag, student, variant) in &owners {
            let owner = assignment.owner(student.as_ref(), *variant);
            let document = sheets[*variant].document(&owner, solutions)?;
            let paths = documents.iter().map(|path| tagged(path, tag)).collect_vec();
            written.extend(self.documents(&document, &paths, Layout::Article)?);
            for path in paths.iter().filter(|path| !outputs::is_document(path)) {
                // With a roster, the student's id tells the variant.
                let stated = (sheets.len() > 1 && student.is_none()).then_some(*variant);
                let copy = students_copy(&mut Marker::new(examiner, *variant)?, &sheets[*variant], &owner, stated)?;
                written.push((path.clone(), copy.into()));
            }
            let files = paths.iter().map(|path| path.display().to_string()).collect_vec();
            listed.push(json!({
                "student": student.as_ref().map(|student| &student.id),
                "variant": (variant + 1).to_string(),
                "files": files,
            }));
        }
        let count = listed.len() * documents.len() + bundles.len();
        for path in bundles {
            let students =
                owners.iter().filter_map(|(_, student, variant)| Some((student.as_ref()?, *variant))).collect_vec();
            let roster =
                if students.is_empty() || sheets.len() == 1 { None } else { Some(gradescope::roster(&students)?) };
            written.push((path.clone(), self.autograder(&flags.assignment, &needed, roster)?));
        }
        self.write(&written)?;
        if self.common.json {
            print(&render::document(
                Verdict::Proved,
                json!({ "sheets": listed, "samples": trial.samples.to_string(), "warnings": warnings }),
            ))?;
        } else {
            self.say(
                "terminal/sheet.md",
                json!({
                    "variants": sheets.len(),
                    "samples": trial.samples,
                    "files": count,
                    "roster": flags.roster.is_some(),
                }),
            )?;
        }
        Ok(Verdict::Proved)
    }

    pub fn sheet(&self, flags: &arguments::Sheet) -> Ended {
        outputs::plan(&self.common.output, &["zip", "toml"], None)?;
        self.with_examiner(&flags.assignment, |examiner| self.write_sheets(flags, &examiner))
    }
}
