//! One view of every kink and jump: a test, and a branch for each sign of the test.

use std::cmp::Ordering;

use super::function::Function;
use super::{Expr, Node};
use crate::kernel::number::Signs;

/// How an expression chooses among three branches, of any representation `T`.
#[derive(Clone, Debug)]
pub struct Switch<T> {
    pub test: T,
    /// The values where the test is negative, zero and positive.
    pub branches: [T; 3],
    /// Whether all three branches agree where the test is zero.
    pub continuous: bool,
}

impl<T: PartialEq> Switch<T> {
    pub fn branch(&self, sign: Ordering) -> &T {
        &self.branches[(sign as i8 + 1) as usize]
    }

    /// The one branch that gives the value wherever the test has these signs, if there is one.
    pub fn resolve(&self, signs: Signs) -> Option<&T> {
        let signs = if self.continuous && signs != Signs::ZERO { signs & Signs::NONZERO } else { signs };
        let mut branches = signs.each().map(|sign| self.branch(sign));
        let first = branches.next()?;
        branches.all(|branch| branch == first).then_some(first)
    }

    /// The coarsest partition of the signs on whose parts the switch is resolved.
    pub fn cases(&self) -> &'static [Signs] {
        if self.resolve(Signs::NONNEGATIVE).is_some() {
            &[Signs::NEGATIVE, Signs::NONNEGATIVE]
        } else if self.resolve(Signs::NONPOSITIVE).is_some() {
            &[Signs::NONPOSITIVE, Signs::POSITIVE]
        } else {
            &[Signs::NEGATIVE, Signs::ZERO, Signs::POSITIVE]
        }
    }

    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Switch<U> {
        Switch {
            test: convert(&self.test),
            branches: self.branches.each_ref().map(convert),
            continuous: self.continuous,
        }
    }
}

impl Expr {
    /// This node as a switch. Floors and ceilings have too many branches to be one.
    pub fn switch(&self) -> Option<Switch<Self>> {
        let numbers = |values: [i32; 3]| values.map(Self::from);
        let (test, branches, continuous) = match self.node() {
            Node::Apply(Function::Relu, u) => (u.clone(), [0.into(), 0.into(), u.clone()], true),
            Node::Apply(Function::Abs, u) => (u.clone(), [-u, 0.into(), u.clone()], true),
            Node::Apply(Function::Step, u) => (u.clone(), numbers([0, 1, 1]), false),
            Node::Apply(Function::Sign, u) => (u.clone(), numbers([-1, 0, 1]), false),
            Node::Max(a, b) => (a - b, [b.clone(), a.clone(), a.clone()], true),
            Node::Min(a, b) => (a - b, [a.clone(), a.clone(), b.clone()], true),
            Node::Compare(relation, a, b) => {
                (a - b, [Signs::NEGATIVE, Signs::ZERO, Signs::POSITIVE].map(|sign| relation.meets(sign).into()), false)
            }
            Node::If(condition, then, otherwise) => {
                (condition.clone(), [otherwise.clone(), otherwise.clone(), then.clone()], false)
            }
            _ => return None,
        };
        Some(Switch { test, branches, continuous })
    }
}

impl Switch<Expr> {
    /// The same choice with other branches, written with `if`.
    pub fn choose(&self, [below, at, above]: [Expr; 3]) -> Expr {
        if below == at {
            self.test.has_sign(Signs::POSITIVE).select(&above, &at)
        } else {
            let rest = self.test.has_sign(Signs::POSITIVE).select(&above, &at);
            self.test.has_sign(Signs::NEGATIVE).select(&below, if at == above { &at } else { &rest })
        }
    }
}
