//! Forms written for a reader: the shortest of a few equal spellings.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::kernel::expr::{Expr, Function, Node};
use crate::kernel::number::Rational;
use crate::kernel::polynomial::{Factors, Form, Poly};

/// Longer forms are written as they stand.
const MOST_TERMS: usize = 40;

fn shortest(candidates: impl IntoIterator<Item = Expr>) -> Expr {
    let length = |expr: &Expr| if expr.is_writable() { expr.to_string().replace(' ', "").len() } else { usize::MAX };
    candidates.into_iter().min_by_key(length).expect("there is always a spelling")
}

/// A sum that opens with a positive term if it has one.
fn sum(terms: impl IntoIterator<Item = Expr>) -> Expr {
    let mut terms: Vec<Expr> = terms.into_iter().collect();
    if let Some(first) = terms.iter().position(|term| !term.to_string().starts_with('-')) {
        terms[..=first].rotate_right(1);
    }
    Expr::sum(terms)
}

/// The spellings found so far. Each candidate asks again for those of its atoms' arguments, at every depth.
#[derive(Default)]
struct Spellings(BTreeMap<Form, Expr>);

impl Spellings {
    /// A power of an atom, undoing the conventions of the normal form.
    fn power(&mut self, atom: &Expr, exponent: i64) -> Expr {
        let count = Rational::from(exponent);
        let raised = |base: Expr| base.pow(&count.clone().into());
        match atom.node() {
            Node::Apply(Function::Exp, u) => {
                let u = &Form::read(u) * &count.clone().into();
                let as_power = u.atoms().into_iter().find_map(|atom| {
                    let Node::Apply(Function::Ln, base) = atom.node() else { return None };
                    let exponent = &u / &Form::atom(&atom);
                    (!exponent.atoms().contains(&atom))
                        .then(|| self.pretty(&Form::read(base)).pow(&self.pretty(&exponent)))
                });
                as_power.unwrap_or_else(|| self.pretty(&u).apply(Function::Exp))
            }
            Node::Apply(Function::Floor, u) if Form::read(u).leads_negatively() => {
                let sign = Expr::from(if exponent % 2 == 0 { 1 } else { -1 });
                &sign * &raised(self.pretty(&-&Form::read(u)).apply(Function::Ceil))
            }
            Node::Apply(function, u) => raised(self.pretty(&Form::read(u)).apply(*function)),
            Node::Power(base, root) if root.number().is_some() => raised(self.pretty(&Form::read(base)).pow(root)),
            _ => raised(atom.clone()),
        }
    }

    fn expanded(&mut self, poly: &Poly) -> Expr {
        // Lowest degree first, as in γ − 2γ²/3, and the constant last, as in 4d + 1.
        let terms = poly
            .terms()
            .sorted_by_key(|(monomial, _)| (monomial.is_empty(), monomial.iter().map(|entry| entry.1).sum::<u32>()));
        sum(terms.map(|(monomial, coefficient)| {
            let powers = monomial.iter().rev().map(|(atom, exponent)| self.power(atom, i64::from(*exponent)));
            Expr::product(std::iter::once(coefficient.clone().into()).chain(powers))
        }))
    }

    fn factored(&mut self, form: &Form) -> Expr {
        let Factors { mut unit, powers } = form.factors();
        let ordered = powers.into_iter().sorted_by_key(|(factor, _)| factor.terms().len());
        let factors: Vec<Expr> = ordered
            .map(|(factor, exponent)| match factor.as_atom() {
                Some(atom) => self.power(atom, exponent),
                None => {
                    let absorbs =
                        unit.is_negative() && exponent % 2 != 0 && factor.terms().any(|term| term.1.is_negative());
                    if absorbs {
                        unit.abs_mut();
                    }
                    self.expanded(&if absorbs { -&factor } else { factor }).pow(&Rational::from(exponent).into())
                }
            })
            .collect();
        Expr::product(std::iter::once(unit.into()).chain(factors))
    }

    /// A sum over the powers of one atom, as in `2(b − a) − (b − a)²/γ`.
    fn collected(&mut self, form: &Form, atom: &Expr) -> Expr {
        let parts = form.numerator().coefficients(atom).into_iter().rev();
        sum(parts.map(|(exponent, part)| {
            self.factored(&Form::fraction(&part * &Poly::power_of(atom, exponent), form.denominator()))
        }))
    }

    fn pretty(&mut self, form: &Form) -> Expr {
        if form.rational().is_some() || form.numerator().terms().len() + form.denominator().terms().len() > MOST_TERMS {
            return form.to_expr();
        }
        if let Some(known) = self.0.get(form) {
            return known.clone();
        }
        let plain = form.polynomial().map(|poly| self.expanded(&poly));
        let factored = self.factored(form);
        let by_atom = form.atoms().into_iter().rev().take(3).map(|atom| self.collected(form, &atom));
        let best = shortest(plain.into_iter().chain([factored]).chain(by_atom));
        self.0.insert(form.clone(), best.clone());
        best
    }
}

impl Form {
    pub fn pretty(&self) -> Expr {
        Spellings::default().pretty(self)
    }

    /// As a product of powers, however long that is.
    pub fn factored(&self) -> Expr {
        if self.rational().is_some() { self.to_expr() } else { Spellings::default().factored(self) }
    }

    /// A polynomial term by term, however long that is.
    pub fn expanded(&self) -> Expr {
        self.polynomial().map_or_else(|| self.pretty(), |poly| Spellings::default().expanded(&poly))
    }
}
