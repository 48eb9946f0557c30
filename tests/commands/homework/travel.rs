//! Answers that a course system or a spreadsheet has changed, and the downloads that leave them whole.

use std::io::{Cursor, Write};

use itertools::Itertools;
use serde_json::Value;

use super::{GRADE, assignment, cells, csv};
use crate::harness::{Folder, list, text};

const TWO: &str =
    "title = 'HW'\n[[question]]\nid = 'q1'\nkey = '1/4'\n[[question]]\nid = 'q2'\nkey = 'x^3'\nfor = 'x in R'\n";
const CHAIN: &str = "steps = true\nfrom = '1/3 + 1/4'\nrelation = '<='\nkey = '2/3'";
const WORKSHEET: &str =
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Online text,Feedback comments\n";

#[derive(Clone, Copy, Debug)]
enum Route {
    Plain,
    Excel,
    Moodle,
    Worksheet,
    Canvas,
    NewQuizzes,
}

fn table(route: Route, answers: &[&str]) -> Vec<u8> {
    let (head, row) = match route {
        Route::Plain | Route::Excel => ("student,q", "#,@"),
        Route::Moodle => ("Email address,State,Response 1", "#@example.edu,Finished,@"),
        Route::Worksheet => ("Identifier,Grade,Maximum grade,Online text", "Participant #,,10,@"),
        Route::Canvas => ("name,id,7: Say.,1.0,score", "A,#,@,0,0"),
        Route::NewQuizzes => ("Name,ID,Attempt,ItemID,ItemType,Say.,EarnedPoints,Status", "A,#,1,7,essay,@,0,Graded"),
    };
    let filled = |(number, answer): (usize, &&str)| {
        let cell = |cell: &str| if cell == "@" { answer.to_string() } else { cell.replace('#', &number.to_string()) };
        row.split(',').map(cell).collect_vec()
    };
    let table =
        csv([head.split(',').map(String::from).collect()].into_iter().chain(answers.iter().enumerate().map(filled)));
    if let Route::Excel = route { String::from_utf8(table).unwrap().replace('\n', "\r\n").into() } else { table }
}

fn results(document: &Value) -> Vec<String> {
    let result =
        |answer: &Value| if answer["code"] == "damaged" { "damaged" } else { text(&answer["result"]) }.to_string();
    list(&document["students"]).iter().map(|student| list(&student["answers"]).iter().map(result).join(" ")).collect()
}

#[track_caller]
fn assert_results(route: Route, question: &str, rows: &[(&str, &str)]) {
    let answers = rows.iter().map(|row| row.0).collect_vec();
    let document =
        Folder::new().with("hw.toml", assignment(question)).with("class.csv", table(route, &answers)).json(&GRADE);
    let found = results(&document);
    assert_eq!(answers.into_iter().zip_eq(found.iter().map(String::as_str)).collect_vec(), rows, "{route:?}");
}

#[test]
fn a_lost_superscript_goes_to_review_and_a_wrong_answer_does_not() {
    for route in [Route::Moodle, Route::Worksheet, Route::Canvas] {
        assert_results(route, "key = '1024'", &[("210", "damaged"), ("45", "damaged"), ("29", "incorrect")]);
        assert_results(route, "key = '1/1000'", &[("10-3", "damaged"), ("10-2", "incorrect")]);
        assert_results(route, "key = '1'", &[("10", "incorrect"), ("12", "incorrect")]);
        let rows = [("(4d+1)kd", "damaged"), ("(4d+2)kd", "incorrect"), ("(4d+1)k^d", "correct")];
        assert_results(route, "key = '(4*d + 1)*k^d'\nfor = 'k in [1, 9], d in [1, 3]'", &rows);
        assert_results(
            route,
            "key = '2^(n+1) - 1'\nfor = 'n in [0, 9]'",
            &[("2n+1 - 1", "damaged"), ("3n", "incorrect")],
        );
        let rows = [("(x+y)2/4 - (x-y)2/4", "damaged"), ("(x+y)2/4", "incorrect")];
        assert_results(route, "key = 'x*y'\nfor = 'x in R, y in R'", &rows);
    }
    for route in [Route::Plain, Route::NewQuizzes] {
        assert_results(route, "key = '1024'", &[("210", "incorrect")]);
    }
}

#[test]
fn a_cut_at_less_than_goes_to_review() {
    let rows = [
        ("1/3+1/4=7/12", "damaged"),
        ("1/3+1/4=2/7", "incorrect"),
        ("1/3+1/4=7/12 <= 2/3", "correct"),
        ("", "damaged"),
        ("-", "blank"),
    ];
    assert_results(Route::Moodle, CHAIN, &rows);
    assert_results(Route::Canvas, CHAIN, &[("1/3+1/4=7/12", "incorrect")]);
    let symbolic = "steps = true\nfrom = 'a/2 + a/4'\nrelation = '<'\nkey = 'a'\nwhere = 'a > 0'";
    assert_results(Route::Canvas, symbolic, &[("a/2+a/4=3a/4", "damaged"), ("a/2+a/4=a/6", "incorrect")]);
    let outside = "key = 'ind(x <= 0) + ind(x >= 1)'\nfor = 'x in R'";
    assert_results(
        Route::Moodle,
        outside,
        &[("ind(x=1)", "damaged"), ("ind(x", "damaged"), ("ind(x>=1)", "incorrect")],
    );
    assert_results(Route::Moodle, "choices = ['0', '0<x']\nkey = 'b'", &[("0", "damaged"), ("a", "incorrect")]);
}

#[test]
fn lines_that_moodle_has_joined_are_parted_or_doubted() {
    let rows = [("1/3+1/4 = 7/12   7/12 <= 2/3", "correct"), ("1/3+1/4 = 7/127/12 <= 2/3", "damaged")];
    assert_results(Route::Moodle, CHAIN, &rows);
    assert_results(
        Route::Worksheet,
        "key = '(3, 4)'",
        &[("3   4   ", "correct"), ("34", "damaged"), ("35", "incorrect")],
    );
    let rows = ["Q1: 0.25   Q2: x^3", "q1: 1/4Q2: x^3", "q1: if(x", "q1: 1/5"];
    let document = Folder::new().with("hw.toml", TWO).with("class.csv", table(Route::Worksheet, &rows)).json(&GRADE);
    assert_eq!(results(&document), ["correct correct", "damaged damaged", "damaged damaged", "incorrect blank"]);
}

#[test]
fn what_a_spreadsheet_may_have_computed_goes_to_review() {
    let rows = [
        ("-0.285714286", "damaged"),
        ("-0,285714286", "damaged"),
        ("-0.2857", "incorrect"),
        ("-0.285714386", "incorrect"),
    ];
    assert_results(Route::Plain, "key = '-2/7'", &rows);
    assert_results(Route::Plain, "key = 'sqrt(2)'", &[("1.414213562", "damaged"), ("1.732050808", "incorrect")]);
    assert_results(Route::Plain, "key = '1/3000000'", &[("3.33333E-07", "damaged")]);
    assert_results(
        Route::Plain,
        "accept = '7*answer = 1'",
        &[("0.142857143", "damaged"), ("0.166666667", "incorrect")],
    );
    for (route, result) in [(Route::Excel, "damaged"), (Route::Plain, "incorrect")] {
        assert_results(route, CHAIN, &[("1/3+1/4 = 7/12 = 2/3", result), ("1/3+1/4 = 1 = 2/3", "incorrect")]);
        assert_results(route, "key = '32'", &[("25", result), ("26", "incorrect")]);
    }
}

#[test]
fn formulas_from_canvas_editors_are_read() {
    let cube = "key = '(x + 1)^3'\nfor = 'x in R'";
    let rows = [
        (r"[LaTeX: (x+1)^3] (https://canvas.example.edu/equation_images/(x%252B1)%255E3?scale=1)", "correct"),
        (
            r"[LaTeX: (x+1)\,] (/equation_images/(x%252B1)) * [LaTeX: (1+x)^2] (/equation_images/(1%252Bx)%255E2)",
            "correct",
        ),
        (r"[LaTeX: x^3] (/equation_images/x%255E3?scale=1)", "incorrect"),
        ("[sketch.png] (/files/3/preview)", "damaged"),
    ];
    assert_results(Route::Canvas, cube, &rows);
    let rows = [
        ("<p>(x&plus;1)<sup>3</sup></p>", "correct"),
        (r#"<p><img alt="LaTeX: y" data-equation-content="(1+x)^3" src="a"></p>"#, "correct"),
        (r#"<p>(x+1)^3<img src="a.png"></p>"#, "damaged"),
        (r#"<p>(x+1)<span style="vertical-align: super">3</span></p>"#, "damaged"),
        ("x + 1", "incorrect"),
    ];
    assert_results(Route::NewQuizzes, cube, &rows);
}

#[test]
fn items_without_a_question_and_numbers_of_the_teachers_own_are_matched() {
    for table in [
        "name,id,1: A,1.0,2: Read on.,0.0,3: B,1.0,4: Thanks.,,n correct\nA,1,1/4,0,,,x^3,0,,,0\n",
        "Name,ID,ItemID,ItemType,Read.,EarnedPoints,Status,ItemID,ItemType,A,EarnedPoints,Status,\
            ItemID,ItemType,B,EarnedPoints,Status\nA,1,5,stimulus,,,,6,essay,1/4,0,,7,essay,x^3,0,\n",
        "Email address,State,Response 3.ii,Response B\na@example.edu,Finished,1/4,x^3\n",
    ] {
        assert_eq!(
            results(&Folder::new().with("hw.toml", TWO).with("class.csv", table).json(&GRADE)),
            ["correct correct"]
        );
    }
}

#[test]
fn attempts_are_ordered_only_by_times_that_are_read_whole() {
    for (first, second, expected) in [
        ("2026/10/05 午前11:00:00", "2026/10/05 午後2:00:00", "correct correct"),
        ("2026-10-05 11:00 A.M. EST", "2026-10-05 2:00 P.M. EST", "correct correct"),
        ("2026/10/05 11:00:00 ص", "2026/10/05 2:00:00 م", "damaged correct"),
        ("2026/10/05 11:00:00 π.μ.", "2026/10/05 2:00:00 μ.μ.", "damaged correct"),
        ("2026-11-01 01:40 -04:00", "2026-11-01 01:10 -05:00", "damaged correct"),
    ] {
        let table = format!("Timestamp,Username,q1,q2\n{second},a,1/4,x^3\n{first},a,1/5,x^3\n");
        assert_eq!(
            results(&Folder::new().with("hw.toml", TWO).with("class.csv", table).json(&GRADE)),
            [expected],
            "{first}"
        );
    }
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        let options = zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated);
        archive.start_file(*name, options).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn canvas_submissions_are_joined_by_id_and_marks_under_review_stay_out_of_the_import() {
    let files = [
        ("de_la_cruzana_501_71_q1.txt", "1/4"),
        ("de_la_cruzana_501_72_my_2_answers.txt", "q2: x^3"),
        ("lee_LATE_502_text.html", "<title>HW: Lee</title><h1>HW: Lee</h1><div><p>q1: 1/5</p><p>q2: x&sup3;</p></div>"),
        ("lee_503_link.html", "<a href='a'>q1: 1/4</a>"),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(&format!("in/{name}"), text));
    let folder = folder.with("hw.toml", TWO).with("all.zip", zipped(&files));
    for (answers, out) in [("in", "a"), ("all.zip", "b")] {
        let document = folder.json(&["grade", "hw.toml", answers, "--out", out]);
        assert_eq!(results(&document), ["correct correct", "incorrect correct", "damaged damaged"]);
        let import = cells(&folder.read(&format!("{out}/canvas.csv")));
        assert_eq!(import[2..], [["de_la_cruzana", "501", "", "2"], ["lee", "502", "", "1"]]);
    }
}

#[test]
fn moodle_submissions_fill_the_worksheet_of_each_member() {
    let files = [
        ("Ann Bell_7_assignsubmission_file_/work/q1.txt", "1/4"),
        ("Ann Bell_7_assignsubmission_onlinetext_/onlinetext.html", "<p>q2: x<sup>3</sup></p>"),
        ("Team B_8_assignsubmission_file_all.txt", "q1: 1/4\nq2: x"),
        ("Eve Fox_12_assignsubmission_file/a.txt", "q1: 1/4\nq2: x^3"),
    ];
    let rows = "Participant 7,Ann Bell,a@example.edu,Submitted,,,10,,\nParticipant 8,Cy Dunn,c@example.edu,No submission,,,10,,\n\
        Participant 9,Di Eck,d@example.edu,Submitted,Team B,,10,,\nParticipant 10,Ed Gil,e@example.edu,Submitted,Team B,,10,,\n\
        Participant 12,Eve Fox,f@example.edu,Draft (not submitted),,,10,,\n";
    let folder =
        Folder::new().with("hw.toml", TWO).with("in.zip", zipped(&files)).with("w.csv", [WORKSHEET, rows].concat());
    assert!(folder.expect(0, &["grade", "hw.toml", "in.zip", "--out", "out"]).stderr.contains("--worksheet"));
    folder.expect(3, &["grade", "hw.toml", "in.zip", "--out", "out", "--worksheet", "w.csv"]);
    let grades =
        cells(&folder.read("out/moodle.csv")).iter().skip(1).map(|row| format!("{}={}", row[1], row[5])).join(", ");
    assert_eq!(grades, "Eve Fox=, Ann Bell=10, Di Eck=5, Ed Gil=5");
    let folder = folder.with("w.csv", "student\n7\n").with("bad.zip", "PK");
    assert!(folder.expect(2, &["grade", "hw.toml", "in.zip", "--worksheet", "w.csv"]).stderr.contains("worksheet"));
    assert!(folder.expect(2, &["grade", "hw.toml", "bad.zip"]).stderr.contains("cannot unpack"));
}

#[test]
fn exponents_with_arithmetic_choices_and_counts_of_days_are_restored() {
    assert_results(Route::Moodle, "key = '81'", &[("35-1", "damaged"), ("32*2", "damaged"), ("35-2", "incorrect")]);
    assert_results(Route::Canvas, "choices = ['3^k', '3k', 'k']\nkey = 'a'", &[("3k", "damaged"), ("k", "incorrect")]);
    assert_results(Route::NewQuizzes, "key = '81'", &[("<p>3<sup>5</sup><sup>-1</sup></p>", "correct")]);
    assert_results(Route::Plain, "key = '1/8'", &[("46030", "damaged"), ("46031", "incorrect")]);
}

#[test]
fn an_answer_may_follow_from_what_an_earlier_one_was_before_its_damage() {
    let assignment = "definitions = 'let k = 25'\n[[question]]\nid = 'q1'\nkey = 'k'\n\
        [[question]]\nid = 'q2'\nkey = 'k + 1'\nfollows = { k = 'q1' }\n";
    let table =
        "Email address,State,Response 1,Response 2\na@example.edu,Finished,42,17\nb@example.edu,Finished,42,18\n";
    let document = Folder::new().with("hw.toml", assignment).with("class.csv", table).json(&GRADE);
    assert_eq!(results(&document), ["incorrect damaged", "incorrect incorrect"]);
}

#[test]
fn a_worksheet_loses_no_answer_to_a_joined_label_or_a_cut_and_no_grade_given_on_paper() {
    let rows = ["Q1. 1/4Q2. x^3", "q1 = 1/4q2 = x^3", "q1: 1/4 as 0"];
    let document = Folder::new().with("hw.toml", TWO).with("class.csv", table(Route::Worksheet, &rows)).json(&GRADE);
    assert_eq!(results(&document), ["damaged damaged", "damaged damaged", "review damaged"]);
    assert_results(Route::Worksheet, CHAIN, &[("q:", "damaged"), ("", "blank")]);
    let rows =
        "Participant 1,A,a@example.edu,No submission,,7.00,10,,\nParticipant 2,B,b@example.edu,No submission,,,10,,\n";
    let folder = Folder::new().with("hw.toml", TWO).with("class.csv", [WORKSHEET, rows].concat());
    folder.expect(0, &["grade", "hw.toml", "class.csv", "--out", "out"]);
    assert_eq!(cells(&folder.read("out/moodle.csv"))[1..].iter().map(|row| &row[0]).collect_vec(), ["Participant 2"]);
}

#[test]
fn moodles_default_group_is_one_submission() {
    let folder = Folder::new().with("hw.toml", TWO).with("in/Default group_assignsubmission_file/a.txt", "q1: 1/4");
    let folder = folder.with("in/Default group_assignsubmission_onlinetext/onlinetext.html", "<p>q2: x^3</p>");
    let folder =
        folder.with("w.csv", format!("{WORKSHEET}Participant 1,A,a@example.edu,Submitted,Default group,,10,,\n"));
    folder.expect(0, &["grade", "hw.toml", "in", "--worksheet", "w.csv", "--out", "out"]);
    assert_eq!(cells(&folder.read("out/moodle.csv"))[1][5], "10");
}

#[test]
fn a_wrong_chain_or_formula_that_no_damage_explains_stays_incorrect() {
    let square = "steps = true\nfrom = '(3x - 1)^2'\nkey = '9x^2 - 6x + 1'\nfor = 'x in R'";
    for route in [Route::Moodle, Route::Canvas, Route::Excel] {
        assert_results(route, square, &[("(3x-1)^2 = (3x-1)(3x+1) = 9x^2-6x+1", "incorrect")]);
        assert_results(route, "key = '3x^2'\nfor = 'x in R'", &[("18x", "incorrect"), ("8x^2+12x", "incorrect")]);
    }
}

#[test]
fn names_that_only_look_like_a_download_stay_apart() {
    let folder = Folder::new()
        .with("hw.toml", TWO)
        .with("in/ada_2027_1_hw.txt", "q1: 1/4")
        .with("in/bo_2027_1_hw.txt", "q2: x^3");
    assert_eq!(results(&folder.json(&["grade", "hw.toml", "in"])), ["correct blank", "blank correct"]);
}
