//! From expressions to forms. A rewrite is used only where the order grants its side condition.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Order, trigonometric};
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::{MAX_BITS, Rational, Signs, bits, ratio};
use crate::kernel::polynomial::{Factors, Form, Poly};

/// The most values of a floor that are taken case by case.
const MOST_FLOORS: u32 = 24;

pub(super) const NO_VALUE: Stop = Stop::NO_VALUE;

pub struct Normalizer<'a> {
    pub(super) order: &'a dyn Order,
    /// Whether an unknown sign asks for a case split, or leaves the function as an atom.
    pub(super) splitting: bool,
    /// Whether the quantities are known to be real numbers, and so may be atoms.
    has_real_quantities: bool,
    done: FxHashMap<Expr, Form>,
}

impl<'a> Normalizer<'a> {
    pub fn new(order: &'a dyn Order) -> Self {
        Self { order, splitting: false, has_real_quantities: false, done: FxHashMap::default() }
    }

    pub fn splitting(order: &'a dyn Order) -> Self {
        Self { splitting: true, ..Self::new(order) }
    }

    pub fn with_real_quantities(order: &'a dyn Order) -> Self {
        Self { has_real_quantities: true, ..Self::new(order) }
    }

    pub fn form(&mut self, expr: &Expr) -> Result<Form, Stop> {
        if let Some(number) = expr.number() {
            return Ok(number.clone().into());
        }
        if let Some(known) = self.done.get(expr) {
            return Ok(known.clone());
        }
        budget::spend(4)?;
        let form = match expr.node() {
            Node::Symbol(symbol) => self.order.solved(symbol).unwrap_or_else(|| Form::atom(expr)),
            Node::Sum(terms) => self.sum(terms)?,
            Node::Product(factors) => factors.iter().try_fold(Form::from(1), |product, factor| {
                let factor = self.form(factor)?;
                budget::spend(0)?;
                Ok::<_, Stop>(&product * &factor)
            })?,
            Node::Power(base, exponent) => {
                let base = if exponent.number().is_some_and(Rational::is_integer) {
                    self.form(base)?
                } else {
                    self.argument(base)?
                };
                let exponent = self.argument(exponent)?;
                self.power(&base, &exponent)?
            }
            Node::Apply(Function::Abs, argument) => {
                let argument = self.form(argument)?;
                self.abs(&argument)?
            }
            _ if expr.switch().is_some() => self.switch(expr)?,
            Node::Apply(function, argument) => {
                let argument = self.argument(argument)?;
                self.apply(*function, &argument)?
            }
            Node::Infinity => return Err(Stop::Unsupported("an infinite value stands inside a formula")),
            Node::Quantity(_) | Node::Unknown(..) if !self.has_real_quantities => {
                return Err(Stop::Unsupported("a quantity has no formula"));
            }
            _ => Form::atom(expr),
        };
        if form.rational().is_some_and(|number| bits(number) > 2 * MAX_BITS) {
            return Err(Stop::Unsupported("a number is too long to hold"));
        }
        self.done.insert(expr.clone(), form.clone());
        Ok(form)
    }

    /// A sum, taken pairwise. Its denominator can grow with every term, so each pair asks the meter.
    fn sum(&mut self, terms: &[Expr]) -> Result<Form, Stop> {
        let forms: Vec<Form> = terms.iter().map(|term| self.form(term)).try_collect()?;
        let pair = |a: Result<Form, Stop>, b: Result<Form, Stop>| {
            budget::spend(0)?;
            Ok(&a? + &b?)
        };
        forms.into_iter().map(Ok).tree_reduce(pair).expect("a sum has terms")
    }

    /// What goes inside an atom is out of reach afterwards, so its roots and waves are merged first.
    fn argument(&mut self, expr: &Expr) -> Result<Form, Stop> {
        let form = self.form(expr)?;
        let is_related =
            |atom: &Expr| matches!(atom.node(), Node::Power(..) | Node::Apply(Function::Sin | Function::Cos, _));
        let reduced = form.atoms().iter().any(is_related).then(|| form.reduced());
        Ok(reduced.filter(|reduced| reduced.to_expr().size() < form.to_expr().size()).unwrap_or(form))
    }

    /// The signs of a form. When splitting, they must be `enough` for the rewrite at hand.
    pub(super) fn signs(&self, form: &Form, enough: impl Fn(Signs) -> bool) -> Result<Signs, Stop> {
        let signs = form.rational().map_or_else(|| self.order.signs(form), |number| number.cmp0().into());
        if self.splitting && !enough(signs) { Err(self.order.split(form)) } else { Ok(signs) }
    }

    fn switch(&mut self, expr: &Expr) -> Result<Form, Stop> {
        let switch = expr.switch().expect("the caller found a switch");
        let test = self.form(&switch.test)?;
        if let Some(branch) = switch.resolve(self.signs(&test, |signs| switch.resolve(signs).is_some())?) {
            return self.form(branch);
        }
        // The branches of an `if` need not be defined, so nothing is rewritten inside it.
        let guarded = matches!(expr.node(), Node::If(..));
        Ok(Form::atom(&if guarded {
            expr.clone()
        } else {
            expr.try_map(|part| self.form(part).map(|form| form.to_expr()))?
        }))
    }

    pub(super) fn abs(&self, form: &Form) -> Result<Form, Stop> {
        if let Some(number) = form.rational() {
            return Ok(number.clone().abs().into());
        }
        let Factors { unit, powers } = form.factors();
        let factor = |(factor, power): (Poly, i64)| {
            let factor = Form::from(factor);
            let signs = if power % 2 == 0 { Signs::NONNEGATIVE } else { self.signs(&factor, is_one_sided)? };
            let size = match (signs.within(Signs::NONNEGATIVE), signs.within(Signs::NONPOSITIVE)) {
                (true, _) => factor,
                (_, true) => -&factor,
                _ => Form::atom(&factor.to_expr().abs()),
            };
            size.checked_pow(power).ok_or(NO_VALUE)
        };
        Ok(&powers.into_iter().map(factor).product::<Result<Form, _>>()? * &unit.abs().into())
    }

    /// The terms that are integers for certain, with the floor of the constant term.
    pub(super) fn integer_part(&self, form: &Form) -> Form {
        let whole = |atom: &Expr| atom.is_integer(&|symbol| self.order.is_integer(symbol));
        let Some(poly) = form.polynomial() else { return 0.into() };
        let terms = poly.terms().filter(|(monomial, coefficient)| {
            monomial.is_empty() || coefficient.is_integer() && monomial.iter().all(|(atom, _)| whole(atom))
        });
        terms.map(|(monomial, coefficient)| (monomial.clone(), coefficient.clone().floor())).collect::<Poly>().into()
    }

    fn floor(&self, argument: &Form) -> Result<Form, Stop> {
        let whole = self.integer_part(argument);
        let rest = argument - &whole;
        if let Some((lower, upper)) = self.order.range(&rest).ends() {
            let (mut floor, last) = (lower.clone().floor(), upper.clone().floor());
            while Rational::from(&last - &floor) <= MOST_FLOORS {
                let next = Form::from(Rational::from(&floor + 1u8));
                let settled = |signs: Signs| signs.satisfy(Signs::NEGATIVE);
                let signs = if floor == last {
                    Signs::NEGATIVE
                } else {
                    self.signs(&(&rest - &next), |signs| settled(signs).is_some())?
                };
                match settled(signs) {
                    Some(true) => return Ok(&whole + &floor.into()),
                    Some(false) => floor += 1,
                    None => break,
                }
            }
        }
        Ok(&whole + &Form::atom(&rest.to_expr().apply(Function::Floor)))
    }

    pub(super) fn apply(&self, function: Function, u: &Form) -> Result<Form, Stop> {
        if let Some(value) = u.rational().and_then(|number| function.exactly(number)) {
            return Ok(value.into());
        }
        let (one, half) = (Form::from(1), Form::from(ratio(1, 2)));
        let over = |top: &Form, bottom: &Form| Ok(top * &bottom.checked_pow(-1).ok_or(NO_VALUE)?);
        let root = |radicand: Form| self.power(&radicand, &half);
        match function {
            Function::Floor => self.floor(u),
            Function::Ceil => Ok(-&self.floor(&-u)?),
            Function::Exp => self.exp(u),
            Function::Ln => self.ln(u),
            Function::Sin => Ok(self.sin_cos(u)?.0),
            Function::Cos => Ok(self.sin_cos(u)?.1),
            Function::Tan => self.sin_cos(u).and_then(|(sin, cos)| over(&sin, &cos)),
            Function::Asin | Function::Atan => Ok(trigonometric::inverse(function, u)),
            Function::Acos => Ok(&(&Form::atom(&Expr::pi()) * &half) - &trigonometric::inverse(Function::Asin, u)),
            Function::Sinh => Ok(&(&self.exp(u)? - &self.exp(&-u)?) * &half),
            Function::Cosh => Ok(&(&self.exp(u)? + &self.exp(&-u)?) * &half),
            Function::Tanh => over(&self.apply(Function::Sinh, u)?, &self.apply(Function::Cosh, u)?),
            Function::Asinh => self.ln(&(u + &root(&u.pow(2) + &one)?)),
            Function::Acosh => self.ln(&(u + &root(&u.pow(2) - &one)?)),
            Function::Atanh => Ok(&(&self.ln(&(&one + u))? - &self.ln(&(&one - u))?) * &half),
            Function::Sigmoid => over(&one, &(&one + &self.exp(&-u)?)),
            Function::Softplus => self.ln(&(&one + &self.exp(u)?)),
            Function::Erf if u.leads_negatively() => Ok(-&self.apply(function, &-u)?),
            _ => Ok(Form::atom(&u.to_expr().apply(function))),
        }
    }
}

pub(super) fn is_one_sided(signs: Signs) -> bool {
    signs.within(Signs::NONNEGATIVE) || signs.within(Signs::NONPOSITIVE)
}
