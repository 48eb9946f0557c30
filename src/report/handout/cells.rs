//! Whether Quarto would show the code of an executable cell, such as one that opens with `{python}`.

use super::yaml::{self, Yaml};
use crate::language::script::Loader;

/// The formats in which code is hidden unless it is asked for.
const PAGES: [&str; 4] = ["html", "pdf", "latex", "docx"];
/// Cells whose text is not shown unless they ask for it.
const UNECHOED: [&str; 3] = ["comment", "mermaid", "dot"];
const PRESENTATIONS: [&str; 4] = ["revealjs", "beamer", "pptx", "dashboard"];
/// What starts a line of options, in the languages that Quarto runs.
const MARKS: [&str; 5] = ["#", "//", "%%", "--", "%"];

/// The options for cells that do not set their own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defaults {
    echo: Option<bool>,
    include: Option<bool>,
    is_presentation: bool,
    /// Whether some format is one of pages.
    has_pages: bool,
}

/// Anything but a plain yes may hide code, as knitr's `echo: -1` does.
fn is_yes(value: &str) -> bool {
    let value = value.split('#').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
    ["true", "t", "yes", "fenced"].contains(&value.to_lowercase().as_str())
}

/// The options of a cell: knitr's in its header, and the lines of YAML in it.
fn options<'a>(header: &'a str, block: &'a str) -> Vec<(&'a str, &'a str)> {
    let mut found = assignments(header);
    for line in block.lines().map(|line| line.trim_start_matches([' ', '\t', '>'])) {
        let option = MARKS.iter().find_map(|mark| line.strip_prefix(mark)?.trim_start().strip_prefix('|'));
        if let Some(option) = option {
            found.extend(option.split_once(':').map(|(key, value)| (key.trim(), value)));
            found.extend(assignments(option));
        }
    }
    found
}

/// Each `name = value` in a list.
fn assignments(list: &str) -> Vec<(&str, &str)> {
    let one = |(at, _)| {
        let (before, after): (&str, &str) = list.split_at(at);
        Some((
            before.trim_end().rsplit([' ', ',', '(', '\n']).next()?,
            after[1..].trim_start().split([' ', ',', '}', ')', '\n']).next()?,
        ))
    };
    list.match_indices('=').filter_map(one).collect()
}

/// The further files of defaults that an entry names.
pub fn included(key: &str, value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Text(name) if key == "metadata-files" => vec![name.text.clone()],
        Yaml::Text(names) if key == "profile" => names
            .text
            .split(',')
            .flat_map(|name| ["yml", "yaml"].map(|end| format!("_quarto-{}.{end}", name.trim())))
            .collect(),
        Yaml::Text(_) => Vec::new(),
        Yaml::List(items, _) => items.iter().flat_map(|item| included(key, item)).collect(),
        Yaml::Map(entries, _) => entries.iter().flat_map(|(_, value)| included(key, value)).collect(),
    }
}

impl Defaults {
    /// Takes in the files of the Quarto project around a source, and those that its front matter has `named`.
    pub fn learn_project(&mut self, named: &[String], loader: Loader<'_>) {
        const DEEPEST: usize = 8;
        for name in named {
            self.learn_file("", name, loader);
        }
        for folder in (0..DEEPEST).map(|levels| "../".repeat(levels)) {
            let mut is_top = false;
            for name in ["_metadata.yml", "_metadata.yaml", "_quarto.yml", "_quarto.yaml"] {
                let Some(further) = self.learn_file(&folder, name, loader) else { continue };
                is_top |= name.starts_with("_quarto");
                for name in further {
                    self.learn_file(&folder, &name, loader);
                }
            }
            if is_top {
                break;
            }
        }
    }

    /// Gives the further files that this one names, if it can be read.
    fn learn_file(&mut self, folder: &str, name: &str, loader: Loader<'_>) -> Option<Vec<String>> {
        let entries = yaml::read(&loader(&format!("{folder}{name}")).ok()?.text().ok()?.excerpt()).ok()?;
        entries.iter().for_each(|(key, value)| self.learn(&key.text, value));
        Some(entries.iter().flat_map(|(key, value)| included(&key.text, value)).collect())
    }

    /// Takes in an entry of the front matter. Options may stand under `execute`, `knitr` or any format,
    /// and one that hides counts wherever it stands.
    pub fn learn(&mut self, key: &str, value: &Yaml) {
        let is_presentation = |name: &str| PRESENTATIONS.iter().any(|format| name.ends_with(format));
        self.is_presentation |= is_presentation(key);
        self.has_pages |= PAGES.contains(&key);
        match (key, value) {
            ("params" | "macros" | "notation", _) => {}
            ("echo", Yaml::Text(value)) => self.echo = Some(self.echo != Some(false) && is_yes(&value.text)),
            ("include", Yaml::Text(value)) => self.include = Some(self.include != Some(false) && is_yes(&value.text)),
            ("format", Yaml::Text(format)) => self.is_presentation |= is_presentation(&format.text),
            (_, Yaml::Map(entries, _)) => entries.iter().for_each(|(key, value)| self.learn(&key.text, value)),
            (_, Yaml::List(items, _)) => items.iter().for_each(|item| self.learn(key, item)),
            _ => {}
        }
    }

    /// A presentation keeps its notes from the audience.
    pub fn hide_notes(self) -> bool {
        self.is_presentation && !self.has_pages
    }

    /// Whether Quarto would hide some of this fenced block, or of later ones because of it.
    pub fn hide(self, info: &str, block: &str) -> bool {
        let info = info.replace("{.pulsecheck", "{pulsecheck");
        let Some(header) = info.strip_prefix('{').filter(|header| header.starts_with(char::is_alphabetic)) else {
            return false;
        };
        let options = options(header, block);
        // An option that is given twice shows the cell only if both do.
        let own = |name: &str| options.iter().filter(|option| option.0 == name).map(|option| is_yes(option.1)).min();
        if header.starts_with("pulsecheck") {
            // Its own `#|` lines are followed, and its source is shown only on request.
            let is_excluded = assignments(header).iter().any(|(key, value)| *key == "include" && !is_yes(value));
            return is_excluded || own("include").is_none() && self.include == Some(false);
        }
        let sets_defaults = block.split_once("opts_chunk$set").is_some_and(|(_, call)| {
            assignments(call).iter().any(|(key, value)| ["echo", "include"].contains(key) && !is_yes(value))
        });
        let language = header.split([' ', ',', '}']).next().unwrap_or_default();
        let is_echoed = own("echo").or(self.echo).unwrap_or(!self.is_presentation && !UNECHOED.contains(&language));
        let is_included = own("include").or(self.include).unwrap_or(true);
        !is_echoed
            || !is_included
            || options.iter().any(|(key, value)| *key == "classes" && value.contains("hidden"))
            || block.contains("| hide_line")
            || sets_defaults
    }
}
