//! Asking the program questions, and reading its answers.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use rug::{Float, Rational};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, ends, json, rational, run_in};

/// A command, its subject, and flags that are separated by spaces.
pub fn line<'a>(command: &'a str, subject: &'a str, flags: &'a str) -> Vec<&'a str> {
    [command, subject].into_iter().chain(flags.split_whitespace()).collect()
}

pub fn prove(target: &str, flags: &str) -> Value {
    json(&line("prove", target, flags))
}

pub fn tune(target: &str, flags: &str) -> Value {
    json(&line("tune", target, flags))
}

pub fn eval(text: &str) -> Value {
    json(&["eval", text])
}

/// The last claim of a script.
pub fn judge(script: &str) -> Value {
    list(&json(&["check", "-e", script])["claims"]).last().expect("the script has a claim").clone()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

pub fn count(value: &Value) -> u32 {
    text(value).parse().expect("a count is a string of digits")
}

/// The claim of a construction that has this id.
pub fn step<'a>(document: &'a Value, id: &str) -> &'a Value {
    list(&document["claims"]).iter().find(|claim| claim["id"] == id).unwrap_or_else(|| panic!("no claim {id}"))
}

pub fn ids<'a>(document: &'a Value, verdict: &str) -> Vec<&'a str> {
    let claims = list(&document["claims"]).iter();
    claims.filter(|claim| claim["verdict"] == verdict).map(|claim| text(&claim["id"])).collect()
}

pub fn coordinates<const N: usize>(point: &Value, names: [&str; N]) -> [Rational; N] {
    names.map(|name| rational(point[name].as_str().unwrap_or_else(|| panic!("{point} has no {name}"))))
}

/// The points that refute a claim.
#[track_caller]
pub fn witnesses<const P: usize, const N: usize>(claim: &Value, names: [&str; N]) -> [[Rational; N]; P] {
    assert_eq!(claim["verdict"], "refuted", "{claim}");
    let points = list(&claim["witness"]).iter().map(|point| coordinates(point, names));
    points.collect_array().unwrap_or_else(|| panic!("the witness is not {P} points: {claim}"))
}

/// The one point that refutes a script's last claim.
#[track_caller]
pub fn counterexample<const N: usize>(script: &str, names: [&str; N]) -> [Rational; N] {
    let [point] = witnesses(&judge(script), names);
    point
}

/// Every script's last claim has the verdict. All that do not are reported together.
#[track_caller]
pub fn assert_verdicts(verdict: &str, scripts: &[&str]) {
    let judged = scripts.iter().map(|script| (script, judge(script)["verdict"].clone()));
    let wrong = judged.filter(|(_, found)| found != verdict).map(|(script, found)| format!("{found}: {script}"));
    let wrong = wrong.collect_vec();
    assert!(wrong.is_empty(), "not {verdict}:\n{}", wrong.join("\n"));
}

/// Every text has exactly this value: a fraction in lowest terms, `oo` or `-oo`.
#[track_caller]
pub fn assert_values(rows: &[(&str, &str)]) {
    let is_exactly = |value: &Value, expected: &str| {
        let end = expected.replace("oo", "inf");
        value["exact"] == expected && value["lower"] == end && value["upper"] == end
    };
    let wrong = rows.iter().filter_map(|(text, expected)| {
        let value = &eval(text)["value"];
        (!is_exactly(value, expected)).then(|| format!("{text} is {expected}, not {value}"))
    });
    let wrong = wrong.collect_vec();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The enclosure holds the truth, and is no wider than 10^-digits of it.
#[track_caller]
pub fn assert_encloses(value: &Value, truth: &Float, digits: u32) {
    let (lower, upper) = ends(value);
    // The truth is itself rounded, so it may fall just beside an exact answer.
    let size = truth.to_rational().expect("the truth is finite").abs();
    let slack = size.clone() >> (truth.prec() - 16);
    assert!(lower.clone() - &slack <= *truth && *truth <= upper.clone() + slack, "{value} misses {truth}");
    assert!(upper - lower <= size * rational(&format!("1e-{digits}")), "{value} lacks {digits} digits");
}

/// A temporary folder to run the program in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder can be made"))
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().expect("a file has a folder")).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        run_in(self.path(), arguments)
    }

    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &[&str]) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.status, status, "{arguments:?}\n{}{}", run.stdout, run.stderr);
        run
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        let run = self.run(&[arguments, &["--json"]].concat());
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{arguments:?}: {}", run.stderr))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Every entry, hidden ones too, with its bytes if it is a file.
    pub fn contents(&self) -> BTreeMap<String, Option<Vec<u8>>> {
        let entries = fs::read_dir(self.path()).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path()).ok())).collect()
    }
}
