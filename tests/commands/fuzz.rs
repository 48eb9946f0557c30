//! Damaged copies of real inputs, for each of the project's own readers. None may crash the program.
//!
//! `FUZZ_ROUNDS=5000 cargo test --test commands fuzz` runs longer.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::harness::Folder;

const ASSIGNMENT: &str = include_str!("../../examples/assignment.toml");
const CLASS: &str = include_str!("../../examples/made-up-class.csv");
const PIECES: &str = "( ) [ ] { } | , ; = < ^ _ ! . .. - / * $ $$ ` ``` ::: # #| @ \\ \\\\ \" ' \n \r \t \0 0 9e99 é γ ² ∫ \u{202E} 𝟙 & ~ % \\frac \\sqrt \\left \\text{ \\int_ \\sum_{ let for where in oo x relu @fig-a {#eq-a} [^1] ![ `{pulsecheck}";

struct Fuzzer(TestRng);

impl Fuzzer {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u64() as usize % count
    }

    fn pick<'a>(&mut self, among: &[&'a str]) -> &'a str {
        among[self.below(among.len())]
    }

    fn damaged(&mut self, text: &str) -> String {
        let pieces: Vec<_> = PIECES.split(' ').collect();
        (0..=self.below(3)).fold(text.to_string(), |mut text, _| {
            let mut run = |longest: usize| {
                let start = text.floor_char_boundary(self.below(text.len() + 1));
                start..text.floor_char_boundary(start + self.below(longest))
            };
            let (cut, copied) = (run(4), text[run(30)].to_string());
            let piece = [self.pick(&pieces), self.pick(&pieces), &copied, ""][self.below(4)];
            text.replace_range(cut, piece);
            text
        })
    }
}

/// Running fails the test if the program ends in any way but its four statuses.
fn fuzz(name: &str, mut input: impl FnMut(&mut Fuzzer) -> String, arguments: &str) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(40, |rounds| rounds.parse().expect("FUZZ_ROUNDS is a number"));
    let mut fuzzer = Fuzzer(TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]));
    for _ in 0..rounds {
        let text = input(&mut fuzzer);
        let folder = Folder::new().with("hw.toml", ASSIGNMENT).with("class.csv", CLASS).with(name, &text);
        let run =
            std::panic::catch_unwind(|| folder.run(&arguments.split(' ').chain(["--budget", "2"]).collect::<Vec<_>>()));
        let run = run.unwrap_or_else(|_| panic!("the input was {text:?}"));
        assert!(run.status != 2 || run.stderr.contains("error["), "{text:?}: {}", run.stderr);
    }
}

#[test]
fn claims() {
    let lines =
        include_str!("../../examples/networks.claims").lines().chain(include_str!("../../docs/language.md").lines());
    let spelled =
        [r"claim \int_0^1 \frac{x^2}{\sqrt{1 + x}} dx ≤ \sum_{i=1}^{3} ⌊i/2⌋", r"claim |σ(x) - x₁| \ge 0 for x ∈ ℝ"];
    let lines: Vec<_> = lines.filter(|line| line.starts_with("claim ")).chain(spelled).collect();
    fuzz(
        "in.claims",
        |fuzzer| {
            let line = fuzzer.pick(&lines);
            fuzzer.damaged(line)
        },
        "check in.claims -o out.html",
    );
}

#[test]
fn handouts() {
    let lecture = include_str!("../../examples/lecture.md");
    let (front, parts) = (lecture.split("\n# ").next().unwrap(), lecture.split("\n\n").skip(1).collect::<Vec<_>>());
    let source = |fuzzer: &mut Fuzzer| {
        let (front, body) = (
            if fuzzer.below(6) == 0 { fuzzer.damaged(front) } else { front.into() },
            [fuzzer.pick(&parts), fuzzer.pick(&parts)].join("\n\n"),
        );
        format!("{front}\n{}", fuzzer.damaged(&body))
    };
    fuzz("in.md", source, "handout in.md --draft --solutions --layout slides -o out.tex -o out.md -o out.html");
}

#[test]
fn networks() {
    let network = r#"{"inputs": 1, "layers": [{"activation": "relu", "weights": [{"0": "1/2"}, [-1]], "biases": [0, "1e-1"]}, {"activation": "linear", "weights": [[1, 1]], "biases": [0]}]}"#;
    fuzz("n.json", |fuzzer| fuzzer.damaged(network), "eval network(\"n.json\")");
}

#[test]
fn assignments() {
    let (top, questions) = ASSIGNMENT.split_once("[[question]]").unwrap();
    let questions: Vec<_> = questions.split("[[question]]").collect();
    let assignment = |fuzzer: &mut Fuzzer| {
        let question = fuzzer.pick(&questions);
        if fuzzer.below(4) == 0 {
            format!("{}[[question]]{question}", fuzzer.damaged(top))
        } else {
            format!("{top}[[question]]{}", fuzzer.damaged(question))
        }
    };
    fuzz("hw.toml", assignment, "sheet hw.toml --solutions -o out.html");
}

#[test]
fn tables() {
    fuzz("class.csv", |fuzzer| fuzzer.damaged(CLASS), "grade hw.toml class.csv");
}

#[test]
fn answers() {
    let class = |fuzzer: &mut Fuzzer| {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for (number, row) in
            csv::ReaderBuilder::new().has_headers(false).from_reader(CLASS.as_bytes()).records().enumerate()
        {
            let cell = |(column, cell): (usize, &str)| {
                if number > 0 && column > 2 { fuzzer.damaged(cell) } else { cell.into() }
            };
            writer.write_record(row.unwrap().iter().enumerate().map(cell)).unwrap();
        }
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    };
    fuzz("class.csv", class, "grade hw.toml class.csv --out out");
}
