//! Proofs from hypotheses that are equations: removing roots, taking factors apart, and dividing by them.

use std::rc::Rc;

use itertools::Itertools;

use super::prover::{Prover, after, excess};
use super::quantities::exact_value;
use super::spellings::in_least_exponentials;
use crate::budget;
use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polynomial::{Form, Monomial, Poly};
use crate::kernel::proof::{Context, Proof, Rule};

const MOST_TERMS: usize = 40;

fn written(poly: &Poly) -> Expr {
    Form::from(poly.clone()).expanded()
}

/// The side of an equation and its factors, if it has several.
fn as_product(equation: &Poly) -> Option<(Form, Vec<Poly>)> {
    let product = in_least_exponentials(equation);
    let powers = Some(product.numerator().factors().powers).filter(|powers| powers.values().sum::<i64>() > 1)?;
    Some((product, powers.into_keys().collect()))
}

/// The base and the degree of a root.
fn as_root(atom: &Expr) -> Option<(&Expr, u32)> {
    let Node::Power(base, power) = atom.node() else { return None };
    Some((base, power.number().filter(|power| *power.numer() == 1)?.denom().to_u32()?))
}

/// The quotients and the remainder of a division by several polynomials, with monomials ordered by their degree first.
pub(super) fn divided(mut rest: Poly, divisors: &[Poly]) -> Option<(Vec<Poly>, Poly)> {
    let atoms = divisors.iter().chain([&rest]).flat_map(Poly::atoms).unique().collect_vec();
    let powers = |monomial: &Monomial| {
        let power = |atom: &Expr| monomial.iter().find(|(own, _)| own == atom).map_or(0, |(_, power)| *power);
        atoms.iter().map(power).collect_vec()
    };
    let leading = |poly: &Poly| {
        let rank = |(monomial, _): &(&Monomial, &Rational)| (powers(monomial).iter().sum::<u32>(), powers(monomial));
        poly.terms().max_by_key(rank).map(|(monomial, scale)| Poly::term(monomial.clone(), scale.clone()))
    };
    let heads: Vec<Poly> = divisors.iter().map(leading).collect::<Option<_>>()?;
    let (mut quotients, mut remainder) = (vec![Poly::default(); divisors.len()], Poly::default());
    while let Some(term) = leading(&rest) {
        budget::spend(rest.terms().len() * atoms.len()).ok()?;
        match heads.iter().enumerate().find_map(|(index, head)| Some((index, term.divide(head).ok()??))) {
            Some((index, factor)) => {
                rest = &rest - &(&factor * &divisors[index]);
                quotients[index] = &quotients[index] + &factor;
            }
            None => (rest, remainder) = (&rest - &term, &remainder + &term),
        }
    }
    Some((quotients, remainder))
}

/// The products of the quotients with their divisors, without those that are 0.
pub(super) fn multiples(quotients: &[Poly], divisors: &[Poly]) -> Vec<Expr> {
    let used = quotients.iter().zip(divisors).filter(|(quotient, _)| !quotient.is_zero());
    used.map(|(quotient, divisor)| &written(quotient) * &written(divisor)).collect()
}

impl Prover<'_> {
    /// The polynomials that the hypotheses say are 0, and that solve for no symbol.
    pub(super) fn equations(&self, goal: &Expr) -> Vec<Poly> {
        let differences = self.facts_about(goal).into_iter().filter_map(|fact| excess(&fact));
        let forms =
            differences.filter(|(_, signs)| *signs == Signs::ZERO).filter_map(|(own, _)| self.context.form(&own).ok());
        let is_whole = |atom: &Expr| matches!(atom.node(), Node::Apply(function, _) if function.jumps() && *function != Function::Factorial);
        let is_usable =
            |poly: &Poly| !poly.is_constant() && poly.terms().len() <= MOST_TERMS && !poly.atoms().iter().any(is_whole);
        forms.map(|form| form.numerator().primitive().1).filter(is_usable).unique().collect()
    }

    /// Multiplies `a + b·√r = 0` by `b·√r − a`.
    fn without_root(&self, equation: &Poly) -> Option<Proof> {
        let is_root =
            |atom: &Expr| as_root(atom).is_some_and(|(_, degree)| degree == 2) && equation.degree_in(atom) == 1;
        let root =
            equation.atoms().into_iter().filter(is_root).max_by_key(|root| (!root.is_constant(), root.size()))?;
        let plain = equation.coefficient(&root, 0);
        let conjugate = equation - &(&plain + &plain);
        let product = -&Form::from(equation * &conjugate).reduced();
        let lemma = Some(product.expanded().has_sign(Signs::ZERO)).filter(|lemma| !self.context.holds(lemma))?;
        self.by_sign(&lemma, &written(equation) * &written(&conjugate), Vec::new())
    }

    fn factor_signs(&self, factor: &Poly) -> Signs {
        self.context.form(&factor.to_expr()).map_or(Signs::ANY, |form| self.context.signs(&form))
    }

    /// The contradiction between an equation and its side as a product, none of whose factors is 0.
    fn by_nonzero_product(&self, goal: &Expr, equation: &Poly, product: &Form) -> Option<Proof> {
        let zero = Expr::sum([product.factored().square(), -&written(equation).square()]);
        self.conclude(goal, Rule::Contradiction(zero), Vec::new())
    }

    /// An equation is absurd if it says that a product is 0, and none of the factors is.
    pub(super) fn by_nonzero_factors(&self, goal: &Expr, equation: &Poly) -> Option<Proof> {
        let (product, factors) = as_product(equation)?;
        factors.iter().all(|factor| !self.factor_signs(factor).meets(Signs::ZERO)).then_some(())?;
        self.by_nonzero_product(goal, equation, &product)
    }

    /// A product is 0 only if one of its factors is.
    fn by_zero_product(&self, goal: &Expr, equation: &Poly) -> Option<Proof> {
        let (product, factors) = as_product(equation)?;
        if factors.iter().any(|factor| self.factor_signs(factor) == Signs::ZERO) {
            return None;
        }
        match factors.iter().find(|factor| self.factor_signs(factor).meets(Signs::ZERO)) {
            Some(factor) if let Some(lemma) = self.as_positive(factor) => {
                let lemma = vec![lemma];
                let next = Self { splits: self.splits.checked_sub(1)?, ..self.knowing(&lemma) };
                let proof = next.by_zero_product(goal, equation)?;
                Some(after(lemma, proof))
            }
            Some(factor) => {
                self.by_cases(goal, [Signs::ZERO, Signs::NONZERO].map(|signs| written(factor).has_sign(signs)).into())
            }
            None => self.by_nonzero_product(goal, equation, &product),
        }
    }

    /// The difference of the sides as multiples of the equations, and a remainder whose sign is plain.
    fn by_division(&self, goal: &Expr, equations: &[Poly]) -> Option<Proof> {
        let (difference, _) = excess(goal)?;
        // Beside one of its roots, a symbol is a power of that.
        let roots = equations.iter().flat_map(Poly::atoms).filter(|atom| as_root(atom).is_some()).collect_vec();
        let by_root = |atom: &Expr| {
            roots.iter().find_map(|root| {
                as_root(root).filter(|(base, _)| *base == atom).map(|(_, degree)| Poly::power_of(root, degree).into())
            })
        };
        let form = self.context.form(&difference).ok()?;
        [Some(form.clone()), form.replace(&by_root)].into_iter().flatten().dedup().find_map(|form| {
            let (quotients, remainder) = divided(form.numerator(), equations)?;
            let multiples = multiples(&quotients, equations);
            if multiples.is_empty() {
                return None;
            }
            let top = Expr::sum(multiples.into_iter().chain([written(&remainder)]));
            self.by_sign(goal, &top / &written(&form.denominator()), Vec::new())
        })
    }

    /// The same for the difference times something that the hypotheses say is not 0.
    fn by_division_of_multiple(&self, goal: &Expr, equations: &[Poly]) -> Option<Proof> {
        let (difference, _) = excess(goal).filter(|(_, signs)| *signs == Signs::ZERO)?;
        let form = self.context.form(&difference).ok()?;
        let nonzero = self.facts_about(goal).into_iter().filter_map(|fact| excess(&fact));
        nonzero.filter(|(_, signs)| !signs.meets(Signs::ZERO)).find_map(|(factor, _)| {
            let factor = self.context.form(&factor).ok()?.polynomial()?;
            let (quotients, remainder) = divided(&form.numerator() * &factor, equations)?;
            let top = Some(Expr::sum(multiples(&quotients, equations))).filter(|_| remainder.is_zero())?;
            self.by_sign(goal, &top / &(&written(&factor) * &Form::from(form.denominator()).factored()), Vec::new())
        })
    }

    /// An equation that is the goal's times something positive may be divided by that.
    fn by_cancelling(&self, goal: &Expr, equation: &Poly) -> Option<Proof> {
        let (difference, _) = excess(goal).filter(|(_, signs)| *signs == Signs::ZERO)?;
        let divisor = self.context.form(&difference).ok()?.polynomial().filter(|poly| !poly.is_constant())?;
        let rest = equation.divide(&divisor).ok()??;
        [(rest.clone(), equation.clone()), (-&rest, -equation)].into_iter().find_map(|(rest, equation)| {
            let lemma = self.as_positive(&rest)?;
            self.by_sign(goal, &written(&equation) / &written(&rest), vec![lemma])
        })
    }

    /// The proof that a polynomial is positive everywhere, or by completing squares.
    fn as_positive(&self, poly: &Poly) -> Option<Proof> {
        let positive = written(poly).has_sign(Signs::POSITIVE);
        let general = Self { context: Rc::default(), samples: Rc::default(), ..self.clone() };
        let may_be = || poly.degree(|_| true).is_multiple_of(2) && general.is_plausible(&positive);
        self.by_squares(&positive).or_else(|| may_be().then(|| general.by_sum_of_squares(&positive))?)
    }

    /// The proof of a symbol's formula, from an equation that is linear in it with a slope that is not 0.
    fn solution(&self, equation: &Poly, symbol: &Symbol) -> Option<Proof> {
        let atom = Expr::from(symbol);
        let [rest, slope] = [0, 1].map(|power| equation.coefficient(&atom, power));
        if equation.degree_in(&atom) != 1 || [&rest, &slope].iter().any(|part| part.symbols().contains(symbol)) {
            return None;
        }
        let value = Some(Form::fraction(-&rest, slope.clone()).pretty()).filter(|value| self.context.is_real(value))?;
        self.by_sign(&atom.compare(Signs::ZERO, &value), &written(&-equation) / &written(&slope), Vec::new())
    }

    /// A hypothesis with a value put in for a symbol. Its sides change by a multiple of their difference, which is 0.
    /// It is left out if `others`, the hypotheses without that symbol, say as much.
    fn restated(&self, fact: &Expr, symbol: &Symbol, value: &Expr, others: &Context) -> Option<Proof> {
        let (restated, zero) = (fact.with(symbol, value), &Expr::from(symbol) - value);
        let ((old, _), (new, _)) = (excess(fact)?, excess(&restated).filter(|_| !others.holds(&restated))?);
        let rate = self.context.form(&(&(&new - &old) / &zero)).ok()?;
        self.by_sign(&restated, Expr::sum([old, &rate.pretty() * &zero]), Vec::new())
    }

    /// Solves an equation for a symbol, and proves what is left of the goal without that symbol.
    pub(in crate::solver) fn by_elimination(&self, goal: &Expr) -> Option<Proof> {
        let equations = self.equations(goal);
        let mut choices = goal.symbols().iter().rev().cartesian_product(&equations);
        let (symbol, lemma) =
            choices.find_map(|(symbol, equation)| Some((symbol, self.solution(equation, symbol)?)))?;
        let (value, solved) = (exact_value(&lemma)?.clone(), self.knowing(std::slice::from_ref(&lemma)));
        // No sample meets the equation, so the search goes better without the symbol.
        let context = Rc::new(self.context.without(std::slice::from_ref(symbol)));
        let others = Self { context, samples: Rc::default(), ..self.clone() };
        let facts = self.facts_about(goal).into_iter().filter(|fact| fact.uses(symbol));
        let restated = facts.filter_map(|fact| solved.restated(&fact, symbol, &value, &others.context)).collect_vec();
        let rest = others.knowing(&restated).prove(&goal.with(symbol, &value))?;
        let rule = Rule::Substitution(vec![(symbol.into(), value)]);
        let proof = if others.context.accepts(&rest) {
            self.conclude(goal, rule, vec![rest, lemma])?
        } else {
            after(vec![lemma], solved.using(restated, |prover| prover.conclude(goal, rule, vec![rest]))?)
        };
        self.context.accepts(&proof).then_some(proof)
    }

    pub(in crate::solver) fn by_equations(&self, goal: &Expr) -> Option<Proof> {
        let equations = Some(self.equations(goal)).filter(|equations| !equations.is_empty())?;
        let next = Self { splits: self.splits.checked_sub(1)?, ..self.clone() };
        self.by_division(goal, &equations)
            .or_else(|| self.by_division_of_multiple(goal, &equations))
            .or_else(|| equations.iter().find_map(|equation| self.by_cancelling(goal, equation)))
            .or_else(|| equations.iter().find_map(|equation| self.by_zero_product(goal, equation)))
            .or_else(|| {
                let lemma = vec![equations.iter().find_map(|equation| self.without_root(equation))?];
                let proof = next.knowing(&lemma).prove(goal)?;
                Some(after(lemma, proof))
            })
    }
}
