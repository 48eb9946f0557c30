//! Cutting a hand-in in LaTeX or Markdown into answers.

use itertools::Itertools;

use crate::harness::{Folder, list, text};

const ASSIGNMENT: &str = "
[[question]]\nid = 'q1'\nprompt = 'How many parameters has a network with 3 layers?'\nkey = 18
[[question]]\nid = 'q2'\nkey = 'abs(x)'\nfor = 'x in R'\nnetwork = {}
[[question]]\nid = 'q3'
[[question.part]]\nid = 'a'\nchoices = ['yes', 'no']\nkey = 'no'
[[question.part]]\nid = 'b'\nkey = '1/2'";

/// The first letter of each result, and the warnings.
fn results(name: &str, hand_in: &str) -> (String, String) {
    let folder = Folder::new().with("hw.toml", ASSIGNMENT).with(&format!("class/{name}"), hand_in);
    let document = folder.json(&["grade", "hw.toml", "class"]);
    let results = list(&document["students"][0]["answers"]).iter().map(|answer| &text(&answer["result"])[..1]).join("");
    (results, list(&document["warnings"]).iter().map(text).join("\n"))
}

#[track_caller]
fn assert_all_right(name: &str, hand_in: &str) {
    assert_eq!(results(name, hand_in), ("cccc".into(), String::new()));
}

#[test]
fn latex_is_cut_at_its_sections_items_and_problems() {
    let document = |body: &str| {
        let macros = "\\newcommand{\\unit}[1]{\\max(0, #1)}\n\\DeclareMathOperator{\\act}{ReLU}";
        format!(
            "\\documentclass{{article}}\n{macros}\n\\title{{HW 1}}\n\\begin{{document}}\n\\maketitle\n{body}\n\\end{{document}}\n19"
        )
    };
    for body in [
        r"\noindent Name: Ada Lovelace \\
          \section*{Problem 1} There are $18$ parameters. % or 19
          \section*{Problem 2}
          \[ f(x) = \unit{x} + \act(-x) \]
          \section*{Problem 3}
          \subsection*{(a)} No.
          \subsection*{(b)} $\frac12$",
        r"\begin{enumerate}
            \item $18$
            \item \begin{align*} h_1 &= \act(x) \\ h_2 &= \act(-x) \\ y &= h_1 + h_2 \end{align*}
            \item \begin{enumerate}[(a)] \item (b) \item $0.5$ \end{enumerate}
          \end{enumerate}",
        r"\begin{problem}{1} How many parameters has a network with 3 layers? \end{problem}
          \begin{solution} 18 \end{solution}
          \begin{problem}{2} $\act(x) + \act(-x)$ \end{problem}
          \textbf{Question 3a.} no

          \textbf{Question 3b.} 50\%",
    ] {
        assert_all_right("ada.tex", &document(body));
    }
}

#[test]
fn markdown_is_cut_at_its_headings_or_numbers() {
    for hand_in in [
        "---\ntitle: HW 1\n---\n# Homework 1\n**Name:** Ada\n\n## Problem 1 (1 point)\n18\n\n---\n\n\
         ## Problem 2: The absolute value\nrelu(x) + relu(-x)\n## Problem 3\n### (a)\nno\n### (b)\n1/2",
        "Name: Ada\nStudent ID: 123\n\n1. 18\n2. relu(x) + relu(-x)\n3. (a) no\n   (b) 1/2",
        "1) 18\n2) h = relu(x)\n   y = h + relu(-x)\n3a) no\n3b) 1/2\nName: Ada",
        "**Q1.** 18\n\n**Q2.** relu(x) + relu(-x)\n\nQ3\n(a)\n(b)\n(b) 1/2",
    ] {
        assert_all_right("ada.md", hand_in);
    }
}

#[test]
fn numbers_that_may_count_something_else_start_no_answer() {
    assert_eq!(results("ada.md", "1. 18\n2. relu(x)\n1. 19").0, "rrrr");
    assert_eq!(results("ada.md", "q1:\n1. 12 weights\n2. 6 biases").0, "rrbb");
    assert_eq!(results("ada.md", "1. 18\n7. 1/2").0, "rrrr");
}

#[test]
fn a_stated_variant_counts_unless_there_is_a_roster() {
    let folder = Folder::new()
        .with("hw.toml", "vary = { n = [1, 2] }\n[[question]]\nid = 'q1'\nkey = 'n'")
        .with("roster.csv", "student,variant\nada,1\nbo,2")
        .with("class/ada.txt", "Variant: 2\nq1: 1")
        .with("class/bo.txt", "Variant: 1\nq1: 1");
    let variants = |flags: &[&str]| {
        let document = folder.json(&[&["grade", "hw.toml", "class"], flags].concat());
        list(&document["students"]).iter().map(|student| text(&student["variant"])).join(" ")
    };
    assert_eq!([variants(&[]), variants(&["--roster", "roster.csv"])], ["2 1", "1 2"]);
}

#[test]
fn no_answer_is_lost_as_a_title_or_joined_to_the_one_before() {
    assert_eq!(results("ada.md", "# q1: eighteen\n# q2 (1 point)\n# q3.a: the answer is no").0, "cbcb");
    assert_eq!(results("ada.md", "# it is eighteen").0, "rrrr");
    let (found, warnings) = results("ada.md", "## Problem 1\n18\n## Problem 3\n+ 1\n(a) no\n(b) 1/2");
    assert!(found == "crcc" && warnings.contains("belongs to no question"), "{found} {warnings}");
}

#[test]
fn a_letter_after_a_number_is_the_answer_unless_the_question_has_parts() {
    let two = "[[question]]\nid = 'q1'\nkey = 18\n[[question]]\nid = 'q2'\nchoices = ['p', 'q']\nkey = 'p'";
    let folder = Folder::new().with("hw.toml", two).with("class/ada.md", "1. 18\n2. (a)\n");
    let document = folder.json(&["grade", "hw.toml", "class"]);
    assert!(list(&document["students"][0]["answers"]).iter().all(|answer| answer["result"] == "correct"), "{document}");
}
