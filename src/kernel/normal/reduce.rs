//! The relations between atoms. Arithmetic treats atoms as independent; an identity shows only
//! after products of exponentials, waves, roots and factorials have been merged.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::exponential::radical;
use super::trigonometric::wave;
use crate::budget::{self, Exhausted};
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::{Rational, ratio};
use crate::kernel::polynomial::{Form, Monomial, Poly};

const EFFORT: u64 = 2_000_000;
/// Merging can uncover new products, such as the radicand of a squared root.
const ROUNDS: usize = 4;

/// A sum of waves: the weights of the sine and cosine of each angle.
type Waves = BTreeMap<Form, (Rational, Rational)>;

/// The product-to-sum formulas.
fn times_wave(waves: &Waves, function: Function, angle: &Form) -> Waves {
    let mut product = Waves::new();
    for ((other, (sin, cos)), side) in waves.iter().cartesian_product([1, -1]) {
        let (sin, cos) = if function == Function::Cos {
            (sin.clone(), cos.clone())
        } else {
            (cos.clone() * side, -sin.clone() * side)
        };
        let entry = product.entry(other + &(angle * &side.into())).or_default();
        entry.0 += sin / 2u8;
        entry.1 += cos / 2u8;
    }
    product
}

fn merge(monomial: &Monomial) -> Result<Form, Exhausted> {
    let (mut value, mut exponent) = (Form::from(1), Form::from(0));
    let mut waves = Waves::new();
    let mut roots: BTreeMap<&Expr, Rational> = BTreeMap::new();
    for (atom, power) in monomial {
        match atom.node() {
            Node::Apply(Function::Exp, u) => exponent = &exponent + &(&Form::read(u) * &Rational::from(*power).into()),
            Node::Apply(function @ (Function::Sin | Function::Cos), u) => {
                if waves.is_empty() {
                    waves.insert(0.into(), (Rational::new(), 1.into()));
                }
                for _ in 0..*power {
                    budget::spend(20 * waves.len())?;
                    waves = times_wave(&waves, *function, &Form::read(u));
                }
            }
            Node::Apply(Function::Abs, u) => {
                value = &value * &(&Form::read(u).pow(power & !1) * &Form::atom(atom).pow(power & 1))
            }
            Node::Power(base, _) if base.is(-1) => value = &value * &Form::atom(atom).pow(power & 1),
            Node::Power(base, root) if root.number().is_some_and(|root| *root > 0 && *root <= ratio(1, 2)) => {
                *roots.entry(base).or_default() += root.number().cloned().unwrap_or_default() * power;
            }
            _ => value = &value * &Poly::power_of(atom, *power).into(),
        }
    }
    for (base, exponent) in roots {
        value = &value * &radical(&Form::read(base), &exponent).ok_or(Exhausted)?;
    }
    let weighted = |(angle, (sin, cos)): (Form, (Rational, Rational))| {
        let atoms = wave(&angle, true);
        &(&atoms.0 * &sin.into()) + &(&atoms.1 * &cos.into())
    };
    if !waves.is_empty() {
        value = &value * &waves.into_iter().map(weighted).sum();
    }
    Ok(if exponent.is_zero() { value } else { &value * &Form::atom(&exponent.to_expr().apply(Function::Exp)) })
}

/// Writes each factorial by the lowest one that differs from it by an integer. Both occur, so
/// both are defined.
fn lower_factorials(form: &Form) -> Form {
    let argument = |atom: &Expr| match atom.node() {
        Node::Apply(Function::Factorial, n) => Some(Form::read(n)),
        _ => None,
    };
    let arguments: Vec<Form> = form.atoms().iter().filter_map(argument).collect();
    let lowered = |atom: &Expr| {
        let n = argument(atom)?;
        let gap = |m: &Form| (&n - m).rational().filter(|gap| gap.is_integer())?.numer().to_u8();
        let (gap, lowest) = arguments.iter().filter_map(|m| Some((gap(m)?, m))).max()?;
        let rising: Form = (1..=gap).map(|step| lowest + &i32::from(step).into()).product();
        Some(&rising * &Form::atom(&lowest.to_expr().apply(Function::Factorial)))
    };
    if arguments.len() < 2 { form.clone() } else { form.replace(&lowered).unwrap_or_else(|| form.clone()) }
}

/// Expands the powers of an atom that stands for a sum, above the lowest that every term has.
fn lower_sum(poly: Poly, atom: &Expr) -> Poly {
    if !matches!(atom.node(), Node::Sum(_)) {
        return poly;
    }
    let (parts, sum) = (poly.coefficients(atom), Form::read(atom));
    let Some((lowest, highest)) = parts.keys().copied().minmax().into_option() else { return poly };
    if highest - lowest > 32 {
        return poly;
    }
    let rest: Form = parts.into_iter().map(|(exponent, part)| &Form::from(part) * &sum.pow(exponent - lowest)).sum();
    rest.polynomial().map_or(poly, |rest| &rest * &Poly::power_of(atom, lowest))
}

impl Poly {
    /// The same function with its atoms' relations applied, as far as the budget allows.
    pub fn reduced(&self) -> Form {
        let related = |atom: &Expr| matches!(atom.node(), Node::Apply(..) | Node::Power(..) | Node::Sum(_));
        if !self.atoms().iter().any(related) {
            return self.clone().into();
        }
        let mut form = lower_factorials(&self.atoms().iter().fold(self.clone(), lower_sum).into());
        budget::at_most(EFFORT, || {
            for _ in 0..ROUNDS {
                let numerator = form.numerator();
                let terms = numerator.terms().map(|(monomial, scale)| Ok(&merge(monomial)? * &scale.clone().into()));
                match terms.sum::<Result<Form, Exhausted>>().map(|top| &top / &form.denominator().into()) {
                    Ok(next) if next != form => form = next,
                    _ => break,
                }
            }
        });
        form
    }
}

impl Form {
    /// Whether the form is zero wherever it is defined, by the identities known here.
    pub fn vanishes(&self) -> bool {
        self.numerator().reduced().is_zero()
    }

    /// The same function with relations applied, and no square root of a number below the line.
    pub fn reduced(&self) -> Self {
        if self.rational().is_some() {
            return self.clone();
        }
        let lowered = lower_factorials(self);
        let (mut top, mut bottom) = (lowered.numerator().reduced(), lowered.denominator().reduced());
        let is_surd = |atom: &Expr| match atom.node() {
            Node::Power(base, root) => base.number().is_some() && *root == Expr::ratio(1, 2),
            _ => false,
        };
        let surds = bottom.atoms();
        if surds.len() <= 4 && surds.iter().all(is_surd) {
            for surd in &surds {
                let Some(conjugate) = bottom.replace(&|atom| (atom == surd).then(|| -&Self::atom(atom))) else { break };
                let [above, below] =
                    [&top, &bottom].map(|part| (part * &conjugate).polynomial().map(|poly| poly.reduced()));
                let Some(next) = above.zip(below) else { break };
                (top, bottom) = next;
            }
        }
        if bottom.is_zero() { self.clone() } else { &top / &bottom }
    }
}
