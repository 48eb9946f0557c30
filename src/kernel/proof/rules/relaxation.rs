//! What a linear relaxation shows.

use crate::kernel::expr::{Binding, Expr, Feature, Measure};
use crate::kernel::number::{Enclosure, Extended};
use crate::kernel::proof::step::{Bounds, Checked, Rejection, Step, require};
use crate::kernel::relaxation::Relaxed;

/// A quantity lies in its enclosure on parts that tile its box, and a function on a box is at most its supremum.
pub fn relaxation(step: &Step<'_>, relaxed: &Relaxed) -> Checked {
    let (quantity, enclosure) = (relaxed.quantity(), relaxed.enclosure());
    if step.conclusion.has(Feature::Quantity) {
        require(step.quantity()? == *quantity, "the relaxation is for another quantity")?;
        step.on_region(quantity)?;
        require(quantity.measure != Measure::Integral || enclosure.ends().is_some(), "the integral may not exist")?;
        return step.concludes_bounds(quantity, &Bounds::new(enclosure.lower.clone(), enclosure.upper.clone()));
    }
    let (_, left, right) = step.comparison()?;
    require(step.context.is_real(step.conclusion), "a side may have no value")?;
    step.needs(&Expr::all(quantity.over.iter().map(Binding::membership)), "a point may lie outside the box")?;
    let signs = Enclosure::new(Extended::NegativeInfinity, enclosure.upper.clone()).signs();
    match quantity.measure {
        Measure::Sup if quantity.body == left - right => step.concludes_signs(signs),
        Measure::Sup if quantity.body == right - left => step.concludes_signs(-signs),
        _ => Err(Rejection("the relaxation is for another function")),
    }
}
