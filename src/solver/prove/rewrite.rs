//! Rewriting a difference until it is seen to be 0, or to have a sign: by cancelling, by factors and by squares.

use itertools::Itertools;

use super::estimate::has_factorial;
use super::prover::{Prover, after, excess, inequality};
use super::spellings::{between, is_rearranged, opened, under_one_logarithm, without_kinks, written};
use super::waves::{in_single_angles, is_wave};
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Function, Node};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::{Context, Proof, Rule};

/// A longer expression helps no reader, and is not shown between two others.
pub(super) const LONGEST_LINK: u32 = 160;
/// A polynomial with more terms is neither factored nor written by squares.
const MOST_TERMS: usize = 60;

/// What it may cost to find a better way to show what the kernel sees anyway.
const TIDYING_STEPS: u64 = 60_000;

/// A fraction in which `1/√r` is written as `√r/r`, if that cancels `r`.
fn with_root_above(form: &Form) -> Option<Form> {
    let root = form.denominator().as_atom()?.clone();
    let Node::Power(radicand, power) = root.node() else { return None };
    let raised = &(form * &Form::atom(&root).pow(2)) / &Form::read(radicand);
    (*power == Expr::ratio(1, 2) && raised.polynomial().is_some() && !root.is_constant()).then_some(raised)
}

impl Prover<'_> {
    /// The shorter of an expression and its normal form.
    pub(super) fn tidy(&self, expr: &Expr) -> Expr {
        let plain = without_kinks(&self.context, expr);
        let form = self.context.form(expr).ok().filter(|form| form.numerator().terms().len() <= MOST_TERMS);
        let forms = form.into_iter().flat_map(|form| [form.reduced(), form]).rev();
        let forms = forms
            .flat_map(|form| [Some(form.clone()), with_root_above(&form)])
            .flatten()
            .dedup()
            .map(|form| form.pretty());
        // Where the signs of its factors are known the normal form takes a root apart, which is seldom shorter.
        let is_root = |part: &Expr| matches!(part.node(), Node::Power(base, power) if matches!(base.node(), Node::Sum(_)) && *power == Expr::ratio(1, 2));
        let whole = expr.parts().iter().any(is_root).then(|| Context::default().form(expr).ok()).flatten();
        let spellings = [plain]
            .into_iter()
            .chain(forms)
            .chain(whole.map(|form| form.reduced().pretty()))
            .filter(|spelling| self.context.are_equal(spelling, expr));
        let length = |spelling: &Expr| if spelling.is_writable() { spelling.to_string().len() } else { usize::MAX };
        spellings.min_by_key(length).unwrap_or_else(|| expr.clone())
    }

    /// Those of some spellings of `start` that are worth a line.
    fn links(&self, start: &Expr, spellings: impl IntoIterator<Item = Expr>, end: Option<&Expr>) -> Vec<Expr> {
        let short =
            spellings.into_iter().filter(|link| link.size() <= LONGEST_LINK && self.context.are_equal(link, start));
        // Terms in another order are no news.
        let summands = |link: &Expr| match link.node() {
            Node::Sum(terms) => terms.iter().map(ToString::to_string).sorted().collect_vec(),
            _ => vec![link.to_string()],
        };
        let ends = [start].into_iter().chain(end).map(summands).collect_vec();
        short.unique_by(summands).filter(|link| !ends.contains(&summands(link))).collect()
    }

    pub(in crate::solver) fn by_identity(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        let is_long_network = !goal.has(Feature::Curve) && goal.size() > LONGEST_LINK;
        if !relation.meets(Signs::ZERO) || is_long_network && goal.has(Feature::Switch) && !goal.is_writable() {
            return None;
        }
        if goal.is_constant() && !self.context.enclose(&(left - right)).signs().meets(Signs::ZERO) {
            return None;
        }
        if !self.context.are_equal(left, right) {
            return None;
        }
        let mut links = Vec::new();
        let is_short =
            |side: &Expr| goal.has(Feature::Curve) && without_kinks(&self.context, side).size() <= LONGEST_LINK / 2;
        if (goal.size() <= LONGEST_LINK || is_short(left) && is_short(right)) && !is_rearranged(left, right) {
            let [own, other] = [left, right].map(|side| self.context.form(side).ok());
            let common = own.map(|form| if Some(&form) == other.as_ref() { form } else { form.reduced() });
            let [there, back] = [left, right].map(|side| opened(&self.context, side));
            let ([.., unfolded], [.., other_unfolded]) = (&there, &back);
            let merged =
                under_one_logarithm(unfolded).into_iter().flat_map(|product| [product.clone(), self.tidy(&product)]);
            let middle = between(&self.context, unfolded, other_unfolded, common.as_ref().map(written));
            let spellings =
                there.iter().cloned().chain(merged.map(|product| product.apply(Function::Ln))).chain(middle);
            links = self.links(left, spellings.chain(back.into_iter().rev()), Some(right));
        }
        self.conclude(goal, Rule::Algebra(links), Vec::new())
    }

    pub(in crate::solver) fn by_arithmetic(&self, goal: &Expr) -> Option<Proof> {
        if goal.is_constant() || goal.has(Feature::Infinity) {
            let rule = if goal.is_constant() { Rule::Arithmetic } else { Rule::Logic };
            return self.conclude(goal, rule, Vec::new());
        }
        None
    }

    /// The step in which the difference of the sides is rewritten to `shown`.
    pub(super) fn by_sign(&self, goal: &Expr, shown: Expr, lemmas: Vec<Proof>) -> Option<Proof> {
        let (prover, (difference, _)) = (self.knowing(&lemmas), excess(goal)?);
        let mut links = prover.links(&difference, opened(&prover.context, &difference), Some(&shown));
        links.extend((shown != difference).then_some(shown));
        self.conclude(goal, Rule::Sign(links), lemmas)
    }

    /// Whether each sum in an expression has its sign from its terms, from a hypothesis, or as a line in one symbol.
    fn is_read_off(&self, expr: &Expr) -> bool {
        let is_stated = || {
            let is_it = |own: Expr| self.context.are_equal(&own, expr) || self.context.are_equal(&-&own, expr);
            self.facts_about(expr).iter().filter_map(excess).any(|(own, _)| is_it(own))
        };
        match expr.node() {
            Node::Product(factors) => factors.iter().all(|factor| self.is_read_off(factor)),
            Node::Power(_, exponent)
                if exponent.number().is_some_and(|power| power.numer().is_even() && power.is_positive()) =>
            {
                true
            }
            Node::Power(base, _) => self.is_read_off(base),
            Node::Sum(terms) if self.context.signs_by_parts(expr) != Signs::ANY => {
                terms.iter().all(|term| self.is_read_off(term))
            }
            Node::Sum(_) => expr.symbols().len() <= 1 && !expr.has(Feature::Curve) || is_stated(),
            _ => true,
        }
    }

    /// The difference of the sides is a hypothesis times something simple, whose sign is plain.
    pub(super) fn by_multiple(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = inequality(goal)?;
        let target = self.context.form(&difference).ok()?;
        let facts = self.facts_about(goal).into_iter().rev().filter(|fact| fact.has(Feature::Curve));
        facts.filter_map(|fact| inequality(&fact)).find_map(|(own, _)| {
            let form = self.context.form(&own).ok().filter(|form| form.numerator().terms().len() > 1)?;
            let ratio = (&target / &form).reduced();
            let is_simple = ratio.numerator().terms().len() <= 2 && ratio.denominator().terms().len() == 1;
            let ratio = Some(ratio.pretty()).filter(|ratio| is_simple && self.is_read_off(ratio))?;
            self.by_sign(goal, &ratio * &own, Vec::new())
        })
    }

    /// A goal that the kernel sees by itself, in the form in which a reader sees it best.
    pub(in crate::solver) fn by_evident_sign(&self, goal: &Expr) -> Option<Proof> {
        let (difference, wanted) = excess(goal)?;
        if !self.context.holds(goal) {
            return None;
        }
        let is_exponential = |expr: &Expr| matches!(expr.node(), Node::Apply(Function::Exp, _));
        let shows = |spelling: &Expr| {
            self.context.is_real(spelling)
                && self.is_read_off(spelling)
                && (self.context.signs_by_parts(spelling).within(wanted) || is_exponential(spelling))
        };
        let is_bare = matches!(goal.node(), Node::Compare(_, a, b) if a.is(0) || b.is(0));
        if is_bare && goal.node().children().into_iter().any(is_exponential) {
            return self.by_range(goal);
        }
        if goal.size() > LONGEST_LINK || is_bare && shows(&difference) {
            return self.conclude(goal, Rule::Sign(Vec::new()), Vec::new());
        }
        let form = self.context.form(&difference).ok();
        let spellings = form.iter().flat_map(|form| [form.pretty(), form.expanded(), form.factored()]);
        let is_number = |spelling: &Expr| spelling.is_constant() && self.context.signs_of(spelling).within(wanted);
        let by_parts = spellings.into_iter().find(|spelling| is_number(spelling) || shows(spelling));
        let by_hypothesis = || {
            let is_it =
                |fact: &Expr| inequality(fact).is_some_and(|(own, _)| self.context.are_equal(&own, &difference));
            self.facts_about(goal).iter().any(is_it).then(|| self.conclude(goal, Rule::Logic, Vec::new()))?
        };
        by_hypothesis()
            .or_else(|| self.by_multiple(goal))
            .or_else(|| self.by_sign(goal, by_parts?, Vec::new()))
            .or_else(|| self.by_range(goal))
            .or_else(|| self.by_inverse(goal))
            .or_else(|| budget::at_most(TIDYING_STEPS, || self.by_products_of_facts(goal)))
            .or_else(|| self.by_sign(goal, form?.pretty(), Vec::new()))
            .or_else(|| self.conclude(goal, Rule::Sign(Vec::new()), Vec::new()))
            .or_else(|| self.conclude(goal, Rule::Logic, Vec::new()))
    }

    /// Writes the products of sines and cosines as sums, if the sign of those is plain.
    pub(in crate::solver) fn by_sums_of_waves(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = inequality(goal).filter(|_| goal.parts().iter().any(is_wave))?;
        let sum = self.context.form(&difference).ok()?.reduced();
        self.by_sign(goal, Some(sum.pretty()).filter(|sum| sum.size() <= LONGEST_LINK)?, Vec::new())
    }

    /// Puts in what the addition formulas give for each sine and cosine of a sum or a multiple.
    pub(in crate::solver) fn by_addition_formulas(&self, goal: &Expr) -> Option<Proof> {
        let opened = |wave: Expr| Some((wave.clone(), in_single_angles(&self.context, &wave)?));
        let pairs = goal.parts().into_iter().filter_map(opened).collect_vec();
        let is_apt = !pairs.is_empty() && pairs.iter().all(|(_, sum)| sum.size() <= LONGEST_LINK / 4);
        inequality(goal).filter(|_| is_apt)?;
        Self { splits: self.splits.checked_sub(1)?, ..self.at_most_deep(1) }.by_substitution(goal, pairs, Vec::new())
    }

    /// A product or a quotient has the sign that its factors give it.
    pub(in crate::solver) fn by_factors(&self, goal: &Expr) -> Option<Proof> {
        let (difference, wanted) = excess(goal).filter(|(_, wanted)| *wanted != Signs::ZERO)?;
        let form = self.context.form(&difference).ok().filter(|form| form.numerator().terms().len() <= MOST_TERMS)?;
        let form = if has_factorial(goal) { form.reduced() } else { form };
        let factors = form.factors().powers;
        // The normal form divides by exponentials where a reader would not.
        let is_exponential =
            |factor: &Poly| factor.as_atom().is_some_and(|atom| matches!(atom.node(), Node::Apply(Function::Exp, _)));
        let powers =
            factors.iter().filter(|(factor, _)| !is_exponential(factor)).map(|(_, power)| *power).collect_vec();
        if powers == [1] && (factors.len() == 1 || matches!(difference.node(), Node::Sum(_))) {
            return None;
        }
        let mut conditions = Vec::new();
        for (factor, power) in factors {
            let (known, written) = (self.context.signs(&factor.clone().into()), Form::from(factor.clone()).pretty());
            let zero = if wanted.meets(Signs::ZERO) || power < 0 { Signs::ZERO } else { Signs::NONE };
            let seen = self.observed(&written) & Signs::NONZERO;
            let needed = if power % 2 == 0 || wanted == Signs::NONZERO { Signs::NONZERO | zero } else { seen | zero };
            if [Signs::NONNEGATIVE, Signs::NONPOSITIVE].iter().any(|side| known.within(*side))
                && known.within(Signs::NONZERO | zero)
            {
                continue;
            }
            if power % 2 != 0 && wanted != Signs::NONZERO && seen.single().is_none() {
                // Squares serve all signs at once.
                return self.by_sum_of_squares(goal).or_else(|| {
                    let (prover, is_kinked) =
                        (self.deeper()?, factor.atoms().iter().any(|atom| atom.has(Feature::Switch)));
                    is_kinked.then(|| prover.by_kinks(goal)).flatten().or_else(|| prover.by_sign_of(goal, &factor))
                });
            }
            conditions.push(written.has_sign(needed));
        }
        let shown = form.factored();
        let prover = Self { splits: self.splits.checked_sub(1)?, ..self.clone() };
        let mut lemmas = prover.needed(conditions)?;
        // A factor's sign may have come from multiplying by the very thing that the goal divides by.
        if let [Proof { rule: Rule::Sign(_), premises, .. }] = lemmas.as_slice()
            && let [_] = premises.as_slice()
            && let Some(direct) = self.knowing(premises).by_multiple(goal)
        {
            return Some(after(premises.clone(), direct));
        }
        lemmas.extend(prover.knowing(&lemmas).has_value(&shown)?);
        self.by_sign(goal, shown, lemmas)
    }

    /// Takes `a·(t + b/2a)²` out of a polynomial that is quadratic in some atom `t`, with a positive `a`.
    fn square_in(&self, poly: &Form) -> Option<(Expr, Form)> {
        let top = poly.polynomial()?;
        let candidates = top.atoms().into_iter().filter(|atom| !atom.is_constant()).filter_map(|atom| {
            let half = Some(top.degree_in(&atom)).filter(|degree| degree % 2 == 0)? / 2;
            let [b, a] = [half, 2 * half].map(|power| Form::from(top.coefficient(&atom, power)));
            let is_quadratic = top.coefficients(&atom).keys().all(|power| power % half == 0);
            (is_quadratic && a.is_constant() && self.context.signs(&a) == Signs::POSITIVE).then_some((atom, half, a, b))
        });
        let (atom, half, a, b) = candidates.min_by_key(|candidate| candidate.3.is_zero())?;
        let base = &Form::from(Poly::power_of(&atom, half)) + &(&b / &(&a * &2.into()));
        Some((&a.pretty() * &base.expanded().square(), poly - &(&a * &base.pow(2))))
    }

    /// Completes squares, until what is left has the sign by itself.
    pub(in crate::solver) fn by_squares(&self, goal: &Expr) -> Option<Proof> {
        let (difference, wanted) = inequality(goal)?;
        let mut rest =
            self.context.form(&difference).ok().filter(|form| form.numerator().terms().len() <= MOST_TERMS)?;
        let (mut squares, mut stages) = (Vec::new(), Vec::new());
        while let Some((square, next)) = self.square_in(&rest) {
            squares.push(square);
            rest = next.reduced();
            let shown = Expr::sum(squares.iter().cloned().chain([rest.pretty()]));
            if let Some(proof) = self.by_sign(goal, shown.clone(), Vec::new()) {
                return Some(proof);
            }
            stages.push((shown, rest.pretty().has_sign(wanted)));
        }
        let (shown, condition) = stages.into_iter().rfind(|(_, condition)| self.is_plausible(condition))?;
        self.by_sign(goal, shown, vec![self.deeper()?.prove(&condition)?])
    }
}
