//! Inputs whose right results are known. Each row of a `.txt` file here is a test; docs/testing.md has their form.

#[path = "../support/mod.rs"]
mod support;

mod expect;
mod input;
mod proofs;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

fn check(row: &str) -> Result<(), Failed> {
    let (input, expectations) = row.rsplit_once(" => ").ok_or("the row has no ` => `")?;
    let answer = input::ask(input);
    for expectation in expectations.split(" && ") {
        if !expect::holds(expectation.trim(), &answer) {
            return Err(format!("`{expectation}` does not hold of {}: {}", answer.end, answer.document).into());
        }
    }
    proofs::check(input, &answer)?;
    match input::at_witness(input, &answer).map(|claim| (input::ask(&claim).end, claim)) {
        Some((end, claim)) if end != "refuted" && end != "undecided" => Err(format!("{claim} ends as {end}").into()),
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo runs this")).join("tests/corpus");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut trials = Vec::new();
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "txt")) {
        let topic = file.file_stem().unwrap().to_string_lossy();
        let text = fs::read_to_string(&file).unwrap();
        for row in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from) {
            trials.push(Trial::test(format!("{topic}::{row}"), move || check(&row)));
        }
    }
    let (arguments, rows) = (Arguments::from_args(), trials.len() as u64);
    let conclusion = libtest_mimic::run(&arguments, trials);
    // The share is that of the whole corpus, so a filtered run has none.
    if conclusion.num_passed == rows && !proofs::report_share() { ExitCode::FAILURE } else { conclusion.exit_code() }
}
