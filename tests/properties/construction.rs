//! The errors that `prove` reports, against closed forms, a network that the test builds, and the general engine.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use rug::ops::Pow;
use rug::{Integer, Rational};

use crate::line::Graph;
use crate::program::{assert_holds, assert_overlap, confirm, eval_to, pinned, power_of_ten, prove};
use crate::random::*;
use crate::support::{ends, exact};
use crate::term::{Term, X, number};

/// The choices that fix a network. It prints as `prove`'s options.
#[derive(Clone, Debug)]
pub struct Design {
    pub cells: u32,
    pub gamma: Rational,
    pub outer: bool,
    pub corner: bool,
}

/// With γ no wider than a cell.
pub fn design(cells: RangeInclusive<u32>) -> impl Strategy<Value = Design> {
    (cells, share(), any::<[bool; 2]>()).prop_map(|(cells, share, [outer, corner])| Design {
        cells,
        gamma: share / cells,
        outer,
        corner,
    })
}

pub fn pulse(x: &Term, start: Term, end: Term, gamma: &Term) -> Term {
    let unit = |knee: Term| ((x.clone() - knee) / gamma.clone()).call("relu");
    let ramp = |top: Term| unit(top.clone() - gamma.clone()) - unit(top);
    ramp(start) - ramp(end)
}

impl Design {
    fn pulse_name(&self) -> &str {
        if self.outer { "outer" } else { "shifted" }
    }

    fn sample_name(&self) -> &str {
        if self.corner { "corner" } else { "center" }
    }

    /// The ends and the height of each cell, for a target in one input.
    fn steps(&self, g: &Term) -> Vec<([Rational; 2], Rational)> {
        let step = |cell: u32| {
            let sample = Rational::from((2 * cell + u32::from(!self.corner), 2 * self.cells));
            ([cell, cell + 1].map(|end| Rational::from((end, self.cells))), g.at_x(&sample))
        };
        (0..self.cells).map(step).collect()
    }

    pub fn network(&self, g: &Term) -> Term {
        let bump = |([start, end], height): ([Rational; 2], Rational)| {
            let end = if self.outer { end + &self.gamma } else { end };
            (height, pulse(&X, number(start), number(end), &number(&self.gamma)).call("relu"))
        };
        weighted_sum(Rational::new(), self.steps(g).into_iter().map(bump))
    }

    /// The graph of `term` minus the staircase, on each cell.
    fn residuals(&self, term: &Term, g: &Term) -> Vec<Graph> {
        let residual = |(ends, height): ([Rational; 2], Rational)| {
            Graph::new(&(term.clone() - number(height)), &ends, [true, ends[1] == 1])
        };
        self.steps(g).into_iter().map(residual).collect()
    }

    pub fn grid_sup(&self, g: &Term) -> Rational {
        self.residuals(g, g).iter().map(Graph::linf).max().unwrap()
    }

    /// The same network as `T` in the language.
    fn definition(&self, g: &Term) -> String {
        let (cells, gamma, pulse, sample) = (self.cells, &self.gamma, self.pulse_name(), self.sample_name());
        format!(
            "let T = construction({g}, eps = 1, cells = {cells}, gamma = {gamma}, pulse = {pulse}, sample = {sample})"
        )
    }
}

impl fmt::Display for Design {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (cells, gamma, pulse, sample) = (self.cells, &self.gamma, self.pulse_name(), self.sample_name());
        write!(out, "--cells {cells} --gamma {gamma} --pulse {pulse} --sample {sample}")
    }
}

/// The L1 error of the bump for a box with these widths, in the language.
pub fn bump_error_text(widths: &[Rational], pulse: &str, gamma: &str) -> String {
    let sides = || INPUTS.iter().zip(widths);
    let sum = sides().map(|(name, width)| format!("{pulse}({name}, 0, {width}, {gamma})")).join(" + ");
    let inside = sides().map(|(name, width)| format!("0 <= {name} <= {width}")).join(" and ");
    let space = sides().map(|(name, _)| format!("{name} in R")).join(", ");
    format!("l1(relu({sum} - {}) - ind({inside}), {space})", widths.len() - 1)
}

/// The L1 error over all of space of the bump for a box with these widths, none of them less than γ.
fn bump_error(widths: &[Rational], gamma: &Rational, outer: bool) -> Rational {
    let flats = widths.iter().map(|width| if outer { width.clone() } else { width.clone() - gamma }).collect_vec();
    // The part of the bump in which `ramps` of the inputs are on a ramp and the rest are on the flat top.
    let part = |ramps: u32| -> Rational {
        let faces = flats.iter().combinations(flats.len() - ramps as usize);
        let area: Rational = faces.map(|sides| sides.into_iter().product::<Rational>()).sum();
        let count = 2_i32.pow(ramps) - if outer { 0 } else { 2 };
        area * count * gamma.clone().pow(ramps) / Integer::from(Integer::factorial(ramps + 1))
    };
    let ramped: Rational = (1..=widths.len() as u32).map(part).sum();
    if outer { ramped } else { ramped + part(0) + widths.iter().product::<Rational>() }
}

/// A target whose norms take the streamed route.
fn curved_target() -> impl Strategy<Value = Term> {
    (smooth(affine(1), 1), nonzero()).prop_map(|(curve, bend)| curve + number(bend) * X.pow(2))
}

const NORMS: [&str; 4] = ["grid_sup", "grid_l1", "network_l1", "total_l1"];

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn the_pulse_errs_by_its_closed_form(start in fraction(), width in positive(), gamma in positive()) {
        let end = start.clone() + &width;
        let error = |pulse| format!("l1({pulse}(x, {start}, {end}, {gamma}) - ind({start} <= x <= {end}), x in R)");
        let shifted = if gamma <= width { gamma.clone() } else { width.clone() * 2 - width.square() / &gamma };
        confirm(&[pinned(&error("pulse"), &shifted), pinned(&error("outer_pulse"), &gamma)].concat());
    }

    #[test]
    fn a_bump_errs_by_its_closed_form(widths in vec(positive(), 1..=3), share in share(), outer in any::<bool>()) {
        let gamma = share * widths.iter().min().unwrap();
        let pulse = if outer { "outer_pulse" } else { "pulse" };
        let error = bump_error_text(&widths, pulse, &gamma.to_string());
        confirm(&[format!("claim {error} = {}", bump_error(&widths, &gamma, outer))]);
    }

    /// With three cells or more, the worst cell is an inner one, whose ramps lie in the cube.
    #[test]
    fn the_worst_bump_errs_by_the_closed_form(design in design(3..=40), inputs in 1..=9_usize) {
        let document = prove("1", &format!("{design} --eps 1 --dim {inputs} --budget 5"));
        let widths = vec![Rational::from((1, design.cells)); inputs];
        prop_assert_eq!(exact(&document["quantities"]["bump_l1"]), bump_error(&widths, &design.gamma, design.outer));
    }

    #[test]
    fn norms_in_one_input_are_those_of_the_graphs(
        g in prop_oneof![network(1, 2, KINKS), network(1, 2, KINKS_AND_JUMPS)],
        design in design(1..=6),
        // Ramps wider than a cell overlap those of other cells.
        stretch in 1..=3_u32,
    ) {
        let design = Design { gamma: design.gamma * stretch, ..design };
        let f = design.network(&g);
        let quantities = &prove(&g.to_string(), &format!("{design} --eps 1 --rho 100"))["quantities"];
        let from_staircase = |term| design.residuals(term, &g).iter().map(Graph::l1).sum::<Rational>();
        let total = Graph::closed(&(f.clone() - g.clone()), &Region::unit(1).0[0]).l1();
        let truths = [design.grid_sup(&g), from_staircase(&g), from_staircase(&f), total];
        prop_assert_eq!(NORMS.map(|norm| exact(&quantities[norm])), truths);
        let heights = design.steps(&g).into_iter().map(|(_, height)| height.abs());
        prop_assert_eq!(exact(&quantities["alpha_sum"]), heights.sum::<Rational>());
    }
}

proptest! {
    #![proptest_config(config(5))]

    #[test]
    fn streamed_norms_hold_the_values_of_the_general_engine(g in curved_target(), design in design(1..=6)) {
        let quantities = &prove(&g.to_string(), &format!("{design} --eps 1"))["quantities"];
        let differences = [("linf", "T.h(x) - g"), ("l1", "T.h(x) - g"), ("l1", "T.f(x) - T.h(x)"), ("l1", "T.f(x) - g")];
        for (name, (norm, difference)) in NORMS.into_iter().zip(differences) {
            let text = format!("let g = {g}; {}; {norm}({difference}, x in [0, 1])", design.definition(&g));
            assert_overlap(&quantities[name], &eval_to(&text, 9), name);
        }
    }

    /// The added wave makes the target curved, but moves no norm by as much as 10^-18.
    #[test]
    fn streamed_norms_in_two_inputs_hold_the_exact_values(g in network(2, 1, KINKS), design in design(1..=3)) {
        let exactly = &prove(&g.to_string(), &format!("{design} --eps 1"))["quantities"];
        let streamed = &prove(&format!("{g} + sin(x*y)/10^20"), &format!("{design} --eps 1 --budget 5"))["quantities"];
        for name in NORMS {
            assert_holds(&streamed[name], &exact(&exactly[name]), &power_of_ten(-18), name);
        }
        let total = format!("l1(T.f(x, y) - {g}, {})", Region::unit(2));
        confirm(&[design.definition(&g), format!("claim {total} = {}", exact(&exactly["total_l1"]))]);
    }

    /// Few digits are computed in f64, and 25 digits can only come from MPFR.
    #[test]
    fn the_fast_tier_holds_the_values_of_the_precise_one(g in curved_target(), design in design(1..=5)) {
        let [fast, finer, precise] = [3, 10, 25].map(|digits| {
            prove(&g.to_string(), &format!("{design} --eps 1 --digits {digits}"))["quantities"].take()
        });
        for name in NORMS {
            let (lower, upper) = ends(&precise[name]);
            prop_assert!(upper.clone() - lower <= upper * power_of_ten(-25), "{name} is short: {}", precise[name]);
            assert_overlap(&fast[name], &precise[name], name);
            assert_overlap(&finer[name], &precise[name], name);
        }
    }
}
