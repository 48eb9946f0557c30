//! Text stays text in a spreadsheet, and an id never becomes a path.

use super::*;
use crate::homework::course::records::{csv, records};

#[test]
fn only_what_a_spreadsheet_would_change_is_guarded() {
    let written = |text: &str| csv(&[vec![text.into()]]).trim_matches(['\u{FEFF}', '\r', '\n', '"']).to_owned();
    for text in "=SUM(A1)|+1|-x|@a|\t1| =1|1/8|1-2|Jan 8|007|1e5|(1)|50%|0,5|123456789012|TRUE|'a".split('|') {
        assert_eq!(written(text), format!("'{text}"));
    }
    for text in ["", "2", "-0.5", "10.25", "x + 1", "student-1", "1@example.org", "Ünï Çode", "a;=1"] {
        assert_eq!(written(text), text);
    }
}

#[test]
fn records_undo_the_guard() {
    let answers = ["=SUM(A1)", "1/8", "'a", "-0.5", "a, \"b\"\nc", "8-Jan", ""];
    let rows = answers.map(|answer| ["007", answer]);
    let rows = [["Student", "Answer"]].iter().chain(&rows).map(|row| row.map(String::from).to_vec()).collect_vec();
    let file = csv(&rows);
    assert!(file.starts_with('\u{FEFF}'));
    let read = records("review.csv", file.as_bytes(), &["student", "answer"]).unwrap();
    assert_eq!(read.iter().map(|row| row.1["answer"].as_str()).collect_vec(), answers);
    assert_eq!((read[6].0, read[6].1["student"].as_str()), (8, "007"));
}

#[test]
fn records_need_their_headers_and_whole_rows() {
    let read = |file: &str| records("review.csv", file.as_bytes(), &["student", "read_as"]);
    assert_eq!(read("Decisions\n\nStudent;Read as;Note\ns1;0,5\n").unwrap()[0].1["read_as"], "0,5");
    assert_eq!(read("student,read_as\n"), Ok(Vec::new()));
    assert_refused(read("student,points\n"), "no column `read_as`");
    assert_refused(read("student,read_as,Student\n"), "repeats a header");
    assert_refused(read("student,read_as\ns1,0,5\n"), "row 2: there are more cells");
}

#[test]
fn file_names_are_safe_distinct_and_stable() {
    let long = "ρ".repeat(300);
    let ids = ["student-1", "Ünï Çode", "../../x", "C:\\x", "NUL", "com1", "..", "ab", "AB", "a/b", "a.b", &long];
    let names =
        |ids: &[&str]| read(format!("student\n{}", ids.join("\n")), &[], &Reading::default()).unwrap().file_names();
    let forwards = names(&ids);
    assert_eq!(forwards[..7], ["student-1", "Ünï-Çode", "x", "C-x", "NUL_", "com1_", "student"]);
    assert!(forwards.iter().map(|name| name.to_lowercase()).all_unique());
    assert!(forwards.iter().all(|name| name.len() < 210 && !name.contains(['/', '\\', '.', ':'])));
    assert!(names(&ids.into_iter().rev().collect_vec()).iter().rev().eq(&forwards));
}
