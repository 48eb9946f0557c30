//! Asides, reasons and estimates, which explain an answer and are no part of it.

use itertools::Itertools;

use super::Read;
use super::lexicon::{self, Class, Genre, Lexicon};
use super::passed::Passed;
use super::phrases::{changes_meaning, sentence, text_of};
use super::tokens::{Kind, Token, is_acronym, starts_with_relation};
use super::typed::{has_inequality, is_definiendum};
use crate::diagnostic::Source;
use crate::language::syntax::{self, Vocabulary};

/// These start a reason in a chain, whose links are checked whatever reason is given.
const CHAIN_REASONS: [&str; 8] = ["by", "as", "using", "where", "with", "for", "if", "when"];
const QUANTIFIERS: [&str; 3] = ["all", "every", "any"];
/// A remark with one of these speaks of the answer itself.
const ABOUT_ANSWER: [&str; 10] = ["this", "that", "it", "which", "with", "value", "number", "count", "correct", "true"];

/// Whether a word takes an answer back, or sets another beside it.
fn retracts(class: Class, genre: Genre) -> bool {
    class == Class::Doubt
        || !matches!(genre, Genre::Chain | Genre::Network) && matches!(class, Class::Alternative | Class::Else)
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|sign: char| !sign.is_alphabetic() && !"'\\".contains(sign));
    words
        .filter(|word| word.len() > 1 && word.is_ascii() && !word.starts_with('\\') && !syntax::is_symbol(word))
        .collect()
}

/// Whether a remark after a value tells of its parts, as "each layer has 6" and "12 weights and 6 biases" do.
/// One with a single number, such as "there are 19", may be another answer.
pub fn is_explanation(remark: &str, lexicon: &Lexicon) -> bool {
    let (numerals, words): (Vec<_>, Vec<_>) =
        words(remark).into_iter().partition(|word| lexicon::number(word).is_some());
    let numbers = remark.split(|sign: char| !sign.is_ascii_digit() && !"./{}".contains(sign));
    let numbers = numbers.filter(|number| number.contains(|sign: char| sign.is_ascii_digit())).collect_vec();
    // "5 lines" restates the question, "3 points" counts a set, and "37.5 rounded up" is on the way to the answer.
    let is_given = |number: &&str| {
        (lexicon.has_number(number)
            || lexicon.genre == Genre::Set
                && remark.trim_start_matches('(').starts_with(number)
                && remark.trim_end_matches(')').ends_with('s'))
            && remark.contains(&format!("{number} "))
    };
    let is_rounded = |number: &&str| number.contains(['.', '/']) && remark.contains(&format!("{number} rounded"));
    let is_count = lexicon.genre == Genre::Set
        && numerals.len() == 1
        && words.len() == 1
        && remark.trim_end_matches(')').ends_with('s');
    let is_rival =
        numerals.len() + numbers.len() == 1 && !is_count && !numbers.iter().any(|own| is_given(own) || is_rounded(own));
    let words = words
        .into_iter()
        .filter(|word| !(["up", "down"].contains(word) && remark.contains(&format!("rounded {word}"))))
        .collect_vec();
    let classes = words.iter().filter(|word| **word != "gives").map(|word| lexicon.class(word)).collect_vec();
    let has_verb = words.contains(&"gives") || classes.iter().any(|class| matches!(class, Class::Equals | Class::Has));
    let has_parts = has_verb || words.contains(&"each") && numerals.len() + numbers.len() > 1;
    let is_about_part = has_parts && classes.contains(&Class::Narrowing);
    let is_harmless = |class: &Class| {
        class.is_harmless() && !class.concludes()
            || *class == Class::Topic
            || is_about_part && *class == Class::Narrowing
    };
    classes.iter().all(is_harmless)
        && !words.iter().any(|word| ABOUT_ANSWER.contains(&word.to_lowercase().as_str()))
        && (!is_rival || is_about_part)
}

fn is_harmless_aside(aside: &str, lexicon: &Lexicon) -> bool {
    let mut words = words(aside);
    if lexicon.genre == Genre::Network {
        words.retain(|word| !is_acronym(word) || *word == "NOT");
    }
    let mut classes = words.iter().map(|word| lexicon.class(word));
    let is_reason = |word: &&str| lexicon.class(word) == Class::Reason || ["by", "using", "from"].contains(word);
    match lexicon.genre {
        _ if classes.clone().any(|class| retracts(class, lexicon.genre)) => false,
        Genre::Chain => true,
        _ if words.first().is_some_and(is_reason) => !classes.any(Class::concludes),
        Genre::Network => !classes.any(|class| matches!(class, Class::Negation | Class::Modifier | Class::Alternative)),
        _ => is_explanation(aside, lexicon),
    }
}

/// Whether a sentence ends, after a value and this comma, in words that would be harmless in brackets.
fn is_afterthought(tokens: &[Token], comma: usize, lexicon: &Lexicon) -> bool {
    let words = &tokens[comma + 1..sentence(tokens, comma).end];
    lexicon.genre == Genre::Value
        && tokens[..comma].last().is_some_and(Token::is_formula)
        && words.len() > 2
        && words.iter().all(|word| word.class().is_some())
        && words[0].class() == Some(Class::Topic)
        && is_explanation(&text_of(words), lexicon)
}

/// Whether some tokens start with "for all x" or its like, and put no condition on x.
fn is_quantifier(tokens: &[Token]) -> bool {
    let [first, second, rest @ ..] = tokens else { return false };
    let variable = rest.iter().find(|token| !token.is_word("real"));
    let is_free = |text: &str| is_definiendum(text) || text.trim_end_matches('}').ends_with(['R', 'ℝ']);
    first.is_word("for")
        && QUANTIFIERS.iter().any(|word| second.is_word(word))
        && variable.is_some_and(|token| token.is_formula() && is_free(&token.text.text))
}

fn starts_reason(tokens: &[Token], at: usize, lexicon: &Lexicon) -> bool {
    let (token, next, genre) = (&tokens[at], tokens.get(at + 1), lexicon.genre);
    let is_approach = next.is_some_and(|next| {
        lexicon.asks_order && [r"\to", "->", "→"].iter().any(|arrow| next.text.text.contains(arrow))
    });
    let is_before_word = next.and_then(Token::class).is_some_and(|class| !matches!(class, Class::Noun(_)));
    token.class() == Some(Class::Reason)
        || is_quantifier(&tokens[at..])
        || token.is_word("as") && is_approach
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
    // A check gives values of its own.
    let is_check = is_heading && tokens[start].is_word("check");
    let ends = |token: &Token| match token.kind {
        Kind::Word(_) if is_check && token.is_word("gives") => false,
        Kind::Comma | Kind::Colon => leads || is_remark,
        Kind::Word(class) => {
            class.concludes() && !token.is_word("which") || leads && (token.is_word("we") || token.is_word("then"))
        }
        _ => token.is_boxed || genre == Genre::Chain && starts_with_relation(&token.text.text),
    };
    // In "by the chain rule the derivative is …", the second article starts the main clause.
    let is_subject = |at: usize| {
        leads
            && tokens[start].is_word("by")
            && at > start + 2
            && tokens[at].is_word("the")
            && tokens[at - 1].text.text.len() > 3
    };
    (start + 1..whole.end).find(|at| ends(&tokens[*at]) || is_subject(*at)).unwrap_or(whole.end)
}

/// Takes out the asides and the reasons.
pub fn without_reasons(tokens: Vec<Token>, lexicon: &Lexicon, passed: &mut Passed) -> Read<Vec<Token>> {
    let (mut kept, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let end = match token.kind {
            Kind::Aside if is_harmless_aside(&token.text.text, lexicon) => at + 1,
            Kind::Aside => return Err(changes_meaning(token)),
            Kind::Comma if is_afterthought(&tokens, at, lexicon) => sentence(&tokens, at).end,
            _ if starts_reason(&tokens, at, lexicon) => reason_end(&tokens, at, lexicon.genre),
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
        // In "because there are 18 weights, and in all it is 24", the reason gives another answer.
        let restates = |(subject, verb, value): &(&Token, &Token, &Token)| {
            subject.is_word("it") && verb.class() == Some(Class::Equals) && value.is_formula()
        };
        if lexicon.genre == Genre::Value
            && kept.iter().any(Token::is_formula)
            && let Some((subject, ..)) = tokens[at..end].iter().tuple_windows().find(restates)
        {
            return Err(changes_meaning(subject));
        }
        let has_condition = |own: &Token| {
            own.text.text.split(|sign: char| !sign.is_alphabetic()).any(|word| lexicon::listed(word) == Some(Class::If))
        };
        // A link or a formula may be meant only under a condition.
        passed.is_unsure |=
            matches!(lexicon.genre, Genre::Chain | Genre::Network) && tokens[at..end].iter().any(has_condition);
        // The formulas inside an aside are not looked at, and one of them may be the answer.
        passed.is_unsure |=
            token.kind == Kind::Aside && lexicon.genre != Genre::Chain && token.text.text.contains(['=', '≈']);
        // A remark may say what a network's symbols are, or apply a unit to them.
        let explains = |word: &str| matches!(lexicon.class(word), Class::Equals | Class::Unit(_));
        passed.is_unsure |= token.kind == Kind::Aside
            && lexicon.genre == Genre::Network
            && words(&token.text.text).into_iter().any(explains);
        passed.is_unsure |= token.kind == Kind::Comma;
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
