//! Sines and cosines in normal form: their symmetries, and their values at simple angles.

use super::normalizer::{NO_VALUE, Normalizer};
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::{Integer, Rational, ratio};
use crate::kernel::polynomial::{Form, Poly};

fn pi() -> Form {
    Form::atom(&Expr::pi())
}

fn half_turns(count: &Rational) -> Form {
    &pi() * &count.clone().into()
}

/// `sin(qπ)` for `0 ≤ q ≤ 1/2`.
fn sine_of(q: Rational) -> Form {
    let root = |radicand: i32| Form::atom(&Expr::from(radicand).sqrt());
    let sixtieths = Rational::from(&q * 60u8);
    let (value, divisor) = match sixtieths.numer().to_u8().filter(|_| sixtieths.is_integer()) {
        Some(0) => (0.into(), 1),
        Some(5) => (&root(2) * &(&root(3) - &1.into()), 4),
        Some(6) => (&root(5) - &1.into(), 4),
        Some(10) => (1.into(), 2),
        Some(15) => (root(2), 2),
        Some(18) => (&root(5) + &1.into(), 4),
        Some(20) => (root(3), 2),
        Some(25) => (&root(2) * &(&root(3) + &1.into()), 4),
        Some(30) => (1.into(), 1),
        _ => (Form::atom(&half_turns(&q).to_expr().apply(Function::Sin)), 1),
    };
    &value / &divisor.into()
}

/// The sine and cosine of a sum, from those of its terms.
fn rotate((sin_a, cos_a): &(Form, Form), (sin_b, cos_b): &(Form, Form)) -> (Form, Form) {
    (&(sin_a * cos_b) + &(cos_a * sin_b), &(cos_a * cos_b) - &(sin_a * sin_b))
}

/// The sine and cosine of `angle`. With `expand`, a phase that has a known sine is taken out.
pub(super) fn wave(angle: &Form, expand: bool) -> (Form, Form) {
    let phase = angle.polynomial().unwrap_or_default().coefficient(&Expr::pi(), 1).constant_term().clone();
    let rest = angle - &half_turns(&phase);
    if rest.leads_negatively() {
        let (sin, cos) = wave(&-angle, expand);
        return (-&sin, cos);
    }
    let (part, quarters) = (phase * 2u8).fract_floor(Integer::new());
    let phase = part / 2u8;
    let atoms = |angle: &Form| {
        [Function::Sin, Function::Cos].map(|function| Form::atom(&angle.to_expr().apply(function))).into()
    };
    let (sin, cos) = if rest.is_zero() || expand && Rational::from(&phase * 12u8).is_integer() {
        rotate(&atoms(&rest), &(sine_of(phase.clone()), sine_of(ratio(1, 2) - phase)))
    } else {
        atoms(&(&rest + &half_turns(&phase)))
    };
    (0..quarters.mod_u(4)).fold((sin, cos), |(sin, cos), _| (cos, -&sin))
}

/// `asin` or `atan`, which are odd and have known values at multiples of π/12.
pub(super) fn inverse(function: Function, argument: &Form) -> Form {
    let is_value = |q: &Rational| {
        let (sin, cos) = wave(&half_turns(q), false);
        let scale = if function == Function::Atan { cos } else { 1.into() };
        (&sin - &(argument * &scale)).vanishes()
    };
    let known = argument.is_constant().then(|| (-6..=6).map(|twelfths| ratio(twelfths, 12)).find(is_value));
    match known.flatten() {
        Some(q) => half_turns(&q),
        None if argument.leads_negatively() => -&Form::atom(&(-argument).to_expr().apply(function)),
        None => Form::atom(&argument.to_expr().apply(function)),
    }
}

impl Normalizer<'_> {
    pub(super) fn sin_cos(&self, angle: &Form) -> Result<(Form, Form), Stop> {
        let Some(poly) = angle.polynomial() else { return Ok(wave(angle, false)) };
        let turns = self.integer_part(&poly.coefficient(&Expr::pi(), 1).into());
        let mut rest = angle - &(&turns * &pi());
        let mut known = (Form::from(0), self.alternating(&turns));
        for (monomial, coefficient) in poly.terms() {
            if let [(atom, 1)] = monomial.as_slice()
                && let Node::Apply(function @ (Function::Asin | Function::Atan), u) = atom.node()
                && let Some(count @ -8..=8) = coefficient.numer().to_i32().filter(|_| coefficient.is_integer())
            {
                let u = &Form::read(u) * &count.signum().into();
                let (one, half) = (Form::from(1), Form::from(ratio(1, 2)));
                let once = if *function == Function::Asin {
                    (u.clone(), self.power(&(&one - &u.pow(2)), &half)?)
                } else {
                    let cos = self.power(&(&one + &u.pow(2)), &half)?.checked_pow(-1).ok_or(NO_VALUE)?;
                    (&u * &cos, cos)
                };
                known = (0..count.abs()).fold(known, |known, _| rotate(&known, &once));
                rest = &rest - &Poly::term(monomial.clone(), coefficient.clone()).into();
            }
        }
        Ok(rotate(&known, &wave(&rest, false)))
    }
}
