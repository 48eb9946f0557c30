//! Grids with too many cells to visit, and integrals that strain doubles, at the default budget.

use rug::Float;
use serde_json::Value;

use crate::harness::{assert_encloses, eval, prove};
use crate::support::{ends, json, rational};

#[track_caller]
fn assert_digits(value: &Value, digits: u32) {
    let (lower, upper) = ends(value);
    assert!(upper - &lower <= lower * rational(&format!("1e-{digits}")), "{value} lacks {digits} digits");
}

fn number(text: &str) -> Float {
    Float::with_val(200, rational(text))
}

#[test]
fn a_million_cells_give_three_digits() {
    let quantities = &prove("sin(pi*x)*y", "--eps 1/10 --cells 1000 --gamma 1e-6")["quantities"];
    // From a quadrature over every cell, which is good to these digits.
    assert_encloses(&quantities["total_l1"], &number("3.2722e-4"), 3);
}

#[test]
fn the_size_of_the_grid_does_not_limit_the_digits() {
    let choices = ["", "--sample corner", "--pulse outer", "--sample corner --pulse outer"];
    for (target, cells) in [("exp(x)", "10^9"), ("exp(x*y) - 2*y", "10^5")] {
        for choice in choices {
            let quantities = &prove(target, &format!("--eps 1/10 --cells {cells} {choice}"))["quantities"];
            ["alpha_sum", "grid_l1", "network_l1", "total_l1"]
                .iter()
                .for_each(|name| assert_digits(&quantities[name], 3));
        }
    }
}

#[test]
fn fine_grids_in_three_and_four_inputs_are_measured() {
    assert_digits(&prove("sin(x + y)*exp(z)", "--eps 1/10 --cells 1000 --gamma 1e-7")["quantities"]["total_l1"], 2);
    for pulse in ["shifted", "outer"] {
        let flags = format!("--eps 1/10 --cells 1000 --gamma 1e-7 --pulse {pulse}");
        assert_digits(&prove("x1*x2 + exp(x3) + x4", &flags)["quantities"]["total_l1"], 1);
    }
}

#[test]
fn a_wave_of_a_thousand_turns_is_integrated() {
    let value = &eval("integral(sin(x + exp(x)), x in [0, 8])")["value"];
    assert_encloses(value, &number("0.34740017265724780787951"), 12);
}

#[test]
fn an_integral_beyond_the_doubles_is_enclosed() {
    let (lower, upper) = ends(&json(&["eval", "--digits", "30", "integral(exp(sin(x)), x in [-3, -2])"])["value"]);
    let truth = Float::with_val(200, 720).exp() * (lower + upper) / 2;
    assert_encloses(&eval("integral(exp(720 + sin(x)), x in [-3, -2])")["value"], &truth, 12);
}

#[test]
fn rounding_around_a_flat_zero_does_not_use_up_the_budget() {
    let text = "l1(exp(x) - 1 - x - x^2/2, x in [-1/3, 1/2])";
    assert_digits(&json(&["eval", "--digits", "25", "--budget", "20", text])["value"], 25);
}
