//! Rules for limits, for infinite series, and for what is defined by recursion.

use itertools::Itertools;

use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Quantity, Range, Region, Side, Symbol};
use crate::kernel::growth::{self, Growth};
use crate::kernel::limit::End;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::proof::Context;
use crate::kernel::proof::step::{Bounds, Checked, Rejection, Step, require};

/// The most steps of a recursion that its base case may take.
const MOST_UNROLLED: u32 = 64;

impl Quantity {
    /// The variable of a limit, and the ends that it goes towards.
    pub fn approach(&self) -> Option<(&Symbol, Vec<End>)> {
        let (Measure::Limit(side), [binding @ Binding { region: Region::Listed(place), .. }]) =
            (self.measure, &self.over[..])
        else {
            return None;
        };
        let sides = [(Side::Above, true), (Side::Below, false)].into_iter().filter(|(excluded, _)| side != *excluded);
        let ends = sides.map(|(_, upper)| End { at: place.first().cloned(), upper }).collect();
        (!binding.is_circular() && place.len() <= 1 && self.given.is(1)).then_some((&binding.symbol, ends))
    }

    /// The index of a sum, a product or an iteration, its first value, and its last unless there is none.
    pub fn count(&self) -> Option<(&Symbol, Expr, Option<Expr>)> {
        let variables = self.variables();
        let is_plain = self.measure.is_counted()
            && self.given.is(1)
            && self.over.len() == 1 + usize::from(self.measure == Measure::Iterate)
            && self.over.iter().flat_map(|binding| binding.region.parts()).all(|end| !end.uses_any(&variables));
        let Binding { symbol, region: Region::Range(range) } = self.over.last().filter(|_| is_plain)? else {
            return None;
        };
        let [first, last] = range.limits();
        let is_closed = range.integers && range.constraints().all(|(_, signs)| signs.meets(Signs::ZERO));
        Some((symbol, first.filter(|_| is_closed)?, last))
    }

    /// Its value before any step.
    pub fn initial(&self) -> Option<Expr> {
        match self.measure {
            Measure::Sum => Some(0.into()),
            Measure::Product => Some(1.into()),
            _ => self.over[0].region.parts().into_iter().exactly_one().ok().cloned(),
        }
    }

    /// Its value after the step with an index, from the value before that.
    pub fn after(&self, before: &Expr, index: &Expr) -> Expr {
        let values = if self.measure == Measure::Iterate { vec![before, index] } else { vec![index] };
        let own = self.body.at(&self.variables().into_iter().zip(values.into_iter().cloned()).collect());
        match self.measure {
            Measure::Sum => before + &own,
            Measure::Product => before * &own,
            _ => own,
        }
    }
}

/// The limits of a quantity's function from each side that it asks for.
pub fn one_sided_limits(quantity: &Quantity, context: &Context) -> Result<Vec<Expr>, Stop> {
    let (x, ends) = quantity.approach().ok_or(Stop::NO_VALUE)?;
    let limit = |end: &End| match Growth::of_limit(&quantity.body, x, end, context) {
        (growth, far) if end.at.is_none() => growth.limit(&far),
        _ => growth::limit(&quantity.body, x, end, context),
    };
    ends.iter().map(limit).collect()
}

/// The laws of limits, with L'Hôpital's rule where leading terms cancel. Both sides must give the same.
pub fn limit(step: &Step<'_>) -> Checked {
    let quantity = step.quantity()?;
    let limits = one_sided_limits(&quantity, step.context).map_err(|_| Rejection("the limit is not shown"))?;
    require(
        limits.iter().all(|limit| step.context.agree(limit, &limits[0])),
        "the two sides may have different limits",
    )?;
    step.concludes_bounds(&quantity, &Bounds::exactly(limits[0].clone()))
}

/// A sum, a product or an iteration whose last index grows with `n`, and a new symbol for its value.
#[derive(Clone, Debug)]
pub struct Recursion {
    pub quantity: Quantity,
    pub n: Symbol,
    pub first: Expr,
    pub value: Symbol,
    /// What each term of a sum is multiplied by from `n` to `n + 1`.
    pub factor: Expr,
}

impl Recursion {
    /// The quantity at the first `n`, written out, and at `n + 1`, by its value at `n`.
    pub fn values(&self) -> Option<[Expr; 2]> {
        let (Self { quantity, n, first, value, factor }, nothing) = (self, Context::default());
        let (_, start, last) = quantity.count()?;
        let shift = nothing.form(&(&last.filter(|last| nothing.is_real(last))? - &n.into())).ok()?.rational()?.clone();
        let count = (first.number()?.clone() + &shift - start.number()?) + 1u8;
        let is_whole = [first.number()?, start.number()?, &shift].iter().all(|number| number.is_integer());
        let count = count.numer().to_u32().filter(|count| is_whole && *count <= MOST_UNROLLED)?;
        let initial = quantity.initial().filter(|initial| !initial.uses(n))?;
        let next = &Expr::from(n) + &1.into();
        let at = |count: &Expr| match self.varies() {
            true => Quantity { body: quantity.body.with(n, count), ..quantity.clone() },
            false => quantity.clone(),
        };
        let indices = (0..count).map(|step| &start + &Rational::from(step).into());
        let base = indices.fold(initial, |before, index| at(first).after(&before, &index));
        Some([base, at(&next).after(&(factor * &value.into()), &(&Expr::from(n) + &(shift + 1u8).into()))])
    }

    /// Whether its terms depend on `n`.
    pub fn varies(&self) -> bool {
        self.quantity.body.uses(&self.n) && !self.quantity.variables().contains(&self.n)
    }

    /// Whether the earlier steps at `n + 1` give the factor times the value at `n`.
    fn is_scaled(&self, context: &Context) -> bool {
        let Self { quantity, n, factor, .. } = self;
        if !self.varies() {
            return factor.is(1);
        }
        let terms = context.within(&[&self.over()[..1], &quantity.over[..]].concat(), &true.into());
        quantity.measure == Measure::Sum
            && !factor.uses_any(&quantity.variables())
            && !factor.uses(&self.value)
            && terms.are_equal(&quantity.body.with(n, &(&Expr::from(n) + &1.into())), &(factor * &quantity.body))
    }

    /// The regions of the step: `n` from the first on, and any real value.
    pub fn over(&self) -> [Binding; 2] {
        let from_first = Range { integers: true, ..Range::starting_at(self.first.clone()) };
        [Binding::new(&self.n, from_first), Binding::new(&self.value, Range::default())]
    }

    /// A statement with something in the place of the quantity, and of `n`.
    pub fn put(&self, statement: &Expr, value: &Expr, n: &Expr) -> Expr {
        let general = statement.replacing(&self.quantity.clone().into(), &(&self.value).into());
        general.at(&[(self.value.clone(), value.clone()), (self.n.clone(), n.clone())].into())
    }
}

/// Induction along a recursion: a statement holds of the first value, and of the next whenever it holds of one.
pub fn recursion(step: &Step<'_>, data: &Recursion) -> Checked {
    let (Recursion { quantity, n, first, value, .. }, statement) = (data, step.conclusion);
    let is_new = value != n && !statement.uses(value) && !Expr::from(quantity.clone()).uses(value);
    require(is_new, "the symbol for the value is taken")?;
    let [base, next] = data.values().ok_or(Rejection("the quantity does not take one step for each n"))?;
    require(data.is_scaled(step.context), "the quantity does not take one step for each n")?;
    let (over, hypothesis) = (data.over(), data.put(statement, &value.into(), &n.into()));
    require(!hypothesis.has(Feature::Quantity), "there is another quantity")?;
    step.needs(&over[0].membership(), "the variable may not be an integer from the first on")?;
    require(step.context.is_real(&base), "the first value may not exist")?;
    step.needs(&data.put(statement, &base, first), "the base case is not proved")?;
    let inside = step.inside(&over, &hypothesis);
    require(inside.is_real(&next), "the next value may not exist")?;
    require(
        inside.holds(&data.put(statement, &next, &(&Expr::from(n) + &1.into()))),
        "the step from n to n + 1 is not proved",
    )
}
