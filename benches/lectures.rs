//! Times the shipped lectures, with all their proofs. It fails if one takes too long.

use std::process::{Command, ExitCode};
use std::time::Instant;

const LONGEST_SECONDS: f64 = 5.0;
const RUNS: usize = 3;

fn seconds(lecture: &str) -> f64 {
    let (source, start) = (format!("{}/examples/{lecture}.md", env!("CARGO_MANIFEST_DIR")), Instant::now());
    let run =
        Command::new(env!("CARGO_BIN_EXE_pulsecheck")).args(["check", &source]).output().expect("the program starts");
    assert!(run.status.success(), "{lecture} does not check");
    start.elapsed().as_secs_f64()
}

fn main() -> ExitCode {
    let mut slowest = 0.0_f64;
    for lecture in ["lecture", "depth", "hats"] {
        let mut times = [(); RUNS].map(|()| seconds(lecture));
        times.sort_by(f64::total_cmp);
        println!("{lecture}: {:.2} s", times[RUNS / 2]);
        slowest = slowest.max(times[RUNS / 2]);
    }
    if slowest < LONGEST_SECONDS { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
