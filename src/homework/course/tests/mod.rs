//! Every file here is made up, after the formats that the course systems' sources describe.

mod output;
mod systems;
mod tables;
mod texts;
mod workbooks;

use itertools::Itertools;

use super::{Attempt, Class, Reading, Response, Wanted};
use crate::diagnostic::Diagnostic;

const TWO: &[&str] = &["q1", "q2"];

fn wanted(ids: &[&str]) -> Vec<Wanted> {
    let prompt = |id: &str| match id {
        "q1" => r"Find $\gamma$.".into(),
        "q2" => r"Write $\max(x, y)$ with ReLUs.".into(),
        _ => String::new(),
    };
    ids.iter().map(|&id| Wanted { id: id.into(), prompt: prompt(id) }).collect()
}

fn read(file: impl AsRef<[u8]>, ids: &[&str], reading: &Reading) -> Result<Class, Diagnostic> {
    Class::from_table("answers", file.as_ref(), &wanted(ids), reading)
}

fn plain(file: impl AsRef<[u8]>) -> Result<Class, Diagnostic> {
    read(file, TWO, &Reading::default())
}

fn columns(columns: &[(&str, &str)]) -> Reading {
    let columns = columns.iter().map(|&(target, column)| (target.into(), column.into())).collect();
    Reading { columns, ..Reading::default() }
}

fn attempt(attempt: Attempt) -> Reading {
    Reading { attempt: Some(attempt), ..Reading::default() }
}

/// A class on one line: `student-1: 1/2 | _; student-2: ? | 3`, where `_` is blank and `?` doubtful.
#[track_caller]
fn summary(class: Result<Class, Diagnostic>) -> String {
    let shown = |response: &Response| match response {
        Response::Blank => "_".into(),
        Response::Text(text) => text.clone(),
        Response::Doubtful { .. } => "?".into(),
    };
    let students = class.unwrap().students.into_iter();
    students.map(|student| format!("{}: {}", student.id, student.responses.iter().map(shown).join(" | "))).join("; ")
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Diagnostic>, cause: &str) {
    let error = result.expect_err(cause);
    let said = format!("{}; {}", error.message, error.hint.expect("a hint"));
    assert!(said.contains(cause), "{cause:?} is not in {said:?}");
}

#[track_caller]
fn assert_noted(class: &Result<Class, Diagnostic>, note: &str) {
    let notes = &class.as_ref().unwrap().notes;
    assert!(notes.iter().any(|given| given.contains(note)), "{note:?} is not in {notes:?}");
}

#[track_caller]
fn assert_doubted(class: Result<Class, Diagnostic>, why: &str) {
    let response = &class.unwrap().students[0].responses[0];
    assert!(matches!(response, Response::Doubtful { cause, .. } if cause.contains(why)), "{why:?}: {response:?}");
}

#[test]
fn no_jumble_of_pieces_causes_a_panic() {
    let pieces =
        "student|q1|Q2 (a)|,|,|;|\t|\n|\n|\r|\"|'|(|)|:|#|*|.|ρ|İ|１|0|<p>|</|&#|1/8|Jan|sep=|Total|\u{2028}| ";
    let pieces = pieces.split('|').collect_vec();
    let tops = ["", "student,q1,q2.a\n", "Identifier,Grade,Maximum grade,Online text\n", "Timestamp,id,q1,q2a\n"];
    let mut state = 1_u64;
    let mut pick = |among: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % among
    };
    let ids = ["q1", "q2.a"];
    for round in 0..600 {
        let text = tops[round % 4].to_owned() + &(0..round % 23).map(|_| pieces[pick(pieces.len())]).join("");
        if let Ok(class) = read(&text, &ids, &attempt(Attempt::Last)) {
            assert!(class.students.iter().all(|student| student.responses.len() == 2), "{text:?}");
            assert_eq!(class.file_names().len(), class.students.len());
        }
        let _ = super::records("file", text.as_bytes(), &["student"]);
        Class::from_submission(&["student-1".into()], &[(text.clone(), text.into_bytes())], &wanted(&ids));
    }
}
