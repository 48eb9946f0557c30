//! For each rule, steps that it takes, and steps that it must reject, each with the reason.
//!
//! A row is a claim, its premises after `;`, the rule with its data, and the reason or `OK`. Premises are taken as given.

use std::sync::Arc;

use super::{claim, condition, expr, point, quantity, regions, symbol};
use crate::kernel::expr::{Expr, Measure, Quantity, Range, Region};
use crate::kernel::limit::End;
use crate::kernel::number::Enclosure;
use crate::kernel::proof::{
    self, Antiderivative, Approach, Binomial, Chord, Classical, Context, Extremum, Increasing, Maclaurin, MeanValue,
    Method, PowerSeries, Proof, Recursion, Rescaling, Rule, Series, Subdivision, Tangent, Terms, Tiling,
};
use crate::kernel::taylor::{FAST, Patch};
use crate::solver::ranges::integrate;
use crate::solver::region::as_frame;

pub(super) const OK: &str = "";

#[track_caller]
pub(super) fn table(rows: &[(&str, Rule, &str)]) {
    let mut faults = Vec::new();
    for (text, rule, reason) in rows {
        let mut claims = text.split("; ").map(claim);
        let given = |claim| Proof { claim, rule: Rule::Trusted(Method::Decision), premises: Vec::new() };
        let step = Proof { claim: claims.next().unwrap(), rule: rule.clone(), premises: claims.map(given).collect() };
        let found = proof::check(step).map_or_else(|rejection| rejection.0, |_| OK);
        if found != *reason {
            faults.push(format!("{text}: `{found}`, not `{reason}`"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn all(texts: &[&str]) -> Vec<Expr> {
    texts.iter().map(|text| expr(text)).collect()
}

fn conditions(texts: &[&str]) -> Vec<Expr> {
    texts.iter().map(|text| condition(text)).collect()
}

fn range(text: &str) -> Range {
    let Region::Range(range) = regions(&format!("x in {text}")).remove(0).region else { panic!("{text}") };
    range
}

/// `oo`, `-oo`, `0+` or `1-`
fn end(text: &str) -> End {
    match text.strip_suffix(['+', '-']) {
        Some(at) => End { at: Some(expr(at)), upper: text.ends_with('-') },
        None => End { at: None, upper: text == "oo" },
    }
}

#[test]
fn logic_reads_off_only_what_is_there() {
    const NO: &str = "the conclusion is not read off the premises";
    let rows = [
        ("x > 0 and y > 0; x > 0; y > 0", OK),
        ("x > 0 and y > 0; x > 0", NO),
        ("x > 0 or y > 0; x > 0", OK),
        ("x > 0 where x > 0 or y > 0", NO),
        ("x < 0 or y < 0 where y > 1", NO),
        ("not (x > 0 or y < 0) where y > 0", NO),
        ("not (x > 0 or y < 0) where x < 0", NO),
        ("sup(x*y, x in R) = sup(x*y, x in R) where y > 1", NO),
        ("if(x > 0, oo, 0) < if(x > 0, oo, 0) + 1", NO),
        ("x >= 2 where x^2 + x >= 2", NO),
        ("(x - y)^2 < 0 where x < y", NO),
        ("sqrt(x - y) <= 0 where x > y", NO),
        ("y > 0 where (x > 0 or y > 0) and x < 0", OK),
        ("x > 0 where (x > 0 or y > 0) and y < 0", OK),
        ("x > 0 where not (x > 0 and y > 0)", NO),
        ("y <= 0 where not (x > 0 and y > 0) and x > 1", OK),
        ("x > 0; x > 0 where y > 0", NO),
        ("x > 0; x > 0 for y in [0, x)", NO),
        ("x > 0; x >= 0", NO),
        ("x > 0; x >= 0; x != 0", OK),
        ("x = 0; x >= 0; x <= 0", OK),
        ("x > 1 where x > 0 and x < 0", OK),
        ("x > 1 where x >= 0 and x <= 0", NO),
        ("ln(x) > 0 or x^2 >= 0", NO),
        ("1/x = 1/x", NO),
        ("sqrt(x) >= 0", NO),
        ("sqrt(x) >= 0 where ln(x) > y", OK),
        ("if(x > 0, ln(x), 0)^2 >= 0 where x < 0", OK),
        ("if(x < 1, ln(x), 0)^2 >= 0", NO),
        ("n >= 1 for n in Z where n > 0", OK),
        ("n >= 2 for n in Z where n > 0", NO),
        ("n <= -1 for n in Z where n < 0", OK),
        ("n <= -2 for n in Z where n < 0", NO),
        ("n >= 1 for n in Z where n >= 1/2", OK),
        ("n <= 0 for n in Z where n <= 1/2", OK),
        ("n >= 1 where n > 0", NO),
        ("n + x >= 1 for n in Z where n + x > 0", NO),
        ("2n != 1 for n in Z", OK),
        ("2n != 2 for n in Z", NO),
        ("x > 0 where x/y > 0", NO),
        ("x > 0 where x/y > 0 and y > 0", OK),
        ("x > 0 where x/y > 0 and y < 0", NO),
        ("x <= 4 where pi*x <= 13", NO),
        ("x <= 5 where pi*x <= 13", OK),
        ("x <= 5 where -pi*x <= 13", NO),
        ("x <= 5 where x^2 - x <= 30", NO),
        ("exp(x) <= 3 where x*y <= 1", NO),
        ("x = y where x*z = y*z", NO),
        ("x^2 = y^2 where x = -y", OK),
        ("x = 0 where x = sin(x) + x", NO),
        ("x^y >= 0 where x < 0 and x^y > -9", NO),
        ("x^y > 0 where x >= 0 and y >= 0", NO),
        ("x^3 >= 0", NO),
        ("x^2 > 0", NO),
        ("x^-2 > 0 where x != 0", OK),
        ("x^-1 > 0 where x != 0", NO),
        ("ln(x) > 0 where x > 1", OK),
        ("ln(x) > 0 where x > 0", NO),
        ("sin(x) >= 0 for x in [0, pi]", OK),
        ("sin(x) > 0 for x in [0, pi]", NO),
        ("sin(x) >= 0 for x in [0, 3.2]", NO),
        ("sin(x) < 0 for x in (pi, 2pi)", OK),
        ("cos(x) >= 0 for x in [0, pi/2]", OK),
        ("cos(x) >= 0 for x in [0, pi]", NO),
        ("x^2 - y^2 > 0 where x - y > 0 and x + y > 0", OK),
        ("x^2 - y^2 > 0 where x - y > 0 and x + y < 0", NO),
        ("x + oo > 0", OK),
        ("x*oo > 0", NO),
        ("x*oo < 0 where x < 0", OK),
        ("oo - oo + x = x", NO),
        ("abs(-oo + x) > 0", OK),
        ("oo + 1/x > 0", NO),
        ("sup(x*y, x in R) = sup(x*y, x in R)", NO),
        ("sup(x*y, x in R) = sup(x*y, x in R); sup(x*y, x in R) >= 0", OK),
        ("sup(x*y, x in R) < sup(x*y, x in R) + 1; sup(x*y, x in R) >= 0", NO),
        ("y <= 2 where y <= sup(x, x in [0, 1]); sup(x, x in [0, 1]) = 1", OK),
        ("y <= 2 where y <= sup(x, x in [0, 9]); sup(x, x in [0, 9]) >= 1", NO),
    ];
    table(&rows.map(|(text, reason)| (text, Rule::Logic, reason)));
}

#[test]
fn cases_cover_everything() {
    let cases = |texts: &[&str]| Rule::Cases(conditions(texts));
    table(&[
        ("y > 0; y > 0 where x < 0; y > 0 where x >= 0", cases(&["x < 0", "x >= 0"]), OK),
        (
            "y > 0; y > 0 where x < 0; y > 0 where x > 0",
            cases(&["x < 0", "x > 0"]),
            "the cases do not cover every point",
        ),
        ("y > 0; y > 0 where x < 0", cases(&["x < 0", "x >= 0"]), "a case is not proved"),
        ("y > 0; y > 0 where x < 0; y > 0 where x > 0", cases(&["x < 0", "x >= 0"]), "a case is not proved"),
        (
            "y > 0; y > 0 where ln(x) < 0; y > 0 where ln(x) >= 0",
            cases(&["ln(x) < 0", "ln(x) >= 0"]),
            "a case's condition may have no value",
        ),
        ("y > 0 for n in 1..2; y > 0 where n = 1; y > 0 where n = 2", cases(&["n = 1", "n = 2"]), OK),
        (
            "y > 0 for n in [1, 2]; y > 0 where n = 1; y > 0 where n = 2",
            cases(&["n = 1", "n = 2"]),
            "the cases do not cover every point",
        ),
    ]);
}

#[test]
fn a_contradiction_is_strict() {
    let zero = |text: &str| Rule::Contradiction(expr(text));
    table(&[
        ("w > 0 where x > y and y >= z and z >= x", zero("(x - y) + (y - z) + (z - x)"), OK),
        ("w > 0 where x >= y and y >= z and z >= x", zero("(x - y) + (y - z) + (z - x)"), "the hypotheses let it be 0"),
        ("w > 0 where x > y and y >= z", zero("(x - y) + (y - z)"), "the expression is not 0 by algebra"),
        ("w > 0 where x^2 + y^2 = 0 and x > 0", zero("x^2 + y^2"), OK),
        ("w > 0 where x^2 + y^2 = 0 and x >= 0", zero("x^2 + y^2"), "the hypotheses let it be 0"),
    ]);
}

#[test]
fn only_equals_are_substituted() {
    let put = |old: &str, new: &str| Rule::Substitution(vec![(expr(old), expr(new))]);
    table(&[
        ("sin(x) + y > 1; sin(x) = z^2; z^2 + y > 1", put("sin(x)", "z^2"), OK),
        ("sin(x) + y > 1; sin(x) <= z^2; z^2 + y > 1", put("sin(x)", "z^2"), "what is put in is not shown to be equal"),
        ("sin(x) + y > 1; sin(x) = z^2", put("sin(x)", "z^2"), "the statement with the values put in is not proved"),
        (
            "if(x > 0, sup(t, t in R), 0) > y where x > 1; sup(t, t in R) > y",
            put("if(x > 0, sup(t, t in R), 0)", "sup(t, t in R)"),
            OK,
        ),
        (
            "if(x > 0, sup(t, t in R), 0) > y where x < 0; sup(t, t in R) > y",
            put("if(x > 0, sup(t, t in R), 0)", "sup(t, t in R)"),
            "what is put in is not shown to be equal",
        ),
    ]);
}

#[test]
fn an_instance_lies_in_the_region() {
    let at = |general: &str, place: &str| Rule::Instance(claim(general), point(place));
    let general = "sin(t) <= t for t in [0, oo)";
    table(&[
        ("sin(x^2) <= x^2; sin(t) <= t for t in [0, oo)", at(general, "t = x^2"), OK),
        ("sin(x) <= x; sin(t) <= t for t in [0, oo)", at(general, "t = x"), "the point may lie outside the region"),
        ("sin(x^2) <= x^2", at(general, "t = x^2"), "the general statement is not proved"),
        ("sin(x^2) < x^2; sin(t) <= t for t in [0, oo)", at(general, "t = x^2"), "the conclusion is not the instance"),
        ("sin(t) <= t; sin(t) <= t for t in [0, oo)", at(general, "s = 1"), "the point is not one of the region"),
        ("sin(y) <= y; sin(t) <= t for t in [0, oo)", at(general, "t = sqrt(y)"), "a value may not be a real number"),
        (
            "sup(x, x in R) < sup(x, x in R) + 1; sup(x, x in R) >= 0",
            at("t < t + 1 for t in R", "t = sup(x, x in R)"),
            "a value may not be a real number",
        ),
        // The hypothesis is about the outer t, and says nothing of the inner one.
        ("y > 0 where t > 0", at("t > 0 for t in R", "t = y"), "the general statement is not proved"),
    ]);
}

#[test]
fn evaluation_visits_every_point() {
    let each = |over: &str, given: &str| Rule::Evaluation(regions(over), condition(given));
    const FAILS: &str = "the statement is not seen to hold at one of the points";
    table(&[
        ("n^2 < 17 for n in 1..4", each("n in 1..4", "1 = 1"), OK),
        ("n^2 < 16 for n in 1..4", each("n in 1..4", "1 = 1"), FAILS),
        ("n^2 < 16 for n in 1..4 where n != 4", each("n in 1..4", "n != 4"), OK),
        ("n^2 < 16 for n in 1..4", each("n in 1..4", "n != 4"), "the symbols may take other values"),
        ("n^2 < 17 for n in 1..5", each("n in 1..4", "1 = 1"), "the symbols may take other values"),
        ("1/n != 0 for n in 0..4", each("n in 0..4", "1 = 1"), FAILS),
        ("n^2 < 17 for n in [1, 4]", each("n in [1, 4]", "1 = 1"), "a set is not a list of constants"),
    ]);
}

#[test]
fn an_induction_has_a_base_and_a_step() {
    let from = |first: &str| Rule::Induction(symbol("n"), expr(first));
    let step = "2^(n + 1) >= (n + 1)^2 for n in 4..oo where 2^n >= n^2";
    const OUTSIDE: &str = "the variable may not be an integer from the first on";
    table(&[
        (&format!("2^n >= n^2 for n in 4..oo; {step}"), from("4"), OK),
        (&format!("2^n >= n^2 for n in 3..oo; {step}"), from("4"), OUTSIDE),
        (&format!("2^n >= n^2 for n in [4, oo); {step}"), from("4"), OUTSIDE),
        (&format!("2^n >= n^2 for n in 4..oo; {step}"), from("7/2"), OUTSIDE),
        (&format!("2^n >= n^2 for n in 3..oo; {step}"), from("3"), "the base case is not proved"),
        (&format!("2^n >= n^2 for n in 2..oo; {step}"), from("2"), "the step from n to n + 1 is not proved"),
        ("2^n >= n^2 for n in 4..oo; 2^n >= n^2", from("n"), "the first value depends on the variable"),
    ]);
}

#[test]
fn a_period_is_one() {
    let period = |length: &str| Rule::Periodicity(symbol("x"), expr(length));
    const REPEATS: &str = "the difference is not shown to repeat";
    table(&[
        ("sin(x) + cos(x) < 3/2; sin(x) + cos(x) < 3/2 for x in [0, 2pi)", period("2pi"), OK),
        (
            "sin(x) + cos(x) < 3/2; sin(x) + cos(x) < 3/2 for x in (0, 2pi)",
            period("2pi"),
            "the statement is not proved on one period",
        ),
        ("sin(x) >= 0; sin(x) >= 0 for x in [0, pi)", period("pi"), REPEATS),
        ("sin(x) > 2", period("0"), "the period may not be positive"),
        ("sin(x) > 2 where x > 0", period("x"), "the period depends on the variable"),
        ("x - 2*floor(x/2) <= 1 for x in Z; x - 2*floor(x/2) <= 1 for x in 0..1", period("2"), OK),
        (
            "x - 2*floor(x/2) <= 1; x - 2*floor(x/2) <= 1 for x in 0..1",
            period("2"),
            "the statement is not proved on one period",
        ),
    ]);
}

#[test]
fn arithmetic_and_algebra_keep_to_where_there_are_values() {
    const DIFFER: &str = "two expressions may differ, or have no value";
    const SIGNS: &str = "the signs do not give the relation";
    let algebra = |links: &[&str]| Rule::Algebra(all(links));
    table(&[
        ("pi < 22/7", Rule::Arithmetic, OK),
        ("pi > 22/7", Rule::Arithmetic, SIGNS),
        ("pi = 3.14159265358979323846264338327950288419716939937510582097494459", Rule::Arithmetic, SIGNS),
        ("tan(pi/2) > 0", Rule::Arithmetic, "a side may have no value"),
        ("x^2 >= 0", Rule::Arithmetic, "a side is no constant"),
        ("1 > 2", Rule::Arithmetic, "the conclusion is no comparison"),
        ("(x + 1)^2 = x^2 + 2x + 1", algebra(&["(x + 1)*(x + 1)"]), OK),
        ("(x + 1)^2 = x^2 + 2x + 1", algebra(&["x^2 + 1"]), DIFFER),
        ("(x + 1)^2 < x^2 + 2x + 1", algebra(&[]), SIGNS),
        ("x/x = 1", algebra(&[]), DIFFER),
        ("x/x = 1 where x != 0", algebra(&[]), OK),
        ("sqrt(x^2) = x", algebra(&[]), DIFFER),
        ("ln(x*y) = ln(x) + ln(y) where x*y > 0", algebra(&[]), DIFFER),
        ("x^(n + 1) = x*x^n for n in 0..oo, x in R", algebra(&[]), OK),
        ("x^(n + 1) = x*x^n for n in -1..oo, x in R", algebra(&[]), DIFFER),
        ("floor(x + n) = floor(x) + n", algebra(&[]), DIFFER),
    ]);
}

#[test]
fn a_sign_is_read_from_an_equal_expression() {
    let sign = |links: &[&str]| Rule::Sign(all(links));
    const SIGNS: &str = "the signs do not give the relation";
    table(&[
        ("2x*y <= x^2 + y^2", sign(&["(x - y)^2"]), OK),
        ("2x*y < x^2 + y^2", sign(&["(x - y)^2"]), SIGNS),
        ("2x*y >= x^2 + y^2", sign(&["-(x - y)^2"]), SIGNS),
        ("3x*y <= x^2 + y^2", sign(&["(x - y)^2"]), "two expressions may differ, or have no value"),
        ("x <= z where x <= y and y <= z", sign(&["(y - x) + (z - y)"]), OK),
        ("x <= z where x <= y and y >= z", sign(&["(y - x) + (z - y)"]), SIGNS),
        ("x < z where x <= y and y <= z", sign(&["(y - x) + (z - y)"]), SIGNS),
        ("x^2 > 0", sign(&["x^4/x^2"]), "two expressions may differ, or have no value"),
        ("1/x^2 > 0", sign(&[]), "a side may have no value"),
    ]);
}

#[test]
fn a_chain_runs_one_way_without_gaps() {
    let chain = |links: &[&str]| Rule::Chain(conditions(links));
    table(&[
        ("x < z; x <= y; y < z", chain(&["x <= y", "y < z"]), OK),
        ("x < z; x <= y; y <= z", chain(&["x <= y", "y <= z"]), "the signs do not give the relation"),
        ("x <= z; x <= y; y >= z", chain(&["x <= y", "y >= z"]), "the signs do not give the relation"),
        ("x != z; x != y; y != z", chain(&["x != y", "y != z"]), "the signs do not give the relation"),
        ("x <= z; x <= y", chain(&["x <= y", "y <= z"]), "a link is not proved"),
        ("x <= z; x <= y; w <= z", chain(&["x <= y", "w <= z"]), "a link does not start where the last one ends"),
        ("x <= z; x <= y", chain(&["x <= y"]), "the chain does not end at the right side"),
        ("1/x = 1/x", chain(&[]), "the chain does not end at the right side"),
        ("x <= z", chain(&["1 = 1"]), "a link is no comparison"),
    ]);
}

#[test]
fn a_function_increases_where_it_is_used() {
    let by = |function: &str, arguments: [&str; 2], values: [&str; 2]| {
        Rule::Increasing(Box::new(Increasing {
            function: expr(function),
            arguments: arguments.map(expr),
            values: values.map(expr),
        }))
    };
    table(&[
        ("exp(x) < exp(y) where x < y", by("exp(t)", ["x", "y"], ["exp(x)", "exp(y)"]), OK),
        (
            "exp(x) < exp(y) where x <= y",
            by("exp(t)", ["x", "y"], ["exp(x)", "exp(y)"]),
            "the signs do not give the relation",
        ),
        (
            "exp(y) < exp(x) where x < y",
            by("exp(t)", ["x", "y"], ["exp(x)", "exp(y)"]),
            "the conclusion compares neither pair",
        ),
        ("exp(x) < y where x < y", by("exp(t)", ["x", "y"], ["exp(x)", "y"]), "a value is not that of the function"),
        (
            "sin(x) < sin(y) where x < y",
            by("sin(t)", ["x", "y"], ["sin(x)", "sin(y)"]),
            "the function is not known to increase",
        ),
        (
            "exp(-x) < exp(-y) where x < y",
            by("exp(-t)", ["x", "y"], ["exp(-x)", "exp(-y)"]),
            "the function is not known to increase",
        ),
        (
            "1/x < 1/y where 0 < x and 0 < y and x < y",
            by("t^-1", ["x", "y"], ["1/x", "1/y"]),
            "the function is not known to increase",
        ),
        ("x < y where x^2 < y^2", by("t^2", ["x", "y"], ["x^2", "y^2"]), "the power increases only from 0 on"),
        ("x < y where x^2 < y^2 and x >= 0 and y >= 0", by("t^2", ["x", "y"], ["x^2", "y^2"]), OK),
        ("x^3 < y^3 where x < y", by("t^3", ["x", "y"], ["x^3", "y^3"]), OK),
        (
            "ln(x) < ln(y) where x < y",
            by("ln(t)", ["x", "y"], ["ln(x)", "ln(y)"]),
            "a value is not that of the function",
        ),
    ]);
}

#[test]
fn ranges_are_no_narrower_than_they_are() {
    const NO: &str = "the range does not give the conclusion";
    let rows = [
        ("x - 1 < floor(x) and floor(x) <= x", "floor(x)", OK),
        ("floor(x) < x", "floor(x)", NO),
        ("x - 1/2 < floor(x)", "floor(x)", NO),
        ("x <= ceil(x) and ceil(x) < x + 1", "ceil(x)", OK),
        ("x < ceil(x)", "ceil(x)", NO),
        ("ceil(x) < x + 1/2", "ceil(x)", NO),
        ("sin(x) < 1", "sin(x)", NO),
        ("sin(x) > -1", "sin(x)", NO),
        ("-pi/2 < atan(x) and atan(x) < pi/2", "atan(x)", OK),
        ("atan(x) < 3/2", "atan(x)", NO),
        ("atan(x) > -3/2", "atan(x)", NO),
        ("tanh(x) > -0.9", "tanh(x)", NO),
        ("asin(x) < pi/2 for x in [-1, 1]", "asin(x)", NO),
        ("asin(x) > -3/2 for x in [-1, 1]", "asin(x)", NO),
        ("asin(x) <= pi/2", "asin(x)", "the function may have no value"),
    ];
    table(&rows.map(|(text, value, reason)| (text, Rule::Range(expr(value)), reason)));
    let by = |weights: [&str; 2], unit: [&str; 2]| Rule::CauchySchwarz(weights.map(expr), unit.map(expr));
    table(&[
        ("3*sin(x) + 4*cos(x) <= 5", by(["3", "4"], ["sin(x)", "cos(x)"]), OK),
        (
            "3*sin(x) + 4*cos(x) < 5",
            by(["3", "4"], ["sin(x)", "cos(x)"]),
            "the inequality does not give the conclusion",
        ),
        ("3*sin(x) + 4*cos(y) <= 5", by(["3", "4"], ["sin(x)", "cos(y)"]), "the vector's length is not 1"),
        ("y > 0", by(["ln(y)", "4"], ["sin(x)", "cos(x)"]), "a weight may have no value"),
    ]);
}

#[test]
fn the_mean_value_theorem_needs_a_smooth_function_on_an_interval() {
    let by = |function: &str, slope: &str, anchor: &str, interval: &str| {
        Rule::MeanValue(Box::new(MeanValue {
            x: symbol("x"),
            function: expr(function),
            slope: expr(slope),
            anchor: expr(anchor),
            range: range(interval),
        }))
    };
    const SIGNS: &str = "the signs do not give the relation";
    table(&[
        ("exp(x) >= 1 + x", by("exp(x) - 1 - x", "exp(x) - 1", "0", "R"), OK),
        ("1 + x <= exp(x)", by("exp(x) - 1 - x", "exp(x) - 1", "0", "R"), OK),
        ("exp(x) > 1 + x", by("exp(x) - 1 - x", "exp(x) - 1", "0", "R"), SIGNS),
        ("exp(x) <= 1 + x", by("1 + x - exp(x)", "1 - exp(x)", "0", "R"), SIGNS),
        ("exp(x) >= 2 + x", by("exp(x) - 2 - x", "exp(x) - 1", "0", "R"), SIGNS),
        (
            "exp(x) >= 2 + x",
            by("exp(x) - 1 - x", "exp(x) - 1", "0", "R"),
            "the function is not the difference of the sides",
        ),
        ("sin(x) <= x", by("x - sin(x)", "1 - cos(x)", "0", "R"), SIGNS),
        ("sin(x) <= x", by("x - sin(x)", "1 - cos(x)", "0", "[0, oo)"), "the variable may lie outside the interval"),
        ("sin(x) >= 0 where x >= 0", by("sin(x)", "1", "0", "R"), "the slope is not the derivative"),
        (
            "x - floor(x) >= 1/2 where x >= 1/2",
            by("x - floor(x) - 1/2", "1", "1/2", "R"),
            "the function may have a kink or a jump",
        ),
        ("0^x >= 1 where x >= 0", by("0^x - 1", "0", "0", "R"), "the function may have a kink or a jump"),
        ("-1/x >= 1 where x > 0", by("-1/x - 1", "1/x^2", "-1", "R"), "the function may have no value on the way"),
        ("ln(x) >= 0 where x > 0", by("ln(x)", "1/x", "0", "R"), "the function may have no value at the anchor"),
        ("x >= 1", by("x - 1", "1", "x", "R"), "the interval depends on its variable"),
        // That x ≥ 2 says nothing of the points on the way to it.
        ("x^3 - 6x >= 0 where x >= 2", by("x^3 - 6x", "3x^2 - 6", "0", "R"), SIGNS),
    ]);
}

#[test]
fn a_tail_speaks_only_of_its_end() {
    let tail = |place: &str, start: &str| Rule::Tail(symbol("x"), end(place), expr(start));
    const NEAR: &str = "the variable may not be that near the end";
    table(&[
        ("x^2 > 3x + sin(x) where x >= 8", tail("oo", "8"), OK),
        ("x^2 > 3x + sin(x) where x >= 2", tail("oo", "8"), NEAR),
        ("x^2 > 3x + sin(x) where x >= 2", tail("oo", "2"), "the signs do not give the relation"),
        ("x^3 < sin(x) where x <= -2", tail("-oo", "2"), OK),
        ("x^3 < sin(x) where x >= -2", tail("-oo", "2"), NEAR),
        ("1/x > sin(x) where 0 < x <= 1/2", tail("0+", "2"), OK),
        ("1/x > sin(x) where x != 0 and x <= 1/2", tail("0+", "2"), NEAR),
        ("y > 0 where x >= 8", tail("oo", "8"), "the tail has no bounds"),
        ("x > y where x >= 8", tail("oo", "8"), "the tail has no bounds"),
        ("x + 0*tan(x) > 0 where x >= 8", tail("oo", "8"), "a side may have no value"),
    ]);
}

fn subdivision(statement: &str, given: &str, over: &str) -> Option<Rule> {
    let found = Subdivision::new::<f64>(&condition(statement), &condition(given), as_frame(&regions(over))?, FAST, 40);
    Some(Rule::Subdivision(Arc::new(found.ok()?)))
}

#[test]
fn a_subdivision_covers_the_points_that_it_is_used_for() {
    let wave = || subdivision("x*cos(x) < 0.57", "1 = 1", "x in [0, 2]").unwrap();
    const OUTSIDE: &str = "a point may lie outside the box";
    table(&[
        ("x*cos(x) < 0.57 for x in [0, 1]", wave(), OK),
        ("x*cos(x) < 0.57 for x in [0, 7]", wave(), OUTSIDE),
        ("x*cos(x) < 0.56 for x in [0, 2]", wave(), "the subdivision is for another statement"),
        ("x < 0.8 for x in [0, 1]", subdivision("x < 0.8", "cos(x) > x", "x in [0, 1]").unwrap(), OUTSIDE),
        (
            "sqrt(x) < 2 for x in [-1, 1]",
            subdivision("sqrt(x) < 2", "1 = 1", "x in [-1, 1]").unwrap(),
            "a side may have no value",
        ),
    ]);
    for (statement, given) in
        [("x*cos(x) < 0.561", "1 = 1"), ("x < 0.7", "cos(x) > x"), ("cos(x) != x", "1 = 1"), ("x < y", "1 = 1")]
    {
        assert!(subdivision(statement, given, "x in [0, 2]").is_none(), "{statement}");
    }
}

#[test]
fn cells_are_used_for_what_they_were_cut_for() {
    let holds = |statement: &str, given: &str| {
        Tiling::of_statement(&condition(statement), &condition(given)).map(|tiling| Rule::Pieces(Arc::new(tiling)))
    };
    let value = |text: &str, given: &str| {
        Tiling::of_quantity(&quantity(text), &Context::default().assuming(&condition(given)))
            .map(|tiling| Rule::Pieces(Arc::new(tiling)))
    };
    let of = |text: &str| value(text, "1 = 1").unwrap();
    const BOUNDS: &str = "the bounds do not give the conclusion";
    table(&[
        ("relu(x) = x where x > 0", holds("relu(x) = x", "x >= 0").unwrap(), OK),
        ("relu(x) = x", holds("relu(x) = x", "x >= 0").unwrap(), "the cells were cut under other hypotheses"),
        ("relu(x) = 0 where x >= 0", holds("relu(x) = x", "x >= 0").unwrap(), "the cells are for another statement"),
        ("l1(x, x in [-1, 1]) = 1", of("l1(x, x in [-1, 1])"), OK),
        ("l1(x, x in [-1, 1]) < 1", of("l1(x, x in [-1, 1])"), BOUNDS),
        ("1 < l1(x, x in [-1, 1])", of("l1(x, x in [-1, 1])"), BOUNDS),
        ("2 < l1(x, x in [-1, 1])", of("l1(x, x in [-1, 1])"), BOUNDS),
        (
            "l1(x, x in [-1, 1]) = 1 and y > 0",
            of("l1(x, x in [-1, 1])"),
            "the conclusion is not about the quantity alone",
        ),
        ("l1(x, x in [-1, 1]) <= 1/y^2 + 1", of("l1(x, x in [-1, 1])"), "a bound may have no value"),
        ("l1(x, x in [-1, 1]) + 1 = 2", of("l1(x, x in [-1, 1])"), "the conclusion compares no quantity"),
        ("integral(x, x in [-1, 1]) = 1", of("l1(x, x in [-1, 1])"), "the cells are for another quantity"),
        (
            "sup(a*x, x in [0, 1]) = a",
            value("sup(a*x, x in [0, 1])", "a > 0").unwrap(),
            "the cells were cut under other hypotheses",
        ),
        (
            "integral(x/x, x in [-1, 1]) = 2",
            of("integral(x/x, x in [-1, 1])"),
            "the function may have no value somewhere",
        ),
        (
            "integral(1, x in [0, 1 + 0/a]) = 1",
            of("integral(1, x in [0, 1 + 0/a])"),
            "an end of the region may have no value",
        ),
        ("inf(abs(x) - 1, x in R) = -1", of("inf(abs(x) - 1, x in R)"), OK),
        ("relu(x/x) = 1", holds("relu(x/x) = 1", "1 = 1").unwrap(), "a side may have no value"),
        ("sup(x - x^2, x in [0, 1]) = 1/4", of("sup(x - x^2, x in [0, 1])"), OK),
        ("sup(x - x^2, x in [0, 1/3]) = 2/9", of("sup(x - x^2, x in [0, 1/3])"), OK),
        ("lipschitz(x^2 + abs(x), x in [-2, 1]) = 5", of("lipschitz(x^2 + abs(x), x in [-2, 1])"), OK),
        ("inf(x, x in R) = -oo", of("inf(x, x in R)"), OK),
        ("sup(ind(x = 1/3), x in [0, 1]) = 1", of("sup(ind(x = 1/3), x in [0, 1])"), OK),
        ("integral(-1, x in R) = -oo", of("integral(-1, x in R)"), OK),
        ("lipschitz(step(x), x in [-1, 0]) = oo", of("lipschitz(step(x), x in [-1, 0])"), OK),
        ("lipschitz(x*step(x) - 3y, x in R, y in R) = 4", of("lipschitz(x*step(x) - 3y, x in R, y in R)"), OK),
        ("pieces(ind(x = 0), x in R) = 2", of("pieces(ind(x = 0), x in R)"), OK),
        ("pieces(ind(x*y > 0), x in R, y in R) = 4", of("pieces(ind(x*y > 0), x in R, y in R)"), OK),
        ("pieces(relu(x) - relu(-x), x in R) = 1", of("pieces(relu(x) - relu(-x), x in R)"), OK),
    ]);
    for (statement, given) in [("relu(x) > 0", "x >= 0"), ("step(x) = 0", "x <= 0"), ("abs(sin(x)) = sin(x)", "1 = 1")]
    {
        assert!(holds(statement, given).is_err(), "{statement}");
    }
    for text in [
        "integral(x, x in R)",
        "integral(1, x in [0, 1] where x < 1/2 and x != x + 0*x)",
        "integral(1, x in [0, 1] where cos(x) > x)",
        "integral(sin(x), x in [0, 1])",
        "integral(x^2, x in [0, oo))",
        "integral(x^2, x in [0, 1] where sin(x) > 1/2)",
        "sup(x, x in {1, 2})",
        "sup(x, x in 1..2)",
        "sup(x + sup(y, y in [0, 1]), x in [0, 1])",
        "sup(x + oo, x in [0, 1])",
        "lipschitz(x^2 + step(x - 1/2), x in [0, 1])",
        "lipschitz(x^2*ind((x - 1/2)^2 > 0), x in [0, 1])",
        "sup(x^3, x in [0, 1])",
        "sup(x^2, x in [0, oo))",
        "sup(x, x in 1..3/2 + n)",
        "sup(a*x, x in [0, 1])",
        "lipschitz(x + y, x in [0, 1], y in [0, 0])",
        "lipschitz(step(x), x in [-2, 2] where abs(x) > 1)",
    ] {
        assert!(value(text, "1 = 1").is_err(), "{text}");
    }
}

#[test]
fn congruence_and_norms_need_values() {
    let same = |function: &str| Rule::Congruence(expr(function));
    table(&[
        ("l1(x, x in [0, 1]) = 1/2; integral(x, x in [0, 1]) = 1/2", same("x"), OK),
        ("l1(x, x in [-1, 1]) = 0; integral(x, x in [-1, 1]) = 0", same("x"), "the functions are not shown to agree"),
        (
            "l1(x, x in [0, 1]) = 1/2; integral(x, x in [0, 2]) = 1/2",
            same("x"),
            "no premise bounds a quantity that is needed",
        ),
        (
            "l1(x, x in [0, 1]) = 1/2; integral(x, x in [0, 1]) <= 1/2",
            same("x"),
            "the bounds do not give the conclusion",
        ),
        (
            "l1(x, x in [0, 1]) <= 1/2; 1/2 <= integral(x, x in [0, 1])",
            same("x"),
            "the bounds do not give the conclusion",
        ),
        ("l1(sin(x), x in R) >= 0", Rule::Norm, OK),
        ("l1(sin(x), x in R) > 0", Rule::Norm, "the bounds do not give the conclusion"),
        ("integral(sin(x), x in [0, 5]) >= 0", Rule::Norm, "the quantity is no norm"),
        ("l1(x, x in [0, a]) >= 0", Rule::Norm, "an interval may be empty"),
        ("l1(x, x in (0, a)) >= 0 where a >= 0", Rule::Norm, "an interval may be empty"),
        ("l1(x, x in [0, 1] where x > 2) >= 0", Rule::Norm, "the region is no box"),
        ("l1(x, x in [0, 1], y in [2, x]) >= 0", Rule::Norm, "the region is no box"),
        ("l1(x, x in [0, 1] where ln(x) < 2) >= 0", Rule::Norm, "the side condition may have no value"),
        ("l1(x, x in [-1, 1], y in [0, sqrt(x)]) >= 0", Rule::Norm, "an end of the region may have no value"),
    ]);
}

#[test]
fn an_antiderivative_has_no_pole_and_no_jump() {
    let by = |primitive: &str, ends: [&str; 2]| {
        Rule::Antiderivative(Box::new(Antiderivative { primitive: expr(primitive), ends: ends.map(expr) }))
    };
    const END: &str = "a value at an end is not that of the antiderivative";
    table(&[
        ("integral(cos(x), x in [0, pi/2]) = 1", by("sin(x)", ["0", "1"]), OK),
        ("integral(cos(x), x in [0, pi/2]) = -1", by("sin(x)", ["0", "1"]), "the bounds do not give the conclusion"),
        ("integral(cos(x), x in [0, pi]) = 1", by("sin(x)", ["0", "1"]), END),
        ("integral(sin(x), x in [0, pi/2]) = -1", by("cos(x)", ["1", "0"]), "its derivative is not the integrand"),
        ("l1(cos(x), x in [0, pi]) = 0", by("sin(x)", ["0", "0"]), "its derivative is not the integrand"),
        ("sup(cos(x), x in [0, pi]) = 0", by("sin(x)", ["0", "0"]), "the quantity is no integral"),
        (
            "integral(1, x in [0, 2]) = 0",
            by("x - floor(x)", ["0", "0"]),
            "the antiderivative may have a kink or a jump",
        ),
        (
            "integral(1/(1 + x^2), x in [-1, 1]) = -pi/2",
            by("-atan(1/x)", ["pi/4", "-pi/4"]),
            "the antiderivative may have no value somewhere",
        ),
        ("integral(1/x^2, x in [-1, 1]) = -2", by("-1/x", ["1", "-1"]), "the function may have no value somewhere"),
        ("integral(1/x^2, x in [-1, 1] where x != 0) = -2", by("-1/x", ["1", "-1"]), "the region is no interval"),
        ("integral(1, x in [0, a]) = a", by("x", ["0", "a"]), "an interval may be empty"),
        ("integral(1/x^2, x in [1, oo)) = 1", by("-1/x", ["-1", "0"]), OK),
        ("integral(1/x^2, x in [1, oo)) = 2", by("-1/x", ["-1", "1"]), END),
        ("integral(1/x^2, x in [1, oo)) = oo", by("-1/x", ["-1", "oo"]), END),
        ("integral(2x, x in [1, oo)) = oo", by("x^2", ["1", "oo"]), OK),
        ("integral(2x, x in [1, oo)) = -oo", by("x^2", ["1", "-oo"]), END),
        ("integral(2x, x in R) = 0", by("x^2", ["oo", "oo"]), "a bound may have no value"),
        ("integral(cos(x), x in [0, oo)) = 0", by("sin(x)", ["0", "0"]), END),
        ("integral(a*exp(a*x), x in [0, oo)) = -1", by("exp(a*x)", ["1", "0"]), END),
        (
            "integral(cos(x)/x - sin(x)/x^2, x in [pi, oo)) = 0",
            by("sin(x)/x", ["0", "0"]),
            "the integral may not converge absolutely",
        ),
        (
            "integral(2x*sin(1/x^2) - 2*cos(1/x^2)/x, x in (0, 1]) = sin(1)",
            by("x^2*sin(1/x^2)", ["0", "sin(1)"]),
            "the integral may not converge absolutely",
        ),
    ]);
}

#[test]
fn the_parts_of_an_integral_follow_each_other() {
    let (left, right) = ("integral(-x, x in (-1, 0))", "integral(x, x in (0, 2))");
    let parts = |texts: &[&str]| Rule::Additivity(texts.iter().map(|text| quantity(text)).collect());
    let with_shares = |text: &str| format!("{text}; {left} = 1/2; {right} = 2");
    const NEXT: &str = "a part does not start where the last one ends";
    table(&[
        (&with_shares("l1(x, x in [-1, 2]) = 5/2"), parts(&[left, right]), OK),
        (&with_shares("l1(x, x in [-1, 2]) = 3/2"), parts(&[left, right]), "the bounds do not give the conclusion"),
        (&with_shares("l1(x, x in [-1, 2]) = 2"), parts(&[right]), NEXT),
        (&with_shares("l1(x, x in [-1, 2]) = 3"), parts(&[left, left, right]), NEXT),
        (&with_shares("l1(x, x in [-1, 2]) = 1/2"), parts(&[left]), "the parts do not reach the upper end"),
        (&with_shares("integral(x, x in [-1, 2]) = 5/2"), parts(&[left, right]), "a part has another integrand"),
        ("integral(1, x in R) = 0", parts(&[]), "the parts do not reach the upper end"),
        (
            "integral(exp(-x^2), x in R) = 2; integral(exp(-x^2), x in R) = 1",
            parts(&["integral(exp(-x^2), x in R)"; 2]),
            NEXT,
        ),
        ("integral(1, x in [0, 1]) = 2; integral(1, y in [0, 1]) = 2", parts(&["integral(1, y in [0, 1])"]), NEXT),
        (
            "integral(1, x in [0, 1]) = 2; sup(1, x in [0, 1]) = 2",
            parts(&["sup(1, x in [0, 1])"]),
            "the region is no interval",
        ),
        (
            "integral(x, x in R) <= oo; integral(x, x in (-oo, 0)) <= 0; integral(x, x in (0, oo)) >= 0",
            parts(&["integral(x, x in (-oo, 0))", "integral(x, x in (0, oo))"]),
            "the integral may not exist",
        ),
    ]);
}

#[test]
fn fubini_needs_a_compact_region_or_no_negative_values() {
    let by = |inner: &str| Rule::Fubini(expr(inner));
    let premises = "integral(x*y, y in [0, 2]) = 2x for x in [0, 1]; integral(2x, x in [0, 1]) = 1";
    table(&[
        (&format!("integral(x*y, x in [0, 1], y in [0, 2]) = 1; {premises}"), by("2x"), OK),
        (
            &format!("integral(x*y, x in [0, 1], y in [0, 3]) = 1; {premises}"),
            by("2x"),
            "the inner integral is not proved",
        ),
        (&format!("integral(x*y, x in (-1, 1], y in [0, 2]) = 1; {premises}"), by("2x"), "the region is not compact"),
        (&format!("integral(x*y, x in R, y in [0, 2]) = 1; {premises}"), by("2x"), "the region is not compact"),
        (
            "integral(x*y, x in (0, 1], y in [0, 2]) = 1; integral(x*y, y in [0, 2]) = 2x for x in (0, 1]; integral(2x, x in (0, 1]) = 1",
            by("2x"),
            OK,
        ),
        (
            &format!("integral(x*y, x in [0, 1], y in [0, 2] where x < y) = 1; {premises}"),
            by("2x"),
            "the region is no interval",
        ),
        ("integral(x*y, x in [0, y], y in [0, 2]) = 1", by("2x"), "an end jumps, or depends on a later variable"),
        (
            "integral(x*y, x in [0, 1], y in [0, floor(x)]) = 1",
            by("2x"),
            "an end jumps, or depends on a later variable",
        ),
        (
            "integral(if(x + y > 0, (x - y)/(x + y)^3, 0), x in [0, 1], y in [0, 1]) = 1/2",
            by("1/(1 + x)^2"),
            "the function may jump",
        ),
        (
            "integral(x, x in [0, 1], y in [0, 2]) = y; integral(x, y in [0, 2]) = y for x in [0, 1]",
            by("y"),
            "the inner integral depends on its own variable",
        ),
    ]);
}

#[test]
fn a_change_of_variable_maps_the_interval_onto_the_other() {
    let by = |[origin, rate, factor]: [&str; 3], unit: &str| {
        Rule::Rescaling(Box::new(Rescaling {
            origin: expr(origin),
            rate: expr(rate),
            factor: expr(factor),
            unit: quantity(unit),
        }))
    };
    let (unit, own) = ("integral(exp(-x), x in [0, oo))", "integral(b*exp(-a*(x - c)), x in [c, oo))");
    table(&[
        (&format!("{own} = b/a where a > 0; {unit} = 1"), by(["c", "a", "b"], unit), OK),
        (
            &format!("{own} = b*a where a > 0; {unit} = 1"),
            by(["c", "a", "b"], unit),
            "the bounds do not give the conclusion",
        ),
        (&format!("{own} = b/a where a != 0; {unit} = 1"), by(["c", "a", "b"], unit), "the rate may not be positive"),
        (
            &format!("{own} = 1/a where a > 0; {unit} = 1"),
            by(["c", "a", "1"], unit),
            "the function is not that multiple",
        ),
        (&format!("{own} = b/a where a > 0; {unit} = 1"), by(["0", "a", "b"], unit), "the intervals do not correspond"),
        (
            &format!("{own} = b/a where a > 0; {unit} = 1"),
            by(["c", "a", "b"], "integral(exp(-x), x in [0, 1])"),
            "the intervals do not correspond",
        ),
        (
            &format!("{own} = b/a where a > 0; {unit} = 1"),
            by(["c", "a", "x"], unit),
            "the change of variable is not affine",
        ),
        (
            &format!("{own} = b/a where a > 0; {unit} = 1"),
            by(["c", "a", "b"], "sup(exp(-x), x in [0, oo))"),
            "the change of variable is not affine",
        ),
        (
            &format!("{own} = b/a where a > 0; {unit} >= 1"),
            by(["c", "a", "b"], unit),
            "the other integral is not known exactly",
        ),
    ]);
    let inversion = |place: &str, start: &str| Rule::Inversion(end(place), expr(start));
    const CORRESPOND: &str = "the intervals do not correspond";
    table(&[
        ("integral(exp(x), x in (-oo, -2]) < 1; integral(exp(-x), x in [2, oo)) <= 1/2", inversion("-oo", "2"), OK),
        (
            "integral(exp(x), x in (-oo, 2]) < 1; integral(exp(-x), x in [2, oo)) <= 1/2",
            inversion("-oo", "2"),
            CORRESPOND,
        ),
        (
            "integral(exp(x), x in [-3, -2]) < 1; integral(exp(-x), x in [2, oo)) <= 1/2",
            inversion("-oo", "2"),
            CORRESPOND,
        ),
        ("integral(1, x in (0, 1/2]) = 1/2; integral(x^-2, x in [2, oo)) = 1/2", inversion("0+", "2"), OK),
        ("integral(1, x in (0, 1/2]) = 1/2", inversion("0+", "-2"), "the new variable may not be positive"),
    ]);
}

#[test]
fn panels_are_used_for_their_own_integral() {
    let area = |functions: &[&str], over: &str| {
        let patches: Vec<_> = functions
            .iter()
            .map(|function| Patch::new(expr(function), as_frame(&regions(over)).unwrap()).with_tail())
            .collect();
        Rule::Quadrature(Arc::new(integrate(&patches, &Enclosure::zero(), 4).area.unwrap()))
    };
    let bell = || area(&["exp(-x^2)"], "x in [0, 1]");
    table(&[
        ("integral(exp(-x^2), x in [0, 1]) < 0.747", bell(), OK),
        ("integral(exp(-x^2), x in [0, 1]) < 0.746", bell(), "the bounds do not give the conclusion"),
        ("integral(exp(-x^2), x in [0, 2]) < 0.747", bell(), "a patch has another box"),
        ("integral(exp(-x^2), x in [0, oo)) < 0.747", bell(), "a patch has another box"),
        ("integral(exp(-x^2), x in [0, 1], y in [0, 2]) < 0.747", bell(), "a patch has another box"),
        ("integral(exp(x^2), x in [0, 1]) < 0.747", bell(), "the patches do not add up to the integrand"),
        ("integral(exp(-a*x^2), x in [0, 1]) < 0.747", bell(), "the integral has parameters"),
        (
            "integral(1, x in [-1, 1]) < 9",
            area(&["sqrt(x)", "1 - sqrt(x)"], "x in [-1, 1]"),
            "a patch may have no value somewhere",
        ),
        ("integral(1, x in [0, 1]) < 9", area(&["sin(y)", "1 - sin(y)"], "x in [0, 1]"), "a patch has parameters"),
        ("integral(1/sqrt(x), x in [1, oo)) = oo", area(&["1/sqrt(x)"], "x in [1, oo)"), OK),
        ("integral(0*x, x in [1, oo)) = oo", area(&["x", "-x"], "x in [1, oo)"), "the integral may not exist"),
    ]);
}

#[test]
fn a_telescope_has_the_right_ends() {
    let by = |partial: &str| Rule::Telescope(expr(partial));
    table(&[
        ("sup(2i - 1, i in 1..n) = n^2 for n in 0..oo", by("i^2"), OK),
        ("sup(2i - 1, i in 2..n) = n^2 for n in 1..oo", by("i^2"), "the bounds do not give the conclusion"),
        ("sup(2i + 1, i in 1..n) = n^2 for n in 0..oo", by("i^2"), "the terms are not the differences"),
        ("sup(2i - 1, i in 1..n) = n^2 for n in -1..oo", by("i^2"), "the ends may not be those of a range"),
        ("sup(2i - 1, i in 1..n) = n^2 where n > 1", by("i^2"), "the ends may not be those of a range"),
        ("sup(2j - 1, j in 1..n) = n^2 for n in 1..oo", by("j^2"), "the quantity is no sum"),
        ("sup(1/(i*(i - 1)), i in 1..n) = 1 for n in 1..oo", by("-1/i"), "the terms are not the differences"),
    ]);
}

#[test]
fn an_extremum_is_bounded_and_approached() {
    let by = |bound: Option<&str>, approach: Approach, value: &str| {
        Rule::Extremum(Box::new(Extremum { bound: bound.map(expr), approach, value: expr(value) }))
    };
    let (at, near) = (|text: &str| Approach::At(point(text)), |text: &str| Approach::Near(point(text)));
    const BOUNDS: &str = "the bounds do not give the conclusion";
    const OUTSIDE: &str = "the point may lie outside the region";
    table(&[
        ("sup(1 - x^2, x in R) = 1", by(Some("1"), at("x = 0"), "1"), OK),
        ("sup(1 - x^2, x in R) = 1", by(None, at("x = 0"), "1"), BOUNDS),
        ("sup(1 - x^2, x in R) = 2", by(Some("2"), at("x = 0"), "1"), BOUNDS),
        ("sup(1 - x^2, x in R) = 2", by(Some("2"), at("x = 0"), "2"), "the function has another value there"),
        ("sup(1 - x^2, x in R) = 0", by(Some("0"), at("x = 1"), "0"), "the bound is not proved"),
        ("inf(x^2, x in R) = 0", by(Some("0"), at("x = 0"), "0"), OK),
        ("inf(x^2, x in R) >= 1", by(None, at("x = 1"), "1"), BOUNDS),
        ("linf(-x^2, x in [0, 1]) = 0", by(Some("0"), at("x = 0"), "0"), "the bound is not proved"),
        ("sup(1 - x^2, x in [1, 2]) = 1", by(Some("1"), at("x = 0"), "1"), OUTSIDE),
        ("sup(1 - x^2, x in R) = 1", by(Some("1"), at("y = 0"), "1"), "the point is not one of the region"),
        ("sup(x, x in R) <= x", by(Some("x"), at("x = 0"), "0"), "the bound depends on the variables"),
        ("integral(1 - x^2, x in [0, 1]) = 1", by(Some("1"), at("x = 0"), "1"), "the quantity is no extremum"),
        ("sup(x, x in [0, 1)) = 1", by(Some("1"), near("x = 1"), "1"), OK),
        ("sup(x, x in [0, 1)) = 2", by(Some("2"), near("x = 2"), "2"), OUTSIDE),
        ("sup(floor(x), x in [0, 1)) = 1", by(Some("1"), near("x = 1"), "1"), "the function may jump"),
        ("sup(-1/x, x in [1, oo)) = 0", by(Some("0"), Approach::Towards(end("oo")), "0"), OK),
        (
            "sup(-1/x, x in [1, 2]) = 0",
            by(Some("0"), Approach::Towards(end("oo")), "0"),
            "the interval has another end",
        ),
        ("sup(-1/x, x in 1..oo) = 0; -1/x <= 0 for x in 1..oo", by(Some("0"), Approach::Towards(end("oo")), "0"), OK),
        ("sup(x, x in [a, 1]) >= 1", by(None, Approach::Towards(end("1-")), "1"), "an interval may be empty"),
        ("sup(x, x in 0..1) >= 1", by(None, Approach::Towards(end("1-")), "1"), "the region is no box"),
        ("sup(-1/x, x in [1, oo)) = 1", by(Some("1"), Approach::Towards(end("oo")), "1"), "the limit is not shown"),
        (
            "sup(sin(x), x in R) >= 1; sup(sin(x), x in [0, 2]) = 1",
            by(None, Approach::Within(regions("x in [0, 2]")), "1"),
            OK,
        ),
        (
            "sup(sin(x), x in [0, 1]) >= 1; sup(sin(x), x in [0, 2]) = 1",
            by(None, Approach::Within(regions("x in [0, 2]")), "1"),
            "the smaller region may reach outside",
        ),
        (
            "sup(sin(x), x in R) >= 2",
            by(None, Approach::Within(regions("x in [0, 2]")), "2"),
            "the extremum on the smaller region is not proved",
        ),
    ]);
    let between = |first: &str, last: &str| Rule::IntermediateValue([first, last].map(point));
    table(&[
        ("sup(ind(x = cos(x)), x in [0, 1]) = 1", between("x = 0", "x = 1"), OK),
        ("sup(ind(x = cos(x)), x in [0, 1/2]) = 1", between("x = 0", "x = 1"), OUTSIDE),
        ("sup(ind(x = cos(x)), x in [0, 1/2]) = 1", between("x = 0", "x = 1/2"), "the sides do not change their order"),
        ("sup(ind(floor(x) = 1/2), x in [0, 1]) = 1", between("x = 0", "x = 1"), "a side may jump"),
        ("sup(ind(1/x = 0), x in [-1, 1]) = 1", between("x = -1", "x = 1"), "the function may have no value somewhere"),
        ("sup(ind(n = 1/2), n in 0..1) = 1", between("n = 0", "n = 1"), "the region is no box"),
        ("sup(ind(x^2 < 0), x in [0, 1]) = 1", between("x = 0", "x = 1"), "equal sides do not make the function 1"),
        ("inf(ind(x = 0), x in [0, 1]) = 1", between("x = 0", "x = 1"), "equal sides do not make the function 1"),
        ("sup(x, x in [0, 1/2]) = 1", between("x = 0", "x = 1/2"), "the function is no comparison"),
    ]);
}

#[test]
fn a_lipschitz_constant_comes_from_all_slopes_of_a_continuous_function() {
    let by = |slopes: &[&str], steepest: &str| Rule::Gradient(all(slopes), quantity(steepest));
    let wave = "sup(abs(cos(x)), x in R)";
    const GRADIENT: &str = "the supremum is not that of the gradient";
    table(&[
        (&format!("lipschitz(sin(x), x in R) = 1; {wave} = 1"), by(&["cos(x)"], wave), OK),
        (
            &format!("lipschitz(sin(2x), x in R) = 1; {wave} = 1"),
            by(&["cos(x)"], wave),
            "a slope is not the partial derivative",
        ),
        (&format!("lipschitz(sin(x), x in [1, 2]) = 1; {wave} = 1"), by(&["cos(x)"], wave), GRADIENT),
        (
            &format!("lipschitz(sin(x) + floor(x), x in R) = 1; {wave} = 1"),
            by(&["cos(x)"], wave),
            "the function may jump",
        ),
        (
            &format!("sup(sin(x) + 5, x in R) = 1; {wave} = 1"),
            by(&["cos(x)"], wave),
            "the quantity is no Lipschitz constant",
        ),
        (
            "lipschitz(x + y, x in R, y in R) = 1; sup(1, x in R, y in R) = 1",
            by(&["1"], "sup(1, x in R, y in R)"),
            GRADIENT,
        ),
        (
            "lipschitz(x, x in [0, 0]) = 1; sup(1, x in [0, 0]) = 1",
            by(&["1"], "sup(1, x in [0, 0])"),
            "an interval may be empty",
        ),
        // At a kink the formula for the slope may be too large.
        (
            "lipschitz(abs(x), x in R) = 1; sup(abs(sign(x)), x in R) = 1",
            by(&["sign(x)"], "sup(abs(sign(x)), x in R)"),
            "the bounds do not give the conclusion",
        ),
        (
            "lipschitz(abs(x), x in R) <= 1; sup(abs(sign(x)), x in R) = 1",
            by(&["sign(x)"], "sup(abs(sign(x)), x in R)"),
            OK,
        ),
    ]);
    let secant = |first: &str, last: &str| Rule::Secant([first, last].map(point));
    let used = |constant: &str| Rule::Lipschitz(quantity(constant), [point("x = x"), point("x = y")]);
    let square = "lipschitz(x^2, x in [0, 1])";
    table(&[
        ("lipschitz(x^2, x in [0, 3]) >= 4", secant("x = 1", "x = 3"), OK),
        ("lipschitz(x^2, x in [0, 3]) > 4", secant("x = 1", "x = 3"), "the bounds do not give the conclusion"),
        ("lipschitz(x^2, x in [0, 2]) >= 4", secant("x = 1", "x = 3"), "the point may lie outside the region"),
        ("lipschitz(x^2, x in [0, 2]) >= 4", secant("x = 3", "x = 1"), "the point may lie outside the region"),
        ("lipschitz(x^2, x in [0, 3]) >= 4", secant("x = 1", "x = 1"), "a bound may have no value"),
        (
            "lipschitz(x + y, x in R, y in R) > 2",
            secant("x = 0; y = 0", "x = 1; y = 3"),
            "the bounds do not give the conclusion",
        ),
        (&format!("abs(x^2 - y^2) <= 2*abs(x - y) for x in [0, 1], y in [0, 1]; {square} <= 2"), used(square), OK),
        (
            &format!("abs(x^2 - y^2) <= abs(x - y) for x in [0, 1], y in [0, 1]; {square} <= 2"),
            used(square),
            "the constant does not give the conclusion",
        ),
        (
            &format!("abs(x^2 - y^2) <= 2*abs(x - y) for x in [0, 1], y in [0, 9]; {square} <= 2"),
            used(square),
            "the point may lie outside the region",
        ),
        (
            &format!("abs(x^2 - y^2) <= 2*abs(x - y) for x in [0, 1], y in [0, 1]; {square} >= 2"),
            used(square),
            "the constant may be infinite",
        ),
    ]);
}

#[test]
fn a_claim_is_granted_only_the_values_of_its_free_symbols() {
    assert_eq!(
        claim("sqrt(a) + ln(x) > 0 for x in [0, 1]").obligation(),
        claim("sqrt(a) + ln(x) > 0 for x in [0, 1] where a >= 0")
    );
    let fails = |text: &str, at: &str| Context::default().holds(&claim(text).failure_at(&point(at)).statement);
    assert!(fails("x < 1 for x in [0, 2] where x != 1", "x = 2"));
    for (text, at) in [
        ("x < 1 for x in [0, 2]", "x = 3"),
        ("x < 1 where x != 1", "x = 1"),
        ("1/x > 0", "x = 0"),
        ("x < 1 or x > 2", "x = 3"),
    ] {
        assert!(!fails(text, at), "{text}");
    }
}

#[test]
fn a_tangent_lies_on_the_side_that_the_bend_gives() {
    let by = |function: &str, touching: &str, argument: &str| {
        Rule::Tangent(Box::new(Tangent {
            function: expr(function),
            touching: expr(touching),
            argument: expr(argument),
        }))
    };
    const BENDS: &str = "the function is not seen to bend one way there";
    const GIVES: &str = "the tangent does not give the conclusion";
    table(&[
        ("exp(x) >= 1 + x", by("exp(t)", "0", "x"), OK),
        ("exp(x) > 1 + x", by("exp(t)", "0", "x"), GIVES),
        ("exp(x) > 1 + x where x != 0", by("exp(t)", "0", "x"), OK),
        ("exp(x) <= 1 + x", by("exp(t)", "0", "x"), GIVES),
        ("exp(sqrt(x)) >= 1 + sqrt(x)", by("exp(t)", "0", "sqrt(x)"), BENDS),
        ("ln(x) <= x - 1 where x > 0", by("ln(t)", "1", "x"), OK),
        ("ln(x) <= x - 1", by("ln(t)", "1", "x"), BENDS),
        ("x^3 >= 1 + 3*(x - 1)", by("t^3", "1", "x"), BENDS),
        ("x^3 >= -1 + 3*(x + 1) where x > 0", by("t^3", "-1", "x"), BENDS),
        ("x^p >= 1 + p*(x - 1) where x > 0 and p >= 1", by("t^p", "1", "x"), OK),
        ("x^p >= 1 + p*(x - 1) where x > 0 and p >= 0", by("t^p", "1", "x"), BENDS),
        ("x^p >= 1 + p*(x - 1) where x > 0 and 0 < p < 1", by("t^p", "1", "x"), GIVES),
        ("x^x >= x where x > 0 and t > 1", by("t^t", "1", "x"), BENDS),
        ("sin(x) >= x", by("sin(t)", "0", "x"), BENDS),
    ]);
}

#[test]
fn a_limit_exists_from_each_side_that_it_asks_for() {
    const SHOWN: &str = "the limit is not shown";
    const BOUNDS: &str = "the bounds do not give the conclusion";
    let rows = [
        ("limit(sin(x)/x, x -> 0) = 1", OK),
        ("limit(sin(x)/x, x -> 0) = 0", BOUNDS),
        ("limit(step(x), x -> 0+) = 1", OK),
        ("limit(step(x), x -> 0-) = 1", BOUNDS),
        ("limit(step(x), x -> 0) = 0", "the two sides may have different limits"),
        ("limit(sin(x), x -> oo) = 0", SHOWN),
        ("limit(x*sin(x), x -> oo) = oo", SHOWN),
        ("limit(x*ln(x), x -> 0) = 0", SHOWN),
        ("limit(sqrt(x), x -> 0-) = 0", SHOWN),
        ("limit((-1)^x/x, x -> oo) = 0", OK),
        ("limit((-1)^x, x -> oo) = 1", SHOWN),
        ("limit(sin(pi*x), x -> oo) = 0", SHOWN),
        ("limit(x*(-1)^x, x -> 0) = 0", SHOWN),
        ("limit(x!/x^x, x -> oo) = 0", OK),
        ("limit(x!*exp(x)/(x^x*sqrt(x)), x -> oo) = sqrt(2*pi)", OK),
        ("limit(x!*exp(x)/(x^x*sqrt(x)), x -> oo) = 1", BOUNDS),
        ("limit(1/(x/2)!, x -> oo) = 0", SHOWN),
        ("limit(1/(5 - x)!, x -> oo) = 0", SHOWN),
        ("limit(asin(1 + x), x -> 0+) = pi/2", SHOWN),
        ("limit(1/(x - x), x -> oo) = 0", SHOWN),
        ("limit(sin(x)^2/(x*sin(x)), x -> oo) = 0", SHOWN),
        ("limit(1/(a*x), x -> oo) = 0", SHOWN),
        ("limit(1/(a*x), x -> oo) = 0 where a < 0", OK),
        ("limit(exp(-a*x), x -> oo) = 0 where a >= 0", SHOWN),
        ("limit(sqrt(a)/x, x -> oo) = 0", SHOWN),
        ("limit(exp(-sqrt(x))*exp(x), x -> oo) = 0", SHOWN),
        ("limit(floor(1 - 1/x), x -> oo) = 1", BOUNDS),
        ("limit(x*t, x -> 1) = t", OK),
        ("sup(x, x in [0, 1]) = 1", SHOWN),
    ];
    table(&rows.map(|(text, reason)| (text, Rule::Limit, reason)));
    let elsewhere = "limit(step(x), x -> 0-) = 1; step(x) = 1 for x in {0}";
    const BEYOND: &str = "the quantity looks beyond its region";
    let rows = [
        (elsewhere, BEYOND),
        ("limit(step(x), x -> 0+) = 1; step(x) = 1 for x in (0, 1); limit(1, x -> 0+) = 1", OK),
        ("limit(step(x), x -> 0) = 1; step(x) = 1 for x in (0, 1); limit(1, x -> 0) = 1", BEYOND),
        ("limit(step(x), x -> 0-) = 1; step(x) = 1 for x in (a^2, 0); limit(1, x -> 0-) = 1", BEYOND),
        ("limit(step(5 - x), x -> oo) = 1; step(5 - x) = 1 for x in (0, 5); limit(1, x -> oo) = 1", BEYOND),
        ("limit(cos(2*pi*x), x -> oo) = 1; cos(2*pi*x) = 1 for x in 1..oo; limit(1, x -> oo) = 1", BEYOND),
    ];
    table(&rows.map(|(text, reason)| (text, Rule::Congruence(expr("1")), reason)));
}

#[test]
fn a_series_is_of_the_kind_that_is_named() {
    const KIND: &str = "the series is not of that kind";
    const BOUNDS: &str = "the bounds do not give the conclusion";
    let telescoping = |partial: &str| Rule::Series(Series::Exact(expr(partial), None));
    let power = |function: &str, argument: &str, start: u8, term: &str, partial: &str| {
        let series = Maclaurin::ALL.into_iter().find(|series| series.function.name() == function).unwrap();
        let power = PowerSeries { series, argument: expr(argument), weight: 1.into(), start, term: expr(term) };
        Rule::Series(Series::Exact(expr(partial), Some(Box::new(power))))
    };
    let (divergent, enclosed) = (|| Rule::Series(Series::Divergent), || Rule::Series(Series::Enclosed(10)));
    table(&[
        ("sum(1/2^i, i in 1..oo) = 1", telescoping("-2/2^i"), OK),
        ("sum(1/2^i, i in 0..oo) = 1", telescoping("-2/2^i"), BOUNDS),
        ("sum(1/3^i, i in 1..oo) = 1", telescoping("-2/2^i"), KIND),
        ("sum(2^i, i in 0..oo) = -1", telescoping("2^i"), BOUNDS),
        ("sum((-1)^i, i in 0..oo) = 1/2", telescoping("-(-1)^i/2"), KIND),
        ("sum(1/(i*(i + 1)), i in -3..oo) = -1/3", telescoping("-1/i"), KIND),
        ("sum(1/2^i, i in a..oo) = 2/2^a", telescoping("-2/2^i"), KIND),
        ("sum(2^i/i!, i in 0..oo) = exp(2)", power("exp", "2", 0, "2^i/i!", "0"), OK),
        ("sum(2^i/i!, i in 0..oo) = exp(1)", power("exp", "1", 0, "2^i/i!", "0"), KIND),
        ("sum(2^i/i!, i in 0..oo) = exp(1)", power("exp", "1", 0, "1/i!", "0"), KIND),
        ("sum(2^i/i!, i in 1..oo) = exp(2)", power("exp", "2", 0, "2^i/i!", "0"), KIND),
        ("sum(2^i/i!, i in 1..oo) = exp(2)", power("exp", "2", 1, "2^i/i!", "0"), BOUNDS),
        ("sum(3/i!, i in 0..oo) = exp(1)", power("exp", "1", 0, "3/i!", "0"), KIND),
        ("sum(i/i!, i in 0..oo) = exp(1)", power("exp", "1", 0, "1/i!", "-i/i!"), OK),
        ("sum((-1)^i/(i + 1), i in 0..oo) = ln(2)", power("ln", "1", 0, "(-1)^i/(i + 1)", "0"), OK),
        ("sum(2*(-2)^i/(i + 1), i in 0..oo) = ln(3)", power("ln", "2", 0, "2*(-2)^i/(i + 1)", "0"), KIND),
        ("sum(-1/(i + 1), i in 0..oo) < 0", power("ln", "-1", 0, "-1/(i + 1)", "0"), KIND),
        ("sum(1/(2*i + 1), i in 0..oo) > 0", power("atanh", "1", 0, "1/(2*i + 1)", "0"), KIND),
        ("sum(2*(-4)^i/(2*i + 1), i in 0..oo) = atan(2)", power("atan", "2", 0, "2*(-4)^i/(2*i + 1)", "0"), KIND),
        ("sum(1/i, i in 1..oo) = oo", divergent(), OK),
        ("sum(-1/i, i in 1..oo) = oo", divergent(), BOUNDS),
        ("sum(1/i^2, i in 1..oo) = oo", divergent(), KIND),
        ("sum(1/(i*ln(i)^2), i in 2..oo) = oo", divergent(), KIND),
        ("sum(sin(i)/i, i in 1..oo) = oo", divergent(), KIND),
        ("1.64 <= sum(1/i^2, i in 1..oo) <= 1.65", enclosed(), OK),
        ("sum(1/i^2, i in 1..oo) <= 1.644", enclosed(), BOUNDS),
        ("sum(1/i^2, i in 1..oo) >= 1.645", enclosed(), BOUNDS),
        ("sum(1/i, i in 1..oo) <= 100", enclosed(), KIND),
        ("sum(1/i^2, i in 20..oo) >= 0.09", enclosed(), KIND),
    ]);
}

#[test]
fn the_binomial_theorem_needs_its_own_terms() {
    let by = |a: &str, b: &str, weights: &[&str]| {
        Rule::Binomial(Binomial { bases: [expr(a), expr(b)], weights: all(weights) })
    };
    const BOUNDS: &str = "the bounds do not give the conclusion";
    table(&[
        ("sup(binom(n, i), i in 0..n) = 2^n for n in 0..oo", by("1", "1", &["1"]), OK),
        ("sup(binom(n, i), i in 1..n) = 2^n for n in 0..oo", by("1", "1", &["1"]), BOUNDS),
        (
            "sup(binom(n, i), i in 2..n) = 2^n - 1 for n in 2..oo",
            by("1", "1", &["1"]),
            "the quantity is no sum from 0 or 1",
        ),
        ("sup(binom(n, i), i in 0..n) = 3^n for n in 0..oo", by("2", "1", &["1"]), "the terms are others"),
        ("sup(binom(n + 1, i), i in 0..n) = 2^n for n in 0..oo", by("1", "1", &["1"]), "the terms are others"),
        ("sup(binom(n, i), i in 0..n) = 2^n where n > 0", by("1", "1", &["1"]), "the ends may not be those of a range"),
        ("sup(i*binom(n, i), i in 0..n) = i*2^n for n in 0..oo", by("1", "1", &["i"]), "a base or a weight varies"),
        ("sup(i*binom(n, i), i in 0..n) = n*2^(n - 1) for n in 0..oo", by("1", "1", &["0", "1"]), OK),
        ("sup(i*binom(n, i)*(-1)^i, i in 0..n) = 0 for n in 1..oo", by("-1", "1", &["0", "1"]), BOUNDS),
    ]);
}

#[test]
fn a_comparison_needs_nested_regions_and_no_negative_values() {
    const BOUNDS: &str = "the bounds do not give the conclusion";
    const NEGATIVE: &str = "a function may be negative";
    let rows = [
        ("integral(x, x in [0, 1]) <= 2", "integral(x, x in [0, 2])", "2", OK),
        ("integral(x, x in [0, 1]) >= 2", "integral(x, x in [0, 2])", "2", BOUNDS),
        ("integral(x, x in [0, 3]) <= 2", "integral(x, x in [0, 2])", "2", BOUNDS),
        ("integral(x, x in [0, 3]) >= 2", "integral(x, x in [0, 2])", "2", OK),
        ("integral(2*x, x in [0, 2]) <= 2", "integral(x, x in [0, 2])", "2", BOUNDS),
        ("integral(x, x in [0, 1]) <= 0", "integral(x, x in [-1, 1])", "0", NEGATIVE),
        ("integral(x, x in [-3, 2]) >= 2", "integral(x, x in [0, 2])", "2", NEGATIVE),
        ("integral(x, x in [a, 1]) <= 2 where a >= 0", "integral(x, x in [0, 2])", "2", "an interval may be empty"),
        (
            "integral(x/x, x in [0, 1]) <= 2",
            "integral(1, x in [0, 2])",
            "2",
            "the function may have no value somewhere",
        ),
        (
            "sup(1, i in 0..2) <= 2",
            "integral(1, i in [0, 2])",
            "2",
            "the two are not integrals or sums in the same variables",
        ),
        ("sum(1/2^i, i in 1..oo) <= 2", "sum(1/2^i, i in 0..oo)", "2", OK),
        (
            "sum(1/2^i, i in a..oo) <= 2 where a >= 0",
            "sum(1/2^i, i in 0..oo)",
            "2",
            "the ends may not be those of a range",
        ),
    ];
    for (goal, other, value, reason) in rows {
        table(&[(&format!("{goal}; {other} = {value}"), Rule::Comparison(quantity(other)), reason)]);
    }
}

#[test]
fn a_chord_needs_a_concave_function_and_both_ends() {
    let by = |function: &str, bend: &str, [from, to]: [&str; 2]| {
        let ends = [expr(from), expr(to)];
        Rule::Chord(Box::new(Chord { x: symbol("x"), function: expr(function), bend: expr(bend), ends }))
    };
    let unit = ["0", "1"];
    table(&[
        ("x^2 <= x for x in [0, 1]", by("x - x^2", "-2", unit), OK),
        ("x^2 < x for x in [0, 1]", by("x - x^2", "-2", unit), "the signs do not give the relation"),
        ("x^2 >= x for x in [0, 1]", by("x - x^2", "-2", unit), "the function is not the difference of the sides"),
        ("x^2 >= x for x in [0, 1]", by("x^2 - x", "-2", unit), "the bend is not the second derivative"),
        ("x^2 >= x for x in [0, 1]", by("x^2 - x", "2", unit), "the function may not be concave"),
        ("x^2 <= x for x in [0, 2]", by("x - x^2", "-2", unit), "the variable may lie outside the interval"),
        ("x^2 <= x for x in [0, 2]", by("x - x^2", "-2", ["0", "2"]), "the function may be negative at an end"),
        ("x^2 <= x for x in [0, 1]", by("x - x^2", "-2", ["0", "x"]), "the interval depends on its variable"),
        ("abs(x) >= 1 for x in [-1, 1]", by("abs(x) - 1", "0", ["-1", "1"]), "the function may have a kink or a jump"),
        (
            "1/x^2 <= 1 for x in [-1, 1] where x != 0",
            by("1 - 1/x^2", "-6/x^4", ["-1", "1"]),
            "the function may have no value on the way",
        ),
    ]);
}

#[test]
fn a_recursion_needs_its_base_and_its_step() {
    let by = |sum: &str, first: &str, value: &str| {
        Rule::Recursion(Box::new(Recursion {
            quantity: quantity(sum),
            n: symbol("n"),
            first: expr(first),
            value: symbol(value),
            factor: expr("1"),
        }))
    };
    const STEPS: &str = "the quantity does not take one step for each n";
    let (ones, count) = ("sup(1, i in 1..n)", |first: &str| by("sup(1, i in 1..n)", first, "q"));
    table(&[
        ("sup(1, i in 1..n) = n for n in 0..oo", count("0"), OK),
        ("sup(1, i in 1..n) = n + 1 for n in 0..oo", count("0"), "the base case is not proved"),
        ("sup(1, i in 1..n) = 2*n for n in 0..oo", count("0"), "the step from n to n + 1 is not proved"),
        ("sup(1, i in 1..n) >= 1 for n in 0..oo", count("1"), "the variable may not be an integer from the first on"),
        ("sup(1, i in 1..n) = n for n in -2..oo", count("-2"), STEPS),
        ("sup(1, i in 1..n) >= q for n in 0..oo", by(ones, "0", "q"), "the symbol for the value is taken"),
        ("sup(1, i in 1..2*n) = n for n in 0..oo", by("sup(1, i in 1..2*n)", "0", "q"), STEPS),
        ("sup(n, i in 1..n) >= 0 for n in 0..oo", by("sup(n, i in 1..n)", "0", "q"), STEPS),
        ("sup(1, i in 1..n) <= sup(x, x in R) for n in 0..oo", count("0"), "there is another quantity"),
        (
            "sup(0/(i - 5), i in 1..n) = 0 for n in 0..oo",
            by("sup(0/(i - 5), i in 1..n)", "0", "q"),
            "the next value may not exist",
        ),
        (
            "sup(0/(i - 1), i in 1..n) = 0 for n in 1..oo",
            by("sup(0/(i - 1), i in 1..n)", "1", "q"),
            "the first value may not exist",
        ),
    ]);
}

#[test]
fn a_recursion_scales_its_earlier_terms_alike() {
    const STEPS: &str = "the quantity does not take one step for each n";
    let by = |measure: Measure, terms: &str, factor: &str| {
        let quantity = Quantity { measure, ..quantity(&format!("sup({terms}, i in 1..n)")) };
        let data = Recursion { quantity, n: symbol("n"), first: expr("0"), value: symbol("q"), factor: expr(factor) };
        Rule::Recursion(Box::new(data))
    };
    let doubling = "sup(2^n/i, i in 1..n) >= 0 for n in 0..oo";
    table(&[
        ("sup(2^n, i in 1..n) = n*2^n for n in 0..oo", by(Measure::Sum, "2^n", "2"), OK),
        (doubling, by(Measure::Sum, "2^n/i", "1"), STEPS),
        (doubling, by(Measure::Sum, "2^n/i", "3"), STEPS),
        ("sup(1/i, i in 1..n) <= 1 for n in 0..oo", by(Measure::Sum, "1/i", "0"), STEPS),
        ("sup(i^n, i in 1..n) >= 0 for n in 0..oo", by(Measure::Sum, "i^n", "i"), STEPS),
        ("sup(2^n, i in 1..n) >= 0 for n in 0..oo", by(Measure::Product, "2^n", "2"), STEPS),
    ]);
}

#[test]
fn no_rule_measures_where_there_is_no_value_or_no_region() {
    const VALUE: &str = "the function may have no value somewhere";
    const EMPTY: &str = "an interval may be empty";
    let parts = |texts: &[&str]| Rule::Additivity(texts.iter().map(|text| quantity(text)).collect());
    let secant = |first: &str, last: &str| Rule::Secant([point(first), point(last)]);
    let inversion = || Rule::Inversion(end("0+"), expr("1"));
    let steepest = quantity("sup(abs(1), x in [-1, 1])");
    table(&[
        ("lipschitz(x + 0/x, x in [-1, 1]) <= 1", Rule::Gradient(all(&["1"]), steepest), VALUE),
        ("lipschitz(1/x, x in [-1, 1]) >= 1", secant("x = -1", "x = 1"), VALUE),
        ("lipschitz(x^2, x in [0, 1]) >= 5", secant("x = 0", "x = 5"), "the point may lie outside the region"),
        ("integral(0/x, x in [0, 1]) = 0; integral(0, x in (0, 1)) = 0", parts(&["integral(0, x in (0, 1))"]), VALUE),
        ("integral(0, x in [a, 1]) = 0; integral(0, x in [a, 1]) = 0", parts(&["integral(0, x in [a, 1])"]), EMPTY),
        ("integral(0, x in [0, 1]) = 0", parts(&["integral(0, x in [0, a])", "integral(0, x in [a, 1])"]), EMPTY),
        ("integral(1/sqrt(x), x in [0, 1]) = 2", inversion(), VALUE),
        ("integral(1, x in (a, 1)) = 1", inversion(), EMPTY),
        ("sup(1, i in [1, 3]) = 3", Rule::Telescope(expr("i")), "the quantity is no sum"),
    ]);
}

#[test]
fn the_triangle_inequality_is_about_its_own_terms() {
    const NO: &str = "the inequality does not give the conclusion";
    let by = |terms: &[&str]| Rule::Triangle(all(terms));
    table(&[
        ("abs(a*x + b*y) <= abs(a)*abs(x) + abs(b)*abs(y)", by(&["a*x", "b*y"]), OK),
        ("a*x - b*y <= abs(a)*abs(x) + abs(b)*abs(y)", by(&["a*x", "-b*y"]), OK),
        ("abs(a*x + b*y) < abs(a)*abs(x) + abs(b)*abs(y)", by(&["a*x", "b*y"]), NO),
        ("abs(a*x + b*y) >= abs(a)*abs(x) + abs(b)*abs(y)", by(&["a*x", "b*y"]), NO),
        ("abs(a*x + b*y) <= a*abs(x) + abs(b)*abs(y)", by(&["a*x", "b*y"]), NO),
        ("abs(ln(x) + y) <= abs(ln(x)) + abs(y)", by(&["ln(x)", "y"]), "a term may have no value"),
    ]);
}

#[test]
fn an_inverse_gives_only_angles_of_its_principal_branch() {
    const OTHER: &str = "the angle may be another one";
    let rule = |value: &str, angle: &str| Rule::Branch(expr(value), expr(angle));
    table(&[
        ("asin(sin(x)) = pi - x for x in [2, 4]", rule("asin(sin(x))", "pi - x"), OK),
        ("asin(sin(x)) = x for x in [2, 3]", rule("asin(sin(x))", "x"), OTHER),
        ("asin(sin(x)) = x for x in [6, 7]", rule("asin(sin(x))", "x"), OTHER),
        ("asin(sin(x)) = x for x in [-7, -6]", rule("asin(sin(x))", "x"), OTHER),
        ("asin(sin(x)) = -x for x in [0, 1]", rule("asin(sin(x))", "-x"), OTHER),
        ("atan(tan(x)) = x - pi for x in [2, 4]", rule("atan(tan(x))", "x - pi"), OK),
        ("atan(tan(x)) = x for x in [2, 3]", rule("atan(tan(x))", "x"), OTHER),
        ("atan(sin(x)) = x for x in [0, 1]", rule("atan(sin(x))", "x"), OTHER),
        ("acos(cos(x)) = x for x in [0, 3]", rule("acos(cos(x))", "x"), OK),
        ("acos(cos(x)) = x for x in [-1, 0]", rule("acos(cos(x))", "x"), OTHER),
        ("acos(cos(x)) = x for x in [3, 4]", rule("acos(cos(x))", "x"), OTHER),
        ("acos(cos(x)) = 2x for x in [0, 3]", rule("acos(cos(x))", "x"), "the angle does not give the conclusion"),
        ("sinh(sin(x)) = x for x in [0, 1]", rule("sinh(sin(x))", "x"), "the function is no inverse"),
    ]);
}

#[test]
fn a_power_with_a_symbol_increases_only_if_that_is_positive() {
    let rule = |function: &str, [a, b]: [&str; 2]| {
        let (arguments, values) = ([expr("a"), expr("b")], [expr(a), expr(b)]);
        Rule::Increasing(Box::new(Increasing { function: expr(function), arguments, values }))
    };
    let (power, unknown) = (rule("t^p", ["a^p", "b^p"]), "the function is not known to increase");
    table(&[
        ("a^p < b^p where 0 < a < b and b > 0 and p > 0", power.clone(), OK),
        ("a^p < b^p where 0 < a < b and b > 0 and p >= 0", power.clone(), unknown),
        ("a^p < b^p for p in 1..oo where a < b", power, "the power increases only from 0 on"),
        ("a^a < b^b where 0 < a < b and b > 0 and t > 0", rule("t^t", ["a^a", "b^b"]), unknown),
    ]);
}

#[test]
fn a_classical_value_needs_its_own_function_and_region() {
    const KIND: &str = "the quantity is of another kind";
    const OUTSIDE: &str = "a parameter may lie outside its range";
    const FUNCTION: &str = "the function is not that multiple";
    const VARIES: &str = "a parameter varies, or may have no value";
    let gamma =
        |n: &str, a: &str, weight: &str| Rule::Classical(Classical::Gamma { n: expr(n), a: expr(a) }, expr(weight));
    let beta = |m: &str, n: &str| Rule::Classical(Classical::Beta { m: expr(m), n: expr(n) }, expr("1"));
    let fourier = |a: &str| Rule::Classical(Classical::Fourier { a: expr(a), b: expr("b") }, expr("1"));
    let zeta = |m: u8, terms: Terms| Rule::Classical(Classical::Zeta { m, terms }, expr("1"));
    table(&[
        ("integral(3x^2*exp(-2x), x in [0, oo)) = 3/4", gamma("2", "2", "3"), OK),
        ("integral(3x^2*exp(-2x), x in [0, oo)) = 3/2", gamma("2", "2", "3"), "the bounds do not give the conclusion"),
        ("integral(3x^2*exp(-2x), x in [1, oo)) = 3/4", gamma("2", "2", "3"), KIND),
        ("sup(3x^2*exp(-2x), x in [0, oo)) = 3/4", gamma("2", "2", "3"), KIND),
        ("integral(x^2*exp(-2x), x in [0, oo)) = 3/4", gamma("2", "2", "3"), FUNCTION),
        ("integral(x*exp(2x), x in [0, oo)) = 1/4", gamma("1", "-2", "1"), OUTSIDE),
        ("integral(x^2*exp(-x), x in [0, oo)) = x", gamma("1", "1", "x"), VARIES),
        ("integral(x^n*exp(-x), x in (0, oo)) = n! where n > 0", gamma("n", "1", "1"), VARIES),
        ("integral(x^2*(1 - x)^3, x in [0, 1]) = 1/60", beta("2", "3"), OK),
        ("integral(x^2*(1 - x)^3, x in [0, 1]) = 1/60", beta("3", "2"), FUNCTION),
        ("integral(x^2*(1 - x)^3, x in [0, 2]) = 1/60", beta("2", "3"), KIND),
        ("integral(exp(-x^2)*cos(b*x), x in R) = sqrt(pi)*exp(-b^2/4)", fourier("1"), OK),
        ("integral(exp(-x^2)*cos(b*x), x in [0, oo)) = sqrt(pi)*exp(-b^2/4)", fourier("1"), KIND),
        ("sum(1/k^2, k in 1..oo) = pi^2/6", zeta(1, Terms::All), OK),
        ("sum(1/k^6, k in 1..oo) = pi^6/945", zeta(3, Terms::All), OK),
        ("sum(1/(2k + 1)^4, k in 0..oo) = pi^4/96", zeta(2, Terms::Odd), OK),
        ("sum((-1)^(k + 1)/k^2, k in 1..oo) = pi^2/12", zeta(1, Terms::Alternating), OK),
        ("sum(1/k^2, k in 2..oo) = pi^2/6", zeta(1, Terms::All), FUNCTION),
        ("integral(1/k^2, k in [1, oo)) = pi^2/6", zeta(1, Terms::All), KIND),
        ("sum(k/k, k in 1..oo) = 1/6", zeta(0, Terms::All), OUTSIDE),
    ]);
}

#[test]
fn a_sum_is_its_first_term_and_the_others() {
    let rows = [
        ("sum(1/k^2, k in 1..oo) <= 2; sum(1/k^2, k in 2..oo) <= 1", OK),
        ("sum(1/k^2, k in 1..oo) <= 1; sum(1/k^2, k in 2..oo) <= 1", "the bounds do not give the conclusion"),
        ("sum(1/k^2, k in 1..oo) >= 2; sum(1/k^2, k in 2..oo) <= 1", "the bounds do not give the conclusion"),
        ("sum(1/k^2, k in 1..oo) <= 3/2; sum(1/k^2, k in 3..oo) <= 1/2", "no premise bounds a quantity that is needed"),
        ("sum(1/k^2, k in 0..oo) <= 2; sum(1/k^2, k in 1..oo) <= 2", "the first term may have no value"),
        ("sup(1/k^2, k in 1..oo) >= 5/4; sup(1/k^2, k in 2..oo) >= 1/4", "the quantity is no sum"),
    ];
    table(&rows.map(|(text, reason)| (text, Rule::FirstTerm, reason)));
}
