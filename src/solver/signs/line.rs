//! Polynomials in one unknown, whose signs are decided exactly from their roots.

use itertools::Itertools;

use super::assumptions::Assumptions;
use crate::budget;
use crate::kernel::expr::{Expr, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Extended, Rational, Signs};
use crate::kernel::polynomial::{Poly, Root, Univariate};
use crate::solver::simple::simplest_between;

const EFFORT: u64 = 3_000_000;

impl Assumptions {
    /// The conditions on one atom alone, its bounds included.
    fn conditions_on(&self, atom: &Expr) -> Vec<(Poly, Signs)> {
        let offset = |end: &Rational| &Poly::atom(atom) - &end.clone().into();
        let range = self.enclose(atom);
        let mut conditions = vec![(Poly::atom(atom), self.atom_signs(atom))];
        conditions.extend(range.lower.finite().map(|end| (offset(end), Signs::NONNEGATIVE)));
        conditions.extend(range.upper.finite().map(|end| (offset(end), Signs::NONPOSITIVE)));
        if let Some(symbol) = atom.symbol() {
            let exact = self.range_of(symbol);
            // An exact bound makes its rounded copy needless, and keeps the coefficients short.
            conditions.retain(|(_, signs)| {
                !exact.constraints().any(|(bound, side)| bound.number().is_some() && *signs == side | Signs::ZERO)
            });
            conditions.extend(exact.constraints().filter_map(|(bound, signs)| Some((offset(bound.number()?), signs))));
        }
        conditions.extend(self.facts.iter().filter(|fact| fact.0.atoms() == [atom.clone()]).cloned());
        conditions
    }

    /// One point from each stretch on which `poly` and the conditions on its atom keep their signs,
    /// where the conditions hold.
    fn stretches(&self, poly: &Poly, atom: &Expr) -> Option<Vec<Root>> {
        let conditions = self.conditions_on(atom);
        let product = conditions.iter().fold(poly.clone(), |product, condition| &product * &condition.0);
        let roots = Univariate::of(&product, atom)?.roots().ok()?;
        let ends = roots.iter().flat_map(|root| [root.ends().0, root.ends().1]).map(|end| Extended::from(end.clone()));
        let gaps = [Extended::NegativeInfinity].into_iter().chain(ends).chain([Extended::Infinity]).tuples();
        let between = gaps.map(|(lower, upper)| Root::Exact(simplest_between(&lower, &upper))).collect_vec();
        let mut inside = Vec::new();
        for point in between.into_iter().interleave(roots) {
            let holds = |(condition, signs): &(Poly, Signs)| {
                Some(signs.has(Univariate::of(condition, atom)?.sign_at_root(&point).ok()?))
            };
            if conditions.iter().map(holds).collect::<Option<Vec<bool>>>()?.iter().all(|holds| *holds) {
                inside.push(point);
            }
        }
        Some(inside)
    }

    pub(super) fn line_signs(&self, poly: &Poly) -> Option<Signs> {
        let atom = poly.atoms().into_iter().exactly_one().ok()?;
        let dense = Univariate::of(poly, &atom)?;
        budget::at_most(EFFORT, || {
            self.stretches(poly, &atom)?.iter().map(|point| dense.sign_at_root(point).ok()).collect()
        })
    }

    /// Fractions that a symbol can be, one from each stretch that the conditions on it allow.
    pub fn values_of(&self, symbol: &Symbol) -> Vec<Rational> {
        let points = budget::at_most(EFFORT, || self.stretches(&Poly::one(), &symbol.into())).unwrap_or_default();
        let exact = points.into_iter().filter_map(|point| point.enclosure().exact().cloned());
        exact.filter(|value| value.is_integer() || !self.is_integer(symbol)).collect()
    }
}
