//! The `prove`, `tune`, `eval` and `check` commands.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::arguments::{self, Question};
use super::files::{self, File, refuse};
use super::{Ended, Run, outputs, print};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::encoding::line_endings;
use crate::kernel::number::Rational;
use crate::language::script::{self, Report};
use crate::language::syntax::lists;
use crate::networks::construction::{self, Construction, Failure, Given, Options, Parameter};
use crate::networks::grid::MOST_UNITS;
use crate::report::document::{Subject, reason};
use crate::report::handout::{self, Purpose, Setting};
use crate::report::render::{self, Layout};
use crate::solver::strategy::Verdict;
use crate::solver::strategy::draft::Lemma;

const MOST_ROWS: u32 = 500;

pub fn argument(name: &str, text: &str) -> Arc<Source> {
    Source::new(name, line_endings(text))
}

impl Run {
    fn options(&self, flags: &arguments::Construction) -> Result<Options, Failure> {
        let given = |name: &str, text: &Option<String>| {
            text.as_ref().map(|text| script::constant(&argument(name, text), &self.effort)).transpose()
        };
        Ok(Options {
            eps: given("--eps", &flags.eps)?,
            rho: given("--rho", &flags.rho)?,
            dim: given("--dim", &flags.dim)?,
            cells: given("--cells", &flags.cells)?,
            gamma: given("--gamma", &flags.gamma)?,
            sample: flags.sample,
            pulse: flags.pulse,
            activation: flags.activation,
        })
    }

    fn sweep(&self, text: &str) -> Result<(Parameter, Vec<Given>), Failure> {
        let hint = "write gamma, cells, eps or dim, then = and a list such as 1/10,1/100 or a range such as 1..5";
        let refuse =
            |message: &str| Diagnostic::new(Code::Parameter, message).hint(hint).at(argument("--sweep", text).whole());
        let (name, list) = text.split_once('=').ok_or_else(|| refuse("a sweep is NAME=VALUES"))?;
        let parameter = Parameter::NAMES
            .iter()
            .find(|entry| entry.0 == name.trim())
            .ok_or_else(|| refuse("this parameter cannot be swept"))?
            .1;
        let value = |text: &str| script::constant(&argument("--sweep", text), &self.effort);
        let mut values = Vec::new();
        for item in lists::split(list, ",") {
            let Some((first, last)) = item.split_once("..") else {
                values.push(value(item)?);
                continue;
            };
            let first = value(first)?;
            let last = value(last)?;
            let ends = [&first, &last]
                .map(|end| end.value.number().filter(|end| end.is_integer()).and_then(|end| end.numer().to_i64()));
            let [Some(from), Some(to)] = ends else {
                return Err(refuse("the ends of a range must be integers").into());
            };
            values.extend(
                (from..=to)
                    .take(MOST_ROWS as usize + 1)
                    .map(|step| Given { value: Rational::from(step).into(), ..first.clone() }),
            );
        }
        if values.is_empty() || values.len() > MOST_ROWS as usize {
            return Err(refuse(&format!("a sweep needs from 1 to {MOST_ROWS} values")).into());
        }
        Ok((parameter, values))
    }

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

    fn subject(&self, command: &Question) -> Result<Subject, Failure> {
        let effort = &self.effort;
        let here = |name: &str| self.files.read(Path::new(name));
        let target =
            |flags: &arguments::Construction| script::target(&argument("TARGET", &flags.target), effort, &here);
        Ok(match command {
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
            Question::Prove(flags) => {
                let (definitions, written) = target(flags)?;
                Subject::Prove(definitions, Box::new(Construction::new(written, &self.options(flags)?, effort)?))
            }
            Question::Tune { construction: flags, sweep: Some(sweep) } => {
                let (parameter, values) = self.sweep(sweep)?;
                Subject::Sweep(construction::sweep(
                    &target(flags)?.1,
                    &self.options(flags)?,
                    parameter,
                    values,
                    effort,
                )?)
            }
            Question::Tune { construction: flags, sweep: None } => {
                let options = self.options(flags)?;
                if let Some(fixed) = options.cells.as_ref().or(options.gamma.as_ref()) {
                    let fault = Diagnostic::new(Code::Parameter, "tune chooses the cells and gamma itself")
                        .hint("they can be fixed with --sweep, or in `pulsecheck prove`");
                    return Err(fault.at(fixed.place.clone()).into());
                }
                Subject::Tune(Box::new(construction::tune(Construction::new(target(flags)?.1, &options, effort)?)))
            }
        })
    }

    /// The network's weights, and a sweep's table.
    fn data_files(&self, subject: &Subject, network: Option<&Path>) -> Result<Vec<File>, Diagnostic> {
        let design = match subject {
            Subject::Sweep(sweep) => {
                let tables = self.common.output.iter().filter(|path| !outputs::is_document(path));
                return Ok(tables.map(|path| (path.clone(), render::csv(sweep, subject.digits()).into())).collect());
            }
            Subject::Prove(_, construction) => Some(construction.lecture.design()),
            Subject::Tune(tuning) => tuning.measured.as_ref().map(|tuned| tuned.lecture.design()),
            _ => None,
        };
        let Some((path, design)) = network.zip(design) else { return Ok(Vec::new()) };
        let too_large = || {
            refuse(
                path,
                &format!("the network has more than {MOST_UNITS} units"),
                "use fewer cells; `pulsecheck tune` finds the fewest that do",
            )
        };
        Ok(vec![(path.into(), design.network().ok_or_else(too_large)?.to_json().into())])
    }

    pub fn answer(&self, question: &Question) -> Ended {
        let (network, is_sweep) = match question {
            Question::Prove(flags) => (flags.network.as_ref(), false),
            Question::Tune { construction, sweep } => (construction.network.as_ref(), sweep.is_some()),
            _ => (None, false),
        };
        if let (Some(path), true) = (network, is_sweep) {
            return Err(refuse(path, "a sweep has many networks", "write one of them with `pulsecheck prove`").into());
        }
        outputs::plan(&self.common.output, if is_sweep { &["csv"] } else { &[] }, network)?;
        let subject = match self.subject(question) {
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
        let mut written = self.data_files(&subject, network.map(AsRef::as_ref))?;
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
