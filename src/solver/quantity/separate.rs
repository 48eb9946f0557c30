//! Quantities on boxes, split up where the variables do not interact.

use itertools::Itertools;

use super::measure::measure;
use super::value::{Measured, Notes, Place, Value};
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Function, Measure, Node, Point, Range};
use crate::kernel::number::{Enclosure, Extended};
use crate::solver::counterexample::Pair;
use crate::solver::ranges::Frame;
use crate::solver::region::as_bindings;
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

/// Groups parts so that no two groups share a variable.
fn groups(parts: Vec<Expr>) -> Vec<Vec<Expr>> {
    let mut groups: Vec<Vec<Expr>> = Vec::new();
    for part in parts {
        let (linked, apart): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.iter().any(|other| other.uses_any(part.symbols())));
        groups = apart;
        groups.push(linked.into_iter().flatten().chain([part]).collect());
    }
    groups
}

fn factors(function: &Expr) -> Vec<Expr> {
    match function.node() {
        _ if !function.is_writable() => vec![function.clone()],
        Node::Product(parts) => parts.iter().flat_map(factors).collect(),
        Node::Apply(Function::Exp, u) => u.terms().iter().map(|term| term.apply(Function::Exp)).collect(),
        Node::Apply(Function::Abs, u) => factors(u).iter().map(Expr::abs).collect(),
        _ => vec![function.clone()],
    }
}

/// The sides of the box that a part depends on.
pub fn own_frame(part: &Expr, frame: &Frame) -> Frame {
    frame.iter().filter(|(symbol, _)| part.uses(symbol)).cloned().collect()
}

/// Measures each part over its own variables.
fn each(kind: Measure, parts: &[Expr], frame: &Frame, digits: u32) -> Result<Vec<Measured>, Trouble> {
    let one = |(index, part): (usize, &Expr)| {
        let quantity = kind.of(part, &as_bindings(&own_frame(part, frame)));
        budget::share((parts.len() - index) as u64, || measure(&quantity, &Assumptions::none(), digits + 2))
    };
    parts.iter().enumerate().map(one).collect()
}

fn gather(value: Value, parts: &[Measured]) -> Measured {
    let notes = || parts.iter().map(|part| &part.notes);
    let places = notes().map(|notes| match &notes.place {
        Some(Place::At(point)) => Some(point.clone()),
        _ => None,
    });
    let notes = Notes {
        cut_short: notes().any(|notes| notes.cut_short),
        place: places.collect::<Option<Vec<Point>>>().map(|points| Place::At(points.into_iter().flatten().collect())),
        steepest: notes().filter_map(|notes| notes.steepest.clone()).reduce(Pair::beside),
        ..Notes::default()
    };
    Measured { value, notes }
}

/// A supremum or a Lipschitz constant of a sum of functions of different variables is the sum.
pub fn separate_sum(kind: Measure, function: &Expr, frame: &Frame, digits: u32) -> Option<Result<Measured, Trouble>> {
    let parts = groups(function.terms()).into_iter().map(Expr::sum).collect_vec();
    let is_whole = parts.len() == 1 && function.symbols().len() == frame.len();
    (!is_whole).then(|| {
        let parts = each(kind, &parts, frame, digits)?;
        let values = parts.iter().map(|part| part.value.clone());
        Ok(gather(values.tree_reduce(|a, b| a.plus(&b)).expect("a sum has a term"), &parts))
    })
}

/// An integral of a product of functions of different variables, or else of a sum, where every
/// part is finite.
pub fn separate_integral(function: &Expr, frame: &Frame, digits: u32) -> Option<Result<Measured, Trouble>> {
    let length = |(_, range): &(_, Range)| {
        range.ends().map_or_else(Value::infinite, |(lower, upper)| Value::of(&(upper - lower), digits + 2))
    };
    let unused = |part: &Expr| {
        frame
            .iter()
            .filter(|(symbol, _)| !part.uses(symbol))
            .map(length)
            .fold(Value::from(crate::kernel::number::ratio(1, 1)), |volume, side| volume.times(&side))
    };
    let (apart, terms) = (groups(factors(function)).into_iter().map(Expr::product).collect_vec(), function.terms());
    let is_product =
        apart.iter().filter(|part| !part.is_constant()).count() > 1 || function.symbols().len() < frame.len();
    if !is_product && terms.len() == 1 {
        return None;
    }
    let measured = || -> Result<Measured, Trouble> {
        let parts = each(Measure::Integral, if is_product { &apart } else { &terms }, frame, digits)?;
        let values = parts.iter().map(|part| &part.value);
        let value = if is_product {
            let factors = values.cloned().chain([unused(function)]).collect_vec();
            factors
                .iter()
                .all(|factor| factor.enclosure.ends().is_some())
                .then(|| factors.iter().skip(1).fold(factors[0].clone(), |a, b| a.times(b)))
        } else {
            let terms = values.zip(&terms).map(|(value, term)| {
                Some(value.times(&unused(term)))
                    .filter(|_| value.enclosure.ends().is_some() && unused(term).enclosure.upper < Extended::Infinity)
            });
            terms
                .collect::<Option<Vec<Value>>>()
                .map(|terms| terms.iter().fold(Enclosure::zero().into(), |a: Value, b| a.plus(b)))
        };
        Ok(gather(value.ok_or(Stop::Unsupported("a part is not finite"))?, &parts))
    };
    budget::share(2, measured).ok().map(Ok)
}
