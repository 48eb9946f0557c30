//! Each operation on sets of numbers, against the same operation on their members.

mod exact;
mod functions;
mod intervals;

use itertools::Itertools;

use super::Float;
use super::end::End;
use super::interval::Interval;

const OO: f64 = f64::INFINITY;
/// The member that stands for an infinite end.
const FAR: f64 = 1e6;
/// The precision of the true values.
const BITS: u32 = 256;

/// Every set of reals between two of the increasing `ends`.
fn spans(ends: &[f64]) -> Vec<[f64; 2]> {
    let points = ends.iter().filter(|end| end.is_finite()).map(|end| [*end; 2]);
    ends.iter().copied().array_combinations().chain(points).collect()
}

/// The members at which the operations here have their extremes.
fn members([lower, upper]: [f64; 2]) -> impl Iterator<Item = f64> + Clone {
    let finite = |end: f64| if end.is_finite() { end } else { FAR.copysign(end) };
    [finite(lower), finite(upper)].into_iter().chain((lower < 0.0 && 0.0 < upper).then_some(0.0))
}

fn real(number: f64) -> Float {
    Float::with_val(BITS, number)
}

/// An end of either tier.
trait Tier: End + PartialOrd<Float> {}

impl Tier for f64 {}
impl Tier for Float {}

#[track_caller]
fn assert_holds<E: Tier>(found: &Interval<E>, truth: &Float, what: impl Fn() -> String) {
    assert!(found.lower <= *truth && found.upper >= *truth, "{}: {found:?} misses {}", what(), truth.to_f64());
}

/// It holds all the values, and where the operands are `bounded` it holds nothing more than rounding explains.
#[track_caller]
fn assert_range<E: Tier>(found: &Interval<E>, values: &[Float], bounded: bool, what: impl Fn() -> String) {
    values.iter().for_each(|value| assert_holds(found, value, &what));
    let is_near = |end: &E| {
        values.iter().map(Float::to_f64).any(|value| (end.estimate() - value).abs() <= 1e-14 * value.abs() + 1e-300)
    };
    assert!(!bounded || is_near(&found.lower) && is_near(&found.upper), "{}: {found:?} is too wide", what());
}
