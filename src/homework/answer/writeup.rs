//! Finding the clauses that give an answer, among the words and the work around them.

use std::ops::Range;

use itertools::Itertools;

use super::lexicon::{self, Class, Genre, Lexicon};
use super::phrases::{self, around, changes_meaning, sentence};
use super::tokens::{self, Kind, Token, starts_with_relation};
use super::typed::{is_definiendum, is_sign, unlabelled};
use super::{Read, cases, unreadable, unreadable_at};
use crate::diagnostic::{Excerpt, Place, Span};
use crate::language::syntax::Vocabulary;
use crate::language::syntax::lists::depths;

/// What a reading leaves out.
#[derive(Clone, Debug, Default)]
pub struct Passed {
    places: Vec<Place>,
    /// The formulas among them.
    pub formulas: Vec<Excerpt>,
    /// Whether there is more than the words of a plain sentence.
    pub has_work: bool,
    /// Whether it might mend a reading that is wrong. It cannot spoil one that is right.
    pub is_unsure: bool,
}

impl Passed {
    pub(super) fn add(&mut self, tokens: &[Token]) {
        let place = |token: &Token| token.text.source.place(Span { start: token.text.start, end: token.end });
        self.places.extend(tokens.iter().filter(|token| token.kind != Kind::Stop).map(place));
    }

    pub fn add_place(&mut self, place: Place) {
        self.places.push(place);
    }

    pub fn add_formula(&mut self, formula: &Excerpt) {
        self.places.push(formula.whole());
        self.formulas.push(formula.clone());
    }

    pub(super) fn add_work(&mut self, tokens: &[Token]) {
        self.add(tokens);
        self.has_work |= tokens.iter().any(|token| !token.ends_phrase());
        self.formulas.extend(tokens.iter().filter(|token| token.is_formula()).map(|token| token.text.clone()));
    }

    /// The stretches in their order, joined where only markup and punctuation part them.
    pub fn texts(&self) -> Vec<String> {
        let joined = self.places.iter().cloned().sorted_by_key(|place| place.span.start).coalesce(|first, second| {
            let gap = first.source.text.get(first.span.end..second.span.start).unwrap_or_default();
            if gap.contains(char::is_alphanumeric) {
                Err((first, second))
            } else {
                Ok(first.source.place(first.span.to(second.span)))
            }
        });
        let tidy = |place: Place| {
            place.text().replace('$', "").split_whitespace().join(" ").trim_matches([',', ':', ' ']).to_string()
        };
        joined.map(tidy).filter(|text| !text.is_empty()).collect()
    }
}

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
}

fn has_class(tokens: &[Token], is_it: impl Fn(Class) -> bool) -> Option<&Token> {
    tokens.iter().find(|token| token.class().is_some_and(&is_it))
}

fn refuse_words(tokens: &[Token], is_refused: impl Fn(Class) -> bool) -> Read<()> {
    has_class(tokens, is_refused).map_or(Ok(()), |word| Err(changes_meaning(word)))
}

fn is_plain(tokens: &[Token]) -> bool {
    has_class(tokens, |class| !class.is_harmless()).is_none()
}

/// Whether a formula is a calculation, as `12 + 6 = 18` is.
fn is_calculation(token: &Token) -> bool {
    depths(unlabelled(&token.text.text).1).any(|(_, sign, depth)| sign == '=' && depth == 0)
}

/// How a write-up says which formula is its answer.
enum Declaration {
    Boxed(usize),
    /// By a word such as "so" or "answer".
    Word(usize),
    /// Only by ending in a calculation or a choice.
    Last(usize),
    /// By standing alone before an explanation.
    First(usize),
}

fn declaration(tokens: &[Token], lexicon: &Lexicon) -> Option<Declaration> {
    let declares = |at: &usize| {
        tokens[*at].class().is_some_and(Class::concludes)
            && tokens[around(tokens, *at, Token::ends_phrase)].iter().any(Token::is_formula)
            || tokens[*at].class() == Some(Class::Conclusion)
                && tokens[*at..sentence(tokens, *at).end].iter().any(Token::is_formula)
    };
    let is_chosen = |at: usize| {
        tokens[..at].last().is_some_and(|verb| ["choose", "take", "pick"].iter().any(|word| verb.is_word(word)))
    };
    let last =
        tokens.iter().rposition(Token::is_formula).filter(|last| is_calculation(&tokens[*last]) || is_chosen(*last));
    let explains = |sentence: &[Token]| {
        let words =
            sentence.iter().filter(|token| token.class().is_some()).map(|token| token.text.text.as_str()).collect_vec();
        sentence.is_empty() || !sentence[0].is_formula() && phrases::is_explanation(&words, lexicon)
    };
    let is_explained = |rest: &[Token]| rest.split(|token| token.kind == Kind::Stop).all(explains);
    let first =
        matches!(tokens, [only, stop, rest @ ..] if only.is_formula() && stop.kind == Kind::Stop && is_explained(rest))
            .then_some(0);
    let boxed = tokens.iter().position(|token| token.is_boxed);
    let worded = || (0..tokens.len()).rfind(declares).map(Declaration::Word);
    boxed.map(Declaration::Boxed).or_else(worded).or(first.map(Declaration::First)).or(last.map(Declaration::Last))
}

/// The tokens that state the answer. Those before and after are work.
fn final_part(tokens: &[Token], lexicon: &Lexicon, passed: &mut Passed) -> Read<Range<usize>> {
    let genre = lexicon.genre;
    let is_alone = tokens.iter().filter(|token| token.is_formula()).count() == 1 || genre != Genre::Value;
    let declared = match declaration(tokens, lexicon) {
        Some(Declaration::Last(_)) | None if is_alone && is_plain(tokens) => return Ok(0..tokens.len()),
        Some(Declaration::Last(_) | Declaration::First(_)) if genre != Genre::Value => return Ok(0..tokens.len()),
        None => return Ok(0..tokens.len()),
        Some(declared) => declared,
    };
    let (Declaration::Boxed(at) | Declaration::Word(at) | Declaration::Last(at) | Declaration::First(at)) = declared;
    let (phrase, whole) = (around(tokens, at, Token::ends_phrase), sentence(tokens, at));
    let mut lead = around(tokens, at, |token| token.is_formula() || token.ends_phrase()).start;
    // The noun after a number belongs to that.
    while lead > phrase.start && lead < at && matches!(tokens[lead].class(), Some(Class::Noun(_) | Class::Qualifier)) {
        lead += 1;
    }
    let start = match declared {
        Declaration::Boxed(_) if genre == Genre::Value => {
            refuse_words(&tokens[lead..at], |class| !class.is_harmless() && class != Class::Unknown)?;
            at.saturating_sub(1).max(lead)
        }
        Declaration::Word(_) if tokens[at].is_word("so") => at,
        Declaration::Word(_)
            if tokens[at..whole.end].iter().any(Token::is_formula)
                && tokens[at + 1..phrase.end].iter().any(Token::is_formula) =>
        {
            lead
        }
        Declaration::Last(_) => whole.start,
        _ => phrase.start,
    };
    let mut end = whole.end;
    while end + 1 < tokens.len() {
        let next = &tokens[end + 1..sentence(tokens, end + 1).end];
        let adds_to_it = next.first().is_some_and(|first| first.class() == Some(Class::And))
            || genre != Genre::Value && is_plain(next);
        if !adds_to_it && !next.iter().any(|token| token.is_boxed) {
            break;
        }
        end += 1 + next.len();
    }
    let (before, after) = (&tokens[..start], &tokens[end..]);
    let is_hedge = |class| matches!(class, Class::Doubt | Class::Alternative | Class::Negation | Class::If);
    refuse_words(&tokens[whole.start..start], is_hedge)?;
    refuse_words(&before[..whole.start], |class| class == Class::Doubt)?;
    refuse_words(after, |class| is_hedge(class) && class != Class::If || class == Class::Answer)?;
    let is_rival = |word: &usize| {
        before[*word].class() == Some(Class::Answer)
            && before[*word..sentence(before, *word).end].iter().any(Token::is_formula)
    };
    if let Some(word) = (0..whole.start).find(is_rival) {
        return Err(unreadable_at(&before[word].text, "it gives more than one answer"));
    }
    let is_stated = matches!(declared, Declaration::Boxed(_) | Declaration::First(_))
        || has_class(&tokens[start..end], |class| class == Class::Answer).is_some();
    // Without a box or the word "answer", what follows may take the result further.
    if let Some(further) = after
        .iter()
        .find(|token| token.is_formula() || matches!(token.class(), Some(Class::Modifier | Class::Narrowing)))
        && !is_stated
    {
        return Err(
            unreadable_at(&further.text, "it goes on after its result").hint("put the result last, or after `Answer:`")
        );
    }
    passed.is_unsure |= matches!(declared, Declaration::Last(_)) && before.iter().any(Token::is_formula)
        || after.iter().any(Token::is_formula);
    for work in [before, after] {
        if is_plain(work) && !work.iter().any(Token::is_formula) { passed.add(work) } else { passed.add_work(work) }
    }
    Ok(start..end)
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
    let nouns = tokens.iter().filter(|token| matches!(token.class(), Some(Class::Noun(_))));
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
        .filter(|(noun, verb)| verb.class() == Some(Class::Has) && !noun.text.text.ends_with('s'));
    if let Some(noun) =
        tail.chain(owners.map(|(noun, _)| noun)).find(|token| matches!(token.class(), Some(Class::Noun(_))))
    {
        return Err(changes_meaning(noun));
    }
    let is_named = |clause: &Clause| clause.entry.is_some() || !unlabelled(&clause.text.text).0.name.is_empty();
    for noun in nouns {
        if lexicon.genre == Genre::List && !clauses.iter().all(is_named) {
            return Err(unreadable_at(&noun.text, "it is not clear which entry this word names")
                .hint("name each entry as the question does, or none"));
        }
        // Weights and biases are the parameters.
        if lexicon.genre == Genre::Value
            && noun.class().is_some_and(|class| lexicon.is_foreign(class))
            && !(has("weights") && has("biases"))
        {
            return Err(unreadable_at(&noun.text, "it counts something that the question does not speak of"));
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

/// Whether a formula only names or counts something, as in "3 units in x".
fn is_mention(tokens: &[Token], at: usize) -> bool {
    let text = &tokens[at].text.text;
    let [before, after] = [at.checked_sub(1), Some(at + 1)].map(|beside| tokens.get(beside?)?.class());
    let is_counted = matches!(after, Some(Class::Noun(_) | Class::Qualifier | Class::Unit(_)));
    let is_count = text.trim_end_matches('-').chars().all(|sign| sign.is_ascii_digit()) && is_counted;
    let is_name = is_definiendum(text) && !text.contains('(') && (before.is_some() || after.is_some());
    let phrase = &tokens[around(tokens, at, Token::ends_phrase)];
    let is_no_bias = text == "0" && has_class(phrase, |class| Some(class) == lexicon::listed("bias")).is_some();
    is_count || is_no_bias || is_name && tokens.iter().filter(|token| token.is_formula()).count() > 1
}

/// A network is checked whole, so words can only describe it, unless they deny it or add to it.
fn network(tokens: Vec<Token>, lexicon: &Lexicon, passed: &mut Passed) -> Read<Vec<Clause>> {
    let is_kept = |at: &usize| tokens[*at].is_formula() && !is_mention(&tokens, *at);
    let kept = (0..tokens.len()).filter(is_kept).collect_vec();
    let is_other_unit = |class| matches!(class, Class::Unit(unit) if !lexicon.units.contains(&unit));
    refuse_words(&tokens, |class| matches!(class, Class::Doubt | Class::Negation) || is_other_unit(class))?;
    let is_operation = |token: &&Token| token.class() == Some(Class::Modifier);
    let phrases = kept.iter().map(|at| around(&tokens, *at, |token| token.ends_phrase() || token.kind == Kind::Colon));
    let tail = kept.last().map(|last| *last..tokens.len());
    if let Some(word) = phrases.chain(tail).flat_map(|range| &tokens[range]).find(is_operation) {
        return Err(changes_meaning(word));
    }
    // Words may give weights or biases of their own, unless they say that there are none.
    let is_weight = |class| ["weight", "bias"].iter().any(|word| Some(class) == lexicon::listed(word));
    for phrase in tokens[kept.last().map_or(0, |last| last + 1)..].split(Token::ends_phrase) {
        if !phrase.iter().any(|token| token.is_word("no") || token.is_word("without") || token.text.text == "0") {
            refuse_words(phrase, is_weight)?;
        }
    }
    for at in &kept {
        let next = tokens.get(at + 1..at + 2).unwrap_or_default();
        refuse_words(next, |class| matches!(class, Class::Unknown | Class::Alternative))?;
    }
    let rest =
        (0..tokens.len()).filter(|at| !kept.contains(at) && !tokens[*at].ends_phrase()).map(|at| tokens[at].clone());
    let rest = rest.filter(|token| token.class() != Some(Class::And)).collect_vec();
    passed.is_unsure |= !is_plain(&rest);
    passed.add(&rest);
    Ok(kept.iter().map(|at| Clause { text: tokens[*at].text.clone(), entry: None }).collect())
}

/// Every link of a chain is checked, so any words may stand between its lines.
fn chain(tokens: Vec<Token>, passed: &mut Passed) -> Read<Vec<Clause>> {
    refuse_words(&tokens, |class| matches!(class, Class::Doubt | Class::Negation))?;
    let mut lines: Vec<Clause> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let [before, after] = [at.checked_sub(1), Some(at + 1)].map(|beside| tokens.get(beside?));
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
        let tokens = phrases::without_reasons(tokens::tokens(answer, lexicon, vocabulary), lexicon, &mut passed)?;
        let tokens = phrases::with_signs(tokens, lexicon, &mut passed);
        let clauses = match lexicon.genre {
            Genre::Value | Genre::List | Genre::Set => {
                values(phrases::without_estimates(tokens, vocabulary, &mut passed), lexicon, &mut passed)?
            }
            Genre::Network => network(tokens, lexicon, &mut passed)?,
            Genre::Chain => chain(tokens, &mut passed)?,
        };
        if clauses.is_empty() {
            return Err(unreadable("it has words, and no number or formula"));
        }
        Ok(Self { clauses, passed })
    }
}

/// The first and the last sentence of a text that has several.
pub fn outer_sentences(answer: &str, lexicon: &Lexicon, vocabulary: &Vocabulary) -> Vec<String> {
    let tokens = tokens::tokens(answer, lexicon, vocabulary);
    let sentences =
        tokens.split(|token| token.kind == Kind::Stop).filter(|sentence| !sentence.is_empty()).collect_vec();
    let [first, .., last] = sentences[..] else { return Vec::new() };
    let typed = |sentence: &[Token]| sentence.iter().map(|token| token.text.text.as_str()).join(" ");
    vec![typed(first), typed(last)]
}
