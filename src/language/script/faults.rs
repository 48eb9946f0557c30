//! Why a term has no expression, and the words for an expression that has no value.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::Exhausted;
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::kernel::expr::{Expr, Point, Symbol};
use crate::networks::construction::Failure;
use crate::solver::counterexample::Witness;
use crate::solver::{Stop, Trouble};

#[derive(Clone, Debug)]
pub enum Unresolved {
    Failed(Failure),
    /// A count or an index depends on these symbols, which therefore need values.
    Symbolic(Vec<Symbol>),
}

impl From<Diagnostic> for Unresolved {
    fn from(fault: Diagnostic) -> Self {
        Self::Failed(fault.into())
    }
}

impl From<Failure> for Unresolved {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Exhausted> for Unresolved {
    fn from(_: Exhausted) -> Self {
        Self::Failed(Failure::Open(Stop::Exhausted))
    }
}

impl From<Unresolved> for Failure {
    fn from(unresolved: Unresolved) -> Self {
        match unresolved {
            Unresolved::Failed(failure) => failure,
            Unresolved::Symbolic(_) => {
                Self::Open(Stop::Unsupported("a count or an index depends on a symbol whose values were not listed"))
            }
        }
    }
}

/// Where each operation that can be undefined was first written.
#[derive(Clone, Default)]
pub struct Places(pub FxHashMap<Expr, Place>);

fn written(point: &Point) -> String {
    point.iter().map(|(symbol, value)| format!("{symbol} = {value}")).join(", ")
}

impl Places {
    /// The failure for some trouble, pointing at the part to blame or else at the whole.
    pub fn explain(&self, trouble: Trouble, whole: &Place) -> Failure {
        match trouble {
            Trouble::Stopped(reason) => Failure::Open(reason),
            Trouble::Empty | Trouble::EmptyQuantity => {
                let fault = Diagnostic::new(Code::Empty, "this speaks of no point: its region is empty");
                fault
                    .hint("no point of the regions meets the conditions and gives both sides a value")
                    .at(whole.clone())
                    .into()
            }
            Trouble::Undefined { part, reason, witness: Witness { points } } => {
                let place = self.0.get(&part).unwrap_or(whole);
                let at = match points.as_slice() {
                    [point] if !point.is_empty() => format!(" at {}", written(point)),
                    [first, last] => format!(" at a point between {} and {}", written(first), written(last)),
                    _ => String::new(),
                };
                let text = Some(place.text())
                    .filter(|text| text.len() <= 60 && !text.contains(char::is_control))
                    .map_or_else(|| "this".to_string(), |text| format!("`{text}`"));
                let hint = if at.is_empty() {
                    "an expression needs a value, also where it is multiplied by 0"
                } else {
                    "leave that point out of the region, or give it a value with if(condition, a, b)"
                };
                Diagnostic::new(Code::Undefined, format!("{text} is undefined{at}: {reason}"))
                    .hint(hint)
                    .at(place.clone())
                    .into()
            }
        }
    }
}
