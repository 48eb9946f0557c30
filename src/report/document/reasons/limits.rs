//! The reasons for limits, series and recursions.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::Reason;
use crate::kernel::expr::{Expr, Node};
use crate::kernel::growth::Growth;
use crate::kernel::limit::End;
use crate::kernel::number::Signs;
use crate::kernel::proof::{Recursion, Series};

/// The most parts of a function whose leading terms are shown.
const MOST_PARTS: usize = 4;

impl Reason<'_> {
    /// `what → value`
    pub(super) fn tending(&self, what: &str, value: &Expr) -> String {
        format!("{what} {} {}", if self.style.tex { r"\to" } else { "->" }, self.unfolded(value))
    }

    /// What an expression tends to, is like, or is smaller than.
    fn leading_term(&self, growth: &Growth<'_>, part: &Expr) -> Option<String> {
        let ((factor, scale), written) = (growth.leading_term(part).ok()?, self.unfolded(part));
        let leading = &factor.reduced().pretty() * &scale;
        Some(match (scale.is(1), factor.is_zero()) {
            (true, _) => self.tending(&written, &factor.reduced().pretty()),
            (_, true) if let Ok(limit) = growth.limit(part) => self.tending(&written, &limit),
            (_, true) => format!("{written} = o({})", self.unfolded(&scale)),
            _ if self.unfolded(&leading) == written => return None,
            _ => format!("{written} {} {}", if self.style.tex { r"\sim" } else { "~" }, self.unfolded(&leading)),
        })
    }

    /// The leading terms of a function's sums and function values, and last its own.
    fn leading_terms(&self, growth: &Growth<'_>, function: &Expr) -> Vec<String> {
        let is_telling =
            |part: &Expr| part.uses(growth.variable()) && matches!(part.node(), Node::Sum(_) | Node::Apply(..));
        let parts = function.parts().into_iter().filter(is_telling).chain([function.clone()]).unique();
        parts.filter_map(|part| self.leading_term(growth, &part)).collect_vec().into_iter().tail(MOST_PARTS).collect()
    }

    pub(super) fn limit(&self) -> Option<Data> {
        let quantity = self.quantity()?;
        let (x, ends) = quantity.approach()?;
        let side = |end: &End| {
            let (growth, function) = Growth::of_function(&quantity.body, x, end, &self.context);
            Some(json!({
                "put": self.compared(&x.into(), Signs::ZERO, &end.point(growth.variable())),
                "variable": self.expr(&growth.variable().into()),
                "parts": self.leading_terms(&growth, &function),
                "value": self.unfolded(&growth.limit(&function).ok()?),
            }))
        };
        Some(json!({ "sides": ends.iter().map(side).collect::<Option<Vec<_>>>()? }))
    }

    pub(super) fn series(&self, series: &Series) -> Option<Data> {
        let quantity = self.quantity()?;
        let (i, first, _) = quantity.count()?;
        let (index, one) = (Expr::from(i), Expr::from(1));
        let plain = |value: Expr| self.context.form(&value).map_or(value, |form| form.reduced().pretty());
        Some(match series {
            Series::Telescoping(partial) => {
                let ((growth, far), before) = (Growth::of_sequence(partial, i, &self.context), plain(&first - &one));
                json!({
                    "kind": "telescoping",
                    "function": format!("{} = {}", self.applied("F", 0, &index), self.unfolded(partial)),
                    "difference": format!("{} - {}", self.applied("F", 0, &index), self.applied("F", 0, &(&index - &one))),
                    "limit": self.tending(&self.applied("F", 0, &index), &plain(growth.limit(&far).ok()?)),
                    "start": format!("{} = {}", self.applied("F", 0, &before), self.unfolded(&plain(partial.with(i, &before)))),
                })
            }
            Series::Exponential(x) => {
                json!({ "kind": "exponential", "argument": self.expr(x), "first": self.unfolded(&plain(quantity.body.with(i, &first))) })
            }
            Series::Divergent => {
                let (growth, far) = Growth::of_sequence(&quantity.body, i, &self.context);
                let (factor, scale) = growth.leading_term(&far).ok()?;
                json!({ "kind": "divergent", "like": self.unfolded(&(&factor.pretty() * &scale).with(growth.variable(), &index)) })
            }
            Series::Enclosed(last) => json!({ "kind": "enclosed", "last": format!("{} = {last}", self.expr(&index)) }),
        })
    }

    pub(super) fn recursion(&self, data: &Recursion) -> Option<Data> {
        let ([base, next], n) = (data.values()?, Expr::from(&data.n));
        let start = data.put(&self.step.proof.claim.statement, &base, &data.first);
        Some(json!({
            "variable": self.expr(&n),
            "value": self.expr(&(&data.value).into()),
            "kind": data.quantity.measure.name(),
            "first": self.compared(&n, Signs::ZERO, &data.first),
            "base": self.restated(|side| data.put(side, &base, &data.first)),
            "base_line": self.line_of(|claim| claim.statement == start),
            "next": self.expr(&next),
            "line": self.line_of(|claim| !claim.over.is_empty()),
        }))
    }
}
