//! The `handout` and `new` commands.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::arguments::{self, Starter};
use super::commands::argument;
use super::files::{self, File, refuse};
use super::{Ended, Run, outputs};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{BUILT_IN, Subject};
use crate::handout::{self, Handout, Setting};
use crate::proof::Verdict;
use crate::render::Layout;

/// How often `--watch` looks. Comparing contents works with every editor's way of saving, and on network drives.
const INTERVAL: Duration = Duration::from_millis(150);

impl Run {
    /// Files that a source names are found beside it.
    pub fn with_setting<T>(&self, path: &Path, shows: bool, work: impl FnOnce(Setting<'_>) -> T) -> T {
        let beside = |name: &str| path.with_file_name("").join(name);
        let (loader, pictures) =
            (|name: &str| self.files.read(&beside(name)), |name: &str| self.files.bytes(&beside(name)));
        work(Setting { effort: &self.effort, templates: &self.templates, loader: &loader, pictures: &pictures, shows })
    }

    pub fn handout(&self, flags: &arguments::Handout) -> Ended {
        let paths = &self.common.output;
        outputs::plan(paths, None, None)?;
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
        misuse.map_or(Ok(()), |(message, hint)| Err(Diagnostic::new(Code::Parameter, message).hint(hint)))?;
        let (source, overrides) = (
            self.files.read(&flags.source)?,
            flags.set.iter().map(|text| argument("--set", text).excerpt()).collect_vec(),
        );
        let Handout { mut document, report } =
            self.with_setting(&flags.source, true, |setting| handout::build(&source, &overrides, setting))?;
        if !report.faults.is_empty() {
            return Err(report.faults.into());
        }
        let subject = Subject::Handout(report, Some(flags.draft));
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

    pub fn start(&self, kind: Starter, folder: &Path) -> Ended {
        macro_rules! example {
            ($name:literal) => {
                (PathBuf::from($name), include_str!(concat!("../../examples/", $name)))
            };
        }
        let (texts, next) = match kind {
            Starter::Lecture => (vec![example!("lecture.md")], "pulsecheck handout lecture.md -o lecture.html"),
            Starter::Depth => (vec![example!("depth.md")], "pulsecheck handout depth.md -o depth.html"),
            Starter::Assignment => (
                vec![example!("assignment.toml"), example!("made-up-class.csv")],
                "pulsecheck grade assignment.toml made-up-class.csv --out marks",
            ),
            Starter::Templates => (
                BUILT_IN.iter().map(|(name, text)| (Path::new("templates").join(name), *text)).collect(),
                "keep those that you change, and pass --templates templates",
            ),
        };
        let written: Vec<File> = texts.into_iter().map(|(name, text)| (folder.join(name), text.into())).collect();
        if let Some((path, _)) = written.iter().find(|file| file.0.symlink_metadata().is_ok()) {
            return Err(refuse(path, "it exists already", "move it away, or name another folder").into());
        }
        self.files.write(&written)?;
        let names =
            written.iter().map(|file| file.0.strip_prefix(".").unwrap_or(&file.0).display().to_string()).collect_vec();
        let summary = if names.len() > 2 { format!("{} files", names.len()) } else { names.join(" and ") };
        super::print(&if self.common.json {
            crate::render::document(Verdict::Proved, serde_json::json!({ "files": names }))
        } else {
            format!("Wrote {summary}. Next: {next}\n")
        })?;
        Ok(Verdict::Proved)
    }
}
