//! Questions to the program, and checks on its answers.

use itertools::Itertools;
use rug::Rational;
use rug::ops::Pow;
use serde_json::Value;

use crate::support::{ends, json, rational};
use crate::term::Point;

pub fn power_of_ten(exponent: i32) -> Rational {
    Rational::from(10).pow(exponent)
}

/// How far a true claim is moved to make it false: far less than floating point can see.
pub fn hair() -> Rational {
    power_of_ten(-30)
}

pub fn eval(text: &str) -> Value {
    eval_to(text, 12)
}

/// A value, which must reach the digits asked for.
pub fn eval_to(text: &str, digits: u32) -> Value {
    let mut document = json(&["eval", "--digits", &digits.to_string(), text]);
    assert_eq!(document["verdict"], "proved", "{text} to {digits} digits: {document}");
    document["value"].take()
}

/// The judgements of the claims in `statements`, in order.
pub fn check(statements: &[String]) -> Vec<Value> {
    let document = json(&["check", "-e", &statements.join("; ")]);
    document["claims"].as_array().expect("a list of claims").clone()
}

/// Every `claim` must be proved and every `refute` refuted.
pub fn confirm(statements: &[String]) -> Vec<Value> {
    let claims = check(statements);
    let (definitions, asserted): (Vec<_>, Vec<_>) = statements.iter().partition(|text| text.starts_with("let "));
    for (claim, text) in claims.iter().zip_eq(asserted) {
        let expected = if text.starts_with("claim ") { "proved" } else { "refuted" };
        assert_eq!(claim["verdict"], expected, "{}; {text}", definitions.iter().join("; "));
    }
    claims
}

/// Statements that pin `quantity` to `value`, and deny that it is a hair more or less.
pub fn pinned(quantity: &str, value: &Rational) -> [String; 3] {
    [
        format!("claim {quantity} = {value}"),
        format!("refute {quantity} <= {}", value - hair()),
        format!("refute {quantity} >= {}", value + hair()),
    ]
}

pub fn definitions(values: &Point) -> Vec<String> {
    values.iter().map(|(name, value)| format!("let {name} = {value}")).collect()
}

/// `prove`, with options written as on a command line.
pub fn prove(target: &str, options: &str) -> Value {
    json(&["prove", target].into_iter().chain(options.split_whitespace()).collect_vec())
}

/// One claim of a `prove` document.
pub fn claim<'a>(document: &'a Value, id: &str) -> &'a Value {
    let claims = document["claims"].as_array().expect("a list of claims");
    claims.iter().find(|claim| claim["id"] == id).unwrap_or_else(|| panic!("no claim {id} in {document}"))
}

pub fn witness(claim: &Value) -> Vec<Point> {
    let read = |point: &Value| {
        let coordinates = point.as_object().expect("a point").iter();
        coordinates.map(|(name, value)| (name.clone(), rational(value.as_str().expect("a coordinate")))).collect()
    };
    claim["witness"].as_array().unwrap_or_else(|| panic!("no witness in {claim}")).iter().map(read).collect()
}

/// The distance in the sup norm.
pub fn distance(from: &Point, to: &Point) -> Rational {
    from.iter().map(|(name, value)| (value.clone() - &to[name]).abs()).max().expect("a coordinate")
}

/// The enclosure must hold `truth`, which the test itself knows only to within `error`.
pub fn assert_holds(value: &Value, truth: &Rational, error: &Rational, what: &str) {
    let (lower, upper) = ends(value);
    assert!(lower - error <= *truth && *truth <= upper + error, "{what} is {}, not {value}", truth.to_f64());
}

/// Two enclosures of one number must share a point.
pub fn assert_overlap(left: &Value, right: &Value, what: &str) {
    let (first, second) = (ends(left), ends(right));
    assert!(first.0 <= second.1 && second.0 <= first.1, "{what} is both {left} and {right}");
}
