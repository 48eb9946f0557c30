//! Workbooks, and what a spreadsheet does to answers.

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

use super::*;

/// A sheet whose table starts at B3, and whose answer to q1 belongs in C4.
fn sheet(name: &str, student: f64) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap().write(1, 1, "Homework 3").unwrap();
    sheet.write_row(2, 1, ["student", "q1", "q2"]).unwrap().write(3, 1, student).unwrap();
    sheet
}

fn saved(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut book = Workbook::new();
    for sheet in sheets {
        book.push_worksheet(sheet);
    }
    book.save_to_buffer().unwrap()
}

fn number(value: f64, format: &str) -> Result<Class, Diagnostic> {
    let mut sheet = sheet("Answers", 7.0);
    sheet.write_with_format(3, 2, value, &Format::new().set_num_format(format)).unwrap();
    plain(saved([sheet]))
}

fn formula(formula: &str, value: &str) -> Result<Class, Diagnostic> {
    let mut sheet = sheet("Answers", 7.0);
    sheet.write(3, 2, Formula::new(formula).set_result(value)).unwrap();
    plain(saved([sheet]))
}

#[test]
fn a_number_gives_its_shortest_decimal() {
    for (value, text) in [(0.1, "0.1"), (3.0, "3"), (-0.125, "-0.125"), (1e-7, "0.0000001"), (0.0, "0")] {
        assert_eq!(summary(number(value, "0.00")), format!("7: {text} | _"));
    }
}

#[test]
fn a_number_that_the_spreadsheet_changed_is_doubted() {
    for (value, format, cause) in [
        (46030.0, "d-mmm", "date"),
        (-1e300, "d-mmm", "date"),
        (0.125, "# ?/?", "fraction"),
        (0.5, "0%", "percentage"),
        (1.0 / 3.0, "General", "rounded"),
        (2.0_f64.powi(70), "General", "rounded"),
    ] {
        assert_doubted(number(value, format), cause);
    }
}

#[test]
fn a_formula_never_gives_its_value() {
    assert_eq!(summary(formula("=1/3", "0.33")), "7: =1/3 | _");
    assert_eq!(summary(formula("=-2^2", "4")), "7: =-2^2 | _");
    for (text, value) in [("=SUM(A1:A2)", "0"), ("=-x+1", "#NAME?"), ("=A1", "")] {
        assert_doubted(formula(text, value), "formulas");
    }
}

#[test]
fn a_sheet_is_chosen_only_if_no_other_may_hold_students() {
    let mut remarks = Worksheet::new();
    remarks.write(0, 0, "Read me").unwrap();
    assert_noted(&plain(saved([remarks, sheet("A", 1.0)])), "read the sheet `A`");

    let book = saved([sheet("A", 1.0), sheet("B", 2.0)]);
    let named = |name: &str| read(&book, TWO, &Reading { sheet: Some(name.into()), ..Reading::default() });
    assert_refused(plain(&book), "--sheet NAME");
    assert_refused(named("C"), "its sheets are `A`, `B`");
    assert_eq!(summary(named("b")), "2: _ | _");
}

#[test]
fn a_damaged_workbook_or_id_is_refused() {
    let book = saved([sheet("A", 1.0)]);
    assert_refused(plain(&book[..book.len() / 2]), "damaged");
    assert_refused(plain(saved([sheet("A", 1.234_567_890_123_45e17)])), "changed a student's id");
}
