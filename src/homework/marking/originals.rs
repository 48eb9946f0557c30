//! What a student may have written, given what the answers' source is known to lose.

use itertools::Itertools;

use super::mark::{Doubt, Finding, Flaw, Mark};
use super::rivals::{Convention, MOST_VARIATIONS, Rival};
use super::task::Task;
use crate::decimal::Decimal;
use crate::homework::answer::{Edit, edited, ends_operand, is_sign, replacing, unframed, variations};
use crate::homework::assignment::Kind;
use crate::homework::course::{Loss, days_and_months};
use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::number::{Extended, Rational, Signs, power_of_ten};
use crate::language::syntax::lists::depths;
use crate::notation::GREEK;
use crate::solver::simple::simplest_between;

/// A spreadsheet saves ten digits. One or two more may be zeros that it drops.
const FEWEST_DIGITS: usize = 8;
/// It computes whatever starts with a minus, and a narrow column shows fewer digits of that.
const FEWEST_NEGATIVE_DIGITS: usize = 7;
/// Before an exponent it saves six.
const FEWEST_SCIENTIFIC_DIGITS: usize = 5;
const LONGEST_EXPONENT: usize = 16;
/// What Windows-1252 has in place of a Greek letter. Any other letter that it leaves is not the question's, and goes to review.
const BEST_FITS: [(&str, &str); 5] = [("e", "eps"), ("a", "alpha"), ("d", "delta"), ("t", "tau"), ("p", "pi")];

/// A decimal that is long enough to have been rounded by a spreadsheet, and half a unit of its last place.
fn rounded(text: &str) -> Option<(Rational, Rational)> {
    let text = text.replace(',', ".");
    let (mantissa, exponent, fewest) = match text.split_once('E') {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?, FEWEST_SCIENTIFIC_DIGITS),
        None if text.starts_with('-') => (text.as_str(), 0, FEWEST_NEGATIVE_DIGITS),
        None => (text.as_str(), 0, FEWEST_DIGITS),
    };
    let places = i32::try_from(mantissa.split_once('.')?.1.len()).ok()?;
    if mantissa.bytes().filter(u8::is_ascii_digit).count() < fewest {
        return None;
    }
    let Decimal { digits, exponent: scale } = Decimal::parse(&text)?;
    Some((power_of_ten(scale.to_i16()?.into()) * digits, power_of_ten(i32::from(exponent) - places) / 2u8))
}

/// Whether a position lies within a name such as `eps`, or between a function's name and its bracket.
fn is_inside_name(text: &str, at: usize) -> bool {
    let is_letter = |sign: char| sign.is_ascii_alphabetic();
    let start = text[..at].trim_end_matches(is_letter).len();
    let after = text[at..].trim_start_matches(is_letter);
    let word = &text[start..text.len() - after.len()];
    let is_called = after.starts_with('(');
    let is_function = word.len() > 1 && is_called;
    let is_within = text[at..].starts_with(is_letter) || is_function;
    let is_name = is_function || text[..start].ends_with('\\') || GREEK.iter().any(|letter| letter.0 == word);
    start < at && is_within && is_name
}

/// Each part of the text that may have been a superscript.
fn superscripts(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (start, first) in text.char_indices() {
        let may_start = first.is_alphanumeric() || is_sign(first) || first == '(';
        if !may_start || !text[..start].ends_with(ends_operand) || is_inside_name(text, start) {
            continue;
        }
        let within = depths(&text[start..]).take(LONGEST_EXPONENT);
        for (offset, last, _) in within.take_while(|(_, sign, depth)| *depth >= 0 && !",;=<>≤≥\n".contains(*sign)) {
            let end = start + offset + last.len_utf8();
            let exponent = &text[start..end];
            if ends_operand(last) && is_balanced(exponent) && !is_inside_name(text, end) {
                edits.push(Edit { range: start..end, with: format!("^({exponent})") });
            }
        }
    }
    // Nobody raises 1, splits a number into three, or writes 2⁰ outside a sum of powers.
    let is_digit = |sign: char| sign.is_ascii_digit();
    edits.retain(|Edit { range, .. }| {
        let (before, exponent) = (&text[..range.start], &text[range.clone()]);
        let base = &before[before.trim_end_matches(|sign| is_digit(sign) || sign == '.').len()..];
        let is_split =
            exponent.ends_with(is_digit) && text[range.end..].starts_with(|sign| is_digit(sign) || sign == '.');
        let is_zero = exponent.starts_with('0') && !exponent.starts_with("0.") && !text.contains('+');
        base != "1" && base != "0" && !is_split && !is_zero
    });
    edits
}

fn is_balanced(text: &str) -> bool {
    text.matches(['(', '[', '{']).count() == text.matches([')', ']', '}']).count()
}

/// The middle of each side that stands twice in a row, as `b` does in `a=bb=c`.
fn joined_sides(text: &str) -> Vec<Edit> {
    let relations = text.match_indices(['=', '<', '>', '≤', '≥']);
    let middle = |((before, sign), (end, _)): ((usize, &str), (usize, &str))| {
        let side = &text[before + sign.len()..end];
        let (at, _) = side.char_indices().skip(1).find(|(at, _)| side[..*at].trim() == side[*at..].trim())?;
        let at = before + sign.len() + at;
        Some(Edit { range: at..at, with: "\n".into() })
    };
    relations.tuple_windows().filter_map(middle).collect()
}

/// Each place where one entry of a list may have ended and the next begun.
fn joined_entries(text: &str) -> Vec<Edit> {
    let places = text.char_indices().filter(|(at, _)| text[..*at].ends_with(ends_operand));
    places.map(|(at, _)| Edit { range: at..at, with: "\n".into() }).collect()
}

/// Whether a right answer may well have other exponents than plain numbers.
fn expects_powers(task: &Task<'_>) -> bool {
    let is_power = |part: &Expr| matches!(part.node(), Node::Power(..) | Node::Apply(Function::Exp, _));
    let mut keys = task.check.key.iter().chain(&task.start);
    matches!(task.question.kind, Kind::Choice(_))
        || !task.question.inputs.is_empty() && task.check.network.is_none()
        || keys.any(|key| key.value.parts().iter().any(is_power))
}

/// Whoever types `^`, or a network, hardly raises anything but a digit.
fn possible_superscripts(task: &Task<'_>, text: &str) -> Vec<Edit> {
    let mut edits = superscripts(text);
    let types_powers = text.contains('^') || text.contains("**");
    if types_powers || task.check.network.is_some() {
        let is_digit = |sign: char| sign.is_ascii_digit();
        edits.retain(|Edit { range, .. }| {
            let (before, exponent) = (&text[..range.start], &text[range.clone()]);
            exponent.chars().all(is_digit)
                || before.ends_with("10") && exponent.trim_start_matches(is_sign).chars().all(is_digit)
        });
    }
    edits
}

fn with_superscripts(task: &Task<'_>, text: &str) -> Vec<String> {
    let mut edits = possible_superscripts(task, text);
    let is_numeric = |edit: &Edit| {
        text[edit.range.clone()].chars().all(|sign| sign.is_ascii_digit() || is_sign(sign) || "/.*·×() ".contains(sign))
    };
    if !expects_powers(task) {
        edits.retain(is_numeric);
    }
    // A digit after a letter or a bracket is most likely raised, however many there are.
    let is_likely = |edit: &&Edit| {
        let before = &text[..edit.range.start];
        let own = &text[edit.range.clone()];
        own.len() == 1 && is_numeric(edit) && !before.ends_with(|sign: char| sign.is_ascii_digit())
    };
    let likely = edited(text, edits.iter().filter(is_likely)).filter(|likely| likely != text);
    likely.into_iter().chain(variations(text, &edits)).take(MOST_VARIATIONS).collect()
}

fn with_symbols(task: &Task<'_>, text: &str) -> Vec<String> {
    let has_name = |name: &str| name == "pi" || task.symbols.contains(&Symbol::new(name));
    let letters = BEST_FITS
        .iter()
        .filter(|fit| has_name(fit.1))
        .flat_map(|(fit, name)| replacing(text, fit, &format!(" {name} ")));
    let mut edits = letters
        .filter(|edit| !is_inside_name(text, edit.range.start) && !is_inside_name(text, edit.range.end))
        .collect_vec();
    // ≤ and ≥ both become =, which in a chain of equations loses nothing.
    if !matches!(task.question.kind, Kind::Chain { relation: Signs::ZERO, .. }) {
        let relations = ["≤", "≥"].into_iter().flat_map(|sign| replacing(text, "=", sign));
        edits.extend(relations.filter(|edit| !text[..edit.range.start].ends_with(['<', '>'])));
    }
    // Windows-1252 has ¹, ² and ³, and no other superscripts.
    let is_lacking = |edit: &Edit| ["4", "5", "6", "7", "8", "9", "n"].contains(&&text[edit.range.clone()]);
    edits.extend(possible_superscripts(task, text).into_iter().filter(is_lacking));
    let infinity = (text == "8").then(|| "oo".into());
    infinity.into_iter().chain(variations(text, &edits)).take(MOST_VARIATIONS).collect()
}

fn with_line_breaks(task: &Task<'_>, text: &str, mark: &Mark) -> Vec<String> {
    let edits = match mark.flaw() {
        _ if task.start.is_some() => joined_sides(text),
        Some(Flaw::Length { .. }) => joined_entries(text),
        _ => Vec::new(),
    };
    variations(text, &edits).take(MOST_VARIATIONS).collect()
}

/// The text with what may have followed it: the end of a chain, or the rest of a choice.
fn continued(task: &Task<'_>, text: &str, loss: Loss) -> Vec<String> {
    let is_cut = |rest: &String| loss == Loss::AfterLessThan || rest[1..].starts_with(char::is_alphabetic);
    let rests = match (&task.question.kind, &task.start) {
        (Kind::Choice(choices), _) if !text.is_empty() => {
            let rests = choices.iter().filter_map(|choice| choice.text.split_once('<'));
            let is_own = |(start, _): &(&str, &str)| unframed(start) == text;
            rests.filter(is_own).map(|(_, rest)| format!("<{rest}")).collect()
        }
        (_, Some(start)) => {
            // A step with a symbol in it may start with that.
            let symbol = task.symbols.first().map_or(String::new(), |symbol| format!("{symbol}*0 + "));
            let ends = [&task.check.key[0], start].map(|end| end.value.to_string());
            let signs = ["<".to_string(), "<=".into(), format!("<{symbol}")];
            signs.iter().unique().cartesian_product(&ends).map(|(sign, end)| format!("{sign}{end}")).collect()
        }
        _ => Vec::new(),
    };
    rests.into_iter().filter(is_cut).map(|rest| format!("{text}{rest}")).collect()
}

fn before_rounding(text: &str) -> Vec<(String, Convention)> {
    let Some((value, slack)) = rounded(text) else { return Vec::new() };
    let [lower, upper] = [value.clone() - &slack, value.clone() + &slack];
    let simplest = simplest_between(&Extended::from(lower.clone()), &Extended::from(upper.clone()));
    // A key may lie anywhere between the ends, and a condition is met at an end or by a fraction.
    let near = (value.to_string(), Convention::Rounded(slack.into()));
    [simplest, lower, upper].map(|number| (number.to_string(), Convention::Usual)).into_iter().chain([near]).collect()
}

/// The texts that a loss could have turned into this one, which has no markup.
pub fn before(task: &Task<'_>, text: &str, mark: &Mark, loss: Loss) -> Vec<Rival> {
    let rival = |(text, convention)| Rival { text, convention, doubt: Doubt::Lost(loss) };
    let texts = match loss {
        Loss::Digits => return before_rounding(text).into_iter().map(rival).collect(),
        Loss::PercentSigns => Vec::from_iter(Decimal::parse(text).map(|_| format!("100*({text})"))),
        Loss::Dates => days_and_months(text).iter().map(|(first, second)| format!("{first}/{second}")).collect(),
        Loss::Symbols => with_symbols(task, text),
        Loss::Superscripts => with_superscripts(task, text),
        Loss::LineBreaks => with_line_breaks(task, text, mark),
        Loss::AfterLessThan | Loss::AfterLessThanLetter => continued(task, text, loss),
        Loss::LaterAnswers => Vec::new(),
    };
    texts.into_iter().map(|text| rival((text, Convention::Usual))).collect()
}

/// Whether a loss may have spoilt the text in more ways than [`before`] lists.
pub fn shows_signs_of(task: &Task<'_>, text: &str, mark: &Mark, loss: Loss) -> bool {
    match loss {
        Loss::AfterLessThan | Loss::AfterLessThanLetter => {
            // What lies between a `<` and a later `>=` goes, and the `=` stays.
            let is_left_over = |(at, sign, depth): (usize, char, i32)| {
                sign == '=' && depth > 0 && !text[..at].ends_with(['<', '>', '!', ' '])
            };
            let is_unreadable = matches!(mark.finding, Finding::Open(Doubt::Unreadable(_)));
            is_unreadable && !is_balanced(text) || task.length == 1 && depths(text).any(is_left_over)
        }
        Loss::Superscripts => {
            expects_powers(task) && !text.contains('^') && with_superscripts(task, text).len() == MOST_VARIATIONS
        }
        _ => false,
    }
}
