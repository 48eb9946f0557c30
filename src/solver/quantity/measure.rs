//! Choosing the method for a quantity.

use std::sync::Arc;

use super::separate::{separate_integral, separate_sum};
use super::stretches::CURVED;
use super::value::{Measured, Notes, Place, Value};
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Point, Quantity, Range};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::proof::{Context, Tiling};
use crate::solver::counterexample::holds_at;
use crate::solver::extrema::{Maximizer, enclosed_lipschitz, lipschitz};
use crate::solver::integrate::{enclosed_integral, integral, straightened};
use crate::solver::ranges::Frame;
use crate::solver::region::{PreparedRegion, as_frame, on_window};
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

/// The supremum over the members of a finite set, with the other variables left to `measure`.
fn over_members(
    quantity: &Quantity,
    index: usize,
    values: Vec<Expr>,
    order: &Assumptions,
    digits: u32,
) -> Result<Measured, Trouble> {
    let mut rest = quantity.clone();
    let symbol = rest.over.remove(index).symbol;
    let mut best: Option<Measured> = None;
    for value in values {
        budget::spend(50)?;
        let mut found = match measure(&rest.map(|part| part.with(&symbol, &value)), order, digits) {
            Err(Trouble::Empty) => continue,
            found => found?,
        };
        if let Some(Place::At(point) | Place::Near(point) | Place::Towards(point)) = &mut found.notes.place {
            point.insert(symbol.clone(), value.at(point));
        }

        if let Some(earlier) = best {
            let signs = match (&found.value.formula, &earlier.value.formula) {
                (Some(a), Some(b)) if !a.is_constant() || !b.is_constant() => {
                    order.sign(&order.form(&(a - b))?)?.into()
                }
                _ => found.value.against(&earlier.value),
            };
            let either = found.value.enclosure.larger(&earlier.value.enclosure);
            match signs.satisfy(Signs::POSITIVE) {
                Some(true) => {}
                Some(false) => found = earlier,
                None => (found.value, found.notes.place) = (either.into(), None),
            }
        }
        best = Some(found);
    }
    best.ok_or(Trouble::Empty)
}

/// The measures on a box without parameters that need no polyhedron.
fn on_box(quantity: &Quantity, frame: Frame, digits: u32) -> Option<Result<Measured, Trouble>> {
    let (function, fits) = (&quantity.body, Assumptions::fits(&frame));
    // A side of one point is no direction to move in, which only a polyhedron finds out for itself.
    let may_be_flat = |range: &Range| {
        range
            .ends()
            .is_some_and(|(lower, upper)| holds_at(&lower.compare(Signs::NEGATIVE, upper), &Point::new()) != Some(true))
    };
    if frame.iter().any(|(_, range)| may_be_flat(range)) {
        return None;
    }
    let is_bounded = frame.iter().all(|(_, range)| range.ends().is_some());
    let worth_separating = frame.len() > 1 && function.has(Feature::Curve) || frame.len() > 5;
    let separated = match quantity.measure {
        Measure::Sup | Measure::Lipschitz if worth_separating => {
            separate_sum(quantity.measure, function, &frame, digits)
        }
        Measure::Integral if worth_separating && (frame.len() > 2 || !is_bounded) => {
            separate_integral(function, &frame, digits)
        }
        _ => None,
    };
    separated.or_else(|| {
        let order = Assumptions::none();
        let mut maximizer = Maximizer::new(&order, false);
        Some(match quantity.measure {
            _ if fits => return None,
            Measure::Integral => enclosed_integral(function, frame, digits),
            Measure::Lipschitz => Ok(enclosed_lipschitz(function, frame, digits)),
            Measure::Sup => {
                maximizer.add_box(function, frame);
                Ok(maximizer.measure(digits).0)
            }
            _ => Err(Stop::Unsupported("there are too many inputs to count pieces").into()),
        })
    })
}

/// The value that the kernel has found cell by cell.
fn tiled(tiling: Tiling, order: &Assumptions, digits: u32) -> Result<Measured, Stop> {
    let (_, value) = tiling.measured().ok_or(Stop::NO_VALUE)?;
    let value =
        if value.is_constant() { Value::of(value, digits) } else { Value::of_form(&order.form(value)?, order, digits) };
    Ok(Measured { value, notes: Notes { tiling: Some(Arc::new(tiling)), ..Notes::default() } })
}

/// Runs a computation of the kernel's. It is told each sign of the parameters that it asks for, if that is known.
pub(super) fn in_case<T>(order: &Assumptions, compute: impl Fn(&Context) -> Result<T, Stop>) -> Result<T, Stop> {
    let mut context = Context::default();
    loop {
        let poly = match compute(&context) {
            Err(Stop::Split(poly)) => poly,
            found => return found,
        };
        let sign = poly.to_expr().has_sign(order.sign(&order.form(&poly.to_expr())?)?.into());
        if context.facts().contains(&sign) {
            return Err(Stop::OVERLAP);
        }
        context = context.assuming(&sign);
    }
}

fn pieces(quantity: &Quantity, order: &Assumptions) -> Result<Measured, Stop> {
    let count = |context: &Context| match Tiling::of_quantity(quantity, context) {
        Err(Stop::Unsupported(_)) => Err(CURVED),
        found => found,
    };
    tiled(in_case(order, count)?, order, 1)
}

/// The value of a quantity whose function is defined on its region and has no quantity in it.
/// With parameters it is a formula in them, for the case that `order` describes.
pub fn measure(quantity: &Quantity, order: &Assumptions, digits: u32) -> Result<Measured, Trouble> {
    let as_other =
        |measure: Measure, body: Expr| self::measure(&Quantity { measure, body, ..quantity.clone() }, order, digits);
    match quantity.measure {
        Measure::L1 => return as_other(Measure::Integral, quantity.body.abs()),
        Measure::Linf => return as_other(Measure::Sup, quantity.body.abs()),
        Measure::Inf => {
            let measured = as_other(Measure::Sup, -&quantity.body)?;

            return Ok(Measured { value: measured.value.negated(), ..measured });
        }
        _ => {}
    }
    // A member that was put for another variable may have closed a circle.
    if quantity.over.iter().any(Binding::is_circular) {
        return Err(Stop::Unsupported("its regions depend on each other").into());
    }
    if let Some(index) = quantity.over.iter().position(|binding| binding.region.is_discrete()) {
        let values = quantity.over[index].region.members().filter(|_| quantity.measure == Measure::Sup);
        return over_members(
            quantity,
            index,
            values.ok_or(Stop::Unsupported("no formula was found for what is taken over a range of integers"))?,
            order,
            digits,
        );
    }
    if let Some(reduced) = on_window(quantity).or_else(|| straightened(quantity)) {
        return measure(&reduced, order, digits);
    }
    let is_plain = quantity.given.is(1) && Expr::from(quantity.clone()).is_constant();
    if let Some(measured) =
        as_frame(&quantity.over).filter(|_| is_plain).and_then(|frame| on_box(quantity, frame, digits))
    {
        return measured;
    }
    if quantity.measure == Measure::Integral
        && Expr::from(quantity.clone()).is_constant()
        && let Ok(tiling) = Tiling::of_quantity(quantity, &Context::default())
    {
        return Ok(tiled(tiling, order, digits)?);
    }
    let setting = PreparedRegion::new(quantity, order)?.ok_or(Trouble::Empty)?;
    match quantity.measure {
        Measure::Integral => integral(&setting, digits),
        Measure::Lipschitz => lipschitz(&setting, digits),
        Measure::Pieces => Ok(pieces(quantity, order)?),
        _ => {
            let mut maximizer = Maximizer::new(order, false);
            maximizer.add(&setting)?;
            if maximizer.is_empty() { Err(Trouble::Empty) } else { Ok(maximizer.measure(digits).0) }
        }
    }
}
