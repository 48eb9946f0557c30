//! From terms to conditions.

use itertools::Itertools;

use super::prelude::PRELUDE;
use super::resolve::Resolved;
use super::state::{Scope, Script, Sort};
use crate::diagnostic::Code;
use crate::kernel::expr::{Expr, Feature};
use crate::kernel::number::Signs;
use crate::notation::{Shape, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Connective {
    And,
    Or,
}

impl Script<'_> {
    /// Joins conditions from left to right. What follows one that settles the result is not looked at.
    fn guarded(&mut self, parts: &[Term], connective: Connective, scope: &Scope) -> Resolved<Expr> {
        let mut resolved = Vec::new();
        for part in parts {
            resolved.push(self.condition(part, scope)?);
            if resolved[resolved.len() - 1].is((connective == Connective::Or).into()) {
                break;
            }
        }
        Ok(resolved
            .into_iter()
            .tree_reduce(|a, b| if connective == Connective::Or { a.or(&b) } else { a.and(&b) })
            .expect("there is a part"))
    }

    pub(super) fn unchecked_condition(&mut self, term: &Term, scope: &Scope) -> Resolved<Expr> {
        let is_condition = |position: &usize| {
            matches!(self.definition(*position).body.shape, Shape::Name(_) | Shape::Call(..) | Shape::Member(..))
                || self.definition(*position).body.is_condition()
        };
        let defined = |name: &String| {
            self.lookup(name, scope)
                .filter(|position| *position >= PRELUDE.count() && !scope.locals.contains_key(name))
                .filter(is_condition)
        };
        match &term.shape {
            Shape::Chain(first, links) => {
                let sides: Vec<Expr> = std::iter::once(&**first)
                    .chain(links.iter().map(|link| &link.1))
                    .map(|side| self.scalar(side, scope))
                    .try_collect()?;
                let chain =
                    Expr::all(sides.iter().tuple_windows().zip(links).map(|((a, b), link)| a.compare(link.0, b)));
                // Only `and` guards: every side of a chain needs a value.
                let needed = (&sides[0] - &sides[1]).defined().conjuncts();
                let needs_more = |side: &&Expr| {
                    side.has(Feature::Infinity)
                        || side.parts().iter().any(|part| part.quantity().is_some())
                        || side.defined().conjuncts().iter().any(|guard| !needed.contains(guard))
                };
                let later = sides.iter().skip(2).filter(needs_more);
                Ok(Expr::all(later.map(|side| side.compare(Signs::ZERO, side)).chain([chain])))
            }
            Shape::And(parts) => self.guarded(parts, Connective::And, scope),
            Shape::Or(parts) => self.guarded(parts, Connective::Or, scope),
            Shape::Not(inner) => Ok(self.condition(inner, scope)?.negated()),
            Shape::Member(owner, member, arguments) if arguments.is_empty() => {
                self.member_condition(owner, member, term.span, scope)
            }
            Shape::Name(name) if let Some(position) = defined(name) => {
                self.expand(position, Vec::new(), Sort::Condition, term.span, scope)
            }
            Shape::Call(name, arguments, binders)
                if binders.is_empty()
                    && let Some(position) = defined(name) =>
            {
                self.numbers(arguments, scope)
                    .and_then(|arguments| self.expand(position, arguments, Sort::Condition, term.span, scope))
            }
            _ => Err(self.fault(
                Code::Arguments,
                term.span,
                scope,
                "a condition is needed here, and this is a number",
                "compare it with something: =, !=, <, <=, > or >=",
            )),
        }
    }
}
