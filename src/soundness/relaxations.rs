//! A relaxation's enclosure holds the value that other methods find, however its box is cut.

use std::sync::Arc;

use itertools::Itertools;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::oracle::{grid, holds, mean, value, variables};
use super::rejections::{OK, table};
use super::{expr, quantity};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Measure, Point, Range};
use crate::kernel::number::{Enclosure, Extended, Interval, Rational};
use crate::kernel::proof::Rule;
use crate::kernel::relaxation::Relaxation;
use crate::kernel::taylor;
use crate::solver::quantity::measure;
use crate::solver::signs::Assumptions;

const MEASURES: [&str; 6] = ["sup", "inf", "linf", "integral", "l1", "lipschitz"];
const KINKS: [&str; 4] = ["relu(#)", "abs(#)", "max(#, x/3)", "min(#, 1/7)"];
const CURVES: [&str; 6] = ["tanh(#)", "sigmoid(#)", "gelu(#)", "x*(#)", "sin(#)", "relu(#)^2"];

fn below(random: &mut TestRng, count: usize) -> usize {
    random.next_u32() as usize % count
}

fn weighted_sum(random: &mut TestRng, terms: &[String]) -> String {
    let mut weight = || format!("({}/7)", below(random, 29) as i32 - 14);
    format!("{} + {}", terms.iter().map(|term| format!("{}*{term}", weight())).join(" + "), weight())
}

/// A network with these widths, the inputs first.
fn network(random: &mut TestRng, widths: &[usize], activations: &[&str]) -> String {
    let inputs = ["x", "y", "z", "w"][..widths[0]].iter().map(ToString::to_string).collect_vec();
    let last = widths[1..].iter().fold(inputs.clone(), |below_it, width| {
        let unit = |_| activations[below(random, activations.len())].replace('#', &weighted_sum(random, &below_it));
        (0..*width).map(unit).collect()
    });
    weighted_sum(random, &last)
}

fn draw(random: &mut TestRng, measure: &str, widths: &[usize], activations: &[&str]) -> String {
    let (body, inputs) = (network(random, widths, activations), variables(widths[0]));
    let sides = ["[0, 1]", "[-1, 1/3]", "[-2/3, -1/2]"];
    format!("{measure}({body}, {})", inputs.iter().map(|x| format!("{x} in {}", sides[below(random, 3)])).join(", "))
}

fn breadth(enclosure: &Enclosure) -> f64 {
    enclosure.ends().map_or(f64::INFINITY, |(lower, upper)| upper.to_f64() - lower.to_f64())
}

/// The enclosures after each round, of which some halve a few parts and some all.
fn enclosures(random: &mut TestRng, text: &str) -> Vec<Enclosure> {
    let mut relaxation = Relaxation::new(&quantity(text)).expect(text);
    relaxation.start().unwrap();
    let round = |round: usize| {
        let chosen = (0..relaxation.parts().len()).filter(|_| round % 3 != 1 || below(random, 2) == 0).collect_vec();
        if !relaxation.is_sum() {
            relaxation.probe(&chosen[..chosen.len().min(2)]).unwrap();
        }
        let before = relaxation.relaxed().enclosure().clone();
        relaxation.halve(&chosen).unwrap();
        before
    };
    (0..10).map(round).collect()
}

#[test]
fn each_enclosure_holds_the_value_and_halving_narrows_it() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[19; 32]);
    let kinds: [(&[usize], &[&str]); 5] =
        [(&[1, 3, 3], &KINKS), (&[2, 3, 2], &KINKS), (&[4, 2], &KINKS), (&[1, 2, 2], &CURVES), (&[2, 2], &CURVES)];
    let (mut compared, mut narrowed) = (0, 0);
    for (measured, (widths, activations)) in MEASURES.into_iter().cycle().take(18).cartesian_product(kinds) {
        let text = draw(&mut random, measured, widths, activations);
        let other = || budget::stoppable(|| measure(&quantity(&text), &Assumptions::none(), 6));
        let Ok(Ok(truth)) = budget::separately(1_000_000, other).0 else { continue };
        let (found, truth) = (budget::separately(u64::MAX, || enclosures(&mut random, &text)).0, truth.value.enclosure);
        for own in &found {
            assert!(own.lower <= truth.upper && truth.lower <= own.upper, "{text}: {own:?} misses {truth:?}");
        }

        compared += 1;
        narrowed += usize::from(breadth(&found[9]) <= 1e-9 + breadth(&found[0]) / 3.0);
    }
    assert!(compared >= 75 && narrowed * 10 >= compared * 8, "{narrowed} of {compared}");
}

/// What one pass over a whole box gives, where each variable is within so much of a centre.
fn at_once(measure: Measure, body: &Expr, centre: &[Rational], radius: &Rational) -> Enclosure {
    let side = |(x, own): (_, &Rational)| {
        Binding::new(x, Range::closed((own.clone() - radius).into(), (own.clone() + radius).into()))
    };
    let over = variables(centre.len()).iter().zip(centre).map(side).collect_vec();
    let mut relaxation = Relaxation::new(&measure.of(body, &over)).unwrap();
    budget::separately(u64::MAX, || relaxation.start()).0.unwrap();
    relaxation.relaxed().enclosure().clone()
}

#[test]
fn one_pass_holds_the_values_the_slopes_and_the_means() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[14; 32]);
    let both = [&KINKS[..], &CURVES].concat();
    let kinds: [(&[usize], &[&str]); 8] = [
        (&[1, 1], &both),
        (&[1, 1, 1], &both),
        (&[1, 2, 1], &both),
        (&[1, 1, 1], &["x*(#)", "relu(#)*(#)", "relu(#)*abs(x - 1/3)", "exp(#)", "(#)^2"]),
        (&[1, 7], &KINKS),
        (&[2, 2, 1], &both),
        (&[4, 1], &["#", "relu(#)", "abs(#)"]),
        (&[4, 1, 1], &["#", "relu(#)", "x*(#)"]),
    ];
    for (round, (widths, activations)) in
        (0..48).cartesian_product(kinds).filter(|(round, kind)| kind.0[0] == 1 || *round < 9)
    {
        let (body, dimension) = (expr(&network(&mut random, widths, activations)), widths[0]);
        let centre = (0..dimension).map(|_| Rational::from((below(&mut random, 7) as i32 - 3, 4))).collect_vec();
        let radius = Rational::from((1, [1, 3, 10][round % 3]));
        let found = |measure| Interval::<f64>::enclosing(&at_once(measure, &body, &centre, &radius), taylor::FAST);
        let at = |function: &Expr, u: &[f64]| {
            value(function, &centre.iter().zip(u).map(|(own, u)| own.to_f64() + radius.to_f64() * u).collect_vec())
        };
        let place = format!("{body} within {radius} of {centre:?}");
        let (parts, slack) = [(200, 1e-5), (12, 1e-3), (0, 0.0), (2, 2e-2)][dimension - 1];
        let volume = (2.0 * radius.to_f64()).powi(dimension as i32);
        let per_volume = |measure| &found(measure) / &Interval::exact(volume);
        assert!(holds(&per_volume(Measure::Integral), mean(dimension, parts, |u| at(&body, u)), slack), "{place}");
        assert!(holds(&per_volume(Measure::L1), mean(dimension, parts, |u| at(&body, u).abs()), slack), "{place}");

        let [most, least, steepest] = [Measure::Sup, Measure::Inf, Measure::Lipschitz].map(found);
        let slopes = variables(dimension).iter().map(|x| body.derivative(x)).collect_vec();
        for u in grid(dimension).into_iter().step_by(if dimension == 4 { 40 } else { 1 }) {
            assert!(holds(&Interval::new(least.lower, most.upper), at(&body, &u), 1e-12), "{place}");
            // On one part, the bound on the slope holds at every point but a kink.
            let near = u.iter().map(|u| u * 0.999 + 1e-4).collect_vec();
            assert!(holds(&steepest, slopes.iter().map(|slope| at(slope, &near).abs()).sum(), 1e-12), "{place}");
        }
    }
}

#[test]
fn the_mean_of_a_kink_is_exact_at_once_and_that_of_a_product_is_held() {
    let rows = [
        ("abs(x - 1/2)", 1.25, 1e-12),
        ("relu(x - 1/2)", 0.125, 1e-12),
        ("relu(x - 1/2)*(100x + 50)", 50.0 / 3.0, 1e3),
        ("(100x + 50)*relu(x - 1/2)", 50.0 / 3.0, 1e3),
    ];
    for (body, truth, width) in rows {
        let found =
            Interval::<f64>::enclosing(&at_once(Measure::Integral, &expr(body), &[0.into()], &1.into()), taylor::FAST);
        assert!(holds(&found, truth, 0.0) && found.width() < width, "{body}: {found:?}");
    }
}

#[test]
fn on_a_tiny_box_the_bounds_on_rounding_are_all_that_holds_the_value() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[14; 32]);
    let cancelling = ["relu(# + 10^9/7) - 10^9/7", "abs(10^9*(#)/3 + 10^12) - relu(10^9*(#)/3 + 10^12 - x)", "relu(#)"];
    let kinds: [(&[usize], &[&str]); 3] = [(&[1, 2, 2], &cancelling), (&[2, 2], &cancelling), (&[2, 4, 3], &KINKS)];
    for (round, (widths, activations)) in (0..24).cartesian_product(kinds) {
        let (body, names) = (expr(&network(&mut random, widths, activations)), variables(widths[0]));
        // About 0, the radius is all of a variable's size.
        let centre = names.iter().map(|_| Rational::from((round % 3 * 1000, 10_007))).collect_vec();
        let point: Point = names.iter().cloned().zip(centre.iter().cloned().map(Expr::from)).collect();
        let exactly = |function: &Expr| Extended::from(function.at(&point).number().unwrap().clone());
        let found = |measure| at_once(measure, &body, &centre, &(Rational::from(1) >> 50));
        assert!(found(Measure::Inf).lower <= exactly(&body) && exactly(&body) <= found(Measure::Sup).upper, "{body}");
        let slope = exactly(&Expr::sum(names.iter().map(|x| body.derivative(x).abs())));
        let steepest = found(Measure::Lipschitz);
        assert!(round % 3 == 0 || steepest.lower <= slope && slope <= steepest.upper, "{body}");
    }
}

#[test]
fn known_values_are_held_closely() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[19; 32]);
    let rows = [
        ("integral(exp(x), x in [1, 2])", "e^2 - e", 1e-6),
        ("integral(exp(x^2)*x, x in [1, 2])", "(e^4 - e)/2", 1e-2),
        ("integral(2^x, x in [1, 2])", "2/ln(2)", 1e-6),
        ("integral(exp(abs(x)), x in [-1, 2])", "e^2 + e - 2", 1e-2),
        ("integral(x*y, x in [1, 2], y in [-3, -1])", "-6", 1e-9),
        ("integral((x + y)*(x - 2y), x in [1, 2], y in [-3, -1])", "-20/3", 1e-9),
        ("integral(ind(x <= 1/3), x in [0, 1])", "1/3", 1e-1),
        ("integral(abs(x)*abs(x - 1), x in [-1, 2])", "11/6", 1e-2),
        ("integral(relu(x^2 - 2), x in [0, 2])", "4*(sqrt(2) - 1)/3", 1e-3),
        ("integral((x - 3)^3, x in [0, 2])", "-20", 1e-4),
        ("l1(x + y + z + w - 2, x in [0, 1], y in [0, 1], z in [0, 1], w in [0, 1])", "7/15", 0.1),
        ("sup((x - 3)^3, x in [0, 2])", "-1", 1e-3),
        ("sup(-(x + 1)^(1/2), x in [0, 2])", "-1", 1e-3),
        ("sup(x*exp(-x), x in [0, 3])", "1/e", 1e-3),
        ("sup(x*(3 - x), x in [1, 4])", "9/4", 1e-3),
        ("inf(x*y, x in [-2, 1], y in [1, 3])", "-6", 0.1),
        ("lipschitz(x*y, x in [1, 2], y in [-3, -1])", "5", 0.5),
        ("lipschitz(sin(x) - 3*tanh(x), x in [0, 1])", "2", 0.5),
    ];
    for (text, truth, width) in rows {
        let truth = taylor::constant(&expr(truth), 30);
        let found = budget::separately(u64::MAX, || enclosures(&mut random, text)).0;
        assert!(found.iter().all(|own| own.lower <= truth.upper && truth.lower <= own.upper), "{text}: {found:?}");
        assert!(breadth(&found[9]) < width, "{text}: {}", breadth(&found[9]));
    }
}

#[test]
fn only_a_plain_box_and_a_function_of_its_variables_are_relaxed() {
    let others = [
        "sup(x, x in 0..5)",
        "sup(x, x in [0, oo))",
        "sup(x, x in [1, 1])",
        "sup(x, x in [0, 1] where x < 1/2)",
        "sup(x + y, x in [0, 1], y in [0, x])",
        "sup(a*x, x in [0, 1])",
        "sup((x + 1)^x, x in [0, 1])",
        "sup(10^400*x, x in [0, 1])",
        "sup(floor(sin(1)^2 + cos(1)^2)*x, x in [0, 1])",
    ];
    others.iter().for_each(|text| assert!(Relaxation::new(&quantity(text)).is_none(), "{text}"));
}

#[test]
fn rounding_never_hides_the_value() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[19; 32]);
    // On [1, 2] each is x/3 + 1, and doubles lose some or all of that.
    let bodies = [
        "relu(10^17*x + 1) - relu(10^17*x) + x/3",
        "relu(10^17*relu(x) + x/3) - relu(10^17*abs(x)) + 1",
        "relu(x/3 + 10^9 + 1/7) - relu(10^9 - 6/7 + 0*x)",
        "10^30*relu(x/(3*10^30) + 1/10^30)",
        "10^90*relu(relu(x)/10^200*relu(x)/10^200) - 10^90*abs(x/10^200)^2 + x/3 + 1",
        "relu(x/7 + 1/11)*7/3 + 26/33",
    ];
    for (body, (measured, truth)) in
        bodies.iter().cartesian_product(MEASURES.iter().zip(["5/3", "4/3", "5/3", "3/2", "3/2", "1/3"]))
    {
        let text = format!("{measured}({body}, x in [1, 2])");
        let truth = Extended::from(truth.parse::<Rational>().unwrap());
        for own in budget::separately(u64::MAX, || enclosures(&mut random, &text)).0 {
            assert!(own.lower <= truth && truth <= own.upper, "{text}: {own:?}");
        }
    }
}

#[test]
fn a_relaxation_speaks_of_its_own_function_and_box() {
    const BOUNDS: &str = "the bounds do not give the conclusion";
    let rule = |text: &str| {
        let mut relaxation = Relaxation::new(&quantity(text)).unwrap();
        budget::separately(u64::MAX, || relaxation.start()).0.unwrap();
        Rule::Relaxation(Arc::new(relaxation.relaxed()))
    };
    let (peak, gap) = (rule("sup(relu(x), x in [-1, 1])"), rule("sup(relu(x) - 2, x in [-1, 1])"));
    let other = "the relaxation is for another quantity";
    table(&[
        ("sup(relu(x), x in [-1, 1]) <= 1.01", peak.clone(), OK),
        ("sup(relu(x), x in [-1, 1]) <= 0.99", peak.clone(), BOUNDS),
        ("sup(relu(x), x in [-1, 1]) >= 1.01", peak.clone(), BOUNDS),
        ("sup(relu(x), x in [-1, 2]) <= 1.01", peak.clone(), other),
        ("sup(relu(2x), x in [-1, 1]) <= 1.01", peak.clone(), other),
        ("integral(relu(x), x in [-1, 1]) <= 1.01", peak, other),
        ("inf(relu(x), x in [-1, 1]) >= -0.01", rule("inf(relu(x), x in [-1, 1])"), OK),
        ("inf(relu(x), x in [-1, 1]) >= 0.01", rule("inf(relu(x), x in [-1, 1])"), BOUNDS),
        ("relu(x) < 2 for x in [-1, 1]", gap.clone(), OK),
        ("2 > relu(x) for x in [0, 1]", gap.clone(), OK),
        ("relu(x) > 2 for x in [-1, 1]", gap.clone(), "the signs do not give the relation"),
        ("relu(x) < 2 for x in [-1, 3]", gap.clone(), "a point may lie outside the box"),
        ("relu(x) < 1 for x in [-1, 1]", gap, "the relaxation is for another function"),
        (
            "relu(x) < 1/2 for x in [-1, 1]",
            rule("inf(relu(x) - 1/2, x in [-1, 1])"),
            "the relaxation is for another function",
        ),
        ("integral(exp(x), x in [0, 999]) > 0", rule("integral(exp(x), x in [0, 999])"), "the integral may not exist"),
        ("sqrt(x) < 2 for x in [-1, 1]", rule("sup(sqrt(x) - 2, x in [-1, 1])"), "a side may have no value"),
        (
            "integral(1/x, x in [-1, 1]) < oo",
            rule("integral(1/x, x in [-1, 1])"),
            "the function may have no value somewhere",
        ),
    ]);
}

#[test]
fn a_function_with_a_jump_gets_no_lipschitz_bound() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[19; 32]);
    for body in ["step(x - 1/3)", "step(x)", "step(x - 1/2)", "ind(x <= 1/2)", "ind(x >= 1)", "floor(2x)", "sqrt(x)"] {
        let text = format!("lipschitz({body}, x in [0, 1])");
        let found = budget::separately(u64::MAX, || enclosures(&mut random, &text)).0;
        // On this box the second is constant.
        assert!(body == "step(x)" || found.iter().all(|own| own.ends().is_none()), "{body}: {found:?}");
    }
}
