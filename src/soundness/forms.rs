//! A normal form has the value of its expression, wherever that has one.

use itertools::Itertools;

use super::{condition, expr};
use crate::kernel::expr::{Expr, Point};
use crate::kernel::number::Signs;
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::Context;
use crate::kernel::taylor;

/// Compares both kinds of form with the expression by enclosures, at each point of a grid that meets the hypothesis.
#[track_caller]
fn keep_their_values(given: &str, texts: &[&str]) {
    let (given, nothing) = (condition(given), Context::default());
    let context = nothing.assuming(&given);
    let grid = ["-2", "-1/3", "0", "1/2", "1", "3"].map(expr);
    for text in texts {
        let original = expr(text);
        let form = context.form(&original).expect(text);
        let symbols = original.symbols().iter().chain(given.symbols()).unique().cloned().collect_vec();
        let points = symbols.iter().map(|_| grid.clone()).multi_cartesian_product();
        let points = points.map(|values| symbols.iter().cloned().zip(values).collect::<Point>());
        let points =
            points.filter(|at| nothing.holds(&given.at(at)) && nothing.is_real(&original.at(at))).collect_vec();
        assert!(!points.is_empty(), "{text} has no value on the grid");
        for (at, form) in points.iter().cartesian_product([form.to_expr(), form.reduced().to_expr()].iter().dedup()) {
            let [truth, found] = [&original, form].map(|side: &Expr| taylor::constant(&side.at(at), 8));
            let agrees = nothing.is_real(&form.at(at)) && (&truth - &found).signs().meets(Signs::ZERO);
            assert!(agrees, "{text} is not {form} at {at:?}");
        }
    }
}

#[test]
fn roots_keep_their_signs() {
    keep_their_values(
        "1 = 1",
        &[
            "sqrt(x^2)",
            "sqrt(12*x^3)",
            "sqrt(-8*x)",
            "sqrt(x*y)",
            "sqrt(x^2*y)",
            "sqrt(x/y)",
            "sqrt(x/y^3)",
            "sqrt(-x^2)",
            "sqrt(x^4/18)",
            "x^(-3/2)",
            "(x^2)^(1/3)",
            "sqrt(exp(3*x))",
            "sqrt(x)^3",
            "abs(x)^3",
            "abs(x)^2",
            "abs(-2*x^3*y^2)",
            "sqrt(2003^4)",
            "sqrt(2/2003^2)",
            "1/(1 + sqrt(2))",
            "1/(x + sqrt(4*x^2))",
            "1/(sqrt(2) + sqrt(3))",
            "1/(sqrt(2)*x + sqrt(2)*abs(x))",
            "1/(sqrt(x) + sqrt(2*x - 1))",
            "sqrt(1/x + 1)^2",
            "abs(1/x + y)^2",
            "x^(1/3)*x^(1/2)",
        ],
    );
    keep_their_values("x <= 0", &["sqrt(x*y)", "sqrt(x^2*y)", "sqrt(-x^3)", "abs(x^3)", "sqrt(x*(x - 1))"]);
    keep_their_values("x < 0", &["sqrt(x*y)", "sqrt(y/x)", "sqrt(x^2*y)"]);
    keep_their_values("x > 0", &["sqrt(x*y)", "sqrt(-x*y)"]);
    keep_their_values("x >= 0", &["sqrt(x*y)", "sqrt(x^3*(y - 1))", "sqrt(-x)"]);
}

#[test]
fn powers_and_logarithms_keep_to_their_domains() {
    keep_their_values(
        "1 = 1",
        &[
            "x^(y + 2)",
            "x^(y - 1)",
            "0^x",
            "1^x",
            "6^(x + 1)",
            "(-2)^x",
            "(-1)^(x + 1)",
            "exp(2*ln(x) - y)",
            "exp(x - ln(y)/2)",
            "exp(x)^2*exp(-y)",
            "exp(ln(x)^2)",
            "ln(x^2)",
            "ln(x*y)",
            "ln(-12*x/y)",
            "ln(sqrt(x))",
            "ln(exp(x)/18)",
            "ln(x^y)",
            "sinh(x)",
            "cosh(x)",
            "tanh(x)",
            "asinh(x)",
            "acosh(x)",
            "atanh(x)",
            "sigmoid(x)",
            "softplus(x)",
            "erf(-x)",
            "erf(x)",
        ],
    );
    keep_their_values("x < 0", &["ln(x^2)", "ln(x*y)", "ln(-x^3)", "x^y"]);
    keep_their_values("x = 0", &["x^y", "x^(y^2 + 1)", "x^(y^2)"]);
    keep_their_values("y >= 0", &["x^(y + 2)", "x^(y + 1/2)", "x^(y - 1)"]);
    keep_their_values("x >= 0", &["ln(x^y)"]);
    keep_their_values("x > 0", &["x^y", "ln(x^(2/3))", "ln(x*y^2)"]);
}

#[test]
fn whole_numbers_leave_floors_and_signs() {
    keep_their_values(
        "x = floor(x)",
        &[
            "floor(x + y + 3/2)",
            "floor(x/2)",
            "floor(x*y)",
            "ceil(y - 2*x)",
            "(-1)^(3*x + 1)",
            "(-1)^(2*x + y)",
            "((-1)^x)^3",
            "((-1)^x)^2",
            "(-3)^(x + 1)",
            "sin(pi*x + y)",
            "cos(pi*x/2)",
            "(x + 2)!/x!",
            "(2*x)!/x!",
        ],
    );
    keep_their_values("0 <= x <= 1", &["floor(x)", "ceil(x)", "floor(x/2 + 1)", "floor(-x)", "floor(exp(x))"]);
    keep_their_values("1 <= x < 2", &["floor(x)", "floor(x + 1)"]);
    keep_their_values("0 <= x < 1", &["floor(x)", "floor(2*x)", "ceil(-x)"]);
    keep_their_values(
        "1 = 1",
        &["floor(x + floor(y))", "floor(sin(x) + y)", "if(x > 0, ln(x), 1)", "max(2*x, y)", "step(x^2)"],
    );
}

#[test]
fn waves_keep_their_phases() {
    let angles = [1, 5, 6, 10, 15, 18, 20, 25, 30, 40, 75, 100, -7].map(|sixtieths| format!("{sixtieths}*pi/60"));
    let waves = angles.iter().flat_map(|angle| [format!("sin({angle})"), format!("cos(x - ({angle}))")]).collect_vec();
    keep_their_values("1 = 1", &waves.iter().map(String::as_str).collect_vec());
    keep_their_values(
        "1 = 1",
        &[
            "sin(x)^3",
            "sin(x)*cos(y)",
            "sin(x)*sin(y)",
            "cos(x)^2",
            "sin(1/x)",
            "tan(-x)",
            "sin(2*asin(x) + y)",
            "cos(atan(x) - asin(y))",
            "sin(-2*atan(x))",
            "sin(asin(x)/2)",
            "sin(asin(x)^2)",
            "acos(x)",
            "asin(-x)",
            "atan(-x)",
            "asin(-1/2)",
            "atan(sqrt(3))",
            "atan(1/2)",
            "asin(1)",
            "sin(pi/7)",
            "sin(pi/120)",
            "sin(pi*x)",
        ],
    );
}

#[test]
fn large_powers_of_a_sum_are_merged() {
    let sum = expr("x + y + 1");
    let powers = &Poly::power_of(&sum, 41) - &(&Poly::power_of(&sum, 40) * &Form::read(&sum).numerator());
    assert!(powers.reduced().is_zero());
    let expected = &Poly::power_of(&sum, 40) * &Form::read(&expr("x + y + 2")).numerator();
    assert_eq!((&Poly::power_of(&sum, 41) + &Poly::power_of(&sum, 40)).reduced(), expected.into());
}

#[test]
fn a_squared_root_keeps_its_denominator() {
    assert_eq!(Poly::power_of(&expr("sqrt(1/x + 1)"), 2).reduced(), Form::read(&expr("1/x + 1")));
}

#[test]
fn what_is_no_number_has_no_form() {
    for text in ["oo - oo", "sup(x, x in R) - sup(x, x in R)", "1/(x - x)", "ln(x - x)", "ln(x - x - 1)"] {
        assert!(Context::default().form(&expr(text)).is_err(), "{text}");
    }
}
