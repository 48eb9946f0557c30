//! Sums of squares, each perhaps times some hypotheses, and multiples of the hypotheses that are equations.
//!
//! The squares are read off a numerical Gram matrix and rounded. An exact linear program then finds their weights.

use std::collections::BTreeMap;

use itertools::Itertools;
use nalgebra::DVector;

use super::combination::{Term, combine};
use super::equations::{divided, multiples};
use super::gram::{self, Block, Matrix, Pivoted};
use super::prover::{Prover, inequality};
use crate::budget;
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::{Rational, Signs, bits};
use crate::kernel::polynomial::{Form, Monomial, Poly};
use crate::kernel::proof::Proof;
use crate::solver::simple::simplest_between;

const MOST_TERMS: usize = 60;
const MOST_ATOMS: usize = 8;
const MOST_MERGING: usize = 2;
const HIGHEST_DEGREE: u32 = 12;
const MOST_WEIGHTS: usize = 24;
/// The most polynomials in one Gram matrix.
const MOST_SQUARED: usize = 36;
/// What is smaller than this in a Gram matrix is taken to be 0.
const NEGLIGIBLE: f64 = 1e-4;
/// How far a coefficient may move when it is rounded, the most first. Coarse ones are easier to read.
const TOLERANCES: [f64; 3] = [0.2, 0.02, 0.001];
const SPAN_TOLERANCE: f64 = 0.003;
/// How often the squares are confined to the span that the last solution used.
const MOST_REDUCTIONS: usize = 3;
/// A certificate whose numbers have no more bits than this can be checked by hand.
const READABLE_BITS: u64 = 12;
/// One whose numbers are so much longer than the claim's says less than a subdivision of an interval does.
const UNREADABLE_BITS: u64 = 32;
const MOST_DOUBLED: usize = 6;

/// Something that is not negative, and the polynomials whose combinations are squared and multiplied by it.
#[derive(Clone)]
struct Family {
    weight: Term,
    basis: Vec<Poly>,
}

impl Family {
    /// Squares such as `(a − 2b)²` often give a certificate with short numbers, where rounding does not.
    fn with_doubles(&self) -> Self {
        let doubles = self.basis.iter().map(|poly| poly.scale(&2.into()));
        Self { weight: self.weight.clone(), basis: self.basis.iter().cloned().chain(doubles).collect() }
    }
}

fn degree(poly: &Poly) -> u32 {
    u32::try_from(poly.degree(|_| true)).unwrap_or(u32::MAX)
}

fn lowest_degree(poly: &Poly) -> u32 {
    poly.terms().map(|(monomial, _)| monomial.iter().map(|(_, power)| power).sum()).min().unwrap_or(0)
}

fn longest_number(sum: &Expr) -> u64 {
    sum.parts().iter().filter_map(Expr::number).map(bits).max().unwrap_or(0)
}

/// A combination of some polynomials, with the simplest coefficients near the given ones.
fn rounded(basis: &[Poly], vector: &DVector<f64>, tolerance: f64) -> Poly {
    let simplest = |value: f64| {
        let [lower, upper] = [-tolerance, tolerance].map(|shift| Rational::from_f64(value + shift).unwrap_or_default());
        simplest_between(&lower.into(), &upper.into())
    };
    basis
        .iter()
        .zip(vector)
        .filter_map(|(poly, value)| Some(simplest(*value)).filter(|own| !own.is_zero()).map(|own| poly.scale(&own)))
        .sum()
}

/// A polynomial that is to be written by squares, up to multiples of some others that are 0.
struct Problem {
    target: Poly,
    wanted: Signs,
    equations: Vec<Poly>,
    /// The atoms that are never 0.
    nonzero: Vec<Expr>,
}

impl Problem {
    /// What is left of a polynomial when the relations of its atoms and the equations are used.
    fn remainder(&self, poly: &Poly) -> Option<Poly> {
        let poly = poly.reduced().polynomial()?;
        if self.equations.is_empty() { Some(poly) } else { Some(divided(poly, &self.equations)?.1) }
    }

    fn gram_matrices(&self, families: &[Family]) -> Option<Vec<Matrix>> {
        let (mut numbers, mut blocks) = (BTreeMap::<Monomial, usize>::new(), Vec::new());
        for Family { weight, basis } in families {
            let (weight, mut entries) = (weight.form.numerator(), Vec::new());
            for [row, column] in (0..basis.len()).array_combinations_with_replacement() {
                budget::spend(1).ok()?;
                let product = self.remainder(&(&(&basis[row] * &basis[column]) * &weight))?;
                let mut number = |monomial: &Monomial| {
                    let next = numbers.len();
                    *numbers.entry(monomial.clone()).or_insert(next)
                };
                let uses = product.terms().map(|(monomial, scale)| (number(monomial), scale.to_f64())).collect_vec();
                entries.extend([(row, column), (column, row)].into_iter().dedup().map(|(a, b)| (a, b, uses.clone())));
            }
            blocks.push(Block { size: basis.len(), entries });
        }
        let mut right = DVector::zeros(numbers.len());
        for (monomial, scale) in self.remainder(&self.target)?.terms() {
            right[*numbers.get(monomial)?] = scale.to_f64();
        }
        let size = right.iter().fold(0.0, |size: f64, entry: &f64| size.max(entry.abs()));
        size.is_normal().then(|| gram::solve(&blocks, &(right / size)))?
    }

    /// The target by the squares of the families' polynomials, and if need be of their sums and differences.
    /// Those make up for what rounding has changed.
    fn exactly(&self, families: &[Family]) -> Option<Expr> {
        let square = |weight: &Term, base: Poly| {
            let base = Form::from(base.primitive().1);
            let is_nonzero =
                base.numerator().terms().len() == 1 && base.atoms().iter().all(|atom| self.nonzero.contains(atom));
            let signs = if base.is_constant() || is_nonzero { Signs::POSITIVE } else { Signs::NONNEGATIVE };
            let term = weight.times(&Term { written: base.expanded().square(), form: base.pow(2), signs });
            Some(Term { form: self.remainder(&term.form.numerator())?.into(), ..term })
        };
        let singles =
            families.iter().flat_map(|Family { weight, basis }| basis.iter().map(move |base| (weight, base.clone())));
        let pairs = families.iter().flat_map(|Family { weight, basis }| {
            basis.iter().array_combinations().flat_map(move |[a, b]| [(weight, a - b), (weight, a + b)])
        });
        // A strict inequality needs a square that is never 0, and rounding may have left none.
        let powers = self.nonzero.iter().map(|atom| Poly::power_of(atom, self.target.degree_in(atom) / 2));
        let positive = [Poly::one()].into_iter().chain(powers).filter(|_| self.wanted == Signs::POSITIVE);
        let positive = families.iter().map(|family| &family.weight).cartesian_product(positive);
        let terms = singles
            .chain(pairs)
            .chain(positive)
            .filter(|(_, base)| !base.is_zero())
            .filter_map(|(weight, base)| square(weight, base));
        combine(&self.remainder(&self.target)?.into(), self.wanted, terms.collect())
    }

    /// Where the target can be 0, every square is too. The Gram matrices are then singular, and rounding would
    /// spoil them. So their span is rounded first, and they are found again within it.
    fn solve(&self, mut families: Vec<Family>) -> Option<Expr> {
        for _ in 0..MOST_REDUCTIONS {
            let squares = self
                .gram_matrices(&families)?
                .into_iter()
                .map(|matrix| gram::squares(matrix, NEGLIGIBLE))
                .collect_vec();
            let narrowed = |tolerance: f64, arrange: fn(Pivoted) -> Pivoted| {
                let family = |(family, squares): (&Family, &Vec<_>)| {
                    let basis = arrange(squares.clone())
                        .into_iter()
                        .map(|(_, vector)| rounded(&family.basis, &vector, tolerance));
                    Family { weight: family.weight.clone(), basis: basis.collect() }
                };
                families.iter().zip(&squares).map(family).filter(|family| !family.basis.is_empty()).collect_vec()
            };
            let spans = narrowed(SPAN_TOLERANCE, gram::echelon);
            let has_full_rank = families.iter().zip(&squares).all(|(own, squares)| own.basis.len() == squares.len());
            let first = self.exactly(&spans);
            if first.is_some() || has_full_rank {
                let mut rounded = TOLERANCES.into_iter().filter(|_| has_full_rank).map(|own| narrowed(own, |own| own));
                let sum = first.or_else(|| rounded.find_map(|families| self.exactly(&families)))?;
                let is_small = families.iter().map(|family| family.basis.len()).sum::<usize>() <= MOST_DOUBLED;
                let doubled = (is_small && longest_number(&sum) > READABLE_BITS)
                    .then(|| self.exactly(&families.iter().map(Family::with_doubles).collect_vec()));
                return [sum].into_iter().chain(doubled.flatten()).min_by_key(longest_number);
            }
            families = spans;
        }
        None
    }

    /// The monomials that are worth squaring beside each product of hypotheses, up to a total degree.
    fn families(&self, weights: &[Term], most: u32) -> Option<Vec<Family>> {
        let polys = weights.iter().map(|weight| weight.form.numerator()).chain(self.equations.clone()).collect_vec();
        let atoms = polys.iter().chain([&self.target]).flat_map(Poly::atoms).unique().collect_vec();
        // Among monomials, nothing cancels the extreme powers of a square.
        let is_free = self.equations.is_empty() && polys.iter().all(|poly| poly.terms().len() == 1);
        let is_homogeneous = polys.iter().chain([&self.target]).all(|poly| lowest_degree(poly) == degree(poly));
        let is_plain = atoms.iter().all(|atom| !matches!(atom.node(), Node::Power(..)));
        let least = if is_plain && (is_free || is_homogeneous) { lowest_degree(&self.target) } else { 0 };
        let family = |weight: &Term| {
            let own = weight.form.numerator();
            let degrees = least.saturating_sub(degree(&own)).div_ceil(2)..=most.checked_sub(degree(&own))? / 2;
            let monomials = degrees.flat_map(|count| atoms.iter().combinations_with_replacement(count as usize));
            let monomials =
                monomials.map(|atoms| atoms.into_iter().fold(Poly::one(), |all, atom| &all * &Poly::atom(atom)));
            let fits = |monomial: &Poly| {
                let is_within =
                    |atom: &Expr| 2 * monomial.degree_in(atom) + own.degree_in(atom) <= self.target.degree_in(atom);
                (!is_free || !is_plain || atoms.iter().all(is_within))
                    && self.remainder(monomial).is_some_and(|rest| rest == *monomial)
            };
            let basis = monomials.take(10 * MOST_SQUARED).filter(fits).collect_vec();
            (!basis.is_empty()).then(|| Family { weight: weight.clone(), basis })
        };
        if atoms.len() > MOST_ATOMS {
            return None;
        }
        let families = weights.iter().filter_map(family).take(MOST_WEIGHTS).collect_vec();
        (!families.is_empty() && families.iter().all(|family| family.basis.len() <= MOST_SQUARED)).then_some(families)
    }
}

impl Prover<'_> {
    /// 1, the polynomials that the hypotheses say are not negative, and the products of two or three of those.
    fn weights(&self, goal: &Expr, target: &Poly) -> Vec<Term> {
        let atoms = target.atoms();
        let is_near = |poly: Poly| poly.atoms().iter().all(|atom| atom.symbol().is_some() || atoms.contains(atom));
        let stated = self.stated(goal).into_iter().filter(|term| term.signs != Signs::ZERO);
        let signs = atoms.iter().filter_map(|atom| self.term(atom.clone()));
        let factors =
            stated.chain(signs).filter(|term| !term.form.is_constant() && term.form.polynomial().is_some_and(is_near));
        let factors = factors.unique_by(|term| term.form.clone()).collect_vec();
        let one = Term { written: 1.into(), form: 1.into(), signs: Signs::POSITIVE };
        let product = |chosen: Vec<&Term>| chosen.into_iter().fold(one.clone(), |all, term| all.times(term));
        (0..=3).flat_map(|count| factors.iter().combinations(count)).take(2 * MOST_WEIGHTS).map(product).collect()
    }

    pub(in crate::solver) fn by_sum_of_squares(&self, goal: &Expr) -> Option<Proof> {
        let (difference, wanted) = inequality(goal)?;
        self.once("squares", goal, || self.by_sign(goal, self.as_squares(goal, &difference, wanted)?, Vec::new()))
    }

    /// An expression written by squares and the hypotheses about a goal, so that it is seen to have the wanted signs.
    pub(super) fn as_squares(&self, goal: &Expr, difference: &Expr, wanted: Signs) -> Option<Expr> {
        let form = self.context.form(difference).ok().filter(|form| form.numerator().terms().len() <= MOST_TERMS)?;
        let below = self.term(Form::from(form.denominator()).factored())?;
        let target = (&form * &below.form).polynomial()?;
        // Squaring the sides removes these roots. One of a number would make the Gram matrix irrational.
        let is_root = |atom: &Expr| matches!(atom.node(), Node::Power(base, _) if base.symbol().is_none());
        // The normal form turns products of these into new atoms.
        let merges =
            |atom: &&Expr| matches!(atom.node(), Node::Apply(Function::Exp | Function::Sin | Function::Cos, _));
        let is_apt =
            !target.atoms().iter().any(is_root) && target.atoms().iter().filter(merges).count() <= MOST_MERGING;
        if !is_apt || degree(&target) > HIGHEST_DEGREE || self.needs_more_than_algebra(goal, &form) {
            return None;
        }
        let weights = self.weights(goal, &target);
        let nonzero =
            target.atoms().into_iter().filter(|atom| self.context.holds(&atom.has_sign(Signs::NONZERO))).collect();
        let problem = Problem { target, wanted, equations: self.equations(goal), nonzero };
        // A hypothesis of a higher degree than the target's is of use too.
        let single = weights.iter().filter(|weight| !matches!(weight.written.node(), Node::Product(_)));
        let stated = single.map(|weight| weight.form.numerator()).chain(problem.equations.clone());
        let least = stated.map(|poly| degree(&poly)).fold(degree(&problem.target), u32::max);
        let has_hypotheses =
            !problem.equations.is_empty() || weights.iter().any(|own| own.form.numerator().terms().len() > 1);
        let degrees =
            (least..=least + 2 * u32::from(has_hypotheses)).filter(|most| (2..=HIGHEST_DEGREE).contains(most));
        let sum =
            degrees.map_while(|most| problem.families(&weights, most)).find_map(|families| problem.solve(families))?;
        let is_on_interval = matches!(goal.symbols(), [x] if self.constant_range(x).ends().is_some());
        if is_on_interval && longest_number(&sum) > longest_number(goal) + UNREADABLE_BITS {
            return None;
        }
        let rest = (&Form::from(problem.target) - &self.context.form(&sum).ok()?).reduced().polynomial()?;
        let (quotients, _) = divided(rest, &problem.equations)?;
        let squares = if let Node::Sum(terms) = sum.node() { terms.clone() } else { vec![sum] };
        let whole = Expr::sum(squares.into_iter().chain(multiples(&quotients, &problem.equations)));
        Some(&whole / &below.written)
    }
}
