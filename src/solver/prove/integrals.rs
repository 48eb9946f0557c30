//! Proofs of the values of integrals.

use std::sync::Arc;

use itertools::Itertools;

use super::prover::Prover;
use super::prover::share;
use super::quantities::{Measuring, NO_PROOF, equals, exact_value, lies_in};
use super::spellings::without_kinks;

use crate::kernel::Stop;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Quantity, Range, Symbol};
use crate::kernel::growth;
use crate::kernel::limit::End;
use crate::kernel::number::{Enclosure, Extended, Signs};
use crate::kernel::polyhedra::{Cell, Coverage, Partition};
use crate::kernel::proof::{Antiderivative, Proof, Rescaling, Rule, towards_infinity};
use crate::kernel::taylor::{Area, Patch};
use crate::solver::integrate::{guess_by_half_angle, guess_primitive, simple_roots};
use crate::solver::region::{PreparedRegion, as_frame, far_ends};
use crate::solver::{outward, ranges, roughly};

/// An integral in more stretches than this is not written as their sum.
const MOST_STRETCHES: usize = 64;
/// With more stretches, the formula on each gets no line of its own if it is plain to see.
const MOST_EXPLAINED: usize = 3;
/// An integral in more variables is not taken one after another.
const MOST_NESTED: usize = 4;
/// A function with more terms is enclosed whole.
const MOST_TERMS_APART: usize = 16;

fn integral(function: &Expr, x: &Symbol, range: Range) -> Quantity {
    Measure::Integral.of(function, &[Binding::new(x, range)])
}

/// With `u` for `ln(exp(u))`, as a substitution leaves it.
fn without_inverses(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| match part.node() {
        Node::Apply(Function::Ln, inner) if let Node::Apply(Function::Exp, u) = inner.node() => Some(u.clone()),
        _ => None,
    })
}

impl Prover<'_> {
    /// A function without its absolute values, as far as their arguments seem to keep a sign.
    fn without_absolutes(&self, function: &Expr) -> Expr {
        without_kinks(&self.context, function).rewrite(&mut |part| {
            let switch = part.switch().filter(|switch| switch.continuous)?;
            Some(self.without_absolutes(switch.resolve(self.observed(&switch.test) & Signs::NONZERO)?))
        })
    }

    /// The infinity that an expression comes to, if it is one.
    pub(super) fn infinity(&self, expr: &Expr) -> Option<Expr> {
        [Extended::Infinity, Extended::NegativeInfinity]
            .map(Expr::from)
            .into_iter()
            .find(|end| self.context.agree(expr, end))
    }

    /// An interval cut where the kinks of a curve seem to lie.
    fn at_roots(&self, function: &Expr, x: &Symbol, range: Range) -> Vec<Range> {
        let tests = function.parts().into_iter().filter_map(|part| part.switch().filter(|switch| switch.continuous));
        let ends = range.ends().filter(|(a, b)| a.is_constant() && b.is_constant() && function.symbols().len() == 1);
        let roots = tests.filter_map(|switch| simple_roots(&switch.test, x, ends?)).flatten().unique();
        let roots = roots.sorted_by(|a, b| roughly(a).total_cmp(&roughly(b)));
        let [lower, upper] = range.limits();
        let edges = [lower].into_iter().chain(roots.map(Some)).chain([upper]);
        edges.tuple_windows().map(|(from, to)| Range::open(from, to)).collect()
    }

    /// The integrals over the stretches between a function's kinks and jumps.
    fn stretches(&self, quantity: &Quantity, x: &Symbol) -> Result<Vec<Quantity>, Stop> {
        let (variables, function) = (quantity.variables(), quantity.operand());
        let order = self.context.without(&variables);
        let (cell, _) = Cell::of(&quantity.region(), &variables, &order)?.ok_or(NO_PROOF)?;
        let mut parts = Vec::new();
        Partition::new(&function, &true.into(), &variables, Coverage::AlmostEverywhere, &order)?.each(
            &cell,
            |leaf| {
                let formula = leaf.piece.to_expr(&variables);
                for range in self.at_roots(&formula, x, leaf.cell.ranges(&order)?.swap_remove(0)) {
                    let inside = self.inside(&[Binding::new(x, range.clone())], &true.into());
                    parts.push(integral(&inside.without_absolutes(&formula), x, range));
                }
                if parts.len() > MOST_STRETCHES { Err(NO_PROOF) } else { Ok(()) }
            },
        )?;
        Ok(parts)
    }

    fn by_additivity(&self, quantity: &Quantity, mut parts: Vec<Quantity>, digits: u32) -> Measuring {
        let (x, range) = quantity.line().ok_or(NO_PROOF)?;
        // The outer ends are written as the quantity writes them.
        let [lower, upper] = range.limits();
        let inner = parts.iter().skip(1).map(|part| part.line().and_then(|(_, range)| range.limits()[0].clone()));
        let edges = [lower].into_iter().chain(inner).chain([upper]).collect_vec();
        for (part, (from, to)) in parts.iter_mut().zip(edges.into_iter().tuple_windows()) {
            *part = integral(&part.body, x, Range::open(from, to));
        }
        let mut premises = self.region_lemmas(quantity, Signs::NONNEGATIVE).ok_or(NO_PROOF)?;
        let (prover, mut shares) = (self.knowing(&premises), Vec::new());
        for part in &parts {
            let agrees = quantity.operand().compare(Signs::ZERO, &part.body);
            let is_shown = parts.len() <= MOST_EXPLAINED && !agrees.is(1);
            if is_shown || !prover.inside(&part.over, &true.into()).context.are_equal(&quantity.operand(), &part.body) {
                premises.push(prover.prove_for(&part.over, &true.into(), &agrees).ok_or(NO_PROOF)?);
            }
            let next = Self { splits: self.splits.checked_sub(1).ok_or(NO_PROOF)?, ..prover.clone() };
            let share = if part.body.has(Feature::Switch) {
                next.by_quadrature(part, digits + 2)?
            } else {
                next.measure(part, digits + 2)?
            };
            shares.push(self.assuming([&share.claim.statement]).context.bounds(&part.clone().into()).ok_or(NO_PROOF)?);
            premises.push(share);
        }
        let (lower, upper): (Vec<_>, Vec<_>) = shares.into_iter().map(|share| (share.lower, share.upper)).unzip();
        let (lower, upper) = (Expr::sum(lower), Expr::sum(upper));
        let statement = match self.infinity(&lower).filter(|end| self.context.agree(&upper, end)) {
            Some(infinity) => equals(quantity, &infinity),
            _ if lower == upper => equals(quantity, &prover.tidy(&lower)),
            _ => lies_in(
                quantity,
                &outward(&self.context.enclose(&lower).hull(&self.context.enclose(&upper)), digits + 1),
            ),
        };
        self.conclude(&statement, Rule::Additivity(parts), premises).ok_or(NO_PROOF)
    }

    /// The value of an antiderivative at an end, or its limit there, with what that needs.
    fn end_value(&self, primitive: &Expr, x: &Symbol, end: &End) -> Option<(Expr, Vec<Proof>)> {
        let there = end.at.as_ref().map(|at| primitive.with(x, at)).filter(|value| self.is_plausible(&value.defined()));
        if let Some((value, lemmas)) = there.and_then(|value| Some((value.clone(), self.has_value(&value)?))) {
            return Some((self.knowing(&lemmas).tidy(&value), lemmas));
        }
        let limit = growth::limit(primitive, x, end, &self.context).ok()?;
        Some((self.infinity(&limit).unwrap_or_else(|| self.tidy(&limit)), Vec::new()))
    }

    fn by_antiderivative(&self, quantity: &Quantity) -> Option<Proof> {
        let ((x, range), function) = (quantity.line()?, quantity.operand());
        let mut premises = self.region_lemmas(quantity, Signs::NONNEGATIVE)?;
        let (prover, interior) = (self.knowing(&premises), [Binding::new(x, range.interior())]);
        let inside = prover.inside(&interior, &true.into());
        let order = prover.assumptions(&quantity.clone().into())?;
        let guess =
            guess_primitive(&function, x, &order).or_else(|| guess_by_half_angle(&function, x, range, &order))?;
        let guess = without_inverses(&inside.without_absolutes(&guess));
        let guessed = inside.inside(&[], &guess.defined());
        // The normal form of a wave or a logarithm may lose what makes it plain to see that it is continuous.
        let primitive = Some(guessed.tidy(&guess))
            .filter(|tidy| self.context.is_smooth(tidy, &quantity.variables()))
            .unwrap_or(guess);
        let has_values = [&function, &primitive, &primitive.derivative(x)].map(Expr::defined);
        let needs = prover.needed_for(&interior, &true.into(), has_values.into())?;
        if !inside
            .assuming(needs.iter().map(|need| &need.claim.statement))
            .context
            .are_equal(&primitive.derivative(x), &function)
        {
            premises.push(prover.prove_for(
                &interior,
                &true.into(),
                &primitive.derivative(x).compare(Signs::ZERO, &function),
            )?);
        }
        premises.extend(needs);
        let mut ends = Vec::new();
        for end in range.both_ends() {
            let (value, lemmas) = prover.end_value(&primitive, x, &end)?;
            premises.extend(lemmas);
            ends.push(value);
        }
        let (change, prover) = (&ends[1] - &ends[0], self.knowing(&premises));
        let statement = equals(quantity, &prover.infinity(&change).unwrap_or_else(|| prover.tidy(&change)));
        self.conclude(
            &statement,
            Rule::Antiderivative(Box::new(Antiderivative { primitive, ends: ends.try_into().ok()? })),
            premises,
        )
    }

    fn by_rescaling(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let assumptions = self.assumptions(&quantity.clone().into()).ok_or(NO_PROOF)?;
        let setting = PreparedRegion::new(&quantity.without_norm(), &assumptions)?.ok_or(NO_PROOF)?;
        let data: Rescaling = setting.rescaled()?.ok_or(NO_PROOF)?.substitution();
        let mut premises = self.needed([data.rate.has_sign(Signs::POSITIVE)]).ok_or(NO_PROOF)?;
        let unit = self.measure(&data.unit, digits)?;
        let value = self.tidy(&(&(&data.factor / &data.rate) * exact_value(&unit).ok_or(NO_PROOF)?));
        premises.push(unit);
        self.conclude(&equals(quantity, &value), Rule::Rescaling(Box::new(data)), premises).ok_or(NO_PROOF)
    }

    fn by_fubini(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let is_apt = quantity.given.is(1) && quantity.over.len() <= MOST_NESTED;
        let (last, others) = quantity.over.split_last().filter(|_| is_apt).ok_or(NO_PROOF)?;
        let (inside, slice) =
            (self.inside(others, &true.into()), quantity.measure.of(&quantity.body, std::slice::from_ref(last)));
        // A sign that depends on the outer variables is of no use to the caller.
        let mut inner =
            inside.exact_integral(&slice, digits).or_else(|_| inside.measure(&slice, digits)).map_err(|_| NO_PROOF)?;
        let value = exact_value(&inner).ok_or(NO_PROOF)?.clone();
        inner.claim.over = others.to_vec();
        let rest = Measure::Integral.of(&value, others);
        let outer = self.measure(&rest, digits)?;
        let statement = outer.claim.statement.replacing(&rest.into(), &quantity.clone().into());
        self.conclude(&statement, Rule::Fubini(value), vec![inner, outer]).ok_or(NO_PROOF)
    }

    fn by_area(&self, quantity: &Quantity, area: Area, digits: u32) -> Measuring {
        let mut premises = self.region_lemmas(quantity, Signs::NONNEGATIVE).ok_or(NO_PROOF)?;
        let has_values = area.patches().iter().map(|patch| patch.function.defined()).collect();
        if premises.is_empty() {
            premises.extend(self.needed_for(&quantity.over, &quantity.given, has_values).ok_or(NO_PROOF)?);
        }
        let Enclosure { lower, upper } = area.sum();
        let statement = if lower == upper {
            equals(quantity, &lower.clone().into())
        } else {
            lies_in(quantity, &outward(area.sum(), digits))
        };
        self.conclude(&statement, Rule::Quadrature(Arc::new(area)), premises).ok_or(NO_PROOF)
    }

    /// The enclosure that the solver had the kernel compute, if that is of this integral as a whole.
    fn by_known_area(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let area = self.hints.area(&quantity.clone().into()).ok_or(NO_PROOF)?;
        self.by_area(quantity, area.clone(), digits)
    }

    /// Cuts off the stretches near infinite ends and near ends at which the function has no value.
    fn by_tails(&self, quantity: &Quantity, digits: u32) -> Option<Measuring> {
        let ((x, range), function) = (quantity.line()?, quantity.operand());
        let (core, tails) = far_ends(&function, x, range.clone()).ok()?;
        let is_whole = |edge: Expr, end: &End| {
            range.limits()[usize::from(!end.upper)].as_ref().is_some_and(|near| self.context.are_equal(near, &edge))
        };
        let start = |end: &End| {
            let near = range.limits()[usize::from(!end.upper)].clone()?;
            let start = self.tidy(&end.at.as_ref().map_or_else(|| near.abs(), |at| (at - &near).abs().recip()));
            (start.number().is_some_and(|start| *start >= 1) && is_whole(end.point(x).with(x, &start), end))
                .then_some(start)
        };
        match tails.as_slice() {
            [] => None,
            [(End { at: None, upper: true }, _)] => None,
            [(end, _)] if let Some(start) = start(end) => Some(self.by_inversion(quantity, end, start, digits)),
            _ => {
                let cuts = tails
                    .iter()
                    .map(|(end, _)| core.limits()[usize::from(end.upper)].as_ref().map(|cut| self.tidy(cut)));
                let [lower, upper] = range.limits();
                let edges = [lower].into_iter().chain(cuts).chain([upper]).dedup().tuple_windows();
                let parts = edges.map(|(from, to)| integral(&function, x, Range::open(from, to))).collect();
                Some(self.by_additivity(quantity, parts, digits))
            }
        }
    }

    fn by_inversion(&self, quantity: &Quantity, end: &End, start: Expr, digits: u32) -> Measuring {
        let far = towards_infinity(&quantity.operand(), quantity.line().ok_or(NO_PROOF)?.0, end, &start);
        let mut premises = self.region_lemmas(quantity, Signs::POSITIVE).ok_or(NO_PROOF)?;
        let measured = self.by_quadrature(&far, digits)?;
        let statement = measured.claim.statement.replacing(&far.into(), &quantity.clone().into());
        premises.push(measured);
        self.conclude(&statement, Rule::Inversion(end.clone(), start), premises).ok_or(NO_PROOF)
    }

    fn by_quadrature(&self, quantity: &Quantity, digits: u32) -> Measuring {
        let frame = as_frame(&quantity.over)
            .filter(|_| quantity.given.is(1) && Expr::from(quantity.clone()).is_constant())
            .ok_or(NO_PROOF)?;
        if let Some(measured) = self.by_tails(quantity, digits) {
            return measured;
        }
        let function = quantity.operand();
        let is_bounded = frame.iter().all(|(_, range)| range.ends().is_some());
        let is_apart = frame.len() == 1
            && is_bounded
            && function.terms().len() <= MOST_TERMS_APART
            && !matches!(function.node(), Node::Apply(Function::Abs, _));
        let terms = if is_apart { function.terms() } else { vec![function] };
        let patch = |term: Expr| {
            if is_bounded { Patch::new(term, frame.clone()) } else { Patch::new(term, frame.clone()).with_tail() }
        };
        let patches = terms.into_iter().map(patch).collect_vec();
        let found = share(2, || ranges::integrate(&patches, &Enclosure::zero(), digits + 1));
        self.by_area(quantity, found.area.ok_or(NO_PROOF)?, digits)
    }

    fn exact_integral(&self, quantity: &Quantity, digits: u32) -> Measuring {
        if !quantity.given.is(1) {
            return self.between_graphs(quantity, digits);
        }
        let Some((x, _)) = quantity.line() else { return self.by_fubini(quantity, digits) };
        if !self.context.is_smooth(&quantity.operand(), &quantity.variables()) {
            return self.by_additivity(quantity, self.stretches(quantity, x)?, digits);
        }
        match self.by_antiderivative(quantity).or_else(|| self.by_classical(quantity)) {
            Some(proof) => Ok(proof),
            None if Expr::from(quantity.clone()).is_constant() => Err(NO_PROOF),
            None => self.by_rescaling(quantity, digits),
        }
    }

    pub(super) fn integral(&self, quantity: &Quantity, digits: u32) -> Measuring {
        self.by_known_area(quantity, digits).or_else(|_| match share(2, || self.exact_integral(quantity, digits)) {
            Err(split @ Stop::Split(_)) => Err(split),
            found => found.or_else(|_| self.by_quadrature(quantity, digits)),
        })
    }
}
