//! An identity between sines and cosines, in the steps of a textbook: the addition formulas, then sin² + cos² = 1.

use std::iter::successors;

use itertools::Itertools;

use super::spellings::written;
use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::Context;

/// No larger multiple of an angle is taken apart for the reader.
const MOST_ANGLES: i32 = 6;
const MOST_ROUNDS: usize = 6;
/// A longer side is multiplied out before its squares are replaced.
const LONGEST_UNEXPANDED: u32 = 60;

/// An identity between waves.
#[derive(Clone, Copy)]
pub enum WaveLaw {
    Addition,
    Pythagoras,
    ProductToSum,
}

/// A sum, or a small multiple of an angle, as the sum of two angles.
fn summands(angle: &Expr) -> Option<[Expr; 2]> {
    match angle.node() {
        _ if angle.is_constant() => None,
        Node::Sum(terms) => Some([Expr::sum(terms[..terms.len() - 1].to_vec()), terms.last()?.clone()]),
        Node::Product(factors) => {
            let (times, unit) =
                ((2..=MOST_ANGLES).find(|times| factors[0].is(*times))?, Expr::product(factors[1..].to_vec()));
            Some([times - times / 2, times / 2].map(|share| &Expr::from(share) * &unit))
        }
        _ => None,
    }
}

fn angle_of(part: &Expr) -> Option<&Expr> {
    if let Node::Apply(Function::Sin | Function::Cos, angle) = part.node() { Some(angle) } else { None }
}

/// Whether taking one angle apart leads to another.
fn leads_to(angle: &Expr, other: &Expr) -> bool {
    summands(angle).is_some_and(|parts| parts.iter().any(|part| part == other || leads_to(part, other)))
}

/// An expression with the addition formulas applied once to each wave that is not kept.
fn with_angles_added(expr: &Expr, kept: &[Expr]) -> Expr {
    expr.rewrite(&mut |part| {
        let Node::Apply(wave, _) = part.node() else { return None };
        let [a, b] = summands(angle_of(part).filter(|_| !kept.contains(part))?)?;
        let [[sin_a, cos_a], [sin_b, cos_b]] = [&a, &b].map(|own| [own.apply(Function::Sin), own.apply(Function::Cos)]);
        Some(match (wave, a == b) {
            (Function::Sin, true) => Expr::product([2.into(), sin_a, cos_a]),
            (Function::Sin, false) => &(&sin_a * &cos_b) + &(&cos_a * &sin_b),
            (_, true) => &cos_a.square() - &sin_a.square(),
            (_, false) => &(&cos_a * &cos_b) - &(&sin_a * &sin_b),
        })
    })
}

/// A sine or a cosine with the addition formulas applied until no angle is a sum or a small multiple, if one was.
pub(super) fn in_single_angles(context: &Context, wave: &Expr) -> Option<Expr> {
    let (Node::Apply(function, _), angle) = (wave.node(), angle_of(wave)?) else { return None };
    let angle = context.form(angle).ok()?.expanded();
    summands(&angle)?;
    Some((0..MOST_ROUNDS).fold(angle.apply(*function), |expr, _| with_angles_added(&expr, &[])))
}

/// An expression in which each square of one wave is 1 minus the square of the other.
pub(super) fn without_squares(expr: &Expr, wave: Function) -> Expr {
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

/// Two sides after one round of the addition formulas. The widest angles go first, and waves that both have go last.
fn after_addition_formulas(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    let [own, other] = sides.each_ref().map(|side| side.parts().into_iter().filter(is_wave).collect_vec());
    let shared = own.iter().filter(|wave| other.contains(wave)).cloned().collect_vec();
    [shared, Vec::new()].into_iter().find_map(|mut kept| {
        let open = own.iter().chain(&other).filter(|wave| !kept.contains(wave)).collect_vec();
        let angles = open.iter().filter_map(|wave| angle_of(wave)).collect_vec();
        let is_later = |wave: &&Expr| angle_of(wave).is_some_and(|own| angles.iter().any(|wider| leads_to(wider, own)));
        kept.extend(open.iter().copied().filter(is_later).cloned());
        Some(sides.each_ref().map(|side| with_angles_added(side, &kept))).filter(|next| next != sides)
    })
}

/// The steps that leave a side without the squares of one wave, and the form in which they end.
fn by_pythagoras(context: &Context, side: &Expr, wave: Function) -> Option<(Vec<Expr>, Form)> {
    let mut steps = Vec::new();
    let mut last = if side.size() > LONGEST_UNEXPANDED { written(&context.form(side).ok()?) } else { side.clone() };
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
    let route = |wave: Function| {
        let ((there, own), (back, other)) = (by_pythagoras(context, left, wave)?, by_pythagoras(context, right, wave)?);
        (&own - &other).is_zero().then(|| there.into_iter().chain([written(&own)]).chain(back.into_iter().rev()))
    };
    let routes = [Function::Cos, Function::Sin].into_iter().filter_map(route);
    routes.map(Itertools::collect_vec).min_by_key(|links| (links.len(), links.iter().map(Expr::size).sum::<u32>()))
}

/// The same for two fractions, over their least common denominator.
fn meeting_crosswise(context: &Context, left: &Expr, right: &Expr) -> Option<Vec<Expr>> {
    let (own, other) = (context.form(left).ok()?, context.form(right).ok()?);
    let missing = Form::fraction(other.denominator(), own.denominator()).numerator();
    let below = Form::from(&own.denominator() * &missing);
    let [first, last] = [own, other].map(|side| (&side * &below).factored());
    let numerators = [first.clone()].into_iter().chain(meeting(context, &first, &last)?).chain([last]);
    Some(numerators.map(|numerator| &numerator / &below.factored()).collect())
}

/// The links between two equal sides. Where the identities do not join them, they meet in `common`.
pub(super) fn wave_links(context: &Context, left: &Expr, right: &Expr, common: Option<Expr>) -> Vec<Expr> {
    if !(left - right).parts().iter().any(is_wave) {
        return Vec::from_iter(common);
    }
    if matches!(wave_laws(context, left, right), [WaveLaw::ProductToSum]) {
        return Vec::new();
    }
    let joining = |[own, other]: &[Expr; 2]| match [own, other].map(|side| context.form(side).ok()) {
        [Some(form), Some(same)] if form == same => Some(vec![written(&form)]),
        _ => meeting(context, own, other).or_else(|| meeting_crosswise(context, own, other)),
    };
    let (mut rounds, mut middle) = (Vec::new(), None);
    for sides in successors(Some([left.clone(), right.clone()]), after_addition_formulas).take(MOST_ROUNDS) {
        middle = joining(&sides);
        rounds.push(sides);
        if middle.is_some() {
            break;
        }
    }
    let (there, back): (Vec<_>, Vec<_>) = rounds.into_iter().map(<(_, _)>::from).unzip();
    there.into_iter().chain(middle.unwrap_or(Vec::from_iter(common))).chain(back.into_iter().rev()).collect()
}

pub(super) fn is_wave(part: &Expr) -> bool {
    angle_of(part).is_some()
}

/// Whether a form multiplies different waves, and never more than two.
fn has_pairs_of_waves(form: &Form) -> bool {
    form.polynomial().is_some_and(|poly| {
        poly.degree(is_wave) == 2 && poly.atoms().iter().all(|atom| !is_wave(atom) || poly.degree_in(atom) == 1)
    })
}

/// The identities that lead from one expression to the other with algebra alone, if they are few.
pub fn wave_laws(context: &Context, from: &Expr, to: &Expr) -> &'static [WaveLaw] {
    let is_zero = |difference: &Expr| context.form(difference).is_ok_and(|form| form.is_zero());
    // Sines of constant angles are roots, whose products only cancel once they are reduced.
    let is_plain = |difference: &Expr| {
        let is_surd = |form: &Form| form.numerator().degree(is_wave) <= 1 && form.vanishes();
        context.form(difference).is_ok_and(|form| form.is_zero() || is_surd(&form))
    };
    let is_circle =
        |difference: &Expr| by_pythagoras(context, difference, Function::Cos).is_some_and(|(_, rest)| rest.is_zero());
    let leads = |convert: &dyn Fn(&Expr, &Expr) -> Expr, vanishes: &dyn Fn(&Expr) -> bool| {
        [(from, to), (to, from)].into_iter().any(|(own, other)| {
            let converted = convert(own, other);
            converted != *own && vanishes(&(&converted - other))
        })
    };
    let added = |own: &Expr, other: &Expr| with_angles_added(own, &other.parts());
    let merged = |own: &Expr, _: &Expr| {
        context.form(own).ok().filter(has_pairs_of_waves).map_or_else(|| own.clone(), |form| form.reduced().to_expr())
    };
    let is_squared_out = |wave| without_squares(from, wave) == *to || without_squares(to, wave) == *from;
    if from == to || !(from - to).parts().iter().any(is_wave) {
        &[]
    } else if added(from, to) == *to || added(to, from) == *from {
        &[WaveLaw::Addition]
    } else if [Function::Sin, Function::Cos].into_iter().any(is_squared_out) {
        &[WaveLaw::Pythagoras]
    } else if is_zero(&(from - to)) {
        &[]
    } else if is_circle(&(from - to)) {
        &[WaveLaw::Pythagoras]
    } else if leads(&added, &is_plain) {
        &[WaveLaw::Addition]
    } else if leads(&merged, &is_zero) {
        &[WaveLaw::ProductToSum]
    } else if leads(&added, &is_circle) {
        &[WaveLaw::Addition, WaveLaw::Pythagoras]
    } else {
        &[]
    }
}
