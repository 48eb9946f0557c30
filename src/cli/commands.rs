//! The `prove`, `tune`, `eval` and `check` commands.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::arguments::Question;
use super::files::{self, File, refuse};
use super::{Ended, Run, outputs, print};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::encoding::line_endings;
use crate::language::script::{self, Report};
use crate::networks::construction::Failure;
use crate::report::document::{Subject, reason};
use crate::report::handout::{self, Purpose, Setting};
use crate::report::render::{self, Layout};
use crate::solver::strategy::Verdict;
use crate::solver::strategy::draft::Lemma;

pub fn argument(name: &str, text: &str) -> Arc<Source> {
    Source::new(name, line_endings(text))
}

impl Run {
    /// The theorems of a file that others import.
    pub fn lemmas(&self, path: &Path, importers: &[PathBuf]) -> Result<Vec<Arc<Lemma>>, Diagnostic> {
        let refuse =
            |what: &str, hint: &str| Diagnostic::new(Code::File, format!("{} {what}", path.display())).hint(hint);
        if path.canonicalize().is_ok_and(|place| importers.contains(&place)) {
            return Err(refuse(
                "imports itself, directly or through other files",
                "move what they share into a third file",
            ));
        }
        let Report { claims, faults, .. } = self.check(path, importers);
        let lemmas = claims.iter().filter_map(|claim| Some(Arc::clone(&claim.written.as_ref()?.lemma))).collect_vec();
        match faults.into_iter().next() {
            Some(fault) => Err(fault),
            None if lemmas.is_empty() => Err(refuse("has no theorem and no lemma", "only those can be imported")),
            None => Ok(lemmas),
        }
    }

    fn check(&self, path: &Path, importers: &[PathBuf]) -> Report {
        let judge = |setting: Setting<'_>| {
            let source = self.files.read(path)?;
            Ok(match files::extension(path).as_str() {
                "md" | "qmd" | "markdown" => handout::build(&source, &[], setting)?.report.with_some_claim(&source),
                "tex" => self.check_latex(path, setting)?.with_some_claim(&source),
                _ => script::check(&source, &self.effort, setting.loader, setting.library),
            })
        };
        self.with_importers(path, importers, Purpose::Check, judge)
            .unwrap_or_else(|fault| Report { faults: vec![fault], ..Report::default() })
    }

    /// What a command finds, and the file for `--network`.
    fn subject(&self, command: &Question) -> Result<(Subject, Option<File>), Failure> {
        let (effort, here) = (&self.effort, |name: &str| self.files.load(Path::new(name)));
        let subject = match command {
            Question::Eval { text } => {
                Subject::Eval(Box::new(script::eval(&argument("TEXT", text), effort, &here)?), effort.digits)
            }
            Question::Check { text: Some(text), .. } => {
                Subject::Check(vec![script::check(&argument("TEXT", text), effort, &here, &|name| {
                    self.lemmas(Path::new(name), &[])
                })])
            }
            Question::Check { files, .. } => {
                Subject::Check(files.iter().map(|path| self.check(path, &[])).collect_vec())
            }
            Question::Prove(flags) => return self.prove(flags),
            Question::Tune { construction, sweep: None } => return self.tune(construction),
            Question::Tune { construction, sweep: Some(sweep) } => self.sweep(construction, sweep)?,
        };
        Ok((subject, None))
    }

    pub fn answer(&self, question: &Question) -> Ended {
        let (flags, is_sweep) = match question {
            Question::Prove(flags) => (Some(flags), false),
            Question::Tune { construction, sweep } => (Some(construction), sweep.is_some()),
            _ => (None, false),
        };
        let network = flags.and_then(|flags| flags.network.as_ref());
        if let (Some(path), true) = (network, is_sweep) {
            return Err(refuse(path, "a sweep has many networks", "write one of them with `pulsecheck prove`").into());
        }
        outputs::plan(
            &self.common.output,
            if is_sweep { &["csv"] } else { &[] },
            network.map(|path| (path, &["json", "onnx"][..])),
        )?;
        let (subject, network) = match self.subject(question) {
            Ok(subject) => subject,
            Err(Failure::Input(fault)) => return Err((*fault).into()),
            Err(Failure::Open(stop)) => {
                print(&if self.common.json {
                    render::undecided_json(&stop)
                } else {
                    format!("undecided: {}\n", reason(&stop))
                })?;
                return Ok(Verdict::Undecided);
            }
        };
        if let Subject::Check(reports) = &subject
            && reports.iter().any(|report| !report.faults.is_empty())
        {
            if !self.common.json && reports.iter().any(|report| !report.claims.is_empty()) {
                print(&self.summary(&subject)?)?;
            }
            return Err(reports.iter().flat_map(|report| report.faults.clone()).collect_vec().into());
        }
        let summary = self.summary(&subject)?;
        let mut written = Vec::from_iter(network);
        if let Subject::Sweep(sweep) = &subject {
            let tables = self.common.output.iter().filter(|path| !outputs::is_document(path));
            written.extend(tables.map(|path| (path.clone(), render::csv(sweep, subject.digits()).into())));
        }
        if self.common.output.iter().any(|path| outputs::is_document(path)) {
            written.extend(self.documents(
                &subject.derivation(&self.templates)?,
                &self.common.output,
                Layout::Article,
            )?);
        }
        self.write(&written)?;
        print(&summary)?;
        Ok(subject.verdict())
    }
}
