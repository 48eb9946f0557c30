//! Extrema, integrals and Lipschitz constants of large networks on a box, by linear relaxation on its parts.
//!
//! The parts always tile the box, since all that a caller can do is to have some of them halved.

mod backward;
mod circuit;
mod forward;
mod gradient;
#[cfg(test)]
mod tests;

pub use circuit::Size;

use itertools::Itertools;

use self::backward::{Model, Purpose, mean_abs};
use self::circuit::Circuit;
use self::forward::Pass;
use crate::budget::{self, Exhausted};
use crate::kernel::expr::{Expr, Function, Measure, Node, Quantity, Region};
use crate::kernel::number::{Enclosure, Interval};
use crate::kernel::taylor::{FAST, Side, Taylor, bisect};
use crate::threads;

type Real = Interval<f64>;
type Sides = Vec<Side<f64>>;

/// A probe is a part of a part, halved so often on each axis.
const PROBE_HALVINGS: usize = 30;
/// Each part is kept, so the budget has to bound their number too.
const COST_OF_KEEPING: usize = 100;
/// Less work than this many steps is not shared among threads.
const LEAST_JOB: usize = 2000;
/// About this part of a bound on the slope is rounding.
const SLOPE_NOISE: f64 = 1e-10;

/// A part of the box. Its public fields are for steering.
pub struct Part {
    sides: Sides,
    /// The integral, the supremum or the Lipschitz constant on this part.
    pub bound: Real,
    /// The width of that which no halving removes.
    pub noise: f64,
    blame: Vec<f64>,
    /// On each axis, whether the function seems to rise.
    rises: Vec<bool>,
    /// The passes that it took beyond the first.
    passes: usize,
}

/// An enclosure of a quantity. Only [`Relaxation`] makes one.
#[derive(Clone, Debug)]
pub struct Relaxed {
    quantity: Quantity,
    enclosure: Enclosure,
    parts: usize,
}

impl Relaxed {
    pub fn quantity(&self) -> &Quantity {
        &self.quantity
    }

    pub fn enclosure(&self) -> &Enclosure {
        &self.enclosure
    }

    pub fn parts(&self) -> usize {
        self.parts
    }
}

/// What is found on each part.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Supremum,
    Integral,
    /// The integral of the circuit's absolute value.
    Norm,
    Lipschitz,
}

pub struct Relaxation {
    quantity: Quantity,
    circuit: Circuit,
    task: Task,
    parts: Vec<Part>,
    /// For a supremum or a Lipschitz constant, the best lower bound so far, and a point that shows it.
    floor: (f64, Vec<f64>),
}

impl Relaxation {
    /// None unless the region is a bounded box with room on each axis, and the function has no parameters.
    /// An infimum is taken as minus the supremum of minus its function.
    pub fn new(quantity: &Quantity) -> Option<Self> {
        let plain = quantity.without_norm();
        let (task, function) = match (plain.measure, plain.body.node()) {
            (Measure::Sup, _) => (Task::Supremum, plain.body.clone()),
            (Measure::Inf, _) => (Task::Supremum, -&plain.body),
            (Measure::Integral, Node::Apply(Function::Abs, inside)) => (Task::Norm, inside.clone()),
            (Measure::Integral, _) => (Task::Integral, plain.body.clone()),
            (Measure::Lipschitz, _) => (Task::Lipschitz, plain.body.clone()),
            _ => return None,
        };
        let side = |region: &Region| match region {
            Region::Range(range) if !range.integers && region.parts().into_iter().all(Expr::is_constant) => {
                Some(Side::<f64>::of(range, FAST))
                    .filter(|side| side.is_bounded() && side.lower.upper < side.upper.lower)
            }
            _ => None,
        };
        let sides: Sides = plain.over.iter().map(|binding| side(&binding.region)).collect::<Option<_>>()?;
        let variables =
            Some(plain.variables()).filter(|own| plain.given.is(1) && !own.is_empty() && own.iter().all_unique())?;
        let circuit = Circuit::new(&function, &variables)?;
        let parts = vec![Part::unknown(sides)];
        Some(Self { quantity: quantity.clone(), circuit, task, parts, floor: (f64::NEG_INFINITY, Vec::new()) })
    }

    pub fn size(&self) -> Size {
        self.circuit.size
    }

    /// The steps that one part takes.
    pub fn cost(&self) -> usize {
        COST_OF_KEEPING + self.circuit.cost() * if self.is_sum() { 2 } else { 1 }
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Whether the parts' bounds add up. Otherwise the largest counts.
    pub fn is_sum(&self) -> bool {
        matches!(self.task, Task::Integral | Task::Norm)
    }

    /// Near where the largest value was seen.
    pub fn best_point(&self) -> &[f64] {
        &self.floor.1
    }

    fn examine(&self, curves: &mut [Taylor<f64>], sides: &Sides) -> Option<Part> {
        let pass = Pass::new(&self.circuit, curves, sides)?;
        let Model { line, blame, noise } = pass.model(if self.is_sum() { Purpose::Mean } else { Purpose::Maximum })?;
        let volume = || sides.iter().fold(Real::one(), |volume, side| &volume * &side.radius().times(2));
        let (bound, noise, passes) = match self.task {
            // The model is largest towards a corner, and the function is no less than the model's lower end there.
            Task::Supremum => (line.slopes.iter().fold(line.value, |sum, slope| &sum + &slope.abs()), noise, 0),
            Task::Integral => (&line.mean * &volume(), noise * volume().upper, 0),
            Task::Norm => (&mean_abs(&line) * &volume(), noise * volume().upper, 0),
            // A function that is continuous on a box has the supremum of its steepness for its Lipschitz constant.
            Task::Lipschitz => pass.steepness().map(|(bound, passes)| (bound, SLOPE_NOISE * bound.upper, passes))?,
        };
        let rises = line.slopes.iter().map(|slope| slope.middle() > 0.0).collect();
        bound.is_bounded().then(|| Part { sides: sides.clone(), bound, noise, blame, rises, passes })
    }

    /// Examines some boxes on all cores, and takes note of the best lower bound among them.
    fn examine_all(&mut self, boxes: &[Sides]) -> Result<Vec<Part>, Exhausted> {
        budget::spend(boxes.len() * self.cost())?;
        let jobs = boxes.chunks(LEAST_JOB.div_ceil(self.cost())).collect_vec();
        let work = |job: &&[Sides]| {
            let mut curves = self.circuit.curves.clone();
            let part = |sides: &Sides| self.examine(&mut curves, sides).unwrap_or_else(|| Part::unknown(sides.clone()));
            budget::separately(u64::MAX, || job.iter().map(part).collect_vec()).0
        };
        let parts = threads::each(&jobs, jobs.len() < 2, work).into_iter().flatten().collect_vec();
        budget::charge(parts.iter().map(|part| part.passes).sum::<usize>() * self.cost() / 2);
        if let Some(best) = parts.iter().max_by(|one, other| one.bound.lower.total_cmp(&other.bound.lower))
            && best.bound.lower > self.floor.0
        {
            let end = |(side, rises): (&Side<f64>, &bool)| if *rises { side.upper.lower } else { side.lower.upper };
            self.floor = (best.bound.lower, best.sides.iter().zip(&best.rises).map(end).collect());
        }
        Ok(parts)
    }

    /// Examines the whole box.
    pub fn start(&mut self) -> Result<(), Exhausted> {
        let boxes = self.parts.iter().map(|part| part.sides.clone()).collect_vec();
        self.parts = self.examine_all(&boxes)?;
        Ok(())
    }

    /// Halves some parts. One that the precision cannot halve is all noise from now on.
    pub fn halve(&mut self, indices: &[usize]) -> Result<(), Exhausted> {
        let (mut halved, mut boxes) = (Vec::new(), Vec::new());
        for index in indices.iter().copied().unique() {
            let part = &mut self.parts[index];
            match bisect(&part.sides, &part.blame, FAST) {
                Some(halves) => {
                    halved.push(index);
                    boxes.extend(halves);
                }
                None => part.noise = f64::INFINITY,
            }
        }
        for (index, (mut first, mut second)) in halved.into_iter().zip(self.examine_all(&boxes)?.into_iter().tuples()) {
            if !self.is_sum() {
                let ceiling = self.parts[index].bound.upper;
                [&mut first, &mut second].into_iter().for_each(|half| half.bound.upper = half.bound.upper.min(ceiling));
            }
            self.parts[index] = first;
            self.parts.push(second);
        }
        Ok(())
    }

    /// Looks closely at the most promising corner of some parts, for a lower bound. A slope is as telling at the centre.
    pub fn probe(&mut self, indices: &[usize]) -> Result<(), Exhausted> {
        let narrowed = |(side, rises): (&Side<f64>, &bool)| {
            let half = |side: Side<f64>, round: usize| {
                let is_upper = if self.task == Task::Lipschitz { round == 0 } else { *rises };
                side.halves(FAST).map_or(side, |[lower, upper]| if is_upper { upper } else { lower })
            };
            (0..PROBE_HALVINGS).fold(side.clone(), half)
        };
        let corner =
            |index: &usize| self.parts[*index].sides.iter().zip(&self.parts[*index].rises).map(narrowed).collect();
        self.examine_all(&indices.iter().map(corner).collect_vec()).map(drop)
    }

    /// What is known of the integral, the supremum or the Lipschitz constant of the circuit.
    pub fn bound(&self) -> Real {
        let bounds = self.parts.iter().map(|part| part.bound);
        if self.is_sum() {
            return bounds.sum();
        }
        Real::new(self.floor.0, bounds.map(|bound| bound.upper).fold(self.floor.0, f64::max))
    }

    pub fn relaxed(&self) -> Relaxed {
        let bound = if self.quantity.measure == Measure::Inf { -&self.bound() } else { self.bound() };
        let is_norm = matches!(self.task, Task::Norm | Task::Lipschitz) || self.quantity.measure == Measure::Linf;
        let is_even = |power: &Expr| power.number().is_some_and(|own| own.is_integer() && own.numer().is_even());
        let is_square = matches!(self.quantity.body.node(), Node::Power(_, power) if is_even(power));
        let enclosure = if is_norm || is_square { bound.max(&Real::zero()) } else { bound }.enclosure();
        Relaxed { quantity: self.quantity.clone(), enclosure, parts: self.parts.len() }
    }
}

impl Part {
    fn unknown(sides: Sides) -> Self {
        let (blame, rises) = (vec![0.0; sides.len()], vec![false; sides.len()]);
        Self { sides, bound: Real::entire(), noise: 0.0, blame, rises, passes: 0 }
    }
}
