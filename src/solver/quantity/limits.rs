//! The values of limits and of infinite series. The kernel computes them, once the kind of a series is guessed.

use super::measure::in_case;
use super::value::{Measured, Notes, Value};
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Measure, Quantity};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended};
use crate::kernel::proof::{Bounds, Context, one_sided_limits};
use crate::solver::counterexample::Witness;
use crate::solver::integrate::summed;
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

const NO_FORMULA: Stop = Stop::Unsupported("no formula was found for a sum, a product or an iteration");

fn exactly(value: &Expr, order: &Assumptions, digits: u32) -> Result<Value, Stop> {
    if value.has(Feature::Infinity) {
        let is_it = |end: &Extended| Context::default().agree(value, &end.clone().into());
        let infinity = [Extended::Infinity, Extended::NegativeInfinity].into_iter().find(is_it);
        return infinity.map(|end| Enclosure::point(end).into()).ok_or(NO_FORMULA);
    }
    Ok(Value::of_form(&order.form(value)?, order, digits))
}

fn limit(quantity: &Quantity, order: &Assumptions, digits: u32) -> Result<Value, Trouble> {
    let limits = in_case(order, |context| one_sided_limits(quantity, context))?;
    let agree = match limits.as_slice() {
        [left, right] if left.has(Feature::Infinity) || right.has(Feature::Infinity) => left == right,
        [left, right] => order.sign(&order.form(&(left - right))?)?.is_eq(),
        _ => true,
    };
    if !agree {
        let reason = "its limits from the left and from the right differ";
        return Err(Trouble::Undefined { part: quantity.clone().into(), reason, witness: Witness::default() });
    }
    Ok(exactly(&limits[0], order, digits)?)
}

fn series(quantity: &Quantity, order: &Assumptions, digits: u32) -> Result<Value, Stop> {
    let (_, Bounds { lower, upper }) = in_case(order, |context| summed(quantity, digits, context))?;
    if lower == upper {
        return exactly(&lower, order, digits);
    }
    lower.extended().zip(upper.extended()).map(|(lower, upper)| Enclosure::new(lower, upper).into()).ok_or(NO_FORMULA)
}

/// The value of a limit, or of a quantity that counts.
pub fn measure(quantity: &Quantity, order: &Assumptions, digits: u32) -> Result<Measured, Trouble> {
    let value = match quantity.measure {
        Measure::Limit(_) => limit(quantity, order, digits)?,
        _ => series(quantity, order, digits)?,
    };
    // A slow series gives what digits it has.
    let cut_short = !value.enclosure.reaches(digits);
    Ok(Measured { value, notes: Notes { cut_short, ..Notes::default() } })
}
