//! Characters as TeX takes them, under any engine.

use super::names::GREEK;

/// A run without a space gets a place to break after so many characters.
const LONGEST_RUN: usize = 24;

/// TeX's commands for signs, and the characters for them.
const SIGNS: [(char, &str); 36] = [
    ('≤', r"\le"),
    ('≥', r"\ge"),
    ('≠', r"\ne"),
    ('≤', r"\leq"),
    ('≥', r"\geq"),
    ('≈', r"\approx"),
    ('∈', r"\in"),
    ('∉', r"\notin"),
    ('∞', r"\infty"),
    ('·', r"\cdot"),
    ('⋅', r"\cdot"),
    ('×', r"\times"),
    ('±', r"\pm"),
    ('→', r"\to"),
    ('⇒', r"\Rightarrow"),
    ('↦', r"\mapsto"),
    ('∘', r"\circ"),
    ('‖', r"\Vert"),
    ('‖', r"\lVert"),
    ('‖', r"\rVert"),
    ('⌈', r"\lceil"),
    ('⌉', r"\rceil"),
    ('⌊', r"\lfloor"),
    ('⌋', r"\rfloor"),
    ('∑', r"\sum"),
    ('∏', r"\prod"),
    ('∫', r"\int"),
    ('√', r"\surd"),
    ('∂', r"\partial"),
    ('∀', r"\forall"),
    ('∃', r"\exists"),
    ('⊂', r"\subset"),
    ('⊆', r"\subseteq"),
    ('ϵ', r"\epsilon"),
    ('ϕ', r"\phi"),
    ('✓', r"\checkmark"),
];

pub fn signs() -> impl Iterator<Item = (char, &'static str)> {
    GREEK.iter().map(|letter| (letter.1, letter.2)).chain(SIGNS)
}

/// Math mode's way to write a character that the text fonts lack.
pub fn command(character: char) -> Option<String> {
    let digit = |digits: &str| digits.chars().position(|digit| digit == character);
    Some(match character {
        '−' => "-".into(),
        'ℝ' => r"\mathbb{R}".into(),
        'ℤ' => r"\mathbb{Z}".into(),
        'ℕ' => r"\mathbb{N}".into(),
        'ℚ' => r"\mathbb{Q}".into(),
        _ if let Some(digit) = digit("⁰¹²³⁴⁵⁶⁷⁸⁹") => format!("{{}}^{digit}"),
        _ if let Some(digit) = digit("₀₁₂₃₄₅₆₇₈₉") => format!("{{}}_{digit}"),
        _ => format!("{} ", signs().find(|sign| sign.0 == character)?.1),
    })
}

/// Text that TeX prints and does nothing with.
pub fn escaped(text: &str) -> String {
    let (mut out, mut run) = (String::new(), 0);
    for character in text.chars() {
        run = if character == ' ' { 0 } else { run + 1 };
        if run > LONGEST_RUN {
            out += r"\allowbreak{}";
            run = LONGEST_RUN - 4;
        }
        match character {
            '\\' => out += r"\textbackslash{}",
            '<' => out += r"\textless{}",
            '>' => out += r"\textgreater{}",
            '"' => out += r"\textquotedbl{}",
            '`' => out += r"\textasciigrave{}",
            '~' => out += r"\textasciitilde{}",
            '^' => out += r"\textasciicircum{}",
            '\u{a0}' => out.push('~'),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', character]),
            '[' | ']' => out.extend(['{', character, '}']),
            '-' | ',' | '\'' if out.ends_with(character) => out.extend(['{', '}', character]),
            _ if character.is_control() => out.push(' '),
            _ if !character.is_ascii()
                && let Some(command) = command(character) =>
            {
                out += &format!(r"\ensuremath{{{}}}", command.trim_end())
            }
            _ => out.push(character),
        }
    }
    out
}
