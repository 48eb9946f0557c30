//! The meter that bounds every search. It counts steps and never seconds, so results repeat.
//!
//! The meter belongs to the thread: arithmetic deep inside a rule can charge it without
//! every signature on the way carrying it.
//!
//! A search asks the meter with [`spend`], and ends when it is empty. Arithmetic cannot end halfway,
//! so it runs into debt with [`charge`], and [`stoppable`] abandons work whose debt grows too large.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

/// The default allowance for one claim or value, in millions of steps.
pub const DEFAULT_MILLIONS: u64 = 100;

/// Expressions are walked recursively, up to the depth that the reader allows.
pub const STACK: usize = 512 << 20;

/// The debt that [`stoppable`] work may always run into, so that it can write down what it has found.
const GRACE: u64 = 5_000_000;
/// It may also owe this part of what it had to spend.
const CREDIT_PARTS: u64 = 4;

thread_local! {
    /// What was charged to the current meter, or to a share of it, after that was empty.
    static DEBT: Cell<u64> = const { Cell::new(0) };
    static MOST_DEBT: Cell<u64> = const { Cell::new(u64::MAX) };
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
    charge(left().min(steps as u64) as usize);
    if left() == 0 { Err(Exhausted) } else { Ok(()) }
}

/// Pays for work that cannot stop halfway. The next [`spend`] notices an empty meter.
pub fn charge(steps: usize) {
    SPENT.set(spent().saturating_add(steps as u64));
    deduct(steps as u64);
}

fn deduct(steps: u64) {
    let left = left();
    LEFT.set(left.saturating_sub(steps));
    if steps > left {
        owe(steps - left);
    }
}

fn owe(steps: u64) {
    DEBT.set(DEBT.get().saturating_add(steps));
    if DEBT.get() > MOST_DEBT.get() {
        // Unlike `panic!`, this prints nothing.
        panic::resume_unwind(Box::new(Exhausted));
    }
}

/// Runs `work`, and abandons it wherever it is if it goes on for long with an empty meter.
///
/// Abandoned work has no result, so it cannot make a wrong one. What it shares with its caller must
/// be sound at every [`charge`], as a cache of finished results is.
pub fn stoppable<T>(work: impl FnOnce() -> T) -> Result<T, Exhausted> {
    let (start, had, owed) = (spent(), left(), DEBT.replace(0));
    let outer = MOST_DEBT.replace(GRACE + had / CREDIT_PARTS);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    MOST_DEBT.set(outer);
    let debt = DEBT.replace(owed);
    match result {
        Ok(result) => {
            owe(debt);
            Ok(result)
        }
        Err(payload) if payload.is::<Exhausted>() => {
            // The meters inside were not put back.
            LEFT.set(had);
            deduct(spent() - start);
            Err(Exhausted)
        }
        Err(payload) => panic::resume_unwind(payload),
    }
}

/// What this thread has spent so far, on all its meters.
pub fn spent() -> u64 {
    SPENT.get()
}

pub fn left() -> u64 {
    LEFT.get()
}

/// Runs `work` on a new meter, and tells what it spent and what it owes.
fn metered<T>(steps: u64, work: impl FnOnce() -> T) -> (T, u64, u64) {
    let (outer, owed) = (LEFT.replace(steps), DEBT.replace(0));
    let result = work();
    (result, steps - LEFT.replace(outer), DEBT.replace(owed))
}

/// Runs `work` on a meter of its own, and tells how many of the steps it spent.
pub fn separately<T>(steps: u64, work: impl FnOnce() -> T) -> (T, u64) {
    let (result, spent, _) = metered(steps, work);
    (result, spent)
}

/// Lets `work` spend at most `steps` of what is left. Its debt becomes the caller's, and takes nothing from later attempts.
pub fn at_most<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    let (result, spent, debt) = metered(steps.min(left()), work);
    LEFT.set(left() - spent);
    owe(debt);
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

    #[test]
    fn the_debts_of_many_attempts_add_up() {
        let attempts = || (0..GRACE).for_each(|_| at_most(0, || charge(1000)));
        assert_eq!(separately(100, || stoppable(attempts)).0, Err(Exhausted));
    }

    #[test]
    fn work_that_never_asks_the_meter_is_abandoned() {
        let endless = || (0..u64::MAX).for_each(|_| charge(1000));
        separately(10 * GRACE, || {
            assert_eq!(at_most(GRACE, || stoppable(|| separately(7, endless))), Err(Exhausted));
            assert_eq!(left(), 9 * GRACE);
            assert_eq!(stoppable(|| charge(5)), Ok(()));
        });
    }
}
