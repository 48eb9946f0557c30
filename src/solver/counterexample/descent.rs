//! Finding a point at which some conditions hold, by Newton's method in doubles. Its coordinates are then recognised as
//! fractions or as roots of quadratics, and the conditions are evaluated there exactly.

use itertools::Itertools;

use super::{Witness, holds_at, is_crossing};
use crate::budget;
use crate::hash;
use crate::kernel::expr::{Expr, Feature, Node, Point, Symbol};
use crate::kernel::number::{Rational, Signs};
use crate::solver::graph::{roughly, sample};
use crate::solver::quantity::Value;
use crate::solver::simple::simplest_between;

const MOST_VARIABLES: usize = 8;
/// A condition with more ways to hold is searched in its first ones.
const MOST_WAYS: usize = 6;
/// So many points are drawn, and the search starts from the best few.
const DRAWN: u64 = 120;
const STARTS: usize = 6;
const ITERATIONS: usize = 60;
/// After so many, an iteration has to gain much.
const PATIENCE: usize = 15;
/// The room that a strict inequality is given, first generously.
const MARGINS: [f64; 2] = [1e-3, 1e-7];
/// A point counts as a solution if the squares of its errors add up to less.
const SOLVED: f64 = 1e-22;
/// How far a coordinate is moved to make it a simple fraction, relative to its size.
const REACHES: [f64; 4] = [0.3, 1e-2, 1e-4, 1e-6];
/// How near a number must be to the one that it is taken for. Where curves only touch, half the digits are lost.
const TOLERANCES: [f64; 2] = [1e-11, 1e-6];
/// The largest first and second coefficient of a quadratic.
const QUADRATIC: (i32, i32) = (12, 200);
/// How far the two points around a solution lie from it, relative to its size.
const BRACKET: f64 = 1e-8;
const MOST_SOLUTIONS: usize = 100;
const CONFIRMING_STEPS: u64 = 100_000;

/// An expression, and the signs that it is to have.
type Constraint = (Expr, Signs);

/// The ways in which a condition can have a truth value, each a list of constraints.
fn ways(condition: &Expr, truth: bool) -> Vec<Vec<Constraint>> {
    match condition.node() {
        Node::Number(number) if number.is_zero() == truth => Vec::new(),
        _ if condition.states_wholeness() => vec![Vec::new()],
        Node::Compare(relation, a, b) => {
            let signs: Signs = Signs::ANY.each().filter(|sign| relation.has(*sign) == truth).collect();
            vec![vec![(a - b, signs)]]
        }
        Node::If(test, then, otherwise) => {
            let branches = [(true, then), (false, otherwise)].into_iter();
            let joined = branches.flat_map(|(taken, branch)| {
                let own = ways(branch, truth);
                let before = if own.is_empty() { Vec::new() } else { ways(test, taken) };
                before.into_iter().cartesian_product(own)
            });
            joined.map(|(first, second)| [first, second].concat()).take(MOST_WAYS).collect()
        }
        _ => vec![Vec::new()],
    }
}

/// The solution of a positive definite system, each of whose rows ends in its right side.
fn eliminated(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for column in 0..rows.len() {
        let pivot = rows[column].iter().map(|entry| entry / rows[column][column]).collect_vec();
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&pivot).for_each(|(entry, own)| *entry -= factor * own);
        }
        rows[column] = pivot;
    }
    rows.iter().filter_map(|row| row.last().copied()).collect()
}

fn fraction_near(value: f64, reach: f64) -> Option<Rational> {
    let [lower, upper] = [value - reach, value + reach].map(Rational::from_f64);
    Some(simplest_between(&lower?.into(), &upper?.into()))
}

/// A short fraction or a root of a small quadratic that is near a number.
fn recognised(value: f64, tolerance: f64) -> Option<Expr> {
    let reach = tolerance * value.abs().max(1.0);
    let fraction = fraction_near(value, reach)?;
    if fraction.denom().to_f64().powi(2) * reach < 1e-2 {
        return Some(fraction.into());
    }
    budget::charge(1000);
    let small = (0..=QUADRATIC.1).flat_map(|b| [b, -b]).cartesian_product(1..=QUADRATIC.0);
    let root = |(b, a): (i32, i32)| {
        let (partial, slope) =
            ((f64::from(a) * value + f64::from(b)) * value, 2.0 * f64::from(a) * value + f64::from(b));
        let c = Expr::from(
            Rational::from_f64(-partial.round()).filter(|_| (partial - partial.round()).abs() < reach * slope.abs())?,
        );
        let discriminant = &Expr::from(b * b) - &(&Expr::from(4 * a) * &c);
        Some(&(&(&Expr::from(slope.signum() as i32) * &discriminant.sqrt()) - &b.into()) / &(2 * a).into())
    };
    let found = small.filter_map(root).next().and_then(|root| Value::of(&root, 3).formula);
    Some(found.unwrap_or_else(|| fraction.into()))
}

struct Search<'a> {
    variables: &'a [Symbol],
    constraints: Vec<Constraint>,
    margin: f64,
}

impl Search<'_> {
    /// By how much each constraint is missed.
    fn errors(&self, point: &[f64]) -> Vec<f64> {
        let error = |(expr, signs): &Constraint| {
            let value = sample(expr, self.variables, point);
            let margin = if signs.meets(Signs::ZERO) { 0.0 } else { self.margin };
            match (signs.meets(Signs::NEGATIVE), signs.meets(Signs::POSITIVE)) {
                _ if !value.is_finite() => f64::NAN,
                (false, false) => value,
                (false, true) => (value - margin).min(0.0),
                (true, false) => (value + margin).max(0.0),
                (true, true) => 0.0,
            }
        };
        self.constraints.iter().map(error).collect()
    }

    fn miss(&self, point: &[f64]) -> f64 {
        Some(self.errors(point).iter().map(|error| error * error).sum::<f64>())
            .filter(|miss| miss.is_finite())
            .unwrap_or(f64::INFINITY)
    }

    /// The shortest move of the free coordinates that would remove the errors if they were linear.
    fn newton_step(&self, point: &[f64], free: &[usize]) -> Vec<f64> {
        let errors = self.errors(point);
        let missed = (0..errors.len()).filter(|row| errors[*row] != 0.0).collect_vec();
        let slopes = |axis: &usize| {
            let (mut moved, width) = (point.to_vec(), 1e-8 * point[*axis].abs().max(1e-2));
            moved[*axis] += width;
            let slope = |row: &usize| {
                let [from, to] = [point, &moved].map(|at| sample(&self.constraints[*row].0, self.variables, at));
                (to - from) / width
            };
            missed.iter().map(slope).collect_vec()
        };
        let columns = free.iter().map(slopes).collect_vec();
        let row = |a: usize| {
            let entry = |b: usize| columns.iter().map(|column| column[a] * column[b]).sum::<f64>();
            let damped = (0..missed.len()).map(|b| if a == b { entry(b) * (1.0 + 1e-14) + 1e-30 } else { entry(b) });
            damped.chain([-errors[missed[a]]]).collect()
        };
        let weights = eliminated((0..missed.len()).map(row).collect());
        columns.iter().map(|column| column.iter().zip(&weights).map(|(slope, weight)| slope * weight).sum()).collect()
    }

    fn solve(&self, mut point: Vec<f64>, free: &[usize]) -> Option<Vec<f64>> {
        let mut miss = self.miss(&point);
        for round in 0..ITERATIONS {
            if miss == 0.0 || budget::left() == 0 {
                break;
            }
            let step = self.newton_step(&point, free);
            let moved = |halvings: i32| {
                let mut next = point.clone();
                free.iter().zip(&step).for_each(|(axis, change)| next[*axis] += change * 0.5_f64.powi(halvings));
                next.iter().all(|value| value.is_finite()).then(|| (self.miss(&next), next))
            };
            let Some(better) = (0..12).filter_map(moved).find(|(own, _)| *own < miss) else { break };
            let has_stalled = round > PATIENCE && better.0 > 0.95 * miss;
            (miss, point) = better;
            if has_stalled {
                break;
            }
        }
        (miss < SOLVED).then_some(point)
    }

    /// A solution, and others in which one coordinate after another has become a simple fraction. The simplest is first.
    fn simplified(&self, point: Vec<f64>, axes: Vec<usize>) -> Vec<Vec<f64>> {
        let (mut found, mut free) = (vec![point], (0..self.variables.len()).collect_vec());
        for axis in axes {
            let others = free.iter().copied().filter(|other| *other != axis).collect_vec();
            let fixed = |reach: &f64| {
                let mut point = found[0].clone();
                point[axis] = fraction_near(point[axis], reach * point[axis].abs().max(*reach))?.to_f64();
                self.solve(point, &others)
            };
            if let Some(simpler) = REACHES.iter().find_map(fixed) {
                found.insert(0, simpler);
                free = others;
            }
        }
        found
    }

    /// Points that meet the constraints, up to rounding.
    fn solutions(&self) -> impl Iterator<Item = Vec<f64>> {
        let draw = |seed: u64| {
            let coordinate = |symbol: &Symbol| {
                let (name, seed_bytes) = (symbol.to_string(), seed.to_le_bytes());
                let parts = [&seed_bytes, name.as_bytes()];
                let size = (7.0 * hash::scattered(&parts) - 3.5).exp();
                if seed.is_multiple_of(2) && hash::of(&parts) >> 5 & 1 == 1 { -size } else { size }
            };
            self.variables.iter().map(coordinate).collect_vec()
        };
        let drawn = (0..DRAWN).map(draw).map(|point| (self.miss(&point), point)).filter(|(miss, _)| miss.is_finite());
        let best = drawn.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        // The very best may all lie near one place at which the conditions only nearly hold.
        let starts = best
            .iter()
            .take(STARTS)
            .interleave(best.iter().skip(STARTS).step_by(STARTS).take(2 * STARTS))
            .cloned()
            .collect_vec();
        let all = (0..self.variables.len()).collect_vec();
        let solutions = starts.into_iter().filter_map(move |(_, start)| self.solve(start, &all));
        let orders = [(0..self.variables.len()).collect_vec(), (0..self.variables.len()).rev().collect()];
        solutions.cartesian_product(orders).flat_map(|(point, axes)| self.simplified(point, axes)).dedup()
    }

    fn point(&self, coordinates: impl IntoIterator<Item = Option<Expr>>) -> Option<Point> {
        self.variables.iter().cloned().zip(coordinates).map(|(symbol, value)| Some((symbol, value?))).collect()
    }

    /// Two points on either side of a solution, along one axis.
    fn bracket(&self, solution: &[f64], axis: usize) -> Option<[Point; 2]> {
        let beside = |side: f64| {
            self.point(solution.iter().enumerate().map(|(own, value)| {
                let reach = BRACKET * value.abs().max(BRACKET);
                let (shift, room) = if own == axis { (side * reach, reach / 2.0) } else { (0.0, reach / 1000.0) };
                fraction_near(value + shift, room).map(Expr::from)
            }))
        };
        Some([beside(-1.0)?, beside(1.0)?])
    }
}

/// Whether the point that is looked for will be shown to the user, or only has to exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Exact,
    Any,
}

/// A point at which a condition has a value and is true, or else two between which there is one.
pub fn point_where(condition: &Expr, variables: &[Symbol], wanted: Wanted) -> Option<Witness> {
    let is_plain =
        [Feature::Quantity, Feature::Infinity, Feature::Enclosed].into_iter().all(|feature| !condition.has(feature));
    if !is_plain || !condition.is_writable() || !(1..=MOST_VARIABLES).contains(&variables.len()) {
        return None;
    }
    let (whole, mut crossing) = (condition.defined().and(condition), None);
    let holds = |point: &Point| {
        point.values().all(|value| roughly(value).is_finite())
            && budget::at_most(CONFIRMING_STEPS, || holds_at(&whole, point)) == Some(true)
    };
    for (margin, constraints) in MARGINS.into_iter().cartesian_product(ways(&whole, true)) {
        let search = Search { variables, constraints: constraints.into_iter().unique().collect(), margin };
        for solution in search.solutions().take(MOST_SOLUTIONS).take_while(|_| budget::left() > 0) {
            let exact = |tolerance| search.point(solution.iter().map(|value| recognised(*value, tolerance)));
            if let Some(point) = TOLERANCES.into_iter().filter_map(exact).dedup().find(holds) {
                return Some(Witness { points: vec![point] });
            }
            let mut brackets = (0..variables.len()).filter_map(|axis| search.bracket(&solution, axis));
            crossing = crossing.or_else(|| brackets.find(|[first, last]| is_crossing(&whole.negated(), first, last)));
            if wanted == Wanted::Any
                && let Some(ends) = crossing
            {
                return Some(Witness { points: ends.into() });
            }
        }
    }
    crossing.map(|ends| Witness { points: ends.into() })
}
