//! The ways in which people write a question's id: `q2.a`, `Q2 (a)`, `Question 2a`.

use itertools::Itertools;

use super::Wanted;

/// Words that say only that a question's number follows.
const PREFIXES: &[&str] = &["q", "question", "answer", "problem", "exercise", "task"];

/// Runs of letters and runs of digits, in lower case and without leading zeros, each with its end.
pub fn words(text: &str) -> impl Iterator<Item = (String, usize)> {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|(_, c)| c.is_alphanumeric())?;
        while characters.next_if(|(_, c)| c.is_alphanumeric() && c.is_numeric() == first.is_numeric()).is_some() {}
        let end = characters.peek().map_or(text.len(), |next| next.0);
        let word = text[start..end].trim_start_matches('0');
        Some((if word.is_empty() { "0".into() } else { word.to_lowercase() }, end))
    })
}

/// A header without its letter case and punctuation: `Student_ID` gives `student id`.
pub fn key(text: &str) -> String {
    words(text).map(|(word, _)| word).join(" ")
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A question's id at the start of a text.
pub struct Label<'a> {
    pub question: usize,
    /// Only the number was written, as in `2)`.
    pub bare: bool,
    pub rest: &'a str,
}

pub struct Labels<'a> {
    ids: Vec<&'a str>,
    /// The words of each id, without a prefix.
    numbers: Vec<Vec<String>>,
}

impl<'w> Labels<'w> {
    pub fn new(wanted: &'w [Wanted]) -> Self {
        let number = |wanted: &Wanted| unprefixed(&wanted.id).1.map(|(word, _)| word).collect();
        let ids = wanted.iter().map(|wanted| wanted.id.as_str()).collect();
        Self { ids, numbers: wanted.iter().map(number).collect() }
    }

    /// The longest id that the text starts with, unless two questions fit equally well.
    pub fn leading<'a>(&self, text: &'a str) -> Option<Label<'a>> {
        let (prefixed, found) = unprefixed(text);
        let found: Vec<_> = found.take(self.numbers.iter().map(Vec::len).max()?).collect();
        let fits = self.numbers.iter().enumerate().filter_map(|(question, number)| {
            let start = found.get(..number.len())?;
            start.iter().map(|(word, _)| word).eq(number).then_some((question, start.last()?.1))
        });
        let best = fits.max_set_by_key(|&(question, end)| (end, key(&text[..end]) == key(self.ids[question])));
        let [(question, end)] = best[..] else { return None };
        // In `q1: 2`, the 2 is an answer and not a part.
        if [":", "=", ". ", ") "].iter().any(|mark| text[..end].contains(mark)) && !text.starts_with(self.ids[question])
        {
            return None;
        }
        let bare = !prefixed && found.first().is_some_and(|(word, _)| is_number(word));
        Some(Label { question, bare, rest: &text[end..] })
    }
}

/// Whether the text starts like an id, be it of this assignment or not: `q7`, `Question 12`.
pub fn is_numbered(text: &str) -> bool {
    unprefixed(text).0
}

/// Whether a prefix stands before a number, and the words after it.
fn unprefixed(text: &str) -> (bool, impl Iterator<Item = (String, usize)>) {
    let prefixed = words(text).next_tuple().is_some_and(|((first, end), (second, _))| {
        // `q + 1` is a formula.
        let joined = text[end..].trim_start_matches([' ', '_', '-', '.', '#']).starts_with(char::is_numeric);
        PREFIXES.contains(&first.as_str()) && is_number(&second) && joined
    });
    (prefixed, words(text).skip(prefixed.into()).filter(|(word, _)| word != "part"))
}
