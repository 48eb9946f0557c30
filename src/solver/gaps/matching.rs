//! Guessing the values that make a general statement speak of some terms. A wrong guess costs only time.

use itertools::Itertools;

use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::proof::Context;

/// No more choices than this are followed up.
const MOST_CHOICES: usize = 48;

/// The regions of a statement, one inside another, and what it says of their points.
pub fn layers(statement: &Expr) -> (Vec<&Quantity>, &Expr) {
    let layers = std::iter::successors(statement.universal(), |outer| outer.body.universal()).collect_vec();
    let body = layers.last().map_or(statement, |inner| &inner.body);
    (layers, body)
}

/// The parts by which a statement is recognised: all but plain arithmetic.
pub(super) fn landmarks(expr: &Expr) -> Vec<Expr> {
    let is_landmark = |part: &Expr| match part.node() {
        Node::Power(_, exponent) => !exponent.number().is_some_and(|power| power.is_integer()),
        Node::Quantity(quantity) => quantity.measure != Measure::Function,
        node => matches!(node, Node::Unknown(..) | Node::Apply(..) | Node::Max(..) | Node::Min(..)),
    };
    expr.parts().into_iter().filter(is_landmark).collect()
}

pub(super) fn shares_function(first: &Expr, second: &Expr) -> bool {
    first.symbols().iter().any(|name| name.is_function() && second.uses(name))
}

/// The sides of the comparisons of a statement.
pub(super) fn sides(statement: &Expr) -> Vec<Expr> {
    let both =
        |link: Expr| if let Node::Compare(_, a, b) = link.node() { vec![a.clone(), b.clone()] } else { Vec::new() };
    statement.conjuncts().into_iter().flat_map(both).unique().collect()
}

/// A value as the kernel wants it for a variable. A function is one of all numbers, or of all points.
pub(super) fn fitted(binding: &Binding, value: &Expr, point: &Point) -> Option<Expr> {
    let dimensions = match &binding.region {
        Region::Power(..) => vec![0.into()],
        Region::Functions(dimensions) => dimensions.iter().map(|dimension| dimension.at(point)).collect(),
        _ => return value.as_function().is_none().then(|| value.clone()),
    };
    let parameter = |(dimension, number): (&Expr, u32)| {
        let name = Symbol::indexed("t", number)
            .fresh(|name| value.uses(name) || value.uses(&name.as_function()) || dimension.uses(name));
        if dimension.is(0) {
            return (Binding::new(&name, Range::default()), Expr::from(&name));
        }
        let index = Binding::index(dimension, &[]);
        let whole = Measure::Function.of(&Expr::unknown(&name, vec![(&index.symbol).into()]), &[index]);
        (
            Binding { symbol: name.as_function(), region: Region::Power(Range::default(), dimension.clone()) },
            whole.into(),
        )
    };
    let (over, arguments): (Vec<Binding>, Vec<Expr>) = dimensions.iter().zip(1..).map(parameter).unzip();
    Some(Measure::Function.of(&value.applied_to(arguments)?, &over).into())
}

pub(super) struct Matcher<'a> {
    pub context: &'a Context,
    /// The variables to be given values.
    pub open: Vec<Symbol>,
}

impl Matcher<'_> {
    /// The bound variable that an argument is, be it a number or a point.
    fn variable(argument: &Expr, bound: &[Binding]) -> Option<Binding> {
        let name = match argument.as_function().map(|point| (point.body.node(), &point.over[0].symbol)) {
            Some((Node::Unknown(name, index), j)) if *index == [j.into()] => name,
            _ => argument.symbol()?,
        };
        bound.iter().rfind(|binding| binding.symbol == *name).cloned()
    }

    /// If a part is a variable, or a variable function at bound variables: that variable and those.
    fn hole(&self, part: &Expr, bound: &[Binding]) -> Option<(Symbol, Vec<Binding>)> {
        match part.node() {
            Node::Symbol(name) if self.open.contains(name) => Some((name.clone(), Vec::new())),
            Node::Unknown(name, arguments) if self.open.contains(name) => {
                let parameters: Vec<Binding> =
                    arguments.iter().map(|own| Self::variable(own, bound)).collect::<Option<_>>()?;
                parameters.iter().all_unique().then(|| (name.clone(), parameters))
            }
            _ => None,
        }
    }

    fn fill(&self, (name, parameters): (Symbol, Vec<Binding>), term: &Expr, bound: &[Binding], found: &mut Point) {
        let value = if name.is_function() { Measure::Function.of(term, &parameters).into() } else { term.clone() };
        let is_loose = bound.iter().any(|binding| value.uses(&binding.symbol));
        if !is_loose && term.as_function().is_none() {
            found.entry(name).or_insert(value);
        }
    }

    /// Solves `pattern = term` for the one hole that is left, if the pattern is linear in it.
    fn solve(&self, pattern: &Expr, term: &Expr, bound: &[Binding], found: &mut Point) -> Option<()> {
        let holes = pattern.parts().into_iter().filter_map(|part| Some((self.hole(&part, bound)?, part)));
        let (hole, part) = holes.filter(|((name, _), _)| !found.contains_key(name)).exactly_one().ok()?;
        let unknown = Symbol::new("?");
        let line = pattern.rewrite(&mut |own| (*own == part).then(|| (&unknown).into()));
        if line.symbols().iter().any(|name| self.open.contains(name) && !found.contains_key(name)) {
            return None;
        }
        let slope = Some(line.derivative(&unknown)).filter(|slope| !slope.uses(&unknown) && !slope.is(0))?;
        let value = &(term - &line.with(&unknown, &0.into()).at(found)) / &slope.at(found);
        self.fill(hole, &self.context.canonical_form(&value).ok()?.pretty(), bound, found);
        Some(())
    }

    /// Terms or factors, in their order. The last of a pattern takes all that are left.
    fn unify_rows(
        &self,
        patterns: &[Expr],
        terms: &[Expr],
        join: fn(Vec<Expr>) -> Expr,
        bound: &[Binding],
        found: &mut Point,
    ) {
        if let Some((last, first)) = patterns.split_last().filter(|_| patterns.len() <= terms.len()) {
            first.iter().zip(terms).for_each(|(pattern, term)| self.unify(pattern, term, bound, found));
            self.unify(last, &join(terms[first.len()..].to_vec()), bound, found);
        }
    }

    fn unify_arithmetic(&self, pattern: &Expr, term: &Expr, bound: &[Binding], found: &mut Point) {
        let mut by_shape = found.clone();
        match (pattern.node(), term.node()) {
            (Node::Sum(patterns), Node::Sum(terms)) => {
                self.unify_rows(patterns, terms, Expr::sum, bound, &mut by_shape)
            }
            (Node::Product(patterns), Node::Product(terms)) => {
                self.unify_rows(patterns, terms, Expr::product, bound, &mut by_shape)
            }
            _ => {}
        }
        if pattern.at(&by_shape) == *term || self.solve(pattern, term, bound, found).is_none() {
            *found = by_shape;
        }
    }

    /// Gives values to those open variables that have none, as far as the two are alike.
    pub fn unify(&self, pattern: &Expr, term: &Expr, bound: &[Binding], found: &mut Point) {
        if !pattern.symbols().iter().any(|name| self.open.contains(name) && !found.contains_key(name)) {
            return;
        }
        if let Some(hole) = self.hole(pattern, bound) {
            return self.fill(hole, term, bound, found);
        }
        let is_alike = match (pattern.node(), term.node()) {
            (Node::Sum(_) | Node::Product(_), _) => return self.unify_arithmetic(pattern, term, bound, found),
            (Node::Quantity(own), Node::Quantity(other)) if own.measure == other.measure => {
                let other = other.apart_from(|name| {
                    pattern.uses(name) || self.open.contains(name) || bound.iter().any(|own| own.symbol == *name)
                });
                let Some(own) = own.with_variables(&other.variables()) else { return };
                let bound = [bound, &other.over].concat();
                return own
                    .parts()
                    .zip(other.parts())
                    .collect_vec()
                    .into_iter()
                    .rev()
                    .for_each(|(a, b)| self.unify(a, b, &bound, found));
            }
            (Node::Unknown(f, these), Node::Unknown(g, those))
                if self.open.contains(f) && these.len() == those.len() =>
            {
                *found.entry(f.clone()).or_insert_with(|| g.into()) == g.into() || found[f].as_function().is_some()
            }
            (Node::Unknown(f, _), Node::Unknown(g, _)) => f == g,
            (Node::Apply(f, _), Node::Apply(g, _)) => f == g,
            (Node::Quantity(_), _) => false,
            (own, other) => std::mem::discriminant(own) == std::mem::discriminant(other),
        };
        if is_alike {
            pattern
                .node()
                .children()
                .into_iter()
                .zip(term.node().children())
                .for_each(|(a, b)| self.unify(a, b, bound, found));
        }
    }

    /// The ways to match some patterns, each with one of the terms or with none.
    pub fn choices(&self, patterns: &[Expr], terms: &[Expr], start: Vec<Point>) -> Vec<Point> {
        let is_plain = |term: &Expr| !term.has(Feature::Infinity);
        patterns.iter().fold(start, |choices, pattern| {
            let extended = |choice: &Point| {
                let with = |term: &Expr| {
                    let mut found = choice.clone();
                    self.unify(pattern, term, &[], &mut found);
                    found
                };
                terms
                    .iter()
                    .filter(|term| is_plain(term))
                    .map(with)
                    .filter(|found| found.len() > choice.len())
                    .collect_vec()
            };
            let all = choices.iter().flat_map(extended).chain(choices.clone()).unique();
            all.sorted_by_key(|choice| self.open.len() - choice.len().min(self.open.len())).take(MOST_CHOICES).collect()
        })
    }
}
