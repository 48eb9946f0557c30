//! A chain of equalities and inequalities.

use itertools::Itertools;

use super::check::{self, value_at};
use super::mark::{Counterexample, Doubt, Finding, Flaw, Outcome, all, require};
use super::steps::{self, spelling};
use super::task::{Key, Task};
use crate::budget;
use crate::homework::answer::Reading;
use crate::kernel::expr::Expr;
use crate::kernel::number::Signs;
use crate::notation::{Shape, Term};
use crate::solver::strategy::Sides;

const RESERVES: usize = 4;

/// The operations in a term. A fraction is one number.
fn size(term: &Term) -> usize {
    match &term.shape {
        Shape::Negation(inner) => size(inner),
        Shape::Quotient(..) if term.parts().iter().all(|part| matches!(part.shape, Shape::Number(_))) => 1,
        _ => 1 + term.parts().into_iter().map(size).sum::<usize>(),
    }
}

fn has_part(term: &Term, wanted: &str) -> bool {
    term.parts().into_iter().any(|part| spelling(part) == wanted || has_part(part, wanted))
}

fn link(task: &Task<'_>, reading: &Reading, position: usize, start: &Expr) -> Outcome {
    let relation = reading.links[position];
    let sides = &reading.values[position..=position + 1];
    let link =
        Shape::Chain(reading.terms[position].clone().into(), vec![(relation, reading.terms[position + 1].clone())])
            .into();
    let is_false = |Counterexample { point, between, .. }| {
        let [left, right] = [0, 1].map(|side| value_at(&sides[side], &point));
        let is_known = sides.iter().flat_map(Expr::symbols).all(|symbol| point.contains_key(symbol));
        let at = Counterexample { sides: is_known.then_some(Sides { left, relation, right }), point, between };
        Flaw::FalseLink { number: position + 1, link, at }
    };
    let holds = task.domain.holds(&sides[0].compare(relation, &sides[1]), sides, is_false);
    // Each link passes over the points at which a side has no value, so those must be few.
    let ends = task.check.key.iter().fold(start.clone(), |sum, key| &sum + &key.value);
    let has_values = || task.domain.has_values(&sides[1], &ends);
    all([holds].into_iter().chain(std::iter::once_with(has_values)))
}

/// A hard link may use up the budget. The next few are still looked at, since a false one settles the mark.
fn all_links(task: &Task<'_>, reading: &Reading, start: &Expr) -> Outcome {
    let (count, allowed) = (reading.links.len(), budget::left());
    let mut reserves = std::iter::repeat_n(allowed / RESERVES as u64, RESERVES);
    all((0..count).map(|position| {
        let judged = || link(task, reading, position, start);
        if budget::left() < allowed / RESERVES as u64
            && let Some(reserve) = reserves.next()
        {
            budget::separately(reserve, judged).0
        } else {
            judged()
        }
    }))
}

/// The first false link among the sides of an equation, which shows without a key.
pub fn false_equation(task: &Task<'_>, readings: &[Reading]) -> Option<Finding> {
    let sides = readings.iter().filter(|reading| reading.is_side && reading.values.len() == 1);
    let (terms, values): (Vec<_>, Vec<_>) = sides.map(|side| (side.terms[0].clone(), side.values[0].clone())).unzip();
    let chain = Reading { links: vec![Signs::ZERO; terms.len().checked_sub(1)?], terms, values, ..Reading::default() };
    let links = (0..chain.links.len()).map(|position| link(task, &chain, position, &chain.values[0]));
    links
        .filter_map(Result::err)
        .find(|finding| matches!(finding, Finding::Wrong(flaw) if matches!(**flaw, Flaw::FalseLink { .. })))
}

pub fn follows_steps(task: &mut Task<'_>, reading: &Reading, relation: Signs) -> Outcome {
    let start = &task.start.clone().expect("a chain has a start");
    // A students' copy does not know where the chain ends.
    let key = task.check.key.first().cloned();
    let links = all_links(task, reading, &start.value);
    if let Err(Finding::Wrong(_)) = links {
        return links;
    }
    let spellings = reading.terms.iter().map(spelling).collect_vec();
    let from = spelling(&start.term);
    // A chain may be written from its end back to its start.
    let mut first = 0;
    let mut last = reading.links.len();
    let mut implied = reading.links.iter().fold(Signs::ZERO, |sum, link| sum.plus(*link));
    let is_start = |position: usize| task.domain.proves(&reading.values[position].compare(Signs::ZERO, &start.value));
    if spellings[first] != from && (spellings[last] == from || !is_start(first) && is_start(last)) {
        (first, last, implied) = (last, first, -implied);
    }

    let is_elsewhere = spellings[first] != from && !is_start(first);
    let between = &reading.terms[1..reading.links.len()];
    let has_work = steps::shows_work(task, &reading.terms[first], between, &reading.terms[last]);
    let end = |position: usize, wanted: &Key, flaw: Flaw| {
        check::equals(task, &reading.values[position], &wanted.value, None)
            .map_err(|finding| if let Finding::Wrong(_) = finding { flaw.into() } else { finding })
    };
    let is_finished = key.iter().all(|key| {
        let own = size(&reading.terms[last]);
        let is_simple = own <= size(&key.value.term()) && (own < size(&start.term) || relation != Signs::ZERO);
        is_simple || [&key.term, &key.value.term()].map(spelling).contains(&spellings[last])
    });
    // A true chain may prove the claim in another form, as that its two sides have a positive difference.
    let gap = (&reading.values[first] - &reading.values[last]).abs();
    let has_gap = |key: &Key| {
        relation != Signs::ZERO && task.domain.proves(&gap.compare(Signs::ZERO, &(&start.value - &key.value).abs()))
    };
    if links.is_ok()
        && is_elsewhere
        && (reading.terms.iter().any(|side| size(&start.term) > 1 && has_part(side, &from)) || key.iter().any(has_gap))
    {
        return Err(Doubt::LooseEnd.into());
    }
    all([
        links,
        end(first, start, Flaw::WrongStart(start.term.clone())),
        key.map_or(Ok(()), |key| end(last, &key, Flaw::WrongEnd)),
        require(implied.within(relation), Flaw::WeakChain(relation)),
        require(has_work, Doubt::NoWork),
        require(spellings[first] == from && is_finished, Doubt::LooseEnd),
    ])
}
