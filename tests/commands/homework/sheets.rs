//! Assignments, their variants and their sheets.

use insta::assert_snapshot;
use itertools::Itertools;

use super::{GRADE, assignment, class_of, csv, example};
use crate::harness::{Folder, list, text};

const VARIED: &str =
    "seed = 7\nvariants = 5\n[vary]\nn = '100..999'\n---prompt = 'Double `{pulsecheck} n`.'\nkey = '2n'";

#[test]
fn a_student_is_marked_for_the_sheet_that_they_got() {
    let ids = (1..=30).map(|number| format!("s{number}")).collect_vec();
    let folder =
        Folder::new().with("hw.toml", assignment(VARIED)).with("roster.csv", format!("student\n{}", ids.join("\n")));
    folder.expect(0, &["sheet", "hw.toml", "-o", "hw.md", "--roster", "roster.csv"]);
    let shown = |id: &String| {
        folder.read(&format!("hw-{id}.md")).split("Double $").nth(1).unwrap().trim()[..3].parse::<u32>().unwrap()
    };
    let numbers = ids.iter().map(shown).collect_vec();
    assert_eq!(numbers.iter().unique().count(), 5);
    let rows = ids.iter().zip(&numbers).rev().map(|(id, number)| [id.to_uppercase(), (2 * number).to_string()]);
    let folder = folder.with("class.csv", csv([["student".into(), "q".into()]].into_iter().chain(rows)));
    assert!(list(&folder.json(&GRADE)["students"]).iter().all(|student| student["score"] == 1));
    assert_eq!(
        folder.json(&["try", "hw.toml", "q", &(2 * numbers[3]).to_string(), "--student", &ids[3]])["result"],
        "correct"
    );
}

#[test]
fn only_the_solutions_hold_keys() {
    let folder = example();
    for format in ["md", "tex", "html"] {
        let sheet = |flags: &[&str]| {
            folder.expect(0, &[&["sheet", "hw.toml", "--variant", "1", "-o", &format!("s.{format}")], flags].concat());
            folder.read(&format!("s.{format}"))
        };
        let (students, teachers) = (sheet(&[]), sheet(&["--solutions"]));
        assert!(
            ["2916", "triangle", "The key"]
                .iter()
                .all(|secret| !students.contains(secret) && teachers.contains(secret))
        );
    }
    assert_eq!(list(&folder.json(&["sheet", "hw.toml", "-o", "all.md"])["sheets"]).len(), 4);
    assert!(folder.read("all-4.md").contains("Variant 4"));
}

#[test]
fn a_sample_that_fails_in_one_variant_stops_the_sheet() {
    let folder = class_of(
        "[vary]\nn = [1, 2, 3]\n---key = 'n^2'\n[[question.sample]]\nanswer = '2n'\nresult = 'incorrect'",
        &["1"],
    );
    let before = folder.contents();
    assert!(folder.expect(1, &["sheet", "hw.toml", "-o", "hw.md"]).stderr.contains("(n = 2): it is correct"));
    folder.expect(2, &GRADE);
    assert_eq!(folder.contents(), before);
    let false_claim = class_of("key = 1\nsolution = '''\n```pulsecheck\nclaim 1 = 2\n```\n'''", &[]);
    assert!(false_claim.expect(1, &["sheet", "hw.toml", "-o", "hw.md"]).stdout.starts_with("hw.toml:7: refuted"));
}

#[test]
fn a_key_with_an_unconstrained_symbol_draws_a_warning() {
    let warnings =
        |question: &str| list(&class_of(question, &["1"]).json(&GRADE)["warnings"]).iter().map(text).join("");
    assert!(warnings("key = 'a/b'\nwhere = 'a > 0'").contains("every real b,"));
    assert_eq!(warnings("key = 'a/b'\nwhere = 'a > 0'\nfor = 'b in [1, 2]'"), "");
}

#[test]
fn faults_in_an_assignment() {
    let questions = [
        "key = 1\ntolerence = 0.1",
        "format = 2\nlater = true\n---key = 1",
        "prompt = \"$\\gamma$\"",
        "prompt = 'Prove it.'",
        "key = '1/x'\nfor = 'x in R'",
        "key = 'rleu(x)'",
        "accept = 'x > 0'",
        "accept = 'answer + 1'",
        "key = 1\npoints = -1",
        "key = 1\nfrom = '2 - 1'",
        "key = 'maybe'\nchoices = ['yes', 'no']",
        "key = 1\nnetwork = {}",
        "steps = true\nfrom = '2x'\nrelation = '<'\nkey = 'x^2 + 1'",
        "key = 1\n[[question]]\nid = 'Q'\nkey = 2",
        "[vary]\nn = [1, 0]\n---key = '1/n'",
        "theorem = { target = 'sqrt(x)', eps = 0.1 }",
    ];
    assert_snapshot!(questions.map(|question| class_of(question, &["1"]).expect(2, &GRADE).stderr).join("\n"));
}
