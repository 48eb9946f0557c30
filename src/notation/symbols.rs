//! The symbols of a formula in TeX, as a reader tells them apart.

use super::characters::signs;
use super::tokens::{argument, token};

/// Marks a symbol that the program chose, and that gives way if a user's name is printed alike.
/// TeX sets it as it would without the mark.
pub const YIELDING: &str = r"\mathord";
pub const RELU: &str = r"\mathord{\sigma}";

/// The commands that make one symbol of their argument. The first four look alike.
const FONTS: [&str; 13] = [
    r"\mathrm",
    r"\operatorname",
    r"\text",
    r"\textrm",
    r"\mathbf",
    r"\mathbb",
    r"\mathcal",
    r"\mathsf",
    r"\widetilde",
    r"\tilde",
    YIELDING,
    r"\begin",
    r"\end",
];
const WORDS: [&str; 20] = [
    "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "exp", "ln", "log", "min", "max", "sup",
    "inf", "arcsin", "arccos", "arctan",
];

pub fn yielding(tex: &str) -> String {
    format!("{YIELDING}{{{tex}}}")
}

/// The same text for spellings that look the same.
pub fn appearance(mut tex: &str) -> String {
    let mut out = String::new();
    while !tex.is_empty() {
        let (first, rest) = token(tex);
        tex = rest;
        match first {
            "{" | "}" | " " | r"\," | r"\!" | r"\mathit" | r"\mathop" => {}
            r"\tilde" => out += r"\widetilde",
            _ if FONTS[..4].contains(&first) => out += FONTS[0],
            _ if first.strip_prefix('\\').is_some_and(|word| WORDS.contains(&word)) => {
                out.extend([FONTS[0], &first[1..]])
            }
            _ => out += signs().find(|sign| first.starts_with(sign.0)).map_or(first, |sign| sign.1),
        }
    }
    out
}

/// Each symbol of a formula with its font and its subscript, those in subscripts included.
pub fn symbols(mut tex: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while !tex.is_empty() {
        let (first, mut rest) = token(tex);
        if FONTS.contains(&first) {
            rest = argument(rest).map_or(rest, |(_, after)| after);
        }
        if first.starts_with(|c: char| c.is_alphabetic() || c == '\\') {
            if let Some((subscript, after)) = rest.strip_prefix('_').and_then(argument) {
                found.extend(symbols(subscript));
                rest = after;
            }
            found.push(&tex[..tex.len() - rest.len()]);
        }
        tex = rest;
    }
    found
}
