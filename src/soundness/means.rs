//! The mean size of an affine model, against exact integrals.

use itertools::{Itertools, iproduct};
use rug::ops::Pow;

use crate::kernel::number::{Float, Interval, Rational, factorial, ratio};
use crate::kernel::taylor::{Linear, mean_abs_on_simplex};

type Real = Interval<f64>;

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
    let slopes: [&[f64]; 16] = [
        &[1.0],
        &[0.0, -2.0],
        &[1.0, 1.0],
        &[3.0, -1.0],
        &[-0.5, 2.0],
        &[0.25, 2.0],
        &[1.0, tiny],
        &[1.0, -2.0, 0.75],
        &[1.0, tiny, -2.0],
        &[2.0, tiny, 1.0],
        &[tiny, 1.0, tiny],
        &[1.0, 0.5, -2.0, 1.5],
        &[1.0, -1.5, 0.5, 0.25],
        &[1.0, 0.5, 2.0, 0.25, 1.0],
        &[1.0, tiny, 0.5, 0.25, 1.0],
        &[1.0, 0.5, 0.5, 0.25, 1.0, 2.0],
    ];
    let truth = |value: f64, slopes: &[f64]| {
        exact_mean_abs(value - slopes.iter().sum::<f64>(), &slopes.iter().map(|slope| 2.0 * slope).collect_vec())
    };
    let loose = |number: f64| Real::between(number - 0.0625, number + 0.0625);
    for (slopes, value) in iproduct!(slopes, (-36..=36).map(|eighths| f64::from(eighths) / 8.0)) {
        let center = Real::exact(value);
        let model =
            Linear { value: center, slopes: slopes.iter().copied().map(Real::exact).collect(), mean: center, odd: 0.0 };
        let found = model.mean_abs();
        assert_holds(&found, &truth(value, slopes), &model);
        assert!(slopes.len() > 5 || found.width() < 1e-8, "{model:?}: {found:?}");
        // The function may lie anywhere in what is uncertain, and be steeper or flatter.
        let wider = Linear { value: loose(value), mean: loose(value), ..model.clone() };
        let steeper = Linear { slopes: slopes.iter().copied().map(loose).collect(), ..model };
        for shift in [-0.0625, 0.0625] {
            assert_holds(&wider.mean_abs(), &truth(value + shift, slopes), &wider);
            let shifted = slopes.iter().map(|slope| slope + shift * slope.signum()).collect_vec();
            assert_holds(&steeper.mean_abs(), &truth(value, &shifted), &steeper);
        }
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
        (vec![1.0, 2.0, 6.0], ratio(3, 1)),
        (vec![-1.0, 1.0, 0.0], ratio(1, 3)),
        (vec![-1.0, 3.0], ratio(5, 4)),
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
