//! Telling words and punctuation from formulas. Whatever stands in brackets is formula, unless it is an aside.

use std::ops::Range;

use super::frame::Framed;
use super::lexicon::{self, Class, Genre, Lexicon};
use super::typed::{self, is_sign};
use super::wording::reword;
use crate::diagnostic::{Excerpt, Source};
use crate::language::syntax::lists::{depths, inside};
use crate::language::syntax::{Role, Vocabulary, is_symbol};

const SPACES: [&str; 7] = [r"\qquad", r"\quad", r"\,", r"\;", r"\:", r"\!", "\\ "];
const ARROWS: [&str; 15] = [
    r"\iff",
    r"\Leftrightarrow",
    r"\Longleftrightarrow",
    "<=>",
    "⇔",
    "⟺",
    r"\Rightarrow",
    r"\Longrightarrow",
    r"\implies",
    r"\therefore",
    "=>",
    "⇒",
    "⟹",
    "∴",
    "→ ",
];
/// They say that two things are of one order.
const LIKENESSES: [&str; 6] = [r"\propto", r"\asymp", r"\sim", "∝", "≍", "~"];
const ABBREVIATIONS: [&str; 3] = ["i.e.", "e.g.", "w.r.t."];
const RELATIONS: [&str; 6] = [r"\le ", r"\leq", r"\ge ", r"\geq", r"\approx", "≈"];
const EXTREMISED: [&str; 5] = ["norm", "slope", "gradient", "derivative", "absolute"];
/// The words that a condition in brackets may have.
const KEYWORDS: [&str; 5] = ["and", "or", "not", "in", "where"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Formula,
    Word(Class),
    /// Brackets with words in them, words after a dash, or a comment in code.
    Aside,
    Comma,
    Colon,
    /// The end of a sentence or of a line.
    Stop,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: Excerpt,
    /// Where it ends in the answer, whatever has become of its text.
    pub end: usize,
    pub is_boxed: bool,
}

impl Token {
    pub fn class(&self) -> Option<Class> {
        if let Kind::Word(class) = self.kind { Some(class) } else { None }
    }

    pub fn is_formula(&self) -> bool {
        self.kind == Kind::Formula
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.class().is_some() && self.text.text.eq_ignore_ascii_case(word)
    }

    pub fn ends_phrase(&self) -> bool {
        matches!(self.kind, Kind::Comma | Kind::Stop)
    }
}

fn is_operator(sign: char) -> bool {
    is_sign(sign) || "*·×/^@".contains(sign)
}

pub fn starts_with_relation(text: &str) -> bool {
    text.starts_with(['=', '<', '>', '≤', '≥']) || RELATIONS.iter().any(|sign| text.starts_with(sign))
}

pub fn starts_with_operator(text: &str) -> bool {
    text.starts_with(is_operator) || [r"\cdot", r"\times"].iter().any(|sign| text.starts_with(sign))
}

/// The letters that a text starts with, and an apostrophe between them.
fn first_word(text: &str) -> &str {
    let letters = |text: &str| text.find(|sign: char| !sign.is_ascii_alphabetic()).unwrap_or(text.len());
    let end = letters(text);
    let contracted = text[end..].strip_prefix(['\'', '’']).map(|rest| &text[..text.len() - rest.len() + letters(rest)]);
    let abbreviation = ABBREVIATIONS.into_iter().find(|abbreviation| text.starts_with(abbreviation));
    let is_word = |word: &&str| lexicon::listed(word).is_some() || end > 3 && word.ends_with('s');
    abbreviation.or(contracted.filter(is_word)).unwrap_or(&text[..end])
}

/// Such a word names a gate or a theorem, as OR and AM do.
pub fn is_acronym(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|sign| sign.is_ascii_uppercase())
}

/// The number of a line such as `2. …`, and the length of its mark.
fn item_number(line: &str) -> Option<(usize, usize)> {
    let after = line.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let text = after.strip_prefix(['.', ')'])?.strip_prefix(' ')?;
    Some((line[..line.len() - after.len()].parse().ok()?, line.len() - text.len()))
}

struct Lexer<'a> {
    whole: &'a Excerpt,
    lexicon: &'a Lexicon,
    vocabulary: &'a Vocabulary,
    tokens: Vec<Token>,
    /// The formula that has begun.
    formula: Option<Range<usize>>,
}

impl<'a> Lexer<'a> {
    fn text(&self) -> &'a str {
        &self.whole.text
    }

    fn sides(&self, range: Range<usize>) -> (&'a str, &'a str) {
        (
            self.text()[..range.start].trim_end_matches([' ', '\t']),
            self.text()[range.end..].trim_start_matches([' ', '\t']),
        )
    }

    /// Whether a word is given a value in one place, and is computed with in another.
    fn is_variable(&self, word: &str) -> bool {
        let places = || self.text().match_indices(word).map(|(at, _)| self.sides(at..at + word.len()));
        let is_operand = |(before, after): (&str, &str)| {
            before.ends_with(|sign| is_operator(sign) || sign == '(')
                || after.starts_with(|sign| is_operator(sign) || sign == ')')
        };
        places().any(|(_, after)| after.starts_with('=')) && places().any(is_operand)
    }

    /// Whether a word is prose, and no name in a formula.
    fn is_prose(&self, range: Range<usize>) -> bool {
        let (word, next) = (&self.text()[range.clone()], &self.text()[range.end..]);
        let (before, after) = self.sides(range.clone());
        let is_attached = self.text()[..range.start].ends_with(|sign: char| "\\_^.".contains(sign))
            || next.starts_with(|sign: char| sign.is_numeric() || "_^('".contains(sign))
            || next.strip_prefix('.').is_some_and(|member| member.starts_with(char::is_alphabetic));
        if is_attached {
            return false;
        }
        let is_hyphenated = next.strip_prefix('-').is_some_and(|rest| lexicon::listed(first_word(rest)).is_some());
        let is_computed = before.ends_with(is_operator) && self.formula.is_some()
            || after.starts_with(is_operator) && !is_hyphenated && self.lexicon.entry(word).is_none();
        let next_class = Some(first_word(after)).filter(|word| word.len() > 1).map(|word| self.lexicon.class(word));
        let is_listed = lexicon::listed(word).is_some() || lexicon::number(word).is_some();
        match self.vocabulary.role(word) {
            _ if word.len() == 1 => {
                let is_article = ["a", "A", "I"].contains(&word) && self.formula.is_none();
                let is_name = self.vocabulary.role(first_word(after)).is_some()
                    && after[first_word(after).len()..].starts_with('(');
                let joins =
                    |class| matches!(class, Class::And | Class::If | Class::Else | Class::Equals | Class::Alternative);
                let is_greek = is_symbol(first_word(after));
                is_article && !is_name && !is_greek && next_class.is_some_and(|class| !joins(class))
            }
            _ if is_symbol(word) => false,
            _ if word == "if" => inside(after, &[("(", ")")]).is_none_or(|arguments| !arguments.contains(',')),
            _ if self.lexicon.entry(word).is_some() => !is_computed && !after.starts_with('='),
            Some(Role::Function)
                if ["min", "max"].contains(&word) && after.starts_with('=') && self.lexicon.genre == Genre::Network =>
            {
                false
            }
            Some(Role::Function) => {
                let has_argument = after.starts_with(|sign: char| sign.is_alphanumeric() || "([{\\|√^".contains(sign));
                let is_noun = matches!(lexicon::listed(word), Some(Class::Noun(_))) && next.starts_with(' ');
                let precedes_prose = lexicon::listed(first_word(after)).is_some() && first_word(after).len() > 1
                    || next_class == Some(Class::Filler);
                !is_computed && (!has_argument || precedes_prose || is_noun)
            }
            Some(Role::Number) => is_listed && !is_computed && !before.ends_with('=') && self.text().trim() != word,
            None if self.is_variable(word) => false,
            None if is_listed => true,
            None => word.len() > 2 && !is_computed && !after.starts_with('=') && self.text().trim() != word,
        }
    }

    /// The length of the bracket that starts here, if it is an aside.
    fn aside(&self, at: usize) -> Option<usize> {
        let rest = &self.text()[at..];
        if !rest.starts_with(['(', '[']) {
            return None;
        }
        let (before, _) = self.sides(at..at);
        let name = &before[before.trim_end_matches(char::is_alphabetic).len()..];
        let is_argument = self.formula.is_some() && self.vocabulary.role(name) == Some(Role::Function);
        if is_argument || before.ends_with(is_operator) || before.len() == at && at > 0 && !before.ends_with('\n') {
            return None;
        }
        let end = depths(rest).skip(1).find(|(.., depth)| *depth == 0).map(|(end, sign, _)| end + sign.len_utf8())?;
        let is_telling = |word: &str| {
            let is_known = lexicon::listed(word).is_some()
                || word.len() > 3
                || is_acronym(word) && self.lexicon.genre == Genre::Chain;
            is_known
                && word.len() > 1
                && !word.starts_with('\\')
                && !KEYWORDS.contains(&word)
                && !is_symbol(word)
                && self.vocabulary.role(word).is_none()
                && self.lexicon.entry(word).is_none()
                && !self.is_variable(word)
        };
        let inside = &rest[..end];
        let mut words = inside[1..].split(|sign: char| !sign.is_ascii_alphanumeric() && !"\\_.(".contains(sign));
        let is_word = |word: &&str| word.trim_end_matches('.').chars().all(|sign| sign.is_ascii_alphabetic());
        let has_words = words.by_ref().filter(is_word).any(|word| is_telling(word.trim_end_matches('.')));
        (has_words && !inside.contains(r"\begin") || inside[1..].starts_with("or ") || inside[1..].starts_with("not "))
            .then_some(end)
    }

    /// The length of a remark that starts with a dash, and runs to the end of its sentence.
    fn dashed(&self, at: usize) -> Option<usize> {
        let rest = &self.text()[at..];
        let after = rest.strip_prefix(['-', '–', '—'])?.trim_start_matches('-');
        let (word, has_answer) = (first_word(after.trim_start()), self.formula.is_some() || !self.tokens.is_empty());
        let next = first_word(after.trim_start()[word.len()..].trim_start());
        let is_prose = |word: &str| {
            word.len() > 1 && !is_symbol(word) && self.vocabulary.role(word).is_none() && !self.is_variable(word)
        };
        let has_words = is_prose(word)
            && (lexicon::listed(word).is_some() || is_prose(next))
            && (lexicon::number(word).is_none() || is_prose(next))
            || word == "a" && is_prose(next) && next.len() > 3;
        let is_dash = rest.starts_with('—') || after.starts_with(' ') && self.text()[..at].ends_with(' ') && has_words;
        let end = [". ", "\n"].iter().filter_map(|stop| rest.find(stop)).min().unwrap_or(rest.len());
        (is_dash && has_answer).then_some(end)
    }

    fn push(&mut self, kind: Kind, range: Range<usize>) {
        self.end_formula();
        self.tokens.push(Token { kind, end: range.end, text: self.whole.part(range), is_boxed: false });
    }

    fn end_formula(&mut self) {
        if let Some(range) = self.formula.take() {
            self.push(Kind::Formula, range);
            let own = &mut self.tokens.last_mut().expect("it was just pushed").text.text;
            *own = own.replace('\n', " ");
        }
    }

    /// Whether a word belongs to "adds up to", "rounds up to" or "that is", which lead to a result.
    fn concludes(&self, word: &str, next: &str) -> bool {
        let follows = |words: &[&str]| self.tokens.last().is_some_and(|last| words.iter().any(|own| last.is_word(own)));
        match word {
            "up" | "down" => ["to", "is"].contains(&next) && follows(&["adds", "sums", "rounds", "rounded"]),
            "rounds" | "rounded" => ["up", "down"].contains(&next),
            "that" => next == "is" && self.tokens.last().is_some_and(|last| last.kind == Kind::Comma),
            _ => false,
        }
    }

    fn word(&mut self, range: Range<usize>) -> usize {
        let word = &self.text()[range.clone()];
        if let Some(number) = lexicon::number(word) {
            self.push(Kind::Formula, range.clone());
            self.tokens.last_mut().expect("it was just pushed").text.text = number.to_string();
        } else {
            let is_first = self.formula.is_none() && self.tokens.last().is_none_or(Token::ends_phrase);
            let is_label = is_first && self.sides(range.clone()).1.starts_with(':');
            let is_defined = is_first && self.sides(range.clone()).1.starts_with('=');
            let next = first_word(self.sides(range.clone()).1);
            let is_asked =
                |word: &str, noun: &str| ["each", "per", "every"].contains(&word) && self.lexicon.asks_per(noun);
            let follows_each = self.tokens.last().is_some_and(|last| is_asked(&last.text.text, word));
            let class = match self.lexicon.class(word) {
                _ if is_asked(word, next) || follows_each => Class::Filler,
                _ if word == "not" && self.lexicon.denies(next) => Class::Filler,
                _ if self.tokens.last().is_some_and(|last| last.is_word("not")) && self.lexicon.denies(word) => {
                    Class::Filler
                }
                _ if self.concludes(word, next) => Class::Conclusion,
                // "The largest slope" names a number, and does not bound it.
                Class::Most | Class::Least
                    if self.tokens.last().is_some_and(|last| last.is_word("the")) && EXTREMISED.contains(&next) =>
                {
                    Class::Filler
                }
                // "Integrating gives …" names a method, and the result follows all the same.
                Class::Unknown | Class::Topic
                    if word.ends_with("ing") && self.lexicon.class(next) == Class::Conclusion =>
                {
                    Class::Filler
                }
                Class::Unknown | Class::Topic if is_label && self.lexicon.genre == Genre::Value => Class::Filler,
                Class::Topic if is_defined && self.lexicon.genre == Genre::Network => Class::Filler,
                class => class,
            };
            self.push(Kind::Word(class), range.clone());
        }
        let rest = &self.text()[range.end..];
        range.len() + usize::from(rest.strip_prefix('-').is_some_and(|next| first_word(next).len() > 1))
    }

    /// The length of a heading such as `Layer 1:`.
    fn heading(&self, at: usize) -> Option<usize> {
        let rest = &self.text()[at..];
        let word = first_word(rest);
        let number = rest[word.len()..].strip_prefix(' ')?;
        let after = number.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let is_heading = ["step", "layer", "unit", "neuron"].iter().any(|own| own.eq_ignore_ascii_case(word));
        (is_heading && after.len() < number.len() && after.trim_start().starts_with(':'))
            .then(|| rest.len() - after.len())
    }

    /// Whether an operator or a relation holds two lines together, or a sentence goes on.
    fn is_tied(&self, newline: usize) -> bool {
        let (before, after) = (self.text()[..newline].trim_end(), self.text()[newline..].trim_start());
        if self.formula.is_none() {
            let is_open = |token: &Token| token.class().is_some() || token.kind == Kind::Colon;
            let is_label = lexicon::listed(first_word(after)).is_some_and(Class::concludes)
                && after[first_word(after).len()..].trim_start().starts_with(':');
            return self.tokens.last().is_some_and(is_open) && !is_label && self.numbering(after).is_none();
        }
        let is_start = after.starts_with(is_sign) && self.lexicon.genre == Genre::Chain || self.bullet(after).is_some();
        // After a line that ends in a reason, the calculation goes on and the reason does not.
        let line = self.text()[..newline].rfind('\n').unwrap_or(0);
        let has_reason = self.tokens.iter().any(|token| token.end > line && token.class() == Some(Class::Reason));
        before.ends_with(|sign| is_operator(sign) || "=<>≤≥:".contains(sign))
            || starts_with_relation(after) && !has_reason && self.lexicon.genre != Genre::Chain
            || starts_with_operator(after) && !is_start
    }

    /// The length of the mark of an item, if the lines are numbered from 1.
    fn numbering(&self, line: &str) -> Option<usize> {
        let numbers = self.text().lines().filter_map(|line| item_number(line.trim_start())).map(|(number, _)| number);
        let is_list = numbers.clone().count() > 1 && numbers.zip(1..).all(|(number, position)| number == position);
        item_number(line).filter(|_| is_list).map(|(_, length)| length)
    }

    /// The length of a bullet that stands before a definition or a word, where it cannot be a sign.
    fn bullet(&self, line: &str) -> Option<usize> {
        let rest = line.strip_prefix(['-', '*', '•']).filter(|rest| rest.starts_with(' '))?;
        let own = rest.lines().next().unwrap_or_default().trim();
        let is_definition = !typed::unlabelled(own).0.name.is_empty() && self.lexicon.genre != Genre::Chain;
        let is_word = first_word(own).len() > 2
            && lexicon::listed(first_word(own)).is_some_and(|class| !matches!(class, Class::Unit(_)));
        (is_definition || is_word && self.vocabulary.role(first_word(own)).is_none()).then(|| line.len() - rest.len())
    }

    /// Whether a wide gap parts two equations, as in `a = 1 \quad b = 2`.
    fn parts_equations(&self, gap: Range<usize>) -> bool {
        let Some(formula) = self.formula.as_ref().filter(|own| self.text()[own.start..own.end].contains('=')) else {
            return false;
        };
        let (own, gap_text) = (&self.text()[formula.clone()], &self.text()[formula.end..gap.end]);
        let next = self.text()[gap.end..].split_inclusive('=').next().unwrap_or_default();
        self.lexicon.genre != Genre::Chain
            && (gap_text.contains("quad")
                || self.lexicon.entry(next.trim_end_matches(['=', ' '])).is_some()
                    && !next.starts_with(' ')
                    && own.ends_with(char::is_numeric)
                || gap_text.contains("   ") && !next.starts_with(' '))
            && own.ends_with(typed::ends_operand)
            && typed::is_definiendum(next.trim_end_matches('='))
            && next.ends_with('=')
    }

    /// Takes what stands outside all brackets and is no part of a formula, and gives its length.
    fn prose(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text()[at..];
        let first = rest.chars().next()?;
        if first.is_ascii_digit() && self.formula.is_some() {
            return None;
        }
        let one = at..at + first.len_utf8();
        let ends_sentence = rest[first.len_utf8()..].chars().next().is_none_or(char::is_whitespace);
        let starts_line = self.formula.is_none() && self.sides(at..at).0.chars().last().is_none_or(|sign| sign == '\n');
        let word = at..at + first_word(rest).len();
        let (kind, range) = match first {
            '\n' if !self.is_tied(at) => (Kind::Stop, one),
            ';' => (Kind::Stop, one),
            '.' if ends_sentence && !self.text()[..at].ends_with('.') => (Kind::Stop, one),
            '!' if self.formula.is_none() => (Kind::Stop, one),
            ',' | '，' => (Kind::Comma, one),
            ':' if !rest.starts_with(":=")
                && self.formula.as_ref().is_none_or(|own| !typed::is_definiendum(&self.text()[own.clone()])) =>
            {
                (Kind::Colon, one)
            }
            '.' | '…'
                if self.lexicon.has_tolerance
                    && let Some(after) = rest.strip_prefix("...").or(rest.strip_prefix('…'))
                    && after.trim().is_empty() =>
            {
                (Kind::Stop, at..at + rest.len())
            }
            '?' => (Kind::Word(Class::Doubt), one),
            '#' if matches!(self.lexicon.genre, Genre::Network | Genre::Chain) && rest.starts_with("# ") => {
                (Kind::Aside, at..at + rest.find('\n').unwrap_or(rest.len()))
            }
            '#' if rest[1..].trim_start().starts_with(char::is_alphabetic) && starts_line => {
                (Kind::Word(Class::Filler), one)
            }
            _ if starts_line && let Some(length) = self.bullet(rest).or_else(|| self.numbering(rest)) => {
                return Some(length);
            }
            _ if self.lexicon.asks_order
                && self.formula.is_some()
                && let Some(sign) = LIKENESSES.iter().find(|sign| rest.starts_with(**sign)) =>
            {
                (Kind::Word(Class::Equals), at..at + sign.len())
            }
            '→' if self.formula.is_some() && self.tokens.last().is_some_and(|last| last.is_word("as")) => {
                return None;
            }
            _ if let Some(arrow) = ARROWS.iter().find(|arrow| rest.starts_with(**arrow)) => {
                (Kind::Word(Class::Conclusion), at..at + arrow.len())
            }
            // Before a word, it is no limit's arrow.
            '-' if rest
                .strip_prefix("-> ")
                .map(first_word)
                .is_some_and(|word| word.len() > 3 && lexicon::listed(word).is_some()) =>
            {
                (Kind::Word(Class::Conclusion), at..at + 2)
            }
            _ if let Some(length) = self.aside(at).or_else(|| self.dashed(at)) => (Kind::Aside, at..at + length),
            _ if let Some(length) = self.heading(at) => (Kind::Word(Class::Unknown), at..at + length),
            _ if !word.is_empty() && self.is_prose(word.clone()) => return Some(self.word(word)),
            _ => {
                let space = SPACES.iter().find(|space| rest.starts_with(**space)).map(|space| space.len());
                let length = space.or(first.is_whitespace().then(|| one.len()))?;
                if self.parts_equations(at..at + length) {
                    self.push(Kind::Comma, at..at + length);
                }
                return Some(length);
            }
        };
        self.push(kind, range.clone());
        Some(range.len())
    }

    fn run(&mut self) {
        let (mut at, mut depth) = (0, 0_usize);
        while let Some(first) = self.text()[at..].chars().next() {
            if depth == 0
                && let Some(length) = self.prose(at)
            {
                at += length;
                continue;
            }
            let rest = &self.text()[at..];
            if "([{（".contains(first) || rest.starts_with(r"\begin") {
                depth += 1;
            } else if ")]}）".contains(first) || rest.starts_with(r"\end") {
                depth = depth.saturating_sub(1);
            }
            let end = at + first_word(rest).len().max(first.len_utf8());
            self.formula.get_or_insert(at..end).end = end;
            at = end;
        }
        self.end_formula();
    }
}

pub fn tokens(answer: &str, lexicon: &Lexicon, vocabulary: &Vocabulary) -> Vec<Token> {
    let source = Source::new("answer", answer.replace("{,}", ","));
    let Framed { mut text, boxes } = Framed::new(&source.text);
    reword(&mut text, lexicon.genre);
    let whole = Excerpt { source, start: 0, text };
    let mut lexer = Lexer { whole: &whole, lexicon, vocabulary, tokens: Vec::new(), formula: None };
    lexer.run();
    let mut tokens = lexer.tokens;
    for start in boxes {
        if let Some(token) = tokens.iter_mut().find(|token| token.is_formula() && token.end > start) {
            token.is_boxed = true;
        }
    }
    tokens
}
