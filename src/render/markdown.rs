//! Markdown as GitHub renders it.

use itertools::Itertools;

use crate::document::{Block, Document, Inline};

/// Whether GitHub would apply Markdown's own rules inside the formula before it typesets it.
fn is_fragile(math: &str) -> bool {
    math.contains(['*', '`'])
        || math.chars().tuple_windows().any(|(a, b)| {
            a == '\\' && b.is_ascii_punctuation() || b == '_' && !a.is_alphanumeric() || a == ']' && b == '('
        })
}

fn inlines(parts: &[Inline]) -> String {
    let mut out = String::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            Inline::Text(text) => text
                .chars()
                .for_each(|c| out.extend("\\`*_[]<>|$#&~".contains(c).then_some('\\').into_iter().chain([c]))),
            Inline::Code(code) => out += &format!("`{code}`"),
            Inline::Strong(inside) => out += &format!("**{}**", inlines(inside)),
            Inline::Emphasis(inside) => out += &format!("*{}*", inlines(inside)),
            Inline::Math(math) => {
                // A plain dollar sign counts only where it stands apart from the words around it.
                let is_apart = (out.is_empty() || out.ends_with([' ', '(']))
                    && !matches!(parts.get(index + 1), Some(Inline::Text(next)) if !next.starts_with([' ', '.', ',', ':', ';', ')']));
                out += &if is_apart && !is_fragile(math) { format!("${math}$") } else { format!("$`{math}`$") };
            }
        }
    }
    out
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(level, title) => format!("{} {}", "#".repeat(*level), inlines(title)),
        Block::Paragraph(text) => inlines(text).trim().to_string(),
        Block::Display(math) if is_fragile(math) => format!("```math\n{math}\n```"),
        Block::Display(math) => format!("$${math}$$"),
        Block::Quote(inside) => {
            blocks(inside).lines().map(|line| format!("> {line}").trim_end().to_string()).join("\n")
        }
        Block::List(items) => items.iter().map(|item| format!("- {}", inlines(item))).join("\n"),
        Block::Table(right, rows) => {
            let mut lines = rows
                .iter()
                .map(|row| format!("| {} |", row.iter().map(|cell| inlines(cell)).join(" | ")))
                .collect_vec();
            lines.insert(1, format!("|{}|", right.iter().map(|right| if *right { "--:" } else { "---" }).join("|")));
            lines.join("\n")
        }
    }
}

fn blocks(blocks: &[Block]) -> String {
    blocks.iter().map(block).join("\n\n")
}

pub fn markdown(document: &Document) -> String {
    blocks(&document.blocks) + "\n"
}
