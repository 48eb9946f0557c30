//! The brackets of a text that has not been read yet.

use itertools::Itertools;

/// Each character, with its position and the number of brackets around it.
pub fn depths(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    text.char_indices().scan(0, |depth, (position, sign)| {
        *depth -= i32::from(matches!(sign, ')' | ']' | '}' | '）'));
        let own = *depth;
        *depth += i32::from(matches!(sign, '(' | '[' | '{' | '（'));
        Some((position, sign, own))
    })
}

/// Splits at the separators that are outside all brackets. LaTeX's `\,` and `\;` are spaces.
pub fn split<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    let is_cut = |(position, sign, depth): &(usize, char, i32)| {
        *depth == 0 && separators.contains(*sign) && !text[..*position].ends_with('\\')
    };
    let cuts = depths(text).filter(is_cut).map(|(position, sign, _)| (position, position + sign.len_utf8()));
    let edges = [(0, 0)].into_iter().chain(cuts).chain([(text.len(), 0)]);
    edges.tuple_windows().map(|((_, start), (end, _))| text[start..end].trim()).collect()
}

/// What is inside, if one of these pairs of brackets holds the whole text.
pub fn inside<'a>(text: &'a str, pairs: &[(&str, &str)]) -> Option<&'a str> {
    let inner = pairs.iter().find_map(|(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close))?;
    depths(inner).all(|(.., depth)| depth >= 0).then(|| inner.trim())
}
