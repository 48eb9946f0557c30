//! The run-time switch that `run.py` adds to its copy of the crate, followed by the number `COUNT` of mutants.
//!
//! `MUTANT` is the number of the active mutant. Each mutant that is reached is appended to the file `MUTANT_LOG`.

use std::io::Write;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

const UNSEEN: u8 = 0;
const OFF: u8 = 1;
const ON: u8 = 2;

static STATES: [AtomicU8; COUNT] = [const { AtomicU8::new(UNSEEN) }; COUNT];

#[inline(always)]
pub fn on(number: usize) -> bool {
    let state = STATES[number].load(Relaxed);
    state != OFF && (state == ON || first_visit(number))
}

/// A forced condition counts as reached only where it would have had the other value.
#[inline(always)]
pub fn force(number: usize, forced: bool, value: bool) -> bool {
    if value != forced && on(number) { forced } else { value }
}

#[cold]
fn first_visit(number: usize) -> bool {
    if let Some(path) = std::env::var_os("MUTANT_LOG") {
        let mut log = std::fs::File::options().append(true).open(path).expect("the log exists");
        log.write_all(format!("{number}\n").as_bytes()).expect("the log can be written");
    }
    let active = std::env::var("MUTANT").is_ok_and(|active| active == number.to_string());
    STATES[number].store(if active { ON } else { OFF }, Relaxed);
    active
}
