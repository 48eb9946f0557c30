//! The table of pieces, for a step that works cell by cell.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::{MOST_SUMMANDS, Reason, without_consequences};
use crate::kernel::expr::{Expr, Feature, Function, Measure, Node, Point, Quantity, Symbol};
use crate::kernel::polyhedra::{Cell, Piece};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Context, Row, Tiling};
use crate::notation::{Shape, Term};
use crate::solver::region::describe;

/// A table with more rows is folded.
const MOST_OPEN_ROWS: usize = 12;
/// Shares of this many characters are not added up in writing.
const LONGEST_SHARE: usize = 24;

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

/// A point at which the function takes its extremum on a piece.
fn place_of_extremum(row: &Row, variables: &[Symbol], order: &Context) -> Option<Point> {
    let (piece, share) = (row.formulas.first()?, row.share.as_ref()?.to_expr());
    let formula = piece.to_expr(variables);
    let vertex = match (variables, piece) {
        // The ends of a straight piece are plain to see.
        ([_], Piece::Affine(_)) => return None,
        ([x], Piece::Curved(_)) => vertex_of(&formula, x, order),
        _ => None,
    };
    let corners = row.cell.vertices().map(|vertex| vertex.iter().map(Form::pretty).collect_vec());
    let mut points = corners.chain(vertex.map(|at| vec![at])).map(|at| variables.iter().cloned().zip(at).collect());
    points.find(|at| order.are_equal(&formula.at(at), &share))
}

fn is_extremum(tiling: &Tiling) -> bool {
    tiling.measured().is_some_and(|(quantity, _)| matches!(quantity.measure, Measure::Sup | Measure::Inf))
}

/// The shares of the rows as one sum, if that is short.
fn sum_of_shares(rows: &[&Row]) -> Option<Term> {
    let share = |row: &&Row| Some(row.share.as_ref()?.reduced().pretty().term());
    let shares: Vec<Term> = rows.iter().map(share).collect::<Option<_>>()?;
    shares.iter().all(|share| share.to_string().len() < LONGEST_SHARE).then(|| Shape::Sum(shares).into())
}

/// What the hypotheses say of the parameters, and so of the order in which the pieces lie.
fn about_parameters(tiling: &Tiling) -> Option<Expr> {
    let facts =
        tiling.hypotheses().conjuncts().into_iter().filter(|fact| !fact.is_constant() && !fact.states_wholeness());
    Some(Expr::all(without_consequences(facts.collect()))).filter(|facts| !facts.is(1))
}

fn tidy(expr: Expr, order: &Context) -> Expr {
    order.form(&expr).map_or(expr, |form| form.reduced().pretty())
}

impl Reason<'_> {
    fn row(&self, row: &Row, tiling: &Tiling, order: &Context, quantity: Option<&Quantity>) -> Data {
        let variables = tiling.variables();
        // These quantities do not depend on the ends of a piece, at which a function that jumps has another formula.
        let ignores_ends = !is_extremum(tiling) && quantity.is_some_and(|quantity| quantity.body.has(Feature::Jump));
        let cell = if ignores_ends { &row.cell.interior() } else { &row.cell };
        let region = describe(cell, variables, order);
        let place = is_extremum(tiling).then(|| place_of_extremum(row, variables, order)).flatten();
        let formula = |piece: &Piece| self.style.term(&tidy(piece.to_expr(variables), order).term());
        json!({
            "region": (!region.is(1)).then(|| self.style.condition(&region)),
            "place": place.map(|at| self.point(&at)),
            "formulas": row.formulas.iter().map(formula).collect_vec(),
            "share": row.share.as_ref().map(|share| self.style.expr(&share.reduced().pretty())),
        })
    }

    pub(super) fn pieces(&self, tiling: &Tiling) -> Data {
        let quantity = self.quantity().filter(|_| tiling.measured().is_some());
        let quantity = quantity.as_ref();
        let order =
            if quantity.is_some() { Context::default().assuming(tiling.hypotheses()) } else { Context::default() };
        let listed = from_left_to_right(tiling.rows(), &order);
        let rows = listed.iter().map(|row| self.row(row, tiling, &order, quantity)).collect_vec();
        let sum = (2..=MOST_SUMMANDS).contains(&tiling.cells()).then(|| sum_of_shares(&listed)).flatten();
        let moves = |row: &&Row| row.cell.vertices().flatten().any(|coordinate| !coordinate.is_constant());
        let is_flat = |quantity: &Quantity| {
            Cell::of(&quantity.region(), tiling.variables(), &order)
                .is_ok_and(|cell| cell.is_some_and(|(cell, _)| !cell.is_solid()))
        };
        let value = tiling.measured().map(|(_, value)| value);
        let written =
            |value: &Expr| if value.extended().is_some() { value.clone() } else { tidy(value.clone(), &order) };
        json!({
            "kind": quantity.map_or("claim", |quantity| quantity.measure.name()),
            "cells": tiling.cells(),
            "are_apart": value.and_then(Expr::number).is_some_and(|count| *count == tiling.cells()),
            "is_flat": tiling.cells() == 0 && quantity.is_some_and(is_flat),
            "pieces_move": listed.iter().any(moves),
            "is_comparison": self.sides().is_some(),
            "has_places": rows.iter().any(|row| row["place"].is_string()),
            "has_one_input": quantity.is_some_and(|quantity| quantity.over.len() == 1),
            "parabolas": is_extremum(tiling) && listed.iter().any(|row| matches!(row.formulas[..], [Piece::Curved(_)])),
            "has_formulas": listed.iter().all(|row| !row.formulas.is_empty()),
            "folded": rows.len() > MOST_OPEN_ROWS,
            "rows": rows,
            "sum": sum.map(|sum| self.style.term(&sum)),
            "value": value.map(|value| self.style.expr(&written(value))),
            "infinite": value.and_then(Expr::extended).is_some_and(|value| value.finite().is_none()),
            "order": quantity.and_then(|_| about_parameters(tiling)).map(|facts| self.condition(&facts)),
        })
    }
}
