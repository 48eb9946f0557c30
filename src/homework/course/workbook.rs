//! Rows from xlsx, xls and ods files, with what the spreadsheet did to each cell.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{CellType, Data, Range, Reader, SheetType, Sheets};

use super::cell::{self, Cell, Origin};
use super::fault;
use super::table::Row;
use crate::diagnostic::Diagnostic;

const FRACTION: &str = "a spreadsheet has turned a fraction into a decimal";
const PERCENTAGE: &str = "a spreadsheet shows the number as a percentage";

/// A spreadsheet keeps this many digits, so a number that has them all may have had more.
const DIGITS_KEPT: usize = 15;

pub struct Sheet {
    pub name: String,
    pub rows: Vec<Row>,
}

/// By its content, since course systems give the name `.xls` to text as well.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

/// Number formats are read from xlsx, and not from xls or ods. An ods file names its kind in its first entry.
pub fn hides_formats(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"PK") || bytes.get(30..).is_some_and(|entry| entry.starts_with(b"mimetype"))
}

/// The sheets that are not empty.
pub fn sheets(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Diagnostic> {
    let read = || {
        let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).ok()?;
        let mut sheets = book.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        let sheet = |sheet: calamine::Sheet| Some(Sheet { rows: rows(&mut book, &sheet.name)?, name: sheet.name });
        sheets.into_iter().map(sheet).collect::<Option<Vec<_>>>()
    };
    // calamine does not promise to survive a damaged file.
    let mut sheets = std::panic::catch_unwind(read).ok().flatten().ok_or_else(|| {
        fault(format!("{name} is not a spreadsheet, or is damaged, or has a password"))
            .hint("save it as xlsx without a password, or as CSV; if it is a zip archive, unpack it")
    })?;
    sheets.retain(|sheet| !sheet.rows.is_empty());
    Ok(sheets)
}

fn rows(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Option<Vec<Row>> {
    let values = book.worksheet_range(sheet).ok()?;
    let formulas = book.worksheet_formula(sheet).ok()?;
    let styles = book.worksheet_style(sheet).ok()?;
    let mut cells = BTreeMap::new();
    for (place, value) in placed(&values) {
        let format = styles.get(place).and_then(|style| style.number_format.as_ref());
        cells.insert(place, cell(value, format.map_or("", |format| &format.format_code)));
    }
    for (place, formula) in placed(&formulas) {
        let formula = formula.trim_start_matches("of:").trim_start_matches('=');
        cells.entry(place).or_default().origin = Origin::Formula(format!("={formula}"));
    }
    let mut rows: Vec<Row> = Vec::new();
    for ((row, column), cell) in cells.into_iter().filter(|(_, cell)| !cell.is_empty()) {
        let number = row as usize + 1;
        if rows.last().is_none_or(|last| last.number != number) {
            rows.push(Row { number, cells: Vec::new() });
        }
        let cells = &mut rows.last_mut()?.cells;
        cells.resize(column as usize, Cell::default());
        cells.push(cell);
    }
    Some(rows)
}

/// The cells in use, each with its row and column in the sheet.
fn placed<T: CellType>(range: &Range<T>) -> impl Iterator<Item = ((u32, u32), &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, value)| ((top + row as u32, left + column as u32), value))
}

fn cell(value: &Data, format: &str) -> Cell {
    let changed = |text, cause| Cell { text, origin: Origin::Changed(cause) };
    match value {
        Data::Int(_) | Data::Float(_) => {
            let text = value.to_string();
            let digits = text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
            let is_fraction = format.contains("?/") || format.contains("#/");
            let causes =
                [(format.contains('%'), PERCENTAGE), (is_fraction, FRACTION), (digits >= DIGITS_KEPT, cell::ROUNDED)];
            let origin = causes.iter().find(|cause| cause.0).map_or(Origin::Typed, |cause| Origin::Changed(cause.1));
            Cell { text, origin }
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let text = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            changed(text.trim_end_matches(" 00:00:00").into(), cell::DATE)
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => changed(text.clone(), cell::DATE),
        Data::Error(error) => changed(error.to_string(), cell::ERROR),
        Data::String(_) | Data::Bool(_) | Data::Empty => Cell::typed(&value.to_string()),
    }
}
