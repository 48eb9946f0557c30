//! Telling a person's files from the program's own outputs, before one is replaced.

use std::io::Cursor;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::files::{extension, folder_of, refuse};
use super::ledger::Ledger;
use crate::diagnostic::Diagnostic;
use crate::encoding::decode;
use crate::homework::course::is_submission;
use crate::networks::layers::OWN_ONNX;

const FORCE_HINT: &str = "choose another name, or pass --force to replace it";

/// Whether Markdown has something that only a source has: front matter, a div, a block or an inline value.
fn is_source(text: &str) -> bool {
    Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter().any(|(event, range)| {
        match event {
            Event::Start(Tag::MetadataBlock(_)) => range.start == 0,
            Event::Start(Tag::Paragraph) => text[range].starts_with(":::"),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => language.contains("pulsecheck"),
            Event::Code(code) => code.starts_with("{pulsecheck}"),
            _ => false,
        }
    })
}

/// Whether a table has the header of a gradebook or of a sweep.
fn is_own_table(text: &str) -> bool {
    let header = text.lines().next().unwrap_or_default();
    let is_gradebook = header.starts_with("student,name,variant,") && header.ends_with(",score,feedback");
    is_gradebook || header.starts_with("dim,eps,cells,gamma,neurons,")
}

fn is_autograder(bytes: &[u8]) -> bool {
    zip::ZipArchive::new(Cursor::new(bytes)).is_ok_and(|archive| archive.index_for_name("run_autograder").is_some())
}

/// Refuses an output whose name is that of a source, of answers or decisions, or of marks that were edited.
pub fn check(path: &Path) -> Result<(), Diagnostic> {
    let Ok(bytes) = std::fs::read(path) else { return Ok(()) };
    let text = || decode("", &bytes).unwrap_or_default();
    let cause = match extension(path).as_str() {
        _ if bytes.is_empty() => return Ok(()),
        "md" if is_source(&text()) => "it is the source of a handout",
        "tex" if [r"\begin{pulsecheck}", r"\usepackage{pulsecheck}"].iter().any(|mark| text().contains(mark)) => {
            "it is a source with checked blocks"
        }
        "md" | "tex" | "html" if is_submission(&path.to_string_lossy(), &text()) => "it holds a student's answers",
        "csv" if !is_own_table(&text()) => {
            "it is a table that this program did not write, such as answers or decisions"
        }
        "toml" if !text().lines().any(|line| line == "students_copy = true") => {
            "it is not a students' copy, and may be an assignment"
        }
        "onnx" if !bytes.starts_with(OWN_ONNX) => "it is a model that this program did not write",
        "zip" if !is_autograder(&bytes) => "it is an archive that this program did not write, such as submissions",
        _ if Ledger::of(folder_of(path))?.has_edited(path, &bytes) => "it was changed after it was written",
        _ => return Ok(()),
    };
    Err(refuse(path, cause, FORCE_HINT))
}
