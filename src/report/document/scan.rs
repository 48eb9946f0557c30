//! Finding what Pandoc's Markdown has and CommonMark lacks: formulas, references and fenced divs.
//!
//! Each is replaced by a mask of its own length, which the Markdown parser takes for one thing.
//! So a `|` in a formula cannot split a table, nor a `- ` start a list, and all places stay true.

use std::collections::BTreeMap;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::anchor::Kind;
use super::div::Attributes;

const ENVIRONMENTS: [&str; 6] = ["equation", "equation*", "align", "align*", "gather", "gather*"];

#[derive(Clone, Debug)]
pub enum Masked {
    Math(Range<usize>),
    /// A displayed formula, and the attributes after it.
    Display(Range<usize>, Range<usize>),
    /// A label, and whether its kind is to be named.
    Reference(Range<usize>, bool),
    /// The attributes after `:::`. A closing fence has none.
    Fence(Range<usize>),
    Unclosed,
}

pub struct Scan {
    pub text: String,
    /// What each mask stands for, by where it starts.
    pub masks: BTreeMap<usize, Masked>,
}

/// Code, HTML or the address of a link, in which nothing is masked.
struct Opaque {
    end: usize,
    is_block: bool,
}

/// Each such part, by where it starts.
fn opaque(text: &str) -> BTreeMap<usize, Opaque> {
    let part = |(event, range): (Event<'_>, Range<usize>)| match event {
        Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => {
            Some((range.start, Opaque { end: range.end, is_block: true }))
        }
        Event::Code(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { link_type: LinkType::Autolink, .. }) => {
            Some((range.start, Opaque { end: range.end, is_block: false }))
        }
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) => text[range.clone()]
            .rfind("](")
            .map(|address| (range.start + address, Opaque { end: range.end, is_block: false })),
        _ => None,
    };
    Parser::new_ext(text, Options::ENABLE_FOOTNOTES).into_offset_iter().filter_map(part).collect()
}

struct Scanner<'a> {
    text: &'a str,
    opaque: BTreeMap<usize, Opaque>,
}

impl Scanner<'_> {
    /// Where `closer` next stands outside braces, in the same paragraph.
    fn closing(&self, from: usize, closer: &str) -> Option<usize> {
        let (mut position, mut depth) = (from, 0usize);
        let quotes = |line: &str| line.chars().take_while(|c| " \t>".contains(*c)).filter(|c| *c == '>').count();
        let margin = quotes(self.text[..from].rsplit('\n').next().unwrap_or_default());
        // A `>` beyond those of the quotation around the formula is a sign in it.
        let is_blank =
            |line: &str| line.trim_start_matches([' ', '\t', '>']).starts_with('\n') && quotes(line) <= margin;
        loop {
            let rest = &self.text[position..];
            if depth == 0 && rest.starts_with(closer) {
                return Some(position);
            }
            let length = match (rest.chars().next()?, self.opaque.get(&position)) {
                ('`', Some(part)) if part.is_block => return None,
                ('`', Some(part)) => part.end - position,
                ('\n', _) if is_blank(&rest[1..]) => return None,
                ('\\', _) => rest.ceil_char_boundary(2),
                (sign, _) => {
                    depth = (depth + usize::from(sign == '{')).saturating_sub(usize::from(sign == '}'));
                    sign.len_utf8()
                }
            };
            position += length;
        }
    }

    fn display(&self, start: usize, opener: &str, closer: &str) -> (usize, Masked) {
        let Some(close) = self.closing(start + opener.len(), closer) else { return (start + 2, Masked::Unclosed) };
        let end = close + closer.len();
        let after = self.text[end..].trim_start_matches(' ');
        let from = self.text.len() - after.len();
        let attributes =
            after.find(['}', '\n']).filter(|last| after.starts_with("{#") && after[*last..].starts_with('}'));
        let attributes = attributes.map_or(end..end, |last| from..from + last + 1);
        let inside = if opener.starts_with(r"\begin") { start..end } else { start + opener.len()..close };
        (attributes.end, Masked::Display(inside, attributes))
    }

    /// Pandoc's rule keeps `$5 and $6` as text. A formula with a space at both ends is read too.
    fn dollars(&self, start: usize) -> Option<(usize, Masked)> {
        let close = self.closing(start + 1, "$")?;
        let inside = &self.text[start + 1..close];
        let after = &self.text[close + 1..];
        let is_padded = inside.starts_with(char::is_whitespace);
        let is_price =
            if is_padded { after.trim_start_matches(' ') } else { after }.starts_with(|c: char| c.is_ascii_digit());
        (is_padded == inside.ends_with(char::is_whitespace) && !is_price && !inside.trim().is_empty())
            .then_some((close + 1, Masked::Math(start + 1..close)))
    }

    /// `@fig-pulse`, `[@fig-pulse]`, or `[-@fig-pulse]` for the number alone.
    fn reference(&self, start: usize) -> Option<(usize, Masked)> {
        let rest = &self.text[start..];
        let opener = ["@", "[@", "[-@"].into_iter().find(|opener| rest.starts_with(opener))?;
        let label = rest[opener.len()..]
            .split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))
            .next()?
            .trim_end_matches(['-', '_']);
        Kind::of_label(&label.to_lowercase())?;
        let end = start + opener.len() + label.len();
        let is_bracketed = opener != "@";
        let stands_apart = if is_bracketed {
            self.text[end..].starts_with(']')
        } else {
            !self.text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '/')
        };
        stands_apart
            .then(|| (end + usize::from(is_bracketed), Masked::Reference(end - label.len()..end, opener != "[-@")))
    }

    fn fence(&self, start: usize) -> Option<(usize, Masked)> {
        let line = self.text[start..].lines().next()?;
        let margin = self.text[..start].rsplit('\n').next()?;
        if !margin.chars().all(|c| " \t>".contains(c)) {
            return None;
        }
        let attributes = line.strip_prefix(":::")?.trim_start_matches([':', ' ']);
        let from = start + line.len() - attributes.len();
        Some((start + line.len(), Masked::Fence(from..from + attributes.trim_end_matches([':', ' ', '\t']).len())))
    }

    /// What starts here, and where it ends.
    fn at(&self, start: usize) -> Option<(usize, Masked)> {
        let rest = &self.text[start..];
        match rest.as_bytes() {
            [b'$', b'$', ..] => Some(self.display(start, "$$", "$$")),
            [b'$', ..] => self.dollars(start),
            [b'\\', b'[', ..] => {
                Some(self.display(start, r"\[", r"\]")).filter(|found| !matches!(found.1, Masked::Unclosed))
            }
            [b'\\', b'(', ..] => {
                self.closing(start + 2, r"\)").map(|close| (close + 2, Masked::Math(start + 2..close)))
            }
            [b'\\', ..] => {
                let name =
                    rest.strip_prefix(r"\begin{")?.split('}').next().filter(|name| ENVIRONMENTS.contains(name))?;
                Some(self.display(start, &format!(r"\begin{{{name}}}"), &format!(r"\end{{{name}}}")))
            }
            [b'@' | b'[', ..] => self.reference(start),
            [b':', b':', b':', ..] => self.fence(start),
            _ => None,
        }
    }
}

pub fn scan(text: &str) -> Scan {
    let scanner = Scanner { text, opaque: opaque(text) };
    let mut scan = Scan { text: String::with_capacity(text.len()), masks: BTreeMap::new() };
    while scan.text.len() < text.len() {
        let start = scan.text.len();
        if let Some(Opaque { end, .. }) = scanner.opaque.get(&start) {
            scan.text += &text[start..*end];
        } else if let Some((end, masked)) = scanner.at(start) {
            scan.text += &match masked {
                Masked::Fence(_) => "*".repeat(end - start),
                Masked::Unclosed => "..".into(),
                _ => format!("${}$", "x".repeat(end - start - 2)),
            };
            scan.masks.insert(start, masked);
        } else {
            // A backslash takes the next sign with it.
            let rest = &text[start..];
            scan.text += &rest[..rest.ceil_char_boundary(1 + usize::from(rest.starts_with('\\')))];
        }
    }
    scan
}

/// The parts of a text that lie in solutions, by the fences alone.
pub fn solutions(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (start, masked) in scan(text).masks {
        let Masked::Fence(written) = masked else { continue };
        if !written.is_empty() {
            open.push((start, Attributes::read(&text[written]).kind()));
        } else if let Some((opening, kind)) = open.pop()
            && kind == Some(Kind::SOLUTION)
        {
            found.push(opening..start);
        }
    }
    found
}
