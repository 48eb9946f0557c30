//! Two points that refute a Lipschitz bound, simple enough to check by hand.

use itertools::Itertools;

use super::witness::holds_at;
use crate::budget;
use crate::kernel::expr::{Expr, Point, Symbol};
use crate::kernel::number::{Enclosure, Rational, Signs, power_of_ten, ratio};
use crate::kernel::taylor;
use crate::solver::signs::{FAR, far_tail, tidy_numbers};
use crate::solver::simple::simplest_between;

/// The shortest step that is tried is ten to the minus this.
const FINEST: i32 = 2000;

/// A point, and a direction in which the function changes fast there.
#[derive(Clone, Debug, Default)]
pub struct Pair {
    pub base: Point,
    pub direction: Point,
}

fn moved(point: &Point, direction: &Point, step: &Expr) -> Point {
    let along = |symbol: &Symbol| direction.get(symbol).map_or_else(|| 0.into(), |change| change * step);
    point.iter().map(|(symbol, start)| (symbol.clone(), start + &along(symbol))).collect()
}

fn rounded(point: &Point, places: i32) -> Point {
    let round = |value: &Expr| {
        taylor::constant(value, places.max(0) as u32 + 20)
            .middle()
            .map(|middle| (middle * power_of_ten(places)).round() / power_of_ten(places))
    };
    point
        .iter()
        .map(|(symbol, value)| (symbol.clone(), round(value).map_or_else(|| value.clone(), Expr::from)))
        .collect()
}

impl Pair {
    pub fn towards(base: Point, goal: &Point) -> Self {
        let direction = base.iter().map(|(symbol, start)| (symbol.clone(), &goal[symbol] - start)).collect();
        Self { base, direction }
    }

    /// The steepest direction for the sup norm: the signs of the gradient.
    pub fn uphill(function: &Expr, base: Point) -> Self {
        let sign = |symbol: &Symbol| match taylor::constant(&function.derivative(symbol).at(&base), 3).signs() {
            Signs::NEGATIVE => -1,
            _ => 1,
        };
        Self { direction: base.keys().map(|symbol| (symbol.clone(), sign(symbol).into())).collect(), base }
    }

    /// The pair for a sum of two functions of different variables.
    pub fn beside(mut self, other: Self) -> Self {
        self.base.extend(other.base);
        self.direction.extend(other.direction);
        self
    }

    /// A ray from a simple point near `near`, along which the slope is shown to have no bound.
    pub fn vertical(function: &Expr, near: &Point, inside: &Point, region: &Expr) -> Option<Self> {
        let reach = Enclosure::new(-power_of_ten(-4), power_of_ten(-4));
        let simplest = |value: &Expr| tidy_numbers(&(&taylor::constant(value, 10) + &reach)).into_iter().next();
        let base: Point =
            near.iter().map(|(symbol, value)| Some((symbol.clone(), simplest(value)?))).collect::<Option<_>>()?;
        let tidy: Point = inside
            .iter()
            .map(|(symbol, value)| {
                (symbol.clone(), if base[symbol] == *value { value + &Expr::ratio(1, 1000) } else { value.clone() })
            })
            .collect();
        let along_axes = base.iter().flat_map(|(symbol, start)| {
            // The other coordinates of a singular line are free, so they may also lie inside.
            let mut within = tidy.clone();
            within.insert(symbol.clone(), start.clone());
            [base.clone(), within]
                .map(|base| Self { base, direction: Point::from([(symbol.clone(), &tidy[symbol] - start)]) })
        });
        let t = Symbol::new("t").fresh(|symbol| function.uses(symbol));
        std::iter::once(Self::towards(base.clone(), &tidy)).chain(along_axes).take(9).find(|ray| {
            let on_ray = function.at(&moved(&ray.base, &ray.direction, &(&t).into()));
            let slope = on_ray.derivative(&t).with(&t, &Expr::from(&t).recip());
            let is_inside =
                |step: Rational| holds_at(region, &moved(&ray.base, &ray.direction, &step.into())) == Some(true);
            is_inside(Rational::new())
                && is_inside(ratio(1, FAR.into()))
                && far_tail(&slope, &t).is_some_and(|tail| tail.limit().is_some())
        })
    }

    /// Two points of the region between which the function changes by more than `rho` allows.
    pub fn refuting(&self, function: &Expr, region: &Expr, rest: &Point, rho: &Expr) -> Option<[Point; 2]> {
        let base: Point =
            rest.iter().chain(&self.base).map(|(symbol, value)| (symbol.clone(), value.clone())).collect();
        let longest =
            self.direction.values().map(Expr::abs).reduce(|a, b| a.larger(&b)).filter(|longest| !longest.is(0))?;
        let direction: Point =
            self.direction.iter().map(|(symbol, change)| (symbol.clone(), change / &longest)).collect();
        let clamped = |point: &Point, step: &Expr| {
            // At a corner the direction may leave the region both ways, so each axis starts where it can.
            let mut start = point.clone();
            for (symbol, change) in &direction {
                let single = Point::from([(symbol.clone(), change.clone())]);
                if holds_at(region, &moved(&start, &single, step)) != Some(true) {
                    start = moved(&start, &single, &-step);
                }
            }
            start
        };
        let places = std::iter::successors(Some(0), |places| Some(places + 1 + places / 12))
            .take_while(|places| *places <= FINEST);
        let steps = places
            .flat_map(|places| [(places, power_of_ten(-places)), (places + 1, power_of_ten(-places) * ratio(1, 2))]);
        steps.take_while(|_| budget::left() > 0).find_map(|(places, step)| {
            let step = Expr::from(step);
            let near = |value: &Expr| {
                let around = &taylor::constant(value, places as u32 + 20)
                    + &Enclosure::new(-power_of_ten(-places - 1), power_of_ten(-places - 1));
                around.ends().map_or_else(|| value.clone(), |_| simplest_between(&around.lower, &around.upper).into())
            };
            let simple: Point = base.iter().map(|(symbol, value)| (symbol.clone(), near(value))).collect();
            let starts = [rounded(&base, places), simple, base.clone()].into_iter().unique().collect_vec();
            let pairs = starts
                .iter()
                .flat_map(|start| [clamped(start, &step), moved(start, &direction, &-&step)])
                .map(|start| [moved(&start, &direction, &step), start]);
            pairs.map(|[last, first]| [first, last]).find(|pair| exceeds(function, region, rho, pair))
        })
    }
}

/// How much the function changes between two points, and how much `rho` allows.
pub fn change_and_allowance(function: &Expr, rho: &Expr, [first, last]: &[Point; 2]) -> [Expr; 2] {
    let distance =
        first.iter().map(|(symbol, start)| (start - &last[symbol]).abs()).fold(0.into(), |a: Expr, b| a.larger(&b));
    [(&function.at(first) - &function.at(last)).abs(), rho * &distance]
}

/// Whether two points of the region show that the function is not `rho`-Lipschitz.
pub fn exceeds(function: &Expr, region: &Expr, rho: &Expr, pair: &[Point; 2]) -> bool {
    let ([first, last], [change, allowance]) = (pair, change_and_allowance(function, rho, pair));
    let claim = change.compare(Signs::POSITIVE, &allowance);
    holds_at(&Expr::all([region.at(first), region.at(last), claim.defined(), claim]), &Point::new()) == Some(true)
}
