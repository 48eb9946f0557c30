//! Texts that differ from an answer by some small edits.

use std::ops::Range;

use itertools::Itertools;

/// How many sets of edits are looked at, those with edits that overlap included.
const MOST_SETS: usize = 4096;

#[derive(Clone)]
pub struct Edit {
    pub range: Range<usize>,
    pub with: String,
}

/// An edit for each place where the text has `old`.
pub fn replacing(text: &str, old: &str, new: &str) -> Vec<Edit> {
    text.match_indices(old).map(|(at, _)| Edit { range: at..at + old.len(), with: new.into() }).collect()
}

/// The text after all these edits, unless two of them overlap.
pub fn edited<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> Option<String> {
    let (mut result, mut done) = (String::new(), 0);
    for edit in edits.into_iter().sorted_by_key(|edit| edit.range.start) {
        result.extend([text.get(done..edit.range.start)?, &edit.with]);
        done = edit.range.end;
    }
    Some(result + &text[done..])
}

/// The text after all edits at once if they fit together, and then after one, after two, and so on.
pub fn variations<'a>(text: &'a str, edits: &'a [Edit]) -> impl Iterator<Item = String> + 'a {
    let all = (edits.len() > 1).then(|| edits.iter().collect_vec());
    let some = edits.iter().powerset().skip(1).take(MOST_SETS);
    all.into_iter().chain(some).filter_map(|edits| edited(text, edits)).unique()
}
