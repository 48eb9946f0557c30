//! One spelling for the values of unknown functions and of quantities that are real numbers.
//!
//! Arguments and functions are in normal form, and bound variables have fixed names. A finite sum is split by
//! linearity, and moved towards `1..n` by taking off or putting on terms. The result equals the expression wherever
//! that is real.

use itertools::Itertools;

use super::context::Context;
use super::laws::volume;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Range, Symbol};
use crate::kernel::normal::Normalizer;
use crate::kernel::number::Rational;
use crate::kernel::polynomial::{Form, Poly};

const PART_STEPS: usize = 50;
/// No more terms than this are taken off the end of a sum, or written out.
const MOST_TERMS: i32 = 12;
const TAKEN: Stop = Stop::Unsupported("the name for a bound variable is taken");

struct Speller<'a> {
    context: &'a Context,
    /// How many variables are bound around this place.
    depth: u32,
}

/// How many variables are bound inside an expression, one within another.
fn height(expr: &Expr) -> u32 {
    let inner = expr.node().children().into_iter().filter(|part| part.has(Feature::Quantity)).map(height).max();
    inner.unwrap_or(0) + expr.quantity().map_or(0, |quantity| quantity.over.len() as u32)
}

/// A quantity whose variables are numbered on from `first`. No name that can be typed has such a stem.
fn numbered(quantity: &Quantity, stem: &str, first: u32) -> Result<Quantity, Stop> {
    let name = |(binding, number): (&Binding, u32)| match Symbol::indexed(stem, number) {
        name if binding.symbol.is_function() => name.as_function(),
        name => name,
    };
    quantity.with_variables(&quantity.over.iter().zip(first..).map(name).collect_vec()).ok_or(TAKEN)
}

/// Naming a variable by what lies inside makes the atom the same wherever it stands.
fn atom(quantity: &Quantity) -> Result<Form, Stop> {
    Ok(Form::atom(&numbered(quantity, "#", height(&quantity.body))?.into()))
}

/// The small integer in a form such as `n + 1`.
fn offset(form: &Form) -> Option<i32> {
    let constant = Some(form.polynomial()?.constant_term().clone()).filter(Rational::is_integer)?;
    constant.numer().to_i32().filter(|constant| constant.abs() <= MOST_TERMS)
}

impl Speller<'_> {
    fn rewritten(&self, expr: &Expr) -> Result<Expr, Stop> {
        let mut failure = None;
        let rewritten = expr.rewrite(&mut |part| {
            let spelled = match part.node() {
                _ if !part.has(Feature::Quantity) => return Some(part.clone()),
                Node::Unknown(..) => part.try_map(|argument| Ok(self.form(argument)?.to_expr())),
                Node::Quantity(quantity) => self.quantity(quantity).map(|form| form.to_expr()),
                _ => return None,
            };
            Some(spelled.map_err(|stop| failure = Some(stop)).unwrap_or_else(|()| part.clone()))
        });
        failure.map_or(Ok(rewritten), Err)
    }

    fn form(&self, expr: &Expr) -> Result<Form, Stop> {
        Normalizer::with_real_quantities(self.context).form(&self.rewritten(expr)?)
    }

    fn quantity(&self, quantity: &Quantity) -> Result<Form, Stop> {
        budget::spend(PART_STEPS)?;
        if quantity.region_conditions().is_none() {
            return Ok(Form::atom(&quantity.clone().into()));
        }
        let mut open = numbered(&quantity.without_norm(), "$", self.depth)?;
        let inside = self.context.within(&open.reach(), &true.into());
        let body = Speller { context: &inside, depth: self.depth + open.over.len() as u32 }.form(&open.body)?;
        let whole = Expr::from(Quantity { body: 0.into(), ..open.clone() })
            .try_map(|end| self.form(end).map(|end| end.to_expr()))?;
        open = Quantity { body: body.to_expr(), ..whole.quantity().ok_or(TAKEN)?.clone() };
        match open.measure {
            Measure::Sum => self.by_linearity(&open, &body),
            Measure::Product if self.is_factor(&open, &open.body) => {
                self.form(&open.body.pow(&volume(&open.over).ok_or(TAKEN)?))
            }
            _ => self.by_steps(&open),
        }
    }

    /// Whether a part of a sum's terms can stand in front of it. In an empty sum it need not have had a value.
    fn is_factor(&self, sum: &Quantity, part: &Expr) -> bool {
        let has_terms = sum
            .count()
            .is_none_or(|(_, first, last)| last.is_some_and(|last| self.context.holds(&first.at_most(&last))));
        !part.uses_any(&sum.variables()) && (has_terms || self.context.is_finite(part))
    }

    fn by_linearity(&self, sum: &Quantity, term: &Form) -> Result<Form, Stop> {
        let (variables, mut total) = (sum.variables(), Form::from(0));
        let below = term.denominator().factors();
        let varies = |poly: &Poly| poly.atoms().iter().any(|atom| atom.uses_any(&variables));
        let varying = below.powers.iter().filter(|(factor, _)| varies(factor));
        let divisor: Form = varying.map(|(factor, power)| Form::from(factor.clone()).pow(*power as u32)).product();
        let fixed = &divisor / &term.denominator().into();
        for (monomial, scale) in term.numerator().terms() {
            let (inner, outer) = monomial.iter().cloned().partition(|(atom, _)| atom.uses_any(&variables));
            let factor = &Form::from(Poly::term(outer, scale.clone())) * &fixed;
            if !self.is_factor(sum, &factor.to_expr()) {
                return self.by_steps(sum);
            }
            let part = match &Form::from(Poly::term(inner, 1.into())) / &divisor {
                one if one.is_one() => self.form(&volume(&sum.over).ok_or(TAKEN)?)?,
                rest => self.by_steps(&Quantity { body: rest.to_expr(), ..sum.clone() })?,
            };
            total = &total + &(&factor * &part);
        }
        Ok(total)
    }

    /// Takes off or puts on steps at the ends of a sum, a product or an iteration, as far as all parts have values.
    fn by_steps(&self, whole: &Quantity) -> Result<Form, Stop> {
        let Some((index, first, Some(last))) = whole.count() else { return atom(whole) };
        let (one, holds) = (Expr::from(1), |condition: Expr| self.context.holds(&condition));
        let over = |first: &Expr, last: &Expr| {
            let mut part = whole.clone();
            *part.over.last_mut().expect("there is an index") =
                Binding::new(index, Range::counting(first.clone(), last.clone()));
            Expr::from(part)
        };
        let (count, end) = (self.form(&(&(&last - &first) + &one))?, self.form(&last)?);
        let (is_sum, beyond) = (whole.measure == Measure::Sum, &last + &one);
        let is_few = count.rational().is_some() && offset(&count).is_some();
        let rewritten = match (offset(&end).filter(|_| end.rational().is_none()), offset(&self.form(&first)?)) {
            _ if count.is_zero() => whole.initial().ok_or(TAKEN)?,
            (ahead, _) if (is_few || ahead > Some(0)) && holds(first.at_most(&last)) => {
                whole.after(&over(&first, &(&last - &one)), &last)
            }
            (Some(..0), _) if is_sum && self.context.is_finite(&whole.body.with(index, &beyond)) => {
                &over(&first, &beyond) - &whole.body.with(index, &beyond)
            }
            _ if whole.measure == Measure::Iterate || first.is(1) => return atom(whole),
            (_, Some(..1)) if first.is_constant() && holds(first.at_most(&last)) => {
                whole.after(&over(&(&first + &one), &last), &first)
            }
            _ if is_sum && self.context.is_finite(&over(&one, &(&first - &one))) => {
                &over(&one, &last) - &over(&one, &(&first - &one))
            }
            _ => return atom(whole),
        };
        Speller { depth: self.depth + whole.over.len() as u32, ..*self }.form(&rewritten)
    }
}

impl Context {
    /// An expression with the one spelling for each of its quantities and unknown functions.
    pub fn canonical(&self, expr: &Expr) -> Result<Expr, Stop> {
        Speller { context: self, depth: 0 }.rewritten(expr)
    }

    /// Its normal form, in which those are atoms.
    pub fn canonical_form(&self, expr: &Expr) -> Result<Form, Stop> {
        Speller { context: self, depth: 0 }.form(expr)
    }
}
