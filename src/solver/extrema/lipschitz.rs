//! Lipschitz constants for the sup norm on inputs. On a convex region that of a continuous
//! function is the essential supremum of the sum of its absolute partial derivatives.

use itertools::Itertools;

use super::continuity::jump;
use super::extremum::Maximizer;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Point, Quantity, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Extended, Signs};
use crate::kernel::polyhedra::{Coverage, Piece};
use crate::kernel::polynomial::Form;
use crate::solver::counterexample::Pair;
use crate::solver::decide::check_defined;
use crate::solver::quantity::{Measured, Notes, Place, Value, measure, own_frame};
use crate::solver::ranges::Frame;
use crate::solver::region::{PreparedRegion, as_bindings, as_frame, as_point, describe};
use crate::solver::signs::Assumptions;
use crate::solver::trouble::Trouble;

/// At how many places where a slope has no value a vertical tangent is looked for.
const MOST_POLES: usize = 4;

fn gradient_norm(function: &Expr, variables: &[Symbol]) -> Expr {
    Expr::sum(variables.iter().map(|variable| function.derivative(variable).abs()))
}

/// The gradients of all pieces, and the steepest affine one.
fn slopes<'a>(setting: &PreparedRegion<'a>) -> Result<(Maximizer<'a>, Option<Pair>), Stop> {
    let (order, mut steepest) = (setting.order, None);
    let mut maximizer = Maximizer::new(order, true);
    setting.partition(Coverage::AlmostEverywhere)?.each(&setting.cell, |leaf| {
        let piece = setting.tidy(&leaf).0;

        match &piece {
            Piece::Curved(curved) => maximizer.add(&setting.on(&leaf, gradient_norm(curved, &setting.variables)))?,
            Piece::Affine(affine) => {
                let slope: Form = affine.slopes().iter().map(|slope| order.abs(slope)).sum::<Result<_, _>>()?;
                if maximizer.offer(slope, || Ok(Place::At(Point::new())))? {
                    steepest = Some((leaf.cell.clone(), affine.clone()));
                }
            }
        }

        Ok(())
    })?;
    let Some((cell, affine)) = steepest.filter(|_| !setting.has_parameters()) else { return Ok((maximizer, None)) };
    let signs: Vec<Form> =
        affine.slopes().iter().map(|slope| order.sign(slope).map(|sign| (sign as i32).into())).try_collect()?;
    let base = as_point(&setting.variables, &cell.interior().point(&[], order)?.unwrap_or_default());
    Ok((maximizer, Some(Pair { base, direction: as_point(&setting.variables, &signs) })))
}

/// The greatest norm of a gradient, with the pair that shows it.
fn with_pair(function: &Expr, mut measured: Measured, affine: Option<Pair>) -> Measured {
    measured.notes.steepest = match measured.notes.place.take() {
        Some(Place::At(point) | Place::Near(point) | Place::Towards(point)) if !point.is_empty() => {
            Some(Pair::uphill(function, point))
        }
        _ => affine,
    };
    measured
}

/// The setting on a convex region, without the variables that cannot move.
fn solid<'a>(setting: &PreparedRegion<'a>) -> Result<PreparedRegion<'a>, Stop> {
    if !setting.given.is(1) || !setting.cell.is_solid() && !setting.cell.is_box() {
        return Err(Stop::Unsupported("a Lipschitz constant needs a box or a solid region cut by linear inequalities"));
    }
    Ok(setting.flattened()?.0)
}

pub fn lipschitz(setting: &PreparedRegion<'_>, digits: u32) -> Result<Measured, Trouble> {
    let setting = &solid(setting)?;
    let infinite =
        |pair: Pair| Measured { value: Value::infinite(), notes: Notes { steepest: Some(pair), ..Notes::default() } };
    let continuous = match jump(setting) {
        Ok(Some(pair)) => return Ok(infinite(pair)),
        Ok(None) => true,
        Err(Stop::Unsupported(_)) if !setting.has_parameters() => false,
        Err(stop) => return Err(stop.into()),
    };
    let (maximizer, affine) = slopes(setting)?;
    let (measured, worst) = maximizer.measure(digits);
    let mut measured = with_pair(&setting.function, measured, affine);
    if measured.value.enclosure.upper == Extended::Infinity && !setting.has_parameters() {
        let inside =
            as_point(&setting.variables, &setting.cell.interior().point(&[], setting.order)?.unwrap_or_default());
        let region = describe(&setting.cell, &setting.variables, setting.order);
        let nearby = worst.into_iter().chain(measured.notes.steepest.iter().map(|pair| pair.base.clone()));
        let corners = setting.cell.vertices().take(8).map(|vertex| as_point(&setting.variables, vertex));
        let poles = maximizer.poles().take(MOST_POLES).collect_vec();
        if let Some(ray) = nearby
            .chain(corners)
            .chain(poles.iter().cloned())
            .find_map(|near| Pair::vertical(&setting.function, &near, &inside, &region))
        {
            return Ok(infinite(ray));
        }
        if let (None, Some(base)) = (&measured.notes.steepest, poles.into_iter().next()) {
            // Only a guess, which the search for a witness checks.
            let direction = base.keys().map(|symbol| (symbol.clone(), 1.into())).collect();
            measured.notes.steepest = Some(Pair { base, direction });
        }
    }
    if !continuous {
        measured.value = Enclosure::new(measured.value.enclosure.lower, Extended::Infinity).into();
    }
    Ok(measured)
}

/// An upper bound from the way the function is put together: the chain, product and maximum rules.
fn composed(function: &Expr, frame: &Frame, digits: u32) -> Option<Enclosure> {
    let order = Assumptions::none();
    let of = |kind: Measure, part: &Expr| {
        Some(measure(&kind.of(part, &as_bindings(&own_frame(part, frame))), &order, digits).ok()?.value.enclosure)
    };
    let through = |inner: &Expr| {
        let u = Symbol::new("u").fresh(|symbol| function.uses(symbol));
        let (lower, upper) =
            (of(Measure::Inf, inner)?.lower.finite()?.clone(), of(Measure::Sup, inner)?.upper.finite()?.clone());
        let outer = function.map(|child| if child == inner { (&u).into() } else { child.clone() });
        let over = [Binding::new(&u, Range::closed(lower.into(), upper.into()))];
        check_defined(&outer, &over).ok()?;
        Some(
            &measure(&Measure::Lipschitz.of(&outer, &over), &order, digits).ok()?.value.enclosure
                * &of(Measure::Lipschitz, inner)?,
        )
    };
    let varying = function.node().children().into_iter().filter(|child| !child.is_constant()).collect_vec();
    match (function.node(), varying.as_slice()) {
        (Node::Max(a, b) | Node::Min(a, b), _) => Some(of(Measure::Lipschitz, a)?.larger(&of(Measure::Lipschitz, b)?)),
        (Node::Sum(terms), _) => {
            terms.iter().try_fold(Enclosure::zero(), |sum, term| Some(&sum + &of(Measure::Lipschitz, term)?))
        }
        (Node::Apply(..) | Node::Power(..) | Node::Product(_), [inner]) => through(inner),
        _ => None,
    }
}

/// The Lipschitz constant on a box that has too many corners to be cut exactly.
pub fn enclosed_lipschitz(function: &Expr, frame: Frame, digits: u32) -> Measured {
    let upper = budget::share(2, || composed(function, &frame, digits)).map_or(Extended::Infinity, |bound| bound.upper);
    let (order, variables) = (Assumptions::none(), frame.iter().map(|(symbol, _)| symbol.clone()).collect_vec());
    let mut maximizer = Maximizer::new(&order, true);
    maximizer.add_box(&gradient_norm(function, &variables), frame);
    let mut measured = with_pair(function, budget::at_most(3_000_000, || maximizer.measure(digits).0), None);
    if function.has(Feature::Jump) {
        measured.value = Enclosure::new(measured.value.enclosure.lower, Extended::Infinity).into();
    }
    measured.value = measured.value.meet(&Enclosure::new(Extended::zero(), upper).into());
    measured
}

/// Whether the function is `rho`-Lipschitz on the box, with two points if it is not.
/// `measured` is its Lipschitz constant as far as that is known.
pub fn is_lipschitz(quantity: &Quantity, measured: &Measured, rho: &Expr) -> Result<Option<[Point; 2]>, Stop> {
    let order = Assumptions::none();
    let region = Expr::all(quantity.over.iter().map(Binding::membership));
    let start = |binding: &Binding| {
        (binding.symbol.clone(), binding.region.parts().first().map_or_else(|| 0.into(), |end| (*end).clone()))
    };
    let (bound, rest): (Value, Point) = (Value::of(rho, 40), quantity.over.iter().map(start).collect());
    let refute = |measured: &Measured| {
        budget::share(3, || measured.notes.steepest.as_ref()?.refuting(&quantity.body, &region, &rest, rho))
    };
    let is_tight = || -> Result<bool, Stop> {
        let setting = solid(&PreparedRegion::new(quantity, &order)?.ok_or(Stop::Exhausted)?)?;
        Ok(jump(&setting)?.is_none() && slopes(&setting)?.0.is_at_most(rho))
    };
    let mut measured = measured.clone();
    for digits in [None, Some(14), Some(45)] {
        if let Some(digits) = digits {
            measured = budget::share(2, || measure(quantity, &order, digits)).map_err(Trouble::stop)?;
        }
        let signs = measured.value.against(&bound);
        if signs.within(Signs::NONPOSITIVE) {
            return Ok(None);
        }
        if let Some(pair) = (signs == Signs::POSITIVE || measured.value.enclosure.upper == Extended::Infinity)
            .then(|| refute(&measured))
            .flatten()
        {
            return Ok(Some(pair));
        }
        if digits.is_none()
            && as_frame(&quantity.over).is_some_and(|frame| Assumptions::fits(&frame))
            && budget::share(3, is_tight) == Ok(true)
        {
            return Ok(None);
        }
    }
    Err(if budget::left() == 0 {
        Stop::Exhausted
    } else {
        Stop::Unsupported("the bound is too close to the least constant to tell")
    })
}
