//! The example class, saved in every way, gets the same marks.

use itertools::Itertools;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::Value;

use super::{CLASS, GRADE, cells, csv, example};
use crate::harness::{Folder, list, text};

/// The scores, as worked out from the keys one answer at a time.
const SCORES: &str = "14 14 14 2 null 7 9.5 null";
const FIRST_ANSWER: usize = 3;

fn codes(document: &Value) -> Vec<String> {
    let of_student = |student: &Value| list(&student["answers"]).iter().map(|answer| text(&answer["code"])).join(" ");
    list(&document["students"]).iter().map(of_student).collect()
}

fn scores(document: &Value) -> String {
    list(&document["students"]).iter().map(|student| &student["score"]).join(" ")
}

/// The class with other columns before its answers, and with each answer and its header rewritten.
fn exported(head: &str, who: impl Fn(usize) -> String, column: impl Fn(usize, Option<&str>) -> Vec<String>) -> Vec<u8> {
    let row = |(number, row): (usize, Vec<String>)| {
        let start = if number == 0 { head.to_string() } else { who(number) };
        let answers = row[FIRST_ANSWER..]
            .iter()
            .enumerate()
            .flat_map(|(position, cell)| column(position, (number > 0).then_some(cell)));
        start.split('|').map(String::from).chain([row[2].clone()]).chain(answers).collect_vec()
    };
    csv(cells(CLASS).into_iter().enumerate().map(row))
}

fn workbook(edit: impl FnOnce(&mut rust_xlsxwriter::Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write(0, 0, "Marks for the autumn").unwrap();
    for (row, cells) in (2..).zip(cells(CLASS)) {
        for (column, cell) in (0..).zip(cells) {
            cell.parse::<f64>()
                .map_or(Err(()), |number| sheet.write(row, column, number).map(drop).map_err(drop))
                .or_else(|()| sheet.write(row, column, &cell).map(drop))
                .unwrap();
        }
    }
    edit(sheet);
    book.save_to_buffer().unwrap()
}

#[test]
fn the_example_is_what_new_writes_and_is_marked_the_same_on_every_run() {
    let folder = Folder::new();
    folder.expect(0, &["new", "assignment"]);
    let run = || folder.expect(3, &["grade", "assignment.toml", "made-up-class.csv", "--json"]).stdout;
    assert_eq!(scores(&serde_json::from_str(&run()).unwrap()), SCORES);
    assert_eq!(run(), run());
}

#[test]
fn every_way_to_save_a_table_gives_the_same_marks() {
    let (rows, clean) = (cells(CLASS), codes(&example().json(&GRADE)));
    let separated = |separator: &str| {
        rows.iter().map(|row| row.iter().map(|cell| format!("\"{cell}\"")).join(separator) + "\r\n").join("")
    };
    let (head, body) = CLASS.split_once('\n').unwrap();
    let ids = &rows[0][FIRST_ANSWER..];
    let canvas = exported(
        "name|id|sis_id|section|submitted|attempt",
        |number| format!("Made-up {number}|{number}|u{number}|A|2026-01-08 10:00:00 UTC|1"),
        |position, answer| vec![answer.map_or(format!("{}: Question", 100 + position), String::from), "1.0".into()],
    );
    let moodle = exported(
        "Surname|First name|Email address|State|Grade/10.00",
        |number| format!("{number}|Made-up|{number}@example.org|Finished|0"),
        |position, answer| {
            vec![answer.map_or(format!("Response {}", position + 1), |answer| {
                if answer.is_empty() { "-".into() } else { format!("'{answer}") }
            })]
        },
    );
    let forms = exported(
        "Timestamp|Username|Total score",
        |number| format!("2026/01/08 1:00:00 AM GMT+1|{number}@example.org|0"),
        |position, answer| {
            answer.map_or_else(
                || vec![format!("{}: a title", ids[position]), format!("{}: a title [Score]", ids[position])],
                |answer| vec![answer.into(), "0 / 1".into()],
            )
        },
    );
    let saved: [(&str, Vec<u8>); 10] = [
        ("variants as decimals", CLASS.replace("student 1,1,", "student 1,1.0,").into()),
        ("semicolons", format!("\u{FEFF}{}", separated(";")).into()),
        (
            "UTF-16 with tabs",
            format!("\u{FEFF}{}", separated("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        ("a title and empty rows", format!("Autumn\n\n{head}\n,,,\n{body}\n\n").into()),
        (
            "a repeated header in capitals",
            format!("{}\n{}", head.to_uppercase(), body.replacen('\n', &format!("\n{head}\n"), 1)).into(),
        ),
        ("columns in another order", csv(rows.iter().map(|row| row.iter().rev()))),
        ("a workbook", workbook(|_| {})),
        ("Canvas", canvas),
        ("Moodle", moodle),
        ("Google Forms", forms),
    ];
    for (name, bytes) in saved {
        assert_eq!(codes(&example().with("class.csv", bytes).json(&GRADE)), clean, "{name}");
    }
}

#[test]
fn a_folder_of_text_files_is_read_like_a_table() {
    let rows = cells(CLASS);
    let texts = rows[1..].iter().fold(example(), |folder, row| {
        let lines = rows[0].iter().zip(row).skip(FIRST_ANSWER).map(|(id, answer)| format!("{id}: {answer}\r\n"));
        folder.with(&format!("texts/{}.txt", row[0]), lines.collect::<String>())
    });
    // A text file names no variant, so both go by the ids.
    let table = example().with("class.csv", csv(rows.iter().map(|row| row[..2].iter().chain(&row[FIRST_ANSWER..]))));
    assert_eq!(codes(&texts.json(&["grade", "hw.toml", "texts"])), codes(&table.json(&GRADE)));
    assert!(
        texts.expect(2, &["grade", "hw.toml", "texts", "--out", "texts/marks"]).stderr.contains("inside the folder")
    );
}

#[test]
fn a_fraction_that_became_a_date_goes_to_review() {
    let date = ExcelDateTime::from_ymd(2026, 1, 20).unwrap();
    let bytes = workbook(|sheet| {
        sheet.write_with_format(3, 3, &date, &Format::new().set_num_format("d-mmm")).map(drop).unwrap()
    });
    let answer = example().with("class.csv", bytes).json(&GRADE)["students"][0]["answers"][0].clone();
    assert_eq!((text(&answer["code"]), &answer["points"]), ("damaged", &Value::Null));
    assert!(text(&answer["feedback"]).contains("date"));
}

#[test]
fn no_student_is_merged_and_no_column_guessed_in_silence() {
    let twice =
        example().with("class.csv", CLASS.replace("made-up-7,Made-up student 7", "made-up-1,Made-up student 1"));
    assert!(twice.expect(2, &GRADE).stderr.contains("--attempt"));
    for (attempt, score) in [("first", "14"), ("last", "9.5")] {
        let document = twice.json(&[&GRADE[..], &["--attempt", attempt]].concat());
        assert!(scores(&document).split(' ').count() == 7 && document["warnings"].to_string().contains("made-up-1"));
        assert_eq!(
            list(&document["students"]).iter().find(|student| student["id"] == "made-up-1").unwrap()["score"]
                .to_string(),
            score
        );
    }
    let renamed = example().with("class.csv", CLASS.replacen("q9", "The last one", 1));
    assert!(renamed.expect(2, &GRADE).stderr.contains("--column q9"));
    assert_eq!(scores(&renamed.json(&[&GRADE[..], &["--column", "q9=The last"]].concat())), SCORES);
}

#[test]
fn answers_to_another_variant_are_not_zeros() {
    let swapped = example().with("class.csv", CLASS.replace("student 1,1,", "student 1,2,")).json(&GRADE);
    assert!(codes(&swapped)[0].starts_with("other-variant correct"), "{swapped}");
    let unknown = example().with("class.csv", CLASS.replace("student 1,1,", "student 1,5,"));
    assert!(unknown.expect(2, &GRADE).stderr.contains("from 1 to 4"));
}

#[test]
fn a_missing_variant_is_told_and_a_key_that_variants_share_hides_nothing() {
    let assignment = "vary = { n = [2, 3] }
        question = [{ id = 'a', key = 'min(n, 1)' }, { id = 'b', key = 'n' }, { id = 'c', key = '5n' }]";
    let class = "student,variant,a,b,c\nu,1,1,2,10\nv,1,1,3,15\nw,,1,7,7\n";
    let document = Folder::new().with("hw.toml", assignment).with("class.csv", class).json(&GRADE);
    let expected =
        ["correct correct correct", "correct other-variant other-variant", "correct wrong-value wrong-value"];
    assert_eq!(codes(&document).into_iter().sorted().collect_vec(), expected);
    assert!(document["warnings"].to_string().contains("the id decides it: w\""), "{document}");
}

#[test]
fn another_variant_is_found_through_a_region_and_after_a_slip() {
    let marked = |assignment: &str, class: &str| {
        let document = Folder::new().with("hw.toml", assignment).with("class.csv", class).json(&GRADE);
        codes(&document).into_iter().sorted().collect_vec()
    };
    let region = "vary = { k = [2, 9] }\nquestion = [{ id = 'a', key = 'abs(x - 5)', for = 'x in [k, k + 1]' }]";
    assert_eq!(marked(region, "student,variant,a\nu,1,5 - x\nv,2,5 - x\n"), ["correct", "other-variant"]);
    let slip = "definitions = 'let k = 7'\nvary = { w = [2, 3] }
        question = [{ id = 'a', key = 'k' }, { id = 'b', key = 'k*w', follows = { k = 'a' } }]";
    let expected = ["wrong-value follow-through", "wrong-value other-variant"];
    assert_eq!(marked(slip, "student,variant,a,b\nu,1,8,24\nv,2,8,24\n"), expected);
}
