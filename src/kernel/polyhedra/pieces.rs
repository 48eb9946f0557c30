//! Joining the cells on which a function has the same affine formula into its pieces.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::affine::Affine;
use super::cell::Cell;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::Form;

/// The parts of a wall on which the function has a formula.
type HoldsOn<'a> = dyn Fn(&Affine, &Cell) -> Result<Vec<Cell>, Stop> + 'a;

impl Affine {
    /// Whether two affine functions are the same.
    pub fn coincides(&self, other: &Self, order: &dyn Order) -> Result<bool, Stop> {
        for (a, b) in self.coefficients().iter().zip(other.coefficients()) {
            if a != b && order.sign(&(a - b))?.is_ne() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Cell {
    /// Whether the cell has one dimension less than its space: it has equations, and their slopes are all parallel.
    fn is_facet(&self, order: &dyn Order) -> Result<bool, Stop> {
        let Some(first) = self.equations().next() else { return Ok(false) };
        for other in self.equations().skip(1) {
            for [i, j] in (0..self.dimension()).array_combinations() {
                let (a, b) = (first.slopes(), other.slopes());
                if order.sign(&(&(&a[i] * &b[j]) - &(&a[j] * &b[i])))?.is_ne() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The pairs of cells that may share a facet and a formula.
fn neighbours(cells: &[(Affine, Cell)]) -> Vec<(usize, usize)> {
    let is_rational = |affine: &Affine| affine.coefficients().iter().all(|part| part.rational().is_some());
    if !cells
        .iter()
        .all(|(formula, cell)| is_rational(formula) && cell.constraints().all(|(wall, _)| is_rational(wall)))
    {
        // Equal numbers need not be equal forms, so every pair is looked at.
        return (0..cells.len()).array_combinations().map(|[i, j]| (i, j)).collect();
    }
    let mut walls: BTreeMap<(&Affine, Affine), [Vec<usize>; 2]> = BTreeMap::new();
    let counts = cells.iter().map(|(formula, _)| formula).counts();
    for (index, (formula, cell)) in cells.iter().enumerate().filter(|(_, (formula, _))| counts[formula] > 1) {
        for (wall, signs) in cell.constraints() {
            let Some(lead) = wall.slopes().iter().find(|slope| !slope.is_zero()) else { continue };
            let side = usize::from(signs.meets(Signs::POSITIVE) == lead.leads_negatively());
            walls.entry((formula, wall.scale(&(&Form::from(1) / lead)))).or_default()[side].push(index);
        }
    }
    walls.values().flat_map(|[below, above]| below.iter().copied().cartesian_product(above.iter().copied())).collect()
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// For each solid cell, the first cell of its piece. Two cells with one formula are joined if they share a facet on
/// which the function has that formula too.
pub fn count_pieces(cells: &[(Affine, Cell)], order: &dyn Order, holds_on: &HoldsOn<'_>) -> Result<Vec<usize>, Stop> {
    let mut parents = (0..cells.len()).collect_vec();
    for (i, j) in neighbours(cells) {
        budget::spend(1)?;
        let (first, second) = (root(&mut parents, i), root(&mut parents, j));
        let ((formula, a), (other, b)) = (&cells[i], &cells[j]);
        if first == second || !formula.coincides(other, order)? {
            continue;
        }
        let Some(wall) = a.closure().meet(&b.closure(), order)? else { continue };
        let parts = if wall.is_facet(order)? { holds_on(formula, &wall)? } else { Vec::new() };
        for part in parts {
            if part.is_facet(order)? {
                parents[first.max(second)] = first.min(second);
            }
        }
    }
    Ok((0..cells.len()).map(|index| root(&mut parents, index)).collect())
}
