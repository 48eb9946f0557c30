//! The graph of a function, for drawing. Kinks and jumps are exact, and only curves are sampled.

use itertools::Itertools;

use super::region::PreparedRegion;
use super::signs::Assumptions;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Measure, Symbol};
use crate::kernel::number::Interval;
use crate::kernel::polyhedra::{Coverage, Leaf, Piece};
use crate::kernel::polynomial::Form;
use crate::kernel::taylor::{self, FAST};

/// The points along a curve that spans the whole figure, and along each side of a curved surface.
const SAMPLES: f64 = 160.0;
const MESH: usize = 20;
const MOST_PIECES: usize = 5000;
const MOST_FACES: usize = 600;
const UNBOUNDED: Stop = Stop::Unsupported("only a bounded region with room in it can be drawn");

/// The graph of a function of one variable.
#[derive(Clone, Debug)]
pub struct Trace {
    /// Polylines from left to right, with a jump between each and the next.
    pub strokes: Vec<Vec<[f64; 2]>>,
    /// The ends of its pieces.
    pub breakpoints: Vec<Expr>,
}

/// The value at a point, roughly. It is not finite where there is none.
pub fn sample(function: &Expr, variables: &[Symbol], point: &[f64]) -> f64 {
    let coordinate = |symbol: &Symbol| {
        variables
            .iter()
            .position(|variable| variable == symbol)
            .map_or_else(Interval::entire, |axis| Interval::exact(point[axis]))
    };
    let value: Interval<f64> = taylor::range(function, &coordinate, FAST);
    value.lower.midpoint(value.upper)
}

/// The value of a constant, roughly.
pub fn roughly(constant: &Expr) -> f64 {
    sample(constant, &[], &[])
}

fn rough(number: &Form) -> f64 {
    number.rational().map_or_else(|| roughly(&number.pretty()), |number| number.to_f64())
}

/// The pieces of the function, and the least and greatest value of each variable.
fn pieces(function: &Expr, over: &[Binding]) -> Result<(Vec<Leaf>, Vec<[f64; 2]>), Stop> {
    let order = Assumptions::none();
    let setting = PreparedRegion::new(&Measure::Sup.of(function, over), &order)?;
    let setting = setting.filter(|setting| setting.cell.is_bounded() && setting.cell.is_solid()).ok_or(UNBOUNDED)?;
    let range =
        |axis: usize| setting.cell.vertices().map(|vertex| rough(&vertex[axis])).minmax().into_option().map(Into::into);
    let mut leaves = Vec::new();
    setting.partition(Coverage::AlmostEverywhere)?.each(&setting.cell, |leaf| {
        leaves.push(leaf);
        if leaves.len() > MOST_PIECES {
            Err(Stop::Unsupported("the function has too many pieces to draw"))
        } else {
            Ok(())
        }
    })?;
    Ok((leaves, (0..over.len()).filter_map(range).collect()))
}

/// The function must be defined on the interval.
pub fn trace(function: &Expr, over: &Binding) -> Result<Trace, Stop> {
    let (leaves, ranges) = pieces(function, std::slice::from_ref(over))?;
    let (mut parts, mut breakpoints) = (Vec::new(), Vec::new());
    for leaf in &leaves {
        let ends = leaf.cell.vertices().sorted_by(|a, b| rough(&a[0]).total_cmp(&rough(&b[0]))).collect_array();
        let ends: [&[Form]; 2] = ends.ok_or(UNBOUNDED)?;
        breakpoints.extend(ends.map(|end| end[0].pretty()));
        parts.push(match &*leaf.piece {
            Piece::Affine(affine) => ends.map(|end| [rough(&end[0]), rough(&affine.at(end))]).to_vec(),
            Piece::Curved(curved) => {
                let [from, to] = ends.map(|end| rough(&end[0]));
                let steps = (SAMPLES * (to - from) / (ranges[0][1] - ranges[0][0])).ceil().max(2.0);
                let inputs = (0..=steps as usize).map(|step| from + (to - from) * (step as f64 / steps));
                inputs.map(|x| [x, sample(curved, std::slice::from_ref(&over.symbol), &[x])]).collect_vec()
            }
        });
    }
    parts.sort_by(|a, b| a[0][0].total_cmp(&b[0][0]));
    let size = parts.iter().flatten().map(|point| point[1].abs()).filter(|size| size.is_finite()).fold(0.0, f64::max);
    let strokes = parts.into_iter().coalesce(|mut left, right| {
        if (left[left.len() - 1][1] - right[0][1]).abs() > 1e-9 * size {
            return Err((left, right));
        }
        left.extend(&right[1..]);
        Ok(left)
    });
    Ok(Trace { strokes: strokes.collect(), breakpoints: breakpoints.into_iter().unique().collect() })
}

/// The graph of a function of two variables on a box: its exact faces if it is flat on each, and else a mesh.
pub fn faces(function: &Expr, over: &[Binding]) -> Result<Vec<Vec<[f64; 3]>>, Stop> {
    let (leaves, ranges) = pieces(function, over)?;
    let flat = |leaf: &Leaf| {
        let Piece::Affine(affine) = &*leaf.piece else { return None };
        let mut corners =
            leaf.cell.vertices().map(|at| [rough(&at[0]), rough(&at[1]), rough(&affine.at(at))]).collect_vec();
        let [x, y] = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64);
        corners.sort_by(|a, b| (a[1] - y).atan2(a[0] - x).total_cmp(&(b[1] - y).atan2(b[0] - x)));
        Some(corners)
    };
    let variables = over.iter().map(|binding| binding.symbol.clone()).collect_vec();
    let corner = |steps: [usize; 2]| {
        let [x, y] = [0, 1]
            .map(|axis| ranges[axis][0] + (ranges[axis][1] - ranges[axis][0]) * (steps[axis] as f64 / MESH as f64));
        [x, y, sample(function, &variables, &[x, y])]
    };
    let square = |(i, j): (usize, usize)| [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]].map(corner).to_vec();
    let exact: Option<Vec<_>> = leaves.iter().map(flat).collect();
    Ok(exact
        .filter(|faces| faces.len() <= MOST_FACES)
        .unwrap_or_else(|| (0..MESH).cartesian_product(0..MESH).map(square).collect()))
}
