//! What one Taylor form says of its function: ranges, slopes, means and affine models.

use super::linear::Linear;
use super::monomials::Monomials;
use crate::kernel::number::{End, Interval};

/// What is known of a function on a closed box, and so which coefficients can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Smoothness {
    /// It may jump or be undefined: only its range.
    Rough,
    /// It may have kinks: its range and its slopes.
    Continuous,
    Analytic,
}

/// The Taylor form of a function on one box.
pub struct Expansion<'a, E> {
    pub smoothness: Smoothness,
    pub(super) monomials: &'a Monomials,
    pub(super) center: &'a [Interval<E>],
    pub(super) whole: &'a [Interval<E>],
    pub(super) bounded: bool,
}

impl<E: End> Expansion<'_, E> {
    pub fn range(&self) -> &Interval<E> {
        &self.whole[0]
    }

    pub fn at_center(&self) -> &Interval<E> {
        &self.center[0]
    }

    fn variables(&self) -> usize {
        (1..self.monomials.count()).take_while(|k| self.monomials.degree(*k) == 1).count()
    }

    fn is_analytic(&self) -> bool {
        self.smoothness == Smoothness::Analytic && self.bounded
    }

    fn coefficient(&self, k: usize) -> &Interval<E> {
        self.center.get(k).unwrap_or(&self.whole[k])
    }

    /// The range of the Taylor form's terms from position `first` on.
    fn terms_from(&self, first: usize) -> Interval<E> {
        let term = |k: usize| {
            if self.monomials.even[k] {
                self.coefficient(k).hull(&Interval::zero())
            } else {
                self.coefficient(k).symmetric()
            }
        };
        (first..self.monomials.count()).map(term).sum()
    }

    pub(super) fn narrowed(&self) -> Interval<E> {
        if self.smoothness == Smoothness::Rough || !self.bounded {
            return self.range().clone();
        }
        let by_slopes: Interval<E> = self.whole[1..=self.variables()].iter().map(Interval::symmetric).sum();
        let change = if self.is_analytic() { by_slopes.meet(&self.terms_from(1)) } else { by_slopes };
        self.range().meet(&(self.at_center() + &change))
    }

    /// The partial derivative over the box, times the radius of a bounded side.
    pub fn slope(&self, axis: usize) -> Interval<E> {
        match self.smoothness {
            Smoothness::Rough => Interval::entire(),
            _ if !self.is_analytic() => self.whole[1 + axis].clone(),
            _ => {
                let term = |k: usize| {
                    self.coefficient(k)
                        .symmetric()
                        .times(self.monomials.factors[k].iter().filter(|factor| **factor == axis).count())
                };
                let change: Interval<E> = (1 + self.variables()..self.monomials.count()).map(term).sum();
                self.whole[1 + axis].meet(&(self.coefficient(1 + axis) + &change))
            }
        }
    }

    /// The coefficient over the whole box of the monomial with these factors, in ascending order.
    pub fn derivative(&self, factors: &[usize]) -> Option<&Interval<E>> {
        self.monomials
            .factors
            .iter()
            .position(|monomial| monomial == factors)
            .filter(|_| self.is_analytic())
            .map(|k| &self.whole[k])
    }

    /// How much of the uncertainty each variable causes, through the terms of a degree or more.
    pub fn blame(&self, least_degree: usize) -> Vec<f64> {
        let mut weights = vec![0.0; self.variables()];
        if self.is_analytic() {
            for k in (1..self.monomials.count()).filter(|k| self.monomials.degree(*k) >= least_degree) {
                self.monomials.factors[k]
                    .iter()
                    .for_each(|axis| weights[*axis] += self.coefficient(k).magnitude().estimate());
            }
        } else if self.smoothness == Smoothness::Continuous && self.bounded {
            weights.iter_mut().zip(&self.whole[1..]).for_each(|(weight, slope)| *weight = slope.magnitude().estimate());
        }
        if weights.iter().any(|weight| !weight.is_finite()) {
            weights.fill(0.0);
        }
        weights
    }

    /// The mean over the box of the remainder terms at these positions.
    fn mean_of(&self, positions: std::ops::Range<usize>) -> Interval<E> {
        let term = |k: usize| match &self.whole[k] {
            coefficient if self.monomials.even[k] => coefficient.over(self.monomials.moments[k]),
            // An odd monomial is positive on half of the box and negative on the other half.
            coefficient => coefficient.spread().over(2 * self.monomials.moments[k]),
        };
        positions.map(term).sum()
    }

    pub(super) fn polynomial_mean(&self) -> Interval<E> {
        let even = (0..self.center.len()).rev().filter(|k| self.monomials.even[*k]);
        even.map(|k| self.center[k].over(self.monomials.moments[k])).sum()
    }

    /// What the mean of an analytic function has beyond that of its Taylor polynomial.
    pub fn remainder_mean(&self) -> Option<Interval<E>> {
        self.is_analytic().then(|| self.mean_of(self.center.len()..self.monomials.count()))
    }

    /// The mean value over a bounded box.
    pub fn mean(&self) -> Interval<E> {
        match self.remainder_mean() {
            Some(remainder) => self.range().meet(&(&self.polynomial_mean() + &remainder)),
            None if self.smoothness == Smoothness::Rough => self.range().clone(),
            None => self.range().meet(&(self.at_center() + &self.mean_of(1..1 + self.variables()))),
        }
    }

    /// The mean over points of the box that lie symmetrically on each axis, where `u²` has these means.
    pub fn symmetric_mean(&self, squares: &[Interval<E>]) -> Interval<E> {
        let term = |k: usize| match (self.monomials.factors[k].as_slice(), self.coefficient(k)) {
            ([first, second], coefficient) if first == second => coefficient * &squares[*first],
            (_, coefficient) if self.monomials.even[k] => coefficient.hull(&Interval::zero()),
            // A term and its mirror image cancel, as far as they have one coefficient.
            (_, coefficient) => coefficient.spread().over(2),
        };
        let change = match self.smoothness {
            Smoothness::Rough => return self.range().clone(),
            Smoothness::Continuous => self.whole[1..=self.variables()].iter().map(|slope| slope.spread().over(2)).sum(),
            Smoothness::Analytic => (1..self.monomials.count()).map(term).sum(),
        };
        self.range().meet(&(self.at_center() + &change))
    }

    /// A bound on the mean size of the odd part of the terms beyond the linear ones. A term of even
    /// degree has one only as far as its coefficient differs between `u` and `−u`.
    fn odd_rest(&self) -> Interval<E> {
        let term = |k: usize| match self.monomials.degree(k) % 2 {
            0 => self.coefficient(k).spread().over(2 * self.monomials.moments[k]),
            _ => self.coefficient(k).symmetric().over(self.monomials.moments[k]),
        };
        (1 + self.variables()..self.monomials.count()).map(term).sum()
    }

    /// The function on a bounded box as an affine one and a rest.
    pub fn linear(&self) -> Linear<E> {
        let axes = 1..=self.variables();
        let (value, slopes, rest) = match self.smoothness {
            Smoothness::Analytic => (
                self.at_center().clone(),
                axes.map(|k| self.coefficient(k).clone()).collect(),
                self.terms_from(1 + self.variables()),
            ),
            Smoothness::Continuous if self.whole[axes.clone()].iter().all(Interval::is_bounded) => {
                (self.at_center().clone(), axes.map(|k| self.whole[k].clone()).collect(), Interval::zero())
            }
            _ => (self.range().clone(), axes.map(|_| Interval::zero()).collect(), Interval::zero()),
        };
        let value = &value + &rest;
        let odd = if self.smoothness == Smoothness::Analytic { self.odd_rest() } else { value.spread().over(2) };
        Linear { value, slopes, mean: self.mean(), odd: odd.upper }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remainder_of_even_degree_may_be_odd() {
        // This form holds u·|u|, whose mean size on [-1, 1] is 1/3.
        let whole = [Interval::between(-1.0, 1.0), Interval::between(0.0, 2.0), Interval::between(-1.0, 1.0)];
        let (center, monomials) = (&[Interval::<f64>::zero(), Interval::zero()], &Monomials::of(1, 2));
        let form = Expansion { smoothness: Smoothness::Analytic, monomials, center, whole: &whole, bounded: true };
        assert!(form.linear().odd >= 1.0 / 3.0);
    }
}
