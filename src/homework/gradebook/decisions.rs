//! The queue for review, and a person's decisions on it. The two are one table.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::{Gradebook, StudentMarks};
use crate::diagnostic::{Code, Diagnostic};
use crate::hash;
use crate::homework::assignment::{Points, Read};
use crate::homework::course::{self, Student};
use crate::homework::feedback::explain;
use crate::homework::marking::{Examiner, Finding, Mark};

const COLUMNS: [&str; 9] =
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
    pub fn read(name: &str, bytes: &[u8]) -> Read<Vec<Self>> {
        let decision = |(row, mut cells): (usize, BTreeMap<String, String>)| {
            let [student, question, points, out_of, comment, fingerprint] =
                ["student", "question", "points", "out_of", "comment", "fingerprint"]
                    .map(|column| cells.remove(column).unwrap_or_default());
            Self {
                place: format!("{name}, row {row}"),
                student,
                question,
                points: points.replace(',', "."),
                out_of: out_of.replace(',', "."),
                comment,
                fingerprint,
            }
        };
        let rows = course::records(name, bytes, &["student", "question", "points"])?;
        Ok(rows.into_iter().map(decision).filter(|decision| !decision.points.is_empty()).collect())
    }

    pub fn repeats(&self, other: &Self) -> bool {
        (&self.student, &self.question, Points::parse(&self.points))
            == (&other.student, &other.question, Points::parse(&other.points))
    }

    /// Why the decision no longer holds, if it does not. A row is held only to what it records.
    fn lapse(&self, fingerprint: &str, full: Points) -> Option<String> {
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
    fn fingerprint(&self, student: &Student, row: &StudentMarks, position: usize) -> String {
        let answer = student.responses[position].text().split_whitespace().join(" ");
        format!("x{:08x}{:08x}", hash::of(&[answer.as_bytes()]) >> 32, self.bases[row.variant][position] >> 32)
    }

    pub fn review_csv(&self) -> String {
        let rows = self.queue().map(|(student, row, position)| {
            let answer = &row.answers[position];
            let question = &self.assignment.questions[position];
            let response = &student.responses[position];
            let read_as = answer.mark.read_as().unwrap_or_default();
            let points = question.points.to_string();
            let cells = [
                &student.id,
                &question.id,
                response.text(),
                &read_as,
                &answer.feedback,
                &points,
                "",
                "",
                &self.fingerprint(student, row, position),
            ];
            cells.map(String::from).to_vec()
        });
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
            let fingerprint = self.fingerprint(&self.class.students[row], &self.rows[row], position);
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
            let mark = Mark {
                readings: answer.mark.readings.clone(),
                ..Mark::new(Finding::Decided(decision.comment.clone()), points, full)
            };
            *answer = Arc::new(explain(examiner, mark, None)?);
        }
        Ok(())
    }
}
