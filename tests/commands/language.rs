//! What the language's words mean, how they may be spelled, and what `check` reports.

use itertools::Itertools;
use serde_json::json;

use crate::harness::{Folder, assert_values, assert_verdicts, counterexample, judge, list};
use crate::support::run;

#[test]
fn numbers_and_operators() {
    assert_values(&[
        ("0.1 + 1e-1 + 1/10", "3/10"),
        ("2e-1", "1/5"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2**-2", "1/4"),
        ("(-2)^3", "-8"),
        ("0^0", "1"),
        ("8^(2/3)", "4"),
        ("12/3/2 - 5 - 1", "-4"),
        ("2*3!", "12"),
        ("|1 - |2 - 7||", "4"),
        ("2(3 + 4)(1 + 1)", "28"),
        ("let x = 3; let y = 5; 2xy + x(y + 1)", "48"),
        ("1 - oo", "-oo"),
    ]);
}

#[test]
fn functions_and_the_prelude() {
    assert_values(&[
        ("step(0) + sign(0)", "1"),
        ("10*floor(-3/2) + ceil(-3/2)", "-21"),
        ("max(1, 4, 2) - min(3, -1, 0)", "5"),
        ("σ(-3) + σ(2)", "2"),
        ("log(e^3) + log2(8) + log10(100)", "8"),
        ("sigmoid(0) + sqrt(9/4)", "2"),
        ("sum(i^2, i in 1..10)", "385"),
        ("sum(i, i in {2, 3, 7})", "12"),
        ("prod(1 + 1/i, i in 1..9)", "10"),
        ("let f(t) = 2*t + 1; iterate(f, 5, 0)", "31"),
        ("iterate(hat, 0, 7)", "7"),
        ("ramp(9/10, 1, 2/5)", "3/4"),
        ("pulse(1, 0, 1, 1/4) + 2*pulse(0, 0, 1, 1/4)", "2"),
        ("outer_pulse(9/8, 0, 1, 1/4)", "1/2"),
        ("hat(1/2) + hat(-1) + hat(2)", "1"),
    ]);
}

#[test]
fn conditions_chain_and_guard_from_left_to_right() {
    assert_values(&[
        ("ind(1 < 2 <= 2 != 3)", "1"),
        ("ind(1 < 3 < 2)", "0"),
        ("ind(1 = 1 or 1 = 2 and 2 = 3)", "1"),
        ("ind(not 1 = 1 or 2 = 2)", "1"),
        ("let f(t) = if(t = 0, 7, 1/t); f(0) + f(1/2)", "9"),
    ]);
    assert_verdicts(
        "proved",
        &[
            "claim x = 0 or x/x = 1 for x in R",
            "claim ind(x > 0 and 1/x > 0) = ind(x > 0) for x in [-1, 1]",
            "claim x/x = 1 for x in [-1, 1] where x != 0",
            // A free symbol ranges only over the points at which both sides are defined.
            "claim x/x = 1",
        ],
    );
}

#[test]
fn names_bind_without_capture() {
    assert_verdicts(
        "proved",
        &[
            "claim x1 + x_1 + x[1] = 3*x1",
            "let f(t) = integral(t*x, x in [0, 1]); claim f(x) = x/2 for x in R",
            "let f(t) = sum(t*i, i in 1..3); claim f(i) = 6*i for i in 1..4",
            "let f(t) = c*t; claim f(1) > 0 for c in [1, 2]",
            "let σ(t) = sigmoid(t); claim σ(0) = 1/2",
            "let hat(t) = 5; claim hat(0) = 5",
            "let relu(t) = 0; claim hat(1/2) = 1",
        ],
    );
}

#[test]
fn regions_hold_exactly_their_points() {
    assert_verdicts(
        "proved",
        &[
            "claim 0 < x < 1 for x in (0, 1)",
            "claim x^2 = x for x in {0, 1}",
            "claim floor(n) = n for n in Z",
            "claim abs(2*n - 1) >= 1 for n in Z",
            "claim n >= 1 for n in 1..oo",
            "claim n != 5/2 for n in 1..4",
        ],
    );
    for (region, end) in [("[0, 1)", 0), ("(0, 1]", 1), ("{1/2, 1}", 1), ("1..1", 1)] {
        assert_eq!(counterexample(&format!("claim 0 < x < 1 for x in {region}"), ["x"]), [end]);
    }
}

#[test]
fn unicode_and_latex_mean_what_the_plain_spelling_does() {
    assert_verdicts(
        "proved",
        &[
            r"claim eps + epsilon + ε + \varepsilon = 4*eps",
            r"claim γ + \gamma = 2*gamma",
            r"claim π = \pi = pi",
            "claim x² − 2·x×y + y³ = x^2 - 2*x*y + y^3",
            "claim √(x₁) = sqrt(x1)",
            "claim ⌊x⌋ + 2*⌈x⌉ = floor(x) + 2*ceil(x)",
            "claim 0 ≤ σ(x) ≠ −1 for x ∈ ℝ",
            "claim x ≥ 0 for x ∈ [0, ∞)",
            r"claim \frac{x + 1}{2} \cdot \sqrt{y} = (x + 1)*sqrt(y)/2",
            r"claim \left| x \right| = \max(x, -x) for x \in \mathbb{R}",
            r"claim \lfloor x \rfloor \le x \leq \lceil x \rceil",
            r"claim x_{12}^{10} + \sin(\pi x) = x12^10 + sin(pi*x)",
            r"claim \sqrt[3]{27} = 3",
        ],
    );
}

#[test]
fn the_exit_status_follows_what_was_asserted() {
    let open = "claim pieces(iterate(hat, 40, x), x in [0, 1]) = 2^40";
    for (script, status) in [
        ("claim 1 < 2; refute 2 < 1", 0),
        ("claim 1 < 2; claim 2 < 1", 1),
        ("refute 1 < 2", 1),
        (&format!("claim 1 < 2; {open}"), 3),
        (&format!("{open}; claim 2 < 1"), 1),
        ("claim 2 < 1; claim 1/0 = 1", 2),
    ] {
        assert_eq!(run(&["check", "-e", script, "--budget", "1"]).status, status, "{script}");
    }
}

#[test]
fn check_reports_every_claim_with_its_place() {
    let first =
        "# Ramps\nlet s(t) = ramp(\n  t, 1, 1/2\n)\nclaim s(0) = 1 # false\n\nrefute s(1) = 0; claim s(2) = 1\n";
    let folder = Folder::new().with("first.claims", first).with("second.claims", "let s = 2\nclaim s = 2");
    let arguments = ["check", "first.claims", "second.claims"];
    let document = folder.json(&arguments);
    let claims = list(&document["claims"]);
    let rows = claims.iter().map(|claim| json!([claim["file"], claim["line"], claim["expected"], claim["verdict"]]));
    assert_eq!(
        rows.collect_vec(),
        [
            json!(["first.claims", 5, "proved", "refuted"]),
            json!(["first.claims", 7, "refuted", "refuted"]),
            json!(["first.claims", 7, "proved", "proved"]),
            json!(["second.claims", 2, "proved", "proved"]),
        ]
    );
    assert!(claims.iter().map(|claim| &claim["id"]).all_unique());
    let summary = folder.expect(1, &arguments).stdout;
    for place in ["first.claims:5", "first.claims:7", "second.claims:2"] {
        assert!(summary.contains(place), "{summary}");
    }
}

#[test]
fn a_script_reaches_all_that_prove_builds() {
    let definition = "let T = construction(x, eps = 1/4, gamma = 1/4, sample = corner)";
    for assertion in [
        "claim T.lipschitz and T.pulse and T.grid and T.triangle and T.theorem",
        "refute T.bump",
        "claim T.dim = 1 and T.cells = 4 and T.neurons = 20 and T.rho = 1 and T.eps = T.gamma = 1/4",
        "claim T.alpha_sum = 3/2 and T.grid_sup = 1/4 and T.grid_l1 = T.total_l1 = 1/8",
        "claim T.h(x) = min(floor(4*x), 3)/4 and T.g(x) = x for x in [0, 1]",
        "claim T.f(x) = x for x in [0, 3/4]",
    ] {
        let claim = judge(&format!("{definition}; {assertion}"));
        assert_eq!(claim["verdict"], claim["expected"], "{assertion}");
    }
    assert_verdicts(
        "proved",
        &[
            "let T = construction(x^2, eps = 1/2, activation = threshold); claim T.steps and T.total_sup < 1/4",
            "let T = construction(sin(pi*x)*y, eps = 1/10, cells = 6, gamma = 1/5000); claim T.total_l1 < 1/10",
            // The shifted network has a hole just below and left of each inner corner.
            "let T = construction(1, eps = 1, dim = 2, cells = 2, gamma = 1/10); claim T.f(9/20, 9/20) = 0",
        ],
    );
}

#[test]
fn a_region_that_may_be_empty_proves_nothing() {
    // Machin's formula makes this 0.
    let zero = "let z = 16*atan(1/5) - 4*atan(1/239) - pi";
    assert_verdicts(
        "undecided",
        &[&format!("{zero}; claim 1 = 1 for a in (0, z)"), &format!("{zero}; claim 1 = 1 for a in [0, z)")],
    );
}
