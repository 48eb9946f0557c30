//! The `practice` command.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::files::Files;
use super::{Ended, Run, arguments, web};
use crate::diagnostic::{Code, Diagnostic};
use crate::homework::assignment::{Assignment, Kind, Question, StudentsCopy};
use crate::homework::course;
use crate::homework::feedback::Preview;
use crate::homework::marking::Marker;
use crate::report::render;
use crate::solver::strategy::Verdict;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    Sheet {},
    Read {
        question: String,
        text: String,
    },
    /// Requests may overtake each other, so each says when its text was typed.
    Keep {
        question: String,
        text: String,
        time: u64,
    },
    HandIn {
        answers: BTreeMap<String, String>,
    },
}

struct Practice<'a> {
    assignment: &'a Assignment,
    copy: &'a StudentsCopy,
    marker: Marker<'a>,
    draft: PathBuf,
    times: BTreeMap<String, u64>,
}

impl Practice<'_> {
    fn draft(&self) -> Result<BTreeMap<String, String>, Diagnostic> {
        if !self.draft.exists() {
            return Ok(BTreeMap::new());
        }
        serde_json::from_str(&Files::default().read(&self.draft)?.text).map_err(|error| {
            Diagnostic::new(Code::File, format!("{} is not a draft: {error}", self.draft.display()))
                .hint("move it away to start afresh")
        })
    }

    fn position(&self, id: &str) -> Result<usize, Diagnostic> {
        self.assignment
            .position(id)
            .ok_or_else(|| Diagnostic::new(Code::Parameter, format!("there is no question {id:?}")))
    }

    fn sheet(&self) -> Result<Json, Diagnostic> {
        let draft = self.draft()?;
        let question = |question: &Question| {
            let is_long = !matches!(question.kind, Kind::Formula | Kind::Choice(_))
                || question.test.network.is_some()
                || question.justify.is_some();
            json!({
                "id": question.id,
                "html": question.form.as_ref().map(|form| &form.html),
                "is_long": is_long,
                "draft": draft.get(&question.id).map_or("", String::as_str),
            })
        };
        Ok(json!({
            "title": self.assignment.title.text,
            "owner": self.copy.owner,
            "html": self.copy.html,
            "questions": self.assignment.questions.iter().map(question).collect_vec(),
        }))
    }

    fn read(&mut self, question: &str, text: &str) -> Result<Json, Diagnostic> {
        let position = self.position(question)?;
        let preview = Preview::new(&mut self.marker, position, text)?;
        let html = render::fragment(preview.blocks(self.marker.paper.examiner)?);
        Ok(json!({ "status": preview.status().name(), "html": html, "fault": preview.around_fault() }))
    }

    fn keep(&mut self, question: String, text: String, time: u64) -> Result<Json, Diagnostic> {
        self.position(&question)?;
        if self.times.get(&question).is_none_or(|last| *last <= time) {
            let mut draft = self.draft()?;
            draft.insert(question.clone(), text);
            Files::default().write(&[(self.draft.clone(), format!("{:#}\n", json!(draft)).into())])?;
            self.times.insert(question, time);
        }
        Ok(Json::Null)
    }

    fn answer(&mut self, call: Call) -> Result<Json, Diagnostic> {
        match call {
            Call::Sheet {} => self.sheet(),
            Call::Read { question, text } => self.read(&question, &text),
            Call::Keep { question, text, time } => self.keep(question, text, time),
            Call::HandIn { answers } => {
                let answers = self
                    .assignment
                    .questions
                    .iter()
                    .map(|question| answers.get(&question.id).map_or("", String::as_str));
                Ok(course::hand_in(&self.assignment.wanted(), &answers.collect_vec(), self.copy.variant.as_deref())?
                    .into())
            }
        }
    }
}

impl Run {
    pub fn practice(&self, flags: &arguments::Practice) -> Ended {
        self.without_outputs("practice")?;
        self.with_any_examiner(&flags.copy, |mut examiner| {
            examiner.typesets = true;
            let assignment = examiner.assignment;
            let copy = assignment.copy.as_ref().ok_or_else(|| {
                Diagnostic::new(Code::Assignment, format!("{} is not a students' copy", flags.copy.display()))
                    .hint("`pulsecheck sheet ASSIGNMENT.toml -o FILE.toml` writes one, without the keys")
            })?;
            let mut marker = Marker::new(&examiner, 0)?;
            (0..assignment.questions.len()).try_for_each(|position| marker.task(position).map(drop))?;
            let draft = flags.copy.with_extension("draft.json");
            let mut practice = Practice { assignment, copy, marker, draft, times: BTreeMap::new() };
            practice.draft()?;
            web::serve(web::PRACTICE, flags.port.port, &self.templates, |call| practice.answer(call))?;
            Ok(Verdict::Proved)
        })
    }
}
