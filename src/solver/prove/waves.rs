//! An identity between sines and cosines, in the steps of a textbook: the addition formulas, then sin² + cos² = 1.

use itertools::Itertools;

use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::Context;

/// No larger multiple of an angle is taken apart for the reader.
const MOST_ANGLES: i32 = 4;

/// The one identity by which two expressions are equal.
#[derive(Clone, Copy)]
pub enum WaveLaw {
    Addition,
    Pythagoras,
    ProductToSum,
}

/// An expression with the addition formulas applied once to each wave of a sum, or of a small multiple of an angle.
fn with_angles_added(expr: &Expr, kept: &[Expr]) -> Expr {
    expr.rewrite(&mut |part| {
        let Node::Apply(wave @ (Function::Sin | Function::Cos), angle) = part.node() else { return None };
        let (a, b) = match angle.node() {
            _ if kept.contains(part) || angle.is_constant() => return None,
            Node::Sum(terms) => (Expr::sum(terms[..terms.len() - 1].to_vec()), terms.last()?.clone()),
            Node::Product(factors) => {
                let (times, unit) =
                    ((2..=MOST_ANGLES).find(|times| factors[0].is(*times))?, Expr::product(factors[1..].to_vec()));
                (&Expr::from(times - times / 2) * &unit, &Expr::from(times / 2) * &unit)
            }
            _ => return None,
        };
        let [[sin_a, cos_a], [sin_b, cos_b]] = [&a, &b].map(|own| [own.apply(Function::Sin), own.apply(Function::Cos)]);
        Some(match (wave, a == b) {
            (Function::Sin, true) => Expr::product([2.into(), sin_a, cos_a]),
            (Function::Sin, false) => &(&sin_a * &cos_b) + &(&cos_a * &sin_b),
            (_, true) => &cos_a.square() - &sin_a.square(),
            (_, false) => &(&cos_a * &cos_b) - &(&sin_a * &sin_b),
        })
    })
}

/// An expression in which each square of one wave is 1 minus the square of the other.
fn without_squares(expr: &Expr, wave: Function) -> Expr {
    let other = if wave == Function::Sin { Function::Cos } else { Function::Sin };
    expr.rewrite(&mut |part| {
        let Node::Power(base, exponent) = part.node() else { return None };
        let Node::Apply(function, angle) = base.node() else { return None };
        let power = exponent.number().filter(|power| power.is_integer() && *function == wave)?.numer().to_i32()?;
        let square = &Expr::from(1) - &angle.apply(other).square();
        (power.abs() >= 2).then(|| match power % 2 {
            0 => square.pow(&(power / 2).into()),
            odd => &base.pow(&odd.into()) * &square.pow(&(power / 2).into()),
        })
    })
}

/// A side as it is after each round of the addition formulas. Waves that the other side has too stay.
fn by_addition_formulas(side: &Expr, other: &Expr) -> Vec<Expr> {
    let next = |last: &Expr| Some(with_angles_added(last, &other.parts())).filter(|next| next != last);
    std::iter::successors(next(side), next).take(MOST_ANGLES as usize).collect()
}

fn written(form: &Form) -> Expr {
    if form.polynomial().is_some() { form.expanded() } else { form.pretty() }
}

/// The steps that leave a side without the squares of one wave, and the form in which they end.
fn by_pythagoras(context: &Context, side: &Expr, wave: Function) -> Option<(Vec<Expr>, Form)> {
    let (mut steps, mut last) = (Vec::new(), side.clone());
    // Multiplying out may bring new squares.
    for _ in 0..2 {
        let replaced = without_squares(&last, wave);
        if replaced != last {
            steps.extend([last, replaced.clone()]);
        }
        last = written(&context.form(&replaced).ok()?);
    }
    Some((steps, context.form(&last).ok()?))
}

/// The links between two sides that need only sin² + cos² = 1.
fn meeting(context: &Context, left: &Expr, right: &Expr) -> Option<Vec<Expr>> {
    let is_plain = context.form(&(left - right)).ok()?.is_zero();
    let route = |wave: Function| {
        let ((there, own), (back, other)) = (by_pythagoras(context, left, wave)?, by_pythagoras(context, right, wave)?);
        (&own - &other).is_zero().then(|| there.into_iter().chain([written(&own)]).chain(back.into_iter().rev()))
    };
    let routes = [Function::Cos, Function::Sin].into_iter().filter(|_| !is_plain).filter_map(route);
    routes.map(Itertools::collect_vec).min_by_key(|links| (links.len(), links.iter().map(Expr::size).sum::<u32>()))
}

/// The same for two fractions, over the product of their denominators.
fn meeting_crosswise(context: &Context, left: &Expr, right: &Expr) -> Option<Vec<Expr>> {
    let parts = |side: &Expr| {
        let form = context.form(side).ok()?;
        Some([form.numerator(), form.denominator()].map(|part| Form::from(part).pretty()))
    };
    let ([a, b], [c, d]) = (parts(left)?, parts(right)?);
    let (first, last) = (&a * &d, &c * &b);
    let numerators = [first.clone()].into_iter().chain(meeting(context, &first, &last)?).chain([last]);
    Some(numerators.map(|numerator| &numerator / &(&b * &d)).collect())
}

/// The links between two equal sides. Where the identities do not join them, they meet in `common`.
pub fn wave_links(context: &Context, left: &Expr, right: &Expr, common: Option<Expr>) -> Vec<Expr> {
    if matches!(wave_law(context, left, right), Some(WaveLaw::ProductToSum)) {
        return Vec::new();
    }
    let (there, back) = (by_addition_formulas(left, right), by_addition_formulas(right, left));
    let (own, other) = (there.last().unwrap_or(left), back.last().unwrap_or(right));
    let has_waves = (own - other).parts().iter().any(is_wave);
    let middle = if !has_waves {
        Vec::from_iter(common)
    } else if let Some(links) = meeting(context, own, other).or_else(|| meeting_crosswise(context, own, other)) {
        links
    } else {
        let forms = [own, other].map(|side| context.form(side).ok());
        Vec::from_iter(forms.into_iter().all_equal_value().ok().flatten().map(|form| written(&form)).or(common))
    };
    there.iter().cloned().chain(middle).chain(back.iter().rev().cloned()).collect()
}

fn is_wave(part: &Expr) -> bool {
    matches!(part.node(), Node::Apply(Function::Sin | Function::Cos, _))
}

/// Whether a form multiplies different waves, and never more than two.
fn has_pairs_of_waves(form: &Form) -> bool {
    form.polynomial().is_some_and(|poly| {
        poly.degree(is_wave) == 2 && poly.atoms().iter().all(|atom| !is_wave(atom) || poly.degree_in(atom) == 1)
    })
}

/// Which identity leads from one expression to the other, if one does with algebra alone.
pub fn wave_law(context: &Context, from: &Expr, to: &Expr) -> Option<WaveLaw> {
    let leads = |convert: &dyn Fn(&Expr, &Expr) -> Expr| {
        [(from, to), (to, from)].into_iter().any(|(own, other)| {
            let converted = convert(own, other);
            converted != *own && context.form(&(&converted - other)).is_ok_and(|form| form.is_zero())
        })
    };
    let added = |own: &Expr, other: &Expr| with_angles_added(own, &other.parts());
    let merged = |own: &Expr, _: &Expr| {
        context.form(own).ok().filter(has_pairs_of_waves).map_or_else(|| own.clone(), |form| form.reduced().to_expr())
    };
    let is_squared_out = |wave| without_squares(from, wave) == *to || without_squares(to, wave) == *from;
    if from == to || !(from - to).parts().iter().any(is_wave) {
        None
    } else if added(from, to) == *to || added(to, from) == *from {
        Some(WaveLaw::Addition)
    } else if [Function::Sin, Function::Cos].into_iter().any(is_squared_out) {
        Some(WaveLaw::Pythagoras)
    } else if context.form(&(from - to)).is_ok_and(|form| form.is_zero()) {
        None
    } else if by_pythagoras(context, &(from - to), Function::Cos).is_some_and(|(_, rest)| rest.is_zero()) {
        Some(WaveLaw::Pythagoras)
    } else if leads(&added) {
        Some(WaveLaw::Addition)
    } else {
        leads(&merged).then_some(WaveLaw::ProductToSum)
    }
}
