//! From the arguments of each command to its result.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::arguments::{self, Command};
use super::files;
use crate::budget::Effort;
use crate::construction::{self, Construction, Failure, Given, Options, Parameter};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::document::Subject;
use crate::number::Rational;
use crate::script;

const MOST_ROWS: u32 = 500;

pub struct Runner {
    pub effort: Effort,
    /// The files that were read, which no output may replace.
    pub inputs: RefCell<Vec<PathBuf>>,
}

fn argument(name: &str, text: &str) -> Arc<Source> {
    Source::new(name, files::line_endings(text))
}

/// Splits at the commas that are outside brackets.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    list.split(move |c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    })
}

impl Runner {
    fn read(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        self.inputs.borrow_mut().extend(path.canonicalize());
        files::read(path)
    }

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
        for item in items(list) {
            let Some((first, last)) = item.split_once("..") else {
                values.push(value(item)?);
                continue;
            };
            let (first, last) = (value(first)?, value(last)?);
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

    fn check(&self, path: &Path) -> script::Report {
        let is_markdown = path.extension().is_some_and(|extension| {
            ["md", "qmd", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        let beside = |name: &str| self.read(&path.parent().unwrap_or(path).join(name));
        match self.read(path) {
            Ok(source) => script::check(&source, is_markdown, &self.effort, &beside),
            Err(fault) => script::Report { faults: vec![fault], ..Default::default() },
        }
    }

    pub fn run(&self, command: &Command) -> Result<Subject, Failure> {
        let (effort, here) = (&self.effort, |name: &str| self.read(Path::new(name)));
        let target =
            |flags: &arguments::Construction| script::target(&argument("TARGET", &flags.target), effort, &here);
        Ok(match command {
            Command::Eval { text } => {
                Subject::Eval(Box::new(script::eval(&argument("TEXT", text), effort, &here)?), effort.digits)
            }
            Command::Check { text: Some(text), .. } => {
                Subject::Check(vec![script::check(&argument("TEXT", text), false, effort, &here)])
            }
            Command::Check { files, .. } => Subject::Check(files.iter().map(|path| self.check(path)).collect_vec()),
            Command::Prove(flags) => {
                let (definitions, written) = target(flags)?;
                Subject::Prove(definitions, Box::new(Construction::new(written, &self.options(flags)?, effort)?))
            }
            Command::Tune { construction: flags, sweep: Some(sweep) } => {
                let (parameter, values) = self.sweep(sweep)?;
                Subject::Sweep(construction::sweep(
                    &target(flags)?.1,
                    &self.options(flags)?,
                    parameter,
                    values,
                    effort,
                )?)
            }
            Command::Tune { construction: flags, sweep: None } => {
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
}
