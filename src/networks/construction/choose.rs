//! The default parameters: numbers that a lecturer would write.

use rug::ops::Pow;

use super::options::Failure;
use crate::budget;
use crate::decimal::{Decimal, order_of_magnitude};
use crate::kernel::expr::{Expr, Function};
use crate::kernel::number::{Direction, Enclosure, Extended, Integer, Interval, Rational, bits, power_of_ten, ratio};
use crate::kernel::taylor;
use crate::networks::grid::{Design, Norm, Norms, Pulse, Target};
use crate::networks::layers::Activation;
use crate::solver::Stop;
use crate::solver::quantity::Value;

/// The least constant if it is a short fraction, and else the shortest decimal within 1% above it.
pub fn rho(target: &Target) -> Option<Expr> {
    let least = &target.least_constant().ok()?.value.enclosure;
    let (lower, upper) = least.ends()?;
    let decimals = (1..=4).filter_map(|digits| Decimal::round(upper, digits, Direction::Up).to_rational());
    let mut candidates = least.exact().filter(|exact| bits(exact) <= 16).cloned().into_iter().chain(decimals);
    let close = candidates.find(|rho| *rho <= lower * ratio(101, 100));
    close.or_else(|| Decimal::round(upper, 3, Direction::Up).to_rational()).map(Expr::from)
}

/// `max(1, ⌈ρ/ε⌉)`
pub fn cells(rho: &Expr, eps: &Expr) -> Result<Integer, Failure> {
    let ceiling = Value::of(&(rho / eps).apply(Function::Ceil), 1).enclosure;
    let ceiling = ceiling.exact().ok_or(Failure::Open(Stop::Unsupported(
        "rho/eps is too close to an integer to take its ceiling; give the cells",
    )))?;
    Ok(ceiling.numer().clone().max(1.into()))
}

/// The numbers 1, 2 and 5 times a power of ten, downwards from `start`.
pub fn tidy_below(start: Rational) -> impl Iterator<Item = Rational> {
    let all = (i32::MIN..=order_of_magnitude(&start))
        .rev()
        .flat_map(|exponent| [5, 2, 1].map(|digit| power_of_ten(exponent) * digit));
    all.filter(move |tidy| *tidy <= start)
}

/// A bound on a bump's error that costs next to nothing: the volume within γ of its cell's faces.
fn shell(design: &Design, gamma: &Rational) -> Rational {
    // By the mean value theorem, (s + 2γ)ᵈ − (s − 2γ)ᵈ ≤ 4γd(s + 2γ)ᵈ⁻¹, and (1 + 2γ/s)ᵈ ≤ 2 if 4γd ≤ s.
    let width = gamma.clone() * 4u8 * design.dimension();
    if width > design.side() { 1.into() } else { width * 2u8 * design.side().pow(design.dimension() as u32 - 1) }
}

/// A lower bound on a bump's error, for a γ up to the side of a cell. By Weierstrass's product inequality a bump is at most
/// the product of its pulses, and a shifted pulse lacks γ/2 of the side.
fn least_error(design: &Design, gamma: &Rational) -> Rational {
    let lacking = if design.pulse == Pulse::Shifted { gamma.clone() / 2u8 } else { Rational::new() };
    let dimension = design.dimension() as u32;
    design.side().pow(dimension) - (design.side() - lacking).pow(dimension)
}

/// A bound on `Σ|αᵢ|` for when the budget gave none: the cells times the target's range.
fn most_heights(design: &Design) -> Extended {
    let values = taylor::range(&design.target.function, &|_| Interval::<f64>::between(0.0, 1.0), taylor::FAST);
    (&values.abs().enclosure() * &Enclosure::point(Rational::from(design.count()))).upper
}

/// A tidy γ, at most the side of a cell, that meets Claim 2. The search spends at most `steps`.
pub fn gamma(norms: &Norms, eps: &Expr, steps: u64) -> Rational {
    let design = &norms.design;
    if design.activation == Activation::Threshold {
        return design.side();
    }
    let (sum, eps) = (norms.get(Norm::AlphaSum, 3).enclosure.upper, taylor::constant(eps, 6).lower);
    let sum = if sum == Extended::Infinity { most_heights(design) } else { sum };
    let allowed =
        sum.finite().filter(|sum| !sum.is_zero()).zip(eps.finite()).map(|(sum, eps)| Rational::from(eps / sum));
    let Some(allowed) = allowed.filter(Rational::is_positive) else {
        return tidy_below(design.side()).next().expect("a tidy number lies below each positive one");
    };
    // A bump errs by about γ times the area of a face, so nothing far above that can do.
    let face = design.side().pow(design.dimension() as u32 - 1);
    let start = design.side().min(allowed.clone() * 4u8 / &face);
    let may_fit = |gamma: &Rational| least_error(design, gamma) <= allowed;
    let fits = |gamma: &Rational| {
        let error = Design { gamma: gamma.clone(), ..design.clone() }.quick_bump_l1();
        error.unwrap_or_else(|_| shell(design, gamma)) <= allowed
    };
    budget::separately(steps, || tidy_below(start).filter(may_fit).find(fits)).0.expect("the error tends to 0 with γ")
}
