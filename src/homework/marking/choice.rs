//! Questions with a list of answers to choose from.

use itertools::Itertools;

use super::task::Task;
use super::{check, reader};
use crate::diagnostic::Excerpt;
use crate::homework::answer::{Reading, typed};
use crate::homework::assignment::{Read, refuse};
use crate::kernel::expr::Expr;
use crate::language::syntax::Assertion;
use crate::solver::strategy::Verdict;

pub fn letter(position: usize) -> char {
    ('a'..='z').nth(position).expect("there are at most 26 choices")
}

/// A text without its spaces, but for those that part two numbers.
fn squeezed(text: &str) -> String {
    let is_digit = |sign: char| sign.is_ascii_digit();
    let join = |text: String, word: &str| {
        let gap = if text.ends_with(is_digit) && word.starts_with(is_digit) { " " } else { "" };
        text + gap + word
    };
    typed::unframed(text).split_whitespace().fold(String::new(), join)
}

/// The choices that a text names: by their words, or by their letter with or without the words.
fn named(text: &str, choices: &[Excerpt]) -> Vec<usize> {
    let text = squeezed(text);
    let words = choices.iter().map(|choice| squeezed(&choice.text)).collect_vec();
    let lower = text.to_lowercase();
    let exact = words.iter().position(|words| *words == text);
    let by_words = words.iter().positions(|words| exact.is_none() && words.to_lowercase() == lower).chain(exact);
    let has_letter = |position: &usize| {
        let letter = letter(*position);
        let words = words[*position].to_lowercase();
        let marks = [format!("({letter})"), format!("{letter})"), format!("{letter}."), format!("{letter}:")];
        lower == letter.to_string()
            || marks.iter().filter_map(|mark| lower.strip_prefix(mark)).any(|rest| rest.is_empty() || rest == words)
    };
    by_words.chain((0..choices.len()).filter(has_letter)).unique().collect()
}

/// The choices that are formulas, and are proved to equal this one.
fn equal_choices(task: &mut Task<'_>, value: &Expr, choices: &[Excerpt]) -> Vec<usize> {
    let is_equal = |choice: &Excerpt| {
        let reading = reader::formulas(task, &choice.text)
            .ok()
            .and_then(|terms| reader::resolve(task, Reading::of(terms), &task.scope.clone()).ok());
        reading.is_some_and(|reading| reading.values.iter().all(|own| check::equals(task, value, own, None).is_ok()))
    };
    choices.iter().positions(is_equal).collect()
}

/// A key names a choice, or computes it, or is a statement whose truth picks the first of two.
pub fn right_choice(task: &mut Task<'_>, key: &Excerpt, choices: &[Excerpt]) -> Read<usize> {
    let hint = "give its text, its letter, a formula that equals it, \
            or with two choices a statement that is true for the first";
    let unknown = refuse(&key.whole(), "the key does not pick exactly one of the choices", hint);
    if let Some(position) = named(&key.text, choices).first() {
        let name = key.text.trim();
        if task.script.vocabulary.defines(name) && choices[*position].text.trim() != name {
            let message = format!("`{name}` may be the letter of a choice, or the definition of that name");
            return Err(refuse(
                &key.whole(),
                message,
                format!("write \"{name})\" for the letter, or \"1*{name}\" for the value"),
            ));
        }
        return Ok(*position);
    }
    let term = task.term(key).map_err(|_| unknown.clone())?;
    if term.is_condition() && choices.len() == 2 {
        let over = task.domain.binders.clone();
        let given = task.domain.condition.clone();
        let checked =
            task.script.assert(&Assertion { expected: true, span: term.span, statement: term, over, given })?;
        return [Verdict::Proved, Verdict::Refuted]
            .iter()
            .position(|verdict| *verdict == checked.outcome())
            .ok_or(unknown);
    }
    let value = task.script.number(&term, &task.teachers()).map_err(|_| unknown.clone())?;
    equal_choices(task, &value, choices).into_iter().exactly_one().map_err(|_| unknown)
}

/// Each choice that an answer may mean.
pub fn chosen(task: &mut Task<'_>, text: &str, choices: &[Excerpt]) -> Vec<usize> {
    let (found, mut readings) = (named(text, choices), Vec::new());
    if !found.is_empty() || reader::read(task, text, &mut readings).is_err() {
        return found;
    }
    let equal: Vec<_> = readings.iter().map(|reading| equal_choices(task, &reading.values[0], choices)).collect();
    if equal.iter().any(Vec::is_empty) { Vec::new() } else { equal.concat().into_iter().unique().collect() }
}
