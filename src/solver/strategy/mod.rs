//! The order in which methods are tried on a claim or a value, and the verdict that they come to.

mod bounds;
mod claim;
mod evaluate;
mod induction;
mod probe;
#[cfg(test)]
mod tests;

pub use bounds::lipschitz_bound;
pub use claim::{Claim, judge};
pub use evaluate::{Derived, Evaluation, Outcome, evaluate};
pub use probe::Probe;

use crate::kernel::expr::{Expr, Point};
use crate::kernel::number::Signs;
use crate::solver::decide::Method;
use crate::solver::quantity::{Measured, Value};
use crate::solver::stop::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Proved,
    Undecided,
    Refuted,
}

/// Two numbers, and the relation that was claimed of them.
#[derive(Clone, Debug)]
pub struct Sides {
    pub left: Value,
    pub relation: Signs,
    pub right: Value,
}

/// Why a statement has its verdict.
#[derive(Clone, Debug)]
pub enum Ground {
    /// Every point of its region was covered.
    Everywhere(Method),
    /// Its two sides are numbers, or these are their values at the witness.
    Sides(Box<Sides>),
    /// It fails at the witness, or between its two points.
    Witness,
    /// It follows from earlier steps of the lecture.
    Steps,
    /// It holds at the start, and each margin is at least `factor` times the one before.
    Induction { start: Expr, factor: Expr },
    /// No verdict was reached, though so many sample points agree with it.
    Open { reason: Stop, agreeing: usize },
}

/// A judged statement.
#[derive(Clone, Debug)]
pub struct Fact {
    pub(crate) verdict: Verdict,
    ground: Ground,
    witness: Vec<Point>,
    /// The quantities that were measured on the way.
    pub(crate) premises: Vec<(Expr, Measured)>,
    /// For a refuted statement with parameters, the values for which it does hold.
    holds_when: Option<Expr>,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["proved", "undecided", "refuted"][self as usize]
    }

    pub fn opposite(self) -> Self {
        [Self::Refuted, Self::Undecided, Self::Proved][self as usize]
    }
}

impl Fact {
    pub(crate) fn new(verdict: Verdict, ground: Ground) -> Self {
        Self { verdict, ground, witness: Vec::new(), premises: Vec::new(), holds_when: None }
    }

    /// Anyone may leave a statement undecided.
    pub fn open(reason: Stop) -> Self {
        Self::new(Verdict::Undecided, Ground::Open { reason, agreeing: 0 })
    }

    /// Judges a relation between two numbers by their enclosures and formulas.
    pub(crate) fn compared(left: Value, relation: Signs, right: Value) -> Self {
        let verdict = match left.against(&right).satisfy(relation) {
            Some(true) => Verdict::Proved,
            Some(false) => Verdict::Refuted,
            None => Verdict::Undecided,
        };
        Self::new(verdict, Ground::Sides(Box::new(Sides { left, relation, right })))
    }

    /// The fact for a statement that is the conjunction of its instances, each at its own point.
    /// Unless they are `complete`, they can only refute it.
    pub fn of_instances(instances: Vec<(Point, Self)>, complete: bool) -> Self {
        let members = instances.len();
        let worst = instances.into_iter().rev().max_by_key(|(_, fact)| fact.verdict);
        match worst {
            Some((point, mut fact)) if fact.verdict != Verdict::Proved => {
                if fact.witness.is_empty() && fact.verdict == Verdict::Refuted {
                    fact.witness.push(Point::new());
                }
                fact.witness.iter_mut().for_each(|witness| witness.extend(point.clone()));
                Self { holds_when: None, ..fact }
            }
            Some(_) if complete => {
                Self::new(Verdict::Proved, Ground::Everywhere(Method { members, ..Method::default() }))
            }
            _ => Self::new(
                Verdict::Undecided,
                Ground::Open {
                    reason: Stop::Unsupported("a count that ranges over infinitely many values is not expanded"),
                    agreeing: members,
                },
            ),
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    pub fn witness(&self) -> &[Point] {
        &self.witness
    }

    pub fn premises(&self) -> &[(Expr, Measured)] {
        &self.premises
    }

    pub fn holds_when(&self) -> Option<&Expr> {
        self.holds_when.as_ref()
    }
}
