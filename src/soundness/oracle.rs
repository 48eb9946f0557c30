//! Values of expressions by the plainest means, which share no code with the kernel's.

use itertools::Itertools;

use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::number::Interval;

pub fn function(function: Function, u: f64) -> f64 {
    use Function::*;
    match function {
        Relu => u.max(0.0),
        Abs => u.abs(),
        Step => f64::from(u >= 0.0),
        Sign => f64::from(u > 0.0) - f64::from(u < 0.0),
        Floor => u.floor(),
        Ceil => u.ceil(),
        Factorial if u < 0.0 || u.fract() != 0.0 => f64::NAN,
        Factorial => (1..=u as u32).map(f64::from).product(),
        Exp => u.exp(),
        Ln => u.ln(),
        Sin => u.sin(),
        Cos => u.cos(),
        Tan => u.tan(),
        Asin => u.asin(),
        Acos => u.acos(),
        Atan => u.atan(),
        Sinh => u.sinh(),
        Cosh => u.cosh(),
        Tanh => u.tanh(),
        Asinh => u.asinh(),
        Acosh => u.acosh(),
        Atanh => u.atanh(),
        Sigmoid => 1.0 / (1.0 + (-u).exp()),
        Softplus => u.exp().ln_1p(),
        Erf => core_math::erf(u),
    }
}

/// The value in doubles, where the symbols x, y, z and w have these. It is NaN if there is none.
pub fn value(expr: &Expr, point: &[f64]) -> f64 {
    let of = |part: &Expr| value(part, point);
    let both = |a: &Expr, b: &Expr, join: &dyn Fn(f64, f64) -> f64| match (of(a), of(b)) {
        (a, b) if a.is_nan() || b.is_nan() => f64::NAN,
        (a, b) => join(a, b),
    };
    let own = match expr.node() {
        Node::Number(number) => number.numer().to_f64() / number.denom().to_f64(),
        Node::Pi => std::f64::consts::PI,
        Node::Symbol(symbol) => point["xyzw".find(symbol.parts().0).unwrap()],
        Node::Sum(terms) => terms.iter().map(of).sum(),
        Node::Product(factors) => factors.iter().map(of).product(),
        Node::Power(base, exponent) => both(base, exponent, &f64::powf),
        Node::Apply(applied, u) => both(u, &0.into(), &|u, _| function(*applied, u)),
        Node::Max(a, b) => both(a, b, &f64::max),
        Node::Min(a, b) => both(a, b, &f64::min),
        Node::Compare(relation, a, b) => both(a, b, &|a, b| f64::from(relation.has(a.partial_cmp(&b).unwrap()))),
        Node::If(test, then, otherwise) => match of(test) {
            0.0 => of(otherwise),
            1.0 => of(then),
            _ => f64::NAN,
        },
        _ => panic!("{expr} has no plain value"),
    };
    if own.is_finite() { own } else { f64::NAN }
}

/// Whether two values agree up to rounding, or are both missing.
pub fn is_close(a: f64, b: f64, tolerance: f64) -> bool {
    a.is_nan() && b.is_nan() || (a - b).abs() <= tolerance * a.abs().max(1.0)
}

pub fn variables(count: usize) -> Vec<Symbol> {
    ["x", "y", "z", "w"][..count].iter().map(|name| Symbol::new(name)).collect()
}

pub fn holds(interval: &Interval<f64>, number: f64, slack: f64) -> bool {
    let slack = slack * number.abs().max(1.0);
    number.is_nan() || interval.lower - slack <= number && number <= interval.upper + slack
}

/// Points of `[-1, 1]^d`, with its corners and its centre.
pub fn grid(dimension: usize) -> Vec<Vec<f64>> {
    (0..dimension).map(|_| [-1.0, -0.6, -0.2, 0.0, 0.3, 0.7, 1.0]).multi_cartesian_product().collect()
}

/// The mean over `[-1, 1]^d`, by Gauss's rule with three nodes on so many parts of each side.
pub fn mean(dimension: usize, parts: usize, function: impl Fn(&[f64]) -> f64) -> f64 {
    let rule = [(-0.6f64.sqrt(), 5.0), (0.0, 8.0), (0.6f64.sqrt(), 5.0)];
    let nodes = (0..parts).cartesian_product(rule).map(|(part, (node, weight))| {
        ((2.0 * part as f64 + 1.0 + node) / parts as f64 - 1.0, weight / (18 * parts) as f64)
    });
    let weighted = |nodes: Vec<(f64, f64)>| {
        let (u, weights): (Vec<_>, Vec<_>) = nodes.into_iter().unzip();
        function(&u) * weights.iter().product::<f64>()
    };
    vec![nodes.collect_vec(); dimension].into_iter().multi_cartesian_product().map(weighted).sum()
}
