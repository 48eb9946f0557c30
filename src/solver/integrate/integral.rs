//! Integrals: exact on affine and polynomial pieces, enclosed on the others.

use std::cmp::Ordering;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Feature, Function, Node};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Signs};
use crate::kernel::polyhedra::{Cell, Coverage, Leaf, Partition, Piece};
use crate::kernel::polynomial::Form;
use crate::kernel::taylor;
use crate::solver::counterexample::Witness;
use crate::solver::quantity::{Measured, Notes, Value};
use crate::solver::ranges::{self, Frame, Integrated, Patch};
use crate::solver::region::{Chart, PreparedRegion};
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

/// A sum of more irrational shares than this is enclosed and not written out.
const MOST_IRRATIONAL: usize = 16;

const MOST_TERMS_APART: usize = 16;
/// What the search for an antiderivative may cost on one stretch of one sign.
const GUESSING: u64 = 200_000;

#[derive(Default)]
struct Total {
    exact: Vec<Form>,
    patches: Vec<Patch>,
    /// The signs of the infinite shares.
    infinite: Vec<Ordering>,
    notes: Notes,
}

/// The integrand on a chart, with an outer `abs` kept outermost.
fn pull_back(function: &Expr, chart: &Chart) -> Patch {
    chart.patch(match function.node() {
        Node::Apply(Function::Abs, inside) => (&inside.at(&chart.map) * &chart.jacobian).abs(),
        _ => &function.at(&chart.map) * &chart.jacobian,
    })
}

/// The parts of an interval between the single points at which its function has no value, if there are such points.
fn between_gaps(local: &PreparedRegion<'_>) -> Option<Vec<Cell>> {
    let defined =
        (local.variables.len() == 1 && local.function.has(Feature::Partial)).then(|| local.function.defined())?;
    let mut partition =
        Partition::new(&defined, &true.into(), &local.variables, Coverage::EveryPoint, local.order).ok()?;
    let cells = partition.leaves(&local.cell.interior()).ok()?.into_iter().map(|leaf| leaf.cell);
    Some(cells.filter(Cell::is_solid).collect::<Vec<_>>()).filter(|parts| parts.len() > 1)
}

impl Total {
    fn add(
        &mut self,
        setting: &PreparedRegion<'_>,
        leaf: &Leaf,
        piece: &Piece,
        polynomial: Option<Form>,
    ) -> Result<(), Stop> {
        let (cell, order) = (&leaf.cell, setting.order);
        let share = match (piece, polynomial, &leaf.given) {
            (Piece::Affine(affine), _, None) if cell.is_bounded() => cell.integral(affine, order)?,
            (Piece::Affine(affine), _, None) => {
                self.infinite.extend(cell.unbounded_signs(affine, order)?.each());
                return Ok(());
            }
            (_, Some(polynomial), None) if cell.is_bounded() => {
                cell.polynomial_integral(&polynomial, &setting.variables, order)?
            }
            _ => {
                let local = setting.on(leaf, piece.to_expr(&setting.variables));
                if let Some(parts) = between_gaps(&local) {
                    let part = |cell: Cell| self.add(setting, &Leaf { cell, ..leaf.clone() }, piece, None);
                    return parts.into_iter().try_for_each(part);
                }
                let stretches = if matches!(local.function.node(), Node::Apply(Function::Abs, _)) { 5 } else { 1 };
                match budget::at_most(stretches * GUESSING, || local.by_antiderivative()) {
                    Some(share) => share,
                    None if let Some(share) = local.rescaled()?.and_then(|rescaled| rescaled.integral()) => share,
                    None => return self.enclose(&local),
                }
            }
        };
        self.exact.push(share);
        Ok(())
    }

    fn enclose(&mut self, local: &PreparedRegion<'_>) -> Result<(), Stop> {
        if !local.cell.is_bounded() && local.given.is(1) && local.variables.len() > 1 && !local.has_parameters() {
            // A polynomial of one sign has no finite integral on an unbounded solid cell.
            let inside = Assumptions::of_cell(&local.cell, &local.variables)?;
            let form = inside.form(&local.function)?;
            if form.is_polynomial_in(&local.variables)
                && !form.vanishes()
                && form.atoms().iter().all(|atom| atom.symbol().is_some())
            {
                let side = (inside.signs(&form) & Signs::NONZERO).single();
                self.infinite.push(side.ok_or(Stop::Unsupported("a polynomial changes sign on an unbounded region"))?);
                return Ok(());
            }
        }
        // Kept patches cost memory, which the budget bounds too.
        budget::spend(3000 * local.variables.len())?;
        let (charts, given) = local.charts()?;
        let function = given.select(&local.function, &0.into());
        // One term that overflows or has a kink would spoil the Taylor form of the whole sum.
        let terms =
            Some(function.terms()).filter(|terms| terms.len() <= MOST_TERMS_APART && local.variables.len() == 1);
        for chart in &charts {
            let parts = terms.as_deref().filter(|_| !chart.is_tail).unwrap_or(std::slice::from_ref(&function));
            self.patches.extend(parts.iter().map(|part| pull_back(part, chart)));
        }

        Ok(())
    }

    fn finish(mut self, function: &Expr, order: &Assumptions, digits: u32) -> Result<Measured, Trouble> {
        let (rational, irrational): (Vec<Form>, Vec<Form>) =
            self.exact.into_iter().partition(|share| share.rational().is_some());
        let rational: Form = rational.into_iter().sum();
        let mut value = if irrational.len() <= MOST_IRRATIONAL || !irrational.iter().all(Form::is_constant) {
            Value::of_form(&(&rational + &irrational.into_iter().sum()), order, digits)
        } else {
            Value::from(taylor::constant(
                &Expr::sum(irrational.iter().chain([&rational]).map(Form::to_expr)),
                digits + 3,
            ))
        };
        if !self.patches.is_empty() {
            let Integrated { sum, divergent, area } = ranges::integrate(&self.patches, &value.enclosure, digits);
            self.infinite.extend(divergent);
            self.notes.area = area;
            self.notes.cut_short = budget::left() == 0;
            value = sum.into();
        }
        let signs: Signs = self.infinite.into_iter().collect();
        let is_absolute = matches!(function.node(), Node::Apply(Function::Abs, _));
        let enclosure = match signs.single() {
            None if signs == Signs::NONE && is_absolute => value.meet(&Enclosure::nonnegative().into()),
            None if signs == Signs::NONE => value,
            None => {
                let reason = "its positive and negative parts are both infinite";
                return Err(Trouble::Undefined { part: function.clone(), reason, witness: Witness::default() });
            }
            Some(Ordering::Greater)
                if is_absolute || value.enclosure.lower > Extended::NegativeInfinity || self.patches.is_empty() =>
            {
                Value::infinite()
            }
            Some(Ordering::Less) if value.enclosure.upper < Extended::Infinity || self.patches.is_empty() => {
                Value::infinite().negated()
            }
            Some(_) => Enclosure::ENTIRE.into(),
        };
        Ok(Measured { value: enclosure, notes: self.notes })
    }
}

pub fn integral(setting: &PreparedRegion<'_>, digits: u32) -> Result<Measured, Trouble> {
    let mut total = Total::default();
    setting.partition(Coverage::AlmostEverywhere)?.each(&setting.cell, |leaf| {
        let (piece, polynomial) = setting.tidy(&leaf);
        total.add(setting, &leaf, &piece, polynomial)
    })?;
    total.finish(&setting.function, setting.order, digits)
}

/// The integral over a box that has too many corners to be cut exactly.
pub fn enclosed_integral(function: &Expr, frame: Frame, digits: u32) -> Result<Measured, Trouble> {
    Total { patches: vec![Patch::new(function.clone(), frame)], ..Total::default() }.finish(
        function,
        &Assumptions::none(),
        digits,
    )
}
