//! The checks that a pair of points must pass, given pairs that no search would offer.

use super::{exceeds, is_crossing};
use crate::expr::{Binding, Expr, Function, Point, Range, Symbol};
use crate::number::Signs;

fn symbols() -> [Symbol; 2] {
    ["x", "y"].map(Symbol::new)
}

/// The point with so many quarters on each axis.
fn quarters(coordinates: &[i64]) -> Point {
    symbols().into_iter().zip(coordinates.iter().map(|count| Expr::ratio(*count, 4))).collect()
}

#[test]
fn a_crossing_needs_a_continuous_change_of_sign_at_which_the_goal_fails() {
    let x = &Expr::from(&symbols()[0]);
    let differs = |a: &Expr, b: Expr| a.compare(Signs::NONZERO, &b);
    let no_root = differs(&x.square(), 2.into());
    let with_gap = x * &(&(&x.square() - &1.into()).sqrt() + &1.into());
    for (goal, first, last, fails) in [
        (no_root.clone(), 4, 8, true),
        (no_root.clone(), 8, 12, false),
        (no_root.clone(), -4, 4, false),
        (no_root.or(&x.at_most(&0.into())), 4, 8, true),
        // These hold at √2, though they would fail if the root lay at one of the ends.
        (no_root.or(&x.at_most(&Expr::ratio(3, 2))), 4, 8, false),
        (no_root.or(&Expr::ratio(5, 4).at_most(x)), 4, 8, false),
        // These change sign without being zero.
        (differs(&x.apply(Function::Floor), Expr::ratio(1, 2)), 0, 6, false),
        (differs(&x.recip(), 0.into()), -4, 4, false),
        (differs(&with_gap, 0.into()), -8, 8, false),
    ] {
        for (first, last) in [(first, last), (last, first)] {
            assert_eq!(is_crossing(&goal, &quarters(&[first]), &quarters(&[last])), fails, "{goal}, {first}, {last}");
        }
    }
}

#[test]
fn a_steep_pair_lies_in_the_region_and_exceeds_the_bound_in_the_sup_norm() {
    let [x, y] = symbols().map(|symbol| Expr::from(&symbol));
    let square = Expr::all(symbols().map(|symbol| Binding::new(&symbol, Range::unit()).membership()));
    let nowhere = &(&x * &2.into()) + &(&(&x - &2.into()).sqrt() * &0.into());
    for (function, first, last, is_steep) in [
        (x.square(), [2, 0], [4, 0], true),
        (x.square(), [0, 0], [4, 0], false),
        (x.square(), [2, 0], [5, 0], false),
        (x.square(), [2, 0], [4, 4], false),
        (&x + &y, [1, 1], [2, 2], true),
        (&x - &y, [1, 1], [2, 2], false),
        (nowhere, [0, 0], [4, 0], false),
    ] {
        for pair in [[first, last], [last, first]] {
            let points = pair.map(|point| quarters(&point));
            assert_eq!(exceeds(&function, &square, &1.into(), &points), is_steep, "{function}, {pair:?}");
        }
    }
}
