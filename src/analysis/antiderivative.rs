//! Integrals in one variable by a guessed antiderivative, which is checked by differentiating it.

use itertools::Itertools;

use super::setting::Setting;
use super::setting::describe;
use super::trace::{roughly, sample};
use crate::algebra::{Form, Order, Poly, Root, Univariate};
use crate::enclose::{FAST, Tail};
use crate::expr::{Expr, Feature, Function, Node, Symbol};
use crate::number::{Enclosure, Interval, Rational, Signs, ratio};
use crate::order::{Assumptions, End, tidy_numbers, toward};
use crate::piecewise::Affine;

/// How often a term is integrated by parts.
const MOST_PARTS: u32 = 8;
/// A normal form with a longer denominator is dear to reduce, and no guess comes of it.
const MOST_DIVISOR_TERMS: usize = 32;

/// The samples in which a root is looked for, and how many characters it may take.
const SAMPLES: u8 = 48;
const LONGEST_ROOT: usize = 9;

/// A function of an inner one: that one, and an antiderivative with respect to it.
fn outer(factor: &Expr, x: &Symbol, order: &Assumptions) -> Option<(Expr, Expr)> {
    use Function::{Atan, Cos, Cosh, Exp, Ln, Sigmoid, Sin, Sinh, Softplus, Tanh};
    let (inner, primitive) = match factor.node() {
        Node::Apply(Exp, u) => (u, factor.clone()),
        Node::Apply(Sin, u) => (u, -&u.apply(Cos)),
        Node::Apply(Cos, u) => (u, u.apply(Sin)),
        Node::Apply(Sinh, u) => (u, u.apply(Cosh)),
        Node::Apply(Cosh, u) => (u, u.apply(Sinh)),
        Node::Apply(Sigmoid, u) => (u, u.apply(Softplus)),
        Node::Apply(Tanh, u) => (u, u.apply(Cosh).apply(Ln)),
        Node::Apply(Ln, u) => (u, &(u * factor) - u),
        Node::Power(u, outside)
            if let Node::Power(base, inside) = u.node()
                && (inside * outside).number().is_some() =>
        {
            return outer(&base.pow(&(inside * outside)), x, order);
        }
        Node::Power(u, exponent) if exponent.is(-1) => {
            let poly = order.form(u).ok()?.polynomial()?;
            let [c, b, a] = [0, 1, 2].map(|power| poly.coefficient(&x.into(), power).to_expr());
            let gap = &(&(&a * &c) * &4.into()) - &b.square();
            if poly.degree_in(&x.into()) == 2 && gap.number().is_some_and(|gap| gap.is_positive()) {
                let angle = (&u.derivative(x) / &gap.sqrt()).apply(Atan);
                return Some((x.into(), &(&angle * &2.into()) / &gap.sqrt()));
            }
            (u, u.abs().apply(Ln))
        }
        Node::Power(u, exponent) if exponent.number().is_some() => {
            let raised = exponent + &1.into();
            (u, &u.pow(&raised) / &raised)
        }
        _ => return None,
    };
    Some((inner.clone(), primitive))
}

/// By substitution, and by parts where a polynomial stands beside the function.
fn guess(term: &Expr, x: &Symbol, order: &Assumptions, parts: u32) -> Option<Expr> {
    let form = order.form(term).ok()?;
    if form.is_polynomial_in(std::slice::from_ref(x)) {
        return Some(Form::fraction(polynomial(&form.numerator(), &x.into()), form.denominator()).to_expr());
    }
    let factors =
        if let Node::Product(factors) = term.node() { factors.as_slice() } else { std::slice::from_ref(term) };
    (0..factors.len()).filter(|position| factors[*position].uses(x)).find_map(|position| {
        let (inner, primitive) = outer(&factors[position], x, order)?;
        let rate = order.form(&inner.derivative(x)).ok().filter(|rate| !rate.is_zero())?;
        let beside =
            &order.form(&Expr::product([&factors[..position], &factors[position + 1..]].concat())).ok()? / &rate;
        let is_usable = beside.is_polynomial_in(std::slice::from_ref(x))
            && order.signs(&beside.denominator().into()).within(Signs::NONZERO);
        let beside = Some(beside.to_expr()).filter(|_| is_usable && parts > 0)?;
        let rest = &beside.derivative(x) * &primitive;
        Some(&(&beside * &primitive) - &if beside.uses(x) { guess(&rest, x, order, parts - 1)? } else { 0.into() })
    })
}

fn polynomial(poly: &Poly, x: &Expr) -> Poly {
    let raised =
        |(power, part): (u32, Poly)| &part.scale(&ratio(1, i64::from(power) + 1)) * &Poly::power_of(x, power + 1);
    poly.coefficients(x).into_iter().map(raised).sum()
}

/// The limit towards an end, where all that is not constant is shown to vanish.
fn limit(function: &Expr, x: &Symbol, end: &End) -> Option<Expr> {
    let far = toward(&function.with(x, &end.point(x)), x, &1_000_000.into());
    let (varying, constant): (Vec<Expr>, Vec<Expr>) = far.terms().into_iter().partition(|term| term.uses(x));
    let vanishes =
        varying.is_empty() || Tail::<f64>::new(&Expr::sum(varying), &Interval::exact(1e6), FAST)?.tends_to_zero();
    Some(Expr::sum(constant)).filter(|limit| vanishes && limit.is_constant() && !limit.has(Feature::Enclosed))
}

/// Where samples change sign inside an interval, if each such place is close to a simple number.
fn simple_roots(function: &Expr, x: &Symbol, (lower, upper): (&Expr, &Expr)) -> Option<Vec<Expr>> {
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

impl Setting<'_> {
    /// The integral of `|p|`, where an antiderivative is rational at each irrational root of `p`:
    /// it is so when its remainder by the root's factor is a constant.
    fn between_roots(&self, inside: &Expr, x: &Symbol) -> Option<Form> {
        let range = self.cell.ranges(self.order).ok()?.swap_remove(0);
        let (lower, upper) = range.ends().and_then(|(lower, upper)| lower.number().zip(upper.number()))?;
        let (atom, poly) = (Expr::from(x), self.order.form(inside).ok()?.polynomial()?);
        let antiderivative = Univariate::of(&polynomial(&poly, &atom), &atom)?;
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
        let range = self.cell.ranges(self.order).ok()?.swap_remove(0);
        let cuts = simple_roots(inside, x, range.ends()?).filter(|cuts| !cuts.is_empty())?;
        let (mut rest, mut parts) = (self.cell.clone(), Vec::new());
        for cut in cuts {
            let beyond = Affine::of(&self.order.form(&(&Expr::from(x) - &cut)).ok()?, &self.variables)?;
            parts.push(rest.cut(&beyond, Signs::NEGATIVE, self.order).ok()??);
            rest = rest.cut(&beyond, Signs::POSITIVE, self.order).ok()??;
        }
        parts.into_iter().chain([rest]).map(|cell| Self { cell, ..self.clone() }.by_antiderivative()).sum()
    }

    /// The exact integral of a curved function of one variable, if an antiderivative is found.
    pub fn by_antiderivative(&self) -> Option<Form> {
        let ([x], true) = (self.variables.as_slice(), self.given.is(1)) else { return None };
        let inside = (!self.has_parameters())
            .then(|| Assumptions::of_cell(&self.cell.interior(), &self.variables).ok())
            .flatten();
        let function = match self.function.node() {
            Node::Apply(Function::Abs, inner) => {
                let signs =
                    inside.as_ref().and_then(|inside| Some(inside.signs(&inside.form(inner).ok()?) & Signs::NONZERO));
                let Some(sign) = signs?.single() else {
                    return self.between_roots(inner, x).or_else(|| self.between_guesses(inner, x));
                };
                &Expr::from(sign as i32) * inner
            }
            _ => self.function.clone(),
        };
        if function.has(Feature::Switch) || function.has(Feature::Jump) {
            return None;
        }
        let order = self.order;
        let termwise = |function: &Expr| {
            function.terms().iter().map(|term| guess(term, x, order, MOST_PARTS)).collect::<Option<Vec<_>>>()
        };
        let rewritten = || {
            let form =
                order.form(&function).ok().filter(|form| form.denominator().terms().len() <= MOST_DIVISOR_TERMS)?;
            Some(form.reduced().to_expr())
        };
        let primitive = Expr::sum(termwise(&function).or_else(|| termwise(&rewritten()?))?);
        let checker = inside.as_ref().unwrap_or(order);
        if !checker.form(&(&primitive.derivative(x) - &function)).ok()?.vanishes() {
            return None;
        }
        // Across a point without a value the antiderivative may have a pole or a jump.
        let is_unbroken = function.defined().and(&primitive.defined());
        let within = || order.given(&describe(&self.cell.interior(), &self.variables, order)).ok().flatten();
        if checker.holds(&is_unbroken) != Ok(true) && within()?.holds(&is_unbroken) != Ok(true) {
            return None;
        }
        let value = |(end, upper): (&Option<(Form, bool)>, bool)| {
            let at = end.as_ref().map(|(at, _)| at.to_expr());
            let there = at
                .as_ref()
                .filter(|at| order.holds(&primitive.defined().with(x, at)) == Ok(true))
                .map(|at| primitive.with(x, at));
            order.form(&there.or_else(|| inside.as_ref().and_then(|_| limit(&primitive, x, &End { at, upper })))?).ok()
        };
        let [lower, upper] = self.cell.extent(0, order).ok()?;
        Some(&value((&upper, true))? - &value((&lower, false))?)
    }
}
