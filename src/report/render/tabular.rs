//! Tables in LaTeX.

use itertools::Itertools;

use super::latex::{Writer, environment};
use super::width::length;
use crate::report::document::{Align, Anchor, Inline, Table};

/// One box cannot run over a page, so a longer table is cut into several.
const MOST_ROWS: usize = 24;
/// The characters on a line, and in a cell that is never wrapped.
const LINE: usize = 84;
const NARROW: usize = 22;

struct Column {
    align: Align,
    /// That of its longest cell, with the space around it.
    length: usize,
    is_prose: bool,
}

fn column(table: &Table, position: usize) -> Column {
    let cells = || table.rows.iter().filter_map(|row| row.get(position));
    Column {
        align: table.columns[position],
        length: cells().map(|cell| cell.iter().map(length).sum::<usize>()).max().unwrap_or(0) + 2,
        is_prose: cells().flatten().any(|part| !matches!(part, Inline::Math(_)) && length(part) > NARROW),
    }
}

/// Where the table is too wide, columns of prose share what the others leave.
fn columns(table: &Table) -> String {
    let columns = (0..table.columns.len()).map(|position| column(table, position)).collect_vec();
    let all: usize = columns.iter().map(|column| column.length).sum();
    let prose: usize = columns.iter().filter(|column| column.is_prose).map(|column| column.length).sum();
    let room = LINE.saturating_sub(all - prose).max(LINE / 3) as f64 / LINE as f64;
    let specifier = |column: &Column| match column.align {
        _ if all > LINE && column.is_prose => {
            let share = (room * column.length as f64 / prose as f64).max(0.15);
            format!(r">{{\raggedright\arraybackslash}}p{{{share:.2}\linewidth}}")
        }
        Align::Left => "l".into(),
        Align::Center => "c".into(),
        Align::Right => "r".into(),
    };
    columns.iter().map(specifier).collect()
}

impl Writer {
    pub(super) fn table(&mut self, table: &Table, caption: Option<&(Anchor, Vec<Inline>)>) -> String {
        let line = |row: &Vec<Vec<Inline>>| {
            let cells = row.iter().map(|cell| self.boxed(cell)).join(" & ");
            // After `\\`, a star would be read as a part of that command.
            format!(r"  {}{cells} \\", if cells.starts_with('*') { "{}" } else { "" })
        };
        let lines = table.rows.iter().map(line).collect_vec();
        let [fitted, spaced] = ["fitted", "spaced"].map(|name| self.own(name));
        let part = |rows: &[String]| {
            let body = format!("  \\toprule\n{}\n  \\midrule\n{}\n  \\bottomrule", lines[0], rows.join("\n"));
            format!(r"\{fitted}{{\{spaced}{}}}", environment("tabular", &format!("{{{}}}", columns(table)), &body))
        };
        let mut parts = lines[1..].chunks(MOST_ROWS).pad_using(1, |_| &[]).map(part);
        let first = caption.and_then(|(anchor, text)| Some(self.placed(anchor, text, &parts.next()?)));
        first.into_iter().chain(parts.map(|part| environment("center", "", &part))).join("\n")
    }
}
