// Linking it replaces `malloc`, which serves Rust and GMP alike.
#[cfg(target_os = "linux")]
use mimalloc as _;

fn main() {
    // A plain exit would first have the allocator hand back its pages one by one.
    signal_hook::low_level::exit(pulsecheck::run(std::env::args_os()).into())
}
