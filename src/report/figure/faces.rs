//! The faces of a height field over the unit square: how they are seen, and which hides which.

use itertools::Itertools;

use super::drawing::Point;

pub type Corner = [f64; 3];

/// Lengths below this are rounding error.
const TINY: f64 = 1e-9;

/// The fixed view, one unit wide. The first input runs right and forwards, the second right and away.
pub fn project([x, y, z]: Corner) -> Point {
    [0.6 * x + 0.4 * y, -0.17 * x + 0.27 * y + 0.5 * z]
}

fn minus(a: Corner, b: Corner) -> Corner {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub fn dot(a: Corner, b: Corner) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Corner, b: Corner) -> Corner {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

pub struct Face {
    pub corners: Vec<Corner>,
    /// Of length one, and pointing up.
    pub normal: Corner,
    /// The ground under the face as it is seen, where higher is farther.
    footprint: Vec<Point>,
    left: f64,
    right: f64,
}

impl Face {
    /// `None` if the corners enclose nothing.
    pub fn new(corners: Vec<Corner>) -> Option<Self> {
        let first = *corners.first()?;
        let fan = sides(&corners).map(|(a, b)| cross(minus(a, first), minus(b, first)));
        let area = fan.fold([0.0; 3], |sum, part| [sum[0] + part[0], sum[1] + part[1], sum[2] + part[2]]);
        let size = dot(area, area).sqrt().copysign(area[2]);
        let footprint = corners.iter().map(|&[x, y, _]| project([x, y, 0.0])).collect_vec();
        let (left, right) = footprint.iter().map(|point| point[0]).minmax().into_option()?;
        size.is_normal().then(|| Self { corners, normal: area.map(|part| part / size), footprint, left, right })
    }

    /// How far away the middle of the face is, along the line of sight at `x`.
    fn depth(&self, x: f64) -> f64 {
        let crossed = sides(&self.footprint).filter(|(a, b)| (a[0] < x) != (b[0] < x));
        let depths = crossed.map(|(a, b)| a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0]));
        depths.minmax().into_option().map_or(0.0, |(near, far)| (near + far) / 2.0)
    }

    /// Whether `point` lies on a side.
    fn touches(&self, point: Corner) -> bool {
        let is_on = |(a, b)| {
            let (to_a, to_b, side) = (minus(a, point), minus(b, point), minus(a, b));
            let area = cross(to_a, to_b);
            dot(to_a, to_b) <= 0.0 && dot(area, area) <= TINY * TINY * dot(side, side)
        };
        (self.left - TINY..=self.right + TINY).contains(&project(point)[0]) && sides(&self.corners).any(is_on)
    }
}

/// The sides of a face at which the surface bends or ends, unlike the seams between faces of one plane.
pub fn creases(faces: &[Face], face: &Face) -> Vec<[Corner; 2]> {
    let is_parallel = |other: &&Face| !std::ptr::eq(*other, face) && dot(other.normal, face.normal) > 1.0 - TINY;
    let parallel = faces.iter().filter(is_parallel).collect_vec();
    let is_seam = |[a, b]: &[Corner; 2]| {
        let middle = [0, 1, 2].map(|axis| (a[axis] + b[axis]) / 2.0);
        parallel.iter().any(|other| other.touches(middle))
    };
    sides(&face.corners).map(<[Corner; 2]>::from).filter(|side| !is_seam(side)).collect()
}

/// The faces in an order in which none is painted before one that it could hide.
///
/// Sorting by distance fails where a large face meets a thin one. But one face of a height field can hide another
/// only if its footprint is in front, and among disjoint convex footprints that relation has no cycles.
pub fn back_to_front(faces: &[Face]) -> Vec<&Face> {
    let faces = faces.iter().sorted_by(|a, b| a.left.total_cmp(&b.left)).collect_vec();
    let mut behind = vec![Vec::new(); faces.len()];
    for (i, a) in faces.iter().enumerate() {
        for (j, b) in faces.iter().enumerate().skip(i + 1).take_while(|(_, b)| b.left < a.right - TINY) {
            let shared = (b.left + a.right.min(b.right)) / 2.0;
            let (near, far) = if a.depth(shared) < b.depth(shared) { (i, j) } else { (j, i) };
            behind[near].push(far);
        }
    }
    // Depth first, so that each face comes out once even if faces overlap and do form a cycle.
    let (mut order, mut is_seen) = (Vec::new(), vec![false; faces.len()]);
    let mut stack = (0..faces.len()).map(|index| (index, false)).collect_vec();
    while let Some((index, is_ready)) = stack.pop() {
        if is_ready {
            order.push(faces[index]);
        } else if !std::mem::replace(&mut is_seen[index], true) {
            stack.push((index, true));
            stack.extend(behind[index].iter().map(|&far| (far, false)));
        }
    }
    order
}
