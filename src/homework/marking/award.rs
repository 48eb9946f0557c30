//! From an answer to its mark: all its readings, and the named mistakes.

use std::rc::Rc;

use itertools::Itertools;

use super::mark::{Doubt, Finding, Flaw, Mark, Outcome, require};
use super::task::{Check, Task};
use super::{chain, check, choice, reader, theorem, units};
use crate::homework::answer::Reading;
use crate::homework::answer::selection::{Selection, letter};
use crate::homework::assignment::{Kind, Points};
use crate::notation::Term;

pub const LONGEST_ANSWER: usize = 20_000;

/// `meets` tells whether the answer is one of the named mistakes.
fn award(task: &mut Task<'_>, outcome: Outcome, mut meets: impl FnMut(&mut Task<'_>, &Check) -> Outcome) -> Mark {
    let (question, mistakes) = (task.question, Rc::clone(&task.mistakes));
    let flaw = match outcome {
        Ok(()) => return Mark::new(Finding::Right, question.points, question.points),
        Err(Finding::Wrong(flaw)) => flaw,
        Err(doubt) => return Mark::of(doubt),
    };
    let earned = match (&*flaw, &question.kind) {
        (Flaw::Proof(..), Kind::Theorem { bound_points, .. }) => *bound_points,
        _ => Points::NONE,
    };
    for (mistake, (check, feedback)) in question.mistakes.iter().zip(mistakes.iter()) {
        match meets(task, check) {
            Ok(()) => {
                let finding = Finding::Mistake(mistake.code.clone(), feedback.clone(), flaw);
                return Mark::new(finding, mistake.points.max(earned), question.points);
            }
            Err(doubt @ Finding::Open(_)) if mistake.points > earned => return Mark::of(doubt),
            Err(_) => {}
        }
    }
    Mark::new(Finding::Wrong(flaw), earned, question.points)
}

fn mark_reading(task: &mut Task<'_>, reading: &Reading) -> Mark {
    let (outcome, result) = match (&task.question.kind, &task.construction) {
        (Kind::Chain { relation, .. }, _) => (chain::follows_steps(task, reading, *relation), &reading.last()),
        (_, Some(construction)) => (theorem::follows_proof(construction, &reading.values), reading),
        _ => (check::meets(task, &Rc::clone(&task.check), reading), reading),
    };
    // A mistake that the teacher has foreseen may have a symbol of its own.
    match (award(task, outcome, |task, check| check::meets(task, check, result)), task.stray(&reading.values)) {
        (Mark { finding: Finding::Wrong(_), .. }, Some(stray)) => Mark::of(stray),
        // Without a key, nothing else would tell of it.
        (_, Some(stray)) if task.question.form.is_some() => Mark::of(stray),
        (mark, _) => mark,
    }
}

/// A mark for each reading, and the readings.
fn marks(task: &mut Task<'_>, text: &str) -> (Vec<Mark>, Vec<Reading>) {
    let mut readings = Vec::new();
    let alone = |finding: Finding| vec![Mark::of(finding)];
    let is_exact_copy = task.question.form.as_ref().is_some_and(|form| !form.has_tolerance)
        && !task.lexicon.asks_order
        && task.check.network.is_none();
    let marks = match &task.question.kind {
        Kind::Manual => alone(Doubt::Manual.into()),
        _ if text.len() > LONGEST_ANSWER => {
            alone(Doubt::Unreadable(format!("it is longer than {LONGEST_ANSWER} bytes").into()).into())
        }
        _ if let Some(exercise) = task.exercise.clone() => {
            vec![award(task, exercise.is_proved_by(text), |_, _| Ok(()))]
        }
        Kind::Choice(choices) => {
            let Some((chosen, passed)) = choice::chosen(task, text, choices) else {
                let cause = if task.question.takes_several {
                    "it is not a list of the choices"
                } else {
                    "it is not one of the choices"
                };
                return (alone(Doubt::Unreadable(cause.to_string().into()).into()), readings);
            };
            let letters =
                |selection: &Selection| selection.iter().map(|position| Term::name(letter(*position))).collect();
            readings.extend(chosen.iter().map(|own| Reading { passed: passed.clone(), ..Reading::of(letters(own)) }));
            let is =
                |check: &Check, own: &Selection| require(check.choice.iter().all(|right| right == own), Flaw::Choice);
            chosen.iter().map(|own| award(task, is(&task.check, own), |_, check| is(check, own))).collect()
        }
        _ => match reader::read(task, text, &mut readings) {
            Ok(())
                if is_exact_copy
                    && task.stray(&readings.iter().flat_map(|own| own.values.clone()).collect_vec()).is_none()
                    && let Some(finding) = chain::false_equation(task, &readings) =>
            {
                alone(finding)
            }
            Ok(()) => {
                readings = units::without_steps(task, readings);
                readings.iter().map(|reading| mark_reading(task, reading)).collect()
            }
            Err(finding) => alone(finding),
        },
    };
    (marks, readings)
}

/// The mark that all readings of the text earn.
pub fn mark_as_read(task: &mut Task<'_>, text: &str) -> Mark {
    if text.is_empty() {
        return Mark::of(Finding::Blank);
    }
    let (mut marks, readings) = marks(task, text);
    let mark = if marks.iter().map(|mark| (mark.grade, mark.points)).all_equal() {
        marks.swap_remove(0)
    } else {
        Mark::of(Doubt::Ambiguous)
    };
    Mark { readings, ..mark }
}
