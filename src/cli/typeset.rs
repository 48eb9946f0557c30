//! PDF through the user's TeX.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use itertools::Itertools;

use super::files;
use crate::diagnostic::{Code, Diagnostic};
use crate::report::document::{Block, Document};
use crate::report::render::Assets;

const ENGINES: [&str; 2] = ["lualatex", "pdflatex"];
const MOST_PASSES: usize = 3;
pub const INSTALL: &str = "install TeX Live or MiKTeX; on Debian and Ubuntu: \
    apt install texlive-latex-recommended texlive-pictures texlive-luatex lmodern";

/// One pass. With a fixed date and no file identifier, the same source gives the same bytes.
fn pass(engine: &str, folder: &Path) -> std::io::Result<bool> {
    let anonymous =
        if engine == "lualatex" { r"\pdfvariable suppressoptionalinfo 512\relax" } else { r"\pdftrailerid{}" };
    Command::new(engine)
        .args([
            "-no-shell-escape",
            "-interaction=nonstopmode",
            "-halt-on-error",
            "-jobname=main",
            &format!(r"{anonymous}\input main.tex"),
        ])
        .env("SOURCE_DATE_EPOCH", std::env::var_os("SOURCE_DATE_EPOCH").unwrap_or("0".into()))
        .envs([("FORCE_SOURCE_DATE", "1"), ("max_print_line", "1000")])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map(|output| output.status.success())
}

/// TeX's own words, at the typed formula that they are about if there is one.
fn failure(engine: &str, log: &str, document: &Document) -> Diagnostic {
    let lines = log.lines().skip_while(|line| !line.starts_with('!')).take(6).collect_vec();
    let cause = lines.first().map_or("it gave no reason", |line| line.trim_start_matches(['!', ' ']));
    // The line after the message ends with what TeX could not take.
    let culprit = match lines.get(1) {
        Some(line) if cause.starts_with("Undefined") => line.rfind('\\').map(|start| line[start..].trim_end()),
        _ => None,
    };
    let mut fault =
        Diagnostic::new(Code::Tex, format!("{engine} failed: {cause} {}", culprit.unwrap_or_default()).trim_end());
    Block::each_formula(&mut document.blocks.clone(), &mut |math| {
        if fault.place.is_none() && culprit.is_some_and(|culprit| math.tex.contains(culprit)) {
            fault.place.clone_from(&math.place);
        }
    });
    fault.hint(if cause.contains("not found") || cause.contains("fontspec") {
        INSTALL
    } else {
        "write the .tex with -o and compile it, to see the whole log"
    })
}

/// `None` if there is no TeX.
pub fn pdf(latex: &str, assets: &Assets, document: &Document) -> Result<Option<Vec<u8>>, Diagnostic> {
    let unwritable = |error: std::io::Error| files::fault("typeset in", &std::env::temp_dir(), &error);
    let scratch = tempfile::tempdir().map_err(unwritable)?;
    let folder = scratch.path();
    let pictures = scratch.path().join(&assets.folder);
    std::fs::write(folder.join("main.tex"), latex).and_then(|()| std::fs::create_dir(&pictures)).map_err(unwritable)?;
    assets
        .files
        .iter()
        .try_for_each(|(name, content)| std::fs::write(pictures.join(name), content))
        .map_err(unwritable)?;
    let log = || String::from_utf8_lossy(&std::fs::read(folder.join("main.log")).unwrap_or_default()).into_owned();
    let mut attempts = ENGINES.into_iter().map(|engine| (engine, pass(engine, folder)));
    let Some((engine, first)) =
        attempts.find(|attempt| !matches!(&attempt.1, Err(error) if error.kind() == ErrorKind::NotFound))
    else {
        return Ok(None);
    };
    let mut succeeded = first.map_err(unwritable)?;
    for _ in 1..MOST_PASSES {
        if succeeded && log().contains("Rerun to get") {
            succeeded = pass(engine, folder).map_err(unwritable)?;
        }
    }
    // TeX leaves out a letter that no font has, and still reports success.
    let log = log();
    let missing = log
        .lines()
        .filter_map(|line| line.strip_prefix("Missing character: There is no ")?.split(" in font").next())
        .unique()
        .take(8)
        .join(", ");
    match (succeeded, missing.is_empty()) {
        (false, _) => Err(failure(engine, &log, document)),
        (_, false) => Err(Diagnostic::new(Code::Tex, format!("no font has these characters: {missing}"))
            .hint("install fonts-cmu, fonts-nanum or fonts-noto-cjk, or name a font in the template parts/fonts.tex")),
        _ => std::fs::read(folder.join("main.pdf")).map(Some).map_err(|_| {
            Diagnostic::new(Code::Empty, "there is nothing to put on a page")
                .hint("give the source a title or some text")
        }),
    }
}
