//! A lecturer's notation for a function with its arguments, such as `q_{#1}(#2)`.

use itertools::Itertools;

use super::insert::inserted;
use crate::notation::token;

const OPENING: [&str; 8] = ["(", "[", "{", r"\lbrace", r"\lvert", r"\lfloor", r"\lceil", r"\begin"];
const CLOSING: [&str; 8] = [")", "]", "}", r"\rbrace", r"\rvert", r"\rfloor", r"\rceil", r"\end"];

/// Each token that no bracket encloses, and where it starts. A bracket that closes an outer one is the last.
fn outermost(tex: &str) -> Vec<(usize, &str)> {
    let (mut found, mut rest, mut depth) = (Vec::new(), tex, 0usize);
    while !rest.is_empty() {
        let (first, after) = token(rest);
        if depth == 0 {
            found.push((tex.len() - rest.len(), first));
        }
        if CLOSING.contains(&first) {
            let Some(outer) = depth.checked_sub(1) else { break };
            depth = outer;
        }
        depth += usize::from(OPENING.contains(&first));
        rest = after;
    }
    found
}

/// The arguments in the brackets that a computed formula starts with, and what follows them.
pub fn arguments(tex: &str) -> Option<(Vec<&str>, &str)> {
    let inside = tex.strip_prefix(r"\left").unwrap_or(tex).strip_prefix('(')?;
    let ends =
        outermost(inside).into_iter().filter(|(_, sign)| [",", ")"].contains(sign)).map(|(at, _)| at).collect_vec();
    let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
    let parts = starts.zip(&ends).map(|(start, end)| inside[start..*end].trim_end_matches(r"\right").trim());
    Some((parts.collect(), &inside[ends.last()? + 1..]))
}

/// The numbers of the arguments that a notation shows.
pub fn shown_arguments(notation: &str) -> Vec<usize> {
    let number = |(at, _): (usize, &str)| {
        let digit = notation[at + 1..].chars().next()?.to_digit(10)?;
        (!notation[..at].ends_with('\\')).then_some(digit as usize)
    };
    notation.match_indices('#').filter_map(number).sorted().dedup().collect()
}

/// The notation with the arguments in their places, between `before` and `after`.
/// Each part has brackets unless it is sure to keep its meaning without.
pub fn applied(notation: &str, arguments: &[String], before: &str, after: &str) -> String {
    let (mut out, mut rest) = (String::new(), notation);
    while !rest.is_empty() {
        let (first, further) = token(rest);
        let place = further.chars().next().and_then(|digit| digit.to_digit(10)).filter(|_| first == "#");
        rest = match place.and_then(|place| arguments.get((place as usize).checked_sub(1)?)) {
            Some(argument) => {
                out += inserted(&out, argument, &further[1..]).trim();
                &further[1..]
            }
            None => {
                out += first;
                further
            }
        };
    }
    let is_operator = |(_, sign): &(usize, &str)| {
        ["+", "-", "/", "*", "!", "#"].contains(sign)
            || sign.starts_with('\\') && !OPENING.contains(sign) && *sign != r"\left"
    };
    // Its first token is its name, or a bracket. A notation that starts with an argument has neither.
    let is_compound = notation.starts_with(['#', '-']) || outermost(notation).iter().skip(1).any(is_operator);
    let stands_alone = |side: &str, signs: &[&str]| signs.contains(&side);
    let relations = ["", "=", "<", ">", ",", "&", ".", r"\le", r"\ge", r"\ne", r"\\"];
    let last =
        outermost(before.rsplit(' ').find(|word| !word.is_empty()).unwrap_or_default()).last().map_or("", |own| own.1);
    let is_free = stands_alone(last, &relations) && stands_alone(token(after.trim_start()).0, &relations);
    let takes_script = after.starts_with(['^', '!']) && !out.ends_with(')');
    if is_compound && !is_free || takes_script { format!(r"\left( {out} \right)") } else { out }
}
