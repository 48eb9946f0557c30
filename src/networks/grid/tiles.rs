//! One cell, cut into tiles on which every bump that reaches it is affine. All cells are cut alike,
//! so the exact calculus does it once, in coordinates in which the cell is the unit cube.

use itertools::Itertools;

use super::{Design, Pulse};
use crate::kernel::expr::{Expr, Range};
use crate::kernel::number::{End, Interval, Rational, factorial, ratio};
use crate::kernel::polyhedra::{Cell, Coverage, Partition, Piece};
use crate::kernel::polynomial::Form;
use crate::solver::Stop;
use crate::solver::signs::Assumptions;

/// More bumps than this on one cell are not streamed.
const MOST_BUMPS: usize = 400;
/// The boxes around the tiles of one layer differ in volume by at most this power of two.
const LAYER_BITS: f64 = 3.0;

pub type Vector<E> = smallvec::SmallVec<[Interval<E>; 4]>;

/// A box, or a simplex with its volume.
#[derive(Clone, Debug)]
pub enum Figure<E> {
    Box { lower: Vector<E>, upper: Vector<E> },
    Simplex { vertices: Vec<Vector<E>>, volume: Interval<E> },
}

#[derive(Clone, Debug)]
pub struct Tile<E> {
    /// A box around the tile.
    pub around: Figure<E>,
    /// Its simplices, unless it is that box.
    pub simplices: Vec<Figure<E>>,
    /// Each bump that is not zero here: its position among the offsets, its slopes and its constant.
    pub bumps: Vec<(usize, Vector<E>)>,
}

/// The part of a cell that has no tiles. The cell's own bump is 1 on it.
#[derive(Clone, Debug, Default)]
pub struct Omitted {
    pub volume: Rational,
    /// The integral over it of the other bumps.
    pub spill: Rational,
}

#[derive(Clone, Debug)]
pub struct Tiling<E> {
    /// The cells whose bumps matter, relative to this one.
    pub offsets: Vec<Vec<i64>>,
    pub tiles: Vec<Tile<E>>,
    pub omitted: Option<Omitted>,
}

impl<E: End> Tiling<E> {
    /// The whole cell as one tile, on which the staircase is its own height.
    pub fn staircase(dimension: usize) -> Self {
        let all = |value: f64| std::iter::repeat_n(Interval::exact(value), dimension).collect::<Vector<E>>();
        let level = all(0.0).into_iter().chain([Interval::one()]).collect();
        Self {
            offsets: vec![vec![0; dimension]],
            tiles: vec![Tile {
                around: Figure::Box { lower: all(0.0), upper: all(1.0) },
                simplices: Vec::new(),
                bumps: vec![(0, level)],
            }],
            omitted: None,
        }
    }

    pub fn dimension(&self) -> usize {
        self.offsets[0].len()
    }

    /// How many boxes and simplices there are.
    pub fn figures(&self) -> usize {
        self.tiles.iter().map(|tile| tile.simplices.len().max(1)).sum()
    }

    /// The tiles in groups of about one thickness, each with its own cell and the bumps that reach it.
    pub fn layers(&self) -> Vec<Self> {
        let thinness = |tile: &&Tile<E>| (-tile.around.volume().upper.estimate().log2() / LAYER_BITS).round() as i64;
        let layer = |mut tiles: Vec<Tile<E>>| {
            let used = tiles.iter().flat_map(|tile| &tile.bumps).map(|bump| bump.0);
            let own = self.offsets.iter().position(|offset| offset.iter().all(|step| *step == 0));
            let kept = used.chain(own).sorted().dedup().collect_vec();
            for bump in tiles.iter_mut().flat_map(|tile| &mut tile.bumps) {
                bump.0 = kept.partition_point(|position| *position < bump.0);
            }
            Self {
                offsets: kept.iter().map(|position| self.offsets[*position].clone()).collect(),
                tiles,
                omitted: None,
            }
        };
        let groups = self.tiles.iter().sorted_by_key(thinness).chunk_by(thinness);
        groups.into_iter().map(|(_, tiles)| layer(tiles.cloned().collect())).collect()
    }

    pub fn network(design: &Design, precision: u32) -> Result<Self, Stop> {
        let (order, inputs) = (Assumptions::none(), &design.target.inputs);
        let (back, forth) = design.overlap();
        let span = back.to_i64().zip(forth.to_i64()).map(|(back, forth)| back..=forth);
        let span = span
            .filter(|span| {
                ((span.end() - span.start() + 1) as f64).powi(inputs.len() as i32) <= MOST_BUMPS as f64
                    && inputs.len() <= 4
            })
            .ok_or(Stop::Exhausted)?;
        let offsets = inputs.iter().map(|_| span.clone()).multi_cartesian_product().collect_vec();
        let (point, gamma) =
            (inputs.iter().map(Expr::from).collect_vec(), Expr::from(design.gamma.clone() * &design.cells));
        let bump = |offset: &Vec<i64>| {
            design.pulse.bump(
                &point,
                &offset.iter().map(|a| [*a, a + 1].map(|end| Rational::from(end).into())).collect_vec(),
                &gamma,
            )
        };
        let bumps = offsets.iter().map(bump).collect_vec();
        let partition =
            |function: &Expr| Partition::new(function, &true.into(), inputs, Coverage::AlmostEverywhere, &order);
        let mut singles: Vec<Partition<'_>> = bumps.iter().map(partition).try_collect()?;
        let enclose =
            |form: &Form| Interval::rational(form.rational().expect("the reference cell is rational"), precision);
        let vector = |coordinates: &[Form]| coordinates.iter().map(enclose).collect::<Vector<E>>();
        let mut tile = |cell: &Cell| -> Result<Tile<E>, Stop> {
            let mut bumps = Vec::new();
            for (position, single) in singles.iter_mut().enumerate() {
                let Ok(leaf) = single.leaves(cell)?.into_iter().exactly_one() else { return Err(Stop::Exhausted) };
                let Piece::Affine(affine) = &*leaf.piece else { return Err(Stop::Exhausted) };
                if !affine.as_constant().is_some_and(Form::is_zero) {
                    bumps.push((position, affine.coefficients().iter().map(enclose).collect()));
                }
            }
            let extreme = |pick: fn(Form, Form) -> Form| {
                (0..inputs.len())
                    .filter_map(|axis| cell.vertices().map(|vertex| vertex[axis].clone()).reduce(pick))
                    .collect_vec()
            };
            let around = Figure::Box { lower: vector(&extreme(Ord::min)), upper: vector(&extreme(Ord::max)) };
            let simplices = if cell.is_box() { Vec::new() } else { cell.simplices(&order)? };
            let simplices = simplices.iter().map(|simplex| Figure::Simplex {
                vertices: simplex.vertices.iter().map(|vertex| vector(vertex)).collect(),
                volume: enclose(&simplex.volume),
            });
            Ok(Tile { around, simplices: simplices.collect(), bumps })
        };
        let (boxes, omitted) = boxes(design);
        let (mut whole, mut tiles) = (partition(&Expr::sum(bumps.iter().cloned()))?, Vec::new());
        for sides in boxes {
            let region = Assumptions::of_frame(&inputs.iter().cloned().zip(sides).collect())?.ok_or(Stop::Exhausted)?;
            for leaf in whole.leaves(region.polyhedron().ok_or(Stop::Exhausted)?.0)? {
                tiles.push(tile(&leaf.cell)?);
            }
        }
        Ok(Self { offsets, tiles, omitted })
    }
}

/// The boxes to be cut into tiles. In four inputs, outer pulses cut the parts where three ramps or
/// more meet into thousands of simplices, and those parts are left out.
fn boxes(design: &Design) -> (Vec<Vec<Range>>, Option<Omitted>) {
    let (dimension, ramp) = (design.dimension(), design.gamma.clone() * &design.cells);
    if dimension < 4 || design.pulse != Pulse::Outer || ramp >= ratio(1, 2) {
        return (vec![vec![Range::unit(); dimension]], None);
    }
    let ends = [Rational::new(), ramp.clone(), 1u8 - ramp, Rational::from(1)];
    let (mut boxes, mut omitted) = (Vec::new(), Omitted::default());
    for parts in (0..dimension).map(|_| 0..3).multi_cartesian_product() {
        let ramps = parts.iter().filter(|part| **part != 1).count();
        if ramps < 3 {
            boxes.push(
                parts
                    .iter()
                    .map(|&part| Range::closed(ends[part].clone().into(), ends[part + 1].clone().into()))
                    .collect(),
            );
            continue;
        }
        // The bump of a neighbour across j of the ramps is relu(1 − t₁ − … − tⱼ), whose mean is 1/(j + 1)!.
        let neighbours = |j: usize| factorial(ramps) / (factorial(j) * factorial(ramps - j));
        let volume: Rational = parts.iter().map(|&part| ends[part + 1].clone() - &ends[part]).product();
        omitted.spill += (1..=ramps).map(|j| neighbours(j) / factorial(j + 1)).sum::<Rational>() * &volume;
        omitted.volume += volume;
    }
    (boxes, Some(omitted))
}

impl<E: End> Figure<E> {
    /// The two ends of its extent on an axis.
    pub fn ends(&self, axis: usize) -> (Interval<E>, Interval<E>) {
        match self {
            Self::Box { lower, upper } => (lower[axis].clone(), upper[axis].clone()),
            Self::Simplex { vertices, .. } => {
                let greatest = |side: &Interval<E>| {
                    vertices[1..]
                        .iter()
                        .fold(side * &vertices[0][axis], |most, vertex| most.max(&(side * &vertex[axis])))
                };
                (-&greatest(&Interval::exact(-1.0)), greatest(&Interval::one()))
            }
        }
    }

    pub fn volume(&self) -> Interval<E> {
        match self {
            Self::Box { lower, upper } => {
                lower.iter().zip(upper).fold(Interval::one(), |volume, (lower, upper)| &volume * &(upper - lower))
            }
            Self::Simplex { volume, .. } => volume.clone(),
        }
    }

    /// Halves a box across an axis, or a simplex across its longest edge.
    pub fn halves(&self, axis: usize) -> [Self; 2] {
        let middle = |a: &Interval<E>, b: &Interval<E>| (a + b).over(2);
        match self {
            Self::Box { lower, upper } => {
                let (mut below, mut above) = (upper.clone(), lower.clone());
                below[axis] = middle(&lower[axis], &upper[axis]);
                above[axis] = below[axis].clone();
                [Self::Box { lower: lower.clone(), upper: below }, Self::Box { lower: above, upper: upper.clone() }]
            }
            Self::Simplex { vertices, volume } => {
                let length = |&[i, j]: &[usize; 2]| {
                    vertices[i]
                        .iter()
                        .zip(&vertices[j])
                        .map(|(a, b)| (a.lower.estimate() - b.lower.estimate()).powi(2))
                        .sum::<f64>()
                };
                let [i, j] = (0..vertices.len())
                    .array_combinations()
                    .max_by(|a, b| length(a).total_cmp(&length(b)))
                    .expect("a simplex has an edge");
                [i, j].map(|moved| {
                    let mut half = vertices.clone();
                    half[moved] = vertices[i].iter().zip(&vertices[j]).map(|(a, b)| middle(a, b)).collect();
                    Self::Simplex { vertices: half, volume: volume.over(2) }
                })
            }
        }
    }
}
