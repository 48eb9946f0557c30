//! From an answer to its mark: all its readings, and the named mistakes.

use std::rc::Rc;

use itertools::Itertools;

use super::choice::letter;
use super::key::Check;
use super::mark::{Doubt, Finding, Flaw, Mark, Outcome};
use super::meanings::{Context, has_gap, other_meaning};
use super::question::Kind;
use super::reading::Reading;
use super::task::Task;
use super::{Points, typed};
use crate::budget;
use crate::notation::Term;

const LONGEST_ANSWER: usize = 20_000;
/// All other readings of an answer together may spend this share of what the answer may.
const RIVALS_SHARE: u64 = 2;

impl Task<'_> {
    /// `meets` tells whether the answer is one of the named mistakes.
    fn award(&mut self, outcome: Outcome, mut meets: impl FnMut(&mut Self, &Check) -> Outcome) -> Mark {
        let (question, mistakes) = (self.question, Rc::clone(&self.mistakes));
        let flaw = match outcome {
            Ok(()) => return Mark::new(Finding::Right, question.points, question.points),
            Err(Finding::Wrong(flaw)) => flaw,
            Err(doubt) => return Mark::of(doubt),
        };
        let earned = match (&*flaw, &question.kind) {
            (Flaw::Proof(..), Kind::Theorem { bound_points, .. }) => *bound_points,
            _ => Points::NONE,
        };
        for (mistake, (check, feedback)) in question.mistakes.iter().zip(mistakes.iter()) {
            match meets(self, check) {
                Ok(()) => {
                    let finding = Finding::Mistake(mistake.code.clone(), feedback.clone(), flaw);
                    return Mark::new(finding, mistake.points.max(earned), question.points);
                }
                Err(doubt @ Finding::Open(_)) if mistake.points > earned => return Mark::of(doubt),
                Err(_) => {}
            }
        }
        Mark::new(Finding::Wrong(flaw), earned, question.points)
    }

    fn mark_reading(&mut self, reading: &Reading) -> Mark {
        let (outcome, result) = match (&self.question.kind, &self.construction) {
            (Kind::Chain { relation, .. }, _) => (self.follows_steps(reading, *relation), &reading.last()),
            (_, Some(construction)) => (self.follows_proof(construction, &reading.values), reading),
            _ => (self.meets(&Rc::clone(&self.check), reading), reading),
        };
        // A mistake that the teacher has foreseen may have a symbol of its own.
        match (self.award(outcome, |task, check| task.meets(check, result)), self.stray(&reading.values)) {
            (Mark { finding: Finding::Wrong(_), .. }, Some(stray)) => Mark::of(stray),
            (mark, _) => mark,
        }
    }

    /// A mark for each reading, and the readings.
    fn marks(&mut self, text: &str) -> (Vec<Mark>, Vec<Reading>) {
        let (mut readings, alone) = (Vec::new(), |finding: Finding| vec![Mark::of(finding)]);
        let marks = match &self.question.kind {
            Kind::Manual => alone(Doubt::Manual.into()),
            _ if text.len() > LONGEST_ANSWER => {
                alone(Doubt::Unreadable(format!("it is longer than {LONGEST_ANSWER} bytes")).into())
            }
            Kind::Choice(choices) => {
                let chosen = self.chosen(text, choices);
                readings.extend(chosen.iter().map(|position| Reading::of(vec![Term::name(letter(*position))])));
                let is = |check: &Check, position: usize| {
                    (check.choice == Some(position)).then_some(()).ok_or(Flaw::Choice.into())
                };
                let mark = |position: &usize| self.award(is(&self.check, *position), |_, check| is(check, *position));
                let none = || alone(Doubt::Unreadable("it is not one of the choices".into()).into());
                Some(chosen.iter().map(mark).collect_vec()).filter(|marks| !marks.is_empty()).unwrap_or_else(none)
            }
            _ => match self.read(text, &mut readings) {
                Ok(()) => readings.iter().map(|reading| self.mark_reading(reading)).collect(),
                Err(finding) => alone(finding),
            },
        };
        (marks, readings)
    }

    /// An answer that is wrong as it is read may be right as it was meant.
    fn other_meaning(&self, text: &str, mark: &Mark) -> Option<&'static str> {
        let is_short = matches!(mark.flaw(), Some(Flaw::Length { found, wanted }) if found < wanted) && has_gap(text);
        is_short
            .then_some("a space may separate two entries")
            .or_else(|| other_meaning(&typed::unframed(text), &Context::of(&self.check.key)))
    }

    /// The mark that all readings of the text earn.
    pub fn mark_as_read(&mut self, text: &str) -> Mark {
        if text.is_empty() {
            return Mark::of(Finding::Blank);
        }
        let (mut marks, readings) = self.marks(text);
        let mark = if marks.iter().map(|mark| (mark.grade, mark.points)).all_equal() {
            marks.swap_remove(0)
        } else {
            Mark::of(Doubt::Ambiguous)
        };
        Mark { readings, ..mark }
    }

    /// Why an answer may deserve more than it earns as it stands.
    fn doubt(&mut self, text: &str, mark: &Mark) -> Option<Doubt> {
        let is_wrong = matches!(mark.finding, Finding::Wrong(_) | Finding::Mistake(..));
        // These go to review anyway, where the true cause helps.
        let is_garbled = matches!(mark.finding, Finding::Open(Doubt::Unreadable(_) | Doubt::Stray(_)));
        if !(is_wrong || is_garbled || text.is_empty()) || text.len() > LONGEST_ANSWER {
            return None;
        }
        let mut rivals = Vec::new();
        if is_wrong {
            if let Some(meaning) = self.other_meaning(text, mark) {
                return Some(Doubt::Undecided(meaning));
            }
            rivals = self.meanings(text, mark);
        }
        for &loss in self.losses {
            if self.shows_signs_of(text, mark, loss) {
                return Some(Doubt::Lost(loss));
            }
            rivals.extend(self.originals(text, mark, loss));
        }
        rivals.into_iter().find(|rival| self.is_better(rival, mark)).map(|rival| rival.doubt)
    }

    pub fn mark(&mut self, text: &str) -> Mark {
        let steps = self.script.effort.steps;
        let mark = budget::separately(steps, || self.mark_as_read(text)).0;
        match budget::separately(steps / RIVALS_SHARE, || self.doubt(text, &mark)).0 {
            Some(doubt) => Mark { readings: mark.readings, ..Mark::of(doubt) },
            None => mark,
        }
    }
}
