// These stand beside the rooms. The kernel uses only `budget`.
mod budget;
mod diagnostic;
mod encoding;
mod hash;
mod notation;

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
