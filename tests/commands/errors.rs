//! Input that cannot be used: a located message with a hint, exit 2, and no file touched.

use insta::assert_snapshot;
use itertools::Itertools;

use crate::harness::{Folder, line};

/// What the program says to input that it must refuse without touching the folder.
#[track_caller]
fn refusal(folder: &Folder, arguments: &[&str]) -> String {
    let before = folder.contents();
    let run = folder.expect(2, arguments);
    assert_eq!(run.stdout, "", "{arguments:?}");
    assert_eq!(folder.contents(), before, "{arguments:?}");
    assert!(run.stderr.contains("hint: "), "{}", run.stderr);
    run.stderr
}

/// The messages for commands that were each to replace one report and create another.
#[track_caller]
fn transcript<'a>(folder: Folder, commands: impl IntoIterator<Item = Vec<&'a str>>) -> String {
    let folder = folder.with("old.md", "An earlier report.");
    let entry = |arguments: Vec<&str>| {
        let message = refusal(&folder, &[&arguments[..], &["-o", "old.md", "-o", "new.tex"]].concat());
        let quoted = |word: &&str| if word.contains(' ') { format!("'{word}'") } else { word.to_string() };
        format!("$ {}\n{message}", arguments.iter().map(quoted).join(" "))
    };
    commands.into_iter().map(entry).join("\n")
}

#[track_caller]
fn evaluating(texts: &[&str]) -> String {
    transcript(Folder::new(), texts.iter().map(|text| vec!["eval", text]))
}

#[track_caller]
fn checking(scripts: &[&str]) -> String {
    transcript(Folder::new(), scripts.iter().map(|script| vec!["check", "-e", script]))
}

#[track_caller]
fn constructing(command: &str, rows: &[(&str, &str)]) -> String {
    transcript(Folder::new(), rows.iter().map(|(target, flags)| line(command, target, flags)))
}

#[test]
fn syntax() {
    assert_snapshot!(evaluating(&[
        "relu(x + (1 - y)",
        "x + 1)",
        "|x - 1",
        "2 +",
        "2 + * 3",
        "0,5",
        "(0,5) + 1",
        "x 2",
        "5%",
        "x' + 1",
        "ind(x > 0 & x < 1)",
        r"\oint x",
        "γ² + 1 @ 2",
        "network(\"f.json)",
        "x in [0, 1]",
        "claim 1 = 1",
    ]));
}

#[test]
fn two_readings() {
    assert_snapshot!(evaluating(&[
        "1/2x",
        "1 1/4",
        r"1\frac{1}{4}",
        "|a|b|c|",
        "5!!",
        "sin x * 2",
        "sin^-1(x)",
        "hat^2(x)"
    ]));
}

#[test]
fn names_and_definitions() {
    assert_snapshot!(checking(&[
        "claim rleu(x) >= 0",
        "claim gama > 0",
        "claim width > 0",
        "claim f(x + y) = f(x) + f(y)",
        "claim x > 0 for x in Q",
        "let a = 1; let a = 2; claim a = 2",
        "let f(t) = f(t - 1); claim f(1) = 0",
        "let f(t, t) = t; claim f(1, 1) = 1",
        "let f(t) = c*t; let c = 2; claim f(1) = 2",
    ]));
}

#[test]
fn statements() {
    assert_snapshot!(checking(&[
        "1 + 1 = 2",
        "let a = 1",
        "claim x + 1",
        "claim (1 < 2) + 1 = 2",
        "claim x > 0 where x > 1 for x in R",
        "claim x > 0 for x in R, x in Z",
        "claim integral(x, x in [0, 1]) = 1/8 where x < 1/2",
    ]));
}

#[test]
fn arguments() {
    assert_snapshot!(evaluating(&[
        "pulse(x, 0, 1)",
        "relu(1, 2)",
        "sin * 2",
        "if(1 < 2, 3)",
        "integral(x)",
        "relu(x, x in R)",
        "sum(i, i in 1..5/2)",
        "prod(1/2^i, i in 1..oo)",
        "iterate(hat, -1, x)",
        "x[-1]",
        "\"f.json\" + 1",
        "integral(n, n in 1..5)",
    ]));
}

#[test]
fn regions() {
    assert_snapshot!(checking(&[
        "claim x = 0 for x in [1, 0]",
        "claim x = 0 for x in (1, 1]",
        "claim x >= 0 for x in [0, oo]",
        "claim x = 0 for x in [oo, 0]",
        "claim n = 0 for n in 3..1",
        "claim sum(i, i in 3..1) = 0",
        "claim integral(x, x in [0, x]) = 0",
        "claim x = 5 for x in [0, 1] where x > 2",
        "claim sqrt(-1 - x^2) = 7",
    ]));
}

#[test]
fn undefined_expressions() {
    assert_snapshot!(checking(&[
        "claim 0*(1/0) = 0",
        "claim x/x = 1 for x in [-1, 1]",
        "claim 1/(x^2 - 2) != 0 for x in [0, 2]",
        "claim 1/x > 0 or x = 0 for x in [0, 1]",
        "claim ln(x) <= 0 for x in [0, 1]",
        "claim (-8)^(1/3) = -2",
        "claim asin(2) > 0",
        "claim tan(pi/2) > 0",
        "claim (1/2)! < 1",
        "claim oo - oo = 0",
    ]));
}

#[test]
fn targets() {
    let targets =
        ["sine(x)", "sin(pi*x", "1/(3*x - 1)", "y/(x + y - 1)", "tan(2*x)", "sqrt(x - 1/2)", "x + t", "x1 + y"];
    let others = ["x + oo", "x where x > 0"];
    let rows = targets.into_iter().chain(others).map(|target| (target, "--eps 1/2 --network f.json")).collect_vec();
    assert_snapshot!(constructing("prove", &rows));
}

#[test]
fn parameters() {
    assert_snapshot!(constructing(
        "prove",
        &[
            ("x", ""),
            ("x", "--eps 0"),
            ("x", "--eps -1/10"),
            ("x", "--eps 1/0"),
            ("x", "--eps a/2"),
            ("x", "--eps 1 --rho -1"),
            ("x", "--eps 1 --cells 5/2"),
            ("x", "--eps 1 --gamma 0"),
            ("x", "--eps 1 --gamma 1/pi"),
            ("z", "--eps 1 --dim 2"),
            ("x", "--eps 1 --dim 1000"),
            ("x", "--eps 1e-100 --dim 400"),
            ("x + y", "--eps 1 --activation threshold"),
            ("x", "--eps 1 --activation threshold --gamma 1/10"),
        ]
    ));
}

#[test]
fn tuning() {
    assert_snapshot!(constructing(
        "tune",
        &[
            ("x", "--eps 1 --cells 3"),
            ("x", "--eps 1 --sweep gamma"),
            ("x", "--eps 1 --sweep rho=1,2"),
            ("x", "--eps 1 --sweep gamma=1/10..1/2"),
            ("x", "--eps 1 --sweep cells=1..100000"),
            ("x", "--eps 1 --sweep gamma=1/10,0"),
            ("x", "--eps 1 --sweep dim=1..3 --network f.json"),
        ]
    ));
}

#[test]
fn constructions_and_their_members() {
    assert_snapshot!(checking(&[
        "let T = construction(x); claim T.theorem",
        "let T = construction(x, eps = corner); claim T.theorem",
        "let T = construction(x, eps = 1, eps = 2); claim T.theorem",
        "let T = construction(x, eps = 1, sample = outer); claim T.theorem",
        "let T = construction(x, eps = 1); claim T.units = 5",
        "let T = construction(x, eps = 1); claim T.steps",
        "let T = construction(x, eps = 1); claim T.f(0, 0) = 0",
        "let T = 3; claim T.cells = 3",
        "let N = network(x*relu(x)); claim N.depth = 2",
        "let N = network(relu(x)); claim N.theorem",
    ]));
}

#[test]
fn network_files() {
    let layer = |activation, weights, biases| {
        format!(
            r#"{{"inputs": 2, "layers": [{{"activation": "{activation}", "weights": {weights}, "biases": {biases}}}]}}"#
        )
    };
    let files = [
        "{\"inputs\": 1,\n \"layers\": [".to_string(),
        r#"{"inputs": 1, "layer": []}"#.to_string(),
        r#"{"format": 2, "inputs": 1, "layers": []}"#.to_string(),
        r#"{"inputs": 1000000, "layers": []}"#.to_string(),
        layer("selu", "[[1, 1]]", "[0]"),
        layer("relu", "[[1, 1], [2, 2]]", "[0, 0, 0]"),
        layer("relu", "[[1, 2, 3]]", "[0]"),
        layer("relu", r#"[{"2": 1}]"#, "[0]"),
        layer("relu", "[1]", "[0]"),
        layer("relu", r#"[["1/0", 1]]"#, "[0]"),
        layer("relu", "[[1, 1], [2, 2]]", "[0, 0]"),
    ];
    let entry = |file| {
        let message = refusal(&Folder::new().with("f.json", file), &["eval", r#"let N = network("f.json"); N(0, 0)"#]);
        format!("{file}\n{message}")
    };
    assert_snapshot!(files.iter().map(entry).join("\n"));
}

#[test]
fn input_files() {
    let folder = Folder::new()
        .with("typo.claims", "# Ramps\r\nclaim 1 < 2\r\n\tclaim γ*rmap(1, 0, γ) = γ\r\n")
        .with("empty.claims", "# Nothing yet.\n")
        .with("picture.claims", b"\x89PNG\r\n\x1a\n\0\0")
        .with("notes.md", "# Notes\n\n> ```pulsecheck\n> claim 1/0 = 1\n> ```\n")
        .with("prose.md", "```python\nclaim 1 < 2\n```\n")
        .with("params.md", "---\nparams: { gamma: 1/a }\n---\n```pulsecheck\nclaim gamma > 0\n```\n");
    let files =
        ["missing.claims", "typo.claims", "empty.claims", "picture.claims", "notes.md", "prose.md", "params.md"];
    let network = vec!["eval", r#"let N = network("missing.json"); N(0)"#];
    let commands = files.map(|file| vec!["check", file]).into_iter().chain([network]);
    assert_snapshot!(transcript(folder, commands));
}

#[test]
fn output_files() {
    let folder = Folder::new().with("notes.md", "```pulsecheck\nclaim 1 < 2\n```\n").with("folder.md/file", "");
    let commands = [
        line("prove", "x", "--eps 1 -o report.docx"),
        line("prove", "x", "--eps 1 -o table.csv"),
        line("prove", "x", "--eps 1 -o missing/report.md"),
        line("prove", "x", "--eps 1 -o folder.md"),
        line("prove", "x", "--eps 1 -o twice.md -o ./twice.md"),
        line("prove", "x", "--eps 1/10 --dim 20 --network f.json"),
        line("check", "notes.md", "-o ./notes.md"),
    ];
    let place = format!("{}/", folder.path().canonicalize().unwrap().display());
    assert_snapshot!(transcript(folder, commands).replace(&place, ""));
}

/// Only the first lines, since the rest quote the input.
#[test]
fn depth() {
    let texts = [
        format!("{}x{}", "(".repeat(5000), ")".repeat(5000)),
        format!("{}x", "2^".repeat(5000)),
        "iterate(sin, 100000, x)".to_string(),
    ];
    let headline = |text: &String| refusal(&Folder::new(), &["eval", text]).lines().take(2).join("\n");
    assert_snapshot!(texts.iter().map(headline).join("\n\n"));
}

/// Inputs for which a more general message also fits, and would mislead.
#[test]
fn the_message_names_the_true_cause() {
    let checks = |script| vec!["check", "-e", script];
    let rows = [
        (checks("let T = construction(x, eps = 1, sample = middle); claim T.theorem"), "corner"),
        (checks("let T = construction(x, eps = 1, grid = 3); claim T.theorem"), "cells"),
        (checks("claim integral(x, x in R) = 0"), "`integral(x, x in R)` is undefined"),
        (line("prove", "x", "--eps exp(-10^30)"), "too small"),
    ];
    let messages = rows.iter().map(|(arguments, cause)| (refusal(&Folder::new(), arguments), cause));
    let wrong = messages.filter(|(message, cause)| !message.contains(**cause)).collect_vec();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn one_bad_file_among_good_ones_leaves_no_report() {
    let folder = Folder::new().with("good.claims", "claim 1 < 2").with("bad.claims", "claim 1 <");
    let before = folder.contents();
    let run = folder.expect(2, &["check", "good.claims", "bad.claims", "-o", "report.md"]);
    assert!(run.stderr.contains("bad.claims:1:"), "{}", run.stderr);
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_bad_flag_is_named() {
    for (flags, culprit) in [
        ("--epps 1", "--epps"),
        ("--eps 1 --sample middle", "middle"),
        ("--eps 1 --digits 0", "--digits"),
        ("--eps 1 --budget lots", "--budget"),
    ] {
        let run = Folder::new().expect(2, &line("prove", "x", flags));
        assert!(run.stderr.contains(culprit), "{}", run.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_delivered_is_not_a_success() {
    use crate::support::{command, finish};

    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = finish(command(&["eval", "1 + 1"]).stdout(full));
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("standard output"), "{}", run.stderr);
}
