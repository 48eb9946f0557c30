//! Questions with a list of answers to choose from.

use itertools::Itertools;

use super::task::Task;
use super::{check, reader};
use crate::diagnostic::Excerpt;
use crate::homework::answer::selection::{self, Selection, named};
use crate::homework::answer::{Passed, Reading};
use crate::homework::assignment::{Read, refuse};
use crate::kernel::expr::Expr;
use crate::language::syntax::Assertion;
use crate::solver::strategy::Verdict;

/// The choices that are formulas, and are proved to equal this one.
fn equal_choices(task: &mut Task<'_>, value: &Expr, choices: &[Excerpt]) -> Vec<usize> {
    let is_equal = |choice: &Excerpt| {
        let Ok(bodies) = crate::homework::answer::formulas(choice, &task.vocabulary) else { return false };
        let reading = reader::resolve(task, Reading::of(bodies.into_iter().map(|body| body.term).collect()));
        reading.is_ok_and(|reading| reading.values.iter().all(|own| check::equals(task, value, own, None).is_ok()))
    };
    choices.iter().positions(is_equal).collect()
}

/// A key names a choice, or computes it, or is a statement whose truth picks the first of two.
fn right_choice(task: &mut Task<'_>, key: &Excerpt, choices: &[Excerpt]) -> Read<usize> {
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

pub fn right_choices(task: &mut Task<'_>, key: &Excerpt, choices: &[Excerpt]) -> Read<Selection> {
    if !task.question.takes_several {
        return Ok([right_choice(task, key, choices)?].into());
    }
    let hint = r#"list their letters or their texts, as in key = ["a", "c"], or write "none""#;
    selection::listed(&key.text, choices).ok_or_else(|| refuse(&key.whole(), "the key is not a list of choices", hint))
}

/// Each selection that an answer may mean, and what was passed over.
pub fn chosen(task: &mut Task<'_>, text: &str, choices: &[Excerpt]) -> Option<(Vec<Selection>, Passed)> {
    let single = |position: usize| Selection::from([position]);
    if task.question.takes_several {
        return selection::within(text, choices, &task.lexicon, |part| {
            Vec::from_iter(selection::listed(part, choices))
        });
    }
    let by_name =
        selection::within(text, choices, &task.lexicon, |part| named(part, choices).into_iter().map(single).collect());
    let mut readings = Vec::new();
    if by_name.is_some() || reader::read(task, text, &mut readings).is_err() {
        return by_name;
    }
    let equal: Vec<_> = readings.iter().map(|reading| equal_choices(task, &reading.values[0], choices)).collect();
    if equal.iter().any(Vec::is_empty) {
        return None;
    }
    Some((equal.concat().into_iter().unique().map(single).collect(), readings.swap_remove(0).passed))
}
