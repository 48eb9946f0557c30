//! A hand-in's own headings and numbers, rewritten as the labels that `sections` cuts at.

use itertools::Itertools;

use super::Wanted;
use super::labels::{self, Labels};
use crate::language::syntax::is_symbol;

/// The words before the colon of a line that says whose work it is.
const IDENTITIES: [&str; 16] = [
    "name",
    "full name",
    "student",
    "student name",
    "student id",
    "student number",
    "id",
    "sid",
    "netid",
    "email",
    "e mail",
    "date",
    "course",
    "section",
    "collaborators",
    "variant",
];
const SHEETS: [&str; 5] = ["homework", "hw", "problem set", "assignment", "sheet"];
const SOLUTION: &str = "solution";

/// The key and the value of a line such as `Name: Ada`.
fn identity(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((labels::key(key), value.trim_matches(['*', '\\', ' ']))).filter(|(key, _)| IDENTITIES.contains(&key.as_str()))
}

/// Whether a line is only a title such as "Problem Set 4".
fn names_sheet(line: &str) -> bool {
    let words = labels::words(line).map(|(word, _)| word).collect_vec();
    matches!(words.split_last(), Some((number, name)) if labels::is_number(number) && SHEETS.contains(&name.join(" ").as_str()))
}

fn is_rule(line: &str) -> bool {
    line.trim().len() >= 3 && line.trim().chars().all(|sign| "-*_".contains(sign))
}

/// The number or the letter that a line starts with, as in `3.`, `5a)` or `(b)`, and the rest.
fn numbering<'t>(line: &'t str, labels: &Labels<'_>) -> Option<(String, &'t str)> {
    let start = line.trim_start_matches(['#', '*', ' ', '\t']);
    let start = ["Part ", "part "].iter().find_map(|word| start.strip_prefix(word)).unwrap_or(start);
    let start = start.strip_prefix('(').unwrap_or(start);
    let after_digits = start.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let lettered = after_digits
        .trim_start_matches(['.', ' '])
        .trim_start_matches('(')
        .strip_prefix(|sign: char| sign.is_ascii_lowercase());
    // After the number of a question without parts, a letter is its answer.
    let digits = &start[..start.len() - after_digits.len()];
    let lettered = lettered.filter(|_| digits.is_empty() || has_parts(labels, digits));
    let ended = |rest: &'_ str| {
        let after = rest.trim_start_matches(['.', ')', ':', '*']);
        let is_marked = rest.starts_with(['.', ')', ':']) || line.starts_with('#') && after.is_empty();
        (is_marked && after.chars().next().is_none_or(char::is_whitespace)).then_some(after.len())
    };
    let (rest, left) = lettered.into_iter().chain([after_digits]).find_map(|rest| Some((rest, ended(rest)?)))?;
    let number = labels::key(&start[..start.len() - rest.len()]);
    (!number.is_empty()).then(|| (number, &rest[rest.len() - left..]))
}

/// Whether what follows a heading's label is a title or the points, and no answer.
fn is_title(text: &str) -> bool {
    let words = labels::words(text).map(|(word, _)| word).collect_vec();
    let (title, has_points) = match words.as_slice() {
        [title @ .., number, unit]
            if labels::is_number(number) && ["points", "point", "pts", "marks"].contains(&unit.as_str()) =>
        {
            (title, true)
        }
        all => (all, false),
    };
    let is_prose = text
        .chars()
        .all(|sign| sign.is_alphanumeric() || " :.-–—,'*".contains(sign) || has_points && "()[]".contains(sign));
    let is_word = |word: &String| !labels::is_number(word) && (word == "a" || !is_symbol(word));
    is_prose && title.iter().all(is_word) && !matches!(title, [only] if only.len() <= 5)
}

/// An answer without the prompt, if that was copied before a line that starts with "Solution".
pub fn without_prompt<'t>(answer: &'t str, prompt: &str) -> &'t str {
    let starts = answer.match_indices('\n').map(|(at, _)| at);
    let Some(at) =
        starts.into_iter().find(|at| labels::words(&answer[*at..]).next().is_some_and(|(word, _)| word == SOLUTION))
    else {
        return answer;
    };
    let words = |text: &str| labels::words(text).map(|(word, _)| word).collect_vec();
    let (copied, prompt) = (words(&answer[..at]), words(prompt));
    let is_copied = 4 * copied.iter().filter(|word| prompt.contains(word)).count() >= 3 * copied.len();
    if is_copied { &answer[at..] } else { answer }
}

pub struct Outline {
    pub text: String,
    /// The variant that it says it was written for.
    pub variant: Option<String>,
}

struct Labeller<'a> {
    wanted: &'a [Wanted],
    labels: &'a Labels<'a>,
    /// Whether a bare number starts an answer.
    takes_numbers: bool,
    lines: Vec<String>,
    /// The number of the question whose parts may follow.
    stem: Option<String>,
    current: Section,
}

#[derive(Default)]
struct Section {
    /// There is none before the first label, and between a question's number and its first part.
    question: Option<usize>,
    has_text: bool,
    /// What its heading says after the label. If no text follows, that is the answer.
    title: String,
}

fn question(labels: &Labels<'_>, number: &str) -> Option<usize> {
    labels.leading(&format!("q{number}")).filter(|label| label.rest.is_empty()).map(|label| label.question)
}

fn has_parts(labels: &Labels<'_>, number: &str) -> bool {
    question(labels, &format!("{number} a")).is_some()
}

/// Bare numbers are labels if there are no others, and they name questions in order.
fn takes_numbers(lines: &[&str], wanted: &[Wanted], labels: &Labels<'_>) -> bool {
    let is_labelled = |line: &&str| {
        let start = line.trim_start_matches(['#', '*', '(', ' ']);
        labels::is_numbered(start) || line.starts_with('#') && labels.leading(start).is_some()
    };
    let numbers = lines.iter().filter_map(|line| numbering(line, labels)).map(|(number, _)| number);
    let position = |number: String| question(labels, &number).or_else(|| question(labels, &format!("{number} a")));
    let positions =
        numbers.filter(|number| number.starts_with(|sign: char| sign.is_ascii_digit())).map(position).collect_vec();
    wanted.len() > 1
        && !lines.iter().any(is_labelled)
        && !positions.contains(&None)
        && positions.is_sorted_by(|a, b| a < b)
}

impl Labeller<'_> {
    fn close(&mut self) {
        while self.lines.pop_if(|last| last.trim().is_empty() || is_rule(last)).is_some() {}
        let Section { has_text, title, .. } = std::mem::take(&mut self.current);
        if !has_text && !title.contains(|sign: char| sign.is_ascii_digit()) {
            self.lines.push(title.trim_matches([':', '.', '*', '#', ' ']).into());
        }
    }

    /// Starts an answer. Only a heading can have a title.
    fn open(&mut self, position: usize, rest: &str, is_heading: bool) {
        self.close();
        let (title, answer) = if is_heading && is_title(rest) { (rest, "") } else { ("", rest) };
        self.lines.push(format!("# {}: {answer}", self.wanted[position].id));
        self.stem = labels::words(&self.wanted[position].id).map(|(word, _)| word).find(|word| labels::is_number(word));
        self.current = Section { question: Some(position), has_text: !answer.trim().is_empty(), title: title.into() };
    }

    fn add_text(&mut self, line: &str) {
        let is_text = !line.trim().is_empty() && !is_rule(line);
        // Text before a question's first part belongs to no answer.
        if let (Some(stem), None, false, true) = (&self.stem, self.current.question, self.current.has_text, is_text) {
            self.lines.push(format!("Question {stem}"));
        }
        self.current.has_text |= is_text;
        self.lines.push(line.into());
    }

    /// What follows a stem's number, if a line has a label such as "Problem 5" and that question has parts.
    fn stem<'t>(&self, line: &'t str) -> Option<(String, &'t str)> {
        let start = line.trim_start_matches(['#', '*', ' ']);
        let (number, end) = labels::words(start).nth(usize::from(labels::is_numbered(start)))?;
        let is_label = labels::is_numbered(start)
            || line.starts_with('#')
            || self.takes_numbers && numbering(line, self.labels).is_some();
        let is_stem = is_label
            && labels::is_number(&number)
            && has_parts(self.labels, &number)
            && self
                .labels
                .leading(start)
                .is_none_or(|label| label.bare && !self.takes_numbers && !line.starts_with('#'));
        is_stem.then(|| (number, start[end..].trim_start_matches(['.', ')', ':', '*', ' '])))
    }

    /// The part or the question that a bare letter or number starts. A letter may also be the answer to a choice.
    fn numbered<'t>(&self, line: &'t str) -> Option<(usize, &'t str)> {
        let (number, rest) = numbering(line, self.labels)?;
        if number.starts_with(|sign: char| sign.is_ascii_digit()) {
            return question(self.labels, &number).filter(|_| self.takes_numbers).map(|position| (position, rest));
        }
        let position = question(self.labels, &format!("{} {number}", self.stem.as_ref()?))?;
        let Section { question, has_text, .. } = self.current;
        let follows = question.is_none_or(|current| current < position && (has_text || line.starts_with('#')));
        follows.then_some((position, rest))
    }

    fn add(&mut self, line: &str) {
        let start = line.trim_start_matches(['#', '*', '(', ' ']);
        let labelled = self.labels.leading(start).filter(|label| !label.bare || line.starts_with('#'));
        let is_heading = line.starts_with('#') || line.starts_with("**") && line.trim_end().ends_with("**");
        if let Some((number, rest)) = self.stem(line) {
            self.close();
            self.stem = Some(number);
            match self.numbered(rest) {
                Some((position, rest)) => self.open(position, rest, is_heading),
                None if is_title(rest) => {}
                None => self.add_text(rest),
            }
        } else if let Some((position, rest)) = self.numbered(line) {
            self.open(position, rest, is_heading);
        } else if let Some(label) = labelled.filter(|_| is_heading || labels::is_numbered(start)) {
            self.open(label.question, label.rest, is_heading);
            // Where its answer starts is for `sections` to say.
            if self.current.title.is_empty() {
                self.lines.pop();
                self.lines.push(line.into());
                self.current.has_text = label.rest.contains(char::is_alphanumeric);
            }
        } else {
            self.add_text(line);
        }
    }
}

/// A text without its YAML front matter.
fn body(text: &str) -> &str {
    let parts = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    parts.filter(|(front, _)| front.contains("title:")).map_or(text, |(_, body)| body)
}

impl Outline {
    pub fn of(text: &str, wanted: &[Wanted], labels: &Labels<'_>) -> Self {
        let mut lines = body(text).lines().collect_vec();
        let is_identity = |line: &str| identity(line).is_some_and(|(key, _)| labels.leading(&key).is_none());
        let is_title = |line: &str| {
            let start = line.trim_start_matches(['#', '*', '(', ' ']);
            let is_label = labels::is_numbered(start)
                || labels.leading(start).is_some()
                || !start.starts_with(char::is_alphabetic);
            line.starts_with('#') && !is_label || names_sheet(line)
        };
        // Further down, such a line may be part of an answer. A title with nothing below it may be one too.
        let end = lines
            .iter()
            .position(|line| !(line.trim().is_empty() || is_rule(line) || is_identity(line) || is_title(line)));
        let front = lines.drain(..end.unwrap_or(0)).collect_vec();
        let variant = front.into_iter().filter_map(identity).find(|(key, _)| key == "variant");
        lines.retain(|line| !(is_identity(line) && (end.is_none() || labels::key(line).starts_with("name "))));
        let takes_numbers = takes_numbers(&lines, wanted, labels);
        let mut labeller =
            Labeller { wanted, labels, takes_numbers, lines: Vec::new(), stem: None, current: Section::default() };
        lines.into_iter().for_each(|line| labeller.add(line));
        labeller.close();
        Self { text: labeller.lines.join("\n"), variant: variant.map(|(_, value)| value.into()) }
    }
}
