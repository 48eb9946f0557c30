//! Bringing plain, Unicode and LaTeX text to the one spelling that the grammar reads.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::brackets::{Brackets, Fault, Open};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::notation::GREEK;

/// Characters and LaTeX commands, separated by spaces, and what each stands for.
const SIGNS: [(&str, &str); 43] = [
    (r"→ \to \rightarrow", "->"),
    (r"∂ \partial", " partial "),
    (r"\binom \dbinom \tbinom", r"\binom "),
    (r"\choose", r" \choose "),
    ("− – ‐ ‑", "-"),
    (r"· × ⋅ ∗ ∙ \cdot \times \ast", "*"),
    (r"÷ ∕ ⁄ \div", "/"),
    (r"≤ ⩽ ≦ \le \leq \leqslant", "<="),
    (r"≥ ⩾ ≧ \ge \geq \geqslant", ">="),
    (r"≠ \ne \neq", "!="),
    (r"\lt", "<"),
    (r"\gt", ">"),
    (r"∈ \in", " in "),
    (r"∧ \land \wedge", " and "),
    (r"∨ \lor \vee", " or "),
    (r"¬ \neg \lnot", " not "),
    (r"∞ \infty", " oo "),
    ("ℝ", " R "),
    ("ℤ", " Z "),
    ("𝟙", " ind"),
    (r"ϵ \epsilon", " eps"),
    (r"ϕ \phi", " phi"),
    (r"ϑ \vartheta", " theta"),
    (r"ϱ \varrho", " rho"),
    ("µ", " mu"),
    (r"… \dots \ldots", "..."),
    (r"\frac \dfrac \tfrac", r"\frac "),
    (r"\sqrt", r"\sqrt "),
    (r"∑ \sum", r"\sum"),
    (r"∏ \prod", r"\prod"),
    (r"∫ \int", r"\int"),
    (r"\{ \lbrace", "{"),
    (r"\} \rbrace", "}"),
    (r"\lfloor", "⌊"),
    (r"\rfloor", "⌋"),
    (r"\lceil", "⌈"),
    (r"\rceil", "⌉"),
    (r"\lvert \left|", "⟦"),
    (r"\rvert \right|", "⟧"),
    (r"∣ \vert", "|"),
    (r"\_", "_"),
    ("“ ”", "\""),
    (
        r"$ ~ \, \; \: \! \( \) \[ \] \quad \qquad \thinspace \left \right \big \Big \bigl \bigr \Bigl \Bigr \displaystyle \limits \boxed",
        " ",
    ),
];

/// Commands whose argument is plain text.
const FONTS: [&str; 12] = [
    r"\operatorname",
    r"\mathrm",
    r"\mathit",
    r"\text",
    r"\textrm",
    r"\mathbb",
    r"\mathbf",
    r"\mathds",
    r"\mathsf",
    r"\boldsymbol",
    r"\bm",
    r"\vec",
];
const SUPERSCRIPTS: (&str, &str) = ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵈᵏˣ", "0123456789+-()nidkx");
const SUBSCRIPTS: (&str, &str) = ("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", "0123456789ijkn");
const FRACTIONS: [(char, u8, u8); 9] = [
    ('½', 1, 2),
    ('⅓', 1, 3),
    ('⅔', 2, 3),
    ('¼', 1, 4),
    ('¾', 3, 4),
    ('⅕', 1, 5),
    ('⅙', 1, 6),
    ('⅛', 1, 8),
    ('⅒', 1, 10),
];
const CASES: [[&str; 2]; 2] = [[r"\begin{cases}", r"\end{cases}"], [r"\begin{dcases}", r"\end{dcases}"]];
const KEYWORDS: [&str; 10] = ["if", "let", "claim", "refute", "for", "where", "in", "and", "or", "not"];

/// What each sign, Greek letter and fraction stands for. Of two meanings the last counts.
static MEANINGS: LazyLock<FxHashMap<String, String>> = LazyLock::new(|| {
    let fractions =
        FRACTIONS.iter().map(|(sign, top, bottom)| (sign.to_string(), format!(r"\frac{{{top}}}{{{bottom}}}")));
    let greek = GREEK
        .iter()
        .flat_map(|(name, letter, tex)| [letter.to_string(), tex.to_string()].map(|sign| (sign, format!(" {name}"))));
    let signs =
        SIGNS.iter().flat_map(|(signs, meaning)| signs.split(' ').map(|sign| (sign.into(), meaning.to_string())));
    fractions.chain(greek).chain(signs).collect()
});

/// Text in the grammar's spelling, and where each of its bytes came from.
#[derive(Default)]
pub struct Spelled {
    pub text: String,
    origins: Vec<Span>,
}

/// A text from its first sign on. LaTeX's thin spaces are spaces too.
fn without_spaces(text: &str) -> &str {
    let rest = text.trim_start_matches(' ');
    [r"\,", r"\;", r"\:", r"\!"].iter().find_map(|space| rest.strip_prefix(space)).map_or(rest, without_spaces)
}

impl Spelled {
    /// The place in the user's text of a range of this one.
    pub fn origin(&self, start: usize, end: usize) -> Span {
        let end = start + self.text[start..end].trim_end().len();
        let first = self.origins.get(start).copied().unwrap_or_else(|| {
            let last = self.origins.get(self.text.trim_end_matches([' ', ';']).len().wrapping_sub(1));
            last.map_or(Span { start: 0, end: 0 }, |last| Span { start: last.end, end: last.end })
        });
        if end > start { first.to(self.origins[end - 1]) } else { first }
    }
}

struct Speller<'a> {
    source: &'a str,
    position: usize,
    out: Spelled,
    brackets: Brackets,
    /// Integral signs that still wait for their `dx`.
    integrals: usize,
    /// Definitions by cases that have begun and not ended.
    cases: usize,
}

fn translate((from, to): (&str, &str), character: char) -> Option<char> {
    to.chars().nth(from.chars().position(|own| own == character)?)
}

/// The letter for one of the italic ones that equation editors put on the clipboard.
fn upright(character: char) -> Option<char> {
    let shifted = |first: char, plain: char| char::from_u32(character as u32 - first as u32 + plain as u32);
    match character {
        '𝐴'..='𝑍' => shifted('𝐴', 'A'),
        '𝑎'..='𝑧' => shifted('𝑎', 'a'),
        'ℎ' => Some('h'),
        '𝜖' => Some('ε'),
        '𝛼'..='𝜔' => shifted('𝛼', 'α').filter(|letter| GREEK.iter().any(|greek| greek.1 == *letter)),
        _ => None,
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}' | '\u{2060}')
}

impl<'a> Speller<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.position..]
    }

    fn ends_in_operand(&self) -> bool {
        let text = self.out.text.trim_end();
        let word = &text[text.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len()..];
        !KEYWORDS.contains(&word) && text.ends_with(|c: char| c.is_ascii_alphanumeric() || ")]}⟧⌋⌉!.".contains(c))
    }

    /// Consumes `length` bytes, and writes `text` for them.
    fn put(&mut self, length: usize, text: &str) -> Result<(), Fault> {
        let span = Span { start: self.position, end: self.position + length };
        self.position = span.end;
        for mut character in text.chars() {
            match character {
                '(' | '[' | '{' | '⟦' | '⌊' | '⌈' => {
                    self.brackets.open(Open { sign: character, span, silent: false })?
                }
                ')' | ']' | '}' | '⟧' | '⌋' | '⌉' if self.brackets.close(character, span)?.silent => {
                    // A subscript or a member may follow the name, as in `\mathrm{eps}_1`.
                    if self.rest().starts_with(['_', '.']) || self.rest().starts_with('}') {
                        continue;
                    }
                    character = ' ';
                }
                '|' => {
                    let before_operand = without_spaces(self.rest())
                        .starts_with(|c: char| c.is_alphabetic() || c.is_ascii_digit() || "(\\".contains(c));
                    character =
                        if self.brackets.bar(span, self.ends_in_operand(), before_operand)? { '⟦' } else { '⟧' };
                }
                ';' => self.brackets.finish()?,
                _ => {}
            }
            self.write(character, span);
        }
        Ok(())
    }

    fn write(&mut self, character: char, span: Span) {
        self.out.text.push(character);
        self.out.origins.extend(std::iter::repeat_n(span, character.len_utf8()));
    }

    /// A name that a sign stands for. It is kept apart from a letter that follows.
    fn put_name(&mut self, length: usize, name: &str) -> Result<(), Fault> {
        let joins = self.out.text.ends_with('.') || self.out.text.ends_with('_');
        self.put(length, if joins { name.trim_start() } else { name })?;
        if name.ends_with(|c: char| c.is_ascii_alphabetic())
            && self.rest().starts_with(|c: char| c.is_ascii_alphabetic())
        {
            self.put(0, " ")?;
        }
        Ok(())
    }

    fn font(&mut self, command: &str) -> Result<(), Fault> {
        let after = self.rest()[command.len()..].trim_start_matches(' ');
        let length = self.rest().len() - after.len();
        let special = [("{1}", " ind"), ("1", " ind"), ("{d}", r" \d "), ("R", " R "), ("Z", " Z ")];
        let is_meant = |(argument, _): &&(&str, &str)| match *argument {
            "{d}" => self.integrals > 0,
            _ => [r"\mathbb", r"\mathbf", r"\mathds"].contains(&command),
        };
        if let Some((argument, text)) =
            special.iter().filter(is_meant).find(|(argument, _)| after.starts_with(argument))
        {
            self.integrals -= usize::from(*argument == "{d}");
            return self.put_name(length + argument.len(), text);
        }
        if !after.starts_with('{') {
            return Err(self.unknown(command));
        }
        self.brackets.open(Open {
            sign: '{',
            span: Span { start: self.position + length, end: self.position + length + 1 },
            silent: true,
        })?;
        self.put_name(length + 1, " ")
    }

    fn unknown(&self, sign: &str) -> Fault {
        let shown = if sign.is_ascii() && !sign.contains(char::is_control) {
            sign.to_string()
        } else {
            sign.escape_debug().to_string()
        };
        let hint = match sign {
            "%" => "write a fraction, as in 5/100",
            "&" => "conditions are joined by `and`, `or` and `not`",
            "'" => "there are no primed names; a derivative is written diff(f(x), x)",
            _ => "the language reference lists the signs that can be read",
        };
        (
            Diagnostic::new(Code::Syntax, format!("`{shown}` has no meaning here")).hint(hint),
            Span { start: self.position, end: self.position + sign.len() },
        )
    }

    fn sign(&mut self, sign: &str) -> Result<(), Fault> {
        if let Some(text) = MEANINGS.get(sign) {
            self.integrals += usize::from(text == r"\int");
            return self.put_name(sign.len(), text);
        }
        match sign {
            _ if FONTS.contains(&sign) => self.font(sign),
            "\\ " => self.put(2, " "),
            // `\sin` and its kind are names, which are looked up like any other.
            _ if sign.len() > 2 && sign.is_ascii() => self.put_name(sign.len(), &sign.replace('\\', " ")),
            _ => Err(self.unknown(sign)),
        }
    }

    fn next(&mut self, character: char) -> Result<(), Fault> {
        let (rest, length) = (self.rest(), character.len_utf8());
        let run = |table: (&str, &str)| {
            let run = &rest[..rest.find(|c| translate(table, c).is_none()).unwrap_or(rest.len())];
            (run.len(), run.chars().filter_map(|c| translate(table, c)).collect::<String>())
        };
        let letters = |text: &str| text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len());
        match character {
            '#' => self.put(rest.find('\n').unwrap_or(rest.len()), " "),
            '\n' => self.put(1, if self.brackets.is_empty() { ";" } else { " " }),
            '\\' if let Some(opening) =
                CASES.iter().map(|[opening, _]| opening).find(|opening| rest.starts_with(**opening)) =>
            {
                self.cases += 1;
                self.put(opening.len(), r"\cases{")
            }
            '\\' if let Some(closing) =
                CASES.iter().map(|[_, closing]| closing).find(|closing| rest.starts_with(**closing)) =>
            {
                self.cases = self.cases.saturating_sub(1);
                self.put(closing.len(), "}")
            }
            '\\' if self.cases > 0 && rest.starts_with(r"\\") => self.put(2, r"\\"),
            '&' if self.cases > 0 => self.put(1, "&"),
            '₊' => self.put(length, "_+"),
            '"' | '“' => {
                let inside =
                    rest[length..].find(['"', '”', '\n']).filter(|end| !rest[length + end..].starts_with('\n'));
                let inside = inside.ok_or_else(|| {
                    (
                        Diagnostic::new(Code::Syntax, "this quotation is never closed")
                            .hint("add a `\"` after the file name"),
                        Span { start: self.position, end: self.position + length },
                    )
                })?;
                let end = rest.ceil_char_boundary(length + inside + 1);
                let span = Span { start: self.position, end: self.position + end };
                format!("\"{}\"", &rest[length..length + inside])
                    .chars()
                    .for_each(|character| self.write(character, span));
                self.position = span.end;
                Ok(())
            }
            'd' if self.integrals > 0
                && letters(rest) <= 2
                && !self.out.text.ends_with(|c: char| c.is_ascii_alphabetic())
                && rest[1..].starts_with(|c: char| c.is_alphabetic() || c == '\\') =>
            {
                self.integrals -= 1;
                self.put(1, r" \d ")
            }
            '\\' => {
                let end = rest.ceil_char_boundary(1 + letters(&rest[1..]).max(1));
                let with_bar = [r"\left|", r"\right|"].into_iter().find(|sign| rest.starts_with(sign));
                self.sign(with_bar.unwrap_or(&rest[..end]))
            }
            _ if is_blank(character) => self.put(length, " "),
            _ if character.is_ascii_alphanumeric() || "+-*/^!=<>()[]{}|,.:;_√⌊⌋⌈⌉".contains(character) => {
                self.put(length, &rest[..length])
            }
            '！'..='｝' if !"＃＂＄％＆＇：？＠＼｀".contains(character) => {
                self.put(length, &char::from((character as u32 - 0xFEE0) as u8).to_string())
            }
            _ if let Some(letter) = upright(character) => match GREEK.iter().find(|greek| greek.1 == letter) {
                Some(greek) => self.put_name(length, &format!(" {}", greek.0)),
                None => self.put(length, &letter.to_string()),
            },
            _ => match (run(SUPERSCRIPTS), run(SUBSCRIPTS)) {
                ((0, _), (0, _)) => self.sign(&rest[..length]),
                ((0, _), (length, index)) => self.put_name(length, &format!("_{index} ")),
                // In `³√2` and `e⁻ˣ²` the raised digit is no plain exponent.
                ((length, exponent), _)
                    if rest[length..].starts_with('√') && self.source[..self.position].ends_with(' ')
                        || exponent.chars().tuple_windows().any(|(a, b)| a.is_alphabetic() && b.is_ascii_digit()) =>
                {
                    Err(self.unknown(&rest[..length]))
                }
                ((length, exponent), _) => self.put(length, &format!("^{{{exponent}}}")),
            },
        }
    }
}

pub fn spell(source: &str) -> Result<Spelled, Fault> {
    let mut speller =
        Speller { source, position: 0, out: Spelled::default(), brackets: Brackets::default(), integrals: 0, cases: 0 };
    while let Some(character) = speller.rest().chars().next() {
        speller.next(character)?;
    }
    speller.brackets.finish().map(|()| speller.out)
}
