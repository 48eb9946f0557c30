//! Claims that lie just outside the conditions of a rule, so that a rule which drops one gives a wrong verdict.

use serde_json::Value;

use crate::harness::{Folder, assert_encloses, counterexample, ids, judge, line, list, step, witnesses};
use crate::oracle::{pi, ratio, real};
use crate::support::{exact, json, rational, run};

/// The text with Machin's formula for `ZERO`. No rule knows it, so the sign of this 0 is never settled.
pub fn disguised(text: &str) -> String {
    text.replace("ZERO", "(16*atan(1/5)-4*atan(1/239)-pi)")
}

/// The verdict of a command, or the code of its error.
pub fn end_of(arguments: &[&str]) -> String {
    let run = run(&[arguments, &["--budget", "1"]].concat());
    match run.status {
        2 => run.stderr.split(['[', ']']).nth(1).unwrap_or(&run.stderr).to_string(),
        status => ["proved", "refuted", "", "undecided"][status as usize].to_string(),
    }
}

/// Each claim ends in one of the ways.
#[track_caller]
pub fn assert_ends(ways: &[&str], statements: &[&str]) {
    for statement in statements {
        let end = end_of(&["check", "-e", &disguised(&format!("claim {statement}"))]);
        assert!(ways.contains(&end.as_str()), "{statement} ends as {end}");
    }
}

fn prove(target: &str, flags: &str) -> Value {
    json(&line("prove", &disguised(target), &disguised(&format!("{flags} --budget 1"))))
}

#[test]
fn a_strict_or_reversed_bound_on_a_quantity_is_not_a_bound_on_every_point() {
    assert_ends(
        &["refuted"],
        &[
            "sup(x, x in [0, 1)) < 1",
            "inf(x, x in (0, 1]) > 0",
            "sup(x, x in [0, 1]) >= 2",
            "inf(x, x in [0, 1]) <= -1",
            "2 <= sup(x, x in [0, 1])",
            "-1 >= inf(x, x in [0, 1])",
            "inf(x, x in [0, 1]) >= 1",
            "integral(1, x in [0, 2]) <= 1",
            "integral(1, x in [0, 1/2]) >= 1",
            "lipschitz(x, x in [0, 1]) < 1",
            "lipschitz(x, x in [0, 1]) >= 2",
            "lipschitz(x, x in [0, 1]) <= integral(x, x in [0, 1])",
            "lipschitz(x, x in [0, 1]) <= a",
            "lipschitz(x, x in [0, 1]) <= 1/2 where integral(x, x in [0, 1]) > 0",
            "sup(x, x in [0, 1]) <= x",
            "sup(x, x in [0, 1]) <= y for y in [x, x]",
            "lipschitz(x, x in [0, 1]) <= inf(t, t in R)",
            "sup(x + y, x in [0, 1], y in [0, 1]) <= x + 1 where x > 0",
            "sup(x, x in [0, 1]) <= -oo",
        ],
    );
    // The constant is √3. Only the integral in it, which is 1/2, can be measured.
    let nested = "lipschitz(integral(t, t in [0, 1])*x^2, x in [0, 2] where x^2 <= 3) <= 1";
    assert_ends(&["undecided", "refuted"], &[nested]);
}

#[test]
fn a_bound_on_an_extremum_is_judged_at_the_points_of_its_region() {
    assert_ends(
        &["proved"],
        &[
            "sup(sin(a*x), x in [0, 1]) <= 1",
            "1 >= linf(sin(a*x), x in [0, 1])",
            "sup(sin(a*x), x in [0, 1]) <= a where a > 0",
            "sup(sin(a*x), x in [0, 1]) <= 1 + 1/a^2",
            "inf(exp(a*x^2), x in [0, 1]) >= 1 for a in [0, 1]",
        ],
    );
    let [x] = counterexample("claim linf(x, x in [-2, 1]) <= 1", ["x"]);
    assert!((-2..-1).contains(&x));
    let [x] = counterexample("claim sup(abs(x), x in [-1, 2] where x >= 3/2) <= sqrt(1/2)", ["x"]);
    assert!(x >= ratio(3, 2) && x <= 2);
}

#[test]
fn a_supremum_without_a_value_is_not_judged_at_the_points_that_have_one() {
    // It has a value only for a ≤ 0.
    let supremum = "sup(sin(a*x) + 0*sqrt(x - a), x in [0, 1])";
    assert_ends(&["proved", "undecided"], &[&format!("{supremum} <= 0 where a >= -1")]);
    assert_ends(&["empty", "undecided"], &[&format!("{supremum} <= 1 where a > 1/2")]);
}

#[test]
fn a_steep_pair_is_shown_with_its_change_and_what_was_allowed() {
    let claim = judge("claim lipschitz(x^2 - 3*y, x in [1, 2], y in [1, 3]) <= 6");
    let [[x, y], [u, v]] = witnesses(&claim, ["x", "y"]);
    let change = (x.clone().square() - u.clone().square() - (y.clone() - &v) * 3u8).abs();
    assert_eq!([exact(&claim["left"]), exact(&claim["right"])], [change, (x - u).abs().max((y - v).abs()) * 6]);

    let claim = judge("claim lipschitz(x^2, x in [0, 2] where x >= 1) <= 3/2");
    let [[x], [u]] = witnesses(&claim, ["x"]);
    assert_eq!(exact(&claim["right"]), (x - u).abs() * ratio(3, 2));
    let [[x], [u]] = witnesses(&judge("claim lipschitz(exp(x), x in [0, 1]) <= e - 10^-20"), ["x"]);
    assert!(x.min(u) > 1 - rational("1e-19"));
    witnesses::<2, 1>(&judge("claim lipschitz(x, x in [0, 1]) <= 1/pi"), ["x"]);
    // The steepest points of the interval do not meet the condition.
    let claim = judge("claim lipschitz(x^2, x in [0, 2] where x <= 1) <= 3/2");
    assert!(claim["witness"].is_null() || witnesses::<2, 1>(&claim, ["x"]).iter().all(|[x]| *x <= 1), "{claim}");
}

#[test]
fn only_the_change_of_one_function_on_one_interval_follows_from_its_slope() {
    assert_ends(&["proved"], &["abs(atan(x^2) - atan(y^2)) <= 2*abs(x - y) for x in [0, 1], y in [0, 1]"]);
    let [x, y] = counterexample("claim abs(x^2 - y^2) <= abs(x - y) for x in [0, 1], y in [0, 1]", ["x", "y"]);
    assert!(x != y && x + y > 1);
    assert_ends(
        &["refuted"],
        &[
            "abs(x - y) <= abs(x - y)/2",
            "abs(x - y) < abs(x - y)",
            "abs(x - 2*y) <= abs(x - y)",
            "abs(x + y) <= abs(x - y)",
            "abs(x - y) <= abs(x + y)",
            "abs(x - y) <= x - y",
            "abs(x - y) <= abs(x - y) - ind(x = y)",
            "abs(x^2 - y^2) <= 2*abs(x - y) for x in [0, 1], y in [0, 3]",
        ],
    );
    assert_ends(&["empty"], &["abs(x - y) <= 2*abs(x - y) where x < y and y < x"]);
    assert_ends(&["undefined"], &["abs(x - y + 0/(x - y)) <= 2*abs(x - y) for x in [0, 1], y in [0, 1]"]);
}

#[test]
fn a_root_between_two_points_refutes_only_inside_the_region() {
    for region in ["[0, 1]", "(0, 1)", "[-2, 2] where x > 1/2", "[0.73, 0.74]", "R"] {
        let [[p], [q]] = witnesses(&judge(&format!("claim cos(x) != x for x in {region}")), ["x"]);
        assert!((real(&p).cos() - &p) * (real(&q).cos() - &q) < 0 && (p - q).abs() < ratio(1, 10), "{region}");
    }
    assert_ends(
        &["refuted"],
        &["cos(x) != x for x in [0, 1], n in 1..oo", "cos(x) != x for x in [0, 1], y in [1/3, 1/3]"],
    );
    assert_ends(&["proved"], &["cos(x) != x for x in [0, 1] where x > 3/4", "x^2 != 2 for x in Z"]);
}

#[test]
fn a_refuted_claim_shows_the_comparison_that_fails() {
    for (statement, sides) in [
        ("0 < x < 3 for x in {5}", [5, 3]),
        ("0 < x < 3 for x in {-1}", [0, -1]),
        ("x > 7 or x < 3 for x in {5}", [5, 3]),
        ("integral(2*x, x in [0, 2]) < 3", [4, 3]),
    ] {
        let claim = judge(&format!("claim {statement}"));
        assert_eq!([exact(&claim["left"]), exact(&claim["right"])], sides, "{statement}");
        assert!(claim["holds_when"].is_null(), "{statement}");
    }
    let claim = judge("claim lipschitz(x, x in [0, 1]) <= a where a > 0");
    assert_eq!([exact(&claim["right"])], witnesses::<1, 1>(&claim, ["a"])[0]);
}

#[test]
fn a_refuted_claim_tells_for_which_parameters_it_holds() {
    for (statement, condition) in [
        ("relu(a) >= 1 where a < 9", "a >= 1"),
        ("abs(a) >= 1", "a <= -1 or a >= 1"),
        ("integral(a*x, x in [0, 1]) > 0 for a in [-1, 1]", "a > 0"),
        ("sup(x, x in [0, 1] where x < a) <= 1/2", "0 < a <= 1/2"),
        ("sup(x, x in [0, a]) <= 1/2", "0 <= a <= 1/2"),
    ] {
        assert_eq!(judge(&format!("claim {statement}"))["holds_when"], condition, "{statement}");
    }
    // The supremum has a value only for a = 0, where the claim fails.
    for bound in ["1/2", "1/2 + a"] {
        let claim = judge(&format!("claim sup(x + 0*sqrt(x - a), x in [0, 1]) <= {bound} where a >= 0"));
        assert!(claim["verdict"] == "refuted" && claim["holds_when"].is_null(), "{claim}");
    }
}

#[test]
fn what_is_undecided_is_neither_claimed_nor_refuted() {
    for statement in ["sum(i, i in 1..n) >= 0 for n in [1, 2]", "sum(sin(i^2)/i, i in 1..n*m) <= 100 for n in 1..2"] {
        for assertion in ["claim", "refute"] {
            let document = json(&["check", "-e", &format!("{assertion} {statement}")]);
            assert!(document["verdict"] == "undecided" && document["claims"][0]["witness"].is_null(), "{document}");
        }
    }
}

#[test]
fn a_close_claim_is_measured_to_more_digits() {
    // The integral is √π·erf(1)/2 = 0.746824132812427025399…
    let quantity = "integral(exp(-x^2), x in [0, 1])";
    assert_ends(&["proved"], &[&format!("{quantity} > 0.746824132812427025399")]);
    assert_ends(&["refuted"], &[&format!("{quantity} > 0.746824132812427025400")]);
    // ‖g − h‖₁ = e − 2 = 0.71828182…
    let norm = "let T = construction(exp(x), eps = 2, cells = 1, sample = corner); claim T.grid_l1 > 0.7182818";
    assert_eq!(judge(norm)["verdict"], "proved");
    // ‖g − h‖₁ = 2 cos ½ − 1 − cos 1 = 2 · 0.107431408…
    for (eps, verdict) in [("0.10743140", "refuted"), ("0.10743141", "proved")] {
        let document = prove("sin(x)", &format!("--eps {eps} --cells 1 --gamma 10^-15"));
        assert_eq!(step(&document, "theorem")["verdict"], verdict);
    }
    let truth = pi().sqrt() * real(1).erf() / 2 - rational("0.746824132812427");
    assert_encloses(&json(&["eval", &format!("{quantity} - 0.746824132812427")])["value"], &truth, 12);
}

#[test]
fn instances_prove_a_claim_only_when_all_of_them_are_proved() {
    let claim = |rest: &str| format!("sum(i, i in 1..n) {rest}");
    assert_ends(&["proved"], &[&claim("< 56 for n in 1..10"), &claim("> 2 for n in 1..3 where n > 1")]);
    assert_ends(&["proved"], &[&claim("> 0 for m in 1..oo, n in 1..3"), &claim("< 4 for n in {1, 2}")]);
    assert_ends(&["refuted"], &[&claim("!= 1 + ZERO and n < 3 for n in 1..3"), &claim("< 78 for n in 1..12")]);
    assert_ends(&["empty"], &[&claim("> 2 for n in 1..3 where n > 3")]);
    assert_ends(&["empty"], &[&claim("> integral(1, x in [2, n]) for n in 1..3")]);
    assert_ends(&["undefined"], &[&claim("> 1/(n - 2) for n in 1..3")]);
    assert_ends(
        &["undecided", "refuted"],
        &[
            &claim("< 10^6 for n in 1..oo"),
            &claim("< 2 for n in 1..oo where n > 30"),
            &claim("> 1 + ZERO for n in 1..3"),
            &claim("> sum(i, i in 1..m) for n in 1..2"),
        ],
    );
    assert_ends(&["undefined"], &[&claim("+ sup((n - 1)*t, t in R) - sup((n - 1)*t, t in R) > 0 for n in 1..2")]);
    assert_ends(&["proved"], &["sum(1, i in 1..1/(n - 1)) > 0 for n in 1..2 where n > 1"]);
    assert_ends(&["refuted"], &[&claim("> 1 for n in 1..oo")]);
    assert_eq!(counterexample(&format!("claim {}", claim("< 20 for n in 3..oo")), ["n"]), [6]);
    let [n, x] = counterexample(&format!("claim {}", claim("> x for x in [0, 2], n in 1..3")), ["n", "x"]);
    assert!(n == 1 && x >= 1);
}

#[test]
fn instances_that_the_budget_does_not_reach_are_not_taken_as_proved() {
    // The meter runs out at another place in each, and in some just after an instance is proved.
    for (side, last) in [("x[n] + 1", 6000), ("x[n] + 1", 7000), ("2*x[n] + 1", 6000), ("x[n] + n + y", 6000)] {
        assert_ends(&["undecided", "refuted"], &[&format!("{side} = {side} and n < {last} for n in 1..{last}")]);
    }
}

#[test]
fn a_step_holds_up_to_its_bound_and_no_further() {
    let rows: [(&str, &str, &[&str]); 10] = [
        // ‖g − h‖∞ = 1/4, which is also ρ times the distance to the centre.
        ("x", "--eps 1/4 --cells 2 --gamma 1/100", &[]),
        ("x", "--eps 0.249 --cells 2 --gamma 1/100", &["grid"]),
        ("x", "--eps 1/4 --cells 2 --gamma 1/100 --rho 1/10", &["lipschitz"]),
        ("x", "--eps 0.249 --cells 2 --gamma 1/100 --rho 1/10", &["lipschitz", "grid"]),
        // Claim 2 speaks of 2γ. Only the last ramp is missed, so ‖f − g‖₁ = ‖f − h‖₁ = γ/2.
        ("1", "--eps 1/4 --cells 2 --gamma 1/8", &[]),
        ("1", "--eps 0.249 --cells 2 --gamma 1/8", &["bump"]),
        ("1", "--eps 1/32 --cells 2 --gamma 1/8", &["bump"]),
        ("1", "--eps 1/33 --cells 2 --gamma 1/8", &["bump", "triangle", "theorem"]),
        // The ramps lie above the stairs, and so nearer to g: ‖f − g‖₁ is below the sum 1/8 + 1/160.
        ("x", "--eps 0.065 --cells 2 --gamma 1/100", &["grid", "triangle"]),
        ("x", "--eps 4999/78400 --cells 2 --gamma 1/100", &["grid", "triangle"]),
    ];
    for (target, flags, refuted) in rows {
        let document = prove(target, flags);
        assert_eq!(ids(&document, "refuted"), refuted, "{target} {flags}");
        assert_eq!(ids(&document, "undecided"), [""; 0], "{target} {flags}");
        assert_eq!(document["verdict"], if refuted.is_empty() { "proved" } else { "refuted" });
    }
}

#[test]
fn an_attained_grid_error_is_judged_cell_by_cell() {
    for (target, flags, verdict) in [
        ("sin(x)", "--cells 2 --eps sin(1/4)", "proved"),
        ("sin(x)", "--cells 2 --eps sin(1/4)-10^-30", "refuted"),
        // The first cell attains ε, and the last exceeds it by less than the enclosures show.
        ("sin(pi*x) + ind(x > 3/4)*(1 - x)/10^30", "--cells 4 --eps sin(pi/8)", "refuted"),
        // The least constant π gives the bound that the claimed one does not.
        ("pi*sin(x)", "--cells 10^9 --eps pi/(2*10^9) --rho 1", "proved"),
    ] {
        assert_eq!(step(&prove(target, flags), "grid")["verdict"], verdict, "{target} {flags}");
    }
}

#[test]
fn a_slope_without_a_known_bound_is_not_an_unbounded_slope() {
    let document = prove("2000*x + ind(ZERO > 0)*ind(x > 1/2)", "--eps 1000 --cells 1");
    assert_ne!(step(&document, "lipschitz")["verdict"], "refuted");
}

#[test]
fn a_step_that_is_too_close_to_tell_proves_nothing() {
    // ε lies below ‖g − h‖∞ = 1/4 by far less than can be seen.
    let document = prove("x", "--eps 1/4+ZERO-exp(-10^6) --cells 2 --activation threshold");
    assert_eq!(ids(&document, "proved"), ["lipschitz", "steps"]);
}

#[test]
fn many_threshold_units_are_the_staircase_too() {
    for cells in [64, 65] {
        let document = prove("x", &format!("--eps 1/{} --cells {cells} --activation threshold", 2 * cells));
        assert_eq!(ids(&document, "proved").len(), list(&document["claims"]).len());
        assert_eq!(exact(&document["quantities"]["total_sup"]), ratio(1, 2 * cells));
    }
}

#[test]
fn a_question_that_binds_a_symbol_twice_gives_no_mark() {
    let question = "[[question]]\nid = 'q'\nkey = 'x'\nfor = 'x in [0, 2], x in [1, 3]'";
    Folder::new().with("hw.toml", question).expect(2, &["try", "hw.toml", "q", "x"]);
}
