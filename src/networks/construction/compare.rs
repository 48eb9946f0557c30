//! Networks from elsewhere, beside the construction.

use itertools::Itertools;

use super::options::Failure;
use super::{Construction, tune};
use crate::budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::kernel::expr::{Expr, Measure, Point};
use crate::kernel::number::{Enclosure, Extended, Integer, Rational};
use crate::networks::grid::{Design, Norm, Pulse};
use crate::networks::layers::{Activation, Network, Shape};
use crate::networks::lecture::Lecture;
use crate::solver::quantity::{Place, Value};
use crate::solver::strategy::{Evaluation, Outcome, evaluate};

/// The construction's own largest error is measured directly up to so many units, with this part of the budget.
const MOST_MEASURED_UNITS: u32 = 1200;
const OWN_SUP_PARTS: u64 = 6;

/// A network with its errors against the target.
pub struct Compared {
    pub file: String,
    pub shape: Shape,
    /// Its output, in the target's inputs.
    pub function: Expr,
    pub l1: Evaluation,
    pub sup: Evaluation,
    /// The fewest cells found with which the staircase is closer in L1, and the units of that construction.
    pub matched: Option<[Integer; 2]>,
}

impl Construction {
    fn error_of(&self, function: &Expr, measure: Measure, steps: u64) -> Result<Evaluation, Failure> {
        let target = &self.lecture.design().target;
        let error = measure.of(&(function - &target.original), &target.region()).into();
        budget::separately(steps, || evaluate(&error, &true.into(), self.digits()))
            .0
            .map_err(|trouble| (self.written.explain)(trouble))
    }

    pub fn compare(&self, file: &str, network: &Network) -> Result<Compared, Failure> {
        let inputs = self.lecture.design().target.inputs.iter().map(Expr::from).collect_vec();
        let refuse = |message: String, hint: &str| Err(Diagnostic::new(Code::Network, message).hint(hint).into());
        if network.inputs != inputs.len() {
            let message =
                format!("the number of inputs is {} for {file}, and {} for the target", network.inputs, inputs.len());
            return refuse(message, "--dim gives a target more inputs than it uses");
        }
        let Ok(function) = network.apply(&inputs).into_iter().exactly_one() else {
            return refuse(
                format!("{file} has {} outputs, and a target has one", network.outputs()),
                "`eval` measures each, as N.f1, N.f2 and so on",
            );
        };
        let [l1, sup] =
            [Measure::L1, Measure::Linf].map(|measure| self.error_of(&function, measure, self.effort.steps));
        let l1 = l1?;
        let matched = l1.value().enclosure.lower.finite().filter(|error| error.is_positive()).and_then(|error| {
            let cells = tune::fewest_within(self, error)?;
            Some([cells.clone(), Design { cells, ..self.lecture.design().clone() }.shape().neurons()])
        });
        Ok(Compared { file: file.into(), shape: network.shape(), function, l1, sup: sup?, matched })
    }

    /// A lower bound on `‖f − g‖∞`: its value where the network has a hole, near the point at which `|g|` is largest.
    fn error_at_hole(design: &Design, peak: &Point) -> Option<Extended> {
        let on_cube = design.target.domain.shrunk_point(&design.target.inputs, peak);
        let below_corner =
            |position: Integer| design.side() * (position + 1u8) - design.gamma.clone().min(design.side()) / 2u8;
        let hole = design.locate(&on_cube).into_iter().map(below_corner).map(Expr::from).collect_vec();
        Some(Value::of(&(&design.output(&hole)? - &design.target.at(&hole)).abs(), 6).enclosure.lower)
    }

    /// `‖f − g‖∞` for one of this target's designs.
    pub fn largest_error(&self, lecture: &Lecture) -> Value {
        let design = lecture.design();
        if design.activation == Activation::Threshold {
            return lecture.norm(Norm::TotalSup, self.digits());
        }
        let measured = |function: &Expr| self.error_of(function, Measure::Linf, self.effort.steps / OWN_SUP_PARTS).ok();
        let Some(Outcome::Number(peak)) = measured(&0.into()).map(|peak| peak.outcome().clone()) else {
            return Enclosure::nonnegative().into();
        };
        let lower = peak.premises.last().and_then(|(_, own)| match own.notes.place.as_ref()? {
            Place::At(point) | Place::Near(point) | Place::Towards(point) => Self::error_at_hole(design, point),
        });
        let height = &peak.value.enclosure;
        // Shifted pulses fall to 0 at the last corner.
        let last = design.target.at(&vec![1.into(); design.dimension()]).abs();
        let at_last = (design.pulse == Pulse::Shifted && design.gamma <= design.side())
            .then(|| Value::of(&last, 6).enclosure.lower);
        let upper = match &lecture.rho {
            // A bump is at most the product of its pulses, and shifted pulses add up to at most 1. So f is a mean of 0 and of
            // heights that are taken within γ of the point's cell.
            Some(rho)
                if design.pulse == Pulse::Shifted
                    && design.gamma <= design.side()
                    && lecture.grid_bound().is_some() =>
            {
                let reach = &Expr::from(design.reach() + &design.gamma) * &design.target.domain.longest();
                let drift = rho * &reach;
                // In one input 0 is in that mean only on the last ramp.
                let on_last_ramp = Value::of(&(&last + &drift), 6).enclosure.upper;
                let anywhere = Value::of(&drift, 6).enclosure.larger(height).upper;
                if design.dimension() == 1 { anywhere.min(on_last_ramp) } else { anywhere }
            }
            // No bump is above 1, and at most ⌈2γk⌉ + 2 of them on each axis are not 0 at a point.
            _ => {
                let across = Expr::from((design.gamma.clone() * 2u8 * &design.cells).ceil() + 2u8);
                let factor = &across.pow(&Rational::from(design.dimension()).into()) + &1.into();
                (&Value::of(&factor, 6).enclosure * height).upper
            }
        };
        let bounds = Value::from(Enclosure::new(lower.max(at_last).unwrap_or_else(Extended::zero), upper));
        let is_small = design.shape().neurons() <= MOST_MEASURED_UNITS && !bounds.enclosure.reaches(self.digits());
        let direct = is_small.then(|| measured(&design.network_on_domain()?)).flatten();
        direct.map_or_else(|| bounds.clone(), |direct| direct.value().meet(&bounds))
    }
}
