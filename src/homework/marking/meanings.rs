//! What else people mean by a spelling that the language reads in one way only. A wrong answer with one goes to review.

use itertools::Itertools;

use super::task::Key;
use crate::homework::answer::{ends_operand, has_inverse_power, has_loose_sign, is_sign};
use crate::kernel::expr::{Function, Node, Symbol};
use crate::kernel::number::Rational;
use crate::language::syntax::lists::depths;
use crate::notation::{Shape, Term};

/// What the key has in it, which makes some meanings likely and others not.
pub struct Context {
    has_e: bool,
    /// Whether it has a natural logarithm, and divides by none.
    has_ln: bool,
    has_floor: bool,
    has_eps: bool,
    /// Whether it has an exponent that is not an integer.
    has_root: bool,
}

fn changes_base(term: &Term) -> bool {
    matches!(&term.shape, Shape::Quotient(_, bottom) if bottom.head() == Some("ln"))
        || term.parts().into_iter().any(changes_base)
}

impl Context {
    pub fn of(keys: &[Key]) -> Self {
        let has =
            |is_it: fn(&Node) -> bool| keys.iter().any(|key| key.value.parts().iter().any(|part| is_it(part.node())));
        Self {
            has_e: has(|node| matches!(node, Node::Apply(Function::Exp, _))),
            has_ln: keys.iter().any(|key| key.term.names().contains(&"ln"))
                && !keys.iter().any(|key| changes_base(&key.term)),
            has_floor: has(|node| matches!(node, Node::Apply(Function::Floor, _))),
            has_eps: keys.iter().any(|key| key.value.uses(&Symbol::new("eps"))),
            has_root: has(
                |node| matches!(node, Node::Power(_, exponent) if !exponent.number().is_some_and(Rational::is_integer)),
            ),
        }
    }
}

fn is_digit(sign: char) -> bool {
    sign.is_ascii_digit()
}

/// Whether nothing but a space stands between two operands.
pub fn has_gap(text: &str) -> bool {
    let starts_operand = |sign: char| sign.is_alphanumeric() || "([{\\√.".contains(sign);
    has_loose_sign(text)
        || text
            .split_whitespace()
            .tuple_windows()
            .any(|(a, b)| a.ends_with(ends_operand) && b.starts_with(starts_operand))
}

/// A rounded value after the exact one or before it, as in `1/3 (0.33)`, or digits that repeat.
fn has_aside(text: &str) -> bool {
    let is_decimal =
        |text: &str| text.contains(['.', ',']) && text.chars().all(|sign| is_digit(sign) || ".,-".contains(sign));
    text.strip_suffix([')', ']']).and_then(|text| text.rsplit_once(['(', '['])).is_some_and(|(before, aside)| {
        let value = before.trim_end();
        let is_call = before.ends_with(char::is_alphabetic) && !before.ends_with('π');
        value.ends_with(ends_operand) && !is_call && (is_decimal(aside) || is_decimal(value))
    })
}

/// Whether a number in brackets stands by itself in an equation, as `(2)` or `(2.1)`.
fn is_numbered(text: &str) -> bool {
    let is_label = |(at, _): (usize, &str)| {
        let before = &text[..at];
        let is_apart = before.is_empty() || before.ends_with([' ', '\t', '\n', '&', '{']) || before.ends_with("quad");
        let is_apart = is_apart && !before.ends_with("^{");
        let inside = text[at + 1..].trim_start_matches(|sign| is_digit(sign) || sign == '.');
        is_apart && inside.starts_with(')')
    };
    let has_relation = ["=", "<", ">", "≤", "≥", r"\le", r"\ge"].iter().any(|sign| text.contains(sign));
    has_relation && text.match_indices('(').any(is_label)
}

/// Whether a sign follows LaTeX's sum or product inside the same brackets.
fn has_open_series(text: &str) -> bool {
    let goes_on = |rest: &str| {
        depths(rest).take_while(|(.., depth)| *depth >= 0).any(|(_, sign, depth)| depth == 0 && is_sign(sign))
    };
    [r"\sum", r"\prod", "∑", "∏"].iter().flat_map(|sign| text.match_indices(sign)).any(|(at, _)| goes_on(&text[at..]))
}

/// Whether a slash follows an exponent that has no brackets, as in `e^-x/2`.
fn has_divided_exponent(text: &str) -> bool {
    let is_divided = |exponent: &str| {
        let outside = depths(exponent.trim_start_matches(is_sign)).filter(|(.., depth)| *depth <= 0);
        let mut signs = outside.take_while(|(_, sign, depth)| *depth == 0 && !is_sign(*sign) && *sign != '*');
        !exponent.starts_with(['(', '{']) && signs.any(|(_, sign, _)| "/⁄".contains(sign))
    };
    let text = text.replace("**", "^");
    text.match_indices('^').any(|(at, _)| is_divided(&text[at + 1..]))
}

/// Whether `e` stands as a name by itself, and is raised to no power.
fn has_lone_e(text: &str) -> bool {
    text.split(|sign: char| !sign.is_alphabetic() && sign != '^').contains(&"e")
}

pub fn other_meaning(text: &str, key: &Context) -> Option<&'static str> {
    let is_exponent = |(before, e, sign, digit): (char, char, char, char)| {
        e == 'e' && is_sign(sign) && is_digit(digit) && (before == ' ' || key.has_e && is_digit(before))
    };
    let has_base =
        text.split("log(").skip(1).any(|rest| rest.split(')').next().is_some_and(|inside| inside.contains(',')));
    let lower = text.to_lowercase();
    let has_plain_log =
        lower.split("log").skip(1).any(|rest| !rest.starts_with(|base: char| base == '_' || base.is_numeric()));
    let is_raised = |rest: &str| {
        let end = depths(rest).find(|(.., depth)| *depth < 0);
        end.is_some_and(|(at, sign, _)| rest[at + sign.len_utf8()..].starts_with(['^', '²', '³']))
    };
    let has_raised_log = ["ln(", "log("].iter().any(|name| lower.split(name).skip(1).any(is_raised));
    let has_raised_dot = text.chars().tuple_windows().any(|(a, dot, b)| is_digit(a) && dot == '·' && is_digit(b));
    let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    [
        (has_aside(text), "the last bracket may be an aside, or repeating digits"),
        (has_inverse_power(text), "the power −1 may be a reciprocal, and no inverse function"),
        (has_raised_dot, "the raised dot may be a decimal point"),
        (text.chars().tuple_windows().any(is_exponent), "its e may be a power of ten, or Euler's number"),
        (has_base, "the comma may set off the base of the logarithm"),
        (has_plain_log && !key.has_ln, "its logarithm may have another base than e"),
        (has_raised_log, "the power may be that of the logarithm's argument"),
        (key.has_floor && has(&["[", r"\{"]), "its brackets may take the whole or the fractional part"),
        (has(&["~"]), "its tilde may mean about equal"),
        (has(&[" +- ", "+/-"]), "it may state a margin of error"),
        (
            has(&["^1/", "^-1/", "**1/"]) || (key.has_e || key.has_root) && has_divided_exponent(text),
            "the whole fraction may be the exponent",
        ),
        (is_numbered(text), "a bracket may number an equation"),
        (has_open_series(text), "its sum or product may take in the terms after it"),
        (
            key.has_eps && !key.has_e && has_lone_e(&text.replace("i.e.", "").replace("e.g.", "")),
            "its e may stand for ε",
        ),
        (has(&[".10^"]), "the point may be a sign of multiplication"),
    ]
    .into_iter()
    .find_map(|(is_meant, meaning)| is_meant.then_some(meaning))
}
