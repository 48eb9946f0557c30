//! Gradescope's autograder: the bundle to upload, and who a submission is from.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use zip::write::SimpleFileOptions;

use super::Run;
use super::files;
use crate::diagnostic::{Code, Diagnostic};

const METADATA: &str = "submission_metadata.json";

fn zipped(entries: &[(String, Vec<u8>, u32)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content, mode) in entries {
        archive.start_file(name, SimpleFileOptions::DEFAULT.unix_permissions(*mode))?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}

impl Run {
    /// The scripts, this program, the assignment, and the other files that it has `needed`.
    pub fn autograder(&self, assignment: &Path, needed: &[PathBuf]) -> Result<Vec<u8>, Diagnostic> {
        let refuse = |message: String, hint: &str| Diagnostic::new(Code::File, message).hint(hint);
        if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            return Err(refuse(
                "the bundle holds this program, which Gradescope could not run".into(),
                "write it on x86-64 Linux, or in WSL",
            ));
        }
        let program = std::env::current_exe()
            .and_then(std::fs::read)
            .map_err(|error| files::fault("read", Path::new("this program"), &error))?;
        let mut entries = vec![
            ("pulsecheck".to_string(), program, 0o755),
            ("assignment/assignment.toml".into(), self.files.bytes(assignment)?, 0o644),
        ];
        for script in ["setup.sh", "run_autograder"] {
            entries.push((
                script.into(),
                self.templates.fill(&format!("gradescope/{script}"), &json!({}))?.into(),
                0o755,
            ));
        }
        let (own, templates) = (
            files::destination(assignment)?,
            self.common.templates.as_ref().and_then(|folder| folder.canonicalize().ok()),
        );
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

    /// Gradescope names the student in a file beside the submission. The id decides the variant.
    pub fn submitter(&self, submission: &Path) -> Result<String, Diagnostic> {
        let path = submission.join("..").join(METADATA);
        let metadata = path.exists().then(|| self.files.bytes(&path)).transpose()?.unwrap_or_default();
        let metadata: serde_json::Value = serde_json::from_slice(&metadata).unwrap_or_default();
        Ok(metadata["users"][0]["email"].as_str().unwrap_or("student").into())
    }
}
