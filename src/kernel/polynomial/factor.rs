//! Common divisors and factors. Factors need not be irreducible: finding fewer is never wrong.

use std::collections::BTreeMap;

use super::poly::Poly;
use super::univariate::{Root, Univariate};
use crate::budget::{self, Exhausted};
use crate::kernel::expr::Expr;
use crate::kernel::number::{self, Rational, ratio};

/// What one search for a divisor may cost.
const EFFORT: u64 = 400_000;

/// A number times powers of primitive polynomials.
#[derive(Clone, Debug)]
pub struct Factors {
    pub unit: Rational,
    pub powers: BTreeMap<Poly, i64>,
}

fn quotient(dividend: &Poly, divisor: &Poly) -> Result<Poly, Exhausted> {
    Ok(dividend.divide(divisor)?.expect("a common divisor divides"))
}

/// The greatest common divisor of the coefficients in one atom.
fn content(poly: &Poly, atom: &Expr) -> Result<Poly, Exhausted> {
    poly.coefficients(atom).values().try_fold(Poly::default(), |common, part| gcd(&common, part))
}

/// Euclid's algorithm on primitive parts, one atom at a time.
fn gcd(a: &Poly, b: &Poly) -> Result<Poly, Exhausted> {
    budget::spend(a.terms().len() + b.terms().len())?;
    if a.is_zero() || b.is_zero() || a == b {
        return Ok(if a.is_zero() { b } else { a }.primitive().1);
    }
    if a.terms().len() == 1 || b.terms().len() == 1 {
        let both: Poly = [a, b].map(|poly| (poly.common_monomial(), Rational::from(1))).into_iter().collect();
        return Ok(Poly::term(both.common_monomial(), 1.into()));
    }
    let (in_a, in_b) = (a.atoms(), b.atoms());
    for (poly, other, atoms, others) in [(a, b, &in_a, &in_b), (b, a, &in_b, &in_a)] {
        if let Some(own) = atoms.iter().find(|atom| !others.contains(atom)) {
            return poly.coefficients(own).values().try_fold(other.clone(), |common, part| gcd(&common, part));
        }
    }
    let atom = in_a.iter().min_by_key(|atom| a.degree_in(atom).min(b.degree_in(atom))).expect("two terms need an atom");
    let (content_a, content_b) = (content(a, atom)?, content(b, atom)?);
    let (mut a, mut b) = (quotient(a, &content_a)?, quotient(b, &content_b)?);
    while !b.is_zero() {
        let degree = b.degree_in(atom);
        let lead = b.coefficient(atom, degree);
        while !a.is_zero() && a.degree_in(atom) >= degree {
            let top = a.degree_in(atom);
            let cancel = &a.coefficient(atom, top) * &Poly::power_of(atom, top - degree);
            a = (&a.times(&lead)? - &b.times(&cancel)?).primitive_or_zero();
        }
        let rest = if a.is_zero() { a } else { quotient(&a, &content(&a, atom)?)? };
        (a, b) = (b, rest);
    }
    Ok(a.times(&gcd(&content_a, &content_b)?)?.primitive().1)
}

/// A square root of a polynomial that is a perfect square.
fn square_root(poly: &Poly) -> Option<Poly> {
    let Factors { unit, powers } = poly.factors();
    let root = Poly::from(number::power(&unit, &ratio(1, 2))?);
    powers.iter().try_fold(root, |root, (factor, power)| {
        (power % 2 == 0).then(|| (0..power / 2).fold(root, |root, _| &root * factor))
    })
}

/// A divisor of a primitive polynomial, other than itself and 1.
fn divisor(poly: &Poly) -> Result<Option<Poly>, Exhausted> {
    let atoms = poly.atoms();
    let proper = |candidate: Poly| (candidate.rational().is_none() && candidate != *poly).then_some(candidate);
    if poly.degree(|_| true) <= 1 {
        return Ok(None);
    }
    for atom in &atoms {
        if let Some(found) = proper(content(poly, atom)?) {
            return Ok(Some(found));
        }
    }
    if atoms.iter().any(|atom| poly.degree_in(atom) == 1) {
        return Ok(None);
    }
    if let Some(found) = proper(gcd(poly, &poly.derivative(&atoms[0]))?) {
        return Ok(Some(found));
    }
    if let Some(atom) = atoms.iter().find(|atom| poly.degree_in(atom) == 2) {
        let [c, b, a] = [0, 1, 2].map(|exponent| poly.coefficient(atom, exponent));
        let Some(root) = square_root(&(&b.times(&b)? - &a.times(&c)?.scale(&4.into()))) else { return Ok(None) };
        let linear = &(&(&a.scale(&2.into()) * &Poly::atom(atom)) + &b) + &root;
        return Ok(proper(gcd(poly, &linear)?));
    }
    if let [atom] = atoms.as_slice()
        && let Some(dense) = Univariate::of(poly, atom)
    {
        for root in dense.roots()? {
            if let Root::Exact(root) = root {
                return Ok(proper((&Poly::atom(atom) - &root.into()).primitive().1));
            }
        }
    }
    Ok(None)
}

impl Poly {
    fn primitive_or_zero(self) -> Self {
        if self.is_zero() { self } else { self.primitive().1 }
    }

    /// Both polynomials divided by what they are found to share.
    pub(super) fn cancel(self, other: Self) -> (Self, Self) {
        let attempt = || match gcd(&self, &other)? {
            common if common.rational().is_some() => Ok(None),
            common => Ok::<_, Exhausted>(Some((quotient(&self, &common)?, quotient(&other, &common)?))),
        };
        budget::at_most(EFFORT, attempt).ok().flatten().unwrap_or((self, other))
    }

    pub fn factors(&self) -> Factors {
        let (unit, primitive) = self.primitive();
        if primitive.rational().is_some() {
            return Factors { unit, powers: BTreeMap::new() };
        }
        let common = primitive.common_monomial();
        let mut powers: BTreeMap<Self, i64> =
            common.iter().map(|(atom, power)| (Self::atom(atom), i64::from(*power))).collect();
        let (rest, _) = budget::separately(u64::MAX, || quotient(&primitive, &Self::term(common, 1.into())));
        let mut open: Vec<Self> = rest.into_iter().filter(|rest| rest.rational().is_none()).collect();
        budget::at_most(EFFORT, || {
            while let Some(poly) = open.pop() {
                match divisor(&poly).and_then(|found| found.map(|part| Ok([quotient(&poly, &part)?, part])).transpose())
                {
                    Ok(Some(parts)) => open.extend(parts),
                    _ => *powers.entry(poly).or_default() += 1,
                }
            }
        });
        Factors { unit, powers }
    }
}
