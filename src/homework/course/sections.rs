//! One student's running text, cut into answers at lines such as `q1: …`.

use itertools::Itertools;

use super::html::Page;
use super::labels::{self, Label, Labels};
use super::outline::{Outline, without_prompt};
use super::{Response, Wanted, cell, fault, quoted};
use crate::diagnostic::Diagnostic;

const MARKS: [char; 5] = [':', ')', '=', '.', '：'];
const LONGEST_LABEL: usize = 24;

/// All that a student handed in.
pub struct Transcript<'a> {
    wanted: &'a [Wanted],
    labels: &'a Labels<'a>,
    /// For each question, whatever was given as its answer.
    answers: Vec<Vec<Response>>,
    /// Text that belongs to no question.
    stray: Vec<String>,
    /// The question whose label ends the text, with nothing after it.
    last_label: Option<usize>,
    /// A cause for doubting every answer.
    doubt: Option<String>,
    /// The variant that a line at its top states.
    pub variant: Option<String>,
}

/// The lines from one label to the next.
#[derive(Default)]
struct Section {
    question: Option<usize>,
    /// No mark ends the label, so `q1 - 2` may be 2 or −2.
    unclear: bool,
    text: String,
}

impl<'a> Transcript<'a> {
    pub fn new(wanted: &'a [Wanted], labels: &'a Labels<'a>) -> Self {
        Self {
            wanted,
            labels,
            answers: vec![Vec::new(); wanted.len()],
            stray: Vec::new(),
            last_label: None,
            doubt: None,
            variant: None,
        }
    }

    pub fn doubt(&mut self, cause: impl Into<String>) {
        self.doubt.get_or_insert(cause.into());
    }

    pub fn add_html(&mut self, source: &str) {
        let page = Page::read(source);
        if let Some(cause) = page.doubt() {
            self.doubt(cause);
        }
        self.add(&page.text, None);
    }

    /// A text without labels answers the question that it is `about`, or the only one.
    pub fn add(&mut self, text: &str, about: Option<usize>) {
        let Outline { text, variant } = Outline::of(text, self.wanted, self.labels);
        self.variant = self.variant.take().or(variant);
        let mut sections = vec![Section::default()];
        for line in text.lines().filter(|line| !is_fence(line)) {
            if let Some(section) = self.opened_by(line) {
                sections.push(section);
            } else if let Some(section) = sections.last_mut() {
                section.text.extend(["\n", line]);
            }
        }
        self.last_label = sections.last().filter(|last| last.text.trim().is_empty()).and_then(|last| last.question);
        if let [whole] = &mut sections[..] {
            whole.question = about.or((self.wanted.len() == 1).then_some(0));
        }
        for Section { question, unclear, text } in sections {
            let mut response =
                cell::response(without_prompt(&text, question.map_or("", |question| &self.wanted[question].prompt)));
            match question {
                _ if response == Response::Blank => {}
                None => self.stray.push(response.text().into()),
                Some(question) => {
                    if unclear {
                        response.doubt("no `:` follows the question's id, so it is unclear where the answer starts");
                    }
                    self.answers[question].push(response);
                }
            }
        }
    }

    /// An export that cuts at `<` may have taken all that followed the last label.
    pub fn allow_for_cut(&mut self) {
        if let Some(question) = self.last_label
            && self.answers[question].is_empty()
        {
            self.answers[question].push(Response::Text(String::new()));
        }
    }

    fn opened_by(&self, line: &str) -> Option<Section> {
        let line = line.trim();
        let start = line.trim_start_matches(['#', '*', '(', ' ']);
        if !start.starts_with(char::is_alphanumeric) {
            return None;
        }
        let is_numbered = labels::is_numbered(start);
        let Some(Label { question, bare, rest }) = self.labels.leading(start) else {
            return is_numbered.then(|| Section { text: line.into(), ..Section::default() });
        };
        let section = |text: &str| Section { question: Some(question), unclear: false, text: text.into() };
        // A line of a formula may well start with a number, or with a letter that is also an id.
        let is_heading = line.starts_with('#');
        let is_own_id = start.starts_with(&self.wanted[question].id) && rest.starts_with([':', ')', '.']);
        match after_mark(rest, line) {
            _ if bare && !is_heading && !is_own_id => None,
            Some(answer) => Some(section(answer)),
            None if !is_numbered && !is_heading => None,
            None if rest.trim_matches(['*', '#', ' ']).is_empty() => Some(section("")),
            None => Some(Section { unclear: true, ..section(line) }),
        }
    }

    /// One response for each question.
    pub fn responses(self, student: &str, notes: &mut Vec<String>) -> Vec<Response> {
        let mut responses = self.answers.iter().map(|given| only(given)).collect_vec();
        let missing = responses.iter().positions(|response| *response == Response::Blank).collect_vec();
        for &question in &missing {
            let id = &self.wanted[question].id;
            let host = |given: &Vec<Response>| given.iter().any(|answer| self.mentions(answer.text(), question));
            if let Some(host) = self.answers.iter().position(host) {
                let cause = format!("the answer to {id} seems to stand inside that to {}", self.wanted[host].id);
                responses[host].doubt(&cause);
                responses[question] = responses[host].clone();
            } else if !self.stray.is_empty() {
                let cause = format!("no answer is labelled {id}, and some text belongs to no question");
                responses[question] = Response::Doubtful { text: self.stray.join("\n"), cause };
            }
        }
        if !self.stray.is_empty() {
            let stray = quoted(&self.stray.join(" "));
            notes.push(format!("{} has text that belongs to no question: {stray}", quoted(student)));
        }
        if let Some(cause) = self.doubt {
            notes.push(format!("{} goes to review: {cause}", quoted(student)));
            for response in &mut responses {
                response.doubt(&cause);
            }
        }
        responses
    }

    /// Whether an answer holds another question's label: `q2:` within a line, or `2)` or `b)` at the start of one.
    fn mentions(&self, answer: &str, question: usize) -> bool {
        let last_word = |text: &str| labels::words(text).last().map(|(word, _)| word);
        let number = last_word(&self.wanted[question].id);
        let opens = |line: &str| {
            let first = line.split_whitespace().next().unwrap_or_default();
            let is_short = first.trim_start_matches('(').trim_end_matches(MARKS).chars().all(char::is_alphanumeric);
            is_short && first.ends_with(MARKS) && last_word(first) == number
        };
        let is_label = |word: &str| {
            self.labels.leading(word).is_some_and(|label| {
                label.question == question && !label.bare && (labels::is_numbered(word) || label.rest.starts_with(':'))
            })
        };
        // An export that drops a line break joins a label to the answer before it.
        let is_joined = answer.char_indices().skip(1).any(|(at, _)| {
            let text = &answer[at..answer.ceil_char_boundary(at + LONGEST_LABEL)];
            let is_marked =
                |rest: &str| rest.starts_with(':') || labels::is_numbered(text) && rest.trim_start().starts_with(MARKS);
            self.labels
                .leading(text)
                .is_some_and(|label| label.question == question && !label.bare && is_marked(label.rest))
        });
        answer.lines().skip(1).any(opens) || answer.split([' ', '\t', '\n', ',', ';']).any(is_label) || is_joined
    }
}

/// A file with these answers, and whether each is read back as it is.
fn written(wanted: &[Wanted], answers: &[&str], variant: Option<&str>) -> (String, bool) {
    let sections =
        wanted.iter().zip(answers).map(|(question, answer)| format!("# {}:\n{}\n", question.id, answer.trim()));
    let text = variant.map(|variant| format!("Variant: {variant}\n")).into_iter().chain(sections).join("\n");
    let labels = Labels::new(wanted);
    let mut transcript = Transcript::new(wanted, &labels);
    transcript.add(&text, None);
    let arrived = transcript.responses("", &mut Vec::new());
    let lines = |text: &str| text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_fence(line)).join("\n");
    let is_whole = answers.iter().zip(arrived).all(|(answer, arrived)| lines(answer) == lines(arrived.text()));
    (text, is_whole)
}

/// A file with these answers, one for each question. It is read back, so that none can arrive changed.
pub fn hand_in(wanted: &[Wanted], answers: &[&str], variant: Option<&str>) -> Result<String, Diagnostic> {
    let (text, is_whole) = written(wanted, answers, variant);
    if is_whole {
        return Ok(text);
    }
    let is_cause = |position: &usize| {
        let mut alone = vec![""; answers.len()];
        alone[*position] = answers[*position];
        !written(wanted, &alone, variant).1
    };
    let answer =
        (0..answers.len()).find(is_cause).map_or("an answer".into(), |at| format!("the answer to {}", wanted[at].id));
    Err(fault(format!("{answer} would not arrive as it is typed")).hint(
        "one of its lines looks like the label of a question, or like a line for your name; start that line otherwise",
    ))
}

/// What follows the mark that ends a label.
fn after_mark<'a>(rest: &'a str, line: &str) -> Option<&'a str> {
    // The label may be set in bold.
    let stars: &[char] = if line.starts_with('*') { &['*'] } else { &[] };
    let rest = rest.trim_start_matches(stars);
    let answer = rest.trim_start().strip_prefix(MARKS)?;
    // The point of `q1.5` or `q1 .5` may belong to the answer, and that of `q1.b` to the id.
    if rest.trim_start().starts_with('.') && answer.starts_with(char::is_alphanumeric) {
        return None;
    }
    // `q2 (a): …` has two marks.
    let answer = match answer.strip_prefix(':').or(answer.strip_prefix(". ")) {
        Some(second) if rest.starts_with([')', '.']) => second,
        _ => answer,
    };
    Some(answer.trim_start_matches(stars))
}

/// Markdown's fence around code. A rule of dashes stays, since it may be the bar of a fraction.
fn is_fence(line: &str) -> bool {
    line.trim().strip_prefix("```").is_some_and(|language| ["", "text", "latex", "math", "python"].contains(&language))
}

fn only(given: &[Response]) -> Response {
    match given.iter().all_equal_value() {
        Ok(response) => response.clone(),
        Err(_) if given.is_empty() => Response::Blank,
        Err(_) => Response::Doubtful {
            text: given.iter().map(Response::text).join("\n"),
            cause: "the question is answered more than once".into(),
        },
    }
}
