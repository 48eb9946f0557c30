//! Reading files as people save them, and writing them whole or not at all.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fs::FileType;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use tempfile::TempPath;

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::encoding::Loaded;
use crate::hash;

pub const LARGEST_INPUT: u64 = 256 << 20;

/// A file that is still to be written.
pub type File = (PathBuf, Vec<u8>);

/// The file system, as one run sees it.
#[derive(Default)]
pub struct Files {
    /// What was asked for, with a hash of its content if it could be read. No output may replace it.
    inputs: Mutex<BTreeMap<PathBuf, Option<u64>>>,
}

pub fn fault(verb: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
    Diagnostic::new(Code::File, format!("cannot {verb} {}: {cause}", path.display()))
        .hint("check the name, the folder and its permissions")
}

pub fn refuse(path: &Path, cause: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::File, format!("cannot write {}: {cause}", path.display())).hint(hint)
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a path leads to, whether or not it exists yet.
pub fn destination(path: &Path) -> Result<PathBuf, Diagnostic> {
    if path.is_dir() {
        return Err(fault("write", path, &ErrorKind::IsADirectory.into()));
    }
    path.canonicalize()
        .or_else(|_| folder_of(path).canonicalize().map(|folder| folder.join(path.file_name().unwrap_or_default())))
        .map_err(|error| fault("write", path, &error))
}

/// All that is no folder, in a folder and the folders in it, by its path from there.
pub fn paths_in(folder: &Path) -> Result<Vec<(String, FileType)>, Diagnostic> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.collect::<Result<Vec<_>, _>>())
        .map_err(|error| fault("read", folder, &error))?;
    let mut found = Vec::new();
    for entry in entries.iter().sorted_by_key(|entry| entry.file_name()) {
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = entry.file_type().map_err(|error| fault("read", &entry.path(), &error))?;
        if kind.is_dir() {
            found.extend(paths_in(&entry.path())?.into_iter().map(|(inner, kind)| (format!("{name}/{inner}"), kind)));
        } else {
            found.push((name, kind));
        }
    }
    Ok(found)
}

/// Removes files, and the folders that they leave empty.
pub fn remove(paths: &[PathBuf]) -> Result<(), Diagnostic> {
    for path in paths {
        std::fs::remove_file(path).map_err(|error| fault("remove", path, &error))?;
        // This fails, as it should, unless the folder is now empty.
        let _ = std::fs::remove_dir(folder_of(path));
    }
    Ok(())
}

fn read_within_limit(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |error| fault("read", path, &error);
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let mut size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= LARGEST_INPUT {
        // A pipe tells its size only by being read.
        size = file.take(LARGEST_INPUT + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64;
    }
    if size > LARGEST_INPUT {
        let message = format!("{} is larger than {} MB", path.display(), LARGEST_INPUT >> 20);
        return Err(Diagnostic::new(Code::Limit, message).hint("split it"));
    }
    Ok(bytes)
}

fn stage(place: &Path, content: &[u8]) -> std::io::Result<TempPath> {
    let mut staged = tempfile::Builder::new()
        .prefix(".pulsecheck")
        .make_in(folder_of(place), |path| std::fs::File::create_new(path))?;
    staged.write_all(content)?;
    if let Ok(old) = place.metadata() {
        staged.as_file().set_permissions(old.permissions())?;
    }
    Ok(staged.into_temp_path())
}

impl Files {
    fn known(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<u64>>> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        self.known().keys().cloned().collect()
    }

    /// Refuses an output that is one of the inputs.
    pub fn check_apart(&self, path: &Path) -> Result<(), Diagnostic> {
        if path.canonicalize().is_ok_and(|place| self.known().contains_key(&place)) {
            return Err(refuse(path, "it is one of the inputs", "choose another name"));
        }
        Ok(())
    }

    pub fn are_unchanged(&self) -> bool {
        self.known().iter().all(|(path, known)| read_within_limit(path).ok().map(|bytes| hash::of(&[&bytes])) == *known)
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let read = read_within_limit(path);
        let sum = read.as_ref().ok().map(|bytes| hash::of(&[bytes]));
        self.known().insert(path.canonicalize().unwrap_or_else(|_| path.into()), sum);
        read
    }

    pub fn load(&self, path: &Path) -> Result<Loaded, Diagnostic> {
        Ok(Loaded { name: path.display().to_string(), bytes: self.bytes(path)? })
    }

    pub fn read(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        self.load(path)?.text()
    }

    /// Every file in a folder and the folders in it, by its path from there.
    pub fn all_in(&self, folder: &Path) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
        let read = |(name, kind): (String, FileType)| {
            // A link in a student's upload could lead to the key. It counts as a file that is not text.
            let bytes = if kind.is_file() { self.bytes(&folder.join(&name))? } else { vec![0] };
            Ok((name, bytes))
        };
        paths_in(folder)?.into_iter().map(read).collect()
    }

    /// Every file is written in full beside its place before the first one takes it.
    pub fn write(&self, files: &[File]) -> Result<(), Diagnostic> {
        if files.is_empty() { Ok(()) } else { self.write_each(files.iter().map(Ok)) }
    }

    /// The same for files that are fetched one at a time.
    pub fn write_each<F: Borrow<File>>(
        &self,
        files: impl Iterator<Item = Result<F, Diagnostic>>,
    ) -> Result<(), Diagnostic> {
        super::signals::uninterrupted(|| self.replace(files))
    }

    fn replace<F: Borrow<File>>(&self, files: impl Iterator<Item = Result<F, Diagnostic>>) -> Result<(), Diagnostic> {
        let staged = |file: Result<F, Diagnostic>| {
            let file = file?;
            let (path, content) = file.borrow();
            std::fs::create_dir_all(folder_of(path)).map_err(|error| fault("write to", folder_of(path), &error))?;
            self.check_apart(path)?;
            let place = destination(path)?;
            Ok((stage(&place, content).map_err(|error| fault("write", path, &error))?, place))
        };
        let staged: Vec<_> = files.map(staged).collect::<Result<_, Diagnostic>>()?;
        staged
            .into_iter()
            .try_for_each(|(file, place)| file.persist(&place).map_err(|error| fault("write", &place, &error.error)))
    }
}
