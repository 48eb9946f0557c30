//! Looking towards an end of an interval through a variable that grows without bound.

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Function, Node, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Interval, Rational, factorial};
use crate::kernel::proof::Context;
use crate::kernel::taylor::{self, FAST, Tail};

const EFFORT: u64 = 300_000;
/// The terms of a series that are kept, so that leading ones can cancel.
const TERMS: usize = 6;

/// Where a tail starts when only its limit matters.
pub const FAR: i32 = 1_000_000;

/// An end of an interval.
#[derive(Clone, Debug)]
pub struct End {
    /// Where it lies, unless at infinity.
    pub at: Option<Expr>,
    pub upper: bool,
}

impl Range {
    /// Its lower and its upper end.
    pub fn both_ends(&self) -> [End; 2] {
        let [lower, upper] = self.limits();
        [End { at: lower, upper: false }, End { at: upper, upper: true }]
    }
}

impl End {
    /// The point that `t` stands for: `±t`, or the end `∓ 1/t`.
    pub fn point(&self, t: &Symbol) -> Expr {
        let outward = Expr::from(if self.upper { 1 } else { -1 });
        self.at.as_ref().map_or_else(|| &outward * &t.into(), |at| at - &(&outward / &t.into()))
    }

    /// The absolute derivative of [`Self::point`].
    pub fn stretch(&self, t: &Symbol) -> Expr {
        if self.at.is_some() { Expr::from(t).pow(&(-2).into()) } else { 1.into() }
    }
}

/// Replaces a function of an argument that tends to 0 by its Taylor polynomial and remainder.
/// The remainder's factor varies with `t`, so each one gets a label of its own.
fn expand(part: &Expr, t: &Symbol, beyond: &Context) -> Option<Expr> {
    let Node::Apply(function, u) = part.node() else { return None };
    let u = beyond.form(u).ok().filter(|u| u.symbols() == [t.clone()] && !function.is_switch() && !function.jumps())?;
    let (function, center) = (*function, i32::from(*function == Function::Ln));
    let small = &u - &center.into();
    let tail = Tail::<f64>::new(&small.to_expr(), &Interval::exact(FAR.into()), FAST)?;
    if function == Function::Atan && tail.limit().is_some() {
        let sign = beyond.sign(&u).ok().filter(|sign| sign.is_ne())?;
        return Some(&(&Expr::pi() * &Expr::ratio(sign as i64, 2)) - &u.to_expr().recip().apply(Function::Atan));
    }
    if function == Function::Erf && tail.limit().is_some() {
        // 0 ≤ 1 − erf u ≤ exp(−u²) for u ≥ 0.
        let sign = beyond.sign(&u).ok().filter(|sign| sign.is_ne())?;
        let share = Expr::enclosed(part.clone(), Enclosure::new(Rational::new(), Rational::from(1)));
        let gap = &share * &(-&u.to_expr().square()).apply(Function::Exp);
        return Some(&Expr::from(sign as i32) * &(&Expr::from(1) - &gap));
    }
    if function == Function::Acosh || !tail.tends_to_zero() {
        return None;
    }
    let (small, around) = (small.to_expr(), Symbol::new("u"));
    let mut derivative = (&Expr::from(&around) + &center.into()).apply(function);
    let mut terms = Vec::new();
    for order in 0..=TERMS {
        let coefficient = if order < TERMS {
            derivative.with(&around, &0.into())
        } else {
            let between = beyond.enclose(&small).hull(&Enclosure::zero());
            between.ends()?;
            let bound = taylor::range::<f64>(&derivative, &|_| Interval::enclosing(&between, FAST), FAST).enclosure();
            bound.ends()?;
            Expr::enclosed(part.clone(), bound)
        };
        terms.push(&(&coefficient * &small.pow(&Rational::from(order).into())) / &factorial(order).into());
        derivative = Context::default().form(&derivative.derivative(&around)).ok()?.to_expr();
    }
    Some(Expr::sum(terms))
}

/// A function of `t ≥ start`, rewritten so that nothing cancels as `t` grows. The result is fit
/// only for bounding that tail.
pub fn toward(function: &Expr, t: &Symbol, start: &Expr) -> Expr {
    let attempt = || {
        let beyond = Context::default().within(&[Binding::new(t, Range::starting_at(start.clone()))], &true.into());
        let expanded = function.rewrite(&mut |part| expand(part, t, &beyond));
        beyond.form(&expanded).ok()
    };
    budget::at_most(EFFORT, attempt).map_or_else(|| function.clone(), |form| form.to_expr())
}

/// Bounds on a function of `t` that tell its limit as `t` grows.
pub fn far_tail(function: &Expr, t: &Symbol) -> Option<Tail<f64>> {
    Tail::new(&toward(function, t, &FAR.into()), &Interval::exact(FAR.into()), FAST)
}
