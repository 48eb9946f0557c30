//! Rules for limits, for infinite series, and for what is defined by recursion.

use itertools::Itertools;

use super::tail_of;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Quantity, Range, Region, Side, Symbol};
use crate::kernel::growth::{self, Growth};
use crate::kernel::limit::End;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::proof::Context;
use crate::kernel::proof::step::{Bounds, Checked, Rejection, Step, require};

/// The most steps of a recursion that its base case may take.
const MOST_UNROLLED: u32 = 64;
const NO_SERIES: Stop = Stop::Unsupported("the value of the series was not found");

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
    ends.iter().map(|end| growth::limit(&quantity.body, x, end, context)).collect()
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

/// How the value of an infinite series is found.
#[derive(Clone, Debug)]
pub enum Series {
    /// Each term is `F(i) − F(i − 1)` for this `F`, which has a limit.
    Telescoping(Expr),
    /// It starts at 0, and each term is the last one times this number over `i`. That is how `exp` is defined.
    Exponential(Expr),
    /// The terms are at least like `1/i`.
    Divergent,
    /// The terms up to this one are added. The others lie between multiples of a falling power, whose sum lies between two integrals.
    Enclosed(u32),
}

impl Series {
    pub fn bounds(&self, quantity: &Quantity, context: &Context) -> Result<Bounds, Stop> {
        let Some((i, first, None)) = quantity.count().filter(|_| quantity.measure == Measure::Sum) else {
            return Err(NO_SERIES);
        };
        let (term, index, inside) = (&quantity.body, Expr::from(i), context.within(&quantity.over, &true.into()));
        let check = |condition: bool| if condition { Ok(()) } else { Err(NO_SERIES) };
        check(context.holds(&first.is_whole()) && inside.is_real(term))?;
        Ok(match self {
            Self::Telescoping(partial) => {
                let before = |index: &Expr| partial.with(i, &(index - &1.into()));
                context.ask(&before(&first).defined())?;
                check(context.is_real(&before(&first)) && inside.are_equal(&(partial - &before(&index)), term))?;
                let (growth, far) = Growth::of_sequence(partial, i, context);
                Bounds::exactly(&growth.limit(&far)? - &before(&first))
            }
            Self::Exponential(x) => {
                let next = &index + &1.into();
                check(first.is(0) && !x.uses(i) && inside.are_equal(&(&term.with(i, &next) * &next), &(term * x)))?;
                Bounds::exactly(&term.with(i, &first) * &x.apply(Function::Exp))
            }
            Self::Divergent => {
                let (growth, far) = Growth::of_sequence(term, i, context);
                Bounds::exactly(growth.divergence(&far)?)
            }
            Self::Enclosed(last) => {
                let last = Expr::from(Rational::from(*last));
                let head = Region::Range(Range { integers: true, ..Range::closed(first, last.clone()) }).members();
                let (head, tail) =
                    head.zip(tail_of(term, i, &End { at: None, upper: true }, &last)).ok_or(NO_SERIES)?;
                budget::spend(head.len() * term.size() as usize)?;
                let ((scale, power), sum) = (tail.envelope(), Expr::sum(head.iter().map(|index| term.with(i, index))));
                check(power < -1 && scale.ends().is_some())?;
                let raised = Expr::from(power + 1u8);
                let [most, least] =
                    [last.clone(), &last + &1.into()].map(|start| context.enclose(&(&start.pow(&raised) / &-&raised)));
                let total = &context.enclose(&sum) + &(&scale * &least.hull(&most));
                check(total.ends().is_some())?;
                Bounds::new(total.lower, total.upper)
            }
        })
    }
}

/// A series is the limit of its partial sums.
pub fn series(step: &Step<'_>, series: &Series) -> Checked {
    let quantity = step.quantity()?;
    let bounds = series.bounds(&quantity, step.context).map_err(|_| Rejection("the series is not of that kind"))?;
    step.concludes_bounds(&quantity, &bounds)
}

/// A sum, a product or an iteration whose last index grows with `n`, and a new symbol for its value.
#[derive(Clone, Debug)]
pub struct Recursion {
    pub quantity: Quantity,
    pub n: Symbol,
    pub first: Expr,
    pub value: Symbol,
}

impl Recursion {
    /// The quantity at the first `n`, written out, and at `n + 1`, by its value at `n`.
    pub fn values(&self) -> Option<[Expr; 2]> {
        let (Self { quantity, n, first, value }, nothing) = (self, Context::default());
        let (_, start, last) = quantity.count()?;
        let shift = nothing.form(&(&last.filter(|last| nothing.is_real(last))? - &n.into())).ok()?.rational()?.clone();
        let count = (first.number()?.clone() + &shift - start.number()?) + 1u8;
        let is_whole = [first.number()?, start.number()?, &shift].iter().all(|number| number.is_integer());
        let count = count.numer().to_u32().filter(|count| is_whole && *count <= MOST_UNROLLED)?;
        let (initial, is_bound) = (quantity.initial()?, quantity.variables().contains(n));
        if initial.uses(n) || quantity.body.uses(n) && !is_bound {
            return None;
        }
        let indices = (0..count).map(|step| &start + &Rational::from(step).into());
        let base = indices.fold(initial, |before, index| quantity.after(&before, &index));
        Some([base, quantity.after(&value.into(), &(&Expr::from(n) + &(shift + 1u8).into()))])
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
    let (Recursion { quantity, n, first, value }, statement) = (data, step.conclusion);
    let is_new = value != n && !statement.uses(value) && !Expr::from(quantity.clone()).uses(value);
    require(is_new, "the symbol for the value is taken")?;
    let [base, next] = data.values().ok_or(Rejection("the quantity does not take one step for each n"))?;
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
