//! Marks in the files that Canvas and Moodle import.

use std::borrow::Cow;

use super::attempts::Entry;
use super::columns::{Header, System};
use super::records::{inert, line};
use super::table::{Row, Table};
use super::{Class, html};

/// What a course system needs back from its own export. Each row comes with its student's position in the class.
#[derive(Debug)]
pub enum Gradebook {
    /// The name, Canvas's id and the section.
    Canvas(Vec<(usize, [String; 3])>),
    Moodle(Worksheet),
}

#[derive(Debug)]
pub struct Worksheet {
    pub header: Row,
    pub rows: Vec<(usize, Row)>,
    grade: usize,
    maximum: usize,
    feedback: Option<usize>,
}

impl Gradebook {
    pub fn new(table: &Table, entries: &[Entry], notes: &mut Vec<String>) -> Option<Self> {
        let header = Header::new(&table.header);
        let rows = entries.iter().map(|entry| entry.row);
        if header.system() == System::MoodleWorksheet {
            let Some(maximum) = header.find(&["maximum grade"]) else {
                notes.push("the worksheet has no `Maximum grade`, so it cannot be filled in".into());
                return None;
            };
            let grade = header.find(&["grade"])?;
            let feedback = header.find(&["feedback comments"]);
            if feedback.is_none() {
                notes.push("the worksheet has no `Feedback comments`, so it can take only the marks".into());
            }
            let header = table.header.clone();
            let rows = rows.cloned().enumerate().collect();
            return Some(Self::Moodle(Worksheet { header, rows, grade, maximum, feedback }));
        }
        // Canvas trusts the id over the name, so a column that is merely called `id` is not enough.
        let is_canvas = matches!(header.system(), System::CanvasQuiz | System::CanvasNewQuiz)
            || header.find(&["sis id", "sis user id", "sis login id", "section id"]).is_some()
            || table.header.values().take(3).eq(["Student", "ID", "Section"]);
        let columns =
            [header.find(&["name", "student"]), Some(header.find(&["id"])?), header.find(&["section", "sectionnames"])];
        let identity = |row: &Row| columns.map(|column| row.field(column).unwrap_or_default().to_owned());
        is_canvas.then(|| Self::Canvas(rows.map(identity).enumerate().collect()))
    }
}

impl Class {
    /// A file for Canvas's gradebook, if the class came from Canvas.
    /// A student without a score is left out, since an empty cell would wipe the grade that is there.
    pub fn canvas_import(&self, title: &str, possible: &str, scores: &[Option<String>]) -> Option<String> {
        let Some(Gradebook::Canvas(students)) = &self.gradebook else { return None };
        let top = [["Student", "ID", "Section", title], ["Points Possible", "", "", possible]];
        let rows = students.iter().filter_map(|(position, [name, id, section])| {
            Some([name.as_str(), id, section, scores[*position].as_deref()?])
        });
        Some(top.into_iter().chain(rows).map(|row| line(row.map(inert))).collect())
    }

    /// Moodle's worksheet with each student's score and plain feedback, if the class came from one.
    pub fn moodle_worksheet(&self, possible: &str, marks: &[(Option<String>, String)]) -> Option<String> {
        let Some(Gradebook::Moodle(sheet)) = &self.gradebook else { return None };
        let width = sheet.header.width();
        let filled = |(position, row): &(usize, Row)| {
            let (score, feedback) = &marks[*position];
            let grade = || scaled(score.as_deref()?, possible, row.value(sheet.maximum));
            line((0..width).map(|column| match column {
                _ if column == sheet.grade => Cow::from(grade().unwrap_or_default()),
                _ if Some(column) == sheet.feedback => html::paragraph(feedback).into(),
                _ => inert(row.value(column)),
            }))
        };
        // A grade for someone who handed nothing in was given by a person, as for work on paper.
        let status = Header::new(&sheet.header).find(&["status"]);
        let is_settled = |(position, row): &(usize, Row)| {
            let has_mark = row.field(Some(sheet.grade)).or(row.field(sheet.feedback)).is_some();
            let is_absent = row.field(status).is_some_and(|status| status.starts_with("No submission"));
            is_absent && has_mark && marks[*position].0.as_deref() == Some("0")
        };
        let header = line(sheet.header.values().take(width).map(inert));
        let rows = sheet.rows.iter().filter(|row| !is_settled(row)).map(filled);
        Some(["\u{FEFF}".into(), header].into_iter().chain(rows).collect())
    }
}

/// A score out of `possible`, as a grade out of `maximum`.
fn scaled(score: &str, possible: &str, maximum: &str) -> Option<String> {
    let share = number(score)? / number(possible)?;
    let maximum = number(maximum)?;
    // Moodle skips a grade that is out of range.
    let grade = format!("{:.5}", share.clamp(0.0, 1.0) * maximum);
    (share * maximum).is_finite().then(|| grade.trim_end_matches('0').trim_end_matches('.').into())
}

/// A fraction, or a decimal as Moodle writes it in any language: `100.00` or `100,00`.
fn number(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.replace(',', ".").parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}
