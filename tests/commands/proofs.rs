//! Each verdict comes with its proof: in JSON, in the terminal, and on every kind of page.

use itertools::Itertools;
use serde_json::Value;

use crate::harness::{Folder, eval, judge, list, prove, step, text};
use crate::support::run;

fn rules(proved: &Value) -> Vec<&str> {
    list(&proved["steps"]).iter().map(|step| text(&step["rule"])).collect()
}

fn steps(script: &str) -> String {
    run(&["check", "-e", script, "--steps"]).stdout
}

fn page(arguments: &[&str], name: &str) -> String {
    let folder = Folder::new();
    folder.expect(0, &[arguments, &["-o", name]].concat());
    folder.read(name)
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "no {part} in\n{page}");
    }
}

#[test]
fn each_kind_of_claim_is_checked_whole_by_its_own_rule() {
    for (claim, rule) in [
        ("relu(x - y) + y = max(x, y) for x in R, y in R", "pieces"),
        ("pieces(hat(hat(x)), x in [0, 1]) = 4", "pieces"),
        ("tanh(x) = 2*sigmoid(2*x) - 1 for x in R", "algebra"),
        ("integral(x*exp(x), x in [0, 1]) = 1", "antiderivative"),
        ("sum(i^3, i in 1..n) = (n*(n + 1)/2)^2 for n in Z where n >= 0", "telescope"),
        ("2^n >= n^2 for n in Z where n >= 4", "induction"),
        ("sup(x*(1 - x), x in [0, 1]) = 1/4", "extremum"),
        ("lipschitz(sin(3*x), x in [0, 1]) = 3", "gradient"),
        ("sin(5*x) + cos(3*x) + x <= 2.2 for x in [0, 1]", "subdivision"),
    ] {
        let proved = judge(&format!("claim {claim}"));
        assert!(rules(&proved).contains(&rule), "{claim}: {:?}", rules(&proved));
        assert!(list(&proved["trusted"]).is_empty(), "{claim}");
    }
}

#[test]
fn the_short_argument_comes_before_the_computation() {
    assert_eq!(rules(&judge("claim x*y <= (x^2 + y^2)/2 for x in [0, 1], y in [0, 1]")), ["sign"]);
    let proved = judge("claim exp(x) >= 1 + x for x in [-1, 1]");
    assert!(rules(&proved).contains(&"mean-value") && !rules(&proved).contains(&"subdivision"));
}

#[test]
fn each_step_is_a_true_claim_by_itself() {
    for script in ["claim x - x^3/6 <= sin(x) for x in [0, inf)", "refute exp(x) <= 1 + 2*x for x in [0, 2]"] {
        let judged = judge(script);
        assert!(!rules(&judged).is_empty());
        for step in list(&judged["steps"]) {
            assert_eq!(judge(&format!("claim {}", text(&step["claim"])))["verdict"], "proved", "{step}");
        }
    }
}

#[test]
fn a_value_has_its_proof() {
    let value = &eval("integral(x*exp(x), x in [0, 1])")["value"];
    assert!(rules(value).contains(&"antiderivative") && list(&value["trusted"]).is_empty());
}

#[test]
fn several_integrals_without_formulas_are_checked_together() {
    let (a, b) = ("integral(sin(x + exp(x)), x in [0, 1])", "integral(exp(sin(x)), x in [0, 1])");
    let six = (1..=6).map(|k| format!("integral(exp(sin({k}*x)), x in [0, 1])")).join(" + ");
    for number in [format!("{a} + {b}"), format!("{a}/{b}"), format!("{a} - {b} + integral(x, x in [0, 1])"), six] {
        let printed = run(&["eval", &number, "--digits", "12", "--steps"]).stdout;
        assert!(printed.contains("lie in those ranges by (1), (2)") && !printed.contains("trust"), "{printed}");
    }
    assert_eq!(judge(&format!("claim {a} + {b} > 2.2181424152281"))["verdict"], "proved");
    assert_eq!(judge(&format!("claim {a} + {b} > 2.2181424152282"))["verdict"], "refuted");
}

#[test]
fn what_is_not_checked_is_named_in_json_and_on_the_page() {
    let document = prove("sin(pi*x)*y", "--eps 1/10");
    assert!(list(&step(&document, "lipschitz")["trusted"]).is_empty());
    let trusted = list(&document["claims"]).iter().flat_map(|claim| list(&claim["trusted"])).map(text).collect_vec();
    assert!(trusted.contains(&"lecture"), "{trusted:?}");
    assert_has(&page(&["prove", "sin(pi*x)*y", "--eps", "1/10"], "out.md"), &["takes on trust"]);
}

#[test]
fn the_terminal_shows_steps_only_when_asked() {
    let script = "claim exp(x) >= 1 + x for x in R";
    assert_has(&steps(script), &["exp(x) - 1"]);
    assert!(!run(&["check", "-e", script]).stdout.contains("exp(x) - 1"));
}

#[test]
fn a_proof_keeps_the_names_of_its_claim() {
    let shown = steps("let loss(t) = t*(1 - t); claim sup(loss(u), u in [0, 1]) = 1/4");
    assert_has(&shown, &["loss(u) <= 1/4"]);
}

#[test]
fn a_page_defines_the_built_in_networks_that_it_uses() {
    let page = page(&["eval", "integral(pulse(x, 0, 1, 1/2), x in R)"], "out.md");
    assert_eq!(page.matches(":=").count(), 2, "{page}");
}

#[test]
fn a_line_inside_a_case_names_that_case_too() {
    let shown = run(&["eval", "integral(abs(x - a), x in [0, 1])", "--steps"]).stdout;
    assert!(shown.contains("0 < a < 1") && !shown.contains("For a < 1"), "{shown}");
}

#[test]
fn logarithms_are_merged_in_a_link_of_their_own() {
    assert_has(&steps("claim softplus(x) - softplus(-x) = x"), &["ln((1 + exp(x))/(1 + exp(-x)))"]);
}

#[test]
fn a_chain_is_aligned_with_a_reason_for_each_link() {
    let page = page(&["check", "-e", "claim 2^n >= n^2 for n in 4..oo"], "out.tex");
    assert_has(&page, &[r"\begin{aligned}", r"&\ge", r"&& \text{"]);
}

#[test]
fn cases_that_the_hypothesis_excludes_are_left_out() {
    let shown = steps("claim rho/ceil(rho/eps) <= eps where rho > 0 and eps > 0");
    assert!(shown.contains("rho/eps <= ceil(rho/eps)") && !shown.contains("case"), "{shown}");
}

#[test]
fn what_is_long_folds_into_a_sentence_that_opens_in_html() {
    let arguments = ["eval", "integral(iterate(hat, 5, x), x in [0, 1])"];
    let (html, markdown) = (page(&arguments, "out.html"), page(&arguments, "out.md"));
    assert_has(&html, &["<details", "<table"]);
    assert_has(&markdown, &["32 pieces"]);
    assert!(markdown.lines().count() < 32, "{markdown}");
}

#[test]
fn the_lecture_derives_its_hypothesis_and_its_formulas() {
    let page = page(&["prove", "sin(pi*x)*y", "--eps", "1/10"], "out.md");
    assert_has(&page, &["partial derivatives", r"\cos", "| Piece |"]);
}

#[test]
fn handouts_solutions_and_feedback_show_the_proof() {
    let folder = Folder::new()
        .with("notes.md", "# Notes\n\n```pulsecheck\n#| steps: true\nclaim exp(x) >= 1 + x for x in R\n```\n")
        .with("hw.toml", "[[question]]\nid = 'q'\nprompt = 'Integrate.'\nkey = 'integral(x*exp(x), x in [0, 2])'")
        .with("class.csv", "student,q\nada,3\n");
    folder.expect(0, &["handout", "notes.md", "-o", "out.md"]);
    assert_has(&folder.read("out.md"), &[r"\varphi"]);
    folder.expect(0, &["sheet", "hw.toml", "--solutions", "-o", "solutions.md"]);
    assert_has(&folder.read("solutions.md"), &["So the integral is"]);
    folder.expect(0, &["grade", "hw.toml", "class.csv", "--out", "marks", "--feedback", "md", "--reveal"]);
    assert_has(&folder.read("marks/feedback/ada.md"), &["So the integral is"]);
}

#[test]
fn a_refutation_by_plain_arithmetic_has_its_step() {
    for (claim, denial) in [("2^10 < 1000", "2^10 >= 1000"), ("x^2 >= x for x in R", "x^2 < x for x in {1/2}")] {
        let refuted = judge(&format!("refute {claim}"));
        assert_eq!((rules(&refuted), text(&refuted["steps"][0]["claim"])), (vec!["arithmetic"], denial));
    }
}

#[test]
fn a_line_names_what_it_takes_from_the_hypotheses() {
    for (claim, line) in [
        ("x*y <= 1/4 where x + y = 1", "= (2*x - 1)^2/4    [hypothesis: y = 1 - x]"),
        ("x^3 = 1 or x > 3 where x^2 - 5*x + 4 = 0", "The hypotheses give (x - 4)*(x - 1) = 0"),
        ("sqrt(x + 1) - sqrt(x) <= 1 for x in [0, oo)", "This says sqrt(x + 1) <= sqrt(x) + 1."),
        ("atan(x) <= x for x in [0, oo)", "So it does not fall"),
        ("limit((1 + 1/x)^x, x -> oo) = e", "x*ln(1 + 1/x) -> 1"),
        ("limit(n!/(sqrt(n)*(n/e)^n), n -> oo) = sqrt(2*pi)", "Stirling's formula"),
        ("sum(1/(2*k - 1)^2, k in 1..oo) = pi^2/8", "even index make up 1/4 of the sum"),
        (
            "linf(sin(x) - x, x in [0, 1/2]) < 0.021",
            "which here is the right side minus the left, as sin(x) - x <= 0, by (2).",
        ),
        ("linf(sin(x) - x, x in [0, 1/2]) < 0.021", "phi(1/2) = sin(1/2) - 23/48 ∈ [0.000258"),
        ("linf(sin(x) - x, x in [0, 1/2]) < 0.021", "by (4), and 1/48 < 0.021."),
        ("lipschitz(abs(2*x) - x, x in R) = 3", "Absolute slope"),
        ("gelu(x) - gelu(-x) = x", "    gelu(x) - gelu(-x)\n"),
        ("abs(gelu(x) - relu(x)) <= 0.17 for x in [0, 2]", "is weakest on x in [47/64, 3/4], where"),
        ("abs(relu(w*x + b) - relu(w*y + b)) <= abs(w)*abs(x - y)", "for q = w*x, v = w*y"),
        ("limit(sqrt(x^2 + x) - x, x -> oo) = 1/2", "by the conjugate, the function is x/(sqrt(x^2 + x) + x)"),
    ] {
        assert_has(&steps(&format!("claim {claim}")), &[line]);
    }
}

#[test]
fn squares_come_before_cases() {
    assert_eq!(rules(&judge("claim a^4 + b^4 >= a^3*b + a*b^3")), ["sign"]);
}

#[test]
fn the_integers_from_some_one_on_print_in_words_and_may_be_typed_as_a_set() {
    let region = r"n \in \mathbb{Z}_{\ge 4}";
    assert_has(&page(&["check", "-e", "claim n > 3 for n in 4..oo"], "page.md"), &[r"n \ge 4"]);
    assert_eq!(judge(&format!("claim n > 3 for {region}"))["verdict"], "proved");
    assert_eq!(judge(&format!("claim n > 4 for {region}"))["verdict"], "refuted");
}

#[test]
fn squares_have_short_numbers_and_a_strict_tangent_says_why() {
    let squares = steps("claim x^4 + 4*y^4 >= x^3*y + 2*x*y^3");
    assert!(squares.split(|sign: char| !sign.is_ascii_digit()).all(|number| number.len() <= 3), "{squares}");
    assert_has(&steps("claim exp(-2*x) <= 1 - 2*x + 2*x^2 for x in [0, oo)"), &["strictly convex"]);
}

#[test]
fn a_limit_at_a_point_shows_its_derivatives() {
    assert_has(&steps("claim limit((1 - cos(x))/x^2, x -> 0) = 1/2"), &["L'Hôpital", "sin(x)/(2*x)", "cos(x)/2"]);
    assert_has(
        &steps("claim limit(1/x - 1/(exp(x) - 1), x -> 0) = 1/2"),
        &["The function is (exp(x) - 1 - x)/(x*(exp(x) - 1))"],
    );
    assert_has(&steps("claim limit(x^2 + 1, x -> 2) = 5"), &["continuous at x = 2"]);
}

#[test]
fn each_link_has_its_true_reason() {
    let derivative = steps("claim diff(x*sigmoid(x), x) = silu(x) + sigmoid(x)*(1 - silu(x))");
    assert_has(&derivative, &["[sum, product and chain rules]", "= silu(x) + sigmoid(x)*(1 - silu(x))    ["]);
    let rounding = steps("claim abs(x - floor(n*x + 1/2)/n) <= 1/(2*n) for x in R, n in 1..oo");
    assert!(rounding.contains("> 0 by (1)") && !rounding.contains("[hypothesis]"), "{rounding}");
    assert_has(
        &steps("claim l1(x^2 - h*x, x in [0, h]) = h^3/6 where h > 0"),
        &["absolute values: x^2 - h*x = x*(x - h) <= 0"],
    );
    assert_has(&steps("claim limit(sqrt(x^2 + 3*x) - x, x -> oo) = 3/2"), &["conjugate, the function is 3*x/(sqrt("]);
    let power = steps("claim diff(x^x, x) = x^x*(ln(x) + 1) for x in (0, oo)");
    assert!(power.contains("chain rules the derivative is") && !power.contains("floor"), "{power}");
    assert!(!steps("claim sin(x) + tan(x) > 2*x for x in (0, pi/2)").contains("e-16"));
}

#[test]
fn a_trigonometric_link_names_its_one_identity() {
    let page = steps("claim sin(x)^6 + cos(x)^6 = 1 - 3*sin(2*x)^2/4");
    assert_has(
        &page,
        &[
            "= sin(x)^6 + (1 - sin(x)^2)^3    [Pythagorean identity]",
            "= 1 - 3*(2*sin(x)*cos(x))^2/4    [algebra]",
            "= 1 - 3*sin(2*x)^2/4    [addition formulas]",
        ],
    );
    assert!(!page.contains("trigonometric identities"), "{page}");
    assert_has(&steps("claim sin(5*x) - sin(x) = 2*cos(3*x)*sin(2*x)"), &["= 2*cos(3*x)*sin(2*x)    [product-to-sum"]);
    let cancelling = steps("claim sin(3*x)/sin(x) - cos(3*x)/cos(x) = 2");
    assert!(
        cancelling.lines().filter(|line| line.contains("(1 - sin(x)^2")).all(|line| line.contains("Pythagorean")),
        "{cancelling}"
    );
    assert_has(&steps("claim sin(x) + sin(y) = 2*sin((x + y)/2)*cos((x - y)/2)"), &["[product-to-sum formulas]"]);
    assert_has(
        &steps("claim (1 - cos(x))/sin(x) = sin(x)/(1 + cos(x))"),
        &["= sin(x)^2/(sin(x)*(cos(x) + 1))    [Pythagorean identity]"],
    );
}

#[test]
fn a_line_has_all_that_a_reader_needs_to_confirm_it() {
    for (script, part) in [
        ("claim 1/(x - 1) - 1/(x + 1) = 2/(x^2 - 1)", "= (x + 1 + 1 - x)/((x - 1)*(x + 1))"),
        ("claim abs(x^3 - 7*relu(x)/4 + 3/4) <= 3/20 for x in [1/2, 1]", "= (x - 1)*(2*x - 1)*(2*x + 3)/4 <= 0]"),
        ("claim 2*x^4 + y^4 + 1 >= 4*x^2*y", "y^4 - 2*y^2 + 1 = (y - 1)^2*(y + 1)^2 >= 0"),
        ("claim integral(x^2*ln(x), x in [1, e]) = (2*e^3 + 1)/9", "- (-1/9) = 1/9 + 2*exp(3)/9"),
        ("claim exp(-x) + x^3 + sin(x) > 0 for x in (-oo, -6]", "exp(-x) >= 403.4"),
        ("let f(t) = exp(a*t); claim integral(f(1), a in [0, 1]) >= f(1) for a in [1, 2]", "F(1) = e."),
        ("claim erf(1) < 0.85", "use the series erf(u) = 2/sqrt(pi)*sum("),
        ("claim gelu(x) >= -1/6 for x in R", "gelu(-2/3) = -(1 + erf(-2/(3*sqrt(2))))/3 ∈ [-0.1684, -0.1683]"),
        ("let f(t) = exp(t) - 2*t; claim f(x) >= 1 for x in R", "f(1) = e - 2 ∈"),
        ("claim lipschitz(sigmoid(3*x), x in R) <= 1/2", "which lies in [0.6351489, 0.635149]"),
        ("claim lipschitz(relu(x - y), x in R, y in R) = 2", "their largest difference in a coordinate"),
        ("claim x*exp(-x^2) <= 1/2 for x in R", "phi'(x) = exp(-x^2)*(2*x^2 - 1)"),
        ("claim abs(gelu(x) - relu(x)) <= 0.17 for x in R", "use 0 <= 1 - erf(t) <= exp(-t^2)"),
        ("claim abs(gelu(x) - relu(x)) <= 0.17 for x in R", "is 1/x^2 times a number in [-0.542, 0]"),
        ("claim sin(4*x)/sin(2*x) = 2*cos(2*x)", "= 2*sin(2*x)*cos(2*x)/sin(2*x)    [addition formulas]"),
        ("claim cos(5*x) = 16*cos(x)^5 - 20*cos(x)^3 + 5*cos(x)", "= cos(3*x)*cos(2*x) - sin(3*x)*sin(2*x)"),
        ("claim sqrt(x^2 - 6*x + 9) = 3 - x for x in [0, 3]", "= abs(x - 3)    [root of a square]"),
        ("claim step(x^2 + 1)*x = x", "[the branch taken: x^2 + 1 >= 0]"),
        ("claim cosh(2*x) = 1 + 2*sinh(x)^2", "= (exp(x)^2 + 1/exp(x)^2)/2    [laws of powers]"),
        ("claim (x - 1)*ln(x) >= 0 for x in (0, oo)", "ln(x) < 0 (since x < 1)"),
        ("claim tan(x) >= x for x in [0, pi/2)", "cos(x) > 0 (since -pi/2 < x < pi/2)"),
        ("claim sin(x) >= 2*x/pi for x in [0, pi/2]", "Neither g(0) = 0 nor g(pi/2) = 0 is negative"),
        ("claim sum(1/k^3, k in 1..oo) < 1.21", "from 65 and from 64 on, which are 1/8450 and 1/8192"),
        ("claim sum(1/(k*(k + 1)*(k + 2)), k in 1..n) <= 1/4 for n in 1..oo", "F(k) = -1/(2*(k + 1)*(k + 2))"),
        ("claim prod(1 + 1/k, k in 1..n) = n + 1 for n in 1..oo", "Let q stand for prod(1 + 1/k, k in 1..n)."),
        ("claim sup(relu(x + y - 1) - abs(x - y), x in [0, 1], y in [0, 1]) = 1", "1  x = 1, y = 1"),
        ("claim sup(abs(x^2 - x + hat(x)/4), x in [0, 1]) = 1/16", "1/16  x = 3/4"),
        ("claim integral(1/(1 + x^3), x in [0, oo)) < 1.3", "Indeed 2*pi*sqrt(3)/9 ∈ [1.209, 1.21]"),
        ("claim x^4 + 2*x^3 + 4*x^2 + 8*x + 16 > 0", "This is > 0, as no square is negative"),
        ("claim limit(n^(1/n), n -> oo) = 1", "ln(n)/n -> 0"),
        ("claim diff(3*x, x) > 1", "derivatives. Exact arithmetic then settles this."),
        ("claim diff(tanh(x), x) = 1 - tanh(x)^2", "the table of derivatives"),
        ("claim integral(1/(t + 2), t in [0, x]) = ln(1 + x/2) for x in [0, oo)", "The region has length 0."),
        ("claim lipschitz(a*relu(x) - x, x in R) = 1 for a in (0, 1)", "on each of 2 pieces.\n"),
        ("claim abs(sigmoid(x) - 1/2 - x/4) <= 1/50 for x in [-1, 1]", "(exp(-1) + 1)) ∈ [0.00105"),
        ("claim softplus(2*x) = x + ln(2*cosh(x))", "it has the same value at both sides"),
        ("claim exp(-y) - exp(-x) <= 0 where x < y", "exp(t) is strictly increasing"),
        ("claim ceil(1/eps) <= 2/eps for eps in (0, 1]", "<= 1/eps + 1    [by (2)]"),
        ("claim binom(2*n, n) <= 4^n for n in 0..oo", "with binom(2*n, n) <= 4^n: binom(2*(n + 1), n + 1)"),
        ("claim lipschitz(step(x), x in R) = oo", "x < 0  0"),
        ("claim limit(x*sin(1/x), x -> 0+) = 0", "in [-1, 1]"),
        ("claim relu(x)^2 <= x^2", "The case x < 0"),
        (
            "claim lipschitz(max(a*x, x), x in R) = 1 where 0 < a < 1",
            "2 pieces.\n\nPiece   Formula  Absolute slope\nx <= 0",
        ),
        ("claim 2*exp(-n/200) <= 0.01 for n in 1060..oo", "(since -n/200 <= -5.29999)"),
        ("claim gelu(x) - gelu(-x) = x", "= x    [erf is odd]"),
        (
            "claim x > 1 and y > 1 where x + y > 2 and (x - 1)*(y - 1) > 0",
            "Yet it would be > 0, as x*y - x - y + 1 > 0 and x - 1 > 0 and 1 - y >= 0",
        ),
        ("claim 2*x <= 4 where x^5 = 32", "none of the factors would be 0. See ("),
        ("claim integral(1/(x^2 + 3*x + 2), x in [0, oo)) = ln(2)", "which is ln((x + 1)/(x + 2)), tends to 0"),
        ("claim softplus(x) - relu(x) <= exp(-abs(x)) for x in R", "the statement reads exp(x) + 1 <= exp(exp(x))"),
    ] {
        assert_has(&steps(script), &[part]);
    }
}

#[test]
fn kinks_products_and_alternatives_are_not_left_to_trust() {
    for claim in [
        "abs(x^2 - 9) < eps where eps > 0 and abs(x - 3) < min(1, eps/7)",
        "b <= c where a*b <= a*c and a > 0",
        "x > 2 where x + y > 4 and (x - 2)*(y - 2) > 0",
        "exp(x) > 1 + x or x = 0",
        "x^4 + 2*x^2*y^2 + y^4 > x^3*y + x*y^3 where x != 0",
        "(x*y - 2)^2 + y^2 > 0",
        "x = y where x^3 + x = y^3 + y",
        "x = 0 and y = 0 or x = 2 and y = 2 where x*y = 2*x and x*y = 2*y",
    ] {
        let page = steps(&format!("claim {claim}"));
        assert!(page.contains(": proved") && !page.contains("on trust"), "{page}");
    }
}

#[test]
fn a_counterexample_has_round_numbers_if_those_will_do() {
    let page = run(&["check", "-e", "claim abs(x^3 - 1) < eps where eps > 0 and abs(x - 1) < eps/7"]).stdout;
    assert_has(&page, &["At eps = 100, x = 5 "]);
}

#[test]
fn no_proof_splits_on_its_own_claim() {
    let page = steps("claim 0 < softplus(k*x)/k - relu(x) <= ln(2)/k where k > 0");
    assert!(!page.contains("The case 0 <") && !page.contains("cannot occur"), "{page}");
}

#[test]
fn a_verdict_alone_says_what_is_trusted_and_no_idle_condition() {
    let verdict = |script: &str| run(&["check", "-e", script]).stdout;
    assert_has(
        &verdict("claim limit((a^p + b^p)^(1/p), p -> oo) = max(a, b) where a > 0 and b > 0"),
        &["has not checked all of this"],
    );
    for claim in [
        "sum(r^k, k in 0..n) = (1 - r^(n + 1))/(1 - r) for n in 0..oo where r != 1",
        "sum(1/((k + a)*(k + a + 1)), k in 1..n) = n/((a + 1)*(n + a + 1)) for n in 1..oo where a > 0",
        "sum(q^k, k in m..n) = (q^m - q^(n + 1))/(1 - q) for m in 0..oo, n in m..oo where q != 1",
        "ceil(x + y) = ceil(x) + ceil(y)",
    ] {
        let page = verdict(&format!("claim {claim}"));
        assert!(!page.contains("only for") && !page.contains("It holds when"), "{page}");
    }
}

#[test]
fn a_denied_case_is_said_to_contradict_a_hypothesis() {
    let page = steps("claim y > 0 where x*y > 0 and x > 0");
    assert_has(&page, &["(1) For y <= 0: x*y <= 0.", "The case y <= 0 cannot occur, since (1) would contradict"]);
}

#[test]
fn what_a_definition_gives_is_not_argued_in_a_circle() {
    assert_has(&steps("claim exp(x) > 0"), &["By the definition of the function, exp(x) > 0."]);
    assert_has(
        &steps("claim min(1, b/(a^2 + 1)) <= 1"),
        &["By the definition of the function, min(1, b/(a^2 + 1)) <= 1."],
    );
}

#[test]
fn a_period_is_mentioned_only_if_the_proof_uses_it() {
    let page = steps("claim sin(x)^4 + cos(x)^4 <= 1");
    assert!(page.contains("cos(4*x)") && !page.contains("period"), "{page}");
}

#[test]
fn an_indirect_proof_gives_the_source_of_each_fact() {
    for (claim, line) in [
        ("x = ln(3) where exp(2*x) - 2*exp(x) - 3 = 0", "and yet none of the factors would be 0"),
        ("x = 3 where ln(x) + ln(x - 2) = ln(3)", "x > 0 (since ln(x) in R)"),
        ("x < y where ln(x) < ln(y)", "(1) For x >= y: ln(x) >= ln(y)."),
        ("x = 3 and y = 2 where x^2 - y^2 = 5 and x*y = 6 and x > 0", ") y = 2."),
        ("x = 3 where ln(x*(x - 2)) = ln(3)", "this point meets the hypotheses.\n\nln(3) = ln(3)."),
        ("abs(x^2 - 9) < eps where abs(x - 3) < min(1, eps/7)", "<= 7*abs(x - 3)"),
    ] {
        assert_has(&steps(&format!("claim {claim}")), &[line]);
    }
}
