//! The reasons for steps that compare real numbers.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Symbol};
use crate::kernel::limit::End;
use crate::kernel::number::{Enclosure, Rational, Signs};
use crate::kernel::proof::{Context, Increasing, MeanValue, Rule, Subdivision, tail_of};
use crate::notation::Names;
use crate::report::document::numbers::Style;
use crate::report::document::outline::is_excluded;
use crate::solver::quantity::Value;
use crate::solver::region::as_bindings;
use crate::solver::{opened, outward};

use super::{LONGEST_UNFOLDED, Reason};
use crate::kernel::proof::Tangent;

/// What a function makes of an argument is not worked out if it is as short as `exp(ln(2))`.
const LONGEST_AT_A_GLANCE: u32 = 4;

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

/// What is left of a term without its number, its square and its absolute value. The term's range is read off that of this part.
fn ranging_part(term: &Expr) -> Option<&Expr> {
    match term.node() {
        Node::Number(_) => None,
        Node::Apply(Function::Abs, inner) => Some(inner),
        Node::Power(base, exponent) if exponent.is(2) => Some(base),

        Node::Product(factors) => {
            factors.iter().filter(|factor| factor.number().is_none()).exactly_one().map_or(Some(term), ranging_part)
        }
        _ => Some(term),
    }
}

impl Reason<'_> {
    fn link(&self, relation: Signs, to: String, laws: &[&str], line: Option<usize>) -> Data {
        json!({ "relation": self.style.relation(relation), "to": to, "laws": laws, "line": line })
    }

    /// A chain of equal expressions. Its ends keep the user's names, and a link of its own puts in their definitions.
    pub(super) fn equalities(&self, start: &Expr, links: &[Expr], end: Option<&Expr>) -> (String, Vec<Data>) {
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
            // A sum that no hypothesis speaks of has its sign from the ranges of its terms.
            Node::Sum(terms)
                if self.context.enclose(expr).signs().within(signs)
                    && (expr.has(Feature::Curve) || expr.is_constant()) =>
            {
                for part in terms.iter().filter_map(ranging_part) {
                    let range = self.interval(&self.context.enclose(part));
                    let is_in = if self.style.tex { r"\in" } else { "in" };
                    found.push(json!({ "sign": format!("{} {is_in} {range}", self.expr(part)) }));
                }
            }
            _ => found.push(json!({ "sign": self.compared(expr, signs, &0.into()) })),
        }
    }

    pub(super) fn sign(&self, links: &[Expr]) -> Option<Data> {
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

    pub(super) fn chain(&self, links: &[Expr]) -> Option<Data> {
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

    pub(super) fn arithmetic(&self) -> Option<Data> {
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

    pub(super) fn cases(&self, conditions: &[Expr]) -> Data {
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

    pub(super) fn increasing(&self, Increasing { function, arguments, values }: &Increasing) -> Option<Data> {
        let (relation, left, right) = self.sides()?;
        let is_of_values = self.context.are_equal(&(left - right), &(&values[0] - &values[1]));
        let t = function.symbols().first()?;
        let image = |(argument, value): (&Expr, &Expr)| {
            let applied = function.with(t, argument);
            let (start, chain) = self.equalities(&applied, &opened(&self.context, &applied), Some(value));
            (applied != *value && applied.size() > LONGEST_AT_A_GLANCE)
                .then(|| json!({ "start": start, "chain": chain }))
        };
        let images = arguments.iter().zip(values).filter_map(image).collect_vec();
        let [arguments, values] = [arguments, values].map(|[a, b]| self.compared(a, relation, b));
        let is_power = matches!(function.node(), Node::Power(..));
        Some(
            json!({ "function": self.expr(function), "power": is_power, "arguments": arguments, "values": values, "forward": is_of_values, "images": images }),
        )
    }

    pub(super) fn mean_value(&self, data: &MeanValue) -> Data {
        let MeanValue { x, function, slope, anchor, .. } = data;
        let (variable, start) = (Expr::from(x), data.start(&self.context).unwrap_or_else(|| function.with(x, anchor)));
        let is_limit = anchor.has(Feature::Infinity) || start != function.with(x, anchor);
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
            "start": if is_limit { self.tending(&self.applied("phi", 0, &variable), &value) } else { format!("{} = {}", self.applied("phi", 0, anchor), self.unfolded(&value)) },
        "towards": is_limit.then(|| self.tending(&self.expr(&variable), anchor)),
            "result": format!("{} {} 0", self.applied("phi", 0, &variable), self.style.relation(relation)),
            "sides": data.stretches().into_iter().filter_map(side).collect_vec(),
        })
    }

    pub(super) fn tangent(&self, tangent: &Tangent) -> Option<Data> {
        let (bound, t) = (tangent.bound(&self.context)?, tangent.function.node().children()[0].clone());
        Some(json!({
            "function": self.expr(&tangent.function),
            "convex": matches!(bound.node(), Node::Compare(relation, ..) if relation.within(Signs::NONNEGATIVE)),
            "touching": self.compared(&t, Signs::ZERO, &tangent.touching),
            "argument": self.compared(&t, Signs::ZERO, &tangent.argument),
            "bound": (bound != self.step.proof.claim.statement).then(|| self.condition(&bound)),
        }))
    }

    pub(super) fn tail(&self, x: &Symbol, end: &End, start: &Expr) -> Option<Data> {
        let (_, left, right) = self.sides()?;
        let (scale, power) = tail_of(&(left - right), x, end, start)?.envelope();
        let distance = end.at.as_ref().map_or_else(|| Expr::from(x).abs(), |at| (&Expr::from(x) - at).abs());
        let power = if end.at.is_some() { -power } else { power };
        let size = (!power.is_zero()).then(|| self.expr(&distance.pow(&power.into())));
        Some(json!({ "difference": self.expr(&(left - right)), "size": size, "scale": self.interval(&scale) }))
    }

    pub(super) fn subdivision(&self, subdivision: &Subdivision) -> Data {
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
}
