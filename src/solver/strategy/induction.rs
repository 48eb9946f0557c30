//! Induction on an exponent that ranges over the integers from some one on.

use super::claim::{Claim, judge_directly};
use super::{Fact, Ground, Verdict};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Range, Region, Symbol};
use crate::kernel::number::Signs;
use crate::solver::decide::{Decision, decide};
use crate::solver::signs::Assumptions;

/// What one step of an induction may cost.
const STEP: u64 = 500_000;

/// What a power is multiplied by when `n` grows by 1, if that is a natural power of a base without `n`.
fn growth(part: &Expr, n: &Symbol) -> Option<Expr> {
    let Node::Power(base, exponent) = part.node() else { return None };
    let rise = Assumptions::none().form(&(&exponent.with(n, &(&Expr::from(n) + &1.into())) - exponent)).ok()?;
    let rise = rise.rational().filter(|rise| rise.is_integer() && rise.is_positive() && !base.uses(n))?;
    Some(base.pow(&rise.clone().into()))
}

/// A margin that starts with the right sign keeps it if each one is at least a positive multiple of the one before.
fn on(claim: &Claim, binding: &Binding, digits: u32) -> Option<Fact> {
    let (n, Node::Compare(relation, left, right)) = (&binding.symbol, claim.statement.node()) else { return None };
    let Region::Range(Range { lower: Some(first), upper: None, integers: true }) = &binding.region else { return None };
    let (margin, signs) =
        if relation.meets(Signs::NEGATIVE) { (right - left, -*relation) } else { (left - right, *relation) };
    let factors: Vec<Expr> = margin.parts().iter().filter_map(|part| growth(part, n)).collect();
    let mut others = claim.over.iter().flat_map(|binding| binding.region.parts()).chain([&claim.given]);
    if factors.is_empty()
        || signs == Signs::NONZERO
        || first.value.number().is_none()
        || others.any(|other| other.uses(n))
    {
        return None;
    }
    let next = margin.rewrite(&mut |part| match growth(part, n) {
        Some(factor) => Some(part * &factor),
        None => (part.symbol() == Some(n)).then(|| part + &1.into()),
    });
    let proves = |statement: Expr| {
        // A claim passes over the values of a free symbol at which it has none, and the chain would break there.
        let is_total = claim.given.defined().and(&claim.given).implies(&statement.defined());
        budget::at_most(STEP, || {
            matches!(decide(&is_total, &claim.bindings()), Decision::Holds(_))
                && judge_directly(&Claim { statement, ..claim.clone() }, digits)
                    .is_ok_and(|fact| fact.verdict == Verdict::Proved)
        })
    };
    let carries = |factor: &Expr| {
        let rest = (&next - &(factor * &margin)).has_sign(signs | Signs::ZERO);
        proves(factor.has_sign(signs | Signs::POSITIVE)) && proves(rest)
    };
    let factor = proves(claim.statement.with(n, &first.value))
        .then(|| factors.into_iter().chain([1.into()]).find(carries))??;
    Some(Fact::new(
        Verdict::Proved,
        Ground::Induction { start: Expr::from(n).compare(Signs::ZERO, &first.value), factor },
    ))
}

pub fn by_induction(claim: &Claim, digits: u32) -> Option<Fact> {
    let is_plain = [Feature::Quantity, Feature::Infinity, Feature::Enclosed]
        .into_iter()
        .all(|feature| !claim.whole().has(feature));
    claim.over.iter().filter(|_| is_plain).find_map(|binding| on(claim, binding, digits))
}
