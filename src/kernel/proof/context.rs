//! The hypotheses of a step, and the conditions that are read off them at a glance.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::evident::Levels;
use super::step::Bounds;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Symbol};
use crate::kernel::growth::limit;
use crate::kernel::limit::End;
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::number::{Extended, Rational, Signs};
use crate::kernel::polynomial::Form;

/// A longer fact is only known as it is written.
const LONGEST_DIGESTED: u32 = 400;

/// A set of points: those at which some conditions have a value and are true.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// Comparisons, and choices between conditions.
    facts: Vec<Expr>,
    /// The signs of `a − b` for the sides of each comparison, in both orders. Both sides have a value.
    compared: FxHashMap<(Expr, Expr), Signs>,
    pub(super) levels: Levels,
    /// Whether the facts were seen to contradict each other.
    pub(super) is_absurd: bool,
    defined: RefCell<FxHashMap<Expr, bool>>,
    /// The region that was last entered from here. Most rules ask for the same one several times.
    entered: RefCell<Option<Rc<Entered>>>,
}

#[derive(Debug)]
struct Entered {
    over: Vec<Binding>,
    given: Expr,
    inside: Context,
}

/// Whether a fact may say more once more is known.
fn is_provisional(fact: &Expr) -> bool {
    let is_open = |side: &Expr| side.has(Feature::Switch) || side.has(Feature::Partial);
    !matches!(fact.node(), Node::Compare(_, a, b) if !is_open(a) && !is_open(b))
}

impl Context {
    pub fn facts(&self) -> &[Expr] {
        &self.facts
    }

    pub fn is_absurd(&self) -> bool {
        self.is_absurd
    }

    /// The points at which one more condition has a value and is true.
    pub fn assuming(&self, condition: &Expr) -> Self {
        let mut narrower = self.clone();
        narrower.entered.take();

        narrower.learn(condition);
        if narrower.facts.len() > self.facts.len() {
            let is_rewritten = narrower.levels.rewrites() > self.levels.rewrites();
            for fact in narrower.facts.clone().iter().filter(|fact| is_rewritten || is_provisional(fact)) {
                narrower.digest(fact);
            }
        }
        narrower
    }

    /// What stays true when some symbols are given other values.
    pub fn without(&self, symbols: &[Symbol]) -> Self {
        if !self.facts.iter().any(|fact| fact.uses_any(symbols)) {
            return self.clone();
        }
        let kept = self.facts.iter().filter(|fact| !fact.uses_any(symbols));
        Self::default().assuming(&Expr::all(kept.cloned()))
    }

    /// The hypotheses inside `for over where given`. The regions bind their symbols anew.
    pub fn within(&self, over: &[Binding], given: &Expr) -> Self {
        if over.is_empty() {
            return if given.is(1) { self.clone() } else { self.assuming(given) };
        }
        if let Some(known) = self.entered.borrow().as_ref().filter(|known| known.over == over && known.given == *given)
        {
            return known.inside.clone();
        }
        let symbols: Vec<Symbol> = over.iter().map(|binding| binding.symbol.clone()).collect();
        let inside = self.without(&symbols).assuming(&Expr::all(over.iter().map(Binding::membership)).and(given));
        self.entered.replace(Some(Rc::new(Entered {
            over: over.to_vec(),
            given: given.clone(),
            inside: inside.clone(),
        })));
        inside
    }

    fn learn(&mut self, condition: &Expr) {
        match condition.node() {
            Node::Number(truth) => self.is_absurd |= truth.is_zero(),
            Node::If(test, then, otherwise) if otherwise.is(0) => self.learn_both(test, then),
            Node::If(test, then, otherwise) if then.is(0) => self.learn_both(&test.opposite(), otherwise),
            // This says nothing new, as "a > 0 or p is an integer" does not where a > 0.
            Node::If(test, then, _) if then.is(1) && self.truth(test) == Some(true) => {}
            Node::If(..) | Node::Compare(..) if !self.facts.contains(condition) => {
                if !condition.has(Feature::Quantity) {
                    self.learn(&condition.defined());
                }
                self.facts.push(condition.clone());
                self.digest(condition);
            }
            _ => {}
        }
    }

    fn learn_both(&mut self, first: &Expr, second: &Expr) {
        self.learn(first);
        self.learn(second);
    }

    /// Draws from one fact what the others allow.
    fn digest(&mut self, fact: &Expr) {
        self.defined.get_mut().clear();
        match fact.node() {
            Node::Compare(relation, a, b) => {
                for (sides, signs) in [((a.clone(), b.clone()), *relation), ((b.clone(), a.clone()), -*relation)] {
                    let known = self.compared.entry(sides).or_insert(Signs::ANY);
                    *known = *known & signs;
                    self.is_absurd |= *known == Signs::NONE;
                }
                if let Some(symbol) = a.symbol().filter(|_| *fact == a.is_whole()) {
                    self.levels.make_integer(symbol);
                }
                let is_measured = a.quantity().is_some() && !a.has(Feature::Unknown) && !b.has(Feature::Quantity);
                if *relation == Signs::ZERO && is_measured {
                    let others = self.facts.iter().filter(|other| *other != fact && other.has(Feature::Quantity));
                    self.learn(&Expr::all(others.map(|other| other.replacing(a, b))));
                }
                if fact.size() <= LONGEST_DIGESTED
                    && !fact.has(Feature::Unknown)
                    && let Ok(difference) = self.form(&(a - b))
                {
                    self.record(&difference, *relation);
                }
            }
            Node::If(test, then, otherwise) => match self.truth(test) {
                Some(truth) => self.learn(if truth { then } else { otherwise }),
                None if self.truth(then) == Some(false) => self.learn_both(&test.opposite(), otherwise),
                None if self.truth(otherwise) == Some(false) => self.learn_both(test, then),
                None => {}
            },
            _ => {}
        }
    }

    /// The normal form, which equals the expression wherever that has a value.
    pub fn form(&self, expr: &Expr) -> Result<Form, Stop> {
        Normalizer::new(self).form(expr)
    }

    /// Whether two expressions have real values, and the same normal form.
    pub fn are_equal(&self, a: &Expr, b: &Expr) -> bool {
        self.is_real(a) && self.is_real(b) && (a == b || self.form(&(a - b)).is_ok_and(|form| form.vanishes()))
    }

    /// Whether two expressions are equal by algebra, or by a fact.
    pub fn agree(&self, a: &Expr, b: &Expr) -> bool {
        self.are_equal(a, b) || self.holds(&a.compare(Signs::ZERO, b))
    }

    /// Whether an expression is seen to have a real value at every point. One with a quantity in it is not.
    pub fn is_real(&self, expr: &Expr) -> bool {
        if !expr.has(Feature::Partial) || self.is_absurd {
            return true;
        }
        if let Some(known) = self.defined.borrow().get(expr) {
            return *known;
        }
        let is_real = match expr.node() {
            Node::Quantity(_) | Node::Unknown(..) | Node::Infinity | Node::Enclosed { .. } => false,
            Node::If(test, then, otherwise) => match self.truth(test) {
                Some(truth) => self.is_real(if truth { then } else { otherwise }),
                None if [test, then, otherwise].iter().all(|part| self.is_real(part)) => true,
                None => is_finite(expr) && self.holds(&expr.defined()),
            },
            node => node.children().iter().all(|child| self.is_real(child)) && self.holds(&expr.guard().0),
        };
        self.defined.borrow_mut().insert(expr.clone(), is_real);
        is_real
    }

    /// Where a value lies: at −∞, among the reals, or at +∞. `None` if it is not seen to be one.
    fn magnitude(&self, expr: &Expr) -> Option<Ordering> {
        if !expr.has(Feature::Infinity) {
            return self.is_real(expr).then_some(Ordering::Equal);
        }
        let sign = |part: &Expr| match self.magnitude(part)? {
            Ordering::Equal => self.signs_of(part).single().filter(|sign| sign.is_ne()),
            infinite => Some(infinite),
        };
        match expr.node() {
            Node::Infinity => Some(Ordering::Greater),
            Node::Sum(terms) => {
                let sides: Signs = terms.iter().map(|term| self.magnitude(term)).collect::<Option<_>>()?;
                (sides & Signs::NONZERO).single()
            }
            Node::Product(factors)
                if factors.iter().any(|factor| self.magnitude(factor).is_some_and(Ordering::is_ne)) =>
            {
                factors.iter().try_fold(Signs::POSITIVE, |all, factor| Some(all * sign(factor)?.into()))?.single()
            }
            Node::Apply(Function::Abs, inner) => {
                self.magnitude(inner).filter(|side| side.is_ne()).map(|_| Ordering::Greater)
            }
            _ => None,
        }
    }

    /// The signs that `a − b` may have, in the extended reals. `None` unless both are seen to have a value.
    pub fn compare(&self, a: &Expr, b: &Expr) -> Option<Signs> {
        let stated = self.compared.get(&(a.clone(), b.clone())).copied();
        let seen = match (self.magnitude(a), self.magnitude(b)) {
            (Some(Ordering::Equal), Some(Ordering::Equal)) => self.signs_of(&(a - b)),
            (Some(a), Some(b)) => a.cmp(&b).into(),
            // What is compared with anything has a value.
            _ if a == b && self.compared.keys().any(|(side, _)| side == a) => Signs::ZERO,
            _ => return stated,
        };
        Some(seen & stated.unwrap_or(Signs::ANY))
    }

    /// The value that a condition is seen to have at every point.
    pub fn truth(&self, condition: &Expr) -> Option<bool> {
        match condition.node() {
            Node::Number(truth) => Some(!truth.is_zero()),
            Node::Compare(relation, a, b) => {
                let stated = self.compared.get(&(a.clone(), b.clone())).and_then(|signs| signs.satisfy(*relation));
                stated.or_else(|| self.compare(a, b)?.satisfy(*relation))
            }
            Node::If(..) if self.facts.contains(condition) => Some(true),
            Node::If(test, then, otherwise) => match self.truth(test) {
                Some(truth) => self.truth(if truth { then } else { otherwise }),
                None => self.truth(then).filter(|truth| self.truth(otherwise) == Some(*truth) && self.is_real(test)),
            },
            _ => None,
        }
    }

    /// Whether a condition is seen to have a value and to be true, at every point.
    pub fn holds(&self, condition: &Expr) -> bool {
        let is_true = |conjunct: &Expr| match conjunct.node() {
            Node::If(test, then, otherwise) if then.is(0) => self.holds(&test.opposite()) && self.holds(otherwise),
            _ => self.truth(conjunct) == Some(true),
        };
        self.is_absurd || condition.conjuncts().iter().all(is_true)
    }

    /// Ends with `Stop::Split` if a comparison among some conditions is not settled, and its sign would settle it.
    pub fn ask(&self, conditions: &Expr) -> Result<(), Stop> {
        for condition in conditions.conjuncts() {
            if let (Node::Compare(_, a, b), None) = (condition.node(), self.truth(&condition)) {
                return Err(self.split(&self.form(&(a - b))?));
            }
        }
        Ok(())
    }

    /// Whether a function is shown to tend to a value, finite or not, towards an end.
    pub fn tends_to(&self, function: &Expr, x: &Symbol, end: &End, value: &Expr) -> bool {
        limit(function, x, end, self).is_ok_and(|limit| self.agree(&limit, value))
    }

    /// What the facts say of a quantity. If they say anything, it has a value.
    pub fn bounds(&self, quantity: &Expr) -> Option<Bounds> {
        let mut found = None;
        for fact in &self.facts {
            let (relation, other) = match fact.node() {
                Node::Compare(relation, a, b) if a == quantity => (*relation, b),
                Node::Compare(relation, a, b) if b == quantity => (-*relation, a),
                _ => continue,
            };
            let bounds = found.get_or_insert_with(|| Bounds::new(Extended::NegativeInfinity, Extended::Infinity));
            if relation.within(Signs::NONNEGATIVE) && !other.has(Feature::Quantity) {
                bounds.lower = other.clone();
            }
            if relation.within(Signs::NONPOSITIVE) && !other.has(Feature::Quantity) {
                bounds.upper = other.clone();
            }
        }
        found
    }

    /// Whether an expression has no jump as these symbols move among the points at which it has a value.
    pub fn is_continuous(&self, expr: &Expr, symbols: &[Symbol]) -> bool {
        expr.parts().iter().filter(|part| part.uses_any(symbols)).all(|part| match part.node() {
            Node::Apply(function, _) => !function.jumps(),
            // 0^y jumps at y = 0.
            Node::Power(base, exponent) if exponent.uses_any(symbols) => {
                base.number().is_some_and(Rational::is_positive)
                    || self.without(symbols).holds(&base.has_sign(Signs::POSITIVE))
            }
            node => !matches!(node, Node::Compare(..) | Node::If(..) | Node::Quantity(_) | Node::Unknown(..)),
        })
    }

    /// Whether it has no kink either. It then has the derivative that its formula gives, wherever that has a value.
    pub fn is_smooth(&self, expr: &Expr, symbols: &[Symbol]) -> bool {
        let is_kink = |part: &Expr| part.uses_any(symbols) && part.switch().is_some();
        self.is_continuous(expr, symbols) && !expr.parts().iter().any(is_kink)
    }
}

/// Whether an expression is real wherever it has a value.
fn is_finite(expr: &Expr) -> bool {
    [Feature::Quantity, Feature::Infinity, Feature::Enclosed].into_iter().all(|feature| !expr.has(feature))
}
