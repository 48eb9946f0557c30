//! Marking a whole class. Equal answers are marked once, and the threads share the rest.

mod changes;
mod decisions;
mod desk;
mod exports;
mod gradescope;
mod groups;
mod pages;
mod store;

pub use changes::Change;
pub use decisions::Decision;
pub use desk::Desk;
pub use groups::Group;
pub use store::{Entry, Store};

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{self, Progress};
use crate::homework::assignment::{Assignment, Grade, Points, Read};
use crate::homework::course::{Class, Loss, Response, Student};
use crate::homework::feedback::Marked;
use crate::homework::marking::{Doubt, Examiner, Finding, Mark, Marker, Trial};

/// A student's variant, and a mark for each question.
#[derive(Clone)]
pub struct StudentMarks {
    pub variant: usize,
    pub answers: Vec<Arc<Marked>>,
}

pub struct Gradebook<'a> {
    pub assignment: &'a Assignment,
    pub class: Class,
    /// One for each student.
    pub rows: Vec<StudentMarks>,
    /// For each variant and question, what a decision on it rests on.
    pub(super) bases: Vec<Vec<u64>>,
}

/// All that a mark depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Job<'a> {
    variant: usize,
    position: usize,
    response: &'a Response,
    earlier: Vec<&'a Response>,
}

impl StudentMarks {
    /// There is none while an answer is under review.
    pub fn score(&self) -> Option<Points> {
        self.answers.iter().map(|answer| answer.mark.points).sum()
    }
}

impl Gradebook<'_> {
    pub fn students(&self) -> impl Iterator<Item = (&Student, &StudentMarks)> {
        self.class.students.iter().zip(&self.rows)
    }

    /// The answers under review, each as the row of its student and the position of its question.
    fn waiting(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = (0..self.assignment.questions.len()).cartesian_product(0..self.rows.len());
        all.map(|(position, index)| (index, position))
            .filter(|&(index, position)| self.rows[index].answers[position].mark.grade == Grade::Review)
    }

    /// The same, each as its student, their marks and that position.
    pub fn queue(&self) -> impl Iterator<Item = (&Student, &StudentMarks, usize)> {
        self.waiting().map(|(index, position)| (&self.class.students[index], &self.rows[index], position))
    }
}

fn job<'s>(examiner: &Examiner<'_>, student: &'s Student, variant: usize, position: usize) -> Job<'s> {
    let earlier =
        examiner.assignment.questions[position].follows.iter().map(|(_, source)| &student.responses[*source]).collect();
    Job { variant, position, response: &student.responses[position], earlier }
}

fn mark_all<'s>(
    examiner: &Examiner<'_>,
    jobs: impl Iterator<Item = Job<'s>>,
    progress: &Progress,
) -> Read<FxHashMap<Job<'s>, Arc<Marked>>> {
    // In this order a thread computes each key once.
    let jobs = jobs.unique().sorted_by_key(|job| job.variant).collect_vec();
    let next = AtomicUsize::new(0);
    let work = || -> Read<Vec<_>> {
        let (mut current, mut done) = (None::<Marker<'_>>, Vec::new());
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let marker = match &mut current {
                Some(marker) if marker.paper.variant == job.variant => marker,
                other => other.insert(Marker::new(examiner, job.variant)?),
            };
            let mut marked = Marked::new(marker, job.position, job.response, &job.earlier)?;
            // From here on they are only shown.
            marked.mark.readings = Vec::new();
            done.push((job.clone(), Arc::new(marked)));
            progress(1, jobs.len() as u64);
        }
        Ok(done)
    };
    // A pool's threads would take up other work in the middle of an answer, on that answer's meter.
    let others = std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1).min(jobs.len() / 8);
    std::thread::scope(|scope| {
        let start = |_| {
            std::thread::Builder::new()
                .stack_size(budget::STACK)
                .spawn_scoped(scope, || budget::separately(u64::MAX, work).0)
                .ok()
        };
        let threads = (0..others).filter_map(start).collect_vec();
        let own = work();
        let joined =
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [own].into_iter().chain(joined).flatten_ok().collect()
    })
}

/// A student may have had another sheet, as when the roster knew them by another id. So those who miss
/// half of the varied questions, and do better on another variant without losing any, go to review.
fn doubt_variants(examiner: &Examiner<'_>, book: &mut Gradebook<'_>, trial: &Trial, progress: &Progress) -> Read<()> {
    let varied = |row: &StudentMarks, grades: &[Grade]| {
        let positions = trial.varies.iter().positions(|varies| *varies);
        positions.filter(|position| grades.contains(&row.answers[*position].mark.grade)).collect_vec()
    };
    let in_doubt = |row: &StudentMarks| {
        let met = varied(row, &[Grade::Correct]);
        let missed = varied(row, &[Grade::Incorrect, Grade::Partial]);
        if missed.len() >= met.len() { (met, missed) } else { Default::default() }
    };
    let variants = 0..examiner.assignment.variants.count();
    let doubts = book.rows.iter().map(in_doubt).collect_vec();
    let jobs = book.class.students.iter().zip(&doubts).flat_map(|(student, (met, missed))| {
        let pairs = variants.clone().cartesian_product(met.iter().chain(missed));
        pairs.map(|(variant, position)| job(examiner, student, variant, *position))
    });
    // One answer may fit another variant by chance.
    let enough = if book.class.may_have_other_ids { 1 } else { 2 };
    let marks = mark_all(examiner, jobs, progress)?;
    for ((student, (met, missed)), row) in book.class.students.iter().zip(&doubts).zip(&mut book.rows) {
        let fits = |variant: &usize| {
            let there = |position: usize| &marks[&job(examiner, student, *variant, position)].mark;
            let gains = |position: &&usize| {
                let (here, there) = (&row.answers[**position].mark, there(**position));
                matches!(there.finding, Finding::Right | Finding::FollowsThrough(_)) && there.points > here.points
            };
            met.iter().all(|position| there(*position).grade == Grade::Correct)
                && missed.iter().filter(gains).count() >= missed.len().clamp(1, enough)
        };
        let Some(other) = variants.clone().find(fits) else { continue };
        for position in missed {
            let answer = &mut row.answers[*position];
            *answer = Arc::new(answer.remarked(examiner, Mark::of(Doubt::OtherVariant(other)))?);
        }
    }
    Ok(())
}

/// Where one cell held all answers and was perhaps cut, the missing ones may have stood after the cut.
fn doubt_blanks(examiner: &Examiner<'_>, row: &mut StudentMarks) -> Read<()> {
    let Some(last) = row.answers.iter().rposition(|answer| answer.mark.grade != Grade::Blank) else { return Ok(()) };
    let is_cut = |answer: &Arc<Marked>| matches!(answer.mark.finding, Finding::Open(Doubt::Lost(Loss::AfterLessThan)));
    let start = if row.answers.iter().any(is_cut) {
        // Answers need not come in order.
        0
    } else if matches!(row.answers[last].mark.finding, Finding::Open(Doubt::Unreadable(_))) {
        last
    } else {
        return Ok(());
    };
    for answer in row.answers[start..].iter_mut().filter(|answer| answer.mark.grade == Grade::Blank) {
        *answer = Arc::new(answer.remarked(examiner, Mark::of(Doubt::Lost(Loss::LaterAnswers)))?);
    }
    Ok(())
}

pub fn mark_class<'a>(
    examiner: &Examiner<'a>,
    mut class: Class,
    trial: &Trial,
    progress: &Progress,
) -> Read<Gradebook<'a>> {
    let variants: Vec<usize> = class.students.iter().map(|student| examiner.variant_of(student)).try_collect()?;
    let silent = class.students.iter().filter(|student| student.variant.is_none()).map(|student| &student.id);
    if examiner.assignment.variants.count() > 1 && (1..class.students.len()).contains(&silent.clone().count()) {
        class.notes.push(format!("no variant is given, so the id decides it: {}", silent.format(", ")));
    }
    let jobs = |(student, variant)| {
        (0..examiner.assignment.questions.len()).map(move |position| job(examiner, student, variant, position))
    };
    let students = || class.students.iter().zip(variants.iter().copied());
    let marks = mark_all(examiner, students().flat_map(jobs), progress)?;
    let rows = students()
        .map(|own| StudentMarks { variant: own.1, answers: jobs(own).map(|job| Arc::clone(&marks[&job])).collect() })
        .collect();
    drop(marks);
    let mut book = Gradebook { assignment: examiner.assignment, class, rows, bases: trial.bases.clone() };
    if examiner.losses.contains(&Loss::LaterAnswers) {
        book.rows.iter_mut().try_for_each(|row| doubt_blanks(examiner, row))?;
    }
    doubt_variants(examiner, &mut book, trial, progress).map(|()| book)
}
