//! How much room a label takes. No font is at hand, so these are estimates for Latin Modern, the wider of ours.

use super::Label;

pub const SIZE: f64 = 9.0;
pub const ASCENT: f64 = 8.0;
pub const DESCENT: f64 = 2.5;
/// From one baseline to the next.
pub const LEADING: f64 = 12.0;
/// From the baseline to the middle of a digit.
pub const MIDDLE: f64 = 3.0;

impl Label {
    pub(super) fn is_empty(&self) -> bool {
        self.plain.is_empty() && self.tex.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Upright,
    Italic,
    Raised,
    Lowered,
}

/// The length of the number that opens `text`, if it is to be set as an exponent or an index.
fn script(text: &str) -> Option<usize> {
    let unsigned = text.strip_prefix(['-', '−']).unwrap_or(text);
    let digits = unsigned.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.trim_end_matches('.');
    (!digits.is_empty()).then_some(text.len() - unsigned.len() + digits.len())
}

/// Splits plain text as a typesetter would: lone letters are variables, and `10^3` and `x_1` have scripts.
pub fn runs(mut text: &str) -> Vec<(Style, &str)> {
    let mut runs: Vec<(Style, &str)> = Vec::new();
    while let Some(first) = text.chars().next() {
        let rest = &text[first.len_utf8()..];
        let (style, run);
        if let ('^', _) | ('_', Some((Style::Italic, _))) = (first, runs.last())
            && let Some(length) = script(rest)
        {
            style = if first == '^' { Style::Raised } else { Style::Lowered };
            (run, text) = rest.split_at(length);
        } else if first.is_alphabetic() {
            (run, text) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
            let is_article = run == "a" && text.strip_prefix(' ').is_some_and(|t| t.starts_with(char::is_alphabetic));
            let is_possessive = run == "s" && matches!(runs.last(), Some((_, "'" | "’")));
            let is_variable = run.len() == first.len_utf8() && !is_article && !is_possessive;
            style = if is_variable { Style::Italic } else { Style::Upright };
        } else {
            style = Style::Upright;
            run = &text[..first.len_utf8()];
            text = rest;
        }
        runs.push((style, run));
    }
    runs
}

fn ems(character: char) -> f64 {
    match character {
        ' ' | 'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '|' | '\'' | '·' => 0.3,
        'f' | 'r' | 's' | 't' | '(' | ')' | '[' | ']' => 0.4,
        'a' | 'c' | 'e' | 'z' => 0.48,
        '0'..='9' => 0.52,
        'm' | 'w' | 'A'..='Z' | '+' | '-' | '−' | '=' | '<' | '>' | '≤' | '≥' | '×' => 0.8,
        // East Asian scripts, and what follows them in Unicode, are square.
        '\u{2e80}'.. => 1.0,
        _ => 0.56,
    }
}

pub fn width(label: &Label) -> f64 {
    let run = |(style, text): (Style, &str)| {
        let upright: f64 = text.chars().map(ems).sum();
        match style {
            Style::Upright => upright,
            Style::Italic => upright + 0.08,
            Style::Raised | Style::Lowered => upright * 0.8,
        }
    };
    SIZE * runs(&label.plain).into_iter().map(run).sum::<f64>()
}
