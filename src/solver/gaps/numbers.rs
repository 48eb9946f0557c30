//! Handing a goal to the search for proofs about real numbers, with a symbol for each part that has no formula.

use std::cell::OnceCell;

use itertools::Itertools;

use super::closer::{Closer, Strength};
use super::matching::sides;
use crate::budget::{self, Effort};
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Quantity, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::proof::{Abstraction, Claim, Context, Proof, Rule};
use crate::solver::decide::{Decision, decide};
use crate::solver::integrate::with_closed_sums;
use crate::solver::plan::{
    BY_KINKS_ALONE, FIRST_LOOK, GAP_SEARCH_STEPS, GLANCE_STEPS, LINEAR, LONGER_LOOK, Pass, SEARCH,
};
use crate::solver::prove::{Hints, prove};
use crate::solver::quantity::Evaluator;
use crate::solver::signs::Assumptions;
use crate::solver::strategy::{Verdict, judge};

/// Which facts a search about numbers is given. Each one more makes it slower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// Those that have no atom.
    Plain,
    /// Those that have no atom but the goal's.
    Own,
    /// Those that are linked to the goal by their atoms.
    Near,
    All,
}

type Search = fn(&Closer, &Claim) -> Option<Proof>;

/// The searches about numbers in their order, each with the strength that it takes.
const GLANCES: &[(Reach, Strength, Search)] = &[
    (Reach::Plain, Strength::Direct, |closer, claim| closer.attempt(claim, FIRST_LOOK, GLANCE_STEPS / 6)),
    (Reach::Own, Strength::Direct, |closer, claim| closer.attempt(claim, FIRST_LOOK, GLANCE_STEPS / 3)),
    (Reach::Own, Strength::Direct, |closer, claim| closer.without_repeated_kinks(claim, GLANCE_STEPS / 2)),
    (Reach::Near, Strength::Direct, |closer, claim| closer.attempt(claim, FIRST_LOOK, GLANCE_STEPS / 3)),
    (Reach::Near, Strength::Direct, |closer, claim| closer.without_repeated_kinks(claim, GLANCE_STEPS)),
    (Reach::Near, Strength::Linear, Closer::linearly),
];
const CLOSER_LOOKS: &[(Reach, Strength, Search)] = &[
    (Reach::Own, Strength::Direct, |closer, claim| closer.solved(claim, 3 * GLANCE_STEPS)),
    (Reach::Own, Strength::Direct, |closer, claim| closer.attempt(claim, BY_KINKS_ALONE, 3 * GLANCE_STEPS)),
    (Reach::Near, Strength::Direct, |closer, claim| closer.solved(claim, 3 * GLANCE_STEPS)),
    (Reach::Near, Strength::Direct, |closer, claim| closer.attempt(claim, BY_KINKS_ALONE, 3 * GLANCE_STEPS)),
    (Reach::Near, Strength::Direct, |closer, claim| closer.attempt(claim, LONGER_LOOK, 3 * GLANCE_STEPS)),
];

/// The outermost parts of an expression that have no formula.
pub(super) fn atoms(expr: &Expr) -> Vec<Expr> {
    match expr.node() {
        _ if !expr.has(Feature::Quantity) => Vec::new(),
        Node::Quantity(_) | Node::Unknown(..) => vec![expr.clone()],
        node => node.children().into_iter().flat_map(atoms).unique().collect(),
    }
}

/// The statements that are linked to some keys, directly or through each other.
fn linked<T: PartialEq + Clone>(mut keys: Vec<T>, statements: &[Vec<T>]) -> Vec<usize> {
    let mut found = Vec::new();
    while let Some(next) =
        (0..statements.len()).find(|own| !found.contains(own) && statements[*own].iter().any(|key| keys.contains(key)))
    {
        keys.extend(statements[next].iter().cloned());
        found.push(next);
    }
    found.into_iter().sorted().collect()
}

/// The symbol that a fact solves for, and its value.
fn equation(fact: &Expr) -> Option<(&Symbol, &Expr)> {
    let Node::Compare(Signs::ZERO, name, value) = fact.node() else { return None };
    name.symbol().filter(|name| !value.uses(name)).map(|name| (name, value))
}

fn new_symbols<'a>(stem: &'a str, taken: &'a [Expr]) -> impl Iterator<Item = Symbol> + 'a {
    (1..).map(move |index| Symbol::indexed(stem, index)).filter(|name| taken.iter().all(|own| !own.uses(name)))
}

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
    fn attempt(&self, claim: &Claim, passes: &'static [Pass], steps: u64) -> Option<Proof> {
        let key = (Expr::for_all(&claim.over, &claim.given, &claim.statement), passes.as_ptr(), steps);
        if let Some(known) = self.memory.borrow().proofs.get(&key) {
            return known.clone();
        }
        let is_paid = budget::left() >= steps;

        let found = budget::at_most(steps, || prove(claim, passes, &Hints::default()));

        if found.is_some() || is_paid {
            self.memory.borrow_mut().proofs.insert(key, found.clone());
        }
        found
    }

    /// A proof that only adds up multiples of the hypotheses, piece by piece.
    fn linearly(&self, claim: &Claim) -> Option<Proof> {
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
        let is_whole = |fact: &Expr| matches!(fact.node(), Node::Compare(_, n, _) if *fact == n.is_whole());
        let facts = context.facts().iter().filter(|fact| !is_whole(fact)).cloned().collect_vec();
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
    fn without_repeated_kinks(&self, claim: &Claim, steps: u64) -> Option<Proof> {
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
    fn solved(&self, claim: &Claim, steps: u64) -> Option<Proof> {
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

    /// The facts with atoms that are real numbers, each with its canonical spelling.
    fn spelled_facts(&self) -> &[(Expr, Expr)] {
        let is_apt =
            |fact: &&Expr| fact.has(Feature::Quantity) && fact.universal().is_none() && self.context.is_finite(fact);
        let spelled = |fact: &Expr| Some((fact.clone(), self.context.canonical(fact).ok()?));
        // A list that was cut short would be kept for searches with more steps.
        let all = || {
            budget::separately(GAP_SEARCH_STEPS, || {
                self.context.facts().iter().filter(is_apt).filter_map(spelled).collect()
            })
        };
        self.spelled.get_or_init(|| {
            let (facts, steps) = all();
            budget::charge(steps as usize);
            facts
        })
    }

    /// The facts that bear on a goal, each with its canonical spelling. Those with formulas are linked to it by their
    /// symbols.
    fn facts_about(&self, canonical: &Expr, reach: Reach) -> Vec<(Expr, Expr)> {
        let plain = self.context.facts().iter().filter(|fact| !fact.has(Feature::Quantity)).collect_vec();
        let is_plain = reach == Reach::Plain || reach == Reach::Own && !canonical.has(Feature::Quantity);
        let spelled = if is_plain { &[] } else { self.spelled_facts() };
        // A fact that compares a symbol with something is about that symbol too.
        let keys = |fact: &Expr| {
            atoms(fact).into_iter().chain(sides(fact).into_iter().filter(|side| side.symbol().is_some())).collect_vec()
        };
        let keys = spelled.iter().map(|(_, own)| keys(own)).collect_vec();
        let defined = plain
            .iter()
            .filter_map(|fact| equation(fact))
            .filter(|(name, _)| canonical.uses(name))
            .flat_map(|(_, value)| value.symbols());
        let near = linked(
            atoms(canonical).into_iter().chain(canonical.symbols().iter().chain(defined).map(Expr::from)).collect(),
            &keys,
        );
        let own = atoms(canonical);
        let is_near = |position: &usize| match reach {
            Reach::Plain | Reach::Own => atoms(&spelled[*position].1).iter().all(|atom| own.contains(atom)),
            Reach::Near => near.contains(position) || keys[*position].is_empty(),
            Reach::All => true,
        };
        let mut facts = (0..spelled.len()).filter(is_near).map(|position| spelled[position].clone()).collect_vec();
        let symbols = facts.iter().map(|(_, own)| own).chain([canonical]).flat_map(Expr::symbols).cloned().collect();
        let plain = plain.into_iter().filter(|fact| self.context.is_real(fact)).collect_vec();
        let near = linked(symbols, &plain.iter().map(|fact| fact.symbols().to_vec()).collect_vec());
        let plain = plain.iter().enumerate().filter(|(position, _)| reach == Reach::All || near.contains(position));
        facts.splice(0..0, plain.map(|(_, fact)| ((*fact).clone(), (*fact).clone())));
        facts
    }

    /// The facts about a goal that have parts without a formula.
    pub(super) fn facts_near(&self, goal: &Expr) -> Vec<Expr> {
        let facts =
            self.context.canonical(goal).map(|canonical| self.facts_about(&canonical, Reach::Near)).unwrap_or_default();
        facts.into_iter().map(|(fact, _)| fact).filter(|fact| fact.has(Feature::Quantity)).collect()
    }

    fn abstraction(&self, goal: &Expr, reach: Reach) -> Option<(Abstraction, Claim)> {
        let canonical = self.context.canonical(Some(goal).filter(|goal| self.context.is_finite(goal))?).ok()?;
        let facts = self.facts_about(&canonical, reach).into_iter().filter(|(_, spelled)| !spelled.is(1));
        let (facts, spelled): (Vec<Expr>, Vec<Expr>) = facts.unzip();
        let taken = [self.context.facts(), std::slice::from_ref(goal)].concat();
        let parts = [&canonical].into_iter().chain(&spelled).flat_map(atoms).unique();
        let data = Abstraction { facts, names: parts.zip(new_symbols("q", &taken)).collect() };
        let given = Expr::all(spelled.iter().map(|fact| data.named(fact)));
        let claim = Claim { statement: data.named(&canonical), over: data.over(), given };
        Some((data, claim))
    }

    fn add_abstraction(&mut self, goal: &Expr, data: &Abstraction, premise: Option<Proof>) -> bool {
        let rule = Rule::Abstraction(Box::new(data.clone()));
        let proof = premise.map(|premise| Proof { claim: goal.clone().into(), rule, premises: vec![premise] });
        // The kernel will know more than the search did, and that may change a normal form.
        proof.filter(|proof| self.context.accepts(proof)).map(|proof| self.add(proof)).is_some()
    }

    fn show_by_searches(&mut self, goal: &Expr, searches: &[(Reach, Strength, Search)]) -> bool {
        let abstractions = [const { OnceCell::new() }; Reach::All as usize + 1];
        searches.iter().any(|(reach, strength, search)| {
            let is_allowed = self.strength >= *strength;
            let reach = if self.is_plain_condition(goal) { reach.min(&Reach::Own) } else { reach };
            let abstraction =
                is_allowed.then(|| abstractions[*reach as usize].get_or_init(|| self.abstraction(goal, *reach)));
            abstraction
                .and_then(Option::as_ref)
                .is_some_and(|(data, claim)| self.add_abstraction(goal, data, search(self, claim)))
        })
    }

    pub(super) fn show_at_a_glance(&mut self, goal: &Expr) -> bool {
        self.context.holds(goal) || self.show_by_searches(goal, GLANCES)
    }

    pub(super) fn show_by_numbers(&mut self, goal: &Expr) -> bool {
        self.show_at_a_glance(goal) || self.show_by_searches(goal, CLOSER_LOOKS)
    }

    /// The last attempt, with all facts and all methods.
    pub(super) fn show_by_any_means(&mut self, goal: &Expr) -> bool {
        self.show_finite(goal);
        let Some((data, claim)) = self.abstraction(goal, Reach::All) else { return false };
        self.add_abstraction(goal, &data, self.linearly(&claim))
            || self.add_abstraction(goal, &data, self.attempt(&claim, SEARCH, 2 * GAP_SEARCH_STEPS))
    }

    /// The integer symbols of a condition, as regions.
    fn frame(&self, condition: &Expr) -> Vec<(Symbol, Range)> {
        let range =
            |name: &Symbol| (name.clone(), Range { integers: self.context.is_integer(name), ..Range::default() });
        condition.symbols().iter().map(range).collect()
    }

    fn plain_facts(&self, about: &Expr) -> Expr {
        let facts = self.context.facts().iter().filter(|fact| !fact.has(Feature::Quantity)).collect_vec();
        let near = linked(about.symbols().to_vec(), &facts.iter().map(|fact| fact.symbols().to_vec()).collect_vec());
        let is_integer = |fact: &Expr| fact.symbols().iter().any(|name| *fact == Expr::from(name).is_whole());
        Expr::all(near.into_iter().map(|position| facts[position].clone()).filter(|fact| !is_integer(fact)))
    }

    /// A goal about the quantities of formulas is a claim like any other.
    pub(super) fn show_by_formulas(&mut self, goal: &Expr) -> bool {
        let is_measured = |atom: &Expr| {
            atom.quantity()
                .is_some_and(|own| !own.measure.is_counted() || own.count().is_some_and(|(.., last)| last.is_none()))
        };
        let is_open = with_closed_sums(goal) != *goal || atoms(goal).iter().any(is_measured);
        if goal.has(Feature::Unknown) || !is_open {
            return false;
        }
        let given = self.plain_facts(goal);
        let integers = self.frame(&given.and(goal)).into_iter().filter(|(_, range)| range.integers);
        let over = integers.map(|(name, range)| Binding::new(&name, range)).collect_vec();
        let point = over.iter().map(|binding| (binding.symbol.clone(), (&binding.symbol).into())).collect();
        let claim = Claim { statement: goal.clone(), over, given };
        let fact = budget::at_most(4 * GAP_SEARCH_STEPS, || judge(&claim, Effort::DIGITS));
        let Some(fact) =
            fact.ok().filter(|fact| fact.verdict() == Verdict::Proved && fact.basis().trusted().is_empty())
        else {
            return false;
        };
        let [(_, theorem)] = fact.basis().theorems() else { return false };
        let rule = Rule::Instance(theorem.claim().clone(), point);
        let proof = Proof { claim: goal.clone().into(), rule, premises: vec![theorem.proof().clone()] };
        let is_accepted = self.context.accepts(&proof);
        if is_accepted {
            self.add(proof);
        }
        is_accepted
    }

    /// Adds the value of a quantity whose function has a formula.
    pub(super) fn add_value_of(&mut self, quantity: &Quantity) {
        let whole = Expr::from(quantity.clone());
        let given = self.plain_facts(&whole);
        let guess = || {
            let order = Assumptions::of_frame(&self.frame(&given.and(&whole))).ok()??.given(&given).ok()??;
            let closed = with_closed_sums(&whole);
            let value = if closed.has(Feature::Quantity) {
                Evaluator::new(&order, Effort::DIGITS).evaluate(&closed).ok()?
            } else {
                closed
            };
            Some(self.context.form(&value).ok()?.pretty()).filter(|value| !value.has(Feature::Enclosed))
        };
        if !whole.has(Feature::Unknown)
            && let Ok(Some(value)) = budget::at_most(GAP_SEARCH_STEPS, || budget::stoppable(guess))
        {
            let equation = whole.compare(Signs::ZERO, &value);
            if !self.context.holds(&equation) {
                self.show_by_formulas(&equation);
            }
        }
    }

    /// Whether the facts are found to contradict each other, where they speak of the terms of a statement.
    pub fn is_contradictory(&self, statement: &Expr) -> bool {
        let mut own = self.branch();
        own.depth = 1;
        let facts = Expr::all(self.context.facts().iter().filter(|fact| fact.universal().is_none()).cloned());
        own.add_values(&facts);
        own.add_instances_at(&facts.and(statement));
        own.add_any_instances();
        let Some((_, claim)) = own.abstraction(&false.into(), Reach::All) else { return false };
        let space = own.frame(&claim.given).into_iter().map(|(name, range)| Binding::new(&name, range)).collect_vec();
        let is_empty = || matches!(decide(&claim.given.defined().and(&claim.given).negated(), &space), Decision::Holds);
        own.context.is_absurd()
            || own.attempt(&claim, FIRST_LOOK, GLANCE_STEPS).is_some()
            || budget::at_most(GLANCE_STEPS, || budget::stoppable(is_empty)) == Ok(true)
    }
}
