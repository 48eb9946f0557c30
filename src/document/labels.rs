//! The words and formulas in a figure, which SVG cannot set in TeX.

use itertools::Itertools;

use crate::figure::Label;
use crate::notation::{Term, escaped, signs};

/// The first argument of a command, and what follows it.
fn argument(tex: &str) -> (&str, &str) {
    let (tex, mut depth) = (tex.trim_start(), 0);
    let end = tex.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth <= 0
    });
    tex.split_at(end.map_or(tex.len(), |end| tex.ceil_char_boundary(end + 1)))
}

/// A formula as near as plain characters come.
fn spelled(mut tex: &str) -> String {
    let grouped = |tex: &str| {
        Some(spelled(tex))
            .map(|text| if text.contains([' ', '/']) { format!("({text})") } else { text })
            .unwrap_or_default()
    };
    let mut out = String::new();
    while let Some(first) = tex.chars().next() {
        let letters =
            tex[first.len_utf8()..].find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(tex.len() - first.len_utf8());
        let (token, rest) = tex.split_at(tex.ceil_char_boundary(if first == '\\' { 1 + letters.max(1) } else { 1 }));
        let sign = signs().find(|sign| sign.1 == token);
        tex = rest;
        match token {
            _ if let Some((sign, _)) = sign => out.push(sign),
            r"\frac" | r"\tfrac" => {
                let (top, rest) = argument(tex);
                let (bottom, rest) = argument(rest);
                (out, tex) = (format!("{out}{}/{}", grouped(top), grouped(bottom)), rest);
            }
            "_" if let (index, rest) = argument(tex)
                && let Ok(digit @ 0..=9) = index.trim_matches(['{', '}']).parse::<u32>() =>
            {
                out.extend(char::from_u32('₀' as u32 + digit));
                tex = rest;
            }
            "^" | "_" | r"\sqrt" => {
                let (inner, rest) = argument(tex);
                (out, tex) = (format!("{out}{}{}", token.replace(r"\sqrt", "√"), grouped(inner)), rest);
            }
            "-" => out.push('−'),
            r"\lvert" | r"\rvert" => out.push('|'),
            r"\|" => out.push('‖'),
            "{" | "}" | r"\left" | r"\right" | r"\," | r"\mathrm" | r"\mathbf" | r"\mathbb" | r"\text"
            | r"\operatorname" => {}
            _ => out += token.trim_start_matches('\\'),
        }
    }
    out.split_whitespace().join(" ").replace("( ", "(").replace(" )", ")").replace("[ ", "[").replace(" ]", "]")
}

impl Label {
    pub fn formula(tex: &str) -> Self {
        let tight = tex
            .replace(r"\lVert ", r"\lVert{}")
            .replace(r" \rVert", r"\rVert")
            .replace(r"\lvert ", r"\lvert{}")
            .replace(r" \rvert", r"\rvert");
        Self { plain: spelled(&tight), tex: tex.into() }
    }
}

pub fn label(term: &Term) -> Label {
    Label::formula(&term.tex())
}

/// Words, with formulas between dollar signs.
pub fn typed_label(text: &str) -> Label {
    let words = |text: &str| Label {
        plain: text.into(),
        tex: if text.is_empty() { String::new() } else { format!(r"\text{{{}}}", escaped(text)) },
    };
    let parts = text
        .split('$')
        .enumerate()
        .map(|(position, part)| if position % 2 == 0 { words(part) } else { Label::formula(part) });
    let (plain, tex) = parts.map(|part| (part.plain, part.tex)).unzip();
    Label { plain, tex }
}
