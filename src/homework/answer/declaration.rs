//! Telling the part of a write-up that states a value from the work around it.

use std::ops::Range;

use super::lexicon::{Class, Genre, Lexicon};
use super::passed::Passed;
use super::phrases::{around, has_class, is_plain, refuse_words, sentence, text_of};
use super::reasons::is_explanation;
use super::tokens::{Kind, Token};
use super::typed::unlabelled;
use super::{Read, unreadable_at};
use crate::language::syntax::lists::depths;

const INFERRING: [&str; 4] = ["so", "therefore", "thus", "hence"];
const CHOOSING: [&str; 3] = ["choose", "take", "pick"];

/// How a write-up says which formula is its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Declaration {
    Boxed,
    /// By a word such as "so" or "answer".
    Word,
    /// By standing alone before an explanation.
    First,
    /// Only by ending in a calculation, a choice or a sentence that gives a value.
    Last,
}

fn has_formula(tokens: &[Token]) -> bool {
    tokens.iter().any(Token::is_formula)
}

/// Whether a formula is a calculation, as `12 + 6 = 18` is.
fn is_calculation(token: &Token) -> bool {
    depths(unlabelled(&token.text.text).1).any(|(_, sign, depth)| sign == '=' && depth == 0)
}

fn sentences(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.kind == Kind::Stop).filter(|sentence| !sentence.is_empty())
}

/// The clearest declaration, and its position.
fn declaration(tokens: &[Token], lexicon: &Lexicon) -> Option<(Declaration, usize)> {
    let concludes = |&at: &usize| match tokens[at].class() {
        Some(Class::Conclusion) if has_formula(&tokens[at..sentence(tokens, at).end]) => true,
        class => class.is_some_and(Class::concludes) && has_formula(&tokens[around(tokens, at, Token::ends_phrase)]),
    };
    let explains = |sentence: &[Token]| !sentence[0].is_formula() && is_explanation(&text_of(sentence), lexicon);
    let is_first = matches!(tokens, [only, stop, rest @ ..] if only.is_formula() && stop.kind == Kind::Stop && sentences(rest).all(explains));
    let is_chosen = |at: usize| tokens[..at].last().is_some_and(|verb| CHOOSING.iter().any(|word| verb.is_word(word)));
    let is_said = |at: usize| {
        let own = &tokens[sentence(tokens, at).start..at];
        matches!(own, [first, .., verb] if first.is_word("the") && verb.is_word("is"))
            && !has_formula(own)
            && has_formula(&tokens[..at])
    };
    let last = tokens
        .iter()
        .rposition(Token::is_formula)
        .filter(|&last| is_calculation(&tokens[last]) || is_chosen(last) || is_said(last));
    let is_value = lexicon.genre == Genre::Value;
    [
        (Declaration::Boxed, tokens.iter().position(|token| token.is_boxed)),
        (Declaration::Word, (0..tokens.len()).rfind(concludes)),
        (Declaration::First, (is_first && is_value).then_some(0)),
        (Declaration::Last, last.filter(|_| is_value)),
    ]
    .into_iter()
    .find_map(|(declaration, at)| Some((declaration, at?)))
}

/// In "summing over the layers gives 18" and "the largest gives L = 5", the subject only says how the result came about.
fn is_method(subject: &[Token], rest: &[Token]) -> bool {
    let [verb, result, ..] = rest else { return false };
    let is_act = subject.first().is_some_and(|first| first.class().is_some() && first.text.text.ends_with("ing"));
    let is_named = result.is_formula() && !unlabelled(&result.text.text).0.name.is_empty();
    let is_partial = |class| class == Class::Narrowing || !is_act && matches!(class, Class::Noun(_) | Class::Modifier);
    (verb.is_word("gives") || verb.is_word("yields"))
        && (is_act || is_named)
        && !has_formula(subject)
        && has_class(subject, is_partial).is_none()
}

/// Where the words start that lead up to the declared result.
fn start(tokens: &[Token], (declaration, at): (Declaration, usize), genre: Genre) -> Read<usize> {
    let phrase = around(tokens, at, Token::ends_phrase);
    let mut lead = around(tokens, at, |token| token.is_formula() || token.ends_phrase()).start;
    // The noun after a number belongs to that.
    while lead > phrase.start && lead < at && matches!(tokens[lead].class(), Some(Class::Noun(_) | Class::Qualifier)) {
        lead += 1;
    }
    Ok(match declaration {
        // Words that are not known do no harm before a box, unless they are next to it.
        Declaration::Boxed if genre == Genre::Value => {
            refuse_words(&tokens[lead..at], |class| !class.is_harmless() && !class.is_descriptive())?;
            let is_linked = tokens[lead..at].last().is_some_and(|word| word.is_word("of") || word.is_word("to"));
            at.saturating_sub(1 + usize::from(is_linked)).max(lead)
        }
        Declaration::Word
            if tokens[at].is_word("so") || is_method(&tokens[phrase.start..at], &tokens[at..phrase.end]) =>
        {
            at
        }
        Declaration::Word if has_formula(&tokens[at..phrase.end]) => lead,
        Declaration::Last => sentence(tokens, at).start,
        _ => phrase.start,
    })
}

/// The result takes in the sentences after it that define its names, or give its other entries.
fn end(tokens: &[Token], at: usize, genre: Genre) -> usize {
    let mut end = sentence(tokens, at).end;
    while end + 1 < tokens.len() {
        let next = &tokens[end + 1..sentence(tokens, end + 1).end];
        let defines = next.first().is_some_and(|first| first.class() == Some(Class::And));
        if !(defines || genre != Genre::Value && is_plain(next) || next.iter().any(|token| token.is_boxed)) {
            break;
        }
        end += 1 + next.len();
    }
    end
}

fn is_hedge(class: Class) -> bool {
    matches!(class, Class::Doubt | Class::Alternative | Class::Negation | Class::If)
}

fn check_before(before: &[Token], first: &Token) -> Read<()> {
    let (earlier, own) = before.split_at(sentence(before, before.len()).start);
    // What stands before "so" is a reason, and its "not" and "or" stay inside it.
    let is_inferred = INFERRING.iter().any(|word| first.is_word(word)) && own.last().is_some_and(Token::ends_phrase);
    let is_inner = |token: &&Token| is_inferred && (token.is_word("or") || token.class() == Some(Class::Negation));
    refuse_words(&own.iter().filter(|token| !is_inner(token)).cloned().collect::<Vec<_>>(), is_hedge)?;
    refuse_words(earlier, |class| class == Class::Doubt)?;
    let answers = sentences(earlier).filter(|sentence| has_formula(sentence));
    match answers.into_iter().find_map(|sentence| has_class(sentence, |class| class == Class::Answer)) {
        Some(word) => Err(unreadable_at(&word.text, "it gives more than one answer")),
        None => Ok(()),
    }
}

/// After a result that is stated as such there may be an explanation. After any other, what follows may take it further.
fn check_after(after: &[Token], is_stated: bool, lexicon: &Lexicon) -> Read<()> {
    refuse_words(after, |class| is_hedge(class) && class != Class::If || class == Class::Answer)?;
    let goes_on = |sentence: &&[Token]| {
        if is_stated {
            let is_single = sentence.iter().filter(|token| token.is_formula()).count() == 1;
            is_single && is_plain(sentence) && !is_explanation(&text_of(sentence), lexicon)
        } else {
            has_formula(sentence)
                || has_class(sentence, |class| matches!(class, Class::Modifier | Class::Narrowing)).is_some()
        }
    };
    match sentences(after).find(goes_on) {
        Some(further) => {
            Err(unreadable_at(&further[0].text, "it goes on after its result").hint("put the result last"))
        }
        None => Ok(()),
    }
}

/// The tokens that state the answer. Those before and after are work.
pub fn final_part(tokens: &[Token], lexicon: &Lexicon, passed: &mut Passed) -> Read<Range<usize>> {
    let Some((declaration, at)) = declaration(tokens, lexicon) else { return Ok(0..tokens.len()) };
    let part = start(tokens, (declaration, at), lexicon.genre)?..end(tokens, at, lexicon.genre);
    let (before, after) = (&tokens[..part.start], &tokens[part.end..]);
    let is_stated = matches!(declaration, Declaration::Boxed | Declaration::First)
        || has_class(&tokens[part.clone()], |class| class == Class::Answer).is_some();
    check_before(before, &tokens[part.start])?;
    check_after(after, is_stated, lexicon)?;
    passed.is_unsure |= declaration == Declaration::Last && has_formula(before) || has_formula(after);
    for work in [before, after] {
        if is_plain(work) && !has_formula(work) { passed.add(work) } else { passed.add_work(work) }
    }
    Ok(part)
}
