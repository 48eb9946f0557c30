//! Markup of Pandoc and Quarto that the built-in reader does not follow, and would drop or print as it is typed.

use std::ops::Range;

use itertools::Itertools;
use pest::Parser as _;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::div::Attributes;
use super::markdown::{OPTIONS, is_caption};
use super::scan::{Masked, Scan, scan};
use crate::diagnostic::{Code, Diagnostic, Excerpt};

pub const FILTER: &str = "or render with Pandoc or Quarto, for which `pulsecheck new filter` writes a filter";
const NUMBERED_ROWS: [&str; 2] = [r"\begin{align}", r"\begin{gather}"];
const REFERENCE: u8 = 1;
const PARAGRAPH: u8 = 2;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/foreign.pest"]
struct Grammar;

#[derive(Default)]
pub struct Foreign {
    /// What would be lost or garbled.
    pub refused: Vec<Diagnostic>,
    /// What only changes the look of something that is shown.
    pub ignored: Vec<Diagnostic>,
}

pub fn unknown(what: &str, instead: &str) -> Diagnostic {
    Diagnostic::new(Code::Markup, format!("`handout` does not read {what}")).hint(format!("{instead}, {FILTER}"))
}

pub fn ignored(what: &str) -> Diagnostic {
    Diagnostic::new(Code::Markup, format!("`handout` leaves {what} out"))
        .hint(format!("take it from the source, {FILTER}"))
}

fn of_rule(rule: Rule) -> Option<Diagnostic> {
    let (what, instead) = match rule {
        Rule::grid_table => ("a grid table", "write a table with | and a line of dashes"),
        Rule::caption => ("a caption here", "put it after a table with | and a line of dashes"),
        Rule::pause => ("a pause", "start a slide with a line of three dashes"),
        Rule::list => ("a list with such marks", "number it 1., 2., and so on"),
        Rule::line_block => ("a block of lines", "give a table its line of dashes, end a line with a backslash"),
        Rule::task => ("a list of tasks", "leave out the boxes"),
        Rule::definition => ("a list of definitions", "write paragraphs"),
        Rule::shortcode => ("a shortcode", "put the text here"),
        Rule::note => ("this footnote", "write [^name], with its text on a line that starts with [^name]:"),
        Rule::citation => {
            ("a citation, or words in the brackets of a reference", r"write @eq-name by itself, or \@ for the sign")
        }
        Rule::span | Rule::attributes => ("attributes here", r"leave them out, write \{ for the brace"),
        Rule::script => ("superscripts and subscripts in prose", "write a formula, as in $2^{10}$"),
        Rule::command => ("TeX outside a formula", r"put it between dollar signs, write \\ for the sign"),
        _ => return None,
    };
    Some(unknown(what, instead))
}

fn has_extra_cell(row: &str, columns: usize) -> bool {
    row.replace(r"\|", "").trim().trim_start_matches('|').split('|').skip(columns).any(|cell| !cell.trim().is_empty())
}

/// The text that is printed as it stands, at its own places.
struct Prose<'a> {
    markdown: &'a Excerpt,
    scan: &'a Scan,
    bytes: Vec<u8>,
    found: Foreign,
    /// Those of the table at hand.
    columns: usize,
}

impl Prose<'_> {
    fn refuse(&mut self, range: Range<usize>, what: &str, instead: &str) {
        let line = self.markdown.text[range.clone()].lines().next().unwrap_or_default();
        self.found.refused.push(unknown(what, instead).at(self.markdown.place(range.start..range.start + line.len())));
    }

    fn ignore(&mut self, range: Range<usize>) {
        self.found
            .ignored
            .push(ignored("these attributes, but for a label or a title,").at(self.markdown.place(range)));
    }

    /// Blanks attributes, of which the reader follows the label and whether there is a number.
    fn attributes(&mut self, range: Range<usize>) {
        if Attributes::read(&self.markdown.text[range.clone()]).has_looks() {
            self.ignore(range.clone());
        }
        self.bytes[range].fill(b' ');
    }

    fn closing_attributes(&mut self, range: &Range<usize>) {
        let text = self.scan.text[range.clone()].trim_end_matches(['\n', ' ', '=', '-']);
        if let Some(start) = Attributes::at_end(text) {
            self.attributes(range.start + start..range.start + text.len());
        }
    }

    fn text(&mut self, range: Range<usize>) {
        let text = self.scan.text.as_bytes();
        self.bytes[range.clone()].copy_from_slice(&text[range.clone()]);
        let is_escaped = self.scan.text[..range.start].ends_with('\\') && text[range.start].is_ascii_punctuation();
        if is_escaped {
            self.bytes[range.start] = b'x';
        }
    }

    fn inline(&mut self, event: &Event<'_>, range: Range<usize>) {
        match event {
            Event::Text(_) => self.text(range),
            Event::Code(_) | Event::InlineMath(_) => {
                self.bytes[range.clone()].fill(b'x');
                if matches!(self.scan.masks.get(&range.start), Some(Masked::Reference(..))) {
                    self.bytes[range.start] = REFERENCE;
                }
            }
            _ => {}
        }
    }

    /// What shows in an event itself, once all the prose is in place.
    fn markup(&mut self, before: Option<&Event<'_>>, event: &Event<'_>, range: Range<usize>) {
        let written = &self.scan.text[range.clone()];
        let is_raw = |html: &str| {
            html.split("<!--")
                .map(|part| part.rsplit("-->").next())
                .any(|part| part.is_some_and(|part| !part.trim().is_empty()))
        };
        match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) if is_raw(written) => {
                self.refuse(range, "raw HTML", r"write Markdown, write \< for the sign");
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                match info.strip_prefix('{').filter(|inside| !inside.starts_with("pulsecheck")) {
                    Some(inside) if inside.starts_with('=') => self.refuse(range, "a raw block", "write Markdown"),
                    Some(inside) if inside.starts_with(char::is_alphabetic) => {
                        self.refuse(range, "a cell that is to be run", "leave out the braces to show its code");
                    }
                    Some(inside) if inside.contains('=') => {
                        self.ignore(range.start..range.start + written.find('\n').unwrap_or(0))
                    }
                    _ => {}
                }
            }
            Event::Start(Tag::TableRow) if has_extra_cell(written, self.columns) => {
                self.refuse(range, "a cell beyond the columns of its table", "give the first row as many")
            }
            Event::Start(Tag::Table(columns)) => self.columns = columns.len(),
            Event::Rule if self.markdown.text[range.clone()].contains("collapse=") => self.ignore(range),
            Event::Start(Tag::Strikethrough) if !written.starts_with("~~") => {
                self.found.refused.extend(of_rule(Rule::script).map(|fault| fault.at(self.markdown.place(range))));
            }
            Event::Rule if written.split_whitespace().filter(|dashes| dashes.starts_with("--")).count() > 1 => {
                self.refuse(range, "a table without bars", "write a table with | and a line of dashes");
            }
            Event::InlineMath(_)
                if NUMBERED_ROWS.iter().any(|start| self.markdown.text[range.clone()].starts_with(start)) =>
            {
                self.refuse(
                    range,
                    "a number for each row",
                    "add a star to its name, give each row a formula of its own",
                );
            }
            Event::Start(Tag::Heading { .. }) => self.closing_attributes(&range),
            Event::Start(Tag::Paragraph) if before == Some(&Event::End(TagEnd::Table)) && is_caption(written) => {
                self.bytes[range.start..=range.start + written.find(':').unwrap_or(0)].fill(b' ');
                self.closing_attributes(&range);
            }
            Event::Start(Tag::Image { .. }) => {
                if let Some(length) = Attributes::at_start(&self.scan.text[range.end..]) {
                    self.attributes(range.end..range.end + length);
                }
            }
            _ => {}
        }
    }
}

pub fn find(markdown: &Excerpt) -> Foreign {
    let scan = scan(&markdown.text);
    let events = Parser::new_ext(&scan.text, OPTIONS).into_offset_iter().collect_vec();
    let blank = scan.text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    let mut prose = Prose { markdown, scan: &scan, bytes: blank, found: Foreign::default(), columns: 0 };
    let (mut is_opaque, mut paragraphs) = (false, Vec::new());
    for ((before, _), (event, range)) in events.iter().tuple_windows() {
        is_opaque |= matches!(
            before,
            Event::Start(Tag::CodeBlock(_) | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. })
        );
        is_opaque &= !matches!(event, Event::End(_));
        if !is_opaque {
            prose.inline(event, range.clone());
        }
        if matches!(before, Event::Start(Tag::Paragraph | Tag::Item)) && matches!(event, Event::Text(_)) {
            paragraphs.push(range.start);
        }
    }
    for (position, (event, range)) in events.iter().enumerate() {
        prose.markup(position.checked_sub(1).map(|last| &events[last].0), event, range.clone());
    }
    // All is moved on by one byte, so that there is room for a mark before a paragraph at the very start.
    prose.bytes.insert(0, b'\n');
    paragraphs.into_iter().for_each(|start| prose.bytes[start] = PARAGRAPH);
    let text = String::from_utf8_lossy(&prose.bytes).into_owned();
    for part in Grammar::parse(Rule::prose, &text).into_iter().flatten().flat_map(pest::iterators::Pair::into_inner) {
        let start = part.as_span().start() - 1;
        let line = part.as_str().lines().next().unwrap_or_default().trim_end();
        prose
            .found
            .refused
            .extend(of_rule(part.as_rule()).map(|fault| fault.at(markdown.place(start..start + line.len()))));
    }
    for (_, heading) in events.iter().filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. }))) {
        let title = text.get(heading.start + 1..heading.end + 1).unwrap_or_default().trim();
        for (start, link) in text.match_indices(&format!("[{title}]")).filter(|_| !title.is_empty()) {
            prose.refuse(
                start - 1..start - 1 + link.len(),
                "a link by a heading's title",
                "give the heading a label, and write [text](#label)",
            );
        }
    }
    prose.found
}
