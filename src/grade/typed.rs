//! The shape of an answer's text, before any formula in it is read: labels, lists, lines and commas.

use itertools::Itertools;

use crate::diagnostic::Source;
use crate::syntax;

/// An answer with more commas that may be decimal than this has too many readings.
const MOST_COMMAS: usize = 4;
const WRAPPERS: [&str; 10] = ["$", r"\(", r"\)", r"\[", r"\]", r"\left(", r"\right)", r"\left[", r"\right]", "{,}"];

/// The `f(x)` or the `name` before an equals sign.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub name: String,
    pub parameters: Vec<String>,
}

/// Each character, with its position and the number of brackets around it.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    text.char_indices().scan(0, |depth, (position, sign)| {
        *depth -= i32::from(")]}）".contains(sign));
        let own = *depth;
        *depth += i32::from("([{（".contains(sign));
        Some((position, sign, own))
    })
}

/// Splits at the separators that are outside all brackets. LaTeX's `\,` and `\;` are spaces.
pub fn split<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    let is_cut = |(position, sign, depth): &(usize, char, i32)| {
        *depth == 0 && separators.contains(*sign) && !text[..*position].ends_with('\\')
    };
    let cuts = depths(text).filter(is_cut).map(|(position, sign, _)| (position, position + sign.len_utf8()));
    let edges = [(0, 0)].into_iter().chain(cuts).chain([(text.len(), 0)]);
    edges.tuple_windows().map(|((_, start), (end, _))| text[start..end].trim()).collect()
}

/// What is inside, if one of these pairs of brackets holds the whole text.
pub fn inside<'a>(text: &'a str, pairs: &[(&str, &str)]) -> Option<&'a str> {
    let inner = pairs.iter().find_map(|(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close))?;
    depths(inner).all(|(.., depth)| depth >= 0).then(|| inner.trim())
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

/// Joins the lines that an operator or a relation holds together.
pub fn joined(text: &str) -> String {
    let is_tied = |before: &str, line: &str| {
        let signs = |sign: char| "+-−*·/=<>≤≥".contains(sign);
        before.ends_with(signs)
            || line.starts_with(signs)
            || [r"\le", r"\ge", r"\cdot"].iter().any(|sign| line.starts_with(sign))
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

/// The rows of LaTeX's aligned equations, as lines.
pub fn unaligned(text: &str) -> String {
    let marks = ["begin", "end"].into_iter().cartesian_product(["align*", "align", "aligned"]);
    let text = marks.fold(text.to_string(), |text, (end, name)| text.replace(&format!(r"\{end}{{{name}}}"), " "));
    text.replace(r"\\", "\n").replace('&', " ")
}

/// Takes off a leading `=`, `name =` or `f(x) =`.
pub fn unlabelled(text: &str) -> (Label, &str) {
    let sign = |(position, _, depth): (usize, char, i32)| {
        let sign =
            ["=", "＝", "≈", r"\approx"].into_iter().find(|sign| depth == 0 && text[position..].starts_with(sign))?;
        Some((text[..position].trim_end_matches(':').trim(), &text[position + sign.len()..]))
    };
    let label = |before: &str| match before {
        "" => Some(Label::default()),
        _ => {
            syntax::label(&Source::new("answer", before).excerpt()).map(|(name, parameters)| Label { name, parameters })
        }
    };
    let found = depths(text).find_map(sign).and_then(|(before, after)| Some((label(before)?, after)));
    found.unwrap_or_else(|| (Label::default(), text))
}

/// Whether a comma is the only one in `max(…)` or `min(…)`, which needs it.
fn is_needed(text: &str, comma: usize) -> bool {
    let signs = depths(text).collect_vec();
    let here = signs.partition_point(|sign| sign.0 < comma);
    let is_inside = |sign: &&(usize, char, i32)| sign.2 >= signs[here].2;
    let (before, after) =
        (signs[..here].iter().rev().take_while(is_inside), signs[here + 1..].iter().take_while(is_inside));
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
        let commas = Some(commas.take(MOST_COMMAS + 1).collect_vec()).filter(|commas| commas.len() <= MOST_COMMAS)?;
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
