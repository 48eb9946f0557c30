//! The words and formulas in a figure, which SVG cannot set in TeX.

use itertools::Itertools;

use crate::notation::{self, Term, YIELDING, escaped, signs, token};
use crate::report::figure::Label;

/// A label is drawn even if its braces do not match.
fn argument(tex: &str) -> (&str, &str) {
    notation::argument(tex).unwrap_or((tex, ""))
}

fn grouped(tex: &str) -> String {
    let text = spelled(tex);
    if text.contains([' ', '/']) { format!("({text})") } else { text }
}

/// A formula as near as plain characters come.
fn spelled(mut tex: &str) -> String {
    let mut out = String::new();
    while !tex.is_empty() {
        let (first, rest) = token(tex);
        tex = rest;
        if let Some((sign, _)) = signs().find(|sign| sign.1 == first) {
            out.push(sign);
            continue;
        }
        match first {
            r"\frac" | r"\tfrac" => {
                let (top, rest) = argument(tex);
                let (bottom, rest) = argument(rest);
                out += &format!("{}/{}", grouped(top), grouped(bottom));
                tex = rest;
            }
            "_" if let (index, rest) = argument(tex)
                && let Ok(digit @ 0..=9) = index.parse::<u32>() =>
            {
                out.extend(char::from_u32('₀' as u32 + digit));
                tex = rest;
            }
            r"\widetilde" | r"\overline" => {
                let (inner, rest) = argument(tex);
                out += &spelled(inner);
                out.push(if first == r"\widetilde" { '~' } else { '¯' });
                tex = rest;
            }
            "^" | "_" | r"\sqrt" => {
                let (inner, rest) = argument(tex);
                out += if first == r"\sqrt" { "√" } else { first };
                out += &grouped(inner);
                tex = rest;
            }
            "-" => out.push('−'),
            r"\lvert" | r"\rvert" => out.push('|'),
            r"\|" => out.push('‖'),
            "{" | "}" | r"\left" | r"\right" | r"\," | r"\mathrm" | r"\mathbf" | r"\mathbb" | r"\text"
            | r"\operatorname" | YIELDING => {}
            _ => out += first.trim_start_matches('\\'),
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
        Self { plain: spelled(&tight), tex: tex.into(), is_typed: false }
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
        is_typed: true,
    };
    let parts = text
        .split('$')
        .enumerate()
        .map(|(position, part)| if position % 2 == 0 { words(part) } else { Label::formula(part) });
    let (plain, tex) = parts.map(|part| (part.plain, part.tex)).unzip();
    Label { plain, tex, is_typed: true }
}
