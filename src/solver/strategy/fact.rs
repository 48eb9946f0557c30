//! A verdict with what it rests on. There is none without a theorem or the name of a trusted method.

use super::basis::Basis;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Point};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Method};
use crate::solver::quantity::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Proved,
    Undecided,
    Refuted,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["proved", "undecided", "refuted"][self as usize]
    }

    pub fn opposite(self) -> Self {
        [Self::Refuted, Self::Undecided, Self::Proved][self as usize]
    }
}

/// Two numbers, and the relation that was claimed of them.
#[derive(Clone, Debug)]
pub struct Sides {
    pub left: Value,
    pub relation: Signs,
    pub right: Value,
}

/// What can be said of a verdict in one sentence.
#[derive(Clone, Debug)]
pub enum Ground {
    /// No more than its proof, or its witness.
    Proof,
    /// Its two sides are numbers, or these are their values at the witness.
    Sides(Box<Sides>),
    /// It follows from earlier steps of the lecture.
    Steps,
    /// No verdict was reached, though so many sample points agree with it.
    Open { reason: Stop, agreeing: usize, claim: Option<Box<Claim>> },
}

/// A judged statement.
#[derive(Clone, Debug)]
pub struct Fact {
    verdict: Verdict,
    basis: Basis,
    pub ground: Ground,
    pub witness: Vec<Point>,
    /// For a refuted statement with parameters, the values for which it does hold.
    pub holds_when: Option<Expr>,
}

impl Fact {
    /// The basis must be that of the statement, or of its failure if it is refuted.
    pub(super) fn new(verdict: Verdict, basis: Basis, ground: Ground) -> Self {
        Self { verdict, basis, ground, witness: Vec::new(), holds_when: None }
    }

    /// A verdict that is taken at a method's word.
    pub fn trusting(method: Method, verdict: Verdict, ground: Ground) -> Self {
        Self::new(
            verdict,
            if verdict == Verdict::Undecided { Basis::default() } else { Basis::trusting(method) },
            ground,
        )
    }

    /// Anyone may leave a statement undecided.
    pub fn open(reason: Stop) -> Self {
        Self::new(Verdict::Undecided, Basis::default(), Ground::Open { reason, agreeing: 0, claim: None })
    }

    /// Judges a relation between two numbers that a method has measured.
    pub fn compared(method: Method, left: Value, relation: Signs, right: Value) -> Self {
        let verdict = match left.against(&right).satisfy(relation) {
            Some(true) => Verdict::Proved,
            Some(false) => Verdict::Refuted,
            None => Verdict::Undecided,
        };
        Self::trusting(method, verdict, Ground::Sides(Box::new(Sides { left, relation, right })))
    }

    /// An undecided fact keeps its claim, to tell later which part of that is open.
    pub(super) fn about(mut self, judged: &Claim) -> Self {
        if let Ground::Open { claim, .. } = &mut self.ground {
            *claim = Some(Box::new(judged.clone()));
        }
        self
    }

    pub(super) fn resting_on(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    /// The same, resting on some more methods too.
    pub fn also_trusting(self, methods: impl IntoIterator<Item = Method>) -> Self {
        if self.verdict == Verdict::Undecided {
            self
        } else {
            Self { basis: self.basis.also_trusting(methods), ..self }
        }
    }

    /// The fact for a statement that is the conjunction of its instances, each at its own point.
    /// Unless they are `complete`, they can only refute it.
    pub fn of_instances(instances: Vec<(Point, Self)>, complete: bool) -> Self {
        let (count, mut basis) = (instances.len(), Basis::default());
        let worst = instances.iter().rev().max_by_key(|(_, fact)| fact.verdict).cloned();
        match worst {
            Some((point, mut fact)) if fact.verdict != Verdict::Proved => {
                if fact.witness.is_empty() && fact.verdict == Verdict::Refuted {
                    fact.witness.push(Point::new());
                }
                fact.witness.iter_mut().for_each(|witness| witness.extend(point.clone()));
                basis.add_instance(&point, fact.basis);
                Self { holds_when: None, basis, ..fact }
            }
            Some(_) if complete => {
                instances.into_iter().for_each(|(point, fact)| basis.add_instance(&point, fact.basis));
                Self::new(Verdict::Proved, basis, Ground::Proof)
            }
            _ => {
                let reason = Stop::Unsupported("a count that ranges over infinitely many values is not expanded");
                Self::new(Verdict::Undecided, basis, Ground::Open { reason, agreeing: count, claim: None })
            }
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn basis(&self) -> &Basis {
        &self.basis
    }
}
