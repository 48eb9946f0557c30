//! The bounds on a block of cells, against their formulas and against the cells themselves.

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::convex::{Layer, Span, position};
use super::norms::Norm;
use super::target::Target;
use super::tiles::Tiling;
use super::{Design, Pulse, Sample};
use crate::kernel::expr::{Expr, Symbol};
use crate::kernel::number::{Interval, Signs, power_of_ten, ratio};
use crate::kernel::taylor::{FAST, Taylor};
use crate::networks::layers::Activation;

const CELLS: u64 = 16;
const SIDE: f64 = 1.0 / CELLS as f64;
/// The width of a ramp, in sides.
const RAMP: f64 = 0.75;

fn design<const D: usize>(target: impl Fn([Expr; D]) -> Expr, sample: Sample, pulse: Pulse) -> Design {
    let inputs: [Symbol; D] = std::array::from_fn(|axis| Symbol::new(["x", "y", "z", "w"][axis]));
    let target = Arc::new(
        Target::new(target(inputs.each_ref().map(Expr::from)), inputs.into(), super::Domain::cube(D)).ok().unwrap(),
    );
    Design { target, cells: CELLS.into(), gamma: ratio(3, 64), sample, pulse, activation: Activation::Relu }
}

fn layer<'a>(design: &Design, norm: Norm, tiling: &'a Tiling<f64>) -> Layer<'a> {
    Layer::new(design, norm, design.cell_error(norm, tiling, 3, FAST).unwrap()).unwrap()
}

fn taylor(design: &Design) -> Taylor<f64> {
    Taylor::new(&design.target.function, &design.target.inputs, 3, FAST)
}

fn span((first, count): (u64, u64)) -> Span {
    Span { first, count }
}

#[track_caller]
fn assert_near(found: f64, truth: f64) {
    assert!((found - truth).abs() <= 1e-9 * truth.abs() + 1e-12, "{found} is not {truth}");
}

#[test]
fn blocks_and_their_halves_take_each_cell_once() {
    for (pulse, cells) in iproduct!([Pulse::Shifted, Pulse::Outer], [1u64, 2, 3, 4, 9]) {
        let design = Design { cells: cells.into(), ..design(|[x]| x, Sample::Center, pulse) };
        let tiling = Tiling::network(&design, FAST).unwrap();
        let spans = layer(&design, Norm::TotalL1, &tiling).blocks().flatten().collect_vec();
        let halves = spans.iter().flat_map(|span| span.halves());
        assert!(halves.flat_map(|half| half.first..half.first + half.count).sorted().eq(0..cells));
        for Span { first, count } in spans {
            // The node after the last cell needs its neighbour too.
            assert!(count == 1 || count > 1 && first >= u64::from(pulse == Pulse::Outer) && first + count + 1 < cells);
        }
    }
}

#[test]
fn the_nodes_are_the_middle_or_the_ends_of_the_chord() {
    let (design, tiling) = (design(|[x, _]| x, Sample::Center, Pulse::Shifted), Tiling::staircase(2));
    let layer = layer(&design, Norm::GridL1, &tiling);
    let rows: [(u64, bool, &[[f64; 2]]); 7] = [
        (1, true, &[[5.0, 1.0]]),
        (2, true, &[[5.0, 0.5], [6.0, 0.5]]),
        (2, false, &[[5.0, 0.5], [6.0, 0.5]]),
        (3, false, &[[6.0, 1.0]]),
        (3, true, &[[5.0, 2.0 / 3.0], [8.0, 1.0 / 3.0]]),
        (4, false, &[[6.5, 1.0]]),
        (4, true, &[[5.0, 5.0 / 8.0], [9.0, 3.0 / 8.0]]),
    ];
    for (count, above, expected) in rows {
        let nodes = layer.nodes(&[(5, count), (3, count)].map(span), above);
        for ((node, weight), [place, share]) in nodes.iter().zip_eq(expected) {
            assert_eq!(position(node)[..2], [*place, 3.0]);
            assert_near(weight.upper, *share);
        }
    }
}

#[test]
fn the_sag_of_a_staircase_is_the_error_of_the_second_derivatives() {
    let (spans, tiling) = ([(2, 5), (4, 3)].map(span), Tiling::staircase(2));
    for (sample, sign) in iproduct!([Sample::Center, Sample::Corner], [1, -1]) {
        let target = |[x, y]: [Expr; 2]| Expr::product([sign.into(), (&x + &(&y * &2.into())).pow(&3.into())]);
        let design = design(target, sample, Pulse::Shifted);
        let bounds = layer(&design, Norm::GridL1, &tiling).bounds(&spans, &mut taylor(&design)).unwrap();
        // The mean distance to the sample point, and x + 2y at the far corner of the last node's cell.
        let (lever, top) = (SIDE * if sample == Sample::Center { 0.25 } else { 0.5 }, 1.5);
        assert_near(bounds.ceiling, 3.0 * top * top * (1.0 + 2.0) * lever);
        assert_near(bounds.sag, 6.0 * (1.0 + 2.0) * lever * SIDE * SIDE * (24.0 + 4.0 * 8.0) / 24.0);
    }
}

#[test]
fn the_bounds_on_a_network_follow_from_the_areas_of_its_ramps() {
    let cases = iproduct!(
        [Sample::Center, Sample::Corner],
        [Pulse::Shifted, Pulse::Outer],
        [Norm::NetworkL1, Norm::TotalL1],
        [(0, 1), (1, 1), (3, 5), (14, 1), (15, 1)],
        [false, true]
    );
    for (sample, pulse, norm, (first, count), is_mirrored) in cases {
        // The cube of a distance that grows to the right, or minus that of one that grows to the left.
        let shift = Expr::from(if is_mirrored { -3 } else { 2 });
        let design = design(|[x]| (&x + &shift).pow(&3.into()), sample, pulse);
        let tiling = Tiling::network(&design, FAST).unwrap();
        let bounds = layer(&design, norm, &tiling).bounds(&[Span { first, count }], &mut taylor(&design)).unwrap();

        // The next cell's ramp reaches in, and that of the cell before if pulses fall outside their cells.
        let back = u64::from(pulse == Pulse::Outer);
        let (spill, offset) = (RAMP * back as f64, sample.offset().to_f64());
        let gap = spill + if first < back || first + count == CELLS { 1.0 + spill } else { 0.0 };
        let lever = match norm {
            Norm::NetworkL1 => (RAMP + spill) / 2.0,
            _ => (RAMP * (1.0 + offset) + spill * (2.0 - offset) + (1.0 - offset)) / 2.0,
        } * SIDE;
        let ends = [first.saturating_sub(back), CELLS.min(first + count + u64::from(count > 2) + 1)];
        let [left, right] = ends.map(|end| end as f64 * SIDE);
        let [near, far] = if is_mirrored { [3.0 - right, 3.0 - left] } else { [2.0 + left, 2.0 + right] };
        assert_near(bounds.ceiling, far.powi(3) * gap + 3.0 * far * far * lever);
        assert!(3.0 * far * far * lever < far.powi(3) - near.powi(3), "the range gives no better ceiling");
        assert_near(bounds.sag, if count > 2 { (6.0 * far * gap + 6.0 * lever) * SIDE * SIDE } else { 0.0 });
    }
}

#[test]
fn a_block_with_a_jump_is_bounded_by_the_range_alone() {
    let design = design(|[x]| &x.at_most(&Expr::ratio(1, 3)) - &Expr::from(3), Sample::Center, Pulse::Outer);
    let tiling = Tiling::network(&design, FAST).unwrap();
    let bounds = layer(&design, Norm::TotalL1, &tiling).bounds(&[span((3, 5))], &mut taylor(&design)).unwrap();
    assert_near(bounds.ceiling, 3.0 * RAMP + (1.0 + RAMP));
    assert_eq!(bounds.sag, f64::INFINITY);
}

#[test]
fn no_cell_on_the_edge_of_the_square_exceeds_its_ceiling() {
    for pulse in [Pulse::Shifted, Pulse::Outer] {
        let design = design(|[_, _]| 1.into(), Sample::Center, pulse);
        for tiling in Tiling::network(&design, FAST).unwrap().layers() {
            let mut layer = layer(&design, Norm::TotalL1, &tiling);
            for spans in layer.blocks().collect_vec() {
                let ceiling = layer.bounds(&spans, &mut taylor(&design)).unwrap().ceiling;
                let corner = spans.iter().map(|span| span.first as f64).collect_vec();
                assert!(layer.cell_error.cell(&corner, 0).lower <= ceiling, "{pulse:?}, {spans:?}");
            }
        }
    }
}

#[test]
fn a_neighbour_on_one_axis_counts_with_its_farthest_distance_on_the_other() {
    let design = design(|[x, _]| x, Sample::Center, Pulse::Shifted);
    let tiling = Tiling::network(&design, FAST).unwrap();
    let mut layer = layer(&design, Norm::TotalL1, &tiling);
    let ceiling = layer.bounds(&[span((3, 1)); 2], &mut taylor(&design)).unwrap().ceiling;
    let mut area = |offset: [i64; 2]| {
        let heights = tiling.offsets.iter().map(|other| Interval::exact(f64::from(*other == offset))).collect_vec();
        layer.cell_error.deviation(&heights, Interval::zero()).upper
    };
    let lever = 0.5 * (area([0, 0]).min(0.5) + area([0, 1])) + 1.5 * (area([1, 0]) + area([1, 1]));
    let gap = layer.cell_error.deviation(&[Interval::one(); 4], Interval::one()).upper;
    assert_near(ceiling, (5.0 * gap + lever) * SIDE);
}

#[test]
fn a_ceiling_takes_the_outer_end_of_whatever_is_rounded() {
    let ceiling = |design: &Design, tiling: &Tiling<f64>, first: u64| {
        layer(design, Norm::GridL1, tiling).bounds(&[span((first, 1))], &mut taylor(design)).unwrap().ceiling
    };
    // Each jump lies inside its cell, and nearer to the edge at 1/3 than any double.
    for (first, relation, shift) in [(0, Signs::POSITIVE, -1), (1, Signs::NEGATIVE, 1)] {
        let jump = Expr::from(ratio(1, 3) + power_of_ten(-30) * shift);
        let design = design(|[x]| x.compare(relation, &jump), Sample::Center, Pulse::Shifted);
        assert!(ceiling(&Design { cells: 3.into(), ..design }, &Tiling::staircase(1), first) > 0.0);
    }
    // A bump that is known only to lie between 1/8 and 3/8.
    let mut tiling = Tiling::staircase(1);
    tiling.tiles[0].bumps[0].1[1] = Interval::between(0.125, 0.375);
    assert_near(
        ceiling(&design(|[x]| x, Sample::Center, Pulse::Shifted), &tiling, 3),
        (4.0 * 0.875 + 0.375 / 2.0) * SIDE,
    );
}

#[test]
fn the_tiles_and_the_omitted_corners_make_up_the_cell() {
    let design = Design { gamma: ratio(1, 128), ..design(|[x, _, _, _]| x, Sample::Center, Pulse::Outer) };
    let Tiling { tiles, omitted, .. } = Tiling::<f64>::network(&design, FAST).unwrap();
    // Ramps take a quarter of each axis, so three meet on 12/256 of the cell, and four on 1/256.
    let (omitted, [three, four]) = (omitted.unwrap(), [ratio(12, 256), ratio(1, 256)]);
    assert_eq!(omitted.volume, three.clone() + &four);
    assert_eq!(omitted.spill, three * ratio(49, 24) + four * ratio(127, 40));
    let figures = tiles.iter().flat_map(|tile| match tile.simplices.as_slice() {
        [] => std::slice::from_ref(&tile.around),
        simplices => simplices,
    });
    assert_near(figures.map(|figure| figure.volume().upper).sum(), 243.0 / 256.0);
}
