//! Elementary functions of intervals, against MPFR at a far higher precision.

use itertools::{Itertools, iproduct};
use rug::float::Constant;
use rug::ops::Pow;

use super::{BITS, OO, Tier, assert_holds, assert_range, members, real, spans};
use crate::kernel::number::Float;
use crate::kernel::number::end::Monotone;
use crate::kernel::number::interval::Interval;

const ENDS: [f64; 14] = [-OO, -30.0, -2.5, -1.0, -0.9, -0.3, 0.0, 0.2, 0.7, 1.0, 1.3, 2.0, 30.0, OO];

type Truth = fn(Float) -> Float;

fn check_functions<E: Tier>() {
    let monotone: [(Monotone, Truth); 11] = [
        (Monotone::Sqrt, Float::sqrt),
        (Monotone::Exp, Float::exp),
        (Monotone::Ln, Float::ln),
        (Monotone::Ln1p, Float::ln_1p),
        (Monotone::Asin, Float::asin),
        (Monotone::Atan, Float::atan),
        (Monotone::Sinh, Float::sinh),
        (Monotone::Tanh, Float::tanh),
        (Monotone::Asinh, Float::asinh),
        (Monotone::Acosh, Float::acosh),
        (Monotone::Atanh, Float::atanh),
    ];
    for x in spans(&ENDS) {
        let a = Interval::<E>::between(x[0], x[1]);
        let check = |name: &str, found: Interval<E>, truth: Truth| {
            // Domains end at −1, 0 and 1.
            let inside = [-1.0, 1.0].into_iter().filter(|end| (x[0]..=x[1]).contains(end));
            let values = members(x).chain(inside).map(real).map(truth).filter(|value| !value.is_nan()).collect_vec();
            let is_bounded = a.is_bounded() && !values.is_empty() && values.iter().all(Float::is_finite);
            assert_range(&found, &values, is_bounded, || format!("{name} of {x:?}"));
            assert!(found.lower < real(OO) && found.upper > real(-OO), "{name} of {x:?} is {found:?}");
        };
        for (function, truth) in monotone {
            check(&format!("{function:?}"), a.apply(function), truth);
        }
        check("cosh", a.cosh(), Float::cosh);
        check("sigmoid", a.sigmoid(), |x| ((-x).exp() + 1u8).recip());
        check("softplus", a.softplus(), |x| x.exp().ln_1p());
    }
}

#[test]
fn functions_give_their_range_where_they_are_defined() {
    check_functions::<f64>();
    check_functions::<Float>();
}

#[test]
fn doubles_keep_the_exact_values_and_bounds_of_functions() {
    let (line, between) = (Interval::<f64>::entire(), Interval::<f64>::between);
    assert_eq!([line.exp(), line.sqrt(), line.apply(Monotone::Acosh)], [between(0.0, OO); 3]);
    assert_eq!([line.apply(Monotone::Tanh), line.sin_cos().0, line.sin_cos().1], [between(-1.0, 1.0); 3]);
    assert_eq!(line.sigmoid(), between(0.0, 1.0));
    let (zero, one) = (between(0.0, 0.0), between(1.0, 1.0));
    assert_eq!([zero.exp(), one.ln(), one.apply(Monotone::Acosh)], [one, zero, zero]);
    assert_eq!([zero.sqrt(), zero.apply(Monotone::Atanh)], [zero; 2]);
    assert_eq!([between(0.0, 1.0).ln(), between(-3.0, 0.0).apply(Monotone::Ln1p)], [between(-OO, 0.0); 2]);
    assert_eq!(between(1.0, OO).ln(), between(0.0, OO));
    assert_eq!(Interval::<f64>::exact(std::f64::consts::PI).sin_cos().1.lower, -1.0);
    assert_eq!(between(1e-9, 1e-9).sin_cos().1.upper, 1.0);
    assert!(between(1000.0, 1000.0).softplus().width() < 1e-12);
}

fn check_powers<E: Tier>() {
    for (x, y) in iproduct!(spans(&[-1.0, 0.0, 0.3, 2.5, OO]), spans(&[-1.5, 0.0, 0.5, 3.0])) {
        let found = Interval::<E>::between(x[0], x[1]).powf(&Interval::between(y[0], y[1]));
        let defined = iproduct!(members(x), members(y)).filter(|(x, y)| *x > 0.0 || *x == 0.0 && *y >= 0.0);
        let values = defined.map(|(x, y)| real(x).pow(y)).collect_vec();
        let is_tight = x[0] > 0.0 && x[1] < OO || x == [0.0; 2] && y[1] > 0.0;
        assert_range(&found, &values, is_tight, || format!("{x:?}^{y:?}"));
    }
}

#[test]
fn powers_hold_those_of_zero() {
    check_powers::<f64>();
    check_powers::<Float>();
}

fn check_waves<E: Tier>() {
    let quarter: Float = Float::with_val(BITS, Constant::Pi) / 2;
    for (start, width) in iproduct!(-14..14, [0.0, 0.4, 1.7, 2.9, 3.3, 3.9, 5.0, 6.5, 9.0]) {
        let x = [f64::from(start) / 2.0, f64::from(start) / 2.0 + width];
        let turns = (-5..11).map(|count| quarter.clone() * count).filter(|turn: &Float| *turn > x[0] && *turn < x[1]);
        let points = x.map(real).into_iter().chain(turns);
        let (sin, cos) = Interval::<E>::between(x[0], x[1]).sin_cos();
        assert_range(&sin, &points.clone().map(Float::sin).collect_vec(), true, || format!("sin of {x:?}"));
        assert_range(&cos, &points.map(Float::cos).collect_vec(), true, || format!("cos of {x:?}"));
    }
    assert_eq!(Interval::<E>::zero().sin_cos(), (Interval::zero(), Interval::one()));
    // Out here doubles are 4 apart, so that an interval longer than π has no middle.
    for step in 0..12 {
        let start = 2f64.powi(54) + f64::from(4 * step);
        let (sin, cos) = Interval::<E>::between(start, start + 4.0).sin_cos();
        assert!(sin.hull(&cos).magnitude() <= real(1.0), "beyond {start}");
        for point in (0..=8).map(|halves| real(start) + f64::from(halves) / 2.0) {
            assert_holds(&sin, &point.clone().sin(), || format!("sin beyond {start}"));
            assert_holds(&cos, &point.cos(), || format!("cos beyond {start}"));
        }
    }
}

#[test]
fn waves_reach_their_turning_points() {
    check_waves::<f64>();
    check_waves::<Float>();
}

#[test]
fn waves_on_a_thin_interval_hold_the_values_at_both_ends() {
    let half_turn = Float::with_val(BITS, Constant::Pi);
    // Beside a turning point the slope at one end says little about that at the other.
    let starts =
        (-7..7).map(|count| real(f64::from(count) + 0.3)).chain([half_turn.clone() / 2, half_turn, real(1e-40)]);
    for start in starts {
        let x = [start.clone(), start + 1e-25];
        let (sin, cos) = Interval::new(x[0].clone(), x[1].clone()).sin_cos();
        for end in x.map(|end| Float::with_val(4 * BITS, end)) {
            assert_holds(&sin, &end.clone().sin(), || format!("sin at {end}"));
            assert_holds(&cos, &end.clone().cos(), || format!("cos at {end}"));
        }
        assert!(sin.width().max(cos.width()) < 2e-25 && sin.hull(&cos).magnitude() <= 1);
    }
}
