//! The document, and how Markdown becomes one.

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inline {
    Text(String),
    Code(String),
    Math(String),
    Strong(Vec<Inline>),
    Emphasis(Vec<Inline>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Heading(usize, Vec<Inline>),
    Paragraph(Vec<Inline>),
    Display(String),
    Quote(Vec<Block>),
    List(Vec<Vec<Inline>>),
    /// Whether each column is set flush right, and the rows, the head first.
    Table(Vec<bool>, Vec<Vec<Vec<Inline>>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub blocks: Vec<Block>,
}

type Events<'a> = std::iter::Peekable<Parser<'a>>;

/// Reads up to the end of the enclosing tag, or up to a displayed formula.
fn inlines(events: &mut Events<'_>) -> Vec<Inline> {
    let mut found = Vec::new();
    while let Some(event) = events.next_if(|event| !matches!(event, Event::End(_) | Event::DisplayMath(_))) {
        let mut nested = || (inlines(events), events.next()).0;
        let text = match event {
            Event::Code(code) => Inline::Code(code.to_string()),
            Event::InlineMath(math) => Inline::Math(math.to_string()),
            Event::Start(Tag::Strong) => Inline::Strong(nested()),
            Event::Start(Tag::Emphasis) => Inline::Emphasis(nested()),
            Event::Start(_) => {
                found.extend(nested());
                continue;
            }
            // Raw HTML is never passed on as such.
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => Inline::Text(text.to_string()),
            _ => Inline::Text(" ".into()),
        };
        match (found.last_mut(), text) {
            (Some(Inline::Text(last)), Inline::Text(more)) => last.push_str(&more),
            (_, other) => found.push(other),
        }
    }
    found
}

/// Reads each child of the enclosing tag with `child`.
fn children<T>(events: &mut Events<'_>, child: impl Fn(&mut Events<'_>) -> T) -> Vec<T> {
    std::iter::from_fn(|| {
        events.next_if(|event| matches!(event, Event::Start(_))).map(|_| (child(events), events.next()).0)
    })
    .collect()
}

fn paragraph(events: &mut Events<'_>) -> Vec<Block> {
    let mut blocks = Vec::new();
    loop {
        let text = inlines(events);
        if text.iter().any(|inline| !matches!(inline, Inline::Text(text) if text.trim().is_empty())) {
            blocks.push(Block::Paragraph(text));
        }
        let Some(Event::DisplayMath(math)) = events.next_if(|event| matches!(event, Event::DisplayMath(_))) else {
            return blocks;
        };
        blocks.push(Block::Display(math.trim().to_string()));
    }
}

fn blocks(events: &mut Events<'_>) -> Vec<Block> {
    let mut found = Vec::new();
    while let Some(event) = events.next_if(|event| !matches!(event, Event::End(_))) {
        let Event::Start(tag) = event else { continue };
        match tag {
            Tag::Heading { level, .. } => found.push(Block::Heading(level as usize, inlines(events))),
            Tag::BlockQuote(_) => found.push(Block::Quote(blocks(events))),
            Tag::List(_) => found.push(Block::List(children(events, inlines))),
            Tag::Table(alignments) => {
                let right = alignments.iter().map(|alignment| *alignment == Alignment::Right).collect();
                found.push(Block::Table(right, children(events, |row| children(row, inlines))));
            }
            _ => found.extend(paragraph(events)),
        }
        events.next();
    }
    found
}

impl Document {
    pub fn from_markdown(markdown: &str) -> Self {
        Self {
            blocks: blocks(&mut Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES).peekable()),
        }
    }
}
