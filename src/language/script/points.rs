//! Points of any dimension, and unknown functions.
//!
//! While a term is resolved, a point is its coordinate at a marker that stands for every index. So whatever is done
//! to a number is done to a point coordinate by coordinate.

use itertools::Itertools;

use super::faults::Unresolved;
use super::resolve::Resolved;
use super::state::{Scope, Script};
use crate::diagnostic::{Code, Span};
use crate::kernel::expr::{Binding, Expr, Measure, Node, Range, Region, Symbol};
use crate::kernel::number::Rational;
use crate::notation::{Binder, Set, Shape, Term};

/// The marker is applied to the dimension. No name that can be typed is like it.
fn marker() -> Symbol {
    Symbol::new("#").as_function()
}

pub fn is_point(value: &Expr) -> bool {
    value.uses(&marker())
}

/// The point that a variable stands for.
pub fn point(variable: &Symbol, dimension: &Expr) -> Expr {
    Expr::unknown(variable, vec![Expr::unknown(&marker(), vec![dimension.clone()])])
}

pub fn coordinate(point: &Expr, index: &Expr) -> Expr {
    let unused = Symbol::new("d").unless(|name| index.uses(name));
    point.with(&marker(), &Expr::function(&[unused], index))
}

/// The dimensions of the points that a value is made of.
fn dimensions(value: &Expr) -> Vec<Expr> {
    match value.node() {
        _ if !is_point(value) => Vec::new(),
        Node::Unknown(name, dimension) if *name == marker() => dimension.clone(),
        node => node.children().into_iter().flat_map(dimensions).unique().collect(),
    }
}

/// A point as the function that gives its coordinates. A number stands for the point that has it for each.
pub fn tuple(value: &Expr, dimension: &Expr) -> Expr {
    let index = Binding::index(dimension, &[value]);
    Measure::Function.of(&coordinate(value, &(&index.symbol).into()), &[index]).into()
}

/// The dimension of a variable's region, or 0 if it is a number.
pub fn dimension_of(binding: &Binding) -> Expr {
    if let Region::Power(_, dimension) = &binding.region { dimension.clone() } else { 0.into() }
}

impl Script<'_> {
    pub(super) fn power_region(
        &mut self,
        binder: &Binder,
        side: &Set,
        dimension: &Term,
        scope: &Scope,
    ) -> Resolved<Binding> {
        let side = match self.region(&Binder { set: side.clone(), ..binder.clone() }, scope)?.region {
            Region::Range(side) => side,
            Region::Listed(members) if matches!(&members[..], [first, last] if first.is(0) && last.is(1)) => {
                Range::counting(0.into(), 1.into())
            }
            _ => {
                let hint = "write [a, b]^d, R^d, (1..n)^d or {0, 1}^d";
                return Err(self.fault(Code::Arguments, binder.span, scope, "this set has no power", hint));
            }
        };
        let count = self.number(dimension, scope)?;
        if count.is_constant()
            && !count.number().is_some_and(|count| count.is_integer() && Rational::is_positive(count))
        {
            let message = "a dimension is a positive integer";
            return Err(self.fault(Code::Arguments, dimension.span, scope, message, "write [0, 1]^2, or [0, 1]^d"));
        }
        if !count.is_constant() && self.unknowns.is_none() {
            return Err(Unresolved::Symbolic(count.symbols().to_vec()));
        }
        Ok(Binding { symbol: Symbol::new(&binder.name).as_function(), region: Region::Power(side, count) })
    }

    /// The scope in which the names of some binders are their variables.
    pub(super) fn with_binders(&mut self, binders: &[Binder], scope: &Scope) -> Resolved<Scope> {
        let mut inner = binders.iter().fold(scope.clone(), |inner, binder| inner.with_variable(&binder.name));
        for binder in binders {
            if let Set::Power(_, dimension) = &binder.set {
                let value = point(&Symbol::new(&binder.name), &self.number(dimension, &inner)?);
                self.names.insert_point(&binder.name);
                inner = inner.with_value(&binder.name, &value);
            }
        }
        Ok(inner)
    }

    /// Refuses a point where one number is needed.
    pub(super) fn scalar(&mut self, term: &Term, scope: &Scope) -> Resolved<Expr> {
        let value = self.number(term, scope)?;
        if is_point(&value) {
            let hint = "a coordinate is x[j], and the sup norm is linf(x[j], j in 1..d)";
            return Err(self.fault(
                Code::Arguments,
                term.span,
                scope,
                "a number is needed here, and this is a point",
                hint,
            ));
        }
        Ok(value)
    }

    /// A coordinate of a point, or a member of a sequence, if the stem names one.
    pub(super) fn indexed(&mut self, stem: &str, index: &Term, span: Span, scope: &Scope) -> Resolved<Option<Expr>> {
        if self.signature(stem, scope).is_some() {
            let index = self.scalar(index, scope)?;
            return self.apply(stem, vec![index], span, scope).map(Some);
        }
        let is_number = |position: usize| self.definition(position).parameters.is_empty();
        let has_value = scope.locals.contains_key(stem) || scope.values.contains_key(&Symbol::new(stem));
        if !has_value && (self.unknowns.is_none() || !self.lookup(stem, scope).is_some_and(is_number)) {
            return Ok(None);
        }
        match self.number(&Term { shape: Shape::Name(stem.into()), span }, scope)? {
            value if is_point(&value) => Ok(Some(coordinate(&value, &self.scalar(index, scope)?))),
            _ => Ok(None),
        }
    }

    /// The dimensions of the arguments, if a name means an unknown function here.
    pub(super) fn signature(&self, name: &str, scope: &Scope) -> Option<Vec<Expr>> {
        let domain = self.unknowns.as_ref()?.get(name).filter(|_| self.bound_as(name, scope).is_some())?;
        Some(domain.over.iter().map(dimension_of).collect())
    }

    pub(super) fn unknown(
        &self,
        name: &str,
        signature: &[Expr],
        arguments: &[Expr],
        span: Span,
        scope: &Scope,
    ) -> Resolved<Expr> {
        let fits = |(wanted, argument): (&Expr, &Expr)| dimensions(argument).iter().all(|own| own == wanted);
        if signature.len() != arguments.len() || !signature.iter().zip(arguments).all(fits) {
            let kind = |dimension: &Expr| {
                if dimension.is(0) { "a number".into() } else { format!("a point with {dimension} coordinates") }
            };
            let message = format!("`{name}` takes {}", signature.iter().map(kind).join(" and "));
            return Err(self.fault(
                Code::Arguments,
                span,
                scope,
                message,
                "its `given` line says what it is a function of",
            ));
        }
        let argument =
            |(dimension, value): (&Expr, &Expr)| if dimension.is(0) { value.clone() } else { tuple(value, dimension) };
        Ok(Expr::unknown(&Symbol::new(name), signature.iter().zip(arguments).map(argument).collect()))
    }
}
