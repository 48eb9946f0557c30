//! Files that wait on the disk until all are ready, since a large class's pages do not fit in memory.

use std::fs;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::files::{File, fault};
use crate::diagnostic::Diagnostic;
use crate::hash;

/// It has no name, so nothing is left of it however the program ends.
pub struct Spool(Mutex<fs::File>);

pub struct Spooled {
    pub path: PathBuf,
    /// A hash of the content.
    pub sum: u64,
    start: u64,
    length: usize,
}

fn failed(error: std::io::Error) -> Diagnostic {
    fault("use a temporary file in", &std::env::temp_dir(), &error)
}

impl Spool {
    pub fn new() -> Result<Self, Diagnostic> {
        tempfile::tempfile().map(|file| Self(Mutex::new(file))).map_err(failed)
    }

    pub fn add(&self, (path, content): File) -> Result<Spooled, Diagnostic> {
        let sum = hash::of(&[&content]);
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start =
            file.seek(SeekFrom::End(0)).and_then(|start| file.write_all(&content).map(|()| start)).map_err(failed)?;
        Ok(Spooled { path, sum, start, length: content.len() })
    }

    pub fn read(&self, spooled: &Spooled) -> Result<File, Diagnostic> {
        let (mut file, mut content) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), vec![0; spooled.length]);
        file.seek(SeekFrom::Start(spooled.start)).and_then(|_| file.read_exact(&mut content)).map_err(failed)?;
        Ok((spooled.path.clone(), content))
    }
}
