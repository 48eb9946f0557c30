//! The pictures that a format cannot hold, and that go into a folder beside it.

use crate::report::document::Anchor;

/// What the names of a solution's pictures start with, so that a students' version can clear them away.
pub const SOLUTION_PREFIX: &str = "solution-";

#[derive(Default)]
pub struct Assets {
    pub folder: String,
    pub files: Vec<(String, Vec<u8>)>,
}

impl Assets {
    /// The folder's name has nothing in it that a link or TeX would read.
    pub fn beside(stem: &str) -> Self {
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        Self { folder: format!("{stem}-figures"), files: Vec::new() }
    }

    /// Keeps a file, and gives its address.
    pub(super) fn add(&mut self, anchor: &Anchor, extension: &str, content: Vec<u8>) -> String {
        let prefix = if anchor.in_solution { SOLUTION_PREFIX } else { "" };
        let stem = match &anchor.label {
            Some(label) => label.clone(),
            None if anchor.number.is_empty() => format!("picture-{:08x}", crate::hash::of(&[&content]) as u32),
            None => format!("figure-{}", anchor.number),
        };
        let name = format!("{prefix}{stem}.{extension}");
        let address = format!("{}/{name}", self.folder);
        self.files.push((name, content));
        address
    }
}
