//! What `grade` writes.

use std::process::Command;

use itertools::Itertools;
use serde_json::Value;

use super::{CLASS, GRADE, assignment, cells, class_of, csv, example};
use crate::harness::{Folder, list, text};

const OUT: [&str; 5] = ["grade", "hw.toml", "class.csv", "--out", "out"];

#[test]
fn the_gradebook_has_no_zero_for_an_answer_under_review() {
    let folder = example();
    folder.expect(3, &OUT);
    let book = cells(&folder.read("out/gradebook.csv"));
    assert_eq!(book[4][2..].join(","), "4,0.5,0,0,0,0,0.5,0,1,0,0,2,feedback/made-up-4.html");
    assert_eq!((book[8][5].as_str(), book[8][13].as_str()), ("", ""));
    let feedback = folder.read("out/feedback/made-up-4.html");
    assert!(
        feedback.contains("2 of 14") && feedback.contains("counted one ramp") && feedback.matches("<svg").count() == 1
    );
    assert!(!feedback.contains("triangle"), "a solution is in the feedback");
    let summary = folder.read("out/summary.html");
    assert!(
        summary.contains("3 students</strong> (one-ramp)") && summary.contains("2 students</strong> (counterexample)")
    );
    assert_eq!(cells(&folder.read("out/review.csv")).iter().map(|row| row[1].clone()).join(" "), "question q3 q6");
}

#[test]
fn a_decision_survives_marking_again_until_its_answer_changes() {
    let folder = class_of("points = 2\nkey = 3", &["trois", "4", "drei"]);
    folder.expect(3, &OUT);
    let filled = folder.read("out/decisions.csv").replacen(",2,,,", ",2,\"1,5\",Use digits.,", 1) + "s1,q,,,,,2,,\r\n";
    let folder = folder.with("out/decisions.csv", &filled);
    let summary = |folder: &Folder| {
        let line = |student: &Value| format!("{} {}", text(&student["answers"][0]["result"]), student["score"]);
        list(&folder.json(&OUT)["students"]).iter().map(line).join(", ")
    };
    for _ in 0..2 {
        assert_eq!(summary(&folder), "partial 1.5, correct 2, review null");
        assert_eq!(
            (folder.read("out/decisions.csv"), cells(&folder.read("out/review.csv")).len()),
            (filled.clone(), 2)
        );
    }
    assert!(folder.read("out/feedback/s0.html").contains("Use digits."));
    let changed = folder.read("class.csv").replace("trois", "quatre");
    let folder = folder.with("class.csv", changed);
    assert!(summary(&folder).starts_with("review null") && folder.run(&OUT).stderr.contains("has changed"));

    let typed = folder.read("out/review.csv").replacen(",2,,,", ",2,1,,", 1);
    let folder = folder.with("out/review.csv", &typed).with("much.csv", "student,question,points\ns0,q,3\n");
    assert!(folder.expect(2, &OUT).stderr.contains("holds decisions") && folder.read("out/review.csv") == typed);
    assert!(folder.expect(2, &[&GRADE[..], &["--decisions", "much.csv"]].concat()).stderr.contains("much.csv, row 2"));
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = example().with("out/gradebook.csv", CLASS);
    folder.expect(2, &["grade", "hw.toml", "out/gradebook.csv", "--out", "out"]);
    folder.expect(2, &[&GRADE[..], &["-o", "class.csv"]].concat());
    assert!(folder.read("out/gradebook.csv") == CLASS && folder.read("class.csv") == CLASS);
    assert_eq!(
        std::fs::read_dir(folder.path().join("out")).unwrap().flatten().filter(|entry| entry.path().is_file()).count(),
        1
    );
}

#[test]
fn students_text_stays_text() {
    let hostile = [
        "<script>alert(1)</script>",
        r"\input{hw.toml}",
        "=SUM(A1:A9)",
        "![a](hw.toml) `{pulsecheck} 6*7` $x$",
        "\u{1b}[31m",
        "../../up",
    ];
    let rows = [["student", "name", "q"]].into_iter().chain(hostile.map(|text| [text; 3]));
    let folder = Folder::new().with("hw.toml", assignment("key = 1")).with("class.csv", csv(rows));
    for format in ["html", "md", "tex"] {
        let run = folder.expect(
            3,
            &[&GRADE[..], &["--out", format, "--feedback", format, "-o", &format!("summary.{format}")]].concat(),
        );
        assert!(!(run.stdout + &run.stderr).contains('\u{1b}'));
    }
    let pages = ["html", "md", "tex"].map(|out| std::fs::read_dir(folder.path().join(out).join("feedback")).unwrap());
    let pages = pages.into_iter().flatten().map(|entry| entry.unwrap().path()).collect_vec();
    assert_eq!(pages.len(), 3 * hostile.len());
    for path in pages.iter().chain([&folder.path().join("html/review.html")]) {
        let page = std::fs::read_to_string(path).unwrap();
        let active: &[&str] = match path.extension().unwrap().to_str().unwrap() {
            "html" => &["<script", "<img", "<math"],
            "md" => &["<script>", "![a]", " $x$"],
            _ => &[r"\input{", "$x$"],
        };
        assert!(active.iter().chain(&["\u{1b}"]).all(|part| !page.contains(part)), "{page}");
    }
    for table in ["gradebook", "review", "decisions"] {
        assert!(cells(&folder.read(&format!("html/{table}.csv"))).concat().iter().all(|cell| !cell.starts_with('=')));
    }
    assert!(folder.contents().keys().all(|name| !name.contains("up")));
}

#[test]
fn canvas_and_moodle_get_their_own_files_back() {
    let folder = class_of("title = 'HW1'\n---points = 2\nkey = '1/2'", &[]);
    let folder = folder.with("class.csv", "name,id,sis_id,section,submitted,attempt,7: Find it,1.0\nA,11,u1,S,2026-01-08,1,0.5,0\nB,12,u2,S,2026-01-08,1,half,0\n");
    folder.expect(3, &OUT);
    assert_eq!(folder.read("out/canvas.csv"), "Student,ID,Section,HW1\r\nPoints Possible,,,2\r\nA,11,S,2\r\n");

    let worksheet = "Identifier,Full name,Status,Grade,Maximum grade,Online text,Feedback comments\nParticipant 5,A,Submitted,,10.00,<p>1/2</p>,\n";
    let folder = folder.with("class.csv", worksheet);
    folder.expect(0, &OUT);
    let row = cells(&folder.read("out/moodle.csv")).remove(1);
    assert!(row[0] == "Participant 5" && row[3] == "10" && row[6].contains("Read as 1/2"), "{row:?}");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_autograder_runs_from_its_bundle_alone() {
    let network = r#"{"inputs": 1, "layers": [{"activation": "linear", "weights": [[3]], "biases": [0]}]}"#;
    let questions = assignment(
        "definitions = 'let N = network(\"nets/n.json\")'\n---key = 'N(1)'\n[[question]]\nid = 'r'\nkey = 1",
    );
    let course = Folder::new().with("hw.toml", questions).with("nets/n.json", network);
    course.expect(0, &["sheet", "hw.toml", "-o", "autograder.zip"]);

    let root = Folder::new().with("submission/answers.txt", "q: 6/2\nr: <b>one</b>\n").with("results/results.json", "");
    let bundle = std::fs::File::open(course.path().join("autograder.zip")).unwrap();
    zip::ZipArchive::new(bundle).unwrap().extract(root.path().join("source")).unwrap();
    drop(course);
    for script in ["setup.sh", "run_autograder"] {
        assert!(
            Command::new("bash")
                .arg(root.path().join("source").join(script))
                .env("AUTOGRADER_ROOT", root.path())
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let results: Value = serde_json::from_str(&root.read("results/results.json")).unwrap();
    let [right, waiting, _total] = list(&results["tests"]) else { panic!("{results}") };
    assert!(right["status"] == "passed" && right["score"] == 1 && results["score"] == 1);
    assert!(
        waiting["score"].is_null() && waiting["output_format"] == "text" && text(&waiting["name"]).contains("review")
    );
}
