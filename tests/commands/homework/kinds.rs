//! Each kind of question, and each kind of credit.

use itertools::Itertools;
use serde_json::json;

use super::{GRADE, assert_marks, csv, mark, marks};
use crate::harness::{Folder, list, text};
use crate::verdicts::disguised;

#[test]
fn lists() {
    assert_marks(
        "key = '(3/2, 2)'",
        &[
            (
                "correct",
                &["(1.5, 2)", "[3/2; 2]", "3/2, 2", "1,5; 2", "(1,5, 2)", r"\left(\frac32, 2\right)", "p = (1.5, 2)"],
            ),
            ("incorrect wrong-value", &["(2, 3/2)", "1,2"]),
            ("incorrect wrong-length", &["3/2", "(3/2, 2, 0)"]),
            ("review", &["b = 2, a = 3/2", "(3/2, 2]", "{2, 3/2}"]),
        ],
    );
    assert_marks(
        "names = ['a', 'b']\naccept = 'a*b = 6 and a < b'",
        &[
            ("correct", &["b = 3, a = 2", "(-3, -2)", "(b, a) = (3, 2)", "a = 2 and b = 3"]),
            ("incorrect", &["b = 2, a = 3"]),
            ("review", &["a = 2, c = 3", "a = 2, 3"]),
        ],
    );
    assert!(text(&mark("key = [1, 2]", "1, 3")["feedback"]).starts_with("Entry 2"));
}

#[test]
fn conditions() {
    assert_marks(
        "accept = 'answer > 0 and l1(ramp(x, 1, answer) - step(x - 1), x in R) <= 1/10'",
        &[
            ("correct", &["1/5", "1e-9", "sqrt(2)/10"]),
            ("incorrect", &["0.2001", "0", "-1"]),
            ("review unknown-symbol", &["x", "x/100"]),
        ],
    );
    assert_marks("accept = 'x^2 <= answer'\nfor = 'x in [0, 2]'", &[("correct", &["4"]), ("review", &["oo", "2x"])]);
    assert_marks(
        "accept = '0 < answer < eps'\nfor = 'eps in (0, 1)'",
        &[("correct", &["eps/2"]), ("incorrect", &["1/1000"])],
    );
    assert_marks(
        "inputs = ['x']\naccept = 'linf(answer(x) - x^2, x in [0, 1]) <= 1/8'",
        &[
            ("correct", &["x - 1/8", "g(x) = x^2"]),
            ("incorrect condition-unmet", &["x", "x - 1/7"]),
            ("review", &["1/x"]),
        ],
    );
    assert_marks(
        "inputs = ['x']\naccept = 'answer(x) >= 0'",
        &[("correct", &["x^2"]), ("incorrect", &["x"]), ("review", &["sqrt(x)"])],
    );
}

#[test]
fn networks() {
    let file = json!({ "inputs": 1, "layers": [
        { "activation": "relu", "weights": [[1], [-1]], "biases": [0, 0] },
        { "activation": "linear", "weights": [[1, 1]], "biases": [0] },
    ] });
    assert_marks(
        "key = '|x|'\nfor = 'x in R'\nnetwork = { hidden_layers = 1, neurons = 2 }",
        &[
            (
                "correct",
                &[
                    "σ(x) + max(-x, 0)",
                    "|x| = relu(3x)/3 + relu(-x)",
                    "W1 = [1, -1], b1 = 0, W2 = [1, 1]",
                    &file.to_string(),
                ],
            ),
            ("correct", &["W1 = [[2], [-1]], b1 = [0, 0], W2 = [[1/2, 1]], b2 = 0", "W_1 = [1, -1]\nW_2 = [1, 1]"]),
            ("correct", &[r"W_1 = \begin{pmatrix} 1 \\ -1 \end{pmatrix}, W_2 = \begin{pmatrix} 1 & 1 \end{pmatrix}"]),
            ("incorrect counterexample", &["relu(x)", "W1 = [1, -1], W2 = [1, -1]"]),
            (
                "incorrect not-a-unit",
                &["|x|", "max(x, -x)", "relu(x) - min(x, 0)", "x*sign(x)", "relu(x) + relu(-x) + step(x) - step(2x)"],
            ),
            ("incorrect skip-connection", &["2relu(x) - x"]),
            ("incorrect no-hidden-layer", &["x"]),
            (
                "incorrect network-too-large",
                &["relu(relu(x) + relu(-x))", "relu(2x) - relu(x) + relu(-x)", "W1 = [1, -1, 5], W2 = [1, 1, 0]"],
            ),
            (
                "review unreadable",
                &["W1 = [1 -1], W2 = [1 +1]", "W1 = [1, -1], W2 = [1, 1, 1]", "W1 = [1, -1], W2 = [1, 1], b3 = 0"],
            ),
        ],
    );
    assert_marks(
        "key = 'ramp(x, a, gamma)'\nfor = 'x in R'\nwhere = 'gamma > 0'\nnetwork = { width = 2 }",
        &[("correct", &["(relu(x - a + γ) - relu(x - a))/γ", "1 - relu(1 - relu((x - a)/γ + 1))"])],
    );
    assert_marks(
        "key = 'ind(0 <= x < 1)'\nfor = 'x in R'\nnetwork = { neurons = 2, activation = 'threshold' }",
        &[
            ("correct", &["step(x) - step(x - 1)", "ind(x < 1) - ind(x < 0)"]),
            ("incorrect", &["step(x) + step(1 - x) - 1", "relu(step(x) - step(x - 1))"]),
        ],
    );
}

#[test]
fn the_proof_and_the_bound_earn_separate_credit() {
    // For g(x) = x with corner heights, ‖g − h‖∞ = 1/k and ‖g − h‖₁ = 1/(2k).
    let question = "points = 3\ntheorem = { target = 'x', eps = '1/10', sample = 'corner', bound_points = 1 }";
    assert_marks(
        question,
        &[
            ("correct", &["k = 10, gamma = 1/100", "γ = 0.001; cells = 12", "(10, 1/45)"]),
            ("partial bound-only", &["k = 9, gamma = 1/100", "k = 3, gamma = 1/1000", "(10, 1/44)"]),
            ("incorrect bound-missed", &["k = 2, gamma = 1/1000"]),
            ("incorrect invalid-parameters", &["k = 2.5, gamma = 1/100", "k = 10, gamma = 0"]),
            ("review", &["k = 10, gamma = pi/1000", "k = 10"]),
        ],
    );
    assert_eq!(mark(question, "9, 0.01")["points"], 1);
}

#[test]
fn chains() {
    let question = "steps = true\nfrom = '2a*b'\nkey = 'a^2 + b^2'\nrelation = '<='\nfor = 'a in R, b in R'";
    assert_marks(
        question,
        &[
            ("correct", &["2ab = a^2 + b^2 - (a - b)^2 <= a^2 + b^2", "= a^2 + b^2 - (a - b)^2\n≤ b^2 + a^2"]),
            ("correct", &["a^2 + b^2 >= a^2 + b^2 - (a - b)^2 = 2ba", r"2ab &\le 2|ab| \\ &\le a^2 + b^2"]),
            ("incorrect false-link", &["2ab = a^2 + b^2 - (a + b)^2 <= a^2 + b^2", "2ab <= 2|ab| < a^2 + b^2"]),
            ("incorrect weak-chain", &["2ab <= 3a^2 + 3b^2 >= a^2 + b^2"]),
            ("incorrect wrong-start", &["0 <= a^2 <= a^2 + b^2"]),
            ("incorrect wrong-end", &["2ab <= 2|ab| <= 2a^2 + 2b^2"]),
            ("review no-work", &["2ab <= a^2 + b^2", "2ab = 2ba <= a^2 + b^2"]),
            ("review loose-end", &["2ab <= 2|ab| <= (a + b)^2 - 2ab", "a^2 + b^2 >= 2|ab| >= ab + ab"]),
            ("review unreadable", &["by AM-GM", "a^2 + b^2"]),
        ],
    );
    let lines = "x^2 - (x + 1)^2 = -(x + x + 1)\n-(x + x + 1) = -2x - 1";
    assert_marks("steps = true\nfrom = 'x^2 - (x + 1)^2'\nkey = '-2x - 1'", &[("correct", &[lines])]);
    let numbers = mark("steps = true\nfrom = '1/2 + 1/3'\nkey = '5/6'", "1/2 + 1/3 = 3/6 + 2/6 = 5/12 = 5/7 = 5/6");
    assert_eq!(
        numbers["feedback"],
        "Link 2, 3/6 + 2/6 = 5/12, is false. The left side is 5/6 and the right side is 5/12."
    );
    assert_marks("steps = true\nfrom = 'a + a'\nkey = '2a'", &[("incorrect undefined", &["a + a = 2sqrt(a)^2 = 2a"])]);
}

#[test]
fn choices() {
    assert_marks(
        "choices = ['$1/2$', '$1/3$', 'none of these']\nkey = 'integral(x^2, x in [0, 1])'",
        &[
            ("correct", &["b", "(B)", "b) 1/3", "1/3", "2/6"]),
            ("incorrect", &["a", "None of these", "0.5"]),
            ("review", &["d", "a, b", "b) 1/2", "2"]),
        ],
    );
    assert_marks(
        "choices = ['true', 'false']\nkey = 'relu(x) >= |x|'\nfor = 'x in R'",
        &[("correct", &["False"]), ("incorrect", &["true"])],
    );
    assert_marks("choices = ['b', 'c']\nkey = 'c'", &[("review ambiguous", &["b"]), ("correct", &["c"])]);
}

#[test]
fn prose_goes_to_a_person() {
    assert_marks("manual = true", &[("review manual", &["Suppose not.", "1"]), ("blank", &[""])]);
}

#[test]
fn a_named_mistake_has_its_own_feedback_and_points() {
    let question = "points = 2\nkey = 10
        [[question.mistake]]\ncode = 'half'\nkey = 5\npoints = 0.25\nfeedback = 'There are *two* ramps.'
        [[question.mistake]]\naccept = 'answer < 0'";
    let found = marks(question, &["10/2", "-1", "7"]);
    let summary =
        found.iter().map(|mark| format!("{} {} {}", text(&mark["result"]), text(&mark["code"]), mark["points"]));
    assert_eq!(summary.collect::<Vec<_>>(), ["partial half 0.25", "incorrect mistake-2 0", "incorrect wrong-value 0"]);
    assert!(text(&found[0]["feedback"]).starts_with("There are two ramps."));
}

#[test]
fn an_answer_may_follow_through_from_an_earlier_part() {
    let assignment = "definitions = 'let k = 4; let units = 5k'\n[[question]]\nid = '1'\npoints = 4
        [[question.part]]\nid = 'a'\nkey = 'k'
        [[question.part]]\nid = 'b'\npoints = 3\nkey = 'units'\nfollows = { k = '1.a' }\nfollow_points = 2";
    let rows = [
        ["student", "1.a", "1.b"],
        ["a", "4", "20"],
        ["b", "1 + 2 = 3", "15"],
        ["c", "3", "20"],
        ["d", "4", "15"],
        ["e", "drei", "15"],
        ["f", "", "15"],
        ["g", "3", "5k"],
    ];
    let document = Folder::new().with("hw.toml", assignment).with("class.csv", csv(rows)).json(&GRADE);
    let second = |student: &serde_json::Value| format!("{} {}", text(&student["answers"][1]["code"]), student["score"]);
    assert_eq!(
        list(&document["students"]).iter().map(second).collect::<Vec<_>>(),
        [
            "correct 4",
            "follow-through 2",
            "correct 3",
            "wrong-value 1",
            "waits-for-review null",
            "wrong-value 0",
            "unknown-symbol null"
        ]
    );
}

#[test]
fn following_through_takes_numbers_and_functions_and_never_lowers_a_mark() {
    let assignment = "definitions = 'let w = 7; let k = 2; let f(t) = t^2'
        question = [
            { id = 'a', key = 'k' },
            { id = 'b', key = 'k^2', follows = { k = 'a' } },
            { id = 'c', key = 'f(x)', for = 'x in R' },
            { id = 'd', key = 'f(3)', follows = { f = 'c' } },
            { id = 'e', key = 'pi*k', follows = { k = 'a' }, mistake = [{ key = '3pi', points = 0.5, code = 'named' }] },
        ]";
    let close = disguised("9 + ZERO");
    let students = [
        (["right", "3", "4", "x^3", "9", "2pi"], "wrong-value correct counterexample correct correct"),
        (["follows", "3", "9", "x^3", "27", "3pi"], "wrong-value follow-through counterexample follow-through named"),
        (["waits", "what", "4", "what", "", "3pi"], "unreadable correct unreadable blank named"),
        (["open", "3", &close, "x^2", "1", "1"], "wrong-value undecided correct wrong-value wrong-value"),
    ];
    let rows = [["student", "a", "b", "c", "d", "e"]].into_iter().chain(students.map(|student| student.0));
    let folder = Folder::new().with("hw.toml", assignment).with("class.csv", csv(rows));
    let document = folder.json(&[&GRADE[..], &["--budget", "1"]].concat());
    for (student, (_, codes)) in list(&document["students"]).iter().zip_eq(students) {
        assert_eq!(list(&student["answers"]).iter().map(|answer| text(&answer["code"])).join(" "), codes);
    }
}

#[test]
fn each_answer_builds_its_own_construction() {
    let question = "definitions = 'let T = construction(x^2, eps = 1/4, cells = k, gamma = gamma)'\n---
        names = ['k', 'gamma']\naccept = 'k > 0 and T.grid'";
    assert_marks(question, &[("incorrect", &["1, 1/20", "2, 1/20"]), ("correct", &["8, 1/20", "4, 1/9"])]);
}

fn followed(assignment: &str, students: &[(&str, &str)]) {
    let ids = ('a'..).take(students[0].0.split(',').count()).join(",");
    let rows = students.iter().enumerate().map(|(number, student)| format!("s{number},{}\n", student.0)).join("");
    let folder = Folder::new().with("hw.toml", assignment).with("class.csv", format!("student,{ids}\n{rows}"));
    for (student, (answers, code)) in list(&folder.json(&GRADE)["students"]).iter().zip_eq(students) {
        assert_eq!(text(&list(&student["answers"]).last().unwrap()["code"]), *code, "{answers} in {assignment}");
    }
}

#[test]
fn a_right_answer_that_departs_from_the_definition_is_followed_too() {
    let with = |first: &str| {
        let second = "{ id = 'b', key = '1/g', follows = { g = 'a' } }";
        format!("definitions = 'let g = 1/100'\nquestion = [{{ id = 'a', {first} }}, {second}]")
    };
    let students = [("1/200,200", "follow-through"), ("1/200,100", "correct"), ("1/200,50", "wrong-value")];
    followed(&with("accept = '0 < answer <= 1/100'"), &students);
    followed(&with("key = 'g', tolerance = '1/100'"), &students);
    followed(&with("key = 'g'"), &[(",200", "wrong-value"), ("what,100", "correct"), ("what,", "blank")]);
    let both = "definitions = 'let k = 12; let N = k^2'
        question = [{ id = 'a', key = 'k' }, { id = 'b', key = 'N' },
            { id = 'c', key = 'k + N', follows = { k = 'a', N = 'b' } }]";
    let students = [("11,144,155", "follow-through"), ("11,144,132", "wrong-value"), ("11,,132", "follow-through")];
    followed(both, &students);
    followed(both, &[("12,what,155", "waits-for-review"), ("12,144,155", "wrong-value")]);
}

#[test]
fn a_function_is_followed_with_its_inputs_in_their_order() {
    let with = |first: &str| {
        let second = "{ id = 'b', key = 'N(10, 2)', follows = { N = 'a' } }";
        format!("definitions = 'let N(k, d) = k - d'\nquestion = [{{ id = 'a', {first} }}, {second}]")
    };
    for (first, answer) in [
        ("key = 'N(k, d)'", "k - 2d"),
        ("key = 'N(d, k)'", "d - 2k"),
        ("key = 'N(w, gamma)'", "w - 2gamma"),
        ("key = 'k - d'", "k - 2d"),
        ("key = 'max(d, k)'", "k - 2d"),
        ("key = 'y - x', inputs = ['y', 'x']", "y - 2x"),
    ] {
        followed(
            &with(first),
            &[(&format!("{answer},6"), "follow-through"), (&format!("{answer},-18"), "wrong-value")],
        );
    }
    for first in ["key = 'N(3, y)'", "key = 'N(y, y)'", "key = 'y - x'", "key = 'k - y'", "key = 'y', inputs = ['y']"] {
        followed(&with(first), &[("2y,6", "undecided"), ("2y,8", "correct")]);
    }
    followed(&with("key = 'N(3, y)'"), &[("3 - y,6", "wrong-value")]);
    let one = "definitions = 'let f(t) = t^2'
        question = [{ id = 'a', key = 'x^2' }, { id = 'b', key = 'f(3)', follows = { f = 'a' } }]";
    followed(one, &[("x^3,27", "follow-through")]);
    let formula = "definitions = 'let f = x^2'
        question = [{ id = 'a', key = 'f', inputs = ['x'] }, { id = 'b', key = '2f', follows = { f = 'a' } }]";
    followed(formula, &[("x^3,2x^3", "follow-through")]);
    followed(&one.replace("'x^2'", "'(x, x)'"), &[("(x^3; 1),27", "undecided")]);
}

#[test]
fn what_cannot_be_followed_goes_to_review() {
    let with = |top: &str, second: &str| {
        format!("{top}\nquestion = [{{ id = 'a', key = 'k' }}, {{ id = 'b', {second}, follows = {{ k = 'a' }} }}]")
    };
    let hidden = "definitions = 'let k = 3'";
    let mistaken = "key = 'k + 5', mistake = [{ key = '1/k', code = 'inverse' }]";
    followed(&with(hidden, mistaken), &[("0,5", "undecided"), ("1,6", "follow-through"), ("0,8", "correct")]);
    followed(&with(hidden, "key = 'k', tolerance = 'k/10'"), &[("-3,-3", "undecided"), ("oo,12345", "undecided")]);
    let students = [("2,2k", "undecided"), ("k + 1,(k + 1)^2", "undecided"), ("k + 1,16", "follow-through")];
    followed(&with("given = 'let k = 3'", "key = 'k^2'"), &students);
    let function = "definitions = 'let k(x) = x'
        question = [{ id = 'a', key = 'k(x)', for = 'x in R' }, { id = 'b', key = 'k(x)^2', follows = { k = 'a' } }]";
    followed(function, &[("sqrt(-x^2),77x", "undecided"), ("2x,4x^2", "follow-through")]);
}

#[test]
fn a_followed_name_leaves_the_prelude_as_it_is() {
    let assignment = "definitions = 'let ramp(x, a, g) = (relu(x - a) - relu(x - a - g))/g'
        question = [{ id = 'a', key = 'ramp(x, a, g)', where = 'g > 0' },
            { id = 'b', key = 'ramp(2, 0, 1) + pulse(1/2, 0, 1, 1/10)', follows = { ramp = 'a' } }]";
    followed(assignment, &[("relu(x - a)/g,3", "follow-through"), ("relu(x - a)/g,7", "wrong-value")]);
}
