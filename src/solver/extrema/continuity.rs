//! Whether a function with switches that jump is continuous all the same.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Point, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Float, Interval, Rational, Signs};
use crate::kernel::polyhedra::{Coverage, Leaf};
use crate::kernel::taylor::{self, FAST, Side, Smoothness, Taylor};
use crate::solver::counterexample::{Pair, Witness, holds_at};
use crate::solver::decide::{Decision, decide};
use crate::solver::region::{Chart, PreparedRegion, as_bindings, as_point, describe};
use crate::solver::signs::{End, far_tail};

const UNKNOWN: Stop = Stop::Unsupported("it is not known whether the function jumps");
const MOST_BOXES: usize = 3000;
/// How often a segment across a jump is halved.
const HALVINGS: usize = 60;
/// After each so many boxes, a jump is looked for in fewer of them.
const THINNING: usize = 30;
/// The part of the budget for showing that the branches of a step agree.
const AGREEMENT_PARTS: u64 = 4;

/// The parts whose value is constant between jumps.
fn is_step(part: &Expr) -> bool {
    !part.is_constant()
        && matches!(
            part.node(),
            Node::Compare(..) | Node::Apply(Function::Step | Function::Sign | Function::Floor | Function::Ceil, _)
        )
}

/// Whether the function leaves out a value between those at two points, as no continuous one does.
/// Each step takes one of few values between them, and with those fixed the rest varies little.
fn skips_a_value(function: &Expr, ends: [&Point; 2]) -> bool {
    let enclose = |expr: &Expr| {
        let between = |symbol: &Symbol| {
            Interval::<Float>::enclosing(
                &taylor::constant(&ends[0][symbol], 40).hull(&taylor::constant(&ends[1][symbol], 40)),
                192,
            )
        };
        taylor::range(expr, &between, 192).enclosure()
    };
    let [first, last] = ends.map(|end| taylor::constant(&function.at(end), 30));
    let is_between = |middle: &Rational| {
        ((&first - &Enclosure::point(middle.clone())).signs() * (&last - &Enclosure::point(middle.clone())).signs())
            == Signs::NEGATIVE
    };
    let Some(missing) = first.middle().zip(last.middle()).map(|(a, b)| (a * 3u8 + b * 4u8) / 7u8).filter(is_between)
    else {
        return false;
    };
    let values = |step: Expr| {
        let range = enclose(&step);
        let (lower, upper) =
            range.ends().and_then(|(lower, upper)| lower.numer().to_i32().zip(upper.numer().to_i32()))?;
        (upper.checked_sub(lower)? <= 2)
            .then(|| (lower..=upper).map(|value| (step.clone(), Expr::from(value))).collect_vec())
    };
    let Some(steps) = function.parts().into_iter().filter(is_step).map(values).collect::<Option<Vec<_>>>() else {
        return false;
    };
    steps.iter().filter(|values| values.len() > 1).count() <= 5
        && steps.into_iter().multi_cartesian_product().all(|choice| {
            let fixed =
                function.rewrite(&mut |part| choice.iter().find(|entry| entry.0 == *part).map(|entry| entry.1.clone()));
            !(&enclose(&fixed) - &Enclosure::point(missing.clone())).signs().meets(Signs::ZERO)
        })
}

/// Halves a segment towards its larger change, and tells whether a jump is left in it.
fn jump_between(function: &Expr, mut ends: [Point; 2]) -> Option<Pair> {
    let value = |point: &Point| taylor::constant(&function.at(point), 20).middle();
    let mut values = [value(&ends[0])?, value(&ends[1])?];
    let direction: Point = ends[0].iter().map(|(symbol, start)| (symbol.clone(), &ends[1][symbol] - start)).collect();
    for _ in 0..HALVINGS {
        let middle: Point =
            ends[0].iter().map(|(symbol, start)| (symbol.clone(), &(start + &ends[1][symbol]) / &2.into())).collect();
        let found = value(&middle)?;
        let replaced =
            usize::from(Rational::from(&found - &values[0]).abs() >= Rational::from(&found - &values[1]).abs());
        (ends[replaced], values[replaced]) = (middle, found);
    }
    skips_a_value(function, [&ends[0], &ends[1]]).then(|| Pair { base: ends[0].clone(), direction })
}

/// The pasting lemma, for a function with one step: it is continuous if its branches are, and they agree wherever
/// the step's test is 0. The test must be continuous too, or it could change its sign without being 0.
fn branches_agree(local: &PreparedRegion<'_>, over: &[Binding], region: &Expr) -> bool {
    let Ok(step) = local.function.parts().into_iter().filter(is_step).exactly_one() else { return false };
    let Some(switch) = step.switch() else { return false };
    let taking = |branch: &Expr| local.function.rewrite(&mut |part| (*part == step).then(|| branch.clone()));
    let [below, at, above] = switch.branches.each_ref().map(taking);
    let agree = below.compare(Signs::ZERO, &at).and(&at.compare(Signs::ZERO, &above));
    let goal = region.and(&switch.test.has_sign(Signs::ZERO)).implies(&agree.defined().and(&agree));
    let are_continuous = !below.has(Feature::Jump) && !above.has(Feature::Jump) && !switch.test.has(Feature::Partial);
    are_continuous
        && !local.has_parameters()
        && matches!(budget::share(AGREEMENT_PARTS, || decide(&goal, over)), Decision::Holds)
}

/// Halves a chart until interval arithmetic sees no jump on any box, or a jump is confirmed between the centres of
/// two halves. If neither happens, nothing is known.
fn jump_by_bisection(function: &Expr, chart: &Chart, region: &Expr) -> Result<Option<Pair>, Stop> {
    let variables = chart.frame.iter().map(|(symbol, _)| symbol.clone()).collect_vec();
    let mut taylor = Taylor::<f64>::new(&function.at(&chart.map), &variables, 2, FAST);
    let center = |sides: &Vec<Side<f64>>| {
        let middles = sides.iter().map(|side| side.center().enclosure().middle().unwrap_or_default().into());
        chart.locate(&middles.collect_vec())
    };
    let whole = chart.frame.iter().map(|(_, range)| Side::<f64>::of(range, FAST)).collect_vec();
    let mut open = VecDeque::from([(whole, 0)]);
    for visited in 0.. {
        let Some((sides, depth)) = open.pop_front() else { break };
        if taylor.expand(&sides)?.smoothness > Smoothness::Rough {
            continue;
        }
        if visited >= MOST_BOXES {
            return Err(UNKNOWN);
        }
        let axis = depth % sides.len();
        let halves = sides[axis].halves(FAST).ok_or(UNKNOWN)?.map(|half| {
            let mut sides = sides.clone();
            sides[axis] = half;
            sides
        });
        let ends = halves.each_ref().map(center);
        if visited % (1 + visited / THINNING) == 0
            && ends.iter().all(|end| holds_at(region, end) == Some(true))
            && let Some(pair) = jump_between(function, ends)
        {
            return Ok(Some(pair));
        }
        open.extend(halves.map(|half| (half, depth + 1)));
    }
    Ok(None)
}

/// A jump inside a leaf whose formula still has a step in it, because the step's test is not linear.
fn jump_along_curve(local: &PreparedRegion<'_>, over: &[Binding], region: &Expr) -> Result<Option<Pair>, Stop> {
    if branches_agree(local, over, region) {
        return Ok(None);
    }
    for chart in local.charts()?.0 {
        if let Some(pair) = jump_by_bisection(&local.function, &chart, region)? {
            return Ok(Some(pair));
        }
    }
    Ok(None)
}

/// A function is continuous if on the closure of each solid leaf it has that leaf's formula, and
/// the formula is continuous.
fn leaf_jump(setting: &PreparedRegion<'_>, leaf: &Leaf) -> Result<Option<Pair>, Stop> {
    let Some(cell) = leaf.cell.meet(&setting.cell, setting.order)? else { return Ok(None) };
    let formula = setting.tidy(leaf).0.to_expr(&setting.variables);
    let agrees = formula.defined().and(&setting.function.compare(Signs::ZERO, &formula));
    let local = PreparedRegion { function: agrees, cell, ..setting.clone() };
    let inside = || {
        leaf.cell
            .interior()
            .point(&[], setting.order)
            .map(|point| as_point(&setting.variables, &point.unwrap_or_default()))
    };
    let over = setting.variables.iter().map(|variable| Binding::new(variable, Range::default())).collect_vec();
    for part in local.partition(Coverage::EveryPoint)?.leaves(&local.cell)? {
        let differs = match part.piece.as_constant() {
            Some(truth) if setting.order.sign(truth)?.is_gt() => continue,
            Some(_) if setting.has_parameters() => {
                let is_continuous = !formula.has(Feature::Jump) && !formula.defined().uses_any(&setting.variables);
                return if is_continuous { Ok(Some(Pair::default())) } else { Err(UNKNOWN) };
            }
            Some(_) => as_point(&setting.variables, &part.cell.point(&[], setting.order)?.unwrap_or_default()),
            None if setting.has_parameters() => return Err(UNKNOWN),
            None => match decide(
                &describe(&part.cell, &setting.variables, setting.order)
                    .implies(&part.piece.to_expr(&setting.variables)),
                &over,
            ) {
                Decision::Holds => continue,
                Decision::Fails(Witness { mut points, .. }) => points.swap_remove(0),
                Decision::Open(stop) => return Err(stop),
            },
        };
        // A formula that breaks down on the boundary, or jumps there itself, tells nothing of the limit.
        if formula.has(Feature::Jump) || holds_at(&formula.defined(), &differs) == Some(false) {
            if has_limit(&formula, &setting.function, &differs, &inside()?) {
                continue;
            }
            return Err(UNKNOWN);
        }
        return Ok(Some(Pair::towards(differs, &inside()?)));
    }
    if !formula.has(Feature::Jump) {
        return Ok(None);
    }
    let over = as_bindings(&setting.variables.iter().cloned().zip(local.cell.ranges(setting.order)?).collect_vec());
    jump_along_curve(
        &PreparedRegion { function: formula, ..local.clone() },
        &over,
        &describe(&local.cell, &setting.variables, setting.order),
    )
}

/// Whether a formula in one variable tends to the function's value at a point, from the side of another.
fn has_limit(formula: &Expr, function: &Expr, point: &Point, from: &Point) -> bool {
    let (Ok((x, at)), false) = (point.iter().exactly_one(), formula.has(Feature::Jump)) else { return false };
    let Some(upper) = holds_at(&from[x].at_most(at), &Point::new()) else { return false };
    let end = End { at: Some(at.clone()), upper };
    far_tail(&(&formula.with(x, &end.point(x)) - &function.at(point)), x).is_some_and(|tail| tail.tends_to_zero())
}

/// Where the function jumps, if it does. The setting's cell is solid and is the whole region.
pub fn jump(setting: &PreparedRegion<'_>) -> Result<Option<Pair>, Stop> {
    if !setting.function.has(Feature::Jump) {
        return Ok(None);
    }
    let mut unknown = None;
    for leaf in setting.partition(Coverage::AlmostEverywhere)?.leaves(&setting.cell.closure())? {
        match leaf_jump(setting, &leaf) {
            Ok(None) => {}
            Err(Stop::Unsupported(reason)) => unknown = Some(Stop::Unsupported(reason)),
            found => return found,
        }
    }
    unknown.map_or(Ok(None), Err)
}
