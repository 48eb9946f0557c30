//! One HTML file that needs nothing else: MathML, inline SVG, and the font for the formulas.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use math_core::MathDisplay;
use serde_json::json;

use super::{mark, portable};
use crate::diagnostic::Diagnostic;
use crate::encoding::with_entities;
use crate::report::document::{Align, Anchor, Block, Document, Inline, Kind, Math, Medium, Picture, Table, Templates};

pub const FONT: &[u8] = include_bytes!("../../../templates/fonts/latinmodern-math.woff2");

#[derive(Default)]
struct Writer {
    footnotes: Vec<String>,
    fault: Option<Diagnostic>,
}

fn escaped(text: &str) -> String {
    with_entities(&text.replace(|c: char| c.is_control() && !c.is_whitespace(), " "))
}

fn id(anchor: &Anchor) -> String {
    anchor.label.iter().map(|label| format!(" id=\"{label}\"")).collect()
}

fn class(align: Align) -> &'static str {
    match align {
        Align::Left => "",
        Align::Center => " class=\"center\"",
        Align::Right => " class=\"right\"",
    }
}

fn picture(picture: &Picture, description: &str) -> String {
    match picture {
        Picture::Drawn(figure) => {
            format!("<div class=\"wide panels{}\">{}</div>", figure.panels.len(), figure.svg(description))
        }
        Picture::File(extension, content) => {
            let kind = match *extension {
                "svg" => "svg+xml",
                "jpg" => "jpeg",
                same => same,
            };
            let description = escaped(description);
            let content = BASE64_STANDARD.encode(content);
            format!("<img alt=\"{description}\" src=\"data:image/{kind};base64,{content}\">")
        }
    }
}

impl Writer {
    fn math(&mut self, math: &Math, display: MathDisplay) -> String {
        if let Ok(markup) = portable::mathml(&math.tex, display) {
            return markup;
        }
        self.fault = self.fault.take().or_else(|| portable::refusal(math));
        format!("<code class=\"unset\">{}</code>", escaped(&math.tex))
    }

    fn inline(&mut self, part: &Inline) -> String {
        match part {
            Inline::Text(text) | Inline::Raw(text) => escaped(text),
            Inline::Code(code) => format!("<code>{}</code>", escaped(code)),
            // A browser does not break a formula, so a long one has to scroll.
            Inline::Math(math) if math.tex.len() > 40 => {
                format!("<span class=\"long\">{}</span>", self.math(math, MathDisplay::Inline))
            }
            Inline::Math(math) => self.math(math, MathDisplay::Inline),
            Inline::Mark(verdict) => format!("<span class=\"mark {}\">{}</span>", verdict.name(), mark(*verdict)),
            Inline::Strong(inside) => format!("<strong>{}</strong>", self.inlines(inside)),
            Inline::Emphasis(inside) => format!("<em>{}</em>", self.inlines(inside)),
            Inline::Struck(inside) => format!("<del>{}</del>", self.inlines(inside)),
            Inline::Link(address, inside) => format!("<a href=\"{}\">{}</a>", escaped(address), self.inlines(inside)),
            Inline::Reference(anchor, named) => format!(
                "<a href=\"#{}\">{}</a>",
                anchor.label.as_deref().unwrap_or_default(),
                escaped(&anchor.cited(*named))
            ),
            Inline::Break => "<br>".into(),
            Inline::Footnote(note) => {
                let (note, number) = (self.inlines(note), self.footnotes.len() + 1);
                self.footnotes.push(format!("<li id=\"note.{number}\">{note}</li>"));
                format!("<sup><a href=\"#note.{number}\">{number}</a></sup>")
            }
        }
    }

    fn inlines(&mut self, parts: &[Inline]) -> String {
        parts.iter().map(|part| self.inline(part)).collect()
    }

    fn row(&mut self, cells: &[Vec<Inline>], columns: &[Align], tag: &str) -> String {
        let cell =
            |(cell, align): (&Vec<Inline>, &Align)| format!("<{tag}{}>{}</{tag}>", class(*align), self.inlines(cell));
        format!("<tr>{}</tr>", cells.iter().zip(columns).map(cell).join(""))
    }

    fn table(&mut self, Table { columns, rows }: &Table) -> String {
        let head = self.row(&rows[0], columns, "th");
        let body = rows[1..].iter().map(|cells| self.row(cells, columns, "td")).join("\n");
        format!("<div class=\"wide\"><table>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody></table></div>")
    }

    fn caption(&mut self, anchor: &Anchor, text: &[Inline]) -> String {
        if anchor.number.is_empty() {
            String::new()
        } else {
            format!("<figcaption><strong>{}.</strong> {}</figcaption>", anchor.heading(), self.inlines(text))
        }
    }

    fn statement(&mut self, anchor: &Anchor, title: &[Inline], body: &[Block]) -> String {
        let title = if title.is_empty() { String::new() } else { format!(" ({})", self.inlines(title)) };
        let look = match anchor.kind {
            Kind::SOLUTION => " aside",
            kind if kind.is_asserted() => " asserted",
            _ => "",
        };
        let lead = format!("<strong class=\"lead\">{}{title}.</strong>", anchor.heading());
        let (kind, body) = (anchor.kind.class(), self.blocks(body));
        format!("<section class=\"statement {kind}{look}\"{}>{lead}\n{body}\n</section>", id(anchor))
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Heading(level, anchor, title) => {
                let title = format!("{}\u{2002}{}", anchor.number, self.inlines(title));
                format!("<h{0}{1}>{2}</h{0}>", (level + 1).min(6), id(anchor), title.trim())
            }
            Block::Paragraph(text) => format!("<p>{}</p>", self.inlines(text).trim()),
            Block::Display(math, anchor) => {
                let (id, number): (String, String) =
                    anchor.iter().map(|anchor| (id(anchor), format!("<span>({})</span>", anchor.number))).unzip();
                format!(
                    "<div class=\"display\"{id}><div class=\"wide\">{}</div>{number}</div>",
                    self.math(math, MathDisplay::Block)
                )
            }
            Block::Quote(inside) => format!("<blockquote>\n{}\n</blockquote>", self.blocks(inside)),
            Block::List(first, items) => {
                let items = items.iter().map(|item| format!("<li>{}</li>", self.blocks(item))).join("\n");
                match first {
                    Some(first) => format!("<ol start=\"{first}\">\n{items}\n</ol>"),
                    None => format!("<ul>\n{items}\n</ul>"),
                }
            }
            Block::Code(code) => format!("<pre><code>{}</code></pre>", escaped(code.trim_end())),
            Block::Rule => "<hr>".into(),
            Block::Table(table, None) => self.table(table),
            Block::Table(table, Some((anchor, text))) => {
                format!("<figure{}>{}\n{}</figure>", id(anchor), self.caption(anchor, text), self.table(table))
            }
            Block::Figure(shown, anchor, text) => {
                let shown = picture(shown, &format!("{}. {}", anchor.heading(), Inline::plain(text)));
                format!("<figure{}>{shown}\n{}</figure>", id(anchor), self.caption(anchor, text))
            }
            Block::Statement(anchor, title, body) => self.statement(anchor, title, body),
            Block::Checked(verdict, body) => format!(
                "<div class=\"checked {}\"><span class=\"lead\">{}</span>\n{}\n</div>",
                verdict.name(),
                mark(*verdict),
                self.blocks(body)
            ),
            Block::Folded(body) => match body.as_slice() {
                [Block::Paragraph(summary), rest @ ..] => {
                    format!("<details><summary>{}</summary>\n{}</details>", self.inlines(summary), self.blocks(rest))
                }
                _ => self.blocks(body),
            },
            Block::Only { body, .. } => self.blocks(body),
        }
    }

    fn blocks(&mut self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block)).join("\n")
    }
}

/// Whether a page carries its math font, or leaves that to the browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Embedded,
    Installed,
}

/// Without the font, which is half a megabyte, a browser uses its own.
pub fn html(document: &Document, font: Font, templates: &Templates) -> Result<String, Diagnostic> {
    let mut writer = Writer::default();
    let data = json!({
        "name": escaped(&Inline::plain(&document.title)),
        "title": writer.inlines(&document.title),
        "subtitle": writer.inlines(&document.subtitle),
        "author": writer.inlines(&document.author),
        "date": writer.inlines(&document.date),
        "body": writer.blocks(&document.for_medium(Medium::Pages).blocks),
        "footnotes": writer.footnotes,
        "font": (font == Font::Embedded).then(|| BASE64_STANDARD.encode(FONT)),
    });
    writer.fault.map_or_else(|| templates.fill("page.html", &data), Err)
}

/// Some blocks and their footnotes, for a page that is put together elsewhere. A formula that cannot be set stays as typed.
pub fn fragment(blocks: Vec<Block>) -> String {
    let mut writer = Writer::default();
    let body = writer.blocks(&Document { blocks, ..Document::default() }.for_medium(Medium::Pages).blocks);
    let notes = if writer.footnotes.is_empty() {
        String::new()
    } else {
        format!("<footer><ol>{}</ol></footer>", writer.footnotes.concat())
    };
    body + &notes
}
