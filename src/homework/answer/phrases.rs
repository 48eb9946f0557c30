//! Phrases and sentences, and the words in them that stand for signs.

use std::ops::Range;

use itertools::Itertools;

use super::lexicon::{self, Class, Genre, Lexicon};
use super::passed::Passed;
use super::tokens::{Kind, Token, starts_with_operator, starts_with_relation};
use super::typed::{is_definiendum, is_sign};
use super::{Read, unreadable_at};
use crate::decimal::Decimal;
use crate::diagnostic::Diagnostic;
use crate::language::syntax::lists::inside;

/// "A total of 18" and "it simplifies to 18" are 18. After other words, "of" and "to" apply something to the formula.
const AMOUNTS: [&str; 22] = [
    "rate",
    "width",
    "depth",
    "down",
    "sums",
    "proportional",
    "total",
    "value",
    "error",
    "distance",
    "count",
    "order",
    "answer",
    "result",
    "maximum",
    "minimum",
    "up",
    "equal",
    "simplifies",
    "reduces",
    "comes",
    "leads",
];

/// After a name, these make it the subject of a sentence.
const VERBS: [&str; 6] = ["must", "should", "grows", "scales", "behaves", "needs"];

const SIGNS: [(&str, &str); 4] =
    [("positive", "> 0"), ("negative", "< 0"), ("nonnegative", ">= 0"), ("nonpositive", "<= 0")];

pub fn changes_meaning(token: &Token) -> Diagnostic {
    let what = if token.kind == Kind::Aside { "this remark" } else { "this word" };
    unreadable_at(&token.text, format!("{what} may change the meaning"))
        .hint("give the answer alone, or after `Answer:`")
}

/// The tokens around a position, up to those that `ends`.
pub fn around(tokens: &[Token], at: usize, ends: impl Fn(&Token) -> bool) -> Range<usize> {
    let start = tokens[..at].iter().rposition(&ends).map_or(0, |end| end + 1);
    start..tokens[at..].iter().position(&ends).map_or(tokens.len(), |end| at + end)
}

pub fn sentence(tokens: &[Token], at: usize) -> Range<usize> {
    around(tokens, at, |token| token.kind == Kind::Stop)
}

pub fn has_class(tokens: &[Token], is_it: impl Fn(Class) -> bool) -> Option<&Token> {
    tokens.iter().find(|token| token.class().is_some_and(&is_it))
}

pub fn refuse_words(tokens: &[Token], is_refused: impl Fn(Class) -> bool) -> Read<()> {
    has_class(tokens, is_refused).map_or(Ok(()), |word| Err(changes_meaning(word)))
}

pub fn is_plain(tokens: &[Token]) -> bool {
    has_class(tokens, |class| !class.is_harmless()).is_none()
}

/// Refuses "the square of 18" and its like, where a harmless word is a function of what follows.
pub fn refuse_application(tokens: &[Token], formula: usize) -> Read<()> {
    let is_amount =
        |word: &Token| matches!(word.class(), Some(Class::Entry(_))) || AMOUNTS.iter().any(|own| word.is_word(own));
    match &tokens[..formula] {
        [lead @ .., link] if (link.is_word("of") || link.is_word("to")) && !lead.last().is_some_and(is_amount) => {
            Err(changes_meaning(link))
        }
        _ => Ok(()),
    }
}

pub fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.text.as_str()).join(" ")
}

/// Makes one formula of two, with a sign in place of what stands between them.
fn join(first: &mut Token, sign: &str, second: &Token) {
    let gap = second.text.start.saturating_sub(first.text.start + first.text.text.len());
    first.text.text += &format!("{sign:^gap$}{}", second.text.text);
    first.end = second.end;
    first.is_boxed |= second.is_boxed;
}

/// In "the error of the pulse for γ = 1/20 is …", a formula of the prompt is part of the subject.
fn mark_subjects(tokens: &mut [Token], lexicon: &Lexicon) {
    let is_verb = |token: &Token| {
        matches!(token.kind, Kind::Word(Class::Equals | Class::Has) | Kind::Colon)
            || token.is_formula() && token.text.text.starts_with('=')
    };
    for at in 0..tokens.len() {
        let (phrase, own) = (around(tokens, at, Token::ends_phrase), &tokens[at]);
        if let [name, verb, rest @ ..] = &tokens[at..phrase.end]
            && name.is_formula()
            && is_definiendum(&name.text.text)
            && VERBS.iter().any(|word| verb.is_word(word))
            && rest.iter().any(Token::is_formula)
        {
            tokens[at].kind = Kind::Word(Class::Filler);
            continue;
        }
        let Some(verb) =
            (at + 1..phrase.end).find(|verb| is_verb(&tokens[*verb])).filter(|_| own.is_formula() && !own.is_boxed)
        else {
            continue;
        };
        let (lead, text) = (&tokens[phrase.start..at], &own.text.text);
        let follows = |word: &str| lead.last().is_some_and(|last| last.is_word(word));
        let is_name = is_definiendum(text);
        let is_denied = tokens.get(verb + 1).is_some_and(|next| next.is_word("not"));
        let is_owner = tokens[verb].class() == Some(Class::Has) && lexicon.genre == Genre::Set;
        let is_argument = follows("to") || follows("of") && text.contains(['(', '^']);
        let is_label = is_name && verb == at + 1 && !(is_denied || is_owner || is_argument);
        let is_inside =
            lead.last().map_or(is_name, |last| last.class().is_some_and(|class| class != Class::Conclusion || is_name));
        let is_object = lead.iter().any(|token| is_verb(token) || token.class() == Some(Class::Answer));
        let is_object =
            is_object || is_name && verb == at + 1 && lead.last().is_some_and(|last| last.class() == Some(Class::If));
        if is_inside
            && !is_label
            && !is_object
            && (is_name || lexicon.has_formula(text))
            && tokens[verb..phrase.end].iter().any(Token::is_formula)
        {
            tokens[at].kind = Kind::Word(Class::Filler);
        }
    }
}

/// Reads ", about 3.16" after a formula as `≈ 3.16`.
fn join_roundings(tokens: &mut Vec<Token>) {
    let is_rounding = |own: &[Token]| {
        own[0].is_formula()
            && own[1].kind == Kind::Comma
            && own[2].class() == Some(Class::About)
            && own[3].is_formula()
            && Decimal::parse(&own[3].text.text).is_some()
    };
    while let Some(at) = tokens.windows(4).position(is_rounding) {
        let decimal = tokens.drain(at + 1..at + 4).next_back().expect("there are three");
        join(&mut tokens[at], "≈", &decimal);
    }
}

fn names_things(word: &Token) -> bool {
    let is_noun = |class| matches!(class, Class::Noun(_) | Class::Qualifier);
    word.class().is_some_and(is_noun)
        || word.class() == Some(Class::Filler) && lexicon::listed(&word.text.text).is_some_and(is_noun)
}

/// Reads "is" as `=`, "σ is the ReLU" as a definition, and "12 weights + 6 biases" as a sum.
pub fn with_signs(mut tokens: Vec<Token>, lexicon: &Lexicon, passed: &mut Passed) -> Vec<Token> {
    if lexicon.genre != Genre::Chain {
        mark_subjects(&mut tokens, lexicon);
        join_roundings(&mut tokens);
    }
    let has_total = lexicon.genre == Genre::Value
        && tokens.iter().rfind(|token| token.is_formula()).is_some_and(|last| last.text.text.starts_with('='));
    let mut joined: Vec<Token> = Vec::new();
    for mut token in tokens {
        let last = joined.iter().rposition(|own| own.class().is_none()).filter(|last| joined[*last].is_formula());
        let Some(last) = last else {
            joined.push(token);
            continue;
        };
        let (name, between) = (joined[last].text.text.trim_end_matches(['=', ' ']), &joined[last + 1..]);
        let all = |is_it: fn(Class) -> bool| between.iter().filter_map(Token::class).all(is_it);
        let is_equated =
            between.first().is_some_and(|word| word.class() == Some(Class::Equals) || word.is_word("denotes"));
        let is_copula = is_equated && all(|class| matches!(class, Class::Equals | Class::Filler));
        let text = &token.text.text;
        let goes_on = starts_with_relation(text)
            || starts_with_operator(text)
                && (!text.starts_with(is_sign) || text.starts_with('+') || text.contains('='));
        let sign = match token.kind {
            Kind::Word(Class::Unit(unit))
                if (is_copula || joined[last].text.text.ends_with('='))
                    && is_definiendum(name)
                    && !name.contains('(') =>
            {
                joined[last].text.text = format!("{name}(t)");
                token.text.text = format!("{}(t)", unit.name());
                " = "
            }
            Kind::Word(_)
                if is_equated
                    && between.len() == 1
                    && let Some((_, sign)) = SIGNS.iter().find(|(word, _)| token.is_word(word)) =>
            {
                token.text.text = sign.to_string();
                " "
            }
            Kind::Formula
                if is_copula
                    && between.iter().skip(1).all(|word| word.is_word("to") || word.is_word("equal"))
                    && lexicon.genre != Genre::Chain =>
            {
                "="
            }
            Kind::Formula if joined[last].text.text.ends_with(':') && all(|class| class == Class::Filler) => " ",
            // In "30 units (24 + 6)" the bracket is the calculation.
            Kind::Formula
                if lexicon.genre == Genre::Value
                    && matches!(between, [.., noun] if matches!(noun.class(), Some(Class::Noun(_))))
                    && all(|class| matches!(class, Class::Noun(_) | Class::Qualifier | Class::Filler))
                    && inside(text, &[("(", ")")]).is_some() =>
            {
                "="
            }
            Kind::Formula if goes_on && between.iter().all(names_things) => "",
            // In "4 rising + 4 flat = 8" the total says what the parts come to.
            Kind::Formula
                if has_total
                    && text.starts_with(['+', '='])
                    && between.len() == 1
                    && (text.starts_with('+') || name.contains('+'))
                    && all(|class| class.is_descriptive() || class == Class::Most) =>
            {
                ""
            }
            _ => {
                joined.push(token);
                continue;
            }
        };
        passed.add(&joined.split_off(last + 1));
        join(&mut joined[last], sign, &token);
    }
    joined
}
