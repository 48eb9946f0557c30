//! From terms to expressions: names are looked up, and definitions put in.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::faults::Unresolved;
use super::prelude::PRELUDE;
use super::state::{Scope, Script, Sort};
use crate::budget;
use crate::decimal::Decimal;
use crate::diagnostic::{Code, Span};
use crate::kernel::expr::{Expr, Feature, Function, Measure, Node, Symbol};
use crate::kernel::number::{Extended, Integer, Rational};
use crate::kernel::proof::Method;
use crate::language::syntax;
use crate::notation::{Shape, Term, binomial, split_index};
use crate::solver::decide::check_defined;
use crate::solver::quantity::{Evaluator, Value};
use crate::solver::signs::Assumptions;

/// How deep an expression may be once its definitions are put in.
const DEEPEST: u32 = 4000;
/// What resolving one term costs, and what keeping it in memory adds if it is not folded to a number.
const TERM_STEPS: usize = 4;
const KEEPING_STEPS: usize = 20;

pub type Resolved<T> = Result<T, Unresolved>;

impl Script<'_> {
    pub fn expand(
        &mut self,
        position: usize,
        arguments: Vec<Expr>,
        sort: Sort,
        span: Span,
        scope: &Scope,
    ) -> Resolved<Expr> {
        let definition = Arc::clone(self.definition(position));
        if arguments.len() != definition.parameters.len() {
            let (name, count) = (&definition.name, definition.parameters.len());
            let message = format!(
                "`{name}` takes {count} argument{}, not {}",
                if count == 1 { "" } else { "s" },
                arguments.len()
            );
            return Err(self.fault(
                Code::Arguments,
                span,
                scope,
                message,
                format!("write {name}({})", definition.parameters.join(", ")),
            ));
        }
        let key = (position, sort, arguments, Rc::clone(&scope.values), Rc::clone(&scope.variables));
        if let Some(known) = self.calls.get(&key) {
            return Ok(known.clone());
        }
        let inside = self.inside(position, &key.2, span, scope);
        let body = match sort {
            Sort::Condition => self.condition(&definition.body, &inside)?,
            Sort::Number => self.number(&definition.body, &inside)?,
        };
        // A name stands for one thing in a derivation only if no value reaches into it, and no later definition hides it.
        let is_plain = position < PRELUDE.count() || scope.values.is_empty();
        if sort == Sort::Number && is_plain && self.lookup(&definition.name, &self.top()) == Some(position) {
            self.names.insert(&body, Term::name(&definition.name), &key.2);
        }
        self.calls.insert(key, body.clone());
        Ok(body)
    }

    /// Applies a function of numbers, by name.
    pub fn apply(&mut self, name: &str, arguments: Vec<Expr>, span: Span, scope: &Scope) -> Resolved<Expr> {
        if let Some(signature) = self.signature(name, scope) {
            return self.unknown(name, &signature, &arguments, span, scope);
        }
        if let Some((inputs, formula)) = self.bound_as(name, scope) {
            self.inputs(inputs.len(), &arguments, span, scope)?;
            let values = scope.values.iter().map(|(symbol, value)| (symbol.clone(), value.clone()));
            return Ok(formula.at(&values.chain(inputs.iter().cloned().zip(arguments)).collect()));
        }
        if let Some(position) = self.lookup(name, scope) {
            return match self.object(position, span, scope)? {
                Some(object) => self
                    .output(&object, &arguments, span, scope)
                    .inspect(|output| self.note(output, Term::name(name), &arguments, scope)),
                None => self.expand(position, arguments, Sort::Number, span, scope),
            };
        }
        match (name, Function::named(name), arguments.as_slice()) {
            (_, Some(function), [argument]) => Ok(argument.apply(function)),
            ("binom", _, [n, k]) => Ok(binomial(n, k)),
            ("max" | "min", _, [_, ..]) => Ok(arguments
                .into_iter()
                .tree_reduce(|a, b| if name == "max" { a.larger(&b) } else { a.smaller(&b) })
                .expect("there is an argument")),
            (_, Some(_), _) => Err(self.fault(
                Code::Arguments,
                span,
                scope,
                format!("`{name}` takes 1 argument, not {}", arguments.len()),
                format!("write {name}(x)"),
            )),
            _ => {
                Err(self.fault(Code::Arguments, span, scope, format!("`{name}` cannot be used like this"), usage(name)))
            }
        }
    }

    /// Takes note of what an object's function is called.
    pub(super) fn note(&mut self, value: &Expr, head: Term, arguments: &[Expr], scope: &Scope) {
        if scope.values.is_empty() {
            self.names.insert(value, head, arguments);
        }
    }

    fn has_value(&self, name: &str, scope: &Scope) -> bool {
        scope.locals.contains_key(name)
            || scope.values.contains_key(&Symbol::new(name))
            || scope.variables.contains(&Symbol::new(name))
            || self.lookup(name, scope).is_some()
    }

    pub(super) fn is_infinity(&self, term: &Term, scope: &Scope) -> bool {
        term.is_name("oo") && !self.has_value("oo", scope)
    }

    fn name(&mut self, name: &str, span: Span, scope: &Scope) -> Resolved<Expr> {
        if let Some(value) = scope.locals.get(name) {
            return Ok(value.clone());
        }
        if self.bound_as(name, scope).is_some()
            || self.lookup(name, scope).is_some()
            || Function::named(name).is_some()
            || Measure::named(name).is_some()
        {
            return self.apply(name, Vec::new(), span, scope);
        }
        let (stem, digits) = split_index(name);
        if digits.parse::<u32>().is_ok()
            && let Some(coordinate) =
                self.indexed(stem, &Term { shape: Shape::Number(digits.into()), span }, span, scope)?
        {
            return Ok(coordinate);
        }
        let symbol = Symbol::new(name);
        Ok(match name {
            "pi" => Expr::pi(),
            "e" => Expr::from(1).apply(Function::Exp),
            "oo" => Extended::Infinity.into(),
            _ if !syntax::is_symbol(name) => {
                return Err(self.fault(
                    Code::UnknownName,
                    span,
                    scope,
                    format!("`{name}` has no value here"),
                    "a free symbol is one letter or a Greek name",
                ));
            }
            _ => scope.values.get(&symbol).cloned().unwrap_or_else(|| (&symbol).into()),
        })
    }

    /// The value of a term that must not depend on any symbol.
    pub fn constant(&mut self, term: &Term, scope: &Scope) -> Resolved<Expr> {
        let expr = self.number(term, scope)?;
        if !expr.is_constant() {
            return Err(Unresolved::Symbolic(expr.symbols().to_vec()));
        }
        if expr.has(Feature::Quantity) {
            self.objects.trusted.insert(Method::Measurement);
        }
        let settled = Evaluator::new(&Assumptions::none(), 20)
            .evaluate(&expr)
            .and_then(|settled| check_defined(&settled, &[]).map(|()| settled));
        let settled = settled.map_err(|trouble| self.places.explain(trouble, &self.place(term.span, scope)))?;
        Ok(Value::of(&settled, 3).enclosure.exact().map_or(settled, |exact| exact.clone().into()))
    }

    pub fn integer(&mut self, term: &Term, scope: &Scope) -> Resolved<Integer> {
        let value = self.constant(term, scope)?;
        let whole = value.number().filter(|number| number.is_integer()).map(|number| number.numer().clone());
        whole.ok_or_else(|| {
            self.fault(
                Code::Arguments,
                term.span,
                scope,
                format!("an integer is needed here, and this is {value}"),
                "round it with floor or ceil",
            )
        })
    }

    fn all(
        &mut self,
        terms: &[Term],
        scope: &Scope,
        each: fn(&mut Self, &Term, &Scope) -> Resolved<Expr>,
    ) -> Resolved<Vec<Expr>> {
        terms.iter().map(|term| each(self, term, scope)).collect()
    }

    pub fn numbers(&mut self, terms: &[Term], scope: &Scope) -> Resolved<Vec<Expr>> {
        self.all(terms, scope, Self::number)
    }

    fn iterate(&mut self, name: &str, count: &Term, start: &Term, span: Span, scope: &Scope) -> Resolved<Expr> {
        let times = match self.integer(count, scope) {
            Err(Unresolved::Symbolic(_)) if self.closes_sums => {
                return self.recurrence(name, count, start, span, scope);
            }
            times => times?,
        };
        if times.is_negative() {
            return Err(self.fault(
                Code::Arguments,
                count.span,
                scope,
                "a function cannot be applied a negative number of times",
                usage("iterate"),
            ));
        }
        let mut value = self.number(start, scope)?;
        for _ in 0..times.to_u64().unwrap_or(u64::MAX) {
            budget::spend(20)?;
            value = self.apply(name, vec![value], span, scope).and_then(|value| self.checked(value, span, scope))?;
        }
        Ok(value)
    }

    fn checked(&mut self, expr: Expr, span: Span, scope: &Scope) -> Resolved<Expr> {
        if expr.depth().max(self.depth) > DEEPEST {
            return Err(self.fault(
                Code::Limit,
                span,
                scope,
                format!("with its definitions put in, this is more than {DEEPEST} operations deep"),
                "use fewer compositions",
            ));
        }
        if expr.has(Feature::Partial) && !self.places.0.contains_key(&expr) {
            self.places.0.insert(expr.clone(), self.place(span, scope));
        }
        Ok(expr)
    }

    fn unchecked(&mut self, term: &Term, scope: &Scope) -> Resolved<Expr> {
        let span = term.span;
        Ok(match &term.shape {
            Shape::Number(text) if let Ok(small) = text.parse::<i32>() => small.into(),
            Shape::Number(text) => {
                let Decimal { digits, exponent } = Decimal::parse(text).expect("the grammar reads decimals");
                let whole = Expr::from(Rational::from(digits));
                if exponent == 0 { whole } else { &whole * &Expr::from(10).pow(&Rational::from(exponent).into()) }
            }
            Shape::Name(name) => self.name(name, span, scope)?,
            Shape::Index(stem, index) if let Some(coordinate) = self.indexed(stem, index, span, scope)? => coordinate,
            // A subscript that has no value is just part of the name.
            Shape::Index(stem, index)
                if let Shape::Name(letter) = &index.shape
                    && !self.has_value(letter, scope) =>
            {
                self.name(&format!("{stem}_{letter}"), span, scope)?
            }
            Shape::Index(stem, index) => match self.integer(index, scope)?.to_u32() {
                Some(index) => self.name(&format!("{stem}{index}"), span, scope)?,
                None => {
                    return Err(self.fault(
                        Code::Arguments,
                        span,
                        scope,
                        "an index must be a small integer that is not negative",
                        "for a product, write round brackets",
                    ));
                }
            },
            Shape::Negation(inner) => -&self.number(inner, scope)?,
            Shape::Sum(terms) => Expr::sum(self.numbers(terms, scope)?),
            Shape::Product(factors) => Expr::product(self.numbers(factors, scope)?),
            Shape::Quotient(top, bottom) => {
                let top = self.number(top, scope)?;
                let inverse = self.number(bottom, scope)?.recip();
                &top * &self.checked(inverse, span, scope)?
            }
            Shape::Power(base, exponent) => self.number(base, scope)?.pow(&self.number(exponent, scope)?),
            Shape::Member(owner, member, arguments) => {
                let arguments = self.numbers(arguments, scope)?;
                let value = self.member(owner, member, &arguments, span, scope)?;
                self.note(&value, term.clone(), &arguments, scope);
                value
            }
            Shape::Call(name, arguments, binders) => {
                match (name.as_str(), arguments.as_slice(), self.lookup(name, scope)) {
                    _ if !binders.is_empty() => self.binding(name, arguments, binders, span, scope)?,
                    ("ind", [condition], None) => self.condition(condition, scope)?,
                    ("if", [condition, then, otherwise], None) => match self.condition(condition, scope)? {
                        truth if matches!(truth.node(), Node::Number(_)) => {
                            self.number(if truth.is(0) { otherwise } else { then }, scope)?
                        }
                        condition => condition.select(&self.number(then, scope)?, &self.number(otherwise, scope)?),
                    },
                    ("iterate", [Term { shape: Shape::Name(function), .. }, count, start], None) => {
                        self.iterate(function, count, start, span, scope)?
                    }
                    ("diff", [body, variable], None) => self.derivative(term, body, variable, scope)?,
                    ("cases", [_, _, ..], None) => self.cases(arguments, scope)?,
                    ("ind" | "if" | "cases" | "iterate" | "construction" | "network", _, None) => {
                        self.apply(name, Vec::new(), span, scope)?
                    }
                    _ => {
                        self.numbers(arguments, scope).and_then(|arguments| self.apply(name, arguments, span, scope))?
                    }
                }
            }
            Shape::Text(_) => {
                return Err(self.fault(Code::Arguments, span, scope, "a file name is not a number", usage("network")));
            }
            _ => {
                return Err(self.fault(
                    Code::Arguments,
                    span,
                    scope,
                    "a number is needed here, and this is a condition",
                    "ind(condition) is 1 where it holds, and 0 elsewhere",
                ));
            }
        })
    }

    fn descend(
        &mut self,
        term: &Term,
        scope: &Scope,
        resolve: fn(&mut Self, &Term, &Scope) -> Resolved<Expr>,
    ) -> Resolved<Expr> {
        budget::spend(TERM_STEPS)?;
        let outer = self.depth;
        self.depth += 1;
        let expr = if outer == 0 {
            budget::stoppable(|| resolve(self, term, scope)).unwrap_or_else(|stop| Err(stop.into()))
        } else if outer < DEEPEST {
            resolve(self, term, scope)
        } else {
            Ok(0.into())
        };
        let expr = expr.and_then(|expr| self.checked(expr, term.span, scope));
        self.depth = outer;
        if expr.as_ref().is_ok_and(|expr| expr.number().is_none()) {
            budget::charge(KEEPING_STEPS);
        }
        expr
    }

    pub fn number(&mut self, term: &Term, scope: &Scope) -> Resolved<Expr> {
        self.descend(term, scope, Self::unchecked)
    }

    pub fn condition(&mut self, term: &Term, scope: &Scope) -> Resolved<Expr> {
        self.descend(term, scope, Self::unchecked_condition)
    }
}

/// How a built-in form is written.
pub fn usage(name: &str) -> String {
    match name {
        "ind" => "write ind(condition)".into(),
        "if" => "write if(condition, a, b)".into(),
        "iterate" => "write iterate(f, n, x), where f is the name of a function".into(),
        "diff" => "write diff(expression, x)".into(),
        "limit" => "write limit(expression, x -> a), or 0+, 0-, oo or -oo for a".into(),
        "binom" => "write binom(n, k)".into(),
        "cases" => "write cases(condition, value, …), and last the value at all other points".into(),
        "sum" | "prod" => format!("write {name}(expression, i in 1..n)"),
        "construction" => "name it first: let T = construction(target, eps = 1/10)".into(),
        "network" => "name it first: let N = network(\"file.json\"), or let N = network(formula)".into(),
        _ if name == "l2" || Measure::named(name).is_some() => {
            format!("write {name}(expression, x in [0, 1]), with a region for each variable")
        }
        _ => "only a quantity, a sum or a product takes regions, and only a function takes arguments".into(),
    }
}
