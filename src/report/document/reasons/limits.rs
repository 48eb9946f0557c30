//! The reasons for limits, series and recursions.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::Reason;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Range, Symbol};
use crate::kernel::growth::Growth;
use crate::kernel::limit::End;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::proof::{Binomial, Chord, Classical, Context, PowerSeries, Recursion, Remainder, Series, Terms};
use crate::notation::{Names, Shape};
use crate::report::document::numbers::Style;

/// The most parts of a function whose leading terms are shown.
const MOST_PARTS: usize = 4;
const MOST_DERIVATIVES: usize = 6;
/// The fewest digits of the numbers that are added to bound a series.
const SUM_DIGITS: u32 = 7;

/// Whether a sum is far smaller than one of its terms.
fn cancels(growth: &Growth<'_>, part: &Expr) -> bool {
    let (Node::Sum(terms), Ok((_, scale))) = (part.node(), growth.leading_term(part)) else { return false };
    terms.iter().any(|term| growth.limit(&(term / &scale)).is_ok_and(|limit| limit.has(Feature::Infinity)))
}

/// Whether a leading term is a product of different scales, such as a power and a logarithm.
fn competes(growth: &Growth<'_>, part: &Expr) -> bool {
    growth.leading_term(part).is_ok_and(|(_, scale)| matches!(scale.node(), Node::Product(_)))
}

/// What to show of a part: a sum or a function value itself, and the logarithm of a power like `t^t`.
fn telling(growth: &Growth<'_>, part: Expr) -> Vec<Expr> {
    match part.node() {
        Node::Power(base, exponent) if [base, exponent].iter().all(|side| side.uses(growth.variable())) => {
            let logarithm = base.apply(Function::Ln);
            vec![logarithm.clone(), exponent * &logarithm]
        }
        Node::Sum(_) | Node::Apply(..) if part.uses(growth.variable()) => vec![part],
        _ => Vec::new(),
    }
}

/// A function with `a + b`, where one of those is a square root, written as `(a² − b²)/(a − b)`.
fn by_conjugate(function: &Expr, x: &Symbol) -> Option<Expr> {
    let is_root =
        |part: &Expr| part.uses(x) && matches!(part.node(), Node::Power(_, power) if *power == Expr::ratio(1, 2));
    let (sum, a, b) = function.parts().into_iter().find_map(|part| match part.node() {
        Node::Sum(terms)
            if let [a, b] = terms.as_slice()
                && terms.iter().any(is_root) =>
        {
            Some((part.clone(), a.clone(), b.clone()))
        }
        _ => None,
    })?;
    let above = Context::default().form(&(&a.square() - &b.square())).ok()?.reduced().pretty();
    Some(function.replacing(&sum, &(&above / &(&a - &b))))
}

/// A numerator and a denominator, with no cancelling.
fn as_fraction(expr: &Expr) -> [Expr; 2] {
    match expr.node() {
        Node::Power(base, power) if power.number().is_some_and(Rational::is_negative) => [1.into(), base.pow(&-power)],
        Node::Product(factors) => {
            let (above, below): (Vec<_>, Vec<_>) = factors.iter().map(|factor| as_fraction(factor).into()).unzip();
            [above, below].map(Expr::product)
        }
        Node::Sum(terms) if terms.iter().any(|term| !as_fraction(term)[1].is_constant()) => {
            let add = |[a, b]: [Expr; 2], [c, d]: [Expr; 2]| [&(&a * &d) + &(&c * &b), &b * &d];
            terms.iter().map(as_fraction).reduce(add).expect("a sum has terms")
        }
        _ => [expr.clone(), 1.into()],
    }
}

impl Reason<'_> {
    /// `what → value`
    pub(super) fn tending(&self, what: &str, value: &Expr) -> String {
        format!("{what} {} {}", if self.style.tex { r"\to" } else { "->" }, self.unfolded(value))
    }

    /// What an expression tends to, is like, or is smaller than.
    fn leading_term(&self, growth: &Growth<'_>, part: &Expr, name: &Symbol) -> Option<String> {
        let ((factor, scale), named) =
            (growth.leading_term(part).ok()?, |own: &Expr| own.with(growth.variable(), &name.into()));
        let (scale, written) = (named(&scale), self.unfolded(&named(part)));
        let leading = &factor.reduced().pretty() * &scale;
        Some(match (scale.is(1), factor.is_zero()) {
            (true, _) => self.tending(&written, &factor.reduced().pretty()),
            (_, true) if let Ok(limit) = growth.limit(part) => self.tending(&written, &limit),
            (_, true)
                if let range = Context::default().enclose(part)
                    && range.ends().is_some() =>
            {
                format!("{written} {} {}", if self.style.tex { r"\in" } else { "in" }, self.interval(&range))
            }
            (_, true) => format!("{written} = o({})", self.unfolded(&scale)),
            // A product of scales is its own leading term, and what is to be seen is which of them wins.
            _ if self.unfolded(&leading) == written => {
                self.tending(&written, &growth.limit(part).ok().filter(|_| competes(growth, part))?)
            }
            _ => format!("{written} {} {}", if self.style.tex { r"\sim" } else { "~" }, self.unfolded(&leading)),
        })
    }

    /// The leading terms of a function's sums and function values, and last its own.
    fn leading_terms(&self, growth: &Growth<'_>, function: &Expr, name: &Symbol) -> Vec<String> {
        let parts =
            function.parts().into_iter().flat_map(|part| telling(growth, part)).chain([function.clone()]).unique();
        parts
            .filter_map(|part| self.leading_term(growth, &part, name))
            .collect_vec()
            .into_iter()
            .tail(MOST_PARTS)
            .collect()
    }

    /// The quotients of derivatives that L'Hôpital's rule leads through, until a smooth one has a value at the point.
    fn derivatives(&self, function: &Expr, x: &Symbol, at: &Expr) -> Option<Vec<[Expr; 2]>> {
        let mut quotients = vec![as_fraction(function)];
        let general = Context::default();
        let slope = |part: &Expr| {
            let raw = part.derivative(x);
            general
                .form(&raw)
                .map(|form| form.reduced().pretty())
                .ok()
                .filter(|own| own.size() < raw.size())
                .unwrap_or(raw)
        };
        while quotients.len() <= MOST_DERIVATIVES && self.context.is_smooth(function, std::slice::from_ref(x)) {
            let parts = quotients.last()?;
            let values = parts.each_ref().map(|part| part.with(x, at));
            if self.context.is_real(&values[0]) && self.context.holds(&values[1].has_sign(Signs::NONZERO)) {
                return Some(quotients);
            }
            if !values.iter().all(|value| self.context.are_equal(value, &0.into())) {
                break;
            }
            quotients.push(parts.each_ref().map(slope));
        }
        None
    }

    /// A limit at a point that needs no leading terms.
    fn limit_by_derivatives(&self, function: &Expr, x: &Symbol, at: &Expr) -> Option<Data> {
        let quotients = self.derivatives(function, x, at)?;
        let written = |[top, bottom]: &[Expr; 2]| {
            let [top, bottom] = [top, bottom].map(|part| Names::default().with_decimals().term(part));
            self.style.term(&Shape::Quotient(top.into(), bottom.into()).into())
        };
        let [top, bottom] = quotients.last()?.each_ref().map(|part| self.plain(&part.with(x, at)));
        Some(json!({
        "at": self.compared(&x.into(), Signs::ZERO, at),
        "fraction": (quotients.len() > 1 && function.terms().len() > 1).then(|| written(&quotients[0])),
        "quotients": quotients[1..].iter().map(written).collect_vec(),
        "value": self.unfolded(&self.plain(&(&top / &bottom))),
        }))
    }

    pub(super) fn classical(&self, known: &Classical, weight: &Expr) -> Option<Data> {
        let x = self.quantity()?.line()?.0.clone();
        let formula =
            |known: &Classical| self.compared(&known.quantity(&x).into(), Signs::ZERO, &self.plain(&known.value()));
        let mut data = json!({ "kind": known.name(), "formula": formula(known), "weight": (!weight.is(1)).then(|| self.expr(weight)) });
        if let Classical::Zeta { m, terms: terms @ (Terms::Odd | Terms::Alternating) } = known {
            data["whole"] = formula(&Classical::Zeta { m: *m, terms: Terms::All }).into();
            data["even"] = self.expr(&Expr::from(4).pow(&(-i32::from(*m)).into())).into();
            data["is_alternating"] = matches!(terms, Terms::Alternating).into();
        }
        Some(data)
    }

    pub(super) fn limit(&self) -> Option<Data> {
        let quantity = self.quantity()?;
        let (x, ends) = quantity.approach()?;
        if let Some(data) = ends[0].at.as_ref().and_then(|at| self.limit_by_derivatives(&quantity.body, x, at)) {
            return Some(data);
        }
        let side = |end: &End| {
            let (growth, function) = Growth::of_limit(&quantity.body, x, end, &self.context);
            let conjugated = function
                .parts()
                .iter()
                .any(|part| cancels(&growth, part))
                .then(|| by_conjugate(&quantity.body, x))
                .flatten();
            let function = conjugated.as_ref().map_or(function, |own| own.with(x, &end.point(growth.variable())));
            let (limit, point) = (growth.limit(&function).ok()?, end.point(growth.variable()));
            // A variable that grows already keeps its name.
            let name = if point.symbol().is_some() { x } else { growth.variable() };
            let is_factorial = |part: &Expr| matches!(part.node(), Node::Apply(Function::Factorial, _));

            Some(json!({
                "conjugated": conjugated.map(|own| self.unfolded(&own)),
                "put": (name != x).then(|| self.compared(&x.into(), Signs::ZERO, &point)),
                "variable": self.expr(&name.into()),
                "parts": self.leading_terms(&growth, &function, name),
                "has_factorial": function.parts().iter().any(|part| is_factorial(part) && part.uses(growth.variable())),
                "competes": telling(&growth, function.clone()).iter().chain([&function]).any(|part| competes(&growth, part)),
                "cancels": function.parts().iter().any(|part| cancels(&growth, part)),
                "value": self.unfolded(&self.context.form(&limit).map_or(limit, |form| form.reduced().pretty())),
            }))
        };
        Some(json!({ "sides": ends.iter().map(side).collect::<Option<Vec<_>>>()? }))
    }

    fn power_series(&self, PowerSeries { series, argument, weight, start, term }: &PowerSeries) -> Data {
        let [x, j] = [["x", "z", "u"], ["j", "m", "l"]].map(|letters| {
            let free = letters.map(Symbol::new).into_iter().find(|letter| !term.uses(letter));
            free.unwrap_or_else(|| Symbol::new(letters[0]).fresh(|letter| term.uses(letter)))
        });
        let all = [Binding::new(&j, Range { integers: true, ..Range::starting_at(0.into()) })];
        let (sum, x) = (Measure::Sum.of(&series.term(&(&j).into(), &(&x).into()), &all), Expr::from(&x));
        json!({
            "series": format!("{} = {}", self.unfolded(&series.value(&x)), self.unfolded(&sum.into())),
            "argument": self.compared(&x, Signs::ZERO, argument),
            "weight": (!weight.is(1)).then(|| self.unfolded(weight)),
            "missing": start,
            "term": self.unfolded(term),
        })
    }

    pub(super) fn chord(&self, Chord { x, function, bend, ends }: &Chord) -> Data {
        let at_end = |end: &Expr| {
            let value = self.plain(&function.with(x, end));
            let known = self.enclosed(&value).unwrap_or_default();
            format!("{} = {} {known}", self.applied("g", 0, end), self.unfolded(&value)).trim_end().to_string()
        };
        json!({
            "function": format!("{} = {}", self.applied("g", 0, &x.into()), self.unfolded(function)),
            "bend": format!("{} = {}", self.applied("g", 2, &x.into()), self.unfolded(bend)),
            "ends": ends.each_ref().map(at_end),
        })
    }

    pub(super) fn binomial(&self, data: &Binomial) -> Option<Data> {
        let (quantity, [a, b]) = (self.quantity()?, &data.bases);
        let (i, first, _) = quantity.count()?;
        Some(json!({
            "bases": [self.unfolded(a), self.unfolded(b)],
            "factor": Some(data.polynomial(&i.into())).filter(|own| !own.is(1)).map(|own| self.unfolded(&own)),
            "derivatives": data.weights.len() > 1,
            "whole": first.is(0),
        }))
    }

    pub(super) fn series(&self, series: &Series) -> Option<Data> {
        let quantity = self.quantity()?;
        let (i, first, _) = quantity.count()?;
        let (index, one) = (Expr::from(i), Expr::from(1));
        let plain = |value: Expr| self.context.form(&value).map_or(value, |form| form.reduced().pretty());
        Some(match series {
            Series::Exact(partial, power) => {
                let (growth, far) = Growth::of_sequence(partial, i, &self.context);
                let (at, value) = (|index: &Expr| self.applied("F", 0, index), plain(growth.limit(&far).ok()?));
                let telescope = json!({
                    "function": format!("{} = {}", at(&index), self.unfolded(partial)),
                    "difference": format!("{} - {}", at(&(&index + &one)), at(&index)),
                    "limit": self.tending(&at(&index), &value),
                    "start": format!("{} = {}", at(&first), self.unfolded(&plain(partial.with(i, &first)))),
                });
                let power = power.as_deref().map(|power| self.power_series(power));
                json!({ "kind": "exact", "telescope": (power.is_none() || !partial.is(0)).then_some(telescope), "power": power })
            }
            Series::Divergent => {
                let (growth, far) = Growth::of_sequence(&quantity.body, i, &self.context);
                let (factor, scale) = growth.leading_term(&far).ok()?;
                let like = (&factor.pretty() * &scale).with(growth.variable(), &index);
                json!({ "kind": "divergent", "like": self.unfolded(&like) })
            }
            Series::Enclosed(last) => {
                let Remainder { head, scale, power, integrals } =
                    Remainder::of(&quantity, *last, &self.context).ok()?;
                let style = Style { digits: self.style.digits.max(SUM_DIGITS), ..self.style };
                json!({
                    "kind": "enclosed",
                    "last": format!("{} = {last}", self.expr(&index)),
                    "head": style.interval(&head),
                    "power": self.expr(&index.pow(&power.into())),
                    "scale": scale.exact().is_none_or(|scale| *scale != 1).then(|| style.interval(&scale)),
                    "starts": [last + 1, *last],
                    "integrals": integrals.each_ref().map(|integral| self.style.expr(integral)),
                })
            }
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
