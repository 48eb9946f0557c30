//! Making sure that an expression has a value, and finding the part to blame where it has none.

use super::search::{Decision, decide};
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Node, Point, Range, Symbol};
use crate::solver::counterexample::{Witness, changes_sign, holds_at};
use crate::solver::trouble::Trouble;

/// The innermost part of an expression that has no value at the point.
fn culprit(expr: &Expr, point: &Point) -> Expr {
    let fails = |part: &Expr| holds_at(&part.defined(), point) != Some(true);
    let children = match expr.node() {
        Node::If(condition, then, otherwise) => {
            vec![condition, if holds_at(condition, point) == Some(true) { then } else { otherwise }]
        }
        Node::Quantity(_) => Vec::new(),
        node => node.children().to_vec(),
    };
    children.into_iter().find(|child| fails(child)).map_or_else(|| expr.clone(), |child| culprit(child, point))
}

/// The error for an expression that is undefined at a witness.
pub fn undefined(expr: &Expr, witness: Witness) -> Trouble {
    let part = match witness.points.as_slice() {
        [point] => culprit(expr, point),
        points => {
            let crosses = |part: &Expr| {
                part.guard().0.conjuncts().iter().any(|guard| changes_sign(guard, &points[0], &points[1]))
            };
            expr.parts().into_iter().find(crosses).unwrap_or_else(|| expr.clone())
        }
    };
    Trouble::Undefined { reason: part.guard().1, part, witness }
}

/// Makes sure that an expression without parameters has a value at every point of the regions.
pub fn check_defined(expr: &Expr, over: &[Binding]) -> Result<(), Trouble> {
    if !expr.has(Feature::Partial) {
        return Ok(());
    }
    match decide(&expr.defined(), over) {
        Decision::Holds => Ok(()),
        Decision::Fails(witness) => Err(undefined(expr, witness)),
        Decision::Open(Stop::Exhausted) => Err(Stop::Exhausted.into()),
        Decision::Open(_) => {
            Err(Stop::Unsupported("it is not known whether the expression is defined on the whole region").into())
        }
    }
}

/// Makes sure that each end without parameters has a value, wherever the other regions put its symbols.
pub fn check_regions(over: &[Binding]) -> Result<(), Trouble> {
    let ends = over.iter().flat_map(|binding| binding.region.parts());
    ends.filter(|end| end.is_constant()).try_for_each(|end| check_defined(end, &[]))?;
    let is_bound = |symbol: &Symbol| over.iter().any(|binding| binding.symbol == *symbol);
    let ends = Binding::partial_ends(over, |end| !end.is_constant() && end.symbols().iter().all(is_bound));
    let space: Vec<_> = ends.symbols().iter().map(|symbol| Binding::new(symbol, Range::default())).collect();
    check_defined(&ends, &space)
}
