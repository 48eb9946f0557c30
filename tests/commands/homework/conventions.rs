//! Answers that are right by another convention, and chains that only look like work.

use super::{assert_marks, class_of};

const OR: &str = "key = 'max(x1, x2)'\nfor = 'x1 in {0, 1}, x2 in {0, 1}'\n";
const NEEDS_UNIT: &str = "W1 = [[1, 0], [0, 1]], b1 = [-0.5, -0.5], W2 = [1, 1], b2 = -0.5";
const LINEAR: &str = "W1 = [[1, 1]], b1 = [-0.5], W2 = [1]";
const WRONG: &str = "W1 = [[1, 1]], b1 = [-1.5], W2 = [1], b2 = -0.5";

#[test]
fn the_output_is_linear_unless_stated_and_the_other_reading_goes_to_review() {
    let formula = "step(step(x1 - 1/2) + step(x2 - 1/2) - 1/2)";
    let linear = format!("{OR}network = {{ hidden_layers = 1, activation = 'threshold' }}");
    assert_marks(&linear, &[("correct", &[LINEAR]), ("review", &[NEEDS_UNIT, formula]), ("incorrect", &[WRONG])]);
    let stated =
        format!("{OR}network = {{ hidden_layers = 1, neurons = 2, activation = 'threshold', output = 'threshold' }}");
    let file = r#"{"format": 1, "inputs": 2, "layers": [{"activation": "threshold", "weights": [[1, 1]], "biases": [-1]},
        {"activation": "threshold", "weights": [[1]], "biases": [-1]}]}"#;
    assert_marks(
        &stated,
        &[
            ("correct", &[NEEDS_UNIT, formula, file, "ind(step(x1 - 1/2) + step(x2 - 1/2) > 0)"]),
            ("review", &["step(x1 - 1/2) + step(x2 - 1/2) - 1/2"]),
            ("incorrect", &[WRONG, LINEAR, "step(step(step(x1 + x2 - 1/2) - 1/2) - 1/2)"]),
        ],
    );
    for (question, said) in [(linear, "The output is linear"), (stated, "The output is one more threshold unit")] {
        let folder = class_of(&question, &[]);
        folder.expect(0, &["sheet", "hw.toml", "-o", "sheet.md"]);
        assert!(folder.read("sheet.md").contains(said));
    }
}

#[test]
fn subscripts_shapes_branches_and_degrees_go_to_review_only_if_they_save_the_answer() {
    assert_marks("key = 'n*n_i + n_o'", &[("review", &["n*ni + no", "n ni + n o"]), ("incorrect", &["n*ni"])]);
    assert_marks(
        "key = '(3, 4, 5)'",
        &[("review", &["3 × 4 × 5", r"3 \times 4 \times 5", "3*4*5"]), ("incorrect", &["5 × 4 × 3"])],
    );
    assert_marks("key = '5*pi/6'", &[("review", &["arccot(-sqrt(3))"]), ("incorrect", &["acot(sqrt(3))"])]);
    assert_marks("key = '4*pi/3'", &[("review", &["asec(-2)"]), ("incorrect", &["asec(2)"])]);
    assert_marks("key = '1/2'", &[("review", &["sin(30)", "cos(60)"]), ("incorrect", &["sin(60)"])]);
}

#[test]
fn padding_and_reordering_are_no_work() {
    let chain = |middle: &str| format!("max(x, y) + min(x, y) = {middle} = x + y");
    let padded = [
        "x + y + 0",
        "0 + (y + x) - 0",
        "1.0*(x + y)",
        "(x + y)/1",
        "2*(x + y)/2",
        "x^1 + y",
        "-(-x) + y",
        "x + y + 1 - 1",
        "x + x + y - x",
        "x + y + 0*x",
        "x + y + sin(x) - sin(x)",
        "x + abs(y) + y - abs(y)",
        "(3 - 2)*x + y",
        "min(y, x) + max(y, x)",
        "max(x + 0, y) + min(x, 1*y)",
    ]
    .map(chain);
    let honest = ["(x + y + abs(x - y))/2 + (x + y - abs(x - y))/2", "y + relu(x - y) + x - relu(x - y)"].map(chain);
    assert_marks(
        "steps = true\nfrom = 'max(x, y) + min(x, y)'\nkey = 'x + y'\nfor = 'x in R, y in R'",
        &[
            ("review no-work", &padded.each_ref().map(String::as_str)),
            ("correct", &honest.each_ref().map(String::as_str)),
        ],
    );
    assert_marks(
        "steps = true\nfrom = 'a/3 + 2*a/3'\nkey = 'a'",
        &[("correct", &["= 3a/3 = a"]), ("review no-work", &["= 5a/5 = a", "= 3*(a/3 + 2a/3)/3 = a"])],
    );
    assert_marks(
        "steps = true\nfrom = 'abs(a - c)'\nrelation = '<='\nkey = 'abs(a - b) + abs(b - c)'",
        &[("correct", &["|a - c| = |a - b + b - c| <= |a - b| + |b - c|"])],
    );
}

#[test]
fn terms_that_cancel_are_work_if_they_come_from_the_other_end() {
    assert_marks(
        "steps = true\nfrom = '(a + 2)*(a - 2)'\nkey = 'a^2 - 4'\nfor = 'a in R'",
        &[
            ("correct", &["= a^2 - 2a + 2a - 4 = a^2 - 4"]),
            (
                "review no-work",
                &["= a^2 - 4 + 7 - 7 = a^2 - 4", "= (a + 2)(a - 2) + a - a = a^2 - 4", "= a^2 - 04.0 = a^2 - 4"],
            ),
        ],
    );
    assert_marks(
        "steps = true\nfrom = '1/n - 1/(n + 1)'\nkey = '1/(n*(n + 1))'\nwhere = 'n > 0'",
        &[(
            "correct",
            &["= (n + 1 - n)/(n(n + 1)) = 1/(n(n + 1))", "= (n + 1)/(n(n + 1)) - n/(n(n + 1)) = 1/(n(n + 1))"],
        )],
    );
    assert_marks("key = 'pi/3'", &[("review", &["60"]), ("incorrect", &["30"])]);
    assert_marks("key = '9801'", &[("review", &["9.801"]), ("incorrect", &["9.81"])]);
}

#[test]
fn a_sheet_on_which_sigma_is_the_sigmoid_spells_the_relu_out() {
    let question =
        "given = 'let u(x) = relu(x)'\n---\nkey = 'sigmoid(x)'\nfor = 'x in R'\nnetwork = { activation = 'sigmoid' }";
    let folder = class_of(question, &[]);
    folder.expect(0, &["sheet", "hw.toml", "-o", "sheet.md"]);
    assert!(folder.read("sheet.md").contains(r"\mathrm{ReLU}(x)"));
}

#[test]
fn textbook_steps_that_add_nothing_or_expand_a_fraction_are_work() {
    for (from, middle, key, result) in [
        ("x^2 + 8x + 1", "x^2 + 8x + 16 - 16 + 1", "(x + 4)^2 - 15", "correct"),
        ("(x + 3)^2 - 6x", "x^2 + 6x + 9 - 6x", "x^2 + 9", "correct"),
        ("ln(2x) - ln(2)", "ln(2) + ln(x) - ln(2)", "ln(x)", "correct"),
        ("x/(x + 2)", "(x + 2)/(x + 2) - 2/(x + 2)", "1 - 2/(x + 2)", "correct"),
        ("1/sqrt(3)", "sqrt(3)/(sqrt(3)*sqrt(3))", "sqrt(3)/3", "correct"),
        ("1/2 + 1/5", "(1/2)*(5/5) + (1/5)*(2/2)", "7/10", "correct"),
        ("10/15", "(5*2)/(5*3)", "2/3", "correct"),
        ("5*(x + 4) - 4*(x + 5)", "(5 - 4)x + (20 - 20)", "x", "correct"),
        ("(2x + 1)^2", "4x^2 + 4x + 1 + x - x", "4x^2 + 4x + 1", "review no-work"),
        ("(2x + 1)^2", "4x^2 + 4x + 1 + 5 - 2 - 3", "4x^2 + 4x + 1", "review no-work"),
        ("(2x + 1)^2", "(2x + 1)^2 + 1 - 1", "4x^2 + 4x + 1", "review no-work"),
        ("1/2 + 1/5", "7/10 + 1 - 1", "7/10", "review no-work"),
        ("1/4 + 2/3", "11/12*3/3", "11/12", "review no-work"),
        ("1/4 + 2/3", "(11*7)/(12*7)", "11/12", "review no-work"),
        ("1/4 + 2/3", "(1/4)*(5/5) + 2/3", "11/12", "review no-work"),
        ("x/2 + x/3", "(5x/6)*(x/x)", "5x/6", "review no-work"),
        ("ln(2x) - ln(2)", "ln(x) + exp(x) - exp(x)", "ln(x)", "review no-work"),
        ("1/6 + 1/3", "1/6 + (1/3)*(2/2)", "1/2", "correct"),
        ("1/6 + 1/10", "(1*5)/(6*5) + (1*3)/(10*3)", "4/15", "correct"),
        ("2/sqrt(2)", "2*sqrt(2)/(sqrt(2)*sqrt(2))", "sqrt(2)", "correct"),
        ("(x^2 + 3x + 2)/(x^2 + x)", "((x + 1)*(x + 2))/(x*(x + 1))", "(x + 2)/x", "correct"),
    ] {
        let question = format!("steps = true\nfrom = '{from}'\nkey = '{key}'\nfor = 'x in [1, 2]'");
        assert_marks(&question, &[(result, &[&format!("{from} = {middle} = {key}")])]);
    }
}
