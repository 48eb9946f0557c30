//! Plain interval evaluation, and the enclosures of constants.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::budget;
use crate::kernel::expr::{Expr, Feature, Function, Node, Symbol};
use crate::kernel::number::factorial;
use crate::kernel::number::{Enclosure, End, Float, Interval, Monotone, Signs, bits};

/// The next factorial is beyond the doubles.
const LARGEST_FACTORIAL: f64 = 170.0;

/// The precision of `f64`.
pub const FAST: u32 = f64::MANTISSA_DIGITS;

/// A precision that leaves room to spare around so many digits.
pub fn precision_for(digits: u32) -> u32 {
    (digits * 10 / 3 + 64).next_multiple_of(64)
}

/// The precision at which the search for a constant's sign gives up.
const HIGHEST_PRECISION: u32 = 1 << 14;

pub fn image<E: End>(function: Function, u: &Interval<E>, precision: u32) -> Interval<E> {
    let u = &u.widen(precision);
    let by_sign = |value: fn(Ordering) -> f64| Interval::between(value(u.lower.sign()), value(u.upper.sign()));
    match function {
        Function::Relu => u.max(&Interval::zero()),
        Function::Abs => u.abs(),
        Function::Step => by_sign(|sign| f64::from(sign.is_ge())),
        Function::Sign => by_sign(|sign| f64::from(sign as i8)),
        Function::Floor => u.floor(),
        Function::Ceil => -&(-u).floor(),
        Function::Factorial => factorials(u, precision),
        Function::Exp => u.exp(),
        Function::Ln => u.ln(),
        Function::Sin => u.sin_cos().0,
        Function::Cos => u.sin_cos().1,
        Function::Tan => {
            let (sin, cos) = u.sin_cos();
            &sin / &cos
        }
        Function::Asin => u.apply(Monotone::Asin),
        Function::Acos => (&Interval::pi(precision).over(2) - &u.apply(Monotone::Asin)).max(&Interval::zero()),
        Function::Atan => u.apply(Monotone::Atan),
        Function::Sinh => u.apply(Monotone::Sinh),
        Function::Cosh => u.cosh(),
        Function::Tanh => u.apply(Monotone::Tanh),
        Function::Asinh => u.apply(Monotone::Asinh),
        Function::Acosh => u.apply(Monotone::Acosh),
        Function::Atanh => u.apply(Monotone::Atanh),
        Function::Sigmoid => u.sigmoid(),
        Function::Softplus => u.softplus(),
        Function::Erf => u.apply(Monotone::Erf),
    }
}

/// The factorials of the natural numbers in an interval. They rise, and are at least their argument.
fn factorials<E: End>(u: &Interval<E>, precision: u32) -> Interval<E> {
    let of = |end: &E| {
        let count = Some(end.floor().estimate().max(0.0)).filter(|count| *count <= LARGEST_FACTORIAL)?;
        Some(Interval::<E>::rational(&factorial(count as usize), precision))
    };
    let roughly = Interval::new(u.max(&Interval::one()).lower, E::exact(f64::INFINITY));
    let lower = of(&u.lower).map_or(roughly.lower, |least| least.lower);
    Interval::new(lower, of(&u.upper).map_or(roughly.upper, |most| most.upper))
}

/// An exponent that is a machine integer.
pub fn whole(exponent: &Expr) -> Option<i64> {
    exponent.number().filter(|number| number.is_integer())?.numer().to_i64()
}

pub fn whole_power<E: End>(base: &Interval<E>, exponent: i64) -> Interval<E> {
    let power = base.pow(exponent.unsigned_abs());
    if exponent < 0 { power.recip() } else { power }
}

/// A power whose base may be negative, where the exponent then is an integer.
pub fn any_power<E: End>(base: &Interval<E>, exponent: &Interval<E>) -> Interval<E> {
    let may_be_whole = exponent.upper.floor() >= exponent.lower;
    if base.lower.sign().is_lt() && may_be_whole { base.abs().powf(exponent).symmetric() } else { base.powf(exponent) }
}

/// The values of an expression when each symbol ranges over its interval.
pub fn range<E: End>(expr: &Expr, of: &dyn Fn(&Symbol) -> Interval<E>, precision: u32) -> Interval<E> {
    let mut done: FxHashMap<Expr, Interval<E>> = FxHashMap::default();
    for part in expr.parts() {
        budget::charge(
            1 + E::cost(precision) / if matches!(part.node(), Node::Apply(..) | Node::Power(..)) { 1 } else { 16 },
        );
        budget::charge(match part.node() {
            Node::Sum(parts) | Node::Product(parts) => parts.len().saturating_sub(2) * E::cost(precision) / 16,
            Node::Number(number) => bits(number) as usize / 512,
            Node::Power(_, exponent) => {
                whole(exponent).map_or(0, |count| (count.unsigned_abs() | 1).ilog2() as usize / 2)
            }
            _ => 0,
        });
        let value = match part.node() {
            Node::Number(number) => Interval::rational(number, precision),
            Node::Pi => Interval::pi(precision),
            Node::Infinity | Node::Quantity(_) | Node::Unknown(..) => Interval::entire(),
            Node::Enclosed { enclosure, .. } => Interval::enclosing(enclosure, precision),
            Node::Symbol(symbol) => of(symbol).widen(precision),
            Node::Sum(terms) => terms.iter().map(|term| done[term].clone()).sum(),
            Node::Product(factors) => factors.iter().fold(Interval::one(), |product, factor| &product * &done[factor]),
            Node::Power(base, exponent) => match whole(exponent) {
                Some(count) => whole_power(&done[base], count),
                None if *exponent == Expr::ratio(1, 2) => done[base].sqrt(),
                None => any_power(&done[base], &done[exponent]),
            },
            Node::Apply(function, u) => image(*function, &done[u], precision),
            Node::Max(a, b) => done[a].max(&done[b]),
            Node::Min(a, b) => -&(-&done[a]).max(&-&done[b]),
            Node::Compare(relation, a, b) => match (&done[a] - &done[b]).signs().satisfy(*relation) {
                Some(truth) => Interval::exact(truth.into()),
                None => Interval::between(0.0, 1.0),
            },
            Node::If(condition, then, otherwise) => match done[condition].signs().satisfy(Signs::POSITIVE) {
                Some(truth) => done[if truth { then } else { otherwise }].clone(),
                None => done[then].hull(&done[otherwise]),
            },
        };
        done.insert(part, value.widen(precision));
    }
    done[expr].clone()
}

pub(super) fn at_precision(expr: &Expr, precision: u32) -> Enclosure {
    match expr.number() {
        Some(number) => Enclosure::point(number.clone()),
        None => range::<Float>(expr, &|_| Interval::entire(), precision).enclosure(),
    }
}

/// Raises the precision until the enclosure is `enough`, or no more can be had.
fn refine(expr: &Expr, start: u32, highest: u32, enough: impl Fn(&Enclosure) -> bool) -> Enclosure {
    // An enclosed number does not narrow with precision.
    let highest = if expr.has(Feature::Enclosed) { start.max(512) } else { highest.max(4 * start) };
    let mut precision = start;
    loop {
        let before = budget::spent();
        let enclosure = at_precision(expr, precision);
        // The next round costs at least as much as this one.
        let next = (budget::spent() - before).max(Float::cost(4 * precision) as u64);
        if enough(&enclosure) || precision >= highest || budget::left() < next {
            return enclosure;
        }
        precision *= 4;
    }
}

/// An enclosure of a constant, to so many digits if they can be had.
pub fn constant(expr: &Expr, digits: u32) -> Enclosure {
    refine(expr, precision_for(digits), HIGHEST_PRECISION, |enclosure| enclosure.is_sharp(digits))
}

/// The signs that a constant may have. `is_zero` is asked before the precision gets costly.
pub fn constant_signs(expr: &Expr, is_zero: impl FnOnce() -> bool) -> Signs {
    let decided = |enclosure: &Enclosure| enclosure.signs().single().is_some();
    match at_precision(expr, 128) {
        first if decided(&first) => first.signs(),
        _ if is_zero() => Signs::ZERO,
        _ => refine(expr, 512, HIGHEST_PRECISION, decided).signs(),
    }
}
