//! The examples in `reports/` and in the manual are what the program writes today, and they typeset.
//!
//! `UPDATE_REPORTS=1 cargo test --test reports` writes the reports anew.

#[path = "../support/mod.rs"]
mod support;

mod browser;
mod formats;
mod hosts;
mod manual;
mod rooms;
mod tex;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A name, the exit status, and the command.
type Report = (&'static str, i32, &'static [&'static str]);

const REPORTS: [Report; 16] = [
    ("lecture", 0, &["handout", "examples/lecture.md", "--solutions"]),
    ("depth", 0, &["handout", "examples/depth.md", "--solutions"]),
    ("hats", 0, &["handout", "examples/hats.md", "--solutions"]),
    ("problem-set", 0, &["sheet", "examples/assignment.toml", "--variant", "1", "--solutions"]),
    ("surface", 0, &["prove", "sin(pi*x)*y", "--eps", "1/10"]),
    ("refuted", 1, &["prove", "4*x^2", "--eps", "1/4", "--rho", "3", "--gamma", "1/10", "--sample", "corner"]),
    ("threshold", 0, &["prove", "x^2", "--eps", "1/4", "--activation", "threshold"]),
    ("tuning", 0, &["tune", "sin(pi*x)*y", "--eps", "1/10"]),
    ("compared", 0, &["tune", "sin(pi*x)*y", "--eps", "1/10", "--compare", "examples/surface.onnx"]),
    ("runge", 0, &["prove", "1/(1 + 25*x^2)", "--eps", "1/10", "--domain", "[-1, 1]"]),
    ("every-accuracy", 0, &["prove", "sin(pi*x)*y", "--eps", "eps"]),
    ("ramps", 0, &["tune", "abs(x - 1/3)", "--eps", "1/4", "--sweep", "gamma=1/4,1/10,1/40,1/200"]),
    ("dimension", 0, &["tune", "x", "--eps", "1/2", "--sweep", "dim=1,2,10,50"]),
    ("pulse", 0, &["eval", "l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) where gamma > 0 and a < b"]),
    ("networks", 0, &["check", "examples/networks.claims"]),
    ("gallery", 0, &["check", "examples/gallery.claims"]),
];

fn write(arguments: &[&str], status: i32, output: &Path) {
    let run = support::run_in(Path::new(ROOT), &[arguments, &["-o", output.to_str().unwrap()]].concat());
    assert_eq!(run.status, status, "{arguments:?}: {}{}", run.stdout, run.stderr);
}

/// Every file below a folder, by its path from there.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let below = |entry: fs::DirEntry| match entry.path().is_dir() {
        true => files(&entry.path())
            .into_iter()
            .map(|(path, bytes)| (Path::new(&entry.file_name()).join(path), bytes))
            .collect(),
        false => vec![(entry.file_name().into(), fs::read(entry.path()).unwrap())],
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).flat_map(below).collect()
}

#[test]
fn the_reports_are_not_stale() {
    let (scratch, kept) = (tempfile::tempdir().unwrap(), Path::new(ROOT).join("reports"));
    let folder = if std::env::var_os("UPDATE_REPORTS").is_some() { &kept } else { scratch.path() };
    for (name, status, arguments) in REPORTS {
        write(arguments, status, &folder.join(format!("{name}.md")));
        if ["lecture", "depth", "surface", "refuted"].contains(&name) {
            write(arguments, status, &folder.join(format!("{name}.tex")));
        }
    }
    let (fresh, old) = (files(folder), files(&kept));
    let stale: Vec<_> = fresh.keys().chain(old.keys()).filter(|path| fresh.get(*path) != old.get(*path)).collect();
    assert!(stale.is_empty(), "{stale:?} are stale: run UPDATE_REPORTS=1 cargo test --test reports");
}
