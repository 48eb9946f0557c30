//! The `new` command.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::arguments::Starter;
use super::files::{File, refuse};
use super::{Ended, Run};
use crate::report::document::BUILT_IN;
use crate::report::hosts::{latex, pandoc};
use crate::solver::strategy::Verdict;

impl Run {
    pub fn start(&self, kind: Starter, folder: &Path) -> Ended {
        if let Some(path) = self.common.output.first() {
            return Err(refuse(
                path,
                "`new` names its files itself",
                "give a folder for them, as in `pulsecheck new lecture notes`",
            )
            .into());
        }
        macro_rules! example {
            ($name:literal) => {
                (PathBuf::from($name), include_str!(concat!("../../examples/", $name)))
            };
        }
        let (texts, next) = match kind {
            Starter::Lecture => (vec![example!("lecture.md")], "pulsecheck handout lecture.md -o lecture.html"),
            Starter::Depth => (vec![example!("depth.md")], "pulsecheck handout depth.md -o depth.html"),
            Starter::Hats => (vec![example!("hats.md")], "pulsecheck handout hats.md -o hats.html"),
            Starter::Assignment => (
                vec![example!("assignment.toml"), example!("made-up-class.csv")],
                "pulsecheck grade assignment.toml made-up-class.csv --out marks",
            ),
            Starter::Filter => (
                vec![("pulsecheck.lua".into(), pandoc::FILTER)],
                "pandoc --lua-filter pulsecheck.lua notes.md, or for Quarto add `filters: [pulsecheck.lua]`",
            ),
            Starter::Latex => {
                // latexmk reads only one such file in a folder, and the author's own must stay that one.
                let has_rules = ["latexmkrc", ".latexmkrc"].iter().any(|name| folder.join(name).exists());
                let (rules, next) = if has_rules {
                    ("pulsecheck.latexmkrc", "end your latexmkrc with the line do './pulsecheck.latexmkrc';")
                } else {
                    ("latexmkrc", "latexmk -pdf pulsecheck-example.tex")
                };
                (
                    vec![
                        ("pulsecheck.sty".into(), latex::PACKAGE),
                        (rules.into(), latex::LATEXMK),
                        example!("pulsecheck-example.tex"),
                    ],
                    next,
                )
            }
            Starter::Templates => (
                BUILT_IN.iter().map(|(name, text)| (Path::new("templates").join(name), *text)).collect(),
                "keep those that you change, and pass --templates templates",
            ),
        };
        let written: Vec<File> = texts.into_iter().map(|(name, text)| (folder.join(name), text.into())).collect();
        if let Some((path, _)) = written.iter().find(|file| file.0.symlink_metadata().is_ok()) {
            return Err(refuse(path, "it exists already", "move it away, or name another folder").into());
        }
        self.files.write(&written)?;
        let names =
            written.iter().map(|file| file.0.strip_prefix(".").unwrap_or(&file.0).display().to_string()).collect_vec();
        let summary = match names.as_slice() {
            [first, second, third] => format!("{first}, {second} and {third}"),
            [_] | [_, _] => names.join(" and "),
            _ => format!("{} files", names.len()),
        };
        super::print(&if self.common.json {
            crate::report::render::document(Verdict::Proved, serde_json::json!({ "files": names }))
        } else {
            format!("Wrote {summary}. Next: {next}\n")
        })?;
        Ok(Verdict::Proved)
    }
}
