//! The field of fractions of polynomials, with plain fractions as its fast case.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use itertools::Itertools;

use super::factor::Factors;
use super::poly::Poly;
use crate::budget;
use crate::kernel::expr::{Expr, Node, Symbol};
use crate::kernel::number::{self, Integer, Rational};

/// Products that would cost more than this are kept as products of two atoms.
const HEAVIEST_PRODUCT: u64 = 40_000;
const HIGHEST_DEGREE: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    Rational(Rational),
    /// A numerator, and a primitive denominator. The fraction is not a rational number.
    Fraction(Arc<(Poly, Poly)>),
}

impl From<Rational> for Form {
    fn from(number: Rational) -> Self {
        Self::Rational(number)
    }
}

impl From<i32> for Form {
    fn from(integer: i32) -> Self {
        Self::Rational(integer.into())
    }
}

impl From<Poly> for Form {
    fn from(poly: Poly) -> Self {
        poly.rational().cloned().map_or_else(|| Self::Fraction(Arc::new((poly, Poly::one()))), Self::Rational)
    }
}

/// The product, or a product of atoms that stand for the factors if it would be too large.
fn product(a: &Poly, b: &Poly) -> Poly {
    let degree = a.degree(|_| true) + b.degree(|_| true);
    if a.weight().min(b.weight()) > 1 && a.weight() * b.weight() > HEAVIEST_PRODUCT || degree > HIGHEST_DEGREE {
        &Poly::atom(&a.to_expr()) * &Poly::atom(&b.to_expr())
    } else {
        a * b
    }
}

impl Form {
    /// The quotient by a polynomial that is not zero.
    pub fn fraction(top: Poly, bottom: Poly) -> Self {
        let (top, bottom) = if bottom.rational().is_some() { (top, bottom) } else { top.cancel(bottom) };
        let (content, bottom) = bottom.primitive();
        let top = if content == 1 { top } else { top.scale(&content.recip()) };
        if top.is_zero() || bottom.rational().is_some() { top.into() } else { Self::Fraction(Arc::new((top, bottom))) }
    }

    pub fn atom(atom: &Expr) -> Self {
        atom.number().map_or_else(|| Poly::atom(atom).into(), |number| number.clone().into())
    }

    pub fn symbol(symbol: &Symbol) -> Self {
        Self::atom(&symbol.into())
    }

    /// Reads back what [`Self::to_expr`] wrote: arithmetic is carried out, and the rest is atoms.
    pub fn read(expr: &Expr) -> Self {
        match expr.node() {
            _ if !expr.is_writable() => Self::atom(expr),
            Node::Sum(terms) => terms.iter().map(Self::read).sum(),
            Node::Product(factors) => factors.iter().map(Self::read).product(),
            Node::Power(base, exponent) => {
                let count =
                    exponent.number().filter(|count| count.is_integer()).and_then(|count| count.numer().to_i64());
                count.and_then(|count| Self::read(base).checked_pow(count)).unwrap_or_else(|| Self::atom(expr))
            }
            _ => Self::atom(expr),
        }
    }

    pub fn rational(&self) -> Option<&Rational> {
        match self {
            Self::Rational(number) => Some(number),
            Self::Fraction(_) => None,
        }
    }

    /// Whether the form is zero as it stands. Its value may be zero all the same, which is for the solver to find.
    pub fn is_zero(&self) -> bool {
        self.rational().is_some_and(Rational::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.rational().is_some_and(|value| number::is(value, 1))
    }

    pub fn numerator(&self) -> Poly {
        match self {
            Self::Rational(number) => number.clone().into(),
            Self::Fraction(parts) => parts.0.clone(),
        }
    }

    pub fn denominator(&self) -> Poly {
        match self {
            Self::Rational(_) => Poly::one(),
            Self::Fraction(parts) => parts.1.clone(),
        }
    }

    pub fn polynomial(&self) -> Option<Poly> {
        match self {
            Self::Fraction(parts) if parts.1.rational().is_none() => None,
            _ => Some(self.numerator()),
        }
    }

    pub fn atoms(&self) -> Vec<Expr> {
        match self {
            Self::Rational(_) => Vec::new(),
            Self::Fraction(parts) => parts.0.atoms().into_iter().merge(parts.1.atoms()).dedup().collect(),
        }
    }

    pub fn symbols(&self) -> Vec<Symbol> {
        self.atoms().iter().flat_map(Expr::symbols).sorted().dedup().cloned().collect()
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Rational(_) => true,
            Self::Fraction(parts) => parts.0.is_constant() && parts.1.is_constant(),
        }
    }

    /// Whether the form is a polynomial in these symbols, with any coefficients that are free of them.
    pub fn is_polynomial_in(&self, symbols: &[Symbol]) -> bool {
        self.numerator().atoms().iter().all(|atom| atom.symbol().is_some() || !atom.uses_any(symbols))
            && !self.denominator().atoms().iter().any(|atom| atom.uses_any(symbols))
    }

    pub fn leads_negatively(&self) -> bool {
        self.numerator().leading_coefficient().is_negative()
    }

    /// How many steps arithmetic with a plain fraction costs. Polynomials pay as they go.
    pub fn cost(&self) -> usize {
        self.rational().map_or(1, |number| {
            let words = number.numer().as_limbs().len() + number.denom().as_limbs().len();
            words * words.ilog2().max(1) as usize
        })
    }

    /// The integer power, unless it divides by zero.
    pub fn checked_pow(&self, exponent: i64) -> Option<Self> {
        if exponent == 1 {
            return Some(self.clone());
        }
        if let Some(power) = self.rational().and_then(|base| number::power(base, &exponent.into())) {
            budget::charge(20 + number::bits(&power) as usize / 16);
            return Some(power.into());
        }
        if exponent < 0 {
            return if self.is_zero() {
                None
            } else {
                Some(&Self::from(1) / &self.checked_pow(exponent.checked_neg()?)?)
            };
        }
        let power = |poly: &Poly| {
            let (content, base) = poly.primitive();
            let Some(scale) = number::power(&content, &exponent.into()) else {
                return Poly::atom(&poly.to_expr().pow(&Rational::from(exponent).into()));
            };
            // A large power of a sum stays a power, of atoms that stand for its factors.
            let terms = base.terms().len() as i64;
            let expanded = (1..terms).fold(1.0, |count, step| count * (exponent as f64 + step as f64) / step as f64);
            let as_atoms = || {
                base.factors()
                    .powers
                    .into_iter()
                    .fold(Poly::one(), |all, (factor, power)| &all * &Poly::power_of(&factor.to_expr(), power as u32))
            };
            let base = if exponent > 1 && expanded > 300.0 { as_atoms() } else { base };
            let raised = (0..i64::BITS - exponent.leading_zeros()).rev().fold(Poly::one(), |raised, bit| {
                let square = product(&raised, &raised);
                if exponent >> bit & 1 == 1 { product(&square, &base) } else { square }
            });
            raised.scale(&scale)
        };
        Some(Self::fraction(power(&self.numerator()), power(&self.denominator())))
    }

    pub fn pow(&self, exponent: u32) -> Self {
        self.checked_pow(exponent.into()).expect("a natural power divides by nothing")
    }

    /// Puts a form in for each atom that `value` has one for. `None` if that divides by zero.
    pub fn replace(&self, value: &dyn Fn(&Expr) -> Option<Self>) -> Option<Self> {
        let evaluate = |poly: Poly| -> Self {
            let power = |(atom, exponent): &(Expr, u32)| value(atom).unwrap_or_else(|| Self::atom(atom)).pow(*exponent);
            poly.terms()
                .map(|(monomial, scale)| &monomial.iter().map(power).product::<Self>() * &scale.clone().into())
                .sum()
        };
        let bottom = evaluate(self.denominator());
        (!bottom.is_zero()).then(|| &evaluate(self.numerator()) / &bottom)
    }

    /// The factors of a form that is not zero. Those of the denominator have negative powers.
    pub fn factors(&self) -> Factors {
        let (mut top, bottom) = (self.numerator().factors(), self.denominator().factors());
        top.unit /= bottom.unit;
        bottom.powers.into_iter().for_each(|(factor, power)| *top.powers.entry(factor).or_default() -= power);
        top.powers.retain(|_, power| *power != 0);
        top
    }

    pub fn to_expr(&self) -> Expr {
        match self {
            Self::Rational(number) => number.clone().into(),
            Self::Fraction(parts) => &parts.0.to_expr() / &parts.1.to_expr(),
        }
    }
}

impl Neg for &Form {
    type Output = Form;
    fn neg(self) -> Form {
        match self {
            Form::Rational(number) => Form::Rational((-number).into()),
            Form::Fraction(parts) => Form::Fraction(Arc::new((-&parts.0, parts.1.clone()))),
        }
    }
}

impl Add for &Form {
    type Output = Form;
    fn add(self, other: Self) -> Form {
        match (self, other) {
            (same, zero) | (zero, same) if zero.is_zero() => same.clone(),
            (Form::Rational(a), Form::Rational(b)) => {
                budget::charge(self.cost().max(other.cost()));
                Form::Rational(match (a.is_integer(), b.is_integer()) {
                    (true, true) => Integer::from(a.numer() + b.numer()).into(),
                    (true, false) => (b + a.numer()).into(),
                    (false, true) => (a + b.numer()).into(),
                    _ => (a + b).into(),
                })
            }
            _ => {
                let (b, d) = (self.denominator(), other.denominator());
                if b == d {
                    return Form::fraction(&self.numerator() + &other.numerator(), b);
                }
                let (own, others) = b.clone().cancel(d);
                Form::fraction(
                    &product(&self.numerator(), &others) + &product(&other.numerator(), &own),
                    product(&b, &others),
                )
            }
        }
    }
}

impl Sub for &Form {
    type Output = Form;
    fn sub(self, other: Self) -> Form {
        match (self, other) {
            (Form::Rational(a), Form::Rational(b)) if !a.is_zero() && !b.is_zero() => {
                budget::charge(self.cost().max(other.cost()));
                Form::Rational((a - b).into())
            }
            _ => self + &-other,
        }
    }
}

impl Mul for &Form {
    type Output = Form;
    fn mul(self, other: Self) -> Form {
        match (self, other) {
            (zero, _) | (_, zero) if zero.is_zero() => 0.into(),
            (Form::Rational(a), Form::Rational(b)) => {
                budget::charge(self.cost().max(other.cost()));
                Form::Rational(match (a.is_integer(), b.is_integer()) {
                    // GMP would look for common factors even here.
                    (true, true) => Integer::from(a.numer() * b.numer()).into(),
                    (true, false) => (b * a.numer()).into(),
                    (false, true) => (a * b.numer()).into(),
                    _ => (a * b).into(),
                })
            }
            (Form::Rational(scale), Form::Fraction(parts)) | (Form::Fraction(parts), Form::Rational(scale)) => {
                Form::Fraction(Arc::new((parts.0.scale(scale), parts.1.clone())))
            }
            (Form::Fraction(a), Form::Fraction(b)) => Form::fraction(product(&a.0, &b.0), product(&a.1, &b.1)),
        }
    }
}

/// The divisor must not be zero as it stands.
impl Div for &Form {
    type Output = Form;
    fn div(self, other: Self) -> Form {
        match other {
            Form::Rational(number) => self.mul(&Form::Rational(number.clone().recip())),
            Form::Fraction(parts) => {
                Form::fraction(product(&self.numerator(), &parts.1), product(&self.denominator(), &parts.0))
            }
        }
    }
}

/// Pairwise, because the length of a sum of fractions grows with every term.
impl std::iter::Sum for Form {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.tree_reduce(|a, b| &a + &b).unwrap_or_else(|| 0.into())
    }
}

impl std::iter::Product for Form {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.reduce(|a, b| &a * &b).unwrap_or_else(|| 1.into())
    }
}
