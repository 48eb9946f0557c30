//! Files as people save and name them.

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser};

use crate::harness::{Folder, line, list};
use crate::support::exact;

/// A text under each of the encodings and line endings that editors write.
fn as_saved(text: &str) -> [(&'static str, Vec<u8>); 7] {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(bytes).collect();
    let latin = |c: char| u8::try_from(c).expect("Windows-1252 agrees with Unicode on this character");
    [
        ("no final newline", text.trim_end().into()),
        ("BOM", format!("\u{feff}{text}").into()),
        ("CRLF", crlf.as_str().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", crlf.chars().map(latin).collect()),
    ]
}

#[test]
fn encodings_and_line_endings_do_not_change_the_result() {
    let script = "# Übung für Zoé\nlet f(t) = t²\nclaim f(3) = 9 # carré\nclaim f(x) >= x for x in [0, 1]\n";
    for (name, text) in [("a.claims", script), ("a.md", &format!("```pulsecheck\n{script}```\n"))] {
        let result = |bytes: &[u8]| {
            let folder = Folder::new().with(name, bytes);
            let run = folder.expect(1, &["check", name, "--json", "-o", "report.md"]);
            (run.stdout, folder.read("report.md"))
        };
        let plain = result(text.as_bytes());
        for (kind, bytes) in as_saved(text) {
            assert_eq!(result(&bytes), plain, "{name} with {kind}");
        }
    }
}

const DOUBLING: &str =
    "{\"inputs\": 1,\n\"layers\": [{\"activation\": \"relu\", \"weights\": [[2]], \"biases\": [0]}]}\n";

#[test]
fn a_network_file_may_be_saved_in_those_ways_too() {
    for (kind, bytes) in as_saved(DOUBLING) {
        let document = Folder::new().with("f.json", bytes).json(&["eval", r#"let N = network("f.json"); N(3)"#]);
        assert_eq!(exact(&document["value"]), 6, "{kind}");
    }
}

#[test]
fn a_script_finds_its_network_beside_itself() {
    Folder::new()
        .with("week 3/double #1.json", DOUBLING)
        .with("week 3/a.claims", "let N = network(\"double #1.json\")\nclaim N(3) = 6")
        .expect(0, &["check", "week 3/a.claims"]);
}

#[test]
fn only_the_pulsecheck_blocks_of_markdown_are_read() {
    let notes = [
        "# Notes: claim 1 = 2",
        "```pulsecheck",
        "let a = 3",
        "```",
        "```python",
        "claim 1 = 2",
        "```",
        "````markdown",
        "```pulsecheck",
        "claim 1 = 2",
        "```",
        "````",
        "- In a list:",
        "  ~~~pulsecheck",
        "  claim a = 3",
        "  ~~~",
        "> ```pulsecheck",
        "> refute a = 4",
        "> ```",
    ];
    let document = Folder::new().with("notes.md", notes.join("\n")).json(&["check", "notes.md"]);
    assert_eq!(document["verdict"], "proved");
    assert_eq!(list(&document["claims"]).iter().map(|claim| &claim["line"]).collect_vec(), [15, 18]);
}

#[cfg(unix)]
#[test]
fn an_odd_file_name_stays_text_in_a_report() {
    let name = r"*a* _b_ `c` $d$ [e](f) <g> &amp; ~~h~~ #1 50% {i}^ \j.claims";
    let folder = Folder::new().with(name, "claim 1 < 2");
    folder.expect(0, &["check", name, "-o", "report.md", "-o", "report.tex"]);

    // Markup would come out of the parser as other events, and so go missing from the text.
    let markdown = folder.read("report.md");
    let events = Parser::new_ext(&markdown, Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH);
    let shown = events.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text),
        _ => None,
    });
    assert!(shown.format("").to_string().contains(name), "{markdown}");

    let latex = folder.read("report.tex");
    let mention = latex.lines().find(|line| line.contains(".claims")).expect("the report names the file");
    for (before, sign) in mention.chars().tuple_windows().filter(|(_, sign)| "_$&#%^~".contains(*sign)) {
        assert_eq!(before, '\\', "{sign} is bare in {mention}");
    }
    assert!(mention.contains(r"\{i\}") && !mention.contains(r"\j"), "{mention}");
}

#[test]
fn a_report_replaces_the_old_one_and_leaves_nothing_else() {
    let folder = Folder::new().with("Report.MD", "stale\n".repeat(10_000));
    folder.expect(0, &line("prove", "x", "--eps 1 -o Report.MD -o fresh.md"));
    assert_eq!(
        folder.contents().into_keys().collect_vec(),
        ["Report-figures", "Report.MD", "fresh-figures", "fresh.md"]
    );
    assert_eq!(folder.read("Report.MD").replace("Report-figures", "fresh-figures"), folder.read("fresh.md"));
}
