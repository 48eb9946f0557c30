//! The meter that bounds every search. It counts steps and never seconds, so results repeat.
//!
//! The meter belongs to the thread: arithmetic deep inside a rule can charge it without
//! every signature on the way carrying it.

use std::cell::Cell;
use std::sync::Arc;

/// The default allowance for one claim or value, in millions of steps.
pub const DEFAULT_MILLIONS: u64 = 100;

/// Expressions are walked recursively, up to the depth that the reader allows.
pub const STACK: usize = 512 << 20;

thread_local! {
    static LEFT: Cell<u64> = const { Cell::new(DEFAULT_MILLIONS * 1_000_000) };
    static SPENT: Cell<u64> = const { Cell::new(0) };
}

/// Told, from any thread, that so many more cells of so many are done.
pub type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;

/// How hard to try.
#[derive(Clone)]
pub struct Effort {
    /// The digits that the user asked for.
    pub digits: Option<u32>,
    /// The budget for each claim or value.
    pub steps: u64,
    pub progress: Progress,
}

impl Effort {
    pub const DIGITS: u32 = 12;
    pub const NORM_DIGITS: u32 = 3;
}

/// The work allowed has been done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

/// Pays for work that is about to be done. A step is about one operation on small fractions.
pub fn spend(steps: usize) -> Result<(), Exhausted> {
    charge(steps);
    if left() == 0 { Err(Exhausted) } else { Ok(()) }
}

/// Pays for work that cannot stop halfway. The next [`spend`] notices an empty meter.
pub fn charge(steps: usize) {
    SPENT.set(spent().saturating_add(left().min(steps as u64)));
    LEFT.set(left().saturating_sub(steps as u64));
}

/// What this thread has spent so far, on all its meters.
pub fn spent() -> u64 {
    SPENT.get()
}

pub fn left() -> u64 {
    LEFT.get()
}

/// Runs `work` on a meter of its own, and tells what it spent.
pub fn separately<T>(steps: u64, work: impl FnOnce() -> T) -> (T, u64) {
    let outer = LEFT.replace(steps);
    let result = work();
    (result, steps - LEFT.replace(outer))
}

/// Lets `work` spend at most `steps` of what is left.
pub fn at_most<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    let (result, spent) = separately(steps.min(left()), work);
    LEFT.set(left() - spent);
    result
}

/// Lets `work` spend one of `parts` equal shares of what is left.
pub fn share<T>(parts: u64, work: impl FnOnce() -> T) -> T {
    at_most(left() / parts.max(1), work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_cannot_spend_more_than_its_share() {
        let ((), spent) = separately(100, || {
            assert_eq!(share(4, || spend(1000)), Err(Exhausted));
            assert_eq!(spend(5), Ok(()));
        });
        assert_eq!(spent, 30);
    }
}
