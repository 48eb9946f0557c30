//! Claims and quantities of piecewise-linear functions, and of some with polynomial pieces, computed cell by cell.
//!
//! There is nothing to search for: the kinks say where to cut. So the kernel does this itself, once, and keeps
//! only the total and the first few cells.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::context::Context;
use super::step::{Bounds, Checked, Step, require};
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Function, Measure, Node, Quantity, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Extended, Rational, Signs};
use crate::kernel::polyhedra::{Affine, Cell, Coverage, Leaf, Partition, Piece, count_pieces};
use crate::kernel::polynomial::Form;

/// How many cells are kept to be shown.
const MOST_ROWS: usize = 40;
const MOST_IRRATIONAL_SHARES: usize = 24;
const CURVED: Stop = Stop::Unsupported("the function is not piecewise linear on a polyhedron");
const EMPTY: Stop = Stop::Unsupported("no point of the region was found");

/// One cell: the formula of the function there, or of each side of a comparison, and its share of a quantity.
#[derive(Clone, Debug)]
pub struct Row {
    pub cell: Cell,
    pub formulas: Vec<Piece>,
    pub share: Option<Form>,
}

#[derive(Clone, Debug)]
enum Finding {
    /// The statement is true wherever it has a value.
    Holds(Expr),
    /// If the quantity has a value, it is this one.
    Equals(Quantity, Expr),
}

/// What holds at all points that meet some hypotheses. Only the computations here make one.
#[derive(Clone, Debug)]
pub struct Tiling {
    finding: Finding,
    hypotheses: Expr,
    variables: Vec<Symbol>,
    cells: usize,
    rows: Vec<Row>,
}

/// A function on the part of a polyhedron where a side condition holds.
struct Tiler<'a> {
    variables: &'a [Symbol],
    order: &'a Context,
    cell: Cell,
    given: Expr,
    cells: usize,
    rows: Vec<Row>,
}

/// The sum of some shares. Many irrational ones are left apart, since their common denominator would be huge.
fn total(shares: Vec<Form>) -> Expr {
    let is_long = shares.iter().filter(|share| share.rational().is_none() && share.is_constant()).count()
        > MOST_IRRATIONAL_SHARES;
    if is_long { Expr::sum(shares.iter().map(Form::to_expr)) } else { shares.into_iter().sum::<Form>().to_expr() }
}

impl<'a> Tiler<'a> {
    fn new(region: &Expr, variables: &'a [Symbol], order: &'a Context) -> Result<Self, Stop> {
        let (cell, given) = Cell::of(region, variables, order)?.ok_or(EMPTY)?;
        Ok(Self { variables, order, cell, given, cells: 0, rows: Vec::new() })
    }

    fn partition(&self, function: &Expr, coverage: Coverage) -> Result<Partition<'a>, Stop> {
        Partition::new(function, &self.given, self.variables, coverage, self.order)
    }

    fn record(&mut self, row: impl FnOnce() -> Row) {
        self.cells += 1;
        if self.rows.len() < MOST_ROWS {
            self.rows.push(row());
        }
    }

    fn record_share(&mut self, cell: Cell, formula: Piece, share: Option<Form>) {
        self.record(|| Row { cell, formulas: vec![formula], share });
    }

    /// The formula on a leaf as a polynomial in the variables.
    fn polynomial(&self, curved: &Expr) -> Result<Form, Stop> {
        let is_function = |part: &Expr| matches!(part.node(), Node::Apply(..)) && part.uses_any(self.variables);
        if curved.parts().iter().any(is_function) {
            return Err(CURVED);
        }
        Some(self.order.form(curved)?).filter(|form| form.is_polynomial_in(self.variables)).ok_or(CURVED)
    }

    fn affine(&self, leaf: &Leaf) -> Result<Affine, Stop> {
        match &*leaf.piece {
            _ if leaf.given.is_some() => Err(CURVED),
            Piece::Affine(affine) => Ok(affine.clone()),
            Piece::Curved(curved) => Affine::of(&self.polynomial(curved)?, self.variables).ok_or(CURVED),
        }
    }

    /// The formulas of the two sides of a comparison on a cell, if each has one there.
    fn sides_on(&self, statement: &Expr, cell: &Cell) -> Option<Vec<Piece>> {
        let Node::Compare(_, left, right) = statement.node() else { return None };
        let formula = |side: &Expr| {
            let leaves = self.partition(side, Coverage::EveryPoint).ok()?.leaves(cell).ok()?;
            leaves.into_iter().exactly_one().ok().map(|leaf| (*leaf.piece).clone())
        };
        [left, right].into_iter().map(formula).collect()
    }

    fn check(&mut self, statement: &Expr) -> Result<(), Stop> {
        self.partition(statement, Coverage::EveryPoint)?.each(&self.cell.clone(), |leaf| {
            if !leaf.piece.as_constant().is_some_and(Form::is_one) {
                return Err(Stop::Unsupported("the statement is not seen to hold on one of the cells"));
            }
            self.record(|| Row { cell: leaf.cell, formulas: Vec::new(), share: None });
            Ok(())
        })?;
        // A table that is cut short is not worth its cost.
        for index in (0..self.rows.len()).filter(|_| self.cells <= MOST_ROWS).collect_vec() {
            self.rows[index].formulas = self.sides_on(statement, &self.rows[index].cell).unwrap_or_default();
        }
        Ok(())
    }

    fn integral(&mut self, function: &Expr) -> Result<Expr, Stop> {
        let (mut shares, mut infinite, mut is_inhabited) = (Vec::new(), Signs::NONE, self.given.is(1));
        self.partition(function, Coverage::AlmostEverywhere)?.each(&self.cell.clone(), |leaf| {
            let (cell, order) = (&leaf.cell, self.order);
            is_inhabited = true;
            let share = match &*leaf.piece {
                Piece::Curved(curved) if cell.is_bounded() && leaf.given.is_none() => {
                    Some(cell.polynomial_integral(&self.polynomial(curved)?, self.variables, order)?)
                }
                _ => match self.affine(&leaf)? {
                    affine if affine.as_constant().is_some_and(Form::is_zero) => return Ok(()),
                    affine if cell.is_bounded() => Some(cell.integral(&affine, order)?),
                    affine => {
                        // On a solid cell without an end, an affine function that is not 0 has an infinite integral.
                        let signs = cell.unbounded_signs(&affine, order)?;
                        infinite = infinite | signs;
                        (signs == Signs::NONE).then(|| 0.into())
                    }
                },
            };
            shares.extend(share.clone());
            self.record_share(leaf.cell, (*leaf.piece).clone(), share);
            Ok(())
        })?;
        match infinite {
            _ if !is_inhabited => Err(EMPTY),
            Signs::NONE => Ok(total(shares)),
            Signs::POSITIVE => Ok(Extended::Infinity.into()),
            Signs::NEGATIVE => Ok(Extended::NegativeInfinity.into()),
            _ => Err(Stop::NO_VALUE),
        }
    }

    /// The larger of the best value so far and another.
    fn larger(&self, best: Option<Form>, value: Form) -> Result<Form, Stop> {
        let Some(best) = best else { return Ok(value) };
        let gain = &value - &best;
        Ok(if self.order.abs(&gain)? == gain { value } else { best })
    }

    /// The ends of a bounded interval.
    fn ends(&self, cell: &Cell) -> Result<[Form; 2], Stop> {
        let end = |outward: Form| {
            let top = cell.top(&Affine::offset(0, &0.into(), 1).scale(&outward), self.order)?;
            Ok::<_, Stop>(&top.ok_or(CURVED)?.value * &outward)
        };
        Ok([end((-1).into())?, end(1.into())?])
    }

    /// A parabola is steepest at an end. The function must not jump there.
    fn steepest_on_parabola(&self, function: &Expr, leaf: &Leaf) -> Result<Form, Stop> {
        let ([x], Piece::Curved(curved), None) = (self.variables, &*leaf.piece, &leaf.given) else {
            return Err(CURVED);
        };
        let parabola = self.polynomial(curved)?.to_expr();
        let slope = Affine::of(&self.order.form(&parabola.derivative(x))?, self.variables).ok_or(CURVED)?;
        for part in self.partition(function, Coverage::EveryPoint)?.leaves(&leaf.cell)? {
            let agrees_at = |end: &Form| {
                let [own, whole] = [&parabola, function].map(|side| side.with(x, &end.to_expr()));
                self.order.are_equal(&own, &whole)
            };
            let agrees = !part.cell.is_solid() || self.order.are_equal(&part.piece.to_expr(self.variables), &parabola);
            if !agrees || part.given.is_some() || !self.ends(&part.cell)?.iter().all(agrees_at) {
                return Err(CURVED);
            }
        }
        let mut best = None;
        for end in self.ends(&leaf.cell)? {
            best = Some(self.larger(best, self.order.abs(&slope.at(&[end]))?)?);
        }
        best.ok_or(EMPTY)
    }

    /// On a bounded interval a parabola has its extrema at the ends or at its vertex. So has its absolute value its maximum.
    fn top_of_parabola(&self, leaf: &Leaf, sign: &Form) -> Result<Form, Stop> {
        let ([x], Piece::Curved(curved), None) = (self.variables, &*leaf.piece, &leaf.given) else {
            return Err(CURVED);
        };
        let (parabola, is_absolute) = match curved.node() {
            Node::Apply(Function::Abs, inner) if sign.is_one() => (self.polynomial(inner)?.to_expr(), true),
            _ => (self.polynomial(curved)?.to_expr(), false),
        };
        let slope = Affine::of(&self.order.form(&parabola.derivative(x))?, self.variables).ok_or(CURVED)?;
        let mut places = Vec::from(self.ends(&leaf.cell)?);
        let [at_first, at_last] = [0, 1].map(|index| self.order.sign(&slope.at(&places[index..=index])));
        let (at_first, at_last) = (at_first?, at_last?);
        // A slope that changes its sign is not constant, so it has one zero.
        if at_first.is_ne() && at_first == at_last.reverse() {
            places.push(self.order.form(&-&(&slope.intercept().to_expr() / &slope.slopes()[0].to_expr()))?);
        }
        let mut best = None;
        for place in places {
            let value = self.order.form(&parabola.with(x, &place.to_expr()))?;
            best = Some(self.larger(best, if is_absolute { self.order.abs(&value)? } else { &value * sign })?);
        }
        best.ok_or(EMPTY)
    }

    /// The supremum of `sign·function`, times `sign`.
    fn extremum(&mut self, function: &Expr, sign: i32) -> Result<Expr, Stop> {
        let (mut best, mut is_unbounded, sign) = (None, false, Form::from(sign));
        self.partition(function, Coverage::EveryPoint)?.each(&self.cell.clone(), |leaf| {
            let (formula, top) = match self.affine(&leaf) {
                Ok(affine) => {
                    let top = leaf.cell.top(&affine.scale(&sign), self.order)?.map(|top| top.value);
                    (Piece::Affine(affine), top)
                }
                Err(split @ Stop::Split(_)) => return Err(split),
                Err(_) => ((*leaf.piece).clone(), Some(self.top_of_parabola(&leaf, &sign)?)),
            };
            is_unbounded |= top.is_none();
            if let Some(top) = &top {
                best = Some(self.larger(best.take(), top.clone())?);
            }
            self.record_share(leaf.cell, formula, top.map(|top| &top * &sign));
            Ok(())
        })?;
        if is_unbounded {
            return Ok(&sign.to_expr() * &Extended::Infinity.into());
        }
        Ok((&best.ok_or(EMPTY)? * &sign).to_expr())
    }

    /// On a convex region, a continuous function's constant is the largest of its cells'. One that jumps has none.
    fn lipschitz(&mut self, function: &Expr) -> Result<Expr, Stop> {
        if !self.given.is(1) || !self.cell.is_solid() {
            return Err(CURVED);
        }
        let (mut best, mut jumps) = (None, false);
        self.partition(function, Coverage::AlmostEverywhere)?.each(&self.cell.clone(), |leaf| {
            let affine = match self.affine(&leaf) {
                Err(Stop::Unsupported(_)) => {
                    let slope = self.steepest_on_parabola(function, &leaf)?;
                    best = Some(self.larger(best.take(), slope.clone())?);
                    self.record_share(leaf.cell, (*leaf.piece).clone(), Some(slope));
                    return Ok(());
                }
                affine => affine?,
            };
            if function.has(Feature::Jump) {
                // It is continuous if each cell's formula holds up to that cell's boundary.
                let agrees = function.compare(Signs::ZERO, &affine.to_expr(self.variables));
                let closure = leaf.cell.closure().meet(&self.cell, self.order)?.ok_or(EMPTY)?;
                for part in self.partition(&agrees, Coverage::EveryPoint)?.leaves(&closure)? {
                    jumps |= part.piece.as_constant().ok_or(CURVED)?.is_zero();
                }
            }
            let slope: Form = affine.slopes().iter().map(|slope| self.order.abs(slope)).sum::<Result<_, _>>()?;
            best = Some(self.larger(best.take(), slope.clone())?);
            self.record_share(leaf.cell, Piece::Affine(affine), Some(slope));
            Ok(())
        })?;
        Ok(if jumps { Extended::Infinity.into() } else { best.ok_or(EMPTY)?.to_expr() })
    }

    fn pieces(&mut self, function: &Expr) -> Result<Expr, Stop> {
        // A null set on which the function differs, or which the region leaves out, still parts two pieces.
        let is_whole = !function.has(Feature::Jump) && self.given.is(1);
        let coverage = if is_whole { Coverage::AlmostEverywhere } else { Coverage::EveryPoint };
        let leaves = self.partition(function, coverage)?.leaves(&self.cell)?;
        if leaves.is_empty() && !self.given.is(1) {
            return Err(EMPTY);
        }
        let with_formula = |leaf: Leaf| Ok::<_, Stop>((self.affine(&leaf)?.map(Form::reduced), leaf.cell));
        let mut solid: Vec<(Affine, Cell)> = leaves.into_iter().map(with_formula).try_collect()?;
        solid.retain(|(_, cell)| cell.is_solid());
        let holds_on = |formula: &Affine, wall: &Cell| {
            if is_whole {
                return Ok(vec![wall.clone()]);
            }
            let agrees = function.compare(Signs::ZERO, &formula.to_expr(self.variables));
            let mut parts = Vec::new();
            for leaf in self.partition(&agrees, Coverage::EveryPoint)?.leaves(wall)? {
                let truth = leaf.piece.as_constant().filter(|_| leaf.given.is_none()).ok_or(CURVED)?;
                parts.extend(truth.is_one().then(|| leaf.cell.clone()));
            }
            Ok(parts)
        };
        let roots = count_pieces(&solid, self.order, &holds_on)?;
        let mut numbers = BTreeMap::new();
        for ((formula, cell), root) in solid.into_iter().zip(roots) {
            let next = numbers.len() + 1;
            let number = Rational::from(*numbers.entry(root).or_insert(next));
            self.record_share(cell, Piece::Affine(formula), Some(number.into()));
        }
        Ok(Rational::from(numbers.len()).into())
    }

    fn finish(self, finding: Finding, hypotheses: Expr) -> Tiling {
        Tiling { finding, hypotheses, variables: self.variables.to_vec(), cells: self.cells, rows: self.rows }
    }
}

impl Tiling {
    /// That a statement holds for all values of its symbols that meet the hypotheses.
    pub fn of_statement(statement: &Expr, hypotheses: &Expr) -> Result<Self, Stop> {
        let (whole, nothing) = (hypotheses.implies(statement), Context::default());
        if whole.has(Feature::Quantity) || whole.has(Feature::Infinity) {
            return Err(CURVED);
        }
        let variables = statement.symbols().iter().merge(hypotheses.symbols()).dedup().cloned().collect_vec();
        let mut tiler = Tiler::new(hypotheses, &variables, &nothing)?;
        tiler.check(statement)?;
        Ok(tiler.finish(Finding::Holds(statement.clone()), hypotheses.clone()))
    }

    /// The value of a quantity, for all values of its parameters in a context. `Stop::Split` names a sign that it needs.
    pub fn of_quantity(quantity: &Quantity, context: &Context) -> Result<Self, Stop> {
        let (quantity, variables) = (quantity.without_norm(), quantity.variables());
        let is_nested = quantity.parts().any(|part| part.has(Feature::Quantity) || part.has(Feature::Infinity));
        if is_nested || quantity.over.iter().any(|binding| binding.region.is_discrete() || binding.is_circular()) {
            return Err(CURVED);
        }
        let order = context.without(&variables);
        let mut tiler = Tiler::new(&quantity.region(), &variables, &order)?;
        let value = match quantity.measure {
            Measure::Integral => tiler.integral(&quantity.body),
            Measure::Sup => tiler.extremum(&quantity.body, 1),
            Measure::Inf => tiler.extremum(&quantity.body, -1),
            Measure::Lipschitz => tiler.lipschitz(&quantity.body),
            Measure::Pieces => tiler.pieces(&quantity.body),
            _ => Err(CURVED),
        }?;
        Ok(tiler.finish(Finding::Equals(quantity, value), Expr::all(order.facts().iter().cloned())))
    }

    /// The quantity, with a norm written by an absolute value, and its value.
    pub fn measured(&self) -> Option<(&Quantity, &Expr)> {
        if let Finding::Equals(quantity, value) = &self.finding { Some((quantity, value)) } else { None }
    }

    pub fn hypotheses(&self) -> &Expr {
        &self.hypotheses
    }

    pub fn variables(&self) -> &[Symbol] {
        &self.variables
    }

    /// How many cells there are. An integral leaves out those on which its function is 0.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The first cells.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// What holds on each cell of a partition holds on the whole, and a quantity is put together from its shares.
    pub(super) fn gives(&self, step: &Step<'_>) -> Checked {
        step.needs(&self.hypotheses, "the cells were cut under other hypotheses")?;
        match &self.finding {
            Finding::Holds(statement) => {
                require(step.conclusion == statement, "the cells are for another statement")?;
                require(step.context.is_real(statement), "a side may have no value")
            }
            Finding::Equals(measured, value) => {
                let quantity = step.quantity()?;
                require(quantity.without_norm() == *measured, "the cells are for another quantity")?;
                step.on_region(&quantity)?;
                step.concludes_bounds(&quantity, &Bounds::exactly(value.clone()))
            }
        }
    }
}
