//! Every way to read an answer, as formulas in the names that students may use.

use itertools::Itertools;

use super::mark::{Doubt, Finding};
use super::results;
use super::steps::spelling;
use super::task::Task;
use crate::diagnostic::{Code, Diagnostic, Excerpt, Span};
use crate::homework::answer::{self, Clause, Equations, Genre, Passed, Read, Reading, Writeup};
use crate::homework::answer::{too_many, typed, unreadable, unreadable_at};
use crate::kernel::expr::Measure;
use crate::kernel::number::Signs;
use crate::language::script::PRELUDE;
use crate::language::syntax::lists;
use crate::networks::construction::Failure;
use crate::notation::{Binder, Set, Shape, Term};

const MOST_LINKS: usize = 100;

/// The lines of a chain as one text, and whether its first side is left out. A name of the student's own stands for that side.
fn chain_text(task: &Task<'_>, lines: &[Clause], passed: &mut Passed) -> (Excerpt, bool) {
    let mut text = lines[0].text.clone();
    let (label, rest) = typed::unlabelled(&lines[0].text.text);
    if let Some(left) = text.text.strip_suffix(rest).and_then(|labelled| labelled.strip_suffix('='))
        && !left.is_empty()
        && task.vocabulary.role(&label.name).is_none()
    {
        passed.is_unsure = true;
        text = text.part(left.len()..text.text.len());
    }
    let continues = answer::starts_with_relation(&text.text);
    if continues {
        text = Excerpt { start: text.start.saturating_sub(1), text: format!("0{}", text.text), ..text };
    }
    for line in &lines[1..] {
        let gap = line.text.start.saturating_sub(text.start + text.text.len() + 1);
        text.text += &format!("\n{}{}", " ".repeat(gap), line.text.text);
    }
    (text, continues)
}

/// The name and the formula in "let u = wx + b", if other lines use that name.
fn abbreviation(task: &Task<'_>, line: &Clause, others: &[Clause]) -> Option<(String, Term)> {
    let (label, body) = typed::unlabelled(&line.text.text);
    let is_used =
        |other: &Clause| other.text.text.split(|sign: char| !sign.is_alphanumeric()).contains(&label.name.as_str());
    let is_own = !label.name.is_empty() && label.parameters.is_empty() && task.vocabulary.role(&label.name).is_none();
    if !is_own || !others.iter().any(is_used) {
        return None;
    }
    let body = answer::formulas(&line.text.slice(body), &task.vocabulary).ok()?.into_iter().exactly_one().ok()?;
    Some((label.name, body.term))
}

/// A line may start by repeating the last side before it, or lead up to that side from the other end.
/// Lines that stand before the chain's start and are not tied to it recall a lemma.
fn chain(task: &Task<'_>, lines: &[Clause], from: &Term, passed: &mut Passed) -> Read<Vec<Reading>> {
    let abbreviations = (0..lines.len()).map_while(|at| abbreviation(task, &lines[at], &lines[at + 1..])).collect_vec();
    let vocabulary =
        task.vocabulary.clone().with_symbols(&abbreviations.iter().map(|(name, _)| name.as_str()).collect_vec());
    let written_out =
        |line: Term| abbreviations.iter().rev().fold(line, |line, (name, formula)| line.with(name, formula));
    let (text, continues) = chain_text(task, &lines[abbreviations.len()..], passed);
    let reading = |statements: Vec<Term>| {
        let (mut reading, mut start) = (Reading { continues, ..Reading::default() }, None);
        for line in statements.into_iter().map(written_out) {
            let earlier = start.replace(start.map_or(line.span, |earlier: Span| earlier.to(line.span)));
            let fault = |message: &str| unreadable(message).at(text.source.place(line.span));
            let Shape::Chain(first, links) = &line.shape else {
                return Err(fault("it is not a chain of equalities or inequalities"));
            };
            let (mut relations, mut sides): (Vec<_>, Vec<_>) = links.iter().cloned().unzip();
            let is_start = |side: &Term| spelling(side) == spelling(from);
            let is_tied =
                |side: &Term| reading.terms.iter().any(|own| is_start(own) || spelling(own) == spelling(side));
            if let Some(lemma) = earlier.filter(|_| is_start(first) && !sides.iter().any(is_tied)) {
                passed.add_place(text.source.place(lemma));
                passed.is_unsure = true;
                reading = Reading::default();
            }
            match reading.terms.last().map(ToString::to_string) {
                None => reading.terms.push(if continues { from.clone() } else { Term::clone(first) }),
                Some(last) if last == first.to_string() => {}
                Some(last) if sides.pop().is_some_and(|end| end.to_string() == last) => {
                    sides = sides.into_iter().rev().chain([Term::clone(first)]).collect();
                    relations = relations.into_iter().rev().map(|relation| -relation).collect();
                }
                Some(_) => return Err(fault("this line does not go on from the one before it")),
            }
            reading.links.extend(relations);
            reading.terms.extend(sides);
        }
        // "LHS = a = b" may start with the left side itself.
        if continues
            && reading.terms.len() > 2
            && reading.terms[1].to_string() == from.to_string()
            && reading.links[0] == Signs::ZERO
        {
            reading.terms.remove(1);
            reading.links.remove(0);
        }
        if !(1..=MOST_LINKS).contains(&reading.links.len()) {
            return Err(unreadable_at(&text, format!("a chain has from 1 to {MOST_LINKS} links")));
        }
        Ok(reading)
    };
    answer::statements(&text, &vocabulary)?.into_iter().map(reading).collect()
}

fn unresolved(task: &mut Task<'_>, text: &str) -> Read<Vec<Reading>> {
    let Writeup { clauses, mut passed, count } = Writeup::read(text, &task.lexicon, &task.vocabulary)?;
    let readings = match &task.start {
        Some(start) => chain(task, &clauses, &start.term, &mut passed)?,
        None => {
            let equations = Equations::read(clauses, &mut passed, &task.lexicon, &task.vocabulary)?;
            results::readings(task, equations, &mut passed)?
        }
    };
    if let Some(count) = count.filter(|count| readings.iter().any(|reading| reading.terms.len() != *count)) {
        return Err(unreadable(format!("it speaks of {count}, and lists another number of them")));
    }
    Ok(readings.into_iter().map(|reading| Reading { passed: passed.clone(), ..reading }).collect())
}

fn is_endless(binder: &Binder) -> bool {
    matches!(&binder.set, Set::Range([_, last]) if last.names().any(|name| name == "oo"))
}

/// The first name that would do the question's work for the student.
pub fn forbidden<'t>(task: &Task<'_>, term: &'t Term) -> Option<&'t str> {
    let is_tool =
        |name: &str| (Measure::named(name).is_some() || PRELUDE.is_network(name)) && !task.vocabulary.defines(name);
    let own = match &term.shape {
        Shape::Text(_) => return Some("a file"),
        Shape::Call(name, ..) if ["construction", "network"].contains(&name.as_str()) => return Some(name),
        Shape::Call(name, ..) if ["diff", "limit", "l2"].contains(&name.as_str()) && !task.vocabulary.defines(name) => {
            Some(name.as_str())
        }
        Shape::Call(name, _, binders) if name == "sum" && binders.iter().any(is_endless) => Some("sum"),
        Shape::Member(owner, ..) => Some(owner.as_str()),
        _ => term.head().filter(|name| is_tool(name)),
    };
    own.filter(|name| !task.allowed.iter().any(|allowed| allowed == name))
        .or_else(|| term.parts().into_iter().find_map(|part| forbidden(task, part)))
}

pub fn resolve(task: &mut Task<'_>, mut reading: Reading) -> Result<Reading, Failure> {
    reading.values = match &task.start {
        Some(start) if reading.continues => vec![start.value.clone()],
        _ => Vec::new(),
    };
    task.script.restart();
    let values = task.script.numbers(&reading.terms[reading.values.len()..], &task.scope)?;
    reading.values.extend(values);
    Ok(reading)
}

/// Whether no comma of the text can be a decimal point.
fn has_settled_commas(task: &Task<'_>, text: &str) -> bool {
    let bare = answer::unframed(text);
    let entries = typed::entries(&bare);
    let bracketed = lists::inside(typed::unlabelled(&bare).1, &[("(", ")"), ("[", "]"), ("{", "}"), (r"\{", r"\}")]);
    match task.lexicon.genre {
        Genre::Set => true,
        Genre::Network if answer::has_matrix(text) => true,
        // `(1,5)` looks like a pair.
        _ if task.length == 1 => bracketed.is_some_and(|inside| lists::split(inside, ",").len() > 1),
        _ => entries.len() == task.length && !entries.iter().any(|entry| entry.contains(',')),
    }
}

/// The readings of each spelling that has any. Whatever else goes wrong is a doubt.
fn candidates(task: &mut Task<'_>, text: &str) -> Read<Vec<Reading>> {
    if let Some(limits) = &task.check.network
        && let Some(reading) = answer::network_file(text, &task.inputs, limits)
    {
        return Ok(vec![reading.map_err(unreadable)?]);
    }
    if typed::is_bulleted(text) {
        return Err(unreadable("its dashes may be bullets or minus signs"));
    }
    if typed::has_rule(text) {
        return Err(unreadable("its line of dashes may be a fraction's bar, or stand above a total"));
    }
    let text = &text.replace("{,}", ",");
    let spellings = if !text.contains(',') || has_settled_commas(task, text) {
        vec![text.into()]
    } else {
        typed::spellings(text, task.lexicon.asks_count()).ok_or_else(too_many)?
    };
    let length = task.length;
    // Only the text as it stands can be a list of the wrong length.
    let is_possible =
        |spelling: &str, reading: &Reading| length == 1 || spelling == text || reading.terms.len() == length;
    let readings = |spelling: &String| {
        Ok(unresolved(task, spelling)?.into_iter().filter(|reading| is_possible(spelling, reading)).collect_vec())
    };
    let (found, faults): (Vec<_>, Vec<Diagnostic>) = spellings.iter().map(readings).partition_result();
    let found = found.into_iter().concat();
    let mut faults = faults.into_iter().sorted_by_key(|fault| fault.code == Code::Syntax);
    match faults.next() {
        Some(fault) if found.is_empty() || fault.code != Code::Syntax => Err(fault),
        _ => Ok(found),
    }
}

/// Fills `readings` as far as it gets, since they are shown whatever the mark.
pub fn read(task: &mut Task<'_>, text: &str, readings: &mut Vec<Reading>) -> Result<(), Finding> {
    // Resolving does not know the answer's text, so its places are not in it.
    let doubt = |fault: Diagnostic| Finding::from(Doubt::Unreadable(fault.message.into()));
    let mut candidates = candidates(task, text).map_err(|fault| Doubt::Unreadable(fault.into()))?;
    if task.start.is_none()
        && task.lexicon.genre != Genre::Set
        && candidates.iter().any(|reading| reading.terms.len() == task.length)
    {
        candidates.retain(|reading| reading.terms.len() == task.length);
    }
    let mut written = candidates.iter().flat_map(|reading| &reading.terms[usize::from(reading.continues)..]);
    if let Some(name) = written.find_map(|term| forbidden(task, term)) {
        return Err(Doubt::Forbidden(name.into()).into());
    }
    let mut resolved = Vec::new();
    let mut impossible = None;
    readings.clone_from(&candidates);
    for reading in candidates {
        match resolve(task, reading) {
            Ok(reading) => resolved.push(reading),
            // A decimal comma has left a function without one of its arguments, or the reverse.
            Err(Failure::Input(fault)) if fault.code == Code::Arguments && text.contains(',') => {
                impossible = Some(*fault)
            }
            Err(Failure::Input(fault)) => return Err(doubt(*fault)),
            Err(Failure::Open(stop)) => return Err(stop.into()),
        }
    }
    match impossible {
        Some(fault) if resolved.is_empty() => Err(doubt(fault)),
        _ => {
            *readings = resolved;
            Ok(())
        }
    }
}
