//! Proofs about limits, infinite series, and what is defined by recursion.

use itertools::Itertools;

use super::prover::{Prover, share};
use super::quantities::{Measuring, NO_PROOF, equals, exact_value, lies_in};
use super::spellings::without_kinks;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Quantity, Range};
use crate::kernel::limit::End;
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Signs};
use crate::kernel::proof::{Bounds, Proof, Recursion, Rule, one_sided_limits};
use crate::solver::integrate::{as_binomial, summed};
use crate::solver::outward;

/// A function is looked at beyond this number, or within its reciprocal of a point.
const NEARBY: i32 = 10;

impl Prover<'_> {
    fn has_exact_value(&self, quantity: &Quantity, value: &Expr) -> Expr {
        equals(quantity, &self.infinity(value).unwrap_or_else(|| self.tidy(value)))
    }

    /// The limit of a function with integrals or extrema in it, by their values near the ends that it goes towards.
    fn by_values_nearby(&self, quantity: &Quantity, digits: u32) -> Option<Proof> {
        let (x, ends) = quantity.approach()?;
        let nearby = |end: &End| {
            let edge = Some(end.point(x).with(x, &NEARBY.into()));
            let range = if end.upper { Range::open(edge, end.at.clone()) } else { Range::open(end.at.clone(), edge) };
            [Binding::new(x, range)]
        };
        let (regions, always) = (ends.iter().map(nearby).collect_vec(), Expr::from(true));
        let inside = self.inside(regions.first()?, &always);
        let function = without_kinks(&inside.context, &quantity.body)
            .rewrite(&mut |part| exact_value(&inside.measure(part.quantity()?, digits).ok()?).cloned());
        let other = Some(Quantity { body: function.clone(), ..quantity.clone() })
            .filter(|_| !function.has(Feature::Quantity))?;
        let measured = self.limit(&other, digits).ok()?;
        let statement = measured.claim.statement.replacing(&other.into(), &quantity.clone().into());
        let agrees = quantity.body.compare(Signs::ZERO, &function);
        let lemmas = regions.iter().map(|over| self.prove_for(over, &always, &agrees));
        self.conclude(&statement, Rule::Congruence(function), lemmas.chain([Some(measured)]).collect::<Option<_>>()?)
    }

    pub(super) fn limit(&self, quantity: &Quantity, digits: u32) -> Measuring {
        if quantity.body.has(Feature::Quantity) {
            return self.by_values_nearby(quantity, digits).ok_or(NO_PROOF);
        }
        let limits = one_sided_limits(quantity, &self.context)?;
        self.conclude(&self.has_exact_value(quantity, &limits[0]), Rule::Limit, Vec::new()).ok_or(NO_PROOF)
    }

    pub(super) fn series(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let (kind, Bounds { lower, upper }) = summed(quantity, digits, &self.context)?;
        let statement = match lower.extended().zip(upper.extended()) {
            _ if lower == upper => self.has_exact_value(quantity, &lower),
            Some((lower, upper)) => lies_in(quantity, &outward(&Enclosure::new(lower, upper), digits)),
            None => return Err(NO_PROOF),
        };
        self.conclude(&statement, Rule::Series(kind), Vec::new()).ok_or(NO_PROOF)
    }

    pub(super) fn by_binomial_theorem(&self, quantity: &Quantity) -> Option<Proof> {
        let (i, first, Some(n)) = quantity.count()? else { return None };
        let term = without_kinks(&self.inside(&quantity.over, &true.into()).context, &quantity.body);
        let data = as_binomial(&term, i, &n)?;
        let value = data.sum(&first, &n);
        let premises = self.has_value(&value)?;
        self.conclude(&self.knowing(&premises).has_exact_value(quantity, &value), Rule::Binomial(data), premises)
    }

    fn by_recursion_on(&self, goal: &Expr, data: &Recursion) -> Option<Proof> {
        let ([base, next], n) = (data.values()?, Expr::from(&data.n));
        let hypothesis = Some(data.put(goal, &(&data.value).into(), &n)).filter(|own| !own.has(Feature::Quantity))?;
        let (start, step) = (data.put(goal, &base, &data.first), data.put(goal, &next, &(&n + &1.into())));
        if !self.inside(&data.over(), &hypothesis).is_plausible(&next.defined().and(&step)) {
            return None;
        }
        let mut premises = self.has_value(&base)?;
        if !start.is(1) {
            self.prove_next(&mut premises, &start)?;
        }
        premises.extend(self.needed_for(&data.over(), &hypothesis, vec![next.defined()])?);
        premises.push(self.prove_for(&data.over(), &hypothesis, &step)?);
        self.conclude(goal, Rule::Recursion(Box::new(data.clone())), premises)
    }

    /// Induction along a sum, a product or an iteration, in which a new symbol stands for its value.
    /// The step may need more than the goal says: that the value keeps its sign, or its side of where it started.
    pub(super) fn by_recursion(&self, goal: &Expr, quantity: &Quantity) -> Option<Proof> {
        let (_, _, last) = quantity.count()?;
        let n = last?.symbols().iter().find(|n| self.context.is_integer(n))?.clone();
        let first = Expr::from(self.context.range_of(&n).lower.finite()?.clone().ceil());
        let grows = |part: Expr| match part.node() {
            Node::Power(base, power) if power.uses(&n) => Some(base.pow(&self.tidy(&power.derivative(&n)))),
            _ => None,
        };
        let factor = Expr::product(quantity.body.parts().into_iter().filter_map(grows));
        let data = Recursion {
            quantity: quantity.clone(),
            n,
            first,
            value: self.new_symbol(&(goal + &quantity.body)),
            factor,
        };
        let (value, initial) = (Expr::from(quantity.clone()), quantity.initial()?);
        let signs = [Signs::NONNEGATIVE, Signs::POSITIVE].map(|signs| value.has_sign(signs));
        let sides = [initial.at_most(&value), value.at_most(&initial)];
        let both = signs.iter().map(|sign| sign.and(&sides[1]));
        share(2, || self.by_recursion_on(goal, &data)).or_else(|| {
            signs.iter().chain(&sides).cloned().chain(both).find_map(|invariant| {
                let lemma = share(2, || self.by_recursion_on(&invariant.and(goal), &data))?;
                self.conclude(goal, Rule::Logic, vec![lemma])
            })
        })
    }
}
