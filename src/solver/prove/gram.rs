//! Positive semidefinite matrices that meet linear equations, by a primal-dual interior-point method in floating point.
//!
//! With nothing to optimise, its path leads to the middle of the solutions, where the ranks are highest.

use itertools::{Itertools, izip};
use nalgebra::{DMatrix, DVector};

use crate::budget;

pub type Matrix = DMatrix<f64>;
/// Some equations, each with a coefficient.
pub type Uses = Vec<(usize, f64)>;
/// Vectors, each with a place at which it is 1.
pub type Pivoted = Vec<(usize, DVector<f64>)>;

const MOST_ROUNDS: usize = 40;
/// How far a step goes towards the edge of the cone, and by how much it aims to close the gap.
const REACH: f64 = 0.9;
const CENTRING: f64 = 0.15;
/// The error in the equations at which the method stops, and the largest that still counts as a solution.
const SOLVED: f64 = 1e-11;
const NEARLY_SOLVED: f64 = 1e-6;
/// Where there is no solution, the steps soon become shorter than this.
const SHORTEST_STEP: f64 = 0.01;
/// Operations on floating-point numbers for each step of the budget.
const OPERATIONS_PER_STEP: usize = 60;

/// One unknown matrix. Each entry lists the equations that it occurs in, with its coefficient there.
pub struct Block {
    pub size: usize,
    pub entries: Vec<(usize, usize, Uses)>,
}

impl Block {
    /// Adds what a matrix contributes to each equation.
    fn add_to(&self, sums: &mut DVector<f64>, matrix: &Matrix) {
        for (row, column, uses) in &self.entries {
            uses.iter().for_each(|(equation, weight)| sums[*equation] += weight * matrix[(*row, *column)]);
        }
    }

    /// The adjoint of that.
    fn spread(&self, multipliers: &DVector<f64>) -> Matrix {
        let mut matrix = Matrix::zeros(self.size, self.size);
        for (row, column, uses) in &self.entries {
            matrix[(*row, *column)] = uses.iter().map(|(equation, weight)| weight * multipliers[*equation]).sum();
        }
        matrix
    }

    /// Adds its share of the matrix of the normal equations, `tr(Aₖ·X·Aₗ·S⁻¹)`.
    fn add_to_normal(&self, normal: &mut Matrix, primal: &Matrix, inverse: &Matrix) {
        for ((a, b, these), (c, d, those)) in self.entries.iter().cartesian_product(&self.entries) {
            let factor = primal[(*b, *c)] * inverse[(*d, *a)];
            for (k, this) in these {
                those.iter().for_each(|(l, that)| normal[(*k, *l)] += factor * this * that);
            }
        }
    }

    fn operations(&self) -> usize {
        self.entries.iter().map(|entry| entry.2.len()).sum::<usize>().pow(2) + 30 * self.size.pow(3) + 1000
    }
}

/// How much of some changes may be made, so that the matrices stay positive definite.
fn step_length(matrices: &[Matrix], changes: &[Matrix]) -> Option<f64> {
    let mut steepest = REACH;
    for (matrix, change) in matrices.iter().zip(changes) {
        let root = matrix.clone().cholesky()?.unpack();
        let relative = root.solve_lower_triangular(&root.solve_lower_triangular(change)?.transpose())?;
        relative.iter().all(|entry| entry.is_finite()).then_some(())?;
        steepest = steepest.max(-relative.try_symmetric_eigen(f64::EPSILON, 1000)?.eigenvalues.min());
    }
    Some(REACH / steepest)
}

struct Path<'a> {
    blocks: &'a [Block],
    right: &'a DVector<f64>,
    primal: Vec<Matrix>,
    dual: Vec<Matrix>,
    multipliers: DVector<f64>,
}

impl Path<'_> {
    /// The right sides, less what some matrices give.
    fn miss(&self, matrices: &[Matrix]) -> DVector<f64> {
        let mut sums = DVector::zeros(self.right.len());
        self.blocks.iter().zip(matrices).for_each(|(block, matrix)| block.add_to(&mut sums, matrix));
        self.right - sums
    }

    /// One step of Newton's method for `A(X) = b`, `Aᵀ(y) + S = 0` and `X·S = μ·I`. `None` once the path ends.
    fn advance(&mut self) -> Option<()> {
        let (count, order) = (self.right.len(), self.blocks.iter().map(|block| block.size).sum::<usize>());
        let gap = CENTRING * self.primal.iter().zip(&self.dual).map(|(x, s)| x.dot(s)).sum::<f64>() / order as f64;
        let inverses: Vec<Matrix> =
            self.dual.iter().map(|s| Some(s.clone().cholesky()?.inverse())).collect::<Option<_>>()?;
        let mut normal = Matrix::zeros(count, count);
        izip!(self.blocks, &self.primal, &inverses)
            .for_each(|(block, x, inverse)| block.add_to_normal(&mut normal, x, inverse));
        // Equations may repeat each other.
        (0..count).for_each(|k| normal[(k, k)] = normal[(k, k)] * (1.0 + 1e-13) + 1e-30);
        let dual_change =
            |y: &DVector<f64>| izip!(self.blocks, &self.dual).map(|(block, s)| -block.spread(y) - s).collect_vec();
        let aim = |changes: &[Matrix]| {
            let whole = izip!(&self.primal, changes, &inverses)
                .map(|(x, change, inverse)| inverse * gap - x * change * inverse);
            whole.map(|matrix| (&matrix + matrix.transpose()) / 2.0).collect_vec()
        };
        let change = normal.cholesky()?.solve(&self.miss(&aim(&dual_change(&self.multipliers))));
        let dual = dual_change(&(&self.multipliers + &change));
        let primal = izip!(aim(&dual), &self.primal).map(|(aim, x)| aim - x).collect_vec();
        let length = step_length(&self.primal, &primal)?.min(step_length(&self.dual, &dual)?);
        izip!(&mut self.primal, primal)
            .chain(izip!(&mut self.dual, dual))
            .for_each(|(own, change)| *own += change * length);
        self.multipliers += change * length;
        (length > SHORTEST_STEP).then_some(())
    }
}

/// One matrix for each block, such that the equations nearly hold. The right sides should be about 1 in size.
pub fn solve(blocks: &[Block], right: &DVector<f64>) -> Option<Vec<Matrix>> {
    let start = blocks.iter().map(|block| Matrix::identity(block.size, block.size)).collect_vec();
    let mut path = Path { blocks, right, primal: start.clone(), dual: start, multipliers: DVector::zeros(right.len()) };
    let operations = blocks.iter().map(Block::operations).sum::<usize>() + right.len().pow(3) / 3;
    let mut best = (f64::INFINITY, Vec::new());
    for _ in 0..MOST_ROUNDS {
        budget::spend(operations / OPERATIONS_PER_STEP).ok()?;
        if best.0 < SOLVED || path.advance().is_none() {
            break;
        }
        let error = path.miss(&path.primal).amax();
        if error < best.0 {
            best = (error, path.primal.clone());
        }
    }
    (best.0 < NEARLY_SOLVED).then_some(best.1)
}

/// A positive semidefinite matrix as `Σ d·v·vᵀ`, without the parts that are below a threshold. Each `v` comes with
/// the place at which it is 1, and at which those after it are 0.
pub fn squares(mut matrix: Matrix, threshold: f64) -> Pivoted {
    let mut found = Vec::new();
    while let (place, height) = matrix.diagonal().argmax()
        && height > threshold
    {
        let vector = matrix.column(place) / height;
        matrix -= &vector * vector.transpose() * height;
        found.push((place, vector));
    }
    found
}

/// Vectors with the same span, each of which is 0 where another is 1. If the span has a rational basis, this is one.
pub fn echelon(mut vectors: Pivoted) -> Pivoted {
    for later in 0..vectors.len() {
        let (place, pivot) = vectors[later].clone();
        vectors[..later].iter_mut().for_each(|(_, vector)| *vector -= &pivot * vector[place]);
    }
    vectors
}
