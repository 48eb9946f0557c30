//! The state of a search in a written proof.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Quantity, Symbol};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Claim, Context, Law, Need, Proof, Rule};
use crate::solver::plan::{LEAST_GAP_STEPS, Pass};

const GOAL_STEPS: usize = 200;
/// How many conditions of facts, and estimates by them, may rest on one another.
const DEPTH: u32 = 3;

const SPLITS: u32 = 3;

/// A fact that the writer points at, with values for some of its variables, by their names.
#[derive(Clone)]
pub struct Citation {
    pub fact: Expr,
    pub values: BTreeMap<String, Expr>,
    /// What the names of its variables mean where it is cited.
    pub namesakes: BTreeMap<String, Expr>,
}

/// A condition that was needed and not shown: one of a fact, or else one for a value.
#[derive(Clone, Debug)]
pub struct Unmet {
    pub fact: Option<Expr>,
    pub condition: Expr,
    /// Whether it is of the writer's own step, and not of a guess of the search.
    pub is_telling: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It only puts values into facts, and adds up multiples of them.
    Linear,
    /// It also uses the laws that the goal plainly calls for.
    Direct,
    Full,
}

/// What all branches of a search have found out.
#[derive(Default)]
pub(super) struct Memory {
    /// The outcome of each search about numbers, by the claim, the kind of search and the steps that it was allowed.
    pub proofs: FxHashMap<(Expr, *const Pass, u64), Option<Proof>>,
    /// Normal forms that are only good for telling what is alike.
    pub forms: FxHashMap<Expr, Option<Form>>,
}

pub struct Closer {
    pub(super) context: Rc<Context>,
    /// Kept for as long as the context stays the same.
    pub(super) spelled: Rc<OnceCell<Vec<(Expr, Expr)>>>,
    /// What has been shown since this search began. Each may rest on those before it.
    lemmas: Vec<Proof>,
    pub(super) cited: Rc<[Citation]>,
    /// The variables that are fixed, by their names.
    pub(super) variables: BTreeMap<String, Symbol>,
    /// The facts whose conditions this goal is one of.
    pub(super) in_use: Vec<Expr>,
    pub(super) unmet: Rc<RefCell<Vec<Unmet>>>,
    pub(super) memory: Rc<RefCell<Memory>>,
    pub(super) strength: Strength,
    pub(super) depth: u32,
    pub(super) splits: u32,
}

/// Lets an attempt spend one of so many parts of what is left. Those deep in a search get a least amount, or all would fail.
pub(super) fn share<T>(parts: u64, attempt: impl FnOnce() -> T) -> T {
    budget::at_most((budget::left() / parts).max(LEAST_GAP_STEPS), attempt)
}

/// A name as it was typed.
pub fn bare_name(symbol: &Symbol) -> String {
    symbol.to_string().replace('\'', "")
}

/// The proof of a statement for all of some regions, from its proof for any one point.
pub fn generalized(general: &Expr, over: &[Binding], given: &Expr, proof: Proof) -> Proof {
    if *general == proof.claim.statement {
        return proof;
    }
    let claim = Claim { statement: proof.claim.statement.clone(), over: over.to_vec(), given: given.clone() };
    let variables = over.iter().map(|binding| binding.symbol.clone()).collect();
    Proof {
        claim: general.clone().into(),
        rule: Rule::Generalization(variables),
        premises: vec![Proof { claim, ..proof }],
    }
}

/// The quantities of an expression that lie in no other.
pub(super) fn quantities(expr: &Expr) -> Vec<Quantity> {
    expr.parts()
        .iter()
        .filter_map(Expr::quantity)
        .filter(|own| own.measure != Measure::Function && own.region_conditions().is_some())
        .cloned()
        .collect()
}

impl Closer {
    pub fn new(strength: Strength) -> Self {
        Self {
            context: Rc::default(),
            spelled: Rc::default(),
            lemmas: Vec::new(),
            cited: Rc::default(),
            variables: BTreeMap::new(),
            in_use: Vec::new(),
            unmet: Rc::default(),
            memory: Rc::default(),
            strength,
            depth: DEPTH,
            splits: SPLITS,
        }
    }

    /// A search that starts from all that this one knows.
    pub fn branch(&self) -> Self {
        Self {
            context: Rc::clone(&self.context),
            spelled: Rc::clone(&self.spelled),
            lemmas: Vec::new(),
            cited: Rc::clone(&self.cited),
            variables: self.variables.clone(),
            in_use: self.in_use.clone(),
            unmet: Rc::clone(&self.unmet),
            memory: Rc::clone(&self.memory),
            ..*self
        }
    }

    pub fn citing(&self, cited: Vec<Citation>) -> Self {
        Self { cited: cited.into(), unmet: Rc::default(), ..self.branch() }
    }

    pub(super) fn direct(&self) -> Self {
        Self { strength: self.strength.min(Strength::Direct), ..self.branch() }
    }

    pub(super) fn deeper(&self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self.branch() })
    }

    /// A search at any one point of some regions. Their variables must be new.
    pub fn inside(&self, over: &[Binding], given: &Expr) -> Self {
        let mut inside =
            Self { context: Rc::new(self.context.within(over, given)), spelled: Rc::default(), ..self.branch() };
        inside.variables.extend(over.iter().map(|binding| (bare_name(&binding.symbol), binding.symbol.clone())));
        inside.add_facts_on(over);
        if !given.is(1) {
            inside.add_values(given);
        }
        inside
    }

    /// A quantity whose variables nothing here has.
    pub fn apart(&self, quantity: &Quantity) -> Quantity {
        let is_fixed = |name: &Symbol| self.variables.values().contains(name);
        quantity.apart_from(|name| is_fixed(name) || self.context.facts().iter().any(|fact| fact.uses(name)))
    }

    pub fn unmet(&self) -> Vec<Unmet> {
        self.unmet.take()
    }

    /// A condition is not blamed if the search for it was cut short.
    pub(super) fn note_unmet(&self, fact: Option<Expr>, condition: &Expr) {
        if budget::left() > 0 {
            self.unmet.borrow_mut().push(Unmet {
                is_telling: fact.is_none() && self.is_at_top(),
                fact,
                condition: condition.clone(),
            });
        }
    }

    /// Takes a statement as known. If it has no proof, what rests on it has none either.
    pub fn assume(&mut self, statement: &Expr) {
        (self.context, self.spelled) = (Rc::new(self.context.assuming(statement)), Rc::default());
    }

    pub fn add(&mut self, lemma: Proof) {
        self.assume(&lemma.claim.statement);
        self.lemmas.push(lemma);
    }

    /// Adds a proof of a condition, and tells whether there is one.
    pub fn show(&mut self, condition: &Expr) -> bool {
        self.context.holds(condition) || self.prove(condition).map(|lemma| self.add(lemma)).is_some()
    }

    /// The proof of a goal that is read off what has been shown.
    pub fn finish(mut self, goal: &Expr) -> Proof {
        match self.lemmas.pop_if(|last| last.claim.statement == *goal) {
            Some(last) if self.lemmas.is_empty() => return last,
            last => self.lemmas.extend(last),
        }
        Proof { claim: goal.clone().into(), rule: Rule::Logic, premises: self.lemmas }
    }

    /// Adds what a law gives, and before it what that needs.
    pub(super) fn add_law(&mut self, law: Law) -> Option<Expr> {
        let (inference, mut own) = (law.inference().ok()?, self.branch());
        for need in &inference.needs {
            let is_met = match need {
                Need::True(condition) => own.show(condition),
                Need::Finite(number) => own.show_finite(number),
                Need::WellPosed(quantity) => own.show_well_posed(quantity),
            };
            if !is_met {
                let fact = if let Law::Specialization(general, _) = &law { Some(general.clone()) } else { None };
                if let (Need::True(condition), Some(_)) = (need, &fact) {
                    self.note_unmet(fact, condition);
                }
                return None;
            }
        }
        self.add(Proof { claim: inference.gives.clone().into(), rule: Rule::Law(Box::new(law)), premises: own.lemmas });
        Some(inference.gives)
    }

    pub(super) fn count(&self) -> usize {
        self.lemmas.len()
    }

    fn by_generalization(&self, goal: &Expr, general: &Quantity) -> Option<Proof> {
        let Quantity { over, given, body, .. } = &self.apart(general);
        let mut inside = self.inside(over, given);
        inside.show(body).then(|| generalized(goal, over, given, inside.finish(body)))
    }

    pub fn prove(&self, goal: &Expr) -> Option<Proof> {
        budget::spend(GOAL_STEPS).ok()?;
        let (mut own, conjuncts) = (self.branch(), goal.conjuncts());
        let is_shown = match goal.universal() {
            _ if self.context.holds(goal) => true,
            None if goal.is(0) => false,
            Some(general) => return self.by_generalization(goal, general),
            None if conjuncts.len() > 1 => conjuncts.iter().all(|conjunct| own.show(conjunct)),
            None => own.show_part(goal),
        };
        is_shown.then(|| own.finish(goal))
    }

    /// Runs a stage with no more than some means, and keeps what that finds.
    pub(super) fn with_at_most<T>(&mut self, most: Strength, stage: impl FnOnce(&mut Self) -> T) -> T {
        let strength = self.strength;
        self.strength = strength.min(most);
        let found = stage(self);
        self.strength = strength;
        found
    }

    pub(super) fn directly<T>(&mut self, stage: impl FnOnce(&mut Self) -> T) -> T {
        self.with_at_most(Strength::Direct, stage)
    }

    /// Whether the goal is the writer's own, or a part of it.
    pub(super) fn is_at_top(&self) -> bool {
        self.depth == DEPTH && self.in_use.is_empty() && self.splits == SPLITS
    }

    /// Whether a goal is a side condition with a formula. Many that are tried are false, so none gets a long search.
    pub(super) fn is_plain_condition(&self, goal: &Expr) -> bool {
        self.depth < DEPTH && !goal.has(Feature::Quantity)
    }
}
