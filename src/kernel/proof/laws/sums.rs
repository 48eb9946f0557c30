//! Single terms of finite sums, and finite products.

use super::logic::is_value_of;
use super::{Inference, Need};
use crate::kernel::expr::{Binding, Expr, Measure, Point, Quantity, Range, Region};
use crate::kernel::number::Signs;
use crate::kernel::proof::step::{Checked, Rejection, require};

/// A sum or a product whose variable some expression has not, and that it is a real number.
fn finite(quantity: &Quantity, measure: Measure, beside: &Expr) -> Checked<(Quantity, Vec<Need>)> {
    require(quantity.measure == measure && quantity.over.len() == 1, "the quantity is of another kind")?;
    Ok((quantity.apart_from(|name| beside.uses(name)), vec![Need::Finite(quantity.clone().into())]))
}

/// The term with an index, which has to lie in the range.
fn picked(quantity: &Quantity, index: &Expr, needs: &mut Vec<Need>) -> Checked<Expr> {
    let variable = &quantity.over[0].symbol;
    needs.push(is_value_of(&quantity.over[0], index, &Point::new())?);
    needs.push(Need::True(quantity.region().with(variable, index)));
    Ok(quantity.body.with(variable, index))
}

/// A sum minus one of its terms has the signs that all other terms have. Another tuple differs in some coordinate.
pub(super) fn term(whole: &Quantity, index: &Expr, signs: Signs) -> Checked<Inference> {
    require(signs.meets(Signs::ZERO), "there may be no other term")?;
    let (sum, mut needs) = finite(whole, Measure::Sum, index)?;
    let (term, Binding { symbol: i, region }) = (picked(&sum, index, &mut needs)?, &sum.over[0]);
    let (over, differs) = match region {
        Region::Power(_, dimension) => {
            let j = Binding::index(dimension, &[&sum.clone().into(), index]);
            let own = Expr::unknown(i, vec![(&j.symbol).into()]);
            (vec![sum.over[0].clone(), j], own.compare(Signs::NONZERO, &own.with(i, index)))
        }
        _ => (sum.over.clone(), Expr::from(i).compare(Signs::NONZERO, index)),
    };
    needs.push(Need::True(Expr::for_all(&over, &differs, &sum.body.has_sign(signs))));
    Ok(Inference { needs, gives: Expr::from(whole.clone()).compare(signs, &term) })
}

/// Adding an integer to the index only renames the terms.
pub(super) fn shift(whole: &Quantity, shift: &Expr) -> Checked<Inference> {
    let (sum, mut needs) =
        finite(whole, if whole.measure == Measure::Product { Measure::Product } else { Measure::Sum }, shift)?;
    let Some((i, first, Some(last))) = sum.count() else { return Err(Rejection("the quantity is of another kind")) };
    let range = Binding::new(i, Range::counting(&first + shift, &last + shift));
    let shifted = sum.measure.of(&sum.body.with(i, &(&Expr::from(i) - shift)), &[range]);
    needs.extend([Need::Finite(shift.clone()), Need::True(shift.is_whole())]);
    Ok(Inference { needs, gives: Expr::from(whole.clone()).compare(Signs::ZERO, &shifted.into()) })
}

/// Equal factors give equal products, and larger ones a larger product if none is negative.
pub(super) fn factors(left: &Quantity, relation: Signs, right: &Quantity) -> Checked<Inference> {
    require(relation == Signs::ZERO || relation == Signs::NONPOSITIVE, "the relation is neither = nor <=")?;
    let (first, mut needs) = finite(left, Measure::Product, &right.clone().into())?;
    let is_alike = |second: &Quantity| second.measure == Measure::Product && second.over == first.over;
    let second = right.with_variables(&first.variables()).filter(is_alike).ok_or(Rejection("the ranges differ"))?;
    let sign = if relation == Signs::ZERO { true.into() } else { first.body.has_sign(Signs::NONNEGATIVE) };
    let compared = sign.and(&first.body.compare(relation, &second.body));
    needs.extend([Need::Finite(right.clone().into()), Need::True(Expr::for_all(&first.over, &true.into(), &compared))]);
    Ok(Inference { needs, gives: Expr::from(left.clone()).compare(relation, &right.clone().into()) })
}

/// A product of positive factors is positive, and the same with zeros allowed. The empty one is 1.
pub(super) fn positive(whole: &Quantity, signs: Signs) -> Checked<Inference> {
    require(signs == Signs::POSITIVE || signs == Signs::NONNEGATIVE, "the factors may be negative")?;
    let (product, mut needs) = finite(whole, Measure::Product, &0.into())?;
    needs.push(Need::True(Expr::for_all(&product.over, &true.into(), &product.body.has_sign(signs))));
    Ok(Inference { needs, gives: Expr::from(whole.clone()).has_sign(signs) })
}

/// A product with a factor 0 is 0.
pub(super) fn zero_factor(whole: &Quantity, index: &Expr) -> Checked<Inference> {
    let (product, mut needs) = finite(whole, Measure::Product, index)?;
    let factor = picked(&product, index, &mut needs)?;
    needs.push(Need::True(factor.has_sign(Signs::ZERO)));
    Ok(Inference { needs, gives: Expr::from(whole.clone()).has_sign(Signs::ZERO) })
}
