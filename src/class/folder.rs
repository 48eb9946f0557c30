//! Answers in text files: a folder for the class, or one student's upload.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::labels::Labels;
use super::sections::Script;
use super::{Class, Student, Wanted, fault, listed, quoted};
use crate::diagnostic::Diagnostic;
use crate::encoding::{self, line_endings};

/// Only these are cut from a file's name, for `student.1` and `student.2` are two people.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "txt", "text", "md", "tex", "html", "htm", "csv", "pdf", "doc", "docx", "odt", "rtf", "pages", "xlsx", "png", "jpg",
    "jpeg", "gif", "heic", "zip",
];

/// A relative path, and the bytes there.
type File = (String, Vec<u8>);

impl Class {
    /// Reads a folder in which each student has a file, or a folder of files, named by their id.
    pub fn from_texts(files: &[File], wanted: &[Wanted]) -> Result<Self, Diagnostic> {
        let (labels, mut notes) = (Labels::new(wanted), Vec::new());
        let mut owners: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in visible(files, &mut notes) {
            let id = match components(&file.0).collect_vec()[..] {
                [folder, _, ..] => folder,
                ref name => stem(name.first().unwrap_or(&"")),
            };
            owners.entry(id).or_default().push(file);
        }
        if owners.is_empty() {
            return Err(fault("the folder holds no answers").hint("give each student a text file, named by their id"));
        }
        let students = owners.iter().map(|(id, files)| student(id, files, wanted, &labels, &mut notes)).collect();
        Ok(Self { students, notes, gradebook: None })
    }

    /// Reads one student's upload. What cannot be read is doubtful.
    pub fn from_submission(id: &str, files: &[File], wanted: &[Wanted]) -> Self {
        let mut notes = Vec::new();
        let files = visible(files, &mut notes);
        let students = vec![student(id, &files, wanted, &Labels::new(wanted), &mut notes)];
        Self { students, notes, gradebook: None }
    }
}

fn student(id: &str, files: &[&File], wanted: &[Wanted], labels: &Labels, notes: &mut Vec<String>) -> Student {
    let mut script = Script::new(wanted, labels);
    match files {
        [] => script.doubt("no file was handed in"),
        [_] => {}
        _ => notes.push(format!("read as the work of {}: {}", quoted(id), paths(files))),
    }
    for (path, bytes) in files {
        let decoded = match encoding::characters(&quoted(path), bytes) {
            Ok(decoded) => decoded,
            Err(error) => {
                script.doubt(format!("{}, and only plain text can be read", error.message));
                continue;
            }
        };
        notes.extend(decoded.guess.map(|guess| format!("{} was read as {}", quoted(path), guess.name())));
        let (text, name) = (line_endings(&decoded.text), components(path).last().unwrap_or_default());
        if [".html", ".htm"].iter().any(|extension| name.to_lowercase().ends_with(extension)) {
            script.add_html(&text, decoded.guess);
        } else {
            // `q1.txt` needs no label inside, unless that is the student's id.
            let label = labels.leading(stem(name)).filter(|label| label.rest.is_empty() && !label.bare);
            script.add(&text, decoded.guess, label.filter(|_| stem(name) != id).map(|label| label.question));
        }
    }
    Student { id: id.into(), name: None, variant: None, responses: script.responses(id, notes) }
}

/// The files in the order of their paths, without those that systems and editors leave behind.
fn visible<'a>(files: &'a [File], notes: &mut Vec<String>) -> Vec<&'a File> {
    let is_litter = |name: &str| {
        name.starts_with('.') || name.starts_with("~$") || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
    };
    let files = files.iter().sorted_by_key(|file| &file.0);
    let (hidden, visible): (Vec<_>, _) = files.partition(|file| components(&file.0).any(is_litter));
    if !hidden.is_empty() {
        notes.push(format!("skipped as hidden: {}", paths(&hidden)));
    }
    visible
}

fn paths(files: &[&File]) -> String {
    listed(files.iter().map(|file| quoted(&file.0)))
}

fn components(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !["", "."].contains(part))
}

/// Windows hides extensions, which is how `student-1.txt.txt` comes about.
fn stem(mut name: &str) -> &str {
    while let Some((stem, extension)) = name.rsplit_once('.')
        && EXTENSIONS.contains(&extension.to_lowercase().as_str())
    {
        name = stem;
    }
    name
}
