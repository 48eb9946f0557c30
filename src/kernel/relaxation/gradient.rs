//! The sum of the absolute partial derivatives on a box, by the chain rule in intervals.

use super::Real;
use super::circuit::Gate;
use super::forward::{LARGEST, Pass, TINY};

/// With so few kinks in a box, each choice of their sides is taken by itself. Together they would never get sharp.
const MOST_KINKS_APART: usize = 5;

impl Pass<'_> {
    /// The sum where the open kinks are on the sides that the bits of `choice` name, or on either if there is none.
    fn steepness_with(&self, mut choice: Option<usize>) -> Option<Real> {
        let (gates, mut relations) = (&self.circuit.gates, self.relations.iter().rev());
        // The derivative of the value by each gate, as a middle and a radius.
        let mut derivatives = vec![[0.0, TINY]; gates.len()];
        derivatives[gates.len() - 1] = [1.0, 0.0];
        let enclosed = |[middle, radius]: [f64; 2]| {
            let radius = Real::exact(radius * (1.0 + self.rounding)).symmetric();
            (middle.abs() + radius.upper < LARGEST).then(|| &Real::exact(middle) + &radius)
        };
        let add = |sum: &mut [f64; 2], weight: f64, [middle, radius]: [f64; 2]| {
            *sum = [sum[0] + weight * middle, sum[1] + weight.abs() * radius];
        };
        let with_rounding = |own: &Real| {
            let middle = own.middle();
            [middle, (own - &Real::exact(middle)).magnitude() + self.rounding * own.magnitude()]
        };
        for (position, gate) in gates.iter().enumerate().skip(self.sides.len()).rev() {
            let own = enclosed(derivatives[position])?;
            if let Gate::Sum(terms, _) = gate {
                let own = with_rounding(&own);
                terms.iter().for_each(|(read, weight)| add(&mut derivatives[*read], *weight, own));
                continue;
            }
            let relation = relations.next()?;
            for ((read, _), slope) in relation.terms.iter().zip(&relation.slopes) {
                let slope = match (gate, &mut choice) {
                    (Gate::Kink(..), Some(bits)) if slope.lower != slope.upper => {
                        let side = if *bits & 1 == 0 { slope.lower } else { slope.upper };
                        *bits >>= 1;
                        Real::exact(side)
                    }
                    _ => Some(*slope).filter(Real::is_bounded)?,
                };
                add(&mut derivatives[*read], 1.0, with_rounding(&Some(&own * &slope).filter(Real::is_bounded)?));
            }
        }
        derivatives[..self.sides.len()].iter().map(|own| Some(enclosed(*own)?.abs())).sum()
    }

    /// An interval that holds the sum almost everywhere on the box, and how many passes that took.
    pub fn steepness(&self) -> Option<(Real, usize)> {
        let others = self.circuit.gates.iter().filter(|gate| !matches!(gate, Gate::Input | Gate::Sum(..)));
        let is_open = |slope: &Real| slope.lower != slope.upper;
        let open = others
            .zip(&self.relations)
            .filter(|(gate, own)| matches!(gate, Gate::Kink(..)) && is_open(&own.slopes[0]))
            .count();
        if open > MOST_KINKS_APART {
            return Some((self.steepness_with(None)?, 1));
        }
        let each: Vec<Real> = (0..1 << open).map(|choice| self.steepness_with(Some(choice))).collect::<Option<_>>()?;
        Some((each.into_iter().reduce(|all, own| all.hull(&own))?, 1 << open))
    }
}
