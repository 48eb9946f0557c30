//! The reasons for steps that measure a quantity, or work cell by cell.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::kernel::expr::{Expr, Feature, Function, Measure, Node, Point, Quantity, Range, Symbol};
use crate::kernel::limit::End;
use crate::kernel::number::{Extended, Signs};
use crate::kernel::polyhedra::{Cell, Piece};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Antiderivative, Approach, Context, Extremum, Row, Tiling, change_and_distance};
use crate::kernel::relaxation::Relaxed;
use crate::notation::{Shape, Term};
use crate::solver::quantity::Value;
use crate::solver::region::describe;

use crate::solver::under_one_logarithm;

use super::{MOST_SUMMANDS, Reason, without_consequences};

/// A table with more rows is folded.
const MOST_OPEN_ROWS: usize = 12;

/// The pieces of a line in their order, if their ends are numbers. Any others stay as they were cut.
fn from_left_to_right<'a>(rows: &'a [Row], order: &Context) -> Vec<&'a Row> {
    let start = |row: &Row| match row.cell.extent(0, order).ok()? {
        [None, _] => Some(None),
        [Some((end, _)), _] => Some(Some((end.rational()?.clone(), row.cell.is_solid()))),
    };
    match rows.iter().map(|row| (row.cell.dimension() == 1).then(|| start(row))?).collect::<Option<Vec<_>>>() {
        Some(starts) => starts.into_iter().zip(rows).sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, row)| row).collect(),
        None => rows.iter().collect(),
    }
}

/// Where a parabola, or its absolute value, has its vertex.
fn vertex_of(formula: &Expr, x: &Symbol, order: &Context) -> Option<Expr> {
    let parabola = if let Node::Apply(Function::Abs, inner) = formula.node() { inner } else { formula };
    let slope = parabola.derivative(x);
    Some(order.form(&-&(&slope.with(x, &0.into()) / &slope.derivative(x))).ok()?.pretty())
}

impl Reason<'_> {
    pub(super) fn pieces(&self, tiling: &Tiling) -> Data {
        let (variables, quantity) = (tiling.variables(), self.quantity().filter(|_| tiling.measured().is_some()));
        let order =
            if quantity.is_some() { Context::default().assuming(tiling.hypotheses()) } else { Context::default() };
        let listed = from_left_to_right(tiling.rows(), &order);
        let pretty = |expr: Expr| order.form(&expr).map_or(expr, |form| form.reduced().pretty());
        let formula = |piece: &Piece| self.style.term(&pretty(piece.to_expr(variables)).term());
        let is_extremum =
            tiling.measured().is_some_and(|(quantity, _)| matches!(quantity.measure, Measure::Sup | Measure::Inf));
        // These quantities do not depend on the ends of a piece, at which a function that jumps has another formula.
        let ignores_ends = !is_extremum && quantity.as_ref().is_some_and(|quantity| quantity.body.has(Feature::Jump));
        let place = |row: &Row| {
            let formula = row.formulas.first().filter(|_| is_extremum)?.to_expr(variables);
            let corners = row.cell.vertices().map(|vertex| vertex.iter().map(Form::pretty).collect_vec());
            let vertex = match (variables, &row.formulas[0]) {
                // The ends of a straight piece are plain to see.
                ([_], Piece::Affine(_)) => return None,
                ([x], Piece::Curved(_)) => vertex_of(&formula, x, &order),
                _ => None,
            };
            let points = corners.chain(vertex.map(|at| vec![at])).map(|at| variables.iter().cloned().zip(at).collect());
            let share = row.share.as_ref()?.to_expr();
            points.collect_vec().iter().find(|at| order.are_equal(&formula.at(at), &share)).map(|at| self.point(at))
        };
        let rows = listed.iter().copied().map(|row| {
            let cell = if ignores_ends { &row.cell.interior() } else { &row.cell };
            let region = describe(cell, variables, &order);
            json!({
                "region": (!region.is(1)).then(|| self.style.condition(&region)),
                "place": place(row),
            "formulas": row.formulas.iter().map(formula).collect_vec(),
                "share": row.share.as_ref().map(|share| self.style.expr(&share.reduced().pretty())),
            })
        });
        let rows = rows.collect_vec();
        let shares: Option<Vec<Term>> =
            listed.iter().copied().map(|row| Some(row.share.as_ref()?.reduced().pretty().term())).collect();
        let sum = shares.filter(|shares| {
            (2..=MOST_SUMMANDS).contains(&tiling.cells()) && shares.iter().all(|share| share.to_string().len() < 24)
        });
        let is_wholeness = |fact: &Expr| matches!(fact.node(), Node::Compare(_, n, _) if *fact == n.is_whole());
        let about_parameters = tiling
            .hypotheses()
            .conjuncts()
            .into_iter()
            .filter(|fact| quantity.is_some() && !fact.is_constant() && !is_wholeness(fact));
        let about_parameters =
            Some(Expr::all(without_consequences(about_parameters.collect()))).filter(|facts| !facts.is(1));
        let moves = |row: &Row| row.cell.vertices().flatten().any(|coordinate| !coordinate.is_constant());
        let is_flat = |quantity: &Quantity| {
            Cell::of(&quantity.region(), variables, &order)
                .is_ok_and(|cell| cell.is_some_and(|(cell, _)| !cell.is_solid()))
        };
        let value = tiling.measured().map(|(_, value)| value);
        let tidy = |value: &Expr| if value.extended().is_some() { value.clone() } else { pretty(value.clone()) };
        json!({
            "kind": quantity.as_ref().map_or("claim", |quantity| quantity.measure.name()),
            "cells": tiling.cells(),
        "are_apart": value.and_then(Expr::number).is_some_and(|count| *count == tiling.cells()),
        "is_flat": tiling.cells() == 0 && quantity.as_ref().is_some_and(is_flat),
        "pieces_move": listed.iter().copied().any(moves),
        "is_comparison": self.sides().is_some(),
        "has_places": rows.iter().any(|row| row["place"].is_string()),
            "has_one_input": quantity.as_ref().is_some_and(|quantity| quantity.over.len() == 1),
            "parabolas": is_extremum && listed.iter().copied().any(|row| matches!(row.formulas[..], [Piece::Curved(_)])),
            "has_formulas": listed.iter().copied().all(|row| !row.formulas.is_empty()),
            "folded": rows.len() > MOST_OPEN_ROWS,
            "rows": rows,
            "sum": sum.map(|shares| self.style.term(&Shape::Sum(shares).into())),
            "value": value.map(|value| self.style.expr(&tidy(value))),
            "infinite": value.and_then(Expr::extended).is_some_and(|value| value.finite().is_none()),
            "order": about_parameters.map(|facts| self.condition(&facts)),
        })
    }

    pub(super) fn antiderivative(&self, Antiderivative { primitive, ends }: &Antiderivative) -> Option<Data> {
        let quantity = self.quantity()?;
        let ((x, range), variable) = (quantity.line()?, Expr::from(quantity.line()?.0));
        let end = |((at, value), infinity): ((Option<Expr>, &Expr), i32)| {
            let is_limit = at.as_ref().is_none_or(|at| !self.context.is_real(&primitive.with(x, at)));
            let place = at.unwrap_or_else(|| &Expr::from(infinity) * &Extended::Infinity.into());
            let at = if is_limit { self.expr(&place) } else { self.applied("F", 0, &place) };
            json!({ "limit": is_limit, "at": at, "value": self.expr(value) })
        };
        let value = self.context.form(&(&ends[1] - &ends[0])).ok();
        let change =
            Shape::Sum(vec![self.names.term(&ends[1]), Shape::Negation(self.names.term(&ends[0]).into()).into()]);
        Some(json!({
            "function": format!("{} = {}", self.applied("F", 0, &variable), self.unfolded(primitive)),
            "slope": format!("{} = {}", self.applied("F", 1, &variable), self.unfolded(&quantity.operand())),
            "ends": range.limits().into_iter().zip(ends).zip([-1, 1]).map(end).collect_vec(),
            "change": if ends[0].is(0) { self.expr(&ends[1]) } else { self.style.term(&change.into()) },
            "merged": under_one_logarithm(primitive).map(|product| self.unfolded(&self.plain(&product).apply(Function::Ln))),
            "value": value.filter(|_| !ends[0].is(0)).map(|value| self.expr(&value.reduced().pretty())),
        }))
    }

    pub(super) fn comparison(&self, other: &Quantity) -> Option<Data> {
        let own = self.quantity()?;
        Some(json!({
            "sum": own.measure == Measure::Sum,
            "function": (own.operand() != other.body).then(|| self.unfolded(&other.body)),
            "below": self.sides().is_some_and(|(relation, ..)| relation.within(Signs::NONPOSITIVE)),
        }))
    }

    pub(super) fn fubini(&self) -> Option<Data> {
        let quantity = self.quantity()?;
        let is_compact =
            |range: &Range| range.ends().is_some_and(|(a, b)| *range == Range::closed(a.clone(), b.clone()));
        Some(json!({
            "variable": self.expr(&(&quantity.over.last()?.symbol).into()),
            "compact": quantity.over.iter().all(|binding| binding.region.side().is_some_and(is_compact)),
        }))
    }

    pub(super) fn telescope(&self, partial: &Expr) -> Option<Data> {
        let quantity = self.quantity()?;
        let (i, range) = quantity.line()?;
        let ((first, last), index, one) = (range.ends()?, Expr::from(i), Expr::from(1));
        let before = first - &one;
        let start = self.context.form(&partial.with(i, &before)).ok()?.pretty();
        Some(json!({
            "function": format!("{} = {}", self.applied("F", 0, &index), self.unfolded(partial)),
            "difference": self.difference(&index, &(&index - &one)),
            "total": self.difference(last, &before),
            "end": last.symbol().is_none().then(|| format!("{} = {}", self.applied("F", 0, last), self.unfolded(&partial.with(i, last)))),
            "start": format!("{} = {}", self.applied("F", 0, &before), self.expr(&start)),
        }))
    }

    pub(super) fn extremum(&self, Extremum { bound, approach, value }: &Extremum) -> Option<Data> {
        let quantity = self.quantity()?;
        let (how, place) = match approach {
            Approach::At(point) => ("at", self.point(point)),
            Approach::Near(point) => ("near", self.point(point)),
            Approach::Within(over) => ("within", self.regions(over)),
            Approach::Towards(End { at, upper }) => {
                let infinity = &Expr::from(if *upper { 1 } else { -1 }) * &Extended::Infinity.into();
                let arrow = if self.style.tex { r"\to" } else { "->" };
                (
                    "towards",
                    format!(
                        "{} {arrow} {}",
                        self.expr(&quantity.line()?.0.into()),
                        self.expr(at.as_ref().unwrap_or(&infinity))
                    ),
                )
            }
        };
        let statement = &self.step.proof.claim.statement;
        let is_one_sided =
            self.sides().is_some_and(|(relation, ..)| relation != Signs::ZERO) && statement.conjuncts().len() == 1;
        // What is left to see once the bound stands for the quantity.
        let closing = self.sides().zip(bound.as_ref()).and_then(|((relation, left, right), bound)| {
            let [left, right] = [left, right].map(|side| side.replacing(&quantity.clone().into(), bound));
            let is_left = is_one_sided && !self.context.are_equal(&left, &right);
            (is_left && self.context.holds(&left.compare(relation, &right)))
                .then(|| self.compared(&left, relation, &right))
        });
        Some(json!({
            "least": quantity.measure == Measure::Inf,
            "bound": bound.as_ref().map(|bound| self.expr(bound)),
            "line": self.line_of(|claim| claim.over == quantity.over && bound.is_some()),
            "reached": bound.is_none() || !is_one_sided,
            "how": how,
            "place": place,
            "value": self.expr(value),
            "known": self.enclosed(value),
            "closing": closing,
        }))
    }

    pub(super) fn gradient(&self, slopes: &[Expr], steepest: &Quantity) -> Data {
        let slope =
            |(x, slope): (Symbol, &Expr)| json!({ "variable": self.expr(&(&x).into()), "slope": self.unfolded(slope) });
        let is_smooth =
            self.quantity().is_some_and(|quantity| self.context.is_smooth(&quantity.body, &quantity.variables()));
        json!({ "smooth": is_smooth, "slopes": steepest.variables().into_iter().zip(slopes).map(slope).collect_vec() })
    }

    pub(super) fn secant(&self, points: &[Point; 2]) -> Option<Data> {
        let function = self.quantity()?.body;
        let end = |point: &Point| {
            let value = function.at(point);
            let known = (value.is_constant() && value.number().is_none())
                .then(|| self.style.value(&Value::of(&value, self.style.digits + 6).enclosure.into()).is);
            let value = [self.expr(&value)].into_iter().chain(known).join(" ");
            json!({ "point": self.point(point), "value": value })
        };
        let slope = change_and_distance(&function, points).map(|(change, distance)| &change / &distance)?;
        let slope =
            slope.is_constant().then(|| self.style.value(&Value::of(&slope, self.style.digits + 6).enclosure.into()));
        Some(json!({ "ends": points.iter().map(end).collect_vec(), "slope": slope }))
    }

    pub(super) fn relaxation(&self, relaxed: &Relaxed) -> Data {
        let kind = relaxed.quantity().without_norm().measure.name();
        json!({ "parts": relaxed.parts(), "kind": kind })
    }
}
