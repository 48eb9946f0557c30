//! `prove`: its parameters, its verdicts and the true errors that it reports.

use std::slice::from_ref;

use itertools::Itertools;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use crate::harness::{assert_encloses, count, ids, line, prove, step, text, witnesses};
use crate::oracle::{Lecture, l1, pi, pulse_error, ratio, real, relu, square_error};
use crate::support::{command, ends, exact, finish, rational, run};

const STEPS: [&str; 6] = ["lipschitz", "pulse", "grid", "bump", "triangle", "theorem"];

#[test]
fn the_main_example_is_proved_by_the_recipe() {
    let document = prove("sin(pi*x)*y", "--eps 1/10");
    assert_eq!(ids(&document, "proved"), STEPS);

    // The largest π|cos πx| + |sin πx| is √(π² + 1).
    let (least, rho) = (pi().hypot(&real(1)), exact(&document["parameters"]["rho"]));
    assert!(least <= rho && rho <= least * ratio(101, 100));
    let cells = count(&document["parameters"]["cells"]);
    assert_eq!((rho * 10u8).ceil(), cells);
    assert_eq!(count(&document["network"]["neurons"]), 9 * cells * cells);

    // The midpoint sums of sin πx and of y are 1/sin(π/2k) and k/2.
    let heights = real(cells) / 2u8 / (pi() / (2 * cells)).sin();
    assert_encloses(&document["quantities"]["alpha_sum"], &heights, 3);
    let bump = square_error(&ratio(1, cells), &exact(&document["parameters"]["gamma"]));
    assert_eq!(exact(&document["quantities"]["bump_l1"]), bump);
    assert!(heights * bump <= ratio(1, 10));
}

#[test]
fn the_summary_gives_each_claim_its_verdict() {
    let run = run(&line("prove", "x", "--eps 1/4 --gamma 1/4 --sample corner"));
    assert_eq!((run.status, run.stderr.as_str()), (1, ""));
    for id in STEPS {
        let row = run.stdout.lines().find(|row| row.starts_with(id)).expect("each claim has a row");
        assert!(row.ends_with(if id == "bump" { "refuted" } else { "proved" }), "{row}");
    }
    assert!(run.stdout.contains("--gamma "), "{}", run.stdout);
}

#[test]
fn the_grid_follows_the_recipe() {
    for (target, flags, dim, cells) in [
        ("2.1*x", "--eps 0.3 --rho 2.1", 1, 7), // 8 in floating point
        ("3*x - 4*y", "--eps 2", 2, 4),
        ("y", "--eps 1/2", 2, 2),
        ("x4", "--eps 1", 4, 1),
        ("x", "--eps 1/2 --dim 3", 3, 2),
        ("x", "--eps 5", 1, 1),
        ("7", "--eps 1/100", 1, 1),
        ("0", "--eps 1/100 --rho 0", 1, 1),
        ("x", "--eps pi/10", 1, 4),
        ("pi*x", "--eps pi/5 --rho pi", 1, 5),
        ("x", "--eps 1/3 --cells 2^3", 1, 8),
    ] {
        let document = prove(target, flags);
        let found = [&document["parameters"]["dim"], &document["parameters"]["cells"], &document["network"]["neurons"]];
        assert_eq!(found.map(count), [dim, cells, (4 * dim + 1) * cells.pow(dim)], "{target} {flags}");
        assert_eq!(ids(&document, "proved"), STEPS, "{target} {flags}");
    }
}

#[test]
fn attained_constants_are_proved() {
    for (target, rho) in [
        ("x^2", "2"),
        ("sin(2*pi*x)", "2*pi"),
        ("x*y", "2"),
        ("abs(x - y)", "2"),
        ("max(x, y, z)", "1"),
        ("exp(x)", "e"),
        ("sqrt(x^2 + y^2)", "sqrt(2)"),
        ("sigmoid(8*x - 3)", "2"),
        ("sin(pi*x)*cos(pi*y)", "pi"),
    ] {
        assert_eq!(ids(&prove(target, &format!("--eps 2 --digits 1 --rho {rho}")), "proved"), STEPS, "{target}");
    }
}

#[test]
fn a_false_constant_is_refuted_by_two_points() {
    type Target = fn(Float, Float) -> Float;
    let rows: [(&str, &str, Target); 8] = [
        ("x^2", "1.999999", |x, _| x.square()),
        ("3*x - 4*y", "5", |x, y| x * 3 - y * 4), // the Euclidean constant
        ("sin(2*pi*x)", "6.28", |x, _| (x * pi() * 2u8).sin()),
        ("x*y", "1.99", |x, y| x * y),
        ("sqrt(x)", "1000", |x, _| x.sqrt()),
        ("floor(3*x)/1000", "1000", |x, _| (x * 3u8).floor() / 1000),
        ("relu(1/200000 - abs(x - 0.61803))*3", "2", |x, _| {
            (ratio(1, 200_000) - (x - rational("0.61803")).abs()).max(&real(0)) * 3
        }),
        ("y + exp(-((x - 0.41421)*10^5)^2)/1000", "10", |x, y| {
            y + (-((x - rational("0.41421")) * 100_000u32).square()).exp() / 1000
        }),
    ];
    for (target, rho, g) in rows {
        let document = prove(target, &format!("--eps 1 --dim 2 --cells 1 --digits 1 --rho {rho}"));
        let [p, q] = witnesses(step(&document, "lipschitz"), ["x", "y"]);
        assert!(p.iter().chain(&q).all(|x| *x >= 0 && *x <= 1), "{target}: {p:?} and {q:?}");
        let distance = p.iter().zip(&q).map(|(a, b)| (a.clone() - b).abs()).max().unwrap();
        let change = g(real(&p[0]), real(&p[1])) - g(real(&q[0]), real(&q[1]));
        assert!(change.abs() > distance * rational(rho), "{target}: {p:?} and {q:?}");
    }
}

#[test]
fn a_target_with_no_finite_constant_has_the_hypothesis_refuted() {
    for target in ["step(x - 2/7)", "sqrt(1 - x)", "ind(x + y <= 1)", "ind(x = 1/3)"] {
        assert_eq!(step(&prove(target, "--eps 1/2"), "lipschitz")["verdict"], "refuted", "{target}");
    }
}

#[test]
fn each_statement_has_its_own_verdict() {
    let rows: [(&str, &str, &[&str]); 6] = [
        ("x", "--eps 1/4 --gamma 1/4 --sample corner", &["bump"]),
        // Centre heights need only half the cells.
        ("x^2", "--eps 1/4 --rho 1", &["lipschitz"]),
        // ‖g − h‖∞ = 1/2, but ‖g − h‖₁ = 1/4.
        ("x", "--eps 1/4 --cells 1 --gamma 1/100", &["grid"]),
        ("x", "--eps 1/10 --cells 1 --gamma 1/100", &["grid", "triangle", "theorem"]),
        // With no height, Claim 2 asks nothing.
        ("0", "--eps 1/10 --cells 4 --gamma 1/2", &["pulse"]),
        ("0", "--eps 1/10 --cells 4 --gamma 1/2 --pulse outer", &[]),
    ];
    for (target, flags, refuted) in rows {
        let document = prove(target, flags);
        assert_eq!(ids(&document, "refuted"), refuted, "{target} {flags}");
        assert_eq!(ids(&document, "proved").len() + refuted.len(), STEPS.len(), "{target} {flags}");
    }
}

#[test]
fn the_advice_repairs_the_step() {
    for (target, flags, id, parameter, value) in [
        ("x^3", "--eps 1/2", "lipschitz", "rho", "2"),
        ("x", "--eps 1/5", "pulse", "gamma", "1/3"),
        ("x + y", "--eps 1/2", "bump", "gamma", "1/5"),
        ("cos(3*x)", "--eps 1/5", "grid", "cells", "2"),
    ] {
        let failed = prove(target, &format!("{flags} --{parameter} {value}"));
        let advice = &step(&failed, id)["advice"];
        assert_eq!(advice["parameter"], parameter, "{target}");
        let repaired = prove(target, &format!("{flags} --{parameter} {}", text(&advice["value"])));
        assert_eq!(step(&repaired, id)["verdict"], "proved", "{target}");
    }
}

#[test]
fn a_coarse_grid_is_refuted_at_a_point() {
    for lecture in Lecture::variants(|p| p[0].clone().square() - &p[1], 2, ratio(1, 50)) {
        let document = prove("x^2 - y", &format!("--eps 1/2 {}", lecture.flags()));
        let [point] = witnesses(step(&document, "grid"), ["x", "y"]);
        assert!(((lecture.target)(&point) - lecture.staircase(&point)).abs() > ratio(1, 2), "{point:?}");
    }
}

#[test]
fn the_pulse_errs_by_gamma_only_while_it_fits_its_cell() {
    for gamma in ["1/50", "1/3", "1000001/3000000", "1/2", "4"].map(rational) {
        let shifted = prove("x", &format!("--eps 1/3 --gamma {gamma}"));
        assert_eq!(exact(&step(&shifted, "pulse")["left"]), pulse_error(&ratio(1, 3), &gamma));
        assert_eq!(step(&shifted, "pulse")["verdict"], if gamma <= ratio(1, 3) { "proved" } else { "refuted" });
        let outer = prove("x", &format!("--eps 1/3 --gamma {gamma} --pulse outer"));
        assert_eq!(step(&outer, "pulse")["verdict"], "proved");
    }
}

/// The closed forms for a cell that no face of the cube cuts off.
#[test]
fn the_worst_bump_has_its_closed_form() {
    let (side, gamma) = (ratio(1, 3), ratio(1, 20));
    for dim in [1, 2, 3, 12] {
        let term = |m: u32, width: &Rational| {
            gamma.clone().pow(m) * width.clone().pow(dim - m) * Integer::from(dim).binomial(m)
                / Integer::from(Integer::factorial(m + 1))
        };
        let inner = side.clone() - &gamma;
        let shifted = side.clone().pow(dim) + (0..=dim).map(|m| term(m, &inner) * ((1 << m) - 2)).sum::<Rational>();
        let outer = (1..=dim).map(|m| term(m, &side) * (1 << m)).sum();
        for (pulse, error) in [("shifted", shifted), ("outer", outer)] {
            let document = prove("0", &format!("--eps 1 --dim {dim} --cells 3 --gamma {gamma} --pulse {pulse}"));
            assert_eq!(exact(&document["quantities"]["bump_l1"]), error, "{pulse} in {dim} inputs");
        }
    }
}

/// Ramps that are narrow, as wide as a cell and wider, on grids with and without an inner cell.
#[test]
fn every_norm_of_a_kinked_target_is_the_exact_fraction() {
    let target = |p: &[Rational]| relu(p[0].clone() - ratio(2, 7)) * 3 - &p[0] - ratio(1, 5);
    for (cells, gamma) in [(1, "1/6"), (2, "1/9"), (3, "1/3"), (4, "3/5")] {
        for lecture in Lecture::variants(target, cells, rational(gamma)) {
            let breaks = [lecture.breaks(), vec![ratio(2, 7)]].concat();
            let g = |x: &Rational| target(from_ref(x));
            let h = |x: &Rational| lecture.staircase(from_ref(x));
            let f = |x: &Rational| lecture.network(from_ref(x));
            let inside = |i, x: &Rational| u8::from(lecture.cell_of(from_ref(x)) == [i]);
            let bump = |i| l1(|x| lecture.bump(&[i], from_ref(x)) - inside(i, x), &breaks);
            let gap = |i| {
                let closed = breaks.iter().filter(|x| (ratio(i, cells)..=ratio(i + 1, cells)).contains(*x));
                closed.map(|x| (g(x) - lecture.height(&[i])).abs()).max().unwrap()
            };
            let document = prove("3*relu(x - 2/7) - x - 1/5", &format!("--eps 1/2 {}", lecture.flags()));
            for (name, truth) in [
                ("alpha_sum", (0..cells).map(|i| lecture.height(&[i]).abs()).sum()),
                ("bump_l1", (0..cells).map(bump).max().unwrap()),
                ("grid_sup", (0..cells).map(gap).max().unwrap()),
                ("grid_l1", l1(|x| h(x) - g(x), &breaks)),
                ("network_l1", l1(|x| f(x) - h(x), &breaks)),
                ("total_l1", l1(|x| f(x) - g(x), &breaks)),
            ] {
                assert_eq!(exact(&document["quantities"][name]), truth, "{name} with {}", lecture.flags());
            }
        }
    }
}

#[test]
fn linear_targets_have_exact_norms_in_three_inputs() {
    // The mean of |U₁ + … + U_d| for uniform Uᵢ on [−1/2, 1/2] is 1/3 and 13/32; a cell halves it.
    for (target, sup, mean) in [("x + y", "1/2", "1/6"), ("x + y + z", "3/4", "13/64")] {
        let quantities = &prove(target, "--eps 1 --cells 2 --gamma 1/8")["quantities"];
        assert_eq!([exact(&quantities["grid_sup"]), exact(&quantities["grid_l1"])], [sup, mean].map(rational));
        let [network, total] = ["network_l1", "total_l1"].map(|name| exact(&quantities[name]));
        assert!((total - network).abs() <= rational(mean));
    }
}

/// Ramps and corners are wide here, so that leaving either out would show.
#[test]
fn the_norms_of_a_smooth_target_agree_with_a_riemann_sum() {
    const SAMPLES: u32 = 600;
    let g = |x: f64, y: f64| (2.0 * x).cos() * (1.0 + y);
    let ramp = |x: f64, a: f64| ((x - a) * 5.0 + 1.0).clamp(0.0, 1.0);
    let pulse = |x, a| ramp(x, a) - ramp(x, a + 0.5);
    let bump = |x, y, a, b| g(a + 0.25, b + 0.25) * (pulse(x, a) + pulse(y, b) - 1.0).max(0.0);
    let f = |x, y| bump(x, y, 0.0, 0.0) + bump(x, y, 0.0, 0.5) + bump(x, y, 0.5, 0.0) + bump(x, y, 0.5, 0.5);
    let centre = |x| if x < 0.5 { 0.25 } else { 0.75 };
    let h = |x, y| g(centre(x), centre(y));
    let mean = |difference: &dyn Fn(f64, f64) -> f64| {
        let axis = (0..SAMPLES).map(|i| (f64::from(i) + 0.5) / f64::from(SAMPLES));
        let sum: f64 = axis.clone().cartesian_product(axis).map(|(x, y)| difference(x, y).abs()).sum();
        sum / f64::from(SAMPLES * SAMPLES)
    };
    let document = prove("cos(2*x)*(1 + y)", "--eps 1 --cells 2 --gamma 1/5");
    for (name, estimate) in [
        ("grid_l1", mean(&|x, y| h(x, y) - g(x, y))),
        ("network_l1", mean(&|x, y| f(x, y) - h(x, y))),
        ("total_l1", mean(&|x, y| f(x, y) - g(x, y))),
    ] {
        let (lower, upper) = ends(&document["quantities"][name]);
        let (lower, upper) = (lower.to_f64(), upper.to_f64());
        assert!(lower - 1e-5 <= estimate && estimate <= upper + 1e-5, "{name}: {estimate} and [{lower}, {upper}]");
        assert!(upper - lower <= upper * 1e-3, "{name} lacks three digits");
    }
}

#[test]
fn digits_narrow_the_norms() {
    // With one corner height, h = 1 and g − h = eˣ − 1.
    let quantities = &prove("exp(x)", "--eps 2 --cells 1 --sample corner --digits 20")["quantities"];
    assert_encloses(&quantities["grid_sup"], &(real(1).exp() - 1), 20);
    assert_encloses(&quantities["grid_l1"], &(real(1).exp() - 2), 20);
}

#[test]
fn irrational_heights_are_not_rounded_before_they_are_judged() {
    // Claim 1 is attained, so any rounding of a height would break it.
    let document = prove("x + sqrt(3)", "--eps 1/5 --sample corner");
    assert_eq!(ids(&document, "proved"), STEPS);
    assert_encloses(&document["quantities"]["alpha_sum"], &(real(3).sqrt() * 5 + 2), 3);
}

#[test]
fn threshold_units_make_the_staircase_itself() {
    for (sample, error) in [("center", "1/6"), ("corner", "1/3")] {
        let document = prove("abs(2*x - 1)", &format!("--eps 1/3 --activation threshold --sample {sample}"));
        assert_eq!(ids(&document, "proved"), ["lipschitz", "grid", "steps", "theorem"]);
        assert_eq!(count(&document["network"]["neurons"]), 6);
        assert_eq!(exact(&document["quantities"]["total_sup"]), rational(error));
    }
    let coarse = prove("abs(2*x - 1)", "--eps 1/3 --activation threshold --cells 2");
    assert_eq!(ids(&coarse, "refuted"), ["grid", "theorem"]);
}

#[test]
fn a_googol_of_cells_is_not_enumerated() {
    let document = prove("sum(x[i], i in 1..50)/50", "--eps 1/100");
    assert_eq!(ids(&document, "proved"), STEPS);
    assert_eq!(document["network"]["neurons"], format!("201{}", "0".repeat(100)));
    // The heights average 1/2.
    let (lower, upper) = ends(&document["quantities"]["alpha_sum"]);
    assert!((lower..=upper).contains(&rational("5e99")));
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    let arguments = line("prove", "exp(-x)*sin(3*y)", "--eps 1/4 --json");
    let [one, three] = ["1", "3"].map(|threads| finish(command(&arguments).env("RAYON_NUM_THREADS", threads)));
    assert_eq!((one.status, three.status), (0, 0));
    assert_eq!(one.stdout, three.stdout);
    assert_eq!(three.stderr, "", "a progress bar is for terminals only");
}
