// These stand beside the rooms. The kernel uses only `budget` and `threads`.
mod budget;
mod decimal;
mod diagnostic;
mod encoding;
mod hash;
mod notation;
mod threads;

// The rooms. Each uses only those above it.
mod kernel;

mod solver;

mod networks;

mod language;

mod report;

mod homework;

mod cli;

// These cut across the rooms.
#[cfg(test)]
mod soundness;

pub use cli::run;

/// Reads a script of claims and words any error, for the fuzzer in `fuzz/`.
#[cfg(fuzzing)]
pub fn read_claims(text: &str) -> Result<usize, String> {
    let mut vocabulary = language::script::PRELUDE.vocabulary.clone();
    let statements = language::syntax::read(&diagnostic::Source::new("fuzz", text).excerpt(), &mut vocabulary);
    statements.map(|statements| statements.len()).map_err(|fault| fault.to_string())
}
