//! Marking the answers to one variant. A wrong one is marked again,
//! with the student's earlier answers in place of the teacher's definitions.

use itertools::Itertools;

use super::mark::{Doubt, Finding, Flaw, Mark};
use super::paper::{Examiner, Paper};
use super::task::Task;
use super::{judge, originals, prepare};
use crate::homework::answer::unframed;
use crate::homework::assignment::{Grade, Read};
use crate::homework::course::Response;
use crate::kernel::expr::{Expr, Symbol};
use crate::notation::{Shape, Term};

/// For each kind of loss, so many originals of an earlier answer are followed through.
const MOST_ORIGINALS: usize = 8;
const UNCLEAR: Doubt = Doubt::Undecided("it is not clear how an earlier answer takes the place of a definition");
const NO_KEY: Doubt = Doubt::Undecided("it may follow from an earlier answer, with which the key cannot be computed");

fn meanings(mark: &Mark) -> impl Iterator<Item = &Vec<Expr>> {
    mark.readings.iter().map(|reading| &reading.values)
}

/// The symbols of an answer here that stand for the parameters of a definition, in their order.
fn parameters_of(task: &mut Task<'_>, name: &str) -> Option<Vec<Symbol>> {
    let own = task.script.own_definitions().find(|definition| definition.name == name)?.parameters.clone();
    let named = |names: &[String]| names.iter().map(|name| Symbol::new(name)).collect_vec();
    let are_known = named(&own).iter().all(|symbol| task.symbols.contains(symbol));
    let symbols = match task.question.test.key.as_ref().and_then(|key| task.script.term(key).ok()) {
        _ if own.is_empty() => Vec::new(),
        Some(Term { shape: Shape::Call(head, arguments, _), .. }) if head == name => {
            let scope = task.teachers();
            let symbol = |argument: &Term| task.script.number(argument, &scope).ok()?.symbol().cloned();
            arguments.iter().map(symbol).collect::<Option<_>>()?
        }
        _ if !task.question.inputs.is_empty() => named(&task.question.inputs),
        _ if are_known => named(&own),
        _ => task.inputs.iter().exactly_one().map(|only| vec![only.clone()]).ok()?,
    };
    (task.length == 1 && symbols.len() == own.len() && symbols.iter().all_unique()).then_some(symbols)
}

/// A variant, and those of its questions that have been prepared so far.
pub struct Marker<'a> {
    pub paper: Paper<'a>,
    tasks: Vec<Option<Task<'a>>>,
}

impl<'a> Marker<'a> {
    pub fn new(examiner: &'a Examiner<'a>, variant: usize) -> Read<Self> {
        let tasks = examiner.assignment.questions.iter().map(|_| None).collect();
        Ok(Self { paper: examiner.paper(variant)?, tasks })
    }

    pub fn task(&mut self, position: usize) -> Read<&mut Task<'a>> {
        Ok(self.task_on_paper(position)?.0)
    }

    pub fn task_on_paper(&mut self, position: usize) -> Read<(&mut Task<'a>, &Paper<'a>)> {
        let (paper, slot) = (&self.paper, &mut self.tasks[position]);
        let task = match slot.take() {
            Some(task) => task,
            None => prepare::task(paper, paper.script.clone(), &paper.examiner.assignment.questions[position])?,
        };
        Ok((slot.insert(task), paper))
    }

    fn mark_alone(&mut self, position: usize, response: &Response) -> Read<Mark> {
        Ok(match response {
            Response::Blank => Mark::of(Finding::Blank),
            Response::Doubtful { cause, .. } => Mark::of(Doubt::Damaged(cause.clone())),
            Response::Text(text) => judge::mark(self.task(position)?, text),
        })
    }

    /// `earlier` holds the student's answer to each question that this one follows.
    pub fn mark(&mut self, position: usize, response: &Response, earlier: &[&Response]) -> Read<Mark> {
        let question = &self.paper.examiner.assignment.questions[position];
        let mark = self.mark_following(position, response, earlier)?;
        if mark.grade == Grade::Blank || mark.points.is_none_or(|points| points >= question.follow_points) {
            return Ok(mark);
        }
        // It may follow from what the student wrote earlier, and not from what arrived.
        for (index, (_, source)) in question.follows.iter().enumerate() {
            for (original, doubt) in self.originals(*source, earlier[index])? {
                let mut restored = earlier.to_vec();
                restored[index] = &original;
                if self.mark_following(position, response, &restored)?.points > mark.points {
                    return Ok(Mark { readings: mark.readings, ..Mark::of(doubt) });
                }
            }
        }
        Ok(mark)
    }

    /// What a wrong answer may have been before it was changed on its way, and the doubt that goes with that.
    fn originals(&mut self, position: usize, response: &Response) -> Read<Vec<(Response, Doubt)>> {
        let mark = self.mark_alone(position, response)?;
        if mark.flaw().is_none() {
            return Ok(Vec::new());
        }
        let (task, bare) = (self.task(position)?, unframed(response.text()));
        let of_loss = |&loss| originals::before(task, &bare, &mark, loss).into_iter().take(MOST_ORIGINALS);
        Ok(task.losses.iter().flat_map(of_loss).map(|rival| (Response::Text(rival.text), rival.doubt)).collect())
    }

    fn mark_following(&mut self, position: usize, response: &Response, earlier: &[&Response]) -> Read<Mark> {
        let questions = &self.paper.examiner.assignment.questions;
        let question = &questions[position];
        let mark = self.mark_alone(position, response)?;
        if earlier.is_empty()
            || mark.points.is_none_or(|points| points >= question.follow_points)
            || mark.grade == Grade::Blank
        {
            return Ok(mark);
        }
        let instead = |other: Mark| Ok(Mark { readings: mark.readings.clone(), ..other });
        let mut script = self.paper.script.clone();
        let mut departures = Vec::new();
        for ((name, at), response) in question.follows.iter().zip(earlier) {
            let before = self.mark_alone(*at, response)?;
            let source = &questions[*at];
            // A right answer may depart from the definition too, within a tolerance or a condition.
            let is_key = before.grade == Grade::Correct && source.test.key.is_some() && source.test.tolerance.is_none();
            let values = meanings(&before).all_equal_value();
            match (before.grade, values, parameters_of(self.task(*at)?, name)) {
                (Grade::Blank, ..) => continue,
                (Grade::Review, ..) => return instead(Mark::of(Doubt::Waits(source.id.clone()))),
                _ if matches!(before.flaw(), Some(Flaw::Undefined(_))) => return instead(Mark::of(NO_KEY)),
                (_, Ok(values), Some(parameters)) => script.bind(name, Some((parameters, values[0].clone()))),
                _ if is_key => {}
                _ => return instead(Mark::of(UNCLEAR)),
            }
            if !is_key {
                departures.push(source.id.clone());
            }
        }
        if departures.is_empty() {
            return Ok(mark);
        }
        let Ok(mut task) = prepare::task(&self.paper, script, question) else { return instead(Mark::of(NO_KEY)) };
        let followed = judge::mark(&mut task, response.text());
        match followed.grade {
            // The answer itself uses the name, and may mean either value by it.
            _ if !meanings(&followed).eq(meanings(&mark)) => instead(Mark::of(UNCLEAR)),
            Grade::Correct => {
                instead(Mark::new(Finding::FollowsThrough(departures), question.follow_points, question.points))
            }
            Grade::Review => Ok(followed),
            _ => Ok(mark),
        }
    }
}
