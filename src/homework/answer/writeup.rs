//! Finding the clauses that give an answer, among the words around them.

use itertools::Itertools;

use super::declaration::final_part;
use super::lexicon::{self, Class, Genre, Lexicon};
use super::passed::Passed;
use super::phrases::{self, changes_meaning, has_class, is_plain, refuse_application, refuse_words, text_of};
use super::tokens::{self, Kind, Token, starts_with_relation};
use super::typed::{Label, is_sign, unlabelled};
use super::{Read, cases, description, members, reasons, unreadable, unreadable_at};
use crate::diagnostic::Excerpt;
use crate::language::syntax::Vocabulary;

const MOST_TOKENS: usize = 2000;

/// A formula, perhaps with labels and several sides.
#[derive(Clone, Debug)]
pub struct Clause {
    pub text: Excerpt,
    /// The entry that a word beside it names, as in "depth 20".
    pub entry: Option<usize>,
}

pub struct Writeup {
    pub clauses: Vec<Clause>,
    pub passed: Passed,
    /// How many members it says that a set has.
    pub count: Option<usize>,
}

/// The entry that each formula belongs to. Names stand all before their values, or all after them.
fn named(tokens: &[Token]) -> Vec<Clause> {
    let entry = |token: &Token| if let Some(Class::Entry(position)) = token.class() { Some(position) } else { None };
    let parts = tokens.iter().filter(|token| token.is_formula() || entry(token).is_some()).collect_vec();
    let first = parts.iter().find(|token| unlabelled(&token.text.text).0.name.is_empty());
    let step = if first.is_some_and(|first| first.is_formula()) { 1 } else { -1 };
    let clause = |(at, token): (usize, &&Token)| {
        let beside = at.checked_add_signed(step).and_then(|beside| parts.get(beside));
        Clause { text: token.text.clone(), entry: beside.and_then(|word| entry(word)) }
    };
    parts.iter().enumerate().filter(|(_, token)| token.is_formula()).map(clause).collect()
}

fn check_nouns(tokens: &[Token], clauses: &[Clause], lexicon: &Lexicon) -> Read<()> {
    let nouns = tokens.iter().enumerate().filter(|(_, token)| matches!(token.class(), Some(Class::Noun(_))));
    let has = |word: &str| has_class(tokens, |class| Some(class) == lexicon::listed(word)).is_some();
    // "18 in a layer", "18 weights and a bias" and "a layer has 18" are not 18.
    let end = tokens.iter().rposition(Token::is_formula).map_or(tokens.len(), |last| last + 1);
    let is_counted = |token: &&Token| {
        matches!(
            token.class(),
            Some(Class::Noun(_) | Class::Qualifier | Class::Unit(_) | Class::Conclusion | Class::Filler)
        ) && token.text.text.len() > 3
    };
    let tail = tokens[end..].iter().skip_while(|token| is_counted(token) || token.is_word("and") && has("weights"));
    let owners = tokens
        .iter()
        .tuple_windows()
        .filter(|(noun, verb)| verb.class() == Some(Class::Has) && !noun.text.text.ends_with('s'))
        .filter(|(noun, _)| {
            !(tokens[0].is_word("the") && tokens[1].end == noun.end && lexicon.asks_about(&noun.text.text))
        });
    if let Some(noun) =
        tail.chain(owners.map(|(noun, _)| noun)).find(|token| matches!(token.class(), Some(Class::Noun(_))))
    {
        return Err(changes_meaning(noun));
    }
    let is_named = |clause: &Clause| clause.entry.is_some() || !unlabelled(&clause.text.text).0.name.is_empty();
    for (at, noun) in nouns {
        if lexicon.genre == Genre::List && !clauses.iter().all(is_named) {
            return Err(unreadable_at(&noun.text, "it is not clear which entry this word names")
                .hint("name each entry as the question does, or none"));
        }
        // Weights and biases are the parameters.
        if lexicon.genre == Genre::Value
            && noun
                .class()
                .is_some_and(|class| lexicon.is_foreign(class) || at >= end && lexicon.counts_other_than(class))
            && !(has("weights") && has("biases"))
        {
            return Err(unreadable_at(&noun.text, "it counts something that the question does not ask for"));
        }
    }
    Ok(())
}

fn values(mut tokens: Vec<Token>, lexicon: &Lexicon, passed: &mut Passed) -> Read<Vec<Clause>> {
    for at in 0..tokens.len() {
        if tokens[at].is_word("for") && !tokens.get(at + 1).is_some_and(Token::is_formula) {
            tokens[at].kind = Kind::Word(Class::Filler);
        }
    }
    let part = final_part(&tokens, lexicon, passed)?;
    let tokens = if lexicon.genre == Genre::Value {
        cases::gathered(tokens[part].to_vec(), passed)?
    } else {
        tokens[part].to_vec()
    };
    if tokens.iter().any(Token::is_formula) {
        refuse_words(&tokens, |class| !class.is_harmless())?;
    }
    tokens.iter().positions(Token::is_formula).try_for_each(|at| refuse_application(&tokens, at))?;
    if lexicon.genre == Genre::Set {
        members::refuse_interruptions(&tokens)?;
    }
    let clauses = named(&tokens);
    check_nouns(&tokens, &clauses, lexicon)?;
    // After a word, a dash with a space may be punctuation.
    let is_dashed = |(word, next): (&Token, &Token)| {
        word.class().is_some() && next.text.text.strip_prefix(is_sign).is_some_and(|rest| rest.starts_with(' '))
    };
    passed.is_unsure |=
        has_class(&tokens, |class| class == Class::Qualifier).is_some() || tokens.iter().tuple_windows().any(is_dashed);
    passed.add(
        &tokens
            .iter()
            .filter(|token| token.class().is_some_and(|class| !matches!(class, Class::Entry(_) | Class::And)))
            .cloned()
            .collect_vec(),
    );
    Ok(clauses)
}

/// Every link of a chain is checked, so any words may stand between its lines.
fn chain(tokens: Vec<Token>, passed: &mut Passed) -> Read<Vec<Clause>> {
    refuse_words(&tokens, |class| matches!(class, Class::Doubt | Class::Negation))?;
    let mut lines: Vec<Clause> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let [before, after] = [at.checked_sub(1), Some(at + 1)].map(|beside| tokens.get(beside?));
        if before.is_some_and(Token::is_formula) && token.class() == Some(Class::Modifier) {
            return Err(changes_meaning(token));
        }
        let is_beside_word = [before, after].iter().flatten().any(|own| own.class().is_some());
        let has_relation =
            |token: &Token| token.text.text.char_indices().any(|(at, _)| starts_with_relation(&token.text.text[at..]));
        let goes_on = tokens[at + 1..]
            .iter()
            .find(|next| next.is_formula())
            .is_some_and(|next| starts_with_relation(&next.text.text));
        if !token.is_formula() || is_beside_word && !has_relation(token) && !goes_on {
            passed.is_unsure |= token.is_formula() || !is_plain(std::slice::from_ref(token));
            passed.add(std::slice::from_ref(token));
            continue;
        }
        // The left side is the start. Any other side is given by the formula beside it.
        let mut text = token.text.text.as_str();
        if before.is_some_and(|word| word.is_word("rhs") || word.is_word("lhs") && !lines.is_empty()) {
            text = text.trim_start_matches('=');
        }
        if after.is_some_and(|word| word.class() == Some(Class::Side)) {
            passed.is_unsure = true;
            text = text.trim_end_matches(['=', ' ']);
        }
        match lines.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if starts_with_relation(text) => {
                let gap = token.text.start.saturating_sub(last.text.start + last.text.text.len()).max(1);
                last.text.text += &(" ".repeat(gap) + text);
            }
            _ => lines.push(Clause { text: token.text.slice(text), entry: None }),
        }
    }
    Ok(lines)
}

impl Writeup {
    pub fn read(answer: &str, lexicon: &Lexicon, vocabulary: &Vocabulary) -> Read<Self> {
        let mut passed = Passed::default();
        let tokens = tokens::tokens(answer, lexicon, vocabulary);
        if tokens.len() > MOST_TOKENS {
            return Err(unreadable(format!("it has more than {MOST_TOKENS} words")));
        }
        let tokens =
            if lexicon.genre == Genre::Network { cases::with_defined_units(tokens, &mut passed)? } else { tokens };
        let tokens = reasons::without_reasons(tokens, lexicon, &mut passed)?;
        let mut tokens = phrases::with_signs(tokens, lexicon, &mut passed);
        let count = if lexicon.genre == Genre::Set { members::take_counts(&mut tokens, &mut passed) } else { None };
        let clauses = match lexicon.genre {
            Genre::Set => values(tokens, lexicon, &mut passed)?,
            Genre::Value | Genre::List => {
                values(reasons::without_estimates(tokens, vocabulary, &mut passed), lexicon, &mut passed)?
            }
            Genre::Network => description::clauses(tokens, lexicon, &mut passed)?,
            Genre::Chain => chain(tokens, &mut passed)?,
        };
        if clauses.is_empty() {
            let cause = if passed.formulas.is_empty() {
                "it has words, and no number or formula"
            } else {
                "all its formulas stand in reasons"
            };
            return Err(unreadable(cause));
        }
        Ok(Self { clauses, passed, count })
    }
}

/// The first and the last sentence of a text that has several.
pub fn outer_sentences(answer: &str, lexicon: &Lexicon, vocabulary: &Vocabulary) -> Vec<String> {
    let tokens = tokens::tokens(answer, lexicon, vocabulary);
    let sentences =
        tokens.split(|token| token.kind == Kind::Stop).filter(|sentence| !sentence.is_empty()).collect_vec();
    let [first, .., last] = sentences[..] else { return Vec::new() };
    vec![text_of(first), text_of(last)]
}

/// The functions of one variable that a text defines, with their formulas.
pub fn defined_functions(text: &str, vocabulary: &Vocabulary) -> Vec<(Label, Excerpt)> {
    let definition = |token: Token| {
        let (label, body) = unlabelled(&token.text.text);
        (token.is_formula() && label.parameters.len() == 1).then(|| (label, token.text.slice(body)))
    };
    tokens::tokens(text, &Lexicon::default(), vocabulary).into_iter().filter_map(definition).collect()
}
