//! Floors and waves on unbounded regions, which would have no end of pieces or of peaks.
//!
//! Writing `x = P·n + t` with an integer `n` and `0 ≤ t < P` takes `n` out of every floor whose
//! argument is affine, if `P` is a common period. What stays inside is bounded.

use super::prepared::{as_bindings, as_frame};
use crate::kernel::expr::{Binding, Bound, Expr, Feature, Function, Measure, Node, Point, Quantity, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Integer, Rational};
use crate::kernel::polyhedra::Affine;
use crate::kernel::polynomial::Form;
use crate::solver::ranges::Frame;
use crate::solver::signs::Assumptions;

fn rounded(part: &Expr) -> Option<(Function, &Expr)> {
    match part.node() {
        Node::Apply(function @ (Function::Floor | Function::Ceil), u) => Some((*function, u)),
        _ => None,
    }
}

/// The rate at which an argument grows with `x`, floors aside, if it is a constant fraction.
fn rate(argument: &Expr, x: &Symbol) -> Option<Rational> {
    let smooth = argument.rewrite(&mut |part| {
        rounded(part).map(|(_, u)| u.clone()).filter(|u| !u.parts().iter().any(|inner| rounded(inner).is_some()))
    });
    Form::read(&smooth.derivative(x)).rational().cloned()
}

/// A period of `x` common to the floors, if any has `x` in it.
pub fn period(expr: &Expr, x: &Symbol) -> Option<Rational> {
    let parts = expr.parts();
    let rates: Vec<Rational> =
        parts.iter().filter_map(rounded).filter(|(_, u)| u.uses(x)).filter_map(|(_, u)| rate(u, x)).collect();
    (!rates.is_empty()).then(|| rates.iter().fold(Integer::from(1), |period, rate| period.lcm(rate.denom())).into())
}

fn integers(symbols: &[Symbol]) -> Option<Assumptions> {
    Assumptions::of_frame(&symbols.iter().map(|n| (n.clone(), Range::integers())).collect()).ok()?
}

/// A period of `x`, if it stands only inside waves whose rates are rational multiples of one number.
pub fn wavelength(expr: &Expr, x: &Symbol) -> Option<Expr> {
    let (constants, mut rates) = (Assumptions::none(), Vec::new());
    let rest = expr.rewrite(&mut |part| {
        let Node::Apply(Function::Sin | Function::Cos | Function::Tan, u) = part.node() else { return None };
        let line = Affine::of(&constants.form(u).ok()?, std::slice::from_ref(x)).filter(|_| !u.defined().uses(x))?;
        rates.extend(Some(line.slopes()[0].clone()).filter(|rate| !rate.is_zero()));
        // Each wave leaves an unknown of its own, so that nothing around it cancels.
        Some(Expr::enclosed(part.clone(), Enclosure::ENTIRE))
    });
    let first = rates.first().filter(|first| first.is_constant() && !rest.uses(x) && !expr.has(Feature::Quantity))?;
    let turns =
        rates.iter().try_fold(Integer::from(1), |turns, rate| Some(turns.lcm((rate / first).rational()?.denom())))?;
    let size = constants.sign(first).ok().filter(|sign| sign.is_ne()).map(|sign| first * &(sign as i32).into())?;
    Some((&(&Form::atom(&Expr::pi()) * &Rational::from(turns * 2u8).into()) / &size).pretty())
}

/// A smaller box in which an expression does all that it does in this one. Two periods hold the seam between them.
pub fn wave_window(expr: &Expr, frame: &Frame) -> Option<Frame> {
    let window = |(x, range): &(Symbol, Range)| {
        let is_endless = range.ends().is_none() && !range.integers;
        let length = &is_endless.then(|| wavelength(expr, x))?? * &2.into();
        let closed = |value: Expr| Some(Bound { value, open: false });
        Some(match (&range.lower, &range.upper) {
            (Some(lower), _) => Range { upper: closed(&lower.value + &length), ..range.clone() },
            (_, Some(upper)) => Range { lower: closed(&upper.value - &length), ..range.clone() },
            _ => Range::closed(0.into(), length),
        })
    };
    let narrowed: Frame =
        frame.iter().map(|side| (side.0.clone(), window(side).unwrap_or_else(|| side.1.clone()))).collect();
    (narrowed != *frame).then_some(narrowed)
}

/// A problem with each unbounded variable inside a floor written by a count of periods.
pub struct Unrolled {
    pub expr: Expr,
    pub frame: Vec<(Symbol, Range)>,
    /// Each old variable in terms of the new ones.
    pub map: Point,
    counts: Vec<Symbol>,
}

pub fn unroll(expr: &Expr, frame: &[(Symbol, Range)]) -> Option<Unrolled> {
    let (mut sides, mut map, mut counts) = (Vec::new(), Point::new(), Vec::new());
    for (x, range) in frame {
        let Some(period) = period(expr, x).filter(|_| range.ends().is_none()) else {
            sides.push((x.clone(), range.clone()));
            continue;
        };
        let n = x
            .fresh(|symbol| expr.uses(symbol) || counts.contains(symbol) || frame.iter().any(|side| side.0 == *symbol));
        map.insert(x.clone(), &(&Expr::from(period.clone()) * &(&n).into()) + &x.into());
        let upper = Some(Bound { value: period.into(), open: true });
        sides.extend([
            (n.clone(), Range::integers()),
            (x.clone(), Range { upper, integers: range.integers, ..Range::unit() }),
        ]);
        counts.push(n);
    }
    if counts.is_empty() {
        return None;
    }
    let whole = integers(&counts)?;
    fn pull(expr: &Expr, whole: &Assumptions) -> Expr {
        expr.rewrite(&mut |part| {
            let (function, u) = rounded(part)?;
            let inner = pull(u, whole).apply(function);
            // The normal form may drop a part that can be undefined, so those are left alone.
            Some(if inner.has(Feature::Partial) {
                inner
            } else {
                whole.form(&inner).map_or(inner, |form| form.to_expr())
            })
        })
    }
    Some(Unrolled { expr: pull(&expr.at(&map), &whole), frame: sides, map, counts })
}

/// The same extremum or Lipschitz constant on a bounded window, if the function repeats on the whole line.
pub fn on_window(quantity: &Quantity) -> Option<Quantity> {
    let frame = as_frame(&quantity.over)
        .filter(|_| matches!(quantity.measure, Measure::Sup | Measure::Lipschitz) && quantity.given.is(1))?;
    if let Some(window) = wave_window(&quantity.body, &frame) {
        return Some(Quantity { over: as_bindings(&window), ..quantity.clone() });
    }
    let Unrolled { expr, counts, .. } = unroll(&quantity.body, &frame)?;
    let body = integers(&counts)?.form(&expr).ok()?.to_expr();
    let is_line = |(x, range): &(Symbol, Range)| {
        period(&quantity.body, x).is_none() || range.lower.is_none() == range.upper.is_none()
    };
    // Two periods hold the seam between them, where the function may jump.
    let window = |(x, range): &(Symbol, Range)| match period(&quantity.body, x).filter(|_| range.ends().is_none()) {
        Some(period) => Binding::new(x, Range::closed(0.into(), (period * 2u8).into())),
        None => Binding::new(x, range.clone()),
    };
    (!body.uses_any(&counts) && frame.iter().all(is_line))
        .then(|| Quantity { over: frame.iter().map(window).collect(), ..quantity.clone() })
}
