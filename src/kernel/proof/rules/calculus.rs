//! Rules that find the sign of a function of one variable from its slope, or from how it grows.

use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Range, Symbol};
use crate::kernel::growth::limit;
use crate::kernel::limit::{End, toward};
use crate::kernel::number::{Interval, Signs};
use crate::kernel::proof::Context;
use crate::kernel::proof::step::{Checked, Rejection, Step, require};
use crate::kernel::taylor::{FAST, Tail};

#[derive(Clone, Debug)]
pub struct MeanValue {
    pub x: Symbol,
    /// The larger side minus the smaller one, and its derivative.
    pub function: Expr,
    pub slope: Expr,
    /// The point from which the function is followed, and an interval that holds `x`.
    pub anchor: Expr,
    pub range: Range,
}

impl MeanValue {
    /// The function's value at the anchor. Where it has none, a finite limit from the side of `x` serves as well.
    pub fn start(&self, context: &Context) -> Option<Expr> {
        let is_finite = !self.anchor.has(Feature::Infinity);
        let there = is_finite.then(|| self.function.with(&self.x, &self.anchor));
        there.filter(|there| context.is_real(there)).or_else(|| {
            let side = context.compare(&(&self.x).into(), &self.anchor)?.single().filter(|side| side.is_ne())?;
            let end = End { at: is_finite.then(|| self.anchor.clone()), upper: side.is_lt() };
            limit(&self.function, &self.x, &end, context).ok().filter(|limit| context.is_real(limit))
        })
    }

    /// The open intervals below and above the anchor, each with the sign that `x − anchor` has there.
    pub fn stretches(&self) -> [(Signs, Range); 2] {
        let ([lower, upper], anchor) =
            (self.range.limits(), Some(self.anchor.clone()).filter(|at| !at.has(Feature::Infinity)));
        [(Signs::NEGATIVE, Range::open(lower, anchor.clone())), (Signs::POSITIVE, Range::open(anchor, upper))]
    }
}

/// The mean value theorem: `φ(x) = φ(c) + φ′(ξ)(x − c)` for some `ξ` strictly between `c` and `x`.
pub fn mean_value(step: &Step<'_>, data: &MeanValue) -> Checked {
    let (MeanValue { x, function, slope, anchor, range }, context) = (data, step.context);
    let (relation, left, right) = step.comparison()?;
    let turn = if relation.within(Signs::NONPOSITIVE) { Signs::NEGATIVE } else { Signs::POSITIVE };
    let excess = if turn == Signs::NEGATIVE { right - left } else { left - right };
    require(context.are_equal(&excess, function), "the function is not the difference of the sides")?;
    require(context.is_smooth(function, std::slice::from_ref(x)), "the function may have a kink or a jump")?;
    let interval = Binding::new(x, range.clone());
    require(!anchor.uses(x) && !interval.is_circular(), "the interval depends on its variable")?;
    step.needs(&interval.membership(), "the variable may lie outside the interval")?;
    let start = data
        .start(context)
        .and_then(|start| context.compare(&start, &0.into()))
        .ok_or(Rejection("the function may have no value at the anchor"))?;
    let offset = context.compare(&x.into(), anchor).ok_or(Rejection("the anchor may have no value"))?;
    let mut change = offset & Signs::ZERO;
    for (side, stretch) in data.stretches().into_iter().filter(|(side, _)| offset.meets(*side)) {
        let inside = step.along(x, stretch);
        require(inside.is_real(function), "the function may have no value on the way")?;
        require(inside.are_equal(&function.derivative(x), slope), "the slope is not the derivative")?;
        change = change | (side * inside.compare(slope, &0.into()).unwrap_or(Signs::ANY));
    }
    step.concludes_signs(start.plus(change) * turn)
}

/// The larger side minus the smaller one, as a function of `x` between two ends, and its second derivative.
#[derive(Clone, Debug)]
pub struct Chord {
    pub x: Symbol,
    pub function: Expr,
    pub bend: Expr,
    pub ends: [Expr; 2],
}

impl Chord {
    pub fn between(&self) -> Range {
        Range::open(Some(self.ends[0].clone()), Some(self.ends[1].clone()))
    }
}

/// A concave function lies above its chord, so it is not negative between two points at which it is not.
pub fn chord(step: &Step<'_>, data: &Chord) -> Checked {
    let (Chord { x, function, bend, ends }, context) = (data, step.context);
    let (relation, left, right) = step.comparison()?;
    let turn = if relation.within(Signs::NONPOSITIVE) { Signs::NEGATIVE } else { Signs::POSITIVE };
    let excess = if turn == Signs::NEGATIVE { right - left } else { left - right };
    require(context.are_equal(&excess, function), "the function is not the difference of the sides")?;
    require(context.is_smooth(function, std::slice::from_ref(x)), "the function may have a kink or a jump")?;
    require(ends.iter().all(|end| !end.uses(x)), "the interval depends on its variable")?;
    let is_between = ends[0].at_most(&x.into()).and(&Expr::from(x).at_most(&ends[1]));
    step.needs(&is_between, "the variable may lie outside the interval")?;
    let (inside, slope) = (step.along(x, data.between()), function.derivative(x));
    require(inside.is_real(function) && inside.is_real(&slope), "the function may have no value on the way")?;
    require(inside.are_equal(&slope.derivative(x), bend), "the bend is not the second derivative")?;
    require(inside.holds(&bend.has_sign(Signs::NONPOSITIVE)), "the function may not be concave")?;
    let holds_at_ends = Expr::all(ends.iter().map(|end| function.with(x, end).has_sign(Signs::NONNEGATIVE)));
    step.needs(&holds_at_ends, "the function may be negative at an end")?;
    step.concludes_signs(Signs::NONNEGATIVE * turn)
}

/// A function of one symbol, the point at which its tangent is drawn, and the point at which the two are compared.
#[derive(Clone, Debug)]
pub struct Tangent {
    pub function: Expr,
    pub touching: Expr,
    pub argument: Expr,
}

impl Tangent {
    /// The function's value against the tangent's, if the function is seen to be convex or concave between the points.
    pub fn bound(&self, context: &Context) -> Option<Expr> {
        let Self { function, touching, argument } = self;
        let is_positive = || [touching, argument].iter().all(|point| context.holds(&point.has_sign(Signs::POSITIVE)));
        let (t, bend) = match function.node() {
            Node::Apply(Function::Exp, t) => (t.symbol()?, Signs::POSITIVE),
            Node::Apply(Function::Ln, t) if is_positive() => (t.symbol()?, Signs::NEGATIVE),
            // The second derivative of tᵖ has the sign of p(p − 1).
            Node::Power(t, p) if is_positive() && !p.uses(t.symbol()?) => {
                (t.symbol()?, context.compare(p, &0.into())? * context.compare(p, &1.into())?)
            }
            _ => return None,
        };
        let apart = context.compare(argument, touching)?.pow(2);
        let relation = Some(bend * apart).filter(|signs| !Signs::NONZERO.within(*signs))?;
        let line = &function.with(t, touching) + &(&function.derivative(t).with(t, touching) * &(argument - touching));
        let value = function.with(t, argument);
        (context.is_real(&line) && context.is_real(&value) && !context.is_absurd())
            .then(|| value.compare(relation, &line))
    }
}

/// A convex function lies above each of its tangents, and a concave one below.
pub fn tangent(step: &Step<'_>, tangent: &Tangent) -> Checked {
    let bound = tangent.bound(step.context).ok_or(Rejection("the function is not seen to bend one way there"))?;
    require(step.context.assuming(&bound).holds(step.conclusion), "the tangent does not give the conclusion")
}

/// Bounds on a function of `x` alone near an end, in a variable that runs from `start` to infinity.
pub fn tail_of(function: &Expr, x: &Symbol, end: &End, start: &Expr) -> Option<Tail<f64>> {
    let outward = function.with(x, &end.point(x));
    let first = Interval::<f64>::rational(start.number()?, FAST);
    let is_alone = outward.symbols().iter().all(|symbol| symbol == x) && end.at.iter().all(Expr::is_constant);
    if is_alone { Tail::new(&toward(&outward, x, start), &first, FAST) } else { None }
}

/// A function that is `c(t)·t^p` for all `t` from some start on has the signs of `c`.
pub fn tail(step: &Step<'_>, x: &Symbol, end: &End, start: &Expr) -> Checked {
    let (_, left, right) = step.comparison()?;
    let (difference, variable) = (left - right, Expr::from(x));
    require(step.context.is_real(&difference), "a side may have no value")?;
    let outward = if end.upper { Signs::POSITIVE } else { Signs::NEGATIVE };
    let is_beyond = variable.compare(outward | Signs::ZERO, &end.point(x).with(x, start));
    let is_before_end = end.at.iter().map(|at| at.compare(outward, &variable));
    step.needs(&Expr::all(is_before_end).and(&is_beyond), "the variable may not be that near the end")?;
    let tail = tail_of(&difference, x, end, start).ok_or(Rejection("the tail has no bounds"))?;
    step.concludes_signs(tail.signs())
}
