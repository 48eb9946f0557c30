//! Counting the affine pieces of a function, and listing them in one variable.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::value::{Contribution, Evidence, Measured};
use crate::budget;
use crate::kernel::expr::{Expr, Feature, Quantity};
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polynomial::Form;
use crate::solver::normalize::Order;
use crate::solver::polyhedra::{Affine, Cell, Coverage, Leaf, Piece};
use crate::solver::region::{PreparedRegion, describe};
use crate::solver::signs::Assumptions;
use crate::solver::stop::Stop;
use crate::solver::trouble::Trouble;

const CURVED: Stop = Stop::Unsupported("pieces are counted for piecewise-linear functions on polyhedra only");

/// The finite ends of an interval, and whether each is reached.
type Ends = [Option<(Form, bool)>; 2];

/// A maximal interval on which a function of one variable is affine, or a point of its own.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub region: Expr,
    pub slope: Option<Expr>,
    pub formula: Expr,
}

fn affine_leaves(setting: &PreparedRegion<'_>, coverage: Coverage) -> Result<Vec<(Leaf, Affine)>, Stop> {
    let with_formula = |leaf: Leaf| match setting.tidy(&leaf).0 {
        Piece::Affine(affine) if leaf.given.is_none() => Ok((leaf, affine.map(Form::reduced))),
        _ => Err(CURVED),
    };
    setting.partition(coverage)?.leaves(&setting.cell)?.into_iter().map(with_formula).collect()
}

fn coincide(a: &Affine, b: &Affine, order: &Assumptions) -> Result<bool, Stop> {
    for (a, b) in a.coefficients().iter().zip(b.coefficients().iter()) {
        if a != b && order.sign(&(a - b))?.is_ne() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether two solid cells share a facet, on part of which the function has their formula.
fn are_joined(setting: &PreparedRegion<'_>, a: &Cell, b: &Cell, formula: &Affine) -> Result<bool, Stop> {
    let dimension = |cell: &Cell| {
        Ok::<_, Stop>(
            PreparedRegion { cell: cell.clone(), function: 0.into(), ..setting.clone() }.flattened()?.0.variables.len(),
        )
    };
    let is_facet =
        |cell: &Cell| Ok::<_, Stop>(setting.variables.len() == 1 || dimension(cell)? + 1 == setting.variables.len());
    let Some(common) = a.meet(b, setting.order)? else { return Ok(false) };
    if !is_facet(&common)? {
        return Ok(false);
    }
    if !setting.function.has(Feature::Jump) && setting.given.is(1) {
        return Ok(true);
    }
    let agrees = PreparedRegion {
        function: setting.function.compare(Signs::ZERO, &formula.to_expr(&setting.variables)),
        ..setting.clone()
    };
    for leaf in agrees.partition(Coverage::EveryPoint)?.leaves(&common)? {
        if leaf.piece.as_constant().ok_or(CURVED)?.is_one() && is_facet(&leaf.cell)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The pairs of leaves that may share a facet and a formula.
fn neighbours(leaves: &[(Leaf, Affine)]) -> Vec<(usize, usize)> {
    let is_rational = |affine: &Affine| affine.coefficients().iter().all(|part| part.rational().is_some());
    if !leaves
        .iter()
        .all(|(leaf, formula)| is_rational(formula) && leaf.cell.constraints().all(|(wall, _)| is_rational(wall)))
    {
        // Equal numbers need not be equal forms, so every pair is looked at.
        return (0..leaves.len()).array_combinations().map(|[i, j]| (i, j)).collect();
    }
    let mut walls: BTreeMap<(&Affine, Affine), [Vec<usize>; 2]> = BTreeMap::new();
    let counts = leaves.iter().map(|(_, formula)| formula).counts();
    for (index, (leaf, formula)) in leaves.iter().enumerate().filter(|(_, (_, formula))| counts[formula] > 1) {
        for (wall, signs) in leaf.cell.constraints() {
            let Some(lead) = wall.slopes().iter().find(|slope| !slope.is_zero()) else { continue };
            let side = usize::from(signs.meets(Signs::POSITIVE) == lead.leads_negatively());
            walls.entry((formula, wall.scale(&(&Form::from(1) / lead)))).or_default()[side].push(index);
        }
    }
    walls.values().flat_map(|[below, above]| below.iter().copied().cartesian_product(above.iter().copied())).collect()
}

pub fn pieces(setting: &PreparedRegion<'_>) -> Result<Measured, Trouble> {
    // A null set on which the function differs, or which the region leaves out, still parts two pieces.
    let is_whole = !setting.function.has(Feature::Jump) && setting.given.is(1);
    let mut leaves = affine_leaves(setting, if is_whole { Coverage::AlmostEverywhere } else { Coverage::EveryPoint })?;
    leaves.retain(|(leaf, _)| leaf.cell.is_solid());
    let mut parents = (0..leaves.len()).collect_vec();
    let root = |parents: &mut [usize], mut index: usize| {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    };
    for (i, j) in neighbours(&leaves) {
        budget::spend(1)?;
        let (first, second) = (root(&mut parents, i), root(&mut parents, j));
        let ((a, formula), (b, other)) = (&leaves[i], &leaves[j]);
        if first != second
            && coincide(formula, other, setting.order)?
            && are_joined(setting, &a.cell.closure(), &b.cell.closure(), formula)?
        {
            parents[first.max(second)] = first.min(second);
        }
    }
    let (mut evidence, mut numbers) = (Evidence::default(), BTreeMap::new());
    for (index, (leaf, formula)) in leaves.iter().enumerate() {
        let next = numbers.len() + 1;
        let number = *numbers.entry(root(&mut parents, index)).or_insert(next);
        evidence.record(|| {
            Contribution::new(
                leaf,
                &setting.variables,
                &Piece::Affine(formula.clone()),
                Some(Rational::from(number).into()),
                setting.order,
            )
        });
    }
    Ok(Measured { value: Rational::from(numbers.len()).into(), evidence })
}

/// The table of kinks and slopes of a piecewise-linear function of one variable, from left to right.
pub fn stretches(quantity: &Quantity) -> Result<Vec<Stretch>, Stop> {
    let order = Assumptions::none();
    let setting = PreparedRegion::new(quantity, &order)?
        .filter(|setting| setting.variables.len() == 1 && setting.given.is(1))
        .ok_or(CURVED)?;
    let mut joined: Vec<(Ends, Affine)> = Vec::new();
    let is_point = |ends: &Ends| matches!(ends, [Some(a), Some(b)] if a.0 == b.0);
    for (leaf, formula) in affine_leaves(&setting, Coverage::EveryPoint)? {
        let ends = leaf.cell.extent(0, &order)?;
        if let Some((last, known)) = joined.last_mut() {
            let at = [ends[0].as_ref().map_or_else(|| 0.into(), |end| end.0.clone())];
            let meet = order.sign(&(&known.at(&at) - &formula.at(&at)))?.is_eq();
            if meet && (is_point(&ends) || is_point(last) || coincide(known, &formula, &order)?) {
                if is_point(last) {
                    *known = formula;
                }
                last[1].clone_from(&ends[1]);
                continue;
            }
        }
        joined.push((ends, formula));
    }
    let stretch = |(ends, formula): (Ends, Affine)| {
        let mut cell = Cell::space(1);
        for (end, side) in ends.iter().zip([Signs::POSITIVE, Signs::NEGATIVE]) {
            let Some((value, reached)) = end else { continue };
            cell = cell
                .cut(&Affine::offset(0, value, 1), if *reached { side | Signs::ZERO } else { side }, &order)?
                .ok_or(CURVED)?;
        }
        let single = ends[0].as_ref().filter(|_| is_point(&ends)).map(|end| formula.at(std::slice::from_ref(&end.0)));
        let slope = single.is_none().then(|| formula.slopes()[0].pretty());
        let formula = single.unwrap_or_else(|| formula.to_form(&setting.variables)).pretty();
        Ok(Stretch { region: describe(&cell, &setting.variables, &order), slope, formula })
    };
    joined.into_iter().map(stretch).collect()
}
