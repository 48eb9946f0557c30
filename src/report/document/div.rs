//! Attributes in braces, and what a fenced div with them is.

use super::anchor::Kind;
use super::foreign::FILTER;
use super::tree::{Block, Inline, Medium};
use crate::diagnostic::{Code, Diagnostic, Place};

const HIDING: [&str; 6] = ["content-hidden", "hidden", "d-none", "invisible", "visually-hidden", "quarto-hidden"];

const UNNUMBERED: [&str; 2] = ["unnumbered", "-"];

/// `{#label .class key="value"}`, or a bare class.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub label: Option<String>,
    classes: Vec<String>,
    pairs: Vec<(String, String)>,
}

/// Labels become file names, ids and TeX arguments, so they hold nothing that any of those would read.
pub fn checked_label(label: &str, kind: Kind) -> Result<String, Diagnostic> {
    let is_plain = label.len() <= 80 && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_plain && (Kind::of_label(label) == Some(kind) || kind == Kind::SECTION) {
        return Ok(label.into());
    }
    let hint = format!("a label has letters, digits, - and _, and here it starts with {}-", kind.prefix);
    Err(Diagnostic::new(Code::Markup, format!("`{label}` cannot label this {}", kind.class())).hint(hint))
}

/// What spaces outside quotes keep apart.
fn words(inside: &str) -> Vec<&str> {
    let (mut quote, mut previous) = (None, ' ');
    let words = inside.split(|c: char| {
        if quote == Some(c) || quote.is_some_and(|own: char| !own.is_ascii()) && "”’".contains(c) {
            quote = None;
        } else if quote.is_none() && (c == '"' || "'“”‘’".contains(c) && previous == '=') {
            quote = Some(c);
        }
        previous = c;
        c.is_whitespace() && quote.is_none()
    });
    words.filter(|word| !word.is_empty()).collect()
}

impl Attributes {
    /// Whether braces hold attributes, as against a set: each word is a label, a class, a value or a dash.
    fn are_attributes(braces: &str) -> bool {
        let is_name = |name: &str| name.starts_with(char::is_alphabetic) && !name.contains([',', '}']);
        let is_attribute = |word: &str| match word.split_once('=') {
            Some((key, value)) => is_name(key) && !value.is_empty() && !value.ends_with(','),
            None => {
                word == "-"
                    || word.strip_prefix(['#', '.']).is_some_and(|name| !name.is_empty() && !name.contains(','))
                        && !word[1..].bytes().all(|byte| byte.is_ascii_digit())
            }
        };
        let words = words(&braces[1..braces.len() - 1]);
        !words.is_empty() && words.into_iter().all(is_attribute)
    }

    /// The length of the attributes that a text starts with.
    pub fn at_start(text: &str) -> Option<usize> {
        let end = text.strip_prefix('{')?.find('}')? + 2;
        Self::are_attributes(&text[..end]).then_some(end)
    }

    /// Where the attributes start that a text ends with.
    pub fn at_end(text: &str) -> Option<usize> {
        text.strip_suffix('}')?
            .rfind('{')
            .filter(|start| !text[..*start].ends_with('\\') && Self::are_attributes(&text[*start..]))
    }

    pub fn is_unnumbered(&self) -> bool {
        self.classes.iter().any(|class| UNNUMBERED.contains(&class.as_str()))
    }

    /// Whether they say more than a label and the want of a number.
    pub fn has_looks(&self) -> bool {
        !self.pairs.is_empty() || self.classes.iter().any(|class| !UNNUMBERED.contains(&class.as_str()))
    }

    pub fn read(text: &str) -> Self {
        let mut attributes = Self::default();
        let inside = text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
        for word in words(inside) {
            match (word.strip_prefix('#'), word.split_once('=')) {
                (Some(label), _) => attributes.label = Some(label.into()),
                (_, Some((key, value))) => attributes.pairs.push((key.into(), value.trim_matches(['"', '\'']).into())),
                _ => attributes.classes.push(word.trim_start_matches('.').to_lowercase()),
            }
        }
        attributes
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    /// A solution is one whatever else it is called, so that it cannot reach the students.
    pub fn kind(&self) -> Option<Kind> {
        let labelled = self.label.as_deref().and_then(Kind::of_label);
        Kind::STATEMENTS.into_iter().rev().find(|kind| labelled == Some(*kind) || self.classes.contains(&kind.class()))
    }

    fn conditions(&self) -> Vec<&(String, String)> {
        self.pairs.iter().filter(|pair| pair.0.starts_with("when-") || pair.0.starts_with("unless-")).collect()
    }

    /// Whether Quarto, or the style sheet of its pages, may hide what has these attributes.
    pub fn may_hide(&self) -> bool {
        let is_hiding =
            |class: &str| HIDING.contains(&class) || class == "content-visible" && !self.conditions().is_empty();
        let hides = |(key, value): &(String, String)| match key.to_lowercase().as_str() {
            "hidden" => true,
            "visibility" | "data-visibility" => value == "hidden",
            "class" => value.split_whitespace().any(is_hiding),
            "style" => {
                let style = value.to_lowercase().replace(' ', "");
                style.contains("display:none") || style.contains("visibility:hidden")
            }
            _ => false,
        };
        self.classes.iter().any(|class| is_hiding(class)) || self.pairs.iter().any(hides)
    }

    /// The one medium that a div is for, if it says that and no more.
    pub fn medium(&self) -> Option<Medium> {
        let [class] = self.classes.as_slice() else { return None };
        let visible = match class.as_str() {
            "notes" => return (!self.may_hide()).then_some(Medium::Pages),
            "content-visible" => true,
            "content-hidden" => false,
            _ => return None,
        };
        let [(condition, format)] = self.pairs.as_slice() else { return None };
        let slides = match condition.as_str() {
            "when-format" => visible,
            "unless-format" => !visible,
            _ => return None,
        };
        // Our slides are Beamer's, on which Quarto does not show what is for other slides alone.
        let is_exact = format == "beamer" || !slides && ["slides", "revealjs"].contains(&format.as_str());
        (is_exact && self.kind().is_none()).then_some(if slides { Medium::Slides } else { Medium::Pages })
    }

    /// The div with these attributes. A heading at the start of a theorem is its title.
    pub fn div(&self, name: Vec<Inline>, mut body: Vec<Block>, place: Place) -> Result<Block, Diagnostic> {
        let is_near = |class: &String| (1..=2).contains(&strsim::damerau_levenshtein(class, &Kind::SOLUTION.class()));
        if let Some(kind) = self.kind()
            && !self.classes.iter().any(is_near)
        {
            let label = self.label.as_deref().map(|label| checked_label(label, kind)).transpose()?;
            let title = match body.first().cloned() {
                Some(Block::Heading(_, _, title)) => {
                    body.remove(0);
                    title
                }
                _ => name,
            };
            return Ok(Block::Statement(kind.anchor(label, Some(place)), title, body));
        }
        match self.classes.as_slice() {
            _ if let Some(medium) = self.medium() => Ok(Block::Only { medium, body }),
            [class] if class == "folded" && matches!(body.first(), Some(Block::Paragraph(_))) => {
                Ok(Block::Folded(body))
            }
            [class] if let Some(kind) = class.strip_prefix("callout-") => {
                let title = match body.first().cloned() {
                    Some(Block::Heading(_, _, title)) => {
                        body.remove(0);
                        title
                    }
                    _ if name.is_empty() => vec![Inline::Text(
                        kind.chars().take(1).flat_map(char::to_uppercase).chain(kind.chars().skip(1)).collect(),
                    )],
                    _ => name,
                };
                body.insert(0, Block::Paragraph(vec![Inline::Strong(title)]));
                Ok(Block::Quote(body))
            }
            // Passing over a misspelt `solution` would show it to the students.
            _ => {
                let kinds = Kind::STATEMENTS.map(Kind::class).join(", ");
                let others = "notes, callout-note, and content-visible or content-hidden with when-format=\"beamer\"";
                let fault = Diagnostic::new(Code::Markup, "this is not a known kind of div");
                Err(fault.hint(format!("the classes are {kinds}, {others}; {FILTER}")))
            }
        }
    }
}
