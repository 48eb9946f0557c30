//! Sums whose count is a symbol, by a guessed closed form whose differences are checked.

use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Range, Symbol};

use crate::kernel::polynomial::Form;
use crate::kernel::proof::Series;
use crate::solver::decide::check_defined;
use crate::solver::signs::Assumptions;

/// The most terms of a series that are added one by one.
const MOST_ADDED: u32 = 2000;
const HIGHEST_DEGREE: i32 = 30;

fn next(expr: &Expr, i: &Symbol) -> Expr {
    expr.with(i, &(&Expr::from(i) + &1.into()))
}

/// An `F` with `F(i + 1) − F(i) = p(i)·rⁱ`, from the forward differences of the polynomial `p`.
fn guess(term: &Expr, i: &Symbol, order: &Assumptions) -> Option<Expr> {
    let factors = if let Node::Product(factors) = term.node() { factors.clone() } else { vec![term.clone()] };
    let is_polynomial =
        |factor: &Expr| order.form(factor).is_ok_and(|form| form.is_polynomial_in(std::slice::from_ref(i)));
    let (polynomial, powers): (Vec<_>, Vec<_>) = factors.into_iter().partition(is_polynomial);
    let (mut difference, power) = (Expr::product(polynomial), Expr::product(powers));
    let r = Some(order.form(&(&next(&power, i) / &power)).ok()?.reduced()).filter(|r| !r.symbols().contains(i))?;
    let (mut weight, mut sum) = (Form::from(1), Form::from(0));
    for k in 0..=HIGHEST_DEGREE {
        if r.is_one() {
            weight = &(&weight * &(&Form::symbol(i) - &k.into())) / &(k + 1).into();
            sum = &sum + &(&weight * &order.form(&difference.with(i, &0.into())).ok()?);
        } else {
            weight = &(&weight * &if k == 0 { 1.into() } else { -&r }) / &(&r - &1.into());
            sum = &sum + &(&weight * &order.form(&difference).ok()?);
        }
        difference = order.form(&(&next(&difference, i) - &difference)).ok()?.to_expr();
        if difference.is(0) {
            return Some(&sum.to_expr() * &power);
        }
    }
    None
}

/// The same for a fraction such as `1/(i(i + 1))`, where `F` is the term with one factor fewer below the line.
fn guess_fraction(term: &Expr, i: &Symbol, order: &Assumptions) -> Option<Expr> {
    let form = order.form(term).ok()?.reduced();
    form.denominator().factors().powers.into_keys().find_map(|factor| {
        let shorter = (&form * &factor.into()).reduced().pretty();
        let difference = order.form(&(&next(&shorter, i) - &shorter)).ok().filter(|form| !form.is_zero())?;
        let weight = Some((&form / &difference).reduced()).filter(|weight| !weight.symbols().contains(i))?;
        Some(&weight.pretty() * &shorter)
    })
}

/// The kinds that an infinite series may be of, those with an exact value first.
pub fn kinds_of_series(sum: &Quantity, digits: u32) -> Vec<Series> {
    let Some((i, first, None)) = sum.count().filter(|_| sum.measure == Measure::Sum) else { return Vec::new() };
    let start = if first.is_constant() { first } else { 0.into() };
    let others =
        sum.body.symbols().iter().filter(|symbol| *symbol != i).map(|symbol| (symbol.clone(), Range::default()));
    let frame = others.chain([(i.clone(), Range { integers: true, ..Range::starting_at(start) })]).collect();
    let Ok(Some(order)) = Assumptions::of_frame(&frame) else { return Vec::new() };
    let partial = |term: &Expr| guess(term, i, &order).or_else(|| guess_fraction(term, i, &order));
    let termwise = || sum.body.terms().iter().map(partial).collect::<Option<Vec<_>>>().map(Expr::sum);
    let telescoping = termwise().or_else(|| partial(&sum.body)).map(|partial| Series::Telescoping(next(&partial, i)));
    let ratio = order
        .form(&(&sum.body.with(i, &1.into()) / &sum.body.with(i, &0.into())))
        .map(|ratio| ratio.reduced().pretty());
    let exponential = ratio.ok().map(Series::Exponential);
    let count = (4_u32 << digits.min(9)).min(MOST_ADDED);
    telescoping.into_iter().chain(exponential).chain([Series::Divergent, Series::Enclosed(count)]).collect()
}

/// An `F` with `F(i + 1) − F(i) = term` for all integers `i`.
pub fn partial_sums(term: &Expr, i: &Symbol) -> Option<Expr> {
    let order = Assumptions::of_frame(&vec![(i.clone(), Range::integers())]).ok()??;
    let parts: Option<Vec<Expr>> = term.terms().iter().map(|term| guess(term, i, &order)).collect();
    let partial = Expr::sum(parts.filter(|_| !term.has(Feature::Enclosed))?);
    let error = &(&next(&partial, i) - &partial) - term;
    let range = |symbol: &Symbol| Binding::new(symbol, if symbol == i { Range::integers() } else { Range::default() });
    check_defined(&error, &error.symbols().iter().map(range).collect::<Vec<_>>()).ok()?;
    order.form(&error).ok()?.vanishes().then_some(partial)
}

/// A formula for a sum. It has a value where the ends are those of a range.
fn closed(sum: &Quantity) -> Option<Expr> {
    let (i, range) = sum.line().filter(|_| sum.measure == Measure::Sum)?;
    let ((first, last), partial) = (range.ends()?, partial_sums(&sum.body, i)?);
    let end = last + &1.into();
    let is_range = Expr::all([first.is_whole(), last.is_whole(), first.at_most(&end)]);
    // Dividing by the condition changes no value, and leaves none where it fails.
    Some(&(&partial.with(i, &end) - &partial.with(i, first)) / &is_range)
}

/// An expression with a formula for each sum that has one.
pub fn with_closed_sums(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| match part.node() {
        _ if !part.has(Feature::Quantity) => Some(part.clone()),
        Node::Quantity(quantity) => {
            let inner = quantity.map(with_closed_sums);
            Some(closed(&inner).unwrap_or_else(|| inner.into()))
        }
        _ => None,
    })
}
