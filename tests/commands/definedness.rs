//! No verdict is given about a point that has no value, or about no point.

use crate::harness::{Folder, eval, judge, list, text};
use crate::support::run;
use crate::verdicts::{assert_ends, disguised, end_of};

/// The first line of the error for a claim.
fn complaint(statement: &str) -> String {
    run(&["check", "-e", &format!("claim {statement}")]).stderr.lines().next().unwrap_or_default().to_string()
}

#[test]
fn each_operation_has_a_value_up_to_the_edge_of_its_domain() {
    let rows: [(&str, &[&str], &[&str]); 13] = [
        ("1/x", &["-1", "1"], &["0"]),
        ("x^-2", &["-1"], &["0"]),
        ("(1/x)^2 + (x + 1)^3", &["-1", "-2"], &["0"]),
        ("sqrt(x)", &["0"], &["-1/9"]),
        ("x^(-1/2)", &["1/9"], &["0", "-1"]),
        ("x^(x + 2)", &["1/2", "0", "-1", "-3"], &["-1/2"]),
        ("(x^2 - x)^(x - 1)", &["1"], &["0"]),
        ("ln(x)", &["1/9"], &["0"]),
        ("tan(x)", &["0", "pi"], &["pi/2"]),
        ("asin(x) + acos(x)", &["-1", "1"], &["-9/8", "9/8"]),
        ("atanh(x)", &["-8/9", "8/9"], &["-1", "1"]),
        ("acosh(x)", &["1"], &["8/9"]),
        ("x!", &["0", "3"], &["-1", "1/2"]),
    ];
    for (term, inside, outside) in rows {
        let claim = |points: &str| format!("0*({term}) = 0 for x in {{{points}}}");
        assert_ends(&["proved"], &[&claim(&inside.join(", "))]);
        outside.iter().for_each(|point| assert_ends(&["undefined"], &[&claim(point)]));
    }
}

#[test]
fn a_divisor_is_zero_where_one_of_its_factors_is() {
    for divisor in ["(x + 2)*x*(x - 2)", "abs(x)", "x^2", "exp(x)*x", "sinh(x)"] {
        assert_ends(&["undefined"], &[&format!("0/({divisor}) = 0 for x in [-1, 1]")]);
    }
    // These touch zero at an irrational point, which only the change of sign inside them reveals.
    for divisor in ["(cos(x) - x)^2", "abs(cos(x) - x)", "(cos(x) - x)*(x - cos(x))"] {
        assert_ends(&["undefined"], &[&format!("0/({divisor}) = 0 for x in [0, 1]")]);
    }
    assert_ends(&["proved"], &["0/(sqrt(x)^0) = 0 for x in [0, 1]", "0/(exp(x)*cosh(x)*sigmoid(x)) = 0 for x in R"]);
}

#[test]
fn only_the_branch_that_is_taken_needs_a_value() {
    assert_ends(
        &["proved"],
        &[
            "if(x > 0, 1/x, 1) > 0 for x in [-1, 1]",
            "if(x = 0, 1, 1/x^2) > 0 for x in [-1, 1]",
            "if(1/a > x, sqrt(1/a - x), 0) >= 0 for x in [0, 1]",
            "if(sqrt(a) > 1, 1/x, 1/x) > 0 for x in (0, 1]",
            "x/x + y/y = 2 for x in [1, 2]",
            "sqrt(sqrt(a) - x) >= 0 for x in [0, 1]",
            "sqrt(a)^2 = abs(a)",
        ],
    );
    assert_ends(
        &["undefined"],
        &[
            "if(x >= 0, 1/x, 1) > 0 for x in [-1, 1]",
            "if(x > 0, 1, 1/x^2) > 0 for x in [-1, 1]",
            "if(1/x > 0, 1, 1) > 0 for x in [-1, 1]",
            "x/x + y/y = 2 for x in [0, 2]",
            "x < 1 for x in [0, 0/0]",
        ],
    );
}

#[test]
fn a_quantity_needs_a_point_and_a_value_at_each() {
    let claim = |quantity: &str, range: &str| format!("sup({quantity}) <= 9 for a in {range}");
    for (quantity, inside, outside) in [
        ("x, x in [0, a]", "[0, 1]", "[-1, 1]"),
        ("x, x in (0, a]", "(0, 1]", "[0, 1]"),
        ("x, x in [0, a)", "(0, 1]", "[0, 1]"),
        ("x, x in [0, 1 + 0/a]", "(0, 1]", "[0, 1]"),
        ("x, x in [0, 1] where x < a", "(0, 1]", "[0, 1]"),
        ("x + 0/a, x in [0, 1]", "(0, 1]", "[0, 1]"),
        ("x + 0/(x - a), x in [0, 1]", "(1, 2]", "[1, 2]"),
        ("x + 0/(x - a), x in [0, 3] where x <= 1", "(1, 2]", "[1, 2]"),
        ("x + y + 0/a, x in [0, 1], y in [0, x]", "(0, 1]", "[0, 1]"),
    ] {
        assert_ends(&["proved"], &[&claim(quantity, inside)]);
        assert_ends(&["undefined"], &[&claim(quantity, outside)]);
    }
    assert_ends(&["proved"], &["sup(x, x in [0, a]) = abs(a)"]);
}

#[test]
fn a_claim_about_no_point_is_an_error() {
    assert_ends(
        &["empty"],
        &[
            "x = 2 where x^2 < 0",
            "sqrt(-1 - x^2) = 1",
            "1/0 > 0 where 1 > 2",
            "integral(1/0, x in [0, 1]) > 0 where integral(x, x in [0, 1]) > 2",
            "sup(sin(a*x) + sqrt(x - a), x in [0, 1]) <= 9 where a > 1/2",
        ],
    );
    for text in ["1/2 where pi < 3", "sqrt(-1 - x^2)", "1 where x^2 < 0"] {
        assert_eq!(end_of(&["eval", text]), "empty", "{text}");
    }
}

#[test]
fn a_value_that_may_be_missing_gives_no_verdict() {
    assert_ends(
        &["undecided", "undefined"],
        &["0/ZERO = 0", "0/ZERO = 1", "x = x for x in {1/ZERO}", "lipschitz(x, x in [0, 1]) <= 2 + 0/ZERO"],
    );
}

#[test]
fn a_bound_that_may_have_no_value_gives_no_verdict() {
    assert_ends(&["undecided", "empty"], &["lipschitz(x, x in [0, 1]) <= 2 + 0*sqrt(-ZERO^2 - a^2 - exp(-10^6))"]);
}

#[test]
fn infinity_is_neither_a_point_nor_a_value() {
    assert_ends(&["undecided", "proved"], &["x < x + 1 for x in [0, sup(1/t, t in (0, 1])]"]);
    assert_ends(&["undecided", "undefined"], &["0*if(x > 0, oo, 1) = 0 for x in [-1, 1]"]);
    assert_ends(&["refuted"], &["x < 1/2 for x in [0, 1/a]", "sup(a*t, t in [0, oo)) = oo"]);
}

#[test]
fn a_region_that_may_be_empty_gives_no_verdict() {
    assert_ends(
        &["undecided", "empty"],
        &["x = x where ZERO > x^2", "lipschitz(x, x in [0, 1]) <= 1/2 where ZERO != 0"],
    );
    assert_ne!(end_of(&["eval", &disguised("1/2 where ZERO > 0")]), "proved");
}

#[test]
fn a_formula_is_given_only_where_the_expression_has_a_value() {
    for text in ["1/2 where 1/0 > 0", "1/2 where 0/0 = 0", "0*ln(0)", "x + integral(1/t, t in [-1, 1])"] {
        assert_eq!(end_of(&["eval", text]), "undefined", "{text}");
    }
    let rows: [(&str, &[[&str; 2]]); 8] = [
        ("x/x", &[["x != 0", "1"]]),
        ("abs(x)/x", &[["x < 0", "-1"], ["x > 0", "1"]]),
        ("if(x = 0, 0, 1/x)", &[["x != 0", "1/x"], ["x = 0", "0"]]),
        ("if(x = 0, 0, x*x^y) where x >= 0", &[["x = 0", "0"], ["x > 0", "x*x^y"]]),
        ("sup(a*t, t in [0, oo))", &[["a <= 0", "0"], ["a > 0", "oo"]]),
        ("abs(x) + relu(x)", &[["x <= 0", "-x"], ["x > 0", "2*x"]]),
        ("sqrt(x^2)", &[["1 = 1", "abs(x)"]]),
        ("sin(x)^2 + cos(x)^2 + x", &[["1 = 1", "x + 1"]]),
    ];
    for (query, cases) in rows {
        let document = eval(query);
        let found = list(&document["cases"]).iter().map(|case| [&case["when"], &case["value"]].map(text));
        assert_eq!(found.collect::<Vec<_>>(), cases, "{query}");
    }
}

#[test]
fn the_innermost_part_without_a_value_is_blamed() {
    for (statement, part) in [
        ("sqrt(x + 1) + ln(1 + 1/x^2) > 0 for x in [0, 1]", "1/x^2"),
        ("if(x > 0, ln(x), 1/x) < 9 for x in [0, 1]", "1/x"),
        ("if(x <= 0, 1/x, ln(x)) < 9 for x in [0, 1]", "1/x"),
        ("1/(x + 1) + 1/(cos(x) - x) + 1/(x + 2) != 0 for x in [0, 1]", "1/(cos(x) - x)"),
        ("1/((cos(x) - x)*(x + 2)) != 0 for x in [0, 1]", "1/((cos(x) - x)*(x + 2))"),
        ("sup(t/a, t in [0, 1]) < 9 for a in {0}", "sup(t/a, t in [0, 1])"),
    ] {
        let complaint = complaint(statement);
        assert!(complaint.contains(&format!("`{part}` is undefined")), "{statement}: {complaint}");
    }
}

#[test]
fn a_side_condition_is_refused_only_if_it_is_meant_for_a_bound_variable() {
    let claim = |rest: &str| format!("integral(x, x in [0, 1]) < {rest}");
    assert_ends(&["arguments"], &[&claim("1 where x > 0"), &claim("1 for y in [0, 1] where x > 0")]);
    assert_ends(
        &["proved"],
        &[&claim("x where x > 1"), &claim("1 for x in [0, 1], y in [0, 1] where x > 0"), &claim("1 where y > 0")],
    );
    let defined = "let I = integral(x, x in [0, 1]); claim I < 1 for x in [0, 1] where x > 0";
    assert_eq!(end_of(&["check", "-e", defined]), "proved");
}

#[test]
fn a_step_of_a_construction_takes_no_arguments() {
    assert_eq!(end_of(&["check", "-e", "let T = construction(x, eps = 1/4); claim T.bump(1)"]), "arguments");
}

#[test]
fn a_narrowed_claim_says_to_what() {
    let rows = [
        ("sqrt(x)^2 = x", Some("x >= 0")),
        ("sqrt(x)/x = 1/sqrt(x)", Some("x > 0")),
        ("ln(ln(x)) < x", Some("x > 1")),
        ("(x^2 - 1)/(x - 1) = x + 1", Some("x != 1")),
        ("sin(asin(x)) = x", Some("-1 <= x <= 1")),
        ("ln(x*y) = ln(x) + ln(y)", Some("x > 0 and y > 0")),
        ("a*x/a = x for x in [0, 1]", Some("a != 0")),
        ("integral(1, t in [0, x]) = abs(x)", Some("x >= 0")),
        (r"\int_0^{\ln(a)} 1 dt = \ln(a)", Some("a > 0")),
        (r"\int_0^x 1 dt = x", None),
        ("x + y = y + x", None),
        ("sqrt(x^2 + 1) > 0", None),
        ("sqrt(x)^2 = x where x > 1", None),
    ];
    for (statement, condition) in rows {
        let script = format!("claim {statement}");
        assert_eq!(judge(&script).get("defined_when").map(text), condition, "{statement}");
        let shown = run(&["check", "-e", &script]).stdout;
        assert!(
            condition.map_or(!shown.contains("both sides"), |condition| shown.contains(&format!("for {condition}"))),
            "{shown}"
        );
    }
}

#[test]
fn a_handout_puts_the_condition_beside_the_tick_and_the_value() {
    let source = "```pulsecheck\nclaim sqrt(t)^2 = t\n```\n\nIt is `{pulsecheck} y/y`.\n";
    let folder = Folder::new().with("in.md", source);
    folder.expect(0, &["handout", "in.md", "-o", "out.md"]);
    let page = folder.read("out.md");
    assert!(page.contains(r"for $t \ge 0$") && page.contains(r"\text{for } y \ne 0"), "{page}");
}

#[test]
fn a_refutation_says_that_i_is_real_and_gives_no_condition_that_is_the_claim_times_a_power_of_e() {
    let printed = |claim: &str| crate::harness::Folder::new().expect(1, &["check", "-e", claim]).stdout;
    assert!(printed("claim i^2 = -1").contains("Everything is real"));
    assert!(!printed("claim x*e^x > 1").contains("holds when"));
}
