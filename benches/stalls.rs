//! Looks for the inputs on which a step of the budget takes longest, which is where work is not being charged.
//!
//! From each family one input is drawn for each power of ten in size, and the time of its run is
//! divided by its budget. The worst input of each family is printed, and the worst of those are run at the default budget.
//!
//! `cargo bench --bench stalls -- [SEED [WORD]]` keeps to the families with that word in their name.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const PROGRAM: &str = env!("CARGO_BIN_EXE_pulsecheck");
/// Budgets, in millions of steps.
const SEARCH_BUDGET: u32 = 10;
const DEFAULT_BUDGET: u32 = 100;
/// A run is ended when it has taken so many seconds for each million steps, or so much memory.
const PATIENCE: f64 = 0.5;
const MOST_MEGABYTES: f64 = 2000.0;
/// How many of the worst inputs are run again at the default budget.
const REPEATED: usize = 6;
const ASSIGNMENT: &str = "title = 'T'\n[[question]]\nid = 'q'\nprompt = 'P'\nkey = 'x^2'\nfor = 'x in [0, 1]'\n";

/// A name, the largest size, and the arguments, with `;;` between them. `#` is the size, and each `@` a random function.
const FAMILIES: [(&str, u64, &str); 30] = [
    ("sum of constants", 1_000_000, "check;;-e;;claim sum(1/@(k + 1), k in 1..#) < 10^9"),
    ("sum of fractions", 1_000_000, "eval;;sum(1/(k^2 + 1), k in 1..#)"),
    ("sum of curves", 100_000, "check;;-e;;claim sum(@(x/k), k in 1..#) >= -# for x in [0, 1]"),
    ("sum of poles", 10_000, "eval;;sum(1/(x + k), k in 1..#)"),
    ("sum of powers", 1_000_000, "check;;-e;;claim sum(x^k, k in 0..#) >= 0 for x in [-1, 1]"),
    ("sum of kinks", 100_000, "eval;;integral(sum(relu(x - k*y/#), k in 1..#), x in [0, 1], y in [0, 1])"),
    ("product of curves", 10_000, "eval;;prod(1 + @(x/k), k in 1..#)"),
    ("product of lines", 10_000, "eval;;sup(prod(x - 1/k, k in 1..#), x in [0, 1])"),
    ("identity of sums", 10_000, "check;;-e;;claim sum(@(x/k), k in 1..#)^2 >= 0*@(x) for x in [0, 1]"),
    ("iterated constant", 1000, "eval;;let f(t) = t - @(t)/10; iterate(f, #, 1)"),
    ("iterated curve", 1000, "check;;-e;;let f(t) = (t + @(t))/3; claim iterate(f, #, x) <= x + 1 for x in [0, 1]"),
    ("iterated formula", 1000, "eval;;let f(t) = t - @(t)/2; iterate(f, #, x)"),
    ("iterated polynomial", 1000, "eval;;let f(t) = 7t*(1 - t)/2; integral(iterate(f, #, x), x in [0, 1])"),
    ("iterated fraction", 1000, "eval;;let f(t) = (t + 2/t)/2; iterate(f, #, 1)"),
    ("iterated slope", 1000, "eval;;let f(t) = @(t)/2; lipschitz(iterate(f, #, x), x in [0, 1])"),
    ("high power", 1_000_000, "check;;-e;;claim (x + y + 1)^# >= x^# + y^# for x in [0, 1], y in [0, 1]"),
    ("high root", 100_000, "eval;;sup(x - x^# + x^2/3, x in [0, 1])"),
    ("long number", 100_000, "check;;-e;;claim @(3^#/(2^# + 1)/(3/2)^#) != @(1 + 1/7^#)"),
    ("fast wave", 1_000_000, "eval;;l1(sin(#*x)*@(x), x in [0, 1])"),
    ("stairs", 1_000_000, "eval;;integral(floor(#*x)*@(x), x in [0, 1])"),
    ("members", 10_000, "check;;-e;;claim n^2 + m*k != 4*k*m*n + 1/2 for n in 1..#, m in 1..#, k in 1..#"),
    ("extreme member", 100_000, "eval;;sup(@(n/#)/n, n in 1..#)"),
    ("answer: sum", 100_000, "try;;a.toml;;q;;sum(@(x/i), i in 1..#)"),
    ("answer: hidden sum", 10_000, "try;;a.toml;;q;;x^2 + sum(tan(x/i) - sin(x/i)/cos(x/i) + 0*@(x), i in 1..#)"),
    ("answer: product", 10_000, "try;;a.toml;;q;;x^2 + prod(@(x/i)/9, i in 1..#)"),
    ("answer: quotient", 10_000, "try;;a.toml;;q;;1/sum(@(x/i) - 1/3, i in 1..#)"),
    ("prove: inputs", 500, "prove;;@(x#);;--eps;;1/2"),
    ("prove: long target", 1000, "prove;;sum(@(x/k), k in 1..#);;--eps;;1/2"),
    ("prove: fine grid", 1_000_000, "prove;;@(x*y);;--eps;;1/#"),
    ("tune", 1_000_000, "tune;;@(x*y);;--eps;;1/#"),
];
const FUNCTIONS: [&str; 9] = ["sin", "cos", "tan", "exp", "sqrt", "tanh", "atan", "sigmoid", "softplus"];

/// Knuth's linear congruential generator, whose high bits are the good ones.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % bound
    }

    fn arguments(&mut self, pattern: &str, size: u64) -> Vec<String> {
        let mut text = pattern.replace('#', &size.to_string());
        while text.contains('@') {
            text = text.replacen('@', FUNCTIONS[self.below(FUNCTIONS.len() as u64) as usize], 1);
        }
        text.split(";;").map(String::from).collect()
    }
}

struct Run {
    family: &'static str,
    arguments: Vec<String>,
    seconds: f64,
    megabytes: f64,
    /// The exit status, unless the run had to be ended.
    status: Option<i32>,
}

/// The processor time in seconds and the peak memory in megabytes of a running process, on Linux.
fn usage(process: u32) -> Option<(f64, f64)> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let read = |name: &str| fs::read_to_string(format!("/proc/{process}/{name}")).ok();
    let (stat, status) = (read("stat")?, read("status")?);
    let ticks: f64 = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2).flat_map(str::parse::<f64>).sum();
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some((ticks / TICKS_PER_SECOND, kibibytes * 1024.0 / 1e6))
}

fn run(family: &'static str, arguments: Vec<String>, budget: u32, folder: &Path) -> Run {
    let mut command = Command::new(PROGRAM);
    command.args(&arguments).args(["--budget", &budget.to_string()]).current_dir(folder);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts");
    let (start, mut seconds, mut megabytes) = (Instant::now(), 0.0, 0.0);
    let status = loop {
        if let Some(status) = child.try_wait().expect("the program can be waited for") {
            break status.code();
        }
        if cfg!(target_os = "linux") {
            (seconds, megabytes) = usage(child.id()).unwrap_or((seconds, megabytes));
        } else {
            seconds = start.elapsed().as_secs_f64();
        }
        if seconds > PATIENCE * f64::from(budget) || megabytes > MOST_MEGABYTES {
            child.kill().expect("the program can be ended");
        }
        sleep(Duration::from_millis(5));
    };
    Run { family, arguments, seconds, megabytes, status }
}

fn print_heading(budget: u32) {
    println!(
        "\nAt --budget {budget}\n\n| Family | ns a step | Seconds | MB | Exit | Input |\n|---|--:|--:|--:|--:|---|"
    );
}

fn print_row(Run { family, arguments, seconds, megabytes, status }: &Run, budget: u32) {
    let (each, input) = (seconds * 1000.0 / f64::from(budget), arguments.join(" "));
    let status = status.map_or("ended".into(), |status| status.to_string());
    println!("| {family} | {each:.0} | {seconds:.2} | {megabytes:.0} | {status} | `{input}` |");
}

fn main() {
    let mut given = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let seed: u64 = given.next().map_or(1, |seed| seed.parse().expect("the seed is a number"));
    let word = given.next().unwrap_or_default();
    let folder = tempfile::tempdir().expect("a temporary folder");
    fs::write(folder.path().join("a.toml"), ASSIGNMENT).expect("the assignment can be written");

    print_heading(SEARCH_BUDGET);
    let mut worst = Vec::new();
    for (index, (family, largest, pattern)) in FAMILIES.into_iter().enumerate() {
        if !family.contains(&word) {
            continue;
        }
        let mut random = Random(seed * FAMILIES.len() as u64 + index as u64);
        let mut runs = Vec::new();
        let mut most = largest;
        while most >= 10 {
            let size = most - random.below(most * 3 / 4);
            runs.push(run(family, random.arguments(pattern, size), SEARCH_BUDGET, folder.path()));
            most /= 10;
        }
        let slowest = runs.into_iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("each family has a size");
        print_row(&slowest, SEARCH_BUDGET);
        worst.push(slowest);
    }

    print_heading(DEFAULT_BUDGET);
    worst.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    for Run { family, arguments, .. } in worst.into_iter().take(REPEATED) {
        print_row(&run(family, arguments, DEFAULT_BUDGET, folder.path()), DEFAULT_BUDGET);
    }
}
