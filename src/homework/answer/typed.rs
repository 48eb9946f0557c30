//! The shape of a clause, before any formula in it is read: labels, lists and commas.

use itertools::Itertools;

use super::lexicon::{self, Class};
use crate::diagnostic::Source;
use crate::language::script::PRELUDE;
use crate::language::syntax::lists::{depths, inside, split};
use crate::language::syntax::{self, Role};

/// An answer with more commas that may be decimal than this has too many readings.
const MOST_COMMAS: usize = 4;
const BARS: [&str; 5] = [r"\|", "‖", "||", r"\lVert", r"\rVert"];
const INEQUALITIES: [&str; 8] = [r"\le ", r"\leq", r"\ge ", r"\geq", r"\ne ", r"\neq", r"\lt", r"\gt"];
const LONGEST_LABEL: usize = 60;

/// The `f(x)` or the `name` before an equals sign.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub name: String,
    pub parameters: Vec<String>,
}

impl Label {
    pub fn read(text: &str) -> Option<Self> {
        syntax::label(&Source::new("answer", text).excerpt()).map(|(name, parameters)| Self { name, parameters })
    }

    /// Whether it defines an activation, which is never what was asked for.
    pub fn is_unit(&self) -> bool {
        self.parameters.len() == 1
            && (self.name == "sigma" || matches!(lexicon::listed(&self.name), Some(Class::Unit(_))))
    }
}

pub fn is_sign(sign: char) -> bool {
    "+-−–‐‑".contains(sign)
}

/// Whether an inequality stands outside all brackets and cases.
pub fn has_inequality(text: &str) -> bool {
    let is_inequality = |at: usize, first: char| match first {
        '<' | '>' | '≤' | '≥' | '≠' => true,
        '!' => text[at..].starts_with("!="),
        '\\' => INEQUALITIES.iter().any(|command| text[at..].starts_with(command)),
        _ => false,
    };
    depths(text).any(|(at, first, depth)| depth == 0 && is_inequality(at, first)) && !text.contains(r"\begin")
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
    let is_open =
        |line: &str| line.starts_with("- ") && unlabelled(line[2..].trim_start_matches(['`', '$'])).0.name.is_empty();
    text.contains('\n') && text.lines().map(str::trim).all(|line| line.is_empty() || is_open(line))
}

/// Whether a line of dashes stands between two others.
pub fn has_rule(text: &str) -> bool {
    let is_rule = |line: &str| {
        line.trim().chars().count() > 1 && line.trim().chars().all(|sign| is_sign(sign) || "_—".contains(sign))
    };
    text.lines()
        .tuple_windows()
        .any(|(above, line, below)| is_rule(line) && !above.trim().is_empty() && !below.trim().is_empty())
}

pub fn has_norm(text: &str) -> bool {
    BARS.iter().any(|bars| text.contains(bars))
}

/// Whether a text is one norm, perhaps with its subscript, and no multiple or power of one.
fn is_norm(text: &str) -> bool {
    let Some(after) =
        BARS.iter().filter_map(|bars| text.rsplit_once(bars)).map(|(_, after)| after).min_by_key(|after| after.len())
    else {
        return false;
    };
    let is_subscript = after.starts_with(['_', '₁', '₂', '∞'])
        && depths(after).all(|(_, sign, depth)| depth > 0 || !"^/*·²+-".contains(sign));
    BARS.iter().any(|bars| text.starts_with(bars)) && (after.is_empty() || is_subscript)
}

/// Whether a text is a name that could be given a value, perhaps with a hat, a layer or parameters.
pub fn is_definiendum(text: &str) -> bool {
    let text = text.trim().replace(r"\hat", "").replace('ŷ', "y");
    let (name, layer) = text.split_once(['^', '⁽', '¹', '²', '³']).unwrap_or((&text, ""));
    let is_layer = layer.chars().all(|sign| sign.is_numeric() || "(){}[]⁾_".contains(sign));
    is_layer
        && name.len() < LONGEST_LABEL
        && own_label(name.trim_start_matches('{').trim_end_matches(|sign| sign == '}' && name.starts_with('{')))
            .is_some()
}

/// A built-in constant, or a built-in function's value, is no label. The name of a network, such as `ramp`, may be one.
fn own_label(text: &str) -> Option<Label> {
    let label = Label::read(text)?;
    let role = PRELUDE.vocabulary.built_in_role(&label.name);
    (role.is_none() || role == Some(Role::Function) && (label.parameters.is_empty() || PRELUDE.is_network(&label.name)))
        .then_some(label)
}

/// Whether a left-hand side only says what was asked for, as `f'(x)`, `dy/dx` and `‖f − g‖₁` do.
fn is_description(text: &str) -> bool {
    let text = text.split_whitespace().join("").replace(r"\partial", "d").replace(r"\mathrm{d}", "d").replace('∂', "d");
    let fraction = [r"\frac{d", r"\dfrac{d"].iter().any(|start| text.starts_with(start)) && text.contains("}{d");
    let unprimed = text
        .replace('ℓ', "l")
        .replace(r"\ell", "l")
        .replace(r"^{\prime}", "")
        .replace(r"^\prime", "")
        .replace(['\'', '′'], "");
    let is_primed = (text.contains(['\'', '′']) || text.contains(r"\prime")) && Label::read(&unprimed).is_some();
    let is_gradient = [r"\nabla", "∇"].iter().any(|sign| text.starts_with(sign));
    let is_derivative = is_gradient || fraction || text.starts_with('d') && text.contains("/d") || is_primed;
    let bound = ["max", "sup"].iter().find_map(|word| text.trim_start_matches('\\').strip_prefix(word));
    let is_extremum =
        bound.is_some_and(|rest| rest.starts_with(['_', '|']) && rest.ends_with('|') && rest.matches('|').count() == 2);
    let is_measure = is_norm(&text) || is_extremum || [r"\int", "∫"].iter().any(|sign| text.starts_with(sign));
    let is_single = !depths(&text).any(|(_, sign, depth)| depth == 0 && (is_sign(sign) || "*·".contains(sign)));
    let is_hatted = text.starts_with(r"\hat") || text.starts_with('ŷ');
    let is_logical = ["⊕", "∧", "∨", r"\oplus", r"\wedge", r"\vee", r"\land", r"\lor", "XOR", "xor"]
        .iter()
        .any(|sign| text.contains(sign));
    is_measure || is_logical || (is_derivative || is_hatted) && is_single && !text.starts_with(char::is_numeric)
}

/// Takes off a leading `=`, `name =` or `f(x) =`.
pub fn unlabelled(text: &str) -> (Label, &str) {
    const SIGNS: [&str; 6] = [":=", "=", "＝", "≈", r"\approx", ": "];
    if !text.contains(['=', ':', '＝', '≈']) && !text.contains(r"\approx") {
        return (Label::default(), text);
    }
    let sign = |(position, _, depth): (usize, char, i32)| {
        let sign = SIGNS.into_iter().find(|sign| depth == 0 && text[position..].starts_with(sign))?;
        Some((text[..position].trim(), &text[position + sign.len()..]))
    };
    let label = |before: &str| {
        let is_inequality = before.ends_with(['<', '>', '!']);
        if before.is_empty() || is_description(before) && !is_inequality {
            Some(Label::default())
        } else {
            own_label(before)
        }
    };
    let found = depths(text).find_map(sign).and_then(|(before, after)| Some((label(before)?, after)));
    found.unwrap_or_else(|| (Label::default(), text))
}

/// Whether a comma is the only one in `max(…)`, `min(…)` or `C(…)`, which needs it.
fn is_needed(text: &str, comma: usize) -> bool {
    let signs = depths(text).collect_vec();
    let here = signs.partition_point(|sign| sign.0 < comma);
    let is_inside = |sign: &&(usize, char, i32)| sign.2 >= signs[here].2;
    let before = signs[..here].iter().rev().take_while(is_inside);
    let after = signs[here + 1..].iter().take_while(is_inside);
    let opening =
        here.checked_sub(before.clone().count() + 1).map(|opening| text[..signs[opening].0].trim_end().to_lowercase());
    opening.is_some_and(|name| {
        ["max", "min", " c", "binom"].iter().any(|word| format!(" {name}").trim_end_matches('}').ends_with(word))
    }) && !before.chain(after).any(|sign| sign.1 == ',' && sign.2 == signs[here].2)
}

/// The text as it stands, with some commas between digits as decimal points, and with some as
/// grouping thousands. `None` if there are too many. In a count, a comma that may group thousands is not decimal.
pub fn spellings(text: &str, is_count: bool) -> Option<Vec<String>> {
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
    Some(
        respelled(&|comma| is_decimal(comma) && !(is_count && is_grouping(comma)), ".")?
            .into_iter()
            .chain(respelled(&is_grouping, "")?.into_iter().skip(1))
            .collect(),
    )
}

/// The entries of a list, with or without its brackets.
pub fn entries(text: &str) -> Vec<&str> {
    let listed = |text| split(text, ",;\n，").into_iter().filter(|entry| !entry.is_empty()).collect_vec();
    inside(text, &[("(", ")"), ("[", "]"), ("（", "）")])
        .map(listed)
        .filter(|entries| entries.len() > 1)
        .unwrap_or_else(|| listed(text))
}
