//! Recognising classical integrals and series, and values of inverse functions.

use itertools::Itertools;

use super::prover::{Prover, excess};
use super::quantities::equals;
use crate::kernel::expr::{Binding, Expr, Function, Measure, Node, Quantity, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Classical, Proof, Rule, Terms, principal_branch};

/// `Σ 1/k²ᵐ` is looked for up to this `m`.
const HIGHEST_ZETA: u8 = 5;

impl Prover<'_> {
    /// The classical quantities that one might be a multiple of, by the parts of its function.
    fn classical_kinds(&self, quantity: &Quantity, x: &Symbol) -> Vec<Classical> {
        if quantity.measure == Measure::Sum {
            let kinds = (1..=HIGHEST_ZETA).cartesian_product([Terms::All, Terms::Odd, Terms::Alternating]);
            return kinds.map(|(m, terms)| Classical::Zeta { m, terms }).collect();
        }
        let parts = quantity.body.parts().into_iter().filter(|part| part.uses(x)).collect_vec();
        let slope_in = |wanted: Function| {
            parts.iter().find_map(|part| match part.node() {
                Node::Apply(function, u) if *function == wanted => Some(u.derivative(x)),
                _ => None,
            })
        };
        let powers = parts.iter().filter_map(|part| match part.node() {
            Node::Power(base, n) if base.uses(x) && !n.is_constant() => Some(n.clone()),
            _ => None,
        });
        let Some(decay) = slope_in(Function::Exp).map(|slope| -&slope) else {
            return powers.clone().cartesian_product(powers).map(|(m, n)| Classical::Beta { m, n }).collect();
        };
        let gamma = powers.map(|n| Classical::Gamma { n, a: self.tidy(&decay) });
        let a = self.tidy(&(&decay.derivative(x) / &2.into()));
        gamma.chain(slope_in(Function::Cos).map(|b| Classical::Fourier { a, b: self.tidy(&b) })).collect()
    }

    pub(super) fn by_classical(&self, quantity: &Quantity) -> Option<Proof> {
        let (x, range) = quantity.line()?;
        let over = [Binding::new(x, if range.integers { range.clone() } else { range.interior() })];
        self.classical_kinds(quantity, x).into_iter().find_map(|known| {
            let quotient = &quantity.body / &known.function_of(quantity)?;
            let weight = self.inside(&over, &true.into()).context.form(&quotient).ok()?.reduced();
            let weight = Some(weight.pretty()).filter(|weight| !weight.uses(x) && !weight.is(0))?;
            let mut premises = self.needed(known.condition().conjuncts())?;
            premises.extend(self.knowing(&premises).region_lemmas(quantity, Signs::NONNEGATIVE)?);
            let value = self.knowing(&premises).tidy(&(&weight * &known.value()));
            self.conclude(&equals(quantity, &value), Rule::Classical(known, weight), premises)
        })
    }

    /// Solves an equation for the value of an inverse function, and shows that the other side is that angle.
    pub(in crate::solver) fn by_principal_branch(&self, goal: &Expr) -> Option<Proof> {
        let (difference, _) = excess(goal).filter(|(_, signs)| *signs == Signs::ZERO)?;
        let is_inverse =
            |part: &Expr| matches!(part.node(), Node::Apply(Function::Asin | Function::Acos | Function::Atan, _));
        let (value, unknown) =
            (goal.parts().into_iter().filter(is_inverse).max_by_key(Expr::size)?, self.new_symbol(goal));
        let line = difference.replacing(&value, &(&unknown).into());
        let rate = Some(self.tidy(&line.derivative(&unknown))).filter(|rate| rate.number().is_some() && !rate.is(0))?;
        let angle = self.tidy(&(-&(&line.with(&unknown, &0.into()) / &rate)));
        let (conditions, prover) = (principal_branch(&value, &angle)?, self.deeper()?.at_most_deep(1));
        if !conditions.iter().all(|condition| self.is_plausible(condition)) {
            return None;
        }
        // The equation gets a line even where the kernel sees it.
        let mut premises = prover.needed(conditions[..3].to_vec())?;
        if !conditions[3].is(1) {
            prover.prove_next(&mut premises, &conditions[3])?;
        }
        self.conclude(goal, Rule::Branch(value, angle), premises)
    }
}
