//! Sparse polynomials over the rationals. Their unknowns, the atoms, are expressions.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::{Add, Mul, Neg, Sub};

use itertools::{EitherOrBoth, Itertools};
use smallvec::SmallVec;

use crate::budget::{self, Exhausted};
use crate::kernel::expr::{Expr, Symbol};
use crate::kernel::number::{self, Integer, Rational};

/// Atoms in descending order with their exponents, which makes the derived order lexicographic.
pub type Monomial = SmallVec<[(Expr, u32); 2]>;

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly(BTreeMap<Monomial, Rational>);

/// So many atoms of a monomial, or bits of a coefficient, weigh as much as one more term.
const ATOMS_PER_TERM: u64 = 8;
const BITS_PER_TERM: u64 = 2048;
/// Reading so many terms is part of the step that asks for it.
const SHORT: usize = 16;

impl Clone for Poly {
    fn clone(&self) -> Self {
        self.charge_reading();
        Self(self.0.clone())
    }
}

/// Term by term, from the least.
impl Ord for Poly {
    fn cmp(&self, other: &Self) -> Ordering {
        for (index, (own, others)) in self.terms().zip(other.terms()).enumerate() {
            budget::charge(usize::from(index >= SHORT) + number::cost(own.1, others.1));
            // Fractions are in lowest terms, so equal ones are told without the multiplying that orders them.
            if own != others {
                return own.cmp(&others);
            }
        }
        self.0.len().cmp(&other.0.len())
    }
}

impl PartialOrd for Poly {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Combines the exponents of two monomials atom by atom.
fn combine(a: &Monomial, b: &Monomial, exponent: impl Fn(u32, u32) -> Option<u32>) -> Option<Monomial> {
    let paired = a.iter().merge_join_by(b, |a, b| b.0.cmp(&a.0)).map(|pair| match pair {
        EitherOrBoth::Both(a, b) => Some((&a.0, exponent(a.1, b.1)?)),
        EitherOrBoth::Left(a) => Some((&a.0, exponent(a.1, 0)?)),
        EitherOrBoth::Right(b) => Some((&b.0, exponent(0, b.1)?)),
    });
    paired
        .filter(|entry| !matches!(entry, Some((_, 0))))
        .map(|entry| entry.map(|(atom, power)| (atom.clone(), power)))
        .collect()
}

fn times(a: &Rational, b: &Rational) -> Rational {
    budget::charge(number::cost(a, b));
    (a * b).into()
}

impl From<Rational> for Poly {
    fn from(number: Rational) -> Self {
        Self::term(Monomial::new(), number)
    }
}

impl FromIterator<(Monomial, Rational)> for Poly {
    fn from_iter<I: IntoIterator<Item = (Monomial, Rational)>>(terms: I) -> Self {
        let mut poly = Self::default();
        terms.into_iter().for_each(|(monomial, coefficient)| poly.add_term(monomial, coefficient));
        poly
    }
}

impl std::iter::Sum for Poly {
    fn sum<I: Iterator<Item = Self>>(polys: I) -> Self {
        polys.flat_map(|poly| poly.0).collect()
    }
}

impl Poly {
    pub fn one() -> Self {
        Rational::from(1).into()
    }

    pub fn term(monomial: Monomial, coefficient: Rational) -> Self {
        Self::from_iter([(monomial, coefficient)])
    }

    pub fn power_of(atom: &Expr, exponent: u32) -> Self {
        Self::term((exponent > 0).then(|| (atom.clone(), exponent)).into_iter().collect(), 1.into())
    }

    pub fn atom(atom: &Expr) -> Self {
        Self::power_of(atom, 1)
    }

    /// Pays for one pass over the terms.
    fn charge_reading(&self) {
        budget::charge(self.0.keys().skip(SHORT).map(|monomial| 2 + monomial.len()).sum::<usize>() / 4);
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: Rational) {
        budget::charge(3 + monomial.len() / 4 + number::bits(&coefficient) as usize / 32);
        match self.0.entry(monomial) {
            _ if coefficient.is_zero() => {}
            Entry::Vacant(entry) => drop(entry.insert(coefficient)),
            Entry::Occupied(mut entry) => {
                budget::charge(number::cost(entry.get(), &coefficient));
                *entry.get_mut() += coefficient;
                if entry.get().is_zero() {
                    entry.remove();
                }
            }
        }
    }

    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&Monomial, &Rational)> + ExactSizeIterator + Clone {
        self.0.iter()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn rational(&self) -> Option<&Rational> {
        match self.0.last_key_value() {
            None => Some(Rational::ZERO),
            Some((monomial, coefficient)) => monomial.is_empty().then_some(coefficient),
        }
    }

    pub fn as_atom(&self) -> Option<&Expr> {
        match self.terms().exactly_one() {
            Ok((monomial, coefficient)) if *coefficient == 1 && monomial.len() == 1 && monomial[0].1 == 1 => {
                Some(&monomial[0].0)
            }
            _ => None,
        }
    }

    pub fn constant_term(&self) -> &Rational {
        self.0.get(&Monomial::new()).unwrap_or(Rational::ZERO)
    }

    pub fn leading_coefficient(&self) -> &Rational {
        self.0.values().next_back().unwrap_or(Rational::ZERO)
    }

    /// The atoms, in ascending order.
    pub fn atoms(&self) -> Vec<Expr> {
        self.charge_reading();
        self.0.keys().flatten().map(|(atom, _)| atom).unique().sorted().cloned().collect()
    }

    pub fn symbols(&self) -> Vec<Symbol> {
        self.atoms().iter().flat_map(Expr::symbols).sorted().dedup().cloned().collect()
    }

    /// Whether no symbol occurs. Constants such as π may.
    pub fn is_constant(&self) -> bool {
        self.0.keys().flatten().all(|(atom, _)| atom.is_constant())
    }

    pub fn degree_in(&self, atom: &Expr) -> u32 {
        self.charge_reading();
        self.0.keys().flatten().filter(|entry| entry.0 == *atom).map(|entry| entry.1).max().unwrap_or(0)
    }

    /// The total degree in the atoms that count.
    pub fn degree(&self, counts: impl Fn(&Expr) -> bool) -> u64 {
        let degree = |monomial: &Monomial| {
            monomial.iter().filter(|entry| counts(&entry.0)).map(|entry| u64::from(entry.1)).sum()
        };
        self.0.keys().map(degree).max().unwrap_or(0)
    }

    /// A measure of how long arithmetic with this polynomial takes.
    pub fn weight(&self) -> u64 {
        let weight = |(monomial, coefficient): (&Monomial, &Rational)| {
            1 + monomial.len() as u64 / ATOMS_PER_TERM + number::bits(coefficient) / BITS_PER_TERM
        };
        self.terms().map(weight).sum()
    }

    /// The nonzero coefficients as a polynomial in one atom, by exponent.
    pub fn coefficients(&self, atom: &Expr) -> BTreeMap<u32, Self> {
        let mut parts: BTreeMap<u32, Self> = BTreeMap::new();
        for (monomial, coefficient) in &self.0 {
            let exponent = monomial.iter().find(|entry| entry.0 == *atom).map_or(0, |entry| entry.1);
            let rest = monomial.iter().filter(|entry| entry.0 != *atom).cloned().collect();
            parts.entry(exponent).or_default().add_term(rest, coefficient.clone());
        }
        parts
    }

    pub fn coefficient(&self, atom: &Expr, exponent: u32) -> Self {
        self.coefficients(atom).remove(&exponent).unwrap_or_default()
    }

    /// The derivative with the other atoms held fixed.
    pub fn derivative(&self, atom: &Expr) -> Self {
        let lowered =
            |(exponent, part): (u32, Self)| &part.scale(&exponent.into()) * &Self::power_of(atom, exponent - 1);
        self.coefficients(atom).into_iter().filter(|entry| entry.0 > 0).map(lowered).sum()
    }

    pub fn scale(&self, factor: &Rational) -> Self {
        self.terms().map(|(monomial, coefficient)| (monomial.clone(), times(coefficient, factor))).collect()
    }

    /// The polynomial as a number times one with coprime integer coefficients that leads positively.
    pub fn primitive(&self) -> (Rational, Self) {
        if self.is_zero() {
            return (Rational::new(), Self::one());
        }
        if let Ok((monomial, coefficient)) = self.terms().exactly_one() {
            return (coefficient.clone(), Self::term(monomial.clone(), 1.into()));
        }
        let top = self.0.values().fold(Integer::new(), |gcd, coefficient| gcd.gcd(coefficient.numer()));
        let bottom = self.0.values().fold(Integer::from(1), |lcm, coefficient| lcm.lcm(coefficient.denom()));
        let content = Rational::from((top, bottom)) * self.leading_coefficient().clone().signum();
        let rest = if content == 1 { self.clone() } else { self.scale(&content.clone().recip()) };
        (content, rest)
    }

    /// The largest monomial that divides every term.
    pub fn common_monomial(&self) -> Monomial {
        self.0
            .keys()
            .cloned()
            .reduce(|a, b| combine(&a, &b, |a, b| Some(a.min(b))).unwrap_or_default())
            .unwrap_or_default()
    }

    /// The product, if the budget can pay for it.
    pub fn times(&self, other: &Self) -> Result<Self, Exhausted> {
        let work = self.weight().saturating_mul(other.weight());
        budget::spend(work as usize)?;
        if work > budget::left() { Err(Exhausted) } else { Ok(self * other) }
    }

    /// The quotient, if the division leaves no remainder.
    pub fn divide(&self, divisor: &Self) -> Result<Option<Self>, Exhausted> {
        let Some((lead, lead_coefficient)) = divisor.0.last_key_value() else { return Ok(None) };
        let (mut rest, mut quotient) = (self.clone(), Self::default());
        while let Some((monomial, coefficient)) = rest.0.last_key_value() {
            budget::spend(divisor.0.len())?;
            let Some(monomial) = combine(monomial, lead, u32::checked_sub) else { return Ok(None) };
            let coefficient = Rational::from(coefficient / lead_coefficient);
            for (part, value) in (&Self::term(monomial.clone(), coefficient.clone()) * divisor).0 {
                rest.add_term(part, -value);
            }
            quotient.add_term(monomial, coefficient);
        }
        Ok(Some(quotient))
    }

    pub fn to_expr(&self) -> Expr {
        Expr::sum(self.terms().rev().map(|(monomial, coefficient)| {
            let powers = monomial.iter().rev().map(|(atom, exponent)| atom.pow(&Rational::from(*exponent).into()));
            Expr::product(std::iter::once(coefficient.clone().into()).chain(powers))
        }))
    }
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        self.charge_reading();
        Poly(self.terms().map(|(monomial, coefficient)| (monomial.clone(), (-coefficient).into())).collect())
    }
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: Self) -> Poly {
        budget::charge(self.0.len());
        let mut sum = self.clone();
        other.terms().for_each(|(monomial, coefficient)| sum.add_term(monomial.clone(), coefficient.clone()));
        sum
    }
}

impl Sub for &Poly {
    type Output = Poly;
    fn sub(self, other: Self) -> Poly {
        self + &-other
    }
}

impl Mul for &Poly {
    type Output = Poly;
    fn mul(self, other: Self) -> Poly {
        let product = |((a, x), (b, y)): ((&Monomial, &Rational), (&Monomial, &Rational))| {
            (combine(a, b, u32::checked_add).expect("forms keep their degrees small"), times(x, y))
        };
        self.terms().cartesian_product(other.terms()).map(product).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derivative_lowers_each_power_by_one() {
        let x = Expr::from(&Symbol::new("x"));
        let power = |exponent| Poly::power_of(&x, exponent);
        assert_eq!((&power(3) + &power(1)).derivative(&x), &power(2).scale(&3.into()) + &Poly::one());
    }

    #[test]
    fn a_term_with_the_coefficient_zero_is_not_kept() {
        let mut sum = Poly::default();
        sum.add_term(Monomial::default(), 0.into());
        assert_eq!(sum, Poly::default());
    }
}
