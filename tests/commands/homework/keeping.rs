//! What must not be lost or shown: people's files and decisions, the key, and marks before their time.

use std::io::{Cursor, Read};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{GRADE, assignment, cells, class_of, csv};
use crate::harness::{Folder, list, text};

const OUT: [&str; 5] = ["grade", "hw.toml", "class.csv", "--out", "out"];
const VARIED: &str = "[vary]\nn = '101..108'\n---\nkey = 'n'";

fn with(arguments: &[&'static str], more: &[&'static str]) -> Vec<&'static str> {
    [arguments, more].concat()
}

#[test]
fn a_decision_lapses_when_what_it_rested_on_changes() {
    let question = "definitions = \"let a = 2\\nlet b = 3\"\n---\npoints = 4\nprompt = 'Sya.'\nkey = 'a + 1'";
    for (old, new, score) in [
        ("Sya", "Say", json!(4)),
        ("b = 3", "b = 4", json!(4)),
        ("a + 1", "a+1", json!(4)),
        ("points = 4", "points = 8", Value::Null),
        ("points = 4", "points = 2", Value::Null),
        ("a + 1", "a + 2", Value::Null),
        ("a = 2", "a = 5", Value::Null),
    ] {
        let folder = class_of(question, &["three, or so"]);
        folder.expect(3, &OUT);
        let mut rows = cells(&folder.read("out/decisions.csv"));
        rows[1][6] = "4".into();
        let folder =
            folder.with("out/decisions.csv", csv(rows)).with("hw.toml", assignment(&question.replace(old, new)));
        let document = folder.json(&OUT);
        assert_eq!(document["students"][0]["score"], score, "{new}");
        assert_eq!(document["warnings"].to_string().contains("is not used"), score.is_null(), "{new}");
    }
}

#[test]
fn an_output_replaces_no_source_answers_or_decisions_without_force() {
    let prove = ["prove", "x", "--eps", "1/2", "-o"];
    let sweep = ["tune", "x", "--eps", "1/2", "--sweep", "gamma=1/10", "-o"];
    let (grade, bundle) = (with(&GRADE, &["-o"]), ["sheet", "hw.toml", "-o"]);
    for (command, name, content) in [
        (&prove[..], "a.md", "---\ntitle: Notes\n---\nProse.\n"),
        (&prove, "a.md", "Half is `{pulsecheck} 1/2`.\n"),
        (&prove, "a.md", "::: solution\nTwo.\n:::\n"),
        (&prove, "ann.md", "q1: 1/8\n"),
        (&sweep, "a.csv", "name,id,1: A,1.0\nA,1,2,0\n"),
        (&grade, "decisions.csv", "student,question,points\ns0,q,1\n"),
        (&bundle, "submissions.zip", "PK\x05\x06"),
    ] {
        let folder = class_of("key = '1'", &["1"]).with(name, content);
        assert!(folder.expect(2, &with(command, &[name])).stderr.contains("--force"));
        assert_eq!(folder.read(name), content);
        folder.expect(0, &with(command, &[name, "--force"]));
        folder.expect(0, &with(command, &[name]));
    }
    let folder = Folder::new().with("a.md", "```pulsecheck\n#| echo: true\nclaim 1 < 2\n```\n");
    for _ in 0..2 {
        folder.expect(0, &["handout", "a.md", "-o", "b.md"]);
    }
    folder.expect(2, &["handout", "a.md", "-o", "a.md", "--force"]);
}

#[test]
fn json_is_written_only_under_its_own_extension() {
    let folder = class_of("key = '1'", &["1"]).with("in/a.txt", "1");
    folder.expect(2, &["new", "depth", "-o", "a.md"]);
    folder.expect(2, &["tune", "x", "--eps", "1/2", "--network", "f.pt"]);
    folder.expect(2, &["grade", "hw.toml", "in", "--gradescope", "class.csv"]);
    assert_eq!(folder.contents().into_keys().collect_vec(), ["class.csv", "hw.toml", "in"]);
}

#[test]
fn a_file_that_a_person_has_changed_stops_the_next_run() {
    for name in ["out/gradebook.csv", "out/feedback/s0.html", "out/review.csv"] {
        let folder = class_of("key = '1'", &["2"]);
        folder.expect(0, &OUT);
        let edited = folder.read(name) + "\n\n";
        let folder = folder.with(name, &edited).with("class.csv", "student,q\ns0,1\n");
        assert!(folder.expect(2, &OUT).stderr.contains(name));
        assert_eq!(folder.read(name), edited);
        assert!(folder.read("out/summary.html").contains("wrong-value"));
        folder.expect(0, &with(&OUT, &["--force"]));
        folder.expect(0, &with(&OUT, &["--reveal"]));
    }
    class_of("key = '1'", &["2"]).with("out/gradebook.csv", "mine").expect(2, &OUT);
}

#[test]
fn no_page_of_an_earlier_run_stays_in_the_folder() {
    let folder = class_of("key = 'x^2'\nfor = 'x in [0, 1]'", &["x", "2x"]);
    folder.expect(0, &with(&OUT, &["--reveal", "--feedback", "md"]));
    let folder = folder.with("class.csv", "student,q\ns0,x\n").with("out/feedback/scan.png", "mine");
    folder.expect(0, &OUT);
    let pages = folder.path().join("out/feedback").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(pages.sorted().collect_vec(), ["s0.html", "scan.png"]);
}

#[test]
fn a_file_past_the_limit_is_refused_by_its_size() {
    let folder = class_of("key = '1'", &[]);
    std::fs::File::create(folder.path().join("class.csv")).unwrap().set_len(300 << 20).unwrap();
    assert!(folder.expect(2, &GRADE).stderr.contains("larger than 256 MB"));
}

fn autograded(question: &str, answer: &str, emails: &[&str], roster: Option<&[u8]>) -> Value {
    let users = emails.iter().map(|email| json!({ "email": email })).collect_vec();
    let folder =
        class_of(question, &[]).with("submission/a.txt", answer).with("roster.csv", roster.unwrap_or_default());
    let folder = folder.with("submission_metadata.json", json!({ "users": users }).to_string());
    let roster: &[&str] = if roster.is_some() { &["--roster", "roster.csv"] } else { &[] };
    folder.run(&with(&["grade", "hw.toml", "submission", "--gradescope", "results.json"], roster));
    serde_json::from_str(&folder.read("results.json")).unwrap()
}

#[test]
fn gradescope_shows_only_the_reading_until_marks_are_published() {
    let question = "key = 'x^2'\nfor = 'x in [2, 3]'";
    let shown = |answer: &str| {
        let results = autograded(question, answer, &["a@example.edu"], None);
        assert!(list(&results["tests"]).iter().all(|test| test["visibility"] == "after_published"));
        text(&results["output"]).replace(answer, "…")
    };
    assert!(shown("x*x").ends_with("q: Read as …."));
    assert!(["x*x", "7*x", "t*t"].map(shown).iter().all_equal());
    assert!(shown("x +* 2").contains("cannot be read"));
    let results = autograded(&format!("gradescope_marks = 'visible'\n---\n{question}"), "x", &[], None);
    assert_eq!(list(&results["tests"]).iter().map(|test| &test["visibility"]).collect_vec(), ["visible"]);
}

/// The number on each student's sheet.
fn numbers(folder: &Folder, more: &[&'static str]) -> Vec<String> {
    let sheets = folder.json(&with(&["sheet", "hw.toml", "--roster", "roster.csv", "--solutions", "-o", "s.md"], more));
    let number = |sheet: &Value| {
        let page = folder.read(text(&sheet["files"][0]));
        (101..=108).map(|number| number.to_string()).find(|number| page.contains(number)).unwrap()
    };
    list(&sheets["sheets"]).iter().map(number).collect()
}

#[test]
fn sheets_and_the_autograder_pick_the_same_variant() {
    let emails = ["a@example.edu", "b@example.edu", "c@example.edu", "d@example.edu"];
    let roster = |id: &str| {
        format!("Name,{id},Email\n") + &emails.iter().zip(1..).map(|(email, id)| format!("N,{id},{email}\n")).join("")
    };
    let own = numbers(&class_of(VARIED, &[]).with("roster.csv", roster("SID")), &[]);
    for (email, number) in emails.iter().zip(&own) {
        assert_eq!(autograded(VARIED, number, &[email], None)["score"], 1);
        let mut group = emails;
        for _ in 0..2 {
            assert_eq!(autograded(VARIED, number, &group, None)["score"], 1);
            group.reverse();
        }
    }
    let folder = class_of(VARIED, &[]).with("roster.csv", roster("Student ID"));
    let (by_id, mut packed) = (numbers(&folder, &["-o", "a.zip"]), Vec::new());
    let mut bundle = zip::ZipArchive::new(Cursor::new(std::fs::read(folder.path().join("a.zip")).unwrap())).unwrap();
    bundle.by_name("roster.csv").unwrap().read_to_end(&mut packed).unwrap();
    assert_ne!(by_id, own);
    for (email, number) in emails.iter().zip(&by_id) {
        assert_eq!(autograded(VARIED, number, &[email], Some(&packed))["score"], 1);
    }
    let folder = folder.with("roster.csv", "student\n1\n");
    assert!(folder.expect(2, &["sheet", "hw.toml", "--roster", "roster.csv", "-o", "b.zip"]).stderr.contains("email"));
}

#[test]
fn answers_under_the_sid_alone_are_not_marked_on_another_sheet() {
    let assignment =
        "vary = { n = '101..108' }\n[[question]]\nid = 'q1'\nkey = 'n'\n[[question]]\nid = 'q2'\nkey = '2n'\n";
    let roster = "SID,Email\n".to_string() + &(1..=4).map(|id| format!("{id},s{id}@example.edu\n")).join("");
    let folder = Folder::new().with("hw.toml", assignment).with("roster.csv", roster);
    let rows = numbers(&folder, &[]).iter().zip(1..).map(|(number, id)| format!("{id},{number},0\n")).join("");
    let folder = folder.with("class.csv", format!("SID,q1,q2\n{rows}"));
    let results = |more| {
        let document = folder.json(&with(&GRADE, more));
        list(&document["students"])
            .iter()
            .map(|student| text(&student["answers"][0]["result"]).to_string())
            .collect_vec()
    };
    assert!(results(&[]).contains(&"review".into()) && !results(&[]).contains(&"incorrect".into()));
    assert_eq!(results(&["--roster", "roster.csv"]), ["correct"; 4]);
}
