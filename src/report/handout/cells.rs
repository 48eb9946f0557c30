//! Whether Quarto would show the code of an executable cell, such as one that opens with `{python}`.

use super::yaml::Yaml;

/// The formats in which code is hidden unless it is asked for.
const PRESENTATIONS: [&str; 4] = ["revealjs", "beamer", "pptx", "dashboard"];
/// What starts a line of options, in the languages that Quarto runs.
const MARKS: [&str; 5] = ["#", "//", "%%", "--", "%"];

/// The options for cells that do not set their own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defaults {
    echo: Option<bool>,
    include: Option<bool>,
    is_presentation: bool,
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

impl Defaults {
    /// Takes in an entry of the front matter. Options may stand under `execute`, `knitr` or any format,
    /// and one that hides counts wherever it stands.
    pub fn learn(&mut self, key: &str, value: &Yaml) {
        let is_presentation = |name: &str| PRESENTATIONS.iter().any(|format| name.ends_with(format));
        self.is_presentation |= is_presentation(key);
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

    /// Whether Quarto would hide some of this fenced block, or of later ones because of it.
    pub fn hide(self, info: &str, block: &str) -> bool {
        let Some(header) = info.strip_prefix('{').filter(|header| header.starts_with(char::is_alphabetic)) else {
            return false;
        };
        let options = options(header, block);
        let own = |name: &str| options.iter().filter(|option| option.0 == name).map(|option| is_yes(option.1)).min();
        if header.starts_with("pulsecheck") {
            // Its own `#|` lines are followed, and its source is shown only on request.
            let is_excluded = assignments(header).iter().any(|(key, value)| *key == "include" && !is_yes(value));
            return is_excluded || own("include").is_none() && self.include == Some(false);
        }
        let sets_defaults = block.split_once("opts_chunk$set").is_some_and(|(_, call)| {
            assignments(call).iter().any(|(key, value)| ["echo", "include"].contains(key) && !is_yes(value))
        });
        !own("echo").or(self.echo).unwrap_or(!self.is_presentation)
            || !own("include").or(self.include).unwrap_or(true)
            || options.iter().any(|(key, value)| *key == "classes" && value.contains("hidden"))
            || block.contains("| hide_line")
            || sets_defaults
    }
}
