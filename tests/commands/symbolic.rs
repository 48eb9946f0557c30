//! Quantities and claims whose parameters are left as symbols.

use itertools::Itertools;
use rug::Rational;
use rug::ops::Pow;

use crate::harness::{assert_verdicts, counterexample, eval, judge, list, text};
use crate::oracle::{pulse_error, ratio, real, relu, square_error};
use crate::support::{exact, json, rational};

/// A printed formula, read back with values for its symbols.
fn value_at(formula: &str, names: &[&str], values: &[Rational]) -> Rational {
    let definitions = names.iter().zip_eq(values).map(|(name, value)| format!("let {name} = {value}; ")).join("");
    exact(&eval(&format!("{definitions}{formula}"))["value"])
}

/// At each point exactly one of the derived cases applies, and its formula has the true value.
#[track_caller]
fn assert_formula<const N: usize>(
    query: &str,
    names: [&str; N],
    points: &[[&str; N]],
    truth: impl Fn([Rational; N]) -> Rational,
) {
    let document = eval(query);
    for point in points.iter().map(|point| point.map(rational)) {
        let cases = list(&document["cases"]).iter();
        let applying = cases.filter(|case| value_at(&format!("ind({})", text(&case["when"])), &names, &point) == 1);
        let case = applying.exactly_one().unwrap_or_else(|_| panic!("not one case at {point:?}: {document}"));
        assert_eq!(value_at(text(&case["value"]), &names, &point), truth(point.clone()), "{case} at {point:?}");
    }
}

#[test]
fn the_pulses_error_is_derived_in_two_cases() {
    let query = "l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) where gamma > 0 and a < b";
    assert_eq!(list(&eval(query)["cases"]).len(), 2);
    let points = [["0", "1", "1/7"], ["-2", "1/2", "5/2"], ["1/3", "1/2", "1/5"], ["-9", "-8", "100"]];
    assert_formula(query, ["a", "b", "gamma"], &points, |[a, b, gamma]| pulse_error(&(b - a), &gamma));
}

#[test]
fn symbols_may_be_weights_biases_and_the_ends_of_a_region() {
    let points = ["-2", "0", "1/2", "3"].into_iter().cartesian_product(["-3", "-1/4", "0", "2"]);
    let points = points.map(<[_; 2]>::from).collect_vec();
    assert_formula("integral(relu(w*x + b), x in [0, 1])", ["w", "b"], &points, |[w, b]| {
        if w == 0 { relu(b) } else { (relu(w.clone() + &b).square() - relu(b).square()) / w / 2 }
    });
    assert_formula("sup(w*hat(x) + b, x in R)", ["w", "b"], &points, |[w, b]| relu(w) + b);
    assert_formula("lipschitz(w*relu(x) + b*x, x in R)", ["w", "b"], &points, |[w, b]| (w + &b).abs().max(b.abs()));

    let intervals = [["-3", "-1"], ["-1", "0"], ["-1/2", "2"], ["0", "1"], ["2", "5"]];
    assert_formula("l1(x, x in [a, b]) where a < b", ["a", "b"], &intervals, |[a, b]| {
        (b.clone() * b.abs() - a.clone() * a.abs()) / 2
    });
}

#[test]
fn several_inputs_may_have_one_symbol() {
    let bump = "let u(t) = pulse(t, 0, 1/4, gamma)
        l1(relu(u(x) + u(y) - 1) - ind(0 <= x <= 1/4 and 0 <= y <= 1/4), x in R, y in R) where gamma > 0";
    assert_formula(bump, ["gamma"], &[["1/100"], ["1/5"], ["1/4"]], |[gamma]| square_error(&ratio(1, 4), &gamma));
    assert_formula(bump, ["gamma"], &[["1/3"]], |_| ratio(73, 864));
    // The pulses stay below 1/2, so the bump vanishes and the error is the square's area.
    assert_formula(bump, ["gamma"], &[["1/2"], ["7"]], |_| ratio(1, 16));

    // The Irwin–Hall distribution.
    let volume = "integral(ind(x + y + z <= t), x in [0, 1], y in [0, 1], z in [0, 1])";
    assert_formula(volume, ["t"], &[["-1"], ["1/2"], ["1"], ["7/4"], ["5/2"], ["4"]], |[t]| {
        (0u8..).zip([1, -3, 3, -1]).map(|(k, weight)| relu(t.clone() - k).pow(3u32) * weight).sum::<Rational>() / 6
    });
}

#[test]
fn claims_hold_for_all_values_of_their_parameters() {
    assert_verdicts(
        "proved",
        &[
            "claim relu(c*x) = c*relu(x) where c > 0",
            "claim l1(pulse(x, 0, 1/2, gamma) - ind(0 <= x <= 1/2), x in R) = gamma for gamma in (0, 1/2]",
            "claim l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) <= gamma where gamma > 0 and a < b",
            "claim l1(outer_pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) = gamma where gamma > 0 and a < b",
            "claim integral(pulse(x, a, b, gamma), x in R) = b - a where gamma > 0 and a < b",
            "claim lipschitz(ramp(x, a, gamma), x in R) = 1/gamma where gamma > 0",
            "claim 0 <= ramp(x, a, gamma) <= 1 for x in R where gamma > 0",
        ],
    );
}

#[test]
fn a_claim_that_holds_only_sometimes_gets_values_and_its_condition() {
    let script = "claim l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) = gamma where gamma > 0 and a < b";
    let names = ["a", "b", "gamma"];
    let [a, b, gamma] = counterexample(script, names);
    assert!(a < b && pulse_error(&(b - a), &gamma) != gamma);

    let condition = format!("ind({})", text(&judge(script)["holds_when"]));
    for (gamma, holds) in [("1/9", 1), ("2", 1), ("2.000001", 0), ("50", 0)] {
        assert_eq!(value_at(&condition, &names, &["1", "3", gamma].map(rational)), holds, "{condition} at {gamma}");
    }
}

#[test]
fn identities_between_formulas() {
    assert_verdicts(
        "proved",
        &[
            "claim (a + b)^3 - (a - b)^3 = 2*b*(3*a^2 + b^2)",
            "claim 1/(n*(n + 1)) = 1/n - 1/(n + 1)",
            "claim (2*a + 2*b)^4000 = 2^4000*(b + a)^4000",
            "claim (x^2 - 1)^4000 = (x - 1)^4000*(x + 1)^4000",
            "claim sqrt(x^2) = abs(x)",
            "claim 1/(sqrt(3) - sqrt(2)) = sqrt(3) + sqrt(2)",
            "claim sqrt(a*b) = sqrt(a)*sqrt(b) where a >= 0 and b >= 0",
            "claim (p^q)^r = p^(q*r) where p > 0",
            "claim (rho/eps)^d = exp(d*(ln(rho) - ln(eps))) where rho > 0 and eps > 0",
            "claim 2^(n + 1) - 2^n = 2^n",
            "claim sin(x + y) = sin(x)*cos(y) + cos(x)*sin(y)",
            "claim cos(3*x) = 4*cos(x)^3 - 3*cos(x)",
            "claim 1 + tan(x)^2 = sec(x)^2",
            "claim cosh(x)^2 - sinh(x)^2 = 1",
            "claim tanh(x) = 2*sigmoid(2*x) - 1",
            "claim sigmoid(x) + sigmoid(-x) = 1",
            "claim softplus(x) - softplus(-x) = x",
            "claim ceil(x) = -floor(-x)",
            "claim floor(x + n) = floor(x) + n for n in Z",
            "claim rho/ceil(rho/eps) <= eps where rho > 0 and eps > 0",
            "claim (n + 2)! = (n + 2)*(n + 1)*n! for n in 0..oo",
        ],
    );
}

#[test]
fn a_rewrite_is_not_used_without_its_side_conditions() {
    type Fails = fn(Rational, Rational) -> bool;
    let rows: [(&str, Fails); 6] = [
        ("sqrt(x^2) + y = x + y", |x, _| x < 0),
        ("(x^2)^y = x^(2*y)", |x, y| x < 0 && *y.denom() == 2),
        ("ln(exp(x) + exp(y)) = x + y", |x, y| (real(&x).exp() + real(&y).exp()).ln() != x + y),
        ("asin(sin(x))*y = x*y", |x, y| y != 0 && real(x).abs() > real(1).asin()),
        ("ceil(x + y) = ceil(x) + ceil(y)", |x, y| (x.clone() + &y).ceil() != x.ceil() + y.ceil()),
        ("x/y <= 1 where x <= y", |x, y| x <= y && x / y > 1),
    ];
    for (statement, fails) in rows {
        let [x, y] = counterexample(&format!("claim {statement}"), ["x", "y"]);
        assert!(fails(x.clone(), y.clone()), "{statement} holds at {x}, {y}");
    }
    let [p, q, r] = counterexample("claim (p^q)^r = p^(q*r)", ["p", "q", "r"]).map(real);
    let (left, right) = (p.clone().pow(&q).pow(&r), p.pow(q * r));
    assert!((left - right).abs() > 1e-9);
}

#[test]
fn agreement_at_sample_points_is_never_a_proof() {
    // The sides differ by less than any sample could show, or only far from where samples fall.
    for script in [
        "claim sin(x)^2 + cos(x)^2 = 1 + exp(-10000 - x^2)",
        "claim exp(x) = exp(x) + ind(x = 10^9*pi)",
        "claim n^2 + n + 41 != 41*m for n in 1..oo, m in 1..oo",
    ] {
        assert_ne!(judge(script)["verdict"], "proved", "{script}");
    }
}

#[test]
fn an_open_question_is_undecided_with_what_was_tried() {
    // Fermat's theorem for cubes is true, and beyond any rule here.
    let script = "claim a^3 + b^3 != c^3 for a in 1..oo, b in 1..oo, c in 1..oo";
    let claim = &json(&["check", "-e", script, "--budget", "5"])["claims"][0];
    assert_eq!(claim["verdict"], "undecided");
    assert!(claim["witness"].is_null());
    assert!(!text(&claim["reason"]).is_empty());
}

#[test]
fn blow_up_ends_as_undecided() {
    let query = "integral(sum(w[i]*relu(v[i]*x + b[i]), i in 1..12), x in [0, 1])";
    assert_eq!(json(&["eval", query, "--budget", "2"])["verdict"], "undecided");
}

#[test]
fn printed_formulas_read_back_with_the_same_value() {
    type Formula = fn(Rational, Rational) -> Rational;
    let rows: [(&str, Formula); 6] = [
        ("a - (b - a*b)", |a, b| a.clone() - (b.clone() - a * b)),
        ("1/(1/a + 1/b)", |a, b| (a.recip() + b.recip()).recip()),
        ("-(a - b)^2/(2*a*b)", |a, b| -(a.clone() - &b).square() / (a * b * 2)),
        ("(-a)^3/(b/(a + 1))", |a, b| (-a.clone()).pow(3u32) * (a + 1) / b),
        ("(2/3)^b*(-2)^b*a", |a, b| ratio(-4, 3).pow(b.numer().to_i32().unwrap()) * a),
        ("(b + 1)!/a", |a, b| (1..=b.numer().to_u32().unwrap() + 1).product::<u32>() / a),
    ];
    for (formula, truth) in rows {
        assert_formula(formula, ["a", "b"], &[["-5/3", "3"], ["7", "2"]], |[a, b]| truth(a, b));
    }
}

#[test]
fn formulas_are_factored_where_that_is_shorter() {
    for (formula, printed) in [
        ("a^3 + 3*a^2*b + 3*a*b^2 + b^3", "(a + b)^3"),
        ("(a - 1)*(a^2 + a + 1)", "a^3 - 1"),
        ("integral(x - a, x in [a, b]) where a < b", "(b - a)^2/2"),
    ] {
        assert_eq!(eval(formula)["cases"][0]["value"], printed);
    }
}

#[test]
fn the_condition_of_a_refuted_bound_names_no_bound_variable() {
    let claim = judge("claim sup(x, x in [0, 1]) <= a where a >= 1/2");
    assert!(claim["verdict"] == "refuted" && !claim["holds_when"].to_string().contains('x'), "{claim}");
}

#[test]
fn a_quantity_with_parameters_is_not_taken_to_be_finite() {
    let infinite = "let q = sup(x*y, y in R)";
    let [x] = counterexample(&format!("{infinite}; claim q < q + 1 for x in [1, 2]"), ["x"]);
    assert!(x > 0, "the supremum is infinite for a positive x");
    for claim in ["q - q = 0", "0*q = 0", "1/(1 + q^2) > 0", "q - q = 0 or x < 0", "sin(q) <= 1"] {
        let status =
            crate::support::run(&["check", "-e", &format!("{infinite}; claim {claim} for x in [1, 2]")]).status;
        assert_ne!(status, 0, "{claim}");
    }
    assert_verdicts("proved", &["let q = sup(x*y, y in [0, 1]); claim q < q + 1 and relu(x - 1) < q for x in [1, 2]"]);
}
