//! The results of Gradescope's autograder.

use std::cmp::Reverse;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Gradebook, StudentMarks};
use crate::homework::assignment::{Grade, Points, Question};
use crate::homework::feedback::Marked;
use crate::homework::marking::{Doubt, Finding, Unreadable};
use crate::report::document::abridged;

impl Marked {
    /// How the answer was read, and nothing that depends on whether it is right.
    fn reading(&self) -> String {
        match (&self.mark.finding, self.as_read()) {
            (_, Some(as_read)) => as_read,
            (Finding::Open(Doubt::Unreadable(Unreadable { cause, .. }) | Doubt::Damaged(cause)), _) => {
                format!("It cannot be read: {}.", abridged(cause))
            }
            (Finding::Open(Doubt::Forbidden(name)), _) => format!("It uses {name}, which the question does not allow."),
            (Finding::Blank, _) => "No answer was found.".into(),
            _ => "A person will read it.".into(),
        }
    }

    /// A test under review has no score and no status, and says so in words.
    fn test(&self, question: &Question, number: usize, visibility: &str) -> Json {
        let mut test = json!({
            "name": question.id,
            "number": number.to_string(),
            "output": self.line(),
            "output_format": "text",
            "visibility": visibility,
        });
        match self.mark.points {
            Some(points) => {
                test["score"] = points.to_json();
                test["max_score"] = question.points.to_json();
                test["status"] = if self.mark.grade == Grade::Correct { "passed" } else { "failed" }.into();
            }
            None => test["name"] = format!("{} (left for review)", question.id).into(),
        }
        test
    }
}

impl StudentMarks {
    fn points_so_far(&self) -> Points {
        self.answers.iter().filter_map(|answer| answer.mark.points).sum()
    }
}

impl Gradebook<'_> {
    /// A group may have worked from the sheet of any member. All get the marks of the sheet that fits best.
    pub fn share_best_marks(&mut self) {
        let open = |row: &StudentMarks| row.answers.iter().filter(|answer| answer.mark.points.is_none()).count();
        let best = self.rows.iter().max_by_key(|row| (row.points_so_far(), open(row), Reverse(row.variant)));
        if let Some(best) = best.cloned() {
            self.rows.fill(best);
        }
    }

    /// The `results.json` of the first student. Gradescope hides the total for as long as it hides any test.
    pub fn gradescope(&self) -> String {
        let (row, visibility) = (&self.rows[0], self.assignment.visibility);
        let answers = || self.assignment.questions.iter().zip(&row.answers);
        let mut tests = answers()
            .zip(1..)
            .map(|((question, answer), number)| answer.test(question, number, visibility))
            .collect_vec();
        let waiting =
            answers().filter(|(_, answer)| answer.mark.points.is_none()).map(|(question, _)| &question.id).join(", ");
        let mut output = if waiting.is_empty() {
            "Every answer was marked.".into()
        } else {
            format!("This score is not final. It lacks the points for what is left for review: {waiting}.")
        };
        if visibility != "visible" {
            tests.push(json!({ "name": "Total", "output": output, "output_format": "text", "visibility": visibility }));
            let readings = answers().map(|(question, answer)| format!("{}: {}", question.id, answer.reading()));
            output = format!("This is how your answers were read. The marks come later.\n\n{}", readings.format("\n"));
        }
        let results = json!({ "score": row.points_so_far().to_json(), "output": output, "output_format": "text", "tests": tests });
        format!("{results:#}\n")
    }
}
