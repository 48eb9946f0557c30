//! Times the built program as a whole process, beside the time and memory that each workload is meant to take.
//!
//! `cargo bench` runs the standard workloads. `cargo bench -- CASES.jsonl` runs the cases of a file instead: one JSON
//! object a line, with an `id` and `args`, and optionally the `exit` statuses allowed (0 and 1 when left out) and the
//! `files` that the case reads. A missed target is reported; only a wrong exit status fails the run.

mod made_up;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_pulsecheck");
const GNU_TIME: &str = "/usr/bin/time";
const RUNS: usize = 5;
/// A slow workload is not repeated once its runs have taken this long.
const PATIENCE: Duration = Duration::from_secs(10);

struct Workload {
    name: String,
    arguments: Vec<String>,
    files: Vec<(String, String)>,
    statuses: Vec<i32>,
    seconds: Option<f64>,
    megabytes: Option<f64>,
}

impl Workload {
    fn new(name: &str, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|argument| argument.to_string()).collect();
        Self { name: name.into(), arguments, files: Vec::new(), statuses: vec![0], seconds: None, megabytes: None }
    }

    fn seconds(self, target: f64) -> Self {
        Self { seconds: Some(target), ..self }
    }

    fn megabytes(self, target: f64) -> Self {
        Self { megabytes: Some(target), ..self }
    }

    fn reading(mut self, name: &str, contents: String) -> Self {
        self.files.push((name.into(), contents));
        self
    }

    /// The median wall time in seconds, and the peak memory in megabytes where that can be measured.
    fn measure(&self) -> Result<(f64, Option<f64>), String> {
        let folder = tempfile::tempdir().expect("a temporary folder");
        for (name, contents) in &self.files {
            fs::write(folder.path().join(name), contents).map_err(|error| format!("{name}: {error}"))?;
        }
        let mut times = Vec::new();
        while times.len() < RUNS && times.iter().sum::<Duration>() < PATIENCE {
            times.push(self.time(folder.path())?);
        }
        times.sort();
        Ok((times[times.len() / 2].as_secs_f64(), self.peak_memory(folder.path())))
    }

    fn time(&self, folder: &Path) -> Result<Duration, String> {
        let start = Instant::now();
        let output =
            Command::new(PROGRAM).args(&self.arguments).current_dir(folder).output().expect("the program starts");
        let elapsed = start.elapsed();
        if output.status.code().is_some_and(|status| self.statuses.contains(&status)) {
            Ok(elapsed)
        } else {
            Err(format!("{} {}", output.status, String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("")))
        }
    }

    /// A run of its own, so that the wrapper's start is not counted in the times.
    fn peak_memory(&self, folder: &Path) -> Option<f64> {
        let mut command = Command::new(GNU_TIME);
        let output = command.args(["-f", "%M", PROGRAM]).args(&self.arguments).current_dir(folder).output().ok()?;
        let kibibytes: f64 = String::from_utf8_lossy(&output.stderr).lines().last()?.parse().ok()?;
        Some(kibibytes * 1024.0 / 1e6)
    }
}

/// A dense ReLU network with three-decimal weights in [-1, 1], the same on every run.
fn random_network(widths: &[usize]) -> String {
    let mut state = 1_u64;
    let mut weight = || {
        // Knuth's linear congruential generator, whose high bits are the good ones.
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        format!("{}/1000", ((state >> 33) % 2001) as i64 - 1000)
    };
    let mut row = |length: usize| (0..length).map(|_| weight()).collect::<Vec<_>>();
    let layers: Vec<Value> = (1..widths.len())
        .map(|layer| {
            let activation = if layer + 1 < widths.len() { "relu" } else { "linear" };
            let weights: Vec<_> = (0..widths[layer]).map(|_| row(widths[layer - 1])).collect();
            json!({ "activation": activation, "weights": weights, "biases": row(widths[layer]) })
        })
        .collect();
    json!({ "inputs": widths[0], "layers": layers }).to_string()
}

fn standard_workloads() -> Vec<Workload> {
    let prove = |name, target, options: &str| {
        Workload::new(name, &["prove", target].into_iter().chain(options.split(' ')).collect::<Vec<_>>())
    };
    let eval = |name, text| Workload::new(name, &["eval", text]);
    let mean = format!("({})/50", (1..=50).map(|index| format!("x{index}")).collect::<Vec<_>>().join(" + "));
    let integral = r#"let N = network("f.json"); integral(N(x, y), x in [0, 1], y in [0, 1])"#;
    let pulse = "l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) where gamma > 0 and a < b";
    let unit = "let u(t) = pulse(t, 0, 1/2, gamma); let v(t) = ind(0 <= t <= 1/2)";
    let square = format!("{unit}; l1(relu(u(x) + u(y) - 1) - v(x)*v(y), x in R, y in R) where gamma > 0");
    let cube =
        format!("{unit}; l1(relu(u(x) + u(y) + u(z) - 2) - v(x)*v(y)*v(z), x in R, y in R, z in R) where gamma > 0");
    vec![
        prove("sin(pi*x)*y with both handouts", "sin(pi*x)*y", "--eps 1/10 -o handout.md -o handout.tex")
            .seconds(0.2)
            .megabytes(50.0),
        prove("50 inputs, 10^100 cells", &mean, "--eps 1/100 --cells 100").seconds(1.0),
        eval("sawtooth of 2^16 pieces: count", "pieces(iterate(hat, 16, x), x in [0, 1])").seconds(1.0),
        eval("sawtooth of 2^16 pieces: integral", "integral(iterate(hat, 16, x), x in [0, 1])").seconds(1.0),
        eval("2-32-32-1 network: exact integral", integral)
            .reading("f.json", random_network(&[2, 32, 32, 1]))
            .seconds(5.0)
            .megabytes(200.0),
        prove("1000 cells, 1 input, 3 digits", "sin(pi*x)", "--eps 1/100 --cells 1000 --digits 3").seconds(0.2),
        prove("1024 cells, 2 inputs, 3 digits", "sin(pi*x)*y", "--eps 1/10 --cells 32 --digits 3").seconds(0.2),
        // Cells are streamed, so these two should need the same memory.
        prove("memory at 10^3 cells", "sin(pi*x)", "--eps 1/100 --cells 1000 --budget 10000"),
        prove("memory at 10^5 cells", "sin(pi*x)", "--eps 1/100 --cells 100000 --budget 10000"),
        eval("formula for the pulse's error", pulse).seconds(1.0),
        eval("formula for the bump's error, 2 inputs", &square).seconds(1.0),
        eval("formula for the bump's error, 3 inputs", &cube).seconds(1.0),
        Workload::new("the lecture to HTML", &["handout", "lecture.md", "--solutions", "-o", "lecture.html"])
            .reading("lecture.md", include_str!("../examples/lecture.md").into())
            .seconds(5.0),
        Workload {
            statuses: vec![0, 3],
            ..Workload::new(
                "1000 students, 10 questions, all pages",
                &["grade", "hw.toml", "class.csv", "--out", "out"],
            )
        }
        .reading("hw.toml", made_up::ASSIGNMENT.into())
        .reading("class.csv", made_up::class(1000))
        .seconds(5.0)
        .megabytes(200.0),
    ]
}

fn workload_of_case(line: &str) -> Workload {
    let case: Value = serde_json::from_str(line).expect("each line is JSON");
    let text =
        |value: &Value| value.as_str().unwrap_or_else(|| panic!("{value} is not a string in {line}")).to_string();
    let files = case["files"].as_object().into_iter().flatten();
    Workload {
        name: text(&case["id"]),
        arguments: case["args"].as_array().expect("each case has args").iter().map(text).collect(),
        files: files.map(|(name, contents)| (name.clone(), text(contents))).collect(),
        statuses: serde_json::from_value(case["exit"].clone()).unwrap_or(vec![0, 1]),
        seconds: Some(1.0),
        megabytes: None,
    }
}

fn main() -> ExitCode {
    let workloads = match std::env::args().skip(1).find(|argument| argument != "--bench") {
        Some(path) => {
            let cases = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
            cases.lines().filter(|line| !line.trim().is_empty()).map(workload_of_case).collect()
        }
        None => standard_workloads(),
    };
    let width = workloads.iter().map(|workload| workload.name.len()).max().unwrap_or(0);
    let print = |name: &str, [time, time_target, memory, memory_target]: [&str; 4], remark: &str| {
        println!("| {name:width$} | {time:>9} | {time_target:>6} | {memory:>9} | {memory_target:>6} | {remark:6} |");
    };
    print("Workload", ["Median", "Target", "Peak", "Target"], "Result");
    print("---", ["--:"; 4], "---");

    let mut outcome = ExitCode::SUCCESS;
    for workload in &workloads {
        let target = |target: Option<f64>, unit| target.map_or(String::new(), |target| format!("{target} {unit}"));
        let (time_target, memory_target) = (target(workload.seconds, "s"), target(workload.megabytes, "MB"));
        match workload.measure() {
            Ok((seconds, megabytes)) => {
                let pairs = [workload.seconds.zip(Some(seconds)), workload.megabytes.zip(megabytes)];
                let remark = match pairs.iter().flatten().map(|(target, measured)| measured < target).min() {
                    Some(true) => "met",
                    Some(false) => "MISSED",
                    None => "",
                };
                let memory = megabytes.map_or("n/a".into(), |megabytes| format!("{megabytes:.1} MB"));
                print(&workload.name, [&format!("{seconds:.3} s"), &time_target, &memory, &memory_target], remark);
            }
            Err(failure) => {
                print(&workload.name, ["", &time_target, "", &memory_target], &format!("FAILED: {failure}"));
                outcome = ExitCode::FAILURE;
            }
        }
    }
    outcome
}
