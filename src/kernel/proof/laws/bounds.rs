//! Extrema and Lipschitz constants are least bounds, and a norm lies between 0 and infinity.

use super::{Inference, Need};
use crate::kernel::expr::{Binding, Expr, Measure, Node, Quantity, Region};
use crate::kernel::number::{Extended, Signs};
use crate::kernel::proof::step::{Checked, Rejection, require};

/// The distance of two variables, in the sup norm.
fn distance(p: &Binding, q: &Binding) -> Expr {
    let Region::Power(_, dimension) = &p.region else { return (&Expr::from(&p.symbol) - &(&q.symbol).into()).abs() };
    let index = Binding::index(dimension, &[]);
    let [a, b] = [p, q].map(|point| Expr::unknown(&point.symbol, vec![(&index.symbol).into()]));
    Measure::Linf.of(&(&a - &b), &[index]).into()
}

/// That a real number bounds a quantity, and what that means for its function.
fn equivalents(quantity: &Quantity, bound: &Expr) -> Checked<(Vec<Need>, [Expr; 2])> {
    let (whole, own) = (Expr::from(quantity.clone()), quantity.apart_from(|name| bound.uses(name)));
    let relation = if own.measure == Measure::Inf { Signs::NONNEGATIVE } else { Signs::NONPOSITIVE };
    let meaning = match own.measure {
        Measure::Sup | Measure::Linf | Measure::Inf => {
            Expr::for_all(&own.over, &true.into(), &own.operand().compare(relation, bound))
        }
        Measure::Lipschitz => {
            let other = own.apart_from(|name| bound.uses(name) || own.variables().contains(name));
            let apart = own.over.iter().zip(&other.over).map(|(p, q)| distance(p, q)).reduce(|a, b| a.larger(&b));
            let allowed = bound * &apart.ok_or(Rejection("there is no variable"))?;
            let pairs = Expr::for_all(
                &[&own.over[..], &other.over].concat(),
                &true.into(),
                &(&own.body - &other.body).abs().at_most(&allowed),
            );
            bound.has_sign(Signs::NONNEGATIVE).and(&pairs)
        }
        _ => return Err(Rejection("the quantity is no least bound")),
    };
    Ok((
        vec![Need::WellPosed(quantity.clone()), Need::Finite(bound.clone())],
        [whole.compare(relation, bound), meaning],
    ))
}

/// No bound is less than the least.
pub(super) fn least_bound(quantity: &Quantity, bound: &Expr) -> Checked<Inference> {
    let (mut needs, [comparison, meaning]) = equivalents(quantity, bound)?;
    needs.push(Need::True(meaning));
    Ok(Inference { needs, gives: comparison })
}

/// The least bound is a bound, and so is each larger number.
pub(super) fn bound(quantity: &Quantity, bound: &Expr) -> Checked<Inference> {
    let (mut needs, [comparison, meaning]) = equivalents(quantity, bound)?;
    if bound.quantity() != Some(quantity) {
        needs.push(Need::True(comparison));
    }
    Ok(Inference { needs, gives: meaning })
}

/// A norm is not negative.
pub(super) fn norm(norm: &Quantity) -> Checked<Inference> {
    require(norm.is_norm(), "the quantity is no norm")?;
    let gives = Expr::from(norm.clone()).has_sign(Signs::NONNEGATIVE);
    Ok(Inference { needs: vec![Need::WellPosed(norm.clone())], gives })
}

/// The norms in a sum of real numbers and of positive multiples of norms. It has a value, and is infinite if one is.
fn norms_in(side: &Expr, norms: &[Quantity], needs: &mut Vec<Need>) -> Vec<Expr> {
    let has_norm = |part: &&Expr| part.parts().iter().any(|own| own.quantity().is_some_and(|own| norms.contains(own)));
    match side.node() {
        Node::Quantity(norm) if norms.contains(norm) => {
            needs.push(Need::WellPosed((**norm).clone()));
            vec![side.clone()]
        }
        Node::Sum(terms) if has_norm(&side) => terms.iter().flat_map(|term| norms_in(term, norms, needs)).collect(),
        Node::Product(factors) if let Some(position) = factors.iter().position(|factor| has_norm(&factor)) => {
            let weight = Expr::product([&factors[..position], &factors[position + 1..]].concat());
            needs.extend([Need::Finite(weight.clone()), Need::True(weight.has_sign(Signs::POSITIVE))]);
            norms_in(&factors[position], norms, needs)
        }
        _ => {
            needs.push(Need::Finite(side.clone()));
            Vec::new()
        }
    }
}

/// Nothing is larger than infinity. So the norms on the larger side may be taken to be finite.
pub(super) fn infinite(comparison: &Expr, norms: &[Quantity]) -> Checked<Inference> {
    let (relation, small, large) = match comparison.node() {
        Node::Compare(relation, a, b) if relation.meets(Signs::NEGATIVE) => (*relation, a, b),
        Node::Compare(relation, a, b) if relation.meets(Signs::POSITIVE) => (-*relation, b, a),
        _ => return Err(Rejection("the conclusion is no inequality")),
    };
    require(norms.iter().all(|norm| norm.is_norm() || norm.measure == Measure::Sup), "the quantity is no norm")?;
    let mut needs = Vec::new();
    let is_real = norms_in(small, norms, &mut needs).is_empty();
    require(is_real || relation.meets(Signs::ZERO), "both sides may be infinite")?;
    let is_finite = |norm: Expr| norm.compare(Signs::NEGATIVE, &Extended::Infinity.into());
    let finite = Expr::all(norms_in(large, norms, &mut needs).into_iter().map(is_finite));
    needs.push(Need::True(Expr::for_all(&[], &finite, comparison)));
    Ok(Inference { needs, gives: comparison.clone() })
}
