//! What the names of a script stand for, which the reader must know to read `f(x)` and `xy`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::kernel::expr::{Function, Measure};
use crate::notation::{GREEK, split_index};

/// The functions that are neither primitive nor defined in the language.
const FORMS: [&str; 14] = [
    "diff",
    "limit",
    "l2",
    "binom",
    "cases",
    "min",
    "max",
    "ind",
    "if",
    "sum",
    "prod",
    "iterate",
    "construction",
    "network",
];

const ALIASES: [(&str, &str); 11] = [
    ("epsilon", "eps"),
    ("varepsilon", "eps"),
    ("varphi", "phi"),
    ("infinity", "oo"),
    ("infty", "oo"),
    ("log", "ln"),
    ("sgn", "sign"),
    ("ceiling", "ceil"),
    ("lim", "limit"),
    ("swish", "silu"),
    ("prove", "construction"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Number,
    Function,
}

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub(super) built_in: Arc<BTreeMap<String, Role>>,
    /// What the script itself has defined so far.
    pub(super) defined: BTreeMap<String, Role>,
    /// The symbols that are known to be numbers though nothing defines them.
    pub(super) symbols: BTreeSet<String>,
    /// The names that have stood for points, so that a square bracket after them is an index.
    pub(super) points: BTreeSet<String>,
    /// The names that the theorem at hand has given a meaning.
    pub(super) local: BTreeSet<String>,
    /// What `σ(x)` means, unless it is defined.
    pub sigma: Option<Function>,
}

/// The one spelling of a name: `x_1` is `x1`, and `epsilon` is `eps`.
pub(super) fn canonical(word: &str) -> String {
    let (stem, index) = split_index(word);
    let stem = ALIASES[..3].iter().find(|alias| alias.0 == stem).map_or(stem, |alias| alias.1);
    let is_digits = index.bytes().all(|byte| byte.is_ascii_digit());
    [stem, if is_digits && !stem.ends_with(|c: char| c.is_ascii_digit()) { "" } else { "_" }, index].concat()
}

/// Whether a name may be a free symbol: a letter or a Greek name, with or without an index.
pub fn is_symbol(name: &str) -> bool {
    let (stem, index) = split_index(name);
    (stem.len() == 1 || GREEK.iter().any(|letter| letter.0 == stem)) && index.len() <= 8 && !index.contains('_')
}

impl Vocabulary {
    pub fn primitive() -> Self {
        let functions =
            Function::NAMES.iter().map(|entry| entry.0).chain(Measure::NAMES.iter().map(|entry| entry.0)).chain(FORMS);
        let names =
            functions.map(|name| (name, Role::Function)).chain(["pi", "e", "oo"].map(|name| (name, Role::Number)));
        Self {
            built_in: Arc::new(names.map(|(name, role)| (name.to_string(), role)).collect()),
            defined: BTreeMap::new(),
            symbols: BTreeSet::new(),
            points: BTreeSet::new(),
            local: BTreeSet::new(),
            sigma: Some(Function::Relu),
        }
    }

    /// Counts what has been defined as built in, so that a script may shadow it.
    pub fn sealed(mut self) -> Self {
        Arc::make_mut(&mut self.built_in).append(&mut self.defined);
        Self { symbols: BTreeSet::new(), ..self }
    }

    pub fn with_symbols(mut self, symbols: &[&str]) -> Self {
        self.symbols.extend(symbols.iter().map(ToString::to_string));
        self
    }

    /// Makes a name known that no script defines.
    pub fn declare(&mut self, name: &str, role: Role) {
        self.defined.insert(name.into(), role);
    }

    pub fn built_in_role(&self, word: &str) -> Option<Role> {
        self.built_in(word).map(|(_, role)| role)
    }

    /// What a word is known to be: a definition, a built-in, a known symbol, or a product of such symbols.
    pub fn role(&self, word: &str) -> Option<Role> {
        let is_known = |name: &str| self.symbols.contains(name);
        let name = canonical(word);
        let is_product = || !word.is_empty() && word.matches(|_| true).all(is_known);
        let symbol = || (is_known(&name) || is_product()).then_some(Role::Number);
        self.defined.get(&name).copied().or_else(|| self.built_in_role(&name)).or_else(symbol)
    }

    pub fn is_symbol(&self, name: &str) -> bool {
        self.symbols.contains(name)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// What is known to someone who has not seen some definitions.
    pub fn without(&self, is_hidden: impl Fn(&str) -> bool) -> Self {
        let defined =
            self.defined.iter().filter(|(name, _)| !is_hidden(name)).map(|(name, role)| (name.clone(), *role));
        Self { defined: defined.collect(), symbols: BTreeSet::new(), ..self.clone() }
    }

    /// The built-in that a word means: also `ReLU`, `arcsin` or `log`.
    pub(super) fn built_in(&self, word: &str) -> Option<(&str, Role)> {
        let lower = if word.len() > 2 && !is_symbol(word) { word.to_ascii_lowercase() } else { word.to_string() };
        let known = |name: &str| self.built_in.get_key_value(name).map(|(name, role)| (name.as_str(), *role));
        let inverse = |prefix: &&str| known(&["a", lower.strip_prefix(prefix)?].concat());
        let alias = ALIASES.iter().find(|alias| alias.0 == lower).and_then(|alias| known(alias.1));
        alias.or_else(|| known(&lower)).or_else(|| ["arc", "ar"].iter().find_map(inverse))
    }

    /// The known name nearest to an unknown one.
    pub(super) fn suggest<'a>(&'a self, word: &str, local: impl Iterator<Item = &'a String>) -> Option<&'a str> {
        let known = local
            .chain(self.defined.keys())
            .chain(self.built_in.keys())
            .map(String::as_str)
            .chain(GREEK.iter().map(|letter| letter.0));
        let nearest = known
            .filter(|name| name.len() > 1 && *name != word)
            .map(|name| (strsim::damerau_levenshtein(word, name), name))
            .min_by_key(|entry| entry.0);
        nearest.filter(|(distance, _)| word.len() > 2 && *distance <= 1 + word.len() / 5).map(|entry| entry.1)
    }
}
