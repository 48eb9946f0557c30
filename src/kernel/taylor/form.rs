//! Taylor forms: a polynomial about the centre of a box, and its remainder over the whole box.
//!
//! Each variable is written `centre + radius·u` with `u` in `[-1, 1]`. Two series are carried
//! through the program: one at the centre, and one whose coefficients hold their values over the
//! box. By Taylor's theorem the first, closed with the top order of the second, holds the function.

use std::sync::Arc;

use smallvec::SmallVec;

use super::expansion::{Expansion, Smoothness};
use super::monomials::Monomials;
use super::natural::{any_power, at_precision, image};
use super::program::{Operation, Program};
use super::series::{Arithmetic, Start};
use super::side::Side;
use crate::budget::{self, Exhausted};
use crate::kernel::expr::{Expr, Function, Switch, Symbol};
use crate::kernel::number::{End, Float, Interval, Signs};

/// A form's series may take this much memory, or so many bytes for each step that is left.
const MOST_BYTES: u64 = 100 << 20;
const BYTES_PER_STEP: u64 = 2;
/// What compiling one operation costs.
const COMPILING: usize = 2;

#[derive(Clone)]
pub struct Taylor<E> {
    program: Arc<Program>,
    monomials: Arc<Monomials>,
    precision: u32,
    cost: usize,
    center: Vec<Interval<E>>,
    whole: Vec<Interval<E>>,
    smoothness: Vec<Smoothness>,
    spare: Vec<Interval<E>>,
}

/// Computes one series from the earlier ones. A switch goes by the `signs` of its test.
fn evaluate<E: End>(
    operation: &Operation,
    arithmetic: &Arithmetic<'_>,
    earlier: &[Interval<E>],
    y: &mut [Interval<E>],
    signs: Signs,
    spare: &mut [Interval<E>],
) {
    let length = y.len();
    let of = |slot: &usize| &earlier[slot * length..][..length];
    match operation {
        Operation::Constant(_) | Operation::Variable(_) => {}
        Operation::Sum(terms) => {
            y.clone_from_slice(of(&terms[0]));
            for term in &terms[1..] {
                y.iter_mut()
                    .zip(of(term))
                    .filter(|(_, term)| !term.is_zero())
                    .for_each(|(sum, term)| *sum = &*sum + term);
            }
        }
        Operation::Product(a, b) => arithmetic.product(y, of(a), of(b)),
        Operation::Scaled(factor, u) => arithmetic.scale(y, &of(factor)[0], of(u)),
        Operation::Square(u) => arithmetic.square(y, of(u)),
        Operation::Reciprocal(u) => arithmetic.reciprocal(y, of(u)),
        Operation::WholePower(u, exponent, multiplied) => {
            y.clone_from_slice(of(multiplied));
            arithmetic.narrow_power(y, of(u), *exponent);
        }
        Operation::Power(u, exponent) => arithmetic.power(y, of(u), &of(exponent)[0]),
        Operation::VaryingPower(base, exponent, smooth) => {
            y.clone_from_slice(of(smooth));
            if of(base)[0].signs() != Signs::POSITIVE {
                y[0] = any_power(&of(base)[0], &of(exponent)[0]);
            }
        }
        Operation::Recurrent(function, u) => {
            arithmetic.recurrent(y, *function, of(u), arithmetic.start(*function, &of(u)[0]), spare)
        }
        Operation::Antiderivative(function, u, slope) => {
            arithmetic.antiderivative(y, *function, of(u), of(slope), spare)
        }
        Operation::Staircase(function, u) => y[0] = image(*function, &of(u)[0], arithmetic.precision),
        Operation::Switch(switch, least) => match switch.resolve(signs) {
            Some(branch) => y.clone_from_slice(of(branch)),
            None => {
                let branches: SmallVec<[_; 3]> = taken(switch, signs).map(of).collect();
                for (k, y) in y.iter_mut().enumerate() {
                    *y = branches[1..].iter().fold(branches[0][k].clone(), |hull, branch| hull.hull(&branch[k]));
                }
                if switch.continuous {
                    let turn = |value: &Interval<E>| if *least { -value } else { value.clone() };
                    let [below, at, above] = switch.branches.each_ref().map(|branch| turn(&of(branch)[0]));
                    y[0] = turn(&below.max(&at).max(&above));
                }
            }
        },
    }
}

/// The branches that an unresolved switch may take. A kink's own point needs none.
fn taken(switch: &Switch<usize>, signs: Signs) -> impl Iterator<Item = &usize> {
    let signs = if switch.continuous { Signs::NONZERO } else { signs };
    signs.each().map(|sign| switch.branch(sign))
}

impl<E: End> Taylor<E> {
    pub fn new(function: &Expr, variables: &[Symbol], order: usize, precision: u32) -> Self {
        let (program, monomials) = (Program::new(function, variables), Monomials::of(variables.len(), order));
        let slots = program.operations.len();
        let zeros = |count: usize| vec![Interval::zero(); count];
        budget::charge(COMPILING * slots);
        let bytes = slots * (monomials.lower + monomials.count()) * (size_of::<Interval<E>>() + precision as usize / 4);
        let fits = bytes as u64 <= MOST_BYTES.max(budget::left().saturating_mul(BYTES_PER_STEP));
        let held = if fits { slots } else { 0 };
        let (mut center, mut whole) = (zeros(held * monomials.lower), zeros(held * monomials.count()));
        let pairs: usize = monomials.pairs.iter().map(Vec::len).sum();
        let mut work = 0;
        for (slot, operation) in program.operations.iter().enumerate() {
            work += match operation {
                Operation::Constant(constant) if fits => {
                    let value = Interval::enclosing(&at_precision(constant, precision + 64), precision);
                    (center[slot * monomials.lower], whole[slot * monomials.count()]) = (value.clone(), value);
                    0
                }
                Operation::Sum(terms) => terms.len() * monomials.count(),
                Operation::Scaled(..) => 2 * monomials.count(),
                Operation::Product(..) | Operation::Square(_) | Operation::Reciprocal(_) => 2 * pairs + 2,
                Operation::Recurrent(..) | Operation::Antiderivative(..) | Operation::Power(..) => 4 * pairs + 60,
                _ => 2 * monomials.count(),
            };
        }
        let cost = 4 + (work + 4 * monomials.count()) * E::cost(precision) / 32;
        let (smoothness, spare) = (vec![Smoothness::Analytic; slots], zeros(2 * monomials.count()));
        Self { program: Arc::new(program), monomials, precision, cost, center, whole, smoothness, spare }
    }

    /// An order that pays for itself when bounding a function of so many variables.
    pub fn order_for_ranges(variables: usize) -> usize {
        match variables {
            1 => 6,
            2 => 4,
            3 => 3,
            4..=10 => 2,
            _ => 1,
        }
    }

    /// The steps that one expansion takes.
    pub fn cost(&self) -> usize {
        self.cost
    }

    /// Pays for an expansion. A form that was too large to hold has none.
    fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        budget::spend(steps)?;
        if self.whole.is_empty() { Err(Exhausted) } else { Ok(()) }
    }

    fn smoothness_of(&self, slot: usize, signs: Signs) -> Smoothness {
        use Smoothness::{Analytic, Continuous, Rough};
        let of = |slot: &usize| self.smoothness[*slot];
        let value = |slot: &usize| &self.whole[slot * self.monomials.count()];
        let only_if = |holds: bool| if holds { Analytic } else { Rough };
        match &self.program.operations[slot] {
            Operation::Constant(_) | Operation::Variable(_) => Analytic,
            Operation::Sum(terms) => terms.iter().map(of).min().unwrap_or(Analytic),
            Operation::Product(a, b) | Operation::Scaled(a, b) => of(a).min(of(b)),
            Operation::Square(u) | Operation::WholePower(u, ..) => of(u),
            Operation::Reciprocal(u) => of(u).min(only_if(value(u).signs().within(Signs::NONZERO))),
            Operation::Power(u, exponent) => of(u).min(match (value(u).signs(), value(exponent).signs()) {
                (Signs::POSITIVE, _) => Analytic,
                (Signs::NONNEGATIVE, Signs::POSITIVE) => Continuous,
                _ => Rough,
            }),
            Operation::VaryingPower(base, _, smooth) => of(smooth).min(only_if(value(base).signs() == Signs::POSITIVE)),
            Operation::Recurrent(function, u) => {
                of(u).min(only_if(*function != Function::Tan || value(&slot).is_bounded()))
            }
            Operation::Antiderivative(_, u, slope) => of(u).min(of(slope)),
            Operation::Staircase(..) => only_if(value(&slot).lower == value(&slot).upper),
            Operation::Switch(switch, _) => match switch.resolve(signs) {
                Some(branch) => of(branch),
                None if switch.continuous => taken(switch, signs).map(of).fold(Continuous, Ord::min),
                None => Rough,
            },
        }
    }

    fn expansion(&self, slot: usize, bounded: bool) -> Expansion<'_, E> {
        let (lower, count) = (self.monomials.lower, self.monomials.count());
        let (center, whole) = (&self.center[slot * lower..][..lower], &self.whole[slot * count..][..count]);
        Expansion { smoothness: self.smoothness[slot], monomials: &self.monomials, center, whole, bounded }
    }

    /// Computes the series of one slot, over the box or at its centre.
    fn advance(&mut self, slot: usize, sides: &[Side<E>], over_box: bool, signs: Signs) {
        let (series, length) =
            if over_box { (&mut self.whole, self.monomials.count()) } else { (&mut self.center, self.monomials.lower) };
        let (earlier, rest) = series.split_at_mut(slot * length);
        let (operation, y) = (&self.program.operations[slot], &mut rest[..length]);
        if let Operation::Variable(axis) = operation {
            let side = &sides[*axis];
            y[0] = if over_box { side.hull() } else { side.center() }.widen(self.precision);
            if let Some(slope) = y.get_mut(1 + axis) {
                *slope = if side.is_bounded() { side.radius().widen(self.precision) } else { Interval::one() };
            }
        }
        evaluate(
            operation,
            &Arithmetic { monomials: &self.monomials, precision: self.precision },
            earlier,
            y,
            signs,
            &mut self.spare,
        );
    }

    /// The signs of a switch's test over the box, and those by which to go at the centre.
    fn tests(&self, slot: usize) -> (Signs, Signs) {
        let Operation::Switch(switch, _) = &self.program.operations[slot] else { return (Signs::ANY, Signs::ANY) };
        let over_box = self.whole[switch.test * self.monomials.count()].signs();
        (
            over_box,
            if switch.resolve(over_box).is_some() {
                over_box
            } else {
                self.center[switch.test * self.monomials.lower].signs()
            },
        )
    }

    pub fn expand(&mut self, sides: &[Side<E>]) -> Result<Expansion<'_, E>, Exhausted> {
        self.spend(self.cost)?;
        let bounded = sides.iter().all(Side::is_bounded);
        for slot in 0..self.program.operations.len() {
            let (over_box, at_center) = self.tests(slot);
            self.advance(slot, sides, true, over_box);
            self.advance(slot, sides, false, at_center);
            self.smoothness[slot] = self.smoothness_of(slot, over_box);
            if self.program.narrowed[slot] {
                self.whole[slot * self.monomials.count()] = self.expansion(slot, bounded).narrowed();
            }
        }
        Ok(self.expansion(self.program.result, bounded))
    }

    /// The signs by which a slot goes at the centre. `None` for a switch that is too close to tell.
    fn central_signs(&self, slot: usize) -> Option<Signs> {
        let Operation::Switch(switch, _) = &self.program.operations[slot] else { return Some(Signs::ANY) };
        let signs = self.center[switch.test * self.monomials.lower].signs();
        (switch.resolve(signs).is_some() && !(switch.continuous && signs.meets(Signs::ZERO))).then_some(signs)
    }

    /// The mean of the Taylor polynomial alone, on a box where the function is known to be
    /// analytic. `None` where a switch is too close to the centre to tell its branch.
    pub fn polynomial_mean(&mut self, sides: &[Side<E>]) -> Result<Option<Interval<E>>, Exhausted> {
        self.spend(self.cost / 2)?;
        for slot in 0..self.program.operations.len() {
            let Some(signs) = self.central_signs(slot) else { return Ok(None) };
            self.advance(slot, sides, false, signs);
        }
        Ok(Some(self.expansion(self.program.result, true).polynomial_mean()))
    }
}

impl Taylor<f64> {
    /// The same mean, with every value at the centre from MPFR and only the recurrences in `f64`.
    /// The sine of a large number loses its digits in the value, and a recurrence loses few.
    /// `values` is the same function to first order, and `precise` the same box.
    pub fn seeded_mean(
        &mut self,
        sides: &[Side<f64>],
        values: &mut Taylor<Float>,
        precise: &[Side<Float>],
    ) -> Result<Option<Interval<f64>>, Exhausted> {
        self.spend(self.cost / 2)?;
        values.spend(values.cost / 2)?;
        let (length, program) = (self.monomials.lower, Arc::clone(&self.program));
        for (slot, operation) in program.operations.iter().enumerate() {
            let Some(signs) = values.central_signs(slot) else { return Ok(None) };
            if let Operation::Recurrent(function, u) = operation {
                let in_mpfr = Arithmetic { monomials: &values.monomials, precision: values.precision };
                let (value, slope) = in_mpfr.start(*function, &values.center[*u]);
                let start: Start<f64> = (value.to_fast(), slope.to_fast());
                values.center[slot] = value;
                let (earlier, rest) = self.center.split_at_mut(slot * length);
                let (y, u) = (&mut rest[..length], &earlier[u * length..][..length]);
                let arithmetic = Arithmetic { monomials: &self.monomials, precision: self.precision };
                arithmetic.recurrent(y, *function, u, start, &mut self.spare);
            } else {
                values.advance(slot, precise, false, signs);
                self.advance(slot, sides, false, signs);
                self.center[slot * length] = values.center[slot].to_fast();
            }
        }
        Ok(Some(self.expansion(program.result, true).polynomial_mean()))
    }
}
