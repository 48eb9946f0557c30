//! Markdown as GitHub renders it.

use itertools::Itertools;

use super::assets::Assets;
use super::mark;
use crate::report::document::{Align, Anchor, Block, Document, Inline, Medium, Picture, Table};

struct Writer<'a> {
    assets: &'a mut Assets,
    footnotes: Vec<String>,
    in_table: bool,
}

/// Whether GitHub would apply Markdown's own rules inside the formula before it typesets it.
fn is_fragile(math: &str) -> bool {
    math.contains(['*', '`', '$'])
        || math.chars().tuple_windows().any(|(a, b)| {
            a == '\\' && b.is_ascii_punctuation()
                || b == '_' && !a.is_alphanumeric()
                || a == ']' && b == '('
                || a == '<' && b != ' '
        })
}

/// GitHub forbids `\operatorname`.
fn on_one_line(tex: &str) -> String {
    tex.split_whitespace().join(" ").replace(r"\operatorname*", r"\mathrm").replace(r"\operatorname", r"\mathrm")
}

fn display(tex: &str) -> String {
    if is_fragile(tex) { format!("```math\n{tex}\n```") } else { format!("$${tex}$$") }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_control() => " ".into(),
        _ if "\\`*_[]<>|$#&~".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn indented(text: &str, first: &str, others: &str) -> String {
    text.lines()
        .enumerate()
        .map(|(index, line)| format!("{}{line}", if index == 0 { first } else { others }).trim_end().to_string())
        .join("\n")
}

fn target(anchor: &Anchor) -> String {
    anchor.label.iter().map(|label| format!("<a id=\"{label}\"></a>\n\n")).collect()
}

impl Writer<'_> {
    fn formula(&self, tex: &str, is_apart: bool) -> String {
        let tex = if self.in_table { tex.replace(r"\|", r"\Vert ").replace('|', r"\vert ") } else { tex.into() };
        let tex = on_one_line(&tex);
        if is_apart && !is_fragile(&tex) { format!("${tex}$") } else { format!("$`{tex}`$") }
    }

    fn inline(&mut self, part: &Inline, is_apart: bool) -> String {
        match part {
            Inline::Text(text) | Inline::Raw(text) => escaped(text),
            Inline::Code(code) => {
                let fence = fence(code, 1);
                let pad = if code.contains('`') { " " } else { "" };
                let code = code.replace(char::is_control, " ").replace('|', if self.in_table { r"\|" } else { "|" });
                format!("{fence}{pad}{code}{pad}{fence}")
            }
            Inline::Math(math) => self.formula(&math.tex, is_apart),
            Inline::Mark(verdict) => mark(*verdict).into(),
            Inline::Strong(inside) => format!("**{}**", self.inlines(inside)),
            Inline::Emphasis(inside) => format!("*{}*", self.inlines(inside)),
            Inline::Struck(inside) => format!("~~{}~~", self.inlines(inside)),
            Inline::Link(address, inside) => {
                let address = address.replace(['<', '>', '\n'], "").replace('\\', "%5C").replace('|', "%7C");
                format!("[{}](<{address}>)", self.inlines(inside))
            }
            Inline::Reference(anchor, named) => {
                format!("[{}](#{})", escaped(&anchor.cited(*named)), anchor.label.as_deref().unwrap_or_default())
            }
            Inline::Break => "<br>".into(),
            Inline::Footnote(note) => {
                let note = self.inlines(note);
                let number = self.footnotes.len() + 1;
                self.footnotes.push(format!("[^{number}]: {note}"));
                format!("[^{number}]")
            }
        }
    }

    fn inlines(&mut self, parts: &[Inline]) -> String {
        let mut out = String::new();
        for (index, part) in parts.iter().enumerate() {
            // A plain dollar sign counts only where it stands apart from the words around it.
            let ends_apart = match parts.get(index + 1) {
                Some(Inline::Text(next)) => next.starts_with([' ', '.', ',', ':', ';', ')']),
                _ => true,
            };
            let next = self.inline(part, ends_apart && (out.is_empty() || out.ends_with([' ', '('])));
            // `![` would start a picture.
            if out.ends_with('!') && next.starts_with('[') {
                out.insert(out.len() - 1, '\\');
            }
            out += &next;
        }
        out
    }

    /// What would start a list is escaped.
    fn paragraph(&mut self, text: &[Inline]) -> String {
        let mut line = self.inlines(text).trim().to_string();
        let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let is_numbered = digits > 0 && matches!(line[digits..].split(' ').next(), Some("." | ")"));
        if is_numbered || line.starts_with(['-', '+', '=']) {
            line.insert(digits, '\\');
        }
        line
    }

    fn table(&mut self, table: &Table) -> String {
        self.in_table = true;
        let mut lines = table
            .rows
            .iter()
            .map(|row| format!("| {} |", row.iter().map(|cell| self.inlines(cell)).join(" | ")))
            .collect_vec();
        self.in_table = false;
        let rule = |align: &Align| match align {
            Align::Left => "---",
            Align::Center => ":-:",
            Align::Right => "--:",
        };
        lines.insert(1, format!("|{}|", table.columns.iter().map(rule).join("|")));
        lines.join("\n")
    }

    fn caption(&mut self, anchor: &Anchor, text: &[Inline]) -> String {
        if anchor.number.is_empty() {
            String::new()
        } else {
            format!("**{}.** {}", anchor.heading(), self.inlines(text))
        }
    }

    /// Puts some words in front of the first paragraph, or in a paragraph before all else.
    fn led(&mut self, lead: &str, body: &[Block]) -> String {
        let gap = if matches!(body.first(), Some(Block::Paragraph(_))) { " " } else { "\n\n" };
        format!("{lead}{gap}{}", self.blocks(body))
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Heading(level, anchor, title) => {
                let title = format!("{} {}", anchor.number, self.inlines(title));
                format!("{}{} {}", target(anchor), "#".repeat((level + 1).min(6)), title.trim())
            }
            Block::Paragraph(text) => self.paragraph(text),
            Block::Display(math, None) => display(&on_one_line(&math.tex)),
            Block::Display(math, Some(anchor)) => {
                target(anchor) + &display(&format!(r"{} \qquad (\text{{{}}})", on_one_line(&math.tex), anchor.number))
            }
            Block::Quote(inside) => indented(&self.blocks(inside), "> ", "> "),
            Block::List(first, items) => {
                let gap = if items.iter().all(|item| item.len() == 1) { "\n" } else { "\n\n" };
                let item = |(index, item): (usize, &Vec<Block>)| {
                    let mark = first.map_or_else(|| "- ".into(), |first| format!("{}. ", first + index as u64));
                    indented(&self.blocks(item), &mark, &" ".repeat(mark.len()))
                };
                items.iter().enumerate().map(item).join(gap)
            }
            Block::Code(code) => format!("{0}\n{1}\n{0}", fence(code, 3), code.trim_end()),
            Block::Rule => "***".into(),
            Block::Table(table, None) => self.table(table),
            Block::Table(table, Some((anchor, text))) => {
                format!("{}{}\n\n{}", target(anchor), self.caption(anchor, text), self.table(table))
            }
            Block::Figure(picture, anchor, text) => {
                let address = match picture {
                    Picture::Drawn(figure) => {
                        self.assets.add(anchor, "svg", figure.svg(&anchor.heading()).into_bytes())
                    }
                    Picture::File(extension, content) => self.assets.add(anchor, extension, content.to_vec()),
                };
                format!("{}![{}]({address})\n\n{}", target(anchor), anchor.heading(), self.caption(anchor, text))
            }
            Block::Statement(anchor, title, body) => {
                let title = if title.is_empty() { String::new() } else { format!(" ({})", self.inlines(title)) };
                let text = self.led(&format!("**{}{title}.**", anchor.heading()), body);
                target(anchor) + &if anchor.kind.is_asserted() { indented(&text, "> ", "> ") } else { text }
            }
            Block::Checked(verdict, body) => indented(&self.led(mark(*verdict), body), "> ", "> "),
            Block::Folded(body) => self.blocks(&body[..1]),
            Block::Only { body, .. } => self.blocks(body),
        }
    }

    fn blocks(&mut self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block).trim_end().to_string()).join("\n\n")
    }
}

pub fn markdown(document: &Document, assets: &mut Assets) -> String {
    let mut writer = Writer { assets, footnotes: Vec::new(), in_table: false };
    let [title, subtitle, author, date] =
        [&document.title, &document.subtitle, &document.author, &document.date].map(|line| writer.paragraph(line));
    let byline = [author, date].into_iter().filter(|part| !part.is_empty()).join(" · ");
    let head = [
        if title.is_empty() { title } else { format!("# {title}") },
        subtitle,
        byline,
        writer.blocks(&document.for_medium(Medium::Pages).blocks),
    ];
    head.into_iter().chain(writer.footnotes).filter(|part| !part.is_empty()).join("\n\n") + "\n"
}
