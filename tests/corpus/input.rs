//! The left side of a row, put to the program.

use std::fs;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, run, run_in};

pub struct Answer {
    /// The verdict, the mark's result, or the code of the error.
    pub end: String,
    /// The JSON, or else the error as a string.
    pub document: Value,
}

/// The text, and the flags that follow it.
fn split_flags(input: &str) -> (&str, &str) {
    input.split_at(input.find(" --").unwrap_or(input.len()))
}

pub fn ask(input: &str) -> Answer {
    let (text, flags) = split_flags(input);
    let flags = flags.split_whitespace().chain(["--json"]).collect_vec();
    let run = match text.split_once(' ') {
        Some(("try", rest)) => mark(rest, &flags),
        Some((command @ ("eval" | "prove" | "tune"), subject)) => {
            run(&[&[command], &flags[..], &["--", subject]].concat())
        }
        _ => run(&[&["check", "-e", text], &flags[..]].concat()),
    };
    if run.status == 2 {
        let code = run.stderr.split(['[', ']']).nth(1).unwrap_or("usage");
        return Answer { end: code.into(), document: run.stderr.into() };
    }
    let document: Value = serde_json::from_str(&run.stdout).expect("the program prints JSON");
    let end = document.get("result").unwrap_or(&document["verdict"]).as_str().expect("there is a verdict").into();
    Answer { end, document }
}

/// `ANSWER @ QUESTION`, or `ANSWER @ TOP OF THE FILE @ QUESTION`.
fn mark(text: &str, flags: &[&str]) -> Run {
    let text = text.replace('⏎', "\n");
    let (answer, rest) = text.split_once(" @ ").expect("an answer has a question");
    let (top, question) = rest.split_once(" @ ").unwrap_or(("", rest));
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("hw.toml"), format!("{top}\nquestion = [{{ id = 'q', {question} }}]")).unwrap();
    run_in(folder.path(), &[&["try"], flags, &["--", "hw.toml", "q", answer]].concat())
}

/// A refuted claim, narrowed to its witness. It is an error if that lies outside the region, and proved if it holds there.
pub fn at_witness(input: &str, answer: &Answer) -> Option<String> {
    let [claim] = answer.document["claims"].as_array()?.as_slice() else { return None };
    let [point] = claim["witness"].as_array()?.as_slice() else { return None };
    let (text, flags) = split_flags(input);
    let point = point.as_object().filter(|point| !point.is_empty() && claim["expected"] == "proved")?;
    // A primed symbol is bound inside a quantity, where no condition reaches.
    point.keys().all(|name| !name.contains('\'')).then_some(())?;
    let place = point.iter().map(|(name, value)| format!("{name} = {}", value.as_str().unwrap())).join(" and ");
    let is_outermost = |at: usize| text[..at].matches(['(', '[']).count() == text[..at].matches([')', ']']).count();
    Some(match text.rfind(" where ").filter(|at| is_outermost(*at)).map(|at| text.split_at(at)) {
        Some((statement, side)) => format!("{statement} where {place} and ({}){flags}", &side[" where ".len()..]),
        None => format!("{text} where {place}{flags}"),
    })
}
