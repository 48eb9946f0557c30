//! Arithmetic on polynomials and their fractions keeps every value, and roots are where the signs say.

use itertools::Itertools;

use super::oracle::{is_close, value, variables};
use super::{expr, symbol};
use crate::kernel::expr::Expr;
use crate::kernel::number::{Rational, ratio};
use crate::kernel::polynomial::{Form, Poly, Root, Univariate};

const FRACTIONS: [&str; 16] = [
    "0",
    "3",
    "-2/3",
    "5/7",
    "x",
    "-x*y^2/3",
    "2x + 4y - 6",
    "x^2 - y^2",
    "4x^2 + 4x*y + y^2",
    "6x^2 + x*y - 2y^2",
    "(x + y)^2*(x - 2)*y/5",
    "x^3 - 7x + 6",
    "1/x",
    "(x + y)/(2x - 2y)",
    "(x^2 + 1)/(-3*(x + y)^2)",
    "sin(x)*y + pi",
];
const POINTS: [[f64; 2]; 2] = [[0.7, -1.9], [-1.3, 0.4]];

fn form(text: &str) -> Form {
    Form::read(&expr(text))
}

#[track_caller]
fn assert_is(form: &Form, truth: impl Fn(&[f64]) -> f64) {
    assert!(POINTS.iter().all(|point| is_close(value(&form.to_expr(), point), truth(point), 1e-9)), "{form:?}");
}

#[test]
fn arithmetic_keeps_the_value() {
    for (a, b) in FRACTIONS.into_iter().cartesian_product(FRACTIONS) {
        let ((p, q), (a, b)) = ((expr(a), expr(b)), (form(a), form(b)));
        assert_is(&(&a + &b), |point| value(&p, point) + value(&q, point));
        assert_is(&(&a - &b), |point| value(&p, point) - value(&q, point));
        assert_is(&(&a * &b), |point| value(&p, point) * value(&q, point));
        if !b.is_zero() {
            assert_is(&(&a / &b), |point| value(&p, point) / value(&q, point));
            assert!((&(&(&a * &b) / &b) - &a).is_zero());
        }
        let put = a.replace(&|atom| (atom.symbol() == Some(&symbol("y"))).then(|| b.clone()));
        match put {
            Some(put) => assert_is(&put, |point| value(&p, &[point[0], value(&q, point)])),
            None => assert!(POINTS.iter().all(|point| value(&p, &[point[0], value(&q, point)]).is_nan())),
        }
    }
}

#[test]
fn powers_and_factors_keep_the_value() {
    for (text, power) in FRACTIONS.into_iter().cartesian_product([-2, -1, 0, 1, 2, 3, 5]) {
        match form(text).checked_pow(power.into()) {
            Some(raised) => assert_is(&raised, |point| value(&expr(text), point).powi(power)),
            None => assert!(text == "0" && power < 0),
        }
    }
    // These are too large to be multiplied out.
    let long = form("(x + y + 1)^2*(x - 2)/2");
    assert_is(&long.pow(9), |point| value(&long.to_expr(), point).powi(9));
    let wide = form("(x/3 + y/5 + sin(x)/7 + 1/2)^9");
    assert_is(&(&wide * &(&wide + &1.into())), |point| {
        let own = value(&wide.to_expr(), point);
        own * (own + 1.0)
    });

    for [a, b] in FRACTIONS[1..].iter().array_combinations() {
        let product = &form(a) * &form(b);
        let factors = product.factors();
        let powers =
            factors.powers.iter().map(|(factor, power)| Form::from(factor.clone()).checked_pow(*power).unwrap());
        assert_eq!(&powers.product::<Form>() * &factors.unit.into(), product);
    }
}

#[test]
fn what_is_said_of_a_form_is_true() {
    let x = Expr::from(&symbol("x"));
    for (text, is_constant, is_polynomial_in_x, degree) in [
        ("pi + 1", true, true, 0),
        ("1/pi", true, true, 0),
        ("pi*x^2*y + x", false, true, 2),
        ("x/y", false, true, 1),
        ("1/x", false, false, 0),
        ("sin(x)*x", false, false, 1),
        ("sin(y)*x^3", false, true, 3),
    ] {
        let own = form(text);
        let found = (own.is_constant(), own.is_polynomial_in(&variables(1)), own.numerator().degree_in(&x));
        assert_eq!(found, (is_constant, is_polynomial_in_x, degree), "{text}");
        assert_eq!(own.symbols(), expr(text).symbols());
        assert_eq!(own.numerator().symbols(), own.numerator().to_expr().symbols());
        assert_eq!(own.polynomial().is_some(), !text.contains('/'));
    }
    for text in FRACTIONS.into_iter().chain(["1", "2x", "x^2", "x*y"]) {
        assert_eq!(form(text).is_one(), text == "1");
        assert_eq!(form(text).polynomial().is_some_and(|poly| poly.as_atom().is_some()), text == "x");
    }
    assert_eq!(form("x^2*y^3 + x^4").numerator().degree(|_| true), 5);
    assert_eq!(Poly::power_of(&x, 0), Poly::one());
}

#[test]
fn all_roots_are_found_and_no_others() {
    let x = Expr::from(&symbol("x"));
    let dense = |text: &str| Univariate::of(&form(text).numerator(), &x).unwrap();
    let root2 = 2f64.sqrt();
    let rows: [(&str, &[f64]); 9] = [
        ("x^2 + 1", &[]),
        ("5", &[]),
        ("3x - 200", &[200.0 / 3.0]),
        ("(2x + 1)*(x - 1)*(x - 2)*(x - 3)", &[-0.5, 1.0, 2.0, 3.0]),
        ("x^3 - x", &[-1.0, 0.0, 1.0]),
        ("(x^2 - 2)^2*(7x - 10)", &[-root2, root2, 10.0 / 7.0]),
        ("(x^2 - 2)*(x - 1000)/(-8)", &[-root2, root2, 1000.0]),
        ("1000x^2 - 2000", &[-root2, root2]),
        ("x^2/9 - 7x/9 - 8/9", &[-1.0, 8.0]),
    ];
    let are = |roots: &[Root], truth: &[f64]| {
        let holds = |(root, truth): (&Root, &f64)| match root {
            Root::Exact(own) => is_close(own.to_f64(), *truth, 1e-14) && truth.abs() != root2,
            Root::Between(lower, upper) => lower.to_f64() < *truth && *truth < upper.to_f64() && truth.abs() == root2,
        };
        let are_apart = roots.iter().tuple_windows().all(|(a, b)| a.ends().1 < b.ends().0);
        roots.len() == truth.len() && roots.iter().zip(truth).all(holds) && are_apart
    };
    for (text, truth) in rows {
        assert!(are(&dense(text).roots().unwrap(), truth), "{text}");
        for (lower, upper) in [(ratio(-1, 1), ratio(1, 1)), (ratio(141, 100), ratio(8, 1)), (ratio(0, 1), ratio(7, 5))]
        {
            let inside = truth.iter().copied().filter(|root| lower <= *root && upper >= *root).collect_vec();
            assert!(are(&dense(text).roots_between(&lower, &upper).unwrap(), &inside), "{text} in [{lower}, {upper}]");
        }
    }
    let roots = dense("(x^2 - 2)*(x^2 - 3)").roots().unwrap();
    let signs = roots.iter().map(|root| dense("(x^2 - 2)^2").sign_at_root(root).unwrap() as i8).collect_vec();
    assert_eq!(signs, [1, 0, 0, 1]);
    assert_eq!(dense("x^4 + 1").constant_modulo(&dense("x^2 - 2")), Some(Rational::from(5)));
    assert_eq!(dense("x^3").constant_modulo(&dense("x^2 - 2")), None);
    assert!(Univariate::of(&form("x*y").numerator(), &x).is_none());
}
