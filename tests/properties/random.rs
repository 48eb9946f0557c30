//! Random numbers, regions and terms. Small fractions make ties and coinciding kinks common.

use std::fmt;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rug::Rational;

use crate::term::{Point, Term, number, point};

pub const INPUTS: [&str; 5] = ["x", "y", "z", "u", "v"];
pub const KINKS: &[&str] = &["relu", "relu", "abs"];
pub const KINKS_AND_JUMPS: &[&str] = &["relu", "relu", "abs", "step", "step", "sign", "floor", "ceil"];

pub fn config(cases: u32) -> ProptestConfig {
    let scale = std::env::var("PROPERTY_SCALE").map_or(1, |scale| scale.parse().expect("a whole number"));
    ProptestConfig {
        cases: cases * scale,
        rng_seed: RngSeed::Fixed(2021),
        failure_persistence: None,
        // Each attempt starts the program, and an undecided one spends its whole budget.
        max_shrink_time: 10_000,
        ..ProptestConfig::default()
    }
}

/// In [-2, 2].
pub fn fraction() -> impl Strategy<Value = Rational> + Clone {
    (-4..=4, select(&[2, 2, 3, 4])).prop_map(Rational::from)
}

pub fn nonzero() -> impl Strategy<Value = Rational> + Clone {
    (positive(), any::<bool>()).prop_map(|(size, negative)| if negative { -size } else { size })
}

/// In (0, 2].
pub fn positive() -> impl Strategy<Value = Rational> + Clone {
    (1..=4, select(&[2, 2, 3, 4])).prop_map(Rational::from)
}

/// In (0, 1].
pub fn share() -> impl Strategy<Value = Rational> + Clone {
    (1..=12, Just(12)).prop_map(Rational::from)
}

pub fn interval() -> impl Strategy<Value = [Rational; 2]> + Clone {
    (fraction(), positive(), positive()).prop_map(|(inside, left, right)| {
        let inside: Rational = inside / 2;
        [inside.clone() - left / 2, inside + right / 2]
    })
}

/// A closed interval for each of the first inputs.
#[derive(Clone)]
pub struct Region(pub Vec<[Rational; 2]>);

impl Region {
    pub fn unit(inputs: usize) -> Region {
        Region(vec![[0.into(), 1.into()]; inputs])
    }

    pub fn inputs(&self) -> &'static [&'static str] {
        &INPUTS[..self.0.len()]
    }

    /// Equally spaced points, with the corners among them.
    pub fn grid(&self, steps: u32) -> Vec<Point> {
        let axis = |[start, end]: &[Rational; 2]| {
            (0..=steps).map(|step| (end.clone() - start) * step / steps + start).collect_vec()
        };
        let points = self.0.iter().map(axis).multi_cartesian_product();
        points.map(|coordinates| point(INPUTS.into_iter().zip(coordinates))).collect()
    }

    pub fn contains(&self, point: &Point) -> bool {
        INPUTS.iter().zip(&self.0).all(|(name, [start, end])| (start..=end).contains(&&point[*name]))
    }
}

impl fmt::Display for Region {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sides = INPUTS.iter().zip(&self.0).map(|(name, [start, end])| format!("{name} in [{start}, {end}]"));
        write!(out, "{}", sides.format(", "))
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

pub fn region(inputs: usize) -> impl Strategy<Value = Region> {
    vec(interval(), inputs).prop_map(Region)
}

pub fn weighted_sum(bias: Rational, terms: impl IntoIterator<Item = (Rational, Term)>) -> Term {
    terms.into_iter().fold(number(bias), |sum, (weight, term)| sum + number(weight) * term)
}

pub fn affine(inputs: usize) -> impl Strategy<Value = Term> + Clone {
    (fraction(), vec(nonzero(), inputs))
        .prop_map(|(bias, weights)| weighted_sum(bias / 2, weights.into_iter().zip(INPUTS.map(Term::Symbol))))
}

/// Up to `depth` layers of the given activations, minima and maxima.
pub fn network(inputs: usize, depth: u32, activations: &'static [&'static str]) -> BoxedStrategy<Term> {
    if depth == 0 {
        return affine(inputs).boxed();
    }
    let below = network(inputs, depth - 1, activations);
    let unit = prop_oneof![
        4 => (below.clone(), select(activations)).prop_map(|(inner, activation)| inner.call(activation)),
        1 => (below, select(&["min", "max"]), affine(inputs)).prop_map(|(left, pick, right)| left.join(pick, right)),
    ];
    (fraction(), vec((nonzero(), unit), 1..=2)).prop_map(|(bias, units)| weighted_sum(bias / 2, units)).boxed()
}

/// A network on a box. It is shallower in more inputs, where regions multiply.
pub fn network_on_region(activations: &'static [&'static str]) -> impl Strategy<Value = (Term, Region)> {
    (1..=5_usize)
        .prop_flat_map(move |inputs| (network(inputs, [3, 2, 2, 1, 1][inputs - 1], activations), region(inputs)))
}

/// An elementary term over `leaf` that is smooth everywhere, and neither huge nor wildly oscillating.
pub fn smooth(leaf: impl Strategy<Value = Term> + 'static, depth: u32) -> BoxedStrategy<Term> {
    const TAME: &[&str] = &["sin", "cos", "atan", "tanh", "asinh", "sigmoid", "softplus"];
    let leaf = leaf.boxed();
    if depth == 0 {
        return leaf;
    }
    let below = smooth(leaf.clone(), depth - 1);
    let lifted = (below.clone(), positive()).prop_map(|(inner, lift)| inner.pow(2) + number(lift)).boxed();
    prop_oneof![
        4 => (below.clone(), select(TAME)).prop_map(|(inner, function)| inner.call(function)),
        2 => (leaf, select(&["exp", "sinh", "cosh"])).prop_map(|(inner, function)| inner.call(function)),
        1 => (below.clone(), select(&["tan", "asin"]))
            .prop_map(|(inner, function)| (inner.call("sin") * number((3, 4))).call(function)),
        2 => (lifted.clone(), select(&["ln", "sqrt"])).prop_map(|(inner, function)| inner.call(function)),
        1 => (lifted.clone(), nonzero()).prop_map(|(base, exponent)| base.join("^", number(exponent))),
        1 => (below.clone(), lifted).prop_map(|(numerator, denominator)| numerator / denominator),
        4 => (below.clone(), select(&["+", "-", "*"]), below).prop_map(|(left, sign, right)| left.join(sign, right)),
    ]
    .boxed()
}
