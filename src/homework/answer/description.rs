//! The words around a network, which may describe it and must not change it.

use itertools::Itertools;

use super::lexicon::{self, Class, Lexicon};
use super::passed::Passed;
use super::phrases::{self, around, has_class, is_plain, refuse_application, refuse_words};
use super::tokens::{Kind, Token};
use super::typed::is_definiendum;
use super::writeup::Clause;
use super::{Read, has_matrix};

fn has_only_numbers(text: &str) -> bool {
    !text.contains(|sign: char| sign.is_alphabetic() || sign == '[')
}

/// Whether a formula only names or counts something, as in "3 units in x" and "all biases are 0".
fn is_count_or_name(tokens: &[Token], at: usize) -> bool {
    let (text, next) = (&tokens[at].text.text, tokens.get(at + 1).filter(|next| next.class().is_some()));
    let counted = next.and_then(|next| lexicon::listed(&next.text.text));
    let is_count = text.trim_end_matches('-').chars().all(|sign| sign.is_ascii_digit())
        && matches!(counted, Some(Class::Noun(_) | Class::Qualifier | Class::Unit(_)));
    let phrase = &tokens[around(tokens, at, Token::ends_phrase)];
    let is_no_bias = text == "0" && has_class(phrase, |class| Some(class) == lexicon::listed("bias")).is_some();
    let is_in_prose = next.is_some() || tokens[..at].last().is_some_and(|last| last.class().is_some());
    let is_alone = tokens.iter().filter(|token| token.is_formula()).count() == 1;
    is_count || is_no_bias || is_definiendum(text) && !text.contains('(') && is_in_prose && !is_alone
}

/// Whether a formula stands in a remark on the network before it, as in "This gives 0, 1, 1, 0".
fn follows_network(tokens: &[Token], at: usize) -> bool {
    let sentence =
        Some(phrases::sentence(tokens, at).start).filter(|&start| start > 0 && tokens[start].class().is_some());
    let start = tokens[..at].iter().rposition(|token| token.is_word("which")).max(sentence);
    start.is_some_and(|start| {
        tokens[start..].iter().all(|token| !token.is_formula() || has_only_numbers(&token.text.text))
    })
}

/// Whether a formula leads up to one that is complete, as in "The slope is 2 from x = 1 on, so y = …".
fn precedes_network(tokens: &[Token], at: usize) -> bool {
    let (text, later) = (&tokens[at].text.text, &tokens[at + 1..]);
    let last = later.iter().rfind(|token| token.is_formula()).map(|token| &token.text.text);
    // In a list of numbers, the word stands before the first.
    let is_listed =
        |token: &&Token| token.kind == Kind::Comma || token.is_formula() && has_only_numbers(&token.text.text);
    let is_concluded = has_class(later, |class| class == Class::Conclusion).is_some();
    let is_apart = is_concluded
        || later
            .iter()
            .find(|token| !is_listed(token) && !token.is_word("and"))
            .is_some_and(|next| next.kind == Kind::Stop);
    let lead = tokens[..at].iter().rfind(|token| !(is_apart && is_listed(token)));
    let is_place =
        has_only_numbers(text.trim_start_matches(['x', ' ', '='])) && lead.is_some_and(|word| word.class().is_some());
    // "The left piece is …, so f(x) = …" tells of a part.
    let is_part = matches!(&tokens[..at], [.., noun, verb] if verb.is_word("is") && matches!(noun.class(), Some(Class::Noun(_))))
        && last.is_some_and(|last| last.contains('='));
    let is_described = !text.contains('=')
        && (is_part || later.first().is_some_and(|word| word.class().is_some_and(Class::is_descriptive)))
        && is_concluded;
    (is_place || is_described) && last.is_some_and(|last| last.contains('(') && !has_matrix(last))
}

fn refuse_other_units(tokens: &[Token], lexicon: &Lexicon) -> Read<()> {
    refuse_words(tokens, |class| matches!(class, Class::Unit(unit) if !lexicon.units.contains(&unit)))?;
    for phrase in tokens.split(|token| token.ends_phrase() || token.kind == Kind::Colon) {
        let has = |words: &[&str]| {
            phrase.iter().any(|token| words.iter().any(|word| token.text.text.eq_ignore_ascii_case(word)))
        };
        if has(&["output"]) && lexicon.units.len() < 2 && !has(&["linear", "no"]) {
            refuse_words(phrase, |class| matches!(class, Class::Unit(_)))?;
        } else if has(&["activation", "activations", "σ", r"\sigma", "sigma"]) && !has(&["output"]) {
            refuse_words(phrase, |class| class.is_descriptive() || has(&["linear"]) && class.is_harmless())?;
        }
    }
    Ok(())
}

/// Refuses the words that would add to the formulas at the `kept` positions, or do something to them.
fn refuse_additions(tokens: &[Token], kept: &[usize]) -> Read<()> {
    let tail = &tokens[kept.last().map_or(0, |last| last + 1)..];
    refuse_words(tail, |class| class == Class::Modifier)?;
    for &at in kept {
        let phrase = around(tokens, at, |token| token.ends_phrase() || token.kind == Kind::Colon);
        refuse_words(&tokens[phrase], |class| class == Class::Modifier)?;
        refuse_words(tokens.get(at + 1..at + 2).unwrap_or_default(), |class| {
            class.is_descriptive() || class == Class::Alternative
        })?;
        refuse_application(tokens, at)?;
    }
    // Words may give weights or biases of their own, unless they say that there are none.
    let is_weight = |class| ["weight", "bias"].iter().any(|word| Some(class) == lexicon::listed(word));
    let is_none = |token: &Token| token.is_word("no") || token.is_word("without") || token.text.text == "0";
    let mut phrases = tail.split(Token::ends_phrase).filter(|phrase| !phrase.iter().any(is_none));
    phrases.try_for_each(|phrase| refuse_words(phrase, is_weight))
}

/// A network is checked whole, so words can only describe it, unless they deny it or add to it.
pub fn clauses(tokens: Vec<Token>, lexicon: &Lexicon, passed: &mut Passed) -> Read<Vec<Clause>> {
    let is_mention =
        |at| is_count_or_name(&tokens, at) || follows_network(&tokens, at) || precedes_network(&tokens, at);
    let kept = (0..tokens.len()).filter(|&at| tokens[at].is_formula() && !is_mention(at)).collect_vec();
    refuse_words(&tokens, |class| matches!(class, Class::Doubt | Class::Negation))?;
    refuse_other_units(&tokens, lexicon)?;
    refuse_additions(&tokens, &kept)?;
    let rest =
        (0..tokens.len()).filter(|at| !kept.contains(at) && !tokens[*at].ends_phrase()).map(|at| tokens[at].clone());
    let rest = rest.filter(|token| token.class() != Some(Class::And)).collect_vec();
    passed.is_unsure |= !is_plain(&rest);
    passed.add(&rest);
    Ok(kept.iter().map(|at| Clause { text: tokens[*at].text.clone(), entry: None }).collect())
}
