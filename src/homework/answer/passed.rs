//! What a reading leaves out of an answer.

use itertools::Itertools;

use super::tokens::{Kind, Token};
use crate::diagnostic::{Excerpt, Place, Span};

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
