// Linking it replaces `malloc`, which serves Rust and GMP alike.
#[cfg(target_os = "linux")]
use mimalloc as _;

fn main() -> std::process::ExitCode {
    pulsecheck::run(std::env::args_os())
}
