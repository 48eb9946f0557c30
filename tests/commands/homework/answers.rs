//! Reading answers as students type them, and the feedback on them.

use super::{GRADE, assert_marks, assignment, class_of, mark, marks};
use crate::harness::{Folder, text};
use crate::oracle::relu;
use crate::support::rational;

#[test]
fn a_number_is_exact_in_every_spelling() {
    assert_marks(
        "key = '3/8'",
        &[
            (
                "correct",
                &[
                    "0.375",
                    r"\frac38",
                    r"$\boxed{\dfrac{6}{16}}$",
                    "３／８",
                    "3·2⁻³",
                    "375e-3",
                    "'3/8",
                    "3/8.",
                    "37.5%",
                ],
            ),
            (
                "correct",
                &["= 3/8", "area = 3/8", r"\gamma_{max} = 0.375", "6/16 = 3/8", r"\(x = \frac{3}{8}\)", "1/2\n- 1/8"],
            ),
            ("incorrect wrong-value", &["0.38", "0.3750000000000000000001", "-3/8", "sqrt(2)/4", "oo"]),
            ("incorrect undefined", &["3/0", "0*ln(0) + 3/8"]),
            (
                "review unreadable",
                &["3/8 or 1/2", "3/8, 1/2", "3/8 # or 1/2", "3/8; 1/2", "3/8 where 1 = 2", "x < 3/8"],
            ),
            ("review ambiguous", &["1/2 = 3/8"]),
            ("review unknown-symbol", &["3/8 m", "a"]),
            ("blank", &["", " \u{a0}"]),
        ],
    );
    assert_marks("key = '2^-98'", &[("incorrect", &["2^-99", "0"])]);
    assert_marks("key = -2", &[("review", &["(-8)^(1/3)"]), ("correct", &[r"\sqrt[3]{-8}"])]);
}

#[test]
fn a_tolerance_includes_its_ends() {
    assert_marks(
        "key = 'pi'\ntolerance = 0.01",
        &[("correct", &["3.14", "22/7", "pi + 1/100", "≈ 3.15", "3,14"]), ("incorrect", &["3.13", "pi + 0.010000001"])],
    );
}

#[test]
fn several_readings_count_only_if_they_earn_the_same() {
    assert_marks("key = 'x/2'", &[("review ambiguous", &["1/2x"]), ("incorrect", &["1/3x"]), ("correct", &["0,5x"])]);
    assert_marks(
        "key = '5/4'",
        &[("review ambiguous", &["1 1/4", "1¼", "1,250"]), ("incorrect", &["2 1/4"]), ("correct", &["1,25", "1{,}25"])],
    );
    assert_marks("key = 1_000_000", &[("correct", &["1,000,000"]), ("review", &["1 000 000"])]);
    assert_marks("key = 'relu(2 - x)'\nfor = 'x in R'", &[("correct", &["max(0,2-x)"])]);
    assert_marks("key = 'max(1/2, x)'\nfor = 'x in R'", &[("review ambiguous", &["max(0,5,x)"])]);
    assert_eq!(mark("key = 'x/2'", "1/2x")["read_as"], "1/2*x  or  1/(2*x)");
}

#[test]
fn a_spelling_with_a_second_meaning_is_never_simply_wrong() {
    let rows: [(&str, &[&str]); 8] = [
        ("3", &["log(8,2)", "sin(x) = 3"]),
        ("3/2", &["(1,5)", "[1,5]", "{1,5}", "1·5", "3/2 (1.5)", "15 e-1"]),
        ("1/3", &[".3(3)"]),
        ("pi", &["π ≈ 3.41", "pi = 3.14"]),
        ("2*e - 1", &["2e−1"]),
        ("(1, 2)", &["{1,2}", r"\{1,2\}", "((1,2))", "- 1\n- 2"]),
        ("(1, -2)", &["1 -2"]),
        ("2x", &["ln(y) = 2x"]),
    ];
    rows.into_iter().for_each(|(key, answers)| assert_marks(&format!("key = '{key}'"), &[("review", answers)]));
    assert_marks("key = 'step(x)'\nfor = 'x in R'", &[("correct", &["if(x>=0,1,0)", "Answer: step(𝑥)"])]);
    assert_marks("key = 'x*exp(x) + x*ln(x)'\nfor = 'x in [1, 2]'", &[("correct", &["xe^x + xln(x)"])]);
}

#[test]
fn sigma_is_the_unit_of_the_question() {
    assert_marks("key = 'sigmoid(x) - 1'\nfor = 'x in R'", &[("correct", &["-σ(-x)"])]);
    assert_marks("key = 'ind(0 <= x < 1)'\nfor = 'x in R'\nnetwork = {}", &[("correct", &["σ(x) - σ(x - 1)"])]);
    assert_marks("definitions = 'let sigma(t) = t^2'\n---key = 'sigma(x)'", &[("review", &["σ(x)"])]);
}

#[test]
fn a_formula_is_compared_at_every_point() {
    assert_marks(
        "key = 'x + 1'\nfor = 'x in R'",
        &[
            ("correct", &["f(x) = 1 + x", "f(t) = t + 1", "y = relu(x) - relu(-x) + 1"]),
            ("incorrect counterexample", &["x + 1 + ind(x = 1/7)", "x + 1 + relu(1e-30 - |x - 1000|)"]),
            ("incorrect undefined", &["(x^2 - 1)/(x - 1)"]),
            ("review unknown-symbol", &["t + 1", "X + 1"]),
        ],
    );
    assert_marks("key = 'x - y'\nfor = 'x in R, y in R'", &[("review", &["f(y, x) = y - x", "f(y, x) = x - y"])]);
    assert_marks(
        "key = 'sum(i, i in 1..n)'\nfor = 'n in 1..9'",
        &[("correct", &["n(n + 1)/2"]), ("incorrect", &["n^2"])],
    );
    assert_marks(
        "key = 'l1(pulse(x, 0, 1, g) - ind(0 <= x <= 1), x in R)'\nwhere = '0 < g < 1'",
        &[("correct", &["g"]), ("incorrect", &["g/2"])],
    );
}

#[test]
fn without_a_region_an_answer_may_lack_a_value_on_a_null_set_only() {
    assert_marks(
        "key = 'a + b'",
        &[
            ("correct", &["(a^2 - b^2)/(a - b)", "(a + b)*(a*b - 1)/(a*b - 1)"]),
            (
                "incorrect undefined",
                &["sqrt(a)^2 + b", "exp(ln(a)) + b", "a + b + 0/relu(a)", "a + b + 0*sqrt(-1 - a^2)"],
            ),
        ],
    );
}

#[test]
fn a_few_points_matter_where_they_are_all_that_is_asked() {
    assert_marks("key = 'n'\nwhere = 'n = 0 or n = 1'", &[("correct", &["n^2"]), ("review", &["1/n"])]);
    assert_marks(
        "accept = 'sqrt(answer - x) >= 0'\nwhere = '0 < x < 1'",
        &[("correct", &["1"]), ("review", &["1/100"])],
    );
    assert_marks("choices = ['$x$', '$1$']\nkey = 'b'", &[("review", &["1 + sqrt(-x^2)"])]);
    let narrow = mark("key = 'x'\nfor = 'x in R'", "x + ind(x^3 + x = 1)");
    assert!(narrow["result"] == "incorrect" && text(&narrow["feedback"]).contains("between x = "), "{narrow}");
    let error = "accept = 'answer > 0 and l1(ramp(x, 0, answer) - step(x), x in R) <= eps'\nwhere = 'eps > 0'";
    assert_marks(error, &[("correct", &["2eps"]), ("incorrect", &["3eps"])]);
}

#[test]
fn an_answer_reaches_neither_the_key_nor_a_file() {
    let question = "definitions = 'let c = 7; let g(x) = 7x; let T = construction(x, eps = 1/7)'\ngiven = 'let H(z) = g(z)/7'\n---key = 'c'";
    assert_marks(
        question,
        &[
            ("correct", &["H(7)"]),
            (
                "review",
                &["c", "g(1)", "iterate(g, 1, 1)", "T.cells", "key", "answer", "claim 7 = 7", "network(\"hw.toml\")"],
            ),
            ("review not-allowed", &["7*hat(1/2)", "integral(7, x in [0, 1])", "iterate(hat, 0, 7)"]),
        ],
    );
    assert_marks("key = 7\nallow = ['hat']", &[("correct", &["7*hat(1/2)"])]);
}

#[test]
fn a_costly_answer_costs_only_itself() {
    let (deep, long) = ("(".repeat(5000) + "1" + &")".repeat(5000), "1+".repeat(20_000) + "1");
    let costly = ["9^9^9^9 - 9^9^9^9 + sin(9^9^9^9)", "sum(1/i, i in 1..10^15)", &deep, &long];
    assert_marks("key = '1/2'", &[("review", &costly), ("correct", &["0.5"])]);
}

#[test]
fn feedback_names_a_point_that_checks_by_hand() {
    let mark = mark("key = 'max(x, y)'\nfor = 'x in R, y in R'", "relu(x - y) + relu(y)");
    let numbers = text(&mark["feedback"]).split([' ', ',']).map(|word| word.trim_end_matches('.'));
    let numbers: Vec<_> = numbers.filter(|word| word.ends_with(|c: char| c.is_ascii_digit())).map(rational).collect();
    let [x, y, own, right] = numbers.try_into().unwrap();
    assert_eq!(own, relu(x.clone() - &y) + relu(y.clone()));
    assert_eq!(right, x.max(y));
    assert_ne!(own, right);
    assert_eq!(mark["read_as"], "relu(x - y) + relu(y)");
}

#[test]
fn feedback_keeps_the_key_unless_asked() {
    for question in [
        "key = 4711",
        "key = 4711\nfor = 'x in R'",
        "accept = '|answer - 4711| <= 1'",
        "accept = 'answer >= 4711'",
        "key = '(1, 4711)'",
        "inputs = ['x']\naccept = 'pieces(answer(x) - 4711*|x|, x in R) <= 1'",
    ] {
        let folder = class_of(question, &["12", "(1, 12)", "x"]);
        let told = |flags: &[&str]| {
            folder.run(&[&GRADE[..], &["--json", "--out", "out"], flags].concat()).stdout
                + &folder.read("out/feedback/s0.html")
        };
        assert!(!told(&[]).contains("4711") && !told(&[]).contains("4699"), "{question}");
        assert!(told(&["--reveal"]).contains("4711"), "{question}");
    }
    let error =
        "definitions = 'let E(t) = l1(pulse(x, 0, 1, t) - ind(0 <= x <= 1), x in R)'\n---accept = 'E(answer) <= 1/100'";
    assert!(text(&marks(error, &["1/7"])[0]["feedback"]).contains("left side is 1/7 and the right side is 1/100"));
}

#[test]
fn try_marks_one_answer() {
    let folder = Folder::new().with("hw.toml", assignment("points = 2\nkey = '-|x|'\nfor = 'x in R'"));
    let attempt = |status, answer| folder.expect(status, &["try", "hw.toml", "q", answer]).stdout;
    assert_eq!(attempt(0, "-sqrt(x^2)"), "q: correct, 2 of 2 (correct)\n    Read as: -sqrt(x^2)\n    Correct.\n");
    assert!(attempt(0, "-x").starts_with("q: incorrect, 0 of 2 (counterexample)"));
    assert!(attempt(3, "minus x").starts_with("q: review (unreadable)"));
    assert_eq!(folder.json(&["try", "hw.toml", "Q", "-x"])["points"], 0);
    folder.expect(0, &["try", "hw.toml", "q", "-x", "-o", "why.html"]);
    assert!(["<svg", "your answer", "what was asked"].iter().all(|part| folder.read("why.html").contains(part)));
    assert!(folder.expect(2, &["try", "hw.toml", "q2", "1"]).stderr.contains("the questions are q"));
}
