//! One cell, and whether it still holds what a student typed.

use super::{Response, time};
use crate::encoding::line_endings;

pub const DATE: &str = "a spreadsheet has turned the answer into a date or a time, as it does with 1/8";
pub const ERROR: &str = "a spreadsheet has replaced the answer with an error";
pub const ROUNDED: &str = "a spreadsheet may have rounded the number";
const FORMULA: &str = "a spreadsheet has taken the answer for one of its formulas";
const LOST: &str = "a character may have been lost to the file's encoding";

const ERRORS: &[&str] = &[
    "#NAME?", "#VALUE!", "#DIV/0!", "#REF!", "#NUM!", "#N/A", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!", "Err:5", "####",
];

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// For a formula, its value.
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub enum Origin {
    #[default]
    Typed,
    /// With its `=`.
    Formula(String),
    /// With the cause for doubting it.
    Changed(&'static str),
}

impl Cell {
    pub fn typed(text: &str) -> Self {
        Self { text: line_endings(trim(text)), origin: Origin::Typed }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && matches!(self.origin, Origin::Typed)
    }

    /// Without the apostrophe that keeps text from a spreadsheet's reach.
    pub fn value(&self) -> &str {
        self.text.strip_prefix('\'').map_or(&self.text, trim)
    }

    /// Why the text may not be what was typed. A CSV file keeps only traces of what a spreadsheet did.
    pub fn change(&self) -> Option<&'static str> {
        match self.origin {
            Origin::Changed(cause) => Some(cause),
            _ if ERRORS.iter().any(|error| self.text.starts_with(error)) => Some(ERROR),
            _ if is_shortened(&self.text) => Some(ROUNDED),
            _ if time::is_date(&self.text) => Some(DATE),
            _ => None,
        }
    }

    pub fn response(&self) -> Response {
        let doubtful = |text: &str, cause: &str| Response::Doubtful { text: text.into(), cause: cause.into() };
        match (&self.origin, self.change()) {
            (Origin::Formula(formula), _) if is_arithmetic(formula) => Response::Text(formula.clone()),
            (Origin::Formula(formula), _) => doubtful(formula, FORMULA),
            (_, Some(cause)) => doubtful(self.value(), cause),
            (_, None) => response(self.value()),
        }
    }
}

pub fn response(text: &str) -> Response {
    let text = trim(text);
    if text.is_empty() {
        return Response::Blank;
    }
    let mut response = Response::Text(text.into());
    if text.contains(['?', char::REPLACEMENT_CHARACTER]) {
        response.doubt(LOST);
    }
    response
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{200B}')
}

fn is_arithmetic(formula: &str) -> bool {
    formula.chars().skip(1).all(|c| c.is_ascii_digit() || ".+-*/^() ".contains(c))
}

/// `1.23457E+11`, which is how a spreadsheet saves a long number.
fn is_shortened(text: &str) -> bool {
    text.split_once("E+").is_some_and(|(digits, power)| {
        digits.replace(',', ".").parse::<f64>().is_ok() && digits.len() > 2 && power.parse().is_ok_and(|n: u16| n > 10)
    })
}
