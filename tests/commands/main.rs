//! End-to-end tests of the commands, through the built program.
//!
//! Expected values come from mathematics or from `oracle`, which shares no code with the program.

#[path = "../support/mod.rs"]
mod support;

mod harness;
mod notes;
mod oracle;

mod boxes;
mod definedness;
mod derivation;
mod errors;
mod files;
mod fuzz;
mod handouts;
mod homework;
mod language;
mod large;
mod lectures;
mod network_file;
mod networks;
mod proof_homework;
mod proofs;
mod prove;
mod smooth;
mod surroundings;
mod symbolic;
mod theorems;
mod trained;
mod tune;
mod verdicts;
mod words;
