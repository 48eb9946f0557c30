//! Holding Ctrl-C back for the moment that it takes to put files in place.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Whether a signal may end the program at once, and the last one that came.
static STATE: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
    let is_idle = Arc::new(AtomicBool::new(true));
    let caught = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal acts at once, which leaves at worst a hidden temporary file.
        let _ = flag::register_conditional_default(signal, Arc::clone(&is_idle))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&caught), signal as usize));
    }
    (is_idle, caught)
});

pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let (is_idle, caught) = &*STATE;
    is_idle.store(false, Ordering::SeqCst);
    let result = work();
    is_idle.store(true, Ordering::SeqCst);
    if let signal @ 1.. = caught.load(Ordering::SeqCst) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}
