//! Floors on unbounded regions, which would have no end of pieces.
//!
//! Writing `x = P·n + t` with an integer `n` and `0 ≤ t < P` takes `n` out of every floor whose
//! argument is affine, if `P` is a common period. What stays inside is bounded.

use crate::algebra::Form;
use crate::expr::{Binding, Bound, Expr, Feature, Function, Measure, Node, Point, Quantity, Range, Symbol};
use crate::number::{Integer, Rational};
use crate::order::Assumptions;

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
fn period(expr: &Expr, x: &Symbol) -> Option<Rational> {
    let parts = expr.parts();
    let rates: Vec<Rational> =
        parts.iter().filter_map(rounded).filter(|(_, u)| u.uses(x)).filter_map(|(_, u)| rate(u, x)).collect();
    (!rates.is_empty()).then(|| rates.iter().fold(Integer::from(1), |period, rate| period.lcm(rate.denom())).into())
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
        let n = x.fresh(|symbol| frame.iter().any(|side| side.0 == *symbol));
        map.insert(x.clone(), &(&Expr::from(period.clone()) * &(&n).into()) + &x.into());
        let upper = Some(Bound { value: period.into(), open: true });
        sides.extend([
            (n.clone(), Range { integers: true, ..Range::default() }),
            (x.clone(), Range { upper, integers: range.integers, ..Range::unit() }),
        ]);
        counts.push(n);
    }
    if counts.is_empty() {
        return None;
    }
    let whole = Assumptions::of_frame(
        &counts.iter().map(|n| (n.clone(), Range { integers: true, ..Range::default() })).collect(),
    )
    .ok()??;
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
    let frame = super::setting::as_frame(&quantity.over)
        .filter(|_| matches!(quantity.measure, Measure::Sup | Measure::Lipschitz) && quantity.given.is(1))?;
    let Unrolled { expr, counts, .. } = unroll(&quantity.body, &frame)?;
    let integers = Assumptions::of_frame(
        &counts.iter().map(|n| (n.clone(), Range { integers: true, ..Range::default() })).collect(),
    )
    .ok()??;
    let body = integers.form(&expr).ok()?.to_expr();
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
