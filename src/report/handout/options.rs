//! The `#|` lines of a block.

use itertools::Itertools;

use super::dialect::Dialect;
use super::keys;
use super::yaml::{self, Yaml};
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::report::document::Detail;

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

    /// The options of a block, all that is wrong with them, and the block without those in square brackets.
    pub fn of(block: &Excerpt, dialect: Dialect) -> (Self, Vec<Diagnostic>, Excerpt) {
        let (keyed, block) = if dialect == Dialect::Latex { keys::split(block) } else { (Vec::new(), block.clone()) };
        let (mut options, mut faults) = (Self::default(), Vec::new());
        let marked = entries(&block).map_err(|fault| faults.push(fault)).unwrap_or_default();
        faults.extend(keyed.into_iter().chain(marked).filter_map(|(key, value)| options.set(&key, value).err()));
        (options, faults, block)
    }

    fn set(&mut self, key: &Excerpt, value: Yaml) -> Result<(), Diagnostic> {
        match key.text.as_str() {
            "label" => self.label = Some(value.text()?),
            "fig-cap" | "tbl-cap" | "caption" => self.caption = Some(value.text()?),
            "steps" => self.steps = value.flag()?,
            "echo" => self.echo = value.flag()?,
            "include" => self.hidden = !value.flag()?,
            "output" => self.hides_output = !value.flag()?,
            "definitions" => self.hides_definitions = !value.flag()?,
            "digits" => {
                let digits = value.clone().text()?.text.parse().ok().filter(|digits| (1..=120).contains(digits));
                self.digits = Some(digits.ok_or_else(|| value.refuse("a number from 1 to 120"))?);
            }
            "titles" => self.titles = texts(value)?,
            "legend" => self.legend = texts(value)?,
            "x-label" => self.axes[0] = Some(value.text()?),
            "y-label" => self.axes[1] = Some(value.text()?),
            "log" => self.logarithmic = value.choice(&LOGARITHMIC)?,
            "shade" => self.shade = value.flag()?,
            "view" => self.as_map = value.choice(&[("map", true), ("surface", false)])?,
            other => {
                return Err(Diagnostic::new(Code::Markup, format!("`{other}` is not an option of a block"))
                    .hint(format!("the options are {NAMES}"))
                    .at(key.whole()));
            }
        }
        Ok(())
    }
}
