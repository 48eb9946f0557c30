//! Markdown inside a paragraph.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::anchor::Kind;
use super::markdown::{Reader, is_inline};
use super::scan::Masked;
use super::tree::{Block, Inline, Math};

/// Any other scheme, such as `javascript:`, would do something in a reader's browser.
fn is_harmless(address: &str) -> bool {
    let scheme = address.split(['/', '#', '?']).next().and_then(|start| start.split_once(':'));
    scheme.is_none_or(|(scheme, _)| ["http", "https", "mailto"].contains(&scheme.to_lowercase().as_str()))
}

/// Where running text stops: at its end, or already at a displayed formula or a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Until {
    End,
    Display,
}

impl Reader<'_> {
    pub fn formula(&mut self, range: &Range<usize>) -> Option<Math> {
        let mut typed = self.excerpt.part(range.clone());
        // In a quotation, each further line of the formula has the same margin as its first.
        let line = self.excerpt.text[..range.start].rsplit('\n').next().unwrap_or_default();
        let quotes = line.chars().take_while(|c| " >".contains(*c)).filter(|c| *c == '>').count();
        for (end, _) in self.excerpt.text[range.clone()].match_indices('\n') {
            let margin = typed.text[end + 1..].split(|c| !" >".contains(c)).next().unwrap_or_default();
            if let Some((last, _)) = margin.match_indices('>').take(quotes).last() {
                typed.blank(end..end + last + 2);
            }
        }
        let math = self.host.formula(&typed);
        self.noted(math, range)
    }

    fn is_in_footnote(&self) -> bool {
        let earlier = self.events[..self.position].iter().rev().map(|(event, _)| event);
        earlier
            .take_while(|event| **event != Event::End(TagEnd::FootnoteDefinition))
            .any(|event| matches!(event, Event::Start(Tag::FootnoteDefinition(_))))
    }

    fn footnote(&mut self, name: &str, range: &Range<usize>) -> Option<Inline> {
        let is_definition = |(event, _): &(Event<'_>, _)| match event {
            Event::Start(Tag::FootnoteDefinition(own)) => own.to_lowercase() == name.to_lowercase(),
            _ => false,
        };
        let definition = self.events.iter().position(is_definition)?;
        if self.is_in_footnote() {
            self.refuse(range, "a footnote cannot have a footnote", "put it in brackets");
            return None;
        }
        if self.is_in_solution(self.events[definition].1.start) && !self.is_in_solution(range.start) {
            let hint = "move it out of the solution, or give it another name";
            self.refuse(range, "the text of this footnote is in a solution, which students do not see", hint);
            return None;
        }
        let here = std::mem::replace(&mut self.position, definition + 1);
        let mut text = Vec::new();
        for block in self.deeper(range, Self::blocks) {
            match block {
                Block::Paragraph(more) => text.extend(more),
                Block::Display(math, _) => text.push(Inline::Math(math)),
                _ => self.refuse(range, "a footnote holds only text and formulas", "move the rest into the page"),
            }
            text.push(Inline::Text(" ".into()));
        }
        self.position = here;
        text.pop();
        Some(Inline::Footnote(text))
    }

    fn tagged(&mut self, tag: &Tag<'_>, range: &Range<usize>) -> Inline {
        let inner = self.inside(range, Self::text);
        match tag {
            Tag::Strong => Inline::Strong(inner),
            Tag::Strikethrough => Inline::Struck(inner),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => Inline::Link(format!("mailto:{dest_url}"), inner),
            Tag::Link { dest_url, .. } if is_harmless(dest_url) => Inline::Link(dest_url.to_string(), inner),
            Tag::Link { .. } => Inline::Text(self.excerpt.text[range.clone()].into()),
            Tag::Image { .. } => {
                self.refuse(range, "a picture cannot stand here", "give it a paragraph of its own");
                Inline::Emphasis(inner)
            }
            _ => Inline::Emphasis(inner),
        }
    }

    fn inline(&mut self, event: &Event<'_>, range: &Range<usize>) -> Option<Inline> {
        let written = &self.excerpt.text[range.clone()];
        Some(match (event, self.masks.get(&range.start)) {
            (Event::Start(tag), _) => self.tagged(tag, range),
            (Event::InlineMath(_), Some(Masked::Math(inside) | Masked::Display(inside, _))) => {
                Inline::Math(self.formula(inside)?)
            }
            (Event::InlineMath(_), Some(Masked::Reference(label, named))) => {
                let label = self.excerpt.text[label.clone()].to_string();
                Inline::Reference(Kind::SECTION.anchor(Some(label), Some(self.excerpt.place(range.clone()))), *named)
            }
            (Event::Code(code), _) if code.starts_with("{pulsecheck}") && !written.starts_with("``") => {
                Inline::Math(self.formula(range)?)
            }
            (Event::Code(code), _) => Inline::Code(code.to_string()),
            (Event::FootnoteReference(name), _) => self.footnote(name, range)?,
            (Event::HardBreak, _) => Inline::Break,
            (Event::SoftBreak, _) => Inline::Text(" ".into()),
            (Event::InlineHtml(html), _) if html.starts_with("<!--") => return None,
            (Event::Text(text), _) if self.masks.range(range.clone()).next().is_none() => {
                Inline::Text(text.to_string())
            }
            _ => Inline::Text(written.into()),
        })
    }

    /// Reads up to the end of the enclosing tag, or with `is_cut` up to a displayed formula or a picture.
    pub fn inlines(&mut self, until: Until) -> Vec<Inline> {
        let mut found = Vec::new();
        while let Some((event, range)) = self.peek() {
            let is_block = match event {
                Event::InlineMath(_) => {
                    until == Until::Display && matches!(self.masks.get(&range.start), Some(Masked::Display(..)))
                }
                Event::Start(Tag::Image { .. }) => until == Until::Display,
                other => !is_inline(other),
            };
            if is_block {
                break;
            }
            self.position += 1;
            match (found.last_mut(), self.inline(event, range)) {
                (Some(Inline::Text(last)), Some(Inline::Text(more))) => last.push_str(&more),
                (_, other) => found.extend(other),
            }
        }
        found
    }

    pub fn text(&mut self) -> Vec<Inline> {
        self.inlines(Until::End)
    }
}
