//! What Quarto would hide. Comments are left out. The rest depends on formats, profiles and runs of code
//! that only Quarto knows, so it is refused wherever students would see it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::cells::Defaults;
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::report::document::{Attributes, solutions};

const HINT: &str = "put it between `::: solution` and `:::`, or in a comment <!-- like this -->; \
    the one condition that is followed is a div's when-format=\"beamer\" or unless-format=\"beamer\"";
const TEX_COMMENTS: [&str; 3] = [r"\iffalse", r"\begin{comment}", r"\note{"];
const USUAL_TAGS: [&str; 7] = ["div", "span", "section", "img", "hr", "input", "iframe"];

/// No list of attributes is longer.
const LONGEST: usize = 1000;

/// Each code span and code block, with the text after the opening fence if it has one.
fn code(text: &str) -> Vec<(Range<usize>, Option<String>)> {
    let part = |(event, range)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => Some((range, Some(info.to_string()))),
        Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => Some((range, None)),
        _ => None,
    };
    Parser::new_ext(text, Options::ENABLE_FOOTNOTES).into_offset_iter().filter_map(part).collect()
}

/// The text with each comment emptied and put on one line. For Pandoc a comment runs on to its `-->`,
/// where CommonMark would end it with the paragraph.
pub fn without_comments(markdown: &Excerpt) -> Excerpt {
    let (mut emptied, mut position) = (markdown.clone(), 0);
    let mut opaque = code(&emptied.text);
    while let Some(start) = emptied.text[position..].find("<!--").map(|found| position + found) {
        position = start + "<!--".len();
        if emptied.text[..start].ends_with('\\') || opaque.iter().any(|(range, _)| range.contains(&start)) {
            continue;
        }
        let Some(length) = emptied.text[position..].find("-->") else { break };
        let inside = position..position + length;
        let changes_code = emptied.text[inside.clone()].contains(['\n', '`']);
        emptied.text.replace_range(inside, &" ".repeat(length));
        if changes_code {
            opaque = code(&emptied.text);
        }
    }
    emptied
}

/// The text from an opening sign up to its closing one, outside quotes.
fn enclosed(text: &str, closer: char) -> Option<&str> {
    let mut is_quoted = false;
    let (end, _) = text.char_indices().take(LONGEST).find(|(_, c)| {
        is_quoted ^= *c == '"';
        *c == closer && !is_quoted
    })?;
    Some(&text[1..end])
}

/// Braces hold attributes only if they have a class, a label or a value: `\text{hidden}` hides nothing.
fn attributes_hide(inside: &str) -> bool {
    let is_attribute =
        |word: &str| word.starts_with(['.', '#']) || word.split_once('=').is_some_and(|(key, _)| key.len() > 2);
    inside.split_whitespace().any(is_attribute) && Attributes::read(inside).may_hide()
}

/// In `width<n and one hidden layer, depth>2` there is no tag: it has neither a usual name nor a closing one.
fn tag_hides(tag: &str, rest: &str) -> bool {
    let tag = tag.trim_end_matches('/').to_lowercase();
    let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((&tag, ""));
    let is_tag = USUAL_TAGS.contains(&name) || !name.is_empty() && rest.contains(&format!("</{name}>"));
    let is_notes = name == "aside" && attributes.contains("notes");
    is_tag && (name == "template" || is_notes || Attributes::read(attributes).may_hide())
}

/// Whether this line opens a div of speaker's notes.
fn opens_notes(line: &str) -> bool {
    line.trim_start()
        .strip_prefix(":::")
        .is_some_and(|rest| rest.split([' ', ':', '{', '}', '.']).any(|class| class == "notes"))
}

/// Whether what starts here hides something.
fn starts_hiding(before: &str, rest: &str) -> bool {
    match rest.as_bytes()[0] {
        _ if before.ends_with('\\') => false,
        b'{' => enclosed(rest, '}').is_some_and(|inside| {
            let line = before.rsplit('\n').next().unwrap_or_default();
            let is_fence = line.trim_start_matches([' ', '\t', '>']).starts_with(":::");
            let is_followed = is_fence && Attributes::read(inside).medium().is_some();
            let is_raw_for_others =
                before.ends_with('`') && inside.strip_prefix('=').is_some_and(|format| !is_shown_raw(format));
            attributes_hide(inside) && !is_followed || is_raw_for_others
        }),
        b'<' => enclosed(rest, '>').is_some_and(|tag| tag_hides(tag, rest)),
        b'\\' => TEX_COMMENTS.iter().any(|comment| rest.starts_with(comment)),
        b'-' => (before.is_empty() || before.ends_with('\n')) && starts_metadata(before, rest),
        _ => false,
    }
}

/// Pandoc takes YAML between rules for more front matter, anywhere after a blank line.
fn starts_metadata(before: &str, rest: &str) -> bool {
    let mut lines = rest.lines();
    let is_entry = |line: &str| {
        line.split_once(':').is_some_and(|(key, value)| {
            key.starts_with(|c: char| c.is_ascii_lowercase())
                && !key.contains(' ')
                && (value.is_empty() || value.starts_with(' '))
        })
    };
    before.lines().next_back().is_none_or(|line| line.trim().is_empty())
        && lines.next().is_some_and(|line| line.trim_end() == "---")
        && lines.next().is_some_and(is_entry)
        && lines.any(|line| ["---", "..."].contains(&line.trim_end()))
}

/// Raw text for any other format reaches no page.
fn is_shown_raw(format: &str) -> bool {
    ["html", "html5", "latex", "tex", "beamer", "markdown"].contains(&format.trim())
}

fn block_hides(info: &str, block: &str, defaults: Defaults) -> bool {
    if let Some(format) = info.strip_prefix("{=") {
        let has_comment = block.contains("<!--")
            || format.contains("tex")
                && block.lines().any(|line| line.replace(r"\%", "").trim_end_matches([' ', '%']).contains('%'));
        let has_hiding = || block.char_indices().any(|(at, _)| starts_hiding(&block[..at], &block[at..]));
        return !is_shown_raw(format.trim_end_matches('}')) || has_comment || has_hiding();
    }
    let mut braces = info.match_indices('{').filter_map(|(start, _)| enclosed(&info[start..], '}'));
    braces.any(attributes_hide) || defaults.hide(info, block)
}

/// A fault for each thing outside the solutions that Quarto would hide.
pub fn find(markdown: &Excerpt, defaults: Defaults) -> Vec<Diagnostic> {
    let text = &markdown.text;
    let mut is_code = vec![false; text.len()];
    let mut starts = Vec::new();
    for (range, info) in code(text) {
        is_code[range.clone()].fill(true);
        if info.is_some_and(|info| block_hides(&info, &text[range.clone()], defaults)) {
            starts.push(range.start);
        }
    }
    let signs = text.match_indices(['{', '<', '\\', '-']).map(|(start, _)| start);
    starts.extend(signs.filter(|start| !is_code[*start] && starts_hiding(&text[..*start], &text[*start..])));
    if defaults.hide_notes() {
        let fences = text
            .match_indices(":::")
            .map(|(start, _)| start)
            .filter(|start| !is_code[*start] && !text[..*start].ends_with(':'));
        starts.extend(fences.filter(|start| text[*start..].lines().next().is_some_and(opens_notes)));
    }
    let solutions = if starts.is_empty() { Vec::new() } else { solutions(text) };
    starts.retain(|start| !solutions.iter().any(|solution| solution.contains(start)));
    let fault = |start: usize| {
        let line = text[start..].lines().next().unwrap_or_default();
        Diagnostic::new(Code::Markup, "Quarto would hide this, and here the students would see it")
            .hint(HINT)
            .at(markdown.place(start..start + line.len()))
    };
    starts.into_iter().map(fault).collect()
}
