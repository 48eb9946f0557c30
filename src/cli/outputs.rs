//! A document in the formats that the names of the outputs ask for.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::{self, File, refuse};
use super::{Run, overwrite, typeset};
use crate::diagnostic::Diagnostic;
use crate::report::document::Document;
use crate::report::render::{self, Assets, Layout, SOLUTION_PREFIX};

const FORMATS: [&str; 4] = ["md", "tex", "html", "pdf"];

pub fn is_document(path: &Path) -> bool {
    FORMATS.contains(&files::extension(path).as_str())
}

/// Refuses what cannot be written, before any work is done. `also` holds the other extensions that the command knows,
/// and `data` a further output with its own.
pub fn plan(outputs: &[PathBuf], also: &[&str], data: Option<(&PathBuf, &[&str])>) -> Result<(), Diagnostic> {
    if let Some((path, formats)) = data.filter(|(path, formats)| !formats.contains(&files::extension(path).as_str())) {
        return Err(refuse(
            path,
            "its extension names no format that is written here",
            &format!("use .{}", formats.join(" or .")),
        ));
    }
    if let Some(path) =
        outputs.iter().find(|path| !is_document(path) && !also.contains(&files::extension(path).as_str()))
    {
        let hint = format!("use {}", FORMATS.iter().chain(also).map(|extension| format!(".{extension}")).join(", "));
        return Err(refuse(path, "its extension names no format that is written here", &hint));
    }
    let places: Vec<PathBuf> =
        outputs.iter().chain(data.map(|(path, _)| path)).map(|path| files::destination(path)).try_collect()?;
    match places.iter().duplicates().next() {
        Some(twice) => Err(refuse(twice, "it is named twice", "give each output its own file")),
        None => Ok(()),
    }
}

fn assets_of(path: &Path) -> Assets {
    Assets::beside(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn with_assets(path: &Path, text: String, assets: Assets) -> Vec<File> {
    let beside =
        assets.files.into_iter().map(|(name, content)| (path.with_file_name(&assets.folder).join(name), content));
    beside.chain([(path.into(), text.into_bytes())]).collect()
}

impl Run {
    /// The file at `path`, and the pictures that go beside it.
    pub fn rendered(&self, document: &Document, path: &Path, layout: Layout) -> Result<Vec<File>, Diagnostic> {
        let (mut assets, format) = (assets_of(path), files::extension(path));
        let text = match format.as_str() {
            "md" => render::markdown(document, &mut assets),
            "html" => render::html(document, render::Font::Embedded, &self.templates)?,
            _ => render::latex(document, layout, &mut assets, &self.templates)?,
        };
        if format != "pdf" {
            return Ok(with_assets(path, text, assets));
        }
        if let Some(pdf) = typeset::pdf(&text, &assets, document)? {
            return Ok(vec![(path.into(), pdf)]);
        }
        // A file of that name may have been edited by hand.
        let mut kept = path.with_extension("tex");
        if std::fs::read(&kept).is_ok_and(|old| old != text.as_bytes()) {
            kept = path.with_extension("pdf.tex");
        }
        self.files.write(&with_assets(&kept, text, assets))?;
        Err(refuse(path, &format!("no TeX was found, so the LaTeX is kept in {}", kept.display()), typeset::INSTALL))
    }

    pub fn documents(&self, document: &Document, outputs: &[PathBuf], layout: Layout) -> Result<Vec<File>, Diagnostic> {
        outputs
            .iter()
            .filter(|path| is_document(path))
            .map(|path| self.rendered(document, path, layout))
            .flatten_ok()
            .try_collect()
    }

    /// Refuses outputs that would replace an input, or without `--force` any file that is a person's.
    pub fn check_free(&self, written: &[File]) -> Result<(), Diagnostic> {
        for (path, _) in written {
            self.files.check_apart(path)?;
            if !self.common.force {
                overwrite::check(path)?;
            }
        }
        Ok(())
    }

    /// Writes the files, and clears away the pictures of solutions that an earlier run left beside them.
    pub fn write(&self, written: &[File]) -> Result<(), Diagnostic> {
        self.check_free(written)?;
        self.files.write(written)?;
        let documents = written.iter().filter(|file| ["md", "tex"].contains(&files::extension(&file.0).as_str()));
        let beside = documents
            .flat_map(|(path, _)| std::fs::read_dir(path.with_file_name(assets_of(path).folder)))
            .flatten()
            .flatten();
        let stale = beside
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(SOLUTION_PREFIX))
            .map(|entry| entry.path());
        files::remove(&stale.filter(|path| written.iter().all(|file| file.0 != *path)).unique().collect_vec())
    }
}
