//! Rules for identities and for inequalities between real numbers.

use itertools::Itertools;

use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::step::{Checked, Rejection, Step, require};

/// Two constants are compared by their normal forms, or by enclosures that do not overlap.
pub fn arithmetic(step: &Step<'_>) -> Checked {
    if step.conclusion.is(1) {
        return Ok(());
    }
    let (_, left, right) = step.comparison()?;
    require(step.conclusion.is_constant(), "a side is no constant")?;
    step.concludes_signs(step.context.compare(left, right).ok_or(Rejection("a side may have no value"))?)
}

fn all_equal<'a>(step: &Step<'_>, expressions: impl Iterator<Item = &'a Expr>) -> Checked {
    let is_equal = |(a, b): (&Expr, &Expr)| step.context.are_equal(a, b);
    require(expressions.tuple_windows().all(is_equal), "two expressions may differ, or have no value")
}

/// Expressions with the same normal form are equal wherever they have values.
pub fn algebra(step: &Step<'_>, links: &[Expr]) -> Checked {
    let (_, left, right) = step.comparison()?;
    all_equal(step, [left].into_iter().chain(links).chain([right]))?;
    step.concludes_signs(Signs::ZERO)
}

/// The larger side minus the smaller one is rewritten so that its sign follows from those of its terms and factors.
pub fn sign(step: &Step<'_>, links: &[Expr]) -> Checked {
    let (relation, left, right) = step.comparison()?;
    let (excess, turn) = if relation.within(Signs::NONPOSITIVE) {
        (right - left, Signs::NEGATIVE)
    } else {
        (left - right, Signs::POSITIVE)
    };
    require(step.context.is_real(&excess), "a side may have no value")?;
    all_equal(step, [&excess].into_iter().chain(links))?;
    step.concludes_signs(step.context.signs_of(links.last().unwrap_or(&excess)) * turn)
}

/// Order is transitive.
pub fn chain(step: &Step<'_>, links: &[Expr]) -> Checked {
    let (_, mut reached, right) = step.comparison()?;
    let mut signs = Signs::ZERO;
    for link in links {
        let Node::Compare(relation, from, to) = link.node() else { return Err(Rejection("a link is no comparison")) };
        require(from == reached, "a link does not start where the last one ends")?;
        step.needs(link, "a link is not proved")?;
        (signs, reached) = (signs.plus(*relation), to);
    }
    require(reached == right && !links.is_empty(), "the chain does not end at the right side")?;
    step.concludes_signs(signs)
}

/// Two arguments of a strictly increasing function, and its values there.
#[derive(Clone, Debug)]
pub struct Increasing {
    /// A function of a symbol: `exp(t)`, say, or `t^p`.
    pub function: Expr,
    pub arguments: [Expr; 2],
    pub values: [Expr; 2],
}

/// A strictly increasing function keeps the order of two numbers, so either pair tells that of the other.
pub fn increasing(step: &Step<'_>, Increasing { function, arguments, values }: &Increasing) -> Checked {
    use Function::{Acosh, Asin, Asinh, Atan, Atanh, Erf, Exp, Ln, Sigmoid, Sinh, Softplus, Tanh};
    let (context, unknown) = (step.context, Rejection("the function is not known to increase"));
    let t: &Symbol = match function.node() {
        Node::Apply(Exp | Ln | Asin | Atan | Sinh | Tanh | Asinh | Acosh | Atanh | Sigmoid | Softplus | Erf, t) => {
            t.symbol()
        }
        Node::Power(t, exponent)
            if !exponent.uses_any(t.symbols()) && context.holds(&exponent.has_sign(Signs::POSITIVE)) =>
        {
            let is_odd = exponent.number().is_some_and(|power| power.is_integer() && power.numer().is_odd());
            let is_nonnegative = |argument: &Expr| context.holds(&argument.has_sign(Signs::NONNEGATIVE));
            require(is_odd || arguments.iter().all(is_nonnegative), "the power increases only from 0 on")?;
            t.symbol()
        }
        _ => None,
    }
    .ok_or(unknown)?;
    let is_value = |(argument, value): (&Expr, &Expr)| context.are_equal(&function.with(t, argument), value);
    require(arguments.iter().zip(values).all(is_value), "a value is not that of the function")?;
    let (_, left, right) = step.comparison()?;
    let mut signs = Signs::ANY;
    for [a, b] in [arguments, values] {
        signs = signs & context.compare(a, b).ok_or(Rejection("an argument may have no value"))?;
    }
    let is_compared = |[a, b]: &[Expr; 2]| context.are_equal(&(left - right), &(a - b));
    require(is_compared(arguments) || is_compared(values), "the conclusion compares neither pair")?;
    step.concludes_signs(signs)
}

/// What the definition of a function says of its value, if that has one.
pub fn known_bounds(value: &Expr) -> Vec<Expr> {
    let (function, u) = match value.node() {
        Node::Min(a, b) => return vec![value.at_most(a), value.at_most(b)],
        Node::Max(a, b) => return vec![a.at_most(value), b.at_most(value)],
        Node::Apply(Function::Exp, _) => return vec![value.has_sign(Signs::POSITIVE)],
        Node::Apply(function, u) => (function, u),
        _ => return Vec::new(),
    };
    let (one, quarter_turn) = (Expr::from(1), &Expr::pi() / &2.into());
    let (less, at_most) = (Signs::NEGATIVE, Signs::NONPOSITIVE);
    let ((lower, below), (above, upper)) = match function {
        Function::Floor => ((u - &one, less), (at_most, u.clone())),
        Function::Ceil => ((u.clone(), at_most), (less, u + &one)),
        Function::Sin | Function::Cos | Function::Sign => ((-&one, at_most), (at_most, one)),
        Function::Tanh | Function::Erf => ((-&one, less), (less, one)),
        Function::Sigmoid => ((0.into(), less), (less, one)),
        Function::Atan => ((-&quarter_turn, less), (less, quarter_turn)),
        Function::Asin => ((-&quarter_turn, at_most), (at_most, quarter_turn)),
        Function::Acos => ((0.into(), at_most), (at_most, Expr::pi())),
        _ => return Vec::new(),
    };
    vec![lower.compare(below, value), value.compare(above, &upper)]
}

/// A function's value lies in its range: `u − 1 < ⌊u⌋ ≤ u`, `−1 ≤ sin u ≤ 1`, and the like.
pub fn range(step: &Step<'_>, value: &Expr) -> Checked {
    require(step.context.is_real(value), "the function may have no value")?;
    let known = step.context.assuming(&Expr::all(known_bounds(value)));
    require(known.holds(step.conclusion), "the range does not give the conclusion")
}

/// What makes an angle the value of an inverse function. Between −π and π, the cosine is positive only on the
/// principal branch of the sine and the tangent.
pub fn principal_branch(value: &Expr, angle: &Expr) -> Option<[Expr; 4]> {
    let Node::Apply(function, u) = value.node() else { return None };
    let ([sin, cos], pi) = ([Function::Sin, Function::Cos].map(|wave| angle.apply(wave)), Expr::pi());
    let (equation, side, least) = match function {
        Function::Asin => (sin.compare(Signs::ZERO, u), cos.has_sign(Signs::NONNEGATIVE), -&pi),
        Function::Atan => (sin.compare(Signs::ZERO, &(u * &cos)), cos.has_sign(Signs::POSITIVE), -&pi),
        Function::Acos => (cos.compare(Signs::ZERO, u), true.into(), 0.into()),
        _ => return None,
    };
    Some([least.at_most(angle), angle.at_most(&pi), side, equation])
}

/// An inverse function gives back each angle of its principal branch.
pub fn branch(step: &Step<'_>, value: &Expr, angle: &Expr) -> Checked {
    let conditions = principal_branch(value, angle).ok_or(Rejection("the function is no inverse"))?;
    step.needs(&Expr::all(conditions), "the angle may be another one")?;
    let known = step.context.assuming(&value.compare(Signs::ZERO, angle));
    require(known.holds(step.conclusion), "the angle does not give the conclusion")
}

/// The triangle inequality: a sum, and its absolute value, are at most the sum of the terms' absolute values.
pub fn triangle(step: &Step<'_>, terms: &[Expr]) -> Checked {
    require(terms.iter().all(|term| step.context.is_real(term)), "a term may have no value")?;
    let (sum, bound) = (Expr::sum(terms.to_vec()), Expr::sum(terms.iter().map(Expr::abs)));
    let known = step.context.assuming(&sum.abs().at_most(&bound).and(&sum.at_most(&bound)));
    require(known.holds(step.conclusion), "the inequality does not give the conclusion")
}

/// `a·p + b·q ≤ √(a² + b²)`
pub fn amplitude_bound([a, b]: &[Expr; 2], [p, q]: &[Expr; 2]) -> Expr {
    (&(a * p) + &(b * q)).at_most(&(&a.square() + &b.square()).sqrt())
}

/// The Cauchy–Schwarz inequality in the plane, for a vector `(p, q)` of length 1.
pub fn cauchy_schwarz(step: &Step<'_>, weights: &[Expr; 2], unit: &[Expr; 2]) -> Checked {
    require(weights.iter().all(|weight| step.context.is_real(weight)), "a weight may have no value")?;
    let length = &unit[0].square() + &unit[1].square();
    require(step.context.are_equal(&length, &1.into()), "the vector's length is not 1")?;
    let known = step.context.assuming(&amplitude_bound(weights, unit));
    require(known.holds(step.conclusion), "the inequality does not give the conclusion")
}
