//! What the servers of the two pages refuse, and what the desk keeps.

use std::net::{Ipv4Addr, TcpListener};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{GRADE, assignment, class_of, csv};
use crate::harness::{Folder, list, text};
use crate::support::server::Server;

const REVIEW: [&str; 5] = ["review", "hw.toml", "class.csv", "--out", "out"];

fn decision(group: usize, before: &str, after: &str) -> Value {
    let entries = |points| json!([{ "points": points, "comment": "" }]);
    json!({ "decide": { "group": group, "before": entries(before), "after": entries(after) } })
}

fn sizes(folder: &Folder) -> Vec<usize> {
    let queue = Server::start(folder.path(), &REVIEW).call(json!({ "queue": {} }));
    list(&queue["groups"]).iter().map(|group| list(&group["entries"]).len()).collect()
}

#[test]
fn a_page_needs_its_token_its_host_and_its_origin() {
    let folder = class_of("key = 3", &["drei"]);
    folder.expect(0, &["sheet", "hw.toml", "-o", "copy.toml"]);
    let servers = [&REVIEW[..], &["practice", "copy.toml"]].map(|arguments| Server::start(folder.path(), arguments));
    assert_ne!(servers[0].token, servers[1].token);
    for server in &servers {
        let Server { host, token, .. } = server;
        let port = host.strip_prefix("127.0.0.1:").expect("it listens on loopback");
        let body = decision(0, "", "1").to_string();
        for (path, headers, status) in [
            (format!("GET /{token}/"), format!("Host: {host}"), 200),
            (format!("GET /{token}/"), format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}"), 200),
            (format!("GET /{token}/hw.toml"), format!("Host: {host}"), 404),
            ("GET /".into(), format!("Host: {host}"), 403),
            (format!("POST /{}/call", "0".repeat(token.len())), format!("Host: {host}"), 403),
            (format!("POST /{token}/call"), format!("Host: other.invalid:{port}"), 403),
            (format!("POST /{token}/call"), format!("Host: {host}\r\nOrigin: http://other.invalid"), 403),
            (format!("POST /{token}/call"), format!("Host: {host}\r\nOrigin: null"), 403),
        ] {
            assert_eq!(server.request(&format!("{path} HTTP/1.1\r\n{headers}"), &body).0, status, "{path} {headers}");
        }
        assert_eq!(server.post(&json!({ "other": 1 })).0, 422);
    }
    assert!(!folder.path().join("out").exists());
}

#[test]
fn a_port_is_taken_or_refused() {
    let (folder, held) = (class_of("key = 3", &["drei"]), TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let port = held.local_addr().unwrap().port().to_string();
    let arguments = [&REVIEW[..], &["--port", &port]].concat();
    assert!(folder.expect(2, &arguments).stderr.contains("address in use"));
    drop(held);
    assert_eq!(Server::start(folder.path(), &arguments).host, format!("127.0.0.1:{port}"));
    assert!(folder.expect(2, &REVIEW[..3]).stderr.contains("--out"));
}

#[test]
fn only_answers_that_one_decision_serves_are_grouped() {
    assert_eq!(
        sizes(&class_of("key = 3", &["1 or 2", "drei", "$1$ or  2.", "1 or 3", "m + 1", "m+1", "1 or 2"])),
        [3, 2, 1, 1]
    );
    assert_eq!(sizes(&class_of("key = 3", &["8-Jan", "8-Jan"])), [1, 1]);
    let class = csv([["student", "variant", "q"], ["a", "1", "Yes"], ["b", "2", "Yes"], ["c", "1", "Yes"]]);
    for (question, expected) in [
        ("manual = true", vec![3]),
        ("manual = true\nprompt = '`{pulsecheck} n`'", vec![2, 1]),
        ("key = 'n'", vec![2, 1]),
    ] {
        let folder = Folder::new().with("hw.toml", assignment(&format!("vary = {{ n = [1, 2] }}\n---\n{question}")));
        assert_eq!(sizes(&folder.with("class.csv", &class)), expected, "{question}");
    }
}

#[test]
fn two_desks_on_one_folder_lose_nothing() {
    let answers = (0..20).map(|number| format!("{number} or so")).collect_vec();
    let folder = class_of("key = 3", &answers.iter().map(String::as_str).collect_vec());
    let desks = [(); 2].map(|()| Server::start(folder.path(), &REVIEW));
    std::thread::scope(|scope| {
        for (first, desk) in desks.iter().enumerate() {
            scope.spawn(move || {
                (first..20).step_by(2).for_each(|group| assert_eq!(desk.call(decision(group, "", "1"))["saved"], true))
            });
        }
    });
    assert_eq!(desks[1].call(decision(0, "", "0"))["saved"], false);
    drop(desks);
    let marked = folder.json(&[&GRADE[..], &["--out", "out"]].concat());
    assert!(list(&marked["students"]).iter().all(|student| student["score"] == 1), "{marked}");
}

#[test]
fn the_desk_keeps_what_a_person_wrote_in_the_table() {
    let table =
        "student;question;points;Seen by;fingerprint\r\ns0;q;0,5;Zoë;x00000000\r\ngone;q;1;Al;\r\ns1;q;1;Bo;\r\n";
    let folder = class_of("key = 3", &["drei", "trois"]).with("out/decisions.csv", table);
    let desk = Server::start(folder.path(), &REVIEW);
    assert_eq!(desk.call(decision(0, "", "1"))["saved"], true);
    assert_eq!(desk.call(decision(1, "1", ""))["saved"], true);
    let rows = super::cells(&folder.read("out/decisions.csv")).into_iter().map(|row| row[..4].join(" ")).collect_vec();
    assert_eq!(rows, ["student question points Seen by", "s0 q '0,5 Zoë", "gone q 1 Al", "s1 q  Bo", "s0 q 1 "]);

    let broken = "student,question,points\n\"s0,q,1";
    let folder = folder.with("out/decisions.csv", broken);
    let (status, cause) = desk.post(&decision(0, "", "1"));
    assert!(status == 422 && cause.contains("decisions.csv"), "{cause}");
    assert_eq!(folder.read("out/decisions.csv"), broken);
}

#[test]
fn a_justification_is_offered_the_points_beyond_the_final_answer() {
    let folder = class_of("points = 3\njustify = 2\nkey = 18", &["18, because <b>12</b> + 6 is $18$"]);
    let card = Server::start(folder.path(), &REVIEW).call(json!({ "card": { "group": 0 } }));
    assert_eq!(card["points"], json!({ "none": "1", "half": "2", "full": "3" }));
    assert!(text(&card["answer_html"]).contains("&lt;b&gt;12") && text(&card["answer_html"]).contains("<mn>18</mn>"));
}
