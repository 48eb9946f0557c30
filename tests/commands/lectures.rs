//! The shipped lectures prove their theorems in general, and no theorem passes once it is changed to a false one.

use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::harness::{Folder, list, step};

/// A theorem, a part of its text, and what makes the theorem false if it is put for that throughout.
type Change = (&'static str, &'static str, &'static str);

/// The theorems of a lecture, and the definitions in their blocks or with these names.
fn script(lecture: &str, definitions: &[&str]) -> String {
    let blocks = Parser::new(lecture).tuple_windows().filter_map(|events| match events {
        (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))), Event::Text(block)) => Some(block),
        _ => None,
    });
    let is_needed = |block: &str| {
        block.contains("\nend\n") || definitions.iter().any(|name| block.contains(&format!("let {name}(")))
    };
    blocks.filter(|block| is_needed(block)).join("\n")
}

#[track_caller]
fn assert_sharp(script: &str, changes: &[Change]) {
    let changed = |(number, (name, old, new)): (usize, &Change)| {
        let start = ["\ntheorem", "\nlemma"].iter().find_map(|word| script.find(&format!("{word} {name}\n"))).unwrap();
        let theorem = &script[start..start + script[start..].find("\nend\n").unwrap() + 5];
        assert!(theorem.contains(old), "{name} has no {old}");
        theorem.replacen(name, &format!("changed{number}"), 1).replace(old, new)
    };
    let all = format!("{script}{}", changes.iter().enumerate().map(changed).join(""));
    let document = Folder::new().with("all.claims", all).json(&["check", "all.claims", "--budget", "20"]);
    for (number, change) in changes.iter().enumerate() {
        let original = step(&document, change.0);
        assert!(original["verdict"] == "proved" && list(&original["trusted"]).is_empty(), "{original}");
        assert_ne!(step(&document, &format!("changed{number}"))["verdict"], "proved", "{change:?}");
    }
    let theorems = script.lines().filter(|line| line.starts_with("theorem ") || line.starts_with("lemma "));
    assert_eq!(theorems.count(), changes.iter().unique_by(|change| change.0).count());
}

#[test]
fn three_layers() {
    assert_sharp(
        &script(include_str!("../../examples/lecture.md"), &["s", "J"]),
        &[
            ("cell", "<= 1/k", "< 1/k"),
            ("cell", "t in [0, 1]", "t in [0, 2]"),
            ("steps", "]) <= rho", "]) <= 2*rho"),
            ("steps", "<= eps", "<= eps/2"),
            ("steps", "ceil(", "floor("),
            ("grid", "^d) <= rho", "^d) <= 2*rho"),
            ("grid", "<= rho/k", "<= rho/(2*k)"),
            ("grid", "[0, 1)^d", "[0, 1]^d"),
            ("clip", "a(j) = 0 or a(j) = 1", "0 <= a(j) <= 1"),
            ("clip", "- (d - 1)", "- d"),
            ("bump", "<= d*gamma", "<= d*gamma/4"),
            ("bump", "gamma in (0, 1/k]", "gamma in [-1/k, 0)"),
            ("total", "g(x), x in [0, 1]^d) <= rho\n", "g(x), x in [0, 1]^d) <= 100*rho\n"),
            ("total", "<= A*d*gamma + rho/k", "<= rho/k"),
            ("main", "^d) <= rho", "^d) <= 100*rho"),
            ("main", "<= 2*eps", "<= eps/100"),
            ("main", "min(1/k, eps/(1 + d*A))", "min(1/k, 1/2)"),
            ("main", "ceil(rho/eps)", "ceil(rho/(100*eps))"),
        ],
    );
}

#[test]
fn depth() {
    assert_sharp(
        &script(include_str!("../../examples/depth.md"), &["q"]),
        &[
            ("inside", "<= 1", "< 1"),
            ("inside", "x in [0, 1]", "x in [0, 2]"),
            ("remainder", "/4^n", "/2^n"),
            ("remainder", "x in [0, 1]", "x in [0, 2]"),
            ("parabola", "<= 4^(-n - 1)", "< 4^(-n - 1)"),
            ("parabola", "x in [0, 1]", "x in [-1, 1]"),
            ("depth", "/2) - 1", "/4) - 1"),
            ("depth", "<= eps", "<= eps/2"),
            ("product", "<= 2*4^", "<= 4^"),
            ("product", "y in [0, 1]", "y in [0, 3]"),
        ],
    );
}

#[test]
fn hats() {
    assert_sharp(
        &script(include_str!("../../examples/hats.md"), &["phi"]),
        &[
            ("cell", "]) <= rho", "]) <= 2*rho"),
            ("cell", "rho/(2*m)", "rho/(3*m)"),
            ("hats", "]) <= rho", "]) <= 2*rho"),
            ("hats", "<= rho/(2*m)", "< rho/(2*m)"),
            ("hats", "i in 0..m", "i in 1..m"),
        ],
    );
}
