//! Tables in LaTeX.

use itertools::Itertools;

use super::latex::{Writer, environment, width};
use crate::document::{Anchor, Inline, Table};

/// One box cannot run over a page, so a longer table is cut into several.
const MOST_ROWS: usize = 24;
/// The characters on a line, and in a cell that is never wrapped.
const LINE: usize = 84;
const NARROW: usize = 22;

fn length(cell: &[Inline]) -> usize {
    cell.iter()
        .map(|part| {
            if let Inline::Math(math) = part {
                width(&math.tex)
            } else {
                Inline::plain(std::slice::from_ref(part)).chars().count()
            }
        })
        .sum()
}

/// Where the table is too wide, columns of prose share what the others leave.
fn columns(table: &Table) -> String {
    let cells = |column: usize| table.rows.iter().filter_map(move |row| row.get(column));
    let lengths = (0..table.columns.len())
        .map(|column| cells(column).map(|cell| length(cell)).max().unwrap_or(0) + 2)
        .collect_vec();
    let is_prose = |column: usize| {
        cells(column)
            .flatten()
            .any(|part| !matches!(part, Inline::Math(_)) && length(std::slice::from_ref(part)) > NARROW)
    };
    let (all, prose): (usize, usize) = (
        lengths.iter().sum(),
        (0..lengths.len()).filter(|column| is_prose(*column)).map(|column| lengths[column]).sum(),
    );
    let room = LINE.saturating_sub(all - prose).max(LINE / 3) as f64 / LINE as f64;
    let column = |column: usize| match all > LINE && is_prose(column) {
        true => format!(
            r">{{\raggedright\arraybackslash}}p{{{:.2}\linewidth}}",
            (room * lengths[column] as f64 / prose as f64).max(0.15)
        ),
        false => ["l", "c", "r"][table.columns[column] as usize].to_string(),
    };
    (0..lengths.len()).map(column).collect()
}

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Table, caption: Option<&(Anchor, Vec<Inline>)>) -> String {
        // After `\\`, a star would be read as a part of that command.
        let row = |row: &Vec<Vec<Inline>>| row.iter().map(|cell| self.boxed(cell)).join(" & ");
        let lines = table
            .rows
            .iter()
            .map(row)
            .map(|line| format!(r"  {}{line} \\", if line.starts_with('*') { "{}" } else { "" }))
            .collect_vec();
        let part = |rows: &[String]| {
            let body = format!("  \\toprule\n{}\n  \\midrule\n{}\n  \\bottomrule", lines[0], rows.join("\n"));
            format!(r"\fitted{{\spaced{}}}", environment("tabular", &format!("{{{}}}", columns(table)), &body))
        };
        let mut parts = lines[1..].chunks(MOST_ROWS).pad_using(1, |_| &[]).map(part);
        let first = caption.and_then(|(anchor, text)| Some(self.placed(anchor, text, &parts.next()?)));
        first.into_iter().chain(parts.map(|part| environment("center", "", &part))).join("\n")
    }
}
