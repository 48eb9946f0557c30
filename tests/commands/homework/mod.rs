//! `sheet`, `try` and `grade`, and the servers of `practice` and `review`. Their pages are tested in `tests/pages`.

mod answers;
mod class;
mod conventions;
mod copies;
mod hand_ins;
mod keeping;
mod kinds;
mod outputs;
mod serving;
mod sheets;
mod travel;
mod writeups;

use itertools::Itertools;
use serde_json::Value;

use crate::harness::{Folder, list, text};

const ASSIGNMENT: &str = include_str!("../../../examples/assignment.toml");
const CLASS: &str = include_str!("../../../examples/made-up-class.csv");
const GRADE: [&str; 3] = ["grade", "hw.toml", "class.csv"];

fn example() -> Folder {
    Folder::new().with("hw.toml", ASSIGNMENT).with("class.csv", CLASS)
}

fn csv<S: AsRef<[u8]>>(rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

fn cells(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// An assignment whose one question `q` has these keys. What stands before a line of dashes goes to its top.
fn assignment(question: &str) -> String {
    let (top, question) = question.split_once("---").unwrap_or(("", question));
    format!("{top}\n[[question]]\nid = 'q'\n{question}")
}

fn class_of(question: &str, answers: &[&str]) -> Folder {
    let rows = answers.iter().enumerate().map(|(number, answer)| [format!("s{number}"), answer.to_string()]);
    let head = ["student", "q"].map(String::from);
    Folder::new().with("hw.toml", assignment(question)).with("class.csv", csv([head].into_iter().chain(rows)))
}

fn marks(question: &str, answers: &[&str]) -> Vec<Value> {
    let document = class_of(question, answers).json(&GRADE);
    list(&document["students"]).iter().map(|student| student["answers"][0].clone()).collect()
}

fn mark(question: &str, answer: &str) -> Value {
    marks(question, &[answer]).remove(0)
}

/// Each group of answers gets this result, or this result and code. All that do not are reported together.
#[track_caller]
fn assert_marks(question: &str, groups: &[(&str, &[&str])]) {
    let (expected, answers): (Vec<&str>, Vec<&str>) =
        groups.iter().flat_map(|(expected, answers)| answers.iter().map(move |answer| (*expected, *answer))).unzip();
    let wrong = marks(question, &answers).into_iter().zip_eq(expected).zip(&answers).filter_map(
        |((mark, expected), answer)| {
            let found = format!("{} {}", text(&mark["result"]), text(&mark["code"]));
            (!found.starts_with(expected)).then(|| format!("{answer} is {expected}, not {found}: {}", mark["feedback"]))
        },
    );
    let wrong = wrong.collect_vec();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
