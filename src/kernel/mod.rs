//! The arithmetic and the expressions that any verdict trusts. Nothing here searches, or knows of the solver.

pub mod expr;
pub mod number;
pub mod polynomial;
pub mod taylor;
