//! Exact quantities and claims for piecewise-linear and piecewise-polynomial functions.

use itertools::Itertools;
use rug::Rational;

use crate::harness::{
    assert_encloses, assert_values, assert_verdicts, coordinates, counterexample, eval, judge, list, text, witnesses,
};
use crate::oracle::{ratio, real, relu};
use crate::support::{exact, json, rational, run};

#[test]
fn integrals_and_norms_in_one_input() {
    assert_values(&[
        ("integral(hat(x), x in R)", "1/2"),
        ("integral(x - 1, x in [0, 3])", "3/2"),
        ("l1(x - 1, x in [0, 3])", "5/2"),
        ("integral(floor(x), x in [-1, 7/2])", "7/2"),
        ("integral(ceil(2*x) + sign(x - 1/4), x in [0, 1])", "2"),
        ("integral(ind(x = 1/2), x in [0, 1])", "0"),
        ("l1(pulse(x, 0, 1/5, 1/20) - ind(0 <= x <= 1/5), x in R)", "1/20"),
        ("l1(pulse(x, 0, 1/5, 1/20) - ind(0 <= x <= 1/5), x in [0, 1])", "1/40"),
        ("l1(outer_pulse(x, 0, 1/5, 3) - ind(0 <= x <= 1/5), x in R)", "3"),
        ("linf(pulse(x, 0, 1/5, 1/20) - ind(0 <= x <= 1/5), x in R)", "1"),
        ("integral(relu(x - 10^30), x in R)", "oo"),
        ("integral(min(x, 0), x in R)", "-oo"),
    ]);
}

#[test]
fn integrals_in_several_inputs() {
    assert_values(&[
        ("l1(x - y, x in [0, 1], y in [0, 1])", "1/3"),
        ("integral(min(x, y, z), x in [0, 1], y in [0, 1], z in [0, 1])", "1/4"),
        ("integral(max(a, b, c, s, t), a in [0, 1], b in [0, 1], c in [0, 1], s in [0, 1], t in [0, 1])", "5/6"),
        ("integral(relu(1 - abs(x) - abs(y)), x in R, y in R)", "2/3"),
        ("integral(relu(1 - max(abs(x), abs(y), abs(z))), x in R, y in R, z in R)", "2"),
        ("integral(floor(x + y), x in [0, 2], y in [0, 1])", "2"),
        ("integral(1, x in [0, oo), y in [0, oo), z in [0, oo) where x + 2*y + 3*z <= 6)", "6"),
        ("integral(x, x in [0, 1], y in [0, 1] where x + y <= 1)", "1/6"),
        ("integral(hat(x), x in R, y in R)", "oo"),
        // The ramps are wider than the square, where the closed form would give 5/54.
        (
            "let u(t) = pulse(t, 0, 1/4, 1/3)
             l1(relu(u(x) + u(y) - 1) - ind(0 <= x <= 1/4 and 0 <= y <= 1/4), x in R, y in R)",
            "73/864",
        ),
    ]);
}

#[test]
fn extrema_count_single_points_and_open_ends() {
    assert_values(&[
        ("sup(ind(x = 1/3), x in [0, 1])", "1"),
        ("sup(x - floor(x), x in [0, 5])", "1"),
        ("sup(floor(x), x in [0, 2))", "1"),
        ("sup(floor(x), x in [0, 2])", "2"),
        ("inf(step(x), x in [0, 1])", "1"),
        ("inf(abs(x - 2) + abs(x + 5) + abs(x), x in R)", "7"),
        ("inf(abs(3*n - 4), n in -5..5)", "1"),
        ("linf(x - 3, x in (0, 1))", "3"),
        ("sup(x + y, x in [0, oo), y in [0, oo) where 2*x + y <= 4 and x + 3*y <= 7)", "3"),
        ("sup(ind(x = y) + ind(x + y = 1), x in R, y in R)", "2"),
        ("sup(relu(x) - relu(y), x in R, y in R)", "oo"),
        ("inf(x, x in (-oo, 0])", "-oo"),
    ]);
}

#[test]
fn an_extremum_says_where_it_is_reached_or_only_approached() {
    let peak = eval("sup(2 - abs(x - 1/3) - abs(x + y), x in R, y in R)");
    assert_eq!(exact(&peak["value"]), 2);
    assert_eq!(coordinates(&peak["at"], ["x", "y"]), [ratio(1, 3), ratio(-1, 3)]);

    let open = eval("inf(2*x, x in (3, 4])");
    assert!(open["at"].is_null());
    assert_eq!(coordinates(&open["towards"], ["x"]), [3]);
}

#[test]
fn lipschitz_constants_are_for_the_sup_norm() {
    assert_values(&[
        ("lipschitz(3*x - 4*y, x in R, y in R)", "7"),
        ("lipschitz(max(x, 2*y), x in R, y in R)", "2"),
        ("lipschitz(iterate(hat, 5, x), x in [0, 1])", "32"),
        ("lipschitz(relu(x) - relu(-x) - x, x in R)", "0"),
        ("lipschitz(relu(9*x - 9) + x, x in [0, 1])", "1"),
        ("lipschitz(step(x), x in [0, 1])", "0"),
        ("lipschitz(step(x), x in [-1, 0])", "oo"),
        ("lipschitz(ind(x = y), x in [0, 1], y in [0, 1])", "oo"),
    ]);
}

#[test]
fn pieces_are_maximal_and_connected() {
    assert_values(&[
        ("pieces(relu(x) - relu(-x), x in R)", "1"),
        ("pieces(hat(x), x in R)", "4"),
        ("pieces(iterate(hat, 9, x), x in [0, 1])", "512"),
        ("pieces(floor(x), x in [0, 3])", "3"),
        ("pieces(max(x, y, 0), x in R, y in R)", "3"),
        // Three lines in general position, and then a pyramid on a plain.
        ("pieces(relu(x) + relu(y) + relu(x + y - 1), x in R, y in R)", "7"),
        ("pieces(relu(1 - abs(x) - abs(y)), x in R, y in R)", "5"),
    ]);
}

#[test]
fn one_input_has_a_table_of_kinks_and_slopes() {
    let document = eval("pieces(3*relu(x + 2) - 5*relu(x - 1/3), x in R)");
    let pieces = list(&document["pieces"]);
    assert_eq!(pieces.iter().map(|piece| text(&piece["slope"])).collect_vec(), ["0", "3", "-2"]);
    let bounds = |piece| text(piece).split(' ').filter(|word| word.ends_with(char::is_numeric)).collect_vec();
    let bounds = pieces.iter().map(|piece| bounds(&piece["when"])).collect_vec();
    assert_eq!(bounds, [vec!["-2"], vec!["-2", "1/3"], vec!["1/3"]]);
}

#[test]
fn polynomials_on_the_pieces_are_exact() {
    assert_values(&[
        ("integral(relu(x)^3, x in [-1, 2])", "4"),
        ("integral(hat(x)^2, x in R)", "1/3"),
        ("integral(x*y*ind(x + y <= 1), x in [0, 1], y in [0, 1])", "1/24"),
        ("integral(max(x, y)^2*z, x in [0, 1], y in [0, 1], z in [0, 1])", "1/4"),
        ("l1(x^3 - x, x in [-1, 1])", "1/2"),
        ("linf(x^2 - x, x in [0, 1])", "1/4"),
        // The roots ±√2 are irrational, and the values are not.
        ("sup(4*x^2 - x^4, x in R)", "4"),
        ("l1(x^3 - 2*x, x in [0, 2])", "2"),
    ]);
    assert_encloses(&eval("l1(x^2 - 2, x in [0, 2])")["value"], &((real(2).sqrt() * 8 - 4) / 3), 12);
    assert_encloses(&eval("linf(x^3 - x, x in [0, 1])")["value"], &(real(3).sqrt() * 2 / 9), 12);
}

#[test]
fn the_sawtooth_approximates_the_square_to_a_power_of_four() {
    for n in 0..=6u32 {
        let error = format!("x - sum(iterate(hat, j, x)/4^j, j in 1..{n}) - x^2");
        let norm = |name| exact(&eval(&format!("{name}({error}, x in [0, 1])"))["value"]);
        assert_eq!([norm("linf"), norm("l1")], [ratio(1, 4 << (2 * n)), ratio(1, 6 << (2 * n))]);
    }
}

#[test]
fn identities_of_networks_are_proved_at_every_point() {
    assert_verdicts(
        "proved",
        &[
            "claim relu(x - y) + y = max(x, y) for x in R, y in R",
            "claim min(x, y) = (x + y - abs(x - y))/2 for x in R, y in R",
            "claim step(x) + step(-x) = 1 + ind(x = 0) for x in R",
            "claim hat(x) = relu(1 - abs(2*x - 1)) for x in R",
            "claim relu(x + y) - 2*relu(x + y - 1) = ind(x != y) for x in {0, 1}, y in {0, 1}",
            "claim floor(x) + floor(x + 1/2) = floor(2*x) for x in [-3, 3]",
            "claim step(x - 1) = 0 for x in [0, 1)",
            "claim relu(x) > 0 for x in (0, oo)",
            "claim relu(x + y - 1) = 0 for x in R, y in R where x <= 1/2 and y <= 1/2",
            "claim relu(a + b + c + s + t) <= relu(a) + relu(b) + relu(c) + relu(s) + relu(t)",
            "claim max(min(x, y), min(y, z), min(x, z)) = x + y + z - max(x, y, z) - min(x, y, z)",
        ],
    );
}

#[test]
fn a_claim_that_fails_at_one_point_is_refuted_there() {
    for (script, point) in [
        ("claim step(x) + step(-x) = 1 for x in R", "0"),
        ("claim step(x - 1) = 0 for x in [0, 1]", "1"),
        ("claim abs(7*x - 3) > 0 for x in R", "3/7"),
        ("claim ind(x < 10^30) = ind(x <= 10^30) for x in R", "1e30"),
        ("claim hat(x) != 1 for x in R", "1/2"),
    ] {
        assert_eq!(counterexample(script, ["x"]), [rational(point)], "{script}");
    }
    let crossing = counterexample("claim ind(x = 2*y) + ind(x + y = 1) < 2 for x in R, y in R", ["x", "y"]);
    assert_eq!(crossing, [ratio(2, 3), ratio(1, 3)]);
}

#[test]
fn a_refutation_gives_both_sides_at_its_witness() {
    type Sides = fn(Rational, Rational) -> [Rational; 2];
    let rows: [(&str, Sides); 5] = [
        ("relu(x + y) = relu(x) + relu(y)", |x, y| [relu(x.clone() + &y), relu(x) + relu(y)]),
        ("min(x, 10^30) + y = x + y", |x, y| [x.clone().min(rational("1e30")) + &y, x + y]),
        ("relu(1e-20 - abs(x - 1/7) - abs(y + 5)) = 0", |x, y| {
            [relu(rational("1e-20") - (x - ratio(1, 7)).abs() - (y + 5u8).abs()), 0.into()]
        }),
        ("ind(x < y) + ind(y < x) = 1", |x, y| [u8::from(x != y).into(), 1.into()]),
        ("relu(x)*relu(y) = relu(x*y)", |x, y| [relu(x.clone()) * relu(y.clone()), relu(x * y)]),
    ];
    for (statement, sides) in rows {
        let claim = judge(&format!("claim {statement} for x in R, y in R"));
        let [[x, y]] = witnesses(&claim, ["x", "y"]);
        let [left, right] = sides(x, y);
        assert_ne!(left, right, "{claim}");
        assert_eq!([exact(&claim["left"]), exact(&claim["right"])], [left, right], "{claim}");
    }
}

#[test]
fn the_witness_is_the_simplest_point() {
    for (script, point) in [
        ("claim hat(x) = 0 for x in R", "1/2"),
        ("claim ind(2.3 < x < 3.9) = 0 for x in R", "3"),
        ("claim ind(-4.9 < x < -4.1) = 0 for x in R", "-9/2"),
        ("claim x > 100 for x in [-50, 50]", "0"),
    ] {
        assert_eq!(counterexample(script, ["x"]), [rational(point)], "{script}");
    }
}

#[test]
fn cost_follows_the_regions_and_not_the_sign_patterns() {
    // 2⁶⁰ sign patterns, of which 31² occur.
    assert_values(&[("pieces(sum(relu(x - i) + relu(y - i), i in 1..30), x in R, y in R)", "961")]);
}

#[test]
fn work_past_the_budget_is_undecided_until_the_flag_raises_it() {
    let script = "claim pieces(iterate(hat, 14, x), x in [0, 1]) = 2^14";
    let [first, second] = [(); 2].map(|()| run(&["check", "-e", script, "--budget", "1"]));
    assert_eq!(first.status, 3);
    assert!(first.stdout.contains("--budget"), "{}", first.stdout);
    assert_eq!(first.stdout, second.stdout);
    assert_eq!(json(&["check", "-e", script, "--budget", "500"])["verdict"], "proved");
}
