//! Decisions and their witnesses: the searches for them, and their checks on pairs that no search would offer.

use super::crossing::{changes_sign, crossing, is_crossing};
use super::steep::{Pair, exceeds};
use super::witness::holds_at;
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Function, Measure, Point, Range, Region, Symbol};
use crate::kernel::number::Signs;
use crate::solver::decide::{Decision, decide};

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
    let nowhere = (x - &9.into()).apply(Function::Ln);
    for (goal, first, last, fails) in [
        (no_root.clone(), 4, 8, true),
        (no_root.clone(), 8, 12, false),
        (no_root.clone(), -4, 4, false),
        (no_root.or(&x.at_most(&0.into())), 4, 8, true),
        // These hold at √2, though they would fail if the root lay at one of the ends.
        (no_root.or(&x.at_most(&Expr::ratio(3, 2))), 4, 8, false),
        (no_root.or(&Expr::ratio(5, 4).at_most(x)), 4, 8, false),
        (no_root.or(&Expr::ratio(19, 20).at_most(&x.apply(Function::Sin))), 4, 8, false),
        // These change sign without being zero.
        (differs(&x.apply(Function::Floor), Expr::ratio(1, 2)), 0, 6, false),
        (differs(&x.recip(), 0.into()), -4, 4, false),
        (differs(&with_gap, 0.into()), -8, 8, false),
        (differs(&(x + &(&nowhere * &0.into())), 0.into()), -8, 8, false),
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

#[test]
fn only_a_comparison_that_excludes_equality_is_blamed_for_a_change_of_sign() {
    let x = Expr::from(&symbols()[0]);
    for (relation, is_blamed) in [(Signs::NONZERO, true), (Signs::NONNEGATIVE, false)] {
        assert_eq!(changes_sign(&x.compare(relation, &1.into()), &quarters(&[0]), &quarters(&[8])), is_blamed);
    }
}

#[test]
fn a_crossing_is_found_inside_the_box_and_never_at_a_jump_or_between_integers() {
    let [x, y] = symbols();
    let (u, v) = (Expr::from(&x), Expr::from(&y));
    let side = Range::closed(100.into(), 101.into());
    // No simple number lies between its roots 100.55 and 100.65.
    let dip = (&u - &Expr::ratio(503, 5)).square().compare(Signs::NONZERO, &Expr::ratio(1, 400));
    let found = crossing(&dip, &vec![(x.clone(), side.clone())]).expect("there are roots").points;
    assert!(is_crossing(&dip, &found[0], &found[1]));
    assert!(found.iter().all(|end| holds_at(&Binding::new(&x, side.clone()).membership(), end) == Some(true)));

    let jump = u.apply(Function::Floor).compare(Signs::NONZERO, &Expr::ratio(201, 2));
    assert!(crossing(&jump, &vec![(x.clone(), side)]).is_none());

    let no_root = (&u.square() + &v).compare(Signs::NONZERO, &Expr::ratio(1, 3));
    let frame = vec![(x, Range { integers: true, ..Range::unit() }), (y, Range::closed(0.into(), Expr::ratio(1, 4)))];
    assert!(crossing(&no_root, &frame).is_none());
}

#[test]
fn a_slope_is_unbounded_only_along_a_ray_that_starts_and_stays_in_the_region() {
    let [x, y] = symbols().map(|symbol| Expr::from(&symbol));
    let from = |start: Expr| start.at_most(&x).and(&x.at_most(&1.into()));
    let cusp = |at: Expr| (&x - &at).abs().sqrt();
    let (unit, half) = (from(0.into()), Expr::ratio(1, 2));
    for (function, region, near, is_unbounded) in [
        (x.sqrt(), &unit, 0, true),
        (cusp(1.into()), &unit, 4, true),
        (cusp(Expr::ratio(1, 4)), &unit, 1, true),
        (cusp(half.clone()), &unit, 2, true),
        // The tangent is vertical all along x = 1/4, except at the point that is given.
        (&cusp(Expr::ratio(1, 4)) * &(&y - &Expr::ratio(1, 4)), &unit, 1, true),
        (x.square(), &unit, 0, false),
        (&x * &x.sqrt(), &unit, 0, false),
        (x.sqrt(), &from(Expr::ratio(1, 10_000_000)), 0, false),
        (&x.abs().sqrt() + &y, &x.compare(Signs::ZERO, &0.into()), 0, false),
    ] {
        // A search ends beside the place, and not on it.
        let mut near = quarters(&[near, near]);
        near.values_mut().for_each(|value| *value = &*value + &Expr::ratio(1, 100_003));
        let ray = Pair::vertical(&function, &near, &quarters(&[2, 2]), region);
        assert_eq!(ray.is_some(), is_unbounded, "{function} where {region}");
    }
}

#[test]
fn a_steep_pair_is_the_simplest_near_the_steepest_point() {
    let [x, y] = symbols().map(|symbol| Expr::from(&symbol));
    let square = Expr::all(symbols().map(|symbol| Binding::new(&symbol, Range::unit()).membership()));
    let pair = |function: &Expr, base: Point, rho: Expr| {
        let points = Pair::uphill(function, base).refuting(function, &square, &Point::new(), &rho);
        points.map(|points| points.map(|point| point.values().map(Expr::to_string).collect::<Vec<_>>().join(", ")))
    };
    // Uphill leaves the square at this corner, and so does downhill.
    let saddle = &x.square() - &y.square();
    assert_eq!(pair(&saddle, quarters(&[4, 4]), Expr::ratio(29, 10)).unwrap(), ["1/2, 1", "1, 1/2"]);
    assert_eq!(pair(&saddle, quarters(&[4, 4]), Expr::ratio(385, 100)).unwrap(), ["19/20, 1", "1, 19/20"]);
}

/// The decision is one of the `ends`, and a witness lies in the region and is one.
#[track_caller]
fn assert_decided(ends: &[&str], goal: &Expr, over: &[Binding]) {
    let end = match budget::separately(1_000_000, || decide(goal, over)).0 {
        Decision::Holds => "holds",
        Decision::Open(_) => "open",
        Decision::Fails(witness) => {
            let inside = Expr::all(over.iter().map(Binding::membership));
            assert!(witness.points.iter().all(|point| holds_at(&inside, point) == Some(true)), "{goal}: {witness:?}");
            match witness.points.as_slice() {
                [first, last] => assert!(is_crossing(goal, first, last), "{goal}: {witness:?}"),
                points => assert_eq!(holds_at(goal, &points[0]), Some(false), "{goal}: {witness:?}"),
            }
            "fails"
        }
    };
    assert!(ends.contains(&end), "{goal} {end}");
}

fn closed(lower: impl Into<Expr>, upper: impl Into<Expr>) -> Range {
    Range::closed(lower.into(), upper.into())
}

fn whole(range: Range) -> Range {
    Range { integers: true, ..range }
}

#[test]
fn a_goal_that_fails_where_no_search_looks_is_not_shown_to_hold() {
    let [first, second] = symbols();
    let (x, one) = (&Expr::from(&first), &Expr::from(1));
    let unity = &x.apply(Function::Sin).square() + &x.apply(Function::Cos).square();
    let identity = unity.compare(Signs::ZERO, one);
    // It fails only where cos x = x, and does not change sign there.
    let touch = (&x.apply(Function::Cos) - x).square().has_sign(Signs::POSITIVE);
    // Too long to be written out.
    let long = (0..24).fold(x.clone(), |u, _| &u.apply(Function::Sin) * &u.apply(Function::Cos));
    for goal in [
        touch.and(&identity),
        identity.and(&touch),
        identity.implies(&touch),
        touch.select(&identity, &x.at_most(&0.into())),
        touch.and(&long.at_most(&2.into())),
    ] {
        assert_decided(&["fails", "open"], &goal, &[Binding::new(&first, Range::unit())]);
    }
    // Too many variables for a polyhedron.
    let many = (0..40).map(|index| Symbol::indexed("z", index)).chain([first.clone()]);
    let cube: Vec<_> = many.map(|symbol| Binding::new(&symbol, Range::unit())).collect();
    let sum = Expr::sum(cube.iter().map(|side| Expr::from(&side.symbol)));
    assert_decided(&["fails", "open"], &sum.compare(Signs::NONZERO, &Expr::ratio(3701, 101)), &cube);
    // The supremum is infinite at one point.
    let spike = &x.compare(Signs::ZERO, &Expr::ratio(37, 101)) * &Expr::from(&second);
    let supremum = Expr::from(Measure::Sup.of(&spike, &[Binding::new(&second, Range::default())]));
    let grows = supremum.compare(Signs::NEGATIVE, &(&supremum + &unity));
    assert_decided(&["fails", "open"], &grows, &[Binding::new(&first, Range::default())]);
}

#[test]
fn a_witness_keeps_to_its_cell_and_to_the_integers() {
    let [first, second] = symbols();
    let (x, y) = (&Expr::from(&first), &Expr::from(&second));
    let both = |a: Range, b: Range| [Binding::new(&first, a), Binding::new(&second, b)];
    let (square, lattice) =
        (both(Range::unit(), Range::unit()), both(whole(Range::default()), whole(Range::default())));
    let (product, quarter) = (&(x * y), &Expr::ratio(1, 4));
    let triangle = (x + y).at_most(&1.into());
    assert_decided(&["holds", "open"], &triangle.implies(&product.at_most(quarter)), &square);
    assert_decided(&["holds"], &triangle.implies(&product.apply(Function::Sin).at_most(&Expr::ratio(1, 3))), &square);
    assert_decided(&["fails"], &triangle.implies(&product.at_most(&Expr::ratio(249, 1000))), &square);
    assert_decided(&["holds", "open"], &(x - y).compare(Signs::NONZERO, quarter), &lattice);
    assert_decided(&["holds", "open"], &x.at_most(&x.square()), &lattice);
    assert_decided(
        &["fails", "open"],
        &(x * &37.into()).compare(Signs::NONZERO, &(&(y * &101.into()) + &1.into())),
        &lattice,
    );
    let thirds = (x / &3.into()).apply(Function::Floor);
    assert_decided(&["holds"], &(x - &(&thirds * &3.into())).at_most(&2.into()), &lattice);
    assert_decided(&["fails"], &thirds.compare(Signs::NONZERO, &1000.into()), &lattice);
    let beyond = Range { upper: None, ..closed(5000, 0) };
    assert_decided(&["holds"], &Expr::from(1000).at_most(&thirds), &both(beyond.clone(), Range::unit()));
    assert_decided(&["fails"], &thirds.compare(Signs::NONZERO, &2000.into()), &both(beyond, Range::unit()));
}

#[test]
fn a_variable_that_the_goal_does_not_use_still_needs_a_value() {
    let [first, second] = symbols();
    let (x, y) = (&Expr::from(&first), &Expr::from(&second));
    let both = |a: Range, b: Range| [Binding::new(&first, a), Binding::new(&second, b)];
    let goal = &x.at_most(&Expr::ratio(1, 2));
    let mut narrow = closed(Expr::pi(), &Expr::pi() + &Expr::ratio(1, 10).pow(&100.into()));
    [&mut narrow.lower, &mut narrow.upper].into_iter().flatten().for_each(|end| end.open = true);
    assert_decided(&["fails"], goal, &both(Range::unit(), narrow));
    assert_decided(&["holds", "open"], goal, &both(Range::unit(), closed(Expr::pi(), 3)));
    // The range of x depends on y, and only for the last y does it pass 1/2.
    assert_decided(&["fails"], goal, &both(closed(0, y / &4.into()), whole(closed(1, 3))));
    assert_decided(&["holds"], goal, &both(closed(0, y / &4.into()), whole(closed(1, 2))));
    assert_decided(&["holds"], goal, &both(closed(0, y / &4.into()), closed(1, 2)));
    assert_decided(&["holds"], goal, &both(whole(closed(0, y.clone())), closed(0, Expr::ratio(9, 10))));
    assert_decided(&["fails"], goal, &both(closed(0, y.clone()), closed(0, Expr::ratio(9, 10))));
    assert_decided(&["fails"], goal, &both(whole(closed(0, y.clone())), closed(0, 1)));
    let third = [Binding::new(&Symbol::new("z"), Range::unit())];
    assert_decided(&["fails"], goal, &[&both(closed(0, y / &4.into()), whole(closed(1, 3)))[..], &third].concat());
    let listed = [Binding { symbol: first.clone(), region: Region::Listed(vec![y / &2.into(), 0.into()]) }];
    for (end, last) in [("holds", 1), ("fails", 2)] {
        assert_decided(&[end], goal, &[&listed[..], &[Binding::new(&second, closed(0, last))]].concat());
    }
    // For y < 0 the range has no end, and so no point.
    let root = &(&y.sqrt() * &0.into()) + &1.into();
    assert_decided(&["holds"], &(x + y).has_sign(Signs::NONNEGATIVE), &both(closed(0, root), closed(-1, 1)));
}
