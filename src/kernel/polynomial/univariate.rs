//! Polynomials in one unknown, and their real roots, isolated by Sturm's theorem.

use std::cmp::Ordering;

use itertools::Itertools;

use super::poly::Poly;
use crate::budget::{self, Exhausted};
use crate::kernel::expr::Expr;
use crate::kernel::number::{self, Enclosure, Integer, Rational};

const HIGHEST_DEGREE: u32 = 600;

/// Coefficients from the constant term up, the last one nonzero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Univariate(Vec<Rational>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    Exact(Rational),
    /// An irrational root: the only one between two fractions, neither of which is a root.
    Between(Rational, Rational),
}

impl Root {
    pub fn ends(&self) -> (&Rational, &Rational) {
        match self {
            Self::Exact(root) => (root, root),
            Self::Between(lower, upper) => (lower, upper),
        }
    }

    pub fn enclosure(&self) -> Enclosure {
        let (lower, upper) = self.ends();
        Enclosure::new(lower.clone(), upper.clone())
    }
}

impl Univariate {
    fn new(mut coefficients: Vec<Rational>) -> Self {
        coefficients
            .truncate(coefficients.iter().rposition(|coefficient| !coefficient.is_zero()).map_or(0, |top| top + 1));
        Self(coefficients)
    }

    /// The polynomial, if `atom` is its only atom.
    pub fn of(poly: &Poly, atom: &Expr) -> Option<Self> {
        let degree = Some(poly.degree_in(atom)).filter(|degree| *degree <= HIGHEST_DEGREE)?;
        let mut coefficients = vec![Rational::new(); degree as usize + 1];
        for (exponent, part) in poly.coefficients(atom) {
            coefficients[exponent as usize] = part.rational()?.clone();
        }
        Some(Self::new(coefficients))
    }

    pub fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub fn at(&self, point: &Rational) -> Rational {
        let value = self.0.iter().rev().fold(Rational::new(), |value, coefficient| value * point + coefficient);
        budget::charge(self.0.len() * (2 + number::bits(&value) as usize / 64));
        value
    }

    pub fn sign_at(&self, point: &Rational) -> Ordering {
        self.at(point).cmp0()
    }

    /// The value at every root of `divisor`, if that is one fraction.
    pub fn constant_modulo(&self, divisor: &Self) -> Option<Rational> {
        let rest = self.divide(divisor).ok()?.1;
        (rest.degree() == 0).then(|| rest.at(Rational::ZERO))
    }

    /// The roots in a closed interval.
    pub fn roots_between(&self, lower: &Rational, upper: &Rational) -> Result<Vec<Root>, Exhausted> {
        let (simple, mut roots) = (self.squarefree()?, self.roots()?);
        for root in &mut roots {
            while matches!(&*root, Root::Between(a, b) if [lower, upper].iter().any(|end| (a..=b).contains(end))) {
                *root = simple.halve(root)?;
            }
        }
        roots.retain(|root| lower <= root.ends().0 && root.ends().1 <= upper);
        Ok(roots)
    }

    fn derivative(&self) -> Self {
        Self(self.0.iter().enumerate().skip(1).map(|(power, coefficient)| coefficient.clone() * power).collect())
    }

    /// The positive multiple with coprime integer coefficients.
    fn primitive(self) -> Self {
        let top = self.0.iter().fold(Integer::new(), |gcd, coefficient| gcd.gcd(coefficient.numer()));
        let bottom = self.0.iter().fold(Integer::from(1), |lcm, coefficient| lcm.lcm(coefficient.denom()));
        Self(self.0.into_iter().map(|coefficient| coefficient * &bottom / &top).collect())
    }

    fn divide(&self, divisor: &Self) -> Result<(Self, Self), Exhausted> {
        let mut rest = self.0.clone();
        let mut quotient = vec![Rational::new(); (rest.len() + 1).saturating_sub(divisor.0.len())];
        for (shift, digit) in quotient.iter_mut().enumerate().rev() {
            *digit = Rational::from(&rest[shift + divisor.degree()] / &divisor.0[divisor.degree()]);
            budget::spend(divisor.0.len() * (2 + number::bits(digit) as usize / 16))?;
            for (target, coefficient) in rest[shift..].iter_mut().zip(&divisor.0) {
                *target -= Rational::from(&*digit * coefficient);
            }
        }
        Ok((Self::new(quotient), Self::new(rest)))
    }

    /// Signed remainders, which end in the greatest common divisor.
    fn remainders(self, second: Self) -> Result<Vec<Self>, Exhausted> {
        let mut chain = vec![self, second];
        while let [.., before, last] = chain.as_slice()
            && !last.0.is_empty()
        {
            let rest = before.divide(last)?.1;
            chain.push(Self(rest.0.into_iter().map(|coefficient| -coefficient).collect()).primitive());
        }
        chain.pop();
        Ok(chain)
    }

    /// The polynomial with the same roots, each of them simple.
    pub fn squarefree(&self) -> Result<Self, Exhausted> {
        match self.clone().remainders(self.derivative())?.last() {
            Some(common) if common.degree() > 0 => Ok(self.divide(common)?.0.primitive()),
            _ => Ok(self.clone().primitive()),
        }
    }

    /// The distinct real roots in ascending order, with room between their intervals.
    pub fn roots(&self) -> Result<Vec<Root>, Exhausted> {
        if self.degree() == 0 {
            return Ok(Vec::new());
        }
        let simple = self.squarefree()?;
        let chain = simple.clone().remainders(simple.derivative())?;
        let changes = |point: &Rational| {
            let signs = chain.iter().map(|poly| poly.sign_at(point)).filter(|sign| sign.is_ne());
            signs.tuple_windows().filter(|(a, b)| a != b).count()
        };
        let lead = simple.0[simple.degree()].clone().abs();
        let largest = simple.0.iter().map(|coefficient| coefficient.clone().abs() / &lead).max().unwrap_or_default();
        let reach = Rational::from((largest.ceil().into_numer_denom().0 + 2u8).next_power_of_two());
        let mut open = vec![((-reach.clone(), changes(&-reach.clone())), (reach.clone(), changes(&reach)))];
        let mut roots = Vec::new();
        while let Some((lower, upper)) = open.pop() {
            budget::spend(1)?;
            match lower.1 - upper.1 {
                0 => {}
                1 => roots.push(simple.identify(lower.0, upper.0, &lead)?),
                _ => {
                    let mut middle = Rational::from(&lower.0 + &upper.0) / 2u8;
                    while simple.sign_at(&middle).is_eq() {
                        middle = (middle + &upper.0) / 2u8;
                    }
                    let middle = (middle.clone(), changes(&middle));
                    open.extend([(middle.clone(), upper), (lower, middle)]);
                }
            }
        }
        Ok(roots)
    }

    /// A rational root is a multiple of `1/lead`, so a shorter interval leaves one candidate.
    fn identify(&self, lower: Rational, upper: Rational, lead: &Rational) -> Result<Root, Exhausted> {
        let mut root = Root::Between(lower.clone(), upper.clone());
        while let Root::Between(a, b) = &root
            && (*a == lower || *b == upper || Rational::from(b - a) * lead >= 1)
        {
            root = self.halve(&root)?;
        }
        let candidate = Rational::from(root.ends().1 * lead).floor() / lead;
        Ok(if candidate >= *root.ends().0 && self.sign_at(&candidate).is_eq() { Root::Exact(candidate) } else { root })
    }

    /// A simple root, in an interval half as long.
    pub fn halve(&self, root: &Root) -> Result<Root, Exhausted> {
        budget::spend(1)?;
        let Root::Between(lower, upper) = root else { return Ok(root.clone()) };
        let middle = Rational::from(lower + upper) / 2u8;
        Ok(match self.sign_at(&middle) {
            Ordering::Equal => Root::Exact(middle),
            sign if sign == self.sign_at(lower) => Root::Between(middle, upper.clone()),
            _ => Root::Between(lower.clone(), middle),
        })
    }

    /// The sign at a root of a multiple of this polynomial.
    pub fn sign_at_root(&self, root: &Root) -> Result<Ordering, Exhausted> {
        let (lower, upper) = root.ends();
        let simple = self.squarefree()?;
        Ok(if simple.sign_at(lower) == simple.sign_at(upper) { self.sign_at(lower) } else { Ordering::Equal })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::number::ratio;

    #[test]
    fn rational_roots_are_exact_and_the_others_isolated() {
        // (3x - 1)^2 (x^2 - 2)
        let poly = Univariate::new([-2, 12, -17, -6, 9].map(Rational::from).into());
        let roots = poly.roots().unwrap();
        assert_eq!(roots.len(), 3);
        assert_eq!(roots[1], Root::Exact(ratio(1, 3)));
        let (lower, upper) = roots[2].ends();
        assert!(lower.clone().square() < 2 && upper.clone().square() > 2 && *lower > ratio(1, 3));
    }
}
