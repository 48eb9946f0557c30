//! The lecturer's own TeX: macros for typed formulas, and notation for computed ones.
//! Both are put in here, as Pandoc does, so that every format shows the same.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::notation;
use crate::diagnostic::{Code, Diagnostic, Excerpt, Place};
use crate::notation::{RELU, Term, YIELDING, appearance, argument, symbols, token};
use crate::report::document::spelled_apart;

/// The longest formula, with its macros put in. It also bounds how deep one can nest.
const LONGEST: usize = 20_000;
const UPRIGHT: [&str; 5] = [r"\widetilde", r"\operatorname", r"\text", r"\mathrm", r"\begin"];
const DISTINCT: &str = "give each thing a symbol of its own in `notation`";

#[derive(Clone, Default)]
pub struct Macros {
    bodies: BTreeMap<String, String>,
    /// What the checker writes for a name, and what the lecturer does. The longest come first.
    notation: Vec<(String, String)>,
    /// Each entry of the front matter: the name, its TeX, and where that stands.
    entries: Vec<(String, String, Place)>,
    /// The symbols of all computed formulas so far, as the checker writes them.
    printed: RefCell<BTreeSet<String>>,
    /// A notation that does not show just the arguments that it was given, and how many those were.
    misfit: RefCell<Option<(String, usize)>>,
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

/// The name and the body of the macro that a text starts by defining, and the rest.
fn definition(text: &str) -> Option<(&str, String, &str)> {
    let (command, rest) = token(text);
    let is_operator = match command {
        r"\newcommand" | r"\renewcommand" => false,
        r"\DeclareMathOperator" => true,
        _ => return None,
    };
    let (name, rest) = argument(rest.trim_start_matches('*'))?;
    // The body tells how many arguments there are.
    let rest = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(rest, |(_, after)| after);
    let (body, rest) = argument(rest)?;
    Some((name, if is_operator { format!(r"\operatorname{{{body}}}") } else { body.into() }, rest))
}

/// A macro's body with its arguments put in, and then what follows them. None if one is missing.
fn applied(body: &str, mut rest: &str) -> Option<String> {
    let number = |part: &str| Some(part.chars().next()?.to_digit(10)? as usize);
    let mut arguments = Vec::new();
    for _ in 0..body.split('#').skip(1).filter_map(number).max().unwrap_or(0) {
        let (next, after) = argument(rest)?;
        arguments.push(next);
        rest = after;
    }
    let mut parts = body.split('#');
    let mut out = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let (given, after) = match number(part) {
            Some(number @ 1..) => (arguments[number - 1], &part[1..]),
            _ => ("#", part),
        };
        append(&mut out, given);
        append(&mut out, after);
    }
    append(&mut out, rest);
    Some(out)
}

/// A whole display environment becomes the one that can stand inside a display.
fn inner_environments(tex: &str) -> String {
    let mut tex = tex.replace("{split}", "{aligned}");
    for (outer, inner) in [("equation", None), ("align", Some("aligned")), ("gather", Some("gathered"))] {
        for (end, star) in ["begin", "end"].into_iter().cartesian_product(["", "*"]) {
            let inner = inner.map(|inner| format!(r"\{end}{{{inner}}}")).unwrap_or_default();
            tex = tex.replace(&format!(r"\{end}{{{outer}{star}}}"), &inner);
        }
    }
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
            if !fenced && let Some((name, body, rest)) = definition(&whole.text[start..]) {
                self.bodies.insert(name.into(), body);
                text.blank(start..whole.text.len() - rest.len());
            }
        }
    }

    pub fn write_as(&mut self, name: &str, typed: &Excerpt) -> Result<(), Diagnostic> {
        let own = if name == "ind" {
            r"\mathbf{1}".into()
        } else {
            Term::call(name, Vec::new()).tex().trim_end_matches("()").to_string()
        };
        let tex = self.expand(typed.text.trim().trim_matches('$'))?;

        self.notation.extend([(own, tex.clone()), (spelled_apart(name), tex.clone())]);
        self.entries.push((name.into(), tex, typed.whole()));
        self.notation.sort_by_key(|entry| std::cmp::Reverse(entry.0.len()));
        Ok(())
    }

    /// Any text with its macros put in. It stays as it is if one lacks an argument or never ends.
    pub fn put_into(&self, text: &str) -> String {
        let (mut out, mut open) = (String::new(), text.to_string());
        let mut at = 0;
        for _ in 0..LONGEST {
            let (first, after) = token(&open[at..]);
            match self.bodies.get(first).map(|body| applied(body, after)) {
                _ if first.is_empty() => return out,
                Some(Some(replaced)) if replaced.len() <= LONGEST => (open, at) = (replaced, 0),
                Some(_) => break,
                None => {
                    append(&mut out, first);
                    at += first.len();
                }
            }
        }
        text.into()
    }

    /// A typed formula with its macros put in.
    pub fn expand(&self, typed: &str) -> Result<String, Diagnostic> {
        let mut out = String::new();
        let mut open = typed.to_string();
        let mut steps = 0;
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
                    let lacking = || refuse(&format!("{first} lacks an argument"), "put each argument in braces");
                    open = applied(body, after).ok_or_else(lacking)?;
                    after = &open;
                }
                _ => append(&mut out, first),
            }
            rest = after;
        }
        Ok(inner_environments(&out))
    }

    /// An entry that makes two of the symbols printed so far look alike: its name, and the fault that it is.
    pub fn collision(&self) -> Option<(String, Diagnostic)> {
        let printed = self.printed.borrow();
        let written =
            printed.iter().map(|own| (own, self.rewritten(own))).filter(|(_, tex)| !tex.starts_with(YIELDING));
        let mut first_with = BTreeMap::new();
        for (own, tex) in written {
            let Some(other) = first_with.insert(appearance(&tex), own) else { continue };
            let is_cause = |entry: &&(String, String, Place)| appearance(&tex).contains(&appearance(&entry.1));
            if appearance(own) != appearance(other)
                && let Some((name, _, place)) = self.entries.iter().rfind(is_cause)
            {
                let message = format!("with this notation for `{name}`, two things would be printed as {tex}");
                return Some((name.clone(), refuse(&message, DISTINCT).at(place.clone())));
            }
        }
        None
    }

    /// The fault of a notation that would hide an argument, so that different things looked alike.
    pub fn misfit(&self) -> Option<Diagnostic> {
        let (tex, count) = self.misfit.borrow().clone()?;
        let (name, _, place) = self.entries.iter().find(|entry| entry.1 == tex)?;
        let message = format!(
            "`{name}` has {count} argument{}, and this notation shows others",
            if count == 1 { "" } else { "s" }
        );
        Some(refuse(&message, "show each argument, from #1 on").at(place.clone()))
    }

    /// A call in a notation with arguments, and the text after it.
    fn called<'t>(&self, theirs: &str, before: &str, tex: &'t str) -> Option<(String, &'t str)> {
        let (arguments, after) = notation::arguments(tex)?;
        if !notation::shown_arguments(theirs).into_iter().eq(1..=arguments.len()) {
            self.misfit.borrow_mut().get_or_insert((theirs.into(), arguments.len()));
        }
        let arguments = arguments.iter().map(|argument| self.rewritten(argument)).collect_vec();
        Some((notation::applied(theirs, &arguments, before, after), after))
    }

    /// A computed formula in the lecturer's notation.
    pub fn restyled(&self, tex: &str) -> String {
        self.printed.borrow_mut().extend(symbols(tex).into_iter().map(String::from));
        self.rewritten(tex)
    }

    fn rewritten(&self, mut tex: &str) -> String {
        let mut out = String::new();
        while !tex.is_empty() {
            let (first, after) = token(tex);
            let own = self.notation.iter().find(|entry| tex.starts_with(&entry.0) && token(&entry.0).0 == first);
            let end = match own {
                Some((own, _)) => own.len(),
                None if tex.starts_with(RELU) => RELU.len(),
                None if UPRIGHT.contains(&first) || first == r"\end" => {
                    argument(after).map_or(tex.len(), |(_, rest)| tex.len() - rest.len())
                }
                None => first.len(),
            };
            match own {
                Some((_, theirs)) if !notation::shown_arguments(theirs).is_empty() => {
                    match self.called(theirs, &out, &tex[end..]) {
                        Some((call, after)) => {
                            append(&mut out, &call);
                            tex = after;
                            continue;
                        }
                        // The function by itself has only its own name.
                        None => append(&mut out, &tex[..end]),
                    }
                }
                // A symbol that has a script of its own needs braces to take another.
                Some((_, theirs)) if theirs.contains(['_', '^']) && tex[end..].starts_with(['_', '^']) => {
                    append(&mut out, &format!("{{{theirs}}}"))
                }
                Some((_, theirs)) => append(&mut out, theirs),
                None => append(&mut out, &tex[..end]),
            }
            tex = &tex[end..];
        }
        out
    }
}
