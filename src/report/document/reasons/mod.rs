//! The lines of a proof as the data that `parts/proof.md` prints: for each rule, the formulas that carry its argument.

mod chains;
mod comparisons;
mod limits;
mod pieces;
mod quantities;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Node, Point, Quantity};
use crate::kernel::number::{Enclosure, Signs};
use crate::kernel::proof::{
    Claim, Context, Recursion, Rescaling, Rule, amplitude_bound, known_bounds, principal_branch, without_first_term,
};
use crate::notation::{Names, Shape, Term, yielding};
use crate::report::document::numbers::Style;
use crate::report::document::outline::{Line, Outline, Step};
use crate::solver::quantity::Value;

/// What writing out the reason for one line may cost.
const LINE_STEPS: u64 = 2_000_000;
/// A longer expression is not written out a second time, with its definitions put in.
const LONGEST_UNFOLDED: u32 = 120;
/// A longer formula is not given in passing.
const LONGEST_GROUND: u32 = 16;
const MOST_SUMMANDS: usize = 8;
/// The digits of an enclosure that only shows a sign.
const FEW_DIGITS: u32 = 3;

/// Writes the reason for one line.
struct Reason<'a> {
    style: Style,
    names: &'a Names,
    line: &'a Line<'a>,
    /// The lines before it.
    earlier: &'a [Line<'a>],
    step: &'a Step<'a>,
    context: Context,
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

/// A derivative is its formula where that has a value, and else the limit of its difference quotients.
fn is_derivative(expr: &Expr) -> bool {
    matches!(expr.node(), Node::If(_, _, otherwise) if otherwise.quantity().is_some_and(|own| own.approach().is_some_and(|(step, _)| step.to_string().ends_with('\''))))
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

    /// The shorter of an expression and its normal form.
    fn plain(&self, expr: &Expr) -> Expr {
        let normal = self.context.form(expr).map(|form| form.reduced().pretty());
        normal.ok().filter(|normal| normal.size() < expr.size()).unwrap_or_else(|| expr.clone())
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

    /// `F(to) − F(from)`
    fn difference(&self, to: &Expr, from: &Expr) -> String {
        format!("{} - {}", self.applied("F", 0, to), self.applied("F", 0, from))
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

    /// Where an irrational constant lies, as in `∈ [0.1, 0.2]`.
    fn enclosed(&self, value: &Expr) -> Option<String> {
        (value.is_constant() && value.extended().is_none())
            .then(|| self.style.value(&Value::of(value, self.style.digits).enclosure.into()).is)
    }

    fn lines_of(&self, fits: impl Fn(&Claim) -> bool) -> Vec<usize> {
        let positions = self.step.proof.premises.iter().positions(|premise| fits(&premise.claim));
        positions.filter_map(|position| Some(self.line.premises[position]? + 1)).sorted().dedup().collect()
    }

    /// The number of the line of the last premise that fits and has one.
    fn line_of(&self, fits: impl Fn(&Claim) -> bool) -> Option<usize> {
        let positions = self.step.proof.premises.iter().positions(|premise| fits(&premise.claim));
        positions.rev().find_map(|position| Some(self.line.premises[position]? + 1))
    }

    fn data(&self) -> Option<Data> {
        Some(match &self.step.proof.rule {
            Rule::Logic | Rule::Norm | Rule::Trusted(_) => json!({}),
            Rule::Cases(conditions) => self.cases(conditions),
            Rule::Contradiction(zero) => self.contradiction(&self.context, zero),
            Rule::Substitution(pairs) => {
                let put = |side: &Expr| pairs.iter().fold(side.clone(), |side, (old, new)| side.replacing(old, new));
                let values = pairs.iter().map(|(old, new)| self.compared(old, Signs::ZERO, new)).collect_vec();
                let rest = put(&self.step.proof.claim.statement);
                let known = self
                    .line_of(|claim| pairs.iter().any(|(old, new)| claim.statement == old.compare(Signs::ZERO, new)));
                let line = self.line_of(|claim| claim.statement == rest);
                json!({
                    "derivative": pairs.iter().find(|(old, _)| is_derivative(old)).map(|(_, formula)| self.unfolded(formula)),
                    "values": values,
                    "known": known,
                    "solved": pairs.iter().all(|(old, _)| old.symbol().is_some()),
                    "rest": self.restated(put),
                    "numbers": (line.is_none() && rest.is_constant()).then(|| self.arithmetic(&rest)),
                    "line": line,
                })
            }
            Rule::Instance(general, point) => json!({
                "point": self.point(point),
                "line": self.line_of(|claim| claim == general),
                "in_range_by": self.lines_of(|claim| claim != general),
                "are_several": point.len() > 1,
            }),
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
            Rule::Arithmetic => self.arithmetic(&self.step.proof.claim.statement).unwrap_or_else(
                || json!({ "values": [], "derivative": self.line.statement.term.names().any(|name| name == "diff") }),
            ),
            Rule::Algebra(links) => {
                let (start, mut chain) =
                    self.sides().map(|(_, left, right)| self.equalities(left, links, Some(right)))?;
                // The chain ends in the very words of the statement.
                if let (Some(last), Shape::Chain(_, sides)) = (chain.last_mut(), &self.line.statement.term.shape)
                    && let [(_, right)] = sides.as_slice()
                    && last["laws"] == json!(["definition"])
                {
                    last["to"] = self.style.term(right).into();
                }
                json!({ "start": start, "chain": chain })
            }
            Rule::Sign(links) => self.sign(links)?,
            Rule::Chain(links) => self.chain(links)?,
            Rule::Increasing(data) => self.increasing(data)?,
            Rule::Range(value) => {
                let (bounds, statement) = (known_bounds(value), &self.step.proof.claim.statement);
                let is_choice = matches!(value.node(), Node::Min(..) | Node::Max(..)) && bounds.contains(statement);
                json!({ "bounds": self.condition(&if is_choice { statement.clone() } else { Expr::all(bounds) }) })
            }
            Rule::Branch(value, angle) => json!({
            "value": self.compared(value, Signs::ZERO, angle),
            "angle": self.expr(angle),
            "conditions": principal_branch(value, angle)?.iter().filter(|own| !own.is(1)).map(|own| self.condition(own)).collect_vec(),
            }),
            Rule::Classical(known, weight) => self.classical(known, weight)?,
            Rule::FirstTerm => json!({ "term": self.expr(&self.plain(&without_first_term(&self.quantity()?)?.0)) }),
            Rule::Triangle(terms) => json!({
                "terms": terms.iter().map(|term| self.expr(term)).collect_vec(),
                "has_product": terms.iter().any(|term| [term, &-term].iter().all(|own| matches!(own.node(), Node::Product(_)))),
            }),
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
                let shares = shares.filter(|shares| (2..=MOST_SUMMANDS).contains(&shares.len()));
                let cuts = parts.iter().skip(1).filter_map(|part| part.line()?.1.limits()[0].clone());
                json!({
                    "cuts": cuts.map(|cut| self.expr(&cut)).join(", "),
                    "sum": shares.map(|shares| self.style.term(&Shape::Sum(shares).into())),
                })
            }
            Rule::Fubini(_) => self.fubini()?,
            Rule::Rescaling(data) => {
                let Rescaling { origin, rate, factor, unit } = &**data;
                let x = Expr::from(unit.line()?.0);
                let new = origin + &(&x / rate);
                json!({ "old": self.expr(&x), "new": self.expr(&new), "factor": self.expr(&(factor / rate)) })
            }
            Rule::Inversion(end, _) => {
                let quantity = self.quantity()?;
                let x = quantity.line()?.0;
                json!({ "old": self.expr(&x.into()), "new": self.expr(&end.point(x)) })
            }
            Rule::Relaxation(relaxed) => self.relaxation(relaxed),
            Rule::Quadrature(area) => {
                let has_tail = area.patches().iter().any(|patch| patch.far().is_some());
                json!({ "panels": area.panels(), "tail": has_tail, "infinite": area.sum().ends().is_none() })
            }
            Rule::Telescope(partial) => self.telescope(partial)?,
            Rule::Extremum(data) => self.extremum(data)?,
            Rule::Gradient(slopes, steepest) => self.gradient(slopes, steepest),
            Rule::Tangent(tangent) => self.tangent(tangent)?,
            Rule::Chord(data) => self.chord(data),
            Rule::Limit => self.limit()?,
            Rule::Series(series) => self.series(series)?,
            Rule::Binomial(data) => self.binomial(data)?,
            Rule::Comparison(other) => self.comparison(other)?,
            Rule::Recursion(data) => self.recursion(data)?,
            Rule::Secant(points) => self.secant(points)?,
            Rule::IntermediateValue(points) => json!({
                "sides": self.quantity()?.body.node().children().into_iter().map(|side| self.expr(side)).collect_vec(),
                "points": points.each_ref().map(|point| self.point(point)),
            }),
            Rule::Lipschitz(..) => json!({}),
            // Only written proofs use these, and those are printed as they were written.
            Rule::Generalization(_) | Rule::Lemma(_) | Rule::Abstraction(_) | Rule::Law(_) => return None,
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
        let fewest = || without_consequences(step.own.given.clone());
        let given = budget::separately(LINE_STEPS, || budget::stoppable(fewest)).0.unwrap_or(step.own.given.clone());
        let given = Some(Expr::all(given)).filter(|given| !given.is(1));
        data["instance"] = self.point(step.instance).into();
        data["over"] = self
            .binders(&step.own.over.iter().filter(is_used).map(|binding| names.binder(binding)).collect_vec())
            .into();
        let is_first_inside = |recursion: &&Recursion| {
            let is_inside = |step: &Step<'_>| step.recursion().is_some_and(|own| std::ptr::eq(own, *recursion));
            !outline.lines[..position].iter().flat_map(|line| &line.step).any(is_inside)
        };
        data["stand_in"] = json!(step.recursion().filter(is_first_inside).map(|recursion| {
            json!({ "name": self.expr(&(&recursion.value).into()), "value": self.term(&names.term(&recursion.quantity.clone().into())) })
        }));
        data["given"] = json!(given.map(|given| self.term(&names.condition(&given))));
        let reason = || {
            Reason { style: self, names, line, earlier: &outline.lines[..position], step, context: step.context() }
                .data()
        };
        data["why"] = json!(budget::separately(LINE_STEPS, || budget::stoppable(reason)).0.ok().flatten());
        data
    }

    /// The lines, in runs that are shown and runs that are folded.
    pub fn proof(self, outline: &Outline<'_>) -> Data {
        let shown = if outline.is_evident { 0 } else { outline.lines.len() };
        let runs = (0..shown).chunk_by(|position| outline.lines[*position].is_folded);
        let run = |(is_folded, positions): (bool, _)| {
            let lines: Vec<Data> = Iterator::map(positions, |position| self.line(outline, position)).collect();
            json!({ "folded": is_folded && lines.len() > 1, "lines": lines })
        };
        json!({
            "runs": runs.into_iter().map(run).collect_vec(),
            "count": shown,
            "stated": outline.is_stated,
        "about_witness": outline.is_about_witness && shown > 0,
            "tex": self.tex,
            "trusted": outline.basis.trusted().iter().map(|method| method.name()).collect_vec(),
        })
    }
}
