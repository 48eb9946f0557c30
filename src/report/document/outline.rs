//! A proof as numbered lines, each after those that it rests on. Both the page and the JSON are made from this.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Binding, Expr, Node, Point, Range, Region, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Context, Method, Proof, Recursion, Rule, Theorem};
use crate::language::script::Checked;
use crate::language::syntax::Query;
use crate::notation::{Binder, Names, Shape, Term};
use crate::solver::outward;
use crate::solver::quantity::Value;
use crate::solver::signs::Case;
use crate::solver::strategy::{Basis, Derived, Fact, Verdict};

/// A proof with more lines shows only so many, and folds the others.
const MOST_UNFOLDED: usize = 30;
const FEWEST_SHOWN: usize = 12;
/// No more lines than this are listed at all.
const MOST_LINES: usize = 200;

/// A whole statement in the language.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub term: Term,
    pub over: Vec<Binder>,
    pub given: Option<Term>,
}

/// Regions and side conditions, from the outside in.
#[derive(Clone, Default)]
pub struct Scope {
    pub over: Vec<Binding>,
    pub given: Vec<Expr>,
    /// Those of the conditions that come from a case without a point, or from cases inside it.
    impossible: Vec<Expr>,
}

impl Scope {
    /// A region binds its symbol anew, and what was said of the old one no longer counts.
    fn enter(&self, claim: &Claim) -> Self {
        let rebound = claim.over.iter().map(|binding| binding.symbol.clone()).collect_vec();
        let (over, lost): (Vec<_>, Vec<_>) = self
            .over
            .iter()
            .cloned()
            .partition(|binding| !binding.membership().uses_any(&rebound) && !rebound.contains(&binding.symbol));
        let conditions = lost.iter().flat_map(|binding| binding.membership().conjuncts()).chain(self.given.clone());
        let given = conditions.filter(|condition| !condition.uses_any(&rebound)).chain(claim.given.conjuncts());
        Self {
            over: [over, claim.over.clone()].concat(),
            given: given.filter(|condition| !condition.is(1)).unique().collect(),
            impossible: self.impossible.iter().filter(|condition| !condition.uses_any(&rebound)).cloned().collect(),
        }
    }
}

/// One step of a proof, where it stands.
pub struct Step<'a> {
    pub proof: &'a Proof,
    /// The values of the counts that it is an instance for.
    pub instance: &'a Point,
    /// All that it assumes, and the part of that which the claim itself does not.
    whole: Scope,
    pub own: Scope,
    /// The steps around it, each with the number of premises that come before the next.
    path: Vec<(&'a Proof, usize)>,
}

impl Step<'_> {
    fn premise(&self, position: usize) -> Self {
        let proof = &self.proof.premises[position];
        let (whole, own) = (self.whole.enter(&proof.claim), self.own.enter(&proof.claim));
        let path = [self.path.as_slice(), &[(self.proof, position)]].concat();
        Self { proof, instance: self.instance, whole, own, path }
    }

    /// Takes note if it is a case of `outer` that has no point.
    fn marked(mut self, outer: &Self) -> Self {
        let is_case = matches!(outer.proof.rule, Rule::Cases(_)) && !self.proof.claim.is_unconditional();
        if is_case && (!self.whole.impossible.is_empty() || self.is_absurd()) {
            self.whole.impossible.extend(self.proof.claim.given.conjuncts());
        }
        self
    }

    /// All that it assumes.
    pub fn hypotheses(&self) -> impl Iterator<Item = Expr> {
        self.whole.over.iter().map(Binding::membership).chain(self.whole.given.iter().cloned())
    }

    /// Whether another step is a lemma that one of the steps around this one has proved before it.
    pub fn follows(&self, other: &Proof) -> bool {
        let mut earlier = self.path.iter().flat_map(|(proof, count)| &proof.premises[..*count]);
        other.claim.is_unconditional() && earlier.any(|premise| std::ptr::eq(premise, other))
    }

    /// The innermost induction over a sum, a product or an iteration in whose step from `n` to `n + 1` this one stands.
    pub fn recursion(&self) -> Option<&Recursion> {
        self.path.iter().rev().find_map(|(proof, count)| match &proof.rule {
            Rule::Recursion(recursion) if !proof.premises[*count].claim.over.is_empty() => Some(&**recursion),
            _ => None,
        })
    }

    /// Whether it shows that no point meets its hypotheses.
    fn is_absurd(&self) -> bool {
        let Proof { claim, rule, premises } = self.proof;
        let mut cases = premises.iter().positions(|premise| !premise.claim.is_unconditional());
        match rule {
            Rule::Contradiction(_) => true,
            Rule::Cases(conditions) if !conditions.contains(&claim.statement) => {
                cases.all(|case| self.premise(case).is_absurd())
            }
            _ => self.context().assuming(&claim.statement).is_absurd(),
        }
    }

    /// What the kernel knew when it checked the step.
    pub fn context(&self) -> Context {
        let within = |outer: Context, (proof, count): &(&Proof, usize)| {
            let lemmas =
                proof.premises[..*count].iter().map(|premise| &premise.claim).filter(|claim| claim.is_unconditional());
            lemmas.fold(outer.within(&proof.claim.over, &proof.claim.given), |known, claim| {
                known.assuming(&claim.statement)
            })
        };
        self.path.iter().chain([&(self.proof, self.proof.premises.len())]).fold(Context::default(), within)
    }
}

pub struct Line<'a> {
    /// A line without a step sums up instances, or is the word of a trusted method.
    pub step: Option<Step<'a>>,
    pub statement: Statement,
    /// For each premise, its line if it has one.
    pub premises: Vec<Option<usize>>,
    /// Whether some premises have no line for want of room.
    pub is_abridged: bool,
    pub is_folded: bool,
}

impl Line<'_> {
    pub fn rule(&self) -> &'static str {
        match &self.step {
            Some(step) => step.proof.rule.name(),
            None if self.premises.is_empty() => Rule::Trusted(Method::Decision).name(),
            None => Rule::Cases(Vec::new()).name(),
        }
    }

    pub fn from(&self) -> Vec<usize> {
        self.premises.iter().flatten().copied().unique().collect()
    }
}

pub struct Outline<'a> {
    pub lines: Vec<Line<'a>>,
    pub basis: &'a Basis,
    pub names: Names,
    /// Whether the page has the last line's statement already.
    pub is_stated: bool,
    /// Whether its one line only compares the two numbers that the page gives with the verdict.
    pub is_evident: bool,
    /// Whether the sides at a counterexample are fractions, so that its lines only show that the hypotheses hold there.
    pub is_about_witness: bool,
}

/// Whether a proof only shows, in one step, that its case cannot occur.
pub fn is_excluded(proof: &Proof) -> bool {
    matches!(proof.rule, Rule::Contradiction(_)) && proof.premises.is_empty()
}

/// Whether a premise is said well enough in the step that uses it.
fn needs_no_line(premise: &Proof, user: &Proof) -> bool {
    let is_link = matches!(user.rule, Rule::Chain(_)) && premise.premises.is_empty();
    let is_at_a_glance = matches!(&premise.rule, Rule::Algebra(_) | Rule::Logic);
    let is_hypothesis =
        matches!(premise.rule, Rule::Logic) && premise.premises.is_empty() && premise.claim.is_unconditional();
    let is_repetition = match (premise.claim.statement.node(), &premise.rule, &user.rule) {
        (Node::Compare(_, a, b), Rule::Algebra(_), Rule::Substitution(_)) => {
            premise.premises.is_empty() && a.is_writable() && b.is_writable() && a.to_string() == b.to_string()
        }
        _ => false,
    };
    premise.claim.statement.is(1) || is_excluded(premise) || is_repetition || is_hypothesis || is_link && is_at_a_glance
}

/// That a statement is false, as a comparison if it is one.
fn denial(statement: Term) -> Term {
    match &statement.shape {
        Shape::Chain(left, links) if let [(relation, right)] = links.as_slice() => {
            Shape::Chain(left.clone(), vec![(!*relation, right.clone())]).into()
        }
        _ => Shape::Not(statement.into()).into(),
    }
}

impl Statement {
    fn new(statement: &Expr, scope: &Scope, names: &Names) -> Self {
        let given = Some(Expr::all(scope.given.iter().cloned())).filter(|given| !given.is(1));
        // The reader takes a condition on a quantity's variable for a slip, unless that name has a region outside too.
        let variables = statement.parts().into_iter().flat_map(|part| match part.node() {
            Node::Quantity(quantity) => quantity.variables(),
            _ => Vec::new(),
        });
        let is_shadowed = |symbol: &Symbol| {
            given.as_ref().is_some_and(|given| given.uses(symbol))
                && scope.over.iter().all(|binding| binding.symbol != *symbol)
        };
        let shadowed = variables.unique().filter(is_shadowed).map(|symbol| Binding::new(&symbol, Range::default()));
        Self {
            term: names.condition(statement),
            over: shadowed.chain(scope.over.clone()).map(|binding| names.binder(&binding)).collect(),
            given: given.map(|given| names.condition(&given)),
        }
    }

    /// The text, which reads back. A primed symbol, which cannot be typed, gets an index that nothing else has.
    pub fn text(&self) -> String {
        let written = |rename: &dyn Fn(&str) -> String| {
            let binder = |binder: &Binder| Binder {
                name: rename(&binder.name),
                set: binder.set.map(&|end| end.renamed(rename)),
                span: binder.span,
            };
            let over = (!self.over.is_empty()).then(|| format!(" for {}", self.over.iter().map(binder).join(", ")));
            let given = self.given.as_ref().map(|given| format!(" where {}", given.renamed(rename)));
            self.term.renamed(rename).to_string() + &over.unwrap_or_default() + &given.unwrap_or_default()
        };
        let plain = written(&|name| name.into());
        written(&|name| {
            let stem = name.trim_end_matches('\'');
            let unused = (1..).map(|index| format!("{stem}{index}")).filter(|other| !plain.contains(other.as_str()));
            unused.take(name.len() - stem.len()).last().unwrap_or_else(|| name.into())
        })
    }
}

impl<'a> Outline<'a> {
    /// Lists a step after its premises, and tells its line.
    fn add(&mut self, step: Step<'a>) -> usize {
        let (mut premises, mut is_abridged) = (Vec::new(), false);
        for (position, premise) in step.proof.premises.iter().enumerate() {
            let inner = step.premise(position);
            let is_writable =
                inner.whole.given.iter().chain([&premise.claim.statement]).all(|part| self.names.can_write(part));
            let is_wanted = !needs_no_line(premise, step.proof);
            let is_same = |line: &Line<'_>| {
                line.step.as_ref().is_some_and(|known| {
                    known.proof.claim.statement == premise.claim.statement
                        && (&known.whole.over, &known.whole.given) == (&inner.whole.over, &inner.whole.given)
                        && known.instance == step.instance
                })
            };
            premises.push(match self.lines.iter().position(is_same) {
                _ if !is_wanted => None,
                Some(line) => Some(line),
                None if is_writable && self.lines.len() + step.path.len() < MOST_LINES => {
                    Some(self.add(inner.marked(&step)))
                }
                None => {
                    is_abridged = true;
                    None
                }
            });
        }
        let statement = Statement::new(&step.proof.claim.statement, &step.whole, &self.names);
        self.lines.push(Line { step: Some(step), statement, premises, is_abridged, is_folded: false });
        self.lines.len() - 1
    }

    /// A line as a claim that reads back. One about no point would be an error, so "it is another case, or …" stands for it.
    pub fn claim(&self, line: &Line<'_>) -> String {
        let Some(Step { proof, whole, .. }) = line.step.as_ref().filter(|step| !step.whole.impossible.is_empty())
        else {
            return line.statement.text();
        };
        let (impossible, given): (Vec<Expr>, Vec<Expr>) =
            whole.given.iter().cloned().partition(|condition| whole.impossible.contains(condition));
        let statement = impossible.iter().rfold(proof.claim.statement.clone(), |rest, case| case.opposite().or(&rest));
        Statement::new(&statement, &Scope { given, ..whole.clone() }, &self.names).text()
    }

    /// Folds all but the lines nearest to the last, if there are many.
    fn fold(&mut self) {
        if self.lines.len() <= MOST_UNFOLDED {
            return;
        }
        self.lines.iter_mut().for_each(|line| line.is_folded = true);
        let (mut open, mut shown) = (VecDeque::from([self.lines.len() - 1]), 0);
        while let Some(line) = open.pop_front().filter(|_| shown < FEWEST_SHOWN) {
            shown += usize::from(std::mem::take(&mut self.lines[line].is_folded));
            open.extend(self.lines[line].from());
        }
    }

    /// The lines of what a result rests on. `stated` is the result in the user's own words.
    fn new(basis: &'a Basis, names: &Names, stated: Option<Statement>) -> Self {
        let mut outline = Self {
            lines: Vec::new(),
            basis,
            names: names.clone().with_decimals(),
            is_stated: stated.is_some(),
            is_evident: false,
            is_about_witness: false,
        };
        let (mut instances, mut is_abridged) = (Vec::new(), false);
        let is_single = matches!(basis.theorems(), [(instance, _)] if instance.is_empty());
        for (instance, theorem) in basis.theorems() {
            let (proof, whole) = (theorem.proof(), Scope::default().enter(theorem.claim()));
            let own =
                if outline.is_stated && (is_single || !instance.is_empty()) { Scope::default() } else { whole.clone() };
            let has_line = outline.lines.len() < MOST_LINES
                && !proof.claim.statement.is(1)
                && outline.names.can_write(&proof.claim.whole());
            is_abridged |= !has_line && !proof.claim.statement.is(1);
            let is_listed = has_line || is_single && outline.is_stated;
            let add = || outline.add(Step { proof, instance, whole, own, path: Vec::new() });
            instances.push(is_listed.then(|| budget::separately(u64::MAX, add).0));
        }
        match (stated, outline.lines.last_mut()) {
            (Some(statement), Some(last)) if is_single => last.statement = statement,
            (Some(statement), _) => {
                outline.lines.push(Line { step: None, statement, premises: instances, is_abridged, is_folded: false })
            }
            (None, _) => {}
        }
        outline.fold();
        outline
    }

    /// A result whose statement the page does not have in these words.
    pub fn of_basis(basis: &'a Basis, names: &Names) -> Self {
        Self::new(basis, names, None)
    }

    /// The same, ending in a statement of the caller's if the fact is proved.
    pub fn of_statement(fact: &'a Fact, names: &Names, statement: Statement) -> Self {
        Self::new(fact.basis(), names, (fact.verdict() == Verdict::Proved).then_some(statement))
    }

    /// The proof of a claim, or of its failure.
    pub fn of_claim(checked: &'a Checked) -> Self {
        let assertion = &checked.assertion;
        let statement = Statement {
            term: assertion.statement.clone(),
            over: assertion.over.clone(),
            given: assertion.given.clone(),
        };
        let (fact, basis) = (&checked.fact, checked.fact.basis());
        let names = match fact.witness.as_slice() {
            [point] => budget::separately(u64::MAX, || checked.names.clone().with_values_at(point)).0,
            _ => checked.names.clone(),
        };
        let mut outline = Self::of_statement(fact, &names, statement.clone());
        if let (Verdict::Refuted, [claim], [point]) =
            (fact.verdict(), checked.claims.as_slice(), fact.witness.as_slice())
        {
            let fails_plainly = || claim.statement.at(point).is(0);
            outline.is_about_witness = !claim.given.is(1) && budget::separately(u64::MAX, fails_plainly).0;
        }
        // Numbers are compared as an expression is built, which leaves the kernel's claim without any words.
        if let (Verdict::Refuted, [(instance, theorem)]) = (fact.verdict(), basis.theorems())
            && theorem.claim().statement.is(1)
        {
            let point = instance.iter().chain(fact.witness.iter().flatten());
            let at = point
                .map(|(symbol, value)| Binding { symbol: symbol.clone(), region: Region::Listed(vec![value.clone()]) });
            let over =
                at.map(|binding| outline.names.binder(&binding)).unique_by(|binder| binder.name.clone()).collect();
            let statement = Statement { term: denial(statement.term), over, given: None };
            let (whole, own) = Default::default();
            let step = Some(Step { proof: theorem.proof(), instance, whole, own, path: Vec::new() });
            outline.lines.push(Line { step, statement, premises: Vec::new(), is_abridged: false, is_folded: false });
            outline.is_evident = true;
        }
        outline
    }

    pub fn of_value(query: &Query, derived: &'a Derived<Value>, digits: u32, names: &Names) -> Self {
        let (numbers, shown) = (Names::default().with_decimals(), outward(&derived.value.enclosure, digits + 2));
        let is_equation = |(_, theorem): &(Point, Arc<Theorem>)| {
            matches!(theorem.claim().statement.node(), Node::Compare(Signs::ZERO, ..))
                || theorem.claim().statement.is(1)
        };
        let formula = derived
            .value
            .formula
            .as_ref()
            .filter(|formula| formula.is_writable() && derived.basis.theorems().iter().all(is_equation));
        let [lower, upper] = [shown.lower, shown.upper].map(|end| numbers.term(&end.into()));
        let term = match formula {
            Some(formula) => Shape::Chain(query.term.clone().into(), vec![(Signs::ZERO, formula.term())]),
            None => {
                Shape::Chain(lower.into(), vec![(Signs::NONPOSITIVE, query.term.clone()), (Signs::NONPOSITIVE, upper)])
            }
        };
        Self::new(
            &derived.basis,
            names,
            Some(Statement { term: term.into(), over: Vec::new(), given: query.given.clone() }),
        )
    }

    pub fn of_case(query: &Query, case: &'a Case<Derived<Expr>>, names: &Names) -> Self {
        let term = Shape::Chain(query.term.clone().into(), vec![(Signs::ZERO, case.result.value.term())]).into();
        let conditions = query.given.iter().cloned().chain((!case.when.is(1)).then(|| case.when.condition()));
        let given = conditions.reduce(|first, second| Shape::And(vec![first, second]).into());
        let mut outline = Self::new(&case.result.basis, names, Some(Statement { term, over: Vec::new(), given }));
        // A line that says "for a < 2" would seem to hold outside its case.
        for step in outline.lines.iter_mut().filter_map(|line| line.step.as_mut()) {
            if !step.own.given.is_empty() {
                step.own.given = step.whole.given.clone();
            }
        }
        outline
    }
}
