//! Theorems with written proofs: what is closed, what is found at fault, and how it prints.

use serde_json::{Value, json};

use crate::harness::{Folder, judge, list, step, text};
use crate::support::run;

const G: &str = "given g(x) for x in [0, 1]";
const FG: &str = "given f(x), g(x) for x in [0, 1]";
const AB: &str = "given n in 1..oo; given a(i), b(i) for i in 1..n";
const CUBE: &str = "given d in 1..oo; given g(x) for x in [0, 1]^d";
const LIP: &str = "assume lip: lipschitz(g(x), x in [0, 1]) <= 1";

fn theorem(lines: &[&str]) -> String {
    format!("theorem t\n{}\nend\n", lines.join("\n"))
}

fn checked(lines: &[&str]) -> (i32, Value) {
    let run = run(&["check", "-e", &theorem(lines), "--json", "--budget", "10"]);
    let document: Value = if run.status == 2 { Value::Null } else { serde_json::from_str(&run.stdout).unwrap() };
    (run.status, document["claims"][0].clone())
}

fn said(lines: &[&str]) -> String {
    let run = run(&["check", "-e", &theorem(lines), "--budget", "10"]);
    run.stdout + &run.stderr
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "no {part} in\n{page}");
    }
}

/// Each row is a setting, a true conclusion that needs no step, and a false one that is as like it as can be.
#[test]
fn the_gaps_of_a_textbook_are_closed_and_their_false_twins_are_not() {
    let bounded = "assume abs(g(x)) <= 2 for x in [0, 1]";
    let finite = "assume l1(f(x), x in [0, 1]) <= 1; assume l1(g(x), x in [0, 1]) <= 1";
    let rows: &[(&[&str], &str, &str)] = &[
        (&[G, LIP], "abs(g(1/4) - g(3/4)) <= 1/2", "abs(g(1/4) - g(3/4)) < 1/2"),
        (&[G, LIP, "assume g(1/2) = 0"], "abs(g(0)) <= 1/2", "abs(g(0)) <= 1/3"),
        (&[G, bounded], "l1(g(x), x in [0, 1/2]) <= 1", "l1(g(x), x in [0, 1]) <= 1"),
        (&[G, bounded], "sup(g(x), x in [0, 1]) <= 2", "sup(g(x), x in [0, 1]) < 2"),
        (&[G], "l1(g(x), x in [0, 1]) <= linf(g(x), x in [0, 1])", "l1(g(x), x in [0, 1]) >= linf(g(x), x in [0, 1])"),
        (
            &[FG],
            "l1(f(x) + g(x), x in [0, 1]) <= l1(f(x), x in [0, 1]) + l1(g(x), x in [0, 1])",
            "l1(f(x) + g(x), x in [0, 1]) = l1(f(x), x in [0, 1]) + l1(g(x), x in [0, 1])",
        ),
        (
            &[FG, finite],
            "integral(f(x) - 2*g(x), x in [0, 1]) = integral(f(x), x in [0, 1]) - 2*integral(g(x), x in [0, 1])",
            "integral(f(x)*g(x), x in [0, 1]) = integral(f(x), x in [0, 1])*integral(g(x), x in [0, 1])",
        ),
        (
            &[AB],
            "abs(sum(a(i), i in 1..n)) <= sum(abs(a(i)), i in 1..n)",
            "abs(sum(a(i), i in 1..n)) = sum(abs(a(i)), i in 1..n)",
        ),
        (
            &[AB, "assume a(i) <= b(i) for i in 1..n"],
            "sum(a(i), i in 1..n) <= sum(b(i), i in 1..n)",
            "prod(a(i), i in 1..n) <= prod(b(i), i in 1..n)",
        ),
        (&[AB, "given m in 1..n"], "a(m)^2 <= sum(a(i)^2, i in 1..n)", "a(m) <= sum(a(i), i in 1..n)"),
        (&[AB], "sum(a(i + 1) - a(i), i in 1..n - 1) = a(n) - a(1)", "sum(a(i + 1) - a(i), i in 1..n - 1) = a(n)"),
        (&[G, LIP], "abs(integral(g(x), x in [0, 1]) - g(0)) <= 1", "abs(integral(g(x), x in [0, 1]) - g(0)) <= 1/4"),
        (
            &[G, "assume abs(g(x) - 3) <= 1 for x in [0, 1]"],
            "abs(integral(g(x), x in [0, 1/2]) - 3/2) <= 1/2",
            "abs(integral(g(x), x in [0, 1/2]) - 3) <= 1/2",
        ),
        (
            &[G, bounded],
            "integral(g(x), x in [0, 1]) = integral(g(x), x in [0, 1/2]) + integral(g(x), x in [1/2, 1])",
            "integral(g(x), x in [0, 1]) = integral(g(x), x in [0, 2/3]) + integral(g(x), x in [1/3, 1])",
        ),
        (
            &[G, "assume g(x) >= 1 for x in [0, 1]"],
            "inf(g(x), x in [0, 1]) <= g(1/2)",
            "inf(g(x), x in [0, 1/3]) <= g(1/2)",
        ),
        (
            &["given q in [0, oo), n in 0..oo"],
            "q*sum(q^j, j in 0..n - 1) + 1 = sum(q^j, j in 0..n)",
            "q*sum(q^j, j in 0..n - 1) = sum(q^j, j in 0..n)",
        ),
        (
            &[G, bounded, "given n in 1..oo"],
            "integral(g(x), x in [0, 1]) = sum(integral(g(x), x in [i/n, (i + 1)/n]), i in 0..n - 1)",
            "integral(g(x), x in [0, 1]) = sum(integral(g(x), x in [i/n, (i + 1/2)/n]), i in 0..n - 1)",
        ),
        (&["given d in 1..oo"], "integral(1, x in [0, 2]^d) = 2^d", "integral(1, x in [0, 2]^d) = 2*d"),
        (
            &["given d in 1..oo"],
            "integral(prod(x[j], j in 1..d), x in [0, 1]^d) = 2^(-d)",
            "integral(prod(x[j], j in 1..d), x in [0, 1]^d) = 1/2",
        ),
        (
            &[CUBE, "assume lipschitz(g(x), x in [0, 1]^d) <= 1"],
            "abs(g(x) - g(x/2)) <= linf(x[j] - x[j]/2, j in 1..d) for x in [0, 1]^d",
            "abs(g(x) - g(x/2)) <= x[1]/2 for x in [0, 1]^d",
        ),
        (
            &["given g(x) for x in R; given n in 0..oo"],
            "iterate(g, n + 1, x) = g(iterate(g, n, x)) for x in R",
            "iterate(g, n + 2, x) = g(iterate(g, n, x)) for x in R",
        ),
    ];
    for (setting, sound, unsound) in rows {
        let verdict = |conclusion: &str| checked(&[*setting, &[&format!("show {conclusion}")]].concat()).1;
        let proved = verdict(sound);
        assert!(proved["verdict"] == "proved" && proved["trusted"] == json!([]), "{sound}: {proved}");
        assert_ne!(verdict(unsound)["verdict"], "proved", "{unsound}");
    }
}

#[test]
fn a_norm_may_be_infinite_and_says_nothing_of_a_point() {
    for lines in [
        &[G, "show l1(g(x), x in [0, 1]) < l1(g(x), x in [0, 1]) + 1"][..],
        &[G, "show integral(g(x), x in [0, 1]) - integral(g(x), x in [0, 1]) = 0"],
        &[G, "assume l1(g(x), x in [0, 1]) = 0", "show g(1/2) = 0"],
    ] {
        assert_ne!(checked(lines).1["verdict"], "proved", "{lines:?}");
    }
}

#[test]
fn a_function_is_used_only_on_its_region() {
    let (status, claim) = checked(&[G, "show g(x + 1) = g(x + 1) + 0*g(2) or g(x + 1) > 0 for x in [0, 1]"]);
    assert_eq!((status, &claim["gaps"][0]["result"]), (3, &json!("outside")));
    assert_ne!(checked(&["given d in 1..oo", "show x[2] >= 0 for x in [0, 1]^d"]).1["verdict"], "proved");
}

#[test]
fn a_false_theorem_is_refuted_by_a_function() {
    let (status, claim) = checked(&[G, LIP, "show abs(g(1) - g(0)) <= 1/2"]);
    assert_eq!((status, &claim["verdict"], &claim["id"]), (1, &json!("refuted"), &json!("t")));
    assert_eq!(claim["witness"], json!([{ "g(x)": "x" }]));
    // No simple function meets this equation, so one is fitted to it.
    assert_eq!(checked(&[G, LIP, "assume g(1/3) = 7", "show g(0) = 7"]).1["verdict"], "refuted");
}

#[test]
fn a_false_step_gets_its_line_and_does_not_refute_the_theorem() {
    let lines = [G, LIP, "show abs(g(1) - g(0)) <= 1", "proof", "have 0 <= abs(g(1) - g(0)) <= 1/2 by lip"];
    let (status, claim) = checked(&lines);
    assert_eq!((status, &claim["verdict"]), (1, &json!("undecided")));
    assert_eq!(claim["gaps"], json!([{ "line": 6, "gap": "step", "result": "false", "witness": [{ "g(x)": "x" }] }]));
    assert_has(
        &said(&lines),
        &["Line 6: Step 1 is false at abs(g(1) - g(0)) <= 1/2. For g(x) = x the left side is 1 and"],
    );
}

#[test]
fn an_open_step_says_what_is_known_and_which_condition_is_missing() {
    let lines = [
        "given g(x) for x in R; given a in R",
        "assume large: g(x) >= exp(x) for x in [0, oo)",
        "show g(a) >= exp(a) by large",
    ];
    assert_eq!(checked(&lines).0, 3);
    assert_has(
        &said(&lines),
        &["is open. To use (large) here, this is missing: a >= 0", "Known here: g(x) >= exp(x) for x in [0, oo)"],
    );
}

#[test]
fn assumptions_that_contradict_each_other_are_an_error() {
    for lines in [
        &["given a in R", "assume a > 1", "assume a^2 < 1", "show a = 5"][..],
        &[G, LIP, "assume g(0) = 0", "assume g(1) = 2", "show g(1/2) = 5"],
        &[G, "assume g(x) > 1 for x in [0, 1]", "assume g(x) < 0 for x in [0, 1]", "show 1 = 2"],
        &[G, "assume l1(g(x), x in [0, 1]) < 0", "show g(0) = 1"],
        &[AB, "assume a(i) > 0 for i in 1..n", "assume sum(a(i), i in 1..n) <= 0", "show a(1) = 9"],
    ] {
        assert_eq!(checked(lines).0, 2, "{lines:?}");
        assert_has(&said(lines), &["contradict each other"]);
    }
}

#[test]
fn an_assumption_needs_a_value_on_its_region() {
    let lines = [G, "assume g(x) = 1/x for x in [0, 1]", "show g(1) = 1"];
    assert_eq!(checked(&lines).0, 3);
    assert_has(&said(&lines), &["Line 3: An assumption may have no value. This is missing: x != 0"]);
    assert_eq!(checked(&[G, "assume g(x) = 1/x for x in (0, 1]", "show g(1) = 1"]).0, 0);
}

#[test]
fn the_printed_reasons_are_those_that_a_step_rests_on() {
    let script = theorem(&[
        "given g(x) for x in R; assume even: g(-x) = g(x) for x in R; assume right: g(x) >= x for x in [0, oo)",
        "assume g(1) <= 5; show g(-1) >= 1; proof",
        "have g(1) >= 1 by even",
    ]);
    assert_has(
        &run(&["check", "-e", &script, "--steps"]).stdout,
        &["(1) By (A2), g(1) >= 1.", "The statement follows from (A1) and (1)."],
    );
    let script = theorem(&["given n in 5..oo; show 2^n >= n^2; proof by induction on n", "have 2*n^2 >= (n + 1)^2"]);
    assert_has(&run(&["check", "-e", &script, "--steps"]).stdout, &["(1) We have 2*n^2 >= (n + 1)^2."]);
    let script = theorem(&[
        "given m in 1..oo; given u(i), v(i) for i in 1..m; given j in 1..m",
        "assume u(i) <= v(i) for i in 1..m; assume v(i) <= 1 for i in 1..m",
        "show u(j) <= 1; proof; have u(j) <= v(j)",
    ]);
    assert_has(
        &run(&["check", "-e", &script, "--steps"]).stdout,
        &["(1) By (A1), u(j) <= v(j).", "follows from (A2) and (1)."],
    );
}

#[test]
fn nothing_that_rests_on_an_admitted_step_gets_a_tick() {
    let source = "```pulsecheck\nlemma first\ngiven a in [0, 1]\nshow a^2 <= a\nproof\nhave a*(1 - a) >= 0 admitted\nend\n\n\
        theorem second\nshow 1/4 <= 1/2 by first\nend\n```\n";
    let folder = Folder::new().with("notes.md", source);
    let document = folder.json(&["check", "notes.md"]);
    assert_eq!(step(&document, "first")["gaps"][0]["result"], "admitted");
    assert_eq!(
        step(&document, "second")["gaps"][0],
        json!({ "line": 10, "gap": "end", "result": "conditional", "lemma": "first" })
    );
    folder.expect(3, &["handout", "notes.md", "-o", "out.md"]);
    assert!(!folder.path().join("out.md").exists());
    folder.expect(3, &["handout", "notes.md", "-o", "out.md", "--draft"]);
    let page = folder.read("out.md");
    assert!(!page.contains('✓') && page.matches("This is not proved").count() == 2, "{page}");
}

#[test]
fn induction_needs_its_base_and_its_step() {
    let by_induction = |first: &str, bound: &str| {
        let lines = [
            &format!("given a(i) for i in 0..oo; given n in 0..oo; assume a(0) = {first}"),
            "assume rule: a(i + 1) = a(i)/2 + 1 for i in 0..oo",
            &format!("show a(n) <= {bound}"),
            "proof by induction on n",
            &format!("have a(n + 1) = a(n)/2 + 1 <= {bound} by rule, hypothesis"),
        ];
        checked(&lines).1
    };
    let proved = by_induction("0", "2");
    assert_eq!(
        (&proved["verdict"], &list(&proved["steps"]).last().unwrap()["rule"]),
        (&json!("proved"), &json!("induction"))
    );
    assert_eq!(by_induction("3", "2")["gaps"][0]["gap"], "base");
    assert_eq!(by_induction("0", "1")["gaps"][0]["gap"], "step");
}

#[test]
fn cases_have_to_cover_and_keep_their_steps_to_themselves() {
    let by_cases = |second: &str, by: &str| {
        let lines = [
            "given g(x) for x in R; assume right: g(x) >= x for x in [0, oo); assume left: g(x) >= -x for x in (-oo, 0]",
            "show g(x) >= abs(x) for x in R; proof by cases",
            "case x > 0; have one: g(x) >= x by right",
            &format!("case {second}; have g(x) >= -x by {by}"),
        ];
        checked(&lines)
    };
    assert_eq!(by_cases("x <= 0", "left").0, 0);
    let (status, uncovered) = by_cases("x < 0", "left");
    assert_eq!((status, &uncovered["gaps"][0]["gap"]), (1, &json!("cases")));
    assert_eq!(by_cases("x <= 0", "one").0, 2);
}

#[test]
fn names_end_with_their_theorem_and_a_theorem_cannot_cite_itself() {
    let first = theorem(&["given a in [0, 1]", "let h(x) = x + a", "show h(0) <= 1"]);
    assert_eq!(judge(&format!("{first}claim a <= 1"))["verdict"], "refuted");
    assert_eq!(checked(&["show 1 = 2 by t"]).0, 2);
    assert_has(&said(&["given g(x) for x in R", "assume g(y) > 0", "show g(0) > 0"]), &["`y` is not given"]);
}

#[test]
fn a_number_of_the_theorem_is_the_one_that_an_earlier_definition_left_open() {
    let with = |bound: &str| {
        judge(&format!(
            "let f(x) = k*x\n{}",
            theorem(&["given n in 1..oo", "let k = 2*n", &format!("show f(1) >= {bound}")])
        ))
    };
    assert_eq!(with("2")["verdict"], "proved");
    assert_eq!(with("3")["verdict"], "refuted");
}

#[test]
fn the_new_keywords_are_still_names() {
    assert_eq!(
        judge("let by = 2; let show(given) = given + by; let end = 1; claim show(end) = 3")["verdict"],
        "proved"
    );
}

#[test]
fn a_step_without_unknown_functions_can_be_checked_by_itself() {
    let (_, claim) = checked(&["given a in [0, 1]", "show a^3 <= a", "proof", "have a^2 <= a", "have a^3 <= a^2"]);
    assert_eq!(list(&claim["steps"]).len(), 3);
    for step in list(&claim["steps"]) {
        assert_eq!(judge(&format!("claim {}", text(&step["claim"])))["verdict"], "proved", "{step}");
    }
}

const NEAR: &str = "lemma near\n  given k in 1..oo\n  show abs(x - floor(k*x)/k) <= 1/k for x in R\nend\n";
const STAIRS: &str = r#"theorem stairs "Staircases"
  given g(x) for x in [0, 1]
  given k in 1..oo, rho in [0, oo)
  assume lip: lipschitz(g(x), x in [0, 1]) <= rho
  show abs(g(x) - g(floor(k*x)/k)) <= rho/k for x in [0, 1]
proof
  "Round $x$ down, as < in & 50% of cases."
  have abs(g(x) - g(floor(k*x)/k))
    <= rho*abs(x - floor(k*x)/k)
    <= rho/k by lip, near
end
"#;

#[test]
fn lemmas_are_imported_and_checked_again() {
    let folder = Folder::new()
        .with("week1/notes.md", format!("Text.\n\n```pulsecheck\nlet secret = 1\n{NEAR}```\n"))
        .with("week2/notes.claims", format!("import \"../week1/notes.md\"\nlet secret = 2\n{STAIRS}"))
        .with("loop.claims", "import \"loop.claims\"\n")
        .with("lost.claims", "import \"nowhere.claims\"\n");
    assert_eq!(list(&folder.json(&["check", "week2/notes.claims"])["claims"]).len(), 1);
    folder.expect(0, &["check", "week2/notes.claims"]);
    folder.expect(2, &["check", "loop.claims"]);
    assert_has(&folder.expect(2, &["check", "lost.claims"]).stderr, &["nowhere.claims"]);
    let folder =
        folder.with("week1/notes.md", format!("```pulsecheck\n{}```\n", NEAR.replace("1/k for", "1/(2*k) for")));
    assert_ne!(folder.run(&["check", "week2/notes.claims"]).status, 0);
}

#[test]
fn a_theorem_prints_as_mathematics_in_every_format() {
    let folder = Folder::new().with("notes.md", format!("See @thm-stairs.\n\n```pulsecheck\n{NEAR}\n{STAIRS}```\n"));
    folder.expect(0, &["handout", "notes.md", "-o", "out.md", "-o", "out.tex", "-o", "out.html"]);
    let parts = [
        "See [Theorem\u{a0}1](#thm-stairs).",
        "**Theorem 1 (Staircases).** ✓ Let $g(x)$",
        "Assume that",
        "By [Lemma\u{a0}1](#lem-near)",
    ];
    assert_has(&folder.read("out.md"), &parts);
    let parts = [
        r"\begin{theorem}",
        r"\label{thm-stairs}",
        r"\proved{}",
        r"\begin{proof}",
        r"\begin{aligned}",
        r"\text{by (A1)}",
        r"50\% of",
    ];
    assert_has(&folder.read("out.tex"), &parts);
    assert_has(&folder.read("out.html"), &["id=\"thm-stairs\"", "href=\"#lem-near\"", "<mtable", "50% of"]);
    assert!(folder.read("out.html").contains("as &lt; in &amp; 50%"));
    let steps = folder.expect(0, &["check", "notes.md", "--steps"]).stdout;
    assert_has(&steps, &["Fix x in [0, 1].", "<= rho*abs(x - floor(k*x)/k)", "The statement follows from (1)."]);
}
