//! An assignment, as its file states it.

mod comparison;
mod copy;
mod fields;
mod limits;
mod points;
mod question;
mod result;
mod variants;

pub use comparison::{Approach, Comparison, Destination};
pub use copy::StudentsCopy;
pub use fields::{Read, refuse};
pub use limits::Limits;
pub use points::Points;
pub use question::{Kind, Question, Sample, Test};
pub use result::Grade;

use std::sync::Arc;

use itertools::Itertools;

use self::copy::Edition;
use self::fields::Field;
use self::variants::Variants;
use crate::diagnostic::{Excerpt, Source};
use crate::homework::course::Wanted;

const KEYS: &str = "format title instructions definitions given seed variants vary gradescope_marks question";
const FORMAT: &str = "1";
/// When students see their marks, in Gradescope's own words. The first is the default.
const VISIBILITIES: [&str; 3] = ["after_published", "after_due_date", "visible"];

pub struct Assignment {
    pub source: Arc<Source>,
    pub title: Excerpt,
    pub instructions: Option<Excerpt>,
    /// The teacher's alone.
    pub definitions: Option<Excerpt>,
    /// The definitions that students may use.
    pub given: Option<Excerpt>,
    pub variants: Variants,
    /// When Gradescope shows students their marks.
    pub visibility: &'static str,
    /// Each part of a question is one of these.
    pub questions: Vec<Question>,
    /// There is one if this is the students' copy, which has no keys.
    pub copy: Option<StudentsCopy>,
}

impl Assignment {
    pub fn read(source: &Arc<Source>) -> Read<Self> {
        let root = Field::root(source)?;
        // A later format may have keys that are unknown here, so it is named first.
        if let Some(format) = root.entries()?.iter().find(|field| field.name == "format")
            && format.word()? != FORMAT
        {
            return Err(refuse(&format.place, "this version reads assignments of format 1", "install a later one"));
        }
        let is_copy = root.entries()?.iter().any(|field| field.name == "students_copy");
        let (edition, keys) = if is_copy { (Edition::Students, StudentsCopy::KEYS) } else { (Edition::Teachers, KEYS) };
        let fields = root.table(keys)?;
        let mut questions = Vec::new();
        fields.list("question", |field| Question::read(field, edition, &mut questions))?;
        if questions.is_empty() {
            return Err(refuse(&fields.place, "the assignment has no question", "start one with [[question]]"));
        }
        if let Some(twice) = questions.iter().duplicates_by(|question| question.id.to_lowercase()).next() {
            return Err(refuse(&twice.place, format!("two questions have the id `{}`", twice.id), "rename one"));
        }
        let untitled = || Excerpt { text: "Homework".into(), ..source.excerpt() };
        Ok(Self {
            source: Arc::clone(source),
            title: fields.get("title", Field::text)?.unwrap_or_else(untitled),
            instructions: fields.get("instructions", Field::text)?,
            definitions: fields.get("definitions", Field::text)?,
            given: fields.get("given", Field::text)?,
            variants: Variants::read(&fields)?,
            visibility: fields
                .get("gradescope_marks", |field| field.choice(&VISIBILITIES.map(|name| (name, name))))?
                .unwrap_or(VISIBILITIES[0]),
            questions,
            copy: is_copy.then(|| StudentsCopy::read(&fields)).transpose()?,
        })
    }

    pub fn points(&self) -> Points {
        self.questions.iter().map(|question| question.points).sum()
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.questions.iter().position(|question| question.id.to_lowercase() == id.trim().to_lowercase())
    }

    pub fn ids(&self) -> String {
        self.questions.iter().map(|question| &question.id).join(", ")
    }

    pub fn wanted(&self) -> Vec<Wanted> {
        let prompt = |question: &Question| question.prompt.iter().map(|prompt| &prompt.text).join("");
        self.questions.iter().map(|question| Wanted { id: question.id.clone(), prompt: prompt(question) }).collect()
    }
}
