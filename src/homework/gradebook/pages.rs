//! A gradebook for people: each student's feedback, the class's summary, and the queue for review.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::{Gradebook, Group, StudentMarks};
use crate::budget;
use crate::homework::assignment::{Assignment, Grade, Points, Question, Read};
use crate::homework::course::{Response, Student};
use crate::homework::feedback::{Marked, PLAIN, Sheet, TYPESET};
use crate::homework::marking::{Examiner, Finding};
use crate::report::document::{Block, Document, Figures, Style, abridged, literal};
use crate::solver::signs::Assumptions;

const COMMONEST: usize = 5;
/// What bringing one wrong answer to its normal form may cost.
const GROUPING: u64 = 50_000;

impl Marked {
    /// The same for wrong answers that are one mistake, or one function however it is written.
    fn group(&self) -> String {
        let normal = |value| {
            budget::separately(GROUPING, || {
                Assumptions::none().form(value).map(|form| form.reduced().pretty().to_string()).ok()
            })
            .0
        };
        let values: Option<Vec<String>> = self.shown.values.iter().map(normal).collect();
        match (&self.mark.finding, values.filter(|values| !values.is_empty())) {
            (Finding::Mistake(code, ..), _) => code.clone(),
            (finding, values) => format!(
                "{} {}",
                finding.code(),
                values.map(|values| values.join(", ")).or_else(|| self.shown.read_as()).unwrap_or_default()
            ),
        }
    }

    /// What was asked, and below it this mark.
    pub fn below(
        &self,
        asked: &[Block],
        response: &Response,
        out_of: Points,
        examiner: &Examiner<'_>,
    ) -> Read<Vec<Block>> {
        let head =
            examiner.templates.blocks("grade/answer.md", self.data(TYPESET, response, out_of), Figures::new())?;
        let mut blocks = [asked, &[Block::Quote([head, self.blocks(examiner)?].concat())]].concat();
        // A prompt that HTML cannot set is shown as it was typed, and does not hold up the marks.
        Block::each_formula(&mut blocks, &mut |math| math.place = None);
        Ok(blocks)
    }

    pub fn data(&self, style: Style, response: &Response, out_of: Points) -> Data {
        let mark = &self.mark;
        json!({
            "typed": literal(&abridged(response.text())),
            "readings": self.shown.formulas(style),
            "passed": self.shown.passed.iter().map(|text| literal(&abridged(text))).collect_vec(),
            "result": mark.grade.name(),
            "code": literal(mark.finding.code()),
            "points": mark.points.map(|points| points.to_string()),
            "out_of": out_of.to_string(),
            "feedback": literal(&self.feedback),
        })
    }
}

impl Assignment {
    /// The student, and the variant if there are several.
    pub fn owner(&self, student: Option<&Student>, variant: usize) -> Vec<String> {
        let names = student
            .into_iter()
            .flat_map(|student| student.name.iter().chain([&student.id]))
            .dedup()
            .map(|name| abridged(name));
        names.chain((self.variants.count() > 1).then(|| format!("Variant {}", variant + 1))).collect()
    }
}

impl Gradebook<'_> {
    /// `sheets` holds the sheet of each variant.
    pub fn feedback(&self, index: usize, sheets: &[Sheet], examiner: &Examiner<'_>) -> Read<Document> {
        let (student, row) = (&self.class.students[index], &self.rows[index]);
        let score = json!({
            "score": row.score().map(|score| score.to_string()),
            "out_of": self.assignment.points().to_string(),
        });
        let sheet = &sheets[row.variant];
        let mut blocks = examiner.templates.blocks("grade/score.md", score, Figures::new())?;
        for (position, answer) in row.answers.iter().enumerate() {
            let out_of = self.assignment.questions[position].points;
            blocks.extend(answer.below(
                &sheet.questions[position].0,
                &student.responses[position],
                out_of,
                examiner,
            )?);
        }
        Ok(sheet.page(&self.assignment.owner(Some(student), row.variant), blocks).0)
    }

    fn common_mistakes(&self, position: usize, style: Style) -> Vec<Data> {
        let wrong = self
            .students()
            .filter(|(_, row)| [Grade::Incorrect, Grade::Partial].contains(&row.answers[position].mark.grade));
        let groups = wrong.enumerate().into_group_map_by(|(_, (_, row))| row.answers[position].group());
        let commonest =
            groups.into_values().sorted_by_key(|group| (std::cmp::Reverse(group.len()), group[0].0)).take(COMMONEST);
        let example = |group: Vec<(usize, (&Student, &StudentMarks))>| {
            let (student, row) = group[0].1;
            let mut data = row.answers[position].data(
                style,
                &student.responses[position],
                self.assignment.questions[position].points,
            );
            data["count"] = group.len().into();
            data
        };
        commonest.map(example).collect()
    }

    /// What the summary and the queue print.
    pub fn data(&self, style: Style) -> Data {
        let question = |(position, question): (usize, &Question)| {
            let marks = self.rows.iter().map(|row| &row.answers[position].mark);
            let counts = marks.clone().counts_by(|mark| mark.grade);
            let points = marks.filter_map(|mark| mark.points).collect_vec();
            let total: Points = points.iter().copied().sum();
            json!({
                "id": literal(&question.id),
                "out_of": question.points.to_string(),
                "counts": Grade::NAMES.map(|(_, grade)| counts.get(&grade).copied().unwrap_or(0)),
                "mean": (!points.is_empty()).then(|| total.share(points.len()).to_string()),
                "mistakes": if style.tex { self.common_mistakes(position, style) } else { Vec::new() },
            })
        };
        let waiting = |(student, row, position): (&Student, &StudentMarks, usize)| {
            let question = &self.assignment.questions[position];
            let answer = &row.answers[position];
            let mut data = answer.data(PLAIN, &student.responses[position], question.points);
            data["student"] = literal(&abridged(&student.id)).into();
            data["question"] = literal(&question.id).into();
            data
        };
        let group = |Group { position, members }: Group| {
            let (question, students) = (&self.assignment.questions[position], &self.class.students);
            let mut data = self.rows[members[0]].answers[position].data(
                style,
                &students[members[0]].responses[position],
                question.points,
            );
            data["students"] = members.iter().map(|member| literal(&abridged(&students[*member].id))).collect();
            data["question"] = literal(&question.id).into();
            data
        };
        let score = |(student, row): (&Student, &StudentMarks)| {
            json!({
                "id": literal(&abridged(&student.id)),
                "score": row.score().map(|score| score.to_string()),
            })
        };
        json!({
            "title": literal(&self.assignment.title.text),
            "out_of": self.assignment.points().to_string(),
            "students": self.students().map(score).collect_vec(),
            "questions": self.assignment.questions.iter().enumerate().map(question).collect_vec(),
            "queue": self.queue().map(waiting).collect_vec(),
            "groups": self.groups().into_iter().map(group).collect_vec(),
        })
    }
}
