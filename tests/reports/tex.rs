//! Real TeX on what the program writes. These need TeX Live, so they run with `--ignored`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::run_in;
use crate::{REPORTS, ROOT, Report, write};

const AWKWARD: [Report; 6] = [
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

#[track_caller]
fn assert_typesets(engine: &str, source: &Path) {
    let flags = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"];
    let output = Command::new(engine).args(flags).arg(source).current_dir(source.parent().unwrap()).output().unwrap();
    let log = String::from_utf8_lossy(&fs::read(source.with_extension("log")).unwrap()).into_owned();
    assert!(
        output.status.success() && !log.contains("Overfull") && !log.contains("Missing character"),
        "{source:?}: {log}"
    );
}

#[test]
#[ignore = "needs TeX"]
fn every_article_keeps_its_margins_and_its_letters() {
    let folder = tempfile::tempdir().unwrap();
    for (name, status, arguments) in REPORTS.into_iter().chain(AWKWARD) {
        let source = folder.path().join(format!("{name}.tex"));
        write(arguments, status, &source);
        assert_typesets("pdflatex", &source);
    }
}

#[test]
#[ignore = "needs TeX"]
fn each_layout_of_the_lectures_does_too() {
    let folder = tempfile::tempdir().unwrap();
    let (own, host) = (folder.path().join("own.tex"), folder.path().join("host.tex"));
    let packages = r"\documentclass{article}\usepackage[margin=2.5cm]{geometry}\usepackage{amsmath, amssymb, amsthm, array, booktabs, graphicx, tikz, hyperref}\sloppy";
    fs::write(&host, format!(r"{packages}\begin{{document}}\input{{own}}\end{{document}}")).unwrap();
    for (_, _, arguments) in &REPORTS[..2] {
        for (layout, source) in [("article", &own), ("slides", &own), ("fragment", &host)] {
            write(&[arguments, &["--layout", layout][..]].concat(), 0, &own);
            assert_typesets("lualatex", source);
        }
    }
}

#[test]
#[ignore = "needs TeX"]
fn a_pdf_is_the_same_from_run_to_run() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.pdf", "b.pdf"].map(|name| {
        write(&["handout", &format!("{ROOT}/examples/depth.md")], 0, &folder.path().join(name));
        fs::read(folder.path().join(name)).unwrap()
    });
    assert!(first.starts_with(b"%PDF") && first == second);
}

#[test]
#[ignore = "needs TeX"]
fn names_in_other_scripts_are_printed_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("hw.toml"), "[[question]]\nid = 'q'\nkey = 1").unwrap();
    let grade = |name: &str| {
        fs::write(
            folder.path().join("class.csv"),
            format!("student,name,q\ns1,{name},\\input{{hw.toml}} % ≤ _ # & $\n"),
        )
        .unwrap();
        run_in(folder.path(), &["grade", "hw.toml", "class.csv", "--out", "out", "--feedback", "pdf"])
    };
    let printed = grade("Łódź Αλφα Бета 한글");
    assert_eq!(printed.status, 3, "{}", printed.stderr);
    assert!(grade("𓀀").stderr.contains("no font has these characters"));
}
