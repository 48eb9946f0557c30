//! Rules for infinite series, and the binomial theorem.

use super::tail_of;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Function, Measure, Quantity, Range, Region, Symbol};
use crate::kernel::growth::Growth;
use crate::kernel::limit::End;
use crate::kernel::number::{Enclosure, Rational, Signs};
use crate::kernel::proof::Context;
use crate::kernel::proof::step::{Bounds, Checked, Rejection, Step, require};

const NO_SERIES: Stop = Stop::Unsupported("the value of the series was not found");

fn check(condition: bool) -> Result<(), Stop> {
    if condition { Ok(()) } else { Err(NO_SERIES) }
}

/// The Maclaurin series of a function, or for `ln` that of `ln(1 + x)`. Its terms are `±xⁿ/n!` or `±xⁿ/n`.
#[derive(Clone, Copy, Debug)]
pub struct Maclaurin {
    pub function: Function,
    /// The first `n`, and the step to the next.
    lowest: i32,
    pub step: i32,
    /// −1 if the signs alternate.
    turn: i32,
}

impl Maclaurin {
    pub const ALL: [Self; 8] = [
        Self { function: Function::Exp, lowest: 0, step: 1, turn: 1 },
        Self { function: Function::Cos, lowest: 0, step: 2, turn: -1 },
        Self { function: Function::Sin, lowest: 1, step: 2, turn: -1 },
        Self { function: Function::Cosh, lowest: 0, step: 2, turn: 1 },
        Self { function: Function::Sinh, lowest: 1, step: 2, turn: 1 },
        Self { function: Function::Ln, lowest: 1, step: 1, turn: -1 },
        Self { function: Function::Atan, lowest: 1, step: 2, turn: -1 },
        Self { function: Function::Atanh, lowest: 1, step: 2, turn: 1 },
    ];

    pub fn has_factorials(self) -> bool {
        !matches!(self.function, Function::Ln | Function::Atan | Function::Atanh)
    }

    /// The `n` of a term. Terms are counted from 0.
    pub fn degree(self, place: &Expr) -> Expr {
        &(place * &self.step.into()) + &self.lowest.into()
    }

    pub fn term(self, place: &Expr, x: &Expr) -> Expr {
        let n = self.degree(place);
        let divisor = if self.has_factorials() { n.apply(Function::Factorial) } else { n.clone() };
        let sign = if self.turn < 0 { Expr::from(-1).pow(place) } else { 1.into() };
        &(&sign * &x.pow(&n)) / &divisor
    }

    /// What a term is multiplied by to give the next.
    pub fn ratio(self, place: &Expr, x: &Expr) -> Expr {
        let n = self.degree(place);
        let change = if self.has_factorials() {
            Expr::product((1..=self.step).map(|offset| &n + &offset.into())).recip()
        } else {
            &n / &(&n + &self.step.into())
        };
        Expr::product([self.turn.into(), x.pow(&self.step.into()), change])
    }

    pub fn value(self, x: &Expr) -> Expr {
        if self.function == Function::Ln { &Expr::from(1) + x } else { x.clone() }.apply(self.function)
    }

    /// Where it converges to its function. By Abel's theorem it does so at each of ±1 at which the signs alternate.
    fn domain(self, x: &Expr) -> Expr {
        let within = Expr::from(-1).at_most(x).and(&x.at_most(&1.into()));
        if self.has_factorials() { true.into() } else { within.and(&self.value(x).defined()) }
    }
}

/// Terms that are `weight` times those of a Maclaurin series at `argument`, from its term number `start` on.
#[derive(Clone, Debug)]
pub struct PowerSeries {
    pub series: Maclaurin,
    pub argument: Expr,
    pub weight: Expr,
    pub start: u8,
    pub term: Expr,
}

impl PowerSeries {
    /// The first terms are equal, and so are the ratios of neighbours. So all terms are.
    fn sum(&self, i: &Symbol, first: &Expr, context: &Context, inside: &Context) -> Result<Expr, Stop> {
        let (Self { series, argument, weight, term, .. }, index) = (self, Expr::from(i));
        let start = Expr::from(i32::from(self.start));
        context.ask(&weight.defined().and(&series.domain(argument)))?;
        check(!argument.uses(i) && !weight.uses(i) && context.holds(&series.domain(argument)))?;
        check(context.are_equal(&term.with(i, first), &(weight * &series.term(&start, argument))))?;
        let ratio = series.ratio(&(&(&index - first) + &start), argument);
        check(inside.are_equal(&term.with(i, &(&index + &1.into())), &(term * &ratio)))?;
        let left_out = Expr::sum((0..i32::from(self.start)).map(|place| series.term(&place.into(), argument)));
        Ok(weight * &(&series.value(argument) - &left_out))
    }
}

/// How the value of an infinite series is found.
#[derive(Clone, Debug)]
pub enum Series {
    /// Each term is `F(i + 1) − F(i)` for this `F`, which has a limit, and perhaps a term of a power series besides.
    Exact(Expr, Option<Box<PowerSeries>>),
    /// The terms are at least like `1/i`.
    Divergent,
    /// The terms up to this one are added, and the [`Remainder`] is bounded.
    Enclosed(u32),
}

/// A series whose later terms are each a number in `scale` times a falling power of the index.
pub struct Remainder {
    /// The sum of the terms before those.
    pub head: Enclosure,
    pub scale: Enclosure,
    pub power: Rational,
    /// The integrals of the power from the first later index on, and from the one before. Its sum lies between them.
    pub integrals: [Expr; 2],
}

impl Remainder {
    pub fn of(series: &Quantity, last: u32, context: &Context) -> Result<Self, Stop> {
        let ((i, first, _), term) = (series.count().ok_or(NO_SERIES)?, &series.body);
        let last = Expr::from(Rational::from(last));
        let head = Region::Range(Range { integers: true, ..Range::closed(first, last.clone()) }).members();
        let (head, tail) = head.zip(tail_of(term, i, &End { at: None, upper: true }, &last)).ok_or(NO_SERIES)?;
        budget::spend(head.len() * term.size() as usize)?;
        let ((scale, power), sum) = (tail.envelope(), Expr::sum(head.iter().map(|index| term.with(i, index))));
        check(power < -1 && scale.ends().is_some())?;
        let raised = Expr::from(power.clone() + 1u8);
        let integrals = [&last + &1.into(), last].map(|start| &start.pow(&raised) / &-&raised);
        Ok(Self { head: context.enclose(&sum), scale, power, integrals })
    }
}

impl Quantity {
    /// What is known of the index of a sum. It is at least each number that its first value is.
    pub fn along_terms(&self, context: &Context) -> Context {
        let least = self.count().and_then(|(i, first, _)| Some((i, context.enclose(&first).lower.finite()?.clone())));
        let is_above = least.map_or(true.into(), |(i, least)| Expr::from(least).at_most(&i.into()));
        context.within(&self.over, &true.into()).assuming(&is_above)
    }
}

impl Series {
    pub fn bounds(&self, quantity: &Quantity, context: &Context) -> Result<Bounds, Stop> {
        let Some((i, first, None)) = quantity.count().filter(|_| quantity.measure == Measure::Sum) else {
            return Err(NO_SERIES);
        };
        let (term, index, inside) = (&quantity.body, Expr::from(i), quantity.along_terms(context));
        check(context.holds(&first.is_whole()) && inside.is_real(term))?;
        Ok(match self {
            Self::Exact(partial, power) => {
                let (start, next) = (partial.with(i, &first), partial.with(i, &(&index + &1.into())));
                let rest = power.as_ref().map_or_else(|| term.clone(), |power| term - &power.term);
                context.ask(&start.defined())?;
                check(context.is_real(&start) && inside.are_equal(&(&next - partial), &rest))?;
                let known = power.as_ref().map(|power| power.sum(i, &first, context, &inside)).transpose()?;
                let (growth, far) = Growth::of_sequence(partial, i, context);
                Bounds::exactly(Expr::sum(known.into_iter().chain([growth.limit(&far)?, -&start])))
            }
            Self::Divergent => {
                let (growth, far) = Growth::of_sequence(term, i, context);
                Bounds::exactly(growth.divergence(&far)?)
            }
            Self::Enclosed(last) => {
                let Remainder { head, scale, integrals: [least, most], .. } = Remainder::of(quantity, *last, context)?;
                let total = &head + &(&scale * &context.enclose(&least).hull(&context.enclose(&most)));
                check(total.ends().is_some())?;
                Bounds::new(total.lower, total.upper)
            }
        })
    }
}

/// A series is the limit of its partial sums.
pub fn series(step: &Step<'_>, series: &Series) -> Checked {
    let quantity = step.quantity()?;
    let bounds = series.bounds(&quantity, step.context).map_err(|_| Rejection("the series is not of that kind"))?;
    step.concludes_bounds(&quantity, &bounds)
}

/// The first term of a sum, and the sum of the others.
pub fn without_first_term(sum: &Quantity) -> Option<(Expr, Quantity)> {
    let (i, first, last) = sum.count().filter(|_| sum.measure == Measure::Sum)?;
    let second = &first + &1.into();
    let range = last.map_or(Range::starting_at(second.clone()), |last| Range::closed(second, last));
    Some((sum.body.with(i, &first), Measure::Sum.of(&sum.body, &[Binding::new(i, Range { integers: true, ..range })])))
}

/// A sum is its first term plus the sum of the others. That this has a value says that there is a first term.
pub fn first_term(step: &Step<'_>) -> Checked {
    let sum = step.quantity()?;
    let (term, others) = without_first_term(&sum).ok_or(Rejection("the quantity is no sum"))?;
    require(step.context.is_real(&term), "the first term may have no value")?;
    let Bounds { lower, upper } = step.bounds(&others)?;
    step.concludes_bounds(&sum, &Bounds::new(&term + &lower, &term + &upper))
}

/// `n(n − 1)…(n − count + 1)`
pub fn falling(n: &Expr, count: usize) -> Expr {
    Expr::product((0..count).map(|step| n - &Rational::from(step).into()))
}

/// Terms `p(k)·C(n, k)·aᵏ·bⁿ⁻ᵏ`, where `p` is a sum of multiples of 1, `k`, `k(k − 1)` and so on.
#[derive(Clone, Debug)]
pub struct Binomial {
    pub bases: [Expr; 2],
    pub weights: Vec<Expr>,
}

impl Binomial {
    pub fn polynomial(&self, k: &Expr) -> Expr {
        Expr::sum(self.weights.iter().enumerate().map(|(order, weight)| weight * &falling(k, order)))
    }

    /// The sum up to `n`, from 0 or else from 1. The share of `k(k − 1)` is `a²` times the second derivative of
    /// `(a + b)ⁿ` in `a`, and so on.
    pub fn sum(&self, first: &Expr, n: &Expr) -> Expr {
        let [a, b] = &self.bases;
        let share = |(order, weight): (usize, &Expr)| {
            let count = Expr::from(Rational::from(order));
            Expr::product([weight.clone(), falling(n, order), a.pow(&count), (a + b).pow(&(n - &count))])
        };
        let whole = Expr::sum(self.weights.iter().enumerate().map(share));
        if first.is(0) { whole } else { &whole - &(&self.polynomial(&0.into()) * &b.pow(n)) }
    }
}

/// The binomial theorem, and its derivatives.
pub fn binomial(step: &Step<'_>, data: &Binomial) -> Checked {
    let quantity = step.quantity()?;
    let count =
        quantity.count().filter(|(_, first, _)| quantity.measure == Measure::Sum && (first.is(0) || first.is(1)));
    let Some((i, first, Some(n))) = count else { return Err(Rejection("the quantity is no sum from 0 or 1")) };
    step.needs(&n.is_whole().and(&n.has_sign(Signs::NONNEGATIVE)), "the ends may not be those of a range")?;
    require(data.bases.iter().chain(&data.weights).all(|part| !part.uses(i)), "a base or a weight varies")?;
    let (k, [a, b]) = (Expr::from(i), &data.bases);
    let [all, chosen, left] = [&n, &k, &(&n - &k)].map(|count| count.apply(Function::Factorial));
    let term = Expr::product([data.polynomial(&k), &all / &(&chosen * &left), a.pow(&k), b.pow(&(&n - &k))]);
    require(step.inside(&quantity.over, &quantity.given).agree(&quantity.body, &term), "the terms are others")?;
    step.concludes_bounds(&quantity, &Bounds::exactly(data.sum(&first, &n)))
}
