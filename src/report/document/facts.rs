//! Facts and measurements as the data that templates print.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::numbers::Style;
use crate::kernel::expr::{Expr, Measure, Node, Quantity, Symbol};
use crate::language::syntax::Definition;
use crate::networks::layers;
use crate::notation::{Binder, Shape, Term, yielding};
use crate::solver::Stop;
use crate::solver::decide::NO_RULE;
use crate::solver::quantity::{Contribution, Measured, Place, Stretch};
use crate::solver::strategy::{Fact, Ground, Sides};

/// A user's text, so that Markdown shows it and does nothing with it.
pub fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        // After a backslash, a bracket would start a formula.
        '(' | ')' | '[' | ']' => format!("&#{};", c as u32),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        // A mark of direction would reorder the words around it.
        _ if c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') => " ".into(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// The start of a long text, on one line.
pub fn abridged(text: &str) -> String {
    const LONGEST: usize = 200;
    let line = text.split_whitespace().join(" ");
    line.char_indices().nth(LONGEST).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

/// Why there is no verdict or no value.
pub fn reason(stop: &Stop) -> &'static str {
    match stop {
        Stop::Exhausted => "the work budget ran out; --budget raises it",
        Stop::Split(_) => "it depends on a sign that is not known",
        Stop::Unsupported(reason) => reason,
    }
}

impl Style {
    pub(super) fn symbols(self, symbols: &[Symbol]) -> String {
        symbols.iter().map(|symbol| self.expr(&symbol.into())).join(", ")
    }

    pub(super) fn binders(self, binders: &[Binder]) -> String {
        binders.iter().map(|binder| if self.tex { binder.tex() } else { binder.to_string() }).join(", ")
    }

    pub fn definition(self, definition: &Definition, sign: &str) -> String {
        let parameters = definition.parameters.iter().map(Term::name).collect_vec();
        let head =
            if parameters.is_empty() { Term::name(&definition.name) } else { Term::call(&definition.name, parameters) };
        format!("{} {sign} {}", self.term(&head), self.term(&definition.body))
    }

    pub(super) fn definitions(self, definitions: &[Definition]) -> Vec<String> {
        definitions.iter().map(|definition| self.definition(definition, ":=")).collect()
    }

    fn region(self, region: &Expr) -> Option<String> {
        (!region.is(1)).then(|| self.condition(region))
    }

    fn row(self, row: &Contribution) -> Data {
        json!({
            "region": self.region(&row.region()),
            "formula": self.term(&row.formula().term()),
            "share": row.share().map(|share| self.expr(&share)),
        })
    }

    pub(super) fn stretch(self, stretch: &Stretch) -> Data {
        json!({
            "region": self.region(&stretch.region),
            "formula": self.term(&stretch.formula.term()),
            "slope": stretch.slope.as_ref().map(|slope| self.expr(slope)),
        })
    }

    pub(super) fn shape(self, shape: &layers::Shape) -> Data {
        json!({
            "inputs": shape.inputs,
            "depth": shape.depth(),
            "widths": shape.widths.iter().map(|width| self.count(width)).collect_vec(),
            "neurons": self.count(&shape.neurons()),
            "parameters": self.count(&shape.parameters()),
            "skips": shape.skips,
        })
    }

    pub(super) fn measured(self, (quantity, Measured { value, evidence }): &(Expr, Measured)) -> Data {
        let Node::Quantity(inside) = quantity.node() else { return Data::Null };
        let short = if inside.body.size() > 24 {
            let name = if self.tex { yielding("F") } else { "F".into() };
            Quantity { body: (&Symbol::new(&name)).into(), ..(**inside).clone() }.into()
        } else {
            quantity.clone()
        };
        let shares: Option<Vec<Term>> = evidence.rows.iter().map(|row| row.share().map(|share| share.term())).collect();
        let is_additive = matches!(inside.measure, Measure::Integral | Measure::L1)
            && (2..=8).contains(&evidence.pieces)
            && evidence.rows.len() == evidence.pieces;
        let place = evidence.place.as_ref().map(|place| match place {
            Place::At(point) => ("at", self.point(point)),
            Place::Towards(point) => ("towards", self.point(point)),
            Place::Near(point) if point.values().all(Expr::is_constant) => ("near", self.rough_point(point)),
            Place::Near(point) => ("towards", self.point(point)),
        });
        let formula = value.formula.as_ref().filter(|formula| !formula.is_constant());
        let shares = shares.filter(|shares| is_additive && shares.iter().all(|share| share.to_string().len() < 24));
        let place = place.filter(|place| !place.1.is_empty());
        json!({
            "kind": inside.measure.name(),
            "name": self.term(&short.term()),
            "abridged": short != *quantity,
            "is": formula.map_or_else(|| self.value(value).is, |formula| format!("= {}", self.expr(formula))),
            "rows": evidence.rows.iter().map(|row| self.row(row)).collect_vec(),
            "sum": shares.map(|shares| self.term(&Shape::Sum(shares).into())),
            "pieces": evidence.pieces,
            "enclosed": evidence.enclosed,
            "cut_short": evidence.cut_short,
            "place": place.map(|(how, point)| json!({ "how": how, "point": point })),
        })
    }

    fn sides(self, sides: &Sides) -> Data {
        let style = self.telling_apart(&sides.left, &sides.right);
        json!({
            "left": style.value(&sides.left),
            "right": style.value(&sides.right),
            "relation": self.relation(sides.relation),
            "chain": self.against(&sides.left, &sides.right),
        })
    }

    pub(super) fn fact(self, fact: &Fact) -> Data {
        let (ground, detail) = match fact.ground() {
            Ground::Everywhere(method) => {
                let regions = method.cells.rows.iter().filter_map(|row| self.region(&row.region())).collect_vec();
                let listed = (method.members == 0 && regions.len() == method.cells.pieces && regions.len() <= 8)
                    .then_some(regions);
                (
                    "everywhere",
                    json!({
                        "members": method.members,
                        "cells": method.cells.pieces,
                        "regions": listed,
                        "cases": method.cases,
                        "enclosed": method.enclosed,
                    }),
                )
            }
            Ground::Sides(sides) => ("sides", self.sides(sides)),
            Ground::Witness => ("witness", Data::Null),
            Ground::Steps => ("steps", Data::Null),
            Ground::Induction { start, factor } => {
                ("induction", json!({ "start": self.condition(start), "factor": self.expr(factor) }))
            }
            Ground::Open { reason: stop, agreeing } => {
                ("open", json!({ "reason": literal(reason(stop)), "agreeing": agreeing, "tried": *stop == NO_RULE }))
            }
        };
        json!({
            "verdict": fact.verdict().name(),
            "ground": ground,
            "detail": detail,
            "witness": fact.witness().iter().map(|point| self.point(point)).collect_vec(),
            "premises": fact.premises().iter().map(|premise| self.measured(premise)).collect_vec(),
            "holds_when": fact.holds_when().map(|condition| self.condition(condition)),
        })
    }
}
