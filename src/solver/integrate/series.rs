//! Guessing how a sum telescopes, and which power series is left over. The kernel checks each guess.
//!
//! As in Gosper's algorithm, a term is a fraction in its index times powers and factorials, and so is the `F` with
//! `F(i + 1) − F(i) = term`. The coefficients of `F` are found from linear equations.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Function, Measure, Node, Quantity, Symbol};
use crate::kernel::number::Rational;
use crate::kernel::polynomial::{Factors, Form};
use crate::kernel::proof::{Binomial, Bounds, Context, Maclaurin, PowerSeries, Series, falling};

/// The most terms of a series that are added one by one.
const MOST_ADDED: u32 = 2000;
const HIGHEST_DEGREE: u32 = 32;
/// How far apart two factors of a denominator may lie, and how many terms of a power series may be missing.
const FARTHEST: u8 = 8;

fn shifted(expr: &Expr, i: &Symbol, by: i32) -> Expr {
    expr.with(i, &(&Expr::from(i) + &by.into()))
}

fn shifted_form(form: &Form, i: &Symbol, by: i32) -> Form {
    Form::read(&shifted(&form.to_expr(), i, by))
}

fn plain(expr: &Expr) -> Option<Form> {
    Context::default().form(expr).ok()
}

fn is_free(form: &Form, i: &Symbol) -> bool {
    !form.symbols().contains(i)
}

/// The factors of a product, also through its whole powers.
fn factors(term: &Expr) -> Vec<Expr> {
    match term.node() {
        Node::Product(parts) if term.is_writable() => parts.iter().flat_map(factors).collect(),
        Node::Power(base, power) if power.number().is_some_and(Rational::is_integer) => {
            factors(base).iter().map(|factor| factor.pow(power)).collect()
        }
        _ => vec![term.clone()],
    }
}

/// What a power or a factorial is multiplied by from one index to the next.
fn ratio(factor: &Expr, i: &Symbol) -> Option<Form> {
    let step = |u: &Expr| plain(&(&shifted(u, i, 1) - u)).filter(|step| is_free(step, i)).map(|step| step.to_expr());
    match factor.node() {
        Node::Power(base, power) if !base.uses(i) => plain(&base.pow(&step(power)?)),
        Node::Power(base, power) if !power.uses(i) => plain(&ratio(base, i)?.to_expr().pow(power)),
        Node::Apply(Function::Exp, u) => plain(&step(u)?.apply(Function::Exp)),
        Node::Apply(Function::Factorial, u) => {
            let count = step(u)?.number().filter(|count| count.is_integer())?.numer().to_i8()?;
            let between = (count.min(0) + 1..=count.max(0)).map(|offset| u + &i32::from(offset).into());
            plain(&Expr::product(between))?.checked_pow(count.signum().into())
        }
        _ => None,
    }
}

/// The multiples of some fractions in `i` that add up to a target, by eliminating the highest powers of `i`.
fn multiples(target: &Form, basis: &[Form], i: &Symbol) -> Option<Vec<Form>> {
    let (index, all) = (Expr::from(i), || basis.iter().chain([target]));
    let common = all().fold(Form::from(1), |common, form| &common * &(&common * form).denominator().into());
    let leading = |form: &Form| {
        let degree = form.numerator().degree_in(&index);
        (degree, Form::fraction(form.numerator().coefficient(&index, degree), form.denominator()))
    };
    // Each row is a polynomial, and the multiples that it is made of.
    let mut rows: BTreeMap<u32, (Form, Vec<Form>)> = BTreeMap::new();
    for (position, form) in all().enumerate() {
        let mut rest = form * &common;
        let mut made = (0..basis.len()).map(|own| Form::from(i32::from(own == position))).collect_vec();
        while let Some((pivot, its)) = rows.get(&leading(&rest).0).filter(|_| !rest.is_zero()) {
            budget::spend(basis.len()).ok()?;
            let factor = &leading(&rest).1 / &leading(pivot).1;
            rest = &rest - &(&factor * pivot);
            made = made.iter().zip(its).map(|(own, other)| own - &(&factor * other)).collect();
        }
        if position == basis.len() {
            return rest.is_zero().then(|| made.iter().map(|weight| -weight).collect());
        }
        if !rest.is_zero() {
            rows.insert(leading(&rest).0, (rest, made));
        }
    }
    None
}

/// A square root, without absolute values where the factors are squares.
fn square_root(square: &Form) -> Option<Expr> {
    let Factors { unit, powers } = square.factors();
    if powers.values().any(|power| power % 2 != 0) {
        return (!square.leads_negatively()).then(|| square.pretty().sqrt());
    }
    let halves = powers.into_iter().map(|(factor, power)| Form::from(factor).checked_pow(power / 2));
    let root = halves.product::<Option<Form>>()?.pretty();
    unit.is_positive().then(|| &Expr::from(unit).sqrt() * &root)
}

/// `fraction·powers`, where `powers` is multiplied by `ratio` from one index to the next.
struct Hypergeometric<'a> {
    i: &'a Symbol,
    fraction: Form,
    powers: Expr,
    ratio: Form,
}

impl<'a> Hypergeometric<'a> {
    fn of(term: &Expr, i: &'a Symbol) -> Option<Self> {
        let is_fraction = |form: &Form| form.atoms().iter().all(|atom| atom.symbol().is_some() || !atom.uses(i));
        let (mut fraction, mut powers, mut change) = (Form::from(1), Vec::new(), Form::from(1));
        for factor in factors(term) {
            match plain(&factor).filter(is_fraction) {
                Some(form) => fraction = &fraction * &form,
                None => {
                    change = &change * &ratio(&factor, i).filter(is_fraction)?;
                    powers.push(factor);
                }
            }
        }
        Some(Self { i, fraction, powers: Expr::product(powers), ratio: change })
    }

    fn times(&self, fraction: &Form) -> Expr {
        if fraction.is_zero() { 0.into() } else { &fraction.pretty() * &self.powers }
    }

    /// The denominator of `F`: the term's own, with the factors between those that are shifts of each other.
    fn denominator(&self) -> Form {
        let powers = self.fraction.denominator().factors().powers.into_iter();
        let own = powers.map(|(factor, power)| (Form::from(factor), power)).filter(|(own, _)| !is_free(own, self.i));
        let own: BTreeMap<Form, i64> = own.collect();
        let mut all = own.clone();
        for (factor, power) in &own {
            let shifts = (0..=FARTHEST).map(|by| shifted_form(factor, self.i, by.into())).collect_vec();
            let last = shifts.iter().rposition(|shift| own.contains_key(shift)).unwrap_or(0);
            for shift in shifts.into_iter().take(last) {
                all.entry(shift).and_modify(|known| *known = (*known).max(*power)).or_insert(*power);
            }
        }
        all.iter().filter_map(|(factor, power)| factor.checked_pow(*power)).product()
    }

    /// An `F` whose differences are the term less some multiple of `spare·powers`, and that multiple.
    fn reduced(&self, spare: &Form) -> Option<(Expr, Form)> {
        let (index, below) = (Expr::from(self.i), self.denominator());
        let degree = (&self.fraction * &below).numerator().degree_in(&index) + 1;
        if degree > HIGHEST_DEGREE {
            return None;
        }
        let shapes = (0..=degree).map(|power| &Form::atom(&index).pow(power) / &below).collect_vec();
        let differences = shapes.iter().map(|shape| &(&self.ratio * &shifted_form(shape, self.i, 1)) - shape);
        let weights = multiples(&self.fraction, &[spare.clone()].into_iter().chain(differences).collect_vec(), self.i)?;
        let partial: Form = shapes.iter().zip(&weights[1..]).map(|(shape, weight)| shape * weight).sum();
        Some((self.times(&partial), &weights[0] * spare))
    }

    /// The series from `first` on, as one that telescopes and a Maclaurin series from its term number `start` on.
    fn by_maclaurin(&self, series: Maclaurin, first: &Expr, start: u8) -> Option<Series> {
        let (i, number) = (self.i, Expr::from(i32::from(start)));
        let place = &(&Expr::from(i) - first) + &number;
        let spare = if series.has_factorials() { 1.into() } else { plain(&series.degree(&place).recip())? };
        let own = &(&self.ratio * &shifted_form(&spare, i, 1)) / &spare;
        let power = &own / &plain(&series.ratio(&place, &1.into()))?;
        if power.is_zero() || !is_free(&power, i) {
            return None;
        }
        let argument = if series.step == 1 { power.pretty() } else { square_root(&power)? };
        let (partial, share) = self.reduced(&spare).filter(|(_, share)| !share.is_zero())?;
        let term = self.times(&share);
        let weight = plain(&(&term.with(i, first) / &series.term(&number, &argument)))?.reduced().pretty();
        Some(Series::Exact(partial, Some(Box::new(PowerSeries { series, argument, weight, start, term }))))
    }
}

/// An `F` with `F(i + 1) − F(i) = term` for a fraction in `i` times powers and factorials, or a sum of such.
pub fn antidifference(term: &Expr, i: &Symbol) -> Option<Expr> {
    let whole = |term: &Expr| Some(Hypergeometric::of(term, i)?.reduced(&0.into())?.0);
    whole(term).or_else(|| term.terms().iter().map(whole).collect::<Option<Vec<_>>>().map(Expr::sum))
}

/// The same, also for a term that is written as a difference, or is one in normal form as `ln(1 + 1/i)` is.
pub fn telescoping(term: &Expr, i: &Symbol, inside: &Context) -> Option<Expr> {
    antidifference(term, i).or_else(|| {
        let written = if let Node::Sum(parts) = term.node() { parts.clone() } else { Vec::new() };
        let mut candidates = written.into_iter().chain(inside.form(term).ok()?.expanded().terms()).map(|part| -&part);
        candidates.find(|partial| inside.are_equal(&(&shifted(partial, i, 1) - partial), term))
    })
}

/// The kind of an infinite series, and the bounds that the kernel finds from that. Exact kinds are tried first.
pub fn summed(sum: &Quantity, digits: u32, context: &Context) -> Result<(Series, Bounds), Stop> {
    const NO_FORMULA: Stop = Stop::Unsupported("no formula was found for a sum, a product or an iteration");
    let Some((i, first, None)) = sum.count().filter(|_| sum.measure == Measure::Sum) else { return Err(NO_FORMULA) };
    let telescopes = telescoping(&sum.body, i, &sum.along_terms(context));
    let term = Hypergeometric::of(&sum.body, i).filter(|_| telescopes.is_none());
    let known = (0..=FARTHEST).cartesian_product(Maclaurin::ALL);
    let powers = known.filter_map(|(start, series)| term.as_ref()?.by_maclaurin(series, &first, start));
    let exact = telescopes.map(|partial| Series::Exact(partial, None)).into_iter().chain(powers.take(1));
    let count = (4_u32 << digits.min(9)).min(MOST_ADDED);
    for kind in exact.chain([Series::Divergent, Series::Enclosed(count)]) {
        match kind.bounds(sum, context) {
            Ok(bounds) => return Ok((kind, bounds)),
            Err(stop @ (Stop::Split(_) | Stop::Exhausted)) => return Err(stop),
            Err(_) => {}
        }
    }
    Err(NO_FORMULA)
}

/// A term of a sum up to `n` as a polynomial times a term of `(a + b)ⁿ`.
pub fn as_binomial(term: &Expr, i: &Symbol, n: &Expr) -> Option<Binomial> {
    let (term, k) = (Hypergeometric::of(term, i)?, Expr::from(i));
    let quotient = Some(&term.ratio * &plain(&(&(&k + &1.into()) / &(n - &k)))?).filter(|own| is_free(own, i))?;
    // The powers whose exponent falls as the index grows make up b.
    let falling_base = |factor: &Expr| match factor.node() {
        Node::Power(base, power) if !base.uses(i) && plain(&(&(power + &k) - n))?.rational().is_some() => plain(base),
        _ => None,
    };
    let b: Form = factors(&term.powers).iter().filter_map(falling_base).product();
    let bases = [(&quotient * &b).pretty(), b.pretty()];
    let fraction = (&term.fraction * &plain(&(&term.powers.with(i, &0.into()) / &bases[1].pow(n)))?).reduced();
    let degree = fraction.numerator().degree_in(&k).min(HIGHEST_DEGREE) as usize;
    let basis: Vec<Form> = (0..=degree).map(|order| plain(&falling(&k, order))).collect::<Option<_>>()?;
    Some(Binomial { bases, weights: multiples(&fraction, &basis, i)?.iter().map(Form::pretty).collect() })
}
