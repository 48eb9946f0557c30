//! Writing a difference as a sum of multiples of things that are not negative: hypotheses, squares and their products.
//!
//! The multipliers come from a linear program, in which each monomial is an equation.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::prover::{Prover, excess, inequality};
use super::simplex;
use crate::budget;
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polynomial::{Form, Monomial, Poly};
use crate::kernel::proof::{Proof, Rule};
use crate::solver::outward;

const MOST_COLUMNS: usize = 900;
const MOST_TERMS: usize = 40;
/// With more things to multiply, only pairs of them are.
const MOST_FOR_TRIPLES: usize = 12;
/// With more atoms, their sums and differences are not squared.
const MOST_PAIRED_ATOMS: usize = 5;

/// Something that is not negative, as it is to be written and in normal form.
#[derive(Clone)]
pub(super) struct Term {
    pub written: Expr,
    pub form: Form,
    pub signs: Signs,
}

impl Term {
    pub fn times(&self, other: &Self) -> Self {
        let written =
            if self.written == other.written { self.written.square() } else { &self.written * &other.written };
        Self { written, form: &self.form * &other.form, signs: self.signs * other.signs }
    }
}

/// Drops the columns that cannot be used: those with a monomial that nothing could cancel.
fn usable(target: &Poly, mut columns: Vec<(Term, Poly)>) -> Vec<(Term, Poly)> {
    loop {
        let mut signs: BTreeMap<Monomial, Signs> = BTreeMap::new();
        let entries =
            columns.iter().flat_map(|(_, poly)| poly.terms()).map(|(monomial, scale)| (monomial, scale.cmp0()));
        for (monomial, sign) in
            entries.chain(target.terms().map(|(monomial, scale)| (monomial, scale.cmp0().reverse())))
        {
            let known = signs.entry(monomial.clone()).or_insert(Signs::NONE);
            *known = *known | sign.into();
        }
        let count = columns.len();
        budget::charge(signs.len() + count);
        columns.retain(|(_, poly)| poly.terms().all(|(monomial, _)| signs[monomial] == Signs::NONZERO));
        if columns.len() == count {
            return columns;
        }
    }
}

/// A sum of nonnegative multiples of the terms that equals the target, and has the wanted signs.
pub(super) fn combine(target: &Form, wanted: Signs, terms: Vec<Term>) -> Option<Expr> {
    let mut common = Form::from(1);
    for form in terms.iter().map(|term| &term.form).chain([target]) {
        common = &common * &(&common * form).denominator().into();
        if common.numerator().terms().len() > MOST_TERMS || budget::spend(1).is_err() {
            return None;
        }
    }
    let cleared = |form: &Form| (form * &common).reduced().polynomial();
    let target = cleared(target)?;
    let columns = terms.into_iter().take(MOST_COLUMNS).filter_map(|term| Some((cleared(&term.form)?, term)));
    let columns = columns.unique_by(|(poly, term)| (poly.clone(), term.signs)).map(|(poly, term)| (term, poly));
    let columns = usable(&target, columns.collect());
    // The unknowns are the multipliers and one for the target. What has to be positive is scaled to 1.
    let (count, mut rows) = (columns.len(), BTreeMap::new());
    for (index, poly) in columns.iter().map(|(_, poly)| poly.clone()).chain([-&target]).enumerate() {
        for (monomial, scale) in poly.terms() {
            rows.entry(monomial.clone()).or_insert_with(|| vec![Rational::new(); count + 2])[index] = scale.clone();
        }
    }
    budget::spend(rows.len() * count / 4).ok()?;
    let is_strict = wanted == Signs::POSITIVE;
    let weights = columns.iter().map(|(term, _)| is_strict && term.signs == Signs::POSITIVE).chain([!is_strict, true]);
    let scaling = weights.map(|weight| Rational::from(u8::from(weight))).collect();
    let mut solution = simplex::solve(rows.into_values().chain([scaling]).collect(), count + 1).ok()??;
    let scale = solution.pop().filter(|scale| !scale.is_zero()).or_else(|| target.is_zero().then(|| 1.into()))?;
    let used = columns.into_iter().zip(solution).filter(|(_, weight)| !weight.is_zero());
    let (constant, varying): (Vec<_>, Vec<_>) =
        used.map(|((term, _), weight)| (term, weight / &scale)).partition(|entry| entry.0.form.is_constant());
    let rest: Form = constant.iter().map(|(term, weight)| &term.form * &weight.clone().into()).sum();
    let varying = varying.into_iter().map(|(term, weight)| &Expr::from(weight) * &term.written);
    Some(Expr::sum(varying.chain([rest.reduced().pretty()])))
}

impl Prover<'_> {
    /// An expression or its negative, whichever is seen not to be negative.
    pub(super) fn term(&self, written: Expr) -> Option<Term> {
        let signs = self.context.compare(&written, &0.into())?;
        let form = self
            .context
            .form(&written)
            .ok()
            .filter(|form| !form.is_zero() && form.numerator().terms().len() <= MOST_TERMS)?;
        match (signs.within(Signs::NONNEGATIVE), signs.within(Signs::NONPOSITIVE)) {
            (true, _) => Some(Term { written, form, signs }),
            (_, true) => Some(Term { written: (-&form).pretty(), form: -&form, signs: -signs }),
            _ => None,
        }
    }

    /// What the hypotheses say is not negative. An equation gives two such things.
    pub(super) fn stated(&self, about: &Expr) -> Vec<Term> {
        let mut terms = Vec::new();
        for (difference, signs) in self.facts_about(about).iter().filter_map(excess) {
            let written = self.context.form(&difference).map_or(difference.clone(), |form| {
                let is_plain =
                    form.polynomial().is_some_and(|poly| poly.atoms().iter().all(|atom| atom.symbol().is_some()));
                if is_plain { form.expanded() } else { difference.clone() }
            });
            match signs {
                Signs::NONZERO => terms.extend(self.term(written.square())),
                Signs::ZERO => {
                    terms.extend(self.term(written).into_iter().flat_map(|term| {
                        [Term { written: -&term.written, form: -&term.form, signs: Signs::ZERO }, term]
                    }))
                }
                // Between integers, `>` leaves a gap of 1.
                Signs::POSITIVE if self.context.holds(&written.is_whole()) => {
                    terms.extend(self.term(&written - &1.into()).or_else(|| self.term(written)))
                }
                _ => terms.extend(self.term(written)),
            }
        }
        terms
    }

    /// What is known of the atoms: their signs, and the ends of their ranges.
    fn known(&self, atoms: &[Expr]) -> Vec<Term> {
        let bounds = |atom: &Expr| {
            let is_bounded = atom.is_constant()
                || atom.symbol().is_some_and(|symbol| self.context.is_integer(symbol))
                || matches!(
                    atom.node(),
                    Node::Apply(Function::Sin | Function::Cos | Function::Abs | Function::Exp | Function::Factorial, _)
                );
            let range = outward(&self.context.enclose(atom), 4);
            let ends = [
                range.lower.finite().map(|end| atom - &end.clone().into()),
                range.upper.finite().map(|end| &Expr::from(end.clone()) - atom),
            ];
            ends.into_iter().flatten().filter(move |_| is_bounded)
        };
        atoms.iter().cloned().chain(atoms.iter().flat_map(bounds)).filter_map(|written| self.term(written)).collect()
    }

    /// Ever longer lists of things that are not negative, from which a form may be put together.
    fn stock(
        &self,
        stated: Vec<Term>,
        target: &Form,
        degrees: RangeInclusive<usize>,
    ) -> impl Iterator<Item = Vec<Term>> {
        let forms = stated.iter().map(|term| &term.form).chain([target]).cloned().collect_vec();
        let atoms = forms.iter().flat_map(Form::atoms).unique().collect_vec();
        let monomials = forms.iter().flat_map(|form| {
            let terms =
                form.numerator().terms().map(|(monomial, _)| Poly::term(monomial.clone(), 1.into())).collect_vec();
            terms.into_iter().map(|monomial| Form::fraction(monomial, form.denominator()).pretty())
        });
        let monomials = monomials.unique().filter_map(|monomial| self.term(monomial)).collect_vec();
        let factors = stated.into_iter().chain(self.known(&atoms)).unique_by(|term| term.form.clone()).collect_vec();
        let below = self.term(Form::from(target.denominator()).pretty()).filter(|term| !term.form.is_constant());
        let over_below = below.map(|term| Term {
            written: term.written.recip(),
            form: &Form::from(1) / &term.form,
            signs: Signs::POSITIVE,
        });
        let varying = atoms.iter().filter(|atom| !atom.is_constant()).cloned().collect_vec();
        let inverses = target.denominator().atoms().iter().filter_map(|atom| self.term(atom.recip())).collect_vec();
        degrees.map_while(move |degree| {
            let mut terms = self
                .term(1.into())
                .into_iter()
                .chain(factors.iter().cloned())
                .chain(monomials.iter().cloned())
                .collect_vec();
            if degree == 3 && factors.len() > MOST_FOR_TRIPLES {
                return None;
            }
            if degree >= 2 {
                let pairs = varying.iter().array_combinations().filter(|_| varying.len() <= MOST_PAIRED_ATOMS);
                let bases = varying.iter().cloned().chain(pairs.flat_map(|[a, b]| [a - b, a + b]));
                let bases = bases.chain(varying.iter().map(|atom| atom - &1.into()));
                let squares = bases.filter_map(|base| self.term(base.square())).collect_vec();
                let free = varying.iter().flat_map(|atom| [atom.clone(), -atom]);
                let free =
                    free.map(|atom| Term { form: Form::read(&atom), written: atom, signs: Signs::ANY }).collect_vec();
                let equations = factors.iter().filter(|term| term.signs == Signs::ZERO);
                terms.extend(equations.cartesian_product(&free).map(|(a, b)| a.times(b)));
                terms.extend(factors.iter().combinations_with_replacement(2).map(|pair| pair[0].times(pair[1])));
                terms.extend(squares.iter().cloned());
                terms.extend(squares.iter().cartesian_product(&inverses).map(|(a, b)| a.times(b)));

                if degree == 3 {
                    terms.extend(factors.iter().cartesian_product(&squares).map(|(a, b)| a.times(b)));
                    terms.extend(
                        factors
                            .iter()
                            .combinations_with_replacement(3)
                            .map(|three| three[0].times(three[1]).times(three[2])),
                    );
                }
            }
            let divided = over_below.iter().flat_map(|over| terms.iter().map(|term| term.times(over))).collect_vec();
            Some(terms.into_iter().interleave(divided).collect())
        })
    }

    /// Whether the goal fails at a sample once an exponential, a logarithm or the like has another value in its range.
    /// If no hypothesis speaks of that function, no algebra can prove the goal.
    pub(super) fn needs_more_than_algebra(&self, goal: &Expr, difference: &Form) -> bool {
        use Function::{Asin, Atan, Erf, Exp, Ln};
        let stated = self.stated(goal).iter().flat_map(|term| term.form.atoms()).collect_vec();
        let is_exp = |atom: &Expr| matches!(atom.node(), Node::Apply(Exp, _)) && !atom.is_constant();
        let scaled = |atom: &Expr, factor: &Expr| {
            let other = match atom.node() {
                Node::Apply(Exp, u) => (factor * u).apply(Exp),
                _ => factor * atom,
            };
            let range = self.context.enclose(atom);
            let above = range.lower.finite().map_or(other.clone(), |end| other.larger(&end.clone().into()));
            range.upper.finite().map_or(above.clone(), |end| above.smaller(&end.clone().into()))
        };
        let atoms = difference.atoms().into_iter().filter(|atom| !atom.is_constant() && !stated.contains(atom));
        let (exponentials, others): (Vec<_>, Vec<_>) = atoms.partition(is_exp);
        let inverses = others.into_iter().filter(|atom| matches!(atom.node(), Node::Apply(Ln | Asin | Atan | Erf, _)));
        // Exponentials of the same symbols change together, since the normal form knows their products.
        let related = exponentials.into_iter().sorted_by(|a, b| a.symbols().cmp(b.symbols()));
        let related = related
            .chunk_by(|atom| atom.symbols().to_vec())
            .into_iter()
            .map(|(_, group)| group.collect_vec())
            .collect_vec();
        let groups =
            inverses.map(|atom| vec![atom]).chain(if stated.iter().any(is_exp) { Vec::new() } else { related });
        groups.cartesian_product([Expr::ratio(1, 4), 4.into()]).any(|(group, factor)| {
            let changed = difference.to_expr().rewrite(&mut |part| match part.node() {
                _ if group.contains(part) => Some(scaled(part, &factor)),
                Node::Apply(..) => Some(part.clone()),
                _ => None,
            });
            self.observed(&changed).meets(Signs::NEGATIVE)
        })
    }

    fn combined(&self, goal: &Expr, degrees: RangeInclusive<usize>) -> Option<Proof> {
        let (difference, wanted) = inequality(goal)?;
        let target = self.context.form(&difference).ok().filter(|form| form.numerator().terms().len() <= MOST_TERMS)?;
        if self.needs_more_than_algebra(goal, &target) {
            return None;
        }
        let attempt = |terms: Vec<Term>| self.by_sign(goal, combine(&target, wanted, terms)?, Vec::new());
        // Hypotheses about functions that the goal does not mention are seldom of use, and dear.
        let (stated, atoms) = (self.stated(goal), target.atoms());
        let is_near = |term: &&Term| {
            term.form.atoms().iter().all(|atom| atom.symbol().is_some() || atom.is_constant() || atoms.contains(atom))
        };
        let near = stated.iter().filter(is_near).cloned().collect_vec();
        let all = (near.len() < stated.len()).then_some(stated);
        [near].into_iter().chain(all).find_map(|stated| self.stock(stated, &target, degrees.clone()).find_map(attempt))
    }

    /// A sum of multiples of the hypotheses, or else of their products in pairs.
    pub(in crate::solver) fn by_products_of_facts(&self, goal: &Expr) -> Option<Proof> {
        self.once("pairs", goal, || self.combined(goal, 1..=2))
    }

    /// The same with products of three. Those are dear, and seldom settle a goal with a curve that no hypothesis has.
    pub(in crate::solver) fn by_triple_products(&self, goal: &Expr) -> Option<Proof> {
        let stated = self.facts_about(goal).iter().flat_map(Expr::parts).collect_vec();
        let is_curve =
            |part: &Expr| matches!(part.node(), Node::Apply(function, u) if !function.is_switch() && !u.is_constant());
        if goal.parts().iter().any(|part| is_curve(part) && !stated.contains(part)) {
            return None;
        }
        self.deeper()?.once("triples", goal, || self.combined(goal, 3..=3))
    }

    /// Hypotheses that no sample meets may be shown to add up to `0 > 0`.
    pub(in crate::solver) fn by_contradiction(&self, goal: &Expr) -> Option<Proof> {
        if self.has_samples() {
            return None;
        }
        let equations = self.context.facts().iter().filter_map(|fact| match fact.node() {
            Node::Compare(Signs::ZERO, zero, right) if right.is(0) => Some(zero.clone()),
            _ => None,
        });
        if let Some(proof) =
            equations.into_iter().find_map(|zero| self.conclude(goal, Rule::Contradiction(zero), Vec::new()))
        {
            return Some(proof);
        }
        let (about, zero) = (Expr::all(self.context.facts().iter().cloned()), Form::from(0));
        if let Some(proof) = self.equations(&about).iter().find_map(|own| self.by_nonzero_factors(goal, own)) {
            return Some(proof);
        }
        let attempt = |terms: Vec<Term>| {
            self.conclude(goal, Rule::Contradiction(combine(&zero, Signs::POSITIVE, terms)?), Vec::new())
        };
        self.stock(self.stated(&about), &zero, 1..=2).find_map(attempt)
    }
}
