//! Where each operation has a value.

use super::{expr, point};
use crate::kernel::proof::Context;

#[test]
fn an_operation_has_a_value_exactly_on_its_domain() {
    // An expression, the values of x at which it has one, and those at which it has none.
    let rows: &[(&str, &[&str], &[&str])] = &[
        ("1/x", &["-1", "1"], &["0"]),
        ("1/(x*(x - 1)^2)", &["-1", "2"], &["0", "1"]),
        ("1/abs(x)", &["-1"], &["0"]),
        ("1/0^x", &["0"], &["1", "-1"]),
        ("1/exp(1/x)", &["1"], &["0"]),
        ("1/ind(x > 0)", &["1"], &["0"]),
        ("ind(x > 0)^(1/2)", &["0", "1"], &[]),
        ("(1/x)^2", &["-1"], &["0"]),
        ("sqrt(x)", &["0", "2"], &["-1"]),
        ("x^(-1/2)", &["2"], &["0", "-1"]),
        ("x^x", &["1/2", "0", "-2"], &["-1/2"]),
        ("(x + 1)^x", &["-2"], &["-1"]),
        ("ln(x)", &["1/2"], &["0", "-1"]),
        ("tan(x)", &["0"], &["pi/2"]),
        ("asin(x)", &["-1", "1"], &["-3/2", "3/2"]),
        ("acos(x)", &["-1", "1"], &["-3/2", "3/2"]),
        ("atanh(x)", &["-1/2"], &["-1", "1"]),
        ("acosh(x)", &["1"], &["1/2"]),
        ("x!", &["0", "3"], &["-1", "1/2"]),
        ("if(x > 0, ln(x), 1/(x + 1))", &["1", "0"], &["-1"]),
        ("if(x > 0, 1/(x - 1), 0)", &["0"], &["1"]),
        ("if(1/x > 0, 1, 2)", &["1"], &["0"]),
        ("integral(t, t in [0, x])", &["0", "1"], &["-1"]),
        ("sup(t, t in (0, x])", &["1"], &["0"]),
        ("sup(t, t in [0, x))", &["1"], &["0"]),
        ("sup(t, t in [0, 1/x])", &["1"], &["0"]),
        ("sup(t/x, t in [0, 1])", &["1"], &["0"]),
        ("sup(i, i in 1..x)", &["0", "2"], &["-1", "1/2"]),
        ("limit(1/(t*x), t -> 0+)", &["1"], &["0"]),
        ("sum(1/(x*i^2), i in 1..oo)", &["1"], &["0"]),
    ];
    for (text, inside, outside) in rows {
        let defined = expr(text).defined();
        for (values, expected) in [(inside, true), (outside, false)] {
            for value in *values {
                let found = Context::default().truth(&defined.at(&point(&format!("x = {value}"))));
                assert_eq!(found, Some(expected), "{text} at {value}");
            }
        }
    }
}

#[test]
fn a_quantity_needs_values_throughout_a_region_that_has_a_point() {
    for text in [
        "sup(1/t, t in [-1, 1])",
        "sup(t, t in [0, 1] where t > 2)",
        "sup(s, t in [-1, 1], s in [0, sqrt(t)])",
        "sup(1/(i - 2), i in 1..n)",
    ] {
        assert_ne!(Context::default().truth(&expr(text).defined().at(&point("n = 3"))), Some(true), "{text}");
    }
}
