//! Failures that lie between two points, by the intermediate value theorem.

use itertools::Itertools;

use super::witness::{Witness, simple_points};
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Node, Point, Range, Symbol};
use crate::kernel::number::{Interval, Signs};
use crate::kernel::taylor::{self, FAST, Side, Smoothness, Taylor};
use crate::solver::ranges::Frame;

/// The two sides of a comparison that fails wherever they are equal.
fn difference(condition: &Expr) -> Option<Expr> {
    match condition.node() {
        Node::Compare(relation, a, b) if !relation.meets(Signs::ZERO) => Some(a - b),
        _ => None,
    }
}

pub fn changes_sign(condition: &Expr, first: &Point, last: &Point) -> bool {
    let signs = |test: &Expr, point: &Point| taylor::constant(&test.at(point), 3).signs();
    difference(condition).is_some_and(|test| signs(&test, first) * signs(&test, last) == Signs::NEGATIVE)
}

/// Whether the goal fails between two points, by the intermediate value theorem: a continuous
/// test changes sign, and the goal is false on their box wherever that test is zero.
pub fn is_crossing(goal: &Expr, first: &Point, last: &Point) -> bool {
    let variables = first.keys().cloned().collect_vec();
    let hull = |symbol: &Symbol| {
        Interval::<f64>::enclosing(
            &taylor::constant(&first[symbol], 20).hull(&taylor::constant(&last[symbol], 20)),
            FAST,
        )
    };
    let sides = variables
        .iter()
        .map(hull)
        .map(|hull| Side::new(Interval::point(hull.lower), Interval::point(hull.upper)))
        .collect_vec();
    goal.parts()
        .iter()
        .filter_map(|part| Some((part, part.switch().filter(|_| matches!(part.node(), Node::Compare(..)))?)))
        .any(|(part, switch)| {
            let at_zero = goal.rewrite(&mut |other| (other == part).then(|| switch.branches[1].clone()));
            let is_continuous = || {
                Taylor::<f64>::new(&switch.test, &variables, 1, FAST)
                    .expand(&sides)
                    .is_ok_and(|form| form.smoothness > Smoothness::Rough)
            };
            let holds = |condition: Expr| taylor::range(&condition, &hull, FAST).signs().satisfy(Signs::POSITIVE);
            changes_sign(&switch.test.has_sign(Signs::NONZERO), first, last)
                && holds(at_zero) == Some(false)
                && holds(switch.test.defined()) == Some(true)
                && is_continuous()
        })
}

/// Two close points between which the goal fails.
pub fn crossing(goal: &Expr, frame: &Frame) -> Option<Witness> {
    if frame.iter().any(|(_, range)| range.integers) || goal.has(Feature::Quantity) {
        return None;
    }
    let share = |step: i64, axis: usize| match step {
        0 => Expr::ratio(1, 1000),
        32 => Expr::ratio(999, 1000),
        _ => Expr::ratio(1 + (step * (2 * axis as i64 + 1)) % 31, 33),
    };
    let spread = (1..=32).chain([0]).filter_map(|step| {
        let coordinate = |(index, (symbol, range)): (usize, &(Symbol, Range))| {
            let (lower, upper) = range.ends()?;
            Some((symbol.clone(), lower + &(&(upper - lower) * &share(step, index))))
        };
        frame.iter().enumerate().map(coordinate).collect::<Option<Point>>()
    });
    let points = simple_points(frame).take(40).chain(spread).collect_vec();
    let parts = goal.parts();
    parts.iter().filter_map(|part| part.switch().filter(|_| matches!(part.node(), Node::Compare(..)))).find_map(
        |switch| {
            let signs = |point: &Point| taylor::constant_signs(&switch.test.at(point), || true);
            let [below, above] =
                [Signs::NEGATIVE, Signs::POSITIVE].map(|side| points.iter().find(|point| signs(point) == side));
            let mut ends = [below?.clone(), above?.clone()];
            (0..50).take_while(|_| budget::left() > 0).find_map(|step| {
                if step >= 6 && is_crossing(goal, &ends[0], &ends[1]) {
                    return Some(Witness { points: ends.to_vec() });
                }
                let middle: Point = ends[0]
                    .iter()
                    .map(|(symbol, start)| (symbol.clone(), &(start + &ends[1][symbol]) / &2.into()))
                    .collect();
                let side = usize::from(signs(&middle) == Signs::POSITIVE);
                ends[side] = middle;
                None
            })
        },
    )
}
