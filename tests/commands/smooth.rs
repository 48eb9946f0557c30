//! Certified values and claims for elementary functions.

use rug::Float;
use rug::float::Constant;
use rug::ops::Pow;

use crate::harness::{assert_encloses, assert_values, assert_verdicts, counterexample, eval, judge, witnesses};
use crate::oracle::{pi, ratio, real};
use crate::support::{ends, json, rational};

#[track_caller]
fn assert_digits(digits: u32, rows: &[(&str, Float)]) {
    for (text, truth) in rows {
        let document = json(&["eval", text, "--digits", &digits.to_string()]);
        assert_eq!(document["verdict"], "proved", "{text}");
        assert_encloses(&document["value"], truth, digits);
    }
}

#[test]
fn every_elementary_function_has_its_value() {
    let (small, large) = (|| real(ratio(3, 7)), || real(ratio(7, 3)));
    assert_digits(
        60,
        &[
            ("sqrt(3/7)", small().sqrt()),
            ("exp(3/7)", small().exp()),
            ("ln(3/7)", small().ln()),
            ("log2(3/7)", small().log2()),
            ("log10(3/7)", small().log10()),
            ("sigmoid(3/7)", ((-small()).exp() + 1u8).recip()),
            ("softplus(3/7)", small().exp().ln_1p()),
            ("sin(3/7)", small().sin()),
            ("cos(3/7)", small().cos()),
            ("tan(3/7)", small().tan()),
            ("cot(3/7)", small().cot()),
            ("sec(3/7)", small().sec()),
            ("csc(3/7)", small().csc()),
            ("sinh(3/7)", small().sinh()),
            ("cosh(3/7)", small().cosh()),
            ("tanh(3/7)", small().tanh()),
            ("asin(3/7)", small().asin()),
            ("acos(3/7)", small().acos()),
            ("atan(3/7)", small().atan()),
            ("asinh(3/7)", small().asinh()),
            ("acosh(7/3)", large().acosh()),
            ("atanh(3/7)", small().atanh()),
            ("(7/3)^pi", large().pow(pi())),
        ],
    );
}

#[test]
fn precision_rises_to_meet_cancellation() {
    assert_digits(
        25,
        &[("exp(10^-40) - 1", real(rational("1e-40")).exp_m1()), ("sin(10^30)", real(rational("1e30")).sin())],
    );
}

#[test]
fn the_default_is_twelve_digits() {
    assert_encloses(&eval("integral(exp(-x^2), x in [0, 1])")["value"], &(pi().sqrt() * real(1).erf() / 2), 12);
}

#[test]
fn integrals_and_l1_norms() {
    assert_digits(
        30,
        &[
            ("integral(1/(1 + x^2), x in [0, 1])", pi() / 4),
            ("integral(exp(x)/x, x in [1, 2])", real(2).eint() - real(1).eint()),
            ("l1(cos(x), x in [0, 3])", 2 - real(3).sin()),
            ("l1(exp(x) - 2, x in [0, 1])", real(16).ln() + real(1).exp() - 5),
            ("integral(floor(2*x)*exp(x), x in [0, 1])", real(1).exp() - real(0.5).exp()),
            ("integral(max(sin(x), cos(x)), x in [0, pi/2])", real(2).sqrt()),
        ],
    );
    assert_digits(
        8,
        &[
            ("integral(sqrt(1 - x^2), x in [0, 1])", pi() / 4),
            ("integral(sin(x + y), x in [0, 1], y in [0, 1])", real(1).sin() * 2 - real(2).sin()),
            ("integral(1/(1 + x*y), x in [0, 1], y in [0, 1])", pi().square() / 12),
            ("integral(exp(x + y), x in [0, 1], y in [0, 1] where x + y <= 1)", real(1)),
        ],
    );
}

#[test]
fn tails_over_the_whole_line() {
    let ln2 = || real(Constant::Log2);
    assert_digits(
        12,
        &[
            ("integral(exp(-x^2/2), x in R)", (pi() * 2u8).sqrt()),
            ("l1(sigmoid(5*x) - step(x), x in R)", ln2() * 2 / 5),
            ("l1(softplus(x) - relu(x), x in R)", pi().square() / 6),
            ("l1(sigmoid(4*x) - sigmoid(4*(x - 1)) - ind(0 <= x <= 1), x in R)", ln2() - real(-4).exp().ln_1p()),
            ("sup(x*exp(-x^2), x in R)", (real(1).exp() * 2u8).sqrt().recip()),
            ("linf(softplus(x) - relu(x), x in R)", ln2()),
        ],
    );
}

#[test]
fn extrema_and_lipschitz_constants() {
    // The chord of exp errs most where the slopes agree.
    let slope = || real(1).exp_m1();
    assert_digits(
        20,
        &[
            ("sup(sin(x) + 2*cos(x), x in [0, 1])", real(5).sqrt()),
            ("inf(x*ln(x), x in [1/10, 1])", -real(-1).exp()),
            ("linf(exp(x) - 1 - (e - 1)*x, x in [0, 1])", 1 + slope() * (slope().ln() - 1)),
            ("sup(exp(x)*ind(x < 1/2), x in [0, 1])", real(0.5).exp()),
            ("lipschitz(exp(-x^2), x in [0, 2])", (2u8 / real(1).exp()).sqrt()),
            ("lipschitz(abs(sin(3*x)), x in [1, 2])", real(3)),
        ],
    );
    assert_digits(
        10,
        &[
            ("sup(x*y*exp(-x - 2*y), x in [0, 3], y in [0, 3])", real(-2).exp() / 2),
            ("lipschitz(sin(pi*x)*y, x in [0, 1], y in [0, 1])", pi().hypot(&real(1))),
        ],
    );
}

#[test]
fn attained_bounds_are_proved() {
    assert_verdicts(
        "proved",
        &[
            "claim sin(x) <= x for x in [0, oo)",
            "claim cos(x) >= 1 - x^2/2 for x in [-2, 2]",
            "claim exp(x) >= 1 + x for x in R",
            "claim ln(x) <= x - 1 for x in (0, 5]",
            "claim abs(tanh(x)) <= abs(x) for x in [-3, 3]",
            "claim x^4 - 4*x^2 + 4 >= 0 for x in R",
            "claim softplus(x) > relu(x) for x in R",
            // Not the usual examples, which a list of known targets would cover.
            "claim lipschitz(sigmoid(12*x - 5), x in [0, 1]) <= 3",
            "claim lipschitz(tanh(3*x - 1), x in [0, 1]) <= 3",
            "claim lipschitz(atan(7*x - 2), x in [0, 1]) <= 7",
            "claim lipschitz(sqrt((x - 1/2)^2 + (y - 1/3)^2), x in [0, 1], y in [0, 1]) <= sqrt(2)",
            "claim lipschitz(cos(2*pi*x)*sin(2*pi*y), x in [0, 1], y in [0, 1]) <= 2*pi",
        ],
    );
}

#[test]
fn a_bound_that_barely_fails_is_refuted_at_a_point() {
    type Fails = fn(Float) -> bool;
    let rows: [(&str, Fails); 5] = [
        ("sin(x) <= x for x in [-10^-9, 1]", |x| x >= rational("-1e-9") && x.clone().sin() > x),
        ("exp(x) >= 1 + x + 10^-30 for x in R", |x| x.clone().exp_m1() - x < rational("1e-30")),
        ("sin(x) <= 1 - 10^-20 for x in [0, 2]", |x| x > 0 && x <= 2 && 1 - x.sin() < rational("1e-20")),
        ("exp(-10^12*(x - 0.7137)^2) < 1/2 for x in [0, 1]", |x| {
            ((x - rational("0.7137")).square() * rational("-1e12")).exp() >= 0.5
        }),
        ("exp(x/100) <= 2 + x^4 for x in [0, oo)", |x| x > 0 && (x.clone() / 100u8).exp() > x.pow(4) + 2),
    ];
    for (statement, fails) in rows {
        let [x] = counterexample(&format!("claim {statement}"), ["x"]);
        assert!(fails(real(&x)), "{statement} holds at {x}");
    }
}

#[test]
fn a_lipschitz_bound_that_is_rounded_down_is_refuted_by_two_points() {
    // The least constant is √(2/e) = 0.857763…
    let [[p], [q]] = witnesses(&judge("claim lipschitz(exp(-x^2), x in [0, 2]) <= 0.85776"), ["x"]);
    assert!([&p, &q].iter().all(|x| **x >= 0 && **x <= 2));
    let [at_p, at_q] = [&p, &q].map(|x| (-real(x).square()).exp());
    assert!((at_p - at_q).abs() > (p - q).abs() * rational("0.85776"));
}

#[test]
fn rounding_next_to_an_integer_is_right() {
    assert_values(&[
        ("ceil(2.1/0.3)", "7"),
        ("floor(exp(pi*sqrt(163)))", "262537412640768743"),
        ("ceil(sqrt(10^40 + 1))", "100000000000000000001"),
        ("floor(cos(10^-25))", "0"),
        ("ceil(sqrt(2)*sqrt(8))", "4"),
        ("floor(ln(1000)/ln(10))", "3"),
    ]);
}

#[test]
fn rounding_at_a_disguised_integer_is_right_or_left_open() {
    // Machin's formula makes the quotient 1.
    for rounding in ["floor", "ceil"] {
        let text = format!("{rounding}((16*atan(1/5) - 4*atan(1/239))/pi)");
        let (lower, upper) = ends(&json(&["eval", &text, "--budget", "2"])["value"]);
        assert!(lower <= 1 && upper >= 1, "{rounding} is put in [{lower}, {upper}]");
    }
}

#[test]
fn only_digits_that_were_asked_for_affect_the_exit_status() {
    let text = "integral(exp(x*y*z), x in [0, 1], y in [0, 1], z in [0, 1])";
    let truth: Float =
        (0..100u32).map(|n| (real(Float::factorial(n)) * (n + 1).pow(3)).recip()).fold(real(0), |a, b| a + b);
    for (digits, verdict) in [(&[][..], "proved"), (&["--digits", "100"], "undecided")] {
        let document = json(&[&["eval", text, "--budget", "1"], digits].concat());
        assert_eq!(document["verdict"], verdict);
        assert_encloses(&document["value"], &truth, 0);
    }
}

#[test]
fn integrals_of_powers_and_of_waves_in_absolute_value_are_exact() {
    assert_values(&[
        ("integral(1/x^2, x in [1, oo))", "1"),
        ("integral(1/sqrt(x), x in (0, 1])", "2"),
        ("l1(sin(x), x in [0, 2pi])", "4"),
        ("pi*l1(cos(3pi*x), x in [0, 1])", "2"),
    ]);
    // The root is within the search's tolerance of 1/2, and is not 1/2.
    assert_ne!(
        judge("claim l1(exp(x - 1/2) - 1 - 1e-12, x in [0, 1]) = exp(1/2) + exp(-1/2) - 2")["verdict"],
        "proved"
    );
}

#[test]
fn an_antiderivative_is_not_used_across_a_point_without_a_value() {
    assert_values(&[
        ("integral(1/x^2, x in [-1, 1] where x != 0)", "oo"),
        ("integral(if(x = 0, 0, 1/x^2), x in R)", "oo"),
        ("integral(ln(|x|), x in [-1, 1] where x != 0)", "-2"),
    ]);
    let claims = [
        "integral(1/x, x in [-1, 2] where x != 0) = ln(2)",
        "integral(1/x^3, x in [-1, 2] where x != 0) = 3/8",
        "integral(1/x^2, x in [-a, a] where x != 0) < 0 where a > 0",
        "l1(cos(x)/sin(x)^2, x in [1, 4] where x != pi) < 5",
        "integral(x/(x^2 - 2)^2, x in [1, 2] where x^2 != 2) < 0",
        // This integrand is positive and bounded, and its antiderivative jumps.
        "integral(exp(1/x)/(1 + exp(1/x))^2/x^2, x in [-1, 1] where x != 0) < 0",
    ];
    for claim in claims {
        assert_ne!(
            crate::support::run(&["check", "-e", &format!("claim {claim}"), "--budget", "2"]).status,
            0,
            "{claim}"
        );
    }
}
