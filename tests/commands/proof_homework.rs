//! Questions that ask for a written proof.

use serde_json::Value;

use crate::harness::{Folder, text};

const ASSIGNMENT: &str = r#"
[[question]]
id = "q1"
points = 4
prompt = "A staircase."
lemmas = ["near"]
prove = """
lemma near
  given k in 1..oo
  show abs(x - floor(k*x)/k) <= 1/k for x in R
end
lemma secret
  show abs(x) >= 0 for x in R
end
theorem stairs
  given g(x) for x in [0, 1]
  given k in 1..oo
  assume lip: lipschitz(g(x), x in [0, 1]) <= 2
  show abs(g(x) - g(floor(k*x)/k)) <= 2/k for x in [0, 1]
proof
  "The teacher's own words."
  have abs(g(x) - g(floor(k*x)/k)) <= 2*abs(x - floor(k*x)/k) <= 2/k by lip, near
end
"""
"#;
const FIRST: &str = "have abs(g(x) - g(floor(k*x)/k)) <= 2*abs(x - floor(k*x)/k)";

fn folder() -> Folder {
    Folder::new().with("hw.toml", ASSIGNMENT)
}

fn marked(answer: &str) -> Value {
    folder().json(&["try", "hw.toml", "q1", answer])
}

#[track_caller]
fn assert_marked(answer: &str, result: &str, code: &str) -> String {
    let mark = marked(answer);
    assert_eq!((text(&mark["result"]), text(&mark["code"])), (result, code), "{answer}: {mark}");
    text(&mark["feedback"]).into()
}

#[test]
fn a_proof_with_every_step_checked_is_correct() {
    assert_eq!(marked(&format!("{FIRST} <= 2/k by lip, near"))["points"], 4);
    assert_marked(
        &format!("proof\n{FIRST} by lip\nhave abs(x - floor(k*x)/k) <= 1/k by near\nend"),
        "correct",
        "correct",
    );
}

#[test]
fn a_false_step_is_incorrect_and_is_named() {
    let feedback =
        assert_marked(&format!("{FIRST} by lip\nhave abs(x - floor(k*x)/k) <= 1/(2*k)"), "incorrect", "false-step");
    assert!(feedback.contains("Line 2: Step 2 is false"), "{feedback}");
}

#[test]
fn a_gap_goes_to_review_with_the_checked_steps() {
    let feedback =
        assert_marked(&format!("{FIRST} by lip\nhave abs(x - floor(k*x)/k) <= 1/k admitted"), "review", "gap");
    assert!(feedback.contains("These steps are checked: 1.") && feedback.contains("Step 2 is admitted"), "{feedback}");
}

#[test]
fn leaving_it_all_to_the_checker_shows_no_work() {
    for answer in [
        "have abs(g(x) - g(floor(k*x)/k)) <= 2/k by lip, near",
        "have abs(g(floor(k*x)/k) - g(x)) + 0 <= 2/k by lip, near",
        "have 1 = 1\nhave abs(g(x) - g(floor(k*x)/k)) <= 2/k <= 2/k by lip, near",
    ] {
        assert_marked(answer, "review", "no-work");
    }
}

#[test]
fn what_is_not_allowed_or_not_understood_goes_to_a_person() {
    assert_marked(&format!("{FIRST} <= 2/k by lip, near, secret"), "review", "not-allowed");
    assert_marked("This is clear from the picture.", "review", "unreadable");
    assert_marked("assume 1 = 2", "review", "unreadable");
    // The letter may stand for a point that the student has in mind.
    assert_marked("have abs(x - y) <= 1/k", "review", "unknown-symbol");
}

#[test]
fn the_sheet_has_the_statement_and_only_the_solutions_have_the_proof() {
    let folder = folder();
    folder.expect(0, &["sheet", "hw.toml", "-o", "sheet.md"]);
    folder.expect(0, &["sheet", "hw.toml", "-o", "key.md", "--solutions"]);
    let sheet = folder.read("sheet.md");
    assert!(sheet.contains("Prove this.") && sheet.contains("`lip, near`"), "{sheet}");
    assert!(!sheet.contains("own words") && !sheet.contains("secret"), "{sheet}");
    assert!(folder.read("key.md").contains("own words"));
}

#[test]
fn a_class_is_marked() {
    let rows = format!("student,q1\nann,\"{FIRST}\n  <= 2/k by lip, near\"\nbob,have g(x) = 0\n");
    let marks = folder().with("class.csv", rows).json(&["grade", "hw.toml", "class.csv", "--out", "marks"]);
    assert_eq!((&marks["students"][0]["score"], &marks["students"][1]["score"]), (&4.into(), &0.into()), "{marks}");
}

#[test]
fn a_question_whose_theorem_is_false_is_an_error() {
    let folder = Folder::new().with("hw.toml", ASSIGNMENT.replace("<= 2/k for", "<= 1/(4*k) for"));
    assert!(folder.expect(2, &["sheet", "hw.toml"]).stderr.contains("this theorem is false"));
}

#[test]
fn an_induction_that_the_checker_could_do_alone_still_shows_work() {
    let assignment = r#"[[question]]
id = "q1"
prompt = "A contraction."
prove = """
theorem noisy
  given a(i) for i in 0..oo
  given n in 0..oo
  assume start: a(0) <= 3
  assume rule: a(i + 1) <= a(i)/2 + 1 for i in 0..oo
  show a(n) <= 2 + 1/2^n
end
""""#;
    let folder = Folder::new().with("hw.toml", assignment);
    let code = |steps: &str| {
        folder.json(&["try", "hw.toml", "q1", &format!("proof by induction on n\n{steps}")])["code"].clone()
    };
    assert_eq!(
        code("have a(n + 1) <= a(n)/2 + 1 <= (2 + 1/2^n)/2 + 1 = 2 + 1/2^(n + 1) by rule, hypothesis"),
        "correct"
    );
    for lazy in
        ["", "have 1 = 1", "have a(n + 1) <= 2 + 1/2^(n + 1)", "have a(n + 1) <= 2 + 1/(2*2^n) <= 2 + 1/2^(n + 1)"]
    {
        assert_eq!(code(lazy), "no-work", "{lazy}");
    }
}
