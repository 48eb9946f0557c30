//! A short rule for many equations on one region, as when a class answers one question.

use itertools::Itertools;

use super::{Fact, Ground, Verdict};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range, Symbol};
use crate::kernel::number::Signs;
use crate::solver::counterexample::{holds_at, simple_points};
use crate::solver::decide::Method;
use crate::solver::region::as_frame;
use crate::solver::signs::Assumptions;

const POINTS: usize = 6;
const CANDIDATES: usize = 200;
const STEPS: u64 = 30_000;

/// The `for` and `where` of some claims, and a few points that are known to meet them.
pub struct Probe {
    written: Vec<Symbol>,
    points: Vec<Point>,
}

impl Probe {
    /// `free` is the other symbols that the equations may have.
    pub fn new(over: &[Binding], given: &Expr, free: &[Symbol]) -> Self {
        let written = over.iter().map(|binding| binding.symbol.clone()).collect_vec();
        let others = free.iter().chain(given.symbols()).unique().filter(|symbol| !written.contains(symbol));
        let bindings =
            over.iter().cloned().chain(others.map(|symbol| Binding::new(symbol, Range::default()))).collect_vec();
        let inside = Expr::all(over.iter().map(Binding::membership)).and(given);
        let is_inside = |point: &Point| holds_at(&inside.defined().and(&inside), point) == Some(true);
        // On a written region, a side condition that may lack a value has to be checked at every point.
        let frame = as_frame(&bindings).filter(|_| over.is_empty() || !given.has(Feature::Partial));
        let candidates = frame.iter().flat_map(|frame| simple_points(frame).take(CANDIDATES));
        Self { written, points: budget::share(8, || candidates.filter(is_inside).take(POINTS).collect()) }
    }

    fn evaluate(&self, equation: &Expr, left: &Expr, right: &Expr) -> Option<Fact> {
        let defined = equation.defined();
        let mut points = self.points.iter().filter(|point| holds_at(&defined, point) == Some(true)).peekable();
        // The claim must speak of some point. Normal forms then hold wherever both sides have a value.
        points.peek().filter(|point| equation.symbols().iter().all(|symbol| point.contains_key(symbol)))?;
        if (self.written.is_empty() || defined.is(1))
            && Assumptions::none().form(&(left - right)).is_ok_and(|form| form.vanishes())
        {
            return Some(Fact::new(Verdict::Proved, Ground::Everywhere(Method { cases: 1, ..Method::default() })));
        }
        let witness = points.find(|point| holds_at(equation, point) == Some(false))?.clone();
        Some(Fact {
            witness: Vec::from_iter((!witness.is_empty()).then_some(witness)),
            ..Fact::new(Verdict::Refuted, Ground::Witness)
        })
    }

    /// A verdict on an equation, if a normal form or one of the points gives it.
    pub fn judge(&self, statement: &Expr) -> Option<Fact> {
        let Node::Compare(Signs::ZERO, left, right) = statement.node() else { return None };
        let is_plain = [Feature::Quantity, Feature::Infinity, Feature::Enclosed]
            .into_iter()
            .all(|feature| !statement.has(feature));
        if !is_plain {
            return None;
        }
        budget::at_most(STEPS, || budget::stoppable(|| self.evaluate(statement, left, right))).ok()?
    }
}
