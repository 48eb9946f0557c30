//! Trying an assignment out on every variant, before any student's answer is marked.

use itertools::Itertools;

use super::paper::{Examiner, Paper};
use super::task::Task;
use super::{basis, judge, prepare};
use crate::diagnostic::Diagnostic;
use crate::homework::answer::Reading;
use crate::homework::assignment::{Grade, Question, Read, Sample, refuse};
use crate::language::syntax::Role;

#[derive(Default)]
pub struct Trial {
    pub warnings: Vec<Diagnostic>,
    /// How many sample answers were marked, and those that did not get the expected mark.
    pub samples: usize,
    pub failures: Vec<Diagnostic>,
    /// For each question, whether its right answer may differ between variants.
    pub varies: Vec<bool>,
    /// For each variant and question, what a decision on it rests on.
    pub bases: Vec<Vec<u64>>,
}

impl Sample {
    fn failure(&self, task: &mut Task<'_>, variant: &str) -> Option<Diagnostic> {
        let mark = judge::mark(task, &self.answer.text);
        let is_met = self.grade.is_none_or(|grade| grade == mark.grade)
            && self.points.is_none_or(|points| Some(points) == mark.points)
            && self.code.as_ref().is_none_or(|code| code == mark.finding.code());
        let earned = mark.points.iter().map(|points| format!(", {points} of {}", task.question.points)).join("");
        let message = format!(
            "this sample does not get its mark{variant}: it is {} ({}{earned})",
            mark.grade.name(),
            mark.finding.code()
        );
        (!is_met).then(|| refuse(&self.answer.whole(), message, "`pulsecheck try` shows its feedback"))
    }
}

impl Paper<'_> {
    /// The numbers of this variant, for a message.
    fn described(&self) -> String {
        let variants = &self.examiner.assignment.variants;
        let values = variants
            .names
            .iter()
            .zip(&variants.values[self.variant])
            .map(|(name, value)| format!("{name} = {}", value.text));
        if variants.names.is_empty() {
            String::new()
        } else {
            format!(" in variant {} ({})", self.variant + 1, values.format(", "))
        }
    }

    /// One sample serves every variant, so it may use the varied names.
    fn admit_varied(&self, task: &mut Task<'_>) {
        let is_hidden = |name: &str| !self.is_varied(name) && !self.given.iter().any(|given| given == name);
        task.scope = self.script.top_without(is_hidden);
        self.examiner.assignment.variants.names.iter().for_each(|name| task.vocabulary.declare(name, Role::Number));
    }

    /// The first of a question's samples that is right, with this variant's numbers.
    pub fn model_answer(&self, question: &Question) -> Read<Option<Reading>> {
        let mut samples = question.samples.iter().filter(|sample| sample.grade == Some(Grade::Correct)).peekable();
        if samples.peek().is_none() {
            return Ok(None);
        }
        let mut task = prepare::task(self, self.script.clone(), question)?;
        self.admit_varied(&mut task);
        let right =
            samples.map(|sample| judge::mark(&mut task, &sample.answer.text)).find(|mark| mark.grade == Grade::Correct);
        let filled = |reading: Reading| Reading {
            terms: reading.terms.iter().map(|term| self.filled(term, &[])).collect(),
            ..reading
        };
        Ok(right.and_then(|mut mark| mark.readings.pop()).map(filled))
    }

    fn try_out(&mut self, trial: &mut Trial) -> Read<()> {
        let described = self.described();
        self.load_networks()?;
        trial.bases.push(Vec::new());
        for (position, question) in self.examiner.assignment.questions.iter().enumerate() {
            let mut task = prepare::task(self, self.script.clone(), question)
                .map_err(|fault| Diagnostic { message: format!("{}{described}", fault.message), ..fault })?;
            if self.variant == 0 {
                trial.warnings.extend(task.warning());
            }
            trial.varies[position] |= task.uses.iter().any(|name| self.is_varied(name));
            trial.bases[self.variant].push(basis::of(self, &task));
            self.admit_varied(&mut task);
            trial.samples += question.samples.len();
            trial.failures.extend(question.samples.iter().filter_map(|sample| sample.failure(&mut task, &described)));
        }
        Ok(())
    }
}

impl Trial {
    pub fn of(examiner: &Examiner<'_>) -> Read<Self> {
        let mut trial = Self { varies: vec![false; examiner.assignment.questions.len()], ..Self::default() };
        (0..examiner.assignment.variants.count())
            .try_for_each(|variant| examiner.paper(variant)?.try_out(&mut trial))?;
        trial.failures = trial
            .failures
            .into_iter()
            .unique_by(|failure| failure.place.as_ref().map(|place| place.span.start))
            .collect();
        Ok(trial)
    }
}
