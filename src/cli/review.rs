//! The `review` command. It keeps no decision in memory: each call reads the table anew, and each change is written at once.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::files::{self, Files, refuse};
use super::marks::DECISIONS;
use super::sheets::warn;
use super::{Ended, Run, arguments, web};
use crate::diagnostic::{Code, Diagnostic};
use crate::homework::assignment::Points;
use crate::homework::feedback::comment;
use crate::homework::gradebook::{Desk, Entry, Store};
use crate::report::render;
use crate::solver::strategy::Verdict;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    Queue {},
    Card {
        group: usize,
    },
    /// `before` is what the tab last saw. If the table has something else, nothing is changed.
    Decide {
        group: usize,
        before: Vec<Entry>,
        after: Vec<Entry>,
    },
    Retype {
        group: usize,
        text: String,
    },
    Comment {
        text: String,
    },
    Finish {},
}

struct Review<'a> {
    run: &'a Run,
    flags: &'a arguments::Class,
    desk: Desk<'a>,
    table: PathBuf,
    warnings: Vec<String>,
}

/// Keeps a second desk out until it is dropped. Where a folder cannot be locked, only the comparison in `decide` does.
fn lock(folder: &Path) -> Option<fs::File> {
    fs::File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

impl<'a> Review<'a> {
    fn store(&self) -> Result<Store<'a>, Diagnostic> {
        let bytes =
            if self.table.exists() { Files::default().bytes(&self.table)? } else { self.desk.book.review_csv().into() };
        Store::read(self.desk.book, &self.table.display().to_string(), &bytes)
    }

    fn group(&self, index: usize) -> Result<usize, Diagnostic> {
        if index < self.desk.groups.len() {
            Ok(index)
        } else {
            Err(Diagnostic::new(Code::Parameter, "there is no such group"))
        }
    }

    fn queue(&self) -> Result<Json, Diagnostic> {
        let store = self.store()?;
        let group = |group| {
            let mut summary = self.desk.summary(group);
            summary["entries"] = json!(store.entries(group));
            summary
        };
        Ok(json!({
            "title": self.desk.book.assignment.title.text,
            "table": self.table.display().to_string(),
            "warnings": self.warnings,
            "groups": self.desk.groups.iter().map(group).collect_vec(),
        }))
    }

    fn decide(&self, index: usize, before: &[Entry], after: &[Entry]) -> Result<Json, Diagnostic> {
        let group = &self.desk.groups[self.group(index)?];
        let full = self.desk.book.assignment.questions[group.position].points;
        if after.len() != group.members.len() {
            return Err(Diagnostic::new(Code::Parameter, "a decision needs an entry for each student of its group"));
        }
        let is_valid = |entry: &&Entry| {
            entry.points.is_empty()
                || Points::parse(&entry.points.replace(',', ".")).is_some_and(|points| points <= full)
        };
        if let Some(entry) = after.iter().find(|entry| !is_valid(entry) && !before.contains(entry)) {
            return Err(Diagnostic::new(Code::Parameter, format!("{:?} is not from 0 to {full} points", entry.points)));
        }
        let folder = files::folder_of(&self.table);
        fs::create_dir_all(folder).map_err(|error| files::fault("write to", folder, &error))?;
        let _lock = lock(folder);
        let mut store = self.store()?;
        let is_current = store.entries(group) == before;
        if is_current {
            store.set(group, after);
            Files::default().write(&[(self.table.clone(), store.csv().into())])?;
            store = self.store()?;
        }
        Ok(json!({ "saved": is_current, "entries": store.entries(group) }))
    }

    /// Marks again as `grade` does, from the files as they are now.
    fn finish(&self) -> Result<Json, Diagnostic> {
        let (run, mut report) = (self.run.again()?, Json::Null);
        let marked = run.with_marks(self.flags, None, |book, _, changes| {
            let changes = changes.iter().map(|change| change.data(str::to_string, |points| points.to_string().into()));
            report = json!({ "changed": changes.collect_vec(), "open": book.queue().count() });
            Ok(Verdict::Proved)
        });
        marked.map(|_| report).map_err(|faults| faults.0.into_iter().next().expect("a run fails for some cause"))
    }

    fn answer(&mut self, call: Call) -> Result<Json, Diagnostic> {
        match call {
            Call::Queue {} => self.queue(),
            Call::Card { group } => self.desk.card(self.group(group)?),
            Call::Decide { group, before, after } => self.decide(group, &before, &after),
            Call::Retype { group, text } => self.desk.retyped(self.group(group)?, &text),
            Call::Comment { text } => Ok(render::fragment(comment(&text)).into()),
            Call::Finish {} => self.finish(),
        }
    }
}

impl Run {
    pub fn review(&self, flags: &arguments::Review) -> Ended {
        self.without_outputs("review")?;
        let class = &flags.class;
        let out = class.out.as_ref().expect("the command requires it");
        let table = class.decisions.clone().unwrap_or_else(|| out.join(DECISIONS));
        if files::extension(&table) != "csv" {
            return Err(refuse(&table, "the desk writes decisions as CSV", "save the table as a .csv file").into());
        }
        self.with_examiner(&class.assignment, |mut examiner| {
            let (book, trial) = self.undecided_marks(class, None, &mut examiner)?;
            self.files.check_apart(&table)?;
            let warnings = warn(&trial.warnings, &book.class.notes);
            // A retyped answer has not been through any export.
            examiner.losses.clear();
            let mut review = Review { run: self, flags: class, desk: Desk::new(&book, &examiner), table, warnings };
            review.store()?;
            web::serve(web::DESK, flags.port.port, &self.templates, |call| review.answer(call))?;
            Ok(Verdict::Proved)
        })
    }
}
