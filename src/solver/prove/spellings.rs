//! The spellings that a reader goes through on the way from one expression to an equal one.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::waves::{wave_links, without_squares};
use crate::kernel::expr::{Expr, Feature, Function, Node, Symbol};
use crate::kernel::number::Rational;
use crate::kernel::polynomial::{Form, Monomial, Poly};
use crate::kernel::proof::Context;

/// An expression with each kink and jump replaced by the branch that the hypotheses choose.
pub fn without_kinks(context: &Context, expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| {
        if !part.has(Feature::Switch) {
            return Some(part.clone());
        }
        let branch = match part.node() {
            Node::If(test, then, otherwise) => if context.truth(test)? { then } else { otherwise }.clone(),
            Node::Apply(Function::Floor | Function::Ceil, _) => context.form(part).ok()?.rational()?.clone().into(),
            _ => {
                let switch = part.switch()?;
                switch.resolve(context.compare(&switch.test, &0.into())?)?.clone()
            }
        };
        Some(without_kinks(context, &branch))
    })
}

/// The `p` of a sum that is `p²`, perhaps by sin² + cos² = 1.
fn side_of_square(square: &Expr) -> Option<Expr> {
    let spellings = [Function::Cos, Function::Sin].map(|wave| without_squares(square, wave));
    [square].into_iter().chain(&spellings).find_map(|spelling| {
        let factors = Context::default().form(spelling).ok()?.factors();
        let half = |(factor, power): (Poly, i64)| Form::from(factor).checked_pow(power / 2).filter(|_| power % 2 == 0);
        let side: Form = factors.powers.into_iter().map(half).product::<Option<_>>()?;
        let unit = Expr::from(factors.unit).sqrt().number()?.clone();
        Some((&side * &unit.into()).pretty())
    })
}

/// An expression with the radicands that are squares written as such, and then with `|p|` for each `√(p²)`.
pub fn with_roots_taken(expr: &Expr) -> [Expr; 2] {
    let mut sides = BTreeMap::<Expr, Option<Expr>>::new();
    let roots: [fn(&Expr) -> Expr; 2] = [|side| side.square().sqrt(), Expr::abs];
    roots.map(|root| {
        expr.rewrite(&mut |part| match part.node() {
            Node::Power(base, power) if *power == Expr::ratio(1, 2) && !base.is_constant() => {
                sides.entry(base.clone()).or_insert_with(|| side_of_square(base)).as_ref().map(root)
            }
            _ => None,
        })
    })
}

/// The first things that a reader does to a side: taking roots of squares, choosing branches, and putting in definitions.
pub fn opened(context: &Context, side: &Expr) -> [Expr; 4] {
    let [squared, rooted] = with_roots_taken(side);
    let plain = without_kinks(context, &rooted);
    let unfolded = unfolded(&plain);
    [squared, rooted, plain, unfolded]
}

/// An expression with the definitions of the functions that are built from `exp`, `sin` and `cos` put in.
fn unfolded(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| {
        let Node::Apply(function, u) = part.node() else { return None };
        let u = unfolded(u);
        Some(function.definition(&u).unwrap_or_else(|| u.apply(*function)))
    })
}

/// A sum of fractions with different denominators, as one fraction in which nothing is multiplied out yet.
fn over_one_denominator(context: &Context, side: &Expr) -> Option<Expr> {
    let Node::Sum(terms) = side.node() else { return None };
    let terms: Vec<Form> = terms.iter().map(|term| context.form(term).ok()).collect::<Option<_>>()?;
    let denominators = terms.iter().map(Form::denominator).filter(|own| !own.is_constant());
    if denominators.unique().count() < 2 || side.parts().iter().any(|part| matches!(part.node(), Node::Apply(..))) {
        return None;
    }
    let common = terms.iter().fold(Form::from(1), |common, term| &common * &(&common * term).denominator().into());
    Some(&Expr::sum(terms.iter().map(|term| (term * &common).factored())) / &common.factored())
}

/// Whether two sides with functions in them are equal whatever those functions are, so that none need be opened.
pub(super) fn is_rearranged(left: &Expr, right: &Expr) -> bool {
    let mut values = Vec::new();
    let named = (left - right).rewrite(&mut |part| {
        matches!(part.node(), Node::Apply(..)).then(|| {
            values.push(part.clone());
            Expr::from(&Symbol::indexed("#", values.len() as u32))
        })
    });
    !values.is_empty() && Context::default().form(&named).is_ok_and(|form| form.is_zero())
}

/// The number whose logarithm a sum of multiples of logarithms is.
pub fn under_one_logarithm(expr: &Expr) -> Option<Expr> {
    let raised = |term: &Expr| {
        let factors =
            if let Node::Product(factors) = term.node() { factors.as_slice() } else { std::slice::from_ref(term) };
        let (last, weight) = factors.split_last()?;
        let Node::Apply(Function::Ln, u) = last.node() else { return None };
        Some(u.pow(&Some(Expr::product(weight.to_vec())).filter(|weight| weight.number().is_some())?))
    };
    let Node::Sum(terms) = expr.node() else { return None };
    terms.iter().map(raised).collect::<Option<Vec<_>>>().map(Expr::product)
}

/// An expression with `i + shift` put for `i`, and the numbers in each of its sums added up.
pub(super) fn shifted(expr: &Expr, i: &Symbol, shift: i32) -> Expr {
    expr.rewrite(&mut |part| {
        let Node::Sum(terms) = part.node() else {
            return (part.symbol() == Some(i)).then(|| part + &shift.into());
        };
        let moved = |term: &Expr| match term.symbol() {
            Some(symbol) if symbol == i => vec![term.clone(), shift.into()],
            _ => vec![shifted(term, i, shift)],
        };
        Some(Expr::sum(terms.iter().flat_map(moved)))
    })
}

pub(super) fn written(form: &Form) -> Expr {
    if form.polynomial().is_some() { form.expanded() } else { form.pretty() }
}

/// The exponentials of which those in an expression are whole powers: for each monomial in an exponent, its multiple.
fn units(expr: &Expr) -> BTreeMap<Monomial, Rational> {
    let terms = expr.parts().iter().filter_map(exponent).collect_vec();
    let terms = terms.iter().flat_map(Poly::terms).map(|(monomial, scale)| (monomial.clone(), scale.clone()));
    let unit = |(monomial, scales): (Monomial, Vec<Rational>)| {
        let sign = if scales.iter().all(Rational::is_negative) { -1 } else { 1 };
        let divisor = scales.into_iter().fold(Rational::new(), |a, b| {
            Rational::from((a.numer().clone().gcd(b.numer()), a.denom().clone().lcm(b.denom())))
        });
        (monomial, divisor * sign)
    };
    terms.into_group_map().into_iter().map(unit).collect()
}

fn exponent(part: &Expr) -> Option<Poly> {
    let Node::Apply(Function::Exp, u) = part.node() else { return None };
    Context::default().form(u).ok()?.polynomial()
}

/// A polynomial in `e⁻²ˣ` and `e⁻ˣ`, as the normal form has it, in powers of `eˣ`. It can then be factored.
pub(super) fn in_least_exponentials(poly: &Poly) -> Form {
    let (units, form) = (units(&poly.to_expr()), Form::from(poly.clone()));
    let power = |atom: &Expr| {
        let exponent = exponent(atom)?;
        let (monomial, scale) = exponent.terms().exactly_one().ok()?;
        let unit = units[monomial].clone().abs();
        let base = Form::from(Poly::term(monomial.clone(), unit.clone())).to_expr().apply(Function::Exp);
        Form::atom(&base).checked_pow((scale.clone() / unit).numer().to_i64()?)
    };
    form.replace(&power).unwrap_or(form)
}

/// The links between two fractions in exponentials, which are plain algebra once all are powers of the same ones.
fn exponential_links(left: &Expr, right: &Expr) -> Option<Vec<Expr>> {
    let (units, general) = (units(&(left - right)), Context::default());
    let letter = |place: usize| Symbol::indexed("#", place as u32);
    let power = |(monomial, scale): (&Monomial, &Rational)| {
        let (place, (_, unit)) = units.iter().find_position(|(own, _)| *own == monomial)?;
        Some(Expr::from(&letter(place)).pow(&(scale.clone() / unit).into()))
    };
    let named = |side: &Expr| {
        side.rewrite(&mut |part| exponent(part)?.terms().map(power).collect::<Option<Vec<_>>>().map(Expr::product))
    };
    let (own, other) = Some((named(left), named(right))).filter(|_| !units.is_empty())?;
    let common = general.form(&own).ok().filter(|form| general.form(&other).is_ok_and(|other| *form == other))?;
    let value = |(place, (monomial, unit)): (usize, (&Monomial, &Rational))| {
        (letter(place), Form::from(Poly::term(monomial.clone(), unit.clone())).pretty().apply(Function::Exp))
    };
    let values = units.iter().enumerate().map(value).collect();
    let [joined, other_joined] = [&own, &other].map(|side| over_one_denominator(&general, side));
    let links = [Some(own), joined, Some(written(&common)), other_joined, Some(other)];
    Some(links.into_iter().flatten().map(|link| link.at(&values)).collect())
}

/// The links between two equal expressions without kinks or definitions. Failing all else, they meet in `common`.
pub(super) fn between(context: &Context, left: &Expr, right: &Expr, common: Option<Expr>) -> Vec<Expr> {
    exponential_links(left, right).unwrap_or_else(|| {
        let [joined, other_joined] = [left, right].map(|side| over_one_denominator(context, side));
        joined.into_iter().chain(wave_links(context, left, right, common)).chain(other_joined).collect()
    })
}
