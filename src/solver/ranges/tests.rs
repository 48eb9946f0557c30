//! Plain interval evaluation against values at points.

use itertools::{Itertools, iproduct};

use super::Patch;
use super::quadrature::integrate;
use crate::budget;
use crate::kernel::expr::{Expr, Function, Range, Symbol};
use crate::kernel::number::{Enclosure, Interval, Signs, power_of_ten};
use crate::kernel::taylor::{FAST, constant, constant_signs, range};

type Real = Interval<f64>;
type Truth = fn(f64) -> f64;

fn over(expr: &Expr, x: [f64; 2], y: [f64; 2]) -> Real {
    let of = |symbol: &Symbol| if *symbol == Symbol::new("x") { x } else { y };
    range(expr, &|symbol| Real::between(of(symbol)[0], of(symbol)[1]), FAST)
}

fn symbols() -> [Expr; 2] {
    ["x", "y"].map(|name| Expr::from(&Symbol::new(name)))
}

#[test]
fn a_function_of_an_interval_has_the_range_of_its_members() {
    let [x, y] = &symbols();
    let ends = [-2.5, -1.0, -0.5, 0.0, 0.5, 1.0, 2.5];
    let rows: [(Expr, Truth); 14] = [
        (x.apply(Function::Relu), |x| x.max(0.0)),
        (x.abs(), f64::abs),
        (x.apply(Function::Step), |x| f64::from(x >= 0.0)),
        (x.apply(Function::Sign), |x| f64::from(x > 0.0) - f64::from(x < 0.0)),
        (x.apply(Function::Floor), f64::floor),
        (x.apply(Function::Ceil), f64::ceil),
        ((x / &3.into()).apply(Function::Acos), |x| (x / 3.0).acos()),
        ((x / &2.into()).apply(Function::Tan), |x| (x / 2.0).tan()),
        ((x + &3.into()).pow(&Expr::ratio(1, 3)), |x| (x + 3.0).cbrt()),
        (x.larger(y), |x| x.max(0.5)),
        (x.smaller(y), |x| x.min(0.5)),
        (x.at_most(y), |x| f64::from(x <= 0.5)),
        (x.at_most(y).select(&3.into(), &7.into()), |x| if x <= 0.5 { 3.0 } else { 7.0 }),
        ((x + &3.into()).pow(&(-2).into()), |x| (x + 3.0).powi(-2)),
    ];
    for ((expr, value), lower, upper) in iproduct!(&rows, ends, ends).filter(|(_, lower, upper)| lower <= upper) {
        let found = over(expr, [lower, upper], [0.5; 2]);
        let values = ends.into_iter().filter(|end| (lower..=upper).contains(end)).map(value);
        let (least, most) = values.minmax().into_option().unwrap();
        assert!(found.lower <= least + 1e-12 && most - 1e-12 <= found.upper, "{expr} on {lower}..{upper}: {found:?}");
        assert!(lower < upper || found.width() < 1e-12, "{expr} at {lower}: {found:?}");
    }
    let found = over(&x.apply(Function::Factorial), [3.0, 20.0], [0.0; 2]);
    assert!(found.lower <= 6.0 && found.upper >= 2.4e18, "{found:?}");
}

#[test]
fn a_negative_base_has_powers_of_both_signs_where_the_exponent_may_be_whole() {
    let [x, y] = &symbols();
    let (bases, exponents) = ([[-2.0, -2.0], [-2.0, 1.0]], [[3.0, 3.0], [2.5, 3.0], [3.0, 3.5], [2.5, 3.5]]);
    for (base, exponent) in iproduct!(bases, exponents) {
        assert!(over(&x.pow(y), base, exponent).lower <= -8.0, "{base:?}, {exponent:?}");
    }
    assert!(over(&x.pow(y), [-2.0, 1.0], [2.0, 2.0]).upper >= 4.0);
    for (base, exponent) in [([0.0, 2.0], [2.0, 3.0]), ([-2.0, 1.0], [2.25, 2.75])] {
        assert_eq!(over(&x.pow(y), base, exponent).signs(), Signs::NONNEGATIVE);
    }
}

#[test]
fn a_constant_that_cancels_is_enclosed_with_more_precision() {
    // e^t − 1 lies between t and t + t².
    let tiny = power_of_ten(-400);
    let growth = &Expr::from(tiny.clone()).apply(Function::Exp) - &1.into();
    let found = constant(&growth, 10);
    let truth = Enclosure::new(tiny.clone(), tiny.clone().square() + tiny);
    assert!(found.is_sharp(10) && found.lower <= truth.upper && truth.lower <= found.upper, "{found:?}");
    assert_eq!(constant_signs(&growth, || false), Signs::POSITIVE);
    let zero = &Expr::from(2).sqrt().apply(Function::Ln) - &(&Expr::from(2).apply(Function::Ln) / &2.into());
    assert_eq!(constant_signs(&zero, || true), Signs::ZERO);
}

#[test]
fn an_integral_is_enclosed_wherever_the_budget_ends() {
    let x = Symbol::new("x");
    let patch = Patch::new(Expr::from(&x).apply(Function::Cos), vec![(x, Range::unit())]);
    let truth = constant(&(&Expr::from(1).apply(Function::Sin) * &2.into()), 30);
    for steps in (0..14).map(|power| 1 << power) {
        let work = || integrate(&[patch.clone(), patch.clone()], &Enclosure::zero(), 12).sum;
        let sum = budget::separately(steps, work).0;
        assert!(sum.lower <= truth.upper && truth.lower <= sum.upper, "with {steps} steps");
    }
}
