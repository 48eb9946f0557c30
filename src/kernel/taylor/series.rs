//! Arithmetic on truncated Taylor series with interval coefficients.
//!
//! Each function fills `y` from its arguments. The recurrences compare coefficients in
//! `Dy = f'(u) Du`, where `D` multiplies each monomial by its degree, so they hold in any number
//! of variables.

use super::monomials::Monomials;
use super::natural::{any_power, image};
use crate::kernel::expr::Function;
use crate::kernel::number::{End, Interval};

type Series<E> = [Interval<E>];

/// Shorter sums are rounded term by term, which keeps exact slopes and bends exact.
const LONG: usize = 8;

/// A function's value and slope at the constant term of its argument.
pub type Start<E> = (Interval<E>, Interval<E>);

pub struct Arithmetic<'a> {
    pub monomials: &'a Monomials,
    pub precision: u32,
}

impl Arithmetic<'_> {
    /// Coefficient `k` of `(a − a₀)·b`.
    #[inline]
    fn convolve<E: End>(&self, k: usize, a: &Series<E>, b: &Series<E>) -> Interval<E> {
        let pairs = &self.monomials.pairs[k];
        Interval::dot(pairs.iter().map(|(i, j)| (&a[*i], &b[*j])), pairs.len() >= LONG)
    }

    /// Coefficient `k` of the `y` with `Dy = slope · rate`.
    #[inline]
    fn step<E: End>(&self, k: usize, rate: &Series<E>, slope: &Series<E>) -> Interval<E> {
        match self.monomials.degree(k) {
            1 => &rate[k] * &slope[0],
            degree => self.convolve(k, rate, slope).over(degree),
        }
    }

    fn differentiate<E: End>(&self, rate: &mut Series<E>, u: &Series<E>) {
        rate.iter_mut().zip(u).enumerate().for_each(|(k, (rate, u))| *rate = u.times(self.monomials.degree(k)));
    }

    pub fn product<E: End>(&self, y: &mut Series<E>, a: &Series<E>, b: &Series<E>) {
        y[0] = &a[0] * &b[0];
        for k in 1..y.len() {
            let rest = self.convolve(k, a, b);
            y[k] = match (b[k].is_zero(), rest.is_zero()) {
                (true, _) => rest,
                (_, true) => &a[0] * &b[k],
                _ => &(&a[0] * &b[k]) + &rest,
            };
        }
    }

    /// The product with a constant.
    pub fn scale<E: End>(&self, y: &mut Series<E>, factor: &Interval<E>, u: &Series<E>) {
        y.iter_mut().zip(u).for_each(|(y, u)| *y = if u.is_zero() { Interval::zero() } else { factor * u });
    }

    pub fn square<E: End>(&self, y: &mut Series<E>, u: &Series<E>) {
        y[0] = u[0].square();
        for (coefficient, pairs) in y.iter_mut().zip(&self.monomials.pairs).skip(1) {
            let mixed = pairs.iter().filter(|(i, j)| i > j).map(|(i, j)| (&u[*i], &u[*j]));
            let twice = Interval::dot(mixed, pairs.len() >= LONG).times(2);
            *coefficient = pairs.iter().find(|(i, j)| i == j).iter().fold(twice, |sum, (i, _)| &sum + &u[*i].square());
        }
    }

    pub fn reciprocal<E: End>(&self, y: &mut Series<E>, u: &Series<E>) {
        y[0] = u[0].widen(self.precision).recip();
        for k in 1..y.len() {
            y[k] = if self.monomials.degree(k) == 1 {
                -&(&y[0].square() * &u[k])
            } else {
                -&(&y[0] * &self.convolve(k, u, y))
            };
        }
    }

    /// Narrows the value and slopes of a power that was formed by multiplying.
    pub fn narrow_power<E: End>(&self, y: &mut Series<E>, u: &Series<E>, exponent: u64) {
        y[0] = y[0].meet(&u[0].pow(exponent));
        if exponent < 1 << f64::MANTISSA_DIGITS {
            let slope = u[0].pow(exponent - 1).times(exponent as usize);
            for k in (1..y.len()).take_while(|k| self.monomials.degree(*k) == 1) {
                y[k] = y[k].meet(&(&slope * &u[k]));
            }
        }
    }

    pub fn power<E: End>(&self, y: &mut Series<E>, u: &Series<E>, exponent: &Interval<E>) {
        let base = u[0].widen(self.precision);
        y[0] = if *exponent == Interval::exact(0.5) { base.sqrt() } else { any_power(&base, exponent) };
        let slope = exponent * &base.powf(&(exponent - &Interval::one()));
        let (inverse, degree) = (base.recip(), |k: usize| self.monomials.degree(k));
        for k in 1..y.len() {
            let term = |&(i, j): &(usize, usize)| {
                &(&exponent.times(degree(i)) - &Interval::exact(degree(j) as f64)) * &(&u[i] * &y[j])
            };
            y[k] = match degree(k) {
                1 => &slope * &u[k],
                order => (&self.monomials.pairs[k].iter().map(term).sum::<Interval<E>>() * &inverse).over(order),
            };
        }
    }

    pub fn antiderivative<E: End>(
        &self,
        y: &mut Series<E>,
        function: Function,
        u: &Series<E>,
        slope: &Series<E>,
        spare: &mut Series<E>,
    ) {
        let rate = &mut spare[..y.len()];
        self.differentiate(rate, u);
        y[0] = image(function, &u[0], self.precision);
        for (k, y) in y.iter_mut().enumerate().skip(1) {
            *y = self.step(k, rate, slope);
        }
    }

    pub fn start<E: End>(&self, function: Function, argument: &Interval<E>) -> Start<E> {
        use Function::{Cos, Cosh, Exp, Sigmoid, Sin, Sinh, Tan};
        let argument = argument.widen(self.precision);
        let at = |function: Function| image(function, &argument, self.precision);
        match function {
            Sin => argument.sin_cos(),
            Cos => {
                let (sin, cos) = argument.sin_cos();
                (cos, -&sin)
            }
            // It is its own slope, so no other is kept.
            Exp => (at(Exp), Interval::zero()),
            Sinh => (at(Sinh), at(Cosh)),
            Cosh => (at(Cosh), at(Sinh)),
            Tan => (at(Tan), at(Cos).square().recip()),
            Sigmoid => (at(Sigmoid), argument.over(2).cosh().square().recip().over(4)),
            // The last of the recurrent functions is tanh.
            _ => (at(function), at(Cosh).square().recip()),
        }
    }

    /// A function whose slope follows from lower coefficients. `spare` has twice the length of `y`.
    pub fn recurrent<E: End>(
        &self,
        y: &mut Series<E>,
        function: Function,
        u: &Series<E>,
        start: Start<E>,
        spare: &mut Series<E>,
    ) {
        use Function::{Cos, Cosh, Exp, Sigmoid, Sin, Sinh, Tan};
        let (rate, slope) = spare.split_at_mut(y.len());
        self.differentiate(rate, u);
        (y[0], slope[0]) = start;
        for k in 1..y.len() {
            y[k] = self.step(k, rate, if function == Exp { y } else { slope });
            if self.monomials.degree(k) == self.monomials.degree(y.len() - 1) {
                continue;
            }
            let of_square = || &(&y[0] * &y[k]) + &self.convolve(k, y, y);
            slope[k] = match function {
                Exp => continue,
                Sin | Cos => -&self.step(k, rate, y),
                Sinh | Cosh => self.step(k, rate, y),
                Tan => of_square(),
                Sigmoid => &y[k] - &of_square(),
                _ => -&of_square(),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::taylor::FAST;

    #[test]
    fn an_exponent_that_no_double_holds_is_not_rounded() {
        let (exponent, mut power) = ((1 << 53) + 1, [Interval::<f64>::one(), Interval::entire()]);
        let arithmetic = Arithmetic { monomials: &Monomials::of(1, 1), precision: FAST };
        arithmetic.narrow_power(&mut power, &[Interval::one(), Interval::one()], exponent);
        assert!(power[1].upper as u64 >= exponent);
    }
}
