//! What the last run wrote into an `--out` folder, so that the next one can tell what a person has changed since.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::{self, File};
use super::spool::Spooled;
use crate::diagnostic::Diagnostic;
use crate::hash;

const NAME: &str = ".pulsecheck-written";

pub struct Ledger {
    folder: PathBuf,
    /// A hash of each file's content, by its path.
    written: BTreeMap<PathBuf, u64>,
}

impl Ledger {
    /// It is empty if the folder has none.
    pub fn of(folder: &Path) -> Result<Self, Diagnostic> {
        let text = match std::fs::read_to_string(folder.join(NAME)) {
            Ok(text) => text,
            Err(error) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => String::new(),
            Err(error) => return Err(files::fault("read", &folder.join(NAME), &error)),
        };
        let entry = |line: &str| {
            let (sum, name) = line.split_once(' ')?;
            // What is listed here may be removed, so it must lie in the folder.
            let is_inside = Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
            is_inside.then_some((folder.join(name), u64::from_str_radix(sum, 16).ok()?))
        };
        Ok(Self { folder: folder.into(), written: text.lines().filter_map(entry).collect() })
    }

    /// The ledger for these files of the folder.
    pub fn file<'a>(&self, files: impl Iterator<Item = &'a Spooled>) -> File {
        let line = |Spooled { path, sum, .. }: &Spooled| {
            let name = path.strip_prefix(&self.folder).unwrap_or(path).iter().map(|part| part.display()).join("/");
            format!("{sum:016x} {name}\n")
        };
        (self.folder.join(NAME), files.map(line).collect::<String>().into())
    }

    pub fn has_edited(&self, path: &Path, content: &[u8]) -> bool {
        let path = self.folder.join(path.file_name().unwrap_or_default());
        self.written.get(&path).is_some_and(|sum| *sum != hash::of(&[content]))
    }

    /// What an earlier run left that this one does not write. Without a ledger, that may be anything in `pages`.
    pub fn stale(&self, written: &[Spooled], pages: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let earlier = if self.written.is_empty() && pages.is_dir() {
            files::paths_in(pages)?.into_iter().map(|(name, _)| pages.join(name)).collect()
        } else {
            self.written.keys().filter(|path| path.exists()).cloned().collect_vec()
        };
        let current: BTreeSet<&PathBuf> = written.iter().map(|file| &file.path).collect();
        Ok(earlier.into_iter().filter(|path| !current.contains(path)).collect())
    }

    /// Refuses to replace a file by one with the hash `new`, or to remove it, unless it is as it was written.
    pub fn check(&self, path: &Path, new: Option<u64>) -> Result<(), Diagnostic> {
        let Ok(old) = std::fs::read(path) else { return Ok(()) };
        let cause = match self.written.get(path) {
            known if [new, known.copied()].contains(&Some(hash::of(&[&old]))) => return Ok(()),
            Some(_) => "it was changed after it was written",
            None => "there is no record that this program wrote it as it is",
        };
        let hint = "marks that a person gives belong in decisions.csv; keep a copy if you need one, and pass --force";
        Err(files::refuse(path, cause, hint))
    }
}
