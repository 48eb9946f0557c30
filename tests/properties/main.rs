//! Seeded property tests. Each runs the built program and compares it with a route that shares no code with it.
//!
//! `PROPERTY_SCALE=10 cargo test --test properties` tries ten times as many cases.

#[path = "../support/mod.rs"]
mod support;

// The independent routes, and what drives them.
mod line;
mod program;
mod random;
mod term;

// The properties.
mod construction;
mod enclosures;
mod formulas;
mod lattice;
mod networks;
mod tight;
