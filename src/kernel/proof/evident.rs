//! The signs that are seen without an argument: from a hypothesis, from the signs of terms and factors, or from
//! plain interval arithmetic. Each test gives a set that holds every sign which occurs, so they may be intersected.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::context::Context;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Float, Interval, Rational, Signs};
use crate::kernel::polynomial::{Form, Poly};
use crate::kernel::taylor::{self, FAST};

/// The bits with which a constant is first enclosed.
const PRECISION: u32 = 192;
/// A polynomial with more terms is not factored for its sign.
const MOST_FACTORED: usize = 24;

/// What the hypotheses say in normal form.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    /// For a primitive polynomial without a constant term: some numbers, each with the signs of the difference.
    known: FxHashMap<Poly, Vec<(Rational, Signs)>>,
    ranges: BTreeMap<Symbol, Enclosure>,
    integers: Vec<Symbol>,
    solved: BTreeMap<Symbol, Form>,
    cache: RefCell<FxHashMap<Poly, Signs>>,
}

impl Levels {
    /// How many facts are of a kind that changes normal forms.
    pub fn rewrites(&self) -> usize {
        self.integers.len() + self.solved.len()
    }

    pub fn make_integer(&mut self, symbol: &Symbol) {
        if !self.integers.contains(symbol) {
            self.integers.push(symbol.clone());
            self.cache.get_mut().clear();
        }
    }

    /// Whether a primitive polynomial takes only integer values.
    fn is_whole(&self, poly: &Poly) -> bool {
        poly.atoms().iter().all(|atom| atom.is_integer(&|symbol| self.integers.contains(symbol)))
    }
}

/// `poly` as `scale·(key − level)`, for a polynomial that is no number.
fn as_level(poly: &Poly) -> (Rational, Poly, Rational) {
    let constant = poly.constant_term().clone();
    let (scale, key) = (poly - &constant.clone().into()).primitive();
    let level = -constant / &scale;
    (scale, key, level)
}

/// A bound on an integer, moved in to the nearest integer that meets it.
fn rounded(level: Rational, signs: Signs) -> (Rational, Signs) {
    match signs {
        Signs::POSITIVE => (level.floor() + 1u8, Signs::NONNEGATIVE),
        Signs::NONNEGATIVE => (level.ceil(), signs),
        Signs::NEGATIVE => (level.ceil() - 1u8, Signs::NONPOSITIVE),
        Signs::NONPOSITIVE => (level.floor(), signs),
        _ => (level, signs),
    }
}

impl Context {
    /// Takes note that a form has a value with one of these signs.
    pub(super) fn record(&mut self, form: &Form, relation: Signs) {
        let signs = relation & self.form_signs(form);
        self.is_absurd |= signs == Signs::NONE;
        if self.is_absurd || form.rational().is_some() {
            return;
        }
        let (top, bottom) = (form.numerator(), form.denominator());
        let below = self.poly_signs(&bottom) & Signs::NONZERO;
        self.record_poly(&top, signs * below);
        if below.single().is_none() {
            self.record_poly(&(&top * &bottom), signs);
        }
    }

    fn record_poly(&mut self, poly: &Poly, signs: Signs) {
        if poly.rational().is_some() {
            return;
        }
        let (scale, key, level) = as_level(poly);
        let signs = signs * scale.cmp0().into();
        let (level, signs) = if self.levels.is_whole(&key) { rounded(level, signs) } else { (level, signs) };
        let (poly, entry) = (&key - &level.clone().into(), (level, signs));
        let entries = self.levels.known.entry(key).or_default();
        if entries.contains(&entry) {
            return;
        }
        entries.push(entry);
        self.levels.cache.get_mut().clear();
        self.bound_symbol(&poly, signs);
        if signs == Signs::ZERO {
            self.solve(&poly);
        }
    }

    /// Narrows the range of a symbol, if the polynomial is a line in it.
    fn bound_symbol(&mut self, poly: &Poly, signs: Signs) {
        let [symbol] = &poly.symbols()[..] else { return };
        let atom = Expr::from(symbol);
        let (slope, rest) = (poly.coefficient(&atom, 1), poly.coefficient(&atom, 0));
        if poly.degree_in(&atom) != 1 || !slope.is_constant() || !rest.is_constant() {
            return;
        }
        let Some(rise) = self.poly_signs(&slope).single().filter(|sign| sign.is_ne()) else { return };
        let (edge, signs) = (self.range(&Form::fraction(-&rest, slope)), signs * rise.into());
        let lower = if signs.meets(Signs::NEGATIVE) { Extended::NegativeInfinity } else { edge.lower };
        let upper = if signs.meets(Signs::POSITIVE) { Extended::Infinity } else { edge.upper };
        let range = self.range_of(symbol).meet(&Enclosure::new(lower, upper));
        self.is_absurd |= range.lower > range.upper;
        if !self.is_absurd {
            self.levels.ranges.insert(symbol.clone(), range);
        }
    }

    /// Uses `poly = 0` to write one symbol by the others. An integer is better kept, as that it is one would be lost.
    fn solve(&mut self, poly: &Poly) {
        let solution = |atom: &Expr| {
            let (symbol, slope, rest) = (atom.symbol()?, poly.coefficient(atom, 1), poly.coefficient(atom, 0));
            let is_alone = poly.degree_in(atom) == 1 && slope.rational().is_some() && !rest.symbols().contains(symbol);
            is_alone.then(|| (symbol.clone(), Form::fraction(-&rest, slope)))
        };
        let atoms = poly.atoms();
        let solutions = atoms.iter().rev().filter_map(solution);
        let Some((symbol, value)) = solutions.min_by_key(|(symbol, _)| self.is_integer(symbol)) else { return };
        self.levels.solved.insert(symbol, value);
        for (symbol, value) in self.levels.solved.clone() {
            let updated = self.form(&value.to_expr()).unwrap_or(value);
            self.levels.solved.insert(symbol, updated);
        }
    }

    pub fn range_of(&self, symbol: &Symbol) -> Enclosure {
        self.levels.ranges.get(symbol).cloned().unwrap_or(Enclosure::ENTIRE)
    }

    /// The values of an expression, by plain interval arithmetic.
    pub fn enclose(&self, expr: &Expr) -> Enclosure {
        if expr.is_constant() {
            let enclosed = || taylor::range::<Float>(expr, &|_| Interval::entire(), PRECISION).enclosure();
            return expr.number().map_or_else(enclosed, |number| Enclosure::point(number.clone()));
        }
        taylor::range::<f64>(expr, &|symbol| Interval::enclosing(&self.range_of(symbol), FAST), FAST).enclosure()
    }

    /// The signs of an expression that has a real value, from the way it is written and from its normal form.
    pub fn signs_of(&self, expr: &Expr) -> Signs {
        let mut signs = self.enclose(expr).signs();
        if signs.single().is_none()
            && expr.is_writable()
            && !(expr.is_constant() && matches!(expr.node(), Node::Sum(_)))
        {
            signs = signs & self.signs_by_parts(expr);
        }
        if signs.single().is_none() {
            let closely = || if expr.is_constant() { taylor::constant_signs(expr, || false) } else { Signs::ANY };
            signs = signs & self.form(expr).map_or_else(|_| closely(), |form| self.form_signs(&form));
        }
        signs
    }

    /// The signs of a sum, a product or a power that has a real value, from those of its parts.
    pub fn signs_by_parts(&self, expr: &Expr) -> Signs {
        match expr.node() {
            Node::Sum(terms) => terms.iter().fold(Signs::ZERO, |sum, term| sum.plus(self.signs_of(term))),
            Node::Product(factors) => factors.iter().fold(Signs::POSITIVE, |all, factor| all * self.signs_of(factor)),
            Node::Power(base, exponent) => power_signs(self.signs_of(base), exponent),
            Node::Apply(Function::Abs, inner) => self.signs_of(inner).pow(2),
            _ => Signs::ANY,
        }
    }

    /// The signs of a form, where it has a value. There are none if the hypotheses contradict each other.
    fn form_signs(&self, form: &Form) -> Signs {
        if let Some(number) = form.rational() {
            return number.cmp0().into();
        }
        let (top, bottom) = (form.numerator(), form.denominator());
        let below = self.poly_signs(&bottom) & Signs::NONZERO;
        let signs = self.poly_signs(&top) * below;
        if below.single().is_some() { signs } else { signs & self.level_signs(&(&top * &bottom)) }
    }

    fn level_signs(&self, poly: &Poly) -> Signs {
        if poly.rational().is_some() {
            return Signs::ANY;
        }
        let (scale, key, level) = as_level(poly);
        let entries = self.levels.known.get(&key).into_iter().flatten();
        let own = if self.levels.is_whole(&key) && !level.is_integer() { Signs::NONZERO } else { Signs::ANY };
        entries.fold(own, |all, (known, signs)| all & signs.plus(known.cmp(&level).into())) * scale.cmp0().into()
    }

    fn poly_signs(&self, poly: &Poly) -> Signs {
        if let Some(number) = poly.rational() {
            return number.cmp0().into();
        }
        if let Some(known) = self.levels.cache.borrow().get(poly) {
            return *known;
        }
        let tests: [fn(&Self, &Poly) -> Signs; 4] =
            [Self::level_signs, Self::term_signs, Self::range_signs, Self::factor_signs];
        let mut signs = Signs::ANY;
        for test in tests {
            if signs.each().count() > 1 {
                signs = signs & test(self, poly);
            }
        }
        if budget::left() > 0 {
            self.levels.cache.borrow_mut().insert(poly.clone(), signs);
        }
        signs
    }

    fn term_signs(&self, poly: &Poly) -> Signs {
        let mut sum = Signs::ZERO;
        for (monomial, coefficient) in poly.terms() {
            let atoms = monomial.iter().map(|(atom, power)| self.atom_signs(atom).pow(*power));
            sum = sum.plus(atoms.fold(coefficient.cmp0().into(), |all: Signs, signs| all * signs));
            if sum == Signs::ANY {
                break;
            }
        }
        sum
    }

    fn range_signs(&self, poly: &Poly) -> Signs {
        let vanishes = || Form::from(poly.clone()).vanishes();
        if poly.is_constant() {
            taylor::constant_signs(&poly.to_expr(), vanishes)
        } else {
            self.enclose(&poly.to_expr()).signs()
        }
    }

    fn factor_signs(&self, poly: &Poly) -> Signs {
        if poly.terms().len() > MOST_FACTORED || poly.degree(|_| true) <= 1 {
            return Signs::ANY;
        }
        let factors = poly.factors();
        if factors.powers.values().sum::<i64>() == 1 {
            return Signs::ANY;
        }
        let signs = factors.powers.iter().map(|(factor, power)| self.poly_signs(factor).pow(*power as u32));
        signs.fold(factors.unit.cmp0().into(), |all: Signs, signs| all * signs)
    }

    fn atom_signs(&self, atom: &Expr) -> Signs {
        let of = |expr: &Expr| self.form_signs(&Form::read(expr));
        let own = match atom.node() {
            Node::Apply(Function::Exp | Function::Factorial, _) => Signs::POSITIVE,
            Node::Apply(Function::Abs, u) => of(u).pow(2),
            Node::Apply(Function::Asin | Function::Atan | Function::Erf, u) => of(u),
            Node::Apply(Function::Ln, u) => of(&(u - &1.into())),
            Node::Apply(Function::Sin, u) => self.sine_signs(u),
            Node::Apply(Function::Cos, u) => self.sine_signs(&(u + &(&Expr::pi() / &2.into()))),
            Node::Power(base, exponent) => power_signs(of(base), exponent),
            Node::Sum(_) if Form::read(atom) != Form::atom(atom) => of(atom),
            _ => Signs::ANY,
        };
        own & self.level_signs(&Poly::atom(atom)) & self.enclose(atom).signs()
    }

    /// Between `kπ` and `(k + 1)π` the sine has the sign of `(−1)^k`.
    fn sine_signs(&self, angle: &Expr) -> Signs {
        let (angle, pi) = (Form::read(angle), Form::atom(&Expr::pi()));
        let Some(k) = self.range(&(&angle / &pi)).middle().map(Rational::floor) else { return Signs::ANY };
        let past = &angle - &(&pi * &k.clone().into());
        let margins = self.form_signs(&past) | self.form_signs(&(&pi - &past));
        let side = if k.numer().is_even() { Signs::POSITIVE } else { Signs::NEGATIVE };
        if margins.within(Signs::NONNEGATIVE) { (margins | Signs::POSITIVE) * side } else { Signs::ANY }
    }
}

/// The signs of a power that has a value, from those of its base.
fn power_signs(base: Signs, exponent: &Expr) -> Signs {
    match exponent.number() {
        Some(power) if power.is_zero() => Signs::POSITIVE,
        Some(power) => {
            let signs = if power.is_integer() && power.numer().is_odd() { base } else { base.pow(2) };
            if power.is_negative() { signs & Signs::NONZERO } else { signs }
        }
        // 0^0 is 1, and a negative base may give either sign.
        None => base | Signs::POSITIVE,
    }
}

impl Order for Context {
    fn signs(&self, form: &Form) -> Signs {
        // Where there is no point any answer is right, and those who ask expect one.
        Some(self.form_signs(form)).filter(|signs| *signs != Signs::NONE).unwrap_or(Signs::POSITIVE)
    }

    fn range(&self, form: &Form) -> Enclosure {
        form.rational().map_or_else(|| self.enclose(&form.to_expr()), |number| Enclosure::point(number.clone()))
    }

    fn split(&self, form: &Form) -> Stop {
        let unknown = |(factor, power): &(Poly, i64)| {
            let signs = self.poly_signs(factor) & if *power < 0 { Signs::NONZERO } else { Signs::ANY };
            signs.each().count()
        };
        match form.factors().powers.into_iter().filter(|entry| unknown(entry) > 1).max_by_key(unknown) {
            Some((factor, _)) => Stop::Split(factor),
            None => Stop::OVERLAP,
        }
    }

    fn solved(&self, symbol: &Symbol) -> Option<Form> {
        self.levels.solved.get(symbol).cloned()
    }

    fn is_integer(&self, symbol: &Symbol) -> bool {
        self.levels.integers.contains(symbol)
    }
}
