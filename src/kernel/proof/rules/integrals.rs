//! Rules for integrals, which are Lebesgue's, and for sums.

use super::tail_of;
use crate::kernel::expr::{Binding, Bound, Expr, Measure, Quantity, Range, Region, Symbol};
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

/// Functions that agree on a region have the same quantities there. Those of `|f|` are the norms of `f`.
pub fn congruence(step: &Step<'_>, function: &Expr) -> Checked {
    let quantity = step.quantity()?;
    require(!matches!(quantity.measure, Measure::Limit(_) | Measure::Iterate), "the quantity looks beyond its region")?;
    require(
        step.inside(&quantity.over, &quantity.given).agree(&quantity.operand(), function),
        "the functions are not shown to agree",
    )?;
    let other = Quantity { body: function.clone(), ..quantity.without_norm() };
    step.concludes_bounds(&quantity, &step.bounds(&other)?)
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
fn is_integrable(inside: &Context, function: &Expr, x: &Symbol, end: &End) -> bool {
    let is_one_sided = |signs: Signs| !signs.meets(Signs::NEGATIVE) || !signs.meets(Signs::POSITIVE);
    let pulled_back = || towards_infinity(function, x, end, &FAR.into()).body;
    is_one_sided(inside.signs_of(function))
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
    for ((at, value), upper) in range.limits().into_iter().zip(ends).zip([false, true]) {
        let end = End { at, upper };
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
        let exists = end.at.as_ref().is_some_and(is_bounded) || is_integrable(&inside, &function, x, &end);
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

/// Fubini's theorem, for a continuous function on a compact region: integrate over the last variable first.
pub fn fubini(step: &Step<'_>, inner: &Expr) -> Checked {
    let quantity = integral(step)?;
    let Some((last, others)) = quantity.over.split_last().filter(|_| quantity.given.is(1)) else { return Err(NO_LINE) };
    let variables = quantity.variables();
    for (position, binding) in quantity.over.iter().enumerate() {
        let is_compact =
            |range: &Range| range.ends().is_some_and(|(a, b)| *range == Range::closed(a.clone(), b.clone()));
        require(matches!(&binding.region, Region::Range(range) if is_compact(range)), "the region is not compact")?;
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
    require(inside.are_equal(&total, &quantity.operand()), "the patches do not add up to the integrand")?;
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
