//! Walking and rebuilding expressions, each shared node once.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::region::Quantity;
use super::symbol::{Point, Symbol};
use super::{Expr, Node};
use crate::budget;

/// Listing so many parts is covered by the work that is then done on them.
const FEW_PARTS: usize = 64;

impl Expr {
    /// The same operation on other arguments.
    pub fn map(&self, mut convert: impl FnMut(&Self) -> Self) -> Self {
        match self.node() {
            Node::Number(_) | Node::Pi | Node::Infinity | Node::Enclosed { .. } | Node::Symbol(_) => self.clone(),
            Node::Sum(terms) => Self::sum(terms.iter().map(convert)),
            Node::Product(factors) => Self::product(factors.iter().map(convert)),
            Node::Power(base, exponent) => convert(base).pow(&convert(exponent)),
            Node::Apply(function, argument) => convert(argument).apply(*function),
            Node::Max(a, b) => convert(a).larger(&convert(b)),
            Node::Min(a, b) => convert(a).smaller(&convert(b)),
            Node::Compare(relation, a, b) => convert(a).compare(*relation, &convert(b)),
            Node::If(condition, then, otherwise) => match convert(condition) {
                truth if truth.number().is_some() => convert(if truth.is(0) { otherwise } else { then }),
                condition => condition.select(&convert(then), &convert(otherwise)),
            },
            Node::Quantity(quantity) => quantity.map(convert).into(),
            Node::Unknown(name, arguments) => Self::unknown(name, arguments.iter().map(convert).collect()),
        }
    }

    /// [`Self::map`] with a conversion that can fail.
    pub fn try_map<E>(&self, mut convert: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let mut failure = None;
        let result = self.map(|child| match failure.is_none().then(|| convert(child)) {
            Some(Ok(converted)) => converted,
            Some(Err(error)) => {
                failure = Some(error);
                child.clone()
            }
            None => child.clone(),
        });
        failure.map_or(Ok(result), Err)
    }

    /// Room for so many parts spares most tables their growing.
    fn likely_parts(&self) -> usize {
        FEW_PARTS.min(self.size() as usize)
    }

    /// Replaces each outermost part for which `replace` has an answer. Inside a quantity, names mean something else.
    pub fn rewrite(&self, replace: &mut dyn FnMut(&Self) -> Option<Self>) -> Self {
        fn walk(expr: &Expr, replace: &mut dyn FnMut(&Expr) -> Option<Expr>, done: &mut FxHashMap<Expr, Expr>) -> Expr {
            if let Some(known) = done.get(expr) {
                return known.clone();
            }
            let result = replace(expr).unwrap_or_else(|| match expr.node() {
                Node::Quantity(_) => expr.clone(),
                _ => expr.map(|child| walk(child, replace, done)),
            });
            done.insert(expr.clone(), result.clone());
            result
        }
        walk(self, replace, &mut FxHashMap::with_capacity_and_hasher(self.likely_parts(), FxBuildHasher))
    }

    /// Puts all the values in at once. No value is captured by a quantity.
    pub fn at(&self, point: &Point) -> Self {
        self.rewrite(&mut |part| match part.node() {
            _ if !part.symbols().iter().any(|symbol| point.contains_key(symbol)) => Some(part.clone()),
            Node::Symbol(symbol) => point.get(symbol).cloned(),
            Node::Quantity(quantity) => Some(quantity.at(point).into()),
            Node::Unknown(name, arguments) => {
                point.get(name)?.applied_to(arguments.iter().map(|argument| argument.at(point)).collect())
            }
            _ => None,
        })
    }

    pub fn with(&self, symbol: &Symbol, value: &Self) -> Self {
        self.at(&Point::from([(symbol.clone(), value.clone())]))
    }

    /// With `new` for `old`: for a symbol wherever it is free, and for anything else outside quantities.
    pub fn replacing(&self, old: &Self, new: &Self) -> Self {
        match old.symbol() {
            Some(symbol) => self.with(symbol, new),
            None => self.rewrite(&mut |part| (part == old).then(|| new.clone())),
        }
    }

    /// Every distinct part outside quantities, each after its own parts.
    pub fn parts(&self) -> Vec<Self> {
        fn walk(expr: &Expr, seen: &mut FxHashSet<Expr>, order: &mut Vec<Expr>) {
            if seen.insert(expr.clone()) {
                if !matches!(expr.node(), Node::Quantity(_)) {
                    expr.node().children().into_iter().for_each(|child| walk(child, seen, order));
                }
                order.push(expr.clone());
            }
        }
        let mut order = Vec::with_capacity(self.likely_parts());
        walk(self, &mut FxHashSet::with_capacity_and_hasher(self.likely_parts(), FxBuildHasher), &mut order);
        budget::charge(order.len().saturating_sub(FEW_PARTS));
        order
    }

    /// The terms of a sum, through nested sums and numeric multiples of them.
    pub fn terms(&self) -> Vec<Self> {
        match self.node() {
            _ if self.size() > 100_000 => vec![self.clone()],
            Node::Sum(terms) => terms.iter().flat_map(Self::terms).collect(),
            Node::Product(factors) if factors.iter().filter(|factor| !factor.is_constant()).count() == 1 => {
                let (scale, rest): (Vec<_>, Vec<_>) = factors.iter().cloned().partition(Self::is_constant);
                let scale = Self::product(scale);
                rest[0].terms().iter().map(|term| &scale * term).collect()
            }
            _ => vec![self.clone()],
        }
    }
}

impl Quantity {
    fn at(&self, point: &Point) -> Self {
        let bound = self.variables();
        let mut inner = point.clone();
        inner.retain(|symbol, _| !bound.contains(symbol) && self.parts().any(|part| part.uses(symbol)));
        let mut renamed = self.clone();
        for binding in &mut renamed.over {
            if inner.values().any(|value| value.uses(&binding.symbol)) {
                let taken = |name: &Symbol| {
                    bound.contains(name) || self.parts().chain(inner.values()).any(|part| part.uses(name))
                };
                let fresh = binding.symbol.fresh(taken);
                inner.insert(std::mem::replace(&mut binding.symbol, fresh.clone()), (&fresh).into());
            }
        }
        renamed.map(|part| part.at(&inner))
    }
}
