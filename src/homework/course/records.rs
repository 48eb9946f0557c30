//! Tables that survive a trip through a spreadsheet: writing them, and reading them back.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::columns::{Header, headers};
use super::labels::{is_number, key, words};
use super::ragged::Shape;
use super::table::{Fit, Row, Table};
use super::{fault, time};
use crate::diagnostic::Diagnostic;

/// A row's number, and its cells by their headers in lower case.
pub type Record = (usize, BTreeMap<String, String>);

/// All cells of a table, so that some can be changed and the rest written back.
pub struct Grid {
    headers: Vec<String>,
    /// The headers in lower case.
    names: Vec<String>,
    /// Each with its number in the file.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl Grid {
    /// Reads a CSV file or a workbook that has the `required` headers.
    pub fn read(name: &str, bytes: &[u8], required: &[&str]) -> Result<Self, Diagnostic> {
        let fit = |row: &Row| {
            let header = Header::new(row);
            let columns = required.iter().filter(|name| header.keys.contains(&key(name))).count();
            Fit { plausible: columns == required.len(), columns }
        };
        let table = Table::read(name, bytes, None, &fit, &mut Vec::new())?;
        let spelled = |text: &str| required.iter().find(|name| key(name) == key(text)).unwrap_or(&text).to_lowercase();
        let names = table.header.values().map(spelled).collect_vec();
        if let Some(missing) = required.iter().find(|name| !names.contains(&name.to_lowercase())) {
            return Err(fault(format!("{name} has no column `{missing}`")).hint(headers(&table)));
        }
        if let Some((column, _)) =
            names.iter().enumerate().filter(|name| !name.1.is_empty()).duplicates_by(|n| n.1).next()
        {
            return Err(fault(format!("{name} repeats a header in column {}", table.column(column))).hint("rename one"));
        }
        let shape = Shape::of(&table);
        let record = |row: &Row| {
            if shape.is_overlong(row) {
                let fault = table.fault(row, "there are more cells than headers");
                return Err(fault.hint("put quotation marks around a cell that holds the separator"));
            }
            Ok((row.number, (0..names.len()).map(|column| row.value(column).into()).collect()))
        };
        let rows = table.rows.iter().map(record).try_collect()?;
        Ok(Self { headers: table.header.values().map(String::from).collect(), names, rows })
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// It is empty if there is no such column.
    pub fn cell(&self, row: usize, name: &str) -> &str {
        self.column(name).map_or("", |column| &self.rows[row].1[column])
    }

    /// Adds the column if there is none.
    pub fn set(&mut self, row: usize, name: &str, text: &str) {
        let column = self.column(name).unwrap_or_else(|| {
            self.headers.push(name.into());
            self.names.push(name.into());
            self.rows.iter_mut().for_each(|(_, cells)| cells.push(String::new()));
            self.names.len() - 1
        });
        self.rows[row].1[column] = text.into();
    }

    /// Gives the position of the new row.
    pub fn add_row(&mut self) -> usize {
        self.rows.push((self.rows.last().map_or(2, |last| last.0 + 1), vec![String::new(); self.names.len()]));
        self.rows.len() - 1
    }

    /// The header, and then the rows.
    pub fn cells(&self) -> Vec<Vec<String>> {
        [self.headers.clone()].into_iter().chain(self.rows.iter().map(|(_, cells)| cells.clone())).collect()
    }
}

/// The rows of a CSV file or a workbook that has the `required` headers.
pub fn records(name: &str, bytes: &[u8], required: &[&str]) -> Result<Vec<Record>, Diagnostic> {
    let Grid { names, rows, .. } = Grid::read(name, bytes, required)?;
    let named = |cells| names.iter().cloned().zip::<Vec<String>>(cells).filter(|(name, _)| !name.is_empty()).collect();
    Ok(rows.into_iter().map(|(number, cells)| (number, named(cells))).collect())
}

/// CSV for a spreadsheet, in which text stays text. Excel needs the byte order mark to see UTF-8.
pub fn csv(rows: &[Vec<String>]) -> String {
    fn cell(text: &str) -> Cow<'_, str> {
        if is_formula(text) || is_value(text) { guarded(text) } else { text.into() }
    }
    let lines = rows.iter().map(|row| line(row.iter().map(|text| cell(text))));
    std::iter::once("\u{FEFF}".into()).chain(lines).collect()
}

/// One row of CSV. A semicolon or a tab is quoted too, since a spreadsheet may split there.
pub fn line<'a>(cells: impl IntoIterator<Item = Cow<'a, str>>) -> String {
    let quote = |cell: Cow<'a, str>| {
        if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\"")).into()
        } else {
            cell
        }
    };
    cells.into_iter().map(quote).join(",") + "\r\n"
}

/// For a course system's importer, which would take any further apostrophe as part of the cell.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text != "-" && is_formula(text) { guarded(text) } else { text.into() }
}

/// With the apostrophe that keeps a spreadsheet from reading it.
fn guarded(text: &str) -> Cow<'_, str> {
    if is_decimal(text) { text.into() } else { format!("'{text}").into() }
}

/// An apostrophe counts, so that reading can always drop one.
fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '\'', '＝', '＋', '－', '＠'])
}

/// Whether a spreadsheet may take this for a number, a date or a truth value: `1/8`, `007`, `1e5`, `Jan 8`.
fn is_value(text: &str) -> bool {
    let is_part = |word: &str| is_number(word) || ["e", "am", "pm"].contains(&word) || time::month(word).is_some();
    let is_numeric = text.contains(|c: char| c.is_ascii_digit()) && words(text).all(|(word, _)| is_part(&word));
    is_numeric || ["true", "false"].iter().any(|truth| text.eq_ignore_ascii_case(truth))
}

/// A number that a spreadsheet keeps as it is.
fn is_decimal(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    // Excel saves a whole number of twelve digits as `1.23457E+11`.
    is_number(whole) && is_number(fraction) && (whole == "0" || !whole.starts_with('0')) && whole.len() < 12
}
