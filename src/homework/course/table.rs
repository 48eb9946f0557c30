//! Finding the table in a file: its sheet or separator, its header, and the rows below.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;

use super::cell::Cell;
use super::loss::Loss;
use super::workbook::{self, Sheet};
use super::{delimited, fault, listed, quoted};
use crate::diagnostic::Diagnostic;
use crate::encoding;

/// The header is among this many rows at the top.
const TOP: usize = 30;

#[derive(Clone, Debug)]
pub struct Row {
    pub number: usize,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(Cell::is_empty)
    }

    pub fn value(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", Cell::value)
    }

    /// The value in a column that the table may lack, unless it is empty.
    pub fn field(&self, column: Option<usize>) -> Option<&str> {
        column.map(|column| self.value(column)).filter(|value| !value.is_empty())
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(Cell::value)
    }

    /// The number of cells up to the last that is filled.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn shown(&self) -> String {
        format!("row {} ({})", self.number, quoted(&self.values().filter(|value| !value.is_empty()).join(", ")))
    }

    fn lower_case(&self) -> Vec<String> {
        self.values().take(self.width()).map(str::to_lowercase).collect()
    }
}

/// How well a row would serve as the header. The better fit is the greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// The rows below it may be students, so its sheet cannot be passed over.
    pub plausible: bool,
    pub columns: usize,
}

pub struct Table<'a> {
    pub name: &'a str,
    pub header: Row,
    pub rows: Vec<Row>,
    /// None in a workbook.
    pub separator: Option<char>,
    /// What a spreadsheet may have done to a file of this kind.
    pub losses: Vec<Loss>,
}

impl<'a> Table<'a> {
    pub fn read(
        name: &'a str,
        bytes: &[u8],
        sheet: Option<&str>,
        fit: &dyn Fn(&Row) -> Fit,
        notes: &mut Vec<String>,
    ) -> Result<Self, Diagnostic> {
        let mut losses = vec![Loss::Dates];
        let (mut rows, separator) = if workbook::is_workbook(bytes) {
            losses.extend(workbook::hides_formats(bytes).then_some(Loss::PercentSigns));
            (choose_sheet(name, workbook::sheets(name, bytes)?, sheet, fit, notes)?, None)
        } else {
            let decoded = encoding::characters(name, bytes).map_err(|error| error.hint("give a CSV or xlsx file"))?;
            if decoded.is_legacy {
                notes.push(format!("{name} is not in UTF-8, and was read as windows-1252"));
            }
            notes.extend(sheet.map(|_| format!("{name} has no sheets, so `--sheet` was ignored")));
            losses.push(Loss::Digits);
            // Excel on Windows saves such a file, unless it is asked for UTF-8.
            if decoded.is_legacy || bytes.is_ascii() && decoded.text.contains("\r\n") {
                losses.push(Loss::Symbols);
            }
            let (rows, separator) = choose_separator(name, &decoded.text, fit)?;
            (rows, Some(separator.into()))
        };
        let mut titles: Vec<_> = rows.drain(..header_among(&rows, fit).map_or(0, |found| found.1)).collect();
        if rows.is_empty() {
            return Err(fault(format!("{name} is empty")).hint("it needs a header, and then a row for each student"));
        }
        if !titles.is_empty() {
            notes.push(format!("skipped above the header: {}", listed(titles.iter().map(Row::shown))));
        }
        let header = rows.remove(0);
        titles.push(header.clone());
        let mut table = Self { name, header, rows, separator, losses };
        table.skip_repeats(&titles, notes)?;
        Ok(table)
    }

    pub fn fault(&self, row: &Row, message: impl std::fmt::Display) -> Diagnostic {
        fault(format!("{}, row {}: {message}", self.name, row.number))
    }

    /// A column for a message: its position, as `--column` takes it, and its header.
    pub fn column(&self, column: usize) -> String {
        format!("#{} {}", column + 1, quoted(self.header.value(column)))
    }

    /// Files that were pasted together repeat the rows at their `top`.
    fn skip_repeats(&mut self, top: &[Row], notes: &mut Vec<String>) -> Result<(), Diagnostic> {
        let top: Vec<_> = top.iter().map(Row::lower_case).collect();
        let repeats: Vec<_> = self.rows.extract_if(.., |row| top.contains(&row.lower_case())).collect();
        if !repeats.is_empty() {
            notes.push(format!("skipped as a repeated heading: {}", listed(repeats.iter().map(Row::shown))));
        }
        let headers: HashSet<_> =
            self.header.lower_case().into_iter().filter(|header| header.contains(char::is_alphabetic)).collect();
        let is_header = |row: &&Row| {
            let shared = row.lower_case().iter().filter(|value| headers.contains(*value)).unique().count();
            shared >= 2 && 2 * shared > headers.len()
        };
        match self.rows.iter().find(is_header) {
            Some(row) => Err(self
                .fault(row, "a second header, whose columns differ from those of the first")
                .hint("give both parts the same columns in the same order, or a file each")),
            None => Ok(()),
        }
    }
}

/// The best fit, and the first row that has it.
fn header_among(rows: &[Row], fit: &dyn Fn(&Row) -> Fit) -> Option<(Fit, usize)> {
    rows.iter().take(TOP).map(fit).zip(0..).min_by_key(|&(fit, _)| Reverse(fit))
}

/// The separator is the one that yields the best header: answers are too full of commas to count them.
fn choose_separator(name: &str, text: &str, fit: &dyn Fn(&Row) -> Fit) -> Result<(Vec<Row>, u8), Diagnostic> {
    // Unicode's other line breaks may stand in a cell without quotes, and do not end its row.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (separators, text) = delimited::separators(&text);
    let merit = |&separator: &u8| {
        let top: Vec<_> = delimited::rows(name, text, separator).take(TOP).map_while(Result::ok).collect();
        Reverse(header_among(&top, fit).map(|(fit, header)| (fit, top[header].width())))
    };
    let separator = separators.iter().copied().min_by_key(merit).unwrap_or(b',');
    Ok((delimited::rows(name, text, separator).try_collect()?, separator))
}

fn choose_sheet(
    name: &str,
    mut sheets: Vec<Sheet>,
    asked: Option<&str>,
    fit: &dyn Fn(&Row) -> Fit,
    notes: &mut Vec<String>,
) -> Result<Vec<Row>, Diagnostic> {
    let names = |sheets: &[Sheet]| listed(sheets.iter().map(|sheet| quoted(&sheet.name)));
    if let Some(asked) = asked {
        let hint = format!("its sheets are {}", names(&sheets));
        let found = sheets.into_iter().find(|sheet| sheet.name.trim().to_lowercase() == asked.trim().to_lowercase());
        let missing = || fault(format!("{name} has no sheet {} with anything in it", quoted(asked))).hint(hint);
        return found.map(|sheet| sheet.rows).ok_or_else(missing);
    }
    let fits = sheets.iter().map(|sheet| header_among(&sheet.rows, fit).unwrap_or_default().0).collect_vec();
    if fits.iter().filter(|fit| fit.plausible).count() > 1 {
        return Err(fault(format!("more than one sheet of {name} may hold students"))
            .hint(format!("choose among {} with `--sheet NAME`", names(&sheets))));
    }
    let Some(best) = fits.iter().position_min_by_key(|&fit| Reverse(fit)) else { return Ok(Vec::new()) };
    let chosen = sheets.remove(best);
    if !sheets.is_empty() {
        notes.push(format!("read the sheet {}, and not {}", quoted(&chosen.name), names(&sheets)));
    }
    Ok(chosen.rows)
}
