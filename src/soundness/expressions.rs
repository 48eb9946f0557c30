//! An expression has the value of what it was built from, and what is said of it by its shape is true.

use std::cmp::Ordering;

use itertools::Itertools;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::oracle::{self, is_close, value};
use super::{condition, expr, quantity, regions, symbol};
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Point, Range, Region, written_out_regions};
use crate::kernel::number::{Extended, Rational, Signs};

/// Doubles hold sums and products of these exactly.
const PLACES: [f64; 7] = [-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0];
const KINKS: [Function; 6] =
    [Function::Relu, Function::Abs, Function::Step, Function::Sign, Function::Floor, Function::Ceil];

fn number(place: f64) -> Expr {
    Rational::from_f64(place).unwrap().into()
}

/// Builds an expression at random, and works out its value at a point beside it.
struct Builder {
    random: TestRng,
    point: [f64; 2],
}

impl Builder {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn number(&mut self, depth: usize) -> (Expr, f64) {
        if depth == 0 {
            let (axis, place) = (self.below(4), PLACES[self.below(PLACES.len())]);
            return match oracle::variables(2).get(axis) {
                Some(variable) => (variable.into(), self.point[axis]),
                None => (number(place), place),
            };
        }
        let other_depth = self.below(depth);
        let ((a, p), (b, q)) = (self.number(depth - 1), self.number(other_depth));
        let if_both = |value: f64| if p.is_nan() || q.is_nan() { f64::NAN } else { value };
        let if_first = |value: f64| if p.is_nan() { p } else { value };
        match self.below(11) {
            0 => (&a + &b, p + q),
            1 => (&a - &b, p - q),
            2 | 3 => (&a * &b, p * q),
            4 => (&a / &Expr::from(&symbol("y")), if self.point[1] == 0.0 { f64::NAN } else { p / self.point[1] }),
            5 => {
                let power = self.below(3) as i32;
                (a.pow(&power.into()), if_first(p.powi(power)))
            }
            6 => (a.larger(&b), if_both(p.max(q))),
            7 => (a.smaller(&b), if_both(p.min(q))),
            8 | 9 => {
                let kink = KINKS[self.below(KINKS.len())];
                (a.apply(kink), if_first(oracle::function(kink, p)))
            }
            _ => {
                let (test, truth) = self.condition(depth - 1);
                let (b, q) = if self.below(3) == 0 { (a.clone(), p) } else { (b, q) };
                (test.select(&a, &b), chosen(truth, p, q))
            }
        }
    }

    fn condition(&mut self, depth: usize) -> (Expr, f64) {
        if depth == 0 || self.below(3) == 0 {
            let ((a, p), (b, q)) = (self.number(depth), self.number(0));
            let relation = [Signs::ZERO, Signs::NONZERO, Signs::POSITIVE, Signs::NONPOSITIVE][self.below(4)];
            return (a.compare(relation, &b), p.partial_cmp(&q).map_or(f64::NAN, |sign| f64::from(relation.has(sign))));
        }
        let [(a, p), (b, q), (c, r)] = [(); 3].map(|()| self.condition(depth - 1));
        match self.below(6) {
            0 => (a.and(&b), chosen(p, q, 0.0)),
            1 => (a.or(&b), chosen(p, 1.0, q)),
            2 => (a.implies(&b), chosen(p, q, 1.0)),
            3 => (a.negated(), 1.0 - p),
            4 => (a.opposite(), 1.0 - p),
            _ => (a.select(&b, &c), chosen(p, q, r)),
        }
    }
}

fn chosen(truth: f64, then: f64, otherwise: f64) -> f64 {
    match truth {
        0.0 => otherwise,
        1.0 => then,
        _ => f64::NAN,
    }
}

#[test]
fn an_expression_has_the_value_of_its_parts() {
    let mut builder = Builder { random: TestRng::from_seed(RngAlgorithm::ChaCha, &[14; 32]), point: [0.0; 2] };
    for round in 0..4000 {
        builder.point = [(); 2].map(|()| PLACES[builder.below(PLACES.len())]);
        let (built, truth) = if round % 2 == 0 { builder.number(1 + round % 3) } else { builder.condition(round % 4) };
        let has_value = |own: &Expr| is_close(value(own, &builder.point), truth, 0.0);
        let point: Point = oracle::variables(2).into_iter().zip(builder.point.map(number)).collect();
        let (there, place) = (built.at(&point), format!("{built} at {point:?}"));
        assert!(has_value(&built) && has_value(&there) && has_value(&Expr::sum(built.terms())), "{place}");
        assert_eq!(there.number().is_none(), truth.is_nan(), "{place}");
        assert!(built.is_condition() || round % 2 == 0, "{place}");
        if truth.is_nan() {
            assert!(built.has(Feature::Partial), "{place}");
            continue;
        }
        let is_whole = |symbol: &_| point[symbol].number().unwrap().is_integer();
        assert!(!built.is_integer(&is_whole) || truth.fract() == 0.0, "{place}");
        assert!(!built.is_condition() || has_value(&Expr::all(built.conjuncts())), "{place}");
        if let Some(switch) = built.switch() {
            let sign = value(&switch.test, &builder.point).partial_cmp(&0.0).unwrap();
            let case = switch.cases().iter().find(|case| case.has(sign)).unwrap();
            assert!(has_value(switch.branch(sign)) && has_value(switch.resolve(*case).unwrap()), "{place}");
            let numbered = [[1, 2, 3], [1, 1, 3], [1, 3, 3]].map(|branches| branches.map(Expr::from));
            for branches in numbered {
                let taken = &branches[[Ordering::Less, Ordering::Equal].iter().filter(|own| **own < sign).count()];
                assert_eq!(switch.choose(branches.clone()).at(&point), *taken, "{place}");
            }
        }
    }
}

#[test]
fn each_function_has_its_values_its_definition_and_its_slope() {
    let (x, step) = (Expr::from(&symbol("x")), 1e-6);
    for (name, function) in Function::NAMES {
        let at = |u: f64| value(&x.apply(function), &[u]);
        for place in PLACES {
            let exact = function.exactly(number(place).number().unwrap());
            assert!(exact.is_none_or(|exact| exact.to_f64() == at(place)), "{name}({place})");
        }
        assert_eq!(
            function.is_partial(),
            function == Function::Tan || PLACES.iter().any(|u| at(*u).is_nan()),
            "{name}"
        );
        assert_eq!(function.is_switch(), KINKS.contains(&function), "{name}");
        for u in [-1.3, -0.4, 0.3, 1.7].into_iter().filter(|u| !at(*u).is_nan()) {
            assert!(function.definition(&x).is_none_or(|own| is_close(value(&own, &[u]), at(u), 1e-14)), "{name}({u})");
            let rise = (at(u + step) - at(u - step)) / (2.0 * step);
            assert!(is_close(value(&function.slope(&x), &[u]), rise, 1e-7), "the slope of {name} at {u}");
        }
    }
}

#[test]
fn a_derivative_is_the_limit_of_difference_quotients() {
    let bodies = [
        "x^3*y/(1 + x^2)",
        "(x^2 + 2)^sin(x*y)",
        "relu(x^2 - y) + abs(x*y) + floor(3x) + ind(x < y)",
        "max(x^2, y) - min(exp(x), y^2)",
        "if(x < y, x^2, ln(x^2 + 1))",
    ];
    for (body, [x, y]) in bodies.map(expr).into_iter().cartesian_product([[-1.3, 0.6], [0.4, 2.1], [1.7, -0.8]]) {
        let rise = (value(&body, &[x + 1e-6, y]) - value(&body, &[x - 1e-6, y])) / 2e-6;
        assert!(is_close(value(&body.derivative(&symbol("x")), &[x, y]), rise, 1e-6), "{body} at {x}, {y}");
    }
}

#[test]
fn each_feature_is_seen() {
    use Feature::{Curve, Jump, Partial, Switch};
    let rows: [(&str, &[Feature]); 14] = [
        ("pi*x + 2^pi + sin(1)", &[]),
        ("x*y", &[Curve]),
        ("x*y*z", &[Curve]),
        ("x^2", &[Curve]),
        ("2^x", &[Curve]),
        ("1/x", &[Curve, Partial]),
        ("x^y", &[Curve, Partial, Jump]),
        ("0^y", &[Curve, Partial, Jump]),
        ("sin(x)", &[Curve]),
        ("ln(x)", &[Curve, Partial]),
        ("relu(x) + floor(pi)", &[Switch]),
        ("max(x, y)", &[Switch]),
        ("floor(x)", &[Switch, Jump]),
        ("ind(x < y)", &[Switch, Jump]),
    ];
    for ((text, features), feature) in rows.into_iter().cartesian_product([Curve, Jump, Partial, Switch]) {
        assert_eq!(expr(text).has(feature), features.iter().any(|own| *own as u8 == feature as u8), "{text}");
    }
    let (x, origin) = (Expr::from(&symbol("x")), Range::closed(0.into(), 0.into()));
    let point = Binding { symbol: symbol("p").as_function(), region: Region::Power(origin, 2.into()) };
    let general =
        [Expr::for_all(&regions("x in R"), &true.into(), &x.is_whole()), Measure::Sup.of(&x, &[point]).into()];
    assert!(general.iter().all(|own| own.has(Feature::Unknown)));
    let lookalikes = [Expr::product([Expr::pi(), Extended::Infinity.into()]), -&(&x * &Extended::Infinity.into())];
    assert!(x.recip().pow(&0.into()).has(Partial) && x.pow(&0.into()).is(1));
    assert!(lookalikes.iter().all(|own| own.extended().is_none()));
}

#[test]
fn no_name_is_captured() {
    let [j, x, y] = ["j", "x", "y"].map(symbol);
    let (plain, taken) = (Expr::from(2), Expr::from(&j));
    assert!([(&taken, &plain), (&plain, &taken)].iter().all(|(own, other)| Binding::index(own, &[other]).symbol != j));

    let area = quantity("integral(x*y*z, x in [0, 1], y in [0, 2])");
    assert!(area.with_variables(&[j.clone(), x.clone()]).is_some());
    for variables in [vec![j.clone()], vec![j.clone(), j.clone()], vec![j.clone(), symbol("z")]] {
        assert!(area.with_variables(&variables).is_none(), "{variables:?}");
    }
    let primed = Expr::from(&x.fresh(|_| false));
    let crowded = Measure::Sup.of(&(&primed * &(&x).into()), &regions("x in R"));
    assert_eq!(Expr::from(crowded.apart_from(|name| *name == x)).symbols(), primed.symbols());
    assert_eq!(Expr::from(area.clone()).at(&[(x.clone(), 5.into())].into()), area.clone().into());
    let both: Point = [(x.clone(), 5.into()), (symbol("z"), 1.into())].into();
    assert_eq!(Expr::from(area).at(&both), expr("integral(x*y, x in [0, 1], y in [0, 2])"));

    let pair = Binding { symbol: x.as_function(), region: Region::Power(Range::unit(), 2.into()) };
    let beside = written_out_regions(std::slice::from_ref(&pair), &[&(&symbol("x1")).into()]).unwrap().0;
    let among = written_out_regions(&[pair, Binding::new(&symbol("x2"), Range::unit())], &[]).unwrap().0;
    assert!(beside[0].symbol != symbol("x1") && among.iter().map(|own| &own.symbol).all_unique());

    let sum = Expr::function(&[x, y], &expr("x + y + 1"));
    assert_eq!(sum.applied_to(vec![2.into(), 3.into()]), Some(6.into()));
    assert_eq!(sum.applied_to(vec![2.into()]), Some(0.into()));
}

#[test]
fn only_what_says_so_is_universal_and_only_a_box_has_faces() {
    let all = Expr::for_all(&regions("x in R"), &true.into(), &condition("x^2 >= 0"));
    assert!(all.universal().is_some() && all.with(&symbol("x"), &1.into()) == all);
    assert!(Expr::from(all.universal().unwrap().clone()).has_sign(Signs::ZERO).universal().is_none());

    let (reals, integers) = (Range::unit(), Range::counting(0.into(), 1.into()));
    for shaped in [Region::Range, |side| Region::Power(side, 2.into())] {
        assert_eq!(shaped(reals.clone()).interior(), shaped(Range::open(Some(0.into()), Some(1.into()))));
        assert_eq!(shaped(integers.clone()).interior(), shaped(integers.clone()));
    }
}
