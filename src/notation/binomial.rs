//! Binomial coefficients, which are no function of the kernel's: their formula, and the way back to their name.

use itertools::Itertools;

use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::{Rational, factorial};

/// A binomial coefficient with a lower index up to this one is written out as a polynomial.
const MOST_CHOSEN: u16 = 1000;

/// A polynomial in `n` if `k` is a number. Otherwise both are natural numbers, or `k` is any integer.
pub fn binomial(n: &Expr, k: &Expr) -> Expr {
    let count = k.number().filter(|k| k.is_integer()).and_then(|k| k.numer().to_u16());
    if let Some(count) = count.filter(|count| (1..=MOST_CHOSEN).contains(count)) {
        return &Expr::product((0..count).map(|step| n - &Rational::from(step).into()))
            / &factorial(count.into()).into();
    }
    let [all, chosen, left] = [n, k, &(n - k)].map(|count| count.apply(Function::Factorial));
    let is_counted = Expr::all([n.is_whole(), Expr::from(0).at_most(n), k.is_whole()]);
    let is_possible = Expr::from(0).at_most(k).and(&k.at_most(n));
    is_possible.select(&(&all / &(&chosen * &left)), &(&Expr::from(0) / &is_counted))
}

/// The `n` and `k` of an expression that [`binomial`] makes of factorials.
pub fn as_binomial(expr: &Expr) -> Option<[Expr; 2]> {
    let Node::If(_, quotient, _) = expr.node() else { return None };
    let count = |part: Expr| match part.node() {
        Node::Apply(Function::Factorial, count) => Some(count.clone()),
        _ => None,
    };
    let counts =
        Some(quotient.parts().into_iter().filter_map(count).collect_vec()).filter(|counts| counts.len() <= 3)?;
    counts.iter().cartesian_product(&counts).find(|(n, k)| binomial(n, k) == *expr).map(|(n, k)| [n.clone(), k.clone()])
}
