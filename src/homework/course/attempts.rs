//! One row for each student, where a table has several.

use std::collections::HashMap;

use itertools::Itertools;

use super::columns::{Layout, System};
use super::table::{Row, Table};
use super::time::{self, Instant, Order};
use super::{Attempt, Response, Student, fault, listed, quoted};
use crate::diagnostic::Diagnostic;

/// A row, as read.
pub struct Entry<'a> {
    pub row: &'a Row,
    pub student: Student,
    pub finished: bool,
}

/// The entry that counts for each student, in the order in which students first appear.
pub fn choose<'a>(
    table: &Table,
    layout: &Layout,
    entries: Vec<Entry<'a>>,
    asked: Option<Attempt>,
    notes: &mut Vec<String>,
) -> Result<Vec<Entry<'a>>, Diagnostic> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for entry in entries {
        // An address is the same in any letter case. Other ids need not be.
        let id = &entry.student.id;
        groups.entry(if id.contains('@') { id.to_lowercase() } else { id.clone() }).or_default().push(entry);
    }
    let groups = groups.into_values().sorted_by_key(|group| group[0].row.number);
    let chosen: Vec<_> = groups.map(|group| choose_one(table, layout, group, asked, notes)).try_collect()?;
    for id in chosen.iter().map(|entry| &entry.student.id).duplicates_by(|id| id.to_lowercase()) {
        notes.push(format!("{} differs from another id only in letter case; they count as two students", quoted(id)));
    }
    Ok(chosen)
}

/// `group` holds one student's entries, and is not empty.
fn choose_one<'a>(
    table: &Table,
    layout: &Layout,
    mut group: Vec<Entry<'a>>,
    asked: Option<Attempt>,
    notes: &mut Vec<String>,
) -> Result<Entry<'a>, Diagnostic> {
    if group.len() == 1 {
        return Ok(group.remove(0));
    }
    let numbers = listed(group.iter().map(|entry| entry.row.number));
    let rows = format!("{} has rows {numbers}", quoted(&group[0].student.id));
    let differ = |column| !group.iter().filter_map(|entry| entry.row.field(column)).map(str::to_lowercase).all_equal();
    if let Some(&column) = layout.other_ids.iter().find(|&&column| differ(Some(column))) {
        return Err(fault(format!("{}: {rows}, which differ in column {}", table.name, table.column(column)))
            .hint(format!("correct the id, or tell the students apart with `--column student=#{}`", column + 1)));
    }
    if group.iter().map(|entry| &entry.student).all_equal() {
        notes.push(format!("{rows} with the same answers, which count once"));
        return Ok(group.remove(0));
    }

    let names = group.iter().filter_map(|entry| entry.student.name.as_deref()).unique().map(quoted).collect_vec();
    let rows = if names.len() > 1 { format!("{rows}, under the names {}", listed(names)) } else { rows };
    let any_finished = group.iter().any(|entry| entry.finished);
    let kind = if any_finished && group.iter().any(|entry| !entry.finished) { "finished attempt" } else { "attempt" };
    group.retain(|entry| entry.finished == any_finished);

    let order = chronological(&group, layout);
    // Rows with one name may be two people, and a plain file does not say that it holds attempts.
    let is_evident = layout.system != System::Plain && layout.id.is_some();
    let attempt = match asked {
        Some(attempt) => attempt,
        None if is_evident && order.is_some() => Attempt::Last,
        None if is_evident => {
            notes.push(format!("{rows}, whose times do not show which is the newest; `--attempt` goes by the rows"));
            return Ok(agreed(group));
        }
        None => {
            return Err(fault(format!("{}: {rows}, which differ", table.name)).hint(
                "if they are one student's attempts, choose with `--attempt first|last`; if not, give each an id",
            ));
        }
    };
    let basis = if order.is_some() { "" } else { " in the file" };
    let order = order.unwrap_or_else(|| (0..group.len()).collect());
    let (which, place) = match attempt {
        Attempt::First => ("first", 0),
        Attempt::Last => ("last", order.len() - 1),
    };
    let chosen = group.swap_remove(order[place]);
    notes.push(format!("{rows}; row {}, the {which} {kind}{basis}, is marked", chosen.row.number));
    Ok(chosen)
}

/// One entry for attempts in an unknown order. An answer that differs between them goes to review.
fn agreed(mut group: Vec<Entry>) -> Entry {
    let mut kept = group.remove(0);
    for (question, response) in kept.student.responses.iter_mut().enumerate() {
        let others = group.iter().map(|entry| &entry.student.responses[question]);
        if others.clone().any(|other| other != response) {
            let text = [&*response].into_iter().chain(others).map(Response::text).unique().join(" | ");
            let cause = "it differs between attempts, and their times do not show which is the newest".into();
            *response = Response::Doubtful { text, cause };
        }
    }
    kept
}

/// The positions of some keys in ascending order, unless two are equal.
fn ranked<K: Ord>(keys: &[K]) -> Option<Vec<usize>> {
    let order = (0..keys.len()).sorted_by_key(|&index| &keys[index]).collect_vec();
    order.iter().tuple_windows().all(|(&a, &b)| keys[a] < keys[b]).then_some(order)
}

/// The entries' indices from the oldest to the newest, if their numbers or times settle it.
fn chronological(group: &[Entry], layout: &Layout) -> Option<Vec<usize>> {
    if group.len() == 1 {
        return Some(vec![0]);
    }
    let rows = || group.iter().map(|entry| entry.row);
    let numbers: Option<Vec<u32>> = rows().map(|row| row.field(layout.attempt)?.parse().ok()).collect();
    let times = |order| rows().map(|row| time::instant(row.field(layout.time)?, order)).collect::<Option<Vec<_>>>();
    let by_time =
        |times: Vec<Instant>| if times.iter().map(|time| &time.zone).all_equal() { ranked(&times) } else { None };
    // `1/2/2026` has two readings, and those that are possible must agree.
    let agreed = || [Order::DayFirst, Order::MonthFirst].into_iter().filter_map(times).map(by_time).all_equal_value();
    numbers.as_deref().and_then(ranked).or_else(|| agreed().ok()?)
}
