//! The L1 errors of one pulse and of the worst bump, as numbers and as formulas in γ.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Design, Index, Pulse};
use crate::budget;
use crate::kernel::expr::{Binding, Expr, Measure, Quantity, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Integer, Rational, Signs, factorial, power_of_ten};
use crate::kernel::polyhedra::{Coverage, Partition, Piece};
use crate::kernel::polynomial::{Form, Poly, Univariate};
use crate::kernel::proof::Claim;
use crate::notation::{Names, Term};
use crate::solver::quantity::{Evaluator, Value, measure};
use crate::solver::signs::{Assumptions, Case, merge};
use crate::solver::{Stop, Trouble};

/// Up to this many inputs a bump is integrated cell by cell, and above it axis by axis.
const MOST_INPUTS: usize = 3;

/// An error as a function of γ.
#[derive(Clone, Debug)]
pub struct Formula {
    pub gamma: Symbol,
    pub cases: Vec<Case<Expr>>,
}

/// A measure on the line, as a sum of weights times `(v − start)₊^(order − 1)/(order − 1)!`,
/// where order 0 is a point mass. Convolution adds starts and adds orders.
type Spline = BTreeMap<(Form, u32), Form>;

impl Formula {
    /// The error in each case of a positive γ and the other symbols, where the condition holds.
    fn derive(
        others: &[Symbol],
        given: impl Fn(&Expr) -> Expr,
        error: impl Fn(&Expr, &Assumptions) -> Result<Form, Stop>,
        write: fn(&Form) -> Expr,
    ) -> Result<Self, Stop> {
        let gamma = Symbol::new("gamma");
        let (width, frame) = (
            Expr::from(&gamma),
            others.iter().chain([&gamma]).map(|symbol| (symbol.clone(), Range::default())).collect(),
        );
        let given = width.has_sign(Signs::POSITIVE).and(&given(&width));
        let whole = Assumptions::of_frame(&frame)?
            .map(|space| space.given(&given))
            .transpose()?
            .flatten()
            .ok_or(Stop::Exhausted)?;
        let cases = whole.cases(|case| error(&width, case))?;
        let merged =
            merge(&whole, &cases, |form, (case, other)| case.form(&form.to_expr()).is_ok_and(|form| form == *other));
        Ok(Self {
            gamma,
            cases: merged.into_iter().map(|case| Case { when: case.when, result: write(&case.result) }).collect(),
        })
    }
}

fn indicator(point: &[Expr], sides: &[[Expr; 2]]) -> Expr {
    Expr::all(point.iter().zip(sides).flat_map(|(x, [a, b])| [a.at_most(x), x.at_most(b)]))
}

/// How the deficit `1 − u` of a pulse is distributed over an interval.
fn deficit(pulse: &Expr, x: &Symbol, [from, to]: &[Expr; 2], order: &Assumptions) -> Result<Spline, Stop> {
    let interval =
        Assumptions::of_frame(&vec![(x.clone(), Range::closed(from.clone(), to.clone()))])?.ok_or(Stop::Exhausted)?;
    let (cell, variables) = interval.polyhedron().expect("an interval is a polyhedron");
    let mut spline = Spline::new();
    Partition::new(&(&Expr::from(1) - pulse), &true.into(), variables, Coverage::AlmostEverywhere, order)?.each(
        cell,
        |leaf| {
            let (Piece::Affine(affine), Some((a, b))) = (&*leaf.piece, leaf.cell.vertices().collect_tuple()) else {
                return Err(Stop::Exhausted);
            };
            let length = order.abs(&(&b[0] - &a[0]))?;
            let rise = &affine.at(b) - &affine.at(a);
            let terms = match order.sign(&rise)?.is_eq() {
                true => vec![(affine.at(a), 0, length)],
                false => vec![(affine.at(a), 1, &length / &rise), (affine.at(b), 1, -&(&length / &rise))],
            };
            terms.into_iter().try_for_each(|(start, degree, weight)| add(&mut spline, start, degree, &weight, order))
        },
    )?;
    Ok(spline)
}

/// Adds a term, unless it starts at a deficit of 1 or more, where the bump is 0.
fn add(spline: &mut Spline, start: Form, degree: u32, weight: &Form, order: &Assumptions) -> Result<(), Stop> {
    budget::spend(2)?;
    if order.sign(&(&start - &1.into()))?.is_lt() {
        let entry = spline.entry((start, degree)).or_insert_with(|| 0.into());
        *entry = &*entry + weight;
    }
    Ok(())
}

/// The integral of `relu(1 − Σ deficits)` over a cube on whose axes the deficits are alike.
fn convolved_mass(axis: &Spline, dimension: usize, order: &Assumptions) -> Result<Form, Stop> {
    // Convolving with the mass at 0 only scales, so the binomial theorem leaves just the powers of the rest.
    let origin = (Form::from(0), 0);
    let mut ramps = axis.clone();
    let plateau = ramps.remove(&origin).unwrap_or_else(|| 0.into());
    let term = |((start, degree), weight): (&(Form, u32), &Form)| {
        &(weight * &(&Form::from(1) - start).pow(degree + 1)) / &factorial(*degree as usize + 1).into()
    };
    let (dimension, mut power, mut masses) = (dimension as u32, Spline::from([(origin, 1.into())]), Vec::new());
    for count in 0..=dimension {
        if count > 0 {
            let mut next = Spline::new();
            for (((a, m), x), ((b, n), y)) in power.iter().cartesian_product(&ramps) {
                add(&mut next, a + b, m + n, &(x * y), order)?;
            }
            power = next;
        }
        let ways = Form::from(Rational::from(Integer::from(dimension).binomial(count)));
        masses.push(&(&ways * &plateau.pow(dimension - count)) * &power.iter().map(term).sum());
    }
    Ok(masses.into_iter().sum())
}

impl Design {
    /// The cell whose bump loses least of its error to the faces of the cube. A shifted bump
    /// spills only downwards, so that is the last cell; an outer one spills evenly, so it is the
    /// middle one.
    pub fn worst_cell(&self) -> Index {
        let last = Integer::from(&self.cells - 1u8);
        vec![if self.pulse == Pulse::Shifted { last } else { last / 2u8 }; self.dimension()]
    }

    /// The error over the whole line of the pulse for an interval.
    fn line_error(&self, side: &[Expr; 2], gamma: &Expr) -> Quantity {
        let x = Symbol::new("x");
        let error = &self.pulse.at(&(&x).into(), &side[0], &side[1], gamma)
            - &indicator(&[(&x).into()], std::slice::from_ref(side));
        Measure::L1.of(&error, &[Binding::new(&x, Range::default())])
    }

    /// Whether γ is less than the side of a cell. A derivation then leaves out the case that they are equal, which has
    /// other pieces.
    pub fn has_plateau(&self) -> bool {
        self.gamma < self.side()
    }

    /// That ramps of some width fit into a length, as this design's do into a cell.
    fn fits(&self, gamma: &Expr, length: &Expr) -> Expr {
        gamma.compare(if self.has_plateau() { Signs::NEGATIVE } else { Signs::NONPOSITIVE }, length)
    }

    /// That the pulse for any interval errs by exactly γ, if its ramps fit.
    pub fn pulse_claim(&self) -> Claim {
        let [a, b, gamma] = ["a", "b", "gamma"].map(|name| Expr::from(&Symbol::new(name)));
        let is_interval = a.compare(Signs::NEGATIVE, &b);
        let fits = if self.pulse == Pulse::Shifted { self.fits(&gamma, &(&b - &a)) } else { true.into() };
        let statement = Expr::from(self.line_error(&[a, b], &gamma)).compare(Signs::ZERO, &gamma);
        Claim {
            statement,
            over: Vec::new(),
            given: Expr::all([is_interval, Expr::from(0).compare(Signs::NEGATIVE, &gamma), fits]),
        }
    }

    /// That the worst bump's error has a formula, for every γ that fits into a cell.
    pub fn bump_claim(&self, formula: &Formula) -> Option<Claim> {
        let ([Case { result, .. }], gamma) = (formula.cases.as_slice(), Expr::from(&formula.gamma)) else {
            return None;
        };
        let statement = Expr::from(self.cube_error(&self.worst_cell(), &gamma)).compare(Signs::ZERO, result);
        let given = Expr::from(0).compare(Signs::NEGATIVE, &gamma).and(&self.fits(&gamma, &self.side().into()));
        Some(Claim { statement, over: Vec::new(), given })
    }

    /// The error of the first cell's pulse, which is that of every cell's.
    pub fn pulse_error(&self) -> Quantity {
        self.line_error(&self.sides(&[Integer::new()])[0], &self.gamma.clone().into())
    }

    /// The error over the cube of a cell's bump.
    fn cube_error(&self, index: &[Integer], gamma: &Expr) -> Quantity {
        let (point, sides) = (self.target.inputs.iter().map(Expr::from).collect_vec(), self.sides(index));
        Measure::L1.of(&(&self.pulse.bump(&point, &sides, gamma) - &indicator(&point, &sides)), &self.target.cube())
    }

    /// The pulses and the bumps in those claims, by the names that the lecture gives them.
    pub fn names(&self) -> Names {
        let (mut names, [a, b, gamma, x]) =
            (Names::default(), ["a", "b", "gamma", "x"].map(|name| Expr::from(&Symbol::new(name))));
        let (point, sides) = (self.target.inputs.iter().map(Expr::from).collect_vec(), self.sides(&self.worst_cell()));
        let first = self.sides(&[Integer::new()]).swap_remove(0);
        for pulse in
            [self.pulse.at(&x, &a, &b, &gamma), self.pulse.at(&x, &first[0], &first[1], &self.gamma.clone().into())]
        {
            names.insert(&pulse, Term::name("u"), std::slice::from_ref(&x));
        }
        names.insert(&self.pulse.bump(&point, &sides, &gamma), Term::name("f_R"), &point);
        names
    }

    fn integrated_bump(&self, index: &[Integer], gamma: &Expr, order: &Assumptions) -> Result<Form, Stop> {
        let measured = measure(&self.cube_error(index, gamma), order, 1).map_err(Trouble::stop)?;
        order.form(&measured.value.formula.ok_or(Stop::Exhausted)?)
    }

    /// Since `0 ≤ f_R ≤ 1`, the error is `∫ f_R + |R| − 2∫_R f_R`.
    fn convolved_bump(&self, gamma: &Expr, order: &Assumptions) -> Result<Form, Stop> {
        let (x, side) = (Symbol::new("x"), self.sides(&self.worst_cell()).swap_remove(0));
        let pulse = self.pulse.at(&(&x).into(), &side[0], &side[1], gamma);
        let mass =
            |interval: &[Expr; 2]| convolved_mass(&deficit(&pulse, &x, interval, order)?, self.dimension(), order);
        let volume = Form::from(self.side()).pow(self.dimension() as u32);
        Ok(&(&mass(&[0.into(), 1.into()])? + &volume) - &(&mass(&side)? * &2.into()))
    }

    fn bump_error(&self, gamma: &Expr, most_inputs: usize, order: &Assumptions) -> Result<Form, Stop> {
        if self.dimension() <= most_inputs {
            self.integrated_bump(&self.worst_cell(), gamma, order)
        } else {
            self.convolved_bump(gamma, order)
        }
    }

    /// The error of the worst bump over the cube.
    pub fn bump_l1(&self) -> Result<Rational, Stop> {
        self.bump_error(&self.gamma.clone().into(), MOST_INPUTS, &Assumptions::none())?
            .rational()
            .cloned()
            .ok_or(Stop::Exhausted)
    }

    /// The same number by the cheapest route, for searches.
    pub fn quick_bump_l1(&self) -> Result<Rational, Stop> {
        self.bump_error(&self.gamma.clone().into(), 0, &Assumptions::none())?.rational().cloned().ok_or(Stop::Exhausted)
    }

    /// The pulse's error for every interval `a < b` and every positive γ.
    pub fn pulse_formula(&self) -> Result<Formula, Stop> {
        let [a, b] = ["a", "b"].map(Symbol::new);
        let side = [Expr::from(&a), Expr::from(&b)];
        let error = |gamma: &Expr, case: &Assumptions| {
            case.form(&Evaluator::new(case, 1).evaluate(&self.line_error(&side, gamma).into()).map_err(Trouble::stop)?)
        };
        Formula::derive(&[a, b], |_| side[0].compare(Signs::NEGATIVE, &side[1]), error, Form::pretty)
    }

    /// The worst bump's error for every γ up to the side of a cell.
    pub fn bump_formula(&self) -> Result<Formula, Stop> {
        Formula::derive(
            &[],
            |gamma| gamma.at_most(&self.side().into()),
            |gamma, case| self.bump_error(gamma, MOST_INPUTS - 1, case),
            Form::expanded,
        )
    }

    /// The largest γ, at most a cell's side, up to which the worst bump's error is within a budget.
    pub fn largest_gamma(&self, formula: &Formula, allowed: &Value, digits: u32) -> Result<Value, Stop> {
        let [Case { result: error, .. }] = formula.cases.as_slice() else {
            return Err(Stop::Unsupported("the bump's error has several formulas"));
        };
        let (atom, error) = (Expr::from(&formula.gamma), Form::read(error).numerator());
        let first_crossing = |level: &Rational| -> Result<Enclosure, Stop> {
            let excess = Univariate::of(&(&error - &Poly::from(level.clone())), &atom).ok_or(Stop::Exhausted)?;
            let (simple, roots) = (excess.squarefree()?, excess.roots_between(Rational::ZERO, &self.side())?);
            // A root at which the error only touches the level does not end the stretch.
            let next = roots.iter().skip(1).map(|root| root.ends().0.clone()).chain([self.side()]);
            let crossing = roots
                .iter()
                .zip(next)
                .find(|(root, next)| excess.sign_at(&((next.clone() + root.ends().1) / 2u8)).is_gt());
            let Some(mut root) = crossing.map(|(root, _)| root.clone()) else {
                return Ok(Enclosure::point(self.side()));
            };
            while Rational::from(root.ends().1 - root.ends().0) > power_of_ten(-(digits as i32) - 2) * root.ends().0 {
                root = simple.halve(&root)?;
            }
            Ok(root.enclosure())
        };
        let at = |end: &Extended| end.finite().map_or_else(|| Ok(Enclosure::point(self.side())), first_crossing);
        let enclosure = if allowed.enclosure.exact().is_some() {
            at(&allowed.enclosure.lower)?
        } else {
            at(&allowed.enclosure.lower)?.hull(&at(&allowed.enclosure.upper)?)
        };
        // A quadratic has a formula for its root.
        let solved = allowed
            .formula
            .as_ref()
            .filter(|level| enclosure.exact().is_none() && error.degree_in(&atom) <= 2 && level.size() < 8)
            .and_then(|level| {
                let [b, a] = [1, 2].map(|power| error.coefficient(&atom, power).to_expr());
                let root = if a.is(0) {
                    level / &b
                } else {
                    &(&(&b.square() + &(&(&a * level) * &4.into())).sqrt() - &b) / &(&a * &2.into())
                };
                let is_it = crate::solver::counterexample::holds_at(
                    &root.defined().and(&root.compare(Signs::NEGATIVE, &self.side().into())),
                    &Default::default(),
                ) == Some(true);
                is_it.then(|| Value::of(&root, digits))
            });
        Ok(solved.map_or_else(|| enclosure.clone().into(), |solved| solved.meet(&enclosure.clone().into())))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::kernel::number::ratio;
    use crate::networks::grid::Sample;
    use crate::networks::grid::target::Target;
    use crate::networks::layers::Activation;

    #[test]
    fn convolution_agrees_with_integrating_every_cell() {
        let order = Assumptions::none();
        let shapes = [(1, 1), (1, 2), (1, 5), (2, 1), (2, 2), (2, 4), (3, 2), (4, 1)];
        for ((dimension, cells), (pulse, gamma)) in
            shapes.into_iter().cartesian_product([Pulse::Shifted, Pulse::Outer].into_iter().cartesian_product([
                (1, 9),
                (1, 2),
                (5, 7),
                (3, 2),
            ]))
        {
            let target = Arc::new(
                Target::new(
                    0.into(),
                    (1..=dimension).map(|axis| Symbol::indexed("x", axis)).collect(),
                    crate::networks::grid::Domain::cube(dimension as usize),
                )
                .unwrap(),
            );
            let design = Design {
                target,
                cells: cells.into(),
                gamma: ratio(gamma.0, gamma.1),
                sample: Sample::Center,
                pulse,
                activation: Activation::Relu,
            };
            let error = |index: Index| {
                budget::separately(u64::MAX, || design.integrated_bump(&index, &design.gamma.clone().into(), &order))
                    .0
                    .unwrap()
                    .rational()
                    .unwrap()
                    .clone()
            };
            let worst = design.indices(100).unwrap().into_iter().map(error).max().unwrap();
            assert_eq!(design.quick_bump_l1(), Ok(worst), "{design:?}");
        }
    }
}
