//! The lines of a proof as the data that `parts/proof.md` prints: for each rule, the formulas that carry its argument.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::numbers::Style;
use super::outline::{Line, Outline, Step, is_excluded};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Point, Quantity, Symbol};
use crate::kernel::limit::End;
use crate::kernel::number::{Enclosure, Extended, Rational, Signs};
use crate::kernel::proof::{
    Antiderivative, Approach, Claim, Context, Extremum, Increasing, MeanValue, Rescaling, Rule, Subdivision, Tiling,
    amplitude_bound, known_bounds, tail_of,
};
use crate::notation::{Names, Shape, Term, yielding};
use crate::solver::outward;
use crate::solver::quantity::Value;
use crate::solver::region::{as_bindings, describe};

/// What writing out the reason for one line may cost.
const LINE_STEPS: u64 = 2_000_000;
/// A longer expression is not written out a second time, with its definitions put in.
const LONGEST_UNFOLDED: u32 = 120;
/// A table with more rows is folded.
const MOST_OPEN_ROWS: usize = 12;
const MOST_SUMMANDS: usize = 8;
/// The digits of an enclosure that only shows a sign.
const FEW_DIGITS: u32 = 3;

/// Writes the reason for one line.
struct Reason<'a> {
    style: Style,
    names: &'a Names,
    line: &'a Line<'a>,
    step: &'a Step<'a>,
    context: Context,
}

/// The law by which the value of a function is rewritten, if an expression is one.
fn law(expr: &Expr) -> Option<&'static str> {
    use Function::{Acos, Asin, Atan, Ceil, Cos, Exp, Factorial, Floor, Ln, Sin};
    Some(match expr.node() {
        Node::Apply(Function::Abs, _) => "absolute",
        _ if expr.switch().is_some() => "branch",
        Node::Apply(Floor | Ceil, _) => "floor",
        Node::Apply(Sin | Cos | Asin | Acos | Atan, _) => "trigonometry",
        Node::Apply(Ln, _) => "logarithms",
        Node::Apply(Factorial, _) => "factorials",
        Node::Apply(Exp, _) => "powers",
        Node::Apply(..) => "definition",
        Node::Power(_, exponent) if !exponent.number().is_some_and(Rational::is_integer) => "powers",
        _ => return None,
    })
}

/// The laws that lead from one expression to another: those without which the two would not be seen to be equal.
fn laws(context: &Context, from: &Expr, to: &Expr) -> Vec<&'static str> {
    let hidden = |side: &Expr, wanted: &str| {
        side.rewrite(&mut |part| {
            law(part).filter(|own| *own == wanted)?;
            let label = part.map(|child| context.form(child).map_or_else(|_| child.clone(), |form| form.to_expr()));
            Some(Expr::enclosed(label.clone(), context.enclose(&label)))
        })
    };
    let is_needed =
        |law: &&str| !context.form(&(&hidden(from, law) - &hidden(to, law))).is_ok_and(|form| form.vanishes());
    let laws = (from - to).parts().iter().filter_map(law).sorted().dedup().filter(is_needed).collect_vec();
    // Putting in a definition or a branch brings in, or drops, the functions that it is made of.
    ["definition", "branch", "absolute"]
        .into_iter()
        .find(|first| laws.contains(first))
        .map_or(laws, |first| vec![first])
}

/// Some conditions, without those that the others plainly give.
fn without_consequences(mut conditions: Vec<Expr>) -> Vec<Expr> {
    for index in (0..conditions.len()).rev() {
        let condition = conditions.remove(index);
        if !Context::default().assuming(&Expr::all(conditions.clone())).holds(&condition) {
            conditions.insert(index, condition);
        }
    }
    conditions
}

impl Reason<'_> {
    fn expr(&self, expr: &Expr) -> String {
        self.style.term(&self.names.term(expr))
    }

    /// With the user's definitions put in, unless that is long.
    fn unfolded(&self, expr: &Expr) -> String {
        if expr.size() > LONGEST_UNFOLDED {
            self.expr(expr)
        } else {
            self.style.term(&Names::default().with_decimals().term(expr))
        }
    }

    fn condition(&self, condition: &Expr) -> String {
        self.style.term(&self.names.condition(condition))
    }

    /// A comparison as it is written, also where its truth is plain.
    fn compared(&self, left: &Expr, relation: Signs, right: &Expr) -> String {
        self.style.term(&Shape::Chain(self.names.term(left).into(), vec![(relation, self.names.term(right))]).into())
    }

    fn point(&self, point: &Point) -> String {
        point.iter().map(|(symbol, value)| self.compared(&symbol.into(), Signs::ZERO, value)).join(", ")
    }

    fn regions(&self, over: &[Binding]) -> String {
        self.style.binders(&over.iter().map(|binding| self.names.binder(binding)).collect_vec())
    }

    fn interval(&self, enclosure: &Enclosure) -> String {
        Style { digits: FEW_DIGITS, ..self.style }.interval(enclosure)
    }

    /// A helper function of one argument, such as `F(x)` or `F′(x)`.
    fn applied(&self, letter: &str, primes: usize, argument: &Expr) -> String {
        let letter = if self.style.tex { yielding(&Term::name(letter).tex()) } else { letter.into() };
        let argument = self.expr(argument);
        let (open, close) =
            if self.style.tex && argument.contains(r"\frac") { (r"\left(", r"\right)") } else { ("(", ")") };
        format!("{letter}{}{open}{argument}{close}", "'".repeat(primes))
    }

    /// The statement with something put in, side by side, so that two numbers stay two numbers.
    fn restated(&self, convert: impl Fn(&Expr) -> Expr) -> String {
        match self.step.proof.claim.statement.node() {
            Node::Compare(relation, left, right) => self.compared(&convert(left), *relation, &convert(right)),
            _ => self.condition(&convert(&self.step.proof.claim.statement)),
        }
    }

    fn sides(&self) -> Option<(Signs, &Expr, &Expr)> {
        if let Node::Compare(relation, left, right) = self.step.proof.claim.statement.node() {
            Some((*relation, left, right))
        } else {
            None
        }
    }

    fn quantity(&self) -> Option<Quantity> {
        let parts = self.step.proof.claim.statement.parts();
        parts
            .iter()
            .find_map(|part| if let Node::Quantity(quantity) = part.node() { Some((**quantity).clone()) } else { None })
    }

    /// The number of the line of the last premise that fits.
    fn line_of(&self, fits: impl Fn(&Claim) -> bool) -> Option<usize> {
        let position = self.step.proof.premises.iter().rposition(|premise| fits(&premise.claim))?;
        Some(self.line.premises[position]? + 1)
    }

    fn link(&self, relation: Signs, to: String, laws: &[&str], line: Option<usize>) -> Data {
        json!({ "relation": self.style.relation(relation), "to": to, "laws": laws, "line": line })
    }

    /// A chain of equal expressions. Its ends keep the user's names, and a link of its own puts in their definitions.
    fn equalities(&self, start: &Expr, links: &[Expr], end: Option<&Expr>) -> (String, Vec<Data>) {
        let mut chain = Vec::new();
        if self.unfolded(start) != self.expr(start) {
            chain.push(self.link(Signs::ZERO, self.unfolded(start), &["definition"], None));
        }
        for (from, to) in [start]
            .into_iter()
            .chain(links)
            .chain(end)
            .tuple_windows()
            .filter(|(from, to)| self.unfolded(from) != self.unfolded(to))
        {
            chain.push(self.link(Signs::ZERO, self.unfolded(to), &laws(&self.context, from, to), None));
        }
        if let Some(end) = end.filter(|end| self.unfolded(end) != self.expr(end)) {
            chain.push(self.link(Signs::ZERO, self.expr(end), &["definition"], None));
        }
        (self.expr(start), chain)
    }

    /// The parts from whose signs that of an expression is read.
    fn signed_parts(&self, expr: &Expr, found: &mut Vec<Data>) {
        let signs = self.context.signs_of(expr);
        let is_even =
            |exponent: &Expr| exponent.number().is_some_and(|power| power.is_integer() && power.numer().is_even());
        match expr.node() {
            Node::Number(_) | Node::Pi => {}
            Node::Power(_, exponent) if is_even(exponent) && signs != Signs::POSITIVE => {
                found.push(json!({ "square": true }))
            }
            Node::Power(base, exponent) if is_even(exponent) => {
                found.push(json!({ "sign": self.compared(base, self.context.signs_of(base), &0.into()) }))
            }
            Node::Sum(parts) | Node::Product(parts)
                if self.context.signs_by_parts(expr).within(signs) && signs != Signs::ANY =>
            {
                parts.iter().for_each(|part| self.signed_parts(part, found));
            }
            Node::Power(base, exponent) if exponent.number().is_some_and(Rational::is_integer) => {
                self.signed_parts(base, found)
            }
            _ if signs == Signs::ANY => {}
            _ => {
                // A part that no hypothesis speaks of has its sign from its range.
                let range = self.context.enclose(expr);
                let is_by_range = matches!(expr.node(), Node::Sum(_))
                    && range.signs().within(signs)
                    && (expr.has(Feature::Curve) || expr.is_constant());
                let range = is_by_range.then(|| self.interval(&range));
                found.push(json!({ "sign": self.compared(expr, signs, &0.into()), "range": range }));
            }
        }
    }

    fn sign(&self, links: &[Expr]) -> Option<Data> {
        let (relation, left, right) = self.sides()?;
        let (excess, relation) =
            if relation.within(Signs::NONPOSITIVE) { (right - left, -relation) } else { (left - right, relation) };
        let ((start, mut chain), mut parts) = (self.equalities(&excess, links, None), Vec::new());
        if let Some((last, shown)) =
            chain.last_mut().zip(links.last()).filter(|(_, shown)| shown.size() <= LONGEST_UNFOLDED)
        {
            last["to"] = self.style.term(&Names::default().with_decimals().grouped(shown)).into();
        }
        self.signed_parts(links.last().unwrap_or(&excess), &mut parts);
        let (squares, signs): (Vec<_>, Vec<_>) =
            parts.into_iter().unique_by(Data::to_string).partition(|part| part["square"] == true);
        Some(
            json!({ "start": start, "chain": chain, "relation": self.style.relation(relation), "squares": !squares.is_empty(), "bare": left.is(0) || right.is(0), "signs": signs }),
        )
    }

    fn chain(&self, links: &[Expr]) -> Option<Data> {
        let link = |link: &Expr| {
            let Node::Compare(relation, from, to) = link.node() else { return None };
            let flipped = to.compare(-*relation, from);
            let line =
                self.line_of(|claim| claim.statement.conjuncts().iter().any(|part| part == link || *part == flipped));
            let laws = if *relation == Signs::ZERO {
                laws(&self.context, from, to)
            } else {
                vec![if link.is_constant() { "arithmetic" } else { "hypothesis" }]
            };
            Some(self.link(*relation, self.expr(to), &laws, line))
        };
        Some(
            json!({ "start": self.expr(self.sides()?.1), "chain": links.iter().map(link).collect::<Option<Vec<_>>>()? }),
        )
    }

    fn arithmetic(&self) -> Option<Data> {
        let (_, left, right) = self.sides()?;
        let values =
            |digits: u32| [left, right].map(|side| self.context.is_real(side).then(|| Value::of(side, digits)));
        let are_apart = |[a, b]: &[Option<Value>; 2]| {
            a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| !(&a.enclosure - &b.enclosure).signs().meets(Signs::ZERO))
        };
        let [Some(a), Some(b)] = [8, 30, 110].into_iter().map(values).find(are_apart)? else { return None };
        let style = Style { digits: 4, ..self.style }.telling_apart(&a, &b);
        let told = |(side, value): (&Expr, &Value)| {
            side.number().is_none().then(|| {
                let is =
                    value.enclosure.exact().map_or_else(|| Value::from(value.enclosure.clone()), |_| value.clone());
                format!("{} {}", self.expr(side), style.value(&is).is)
            })
        };
        let values = [(left, &a), (right, &b)].into_iter().filter_map(told).collect_vec();
        Some(json!({ "values": values }))
    }

    fn cases(&self, conditions: &[Expr]) -> Data {
        let case = |condition: &Expr| {
            let premise = self.step.proof.premises.iter().find(|premise| premise.claim.given == *condition);
            let zero = premise.and_then(|premise| {
                if let Rule::Contradiction(zero) = &premise.rule { Some(self.expr(zero)) } else { None }
            });
            let line = self.line_of(|claim| claim.given == *condition);
            json!({ "when": self.condition(condition), "line": line, "excluded": premise.is_none_or(is_excluded), "zero": zero })
        };
        json!({ "cases": conditions.iter().map(case).collect_vec() })
    }

    fn increasing(&self, Increasing { function, arguments, values }: &Increasing) -> Option<Data> {
        let (relation, left, right) = self.sides()?;
        let is_of_values = self.context.are_equal(&(left - right), &(&values[0] - &values[1]));
        let [arguments, values] = [arguments, values].map(|[a, b]| self.compared(a, relation, b));
        let is_power = matches!(function.node(), Node::Power(..));
        Some(
            json!({ "function": self.expr(function), "power": is_power, "arguments": arguments, "values": values, "forward": is_of_values }),
        )
    }

    fn mean_value(&self, data: &MeanValue) -> Data {
        let MeanValue { x, function, slope, anchor, .. } = data;
        let (variable, start) = (Expr::from(x), function.with(x, anchor));
        let value = self.context.form(&start).map_or(start.clone(), |form| form.reduced().pretty());
        let offset = self.context.compare(&variable, anchor).unwrap_or(Signs::ANY);
        let side = |(side, stretch)| {
            let over = [Binding::new(x, stretch)];
            let signs = self
                .step
                .proof
                .premises
                .iter()
                .filter(|premise| premise.claim.over == over)
                .fold(self.context.within(&over, &true.into()), |known, premise| {
                    known.assuming(&premise.claim.statement)
                })
                .compare(slope, &0.into());
            let signs = signs.unwrap_or(Signs::ANY);
            let trend = if signs == Signs::ZERO {
                "level"
            } else if signs.within(Signs::NONNEGATIVE) {
                "rises"
            } else {
                "falls"
            };
            offset.meets(side).then(|| json!({ "on": self.regions(&over), "trend": trend, "strict": !signs.meets(Signs::ZERO), "line": self.line_of(|claim| claim.over == over) }))
        };
        let relation =
            self.sides().map_or(
                Signs::ZERO,
                |(relation, ..)| if relation.within(Signs::NONPOSITIVE) { -relation } else { relation },
            );
        json!({
            "function": format!("{} = {}", self.applied("phi", 0, &variable), self.unfolded(function)),
            "slope": format!("{} = {}", self.applied("phi", 1, &variable), self.unfolded(slope)),
            "start": format!("{} = {}", self.applied("phi", 0, anchor), self.unfolded(&value)),
            "result": format!("{} {} 0", self.applied("phi", 0, &variable), self.style.relation(relation)),
            "sides": data.stretches().into_iter().filter_map(side).collect_vec(),
        })
    }

    fn tail(&self, x: &Symbol, end: &End, start: &Expr) -> Option<Data> {
        let (_, left, right) = self.sides()?;
        let (scale, power) = tail_of(&(left - right), x, end, start)?.envelope();
        let distance = end.at.as_ref().map_or_else(|| Expr::from(x).abs(), |at| (&Expr::from(x) - at).abs());
        let power = if end.at.is_some() { -power } else { power };
        let size = (!power.is_zero()).then(|| self.expr(&distance.pow(&power.into())));
        Some(json!({ "difference": self.expr(&(left - right)), "size": size, "scale": self.interval(&scale) }))
    }

    fn subdivision(&self, subdivision: &Subdivision) -> Data {
        let closest = subdivision.closest().map(|(sides, gap)| {
            let side = |((symbol, _), side): (&(Symbol, _), &Enclosure)| {
                format!(
                    "{} {}",
                    self.expr(&symbol.into()),
                    Style { digits: 6, ..self.style }.value(&outward(side, 6).into()).is
                )
            };
            json!({ "part": subdivision.frame().iter().zip(sides).map(side).join(", "), "gap": self.interval(gap) })
        });
        json!({ "box": self.regions(&as_bindings(subdivision.frame())), "parts": subdivision.parts(), "closest": closest })
    }

    fn pieces(&self, tiling: &Tiling) -> Data {
        let (variables, quantity) = (tiling.variables(), self.quantity().filter(|_| tiling.measured().is_some()));
        let order =
            if quantity.is_some() { Context::default().assuming(tiling.hypotheses()) } else { Context::default() };
        let pretty = |expr: Expr| order.form(&expr).map_or(expr, |form| form.reduced().pretty());
        let rows = tiling.rows().iter().map(|row| {
            let region = describe(&row.cell, variables, &order);
            json!({
                "region": (!region.is(1)).then(|| self.style.condition(&region)),
                "formulas": row.formulas.iter().map(|formula| self.style.term(&pretty(formula.to_expr(variables)).term())).collect_vec(),
                "share": row.share.as_ref().map(|share| self.style.expr(&share.reduced().pretty())),
            })
        });
        let rows = rows.collect_vec();
        let shares: Option<Vec<Term>> =
            tiling.rows().iter().map(|row| Some(row.share.as_ref()?.reduced().pretty().term())).collect();
        let sum = shares.filter(|shares| {
            (2..=MOST_SUMMANDS).contains(&tiling.cells()) && shares.iter().all(|share| share.to_string().len() < 24)
        });
        let about_parameters =
            tiling.hypotheses().conjuncts().into_iter().filter(|fact| quantity.is_some() && !fact.is_constant());
        let about_parameters =
            Some(Expr::all(without_consequences(about_parameters.collect()))).filter(|facts| !facts.is(1));
        json!({
            "kind": quantity.as_ref().map_or("claim", |quantity| quantity.measure.name()),
            "cells": tiling.cells(),
            "has_formulas": tiling.rows().iter().all(|row| !row.formulas.is_empty()),
            "folded": rows.len() > MOST_OPEN_ROWS,
            "rows": rows,
            "sum": sum.map(|shares| self.style.term(&Shape::Sum(shares).into())),
            "value": tiling.measured().map(|(_, value)| self.style.expr(&if value.extended().is_some() { value.clone() } else { pretty(value.clone()) })),
            "infinite": tiling.measured().is_some_and(|(_, value)| value.extended().is_some_and(|value| value.finite().is_none())),
            "order": about_parameters.map(|facts| self.condition(&facts)),
        })
    }

    fn antiderivative(&self, Antiderivative { primitive, ends }: &Antiderivative) -> Option<Data> {
        let quantity = self.quantity()?;
        let ((x, range), variable) = (quantity.line()?, Expr::from(quantity.line()?.0));
        let end = |((at, value), infinity): ((Option<Expr>, &Expr), i32)| {
            let is_limit = at.as_ref().is_none_or(|at| !self.context.is_real(&primitive.with(x, at)));
            let place = at.unwrap_or_else(|| &Expr::from(infinity) * &Extended::Infinity.into());
            let at = if is_limit { self.expr(&place) } else { self.applied("F", 0, &place) };
            json!({ "limit": is_limit, "at": at, "value": self.expr(value) })
        };
        let change =
            Shape::Sum(vec![self.names.term(&ends[1]), Shape::Negation(self.names.term(&ends[0]).into()).into()]);
        Some(json!({
            "function": format!("{} = {}", self.applied("F", 0, &variable), self.unfolded(primitive)),
            "slope": format!("{} = {}", self.applied("F", 1, &variable), self.unfolded(&quantity.operand())),
            "ends": range.limits().into_iter().zip(ends).zip([-1, 1]).map(end).collect_vec(),
            "change": self.style.term(&change.into()),
        }))
    }

    fn telescope(&self, partial: &Expr) -> Option<Data> {
        let quantity = self.quantity()?;
        let (i, range) = quantity.line()?;
        let ((first, last), index, one) = (range.ends()?, Expr::from(i), Expr::from(1));
        Some(json!({
            "function": format!("{} = {}", self.applied("F", 0, &index), self.unfolded(partial)),
            "difference": format!("{} - {}", self.applied("F", 0, &index), self.applied("F", 0, &(&index - &one))),
            "total": format!("{} - {}", self.applied("F", 0, last), self.applied("F", 0, &(first - &one))),
            "start": format!("{} = {}", self.applied("F", 0, &(first - &one)), self.expr(&self.context.form(&partial.with(i, &(first - &one))).ok()?.pretty())),
        }))
    }

    fn extremum(&self, Extremum { bound, approach, value }: &Extremum) -> Option<Data> {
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
        let known = (value.is_constant() && value.extended().is_none())
            .then(|| self.style.value(&Value::of(value, self.style.digits).enclosure.into()).is);
        Some(json!({
            "least": quantity.measure == Measure::Inf,
            "bound": bound.as_ref().map(|bound| self.expr(bound)),
            "line": self.line_of(|claim| claim.over == quantity.over && bound.is_some()),
            "reached": bound.is_none() || !is_one_sided,
            "how": how,
            "place": place,
            "value": self.expr(value),
            "known": known,
        }))
    }

    fn gradient(&self, slopes: &[Expr], steepest: &Quantity) -> Data {
        let slope =
            |(x, slope): (Symbol, &Expr)| json!({ "variable": self.expr(&(&x).into()), "slope": self.unfolded(slope) });
        let is_smooth =
            self.quantity().is_some_and(|quantity| self.context.is_smooth(&quantity.body, &quantity.variables()));
        json!({ "smooth": is_smooth, "slopes": steepest.variables().into_iter().zip(slopes).map(slope).collect_vec() })
    }

    fn secant(&self, points: &[Point; 2]) -> Option<Data> {
        let function = self.quantity()?.body;
        let value = |point: &Point| self.style.value(&Value::of(&function.at(point), self.style.digits + 6));
        let is_constant = points.iter().all(|point| function.at(point).is_constant());
        let end = |point: &Point| json!({ "point": self.point(point), "value": if is_constant { value(point).is } else { format!("= {}", self.expr(&function.at(point))) } });
        Some(json!({ "ends": points.iter().map(end).collect_vec() }))
    }

    fn data(&self) -> Option<Data> {
        Some(match &self.step.proof.rule {
            Rule::Logic | Rule::Norm | Rule::Trusted(_) => json!({}),
            Rule::Cases(conditions) => self.cases(conditions),
            Rule::Contradiction(zero) => json!({ "zero": self.expr(zero) }),
            Rule::Substitution(pairs) => {
                let put = |side: &Expr| pairs.iter().fold(side.clone(), |side, (old, new)| side.replacing(old, new));
                let values = pairs.iter().map(|(old, new)| self.compared(old, Signs::ZERO, new)).collect_vec();
                let rest = put(&self.step.proof.claim.statement);
                let known = self
                    .line_of(|claim| pairs.iter().any(|(old, new)| claim.statement == old.compare(Signs::ZERO, new)));
                json!({ "values": values, "known": known, "rest": self.restated(put), "line": self.line_of(|claim| claim.statement == rest) })
            }
            Rule::Instance(general, point) => {
                json!({ "point": self.point(point), "line": self.line_of(|claim| claim == general) })
            }
            Rule::Evaluation(over, _) => {
                let count: usize = over.iter().filter_map(|binding| Some(binding.region.members()?.len())).product();
                json!({ "sets": self.regions(over), "count": count })
            }
            Rule::Induction(n, first) => json!({
                "variable": self.expr(&n.into()),
                "first": self.compared(&n.into(), Signs::ZERO, first),
                "base": self.restated(|side| side.with(n, first)),
                "base_line": self.line_of(|claim| claim.statement == self.step.proof.claim.statement.with(n, first)),
                "line": self.line_of(|claim| !claim.over.is_empty()),
            }),
            Rule::Periodicity(x, period) => json!({ "variable": self.expr(&x.into()), "period": self.expr(period) }),
            Rule::Arithmetic => self.arithmetic().unwrap_or_else(|| json!({ "values": [] })),
            Rule::Algebra(links) => {
                let (start, chain) = self.sides().map(|(_, left, right)| self.equalities(left, links, Some(right)))?;
                json!({ "start": start, "chain": chain })
            }
            Rule::Sign(links) => self.sign(links)?,
            Rule::Chain(links) => self.chain(links)?,
            Rule::Increasing(data) => self.increasing(data)?,
            Rule::Range(value) => json!({ "bounds": self.condition(&Expr::all(known_bounds(value))) }),
            Rule::CauchySchwarz(weights, unit) => json!({
                "length": self.compared(&(&unit[0].square() + &unit[1].square()), Signs::ZERO, &1.into()),
                "bound": self.condition(&amplitude_bound(weights, unit)),
            }),
            Rule::MeanValue(data) => self.mean_value(data),
            Rule::Tail(x, end, start) => self.tail(x, end, start)?,
            Rule::Subdivision(subdivision) => self.subdivision(subdivision),
            Rule::Pieces(tiling) => self.pieces(tiling),
            Rule::Congruence(function) => json!({ "function": self.expr(function) }),
            Rule::Antiderivative(data) => self.antiderivative(data)?,
            Rule::Additivity(parts) => {
                let share = |part: &Quantity| {
                    self.context
                        .bounds(&part.clone().into())
                        .filter(|bounds| bounds.lower == bounds.upper)
                        .map(|bounds| self.names.term(&bounds.lower))
                };
                let shares: Option<Vec<Term>> = parts.iter().map(share).collect();
                let cuts = parts.iter().skip(1).filter_map(|part| part.line()?.1.limits()[0].clone());
                json!({
                    "cuts": cuts.map(|cut| self.expr(&cut)).join(", "),
                    "sum": shares.filter(|shares| (2..=MOST_SUMMANDS).contains(&shares.len())).map(|shares| self.style.term(&Shape::Sum(shares).into())),
                })
            }
            Rule::Fubini(_) => json!({ "variable": self.expr(&(&self.quantity()?.over.last()?.symbol).into()) }),
            Rule::Rescaling(data) => {
                let Rescaling { origin, rate, factor, unit } = &**data;
                let x = Expr::from(unit.line()?.0);
                json!({ "old": self.expr(&x), "new": self.expr(&(origin + &(&x / rate))), "factor": self.expr(&(factor / rate)) })
            }
            Rule::Inversion(end, _) => {
                let quantity = self.quantity()?;
                let x = quantity.line()?.0;
                json!({ "old": self.expr(&x.into()), "new": self.expr(&end.point(x)) })
            }
            Rule::Quadrature(area) => {
                let has_tail = area.patches().iter().any(|patch| patch.far().is_some());
                json!({ "panels": area.panels(), "tail": has_tail, "infinite": area.sum().ends().is_none() })
            }
            Rule::Telescope(partial) => self.telescope(partial)?,
            Rule::Extremum(data) => self.extremum(data)?,
            Rule::Gradient(slopes, steepest) => self.gradient(slopes, steepest),
            Rule::Secant(points) => self.secant(points)?,
            Rule::Lipschitz(..) | Rule::IntermediateValue(_) => json!({}),
        })
    }
}

impl Style {
    fn line(self, outline: &Outline<'_>, position: usize) -> Data {
        let (line, names) = (&outline.lines[position], &outline.names);
        let mut data = json!({
            "number": position + 1,
            "rule": line.rule(),
            "statement": self.term(&line.statement.term),
            "from": line.from().iter().map(|line| line + 1).collect_vec(),
            "abridged": line.is_abridged,
            "instances": line.step.is_none().then_some(line.premises.len()),
        });
        let Some(step) = &line.step else { return data };
        let is_used = |binding: &&Binding| {
            step.own.given.iter().chain([&step.proof.claim.statement]).any(|part| part.uses(&binding.symbol))
        };
        let given = Some(Expr::all(step.own.given.iter().cloned())).filter(|given| !given.is(1));
        data["instance"] = self.point(step.instance).into();
        data["over"] = self
            .binders(&step.own.over.iter().filter(is_used).map(|binding| names.binder(binding)).collect_vec())
            .into();
        data["given"] = json!(given.map(|given| self.term(&names.condition(&given))));
        let reason = || Reason { style: self, names, line, step, context: step.context() }.data();
        data["why"] = json!(budget::separately(LINE_STEPS, || budget::stoppable(reason)).0.ok().flatten());
        data
    }

    /// The lines, in runs that are shown and runs that are folded.
    pub fn proof(self, outline: &Outline<'_>) -> Data {
        let runs = (0..outline.lines.len()).chunk_by(|position| outline.lines[*position].is_folded);
        let run = |(is_folded, positions): (bool, _)| {
            let lines: Vec<Data> = Iterator::map(positions, |position| self.line(outline, position)).collect();
            json!({ "folded": is_folded && lines.len() > 1, "lines": lines })
        };
        json!({
            "runs": runs.into_iter().map(run).collect_vec(),
            "count": outline.lines.len(),
            "stated": outline.is_stated,
            "tex": self.tex,
            "trusted": outline.basis.trusted().iter().map(|method| method.name()).collect_vec(),
        })
    }
}
