//! The exports of Canvas, Moodle and Google Forms.

use super::*;

const CANVAS: &str = "\
name,id,sis_id,section,section_id,submitted,attempt,17: Find gamma.,1.0,18: The second,2.0,n correct,n incorrect,score
Ünï Çode,11,u1,A,5,2026-01-09 10:00:00 UTC,10,1/2,0.0,\"max(x, y)\",0.0,0,2,0.0
=student-2,12,u2,A,5,2026-01-08 11:00:00 UTC,1,,0.0,\"f(x\\, y)\",0.0,0,2,0.0
Ünï Çode,11,u1,A,5,2026-01-08 10:00:00 UTC,9,1/3,0.0,x,0.0,0,2,0.0
";

const MOODLE: &str = "\
Surname,First name,Email address,State,Started on,Grade/10.00,Question 1,Response 1,Right answer 1,Question 2,Response 2
Çode,Ünï,a@example.org,Finished,2 February 2026  1:05 PM,0,Find,'-1/2,7,Write,-
Çode,Ünï,a@example.org,Finished,2 February 2026  11:05 AM,0,Find,1,7,Write,1
Çode,Ünï,a@example.org,In progress,3 February 2026  9:00 AM,-,Find,2,7,Write,2
2,student,b@example.org,Never submitted,2 February 2026  9:00 AM,-,Find,3,7,Write,-
3,student,c@example.org,-,-,-,-,'-,-,-,-
Overall average,,,,,0,,,,,
";

const WORKSHEET: &str = "\
Identifier,Full name,Status,Grade,Maximum Grade,Online text,Last modified (grade),Feedback comments
Participant 1,Ünï Çode,Submitted for grading,,\"100,00\",<p>q1: x &lt; 1</p><p><b>q2:</b>&nbsp;x<sup>2</sup></p>,-,
Participant 2,student-2,No submission,,100.00,,-,
Participant 3,student-3,Submitted for grading,5,100.00,,-,
";

fn forms(first: &str, second: &str) -> String {
    format!(
        "Timestamp,Username,Total score,Find gamma.,Find gamma. [Score],Q2: Maximum,Q2: Maximum [Feedback]\n\
         {first},a@example.org,0,1,0 / 1,1,\n{second},A@example.org,0,2,0 / 1,2,\n"
    )
}

#[test]
fn canvas_gives_the_newest_attempt() {
    assert_eq!(summary(plain(CANVAS)), "11: 1/2 | max(x, y); 12: _ | ?");
    assert_noted(&plain(CANVAS), "`11` has rows 2, 4; row 2, the last attempt,");
    assert_noted(&plain(CANVAS), "by their order: q2 = #10");
    assert_eq!(summary(read(CANVAS, TWO, &attempt(Attempt::First))), "11: 1/3 | x; 12: _ | ?");
    assert_eq!(summary(plain(CANVAS.replace(",1.0,", ",1,").replace(",2.0,", ",2,"))), summary(plain(CANVAS)));
}

#[test]
fn order_decides_only_if_the_counts_agree() {
    assert_refused(read(CANVAS, &["a"], &Reading::default()), "--column a=");
    assert_refused(read(MOODLE, &["q1"], &Reading::default()), "--column q1=");
    assert_noted(&read(CANVAS, &["a"], &columns(&[("a", "18")])), "not read: #8");
    let file = "student,Response 1,Response 2,Response 3\ns1,1,2,3\n";
    assert_eq!(summary(read(file, &["q1.a", "q1.b", "q2"], &Reading::default())), "s1: 1 | 2 | 3");
    assert_eq!(summary(read(file, &["q3", "q1", "q2"], &Reading::default())), "s1: 3 | 1 | 2");
}

#[test]
fn an_export_that_was_cut_short_goes_to_review() {
    assert_doubted(plain(CANVAS.split_once("/2,0.0").unwrap().0), "cut short");
}

#[test]
fn moodle_gives_the_newest_finished_attempt() {
    assert_eq!(summary(plain(MOODLE)), "a@example.org: -1/2 | _; b@example.org: ? | ?; c@example.org: _ | _");
    assert_noted(&plain(MOODLE), "row 2, the last finished attempt");
    assert_eq!(plain(MOODLE).unwrap().students[0].name.as_deref(), Some("Ünï Çode"));
    assert_refused(plain(MOODLE.replace("Email address", "Town")), "--attempt");
}

#[test]
fn forms_gives_the_newest_attempt_if_its_times_are_clear() {
    for (older, newer) in [
        ("2026/01/08 12:15:00 AM GMT+1", "2026/01/08 1:00:00 AM GMT+1"),
        ("1/31/2026 9:00:00", "2/1/2026 8:00:00"),
        ("31.01.2026 09:00", "01.02.2026 08:00"),
        ("1/9/2026 9:00:00", "1/10/2026 8:00:00"),
    ] {
        assert_eq!(summary(plain(forms(older, newer))), "A@example.org: 2 | 2", "{older}");
        assert_eq!(summary(plain(forms(newer, older))), "a@example.org: 1 | 1", "{older}");
    }
    for (one, other) in [("1/2/2026 9:00", "2/1/2026 9:00"), ("soon", "later"), ("1/1/2026 9:00", "1/1/2026 9:00")] {
        assert_doubted(plain(forms(one, other)), "do not show which is the newest");
        assert_noted(&read(forms(one, other), TWO, &attempt(Attempt::Last)), "row 3, the last attempt in the file");
    }
}

#[test]
fn a_worksheet_holds_the_answers_in_its_online_text() {
    assert_eq!(summary(plain(WORKSHEET)), "Participant 1: x < 1 | x^{2}; Participant 2: _ | _; Participant 3: ? | ?");
    for (markup, cause) in [("<img src=a.png>", "picture"), ("<s>2</s>", "struck out")] {
        assert_doubted(plain(WORKSHEET.replace("&lt;", markup)), cause);
    }
    assert_doubted(plain(WORKSHEET.replace("Submitted for grading", "Draft (not submitted)")), "not handed in");
}

#[test]
fn canvas_gets_its_own_ids_back() {
    let import = |file: &str| plain(file).unwrap().canvas_import("HW 3, part 1", "3", &[Some("2.5".into()), None]);
    assert_eq!(
        import(CANVAS).unwrap(),
        "Student,ID,Section,\"HW 3, part 1\"\r\nPoints Possible,,,3\r\nÜnï Çode,11,A,2.5\r\n"
    );
    assert_eq!(import("name,id,section,q1,q2\nstudent-1,1,A,1,2\n"), None);
    assert_eq!(import(WORKSHEET), None);
}

#[test]
fn moodle_gets_its_worksheet_back() {
    let marks = [(Some("2".into()), "q1: <b> & \"c\"\nq2: right"), (Some("0".into()), ""), (None, "=1")];
    let marks = marks.map(|(score, feedback)| (score, feedback.to_owned()));
    let filled = plain(WORKSHEET).unwrap().moodle_worksheet("3", &marks).unwrap();
    let rows = crate::homework::course::records::records("moodle.csv", filled.as_bytes(), &["identifier"]).unwrap();
    let column = |header: &str| rows.iter().map(|row| row.1[header].as_str()).collect_vec();
    assert_eq!(column("identifier"), ["Participant 1", "Participant 2", "Participant 3"]);
    assert_eq!(column("grade"), ["66.66667", "0", ""]);
    assert_eq!(column("feedback comments"), ["<p>q1: &lt;b&gt; &amp; &quot;c&quot;<br>q2: right</p>", "", "<p>=1</p>"]);
    assert!(filled.ends_with("Participant 3,student-3,Submitted for grading,,100.00,,-,<p>=1</p>\r\n"));
    assert_eq!(plain(CANVAS).unwrap().moodle_worksheet("3", &marks), None);
}
