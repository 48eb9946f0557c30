//! Phrases that say in words what a label or a sign would. They are overwritten with that, so every place stays where it is.

use super::lexicon::Genre;

const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
/// The parts of a network with one hidden layer. A longer name goes before one that it ends in.
const PARTS: [(&str, &str); 4] = [("output weights", "W2"), ("output bias", "b2"), ("weights", "W1"), ("biases", "b1")];
const COPULAS: [&str; 4] = [":", "=", "is ", "are "];
const UNIONS: [&str; 3] = ["} ∪ {", "}∪{", r"\} \cup \{"];

/// Overwrites a phrase, in any case, wherever `instead` gives a text for what follows it.
fn overwrite(text: &mut String, phrase: &str, instead: impl Fn(&str) -> Option<String>) {
    for (at, _) in text.to_ascii_lowercase().match_indices(phrase) {
        if let Some(new) = instead(text[at + phrase.len()..].trim_start_matches(' ')) {
            text.replace_range(at..at + phrase.len(), &format!("{new:>width$}", width = phrase.len()));
        }
    }
}

fn after_copula(text: &str) -> Option<&str> {
    COPULAS.iter().find_map(|copula| text.strip_prefix(copula)).map(str::trim_start)
}

/// "The first output is …" and "output 2: …" as `y1` and `y2`.
fn outputs(text: &mut String) {
    for (ordinal, number) in ORDINALS.iter().zip(1..) {
        for phrase in [format!("{ordinal} output"), format!("output {number}")] {
            overwrite(text, &phrase, |rest| after_copula(rest).map(|_| format!("y{number}")));
        }
    }
}

/// "Weights (1, 1), biases (0, −1), output weights (2, −2)" as `W1`, `b1` and `W2`.
fn layers(text: &mut String) {
    let is_value = |rest: &str| rest.starts_with(|sign: char| sign.is_ascii_digit() || "([-".contains(sign));
    if !text.to_ascii_lowercase().contains(PARTS[0].0) {
        return;
    }
    for (phrase, name) in PARTS {
        overwrite(text, phrase, |rest| match after_copula(rest) {
            Some(value) => is_value(value).then(|| name.into()),
            None => is_value(rest).then(|| format!("{name} =")),
        });
    }
}

pub fn reword(text: &mut String, genre: Genre) {
    match genre {
        Genre::Network => {
            outputs(text);
            layers(text);
        }
        // A function that is 7-Lipschitz has the constant 7.
        Genre::Value => overwrite(text, "-lipschitz", |rest| {
            rest.trim_end().trim_end_matches('.').is_empty().then(|| "constant".into())
        }),
        Genre::Set => UNIONS.iter().for_each(|union| overwrite(text, union, |_| Some(",".into()))),
        Genre::List | Genre::Chain => {}
    }
}
