//! Enclosures of elementary functions must hold the value that the test finds at high precision.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use rug::Rational;

use crate::program::{assert_holds, assert_overlap, confirm, eval_to, hair, power_of_ten};
use crate::random::*;
use crate::support::ends;
use crate::term::{Point, Term, number};

/// More than the rounding in the test's own evaluation.
fn rounding() -> Rational {
    power_of_ten(-70)
}

fn curve(depth: u32) -> BoxedStrategy<Term> {
    smooth(affine(1), depth)
}

/// A smooth term, or one with kinks at irrational places.
fn kinked_curve() -> impl Strategy<Value = Term> {
    let kinked = (curve(1), fraction(), select(KINKS), curve(1))
        .prop_map(|(inner, level, kink, rest)| (inner - number(level)).call(kink) + rest);
    prop_oneof![curve(2), kinked]
}

fn surface() -> impl Strategy<Value = Term> {
    (smooth(affine(2), 1), select(&["+", "*"]), curve(1)).prop_map(|(left, sign, right)| left.join(sign, right))
}

/// The highest value met in climbing from the best point of a grid. The term takes it, so the supremum is no less.
fn summit(term: &Term, region: &Region) -> Rational {
    let steps = [128, 16][region.0.len() - 1];
    let (mut best, mut place) = region.grid(steps).into_iter().map(|point| (term.at(&point), point)).max().unwrap();
    for halvings in 0..36 {
        for ((name, [start, end]), sign) in INPUTS.iter().zip(&region.0).cartesian_product([-1, 1, -1, 1]) {
            let mut next = place.clone();
            next.insert(name.to_string(), (((end.clone() - start) * sign / steps) >> halvings as u32) + &place[*name]);
            if let Some(value) = term.value(&next).filter(|value| region.contains(&next) && *value > best) {
                (best, place) = (value, next);
            }
        }
    }
    best
}

/// `quantity` must enclose the supremum of `term`.
fn assert_supremum(quantity: &str, term: &Term, region: &Region) {
    let one_input = region.0.len() == 1;
    let (lower, upper) = ends(&eval_to(quantity, if one_input { 12 } else { 6 }));
    let summit = summit(term, region);
    assert!(summit <= upper + rounding(), "{quantity} is at least {}", summit.to_f64());
    // A climb along the axes can stall on a slanted ridge, so it comes less close in two inputs.
    let shortfall = (summit.clone().abs() + 1) * power_of_ten(if one_input { -8 } else { -2 });
    assert!(lower <= shortfall + &summit, "{quantity} is about {}, not {}", summit.to_f64(), lower.to_f64());
}

/// The ends of the region, and between them the places where the term changes sign, by bisection.
fn sign_changes(term: &Term, region: &Region) -> Vec<Rational> {
    let negative = |x: &Rational| term.at_x(x) < 0;
    let grid = region.grid(128).into_iter().map(|point| point["x"].clone());
    let bisect = |(mut left, mut right): (Rational, Rational)| {
        let starts_negative = negative(&left);
        for _ in 0..80 {
            let middle = (left.clone() + &right) / 2;
            *(if negative(&middle) == starts_negative { &mut left } else { &mut right }) = middle.clone();
        }
        left
    };
    let changes = grid.tuple_windows().filter(|(left, right)| negative(left) != negative(right)).map(bisect);
    changes.chain(region.0[0].clone()).sorted().collect()
}

proptest! {
    #![proptest_config(config(6))]

    /// Doubles lose the twelfth digit of such a wave, and take only its values from MPFR. 20 digits come from MPFR alone.
    #[test]
    fn fast_waves_hold_the_integrals_of_the_precise_tier(
        wave in select(&["sin", "cos"]),
        weight in curve(1),
        start in 5..=7,
        shift in fraction(),
    ) {
        let integral = format!("integral({wave}(exp(x) + {shift}) * (4 + atan({weight})), x in [{start}, {start} + 1/7])");
        assert_overlap(&eval_to(&integral, 12), &eval_to(&integral, 20), &integral);
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn constants_are_enclosed_to_the_digits_asked(
        constant in smooth(fraction().prop_map(number), 3),
        digits in select(&[3, 12, 15, 17, 30, 50]),
    ) {
        let truth = constant.at(&Point::new());
        let value = eval_to(&constant.to_string(), digits);
        assert_holds(&value, &truth, &rounding(), &constant.to_string());
        let (lower, upper) = ends(&value);
        let size = if lower <= 0 && upper >= 0 { 1.into() } else { truth.clone().abs() };
        prop_assert!(upper - lower <= size * power_of_ten(-(digits as i32)), "{value}");
        let (below, above) = (&truth - hair(), &truth + hair());
        confirm(&[format!("claim {below} < {constant} < {above}"), format!("refute {constant} >= {above}")]);
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn ranges_hold_the_true_extrema(
        (f, region) in prop_oneof![2 => (kinked_curve(), region(1)), 1 => (surface(), region(2))],
    ) {
        assert_supremum(&format!("sup({f}, {region})"), &f, &region);
        assert_supremum(&format!("0 - inf({f}, {region})"), &f.call("-"), &region);
    }

    #[test]
    fn lipschitz_constants_hold_the_steepest_slope(
        (f, region) in prop_oneof![2 => (curve(2), region(1)), 1 => (surface(), region(2))],
    ) {
        let slope = region.inputs().iter().fold(number(0), |sum, input| sum + f.derivative(input).call("abs"));
        assert_supremum(&format!("lipschitz({f}, {region})"), &slope, &region);
    }

    #[test]
    fn the_integral_of_a_derivative_holds_the_rise(f in kinked_curve(), region in region(1), digits in select(&[6, 12, 25])) {
        let [start, end] = &region.0[0];
        let integral = format!("integral({}, {region})", f.derivative("x"));
        assert_holds(&eval_to(&integral, digits), &(f.at_x(end) - f.at_x(start)), &rounding(), &integral);
    }

    #[test]
    fn the_l1_norm_of_a_derivative_holds_the_variation(f in curve(2), region in region(1)) {
        let slope = f.derivative("x");
        let turns = sign_changes(&slope, &region);
        let variation = turns.iter().map(|x| f.at_x(x)).tuple_windows().map(|(from, to)| (to - from).abs()).sum();
        let norm = format!("l1({slope}, {region})");
        assert_holds(&eval_to(&norm, 12), &variation, &hair(), &norm);
    }

    #[test]
    fn the_integral_of_a_mixed_derivative_holds_the_mixed_difference(f in surface(), region in region(2)) {
        let truth = region.grid(1).iter().zip([1, -1, -1, 1]).map(|(corner, sign)| f.at(corner) * sign).sum();
        let integral = format!("integral({}, {region})", f.derivative("x").derivative("y"));
        assert_holds(&eval_to(&integral, 6), &truth, &rounding(), &integral);
    }

    /// A sigmoid or Gaussian has known limits, and its derivative has tails that must be bounded.
    #[test]
    fn integrals_over_a_half_line_hold_the_rise_to_the_limit(
        (scale, shift, start) in (positive(), fraction(), fraction()),
        shape in 0..4_usize,
    ) {
        let t = || number(&scale) * Term::Symbol("x") + number(&shift);
        let gaussian = || t().pow(2).call("-").call("exp");
        let shapes = [(t().call("sigmoid"), 1), (t().call("tanh"), 1), (gaussian(), 0), (gaussian() * t().call("cos"), 0)];
        let (f, limit) = &shapes[shape];
        let integral = format!("integral({}, x in [{start}, oo))", f.derivative("x"));
        assert_holds(&eval_to(&integral, 9), &(*limit - f.at_x(&start)), &rounding(), &integral);
    }
}
