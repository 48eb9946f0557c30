//! Rules for integrals, which are Lebesgue's, and for sums.

use super::tail_of;
use crate::kernel::expr::{Binding, Bound, Expr, Feature, Measure, Quantity, Range, Region, Symbol};
use crate::kernel::growth::Growth;
use crate::kernel::limit::{End, FAR, far_tail};
use crate::kernel::number::{Enclosure, Extended, Rational, Signs};
use crate::kernel::proof::Context;
use crate::kernel::proof::step::{Bounds, Checked, Rejection, Step, require};
use crate::kernel::taylor::Area;

const NO_LINE: Rejection = Rejection("the region is no interval");

fn integral(step: &Step<'_>) -> Checked<Quantity> {
    let quantity = step.quantity()?;
    require(matches!(quantity.measure, Measure::Integral | Measure::L1), "the quantity is no integral")?;
    Ok(quantity)
}

/// Whether an interval holds all the points that are near enough to an end.
fn reaches(context: &Context, x: &Symbol, range: &Range, end: &End) -> bool {
    let is_fixed = range.limits().iter().flatten().all(|own| !own.uses(x) && context.is_real(own));
    let has_room = range.ends().is_none_or(|(lower, upper)| context.holds(&lower.compare(Signs::NEGATIVE, upper)));
    is_fixed && has_room && !range.integers && range.limits()[usize::from(end.upper)] == end.at
}

/// Functions that agree on a region have the same quantities there, and those that agree near a point have the same
/// limit. The quantities of `|f|` are the norms of `f`.
pub fn congruence(step: &Step<'_>, function: &Expr) -> Checked {
    let quantity = step.quantity()?;
    let agree = |inside: Context| inside.agree(&quantity.operand(), function);
    if let Some((x, ends)) = quantity.approach() {
        let lines = step.premises.iter().filter_map(|premise| premise.claim.over.first()?.region.side());
        let agree_near = |end: &End| {
            lines.clone().any(|range| reaches(step.context, x, range, end) && agree(step.along(x, range.clone())))
        };
        require(ends.iter().all(agree_near), "the quantity looks beyond its region")?;
    } else {
        require(
            !matches!(quantity.measure, Measure::Limit(_) | Measure::Iterate),
            "the quantity looks beyond its region",
        )?;
        require(agree(step.inside(&quantity.over, &quantity.given)), "the functions are not shown to agree")?;
    }
    let other = Quantity { body: function.clone(), ..quantity.without_norm() };
    step.concludes_bounds(&quantity, &step.bounds(&other)?)
}

/// Integrals, and sums, of functions that are not negative grow with the function and with the region.
/// Such a one always has a value, which may be infinite. Of one function on one set they are equal, whatever its sign.
pub fn comparison(step: &Step<'_>, other: &Quantity) -> Checked {
    let quantity = step.quantity()?;
    let own = quantity.without_norm();
    let is_plain = |binding: &Binding| {
        matches!(&binding.region, Region::Range(range) if range.integers == (own.measure == Measure::Sum))
            && !binding.is_circular()
    };
    let is_alike = matches!(own.measure, Measure::Integral | Measure::Sum)
        && (other.measure, other.variables()) == (own.measure, own.variables())
        && own.over.iter().chain(&other.over).all(is_plain)
        && !Expr::from(other.clone()).has(Feature::Unknown);
    require(is_alike, "the two are not integrals or sums in the same variables")?;
    let (bounds, here, there) = (step.bounds(other)?, step.on_region(&own)?, step.on_region(other)?);
    let (is_within, is_around) = (here.holds(&other.region()), there.holds(&own.region()));
    if own.measure == Measure::Sum {
        let (_, first, last) = own.count().ok_or(Rejection("the quantity is no sum"))?;
        let ends = last.iter().flat_map(|last| [last.is_whole(), first.at_most(&(last + &1.into()))]);
        step.needs(&first.is_whole().and(&Expr::all(ends)), "the ends may not be those of a range")?;
    } else if !is_around {
        step.sides(&own, Signs::NONNEGATIVE)?;
    }
    if is_within && is_around && own.body == other.body {
        return step.concludes_bounds(&quantity, &bounds);
    }
    let [f, g] = [&own.body, &other.body];
    require(
        here.holds(&f.has_sign(Signs::NONNEGATIVE)) && there.holds(&g.has_sign(Signs::NONNEGATIVE)),
        "a function may be negative",
    )?;
    let lower = if is_around && there.holds(&g.at_most(f)) { bounds.lower } else { 0.into() };
    let upper = if is_within && here.holds(&f.at_most(g)) { bounds.upper } else { Extended::Infinity.into() };
    step.concludes_bounds(&quantity, &Bounds::new(lower, upper))
}

/// A norm is not negative.
pub fn norm(step: &Step<'_>) -> Checked {
    let quantity = step.quantity()?;
    require(matches!(quantity.measure, Measure::L1 | Measure::Linf | Measure::Lipschitz), "the quantity is no norm")?;
    step.on_region(&quantity)?;
    step.sides(&quantity, Signs::NONNEGATIVE)?;
    step.concludes_bounds(&quantity, &Bounds::new(0, Extended::Infinity))
}

#[derive(Clone, Debug)]
pub struct Antiderivative {
    pub primitive: Expr,
    /// Its values or its limits at the lower and the upper end.
    pub ends: [Expr; 2],
}

/// Whether the positive or the negative part of a function has a finite integral near an end, or the function has
/// one sign there. The limit of its integrals is then the integral.
fn is_integrable(context: &Context, inside: &Context, function: &Expr, x: &Symbol, end: &End) -> bool {
    let is_one_sided = |signs: Signs| !signs.meets(Signs::NEGATIVE) || !signs.meets(Signs::POSITIVE);
    let pulled_back = || towards_infinity(function, x, end, &FAR.into()).body;
    let decays = || {
        let (growth, far) = Growth::of_function(function, x, end, context);
        growth.is_integrable(&(&far * &end.stretch(growth.variable())))
    };
    is_one_sided(inside.signs_of(function))
        || decays()
        || tail_of(function, x, end, &FAR.into()).is_some_and(|tail| {
            is_one_sided(tail.signs())
                || far_tail(&pulled_back(), x).is_some_and(|tail| tail.integral().ends().is_some())
        })
}

/// The fundamental theorem of calculus, with a limit at an end where the antiderivative has no value.
pub fn antiderivative(step: &Step<'_>, Antiderivative { primitive, ends }: &Antiderivative) -> Checked {
    let (quantity, context) = (integral(step)?, step.context);
    let ((x, range), function) = (quantity.line().ok_or(NO_LINE)?, quantity.operand());
    step.on_region(&quantity)?;
    step.sides(&quantity, Signs::NONNEGATIVE)?;
    let (inside, variables) = (step.along(x, range.interior()), quantity.variables());
    require(context.is_smooth(primitive, &variables), "the antiderivative may have a kink or a jump")?;
    require(inside.is_real(primitive), "the antiderivative may have no value somewhere")?;
    require(inside.agree(&primitive.derivative(x), &function), "its derivative is not the integrand")?;
    for (end, value) in range.both_ends().into_iter().zip(ends) {
        let is_value = |at: &Expr| context.agree(&primitive.with(x, at), value);
        let has_room = || step.sides(&quantity, Signs::POSITIVE).is_ok();
        let is_limit = || has_room() && context.tends_to(primitive, x, &end, value);
        require(
            end.at.as_ref().is_some_and(is_value) || is_limit(),
            "a value at an end is not that of the antiderivative",
        )?;
        // A function that is continuous up to a finite end is bounded near it.
        let is_bounded =
            |at: &Expr| context.is_continuous(&function, &variables) && context.is_real(&function.with(x, at));
        let exists = end.at.as_ref().is_some_and(is_bounded) || is_integrable(context, &inside, &function, x, &end);
        require(exists, "the integral may not converge absolutely")?;
    }
    step.concludes_bounds(&quantity, &Bounds::exactly(&ends[1] - &ends[0]))
}

/// An integral is the sum of those over consecutive intervals. Single points do not count.
pub fn additivity(step: &Step<'_>, parts: &[Quantity]) -> Checked {
    let quantity = integral(step)?;
    let (x, range) = quantity.line().ok_or(NO_LINE)?;
    step.on_region(&quantity)?;
    step.sides(&quantity, Signs::NONNEGATIVE)?;
    let ([mut reached, last], mut shares) = (range.limits(), Vec::new());
    for (position, part) in parts.iter().enumerate() {
        let (own, stretch) = part.line().filter(|_| part.measure == Measure::Integral).ok_or(NO_LINE)?;
        let [lower, upper] = stretch.limits();
        let is_next = own == x && !stretch.integers && lower == reached && (position == 0 || lower.is_some());
        require(is_next, "a part does not start where the last one ends")?;
        step.sides(part, Signs::NONNEGATIVE)?;
        require(
            step.along(x, stretch.interior()).agree(&quantity.operand(), &part.body),
            "a part has another integrand",
        )?;
        shares.push(step.bounds(part)?);
        reached = upper;
    }
    require(reached == last && !parts.is_empty(), "the parts do not reach the upper end")?;
    let (lower, upper): (Vec<_>, Vec<_>) = shares.into_iter().map(|share| (share.lower, share.upper)).unzip();
    // With both a positive and a negative infinite share there is no integral, and these sums have no value.
    let bounds = Bounds::new(Expr::sum(lower), Expr::sum(upper));
    let exists =
        bounds.lower == bounds.upper || step.context.is_real(&bounds.lower) || step.context.is_real(&bounds.upper);
    require(exists, "the integral may not exist")?;
    step.concludes_bounds(&quantity, &bounds)
}

/// Fubini's theorem, for a continuous function on a compact region, and Tonelli's, for one that is not negative:
/// integrate over the last variable first.
pub fn fubini(step: &Step<'_>, inner: &Expr) -> Checked {
    let quantity = integral(step)?;
    let Some((last, others)) = quantity.over.split_last().filter(|_| quantity.given.is(1)) else { return Err(NO_LINE) };
    let variables = quantity.variables();
    let is_nonnegative =
        step.inside(&quantity.over, &quantity.given).holds(&quantity.operand().has_sign(Signs::NONNEGATIVE));
    for (position, binding) in quantity.over.iter().enumerate() {
        let is_compact =
            |range: &Range| range.ends().is_some_and(|(a, b)| *range == Range::closed(a.clone(), b.clone()));
        let is_apt = |range: &Range| is_compact(range) || is_nonnegative && !range.integers;
        require(matches!(&binding.region, Region::Range(range) if is_apt(range)), "the region is not compact")?;
        let is_tame =
            |end: &&Expr| step.context.is_continuous(end, &variables) && !end.uses_any(&variables[position..]);
        require(binding.region.parts().iter().all(is_tame), "an end jumps, or depends on a later variable")?;
    }
    require(step.context.is_continuous(&quantity.body, &variables), "the function may jump")?;
    // That the inner integral has a value says that its interval has a point, and its function a value.
    let slice = Expr::from(quantity.measure.of(&quantity.body, std::slice::from_ref(last)));
    require(
        step.inside(others, &true.into()).holds(&slice.compare(Signs::ZERO, inner)),
        "the inner integral is not proved",
    )?;
    require(!inner.uses(&last.symbol), "the inner integral depends on its own variable")?;
    step.concludes_bounds(&quantity, &step.bounds(&Measure::Integral.of(inner, others))?)
}

/// With `origin + t/rate` for the variable, the function is `factor·unit(t)`. The new variable keeps the old name.
#[derive(Clone, Debug)]
pub struct Rescaling {
    pub origin: Expr,
    pub rate: Expr,
    pub factor: Expr,
    /// The integral of the unit function over the image of the interval.
    pub unit: Quantity,
}

/// The substitution rule, for a shift and a positive change of scale: the integral is multiplied by `factor/rate`.
pub fn rescaling(step: &Step<'_>, Rescaling { origin, rate, factor, unit }: &Rescaling) -> Checked {
    let (quantity, context) = (integral(step)?, step.context);
    let ((x, range), (t, image)) = (quantity.line().ok_or(NO_LINE)?, unit.line().ok_or(NO_LINE)?);
    let is_fixed = [origin, rate, factor].iter().all(|part| !part.uses(x) && context.is_real(part));
    let is_alike = t == x && unit.measure == Measure::Integral && !range.integers && !image.integers;
    require(is_fixed && is_alike && !quantity.over[0].is_circular(), "the change of variable is not affine")?;
    step.needs(&rate.has_sign(Signs::POSITIVE), "the rate may not be positive")?;
    let corresponds = |(old, new): (&Option<Bound>, &Option<Bound>)| match (old, new) {
        (Some(old), Some(new)) => {
            old.open == new.open && context.are_equal(&(&(&old.value - origin) * rate), &new.value)
        }
        (old, new) => old.is_none() && new.is_none(),
    };
    let ends = [(&range.lower, &image.lower), (&range.upper, &image.upper)];
    require(!unit.over[0].is_circular() && ends.into_iter().all(corresponds), "the intervals do not correspond")?;
    let moved = quantity.operand().with(x, &(origin + &(&Expr::from(x) / rate)));
    require(
        step.inside(&unit.over, &unit.given).agree(&moved, &(factor * &unit.body)),
        "the function is not that multiple",
    )?;
    let Bounds { lower, upper } = step.bounds(unit)?;
    require(lower == upper, "the other integral is not known exactly")?;
    step.concludes_bounds(&quantity, &Bounds::exactly(&(factor / rate) * &lower))
}

/// The integral near an end, in a variable that runs from `start` to infinity.
pub fn towards_infinity(function: &Expr, x: &Symbol, end: &End, start: &Expr) -> Quantity {
    let pulled_back = &function.with(x, &end.point(x)) * &end.stretch(x);
    Measure::Integral.of(&pulled_back, &[Binding::new(x, Range::starting_at(start.clone()))])
}

/// The substitution rule, for `±t` or an end `∓ 1/t` in the place of the variable.
pub fn inversion(step: &Step<'_>, end: &End, start: &Expr) -> Checked {
    let quantity = integral(step)?;
    let (x, range) = quantity.line().ok_or(NO_LINE)?;
    step.on_region(&quantity)?;
    step.sides(&quantity, Signs::POSITIVE)?;
    require(start.number().is_some_and(Rational::is_positive), "the new variable may not be positive")?;
    let [lower, upper] = range.limits();
    let (far, near) = if end.upper { (upper, lower) } else { (lower, upper) };
    let is_image =
        far == end.at && near.is_some_and(|near| step.context.are_equal(&near, &end.point(x).with(x, start)));
    require(is_image, "the intervals do not correspond")?;
    step.concludes_bounds(&quantity, &step.bounds(&towards_infinity(&quantity.operand(), x, end, start))?)
}

/// An integral lies in the sum of its enclosures on panels that tile its box.
pub fn quadrature(step: &Step<'_>, area: &Area) -> Checked {
    let quantity = integral(step)?;
    step.on_region(&quantity)?;
    let sides = step.sides(&quantity, Signs::NONNEGATIVE)?;
    require(Expr::from(quantity.clone()).is_constant(), "the integral has parameters")?;
    let is_same_end = |(a, b): (Option<Expr>, Option<Expr>)| match (a, b) {
        (Some(a), Some(b)) => b.is_constant() && step.context.are_equal(&a, &b),
        (a, b) => a.is_none() && b.is_none(),
    };
    let is_same_side =
        |(own, (_, other)): (&&Range, &(Symbol, Range))| own.limits().into_iter().zip(other.limits()).all(is_same_end);
    let inside = step.inside(&quantity.over, &quantity.given);
    for patch in area.patches() {
        require(
            patch.variables() == quantity.variables() && sides.iter().zip(&patch.frame).all(is_same_side),
            "a patch has another box",
        )?;
        require(
            patch.function.symbols().iter().all(|symbol| patch.variables().contains(symbol)),
            "a patch has parameters",
        )?;
        require(inside.is_real(&patch.function), "a patch may have no value somewhere")?;
    }
    let total = Expr::sum(area.patches().iter().map(|patch| patch.function.clone()));
    let function = quantity.operand();
    // Sums that agree term by term need no common denominator to be seen to be equal.
    let (own, other) = (total.terms(), function.terms());
    let is_regrouped = own.len() == other.len()
        && inside.is_real(&function)
        && own.iter().zip(&other).all(|(own, other)| inside.are_equal(own, other));
    require(is_regrouped || inside.are_equal(&total, &function), "the patches do not add up to the integrand")?;
    let Enclosure { lower, upper } = area.sum();
    require(area.sum().ends().is_some() || lower == upper, "the integral may not exist")?;
    step.concludes_bounds(&quantity, &Bounds::new(lower.clone(), upper.clone()))
}

/// If each term is `F(i) − F(i − 1)`, the sum from `m` to `n` is `F(n) − F(m − 1)`.
pub fn telescope(step: &Step<'_>, partial: &Expr) -> Checked {
    let quantity = step.quantity()?;
    let is_range = |(_, range): &(&Symbol, &Range)| {
        range.integers && range.constraints().all(|(_, signs)| signs.meets(Signs::ZERO))
    };
    let line = quantity.line().filter(is_range).filter(|_| quantity.measure == Measure::Sum);
    let (i, (first, last)) =
        line.and_then(|(i, range)| Some((i, range.ends()?))).ok_or(Rejection("the quantity is no sum"))?;
    let before = |index: &Expr| partial.with(i, &(index - &1.into()));
    let is_counted = Expr::all([first.is_whole(), last.is_whole(), first.at_most(&(last + &1.into()))]);
    require(!quantity.over.iter().any(Binding::is_circular), "the range depends on its variable")?;
    step.needs(&is_counted, "the ends may not be those of a range")?;
    let difference = partial - &before(&i.into());
    require(
        step.inside(&quantity.over, &quantity.given).agree(&difference, &quantity.body),
        "the terms are not the differences",
    )?;
    step.concludes_bounds(&quantity, &Bounds::exactly(&partial.with(i, last) - &before(first)))
}
