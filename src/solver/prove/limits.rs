//! Proofs about limits, infinite series, and what is defined by recursion.

use super::prover::Prover;
use super::quantities::{Measuring, NO_PROOF, equals, lies_in};
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Quantity};
use crate::kernel::normal::Order;
use crate::kernel::number::Enclosure;
use crate::kernel::proof::{Bounds, Proof, Recursion, Rule, one_sided_limits};
use crate::solver::integrate::kinds_of_series;
use crate::solver::outward;

impl Prover<'_> {
    fn has_exact_value(&self, quantity: &Quantity, value: &Expr) -> Expr {
        equals(quantity, &self.infinity(value).unwrap_or_else(|| self.tidy(value)))
    }

    pub(super) fn limit(&self, quantity: &Quantity) -> Measuring {
        let limits = one_sided_limits(quantity, &self.context)?;
        self.conclude(&self.has_exact_value(quantity, &limits[0]), Rule::Limit, Vec::new()).ok_or(NO_PROOF)
    }

    pub(super) fn series(&self, quantity: &Quantity, digits: u32) -> Measuring {
        for kind in kinds_of_series(quantity, digits) {
            let statement = match kind.bounds(quantity, &self.context) {
                Ok(Bounds { lower, upper }) if lower == upper => self.has_exact_value(quantity, &lower),
                Ok(Bounds { lower, upper }) if let Some((lower, upper)) = lower.extended().zip(upper.extended()) => {
                    lies_in(quantity, &outward(&Enclosure::new(lower, upper), digits))
                }
                Err(split @ Stop::Split(_)) => return Err(split),
                _ => continue,
            };
            return self.conclude(&statement, Rule::Series(kind), Vec::new()).ok_or(NO_PROOF);
        }
        Err(NO_PROOF)
    }

    /// Induction along a sum, a product or an iteration, in which a new symbol stands for its value.
    pub(super) fn by_recursion(&self, goal: &Expr, quantity: &Quantity) -> Option<Proof> {
        let (_, _, last) = quantity.count()?;
        let n = last?.symbols().iter().find(|n| self.context.is_integer(n))?.clone();
        let first = Expr::from(self.context.range_of(&n).lower.finite()?.clone().ceil());
        let data = Recursion { quantity: quantity.clone(), n, first, value: self.new_symbol(&(goal + &quantity.body)) };
        let ([base, next], n) = (data.values()?, Expr::from(&data.n));
        let hypothesis = Some(data.put(goal, &(&data.value).into(), &n)).filter(|own| !own.has(Feature::Quantity))?;
        let mut premises = self.has_value(&base)?;
        let start = Some(data.put(goal, &base, &data.first)).filter(|start| !start.is(1));
        premises.extend(start.iter().map(|start| self.prove(start)).collect::<Option<Vec<_>>>()?);
        premises.extend(self.needed_for(&data.over(), &hypothesis, vec![next.defined()])?);
        premises.push(self.prove_for(&data.over(), &hypothesis, &data.put(goal, &next, &(&n + &1.into())))?);
        self.conclude(goal, Rule::Recursion(Box::new(data)), premises)
    }
}
