//! Times what a student and a teaching assistant wait for: a reading, the desk, and the marks of a large class.
//!
//! `cargo bench --bench homework`. A missed target is reported, and does not fail the run.

mod made_up;
#[path = "../tests/support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::json;
use support::server::Server;

const RUNS: usize = 3;
const TYPED: [(&str, &str); 6] = [
    ("q1", r"Each ramp adds $\gamma/2$, so the distance is $\frac{1}{20}$."),
    ("q2", "h1 = relu(x - 1)\nh2 = relu(x - 3/2)\ny = 2*h1 - 2*h2"),
    ("q3", r"W^{(1)} = [[1, -1], [0, 1], [0, -1]], W^{(2)} = [1, 1, -1]"),
    ("q6", "= 2*t*gamma - 2*gamma^2 + 4*gamma^2/3 = 2*t*gamma - 2*gamma^2/3"),
    ("q7", "k = 16 and gamma = 1/50"),
    ("q8", "No, because the pulse is continuous."),
];

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

fn report(name: &str, measured: f64, target: Option<f64>, unit: &str) {
    let verdict = target.map_or("", |target| if measured <= target { "met" } else { "MISSED" });
    let target = target.map_or(String::new(), |target| format!("{target} {unit}"));
    println!("| {name} | {measured:.1} {unit} | {target} | {verdict} |");
}

/// Each keystroke of some answers: the draft is saved, and the text so far is read.
fn readings(folder: &Path) {
    assert_eq!(support::run_in(folder, &["sheet", "hw.toml", "--variant", "1", "-o", "copy.toml"]).status, 0);
    let (server, mut times) = (Server::start(folder, &["practice", "copy.toml"]), Vec::new());
    for (question, answer) in TYPED {
        for text in answer.char_indices().map(|(at, sign)| &answer[..at + sign.len_utf8()]) {
            let keep = json!({ "keep": { "question": question, "text": text, "time": times.len() } });
            let read = json!({ "read": { "question": question, "text": text } });
            times.push(1000.0 * timed(|| [keep, read].map(|call| server.call(call))).0);
        }
    }
    report(&format!("a reading, median of {} keystrokes", times.len()), quantile(times.clone(), 0.5), Some(50.0), "ms");
    report("a reading, the slowest", quantile(times, 1.0), Some(50.0), "ms");
}

/// From the start of the program to the first group's card, and then a decision on that group.
fn desk(folder: &Path) {
    // Every tenth student leaves an answer for review, in one of 20 wordings.
    let class = made_up::class(1000)
        .lines()
        .enumerate()
        .map(|(row, line)| match line.rsplit_once(',') {
            Some((start, _)) if row % 10 == 1 => format!("{start},see page {}\n", row % 200),
            _ => format!("{line}\n"),
        })
        .collect::<String>();
    fs::write(folder.join("class.csv"), class).unwrap();
    let open = |run: usize| {
        let (opening, (server, queue)) = timed(|| {
            let server = Server::start(folder, &["review", "hw.toml", "class.csv", "--out", &format!("desk-{run}")]);
            let queue = server.call(json!({ "queue": {} }));
            server.call(json!({ "card": { "group": 0 } }));
            (server, queue)
        });
        let before = queue["groups"][0]["entries"].as_array().unwrap();
        let after = vec![json!({ "points": "0", "comment": "" }); before.len()];
        (
            opening,
            1000.0 * timed(|| server.call(json!({ "decide": { "group": 0, "before": before, "after": after } }))).0,
        )
    };
    let (openings, decisions) = (0..RUNS).map(open).unzip();
    report("the desk opens a class of 1,000", quantile(openings, 0.5), Some(5.0), "s");
    report("a decision is saved", quantile(decisions, 0.5), None, "ms");
}

/// The median seconds, seconds of the processors, and megabytes, as GNU time measures them.
fn marking(folder: &Path, students: usize) -> [f64; 3] {
    fs::write(folder.join("class.csv"), made_up::class(students)).unwrap();
    let run = |run: usize| {
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f", "%e %U %S %M", env!("CARGO_BIN_EXE_pulsecheck"), "grade", "hw.toml", "class.csv", "--out"]);
        let ended = support::finish(command.arg(format!("marks-{students}-{run}")).current_dir(folder));
        assert!([0, 3].contains(&ended.status), "{}", ended.stderr);
        let figures: Vec<f64> =
            ended.stderr.lines().last().unwrap().split(' ').map(|figure| figure.parse().unwrap()).collect();
        [figures[0], figures[1] + figures[2], figures[3] * 1024.0 / 1e6]
    };
    let runs: Vec<_> = (0..RUNS).map(run).collect();
    [0, 1, 2].map(|figure| quantile(runs.iter().map(|run| run[figure]).collect(), 0.5))
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("hw.toml"), made_up::ASSIGNMENT).unwrap();
    println!("| Workload | Measured | Target | Result |\n|---|--:|--:|---|");
    readings(folder.path());
    desk(folder.path());
    let [[small, small_work, _], [large, large_work, memory]] =
        [1000, 10_000].map(|students| marking(folder.path(), students));
    report("`grade --out` for 1,000", small, None, "s");
    report("`grade --out` for 10,000", large, None, "s");
    report("its time, against that for 1,000", large / small, Some(10.0), "times");
    report("the same in time of the processors", large_work / small_work, Some(10.0), "times");
    report("its memory", memory, Some(300.0), "MB");
}
