//! Running the grammar on a text.

use itertools::Itertools;
use pest::Parser;
use pest::error::InputLocation;

use super::reader::{Choices, Pair, Read, Reader};
use super::spelling::{Spelled, spell};
use super::vocabulary::{Vocabulary, canonical};
use super::{Argument, Statement, Theorem};
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::notation::Binder;

const MOST_READINGS: usize = 16;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/claims.pest"]
struct Grammar;

/// Says what stands where the grammar could go no further.
fn unexpected(spelled: &Spelled, excerpt: &Excerpt, position: usize) -> Diagnostic {
    let rest = &spelled.text[position..];
    let start = position + rest.len() - rest.trim_start().len();
    let rest = rest.trim_start();
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len()).max(rest.ceil_char_boundary(1));
    let place = excerpt.place(spelled.origin(start, start + length).range());
    let (message, hint) = match &rest[..length] {
        "" | ";" => (
            "this ends too soon".to_string(),
            "something is missing here; a statement goes on over a line break only inside brackets, or at a relation",
        ),
        "," => (
            "a comma cannot stand here".to_string(),
            "a decimal is written with a point, as in 0.5, and conditions are joined by `and`",
        ),
        "in" => (
            "`in` cannot stand here".to_string(),
            "a region follows `for`, or the expression inside a quantity: l1(x, x in [0, 1])",
        ),
        "for" => ("`for` cannot stand here".to_string(), "the order is: claim STATEMENT for REGIONS where CONDITION"),
        _ => (
            format!("`{}` cannot stand here", place.text().trim()),
            "an operand or an operator is missing, or one is too many",
        ),
    };
    Diagnostic::new(Code::Syntax, message).hint(hint).at(place)
}

/// Parses the text by a rule, and hands what that matched to `build`.
fn parse<T>(
    excerpt: &Excerpt,
    rule: Rule,
    vocabulary: &mut Vocabulary,
    build: impl FnOnce(&mut Reader<'_>, Pair<'_>) -> Read<T>,
) -> Read<T> {
    let spelled = spell(&excerpt.text).map_err(|(fault, span)| fault.at(excerpt.place(span.range())))?;
    let mut pairs = Grammar::parse(rule, &spelled.text).map_err(|error| {
        let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
        unexpected(&spelled, excerpt, position)
    })?;
    build(&mut Reader::new(excerpt, &spelled, vocabulary), pairs.next().expect("the rule has matched"))
}

fn children(whole: Pair<'_>) -> impl Iterator<Item = Pair<'_>> {
    whole.into_inner().filter(|pair| pair.as_rule() != Rule::EOI)
}

/// Reads a script. What it defines goes into the vocabulary.
pub fn read(excerpt: &Excerpt, vocabulary: &mut Vocabulary) -> Read<Vec<Statement>> {
    parse(excerpt, Rule::script, vocabulary, |reader, script| {
        children(script).map(|pair| reader.statement(pair)).collect()
    })
}

/// Reads a proof of a theorem that was stated elsewhere.
pub fn proof(excerpt: &Excerpt, theorem: &Theorem) -> Read<Argument> {
    parse(excerpt, Rule::proof, &mut theorem.vocabulary.clone(), |reader, proof| {
        reader.argument(children(proof).collect())
    })
}

/// Reads what follows a `for`.
pub fn regions(excerpt: &Excerpt, vocabulary: &mut Vocabulary) -> Read<Vec<Binder>> {
    parse(excerpt, Rule::regions, vocabulary, |reader, regions| {
        reader.survey(&regions);
        children(regions).map(|pair| reader.binder(pair)).collect()
    })
}

/// The one spelling of a name, so that `ε` and `epsilon` are `eps`.
pub fn name(excerpt: &Excerpt) -> Read<String> {
    let name = parse(excerpt, Rule::name, &mut Vocabulary::default(), |_, name| Ok(canonical(name.as_str().trim())));
    name.map_err(|fault| Diagnostic {
        message: format!("`{}` cannot be a name", excerpt.text),
        ..fault.hint("a name has letters, digits and _")
    })
}

/// The name and the parameters of `f(x, y)`, or a name alone.
pub fn label(excerpt: &Excerpt) -> Option<(String, Vec<String>)> {
    let read = |_: &mut Reader<'_>, label: Pair<'_>| {
        let (lists, name): (Vec<_>, Vec<_>) = children(label).partition(|part| part.as_rule() == Rule::parameters);
        let parameters = lists.into_iter().flat_map(Pair::into_inner).map(|word| canonical(word.as_str()));
        Ok((canonical(&name.iter().map(Pair::as_str).join("_")), parameters.collect()))
    };
    parse(excerpt, Rule::label, &mut Vocabulary::default(), read).ok()
}

/// Every way to read a script that [`read`] refuses for having several, as with `1/2x`.
pub fn readings(excerpt: &Excerpt, vocabulary: &Vocabulary) -> Read<Vec<Vec<Statement>>> {
    parse(excerpt, Rule::script, &mut vocabulary.clone(), |reader, script| {
        let (mut found, mut taken) = (Vec::new(), Vec::new());
        while found.len() < MOST_READINGS {
            reader.choices = Some(Choices { taken, met: 0 });
            found.push(children(script.clone()).map(|pair| reader.statement(pair)).try_collect()?);
            taken = reader.choices.take().unwrap_or_default().taken;
            // The next reading differs at the last place where the first one was taken.
            let Some(last) = taken.iter().rposition(|second| !second) else { return Ok(found) };
            taken.splice(last.., [true]);
        }
        Err(Diagnostic::new(Code::Ambiguous, format!("this has more than {MOST_READINGS} readings"))
            .hint("add brackets")
            .at(excerpt.whole()))
    })
}
