//! `handout` on a LaTeX document, and the `filter` command that Pandoc runs.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::sheets::warn;
use super::{Ended, Faults, Run, arguments, complain, files, print};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::script::Report;
use crate::report::document::{OnFailure, Subject};
use crate::report::handout::{Purpose, Setting};
use crate::report::hosts::latex::{Dependency, Notes};
use crate::report::hosts::pandoc;
use crate::report::render::{Layout, Target};
use crate::solver::strategy::Verdict;

/// The way from a folder to a file, as TeX takes it. Both are absolute.
fn relative(folder: &Path, file: &Path) -> String {
    let shared = folder.components().zip(file.components()).take_while(|(one, other)| one == other).count();
    let up = folder.components().skip(shared).map(|_| "..".into());
    up.chain(file.iter().skip(shared).map(|part| part.to_string_lossy())).join("/")
}

impl Run {
    fn notes(&self, path: &Path, setting: Setting<'_>) -> Result<Notes, Diagnostic> {
        let notes = Notes::read(&self.files.read(path)?, setting.loader);
        warn(notes.warnings(), &[]);
        Ok(notes)
    }

    pub fn check_latex(&self, path: &Path, setting: Setting<'_>) -> Result<Report, Diagnostic> {
        Ok(self.notes(path, setting)?.judge(setting)?.1)
    }

    fn dependency(&self, folder: &Path, file: &Path, part: Option<String>) -> Result<Dependency, Diagnostic> {
        let name = relative(folder, &file.canonicalize().map_err(|error| files::fault("read", file, &error))?);
        Ok(Dependency { name, content: self.files.bytes(file)?, part })
    }

    pub fn side_file(&self, flags: &arguments::Handout) -> Ended {
        if !self.common.output.is_empty() || flags.solutions || !flags.set.is_empty() || flags.layout != Layout::Article
        {
            let message =
                "for a LaTeX source, TeX makes the document: -o, --layout, --solutions and --set do not apply";
            return Err(Diagnostic::new(Code::Parameter, message).hint("leave them out, and then run LaTeX").into());
        }
        let (notes, known, (shown, report)) = self.with_setting(&flags.source, Purpose::Show, |setting| {
            let notes = self.notes(&flags.source, setting)?;
            let known = self.files.inputs();
            notes.judge(setting).map(|judged| (notes, known, judged))
        })?;
        let path = flags.source.with_extension("pulsecheck");
        let folder = files::destination(&path)?.with_file_name("");
        let imported = self.files.inputs().into_iter().filter(|file| !known.contains(file)).map(|file| (file, None));
        let parts = notes.parts().iter().map(|(file, part)| (PathBuf::from(file), Some(part.clone())));
        self.conclude(report, flags.draft, || {
            let files: Vec<Dependency> =
                imported.chain(parts).map(|(file, part)| self.dependency(&folder, &file, part)).try_collect()?;
            let is_wanted = notes.has_pieces() || path.exists();
            Ok(is_wanted.then(|| (path.clone(), notes.side_file(&shown, &files).into_bytes())).into_iter().collect())
        })
    }

    /// Pandoc's tree comes on standard input and leaves on standard output, so all else goes to standard error.
    pub fn filter(&self, flags: &arguments::Filter) -> Ended {
        let mut tree: serde_json::Value = serde_json::from_reader(std::io::stdin().lock()).map_err(|error| {
            Diagnostic::new(Code::File, format!("this is not a document from Pandoc: {error}"))
                .hint("`pulsecheck new filter` writes the filter that runs this command")
        })?;
        if !tree["blocks"].is_array() {
            return Err(Diagnostic::new(Code::File, "this is not a document from Pandoc").into());
        }
        let sources =
            flags.sources.iter().filter(|path| path.is_file()).filter_map(|path| self.files.read(path).ok()).collect();
        let target = Target { format: &flags.format, is_quarto: flags.quarto };
        let first = flags.sources.first().map_or(Path::new("-"), PathBuf::as_path);
        let report =
            self.with_setting(first, Purpose::Show, |setting| pandoc::filter(&mut tree, sources, target, setting))?;
        let faults = report.faults.clone();
        let subject = Subject::Handout(report, if flags.draft { OnFailure::WriteDraft } else { OnFailure::Stop });
        if subject.verdict() != Verdict::Proved {
            complain(&self.summary(&subject)?);
        }
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        if !flags.draft && subject.verdict() != Verdict::Proved {
            return Ok(subject.verdict());
        }
        // Pandoc stops at any other status.
        print(&tree.to_string())?;
        Ok(Verdict::Proved)
    }
}
