//! Making a claim about numbers simpler before a proof is sought: linear, or without its equations or repeated kinks.

use itertools::Itertools;

use super::closer::Closer;
use super::numbers::{equation, new_symbols};
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::{Abstraction, Claim, Context, Proof, Rule};
use crate::solver::plan::{BY_KINKS_ALONE, GLANCE_STEPS, LINEAR, LONGER_LOOK};

/// Lists each number with a kink in it, as often as it occurs.
fn occurrences_of_kinks(expr: &Expr, seen: &mut Vec<Expr>) {
    if expr.has(Feature::Switch) && expr.is_writable() {
        seen.extend((!expr.is_condition()).then(|| expr.clone()));
        expr.node().children().into_iter().for_each(|part| occurrences_of_kinks(part, seen));
    }
}

/// Makes statements piecewise linear, with a new symbol for each product, quotient and curve.
struct Linearizer<'a> {
    context: &'a Context,
    taken: &'a [Expr],
    named: Vec<(Expr, Symbol)>,
}

impl Linearizer<'_> {
    fn monomial(&mut self, monomial: &Form) -> Option<Expr> {
        let written = monomial.to_expr();
        if written.number().is_some() || written.symbol().is_some() {
            return Some(written);
        }
        if written.switch().is_some() && monomial.polynomial().is_some_and(|poly| poly.as_atom().is_some()) {
            return written.try_map(|part| self.linear(part).ok_or(())).ok();
        }
        if self.named.iter().all(|(own, _)| *own != written) {
            let name = new_symbols("m", self.taken).nth(self.named.len())?;
            self.named.push((written.clone(), name));
        }
        self.named.iter().find(|(own, _)| *own == written).map(|(_, name)| name.into())
    }

    /// A comparison without its positive denominator, or between integers with a gap of 1 for its strictness.
    fn cleared(comparison: &Expr, context: &Context) -> Option<Expr> {
        let Node::Compare(relation, a, b) = comparison.node() else { return None };
        let (difference, form) = (a - b, context.form(&(a - b)).ok()?);
        match relation.single().filter(|sign| sign.is_ne()) {
            Some(sign) if difference.is_integer(&|name| context.is_integer(name)) => {
                Some(difference.compare(*relation | Signs::ZERO, &(sign as i32).into()))
            }
            _ if form.polynomial().is_none() && context.signs(&form.denominator().into()) == Signs::POSITIVE => {
                Some(form.numerator().to_expr().has_sign(*relation))
            }
            _ => None,
        }
    }

    fn linear(&mut self, expr: &Expr) -> Option<Expr> {
        if !expr.has(Feature::Curve) {
            return Some(expr.clone());
        }
        if matches!(expr.node(), Node::Compare(..) | Node::If(..)) {
            return expr.try_map(|part| self.linear(part).ok_or(())).ok();
        }
        let form = self.context.form(expr).ok()?;
        let (top, mut terms) = (form.numerator(), Vec::new());
        for (monomial, scale) in top.terms() {
            let part = Form::fraction(Poly::term(monomial.clone(), 1.into()), form.denominator());
            terms.push(&Expr::from(scale.clone()) * &self.monomial(&part)?);
        }
        Some(Expr::sum(terms))
    }
}

impl Closer {
    /// A proof that only adds up multiples of the hypotheses, piece by piece.
    pub(super) fn linearly(&self, claim: &Claim) -> Option<Proof> {
        let (context, taken) = (Context::default().assuming(&claim.given), [claim.whole()]);
        let open_test = |fact: &Expr| match fact.node() {
            Node::If(test, then, _)
                if then.is(1)
                    && context.truth(test).is_none()
                    && test.symbols().iter().all(|name| context.is_integer(name)) =>
            {
                Some(test.clone())
            }
            _ => None,
        };
        if let Some(test) = claim.given.conjuncts().iter().find_map(open_test) {
            let case = |given: &Expr| {
                let proof =
                    self.linearly(&Claim { over: Vec::new(), given: claim.given.and(given), ..claim.clone() })?;
                Some(Proof { claim: Claim { given: given.clone(), ..proof.claim }, ..proof })
            };
            let conditions = vec![test.clone(), test.opposite()];
            let premises = conditions.iter().map(case).collect::<Option<_>>()?;
            return Some(Proof { claim: claim.clone(), rule: Rule::Cases(conditions), premises });
        }
        let mut linearizer = Linearizer { context: &Context::default(), taken: &taken, named: Vec::new() };
        let goals = [claim.statement.clone()].into_iter().chain(Linearizer::cleared(&claim.statement, &context));
        let goals = goals.filter_map(|goal| linearizer.linear(&goal)).collect_vec();
        let facts = context.facts().iter().filter(|fact| !fact.states_wholeness()).cloned().collect_vec();
        let cleared = facts.iter().filter_map(|fact| Linearizer::cleared(fact, &context)).collect_vec();
        let mut facts = facts.iter().chain(&cleared).filter_map(|fact| linearizer.linear(fact)).collect_vec();
        let signs = |(own, name): &(Expr, Symbol)| Some(Expr::from(name).has_sign(context.compare(own, &0.into())?));
        facts.extend(linearizer.named.iter().filter_map(signs));
        let point: Point = linearizer.named.into_iter().map(|(own, name)| (name, own)).collect();
        let given = Expr::all(facts.into_iter().filter(|fact| context.holds(&fact.at(&point))));
        let over = point.keys().map(|name| Binding::new(name, Range::default())).collect_vec();
        goals.into_iter().find_map(|statement| {
            let general = Claim { statement, over: over.clone(), given: given.clone() };
            let premises = vec![self.attempt(&general, LINEAR, GLANCE_STEPS)?];
            Some(Proof { claim: claim.clone(), rule: Rule::Instance(general, point.clone()), premises })
        })
    }

    /// A proof that does not look into the parts with kinks that occur several times.
    pub(super) fn without_repeated_kinks(&self, claim: &Claim, steps: u64) -> Option<Proof> {
        let (context, taken) = (Context::default().assuming(&claim.given), [claim.whole()]);
        let mut seen = Vec::new();
        context.facts().iter().for_each(|fact| occurrences_of_kinks(fact, &mut seen));
        let own = seen.len();
        occurrences_of_kinks(&claim.statement, &mut seen);
        let is_repeated =
            |part: &Expr| seen[own..].contains(part) && seen.iter().filter(|own| *own == part).count() > 1;
        let (mut named, mut names) = (Vec::<(Expr, Symbol)>::new(), new_symbols("m", &taken));
        let statement = claim.statement.rewrite(&mut |part| {
            if is_repeated(part) && context.is_real(part) && named.iter().all(|(own, _)| own != part) {
                named.extend(names.next().map(|name| (part.clone(), name)));
            }
            named.iter().find(|(own, _)| own == part).map(|(_, name)| name.into())
        });
        let names = Abstraction { facts: Vec::new(), names: Some(named).filter(|named| !named.is_empty())? };
        let signs = |(own, name): &(Expr, Symbol)| Some(Expr::from(name).has_sign(context.compare(own, &0.into())?));
        let facts = context.facts().iter().map(|fact| names.named(fact)).chain(names.names.iter().filter_map(signs));
        let point: Point = names.names.iter().map(|(own, name)| (name.clone(), own.clone())).collect();
        let given = Expr::all(facts.filter(|fact| context.holds(&fact.at(&point))));
        let general = Claim { statement, over: names.over(), given };
        let proof = self.attempt(&general, BY_KINKS_ALONE, steps)?;
        Some(Proof { claim: claim.clone(), rule: Rule::Instance(general, point), premises: vec![proof] })
    }

    /// A proof of a claim with the values put in that its equations give to symbols.
    pub(super) fn solved(&self, claim: &Claim, steps: u64) -> Option<Proof> {
        let (context, mut general) =
            (Context::default().assuming(&claim.given), Claim { over: Vec::new(), ..claim.clone() });
        while let Some((name, value)) =
            general.given.conjuncts().iter().filter_map(equation).find(|(name, _)| general.statement.uses(name))
        {
            let facts = general
                .given
                .conjuncts()
                .into_iter()
                .filter(|fact| *fact != Expr::from(name).is_whole() && equation(fact) != Some((name, value)));
            general.given = Expr::all(facts.map(|fact| fact.with(name, value)).filter(|fact| context.holds(fact)));
            general.statement = general.statement.with(name, value);
        }
        let general = Some(general).filter(|general| general.statement != claim.statement)?;
        let proof =
            self.attempt(&general, BY_KINKS_ALONE, steps).or_else(|| self.attempt(&general, LONGER_LOOK, steps))?;
        Some(Proof { claim: claim.clone(), rule: Rule::Instance(general, Point::new()), premises: vec![proof] })
    }
}
