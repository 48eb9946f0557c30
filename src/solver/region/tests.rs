//! Cells against Fourier–Motzkin elimination, and partitions against the values at points.

use std::cmp::Ordering;

use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::kernel::expr::{Expr, Function, Point, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Signs, ratio};
use crate::kernel::polyhedra::{Affine, Cell, Coverage, Partition};
use crate::kernel::polynomial::Form;
use crate::solver::signs::Assumptions;

/// Slopes and then a constant, and the signs that this function is to have.
type Constraint = (Vec<i64>, Signs);

fn is_feasible(rows: &[Constraint], dimension: usize) -> bool {
    // Each function here is at least 0, or above 0 if it is strict.
    let mut system: Vec<(Vec<i64>, bool)> = iproduct!(rows, [(1, Ordering::Less), (-1, Ordering::Greater)])
        .filter(|((_, signs), (_, barred))| !signs.has(*barred))
        .map(|((row, signs), (side, _))| (row.iter().map(|entry| side * entry).collect(), !signs.has(Ordering::Equal)))
        .collect();
    for axis in 0..dimension {
        let sums = iproduct!(&system, &system)
            .filter(|(a, b)| a.0[axis] > 0 && b.0[axis] < 0)
            .map(|(a, b)| (a.0.iter().zip(&b.0).map(|(p, q)| q * a.0[axis] - p * b.0[axis]).collect(), a.1 || b.1));
        system = system.iter().filter(|row| row.0[axis] == 0).cloned().chain(sums).unique().collect();
    }
    system.iter().all(|(row, is_strict)| row[dimension] >= i64::from(*is_strict))
}

fn affine(row: &[i64]) -> Affine {
    let (dimension, form) = (row.len() - 1, |entry: i64| Form::from(ratio(entry, 1)));
    let mut sum = Affine::constant(form(row[dimension]), dimension);
    (0..dimension).for_each(|axis| sum.add_multiple(&form(row[axis]), &Affine::offset(axis, &0.into(), dimension)));
    sum
}

fn system() -> impl Strategy<Value = Vec<Constraint>> {
    const SIDES: [Signs; 4] = [Signs::NEGATIVE, Signs::NONPOSITIVE, Signs::NONNEGATIVE, Signs::POSITIVE];
    let signs = prop_oneof![9 => select(&SIDES[..]), 1 => Just(Signs::ZERO)];
    (1..=4usize).prop_flat_map(move |dimension| vec((vec(-1..=1i64, dimension + 1), signs.clone()), 8))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(150) })]

    #[test]
    fn a_cell_has_exactly_the_signs_that_its_constraints_allow(rows in system()) {
        let (order, dimension) = (Assumptions::none(), rows[0].0.len() - 1);
        let (mut cell, mut kept) = (Cell::space(dimension), Vec::new());
        for (row, signs) in rows {
            let allows = |signs: Signs| is_feasible(&[&kept[..], &[(row.clone(), signs)]].concat(), dimension);
            let truth: Signs = Signs::ANY.each().filter(|sign| allows((*sign).into())).collect();
            prop_assert_eq!(cell.signs(&affine(&row), &order).unwrap(), truth);
            let part = cell.cut(&affine(&row), signs, &order).unwrap();
            prop_assert_eq!(part.is_some(), truth.meets(signs));
            if let Some(part) = part {
                cell = part;
                kept.push((row, signs));
            }
            prop_assert!(cell.vertices().all_unique());
        }
        let (closure, rebuilt) = (cell.closure(), Cell::space(dimension).meet(&cell, &order).unwrap().unwrap());
        for (row, _) in &kept {
            let signs = |cell: &Cell| cell.signs(&affine(row), &order).unwrap();
            prop_assert_eq!(signs(&rebuilt), signs(&cell));
            let closed = kept.iter().map(|(row, signs)| (row.clone(), *signs | Signs::ZERO));
            let is_touched = is_feasible(&closed.chain([(row.clone(), Signs::ZERO)]).collect_vec(), dimension);
            prop_assert_eq!(signs(&closure).meets(Signs::ZERO), is_touched);
            if cell.is_solid() && affine(row).as_constant().is_none() {
                prop_assert!(!signs(&cell.interior()).meets(Signs::ZERO));
            }
        }
    }
}

fn holds(cell: &Cell, point: &[Form]) -> bool {
    cell.constraints().all(|(affine, signs)| signs.has(Assumptions::none().sign(&affine.at(point)).unwrap()))
}

#[test]
fn each_point_lies_in_one_leaf_whose_formula_has_the_value_there() {
    let (order, variables) = (Assumptions::none(), ["x", "y"].map(Symbol::new));
    let [x, y] = &variables.each_ref().map(Expr::from);
    let (sign, floor) = (|u: Expr| u.apply(Function::Sign), |u: Expr| u.apply(Function::Floor));
    let (disc, one) = (&(&x.square() + &y.square()) - &2.into(), &Expr::from(1));
    let functions = [
        &(&x.abs() + &y.square()) + &(&sign(x - y) * &x.larger(y)),
        sign(&x.square() * &(y - one)),
        sign(&(x - one).pow(&3.into()) * &(&y.square() - one)),
        sign(&disc.square() * x),
        sign(&disc * y),
        sign(&(&-&(&x.square() + &y.square()) - one).pow(&3.into()) * y),
        sign(&(&x.pow(&3.into()) - &20.into()).square() * y),
        floor(x + &(y / &2.into())),
        floor(x.square()),
        floor(&(x * y) - one),
        floor(&sign(x.clone()) / &2.into()),
        disc.has_sign(Signs::POSITIVE).select(&x.abs(), &y.apply(Function::Step)),
        disc.has_sign(Signs::NEGATIVE).and(&x.at_most(y)).select(x, y),
        Expr::product([sign(x.clone()), y.apply(Function::Step), x + y]),
    ];
    let sides = [[1, 0, 2], [-1, 0, 2], [0, 1, 2], [0, -1, 2]];
    let cut = |cell: Cell, row: &[i64; 3]| cell.cut(&affine(row), Signs::NONNEGATIVE, &order).unwrap().unwrap();
    let square = sides.iter().fold(Cell::space(2), cut);
    let given = &x.at_most(&(y + one)).and(&disc.at_most(&3.into()));
    for (function, given, coverage) in
        iproduct!(&functions, [one, given], [Coverage::EveryPoint, Coverage::AlmostEverywhere])
    {
        let leaves = Partition::new(function, given, &variables, coverage, &order).unwrap().leaves(&square).unwrap();
        // Halves lie on the cuts, and these other points on none.
        let shifts = if coverage == Coverage::EveryPoint { [0, 0] } else { [7, 17] };
        for (a, b) in iproduct!(-4..4, -4..4) {
            let place = [ratio(50 * a + shifts[0], 100), ratio(50 * b + shifts[1], 100)];
            let point: Point = variables.iter().cloned().zip(place.clone().map(Expr::from)).collect();
            let place = place.map(Form::from);
            let values = leaves
                .iter()
                .filter(|leaf| holds(&leaf.cell, &place) && leaf.given.iter().all(|rest| rest.at(&point).is(1)))
                .map(|leaf| leaf.piece.to_expr(&variables).at(&point));
            let truth = given.at(&point).is(1).then(|| function.at(&point));
            assert_eq!(values.collect_vec(), Vec::from_iter(truth), "{function} where {given} at {place:?}");
        }
    }
}

#[test]
fn a_flat_cell_knows_its_equation_its_corners_and_its_closure() {
    let order = Assumptions::none();
    let cut = |cell: Cell, row: &[i64; 4]| cell.cut(&affine(row), Signs::NONNEGATIVE, &order).unwrap().unwrap();
    let plane = [[0, 0, 1, 0], [0, 0, -1, 0]].iter().fold(Cell::space(3), cut);
    assert!(!plane.is_solid() && plane.directions().map(|(_, both_ways)| both_ways).eq([true; 2]));
    // The last cut takes a corner off the square, and crosses a diagonal on its way.
    let sides = [[1, 0, 0, 0], [-1, 0, 0, 2], [0, 1, 0, 0], [0, -1, 0, 2], [-1, -1, 0, 3]];
    assert_eq!(sides.iter().fold(plane, cut).vertices().count(), 5);
    let ray = Cell::space(1).cut(&affine(&[1, 0]), Signs::POSITIVE, &order).unwrap().unwrap().closure();
    assert_eq!([-1, 0, 1].map(|x| holds(&ray, &[x.into()])), [false, true, true]);
}

#[test]
fn leaves_run_from_left_to_right_over_what_counts() {
    let (order, variables) = (Assumptions::none(), [Symbol::new("x")]);
    let (x, one, line) = (&Expr::from(&variables[0]), &Expr::from(1), &Cell::space(1));
    let pieces = |function: &Expr, given: &Expr, cell: &Cell| {
        let mut partition = Partition::new(function, given, &variables, Coverage::AlmostEverywhere, &order).unwrap();
        partition.leaves(cell).unwrap().iter().map(|leaf| leaf.piece.to_expr(&variables)).collect_vec()
    };
    let falling = &(one - x).apply(Function::Step);
    assert_eq!(pieces(falling, one, line), [1, 0].map(Expr::from));
    assert_eq!(pieces(falling, &x.at_most(&0.into()), line), [Expr::from(1)]);
    assert_eq!(pieces(falling, one, &line.cut(&affine(&[1, 0]), Signs::ZERO, &order).unwrap().unwrap()), []);
    // The slope is 0, which its form does not show.
    let zero = &(&one.apply(Function::Sin).square() + &one.apply(Function::Cos).square()) - one;
    assert_eq!(pieces(&(&zero * x).apply(Function::Step), one, line), [Expr::from(1)]);
}
