//! Chains of equalities and inequalities, with a reason for each link.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::kernel::expr::{Expr, Feature, Function, Node, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::proof::{Claim, Context};
use crate::notation::as_binomial;
use crate::solver::{WaveLaw, opened, wave_laws, with_roots_taken, without_kinks};

use super::{LONGEST_GROUND, Reason};

/// The most hypotheses that are named beside one link.
const MOST_GROUNDS: usize = 2;

/// The law by which the value of a function is rewritten, if an expression is one.
fn law(expr: &Expr) -> Option<&'static str> {
    use Function::{Acos, Asin, Atan, Ceil, Cos, Exp, Factorial, Floor, Ln, Sin};
    Some(match expr.node() {
        Node::Apply(Function::Abs, _) => "absolute",
        _ if as_binomial(expr).is_some() => "definition",
        _ if expr.switch().is_some() => "branch",
        Node::Apply(Floor | Ceil, _) => "floor",
        Node::Apply(Sin | Cos | Asin | Acos | Atan, _) => "trigonometry",
        Node::Apply(Ln, _) => "logarithms",
        Node::Apply(Factorial, _) => "factorials",
        Node::Apply(Exp, _) => "powers",
        Node::Apply(Function::Erf, _) => "erf",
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

/// The values that a link takes from equations among the hypotheses. Without them it would read as an identity.
fn substitutions(context: &Context, from: &Expr, to: &Expr) -> Vec<Expr> {
    let difference = from - to;
    let solved = |symbol: &Symbol| Some(Expr::from(symbol).compare(Signs::ZERO, &context.solved(symbol)?.pretty()));
    let equations = difference.symbols().iter().filter_map(solved).collect_vec();
    let is_identity = || Context::default().form(&difference).is_ok_and(|form| form.vanishes());
    if equations.is_empty() || is_identity() { Vec::new() } else { equations }
}

/// The expressions, with their signs, by which a link drops the bars of absolute values, or takes the branch of a jump or a curve.
fn settled_tests(context: &Context, from: &Expr, to: &Expr) -> Vec<(Expr, Signs)> {
    let definitions = from.parts().into_iter().filter(|part| as_binomial(part).is_some());
    let kept = definitions.flat_map(|part| part.parts()).chain(to.parts()).collect_vec();
    let sign = |part: &Expr| {
        let switch = part.switch().filter(|switch| !switch.test.is_condition())?;
        let test = without_kinks(context, &switch.test);
        let is_news =
            matches!(part.node(), Node::Apply(Function::Abs, _)) || !switch.continuous || test.has(Feature::Curve);
        let signs = context.compare(&switch.test, &0.into())?;
        let sides = if switch.continuous { &[Signs::NONNEGATIVE, Signs::NONPOSITIVE] } else { switch.cases() };
        let side = *sides.iter().find(|side| signs.within(**side))?;
        (is_news && !test.has_sign(side).is_constant()).then_some((test, side))
    };
    from.parts().iter().filter(|part| !kept.contains(part)).filter_map(sign).unique().collect()
}

impl Reason<'_> {
    fn link(&self, relation: Signs, to: String, laws: &[&str], line: Option<usize>) -> Data {
        json!({ "relation": self.style.relation(relation), "to": to, "laws": laws, "line": line, "grounds": [] })
    }

    /// A link between equal expressions, with its laws and the hypotheses that it uses.
    fn equality(&self, from: &Expr, to: &Expr, shown: String, line: Option<usize>) -> Data {
        let is_rooted = |own: &Expr, other: &Expr| own != other && with_roots_taken(own)[1] == *other;
        if is_rooted(from, to) || is_rooted(to, from) {
            return self.link(Signs::ZERO, shown, &["root"], line);
        }
        let equations = substitutions(&self.context, from, to);
        let signs = [(from, to), (to, from)].into_iter().flat_map(|(a, b)| settled_tests(&self.context, a, b));
        let signs = signs.unique().collect_vec();
        let mut laws = laws(&self.context, from, to);
        let has_bars = from.parts().iter().any(|part| law(part) == Some("absolute")) && !signs.is_empty();
        // The sign of what stands between bars may rest on a definition, which the link does not put in.
        if has_bars && (laws.is_empty() || laws == ["definition"] && without_kinks(&self.context, from) == *to) {
            laws = vec!["absolute"];
        }
        // An identity that is visibly used is named, also where its effects cancel.
        if laws.is_empty() || laws.contains(&"trigonometry") {
            let named = wave_laws(&self.context, from, to);
            laws.retain(|own| named.is_empty() || *own != "trigonometry");
            laws.extend(named.iter().map(|law| match law {
                WaveLaw::Addition => "addition",
                WaveLaw::Pythagoras => "pythagoras",
                WaveLaw::ProductToSum => "products",
            }));
        }
        let opens_to = |short: &Expr, long: &Expr| {
            opened(&self.context, short).iter().any(|own| own.to_string() == long.to_string())
        };
        let is_opened = opens_to(from, to) || opens_to(to, from);
        let sums = |side: &Expr| side.parts().iter().filter(|part| matches!(part.node(), Node::Sum(_))).count();
        if laws == ["definition"] && !is_opened || laws == ["powers"] && sums(from) != sums(to) {
            laws.push("algebra");
        }
        if !equations.is_empty() {
            laws.push("hypothesis");
        }
        let mut link = self.link(Signs::ZERO, shown, &laws, line);
        // The sign of a curve is part of the argument, however long it is.
        let (curved, plain): (Vec<_>, Vec<_>) = signs.into_iter().partition(|(test, _)| test.has(Feature::Curve));
        let mut short =
            equations.into_iter().chain(plain.iter().map(|(test, side)| test.has_sign(*side))).collect_vec();
        if short.len() > MOST_GROUNDS || short.iter().any(|ground| ground.size() > LONGEST_GROUND) {
            short.clear();
        }
        let curved = curved.iter().map(|(test, side)| self.sign_by_factors(test, *side));
        link["grounds"] = short.iter().map(|ground| self.condition(ground)).chain(curved).collect();
        link
    }

    /// The signs of the curves by which one expression takes its branches and becomes another.
    pub(super) fn curved_branches(&self, from: &Expr, to: &Expr) -> Vec<String> {
        let tests = settled_tests(&self.context, from, to).into_iter().filter(|(test, _)| test.has(Feature::Curve));
        tests.map(|(test, side)| self.sign_by_factors(&test, side)).collect()
    }

    /// The law by which the user's words for an expression become its formula.
    fn unfolding(&self, expr: &Expr) -> &'static str {
        if self.names.term(expr).names().any(|name| name == "diff") { "derivative" } else { "definition" }
    }

    /// A chain of equal expressions. Its ends keep the user's names, and a link of its own puts in their definitions.
    pub(super) fn equalities(&self, start: &Expr, links: &[Expr], end: Option<&Expr>) -> (String, Vec<Data>) {
        let mut chain = Vec::new();
        if self.unfolded(start) != self.expr(start) {
            chain.push(self.link(Signs::ZERO, self.unfolded(start), &[self.unfolding(start)], None));
        }
        for (from, to) in [start]
            .into_iter()
            .chain(links)
            .chain(end)
            .tuple_windows()
            .filter(|(from, to)| self.unfolded(from) != self.unfolded(to))
        {
            chain.push(self.equality(from, to, self.unfolded(to), None));
        }
        if let Some(end) = end.filter(|end| self.unfolded(end) != self.expr(end)) {
            chain.push(self.link(Signs::ZERO, self.expr(end), &[self.unfolding(end)], None));
        }
        (self.expr(start), chain)
    }

    pub(super) fn chain(&self, links: &[Expr]) -> Option<Data> {
        let link = |link: &Expr| {
            let Node::Compare(relation, from, to) = link.node() else { return None };
            let flipped = to.compare(-*relation, from);
            let is_stronger = |claim: &Claim| matches!(claim.statement.node(), Node::Compare(own, a, b) if [a, b] == [from, to] && own.within(*relation));
            let line = self
                .line_of(|claim| claim.statement.conjuncts().iter().any(|part| part == link || *part == flipped))
                .or_else(|| self.line_of(is_stronger))
                .or_else(|| self.line_with(&(from - to)));
            let law = if link.is_constant() { "arithmetic" } else { "hypothesis" };
            Some(match *relation {
                relation if relation == Signs::ZERO || line.is_none() && self.context.are_equal(from, to) => {
                    self.equality(from, to, self.expr(to), line)
                }
                relation => self.link(relation, self.expr(to), &[law], line),
            })
        };
        let chain: Vec<Data> = links.iter().map(link).collect::<Option<_>>()?;
        Some(json!({ "start": self.expr(self.sides()?.1), "chain": chain }))
    }
}
