//! Markdown to blocks: a lecturer's file and a template's prose alike.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag};

use super::anchor::{Anchor, Kind};
use super::div::{Attributes, checked_label};
use super::inline::Until;
use super::scan::{Masked, scan};
use super::tree::{Align, Block, Inline, Math, Picture, Table};
use crate::diagnostic::{Code, Diagnostic, Excerpt};

/// How deep quotations, lists, divs and emphasis may nest.
const DEEPEST: usize = 40;
pub(super) const OPTIONS: Options = Options::ENABLE_MATH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH);

/// What gives meaning to the parts of a text that are not prose. It meets them in the order of reading.
pub trait Host {
    fn picture(&mut self, address: &str) -> Result<Picture, Diagnostic>;

    /// A formula, in which `` `{pulsecheck} …` `` stands for a value.
    fn formula(&mut self, typed: &Excerpt) -> Result<Math, Diagnostic> {
        Ok(typed.text.trim().to_string().into())
    }

    /// What a `pulsecheck` block shows.
    fn script(&mut self, script: Excerpt) -> Vec<Block> {
        vec![Block::Code(script.text)]
    }

    fn begin_solution(&mut self) {}

    fn end_solution(&mut self) {}
}

pub(super) struct Reader<'a> {
    pub excerpt: &'a Excerpt,
    pub masks: &'a BTreeMap<usize, Masked>,
    pub events: &'a [(Event<'a>, Range<usize>)],
    pub position: usize,
    pub host: &'a mut dyn Host,
    pub faults: Vec<Diagnostic>,
    pub depth: usize,
}

pub(super) fn is_inline(event: &Event<'_>) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. })
        }
        other => !matches!(other, Event::End(_) | Event::Rule),
    }
}

/// Takes the `{…}` from the start of a text.
fn attributes_before(text: &mut [Inline]) -> Attributes {
    let Some(Inline::Text(first)) = text.first_mut() else { return Attributes::default() };
    Attributes::at_start(first).map(|end| Attributes::read(first.drain(..end).as_str())).unwrap_or_default()
}

/// Takes the `{…}` from the end of a text.
fn attributes_after(text: &mut [Inline]) -> Attributes {
    let Some(Inline::Text(last)) = text.last_mut() else { return Attributes::default() };
    let attributes = Attributes::at_end(last.trim_end()).map(|start| Attributes::read(&last.split_off(start)));
    last.truncate(last.trim_end().len());
    attributes.unwrap_or_default()
}

/// Whether a paragraph after a table is its caption.
pub(super) fn is_caption(paragraph: &str) -> bool {
    [": ", "Table: "].iter().any(|start| paragraph.starts_with(start))
}

fn without_comments(html: &str) -> String {
    let mut parts = html.split("<!--");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1))).collect()
}

impl<'a> Reader<'a> {
    pub fn peek(&self) -> Option<&'a (Event<'a>, Range<usize>)> {
        self.events.get(self.position)
    }

    /// The next event, unless it ends the enclosing tag.
    pub fn next(&mut self) -> Option<&'a (Event<'a>, Range<usize>)> {
        let next = self.peek().filter(|next| !matches!(next.0, Event::End(_)))?;
        self.position += 1;
        Some(next)
    }

    /// Moves past the end of the enclosing tag, and gives the ranges of the text on the way.
    pub fn leave(&mut self) -> Vec<(&'a str, Range<usize>)> {
        let (mut depth, mut texts) = (1, Vec::new());
        while depth > 0
            && let Some((event, range)) = self.peek()
        {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(text) | Event::Html(text) => texts.push((&**text, range.clone())),
                _ => {}
            }
            self.position += 1;
        }
        texts
    }

    fn note(&mut self, fault: Diagnostic, range: &Range<usize>) {
        self.faults.push(fault.at(self.excerpt.place(range.clone())));
    }

    pub fn noted<T>(&mut self, result: Result<T, Diagnostic>, range: &Range<usize>) -> Option<T> {
        result.map_err(|fault| self.note(fault, range)).ok()
    }

    pub fn refuse(&mut self, range: &Range<usize>, message: impl Into<String>, hint: &str) {
        self.note(Diagnostic::new(Code::Markup, message).hint(hint), range);
    }

    pub fn deeper<T: Default>(&mut self, range: &Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == DEEPEST {
            let fault = Diagnostic::new(Code::Limit, format!("this is nested more than {DEEPEST} deep"));
            self.note(fault.hint("flatten it"), range);
            self.position = self.events.len();
            return T::default();
        }
        self.depth += 1;
        let found = read(self);
        self.depth -= 1;
        found
    }

    /// Reads the inside of the tag that has just begun.
    pub fn inside<T: Default>(&mut self, range: &Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        let found = self.deeper(range, read);
        self.leave();
        found
    }

    fn children<T: Default>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        std::iter::from_fn(|| self.next().map(|(_, range)| self.inside(range, &read))).collect()
    }

    fn anchor(&mut self, kind: Kind, label: Option<&str>, range: &Range<usize>) -> Anchor {
        let label = label.and_then(|label| self.noted(checked_label(label, kind), range));
        kind.anchor(label, Some(self.excerpt.place(range.clone())))
    }

    /// A paragraph, cut at each displayed formula and picture.
    fn paragraph(&mut self) -> Vec<Block> {
        let mut blocks = Vec::new();
        loop {
            let mut text = self.inlines(Until::Display);
            if let Some(Block::Figure(_, anchor, _)) = blocks.last_mut()
                && let Some(label) = attributes_before(&mut text).label
            {
                match checked_label(&label, Kind::FIGURE) {
                    Ok(label) => anchor.label = Some(label),
                    Err(fault) => self.faults.push(anchor.blame(fault)),
                }
            }
            if text.iter().any(|part| !matches!(part, Inline::Text(text) if text.trim().is_empty())) {
                blocks.push(Block::Paragraph(text));
            }
            let Some((event, range)) = self.peek().filter(|next| is_inline(&next.0)) else { return blocks };
            self.position += 1;
            match (event, self.masks.get(&range.start)) {
                (Event::Start(Tag::Image { dest_url, .. }), _) => {
                    let caption = self.inside(range, Self::text);
                    let picture = self.host.picture(dest_url);
                    let anchor = self.anchor(Kind::FIGURE, None, range);
                    blocks.extend(self.noted(picture, range).map(|picture| Block::Figure(picture, anchor, caption)));
                }
                (_, Some(Masked::Display(inside, attributes))) => {
                    let label = Attributes::read(&self.excerpt.text[attributes.clone()]).label;
                    let is_numbered =
                        label.is_some() || self.excerpt.text[range.clone()].starts_with(r"\begin{equation}");
                    let place = if label.is_some() { attributes } else { range };
                    let anchor = is_numbered.then(|| self.anchor(Kind::EQUATION, label.as_deref(), place));
                    blocks.extend(self.formula(inside).map(|math| Block::Display(math, anchor)));
                }
                _ => {}
            }
        }
    }

    fn code(&mut self, kind: &CodeBlockKind<'_>, range: &Range<usize>) -> Vec<Block> {
        let lines = self.leave();
        let info = if let CodeBlockKind::Fenced(info) = kind { &**info } else { "" };
        let language =
            info.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| !word.is_empty()).unwrap_or_default();
        let whole = lines.first().zip(lines.last()).map_or(0..0, |(first, last)| first.1.start..last.1.end);
        let mut content = self.excerpt.part(whole.clone());
        // The margins of a list or a quotation lie between the lines.
        for ((_, line), (_, next)) in lines.iter().tuple_windows() {
            content.blank(line.end.min(next.start) - whole.start..next.start - whole.start);
        }
        match language.to_lowercase().as_str() {
            "pulsecheck" => self.host.script(content),
            "math" => self.formula(&whole).map(|math| Block::Display(math, None)).into_iter().collect(),
            other => {
                if strsim::damerau_levenshtein(other, "pulsecheck") <= 2 {
                    self.refuse(
                        range,
                        format!("a `{language}` block would be shown and not checked"),
                        "did you mean `pulsecheck`?",
                    );
                }
                vec![Block::Code(lines.iter().map(|line| line.0).collect())]
            }
        }
    }

    fn table(&mut self, alignments: &[Alignment]) -> Table {
        let align = |alignment: &Alignment| match alignment {
            Alignment::Right => Align::Right,
            Alignment::Center => Align::Center,
            _ => Align::Left,
        };
        let rows = self.children(|row| row.children(Self::text));
        self.leave();
        Table { columns: alignments.iter().map(align).collect(), rows }
    }

    fn caption(&mut self) -> Option<(Anchor, Vec<Inline>)> {
        let (_, range) = self.peek().filter(|(event, range)| {
            *event == Event::Start(Tag::Paragraph) && is_caption(&self.excerpt.text[range.clone()])
        })?;
        self.position += 1;
        let mut text = self.inside(range, Self::text);
        if let Some(Inline::Text(first)) = text.first_mut() {
            *first = first.split_once(": ").unwrap_or_default().1.to_string();
        }
        let label = attributes_after(&mut text).label;
        Some((self.anchor(Kind::TABLE, label.as_deref(), range), text))
    }

    fn heading(&mut self, level: usize, range: &Range<usize>) -> Block {
        let mut title = self.inside(range, Self::text);
        // They are read as they were typed, since smart punctuation changes their dashes and quotes.
        let written = self.excerpt.text[range.clone()].trim_end_matches(['\n', ' ', '=', '-']);
        let attributes = Attributes::at_end(written).map(|start| Attributes::read(&written[start..]));
        if attributes.is_some() {
            attributes_after(&mut title);
        }
        let attributes = attributes.unwrap_or_default();
        let anchor = self.anchor(Kind::SECTION, attributes.label.as_deref(), range);
        Block::Heading(level, Anchor { is_unnumbered: attributes.is_unnumbered(), ..anchor }, title)
    }

    fn block(&mut self, tag: &Tag<'_>, range: &Range<usize>) -> Vec<Block> {
        vec![match tag {
            Tag::Heading { level, .. } => self.heading(*level as usize, range),
            Tag::BlockQuote(_) => Block::Quote(self.inside(range, Self::blocks)),
            Tag::List(first) => Block::List(*first, self.inside(range, |list| list.children(Self::blocks))),
            Tag::Table(alignments) => Block::Table(self.table(alignments), self.caption()),
            Tag::CodeBlock(kind) => return self.code(kind, range),
            Tag::Paragraph => return self.inside(range, Self::paragraph),
            Tag::FootnoteDefinition(_) => {
                // Its text is read where it is referred to.
                self.leave();
                return Vec::new();
            }
            _ => return self.html(range).into_iter().collect(),
        }]
    }

    /// Raw HTML is never passed on as such, and a comment not at all.
    fn html(&mut self, range: &Range<usize>) -> Option<Block> {
        let raw: String = self.leave().iter().map(|line| line.0).collect();
        let shown = without_comments(&raw);
        let opens_block = |line: &str| line.contains("```") && line.contains("pulsecheck");
        if shown.lines().any(|line| line.trim_start().starts_with(":::") || opens_block(line)) {
            self.refuse(range, "a div or a checked block stands inside raw HTML", "put a blank line after the tag");
        }
        (!shown.trim().is_empty()).then(|| Block::Paragraph(vec![Inline::Text(shown.trim().into())]))
    }

    /// By the fences alone, since a footnote's text is read out of turn.
    pub fn is_in_solution(&self, offset: usize) -> bool {
        let mut open = Vec::new();
        for (_, masked) in self.masks.range(..offset) {
            let Masked::Fence(written) = masked else { continue };
            if written.is_empty() {
                open.pop();
            } else {
                open.push(Attributes::read(&self.excerpt.text[written.clone()]).kind());
            }
        }
        open.contains(&Some(Kind::SOLUTION))
    }

    /// The title that a div's attributes give it.
    fn name(&mut self, attributes: &Attributes, written: &Excerpt) -> Option<Vec<Inline>> {
        let name = attributes.value("name").or(attributes.value("title"))?;
        let start = written.text.rfind(name)?;
        let (title, faults) = text(&written.part(start..start + name.len()), self.host);
        self.faults.extend(faults);
        Some(title)
    }

    fn div(&mut self, range: &Range<usize>) -> Option<Block> {
        let written = self.excerpt.part(range.clone());
        let attributes = Attributes::read(&written.text);
        let is_solution = attributes.kind() == Some(Kind::SOLUTION);
        if is_solution {
            self.host.begin_solution();
        }
        let (body, closing) = self.deeper(range, Self::until_fence);
        if is_solution {
            self.host.end_solution();
        }
        if closing.is_none() {
            self.refuse(range, "this div is never closed", "end it with a line of three colons");
        }
        let name = self.name(&attributes, &written).unwrap_or_default();
        self.noted(attributes.div(name, body, written.whole()), range)
    }

    /// The blocks up to the end of the enclosing tag or a closing fence, and that fence.
    fn until_fence(&mut self) -> (Vec<Block>, Option<Range<usize>>) {
        let mut found = Vec::new();
        loop {
            if self.peek().is_some_and(|next| is_inline(&next.0)) {
                found.extend(self.paragraph());
            }
            let Some((event, range)) = self.next() else { return (found, None) };
            match (event, self.masks.range(range.clone()).next()) {
                (Event::Start(tag), _) => found.extend(self.block(tag, range)),
                (_, Some((_, Masked::Fence(attributes)))) if attributes.is_empty() => {
                    return (found, Some(range.clone()));
                }
                (_, Some((_, Masked::Fence(attributes)))) => found.extend(self.div(attributes)),
                _ => found.push(Block::Rule),
            }
        }
    }

    pub fn blocks(&mut self) -> Vec<Block> {
        let mut found = Vec::new();
        loop {
            let (more, fence) = self.until_fence();
            found.extend(more);
            let Some(fence) = fence else { return found };
            self.refuse(&fence, "this fence closes no div", "a div opens with a class, as in ::: {.solution}");
        }
    }
}

/// Whether quotation marks and dashes are set as in print.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Punctuation {
    AsTyped,
    Smart,
}

/// Reads a text. Reading goes on after a fault, so that all of them are found at once.
pub fn read(excerpt: &Excerpt, punctuation: Punctuation, host: &mut dyn Host) -> (Vec<Block>, Vec<Diagnostic>) {
    let mut options = OPTIONS;
    options.set(Options::ENABLE_SMART_PUNCTUATION, punctuation == Punctuation::Smart);
    let scan = scan(&excerpt.text);
    let events = Parser::new_ext(&scan.text, options).into_offset_iter().collect_vec();
    let mut reader =
        Reader { excerpt, masks: &scan.masks, events: &events, position: 0, host, faults: Vec::new(), depth: 0 };
    let rules = events.iter().filter(|event| event.0 == Event::Rule).map(|event| &event.1).collect_vec();
    for (start, masked) in &scan.masks {
        match masked {
            Masked::Unclosed => reader.refuse(
                &(*start..start + 2),
                "this formula is never closed",
                "close it, and its braces, before the next blank line",
            ),
            Masked::Fence(_) if !rules.iter().any(|rule| rule.contains(start)) => {
                reader.refuse(&(*start..start + 3), "this fence is indented too far", "move it to the margin")
            }
            _ => {}
        }
    }
    let blocks = reader.blocks();
    (blocks, reader.faults)
}

/// Reads a title or a caption.
pub fn text(excerpt: &Excerpt, host: &mut dyn Host) -> (Vec<Inline>, Vec<Diagnostic>) {
    let (blocks, faults) = read(excerpt, Punctuation::Smart, host);
    match blocks.as_slice() {
        [] => (Vec::new(), faults),
        [Block::Paragraph(text)] => (text.clone(), faults),
        // `1. Pulses` is a title, and no list.
        _ => (vec![Inline::Text(excerpt.text.trim().into())], faults),
    }
}
