//! Guessing antiderivatives. Whoever uses a guess has to check it.

use itertools::Itertools;

use super::fractions::{self, Quadratic, power_rule};
use crate::budget;
use crate::kernel::expr::{Expr, Function, Node, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::Form;
use crate::solver::graph::roughly;
use crate::solver::signs::Assumptions;

/// How often one guess may rest on another, as in integrating by parts.
const DEEPEST: u32 = 16;
/// A normal form with a longer denominator is dear to reduce, and no guess comes of it.
const MOST_DIVISOR_TERMS: usize = 32;

#[derive(Clone, Copy)]
struct Guesser<'a> {
    x: &'a Symbol,
    order: &'a Assumptions,
    depth: u32,
}

/// A factor, and the product of the others.
type Split<'a> = (&'a Expr, Expr);

fn splits(factors: &[Expr]) -> impl Iterator<Item = Split<'_>> {
    (0..factors.len()).map(|at| (&factors[at], Expr::product([&factors[..at], &factors[at + 1..]].concat())))
}

impl Guesser<'_> {
    fn form(&self, expr: &Expr) -> Option<Form> {
        self.order.form(expr).ok().filter(|form| form.denominator().terms().len() <= MOST_DIVISOR_TERMS)
    }

    /// A polynomial in `x`, whose coefficients have a value for all parameters.
    fn polynomial(&self, form: Form) -> Option<Form> {
        let is_total = || self.order.signs(&form.denominator().into()).within(Signs::NONZERO);
        (form.is_polynomial_in(std::slice::from_ref(self.x)) && is_total()).then_some(form)
    }

    /// The factors of `base^exponent`, with powers of powers and of exponentials written as one.
    fn raised(&self, base: &Expr, exponent: &Expr) -> Vec<Expr> {
        match base.node() {
            _ if !base.uses(self.x) || !base.is_writable() => vec![base.pow(exponent)],
            Node::Product(factors) if exponent.number().is_some_and(|power| power.is_integer()) => {
                factors.iter().flat_map(|factor| self.raised(factor, exponent)).collect()
            }
            Node::Apply(Function::Exp, u) => vec![(exponent * u).apply(Function::Exp)],
            Node::Power(inner, power) if power.uses(self.x) => {
                vec![(&(exponent * power) * &inner.apply(Function::Ln)).apply(Function::Exp)]
            }
            Node::Power(inner, power) => self.raised(inner, &(exponent * power)),
            _ => vec![base.pow(exponent)],
        }
    }

    /// Some factors with the powers of `x` as one, if an exponent is no number. The normal form would keep them apart.
    fn with_one_power(&self, factors: Vec<Expr>) -> Vec<Expr> {
        let exponent = |factor: &Expr| match factor.node() {
            Node::Power(base, exponent) if base.symbol() == Some(self.x) => Some(exponent.clone()),
            _ => (factor.symbol() == Some(self.x)).then(|| 1.into()),
        };
        let exponents = factors.iter().filter_map(exponent).collect_vec();
        let total = (exponents.len() > 1).then(|| self.form(&Expr::sum(exponents))).flatten();
        let Some(total) = total.filter(|total| total.rational().is_none()) else { return factors };
        let others = factors.into_iter().filter(|factor| exponent(factor).is_none());
        others.chain([Expr::from(self.x).pow(&total.pretty())]).collect()
    }

    /// The factors of a term, with all its exponentials as one.
    fn factors(&self, term: &Expr) -> Vec<Expr> {
        let (exponents, mut others): (Vec<Expr>, Vec<Expr>) =
            self.with_one_power(self.raised(term, &1.into())).into_iter().partition_map(|factor| match factor.node() {
                Node::Apply(Function::Exp, u) if u.uses(self.x) => itertools::Either::Left(u.clone()),
                _ => itertools::Either::Right(factor),
            });
        others.extend((!exponents.is_empty()).then(|| Expr::sum(exponents).apply(Function::Exp)));
        others
    }

    /// `∫ p·G′ = p·G − ∫ p′·G`, for a `G` that is given as its terms.
    fn by_parts(&self, p: &Expr, terms: &[Expr]) -> Option<Expr> {
        let rest =
            |term: &Expr| if p.uses(self.x) { self.sum(&(&p.derivative(self.x) * term)) } else { Some(0.into()) };
        terms.iter().map(|term| Some(&(p * term) - &rest(term)?)).collect::<Option<Vec<_>>>().map(Expr::sum)
    }

    /// `f(u)·u′`, times a polynomial if `f` stays as simple when it is integrated.
    fn by_substitution(&self, (factor, rest): &Split<'_>) -> Option<Expr> {
        use Function::{Cos, Cosh, Exp, Ln, Sigmoid, Sin, Sinh, Softplus, Tan, Tanh};
        let (u, outer, repeats) = match factor.node() {
            Node::Apply(Exp, u) => (u, (*factor).clone(), true),
            Node::Apply(Sin, u) => (u, -&u.apply(Cos), true),
            Node::Apply(Cos, u) => (u, u.apply(Sin), true),
            Node::Apply(Sinh, u) => (u, u.apply(Cosh), true),
            Node::Apply(Cosh, u) => (u, u.apply(Sinh), true),
            Node::Apply(Sigmoid, u) => (u, u.apply(Softplus), false),
            Node::Apply(Tanh, u) => (u, u.apply(Cosh).apply(Ln), false),
            Node::Apply(Ln, u) => (u, &(u * factor) - u, false),
            Node::Power(base, exponent) => match base.node() {
                Node::Apply(Cos, u) if exponent.is(-2) => (u, u.apply(Tan), false),
                _ => (base, power_rule(base, exponent), exponent.number().is_none_or(|power| !power.is_integer())),
            },
            _ => return None,
        };
        let rate = self.form(&u.derivative(self.x)).filter(|rate| !rate.is_zero())?;
        let beside = self.polynomial(&self.form(rest)? / &rate)?.to_expr();
        (repeats || !beside.uses(self.x)).then(|| self.by_parts(&beside, &[outer]))?
    }

    /// A rational function of `x`, or of one function value times its derivative.
    fn by_fractions(&self, form: &Form) -> Option<Expr> {
        let varying = |form: &Form| form.atoms().into_iter().filter(|atom| atom.uses(self.x)).collect_vec();
        Some(varying(form)).filter(|atoms| atoms.len() <= 2)?.iter().find_map(|atom| {
            let quotient = form / &self.form(&atom.derivative(self.x)).filter(|rate| !rate.is_zero())?;
            varying(&quotient)
                .iter()
                .all(|other| other == atom)
                .then(|| fractions::integral(quotient, atom, self.order))?
        })
    }

    /// An inverse function times something algebraic, by differentiating the former.
    fn by_inverse(&self, (factor, rest): &Split<'_>) -> Option<Expr> {
        use Function::{Acos, Asin, Asinh, Atan, Erf, Ln};
        let base = if let Node::Power(base, _) = factor.node() { base } else { factor };
        let is_algebraic =
            rest.parts().iter().all(|part| !part.uses(self.x) || !matches!(part.node(), Node::Apply(..)));
        let fits = matches!(base.node(), Node::Apply(Ln | Atan | Asin | Acos | Asinh | Erf, _)) && is_algebraic;
        self.by_parts(factor, &fits.then(|| self.sum(rest))??.terms())
    }

    /// A polynomial times `exp(u)` times a sine or cosine of `v`, where `u` and `v` are affine.
    fn by_damped_wave(&self, (wave, rest): &Split<'_>) -> Option<Expr> {
        let Node::Apply(function @ (Function::Sin | Function::Cos), v) = wave.node() else { return None };
        let factors = self.factors(rest);
        let (growth, beside) = splits(&factors).last()?;
        let Node::Apply(Function::Exp, u) = growth.node() else { return None };
        let [a, b] = [u, v].map(|argument| argument.derivative(self.x));
        let size = Some(&a.square() + &b.square()).filter(|size| !size.uses(self.x))?;
        let terms = [&a * wave, &-&b * &function.slope(v)].map(|part| &(growth * &part) / &size);
        self.by_parts(&self.polynomial(self.form(&beside)?)?.to_expr(), &terms)
    }

    /// A polynomial times `exp(u)`, where `u` is a parabola that opens downwards.
    fn by_bell(&self, (bell, rest): &Split<'_>) -> Option<Expr> {
        let Node::Apply(Function::Exp, u) = bell.node() else { return None };
        let (x, slope) = (Expr::from(self.x), self.polynomial(self.form(&u.derivative(self.x))?)?.to_expr());
        let steepness = self.form(&(&slope.derivative(self.x) / &(-2).into()))?;
        if steepness.symbols().contains(self.x) || self.order.signs(&steepness) != Signs::POSITIVE {
            return None;
        }
        let (steepness, p) = (steepness.pretty(), self.polynomial(self.form(rest)?)?.to_expr());
        let middle = self.form(&(&slope.with(self.x, &0.into()) / &(&steepness * &2.into())))?.pretty();
        // With p = p(middle) + q·u′, the second part is integrated by parts.
        let (height, root) = (p.with(self.x, &middle), steepness.sqrt());
        let q = self.polynomial(self.form(&(&(&p - &height) / &slope))?.reduced())?.to_expr();
        let scale = &(&height * &bell.with(self.x, &middle)) * &(&Expr::pi().sqrt() / &(&root * &2.into()));
        let others = if q.is(0) { q } else { self.by_parts(&q, &[(*bell).clone()])? };
        Some(&(&scale * &(&root * &(&x - &middle)).apply(Function::Erf)) + &others)
    }

    /// A polynomial times an odd power of the root of a quadratic.
    fn by_root(&self, (factor, rest): &Split<'_>) -> Option<Expr> {
        let Node::Power(base, exponent) = factor.node() else { return None };
        let power = (exponent + &Expr::ratio(1, 2)).number().filter(|power| power.is_integer())?.numer().to_u8()?;
        let (x, radicand) = (Expr::from(self.x), self.polynomial(self.form(base)?)?);
        let top = &self.polynomial(self.form(rest)?)? * &radicand.pow(power.into());
        Quadratic::of(&radicand, &x)?.over_root(top, self.order)
    }

    /// A function of `√x`, as one of `t` with `x = t²`.
    fn by_square(&self, term: &Expr) -> Option<Expr> {
        let x = Expr::from(self.x);
        term.parts().contains(&x.sqrt()).then_some(())?;
        let squared = term.rewrite(&mut |part| {
            [(x.sqrt(), x.clone()), (x.clone(), x.square())]
                .into_iter()
                .find(|(old, _)| old == part)
                .map(|(_, new)| new)
        });
        let pulled_back = self.form(&Expr::product([2.into(), x.clone(), squared]))?.pretty();
        Some(self.sum(&pulled_back)?.with(self.x, &x.sqrt()))
    }

    fn term(&self, term: &Expr) -> Option<Expr> {
        budget::spend(50).ok()?;
        let form = self.form(term);
        if let Some(form) = form.as_ref().filter(|form| form.is_polynomial_in(std::slice::from_ref(self.x))) {
            return Some(fractions::polynomial(form, &self.x.into()).to_expr());
        }
        let factors = self.factors(term);
        let splits = splits(&factors).filter(|split| split.0.uses(self.x)).collect_vec();
        let each = |rule: fn(&Self, &Split<'_>) -> Option<Expr>| splits.iter().find_map(|split| rule(self, split));
        each(Self::by_substitution)
            .or_else(|| self.by_fractions(form.as_ref()?))
            .or_else(|| {
                [Self::by_root, Self::by_damped_wave, Self::by_bell, Self::by_inverse].into_iter().find_map(each)
            })
            .or_else(|| self.by_square(term))
    }

    /// Term by term as it is written, or else with its products multiplied out.
    fn sum(&self, function: &Expr) -> Option<Expr> {
        let next = Self { depth: self.depth.checked_sub(1)?, ..*self };
        let termwise = |terms: &[Expr]| terms.iter().map(|term| next.term(term)).collect::<Option<Vec<_>>>();
        let expanded = || {
            let form = self.form(function)?.reduced();
            let (top, bottom) = (form.numerator().to_expr(), form.denominator().to_expr());
            Some(top.terms().iter().map(|term| term / &bottom).collect_vec()).filter(|terms| *terms != function.terms())
        };
        termwise(&function.terms()).or_else(|| termwise(&expanded()?)).map(Expr::sum)
    }
}

pub fn guess(function: &Expr, x: &Symbol, order: &Assumptions) -> Option<Expr> {
    // The check puts all terms over one denominator, and unlike function values multiply its length.
    let divisors = function.terms().into_iter().filter_map(|term| Some(order.form(&term).ok()?.denominator()));
    let unlike = divisors.filter(|divisor| divisor.atoms().iter().any(|atom| atom.symbol().is_none())).unique();
    let length = unlike.map(|divisor| divisor.terms().len()).fold(1, usize::saturating_mul);
    #[cfg(test)]
    if crate::solver::sabotage::strikes(crate::solver::sabotage::Fault::WrongAntiderivative) {
        return Some(function.clone());
    }
    (length <= MOST_DIVISOR_TERMS).then(|| Guesser { x, order, depth: DEEPEST }.sum(function))?
}

/// A fraction in `sin x` and `cos x` is one in `t = tan((x − c)/2)`. With `c` the multiple of π that is nearest the
/// middle of the interval, `t` has no pole inside one that is short enough.
pub fn guess_by_half_angle(function: &Expr, x: &Symbol, range: &Range, order: &Assumptions) -> Option<Expr> {
    let ((lower, upper), t, one) = (range.ends()?, Expr::from(x), Expr::from(1));
    let middle = Some(&(lower + upper) / &(&Expr::pi() * &2.into())).filter(Expr::is_constant)?;
    let centre = &Expr::from((roughly(&middle) - 0.01).round() as i32) * &Expr::pi();
    let (moved, below) = (order.form(&function.with(x, &(&t + &centre))).ok()?, &one + &t.square());
    let waves = [(Function::Sin, &t * &2.into()), (Function::Cos, &one - &t.square())];
    let value = |atom: &Expr| {
        waves.iter().find(|(wave, _)| t.apply(*wave) == *atom).map(|(_, top)| Form::read(&(top / &below)))
    };
    if moved.atoms().iter().any(|atom| atom.uses(x) && value(atom).is_none()) {
        return None;
    }
    let fraction = &moved.replace(&value)? * &Form::read(&(&Expr::from(2) / &below));
    let half = order.form(&(&(&t - &centre) / &2.into())).ok()?.pretty();
    Some(fractions::integral(fraction, &t, order)?.with(x, &half.apply(Function::Tan)))
}
