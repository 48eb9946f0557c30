//! Integrals by a guessed antiderivative, which is checked by differentiating it.

use itertools::Itertools;

use super::fractions::polynomial;
use super::primitive::guess;
use crate::kernel::expr::{Expr, Feature, Function, Node, Symbol};
use crate::kernel::growth;
use crate::kernel::normal::Order;
use crate::kernel::number::{Enclosure, Rational, Signs};
use crate::kernel::polyhedra::Affine;
use crate::kernel::polynomial::{Form, Root, Univariate};
use crate::kernel::proof::Context;
use crate::solver::graph::{roughly, sample};
use crate::solver::region::PreparedRegion;
use crate::solver::signs::{Assumptions, End, tidy_numbers};

/// The samples in which a root is looked for, and how many characters it may take.
const SAMPLES: u8 = 48;
const LONGEST_ROOT: usize = 9;

/// Where samples change sign inside an interval, if each such place is close to a simple number.
pub fn simple_roots(function: &Expr, x: &Symbol, (lower, upper): (&Expr, &Expr)) -> Option<Vec<Expr>> {
    let [from, to] = [lower, upper].map(roughly);
    let is_positive = |at: f64| sample(function, std::slice::from_ref(x), &[at]) > 0.0;
    let samples = (0..SAMPLES)
        .map(|step| from + (to - from) * (f64::from(step) + 0.493) / f64::from(SAMPLES))
        .map(|at| (at, is_positive(at)));
    let root = |((mut left, sign), (mut right, _)): ((f64, bool), (f64, bool))| {
        for _ in 0..40 {
            let middle = left.midpoint(right);
            *(if is_positive(middle) == sign { &mut left } else { &mut right }) = middle;
        }
        let [lower, upper] = [-1.0, 1.0].map(|side| Rational::from_f64(left + side * 1e-11 * left.abs().max(1.0)));
        tidy_numbers(&Enclosure::new(lower?, upper?))
            .into_iter()
            .next()
            .filter(|root| root.to_string().len() <= LONGEST_ROOT)
    };
    samples.tuple_windows().filter(|(left, right)| left.1 != right.1).map(root).collect()
}

impl PreparedRegion<'_> {
    /// The integral of `|p|`, where an antiderivative is rational at each irrational root of `p`:
    /// it is so when its remainder by the root's factor is a constant.
    fn between_roots(&self, inside: &Expr, x: &Symbol) -> Option<Form> {
        let range = self.cell.ranges(self.order).ok()?.swap_remove(0);
        let (lower, upper) = range.ends().and_then(|(lower, upper)| lower.number().zip(upper.number()))?;
        let (atom, poly) = (Expr::from(x), self.order.form(inside).ok()?.polynomial()?);
        let antiderivative = Univariate::of(&polynomial(&poly.clone().into(), &atom).polynomial()?, &atom)?;
        let factors =
            poly.factors().powers.into_keys().filter_map(|factor| Univariate::of(&factor, &atom)).collect_vec();
        let mut values = vec![antiderivative.at(lower)];
        for root in Univariate::of(&poly, &atom)?.roots_between(lower, upper).ok()? {
            let has_root = |factor: &&Univariate| factor.sign_at_root(&root).is_ok_and(std::cmp::Ordering::is_eq);
            values.push(match &root {
                Root::Exact(root) => antiderivative.at(root),
                Root::Between(..) => antiderivative.constant_modulo(factors.iter().find(has_root)?)?,
            });
        }
        values.push(antiderivative.at(upper));
        Some(values.windows(2).map(|pair| Form::from((pair[1].clone() - &pair[0]).abs())).sum())
    }

    /// The integral of `|f|`, cut where `f` seems to change sign at simple numbers. Each part shows its own sign.
    fn between_guesses(&self, inside: &Expr, x: &Symbol) -> Option<Form> {
        let range = self.cell.ranges(self.order).ok().filter(|_| !self.has_parameters())?.swap_remove(0);
        let cuts = simple_roots(inside, x, range.ends()?).filter(|cuts| !cuts.is_empty())?;
        let (mut rest, mut parts) = (self.cell.clone(), Vec::new());
        for cut in cuts {
            let beyond = Affine::of(&self.order.form(&(&Expr::from(x) - &cut)).ok()?, &self.variables)?;
            parts.push(rest.cut(&beyond, Signs::NEGATIVE, self.order).ok()??);
            rest = rest.cut(&beyond, Signs::POSITIVE, self.order).ok()??;
        }
        parts.into_iter().chain([rest]).map(|cell| Self { cell, ..self.clone() }.by_antiderivative()).sum()
    }

    /// Whether a formula may jump where it has a value, as the variables move.
    fn may_jump(&self, formula: &Expr) -> bool {
        let is_positive = |base: &Expr| self.order.holds(&base.has_sign(Signs::POSITIVE)) == Ok(true);
        formula.parts().iter().filter(|part| part.uses_any(&self.variables)).any(|part| match part.node() {
            Node::Apply(function, _) => function.jumps(),
            Node::Power(base, exponent) => exponent.uses_any(&self.variables) && !is_positive(base),
            node => matches!(node, Node::Compare(..) | Node::If(..)),
        })
    }

    /// An antiderivative along one axis, which is continuous on all points of `region`.
    fn primitive(&self, function: &Expr, x: &Symbol, region: &Assumptions) -> Option<Expr> {
        let primitive = guess(function, x, self.order)?;
        // Across a point without a value it may have a pole or a jump.
        let is_right = !self.may_jump(&primitive)
            && region.form(&(&primitive.derivative(x) - function)).ok()?.vanishes()
            && region.holds(&function.defined().and(&primitive.defined())) == Ok(true);
        is_right.then_some(primitive)
    }

    fn along_line(&self, x: &Symbol) -> Option<Form> {
        let (order, inside) = (self.order, self.points_of(&self.cell.interior())?);
        let function = match self.function.node() {
            Node::Apply(Function::Abs, inner) => {
                // With open ends, much would be spent on showing that there is no zero.
                let closed = self.points_of(&self.cell.closure())?;
                let Some(sign) = (closed.signs(&closed.form(inner).ok()?) & Signs::NONZERO).single() else {
                    return self.between_roots(inner, x).or_else(|| self.between_guesses(inner, x));
                };
                &Expr::from(sign as i32) * inner
            }
            _ => self.function.clone(),
        };
        let primitive = (!function.has(Feature::Switch)).then(|| self.primitive(&function, x, &inside))??;
        let value = |(end, upper): (&Option<(Form, bool)>, bool)| {
            let at = end.as_ref().map(|(at, _)| at.to_expr());
            let there = at
                .as_ref()
                .filter(|at| order.holds(&primitive.defined().with(x, at)) == Ok(true))
                .map(|at| primitive.with(x, at));
            let limit = || growth::limit(&primitive, x, &End { at, upper }, &Context::default()).ok();
            order.form(&there.or_else(limit)?).ok()
        };
        let [lower, upper] = self.cell.extent(0, order).ok()?;
        Some(&value((&upper, true))? - &value((&lower, false))?)
    }

    /// On a bounded box where the function is continuous, one axis after another.
    fn along_axes(&self) -> Option<Form> {
        let is_apt = self.cell.is_box() && self.cell.is_bounded() && !self.function.has(Feature::Switch);
        let closed = is_apt.then(|| self.points_of(&self.cell.closure()))??;
        let mut sides = self.variables.iter().zip(self.cell.ranges(self.order).ok()?);
        let integral = sides.try_fold(self.function.clone(), |function, (x, range)| {
            let (primitive, (lower, upper)) = (self.primitive(&function, x, &closed)?, range.ends()?);
            Some(closed.form(&(&primitive.with(x, upper) - &primitive.with(x, lower))).ok()?.to_expr())
        });
        self.order.form(&integral?).ok()
    }

    /// The exact integral of a curved function, if antiderivatives are found.
    pub fn by_antiderivative(&self) -> Option<Form> {
        match self.variables.as_slice() {
            _ if !self.given.is(1) || self.may_jump(&self.function) => None,
            [x] => self.along_line(x),
            _ => self.along_axes(),
        }
    }
}
