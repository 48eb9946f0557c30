//! Plain interval evaluation against values at points, and affine models against exact integrals.

use itertools::{Itertools, iproduct};
use rug::ops::Pow;

use super::Patch;
use super::quadrature::integrate;
use crate::budget;
use crate::kernel::expr::{Expr, Function, Range, Symbol};
use crate::kernel::number::{Enclosure, Float, Interval, Rational, Signs, factorial, power_of_ten, ratio};
use crate::kernel::taylor::{FAST, Linear, constant, constant_signs, mean_abs_on_simplex, range};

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

fn exact(number: f64) -> Rational {
    Rational::from_f64(number).unwrap()
}

/// The mean of `|start + Σ rises·s|` over the unit cube, by inclusion and exclusion of its corners.
fn exact_mean_abs(start: f64, rises: &[f64]) -> Rational {
    let rises = rises.iter().filter(|rise| **rise != 0.0).map(|rise| exact(*rise)).collect_vec();
    let corner = |taken: Vec<&Rational>| {
        let value = exact(start) + taken.iter().copied().sum::<Rational>();
        value.clone().abs() * value.pow(rises.len() as u32) * (-1i32).pow((rises.len() - taken.len()) as u32)
    };
    let sum: Rational = rises.iter().powerset().map(corner).sum();
    sum / rises.iter().product::<Rational>() / factorial(rises.len() + 1)
}

#[track_caller]
fn assert_holds(found: &Real, truth: &Rational, what: &dyn std::fmt::Debug) {
    assert!(found.lower <= *truth && found.upper >= *truth, "{what:?}: {found:?} misses {}", truth.to_f64());
}

#[test]
fn the_mean_size_of_an_affine_function_is_enclosed_tightly() {
    let tiny = 2f64.powi(-30);
    let slopes: [&[f64]; 11] = [
        &[1.0],
        &[0.0, -2.0],
        &[1.0, 1.0],
        &[3.0, -1.0],
        &[-0.5, 2.0],
        &[1.0, tiny],
        &[1.0, -2.0, 0.75],
        &[1.0, tiny, -2.0],
        &[tiny, 1.0, tiny],
        &[1.0, 0.5, -2.0, 1.5],
        &[1.0, 0.5, 2.0, 0.25, 1.0],
    ];
    for (slopes, value) in iproduct!(slopes, (-17..=17).map(|quarters| f64::from(quarters) / 4.0)) {
        let (center, rises) = (Real::exact(value), slopes.iter().map(|slope| 2.0 * slope).collect_vec());
        let model =
            Linear { value: center, slopes: slopes.iter().copied().map(Real::exact).collect(), mean: center, odd: 0.0 };
        let found = model.mean_abs();
        assert_holds(&found, &exact_mean_abs(value - slopes.iter().sum::<f64>(), &rises), &model);
        assert!(found.width() < 1e-8, "{model:?}: {found:?}");
    }
}

#[test]
fn a_model_holds_the_mean_size_of_each_function_that_keeps_to_it() {
    let slopes: [&[[f64; 2]]; 8] = [
        &[[4.0, 4.0]],
        &[[-4.5, -3.5]],
        &[[1.0, 7.0]],
        &[[-1.0, 1.0]],
        &[[3.0, 3.0], [-1.0, -1.0]],
        &[[2.0, 2.0], [2.0, 2.0]],
        &[[4.0, 4.0], [-0.5, 0.5]],
        &[[8.0, 8.0], [0.0, 0.25]],
    ];
    let values = [[0.0, 0.0], [-0.25, 0.25], [-1.0, 0.5], [0.5, 1.5], [-1.5, -1.0], [1.0, 5.0], [-6.0, -2.0]];
    for (slopes, value) in iproduct!(slopes, values) {
        // On each half of the first axis the function takes one end of the value, and one of each slope.
        let choices = [value].iter().chain(slopes).map(|ends| ends.iter().copied().dedup().collect_vec()).collect_vec();
        let pieces = choices.into_iter().multi_cartesian_product().collect_vec();
        for (left, right) in iproduct!(&pieces, &pieces) {
            let half = |piece: &[f64], side: f64| {
                let rises = [side * piece[1]].into_iter().chain(piece[2..].iter().map(|slope| 2.0 * slope));
                exact_mean_abs(piece[0] - piece[2..].iter().sum::<f64>(), &rises.collect_vec())
            };
            let model = Linear {
                value: Real::between(value[0], value[1]),
                slopes: slopes.iter().map(|[lower, upper]| Real::between(*lower, *upper)).collect(),
                mean: Real::exact((left[0] + right[0]) / 2.0 + (right[1] - left[1]) / 4.0),
                odd: (left[0] - right[0]).abs() / 2.0,
            };
            assert_holds(&model.mean_abs(), &((half(left, -1.0) + half(right, 1.0)) / 2), &(&model, left, right));
        }
    }
}

#[test]
fn a_model_that_is_unbounded_or_has_many_variables_gives_a_crude_mean() {
    let model =
        |value, count| Linear { value, slopes: vec![Real::one(); count].into(), mean: Real::exact(-0.5), odd: 0.0 };
    assert_holds(&model(Real::exact(-0.5), 6).mean_abs(), &exact_mean_abs(-6.5, &[2.0; 6]), &6);
    assert_eq!(model(Real::entire(), 1).mean_abs(), Real::between(0.5, f64::INFINITY));
    for slope in [Real::entire(), Real::nonnegative()] {
        let steep = Linear { slopes: vec![slope].into(), ..model(Real::exact(-0.5), 1) };
        assert_eq!(steep.mean_abs(), Real::between(0.5, f64::INFINITY));
    }
    for unknown in [Real::entire(), Real::nonnegative(), -&Real::nonnegative()] {
        for (other, truth) in [(0.0, ratio(0, 1)), (1.0, ratio(1, 2)), (-1.0, ratio(1, 2))] {
            let found = mean_abs_on_simplex(&[unknown, Real::exact(other)]);
            assert_holds(&found, &truth, &(unknown, other));
            assert_eq!(found.upper, f64::INFINITY);
            let precise = [Interval::<Float>::between(unknown.lower, unknown.upper), Interval::exact(other)];
            let found = mean_abs_on_simplex(&precise);
            assert!(found.lower <= truth && found.upper == f64::INFINITY, "{precise:?}: {found:?}");
        }
    }
}

#[test]
fn the_mean_size_on_a_simplex_lies_between_those_of_its_interpolants() {
    for (values, truth) in [
        (vec![1.0, -3.0], ratio(5, 4)),
        (vec![1.0, 0.0, -1.0], ratio(1, 3)),
        (vec![1.0, 1.0, -1.0], ratio(1, 2)),
        (vec![1.0, 2.0, 0.0], ratio(1, 1)),
        (vec![0.0, 0.0], ratio(0, 1)),
    ] {
        for [below, above] in [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5], [f64::INFINITY, 0.0]] {
            let mut wide = values.iter().copied().map(Real::exact).collect_vec();
            wide[0] = Real::between(values[0] - below, values[0] + above);
            let found = mean_abs_on_simplex(&wide);
            assert_holds(&found, &truth, &wide);
            assert!(found.width() <= below + above + 1e-14, "{wide:?}: {found:?}");
        }
    }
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
