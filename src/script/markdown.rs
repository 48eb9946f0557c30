//! The script inside a Markdown file.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::diagnostic::{Code, Diagnostic, Source, Span};

/// The text with all but its `pulsecheck` blocks blanked out, so that places stay as they are.
pub fn blocks(source: &Arc<Source>) -> Result<String, Diagnostic> {
    let mut script: Vec<u8> = source.text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    let (mut inside, mut in_front_matter) = (false, false);
    for (event, range) in Parser::new_ext(&source.text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                inside = info
                    .split(|c: char| !c.is_ascii_alphanumeric())
                    .find(|word| !word.is_empty())
                    .is_some_and(|word| word.eq_ignore_ascii_case("pulsecheck"));
            }
            Event::Start(Tag::MetadataBlock(_)) => in_front_matter = true,
            Event::Text(_) if inside => script[range.clone()].copy_from_slice(source.text[range].as_bytes()),
            // Passing over parameters would leave them free, and so judge other claims than were meant.
            Event::Text(text) if in_front_matter && text.lines().any(|line| line.starts_with("params")) => {
                let fault = Diagnostic::new(Code::Definition, "parameters in the front matter are not read")
                    .hint("define them with `let` in a pulsecheck block");
                return Err(fault.at(source.place(Span { start: range.start, end: range.end })));
            }
            Event::End(_) => (inside, in_front_matter) = (false, false),
            _ => {}
        }
    }
    Ok(String::from_utf8(script).expect("whole characters were copied"))
}
