//! CSV files as people save them.

use super::*;

const CLEAN: &str = "student,q1,q2\ns1,1/2,\"max(x, y)\"\ns2,,3\n";
const READ: &str = "s1: 1/2 | max(x, y); s2: _ | 3";

#[test]
fn other_ways_to_save_a_file_read_the_same_without_notes() {
    for file in [
        CLEAN,
        "student;q1;q2\ns1;1/2;max(x, y)\ns2;;3",
        "student\tq1\tq2\r\ns1\t1/2\tmax(x, y)\r\ns2\t\t3\r\n",
        "\u{FEFF}sep=;\r\nstudent;q1;q2\r\ns1;1/2;max(x, y)\r\ns2;;3\r\n",
        "\rstudent,q1,q2\r,,\rs1,1/2,\"max(x, y)\"\r\rs2,,3\r,,\r",
        "Student , Q1 ,QUESTION 2\n s1 , '1/2 ,\"max(x, y)\" \ns2,\u{A0},3",
        "student,q1,q2\ns1,1/2,\"max(x, y)\",\ns2,,3,\n",
        ",student,q1,q2,,\n,s1,1/2,\"max(x, y)\",,\n,s2,,3,,\n",
        "q2,Student_ID,q1\n\"max(x, y)\",s1,1/2\n3,s2,\n",
        "student;Find gamma;Write max(x, y) with ReLUs.\ns1;1/2;max(x, y)\ns2;;3",
        "student;Q1 (2 points);2. Maximum\ns1;1/2;max(x, y)\ns2;;3",
    ] {
        assert_eq!(plain(file).map(|class| class.notes), Ok(Vec::new()), "{file:?}");
        assert_eq!(summary(plain(file)), READ, "{file:?}");
    }
    assert_eq!(
        summary(plain(format!("\u{FEFF}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec())),
        READ
    );
}

#[test]
fn what_is_skipped_or_chosen_is_noted() {
    for (file, note) in [
        (format!("Homework 3, autumn\nName:,Analysis\n\n{CLEAN}"), "above the header: row 1"),
        (format!("{CLEAN}Average,0.5,3\nExported on 8 January\n"), "not a student: row 4"),
        (format!("{CLEAN}-----,---,---\n"), "not a student: row 4"),
        (format!("{CLEAN}s2,,3\n"), "rows 3, 4 with the same answers"),
        (CLEAN.replace("s2", "\nSTUDENT,Q1,Q2\ns2"), "repeated heading: row 4"),
        (CLEAN.replace("s1", "Points Possible,1,1\ns1"), "not a student: row 2"),
        (CLEAN.replace("q1,q2", "Response 1,Response 2"), "q2 = #3 `Response 2`"),
        ("student;q1;q1 score;q2\ns1;1/2;1;max(x, y)\ns2;;0;3\n".into(), "not read: #3 `q1 score`"),
        ("student;q1;q2;remark\ns1;1/2;max(x, y);\n;;;late\ns2;;3;\n".into(), "neither a student nor answers: row 3"),
    ] {
        assert_noted(&plain(&file), note);
        assert_eq!(summary(plain(&file)), READ, "{file:?}");
    }
}

#[test]
fn parts_and_long_numbers_find_their_own_columns() {
    let file = "student,Q10,q2 (b),Question 2 part a,q01\ns1,10,b,a,1\n";
    assert_eq!(summary(read(file, &["q1", "q2.a", "q2.b", "q10"], &Reading::default())), "s1: 1 | a | b | 10");
    assert_eq!(summary(read("student,q11,q1.1\ns1,a,b", &["q1.1", "q11"], &Reading::default())), "s1: b | a");
}

#[test]
fn ambiguous_files_are_refused_with_their_cause() {
    for (file, cause) in [
        ("", "is empty"),
        ("%PDF-1.7", "is a PDF"),
        ("student,q1,q2\n", "no students"),
        ("student,q1\ns1,1\n", "--column q2="),
        ("who,q1,q2\ns1,1,2\n", "--column student="),
        ("student,q1,Q1,q2\ns1,1,2,3\n", "several columns for q1"),
        ("student,student,q1,q2\ns1,s2,1,2\n", "--column student=#1"),
        ("student,q1,q2\ns1,1,2\n\n,3,4\n", "row 4: these answers have no student's id"),
        ("student,q1,q2\ns1,1,2\ns1,1,3\n", "--attempt first|last"),
        ("student,email,q1,q2\nA,a@example.org,1,2\nA,b@example.org,1,2\n", "differ in column #2"),
        ("student,q1,q2\ns1,\"1,2\ns2,3,4\n", "row 2: the quotation mark"),
        ("student,q1,q2\ns1,\"1,2\ns2,\"3\",4\ns3,5,6\n", "row 2: the quotation mark"),
        ("student,q1,q2\ns1,1,2\nstudent,q2,q1\ns2,3,4\n", "row 3: a second header"),
        ("student,q1,q2\n1.23457E+11,1,2\n", "changed a student's id"),
        ("q1,q2,student\nmax(x, y),2,s1\n", "split at a separator"),
    ] {
        assert_refused(plain(file), cause);
    }
}

#[test]
fn a_cell_that_spills_is_never_two_answers() {
    for row in ["s1,max(x, y),2", "s1,max(x, y)", "s1,max(x, y),", "s1,0,5,2", "s1,0,5,", "s1,\"1,2\ns3,3\",4"] {
        let class = plain(format!("student,q1,q2\n{row}\ns2,\"[0, 1)\",\"(0, 1]\"\n"));
        assert_noted(&class, "goes to review");
        assert_eq!(summary(class), "s1: ? | ?; s2: [0, 1) | (0, 1]", "{row:?}");
    }
    let short = plain("student,q1,q2\ns1,1\n");
    assert_noted(&short, "ends early");
    assert_eq!(summary(short), "s1: 1 | _");
}

#[test]
fn traces_of_a_spreadsheet_or_an_encoding_are_doubted() {
    let with = |answer: &str| plain(format!("student,q1,q2\ns1,\"{answer}\",1\n"));
    let dates = "8-Jan|Jan-08|08. Mrz|8-Jan-26|08/01/2026|1/8/26|08.01.2026|2026-01-08|2026-01-08 00:00:00|1月8日";
    for date in dates.split('|') {
        assert_doubted(with(date), "date");
    }
    for (answer, cause) in
        [("#NAME?", "error"), ("#DIV/0!", "error"), ("1.09951E+12", "rounded"), ("?/2", "lost"), ("\u{FFFD}", "lost")]
    {
        assert_doubted(with(answer), cause);
    }
    for answer in ["1/8", "1/2/3", "1-2-10", "=1/3", "-", "1E+3", "2 max", "0.125", "[1, 2],\n[3, 4]", "1 1/4"] {
        assert_eq!(summary(with(answer)), format!("s1: {answer} | 1"));
    }
    assert_eq!(summary(plain("student,q1,q2\ns1,a\u{2028}= b,1")), "s1: a\n= b | 1");
}

#[test]
fn a_legacy_encoding_is_noted() {
    let western = plain(b"student,q1,q2\ns1,x\xB2,2\xD7x\n");
    assert_noted(&western, "windows-1252");
    assert_eq!(summary(western), "s1: x² | 2×x");
}

#[test]
fn attempts_in_a_plain_file_are_chosen_only_on_request() {
    let file = "student,q1,q2\ns1,1,1\ns2,2,2\ns1,3,3\n";
    assert_eq!(summary(read(file, TWO, &attempt(Attempt::First))), "s1: 1 | 1; s2: 2 | 2");
    assert_eq!(summary(read(file, TWO, &attempt(Attempt::Last))), "s1: 3 | 3; s2: 2 | 2");
    assert_noted(&read(file, TWO, &attempt(Attempt::Last)), "row 4, the last attempt in the file");
}

#[test]
fn one_name_may_belong_to_two_students() {
    let class = plain("Student,ID,Variant,q1,q2\nÜnï Çode,1,A,1,1\nÜnï Çode,2,,2,2\n").unwrap();
    let people = class.students.iter().map(|s| (s.id.as_str(), s.name.as_deref(), s.variant.as_deref())).collect_vec();
    assert_eq!(people, [("1", Some("Ünï Çode"), Some("A")), ("2", Some("Ünï Çode"), None)]);
    assert_noted(&plain("student,q1,q2\nab,1,1\nAB,2,2\n"), "only in letter case");
}

#[test]
fn columns_can_be_named_by_header_start_or_position() {
    let file = "Title\nWho,Task A 1,Task A 10,Second one\ns1,1,10,2\n";
    let with = |q1| read(file, TWO, &columns(&[("student", "who"), ("q1", q1), ("q2", "Sec")]));
    for q1 in ["Task A 1", "task_a_1", "#2"] {
        assert_eq!(summary(with(q1)), "s1: 1 | 2");
    }
    for (q1, cause) in [("Task", "fits several"), ("#9", "no column"), ("#0", "no column"), ("#4", "q1, q2 alike")] {
        assert_refused(with(q1), cause);
    }
    assert_refused(read(CLEAN, TWO, &columns(&[("q9", "#2")])), "not a question");
    assert_refused(read(CLEAN, TWO, &columns(&[("q1", "#2"), ("q1", "#3")])), "twice");
}

#[test]
fn a_roster_needs_no_questions() {
    let roster = |file| summary(read(file, &[], &Reading::default()));
    assert_eq!(roster("student\ns1\ns2\n"), "s1: ; s2: ");
    assert_eq!(roster("Class list\nLast name;First name\nÇode;Ünï\n"), "Ünï Çode: ");
}
