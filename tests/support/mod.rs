//! Running the built program, and reading its numbers.

// Each test crate uses its own part of this.
#![allow(dead_code)]

pub mod server;

use std::path::Path;
use std::process::Command;

use rug::Rational;
use rug::ops::Pow;
use serde_json::Value;

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pulsecheck"));
    command.args(arguments);
    command
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().expect("the program starts");
    let text = |bytes| String::from_utf8(bytes).expect("the program writes UTF-8");
    let (stdout, stderr) = (text(output.stdout), text(output.stderr));
    let status = output.status.code().filter(|status| *status <= 3);
    Run { status: status.unwrap_or_else(|| panic!("{command:?} crashed: {stderr}")), stdout, stderr }
}

pub fn run(arguments: &[&str]) -> Run {
    finish(&mut command(arguments))
}

pub fn run_in(folder: &Path, arguments: &[&str]) -> Run {
    finish(command(arguments).current_dir(folder))
}

/// The JSON of a command, whose verdict must agree with its exit status.
pub fn json(arguments: &[&str]) -> Value {
    let run = finish(command(arguments).arg("--json"));
    let document: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{arguments:?}: {}", run.stderr));
    assert_eq!(document["format"], 1);
    assert_eq!(document["verdict"], ["proved", "refuted", "", "undecided"][run.status as usize]);
    document
}

/// A fraction or a decimal.
pub fn rational(text: &str) -> Rational {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: Rational = format!("{whole}{places}").parse().unwrap_or_else(|_| panic!("{text} is not a number"));
    digits * Rational::from(10).pow(exponent.parse::<i32>().unwrap() - places.len() as i32)
}

/// The fraction that a JSON value is known to be.
pub fn exact(value: &Value) -> Rational {
    let (lower, upper) = ends(value);
    assert!(lower == upper && value["exact"] == lower.to_string(), "{value} is not an exact fraction");
    lower
}

/// The ends of a finite JSON value.
pub fn ends(value: &Value) -> (Rational, Rational) {
    let end = |name: &str| rational(value[name].as_str().unwrap_or_else(|| panic!("{value} is not a value")));
    (end("lower"), end("upper"))
}
