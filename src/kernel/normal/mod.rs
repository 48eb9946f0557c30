//! Normal forms: fractions of polynomials whose unknowns are symbols and function values.
//!
//! A form equals the expression it came from wherever that expression is defined. Forms make up
//! the one field that the exact calculus works in, and an [`Order`] tells their signs.

mod exponential;
mod normalizer;

mod reduce;
mod trigonometric;

pub use normalizer::Normalizer;

use std::cmp::Ordering;

use crate::kernel::Stop;
use crate::kernel::expr::Symbol;
use crate::kernel::number::{Enclosure, Signs};
use crate::kernel::polynomial::Form;

/// What is known about the symbols, as the order of a field.
pub trait Order {
    /// Every sign that the form may have.
    fn signs(&self, form: &Form) -> Signs;

    /// An enclosure of the form's values.
    fn range(&self, form: &Form) -> Enclosure;

    /// What to ask for when [`Self::signs`] does not tell enough.
    fn split(&self, form: &Form) -> Stop;

    /// The value that an equation has fixed for a symbol.
    fn solved(&self, symbol: &Symbol) -> Option<Form>;

    fn is_integer(&self, symbol: &Symbol) -> bool;

    fn sign(&self, form: &Form) -> Result<Ordering, Stop> {
        match form.rational() {
            Some(number) => Ok(number.cmp0()),
            None => self.signs(form).single().ok_or_else(|| self.split(form)),
        }
    }

    fn abs(&self, form: &Form) -> Result<Form, Stop> {
        let signs = form.rational().map_or_else(|| self.signs(form), |number| number.cmp0().into());
        match (signs.within(Signs::NONNEGATIVE), signs.within(Signs::NONPOSITIVE)) {
            (true, _) => Ok(form.clone()),
            (_, true) => Ok(-form),
            _ => Err(self.split(form)),
        }
    }
}
