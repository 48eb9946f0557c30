//! Where an expression is defined, as a condition that itself is defined everywhere.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::function::Function;
use super::region::{Binding, Measure, Quantity, Range, Region};
use super::{Expr, Feature, Node};
use crate::kernel::number::Signs;

/// `number ≠ 0`, factor by factor, because a sign change is easier to find than a touch.
fn is_nonzero(number: &Expr) -> Expr {
    match number.node() {
        Node::Product(factors) if number.size() < 1000 => Expr::all(factors.iter().map(is_nonzero)),
        Node::Power(base, exponent) if exponent.number().is_some_and(|power| !power.is_zero()) => is_nonzero(base),
        Node::Apply(Function::Abs, inner) => is_nonzero(inner),
        Node::Apply(Function::Exp | Function::Cosh | Function::Sigmoid, _) => true.into(),
        _ => number.has_sign(Signs::NONZERO),
    }
}

#[derive(Default)]
struct Conditions {
    defined: FxHashMap<Expr, Expr>,
    guards_hold: FxHashMap<Expr, Expr>,
}

impl Conditions {
    fn defined(&mut self, expr: &Expr) -> Expr {
        if !expr.has(Feature::Partial) {
            return true.into();
        }
        if let Some(known) = self.defined.get(expr) {
            return known.clone();
        }
        let condition = match expr.node() {
            Node::If(test, then, otherwise) => {
                let branches = (self.defined(then), self.defined(otherwise));
                self.defined(test).and(&choose(test, &branches.0, &branches.1))
            }
            Node::Quantity(_) => expr.guard().0,
            _ => self.arguments_defined(expr).and(&expr.guard().0),
        };
        self.defined.insert(expr.clone(), condition.clone());
        condition
    }

    fn arguments_defined(&mut self, expr: &Expr) -> Expr {
        Expr::all(expr.node().children().into_iter().map(|child| self.defined(child)).unique())
    }

    fn guards_hold(&mut self, expr: &Expr, matters: &dyn Fn(&Expr) -> bool) -> Expr {
        if !expr.has(Feature::Partial) {
            return true.into();
        }
        if let Some(known) = self.guards_hold.get(expr) {
            return known.clone();
        }
        let condition = match expr.node() {
            Node::If(test, then, otherwise) => {
                let branch = choose(test, &self.guards_hold(then, matters), &self.guards_hold(otherwise, matters));
                self.guards_hold(test, matters).and(&self.defined(test).implies(&branch))
            }
            Node::Quantity(_) => Some(expr.guard().0).filter(matters).unwrap_or_else(|| true.into()),
            node => {
                let inner =
                    Expr::all(node.children().into_iter().map(|child| self.guards_hold(child, matters)).unique());
                let guard = expr.guard().0;
                if matters(&guard) { inner.and(&self.arguments_defined(expr).implies(&guard)) } else { inner }
            }
        };
        self.guards_hold.insert(expr.clone(), condition.clone());
        condition
    }
}

/// `select` for a test that is known to be defined, which may then be dropped.
fn choose(test: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    if then == otherwise { then.clone() } else { test.select(then, otherwise) }
}

impl Binding {
    /// The ends that may have no value, at the points which no region is known to leave out.
    pub fn partial_ends(over: &[Self], matters: impl Fn(&Expr) -> bool) -> Expr {
        let ends = over.iter().flat_map(|binding| binding.region.parts());
        let ends = ends.filter(|end| end.has(Feature::Partial) && matters(end)).cloned().collect_vec();
        let admits = |binding: &Self| binding.membership().defined().implies(&binding.membership());
        if ends.is_empty() { true.into() } else { Expr::all(over.iter().map(admits)).implies(&Expr::sum(ends)) }
    }
}

impl Quantity {
    /// Its region is not empty, and its function is defined throughout its region.
    fn guard(&self) -> Expr {
        let variables = self.variables();
        let is_series = matches!(self.count(), Some((_, _, None)));
        if matches!(self.measure, Measure::All | Measure::Function) {
            return true.into();
        }
        if is_series || matches!(self.measure, Measure::Limit(_) | Measure::Iterate) {
            // Where these look at their function is no finite region. Whoever measures them has to see that it has values.
            let conditions = self.parts().flat_map(|part| part.defined().conjuncts());
            return Expr::all(conditions.filter(|condition| !condition.uses_any(&variables)));
        }
        let is_inhabited = |binding: &Binding| match &binding.region {
            Region::Range(range)
                if self.measure.is_counted()
                    && let Some((first, last)) = range.ends() =>
            {
                Expr::all([first.is_whole(), last.is_whole(), first.at_most(&(last + &1.into()))])
            }
            Region::Range(Range { lower: Some(lower), upper: Some(upper), .. }) => lower
                .value
                .compare(if lower.open || upper.open { Signs::NEGATIVE } else { Signs::NONPOSITIVE }, &upper.value),
            _ => true.into(),
        };
        let ends = self.over.iter().flat_map(|binding| binding.region.parts()).map(Expr::defined);
        let region = ends.chain(self.over.iter().map(is_inhabited)).filter(|condition| !condition.uses_any(&variables));
        let has_ends = Binding::partial_ends(&self.over, |end| end.uses_any(&variables)).defined();
        let space = variables.iter().map(|variable| Binding::new(variable, Range::default())).collect_vec();
        let has_ends =
            (!has_ends.is(1)).then(|| Expr::from(Measure::Inf.of(&has_ends, &space)).has_sign(Signs::POSITIVE));
        let mut body = self.given.implies(&self.body).defined();
        if body.uses_any(&variables) {
            let throughout = Self { measure: Measure::Inf, body, over: self.over.clone(), given: true.into() };
            body = Expr::from(throughout).has_sign(Signs::POSITIVE);
        }
        let somewhere = || {
            Expr::from(Self {
                measure: Measure::Sup,
                body: self.given.clone(),
                over: self.over.clone(),
                given: true.into(),
            })
        };
        Expr::all(
            region
                .chain(has_ends)
                .chain([body])
                .chain((!self.given.is(1)).then(|| somewhere().has_sign(Signs::POSITIVE))),
        )
    }
}

impl Expr {
    /// What this one operation asks of its arguments, and the fault when it is not met.
    pub fn guard(&self) -> (Self, &'static str) {
        let within = |u: &Self, signs: Signs| Self::from(-1).compare(signs, u).and(&u.compare(signs, &1.into()));
        match self.node() {
            Node::Power(base, exponent) => match exponent.number() {
                // Dividing by a condition changes no value, and leaves none where that fails.
                Some(power)
                    if power.is_negative() && !base.is_constant() && base.is_writable() && base.is_condition() =>
                {
                    (base.clone(), "it has no value there, as at a kink of what is differentiated or outside all cases")
                }
                Some(power) if power.is_integer() && power.is_negative() => (is_nonzero(base), "it divides by zero"),
                Some(power) if power.is_integer() => (true.into(), ""),
                Some(power) if power.is_negative() => {
                    (base.has_sign(Signs::POSITIVE), "a negative fractional power needs a positive base")
                }
                Some(_) => (base.has_sign(Signs::NONNEGATIVE), "it takes a root of a negative number"),
                None => {
                    let rest =
                        base.has_sign(Signs::ZERO).select(&exponent.has_sign(Signs::NONNEGATIVE), &exponent.is_whole());
                    let fault = "a negative base needs an integer exponent, and zero a nonnegative one";
                    (base.has_sign(Signs::POSITIVE).or(&rest), fault)
                }
            },
            Node::Apply(Function::Ln, u) => (u.has_sign(Signs::POSITIVE), "ln needs a positive argument"),
            Node::Apply(Function::Tan, u) => (is_nonzero(&u.apply(Function::Cos)), "tan has a pole there"),
            Node::Apply(Function::Asin | Function::Acos, u) => {
                (within(u, Signs::NONPOSITIVE), "its argument must lie in [-1, 1]")
            }
            Node::Apply(Function::Atanh, u) => (within(u, Signs::NEGATIVE), "its argument must lie in (-1, 1)"),
            Node::Apply(Function::Acosh, u) => (Self::from(1).at_most(u), "its argument must be at least 1"),
            Node::Apply(Function::Factorial, u) => {
                (u.has_sign(Signs::NONNEGATIVE).and(&u.is_whole()), "a factorial needs a nonnegative integer")
            }
            Node::Quantity(quantity) => (quantity.guard(), "its region is empty, or its function is undefined there"),
            _ => (true.into(), ""),
        }
    }

    /// The condition under which the expression has a value.
    pub fn defined(&self) -> Self {
        Conditions::default().defined(self)
    }

    /// The condition that no guard which `matters` is the one to fail.
    pub fn guards_hold(&self, matters: &dyn Fn(&Self) -> bool) -> Self {
        Conditions::default().guards_hold(self, matters)
    }
}
