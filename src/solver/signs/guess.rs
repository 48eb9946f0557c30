//! Exact numbers that an approximate one may stand for. Whoever uses a guess has to prove it.

use itertools::Itertools;

use crate::budget;
use crate::kernel::expr::{Expr, Function};
use crate::kernel::number::{Enclosure, Extended, Integer};
use crate::kernel::taylor::constant;
use crate::solver::simple::{complexity, simplest_between};

/// Fractions more complex than this are not looked for inside π, roots and logarithms.
const MOST_COMPLEX: u32 = 400;
/// No precision makes a number sharp that overflows, as the exponential of a large end does.
const ENCLOSING_STEPS: u64 = 3_000;

/// The simplest `q`, `qπ`, `±√q`, `e^q` and `ln q` inside an interval, the simplest first.
pub fn tidy_numbers(inside: &Enclosure) -> Vec<Expr> {
    type Change = fn(&Expr) -> Expr;
    const FAMILIES: [(Change, Change); 6] = [
        (|x| x.clone(), |q| q.clone()),
        (|x| x / &Expr::pi(), |q| q * &Expr::pi()),
        (|x| &x.abs() * x, Expr::sqrt),
        (|x| &x.abs() * &-x, |q| -&q.sqrt()),
        (|x| x.apply(Function::Ln), |q| q.apply(Function::Exp)),
        (|x| x.apply(Function::Exp), |q| q.apply(Function::Ln)),
    ];
    let Some((lower, upper)) = inside.ends() else { return Vec::new() };
    if lower == upper {
        return vec![lower.clone().into()];
    }
    // A number without a value would be tried at every precision.
    let enclosed =
        |number: &Expr| (!number.defined().is(0)).then(|| budget::at_most(ENCLOSING_STEPS, || constant(number, 30)));
    let guess = |(index, (forward, back)): (usize, &(Change, Change))| -> Option<(Integer, Expr)> {
        let [a, b] = [lower, upper].map(|end| enclosed(&forward(&end.clone().into())));
        let (a, b) = (a?, b?);
        let (from, to): (&Extended, &Extended) =
            if a.upper < b.lower { (&a.upper, &b.lower) } else { (&b.upper, &a.lower) };
        let q = (from < to).then(|| simplest_between(from, to))?;
        let (cost, number) = (complexity(&q) + index, back(&q.into()));
        let value = enclosed(&number)?;
        let holds = inside.lower <= value.lower && value.upper <= inside.upper;
        (holds && (index == 0 || cost < MOST_COMPLEX)).then_some((cost, number))
    };
    FAMILIES.iter().enumerate().filter_map(guess).sorted().map(|entry| entry.1).unique().collect()
}
