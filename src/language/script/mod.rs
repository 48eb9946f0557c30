//! Running scripts: definitions, claims and expressions, from text to facts.

mod assert;
mod binding;
mod calculus;
mod citation;
mod condition;
mod define;
mod derivative;
mod domain;
mod faults;
mod imaginary;
mod objects;
mod oriented;
mod points;
mod prelude;
mod resolve;
mod run;
mod state;
mod theorem;

pub use assert::Checked;
pub use domain::Domain;
pub use faults::Unresolved;
pub use objects::Object;
pub use prelude::PRELUDE;
pub use run::{Answer, Evaluated, Report, check, constant, eval, target};
pub use state::{Scope, Script};
pub use theorem::Written;

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::encoding::Loaded;
use crate::solver::strategy::draft::Lemma;

/// The only way in which a script reaches a file. It is given the name as the script wrote it.
pub type Loader<'a> = &'a (dyn Fn(&str) -> Result<Loaded, Diagnostic> + Sync);

/// The theorems of a file that a script imports, by the name that it wrote.
pub type Library<'a> = &'a (dyn Fn(&str) -> Result<Vec<Arc<Lemma>>, Diagnostic> + Sync);

/// A loader for scripts that may read nothing.
pub fn no_files(name: &str) -> Result<Loaded, Diagnostic> {
    Err(Diagnostic::new(Code::File, format!("the file \"{name}\" cannot be read from here")))
}
