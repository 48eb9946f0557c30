//! A proof checker and report generator for the mathematics of neural-network approximation.
//!
//! A claim is proved, refuted or undecided, and a verdict never rests on sampling or on unguarded
//! floating point. The product is the `pulsecheck` command, which [`run`] is.

#![forbid(unsafe_code)]

// Each module imports only those above it.
mod budget;

mod diagnostic;

mod hash;

mod encoding;

mod class;

mod number;

mod notation;

mod expr;

mod algebra;

mod enclose;

mod piecewise;

mod order;

mod analysis;

mod network;

mod grid;

mod proof;

mod syntax;

mod construction;

mod script;

mod figure;

mod document;

mod handout;

mod grade;

mod render;

mod cli;

pub use cli::run;
