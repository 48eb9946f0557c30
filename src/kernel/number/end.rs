//! The floating-point numbers that can end an interval, with directed rounding.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::hint::black_box;
use std::sync::LazyLock;

use rug::float::{Constant, Round};

use super::enclosure::Extended;
use super::{Float, Rational};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Down,
    Up,
}

/// The increasing functions that both tiers round correctly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Monotone {
    Sqrt,
    Exp,
    Ln,
    Ln1p,
    Asin,
    Atan,
    Sinh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
}

/// Every result lies on the named side of the true one. Callers never form ∞ − ∞, 0·∞ or 0/0.
pub trait End: Clone + PartialOrd + Debug + Send + Sync + 'static {
    /// The cost of an interval operation, in 32nds of a budget step.
    fn cost(precision: u32) -> usize;
    fn exact(number: f64) -> Self;
    fn round(number: &Rational, precision: u32, direction: Direction) -> Self;
    fn pi(precision: u32, direction: Direction) -> Self;
    fn to_extended(&self, direction: Direction) -> Extended;
    /// A nearby double, for steering a search. Nothing is proved with it.
    fn estimate(&self) -> f64;
    fn sign(&self) -> Ordering;
    fn is_finite(&self) -> bool;
    fn negate(&self) -> Self;
    fn floor(&self) -> Self;
    fn add(&self, other: &Self, direction: Direction) -> Self;
    fn mul(&self, other: &Self, direction: Direction) -> Self;
    fn div(&self, other: &Self, direction: Direction) -> Self;
    fn apply(&self, function: Monotone, direction: Direction) -> Self;
    /// The lower and upper ends of a function's value.
    fn apply_both_ways(&self, function: Monotone) -> (Self, Self) {
        (self.apply(function, Direction::Down), self.apply(function, Direction::Up))
    }
    /// The lower and upper ends of the sine, then of the cosine.
    fn sin_cos(&self) -> [(Self, Self); 2];
    /// The ends of `[a, b]·[c, d]`, where there is a quicker way than going by their signs.
    #[inline]
    fn quick_product(_first: [&Self; 2], _second: [&Self; 2]) -> Option<[Self; 2]> {
        None
    }
    /// The ends of a sum of such products, where there is a quicker way than rounding each.
    #[inline]
    fn quick_dot<'a>(_factors: impl Iterator<Item = [[&'a Self; 2]; 2]>) -> Option<[Self; 2]> {
        None
    }
    /// The same number, with room for results of the given precision.
    fn widen(&self, precision: u32) -> Self;
}

impl Direction {
    /// One step away from a result that was rounded to nearest.
    #[inline]
    fn step(self, nearest: f64) -> f64 {
        match self {
            Self::Down => nearest.next_down(),
            Self::Up => nearest.next_up(),
        }
    }

    fn mode(self) -> Round {
        match self {
            Self::Down => Round::Down,
            Self::Up => Round::Up,
        }
    }
}

#[inline]
fn is_power_of_two(number: f64) -> bool {
    number.to_bits() << 12 == 0
}

/// Unlike `f64::min`, one instruction. Callers look for NaN themselves.
#[inline]
fn least(x: f64, y: f64) -> f64 {
    if x < y { x } else { y }
}

#[inline]
fn greatest(x: f64, y: f64) -> f64 {
    if x > y { x } else { y }
}

#[cfg(all(target_arch = "x86", not(target_feature = "sse2")))]
compile_error!("x87 arithmetic rounds twice, which would make enclosures wrong: build for a target with SSE2");

/// Whether CORE-MATH rounds correctly here. It needs an exact `fma`, which MinGW's is reported not to be,
/// and plain doubles, where C compilers for 32-bit x86 use the longer ones of the x87.
static TRUSTS_CORE_MATH: LazyLock<bool> =
    LazyLock::new(|| !cfg!(any(target_arch = "x86", all(windows, target_env = "gnu"))) && rounds_once(f64::mul_add));

/// Whether `fma` agrees with MPFR on sums that go wrong if any part of the product is rounded first.
fn rounds_once(fma: fn(f64, f64, f64) -> f64) -> bool {
    let ulp = f64::EPSILON;
    let hard = [
        [1.0 + ulp, 1.0 - ulp, -1.0],
        [0.1, 10.0, -1.0],
        [1.0 / 3.0, 1.0 / 7.0, -1.0 / 21.0],
        // Just off a tie, on either side.
        [1.0 + ulp, 1.5, -1e-60],
        [1.0 + 3.0 * ulp, 1.5, 1e-60],
        [1.0 + ulp, (1.0 - ulp) * ulp / 2.0, 1.0 + ulp],
        // The product alone would overflow.
        [f64::MAX, 2.0, -f64::MAX],
    ];
    // The compiler would otherwise work these out itself.
    black_box(hard)
        .into_iter()
        .all(|[a, b, c]| Float::exact(a).mul_add(&Float::exact(b), &Float::exact(c)) == fma(a, b, c))
}

/// A function of a double by MPFR, for where CORE-MATH is not trusted. Both roundings go the same way.
fn apply_by_mpfr(argument: f64, function: Monotone, direction: Direction) -> f64 {
    Float::exact(argument).apply(function, direction).to_f64_round(direction.mode())
}

fn sin_cos_by_mpfr(argument: f64) -> [(f64, f64); 2] {
    End::sin_cos(&Float::exact(argument))
        .map(|(lower, upper)| (lower.to_f64_round(Round::Down), upper.to_f64_round(Round::Up)))
}

/// The fast tier. IEEE 754 and CORE-MATH round to nearest, so one step outward is enough.
impl End for f64 {
    fn cost(_: u32) -> usize {
        3
    }

    #[inline]
    fn exact(number: f64) -> Self {
        number
    }

    fn round(number: &Rational, _: u32, direction: Direction) -> Self {
        <Float as End>::round(number, f64::MANTISSA_DIGITS, direction).to_f64_round(direction.mode())
    }

    fn pi(_: u32, direction: Direction) -> Self {
        Float::pi(f64::MANTISSA_DIGITS, direction).to_f64()
    }

    fn to_extended(&self, direction: Direction) -> Extended {
        Float::exact(*self).to_extended(direction)
    }

    #[inline]
    fn estimate(&self) -> f64 {
        *self
    }

    #[inline]
    fn sign(&self) -> Ordering {
        (i8::from(*self > 0.0) - i8::from(*self < 0.0)).cmp(&0)
    }

    #[inline]
    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }

    #[inline]
    fn negate(&self) -> Self {
        -self
    }

    fn floor(&self) -> Self {
        f64::floor(*self)
    }

    #[inline]
    fn add(&self, other: &Self, direction: Direction) -> Self {
        // Knuth's two-sum gives the rounding error exactly, or NaN after an overflow.
        let sum = self + other;
        let absorbed = sum - self;
        let error = (self - (sum - absorbed)) + (other - absorbed);
        if error.is_nan() {
            return direction.step(sum);
        }
        // The sign of the error is a coin toss, so the step is taken without a branch.
        let steps = if direction == Direction::Down { -i64::from(error < 0.0) } else { i64::from(error > 0.0) };
        let sign = (sum.to_bits() as i64 >> 63) | 1;
        f64::from_bits(sum.to_bits().wrapping_add_signed(steps * sign))
    }

    #[inline]
    fn mul(&self, other: &Self, direction: Direction) -> Self {
        let product = self * other;
        let exact = (is_power_of_two(*self) || is_power_of_two(*other)) && (1e-300..1e300).contains(&product.abs());
        if exact { product } else { direction.step(product) }
    }

    #[inline]
    fn div(&self, other: &Self, direction: Direction) -> Self {
        let quotient = self / other;
        let exact = is_power_of_two(*other) && (1e-300..1e300).contains(&quotient.abs());
        if exact || *self == 0.0 || other.is_infinite() { quotient } else { direction.step(quotient) }
    }

    fn apply(&self, function: Monotone, direction: Direction) -> Self {
        if !*TRUSTS_CORE_MATH {
            return apply_by_mpfr(*self, function, direction);
        }
        let (nearest, exact_at) = match function {
            Monotone::Sqrt => (self.sqrt(), 0.0),
            Monotone::Exp => (core_math::exp(*self), 0.0),
            Monotone::Ln => (core_math::log(*self), 1.0),
            Monotone::Ln1p => (core_math::log1p(*self), 0.0),
            Monotone::Asin => (core_math::asin(*self), 0.0),
            Monotone::Atan => (core_math::atan(*self), 0.0),
            Monotone::Sinh => (core_math::sinh(*self), 0.0),
            Monotone::Tanh => (core_math::tanh(*self), 0.0),
            Monotone::Asinh => (core_math::asinh(*self), 0.0),
            Monotone::Acosh => (core_math::acosh(*self), 1.0),
            Monotone::Atanh => (core_math::atanh(*self), 0.0),
            Monotone::Erf => (core_math::erf(*self), 0.0),
        };
        if *self == exact_at { nearest } else { direction.step(nearest) }
    }

    fn sin_cos(&self) -> [(Self, Self); 2] {
        if *self == 0.0 {
            return [(0.0, 0.0), (1.0, 1.0)];
        }
        if !*TRUSTS_CORE_MATH {
            return sin_cos_by_mpfr(*self);
        }
        let (sin, cos) = core_math::sincos(*self);
        [sin, cos].map(|nearest| (nearest.next_down().max(-1.0), nearest.next_up().min(1.0)))
    }

    /// Far from overflow and underflow, `|x|·2⁻⁵²` is at least one step.
    #[inline]
    fn quick_product([a, b]: [&Self; 2], [c, d]: [&Self; 2]) -> Option<[Self; 2]> {
        let [ac, ad, bc, bd] = [a * c, a * d, b * c, b * d];
        let (lower, upper) = (least(least(ac, ad), least(bc, bd)), greatest(greatest(ac, ad), greatest(bc, bd)));
        let is_ordinary =
            (least(lower.abs(), upper.abs()) > 1e-280) & (ac.abs() + ad.abs() + bc.abs() + bd.abs() < 1e280);
        let is_exact = (a == b) & is_power_of_two(*a) | (c == d) & is_power_of_two(*c);
        let margin = if is_exact { 0.0 } else { f64::EPSILON };
        is_ordinary.then(|| [lower - lower.abs() * margin, upper + upper.abs() * margin])
    }

    /// Each product and each partial sum errs by at most 2⁻⁵³ of its own size. The spare thousandth
    /// covers the rounding of the sizes' sum, and underflow, which is nothing beside an ordinary sum.
    #[inline]
    fn quick_dot<'a>(factors: impl Iterator<Item = [[&'a Self; 2]; 2]>) -> Option<[Self; 2]> {
        let (mut lower, mut upper, mut sizes, mut all) = (0.0, 0.0, 0.0, 0.0);
        for [[a, b], [c, d]] in factors {
            let [ac, ad, bc, bd] = [a * c, a * d, b * c, b * d];
            let (low, high) = (least(least(ac, ad), least(bc, bd)), greatest(greatest(ac, ad), greatest(bc, bd)));
            (lower, upper) = (lower + low, upper + high);
            sizes += greatest(-low, high) + greatest(-lower, upper);
            // An infinite or undefined product shows here, even if the comparisons passed over it.
            all += (ac + ad) + (bc + bd);
        }
        let margin = sizes * (0.5005 * f64::EPSILON);
        (f64::is_finite(all) && (1e-280..1e280).contains(&sizes))
            .then(|| [End::add(&lower, &-margin, Direction::Down), End::add(&upper, &margin, Direction::Up)])
    }

    #[inline]
    fn widen(&self, _: u32) -> Self {
        *self
    }
}

/// Floats beyond `2^±EXPONENT_LIMIT` are rounded outward before they become fractions.
const EXPONENT_LIMIT: i32 = 1 << 16;

/// A function's value, and on which side of the true one it lies.
fn rounded(argument: &Float, function: Monotone, direction: Direction) -> (Float, Ordering) {
    let operation = match function {
        Monotone::Sqrt => Float::sqrt_round,
        Monotone::Exp => Float::exp_round,
        Monotone::Ln => Float::ln_round,
        Monotone::Ln1p => Float::ln_1p_round,
        Monotone::Asin => Float::asin_round,
        Monotone::Atan => Float::atan_round,
        Monotone::Sinh => Float::sinh_round,
        Monotone::Tanh => Float::tanh_round,
        Monotone::Asinh => Float::asinh_round,
        Monotone::Acosh => Float::acosh_round,
        Monotone::Atanh => Float::atanh_round,
        Monotone::Erf => Float::erf_round,
    };
    if function == Monotone::Erf {
        // MPFR sums its series term by term, at about one product for each bit.
        let bits = argument.prec() as usize;
        crate::budget::charge(4 * bits * (1 + bits / 64));
    }
    let mut result = argument.clone();
    let error = operation(&mut result, direction.mode());
    (result, error)
}

/// A result that was correctly rounded down is exact, or else the next number is above the true one.
fn with_upper((lower, error): (Float, Ordering)) -> (Float, Float) {
    let mut upper = lower.clone();
    if error.is_ne() {
        upper.next_up();
    }
    (lower, upper)
}

/// The precise tier. A result has the precision of its most precise operand.
impl End for Float {
    fn cost(precision: u32) -> usize {
        let words = precision as usize / 64;
        64 + 4 * words + words * words / 2
    }

    fn exact(number: f64) -> Self {
        Float::with_val(f64::MANTISSA_DIGITS, number)
    }

    fn round(number: &Rational, precision: u32, direction: Direction) -> Self {
        Float::with_val_round(precision, number, direction.mode()).0
    }

    fn pi(precision: u32, direction: Direction) -> Self {
        Float::with_val_round(precision, Constant::Pi, direction.mode()).0
    }

    fn to_extended(&self, direction: Direction) -> Extended {
        let negative = self.is_sign_negative();
        let outward = negative == (direction == Direction::Down);
        let magnitude = match self.get_exp() {
            None if self.is_zero() => Extended::zero(),
            None => Extended::Infinity,
            Some(exponent) if exponent > EXPONENT_LIMIT && outward => Extended::Infinity,
            Some(exponent) if exponent > EXPONENT_LIMIT => (Rational::from(1) << EXPONENT_LIMIT).into(),
            Some(exponent) if exponent < -EXPONENT_LIMIT && outward => (Rational::from(1) >> EXPONENT_LIMIT).into(),
            Some(exponent) if exponent < -EXPONENT_LIMIT => Extended::zero(),
            Some(_) => self.to_rational().expect("a normal float is a fraction").abs().into(),
        };
        if negative { -&magnitude } else { magnitude }
    }

    fn estimate(&self) -> f64 {
        self.to_f64()
    }

    fn sign(&self) -> Ordering {
        self.cmp0().expect("interval ends are never NaN")
    }

    fn is_finite(&self) -> bool {
        Float::is_finite(self)
    }

    fn negate(&self) -> Self {
        -self.clone()
    }

    fn floor(&self) -> Self {
        Float::floor(self.clone())
    }

    fn add(&self, other: &Self, direction: Direction) -> Self {
        Float::with_val_round(self.prec().max(other.prec()), self + other, direction.mode()).0
    }

    fn mul(&self, other: &Self, direction: Direction) -> Self {
        Float::with_val_round(self.prec().max(other.prec()), self * other, direction.mode()).0
    }

    fn div(&self, other: &Self, direction: Direction) -> Self {
        Float::with_val_round(self.prec().max(other.prec()), self / other, direction.mode()).0
    }

    fn apply(&self, function: Monotone, direction: Direction) -> Self {
        rounded(self, function, direction).0
    }

    fn apply_both_ways(&self, function: Monotone) -> (Self, Self) {
        with_upper(rounded(self, function, Direction::Down))
    }

    fn sin_cos(&self) -> [(Self, Self); 2] {
        let (mut sin, mut cos) = (self.clone(), Float::new(self.prec()));
        let (sin_error, cos_error) = sin.sin_cos_round(&mut cos, Round::Down);
        [(sin, sin_error), (cos, cos_error)].map(with_upper)
    }

    fn widen(&self, precision: u32) -> Self {
        Float::with_val(precision.max(self.prec()), self)
    }
}

#[cfg(test)]
mod tests {
    use super::Monotone::*;
    use super::*;

    const ARGUMENTS: [f64; 12] = [-1e300, -745.2, -1.0, -0.3, 0.0, 5e-324, 1e-9, 0.7, 1.0, 22.0, 710.0, 1e300];

    #[test]
    fn an_fma_that_rounds_twice_is_noticed() {
        assert!(rounds_once(|a, b, c| Float::exact(a).mul_add(&Float::exact(b), &Float::exact(c)).to_f64()));
        assert!(!rounds_once(|a, b, c| a * b + c));
        assert!(!rounds_once(|a, b, c| Float::with_val(64, a).mul_add(&Float::exact(b), &Float::exact(c)).to_f64()));
    }

    #[track_caller]
    fn assert_tight((lower, upper): (f64, f64), (below, above): (Float, Float)) {
        assert!(lower <= below && above <= upper && upper <= lower.next_up(), "{lower} {upper} {below}");
    }

    #[test]
    fn the_fallback_gives_neighbouring_doubles_around_the_true_value() {
        for argument in ARGUMENTS {
            let precise = Float::with_val(300, argument);
            for function in [Sqrt, Exp, Ln, Ln1p, Asin, Atan, Sinh, Tanh, Asinh, Acosh, Atanh, Monotone::Erf] {
                let truth = precise.apply_both_ways(function);
                if !truth.0.is_nan() {
                    let end = |direction| apply_by_mpfr(argument, function, direction);
                    assert_tight((end(Direction::Down), end(Direction::Up)), truth);
                }
            }
            for (ends, truth) in sin_cos_by_mpfr(argument).into_iter().zip(End::sin_cos(&precise)) {
                assert_tight(ends, truth);
            }
        }
    }
}
