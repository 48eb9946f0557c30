//! The queue for review, and a person's decisions on it. The two are one table.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::{Entry, Gradebook};
use crate::diagnostic::{Code, Diagnostic};
use crate::hash;
use crate::homework::assignment::{Points, Read};
use crate::homework::course::{self, Grid};
use crate::homework::marking::{Examiner, Finding, Mark};

pub(super) const REQUIRED: [&str; 3] = ["student", "question", "points"];
pub(super) const COLUMNS: [&str; 9] =
    ["student", "question", "answer", "read_as", "reason", "out_of", "points", "comment", "fingerprint"];

/// So many characters of a fingerprint stand for the answer, and the rest for the question.
const ANSWER_PRINT: usize = 9;

/// A row in which `points` is filled in.
#[derive(Debug)]
pub struct Decision {
    place: String,
    student: String,
    question: String,
    points: String,
    out_of: String,
    comment: String,
    fingerprint: String,
}

impl Decision {
    pub(super) fn of_row(name: &str, grid: &Grid, row: usize) -> Self {
        let cell = |column: &str| grid.cell(row, column).to_string();
        Self {
            place: format!("{name}, row {}", grid.rows[row].0),
            student: cell("student"),
            question: cell("question"),
            points: cell("points").replace(',', "."),
            out_of: cell("out_of").replace(',', "."),
            comment: cell("comment"),
            fingerprint: cell("fingerprint"),
        }
    }

    pub fn read(name: &str, bytes: &[u8]) -> Read<Vec<Self>> {
        let grid = Grid::read(name, bytes, &REQUIRED)?;
        let rows = (0..grid.rows.len()).map(|row| Self::of_row(name, &grid, row));
        Ok(rows.filter(|decision| !decision.points.is_empty()).collect())
    }

    pub fn repeats(&self, other: &Self) -> bool {
        (&self.student, &self.question, Points::parse(&self.points))
            == (&other.student, &other.question, Points::parse(&other.points))
    }

    /// Why the decision no longer holds, if it does not. A row is held only to what it records.
    pub(super) fn lapse(&self, fingerprint: &str, full: Points) -> Option<String> {
        if let Some(then) = Points::parse(&self.out_of).filter(|then| *then != full) {
            return Some(format!("it was decided out of {then}, and the question now has {full}"));
        }
        if fingerprint.starts_with(&self.fingerprint) {
            return None;
        }
        let is_same_answer = self.fingerprint.starts_with(&fingerprint[..ANSWER_PRINT]);
        let changed = if is_same_answer { "question's key or points have" } else { "answer has" };
        Some(format!("the {changed} changed since it was decided"))
    }

    fn fault(&self, message: String, hint: String) -> Diagnostic {
        Diagnostic::new(Code::File, format!("{}: {message}", self.place)).hint(hint)
    }
}

impl Gradebook<'_> {
    /// Ties a decision to the answer and the question that were seen. A spreadsheet leaves it alone for its first letter.
    pub(super) fn fingerprint(&self, index: usize, position: usize) -> String {
        let (student, row) = (&self.class.students[index], &self.rows[index]);
        let answer = student.responses[position].text().split_whitespace().join(" ");
        format!("x{:08x}{:08x}", hash::of(&[answer.as_bytes()]) >> 32, self.bases[row.variant][position] >> 32)
    }

    /// The cells of an answer under [`COLUMNS`].
    pub(super) fn queue_row(&self, index: usize, position: usize, entry: &Entry) -> Vec<String> {
        let (student, question) = (&self.class.students[index], &self.assignment.questions[position]);
        let answer = &self.rows[index].answers[position];
        vec![
            student.id.clone(),
            question.id.clone(),
            student.responses[position].text().into(),
            answer.shown.read_as().unwrap_or_default(),
            answer.feedback.clone(),
            question.points.to_string(),
            entry.points.clone(),
            entry.comment.clone(),
            self.fingerprint(index, position),
        ]
    }

    pub fn review_csv(&self) -> String {
        let rows = self.waiting().map(|(index, position)| self.queue_row(index, position, &Entry::default()));
        course::csv(&[COLUMNS.map(String::from).to_vec()].into_iter().chain(rows).collect_vec())
    }

    /// A decision replaces any mark. One that cannot be applied is an error or a note.
    pub fn decide(&mut self, decisions: &[Decision], examiner: &Examiner<'_>) -> Read<()> {
        let (students, mut decided) = (
            self.class.students.iter().map(|student| student.id.as_str()).zip(0..).collect::<BTreeMap<_, usize>>(),
            BTreeMap::new(),
        );
        for decision in decisions {
            let unknown = || {
                decision.fault(
                    format!("there is no question {:?}", decision.question),
                    format!("the questions are {}", self.assignment.ids()),
                )
            };
            let position = self.assignment.position(&decision.question).ok_or_else(unknown)?;
            let full = self.assignment.questions[position].points;
            let Some(&row) = students.get(decision.student.as_str()) else {
                self.class
                    .notes
                    .push(format!("{} is not used: there is no student {:?}", decision.place, decision.student));
                continue;
            };
            let fingerprint = self.fingerprint(row, position);
            if let Some(cause) = decision.lapse(&fingerprint, full) {
                self.class.notes.push(format!("{} is not used: {cause}", decision.place));
                continue;
            }
            let points = Points::parse(&decision.points).filter(|points| *points <= full).ok_or_else(|| {
                decision.fault(
                    format!("{:?} is not from 0 to {full} points", decision.points),
                    "write a decimal, such as 0.5".into(),
                )
            })?;
            if decided.insert((row, position), points).is_some_and(|earlier| earlier != points) {
                return Err(
                    decision.fault("an earlier row gives this answer other points".into(), "keep one of them".into())
                );
            }
            let answer = &mut self.rows[row].answers[position];
            let mark = Mark::new(Finding::Decided(decision.comment.clone()), points, full);
            *answer = Arc::new(answer.remarked(examiner, mark)?);
        }
        Ok(())
    }
}
