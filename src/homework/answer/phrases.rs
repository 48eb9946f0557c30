//! What a phrase says beside its formula: asides, reasons, a subject, and words that stand for signs.

use std::ops::Range;

use super::lexicon::{self, Class, Genre, Lexicon};
use super::tokens::{Kind, Token, starts_with_operator, starts_with_relation};
use super::typed::{has_inequality, is_definiendum, is_sign};
use super::writeup::Passed;
use super::{Read, unreadable_at};
use crate::diagnostic::{Diagnostic, Source};
use crate::language::syntax::{self, Vocabulary};

/// These start a reason in a chain, whose links are checked whatever reason is given.
const CHAIN_REASONS: [&str; 8] = ["by", "as", "using", "where", "with", "for", "if", "when"];
const QUANTIFIERS: [&str; 3] = ["all", "every", "any"];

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

/// Whether a word takes an answer back, or sets another beside it.
fn retracts(class: Class, genre: Genre) -> bool {
    class == Class::Doubt
        || !matches!(genre, Genre::Chain | Genre::Network) && matches!(class, Class::Alternative | Class::Else)
}

/// Whether some words are a sentence about another thing than the answer, which then explains it and cannot qualify it.
pub fn is_explanation(words: &[&str], lexicon: &Lexicon) -> bool {
    let classes = || words.iter().map(|word| lexicon.class(word));
    let is_about_answer =
        words.first().is_some_and(|word| ["this", "that", "it", "which"].contains(&word.to_lowercase().as_str()));
    let has_verb = classes().any(|class| matches!(class, Class::Equals | Class::Has)) || words.contains(&"gives");
    let goes_on = |word: &&str| {
        use Class::*;
        *word != "gives"
            && matches!(lexicon.class(word), Doubt | Alternative | Modifier | If | Else | Conclusion | Answer)
    };
    has_verb && !is_about_answer && !words.iter().any(goes_on)
}

fn is_harmless_aside(aside: &str, lexicon: &Lexicon) -> bool {
    let words = aside.split(|sign: char| !sign.is_alphabetic() && !"'\\".contains(sign));
    let words: Vec<_> = words
        .filter(|word| word.len() > 1 && word.is_ascii() && !word.starts_with('\\') && lexicon::number(word).is_none())
        .collect();
    let mut classes = words.iter().map(|word| lexicon.class(word));
    let is_reason = |word: &&str| lexicon.class(word) == Class::Reason || ["by", "using", "from"].contains(word);
    match lexicon.genre {
        _ if classes.clone().any(|class| retracts(class, lexicon.genre)) => false,
        Genre::Chain => true,
        _ if words.first().is_some_and(is_reason) => !classes.any(Class::concludes),
        Genre::Network => !classes.any(|class| matches!(class, Class::Negation | Class::Modifier | Class::Alternative)),
        _ if is_explanation(&words, lexicon) => true,
        _ => !words.contains(&"with") && classes.all(|class| class.is_harmless() && !class.concludes()),
    }
}

/// Whether some tokens start with "for all x" or its like.
fn is_quantifier(tokens: &[Token]) -> bool {
    let [first, second, rest @ ..] = tokens else { return false };
    let variable =
        rest.iter().find(|token| !["real", "positive", "integer", "integers"].iter().any(|word| token.is_word(word)));
    first.is_word("for")
        && QUANTIFIERS.iter().any(|word| second.is_word(word))
        && variable.is_some_and(|token| token.is_formula() && token.text.text.contains(char::is_alphabetic))
}

fn starts_reason(tokens: &[Token], at: usize, genre: Genre) -> bool {
    let (token, next) = (&tokens[at], tokens.get(at + 1));
    let is_before_word = next.is_some_and(|next| next.class().is_some());
    token.class() == Some(Class::Reason)
        || is_quantifier(&tokens[at..])
        || genre == Genre::Chain && CHAIN_REASONS.iter().any(|word| token.is_word(word))
        || genre == Genre::Network && token.class() == Some(Class::If)
        || genre != Genre::Network && token.is_word("by") && is_before_word
}

/// A reason that leads its sentence ends where the main clause starts. Any other runs to the sentence's end.
fn reason_end(tokens: &[Token], start: usize, genre: Genre) -> usize {
    let whole = sentence(tokens, start);
    let is_heading = tokens.get(start + 1).is_some_and(|next| next.kind == Kind::Colon);
    let leads = !is_heading && !tokens[whole.start..start].iter().any(Token::is_formula);
    let is_remark = tokens[start].class() == Some(Class::If) || tokens[start].is_word("undefined");
    let ends = |token: &Token| match token.kind {
        Kind::Comma | Kind::Colon => leads || is_remark,
        Kind::Word(class) => class.concludes() && !token.is_word("which") || leads && token.is_word("we"),
        _ => token.is_boxed || genre == Genre::Chain && starts_with_relation(&token.text.text),
    };
    (start + 1..whole.end).find(|at| ends(&tokens[*at])).unwrap_or(whole.end)
}

/// Takes out the asides and the reasons.
pub fn without_reasons(tokens: Vec<Token>, lexicon: &Lexicon, passed: &mut Passed) -> Read<Vec<Token>> {
    let (mut kept, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let end = match token.kind {
            Kind::Aside if is_harmless_aside(&token.text.text, lexicon) => at + 1,
            Kind::Aside => return Err(changes_meaning(token)),
            _ if starts_reason(&tokens, at, lexicon.genre) => reason_end(&tokens, at, lexicon.genre),
            _ => {
                kept.push(token.clone());
                at += 1;
                continue;
            }
        };
        if let Some(word) =
            tokens[at..end].iter().find(|own| own.class().is_some_and(|class| retracts(class, lexicon.genre)))
        {
            return Err(changes_meaning(word));
        }
        let has_condition = |own: &Token| {
            own.text.text.split(|sign: char| !sign.is_alphabetic()).any(|word| lexicon::listed(word) == Some(Class::If))
        };
        // A link may be meant only under a condition.
        passed.is_unsure |= lexicon.genre == Genre::Chain && tokens[at..end].iter().any(has_condition);
        // The formulas inside an aside are not looked at, and one of them may be the answer.
        passed.is_unsure |=
            token.kind == Kind::Aside && lexicon.genre != Genre::Chain && token.text.text.contains(['=', '≈']);
        passed.add_work(&tokens[at..end]);
        at = end;
    }
    Ok(kept)
}

/// Takes out the phrases that only estimate something, as in "we need k ≥ 17.5, and k = 18".
pub fn without_estimates(tokens: Vec<Token>, vocabulary: &Vocabulary, passed: &mut Passed) -> Vec<Token> {
    let is_estimate = |token: &Token| {
        let mut names = token
            .text
            .text
            .split(|sign: char| !sign.is_alphanumeric() && sign != '_')
            .map(|name| name.trim_start_matches(char::is_numeric));
        let is_symbol =
            |name: &str| syntax::name(&Source::new("", name).excerpt()).is_ok_and(|name| vocabulary.is_symbol(&name));
        has_inequality(&token.text.text) && !token.is_boxed && !names.any(is_symbol)
    };
    let is_work = |phrase: &[Token]| {
        let mut formulas = phrase.iter().filter(|token| token.is_formula()).peekable();
        let is_hedged = phrase
            .iter()
            .filter_map(Token::class)
            .any(|class| matches!(class, Class::Doubt | Class::Alternative | Class::If | Class::Answer));
        formulas.peek().is_some() && formulas.all(is_estimate) && !is_hedged
    };
    let parts = |token: &Token| token.ends_phrase() || matches!(token.class(), Some(Class::And | Class::Conclusion));
    if tokens.iter().filter(|token| token.is_formula()).all(is_estimate) {
        return tokens;
    }
    let mut kept = Vec::new();
    for phrase in tokens.split_inclusive(parts) {
        let (own, end) = phrase.split_at(phrase.len() - usize::from(phrase.last().is_some_and(parts)));
        if is_work(own) {
            passed.add_work(own)
        } else {
            kept.extend_from_slice(own)
        }
        kept.extend_from_slice(end);
    }
    kept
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
        matches!(token.class(), Some(Class::Equals | Class::Has))
            || token.is_formula() && token.text.text.starts_with('=')
    };
    for at in 0..tokens.len() {
        let (phrase, own) = (around(tokens, at, Token::ends_phrase), &tokens[at]);
        let Some(verb) =
            (at + 1..phrase.end).find(|verb| is_verb(&tokens[*verb])).filter(|_| own.is_formula() && !own.is_boxed)
        else {
            continue;
        };
        let (lead, text) = (&tokens[phrase.start..at], &own.text.text);
        let follows = |word: &str| lead.last().is_some_and(|last| last.is_word(word));
        let is_name = is_definiendum(text);
        let is_label = verb == at + 1 && is_name && !follows("to") && !(follows("of") && text.contains('('));
        let is_inside =
            lead.last().map_or(is_name, |last| last.class().is_some_and(|class| class != Class::Conclusion || is_name));
        let is_object = lead.iter().any(|token| is_verb(token) || token.class() == Some(Class::Answer));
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

/// Reads "is" as `=`, "σ is the ReLU" as a definition, and "12 weights + 6 biases" as a sum.
pub fn with_signs(mut tokens: Vec<Token>, lexicon: &Lexicon, passed: &mut Passed) -> Vec<Token> {
    if lexicon.genre != Genre::Chain {
        mark_subjects(&mut tokens, lexicon);
    }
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
            Kind::Formula
                if is_copula
                    && between.iter().skip(1).all(|word| word.is_word("to") || word.is_word("equal"))
                    && lexicon.genre != Genre::Chain =>
            {
                "="
            }
            Kind::Formula if goes_on && all(|class| matches!(class, Class::Noun(_) | Class::Qualifier)) => "",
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
