//! Limits, from the leading term of a function of a variable `t` that grows without bound.
//!
//! Parameters are held fixed. Where the result depends on one's sign, the computation ends with `Stop::Split`.
//! Each operation is also seen to have a value for all large `t`.

use std::cell::Cell;
use std::cmp::Ordering;

use itertools::Itertools;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Function, Node, Symbol};
use crate::kernel::limit::End;
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::number::{Enclosure, Extended, Rational, Signs, ratio};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::Context;

const UNKNOWN: Stop = Stop::Unsupported("the limit was not found");
const OUTSIDE: Stop = Stop::Unsupported("the function may have no value near the limit; `0+` and `0-` take one side");
/// How many rewritings may rest on one another.
const DEEPEST: u32 = 20;
/// What the closer look at one expression may cost.
const REFINING_STEPS: u64 = 1_000_000;
const LEAD_STEPS: usize = 50;
/// Decay that is faster than every power is recorded as this one.
const STEEPEST: i32 = -24;

/// `t^(tower·t)·exp(rate·t)·t^power·(ln t)^log`, with the exponents in this order. Each outweighs those after it.
#[derive(Clone, PartialEq)]
struct Scale([Form; 4]);

/// A function divided by the scale tends to the factor. If that is 0, the function is only known to be smaller.
#[derive(Clone)]
struct Lead {
    factor: Form,
    scale: Scale,
}

pub struct Growth<'a> {
    context: &'a Context,
    t: Symbol,
    /// Whether `t` takes only integer values.
    integers: bool,
    depth: Cell<u32>,
}

impl Scale {
    fn tower(tower: Form) -> Self {
        Self([tower, 0.into(), 0.into(), 0.into()])
    }

    fn rate(rate: impl Into<Form>) -> Self {
        Self([0.into(), rate.into(), 0.into(), 0.into()])
    }

    fn power(power: impl Into<Form>) -> Self {
        Self([0.into(), 0.into(), power.into(), 0.into()])
    }

    fn logarithm() -> Self {
        Self([0.into(), 0.into(), 0.into(), 1.into()])
    }

    /// `t·ln t`, the logarithm of `tᵗ`.
    fn linearithmic() -> Self {
        Self::power(1).times(&Self::logarithm())
    }

    fn times(&self, other: &Self) -> Self {
        Self([0, 1, 2, 3].map(|place| &self.0[place] + &other.0[place]))
    }

    fn to_expr(&self, t: &Symbol) -> Expr {
        let (t, [tower, rate, power, log]) = (Expr::from(t), self.0.each_ref().map(Form::to_expr));
        let factors = [
            (&tower, t.pow(&(&tower * &t))),
            (&rate, (&rate * &t).apply(Function::Exp)),
            (&power, t.pow(&power)),
            (&log, t.apply(Function::Ln).pow(&log)),
        ];
        Expr::product(factors.into_iter().filter(|(exponent, _)| !exponent.is(0)).map(|(_, factor)| factor))
    }
}

impl Lead {
    fn constant(factor: Form) -> Self {
        Self { factor, scale: Scale::power(0) }
    }

    fn smaller_than(scale: Scale) -> Self {
        Self { factor: 0.into(), scale }
    }

    /// What is bounded is smaller than every positive power.
    fn bounded() -> Self {
        Self::smaller_than(Scale::power(ratio(1, 16)))
    }

    fn times(&self, other: &Self) -> Self {
        Self { factor: &self.factor * &other.factor, scale: self.scale.times(&other.scale) }
    }
}

/// The signs that forms have for all large `t`.
impl Order for Growth<'_> {
    fn signs(&self, form: &Form) -> Signs {
        if !form.symbols().contains(&self.t) {
            return self.context.signs(form);
        }
        let signs = self.deeper(|| self.by_parts(&form.to_expr())).map(|lead| self.context.signs(&lead.factor));
        signs.ok().filter(|signs| !signs.meets(Signs::ZERO)).unwrap_or(Signs::ANY)
    }

    fn range(&self, form: &Form) -> Enclosure {
        if form.symbols().contains(&self.t) { Enclosure::ENTIRE } else { self.context.range(form) }
    }

    fn split(&self, _: &Form) -> Stop {
        UNKNOWN
    }

    fn solved(&self, symbol: &Symbol) -> Option<Form> {
        self.context.solved(symbol).filter(|_| *symbol != self.t)
    }

    fn is_integer(&self, symbol: &Symbol) -> bool {
        if *symbol == self.t { self.integers } else { self.context.is_integer(symbol) }
    }
}

impl<'a> Growth<'a> {
    /// `t` must be a symbol of which the context says nothing.
    fn new(context: &'a Context, t: Symbol, integers: bool) -> Self {
        Self { context, t, integers, depth: Cell::new(DEEPEST) }
    }

    /// The growth along an integer that tends to infinity, and a function in the new variable.
    pub fn of_sequence(term: &Expr, i: &Symbol, context: &'a Context) -> (Self, Expr) {
        let (growth, term) = Self::of_function(term, i, &End { at: None, upper: true }, context);
        (Self { integers: true, ..growth }, term)
    }

    pub fn of_function(function: &Expr, x: &Symbol, end: &End, context: &'a Context) -> (Self, Expr) {
        let known = context.facts().iter().chain([function]).chain(&end.at).collect_vec();
        let is_taken = |symbol: &Symbol| known.iter().any(|part| part.uses(symbol));
        let t =
            ["t", "s", "w"].into_iter().map(Symbol::new).find(|t| !is_taken(t)).unwrap_or_else(|| x.fresh(is_taken));
        (Self::new(context, t.clone(), false), function.with(x, &end.point(&t)))
    }

    /// The same for a limit as it is written. A function that has a value only at integers is a sequence.
    pub fn of_limit(function: &Expr, x: &Symbol, end: &End, context: &'a Context) -> (Self, Expr) {
        let is_large = Expr::from(x).has_sign(Signs::POSITIVE);
        let domain = || context.without(std::slice::from_ref(x)).assuming(&is_large.and(&function.defined()));
        if end.at.is_none() && end.upper && domain().holds(&Expr::from(x).is_whole()) {
            return Self::of_sequence(function, x, context);
        }
        Self::of_function(function, x, end, context)
    }

    pub fn variable(&self) -> &Symbol {
        &self.t
    }

    fn deeper<T>(&self, work: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        let depth = self.depth.get();
        self.depth.set(depth.checked_sub(1).ok_or(UNKNOWN)?);
        let result = work();
        self.depth.set(depth);
        result
    }

    /// An expression that equals this one for all large `t` at which it has a value.
    fn normal(&self, expr: &Expr) -> Result<Expr, Stop> {
        Ok(Normalizer::new(self).form(expr)?.reduced().to_expr())
    }

    fn constant(&self, value: &Expr) -> Result<Lead, Stop> {
        self.context.ask(&value.defined())?;
        if self.context.is_real(value) { Ok(Lead::constant(self.context.form(value)?)) } else { Err(UNKNOWN) }
    }

    fn compare(&self, a: &Scale, b: &Scale) -> Result<Ordering, Stop> {
        let mut signs = a.0.iter().zip(&b.0).map(|(a, b)| self.context.sign(&(a - b)));
        signs.find(|sign| *sign != Ok(Ordering::Equal)).unwrap_or(Ok(Ordering::Equal))
    }

    /// The limit, or `None` if the scale grows.
    fn finite(&self, lead: &Lead) -> Result<Option<Form>, Stop> {
        Ok(match self.compare(&lead.scale, &Scale::power(0))? {
            Ordering::Less => Some(0.into()),
            Ordering::Equal => Some(lead.factor.clone()),
            Ordering::Greater => None,
        })
    }

    /// The sign of a function whose leading term is not 0.
    fn strict_sign(&self, lead: &Lead) -> Result<Ordering, Stop> {
        Some(self.context.sign(&lead.factor)?).filter(|sign| sign.is_ne()).ok_or(UNKNOWN)
    }

    /// The sign that an expression keeps from some `t` on.
    fn final_sign(&self, expr: &Expr) -> Result<Ordering, Stop> {
        if let Some(switch) = expr.switch() {
            return self.final_sign(switch.branch(self.final_sign(&switch.test)?));
        }
        let lead = self.lead(expr)?;
        match self.normal(expr) {
            Ok(fixed) if !fixed.uses(&self.t) => self.context.sign(&self.context.form(&fixed)?),
            _ => self.strict_sign(&lead),
        }
    }

    fn sum(&self, terms: &[Expr]) -> Result<Lead, Stop> {
        let mut total = self.lead(&terms[0])?;
        for term in &terms[1..] {
            let next = self.lead(term)?;
            match self.compare(&next.scale, &total.scale)? {
                Ordering::Less => {}
                Ordering::Equal => total.factor = &total.factor + &next.factor,
                Ordering::Greater => total = next,
            }
        }
        Ok(total)
    }

    fn power(&self, base: &Expr, exponent: &Expr) -> Result<Lead, Stop> {
        if exponent.uses(&self.t) {
            let exponential = |base: &Expr| self.exp(&(exponent * &base.apply(Function::Ln)));
            let is_whole = || self.normal(&exponent.is_whole()).is_ok_and(|truth| truth.is(1));
            return match self.final_sign(base)? {
                // A bounded power of what tends to 1 tends to 1, so the base's leading term will do.
                Ordering::Greater if has_factorial(base) && self.finite(&self.lead(exponent)?)?.is_some() => {
                    let lead = self.lead(base)?;
                    self.strict_sign(&lead)?;
                    exponential(&(&lead.factor.to_expr() * &lead.scale.to_expr(&self.t)))
                }
                Ordering::Greater => exponential(base),
                Ordering::Equal if self.final_sign(exponent)?.is_gt() => Ok(Lead::smaller_than(Scale::rate(-1))),
                Ordering::Less if is_whole() => Ok(exponential(&-base)?.times(&Lead::bounded())),
                _ => Err(OUTSIDE),
            };
        }
        let (lead, power) = (self.lead(base)?, self.constant(exponent)?.factor);
        let whole = power.rational().filter(|power| power.is_integer());
        if !whole.is_some_and(Rational::is_positive) && self.strict_sign(&lead)?.is_lt() && whole.is_none() {
            return Err(OUTSIDE);
        }
        let scale = Scale(lead.scale.0.each_ref().map(|own| own * &power));
        Ok(Lead { scale, ..self.constant(&lead.factor.to_expr().pow(exponent))? })
    }

    fn exp(&self, u: &Expr) -> Result<Lead, Stop> {
        let lead = self.lead(u)?;
        if let Some(limit) = self.finite(&lead)? {
            return self.constant(&limit.to_expr().apply(Function::Exp));
        }
        let scale = match &lead.scale {
            _ if lead.factor.is_zero() => return Err(UNKNOWN),
            own if *own == Scale::linearithmic() => Scale::tower(lead.factor.clone()),
            own if *own == Scale::power(1) => Scale::rate(lead.factor.clone()),
            own if *own == Scale::logarithm() => Scale::power(lead.factor.clone()),
            _ if self.strict_sign(&lead)?.is_gt() => return Err(UNKNOWN),
            own if self.compare(own, &Scale::power(1))?.is_gt() => return Ok(Lead::smaller_than(Scale::rate(-1))),
            own if self.compare(own, &Scale::logarithm())?.is_gt() => {
                return Ok(Lead::smaller_than(Scale::power(STEEPEST)));
            }
            _ => return Ok(Lead::constant(0.into())),
        };
        let rest = self.normal(&(u - &(&lead.factor.to_expr() * &lead.scale.to_expr(&self.t))))?;
        Ok(self.deeper(|| self.exp(&rest))?.times(&Lead { factor: 1.into(), scale }))
    }

    fn ln(&self, u: &Expr) -> Result<Lead, Stop> {
        let lead = self.lead(u)?;
        if self.strict_sign(&lead)?.is_lt() {
            return Err(OUTSIDE);
        }
        let [tower, rate, power, log] = lead.scale.0;
        for (factor, scale) in [(tower, Scale::linearithmic()), (rate, Scale::power(1)), (power, Scale::logarithm())] {
            if self.context.sign(&factor)?.is_ne() {
                return Ok(Lead { factor, scale });
            }
        }
        match self.context.sign(&log)? {
            // ln u is like u − 1 near 1.
            Ordering::Equal if lead.factor.is_one() => self.deeper(|| self.lead(&self.normal(&(u - &1.into()))?)),
            Ordering::Equal => self.constant(&lead.factor.to_expr().apply(Function::Ln)),
            _ => Ok(Lead::smaller_than(Scale::logarithm())),
        }
    }

    /// A function that is smooth on the whole line.
    fn smooth(&self, function: Function, u: &Expr) -> Result<Lead, Stop> {
        let lead = self.lead(u)?;
        match (self.finite(&lead)?, function) {
            // Near a zero a function is like its tangent.
            (Some(limit), _) if limit.is_zero() && function != Function::Cos => {
                Ok(self.constant(&function.slope(&0.into()))?.times(&lead))
            }
            (Some(limit), _) => {
                let (place, value) = (limit.to_expr(), self.constant(&limit.to_expr().apply(function))?);
                if !value.factor.is_zero() {
                    return Ok(value);
                }
                Ok(self.constant(&function.slope(&place))?.times(&self.deeper(|| self.lead(&(u - &place)))?))
            }
            (None, Function::Sin | Function::Cos) => Ok(Lead::bounded()),
            (None, _) => {
                let height = if function == Function::Atan { &Expr::pi() / &2.into() } else { 1.into() };
                self.constant(&(&height * &(self.strict_sign(&lead)? as i32).into()))
            }
        }
    }

    /// Inside its domain the arcsine is smooth.
    fn asin(&self, u: &Expr) -> Result<Lead, Stop> {
        let limit = self.finite(&self.lead(u)?)?.ok_or(OUTSIDE)?;
        let room = self.context.sign(&(&Form::from(1) - &limit.pow(2)))?;
        if room.is_gt() { self.smooth(Function::Asin, u) } else { Err(UNKNOWN) }
    }

    /// Stirling's formula: `u!` is like `√(2πu)·exp(u·ln u − u)` as the integer `u` grows.
    fn factorial(&self, u: &Expr) -> Result<Lead, Stop> {
        let lead = self.lead(u)?;
        if !self.normal(&u.is_whole())?.is(1) || self.finite(&lead)?.is_some() || self.strict_sign(&lead)?.is_lt() {
            return Err(OUTSIDE);
        }
        // (v + c)! is like v!·vᶜ, and Stirling's formula asks no integer of v.
        let shift = self.context.form(u)?.polynomial().map_or_else(Rational::new, |poly| poly.constant_term().clone());
        let u = &self.normal(&(u - &shift.clone().into()))?;
        let root = self.lead(&(&Expr::product([2.into(), Expr::pi(), u.clone()]).sqrt() * &u.pow(&shift.into())))?;
        Ok(root.times(&self.exp(&(&(u * &u.apply(Function::Ln)) - u))?))
    }

    fn floor(&self, u: &Expr) -> Result<Lead, Stop> {
        let lead = self.lead(u)?;
        // What is less than 1 does not count beside a scale that grows.
        let Some(limit) = self.finite(&lead)? else { return Ok(lead) };
        let limit = limit.rational().ok_or(UNKNOWN)?;
        let is_below = limit.is_integer() && self.final_sign(&(u - &limit.clone().into()))?.is_lt();
        Ok(Lead::constant((limit.clone().floor() - u8::from(is_below)).into()))
    }

    fn by_parts(&self, expr: &Expr) -> Result<Lead, Stop> {
        use Function::{Acos, Asin, Atan, Ceil, Cos, Erf, Exp, Factorial, Floor, Ln, Sin};
        budget::spend(LEAD_STEPS)?;
        match expr.node() {
            _ if !expr.uses(&self.t) => self.constant(expr),
            _ if let Some(switch) = expr.switch() => self.lead(switch.branch(self.final_sign(&switch.test)?)),
            Node::Symbol(_) => Ok(Lead { factor: 1.into(), scale: Scale::power(1) }),
            Node::Sum(terms) => self.sum(terms),
            Node::Product(factors) => {
                factors.iter().try_fold(Lead::constant(1.into()), |all, factor| Ok(all.times(&self.lead(factor)?)))
            }
            Node::Power(base, exponent) => self.power(base, exponent),
            Node::Apply(Exp, u) => self.exp(u),
            Node::Apply(Ln, u) => self.ln(u),
            Node::Apply(Asin, u) => self.asin(u),
            Node::Apply(Acos, u) => self.lead(&(&(&Expr::pi() / &2.into()) - &u.apply(Asin))),
            Node::Apply(Factorial, u) => self.factorial(u),
            Node::Apply(Floor, u) => self.floor(u),
            Node::Apply(Ceil, u) => Ok(self.floor(&-u)?.times(&Lead::constant((-1).into()))),
            Node::Apply(function @ (Sin | Cos | Atan | Erf), u) => self.smooth(*function, u),
            Node::Apply(function, u) => self.lead(&function.definition(u).ok_or(UNKNOWN)?),
            _ => Err(UNKNOWN),
        }
    }

    /// L'Hôpital's rule, for a smooth function that is smaller than a scale: their quotient tends to 0, and so is the
    /// integral of its slope from infinity.
    fn by_slope(&self, expr: &Expr, scale: &Scale) -> Result<Lead, Stop> {
        let is_kink = |part: &Expr| part.uses(&self.t) && part.has(Feature::Switch);
        // The slope of a wave is a wave again.
        let is_wave = |part: &Expr| match part.node() {
            Node::Apply(Function::Sin | Function::Cos, u) => {
                self.lead(u).and_then(|lead| self.finite(&lead)) == Ok(None)
            }
            _ => false,
        };
        if is_kink(expr) || expr.parts().iter().any(is_wave) {
            return Err(UNKNOWN);
        }
        // What a function does on the reals, it does on the integers.
        if self.integers {
            return Self { integers: false, t: self.t.clone(), depth: self.depth.clone(), ..*self }.lead(expr);
        }
        // Dividing by the highest power of t that occurs lets each derivative remove one term.
        let degree = Form::read(expr).polynomial().map_or(0, |poly| poly.degree_in(&(&self.t).into()));
        let least = Scale::power(Rational::from(degree));
        let scale = &if self.compare(scale, &least)?.is_lt() { least } else { scale.clone() };
        let slope = self.lead(&self.normal(&(expr / &scale.to_expr(&self.t)).derivative(&self.t))?)?;
        let [tower, rate, power, _] = &slope.scale.0;
        let raised = power + &1.into();
        let (divisor, gain) = match self.context.sign(rate)? {
            _ if !tower.is_zero() => return Err(UNKNOWN),
            Ordering::Less => (rate, Scale::power(0)),
            Ordering::Equal if self.context.sign(&raised)?.is_lt() => (&raised, Scale::power(1)),
            _ => return Err(UNKNOWN),
        };
        Ok(Lead { factor: &slope.factor / divisor, scale: slope.scale.times(&gain).times(scale) })
    }

    /// A closer look at an expression whose leading terms have cancelled, and which is smaller than a scale.
    fn refined(&self, expr: &Expr, scale: &Scale) -> Result<Lead, Stop> {
        let normal = self.normal(expr)?;
        if !normal.uses(&self.t) {
            return self.constant(&normal);
        }
        if !matches!(expr.node(), Node::Sum(_)) {
            return Err(UNKNOWN);
        }
        if *scale == Scale::logarithm() {
            return self.ln(&self.normal(&expr.apply(Function::Exp))?);
        }
        let rewritten = (normal != *expr).then(|| self.by_parts(&normal).ok()).flatten();
        rewritten.filter(|lead| !lead.factor.vanishes()).map_or_else(|| self.by_slope(expr, scale), Ok)
    }

    fn lead(&self, expr: &Expr) -> Result<Lead, Stop> {
        let lead = self.by_parts(expr)?;
        if !expr.uses(&self.t) || !lead.factor.vanishes() {
            return Ok(lead);
        }
        match budget::at_most(REFINING_STEPS, || self.deeper(|| self.refined(expr, &lead.scale))) {
            Ok(finer) if self.compare(&finer.scale, &lead.scale).is_ok_and(Ordering::is_le) => Ok(finer),
            _ => Ok(Lead::smaller_than(lead.scale)),
        }
    }

    /// The limit, finite or not.
    pub fn limit(&self, expr: &Expr) -> Result<Expr, Stop> {
        let lead = self.lead(expr)?;
        Ok(match self.finite(&lead)? {
            Some(limit) => limit.to_expr(),
            None => infinity(self.strict_sign(&lead)?),
        })
    }

    /// The limit comparison test: the sum of terms that are at least like `1/t` is the infinity of their sign.
    pub fn divergence(&self, term: &Expr) -> Result<Expr, Stop> {
        let lead = self.lead(term)?;
        if self.compare(&lead.scale, &Scale::power(-1))?.is_lt() {
            return Err(UNKNOWN);
        }
        Ok(infinity(self.strict_sign(&lead)?))
    }

    /// Whether a function is at most a multiple of some power below `1/t`, so that its integral converges absolutely.
    pub fn is_integrable(&self, function: &Expr) -> bool {
        let without_log = |Scale([tower, rate, power, _]): Scale| Scale([tower, rate, power, 0.into()]);
        let order = self.lead(function).and_then(|lead| self.compare(&without_log(lead.scale), &Scale::power(-1)));
        order == Ok(Ordering::Less)
    }

    /// A number and a scale: the expression divided by the scale tends to the number.
    pub fn leading_term(&self, expr: &Expr) -> Result<(Form, Expr), Stop> {
        self.lead(expr).map(|lead| (lead.factor, lead.scale.to_expr(&self.t)))
    }
}

fn has_factorial(expr: &Expr) -> bool {
    expr.parts().iter().any(|part| matches!(part.node(), Node::Apply(Function::Factorial, _)))
}

fn infinity(sign: Ordering) -> Expr {
    if sign.is_gt() { Extended::Infinity } else { Extended::NegativeInfinity }.into()
}

/// The limit of a function towards an end, finite or not.
pub fn limit(function: &Expr, x: &Symbol, end: &End, context: &Context) -> Result<Expr, Stop> {
    let (growth, outward) = Growth::of_function(function, x, end, context);
    end.at.iter().try_for_each(|at| growth.constant(at).map(drop))?;
    growth.limit(&outward)
}
