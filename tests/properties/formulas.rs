//! Formulas with free symbols: they must give the concrete value, and read back as what they stand for.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rug::Rational;
use serde_json::Value;

use crate::construction::{bump_error_text, pulse};
use crate::line::Graph;
use crate::program::{confirm, definitions, eval, hair};
use crate::random::*;
use crate::support::{exact, json, run_in};
use crate::term::{Point, Term, X, number, point};

const A: Term = Term::Symbol("a");
const B: Term = Term::Symbol("b");
const GAMMA: Term = Term::Symbol("gamma");

/// The conditions and values that `eval` derives.
fn derive(text: &str) -> Vec<(String, String)> {
    cases_of(&json(&["eval", text]), text)
}

fn cases_of(document: &Value, text: &str) -> Vec<(String, String)> {
    assert_eq!(document["verdict"], "proved", "{text}: {document}");
    let formula = |value: &Value| value.as_str().expect("a formula").to_string();
    match document["cases"].as_array() {
        Some(cases) => cases.iter().map(|case| (formula(&case["when"]), formula(&case["value"]))).collect(),
        None => vec![("0 = 0".into(), formula(&document["value"]["exact"]))],
    }
}

fn some_case_applies(cases: &[(String, String)]) -> String {
    format!("claim {}", cases.iter().map(|(when, _)| format!("({when})")).join(" or "))
}

/// Some case must apply to these values, and each that does must give `truth`.
fn assert_cases_give(cases: &[(String, String)], values: &Point, truth: &Rational) {
    let mut statements = definitions(values);
    statements.push(some_case_applies(cases));
    statements.extend(cases.iter().map(|(when, value)| format!("claim if({when}, {value}, {truth}) = {truth}")));
    confirm(&statements);
}

/// Values of `a`, `b` and a positive `gamma`.
fn parameters() -> impl Strategy<Value = Point> {
    (fraction(), fraction(), positive()).prop_map(|(a, b, gamma)| point([("a", a), ("b", b), ("gamma", gamma)]))
}

/// One hidden layer in `x`, with symbols among its weights and biases.
fn symbolic_network() -> impl Strategy<Value = Term> {
    let coefficient = || prop_oneof![3 => nonzero().prop_map(number), 2 => select(vec![A, B, GAMMA])];
    let unit = (coefficient(), coefficient(), coefficient(), select(&["relu", "relu", "abs", "step"]))
        .prop_map(|(height, weight, bias, activation)| height * (weight * X - bias).call(activation));
    vec(unit, 1..=2).prop_map(|units| units.into_iter().reduce(|sum, unit| sum + unit).unwrap())
}

/// Nested signs, quotients and powers, where a lost bracket changes the value.
fn expression() -> impl Strategy<Value = Term> {
    const FUNCTIONS: &[&str] = &["-", "-", "-", "abs", "sqrt", "exp", "ln", "sin", "atan", "relu", "sigmoid"];
    let leaf = prop_oneof![1 => nonzero().prop_map(number), 2 => select(vec![A, B, GAMMA])];
    leaf.prop_recursive(4, 10, 2, |inner| {
        prop_oneof![
            5 => (inner.clone(), select(&["+", "-", "-", "*", "*", "/", "/", "^", "max"]), inner.clone())
                .prop_map(|(left, operator, right)| left.join(operator, right)),
            2 => (inner.clone(), nonzero()).prop_map(|(base, exponent)| base.join("^", number(exponent))),
            2 => (inner, select(FUNCTIONS)).prop_map(|(inner, function)| inner.call(function)),
        ]
    })
}

/// The TeX in a derivation: the expression as it was given, and the rows of the table of results.
fn typeset(text: &str) -> (String, Vec<(String, String)>) {
    let folder = tempfile::tempdir().unwrap();
    let run = run_in(folder.path(), &["eval", text, "-o", "out.md"]);
    assert_eq!(run.status, 0, "{text}: {}{}", run.stdout, run.stderr);
    let page = std::fs::read_to_string(folder.path().join("out.md")).unwrap();
    let displays = page.replace("```math", "$$").replace("```", "$$");
    let given = displays.split("$$").nth(1).expect("a display").trim().trim_end_matches('.').to_string();
    let table = page.lines().skip_while(|line| !line.starts_with("| Condition")).skip(2);
    let rows = table.map_while(|line| line.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | "));
    let bare = |cell: &str| cell.trim_matches(['$', '`']).replace("always", "0 = 0");
    (given, rows.map(|(when, value)| (bare(when), bare(value))).collect())
}

proptest! {
    // The cases of three symbols can blow up, which ends as undecided. That must stay rare.
    #![proptest_config(ProptestConfig { max_global_rejects: config(16).cases / 4, ..config(16) })]

    #[test]
    fn formulas_for_one_input_networks_give_the_concrete_values(
        f in symbolic_network(),
        quantity in select(&["integral", "l1", "sup", "inf"]),
        end in select(vec![number(1), GAMMA]),
        samples in vec(parameters(), 4),
    ) {
        let text = format!("{quantity}({f}, x in [-1, {end}]) where gamma > 0");
        let document = json(&["eval", "--budget", "20", &text]);
        prop_assume!(document["verdict"] != "undecided");
        let cases = cases_of(&document, &text);
        for values in samples {
            let graph = Graph::closed(&f.given(&values), &[Rational::from(-1), end.at(&values)]);
            let truth = match quantity {
                "integral" => graph.integral(),
                "l1" => graph.l1(),
                "sup" => graph.sup(),
                _ => graph.inf(),
            };
            assert_cases_give(&cases, &values, &truth);
        }
    }
}

proptest! {
    #![proptest_config(config(4))]

    /// The region may cut the ramps, which adds cases.
    #[test]
    fn formulas_for_the_pulse_give_the_concrete_values(
        ends in interval(),
        outer in any::<bool>(),
        samples in vec(parameters(), 16),
    ) {
        let error = pulse(&X, A, if outer { B + GAMMA } else { B }, &GAMMA) - (X - A).call("step") + (X - B).call("step");
        let text = format!("l1({error}, x in [{}, {}]) where gamma > 0 and a < b", ends[0], ends[1]);
        let cases = derive(&text);
        for values in samples.iter().filter(|values| values["a"] < values["b"]) {
            assert_cases_give(&cases, values, &Graph::closed(&error.given(values), &ends).l1());
        }
    }

    #[test]
    fn formulas_for_the_bump_give_the_concrete_values(
        widths in vec(share(), 2..=3),
        pulse in select(&["pulse", "outer_pulse"]),
        gammas in vec(positive(), 3),
    ) {
        let error = bump_error_text(&widths, pulse, "gamma");
        let cases = derive(&format!("{error} where gamma > 0"));
        // The cases meet where γ is a width.
        for gamma in gammas.into_iter().chain(widths) {
            let truth = exact(&eval(&format!("let gamma = {gamma}; {error}")));
            assert_cases_give(&cases, &point([("gamma", gamma)]), &truth);
        }
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn printed_formulas_read_back_in_plain_text_and_tex(f in expression(), values in parameters()) {
        // The added symbol keeps the result a formula, whatever cancels in `f`.
        let (text, truth) = (format!("{f} + c"), f.value(&values).filter(|truth| truth.clone().abs() < 1e9));
        prop_assume!(truth.is_some());
        let truth = truth.unwrap();
        let near = |formula: &str| format!("abs(({formula}) - ({truth})) < {}", hair());
        let (given, rows) = typeset(&text);
        let mut statements = definitions(&values);
        statements.extend(["let c = 0".into(), format!("claim {}", near(&given))]);
        for cases in [derive(&text), rows] {
            statements.push(some_case_applies(&cases));
            statements.extend(cases.iter().map(|(when, value)| format!("claim not ({when}) or {}", near(value))));
        }
        confirm(&statements);
    }
}
