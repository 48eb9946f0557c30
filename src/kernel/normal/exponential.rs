//! Roots, powers, exponentials and logarithms in normal form.

use std::cmp::Ordering;

use super::normalizer::{NO_VALUE, Normalizer, is_one_sided};
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::{self, Integer, Rational, Signs, ratio};
use crate::kernel::polynomial::{Factors, Form, Monomial, Poly};

/// Trial division stops here. What is left counts as one more prime, which is never wrong.
const LARGEST_TRIED: u32 = 2000;

fn primes(number: &Rational) -> Vec<(Rational, i64)> {
    let mut found = Vec::new();
    for (whole, side) in [(number.numer(), 1), (number.denom(), -1)] {
        let mut rest = whole.clone().abs();
        let (words, mut tried) = (rest.as_limbs().len(), 0);
        for divisor in 2..=LARGEST_TRIED {
            if rest == 1 {
                break;
            }
            tried += 1;
            if rest.is_divisible_u(divisor) {
                found.push((divisor.into(), side * i64::from(rest.remove_factor_mut(&Integer::from(divisor)))));
            }
        }
        budget::charge(tried * (4 + words) / 16);
        let mut power = side;
        while rest > 1 && rest.is_perfect_square() {
            (rest, power) = (rest.sqrt(), power * 2);
        }
        found.extend((rest > 1).then(|| (rest.into(), power)));
    }
    found
}

/// `base^exponent` for a nonnegative base, as a whole power times a power of one root.
pub(super) fn radical(base: &Form, exponent: &Rational) -> Option<Form> {
    if exponent.is_negative() {
        return radical(base, &-exponent.clone())?.checked_pow(-1);
    }
    let (part, whole) = exponent.clone().fract_floor(Integer::new());
    let root = Form::atom(&base.to_expr().pow(&Rational::from((1, part.denom().clone())).into()));
    Some(&base.checked_pow(whole.to_i64()?)? * &root.checked_pow(part.numer().to_i64()?)?)
}

/// The first step of dividing a fraction out, as from `p·u/(p − 1)` to `u`.
fn polynomial_part(form: &Form) -> Poly {
    let below = form.denominator();
    let degree = |monomial: &Monomial| monomial.iter().map(|(_, power)| power).sum::<u32>();
    let Some((leading, scale)) = below.terms().max_by_key(|(monomial, _)| degree(monomial)) else {
        return Poly::default();
    };
    let quotient = |(monomial, own): (&Monomial, &Rational)| {
        let rest: Monomial = monomial.iter().filter(|factor| !leading.contains(factor)).cloned().collect();
        (rest.len() + leading.len() == monomial.len()).then(|| (rest, Rational::from(own / scale)))
    };
    form.numerator().terms().filter_map(quotient).collect()
}

impl Normalizer<'_> {
    pub(super) fn power(&self, base: &Form, exponent: &Form) -> Result<Form, Stop> {
        let opaque = || Form::atom(&base.to_expr().pow(&exponent.to_expr()));
        match exponent.rational() {
            _ if base.is_one() => return Ok(base.clone()),
            Some(power) if base.is_zero() => {
                return number::power(Rational::ZERO, power).map(Form::from).ok_or(NO_VALUE);
            }
            Some(power) if number::bits(power) > 60 => return Ok(opaque()),
            Some(power) if power.is_integer() => {
                return base.checked_pow(power.numer().to_i64_wrapping()).ok_or(NO_VALUE);
            }
            Some(power) => return self.root(base, power),
            None => {}
        }
        match self.signs(base, |signs| signs.single().is_some())?.single() {
            Some(Ordering::Greater) => self.exp(&(exponent * &self.ln(base)?)),
            // The power is defined, so the exponent is an integer.
            Some(Ordering::Less) => Ok(&self.alternating(exponent) * &self.power(&-base, exponent)?),
            Some(Ordering::Equal) => {
                let is_zero = |signs: Signs| signs.satisfy(Signs::ZERO);
                let signs = self.signs(exponent, |signs| is_zero(signs).is_some())?;
                Ok(is_zero(signs).map_or_else(opaque, |zero| i32::from(zero).into()))
            }
            None => self.power_of_any(base, exponent),
        }
    }

    /// `b^(m + k) = b^m·b^k` for a natural `k`, if `m ≥ 0`: then `b^m` has a value too, also for `b = 0`.
    fn power_of_any(&self, base: &Form, exponent: &Form) -> Result<Form, Stop> {
        let atom = |exponent: &Form| Form::atom(&base.to_expr().pow(&exponent.to_expr()));
        let constant = exponent.polynomial().map(|poly| poly.constant_term().clone()).filter(Rational::is_integer);
        let count = constant.and_then(|count| count.numer().to_u8());
        // Where k < n, the least of the exponents n − k + c that serves has c = −1.
        let is_lower = |count: &u8| {
            exponent.symbols().len() > 1
                && self.order.signs(&(exponent - &i32::from(*count).into())).within(Signs::NONNEGATIVE)
        };
        let Some(count) = count.and_then(|count| count.checked_add(1)).filter(is_lower).or(count) else {
            return Ok(atom(exponent));
        };
        let rest = exponent - &i32::from(count).into();
        let is_natural = self.order.signs(&rest).within(Signs::NONNEGATIVE);
        Ok(if is_natural { &atom(&rest) * &base.pow(count.into()) } else { atom(exponent) })
    }

    /// `(-1)^n` for an integer `n`.
    pub(super) fn alternating(&self, n: &Form) -> Form {
        let whole = self.integer_part(n);
        let minus_one_to = |exponent: Expr| Form::atom(&Expr::from(-1).pow(&exponent));
        let poly = whole.numerator();
        let odd = poly.terms().filter(|(_, coefficient)| coefficient.numer().is_odd());
        let signs: Form =
            odd.map(|(monomial, _)| minus_one_to(Poly::term(monomial.clone(), 1.into()).to_expr())).product();
        &signs * &minus_one_to((n - &whole).to_expr())
    }

    fn root(&self, base: &Form, exponent: &Rational) -> Result<Form, Stop> {
        let Factors { unit, powers } = base.factors();
        let mut factors = Vec::new();
        for (factor, power) in powers {
            let factor = Form::from(factor);
            factors.push((self.signs(&factor, is_one_sided)?, factor, power));
        }
        // Where a factor vanishes the others may be negative, so it leaves only if all of them do.
        let all_leave = factors.iter().all(|(signs, _, power)| power % 2 == 0 || is_one_sided(*signs));
        let mut inside = Form::from(unit.clone().signum());
        let mut outside =
            primes(&unit).into_iter().map(|(prime, power)| (Form::from(prime), power)).collect::<Vec<_>>();
        for (signs, factor, power) in factors {
            if all_leave || signs == Signs::POSITIVE || signs == Signs::NEGATIVE {
                if power % 2 != 0 && signs.meets(Signs::NEGATIVE) {
                    inside = -&inside;
                }
                outside.push((self.abs(&factor)?, power));
            } else {
                inside = &inside * &factor.checked_pow(power.abs()).ok_or(NO_VALUE)?;
                if power < 0 {
                    outside.push((self.abs(&factor)?, 2 * power));
                }
            }
        }
        if inside.rational().is_some_and(Rational::is_negative) {
            // Defined only where the base is zero, and no rewrite helps there.
            return Ok(Form::atom(&base.to_expr().pow(&exponent.clone().into())));
        }
        let raised = outside.into_iter().chain([(inside, 1)]).map(|(factor, power)| {
            let exponent = exponent.clone() * power;
            match factor.polynomial().as_ref().and_then(Poly::as_atom).map(Expr::node) {
                Some(Node::Apply(Function::Exp, u)) => self.exp(&(&Form::read(u) * &exponent.into())),
                _ => radical(&factor, &exponent).ok_or(NO_VALUE),
            }
        });
        raised.product()
    }

    pub(super) fn exp(&self, argument: &Form) -> Result<Form, Stop> {
        let (mut rest, mut value) = (argument.clone(), Form::from(1));
        for (monomial, coefficient) in polynomial_part(argument).terms() {
            if let [(atom, 1)] = monomial.as_slice()
                && let Node::Apply(Function::Ln, inner) = atom.node()
            {
                value = &value * &self.power(&Form::read(inner), &coefficient.clone().into())?;
                rest = &rest - &Poly::term(monomial.clone(), coefficient.clone()).into();
            }
        }
        // Atoms decay, so that in a tail each of them is small.
        let atom = |argument: &Form| Form::atom(&argument.to_expr().apply(Function::Exp));
        Ok(if rest.leads_negatively() { &value * &atom(&rest) } else { &value / &atom(&-&rest) })
    }

    pub(super) fn ln(&self, argument: &Form) -> Result<Form, Stop> {
        if argument.is_zero() {
            return Err(NO_VALUE);
        }
        let atom = |argument: &Form| Form::atom(&argument.to_expr().apply(Function::Ln));
        let Factors { unit, powers } = argument.factors();
        let mut inside = Form::from(unit.clone().signum());
        let mut terms: Vec<_> = primes(&unit).into_iter().map(|(prime, power)| (atom(&prime.into()), power)).collect();
        for (poly, power) in powers {
            let factor = Form::from(poly.clone());
            // The argument is positive, so none of its factors is zero.
            let signs = self.signs(&factor, is_one_sided)?;
            if signs.within(Signs::NONNEGATIVE) {
                let logarithm = match poly.as_atom().map(Expr::node) {
                    Some(Node::Apply(Function::Exp, u)) => Form::read(u),
                    Some(Node::Power(base, root))
                        if root.number().is_some_and(|root| *root > 0 && *root <= ratio(1, 2)) =>
                    {
                        &self.ln(&Form::read(base))? * &Form::read(root)
                    }
                    _ => atom(&factor),
                };
                terms.push((logarithm, power));
            } else if signs.within(Signs::NONPOSITIVE) {
                terms.push((atom(&-&factor), power));
                inside = if power % 2 == 0 { inside } else { -&inside };
            } else {
                inside = &inside * &factor.checked_pow(power).ok_or(NO_VALUE)?;
            }
        }
        if inside.rational().is_some_and(Rational::is_negative) {
            return Err(NO_VALUE);
        }
        terms.push((atom(&inside), 1));
        Ok(terms.iter().map(|(logarithm, power)| logarithm * &Rational::from(*power).into()).sum())
    }
}
