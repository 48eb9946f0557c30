//! Polynomials over the rationals and their fractions. The unknowns are expressions, taken as independent.

mod factor;
mod form;
mod poly;
mod univariate;

pub use factor::Factors;
pub use form::Form;
pub use poly::{Monomial, Poly};
pub use univariate::{Root, Univariate};
