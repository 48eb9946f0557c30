//! The command line: arguments, files, progress and the exit status. Nothing else does input or output.

mod arguments;
mod commands;
mod files;
mod outputs;

use std::ffi::OsString;
use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

use self::arguments::Arguments;
use self::commands::Runner;
use self::outputs::Outputs;
use crate::budget::{self, Effort, Progress};
use crate::construction::Failure;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Subject, reason};
use crate::proof::Verdict;
use crate::render;

/// Expressions are walked recursively, up to the depth that the reader allows.
const STACK: usize = 512 << 20;
const WORKER_STACK: usize = 32 << 20;
const BAD_INPUT: u8 = 2;
/// A run that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// A bar on standard error for each pass over the cells. It draws only on a terminal.
fn progress() -> Progress {
    let (started, state) = (Instant::now(), Mutex::new((0, None::<ProgressBar>)));
    Arc::new(move |more, cells| {
        let (done, bar) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        *done += more;
        if *done >= cells {
            *done = 0;
            bar.take().inspect(ProgressBar::finish_and_clear);
        } else if started.elapsed() > PATIENCE && more > 0 {
            let style = || {
                ProgressStyle::with_template("measuring {bar:40} {human_pos}/{human_len} cells")
                    .expect("the template is well formed")
            };
            bar.get_or_insert_with(|| ProgressBar::new(cells).with_style(style())).set_position(*done);
        }
    })
}

/// A reader that has gone away wants no more, which is no fault.
fn print(text: &str) -> Result<(), Diagnostic> {
    match std::io::stdout().write_all(text.as_bytes()).and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(Code::File, format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

fn execute(arguments: &Arguments) -> Result<Verdict, Vec<Diagnostic>> {
    let common = &arguments.common;
    let outputs = Outputs::plan(arguments).map_err(|fault| vec![fault])?;
    let runner = Runner {
        effort: Effort { digits: common.digits, steps: common.budget * 1_000_000, progress: progress() },
        inputs: Default::default(),
    };
    let subject = match runner.run(&arguments.command) {
        Ok(subject) => subject,
        Err(Failure::Input(fault)) => return Err(vec![*fault]),
        Err(Failure::Open(stop)) => {
            let text =
                if common.json { render::undecided_json(&stop) } else { format!("undecided: {}\n", reason(&stop)) };
            return print(&text).map(|()| Verdict::Undecided).map_err(|fault| vec![fault]);
        }
    };
    if let Subject::Check(reports) = &subject
        && reports.iter().any(|report| !report.faults.is_empty())
    {
        let is_worth_showing = !common.json && reports.iter().any(|report| !report.claims.is_empty());
        let unprinted = is_worth_showing.then(|| print(&render::terminal(&subject.summary())).err()).flatten();
        return Err(reports.iter().flat_map(|report| report.faults.clone()).chain(unprinted).collect());
    }
    let text = if common.json { render::json(&subject) } else { render::terminal(&subject.summary()) };
    outputs.write(&subject, &runner.inputs.borrow()).and_then(|()| print(&text)).map_err(|fault| vec![fault])?;
    Ok(subject.verdict())
}

/// Runs the command line on these arguments, the program's name first, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { BAD_INPUT } else { 0 });
        }
    };
    // This fails only if the host program has set up the pool itself, which then serves.
    let _ = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK).build_global();
    // Each claim has a budget of its own. Choosing parameters and typesetting draw on none.
    let work = move || budget::separately(u64::MAX, || execute(&arguments)).0;
    let worker = std::thread::Builder::new().stack_size(STACK).spawn(work).expect("a thread can be started");
    ExitCode::from(match worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
        Ok(Verdict::Proved) => 0,
        Ok(Verdict::Refuted) => 1,
        Ok(Verdict::Undecided) => 3,
        Err(faults) => {
            let colored =
                std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            faults
                .iter()
                .for_each(|fault| drop(std::io::stderr().write_all(render::diagnostic(fault, colored).as_bytes())));
            BAD_INPUT
        }
    })
}
