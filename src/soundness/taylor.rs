//! All that a Taylor form, a panel or a tail says of its function agrees with plain values of that function.

use itertools::Itertools;

use super::oracle::{grid, holds, is_close, mean, value, variables};
use super::{expr, regions, symbol};
use crate::kernel::expr::Expr;
use crate::kernel::limit::{FAR, toward};
use crate::kernel::number::{Enclosure, Extended, Float, Interval};
use crate::kernel::taylor::{self, FAST, Panels, Patch, Polish, Side, Smoothness, Tail, Taylor};
use crate::solver::region::as_frame;

type Real = Interval<f64>;

const CURVES: [&str; 27] = [
    "exp(x^2 - x)",
    "sin(3x + x^2)",
    "cos(x^2 + 1)",
    "tan(x^2/3 + x/2)",
    "sinh(x^2 - x)",
    "cosh(2x + x^2)",
    "tanh(x^2 + x - 1)",
    "sigmoid(3x - x^2)",
    "ln(x^2 + x)",
    "atan(2x - x^2) + asin(x/3) + erf(x)",
    "sqrt(x^2 + x)",
    "(x^2 + x)^(-3/2)",
    "1/(x^3 + x)",
    "1/(x + 1)^3 + (x - 2)^5",
    "(x + x^2)^x",
    "(x - 1)^floor(2x)",
    "(x - 1)^2",
    "(x - 1)^3*x",
    "sin(x)*exp(x)*x*3",
    "abs(x - 9/10)*x",
    "max(x^2, 2 - x) + min(sin(x), 4/5)",
    "relu(1 - x)^2",
    "sqrt(abs(x - 1))",
    "floor(2x) + x",
    "if(x < 9/10, x, 3 - x^2)",
    "sign(x - 1)*x",
    "1/(x - 9/10)",
];
const SURFACES: [&str; 7] = [
    "x*y - 1",
    "sin(x*y) - x^2 + y/5",
    "exp(x - y^2)*y - 1",
    "(x + y)^3/8 - 1/(x*y)",
    "sqrt(x*y + x) - y - 2/5",
    "abs(x - y)*x - y^2/20",
    "step(x - y) - x/2",
];
/// The first boxes leave a form much room, and the last ones none.
const SIDES: [(f64, f64); 4] = [(0.5, 1.5), (0.25, 0.75), (0.875, 1.125), (1.1875, 1.21875)];

/// A function on a box, in the coordinates of its form.
struct Case {
    function: Expr,
    ends: Vec<(f64, f64)>,
}

impl Case {
    fn all() -> impl Iterator<Item = Self> {
        let lines = CURVES.into_iter().cartesian_product(SIDES).map(|(text, side)| (text, vec![side]));
        let squares = SIDES.into_iter().zip([(0.75, 1.25), (1.0, 2.0), (0.9375, 1.0625), (1.0, 1.0625)]);
        let planes = SURFACES.into_iter().cartesian_product(squares).map(|(text, (x, y))| (text, vec![x, y]));
        lines.chain(planes).map(|(text, ends)| Self { function: expr(text), ends })
    }

    fn radius(&self, axis: usize) -> f64 {
        (self.ends[axis].1 - self.ends[axis].0) / 2.0
    }

    fn at(&self, function: &Expr, u: &[f64]) -> f64 {
        value(function, &(0..u.len()).map(|axis| self.ends[axis].0 + self.radius(axis) * (u[axis] + 1.0)).collect_vec())
    }

    /// The mean of what a function of `u` makes, and about how far it is from the true one.
    fn mean(&self, function: impl Fn(&[f64]) -> f64) -> (f64, f64) {
        let parts = if self.ends.len() == 1 { [23, 61] } else { [5, 11] };
        let [rough, fine] = parts.map(|parts| mean(self.ends.len(), parts, &function));
        (fine, 1e-13 + 20.0 * (fine - rough).abs())
    }
}

#[test]
fn a_form_holds_its_values_slopes_and_means() {
    for case in Case::all() {
        let (function, dimension, names) = (&case.function, case.ends.len(), variables(case.ends.len()));
        let sides = case.ends.iter().map(|ends| Side::new(Real::exact(ends.0), Real::exact(ends.1))).collect_vec();
        let (f, slopes) =
            (|u: &[f64]| case.at(function, u), names.iter().map(|x| function.derivative(x)).collect_vec());
        let bend = slopes[0].derivative(&names[dimension - 1]);
        let (plain, absolute) = (case.mean(f), case.mean(|u| f(u).abs()));
        for order in [1, 2, 3, 4, 9 - dimension * 2] {
            let (mut taylor, place) =
                (Taylor::new(function, &names, order, FAST), format!("{function} on {:?}, {order}", case.ends));
            let form = taylor.expand(&sides).unwrap();
            let line = form.linear();
            assert!(holds(form.at_center(), f(&vec![0.0; dimension]), 1e-13), "{place}");
            for u in grid(dimension) {
                let on_line = line.at(&u.iter().copied().map(Real::exact).collect_vec());
                assert!([form.range(), &on_line, &line.range()].iter().all(|own| holds(own, f(&u), 1e-13)), "{place}");
                for (axis, slope) in slopes.iter().enumerate() {
                    assert!(holds(&form.slope(axis), case.at(slope, &u) * case.radius(axis), 1e-12), "{place}");
                }
                let second = case.at(&bend, &u) * case.radius(0) * case.radius(dimension - 1) * dimension as f64 / 2.0;
                assert!(form.derivative(&[0, dimension - 1]).is_none_or(|own| holds(own, second, 1e-11)), "{place}");
            }
            assert!(
                holds(&form.mean(), plain.0, plain.1) && holds(&line.mean_abs(), absolute.0, absolute.1),
                "{place}"
            );
            let corners = (0..dimension).map(|_| [-0.75, 0.75]).multi_cartesian_product().map(|u| f(&u));
            let squares = vec![Real::exact(0.5625); dimension];
            assert!(
                holds(&form.symmetric_mean(&squares), corners.sum::<f64>() / (2 * dimension) as f64, 1e-13),
                "{place}"
            );
            if form.smoothness == Smoothness::Analytic && order > 1 {
                let tilt = |u: &[f64]| u.iter().zip(&line.slopes).map(|(u, slope)| u * slope.middle()).sum::<f64>();
                let odd =
                    mean(dimension, 2, |u| ((f(u) - f(&u.iter().map(|u| -u).collect_vec())) / 2.0 - tilt(u)).abs());
                assert!(odd <= line.odd * 1.02 + 1e-13, "{place}");
            }
        }
    }
}

#[test]
fn a_jump_or_a_pole_is_rough_and_a_kink_is_not_analytic() {
    use Smoothness::{Analytic, Continuous, Rough};
    let side = [Side::new(Real::exact(0.0), Real::exact(1.0))];
    for (text, smoothness) in [
        ("sqrt(x + 1) + (x + 1)^x + relu(x + 1) + floor(x/2)", Analytic),
        ("sqrt(x)", Continuous),
        ("abs(x - 1/2)^3", Continuous),
        ("x^(-1/2)", Rough),
        ("sqrt(x - 1/2)", Rough),
        ("x^x", Rough),
        ("1/x", Rough),
        ("floor(2x)", Rough),
        ("step(x - 1/2)", Rough),
    ] {
        let mut form = Taylor::<f64>::new(&expr(text), &variables(1), 3, FAST);
        assert_eq!(form.expand(&side).unwrap().smoothness, smoothness, "{text}");
    }
    // Without an end, a side has no centre about which the series could be summed.
    let beyond = [Side::<f64>::of(&as_frame(&regions("x in [1, oo)")).unwrap()[0].1, FAST)];
    let mut form = Taylor::<f64>::new(&expr("x + sin(x)"), &variables(1), 3, FAST);
    let far = form.expand(&beyond).unwrap();
    assert!(holds(far.range(), 1e9, 0.0) && holds(&far.slope(0), 2.0, 0.0) && far.remainder_mean().is_none());
}

#[test]
fn a_side_is_cut_only_between_its_ends() {
    let (vague, sharp) = (Real::between(0.0, 2.0), Real::exact(2.5));
    assert!(Side::new(vague, sharp).halves(FAST).is_none() && Side::new(-&sharp, -&vague).halves(FAST).is_none());
    assert!(!Side::new(vague, sharp).is_flat() && Side::flat(sharp).is_flat());
    // The upper end is beyond the doubles, and may be less than twice the lower.
    let far = Side::new(Real::exact(1e308), Real::between(f64::MAX, f64::INFINITY));
    assert_eq!(far.center(), far.hull());
}

#[test]
fn plain_intervals_hold_each_value() {
    let others = ["relu(x) + abs(x) + step(x) + sign(x)", "ceil(x) - floor(x)/3", "acos(x/2)", "x^floor(2x)", "x^(-2)"];
    for (text, (lower, upper)) in
        CURVES.into_iter().chain(others).cartesian_product([(-1.5, -0.5), (-1.0, 2.0), (0.0, 0.5)])
    {
        let range = taylor::range(&expr(text), &|_| Real::between(lower, upper), FAST);
        let values = (0..=12).map(|step| value(&expr(text), &[lower + (upper - lower) * f64::from(step) / 12.0]));
        values.for_each(|own| assert!(holds(&range, own, 1e-13), "{text} on [{lower}, {upper}]"));
    }
    assert!(holds(&taylor::range(&expr("x!"), &|_| Real::between(3.0, 200.0), FAST), 6.0, 0.0));
    assert!(taylor::range(&expr("x!"), &|_| Real::between(3.0, 200.0), FAST).upper.is_infinite());
}

fn meets(enclosure: &Enclosure, truth: &Enclosure) -> bool {
    enclosure.lower <= truth.upper && truth.lower <= enclosure.upper
}

#[test]
fn panels_hold_their_integral_after_each_round_and_when_polished() {
    for (text, over, truth, width) in [
        ("x*exp(x)", "x in [0, pi]", "(pi - 1)*exp(pi) + 1", 1e-9),
        ("sin(x + 10^6)", "x in [1/3, 2]", "cos(1/3 + 10^6) - cos(2 + 10^6)", 1e-8),
        ("abs(x^2 - 2)", "x in [0, 2]", "8*sqrt(2)/3 - 4/3", 1e-3),
        ("abs(-exp(x))", "x in [0, 1]", "e - 1", 1e-12),
        ("-exp(x)", "x in [0, 1]", "1 - e", 1e-12),
        ("max(x, 1 - x^2)", "x in [0, 1]", "(5*sqrt(5) - 1)/12", 1e-2),
        ("abs(x - y)", "x in [0, 1], y in [0, 2]", "4/3", 1e-6),
        ("cos(x + y)", "x in [0, 1], y in [0, 1]", "2*cos(1) - cos(2) - 1", 1e-6),
        ("1/x^2", "x in [1, oo)", "1", 1e-3),
        ("exp(-x)", "x in [0, oo)", "1", 1e-3),
    ] {
        let (patches, truth) = (
            [Patch::new(expr(text), as_frame(&regions(over)).unwrap()).with_tail()],
            taylor::constant(&expr(truth), 40),
        );
        let mut panels = Panels::<f64>::new(&patches, 6, FAST).unwrap();
        for _ in 0..5 {
            let areas =
                [panels.area(), panels.polished(Polish::Seeds).unwrap(), panels.polished(Polish::Polynomials).unwrap()];
            assert!(areas.iter().all(|area| meets(area.sum(), &truth)), "{text}");
            for index in 0..panels.each().len() {
                panels.halve(index, 1).unwrap();
            }
        }
        assert!(Real::enclosing(panels.area().sum(), FAST).width() < width, "{text}: {:?}", panels.area().sum());
    }
}

#[test]
fn an_area_is_infinite_only_if_its_tails_agree_and_speaks_of_its_own_patches() {
    let patch = |text: &str, over: &str| Patch::new(expr(text), as_frame(&regions(over)).unwrap()).with_plain_tail();
    let area = |patches: &[Patch]| Panels::<f64>::new(patches, 6, FAST).unwrap().area();
    let [rising, falling] = ["1/x", "-1/x"].map(|text| patch(text, "x in [1, oo)"));
    let (pole, plain) = (patch("1/x", "x in [-1, 1]"), patch("x", "x in [0, 1]"));
    assert_eq!(*area(&[rising.clone(), plain.clone()]).sum(), Enclosure::point(Extended::Infinity));
    assert_eq!(*area(std::slice::from_ref(&falling)).sum(), Enclosure::point(Extended::NegativeInfinity));
    for patches in [[rising.clone(), falling.clone()], [rising.clone(), pole.clone()], [falling, pole]] {
        assert_eq!(*area(&patches).sum(), Enclosure::ENTIRE);
    }
    let mut changed = [rising.clone(), rising];
    changed[0].function = expr("1/x^2");
    changed[1].frame = plain.frame.clone();
    assert!(changed.iter().all(|patch| patch.far().is_none()));
    let own = area(std::slice::from_ref(&plain));
    for other in [vec![patch("2x", "x in [0, 1]")], vec![patch("x", "x in [0, 2]")], vec![plain.clone(), plain]] {
        assert_eq!(own.clone().meet(&area(&other)).sum(), own.sum());
    }
}

#[test]
fn a_tail_holds_its_function_from_its_start_on() {
    let bodies = [
        "3x^2 - 5x + 1/x",
        "(x + 1)^(3/2)/(x^2 + 2)",
        "abs(1 - x) - x/2",
        "exp(-x)*x^2",
        "exp(-x^2/3 + x/5)",
        "exp(-sqrt(x))",
        "exp(x/2) - x",
        "exp(1/x) - 1",
        "floor(x/2) - ceil(x/3)",
        "floor(3/x)",
        "ln(1 + 1/x^2)",
        "ln(1 - 1/(2x))",
        "ln(1 + 1/x + 2/x^2)",
        "ln(2 + 1/x)",
        "ln(x)",
        "ln(1 + sin(x)^2)",
        "ln(3x^2)/x",
        "ln(1/(2x))",
        "sin(2/x)*x",
        "tan(2/x)",
        "cos(1/x) - 1",
        "atan(x) - pi/2",
        "atan(-x) + pi/2",
        "erf(x/4) - 1",
        "erf(-x/4) + 1",
        "x^(1/x)",
        "max(x, 3) - relu(2 - x)",
        "x*(sqrt(1 + 1/x) - 1) - 1/2",
        "x^6*(sin(1/x) - 1/x + 1/(6x^3) - 1/(120x^5))",
        "x^6*(exp(1/x) - 1 - 1/x - 1/(2x^2) - 1/(6x^3) - 1/(24x^4) - 1/(120x^5))",
    ];
    let x = symbol("x");
    for (function, start) in bodies.map(expr).into_iter().cartesian_product([1, 3, 16, FAR]) {
        for written in [function.clone(), toward(&function, &x, &start.into())] {
            let tail = Tail::new(&written, &Real::exact(start.into()), FAST).unwrap();
            let (scale, power) = tail.envelope();
            for t in [(1, 1), (9, 8), (3, 2), (2, 1), (5, 1), (40, 1)].map(|(p, q)| &Expr::ratio(p, q) * &start.into())
            {
                let precisely = |part: &Expr| taylor::range::<Float>(part, &|_| Interval::entire(), 320).enclosure();
                let there = function.with(&x, &t);
                let place = format!("{function} from {start} at {t}");
                assert!(meets(&tail.range().enclosure(), &precisely(&there)), "{place}");
                assert!(meets(&scale, &precisely(&(&there / &t.pow(&power.clone().into())))), "{place}");
                assert!(meets(&precisely(&written.with(&x, &t)), &precisely(&there)), "{place}");
            }
        }
    }
}

#[test]
fn a_tail_tells_its_limit_and_its_integral() {
    let tail = |text: &str| Tail::new(&expr(text), &Real::exact(2.0), FAST).unwrap();
    let limits = ["x - 1", "1 - x", "2 - 1/x", "x*sin(x)"].map(|text| tail(text).limit());
    assert_eq!(limits, [Some(Extended::Infinity), Some(Extended::NegativeInfinity), None, None]);
    assert!(!tail("1 + 1/x").tends_to_zero());
    for (text, truth) in [("3/x^3", 0.375), ("-1/x^(3/2)", -std::f64::consts::SQRT_2)] {
        let integral = Real::enclosing(&tail(text).integral(), FAST);
        assert!(is_close(integral.lower, truth, 1e-14) && is_close(integral.upper, truth, 1e-14), "{text}");
    }
    assert_eq!(tail("sin(x)/x").integral(), Enclosure::ENTIRE);
    assert!(Tail::new(&expr("x - y"), &Real::exact(2.0), FAST).is_none());
    assert!(Tail::new(&expr("x"), &Real::between(2.0, f64::INFINITY), FAST).is_none());
}
