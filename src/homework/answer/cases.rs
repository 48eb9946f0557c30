//! A definition by cases in words: `1 if x > 0, alpha otherwise`, or `for x > 0 it is 1, and for x < 0 it is 0`.

use itertools::Itertools;

use super::lexicon::Class;
use super::passed::Passed;
use super::phrases::sentence;
use super::tokens::{Kind, Token};
use super::typed::{Label, has_inequality, unlabelled};
use super::{Read, unreadable_at};
use crate::language::syntax::lists::split;

/// `x in [0, 1)` as inequalities, since only a region is written so.
fn inequalities(condition: &str) -> String {
    let membership = ["∈", r"\in", " in "].iter().find_map(|sign| condition.split_once(sign));
    let Some((name, set)) = membership.map(|(name, set)| (name, set.trim())) else { return condition.into() };
    let ends = set.strip_prefix(['[', '(']).and_then(|set| set.strip_suffix([']', ')'])).map(|ends| split(ends, ","));
    let sign = |is_closed: bool| if is_closed { "<=" } else { "<" };
    match ends.as_deref() {
        Some([lower, upper]) => {
            format!("{lower} {} {name} {} {upper}", sign(set.starts_with('[')), sign(set.ends_with(']')))
        }
        _ if ["R", "ℝ", r"\mathbb{R}", r"\mathbb R", r"\R"].contains(&set) => format!("{name} = {name}"),
        _ => condition.into(),
    }
}

fn is_condition(token: &Token) -> bool {
    token.is_formula()
        && (has_inequality(&token.text.text) || ["∈", r"\in "].iter().any(|sign| token.text.text.contains(sign)))
}

fn opens_condition(tokens: &[Token], at: usize) -> bool {
    let Some(next) = tokens.get(at + 1) else { return false };
    tokens[at].class() == Some(Class::If) && next.is_formula()
        || tokens[at].class() == Some(Class::And) && !tokens[at].is_word("and") && is_condition(next)
}

/// The condition that starts at a formula, and where it ends.
fn condition(tokens: &[Token], start: usize) -> (String, usize) {
    let (mut text, mut end) = (tokens[start].text.text.clone(), start + 1);
    while let [word, next, ..] = &tokens[end..]
        && next.is_formula()
        && (word.is_word("in") || (word.is_word("and") || word.is_word("or")) && is_condition(next))
    {
        text += &format!(" {} {}", word.text.text, next.text.text);
        end += 2;
    }
    (inequalities(&text), end)
}

/// Makes one formula of the cases, if there are any. The n-th value goes with the n-th condition.
pub fn gathered(tokens: Vec<Token>, passed: &mut Passed) -> Read<Vec<Token>> {
    let Some(first) = (0..tokens.len()).find(|at| opens_condition(&tokens, *at)) else { return Ok(tokens) };
    let value_before =
        first.checked_sub(1).and_then(|at| (at.saturating_sub(1)..=at).rfind(|at| tokens[*at].kind != Kind::Comma));
    let start = value_before.filter(|at| tokens[*at].is_formula()).unwrap_or(first);
    let (mut values, mut conditions, mut words) = (Vec::new(), Vec::new(), Vec::new());
    let mut at = start;
    while let Some(token) = tokens.get(at) {
        at += 1;
        match token.kind {
            _ if opens_condition(&tokens, at - 1) => {
                let (text, end) = condition(&tokens, at);
                conditions.push(text);
                at = end;
            }
            Kind::Word(Class::Else) if !tokens.get(at).is_some_and(|next| next.is_word("if")) => {
                conditions.push("otherwise".into())
            }
            Kind::Word(Class::Else) => {}
            Kind::Formula => values.push(token),
            _ => words.push(token.clone()),
        }
    }
    if values.len() != conditions.len() {
        let hint = "write the cases as in: 1 if x > 0, 0 otherwise";
        return Err(unreadable_at(&tokens[first].text, "its values and its conditions do not pair up").hint(hint));
    }
    let (labels, bodies): (Vec<_>, Vec<_>) = values.iter().map(|value| split_label(&value.text.text)).unzip();
    if !labels.iter().filter(|label| !label.is_empty()).all_equal() {
        return Err(unreadable_at(&tokens[first].text, "its cases give values to different names"));
    }
    // One case alone may be the whole answer, with a remark on where it holds.
    passed.is_unsure |= values.len() == 1;
    let rows = bodies.iter().zip(&conditions).map(|(body, condition)| format!("{body} & {condition}")).join(r" \\ ");
    let mut whole = Token { end: tokens[tokens.len() - 1].end, ..values[0].clone() };
    whole.text.text = format!(r"{} \begin{{cases}} {rows} \end{{cases}}", labels[0]);
    words.retain(|word| word.class().is_some());
    Ok([&tokens[..start], &[whole], &words].concat())
}

/// Makes one formula of each function that a network's answer defines by cases, as in "σ(z) = 1 if z ≥ 0, else 0".
pub fn with_defined_units(mut tokens: Vec<Token>, passed: &mut Passed) -> Read<Vec<Token>> {
    let is_start = |tokens: &[Token], at: usize| {
        let (text, (label, _)) = (&tokens[at].text.text, unlabelled(&tokens[at].text.text));
        let call = text.split_inclusive('(').next().unwrap_or_default();
        let is_used = tokens.iter().filter(|other| other.text.text.contains(call)).count() > 1;
        let next = at + 1 + usize::from(tokens.get(at + 1).is_some_and(|next| next.kind == Kind::Comma));
        let is_function = label.parameters.len() == 1 || call.ends_with('(') && text.contains('=');
        tokens[at].is_formula() && is_function && is_used && next < tokens.len() && opens_condition(tokens, next)
    };
    if let Some(start) = (0..tokens.len()).find(|at| is_start(&tokens, *at)) {
        let own = start..sentence(&tokens, start).end;
        let definition = gathered(tokens[own.clone()].to_vec(), passed)?;
        tokens.splice(own, definition);
        // It may differ from the question's unit only at 0.
        passed.is_unsure = true;
    }
    Ok(tokens)
}

/// A value's label with its sign, and the rest.
fn split_label(text: &str) -> (String, &str) {
    let defined = || text.split_once('=').filter(|(name, _)| Label::read(name).is_some_and(|label| label.is_unit()));
    let rest = defined().map_or(unlabelled(text).1, |(_, rest)| rest);
    (text[..text.len() - rest.len()].split_whitespace().join(""), rest)
}
