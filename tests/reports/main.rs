//! The examples in `reports/` are what the program writes today, and their LaTeX compiles.
//!
//! `UPDATE_REPORTS=1 cargo test --test reports` writes them anew.

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const REPORTS: [(&str, i32, &[&str]); 8] = [
    ("surface", 0, &["prove", "sin(pi*x)*y", "--eps", "1/10"]),
    ("refuted", 1, &["prove", "4*x^2", "--eps", "1/4", "--rho", "3", "--gamma", "1/10", "--sample", "corner"]),
    ("threshold", 0, &["prove", "x^2", "--eps", "1/4", "--activation", "threshold"]),
    ("tuning", 0, &["tune", "sin(pi*x)*y", "--eps", "1/10"]),
    ("ramps", 0, &["tune", "abs(x - 1/3)", "--eps", "1/4", "--sweep", "gamma=1/4,1/10,1/40,1/200"]),
    ("dimension", 0, &["tune", "x", "--eps", "1/2", "--sweep", "dim=1,2,10,50"]),
    ("pulse", 0, &["eval", "l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) where gamma > 0 and a < b"]),
    ("networks", 0, &["check", "examples/networks.claims"]),
];

fn write(arguments: &[&str], status: i32, outputs: &[&Path]) {
    let outputs = outputs.iter().flat_map(|path| ["-o", path.to_str().unwrap()]);
    let run = support::run_in(Path::new(ROOT), &arguments.iter().copied().chain(outputs).collect::<Vec<_>>());
    assert_eq!(run.status, status, "{arguments:?}: {}", run.stderr);
}

#[test]
fn the_reports_are_not_stale() {
    let (scratch, kept) = (tempfile::tempdir().unwrap(), Path::new(ROOT).join("reports"));
    let folder = if std::env::var_os("UPDATE_REPORTS").is_some() { &kept } else { scratch.path() };
    for (name, status, arguments) in REPORTS {
        let names = ["md", "tex"].map(|extension| format!("{name}.{extension}"));
        write(arguments, status, &[&folder.join(&names[0]), &folder.join(&names[1])]);
        for name in names {
            let [fresh, old] = [folder, &kept].map(|folder| fs::read_to_string(folder.join(&name)).unwrap());
            assert!(fresh == old, "reports/{name} is stale: run UPDATE_REPORTS=1 cargo test --test reports");
        }
    }
    assert_eq!(fs::read_dir(kept).unwrap().count(), 2 * REPORTS.len(), "reports/ holds a file that nothing writes");
}

#[test]
#[ignore = "needs pdflatex"]
fn the_latex_compiles_within_its_margins() {
    let awkward: [(&str, i32, &[&str]); 6] = [
        ("many", 0, &["prove", "sum(x[i], i in 1..50)/50", "--eps", "1/100"]),
        (
            "long",
            0,
            &[
                "prove",
                "let w_0 = 1/7; max(w_0*x, sqrt(1 + x^2)/3, abs(x - 1/3), floor(x/2), sigmoid(8x - 3))",
                "--eps",
                "1/2",
                "--pulse",
                "outer",
            ],
        ),
        ("jump", 1, &["prove", "step(x - 1/3)", "--eps", "1/4"]),
        ("table", 0, &["eval", "pieces(iterate(hat, 6, x) + ind(x = 1/3), x in R)"]),
        ("shape", 0, &["eval", "network(relu(relu(x) - 1) + relu(y))"]),
        (
            "open",
            1,
            &["check", "-e", "claim 1/(x^5 + x - 1) != 0 or x != 2; claim x^5 + x != 1; refute x > 0 for x in {1, 2}"],
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, status, arguments) in REPORTS.into_iter().chain(awkward) {
        let source = folder.path().join(format!("{name}.tex"));
        write(arguments, status, &[&source]);
        let flags = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"];
        let output = Command::new("pdflatex").args(flags).arg(&source).current_dir(folder.path()).output().unwrap();
        let log = String::from_utf8_lossy(&fs::read(source.with_extension("log")).unwrap()).into_owned();
        assert!(
            output.status.success() && !log.contains("Overfull") && !log.contains("Missing character"),
            "{name}: {log}"
        );
    }
}

#[test]
fn the_examples_of_the_manual_hold() {
    assert_eq!(support::run_in(Path::new(ROOT), &["check", "docs/language.md"]).status, 0);
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let session = readme.split("```console").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let examples: Vec<_> =
        session.split("$ pulsecheck ").skip(1).map(|example| example.split_once('\n').unwrap()).collect();
    assert_eq!(examples.len(), 2);
    for (command, printed) in examples {
        let (words, quoted) = command.trim_end_matches('"').split_once(" \"").unwrap();
        assert_eq!(support::run(&words.split(' ').chain([quoted]).collect::<Vec<_>>()).stdout, printed);
    }
}
