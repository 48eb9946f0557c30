//! Partial derivatives, right almost everywhere. They do not see jumps.

use rustc_hash::FxHashMap;

use super::function::Function;
use super::symbol::Symbol;
use super::{Expr, Node};
use crate::kernel::number::Signs;

impl Function {
    /// The derivative at `u` of a function that is not a switch.
    pub fn slope(self, u: &Expr) -> Expr {
        let one = Expr::from(1);
        let inverse_root = |radicand: Expr| radicand.pow(&Expr::ratio(-1, 2));
        match self {
            Self::Relu => u.apply(Self::Step),
            Self::Abs => u.apply(Self::Sign),
            Self::Step | Self::Sign | Self::Floor | Self::Ceil | Self::Factorial => 0.into(),
            Self::Exp => u.apply(Self::Exp),
            Self::Ln => u.recip(),
            Self::Sin => u.apply(Self::Cos),
            Self::Cos => -&u.apply(Self::Sin),
            Self::Tan => &one + &u.apply(Self::Tan).square(),
            Self::Asin => inverse_root(&one - &u.square()),
            Self::Acos => -&inverse_root(&one - &u.square()),
            Self::Atan => (&one + &u.square()).recip(),
            Self::Sinh => u.apply(Self::Cosh),
            Self::Cosh => u.apply(Self::Sinh),
            Self::Tanh => &one - &u.apply(Self::Tanh).square(),
            Self::Asinh => inverse_root(&u.square() + &one),
            Self::Acosh => inverse_root(&u.square() - &one),
            Self::Atanh => (&one - &u.square()).recip(),
            Self::Sigmoid => &u.apply(Self::Sigmoid) * &(-u).apply(Self::Sigmoid),
            Self::Softplus => u.apply(Self::Sigmoid),
            Self::Erf => &(&Expr::from(2) / &Expr::pi().sqrt()) * &(-&u.square()).apply(Self::Exp),
        }
    }

    /// The value at `u` by `exp`, `ln`, `sin` and `cos`, for a function that is defined by those.
    pub fn definition(self, u: &Expr) -> Option<Expr> {
        let (one, two) = (Expr::from(1), Expr::from(2));
        let (rising, falling) = (u.apply(Self::Exp), (-u).apply(Self::Exp));
        Some(match self {
            Self::Sinh => &(&rising - &falling) / &two,
            Self::Cosh => &(&rising + &falling) / &two,
            Self::Tanh => &(&rising - &falling) / &(&rising + &falling),
            Self::Sigmoid => (&one + &falling).recip(),
            Self::Softplus => (&one + &rising).apply(Self::Ln),
            Self::Tan => &u.apply(Self::Sin) / &u.apply(Self::Cos),
            _ => return None,
        })
    }
}

struct Differentiator<'a> {
    symbol: &'a Symbol,
    done: FxHashMap<Expr, Expr>,
}

/// The chain rule. A zero inner slope wins even where the outer one is undefined.
fn chain(outer: impl FnOnce() -> Expr, inner: Expr) -> Expr {
    if inner.is(0) { inner } else { &outer() * &inner }
}

impl Differentiator<'_> {
    fn of(&mut self, expr: &Expr) -> Expr {
        if !expr.uses(self.symbol) {
            return 0.into();
        }
        if let Some(known) = self.done.get(expr) {
            return known.clone();
        }
        let slope = match expr.node() {
            Node::Symbol(_) => 1.into(),
            Node::Sum(terms) => Expr::sum(terms.iter().map(|term| self.of(term))),
            Node::Product(factors) => Expr::sum((0..factors.len()).map(|varied| {
                let others = || Expr::product([&factors[..varied], &factors[varied + 1..]].concat());
                chain(others, self.of(&factors[varied]))
            })),
            Node::Power(base, exponent) => {
                let through_base = chain(|| exponent * &base.pow(&(exponent - &1.into())), self.of(base));
                &through_base + &chain(|| expr * &base.apply(Function::Ln), self.of(exponent))
            }
            Node::Apply(Function::Relu, u) => u.has_sign(Signs::POSITIVE).select(&self.of(u), &0.into()),
            Node::Apply(function, _) if function.jumps() => 0.into(),
            Node::Apply(function, u) => chain(|| function.slope(u), self.of(u)),
            Node::Compare(..) => 0.into(),
            Node::If(condition, then, otherwise) => condition.select(&self.of(then), &self.of(otherwise)),
            _ => match expr.switch() {
                Some(switch) => switch.choose(switch.branches.each_ref().map(|branch| self.of(branch))),
                None => Expr::undefined(),
            },
        };
        self.done.insert(expr.clone(), slope.clone());
        slope
    }
}

impl Expr {
    /// The derivative of an expression without quantities.
    pub fn derivative(&self, symbol: &Symbol) -> Self {
        Differentiator { symbol, done: FxHashMap::default() }.of(self)
    }
}
