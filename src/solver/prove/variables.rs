//! Proofs by a new variable: t = x/y where x and y may be scaled alike, a product, or the value of an activation.

use itertools::Itertools;

use super::estimate::is_rounding;
use super::prover::{Prover, after, inequality};
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Point, Range, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::{Claim, Context, Proof, Rule, known_bounds};

const LONGEST: u32 = 120;
const MOST_SYMBOLS: usize = 4;

/// The degree that an expression has in some symbols, if it is homogeneous in them.
fn degree(expr: &Expr, symbols: &[Symbol]) -> Expr {
    match expr.node() {
        _ if !expr.uses_any(symbols) => 0.into(),
        Node::Symbol(_) => 1.into(),
        Node::Product(factors) => Expr::sum(factors.iter().map(|factor| degree(factor, symbols))),
        Node::Power(base, exponent) => &degree(base, symbols) * exponent,
        Node::Sum(terms) => degree(&terms[0], symbols),
        Node::Apply(Function::Abs | Function::Relu, u) | Node::Max(u, _) | Node::Min(u, _) => degree(u, symbols),
        _ => 0.into(),
    }
}

fn without_bars(factor: &Expr) -> Option<Expr> {
    if let Node::Apply(Function::Abs, inner) = factor.node() { Some(inner.clone()) } else { None }
}

impl Prover<'_> {
    /// Proves the goal for `y = 1`, puts `x/y` for `x` in that, and multiplies by a power of `y`.
    fn by_quotient(&self, goal: &Expr, x: &Symbol, y: &Symbol) -> Option<Proof> {
        let (pair, (difference, _)) = ([x.clone(), y.clone()], inequality(goal)?);
        let t = Some(Symbol::new("t"))
            .filter(|t| !goal.uses(t) && self.facts_about(&t.into()).iter().all(Expr::is_constant));
        let t = t.unwrap_or_else(|| self.new_symbol(goal));
        let at_one = Point::from([(x.clone(), (&t).into()), (y.clone(), 1.into())]);
        let quotient = Point::from([(t.clone(), &Expr::from(x) / &y.into())]);
        let is_one = |part: &Expr| matches!(part.node(), Node::Power(base, _) if base.is(1));
        let statement = goal.at(&at_one).rewrite(&mut |part| is_one(part).then(|| 1.into()));
        let scale = Expr::from(y).pow(&self.tidy(&degree(&difference, &pair)));
        let instance = statement.at(&quotient);
        let shown = &scale * &inequality(&instance)?.0;
        if scale.uses(x) || !self.context.form(&(&shown - &difference)).ok()?.vanishes() {
            return None;
        }
        let facts = self.facts_about(goal).into_iter().filter(|fact| fact.uses_any(&pair)).map(|fact| fact.at(&at_one));
        let is_kept = |fact: &Expr| fact.uses(&t) && self.is_plausible(&fact.at(&quotient));
        let given = Expr::all(facts.filter(is_kept).unique());
        let general = Claim { statement, over: vec![Binding::new(&t, Range::default())], given };
        let mut premises = self.needed(general.given.at(&quotient).conjuncts())?;
        premises.push(self.knowing(&premises).prove_for(&general.over, &general.given, &general.statement)?);
        let lemmas = vec![self.conclude(&instance, Rule::Instance(general, quotient), premises)?];
        if scale.is(1) {
            return Some(after(lemmas.clone(), self.knowing(&lemmas).conclude(goal, Rule::Logic, Vec::new())?));
        }
        self.by_sign(goal, shown, lemmas)
    }

    /// A goal in the values of `sigmoid` or `tanh` at one argument is one about a number in their range.
    pub(in crate::solver) fn by_activation_value(&self, goal: &Expr) -> Option<Proof> {
        let is_activation = |part: &Expr| matches!(part.node(), Node::Apply(Function::Sigmoid | Function::Tanh, _));
        let value = goal.parts().into_iter().filter(is_activation).min_by_key(Expr::size)?;
        let Node::Apply(function, u) = value.node() else { return None };
        let (t, mirrored) = (self.new_symbol(goal), (-u).apply(*function));
        let (least, mirror) = if *function == Function::Tanh { (-1, 0) } else { (0, 1) };
        let statement =
            goal.replacing(&value, &(&t).into()).replacing(&mirrored, &(&Expr::from(mirror) - &(&t).into()));
        let over = vec![Binding::new(&t, Range::open(Some(least.into()), Some(1.into())))];
        if u.is_constant() || statement.uses_any(u.symbols()) || inequality(goal).is_none() {
            return None;
        }
        let general = Claim { statement, over, given: true.into() };
        let for_all = self.prove_for(&general.over, &general.given, &general.statement)?;
        let range = self.conclude(&Expr::all(known_bounds(&value)), Rule::Range(value.clone()), Vec::new())?;
        self.conclude(goal, Rule::Instance(general, Point::from([(t, value)])), vec![range, for_all])
    }

    /// An expression with a symbol for each product of symbols in its polynomials. `|a|·|b|` counts as `|a·b|`.
    fn with_named_products(&self, expr: &Expr, goal: &Expr, names: &mut Vec<(Symbol, Expr)>) -> Expr {
        expr.rewrite(&mut |part| {
            if let Node::Product(factors) = part.node()
                && let Some(inner) = factors.iter().map(without_bars).collect::<Option<Vec<_>>>()
            {
                return Some(self.with_named_products(&Expr::product(inner), goal, names).abs());
            }
            if part.has(Feature::Switch) || !part.has(Feature::Curve) {
                return None;
            }
            let form = Context::default().form(part).ok()?;
            let poly = form.polynomial()?;
            let terms = poly.terms().map(|(monomial, scale)| {
                let product = Form::from(Poly::term(monomial.clone(), 1.into())).to_expr();
                if product.has(Feature::Curve) && names.iter().all(|(_, own)| *own != product) {
                    let taken = Expr::sum(names.iter().map(|(name, _)| name.into()).chain([goal.clone()]));
                    names.push((self.new_symbol(&taken), product.clone()));
                }
                let name = names.iter().find(|(_, own)| *own == product).map(|(name, _)| name.into());
                &Expr::from(scale.clone()) * &name.unwrap_or(product)
            });
            Some(Expr::sum(terms))
        })
    }

    /// A goal with kinks may be linear between them once its products have names, and hold for all values of those.
    pub(in crate::solver) fn by_named_products(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        if !(left - right).has(Feature::Switch) || goal.has(Feature::Partial) || goal.size() > LONGEST {
            return None;
        }
        // The bounds that define a rounding give the shorter proof.
        if goal.parts().iter().any(is_rounding) {
            return None;
        }
        let mut names = Vec::new();
        let [left, right] = [left, right].map(|side| self.with_named_products(side, goal, &mut names));
        let statement = left.compare(*relation, &right);
        if names.is_empty() || statement.has(Feature::Curve) || statement.symbols().len() > MOST_SYMBOLS {
            return None;
        }
        let over = names.iter().map(|(name, _)| Binding::new(name, Range::default())).collect();
        let (general, point) = (Claim { statement, over, given: true.into() }, Point::from_iter(names));
        let (instance, (shown, _)) = (general.statement.at(&point), inequality(&general.statement)?);
        let for_all = self.prove_for(&general.over, &general.given, &general.statement)?;
        let (shown, lemma) =
            (shown.at(&point), self.conclude(&instance, Rule::Instance(general, point), vec![for_all])?);
        if instance == *goal { Some(lemma) } else { self.by_sign(goal, shown, vec![lemma]) }
    }

    pub(in crate::solver) fn by_homogeneity(&self, goal: &Expr) -> Option<Proof> {
        if goal.size() > LONGEST || goal.symbols().len() > MOST_SYMBOLS {
            return None;
        }
        let pairs = goal.symbols().iter().cartesian_product(goal.symbols()).filter(|(x, y)| x != y);
        let mut apt = pairs.filter(|(_, y)| self.context.holds(&Expr::from(*y).has_sign(Signs::POSITIVE)));
        apt.find_map(|(x, y)| self.by_quotient(goal, x, y))
    }
}
