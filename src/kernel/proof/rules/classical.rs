//! Integrals and series that a course takes as known, since no antiderivative and no telescope gives them.

use crate::kernel::expr::{Binding, Expr, Function, Measure, Quantity, Range, Symbol};
use crate::kernel::number::{Rational, Signs, ratio};
use crate::kernel::proof::step::{Bounds, Checked, Rejection, Step, require};

/// Which terms of `Σ 1/kˢ` are taken.
#[derive(Clone, Copy, Debug)]
pub enum Terms {
    All,
    Odd,
    Alternating,
}

#[derive(Clone, Debug)]
pub enum Classical {
    /// `∫ xⁿ·exp(−ax) = n!/aⁿ⁺¹` over the positive numbers.
    Gamma { n: Expr, a: Expr },
    /// `∫ xᵐ(1 − x)ⁿ = m!·n!/(m + n + 1)!` from 0 to 1.
    Beta { m: Expr, n: Expr },
    /// `∫ exp(−ax²)·cos(bx) = √(π/a)·exp(−b²/4a)` over the line.
    Fourier { a: Expr, b: Expr },
    /// `Σ 1/k²ᵐ`, a rational multiple of `π²ᵐ`.
    Zeta { m: u8, terms: Terms },
}

/// `ζ(2m)/π²ᵐ`, from `ζ(2) = π²/6` and Euler's recurrence `(m + ½)·ζ(2m) = Σ ζ(2j)·ζ(2m − 2j)`.
fn zeta(m: u8) -> Rational {
    let mut known = vec![ratio(1, 6)];
    for next in 2..=i64::from(m) {
        let products: Rational = known.iter().zip(known.iter().rev()).map(|(a, b)| Rational::from(a * b)).sum();
        known.push(products / ratio(2 * next + 1, 2));
    }
    known.swap_remove(known.len() - 1)
}

impl Classical {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Gamma { .. } => "gamma",
            Self::Beta { .. } => "beta",
            Self::Fourier { .. } => "fourier",
            Self::Zeta { .. } => "zeta",
        }
    }

    /// The integral or the series, in a variable that its parameters have not.
    pub fn quantity(&self, x: &Symbol) -> Quantity {
        let (t, one) = (Expr::from(x), Expr::from(1));
        let (measure, function, range) = match self {
            Self::Gamma { n, a } => {
                (Measure::Integral, &t.pow(n) * &(-&(a * &t)).apply(Function::Exp), Range::open(Some(0.into()), None))
            }
            Self::Beta { m, n } => {
                (Measure::Integral, &t.pow(m) * &(&one - &t).pow(n), Range::open(Some(0.into()), Some(one)))
            }
            Self::Fourier { a, b } => {
                let bell = (-&(a * &t.square())).apply(Function::Exp);
                (Measure::Integral, &bell * &(b * &t).apply(Function::Cos), Range::default())
            }
            Self::Zeta { m, terms } => {
                let (sign, base) = match terms {
                    Terms::All => (one.clone(), t),
                    Terms::Odd => (one.clone(), &(&Expr::from(2) * &t) - &one),
                    Terms::Alternating => (Expr::from(-1).pow(&(&t + &one)), t),
                };
                let term = &sign / &base.pow(&(2 * i32::from(*m)).into());
                (Measure::Sum, term, Range { integers: true, ..Range::starting_at(one) })
            }
        };
        measure.of(&function, &[Binding::new(x, range)])
    }

    pub fn value(&self) -> Expr {
        match self {
            Self::Gamma { n, a } => &n.apply(Function::Factorial) / &a.pow(&(n + &1.into())),
            Self::Beta { m, n } => {
                let [m_factorial, n_factorial, below] =
                    [m.clone(), n.clone(), &(m + n) + &1.into()].map(|own| own.apply(Function::Factorial));
                &(&m_factorial * &n_factorial) / &below
            }
            Self::Fourier { a, b } => {
                &(&Expr::pi() / a).sqrt() * &(-&(&b.square() / &(&Expr::from(4) * a))).apply(Function::Exp)
            }
            Self::Zeta { m, terms } => {
                let power = Expr::from(2 * i32::from(*m));
                // The terms with an even k make up this part of the whole.
                let even = Expr::from(2).pow(&-&power);
                let share = match terms {
                    Terms::All => 1.into(),
                    Terms::Odd => &Expr::from(1) - &even,
                    Terms::Alternating => &Expr::from(1) - &(&even + &even),
                };
                Expr::product([share, zeta(*m).into(), Expr::pi().pow(&power)])
            }
        }
    }

    pub fn condition(&self) -> Expr {
        let is_natural = |n: &Expr| n.is_whole().and(&n.has_sign(Signs::NONNEGATIVE));
        match self {
            Self::Gamma { n, a } => is_natural(n).and(&a.has_sign(Signs::POSITIVE)),
            Self::Beta { m, n } => is_natural(m).and(&is_natural(n)),
            Self::Fourier { a, .. } => a.has_sign(Signs::POSITIVE),
            Self::Zeta { m, .. } => (*m > 0).into(),
        }
    }

    /// Its function as that of a quantity of the same kind over the same region. A series may start at any index.
    pub fn function_of(&self, quantity: &Quantity) -> Option<Expr> {
        let (x, range) = quantity.line()?;
        let known = Some(self.quantity(x)).filter(|known| known.measure == quantity.measure)?;
        match quantity.count() {
            Some((_, first, None)) if first.number().is_some_and(Rational::is_integer) => {
                Some(known.body.with(x, &(&Expr::from(x) + &(&Expr::from(1) - &first))))
            }
            _ if known.measure == Measure::Sum || range.integers => None,
            _ => (range.limits() == known.line()?.1.limits()).then_some(known.body),
        }
    }
}

/// A multiple of a classical integral or series has that multiple of its value.
pub fn classical(step: &Step<'_>, known: &Classical, weight: &Expr) -> Checked {
    let (quantity, value) = (step.quantity()?, weight * &known.value());
    let function = known.function_of(&quantity).ok_or(Rejection("the quantity is of another kind"))?;
    let (x, range) = quantity.line().ok_or(Rejection("the quantity is of another kind"))?;
    let is_fixed = |part: &Expr| !part.uses(x) && step.context.is_real(part);
    require([weight, &known.value()].into_iter().all(is_fixed), "a parameter varies, or may have no value")?;
    step.needs(&known.condition(), "a parameter may lie outside its range")?;
    step.on_region(&quantity)?;
    let inside = step.along(x, if range.integers { range.clone() } else { range.interior() });
    require(inside.are_equal(&quantity.body, &(weight * &function)), "the function is not that multiple")?;
    step.concludes_bounds(&quantity, &Bounds::exactly(value))
}
