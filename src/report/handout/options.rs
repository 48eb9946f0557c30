//! The `#|` lines of a block.

use itertools::Itertools;

use super::yaml::{self, Yaml};
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::report::document::Detail;
use crate::report::document::{Anchor, Kind, checked_label};

const NAMES: &str = "label, fig-cap, tbl-cap, steps, echo, include, definitions, digits, titles, legend, x-label, \
                     y-label, log, shade, view";
const LOGARITHMIC: [(&str, [bool; 2]); 3] = [("x", [true, false]), ("y", [false, true]), ("xy", [true, true])];

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub label: Option<Excerpt>,
    pub caption: Option<Excerpt>,
    pub steps: bool,
    pub echo: bool,
    pub hidden: bool,
    pub hides_output: bool,
    pub hides_definitions: bool,
    pub digits: Option<u32>,
    /// One for each panel.
    pub titles: Vec<Excerpt>,
    /// One for each curve or column, through all panels.
    pub legend: Vec<Excerpt>,
    pub axes: [Option<Excerpt>; 2],
    pub logarithmic: [bool; 2],
    pub shade: bool,
    pub as_map: bool,
}

pub fn is_option(line: &str) -> bool {
    line.trim_start().starts_with("#|")
}

/// The anchor for a block's `label`.
pub fn labelled(kind: Kind, label: &Excerpt) -> Result<Anchor, Diagnostic> {
    let name = checked_label(&label.text, kind).map_err(|fault| fault.at(label.whole()))?;
    Ok(kind.anchor(Some(name), Some(label.whole())))
}

/// The YAML after the marks. All else is blanked, so that it keeps its places.
fn entries(block: &Excerpt) -> Result<Vec<(Excerpt, Yaml)>, Diagnostic> {
    let mut lines = block.clone();
    for line in block.text.lines() {
        let start = block.slice(line).start - block.start;
        let kept = line.trim_start().strip_prefix("#|").unwrap_or_default();
        lines.blank(start..start + line.len() - kept.len());
    }
    if lines.text.trim().is_empty() { Ok(Vec::new()) } else { yaml::read(&lines) }
}

fn texts(value: Yaml) -> Result<Vec<Excerpt>, Diagnostic> {
    value.list().into_iter().map(Yaml::text).try_collect()
}

impl Options {
    pub fn detail(&self) -> Detail {
        if self.steps { Detail::Derivation } else { Detail::Summary }
    }

    pub fn of(block: &Excerpt) -> Result<Self, Diagnostic> {
        let mut options = Self::default();
        for (key, value) in entries(block)? {
            match key.text.as_str() {
                "label" => options.label = Some(value.text()?),
                "fig-cap" | "tbl-cap" => options.caption = Some(value.text()?),
                "steps" => options.steps = value.flag()?,
                "echo" => options.echo = value.flag()?,
                "include" => options.hidden = !value.flag()?,
                "output" => options.hides_output = !value.flag()?,
                "definitions" => options.hides_definitions = !value.flag()?,
                "digits" => {
                    let digits = value.clone().text()?.text.parse().ok().filter(|digits| (1..=120).contains(digits));
                    options.digits = Some(digits.ok_or_else(|| value.refuse("a number from 1 to 120"))?);
                }
                "titles" => options.titles = texts(value)?,
                "legend" => options.legend = texts(value)?,
                "x-label" => options.axes[0] = Some(value.text()?),
                "y-label" => options.axes[1] = Some(value.text()?),
                "log" => options.logarithmic = value.choice(&LOGARITHMIC)?,
                "shade" => options.shade = value.flag()?,
                "view" => options.as_map = value.choice(&[("map", true), ("surface", false)])?,
                other => {
                    return Err(Diagnostic::new(Code::Markup, format!("`{other}` is not an option of a block"))
                        .hint(format!("the options are {NAMES}"))
                        .at(key.whole()));
                }
            }
        }
        Ok(options)
    }
}
