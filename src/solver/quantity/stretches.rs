//! Listing the affine pieces of a function of one variable.

use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Quantity};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polyhedra::{Affine, Cell, Coverage, Leaf, Piece};
use crate::kernel::polynomial::Form;
use crate::solver::region::{PreparedRegion, describe};
use crate::solver::signs::Assumptions;

pub(super) const CURVED: Stop =
    Stop::Unsupported("pieces are counted for piecewise-linear functions on polyhedra only");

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
            if meet && (is_point(&ends) || is_point(last) || known.coincides(&formula, &order)?) {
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
