//! Deciding whether a condition holds at every point of a region.
//!
//! The region is cut along every linear switch, which settles networks completely. What stays
//! curved on a cell goes to enclosures, and to algebra with case splits.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range, Region};
use crate::kernel::number::{Rational, Signs};
use crate::solver::counterexample::{
    Witness, by_enclosure, crossing, first_failure, holds_at, points_in, simple_points, simple_values,
};
use crate::solver::normalize::Order;
use crate::solver::polyhedra::{Coverage, Leaf, Partition};
use crate::solver::quantity::{Contribution, Evaluator, Evidence};
use crate::solver::ranges::Frame;
use crate::solver::region::{as_bindings, as_frame, as_point, describe, unroll, wave_window};
use crate::solver::signs::Assumptions;
use crate::solver::stop::Stop;
use crate::solver::trouble::Trouble;

/// What a first look by enclosures may cost, before algebra is tried.
const GLANCE: u64 = 300_000;
/// Ranges of integers with more points than this are first taken whole, for at most so many steps.
const MANY_MEMBERS: u32 = 20_000;
const WHOLE_RANGES: u64 = 5_000_000;
const MEMBER_STEPS: usize = 20;
/// The part of the budget for members that are too many to be listed to the end.
const UNFINISHED_PARTS: u64 = 2;
pub const NO_RULE: Stop = Stop::Unsupported("no rule settles it, and no counterexample was found");

/// How a condition was shown to hold.
#[derive(Clone, Debug, Default)]
pub struct Method {
    /// The members of finite sets that were taken one by one.
    pub members: usize,
    /// The cells into which the region was cut.
    pub cells: Evidence,
    /// The cases of signs that algebra settled.
    pub cases: usize,
    /// The parts that enclosures settled.
    pub enclosed: usize,
}

#[derive(Clone, Debug)]
pub enum Decision {
    Holds(Method),
    Fails(Witness),
    Open(Stop),
}

/// Ends the search with a witness. Otherwise the first reason to leave it open is kept.
type Flow = ControlFlow<Witness>;

#[derive(Default)]
struct Search {
    method: Method,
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

impl Search {
    fn leave_open(&mut self, stop: Stop) -> Flow {
        self.open.get_or_insert(if budget::left() == 0 { Stop::Exhausted } else { stop });
        ControlFlow::Continue(())
    }

    /// Tells whether algebra shows the goal in every case.
    fn by_cases(
        &mut self,
        goal: &Expr,
        checked: &Expr,
        within: &Assumptions,
        frame: &Frame,
    ) -> ControlFlow<Witness, Result<(), Stop>> {
        let is_identity = |goal: &Expr| within.form(goal).is_ok_and(|form| form.is_one());
        if !goal.has(Feature::Quantity) && budget::share(2, || is_identity(conclusion(goal))) {
            self.method.cases += 1;
            return ControlFlow::Continue(Ok(()));
        }
        let (mut outcome, mut count) = (Ok(()), 0);
        let mut run = |case: &Assumptions| case.holds(&Evaluator::new(case, 12).evaluate(goal).map_err(Trouble::stop)?);
        within.explore(&mut run, &mut |case, result| {
            count += 1;
            if result != Ok(true) && budget::left() > 0 {
                let points = points_in(&case, frame).into_iter().take(if goal.has(Feature::Quantity) { 8 } else { 60 });
                first_failure(checked, points).map_or(ControlFlow::Continue(()), fails_at)?;
            }
            if result != Ok(true) && outcome.is_ok() && !case.is_empty() {
                outcome = Err(result.err().unwrap_or(NO_RULE));
            }
            ControlFlow::Continue(())
        })?;
        self.method.cases += if outcome.is_ok() { count } else { 0 };
        ControlFlow::Continue(outcome)
    }

    /// A goal that is still curved on a convex set, which `region` describes.
    fn curved(&mut self, goal: &Expr, region: &Expr, within: &Assumptions, frame: &Frame) -> Flow {
        let memberships = as_bindings(frame).iter().map(Binding::membership).collect_vec();
        let checked = &Expr::all(memberships).and(region).implies(goal);
        let has_quantity = goal.has(Feature::Quantity);
        let probes = simple_points(frame).take(if has_quantity { 12 } else { 40 });
        budget::share(8, || first_failure(checked, probes)).map_or(ControlFlow::Continue(()), fails_at)?;
        let guarded = &region.implies(goal);
        let enclose = |steps: u64| match (!has_quantity)
            .then(|| budget::at_most(steps, || by_enclosure(guarded, checked, frame)))
        {
            Some(Ok(Some(point))) => fails_at(point).map_continue(|()| false),
            Some(Ok(None)) => ControlFlow::Continue(true),
            _ => ControlFlow::Continue(false),
        };
        let is_equation = matches!(conclusion(goal).node(), Node::Compare(Signs::ZERO, ..));
        if !is_equation && enclose(GLANCE)? {
            self.method.enclosed += 1;
            return ControlFlow::Continue(());
        }
        let Err(stop) = budget::share(2, || self.by_cases(goal, checked, within, frame))? else {
            return ControlFlow::Continue(());
        };
        if let Some(window) = wave_window(guarded, frame) {
            return self.on_frame(guarded, &window);
        }
        budget::share(8, || crossing(checked, frame)).map_or(ControlFlow::Continue(()), ControlFlow::Break)?;
        let is_bounded = frame.iter().all(|(_, range)| range.ends().is_some());
        if enclose(budget::left() / if is_equation || !is_bounded { 40 } else { 2 })? {
            self.method.enclosed += 1;
            return ControlFlow::Continue(());
        }
        self.leave_open(stop)
    }

    fn leaf(&mut self, leaf: &Leaf, whole: &Assumptions, frame: &Frame) -> Result<Flow, Stop> {
        let (order, variables) = (Assumptions::none(), frame.iter().map(|(symbol, _)| symbol.clone()).collect_vec());
        let region = || describe(&leaf.cell, &variables, &order);
        self.method.cells.record(|| Contribution::new(leaf, &variables, &leaf.piece, None, &order));
        Ok(match leaf.piece.as_constant() {
            Some(truth) if order.sign(truth)?.is_gt() => ControlFlow::Continue(()),
            Some(_) => match budget::at_most(200_000, || {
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
            self.method.enclosed += 1;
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

    fn on_frame(&mut self, goal: &Expr, frame: &Frame) -> Flow {
        let (used, unused): (Frame, Frame) = frame.iter().cloned().partition(|(symbol, _)| goal.uses(symbol));
        let bounds = Expr::all(
            used.iter()
                .map(|(symbol, range)| Binding::new(symbol, Range { integers: false, ..range.clone() }).membership()),
        );
        // A curved goal costs far more to cut up than to try at simple points.
        let is_curved = goal.has(Feature::Curve) && !goal.has(Feature::Quantity);
        let early =
            is_curved.then(|| budget::share(8, || first_failure(goal, simple_points(&used).take(600)))).flatten();
        let flow = match unroll(&bounds.implies(goal), &used) {
            _ if let Some(point) = early => Ok(fails_at(point)),
            Some(unrolled) => self.on_box(&unrolled.expr, &unrolled.frame).map(|flow| {
                flow.map_break(|witness| {
                    let original = |point: &Point| {
                        used.iter()
                            .map(|(symbol, _)| {
                                (symbol.clone(), unrolled.map.get(symbol).unwrap_or(&symbol.into()).at(point))
                            })
                            .collect()
                    };
                    Witness { points: witness.points.iter().map(original).collect() }
                })
            }),
            None => self.on_box(goal, &used),
        };
        let simpler =
            |count: usize| budget::separately(1_000_000, || first_failure(goal, simple_points(&used).take(count))).0;
        let mut witness = match flow {
            Ok(ControlFlow::Continue(())) => return ControlFlow::Continue(()),
            Ok(ControlFlow::Break(witness)) => simpler(if goal.has(Feature::Quantity) { 0 } else { 60 })
                .map_or(witness, |point| Witness { points: vec![point] }),
            Err(stop) => match simpler(60) {
                Some(point) => Witness { points: vec![point] },
                None => return self.leave_open(stop),
            },
        };
        for (symbol, range) in unused {
            let middle = range.ends().map(|(lower, upper)| &(lower + upper) / &2.into());
            let inside = Binding::new(&symbol, range.clone()).membership();
            let is_inside = |value: &Expr| holds_at(&inside.with(&symbol, value), &Point::new()) == Some(true);
            let Some(value) = simple_values(&range).into_iter().chain(middle).find(is_inside) else {
                return self.leave_open(NO_RULE);
            };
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
                self.method.members += 1;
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
        ControlFlow::Continue(()) => search.open.map_or(Decision::Holds(search.method), Decision::Open),
    };
    let count = count_members(over);
    if count > MANY_MEMBERS {
        let whole = || budget::stoppable(|| run(Search { keeps_ranges: true, ..Search::default() }));
        match budget::at_most(WHOLE_RANGES.min(budget::left() / 2), whole) {
            Ok(Decision::Holds(method)) => return Decision::Holds(method),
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
