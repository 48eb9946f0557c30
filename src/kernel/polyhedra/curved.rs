//! The sign of a curved test on a cell: by its linear factors, its roots, or its range.

use super::affine::Affine;
use super::cell::Cell;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Node, Symbol};
use crate::kernel::normal::{Normalizer, Order};
use crate::kernel::number::{Enclosure, Interval, Signs};
use crate::kernel::polynomial::{Form, Poly, Univariate};
use crate::kernel::taylor::{self, FAST};

/// What factoring one test may cost.
const EFFORT: u64 = 200_000;

/// A test as a product, up to a positive factor. Each factor tells whether its power is odd.
#[derive(Debug, Default)]
pub struct Factored {
    pub linear: Vec<(Affine, bool)>,
    pub curved: Vec<(Expr, bool)>,
}

/// The real roots of a quadratic in one variable with rational coefficients.
fn quadratic_roots(poly: &Poly, variable: &Expr, order: &dyn Order) -> Option<Vec<Form>> {
    Univariate::of(poly, variable).filter(|dense| dense.degree() == 2)?;
    let [c, b, a] = [0, 1, 2].map(|exponent| Form::from(poly.coefficient(variable, exponent)));
    let discriminant = &b.pow(2) - &(&(&a * &c) * &4.into());
    if discriminant.leads_negatively() {
        return Some(Vec::new());
    }
    let root = Normalizer::new(order).form(&discriminant.to_expr().sqrt()).ok()?;
    Some([-&root, root].map(|root| &(&root - &b) / &(&a * &2.into())).into())
}

impl Factored {
    pub fn of(test: &Expr, variables: &[Symbol], order: &dyn Order) -> Self {
        let rational = |part: &Expr| {
            !part.uses_any(variables)
                || matches!(part.node(), Node::Symbol(_) | Node::Sum(_) | Node::Product(_) | Node::Power(..))
        };
        let form = test
            .parts()
            .iter()
            .all(rational)
            .then(|| budget::at_most(EFFORT, || Normalizer::new(order).form(test)).ok());
        let Some(form) = form.flatten() else { return Self { linear: Vec::new(), curved: vec![(test.clone(), true)] } };
        if let Some(affine) = Affine::of(&form, variables) {
            return Self { linear: vec![(affine, true)], curved: Vec::new() };
        }
        let factors = form.factors();
        let mut factored = Self::default();
        factored.linear.push((Affine::constant(factors.unit.into(), variables.len()), true));
        for (factor, power) in factors.powers {
            let odd = power % 2 != 0;
            let quadratic =
                |(axis, variable): (usize, &Symbol)| Some((axis, quadratic_roots(&factor, &variable.into(), order)?));
            if let Some(affine) = Affine::of(&factor.clone().into(), variables) {
                factored.linear.push((affine, odd));
            } else if let Some((axis, roots)) = variables.iter().enumerate().find_map(quadratic) {
                factored.linear.extend(roots.iter().map(|root| (Affine::offset(axis, root, variables.len()), odd)));
            } else {
                factored.curved.push((factor.to_expr(), odd));
            }
        }
        factored
    }
}

/// An enclosure of an affine function on a cell, for every value of the parameters.
pub fn affine_range(affine: &Affine, cell: &Cell, order: &dyn Order) -> Enclosure {
    let at_vertices = cell.vertices().map(|vertex| order.range(&affine.at(vertex))).reduce(|a, b| a.hull(&b));
    cell.directions().fold(at_vertices.expect("a cell has a vertex"), |range, (direction, both_ways)| {
        &range
            + &(&order.range(&affine.along(direction))
                * &if both_ways { Enclosure::ENTIRE } else { Enclosure::nonnegative() })
    })
}

/// An enclosure of any expression on a cell.
pub fn curved_range(expr: &Expr, cell: &Cell, variables: &[Symbol], order: &dyn Order) -> Enclosure {
    let of = |symbol: &Symbol| {
        let range = match variables.iter().position(|variable| variable == symbol) {
            Some(axis) => affine_range(&Affine::offset(axis, &0.into(), variables.len()), cell, order),
            None => order.range(&Form::symbol(symbol)),
        };
        Interval::<f64>::enclosing(&range, FAST)
    };
    taylor::range(expr, &of, FAST).enclosure()
}

/// The signs that a curved factor may have on a cell.
pub fn curved_signs(factor: &Expr, cell: &Cell, variables: &[Symbol], order: &dyn Order) -> Result<Signs, Stop> {
    let signs = curved_range(factor, cell, variables, order).signs();
    let ([variable], None) = (factor.symbols(), signs.single()) else { return Ok(signs) };
    let dense = Form::read(factor).polynomial().and_then(|poly| Univariate::of(&poly, &variable.into()));
    let span = curved_range(&variable.into(), cell, variables, order);
    let (Some(dense), Some((lower, upper))) = (dense, span.ends()) else { return Ok(signs) };
    Ok(if dense.roots_between(lower, upper)?.is_empty() { dense.sign_at(lower).into() } else { signs })
}
