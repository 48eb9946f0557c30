//! Sums whose count is a symbol, by a guessed closed form whose differences are checked.

use super::series::antidifference;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Quantity, Range, Symbol};
use crate::solver::decide::check_defined;
use crate::solver::signs::Assumptions;

/// An `F` with `F(i + 1) − F(i) = term` for all integers `i`, where the parameters meet a condition.
fn partial_sums(term: &Expr, i: &Symbol, granted: &Expr) -> Option<Expr> {
    let order = Assumptions::of_frame(&vec![(i.clone(), Range::integers())]).ok()??;
    let partial = antidifference(term, i).filter(|_| !term.has(Feature::Enclosed))?;
    let error = &(&partial.with(i, &(&Expr::from(i) + &1.into())) - &partial) - term;
    let range = |symbol: &Symbol| Binding::new(symbol, if symbol == i { Range::integers() } else { Range::default() });
    check_defined(&granted.select(&error, &0.into()), &error.symbols().iter().map(range).collect::<Vec<_>>()).ok()?;
    order.form(&error).ok()?.vanishes().then_some(partial)
}

/// A formula for a sum. It has a value where the ends are those of a range.
fn closed(sum: &Quantity) -> Option<Expr> {
    let (i, range) = sum.line().filter(|_| sum.measure == Measure::Sum)?;
    let granted = Expr::all(sum.body.defined().conjuncts().into_iter().filter(|condition| !condition.uses(i)));
    let ((first, last), partial) = (range.ends()?, partial_sums(&sum.body, i, &granted)?);
    let end = last + &1.into();
    let is_range = Expr::all([first.is_whole(), last.is_whole(), first.at_most(&end), granted]);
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
