//! Enclosures hold the true value where rounding, a pole or a kink leaves them no slack.

use super::{expr, symbol};
use crate::kernel::limit::toward;
use crate::kernel::number::{Interval, Signs};
use crate::kernel::taylor::{self, FAST, Side, Smoothness, Tail, Taylor};

fn form(text: &str) -> Taylor<f64> {
    Taylor::new(&expr(text), &[symbol("x")], 4, FAST)
}

fn side(lower: f64, upper: f64) -> [Side<f64>; 1] {
    [Side::new(Interval::exact(lower), Interval::exact(upper))]
}

fn tail(text: &str, start: (f64, f64)) -> Option<Tail<f64>> {
    Tail::new(&expr(text), &Interval::between(start.0, start.1), FAST)
}

#[test]
fn a_tail_may_start_anywhere_in_the_enclosure_of_its_start() {
    assert!(tail("t", (0.5, 2.0)).is_none());
    assert!(tail("t", (2.0, 3.0)).unwrap().range().lower <= 2.0);
}

#[test]
fn a_falling_power_does_not_tame_poles() {
    assert!(tail("sin(t)/t", (1.0, 1.0)).unwrap().tends_to_zero());
    assert!(!tail("tan(t)/t", (1.0, 1.0)).unwrap().tends_to_zero());
}

#[test]
fn the_tangent_is_rough_across_a_pole() {
    assert_eq!(form("tan(x)").expand(&side(0.0, 1.0)).unwrap().smoothness, Smoothness::Analytic);
    assert_eq!(form("tan(x)").expand(&side(1.0, 2.0)).unwrap().smoothness, Smoothness::Rough);
}

#[test]
fn a_kink_that_may_lie_at_the_centre_has_no_polynomial() {
    let thirds = [Side::new(Interval::exact(0.0), Interval::exact(2.0).over(3))];
    assert!(form("max((x - 1/3)^2, 0)").polynomial_mean(&side(1.0, 2.0)).unwrap().is_some());
    assert!(form("max((x - 1/3)^2, 0)").polynomial_mean(&thirds).unwrap().is_none());
}

#[test]
fn a_factorial_has_no_taylor_polynomial() {
    let t = symbol("t");
    let at_start = toward(&expr("(5/t)!"), &t, &1.into()).with(&t, &1.into());
    assert!(taylor::constant(&(&at_start - &120.into()), 8).signs().meets(Signs::ZERO), "{at_start}");
}
