//! Formulas that mean the same in HTML and in LaTeX.
//!
//! The converter to MathML knows commands that LaTeX has only from further packages, or not at all.
//! Each is written in another way for LaTeX, and one that cannot be is refused in both.

use std::sync::LazyLock;

use itertools::Itertools;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use rustc_hash::FxHashSet;

use super::latex::ascii_formula;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::notation::{argument, token};
use crate::report::document::{Block, Document, Math};
use crate::report::handout::Macros;

/// The converter's commands that LaTeX with amsmath and amssymb lacks. A test keeps this true.
const UNKNOWN_TO_LATEX: &str = include_str!("../../../grammar/commands.words");
const REWRITTEN: &str = include_str!("../../../grammar/commands.tex");
const ENVIRONMENTS: [(&str, &str); 3] =
    [("{dcases}", "{cases}"), ("{darray}", "{array}"), ("{multline}", "{gathered}")];
const COLOURS: &str = "black blue brown cyan darkgray gray green lightgray lime magenta olive orange pink purple red teal violet white yellow";

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    LatexToMathML::new(config).expect("there are no macros to parse")
});

/// MathML has no formula inside text, so `\text{if $x$}` becomes `\text{if }x\text{}`.
fn unnested(tex: &str) -> String {
    let mut marks = ["}", r"\text{"].into_iter().cycle();
    let is_mark = |position: usize| tex.contains(r"\text{") && !tex[..position].ends_with('\\');
    let piece = |(position, sign): (usize, char)| {
        if sign == '$' && is_mark(position) {
            marks.next().unwrap_or_default()
        } else {
            &tex[position..position + sign.len_utf8()]
        }
    };
    tex.char_indices().map(piece).collect()
}

/// The MathML, or why there is none.
pub fn mathml(tex: &str, display: MathDisplay) -> Result<String, String> {
    match CONVERTER.convert_with_local_state(&unnested(tex), display) {
        Ok(converted) => Ok(converted.mathml),
        Err(error) => Err(error.error_message()),
    }
}

fn tokens(mut tex: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (first, rest) = token(tex);
        tex = rest;
        (!first.is_empty()).then_some((first, rest))
    })
}

fn commands(list: &str) -> FxHashSet<&str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
}

fn is_unknown(command: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| commands(UNKNOWN_TO_LATEX));
    command.strip_prefix('\\').is_some_and(|name| NAMES.contains(name))
}

fn has_no_glyph(command: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| commands(UNKNOWN_TO_LATEX.rsplit("\n\n").next().unwrap_or_default()));
    command.strip_prefix('\\').is_some_and(|name| NAMES.contains(name))
}

/// A command without arguments as the sign or the word that it shows in HTML.
fn as_shown(command: &str) -> Option<String> {
    let markup = mathml(command, MathDisplay::Inline).ok()?;
    let shown: String = markup.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
    let shown = shown.replace("&lt;", "<").replace("&gt;", ">").replace(['\u{FE00}', '\u{FE0E}'], "");
    match shown.chars().count() {
        0 => None,
        2.. if shown.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            Some(format!(r"\operatorname{{{}}}", shown.replace(|c: char| !c.is_ascii_alphabetic(), r"\,")))
        }
        _ => Some(format!(" {shown} ")),
    }
}

/// How many arguments the converter takes for a command.
fn arity(command: &str) -> Option<usize> {
    (0..=2).find(|count| mathml(&format!("{command}{}", "{a}".repeat(*count)), MathDisplay::Inline).is_ok())
}

/// The converter takes a command with its arguments for one, as in `x^\sqrt{2}`. TeX needs braces around that.
fn with_braces(mut tex: &str) -> String {
    let mut out = String::new();
    while !tex.is_empty() {
        let (first, rest) = token(tex);
        let (next, after) = token(rest.trim_start());
        let takes_argument = || ["^", "_"].contains(&first) || first.starts_with('\\') && arity(first) == Some(1);
        let count = (next.len() > 2 && next.starts_with('\\') && takes_argument()).then(|| arity(next)).flatten();
        let beyond = count.and_then(|count| (0..count).try_fold(after, |rest, _| Some(argument(rest)?.1)));
        out += first;
        tex = beyond.unwrap_or(rest);
        if beyond.is_some() {
            out += &format!("{{{}}}", with_braces(&rest[..rest.len() - tex.len()]));
        }
    }
    out
}

/// The formula for LaTeX. What has no other spelling stays as it is.
pub fn for_latex(tex: &str) -> String {
    let mut tex = ENVIRONMENTS.iter().fold(tex.to_string(), |tex, (own, usual)| tex.replace(own, usual));
    if tokens(&tex).any(|(first, _)| is_unknown(first)) {
        let mut macros = Macros::default();
        macros.gather(&mut Source::new("", REWRITTEN).excerpt());
        let usual = |(first, _): (&str, &str)| match first {
            _ if is_unknown(first) && !has_no_glyph(first) => as_shown(first).unwrap_or_else(|| first.into()),
            _ => first.into(),
        };
        tex = tokens(&macros.put_into(&tex)).map(usual).collect();
    }
    with_signs_as_text(&ascii_formula(&with_whole_alphabets(&with_braces(&tex))))
}

/// TeX's blackboard font has only capitals, and gives other signs or none for the rest.
fn with_whole_alphabets(mut tex: &str) -> String {
    let mut out = String::new();
    while !tex.is_empty() {
        let (first, rest) = token(tex);
        let is_lacking = |(letters, _): &(&str, &str)| {
            letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && !letters.bytes().all(|byte| byte.is_ascii_uppercase())
        };
        let lacking = [r"\mathbb", r"\Bbb"].contains(&first).then(|| argument(rest).filter(is_lacking)).flatten();
        match lacking.and_then(|(letters, after)| Some((as_shown(&format!("{first}{{{letters}}}"))?, after))) {
            Some((shown, after)) => {
                out += &format!("{{{shown}}}");
                tex = after;
            }
            None => {
                out += first;
                tex = rest;
            }
        }
    }
    out
}

/// TeX's fonts for formulas lack the signs that have no command, so those come from the fonts for text.
fn with_signs_as_text(mut tex: &str) -> String {
    let mut out = String::new();
    while !tex.is_empty() {
        let (first, mut rest) = token(tex);
        if first.starts_with(r"\text") {
            rest = argument(rest).map_or(rest, |(_, after)| after);
        }
        let is_relation =
            || mathml(&format!("a {first} b"), MathDisplay::Inline).is_ok_and(|markup| markup.contains("<mo>"));
        match first.is_ascii() {
            true => out += &tex[..tex.len() - rest.len()],
            false if is_relation() => out += &format!(r"\mathrel{{\text{{{first}}}}}"),
            false => out += &format!(r"\text{{{first}}}"),
        }
        tex = rest;
    }
    out
}

/// What LaTeX would stop at, in a formula that the converter takes.
fn unportable(tex: &str) -> Option<String> {
    let tex = for_latex(tex);
    let fault = |(first, rest): (&str, &str)| {
        let next = argument(rest).map_or("", |(inside, _)| inside);
        match first {
            r"\begin" if next.ends_with("rcases") => Some(format!("the environment {next}")),
            r"\color" | r"\textcolor" if next != "[" && !COLOURS.split(' ').contains(&next) => {
                Some(format!("the colour {next}"))
            }
            r"\mathcal"
                if next.contains(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit()) && !next.contains('\\') =>
            {
                Some("small letters in script".into())
            }
            r"\begin" if has_extra_cell(next, rest) => {
                Some(format!("more cells in a row than this {next} has columns"))
            }
            r"\text" if is_marked_up(next) => Some(r"a bare _, ^, & or # in \text".into()),
            _ => is_unknown(first).then(|| first.into()),
        }
    };
    tokens(&tex).find_map(fault)
}

/// Whether the environment that `rest` starts with the name of has a row that is too long.
fn has_extra_cell(name: &str, rest: &str) -> bool {
    let Some((_, body)) = argument(rest) else { return false };
    let (columns, body) = match (name, argument(body)) {
        ("cases", _) => (2, body),
        ("array", Some((columns, body))) => (columns.matches(['l', 'c', 'r']).count(), body),
        _ => return false,
    };
    let (mut depth, mut cells) = (0, 1);
    for (sign, _) in tokens(body) {
        match sign {
            r"\end" if depth == 0 => break,
            r"\begin" => depth += 1,
            r"\end" => depth -= 1,
            r"\\" if depth == 0 => cells = 1,
            "&" if depth == 0 && cells == columns => return true,
            "&" if depth == 0 => cells += 1,
            _ => {}
        }
    }
    false
}

fn is_marked_up(text: &str) -> bool {
    text.split('$').step_by(2).flat_map(tokens).any(|(sign, _)| ["_", "^", "&", "#"].contains(&sign))
}

/// Why a typed formula cannot stand in a page of HTML, if it cannot.
pub fn refusal(math: &Math) -> Option<Diagnostic> {
    let place = math.place.clone()?;
    let cause = match mathml(&math.tex, MathDisplay::Block) {
        Err(cause) => format!("this formula cannot be set in HTML: {cause}"),
        Ok(_) => {
            format!("this formula could not be set in a PDF, since LaTeX does not take {}", unportable(&math.tex)?)
        }
    };
    Some(Diagnostic::new(Code::Markup, cause).hint("your own commands go under `macros` in the front matter").at(place))
}

/// The same for each typed formula of a document.
pub fn refusals(document: &Document) -> Vec<Diagnostic> {
    let lines = [&document.title, &document.subtitle, &document.author, &document.date].map(Clone::clone);
    let mut blocks = lines.into_iter().map(Block::Paragraph).chain(document.blocks.clone()).collect_vec();
    let mut found = Vec::new();
    Block::each_formula(&mut blocks, &mut |math| found.extend(refusal(math)));
    found
}
