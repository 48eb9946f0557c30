//! Deciding whether a condition holds at every point of a region.
//!
//! The region is cut along every linear switch, which settles networks completely. What stays
//! curved on a cell goes to enclosures, and to algebra with case splits.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range, Region, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polyhedra::{Coverage, Leaf, Partition};
use crate::kernel::proof::Context;
use crate::solver::counterexample::{
    Witness, by_enclosure, crossing, first_failure, holds_at, points_in, simple_points, simple_values,
};
use crate::solver::plan::{
    CROSSING_PARTS, ENCLOSING_PARTS, EVIDENT_STEPS, FAINT_ENCLOSING_PARTS, GLANCE_STEPS, IDENTITY_PARTS,
    SIGN_CASES_PARTS, SIMPLE_POINTS_PARTS, SIMPLER_WITNESS_STEPS, UNFINISHED_PARTS, WHOLE_POINT_STEPS,
    WHOLE_RANGES_STEPS,
};
use crate::solver::quantity::Evaluator;
use crate::solver::ranges::Frame;
use crate::solver::region::{as_bindings, as_frame, as_point, describe, unroll, wave_window};
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

/// Ranges of integers with more points than this are first taken whole.
const MANY_MEMBERS: u32 = 20_000;

const MEMBER_STEPS: usize = 20;

pub const NO_RULE: Stop = Stop::Unsupported("no rule settles it, and no counterexample was found");

#[derive(Clone, Debug)]
pub enum Decision {
    Holds,
    Fails(Witness),
    Open(Stop),
}

/// Ends the search with a witness. Otherwise the first reason to leave it open is kept.
type Flow = ControlFlow<Witness>;

#[derive(Default)]
struct Search {
    open: Option<Stop>,
    /// Whether a range of integers is a side of a box, however few members it has.
    keeps_ranges: bool,
}

fn fails_at(point: Point) -> Flow {
    ControlFlow::Break(Witness { points: vec![point] })
}

/// What a goal asserts once its hypotheses are dropped.
fn conclusion(goal: &Expr) -> &Expr {
    match goal.node() {
        Node::If(_, then, otherwise) if otherwise.is(1) && !then.is(0) => conclusion(then),
        _ => goal,
    }
}

/// A goal on a convex part of a box.
struct Curved<'a> {
    goal: &'a Expr,
    /// The goal as a condition on the box, and as one on all of space.
    guarded: Expr,
    checked: Expr,
    within: &'a Assumptions,
    frame: &'a Frame,
}

/// A witness, or else whether the goal was shown to hold.
type Attempt = ControlFlow<Witness, Result<(), Stop>>;

impl Curved<'_> {
    /// Fails at the first of some points that is a counterexample. A goal with a quantity is dear to evaluate.
    fn at_points(&self, points: impl Iterator<Item = Point>, [cheap, dear]: [usize; 2]) -> Flow {
        let count = if self.goal.has(Feature::Quantity) { dear } else { cheap };
        first_failure(&self.checked, points.take(count)).map_or(ControlFlow::Continue(()), fails_at)
    }

    fn at_simple_points(&self) -> Flow {
        self.at_points(simple_points(self.frame), [40, 12])
    }

    fn by_enclosure(&self) -> Attempt {
        if self.goal.has(Feature::Quantity) {
            return ControlFlow::Continue(Err(NO_RULE));
        }
        match by_enclosure(&self.guarded, &self.checked, self.frame) {
            Decision::Holds => ControlFlow::Continue(Ok(())),
            Decision::Fails(witness) => ControlFlow::Break(witness),
            Decision::Open(stop) => ControlFlow::Continue(Err(stop)),
        }
    }

    /// Algebra, in each case of the signs that it asks for.
    fn by_cases(&self) -> Attempt {
        let is_identity = || self.within.form(conclusion(self.goal)).is_ok_and(|form| form.is_one());
        if !self.goal.has(Feature::Quantity) && budget::share(IDENTITY_PARTS, is_identity) {
            return ControlFlow::Continue(Ok(()));
        }
        let mut outcome = Ok(());
        let mut run =
            |case: &Assumptions| case.holds(&Evaluator::new(case, 12).evaluate(self.goal).map_err(Trouble::stop)?);
        self.within.explore(&mut run, &mut |case, result| {
            if result != Ok(true) && budget::left() > 0 {
                self.at_points(points_in(&case, self.frame).into_iter(), [60, 8])?;
            }
            if result != Ok(true) && outcome.is_ok() && !case.is_empty() {
                outcome = Err(result.err().unwrap_or(NO_RULE));
            }
            ControlFlow::Continue(())
        })?;
        ControlFlow::Continue(outcome)
    }
}

/// A witness for the unrolled problem, in the variables of the one that was asked.
fn rolled_back(witness: &Witness, unrolled: &Point, frame: &Frame) -> Witness {
    let coordinate = |symbol: &Symbol, point: &Point| unrolled.get(symbol).unwrap_or(&symbol.into()).at(point);
    let original =
        |point: &Point| frame.iter().map(|(symbol, _)| (symbol.clone(), coordinate(symbol, point))).collect();
    Witness { points: witness.points.iter().map(original).collect() }
}

/// A simple member of a range.
fn member(symbol: &Symbol, range: &Range) -> Option<Expr> {
    let middle = range.ends().map(|(lower, upper)| &(lower + upper) / &2.into());
    let inside = Binding::new(symbol, range.clone()).membership();
    let is_inside = |value: &Expr| holds_at(&inside.with(symbol, value), &Point::new()) == Some(true);
    simple_values(range).into_iter().chain(middle).find(is_inside)
}

impl Search {
    fn leave_open(&mut self, stop: Stop) -> Flow {
        self.open.get_or_insert(if budget::left() == 0 { Stop::Exhausted } else { stop });
        ControlFlow::Continue(())
    }

    /// A goal that is still curved on a convex set, which `region` describes.
    fn curved(&mut self, goal: &Expr, region: &Expr, within: &Assumptions, frame: &Frame) -> Flow {
        let memberships = as_bindings(frame).iter().map(Binding::membership).collect_vec();
        let inside = Expr::all(memberships).and(region);
        // Enclosures spend all that they may on a bound that is reached, however plain it is.
        if budget::at_most(EVIDENT_STEPS, || Context::default().assuming(&inside).holds(goal)) {
            return ControlFlow::Continue(());
        }
        let checked = inside.implies(goal);
        let part = Curved { goal, guarded: region.implies(goal), checked, within, frame };
        let is_equation = matches!(conclusion(goal).node(), Node::Compare(Signs::ZERO, ..));
        let is_bounded = frame.iter().all(|(_, range)| range.ends().is_some());

        budget::share(SIMPLE_POINTS_PARTS, || part.at_simple_points())?;
        if !is_equation && matches!(budget::at_most(GLANCE_STEPS, || part.by_enclosure())?, Ok(())) {
            return ControlFlow::Continue(());
        }
        let Err(stop) = budget::share(SIGN_CASES_PARTS, || part.by_cases())? else { return ControlFlow::Continue(()) };
        if let Some(window) = wave_window(&part.guarded, frame) {
            return self.on_frame(&part.guarded, &window);
        }
        if let Some(witness) = budget::share(CROSSING_PARTS, || crossing(&part.checked, frame)) {
            return ControlFlow::Break(witness);
        }
        let parts = if is_equation || !is_bounded { FAINT_ENCLOSING_PARTS } else { ENCLOSING_PARTS };
        match budget::share(parts, || part.by_enclosure())? {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => self.leave_open(stop),
        }
    }

    fn leaf(&mut self, leaf: &Leaf, whole: &Assumptions, frame: &Frame) -> Result<Flow, Stop> {
        let (order, variables) = (Assumptions::none(), frame.iter().map(|(symbol, _)| symbol.clone()).collect_vec());
        let region = || describe(&leaf.cell, &variables, &order);

        Ok(match leaf.piece.as_constant() {
            Some(truth) if order.sign(truth)?.is_gt() => ControlFlow::Continue(()),
            Some(_) => match budget::at_most(WHOLE_POINT_STEPS, || {
                leaf.cell.point(&frame.iter().map(|(_, range)| range.integers).collect_vec(), &order)
            }) {
                Ok(Some(point)) => fails_at(as_point(&variables, &point)),
                Ok(None) => ControlFlow::Continue(()),
                Err(_) => self.leave_open(Stop::Unsupported("it fails between the integers, and may at one of them")),
            },
            None => match whole.within(leaf.cell.clone())? {
                Some(within) => {
                    let slanted = if leaf.cell.is_box() { true.into() } else { region() };
                    self.curved(&leaf.piece.to_expr(&variables), &slanted, &within, &within.frame(&variables))
                }
                None => ControlFlow::Continue(()),
            },
        })
    }

    fn on_box(&mut self, goal: &Expr, frame: &Frame) -> Result<Flow, Stop> {
        let Some(whole) = Assumptions::of_frame(frame)? else { return Ok(ControlFlow::Continue(())) };
        // Ranges and pieces would take a quantity for a real number, and it may be infinite.
        if goal.has(Feature::Quantity) {
            return Ok(self.curved(goal, &true.into(), &whole, frame));
        }
        if !goal.is_writable() && whole.enclose(goal).signs() == Signs::POSITIVE {
            return Ok(ControlFlow::Continue(()));
        }
        let Some((cell, variables)) = whole.polyhedron() else {
            return Ok(self.curved(goal, &true.into(), &whole, frame));
        };
        let order = Assumptions::none();
        let found = Partition::new(goal, &true.into(), variables, Coverage::EveryPoint, &order)?
            .search(cell, &mut |leaf| self.leaf(&leaf, &whole, frame))?;
        Ok(found.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    }

    /// A goal on a box, all of whose symbols it uses. Floors on a side without an end are taken period by period.
    fn on_used(&mut self, goal: &Expr, frame: &Frame) -> Result<Flow, Stop> {
        // A curved goal costs far more to cut up than to try at simple points.
        if goal.has(Feature::Curve)
            && !goal.has(Feature::Quantity)
            && let Some(point) =
                budget::share(SIMPLE_POINTS_PARTS, || first_failure(goal, simple_points(frame).take(600)))
        {
            return Ok(fails_at(point));
        }
        let bounds = |(symbol, range): &(Symbol, Range)| {
            Binding::new(symbol, Range { integers: false, ..range.clone() }).membership()
        };
        let Some(unrolled) = unroll(&Expr::all(frame.iter().map(bounds)).implies(goal), frame) else {
            return self.on_box(goal, frame);
        };
        Ok(self
            .on_box(&unrolled.expr, &unrolled.frame)?
            .map_break(|witness| rolled_back(&witness, &unrolled.map, frame)))
    }

    fn on_frame(&mut self, goal: &Expr, frame: &Frame) -> Flow {
        let (used, unused): (Frame, Frame) = frame.iter().cloned().partition(|(symbol, _)| goal.uses(symbol));
        let simpler = || {
            let search = || first_failure(goal, simple_points(&used).take(60));
            budget::separately(SIMPLER_WITNESS_STEPS, search).0.map(|point| Witness { points: vec![point] })
        };
        let mut witness = match self.on_used(goal, &used) {
            Ok(ControlFlow::Continue(())) => return ControlFlow::Continue(()),
            Ok(ControlFlow::Break(witness)) if goal.has(Feature::Quantity) => witness,
            Ok(ControlFlow::Break(witness)) => simpler().unwrap_or(witness),
            Err(stop) => match simpler() {
                Some(witness) => witness,
                None => return self.leave_open(stop),
            },
        };
        for (symbol, range) in unused {
            let Some(value) = member(&symbol, &range) else { return self.leave_open(NO_RULE) };
            witness.points.iter_mut().for_each(|point| drop(point.insert(symbol.clone(), value.clone())));
        }
        ControlFlow::Break(witness)
    }

    fn over(&mut self, goal: &Expr, over: &[Binding]) -> Flow {
        if goal.is(1) {
            return ControlFlow::Continue(());
        }
        if budget::spend(MEMBER_STEPS).is_err() {
            return self.leave_open(Stop::Exhausted);
        }
        let is_closed = |binding: &Binding| binding.region.parts().iter().all(|part| part.is_constant());
        if let Some((index, values)) = over
            .iter()
            .enumerate()
            .filter(|(_, binding)| is_closed(binding))
            .filter(|(_, binding)| !self.keeps_ranges || matches!(binding.region, Region::Listed(_)))
            .find_map(|(index, binding)| Some((index, binding.region.members()?)))
        {
            let mut rest = over.to_vec();
            let symbol = rest.remove(index).symbol;
            for value in
                values.iter().take(if goal.uses(&symbol) || !rest.iter().all(is_closed) { usize::MAX } else { 1 })
            {
                let put = |binding: &Binding| Binding {
                    symbol: binding.symbol.clone(),
                    region: binding.region.map(|part| part.with(&symbol, value)),
                };
                self.over(&goal.with(&symbol, value), &rest.iter().map(put).collect_vec()).map_break(
                    |mut witness| {
                        witness.points.iter_mut().for_each(|point| drop(point.insert(symbol.clone(), value.clone())));
                        witness
                    },
                )?;
            }
            return ControlFlow::Continue(());
        }
        if over.is_empty() {
            return match holds_at(goal, &Point::new()) {
                Some(true) => ControlFlow::Continue(()),
                Some(false) => fails_at(Point::new()),
                None => self.leave_open(Stop::OVERLAP),
            };
        }
        // A region that depends on other symbols becomes a hypothesis.
        let (mut frame, mut hypotheses) = (Frame::new(), Vec::new());
        for binding in over {
            match as_frame(std::slice::from_ref(binding)) {
                Some(side) => frame.extend(side),
                None => {
                    let integers = matches!(&binding.region, Region::Range(range) if range.integers);
                    let membership = match &binding.region {
                        Region::Range(range) => {
                            Binding::new(&binding.symbol, Range { integers: false, ..range.clone() }).membership()
                        }
                        _ => binding.membership(),
                    };
                    hypotheses.push(membership.defined().and(&membership));
                    frame.push((binding.symbol.clone(), Range { integers, ..Range::default() }));
                }
            }
        }
        self.on_frame(&Expr::all(hypotheses).implies(goal), &frame)
    }
}

/// How many points the ranges of integers with known ends have together.
fn count_members(over: &[Binding]) -> Rational {
    let count = |binding: &Binding| match &binding.region {
        Region::Range(range) if range.integers => {
            let (first, last) = range.ends()?;
            Some(last.number()?.clone() - first.number()? + 1u8)
        }
        _ => None,
    };
    over.iter().filter_map(count).product()
}

/// Decides a condition that is defined at every point of the regions, which bind all its symbols.
pub fn decide(goal: &Expr, over: &[Binding]) -> Decision {
    let run = |mut search: Search| match search.over(goal, over) {
        ControlFlow::Break(witness) => Decision::Fails(witness),
        ControlFlow::Continue(()) => search.open.map_or(Decision::Holds, Decision::Open),
    };
    let count = count_members(over);
    if count > MANY_MEMBERS {
        let whole = || budget::stoppable(|| run(Search { keeps_ranges: true, ..Search::default() }));
        match budget::at_most(WHOLE_RANGES_STEPS.min(budget::left() / 2), whole) {
            Ok(Decision::Holds) => return Decision::Holds,
            Ok(Decision::Fails(witness)) if witness.points.len() == 1 => return Decision::Fails(witness),
            _ => {}
        }
        // A list that cannot be finished is only a search for a counterexample.
        let is_used = |binding: &Binding| goal.uses(&binding.symbol);
        if count * MEMBER_STEPS > budget::left() && over.iter().all(is_used) {
            return budget::share(UNFINISHED_PARTS, || run(Search::default()));
        }
    }
    run(Search::default())
}
