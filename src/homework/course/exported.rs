//! Undoing what the exports of Canvas and Moodle do to an answer, where that can be undone.

use itertools::Itertools;

/// What Moodle writes for a line break and for the end of a paragraph.
const MOODLE_BREAK: &str = "   ";

pub fn with_moodle_lines(text: &str) -> String {
    text.split(MOODLE_BREAK).map(str::trim).filter(|line| !line.is_empty()).join("\n")
}

/// Canvas writes a formula from its equation editor as `[LaTeX: x^2] (/equation_images/…)`.
pub fn with_canvas_equations(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, latex, after)) = first_equation(text) {
        // Inside LaTeX, `\,` is a space and not one of Canvas's commas.
        plain.extend([before, " ", &latex.replace(r"\,", " "), " "]);
        text = after;
    }
    plain + text
}

fn first_equation(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("[LaTeX: ")?;
    let (latex, rest) = rest.split_at(rest[..rest.find("/equation_images/")?].rfind("] (")?);
    let address = rest["] (".len()..].split(char::is_whitespace).next()?;
    // The address repeats the formula with its round brackets, and may end in a query.
    let end = match address.find('?') {
        Some(query) => query + address[query..].find(')')?,
        None => address.split("[LaTeX:").next()?.rfind(')')?,
    };
    Some((before, latex, &rest["] (".len() + end + 1..]))
}
