//! The terms that bind variables: regions, quantities, sums and products.

use std::rc::Rc;

use itertools::Itertools;

use super::faults::Unresolved;
use super::oriented;
use super::resolve::{Resolved, usage};
use super::state::{Scope, Script};
use crate::budget;
use crate::diagnostic::{Code, Span};
use crate::kernel::expr::{Binding, Bound, Expr, Measure, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::number::{Extended, Integer, Rational, Signs};
use crate::notation::{Binder, Set, Shape, Term};
use crate::solver::counterexample::holds_at;

impl Scope {
    /// Whether an argument or a value has this symbol in it.
    pub(super) fn holds(&self, symbol: &Symbol) -> bool {
        self.locals.values().chain(self.values.values()).any(|value| value.uses(symbol))
    }

    /// The same, for all but the value of one name.
    pub(super) fn holds_apart_from(&self, name: &str, symbol: &Symbol) -> bool {
        let locals = self.locals.iter().filter(|(own, _)| own.as_str() != name).map(|(_, value)| value);
        let values = self.values.iter().filter(|(own, _)| **own != Symbol::new(name)).map(|(_, value)| value);
        locals.chain(values).any(|value| value.uses(symbol))
    }

    /// Whether each name stands for itself, so that a term means the same outside.
    pub(super) fn is_top(&self) -> bool {
        self.locals.iter().all(|(name, value)| value.symbol() == Some(&Symbol::new(name)))
    }

    /// The scope in which a name is a variable of its own, whatever it meant before.
    pub fn with_variable(mut self, name: &str) -> Self {
        let symbol = Symbol::new(name);
        self.locals.insert(name.into(), (&symbol).into());
        if self.values.contains_key(&symbol) {
            Rc::make_mut(&mut self.values).remove(&symbol);
        }
        Rc::make_mut(&mut self.variables).insert(symbol);
        self
    }

    /// The scope in which a name has a value, also in the definitions that leave it free.
    pub fn with_value(mut self, name: &str, value: &Expr) -> Self {
        self.locals.insert(name.into(), value.clone());
        Rc::make_mut(&mut self.values).insert(Symbol::new(name), value.clone());
        self
    }
}

impl Script<'_> {
    /// An end of an interval, or `None` for the infinity on that side.
    fn end(&mut self, term: &Term, side: &Extended, scope: &Scope) -> Resolved<Option<Expr>> {
        let value = self.scalar(term, scope)?;
        match value.extended().filter(|value| value.finite().is_none()) {
            Some(infinity) if infinity == *side => Ok(None),
            Some(_) => {
                Err(self.fault(Code::Empty, term.span, scope, "this interval is empty", "the lower end comes first"))
            }
            None => Ok(Some(value)),
        }
    }

    pub fn region(&mut self, binder: &Binder, scope: &Scope) -> Resolved<Binding> {
        let binding = self.unchecked_region(binder, scope)?;
        if binding.is_circular() {
            let message = format!("the region of `{}` depends on `{0}` itself", binder.name);
            return Err(self.fault(Code::Arguments, binder.span, scope, message, "give the variable another name"));
        }
        Ok(binding)
    }

    fn unchecked_region(&mut self, binder: &Binder, scope: &Scope) -> Resolved<Binding> {
        let sides = [Extended::NegativeInfinity, Extended::Infinity];
        let mut ends = [None, None];
        match &binder.set {
            Set::Reals | Set::Integers => {}
            Set::Power(side, dimension) => return self.power_region(binder, side, dimension, scope),
            Set::Towards(..) => {
                return Err(self.fault(
                    Code::Arguments,
                    binder.span,
                    scope,
                    "only a limit takes `->`",
                    "a region is written x in [0, 1]",
                ));
            }
            Set::Oriented(limits) => {
                let [from, to] = [self.number(&limits[0], scope)?, self.number(&limits[1], scope)?];
                let Some(range) = oriented::between(&from, &to) else {
                    let message = "both limits are the same infinity";
                    let hint = "one of them may lack a minus sign";
                    return Err(self.fault(Code::Empty, binder.span, scope, message, hint));
                };
                return Ok(Binding::new(&Symbol::new(&binder.name), range));
            }
            Set::Listed(members) => {
                return Ok(Binding {
                    symbol: Symbol::new(&binder.name),
                    region: Region::Listed(self.numbers(members, scope)?),
                });
            }
            Set::Interval(written) => {
                for ((end, side), (term, open)) in ends.iter_mut().zip(&sides).zip(written) {
                    *end = self.end(term, side, scope)?.map(|value| Bound { value, open: *open });
                    if end.is_none() && !open {
                        return Err(self.fault(
                            Code::Arguments,
                            term.span,
                            scope,
                            "an infinite end cannot be closed",
                            "write a round bracket, as in [0, oo)",
                        ));
                    }
                }
            }
            Set::Range(written) => {
                for ((end, side), term) in ends.iter_mut().zip(&sides).zip(written) {
                    let value = self.end(term, side, scope)?;
                    let whole = value
                        .as_ref()
                        .filter(|value| value.is_constant())
                        .map(|_| self.integer(term, scope))
                        .transpose()?;
                    *end = whole
                        .map(|whole| Rational::from(whole).into())
                        .or(value)
                        .map(|value| Bound { value, open: false });
                }
            }
        }
        if let [Some(lower), Some(upper)] = &ends {
            let is_empty = lower
                .value
                .compare(if lower.open || upper.open { Signs::NONNEGATIVE } else { Signs::POSITIVE }, &upper.value);
            if is_empty.is_constant() && holds_at(&is_empty.defined().and(&is_empty), &Point::new()) == Some(true) {
                return Err(self.fault(
                    Code::Empty,
                    binder.span,
                    scope,
                    "this interval is empty",
                    "the lower end comes first, and an open interval needs room between its ends",
                ));
            }
        }
        let [lower, upper] = ends;
        Ok(Binding::new(
            &Symbol::new(&binder.name),
            Range { lower, upper, integers: matches!(binder.set, Set::Integers | Set::Range(_)) },
        ))
    }

    /// The members of a finite set. A range that stops just before its start has none.
    pub fn members(&mut self, binder: &Binder, scope: &Scope) -> Resolved<Vec<Expr>> {
        Ok(self.each_member(binder, scope)?.collect())
    }

    /// The members one at a time, so that a long sum does not hold them all.
    fn each_member(&mut self, binder: &Binder, scope: &Scope) -> Resolved<Box<dyn Iterator<Item = Expr>>> {
        match &binder.set {
            Set::Listed(members) => {
                let members: Vec<Expr> = members.iter().map(|member| self.constant(member, scope)).try_collect()?;
                let differ = |[a, b]: [&Expr; 2]| holds_at(&a.compare(Signs::NONZERO, b), &Point::new()) == Some(true);
                if !members.iter().array_combinations().all(differ) {
                    return Err(self.fault(
                        Code::Arguments,
                        binder.span,
                        scope,
                        "two members of this set may be equal",
                        "list each member once",
                    ));
                }
                Ok(Box::new(members.into_iter()))
            }
            Set::Range([first, last]) if !self.is_infinity(last, scope) => {
                let first = self.integer(first, scope)?;
                let last = self.integer(last, scope)?;
                let count = Integer::from(&last - &first) + 1u8;
                if count.is_negative() {
                    return Err(self.fault(
                        Code::Empty,
                        binder.span,
                        scope,
                        "this range is empty",
                        "the lower end comes first",
                    ));
                }
                let count = count.to_usize().unwrap_or(usize::MAX);
                budget::spend(count.saturating_mul(50))?;
                Ok(Box::new((0..count).map(move |step| Rational::from(first.clone() + step).into())))
            }
            _ => Err(self.fault(
                Code::Arguments,
                binder.span,
                scope,
                "this needs a finite set; only a sum in one index may run to oo",
                "write i in 1..n, or i in {1, 2, 4}",
            )),
        }
    }

    fn series(&mut self, body: &Term, binders: &[Binder], scope: &Scope, terms: &mut Vec<Expr>) -> Resolved<()> {
        let Some((first, rest)) = binders.split_first() else {
            return self.number(body, scope).map(|term| terms.push(term));
        };
        for member in self.each_member(first, scope)? {
            self.series(body, rest, &scope.clone().with_value(&first.name, &member), terms)?;
        }
        Ok(())
    }

    /// Runs `work` with each sum, product and iteration whose count is a symbol kept whole.
    pub(super) fn closing_sums<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.closes_sums = true;
        let result = work(self);
        self.closes_sums = false;
        self.calls.clear();
        result
    }

    pub fn distinct(&self, binders: &[Binder], scope: &Scope) -> Resolved<()> {
        match binders.iter().duplicates_by(|binder| &binder.name).next() {
            Some(twice) => Err(self.fault(
                Code::Arguments,
                twice.span,
                scope,
                format!("`{}` has two regions", twice.name),
                "give it one, and put the rest in a `where`",
            )),
            None => Ok(()),
        }
    }

    fn quantity(&mut self, measure: Measure, arguments: &[Term], binders: &[Binder], scope: &Scope) -> Resolved<Expr> {
        // An argument may hold a symbol with the name of a variable. The two trade places with a
        // fresh symbol while the body is resolved, so that the argument is not captured.
        let variables = binders.iter().map(Binder::symbol).collect_vec();
        let is_outside = |symbol: &Symbol| scope.holds(symbol);
        let fresh = variables
            .iter()
            .filter(|variable| is_outside(variable))
            .map(|variable| (variable.clone(), variable.fresh(is_outside)))
            .collect_vec();
        let swap: Point =
            fresh.iter().flat_map(|(old, new)| [(old.clone(), new.into()), (new.clone(), old.into())]).collect();
        let mut outer = scope.clone();
        outer
            .locals
            .values_mut()
            .chain(Rc::make_mut(&mut outer.values).values_mut())
            .for_each(|value| *value = value.at(&swap));
        let inner = self.with_binders(binders, &outer)?;
        let mut over = Vec::new();
        for binder in binders {
            let others = binders
                .iter()
                .filter(|other| other.name != binder.name)
                .fold(outer.clone(), |scope, other| scope.with_variable(&other.name));
            let binding = self.region(binder, &others)?;
            if binding.region.is_discrete()
                && !measure.is_counted()
                && !matches!(measure, Measure::Sup | Measure::Inf | Measure::Linf)
            {
                return Err(self.fault(
                    Code::Arguments,
                    binder.span,
                    scope,
                    format!("`{}` needs an interval for each variable", measure.name()),
                    "sum(…) adds over a finite set",
                ));
            }
            over.push(binding);
        }
        let given = Expr::all(
            arguments[1..].iter().map(|condition| self.condition(condition, &inner)).collect::<Resolved<Vec<_>>>()?,
        );
        let body = oriented::directed(&self.scalar(&arguments[0], &inner)?, &over, &given);
        let mut quantity = Quantity { measure, body, over, given }.map(|part| part.at(&swap));
        for binding in &mut quantity.over {
            binding.symbol =
                fresh.iter().find(|entry| entry.0 == binding.symbol).map_or(&binding.symbol, |entry| &entry.1).clone();
        }
        if let [Binder { set: Set::Oriented(limits), span, .. }] = binders {
            let from = self.number(&limits[0], scope)?;
            let to = self.number(&limits[1], scope)?;
            let integral = oriented::integral(quantity, &from, &to);
            for part in integral.parts().into_iter().filter(|part| matches!(part.node(), Node::Quantity(_))) {
                let place = self.place(*span, scope);
                self.places.0.entry(part).or_insert(place);
            }
            return Ok(integral);
        }
        // Only a theorem keeps points whole.
        let has_points = quantity.over.iter().any(Binding::is_general);
        let whole = Expr::from(quantity);
        Ok(if has_points && self.unknowns.is_none() { whole.written_out() } else { whole })
    }

    /// A sum or a product in a theorem, or over tuples: one inside another for each index, each kept whole.
    fn nested(&mut self, name: &str, body: &Term, binders: &[Binder], scope: &Scope) -> Resolved<Expr> {
        let (measure, (first, rest)) = (
            if name == "sum" { Measure::Sum } else { Measure::Product },
            binders.split_first().expect("there is a binder"),
        );
        let inner = if rest.is_empty() {
            body.clone()
        } else {
            Term { shape: Shape::Call(name.into(), vec![body.clone()], rest.into()), span: body.span }
        };
        if !matches!(&first.set, Set::Range(_))
            && !self.region(first, scope)?.region.side().is_some_and(|side| side.integers)
        {
            return Err(self.fault(
                Code::Arguments,
                first.span,
                scope,
                "this needs a finite set",
                "write i in 1..n, or i in (1..n)^d",
            ));
        }
        self.quantity(measure, &[inner], std::slice::from_ref(first), scope)
    }

    pub fn binding(
        &mut self,
        name: &str,
        arguments: &[Term],
        binders: &[Binder],
        span: Span,
        scope: &Scope,
    ) -> Resolved<Expr> {
        self.distinct(binders, scope)?;
        match (name, Measure::named(name), arguments, self.lookup(name, scope)) {
            (_, Some(measure), [_, ..], None) => self.quantity(measure, arguments, binders, scope),
            ("l2", _, [body, conditions @ ..], None) => {
                let square = Term {
                    shape: Shape::Power(body.clone().into(), Term::from(Shape::Number("2".into())).into()),
                    span,
                };
                Ok(self.quantity(Measure::Integral, &[&[square], conditions].concat(), binders, scope)?.sqrt())
            }
            ("limit", _, [body], None) => self.limit(body, binders, span, scope),
            ("sum", _, [body], None)
                if let [binder @ Binder { set: Set::Range([_, last]), .. }] = binders
                    && self.is_infinity(last, scope) =>
            {
                self.unlisted(Measure::Sum, body, binder, scope)
            }
            ("sum" | "prod", _, [body], None) if binders.iter().any(|binder| matches!(binder.set, Set::Power(..))) => {
                self.nested(name, body, binders, scope)
            }
            ("sum" | "prod", _, [body], None) => {
                let mut terms = Vec::new();
                match self.series(body, binders, scope, &mut terms) {
                    Err(Unresolved::Symbolic(_)) if self.unknowns.is_some() => self.nested(name, body, binders, scope),
                    Err(Unresolved::Symbolic(_))
                        if self.closes_sums
                            && let [binder @ Binder { set: Set::Range(_), .. }] = binders =>
                    {
                        self.unlisted(if name == "sum" { Measure::Sum } else { Measure::Product }, body, binder, scope)
                    }
                    listed => listed.map(|()| if name == "sum" { Expr::sum(terms) } else { Expr::product(terms) }),
                }
            }
            _ => {
                Err(self.fault(Code::Arguments, span, scope, format!("`{name}` cannot be used like this"), usage(name)))
            }
        }
    }
}
