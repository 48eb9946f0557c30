//! The command line: arguments, files, progress and the exit status. Nothing else does input or output.

mod answer;
mod arguments;
mod class;
mod commands;
mod constructions;
mod files;
mod gradescope;
mod handouts;
mod hosts;
mod ledger;
mod marks;
mod outputs;
mod overwrite;
mod practice;
mod review;
mod sheets;
mod signals;
mod spool;
mod starters;
mod typeset;
mod web;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use annotate_snippets::Renderer;
use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressStyle};

use self::arguments::{Arguments, Command, Common};
use self::files::Files;
use crate::budget::{self, Effort, Progress, STACK};
use crate::diagnostic::{Code, Diagnostic};
use crate::report::document::Detail;
use crate::report::document::{BUILT_IN, Subject, Templates};
use crate::report::render;
use crate::solver::strategy::Verdict;

const BAD_INPUT: u8 = 2;
/// A run that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// What one command works with.
struct Run {
    common: Common,
    effort: Effort,
    files: Files,
    templates: Templates,
}

/// Why the input cannot be used.
struct Faults(Vec<Diagnostic>);

type Ended = Result<Verdict, Faults>;

impl From<Diagnostic> for Faults {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

impl From<Vec<Diagnostic>> for Faults {
    fn from(faults: Vec<Diagnostic>) -> Self {
        Self(faults)
    }
}

/// A bar on standard error for each pass over some things. It draws only on a terminal.
fn progress(verb: &'static str, things: &'static str) -> Progress {
    let started = Instant::now();
    let state = Mutex::new((0, None::<ProgressBar>));
    Arc::new(move |more, cells| {
        let (done, bar) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        *done += more;
        if *done >= cells {
            *done = 0;
            bar.take().inspect(ProgressBar::finish_and_clear);
        } else if started.elapsed() > PATIENCE && more > 0 {
            let style = || {
                ProgressStyle::with_template(&format!("{verb} {{bar:40}} {{human_pos}}/{{human_len}} {things}"))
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

fn complain(message: &str) {
    // There is nowhere left to report that this failed.
    let _ = std::io::stderr().write_all(message.as_bytes());
}

fn renderer() -> Renderer {
    let is_colored =
        std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if is_colored { Renderer::styled() } else { Renderer::plain() }
}

fn report(faults: &[Diagnostic]) {
    faults.iter().for_each(|fault| complain(&render::diagnostic(fault, &renderer())));
}

impl Run {
    fn new(common: &Common) -> Self {
        let effort = Effort {
            digits: common.digits,
            steps: common.budget * 1_000_000,
            progress: progress("measuring", "cells"),
        };
        Self { common: common.clone(), effort, files: Files::default(), templates: Templates::default() }
    }

    /// A file that replaces no template is an error, since a slip in its name would go unnoticed.
    fn own_templates(&self, folder: &Path) -> Result<Templates, Diagnostic> {
        let mut own = BTreeMap::new();
        let is_editors = |name: &str| {
            name.rsplit('/').next().is_some_and(|name| name.starts_with(['.', '#']) || name.ends_with('~'))
        };
        for (name, _) in files::paths_in(folder)?.iter().filter(|file| !is_editors(&file.0)) {
            let unknown = || {
                Diagnostic::new(Code::Template, format!("{} replaces no template", folder.join(name).display()))
                    .hint("`pulsecheck new templates` writes them all, under their names; CHANGELOG.md lists those that are gone")
            };
            own.insert(
                BUILT_IN.iter().find(|known| known.0 == name).ok_or_else(unknown)?.0,
                self.files.read(&folder.join(name))?,
            );
        }
        Ok(Templates::with(own))
    }

    fn summary(&self, subject: &Subject) -> Result<String, Diagnostic> {
        let detail = if self.common.steps { Detail::Steps } else { Detail::Summary };
        Ok(if self.common.json {
            render::json(subject)
        } else {
            render::terminal(&subject.summary(&self.templates, detail)?)
        })
    }

    fn load_templates(&mut self) -> Result<(), Diagnostic> {
        if let Some(folder) = &self.common.templates {
            self.templates = self.own_templates(folder)?;
        }
        Ok(())
    }

    /// A run with the same flags that has read nothing else yet.
    fn again(&self) -> Result<Self, Diagnostic> {
        let mut run = Self::new(&self.common);
        run.load_templates().map(|()| run)
    }

    /// A page is all that some commands give.
    fn without_outputs(&self, command: &str) -> Result<(), Diagnostic> {
        if self.common.output.is_empty() && !self.common.json {
            return Ok(());
        }
        Err(Diagnostic::new(Code::Parameter, format!("`{command}` opens a page, and takes neither -o nor --json"))
            .hint("leave it out"))
    }

    fn execute(&mut self, command: &Command) -> Ended {
        self.load_templates()?;
        match command {
            Command::Question(question) => self.answer(question),
            Command::Handout(flags) => self.handout(flags),
            Command::Filter(flags) => self.filter(flags),
            Command::Sheet(flags) => self.sheet(flags),
            Command::Try(flags) => self.try_answer(flags),
            Command::Grade(flags) => self.grade(flags),
            Command::Review(flags) => self.review(flags),
            Command::Practice(flags) => self.practice(flags),
            Command::New { kind, folder } => self.start(*kind, folder),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "pulsecheck", &mut script);
                Ok(print(&String::from_utf8_lossy(&script)).map(|()| Verdict::Proved)?)
            }
        }
    }
}

fn status(ended: Ended) -> u8 {
    match ended {
        Ok(Verdict::Proved) => 0,
        Ok(Verdict::Refuted) => 1,
        Ok(Verdict::Undecided) => 3,
        Err(Faults(faults)) => {
            report(&faults);
            BAD_INPUT
        }
    }
}

fn execute(arguments: &Arguments) -> u8 {
    loop {
        let mut run = Run::new(&arguments.common);
        let status = status(run.execute(&arguments.command));
        if !matches!(&arguments.command, Command::Handout(flags) if flags.watch) {
            return status;
        }
        complain("Watching for changes. Ctrl-C stops.\n");
        run.wait_for_change();
    }
}

fn parse_and_execute(arguments: Vec<OsString>) -> u8 {
    match Arguments::try_parse_from(arguments) {
        Ok(arguments) => execute(&arguments),
        Err(error) => {
            let _ = error.print().and_then(|()| std::io::stdout().flush());
            if error.use_stderr() { BAD_INPUT } else { 0 }
        }
    }
}

/// Runs the command line on these arguments, the program's name first, and gives its exit status. All output is flushed.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = arguments.into_iter().collect();
    // Each claim has a budget of its own. Choosing parameters and typesetting draw on none.
    let work = || budget::separately(u64::MAX, || parse_and_execute(arguments)).0;
    // A larger stack is set up sooner than a thread with one.
    stacker::grow(STACK, work)
}
