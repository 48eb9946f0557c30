//! A hand-in in LaTeX, as text with Markdown's headings.

use itertools::Itertools;

use crate::diagnostic::Source;
use crate::notation::{argument, token};
use crate::report::handout::Macros;

const HEADINGS: [&str; 5] = [r"\section", r"\subsection", r"\subsubsection", r"\paragraph", r"\problem"];
const PROBLEMS: [&str; 4] = ["problem", "question", "exercise", "homeworkProblem"];
const LISTS: [&str; 3] = ["enumerate", "questions", "parts"];
const ITEMS: [&str; 3] = [r"\item", r"\question", r"\part"];
/// What only lays the page out, and what does so with an argument.
const LAYOUT: [&str; 8] =
    [r"\maketitle", r"\newpage", r"\clearpage", r"\noindent", r"\bigskip", r"\medskip", r"\smallskip", r"\hrule"];
const FRONT: [&str; 5] = [r"\title", r"\author", r"\date", r"\vspace", r"\pagestyle"];

pub fn is_document(text: &str) -> bool {
    text.contains(r"\begin{document}")
}

/// After a digit, `%` is taken for per cent, so that nothing that was meant is lost.
fn without_comment(line: &str) -> &str {
    let is_comment = |at: &usize| !line[..*at].ends_with(|sign: char| sign == '\\' || sign.is_ascii_digit());
    &line[..line.match_indices('%').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

/// The document's body, without comments and with the student's own macros put in.
fn body(source: &str) -> String {
    let (mut text, mut macros) =
        (Source::new("", source.lines().map(without_comment).join("\n")).excerpt(), Macros::default());
    macros.gather(&mut text);
    let body = text.text.split_once(r"\begin{document}").map_or(text.text.as_str(), |(_, body)| body);
    let body = body.split(r"\end{document}").next().unwrap_or_default();
    body.lines().map(|line| macros.put_into(line)).join("\n")
}

/// What stands in square brackets at the start of a text, and the rest.
fn option(text: &str) -> (Option<&str>, &str) {
    match text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((inside, rest)) => (Some(inside), rest),
        None => (None, text),
    }
}

/// A numbered list, and how many items it has had.
struct List {
    is_lettered: bool,
    items: u8,
}

#[derive(Default)]
struct Converter {
    out: String,
    /// `None` for a list with bullets.
    lists: Vec<Option<List>>,
    problems: usize,
}

impl Converter {
    fn begin<'t>(&mut self, name: &str, rest: &'t str) -> Option<&'t str> {
        let (own, after) = option(rest);
        if PROBLEMS.contains(&name) {
            let braced = argument(after).filter(|_| after.starts_with('{'));
            let (own, after) = braced.map_or((own, after), |(number, after)| (Some(number), after));
            self.problems += 1;
            let number = own.filter(|own| own.contains(|sign: char| sign.is_ascii_digit()));
            self.out += &format!("\n# {}\n", number.map_or(self.problems.to_string(), String::from));
            Some(after)
        } else if LISTS.contains(&name) {
            let is_lettered = own.map_or(!self.lists.is_empty(), |style| {
                style.contains("alph") || style.contains("a)") || style.contains("a.")
            });
            self.lists.push(Some(List { is_lettered, items: 0 }));
            Some(after)
        } else if name == "solution" {
            self.out += "\nSolution: ";
            Some(rest)
        } else {
            self.lists.extend((name == "itemize").then_some(None));
            None
        }
    }

    fn item<'t>(&mut self, command: &str, rest: &'t str) -> Option<&'t str> {
        let (own, after) = option(rest);
        let label = match (own.filter(|_| command == r"\item"), self.lists.last_mut()) {
            (Some(own), _) => own.to_string(),
            (None, Some(Some(list))) => {
                list.items = list.items.saturating_add(1);
                if list.is_lettered {
                    format!("({})", char::from(b'a' + (list.items - 1) % 26))
                } else {
                    format!("{}.", list.items)
                }
            }
            _ => return None,
        };
        self.out += &format!("\n{label} ");
        Some(after)
    }

    /// Takes a command that gives the text its structure, and gives the rest.
    fn structure<'t>(&mut self, command: &str, rest: &'t str) -> Option<&'t str> {
        let braced =
            || argument(rest.trim_start_matches('*')).filter(|_| rest.trim_start_matches('*').starts_with('{'));
        match command {
            r"\begin" => braced().and_then(|(name, rest)| self.begin(name, rest)),
            r"\end" => {
                let (name, after) = braced()?;
                if LISTS.contains(&name) || name == "itemize" {
                    self.lists.pop();
                }
                (LISTS.contains(&name) || PROBLEMS.contains(&name)).then_some(after)
            }
            r"\textbf" if self.out.trim_end_matches(' ').ends_with('\n') => {
                let (text, after) = braced()?;
                self.out += &format!("**{text}**");
                Some(after)
            }
            _ if HEADINGS.contains(&command) => {
                let (title, after) = braced()?;
                self.out += &format!("\n# {}\n", title.replace('~', " "));
                Some(after)
            }
            _ if ITEMS.contains(&command) => self.item(command, rest),
            _ if FRONT.contains(&command) => braced().map(|(_, after)| after),
            _ => LAYOUT.contains(&command).then_some(rest),
        }
    }
}

pub fn as_markdown(source: &str) -> String {
    let (body, mut converter) = (body(source), Converter { out: "\n".into(), ..Converter::default() });
    let mut rest = body.as_str();
    while !rest.is_empty() {
        let (first, after) = token(rest);
        rest = converter.structure(first, after).unwrap_or_else(|| {
            converter.out += first;
            after
        });
    }
    converter.out
}
