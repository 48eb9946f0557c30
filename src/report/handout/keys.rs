//! The options of a block as LaTeX writes them: `[steps, label=eq:pulse, legend={$f$, $g$}]`.

use super::yaml::Yaml;
use crate::diagnostic::Excerpt;
use crate::notation::{argument, token};

const LISTS: [&str; 2] = ["legend", "titles"];

/// The parts of a text between those of a sign that stand outside braces and formulas.
fn parts<'a>(text: &'a str, sign: &str) -> Vec<&'a str> {
    let (mut found, mut start, mut rest, mut in_formula) = (Vec::new(), 0, text, false);
    while !rest.is_empty() {
        let (first, after) = token(rest);
        in_formula ^= first == "$";
        if first == sign && !in_formula {
            found.push(&text[start..text.len() - rest.len()]);
            start = text.len() - after.len();
        }
        rest = if first == "{" { argument(rest).map_or(after, |(_, after)| after) } else { after };
    }
    found.push(&text[start..]);
    found
}

fn unbraced(value: &str) -> &str {
    match argument(value) {
        Some((inside, rest)) if value.trim_start().starts_with('{') && rest.trim().is_empty() => inside.trim(),
        _ => value.trim(),
    }
}

/// The options that a block starts with, and the block with them blanked.
pub fn split(block: &Excerpt) -> (Vec<(Excerpt, Yaml)>, Excerpt) {
    let inside = block.text.trim_start_matches(' ').strip_prefix('[').map(|rest| parts(rest, "]"));
    let Some([inside, _, ..]) = inside.as_deref() else { return (Vec::new(), block.clone()) };
    let text = |value: &str| Yaml::Text(block.slice(unbraced(value)));
    let entry = |entry: &str| {
        let (key, value) = entry.split_once('=').map_or((entry, None), |(key, value)| (key, Some(value)));
        let key = block.slice(key.trim());
        let value = match value {
            None => Yaml::Text(Excerpt { text: "true".into(), ..key.clone() }),
            Some(list) if LISTS.contains(&key.text.as_str()) => {
                Yaml::List(parts(unbraced(list), ",").into_iter().map(text).collect(), key.whole())
            }
            Some(value) => text(value),
        };
        (key, value)
    };
    let mut rest = block.clone();
    rest.blank(0..block.slice(inside).start - block.start + inside.len() + 1);
    (parts(inside, ",").into_iter().filter(|entry| !entry.trim().is_empty()).map(entry).collect(), rest)
}
