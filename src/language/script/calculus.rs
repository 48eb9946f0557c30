//! Derivatives, limits, definitions by cases, and what counts up to a symbol or without an end.

use itertools::Itertools;

use super::derivative::derivative;
use super::faults::Unresolved;
use super::resolve::{Resolved, usage};
use super::state::{Scope, Script};
use crate::diagnostic::{Code, Span};
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Range, Region, Side, Symbol};
use crate::kernel::number::Extended;
use crate::networks::construction::Failure;
use crate::notation::{Binder, Set, Term};
use crate::solver::integrate::with_closed_sums;

/// The series that a sum up to `n` is a partial sum of.
fn as_series(partial: &Expr, n: &Symbol) -> Option<Expr> {
    let sum = partial.quantity().filter(|sum| sum.measure == Measure::Sum)?;
    let (i, first, last) = sum.count()?;
    let series = Measure::Sum.of(&sum.body, &[Binding::new(i, Range { integers: true, ..Range::starting_at(first) })]);
    Some(Expr::from(series)).filter(|series| last == Some(n.into()) && !series.uses(n))
}

impl Script<'_> {
    /// A term as a function of a name. The variable's symbol is one that no argument, and nothing `beside` it, has.
    fn function_of(&mut self, body: &Term, name: &str, beside: &[&Expr], scope: &Scope) -> Resolved<(Expr, Symbol)> {
        let is_taken =
            |symbol: &Symbol| scope.holds_apart_from(name, symbol) || beside.iter().any(|part| part.uses(symbol));
        let own = Symbol::new(name);
        let variable = if is_taken(&own) { own.fresh(is_taken) } else { own };
        let inside = if variable == Symbol::new(name) {
            scope.clone().with_variable(name)
        } else {
            scope.clone().with_value(name, &(&variable).into())
        };
        Ok((self.number(body, &inside)?, variable))
    }

    /// An argument is a number, but in `let D(u) = diff(u, x)` it is meant to be a function.
    fn captured(&self, name: &str, span: Span, scope: &Scope) -> Unresolved {
        let message =
            format!("this has two readings: the `{name}` in an argument may be this variable, or a fixed number");
        self.fault(
            Code::Ambiguous,
            span,
            scope,
            message,
            "write the function out here, or give the variable another name",
        )
    }

    /// `diff(body, x)`, at the value that `x` has here.
    pub(super) fn derivative(&mut self, whole: &Term, body: &Term, variable: &Term, scope: &Scope) -> Resolved<Expr> {
        let place = self.number(variable, scope)?;
        let is_variable = |name: &&str| {
            variable.is_name(name)
                && (scope.locals.contains_key(*name)
                    || scope.values.contains_key(&Symbol::new(name))
                    || place.symbol() == Some(&Symbol::new(name)))
        };
        let Some(name) = variable.head().filter(is_variable) else {
            return Err(self.fault(
                Code::Arguments,
                variable.span,
                scope,
                "a derivative is taken in a variable",
                usage("diff"),
            ));
        };
        let (function, x) = self.function_of(body, name, &[], scope)?;
        if !scope.locals.contains_key(name) && x != Symbol::new(name) {
            return Err(self.captured(name, variable.span, scope));
        }
        let slope = derivative(&function, &x).map_err(Failure::Open)?.with(&x, &place);
        if scope.is_top() {
            self.note(&slope, whole.clone(), &[], scope);
        }
        Ok(slope)
    }

    /// `cases(condition, value, …)`, perhaps with a last value for all other points. The first case that applies counts.
    pub(super) fn cases(&mut self, arguments: &[Term], scope: &Scope) -> Resolved<Expr> {
        Ok(match arguments {
            [] => Expr::undefined(),
            [otherwise] => self.number(otherwise, scope)?,
            [condition, value, rest @ ..] => match self.condition(condition, scope)? {
                truth if truth.is(1) => self.number(value, scope)?,
                truth if truth.is(0) => self.cases(rest, scope)?,
                condition if rest.is_empty() => condition.select(&self.number(value, scope)?, &condition.recip()),
                condition => condition.select(&self.number(value, scope)?, &self.cases(rest, scope)?),
            },
        })
    }

    pub(super) fn limit(&mut self, body: &Term, binders: &[Binder], span: Span, scope: &Scope) -> Resolved<Expr> {
        let [Binder { name, set: Set::Towards(place, side), .. }] = binders else {
            return Err(self.fault(
                Code::Arguments,
                span,
                scope,
                "a limit needs one variable and its destination",
                usage("limit"),
            ));
        };
        let place = self.number(place, scope)?;
        let (side, members) = match place.extended() {
            Some(Extended::Infinity) => (Side::Below, Vec::new()),
            Some(Extended::NegativeInfinity) => (Side::Above, Vec::new()),
            _ => (*side, vec![place.clone()]),
        };
        let (function, symbol) = self.function_of(body, name, &[&place], scope)?;
        if !function.uses(&symbol) && function.uses(&Symbol::new(name)) {
            return Err(self.captured(name, span, scope));
        }
        if side == Side::Below
            && members.is_empty()
            && let Some(series) = as_series(&function, &symbol)
        {
            return Ok(series);
        }
        Ok(Measure::Limit(side)
            .of(&with_closed_sums(&function), &[Binding { symbol, region: Region::Listed(members) }])
            .into())
    }

    /// A sum or a product that is not written out, since its count is a symbol or infinite.
    pub(super) fn unlisted(&mut self, measure: Measure, body: &Term, binder: &Binder, scope: &Scope) -> Resolved<Expr> {
        let Binding { region, .. } = self.region(&Binder { name: "#".into(), ..binder.clone() }, scope)?;
        let (term, symbol) = self.function_of(body, &binder.name, &region.parts(), scope)?;
        if region.parts().len() == 1 && !term.uses(&symbol) && term.uses(&Symbol::new(&binder.name)) {
            return Err(self.captured(&binder.name, binder.span, scope));
        }
        Ok(measure.of(&term, &[Binding { symbol, region }]).into())
    }

    /// An iteration whose count is a symbol.
    pub(super) fn recurrence(
        &mut self,
        name: &str,
        count: &Term,
        start: &Term,
        span: Span,
        scope: &Scope,
    ) -> Resolved<Expr> {
        let (count, start) = (self.number(count, scope)?, self.number(start, scope)?);
        // No name that can be typed has a prime, so these capture nothing.
        let is_taken = |symbol: &Symbol| count.uses(symbol) || start.uses(symbol) || scope.holds(symbol);
        let [t, i] = ["t", "i"].map(|stem| Symbol::new(stem).fresh(is_taken));
        let function = self.apply(name, vec![(&t).into()], span, scope)?;
        self.names.insert_iterated(name, &function, &t);
        if function.has(Feature::Quantity) && self.unknowns.is_none() {
            return Err(Unresolved::Symbolic(count.symbols().iter().cloned().collect_vec()));
        }
        let steps = Binding::new(&i, Range { integers: true, ..Range::closed(1.into(), count) });
        Ok(Measure::Iterate.of(&function, &[Binding { symbol: t, region: Region::Listed(vec![start]) }, steps]).into())
    }
}
