//! A gradebook for programs: JSON, a spreadsheet, and the files of course systems.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::{Change, Gradebook, StudentMarks};
use crate::homework::assignment::{Points, Question};
use crate::homework::course::{self, Student};
use crate::homework::feedback::Marked;
use crate::report::document::abridged;

fn cell(points: Option<Points>) -> String {
    points.iter().join("")
}

#[derive(Serialize)]
pub struct AnswerJson<'a> {
    id: &'a str,
    result: &'a str,
    points: Option<Points>,
    out_of: Points,
    read_as: Option<String>,
    passed_over: &'a [String],
    code: &'a str,
    feedback: &'a str,
}

#[derive(Serialize)]
struct StudentJson<'a> {
    id: &'a str,
    name: Option<&'a str>,
    variant: String,
    score: Option<Points>,
    answers: Vec<AnswerJson<'a>>,
}

#[derive(Serialize)]
pub struct GradebookJson<'a> {
    title: &'a str,
    out_of: Points,
    students: Vec<StudentJson<'a>>,
    changed: Vec<serde_json::Value>,
    warnings: Vec<String>,
}

impl Marked {
    pub fn json<'a>(&'a self, question: &'a Question) -> AnswerJson<'a> {
        AnswerJson {
            id: &question.id,
            result: self.mark.grade.name(),
            points: self.mark.points,
            out_of: question.points,
            read_as: self.shown.read_as(),
            passed_over: &self.shown.passed,
            code: self.mark.finding.code(),
            feedback: &self.feedback,
        }
    }

    /// How the answer was read, if it was, for a system that shows plain text.
    pub(super) fn as_read(&self) -> Option<String> {
        let passed = self.shown.passed.iter().map(|text| format!(" Passed over: \"{}\".", abridged(text))).join("");
        self.shown.read_as().map(|read_as| format!("Read as {}.{passed}", abridged(&read_as)))
    }

    pub(super) fn line(&self) -> String {
        self.as_read().iter().chain([&self.feedback]).join(" ")
    }
}

impl Gradebook<'_> {
    pub fn json<'a>(&'a self, changes: &[Change], warnings: Vec<String>) -> GradebookJson<'a> {
        let student = |(student, row): (&'a Student, &'a StudentMarks)| StudentJson {
            id: &student.id,
            name: student.name.as_deref(),
            variant: (row.variant + 1).to_string(),
            score: row.score(),
            answers: row.answers.iter().zip(&self.assignment.questions).map(|(answer, own)| answer.json(own)).collect(),
        };
        GradebookJson {
            title: &self.assignment.title.text,
            out_of: self.assignment.points(),
            students: self.students().map(student).collect(),
            changed: changes.iter().map(|change| change.data(str::to_string, Points::to_json)).collect(),
            warnings,
        }
    }

    /// `files` holds the name of each student's feedback.
    pub fn csv(&self, files: &[String]) -> String {
        let ids = self.assignment.questions.iter().map(|question| question.id.as_str());
        let head = ["student", "name", "variant"]
            .into_iter()
            .chain(ids)
            .chain(["score", "feedback"])
            .map(String::from)
            .collect();
        let line = |((student, row), file): ((&Student, &StudentMarks), &String)| {
            let who = [student.id.clone(), student.name.clone().unwrap_or_default(), (row.variant + 1).to_string()];
            who.into_iter()
                .chain(row.answers.iter().map(|answer| cell(answer.mark.points)))
                .chain([cell(row.score()), file.clone()])
                .collect()
        };
        course::csv(&[head].into_iter().chain(self.students().zip(files).map(line)).collect_vec())
    }

    fn scores(&self) -> impl Iterator<Item = Option<String>> {
        self.rows.iter().map(|row| row.score().map(|score| score.to_string()))
    }

    pub fn canvas(&self) -> Option<String> {
        self.class.canvas_import(
            &self.assignment.title.text,
            &self.assignment.points().to_string(),
            &self.scores().collect_vec(),
        )
    }

    pub fn moodle(&self) -> Option<String> {
        let line = |(answer, question): (&Arc<Marked>, &Question)| {
            let earned = answer.mark.points.iter().map(|points| format!(" ({points} of {})", question.points)).join("");
            format!("{}{earned}: {}", question.id, answer.line())
        };
        let feedback =
            self.rows.iter().map(|row| row.answers.iter().zip(&self.assignment.questions).map(line).join("\n"));
        self.class.moodle_worksheet(&self.assignment.points().to_string(), &self.scores().zip(feedback).collect_vec())
    }
}
