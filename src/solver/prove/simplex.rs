//! Nonnegative solutions of linear equations, by the first phase of the simplex method, in exact arithmetic.

use crate::budget::{self, Exhausted};
use crate::kernel::number::Rational;

/// Some `x ≥ 0` that meets the equations, with few entries that are not 0. Each row has a coefficient for each
/// unknown, and then a right side that is not negative.
pub fn solve(mut rows: Vec<Vec<Rational>>, unknowns: usize) -> Result<Option<Vec<Rational>>, Exhausted> {
    // Each row starts with an artificial unknown of its own, and their sum is to be made 0.
    let mut basis: Vec<usize> = (unknowns..unknowns + rows.len()).collect();
    let mut gain: Vec<Rational> = (0..=unknowns).map(|column| rows.iter().map(|row| &row[column]).sum()).collect();
    // Bland's rule, the first column and then the first unknown, never goes round in circles.
    while let Some(column) = gain[..unknowns].iter().position(Rational::is_positive) {
        let limit = |row: &usize| (Rational::from(&rows[*row][unknowns] / &rows[*row][column]), basis[*row]);
        let Some(leaving) = (0..rows.len()).filter(|row| rows[*row][column].is_positive()).min_by_key(limit) else {
            break;
        };
        let mut pivot = std::mem::take(&mut rows[leaving]);
        let scale = pivot[column].clone();
        let used: Vec<usize> = (0..=unknowns).filter(|entry| !pivot[*entry].is_zero()).collect();
        used.iter().for_each(|entry| pivot[*entry] /= &scale);
        for row in
            rows.iter_mut().chain([&mut gain]).filter(|row| row.get(column).is_some_and(|entry| !entry.is_zero()))
        {
            budget::spend(2 * used.len())?;
            let factor = row[column].clone();
            used.iter().for_each(|entry| row[*entry] -= Rational::from(&factor * &pivot[*entry]));
        }
        (rows[leaving], basis[leaving]) = (pivot, column);
    }
    let mut solution = vec![Rational::new(); unknowns];
    for (row, unknown) in rows.iter().zip(basis).filter(|(_, unknown)| *unknown < unknowns) {
        solution[unknown].clone_from(&row[unknowns]);
    }
    #[cfg(test)]
    if crate::solver::sabotage::strikes(crate::solver::sabotage::Fault::AlwaysFeasible) {
        return Ok(Some(solution));
    }
    Ok(gain[unknowns].is_zero().then_some(solution))
}
