//! The worker threads, which start when first needed: a small job is done sooner than they are up.

use std::sync::Once;

use rayon::prelude::*;

const STACK: usize = 32 << 20;

pub fn start_threads() {
    static STARTED: Once = Once::new();
    // This fails only if the host program has set up the pool itself, which then serves.
    STARTED.call_once(|| drop(rayon::ThreadPoolBuilder::new().stack_size(STACK).build_global()));
}

/// The results in the order of the jobs, from all cores unless the work `is_small`.
pub fn each<T: Sync, R: Send>(jobs: &[T], is_small: bool, work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
    if is_small || jobs.len() < 2 {
        return jobs.iter().map(work).collect();
    }
    start_threads();
    jobs.par_iter().map(work).collect()
}
