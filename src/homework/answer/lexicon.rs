//! What each word around an answer does to it. The words are in `grammar/answers.words`.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::frame::unframed;
use crate::kernel::expr::Function;
use crate::notation::{GREEK, split_index};

/// What kind of text an answer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Genre {
    #[default]
    Value,
    List,
    /// A list in which neither order nor names matter.
    Set,
    Network,
    Chain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Filler,
    /// It may narrow a noun down to something that the question does not count.
    Qualifier,
    /// It describes the subject, and is harmless in a remark. Beside the answer it may be its unit.
    Topic,
    /// What is counted, by its line in the file.
    Noun(usize),
    Equals,
    Has,
    And,
    If,
    Else,
    Side,
    Conclusion,
    Answer,
    Reason,
    Most,
    Least,
    About,
    /// The name of one of the question's entries, by its position.
    Entry(usize),
    Unit(Function),
    Doubt,
    Alternative,
    Negation,
    /// It says that only a part is meant.
    Narrowing,
    Modifier,
    Unknown,
}

const CLASSES: [(&str, Class); 20] = [
    ("topic", Class::Topic),
    ("filler", Class::Filler),
    ("qualifier", Class::Qualifier),
    ("equals", Class::Equals),
    ("has", Class::Has),
    ("and", Class::And),
    ("if", Class::If),
    ("else", Class::Else),
    ("side", Class::Side),
    ("conclusion", Class::Conclusion),
    ("answer", Class::Answer),
    ("reason", Class::Reason),
    ("most", Class::Most),
    ("least", Class::Least),
    ("about", Class::About),
    ("doubt", Class::Doubt),
    ("alternative", Class::Alternative),
    ("negation", Class::Negation),
    ("narrowing", Class::Narrowing),
    ("modifier", Class::Modifier),
];
const UNITS: [(&str, Function); 9] = [
    ("relu", Function::Relu),
    ("rectifier", Function::Relu),
    ("step", Function::Step),
    ("threshold", Function::Step),
    ("heaviside", Function::Step),
    ("sigmoid", Function::Sigmoid),
    ("logistic", Function::Sigmoid),
    ("tanh", Function::Tanh),
    ("softplus", Function::Softplus),
];
#[rustfmt::skip]
const NUMBERS: [&str; 21] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
];

static WORDS: LazyLock<FxHashMap<&str, Class>> = LazyLock::new(|| {
    let lines = include_str!("../../../grammar/answers.words").lines().enumerate();
    let mut words: FxHashMap<_, _> = UNITS.iter().map(|(word, unit)| (*word, Class::Unit(*unit))).collect();
    for (number, line) in lines.filter(|(_, line)| !line.starts_with('#')) {
        let Some((name, members)) = line.split_once(':') else { continue };
        let class = CLASSES.iter().find(|(own, _)| *own == name).map_or(Class::Noun(number), |(_, class)| *class);
        words.extend(members.split_whitespace().map(|word| (word, class)));
    }
    words
});

pub fn listed(word: &str) -> Option<Class> {
    let word = if word.is_ascii() { word.to_ascii_lowercase() } else { word.to_lowercase().replace('’', "'") };
    let inflected = || word.strip_suffix('s').map_or_else(|| [&word, "s"].concat(), String::from);
    WORDS.get(word.as_str()).or_else(|| (word.len() > 4).then(|| WORDS.get(inflected().as_str()))?).copied()
}

pub fn number(word: &str) -> Option<usize> {
    NUMBERS.iter().position(|number| number.eq_ignore_ascii_case(word))
}

/// The letters, digits and signs of a formula, with one spelling for each Greek letter.
fn squeezed(text: &str) -> String {
    let text =
        GREEK.iter().fold(text.replace("varepsilon", "eps").replace("epsilon", "eps"), |text, (name, letter, _)| {
            text.replace(*letter, name)
        });
    text.chars().filter(|sign| sign.is_alphanumeric() || "+-*/=<>".contains(*sign)).collect::<String>().to_lowercase()
}

/// What one question adds to the words: those of its prompt restate it.
#[derive(Clone, Debug, Default)]
pub struct Lexicon {
    pub genre: Genre,
    pub names: Vec<String>,
    pub has_tolerance: bool,
    pub asks_order: bool,
    pub units: Vec<Function>,
    pub is_leaky: bool,
    /// What the prompt calls the unit.
    pub unit_names: Vec<String>,
    prompt: String,
    words: Vec<String>,
    numbers: Vec<String>,
    classes: Vec<Class>,
}

impl Lexicon {
    pub fn new(prompt: &str) -> Self {
        let prompt = unframed(prompt).to_lowercase();
        let words = prompt
            .split(|sign: char| !sign.is_alphabetic())
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect_vec();
        let classes = words.iter().filter_map(|word| listed(word)).collect_vec();
        let numbers =
            prompt.split_whitespace().filter(|word| word.parse::<usize>().is_ok()).map(String::from).collect();
        Self { prompt: squeezed(&prompt), words, numbers, classes, ..Self::default() }
    }

    pub fn has_number(&self, number: &str) -> bool {
        self.numbers.iter().any(|own| own == number)
    }

    pub fn has_formula(&self, formula: &str) -> bool {
        self.prompt.contains(&squeezed(formula))
    }

    /// Whether the prompt has a symbol.
    pub fn has_name(&self, name: &str) -> bool {
        let stem = squeezed(split_index(name).0);
        self.words.iter().any(|word| squeezed(word) == stem)
    }

    /// Whether the words that ask for a count have one of some words before a noun.
    fn asks_with(&self, first: &[&str], noun: &str) -> bool {
        let mut pairs = self.counts().flat_map(|words| words.iter().tuple_windows());
        pairs.any(|(a, b)| first.contains(&a.as_str()) && b.eq_ignore_ascii_case(noun))
    }

    /// Whether the prompt asks about each of something, so that an answer may say so too.
    pub fn asks_per(&self, noun: &str) -> bool {
        self.asks_with(&["each", "per", "every"], noun)
    }

    /// Whether it asks about a single one, as in "how many weights has the layer".
    pub fn asks_about(&self, noun: &str) -> bool {
        self.asks_with(&["the", "this", "that"], noun)
    }

    /// Whether it denies a word itself, as in "not differentiable" or "non-differentiability".
    pub fn denies(&self, word: &str) -> bool {
        let stem = word.strip_suffix("le").unwrap_or(word);
        let mut pairs = self.words.iter().tuple_windows();
        word.len() > 3 && pairs.any(|(a, b)| ["not", "non"].contains(&a.as_str()) && b.starts_with(stem))
    }

    pub fn names_unit(&self, text: &str) -> bool {
        let is_unit = |word: &str| matches!(listed(word), Some(Class::Unit(_))) || word.starts_with("activat");
        text.split(|sign: char| !sign.is_alphabetic())
            .any(|word| is_unit(word) || ["relus", "σ", "sigma"].contains(&&*word.to_lowercase()))
    }

    /// The words that follow each "how many" or "number of".
    fn counts(&self) -> impl Iterator<Item = &[String]> {
        let asks = |(first, second): (&String, &String)| {
            ["how many", "number of"].contains(&format!("{first} {second}").as_str())
        };
        self.words.iter().tuple_windows().positions(asks).map(|at| &self.words[at + 2..])
    }

    pub fn asks_count(&self) -> bool {
        self.counts().next().is_some()
    }

    /// Whether the prompt asks how many there are of some things, and not of this one.
    pub fn counts_other_than(&self, noun: Class) -> bool {
        let counted = |words: &[String]| {
            words.iter().take(3).filter_map(|word| listed(word)).find(|class| matches!(class, Class::Noun(_)))
        };
        let counted = self.counts().filter_map(counted).collect_vec();
        !counted.is_empty() && !counted.contains(&noun)
    }

    pub fn entry(&self, word: &str) -> Option<usize> {
        let is_named =
            |name: &String| name.eq_ignore_ascii_case(word) || name == "k" && word.eq_ignore_ascii_case("cells");
        let noun = listed(word).filter(|class| matches!(class, Class::Noun(_)) && word.ends_with('s'));
        let is_synonym = |name: &String| noun.is_some() && listed(name) == noun;
        self.names.iter().position(is_named).or_else(|| self.names.iter().positions(is_synonym).exactly_one().ok())
    }

    /// Whether the prompt counts some things, and not this one.
    pub fn is_foreign(&self, noun: Class) -> bool {
        self.classes.iter().any(|class| matches!(class, Class::Noun(_))) && !self.classes.contains(&noun)
    }

    pub fn class(&self, word: &str) -> Class {
        let is_asked = self.words.contains(&word.to_lowercase());
        match (self.entry(word), listed(word)) {
            (Some(position), _) => Class::Entry(position),
            (_, Some(bound @ (Class::Most | Class::Least))) if self.classes.contains(&bound) => Class::Filler,
            (_, Some(Class::About)) if self.has_tolerance => Class::Filler,
            (_, Some(Class::Qualifier | Class::Topic) | None) if is_asked && !self.denies(&word.to_lowercase()) => {
                Class::Filler
            }
            (_, Some(Class::Alternative)) if self.genre == Genre::Set && word == "or" => Class::And,
            // "Any a ≥ 10 works, e.g. a = 10" ends in its choice.
            _ if self.genre == Genre::List && word == "e.g." => Class::Conclusion,
            (_, class) => class.unwrap_or(Class::Unknown),
        }
    }
}

impl Class {
    /// Whether the answer means the same without such a word.
    pub fn is_harmless(self) -> bool {
        use Class::*;
        matches!(
            self,
            Filler | Qualifier | Noun(_) | Equals | Has | And | Side | Conclusion | Answer | Entry(_) | Unit(_)
        )
    }

    /// Whether it has no part in the grammar, and may say anything of what it stands beside.
    pub fn is_descriptive(self) -> bool {
        matches!(self, Self::Topic | Self::Unknown)
    }

    pub fn concludes(self) -> bool {
        matches!(self, Self::Conclusion | Self::Answer)
    }
}
