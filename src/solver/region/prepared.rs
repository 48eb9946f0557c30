//! The region of a quantity, made ready for the exact calculus.

use itertools::Itertools;

use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Interval, Rational, Signs};
use crate::kernel::polyhedra::{Affine, Cell, Coverage, Leaf, Partition, Piece};
use crate::kernel::polynomial::Form;
use crate::kernel::taylor::{Expansion, FAST, Side, Taylor};
use crate::solver::ranges::Frame;
use crate::solver::signs::Assumptions;

/// A curve whose derivative of this order is not zero is not tried for a polynomial.
const HIGH_DEGREE: usize = 16;

/// A function on the part of a polyhedron where a side condition holds.
#[derive(Clone)]
pub struct PreparedRegion<'a> {
    pub function: Expr,
    pub variables: Vec<Symbol>,
    pub cell: Cell,
    pub given: Expr,
    /// What is known of the parameters.
    pub order: &'a Assumptions,
}

/// The regions as a box, if they are intervals with constant ends.
pub fn as_frame(bindings: &[Binding]) -> Option<Frame> {
    let side = |binding: &Binding| match &binding.region {
        Region::Range(range) if binding.region.parts().iter().all(|end| end.is_constant()) => {
            Some((binding.symbol.clone(), range.clone()))
        }
        _ => None,
    };
    bindings.iter().map(side).collect()
}

pub fn as_bindings(frame: &[(Symbol, Range)]) -> Vec<Binding> {
    frame.iter().map(|(symbol, range)| Binding::new(symbol, range.clone())).collect()
}

pub fn as_point(variables: &[Symbol], coordinates: &[Form]) -> Point {
    variables.iter().cloned().zip(coordinates.iter().map(|coordinate| coordinate.reduced().pretty())).collect()
}

/// Whether a closed constraint only touches a bounded, solid cell along a part of another constraint's face.
fn is_implied(cell: &Cell, affine: &Affine, signs: Signs) -> bool {
    let touched = |affine: &Affine| cell.vertices().positions(|vertex| affine.at(vertex).is_zero()).collect_vec();
    if cell.dimension() < 2 || !signs.meets(Signs::ZERO) || !cell.is_bounded() || !cell.is_solid() {
        return false;
    }
    let is_rational = |affine: &Affine| {
        affine.coefficients().iter().all(|part| part.atoms().iter().all(|atom| atom.symbol().is_some()))
    };
    let own = touched(affine);
    let is_wider = |other: Vec<usize>| other.len() > own.len() && own.iter().all(|vertex| other.contains(vertex));
    cell.constraints().all(|(wall, _)| is_rational(wall)) && cell.constraints().any(|(wall, _)| is_wider(touched(wall)))
}

/// The condition that describes a cell: each constraint solved for its last variable.
pub fn describe(cell: &Cell, variables: &[Symbol], order: &dyn Order) -> Expr {
    let solved = |(affine, signs): (&Affine, Signs)| {
        let mut slopes = affine.slopes().iter().enumerate().rev().filter(|(_, slope)| !slope.is_zero());
        let (axis, slope, sign) = slopes
            .find_map(|(axis, slope)| Some((axis, slope, order.sign(slope).ok().filter(|sign| sign.is_ne())?)))?;
        let edge = &Form::symbol(&variables[axis]) - &(&affine.to_form(variables) / slope);
        let signs = if cell.equations().any(|equation| equation == affine) { Signs::ZERO } else { signs * sign.into() };
        Some((axis, !signs.meets(Signs::POSITIVE), signs, edge.reduced().pretty()))
    };
    // Of two bounds at one edge, the strict one says all.
    let bounds = cell
        .constraints()
        .filter(|(affine, signs)| !is_implied(cell, affine, *signs))
        .filter_map(solved)
        .sorted_by_key(|(axis, upper, signs, edge)| {
            (*axis, *upper, edge.clone(), *signs != Signs::ZERO, signs.meets(Signs::ZERO))
        })
        .dedup_by(|a, b| (a.0, a.1, &a.3) == (b.0, b.1, &b.3))
        .collect_vec();
    let condition = |(axis, upper, signs, edge): &(usize, bool, Signs, Expr)| match Expr::from(&variables[*axis]) {
        variable if !upper && bounds.iter().any(|other| other.0 == *axis && other.1) => {
            edge.compare(-*signs, &variable)
        }
        variable => variable.compare(*signs, edge),
    };
    let unsolved = cell.constraints().filter(|constraint| solved(*constraint).is_none());
    Expr::all(
        bounds
            .iter()
            .map(condition)
            .chain(unsolved.map(|(affine, signs)| affine.to_form(variables).pretty().has_sign(signs))),
    )
}

impl<'a> PreparedRegion<'a> {
    /// `None` if the region is empty.
    pub fn new(quantity: &Quantity, order: &'a Assumptions) -> Result<Option<Self>, Stop> {
        let variables = quantity.variables();
        let Some((cell, given)) = Cell::of(&quantity.region(), &variables, order)? else { return Ok(None) };
        Ok(Some(Self { function: quantity.body.clone(), variables, cell, given, order }))
    }

    /// Another function, on one leaf.
    pub fn on(&self, leaf: &Leaf, function: Expr) -> Self {
        let given = leaf.given.clone().unwrap_or_else(|| true.into());
        Self { function, variables: self.variables.clone(), cell: leaf.cell.clone(), given, order: self.order }
    }

    pub fn partition(&self, coverage: Coverage) -> Result<Partition<'_>, Stop> {
        Partition::new(&self.function, &self.given, &self.variables, coverage, self.order)
    }

    /// What is known of the variables in a cell, together with the parameters.
    pub fn points_of(&self, cell: &Cell) -> Option<Assumptions> {
        if !self.has_parameters() {
            return Assumptions::of_cell(cell, &self.variables).ok();
        }
        let widened = self.order.with_variables(&self.variables).ok()??;
        widened.given(&describe(cell, &self.variables, self.order)).ok()?
    }

    /// Whether anything here depends on a parameter.
    pub fn has_parameters(&self) -> bool {
        let in_cell = self.cell.constraints().any(|(affine, _)| affine.has_parameters());
        in_cell
            || [&self.function, &self.given]
                .iter()
                .flat_map(|part| part.symbols())
                .any(|symbol| !self.variables.contains(symbol))
    }

    /// Whether a formula in one variable has curves in it that show in a high derivative. Its normal
    /// form may then be dear, and is no polynomial of a usual degree. This only saves an attempt.
    fn is_transcendental(&self, formula: &Expr, cell: &Cell) -> bool {
        let is_curve =
            |part: &Expr| matches!(part.node(), Node::Apply(function, u) if !function.is_switch() && !u.is_constant());
        if self.variables.len() != 1 || formula.symbols() != self.variables || !formula.parts().iter().any(is_curve) {
            return false;
        }
        let ends = cell.vertices().filter_map(|vertex| vertex[0].rational()).map(Rational::to_f64).collect_tuple();
        let Some((a, b)) = ends.filter(|(a, b): &(f64, f64)| a.abs() + b.abs() < 1e6) else { return false };
        let at = a + 0.382 * (b - a);
        let side = Side::new(Interval::exact(at), Interval::exact(at + 1e-9));
        let is_bent = |form: Expansion<'_, f64>| {
            form.derivative(&[0; HIGH_DEGREE]).is_some_and(|top| top.signs().within(Signs::NONZERO))
        };
        Taylor::new(formula, &self.variables, HIGH_DEGREE, FAST).expand(&[side]).is_ok_and(is_bent)
    }

    /// The leaf's formula in normal form where that is a polynomial, and so perhaps affine after all.
    pub fn tidy(&self, leaf: &Leaf) -> (Piece, Option<Form>) {
        let Piece::Curved(curved) = &*leaf.piece else { return ((*leaf.piece).clone(), None) };
        if self.is_transcendental(curved, &leaf.cell) {
            return (Piece::Curved(curved.clone()), None);
        }
        let attempt = || {
            let form = self.order.form(curved).ok()?;
            [form.clone(), form.reduced()].into_iter().find(|form| form.is_polynomial_in(&self.variables))
        };
        let polynomial = crate::budget::at_most(2_000_000, attempt);
        match polynomial.as_ref().and_then(|form| Affine::of(form, &self.variables)) {
            Some(affine) => (Piece::Affine(affine), None),
            None => (Piece::Curved(curved.clone()), polynomial),
        }
    }

    /// The same function on a cell that is not solid, written in fewer variables so that it is.
    /// The point gives each variable in terms of those that are left.
    pub fn flattened(&self) -> Result<(Self, Point), Stop> {
        let mut setting = self.clone();
        let mut point: Point = self.variables.iter().map(|variable| (variable.clone(), variable.into())).collect();
        let first_equation = |cell: &Cell| cell.equations().next().cloned();
        while let Some(equation) = first_equation(&setting.cell) {
            let signs: Vec<_> = equation.slopes().iter().map(|slope| self.order.sign(slope)).try_collect()?;
            let axis = signs.iter().rposition(|sign| sign.is_ne()).expect("a constraint that was cut has a slope");
            let mut variables = setting.variables.clone();
            let gone = variables.remove(axis);
            let value = &Form::symbol(&gone) - &(&equation.to_form(&setting.variables) / &equation.slopes()[axis]);
            let mut cell = Cell::space(variables.len());
            for (affine, signs) in setting.cell.constraints() {
                let form =
                    &affine.to_form(&setting.variables) + &(&affine.slopes()[axis] * &(&value - &Form::symbol(&gone)));
                let affine = Affine::of(&form, &variables).ok_or(Stop::Exhausted)?;
                cell = cell.cut(&affine, signs, self.order)?.expect("a projection of a cell has a point");
            }
            let put = |expr: &Expr| expr.with(&gone, &value.pretty());
            point.values_mut().for_each(|coordinate| *coordinate = put(coordinate));
            setting = Self {
                function: put(&setting.function),
                given: put(&setting.given),
                variables,
                cell,
                order: self.order,
            };
        }
        Ok((setting, point))
    }
}
