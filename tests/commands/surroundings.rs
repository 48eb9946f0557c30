//! Pipes, disks, signals and terminals.
#![cfg(unix)]

use std::process::{Command, Stdio};

use crate::harness::Folder;
use crate::support::{command, finish, run};

const PROGRAM: &str = env!("CARGO_BIN_EXE_pulsecheck");

#[test]
fn a_closed_pipe_keeps_the_exit_status_and_the_files() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let run =
        finish(command(&["check", "-e", "claim 1 = 2", "-o", "out.md"]).current_dir(folder.path()).stdout(writer));
    assert!(run.status == 1 && run.stderr.is_empty() && folder.read("out.md").contains("Refuted"));
}

#[test]
fn a_full_disk_leaves_every_earlier_file() {
    let folder = Folder::new().with("out.md", "old").with("out.html", "old");
    let (before, mut shell) = (folder.contents(), Command::new("sh"));
    // Past this size a write fails as it does on a full disk. The Markdown fits, and the HTML does not.
    shell.args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$0\" eval 1 -o out.md -o out.html", PROGRAM]);
    let run = finish(shell.current_dir(folder.path()));
    assert!(run.status == 2 && run.stderr.contains("cannot write out.html"), "{}", run.stderr);
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_folder_that_cannot_be_written_is_an_error() {
    let folder = Folder::new().with("file", "");
    assert!(folder.expect(2, &["eval", "1", "-o", "out.md", "-o", "file/out.md"]).stderr.contains("cannot write"));
    assert_eq!(folder.contents().len(), 1);
}

#[test]
fn ctrl_c_in_the_middle_of_writing_leaves_whole_files_only() {
    let class: String = (0..400).map(|number| format!("s{number},1\n")).collect();
    let folder = Folder::new()
        .with("hw.toml", "[[question]]\nid = 'q'\nkey = 1")
        .with("class.csv", format!("student,q\n{class}"));
    let mut child = command(&["grade", "hw.toml", "class.csv", "--out", "out"])
        .current_dir(folder.path())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let pages = || std::fs::read_dir(folder.path().join("out/feedback")).into_iter().flatten().flatten();
    while pages().next().is_none() && child.try_wait().unwrap().is_none() {}
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).output().unwrap();
    child.wait().unwrap();
    assert_eq!(
        pages().filter(|page| std::fs::read_to_string(page.path()).unwrap().ends_with("</html>\n")).count(),
        400
    );
    assert!(pages().all(|page| page.path().extension().is_some_and(|extension| extension == "html")));
}

/// What the command shows on a terminal, which `script` provides.
#[cfg(target_os = "linux")]
fn on_terminal(line: &str, no_color: &str) -> String {
    let mut script = Command::new("script");
    script.args(["-qec", &format!("'{PROGRAM}' {line}"), "/dev/null"]).env("NO_COLOR", no_color).env("TERM", "xterm");
    String::from_utf8_lossy(&script.stdin(Stdio::null()).output().expect("`script` is installed").stdout).into_owned()
}

#[test]
#[cfg(target_os = "linux")]
fn colour_is_for_terminals_that_do_not_refuse_it() {
    for line in ["eval 1+", "--help"] {
        assert!(on_terminal(line, "").contains('\u{1b}') && !on_terminal(line, "1").contains('\u{1b}'), "{line}");
    }
    assert!(!run(&["eval", "1+"]).stderr.contains('\u{1b}'));
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let completions = run(&["completions", "bash"]).stdout;
    for name in ["prove", "tune", "eval", "check", "handout", "sheet", "try", "grade", "new", "completions"] {
        assert!(run(&[name, "--help"]).stdout.contains(&format!("\n  pulsecheck {name} ")), "{name}");
        assert!(completions.contains(&format!("pulsecheck,{name})")), "{name}");
    }
}
