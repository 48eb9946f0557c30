//! Inequalities about large networks. Branching stops as soon as one is settled, long before a value is known.

use super::bounds::as_bound;
use super::claim::with_proof;
use super::{Fact, Ground, Sides, Verdict};
use crate::budget;
use crate::decimal::Decimal;
use crate::kernel::expr::{Expr, Feature, Measure, Node, Point, Quantity};
use crate::kernel::number::{Direction, Enclosure, Signs};
use crate::kernel::proof::{Claim, Method};
use crate::solver::counterexample::Witness;
use crate::solver::decide::check_defined;
use crate::solver::plan::{CELL_BY_CELL, PROVING_STEPS};
use crate::solver::prove::{Hints, prove};
use crate::solver::quantity::{Measured, Place, Value};
use crate::solver::ranges::{Branching, Goal};
use crate::solver::trouble::Trouble;

/// The digits to which a counterexample is rounded, the fewest first.
const WITNESS_DIGITS: [u32; 4] = [2, 4, 8, 17];

/// That a quantity less a number has some signs.
struct Bound {
    quantity: Quantity,
    relation: Signs,
    number: Value,
}

impl Claim {
    /// An inequality among its conjuncts as a bound. One about each point of a box bounds a supremum.
    fn as_bound(&self, inequality: &Expr) -> Option<Bound> {
        let Node::Compare(relation, left, right) = inequality.node() else { return None };
        let (relation, small, large) = match relation {
            _ if relation.within(Signs::NONPOSITIVE) && *relation != Signs::ZERO => (*relation, left, right),
            _ if relation.within(Signs::NONNEGATIVE) && *relation != Signs::ZERO => (-*relation, right, left),
            _ => return None,
        };
        let number = |side: &Expr| {
            (side.is_constant() && !side.has(Feature::Quantity) && !side.has(Feature::Partial))
                .then(|| Value::of(side, 20))
        };
        Some(match (small.quantity(), large.quantity()) {
            _ if !inequality.has(Feature::Quantity) => Bound {
                quantity: Measure::Sup.of(&(small - large), &self.over),
                relation,
                number: Enclosure::zero().into(),
            },
            _ if !self.over.is_empty() || !self.given.is(1) => return None,
            (Some(quantity), _) => Bound { quantity: quantity.clone(), relation, number: number(large)? },
            (_, quantity) => Bound { quantity: quantity?.clone(), relation: -relation, number: number(small)? },
        })
    }

    /// A refutation at a short point near this one.
    fn refuted_near(&self, point: &Point, digits: u32) -> Option<Fact> {
        let rounded = |places: u32, direction: Direction| -> Option<Point> {
            let round = |value: &Expr| Decimal::round(value.number()?, places, direction).to_rational();
            point.iter().map(|(symbol, value)| Some((symbol.clone(), round(value)?.into()))).collect()
        };
        let points = WITNESS_DIGITS
            .into_iter()
            .flat_map(|places| [Direction::Down, Direction::Up].map(|way| rounded(places, way)));
        let mut witnesses = points.flatten().chain([point.clone()]).map(|point| Witness { points: vec![point] });
        witnesses.find(|witness| self.confirms(&self.whole(), witness)).map(|witness| self.refuted_by(witness, digits))
    }

    /// The refutation that a bound which fails gives.
    fn refuted_by_bound(&self, inequality: &Expr, bound: &Bound, found: &Measured, digits: u32) -> Option<Fact> {
        let point = if let Some(Place::Near(point)) = &found.notes.place { Some(point) } else { None };
        if !inequality.has(Feature::Quantity) {
            return self.refuted_near(point?, digits);
        }
        let at_point = as_bound(inequality).zip(point).and_then(|((quantity, _), point)| {
            let statement = inequality.replacing(&quantity.clone().into(), &quantity.operand());
            Claim { statement, over: quantity.over.clone(), given: true.into() }.refuted_near(point, digits)
        });
        let ground = self.ground(inequality, bound, found);
        Some(at_point.unwrap_or_else(|| Fact::trusting(Method::Decision, Verdict::Refuted, ground)))
    }

    /// The two sides, if the claim is no more than this comparison of a quantity.
    fn ground(&self, inequality: &Expr, bound: &Bound, found: &Measured) -> Ground {
        let Node::Compare(relation, left, _) = self.statement.node() else { return Ground::Proof };
        let (measured, number, relation) = (found.value.clone(), bound.number.clone(), *relation);
        match left.quantity() {
            _ if !inequality.has(Feature::Quantity) => Ground::Proof,
            Some(_) => Ground::Sides(Box::new(Sides { left: measured, relation, right: number })),
            None => Ground::Sides(Box::new(Sides { left: number, relation, right: measured })),
        }
    }

    /// The verdict, if the claim is made of inequalities about large networks and branching settles them.
    pub(super) fn by_branching(&self, digits: u32) -> Option<Result<Fact, Trouble>> {
        let prepare = |inequality: Expr| {
            let bound = self.as_bound(&inequality)?;
            let branching = Branching::new(&bound.quantity).filter(Branching::is_best_for_bounds)?;
            Some((inequality, bound, branching))
        };
        let parts = Some(self.statement.conjuncts())
            .filter(|_| self.statement.size() >= Branching::SHORTEST_FORMULA && self.free_symbols().is_empty())?;
        let parts: Vec<_> = parts.into_iter().map(prepare).collect::<Option<_>>()?;
        let (mut hints, mut ground, steps) = (Hints::default(), Ground::Proof, *PROVING_STEPS.end());
        for (inequality, bound, branching) in parts {
            let aim = Goal::Beside(bound.number.enclosure.clone());
            let found = Measured::relaxed(budget::at_most(budget::left() / 4 * 3, || branching.run(&aim)), false);
            hints.measured.push((bound.quantity.clone().into(), found.clone()));
            if !found.value.against(&bound.number).satisfy(bound.relation)? {
                // Without a value everywhere the claim is at fault, which the other methods report.
                let fact = self.refuted_by_bound(&inequality, &bound, &found, digits).filter(|_| self.is_total())?;
                return Some(Ok(with_proof(self, fact, hints.measured, steps)));
            }
            ground = self.ground(&inequality, &bound, &found);
        }
        let proof = budget::separately(steps, || prove(&self.obligation(), CELL_BY_CELL, &hints)).0?;
        let mut fact = self.proved_by(proof, steps);
        fact.iter_mut().for_each(|fact| fact.ground = ground.clone());
        Some(fact)
    }

    fn is_total(&self) -> bool {
        let whole = self.whole();
        if !whole.has(Feature::Quantity) {
            return check_defined(&whole, &self.over).is_ok();
        }
        whole.parts().iter().filter_map(Expr::quantity).all(|own| check_defined(&own.body, &own.over).is_ok())
    }
}
