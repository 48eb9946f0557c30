//! The choices that a text selects, by their letters or their words.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::frame::unframed;
use super::lexicon::{Class, Lexicon};
use super::passed::Passed;
use super::phrases::text_of;
use super::tokens::{Kind, Token, tokens};
use crate::diagnostic::Excerpt;
use crate::language::syntax::Vocabulary;
use crate::language::syntax::lists::{inside, split};

/// Only so many words may lead up to a choice.
const LONGEST_LEAD: usize = 8;

const EMPHASIS: [&str; 8] = ["**", r"\textbf", r"\boxed", r"\fbox", r"\underline", r"\emph", r"\checkmark", "✓"];
/// After a list of choices, these may add to it or turn it round.
const FURTHER: [&str; 9] = ["also", "too", "well", "other", "others", "rest", "remaining", "first", "last"];
const EXCEPTING: [&str; 4] = ["all except ", "all but ", "all of them except ", "all of them but "];
const SYNONYMS: [(&str, &str); 4] = [("true", "yes"), ("false", "no"), ("yes", "true"), ("no", "false")];

/// The positions of some choices.
pub type Selection = BTreeSet<usize>;

pub fn letter(position: usize) -> char {
    ('a'..='z').nth(position).expect("there are at most 26 choices")
}

/// A text without its spaces, but for those that part two numbers.
fn squeezed(text: &str) -> String {
    let is_digit = |sign: char| sign.is_ascii_digit();
    let join = |text: String, word: &str| {
        let gap = if text.ends_with(is_digit) && word.starts_with(is_digit) { " " } else { "" };
        text + gap + word
    };
    unframed(text).replace('\\', "").split_whitespace().fold(String::new(), join)
}

/// The choices that a text may name: by their words, or by their letter with or without the words.
pub fn named(text: &str, choices: &[Excerpt]) -> Vec<usize> {
    let text =
        squeezed(['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(text));
    let words = choices.iter().map(|choice| squeezed(&choice.text)).collect_vec();
    let with_article = format!("the{}", text.to_lowercase());
    let lower = text.to_lowercase();
    let has = |word: &str| words.iter().any(|own| own.eq_ignore_ascii_case(word));
    let synonym =
        SYNONYMS.iter().find(|(word, other)| *word == lower && !has(word) && has(other) && choices.len() == 2);
    let lower = synonym.map_or(lower, |(_, other)| other.to_string());
    let exact = words.iter().position(|words| *words == text);
    let by_words = words
        .iter()
        .positions(|words| {
            exact.is_none() && (words.to_lowercase() == lower || text.len() > 3 && words.to_lowercase() == with_article)
        })
        .chain(exact);
    let has_letter = |position: &usize| {
        let letter = letter(*position);
        let words = words[*position].to_lowercase();
        let marks = [format!("({letter})"), format!("{letter})"), format!("{letter}."), format!("{letter}:")];
        let is_words = |rest: &str| rest.is_empty() || rest == words || rest == format!("({words})");
        lower == letter.to_string()
            || lower == format!("{letter}({words})")
            || marks.iter().filter_map(|mark| lower.strip_prefix(mark)).any(is_words)
    };
    by_words.chain((0..choices.len()).filter(has_letter)).unique().collect()
}

/// The choices that one item of a list names. Before the words of a choice, `a` is an article.
fn item(text: &str, choices: &[Excerpt]) -> Option<Vec<usize>> {
    let one = |text: &str| named(text, choices).into_iter().exactly_one().ok();
    if let Some(position) = one(text) {
        return Some(vec![position]);
    }
    let (first, rest) = text.split_once(' ')?;
    let is_letter = |word: &str| word.trim_matches(['(', ')', '.']).len() == 1;
    match first.to_lowercase().as_str() {
        "-" | "*" | "•" if let Some(unticked) = rest.strip_prefix("[ ]") => {
            item(unticked.trim(), choices).map(|_| Vec::new())
        }
        // A dash before a formula may be its sign.
        "-" | "*" | "•" if rest.starts_with(['[', '(']) || rest.chars().take(3).all(char::is_alphabetic) => {
            item(rest.trim_start_matches("[x]").trim_start_matches("[X]").trim(), choices)
        }
        "a" | "an" | "the" if !rest.split(' ').all(is_letter) => Some(vec![one(rest)?]),
        _ if is_letter(first) && one(first).is_some() && one(first) == one(rest) => Some(vec![one(first)?]),
        _ if text.split_whitespace().map(is_letter).all_equal() => text.split_whitespace().map(one).collect(),
        _ => None,
    }
}

/// The choices of a list such as `a, c`, `(a) and (c)`, `AC`, `none` or `all`.
pub fn listed(text: &str, choices: &[Excerpt]) -> Option<Selection> {
    let text = &unframed(text);
    let one = |text: &str| named(text, choices).into_iter().exactly_one().ok();
    match text.to_lowercase().trim_end_matches(" of them").trim_end_matches(" of these") {
        _ if let Some(only) = one(text) => return Some([only].into()),
        "none" | "{}" | "∅" => return Some(Selection::new()),
        "all" | "all of the above" => return Some((0..choices.len()).collect()),
        _ if let Some(rest) = EXCEPTING.iter().find_map(|words| {
            text.get(..words.len()).filter(|own| own.eq_ignore_ascii_case(words)).map(|own| &text[own.len()..])
        }) =>
        {
            let others = listed(rest, choices)?;
            return Some((0..choices.len()).filter(|position| !others.contains(position)).collect());
        }
        _ => {}
    }
    let text = text.replace(" and ", ",").replace(r"\{", "{").replace(r"\}", "}");
    let bare = inside(&text, &[("{", "}"), ("[", "]"), ("(", ")")]).unwrap_or(&text);
    let items = || {
        let items = split(bare, ",;\n").into_iter().filter(|item| !item.is_empty());
        items.map(|own| item(own, choices)).collect::<Option<Vec<_>>>().map(|all| all.concat().into_iter().collect())
    };
    // The bracket of `b)` closes nothing.
    let plain_items = || bare.split(',').map(one).collect();
    // Letters that are run together stand in order, which tells them from a word.
    let is_run = bare.chars().tuple_windows().all(|(first, second)| first < second);
    let run = || if is_run { bare.chars().map(|sign| one(&sign.to_string())).collect() } else { None };
    let found: Option<Selection> = items();
    found.or_else(plain_items).or_else(run).filter(|selection| !selection.is_empty())
}

/// What `select` makes of a text, or of the part between a harmless lead and an explanation.
pub fn within(
    answer: &str,
    choices: &[Excerpt],
    lexicon: &Lexicon,
    select: impl Fn(&str) -> Vec<Selection>,
) -> Option<(Vec<Selection>, Passed)> {
    // In a copy of the whole list, emphasis may be what selects.
    let has_emphasis = EMPHASIS.iter().any(|mark| answer.contains(mark));
    if has_emphasis && listed(answer, choices).is_some_and(|all| all.len() == choices.len()) {
        return None;
    }
    let whole = select(answer);
    if !whole.is_empty() {
        return Some((whole, Passed::default()));
    }
    let tokens = tokens(answer, lexicon, &Vocabulary::default());
    let is_lead = |token: &&Token| {
        let is_harmless =
            token.class().is_some_and(Class::is_harmless) && !lexicon.class(&token.text.text).is_descriptive();
        token.kind == Kind::Colon || token.is_word("only") || is_harmless || token.class() == Some(Class::Conclusion)
    };
    let lead = tokens.iter().take_while(is_lead).take(LONGEST_LEAD).count();
    let explains = |token: &Token| {
        token.class().is_none_or(|class| class == Class::Reason) && !token.is_formula() || token.is_word("as")
    };
    // "(b) is correct" restates the question.
    let restates = |at: &usize| {
        tokens[*at].class() == Some(Class::Equals)
            && tokens[*at..].iter().all(|token| token.ends_phrase() || token.class().is_some_and(Class::is_harmless))
    };
    let closes = |at: &usize| tokens[*at].is_word("only") && tokens[at + 1..].iter().all(Token::ends_phrase);
    let ends = (0..tokens.len()).filter(|at| explains(&tokens[*at]) || restates(at) || closes(at));
    let ends = ends.take(2 * choices.len()).chain([tokens.len()]).collect_vec();
    let mut parts = ends.into_iter().rev().cartesian_product(0..=lead).filter(|(end, start)| start < end);
    let selected = |(end, start): (usize, usize)| {
        let found = select(&text_of(&tokens[start..end]));
        (!found.is_empty()).then_some((found, start, end))
    };
    let conclusion =
        tokens.iter().rposition(|token| token.class().is_some_and(Class::concludes)).filter(|at| *at > lead);
    let concluded = conclusion
        .into_iter()
        .flat_map(|at| (at + 1..tokens.len()).take_while(|start| is_lead(&&tokens[start - 1])).collect_vec());
    let (found, start, end) =
        parts.find_map(selected).or_else(|| concluded.map(|start| (tokens.len(), start)).find_map(selected))?;
    let rest = &tokens[end..];
    let is_other =
        |text: &str| named(text, choices).iter().any(|position| found.iter().any(|own| !own.contains(position)));
    let words = rest
        .iter()
        .flat_map(|token| token.text.text.split([' ', ',', '.', '—']))
        .filter(|word| !["a", "A", "I"].contains(word));
    let mut phrases = rest.split(|token| token.ends_phrase() || token.is_word("or") || token.is_word("and"));
    let beside = tokens[..start]
        .iter()
        .chain(rest)
        .flat_map(|token| token.text.text.split(|sign: char| !sign.is_alphabetic() && sign != '\''));
    let has = |classes: &[Class]| beside.clone().any(|word| classes.contains(&lexicon.class(word)));
    let is_hedged = rest
        .iter()
        .find(|token| !token.ends_phrase())
        .is_some_and(|first| matches!(first.class(), Some(Class::Alternative | Class::If)));
    let after = rest.iter().flat_map(|token| token.text.text.split(|sign: char| !sign.is_alphabetic()));
    let goes_further =
        choices.len() > 2 && after.into_iter().any(|word| FURTHER.contains(&word) || is_other(&format!("the {word}")));
    if goes_further
        || has(&[Class::Doubt])
        || is_hedged
        || words.into_iter().any(is_other)
        || phrases.any(|phrase| is_other(&text_of(phrase)))
    {
        return None;
    }
    let mut passed = Passed::default();
    if start > lead {
        passed.add_work(&tokens[..start])
    } else {
        passed.add(&tokens[..start])
    }
    passed.add_work(rest);
    passed.formulas.clear();
    passed.is_unsure = has(&[Class::Alternative, Class::Negation]);
    Some((found, passed))
}
