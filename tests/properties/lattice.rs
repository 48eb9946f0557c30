//! Norms on grids of which only some cells are measured, against sums over every cell.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use rug::Rational;
use rug::ops::Pow;

use crate::construction::{Design, design};
use crate::program::{assert_holds, assert_overlap, power_of_ten, prove};
use crate::random::*;
use crate::support::exact;

const NORMS: [&str; 3] = ["grid_l1", "network_l1", "total_l1"];

/// `lift + sin(Σ rates·x) + bend·Π x`, which the test can evaluate a million times.
#[derive(Clone, Debug)]
struct Wave {
    lift: i32,
    rates: Vec<i32>,
    bend: i32,
}

impl Wave {
    fn text(&self) -> String {
        let phase = self.rates.iter().zip(INPUTS).map(|(rate, input)| format!("{rate}*{input}")).join(" + ");
        format!("{} + sin({phase}) + {}*{}", self.lift, self.bend, INPUTS[..self.rates.len()].join("*"))
    }

    fn at(&self, point: &[f64]) -> f64 {
        let phase: f64 = self.rates.iter().zip(point).map(|(rate, x)| f64::from(*rate) * x).sum();
        f64::from(self.lift) + phase.sin() + f64::from(self.bend) * point.iter().product::<f64>()
    }
}

/// A target, and a grid with too many cells to be streamed at once.
fn wave_on_grid(most_inputs: usize) -> impl Strategy<Value = (Wave, Design)> {
    (1..=most_inputs).prop_flat_map(|inputs| {
        let wave = (-1..=1, vec(1..=4, inputs), -2..=2).prop_map(|(lift, rates, bend)| Wave { lift, rates, bend });
        (wave, design([101..=900, 11..=40, 5..=9][inputs - 1].clone()))
    })
}

/// The height of each cell, the first axis fastest.
fn heights(g: &Wave, design: &Design) -> Vec<f64> {
    let (cells, offset) = (design.cells, if design.corner { 0.0 } else { 0.5 });
    let sample = |number: u32, axis: u32| (f64::from(number / cells.pow(axis) % cells) + offset) / f64::from(cells);
    let axes = g.rates.len() as u32;
    (0..cells.pow(axes)).map(|number| g.at(&(0..axes).map(|axis| sample(number, axis)).collect_vec())).collect()
}

/// The means of the three errors over a Kronecker sequence, which is good to a few parts in a thousand.
fn sampled(g: &Wave, design: &Design) -> [f64; 3] {
    const POINTS: u32 = 400_000;
    let (heights, cells) = (heights(g, design), design.cells as usize);
    let ramp = design.gamma.to_f64() * cells as f64;
    let pulse = |t: f64| {
        let rise = |top: f64| ((t - top) / ramp + 1.0).clamp(0.0, 1.0);
        rise(0.0) - rise(if design.outer { 1.0 + ramp } else { 1.0 })
    };
    let mut sums = [0.0; 3];
    for step in 1..=POINTS {
        let strides = [2.0, 3.0, 5.0].map(f64::sqrt);
        let point = strides[..g.rates.len()].iter().map(|stride| (f64::from(step) * stride).fract()).collect_vec();
        // The cells near the point, each with the sum of its pulses' deficits.
        let (mut near, mut own) = (vec![(0, 0.0)], 0);
        for t in point.iter().rev().map(|x| x * cells as f64) {
            let around = (t as usize).saturating_sub(1)..cells.min(t as usize + 2);
            let extend = |((number, deficit), cell)| (number * cells + cell, deficit + 1.0 - pulse(t - cell as f64));
            near = near.into_iter().cartesian_product(around).map(extend).filter(|entry| entry.1 < 1.0).collect();
            own = own * cells + t as usize;
        }
        let f: f64 = near.iter().map(|(number, deficit)| heights[*number] * (1.0 - deficit)).sum();
        let (g, h) = (g.at(&point), heights[own]);
        sums.iter_mut().zip([g - h, f - h, f - g]).for_each(|(sum, error)| *sum += error.abs());
    }
    sums.map(|sum| sum / f64::from(POINTS))
}

fn near(number: f64, share: f64) -> [Rational; 2] {
    [number, number * share].map(|part| Rational::from_f64(part).unwrap())
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn norms_on_a_lattice_hold_sampled_values((g, design) in wave_on_grid(3)) {
        let quantities = &prove(&g.text(), &format!("{design} --eps 9 --budget 30"))["quantities"];
        for (name, mean) in NORMS.into_iter().zip(sampled(&g, &design)) {
            let [truth, error] = near(mean, 5e-3);
            assert_holds(&quantities[name], &truth, &error, name);
        }
        let [truth, error] = near(heights(&g, &design).iter().map(|height| height.abs()).sum(), 1e-12);
        assert_holds(&quantities["alpha_sum"], &truth, &error, "alpha_sum");
    }

    /// Few digits come from large blocks, and so from their convexity. Many come from every cell, or nearly.
    #[test]
    fn coarse_lattices_hold_the_values_of_fine_ones((g, design) in wave_on_grid(2)) {
        let to = |digits: u32| prove(&g.text(), &format!("{design} --eps 9 --digits {digits} --budget 10"))["quantities"].take();
        let fine = to(if g.rates.len() == 1 { 8 } else { 4 });
        for (coarse, name) in [1, 2, 3].map(to).iter().cartesian_product(NORMS) {
            assert_overlap(&coarse[name], &fine[name], name);
        }
    }

    /// The added wave makes the target curved, but moves no norm by as much as 10^-18.
    #[test]
    fn lattices_across_kinks_and_jumps_hold_the_exact_values(
        (g, design) in prop_oneof![
            3 => (network(1, 2, KINKS_AND_JUMPS), design(101..=300)),
            1 => (network(2, 1, KINKS), design(11..=12)),
        ],
        stretch in 1..=2_u32,
    ) {
        let design = Design { gamma: design.gamma * stretch, ..design };
        let [exactly, curved] = [g.to_string(), format!("{g} + sin(x)/10^20")]
            .map(|g| prove(&g, &format!("{design} --eps 100 --rho 100"))["quantities"].take());
        for name in NORMS {
            assert_holds(&curved[name], &exact(&exactly[name]), &power_of_ten(-18), name);
        }
    }
}

proptest! {
    #![proptest_config(config(2))]

    /// Across `j` of the inner ramps, the bumps of a constant target overshoot by `1/(j + 1)!` on average.
    #[test]
    fn outer_pulses_in_four_inputs_overshoot_by_the_closed_form(cells in 100..=5000_u32, share in share()) {
        let gamma = share / 5_u32 / cells;
        let ramps = gamma.clone() * (2 * (cells - 1));
        let terms = [(4, 2), (6, 6), (4, 24), (1, 120)].into_iter().zip(1..);
        let truth: Rational = terms.map(|(weight, j): (_, u32)| Rational::from(weight) * ramps.clone().pow(j)).sum();
        let document = prove("1", &format!("--dim 4 --eps 9 --cells {cells} --gamma {gamma} --pulse outer --digits 2"));
        for name in ["network_l1", "total_l1"] {
            assert_holds(&document["quantities"][name], &truth, &Rational::new(), name);
        }
    }
}
