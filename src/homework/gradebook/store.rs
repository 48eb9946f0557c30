//! Changing some rows of the table of decisions, and leaving all else in it as a person wrote it.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::decisions::{COLUMNS, Decision, REQUIRED};
use super::{Gradebook, Group};
use crate::homework::assignment::Read;
use crate::homework::course::{self, Grid};

/// The cells that a person fills in. Without points, the answer is still open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub points: String,
    pub comment: String,
}

pub struct Store<'a> {
    book: &'a Gradebook<'a>,
    grid: Grid,
    /// The rows of each student and question.
    rows: FxHashMap<(String, usize), Vec<usize>>,
}

impl<'a> Store<'a> {
    pub fn read(book: &'a Gradebook<'a>, name: &str, bytes: &[u8]) -> Read<Self> {
        let mut store = Self { book, grid: Grid::read(name, bytes, &REQUIRED)?, rows: FxHashMap::default() };
        for row in 0..store.grid.rows.len() {
            if let Some(position) = book.assignment.position(store.grid.cell(row, "question")) {
                store.rows.entry((store.grid.cell(row, "student").into(), position)).or_default().push(row);
            }
        }
        Ok(store)
    }

    /// The rows about an answer as it is now, those with points first.
    fn current(&self, member: usize, position: usize) -> Vec<usize> {
        let (fingerprint, full) =
            (self.book.fingerprint(member, position), self.book.assignment.questions[position].points);
        let own =
            self.rows.get(&(self.book.class.students[member].id.clone(), position)).into_iter().flatten().copied();
        let holds = |row: &usize| Decision::of_row("", &self.grid, *row).lapse(&fingerprint, full).is_none();
        own.filter(holds).sorted_by_key(|row| self.grid.cell(*row, "points").is_empty()).collect()
    }

    /// One for each member.
    pub fn entries(&self, group: &Group) -> Vec<Entry> {
        let entry = |row: &usize| Entry {
            points: self.grid.cell(*row, "points").into(),
            comment: self.grid.cell(*row, "comment").into(),
        };
        group
            .members
            .iter()
            .map(|member| self.current(*member, group.position).first().map(entry).unwrap_or_default())
            .collect()
    }

    pub fn set(&mut self, group: &Group, entries: &[Entry]) {
        for ((member, entry), old) in group.members.iter().zip(entries).zip(self.entries(group)) {
            if *entry == old {
                continue;
            }
            let mut rows = self.current(*member, group.position);
            if rows.is_empty() {
                rows.push(self.grid.add_row());
                self.rows
                    .entry((self.book.class.students[*member].id.clone(), group.position))
                    .or_default()
                    .extend(&rows);
            }
            let cells = self.book.queue_row(*member, group.position, entry);
            for (row, (column, cell)) in rows.into_iter().cartesian_product(COLUMNS.into_iter().zip(&cells)) {
                self.grid.set(row, column, cell);
            }
        }
    }

    pub fn csv(&self) -> String {
        course::csv(&self.grid.cells())
    }
}
