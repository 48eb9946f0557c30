//! Every way to read an answer, as formulas in the names that students may use.

use itertools::Itertools;

use super::mark::{Doubt, Finding};
use super::task::Task;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::homework::answer::{Label, LeadingSign, Reading, matrices, typed};
use crate::homework::assignment::Kind;
use crate::kernel::expr::{Measure, Symbol};
use crate::kernel::number::Signs;
use crate::language::script::{PRELUDE, Scope};
use crate::language::syntax::{self, Query, Statement, lists};
use crate::networks::construction::Failure;
use crate::notation::{Binder, Set, Shape, Term};

const MOST_READINGS: usize = 64;
const MOST_LINKS: usize = 100;

type Read<T> = Result<T, Diagnostic>;

fn unreadable(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, message)
}

fn too_many() -> Diagnostic {
    Diagnostic::new(Code::Ambiguous, "it has too many readings")
}

/// One choice from each of some lists, in every way.
fn combinations(lists: Vec<Vec<Term>>) -> Read<Vec<Vec<Term>>> {
    let all = lists.into_iter().multi_cartesian_product().take(MOST_READINGS + 1).collect_vec();
    if all.len() > MOST_READINGS { Err(too_many()) } else { Ok(all) }
}

/// Each reading of a text, as its statements.
fn statements(task: &Task<'_>, text: &str) -> Read<Vec<Vec<Term>>> {
    let term = |statement: Statement| match statement {
        Statement::Query(Query { term, given: None, .. }) => Ok(term),
        _ => Err(unreadable("an answer has no `let`, `claim` or `where`")),
    };
    let readings = syntax::readings(&Source::new("answer", text).excerpt(), &task.vocabulary)?;
    readings.into_iter().map(|statements| statements.into_iter().map(term).collect()).collect()
}

/// Each reading of one formula. In `2/20 = 0.1` every side is one.
pub fn formulas(task: &Task<'_>, text: &str) -> Read<Vec<Term>> {
    let sides = |statements: Vec<Term>| match statements.into_iter().exactly_one() {
        Ok(Term { shape: Shape::Chain(first, links), .. }) if links.iter().all(|link| link.0 == Signs::ZERO) => {
            // A network is rightly introduced by the function that was asked for.
            let is_asked = task.check.network.is_some()
                && task.check.key.iter().any(|key| key.term.to_string() == first.to_string());
            Ok((!is_asked).then_some(*first).into_iter().chain(links.into_iter().map(|link| link.1)).collect())
        }
        Ok(term) if term.is_condition() => Err(unreadable("it is a statement, and a value was asked for")),
        Ok(term) => Ok(vec![term]),
        Err(_) => Err(unreadable("it is not one formula")),
    };
    let sides: Vec<Term> = statements(task, text)?.into_iter().map(sides).flatten_ok().try_collect()?;
    if sides.len() > MOST_READINGS { Err(too_many()) } else { Ok(sides) }
}

fn list(task: &Task<'_>, text: &str) -> Read<Vec<Reading>> {
    let text = &typed::paired(text).replace(" and ", ", ");
    let (label, rest) = typed::unlabelled(text);
    let is_one_label = !task.question.names.contains(&label.name) && !rest.contains('=');
    let mut entries =
        typed::entries(if is_one_label { rest } else { text }).into_iter().map(typed::unlabelled).collect_vec();
    if entries.iter().any(|(label, _)| !label.name.is_empty()) {
        let is_named = |name: &String, label: &Label| *name == label.name || name == "k" && label.name == "cells";
        let named = |name: &String| entries.iter().find(|(label, _)| is_named(name, label)).cloned();
        let ordered: Option<Vec<_>> = task.question.names.iter().map(named).collect();
        let unknown = || unreadable("name each entry as the question does, or none, with commas between them");
        entries = ordered.filter(|ordered| ordered.len() == entries.len()).ok_or_else(unknown)?;
    }
    let entries: Vec<_> = entries.iter().map(|(_, entry)| formulas(task, entry)).try_collect()?;
    if entries.is_empty() {
        return Err(unreadable("it has no entry"));
    }
    Ok(combinations(entries)?.into_iter().map(Reading::of).collect())
}

/// A line may go on from the one before it, or start by repeating its last side.
fn chain(task: &Task<'_>, text: &str, from: &Term) -> Read<Vec<Reading>> {
    let text = typed::joined(&typed::unaligned(text), LeadingSign::Starts);
    let continues = text.starts_with(['=', '<', '>', '≤', '≥'])
        || [r"\le ", r"\leq", r"\ge ", r"\geq"].iter().any(|sign| text.starts_with(sign));
    let reading = |lines: Vec<Term>| {
        let mut reading = Reading { continues, ..Reading::default() };
        for line in lines {
            let Shape::Chain(first, links) = line.shape else {
                return Err(unreadable("it is not a chain of equalities or inequalities"));
            };
            match reading.terms.last() {
                None => reading.terms.push(if continues { from.clone() } else { *first }),
                Some(last) if last.to_string() == first.to_string() => {}
                Some(_) => return Err(unreadable("a line does not go on from the one before it")),
            }
            for (relation, side) in links {
                reading.links.push(relation);
                reading.terms.push(side);
            }
        }
        if !(1..=MOST_LINKS).contains(&reading.links.len()) {
            return Err(unreadable(format!("a chain has from 1 to {MOST_LINKS} links")));
        }
        Ok(reading)
    };
    statements(task, &if continues { format!("0 {text}") } else { text })?.into_iter().map(reading).collect()
}

fn unresolved(task: &Task<'_>, text: &str) -> Read<Vec<Reading>> {
    match (&task.question.kind, &task.start) {
        (Kind::Chain { .. }, Some(start)) => chain(task, text, &start.term),
        _ if task.length > 1 => list(task, text),
        _ => Ok(formulas(task, typed::unlabelled(&typed::joined(text, LeadingSign::Continues)).1)?
            .into_iter()
            .map(|term| Reading::of(vec![term]))
            .collect()),
    }
}

fn is_endless(binder: &Binder) -> bool {
    matches!(&binder.set, Set::Range([_, last]) if last.names().any(|name| name == "oo"))
}

/// The first name that would do the question's work for the student.
fn forbidden<'t>(task: &Task<'_>, term: &'t Term) -> Option<&'t str> {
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

/// In `f(t) = …` the one input has another name.
fn scope_of(task: &Task<'_>, label: &Label) -> Read<Scope> {
    let mut scope = task.scope.clone();
    let own = label.parameters.iter().map(|name| Symbol::new(name)).collect_vec();
    match (own.as_slice(), task.inputs.as_slice()) {
        ([own], [input]) if !task.symbols.contains(own) => {
            scope.locals.insert(own.to_string(), input.into());
        }
        (own, inputs) if own != inputs && own.iter().sorted().eq(inputs.iter().sorted()) => {
            return Err(unreadable("it lists the inputs in another order than the question"));
        }
        _ => {}
    }
    Ok(scope)
}

pub fn resolve(task: &mut Task<'_>, mut reading: Reading, scope: &Scope) -> Result<Reading, Failure> {
    reading.values = match &task.start {
        Some(start) if reading.continues => vec![start.value.clone()],
        _ => Vec::new(),
    };
    task.script.restart();
    let values = task.script.numbers(&reading.terms[reading.values.len()..], scope)?;
    reading.values.extend(values);
    Ok(reading)
}

/// The readings of each spelling that has any. Whatever else goes wrong is a doubt.
fn candidates(task: &Task<'_>, text: &str) -> Read<Vec<Reading>> {
    let entry = |text: &str| {
        let terms = formulas(task, text).map_err(|fault| fault.message)?;
        terms.into_iter().exactly_one().map_err(|_| format!("`{text}` has several readings"))
    };
    if let Some(limits) = &task.check.network
        && let Some(reading) = matrices::reading(text, &task.inputs, limits, &entry)
    {
        return Ok(vec![reading.map_err(unreadable)?]);
    }
    // If the commas of a list give the right length, none of those can be decimal.
    let entries = typed::entries(text);
    let is_settled =
        task.length > 1 && entries.len() == task.length && !entries.iter().any(|entry| entry.contains(','));
    let bracketed = lists::inside(typed::unlabelled(text).1, &[("(", ")"), ("[", "]"), ("{", "}"), (r"\{", r"\}")]);
    // `(1,5)` looks like a pair.
    let is_pair = task.length == 1 && bracketed.is_some_and(|inside| lists::split(inside, ",").len() > 1);
    let spellings =
        if is_settled || is_pair { vec![text.into()] } else { typed::spellings(text).ok_or_else(too_many)? };
    // Only the text as it stands can be a list of the wrong length.
    let is_possible =
        |spelling: &str, reading: &Reading| task.length == 1 || spelling == text || reading.terms.len() == task.length;
    let readings = |spelling: &String| {
        Ok(unresolved(task, spelling)?.into_iter().filter(|reading| is_possible(spelling, reading)).collect_vec())
    };
    let (found, faults): (Vec<_>, Vec<Diagnostic>) = spellings.iter().map(readings).partition_result();
    let found = found.concat();
    let mut faults = faults.into_iter().sorted_by_key(|fault| fault.code == Code::Syntax);
    match faults.next() {
        Some(fault) if found.is_empty() || fault.code != Code::Syntax => Err(fault),
        _ => Ok(found),
    }
}

/// Fills `readings` as far as it gets, since they are shown whatever the mark.
pub fn read(task: &mut Task<'_>, text: &str, readings: &mut Vec<Reading>) -> Result<(), Finding> {
    let doubt = |fault: Diagnostic| Finding::from(Doubt::Unreadable(fault.message));
    // In a script, the rest of the line would be a comment.
    if text.contains('#') {
        return Err(doubt(unreadable("`#` has no meaning here")));
    }
    if typed::is_bulleted(text) {
        return Err(doubt(unreadable("its dashes may be bullets or minus signs")));
    }
    let text = typed::unframed(text);
    let mut candidates = candidates(task, &text).map_err(doubt)?;
    if task.start.is_none() && candidates.iter().any(|reading| reading.terms.len() == task.length) {
        candidates.retain(|reading| reading.terms.len() == task.length);
    }
    let mut written = candidates.iter().flat_map(|reading| &reading.terms[usize::from(reading.continues)..]);
    if let Some(name) = written.find_map(|term| forbidden(task, term)) {
        return Err(Doubt::Forbidden(name.into()).into());
    }
    let label = if task.start.is_none() { typed::unlabelled(&text).0 } else { Label::default() };
    let scope = scope_of(task, &label).map_err(doubt)?;
    let mut resolved = Vec::new();
    let mut impossible = None;
    readings.clone_from(&candidates);
    for reading in candidates {
        match resolve(task, reading, &scope) {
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
