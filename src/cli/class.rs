//! Finding a class's answers: in a table, a folder, a zip archive, or an upload to Gradescope.

use std::io::{Cursor, Read};
use std::path::Path;

use itertools::Itertools;

use super::files::{self, LARGEST_INPUT, refuse};
use super::{Run, arguments};
use crate::diagnostic::{Code, Diagnostic};
use crate::homework::course::{Class, Reading, Wanted};

impl arguments::Table {
    pub fn reading(&self) -> Result<Reading, Diagnostic> {
        let column = |text: &String| {
            let pair = text.split_once('=').map(|(name, header)| (name.trim().to_string(), header.to_string()));
            pair.ok_or_else(|| {
                Diagnostic::new(Code::Parameter, format!("--column {text:?} has no `=`"))
                    .hint("write --column q1=HEADER")
            })
        };
        Ok(Reading {
            columns: self.column.iter().map(column).try_collect()?,
            attempt: self.attempt,
            sheet: self.sheet.clone(),
        })
    }
}

/// The files of an archive, by their paths in it. They stay in memory, so no name in it becomes a path.
fn unpacked(path: &Path, bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let fault = |cause: &dyn std::fmt::Display| {
        Diagnostic::new(Code::File, format!("cannot unpack {}: {cause}", path.display()))
            .hint("unpack it yourself and give the folder, or download it again")
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| fault(&error))?;
    // Packing a folder puts its name before each path.
    let folder = format!("{}/", path.file_stem().unwrap_or_default().to_string_lossy());
    let (mut files, mut room) = (Vec::new(), LARGEST_INPUT);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| fault(&error))?;
        if entry.is_dir() {
            continue;
        }
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let mut content = Vec::new();
        let length = entry.take(room + 1).read_to_end(&mut content).map_err(|error| fault(&error))?;
        room = room
            .checked_sub(length as u64)
            .ok_or_else(|| fault(&format!("it holds over {} MB", LARGEST_INPUT >> 20)))?;
        files.push((name.strip_prefix(&folder).unwrap_or(&name).into(), content));
    }
    Ok(files)
}

impl Run {
    pub fn table(&self, path: &Path, wanted: &[Wanted], reading: &Reading) -> Result<Class, Diagnostic> {
        Class::from_table(&path.display().to_string(), &self.files.bytes(path)?, wanted, reading)
    }

    pub fn class(
        &self,
        flags: &arguments::Class,
        gradescope: Option<&Path>,
        wanted: &[Wanted],
    ) -> Result<Class, Diagnostic> {
        let path = &flags.answers;
        let mut reading = flags.table.reading()?;
        let mut class = if gradescope.is_some() {
            Class::from_submission(&self.submitters(path)?, &self.files.all_in(path)?, wanted)
        } else if path.is_dir() {
            if let Some(out) = &flags.out
                && let (Ok(inner), Ok(outer)) = (std::path::absolute(out), std::path::absolute(path))
                && inner.starts_with(outer)
            {
                let hint = "the marks would be read as a student's; choose another folder";
                return Err(refuse(out, "it is inside the folder of answers", hint));
            }
            Class::from_texts(&self.files.all_in(path)?, wanted)?
        } else if files::extension(path) == "zip" {
            Class::from_texts(&unpacked(path, &self.files.bytes(path)?)?, wanted)?
        } else {
            // The flags for a table are then meant for this one, and not for the roster.
            self.table(path, wanted, &std::mem::take(&mut reading))?
        };
        if let Some(roster) = &flags.roster {
            // A line in a student's own file does not outweigh the roster.
            if path.is_dir() || files::extension(path) == "zip" {
                class.students.iter_mut().for_each(|student| student.variant = None);
            }
            class.join(&roster.display().to_string(), self.table(roster, &[], &reading)?)?;
        }
        if flags.out.is_some() && class.lacks_worksheet() {
            class.notes.push("to get moodle.csv, pass the assignment's grading worksheet as --worksheet".into());
        }
        Ok(class)
    }
}
