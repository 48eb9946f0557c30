//! What each word of a product stands for: a number, a function, or several letters.

use std::collections::VecDeque;

use itertools::Itertools;

use super::parse::Rule;
use super::reader::{Pair, Read, Reader};
use super::vocabulary::{Role, canonical, is_symbol};
use crate::diagnostic::{Code, Span};

/// The words that only the options of a construction use.
const OPTION_WORDS: [&str; 10] =
    ["dim", "cells", "sample", "activation", "center", "centre", "corner", "shifted", "outer", "threshold"];

const OPTIONS: &str = "a construction takes eps, rho, dim, cells, gamma, sample (center or corner), \
    pulse (shifted or outer) and activation (relu or threshold)";

/// One place in the row. A word that is a product of letters takes one for each.
#[derive(Clone)]
pub enum Token<'a> {
    Number { name: String, span: Span },
    Function { name: String, span: Span },
    Other(Pair<'a>),
}

pub type Tokens<'a> = VecDeque<Token<'a>>;

/// Whether a subscript is part of a name, and not a formula such as `2i`.
fn is_label(index: &str) -> bool {
    index.bytes().all(|byte| byte.is_ascii_digit())
        || index.starts_with(char::is_alphabetic) && index.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Whether a bracket follows a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    Applied,
    Bare,
}

impl Reader<'_> {
    /// Whether the statement binds a name, or the script defines it.
    pub(super) fn is_own(&self, name: &str) -> bool {
        self.bound.contains(name) || self.vocabulary.defines(name)
    }

    pub(super) fn is_known_number(&self, name: &str) -> bool {
        self.bound.contains(name)
            || self.vocabulary.defined.get(name).map_or_else(
                || self.bare.contains(name) || self.vocabulary.symbols.contains(name),
                |role| *role == Role::Number,
            )
    }

    /// The letters of `xy` or `x1x2`, if each is a known variable.
    fn letters(&self, word: &str) -> Option<Vec<String>> {
        let starts =
            word.char_indices().filter(|(_, c)| !c.is_ascii_digit()).map(|(start, _)| start).chain([word.len()]);
        starts
            .tuple_windows()
            .map(|(start, end)| Some(word[start..end].to_string()).filter(|letter| self.is_known_number(letter)))
            .collect()
    }

    /// `xe^x` and `xln(x)`: known variables, and then `e` or a function with its bracket.
    fn letters_and_built_in<'a>(&self, word: &str, span: Span, usage: Usage) -> Option<Vec<Token<'a>>> {
        let split = |cut: usize| {
            if self.vocabulary.defines(&word[cut..]) {
                return None;
            }
            let last = match self.vocabulary.built_in(&word[cut..])? {
                ("e", _) => Token::Number { name: "e".into(), span },
                (name, Role::Function) if usage == Usage::Applied => Token::Function { name: name.into(), span },
                _ => return None,
            };
            Some(
                self.letters(&word[..cut])?
                    .into_iter()
                    .map(|name| Token::Number { name, span })
                    .chain([last])
                    .collect(),
            )
        };
        (1..word.len()).filter_map(split).exactly_one().ok()
    }

    /// What a word stands for. `usage == Usage::Applied` tells whether a bracket follows it.
    pub(super) fn classify<'a>(&self, word: &str, span: Span, usage: Usage) -> Read<Vec<Token<'a>>> {
        let name = canonical(word);
        let token = |name: &str, role: Role| match role {
            Role::Number => Ok(vec![Token::Number { name: name.into(), span }]),
            Role::Function => Ok(vec![Token::Function { name: name.into(), span }]),
        };
        if self.bound.contains(&name) {
            return token(&name, Role::Number);
        }
        if self.defining.as_ref() == Some(&name) {
            return Err(self
                .fault(Code::Definition, span, format!("`{name}` is defined by itself"))
                .hint("a definition cannot recur; iterate(f, n, x) applies a function n times"));
        }
        if let Some(role) = self.vocabulary.defined.get(&name) {
            return token(&name, *role);
        }
        match self.vocabulary.built_in(&name) {
            Some(("inf", _)) if usage == Usage::Bare => return token("oo", Role::Number),
            // This is also a letter with an index.
            Some(("l2", _)) if usage == Usage::Bare || self.is_known_number("l2") => return token("l2", Role::Number),
            Some((name, role)) => return token(name, role),
            None if name == "sigma"
                && usage == Usage::Applied
                && let Some(unit) = self.vocabulary.sigma =>
            {
                return token(unit.name(), Role::Function);
            }
            None if is_symbol(&name) && (usage == Usage::Bare || self.is_known_number(&name)) => {
                return token(&name, Role::Number);
            }
            None => {}
        }
        if self.in_construction && OPTION_WORDS.contains(&word) {
            return token(word, Role::Number);
        }
        if let Some(letters) = self.letters(&name) {
            return Ok(letters.into_iter().map(|name| Token::Number { name, span }).collect());
        }
        if let Some(tokens) = self.letters_and_built_in(&name, span, usage) {
            return Ok(tokens);
        }
        let hint = match self.vocabulary.suggest(&name, self.bound.iter()) {
            Some(known) => format!("did you mean `{known}`?"),
            None if name.strip_prefix('i').is_some_and(is_symbol) => {
                "a product is written with *, and everything is real: there is no imaginary unit".to_string()
            }
            None if self.in_construction && usage == Usage::Bare => OPTIONS.to_string(),
            None if usage == Usage::Applied => {
                format!("define it with `let {name}(x) = …`, or write {name}*(…) for a product")
            }
            None => {
                "define it with `let`; a free symbol is one letter or a Greek name, and a product is written with *"
                    .to_string()
            }
        };
        Err(self
            .fault(
                Code::UnknownName,
                span,
                format!("unknown {} `{word}`", if usage == Usage::Applied { "function" } else { "name" }),
            )
            .hint(hint))
    }

    pub(super) fn row<'a>(&self, pairs: Vec<Pair<'a>>) -> Read<Tokens<'a>> {
        let mut row = Tokens::new();
        for (pair, next) in pairs.iter().zip(pairs.iter().skip(1).map(Some).chain([None])) {
            let usage =
                if next.is_some_and(|next| next.as_rule() == Rule::group) { Usage::Applied } else { Usage::Bare };
            let mut inside = pair.clone().into_inner();
            match (pair.as_rule(), inside.next(), inside.next()) {
                (Rule::word | Rule::letter, ..) => row.extend(self.classify(pair.as_str(), self.span(pair), usage)?),
                // `x_{12}`, `\log_{2}` and `w_{max}` are names like `x_12`.
                (Rule::indexed, Some(stem), Some(index))
                    if pair.as_str().contains('{') && stem.as_str() != "ind" && is_label(index.as_str().trim()) =>
                {
                    let word = format!("{}_{}", stem.as_str(), index.as_str().trim());
                    row.extend(self.classify(&word, self.span(pair), usage)?);
                }
                _ => row.push_back(Token::Other(pair.clone())),
            }
        }
        Ok(row)
    }
}
