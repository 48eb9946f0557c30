//! Looking for points at which a condition fails. A search proves nothing: each point that it
//! offers is evaluated exactly before it counts.

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Point, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Float, Interval, Rational, Signs, power_of_ten, ratio};
use crate::kernel::taylor::{self, FAST, Side};
use crate::solver::decide::{Decision, NO_RULE};
use crate::solver::quantity::Evaluator;
use crate::solver::ranges::{self, Aim, Frame, Patch};
use crate::solver::region::{as_frame, as_point};
use crate::solver::signs::{Assumptions, tidy_numbers};
use crate::solver::simple::{complexity, simplest_between};

const SMALL: [(i64, i64); 17] = [
    (0, 1),
    (1, 1),
    (-1, 1),
    (2, 1),
    (-2, 1),
    (1, 2),
    (-1, 2),
    (3, 1),
    (-3, 1),
    (3, 2),
    (1, 3),
    (1, 4),
    (2, 3),
    (3, 4),
    (4, 1),
    (5, 1),
    (10, 1),
];

/// One point at which a condition fails, or two between which it does.
#[derive(Clone, Debug, Default)]
pub struct Witness {
    pub points: Vec<Point>,
}

/// The truth of a condition at a point that gives each of its symbols a value, if it can be told.
/// The condition is defined there.
pub fn holds_at(condition: &Expr, point: &Point) -> Option<bool> {
    let closed = condition.at(point);
    if let Some(truth) = closed.number() {
        return Some(!truth.is_zero());
    }
    let order = Assumptions::none();
    let attempt = |digits: u32| {
        let settled = Evaluator::new(&order, digits).evaluate(&closed).ok().filter(Expr::is_constant)?;
        let roughly = taylor::range::<Float>(&settled, &|_| Interval::entire(), 128).signs().satisfy(Signs::POSITIVE);
        roughly.or_else(|| order.holds(&settled).ok())
    };
    attempt(6).or_else(|| closed.has(Feature::Quantity).then(|| attempt(20))?)
}

/// The signs that an expression may have at a point, by intervals of doubles.
pub fn rough_signs(expr: &Expr, point: &Point) -> Signs {
    let value = |symbol: &Symbol| {
        point.get(symbol).map_or_else(Interval::entire, |value| taylor::range(value, &|_| Interval::entire(), FAST))
    };
    taylor::range::<f64>(expr, &value, FAST).signs()
}

/// The simplest numbers of a range.
pub fn simple_values(range: &Range) -> Vec<Expr> {
    let hull = Side::<Float>::of(range, 256);
    let (above, below) = (hull.lower.enclosure().upper, hull.upper.enclosure().lower);
    let (above, below) = (
        range.lower.as_ref().map_or(Extended::NegativeInfinity, |_| above),
        range.upper.as_ref().map_or(Extended::Infinity, |_| below),
    );
    let inside = (above < below).then(|| simplest_between(&above, &below));
    let small = SMALL
        .iter()
        .map(|(top, bottom)| ratio(*top, *bottom))
        .filter(|small| above < small.clone().into() && below > small.clone().into());
    let next = inside
        .iter()
        .flat_map(|inside| [inside.clone(), inside.clone() + 1u8])
        .filter(|next| below > next.clone().into());
    let ends = range.constraints().filter(|(_, signs)| signs.meets(Signs::ZERO)).map(|(end, _)| end.clone());
    let values = small
        .chain(next)
        .map(Expr::from)
        .chain(ends)
        .filter(|value| !range.integers || value.number().is_some_and(Rational::is_integer));
    values.unique().sorted_by_key(|value| (value.number().is_none(), value.number().map(complexity))).collect()
}

/// Points of a box with simple coordinates, the simplest first.
pub fn simple_points(frame: &Frame) -> impl Iterator<Item = Point> {
    fn with_rank(lengths: &[usize], rank: usize, room: &mut usize) -> Vec<Vec<usize>> {
        let Some((length, rest)) = lengths.split_first() else {
            *room = room.saturating_sub(usize::from(rank == 0));
            return if rank == 0 { vec![Vec::new()] } else { Vec::new() };
        };
        let reach: usize = rest.iter().map(|length| length.saturating_sub(1)).sum();
        let own = rank.saturating_sub(reach)..(*length).min(rank + 1);
        own.flat_map(|own| {
            if *room == 0 {
                Vec::new()
            } else {
                with_rank(rest, rank - own, room).into_iter().map(|tail| [vec![own], tail].concat()).collect()
            }
        })
        .collect()
    }
    let values = frame.iter().map(|(_, range)| simple_values(range)).collect_vec();
    let lengths = values.iter().map(Vec::len).collect_vec();
    // Points on the diagonal come early too, since many variables make the ranks slow to grow.
    let diagonal = (1..4)
        .filter(|_| frame.len() > 3)
        .map(|rank| lengths.iter().map(|length| rank.min(length.saturating_sub(1))).collect_vec())
        .collect_vec();
    let is_possible = !lengths.contains(&0);
    let ranked = (0..lengths.iter().sum::<usize>().max(1)).flat_map(move |rank| with_rank(&lengths, rank, &mut 500));
    let choices =
        ranked.enumerate().flat_map(move |(index, choice)| std::iter::once(choice).chain(diagonal.get(index).cloned()));
    choices.take_while(move |_| is_possible).map(move |choice| {
        frame
            .iter()
            .zip(&values)
            .zip(choice)
            .map(|((side, values), index)| (side.0.clone(), values[index].clone()))
            .collect()
    })
}

/// The first of some points at which the goal fails.
pub fn first_failure(goal: &Expr, points: impl Iterator<Item = Point>) -> Option<Point> {
    // Where the two sides agree and no identity says so, precision would be raised in vain.
    let effort = if goal.has(Feature::Quantity) { budget::left() } else { 20_000 + 200 * goal.parts().len() as u64 };
    let may_fail = |point: &Point| rough_signs(goal, point).meets(Signs::ZERO);
    points
        .take_while(|_| budget::left() > 0)
        .find(|point| may_fail(point) && budget::at_most(effort, || holds_at(goal, point)) == Some(false))
}

/// Points that may lie in a case: those of its polyhedron, with its equations put in.
pub fn points_in(case: &Assumptions, frame: &Frame) -> Vec<Point> {
    let variables = frame.iter().map(|(symbol, _)| symbol.clone()).collect_vec();
    let whole = frame.iter().map(|(_, range)| range.integers).collect_vec();
    let cells = case
        .polyhedron()
        .into_iter()
        .flat_map(|(cell, _)| [Some(cell.clone()), cell.is_solid().then(|| cell.interior())])
        .flatten();
    let central =
        cells.filter_map(|cell| budget::at_most(100_000, || cell.point(&whole, &Assumptions::none())).ok().flatten());
    let central = central.map(|coordinates| as_point(&variables, &coordinates)).collect_vec();
    let varied = variables
        .iter()
        .flat_map(|symbol| case.values_of(symbol).into_iter().map(move |value| (symbol, value)))
        .flat_map(|(symbol, value)| {
            central.first().cloned().map(|mut point| {
                point.insert(symbol.clone(), value.into());
                point
            })
        });
    let complete = |point: Point| -> Point {
        point
            .iter()
            .map(|(symbol, value)| {
                (symbol.clone(), case.solved(symbol).map_or_else(|| value.clone(), |form| form.pretty().at(&point)))
            })
            .collect()
    };
    let inner = case.frame(&variables);
    let points = central.iter().cloned().chain(varied).chain(simple_points(&inner).take(40)).map(complete);
    points
        .filter(|point| point.values().all(|value| holds_at(&value.defined(), &Point::new()) == Some(true)))
        .unique()
        .collect()
}

/// A function that is positive only where the goal fails, and whose supremum has these signs
/// only if it holds.
fn violation(goal: &Expr) -> (Expr, Signs) {
    match goal.node() {
        Node::Compare(relation, a, b) => {
            let excess = match *relation {
                Signs::ZERO => (a - b).abs(),
                Signs::NONZERO => -&(a - b).abs(),
                relation if relation.meets(Signs::NEGATIVE) => a - b,
                _ => b - a,
            };
            (excess, if relation.meets(Signs::ZERO) { Signs::NONPOSITIVE } else { Signs::NEGATIVE })
        }
        Node::If(condition, then, otherwise) if goal.is_writable() => {
            let (then, other) = (violation(then), violation(otherwise));
            if otherwise.is(0) {
                let first = violation(condition);
                return (condition.select(&first.0.larger(&then.0), &first.0), first.1 & then.1);
            }
            (condition.select(&then.0, &other.0), then.1 & other.1)
        }
        _ => (goal.select(&(-1).into(), &1.into()), Signs::NONPOSITIVE),
    }
}

/// Simple points ever closer to a place in a box.
fn approaching<'a>(frame: &'a Frame, near: &'a [Enclosure]) -> impl Iterator<Item = Point> + 'a {
    std::iter::successors(Some(0), |places| Some(places + 1 + places / 8)).take_while(|places| *places < 80).filter_map(
        move |places| {
            let coordinate = |((symbol, range), near): (&(Symbol, Range), &Enclosure)| {
                let around = near + &Enclosure::new(-power_of_ten(-places), power_of_ten(-places));
                let is_near = |end: &&Expr| (&taylor::constant(end, 100) - &around).signs().meets(Signs::ZERO);
                let end = range
                    .constraints()
                    .filter(|(_, signs)| signs.meets(Signs::ZERO))
                    .map(|(end, _)| end)
                    .find(is_near)
                    .filter(|_| places % 2 == 1)
                    .cloned();
                let hull = Side::<Float>::of(range, 400);
                let inner = around.meet(&Enclosure::new(hull.lower.enclosure().upper, hull.upper.enclosure().lower));
                let value = end.or_else(|| {
                    (inner.lower < inner.upper).then(|| simplest_between(&inner.lower, &inner.upper).into())
                });
                let value = value.or_else(|| range.lower.as_ref().map(|end| end.value.clone()))?;
                Some((
                    symbol.clone(),
                    if range.integers { (&value + &Expr::ratio(1, 2)).apply(Function::Floor) } else { value },
                ))
            };
            frame.iter().zip(near).map(coordinate).collect::<Option<Point>>()
        },
    )
}

/// Decides a goal on a box by enclosures. `checked` is the goal as it is to be evaluated at a witness.
pub fn by_enclosure(goal: &Expr, checked: &Expr, frame: &Frame) -> Decision {
    let (excess, enough) = violation(goal);
    let patch = Patch::new(excess, frame.clone());
    let is_half_line = matches!(frame.as_slice(), [(_, range)] if range.upper.is_none());
    let patches = [if is_half_line { patch.with_plain_tail() } else { patch }];
    let peak = ranges::maximize(&patches, &Extended::NegativeInfinity, Aim::Signs(enough));
    if enough.has(peak.value.upper.sign()) {
        return Decision::Holds;
    }
    let places = peak
        .best
        .iter()
        .chain(&peak.worst)
        .map(|(_, near)| near)
        .filter(|near| near.iter().all(|side| side.ends().is_some()));
    let reach = Enclosure::new(-power_of_ten(-5), power_of_ten(-5));
    let touching = |near: &Vec<Enclosure>| {
        let tidy = near.iter().map(|side| tidy_numbers(&(side + &reach))).multi_cartesian_product().take(8);
        tidy.map(|values| frame.iter().map(|side| side.0.clone()).zip(values).collect()).collect_vec()
    };
    let points = places.flat_map(|near| {
        let steps = if peak.value.lower.sign().is_gt() { 40 } else { 8 };
        approaching(frame, near).take(steps).chain(touching(near))
    });
    let failure = budget::separately(2_000_000, || first_failure(checked, points.unique())).0;
    failure.map_or(Decision::Open(NO_RULE), |point| Decision::Fails(Witness { points: vec![point] }))
}

/// How many simple points a claim applies to and holds at. This is evidence, and never a proof.
pub fn agreeing(applies: &Expr, statement: &Expr, over: &[Binding]) -> usize {
    let Some(frame) = as_frame(over).filter(|frame| !frame.is_empty() && !statement.has(Feature::Quantity)) else {
        return 0;
    };
    // An identity that no rule knows cannot be told to hold even at one point, only not to fail.
    let agrees = |point: &Point| {
        let may_hold =
            taylor::range::<Float>(&statement.at(point), &|_| Interval::entire(), 256).signs().meets(Signs::POSITIVE);
        may_hold && holds_at(applies, point) == Some(true)
    };
    simple_points(&frame).take(50).take_while(|_| budget::left() > 0).filter(agrees).count()
}
