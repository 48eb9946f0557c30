//! Elementary functions of intervals.
//!
//! A partial function encloses its values at the members where it is defined. Whether it is
//! defined is a separate question, which callers settle with `Expr::defined`.

use std::cmp::Ordering::{Greater, Less};

use super::end::Direction::{Down, Up};
use super::end::{End, Monotone};
use super::interval::Interval;

/// An interval narrower than this is taken for a rounded point of the precise tier.
const THIN: f64 = 1e-20;

impl<E: End> Interval<E> {
    pub fn apply(&self, function: Monotone) -> Self {
        const OO: f64 = f64::INFINITY;
        let (domain, range) = match function {
            Monotone::Sqrt => ((0.0, OO), (0.0, OO)),
            Monotone::Exp => ((-OO, OO), (0.0, OO)),
            Monotone::Ln => ((0.0, OO), (-OO, OO)),
            Monotone::Ln1p => ((-1.0, OO), (-OO, OO)),
            Monotone::Asin | Monotone::Atanh => ((-1.0, 1.0), (-OO, OO)),
            Monotone::Tanh | Monotone::Erf => ((-OO, OO), (-1.0, 1.0)),
            Monotone::Acosh => ((1.0, OO), (0.0, OO)),
            Monotone::Atan | Monotone::Sinh | Monotone::Asinh => ((-OO, OO), (-OO, OO)),
        };
        let inside = self.meet(&Self::between(domain.0, domain.1));
        let (lower, upper) = match inside.lower == inside.upper {
            true => inside.lower.apply_both_ways(function),
            false => (inside.lower.apply(function, Down), inside.upper.apply(function, Up)),
        };
        let image = Self::new(lower, upper);
        if image.lower == image.upper && !image.lower.is_finite() {
            return Self::entire();
        }
        image.meet(&Self::between(range.0, range.1))
    }

    pub fn exp(&self) -> Self {
        self.apply(Monotone::Exp)
    }

    pub fn ln(&self) -> Self {
        self.apply(Monotone::Ln)
    }

    pub fn sqrt(&self) -> Self {
        self.apply(Monotone::Sqrt)
    }

    pub fn floor(&self) -> Self {
        Self::new(self.lower.floor(), self.upper.floor())
    }

    pub fn cosh(&self) -> Self {
        (&Self::one() + &self.apply(Monotone::Sinh).square()).sqrt()
    }

    pub fn sigmoid(&self) -> Self {
        (&Self::one() + &(-self).exp()).recip().meet(&Self::between(0.0, 1.0))
    }

    pub fn softplus(&self) -> Self {
        let overflow_free = &self.max(&Self::zero()) + &(-&self.abs()).exp().apply(Monotone::Ln1p);
        self.exp().apply(Monotone::Ln1p).meet(&overflow_free)
    }

    /// The power of the nonnegative members.
    pub fn powf(&self, exponent: &Self) -> Self {
        let power = (exponent * &self.ln()).exp();
        match self.upper.sign() {
            Greater => power,
            _ if exponent.lower.sign() == Greater => Self::zero(),
            _ => Self::between(0.0, 1.0),
        }
    }

    pub fn sin_cos(&self) -> (Self, Self) {
        let width = self.width();
        if width > 7.0 || !self.magnitude().estimate().is_finite() {
            return (Self::between(-1.0, 1.0), Self::between(-1.0, 1.0));
        }
        let at = |end: &E| end.sin_cos().map(|(lower, upper)| Self::new(lower, upper));
        if self.lower == self.upper {
            let [sin, cos] = at(&self.lower);
            return (sin, cos);
        }
        if width < THIN && self.signs().single().is_some() {
            // One evaluation serves, by the mean value theorem: neither slope moves by more than the step.
            let ([sin, cos], step) = (at(&self.lower), self - &Self::point(self.lower.clone()));
            let moved = |value: &Self, slope: &Self| {
                (value + &(&(slope + &step.symmetric()) * &step)).meet(&Self::between(-1.0, 1.0))
            };
            return (moved(&sin, &cos), moved(&cos, &-&sin));
        }
        if width > 3.0 {
            let middle = self.middle();
            if middle == self.lower || middle == self.upper {
                return (Self::between(-1.0, 1.0), Self::between(-1.0, 1.0));
            }
            let left = Self::new(self.lower.clone(), middle.clone()).sin_cos();
            let right = Self::new(middle, self.upper.clone()).sin_cos();
            return (left.0.hull(&right.0), left.1.hull(&right.1));
        }
        // Shorter than π, so each wave turns at most once, where its slope changes sign.
        let wave = |first: &Self, last: &Self, first_slope: &Self, last_slope: &Self| {
            let mut range = first.hull(last);
            if first_slope.upper.sign() == Greater && last_slope.lower.sign() == Less {
                range.upper = E::exact(1.0);
            }
            if first_slope.lower.sign() == Less && last_slope.upper.sign() == Greater {
                range.lower = E::exact(-1.0);
            }
            range
        };
        let ([sin_a, cos_a], [sin_b, cos_b]) = (at(&self.lower), at(&self.upper));
        (wave(&sin_a, &sin_b, &cos_a, &cos_b), wave(&cos_a, &cos_b, &-&sin_a, &-&sin_b))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::kernel::number::end::{End, Monotone};
    use crate::kernel::number::interval::Interval;
    use crate::kernel::number::{Float, Rational, ratio};

    fn images<E: End>(x: &Interval<E>, y: &Interval<E>) -> Vec<Interval<E>> {
        use Monotone::{Acosh, Asin, Asinh, Atan, Atanh, Exp, Ln, Sinh, Sqrt, Tanh};
        let (sin, cos) = x.sin_cos();
        let positive = &x.square() + &Interval::one();
        let small = (x / &positive).meet(&Interval::between(-0.75, 0.75));
        let mut all = vec![x + y, x - y, x * y, x / &positive, x.pow(3), x.pow(4), x.abs(), x.over(3), sin, cos];
        all.extend([x.cosh(), x.sigmoid(), x.softplus(), positive.powf(y)]);
        all.extend([Exp, Atan, Sinh, Tanh, Asinh].map(|function| x.apply(function)));
        all.extend([Ln, Sqrt, Acosh].map(|function| positive.apply(function)));
        all.extend([Asin, Atanh].map(|function| small.apply(function)));
        all
    }

    fn around<E: End>(point: &Rational, below: i64, above: i64, precision: u32) -> Interval<E> {
        let end = |offset| Interval::<E>::rational(&(point + ratio(offset, 4)), precision);
        end(-below).hull(&end(above))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

        #[test]
        fn both_tiers_hold_the_true_value(
            a in -9000i64..9000, b in -900i64..900, denominator in 1i64..700, below in 0i64..14, above in 0i64..14, thin: bool,
        ) {
            let (x, y) = (ratio(a, denominator), ratio(b, 97));
            let (below, above) = if thin { (0, 0) } else { (below, above) };
            let truth = images::<Float>(&Interval::rational(&x, 400), &Interval::rational(&y, 400));
            let fast = images::<f64>(&around(&x, below, above, 53), &around(&y, above, below, 53));
            let coarse = images::<Float>(&around(&x, below, above, 12), &around(&y, above, below, 12));
            for (index, truth) in truth.iter().enumerate() {
                let holds = |lower: Float, upper: Float| lower <= truth.upper && truth.lower <= upper;
                prop_assert!(holds(Float::exact(fast[index].lower), Float::exact(fast[index].upper)), "f64, {index}");
                prop_assert!(holds(coarse[index].lower.clone(), coarse[index].upper.clone()), "MPFR, {index}");
            }
        }
    }

    #[test]
    fn thin_intervals_stay_thin() {
        let (x, y) = (Interval::<f64>::rational(&ratio(7, 10), 53), Interval::rational(&ratio(1, 3), 53));
        assert!(images(&x, &y).iter().all(|image| image.width() < 1e-14));
    }
}
