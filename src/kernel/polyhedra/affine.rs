//! Affine functions, and the formulas that hold on single cells.

use crate::kernel::expr::{Expr, Symbol};
use crate::kernel::polynomial::Form;

/// A slope for each variable, then the constant term.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Affine(Vec<Form>);

/// The formula of a function on one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Affine(Affine),
    /// Anything else, with the switches resolved that the cell resolves.
    Curved(Expr),
}

impl Affine {
    pub fn constant(value: Form, dimension: usize) -> Self {
        Self(std::iter::repeat_n(Form::from(0), dimension).chain([value]).collect())
    }

    /// `x[axis] − value`
    pub fn offset(axis: usize, value: &Form, dimension: usize) -> Self {
        let mut affine = Self::constant(-value, dimension);
        affine.0[axis] = 1.into();
        affine
    }

    /// The form, if it is affine in the variables.
    pub fn of(form: &Form, variables: &[Symbol]) -> Option<Self> {
        let (top, bottom) = (form.numerator(), form.denominator());
        if !form.is_polynomial_in(variables) || top.degree(|atom| atom.uses_any(variables)) > 1 {
            return None;
        }
        let atoms: Vec<Expr> = variables.iter().map(Expr::from).collect();
        let constant = atoms.iter().fold(top.clone(), |rest, atom| rest.coefficient(atom, 0));
        let parts = atoms.iter().map(|atom| top.coefficient(atom, 1)).chain([constant]);
        Some(Self(parts.map(|part| Form::fraction(part, bottom.clone())).collect()))
    }

    pub fn slopes(&self) -> &[Form] {
        &self.0[..self.0.len() - 1]
    }

    pub fn intercept(&self) -> &Form {
        &self.0[self.0.len() - 1]
    }

    /// The slopes, and then the intercept.
    pub fn coefficients(&self) -> &[Form] {
        &self.0
    }

    pub fn has_parameters(&self) -> bool {
        !self.0.iter().all(Form::is_constant)
    }

    pub fn as_constant(&self) -> Option<&Form> {
        self.slopes().iter().all(Form::is_zero).then(|| self.intercept())
    }

    /// The change along a direction.
    pub fn along(&self, direction: &[Form]) -> Form {
        let terms = self.slopes().iter().zip(direction).filter(|(slope, step)| !slope.is_zero() && !step.is_zero());
        terms.map(|(slope, step)| slope * step).reduce(|sum, term| &sum + &term).unwrap_or_else(|| 0.into())
    }

    pub fn at(&self, point: &[Form]) -> Form {
        &self.along(point) + self.intercept()
    }

    pub fn add_multiple(&mut self, factor: &Form, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0).filter(|(_, other)| !other.is_zero()) {
            let term = if factor.is_one() { other.clone() } else { factor * other };
            *own = if own.is_zero() { term } else { &*own + &term };
        }
    }

    pub fn scale(&self, factor: &Form) -> Self {
        Self(self.0.iter().map(|part| part * factor).collect())
    }

    pub fn shift(&self, amount: &Form) -> Self {
        Self(self.slopes().iter().cloned().chain([self.intercept() + amount]).collect())
    }

    pub fn map(&self, convert: impl FnMut(&Form) -> Form) -> Self {
        Self(self.0.iter().map(convert).collect())
    }

    pub fn to_form(&self, variables: &[Symbol]) -> Form {
        self.at(&variables.iter().map(Form::symbol).collect::<Vec<_>>())
    }

    pub fn to_expr(&self, variables: &[Symbol]) -> Expr {
        let terms = self.slopes().iter().zip(variables).filter(|(slope, _)| !slope.is_zero());
        Expr::sum(
            terms.map(|(slope, variable)| &slope.to_expr() * &variable.into()).chain([self.intercept().to_expr()]),
        )
    }
}

impl Piece {
    pub fn as_constant(&self) -> Option<&Form> {
        match self {
            Self::Affine(affine) => affine.as_constant(),
            Self::Curved(_) => None,
        }
    }

    pub fn to_expr(&self, variables: &[Symbol]) -> Expr {
        match self {
            Self::Affine(affine) => affine.to_expr(variables),
            Self::Curved(expr) => expr.clone(),
        }
    }
}
