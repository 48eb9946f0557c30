//! Facts and measurements as the data that templates print.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::numbers::Style;
use crate::kernel::expr::{Expr, Node, Symbol};
use crate::language::syntax::Definition;
use crate::networks::layers;
use crate::notation::{Binder, Term};
use crate::solver::Stop;
use crate::solver::decide::NO_RULE;
use crate::solver::quantity::{Measured, Place, Stretch};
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
        if self.tex { Binder::tex_in_sentence(binders) } else { binders.iter().join(", ") }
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
        "outputs": shape.outputs,
            "depth": shape.depth(),
            "widths": shape.widths.iter().map(|width| self.count(width)).collect_vec(),
            "neurons": self.count(&shape.neurons()),
            "parameters": self.count(&shape.parameters()),
            "skips": shape.skips,
        })
    }

    /// Where an extremum lies, and whether the budget ended before the digits were reached.
    pub(super) fn measured(self, (quantity, Measured { notes, .. }): &(Expr, Measured)) -> Data {
        let Node::Quantity(inside) = quantity.node() else { return Data::Null };
        let place = notes.place.as_ref().map(|place| match place {
            Place::At(point) => ("at", self.point(point)),
            Place::Near(point) if point.values().all(Expr::is_constant) => ("near", self.rough_point(point)),
            Place::Towards(point) | Place::Near(point) => ("towards", self.point(point)),
        });
        let place = place.filter(|(_, point)| !point.is_empty());
        json!({
            "kind": inside.measure.name(),
            "cut_short": notes.cut_short,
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
        let (ground, detail) = match &fact.ground {
            Ground::Proof => ("proof", Data::Null),
            Ground::Sides(sides) => ("sides", self.sides(sides)),

            Ground::Steps => ("steps", Data::Null),

            Ground::Open { reason: stop, agreeing, .. } => {
                let open = fact.open_part();
                let part = json!({
                    "statement": open.statement.map(|statement| self.condition(&statement)),
                    "quantity": open.quantity.map(|quantity| self.expr(&quantity)),
                    "case": open.case.map(|case| self.condition(&case)),
                });
                let (reason, tried) = (literal(reason(stop)), *stop == NO_RULE);
                ("open", json!({ "reason": reason, "agreeing": agreeing, "tried": tried, "part": part }))
            }
        };
        json!({
            "verdict": fact.verdict().name(),
            "ground": ground,
            "detail": detail,
            "witness": fact.witness.iter().map(|point| self.point(point)).collect_vec(),
            "trusted": fact.basis().trusted().iter().map(|method| method.name()).collect_vec(),
            "holds_when": fact.holds_when.as_ref().map(|condition| self.condition(condition)),
        })
    }
}
