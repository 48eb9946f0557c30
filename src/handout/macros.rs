//! The lecturer's own TeX: macros for typed formulas, and notation for computed ones.
//! Both are put in here, as Pandoc does, so that every format shows the same.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::notation::{Term, argument, token};

/// The longest formula, with its macros put in. It also bounds how deep one can nest.
const LONGEST: usize = 20_000;
const UPRIGHT: [&str; 3] = [r"\text", r"\mathrm", r"\begin"];

#[derive(Clone, Default)]
pub struct Macros {
    bodies: BTreeMap<String, String>,
    /// What the checker writes for a name, and what the lecturer does. The longest come first.
    notation: Vec<(String, String)>,
}

/// Appends, keeping a letter apart from a command before it.
fn append(out: &mut String, more: &str) {
    let is_joined = more.starts_with(|c: char| c.is_ascii_alphabetic())
        && out.ends_with(|c: char| c.is_ascii_alphabetic())
        && out.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with('\\');
    out.extend([if is_joined { " " } else { "" }, more]);
}

fn refuse(message: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::Markup, message).hint(hint)
}

/// A whole display environment becomes the one that can stand inside a display.
fn inner_environments(tex: &str) -> String {
    let swap = |tex: String, (outer, inner): (&str, &str)| {
        [("begin", ""), ("begin", "*"), ("end", ""), ("end", "*")].into_iter().fold(tex, |tex, (end, star)| {
            tex.replace(
                &format!(r"\{end}{{{outer}{star}}}"),
                &if inner.is_empty() { String::new() } else { format!(r"\{end}{{{inner}}}") },
            )
        })
    };
    let tex = [("equation", ""), ("align", "aligned"), ("gather", "gathered")]
        .into_iter()
        .fold(tex.replace("{split}", "{aligned}"), swap);
    if tex.contains(r"\\") && !tex.contains(r"\begin") && !tex.contains(r"\substack") {
        format!(r"\begin{{gathered}}{tex}\end{{gathered}}")
    } else {
        tex.trim().into()
    }
}

impl Macros {
    pub fn define(&mut self, name: &str, body: &str) {
        self.bodies.insert(format!(r"\{name}"), body.into());
    }

    /// Takes in the `\newcommand` lines of a text, and blanks them.
    pub fn gather(&mut self, text: &mut Excerpt) {
        let (whole, mut fenced) = (text.clone(), false);
        for line in whole.text.lines() {
            fenced ^= line.trim_start().starts_with("```");
            let start = whole.slice(line).start - whole.start;
            let (command, rest) = token(&whole.text[start..]);
            let definition = || {
                let (name, rest) = argument(rest.trim_start_matches('*')).filter(|_| {
                    !fenced && [r"\newcommand", r"\renewcommand", r"\DeclareMathOperator"].contains(&command)
                })?;
                argument(rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(rest, |counted| counted.1))
                    .map(|(body, rest)| (name, body, rest))
            };
            if let Some((name, body, rest)) = definition() {
                self.bodies.insert(
                    name.into(),
                    if command.ends_with("Operator") { format!(r"\operatorname{{{body}}}") } else { body.into() },
                );
                text.blank(start..whole.text.len() - rest.len());
            }
        }
    }

    pub fn write_as(&mut self, name: &str, tex: &str) -> Result<(), Diagnostic> {
        let own = if name == "ind" {
            r"\mathbf{1}".into()
        } else {
            Term::call(name, Vec::new()).tex().trim_end_matches("()").to_string()
        };
        self.notation.push((own, self.expand(tex)?));
        self.notation.sort_by_key(|entry| std::cmp::Reverse(entry.0.len()));
        Ok(())
    }

    /// A typed formula with its macros put in.
    pub fn expand(&self, typed: &str) -> Result<String, Diagnostic> {
        let (mut out, mut open, mut steps) = (String::new(), typed.to_string(), 0);
        let mut rest = open.as_str();
        while !rest.is_empty() {
            let (first, mut after) = token(rest);
            steps += 1;
            match (first, self.bodies.get(first)) {
                _ if steps.max(out.len() + rest.len()) > LONGEST => {
                    return Err(refuse(
                        "this formula is too long, or a macro in it never ends",
                        "a macro cannot use itself",
                    ));
                }
                ("%", _) => {
                    return Err(refuse("in a formula, % would hide all that follows it", r"write \% for the sign"));
                }
                (r"\label" | r"\tag" | r"\ref" | r"\eqref", _) => {
                    return Err(refuse(
                        &format!("{first} would not give the same number in every format"),
                        "put {#eq-NAME} after the formula, and refer to it with @eq-NAME",
                    ));
                }
                (_, Some(body)) => {
                    let count = body
                        .chars()
                        .tuple_windows()
                        .filter_map(|(a, b)| b.to_digit(10).filter(|_| a == '#'))
                        .max()
                        .unwrap_or(0);
                    let mut arguments = Vec::new();
                    for _ in 0..count {
                        let (next, more) = argument(after).ok_or_else(|| {
                            refuse(&format!("{first} lacks an argument"), "put each argument in braces")
                        })?;
                        (after, _) = (more, arguments.push(next));
                    }
                    let mut expanded = String::new();
                    for (position, part) in body.split('#').enumerate() {
                        let given = part
                            .chars()
                            .next()
                            .and_then(|digit| arguments.get((digit.to_digit(10)? as usize).checked_sub(1)?))
                            .filter(|_| position > 0);
                        append(&mut expanded, given.copied().unwrap_or(if position > 0 { "#" } else { "" }));
                        append(&mut expanded, &part[usize::from(given.is_some())..]);
                    }
                    append(&mut expanded, after);
                    open = expanded;
                    after = &open;
                }
                _ => append(&mut out, first),
            }
            rest = after;
        }
        Ok(inner_environments(&out))
    }

    /// A computed formula in the lecturer's notation.
    pub fn restyled(&self, mut tex: &str) -> String {
        let mut out = String::new();
        while !tex.is_empty() {
            let (first, after) = token(tex);
            let own = self.notation.iter().find(|entry| tex.starts_with(&entry.0) && token(&entry.0).0 == first);
            let end = match own {
                Some((own, _)) => own.len(),
                None if UPRIGHT.contains(&first) || first == r"\end" => {
                    argument(after).map_or(tex.len(), |(_, rest)| tex.len() - rest.len())
                }
                None => first.len(),
            };
            // A symbol that has a script of its own needs braces to take another.
            let is_scripted =
                |entry: &&(String, String)| entry.1.contains(['_', '^']) && tex[end..].starts_with(['_', '^']);
            append(
                &mut out,
                &own.filter(is_scripted).map_or_else(
                    || own.map_or(&tex[..end], |entry| &entry.1).into(),
                    |entry| format!("{{{}}}", entry.1),
                ),
            );
            tex = &tex[end..];
        }
        out
    }
}
