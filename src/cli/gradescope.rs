//! Gradescope's autograder: the bundle to upload, and who a submission is from.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::{Run, files};
use crate::diagnostic::{Code, Diagnostic};
use crate::homework::course::{self, Student};

const METADATA: &str = "submission_metadata.json";

/// Whether this build runs on any x86-64 processor.
/// CORE-MATH is compiled for the building one unless `TARGET_CPU` is set, as the checkout's Cargo configuration does.
fn is_portable() -> bool {
    // Every extension that a compiler uses by itself implies this one.
    option_env!("TARGET_CPU") == Some("x86-64") && !cfg!(target_feature = "sse3")
}

/// The table by which the autograder, which knows only email addresses, finds the variant of each sheet.
pub fn roster(sheets: &[(&Student, usize)]) -> Result<String, Diagnostic> {
    let mut rows = vec![vec!["email".to_string(), "variant".into()]];
    for (student, variant) in sheets {
        let Some(email) = student.email.as_ref().or(Some(&student.id).filter(|id| id.contains('@'))) else {
            let message = format!(
                "the roster has no email address for {:?}, so Gradescope could not find their variant",
                student.id
            );
            return Err(Diagnostic::new(Code::File, message).hint("use the roster that Gradescope exports"));
        };
        rows.push(vec![email.clone(), (variant + 1).to_string()]);
    }
    Ok(course::csv(&rows))
}

fn zipped(entries: &[(String, Vec<u8>, u32)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content, mode) in entries {
        archive.start_file(name, SimpleFileOptions::DEFAULT.unix_permissions(*mode))?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}

impl Run {
    /// The scripts, this program, the assignment, the other files that it has `needed`, and each student's variant.
    pub fn autograder(
        &self,
        assignment: &Path,
        needed: &[PathBuf],
        roster: Option<String>,
    ) -> Result<Vec<u8>, Diagnostic> {
        let refuse = |message: String, hint: &str| Diagnostic::new(Code::File, message).hint(hint);
        if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            return Err(refuse(
                "the bundle holds this program, which Gradescope could not run".into(),
                "write it on x86-64 Linux, or in WSL",
            ));
        }
        if !is_portable() {
            return Err(refuse(
                "the bundle holds this program, which was built for one kind of processor alone".into(),
                "install it again with TARGET_CPU=x86-64 in the environment, and no target-cpu in RUSTFLAGS",
            ));
        }
        let program = std::env::current_exe()
            .and_then(std::fs::read)
            .map_err(|error| files::fault("read", Path::new("this program"), &error))?;
        let mut entries = vec![
            ("pulsecheck".to_string(), program, 0o755),
            ("assignment/assignment.toml".into(), self.files.bytes(assignment)?, 0o644),
        ];
        entries.extend(roster.map(|roster| ("roster.csv".into(), roster.into(), 0o644)));
        for script in ["setup.sh", "run_autograder"] {
            entries.push((
                script.into(),
                self.templates.fill(&format!("gradescope/{script}"), &json!({}))?.into(),
                0o755,
            ));
        }
        let own = files::destination(assignment)?;
        let templates = self.common.templates.as_ref().and_then(|folder| folder.canonicalize().ok());
        for path in needed
            .iter()
            .filter(|path| **path != own && !templates.as_ref().is_some_and(|folder| path.starts_with(folder)))
        {
            let name = path.strip_prefix(files::folder_of(&own)).map_err(|_| {
                refuse(
                    format!("{} is outside the assignment's folder", path.display()),
                    "move it there, so that the bundle can hold it",
                )
            })?;
            entries.push((format!("assignment/{}", name.display()), self.files.bytes(path)?, 0o644));
        }
        zipped(&entries)
            .map_err(|error| refuse(format!("the bundle cannot be packed: {error}"), "give its files other names"))
    }

    /// Gradescope names the student, or the members of a group in any order, in a file beside the submission.
    pub fn submitters(&self, submission: &Path) -> Result<Vec<String>, Diagnostic> {
        let path = submission.join("..").join(METADATA);
        let metadata = if path.exists() { self.files.bytes(&path)? } else { Vec::new() };
        let metadata: serde_json::Value = serde_json::from_slice(&metadata).unwrap_or_default();
        let users = metadata["users"].as_array().into_iter().flatten();
        let emails = users.filter_map(|user| user["email"].as_str()).sorted().map(String::from).collect_vec();
        Ok(if emails.is_empty() { vec!["student".into()] } else { emails })
    }
}
