//! Whose marks differ from those of an earlier run.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::{Gradebook, StudentMarks};
use crate::homework::assignment::{Points, Question};
use crate::homework::course::{self, Student};

/// One student's answers whose points have changed. There are none under review.
pub struct Change {
    pub student: String,
    pub questions: Vec<(String, [Option<Points>; 2])>,
}

impl Change {
    /// `text` makes a name safe for where it goes.
    pub fn data(&self, text: impl Fn(&str) -> String, number: impl Fn(Points) -> Data) -> Data {
        let question = |(id, [from, to]): &(String, [Option<Points>; 2])| json!({ "id": text(id), "from": from.map(&number), "to": to.map(&number) });
        json!({ "student": text(&self.student), "questions": self.questions.iter().map(question).collect_vec() })
    }
}

impl Gradebook<'_> {
    /// `earlier` is the table that the last run wrote. New students and new questions are no change.
    pub fn changes(&self, earlier: &[u8]) -> Vec<Change> {
        let records = course::records("gradebook.csv", earlier, &["student"]).unwrap_or_default();
        let before: BTreeMap<&str, _> = records.iter().map(|(_, cells)| (cells["student"].as_str(), cells)).collect();
        let change = |(student, row): (&Student, &StudentMarks)| {
            let cells = before.get(student.id.as_str())?;
            let changed = |(position, question): (usize, &Question)| {
                let points =
                    [Points::parse(cells.get(&question.id.to_lowercase())?), row.answers[position].mark.points];
                (points[0] != points[1]).then(|| (question.id.clone(), points))
            };
            let questions = self.assignment.questions.iter().enumerate().filter_map(changed).collect_vec();
            (!questions.is_empty()).then(|| Change { student: student.id.clone(), questions })
        };
        self.students().filter_map(change).collect()
    }
}
