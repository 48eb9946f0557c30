//! Rows from text whose cells are parted by commas or the like.

use csv::{ReaderBuilder, StringRecord};

use super::cell::Cell;
use super::table::Row;
use super::{fault, quoted};
use crate::diagnostic::Diagnostic;

const SEPARATORS: &[u8] = b",;\t|";

/// The separators that the file may have, and its text after Excel's `sep=` line.
pub fn separators(text: &str) -> (&[u8], &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    match first.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => (std::slice::from_ref(separator), rest),
        _ => (SEPARATORS, text),
    }
}

/// The rows that are not empty, numbered as a spreadsheet would. Lines end with `\n`.
pub fn rows<'a>(name: &'a str, text: &'a str, separator: u8) -> impl Iterator<Item = Result<Row, Diagnostic>> + 'a {
    let mut reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut record, mut start, mut number) = (StringRecord::new(), 0, 0);
    let rows = std::iter::from_fn(move || {
        match reader.read_record(&mut record) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(fault(format!("cannot read {name}: {error}")))),
        }
        let end = reader.position().byte() as usize;
        let consumed = text.get(std::mem::replace(&mut start, end)..end).unwrap_or_default();
        let written = consumed.trim_start_matches('\n');
        number += 1 + consumed.len() - written.len();
        Some(match misquoted(written, &record) {
            None => Ok(Row { number, cells: record.iter().map(Cell::typed).collect() }),
            Some(cell) => Err(fault(format!(
                "{name}, row {number}: the quotation mark that opens {} is not closed at the end of its cell",
                quoted(cell.lines().next().unwrap_or_default())
            ))
            .hint("close it, and write a quotation mark inside a cell twice")),
        })
    });
    rows.filter(|row| !row.as_ref().is_ok_and(Row::is_empty))
}

/// The text from the first cell that is not quoted as it should be. The `csv` crate accepts
/// anything, and would let an open quotation mark swallow the students after it.
fn misquoted<'a>(mut written: &'a str, record: &StringRecord) -> Option<&'a str> {
    for cell in record {
        let mut length = cell.len();
        if written.starts_with('"') {
            let proper = format!("\"{}\"", cell.replace('"', "\"\""));
            // Spaces after the closing mark do no harm.
            let padded = || format!("\"{}\"{}", cell.trim_end_matches(' '), &cell[cell.trim_end_matches(' ').len()..]);
            if !written.starts_with(&proper) && !written.starts_with(&padded()) {
                return Some(written);
            }
            length = proper.len();
        }
        written = written.get(length + 1..).unwrap_or_default();
    }
    None
}
