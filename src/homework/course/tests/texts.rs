//! A text file for each student.

use super::*;

fn files(files: &[(&str, &str)]) -> Vec<(String, Vec<u8>)> {
    files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

fn answers(text: &str, ids: &[&str]) -> String {
    summary(Class::from_texts(&files(&[("s.txt", text)]), &wanted(ids))).replacen("s: ", "", 1)
}

#[test]
fn labels_are_read_as_people_write_them() {
    for text in [
        "q1: 1/2\nq2: x",
        "q2) x\r\n\r\nq1) 1/2\r\n",
        "q1 = 1/2\n  q2=x",
        "Q1. 1/2\nQuestion 2:\nx",
        "# q1\n1/2\n## Q2\n```\nx\n```",
        "**q1:** 1/2\n**q2**: x",
        "Name: Ünï Çode\nq1: 1/2\nq2: x\nq1: 1/2",
    ] {
        assert_eq!(answers(text, TWO), "1/2 | x", "{text:?}");
    }
    assert_eq!(answers("q2 (a): 1\nQ2b. 2\nq10: 3", &["q1", "q2.a", "q2.b", "q10"]), "_ | 1 | 2 | 3");
    assert_eq!(answers("1. a\n2) b\n1 = 1", &["1", "2"]), "a | b\n1 = 1");
}

#[test]
fn an_answer_may_run_over_lines() {
    assert_eq!(answers("q1: 1 + 1\n= 2\n2 = 2", TWO), "1 + 1\n= 2\n2 = 2 | _");
    assert_eq!(answers("q1: max(1,\n2)\nq2: .5", TWO), "max(1,\n2) | .5");
    assert_eq!(answers("1 + 1\n= 2\n", &["q1"]), "1 + 1\n= 2");
    assert_eq!(answers("q + 1", &["q"]), "q + 1");
}

#[test]
fn an_answer_that_may_be_elsewhere_is_not_blank() {
    for (text, read) in [
        ("", "_ | _"),
        ("q1: 1\nq2:", "1 | _"),
        ("1\n2", "? | ?"),
        ("x\nq1: 1", "1 | ?"),
        ("q1: 1\nq3: 2", "1 | ?"),
        ("q1: 1\nq2: 2\nq1: 3", "? | 2"),
        ("q1: 1, q2: 2", "? | ?"),
        ("q1: 1\n2) x", "? | ?"),
        ("q1: 1\n- q2: x", "? | ?"),
        ("q1: 1\nq2 - 2", "1 | ?"),
        ("q1.5\nq2: 2", "? | 2"),
    ] {
        assert_eq!(answers(text, TWO), read, "{text:?}");
    }
    assert_eq!(answers("q1: 2", &["q1.1", "q1.2"]), "? | ?");
    assert_eq!(answers("q2:\na) 1\nb) 2", &["q2.a", "q2.b"]), "1 | 2");
}

#[test]
fn a_folder_has_a_file_or_a_folder_for_each_student() {
    let folder = files(&[
        ("student.2", "q2: 2"),
        ("./student.1.txt.txt", "q1: 1"),
        ("student-3/q1.txt", "3"),
        ("student-3/rest.html", "<p>q2: 4</p>"),
        ("student-4.pdf", "%PDF-1.7"),
        (".DS_Store", "\0"),
        ("__MACOSX/student-5.txt", "\0"),
    ]);
    let class = Class::from_texts(&folder, &wanted(TWO));
    assert_noted(&class, "skipped as hidden: `.DS_Store`");
    assert_noted(&class, "read as the work of `student-3`");
    assert_eq!(summary(class), "student-3: 3 | 4; student-4: ? | ?; student.1: 1 | _; student.2: _ | 2");
    assert_refused(Class::from_texts(&[], &wanted(TWO)), "no answers");
}

#[test]
fn an_upload_never_fails() {
    let upload = |given| Ok(Class::from_submission(&["s".into()], &files(given), &wanted(TWO)));
    assert_eq!(summary(upload(&[("a/b.txt", "q1: 1"), ("c.md", "q2: 2")])), "s: 1 | 2");
    assert_doubted(upload(&[]), "no file");
    assert_doubted(upload(&[("a.txt", "q1: 1"), ("b.pdf", "%PDF-1.7")]), "is a PDF");
}
