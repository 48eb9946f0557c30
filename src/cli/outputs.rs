//! The files that a command was asked to write.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::arguments::{Arguments, Command};
use super::files;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::Subject;
use crate::grid::MOST_UNITS;
use crate::render;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Markdown,
    Latex,
    Csv,
    Network,
}

pub struct Outputs<'a>(Vec<(&'a Path, Format)>);

fn refuse(path: &Path, cause: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::File, format!("cannot write {}: {cause}", path.display())).hint(hint)
}

impl<'a> Outputs<'a> {
    /// Refuses what cannot be written before any work is done.
    pub fn plan(arguments: &'a Arguments) -> Result<Self, Diagnostic> {
        let (network, is_sweep) = match &arguments.command {
            Command::Prove(flags) => (flags.network.as_deref(), false),
            Command::Tune { construction, sweep } => (construction.network.as_deref(), sweep.is_some()),
            _ => (None, false),
        };
        if let (Some(path), true) = (network, is_sweep) {
            return Err(refuse(path, "a sweep has many networks", "write one of them with `pulsecheck prove`"));
        }
        let format = |path: &'a PathBuf| match path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("md") => Ok((path.as_path(), Format::Markdown)),
            Some("tex") => Ok((path.as_path(), Format::Latex)),
            Some("csv") if is_sweep => Ok((path.as_path(), Format::Csv)),
            _ => Err(refuse(
                path,
                "its extension names no format that is written here",
                "use .md or .tex, or .csv for a sweep",
            )),
        };
        let planned: Vec<_> = arguments
            .common
            .output
            .iter()
            .map(format)
            .chain(network.map(|path| Ok((path, Format::Network))))
            .try_collect()?;
        let places: Vec<PathBuf> = planned.iter().map(|(path, _)| files::destination(path)).try_collect()?;
        places
            .iter()
            .duplicates()
            .next()
            .map_or(Ok(Self(planned)), |twice| Err(refuse(twice, "it is named twice", "give each output its own file")))
    }

    pub fn write(&self, subject: &Subject, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
        let derivation = std::cell::LazyCell::new(|| subject.derivation());
        let text = |&(path, format): &(&'a Path, Format)| {
            if inputs.contains(&files::destination(path)?) {
                return Err(refuse(path, "it is one of the inputs", "choose another name"));
            }
            let design = match subject {
                Subject::Prove(_, construction) => Some(construction.lecture.design()),
                Subject::Tune(tuning) => tuning.measured.as_ref().map(|tuned| tuned.lecture.design()),
                _ => None,
            };
            Ok((
                path,
                match (format, subject) {
                    (Format::Csv, Subject::Sweep(sweep)) => render::csv(sweep, subject.digits()),
                    (Format::Latex, _) => render::latex(&derivation),
                    (Format::Network, _) => {
                        let design = design
                            .ok_or_else(|| refuse(path, "no design was found", "leave out --network to see why"))?;
                        let too_large = || {
                            refuse(
                                path,
                                &format!("the network has more than {MOST_UNITS} units"),
                                "use fewer cells; `pulsecheck tune` finds the fewest that do",
                            )
                        };
                        design.network().ok_or_else(too_large)?.to_json()
                    }
                    _ => render::markdown(&derivation),
                },
            ))
        };
        files::write_all(&self.0.iter().map(text).collect::<Result<Vec<_>, Diagnostic>>()?)
    }
}
