//! Running a computation once for each case that it asks for, and joining cases that agree.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::assumptions::Assumptions;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Node};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::{Form, Poly};

const MOST_SPLITS: usize = 60;

/// A result, and the condition on the symbols under which it holds.
#[derive(Clone, Debug)]
pub struct Case<T> {
    pub when: Expr,
    pub result: T,
}

type Visit<'a, T, B> = dyn FnMut(Assumptions, Result<T, Stop>) -> ControlFlow<B> + 'a;

impl Assumptions {
    /// Calls `visit` with the result of `run` in each of some cases that cover the set.
    pub fn explore<T, B>(
        &self,
        run: &mut dyn FnMut(&Self) -> Result<T, Stop>,
        visit: &mut Visit<'_, T, B>,
    ) -> ControlFlow<B> {
        let poly = match budget::spend(200).map_err(Stop::from).and_then(|()| run(self)) {
            Err(Stop::Split(poly))
                if self.splits.len() < MOST_SPLITS && self.splits.iter().all(|split| split.0 != poly) =>
            {
                poly
            }
            Err(Stop::Split(_)) => return visit(self.clone(), Err(Stop::Unsupported("the cases do not end"))),
            result => return visit(self.clone(), result),
        };
        // Ties come last: they are the hardest to reason about, and the least likely to refute.
        for sign in [Signs::POSITIVE, Signs::NEGATIVE, Signs::ZERO] {
            match self.assume(&poly, sign) {
                Ok(Some(mut part)) => {
                    part.splits.push((poly.clone(), sign));
                    part.explore(run, visit)?;
                }
                Ok(None) => {}
                Err(stop) => visit(self.clone(), Err(stop))?,
            }
        }
        ControlFlow::Continue(())
    }

    /// The results of `run` in all cases, or the first reason why one has none.
    pub fn cases<T>(&self, mut run: impl FnMut(&Self) -> Result<T, Stop>) -> Result<Vec<(Self, T)>, Stop> {
        let mut found = Vec::new();
        let outcome = self.explore(&mut run, &mut |case, result| match result {
            _ if case.is_empty() => ControlFlow::Continue(()),
            Ok(result) => {
                found.push((case, result));
                ControlFlow::Continue(())
            }
            Err(stop) => ControlFlow::Break(stop),
        });
        outcome.break_value().map_or(Ok(found), Err)
    }
}

/// `poly R 0` with each term on the side where it is positive, as in `γ + a ≤ b`, unless a
/// symbol that comes late in the alphabet can stand alone, as in `γ ≤ b − a`.
pub fn inequality(poly: &Poly, signs: Signs) -> Expr {
    let alone = poly
        .atoms()
        .into_iter()
        .rfind(|atom| poly.degree_in(atom) == 1 && poly.coefficient(atom, 1).rational().is_some());
    let (left, right, signs) = match alone.filter(|atom| !atom.is_constant()) {
        Some(atom) => {
            let slope = poly.coefficient(&atom, 1);
            let sign = slope.leading_coefficient().cmp0();
            (Form::atom(&atom), Form::fraction(-&poly.coefficient(&atom, 0), slope), signs * sign.into())
        }
        None => {
            let left: Poly = poly
                .terms()
                .filter(|term| term.1.is_positive())
                .map(|(monomial, scale)| (monomial.clone(), scale.clone()))
                .collect();
            (left.clone().into(), (&left - poly).into(), signs)
        }
    };
    left.pretty().compare(signs, &right.pretty())
}

fn is_total(poly: &Poly) -> bool {
    !poly.to_expr().has(Feature::Partial)
}

/// The signs of a polynomial in a case that need not give it a value.
fn derived_signs(case: &Assumptions, poly: &Poly) -> Signs {
    case.form(&poly.to_expr()).ok().filter(|_| is_total(poly)).map_or(Signs::ANY, |form| case.signs(&form))
}

/// The conjunction of some signs, without those that the others imply. One that may have no value
/// comes last, behind its guard.
fn name(whole: &Assumptions, conditions: Vec<(&Poly, Signs)>) -> Expr {
    let (mut total, partial): (Vec<_>, Vec<_>) = conditions.into_iter().partition(|(poly, _)| is_total(poly));
    let assumed = |conditions: &[(&Poly, Signs)]| {
        conditions.iter().try_fold(whole.clone(), |rest, (poly, signs)| rest.assume(poly, *signs).ok()?)
    };
    for index in (0..total.len()).rev() {
        let (poly, signs) = total.remove(index);
        if !assumed(&total).is_some_and(|rest| derived_signs(&rest, poly).within(signs)) {
            total.insert(index, (poly, signs));
        }
    }
    let known = assumed(&total);
    let guarded =
        partial.iter().map(|(poly, signs)| inequality(poly, *signs)).map(|condition| match condition.defined() {
            guard if known.as_ref().is_some_and(|known| known.holds(&guard) == Ok(true)) => condition,
            guard => guard.and(&condition),
        });
    Expr::all(chained(total.iter().map(|(poly, signs)| inequality(poly, *signs)).collect()).into_iter().chain(guarded))
}

/// Joins the cases of one exploration where a single result serves them, and names each by the
/// fewest conditions. `serves` tells whether the first result also holds in the given case.
pub fn merge<T: Clone>(
    whole: &Assumptions,
    cases: &[(Assumptions, T)],
    serves: impl Fn(&T, &(Assumptions, T)) -> bool,
) -> Vec<Case<T>> {
    let splits = cases.iter().flat_map(|(case, _)| &case.splits).map(|split| &split.0).unique().collect_vec();
    // Any two cases differ in a sign that both took, so their rows are apart.
    let sign_in = |case: &Assumptions, poly: &Poly| match case.splits.iter().find(|split| split.0 == *poly) {
        Some(split) => split.1,
        None => derived_signs(case, poly),
    };
    let rows = cases.iter().map(|(case, _)| splits.iter().map(|poly| sign_in(case, poly)).collect_vec()).collect_vec();
    let apart = |a: &[Signs], b: &[Signs]| a.iter().zip(b).any(|(a, b)| !a.meets(*b));
    // A tie joins the first case that serves it, so that it reads `γ ≤ w` and `γ > w`.
    let ties = |index: &usize| rows[*index].iter().filter(|signs| **signs == Signs::ZERO).count();
    let mut left = (0..cases.len()).sorted_by_key(|index| (ties(index), &rows[*index])).collect_vec();
    let mut groups = Vec::new();
    while !left.is_empty() {
        let first = left.remove(0);
        let served = cases.iter().map(|case| serves(&cases[first].1, case)).collect_vec();
        // A union of sign patterns may only take in cases for which the result holds.
        let is_safe = |row: &[Signs]| rows.iter().zip(&served).all(|(other, served)| *served || apart(row, other));
        let mut row = rows[first].clone();
        left.retain(|index| {
            let wider = row.iter().zip(&rows[*index]).map(|(a, b)| *a | *b).collect_vec();
            let joins = served[*index] && is_safe(&wider);
            if joins {
                row = wider;
            }
            !joins
        });
        let conditions = splits.iter().copied().zip(row).filter(|(_, signs)| *signs != Signs::ANY).collect_vec();
        groups.push((rows[first].clone(), Case { when: name(whole, conditions), result: cases[first].1.clone() }));
    }
    groups.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|group| group.1).collect()
}

/// Turns a lower bound round where an upper bound on the same thing follows, to read `a < x ≤ b`.
fn chained(conditions: Vec<Expr>) -> Vec<Expr> {
    let bounds = |condition: &Expr, side: Signs| match condition.node() {
        Node::Compare(relation, left, right) if relation.meets(side) && !relation.meets(-side) => {
            Some((left.clone(), *relation, right.clone()))
        }
        _ => None,
    };
    let mut written = Vec::new();
    let mut rest = conditions;
    while !rest.is_empty() {
        let pair = rest.iter().enumerate().array_combinations().flat_map(|[a, b]| [(a, b), (b, a)]).find_map(
            |((i, lower), (j, upper))| {
                let (subject, relation, bound) = bounds(lower, Signs::POSITIVE)?;
                (bounds(upper, Signs::NEGATIVE)?.0 == subject).then(|| (i, j, bound.compare(-relation, &subject)))
            },
        );
        let Some((i, j, turned)) = pair else { break };
        written.extend([turned, rest[j].clone()]);
        rest.remove(i.max(j));
        rest.remove(i.min(j));
    }
    written.into_iter().chain(rest).collect()
}
