//! Goals with `and` and `or`, and proofs by cases, by induction and by periodicity.

use std::cmp::Ordering;

use itertools::Itertools;

use super::prover::share;
use super::prover::{Prover, after, excess};
use super::spellings::without_kinks;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Range, Symbol};
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::{Claim, Context, Proof, Rule};
use crate::solver::region::{period, wavelength};
use crate::solver::signs::inequality;

/// A finite range with more members is not taken case by case.
const MOST_CASES: usize = 40;
/// About what evaluating a goal at one point costs.
const POINT_STEPS: u64 = 100;
/// Integers up to this size are small.
const SMALL: i32 = 12;
/// A range of no more periods than this is taken as it is.
const MOST_PERIODS: i32 = 4;
/// The step of an induction takes an estimate, and an argument for each of its links.
const STEP_DEPTH: u32 = 2;

/// The conditions that one joins with `or`.
fn disjuncts(condition: &Expr) -> Vec<Expr> {
    match condition.node() {
        Node::If(first, then, second) if then.is(1) => [disjuncts(first), disjuncts(second)].concat(),
        _ => vec![condition.clone()],
    }
}

/// The comparison that a condition looks at first.
fn first_test(condition: &Expr) -> &Expr {
    if let Node::If(test, ..) = condition.node() { first_test(test) } else { condition }
}

impl Prover<'_> {
    /// The symbols of a goal that the hypotheses fix at a constant.
    pub(super) fn fixed_symbols(&self, goal: &Expr) -> Option<Vec<(Expr, Expr)>> {
        let fixed =
            |symbol: &Symbol| Some((symbol.into(), self.context.solved(symbol).filter(Form::is_constant)?.pretty()));
        Some(goal.symbols().iter().filter_map(fixed).collect_vec()).filter(|pairs| !pairs.is_empty())
    }

    pub(super) fn by_substitution(
        &self,
        goal: &Expr,
        pairs: Vec<(Expr, Expr)>,
        mut premises: Vec<Proof>,
    ) -> Option<Proof> {
        let rest = pairs.iter().fold(goal.clone(), |goal, (old, new)| goal.replacing(old, new));
        let prover = self.knowing(&premises);
        // Comparing two numbers takes no line of its own.
        if !(rest.is_constant() && !rest.has(Feature::Partial) && rest.size() < 12 && prover.context.holds(&rest)) {
            premises.push(prover.prove(&rest)?);
        }
        self.conclude(goal, Rule::Substitution(pairs), premises)
    }

    pub(super) fn by_cases(&self, goal: &Expr, conditions: Vec<Expr>) -> Option<Proof> {
        let mut premises = self.has_value(conditions.first()?)?;
        let prover = Self { splits: self.splits.checked_sub(1)?, ..self.knowing(&premises) };
        for condition in &conditions {
            if !prover.context.assuming(condition).is_absurd() {
                let inside = prover.inside(&[], condition);
                let excluded = if inside.has_samples() { None } else { inside.by_contradiction(goal) };
                let proof = excluded.or_else(|| inside.prove(goal))?;

                premises.push(Proof { claim: Claim { given: condition.clone(), ..proof.claim }, ..proof });
            }
        }
        self.conclude(goal, Rule::Cases(conditions), premises)
    }

    /// Settles a test, as a lemma if it seems to have one value and else by cases, and goes on with the goal.
    pub(super) fn by_test(&self, goal: &Expr, test: &Expr) -> Option<Proof> {
        let next = Self { splits: self.splits.checked_sub(1)?, ..self.clone() };
        let options = [test.clone(), test.opposite()];
        let likely = options.iter().filter(|option| self.has_samples() && self.is_plausible(option));
        match likely.filter_map(|option| share(3, || next.prove(option))).next() {
            Some(lemma) => Some(after(vec![lemma.clone()], next.knowing(&[lemma]).prove(goal)?)),
            None => self.by_cases(goal, options.map(|option| self.sharpened(&option)).into()),
        }
    }

    /// A comparison without the signs that the hypotheses exclude, as `x = 0` is for `x ≤ 0` where `x ≥ 0`.
    fn sharpened(&self, condition: &Expr) -> Expr {
        match condition.node() {
            Node::Compare(relation, a, b)
                if self.context.compare(a, b).is_some_and(|known| known & *relation == Signs::ZERO) =>
            {
                a.compare(Signs::ZERO, b)
            }
            _ => condition.clone(),
        }
    }

    /// Finds out more of a sign that the goal depends on.
    pub(super) fn by_sign_of(&self, goal: &Expr, poly: &Poly) -> Option<Proof> {
        let form = Form::from(poly.clone());
        let (known, seen) = (self.context.signs(&form), self.observed(&form.to_expr()));
        if known == Signs::ANY
            && seen.single().is_some_and(Ordering::is_ne)
            && let Some(next) = self.splits.checked_sub(1).map(|splits| Self { splits, ..self.clone() })
            && let Some(lemma) = share(4, || next.at_most_deep(0).prove(&inequality(poly, seen))).or_else(|| {
                // A curve that keeps its sign takes an argument, and the other case could not be shown to be empty without one.
                let prover = next.deeper().filter(|_| poly.atoms().iter().any(|atom| atom.has(Feature::Curve)))?;
                share(2, || prover.prove(&inequality(poly, seen | Signs::ZERO)))
            })
        {
            let next = next.knowing(std::slice::from_ref(&lemma));
            return Some(after(vec![lemma], next.prove(goal)?));
        }
        let signs = match (known, seen & Signs::NONZERO) {
            (Signs::NONNEGATIVE | Signs::NONZERO, _) => Signs::POSITIVE,
            (Signs::NONPOSITIVE, _) => Signs::NEGATIVE,
            (_, Signs::NONE) if seen == Signs::ZERO => Signs::ZERO,
            (_, Signs::NEGATIVE) => Signs::POSITIVE,
            _ => Signs::NEGATIVE,
        };
        self.by_test(goal, &inequality(poly, signs))
    }

    pub(super) fn by_logic(&self, goal: &Expr) -> Option<Proof> {
        let Node::If(test, then, otherwise) = goal.node() else { return None };
        let conjuncts = goal.conjuncts();
        if conjuncts.len() > 1 {
            let (mut prover, mut lemmas) = (self.clone(), Vec::new());
            for conjunct in conjuncts.into_iter().unique() {
                // That a later side of a chain has a value comes with its own link.
                if !matches!(conjunct.node(), Node::Compare(_, a, b) if a == b) && !prover.is_plain_to_see(&conjunct) {
                    lemmas.push(prover.prove(&conjunct)?);
                    prover = prover.assuming([&conjunct]);
                }
            }
            lemmas.extend(prover.needed(goal.conjuncts())?);
            return self.conclude(goal, Rule::Logic, lemmas);
        }
        let branch = |truth: bool| if truth { then } else { otherwise };
        match self.context.truth(test) {
            Some(truth) => self.conclude(goal, Rule::Logic, self.needed([branch(truth).clone()])?),
            None if self.context.holds(goal) => self.conclude(goal, Rule::Logic, Vec::new()),
            None if then.is(1) && self.context.truth(otherwise) == Some(false) => {
                self.conclude(goal, Rule::Logic, vec![self.prove(test)?])
            }
            None => self
                .by_pieces(goal)
                .or_else(|| self.by_evaluation(goal))
                .or_else(|| self.by_test(goal, self.open_test(test)))
                .or_else(|| {
                    // Of two alternatives, the first may be the one that is easier to show.
                    let is_open = then.is(1) && self.context.truth(otherwise).is_none();
                    is_open.then(|| self.by_test(goal, self.open_test(otherwise)))?
                }),
        }
    }

    /// The first comparison in a condition that the hypotheses leave open. The denial of several at once would say little.
    fn open_test<'e>(&self, condition: &'e Expr) -> &'e Expr {
        let Node::If(test, then, otherwise) = condition.node() else { return condition };
        self.open_test(self.context.truth(test).map_or(test, |truth| if truth { then } else { otherwise }))
    }

    /// Whether a condition is a hypothesis, or compares a symbol with a number that its range settles.
    fn is_plain_to_see(&self, condition: &Expr) -> bool {
        let is_bound = condition.size() <= 3 && !matches!(condition.node(), Node::Compare(Signs::ZERO, ..));
        self.context.facts().contains(condition) || is_bound && self.context.holds(condition)
    }

    /// Splits where the normal form depends on a sign: at a kink, a jump, or the edge of a law for roots and logarithms.
    pub(in crate::solver) fn by_kinks(&self, goal: &Expr) -> Option<Proof> {
        match Normalizer::splitting(&*self.context).form(&excess(goal)?.0) {
            Err(Stop::Split(poly)) => self.by_sign_of(goal, &poly),
            _ => None,
        }
    }

    /// The same if the goal has a jump, which no argument about curves can pass.
    pub(in crate::solver) fn by_jumps(&self, goal: &Expr) -> Option<Proof> {
        let jumps = |part: &Expr| part.switch().is_some_and(|switch| !switch.continuous);
        without_kinks(&self.context, &excess(goal)?.0).parts().iter().any(jumps).then(|| self.by_kinks(goal))?
    }

    /// The same for a kink in a hypothesis.
    pub(in crate::solver) fn by_kinks_of_facts(&self, goal: &Expr) -> Option<Proof> {
        let facts = self.facts_about(goal).into_iter().filter(|fact| fact.has(Feature::Switch));
        let split = |fact: Expr| match Normalizer::splitting(&*self.context).form(&excess(&fact)?.0) {
            Err(Stop::Split(poly)) => Some(poly),
            _ => None,
        };
        self.by_sign_of(goal, &facts.filter_map(split).next()?)
    }

    /// Splits on a hypothesis with an `or` or an `if` in it.
    pub(in crate::solver) fn by_disjunction(&self, goal: &Expr) -> Option<Proof> {
        // The conditions under which a power has a value seldom say more than the other hypotheses.
        let guards = goal.defined().conjuncts();
        let is_open = |fact: &Expr| {
            let Node::If(test, then, otherwise) = fact.node() else { return false };
            let is_idle = self.context.holds(then) && self.context.holds(otherwise);
            self.context.truth(test).is_none() && !is_idle && !guards.contains(fact)
        };
        let is_settled = |fact: &Expr| disjuncts(fact).iter().any(|part| part != fact && self.context.holds(part));
        let fact = self.facts_about(goal).into_iter().find(|fact| is_open(fact) && !is_settled(fact))?;
        let options = disjuncts(&fact);
        if (2..=MOST_CASES).contains(&options.len()) {
            return self.by_cases(goal, options);
        }
        let test = first_test(&fact);
        self.by_cases(goal, vec![test.clone(), test.opposite()])
    }

    /// The integers that a symbol may be, if they are finitely many.
    fn finite_range(&self, symbol: &Symbol) -> Option<Binding> {
        let range = self.context.range_of(symbol);
        let (lower, upper) = range.ends().filter(|_| self.context.is_integer(symbol))?;
        let range = Range::closed(lower.clone().ceil().into(), upper.clone().floor().into());
        Some(Binding::new(symbol, Range { integers: true, ..range }))
    }

    pub(in crate::solver) fn by_evaluation(&self, goal: &Expr) -> Option<Proof> {
        let over: Vec<Binding> =
            goal.symbols().iter().map(|symbol| self.finite_range(symbol)).collect::<Option<_>>()?;
        let ranges = Context::default().within(&over, &true.into());
        let is_needed = |fact: &Expr| fact.symbols().iter().all(|symbol| goal.uses(symbol)) && !ranges.holds(fact);
        let given = Expr::all(self.facts_about(goal).into_iter().filter(is_needed));
        let count = over
            .iter()
            .try_fold(POINT_STEPS, |count, binding| count.checked_mul(binding.region.members()?.len() as u64))?;
        if over.is_empty() || count > budget::left() {
            None
        } else {
            self.conclude(goal, Rule::Evaluation(over, given), Vec::new())
        }
    }

    /// Takes the values of an integer in a short range one by one.
    pub(in crate::solver) fn by_members(&self, goal: &Expr) -> Option<Proof> {
        let facts = Expr::all(self.facts_about(goal));
        let cases = |symbol: &Symbol| {
            let members = self.finite_range(symbol)?.region.members().filter(|members| members.len() <= MOST_CASES)?;
            let is_open = self.context.solved(symbol).is_none();
            is_open.then(|| members.iter().map(|member| Expr::from(symbol).compare(Signs::ZERO, member)).collect_vec())
        };
        self.by_cases(goal, facts.symbols().iter().filter_map(cases).min_by_key(Vec::len)?)
    }

    /// Parts the small values of an integer from the large ones.
    pub(in crate::solver) fn by_small_integers(&self, goal: &Expr) -> Option<Proof> {
        let tests = goal.symbols().iter().filter(|symbol| self.context.is_integer(symbol)).flat_map(|symbol| {
            let n = Expr::from(symbol);
            [n.compare(Signs::POSITIVE, &SMALL.into()), n.compare(Signs::NEGATIVE, &(-SMALL).into())]
        });
        let test = tests.into_iter().find(|test| self.context.truth(test).is_none())?;
        self.by_cases(goal, vec![test.opposite(), test])
    }

    /// Puts the symbols of a symmetric polynomial in order, so that their differences can be multiplied.
    pub(in crate::solver) fn by_ordering(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = excess(goal).filter(|_| goal.symbols().len() == 3)?;
        self.context.form(&difference).ok().filter(|form| form.is_polynomial_in(goal.symbols()))?;
        let mut tests = Vec::new();
        for [a, b] in goal.symbols().iter().array_combinations() {
            let swapped = difference.at(&[(a.clone(), b.into()), (b.clone(), a.into())].into());
            if !self.context.are_equal(&difference, &swapped) {
                return None;
            }
            tests.push(Expr::from(a).at_most(&b.into()));
        }
        self.in_each_order(goal, &tests)
    }

    fn in_each_order(&self, goal: &Expr, tests: &[Expr]) -> Option<Proof> {
        let Some((test, rest)) = tests.split_first() else {
            return self.by_contradiction(goal).or_else(|| self.by_triple_products(goal));
        };
        if self.context.truth(test).is_some() {
            return self.in_each_order(goal, rest);
        }
        let conditions = vec![test.clone(), test.opposite()];
        let case = |given: &Expr| {
            let proof = self.inside(&[], given).in_each_order(goal, rest)?;
            Some(Proof { claim: Claim { given: given.clone(), ..proof.claim }, ..proof })
        };
        let premises = conditions.iter().map(case).collect::<Option<_>>()?;
        self.conclude(goal, Rule::Cases(conditions), premises)
    }

    /// A sum of squares that is to be positive may be so by one square where a symbol is 0, and by another where it is not.
    pub(in crate::solver) fn by_vanishing_symbol(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = excess(goal).filter(|(_, wanted)| *wanted == Signs::POSITIVE)?;
        self.context.holds(&difference.has_sign(Signs::NONNEGATIVE)).then_some(())?;
        goal.symbols().iter().find_map(|symbol| {
            let cases = [Signs::ZERO, Signs::NONZERO].map(|signs| Expr::from(symbol).has_sign(signs));
            let is_plain = |case: &Expr| self.context.assuming(case).holds(goal);
            cases.iter().all(is_plain).then(|| self.by_cases(goal, cases.into()))?
        })
    }

    /// An equation as two inequalities, and `≠` as the one of `<` and `>` that holds.
    pub(in crate::solver) fn by_strictness(&self, goal: &Expr) -> Option<Proof> {
        let Node::Compare(relation, left, right) = goal.node() else { return None };
        let relations = match (*relation, self.observed(&(left - right))) {
            (Signs::NONZERO, Signs::NEGATIVE) => vec![Signs::NEGATIVE],
            (Signs::NONZERO, Signs::POSITIVE) => vec![Signs::POSITIVE],
            (Signs::ZERO, _) if !self.facts_about(goal).is_empty() => vec![Signs::NONPOSITIVE, Signs::NONNEGATIVE],
            _ => return None,
        };
        let prover = if *relation == Signs::ZERO { self.deeper()?.at_most_deep(1) } else { self.clone() };
        let mut lemmas = Vec::new();
        for relation in relations {
            prover.prove_next(&mut lemmas, &left.compare(relation, right))?;
        }
        self.conclude(goal, Rule::Logic, lemmas)
    }

    pub(in crate::solver) fn by_induction(&self, goal: &Expr) -> Option<Proof> {
        let counts = |expr: &Expr, n: &Symbol| {
            expr.parts()
                .iter()
                .any(|part| matches!(part.node(), Node::Power(_, u) | Node::Apply(Function::Factorial, u) if u.uses(n)))
        };
        // The step of an induction needs its hypothesis, which another induction would set aside.
        let is_step =
            |n: &Symbol| self.context.facts().iter().any(|fact| fact.with(n, &(&Expr::from(n) + &1.into())) == *goal);
        let is_apt =
            |n: &&Symbol| self.context.is_integer(n) && counts(goal, n) && !self.inducted.contains(n) && !is_step(n);
        let n = goal.symbols().iter().find(is_apt)?;
        let first = Expr::from(self.context.range_of(n).lower.finite()?.clone().ceil());
        let base = Some(goal.with(n, &first)).filter(|base| !base.is(1));
        let mut premises = base.iter().map(|base| self.prove(base)).collect::<Option<Vec<_>>>()?;
        let over = [Binding::new(n, Range { integers: true, ..Range::starting_at(first.clone()) })];
        let mut step = Self { depth: self.depth.max(STEP_DEPTH), ..self.knowing(&premises) };
        step.inducted.push(n.clone());
        premises.push(step.prove_for(&over, goal, &goal.with(n, &(&Expr::from(n) + &1.into())))?);
        self.conclude(goal, Rule::Induction(n.clone(), first), premises)
    }

    pub(in crate::solver) fn by_periodicity(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = excess(goal)?;
        goal.symbols().iter().find_map(|x| {
            let length = period(&difference, x).map(Expr::from).or_else(|| wavelength(&difference, x))?;
            let range = self.context.range_of(x);
            let span = range.ends().map(|(lower, upper)| Expr::from(Rational::from(upper - lower)));
            if span.is_some_and(|span| self.context.holds(&span.at_most(&(&length * &MOST_PERIODS.into())))) {
                return None;
            }
            let integers = self.context.is_integer(x) && self.context.holds(&length.is_whole());
            let line = self.inside(&[Binding::new(x, Range { integers, ..Range::default() })], &true.into());
            if !line.context.are_equal(&difference.with(x, &(&Expr::from(x) + &length)), &difference) {
                return None;
            }
            let window = [Binding::new(x, Range { integers, ..Range::default() }.first_period(&length))];
            let in_window = self.prove_for(&window, &true.into(), goal)?;
            // The proof may have made no use of the window.
            let anywhere = Proof { claim: goal.clone().into(), ..in_window.clone() };
            if self.context.accepts(&anywhere) {
                return Some(anywhere);
            }
            self.conclude(goal, Rule::Periodicity(x.clone(), length), vec![in_window])
        })
    }
}
