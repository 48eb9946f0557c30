//! Antiderivatives of rational functions, and of polynomials over the root of a quadratic. They are guesses too.

use crate::budget;
use crate::kernel::expr::{Expr, Function};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs, ratio};
use crate::kernel::polynomial::{Form, Poly};
use crate::solver::signs::Assumptions;

/// `∫ uⁿ du`
pub fn power_rule(u: &Expr, n: &Expr) -> Expr {
    let raised = n + &1.into();
    if n.is(-1) { u.abs().apply(Function::Ln) } else { &u.pow(&raised) / &raised }
}

/// The antiderivative of a polynomial in `t`.
pub fn polynomial(form: &Form, t: &Expr) -> Form {
    let raised =
        |(power, part): (u32, Poly)| &part.scale(&ratio(1, i64::from(power) + 1)) * &Poly::power_of(t, power + 1);
    Form::fraction(form.numerator().coefficients(t).into_iter().map(raised).sum(), form.denominator())
}

fn coefficient(form: &Form, t: &Expr, power: u32) -> Form {
    Form::fraction(form.numerator().coefficient(t, power), form.denominator())
}

/// `q = at² + bt + c`
pub struct Quadratic {
    t: Expr,
    q: Form,
    a: Form,
    /// `q′`
    slope: Form,
    /// `4ac − b²`
    gap: Form,
}

impl Quadratic {
    pub fn of(q: &Form, t: &Expr) -> Option<Self> {
        let [c, b, a] = [0, 1, 2].map(|power| coefficient(q, t, power));
        let (slope, gap) = (&(&(&a * &2.into()) * &Form::atom(t)) + &b, &(&(&a * &c) * &4.into()) - &b.pow(2));
        (q.numerator().degree_in(t) == 2 && !gap.is_zero()).then(|| Self { t: t.clone(), q: q.clone(), a, slope, gap })
    }

    /// The remainder of a polynomial in `t`.
    fn remainder(&self, mut form: Form) -> Option<Form> {
        while let degree @ 2.. = form.numerator().degree_in(&self.t) {
            budget::spend(10).ok()?;
            let lead = &(&coefficient(&form, &self.t, degree) / &self.a) * &Form::atom(&self.t).pow(degree - 2);
            form = &form - &(&lead * &self.q);
        }
        Some(form)
    }

    /// The line that agrees with a fraction at both roots, by multiplying with the conjugate of its denominator.
    fn at_roots(&self, fraction: &Form) -> Option<Form> {
        let (top, bottom) = (Form::from(fraction.numerator()), self.remainder(fraction.denominator().into())?);
        let other_root = &Form::atom(&self.t) - &(&self.slope / &self.a);
        let conjugate = bottom.replace(&|atom| (*atom == self.t).then(|| other_root.clone()))?;
        Some(&self.remainder(&top * &conjugate)? * &self.remainder(&bottom * &conjugate)?.checked_pow(-1)?)
    }

    /// `∫ dt/qᵐ`
    fn reciprocal(&self, m: i32, order: &Assumptions) -> Expr {
        let (slope, gap) = (self.slope.to_expr(), self.gap.to_expr());
        if m > 1 {
            let lower = &(&self.a * &(4 * m - 6).into()).to_expr() * &self.reciprocal(m - 1, order);
            return &(&(&slope * &self.q.to_expr().pow(&(1 - m).into())) + &lower) / &(&gap * &(m - 1).into());
        }
        if order.signs(&self.gap).within(Signs::NONNEGATIVE) {
            return &(&(&slope / &gap.sqrt()).apply(Function::Atan) * &2.into()) / &gap.sqrt();
        }
        let root = (-&gap).sqrt();
        &(&(&slope - &root) / &(&slope + &root)).abs().apply(Function::Ln) / &root
    }

    /// `∫ line/qᵐ dt`
    fn over_power(&self, line: &Form, m: i32, order: &Assumptions) -> Expr {
        let share = &coefficient(line, &self.t, 1) / &(&self.a * &2.into());
        let parts = [power_rule(&self.q.to_expr(), &(-m).into()), self.reciprocal(m, order)];
        &times(&share, &parts[0]) + &times(&(line - &(&share * &self.slope)), &parts[1])
    }

    /// `∫ top/√q dt`. The derivative of `tⁿ⁻¹√q` takes away the term of degree `n`.
    pub fn over_root(&self, mut top: Form, order: &Assumptions) -> Option<Expr> {
        let (t, mut beside) = (Form::atom(&self.t), Form::from(0));
        while let n @ 1.. = top.numerator().degree_in(&self.t) {
            budget::spend(10).ok()?;
            let lead = &coefficient(&top, &self.t, n) / &(&self.a * &Rational::from(n).into());
            let part = &lead * &t.pow(n - 1);
            let change = &(&(&part / &t) * &Rational::from(n - 1).into()) * &self.q;
            top = &top - &(&change + &(&(&part * &self.slope) / &2.into()));
            beside = &beside + &part;
        }
        let (root, slope, a) = (self.q.to_expr().sqrt(), self.slope.to_expr(), self.a.to_expr());
        let reciprocal = if order.signs(&self.a).within(Signs::NONPOSITIVE) {
            -&(&(&slope / &(-&self.gap).to_expr().sqrt()).apply(Function::Asin) / &(-&a).sqrt())
        } else {
            &(&slope + &Expr::product([2.into(), a.sqrt(), root.clone()])).abs().apply(Function::Ln) / &a.sqrt()
        };
        Some(&times(&beside, &root) + &times(&top, &reciprocal))
    }
}

/// A product that drops its second factor if the first is 0, even where that has no value.
fn times(weight: &Form, function: &Expr) -> Expr {
    if weight.is_zero() { 0.into() } else { &weight.to_expr() * function }
}

/// `∫ fraction dt` by partial fractions, if the denominator has factors of degree 1 and 2 only.
pub fn integral(mut fraction: Form, t: &Expr, order: &Assumptions) -> Option<Expr> {
    let mut parts = Vec::new();
    for (factor, power) in fraction.denominator().factors().powers {
        let (degree, divisor) = (factor.degree_in(t), Form::from(factor));
        for m in (1..=i32::try_from(power).ok()?).rev().filter(|_| degree > 0) {
            budget::spend(50).ok()?;
            let raised = divisor.checked_pow(m.into())?;
            let rest = &fraction * &raised;
            let (top, part) = if degree == 1 {
                let slope = coefficient(&divisor, t, 1);
                let root = &Form::atom(t) - &(&divisor / &slope);
                let top = rest.replace(&|atom| (atom == t).then(|| root.clone()))?;
                (top.clone(), times(&(&top / &slope), &power_rule(&divisor.to_expr(), &(-m).into())))
            } else {
                let quadratic = Quadratic::of(&divisor, t)?;
                let top = quadratic.at_roots(&rest)?;
                (top.clone(), quadratic.over_power(&top, m, order))
            };
            fraction = &fraction - &(&top / &raised);
            parts.push(part);
        }
    }
    Some(Expr::sum(parts.into_iter().chain([polynomial(&fraction, t).to_expr()])))
}
