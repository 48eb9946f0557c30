//! Answers as students write them, and the kinds of question that compare more loosely.

use itertools::Itertools;
use serde_json::json;

use super::{GRADE, class_of, mark, marks};
use crate::harness::{list, text};

#[test]
fn every_write_up_gets_its_result() {
    let mut wrong = Vec::new();
    for block in include_str!("writeups.txt").split("\n@ ").skip(1) {
        let mut lines = block.lines().filter(|line| !line.is_empty()).map(|line| line.replace('⏎', "\n"));
        let (question, rows) = (lines.next().unwrap(), lines.collect_vec());
        let (expected, answers): (Vec<_>, Vec<_>) = rows.iter().map(|row| row.split_once(": ").unwrap()).unzip();
        for ((mark, expected), answer) in marks(&question, &answers).iter().zip_eq(expected).zip(answers) {
            let result = text(&mark["result"]);
            if expected.strip_prefix("not ").map_or(result != expected, |barred| result == barred) {
                wrong.push(format!("{answer:?} is {expected}, and not {result}: {}", mark["feedback"]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_was_passed_over_is_shown() {
    let answer = "Each layer has 6. So there are $18$ parameters (by symmetry).";
    let passed = ["Each layer has 6. So there are", "parameters (by symmetry)"];
    assert_eq!(mark("key = 18", answer)["passed_over"], json!(passed));
    let folder = class_of("key = 18", &[answer]);
    assert!(
        folder.expect(0, &["try", "hw.toml", "q", answer]).stdout.contains(&format!("Passed over: \"{}\"", passed[0]))
    );
    folder.expect(0, &[&GRADE[..], &["--out", "out"]].concat());
    assert!(folder.read("out/feedback/s0.html").contains(&format!("not checked: “{}”", passed[0])));
    assert_eq!(mark("key = 1", "dy/dx = 1")["passed_over"], json!(["dy/dx"]));
}

#[test]
fn an_answer_that_cannot_be_read_has_its_place_and_its_cause() {
    let network = "key = 'abs(x)'\nfor = 'x in R'\nnetwork = {}";
    for (question, answer, cause) in [
        ("key = 18", "It is not 18.", r#"this word may change the meaning, at "not" in "It is not 18.""#),
        ("key = 18", "So 3 * * 6", r#"`*` cannot stand here, in "So 3 * * 6""#),
        ("key = 18", "2*gama", "did you mean `gamma`?"),
        ("key = 18", "12 weights, 6 biases", r#"more than one value, at "6" in"#),
        ("key = 18", "see my notes", "it has words, and no number or formula"),
        ("key = '(1, 2)'\nnames = ['a', 'b']", "a = 1", "it does not give b"),
        (network, "W1 = [1, -1], W2 = [1, 1, 1], y = W2 relu(W1 x)", "a vector of 3 entries cannot be multiplied by"),
        (network, "W1 = [1, -1], b1 = [0, 0], W2 = [1, 1], y = W2 relu(W1 x)", "`b1` is given, and no formula uses it"),
        (network, "g = relu(h), h = relu(g), y = g", "is defined by itself"),
    ] {
        let mark = mark(question, answer);
        assert!(mark["code"] == "unreadable" && text(&mark["feedback"]).contains(cause), "{answer}: {mark}");
    }
}

#[test]
fn definitions_that_double_at_each_line_are_refused() {
    let lines = (1..60).map(|layer| format!("h{layer} = relu(h{0}) + relu(-h{0})", layer - 1)).join("\n");
    let mark = mark("key = 'abs(x)'\nnetwork = {}", &format!("h0 = x\n{lines}\ny = h59"));
    assert!(text(&mark["feedback"]).contains("too large to write out"), "{mark}");
}

#[test]
fn a_looser_comparison_says_what_is_wrong() {
    for (question, answer, code, words) in [
        ("key = '{1, 2}'\nunordered = true", "1, 2, 3", "wrong-set", "does not hold 3"),
        ("key = [1, 2]\nunordered = true", "{2}", "wrong-set", "is missing"),
        ("key = 'n^2'\norder = 'n -> oo'", "O(n^3)", "wrong-order", "too high"),
        ("key = '1/eps^2'\norder = 'eps -> 0'", "O(1/eps)", "wrong-order", "too low"),
        ("key = 'step(x)'\nfor = 'x in R'\nexcept = 'jumps'", "step(x) + ind(x = 1)", "undecided", "jumps itself"),
        ("key = 'floor(x)'\nfor = 'x in [0, 3]'\nexcept = 'jumps'", "ceil(x) - 1", "correct", ""),
        ("choices = ['p', 'q']\nmultiple = true\nkey = 'none'", "none", "correct", ""),
    ] {
        let mark = mark(question, answer);
        assert!(mark["code"] == code && text(&mark["feedback"]).contains(words), "{answer}: {mark}");
    }
}

#[test]
fn a_final_answer_is_proved_and_its_justification_goes_to_a_person() {
    let answers = [
        "Every weight is counted once, and so is every bias.\nAnswer: 18",
        "18. Weights and biases are counted layer by layer, never twice.",
        "19, because 12 + 7 = 19",
        "18",
        "19",
    ];
    let marks = marks("points = 3\njustify = 2\nkey = 18", &answers);
    let found = marks.iter().map(|mark| format!("{} {}", text(&mark["code"]), mark["points"])).join(", ");
    assert_eq!(found, "justification null, justification null, justification null, no-justification 1, wrong-value 0");
    assert!(text(&marks[1]["feedback"]).contains("for up to 2. The final answer is right, and earns 1."));
    assert!(text(&marks[2]["feedback"]).contains("is wrong, and earns 0. This value is too large."));
}

#[test]
fn the_sheet_states_each_rule_and_the_solutions_each_key() {
    for (question, rule, key) in [
        ("key = '{3, 4}'\nunordered = true", "a set, in any order", "the set of $3$, $4$"),
        ("key = 'n^2'\norder = 'n -> oo'", r"exact order as $n \to \infty$", "that of $n^{2}$"),
        ("choices = ['p', 'q', 'r']\nmultiple = true\nkey = ['a', 'r']", "all that apply", "are (a), (c)"),
        ("key = 'step(x)'\nfor = 'x in R'\nexcept = 'jumps'", "jumps do not matter", "The key is"),
        ("key = 1\npoints = 3\njustify = 2", "up to 2 of the points", "The key is $1$"),
        ("key = 'x'\nnetwork = { activation = 'leaky_relu', slope = '1/8' }", r"slope $\frac{1}{8}$", "The key"),
        ("key = 'step(x)'\nnetwork = { step_at_zero = 0 }", "that are 0 at 0", "x > 0"),
        (
            "key = '(x, -x)'\nnetwork = {}\nsample = [{ answer = 'W1 = [1, -1], W2 = [1, -1; -1, 1]' }]",
            "2 outputs",
            "One right answer",
        ),
        ("definitions = 'let k = 4'\n---\nkey = '9*k^2'", "", r"9 \cdot 4^{2} = 144"),
    ] {
        let folder = class_of(question, &[]);
        folder.expect(0, &["sheet", "hw.toml", "--solutions", "-o", "sheet.md"]);
        let sheet = folder.read("sheet.md");
        assert!(sheet.contains(rule) && sheet.contains(key), "{sheet}");
    }
}

#[test]
fn a_key_without_effect_is_refused() {
    for (question, cause) in [
        ("key = 1\nmultiple = true", "without `choices`"),
        ("key = 'n'\norder = 'n -> 3'", "n -> oo"),
        ("key = 'x'\nnetwork = { slope = 1 }", "leaky_relu"),
        ("key = 'x'\nnetwork = { activation = 'leaky_relu' }", "`slope` is missing"),
        ("key = 'step(relu(x))'\nexcept = 'jumps'", "more than a few points"),
        ("key = 1\njustify = 2", "at most the question's 1"),
    ] {
        let run = class_of(question, &["1"]).expect(2, &GRADE);
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn marking_again_lists_whose_marks_changed() {
    let (folder, out) = (class_of("key = 3", &["3", "4", "drei"]), [&GRADE[..], &["--out", "out"]].concat());
    assert!(list(&folder.json(&out)["changed"]).is_empty());
    let folder = folder.with("hw.toml", super::assignment("key = 4"));
    let changed =
        |student, from, to| json!({ "student": student, "questions": [{ "id": "q", "from": from, "to": to }] });
    assert_eq!(folder.json(&out)["changed"], json!([changed("s0", 1, 0), changed("s1", 0, 1)]));
    let folder = folder.with("out/decisions.csv", "student,question,points\ns2,q,0.5");
    assert!(folder.expect(0, &out).stdout.contains("last run\n    s2: q from review to 0.5\n"));
    assert!(!folder.expect(0, &out).stdout.contains("changed"));
}
