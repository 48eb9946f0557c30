//! The examples of the README and the manual, run as a reader would run them.
//!
//! A fenced block with `file=NAME` is saved under that name. Each `$` line of a `console` block is run,
//! and has to print what follows it; a line `…` stands for the rest.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{finish, run_in};
use crate::{ROOT, files};

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let docs = files(&Path::new(ROOT).join("docs")).into_keys().map(|name| Path::new(ROOT).join("docs").join(name));
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (fs::read_to_string(&path).unwrap(), path)).map(|(text, path)| (path, text)).collect()
}

fn run_session(session: &str, folder: &Path) -> usize {
    let programs = Path::new(env!("CARGO_BIN_EXE_pulsecheck")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let session = format!("\n{}", session.trim_end());
    let run = |example: &str| {
        let (line, shown) = example.split_once('\n').unwrap_or((example, "…"));
        let run = finish(Command::new("sh").args(["-c", line]).env("PATH", &path).current_dir(folder));
        let is_shown =
            shown.strip_suffix('…').map_or(run.stdout.trim_end() == shown, |start| run.stdout.starts_with(start));
        assert!(run.status != 2 && is_shown, "{line}\n{}{}", run.stdout, run.stderr);
    };
    session.split("\n$ ").skip(1).map(run).count()
}

#[test]
fn every_example_prints_what_it_shows() {
    let mut examples = 0;
    for (_, page) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for (start, content) in Parser::new(&page).tuple_windows() {
            let (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), Event::Text(content)) = (start, content)
            else {
                continue;
            };
            match info.split_once("file=") {
                Some((_, name)) => fs::write(folder.path().join(name), content.as_bytes()).unwrap(),
                None if &*info == "console" => examples += run_session(&content, folder.path()),
                None => {}
            }
        }
    }
    assert!(examples >= 10);
    assert_eq!(run_in(Path::new(ROOT), &["check", "docs/language.md"]).status, 0);
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                assert!(
                    path.with_file_name("").join(dest_url.split('#').next().unwrap()).exists(),
                    "{path:?}: {dest_url}"
                );
            }
        }
    }
}
