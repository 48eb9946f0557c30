//! Faults that a test can switch on in the solver, to see that the kernel stands between them and a verdict.

use std::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The search takes every step that it proposes to follow.
    AnyStepPasses,
    /// No sample shows a goal to be false.
    SamplesAgree,
    /// Every linear program has a solution.
    AlwaysFeasible,
    /// A function is its own antiderivative.
    WrongAntiderivative,
    /// The rules for the signs of polynomials give the opposite ones.
    WrongSigns,
}

thread_local! {
    static FAULTS: RefCell<Vec<Fault>> = const { RefCell::new(Vec::new()) };
}

pub fn strikes(fault: Fault) -> bool {
    FAULTS.with_borrow(|faults| faults.contains(&fault))
}

pub fn with_faults<T>(faults: &[Fault], work: impl FnOnce() -> T) -> T {
    FAULTS.set(faults.into());
    let result = work();
    FAULTS.take();
    result
}
