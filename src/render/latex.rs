//! A LaTeX article that needs only the standard packages, under any engine.

use itertools::Itertools;
use tera::Context;

use crate::document::{Block, Document, Inline, TEMPLATES};

/// A displayed formula longer than this is broken into lines, and not shrunk.
const LONGEST_DISPLAY: usize = 420;

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => r"\textbackslash{}".to_string(),
        '~' | '^' => format!(r"\{c}{{}}"),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '-' | '[' | ']' if text.contains("--") || c != '-' => format!("{{{c}}}"),
        // The fonts cannot be relied on for anything else.
        _ if !c.is_ascii() => format!("<U+{:04X}>", c as u32),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn inlines(parts: &[Inline]) -> String {
    let inline = |part: &Inline| match part {
        Inline::Text(text) => escaped(text),
        Inline::Code(code) => format!(r"\texttt{{{}}}", escaped(code)),
        Inline::Math(math) => format!("${math}$"),
        Inline::Strong(inside) => format!(r"\textbf{{{}}}", inlines(inside)),
        Inline::Emphasis(inside) => format!(r"\emph{{{}}}", inlines(inside)),
    };
    parts.iter().map(inline).collect::<String>()
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(1, title) => format!(r"\begin{{center}}\LARGE {}\end{{center}}", inlines(title)),
        Block::Heading(level, title) => {
            format!(r"\{}section*{{{}}}", "sub".repeat(level.clamp(&2, &4) - 2), inlines(title))
        }
        Block::Paragraph(text) => inlines(text).trim().to_string(),
        Block::Display(math) if math.len() > LONGEST_DISPLAY => {
            format!("\\begin{{center}}\n$\\displaystyle {math}$\n\\end{{center}}")
        }
        Block::Display(math) => format!(r"\[ \fit{{$\displaystyle {math}$}} \]"),
        Block::Quote(inside) => format!("\\begin{{quote}}\n{}\n\\end{{quote}}", blocks(inside)),
        Block::List(items) => format!(
            "\\begin{{itemize}}\n{}\n\\end{{itemize}}",
            items.iter().map(|item| format!(r"  \item {}", inlines(item))).join("\n")
        ),
        Block::Table(right, rows) => {
            let columns: String = right.iter().map(|right| if *right { 'r' } else { 'l' }).collect();
            let lines = rows
                .iter()
                .map(|row| format!(r"  {} \\", row.iter().map(|cell| inlines(cell)).join(" & ")))
                .collect_vec();
            // A long table is cut into several, since one box cannot run over a page.
            let table = |body: &[String]| {
                format!(
                    "\\begin{{center}}\\fit{{\\begin{{tabular}}{{{columns}}}\n  \\toprule\n{}\n  \\midrule\n{}\n  \\bottomrule\n\\end{{tabular}}}}\\end{{center}}",
                    lines[0],
                    body.join("\n")
                )
            };
            lines[1..].chunks(25).map(table).join("\n")
        }
    }
}

/// A blank line before a display would add space that does not belong there.
fn blocks(blocks: &[Block]) -> String {
    let spaced = |(index, next): (usize, &Block)| {
        let gap = if index == 0 {
            ""
        } else if matches!(next, Block::Display(_)) {
            "\n"
        } else {
            "\n\n"
        };
        format!("{gap}{}", block(next))
    };
    blocks.iter().enumerate().map(spaced).collect()
}

pub fn latex(document: &Document) -> String {
    let mut context = Context::new();
    context.insert("body", &blocks(&document.blocks));
    TEMPLATES.render("article.tex", &context).expect("the article needs only a body")
}
