//! The derivative of a function with kinks and jumps, which has a value exactly where both one-sided derivatives agree.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::oriented;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Range, Region, Side, Switch, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::Context;
use crate::solver::decide::{Decision, decide};

/// What it may cost to compare the domain of a derivative's formula with that of its function.
const DOMAIN_STEPS: u64 = 300_000;
/// A test with more kinks has too many pieces to be listed.
const MOST_KINKS: usize = 3;
const UNKNOWN: Stop = Stop::Unsupported("the derivative of this quantity, factorial or curved jump is not taken");

/// Looks at functions just to one side of a point.
struct Beside<'a> {
    x: &'a Symbol,
    /// 1 to the right, and −1 to the left.
    direction: Expr,
    done: FxHashMap<Expr, [Expr; 2]>,
}

impl Beside<'_> {
    fn slope_of_line(&self, line: &Expr) -> Result<Expr, Stop> {
        let is_whole = breaks(line, self.x).is_empty();
        Some(line.derivative(self.x)).filter(|slope| is_whole && !slope.uses(self.x)).ok_or(UNKNOWN)
    }

    /// The sign of a line just beside the point: its own, or where it is 0 that of its change.
    /// A line with kinks is straight on this side too.
    fn sign_of_line(&mut self, line: &Expr) -> Result<Expr, Stop> {
        if line.has(Feature::Switch) && ![Feature::Curve, Feature::Jump].iter().any(|kind| line.has(*kind)) {
            let [limit, change] = self.of(line)?;
            return Ok(limit.has_sign(Signs::ZERO).select(&change, &limit));
        }
        Ok(line.has_sign(Signs::ZERO).select(&(&self.slope_of_line(line)? * &self.direction), line))
    }

    /// A function's limit from this side, and its rate of change as the variable moves this way.
    fn of(&mut self, expr: &Expr) -> Result<[Expr; 2], Stop> {
        if breaks(expr, self.x).is_empty() {
            return Ok([expr.clone(), &expr.derivative(self.x) * &self.direction]);
        }
        if let Some(known) = self.done.get(expr) {
            return Ok(known.clone());
        }
        let found = match (expr.node(), expr.switch()) {
            (Node::If(test, then, otherwise), _) => {
                let ([truth, _], then, otherwise) = (self.of(test)?, self.of(then)?, self.of(otherwise)?);
                [0, 1].map(|part| truth.has_sign(Signs::POSITIVE).select(&then[part], &otherwise[part]))
            }
            (_, Some(switch)) => {
                let sign = if switch.continuous {
                    // Where the test and its change are both 0, all branches change alike.
                    let [limit, change] = self.of(&switch.test)?;
                    limit.has_sign(Signs::ZERO).select(&change, &limit)
                } else if switch.test.uses(self.x) {
                    self.sign_of_line(&switch.test)?
                } else {
                    switch.test.clone()
                };
                let [below, at, above] = switch.branches.each_ref().map(|branch| self.of(branch));
                let (branches, beside) = ([below?, at?, above?], Switch { test: sign, ..switch });
                [0, 1].map(|part| beside.choose(branches.each_ref().map(|branch| branch[part].clone())))
            }
            (Node::Apply(function @ (Function::Floor | Function::Ceil), u), _) => {
                let (turn, rounded) = (if *function == Function::Floor { 1 } else { -1 }, u.apply(*function));
                // At an integer it steps away, if its argument moves against the rounding.
                let change = &(&self.slope_of_line(u)? * &self.direction) * &turn.into();
                let steps = u.is_whole().and(&change.has_sign(Signs::NEGATIVE));
                [steps.select(&(&rounded - &turn.into()), &rounded), 0.into()]
            }
            (Node::Quantity(_) | Node::Apply(Function::Factorial, _), _) => return Err(UNKNOWN),
            // The chain rule, with a symbol for each argument.
            (node, _) => {
                let children = node.children();
                let symbol = |child: &Expr| {
                    Symbol::indexed("#", children.iter().position(|own| *own == child).unwrap_or(0) as u32)
                };
                let general =
                    expr.map(|child| if child.uses(self.x) { (&symbol(child)).into() } else { child.clone() });
                let varying = children.iter().filter(|child| child.uses(self.x)).unique();
                let inner: Vec<_> =
                    varying.map(|child| Ok::<_, Stop>((symbol(child), self.of(child)?))).try_collect()?;
                let limits = inner.iter().map(|(symbol, [limit, _])| (symbol.clone(), limit.clone())).collect();
                let changes =
                    inner.iter().map(|(symbol, [_, change])| &general.derivative(symbol).at(&limits) * change);
                [general.at(&limits), Expr::sum(changes)]
            }
        };
        self.done.insert(expr.clone(), found.clone());
        Ok(found)
    }
}

/// The operations on `x` that may have a kink or a jump, or have no formula for their derivative.
fn breaks(function: &Expr, x: &Symbol) -> Vec<Expr> {
    let is_broken = |part: &Expr| {
        part.switch().is_some()
            || matches!(part.node(), Node::Quantity(_))
            || matches!(part.node(), Node::Apply(function, _) if function.jumps())
    };
    function.parts().into_iter().filter(|part| part.uses(x) && is_broken(part)).collect()
}

/// A condition under which a function of `t` has values on an interval and just beyond it. Each of its guards must
/// hold everywhere, or ask a strict sign of a line, which keeps that between two points.
fn has_values_around(function: &Expr, t: &Symbol, ends: [&Expr; 2]) -> Option<Expr> {
    let around = |guard: Expr| {
        let Node::Compare(relation, a, b) = guard.node() else { return None };
        let line = Some(a - b).filter(|line| {
            let is_straight =
                !line.has(Feature::Partial) && !line.has(Feature::Switch) && line.derivative(t).is_constant();
            is_straight && !relation.meets(Signs::ZERO)
        })?;
        let sides = relation.each().map(|sign| Expr::all(ends.map(|end| line.with(t, end).has_sign(sign.into()))));
        sides.reduce(|a, b| a.or(&b))
    };
    let open = function.defined().conjuncts().into_iter().filter(|guard| !Context::default().holds(guard));
    open.map(around).collect::<Option<Vec<_>>>().map(Expr::all)
}

/// Leibniz's rule for an integral whose function is continuous, and has a continuous derivative in `x`.
/// It gives the derivative, and a condition that is enough for that.
fn of_integral(part: &Expr, x: &Symbol) -> Option<[Expr; 2]> {
    let upward = if let Node::If(_, upward, _) = part.node() { upward } else { part };
    let quantity = upward.quantity().filter(|own| own.measure == Measure::Integral)?.apart_from(|name| name == x);
    let ((t, range), nothing) = (quantity.line().filter(|(_, range)| !range.integers)?, Context::default());
    let ((lower, upper), function) = (range.ends()?, &quantity.body);
    let is_oriented = upward != part && *part == oriented::integral(upward.quantity()?.clone(), lower, upper);
    let is_tame = [lower, upper, function].iter().all(|own| breaks(own, x).is_empty() && !own.has(Feature::Unknown))
        && nothing.is_continuous(function, &[t.clone(), x.clone()])
        && !quantity.over[0].is_circular();
    if !is_tame || upward != part && !is_oriented {
        return None;
    }
    let change = function.derivative(x);
    let under = Measure::Integral.of(&change, &quantity.over);
    let inner = match (function.uses(x), is_oriented) {
        (false, _) => 0.into(),
        _ if !nothing.is_real(function) || !nothing.is_real(&change) => return None,
        (true, true) => oriented::integral(under, lower, upper),
        (true, false) => under.into(),
    };
    let moved = |end: &Expr| if end.uses(x) { &function.with(t, end) * &end.derivative(x) } else { 0.into() };
    let slope = Expr::sum([moved(upper), -&moved(lower), inner]);
    let has_room = if is_oriented { true.into() } else { lower.compare(Signs::NEGATIVE, upper) };
    let has_ends = Expr::all([lower, upper].map(|end| end.defined().and(&end.derivative(x).defined())));
    Some([slope, Expr::all([has_ends, has_room, has_values_around(function, t, [lower, upper])?])])
}

/// The chain rule for a smooth function of some integrals, and a condition that is enough for it.
fn through_integrals(function: &Expr, x: &Symbol) -> Option<[Expr; 2]> {
    let mut integrals: Vec<(Symbol, Expr, [Expr; 2])> = Vec::new();
    let general = function.rewrite(&mut |part| {
        let rule = if part.uses(x) { of_integral(part, x)? } else { return None };
        let name = Symbol::indexed("#", integrals.len() as u32);
        integrals.push((name.clone(), part.clone(), rule));
        Some((&name).into())
    });
    let mut varying = integrals.iter().map(|(name, ..)| name).chain([x]);
    if integrals.is_empty() || !varying.all(|name| breaks(&general, name).is_empty()) {
        return None;
    }
    let values = integrals.iter().map(|(name, integral, _)| (name.clone(), integral.clone())).collect();
    let rates = integrals.iter().map(|(name, ..)| general.derivative(name)).collect_vec();
    let has_rates = Expr::sum(rates.iter().cloned().chain([general.clone(), general.derivative(x)])).defined();
    let changes = rates.iter().zip(&integrals).map(|(rate, (_, _, [slope, _]))| &rate.at(&values) * slope);
    let conditions = integrals.iter().map(|(_, _, [_, condition])| condition.clone());
    let slope = Expr::sum(changes.chain([general.derivative(x).at(&values)]));
    Some([slope, Expr::all(conditions.chain([has_rates.at(&values)]))])
}

/// The definition of the derivative.
fn as_limit(function: &Expr, x: &Symbol) -> Expr {
    let h = Symbol::new("h").fresh(|symbol| function.uses(symbol));
    let quotient = &(&function.with(x, &(&Expr::from(x) + &(&h).into())) - function) / &(&h).into();
    Measure::Limit(Side::Both).of(&quotient, &[Binding { symbol: h, region: Region::Listed(vec![0.into()]) }]).into()
}

/// The derivative from the right, and the condition under which it is the derivative.
fn from_both_sides(function: &Expr, x: &Symbol) -> Result<[Expr; 2], Stop> {
    let [right, left] =
        [1, -1].map(|side| Beside { x, direction: side.into(), done: FxHashMap::default() }.of(function));
    let ([from_right, rightward], [from_left, leftward]) = (right?, left?);
    let limits = [from_right, from_left].into_iter().filter(|_| function.has(Feature::Jump));
    let is_continuous = Expr::all(limits.map(|limit| limit.compare(Signs::ZERO, function)));
    let exists = is_continuous.and(&(&rightward + &leftward).has_sign(Signs::ZERO));
    Ok([rightward, exists])
}

/// The numbers at which the straight pieces of a test would be 0. Its sign changes only there, and at its own kinks.
fn roots_of_pieces(test: &Expr, x: &Symbol) -> Option<Vec<Expr>> {
    let kinks = breaks(test, x);
    if test.has(Feature::Jump) || kinks.len() > MOST_KINKS {
        return None;
    }
    if let Some(kink) = kinks.into_iter().min_by_key(Expr::size) {
        let pieces = kink.switch()?.branches.map(|branch| test.replacing(&kink, &branch));
        let roots: Option<Vec<_>> =
            pieces.iter().filter(|piece| piece.uses(x)).map(|piece| roots_of_pieces(piece, x)).collect();
        return Some(roots?.concat());
    }
    let rate = Some(test.derivative(x)).filter(|rate| rate.number().is_some_and(|rate| !rate.is_zero()))?;
    Some(-&(&test.with(x, &0.into()) / &rate)).filter(|root| root.number().is_some()).map(|root| vec![root])
}

/// The same as a reader would write it, if the kinks and jumps lie at known numbers: the usual formula, with exceptions.
fn with_exceptions(function: &Expr, x: &Symbol, [slope, exists]: &[Expr; 2]) -> Option<[Expr; 2]> {
    let (nothing, usual) = (Context::default(), function.derivative(x));
    let places = |part: Expr| roots_of_pieces(&part.switch()?.test, x);
    let breaks = breaks(function, x).into_iter().filter(|part| !matches!(part.node(), Node::If(..)));
    let (mut formula, mut excluded) = (usual.clone(), Vec::new());
    for place in breaks.map(places).collect::<Option<Vec<_>>>()?.concat().into_iter().unique() {
        let is_there = Expr::from(x).compare(Signs::ZERO, &place);
        if !nothing.truth(&exists.with(x, &place))? {
            excluded.push(is_there.opposite());
        } else if !nothing.are_equal(&slope.with(x, &place), &usual.with(x, &place)) {
            formula = is_there.select(&slope.with(x, &place), &formula);
        }
    }
    Some([formula, Expr::all(excluded)])
}

/// Whether a function has no derivative where a condition fails: it has no value there, or none just beside.
fn is_necessary(condition: &Expr, defined: &Expr, x: &Symbol) -> bool {
    let follows = |conclusion: &Expr| {
        let goal = defined.implies(&conclusion.defined().and(conclusion));
        let space = goal.symbols().iter().map(|symbol| Binding::new(symbol, Range::default())).collect_vec();
        matches!(budget::at_most(DOMAIN_STEPS, || decide(&goal, &space)), Decision::Holds)
    };
    let is_edge = || {
        let Node::Compare(relation @ (Signs::POSITIVE | Signs::NEGATIVE), a, b) = condition.node() else {
            return false;
        };
        let is_crossed = a.compare(Signs::ZERO, b).implies(&(a - b).derivative(x).has_sign(Signs::NONZERO));
        !(a - b).has(Feature::Switch) && follows(&a.compare(*relation | Signs::ZERO, b)) && follows(&is_crossed)
    };
    condition.is(1) || defined.conjuncts().contains(condition) || follows(condition) || is_edge()
}

/// The derivative. It has no value where the function has none, at a kink, and at a jump.
pub fn derivative(function: &Expr, x: &Symbol) -> Result<Expr, Stop> {
    if let Some([slope, is_safe]) = through_integrals(function, x) {
        return Ok(is_safe.select(&slope, &as_limit(function, x)));
    }
    let [slope, exists] = if !breaks(function, x).is_empty() {
        let general = from_both_sides(function, x)?;
        with_exceptions(function, x, &general).unwrap_or(general)
    } else {
        [function.derivative(x), true.into()]
    };
    let (defined, has_formula) = (function.defined(), exists.defined().and(&slope.defined()));
    // Dividing by a condition changes no value, and leaves none where it fails.
    let only_where = |value: Expr, condition: Expr| if condition.is(1) { value } else { &value / &condition };
    if has_formula.conjuncts().iter().all(|condition| is_necessary(condition, &defined, x)) {
        let (implied, nothing) = (slope.defined().conjuncts(), Context::default());
        let is_missing = |own: &Expr| !implied.contains(own) && !nothing.holds(own);
        let missing = defined.and(&exists).conjuncts().into_iter().filter(is_missing);
        return Ok(only_where(slope, Expr::all(missing)));
    }
    // The formula has a gap at which there may still be a derivative, as that of √(x⁴) has at 0.
    Ok(only_where(has_formula.select(&only_where(slope, exists), &as_limit(function, x)), defined))
}
