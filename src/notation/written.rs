//! Expressions written out as a person would write them.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Binder, Set, Shape, Term, as_binomial};
use crate::decimal::Decimal;
use crate::kernel::expr::{
    Binding, Expr, Feature, Function, Measure, Node, Point, Quantity, Range, Region, Side, Symbol,
};
use crate::kernel::number::{Direction, Integer, Rational, Signs, ratio};

/// How many parts an expression may have once it is written with names.
const LONGEST_NAMED: usize = 2000;
const LONGEST_BY_CHANCE: u32 = 8;
const MOST_DECIMAL_DIGITS: u32 = 60;

/// The expressions that a user has named, so that they can be written by their names again.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// A name or a member, and the arguments that it was given.
    known: FxHashMap<Expr, (Term, Vec<Expr>)>,
    /// Whether a number such as 33/10 is written as a decimal.
    decimals: bool,
    /// The names of points, whose coordinates are written with an index.
    points: Vec<String>,
    /// The name of each function that is iterated, by its formula.
    iterated: FxHashMap<Expr, String>,
}

fn integer(number: &Integer) -> Term {
    Shape::Number(number.as_abs().to_string()).into()
}

fn product(mut factors: Vec<Term>) -> Term {
    match factors.len() {
        0 => integer(&1.into()),
        1 => factors.swap_remove(0),
        _ => Shape::Product(factors).into(),
    }
}

fn signed(term: Term, is_negative: bool) -> Term {
    if is_negative { Shape::Negation(term.into()).into() } else { term }
}

/// A fraction as a decimal, if it is one and looks like one.
fn decimal(number: &Rational) -> Option<Term> {
    let size = number.clone().abs();
    let is_plain =
        !size.denom().is_divisible_u(5) && *size.denom() <= 64 || *size.numer() == 1 && *size.denom() <= 1000;
    if is_plain || *size.denom() < 10 {
        return None;
    }
    let decimal = Decimal::round(&size, MOST_DECIMAL_DIGITS, Direction::Down);
    (decimal.to_rational()? == size).then(|| signed(Shape::Number(decimal.to_text(5)).into(), number.is_negative()))
}

/// A formula whose variable has a name that cannot be typed.
fn anonymous(formula: &Expr, variable: &Symbol) -> Expr {
    formula.with(variable, &(&Symbol::new("#")).into())
}

impl Names {
    /// Takes note of a name, unless the expression has one or is no longer than one.
    pub fn insert(&mut self, expr: &Expr, head: Term, arguments: &[Expr]) {
        if expr.size() > 1
            && !self.known.contains_key(expr)
            && arguments.iter().all(|argument| argument.depth() < expr.depth())
        {
            self.known.insert(expr.clone(), (head, arguments.to_vec()));
        }
    }

    pub fn insert_iterated(&mut self, name: &str, formula: &Expr, variable: &Symbol) {
        self.iterated.insert(anonymous(formula, variable), name.into());
    }

    /// The same, and a name for the value of each function at a point.
    pub fn with_values_at(mut self, point: &Point) -> Self {
        // With a symbol of its own, a function's name would mean another thing at each value of that.
        let calls = self.known.iter().filter(|(expr, (_, arguments))| {
            !arguments.is_empty() && expr.symbols().iter().all(|symbol| arguments.iter().any(|own| own.uses(symbol)))
        });
        for (expr, (head, arguments)) in
            calls.map(|(expr, call)| (expr.clone(), call.clone())).sorted_by_key(|own| own.0.clone())
        {
            let arguments = arguments.iter().map(|argument| argument.at(point)).collect_vec();
            self.insert(&expr.at(point), head, &arguments);
        }
        self
    }

    /// The same, with what some names stand for written out.
    pub fn without(&self, is_hidden: impl Fn(&str) -> bool) -> Self {
        let mut names = self.clone();
        names.known.retain(|_, (head, _)| !head.head().is_some_and(&is_hidden));
        names
    }

    fn iteration(&self, quantity: &Quantity) -> Option<(&String, [Expr; 2])> {
        let name = self.iterated.get(&anonymous(&quantity.body, &quantity.over[0].symbol))?;
        Some((name, [quantity.count()?.2?, quantity.initial()?]))
    }

    pub fn insert_point(&mut self, name: &str) {
        self.points.push(name.into());
    }

    pub fn with_decimals(self) -> Self {
        Self { decimals: true, ..self }
    }

    /// The same expressions under other names.
    pub fn renamed(&self, rename: &dyn Fn(&str) -> String) -> Self {
        let entry = |(expr, (head, arguments)): (&Expr, &(Term, Vec<Expr>))| {
            (expr.clone(), (head.renamed(rename), arguments.clone()))
        };
        let iterated = self.iterated.iter().map(|(formula, name)| (formula.clone(), rename(name))).collect();
        Self { known: self.known.iter().map(entry).collect(), iterated, ..self.clone() }
    }

    /// Whether an expression is short enough to be written with these names.
    pub fn can_write(&self, expr: &Expr) -> bool {
        let (mut open, mut count) = (vec![expr], 0);
        if expr.is_writable() && !expr.has(Feature::Quantity) {
            return true;
        }
        while let Some(part) = open.pop().filter(|_| expr.is_writable() || count <= LONGEST_NAMED) {
            count += 1;
            match self.known.get(part) {
                Some((_, arguments)) => open.extend(arguments),
                None if matches!(part.node(), Node::Quantity(quantity) if quantity.measure == Measure::Iterate && self.iteration(quantity).is_none()) =>
                {
                    return false;
                }
                None => open.extend(part.node().children()),
            }
        }
        expr.is_writable() || count <= LONGEST_NAMED
    }

    /// A sum whose terms keep their brackets, for when the argument lies in how they are grouped.
    pub fn grouped(&self, expr: &Expr) -> Term {
        let Node::Sum(terms) = expr.node() else { return self.term(expr) };
        let group = |term: &Expr| match self.term(term) {
            sum @ Term { shape: Shape::Sum(_), .. } => Shape::Product(vec![sum]).into(),
            single => single,
        };
        Shape::Sum(terms.iter().map(group).collect()).into()
    }

    pub fn term(&self, expr: &Expr) -> Term {
        if self.can_write(expr) { self.number(expr) } else { Term::name("...") }
    }

    /// The expression written as a condition, with `a < x and x <= b` as one chain.
    pub fn condition(&self, expr: &Expr) -> Term {
        if self.can_write(expr) { self.truth(expr) } else { Term::name("...") }
    }

    fn named(&self, expr: &Expr) -> Option<Term> {
        let (head, arguments) = self.known.get(expr)?;
        let arguments: Vec<Term> = arguments.iter().map(|argument| self.number(argument)).collect();
        Some(match &head.shape {
            Shape::Name(name) if !arguments.is_empty() => Term::call(name, arguments),
            Shape::Member(owner, member, _) => Shape::Member(owner.clone(), member.clone(), arguments).into(),
            _ => head.clone(),
        })
    }

    /// Subtracting a named product changes its number, and so hides it. A short one may be there by chance.
    fn named_with_sign(&self, term: &Expr) -> Option<Term> {
        let is_hidden = term.size() > LONGEST_BY_CHANCE && !self.known.is_empty() && !self.known.contains_key(term);
        Some(Shape::Negation(is_hidden.then(|| self.named(&-term))??.into()).into())
    }

    /// Factors with negative exponents go below the line, and the sign goes in front.
    fn fraction(&self, factors: &[Expr]) -> Term {
        let (mut above, mut below, mut is_negative) = (Vec::new(), Vec::new(), false);
        for factor in factors {
            match factor.node() {
                Node::Number(number) => {
                    is_negative ^= number.is_negative();
                    above.extend((*number.numer().as_abs() != 1).then(|| integer(number.numer())));
                    below.extend((!number.is_integer()).then(|| integer(number.denom())));
                }
                Node::Power(base, exponent)
                    if exponent.number().is_some_and(Rational::is_negative) && !self.known.contains_key(factor) =>
                {
                    below.push(self.number(&base.pow(&-exponent)));
                }
                _ => above.push(self.number(factor)),
            }
        }
        let term = product(above);
        signed(
            if below.is_empty() { term } else { Shape::Quotient(term.into(), product(below).into()).into() },
            is_negative,
        )
    }

    fn number(&self, expr: &Expr) -> Term {
        if let Some(named) = self.named(expr) {
            return named;
        }
        let call = |name: &str, arguments: &[&Expr]| {
            Term::call(name, arguments.iter().map(|part| self.number(part)).collect())
        };
        match expr.node() {
            Node::Number(number)
                if self.decimals
                    && let Some(decimal) = decimal(number) =>
            {
                decimal
            }
            Node::Number(_) => self.fraction(std::slice::from_ref(expr)),
            Node::Pi => Term::name("pi"),
            Node::Infinity => Term::name("oo"),
            Node::Enclosed { label, .. } => self.term(label),
            Node::Symbol(symbol) => Term::name(symbol.to_string()),
            Node::Sum(terms) => {
                let flat = |term: &Expr| match self.number(term) {
                    Term { shape: Shape::Sum(inner), .. } => inner,
                    single => vec![self.named_with_sign(term).unwrap_or(single)],
                };
                Shape::Sum(terms.iter().flat_map(flat).collect()).into()
            }
            Node::Product(factors) => self.fraction(factors),
            Node::Power(base, exponent) => match exponent.number() {
                Some(power) if power.is_negative() => self.fraction(std::slice::from_ref(expr)),
                Some(power) if *power == ratio(1, 2) => call("sqrt", &[base]),
                _ => Shape::Power(self.number(base).into(), self.number(exponent).into()).into(),
            },
            Node::Apply(Function::Exp, argument) if argument.is(1) => Term::name("e"),
            Node::Apply(function, argument) => call(function.name(), &[argument]),
            Node::Max(a, b) => call("max", &[a, b]),
            Node::Min(a, b) => call("min", &[a, b]),
            Node::Compare(..) => Term::call("ind", vec![self.truth(expr)]),
            Node::If(..) if let Some([n, k]) = as_binomial(expr) => call("binom", &[&n, &k]),
            Node::If(..) if expr.is_condition() => Term::call("ind", vec![self.truth(expr)]),
            Node::If(condition, then, otherwise) => {
                Term::call("if", vec![self.truth(condition), self.number(then), self.number(otherwise)])
            }
            Node::Unknown(name, arguments) if arguments.is_empty() => Term::name(name.to_string()),
            Node::Unknown(name, arguments) => match arguments.as_slice() {
                [index] if self.points.contains(&name.to_string().replace('\'', "")) => {
                    Shape::Index(name.to_string(), self.number(index).into()).into()
                }
                _ => call(&name.to_string(), &arguments.iter().collect::<Vec<_>>()),
            },
            Node::Quantity(quantity)
                if quantity.measure == Measure::Iterate
                    && let Some((name, [count, start])) = self.iteration(quantity) =>
            {
                Term::call("iterate", vec![Term::name(name), self.number(&count), self.number(&start)])
            }
            // The least value of its indicator says the same.
            Node::Quantity(all) if all.measure == Measure::All => {
                let indicator = Term::call("ind", vec![self.truth(&all.given.implies(&all.body))]);
                let binders: Vec<Binder> = all.over.iter().map(|binding| self.binder(binding)).collect();
                if binders.is_empty() { indicator } else { Shape::Call("inf".into(), vec![indicator], binders).into() }
            }
            // A point is written as a formula in whole points, as `floor(k*x)/k` is.
            Node::Quantity(point) if point.measure == Measure::Function => {
                let index = Expr::from(&point.over[0].symbol);
                self.number(&point.body.rewrite(&mut |part| match part.node() {
                    Node::Unknown(name, arguments) if *arguments == [index.clone()] => Some(name.into()),
                    _ => None,
                }))
            }
            Node::Quantity(quantity)
                if let (Measure::Limit(side), Some((x, ends))) = (quantity.measure, quantity.approach()) =>
            {
                let set = match &ends[0].at {
                    Some(place) => Set::Towards(self.number(place), side),
                    None => Set::Towards(signed(Term::name("oo"), side == Side::Above), Side::Both),
                };
                let binder = Binder { name: x.to_string(), set, span: Default::default() };
                Shape::Call("limit".into(), vec![self.number(&quantity.body)], vec![binder]).into()
            }
            Node::Quantity(quantity) => {
                let given = (!quantity.given.is(1)).then(|| self.truth(&quantity.given));
                let arguments = std::iter::once(self.number(&quantity.body)).chain(given).collect();
                let binders = quantity.over.iter().map(|binding| self.binder(binding)).collect();
                Shape::Call(quantity.measure.name().into(), arguments, binders).into()
            }
        }
    }

    fn conjunction(&self, expr: &Expr) -> Term {
        let mut parts: Vec<Term> = Vec::new();
        for next in expr.conjuncts().iter().map(|conjunct| self.truth(conjunct)) {
            match (parts.last_mut().map(|last| &mut last.shape), &next.shape) {
                (Some(Shape::Chain(_, links)), Shape::Chain(first, more))
                    if links.last().is_some_and(|link| link.1 == **first)
                        && first.names().any(|name| !["pi", "e", "sqrt"].contains(&name))
                        && links.iter().chain(more).all(|link| link.0.within(Signs::NONPOSITIVE)) =>
                {
                    links.extend(more.iter().cloned());
                }
                _ => parts.push(next),
            }
        }
        if parts.len() == 1 { parts.swap_remove(0) } else { Shape::And(parts).into() }
    }

    fn truth(&self, expr: &Expr) -> Term {
        let chain = |a: Term, relation: Signs, b: Term| Term::from(Shape::Chain(a.into(), vec![(relation, b)]));
        let both = |a: Term, b: &Expr| Term::from(Shape::And(vec![a, self.truth(b)]));
        match expr.node() {
            _ if let Some(all) = expr.universal().filter(|all| {
                all.variables()
                    .iter()
                    .all(|own| !all.given.uses(own) && !all.body.uses(own) && all.region() == all.given)
            }) =>
            {
                self.truth(&all.given.implies(&all.body))
            }
            Node::Compare(relation, a, b) => chain(self.number(a), *relation, self.number(b)),
            Node::If(_, _, otherwise) if otherwise.is(0) && expr.conjuncts().len() > 1 => self.conjunction(expr),
            Node::If(first, then, second) if then.is(1) => {
                Shape::Or(vec![self.truth(first), self.truth(second)]).into()
            }
            Node::If(first, then, otherwise) if then.is(0) && otherwise.is(1) => {
                Shape::Not(self.truth(first).into()).into()
            }
            Node::If(first, then, second) if then.is(0) && second.is_condition() => {
                both(self.truth(&first.opposite()), second)
            }
            Node::If(first, then, otherwise) if otherwise.is(1) && then.is_condition() => {
                Shape::Or(vec![self.truth(&first.opposite()), self.truth(then)]).into()
            }
            Node::If(first, then, otherwise) if expr.is_condition() => {
                Shape::Or(vec![both(self.truth(first), then), both(self.truth(&first.opposite()), otherwise)]).into()
            }
            _ => chain(self.number(expr), Signs::ZERO, integer(&1.into())),
        }
    }

    pub fn binder(&self, binding: &Binding) -> Binder {
        Binder { name: binding.symbol.to_string(), set: self.set(&binding.region), span: Default::default() }
    }

    fn set(&self, region: &Region) -> Set {
        match region {
            Region::Power(side, dimension) => {
                Set::Power(self.set(&Region::Range(side.clone())).into(), self.term(dimension))
            }
            // A function is known by its name alone.
            Region::Functions(_) => Set::Listed(Vec::new()),
            Region::Listed(members) => Set::Listed(members.iter().map(|member| self.term(member)).collect()),
            Region::Range(Range { lower: None, upper: None, integers: true }) => Set::Integers,
            Region::Range(Range { lower: None, upper: None, .. }) => Set::Reals,
            Region::Range(range) => {
                let infinity = Term::name("oo");
                let ends = [
                    (&range.lower, signed(infinity.clone(), true), Function::Ceil),
                    (&range.upper, infinity, Function::Floor),
                ];
                let ends = ends.map(|(bound, infinite, inward)| match bound {
                    // The reader refuses a fraction at the end of a range of integers.
                    Some(bound) if range.integers && bound.value.number().is_some() => {
                        (self.term(&bound.value.apply(inward)), bound.open)
                    }
                    Some(bound) => (self.term(&bound.value), bound.open),
                    None => (infinite, true),
                });
                if range.integers { Set::Range(ends.map(|end| end.0)) } else { Set::Interval(ends) }
            }
        }
    }
}

impl Expr {
    pub fn term(&self) -> Term {
        Names::default().term(self)
    }

    pub fn condition(&self) -> Term {
        Names::default().condition(self)
    }

    pub fn tex(&self) -> String {
        self.term().tex()
    }
}

impl Binding {
    pub fn binder(&self) -> Binder {
        Names::default().binder(self)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.term().fmt(out)
    }
}
