//! Any text is read or refused, without a panic and without a stall.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(pulsecheck::read_claims(text)));
