//! The members of a set, told from the numbers that count them or say something else of them.

use itertools::Itertools;

use super::Read;
use super::lexicon::Class;
use super::passed::Passed;
use super::phrases::changes_meaning;
use super::tokens::{Kind, Token};

/// How many there are, if a number is followed by what it counts, as in "3 kinks" and "one at 0".
fn count(number: &Token, next: &Token) -> Option<usize> {
    let is_plural = next.class() == Some(Class::Filler) && next.text.text.len() > 3 && next.text.text.ends_with('s');
    let is_spelled = number.text.whole().text().starts_with(char::is_alphabetic);
    let counts = is_plural || matches!(next.class(), Some(Class::Noun(_) | Class::Qualifier));
    if number.is_formula() && (counts || is_spelled && next.is_word("at")) {
        number.text.text.parse().ok()
    } else {
        None
    }
}

/// Passes over the counts, and gives their total.
pub fn take_counts(tokens: &mut [Token], passed: &mut Passed) -> Option<usize> {
    let counts = tokens.iter().tuple_windows().map(|(number, next)| count(number, next)).collect_vec();
    // "The outer one at 2" counts nothing.
    let is_pronoun = |at: usize| {
        counts[at] == Some(1) && at > 1 && tokens[at - 2].is_word("the") && tokens[at - 1].class().is_some()
    };
    let total =
        (0..counts.len()).filter(|at| !is_pronoun(*at)).filter_map(|at| counts[at]).reduce(usize::saturating_add);
    for at in counts.iter().positions(Option::is_some) {
        tokens[at].kind = Kind::Word(Class::And);
        if !tokens[at + 1].is_word("at") {
            tokens[at + 1].kind = Kind::Word(Class::Filler);
        }
        passed.add(&tokens[at..=at]);
    }
    total
}

/// The members stand in one list. After any other word, the numbers may be something else.
pub fn refuse_interruptions(tokens: &[Token]) -> Read<()> {
    let Some((first, last)) = tokens.iter().positions(Token::is_formula).minmax().into_option() else { return Ok(()) };
    let joins = |token: &Token| token.class() == Some(Class::And) && !token.is_word("with") || token.is_word("at");
    let stray = tokens[first..last].iter().find(|token| token.class().is_some() && !joins(token));
    stray.map_or(Ok(()), |word| Err(changes_meaning(word)))
}
