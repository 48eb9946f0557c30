//! Answers in text files: a folder for the class, or one student's upload.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::downloads::{self, Download, Named};
use super::gradebooks::Gradebook;
use super::labels::{Labels, is_numbered};
use super::sections::Transcript;
use super::{Class, Student, Wanted, fault, latex, listed, quoted};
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

/// One of a student's files.
struct Upload<'a> {
    file: &'a File,
    /// Without its folders, and without what a course system put before it.
    name: &'a str,
}

/// All that one student handed in.
#[derive(Default)]
struct Submission<'a> {
    name: Option<String>,
    download: Option<Download>,
    uploads: Vec<Upload<'a>>,
}

impl<'a> Upload<'a> {
    fn new(file: &'a File) -> Self {
        Self { file, name: components(&file.0).last().unwrap_or_default() }
    }
}

impl Class {
    /// Reads a course system's download, or files and folders that are named by the students' ids.
    pub fn from_texts(files: &[File], wanted: &[Wanted]) -> Result<Self, Diagnostic> {
        let (labels, mut notes) = (Labels::new(wanted), Vec::new());
        let submissions = by_student(&visible(files, &mut notes));
        if submissions.is_empty() {
            return Err(fault("the folder holds no answers").hint("give each student a text file, named by their id"));
        }
        let download = submissions.values().filter_map(|submission| submission.download).min();
        let read = |(id, submission): (&String, &Submission)| Student {
            name: submission.name.clone(),
            ..student(id, &submission.uploads, wanted, &labels, &mut notes)
        };
        let students = submissions.iter().map(read).collect_vec();
        let identity = |(position, (id, submission)): (usize, (&String, &Submission))| {
            let cells = [submission.name.clone().unwrap_or_default(), id.clone(), String::new()];
            (submission.download == Some(Download::Canvas)).then_some((position, cells))
        };
        let identities = submissions.iter().enumerate().filter_map(identity).collect_vec();
        let gradebook = (!identities.is_empty()).then_some(Gradebook::Canvas(identities));
        Ok(Self { students, notes, losses: Vec::new(), may_have_other_ids: download.is_some(), download, gradebook })
    }

    /// Reads one upload, as the work of each member of a group. What cannot be read is doubtful.
    pub fn from_submission(members: &[String], files: &[File], wanted: &[Wanted]) -> Self {
        let mut notes = Vec::new();
        let uploads = visible(files, &mut notes).into_iter().map(Upload::new).collect_vec();
        let responses = student(&members.join(", "), &uploads, wanted, &Labels::new(wanted), &mut notes).responses;
        let students = members.iter().map(|id| Student::new(id, responses.clone())).collect();
        Self { students, notes, ..Self::default() }
    }

    /// Whether marks could go back to Moodle, if its worksheet were at hand.
    pub fn lacks_worksheet(&self) -> bool {
        self.download == Some(Download::Moodle) && self.gradebook.is_none()
    }
}

/// Whether a file is named as in a course system's download, or starts with a label such as `q1:`.
pub fn is_submission(path: &str, text: &str) -> bool {
    components(path).any(|name| downloads::named(name).is_some())
        || text.starts_with(char::is_alphabetic) && is_numbered(text)
}

fn by_student<'a>(files: &[&'a File]) -> BTreeMap<String, Submission<'a>> {
    let named = |file: &'a File| components(&file.0).take(2).find_map(downloads::named);
    // One file in a plain folder may look like Canvas's by chance.
    let found = files.iter().filter_map(|file| named(file)).collect_vec();
    // In `ada_2026_1_hw.txt` and `bo_2026_1_hw.txt` the number is no id.
    let has_ids = found.iter().map(|named| (&named.id, &named.student)).unique().map(|(id, _)| id).all_unique();
    let is_download = 2 * found.len() > files.len() && has_ids;
    let mut submissions: BTreeMap<String, Submission> = BTreeMap::new();
    for &file in files {
        let mut upload = Upload::new(file);
        let submission = match named(file) {
            Some(Named { download, id, student, rest }) if is_download => {
                if !rest.is_empty() {
                    upload.name = rest;
                }
                submissions.entry(id).or_insert(Submission {
                    name: student,
                    download: Some(download),
                    uploads: Vec::new(),
                })
            }
            _ => {
                let id = match components(&file.0).collect_vec()[..] {
                    [folder, _, ..] => folder,
                    _ => stem(upload.name),
                };
                submissions.entry(id.into()).or_default()
            }
        };
        submission.uploads.push(upload);
    }
    submissions
}

fn student(id: &str, uploads: &[Upload], wanted: &[Wanted], labels: &Labels, notes: &mut Vec<String>) -> Student {
    let mut script = Transcript::new(wanted, labels);
    match uploads {
        [] => script.doubt("no file was handed in"),
        [_] => {}
        _ => {
            let files = uploads.iter().map(|upload| upload.file).collect_vec();
            notes.push(format!("read as the work of {}: {}", quoted(id), paths(&files)));
        }
    }
    for &Upload { file: (path, bytes), name } in uploads {
        let decoded = match encoding::characters(&quoted(path), bytes) {
            Ok(decoded) => decoded,
            Err(error) => {
                script.doubt(format!("{}, and only plain text can be read", error.message));
                continue;
            }
        };
        if decoded.is_legacy {
            notes.push(format!("{} was read as windows-1252", quoted(path)));
        }
        let text = line_endings(&decoded.text);
        if name == "link.html" {
            script.doubt("a link was handed in, which is not followed");
        } else if [".html", ".htm"].iter().any(|extension| name.to_lowercase().ends_with(extension)) {
            script.add_html(&text);
        } else {
            // `q1.txt` needs no label inside, unless that is the student's id.
            let label =
                labels.leading(stem(name)).filter(|label| label.rest.is_empty() && !label.bare && stem(name) != id);
            let is_latex = name.to_lowercase().ends_with(".tex") || latex::is_document(&text);
            script.add(&if is_latex { latex::as_markdown(&text) } else { text }, label.map(|label| label.question));
        }
    }
    Student { variant: script.variant.take(), ..Student::new(id, script.responses(id, notes)) }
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
