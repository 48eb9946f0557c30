//! The text in what a course system's editor saves, and plain text for it to show.

use html5gum::{StartTag, Token, Tokenizer};

use crate::encoding::with_entities;

const BLOCKS: &[&str] = &["p", "br", "div", "pre", "blockquote", "ul", "li", "h1", "h2", "h3", "h4", "h5", "h6"];
#[rustfmt::skip]
const WRAPPERS: &[&str] = &[
    "span", "b", "i", "u", "em", "strong", "code", "tt", "font", "a", "html", "head", "meta", "link", "body",
];
/// Elements whose content is no part of the page's text.
const UNSHOWN: &[&str] = &["title", "style", "script"];
const STRUCK: &str = "a part that is struck out";
/// Elements whose meaning plain text would lose.
const LOSSES: &[(&[&str], &str)] = &[
    (&["img", "svg"], "a picture"),
    (&["s", "strike", "del"], STRUCK),
    (&["table"], "a table"),
    (&["math"], "MathML"),
    (&["ol"], "a numbered list"),
];

#[derive(Default)]
pub struct Page {
    pub text: String,
    /// The first thing in the source that the text cannot show.
    lost: Option<&'static str>,
    title: String,
    /// The superscript or subscript that was closed last, and where the text then ended.
    last_script: Option<(String, usize)>,
    /// The open element whose content is not shown.
    unshown: Option<String>,
}

/// Whether a cell is HTML. In plain text, `a<b>c` is a chain of inequalities.
pub fn is_markup(text: &str) -> bool {
    ["</", "<br", "<p>", "<img", "&lt;", "&gt;", "&nbsp;"].iter().any(|sign| text.contains(sign))
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned())
}

/// The LaTeX of a picture from Canvas's equation editor.
fn equation(tag: &StartTag<()>) -> Option<String> {
    let described = || attribute(tag, "alt")?.strip_prefix("LaTeX: ").map(String::from);
    attribute(tag, "data-equation-content").or_else(described)
}

impl Page {
    pub fn read(source: &str) -> Self {
        let mut page = Self::default();
        for Ok(token) in Tokenizer::new(source) {
            match token {
                Token::StartTag(tag) => page.open(&tag),
                Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
                Token::String(text) => page.write(&String::from_utf8_lossy(&text).replace('\u{A0}', " ")),
                // The parser drops a tag that is never closed, which is how a bare `x<y` ends.
                Token::Error(error) if error.value == html5gum::Error::EofInTag => {
                    page.lose("a tag that is not closed")
                }
                _ => {}
            }
        }
        page
    }

    /// Why the text may not be all that the student wrote.
    pub fn doubt(&self) -> Option<String> {
        self.lost.map(|lost| format!("the text has {lost}, which cannot be read"))
    }

    fn lose(&mut self, what: &'static str) {
        self.lost.get_or_insert(what);
    }

    fn write(&mut self, text: &str) {
        match self.unshown.as_deref() {
            None => self.text.push_str(text),
            Some("title") => self.title.push_str(text),
            Some(_) => {}
        }
    }

    fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn open(&mut self, tag: &StartTag<()>) {
        let name = &*String::from_utf8_lossy(&tag.name);
        let style = attribute(tag, "style").unwrap_or_default();
        if style.contains("line-through") {
            self.lose(STRUCK);
        }
        if style.contains("vertical-align") && (style.contains("super") || style.contains("sub")) {
            self.lose("text that is raised or lowered by its style");
        }
        if name == "img"
            && let Some(latex) = equation(tag)
        {
            self.write(&format!(" {latex} "));
        } else if let Some((_, what)) = LOSSES.iter().find(|(names, _)| names.contains(&name)) {
            self.lose(what);
        } else if self.last_script == Some((name.into(), self.text.len())) {
            // Two that touch are shown as one.
            self.text.pop();
        } else if name == "sup" {
            self.write("^{");
        } else if name == "sub" {
            self.write("_{");
        } else if BLOCKS.contains(&name) {
            self.end_line();
        } else if UNSHOWN.contains(&name) {
            self.unshown = Some(name.into());
        } else if !WRAPPERS.contains(&name) {
            self.lose("a tag that is not known");
        }
    }

    fn close(&mut self, name: &str) {
        if self.unshown.as_deref() == Some(name) {
            self.unshown = None;
        } else if name == "sup" || name == "sub" {
            self.write("}");
            self.last_script = Some((name.into(), self.text.len()));
        } else if name == "h1" && self.text.trim() == self.title.trim() {
            // Canvas repeats the page's title above what the student wrote.
            self.text.clear();
        } else if BLOCKS.contains(&name) {
            self.end_line();
        }
    }
}

/// Plain text as one paragraph of HTML.
pub fn paragraph(text: &str) -> String {
    let escaped = with_entities(text.trim());
    if escaped.is_empty() { escaped } else { format!("<p>{}</p>", escaped.replace('\n', "<br>")) }
}
