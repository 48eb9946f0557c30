//! Times the claims of a course: the rows of the corpus on calculus and on arguments that end with a verdict.
//!
//! `cargo bench --bench claims -- [FILE…]` takes the rows of other files instead. It fails if a target is missed.

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

const PROGRAM: &str = env!("CARGO_BIN_EXE_pulsecheck");
const FILES: [&str; 2] = ["arguments.txt", "calculus.txt"];
/// Nine in ten claims are to take less than the first, and none more than the second, in seconds.
const QUICK: f64 = 0.1;
const LONGEST: f64 = 10.0;
const SHOWN: usize = 5;

/// The processor time of all the children that have ended, on Linux. It counts in hundredths of a second.
fn children_seconds() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    Some(stat.rsplit_once(") ")?.1.split(' ').skip(13).take(2).flat_map(str::parse::<f64>).sum::<f64>() / 100.0)
}

/// The processor time of one run, or its time by the clock where that is less or the other is not known.
fn seconds(script: &str) -> f64 {
    let (before, start) = (children_seconds(), Instant::now());
    Command::new(PROGRAM).args(["check", "--json", "-e", script]).output().expect("the program starts");
    let elapsed = start.elapsed().as_secs_f64();
    children_seconds().zip(before).map_or(elapsed, |(after, before)| elapsed.min(after - before))
}

fn main() -> ExitCode {
    let mut files: Vec<PathBuf> = env::args().skip(1).filter(|word| word != "--bench").map(PathBuf::from).collect();
    if files.is_empty() {
        files.extend(FILES.map(|name| [env!("CARGO_MANIFEST_DIR"), "tests/corpus", name].iter().collect()));
    }
    let text: String = files.iter().map(|file| fs::read_to_string(file).expect("the file can be read")).collect();
    let is_judged = |(input, expected): &(&str, &str)| {
        ["proved", "refuted"].contains(expected) && !input.starts_with('#') && !input.contains(" --")
    };
    let rows = text.lines().filter_map(|row| row.rsplit_once(" => ")).filter(is_judged);
    let mut times: Vec<(f64, &str)> = rows.map(|(script, _)| (seconds(script), script)).collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (count, quick) = (times.len(), times.iter().filter(|(time, _)| *time < QUICK).count());
    println!("{quick} of {count} claims take under {QUICK} s.\n\n| Seconds | The slowest |\n|--:|---|");
    for (time, script) in times.iter().take(SHOWN) {
        println!("| {time:.2} | `{script}` |");
    }
    let is_met = 10 * quick >= 9 * count && times.iter().all(|(time, _)| *time <= LONGEST);
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
