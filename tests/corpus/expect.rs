//! The right side of a row, held against the program's answer.

use itertools::Itertools;
use rug::Rational;
use serde_json::Value;

use crate::input::Answer;
use crate::support::rational;

pub fn holds(expectation: &str, answer: &Answer) -> bool {
    let Some((path, relation, wanted)) = expectation.splitn(3, ' ').collect_tuple() else {
        return expectation.split('|').contains(answer.end.as_str());
    };
    let found = if path == "error" { &answer.document } else { member(&answer.document, path) };
    match relation {
        "=" => spelled(found) == wanted,
        "has" => spelled(found).contains(wanted),
        "~" => encloses(found, wanted),
        _ => panic!("{relation} is none of =, has and ~"),
    }
}

/// A path such as `claims.0.left`. In a list, an `id` may stand for the position.
fn member<'a>(document: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(document, |value, name| match (value.as_array(), name.parse::<usize>()) {
        (Some(_), Ok(position)) => &value[position],
        (Some(items), _) => items.iter().find(|item| item["id"] == name).unwrap_or(&Value::Null),
        (None, _) => &value[name],
    })
}

/// A value by its exact form, and a list of cases as `when: value; when: value`.
fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(members) if members.contains_key("exact") => spelled(&value["exact"]),
        Value::Object(members) => {
            let is_shown = |name: &&String| !["steps", "trusted"].contains(&name.as_str());
            members.keys().filter(is_shown).map(|name| spelled(&members[name])).join(": ")
        }
        Value::Array(items) => items.iter().map(spelled).join("; "),
        other => other.to_string(),
    }
}

/// `TRUTH` or `TRUTH to DIGITS`. A truth with a decimal point may be off by one in its last place.
fn encloses(value: &Value, wanted: &str) -> bool {
    let (truth, digits) = wanted.split_once(" to ").map_or((wanted, None), |(truth, digits)| (truth, Some(digits)));
    let slack = if truth.contains('.') { last_place(truth) } else { Rational::new() };
    let truth = rational(truth);
    let (Some(lower), Some(upper)) = (value["lower"].as_str(), value["upper"].as_str()) else { return false };
    let is_above_lower = lower == "-inf" || (lower != "inf" && rational(lower) <= truth.clone() + &slack);
    let is_below_upper = upper == "inf" || (upper != "-inf" && truth.clone() - &slack <= rational(upper));
    let is_narrow = digits.is_none_or(|digits| {
        let size = if truth.is_zero() { 1.into() } else { truth.abs() };
        let is_finite = !lower.ends_with("inf") && !upper.ends_with("inf");
        is_finite && rational(upper) - rational(lower) <= size * rational(&format!("1e-{digits}"))
    });
    is_above_lower && is_below_upper && is_narrow
}

fn last_place(decimal: &str) -> Rational {
    let (mantissa, exponent) = decimal.split_once('e').unwrap_or((decimal, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, places)| places.len());
    rational(&format!("1e{exponent}")) * rational(&format!("1e-{places}"))
}
