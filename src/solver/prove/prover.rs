//! The state of a search, and the steps that all its methods share.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::samples::Samples;
use crate::budget;
use crate::kernel::expr::{Binding, Bound, Expr, Feature, Node, Point, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Claim, Context, Proof, Rule};
use crate::kernel::taylor::Area;
use crate::solver::plan::{AT_A_GLANCE, Attempt, LEAST_ATTEMPT_STEPS, Pass};
use crate::solver::quantity::Measured;
use crate::solver::signs::Assumptions;

/// What taking up one goal costs.
const GOAL_STEPS: usize = 100;

/// What the solver has found out already.
#[derive(Default)]
pub struct Hints {
    pub measured: Vec<(Expr, Measured)>,
    pub witness: Vec<Point>,
}

impl Hints {
    /// The latest measurement of a quantity.
    pub(super) fn of(&self, quantity: &Expr) -> Option<&Measured> {
        self.measured.iter().rfind(|(known, _)| known == quantity).map(|(_, measured)| measured)
    }

    /// The enclosure that the solver had the kernel compute for an integral. It does not prove a formula.
    pub(super) fn area(&self, integral: &Expr) -> Option<&Area> {
        self.of(integral).filter(|measured| measured.value.formula.is_none())?.notes.area.as_ref()
    }
}

/// The methods that ran to their end without a proof, each with its goal and its hypotheses.
pub(super) type Failures = RefCell<FxHashSet<(&'static str, Expr, Vec<Expr>)>>;

#[derive(Clone)]
pub struct Prover<'a> {
    pub(super) context: Rc<Context>,
    pub(super) samples: Rc<Samples>,
    pub(super) pass: &'a Pass,
    pub(super) hints: &'a Hints,
    /// How many more arguments may rest on one another, and how many more cases be split.
    pub(super) depth: u32,
    pub(super) splits: u32,
    /// The variables of the inductions that this goal is a step of.
    pub(super) inducted: Vec<Symbol>,
    pub(super) failures: Rc<Failures>,
}

/// A comparison as its larger side minus its smaller side, with the signs that this is to have.
pub(super) fn excess(goal: &Expr) -> Option<(Expr, Signs)> {
    let Node::Compare(relation, left, right) = goal.node() else { return None };
    Some(if relation.within(Signs::NONPOSITIVE) { (right - left, -*relation) } else { (left - right, *relation) })
}

/// The same for `<`, `≤`, `>` and `≥` alone.
pub(super) fn inequality(goal: &Expr) -> Option<(Expr, Signs)> {
    excess(goal).filter(|(_, signs)| [Signs::POSITIVE, Signs::NONNEGATIVE].contains(signs))
}

/// An inequality as its smaller side, `<` or `≤`, and its larger side.
pub(super) fn ascending(statement: &Expr) -> Option<(&Expr, Signs, &Expr)> {
    let Node::Compare(relation, a, b) = statement.node() else { return None };
    let readings = [(a, *relation, b), (b, -*relation, a)];
    readings.into_iter().find(|(_, relation, _)| [Signs::NEGATIVE, Signs::NONPOSITIVE].contains(relation))
}

/// Lets an attempt spend one of so many parts of what is left.
pub(super) fn share<T>(parts: u64, attempt: impl FnOnce() -> T) -> T {
    budget::at_most((budget::left() / parts).max(LEAST_ATTEMPT_STEPS), attempt)
}

/// A proof with some more premises before its own.
pub(super) fn after(mut lemmas: Vec<Proof>, mut proof: Proof) -> Proof {
    let is_repeated = matches!(proof.rule, Rule::Logic) && proof.premises.is_empty();
    if let Some(last) = lemmas.pop_if(|last| is_repeated && last.claim == proof.claim) {
        return after(lemmas, last);
    }
    proof.premises.splice(0..0, lemmas);
    proof
}

impl<'a> Prover<'a> {
    pub fn new(pass: &'a Pass, hints: &'a Hints) -> Self {
        Self {
            context: Rc::default(),
            samples: Rc::default(),
            pass,
            hints,
            depth: pass.depth,
            splits: pass.splits,
            inducted: Vec::new(),
            failures: Rc::default(),
        }
    }

    /// The prover for the premises of an argument, if one more may rest on this one.
    pub(super) fn deeper(&self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self.clone() })
    }

    pub(super) fn at_most_deep(&self, depth: u32) -> Self {
        Self { depth: self.depth.min(depth), ..self.clone() }
    }

    pub(super) fn inside(&self, over: &[Binding], given: &Expr) -> Self {
        if over.is_empty() && given.is(1) {
            return self.clone();
        }
        Self { context: Rc::new(self.context.within(over, given)), samples: Rc::default(), ..self.clone() }
    }

    /// With some statements that follow from the hypotheses, and so hold at the same samples.
    pub(super) fn assuming<'e>(&self, statements: impl IntoIterator<Item = &'e Expr>) -> Self {
        let learn = |context: Rc<Context>, statement: &Expr| Rc::new(context.assuming(statement));
        Self { context: statements.into_iter().fold(Rc::clone(&self.context), learn), ..self.clone() }
    }

    pub(super) fn knowing(&self, lemmas: &[Proof]) -> Self {
        let claims = lemmas.iter().map(|lemma| &lemma.claim).filter(|claim| claim.is_unconditional());
        self.assuming(claims.map(|claim| &claim.statement))
    }

    /// The same search without one of its hypotheses.
    pub(super) fn forgetting(&self, fact: &Expr) -> Self {
        let others = Expr::all(self.context.facts().iter().filter(|other| *other != fact).cloned());
        Self { context: Rc::new(Context::default().assuming(&others)), samples: Rc::default(), ..self.clone() }
    }

    /// Runs a dear method that proves no further goals, unless it has failed on this one. Each pass would try it again.
    pub(super) fn once(
        &self,
        name: &'static str,
        goal: &Expr,
        method: impl FnOnce() -> Option<Proof>,
    ) -> Option<Proof> {
        let key = (name, goal.clone(), self.context.facts().to_vec());
        if self.failures.borrow().contains(&key) {
            return None;
        }
        let proof = method();
        if proof.is_none() && budget::left() > 0 {
            self.failures.borrow_mut().insert(key);
        }
        proof
    }

    /// One step, if the kernel would let it pass.
    pub(super) fn conclude(&self, goal: &Expr, rule: Rule, premises: Vec<Proof>) -> Option<Proof> {
        let is_admitted = rule.admits(&self.knowing(&premises).context, goal, &premises).is_ok();
        #[cfg(test)]
        let is_admitted =
            is_admitted || crate::solver::sabotage::strikes(crate::solver::sabotage::Fault::AnyStepPasses);
        is_admitted.then(|| Proof { claim: goal.clone().into(), rule, premises })
    }

    pub fn prove_for(&self, over: &[Binding], given: &Expr, statement: &Expr) -> Option<Proof> {
        let claim = Claim { statement: statement.clone(), over: over.to_vec(), given: given.clone() };
        Some(Proof { claim, ..self.inside(over, given).prove(statement)? })
    }

    /// Adds the proof of one more premise. The kernel checks it with the earlier ones assumed, which may change a
    /// normal form. A proof that does without them is shorter to read, so that is kept if it still goes through.
    pub(super) fn prove_next(&self, premises: &mut Vec<Proof>, goal: &Expr) -> Option<()> {
        let (proof, knowing) = (self.prove(goal)?, self.knowing(premises));
        let is_accepted = premises.is_empty() || knowing.context.accepts(&proof);
        premises.push(if is_accepted { proof } else { knowing.prove(goal)? });
        Some(())
    }

    /// Proofs of those conditions that are not evident, each of which may use the ones before.
    pub(super) fn needed(&self, conditions: impl IntoIterator<Item = Expr>) -> Option<Vec<Proof>> {
        let (mut prover, mut lemmas) = (self.clone(), Vec::new());
        for condition in conditions {
            if !prover.context.holds(&condition) {
                lemmas.push(prover.prove(&condition)?);
                prover = prover.assuming([&condition]);
            }
        }
        Some(lemmas)
    }

    /// The same for all points of a region. Together they are one premise at most.
    pub(super) fn needed_for(&self, over: &[Binding], given: &Expr, conditions: Vec<Expr>) -> Option<Vec<Proof>> {
        if conditions.iter().all(|condition| condition.is(1)) {
            return Some(Vec::new());
        }
        let inside = self.inside(over, given);
        let open = conditions.iter().flat_map(Expr::conjuncts).unique().filter(|part| !inside.context.holds(part));
        match Expr::all(open) {
            nothing if nothing.is(1) => Some(Vec::new()),
            statement => Some(vec![self.prove_for(over, given, &statement)?]),
        }
    }

    /// Proofs that an expression has a value.
    pub(super) fn has_value(&self, expr: &Expr) -> Option<Vec<Proof>> {
        if self.context.is_real(expr) || expr.has(Feature::Infinity) {
            return Some(Vec::new());
        }
        let condition = expr.defined();
        if condition.has(Feature::Quantity) { None } else { self.needed(condition.conjuncts().into_iter().unique()) }
    }

    /// Proves a goal from some lemmas, and leaves out those that it turns out not to need.
    pub(super) fn using(&self, lemmas: Vec<Proof>, prove: impl FnOnce(&Self) -> Option<Proof>) -> Option<Proof> {
        let (proof, mut kept) = (prove(&self.knowing(&lemmas))?, lemmas);
        for index in (0..kept.len()).rev() {
            let lemma = kept.remove(index);
            if !self.context.accepts(&after(kept.clone(), proof.clone())) {
                kept.insert(index, lemma);
            }
        }
        Some(after(kept, proof))
    }

    pub fn prove(&self, goal: &Expr) -> Option<Proof> {
        budget::spend(GOAL_STEPS).ok()?;

        if goal.is(1) {
            return self.conclude(goal, Rule::Arithmetic, Vec::new());
        }
        if self.context.is_absurd() || self.context.facts().contains(goal) {
            return self.conclude(goal, Rule::Logic, Vec::new());
        }
        if let Some(proof) = self.by_relaxation(goal) {
            return Some(proof);
        }
        if let Some(pairs) = self.fixed_symbols(goal) {
            return self.by_substitution(goal, pairs, Vec::new());
        }
        if let Some(lemma) = self.measured_hypothesis(goal) {
            return Some(after(vec![lemma.clone()], self.knowing(&[lemma]).prove(goal)?));
        }
        match goal.node() {
            Node::If(..) => self.by_logic(goal),
            Node::Compare(..) if goal.has(Feature::Quantity) => self.by_quantities(goal),
            Node::Compare(_, left, right) => {
                let lemmas = self.has_value(&(left - right))?;
                let proof = self.knowing(&lemmas).compare(goal)?;
                Some(after(lemmas, proof))
            }
            _ => self.by_contradiction(goal),
        }
    }

    /// Proves a comparison of two expressions that have values.
    fn compare(&self, goal: &Expr) -> Option<Proof> {
        let first = |attempts: &[Attempt]| {
            attempts.iter().find_map(|attempt| share(attempt.parts, || (attempt.method)(self, goal)))
        };
        first(AT_A_GLANCE).or_else(|| if self.is_plausible(goal) { first(self.pass.attempts) } else { None })
    }

    /// The facts that have no quantity in them, and are linked to an expression by their symbols.
    pub(super) fn facts_about(&self, expr: &Expr) -> Vec<Expr> {
        let mut symbols = expr.symbols().to_vec();
        let plain =
            self.context.facts().iter().filter(|fact| !fact.has(Feature::Quantity) && !fact.has(Feature::Infinity));
        loop {
            let linked = plain.clone().filter(|fact| fact.uses_any(&symbols) || fact.is_constant()).collect_vec();
            let wider = linked.iter().flat_map(|fact| fact.symbols()).chain(&symbols).unique().cloned().collect_vec();
            if wider.len() == symbols.len() {
                return linked.into_iter().cloned().collect();
            }
            symbols = wider;
        }
    }

    /// The interval that the facts give a symbol, with ends that `allowed` admits.
    pub(super) fn range_with(&self, x: &Symbol, allowed: impl Fn(&Form) -> bool) -> Range {
        let (atom, mut ends) = (Expr::from(x), [None::<(Form, Bound)>, None]);
        for fact in self.context.facts().iter().filter(|fact| fact.uses(x) && fact.is_writable()) {
            let Some((difference, signs)) = inequality(fact) else { continue };
            let Ok(line) = Context::default().form(&difference) else { continue };
            let (top, bottom) = (line.numerator(), Form::from(line.denominator()));
            let (slope, rest) =
                (&Form::from(top.coefficient(&atom, 1)) / &bottom, &Form::from(top.coefficient(&atom, 0)) / &bottom);
            if top.degree_in(&atom) != 1 || [&slope, &rest].iter().any(|part| part.symbols().contains(x)) {
                continue;
            }
            let Some(rise) = self.context.signs(&slope).single().filter(|sign| sign.is_ne()) else { continue };
            let (edge, open) = (-&(&rest / &slope), signs == Signs::POSITIVE);
            let end = &mut ends[usize::from(rise.is_lt())];
            let is_tighter = |(known, bound): &(Form, Bound)| match self.context.signs(&(&edge - known)) * rise.into() {
                Signs::ZERO => open && !bound.open,
                gain => gain.within(Signs::NONNEGATIVE) || gain == Signs::ANY && edge.is_constant(),
            };
            if allowed(&edge) && end.as_ref().is_none_or(is_tighter) {
                *end = Some((edge.clone(), Bound { value: edge.pretty(), open }));
            }
        }
        let [lower, upper] = ends.map(|end| end.map(|end| end.1));
        Range { lower, upper, integers: false }
    }

    pub(super) fn constant_range(&self, x: &Symbol) -> Range {
        self.range_with(x, Form::is_constant)
    }

    /// What the rest of the solver is to assume of the symbols of an expression.
    pub(super) fn assumptions(&self, expr: &Expr) -> Option<Assumptions> {
        if expr.is_constant() {
            return Some(Assumptions::none());
        }
        let facts = Expr::all(self.facts_about(expr));
        let side =
            |symbol: &Symbol| (symbol.clone(), Range { integers: self.context.is_integer(symbol), ..Range::default() });
        let frame = facts.symbols().iter().merge(expr.symbols()).dedup().map(side).collect();
        Assumptions::of_frame(&frame).ok()??.given(&facts).ok()?
    }

    /// A letter that nothing here uses.
    pub(super) fn new_symbol(&self, beside: &Expr) -> Symbol {
        let is_taken =
            |symbol: &Symbol| beside.uses(symbol) || self.context.facts().iter().any(|fact| fact.uses(symbol));
        let letters =
            ["q", "w", "v", "u"].into_iter().map(Symbol::new).chain((1..).map(|index| Symbol::indexed("q", index)));
        letters.into_iter().find(|symbol| !is_taken(symbol)).expect("finitely many symbols are taken")
    }
}
