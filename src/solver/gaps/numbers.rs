//! Handing a goal to the search for proofs about real numbers, with a symbol for each part that has no formula.

use std::cell::OnceCell;

use itertools::Itertools;

use super::closer::{Closer, Strength};
use super::matching::sides;
use crate::budget::{self};
use crate::kernel::expr::{Binding, Expr, Feature, Node, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::proof::{Abstraction, Claim, Proof, Rule};
use crate::solver::decide::{Decision, decide};
use crate::solver::plan::{BY_KINKS_ALONE, FIRST_LOOK, GAP_SEARCH_STEPS, GLANCE_STEPS, LONGER_LOOK, Pass, SEARCH};
use crate::solver::prove::{Hints, prove};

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
pub(super) fn linked<T: PartialEq + Clone>(mut keys: Vec<T>, statements: &[Vec<T>]) -> Vec<usize> {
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
pub(super) fn equation(fact: &Expr) -> Option<(&Symbol, &Expr)> {
    let Node::Compare(Signs::ZERO, name, value) = fact.node() else { return None };
    name.symbol().filter(|name| !value.uses(name)).map(|name| (name, value))
}

pub(super) fn new_symbols<'a>(stem: &'a str, taken: &'a [Expr]) -> impl Iterator<Item = Symbol> + 'a {
    (1..).map(move |index| Symbol::indexed(stem, index)).filter(|name| taken.iter().all(|own| !own.uses(name)))
}

impl Closer {
    pub(super) fn attempt(&self, claim: &Claim, passes: &'static [Pass], steps: u64) -> Option<Proof> {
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
    pub(super) fn frame(&self, condition: &Expr) -> Vec<(Symbol, Range)> {
        let range =
            |name: &Symbol| (name.clone(), Range { integers: self.context.is_integer(name), ..Range::default() });
        condition.symbols().iter().map(range).collect()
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
