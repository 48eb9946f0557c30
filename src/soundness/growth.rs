//! Limits whose values are known, and functions that have none.

use super::rejections::{OK, table};
use super::{expr, quantity, symbol};
use crate::kernel::growth::Growth;
use crate::kernel::proof::{Context, Rule, one_sided_limits};

/// A row is a function, where its variable goes, and the limit.
#[track_caller]
fn tend(rows: &[(&str, &str, &str)]) {
    let texts: Vec<String> =
        rows.iter().map(|(f, place, value)| format!("limit({f}, x -> {place}) = {value}")).collect();
    table(&texts.iter().map(|text| (text.as_str(), Rule::Limit, OK)).collect::<Vec<_>>());
}

#[test]
fn the_larger_scale_wins() {
    tend(&[
        ("x^3/exp(x)", "oo", "0"),
        ("ln(x)^2/sqrt(x)", "oo", "0"),
        ("x - x^2", "oo", "-oo"),
        ("(2*x + 1)^2/(3*x^2 - x)", "-oo", "4/3"),
        ("1/x", "0-", "-oo"),
        ("x*ln(x)", "0+", "0"),
        ("sqrt(4*x^2 + 1)/x", "-oo", "-2"),
        ("sin(x)/x", "oo", "0"),
        ("(x + cos(x))/x", "oo", "1"),
        ("abs(x)/x", "0-", "-1"),
        ("max(x, 2*x)/x", "-oo", "1"),
        ("step(x - x)", "oo", "1"),
        ("step(abs(x) - 2*x)", "oo", "0"),
    ]);
}

#[test]
fn functions_pass_on_their_arguments_growth() {
    tend(&[
        ("exp(2*x + 1)/exp(x)^2", "oo", "e"),
        ("exp(3*ln(x) + 1/x)/x^3", "oo", "1"),
        ("exp(-x^2)*exp(x)", "oo", "0"),
        ("exp(-sqrt(x))*x^5", "oo", "0"),
        ("exp(-sqrt(ln(x)))", "oo", "0"),
        ("2^x/3^x", "oo", "0"),
        ("0^x", "oo", "0"),
        ("x^x", "0+", "1"),
        ("(1 + 2/x)^x", "oo", "exp(2)"),
        ("ln(1 + exp(2*x))/x", "oo", "2"),
        ("ln(x^3 + 1)/ln(x)", "oo", "3"),
        ("ln(ln(x))/ln(x)", "oo", "0"),
        ("ln(2 + x)", "0", "ln(2)"),
        ("ln(1 - 2*x)/x", "0", "-2"),
        ("atan(x)", "-oo", "-pi/2"),
        ("erf(x)", "-oo", "-1"),
        ("erf(x)/x", "0", "2/sqrt(pi)"),
        ("cos(x)", "0", "1"),
        ("sin(x)", "1", "sin(1)"),
        ("tanh(x)", "-oo", "-1"),
        ("floor(2*x)/x", "oo", "2"),
        ("floor(x)", "2-", "1"),
        ("floor(x)", "2+", "2"),
        ("floor(x)", "5/2", "2"),
        ("ceil(x)", "2+", "3"),
    ]);
}

#[test]
fn terms_that_cancel_get_a_closer_look() {
    tend(&[
        ("sqrt(x^2 + x) - x", "oo", "1/2"),
        ("(sin(x) - x)/x^3", "0+", "-1/6"),
        ("(exp(x) - 1 - x)/x^2", "0-", "1/2"),
        ("ln(2*x + 1) - ln(x)", "oo", "ln(2)"),
        ("sqrt(exp(2*x) + exp(x)) - exp(x)", "oo", "1/2"),
        ("(exp(x)*cos(exp(-x)) - exp(x))*exp(x)", "oo", "-1/2"),
        ("x*(pi/2 - atan(x))", "oo", "1"),
        ("(x + 1)^2 - x^2 - 2*x", "oo", "1"),
        ("exp(x)*(exp(exp(-x)) - 1)", "oo", "1"),
    ]);
}

/// Each of these has no limit, or one that leading terms would get wrong.
#[test]
fn no_limit_is_made_up() {
    for (function, place) in [
        ("x - floor(x)", "oo"),
        ("sin(pi*x)", "oo"),
        ("cos(x)", "oo"),
        ("step(sin(x))", "oo"),
        ("sqrt(sin(x))/x", "oo"),
        ("ln(-x)/x", "oo"),
        ("(-x)^(1/2)/x", "oo"),
        ("(-x)^(-1/2)", "oo"),
        ("0^(-x)", "oo"),
        ("exp(x*sin(x))", "oo"),
        ("atan(x*sin(x))", "oo"),
        ("x", "sqrt(-1 - a^2)"),
        ("1", "1/a"),
        ("floor(a + 1/x)", "oo"),
    ] {
        let limit = quantity(&format!("limit({function}, x -> {place})"));
        assert!(one_sided_limits(&limit, &Context::default()).is_err(), "{function}");
    }
    for (function, wrong) in [
        ("exp(x^2)*exp(-2*x)", "0"),
        ("exp(sqrt(x))/x^30", "0"),
        ("exp(-sqrt(ln(x)))*x", "0"),
        ("exp(-x*sqrt(ln(x)))*exp(x*ln(x))", "0"),
        ("ln(ln(x))", "0"),
        ("x*(floor(x)/x^2 - 1/x)", "1"),
    ] {
        let found = one_sided_limits(&quantity(&format!("limit({function}, x -> oo)")), &Context::default());
        assert_ne!(found, Ok(vec![expr(wrong)]), "{function}");
    }
}

#[test]
fn only_the_index_of_a_sequence_is_an_integer() {
    let nothing = Context::default();
    let limit = |term: &str| {
        let (growth, far) = Growth::of_sequence(&expr(term), &symbol("k"), &nothing);
        growth.limit(&far)
    };
    assert_eq!(limit("(-1/2)^k"), Ok(0.into()));
    assert_eq!(limit("sin(pi*k)"), Ok(0.into()));
    assert_ne!(limit("sin(pi*a*k)"), Ok(0.into()));
    assert!(limit("(-1/2)^(k + a)").is_err());
}
