//! The reasons for steps that measure a quantity.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::Reason;
use crate::kernel::expr::{Expr, Function, Measure, Point, Quantity, Range, Symbol};
use crate::kernel::limit::End;
use crate::kernel::number::{Extended, Signs};
use crate::kernel::proof::{Antiderivative, Approach, Extremum, change_and_distance};
use crate::kernel::relaxation::Relaxed;
use crate::notation::Shape;
use crate::solver::quantity::Value;
use crate::solver::under_one_logarithm;

impl Reason<'_> {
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
