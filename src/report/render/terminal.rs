//! Plain text for a terminal: summaries, and messages that point at a place.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::Diagnostic;
use crate::report::document::{Align, Block, Inline, Math, Table};

fn table(Table { columns, rows }: &Table) -> String {
    let right = columns.iter().map(|align| *align == Align::Right).collect_vec();
    let cells = rows.iter().map(|row| row.iter().map(|cell| Inline::plain(cell)).collect_vec()).collect_vec();
    let widths =
        (0..right.len()).map(|column| cells.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect_vec();
    let padded = |((cell, width), right): ((&String, &usize), &bool)| {
        let padding = " ".repeat(width - cell.width());
        if *right { padding + cell } else { format!("{cell}{padding}") }
    };
    cells.iter().map(|row| row.iter().zip(&widths).zip(&right).map(padded).join("  ").trim_end().to_string()).join("\n")
}

fn blocks(parts: &[Block]) -> String {
    let mut out = String::new();
    for (index, part) in parts.iter().enumerate() {
        let text = match part {
            Block::Heading(_, _, text) | Block::Paragraph(text) => Inline::plain(text).split_whitespace().join(" "),
            Block::Display(Math { tex: text, .. }, _) | Block::Code(text) => text.trim_end().into(),
            Block::Quote(inside)
            | Block::Checked(_, inside)
            | Block::Statement(_, _, inside)
            | Block::Only { body: inside, .. } => {
                blocks(inside).lines().filter(|line| !line.is_empty()).map(|line| format!("    {line}")).join("\n")
            }
            Block::List(_, items) => items
                .iter()
                .map(|item| match item.as_slice() {
                    [Block::Paragraph(text)] => Inline::plain(text).trim().to_string(),
                    _ => blocks(item),
                })
                .join("\n"),
            Block::Folded(body) => blocks(body),
            Block::Table(rows, _) => table(rows),
            Block::Rule | Block::Figure(..) => String::new(),
        };
        // A heading opens an entry, and a quotation belongs to what stands above it.
        let gap = match part {
            _ if index == 0 => "",
            Block::Quote(_) | Block::Heading(..) => "\n",
            _ => "\n\n",
        };
        if !text.is_empty() {
            out.extend([gap, &text]);
        }
    }
    out
}

pub fn terminal(summary: &[Block]) -> String {
    blocks(summary) + "\n"
}

pub fn diagnostic(fault: &Diagnostic, renderer: &Renderer) -> String {
    message(Level::ERROR, fault, renderer)
}

pub fn warning(fault: &Diagnostic, renderer: &Renderer) -> String {
    message(Level::WARNING, fault, renderer)
}

fn message(level: Level<'_>, fault: &Diagnostic, renderer: &Renderer) -> String {
    let mut group = Group::with_title(level.primary_title(&fault.message).id(fault.code.name()));
    if let Some(place) = &fault.place {
        group = group.element(
            Snippet::source(&place.source.text)
                .path(&place.source.name)
                .annotation(AnnotationKind::Primary.span(place.span.range())),
        );
    }
    if let Some(hint) = &fault.hint {
        group = group.element(Level::HELP.with_name("hint").message(hint));
    }

    renderer.render(&[group]) + "\n"
}
