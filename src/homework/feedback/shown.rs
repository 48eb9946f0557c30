//! An answer's readings as they are shown. A large class keeps only this, since their trees take far more memory.

use itertools::Itertools;

use super::wording::{PLAIN, TYPESET, formula};
use crate::homework::marking::Mark;
use crate::kernel::expr::Expr;
use crate::report::document::Style;

#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// Each reading in plain text and in TeX.
    readings: Vec<[Box<str>; 2]>,
    are_sides: bool,
    /// The words and the work that they leave out.
    pub passed: Vec<String>,
    /// What a wrong answer that is no chain comes to.
    pub values: Vec<Expr>,
}

impl Shown {
    pub fn of(mark: &Mark) -> Self {
        let readings = mark.readings.iter().map(|reading| [PLAIN, TYPESET].map(|style| reading.shown(style).into()));
        let wrong = mark.readings.iter().filter(|reading| mark.flaw().is_some() && reading.links.is_empty());
        Self {
            readings: readings.unique().collect(),
            are_sides: mark.readings.iter().all(|reading| reading.is_side),
            passed: mark.readings.first().map(|reading| reading.passed.texts()).unwrap_or_default(),
            values: wrong.flat_map(|reading| reading.values.clone()).collect(),
        }
    }

    /// How the answer was read, if it was.
    pub fn read_as(&self) -> Option<String> {
        (!self.readings.is_empty()).then(|| self.readings.iter().map(|[plain, _]| plain).unique().join("  or  "))
    }

    /// As Markdown. The sides of an equation are one.
    pub fn formulas(&self, style: Style) -> Vec<String> {
        let shown = |written: &[Box<str>; 2]| formula(style, |style| written[usize::from(style.tex)].to_string());
        let formulas = self.readings.iter().map(shown).unique().collect_vec();
        if self.are_sides && formulas.len() > 1 { vec![formulas.join(" = ")] } else { formulas }
    }
}
