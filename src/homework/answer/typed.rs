//! The shape of an answer's text, before any formula in it is read: labels, lists, lines and commas.

use itertools::Itertools;

use crate::diagnostic::Source;
use crate::language::script::PRELUDE;
use crate::language::syntax::lists::{depths, inside, split};
use crate::language::syntax::{self, Role};

/// An answer with more commas that may be decimal than this has too many readings.
const MOST_COMMAS: usize = 4;
const WRAPPERS: [&str; 10] = ["$", r"\(", r"\)", r"\[", r"\]", r"\left(", r"\right)", r"\left[", r"\right]", "{,}"];

/// The `f(x)` or the `name` before an equals sign.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub name: String,
    pub parameters: Vec<String>,
}

/// Without what only frames the answer: LaTeX's delimiters, a box, and a full stop.
pub fn unframed(text: &str) -> String {
    let plain = |text: String, wrapper: &str| {
        let kept = wrapper.strip_prefix(r"\left").or(wrapper.strip_prefix(r"\right"));
        if text.contains(wrapper) {
            text.replace(wrapper, kept.unwrap_or(if wrapper == "{,}" { "," } else { " " }))
        } else {
            text
        }
    };
    // A row may end in `\\` just before a bracket.
    let text = WRAPPERS.into_iter().fold(text.replace(r"\\", r"\\ "), plain);
    let text = text.trim();
    let text = text.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(text);
    inside(text, &[(r"\boxed{", "}")]).unwrap_or(text).to_string()
}

/// What a plus or a minus does at the start of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LeadingSign {
    Starts,
    Continues,
}

/// Joins the lines that an operator or a relation holds together.
pub fn joined(text: &str, leading: LeadingSign) -> String {
    let is_tied = |before: &str, line: &str| {
        let is_operator = |sign: char| "*·/=<>≤≥".contains(sign);
        let commands = [r"\le ", r"\leq", r"\ge ", r"\geq", r"\cdot"];
        before.ends_with(|sign| is_operator(sign) || is_sign(sign))
            || line.starts_with(|sign| is_operator(sign) || leading == LeadingSign::Continues && is_sign(sign))
            || commands.iter().any(|command| line.starts_with(command))
    };
    text.lines().map(str::trim).filter(|line| !line.is_empty()).fold(String::new(), |before, line| {
        let gap = if before.is_empty() {
            ""
        } else if is_tied(&before, line) {
            " "
        } else {
            "\n"
        };
        before + gap + line
    })
}

pub fn is_sign(sign: char) -> bool {
    "+-−–‐‑".contains(sign)
}

pub fn ends_operand(sign: char) -> bool {
    sign.is_alphanumeric() || ")]}".contains(sign)
}

/// Whether a sign stands as it would between two entries, as in `1 -2`.
pub fn has_loose_sign(text: &str) -> bool {
    text.chars().tuple_windows().any(|(gap, sign, next)| gap.is_whitespace() && is_sign(sign) && !next.is_whitespace())
}

/// Whether each of several lines starts with a dash, which may be a bullet or a minus.
pub fn is_bulleted(text: &str) -> bool {
    text.contains('\n') && text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("- "))
}

/// The rows of LaTeX's aligned equations, as lines. Those of a definition by cases stay as they are, on one line.
pub fn unaligned(text: &str) -> String {
    if let Some(start) = text.find(r"\begin{cases}")
        && let Some(length) = text[start..].find(r"\end{cases}")
    {
        let (before, rest) = text.split_at(start);
        let (cases, after) = rest.split_at(length);
        return unaligned(before) + &cases.replace('\n', " ") + &unaligned(after);
    }
    let marks = ["begin", "end"].into_iter().cartesian_product(["align*", "align", "aligned"]);
    let text = marks.fold(text.to_string(), |text, (end, name)| text.replace(&format!(r"\{end}{{{name}}}"), " "));
    text.replace(r"\\", "\n").replace('&', " ")
}

/// Takes off a leading `=`, `name =` or `f(x) =`. A built-in constant, or a built-in function's value, is no label.
pub fn unlabelled(text: &str) -> (Label, &str) {
    const SIGNS: [&str; 6] = [":=", "=", "＝", "≈", r"\approx", ": "];
    if !SIGNS.iter().any(|sign| text.contains(sign)) {
        return (Label::default(), text);
    }
    let sign = |(position, _, depth): (usize, char, i32)| {
        let sign = SIGNS.into_iter().find(|sign| depth == 0 && text[position..].starts_with(sign))?;
        Some((text[..position].trim(), &text[position + sign.len()..]))
    };
    let label = |before: &str| {
        if before.is_empty() {
            return Some(Label::default());
        }
        let (name, parameters) = syntax::label(&Source::new("answer", before).excerpt())?;
        let role = PRELUDE.vocabulary.built_in_role(&name);
        (role.is_none() || role == Some(Role::Function) && parameters.is_empty()).then_some(Label { name, parameters })
    };
    let found = depths(text).find_map(sign).and_then(|(before, after)| Some((label(before)?, after)));
    found.unwrap_or_else(|| (Label::default(), text))
}

/// Whether a comma is the only one in `max(…)` or `min(…)`, which needs it.
fn is_needed(text: &str, comma: usize) -> bool {
    let signs = depths(text).collect_vec();
    let here = signs.partition_point(|sign| sign.0 < comma);
    let is_inside = |sign: &&(usize, char, i32)| sign.2 >= signs[here].2;
    let before = signs[..here].iter().rev().take_while(is_inside);
    let after = signs[here + 1..].iter().take_while(is_inside);
    let opening =
        here.checked_sub(before.clone().count() + 1).map(|opening| text[..signs[opening].0].trim_end().to_lowercase());
    opening.is_some_and(|name| ["max", "min"].iter().any(|word| name.trim_end_matches('}').ends_with(word)))
        && !before.chain(after).any(|sign| sign.1 == ',' && sign.2 == signs[here].2)
}

/// The text as it stands, with some commas between digits as decimal points, and with some as
/// grouping thousands. `None` if there are too many.
pub fn spellings(text: &str) -> Option<Vec<String>> {
    let is_digit = |sign: char| sign.is_ascii_digit();
    let has_point = text.chars().tuple_windows().any(|(point, next)| point == '.' && is_digit(next));
    let runs = |comma: usize| {
        [text[..comma].rsplit(|sign| !is_digit(sign)).next(), text[comma + 1..].split(|sign| !is_digit(sign)).next()]
            .map(Option::unwrap_or_default)
    };
    let is_decimal = |comma: &usize| !has_point && !runs(*comma).contains(&"");
    let is_grouping = |comma: &usize| {
        let [before, after] = runs(*comma);
        after.len() == 3
            && (1..=3).contains(&before.len())
            && (!before.starts_with('0') || text[..comma - before.len()].ends_with(','))
    };
    let respelled = |is_meant: &dyn Fn(&usize) -> bool, sign: &str| {
        let commas =
            text.match_indices(',').map(|found| found.0).filter(|comma| is_meant(comma) && !is_needed(text, *comma));
        let put = |text: String, comma: &usize| [&text[..*comma], sign, &text[comma + 1..]].concat();
        let commas = commas.take(MOST_COMMAS + 1).collect_vec();
        if commas.len() > MOST_COMMAS {
            return None;
        }
        Some(commas.into_iter().powerset().map(|commas| commas.iter().rev().fold(text.to_string(), put)).collect_vec())
    };
    Some(respelled(&is_decimal, ".")?.into_iter().chain(respelled(&is_grouping, "")?.into_iter().skip(1)).collect())
}

/// The entries of a list, with or without its brackets.
pub fn entries(text: &str) -> Vec<&str> {
    let listed = |text| split(text, ",;\n，").into_iter().filter(|entry| !entry.is_empty()).collect_vec();
    inside(text, &[("(", ")"), ("[", "]"), ("（", "）")])
        .map(listed)
        .filter(|entries| entries.len() > 1)
        .unwrap_or_else(|| listed(text))
}

/// `(a, b) = (1, 2)` as `a = 1, b = 2`. Any other text stays as it is.
pub fn paired(text: &str) -> String {
    match split(text, "=").into_iter().map(entries).collect_array() {
        Some([names, values]) if names.len() > 1 && names.len() == values.len() && text.starts_with('(') => {
            names.iter().zip(values).map(|(name, value)| format!("{name} = {value}")).join(", ")
        }
        _ => text.into(),
    }
}
