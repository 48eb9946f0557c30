//! Taking off the markup of LaTeX and Markdown. It is overwritten with spaces, so every place stays where it is.

use std::ops::Range;

use super::typed::is_sign;
use crate::language::syntax::lists::depths;
use crate::notation::{argument, token};

const DELIMITERS: [&str; 18] = [
    "$",
    "`",
    r"\(",
    r"\)",
    r"\[",
    r"\]",
    r"\nonumber",
    r"\notag",
    r"\noindent",
    r"\displaystyle",
    r"\qed",
    r"\qedhere",
    r"\blacksquare",
    r"\square",
    r"\checkmark",
    "∎",
    "□",
    "✓",
];
const BRACKETS: [&str; 6] = ["(", ")", "[", "]", r"\{", r"\}"];
const SIZES: [&str; 10] =
    [r"\left", r"\right", r"\big", r"\bigl", r"\bigr", r"\Big", r"\Bigl", r"\Bigr", r"\bigg", r"\Bigg"];
const BREAKS: [&str; 3] = [r"\item", r"\par", r"\newline"];
/// Commands whose argument stays, and those whose argument goes too.
const STYLES: [&str; 8] = [r"\text", r"\textbf", r"\textit", r"\textrm", r"\texttt", r"\emph", r"\mbox", r"\underline"];
const NOTES: [&str; 4] = [r"\tag", r"\label", r"\vspace", r"\hspace"];
/// These put a note over a sign, or under a part of a formula.
const OVER: [&str; 2] = [r"\overset", r"\stackrel"];
const BRACES: [&str; 2] = [r"\underbrace", r"\overbrace"];
const BOXES: [&str; 2] = [r"\boxed", r"\fbox"];
const LAYOUTS: [&str; 14] = [
    "align",
    "aligned",
    "equation",
    "eqnarray",
    "gather",
    "gathered",
    "split",
    "multline",
    "displaymath",
    "center",
    "itemize",
    "verbatim",
    "proof",
    "solution",
];
const MATRICES: [&str; 5] = ["pmatrix", "bmatrix", "matrix", "smallmatrix", "array"];

pub struct Framed {
    pub text: String,
    /// Where the boxes start that stand around a whole formula.
    pub boxes: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Environment {
    Matrix,
    Cases,
}

/// The length of the group in braces that a text starts with.
fn group(text: &str) -> Option<usize> {
    argument(text).filter(|_| text.starts_with('{')).map(|(_, rest)| text.len() - rest.len())
}

/// Whether a box is only a part of a formula, as in `2\boxed{9}`.
fn is_operand(before: &str, after: &str) -> bool {
    let is_tied = |sign: char| sign.is_ascii_digit() || is_sign(sign) || "*/^·×!".contains(sign);
    before.trim_end_matches(' ').ends_with(|sign| is_tied(sign) || ")}".contains(sign))
        || after.trim_start_matches(' ').starts_with(is_tied)
        || after.starts_with(|sign: char| sign.is_alphabetic() || sign == '(')
}

impl Framed {
    /// Overwrites a range with spaces that end in `last`.
    fn put(&mut self, range: Range<usize>, last: &str) {
        let padding = " ".repeat(range.len() - last.len());
        self.text.replace_range(range, &(padding + last));
    }

    /// Leaves only the argument of a command. An index after it stays next to it.
    fn unwrap(&mut self, start: usize, argument: Range<usize>) {
        let inside = self.text[argument.start + 1..argument.end - 1].to_string();
        let is_indexed = self.text[argument.end..].starts_with(['_', '^']);
        self.put(start..argument.end, &if is_indexed { inside } else { inside + " " });
    }

    fn environment(&mut self, whole: Range<usize>, name: &str, open: &mut Vec<Environment>) {
        let begins = self.text[whole.start..].starts_with(r"\begin");
        let name = name.trim_end_matches('*');
        if LAYOUTS.contains(&name) {
            self.put(whole, "");
        } else if begins && MATRICES.contains(&name) {
            let columns = if name == "array" { group(&self.text[whole.end..]).unwrap_or(0) } else { 0 };
            self.put(whole.start..whole.end + columns, "[");
            open.push(Environment::Matrix);
        } else if begins {
            open.push(Environment::Cases);
        } else if let Some(Environment::Matrix) = open.pop() {
            self.put(whole, "]");
        }
    }

    /// A row of aligned equations ends a line, unless the next one goes on with a sum.
    fn row_end(&mut self, row_end: Range<usize>) {
        let after = &self.text[row_end.end..];
        let skip =
            if after.starts_with('[') { after.find("pt]").filter(|end| *end < 5).map_or(0, |end| end + 3) } else { 0 };
        let next =
            after[skip..].trim_start().strip_prefix('&').map(|rest| rest.trim_start().trim_start_matches(r"\quad"));
        let goes_on = next.is_some_and(|rest| rest.trim_start().starts_with(is_sign));
        let gap = after[skip..].len() - after[skip..].trim_start().len();
        self.put(row_end.start..row_end.end + skip + gap, if goes_on { "" } else { "\n" });
    }

    fn latex(&mut self) {
        let (mut at, mut open) = (0, Vec::new());
        while at < self.text.len() {
            // No markup starts with any other sign of ASCII.
            if matches!(self.text.as_bytes()[at], first if first.is_ascii() && !b"\\&\n$`".contains(&first)) {
                at += 1;
                continue;
            }
            let sign = token(&self.text[at..]).0.to_string();
            let (sign, own) = (sign.as_str(), at..at + sign.len());
            let (before, after) = (&self.text[..at], &self.text[own.end..]);
            let argument = if sign.len() > 2 { group(after).map(|length| own.end..own.end + length) } else { None };
            at = own.end;
            match (sign, argument, open.last()) {
                (r"\begin" | r"\end", Some(name), _) => {
                    let written = self.text[name.start + 1..name.end - 1].to_string();
                    self.environment(own.start..name.end, &written, &mut open);
                }
                (r"\\", _, Some(Environment::Matrix)) => self.put(own, ";"),
                ("&", _, Some(Environment::Matrix)) => self.put(own, ","),
                // The column of reasons in aligned equations is a comment to the end of its row.
                ("&", _, None)
                    if after.strip_prefix('&').is_some_and(|rest| rest.trim_start().starts_with(r"\text")) =>
                {
                    self.put(own.start..own.end + 1, "# ");
                }
                ("\n", _, Some(_)) | ("&", _, None) => self.put(own, ""),
                (r"\\", _, None) => self.row_end(own),
                _ if SIZES.contains(&sign) && BRACKETS.iter().any(|bracket| after.starts_with(bracket)) => {
                    self.put(own, "")
                }
                (r"\#", ..) => self.put(own, "#"),
                (r"\!", ..) => self.put(own, ""),
                (_, Some(argument), _) if BOXES.contains(&sign) && !is_operand(before, &self.text[argument.end..]) => {
                    self.boxes.push(own.start);
                    self.unwrap(own.start, argument);
                }
                (_, Some(argument), _) if STYLES.contains(&sign) && !before.ends_with(['_', '^']) => {
                    self.unwrap(own.start, argument);
                }
                (_, Some(argument), _) if NOTES.contains(&sign) => self.put(own.start..argument.end, ""),
                (_, Some(note), _) if OVER.contains(&sign) => match group(&self.text[note.end..]) {
                    Some(length) => self.unwrap(own.start, note.end..note.end + length),
                    None => self.put(own.start..note.end, ""),
                },
                (_, Some(argument), _) if BRACES.contains(&sign) => {
                    let note = self.text[argument.end..]
                        .strip_prefix(['_', '^'])
                        .and_then(group)
                        .map_or(0, |length| length + 1);
                    self.put(argument.end..argument.end + note, "");
                    self.put(own, "");
                }
                _ if DELIMITERS.contains(&sign) => self.put(own, ""),
                _ if BREAKS.contains(&sign) => self.put(own, "\n"),
                _ => {}
            }
        }
    }

    /// Two stars are bold type, and no power, if nothing that could be raised stands before them.
    fn bold(&mut self) {
        let mut opening = None;
        for at in self.text.match_indices("**").map(|(at, _)| at).collect::<Vec<_>>() {
            let (before, after) = (&self.text[..at], &self.text[at + 2..]);
            let is_start = before.is_empty() || before.ends_with(char::is_whitespace);
            let is_end =
                after.is_empty() || after.starts_with(|sign: char| sign.is_whitespace() || ".,;:".contains(sign));
            match opening {
                None if is_start && !after.starts_with(char::is_whitespace) => opening = Some(at),
                Some(start) if is_end && !is_start => {
                    self.put(start..start + 2, "");
                    self.put(at..at + 2, "");
                    opening = None;
                }
                _ => {}
            }
        }
    }

    /// `22 (= 1 + 6 + 15)` is an equation.
    fn bracketed_equations(&mut self) {
        for start in self.text.match_indices(" (=").map(|(at, _)| at + 1).collect::<Vec<_>>() {
            let closing = depths(&self.text[start..]).skip(1).find(|(.., depth)| *depth == 0);
            if let Some((end, ')', _)) = closing
                && self.text[start + end + 1..]
                    .trim_start_matches([' ', '.', '$'])
                    .lines()
                    .next()
                    .is_none_or(str::is_empty)
            {
                self.put(start..start + 1, "");
                self.put(start + end..start + end + 1, "");
            }
        }
    }

    fn fences(&mut self) {
        for start in self.text.match_indices("```").map(|(at, _)| at).collect::<Vec<_>>() {
            let line = self.text[start..].lines().next().unwrap_or_default();
            if line.trim_start_matches('`').trim_end().chars().all(char::is_alphabetic) {
                self.put(start..start + line.len(), "");
            }
        }
    }

    pub fn new(text: &str) -> Self {
        let mut framed = Self { text: text.into(), boxes: Vec::new() };
        framed.fences();
        framed.bold();
        framed.bracketed_equations();
        framed.latex();
        framed
    }
}

/// Without its markup and its full stop.
pub fn unframed(text: &str) -> String {
    let framed = Framed::new(&text.replace("{,}", ","));
    let text = framed.text.trim();
    text.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(text).trim_end().into()
}
