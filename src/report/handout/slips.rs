//! Markup of other tools, which would be printed as it stands.

use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::report::document::{Block, Inline};

const SOLUTIONS: [&str; 4] = [".solution}", "{.solution ", "class=\"solution", r"\begin{solution}"];
const COMMANDS: [(&str, &str); 7] = [
    (r"\ref{", "write @fig-name, @eq-name or @thm-name"),
    (r"\eqref{", "write @eq-name"),
    (r"\emph{", "write *text*"),
    (r"\textit{", "write *text*"),
    (r"\textbf{", "write **text**"),
    (r"\section{", "write # Title"),
    (r"\cite{", "there is no bibliography; write a link or a footnote"),
];

/// A solution that is marked in another way would reach the students.
fn solutions(markdown: &Excerpt) -> impl Iterator<Item = Diagnostic> {
    let lines = markdown.text.lines().filter(|line| !line.trim_start_matches([' ', '>']).starts_with(":::"));
    let prose = lines.flat_map(|line| line.split('`').step_by(2));
    prose.filter(|text| SOLUTIONS.iter().any(|mark| text.contains(mark))).map(|text| {
        Diagnostic::new(Code::Markup, "this would not be kept from the students")
            .hint("put a solution between `::: solution` and `:::`")
            .at(markdown.slice(text).whole())
    })
}

pub fn find(markdown: &Excerpt, blocks: &mut [Block]) -> Vec<Diagnostic> {
    let mut prose = String::new();
    Block::each(blocks, &mut |block| {
        for text in block.texts_mut() {
            Inline::each(text, &mut |part| {
                if let Inline::Text(text) = part {
                    prose += text
                }
            });
        }
    });
    let command = |(command, hint): (&str, &str)| {
        let is_unescaped = |found: &(usize, &str)| prose.contains(command) && !markdown.text[..found.0].ends_with('\\');
        let (start, _) = markdown.text.match_indices(command).find(is_unescaped)?;
        Some(
            Diagnostic::new(Code::Markup, "outside a formula, this TeX would be printed as it stands")
                .hint(hint)
                .at(markdown.place(start..start + command.len() - 1)),
        )
    };
    solutions(markdown).chain(COMMANDS.into_iter().filter_map(command)).collect()
}
